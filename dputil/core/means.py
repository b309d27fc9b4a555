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

from typing import Literal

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
    degree: Literal[1, 2] = 1,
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
    absent, places = np.isnan(values), np.broadcast_to(groups, values.shape)
    x = np.fmax((values - lower) / (upper - lower), 0).clip(max=1)  # fmax turns NaN into 0.
    # Round the cuts between the parts, and not the parts, so that these still add up exactly.
    cuts = [x] if degree == 1 else [x * x, x * (2 - x)]
    if steps:
        nudge = 0.5 if rng is None else rng.random(len(x))
        cuts = [np.floor(steps * cut + nudge).clip(0, steps) for cut in cuts]
    everyone, without = (np.bincount(p, minlength=n_groups) for p in (places, places[absent]))
    ends = [np.bincount(places, cut, n_groups) for cut in cuts]
    ends += [(steps or 1) * (everyone - without), (steps or 1) * everyone]
    return np.diff(ends, axis=0, prepend=0.0).T


def on_scale(share: np.ndarray, lower: float, upper: float) -> np.ndarray:
    """Return the mean of a group that earned this share of the scale."""
    return np.minimum(lower + (upper - lower) * share, upper)
