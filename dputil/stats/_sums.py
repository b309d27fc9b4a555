"""Noisy sums over students. Each function is ε-private for adding or removing one student.

A student has one row of terms. The *size* of a row is the sum of its absolute values. A row larger
than a public limit is shrunk to that limit, and then cut toward zero onto a grid of whole numbers,
which can only make it smaller. All later arithmetic is exact, and the noise is geometric.

- *Sums of rows.* One student adds one row, so the sensitivity is the limit.
- *Products.* One student adds each a·b, for a in one row and b in another. The sizes multiply.
- *Products within schools*, Σ(a − ā)(b − b̄), of numbers from 0 to 1. A student who joins m others
  adds m/(m + 1) × (a − ā)(b − b̄), with the means of those others. So she moves *each* such sum by
  less than 1, and cube noise hides that. No other school changes, and a school's size is never
  used outside this sum.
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
from dataclasses import dataclass, replace

import numpy as np

from dputil.core.noise import WIDEST, add_cube, add_geometric, check_noise

SMALLEST_SHARE = 0.01  # No sums of a regression get less of its ε.
_COUNT_SHARE = 0.02
STEPS = 2**20
_FACTOR_STEPS = 2**15  # For each factor of a product. Their sums fit in 64 bits.
_COARSER = _FACTOR_STEPS**2 // STEPS
_MOST_TOTALS = 10_000  # In one release. The square of 100 predictors has about half as many.


@dataclass(frozen=True)
class Totals:
    """Exact whole numbers with a row for each school, their sensitivity, and the size of a step.

    One student moves all the totals together by at most the sensitivity, or ``each`` of them.
    """

    rows: np.ndarray
    sensitivity: int
    step: float
    each: bool = False

    def only(self, places: np.ndarray) -> Totals:
        """Return some of the columns."""
        return replace(self, rows=self.rows[:, places])

    def spread(self) -> Totals:
        """Return, for each column, the root of the sum of the schools' squared totals."""
        squares = (self.rows.astype(object) ** 2).sum(axis=0)
        return replace(self, rows=np.array([[math.isqrt(s) for s in squares]]))

    def with_spread(self) -> Totals:
        """Return the totals over all schools, and then their spreads."""
        rows = np.append(self.rows.sum(axis=0), self.spread().rows)[None]
        return replace(self, rows=rows, sensitivity=self.sensitivity * (1 if self.each else 2))

    def or_in_all(self, most: int) -> Totals:
        """Use that all together move by at most ``most`` times what each can, if it saves noise."""
        other = Totals(self.rows, most * self.sensitivity + self.rows.shape[1], self.step)
        return min(self, other, key=lambda totals: totals.sensitivity * totals.deviation())

    def deviation(self) -> float:
        """Return the standard deviation of the noise, as a multiple of sensitivity / ε."""
        count = self.rows.shape[1]
        return math.sqrt((count + 1) * (count + 2) / 3 if self.each else 2)

    def release(self, epsilon: float, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """Return the noisy sums over all schools, and the standard deviation of their noise."""
        totals, sensitivity = self.rows.sum(axis=0), self.sensitivity
        longer = max(math.ceil(2 * sensitivity / (epsilon * WIDEST)), 1)
        if longer > 1:
            totals, sensitivity = totals // longer, sensitivity // longer + len(totals)
        add = add_cube if self.each else add_geometric
        noisy, step = add(totals, epsilon, rng, sensitivity), self.step * longer
        return noisy * step, self.deviation() * sensitivity * step / epsilon


def count(rows: np.ndarray, epsilon: float, rng: np.random.Generator) -> tuple[float, float]:
    """Return the noisy number of rows, and the small part of ``epsilon`` that it took."""
    cost = _COUNT_SHARE * epsilon
    return float(add_geometric(len(rows), cost, rng)), cost


def check_share(epsilon: float, share: float) -> None:
    """Refuse an ε whose smallest share would be too small for any of these sums."""
    check_noise(epsilon, math.ceil(2 * _MOST_TOTALS / share))


def sums(terms: np.ndarray, limit: float, schools: np.ndarray | None = None) -> Totals:
    """Add up rows of size at most ``limit``, by school if each row's school is given."""
    whole = _on_grid(terms, limit, STEPS)
    rows = [whole[members].sum(axis=0) for members in _members(schools)]
    return Totals(np.array(rows), STEPS, limit / STEPS)


def products(left: np.ndarray, right: np.ndarray, limits: tuple[float, float]) -> Totals:
    """Add up each column of ``left`` times each of ``right``."""
    a, b = _on_grid(left, limits[0], _FACTOR_STEPS), _on_grid(right, limits[1], _FACTOR_STEPS)
    totals = (a.T @ b).ravel() // _COARSER
    return Totals(totals[None], STEPS + len(totals), limits[0] * limits[1] / STEPS)


def within(left: np.ndarray, right: np.ndarray, schools: np.ndarray | None) -> Totals:
    """Add up the same products in each school, about its means, for numbers from 0 to 1."""
    # Take the nearest step. Many numbers are 1 but for their last bit, which in a matrix product
    # depends on the row's place. Rounded down, they could move when another student joins.
    steps = (np.nan_to_num(v).clip(0, 1) * _FACTOR_STEPS for v in (left, right))
    a, b = (np.rint(v).astype(np.int64) for v in steps)
    rows = []
    for members in _members(schools):
        x, y = a[members], b[members]
        # Python's integers can't overflow.
        means = np.outer(x.sum(axis=0).astype(object), y.sum(axis=0).astype(object))
        total = len(x) * (x.T @ y).astype(object) - means
        rows.append(total.ravel() // (max(len(x), 1) * _COARSER))
    return Totals(np.array(rows, dtype=np.int64), STEPS + 1, 1 / STEPS, each=True)


def triangle(rows: np.ndarray, limit: float) -> Totals:
    """Add up the products of each pair of columns, and half of each column's squares.

    Doubling these would give the whole square of products, so they have half its sensitivity.
    """
    square = products(rows, rows, (limit, limit))
    size = rows.shape[1]
    i, j = np.triu_indices(size)
    halved = square.rows[:, i * size + j] // np.where(i == j, 2, 1)
    return Totals(halved, square.sensitivity // 2 + 1 + size, square.step)


def release_square(
    rows: np.ndarray, limit: float, epsilon: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the noisy symmetric matrix of products, and the variance of each entry's noise."""
    noisy, noise = triangle(rows, limit).release(epsilon, rng)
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
