"""The one step through which every central release reads its records, before it charges.

Each row is read by itself, so no student changes how another is read. What doesn't fit stops the
call, unless the caller gave a rule for it:

=============================================  ==========================================
what is found                                  the rule that goes on
=============================================  ==========================================
a value that is not in the public list         ``unlisted="drop"``
a row with no identifier                       ``unlisted="drop"``
over 1% of a column outside its bounds         ``outside="clip"`` or ``outside="drop"``
a word among numbers                           ``unlisted="drop"`` or ``outside="drop"``
a second row of one student                    ``max_rows=k``
an identifier or label that has lost digits    none: read the column as text
text such as 4/1/2026 or 1,250                 none: convert the column
=============================================  ==========================================

``"drop"`` leaves the whole row out. ``max_rows=k`` keeps k of a student's rows at random, and the
mechanism then spends ε/k on each row. Up to 1% of a column is clipped with no rule.

The guarantee is about the frame as it is passed. A step before it that looks at several students,
such as a rank or a curve, is not covered.

Whether a call stops depends on the records, so it is not private. Whoever makes the call holds the
records already. Where others can see whether it stopped, give every rule in advance.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from dputil.core import verdicts as v
from dputil.core.bounds import Bounds, chosen_among
from dputil.core.capping import keep_at_most, number_students
from dputil.core.categories import Lookup, Values
from dputil.core.checks import check_choice, check_count
from dputil.core.guarantee import Guarantee, counted
from dputil.core.inputs import (
    Alike,
    check_frame,
    column_of,
    count_rows,
    read_numbers,
    stop_at,
    stop_at_commas,
    stop_at_lost_digits,
)
from dputil.core.ledger import Ledger, charge
from dputil.core.spelling import distinct

Unlisted = Literal["stop", "drop"]
Outside = Literal["stop", "clip", "drop"]
Missing = Literal["keep", "drop", "stop"]

MOST_OUTSIDE = 0.01
"""The share of a column that is clipped with no rule. More suggests a wrong scale, or a code."""


@dataclass(frozen=True)
class Rules:
    """The column that says whose row it is, and what to do with rows that don't fit. All public."""

    student: Hashable | None = None
    unlisted: Unlisted = "stop"
    outside: Outside = "stop"
    max_rows: int | None = None

    def __post_init__(self) -> None:
        check_choice(self.unlisted, "unlisted", ("stop", "drop"))
        check_choice(self.outside, "outside", ("stop", "clip", "drop"))
        if not isinstance(self.student, Hashable):
            raise ValueError("student must be the name of the column of identifiers")
        if self.max_rows is not None:
            object.__setattr__(self, "max_rows", check_count(self.max_rows, "max_rows"))
            if self.student is None:
                raise ValueError("max_rows needs student=, the column that says whose row it is")


