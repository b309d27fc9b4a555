"""How a result carries its guarantee: as an object, an array, a frame or a series."""

from __future__ import annotations

import zlib
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.pickles import FORMAT, check_format, current_state
from dputil.core.saving import Saveable

Result = TypeVar("Result")


def attach(result: Result, guarantee: Guarantee | None) -> Result:
    """Return a result with its ``guarantee``. A frame or a series is returned as a new object."""
    if isinstance(result, pd.DataFrame | pd.Series):
        kind = PrivateFrame if isinstance(result, pd.DataFrame) else PrivateSeries
        result = kind._from_parts(result, result.attrs)
    object.__setattr__(result, "guarantee", guarantee)
    return result


class Private(Saveable):
    """A result that carries a ``guarantee``, which is ``None`` if it is not known.

    The guarantee is not one of the result's fields, so it stays out of comparisons and tables.
    """

    __slots__ = ("guarantee",)
    _attached = True
    guarantee: Guarantee | None

    def __new__(cls, *arguments: Any, **options: Any) -> Self:
        return attach(super().__new__(cls), None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_format": FORMAT, "guarantee": self.guarantee}

    def __setstate__(self, state: dict[str, Any]) -> None:
        fields = current_state(self, state)
        attach(self, fields.pop("guarantee", None))
        vars(self).update(fields)


@stored_as("Array")
class PrivateArray(np.ndarray, Saveable):
    """An array of private results. Slices keep the ``guarantee``, and arithmetic drops it."""

    _attached = True
    guarantee: Guarantee | None

    def __array_finalize__(self, source: Any) -> None:
        vars(self).update(vars(source) if isinstance(source, PrivateArray) else {"guarantee": None})

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_array, (FORMAT, type(self), np.asarray(self), vars(self))

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def _to_parts(self) -> dict[str, Any]:
        return {"values": np.asarray(self)}

    @classmethod
    def _from_parts(cls, values: np.ndarray) -> Self:
        return values.view(cls)


def restore_array(version: int, kind: type, entries: np.ndarray, labels: dict) -> np.ndarray:
    """Unpickle a :class:`PrivateArray`."""
    check_format(version, "this array")
    array: np.ndarray = entries.view(kind)
    vars(array).update(labels)
    return array


class _PrivatePandas(Saveable):
    """What is computed from one of these is plain pandas, since it may mix in true data.

    The object itself can be edited. A record of its values and labels shows that, and stops a save.
    """

    _attached = True
    _plain: Any
    _seal: tuple[int, list[pd.Index], dict[Any, Any]] | None = None
    # A frame that an earlier release pickled has none.
    attrs: dict[Any, Any]
    axes: list[pd.Index]
    guarantee: Guarantee | None

    def _to_parts(self) -> dict[str, Any]:
        checksum, axes, attrs = self._seal or (_checksum(self), self.axes, self.attrs)
        if checksum != _checksum(self) or not all(map(_same, axes, self.axes)):
            raise ValueError(
                "this table was changed after its release, so its guarantee may not cover it. "
                "Save a result before you edit it, and make your changes in a copy."
            )
        return {"table": self._plain(self), "attrs": attrs}

    @classmethod
    def _from_parts(cls, table: Any, attrs: dict[Any, Any]) -> Any:
        built: Any = cls(table)  # type: ignore[call-arg]
        built.attrs = attrs
        object.__setattr__(built, "_seal", (_checksum(built), built.axes, dict(attrs)))
        return built


@stored_as("Frame")
class PrivateFrame(_PrivatePandas, pd.DataFrame):
    """A DataFrame with a ``guarantee`` and ``save``."""

    _metadata = ["guarantee", "_seal"]
    _plain = pd.DataFrame


@stored_as("Series")
class PrivateSeries(_PrivatePandas, pd.Series):
    """A Series with a ``guarantee`` and ``save``."""

    _metadata = ["_name", "guarantee", "_seal"]
    _plain = pd.Series


def _same(before: pd.Index, now: pd.Index) -> bool:
    return before.equals(now)


def _checksum(table: Any) -> int:
    found = 0
    for column in [table] if table.ndim == 1 else [values for _, values in table.items()]:
        values = column.cat.codes if column.dtype == "category" else column
        entries = values.to_numpy()
        plain = entries.tobytes() if entries.dtype != object else ascii(entries.tolist()).encode()
        found = zlib.crc32(plain, found)
    return found
