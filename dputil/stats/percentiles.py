"""Percentiles from a noisy histogram, ε-private for adding or removing one student.

The bounds, the groups and the percentiles asked for are public. Two tables are measured:

1. For a small share of ε, each group's number of multiples of 5, other whole values, and the rest.
2. For all other ε, each group's histogram. Its bins depend on the bounds and the *noisy* table 1.

A row's cell in either table depends on no other row, so a student with one row adds 1 to one cell
of each. Each table therefore has sensitivity 1, and geometric noise in every cell makes it private
for its share of ε. The shares add, by sequential composition. With k rows for each student, the
sensitivity is k. If the possible values are listed, they are the bins, and table 2 gets all of ε.

The rest is post-processing, so a hundred percentiles cost no more than one.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.stats import binom

from dputil.core.bounds import Bounds
from dputil.core.checks import check_epsilon, check_limit, check_probability
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted, admit
from dputil.core.interval import geometric_variance, standard_errors
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric, check_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.schema import Schema, split_schema
from dputil.stats._groups import CLEAR_OF_ZERO, By, Groups, used_columns

MAX_GROUPS, MAX_PERCENTILES, MAX_ESTIMATES, MAX_BINS = 10_000, 1_000, 200_000, 2_000
FIRST_SHARE = 0.08
"""The share of ε for table 1, which has only to tell tens of students from hundreds."""
BINS_PER_ROOT = 1.2
"""There are about this many bins, times √(nε). More would add noise, and fewer would blur."""
FIVES_FROM = 50
"""On a shorter scale, noise that faked a unit of 5 would cost too much."""


@dataclass(frozen=True)
class Bins:
    """Bins in rising order. One that starts where it ends holds a single value.

    If nearly all values are multiples of a ``unit``, estimates are too. A unit of 0 means none.
    """

    starts: np.ndarray
    ends: np.ndarray
    unit: int = 0

    def count(self, values: np.ndarray) -> np.ndarray:
        """Return the exact histogram. A value on an edge is in the lower bin, but for the top."""
        places = np.searchsorted(self.ends, values)
        places[values >= self.ends[-1]] = len(self.ends) - 1
        return np.bincount(places, minlength=len(self.ends))


def quantiles(
    frame: pd.DataFrame,
    column: str,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    q: float | Sequence[float] | np.ndarray = (0.25, 0.5, 0.75),
    by: By = None,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> pd.DataFrame:
    """Release a column's median or any other percentiles, for each group, for ε in all.

    It is ε-private for adding or removing one student. The quantile for q is the least value that
    a share q of the students have or fall below, which is NumPy's ``method="inverted_cdf"``.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A student who lacks a value or a group is left out.
    column : str
        The column of numbers.
    columns : dict
        Its public bounds, and the categories of each column in ``by``. Bins are spread evenly
        between the bounds, so loose bounds blur the result: :func:`choose_bounds` narrows them. If
        only a few values are possible, such as half points, list them in place of bounds. Every
        estimate is then one of them.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` gives the exact quantiles, and intervals
        from order statistics.
    q : float or list of float
        The shares, each above 0 and below 1. The median is 0.5.
    by : str or list of str, optional
        The columns that make the groups.
    confidence : float
        The confidence of each interval.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the quantiles are of
        rows, and the intervals allow for a student's rows being all alike.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Returns
    -------
    DataFrame
        ``estimate``, ``low`` and ``high`` for each group and q, with a ``guarantee`` and ``save``.
        An interval is for the population's quantile, after clipping to the bounds. It counts the
        noise and the sampling of independent students, and it ends at bins' edges, so it holds on
        tied scores too. Where the noise leaves nothing, the estimate is NaN and the interval is
        the bounds.

    Examples
    --------
    >>> pupils = pd.DataFrame({"score": [55, 70, 70, 70, 85] * 20})
    >>> quantiles(pupils, "score", {"score": (0, 100)}, math.inf, q=[0.1, 0.5])["estimate"].tolist()
    [55.0, 70.0]
    """
    epsilon, shares = check_epsilon(epsilon), _check_shares(q)
    check_probability(confidence, "confidence")
    bounds, categories = split_schema(used_columns(columns, [column], by))
    listed = None if column in bounds else _check_values(column, categories)
    lower, upper = bounds[column] if listed is None else listed[[0, -1]]
    if not 1e-100 < upper - lower < 1e100:
        raise ValueError(f"the ends of {column!r} must be between 1e-100 and 1e100 apart")
    groups = Groups.of(by, categories)
    check_limit(groups.count, MAX_GROUPS, "groups", "merge categories")
    check_limit(groups.count * len(shares), MAX_ESTIMATES, "estimates", "ask for fewer in q")
    source, rules = generator(rng), Rules(student, unlisted, outside, max_rows)
    records = admit(frame, bounds, categories, rules, source, missing="drop")
    k = records.max_rows
    check_noise(epsilon, math.ceil(k / FIRST_SHARE))
    own = Guarantee(epsilon, seeded=rng is not None, public="the bounds and the categories")
    guarantee = records.charge(ledger, f"stats.quantiles of {column}", own)

    values = records[column] if listed is None else listed[records[column]]
    places, found = groups.places(records), []
    ends = np.bincount(places, minlength=groups.count).cumsum()
    for own_values in np.split(values[np.argsort(places)], ends[:-1]):
        bins, counts, variance = measure(own_values, (lower, upper), listed, epsilon / k, source)
        found.append(read_off(bins, counts, variance, shares, confidence, k))
    if isinstance(chosen := bounds.get(column), Bounds):
        found = [_beyond(estimates, chosen) for estimates in found]
    return attach(groups.table(found, pd.Index(shares, name="q")), guarantee)


def _check_shares(q: Any) -> np.ndarray:
    asked = list(q) if pd.api.types.is_list_like(q) else [q]
    check_limit(len(asked), MAX_PERCENTILES, "percentiles", "ask for fewer in q")
    shares = [check_probability(share, "each q (0.5 is the median)") for share in asked]
    if not shares or len(set(shares)) < len(shares):
        raise ValueError("q must list one share or more, and none twice")
    return np.array(shares)


def _check_values(column: str, categories: dict[str, list[Any]]) -> np.ndarray:
    """Put a column's listed values in rising order, and return them."""
    values = categories[column]
    check_limit(len(values), MAX_BINS, f"values of {column!r}", "give its bounds instead")
    if len(values) < 2 or not all(isinstance(v, Real) and math.isfinite(v) for v in values):
        raise ValueError(f"{column!r} needs bounds, as in (0, 100), or two listed numbers or more")
    values.sort()
    return np.array(values, dtype=float)


def measure(
    values: np.ndarray,
    bounds: tuple[float, float],
    listed: np.ndarray | None,
    epsilon: float,
    rng: np.random.Generator,
) -> tuple[Bins, np.ndarray, float]:
    """Return one group's bins, noisy counts and the variance of their noise, for ε for each row."""
    if epsilon == math.inf:  # With nothing to hide, every value can have a bin of its own.
        listed = np.union1d(values, bounds)
    if listed is None:
        first, kinds = (
            FIRST_SHARE * epsilon,
            np.select([values % 5 == 0, values % 1 == 0], [0, 1], 2),
        )
        sizes = add_geometric(np.bincount(kinds, minlength=3), first, rng)
        bins, epsilon = choose_bins(sizes, bounds, epsilon), epsilon - first
    else:
        bins = Bins(listed, listed)
    return bins, add_geometric(bins.count(values), epsilon, rng), geometric_variance(epsilon)


# From here on all is post-processing: no function below sees anything but noisy counts.


def choose_bins(sizes: np.ndarray, bounds: tuple[float, float], epsilon: float) -> Bins:
    """Center bins on round numbers, where scores are often tied. Each bound gets a bin too."""
    (lower, upper), n = bounds, max(sizes.sum(), 1)
    unseen = CLEAR_OF_ZERO * math.sqrt(geometric_variance(FIRST_SHARE * epsilon))
    few, unit = min(unseen, n / 4), 0
    if sizes[2] <= few:
        unit = 5 if sizes[1:].sum() <= few and upper - lower >= FIVES_FROM else 1
    width = (upper - lower) / np.clip(BINS_PER_ROOT * math.sqrt(n * epsilon), 4, MAX_BINS)
    widths = np.array([1, 2, 5, 10]) * 10.0 ** math.floor(math.log10(width))
    width = max(widths[np.argmin(abs(np.log(widths / width)))], unit)
    count = math.ceil((upper - lower) / width) + 2
    edges = width * (np.floor(lower / width) - 0.5 + np.arange(count))
    if unit:
        edges = unit * (np.ceil(edges / unit) - 0.5)
    edges = np.r_[lower, lower, edges[(lower < edges) & (edges < upper)], upper, upper]
    return Bins(edges[:-1], edges[1:], unit)


def read_off(
    bins: Bins, counts: np.ndarray, variance: float, q: np.ndarray, confidence: float, rows: int
) -> np.ndarray:
    """Return (estimate, low, high) for each q, from a histogram with noise of this variance."""
    n, lower, upper = counts.sum(), bins.starts[0], bins.ends[-1]
    if n <= CLEAR_OF_ZERO * math.sqrt(variance * len(counts)):
        return np.tile([np.nan, lower, upper], (len(q), 1))
    first, last = _plausible_bins(counts, variance, q, confidence, rows)
    low, high = bins.starts[first], bins.ends[last]

    # The true running total never falls, so take the nearest one that doesn't.
    total = np.r_[0, isotonic_regression(counts.cumsum()[:-1]).x.clip(0, n), n]
    place = np.searchsorted(total, q * n) - 1
    part = (q * n - total[place]) / (total[place + 1] - total[place])
    estimate = bins.starts[place] + part * (bins.ends - bins.starts)[place]
    if bins.unit:
        rounded = bins.unit * np.ceil(estimate / bins.unit - 0.5)
        estimate = np.where(bins.starts[place] < bins.ends[place], rounded, estimate)
    nothing = (low == lower) & (high == upper) & (variance > 0)
    return np.c_[np.where(nothing, np.nan, estimate.clip(low, high)) + 0.0, low, high]


def _beyond(found: np.ndarray, chosen: Bounds) -> np.ndarray:
    """Chosen bounds are meant to clip, so a quantile at one may lie anywhere out to its limit."""
    for side, (bound, limit) in enumerate(zip(chosen, chosen.limits, strict=True), start=1):
        if bound != limit:
            found[found[:, 0] == bound, 0] = np.nan
            found[found[:, side] == bound, side] = limit
    return found


def _plausible_bins(
    counts: np.ndarray, variance: float, q: np.ndarray, confidence: float, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the first and the last bin that could hold each quantile.

    If a share q of the population is below an edge, then *students below - q × all students* is
    only binomial error and noise. An edge is ruled out where it is too far from zero for those.
    """
    n, share, tail = counts.sum(), q[:, None], (1 - confidence) / 2
    excess = counts.cumsum()[:-1] - share * n
    below = np.arange(1, len(counts))
    noise = variance * ((1 - share) ** 2 * below + share**2 * below[::-1])
    margin = standard_errors(confidence) * np.sqrt(noise)
    students = math.ceil(n / rows)
    fewest, most = rows * binom.ppf([[[tail]], [[1 - tail]]], students, share) - share * n
    too_low, too_high = excess < -np.hypot(fewest, margin), excess > np.hypot(most, margin)
    first = np.logical_and.accumulate(too_low, axis=1).sum(axis=1)
    return first, len(counts) - 1 - np.logical_and.accumulate(too_high[:, ::-1], axis=1).sum(axis=1)
