"""A public list of categories, and where in that list each student's value stands."""

from __future__ import annotations

import array
import re
from collections.abc import Hashable, Iterable, KeysView, Mapping, Set, Sized
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_limit
from dputil.core.inputs import stop_at
from dputil.core.spelling import distinct, lost_digits, spell, tidy

Values = Iterable[Any]
MAX_CATEGORIES = 20_000_000
_MISSING_TO_PANDAS = ("None", "NA", "N/A", "n/a", "null", "NULL", "nan", "NaN")
_OTHER_DATE = re.compile(r"(\d\d?|[A-Za-z]{3,9})[-/. ]+(\d\d?|[A-Za-z]{3,9})[-/., ]+(\d\d){1,2}\b")
_NUMPY_SCALARS = (np.number, np.bool_, np.str_)


def as_column(values: Values, name: str, dtype: type | None = None) -> Any:
    """Return a list, array or Series as something one-dimensional that pandas can index."""
    unordered = isinstance(values, Set | Mapping) and not isinstance(values, KeysView)
    if unordered or not pd.api.types.is_list_like(values):
        raise ValueError(f"{name} must be a list, array or Series, not a {type(values).__name__}")
    if (dimensions := getattr(values, "ndim", 1)) != 1:
        raise ValueError(f"{name} must have one dimension, not {dimensions}")
    if isinstance(values, np.ma.MaskedArray):
        values = values.tolist()  # masked entries become None, which no domain holds
    return pd.Index(values, dtype=dtype, tupleize_cols=False)


def check_categories(categories: Values, name: str, limit: int = MAX_CATEGORIES) -> list[Any]:
    """Return a copy of a public list of categories, which must be distinct and present.

    Any scalar will do, such as 2.5 or an interval from ``pd.cut``.
    """
    if not pd.api.types.is_list_like(categories):
        raise ValueError(f"{name} must be a list of categories, not a {type(categories).__name__}")
    if isinstance(categories, Sized):
        check_limit(len(categories), limit, f"categories in {name}", "group them into fewer")
    column = as_column(categories, name, dtype=object)  # as given, so errors can quote them
    items = [item.item() if isinstance(item, _NUMPY_SCALARS) else item for item in column.tolist()]
    if not items:
        raise ValueError(f"{name} is empty: it must list one category or more")
    seen: set[Any] = set()
    for item in items:
        if not isinstance(item, str | int) and (not pd.api.types.is_scalar(item) or pd.isna(item)):
            raise ValueError(f"{name} must list single values, none missing, not {item!r}")
        if item in seen:  # A column is probably the students' own, so its values are not quoted.
            which = f"entry {len(seen)}" if hasattr(categories, "dtype") else repr(item)
            raise ValueError(f"{name} lists {which} more than once: no category may stand twice")
        seen.add(item)
    return items


def check_domain(domain: Values, name: str = "domain") -> pd.Index:
    """Return the categories of a local protocol as an index, in the order given.

    Devices and the server must hash them alike, so they must be strings or integers.
    """
    if isinstance(domain, range) and domain and domain == range(len(domain)):
        return pd.RangeIndex(len(domain))
    items = check_categories(domain, name)
    for item in items:
        if not isinstance(item, str | int):
            culprit = next((x for x in items if isinstance(x, float) and x % 1 != 0), item)
            raise ValueError(f"{name} must hold strings or integers, not {culprit!r}")
    return pd.RangeIndex(len(items)) if _counts_from_zero(items) else pd.Index(items)


def _counts_from_zero(items: list[Any]) -> bool:
    return all(type(item) is int for item in items) and items == list(range(len(items)))


