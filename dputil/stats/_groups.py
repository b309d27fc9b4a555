"""The public groups that ``by=`` names: which one a row is in, and a table of their estimates."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import shown
from dputil.core.intake import Records
from dputil.core.interval import COLUMNS
from dputil.core.schema import Schema, split_schema

By = str | Sequence[str] | None
CLEAR_OF_ZERO = 3
"""A noisy count shows that someone is there if it is this many standard deviations above zero."""


def used_columns(columns: Schema, names: Sequence[str], by: By) -> Schema:
    """Return the part of a schema that a call reads, once it is sure that nothing is lacking."""
    split_schema(columns)
    used = [*names, *_names(by)]
    for place, name in enumerate(used):
        if not (isinstance(name, str) and name in columns):
            raise ValueError(f"{shown(name)} must be the name of one of columns, {list(columns)}")
        if name in used[:place]:
            raise ValueError(f"{name!r} is named twice: a column can have only one role")
    return {name: columns[name] for name in used}


def _names(by: By) -> list[Any]:
    return [] if by is None else list(by) if isinstance(by, list | tuple) else [by]


@dataclass(frozen=True)
class Groups:
    """Every combination of some columns' categories. With no column, everyone is in one group."""

    levels: dict[str, list[Any]]

    @classmethod
    def of(cls, by: By, categories: Mapping[str, list[Any]]) -> Groups:
        for name in _names(by):
            if name not in categories:
                raise ValueError(f"to group by {name!r}, give it a list of categories, not bounds")
        return cls({name: categories[name] for name in _names(by)})

    @property
    def count(self) -> int:
        return math.prod(map(len, self.levels.values()))

    def places(self, records: Records) -> np.ndarray:
        """Return each row's group, as a number from 0."""
        place = np.zeros(len(records.rows), dtype=np.intp)
        for name, listed in self.levels.items():
            place = place * len(listed) + records[name]
        return place

    def table(self, estimates: Sequence[np.ndarray], rows: pd.Index) -> pd.DataFrame:
        """Stack the groups' (estimate, low, high), each of which has these ``rows``."""
        if self.levels:
            names = [*self.levels, rows.name]
            rows = pd.MultiIndex.from_product([*self.levels.values(), rows], names=names)
        return pd.DataFrame(np.concatenate(estimates), rows, COLUMNS)
