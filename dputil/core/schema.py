"""A public schema: for each column, the bounds of its numbers or the list of its categories."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from dputil.core.categories import Values, check_categories, places
from dputil.core.checks import check_bounds, check_limit, shown
from dputil.core.inputs import column_of, stop_at

Schema = Mapping[str, Sequence[Any]]
Domain = TypeVar("Domain")


def split_schema(columns: Schema) -> tuple[dict[str, tuple[float, float]], dict[str, list[Any]]]:
    """Return the numeric columns' bounds, written as tuples, and the other columns' categories."""
    if not (isinstance(columns, Mapping) and columns):
        raise ValueError(
            "columns must give each column's bounds or categories, as in "
            f"{{'Final': (0, 100), 'Section': ['A', 'B']}}, not {shown(columns)}"
        )
    bounds, categories = {}, {}
    for name, domain in columns.items():
        if not (isinstance(name, str) and name.strip()):
            raise ValueError(f"a name in columns must be text, not {name!r}")
        if isinstance(domain, tuple) and not all(isinstance(item, str) for item in domain):
            bounds[name] = check_bounds(domain, f"the bounds of {name!r}")
        else:
            categories[name] = check_categories(domain, f"columns[{name!r}]")
    return bounds, categories


def check_domains(
    domains: Mapping[Any, Any], check: Callable[[Any, str], Domain]
) -> dict[Any, Domain]:
    """Return a schema that has only categories, with ``check`` applied to each column's."""
    if not (isinstance(domains, Mapping) and domains):
        raise ValueError(f"domains must map each column to its categories, not {shown(domains)}")
    return {name: check(values, f"the domain of {name!r}") for name, values in domains.items()}


def category_codes(frame: pd.DataFrame, name: Hashable, categories: Values) -> np.ndarray:
    """Return each row's position in ``categories``, or -1 where its value is missing.

    This is for a frame that no release is made from, such as a directory of schools.
    """
    values = column_of(frame, name)
    found = places(categories, values)
    problem = f"a value that is not one of {reprlib.repr(list(categories))}"
    stop_at((found < 0) & values.notna().to_numpy(), f"column {name!r}", problem, "Correct them")
    return found


def encode(frame: pd.DataFrame, domains: Mapping[Any, Values]) -> dict[Any, np.ndarray]:
    """Return each column as positions in its categories. No value may be missing."""
    codes = {}
    for name, categories in domains.items():
        found = category_codes(frame, name, categories)
        stop_at(found < 0, f"column {name!r}", "a missing value", "Correct them")
        codes[name] = found
    return codes


def check_cells(shape: Iterable[int], limit: int) -> None:
    """Refuse a table that is too large, before any of it is built."""
    advice = "use fewer columns, or merge categories"
    check_limit(math.prod(shape), limit, "cells in one table", advice)
