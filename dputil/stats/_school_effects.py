"""A regression with an intercept for each school, in three private passes.

Only the differences within a school count. An outlier moves her school's means, and so her
schoolmates' terms too. Hence nobody is clipped, and the bounds alone set the noise. One student can
move all the sums as far as they go at once, which is the case that cube noise is made for.
"""

from __future__ import annotations

import math

import numpy as np

from dputil.stats import _rows, _sums
from dputil.stats._design import Design
from dputil.stats._errors import (
    LAPLACE_DEGREES,
    UNLIMITED,
    Estimates,
    Square,
    between_schools,
    mixed_degrees,
    true_step,
)

_SQUARE_SHARE = 0.35
_FOCUS_SHARE = 0.75  # Of the last pass.


def fit(design: Design, focus: np.ndarray, epsilon: float, rng: np.random.Generator) -> Estimates:
    """Spend ``epsilon`` for each row. ``focus`` marks the slopes that get the least noise."""
    rows = design.rows()
    count, cost = _sums.count(rows, epsilon, rng)
    square, products = release_square(design, rows, _SQUARE_SHARE * epsilon, rng)
    left = (1 - _SQUARE_SHARE) * epsilon - cost

    # Two groups can't lie further apart than the outcome's range, which is 1 here.
    inverse, most = square.inverse(), np.where(design.numeric, math.inf, 1)
    start = np.clip(inverse @ products, -most, most)
    effects = np.pad(inverse, [(1, 1), (0, 0)])  # Recipes, in the sense of ``_rows``.
    residual = np.concatenate([[0], -start, [1]])

    parts = [(focus, _FOCUS_SHARE), (~focus, 1 - _FOCUS_SHARE)]
    if focus.all() or not focus.any():
        parts = [(np.ones_like(focus), 1)]
    step, spread, direct, sharing = np.zeros((4, len(start)))
    for part, share in parts:
        found = release_step(design, rows, effects[:, part], residual, share * left, rng)
        step[part], spread[part], direct[part] = found
        sharing[part] = part.sum()

    largest = np.minimum((np.abs(start) + most) ** 2, UNLIMITED)
    squares, hidden = true_step(square, step, direct, largest)
    noise = np.where(hidden, math.inf, direct + inverse**2 @ square.noise @ squares)
    schools = design.listed_schools
    sampling = between_schools(spread, np.sqrt(direct), schools) * design.rows_apart
    # The more sums share one cube, the lighter are the tails of its noise.
    degrees = mixed_degrees(sampling, noise, schools - 1, LAPLACE_DEGREES * sharing)
    units = (design.y_bounds[1] - design.y_bounds[0]) / design.width
    values = (start + step) * units
    return Estimates(
        values, sampling * units**2, noise * units**2, degrees, max(count, 0), 0 * values
    )


def release_square(
    design: Design, rows: np.ndarray, epsilon: float, rng: np.random.Generator
) -> tuple[Square, np.ndarray]:
    """Release X'X and X'y within schools."""
    count = len(design.names)
    i, j = np.triu_indices(count, m=count + 1)
    totals = _sums.within(rows[:, 1:-1], rows[:, 1:], design.schools)
    totals = totals.only(i * (count + 1) + j)
    # A student's distances from her school's means add up to at most ``size``: 1 for each number,
    # and 2 for a column of several categories. So the products add up to at most this.
    size = 1 + sum(min(design.sources.count(name), 2) for name in set(design.sources))
    noisy, noise = totals.or_in_all((size**2 + size) // 2).release(epsilon, rng)
    sums = np.zeros((count + 1, count + 1))
    sums[i, j] = sums[j, i] = noisy
    return Square(sums[:-1, :-1], np.full((count, count), noise**2)), sums[:-1, -1]


def release_step(
    design: Design,
    rows: np.ndarray,
    effects: np.ndarray,
    residual: np.ndarray,
    epsilon: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Release the last step and its spread between schools, with the variance of their noise."""
    recipes = np.column_stack([effects, residual])
    low, high = _rows.span(design, recipes)
    values = (rows @ recipes - low) / (high - low)
    totals = _sums.within(values[:, :-1], values[:, -1:], design.schools)
    noisy, noise = totals.with_spread().release(epsilon, rng)
    worst = (high - low)[:-1] * (high - low)[-1]
    step, spread = noisy.reshape(2, -1) * worst
    return step, spread, (noise * worst) ** 2
