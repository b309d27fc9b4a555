"""One column on an engine, read row by row as the intake reads it in memory.

SQL reads only the plainest spellings. Each other spelling is fetched once, read by the same Python
that reads a frame, and joined back on. A spelling that turns up in between gets the verdict NEW.
"""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Hashable
from typing import Any

import ibis
import numpy as np
import pandas as pd

from dputil.core import verdicts as v
from dputil.core.categories import Lookup
from dputil.core.inputs import column_of, parse_numbers
from dputil.core.spelling import lost_digits, spell
from dputil.engines.queries import fetch
from dputil.engines.sql import attach, clip, double, trim

MAX_SPELLINGS = 200_000
NEW = -100

# No pattern has a backslash, which the engines quote differently. Java's $ also matches before a
# last line break, so each is used together with _UNUSUAL.
_UNUSUAL = "[^ -~]|[!-~]  +[!-~]"
_WHOLE = "^[0-9]{1,100}([.]0*)?$"
_NO_WORD = (
    "^([-+]?[0-9]*[.,]?[0-9]*(e[-+]?[0-9]+)?|true|false"
    "|[0-9]{4}[-/][0-9]{1,2}[-/][0-9]{1,2}([ t].*)?)$"
)
# At most 15 digits, which every parser reads alike.
_NUMBER = "^-?([0-9]{1,15}|[0-9]{1,9}[.][0-9]{1,6}0{0,40}|[0-9]{1,3}[.][0-9]{1,12}0{0,40})$"
_MOMENT = (
    "^[12][0-9]{3}-[0-9]{2}-[0-9]{2}[ T]([01][0-9]|2[0-3]):[0-5][0-9]"
    "(:[0-5][0-9]([.][0-9]{1,6})?)?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])?$"
)


@ibis.udf.scalar.builtin(name="typeof")
def _spark_type(moment: datetime.datetime) -> str:  # type: ignore[empty-body]
    """Ibis gives one type to Spark's timestamps with a zone and without."""


def take(table: Any, column: Hashable, name: str) -> Any:
    """Return the column of that name, if the engine can compare its values exactly."""
    column_of(pd.DataFrame(columns=list(table.columns)), column, name)
    what, values = f"column {column!r}", table[column]
    if (engine := ibis.get_backend(table).name) not in ("duckdb", "postgres", "pyspark"):
        raise ValueError(f"{name} must be on DuckDB, PostgreSQL or Spark, not on {engine}")
    spark = engine == "pyspark"
    if [other.lower() for other in table.columns].count(str(column).lower()) > 1:
        raise ValueError(f"{what} differs from another only in case. Rename one of them")
    if spark and "${" in str(column):
        raise ValueError(f"{what} has a name that Spark would take for a variable. Rename it")
    kind, some = values.type(), table.select(x=values).filter(ibis._.x.notnull()).limit(1)
    if kind.is_timestamp() and (
        kind.timezone or spark and "timestamp" in set(fetch(some.select(t=_spark_type(some.x))).t)
    ):
        raise ValueError(
            f"{what} has timestamps with a time zone, whose day depends on the connection. "
            "Convert it to dates, in the zone that you mean"
        )
    if kind.is_uuid() or kind.is_decimal():
        return values.cast("string")
    if kind.is_null():
        return ibis.null("string")
    if not kind.is_string():
        return values
    # This makes plain text of a padded or enumerated type. A collation carries over to `blank`.
    values, blank = values.concat(""), some.x.concat("").substr(0, 0)
    pairs = [("a", "A"), ("e", "é"), ("a", "a "), ("1", "01")]
    same = [blank.concat(one) == blank.concat(other) for one, other in pairs]
    if fetch(some.select(x=ibis.or_(*same, blank.concat("I").lower() != "i"))).x.any():
        raise ValueError(
            f"{what} has a collation that ignores or changes case, accents or spaces, so one row "
            "could decide how others are read. Use a view that gives it a binary collation"
        )
    return values


