"""A report as a row of whole numbers with known limits, to be checked or written as a code."""

from __future__ import annotations

from typing import Any

import numpy as np

from dputil.core.categories import all_below
from dputil.core.checks import check_limit
from dputil.core.inputs import unmasked
from dputil.local.codes import MAX_BITS, TOO_LONG

MAX_BATCH_BYTES = 2**32

Numbers = list[tuple[int, int]]
"""Pairs: so many numbers of a report, each below such a limit."""


class Layout:
    """The layout of reports that are such rows already. ``empty`` is a batch of none of them."""

    def __init__(self, numbers: Numbers, empty: np.ndarray) -> None:
        counts, limits = zip(*numbers, strict=True)
        check_limit(sum(counts), MAX_BITS, "numbers in each code", TOO_LONG)
        self._limits = np.repeat(np.array(limits, dtype=np.uint64), counts)
        self._empty = empty
        #: The number of bits that each number of a row takes.
        self.widths = [(limit - 1).bit_length() for limit in self._limits.tolist()]

    def rows(self, reports: np.ndarray) -> np.ndarray:
        """Return a row of numbers for each report."""
        return check_reports(reports, self._empty.shape[1:]).reshape(-1, len(self.widths))

    def reports(self, rows: np.ndarray) -> np.ndarray:
        """Return rows of numbers in the form that the protocol's ``randomize`` gives."""
        return rows.astype(self._empty.dtype).reshape(len(rows), *self._empty.shape[1:])

    def possible(self, rows: np.ndarray) -> np.ndarray:
        """Say of each row whether all its numbers are within their limits."""
        return np.all((rows >= 0) & (rows < self._limits), axis=1)


def check_batch(reports: int, bytes_each: int) -> None:
    """Refuse a batch of reports that would not fit in memory."""
    advice = "randomize and aggregate in batches, and add their tallies"
    check_limit(reports * bytes_each, MAX_BATCH_BYTES, "bytes of reports", advice)


def as_array(reports: Any) -> np.ndarray:
    """Return reports as a plain array. A masked entry becomes one that no check passes."""
    try:
        return np.asarray(unmasked(reports))
    except ValueError:
        raise ValueError("reports must all have the same length") from None


def check_reports(reports: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return reports as an array of whole numbers in which each report has the given shape."""
    entries = as_array(reports)
    if entries.shape == (0,):
        return np.zeros((0, *shape), dtype=np.uint8)
    if entries.ndim == 0 or entries.shape[1:] != shape:
        wanted = f"(n, {shape[0]})" if shape else "(n,)"
        raise ValueError(f"reports must have shape {wanted}, not {entries.shape}")
    if entries.dtype.kind not in "biu":
        raise ValueError(f"reports must hold whole numbers, not {entries.dtype}")
    return entries


def check_range(entries: np.ndarray, limit: int) -> None:
    """Refuse reports unless these entries of theirs all run from 0 to ``limit - 1``."""
    if not all_below(entries, limit):
        where = tuple(np.argwhere((entries < 0) | (entries >= limit))[0])
        raise ValueError(
            f"report {where[0]} is malformed: it holds {entries[where]} where only "
            f"0 to {limit - 1} can occur"
        )
