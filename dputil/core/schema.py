"""A public schema: for each column, the bounds of its numbers or the list of its categories.

In any schema, a tuple of two numbers is bounds and a list is categories.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from dputil.core.categories import Values, as_column, check_categories, positions
from dputil.core.checks import check_bounds, check_limit, shown
from dputil.core.inputs import column_of

Schema = Mapping[str, Sequence[Any]]
Domain = TypeVar("Domain")


def is_bounds(name: Hashable, domain: Any) -> bool:
    """Say whether a column is given bounds, and not categories. Every schema is read by this rule.

    >>> [is_bounds("year", domain) for domain in [(1, 4), [1, 4], (1, 2, 3), ("I", "II")]]
    [True, False, False, False]
    """
    if not (isinstance(domain, tuple) and len(domain) == 2) or set(map(type, domain)) == {str}:
        return False
    try:
        check_bounds(domain, f"the bounds of {name!r}")
    except ValueError as error:
        raise ValueError(f"{error}. For categories, write a list: {shown(list(domain))}") from None
    return True


def split_schema(columns: Schema) -> tuple[dict[str, tuple[float, float]], dict[str, list[Any]]]:
    """Return the numeric columns' bounds, and the other columns' categories."""
    if not (isinstance(columns, Mapping) and columns):
        raise ValueError(
            "columns must give each column's bounds or categories, as in "
            f"{{'Final': (0, 100), 'Section': ['A', 'B']}}, not {shown(columns)}"
        )
    bounds, categories = {}, {}
    for name, domain in columns.items():
        if not (isinstance(name, str) and name.strip()):
            raise ValueError(f"a name in columns must be text, not {name!r}")
        if is_bounds(name, domain):
            bounds[name] = check_bounds(domain)  # type: ignore[arg-type]
        else:
            categories[name] = check_categories(domain, f"columns[{name!r}]")
    return bounds, categories


def check_domains(
    domains: Mapping[Any, Any], check: Callable[[Any, str], Domain]
) -> dict[Any, Domain]:
    """Return a schema that has only categories, with ``check`` applied to each column's."""
    if not (isinstance(domains, Mapping) and domains):
        raise ValueError(f"domains must map each column to its categories, not {shown(domains)}")
    for name, domain in domains.items():
        if is_bounds(name, domain):
            low, high = domain
            whole = f"range({low:.0f}, {high + 1:.0f}) for all the whole numbers between them, or "
            raise ValueError(
                f"{name!r} has the bounds ({low}, {high}), but only categories can be used here. "
                f"Write [{low}, {high}] for just those two, or {whole * (low % 1 == high % 1 == 0)}"
                "cut the column into bands and list those"
            )
    return {name: check(values, f"the domain of {name!r}") for name, values in domains.items()}


def category_codes(frame: pd.DataFrame, name: Hashable, categories: Values) -> np.ndarray:
    """Return each row's place in ``categories``, and refuse a row that has none.

    This is for a device's own row, or a public frame such as a directory of schools. A central
    release reads its records through the intake.
    """
    values = column_of(frame, name)
    if not isinstance(categories, pd.Index):
        categories = as_column(categories, "categories", dtype=object)
    try:
        return positions(categories, values)
    except ValueError as error:
        raise ValueError(f"in the column {name!r}, {error}") from None


def encode(frame: pd.DataFrame, domains: Mapping[Any, Values]) -> dict[Any, np.ndarray]:
    """Return the :func:`category_codes` of each column."""
    return {name: category_codes(frame, name, listed) for name, listed in domains.items()}


def check_cells(shape: Iterable[int], limit: int) -> None:
    """Refuse a table that is too large, before any of it is built."""
    advice = "use fewer columns, or merge categories"
    check_limit(math.prod(shape), limit, "cells in one table", advice)
