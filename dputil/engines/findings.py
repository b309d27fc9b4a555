"""From the verdicts on all rows to a stop, or to a report for whoever holds the records."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core import verdicts as v
from dputil.core.categories import Lookup
from dputil.core.inputs import Alike, count_rows, stop_at_lost_digits
from dputil.core.intake import Missing, Reader, stop_at_second_rows
from dputil.engines.request import Request

_PROBLEMS = {
    "missing": [v.MISSING],
    "unlisted": [v.UNLISTED],
    "outside": [v.OUTSIDE, v.CLIPPED],
    "unreadable": [v.DAMAGED, v.DATED, v.NO_LABEL, v.WORD, v.UNCLEAR],
}


@dataclass(frozen=True, eq=False)
class Findings:
    """What the intake finds. It is exact, so it is **as secret as the records**.

    Caps or bounds that are tuned to it are no longer public, and the guarantee does not cover that.
    """

    rows: int
    """The number of rows."""
    columns: pd.DataFrame
    """Each column's rows that are ``missing``, ``unlisted``, ``outside`` or ``unreadable``."""
    stop: str | None
    """The message with which a release would stop, if it would."""
    usable_rows: int
    """The rows that are left for the caps, once those that don't fit are dropped."""
    students: int
    """The students who have a usable row. With no ``student``, each row is one."""
    rows_kept: float
    """The share of the usable rows that the caps keep, on average."""
    students_whole: float
    """The share of the students who lose no row to the caps."""


def usable(rows: Any, request: Request, everyone: Any) -> Any:
    """Mark the rows that no rule drops, in a frame of verdicts or in a query for them."""
    marks = everyone
    for name in ["who_is", *request.labels, "group_is"]:
        if name in rows.columns:
            marks = marks & (rows[name] >= 0)
    allowed = [v.FITS, v.CLIPPED]
    allowed += [v.OUTSIDE] * (request.rules.outside != "drop") + [v.MISSING] * (not request.log)
    for name in request.numbers:
        marks = marks & rows[f"{name}_is"].isin(allowed)
    return marks


@dataclass(frozen=True, eq=False, repr=False)
class Census:
    """The ``verdicts`` on each row, or on each set of rows that are ``alike``.

    ``seen`` has the codes that occur in each column of labels. ``repeats`` marks or counts the rows
    whose student has an earlier one.
    """

    verdicts: pd.DataFrame
    seen: dict[str, set[int]]
    alike: Alike | None
    repeats: np.ndarray | int

    def judge(self, request: Request) -> None:
        """Stop where a release from a frame would, and in the same order."""
        reader = Reader(len(self.verdicts), request.rules, self.alike)
        verdicts = {name: column.to_numpy() for name, column in self.verdicts.items()}
        if request.named:
            what = f"column {request.rules.student!r}"
            stop_at_lost_digits(verdicts["who_is"] == v.DAMAGED, what, self.alike)
            reader.unlisted(verdicts["who_is"] == v.MISSING, what, "no identifier")
            if isinstance(self.repeats, int):
                stop_at_second_rows(np.array([True]), what, Alike(np.array([self.repeats])))
            else:
                stop_at_second_rows(self.repeats, what)
        missing: Missing = "keep" if request.log else "stop"
        for name, column in request.labels.items():
            if (listed := request.lists[column]) is None:
                reader.judge_found(verdicts[name], f"column {column!r}")
            else:
                lost = bool(set(Lookup(listed).read_as_missing) - self.seen[name])
                reader.judge_listed(verdicts[name], lost, f"column {column!r}", missing)
        if request.combinations is not None:
            what = f"the combination of {list(request.lists)}"
            reader.unlisted(verdicts["group_is"] == v.UNLISTED, what)
        for name, column in request.numbers.items():
            bounds = request.bounds[column]
            reader.judge_numbers(verdicts[f"{name}_is"], bounds, f"column {column!r}")

    def findings(self, request: Request, kept: tuple[float, int, int] | None) -> Findings:
        """``kept`` has the expected rows within the caps, the students, and the whole ones."""
        try:
            self.judge(request)
            stop = None
        except ValueError as error:
            stop = str(error)
        names = {"who_is": request.rules.student} | request.labels
        names["group_is"] = " and ".join(map(str, request.lists))
        names |= {f"{name}_is": column for name, column in request.numbers.items()}
        names = {name: column for name, column in names.items() if name in self.verdicts}
        counts = [
            [count_rows(np.isin(self.verdicts[name], of), self.alike) for of in _PROBLEMS.values()]
            for name in names
        ]
        index = pd.Index(list(names.values()), name="column", tupleize_cols=False)
        columns = pd.DataFrame(counts, index, list(_PROBLEMS), dtype=np.int64)
        everyone = np.ones(len(self.verdicts), dtype=bool)
        rows = count_rows(np.asarray(usable(self.verdicts, request, everyone)), self.alike)
        within, students, whole = kept or (rows, rows, rows)
        shares = (within / rows, whole / students) if rows and students else (math.nan, math.nan)
        return Findings(count_rows(everyone, self.alike), columns, stop, rows, students, *shares)
