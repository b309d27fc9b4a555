"""Build the assignments from their sources, and grade submissions. See book/grading.md."""

from dputil.labs import checks, diagnoses

__all__ = ["checks", "diagnoses"]
