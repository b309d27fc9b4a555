"""A covariance matrix, ε-private for adding or removing one student, who has one row.

The columns and their bounds are public. Each of a student's k values is mapped onto [−1, 1], and a
1 is put in front, so her row has a size of at most k + 1. Two passes follow, each proved in
``_sums``:

1. With 85% of ε, release the sums of the products of each two entries. They hold the number of
   students, the means and the covariances.
2. With the rest, release the sum of the students' squared influences on each statistic, which
   gives its sampling error. An influence depends on one student's row and on the first pass, and
   each student's row of squares is clipped to a limit that depends only on the first pass.

By sequential composition the two cost ε. Every statistic and interval is post-processing.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.special

from dputil.core.checks import check_epsilon, check_limit, check_probability
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted, admit
from dputil.core.interval import COLUMNS, Interval
from dputil.core.ledger import Ledger
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.core.schema import Schema, split_schema
from dputil.stats import _sums

MAX_COLUMNS = 40
_SECOND_SHARE = 0.15
_BATCHES = 64  # A fixed number, so that the progress bar says nothing about the students.


@stored_as("stats.Covariance")
@dataclass(frozen=True, eq=False)
class Covariance(Private):
    """A covariance matrix and what follows from it, all under one ``guarantee``.

    Each table has the columns ``estimate``, ``low`` and ``high``. Where the noise leaves nothing,
    an interval holds every possible value.

    Attributes
    ----------
    matrix : DataFrame
        The covariances, as a square. Noise can make it fail to be positive definite.
    covariances, correlations : DataFrame
        A row for each pair of columns, in the order of the schema.
    item_total : DataFrame
        The correlation of each column with the sum of the *other* columns.
    alpha : Interval
        Cronbach's α for the sum of the columns.
    students : float
        The noisy number of complete rows.
    """

    matrix: pd.DataFrame
    covariances: pd.DataFrame
    correlations: pd.DataFrame
    item_total: pd.DataFrame
    alpha: Interval
    students: float


class _Statistic(NamedTuple):
    """A function of the covariance matrix, with its gradient and its range."""

    value: float
    gradient: np.ndarray
    divisors: list[np.ndarray]  # It divides by the variance of each of these weighted sums.
    least: float
    most: float


def covariance(
    frame: pd.DataFrame,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> Covariance:
    """Release a covariance matrix, correlations, item-total correlations and Cronbach's α.

    It is ε-private for adding or removing one student. The intervals allow for sampling and for
    the noise, and take students to be independent. The noise grows with the square of the number
    of columns, and with the square of the bounds' width. A correlation whose interval runs from −1
    to 1 is all noise: ignore its estimate.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A student who lacks a value is left out.
    columns : dict
        Two columns or more, each with its public bounds.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` means no noise.
    confidence : float
        The level of each interval.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the statistics are
        of rows, and the intervals allow for a student's rows being all alike.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> answers = pd.DataFrame({"q1": [1, 2, 4, 5], "q2": [2, 1, 5, 4]})
    >>> round(covariance(answers, {"q1": (1, 5), "q2": (1, 5)}, math.inf).alpha.estimate, 3)
    0.889
    """
    epsilon, confidence = check_epsilon(epsilon), check_probability(confidence, "confidence")
    bounds, categories = split_schema(columns)
    if categories or len(bounds) < 2:
        raise ValueError("columns must name two columns or more, each with a tuple of bounds")
    check_limit(len(bounds), MAX_COLUMNS, "columns", "add items up into parts of the test")
    lower, upper = np.array(list(bounds.values())).T
    halves = (upper - lower) / 2
    if not ((halves > 1e-50) & (halves < 1e50)).all():  # Or a variance would not fit in a float.
        raise ValueError("each column's bounds must be between 1e-50 and 1e50 apart")
    source, rules = generator(rng), Rules(student, unlisted, outside, max_rows)
    records = admit(frame, bounds, {}, rules, source, missing="drop")
    own = Guarantee(epsilon, seeded=rng is not None, public="the columns and their bounds")
    epsilon = epsilon / records.max_rows
    _sums.check_share(epsilon, _SECOND_SHARE)
    guarantee = records.charge(ledger, "stats.covariance", own)

    values = (np.column_stack(list(records.columns.values())) - lower) / halves - 1
    rows = np.column_stack([np.ones(len(values)), values])
    if epsilon == math.inf:
        square, noise = rows.T @ rows, np.zeros((len(bounds) + 1,) * 2)
    else:
        cost = (1 - _SECOND_SHARE) * epsilon
        square, noise = _sums.release_square(rows, len(bounds) + 1, cost, source)
    moments = _Moments(square, noise)
    statistics = _statistics(moments.matrix, halves)
    sampling = _sampling_variances(values, moments, statistics, _SECOND_SHARE * epsilon, source)
    found = [
        _interval(statistic, records.max_rows * variance, moments, confidence)
        for statistic, variance in zip(statistics, sampling, strict=True)
    ]

    names = list(bounds)
    pairs = [
        pd.MultiIndex.from_arrays([np.take(names, side) for side in np.triu_indices(len(names), k)])
        for k in (0, 1)
    ]
    tables = []
    for index in [*pairs, pd.Index(names)]:
        tables.append(attach(pd.DataFrame(found[: len(index)], index, COLUMNS), guarantee))
        found = found[len(index) :]
    matrix = attach(
        pd.DataFrame(moments.matrix * np.outer(halves, halves), names, names), guarantee
    )
    alpha = attach(Interval(*found[0]), guarantee)
    students = max(float(square[0, 0]), 0.0)
    return attach(Covariance(matrix, tables[0], tables[1], tables[2], alpha, students), guarantee)


class _Moments:
    """The count, means and covariances that the noisy products imply."""

    def __init__(self, square: np.ndarray, noise: np.ndarray) -> None:
        self.noise, self.students = noise, max(square[0, 0], 2)
        self.usable = square[0, 0] > 1 + 3 * math.sqrt(noise[0, 0])
        self.means = np.clip(square[0, 1:] / self.students, -1, 1)
        centered = square[1:, 1:] - self.students * np.outer(self.means, self.means)
        self.matrix = centered / (self.students - 1)

    def noise_variance(self, gradient: np.ndarray) -> float:
        """Return the variance that the noise gives a statistic, to first order."""
        centering = np.column_stack([-self.means, np.eye(len(self.means))])
        slopes = centering.T @ gradient @ centering
        slopes[0, 0] -= np.sum(gradient * self.matrix)
        # One draw stands in two places off the diagonal.
        twice = 2 - np.eye(len(slopes))
        return float(np.sum(twice * slopes**2 * self.noise) / self.students**2)


def _statistics(matrix: np.ndarray, halves: np.ndarray) -> list[_Statistic]:
    """List the covariances, the correlations, the item-total correlations, and then α."""
    k, items = len(halves), np.diag(halves)

    def both(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (np.outer(a, b) + np.outer(b, a)) / 2

    def variance(a: np.ndarray) -> float:
        return max(a @ matrix @ a, 1e-12 * (a @ a))

    def correlation(a: np.ndarray, b: np.ndarray) -> _Statistic:
        x, y = a / math.sqrt(variance(a)), b / math.sqrt(variance(b))
        r = float(np.clip(x @ matrix @ y, -1, 1))
        return _Statistic(r, both(x, y) - r * (both(x, x) + both(y, y)) / 2, [a, b], -1, 1)

    found = []
    for i, j in zip(*np.triu_indices(k), strict=True):
        most = 2 * halves[i] * halves[j]  # As for two students at opposite bounds.
        a, b = items[i], items[j]
        found.append(_Statistic(a @ matrix @ b, both(a, b), [], 0 if i == j else -most, most))
    found += [correlation(items[i], items[j]) for i, j in np.transpose(np.triu_indices(k, 1))]
    found += [correlation(item, halves - item) for item in items]
    share = np.sum(items**2 * matrix) / variance(halves)
    gradient = k / (k - 1) * (share * both(halves, halves) - items**2) / variance(halves)
    return [*found, _Statistic(k / (k - 1) * (1 - share), gradient, [halves], -math.inf, 1)]


def _sampling_variances(
    values: np.ndarray,
    moments: _Moments,
    statistics: list[_Statistic],
    epsilon: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Make the second pass. It measures each variance as a multiple of that for normal data."""
    gradients = np.array([statistic.gradient for statistic in statistics])
    spectrum, vectors = np.linalg.eigh(moments.matrix)
    turned = gradients @ ((vectors * spectrum.clip(1e-9)) @ vectors.T)
    normal = np.maximum(2 * np.einsum("sij,sji->s", turned, turned), 1e-300)
    flat, n = gradients.reshape(len(gradients), -1), moments.students
    limit = np.clip(epsilon * n / 15, 25 * len(flat), 300 * len(flat))

    exact, whole = np.zeros(len(flat)), np.zeros((1, len(flat)), dtype=np.int64)
    for batch in progress(np.array_split(values - moments.means, _BATCHES), "Measuring errors"):
        if len(batch):
            products = (batch[:, :, None] * batch[:, None] - moments.matrix).reshape(len(batch), -1)
            squares = (products @ flat.T) ** 2 / normal
            exact += squares.sum(axis=0)
            whole += _sums.sums(squares, limit).rows
    if epsilon == math.inf:
        return normal * exact / n / (n - 1)
    noisy, noise = _sums.Totals(whole, _sums.STEPS, limit / _sums.STEPS).release(epsilon, rng)
    # The noisier the measurement, the more it leans on a cautious guess: twice the normal variance.
    trust = 1 / (1 + (noise / n) ** 2)
    multiple = trust * (noisy + noise / 2) / n + (1 - trust) * 2
    return normal * np.maximum(multiple, min(0.5 + noise / n, 1)) / n


def _interval(
    statistic: _Statistic, sampling: float, moments: _Moments, confidence: float
) -> tuple[float, float, float]:
    """Return the estimate and its interval, by the delta method."""
    least, most = float(statistic.least), float(statistic.most)
    value = float(np.clip(statistic.value, least, most))
    noise = moments.noise_variance(statistic.gradient)
    from_noise = noise / max(noise + sampling, 1e-300)
    degrees = 1 / (from_noise**2 / 10 + (1 - from_noise) ** 2 / (moments.students - 1))
    multiple = scipy.special.stdtrit(degrees, (1 + confidence) / 2)
    # As in Fieller's method, a divisor that might be near zero widens the interval without limit.
    doubt = 0.0
    for a in statistic.divisors:
        divisor = max(a @ moments.matrix @ a, 0)
        error = multiple**2 * moments.noise_variance(np.outer(a, a))
        doubt = max(doubt, error / divisor**2 if divisor > 1e-12 * (a @ a) else 1)
    if doubt >= 1 or not moments.usable:
        return value, least, most
    margin = float(multiple * math.sqrt((sampling + noise) / (1 - doubt)))
    return value, max(value - margin, least), min(value + margin, most)
