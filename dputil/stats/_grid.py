"""A public grid over some predictors, on which a table of counts can stand for the students.

A category has a cell of its own. A number, mapped onto [−1, 1], goes at random to one of three
cells near it, with the chances that quadratic B-splines give. A fixed linear step then undoes the
blur: on average the table gives the sum of any quadratic exactly, and of a smooth curve closely.
A student's cell depends on her own row and her own dice alone. Nothing here is released.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import BSpline
from scipy.special import expit, ndtri

NUMBER = 0
"""Stands for a numeric predictor, where a categorical one has its number of levels."""


def design(columns: Sequence[np.ndarray], levels: Sequence[int]) -> np.ndarray:
    """Return rows that hold a 1, each number, and a 0 or 1 for every level of each category."""
    starts = first_columns(levels)
    x = np.zeros((len(columns[0]), starts[-1]))
    x[:, 0] = 1
    for values, size, start in zip(columns, levels, starts, strict=False):
        if size == NUMBER:
            x[:, start] = values
        else:
            x[np.arange(len(x)), start + values] = 1
    return x


def first_columns(levels: Sequence[int]) -> np.ndarray:
    """Return where each predictor starts in the design, and then the design's width."""
    return np.cumsum([1, *(size or 1 for size in levels)])


@dataclass(frozen=True)
class Grid:
    """Each predictor's number of ``levels``, and the number of ``points`` for a numeric one."""

    levels: Sequence[int]
    points: int

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of cells along each predictor."""
        return tuple(size or self.points for size in self.levels)

    def cells(self, columns: Sequence[np.ndarray], rng: np.random.Generator) -> np.ndarray:
        """Return one cell for each row."""
        places = [
            self._scatter(values, rng) if size == NUMBER else values
            for values, size in zip(columns, self.levels, strict=True)
        ]
        return np.ravel_multi_index(places, self.shape)

    def design(self) -> np.ndarray:
        """Return the row of predictors that each cell stands for."""
        axes = [np.arange(size) if size else self._positions() for size in self.levels]
        return design([axis.ravel() for axis in np.meshgrid(*axes, indexing="ij")], self.levels)

    def students(self, counts: np.ndarray) -> np.ndarray:
        """Return how many students each row of ``design()`` stands for, given each cell's count."""
        return self._along_numbers(counts, self._unblur().T)

    def effects(self, terms: np.ndarray) -> np.ndarray:
        """Return what one more count in each cell adds to the students' sum of these terms."""
        return self._along_numbers(terms, self._unblur())

    def misfit(self, mean: float, spread: float, log_odds: float, slope: float) -> float:
        """Return the part of the curvature that this grid gets wrong, for one bell-shaped number.

        ``log_odds`` is that at the mean. A steep slope or a small spread needs a finer grid.
        """
        values = (mean + spread * ndtri(np.linspace(0.005, 0.995, 100))).clip(-1, 1)
        counts = BSpline.design_matrix(values, self._knots(), 2).sum(axis=0)
        squares = []
        for at, students in (values, 1), (self._positions(), counts @ self._unblur()):
            x = np.column_stack([np.ones(len(at)), at - mean])
            logit = x @ [log_odds, slope]
            squares.append((x.T * students * expit(logit) * expit(-logit)) @ x)
        return float(np.abs(np.linalg.eigvals(np.linalg.pinv(squares[0]) @ squares[1]) - 1).max())

    def _knots(self) -> np.ndarray:
        return np.pad(np.linspace(-1, 1, self.points - 1), 2, mode="edge")

    def _positions(self) -> np.ndarray:
        return (self._knots()[1:-2] + self._knots()[2:-1]) / 2

    def _unblur(self) -> np.ndarray:
        return np.linalg.inv(BSpline.design_matrix(self._positions(), self._knots(), 2).toarray())

    def _scatter(self, values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if not len(values):
            return values.astype(np.intp)
        chances = BSpline.design_matrix(values, self._knots(), 2)  # Three in each row.
        passed = chances.data.reshape(-1, 3).cumsum(axis=1)[:, :2] <= rng.random((len(values), 1))
        return chances.indices[::3] + passed.sum(axis=1)

    def _along_numbers(self, rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        table = rows.reshape(*self.shape, -1)
        for axis in np.flatnonzero(np.equal(self.levels, NUMBER)):
            table = np.moveaxis(np.tensordot(matrix, table, (1, axis)), 0, axis)
        return table.reshape(rows.shape)
