"""Checks for the lessons' labs. The same code runs in a notebook and in the site's pages.

A page has NumPy and nothing else, so this package imports no other library.
"""

from dputil.labs.running import Verdict, check

__all__ = ["Verdict", "check"]
