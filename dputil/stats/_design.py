"""From a frame and its public schema to the columns of a regression.

Each row depends on its own record and the schema alone. Nothing here is released.
"""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_limit
from dputil.core.intake import Reader, Records, Rules, admit
from dputil.core.schema import Schema, split_schema

MAX_COEFFICIENTS = 100
MAX_ENTRIES = 100_000_000


@dataclass(frozen=True)
class Design:
    """The complete records, with every column running from 0 to 1."""

    x: np.ndarray
    y: np.ndarray
    schools: np.ndarray | None
    names: list[str]
    sources: list[str]  # The frame's column behind each column of x.
    numeric: np.ndarray
    lower: np.ndarray
    width: np.ndarray
    y_bounds: tuple[float, float]
    listed_schools: int
    max_rows: int  # Of one student.
    owners: np.ndarray | None = None  # Each row's student, where her rows are one cluster.

    @property
    def blocks(self) -> int:
        """The number of the frame's columns among the predictors, and one for the intercept."""
        return len(set(self.sources)) + 1

    @property
    def rows_together(self) -> int:
        """The most rows of one student that are added up before their spread is measured."""
        return 1 if self.owners is None else self.max_rows

    @property
    def rows_apart(self) -> int:
        """The most clusters that one student can be in. Her rows in them may be all alike."""
        return self.max_rows // self.rows_together

    def rows(self) -> np.ndarray:
        """Return each record as a 1, its predictors and its outcome."""
        return np.column_stack([np.ones(len(self.y)), self.x, self.y])


def read_design(
    frame: pd.DataFrame,
    outcome: str,
    columns: Schema,
    school: str | None,
    rules: Rules,
    rng: np.random.Generator,
) -> tuple[Design, Records]:
    """Check the schema, and then admit the rows that lack no value."""
    bounds, categories = split_schema(columns)
    if outcome not in columns:
        raise ValueError(f"columns must describe the outcome too, as in {outcome!r}: (0, 100)")
    worth = None if outcome in bounds else _worth(categories[outcome], outcome)
    y_bounds = bounds[outcome] if worth is None else (float(worth.min()), float(worth.max()))
    if school is not None and len(categories.get(school, [])) < 2:
        raise ValueError(f"columns must list two schools or more, as in {school!r}: [1, 2, 3]")
    for name, (lower, upper) in (bounds | {outcome: y_bounds}).items():
        if not 1e-50 < upper - lower < 1e50:  # Or a variance would not fit in a float.
            raise ValueError(f"the bounds of {name!r} must be between 1e-50 and 1e50 apart")
    predictors = [name for name in columns if name not in (outcome, school)]
    names, sources = [], []
    for name in predictors:
        own = [name] if name in bounds else [f"{name}[T.{level}]" for level in categories[name][1:]]
        if not own:
            raise ValueError(f"columns[{name!r}] must list two categories or more")
        names += own
        sources += [name] * len(own)
    check_limit(len(names), MAX_COEFFICIENTS, "coefficients", "merge categories, or pass school=")
    if len({"Intercept", *names}) <= len(names):
        raise ValueError(f"two coefficients would share a name: rename a column among {names}")

    records = admit(frame, bounds, categories, rules, rng, missing="drop")
    size = len(records.rows)
    if size * len(names) > MAX_ENTRIES:  # ``check_limit`` would print the number of students.
        raise ValueError(f"this needs over {MAX_ENTRIES:,} numbers in memory: use fewer predictors")

    def in_unit_range(name: str) -> np.ndarray:
        if name in categories:
            return records[name][:, None] == np.arange(1, len(categories[name]))
        return (records[name][:, None] - bounds[name][0]) / (bounds[name][1] - bounds[name][0])

    owners = None
    if school is None and records.max_rows > 1:
        owners = pd.factorize(Reader(len(frame), rules).owners(frame, "frame")[0][records.rows])[0]
    y = records[outcome] if worth is None else worth[records[outcome]]
    lowers, uppers = np.array([bounds.get(name, (0.0, 1.0)) for name in sources]).reshape(-1, 2).T
    design = Design(
        x=np.hstack([np.zeros((size, 0)), *map(in_unit_range, predictors)]),
        y=(y - y_bounds[0]) / (y_bounds[1] - y_bounds[0]),
        schools=None if school is None else records[school],
        names=names,
        sources=sources,
        numeric=np.array([name in bounds for name in sources], dtype=bool),
        lower=lowers,
        width=uppers - lowers,
        y_bounds=y_bounds,
        listed_schools=0 if school is None else len(categories[school]),
        max_rows=records.max_rows,
        owners=owners,
    )
    return design, records


def _worth(categories: list[Any], outcome: str) -> np.ndarray:
    """Return the number that each category of an outcome stands for."""
    if len(categories) > 1 and all(isinstance(item, Real) for item in categories):
        return np.array(categories, dtype=float)
    if len(categories) != 2:
        raise ValueError(f"the outcome {outcome!r} needs bounds, listed numbers or two categories")
    return np.array([0.0, 1.0])
