"""Warnings. After one, the result is still right and private: anything else is an error."""

from __future__ import annotations

import inspect
import warnings


class AssumptionWarning(UserWarning):
    """The call did what it was asked, and something about that may surprise its author."""


def warn(message: str, category: type[Warning] = AssumptionWarning) -> None:
    """Warn at the line that called into ``dputil``, however deep the cause lies."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("dputil."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
