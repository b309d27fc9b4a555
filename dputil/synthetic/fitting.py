"""One distribution that comes close to many noisy tables. This is post-processing.

Noisy tables contradict each other, so no distribution has them all. The fit weighs each miss by
its table's noise, and among close distributions it prefers the one of greatest entropy.
"""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType

import numpy as np

from dputil.core.codec import stored_as
from dputil.marginals.consistency import make_consistent
from dputil.marginals.solvers import Equations, slack_fit
from dputil.marginals.tables import MAX_CELLS, Table
from dputil.synthetic.distribution import Block, Distribution, Names

Sizes = Mapping[str, int]
MAX_MBI_CELLS = 1_000_000
SMOOTHING = 0.3
"""How strongly entropy counts against the misses. More of it hides noise, and shrinks gaps."""
EVIDENCE = 5.0
"""A level is believed to hold students from this many standard errors. One Laplace draw gets there
about once in 2,000 times."""
_FINENESS = 0.01  # The fit stops once it is this much finer than the noise.
_LEAST_SLACK, _OWN_STEPS, _MBI_STEPS = 1e-5, 500, 1000


@stored_as("synthetic.Measurement")
@dataclass(frozen=True, eq=False)
class Measurement:
    """A table's noisy ``counts``, with an axis for each of ``names``, and each cell's ``error``."""

    names: Names
    counts: np.ndarray
    error: float

    def within(self, sizes: Sizes) -> np.ndarray:
        """Return the counts of each column's first levels."""
        return self.counts[tuple(slice(sizes[name]) for name in self.names)]

    @property
    def variance(self) -> float:
        """The square of the error, kept above zero so that it can be divided by."""
        return max(self.error**2, 1e-6)


def pooled_sum(parts: Sequence[tuple[np.ndarray, float]]) -> tuple[float, float]:
    """Estimate one count from arrays that each add up to it, given their cells' variances.

    Return the estimate and its standard error.
    """
    precisions = [1 / (counts.size * variance) for counts, variance in parts]
    estimate = np.average([counts.sum() for counts, _ in parts], weights=precisions)
    return float(estimate), 1 / math.sqrt(sum(precisions))


def students(measurements: Sequence[Measurement], sizes: Sizes) -> float:
    """Estimate the number of students."""
    return max(pooled_sum([(m.within(sizes), m.variance) for m in measurements])[0], 1.0)


def shown(name: str, measurements: Sequence[Measurement]) -> np.ndarray:
    """Mark the levels of a column in which the noisy tables clearly show students."""
    holders = [m for m in measurements if name in m.names]
    levels = zip(*(np.moveaxis(m.counts, m.names.index(name), 0) for m in holders), strict=True)
    variances = [m.variance for m in holders]
    estimates, errors = np.transpose(
        [pooled_sum(list(zip(cells, variances, strict=True))) for cells in levels]
    )
    lump = any(m.error for m in holders)  # However rare the noise is, it is a whole student.
    return estimates > EVIDENCE * errors + lump


def fit_levels(
    solver: Solver, measurements: Sequence[Measurement], used: Mapping[str, np.ndarray]
) -> Distribution:
    """Fit only the levels that ``used`` marks for each column. The others get no chance."""
    cut = [
        replace(m, counts=m.counts[np.ix_(*map(used.__getitem__, m.names))]) for m in measurements
    ]
    return solver.fit(cut, {name: int(mask.sum()) for name, mask in used.items()}).widened(used)


