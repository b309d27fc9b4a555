"""What a release asks of the records. All of it is public.

A query has names of its own for the columns: ``who``, then ``label0``, ``label1`` and so on, and
``number0`` and so on. The verdict on ``number0`` is ``number0_is``.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from dputil.core.intake import Rules


@dataclass(frozen=True)
class Request:
    """The columns to read, and the rules.

    ``lists`` has each column of labels with its public list, or with ``None``. ``combinations`` has
    a row of places for each listed group, unless all are listed. In a ``log``, a student has any
    number of rows, and one with a missing value is left out.
    """

    rules: Rules
    lists: dict[Hashable, list | None]
    bounds: dict[Hashable, tuple[float, float]]
    log: bool = False
    combinations: np.ndarray | None = None

    @property
    def name(self) -> str:
        """The records' name in errors."""
        return "log" if self.log else "frame"

    @property
    def named(self) -> bool:
        """Whether a column says whose row it is."""
        return self.log or self.rules.student is not None

    @property
    def labels(self) -> dict[str, Hashable]:
        """The columns of labels, by their names in a query."""
        return {f"label{i}": column for i, column in enumerate(self.lists)}

    @property
    def numbers(self) -> dict[str, Hashable]:
        """The columns of numbers, by their names in a query."""
        return {f"number{i}": column for i, column in enumerate(self.bounds)}


@dataclass(frozen=True)
class Steps:
    """A value x counts for ``scale * (x - origin) / unit`` steps, which may be made ``whole``."""

    origin: float
    unit: float
    scale: int
    whole: bool
