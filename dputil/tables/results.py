"""Read labeled tables from a release. This is post-processing, so read as many as you like."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.categories import places
from dputil.core.checks import check_choice
from dputil.core.codec import stored_as
from dputil.core.inputs import as_numbers
from dputil.core.interval import COLUMNS
from dputil.core.means import on_scale
from dputil.core.results import Private, attach
from dputil.core.schema import encode
from dputil.tables import intervals
from dputil.tables.estimator import Noisy
from dputil.tables.intervals import Ratio
from dputil.tables.layout import Cells, Names
from dputil.tables.plan import Plan, check_kind

Columns = str | Sequence[str]


@stored_as("tables.Release")
@dataclass(frozen=True, eq=False)
class Release(Private):
    """The noisy tables of one release, with their ``plan`` and ``guarantee``, and nothing else.

    Each method answers for a planned table or a sum of one. It returns a frame with an index level
    for each column, in the order asked, and the columns ``estimate``, ``low``, ``high`` and
    ``drowned``. Each interval is for the true value among these students, so it allows for the
    noise and not for sampling. It holds that value about as often as ``confidence`` says, or more
    often: above about ε = 1.5 for one table, whole-number noise is nearly always 0 or ±1.

    ``drowned`` marks a count that can't be told from zero, and a share, mean or gap about which the
    noise leaves nothing to say. The estimate of such a share, mean or gap is NaN, and its interval
    is the whole scale.
    """

    plan: Plan
    _noisy: Noisy = field(repr=False)

    @property
    def noisy(self) -> Noisy:
        """The measured tables, read-only, with an axis for each trait and then the places."""
        return MappingProxyType({t: np.broadcast_to(x, x.shape) for t, x in self._noisy.items()})

    def counts(self, columns: Columns = (), *, confidence: float = 0.95) -> pd.DataFrame:
        """Return the number of students in each cell.

        The estimates are unbiased and agree across tables, so they can be fractional or negative.
        :func:`round_counts` turns them into whole numbers.
        """
        cells = self.plan.layout.cells(self._groups(columns))
        rows = intervals.counts(self.plan.estimator, self.noisy, cells, confidence)
        drowned = (rows[:, 1] <= 0) & (rows[:, 1] < rows[:, 2])
        return self._frame(cells, rows, confidence, drowned, method="counts", columns=tuple(cells))

    def shares(
        self, column: str, by: Columns = (), *, percent: bool = False, confidence: float = 0.95
    ) -> pd.DataFrame:
        """Return the share, from 0 to 1 or in ``percent``, of each category within each group.

        The index has the levels of ``by``, and then ``column``.
        """
        cells = self.plan.layout.cells(self._groups([*self._groups(by), column]))
        rows = (100 if percent else 1) * self._ratios(Ratio.share(cells, column), confidence)
        asked: dict[str, Any] = {"column": column, "by": self._groups(by), "percent": bool(percent)}
        return self._frame(cells, rows, confidence, method="shares", **asked)

    def means(self, column: str, by: Columns = (), *, confidence: float = 0.95) -> pd.DataFrame:
        """Return each group's mean of a numeric column, after clipping, among those who have it."""
        layout, groups = self.plan.layout, self._groups(by)
        self.plan.check_planned([*groups, column])
        if column not in layout.bounds:
            raise ValueError(f"{column!r} has categories, not bounds: ask for its shares")
        cells = layout.cells(groups)
        rows = on_scale(self._ratios(Ratio.mean(cells, column), confidence), *layout.bounds[column])
        return self._frame(cells, rows, confidence, method="means", column=column, by=groups)

    def gaps(
        self,
        column: str,
        between: str,
        groups: Sequence[Any],
        by: Columns = (),
        *,
        percent: bool = False,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """Return the first group's shares or mean of ``column``, minus the second group's.

        ``groups`` are two categories of the column ``between``, as in
        ``gaps("proficient", "lunch", ["paid", "free"], by="school")``. ``percent`` gives a gap
        between shares in percentage points.
        """
        layout, names = self.plan.layout, self._groups(by)
        self.plan.check_planned([*self._groups([*names, between]), column])
        if between in layout.places and {*names, column} & set(layout.places):
            raise ValueError(f"a gap between two of {between!r} can't be split by a nested column")
        codes = places(pd.Index(layout.categories[between], dtype=object), groups)
        if len(codes) != 2 or codes.min() < 0 or codes[0] == codes[1]:
            raise ValueError(f"groups must be two categories of {between!r}, not {groups!r}")
        ratio = Ratio.mean if column in layout.bounds else Ratio.share
        if column in layout.bounds:
            lower, upper = layout.bounds[column]
            cells, scale = layout.cells(names), upper - lower
        else:
            cells, scale = layout.cells((*names, column)), 100 if percent else 1
        length = max(map(len, cells.values()), default=1)
        first, second = (ratio(cells | {between: np.full(length, code)}, column) for code in codes)
        rows = intervals.gaps(self.plan.estimator, self.noisy, first, second, confidence)
        asked: dict[str, Any] = {
            "column": column,
            "between": between,
            "groups": codes.tolist(),
            "by": names,
        }
        asked["percent"] = bool(percent)
        return self._frame(cells, scale * rows, confidence, method="gaps", **asked)

    def _ratios(self, ratio: Ratio, confidence: float) -> np.ndarray:
        return intervals.ratios(self.plan.estimator, self.noisy, ratio, confidence)

    def _groups(self, columns: Columns) -> Names:
        names = self.plan.check_planned(columns)
        for name in names:
            if name in self.plan.layout.bounds:
                raise ValueError(f"{name!r} has bounds, not categories: ask for its means")
        return names

    def _frame(
        self,
        cells: Cells,
        rows: np.ndarray,
        confidence: float,
        drowned: Any = None,
        **question: Any,
    ) -> pd.DataFrame:
        frame = pd.DataFrame(rows, self.plan.layout.index(cells), COLUMNS)
        frame["drowned"] = np.isnan(rows[:, 0]) if drowned is None else drowned
        frame.attrs["question"] = question | {"confidence": float(confidence)}
        return attach(frame, self.guarantee)

    def _to_parts(self) -> dict[str, Any]:
        names = self.plan.layout.names
        return {"plan": self.plan, "noisy": {names(t): x for t, x in self._noisy.items()}}

    @classmethod
    def _from_parts(cls, plan: Plan, noisy: dict[Names, np.ndarray]) -> Release:
        return cls(plan, {plan.layout.table(names): x for names, x in noisy.items()})


def read_again(result: Release, question: Mapping[str, Any]) -> pd.DataFrame:
    """Return the answer to the question that a frame of a release keeps in its ``attrs``."""
    arguments = dict(question)
    method = arguments.pop("method")
    check_choice(method, "method", ("counts", "shares", "means", "gaps"))
    if method == "gaps":
        listed = result.plan.layout.categories[arguments["between"]]
        arguments["groups"] = [listed[code] for code in arguments["groups"]]
    return getattr(result, method)(**arguments)


def reconcile(plan: Plan, measured: Mapping[Names, pd.Series]) -> Release:
    """Make noisy counts from another library agree, and give them intervals. It adds no noise.

    ``measured`` has a Series for each table of ``plan.budget``, indexed by that table's columns.
    Every cell must hold geometric noise for that table's ε, and must not be clamped. That can't be
    checked here, so the result's ``guarantee`` is ``None``.
    """
    check_kind(plan, Plan)
    layout, noisy = plan.layout, {}
    for table in plan.epsilons:
        names = layout.names(table)
        if layout.numeric(table):
            raise ValueError(f"the plan measures {names}, which is not a table of counts")
        if not isinstance(measured.get(names), pd.Series):
            raise ValueError(f"measured must have a Series for the table {names}")
        labels = measured[names].index.to_frame(index=False)
        where = layout.positions(encode(labels, {n: layout.categories[n] for n in names}), table)
        values = as_numbers(measured[names], f"the table {names}")
        complete = len(values) == len(set(where)) == len(where) == layout.size(table)
        if not (complete and np.isfinite(values).all()):
            raise ValueError(f"the table {names} must have one number for each of its cells")
        noisy[table] = values[np.argsort(where)].reshape(layout.shape(table))
    return Release(plan, noisy)
