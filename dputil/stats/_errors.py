"""The errors that a regression's noisy sums leave in its coefficients. All is post-processing.

A fit ends with a step from a rough line to the final one: the inverse of the noisy X'X, times the
noisy sums of the residuals' terms. So the step has a *direct* error, from the noise in those sums,
and a *leak*, which is the noise in X'X times the true step.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

UNLIMITED = 1e30  # Stands for a step that could be of any size.
LAPLACE_DEGREES = 10  # Student's t with these degrees of freedom has tails like Laplace noise.
_CAUTION = 2  # The true step's square is taken as the measured one's, plus this many variances.
_MOST_LEAK = 0.25  # A coefficient is hidden if this share of its own step's square leaks into it.
_DOUBT = 0.5  # A spread between schools is raised by this many deviations of its noise.
_ROUNDS, _SETTLED, _RUNAWAY = 200, 1.001, 1e12


class Estimates(NamedTuple):
    """Coefficients in the columns' own units. An unknown one has an infinite variance."""

    values: np.ndarray
    sampling: np.ndarray  # Variances.
    noise: np.ndarray
    degrees: np.ndarray
    students: float
    bias: np.ndarray  # About the most that clipping can have moved each value.
    outliers: bool = False  # Whether clipping plainly left out enough to widen an interval much.


class Square(NamedTuple):
    """A noisy X'X, and the variance of the noise in each of its entries."""

    sums: np.ndarray
    noise: np.ndarray

    def inverse(self) -> np.ndarray:
        """Invert it, first raising each direction that the noise has pushed near zero."""
        values, vectors = np.linalg.eigh(self.sums)
        return (vectors / np.maximum(values, math.sqrt(self.noise.min()))) @ vectors.T

    def leak(self) -> np.ndarray:
        """Return the variance that each coefficient gets from the square of each one's step."""
        return self.inverse() ** 2 @ self.noise

    def pooled(self, other: Square) -> Square:
        """Return the best average of two releases of the same square."""
        both = self.noise + other.noise
        sums = (self.sums * other.noise + other.sums * self.noise) / both
        return Square(sums, self.noise * other.noise / both)

    def only(self, kept: np.ndarray) -> Square:
        """Return the square of the ``kept`` columns."""
        return Square(self.sums[np.ix_(kept, kept)], self.noise[np.ix_(kept, kept)])


def true_step(
    square: Square, step: np.ndarray, direct: np.ndarray, largest: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return how large the square of the true step might be, and which coefficients are hidden.

    The leak grows with the true step, which is known only up to the leak. As in Fieller's method,
    the two are solved together, and may have no finite solution. Then the step is taken to be the
    ``largest`` that is plausible. If there is none, one hidden coefficient hides them all.
    """
    leak, squares = square.leak(), step**2
    for _ in range(_ROUNDS):
        before = squares
        squares = np.minimum(step**2 + _CAUTION * (direct + leak @ squares), largest)
        if (squares <= _SETTLED * before).all():
            break
    squares = np.where(squares > _RUNAWAY, largest, squares)
    hidden = (squares >= largest) | (np.diag(leak) >= _MOST_LEAK)
    return squares, hidden | hidden[largest >= UNLIMITED].any()


def between_schools(spread: np.ndarray, noise: np.ndarray | float, schools: int) -> np.ndarray:
    """Return the sampling variance that a noisy spread gives, raised for that noise."""
    return (spread.clip(0) + _DOUBT * noise) ** 2 * schools / (schools - 1)


def mixed_degrees(
    sampling: np.ndarray,
    noise: np.ndarray,
    degrees: float,
    noise_degrees: np.ndarray | float = LAPLACE_DEGREES,
) -> np.ndarray:
    """Return the degrees of freedom of the two errors together, by Satterthwaite's rule."""
    share = sampling / (sampling + noise)
    return np.minimum(1 / (share**2 / degrees + (1 - share) ** 2 / noise_degrees), degrees)
