"""Noisy sums over students. Each function is ε-private for adding or removing one student.

A student has one row of terms. The *size* of a row is the sum of its absolute values. A row larger
than a public limit is shrunk to that limit, and then cut toward zero onto a grid of whole numbers,
which can only make it smaller. All later arithmetic is exact, and the noise is geometric.

- *Sums of rows.* One student adds one row, so the sensitivity is the limit.
- *Products.* One student adds each a·b, for a in one row and b in another. The sizes multiply.
- *Products within schools*, Σ(a − ā)(b − b̄). A student who joins m others adds
  m/(m + 1) × (a − ā)(b − b̄), with the means of those others. A mean is no larger than the limit,
  so each factor is at most twice its limit, and the sensitivity is 4 times the product of the
  limits. No other school changes, and a school's size is never used outside this sum.
- *Spread between schools*, the root of the sum of the squared school totals. That is the length of
  a vector, and one student moves one of its entries. By the triangle inequality the length moves
  no further than that entry, so it has the sensitivity of the total.

Rounding a result down changes a difference by less than one step, so the sensitivity of products
allows a step for every number that is rounded. A spread needs none: its entry moves by a whole
number of steps, and rounding two lengths down can't take their difference past a whole number.
Where the noise would span more steps than the sampler can draw evenly, the totals are first rounded
down to longer steps, with the same allowance.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from dputil.core.noise import WIDEST, add_geometric, check_noise

STEPS = 2**20
_FACTOR_STEPS = 2**15  # For each factor of a product. Their sums fit in 64 bits.
_COARSER = _FACTOR_STEPS**2 // STEPS
_MOST_TOTALS = 10_000  # In one release. The square of 100 predictors has about half as many.


@dataclass(frozen=True)
class Totals:
    """Exact whole numbers with a row for each school, their sensitivity, and the size of a step."""

    rows: np.ndarray
    sensitivity: int
    step: float

    def spread(self) -> Totals:
        """Return, for each column, the root of the sum of the schools' squared totals."""
        squares = (self.rows.astype(object) ** 2).sum(axis=0)
        return Totals(np.array([[math.isqrt(s) for s in squares]]), self.sensitivity, self.step)

    def release(self, epsilon: float, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """Return the noisy sums over all schools, and the standard deviation of their noise."""
        totals, sensitivity = self.rows.sum(axis=0), self.sensitivity
        longer = max(math.ceil(2 * sensitivity / (epsilon * WIDEST)), 1)
        if longer > 1:
            totals, sensitivity = totals // longer, sensitivity // longer + len(totals)
        noisy, step = add_geometric(totals, epsilon, rng, sensitivity), self.step * longer
        return noisy * step, math.sqrt(2) * sensitivity * step / epsilon


def check_share(epsilon: float, share: float) -> None:
    """Refuse an ε whose smallest share would be too small for any of these sums."""
    check_noise(epsilon, math.ceil(2 * _MOST_TOTALS / share))


def sums(terms: np.ndarray, limit: float, schools: np.ndarray | None = None) -> Totals:
    """Add up rows of size at most ``limit``, by school if each row's school is given."""
    whole = _on_grid(terms, limit, STEPS)
    rows = [whole[members].sum(axis=0) for members in _members(schools)]
    return Totals(np.array(rows), STEPS, limit / STEPS)


def products(
    left: np.ndarray,
    right: np.ndarray,
    limits: tuple[float, float],
    within: np.ndarray | None = None,
) -> Totals:
    """Add up each column of ``left`` times each of ``right``, centered ``within`` each school."""
    a, b = _on_grid(left, limits[0], _FACTOR_STEPS), _on_grid(right, limits[1], _FACTOR_STEPS)
    rows = []
    for members in _members(within):
        x, y = a[members], b[members]
        total = (x.T @ y).astype(object)  # Python's integers can't overflow.
        if within is not None and len(x):
            means = np.outer(x.sum(axis=0).astype(object), y.sum(axis=0).astype(object))
            total = (len(x) * total - means) // len(x)
        rows.append(total.ravel() // _COARSER)
    sensitivity = (1 if within is None else 4) * STEPS + len(rows[0])
    return Totals(np.array(rows, dtype=np.int64), sensitivity, limits[0] * limits[1] / STEPS)


def triangle(rows: np.ndarray, limit: float, within: np.ndarray | None = None) -> Totals:
    """Add up the products of each pair of columns, and half of each column's squares.

    Doubling these would give the whole square of products, so they have half its sensitivity.
    """
    square = products(rows, rows, (limit, limit), within)
    size = rows.shape[1]
    i, j = np.triu_indices(size)
    halved = square.rows[:, i * size + j] // np.where(i == j, 2, 1)
    return Totals(halved, square.sensitivity // 2 + 1 + size, square.step)


def release_square(
    rows: np.ndarray,
    limit: float,
    epsilon: float,
    rng: np.random.Generator,
    within: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the noisy symmetric matrix of products, and the variance of each entry's noise."""
    noisy, noise = triangle(rows, limit, within).release(epsilon, rng)
    size = rows.shape[1]
    upper = np.zeros((size, size))
    upper[np.triu_indices(size)] = noisy
    return upper + upper.T, noise**2 * (1 + 3 * np.eye(size))


def _on_grid(rows: np.ndarray, limit: float, steps: int) -> np.ndarray:
    """Return rows of whole numbers, each of size at most ``steps``."""
    size = np.abs(rows).sum(axis=1, keepdims=True)
    # The float errors here are far below one step, so they can't raise a whole-number size.
    return np.nan_to_num(rows / np.maximum(size, limit) * steps).astype(np.int64)


def _members(schools: np.ndarray | None) -> list[slice] | list[np.ndarray]:
    """Return the rows of each school, or all the rows as one school."""
    if schools is None:
        return [slice(None)]
    order = np.argsort(schools, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(schools[order])) + 1)
