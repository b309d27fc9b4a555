"""Step 6 of CALM: answer any query from the estimated views.

A synopsis is made from private reports alone, so asking it any number of questions costs nothing.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.interval import COLUMNS
from dputil.core.results import Private, attach
from dputil.marginals.intervals import cell_limits, check_gap, gap_limits
from dputil.marginals.measurements import Measurement
from dputil.marginals.solvers import ConvergenceError, Equations, slack_fit
from dputil.marginals.tables import Attributes, Domains, Table, check_query
from dputil.marginals.unbiased import LeastSquares

SLACK = 1e-5
"""Even views that agree may fit no joint distribution. This much slack lets those have an answer,
and moves the others by about 0.00001."""


def answer(views: Iterable[Table], sizes: Mapping[Hashable, int]) -> Table:
    """Return the table of the attributes in ``sizes``: from a view, or else by maximum entropy."""
    query = tuple(sizes)
    parts: dict[Attributes, Table] = {}
    for view in views:
        shared = tuple(name for name in query if name in view.attributes)
        if shared == query:
            return view.project(query)
        if shared:
            parts.setdefault(shared, view)
    shape = tuple(sizes.values())
    if not parts:
        return Table(query, np.full(shape, 1 / math.prod(shape)))
    known = [
        view.project(part)
        for part, view in parts.items()
        if not any(set(part) < set(other) for other in parts)
    ]
    if all(len(table.attributes) == 1 for table in known) and len(known) == len(query):
        return Table(query, math.prod((t.aligned(query) for t in known), start=np.ones(shape)))
    x, converged = slack_fit(Equations.of(known, sizes), SLACK, steps=1000)
    if not converged:
        raise ConvergenceError(f"the maximum-entropy fit of {list(query)} did not converge")
    return Table(query, x.reshape(shape))


@stored_as("marginals.Synopsis")
class Synopsis(Private):
    """What the server publishes: a distribution for each view. :meth:`Calm.estimate` makes it.

    Its ``guarantee`` is that of the reports, and covers every answer that it gives.
    """

    def __init__(
        self,
        domains: Domains,
        views: Sequence[Table],
        n: int,
        measurements: Sequence[Measurement],
        mark: str | None = None,
    ) -> None:
        self._domains, self._views, self._measurements = domains, views, measurements
        self._mark = mark  # A survey's rehearsal puts a word on every table.
        #: The number of reports behind it. Multiply by this to turn probabilities into counts.
        self.n = n

    @property
    def domains(self) -> dict[Hashable, list]:
        """The public values of each attribute."""
        return {name: values.tolist() for name, values in self._domains.items()}

    @property
    def tables(self) -> list[pd.Series]:
        """The estimate of each view that somebody reported on."""
        return [self._series(view) for view in self._views]

    def marginal(self, attributes: Iterable[Hashable]) -> pd.Series:
        """Return the estimated probability of each combination of these attributes' values.

        The index has one level for each attribute, in the order asked. The answer is always a
        distribution, however few the reports: :meth:`intervals` shows how uncertain it is. A table
        of more than 250,000 cells is refused.

        A zero doesn't show that a cell is empty. And unless the estimator was ``"published"``,
        associations are shrunk, so a real gap can nearly vanish here: take gaps from :meth:`gaps`.
        """
        return self._series(answer(self._views, check_query(self._domains, attributes)))

    def intervals(self, attributes: Iterable[Hashable], confidence: float = 0.95) -> pd.DataFrame:
        """Return each cell of :meth:`marginal` as ``estimate``, in an interval ``low`` to ``high``.

        Each interval, taken alone, holds the cell's true share with at least about this confidence.
        It is for the population from which the students who reported are a random sample. It can't
        allow for students who stay away or answer falsely.

        The interval is built around an unbiased estimate, and stretched if need be to hold
        ``estimate``, which is often off center. If no view holds all the attributes, the reports
        don't show how they go together. ``estimate`` is then a guess, and the interval spans all
        that the measured parts allow. It is wide however many students report, and the result's
        ``attrs["measured"]`` is false.
        """
        fit = self._least_squares(check_query(self._domains, attributes))
        low, high = cell_limits(fit, check_probability(confidence, "confidence"))
        estimate = answer(self._views, fit.sizes).values
        return self._frame(fit, fit.query, estimate, low.clip(0, 1), high.clip(0, 1))

    def gaps(
        self,
        attribute: Hashable,
        between: Hashable,
        groups: Sequence[Any],
        by: Iterable[Hashable] = (),
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """Return the first group's share of each value of ``attribute``, minus the second group's.

        ``groups`` are two categories of ``between``, as in ``gaps("passed", "sex", ["F", "M"])``.
        ``by`` gives a gap for each combination of further attributes. The columns are those of
        :meth:`intervals`, and so are the cautions.

        Shrinkage pulls a gap toward zero, so this ``estimate`` is not shrunk, and can differ from
        the gap in :meth:`marginal`. It falls back on that gap only where no view holds all the
        attributes, or a group is too small to tell from an empty one. The interval is then wide.
        """
        sizes, codes = check_gap(self._domains, attribute, between, groups, by)
        fit = self._least_squares(sizes)
        limits = gap_limits(fit, codes, check_probability(confidence, "confidence"))
        estimate, low, high = limits.T.reshape(3, *fit.shape[1:]).clip(-1, 1)
        if np.isnan(estimate).any():
            # An empty group gets equal shares.
            table = answer(self._views, sizes).values[codes] + 1e-12
            first, second = table / table.sum(axis=-1, keepdims=True)
            estimate = np.where(np.isnan(estimate), first - second, estimate)
        return self._frame(fit, fit.query[1:], estimate, low, high)

    def _series(self, table: Table) -> pd.Series:
        series = table.labeled(self._domains)
        return attach(series.rename(self._mark) if self._mark else series, self.guarantee)

    def _least_squares(self, sizes: Mapping[Hashable, int]) -> LeastSquares:
        if not self._measurements:
            raise ValueError(
                "this synopsis was stored without the noisy tables that intervals need: "
                "make it again from its tally, with calm.estimate(tally)"
            )
        return LeastSquares(self._measurements, sizes)

    def _frame(
        self,
        fit: LeastSquares,
        rows: Attributes,
        estimate: np.ndarray,
        low: np.ndarray,
        high: np.ndarray,
    ) -> pd.DataFrame:
        columns = [estimate, np.minimum(low, estimate), np.maximum(high, estimate)]
        index = Table(rows, estimate).labeled(self._domains).index
        frame = pd.DataFrame(
            np.reshape(columns, (3, -1)).T, index, pd.Index(COLUMNS, name=self._mark)
        )
        frame.attrs["measured"] = fit.holds(tuple(a for a in fit.query if fit.sizes[a] > 1))
        return attach(frame, self.guarantee)

    def _to_parts(self) -> dict[str, Any]:
        tables = {"views": self._views, "measurements": self._measurements}
        return {"domains": self._domains, "n": self.n, "mark": self._mark} | tables

    def __repr__(self) -> str:
        return f"<Synopsis of {self.n:,} reports on {len(self._views)} views>"
