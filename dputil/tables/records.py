"""What a plan asks of the records: to check them, or to add them up on an engine."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

import numpy as np

from dputil.core.intake import Outside, Rules, Unlisted
from dputil.engines import checking
from dputil.engines.findings import Findings
from dputil.engines.request import Request, Steps
from dputil.tables.estimator import Noisy
from dputil.tables.layout import Table
from dputil.tables.plan import Plan, check_kind
from dputil.tables.strategy import STEPS


def check(
    frame: Any,
    plan: Plan,
    *,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
) -> Findings:
    """Say what :func:`release` would find in a frame or an Ibis table. This is **not private**.

    It spends nothing, and reports what doesn't fit in place of stopping.

    Examples
    --------
    >>> import pandas as pd
    >>> plan = Plan({"sex": ["F", "M"]}, 1.0, [("sex",)])
    >>> found = check(pd.DataFrame({"sex": ["F", "m", "?", None]}), plan)
    >>> found.columns.loc["sex"].to_dict()
    {'missing': 1, 'unlisted': 1, 'outside': 0, 'unreadable': 0}
    """
    check_kind(plan, Plan)
    rules = Rules(student, unlisted, outside, max_rows)
    return checking.check(frame, _request(plan, rules), 1, rules.max_rows or 1)


def measured_columns(plan: Plan) -> tuple[dict[Any, tuple[float, float]], dict[Any, Any]]:
    """Return the bounds and the categories of the columns that the plan reads."""
    layout = plan.layout
    used = {name for table in plan.epsilons for name in table.traits}
    if any(table.depth for table in plan.epsilons):
        used.add(layout.places[-1])
    bounds = {name: ends for name, ends in layout.bounds.items() if name in used}
    categories = {name: listed for name, listed in layout.categories.items() if name in used}
    return bounds, categories


def tabulate_on_engine(records: Any, plan: Plan, rules: Rules, rng: np.random.Generator) -> Noisy:
    """Return what :func:`dputil.tables.mechanism.tabulate` does, from an Ibis table."""
    from dputil.engines.totals import by_cell

    layout, request = plan.layout, _request(plan, rules)
    groups, means = [], []
    for table in plan.epsilons:
        numeric = layout.numeric(table)
        groups.append(Table(table.depth, tuple(n for n in table.traits if n not in numeric)))
        means.append(_mean(request, numeric[0]) if numeric else None)
    offsets = {}
    for label, column in request.labels.items():
        # A cell's position is a sum over its columns. This is one column's share.
        codes = np.arange(layout.sizes[str(column)])
        alone = {str(name): codes * (name == column) for name in request.lists}
        positions = [np.broadcast_to(layout.positions(alone, g), len(codes)) for g in groups]
        offsets[label] = np.stack(positions, axis=1)
        if label != "label0":  # The first school need not be in the first district.
            offsets[label] -= offsets[label][0].copy()
    totals, exact = by_cell(records, request, offsets, means, rng), {}
    for part, (table, group) in enumerate(zip(plan.epsilons, groups, strict=True)):
        found, cells = totals[totals["part"] == part], np.zeros((3, layout.size(group)), np.int64)
        cells[:, found["cell"].to_numpy(int)] = found[["rows", "valued", "steps"]].to_numpy(int).T
        rows, valued, earned = cells.reshape(3, *layout.shape(group))
        exact[table] = rows
        for numeric_column in layout.numeric(table):
            points = [earned, STEPS * valued - earned, STEPS * (rows - valued)]
            exact[table] = np.stack(points, axis=table.traits.index(numeric_column))
    return exact


def _request(plan: Plan, rules: Rules) -> Request:
    bounds, categories = measured_columns(plan)
    return Request(rules, categories, bounds)


def _mean(request: Request, column: str) -> tuple[str, Steps]:
    name = next(name for name, other in request.numbers.items() if other == column)
    lower, upper = request.bounds[column]
    return name, Steps(lower, upper - lower, STEPS, whole=True)
