"""A column's public levels: its categories, or the bins of its numbers, and then "missing"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_count, check_limit
from dputil.core.codec import stored_as
from dputil.core.inputs import as_numbers
from dputil.core.intake import Rules, admit
from dputil.core.randomness import generator
from dputil.core.schema import Schema, split_schema

Bins = int | Mapping[str, int | Sequence[float]]
BINS = 8
MAX_BINS = 1000


@stored_as("synthetic.Levels")
@dataclass(frozen=True, eq=False)
class Levels:
    """One column's levels. A numeric column has ``edges``, and its ``values`` are bins' middles.

    A value's code is its level's position. The code ``len(values)`` means that it is missing.
    """

    name: str
    values: list[Any]
    edges: np.ndarray | None = None

    def codes(self, read: np.ndarray) -> np.ndarray:
        """Return the codes of a column from the intake. A bin holds its lower edge."""
        if self.edges is None:
            return np.where(read < 0, len(self.values), read)
        codes = self.edges[1:-1].searchsorted(read, side="right")
        return np.where(np.isnan(read), len(self.values), codes)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the codes of records that are not for release. The end bins hold all beyond."""
        bounds = {} if self.edges is None else {self.name: (self.edges[0], self.edges[-1])}
        categories = {} if bounds else {self.name: self.values}
        read = admit(frame, bounds, categories, Rules(outside="clip"), generator())
        return self.codes(read[self.name])

    def decode(self, codes: np.ndarray, shares: np.ndarray | float = 0.5) -> Any:
        """Return the values of some codes. A number lies the given share of the way up its bin."""
        if self.edges is not None:
            return self.edges[codes] + shares * np.append(np.diff(self.edges), np.nan)[codes]
        if all(isinstance(value, int | float) for value in self.values):
            return pd.Series(self.values).reindex(codes).to_numpy()
        return pd.Categorical.from_codes(np.where(codes < len(self.values), codes, -1), self.values)


def public_levels(columns: Schema, bins: Bins = BINS) -> dict[str, Levels]:
    """Return each column's levels, in the schema's order. No record is read."""
    bounds, categories = split_schema(columns)
    if pd.api.types.is_list_like(bins) and not isinstance(bins, Mapping):
        raise ValueError(f"give edges with their column's name, as in bins={{'score': {bins!r}}}")
    asked = bins if isinstance(bins, Mapping) else dict.fromkeys(bounds, check_count(bins, "bins"))
    if strangers := [name for name in asked if name not in bounds]:
        raise ValueError(f"bins names {strangers[0]!r}, which has no bounds in columns")
    levels = {name: Levels(name, values) for name, values in categories.items()}
    for name, (lower, upper) in bounds.items():
        edges = _edges(asked.get(name, BINS), lower, upper, f"bins[{name!r}]")
        levels[name] = Levels(name, (edges[:-1] + np.diff(edges) / 2).tolist(), edges)
    return {name: levels[name] for name in columns}


def _edges(bins: Any, lower: float, upper: float, name: str) -> np.ndarray:
    if not pd.api.types.is_list_like(bins):
        check_limit(check_count(bins, name), MAX_BINS, "bins", "use fewer")
        return np.append(lower + (upper - lower) * np.arange(bins) / bins, upper)
    edges = as_numbers(list(bins), name)
    rising = edges.ndim == 1 and len(edges) > 1 and (np.diff(edges) > 0).all()
    if not (rising and (edges[0], edges[-1]) == (lower, upper)):
        raise ValueError(f"{name} must be edges that rise from {lower:g} to {upper:g}: {bins!r}")
    return edges
