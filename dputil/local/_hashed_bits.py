"""What the sketch and RAPPOR share: public hash functions, and reports that come in groups.

A report is a row. Its first entry names its group, which decides the hash functions, and the rest
are bits. The tally has a row for each group: its number of reports, then the sum of each bit.
"""

from __future__ import annotations

import hashlib

import numpy as np
import pandas as pd

from dputil.core.categories import MAX_CATEGORIES
from dputil.core.checks import check_limit
from dputil.core.progress import progress
from dputil.local._fast import sum_by_group
from dputil.local.layouts import check_range, check_reports

MAX_CELLS = 2**25


def check_size(rows: int, columns: int, names: str) -> None:
    """Refuse a table that would take more than about 250 MB."""
    if rows * columns > MAX_CELLS:
        raise ValueError(f"{names} must be at most {MAX_CELLS:,}, not {rows * columns:,}")


def fingerprints(values: pd.Index, seed: int) -> np.ndarray:
    """Return 64 bits for each value, the same in every process (Python's ``hash`` is not)."""
    check_limit(len(values), MAX_CATEGORIES, "hashed values", "use HeavyHitters for such a domain")
    digests = (
        hashlib.blake2b(f"{seed} {value!a}".encode(), digest_size=8).digest()
        for value in progress(values.tolist(), "Hashing the domain")
    )
    return np.frombuffer(b"".join(digests), dtype="<u8")


def public_hash(fingerprint: np.ndarray, function: np.ndarray, width: int) -> np.ndarray:
    """Apply hash function number ``function``, giving a number below ``width``. Both broadcast.

    This is SplitMix64. It only has to scatter the values: privacy does not rest on it.
    """
    x = fingerprint + function.astype(np.uint64) * 0x9E3779B97F4A7C15
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB
    uniform = x >> 32  # below 2**32
    return (uniform * width // 2**32).astype(np.int64)


def empty_reports(n: int, groups: int, width: int) -> np.ndarray:
    """Return room for ``n`` reports, in the smallest type that can name a group."""
    return np.empty((n, 1 + width), dtype=np.min_scalar_type(groups - 1))


def add_up(reports: np.ndarray, groups: int, width: int) -> np.ndarray:
    """Check the reports and return their tally."""
    reports = check_reports(reports, (1 + width,))
    group, bits = reports[:, 0].copy(), reports[:, 1:]
    check_range(group, groups)
    check_range(bits, 2)
    counts = sum_by_group(reports, group, groups)
    counts[:, 0] = np.bincount(group.astype(np.intp), minlength=groups)
    return counts
