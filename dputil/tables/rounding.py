"""Whole numbers, none negative, that still add up. This is post-processing.

Rounding each cell alone breaks the sums, and raising each negative cell to zero inflates every
total. So the state's tables are rounded first, together. Their students are then dealt out among
the districts, and each district's among its schools. Each step is a small integer program. It
always has a solution, since one school could take every student.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from dputil.core.checks import check_limit
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.progress import progress
from dputil.core.results import attach
from dputil.core.saving import Saveable
from dputil.tables.layout import Layout, Names, Table
from dputil.tables.plan import check_kind
from dputil.tables.results import Release

MAX_CELLS_OF_A_PLACE = 2_000
_CELLS_AT_ONCE = 200
_STRETCHES = [0, 1, 3, 9, 27, 81, np.inf]


@stored_as("tables.RoundedCounts")
class RoundedCounts(dict[Names, pd.Series], Saveable):
    """A dict with a Series for each table, and one ``guarantee`` for them all."""

    _attached = True
    guarantee: Guarantee | None

    def _to_parts(self) -> dict[str, Any]:
        if any(getattr(part, "guarantee", ()) != self.guarantee for part in self.values()):
            raise ValueError("a table was put in after the release, and its guarantee is not this")
        return {"tables": dict(self)}

    @classmethod
    def _from_parts(cls, tables: dict[Names, pd.Series]) -> RoundedCounts:
        return cls(tables)


def round_counts(result: Release) -> RoundedCounts:
    """Return the counts of every planned table as whole numbers from 0 up, which still agree.

    Any two tables give the same sums for the columns that they share. Totals are settled before
    their parts, so they hardly move. The price is a bias in the parts: nearly empty cells rise, and
    the others fall. Take shares, gaps and intervals from the release itself. A table with a numeric
    column gives the sizes of its groups.

    Examples
    --------
    >>> from dputil.tables import Plan, release
    >>> plan = Plan({"sex": ["F", "M"]}, 0.5, [("sex",), ()])
    >>> whole = round_counts(release(pd.DataFrame({"sex": ["F"] * 9}), plan))
    >>> bool(whole[("sex",)].sum() == whole[()].item() and whole[("sex",)].min() >= 0)
    True
    """
    check_kind(result, Release)
    layout = result.plan.layout
    wanted = _counted(result)
    tables = [layout.table(names) for names in wanted]
    blocks: list[_Block] = []
    for depth in range(max(table.depth for table in tables) + 1):
        blocks.append(_Block(result, depth, [t.traits for t in tables if t.depth >= depth]))
    blocks[0].whole = blocks[0].nearest(blocks[0].target)
    for outer, inner in pairwise(blocks):
        holders = layout.holders(inner.depth, outer.depth)
        shared = np.concatenate([outer.columns[traits] for traits in inner.columns])
        for place in progress(range(len(outer.whole)), "Rounding"):
            inside = holders == place
            inner.whole[inside] = inner.deal(inner.target[inside], outer.whole[place, shared])

    rounded = attach(RoundedCounts(), result.guarantee)
    for names, table in zip(wanted, tables, strict=True):
        block, cells = blocks[table.depth], layout.cells(names)
        values = block.whole[:, block.columns[table.traits]].T.flat[layout.positions(cells, table)]
        series = pd.Series(values, layout.index(cells), name="count")
        rounded[names] = attach(series, result.guarantee)
    return rounded


def can_round(result: Release) -> bool:
    """Say whether a release's tables are small enough for :func:`round_counts`."""
    layout = result.plan.layout
    tables = {Table(0, layout.table(names).traits) for names in _counted(result)}
    return sum(map(layout.size, tables)) <= MAX_CELLS_OF_A_PLACE


def _counted(result: Release) -> list[Names]:
    """Return each planned table without its numeric column."""
    bounds = result.plan.layout.bounds
    return [tuple(name for name in names if name not in bounds) for names in result.plan.tables]


