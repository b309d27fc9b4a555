"""Least squares over all the measured tables, without their joint table. This is post-processing.

A table is a sum of *effects*, as in an analysis of variance: each place's total, how the sexes
depart from an equal split of it, and so on for each set of traits. Equal noise in a table's cells
gives uncorrelated noise in its effects, so least squares can take one effect at a time. It averages
the effect over the tables that show it, and makes the schools add up to their district and the
districts to the state. Tables that are rebuilt from the same effects agree with each other.

The split into effects is that of McKenna and others (2018) and Xiao and others (2023).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from dputil.tables.layout import Cells, Layout, Names, Table, subsets
from dputil.tables.least_squares import Agreement

Noisy = Mapping[Table, np.ndarray]


class _Effect:
    """One set of traits, with a cell for each place at each depth where it is measured."""

    def __init__(self, layout: Layout, variances: Mapping[Table, float], traits: Names) -> None:
        self.traits = traits
        self.precision = {
            table: 1 / (variance * _product(layout, set(table.traits) - set(traits)))
            for table, variance in variances.items()
            if set(traits) <= set(table.traits)
        }
        self.depths = sorted({table.depth for table in self.precision})
        self.total = {
            depth: sum(p for table, p in self.precision.items() if table.depth == depth)
            for depth in self.depths
        }
        counts = [layout.n_places[depth] for depth in self.depths]
        starts = dict(zip(self.depths, np.cumsum([0, *counts[:-1]]), strict=True))

        def add_up(inner: int, outer: int) -> sparse.csr_array:
            rows = layout.holders(inner, outer)
            entries = np.ones(len(rows)), (rows, starts[inner] + np.arange(len(rows)))
            return sparse.csr_array(entries, shape=(layout.n_places[outer], sum(counts)))

        rules = [add_up(b, a) - add_up(a, a) for a, b in pairwise(self.depths)]
        self.agreement = Agreement(
            np.repeat([1 / self.total[depth] for depth in self.depths], counts),
            sparse.vstack([sparse.csr_array((0, sum(counts))), *rules], format="csr"),
        )
        # For each depth, the matrix that reads its places from the nearest measured depth.
        self.read = [
            add_up(min(d for d in self.depths if d >= depth), depth)
            for depth in range(self.depths[-1] + 1)
        ]

    def estimate(self, noisy: Noisy, depth: int) -> np.ndarray:
        """Return the effect, with an axis for each of its traits and then the places."""
        averages: dict[int, np.ndarray] = {}
        for table, precision in self.precision.items():
            part = noisy[table].sum(axis=_other_axes(table, self.traits))
            weight = precision / self.total[table.depth]
            averages[table.depth] = averages.get(table.depth, 0) + weight * part
        cells = np.concatenate([averages[d] for d in self.depths], axis=-1)
        for axis in range(-len(self.traits) - 1, -1):
            cells = cells - cells.mean(axis=axis, keepdims=True)
        rows = self.agreement.adjust(cells).reshape(-1, cells.shape[-1])
        return (self.read[depth] @ rows.T).T.reshape(*cells.shape[:-1], -1)


class Estimator:
    """The best linear estimates from tables whose cells have noise of these variances."""

    def __init__(self, layout: Layout, variances: Mapping[Table, float]) -> None:
        self.layout, self.noiseless = layout, not any(variances.values())
        self._variances = dict.fromkeys(variances, 1.0) if self.noiseless else variances
        self._effects: dict[Names, _Effect] = {}
        self._covariances: dict[tuple, np.ndarray] = {}

    def _effect(self, traits: Names) -> _Effect:
        if traits not in self._effects:
            self._effects[traits] = _Effect(self.layout, self._variances, traits)
        return self._effects[traits]

    def estimate(self, noisy: Noisy, cells: Cells) -> np.ndarray:
        """Return the estimates of some cells. Leading axes may hold repeated releases."""
        table, total = self.layout.table(cells), np.zeros(())
        for traits in subsets(table.traits):
            effect = self._effect(traits).estimate(noisy, table.depth)
            spread = _product(self.layout, set(table.traits) - set(traits))
            total = total + np.expand_dims(effect / spread, _other_axes(table, traits))
        flat = total.reshape(*total.shape[: -len(table.traits) - 1], -1)
        # Dividing and adding leave dust in the last digits, which would turn a 0 into -1e-15.
        return flat[..., self.layout.positions(cells, table)].round(8) + 0.0

    def covariance(self, first: Cells, second: Cells) -> np.ndarray:
        """Return the covariance of each cell's estimate in ``first`` with that in ``second``."""
        layout = self.layout
        a, b = layout.table(first), layout.table(second)
        here, there = layout.place_of(first, a.depth), layout.place_of(second, b.depth)
        pairs, pair_of = np.unique(here * layout.n_places[b.depth] + there, return_inverse=True)
        total = np.zeros(len(pair_of))
        for traits in () if self.noiseless else subsets((a & b).traits):
            term = self._between_places(traits, a.depth, b.depth, pairs)[pair_of]
            for name in traits:
                term = term * ((first[name] == second[name]) - 1 / layout.sizes[name])
            spreads = [_product(layout, set(table.traits) - set(traits)) for table in (a, b)]
            total += term / math.prod(spreads)
        return total

    def mean_variance(self, table: Table) -> float:
        """Return the variance of a table's cells, which can differ from place to place."""
        places = np.arange(self.layout.n_places[table.depth])
        names = self.layout.names(table)
        cells = {name: 0 * places if name in table.traits else places for name in names}
        return max(float(self.covariance(cells, cells).mean()), 0)

    def _between_places(self, traits: Names, a: int, b: int, pairs: np.ndarray) -> np.ndarray:
        key = traits, a, b, pairs.tobytes()
        if key not in self._covariances:
            effect, (here, there) = self._effect(traits), np.divmod(pairs, self.layout.n_places[b])
            found = effect.agreement.covariance(effect.read[a][here], effect.read[b][there])
            self._covariances[key] = found
        return self._covariances[key]


