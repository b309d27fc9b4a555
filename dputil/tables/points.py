"""A grouped mean as a table of counts, so that it has sensitivity 1 like any other table.

A student adds the fraction of the scale that they *earned* to one cell of their group, and the
fraction that they *missed* to a second. A student with no value adds 1 to a third cell instead. So
each student adds exactly 1 in all, and the mean is the share earned / (earned + missed).
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

STEPS = 10_000
"""Such a table counts whole steps of 1/10,000 of a student. Geometric noise on that grid is Laplace
noise in all but name, without the telltale last digits of a sum of floating-point numbers."""

CELLS = EARNED, MISSED, NO_VALUE = range(3)


def sum_points(
    values: np.ndarray, bounds: tuple[float, float], groups: ArrayLike = 0, n_groups: int = 1
) -> np.ndarray:
    """Return each group's steps earned, missed and without a value. They are secret.

    ``groups`` numbers each student's group from 0.

    >>> sum_points(np.array([80, 60, np.nan]), (0, 100), [0, 0, 1], 2).tolist()
    [[14000, 6000, 0], [0, 0, 10000]]
    """
    lower, upper = bounds
    earned = np.round(STEPS * ((values - lower) / (upper - lower))).clip(0, STEPS)
    places = np.broadcast_to(groups, earned.shape)
    steps = [earned, STEPS - earned, STEPS * np.isnan(earned)]
    sums = [np.bincount(places, np.nan_to_num(cell), n_groups) for cell in steps]
    return np.column_stack(sums).astype(np.int64)


def on_scale(share: np.ndarray, lower: ArrayLike, upper: ArrayLike) -> np.ndarray:
    """Return the mean of a group that earned this share of the scale."""
    return lower + np.subtract(upper, lower) * share
