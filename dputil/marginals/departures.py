"""How far a measured table is from the guess that smaller tables give, and how noisy that is.

A table is rewritten as *contrasts*: weighted differences between its cells. Some contrasts only
repeat what its smaller tables say. The others are new, and these are its departure from the guess.
For two yes-or-no attributes there is one new contrast, and it is their correlation.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg import helmert

from dputil.marginals.measurements import Measurement
from dputil.marginals.tables import Table, transform


class Departure:
    """The contrasts of ``order`` or more attributes in the measured table, minus the guess's.

    ``sources`` are the views that hold all the guess's attributes, and ``n`` counts the reports on
    all views. ``seen`` holds the contrasts, scaled like correlations, and ``variance`` their noise.
    """

    def __init__(self, guess: Table, order: int, sources: Sequence[Measurement], n: int) -> None:
        self.guess = guess
        cells = guess.values.size
        weights = np.array([view.weight for view in sources])
        weights /= weights.sum()
        opinions = [view.table.project(guess.attributes).values for view in sources]
        measured = np.einsum("i,i...", weights, opinions)
        parts = [(view.noise * view.table.values.size / cells, 1 / view.n) for view in sources]
        noise, sampling = weights**2 @ parts  # the two parts of its variance

        signal = math.sqrt(sampling / (sampling + noise * cells))
        axes = [_contrasts(guess.project([name]).values, signal) for name in guess.attributes]
        self._matrices = [matrix for matrix, _ in axes]
        # A category that seems empty may still hold a student, so no spread is below 1/n.
        spreads = [np.maximum(spread, 1 / n) for _, spread in axes]
        self._scale = np.sqrt(functools.reduce(np.multiply.outer, spreads))
        self._new = (np.indices(measured.shape) > 0).sum(axis=0) >= order
        self.seen = (transform(measured - guess.values, self._matrices) / self._scale)[self._new]
        # If these views were everyone's, nothing was lost by sampling.
        self.variance = (noise / self._scale**2)[self._new] + max(sampling - 1 / n, 1e-15)

    def table(self, believed: np.ndarray) -> Table:
        """Return the guess, moved by these contrasts. Its smaller tables stay as they were."""
        contrasts = np.zeros(self._new.shape)
        contrasts[self._new] = believed
        change = transform(contrasts * self._scale, [np.linalg.inv(m) for m in self._matrices])
        return Table(self.guess.attributes, self.guess.values + change)


_helmert = functools.lru_cache(maxsize=32)(helmert)


def _contrasts(shares: np.ndarray, signal: float) -> tuple[np.ndarray, np.ndarray]:
    """Return a matrix of one attribute's total and contrasts, and the spread of each.

    The contrasts are uncorrelated among students with these shares. Privacy noise falls evenly on
    the cells and sampling error falls where the students are, so the contrasts are centered on the
    shares to the degree, ``signal``, that sampling is the larger of the two.
    """
    size = len(shares)
    rows = _helmert(size)
    means = rows @ shares
    spread, rotation = np.linalg.eigh((rows * shares) @ rows.T - means[:, None] * means)
    rows = rotation.T @ rows
    rows -= signal * (rows @ shares)[:, None]
    return np.concatenate([[[size**-0.5] * size], rows]), np.concatenate([[1 / size], spread])
