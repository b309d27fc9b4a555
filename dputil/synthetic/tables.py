"""Records as integer codes, their count tables, and the pairs that may still join a tree."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from dputil.core import schema
from dputil.core.categories import check_categories, places
from dputil.core.inputs import column_of, stop_at
from dputil.core.noise import geometric_noise
from dputil.core.schema import Schema, check_cells

MAX_CELLS = 1_000_000

Domains = dict[str, list[Any]]
Codes = dict[str, np.ndarray]
Pair = tuple[str, str]


def check_domains(domains: Schema) -> Domains:
    """Return a copy of the public categories of each column."""
    return schema.check_domains(domains, functools.partial(check_categories, limit=MAX_CELLS))


def encode(frame: pd.DataFrame, domains: Domains) -> Codes:
    """Return the codes of records that are not for release, by the intake's rule of spelling."""
    codes = {name: places(listed, column_of(frame, name)) for name, listed in domains.items()}
    for name, found in codes.items():
        problem = "a value that is missing or not in the public list"
        stop_at(found < 0, f"column {name!r}", problem, "Correct them, or leave those rows out")
    return codes


def count(codes: Codes, domains: Domains, names: Sequence[str]) -> np.ndarray:
    """Return the exact table of some columns, with an axis for each."""
    shape = [len(domains[name]) for name in names]
    check_cells(shape, MAX_CELLS)
    cells = np.ravel_multi_index([codes[name] for name in names], shape)
    return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def with_noise(
    exact: np.ndarray, epsilon: float, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Return whole numbers with geometric noise for sensitivity 1, and its standard error."""
    if epsilon == math.inf:
        return exact.astype(float), 0.0
    error = math.sqrt(2 * math.exp(-epsilon)) / -math.expm1(-epsilon)
    return exact + geometric_noise(exact.shape, epsilon, random), error


def open_pairs(names: Iterable[str], chosen: Iterable[Pair]) -> list[Pair]:
    """Return the pairs of columns that no path of chosen pairs joins yet.

    >>> open_pairs("abcd", [("a", "b"), ("b", "c")])
    [('a', 'd'), ('b', 'd'), ('c', 'd')]
    """
    group = {name: name for name in names}
    for a, b in chosen:
        group = {name: group[a] if old == group[b] else old for name, old in group.items()}
    return [(a, b) for a, b in combinations(group, 2) if group[a] != group[b]]
