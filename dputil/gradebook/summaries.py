"""Compare a row's numbers, and its place, with those of the ordinary rows around it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import groupby, pairwise

import numpy as np

from dputil.gradebook.labels import PREVIEW, TEST_STUDENT
from dputil.gradebook.layout import EMPTY, Record
from dputil.sheets.cells import key, rough_number

_FOOTER = 6  # rows at the end of a list that may be totals under a label like any name


class Numbers:
    """The grades of the ordinary rows, in each group that a row of totals might describe."""

    def __init__(
        self,
        records: list[Record],
        odd: set[Record],
        bounds: dict[str, tuple[float, float]],
        categorical: list[str],
    ) -> None:
        self.bounds, self.categorical = bounds, categorical
        self.rows = [record for record in records if not record.reason and record not in odd]
        self.numbers = np.array([record.number for record in self.rows], dtype=int)
        self.values = self._grades(self.rows)
        # A run is a stretch of students with no heading, label or odd row among them.
        filled = (record for record in records if record.reason != EMPTY)
        stretches = groupby(filled, lambda record: not record.reason and record not in odd)
        lengths = [len(list(run)) for ordinary, run in stretches if ordinary]
        self.runs = np.repeat(np.arange(len(lengths)), lengths)
        self.ends = np.cumsum(lengths)
        self.blocks = np.array([record.block.header.number for record in self.rows], dtype=int)
        self.sections = {
            name: np.array([hash(record.cell(name)) for record in self.rows])
            for name in categorical
        }
        self.cuts = self._section_ends()
        self.whole = (np.nan_to_num(self.values) % 1 == 0).all(axis=0)
        # A stretch ends at an empty or a skipped row, but not at an odd one or a test student.
        self.stretch: dict[Record, int] = {}
        start = last = -1
        for record in records:
            if record.reason in (None, PREVIEW, TEST_STUDENT):
                start = start if record.number == last + 1 else record.number
                self.stretch[record], last = start, record.number

    def _section_ends(self) -> list[int]:
        """Return where each section ends, in the columns by which the rows are sorted."""
        ends: list[int] = []
        for name in self.categorical:
            filled = [(text, i) for i, row in enumerate(self.rows) if (text := key(row.cell(name)))]
            changes = [i for (before, _), (text, i) in pairwise(filled) if text != before]
            if len(changes) < len({text for text, _ in filled}):
                ends += changes
        return ends

    def is_at_an_edge(self, record: Record) -> bool:
        """Return whether a row is above or below a group of ordinary rows, and not among them."""
        after = int(np.searchsorted(self.numbers, record.number))
        near = [self.stretch[row] for row in self.rows[max(after - 1, 0) : after + 1]]
        return near != [self.stretch[record]] * 2 or after in self.cuts

    def is_unlike_a_grade(self, record: Record) -> bool:
        """Return whether a row has a fraction among whole numbers, or one above the bounds."""
        own, uppers = self._grades([record])[0], [upper for _, upper in self.bounds.values()]
        return bool(((own % 1 > 0) & self.whole | (own > uppers)).any())

    def _grades(self, rows: list[Record]) -> np.ndarray:
        grades = [[rough_number(record.cell(name)) for name in self.bounds] for record in rows]
        return np.array(grades, dtype=float).reshape(len(rows), len(self.bounds))

    def _groups(self, record: Record) -> Iterator[np.ndarray]:
        yield self.values
        yield self.values[self.blocks == record.block.header.number]
        after = int(np.searchsorted(self.numbers, record.number))
        for run in self.runs[max(after - 1, 0) : after + 1]:
            yield self.values[self.runs == run]
        for name, sections in self.sections.items():
            yield self.values[sections == hash(record.cell(name))]

    def repeated_by(self, record: Record) -> str | None:
        """Name a statistic of the other rows that one of this row's numbers repeats."""
        own = self._grades([record])[0]
        for group in self._groups(record):
            for value, column in zip(own, group.T, strict=True):
                for name, statistic in _statistics(column):
                    if abs(value - statistic) <= _rounding(value):
                        return f"their {name}"
        full = len(self.rows) and any(own == [upper for _, upper in self.bounds.values()])
        return "the highest possible grade" if full else None

    def repeated_throughout(
        self, record: Record, among: Collection[str] | None = None
    ) -> str | None:
        """Name a statistic of two or more other rows that each of this row's numbers repeats."""
        own = self._grades([record])[0]
        filled = np.isfinite(own)
        for group in self._groups(record):
            matches = [
                [name for name, found in _statistics(column) if abs(x - found) <= _rounding(x)]
                for x, column in zip(own[filled], group.T[filled], strict=True)
            ]
            for name in matches[0] if matches and len(group) > 1 else ():
                if all(name in match for match in matches) and (among is None or name in among):
                    return f"their {name}"
        heads = among is None and len(self.rows) > 1 and record.number < self.numbers[0]
        return "the highest possible grade" if heads and self._is_full(own) else None

    def _is_full(self, grades: np.ndarray) -> bool:
        return bool(self.bounds) and all(grades == [upper for _, upper in self.bounds.values()])

    def footers(self) -> list[Record]:
        """Return the ordinary rows at either end of a group that hold a statistic of the rest."""
        found: set[int] = set()
        runs = [0, *self.ends] if self.bounds else []
        whole = set(pairwise(runs))
        for start, end in whole | set(pairwise(sorted({*runs, *self.cuts}))):
            loosely = (start, end) in whole
            for cut in range(max(start + 2, end - _FOOTER), end):
                summary = _summarizes(self.values[cut:end], self.values[start:cut], loosely)
                # The mean of just two grades is often some later student's too.
                found.update(cut + np.flatnonzero(summary[: 1 if cut == start + 2 else None]))
            first, rest = self.values[start : start + 1], self.values[start + 1 : end]
            if len(rest) > 2 and _summarizes(first, rest, loosely=False)[0]:
                found.add(start)
        if self.rows and self._is_full(self.values[0]):
            found.add(0)  # the points possible, perhaps
        return [self.rows[i] for i in sorted(found)]

    def stragglers(self, footers: list[Record]) -> list[Record]:
        """Return the last few rows, if a gap, a skipped row or a footer is just above them."""
        for i in range(len(self.rows) - 1, max(len(self.rows) - _FOOTER - 1, 0), -1):
            before, row = self.rows[i - 1], self.rows[i]
            if row.block is not before.block or row in footers:
                break
            if self.stretch[before] != self.stretch[row] or before in footers:
                return self.rows[i:] if i >= len(self.rows) - i else []
        return []


