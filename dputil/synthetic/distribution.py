"""A distribution of coded records, as a chain of tables. Every model draws from one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_count, check_limit
from dputil.core.codec import stored_as
from dputil.synthetic.tables import Codes

Names = tuple[str, ...]
MAX_COLUMNS = 50  # numpy.einsum has names for 52 axes
MAX_SAMPLE = 500_000_000  # records × columns


@stored_as("synthetic.Block")
@dataclass(frozen=True, eq=False)
class Block:
    """The chances of some ``new`` columns, ``given`` earlier ones, whose axes come first."""

    given: Names
    new: Names
    chances: np.ndarray

    @classmethod
    def of(cls, given: Names, new: Names, joint: np.ndarray) -> Block:
        """Make a block from the joint shares of its columns."""
        joint = np.maximum(joint, 1e-300)  # so that no row is empty
        axes = tuple(range(len(given), joint.ndim))
        return cls(given, new, joint / joint.sum(axis=axes, keepdims=True))


@stored_as("synthetic.Distribution")
@dataclass(frozen=True, eq=False)
class Distribution:
    """The product of its blocks. A block may be the table of all its columns."""

    blocks: list[Block]

    def marginal(self, names: Sequence[str]) -> np.ndarray:
        """Return the exact shares of some columns, with an axis for each."""
        axis = {name: i for i, name in enumerate(n for block in self.blocks for n in block.new)}
        needed = set(names)
        operands: list[Any] = []
        for block in reversed(self.blocks):  # A block that nothing needs would add up to 1.
            if needed & set(block.new):
                needed |= set(block.given)
                operands += [block.chances, [axis[name] for name in block.given + block.new]]
        return np.einsum(*operands, [axis[name] for name in names], optimize=("greedy", 10**9))

    def widened(self, used: Mapping[str, np.ndarray]) -> Distribution:
        """Add levels that have no chance. ``used`` marks the present ones among each column's."""
        blocks = []
        for block in self.blocks:
            masks = [used[name] for name in block.given + block.new]
            chances = np.zeros([len(mask) for mask in masks])
            chances[np.ix_(*masks)] = block.chances
            blocks.append(Block(block.given, block.new, chances))
        return Distribution(blocks)

    def tilted(self, factors: Sequence[tuple[Names, np.ndarray]]) -> Distribution:
        """Multiply the chances by some tables, each of which has only columns of one block."""
        waiting, blocks = list(factors), []
        for block in reversed(self.blocks):
            names, joint = block.given + block.new, block.chances
            axes = list(range(len(names)))
            for own, table in (factor for factor in waiting if set(factor[0]) & set(block.new)):
                at = [names.index(name) for name in own]
                table = table[tuple(slice(joint.shape[axis]) for axis in at)]
                joint = np.einsum(joint, axes, table, at, axes)
            totals = joint.sum(axis=tuple(axes[len(block.given) :]), keepdims=True)
            waiting = [factor for factor in waiting if not set(factor[0]) & set(block.new)]
            waiting.append((block.given, totals.reshape(joint.shape[: len(block.given)])))
            blocks.append(Block(block.given, block.new, joint / np.where(totals, totals, 1)))
        return Distribution(blocks[::-1])

    def sample(self, n: int, random: np.random.Generator) -> Codes:
        """Draw the codes of ``n`` independent records."""
        size = check_count(n, "n", minimum=0) * sum(len(block.new) for block in self.blocks)
        check_limit(size, MAX_SAMPLE, "values", "draw the records in batches")
        return self.locate(random.random(n) for _ in self.blocks)

    def probability(self, codes: Codes) -> np.ndarray:
        """Return the chance that one draw is exactly each of these records."""
        factors = [b.chances[tuple(codes[name] for name in b.given + b.new)] for b in self.blocks]
        return np.prod(factors, axis=0)

    def locate(self, uniform: Iterable[np.ndarray]) -> Codes:
        """Return the codes of records, given their uniform draws for each block."""
        codes: Codes = {}
        for block, draws in zip(self.blocks, uniform, strict=True):
            shape = block.chances.shape[len(block.given) :]
            steps = block.chances.reshape(-1, np.prod(shape)).cumsum(axis=1)
            rows = np.zeros(len(draws), dtype=int)
            for name, size in zip(block.given, block.chances.shape, strict=False):
                rows = rows * size + codes[name]
            # A record's cell is the number of cumulative chances that its draw passes.
            cells = np.zeros(len(draws), dtype=int)
            for row, records in pd.Series(rows).groupby(rows).indices.items():
                cells[records] = steps[row].searchsorted(draws[records] * steps[row, -1], "right")
            codes |= dict(zip(block.new, np.unravel_index(cells, shape), strict=True))
        return codes