class Tied(Estimator):
    """The best estimates when some single cells are also known to count the ``same`` students.

    The gaps between those cells' estimates are then pure noise. From each estimate we take away as
    much of its own noise as the gaps predict.
    """

    def __init__(self, plain: Estimator, same: Sequence[Cells]) -> None:
        self.layout, self.noiseless = plain.layout, plain.noiseless
        self._plain, self._same, self._covariances = plain, same, {}
        self._inverse = np.linalg.pinv(np.diff([self._with_gaps(c)[0] for c in same], axis=0))

    def _with_gaps(self, cells: Cells) -> np.ndarray:
        """Return the covariance of each cell with each gap."""
        key = tuple((name, codes.tobytes()) for name, codes in cells.items())
        if key not in self._covariances:
            each = [self._plain.covariance(cells, other) for other in self._same]
            self._covariances[key] = np.diff(np.column_stack(each))
        return self._covariances[key]

    def estimate(self, noisy: Noisy, cells: Cells) -> np.ndarray:
        gaps = np.diff(np.concatenate([self._plain.estimate(noisy, c) for c in self._same], -1))
        return self._plain.estimate(noisy, cells) - gaps @ self._inverse @ self._with_gaps(cells).T

    def covariance(self, first: Cells, second: Cells) -> np.ndarray:
        predicted = (self._with_gaps(first) @ self._inverse * self._with_gaps(second)).sum(axis=1)
        return self._plain.covariance(first, second) - predicted


def _product(layout: Layout, names: Iterable[str]) -> int:
    return math.prod(layout.sizes[name] for name in names)


def _other_axes(table: Table, traits: Names) -> tuple[int, ...]:
    """Return the axes of a table's other traits, counted from the end."""
    axes = enumerate(table.traits, start=-len(table.traits) - 1)
    return tuple(axis for axis, name in axes if name not in traits)
