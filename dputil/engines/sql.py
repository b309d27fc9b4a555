"""The few pieces that all three engines must compute alike. Importing this needs Ibis."""

from __future__ import annotations

from typing import Any

import ibis
import pandas as pd


@ibis.udf.scalar.builtin
def md5(text: str) -> str:  # type: ignore[empty-body]
    """Return 32 hexadecimal digits. Ibis's own ``hash`` differs between engines."""


@ibis.udf.scalar.builtin
def trim(text: str) -> str:  # type: ignore[empty-body]
    """Return text without the spaces at its ends. Ibis's own ``strip`` differs between engines."""


def double(number: float) -> Any:
    """Return a constant with all its bits. SQL would read bare digits as a decimal."""
    return ibis.literal(repr(float(number))).cast("float64")


def clip(value: Any, lower: float, upper: float) -> Any:
    """Clip a value, and leave a missing one missing, which ``least`` and ``greatest`` don't."""
    low, high = double(lower), double(upper)
    return ibis.cases((value < low, low), (value > high, high), else_=value)


def attach(rows: Any, on: list[str], public: pd.DataFrame, types: dict[str, Any]) -> Any:
    """Give each row the other columns of its match in a small table, or nulls if it has none.

    The table travels as data, so nothing in it becomes SQL.
    """
    names = {name: f"key_{name}" for name in on}
    schema = {key: rows[name].type().copy(nullable=True) for name, key in names.items()} | types
    if public.empty:
        return rows.mutate(**{name: ibis.null(kind) for name, kind in types.items()})
    small = ibis.memtable(public.rename(columns=names)[list(schema)], schema=schema)
    joined = rows.left_join(small, [rows[name] == small[key] for name, key in names.items()])
    return joined.select(*rows.columns, *types)