class Lookup:
    """Finds a value in a public list, by that value and the list alone.

    Spelling doesn't count, unless the list has two entries that differ in nothing else. In a list
    of days, a timestamp falls in its day: on the list's clock if both have a time zone, or else its
    own.

    >>> grades, days = Lookup(["A", "a", "07"]), Lookup(["2026-04-01"])
    >>> [grades.place(value) for value in ("a", "A ", 7.0, "B")], days.place("2026-04-01 13:30")
    ([1, 0, 2, -1], 0)
    """

    def __init__(self, categories: Values) -> None:
        self._listed = as_column(categories, "categories", dtype=object).tolist()
        self._exact = {item: place for place, item in enumerate(self._listed)}

    @cached_property
    def _spelled(self) -> dict[Hashable, list[int]]:
        found: dict[Hashable, list[int]] = {}
        for place, item in enumerate(self._listed):
            found.setdefault(spell(item), []).append(place)
        return found

    @cached_property
    def _has_dates(self) -> bool:
        return any(isinstance(key, pd.Timestamp) for key in self._spelled)

    @cached_property
    def _days(self) -> bool:
        return all(key == key.normalize() for key in self._spelled if isinstance(key, pd.Timestamp))

    @cached_property
    def _zone(self) -> Any:
        return next(filter(None, (getattr(item, "tzinfo", None) for item in self._listed)), None)

    @cached_property
    def _lengths(self) -> set[int]:
        return {len(str(abs(key))) for key in self._spelled if isinstance(key, int)}

    def place(self, value: Any) -> int:
        """Return the value's place, or -1 if it has none or might have several."""
        if type(value) in (str, int) and value in self._exact:
            return self._exact[value]
        key = spell(value)
        if isinstance(key, pd.Timestamp) and self._zone:
            moment = pd.Timestamp(tidy(value).upper())
            key = spell(moment.tz_convert(self._zone)) if moment.tzinfo else key
        if isinstance(key, pd.Timestamp) and self._days:
            key = key.normalize()
        found = [] if key is None else self._spelled.get(key, [])
        if len(found) > 1 and isinstance(value, str):
            found = [place for place in found if tidy(self._listed[place]) == tidy(value)]
        # A float that still holds every digit is only suspect if the list lacks it.
        sound = isinstance(value, float) and abs(value) < 2**53 or not lost_digits(value)
        return found[0] if len(found) == 1 and sound else -1

    def might_hold(self, value: Any) -> bool:
        """Say whether a value with no place could be a listed one that has lost digits or zeros."""
        if lost_digits(value):
            key = spell(tidy(value).replace(",", "."))
            return isinstance(key, int) and len(str(abs(key))) in self._lengths
        return isinstance(value, int | float) and len(self._spelled.get(spell(value), [])) > 1

    def might_be_listed_date(self, value: Any) -> bool:
        """Say whether a value with no place is a date such as 4/1/2026, which is not read."""
        return isinstance(value, str) and self._has_dates and bool(_OTHER_DATE.match(tidy(value)))

    @property
    def read_as_missing(self) -> list[int]:
        """The places of the categories that pandas takes for missing when it reads a file."""
        return [self._exact[word] for word in _MISSING_TO_PANDAS if word in self._exact]


def places(categories: Values, values: Values) -> np.ndarray:
    """Return the place of each value among the categories, or -1 where it has none."""
    rows, written = distinct(as_column(values, "values"))
    lookup = Lookup(categories)
    return np.array([lookup.place(value) for value in written], dtype=np.intp)[rows]


def positions(domain: pd.Index, values: Values) -> np.ndarray:
    """Return the place of each value in the domain, and refuse a value that has none."""
    if isinstance(values, list):
        with suppress(TypeError, OverflowError):  # small whole numbers: far quicker than pandas
            values = np.asarray(array.array("I", values))
    elif isinstance(values, pd.Series) and values.dtype == np.int64:
        values = values.to_numpy()
    if isinstance(domain, pd.RangeIndex) and _are_positions(values, len(domain)):
        return np.asarray(values, dtype=np.intp)
    column = as_column(values, "values")
    found = np.full(len(column), -1)
    if domain.inferred_type == "string" or column.dtype.kind == domain.dtype.kind == "i":
        with suppress(TypeError):  # quicker, for the values that are spelled as listed
            found = domain.get_indexer(column)
    if (others := found < 0).any():
        found[others] = places(domain, column[others])
    problem = "a value that is missing or not in the domain"
    stop_at(found < 0, "values", problem, "Correct them, or leave them out")
    return found


def _are_positions(values: Values, size: int) -> bool:
    if not isinstance(values, np.ndarray) or np.ma.isMaskedArray(values):
        return False
    return values.ndim == 1 and values.dtype.kind in "iu" and all_below(values, size)


def all_below(entries: np.ndarray, limit: int) -> bool:
    """Say whether these whole numbers all run from 0 to ``limit - 1``."""
    if entries.size == 0:
        return True
    return bool(entries.max() < limit and (entries.dtype.kind in "bu" or entries.min() >= 0))
