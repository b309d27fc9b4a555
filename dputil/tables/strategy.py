"""Choose which tables to measure, and each one's share of ε. No data is involved.

The aim is the least weighted sum of squared errors over all the cells of the wanted tables. A fine
table serves every table that is a sum of it, but those sums gather the noise of many cells. The
error has a closed form (McKenna and others, 2018), with many local minima, so the search starts
from many points. The two plain ways, an equal split and the finest table alone, always compete.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping
from functools import reduce
from itertools import combinations, islice

import numpy as np

from dputil.core.interval import geometric_variance
from dputil.core.randomness import generator
from dputil.tables.estimator import Estimator
from dputil.tables.layout import MAX_CELLS, Layout, Table, subsets

STEPS = 10_000
"""The table of a mean counts whole steps of 1/10,000 of a student."""

_MOST_UNIONS, _STARTS, _ROUNDS, _FINALISTS = 400, 48, 150, 3
_NEGLIGIBLE = 1e-6
Shares = dict[Table, float]


def sensitivity(layout: Layout, table: Table) -> int:
    """Return what one student adds to a table: 1 to a count, or ``STEPS`` to a mean's cells."""
    return STEPS if layout.numeric(table) else 1


def estimator_for(layout: Layout, epsilons: Shares) -> Estimator:
    """Return the estimator for tables that get geometric noise with these ε's."""
    variances = {}
    for table, epsilon in epsilons.items():
        steps = sensitivity(layout, table)
        # Past ε = 30 a step there is noise once in 10¹³ draws, and a variance could underflow.
        variance = geometric_variance(min(epsilon / steps, 30)) / steps**2
        variances[table] = 0 if epsilon == math.inf else variance
    return Estimator(layout, variances)


def choose(layout: Layout, weights: Mapping[Table, float], epsilon: float) -> Shares:
    """Return each measured table's share of ε, for wanted tables with these weights."""
    wanted = list(weights)
    equal = dict.fromkeys(wanted, 1 / len(wanted))
    if epsilon == math.inf:
        return equal
    finest = reduce(operator.or_, wanted)
    plain = [{finest: 1.0}, equal] if _measurable(layout, finest) else [equal]

    def error(shares: Shares) -> float:
        estimator = estimator_for(layout, {t: epsilon * share for t, share in shares.items()})
        return sum(w * layout.size(t) * estimator.mean_variance(t) for t, w in weights.items())

    return min([*plain, *_search(layout, weights)], key=error)


def _measurable(layout: Layout, table: Table) -> bool:
    return layout.size(table) <= MAX_CELLS and len(layout.numeric(table)) <= 1


def _candidates(layout: Layout, wanted: list[Table]) -> list[Table]:
    """Return the wanted tables, what two have in common, and unions of two, of three and so on."""
    unions: dict[Table, None] = {}
    newest = wanted
    while newest and len(unions) < _MOST_UNIONS:
        found = dict.fromkeys(a | b for a in newest for b in wanted)
        fresh = [table for table in found if table not in unions and _measurable(layout, table)]
        newest = sorted(fresh, key=layout.size)[: _MOST_UNIONS - len(unions)]
        unions |= dict.fromkeys(newest)
    common = dict.fromkeys(a & b for a, b in combinations(wanted, 2))
    return list(dict.fromkeys([*wanted, *unions, *islice(common, _MOST_UNIONS)]))


def _search(layout: Layout, weights: Mapping[Table, float]) -> list[Shares]:
    """Return the best few local minima, as if noise were Laplace and districts were of one size.

    Then an effect's precision is the sum of share² / cells over the measured tables that show it.
    The total error is the sum, over the effects, of their ``demand`` divided by their precision.
    """
    demands: dict[Table, float] = {}
    new_places, heaviest = np.diff([0, *layout.n_places]), max(weights.values())
    for table, weight in weights.items():
        for traits in subsets(table.traits):
            for depth in range(table.depth + 1):
                free = new_places[depth] * math.prod(layout.sizes[name] - 1 for name in traits)
                more = weight / heaviest * max(free, 1) / layout.size(table)
                demands[Table(depth, traits)] = demands.get(Table(depth, traits), 0) + more
    demand, tables = np.array(list(demands.values())), _candidates(layout, list(weights))
    shows = np.array([[(effect <= t) / layout.size(t) for effect in demands] for t in tables])

    # The fixed seed only spreads the starting points, so that a plan always comes out the same.
    spread = np.linspace(0, 2, _STARTS)[:, None]
    shares = np.exp(spread * generator(0).normal(size=(_STARTS, len(tables))))
    shares[:2, len(weights) :] = [[_NEGLIGIBLE], [0.1]]
    for _ in range(_ROUNDS):
        # Move ε toward where it lowers the error most. A cube root is exact for unrelated tables.
        gain = shares * ((demand / (shares**2 @ shows) ** 2) @ shows.T)
        shares = shares * np.cbrt(gain)
        shares = np.maximum(shares / shares.sum(axis=1, keepdims=True), _NEGLIGIBLE**2)

    shares[shares < _NEGLIGIBLE] = 0
    shares /= shares.sum(axis=1, keepdims=True)
    with np.errstate(divide="ignore", invalid="ignore"):
        errors = (demand / (shares**2 @ shows)).sum(axis=1)
    minima: dict[bytes, Shares] = {}
    for start in np.argsort(errors, kind="stable")[: np.isfinite(errors).sum()]:
        used = {t: float(share) for t, share in zip(tables, shares[start], strict=True) if share}
        minima.setdefault((shares[start] > 0).tobytes(), used)
    return list(minima.values())[:_FINALISTS]
