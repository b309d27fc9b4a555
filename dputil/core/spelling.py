"""One spelling for each identifier and label, worked out from that value alone.

pandas guesses a column's type from all its rows, so one student's word or blank turns everyone's 7
into "007" or 7.0. If that changed how the others were counted, or how a published label was
spelled, one student would move the result by more than the noise allows for.
"""

from __future__ import annotations

import datetime
import math
import re
import unicodedata
from collections.abc import Hashable
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

_SAME: dict[int, str | None] = dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_SAME[ord("\N{MINUS SIGN}")] = "-"
_YES_OR_NO = {"true": 1, "false": 0}
_WHOLE = re.compile(r"([+-]?[0-9]{1,100})(?:\.0*)?")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,100}\.?[0-9]{0,100}|\.[0-9]{1,100})(e[+-]?[0-9]{1,3})?")
_DATE = re.compile(r"[0-9]{4}([-/])[0-9]{1,2}\1[0-9]{1,2}(?:[ t][0-9]{1,2}:[-+:. 0-9a-z]{2,30})?")
_SHORTENED = re.compile(r"[+-]?[0-9](?:[.,]([0-9]*))?([eE])\+([0-9]{1,3})")
_LONG = 11  # From 10 to this power, a spreadsheet saves only a number's first six digits.


def tidy(cell: object) -> str:
    """Return a value's text without stray spaces, full-width forms or invisible characters."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = str(cell)
    if not (text.isascii() and text.isprintable()):
        # NFKC would turn a footnote's mark into a digit, and 8¹ into 81.
        parts = re.split(r"([²³¹⁰-₉¼-¾⅐-⅞①-⑳])", text)
        parts[::2] = [unicodedata.normalize("NFKC", part) for part in parts[::2]]
        text = "".join(parts).translate(_SAME)
    return " ".join(text.split())


def spell(value: Any) -> Hashable:
    """Return what all the spellings of a value have in common, or ``None`` if it is missing.

    That is a number, text in lower case, or a timestamp as its own clock shows it.

    >>> [spell(value) for value in (7.0, "007", " Mei ", True, "2.50", "")]
    [7, 7, 'mei', 1, 2.5, None]
    >>> spell("2026/4/1") == spell(datetime.date(2026, 4, 1))
    True
    """
    if isinstance(value, str):
        return _spell_text(tidy(value).casefold())
    if pd.isna(value) is True:
        return None
    if isinstance(value, np.timedelta64):  # which NumPy counts among the integers
        return pd.Timedelta(value)
    if isinstance(value, int | np.integer | np.bool_):
        return int(value)
    if isinstance(value, float | np.floating):
        return _spell_float(float(str(value)))  # by its digits, so that a float32's 0.1 is 0.1
    if isinstance(value, Decimal | Real):
        return _spell_text(str(value).casefold())
    if isinstance(value, pd.Period) and value.freqstr == "D":
        return value.to_timestamp()
    if isinstance(value, datetime.date | np.datetime64):
        return pd.Timestamp(value).tz_localize(None)
    return value if isinstance(value, pd.Interval | datetime.timedelta) else spell(str(value))


def _spell_text(text: str) -> Hashable:
    if not text or text[0] not in "0123456789+-.":
        return _YES_OR_NO.get(text, text or None)
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])
    if decimal := _DECIMAL.fullmatch(text):
        # pandas reads the class 1E1 as 10. A code such as 12e34 it would ruin, so that stays text.
        code = (decimal[1] or "")[1:].isdigit() and not 0 < abs(float(text)) < 10**_LONG
        return text if code else _spell_float(float(text))
    if _DATE.fullmatch(text):
        with suppress(ValueError):  # The 31st of April stays text.
            return pd.Timestamp(text.upper()).tz_localize(None)
    return text


def _spell_float(number: float) -> Hashable:
    if not number.is_integer():
        number = float(f"{number:.15g}")  # Parsers disagree on the digits after that.
    if math.isinf(number):
        return str(number)
    return int(number) if number.is_integer() else number


def lost_digits(value: Any) -> bool:
    """Say whether a float or a spreadsheet may have rounded this long whole number.

    >>> [lost_digits(v) for v in ("1.23456E+11", 1.23456e11, 2.107e16, 123456789012.0, "1e+05")]
    [True, True, True, False, False]
    """
    if isinstance(value, str):
        if "+" not in value or not (short := _SHORTENED.fullmatch(tidy(value))):
            return False
        power = int(short[3])  # R writes an exact 100000 as 1e+05.
        return len(short[1] or "") < power and (short[2] == "E" or power >= _LONG)
    if not (isinstance(value, float | np.floating) and math.isfinite(value)):
        return False
    rounded = abs(float(value)) >= 10**_LONG and float(f"{value:.6g}") == value
    return bool(rounded or abs(np.spacing(value)) > 1)


def distinct(values: pd.Index | pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Return a number for each row, and the value as written that each number stands for.

    Missing values get a number too. Each distinct value then needs to be spelled only once.
    """
    if (
        isinstance(values.dtype, pd.SparseDtype) or values.dtype == np.float16
    ):  # No index has these.
        values = pd.Series(list(np.asarray(values)), dtype=object)
    values = pd.Index(values, dtype=values.dtype, tupleize_cols=False)
    if values.dtype != object or pd.api.types.infer_dtype(values) == "string":
        with suppress(UnicodeEncodeError):
            rows, found = pd.factorize(values)
            kind = found.categories.dtype if isinstance(found, pd.CategoricalIndex) else found.dtype
            # A list of Python's floats would hide that these have fewer digits.
            narrow = kind.kind == "f" and kind.itemsize < 8
            written = list(found.to_numpy(f"f{kind.itemsize}")) if narrow else found.tolist()
            return np.where(rows < 0, len(found), rows), [*map(_up_to_null, written), None]
    # pandas would let the first of two equal values, such as 7 and 7.0, stand for both.
    seen: dict[tuple[type, str], tuple[int, Any]] = {}
    numbers = [seen.setdefault((type(v), str(v)), (len(seen), v))[0] for v in values]
    return np.array(numbers, dtype=np.intp), [_up_to_null(value) for _, value in seen.values()]


def _up_to_null(value: Any) -> Any:
    """Cut text at a null character, beyond which pandas does not compare it."""
    return str(value).partition("\0")[0] if isinstance(value, str) else value