def _summarizes(rows: np.ndarray, others: np.ndarray, loosely: bool) -> np.ndarray:
    """Return which of ``rows`` hold a statistic of ``others`` in each column that they fill."""
    filled, total = np.isfinite(rows), np.nansum(others, axis=0)
    mean = total / np.maximum(np.isfinite(others).sum(axis=0), 1)
    same = (np.abs(rows - mean) <= 0.0501) | (np.abs(rows - total) <= 0.0501)
    if loosely and len(others) > 2:
        median = np.ma.median(np.ma.masked_invalid(others), axis=0).filled(np.nan)
        near = (rows == np.fmax.reduce(others)) | (rows == np.fmin.reduce(others))
        near |= (rows == median) | (rows % 1 == 0) & (np.abs(rows - mean) <= 0.5)
        # Students often hold these, so they count only if no other student follows.
        same |= near & ((same | near) == filled).all()
    varied = (np.abs(others - mean) > 0.1).any()
    return (same == filled).all(axis=1) & filled.any(axis=1) & varied


def _statistics(column: np.ndarray) -> list[tuple[str, float]]:
    grades = column[~np.isnan(column)]
    if not len(grades):
        return []
    values, counts = np.unique(grades, return_counts=True)
    spreads = [grades.std(ddof=ddof) for ddof in range(min(2, len(grades)))]
    low, median, high = np.percentile(grades, [25, 50, 75])
    return [
        ("mean", grades.mean()),
        ("sum", grades.sum()),
        ("maximum", values[-1]),
        ("minimum", values[0]),
        ("median", median),
        ("mean", grades.sum() / len(column)),  # with a missing grade as zero
        ("count", len(grades)),
        ("count", len(column)),
        *(("standard deviation", spread) for spread in spreads),
        *(("variance", spread**2) for spread in spreads),
        ("range", values[-1] - values[0]),
        ("quartile", low),
        ("quartile", high),
        *([("most common grade", values[counts.argmax()])] if counts.max() > 1 else []),
    ]


def _rounding(value: float) -> float:
    """Return how far a statistic may be from a number that shows it rounded."""
    digits = next((digits for digits in range(3) if round(value, digits) == value), 3)
    return 0.5 * 10.0**-digits + 1e-9
