"""The public shape of tables: their columns, their cells, and which table is a sum of which.

One axis of every table is its *places*: the whole state at depth 0, then perhaps districts, then
schools. With no nesting, the column with most categories plays that part. The other columns are
*traits*. A table is an array with an axis for each trait, and the places last.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from dputil.core.inputs import check_frame
from dputil.core.means import CELLS
from dputil.core.schema import Schema, encode, split_schema

MAX_CELLS = 5_000_000
Names = tuple[str, ...]
Cells = dict[str, np.ndarray]
"""Some cells of one table: for each of its columns, their positions among its categories."""


@dataclass(frozen=True)
class Table:
    """A table's depth of places, and its traits in alphabetical order."""

    depth: int
    traits: Names

    def __le__(self, other: Table) -> bool:
        """Say whether this table is a sum of the other's cells."""
        return self.depth <= other.depth and set(self.traits) <= set(other.traits)

    def __or__(self, other: Table) -> Table:
        """Return the smallest table of which both are sums."""
        return Table(max(self.depth, other.depth), tuple(sorted({*self.traits, *other.traits})))

    def __and__(self, other: Table) -> Table:
        """Return the largest table that is a sum of both."""
        shared = tuple(name for name in self.traits if name in other.traits)
        return Table(min(self.depth, other.depth), shared)


def subsets(names: Names) -> Iterator[Names]:
    """Yield every subset of the names, in their order."""
    for size in range(len(names) + 1):
        yield from combinations(names, size)


class Layout:
    """The columns of a plan, and how its places nest."""

    def __init__(self, columns: Schema, nesting: pd.DataFrame | None) -> None:
        self.bounds, self.categories = split_schema(columns)
        self.sizes = {name: len(values) for name, values in self.categories.items()}
        if nesting is None:
            self.places = sorted(self.sizes, key=self.sizes.__getitem__)[-1:]
            codes = {name: np.arange(self.sizes[name]) for name in self.places}
        else:
            codes = self._read_nesting(nesting)
            self.places = list(codes)
        # For each depth, the place that holds each of the smallest places.
        smallest = self.sizes[self.places[-1]] if self.places else 1
        self._holders = [np.zeros(smallest, dtype=np.intp), *codes.values()]
        self.n_places = [1, *(self.sizes[name] for name in self.places)]
        self.sizes |= dict.fromkeys(self.bounds, len(CELLS))

    def _read_nesting(self, nesting: pd.DataFrame) -> Cells:
        names = list(check_frame(nesting, "nesting").columns)
        if len(names) < 2 or not set(names) <= set(self.categories):
            raise ValueError(
                "nesting must have two or more of the plan's columns of categories, such as "
                f"school and district, and no others. It has {names}"
            )
        names.sort(key=self.sizes.__getitem__)
        codes = pd.DataFrame(encode(nesting, {name: self.categories[name] for name in names}))
        for name in names:
            if absent := set(range(self.sizes[name])) - set(codes[name]):
                raise ValueError(f"nesting lacks the {name} {self.categories[name][min(absent)]!r}")
        for outer, inner in pairwise(names):
            holders = codes.groupby(inner)[outer].nunique()
            if holders.max() > 1:
                culprit = self.categories[inner][holders.idxmax()]
                raise ValueError(f"nesting puts the {inner} {culprit!r} in more than one {outer}")
        codes = codes.drop_duplicates().sort_values(names[-1])
        return {name: codes[name].to_numpy() for name in names}

    def nesting(self) -> pd.DataFrame | None:
        """Return the directory of places, with a row for each of the smallest."""
        if len(self.places) < 2:
            return None
        return self.index(self.cells(tuple(self.places))).to_frame(index=False)

    def check_names(self, names: str | Sequence[str], what: str = "a table") -> Names:
        """Return the columns of one table. A single name stands for a table of one column."""
        if not isinstance(names, str | list | tuple | pd.Index):
            raise ValueError(f"{what} must be a list of column names, not {names!r}")
        found = (names,) if isinstance(names, str) else tuple(names)
        for name in found:
            if not isinstance(name, str) or name not in self.sizes:
                raise ValueError(f"{what} names {name!r}, which is not one of {list(self.sizes)}")
            if found.count(name) > 1:
                raise ValueError(f"{what} names {name!r} twice")
        return found

    def table(self, names: Names | Cells) -> Table:
        """Return the table with these columns. A school's district adds no cells."""
        depths = [self.places.index(name) + 1 for name in names if name in self.places]
        return Table(max(depths, default=0), tuple(sorted(set(names) - set(self.places))))

    def names(self, table: Table) -> Names:
        """Return a table's columns, its places first."""
        return (*self.places[: table.depth][-1:], *table.traits)

    def shape(self, table: Table) -> tuple[int, ...]:
        """Return the shape of a table's array."""
        return (*(self.sizes[name] for name in table.traits), self.n_places[table.depth])

    def size(self, table: Table) -> int:
        """Return the number of a table's cells."""
        return math.prod(self.shape(table))

    def numeric(self, table: Table) -> list[str]:
        """Return a table's numeric columns."""
        return [name for name in table.traits if name in self.bounds]

    def holders(self, inner: int, outer: int) -> np.ndarray:
        """Return, for each place at the depth ``inner``, the place at ``outer`` that holds it."""
        found = np.empty(self.n_places[inner], dtype=np.intp)
        found[self._holders[inner]] = self._holders[outer]
        return found

    def cells(self, names: Names) -> Cells:
        """Return every cell of the table with these columns, sorted by them in this order."""
        table = self.table(names)
        *traits, places = np.indices(self.shape(table)).reshape(len(table.traits) + 1, -1)
        codes = dict(zip(table.traits, traits, strict=True))
        for depth, name in enumerate(self.places[: table.depth], start=1):
            codes[name] = self.holders(table.depth, depth)[places]
        order = np.lexsort([places, *(codes[name] for name in reversed(names))])
        return {name: codes[name][order] for name in names}

    def place_of(self, cells: Cells, depth: int) -> np.ndarray:
        """Return the place at this depth that holds each cell."""
        own = self.table(cells).depth
        if own == 0:
            return np.zeros(max(map(len, cells.values()), default=1), dtype=np.intp)
        return self.holders(own, depth)[cells[self.places[own - 1]]]

    def positions(self, cells: Cells, table: Table) -> np.ndarray:
        """Return the position, in a table's flattened array, of the cell that holds each cell."""
        codes = [*(cells[name] for name in table.traits), self.place_of(cells, table.depth)]
        return np.asarray(np.ravel_multi_index(codes, self.shape(table)))

    def index(self, cells: Cells) -> pd.Index:
        """Label some cells with their categories."""
        if not cells:
            return pd.Index(["all"])
        levels = [self.categories[name] for name in cells]
        index = pd.MultiIndex(levels, list(cells.values()), names=list(cells))
        return index if len(cells) > 1 else index.get_level_values(0)
