"""Whole-number noise: j is added with probability proportional to exp(-ε |j| / sensitivity).

This two-sided geometric noise is Laplace noise on the whole numbers. A sum of floating-point
numbers would give the true value away in its last bits, and this does not.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

WIDEST = 1e10
"""The largest scale of noise, in whole steps. A draw takes 53 random bits, so each probability is
off by up to 2**-53, and all together by about scale × 2**-53, which is then a millionth."""


def check_noise(epsilon: float, sensitivity: int = 1, rule: str = "epsilon must be") -> None:
    """Refuse an ε so small that the sampler could not draw its noise evenly."""
    least = sensitivity / WIDEST
    if epsilon < least:
        raise ValueError(f"{rule} at least {least:g}, not {epsilon:g}")


def add_geometric(
    counts: ArrayLike, epsilon: float, rng: np.random.Generator, sensitivity: int = 1
) -> NDArray[np.float64]:
    """Return whole-number counts with noise in every cell.

    This is ε-private if one student changes all the counts together by at most ``sensitivity``.
    """
    table = np.asarray(counts)
    if epsilon == math.inf:
        return table.astype(float)
    check_noise(epsilon, sensitivity)
    # The sum is made in whole numbers, and only then rounded to a float.
    noise = geometric_noise(table.shape, epsilon / sensitivity, rng).astype(np.int64)
    return np.asarray(table + noise, dtype=float)


def add_cube(
    counts: ArrayLike, epsilon: float, rng: np.random.Generator, sensitivity: int = 1
) -> NDArray[np.float64]:
    """Return d whole-number counts, moved to a random point of a cube whose size is random too.

    This is ε-private if one student changes *each* count by at most ``sensitivity``. For large d,
    its variance is a sixth of that of geometric noise with d times the sensitivity.

    Proof. Let q = exp(-ε / sensitivity). The cube reaches r + d each way, where r is the sum of
    d + 1 geometric numbers, with a chance proportional to q^r (r + 1)(r + 2)...(r + d). It has
    (2r + 2d + 1)^d points. Each (r + i)/(2r + 2d + 1) grows with r, so a point's chance under
    r + 1 is at least q times that under r. A point's whole chance is the sum over the cubes that
    hold it. So that falls by at most the factor q when its largest coordinate grows by 1, and one
    student changes the largest coordinate by at most ``sensitivity``.
    """
    table = np.asarray(counts)
    check_noise(epsilon, sensitivity)
    r = int(np.floor(rng.exponential(sensitivity / epsilon, table.size + 1)).sum())
    noise = rng.integers(-r - table.size, r + table.size, table.shape, endpoint=True)
    return np.asarray(table + noise, dtype=float)


def geometric_noise(shape: tuple[int, ...], epsilon: float, rng: np.random.Generator) -> NDArray:
    """Draw the noise for sensitivity 1. It has the distribution of diffprivlib's ``Geometric``."""
    check_noise(epsilon)
    # An exponential rounded down is geometric, and two of those differ by a two-sided geometric.
    up, down = np.floor(rng.exponential(1 / epsilon, size=(2, *shape)))
    return up - down


def truncated_noise(size: int, epsilon: float, reach: int, rng: np.random.Generator) -> NDArray:
    """Draw the same noise, for sensitivity 1, but only the values from ``-reach`` to ``reach``.

    This is not ε-private alone: the chance of the value ``reach`` is its δ.
    """
    check_noise(epsilon)
    noise, todo = np.zeros(size), np.arange(size)
    while todo.size:
        # The remainder of a geometric number is geometric too, cut off at the divisor.
        distance = np.floor(rng.exponential(1 / epsilon, todo.size)) % (reach + 1)
        negative = rng.integers(2, size=todo.size, dtype=bool)
        noise[todo] = np.where(negative, -distance, distance)
        todo = todo[negative & (distance == 0)]  # Otherwise zero would have two chances.
    return noise
