"""The one step of a report that touches the grades.

The release is ε-differentially private for adding or removing one student, who has one row. Only
the plan is public. In each table a student adds at most 1 in all, so the sensitivity is 1:

- in the histogram, 1 to the bin of their grade;
- in a mean's table, the fraction of the points that they *earned* to one cell and the fraction
  that they *missed* to the other, so that the mean is earned / (earned + missed);
- in the comparison, the same two fractions to the cells of their own section.

Each table has one more cell, to which a student with no grade adds their 1 instead, and the
comparison has two for students with no section. So every table counts every student once, which
lets :mod:`dputil.report.pooling` combine them. Every cell gets noise even if it is empty. No true
count is used afterward, not even to divide by. The tables' budgets add up to ε. If a student may
have k rows, each budget is divided by k.

Each row must depend on its own student alone. Curved grades, ranks and rows of totals don't: one
student moves other rows, so the sensitivity is no longer 1.
"""

from __future__ import annotations

import datetime
import zlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import shown
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Records, Rules, Unlisted, admit
from dputil.core.interval import COLUMNS
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric
from dputil.core.randomness import Seed, generator, legacy_state
from dputil.report.plan import Plan
from dputil.report.pooling import Tables, own_tables, shares, table_epsilons
from dputil.tables.points import STEPS, on_scale, sum_points

PARTS = ["histogram", "means", "sections"]


@dataclass(frozen=True, eq=False)
class Release:
    """The noisy results of one release. It holds nothing else from the gradebook.

    Each frame has the columns ``estimate``, ``low`` and ``high``. The 95% intervals are for the
    true values of this class, after clipping, so they allow for the noise and not for sampling.
    Where the noise drowns a table, the estimate is NaN and the interval is the whole scale.

    Attributes
    ----------
    plan
        The plan that was followed.
    histogram
        For each bin, the percentage of the students who have a grade.
    means
        The mean of each numeric column.
    sections
        The mean grade of each section. These intervals hold all at once with 95% confidence, so
        two that don't overlap show a difference.
    seeded
        Whether the caller supplied the randomness. Whoever knows a seed can subtract the noise.
    date
        The day of the release, if it was recorded.
    spent
        What the ledger listed for these students just after the release, if one was charged.
    pooled
        Whether the tables were combined, and ε was divided among them as ``table_epsilons`` says.
    rehearsal
        Whether it was charged to a rehearsal ledger.
    """

    plan: Plan
    histogram: pd.DataFrame
    means: pd.DataFrame
    sections: pd.DataFrame
    seeded: bool
    date: datetime.date | None = None
    spent: Guarantee | None = None
    pooled: bool = False
    rehearsal: bool = False
    claim: Guarantee | None = field(default=None, repr=False)
    seal: int | None = field(default=None, repr=False)

    @property
    def guarantee(self) -> Guarantee:
        """What the whole release promises."""
        # A report of format 3 or earlier checked no identifiers.
        return self.claim or replace(self.plan.guarantee, unit="row", seeded=self.seeded)

    def checksum(self) -> int:
        """Return a number made from the frames, which equals ``seal`` unless they were changed."""
        frames = [getattr(self, part) for part in PARTS]
        cells = [(list(map(str, f.index)), f.to_numpy(float).tolist()) for f in frames]
        return zlib.crc32(ascii(cells).encode())


def assemble(
    plan: Plan,
    intervals: Mapping[str, Any],
    guarantee: Guarantee,
    date: datetime.date,
    spent: Guarantee | None,
    rehearsal: bool,
) -> Release:
    """Label the rows of the histogram, the means and the sections, and seal them."""
    bins = [f"{low:g} to {high:g}" for low, high in pairwise(plan.edges)]
    labels = zip(PARTS, [bins, list(plan.bounds), plan.section_names], strict=True)
    histogram, means, sections = (
        pd.DataFrame(intervals.get(part), index, COLUMNS, dtype=float) for part, index in labels
    )
    seeded = bool(guarantee.seeded)
    result = Release(plan, histogram, means, sections, seeded, date, spent, True, claim=guarantee)
    return replace(result, seal=result.checksum(), rehearsal=rehearsal)


