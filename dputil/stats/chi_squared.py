"""The χ² test of independence, ε-private for adding or removing one student, who has one row.

The two lists of categories are public. A student is in at most one cell of their table, so the
table has sensitivity 1, and each cell gets geometric noise for the whole ε. The rest is
post-processing. The p-value compares the noisy table with simulated ones, in which the columns are
independent and the same kind of noise is added (Gaboardi and others, 2016).
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.stats

from dputil.core.checks import check_epsilon
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules, Unlisted, admit
from dputil.core.interval import geometric_variance
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric, check_noise, geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.core.schema import Schema, check_cells, split_schema

MAX_CELLS = 2_500
_SIMULATIONS = 1_999


@stored_as("stats.ChiSquare")
@dataclass(frozen=True, eq=False)
class ChiSquare(Private):
    """A test's ``statistic`` and ``pvalue``, the noisy ``counts``, and their ``guarantee``.

    With noise, the statistic does not follow a χ² distribution, and the p-value is never below
    0.0005. The counts are unbiased, so some may be negative.
    """

    statistic: float
    pvalue: float
    counts: pd.DataFrame


def chi_square(
    frame: pd.DataFrame,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> ChiSquare:
    """Test whether two categorical columns are independent, allowing for the noise.

    It is ε-private for adding or removing one student. The test takes students to be independent
    of each other: it does not allow for schools.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A student who lacks either value is left out.
    columns : dict
        The two columns, each with its public list of categories.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` gives Pearson's test, uncorrected.
    student, unlisted, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the counts are of
        rows, and the test allows for a student's rows being all alike.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> pupils = pd.DataFrame({"small": [0, 0, 1, 1] * 10, "passed": [0, 1, 1, 1] * 10})
    >>> round(chi_square(pupils, {"small": [0, 1], "passed": [0, 1]}, math.inf).statistic, 2)
    13.33
    """
    epsilon = check_epsilon(epsilon)
    bounds, categories = split_schema(columns)
    shape = [len(levels) for levels in categories.values()]
    if bounds or len(shape) != 2 or min(shape) < 2:
        raise ValueError("columns must name two columns, each with a list of 2 categories or more")
    check_cells(shape, MAX_CELLS)
    source, rules = generator(rng), Rules(student, unlisted, max_rows=max_rows)
    records = admit(frame, {}, categories, rules, source, missing="drop")
    k = records.max_rows
    check_noise(epsilon, k)
    own = Guarantee(epsilon, seeded=rng is not None, public="the categories")
    guarantee = records.charge(ledger, "stats.chi_square", own)

    down, across = records.columns.values()
    exact = np.bincount(down * shape[1] + across, minlength=math.prod(shape)).reshape(shape)
    noisy = add_geometric(exact, epsilon, source, k)
    statistic, pvalue = (
        _pearson(noisy / k) if epsilon == math.inf else _test(noisy, epsilon / k, k, source)
    )
    labels = [pd.Index(levels, name=name) for name, levels in categories.items()]
    counts = attach(pd.DataFrame(noisy.astype(np.int64), *labels), guarantee)
    return attach(ChiSquare(statistic, pvalue, counts), guarantee)


def _pearson(counts: np.ndarray) -> tuple[float, float]:
    """Return the ordinary test, on the rows and columns that are not empty."""
    if not counts.any():
        return 0.0, 1.0
    used = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    result = scipy.stats.chi2_contingency(used, correction=False)
    return float(result.statistic), float(result.pvalue)


def _expected(tables: np.ndarray) -> np.ndarray:
    """Return the counts that independence implies, along the last two axes."""
    rows, columns = (tables.sum(axis=axis, keepdims=True).clip(0.5) for axis in (-1, -2))
    total = (rows.sum(axis=-2, keepdims=True) + columns.sum(axis=-1, keepdims=True)) / 2
    return rows * columns / total


def _test(
    noisy: np.ndarray, epsilon: float, rows: int, rng: np.random.Generator
) -> tuple[float, float]:
    """Return Pearson's statistic, with the noise's variance added below, and its p-value.

    Each simulated student has ``rows`` rows in one cell, which makes a table vary the most.
    """
    variance = geometric_variance(epsilon)
    shape = (_SIMULATIONS, *noisy.shape)
    students = rng.poisson(_expected(noisy) / rows, shape)
    simulated = rows * students + geometric_noise(shape, epsilon, rng)
    tables = np.concatenate([[noisy], simulated])
    expected = _expected(tables)
    statistics = ((tables - expected) ** 2 / (rows * expected + variance)).sum(axis=(1, 2))
    return float(statistics[0]), float(np.mean(statistics >= statistics[0]))
