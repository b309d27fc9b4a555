"""A log as whole numbers, and the two caps on it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dputil.core.capping import keep_at_most
from dputil.core.inputs import check_frame, column_of
from dputil.core.intake import Reader, Rules
from dputil.events.groups import Grouping, Label


@dataclass(frozen=True)
class Log:
    """The usable rows. A *pair* is one student in one group, and a group is a place in labels."""

    labels: list[Label]
    pair_of_row: np.ndarray
    student_of_pair: np.ndarray
    group_of_pair: np.ndarray
    values: np.ndarray

    def cap_groups(self, max_groups: int, rng: np.random.Generator) -> np.ndarray:
        """Return a mask of pairs that leaves each student in at most ``max_groups`` groups."""
        return keep_at_most(self.student_of_pair, max_groups, rng)

    def students(self, pairs: np.ndarray) -> np.ndarray:
        """Return each group's number of distinct students, among the kept pairs."""
        return np.bincount(self.group_of_pair[pairs], minlength=len(self.labels))

    def rows(self, pairs: np.ndarray, max_rows: int) -> np.ndarray:
        """Return each group's number of rows, counting at most ``max_rows`` for each kept pair."""
        capped = np.bincount(self.pair_of_row)[pairs].clip(max=max_rows)
        return np.bincount(self.group_of_pair[pairs], capped, len(self.labels))

    def cap_rows(
        self, pairs: np.ndarray, max_rows: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the groups and values of at most ``max_rows`` rows of each kept pair."""
        rows = np.flatnonzero(pairs[self.pair_of_row])
        rows = rows[keep_at_most(self.pair_of_row[rows], max_rows, rng)]
        return self.group_of_pair[self.pair_of_row[rows]], self.values[rows]


def read(
    frame: pd.DataFrame,
    rules: Rules,
    grouping: Grouping,
    measured: tuple[Hashable, tuple[float, float]] | None = None,
) -> Log:
    """Take a log through the intake, and drop the rows with no group or no value.

    ``measured`` is a column of numbers, and its bounds.
    """
    reader, values = Reader(len(check_frame(frame, "log")), rules), np.empty(0)
    owners, _ = reader.owners(frame, "log")
    groups, labels = grouping.read(frame, reader)
    usable = groups >= 0
    if measured is not None:
        name, bounds = measured
        values = reader.numbers(column_of(frame, name, "log"), bounds, f"column {name!r}")
        usable &= ~np.isnan(values)
        values = values[usable & reader.kept]
    usable &= reader.kept
    pair_of_row, pairs = pd.factorize((owners * np.int64(len(labels)) + groups)[usable])
    student_of_pair, group_of_pair = np.divmod(pairs, len(labels))
    return Log(labels, pair_of_row, student_of_pair, group_of_pair, values)
