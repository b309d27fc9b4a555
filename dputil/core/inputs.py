"""The students' records as they arrive: frames and arrays, with errors that say what to do."""

from __future__ import annotations

import math
import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dputil.core.spelling import distinct, spell, tidy

_ROWS_NAMED = 5
NO_VALUE = ("NA", "N/A", "#N/A", "NULL")
"""How R, spreadsheets and databases write a missing value. pandas reads these as missing too."""
_NO_NUMBER = {None, *map(spell, NO_VALUE)}
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?")


@dataclass(frozen=True)
class Alike:
    """How many rows each entry of a mask stands for, where rows have no numbers."""

    counts: np.ndarray


def count_rows(found: np.ndarray, rows: Any = None) -> int:
    """Return how many rows a mask marks."""
    return int(rows.counts[found].sum() if isinstance(rows, Alike) else np.count_nonzero(found))


def stop_at(found: np.ndarray, what: str, problem: str, advice: str, rows: Any = None) -> None:
    """Refuse the rows that ``found`` marks, if any. ``rows`` gives their numbers in a file.

    Errors get pasted and logged, so this quotes no value, and no label of a frame's index.
    """
    if count := count_rows(found, rows):
        if isinstance(rows, Alike):
            raise ValueError(f"{what} has {problem} in {count:,} row{'s' * (count > 1)}. {advice}.")
        first = np.flatnonzero(found)[:_ROWS_NAMED]
        listed = ", ".join(map(str, first if rows is None else np.asarray(rows)[first]))
        plural, more = "s" * (count > 1), ", ..." * (count > _ROWS_NAMED)
        where = f"row{plural} {listed}{more}" + ", counting from 0" * (rows is None)
        raise ValueError(f"{what} has {problem} in {count:,} row{plural} ({where}). {advice}.")


def stop_at_lost_digits(found: np.ndarray, what: str, rows: Any = None) -> None:
    """Refuse identifiers or labels that can no longer be told apart. No rule can mend them."""
    advice = (
        "Read the column as text, with dtype=str. If a spreadsheet has shortened the numbers, "
        "export the file again and don't save it from there"
    )
    stop_at(found, what, "a number that may have lost digits", advice, rows)


def stop_at_commas(found: np.ndarray, what: str, rows: Any = None) -> None:
    """Refuse numbers that can be read in two ways."""
    advice = "Its comma may mark decimals or thousands: convert the column to numbers"
    stop_at(found, what, "a number such as 1,250", advice, rows)


def check_frame(frame: Any, name: str = "frame") -> pd.DataFrame:
    """Return a pandas DataFrame, or say how to make one."""
    if isinstance(frame, pd.DataFrame):
        return frame
    kind = type(frame)
    how = f"{name}.to_pandas()" if hasattr(frame, "to_pandas") else f"pd.DataFrame({name})"
    library = kind.__module__.partition(".")[0].replace("builtins", "Python")
    raise ValueError(
        f"{name} must be a DataFrame from pandas, not a {library} {kind.__name__}: "
        f"convert it with {how}"
    )


def column_of(frame: Any, column: Hashable, name: str = "frame") -> pd.Series:
    """Return the one column of that name."""
    if not isinstance(column, Hashable):
        raise ValueError(f"give a column of {name} by its name, not as a {type(column).__name__}")
    found = list(check_frame(frame, name).columns).count(column)
    if found != 1:
        has = f"{found} of them" if found else f"no column {column!r}"
        raise ValueError(f"{name} must have one column named {column!r}, and has {has}")
    return frame[column]


def unmasked(values: Any) -> Any:
    """Return a masked array with its masked entries missing, and anything else as it is.

    NumPy's own conversions drop the mask, and would use the numbers that lie under it.
    """
    if isinstance(values, list | tuple) and values and np.ma.isMaskedArray(values[0]):
        return [unmasked(row) for row in values]
    if not np.ma.isMaskedArray(values):
        return values
    if not np.ma.is_masked(values):
        return np.ma.getdata(values)
    entries = values.astype(float if values.dtype.kind in "biuf" else object)
    return entries.filled(np.nan)


def as_entries(values: Any, name: str) -> np.ndarray:
    """Return an array of floats, or of objects if the values are not all stored as numbers."""
    try:
        entries = np.asarray(unmasked(values))
    except ValueError:
        raise ValueError(f"{name} must hold numbers, in rows of one length") from None
    if entries.dtype.kind in "mM":
        advice = "turn dates and durations into a number of days or minutes first"
        raise ValueError(f"{name} must hold numbers ({advice})")
    if entries.dtype.kind == "f" and entries.dtype.itemsize < 8:
        return _widen(entries)
    return entries.astype(float if entries.dtype.kind in "biuf" else object, copy=False)


def _widen(narrow: np.ndarray) -> np.ndarray:
    """Return short floats as they were typed, or a float32's 4.3 would pass a bound of 4.3."""
    wide = narrow.astype(float)
    with np.errstate(all="ignore"):
        scale = 10 ** (np.finfo(narrow.dtype).precision - 1 - np.floor(np.log10(np.abs(wide))))
        typed = np.round(wide * scale) / scale
        return np.where((scale >= 1) & (typed.astype(narrow.dtype) == narrow), typed, wide)


def read_numbers(values: Any, name: str) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return floats, with NaN for what is missing, and a mask of the entries that are no numbers.

    Each entry is read by itself, so "85" is 85 whatever else the column holds.
    """
    numbers, words, unclear = parse_numbers(values, name)
    stop_at_commas(unclear.ravel(), name)
    return numbers, words


def parse_numbers(values: Any, name: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return what :func:`read_numbers` does, and a mask of the entries at which it stops."""
    entries = as_entries(values, name)
    if entries.dtype != object:
        return entries, np.zeros(entries.shape, dtype=bool), np.zeros(entries.shape, dtype=bool)
    rows, written = distinct(pd.Index(entries.ravel(), dtype=object, tupleize_cols=False))
    unclear = [isinstance(v, str) and bool(_THOUSANDS.fullmatch(tidy(v))) for v in written]
    read = [_number(value) for value in written]
    words = np.array([number is None for number in read], dtype=bool)
    rows = rows.reshape(entries.shape)
    return np.array(read, dtype=float)[rows], words[rows], np.array(unclear, dtype=bool)[rows]


def _number(value: Any) -> float | None:
    if isinstance(value, float):
        return value
    spelled = spell(value.replace(",", ".") if isinstance(value, str) else value)
    try:
        return math.nan if spelled in _NO_NUMBER else float(spelled)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return None


def as_numbers(values: Any, name: str) -> NDArray[np.float64]:
    """Return an array of floats, with NaN for every kind of missing value."""
    numbers, words = read_numbers(values, name)
    if words.any():
        raise ValueError(f"{name} must hold numbers, and {words.sum():,} of its entries are not")
    return numbers


def in_order(frame: Any, columns: tuple[Hashable, ...] | None, name: str) -> Any:
    """Put a frame's columns in the given order, by name. An array has no names, and is left."""
    found = getattr(frame, "columns", None)
    if found is None or columns is None or tuple(found) == columns:
        return frame
    if len(set(found)) != len(found) or set(found) != set(columns):
        raise ValueError(f"{name} must have the columns {list(columns)}, not {list(found)}")
    return frame[list(columns)]


def column_names(frame: Any) -> tuple[Hashable, ...] | None:
    """Return a frame's column names, or ``None`` for an array."""
    return tuple(frame.columns) if hasattr(frame, "columns") else None
