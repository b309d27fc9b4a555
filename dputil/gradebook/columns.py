"""From the students' cells in one column to its numbers or its categories.

Each cell is read by itself. The other cells can stop the reading, and never change its result.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.categories import Lookup
from dputil.core.inputs import stop_at, stop_at_lost_digits
from dputil.core.intake import Rules, check_outside
from dputil.core.spelling import lost_digits, spell
from dputil.gradebook.account import OUTSIDE, UNIDENTIFIED, UNLISTED
from dputil.gradebook.cells import Spelling, UnreadableError, some_rows
from dputil.sheets.cells import BLANK, Cell, key, unmarked


@dataclass(frozen=True)
class Column:
    """The students' row numbers and cells in one column. It adds to ``notes`` and ``dropped``."""

    name: str
    rows: list[int]
    cells: list[Cell]
    spelling: Spelling
    rules: Rules
    notes: list[str]
    dropped: dict[int, str]  # the reason, by row number

    def numbers(
        self, bounds: tuple[float, float], decimal: str | None, hides_percent: bool
    ) -> np.ndarray:
        """Return the grades, within their bounds."""
        lower, upper = bounds
        read: dict[Cell, tuple[float, str]] = {}
        unread: dict[Cell, tuple[str, str]] = {}
        for cell in dict.fromkeys(self.cells):
            try:
                read[cell] = self.spelling.grade(cell, bounds, decimal)
            except UnreadableError as error:
                unread[cell] = error.args
        if first := next(iter(unread.values()), None):
            self._stop_at([unread.get(cell) == first for cell in self.cells], *first)
        values = np.array([read[cell][0] for cell in self.cells], dtype=float)
        self._check_units(np.array([read[cell][1] for cell in self.cells]), upper)
        if hides_percent and upper > 1:
            advice = "This format gives 85% as 0.85. Save the sheet as .xlsx or .csv"
            self._stop_at((values > 0) & (values < 1), "a number below 1", advice)

        beyond = (values < lower) | (values > upper)
        if self.rules.outside == "stop":
            check_outside(
                beyond, np.count_nonzero(~np.isnan(values)), bounds, self._what, self.rows
            )
        if self.rules.outside == "drop":
            self.dropped.update(dict.fromkeys(self._where(beyond), OUTSIDE))
        elif beyond.any():
            where = some_rows(self._where(beyond))
            self.notes.append(f"{self._what} was clipped to ({lower:g}, {upper:g}) in {where}")
        return values.clip(lower, upper)

    def categories(self, allowed: list[Any]) -> pd.Categorical:
        """Return the categories."""
        lookup = Lookup(allowed)
        places = {cell: lookup.place(cell) for cell in dict.fromkeys(self.cells)}
        strangers = {cell for cell, place in places.items() if place < 0}
        places |= {cell: lookup.place(unmarked(cell)) for cell in strangers}
        unlisted = {c for c in strangers if places[c] < 0 and not self.spelling.is_blank(c)}
        damaged = set(filter(lookup.might_hold, unlisted))
        stop_at_lost_digits(np.array([c in damaged for c in self.cells]), self._what, self.rows)
        advice = "Correct the cell, or empty it to count the student in no category"
        if len(allowed) == 2 and not any(isinstance(item, str) for item in allowed):
            advice += f". For bounds, write a tuple: {tuple(allowed)}"
        elif not all(key(cell).isascii() for cell in unlisted):
            advice += ". If it looks garbled, check encoding"
        self._drop_or_stop([cell in unlisted for cell in self.cells], UNLISTED, advice)

        codes = np.array([places[cell] for cell in self.cells])
        empty = np.array([not key(cell) for cell in self.cells]) & (codes < 0)
        filled = codes[~empty]
        once_each = codes[0] >= 0 and len(set(filled)) == len(filled) < empty.sum()
        if once_each and "" not in self.spelling.words:
            advice = (
                "If one cell stands for the rows below it, as a merged cell does, copy it into "
                "each of them. If those students have no category, pass missing=['']"
            )
            self._stop_at(empty, "nothing", advice)
        return pd.Categorical.from_codes(codes, categories=allowed)

    def check_identifiers(self) -> None:
        """Refuse a student with two rows, however her identifier is spelled in them."""
        cells = list(map(unmarked, self.cells))
        stop_at_lost_digits(np.array(list(map(lost_digits, cells))), self._what, self.rows)
        students = [None if key(cell) in BLANK else spell(cell) for cell in cells]
        advice = "Fill it in, or choose as student_id a column that every student has"
        self._drop_or_stop([student is None for student in students], UNIDENTIFIED, advice)
        counts = Counter(students)
        advice = (
            "The guarantee needs one row for each student: remove or merge the duplicate. If they "
            "are two students, choose another column as student_id"
        )
        twice = [student is not None and counts[student] > 1 for student in students]
        self._stop_at(twice, "an identifier that appears twice or more", advice)

    def _check_units(self, units: np.ndarray, upper: float) -> None:
        """Refuse a column whose cells aren't on one scale. Out of 100, a percent is a point."""
        found = set(units) - {""}
        percent = "percent" in found and upper != 100
        if len(found) > 1 and (percent or {"points", "fraction"} <= found):
            advice = (
                "The column mixes percentages or fractions with points: write each as points out "
                f"of {upper:g}"
            )
            odd = units == ("percent" if percent else "fraction")
            self._stop_at(odd, "a percentage" if percent else "a fraction", advice)
        if percent and upper < 100:
            advice = "A percentage is read as it is shown, so give the column the bounds (0, 100)"
            self._stop_at(units == "percent", "a percentage", advice)
        if "fraction" in found:
            where = some_rows(self._where(units == "fraction"))
            self.notes.append(f"{self._what} was scaled to be out of {upper:g} in {where}")

    @property
    def _what(self) -> str:
        return f"column {self.name!r}"

    def _where(self, chosen: Any) -> list[int]:
        return [self.rows[i] for i in np.flatnonzero(chosen)]

    def _stop_at(self, chosen: Any, problem: str, advice: str) -> None:
        stop_at(np.asarray(chosen), self._what, problem, advice, self.rows)

    def _drop_or_stop(self, chosen: list[bool], problem: str, advice: str) -> None:
        if self.rules.unlisted == "stop":
            ways = "If the row is not a student, add it to skip=. unlisted='drop' leaves it out"
            self._stop_at(chosen, problem, f"{advice}. {ways}")
        self.dropped.update(dict.fromkeys(self._where(chosen), problem))
