"""Log odds ratios and their errors, from a table of counts. All of this is post-processing.

A logistic fit is the θ at which the gradient, the sum of x × (y − p) over the students, is zero.
That sum is linear in the table's counts, so the variance that the noise gives it is known. The
curvature, the sum of x xᵀ p (1 − p), turns an error in the gradient into an error in θ.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.optimize
from scipy.special import expit, stdtrit

from dputil.stats._grid import NUMBER, Grid, first_columns

CLEAR = 2.5  # A level needs this many standard deviations of noise in students with each outcome.
_NOISE_DEGREES = 12  # Student's t with these degrees has about the tails of Laplace noise.
_FIRMNESS = (0.1, 0.4, 1.6, 6.4)  # In standard deviations of the noise in the curvature.
_MOST_DOUBT = 0.75  # Doubt about the curvature may double an interval. Past that, we give none.
_FAR = 10  # Standard errors from the fit, at which we ask whether the noise could hide the move.
_BATCH = 50_000


class Terms(NamedTuple):
    """Which columns of the design are ``fitted``, and which are levels too ``rare`` to fit.

    ``numeric`` marks the numbers among the fitted columns. Each row of ``contrasts`` turns the
    fitted θ into one coefficient, or is NaN.
    """

    fitted: np.ndarray
    rare: np.ndarray
    numeric: np.ndarray
    contrasts: np.ndarray


def choose_terms(levels: Sequence[int], totals: np.ndarray, noise: np.ndarray) -> Terms:
    """Leave out the rare levels, and measure the others against the largest of their predictor.

    ``totals`` has each column's students by outcome, and ``noise`` the size of their errors.
    """
    starts = first_columns(levels)
    rare, fitted = totals.min(axis=1) <= CLEAR * noise, np.ones(starts[-1], dtype=bool)
    unit = np.eye(starts[-1])
    contrasts = [unit[0].copy()]
    for size, start in zip(levels, starts, strict=False):
        if size == NUMBER:
            rare[start] = False
            contrasts.append(unit[start])
        else:
            fitted[start + totals[start : start + size].min(axis=1).argmax()] = False
            contrasts[0] += unit[start]
            contrasts += list(unit[start + 1 : start + size] - unit[start])
    table, fitted = np.array(contrasts), fitted & ~rare
    table[table[:, rare].any(axis=1) | rare[0]] = np.nan
    numeric = np.isin(np.arange(starts[-1]), starts[:-1][np.equal(levels, NUMBER)])
    return Terms(fitted, rare, numeric[fitted], table[:, fitted])


def curvature(x: np.ndarray, students: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """Return the sum of x xᵀ p (1 − p) over the students that the rows of ``x`` stand for."""
    weights = students * expit(x @ theta) * expit(-x @ theta)
    parts = [slice(start, start + _BATCH) for start in range(0, len(x) + 1, _BATCH)]
    return np.sum([(x[part].T * weights[part]) @ x[part] for part in parts], axis=0)


def solve(
    x: np.ndarray, students: np.ndarray, events: np.ndarray, start: np.ndarray, pull: np.ndarray
) -> np.ndarray:
    """Return the θ at which the expected sum of x × y is ``events``. ``pull`` holds θ near start.

    Where there is no such θ, the result is NaN.
    """

    def gradient(theta: np.ndarray) -> np.ndarray:
        return (students * expit(x @ theta)) @ x - events + pull * (theta - start)

    def slopes(theta: np.ndarray) -> np.ndarray:
        return curvature(x, students, theta) + np.diag(pull)

    # Start with short steps. A long one can throw a small level to where the curve is flat.
    options = {"factor": 1, "diag": np.ones(len(start))}
    with np.errstate(over="ignore", invalid="ignore"):  # In a covariance that we don't use.
        found = scipy.optimize.root(gradient, start, jac=slopes, method="lm", options=options).x
    return found if np.abs(gradient(found)).max() < 1e-4 else found * np.nan


class Correction(NamedTuple):
    """A noisy gradient that was measured ``at`` a rough fit, and the covariance of its noise."""

    at: np.ndarray
    gradient: np.ndarray
    noise: np.ndarray


@dataclass(frozen=True)
class Table:
    """A noisy table, as a row of fitted predictors ``x`` and two ``counts`` for each cell.

    The cells of rare levels have rows of zeros. ``numeric`` marks the columns that are numbers, and
    ``variance`` is that of the noise in one count.
    """

    grid: Grid
    x: np.ndarray
    numeric: np.ndarray
    counts: np.ndarray
    variance: float

    def rough_fit(self) -> np.ndarray:
        """Return a fit that is held toward zero as firmly as it takes to find one."""
        students, zero = self.counts.sum(axis=1), np.zeros(self.x.shape[1])
        noise = np.sqrt(self._noise(self.x**2 / 4, 2))
        for firmness in _FIRMNESS:
            theta = solve(self.x, students, self.counts[:, 1] @ self.x, zero, firmness * noise)
            held = curvature(self.x, students, theta) + np.diag(firmness * noise)
            if np.isfinite(theta).all() and np.linalg.eigvalsh(held)[0] > 0:
                return theta
        return zero

    def standardizer(self, theta: np.ndarray) -> np.ndarray:
        """Return a matrix that centers and scales the predictors, so that each gets fair noise."""
        weights = expit(self.x @ theta) * expit(-self.x @ theta)
        square = curvature(self.x, self.counts.sum(axis=1), theta)
        total = max(square[0, 0], 1)
        means = (square[0] / total).clip(-1, 1)
        means[0] = 0
        noise = np.sqrt(self._noise(weights[:, None] * (self.x - means) ** 2, 2))
        spreads = np.maximum(np.diag(square) - total * means**2, noise + 1e-6 * total)
        matrix = np.eye(len(theta))
        matrix[0] -= means
        return matrix / np.sqrt(spreads / total)

    def estimates(
        self, contrasts: np.ndarray, correction: Correction | None, rows: int, confidence: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each contrast's estimate and margin. A student may have ``rows`` rows, alike."""
        x, students, zero = self.x, self.counts.sum(axis=1), np.zeros(self.x.shape[1])
        if correction is None:
            theta = solve(x, students, self.counts[:, 1] @ x, zero, zero)
        else:  # The table only has to say how the gradient changes on the way from the rough fit.
            events = correction.gradient + (students * expit(x @ correction.at)) @ x
            theta = solve(x, students, events, correction.at, zero)
        square = curvature(x, students, theta)
        if not (np.isfinite(theta).all() and np.linalg.eigvalsh(square)[0] > 1e-6):
            return np.full((2, len(contrasts)), np.nan)  # type: ignore[return-value]

        slopes, p = np.linalg.solve(square, contrasts.T), expit(x @ theta)[:, None]
        influence, sampling = x @ slopes, np.sum(contrasts.T * slopes, axis=0)
        misfit = self._misfit(theta)
        if correction is None:
            noise = self._noise(influence * p) + self._noise(influence * (1 - p))
        else:
            noise = self._noise(influence * (p - expit(x @ correction.at)[:, None]), 2)
            noise += np.sum(slopes * (correction.noise @ slopes), axis=0)
            step = theta - correction.at
            noise += misfit**2 * sampling * (step @ square @ step)
        variance = rows * sampling + noise
        degrees = _NOISE_DEGREES * (variance / noise.clip(1e-99)) ** 2
        multiple = stdtrit(degrees, (1 + confidence) / 2)
        # As in Fieller's method, a curvature that might be zero widens the interval without limit.
        unsure = self._noise(influence**2 * p * (1 - p), 2) / sampling**2 + misfit**2
        doubt = multiple**2 * unsure
        doubt[(doubt > _MOST_DOUBT) | (misfit >= 1)] = np.nan
        # Where predictors separate the outcomes, the gradient levels off and the true fit is
        # infinite. So a long move either way must change the gradient by more than noise could.
        for move in np.outer([-_FAR, _FAR], np.sqrt(variance) / sampling):
            change = students @ (influence * (expit((x @ theta)[:, None] + influence * move) - p))
            doubt[change * np.sign(move) <= CLEAR * np.sqrt(noise)] = np.nan
        return contrasts @ theta, multiple * np.sqrt(variance / (1 - doubt))

    def _misfit(self, theta: np.ndarray) -> float:
        """Return about how large a part of the curvature the grids of the numbers get wrong."""
        students = self.counts.sum(axis=1) * self.x[:, 0]
        means, each = students @ self.x / students.sum(), []
        squares = (self.x - means) ** 2 * self.x[:, :1]
        measured, blur = students @ squares, np.sqrt(self._noise(squares, 2))
        for column in np.flatnonzero(self.numeric):
            variances = (measured[column] - np.array([0, CLEAR]) * blur[column]) / students.sum()
            if variances.min() <= 0:  # The students might all lie between two points of the grid.
                return 1.0
            line = means @ theta, theta[column]
            each.append(max(self.grid.misfit(means[column], s, *line) for s in np.sqrt(variances)))
        return math.hypot(*each)

    def _noise(self, terms: np.ndarray, outcomes: int = 1) -> np.ndarray:
        """Return the variance that the noise gives the students' sum of each column of terms."""
        return outcomes * self.variance * np.sum(self.grid.effects(terms) ** 2, axis=0)


def exact_estimates(
    x: np.ndarray, y: np.ndarray, contrasts: np.ndarray, rows: int, confidence: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the ordinary estimates and Wald's margins, from a row for each student."""
    students, zero = np.ones(len(x)), np.zeros(x.shape[1])
    theta = solve(x, students, y @ x, zero, zero)
    if np.isnan(theta).any():
        return np.full((2, len(contrasts)), np.nan)  # type: ignore[return-value]
    spectrum, vectors = np.linalg.eigh(curvature(x, students, theta))
    # Nothing is known along a flat direction: columns that repeat, or that separate the outcomes.
    flat, parts = spectrum < 1e-7, (contrasts @ vectors) ** 2
    variance = rows * parts[:, ~flat] @ (1 / spectrum[~flat])
    variance[parts[:, flat].sum(axis=1) > 1e-9] = np.nan
    return contrasts @ theta, stdtrit(math.inf, (1 + confidence) / 2) * np.sqrt(variance)
