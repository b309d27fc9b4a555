"""Build the assignments from their sources, and grade submissions. See book/instructors.md."""

from dputil.labs import checks

__all__ = ["checks"]
