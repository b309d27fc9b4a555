"""CALM: cross-tabulations of many attributes, without collecting anyone's record.

The privacy unit is **one row**, and the neighbor relation is *replace*: whichever two rows a
student might hold, no report is more than e^ε times as likely under one as under the other. A
device reports on one view, drawn without looking at the row, through one ε-private frequency
oracle. So ε is spent once, however many attributes there are. The domains, ε, the views, who
reported and on which view are public. A student who sends k reports has spent kε.
"""

from __future__ import annotations

import functools
import hashlib
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from dputil.core.categories import Values, check_domain
from dputil.core.checks import (
    check_choice,
    check_count,
    check_epsilon,
    check_limit,
    check_probability,
)
from dputil.core.codec import stored_as
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.schema import category_codes, check_domains, encode
from dputil.local import FrequencyOracle, RandomizedResponse, Reports, Tally, UnaryEncoding, saved
from dputil.local.layouts import Layout, check_batch, check_range
from dputil.local.protocol import Protocol
from dputil.local.tally import check_tally
from dputil.marginals.consistency import reconcile
from dputil.marginals.intervals import cell_limits, check_gap, gap_limits
from dputil.marginals.measurements import Measurement
from dputil.marginals.shrinkage import shrink
from dputil.marginals.synopsis import Synopsis
from dputil.marginals.tables import Attributes, Table, check_query, shape_of
from dputil.marginals.unbiased import LeastSquares
from dputil.marginals.views import choose_views

MAX_REPORT_BITS = 2**16
MAX_CATEGORIES_TO_SHRINK = 4096  # Shrinkage works with a square matrix for each attribute.


def choose_oracle(epsilon: float, cells: int) -> FrequencyOracle:
    """Return the oracle with less variance: randomized response if ``cells < 3e^ε + 2``."""
    few = (cells - 2) * math.exp(-epsilon) < 3
    return (RandomizedResponse if few else UnaryEncoding)(epsilon, range(cells))


