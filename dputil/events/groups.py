"""Each row's group: its place in a public list, or else its label in the one spelling.

A label that is found in the log is published as :func:`dputil.core.spelling.spell` writes it, and
never as a student's row did. Otherwise it would show who wrote it first, or most often.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.categories import MAX_CATEGORIES, Values, check_categories
from dputil.core.checks import check_limit, shown
from dputil.core.inputs import column_of
from dputil.core.intake import Reader
from dputil.core.spelling import distinct
from dputil.core.verdicts import of_found

By = Hashable | list[Hashable]
Domain = Values | Mapping[Hashable, Values]
Label = tuple[Any, ...]


@dataclass(frozen=True)
class Grouping:
    """The columns that make a group, and the public list of groups if there is one."""

    columns: list[Hashable]
    listed: list[Label] | None

    @classmethod
    def check(cls, by: By, domain: Domain | None) -> Grouping:
        """Return the checked settings. No record is read."""
        columns = list(by) if isinstance(by, list | tuple) else [by]
        named = all(isinstance(name, Hashable) for name in columns)
        if not (columns and named and len(set(columns)) == len(columns)):
            raise ValueError(
                f"by must name one column, or a list of different columns, not {shown(by)}"
            )
        return cls(columns, None if domain is None else _check_domain(domain, columns))

    def read(self, log: pd.DataFrame, reader: Reader) -> tuple[np.ndarray, list[Label]]:
        """Return each row's place among the labels, or -1, and the labels in published order."""
        values = {f"column {name!r}": column_of(log, name, "log") for name in self.columns}
        if self.listed is None:
            codes, levels = zip(
                *(_found(v, what, reader) for what, v in values.items()), strict=True
            )
            complete = np.flatnonzero(np.logical_and.reduce([code >= 0 for code in codes]))
            groups = np.full(len(log), -1)
            groups[complete] = _combine([code[complete] for code in codes])
            example = np.zeros(groups.max(initial=-1) + 1, dtype=np.intp)
            example[groups[complete]] = complete
            parts = [[level[i] for i in c[example]] for c, level in zip(codes, levels, strict=True)]
            return groups, list(zip(*parts, strict=True))

        both, complete, size = [], np.ones(len(log), dtype=bool), len(self.listed)
        for (what, column), part in zip(
            values.items(), zip(*self.listed, strict=True), strict=True
        ):
            place = {item: number for number, item in enumerate(dict.fromkeys(part))}
            found = reader.codes(column, list(place), what)
            both.append(np.append([place[item] for item in part], found.clip(0)))
            complete &= found >= 0
        joint = _combine(both)
        groups = np.full(joint.max() + 1, -1)
        groups[joint[:size]] = np.arange(size)
        groups = np.where(complete, groups[joint[size:]], -1)
        reader.unlisted(complete & (groups < 0), f"the combination of {self.columns}")
        return groups, self.listed

    def index(self, labels: list[Label]) -> pd.Index:
        """Build an index from these labels alone, so that its type says nothing of any others."""
        parts = [[label[i] for label in labels] for i in range(len(self.columns))]
        if len(parts) == 1:
            return pd.Index(parts[0], name=self.columns[0])
        return pd.MultiIndex.from_arrays(parts, names=self.columns)

    def __str__(self) -> str:
        return " and ".join(map(str, self.columns))


def _check_domain(domain: Domain, columns: list[Hashable]) -> list[Label]:
    if isinstance(domain, Mapping) and set(domain) == set(columns):
        levels = [check_categories(domain[name], f"domain[{name!r}]") for name in columns]
        check_limit(math.prod(map(len, levels)), MAX_CATEGORIES, "groups", "use fewer")
        return list(product(*levels))
    if len(columns) == 1 and not isinstance(domain, Mapping):
        return [(item,) for item in check_categories(domain, "domain")]
    listed = list(domain) if isinstance(domain, list | pd.MultiIndex) else []
    if not listed or any(not isinstance(x, tuple) or len(x) != len(columns) for x in listed):
        raise ValueError(f"domain must be a dict with a list for each of {columns}, or list tuples")
    for part in zip(*listed, strict=True):
        check_categories(list(dict.fromkeys(part)), "domain")
    if len(set(listed)) < len(listed):
        raise ValueError("domain lists a group more than once")
    return listed


def _found(values: pd.Series, what: str, reader: Reader) -> tuple[np.ndarray, list[Any]]:
    """Return each row's place among one column's sorted labels, or -1, and those labels."""
    rows, written = distinct(values)
    verdicts, labels = of_found(written)
    reader.judge_found(verdicts[rows], what)
    return verdicts.clip(min=-1)[rows], labels


def _combine(codes: list[np.ndarray]) -> np.ndarray:
    """Number the combinations that occur, from 0 and in sorted order."""
    joint = np.zeros(len(codes[0]), dtype=np.int64)
    for code in codes:
        joint = pd.factorize(joint * (code.max(initial=0) + 1) + code, sort=True)[0]
    return joint