def release(
    frame: pd.DataFrame,
    plan: Plan,
    rng: Seed = None,
    *,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> Release:
    """Spend the plan's budget on a gradebook. Each call on the same students spends it again.

    Parameters
    ----------
    frame
        One row for each student, with the plan's columns and no curved grades. Values may be
        missing.
    plan
        The public plan.
    rng
        A seed, for rehearsals and tests only.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`.
    ledger
        The budget to charge. For a report to publish, use :func:`release_once`, which also saves
        it.

    Examples
    --------
    >>> plan = Plan({"Final": (0, 100)}, epsilon=float("inf"), grade="Final")
    >>> release(pd.DataFrame({"Final": [60, 80, None]}), plan).means
           estimate   low  high
    Final      70.0  70.0  70.0
    """
    random = generator(rng)
    records, plan = read(frame, plan, Rules(student, unlisted, outside, max_rows), random)
    own = Guarantee(plan.epsilon, seeded=rng is not None, public="the plan")
    guarantee = records.charge(ledger, f"report on {plan.grade}", own)
    intervals = estimate(add_noise(tabulate(records, plan), plan, random), plan)
    spent, rehearsal = (None, False) if ledger is None else (ledger.spent, ledger.rehearsal)
    return assemble(plan, intervals, guarantee, datetime.date.today(), spent, rehearsal)


def read(
    frame: pd.DataFrame, plan: Plan, rules: Rules, rng: np.random.Generator
) -> tuple[Records, Plan]:
    """Take a gradebook through the intake. Also return the plan, with noise for the rules' cap."""
    if not isinstance(plan, Plan):
        raise ValueError(f"plan must be a dputil.report.Plan, not {shown(plan)}")
    sections = {plan.sections: plan.section_names} if plan.sections else {}
    records = admit(frame, plan.bounds, sections, rules, rng)
    return records, plan.for_rows(records.max_rows)


def tabulate(records: Records, plan: Plan) -> Tables:
    """Return the exact tables, in steps. They are as secret as the gradebook.

    The last cell of each table counts the students with no grade. ``"means"`` holds a table in each
    row. ``"sections"`` holds earned and missed for each section in turn, and then for no section.
    """
    grade, bins = records[plan.grade], len(plan.edges) - 1
    places = np.where(np.isnan(grade), bins, np.digitize(grade, plan.edges[1:-1]))
    means = [sum_points(records[name], plan.bounds[name]) for name in own_tables(plan)]
    tables = {
        "histogram": STEPS * np.bincount(places, minlength=bins + 1),
        "means": np.array(means, dtype=np.int64).reshape(-1, 3),
    }
    if plan.sections:
        codes = records[plan.sections]
        rows = len(plan.section_names) + 1  # No section is -1, which wraps to the last row.
        sums = sum_points(grade, plan.bounds[plan.grade], codes % rows, rows)
        tables["sections"] = np.append(sums[:, :2], sums[:, 2].sum())
    return tables


def add_noise(tables: Tables, plan: Plan, rng: Seed = None) -> Tables:
    """Return the tables with noise in every cell, in units of one student."""
    state = legacy_state(rng)
    return {
        part: add_geometric(tables[part], epsilon, state, STEPS) / STEPS
        for part, epsilon in table_epsilons(plan).items()
    }


def estimate(noisy: Tables, plan: Plan) -> Tables:
    """Turn noisy tables into rows of (estimate, low, high). This is post-processing."""
    results = {}
    for part, rows in shares(noisy, plan).items():
        names = list(plan.bounds) if part == "means" else [plan.grade]
        lower, upper = np.array([plan.bounds[name] for name in names]).T[:, :, None]
        results[part] = 100 * rows if part == "histogram" else on_scale(rows, lower, upper)
    return results
