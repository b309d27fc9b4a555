"""What the command needs from a kind of release. To add one, list a subclass in ``plan.KINDS``."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any, ClassVar

import pandas as pd

from dputil.command.columns import Columns
from dputil.command.keys import Keys
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules
from dputil.engines import Findings

USEFUL = 0.1
"""A group is worth publishing if its margin is at most this share of its size."""
MARGIN, SMALLEST = "margin", "smallest group"
_EVERY_ROW = 10**9


class Kind(ABC):
    """One plan's release. Its constructor checks the plan's keys, and reads no records.

    ``records`` is a frame or an Ibis table, and a ``result`` is what :meth:`draw` returned.
    """

    MARKS: ClassVar[tuple[str, ...]]
    """The plan's keys that ask for this kind."""
    OPTIONS: ClassVar[tuple[str, ...]] = ()
    """Its other keys."""
    RANGES: ClassVar[str] = "and not for sampling or for changes from year to year"
    """What its ranges allow for, besides the noise."""

    reads: list[str]
    """The columns that it needs in the records."""
    what: str
    """What is released, in words for the ledger."""
    terms: Any
    """All that decides what is drawn, apart from ε, the rules and the columns, as JSON values."""
    delta = 0.0

    def __init__(self, keys: Keys, columns: Columns, epsilon: float, rules: Rules) -> None:
        self.columns, self.epsilon, self.rules = columns, epsilon, rules
        self.student: str | None = keys.get("student", str, None)

    @property
    def uncapped(self) -> Rules:
        """The rules under which the intake stops as it would, but drops no row at random."""
        return replace(self.rules, max_rows=self.rules.max_rows and _EVERY_ROW)

    @abstractmethod
    def preview(self) -> tuple[pd.DataFrame, str]:
        """Return each table's margin and smallest useful group, and a note on reading them."""

    @abstractmethod
    def check(self, records: Any) -> dict[str, Findings]:
        """Return what the intake finds, under a heading for each reading of the records."""

    @abstractmethod
    def exact(self, records: Any) -> list[Any]:
        """Return secret JSON values by which to recognize these records, with no noise or caps.

        They must not depend on the rows' order, on their spelling or on chance.
        """

    @abstractmethod
    def draw(self, records: Any) -> tuple[Any, Guarantee]:
        """Return a result that can be saved, and its guarantee. The caller pays for it."""

    @abstractmethod
    def frames(self, result: Any) -> dict[str, pd.DataFrame]:
        """Return a frame for each CSV file, by its name, with its labels in the index."""

    @abstractmethod
    def page(self, result: Any, title: str, rehearsal: bool) -> str:
        """Return the web page."""

    @abstractmethod
    def method(self, result: Any) -> str:
        """Say in a few sentences how the figures were made."""