@stored_as("marginals.Calm")
class Calm(Protocol):
    """The protocol of Zhang, Wang, Li, He and Chen (2018), with a choice of estimator.

    Every argument is public. Devices and the server each build their own, from the same arguments.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one student's report, for all the attributes together. ``math.inf``
        means no noise; each student still reports on only one view.
    domains : dict
        The possible values of each attribute: strings or integers.
    n_users : int
        How many students are expected to report. It guides the choice of views, so devices and the
        server need the same number, whatever number really report.
    query_size : int
        The number of attributes in a typical query. It, too, guides that choice.
    views : list of tuples, optional
        Views to use in place of the chosen ones. Together they must hold every attribute.
    estimator : str
        ``"traits"`` pulls weakly measured associations toward what a few hidden traits explain.
        ``"shrinkage"`` pulls them toward independence, and is quicker. ``"published"`` is the
        authors' consistency and ripple. All read the same reports. With over 256 categories in
        all the attributes together, ``"traits"`` is the same as ``"shrinkage"``. Those two lower
        the average error of tables, but make real associations look weaker, except in
        :meth:`Synopsis.gaps`.

    Attributes
    ----------
    views : list of tuple
        The sets of attributes that students report on, each in the order of ``domains``.
    oracles : list of FrequencyOracle
        For each view, the oracle over its cells.

    Examples
    --------
    >>> domains = {"tutored": ["no", "yes"], "online": ["no", "yes"], "grade": ["A", "B", "C"]}
    >>> calm = Calm(epsilon=1.0, domains=domains, n_users=6000)
    >>> calm.views
    [('tutored', 'online'), ('tutored', 'grade'), ('online', 'grade')]
    >>> frame = pd.DataFrame({"tutored": ["no", "yes"] * 3000, "online": "no", "grade": "B"})
    >>> synopsis = calm.estimate(calm.aggregate(calm.randomize(frame, rng=0)))
    >>> synopsis.marginal(["grade", "online"]).idxmax()
    ('B', 'no')
    """

    _changeable = ("estimator",)
    _unit = "student"
    _public = "the settings, who reported, and on which view"

    def __init__(
        self,
        epsilon: float,
        domains: Mapping[Any, Values],
        n_users: int,
        query_size: int = 3,
        *,
        views: Iterable[Iterable[Hashable]] | None = None,
        estimator: str = "traits",
    ) -> None:
        self.epsilon = check_epsilon(epsilon)
        self.n_users = check_count(n_users, "n_users")
        self.query_size = check_count(query_size, "query_size")
        self._domains = check_domains(domains, check_domain)
        self.estimator = self._check_estimator(estimator)
        names = list(self._domains)
        if views is None:
            blocks = choose_views(epsilon, shape_of(self._domains, names), n_users, query_size)
            views = [[names[i] for i in block] for block in blocks]
        self.views: list[Attributes] = [
            tuple(sorted(check_query(self._domains, view), key=names.index)) for view in views
        ]
        if left_out := [name for name in names if not any(name in view for view in self.views)]:
            raise ValueError(f"no view holds the attribute {left_out[0]!r}")

        oracle_for = functools.cache(functools.partial(choose_oracle, self.epsilon))
        self.oracles = [oracle_for(math.prod(shape_of(self._domains, view))) for view in self.views]
        width = max(len(o.domain) if isinstance(o, UnaryEncoding) else 0 for o in self.oracles)
        check_limit(width, MAX_REPORT_BITS, "bits in each report", "merge some categories")
        self._dtype = np.dtype([("view", "i4"), ("cell", "i4"), ("bits", "u1", (width,))])

    def randomize(self, frame: pd.DataFrame, rng: Seed = None) -> Reports:
        """On the devices: turn each row into one report. Other columns are ignored.

        A report has the fields ``view``, a position in :attr:`views`, and either ``cell`` (from
        randomized response) or ``bits`` (from unary encoding); the unused one is zero. Leave
        ``rng`` out in a real collection. Whoever knows the seed can undo the noise.
        """
        seeded, rng = rng is not None, generator(rng)
        codes = {  # in the smallest type that holds them, to save memory
            name: category_codes(frame, name, domain).astype(np.min_scalar_type(len(domain)))
            for name, domain in self._domains.items()
        }
        check_batch(len(frame), self._dtype.itemsize)
        reports = np.zeros(len(frame), self._dtype)
        shuffled, m = rng.permutation(len(frame)), len(self.views)
        # Deal the rows out like cards. The views are shuffled too, so a lone row gets any of them.
        for turn, i in enumerate(rng.permutation(m)[: len(frame)]):
            rows, view, oracle = shuffled[turn::m], self.views[i], self.oracles[i]
            held = [codes[name][rows] for name in view]
            cells = np.ravel_multi_index(held, shape_of(self._domains, view))
            reports["view"][rows] = i
            _payload(reports, oracle)[rows] = oracle.randomize(cells, rng)
        return self._stamp(reports, seeded)

    def aggregate(self, reports: np.ndarray) -> Tally:
        """On the server: check a batch of reports and sum them. Tallies of batches add."""
        guarantee = self._check_origin(reports)
        reports = _check_fields(reports, self._dtype)
        check_range(reports["view"], len(self.views))
        group_sizes = np.bincount(reports["view"], minlength=len(self.views))
        groups = np.split(np.argsort(reports["view"]), group_sizes.cumsum()[:-1])
        sums = []
        for view, oracle, rows in zip(self.views, self.oracles, groups, strict=True):
            try:
                sums.append(oracle._count(_payload(reports, oracle)[rows]))
            except ValueError as error:
                raise ValueError(f"among the reports on {view}, {error}") from None
        counts = np.concatenate([group_sizes, *sums])
        return attach(Tally(self._protocol, len(reports), counts), guarantee)

    def noisy_tables(self, tally: Tally) -> list[pd.Series]:
        """Return the unbiased estimate of each view that somebody reported on, as shares.

        These may have negative cells and contradict each other. Every estimator starts from them.
        """
        tables = [view.table.labeled(self._domains) for view in self._measure(tally)]
        return [attach(table, tally.guarantee) for table in tables]

    def estimate(self, tally: Tally, estimator: str | None = None) -> Synopsis:
        """Return a synopsis that answers queries, by this protocol's estimator or the one named."""
        estimator = self.estimator if estimator is None else self._check_estimator(estimator)
        measurements = self._measure(tally)
        if estimator == "published":
            views = reconcile([measurement.table for measurement in measurements])
        else:
            views = shrink(measurements, traits=estimator == "traits")
        return attach(Synopsis(self._domains, views, tally.n, measurements), tally.guarantee)

    def margins(
        self,
        attributes: Iterable[Hashable],
        confidence: float = 0.95,
        *,
        guess: pd.DataFrame | None = None,
    ) -> pd.Series:
        """Before collecting: return half the width that each cell's interval will have.

        This is for ``n_users`` reports, and for :meth:`Synopsis.intervals` before it cuts an
        interval off at 0 or 1. If no view holds all the attributes, more users will not bring the
        margin to zero: name the table in ``views``.

        The margins depend a little on the true shares, and more so at a large ε or for a table in
        no view. They are worked out for equal shares, or for the rows of ``guess``. Those rows get
        no noise, so they must be invented or public.

        >>> calm = Calm(1.0, {"sex": ["F", "M"], "passed": [0, 1]}, n_users=10_000)
        >>> print(calm.margins(["sex", "passed"]).max().round(3))
        0.028
        """
        sizes = check_query(self._domains, attributes)
        fit = LeastSquares(self._expected(guess), sizes)
        low, high = cell_limits(fit, check_probability(confidence, "confidence"))
        return Table(fit.query, (high - low) / 2).labeled(self._domains).rename("margin")

    def gap_margins(
        self,
        attribute: Hashable,
        between: Hashable,
        groups: Sequence[Any],
        by: Iterable[Hashable] = (),
        confidence: float = 0.95,
        *,
        guess: pd.DataFrame | None = None,
    ) -> pd.Series:
        """Before collecting: return half the width of each interval of :meth:`Synopsis.gaps`.

        The smaller a group, the wider the margin. Unless the groups are of about equal size, give
        a ``guess``, as in :meth:`margins`.
        """
        sizes, codes = check_gap(self._domains, attribute, between, groups, by)
        fit = LeastSquares(self._expected(guess), sizes)
        _, low, high = gap_limits(fit, codes, check_probability(confidence, "confidence")).T
        margins = ((high - low) / 2).reshape(fit.shape[1:])
        return Table(fit.query[1:], margins).labeled(self._domains).rename("margin")

    def _expected(self, guess: pd.DataFrame | None) -> list[Measurement]:
        """Return the measurements of an average collection from students like these."""
        codes = None if guess is None else encode(guess, self._domains)
        if guess is not None and not len(guess):
            raise ValueError("guess must hold at least one row")
        measurements, n = [], max(round(self.n_users / len(self.views)), 1)
        for view, oracle in zip(self.views, self.oracles, strict=True):
            counts = np.full(shape_of(self._domains, view), float(codes is None))
            if codes is not None:
                np.add.at(counts, tuple(codes[name] for name in view), 1)
            measurements.append(Measurement.of(Table(view, counts / counts.sum()), n, oracle))
        return measurements

    def _measure(self, tally: Tally) -> list[Measurement]:
        check_tally(tally, self._protocol)
        if tally.n == 0:
            raise ValueError("the tally holds no reports, so there is nothing to estimate from")
        ends = np.cumsum([len(self.views)] + [len(oracle.domain) for oracle in self.oracles])
        group_sizes, *sums = np.split(tally.counts, ends[:-1])
        measurements = []
        for view, oracle, n, counts in zip(
            self.views, self.oracles, group_sizes, sums, strict=True
        ):
            if n > 0:
                shares = (counts / n - oracle.q) / (oracle.p - oracle.q)
                table = Table(view, shares.reshape(shape_of(self._domains, view)))
                measurements.append(Measurement.of(table, int(n), oracle))
        return measurements

    def _check_estimator(self, estimator: str) -> str:
        check_choice(estimator, "estimator", ("traits", "shrinkage", "published"))
        if estimator != "published":
            most, advice = max(map(len, self._domains.values())), "merge some, or use 'published'"
            check_limit(most, MAX_CATEGORIES_TO_SHRINK, "categories in one attribute", advice)
        return estimator

    def _layout(self) -> Layout:
        return CalmLayout(self.oracles, self._dtype)

    def _arguments(self) -> dict[str, Any]:
        if odd := [name for name in self._domains if not isinstance(name, str | int)]:
            raise ValueError(f"to be saved, a name must be a string or an integer, not {odd[0]!r}")
        domains = [[name, saved.write_domain(values)] for name, values in self._domains.items()]
        others = "n_users", "query_size", "views", "estimator"
        return {"domains": domains} | {name: getattr(self, name) for name in others}

    @classmethod
    def _from_arguments(cls, **arguments: Any) -> Self:
        domains = {name: saved.read_domain(values) for name, values in arguments.pop("domains")}
        return cls(domains=domains, **arguments)

    @functools.cached_property
    def _protocol(self) -> str:
        names = list(self._domains)
        domain_lists = [(str(name), v.tolist()) for name, v in self._domains.items()]
        layout = [[names.index(name) for name in view] for view in self.views]
        digest = hashlib.sha256(repr((domain_lists, layout)).encode()).hexdigest()[:16]
        return f"{self!r} over domains and views {digest}"

    def __repr__(self) -> str:
        d, m = len(self._domains), len(self.views)
        return f"Calm(epsilon={self.epsilon}, <{d} attributes>, <{m} views>)"


