"""An estimate with its interval, and the margins that noise gives it. This is post-processing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.results import Private

COLUMNS = ["estimate", "low", "high"]
"""The columns of every table of estimates."""


@stored_as("Interval")
@dataclass(frozen=True)
class Interval(Private):
    """An ``estimate``, a confidence interval from ``low`` to ``high``, and their ``guarantee``."""

    estimate: float
    low: float
    high: float


def geometric_variance(epsilon: float) -> float:
    """Return the variance of one draw of geometric noise, for sensitivity 1."""
    return 2 * math.exp(-epsilon) / math.expm1(-epsilon) ** 2


def standard_errors(confidence: float) -> float:
    """Return how many standard errors make a margin, for any weighted sum of Laplace draws.

    Such a sum lies between one draw and a normal curve. One draw has the heavier far tails, and
    needs the wider margin above 91%. Below that the normal curve does, since it is less peaked. So
    we take the wider. Just where they cross, a sum can miss once more in a thousand than either.

    >>> round(standard_errors(0.95), 2), round(standard_errors(0.5), 2)
    (2.12, 0.67)
    """
    miss = 1 - check_probability(confidence, "confidence")
    return max(-math.log(miss) / math.sqrt(2), -NormalDist().inv_cdf(miss / 2))


def whole_margin(variance: ArrayLike, confidence: float) -> np.ndarray:
    """Return the least margin that covers one draw of geometric noise with this variance."""
    with np.errstate(divide="ignore"):
        epsilon = 2 * np.arcsinh(1 / np.sqrt(np.multiply(2, variance)))
    # The draw is further than t from zero with probability 2 a^(t + 1) / (1 + a), for a = e^-ε.
    return np.floor(np.log(2 / (1 - confidence) / (1 + np.exp(-epsilon))) / epsilon)


def around(estimate: np.ndarray, margin: ArrayLike) -> np.ndarray:
    """Return (estimate, low, high) along a new last axis."""
    return np.stack([estimate, estimate - margin, estimate + margin], axis=-1)


def fieller(
    part: np.ndarray, whole: np.ndarray, covariance: np.ndarray, multiple: float | np.ndarray
) -> np.ndarray:
    """Return (estimate, low, high) along a new last axis, for each share ``part / whole``.

    ``covariance`` holds the variance of ``part``, the covariance of the two, and the variance of
    ``whole``. If p is the true share, then *noisy part - p × noisy whole* is pure noise. Its
    standard deviation is known, whatever the true whole. The interval holds each p for which that
    difference is within ``multiple`` of them (Fieller's method).

    >>> fieller(np.array(70.0), np.array(100.0), np.array([2, 2, 4]), 2.12).round(2)
    array([0.7 , 0.68, 0.72])
    """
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
