"""What the intake makes of one value, from that value and the public settings alone.

A verdict of 0 or more is a value that fits: for a label, its place. The negative ones say what is
wrong. :class:`dputil.core.intake.Reader` turns verdicts into stops, wherever the records are.
"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from dputil.core.bounds import Bounds
from dputil.core.categories import Lookup
from dputil.core.spelling import lost_digits, spell

FITS = 0
MISSING = -1
UNLISTED = -2
DAMAGED = -3  # It may have lost digits.
DATED = -4  # 4/1/2026
NO_LABEL = -5  # It is not text, a number or a date.
WORD = -6  # among numbers
UNCLEAR = -7  # 1,250
OUTSIDE = -8
CLIPPED = -9  # It is outside bounds that were chosen, and within their public limits.

_KINDS = {int: 0, float: 0, pd.Timestamp: 1, str: 2}  # in their published order


def of_listed(written: list[Any], lookup: Lookup) -> np.ndarray:
    """Return each value's place in a public list, or why it has none.

    >>> of_listed(["B ", "", "c"], Lookup(["a", "b"])).tolist() == [1, MISSING, UNLISTED]
    True
    """

    def verdict(value: Any) -> int:
        if (place := lookup.place(value)) >= 0:
            return place
        if lookup.might_hold(value):
            return DAMAGED
        if lookup.might_be_listed_date(value):
            return DATED
        return MISSING if spell(value) is None else UNLISTED

    return np.array(list(map(verdict, written)), dtype=np.intp)


def of_found(written: list[Any]) -> tuple[np.ndarray, list[Any]]:
    """Return each value's place among the sorted labels, or why it has none, and those labels."""
    spelled = [spell(value) for value in written]
    keys = sorted({k for k in spelled if type(k) in _KINDS}, key=lambda k: (_KINDS[type(k)], k))
    place = {None: MISSING} | {key: number for number, key in enumerate(keys)}
    verdicts = np.array([place.get(key, NO_LABEL) for key in spelled], dtype=np.intp)
    verdicts[np.array(list(map(lost_digits, written)), dtype=bool)] = DAMAGED
    # Equal timestamps may be stored to the second or to the nanosecond.
    labels = [pd.Timestamp(k.isoformat()) if isinstance(k, pd.Timestamp) else k for k in keys]
    return verdicts, labels


def limits_of(bounds: tuple[float, float]) -> tuple[float, float]:
    """Return the ends beyond which a number is outside. Chosen bounds are for clipping."""
    return bounds.limits if isinstance(bounds, Bounds) else bounds


def of_numbers(numbers: np.ndarray, words: np.ndarray, bounds: tuple[float, float]) -> np.ndarray:
    """Return each number's verdict. NaN is missing."""
    verdicts = np.full(numbers.shape, FITS, dtype=np.int8)
    for verdict, (lower, upper) in [(CLIPPED, bounds), (OUTSIDE, limits_of(bounds))]:
        verdicts[(numbers < lower) | (numbers > upper)] = verdict
    verdicts[np.isnan(numbers)] = MISSING
    verdicts[words] = WORD
    return verdicts