class Reader:
    """Reads the columns of some rows, one at a time. ``kept`` marks the rows that no rule dropped.

    ``what`` names a column in errors. With ``alike``, each row stands for that many.
    """

    def __init__(self, size: int, rules: Rules, alike: Alike | None = None) -> None:
        self.rules, self.kept, self.alike = rules, np.ones(size, dtype=bool), alike

    def numbers(self, values: Any, bounds: tuple[float, float], what: str) -> np.ndarray:
        """Return the numbers within their bounds, with NaN for those that are missing."""
        numbers, words = read_numbers(values, what)
        self.judge_numbers(v.of_numbers(numbers, words, bounds), bounds, what)
        return numbers.clip(*bounds)

    def judge_numbers(self, verdicts: np.ndarray, bounds: tuple[float, float], what: str) -> None:
        """Stop at the numbers that don't fit, or drop their rows."""
        stop_at_commas(verdicts == v.UNCLEAR, what, self.alike)
        words, beyond = verdicts == v.WORD, verdicts == v.OUTSIDE
        if "drop" not in (self.rules.unlisted, self.rules.outside):
            advice = "Correct them, or pass outside='drop' to leave those rows out"
            stop_at(words, what, "something that is not a number", advice, self.alike)
        self.kept &= ~words
        if self.rules.outside == "drop":
            self.kept &= ~beyond
        elif self.rules.outside == "stop":
            values = count_rows(self.kept & (verdicts != v.MISSING), self.alike)
            check_outside(beyond & self.kept, values, v.limits_of(bounds), what, self.alike)
            clipped = self.kept & (beyond | (verdicts == v.CLIPPED))
            if count_rows(clipped, self.alike) > values / 2:
                advice = "Were they chosen for another column? To go on, pass outside='clip'"
                stop_at(clipped, what, "a value outside the chosen bounds", advice, self.alike)

    def codes(
        self, values: pd.Series | pd.Index, categories: Values, what: str, missing: Missing = "keep"
    ) -> np.ndarray:
        """Return each value's place in a public list, or -1 where it has none."""
        rows, written = distinct(values)
        lookup = Lookup(categories)
        found = v.of_listed(written, lookup)
        self.judge_listed(
            found[rows], bool(set(lookup.read_as_missing) - set(found)), what, missing
        )
        return found.clip(min=-1)[rows]

    def judge_listed(self, verdicts: np.ndarray, lost: bool, what: str, missing: Missing) -> None:
        """Stop at the labels that a public list lacks, or drop their rows.

        ``lost`` says that the list has a word such as "None", which no row has.
        """
        # No rule may drop these: it can take just one other row to make pandas leave them so.
        stop_at_lost_digits(verdicts == v.DAMAGED, what, self.alike)
        advice = "Convert the column with pd.to_datetime, and state its format"
        problem = "a date that does not start with its year"
        stop_at(verdicts == v.DATED, what, problem, advice, self.alike)
        absent = verdicts == v.MISSING
        if self.rules.unlisted == "stop" and lost:
            advice = (
                "pandas reads a listed word such as 'None' as missing: read the file with "
                "keep_default_na=False. If these rows do lack a value, pass unlisted='drop'"
            )
            stop_at(absent, what, "a missing value", advice, self.alike)
        self.unlisted(verdicts == v.UNLISTED, what)
        if missing == "stop":
            self.unlisted(absent, what, "a missing value")

    def judge_found(self, verdicts: np.ndarray, what: str) -> None:
        """Stop at the values that can't be labels, where there is no public list."""
        stop_at_lost_digits(verdicts == v.DAMAGED, what, self.alike)
        if self.rules.unlisted == "stop":
            problem = "a value that is not text, a number or a date"
            advice = "Pass a domain, or convert the column to text"
            stop_at(verdicts == v.NO_LABEL, what, problem, advice, self.alike)

    def owners(self, frame: pd.DataFrame, name: str) -> tuple[np.ndarray, pd.Index]:
        """Return each row's student as a number from 0, or -1, and the students in that order."""
        what = f"column {self.rules.student!r}"
        owners, students = number_students(column_of(frame, self.rules.student, name), what)
        self.unlisted(owners < 0, what, "no identifier")
        return owners, students

    def unlisted(
        self, rows: np.ndarray, what: str, problem: str = "a value that is not in the public list"
    ) -> None:
        """Drop these rows if the rules say so, and stop at them if not."""
        if self.rules.unlisted == "stop":
            advice = "Correct the records, or pass unlisted='drop' to leave those rows out"
            stop_at(rows, what, problem, advice, self.alike)
        self.kept &= ~rows

    def identify(self, frame: pd.DataFrame, name: str) -> np.ndarray | None:
        """Return each row's student, if the rules name them. With no cap, stop at a second row."""
        if self.rules.student is None:
            return None
        owners, _ = self.owners(frame, name)
        if self.rules.max_rows is None:
            again = pd.Index(owners).duplicated() & (owners >= 0)
            stop_at_second_rows(again, f"column {self.rules.student!r}")
        return owners

    def records(
        self,
        columns: Mapping[Any, np.ndarray],
        owners: np.ndarray | None,
        bounds: Iterable[tuple[float, float]],
        rng: np.random.Generator,
    ) -> Records:
        """Return the kept rows of the columns that were read, within each student's cap."""
        rows, cap = np.flatnonzero(self.kept), self.rules.max_rows
        if owners is not None and cap and np.bincount(owners[rows]).max(initial=0) > cap:
            rows = rows[keep_at_most(owners[rows], cap, rng)]
        kept = {column: read[rows] for column, read in columns.items()}
        return Records(kept, rows, self.rules, chosen_among(bounds))