class CalmLayout(Layout):
    """CALM's reports as rows: the view, a cell, and some bits. What a view does not use is zero."""

    def __init__(self, oracles: Sequence[FrequencyOracle], dtype: np.dtype) -> None:
        self._empty = np.zeros(0, dtype)
        bits = self._empty["bits"].shape[1]
        self._limits = np.ones((len(oracles), 2 + bits), dtype=np.int32)  # a row for each view
        self._limits[:, 0] = len(oracles)
        for limits, oracle in zip(self._limits, oracles, strict=True):
            if isinstance(oracle, UnaryEncoding):
                limits[2 : 2 + len(oracle.domain)] = 2
            else:
                limits[1] = len(oracle.domain)
        self.widths = [(limit - 1).bit_length() for limit in self._limits.max(axis=0).tolist()]

    def rows(self, reports: np.ndarray) -> np.ndarray:
        reports = _check_fields(reports, self._empty.dtype)
        return np.column_stack([reports["view"], reports["cell"], reports["bits"]])

    def reports(self, rows: np.ndarray) -> np.ndarray:
        reports = np.zeros(len(rows), self._empty.dtype)
        reports["view"], reports["cell"], reports["bits"] = rows[:, 0], rows[:, 1], rows[:, 2:]
        return reports

    def possible(self, rows: np.ndarray) -> np.ndarray:
        limits = self._limits.take(rows[:, 0].astype(np.intp), axis=0, mode="clip")
        return np.all((rows >= 0) & (rows < limits), axis=1)


def _check_fields(reports: np.ndarray, dtype: np.dtype) -> np.ndarray:
    if np.ma.isMaskedArray(reports):
        raise ValueError("reports must not be a masked array: leave out the masked ones")
    reports = np.asarray(reports) if len(reports) else np.zeros(0, dtype)
    if reports.dtype != dtype or reports.ndim != 1:
        raise ValueError("reports must come from randomize() of a Calm with the same arguments")
    return reports


def _payload(reports: np.ndarray, oracle: FrequencyOracle) -> np.ndarray:
    """Return the part of the reports that this oracle writes and reads."""
    if isinstance(oracle, UnaryEncoding):
        return reports["bits"][:, : len(oracle.domain)]
    return reports["cell"]
