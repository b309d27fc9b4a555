"""A frame of mixed columns as numbers, by a public schema. Each row is encoded by itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dputil.core.checks import check_limit
from dputil.core.inputs import check_frame, column_of
from dputil.core.intake import Reader, Rules, Unlisted
from dputil.core.schema import Schema, split_schema
from dputil.models._features import rescale

MAX_VALUES = 500_000_000  # rows × features


@dataclass(frozen=True)
class Encoding:
    """How a classifier reads a frame. Nothing in it comes from the data.

    A number is clipped to its bounds, which become -1 and 1. Each category gets a feature that is
    1 or 0. A missing value is 0 in all its column's features: for a number, that is the middle of
    the bounds. Columns outside the schema are ignored.

    Examples
    --------
    >>> encoding = Encoding.of({"score": (0, 100), "club": ["art", "chess"]})
    >>> encoding.transform(pd.DataFrame({"club": ["chess", None], "score": [75, 120]}))
       score  club=art  club=chess
    0    0.5       0.0         1.0
    1    1.0       0.0         0.0
    """

    bounds: dict[str, tuple[float, float]]
    categories: dict[str, list[Any]]

    @classmethod
    def of(cls, columns: Schema) -> Encoding:
        """Check a schema, and copy it."""
        return cls(*split_schema(columns))

    @property
    def names(self) -> list[str]:
        """The features, which are the numeric columns and then each category of the others."""
        flags = [f"{name}={item}" for name, items in self.categories.items() for item in items]
        return [*self.bounds, *flags]

    @property
    def lowest(self) -> np.ndarray:
        """The least value of each feature. The greatest is 1."""
        return np.where(np.arange(len(self.names)) < len(self.bounds), -1.0, 0.0)

    def transform(self, X: pd.DataFrame, unlisted: Unlisted = "stop") -> pd.DataFrame:
        """Return the features of every row. ``unlisted="drop"`` reads such a value as missing."""
        reader = Reader(len(check_frame(X, "X")), Rules(unlisted=unlisted, outside="clip"))
        return pd.DataFrame(self.read(X, reader), X.index, self.names)

    def read(self, X: pd.DataFrame, reader: Reader) -> NDArray:
        """Return the features of every row, and let the intake's ``reader`` apply its rules."""
        check_limit(len(X) * len(self.names), MAX_VALUES, "values", "merge some categories")
        columns = {name: column_of(X, name, "X") for name in [*self.bounds, *self.categories]}
        parts = []
        for name, ends in self.bounds.items():
            numbers = reader.numbers(columns[name], ends, f"column {name!r}")
            parts.append(np.nan_to_num(rescale(numbers, ends))[:, None])
        for name, items in self.categories.items():
            codes = reader.codes(columns[name], items, f"column {name!r}")
            parts.append(codes[:, None] == np.arange(len(items)))
        return np.hstack(parts, dtype=float)
