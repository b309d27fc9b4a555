"""What a release asks of a log: to check it, or to cap it and add it up on an engine."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from dputil.core.checks import check_bounds, check_count
from dputil.core.intake import Outside, Rules, Unlisted
from dputil.engines import checking
from dputil.engines.findings import Findings
from dputil.engines.request import Request, Steps
from dputil.events.groups import By, Domain, Grouping, Label

Measured = tuple[Hashable, tuple[float, float]]


def check(
    log: Any,
    student: Hashable,
    by: By,
    max_groups: int,
    domain: Domain | None = None,
    *,
    value: Hashable | None = None,
    bounds: tuple[float, float] | None = None,
    max_rows: int = 1,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
) -> Findings:
    """Say what a release would find in a frame or an Ibis table. This is **not private**.

    It spends nothing, and reports what doesn't fit in place of stopping. The arguments are those of
    :func:`counts`, or with ``value`` and ``bounds`` those of :func:`sums`.

    Examples
    --------
    >>> import pandas as pd
    >>> log = pd.DataFrame({"id": [1, 1, 1, 2], "page": ["quiz", "quiz", "forum", "quiz"]})
    >>> found = check(log, "id", "page", max_groups=2)
    >>> found.rows_kept, found.students_whole
    (0.75, 0.5)
    """
    if (value is None) != (bounds is None):
        raise ValueError("give both value and bounds, or neither")
    measured = None if bounds is None else (value, check_bounds(bounds))
    request = _request(Rules(student, unlisted, outside), Grouping.check(by, domain), measured)
    caps = check_count(max_groups, "max_groups"), check_count(max_rows, "max_rows")
    return checking.check(log, request, *caps)


@dataclass(frozen=True, repr=False)
class Totals:
    """Each group's exact totals. It answers as a ``Log`` does, but the caps are already applied."""

    labels: list[Label]
    n_students: np.ndarray
    n_rows: np.ndarray
    steps: np.ndarray

    def cap_groups(self, max_groups: int, rng: np.random.Generator) -> np.ndarray:
        """Return no pairs: they stayed on the engine."""
        return np.empty(0, dtype=bool)

    def students(self, pairs: np.ndarray) -> np.ndarray:
        """Return each group's number of distinct students."""
        return self.n_students

    def rows(self, pairs: np.ndarray, max_rows: int) -> np.ndarray:
        """Return each group's number of rows."""
        return self.n_rows


def total_on_engine(
    log: Any,
    rules: Rules,
    grouping: Grouping,
    measured: Measured | None,
    caps: tuple[int, int],
    steps: Steps | None,
    rng: np.random.Generator,
) -> Totals:
    """Take an Ibis table through the intake and the ``caps`` on groups and rows."""
    from dputil.engines.totals import by_group

    request = _request(rules, grouping, measured)
    totals, found = by_group(log, request, caps, steps, rng)
    for name, labels in found.items():
        totals[f"{name}_place"] = totals[name].map({code: i for i, code in enumerate(labels)})
    totals = totals.sort_values([f"{name}_place" for name in found])
    parts = [[labels[code] for code in totals[name]] for name, labels in found.items()]
    occurring = list(zip(*parts, strict=True))
    groups = occurring if grouping.listed is None else grouping.listed
    place = {label: number for number, label in enumerate(groups)}
    columns = np.zeros((3, len(groups)))
    read = totals.reindex(columns=["students", "rows", "steps"], fill_value=0).to_numpy(float)
    columns[:, [place[label] for label in occurring]] = read.T
    return Totals(groups, *columns)


def _request(rules: Rules, grouping: Grouping, measured: Measured | None) -> Request:
    bounds = dict([measured] if measured else [])
    if grouping.listed is None:
        return Request(rules, dict.fromkeys(grouping.columns), bounds, log=True)
    parts = list(zip(*grouping.listed, strict=True))
    places = [{item: i for i, item in enumerate(dict.fromkeys(part))} for part in parts]
    combinations = None
    if len(grouping.listed) < math.prod(map(len, places)):
        codes = [[place[item] for item in part] for place, part in zip(places, parts, strict=True)]
        combinations = np.array(codes).T
    lists: dict[Hashable, list | None] = dict(zip(grouping.columns, map(list, places), strict=True))
    return Request(rules, lists, bounds, True, combinations)
