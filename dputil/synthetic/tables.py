"""Records as integer codes, their count tables, and the pairs that may still join a tree."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from dputil.core import schema
from dputil.core.categories import check_categories
from dputil.core.interval import geometric_variance
from dputil.core.noise import add_geometric
from dputil.core.schema import Schema, check_cells

MAX_CELLS = 1_000_000

Domains = dict[str, list[Any]]
Codes = dict[str, np.ndarray]
Pair = tuple[str, str]


def check_domains(domains: Schema) -> Domains:
    """Return a copy of the public categories of each column."""
    return schema.check_domains(domains, functools.partial(check_categories, limit=MAX_CELLS))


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
    return add_geometric(exact, epsilon, random), math.sqrt(geometric_variance(epsilon))


def pair_score(true: np.ndarray, predicted: np.ndarray, noise: float) -> float:
    """Score a pair of columns by the students that a model misplaces, less those that noise would.

    ``predicted`` comes from noisy counts. So a student changes at most one true count, by 1, and
    the sensitivity is 1. The score may go up or down, so it is not monotonic.
    """
    return float(np.abs(true - predicted).sum() - noise * true.size)


def open_pairs(names: Iterable[str], chosen: Iterable[Pair]) -> list[Pair]:
    """Return the pairs of columns that no path of chosen pairs joins yet.

    >>> open_pairs("abcd", [("a", "b"), ("b", "c")])
    [('a', 'd'), ('b', 'd'), ('c', 'd')]
    """
    group = {name: name for name in names}
    for a, b in chosen:
        group = {name: group[a] if old == group[b] else old for name, old in group.items()}
    return [(a, b) for a, b in combinations(group, 2) if group[a] != group[b]]
