"""Whose row is it, and which of her rows stay? Each student's choice is independent of the rest."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd

from dputil.core.inputs import column_of, stop_at, stop_at_lost_digits
from dputil.core.spelling import distinct, lost_digits, spell


def number_students(identifiers: pd.Series, what: str) -> tuple[np.ndarray, pd.Index]:
    """Return each row's student as a number from 0, or -1, and the students in that order.

    >>> owners, students = number_students(pd.Series([7, "007", "Mei ", None, "mei"]), "id")
    >>> owners.tolist(), students.tolist()
    ([0, 0, 1, -1, 1], [7, 'mei'])
    """
    if identifiers.dtype.kind in "iu":
        return pd.factorize(identifiers)
    rows, written = distinct(identifiers)
    stop_at_lost_digits(np.array(list(map(lost_digits, written)), dtype=bool)[rows], what)
    numbers: dict[Hashable, int] = {None: -1}
    same = [numbers.setdefault(spell(value), len(numbers) - 1) for value in written]
    return np.array(same, dtype=np.intp)[rows], pd.Index(list(numbers)[1:], dtype=object)


def owners_of(frame: pd.DataFrame, student: Hashable, name: str) -> tuple[np.ndarray, pd.Index]:
    """Number the students of a frame in which every row must have one."""
    what = f"column {student!r}"
    owners, students = number_students(column_of(frame, student, name), what)
    stop_at(owners < 0, what, "no identifier", "Correct those rows, or leave them out")
    return owners, students


def keep_at_most(owners: np.ndarray, cap: int, rng: np.random.Generator) -> np.ndarray:
    """Return a mask that keeps at most ``cap`` rows of each owner, chosen uniformly at random.

    >>> int(keep_at_most(np.array([0, 0, 0, 1]), 2, np.random.default_rng(0)).sum())
    3
    """
    rows = len(owners)
    shuffled = rng.permutation(rows)
    # Sort the shuffled rows by owner, and then by turn. One number holds both, which is quicker.
    owner, turn = np.divmod(np.sort(owners[shuffled] * np.int64(rows) + np.arange(rows)), rows)
    # A row is over the cap if the row that stands `cap` places before it has the same owner.
    over = turn[cap:][owner[cap:] == owner[:-cap]]
    keep = np.ones(rows, dtype=bool)
    keep[shuffled[over]] = False
    return keep
