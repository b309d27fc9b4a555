"""Compare synthetic records with real ones. These read true records, so they are not private."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np
import pandas as pd

from dputil.core.checks import check_count, check_limit
from dputil.core.progress import progress
from dputil.core.schema import Schema, encode
from dputil.synthetic.tables import check_domains, count

MAX_TABLES = 1_000_000


def marginal_errors(
    real: pd.DataFrame, synthetic: pd.DataFrame, domains: Schema, size: int = 2
) -> pd.Series:
    """Return the total variation distance of every marginal of ``size`` columns.

    That is the share of the synthetic records that would have to move to another cell for the two
    tables to agree: 0 for a perfect match, and 1 for no overlap.

    Examples
    --------
    >>> real, synthetic = pd.DataFrame({"a": [0, 0, 0, 1]}), pd.DataFrame({"a": [0, 1]})
    >>> marginal_errors(real, synthetic, {"a": [0, 1]}, size=1).tolist()
    [0.25]
    """
    known = check_domains(domains)
    if check_count(size, "size") > len(known):
        raise ValueError(f"size must be at most the number of columns, {len(known)}, not {size}")
    check_limit(math.comb(len(known), size), MAX_TABLES, "tables", "use a smaller size")
    first, second = encode(real, known), encode(synthetic, known)
    if not (len(real) and len(synthetic)):
        raise ValueError("real and synthetic must each have a record")
    errors = {}
    for names in progress(list(combinations(known, size)), "Comparing tables"):
        gaps = count(first, known, names) / len(real) - count(second, known, names) / len(synthetic)
        errors[names] = np.abs(gaps).sum() / 2
    return pd.Series(errors, name="error")


def closeness(candidates: pd.DataFrame, synthetic: pd.DataFrame, domains: Schema) -> np.ndarray:
    """Score each candidate by how many synthetic records resemble them, for membership inference.

    The score is the log of a sum over the synthetic records. An exact match adds 1, and each column
    that differs divides what a record adds by 10. Time grows with candidates × records.

    Examples
    --------
    >>> candidates, synthetic = pd.DataFrame({"a": [0, 1]}), pd.DataFrame({"a": [0, 0]})
    >>> np.exp(closeness(candidates, synthetic, {"a": [0, 1]})).round(2)
    array([2. , 0.2])
    """
    known = check_domains(domains)
    people, records = encode(candidates, known), encode(synthetic, known)
    if not len(synthetic):
        raise ValueError("synthetic must have a record")
    weights = 0.1 ** np.arange(len(known) + 1)
    sums = np.empty(len(candidates))
    for start in progress(range(0, len(candidates), 100), "Scoring"):  # batches bound the memory
        batch = slice(start, start + 100)
        differing = np.zeros((len(sums[batch]), len(synthetic)), dtype=np.int16)
        for name in known:
            differing += people[name][batch, None] != records[name]
        sums[batch] = weights[differing].sum(axis=1)
    return np.log(sums)
