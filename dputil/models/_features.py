"""Features that are all numbers: an array, or a frame that comes with no schema."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dputil.core.bounds import Bounds
from dputil.core.checks import check_bounds
from dputil.core.inputs import read_numbers, stop_at, unmasked
from dputil.core.intake import MOST_OUTSIDE, Reader

Pairs = list[tuple[float, float]]

SCALED = 5
"""Features that come with no bounds must be scaled already, to about ±1. This much is allowed."""
LARGEST = 1e100  # A larger number could overflow.

_ENCODE = (
    "Correct them. If the column is text, encode it by a public list of its categories: give a "
    "classifier columns={'score': (0, 100), 'club': ['art', 'chess']}, or use "
    "pd.get_dummies(pd.Categorical(column, categories=[...])). Don't let an encoder find the "
    "categories in the data: that is outside the guarantee"
)


def as_frame(X: Any) -> pd.DataFrame:
    """Return a table as a frame. An array's columns are named by their positions."""
    if isinstance(X, pd.DataFrame):
        return X
    entries = np.asarray(unmasked(X), dtype=object if isinstance(X, list | tuple) else None)
    if entries.ndim != 2:
        raise ValueError(f"X needs rows (students) and columns, not the shape {entries.shape}")
    return pd.DataFrame(entries, columns=getattr(X, "columns", None), dtype=entries.dtype)


def without(frame: pd.DataFrame, student: Hashable | None) -> pd.DataFrame:
    """Return the features: every column but the identifiers."""
    features = frame if student is None else frame.drop(columns=[student], errors="ignore")
    if not features.shape[1]:
        raise ValueError("X needs one or more columns of features")
    return features


def feature_bounds(bounds: Any, names: list[Hashable]) -> Pairs:
    """Return each feature's bounds, from ``(lower, upper)``. Chosen ones keep their cost."""
    if isinstance(bounds, Bounds):
        return [bounds] * len(names)

    def per_feature(side: Any) -> list[float]:
        if isinstance(side, pd.Series) and set(side.index) == set(names):
            side = side.loc[names]
        return np.broadcast_to(np.asarray(side, float), len(names)).tolist()

    for side in bounds if isinstance(bounds, tuple | list) else []:
        if isinstance(side, Bounds):  # It would be read as two lower bounds, and lose its cost.
            raise ValueError("bounds is one (lower, upper): give several chosen ones in columns=")
        named = isinstance(side, pd.Series) and all(
            isinstance(x, str) for x in [*side.index, *names]
        )
        if named and set(side.index) != set(names):
            raise ValueError(f"bounds name {list(side.index)}, but X has the columns {names}")
    try:
        lower, upper = map(per_feature, bounds)
    except (TypeError, ValueError):
        raise ValueError(
            f"bounds must be public (lower, upper), each a number or {len(names)} numbers (one per "
            f"feature), not {bounds!r}. They are never read from the data."
        ) from None
    triples = zip(names, lower, upper, strict=True)
    return [check_bounds((low, high), f"bounds of feature {name!r}") for name, low, high in triples]


def read_features(frame: pd.DataFrame, reader: Reader, bounds: Pairs | None) -> NDArray:
    """Read the features for a fit. With no bounds, check their scale and clip nothing."""
    if bounds is None and reader.rules.outside != "stop":
        raise ValueError("outside= needs bounds=, the public (lower, upper) of the features")
    dropping = "drop" in (reader.rules.unlisted, reader.rules.outside)
    columns = []
    for place, (name, column) in enumerate(frame.items()):
        what = f"column {name!r}"
        numbers = read_numbers(column, what)[0] if dropping else _numbers(column, what)
        if bounds is not None:
            numbers = reader.numbers(numbers, bounds[place], what)
        elif np.count_nonzero(far := abs(numbers) > SCALED) > MOST_OUTSIDE * len(numbers):
            advice = "Pass bounds=(lower, upper), the features' public range, to have them scaled"
            stop_at(far, what, f"a value beyond ±{SCALED}, too large to train on,", advice)
        advice = "Correct them, or pass unlisted='drop' to leave those rows out"
        reader.kept &= _usable(numbers, what, None if dropping else advice)
        columns.append(numbers)
    return np.column_stack(columns)


def features_to_predict(frame: pd.DataFrame, bounds: Pairs | None) -> NDArray:
    """Read the features for a prediction, which clips them and leaves no row out."""
    columns = []
    for place, (name, column) in enumerate(frame.items()):
        what = f"column {name!r}"
        numbers = _numbers(column, what)
        columns.append(numbers if bounds is None else numbers.clip(*bounds[place]))
        _usable(columns[-1], what, "Correct them, or leave those rows out")
    return np.column_stack(columns)


def rescale(numbers: NDArray, bounds: Pairs | tuple[float, float] | None) -> NDArray:
    """Move the bounds, if there are any, to -1 and 1."""
    if bounds is None:
        return numbers
    lower, upper = np.transpose(bounds)
    return 2 * (numbers - lower) / (upper - lower) - 1


def _numbers(column: pd.Series, what: str) -> NDArray:
    numbers, words = read_numbers(column, what)
    stop_at(words, what, "something that is not a number", _ENCODE)
    return numbers


def _usable(numbers: NDArray, what: str, advice: str | None) -> NDArray:
    """Mark the numbers that a model can use. Given some advice, stop at any other."""
    usable = abs(numbers) <= LARGEST
    if advice:
        stop_at(~usable, what, "a missing value (NaN), or a number beyond ±1e100,", advice)
    return usable
