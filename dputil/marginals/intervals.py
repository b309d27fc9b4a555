"""Confidence intervals from CALM's reports. They are post-processing, and assume no model.

They rest on the unbiased least-squares estimates, so no estimator's shrinkage can pull them away
from the truth. They count both the privacy noise and the sampling of students from a population.

Reports say nothing about how attributes go together if no view holds them all, however many reports
there are. An interval for such a table spans every value that its measured parts leave possible.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from dputil.core.categories import as_column, places
from dputil.core.checks import check_limit
from dputil.core.interval import fieller
from dputil.core.progress import progress
from dputil.marginals.tables import Attributes, Domains, Table, check_query
from dputil.marginals.unbiased import LeastSquares, Terms

MAX_GAP_CELLS = 4096
MOST_CHAINS = 6
"""Any number of lower bounds is valid. More than this cost time, and seldom help."""


def cell_limits(fit: LeastSquares, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the ends of an interval for each cell. They may lie outside 0 to 1."""
    tail = (1 - confidence) / 2
    # An attribute with one category changes no table, so it needs no view.
    query = tuple(name for name in fit.query if fit.sizes[name] > 1)
    if not query:
        return np.ones(fit.shape), np.ones(fit.shape)
    if fit.holds(query):
        estimate, margin = _with_margin(fit, {query: 1}, tail)
        return estimate - margin, estimate + margin

    # The tightest of several bounds misses if any of them does, so they share the chance to miss.
    low, high = np.zeros(fit.shape), np.ones(fit.shape)
    floors = list(islice(_floors(fit, query), MOST_CHAINS))
    for terms in floors:
        estimate, margin = _with_margin(fit, terms, tail / len(floors))
        low = np.maximum(low, estimate - margin)
    ceilings = _ceilings(fit, query)
    for terms in progress(ceilings, "Bounding the cells"):
        estimate, margin = _with_margin(fit, terms, tail / len(ceilings))
        high = np.minimum(high, estimate + margin)
    return np.minimum(low, high), np.maximum(low, high)


def _with_margin(fit: LeastSquares, terms: Terms, tail: float) -> tuple[np.ndarray, np.ndarray]:
    used = tuple(name for name in fit.query if any(name in part for part in terms))
    query, fit = fit.query, fit if used == fit.query else fit.within(used)
    estimate, variance = (Table(used, x).aligned(query) for x in fit.cells(terms))
    z = -ndtri(tail)
    # A cell that nobody named has an estimated variance of zero. As in Wilson's interval, allow
    # for z² more reports.
    step = max(fit.step(part) for part in terms if part)
    return estimate, z * np.sqrt(variance + (z * step) ** 2)


def _ceilings(fit: LeastSquares, query: Attributes) -> list[Terms]:
    """List sums of measured marginals that no cell can exceed.

    P(a, b, c) is at most P(a, b). It is also at most P(a, b, c) + P(not a, not b, not c), which the
    three pairs settle.
    """
    ceilings: list[Terms] = [{part: 1} for part in fit.parts]
    needed = [name for name in query if fit.holds(tuple(a for a in query if a != name))]
    for three in islice(combinations(needed, 3), 1):
        ceilings.append(
            {
                tuple(name for name in query if name not in dropped): (-1) ** (size + 1)
                for size in (1, 2, 3)
                for dropped in combinations(three, size)
            }
        )
    return ceilings


def _floors(fit: LeastSquares, query: Attributes) -> Iterator[Terms]:
    """List sums of measured marginals that no cell can fall below.

    P(a, b, c) is at least P(a, b) + P(b, c) - P(b). A longer query takes a longer chain of parts.
    """
    if not all(fit.holds((name,)) for name in query):
        return
    found = []
    for first, second in combinations(fit.parts, 2):
        terms: dict[Attributes, float] = {first: 1}
        covered, part = set(first), second
        while not covered >= set(query):
            shared = tuple(name for name in part if name in covered)
            terms[part], terms[shared] = 1, terms.get(shared, 0) - 1
            covered |= set(part)
            part = max(fit.parts, key=lambda other: len(set(other) - covered))
        if terms not in found:
            found.append(terms)
            yield terms


