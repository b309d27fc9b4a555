"""A private mean as a table of counts, so that it has sensitivity 1 like any other table.

A student adds the fraction x of the scale that they *earned* to one cell of their group, and the
fraction 1 − x that they *missed* to a second. A student with no value adds 1 to a last cell
instead. So each student adds exactly 1 in all, and ε need not be split between a sum and a count.
The mean is the share earned / (earned + missed).

One degree higher, the parts are x², 2x(1 − x) and (1 − x)². They too add up to 1, and they give the
variance as well.

The parts are counted in whole steps of a fine public grid. Geometric noise on that grid is Laplace
noise in all but name, without the telltale last digits of a sum of floating-point numbers.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

CELLS = EARNED, MISSED, NO_VALUE = range(3)


def sum_points(
    values: np.ndarray,
    bounds: tuple[float, float],
    steps: int | None,
    groups: ArrayLike = 0,
    n_groups: int = 1,
    *,
    degree: int = 1,
    rng: np.random.Generator | None = None,
) -> np.ndarray:
    """Return a row of cells for each group, to which each student adds ``steps``. It is secret.

    ``groups`` numbers each student's group from 0. With ``rng``, a part is rounded up or down at
    random, so that a coarse grid adds no bias. With no ``steps``, each student adds 1 and nothing
    is rounded, which is only for a release with no noise.

    >>> sum_points(np.array([80, 60, np.nan]), (0, 100), 10, [0, 0, 1], 2).tolist()
    [[14.0, 6.0, 0.0], [0.0, 0.0, 10.0]]
    """
    lower, upper = bounds
    known, places = ~np.isnan(values), np.broadcast_to(groups, values.shape)
    x = np.where(known, (values - lower) / (upper - lower), 0).clip(0, 1)
    parts = [math.comb(degree, j) * x ** (degree - j) * (1 - x) ** j for j in range(degree)]
    # Round the cuts between the parts, and not the parts, so that these still add up exactly.
    cuts, whole = np.cumsum(parts, axis=0), steps or 1
    if steps:
        cuts = np.floor(steps * cuts + (0.5 if rng is None else rng.random(len(x)))).clip(0, steps)
    ends = [*cuts, whole * known, np.full(len(x), whole)]
    return np.diff([np.bincount(places, end, n_groups) for end in ends], axis=0, prepend=0.0).T


def on_scale(share: np.ndarray, lower: float, upper: float) -> np.ndarray:
    """Return the mean of a group that earned this share of the scale."""
    return np.minimum(lower + (upper - lower) * share, upper)
