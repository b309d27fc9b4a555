"""Least-squares estimates of any table that a view holds, and their variances. Post-processing.

A table is a sum of *effects*: one for each attribute, one for each pair, and so on, as in an
analysis of variance. Every view that holds an effect's attributes measures that effect without
bias, so least squares is a weighted average of those views. For yes-or-no attributes this is step 4
of CALM. Nothing is shrunk or clipped, so each estimate is a sum over independent reports.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, product

import numpy as np

from dputil.marginals.measurements import Measurement
from dputil.marginals.tables import Attributes, Table, transform

Terms = Mapping[Attributes, float]
"""A sum of marginals, such as ``{("a", "b"): 1, ("b",): -1}``, with a value at each cell."""


@dataclass(frozen=True)
class _Pool:
    """All the views that share the same attributes with the query, as one weighted sum."""

    attributes: Attributes
    weight: float
    shares: np.ndarray
    step: float
    spread: float  # The variance of weight × (a · shares) is spread × (a² · squares - (a · mean)²).
    squares: np.ndarray
    mean: np.ndarray

    @classmethod
    def of(cls, attributes: Attributes, views: Sequence[Measurement]) -> _Pool:
        weights = np.array([view.weight for view in views])
        spreads = weights**2 / [view.n for view in views]
        shares = [view.table.project(attributes).values for view in views]
        squares = [view.squares.project(attributes).values for view in views]
        return cls(
            attributes,
            weights.sum(),
            np.average(shares, axis=0, weights=weights),
            max(view.weight * view.step for view in views),
            spreads.sum(),
            np.average(squares, axis=0, weights=spreads),
            np.average(shares, axis=0, weights=spreads),
        )


class LeastSquares:
    """What the views say about the table of the attributes in ``sizes``, and its smaller tables.

    ``parts`` lists the largest sets of those attributes that some view holds.
    """

    def __init__(self, measurements: Sequence[Measurement], sizes: Mapping[Hashable, int]) -> None:
        self.sizes, self.query, self.shape = sizes, tuple(sizes), tuple(sizes.values())
        views = defaultdict(list)
        for view in measurements:
            if shared := tuple(name for name in sizes if name in view.table.attributes):
                views[shared].append(view)
        self._measurements = measurements
        self._pools = [_Pool.of(shared, alike) for shared, alike in views.items()]
        self._weights: dict[Attributes, float] = defaultdict(float)  # of all who measure an effect
        smaller: set[Attributes] = set()
        for pool in self._pools:
            subsets = _list_subsets(pool.attributes)
            smaller.update(subsets[:-1])
            for subset in subsets:
                self._weights[subset] += pool.weight
        self.parts = [part for part in views if part not in smaller]

    def within(self, attributes: Attributes) -> LeastSquares:
        """Return the same for some of the attributes, which is quicker to work with."""
        return LeastSquares(self._measurements, {name: self.sizes[name] for name in attributes})

    def holds(self, attributes: Attributes) -> bool:
        """Say whether the reports measure the table of these attributes."""
        return not attributes or any(set(attributes) <= set(part) for part in self.parts)

    def step(self, attributes: Attributes) -> float:
        """Return about how far one report can move a cell of this table."""
        pools = [pool for pool in self._pools if set(attributes) <= set(pool.attributes)]
        return max(pool.step for pool in pools) / sum(pool.weight for pool in pools)

    def cells(self, terms: Terms) -> tuple[np.ndarray, np.ndarray]:
        """Return the estimate of a sum of measured marginals at each cell, and its variance."""
        constant = sum(sign / self._count(part) for part, sign in terms.items())
        estimate, variance = np.full(self.shape, constant), np.zeros(self.shape)
        for pool, rule in self._rules(terms):
            value = pool.weight * _apply(rule, pool.shares)
            spread = _apply(_squared(rule), pool.squares) - _apply(rule, pool.mean) ** 2
            estimate += Table(pool.attributes, value).aligned(self.query)
            variance += Table(pool.attributes, pool.spread * spread.clip(0)).aligned(self.query)
        return estimate, variance

    def covariance(self, masks: Sequence[np.ndarray]) -> np.ndarray:
        """Return the covariance of some sums of cells. A view must hold the whole query."""
        total = np.zeros((len(masks), len(masks)))
        for pool, rule in self._rules({self.query: 1}):
            parts = (Table(self.query, mask).project(pool.attributes).values for mask in masks)
            a = np.array([_apply(rule, part).ravel() for part in parts])
            means = a @ pool.mean.ravel()
            total += pool.spread * ((a * pool.squares.ravel()) @ a.T - np.outer(means, means))
        return total

    def _count(self, attributes: Sequence[Hashable]) -> int:
        return math.prod(self.sizes[name] for name in attributes)

    def _rules(self, terms: Terms) -> list[tuple[_Pool, np.ndarray]]:
        """Return the *rule* by which each pool enters the estimate, for each unit of its weight.

        A rule has one axis of length two for each attribute, and so one entry for each subset of
        them. The entry multiplies the table's marginal of that subset.
        """
        rules = []
        for pool in self._pools:
            names = pool.attributes
            # An effect counts once in each term that holds it, spread over that term's other cells.
            wanted = sum(
                sign / self._count(part) * _subsets(names, part) for part, sign in terms.items()
            )
            weights = [self._weights[subset] for subset in _list_subsets(names)]
            effects = wanted / np.reshape(weights, [2] * len(names))
            effects.flat[0] = 0  # The total is known to be 1.
            centering = [np.array([[1, -1], [0, self.sizes[name]]]) for name in names]
            rules.append((pool, transform(effects, centering)))
        return rules


def _list_subsets(names: Attributes) -> list[Attributes]:
    """List the subsets in the order of a rule's entries, from the empty one to the whole."""
    return [tuple(compress(names, keep)) for keep in product((0, 1), repeat=len(names))]


def _subsets(names: Attributes, inside: Attributes) -> np.ndarray:
    """Mark each subset of ``names`` that lies within ``inside``."""
    marks = np.zeros([2] * len(names))
    marks[tuple(slice(None) if name in inside else 0 for name in names)] = 1
    return marks


def _apply(rule: np.ndarray, values: np.ndarray, axis: int = 0) -> np.ndarray:
    """Add up a table's marginals, each multiplied by its entry in the rule."""
    if axis == values.ndim:
        return rule * values
    without = _apply(rule[0], values.sum(axis, keepdims=True), axis + 1)
    return without + _apply(rule[1], values, axis + 1)


def _squared(rule: np.ndarray) -> np.ndarray:
    """Return the rule that gives each cell the square of the weight that this rule gives it."""
    # A cell's weight is the sum of the entries for the subsets on which it matches the target.
    weights = transform(rule, [np.array([[1, 0], [1, 1]])] * rule.ndim)
    return transform(weights**2, [np.array([[1, 0], [-1, 1]])] * rule.ndim)