def check_gap(
    domains: Domains, attribute: Hashable, between: Hashable, groups: Any, by: Iterable[Hashable]
) -> tuple[dict[Hashable, int], list[int]]:
    """Return the sizes of the table that :func:`gap_limits` needs, and the groups' places."""
    further = by if pd.api.types.is_list_like(by) else [by]
    sizes = check_query(domains, [between, *further, attribute])
    codes = places(domains[between], as_column(groups, "groups")).tolist()
    if len(codes) != 2 or min(codes) < 0 or codes[0] == codes[1]:
        raise ValueError(f"groups must be two categories of {between!r}, not {groups!r}")
    cells = math.prod(sizes.values())
    check_limit(cells, MAX_GAP_CELLS, "cells behind the gaps", "split by fewer attributes")
    return sizes, codes


def gap_limits(fit: LeastSquares, groups: Sequence[int], confidence: float) -> np.ndarray:
    """Return rows of (estimate, low, high) for one group's share of an outcome minus another's.

    The table's first attribute holds the groups, and its last the outcome. Any others split the
    students further. The estimate is NaN where the reports can't give one.
    """
    if not fit.holds(fit.query):
        return _unmeasured_gap(fit, groups, confidence)
    z = -ndtri((1 - confidence) / 2)
    table, _ = fit.cells({fit.query: 1})
    unseen = (z * fit.step(fit.query)) ** 2 * np.kron(np.eye(2), [[1, 1], [1, 2]])
    rows = []
    for cell in np.ndindex(fit.shape[1:]):
        masks = np.zeros((2, 2, *fit.shape))  # for each group, the part and then the whole
        for i, group in enumerate(groups):
            masks[(i, 0, group, *cell)] = masks[(i, 1, group, *cell[:-1])] = 1
        sums = (masks * table).reshape(2, 2, -1).sum(axis=-1)
        covariance = fit.covariance(list(masks.reshape(4, *fit.shape))) + unseen
        rows.append(_difference(sums[:, 0], sums[:, 1], covariance, z))
    return np.array(rows)


def _difference(
    parts: np.ndarray, wholes: np.ndarray, covariance: np.ndarray, z: float
) -> list[float]:
    """Give each share Fieller's interval, and combine the two margins as errors combine."""
    own = covariance[[[0, 2], [0, 2], [1, 3]], [[0, 2], [1, 3], [1, 3]]]
    shares, lows, highs = fieller(parts, wholes, own, z).T
    if np.isnan(shares).any():  # A group might well be empty.
        return [math.nan, lows[0] - highs[1], highs[0] - lows[1]]
    slopes = np.array([[1, -shares[0], 0, 0], [0, 0, 1, -shares[1]]])
    (first, both), (_, second) = slopes @ covariance @ slopes.T
    correlation = np.clip(both / math.sqrt(max(first * second, 1e-300)), -1, 1)

    def combined(a: float, b: float) -> float:
        return math.sqrt(max(a**2 + b**2 - 2 * correlation * a * b, 0))

    gap, below, above = shares[0] - shares[1], shares - lows, highs - shares
    return [gap, gap - combined(below[0], above[1]), gap + combined(above[0], below[1])]


def _unmeasured_gap(fit: LeastSquares, groups: Sequence[int], confidence: float) -> np.ndarray:
    """Return the extremes of the gap, over tables whose cells all lie within their intervals."""
    cells = 2 * fit.shape[-1]
    limits = cell_limits(fit, 1 - (1 - confidence) / cells)
    least, most = (limit[list(groups)].clip(0, 1) for limit in limits)
    least_else, most_else = (x.sum(axis=-1, keepdims=True) - x for x in (least, most))
    low = least / (least + most_else).clip(1e-300)
    high = 1 - least_else / (most + least_else).clip(1e-300)
    rows = [np.full(low[0].shape, np.nan), low[0] - high[1], high[0] - low[1]]
    return np.stack(rows, axis=-1).reshape(-1, 3)