def stop_at_second_rows(again: np.ndarray, what: str, rows: Any = None) -> None:
    """Refuse a student's further rows, where no cap allows for them."""
    advice = (
        "The guarantee needs one row for each student. Combine her rows, or pass "
        "max_rows=k to keep k of them, with k times the noise"
    )
    stop_at(again, what, "the identifier of an earlier row", advice, rows)


def check_outside(
    beyond: np.ndarray, values: int, bounds: tuple[float, float], what: str, rows: Any = None
) -> None:
    """Stop if too many of a column's ``values`` lie ``beyond`` its bounds."""
    if count_rows(beyond, rows) > MOST_OUTSIDE * values:
        problem = f"a value outside the bounds ({bounds[0]:g}, {bounds[1]:g})"
        advice = (
            f"That is over {MOST_OUTSIDE:.0%} of its values. Check the scale, and look for a code "
            "that means 'missing'. To go on, pass outside='clip' or outside='drop'"
        )
        stop_at(beyond, what, problem, advice, rows)


@dataclass(frozen=True, eq=False, repr=False)
class Records:
    """The rows that a release may use. They are as secret as the frame.

    ``records[name]`` is a column: numbers within their bounds, or places in its list of categories.
    A missing value is NaN or -1. ``rows`` holds their positions in the frame.
    """

    columns: dict[Any, np.ndarray]
    rows: np.ndarray
    rules: Rules
    chosen: list[Bounds]

    def __getitem__(self, name: Hashable) -> np.ndarray:
        return self.columns[name]

    @property
    def max_rows(self) -> int:
        """The most rows of one student. A mechanism for one row must run at ε divided by this."""
        return self.rules.max_rows or 1

    def claim(self, guarantee: Guarantee) -> Guarantee:
        """Return a mechanism's guarantee, with the unit and the cap that these records bear out."""
        k = self.rules.max_rows
        caps = f"at most {counted(k, 'row')} of each student" if k else ""
        return replace(
            guarantee, unit="row" if self.rules.student is None else "student", caps=caps
        )

    def charge(self, ledger: Ledger | None, what: str, guarantee: Guarantee) -> Guarantee:
        """Pay for a release from these records, and return all that its result promises."""
        return charge(ledger, what, self.claim(guarantee), self.chosen)


def admit(
    frame: pd.DataFrame,
    bounds: Mapping[Any, tuple[float, float]],
    categories: Mapping[Any, Values],
    rules: Rules,
    rng: np.random.Generator,
    *,
    missing: Missing = "keep",
    name: str = "frame",
) -> Records:
    """Read the named columns of a frame by the rules, or stop. ``rng`` chooses among one's rows.

    ``missing="drop"`` leaves out each row that lacks a value. ``"stop"`` treats a missing category
    as unlisted, for a mechanism that has no cell for it.

    >>> frame = pd.DataFrame({"club": ["Art ", "chess", "go"], "score": ["61", None, 70]})
    >>> rules, rng = Rules(unlisted="drop"), np.random.default_rng(0)
    >>> admit(frame, {"score": (0, 100)}, {"club": ["art", "chess"]}, rules, rng).columns
    {'club': array([0, 1]), 'score': array([61., nan])}
    """
    reader, columns = Reader(len(check_frame(frame, name)), rules), {}
    owners = reader.identify(frame, name)
    for column, listed in categories.items():
        values = column_of(frame, column, name)
        columns[column] = reader.codes(values, listed, f"column {column!r}", missing)
    for column, ends in bounds.items():
        columns[column] = reader.numbers(column_of(frame, column, name), ends, f"column {column!r}")
    if missing == "drop":
        for column, read in columns.items():
            reader.kept &= ~np.isnan(read) if column in bounds else read >= 0
    return reader.records(columns, owners, bounds.values(), rng)