def students(rows: Any, what: str) -> Any:
    """Put ``who`` in its one spelling, and add its verdict as ``who_is``."""
    who, kind = rows.who, rows.who.type()
    if kind.is_integer():
        return rows.mutate(who_is=who.isnull().ifelse(v.MISSING, v.FITS))
    if kind.is_float64():
        who = _without_nan(who)
        whole = (who.abs() < double(2**53)).ifelse(who, ibis.null()).floor()
        sound = (whole.abs() < 10**11) | (whole % 10**6 != 0)  # See `lost_digits`.
        plain = ((whole == who) & sound).ifelse(whole.cast("string"), ibis.null())
    elif kind.is_string():
        text = trim(who).lower()
        plain = ibis.cases(
            (who.re_search(_UNUSUAL), ibis.null("string")),
            (text.re_search(_WHOLE), text.re_replace("^0+|[.]0*$", "").nullif("").fill_null("0")),
            (~text.re_search(_NO_WORD), text),
        )
    else:
        raise _unreadable(what, kind, "identifiers", "text or whole numbers")
    rows = rows.mutate(who=plain, written=plain.isnull().ifelse(who, ibis.null()))
    advice = "identifiers that are not whole numbers or plain ASCII. Number the students first"
    written = _spellings(rows, "written", what, advice)
    keys = [spell(value) for value in written]
    verdicts = [
        v.DAMAGED if lost_digits(value) else v.MISSING if key is None else v.FITS
        for value, key in zip(written, keys, strict=True)
    ]
    read = pd.DataFrame({"written": written, "read": list(map(_as_text, keys)), "is": verdicts})
    rows = attach(rows, ["written"], read, {"read": "string", "is": "int8"})
    usual = rows.who.isnull().ifelse(v.MISSING, v.FITS)
    verdict = rows.written.isnull().ifelse(usual, rows["is"].fill_null(NEW))
    rows = rows.mutate(who=ibis.coalesce(rows.who, rows.read), who_is=verdict)
    return rows.drop("written", "read", "is")


def labels(rows: Any, name: str, listed: list | None, what: str) -> tuple[Any, dict[int, Any]]:
    """Replace a column by its verdicts. Also return the labels that occur, by code and in order.

    With no list, a label's code is a digest of it. Its place would depend on other students.
    """
    values, kind = rows[name], rows[name].type()
    if kind.is_timestamp() and not _are_days(listed):
        raise ValueError(
            f"{what} has timestamps, which an engine reads only with a public list of days that "
            "have no time zone. Pass one, or convert the column to dates"
        )
    dated = kind.is_date() or kind.is_timestamp()
    if dated:
        values = values.year().cast("int64") * 10_000 + values.month() * 100 + values.day()
    elif kind.is_floating():
        values = _without_nan(values)
    elif kind.is_string() and _are_days(listed):
        values = _matches(values, _MOMENT).ifelse(values.substr(0, 10), values)
    elif not (kind.is_string() or kind.is_integer() or kind.is_boolean()):
        raise _unreadable(what, kind, "labels", "text, numbers or dates")
    rows = rows.mutate(**{name: values})
    stored = written = _spellings(rows, name, what, "different labels. Merge them into fewer")
    if dated:
        written = list(map(_date, stored))
    elif kind.is_float32():
        written = list(np.array(stored, dtype=np.float32))
    if listed is not None:
        codes = v.of_listed(written, Lookup(listed))
        found = {code: listed[code] for code in sorted(set(codes[codes >= 0].tolist()))}
    else:
        places, spelled = v.of_found(written)
        digests = list(map(_digest, spelled))
        if len(found := dict(zip(digests, spelled, strict=True))) < len(spelled):
            raise ValueError(f"{what} has two labels with one digest. Pass a domain")
        codes = np.array([digests[p] if p >= 0 else p for p in places], dtype=np.int64)
    rows = attach(rows, [name], pd.DataFrame({name: stored, "is": codes}), {"is": "int64"})
    verdict = rows[name].isnull().ifelse(v.MISSING, rows["is"].fill_null(NEW))
    return rows.mutate(**{name: verdict}).drop("is"), found


