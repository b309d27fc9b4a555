"""The one step that touches the students' records.

The release is ε-differentially private for adding or removing one student, who has one row. Only
the plan is public. A student adds exactly 1 to each measured table: to one cell of a table of
counts, or divided among the cells of a mean (see :mod:`dputil.core.means`). So a table has
sensitivity 1. Each gets geometric noise for its own share of ε in every cell, even an empty one,
and the shares add up to ε. No true count is used afterward. If a student may have k rows, each
share is divided by k.

Each row must depend on its own student alone. "Above the median of these students" does not: one
student moves other rows, so the sensitivity is no longer 1.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.bounds import chosen_among
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Records, Rules, Unlisted, admit
from dputil.core.ledger import Ledger
from dputil.core.means import sum_points
from dputil.core.noise import geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.engines.queries import is_table
from dputil.tables.estimator import Noisy
from dputil.tables.layout import Table
from dputil.tables.plan import PUBLIC, Plan, check_kind
from dputil.tables.records import measured_columns, tabulate_on_engine
from dputil.tables.results import Release
from dputil.tables.strategy import STEPS, sensitivity


def release(
    frame: pd.DataFrame | Any,
    plan: Plan,
    rng: Seed = None,
    *,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> Release:
    """Spend the plan's budget. Each call on the same students spends it again.

    Parameters
    ----------
    frame
        One row for each student. Numbers may be missing. A missing category counts as unlisted.
        It may be an Ibis table: see :mod:`dputil.engines`.
    plan
        The public plan.
    rng
        A seed, for rehearsals and tests only.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the tables count
        rows.
    ledger
        The budget to charge.

    Examples
    --------
    >>> plan = Plan({"sex": ["F", "M"], "score": (0, 100)}, float("inf"), [("sex", "score")])
    >>> frame = pd.DataFrame({"id": [1, 2, 3], "sex": ["F", "F", "M"], "score": [60, 80, 65]})
    >>> release(frame, plan, student="id").means("score", by="sex")["estimate"].to_dict()
    {'F': 70.0, 'M': 65.0}
    """
    check_kind(plan, Plan)
    random = generator(rng)
    rules = Rules(student, unlisted, outside, max_rows)
    plan = plan.for_rows(rules.max_rows or 1)
    if is_table(frame):
        exact = tabulate_on_engine(frame, plan, rules, random)
        # The rows stay where they are.
        records = Records({}, np.empty(0), rules, chosen_among(plan.layout.bounds.values()))
    else:
        records = read(frame, plan, rules, random)
        exact = tabulate(records, plan)
    columns = dict.fromkeys(name for names in plan.tables for name in names)
    own = Guarantee(plan.epsilon, seeded=rng is not None, public=PUBLIC)
    guarantee = records.charge(ledger, f"tables of {', '.join(columns) or 'all students'}", own)
    return attach(Release(plan, add_noise(exact, plan, random)), guarantee)


def read(frame: pd.DataFrame, plan: Plan, rules: Rules, rng: np.random.Generator) -> Records:
    """Take the columns that the plan measures through the intake."""
    bounds, categories = measured_columns(plan)
    records = admit(frame, bounds, categories, rules, rng, missing="stop")
    # The release shows its whole plan, so even bounds that no table uses are paid for.
    return replace(records, chosen=chosen_among(plan.layout.bounds.values()))


def tabulate(records: Records, plan: Plan) -> Noisy:
    """Return the exact tables that the plan measures, in whole steps. They are secret."""
    layout, exact = plan.layout, {}
    codes = {name: read for name, read in records.columns.items() if name in layout.categories}
    for table in plan.epsilons:
        numeric = layout.numeric(table)
        groups = Table(table.depth, tuple(name for name in table.traits if name not in numeric))
        cell = np.broadcast_to(layout.positions(codes, groups), len(records.rows))
        if numeric:
            bounds = layout.bounds[numeric[0]]
            sums = sum_points(records[numeric[0]], bounds, STEPS, cell, layout.size(groups))
            sums = sums.reshape(*layout.shape(groups), -1)
            exact[table] = np.moveaxis(sums, -1, table.traits.index(numeric[0]))
        else:
            counts = np.bincount(cell, minlength=layout.size(table))
            exact[table] = counts.reshape(layout.shape(table))
    return exact


def add_noise(exact: Noisy, plan: Plan, rng: Seed = None, runs: tuple[int, ...] = ()) -> Noisy:
    """Return the tables with noise in every cell, in students. ``runs`` repeats an experiment."""
    random, noisy = generator(rng), {}
    for table, epsilon in plan.epsilons.items():
        steps, shape = sensitivity(plan.layout, table), (*runs, *exact[table].shape)
        silent = epsilon == math.inf
        noise = np.zeros(shape) if silent else geometric_noise(shape, epsilon / steps, random)
        noisy[table] = (exact[table] + noise) / steps
    return noisy
