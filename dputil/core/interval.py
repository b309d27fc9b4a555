"""An estimate with its interval, and the interval for a share of a noisy total."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from dputil.core.codec import stored_as
from dputil.core.results import Private

BETA = 0.05
COLUMNS = ["estimate", "low", "high"]
"""The columns of every table of estimates."""


@stored_as("Interval")
@dataclass(frozen=True)
class Interval(Private):
    """An ``estimate``, a confidence interval from ``low`` to ``high``, and their ``guarantee``."""

    estimate: float
    low: float
    high: float


def ratio_interval(
    part: np.ndarray, whole: np.ndarray, covariance: np.ndarray, beta: float | np.ndarray = BETA
) -> np.ndarray:
    """Return (estimate, low, high) along a new last axis, for each share ``part / whole``.

    The noise in both must be a weighted sum of Laplace draws. ``covariance`` holds the variance of
    ``part``, the covariance of the two, and the variance of ``whole``. An interval misses with
    probability at most about ``beta``, which should be 0.05 or less.

    If p is the true share, then *noisy part - p × noisy whole* is pure noise. Its standard
    deviation is known, whatever the true whole. The interval holds each p for which that difference
    is plausibly small (Fieller's method).
    """
    # One draw exceeds this many standard deviations with probability beta. A sum of draws has
    # lighter tails than one draw of the same standard deviation, so the same multiple serves.
    multiple = np.log(1 / beta) / math.sqrt(2)
    usable = whole > multiple * np.sqrt(covariance[2])  # Otherwise the whole might well be zero.
    whole = np.where(usable, whole, np.nan)
    share = part / whole
    a, b, c = (variance * (multiple / whole) ** 2 for variance in covariance)

    # Solve (share - p)² ≤ a - 2 b p + c p² for p.
    center = (share - b) / (1 - c)
    spread = a - 2 * b * share + c * share**2 + b**2 - a * c
    half = np.sqrt(np.maximum(spread, 0)) / (1 - c)
    low, high = np.where(usable, center - half, 0), np.where(usable, center + half, 1)
    return np.stack([share, low, high], axis=-1).clip(0, 1)


def share_interval(noisy: np.ndarray, scale: float, beta: float = BETA) -> np.ndarray:
    """Return (estimate, low, high) along a new last axis, for each cell of each table.

    The last axis of ``noisy`` is one table, whose cells have Laplace noise of scale ``scale``.

    >>> share_interval(np.array([70.0, 30.0]), scale=1.0)[0].round(2)
    array([0.7 , 0.68, 0.72])
    """
    covariance = 2 * scale**2 * np.array([1, 1, noisy.shape[-1]])
    return ratio_interval(noisy, noisy.sum(axis=-1, keepdims=True), covariance, beta)
