"""Everything about a report that is public, fixed before any grade is looked at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dputil import tables
from dputil.core.bounds import chosen_among
from dputil.core.cautions import warn
from dputil.core.checks import check_count, check_epsilon, split_epsilon
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.ledger import with_bounds
from dputil.core.noise import check_noise
from dputil.core.saving import Saveable
from dputil.core.schema import Schema, split_schema
from dputil.tables.strategy import STEPS

MAX_BINS = 100
PARTS = ["histogram", "means", "sections"]
BIN, SECTION, MEAN = "bin", "section", "mean of {}"
"""The columns of the tables that a report measures."""


@stored_as("report.Plan")
@dataclass(frozen=True)
class Plan(Saveable):
    """What a report will show, and how its one budget is divided.

    Parameters
    ----------
    columns
        The public schema, as for :func:`dputil.gradebook.read`. Each numeric column gets a mean. A
        column of categories other than ``sections`` is not reported, and gets a warning.
    epsilon
        The budget of the whole report, for adding or removing one student.
    grade
        The numeric column whose histogram is shown, and on which sections are compared.
    sections
        The column of categories to compare, or ``None`` for no comparison.
    bins
        A number of equal bins, or their edges from the lower bound to the upper. A grade on an
        edge goes in the bin above it, except that the last bin includes the upper bound.
    split
        The weights of the histogram, the means and the comparison in the budget. With no
        comparison, the other two divide it all. With few sections, the share of ``grade``'s mean
        is spent on the comparison's table, which makes both more accurate.
    max_rows
        The rows of one student that the noise allows for. A release sets it from its own
        ``max_rows``, so give it here only to preview that release.

    Examples
    --------
    >>> plan = Plan({"Final": (0, 100), "Section": ["A", "B"]}, 1.0, "Final", "Section")
    >>> plan.budget.to_dict()
    {'histogram': 0.2, 'means': 0.3, 'sections': 0.5}
    """

    columns: Schema
    epsilon: float
    grade: str
    sections: str | None = None
    _: KW_ONLY
    bins: int | Sequence[float] = 5
    split: tuple[float, float, float] = (0.2, 0.3, 0.5)
    max_rows: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "epsilon", check_epsilon(self.epsilon))
        object.__setattr__(self, "max_rows", check_count(self.max_rows, "max_rows"))
        bounds, categories = split_schema(self.columns)
        if self.grade not in list(bounds):
            raise ValueError(
                f"grade must be one of the columns with bounds, {list(bounds)}, not {self.grade!r}."
                " Write bounds as a tuple, such as (0, 100)"
            )
        if self.sections not in [None, *categories]:
            raise ValueError(
                f"sections must be None or one of the columns with categories, {list(categories)},"
                f" not {self.sections!r}"
            )
        split_epsilon(self.epsilon, self.split, PARTS)
        # Keep copies, so that a later change to the caller's lists can't relabel a release.
        checked = {**bounds, **categories}
        object.__setattr__(self, "columns", {name: checked[name] for name in self.columns})
        object.__setattr__(self, "split", tuple(map(float, self.split)))
        object.__setattr__(self, "bins", _check_bins(self.bins, bounds[self.grade]))
        for part, epsilon in self.budget.items():
            steps = (len(bounds) if part == "means" else 1) * self.max_rows * STEPS
            check_noise(epsilon, steps, "epsilon and split must leave each part")
        if self.guarantee.neighbors == "replace":
            raise ValueError("a report is for add/remove neighbors: choose its bounds under those")
        if unused := [name for name in categories if name != self.sections]:
            warn(
                f"the report will show nothing about {unused}: it compares only the one column of "
                f"categories that sections= names, here {self.sections!r}. Take the rest out of "
                "columns"
            )

    def for_rows(self, max_rows: int) -> Plan:
        """Return this plan, with noise for that many rows of each student."""
        if max_rows == self.max_rows:
            return self
        columns = {n: v for n, v in self.columns.items() if n in self.bounds or n == self.sections}
        return replace(self, columns=columns, max_rows=max_rows)

    @property
    def guarantee(self) -> Guarantee:
        """What a release of this plan will promise, given ``student=`` and no seed."""
        own = Guarantee(self.epsilon, public="the plan")
        return with_bounds(own, chosen_among(self.bounds.values()))

    @property
    def bounds(self) -> dict[str, tuple[float, float]]:
        """The bounds of each numeric column."""
        return split_schema(self.columns)[0]

    @property
    def section_names(self) -> list[Any]:
        """The sections that are compared."""
        return list(self.columns[self.sections]) if self.sections else []

    @property
    def edges(self) -> np.ndarray:
        """The edges of the histogram's bins."""
        if not isinstance(self.bins, int):
            return np.array(self.bins)
        lower, upper = self.bounds[self.grade]
        # Dividing last gives the edge 0.6, where linspace gives 0.6000000000000001.
        steps = np.arange(self.bins + 1)
        return (lower * steps[::-1] + upper * steps) / self.bins

    @property
    def budget(self) -> pd.Series:
        """The ε of each part of the report. They add up to ``epsilon``."""
        parts = PARTS[: 3 if self.sections else 2]
        shares = split_epsilon(self.epsilon, self.split[: len(parts)], parts)
        return pd.Series(shares, name="epsilon")

    @property
    def joint(self) -> bool:
        """Whether the ε for the mean of ``grade`` goes to the sections' table, which gives it too.

        With K sections and a row for no section, the mean's precision is then (s + m)² / (K + 1),
        against s² / (K + 1) + m². With few sections that is better for the mean as well.
        """
        for_mean = self.split[1] / len(self.bounds)
        return bool(self.sections) and len(self.section_names) * for_mean <= 2 * self.split[2]

    def as_tables(self) -> tables.Plan:
        """Return the tables that are measured for this report.

        The last bin is for students with no grade. The last section is for those with no section,
        and for those with no grade too, who are thus counted in one noisy cell.
        """
        means = {MEAN.format(name): ends for name, ends in self.bounds.items()}
        columns: dict[str, Any] = {BIN: range(len(self.edges)), **means}
        weights: dict[tuple[str, ...], float] = {(BIN,): self.split[0]}
        # A student is in the table of every mean, so they divide their budget. Sections don't.
        weights |= {(name,): self.split[1] / len(means) for name in means}
        if self.sections:
            grade, columns[SECTION] = MEAN.format(self.grade), range(len(self.section_names) + 1)
            weights[SECTION, grade] = self.split[2] + (weights.pop((grade,)) if self.joint else 0)
        plan = tables.Plan(columns, self.epsilon, list(weights), measure=weights)
        return plan.for_rows(self.max_rows)

    @classmethod
    def _from_parts(cls, **settings: Any) -> Plan:
        plan = cls.__new__(cls)  # It was checked, and any warning was given, when it was made.
        vars(plan).update(settings)
        return plan


def _check_bins(bins: Any, bounds: tuple[float, float]) -> int | tuple[float, ...]:
    if np.ndim(bins) == 0:
        if check_count(bins, "bins", minimum=2) > MAX_BINS:
            raise ValueError(f"bins must be at most {MAX_BINS}, not {bins}")
        return int(bins)
    edges = tuple(bins)
    if not (
        3 <= len(edges) <= MAX_BINS + 1
        and all(isinstance(edge, Real) for edge in edges)
        and (edges[0], edges[-1]) == bounds
        and np.all(np.diff(edges) > 0)
    ):
        raise ValueError(
            f"bins must be 3 to {MAX_BINS + 1} edges that rise from the grade's lower bound, "
            f"{bounds[0]:g}, to its upper bound, {bounds[1]:g}, not {bins!r}"
        )
    return tuple(map(float, edges))
