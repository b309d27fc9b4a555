"""Results as plain JSON values and back. Reading builds only what is listed here or registered.

A number, a text and a list stand for themselves. Anything else is an object whose key says what it
is, as in ``{"tuple": [0, 100]}``. A class of the library is known by the name that
:func:`stored_as` gives it, so it can move to another module and its files still open.
"""

from __future__ import annotations

import dataclasses
import datetime
import importlib
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np
import pandas as pd

Class = TypeVar("Class", bound=type)
# For the first word of a class's name, the module that registers it.
_HOMES = {"": "core.interval", "budget": "budget", "local": "local", "marginals": "marginals"}
_HOMES |= {name: name for name in ("models", "report", "stats", "survey", "synthetic", "tables")}
_NAMES: dict[type, str] = {}


def _write_moment(moment: datetime.datetime) -> list[Any]:
    zone = getattr(moment.tzinfo, "key", None) or getattr(moment.tzinfo, "zone", None)
    return [moment.isoformat(), zone]


def _read_moment(text: str, zone: str | None) -> pd.Timestamp:
    return pd.Timestamp(text).tz_convert(zone) if zone else pd.Timestamp(text)


# For each kind of single value: its class, how it is written, and how it is read.
_SINGLE: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "float": (float, str, float),  # NaN and the infinities, which JSON lacks
    "decimal": (Decimal, str, Decimal),
    "range": (range, lambda x: [x.start, x.stop, x.step], lambda x: range(*x)),
    "missing": (type(pd.NA), lambda x: None, lambda x: pd.NA),
    "no time": (type(pd.NaT), lambda x: None, lambda x: pd.NaT),
    "timestamp": (datetime.datetime, _write_moment, lambda x: _read_moment(*x)),
    "date": (datetime.date, str, datetime.date.fromisoformat),
    "time": (datetime.time, str, datetime.time.fromisoformat),
    "duration": (datetime.timedelta, lambda x: pd.Timedelta(x).value, pd.Timedelta),
    "period": (pd.Period, lambda x: [str(x), x.freqstr], lambda x: pd.Period(*x)),
    "interval": (pd.Interval, lambda x: [x.left, x.right, x.closed], lambda x: pd.Interval(*x)),
    "tuple": (tuple, list, tuple),
    "dict": (dict, lambda x: list(map(list, x.items())), dict),
}


class NotSaveable(TypeError):
    """Something has no place in the saved format."""


def stored_as(name: str) -> Callable[[Class], Class]:
    """Give a class its lasting name in saved files, such as ``"tables.Release"``.

    What is stored is its fields, and its ``guarantee`` if it has one. A class whose fields are not
    plain data defines ``_to_parts``, which returns a dict, and the class method ``_from_parts``.
    The names of fields and parts belong to the format: changing one needs a new version.
    """

    def register(kind: Class) -> Class:
        _NAMES[kind] = name
        return kind

    return register


class Writer:
    """Turns one result into JSON values. An object that it holds twice is written once.

    That matters for guarantees: two groups of one release share theirs, and those of two add up.
    """

    def __init__(self) -> None:
        self._seen: dict[int, tuple[int, Any]] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, np.datetime64 | np.timedelta64):
            value = pd.Series([value]).item()
        elif isinstance(value, np.generic):
            value = value.item()
        if type(value) in _NAMES:
            return self._registered(value)
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, float) and math.isfinite(value):
            return value
        if isinstance(value, list):
            return list(map(self, value))
        for tag, (kind, write, _) in _SINGLE.items():
            if isinstance(value, kind):
                return {tag: self(write(value))}
        tag, parts = _array_parts(value)
        return {tag: self._each(parts)}

    def _each(self, parts: dict[str, Any]) -> dict[str, Any]:
        return {name: self(parts[name]) for name in sorted(parts)}  # Both ends go in one order.

    def _registered(self, value: Any) -> dict[str, Any]:
        if id(value) in self._seen:
            return {"same": self._seen[id(value)][0]}
        number = len(self._seen)
        self._seen[id(value)] = number, value  # The object is kept, so that its id is not reused.
        if hasattr(value, "_to_parts"):
            parts = value._to_parts()
        else:
            parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        written = {"kind": _NAMES[type(value)], "number": number}
        if _carries_guarantee(type(value)):
            written["guarantee"] = self(value.guarantee)
        return written | {"parts": self._each(parts)}


