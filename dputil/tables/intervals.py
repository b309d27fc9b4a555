"""Counts, shares, means and gaps with intervals, as arrays. This is post-processing.

Each function returns (estimate, low, high) along a last axis. Leading axes of the noisy tables may
hold repeated releases.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from dputil.core.interval import around, fieller, standard_errors, whole_margin
from dputil.core.means import EARNED, MISSED
from dputil.tables.estimator import Estimator, Noisy
from dputil.tables.layout import Cells


@dataclass(frozen=True)
class Ratio:
    """For each row, one cell divided by a sum of cells. ``whole_numbers`` is false for a mean."""

    part: Cells
    whole: list[Cells]
    whole_numbers: bool

    @classmethod
    def share(cls, cells: Cells, column: str) -> Ratio:
        """Each cell's share of the cells that differ from it only in ``column``."""
        return cls(cells, [{name: cells[name] for name in cells if name != column}], True)

    @classmethod
    def mean(cls, groups: Cells, column: str) -> Ratio:
        """The share of a numeric column's scale that each group earned."""
        rows = max(map(len, groups.values()), default=1)
        earned, missed = (groups | {column: np.full(rows, cell)} for cell in (EARNED, MISSED))
        return cls(earned, [earned, missed], False)


def counts(estimator: Estimator, noisy: Noisy, cells: Cells, confidence: float) -> np.ndarray:
    """Return the number of students in each cell. Nothing is clipped, so sums stay unbiased."""
    variance = estimator.covariance(cells, cells).clip(0)
    margin = standard_errors(confidence) * np.sqrt(variance + _lumps(estimator, confidence))
    margin = np.maximum(margin, whole_margin(variance, confidence))  # It may be just one draw.
    return around(estimator.estimate(noisy, cells), margin)


def ratios(estimator: Estimator, noisy: Noisy, ratio: Ratio, confidence: float) -> np.ndarray:
    """Return each ratio by Fieller's method. Where noise drowns it, that is NaN, from 0 to 1."""
    part = estimator.estimate(noisy, ratio.part)
    whole = np.sum([estimator.estimate(noisy, cells) for cells in ratio.whole], axis=0)
    (parts, both), (_, wholes) = _covariances(estimator, ratio, ratio)
    # There is one lump in the part, and one in the rest.
    lumps = _lumps(estimator, confidence) if ratio.whole_numbers else 0
    covariance = np.array([parts + lumps, both + lumps, wholes.clip(0) + 2 * lumps])
    rows = fieller(part, whole, covariance, standard_errors(confidence))
    rows[(rows[..., 1] == 0) & (rows[..., 2] == 1), 0] = np.nan
    return rows


def gaps(
    estimator: Estimator, noisy: Noisy, first: Ratio, second: Ratio, confidence: float
) -> np.ndarray:
    """Return the first ratio minus the second. If either is drowned, that is NaN, from -1 to 1.

    The distances from each ratio to the ends of its interval combine like standard errors, with
    the correlation that least squares has put between the two.
    """
    (p, p_low, p_high), (q, q_low, q_high) = (
        np.moveaxis(ratios(estimator, noisy, ratio, confidence), -1, 0) for ratio in (first, second)
    )

    def between(a: Ratio, x: np.ndarray, b: Ratio, y: np.ndarray) -> np.ndarray:
        """Return the covariance of part - x × whole in ``a`` with part - y × whole in ``b``."""
        (pp, pw), (wp, ww) = _covariances(estimator, a, b)
        return pp - y * pw - x * wp + x * y * ww

    variances = between(first, p, first, p) * between(second, q, second, q)
    scale = np.sqrt(np.where(variances > 0, variances, np.inf))
    correlation = (between(first, p, second, q) / scale).clip(-1, 1)

    def reach(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(x**2 + y**2 - 2 * correlation * x * y, 0))

    gap = p - q
    low = np.fmax(gap - reach(p - p_low, q_high - q), -1)
    high = np.fmin(gap + reach(p_high - p, q - q_low), 1)
    return np.stack([gap, low, high], axis=-1)


def _lumps(estimator: Estimator, confidence: float) -> float:
    """Return a variance to add: with whole-number noise, a margin of 2.9 is no better than 2.

    It is that of half a step, or more where the margin would not reach a whole one.
    """
    return 0 if estimator.noiseless else max(0.5, 1 / standard_errors(confidence)) ** 2


def _covariances(estimator: Estimator, a: Ratio, b: Ratio) -> list[list[np.ndarray]]:
    """Return the covariances of one ratio's part and whole with another's part and whole."""

    def of_sums(left: list[Cells], right: list[Cells]) -> np.ndarray:
        return np.sum([estimator.covariance(x, y) for x, y in product(left, right)], axis=0)

    rows = len(next(iter(a.part.values())))
    return [
        [np.broadcast_to(of_sums(left, right), rows) for right in ([b.part], b.whole)]
        for left in ([a.part], a.whole)
    ]