class _Block:
    """The tables of one depth, with a row for each place and a column for each of its cells."""

    def __init__(self, result: Release, depth: int, trait_sets: list[Names]) -> None:
        layout, self.depth = result.plan.layout, depth
        tables = [Table(0, traits) for traits in dict.fromkeys(trait_sets)]
        sizes = np.array([layout.size(table) for table in tables])
        check_limit(sizes.sum(), MAX_CELLS_OF_A_PLACE, "cells in one place", "round smaller tables")
        ranges = np.split(np.arange(sizes.sum()), sizes.cumsum()[:-1])
        self.columns = {table.traits: span for table, span in zip(tables, ranges, strict=True)}
        self.weight = np.repeat(sizes.max() / sizes, sizes)

        def read(traits: Names) -> np.ndarray:
            cells = layout.cells((*layout.names(Table(depth, ())), *traits))
            estimates = result.plan.estimator.estimate(result.noisy, cells)
            return estimates.reshape(layout.n_places[depth], -1)

        def add_up(table: Table, shared: Table) -> sparse.csr_array:
            rows = layout.positions(layout.cells(table.traits), shared)
            entries = np.ones(len(rows)), (rows, self.columns[table.traits])
            return sparse.csr_array(entries, shape=(layout.size(shared), sizes.sum()))

        self.target = np.hstack([read(traits) for traits in self.columns])
        self.whole = np.zeros(self.target.shape, dtype=np.int64)
        rules = [add_up(a, a & b) - add_up(b, a & b) for a, b in _links(layout, tables)]
        self.rules = sparse.vstack([sparse.csr_array((0, sizes.sum())), *rules])

    def deal(self, target: np.ndarray, total: np.ndarray) -> np.ndarray:
        """Divide a total among some places. Many places are first gathered into a few groups."""
        most = max(_CELLS_AT_ONCE // len(total), 2)
        if len(target) <= most:
            return self.nearest(target, total)
        groups = np.array_split(target, min(most, -(-len(target) // most)))
        totals = self.nearest(np.array([group.sum(axis=0) for group in groups]), total)
        return np.vstack([self.deal(*pair) for pair in zip(groups, totals, strict=True)])

    def nearest(self, target: np.ndarray, total: np.ndarray | None = None) -> np.ndarray:
        """Return allowed rows near the target's, which add up to ``total`` if it is given.

        Each cell starts at its nearest allowed number, and moves up or down through stretches that
        cost more and more for each step, as a squared distance does.
        """
        rules = sparse.kron(sparse.eye_array(len(target)), self.rules)
        sums = np.zeros(rules.shape[0])
        if total is not None:
            across = sparse.hstack([sparse.eye_array(len(total))] * len(target))
            rules, sums = sparse.vstack([rules, across]), np.append(sums, total)
        start, weight = target.round().clip(0).ravel(), np.tile(self.weight, len(target))
        signs, room, costs = [], [], []
        for sign, limit in (1, np.full(len(start), np.inf)), (-1, start):
            for near, far in pairwise(_STRETCHES):
                middle = (near + min(far, 3 * near + 1)) / 2
                signs.append(sign)
                room.append(np.minimum(far, limit) - np.minimum(near, limit))
                costs.append(weight * (middle + sign * (start - target.ravel())))
        lacking = sums - rules @ start
        solution = milp(
            np.concatenate(costs),
            integrality=1,
            bounds=Bounds(0, np.concatenate(room)),
            constraints=LinearConstraint(sparse.kron([signs], rules), lacking, lacking),
            options={"mip_rel_gap": 0.01, "presolve": False},
        )
        if not solution.success:
            raise RuntimeError(f"the counts could not be rounded: {solution.message}")
        moves = signs @ solution.x.round().reshape(len(signs), -1)
        return (start + moves).astype(np.int64).reshape(target.shape)


def _links(layout: Layout, tables: list[Table]) -> Iterator[tuple[Table, Table]]:
    """Yield pairs that must agree, leaving out a pair that agrees through a third table."""
    settled: set[frozenset[Table]] = set()
    for a, b in sorted(combinations(tables, 2), key=lambda pair: -layout.size(pair[0] & pair[1])):
        through = [c for c in tables if a & b <= c]
        if not any({frozenset((a, c)), frozenset((b, c))} <= settled for c in through):
            yield a, b
        settled.add(frozenset((a, b)))