def _array_parts(value: Any) -> tuple[str, dict[str, Any]]:
    if type(value) is np.ndarray and value.dtype.kind in "biufUO":
        dtype = "str" if value.dtype.kind == "U" else value.dtype.name
        return "array", {"dtype": dtype, "shape": [*value.shape], "values": value.ravel().tolist()}
    if isinstance(value, pd.MultiIndex):
        codes = [np.asarray(code) for code in value.codes]
        return "levels", {"levels": list(value.levels), "codes": codes, "names": list(value.names)}
    if isinstance(value, pd.RangeIndex):
        return "index", {"data": range(value.start, value.stop, value.step), "name": value.name}
    if isinstance(value, pd.Categorical):
        parts = {"categories": value.categories, "ordered": value.ordered}
        return "categorical", parts | {"codes": np.asarray(value.codes)}
    if isinstance(value, pd.Index):
        return "index", _column(value) | {"name": value.name}
    if type(value) is pd.Series:
        return "series", _column(value) | {"name": value.name, "index": value.index}
    if type(value) is pd.DataFrame:
        columns = [_column(column) for _, column in value.items()]
        return "frame", {"index": value.index, "names": value.columns, "columns": columns}
    raise NotSaveable(f"a {type(value).__name__} can't be saved in this format")


def _column(values: pd.Index | pd.Series) -> dict[str, Any]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return {"data": values.array}
    return {"dtype": str(values.dtype), "data": values.tolist()}


def _frame(index: pd.Index, names: pd.Index, columns: list[dict[str, Any]]) -> pd.DataFrame:
    numbered = {number: pd.Series(**column) for number, column in enumerate(columns)}
    return pd.DataFrame(numbered, range(len(index))).set_axis(index).set_axis(names, axis=1)


_ARRAYS: dict[str, Callable[..., Any]] = {
    "array": lambda dtype, shape, values: np.array(values, dtype).reshape(shape),
    "levels": pd.MultiIndex,
    "categorical": pd.Categorical.from_codes,
    "index": lambda **parts: pd.Index(**parts, tupleize_cols=False),
    "series": pd.Series,
    "frame": _frame,
}


class Reader:
    """Builds what one :class:`Writer` wrote. It imports nothing but parts of ``dputil``."""

    def __init__(self) -> None:
        self._built: dict[int, Any] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self, value))
        if not isinstance(value, dict):
            return value
        if "kind" in value:
            return self._registered(value)
        ((tag, content),) = value.items()
        if tag == "same":
            return self._built[content]
        if tag in _SINGLE:
            return _SINGLE[tag][2](self(content))
        return _ARRAYS[tag](**self._each(content))

    def _each(self, parts: dict[str, Any]) -> dict[str, Any]:
        return {name: self(parts[name]) for name in sorted(parts)}  # Both ends go in one order.

    def _registered(self, written: dict[str, Any]) -> Any:
        importlib.import_module("dputil." + _HOMES[written["kind"].rpartition(".")[0]])
        kind: Any = {name: kind for kind, name in _NAMES.items()}[written["kind"]]
        guarantee, parts = self(written.get("guarantee")), self._each(written["parts"])
        built = kind._from_parts(**parts) if hasattr(kind, "_from_parts") else kind(**parts)
        if _carries_guarantee(kind):
            object.__setattr__(built, "guarantee", guarantee)
        self._built[written["number"]] = built
        return built


def _carries_guarantee(kind: type) -> bool:
    """Say whether a guarantee is attached to such objects, and not worked out from their parts."""
    return getattr(kind, "_attached", False)