class OwnSolver:
    """Maximum entropy with slack, over one table for each set of columns that are linked."""

    @staticmethod
    def suits(sizes: Sizes) -> bool:
        """Say whether the table of all the columns is small enough."""
        return math.prod(sizes.values()) <= MAX_CELLS

    def can_fit(self, tables: Sequence[Names], sizes: Sizes) -> bool:
        """Allow some room above that limit, for missing values."""
        linked = _linked(tables, sizes)
        return all(math.prod(sizes[name] for name in names) <= 4 * MAX_CELLS for names in linked)

    def fit(self, measurements: Sequence[Measurement], sizes: Sizes) -> Distribution:
        """Return the distribution that suits the measurements."""
        n, blocks = students(measurements, sizes), []
        for names in _linked([m.names for m in measurements], sizes):
            own = [m for m in measurements if m.names[0] in names]
            blocks.append(self._block(own, {name: sizes[name] for name in names}, n))
        return Distribution(blocks)

    @staticmethod
    def _block(measurements: Sequence[Measurement], sizes: Sizes, n: float) -> Block:
        tables = [Table(m.names, m.within(sizes) / n) for m in measurements]
        tables = make_consistent(tables, [m.variance for m in measurements])
        # A cell with the share p keeps about p / (p + slack) of what sets it apart. With this slack
        # that is what it deserves to keep, if real cells differ by about their own size.
        slacks = np.array([m.variance * m.within(sizes).size for m in measurements]) / n**2
        slacks = np.maximum(SMOOTHING * slacks, _LEAST_SLACK)
        # The budget is spent by now, so a fit that runs out of steps gives its last answer.
        equations = Equations.of(tables, dict(sizes.items()))
        joint, _ = slack_fit(equations, slacks, _OWN_STEPS, _FINENESS * math.sqrt(slacks.min()))
        return Block.of((), tuple(sizes), joint.reshape(list(sizes.values())))


def _linked(tables: Sequence[Names], sizes: Sizes) -> list[Names]:
    """Divide the columns into sets that share no table."""
    sets = {name: {name} for name in sizes}
    for names in tables:
        joined = set().union(*(sets[name] for name in names))
        sets |= dict.fromkeys(joined, joined)
    return list(dict.fromkeys(tuple(n for n in sizes if n in sets[name]) for name in sizes))


class MbiSolver:
    """mbi's mirror descent (McKenna and others, 2019), which never builds the table of all columns.

    The result is copied into plain arrays, so a model opens and draws without mbi.
    """

    def __init__(self, sizes: Sizes) -> None:
        try:
            self.mbi = _import_mbi()
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(
                f"The table of all these columns has {math.prod(sizes.values()):,} cells. Above "
                f"{MAX_CELLS:,}, the fit needs dputil's extra [mbi] ({error}), or "
                '`pip install "mbi>=2,<3"`. In Colab that replaces JAX, so restart afterward. '
                "Or use fewer columns, bins or categories. Nothing was charged."
            ) from error

    def can_fit(self, tables: Sequence[Names], sizes: Sizes) -> bool:
        """Say whether a model of these tables fits in memory. Loops among them make it grow."""
        domain = self.mbi.Domain.fromdict(sizes)
        tree, _ = self.mbi.junction_tree.make_junction_tree(domain, tables)
        return sum(domain.size(names) for names in tree) <= MAX_MBI_CELLS

    def fit(self, measurements: Sequence[Measurement], sizes: Sizes) -> Distribution:
        """Return the distribution that suits the measurements."""
        import jax
        import networkx

        domain, n = self.mbi.Domain.fromdict(sizes), students(measurements, sizes)
        tree, _ = self.mbi.junction_tree.make_junction_tree(domain, [m.names for m in measurements])
        blocks: list[Block] = []
        with jax.enable_x64(True):
            linear = [
                self.mbi.LinearMeasurement(m.within(sizes).ravel(), m.names, max(m.error, 1.0))
                for m in measurements
            ]
            model = self.mbi.estimation.MirrorDescent().estimate(
                domain, linear, known_total=n, iters=_MBI_STEPS
            )
            for names in networkx.dfs_preorder_nodes(tree):
                drawn = {name for block in blocks for name in block.new}
                given = tuple(name for name in names if name in drawn)
                new = tuple(name for name in names if name not in drawn)
                blocks.append(Block.of(given, new, np.asarray(model.project(given + new).values)))
        return Distribution(blocks)


Solver = OwnSolver | MbiSolver


def _import_mbi() -> ModuleType:
    with warnings.catch_warnings():
        # mbi asks for JAX's settings to be changed everywhere. We change one, only while fitting.
        warnings.filterwarnings("ignore", "JAX (is running in float32|persistent compilation)")
        import mbi
    return mbi