def numbers(rows: Any, name: str, bounds: tuple[float, float], what: str) -> Any:
    """Put a column's numbers within their bounds, with null for none, and add their verdicts."""
    values, kind = rows[name], rows[name].type()
    if kind.is_boolean():
        values = values.cast("int32")
    if kind.is_float64() or kind.is_integer() or kind.is_boolean():
        plain, other = _without_nan(values), ibis.null("string")
    elif kind.is_float32():  # Python reads it as it was typed.
        plain, other = ibis.null("float64"), _without_nan(values)
    elif kind.is_string():
        usual = _matches(values, _NUMBER)
        plain = usual.ifelse(values, ibis.null()).cast("float64")
        other = usual.ifelse(ibis.null(), values)
    else:
        raise _unreadable(what, kind, "numbers", "numbers, such as days or minutes")
    rows, written = rows.mutate(**{name: plain}, written=other), []
    if kind.is_string() or kind.is_float32():
        advice = "numbers that are not plain short decimals. Convert it to float64"
        written = _spellings(rows, "written", what, advice)
    entries = np.array(written, dtype=object if kind.is_string() else np.float32)
    read, words, unclear = parse_numbers(entries, what)
    verdicts = np.where(unclear, v.UNCLEAR, v.of_numbers(read, words, bounds))
    known = {"written": written, "read": np.nan_to_num(read.clip(*bounds)), "is": verdicts}
    rows = attach(rows, ["written"], pd.DataFrame(known), {"read": "float64", "is": "int8"})
    x, (lower, upper) = rows[name], v.limits_of(bounds)
    verdict = ibis.cases(
        (rows.written.notnull(), rows["is"].fill_null(NEW)),
        (x.isnull(), v.MISSING),
        ((x < double(lower)) | (x > double(upper)), v.OUTSIDE),
        ((x < double(bounds[0])) | (x > double(bounds[1])), v.CLIPPED),
        else_=v.FITS,
    )
    value = ibis.coalesce(clip(x, *bounds), (rows["is"] != v.MISSING).ifelse(rows.read, None))
    return rows.mutate(**{name: value, f"{name}_is": verdict}).drop("written", "read", "is")


def _spellings(rows: Any, name: str, what: str, advice: str) -> list[Any]:
    query = rows.select(name).filter(ibis._[name].notnull()).distinct()
    refusal = f"{what} has over {MAX_SPELLINGS:,} {advice}"
    return fetch(query, MAX_SPELLINGS, refusal)[name].tolist()


def _matches(text: Any, pattern: str) -> Any:
    return text.re_search(pattern) & ~text.re_search(_UNUSUAL)


def _without_nan(values: Any) -> Any:
    """All three engines take NaN for a value, which equals itself and is above every other.

    A comparison would not find it: DuckDB answers one from a Parquet file's least and greatest.
    """
    wide = values.cast("float64")
    return wide.isnan().ifelse(ibis.null(), wide) if values.type().is_floating() else wide


def _are_days(listed: list | None) -> bool:
    """Say whether a list has only different days, so that the time of day can't matter."""
    days = [spell(item) for item in listed or [None]]
    whole = all(isinstance(day, pd.Timestamp) and day == day.normalize() for day in days)
    zoned = any(getattr(item, "tzinfo", None) for item in listed or [])
    return whole and not zoned and len(set(days)) == len(days)


def _date(digits: int) -> Any:
    year, month, day = digits // 10_000, digits // 100 % 100, digits % 100
    return datetime.date(year, month, day) if 1 <= year <= 9999 else f"{year}-{month}-{day}"


def _as_text(key: Hashable) -> str:
    """Return different text for each spelled value. Spelled text itself has no capitals."""
    if isinstance(key, str):  # Over 100 digits are text, and 1e+200 is a number with as many.
        return f"T{key}" if key.lstrip("-").isdigit() else key
    return str(key) if isinstance(key, int) else f"N{key}"


def _digest(label: Hashable) -> int:
    return int.from_bytes(hashlib.sha256(_as_text(label).encode()).digest()[:8]) >> 1


def _unreadable(what: str, kind: Any, role: str, wanted: str) -> ValueError:
    return ValueError(f"{what} has the type {kind}, which can't be {role}. Convert it to {wanted}")
