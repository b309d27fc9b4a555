"""A table is an array with one named axis per attribute. The other modules compute with these."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.codec import stored_as
from dputil.core.schema import check_cells

Attributes = tuple[Hashable, ...]
Domains = Mapping[Hashable, pd.Index]

MAX_CELLS = 250_000
"""The most cells in any table that is built: 17 yes-or-no attributes, or 5 with 12 categories."""


@stored_as("marginals.Table")
@dataclass(frozen=True, eq=False)
class Table:
    """Shares of students, with one axis of ``values`` for each of ``attributes``."""

    attributes: Attributes
    values: np.ndarray

    def project(self, attributes: Sequence[Hashable]) -> Table:
        """Sum over the other attributes, and put the axes in the order asked."""
        axes = [self.attributes.index(name) for name in attributes]
        return Table(tuple(attributes), np.einsum(self.values, range(self.values.ndim), axes))

    def aligned(self, attributes: Attributes) -> np.ndarray:
        """Return the values, shaped to broadcast against a larger table of ``attributes``."""
        axes = [self.attributes.index(name) for name in attributes if name in self.attributes]
        places = tuple(slice(None) if name in self.attributes else None for name in attributes)
        return self.values.transpose(axes)[places]

    def labeled(self, domains: Domains) -> pd.Series:
        """Return the table as a Series, labeled the way ``DataFrame.value_counts`` does."""
        index = pd.MultiIndex(
            levels=[domains[name] for name in self.attributes],
            codes=np.indices(self.values.shape).reshape(self.values.ndim, -1),
            names=self.attributes,
            verify_integrity=False,
        )
        return pd.Series(self.values.flatten(), index=index, name="probability")


def transform(values: np.ndarray, matrices: Sequence[np.ndarray]) -> np.ndarray:
    """Multiply each axis by its matrix."""
    for matrix in matrices:  # each product moves its axis to the end, so the order comes back
        values = (matrix @ values.reshape(matrix.shape[1], -1)).T
    return values.reshape([len(matrix) for matrix in matrices])


def shape_of(domains: Domains, attributes: Iterable[Hashable]) -> tuple[int, ...]:
    """Return each attribute's number of categories."""
    return tuple(len(domains[name]) for name in attributes)


def check_query(domains: Domains, attributes: Iterable[Hashable]) -> dict[Hashable, int]:
    """Return the size of each of some known, distinct attributes, whose table is small enough."""
    several = pd.api.types.is_list_like(attributes)
    names: tuple[Any, ...] = tuple(attributes) if several else (attributes,)
    if not names:
        raise ValueError("name at least one attribute")
    for name in names:
        if not isinstance(name, Hashable) or name not in domains:
            raise ValueError(f"unknown attribute {name!r}: the domains list {list(domains)}")
        if names.count(name) > 1:
            raise ValueError(f"the attribute {name!r} is named more than once")
    check_cells(shape_of(domains, names), MAX_CELLS)
    return {name: len(domains[name]) for name in names}
