"""Try a plan on invented students. Nothing here sees a gradebook, so nothing spends budget."""

from __future__ import annotations

import numpy as np
import pandas as pd

from dputil.core.checks import check_count
from dputil.core.figures import USEFUL_MARGIN
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules
from dputil.core.randomness import Seed, generator
from dputil.core.rounding import format_loss
from dputil.report.mechanism import estimate, measure, read
from dputil.report.plan import Plan
from dputil.tables.plan import check_kind

WEAK_EPSILON = 3.0  # Above this, even odds can become more than 95% certainty.


def is_weak(guarantee: Guarantee) -> bool:
    """Say whether a classmate could learn a good deal about a student's grade.

    Classmates know who is in the class, so their question is about replacing a row, at 2ε.
    """
    return guarantee.for_replacing().epsilon > WEAK_EPSILON


def invent_class(plan: Plan, students: int, rng: Seed = None) -> pd.DataFrame:
    """Invent a class from the plan alone: equal sections, and grades around 70% of the scale."""
    check_kind(plan, Plan)
    check_count(students, "students")
    random = generator(rng)
    frame = pd.DataFrame(
        {
            name: lower + (upper - lower) * random.beta(5.6, 2.4, students)
            for name, (lower, upper) in plan.bounds.items()
        }
    )
    if plan.sections:
        codes = np.arange(students) % len(plan.section_names)
        frame[plan.sections] = pd.Categorical.from_codes(codes, plan.section_names)
    return frame


def preview(plan: Plan, students: int, runs: int = 100, rng: Seed = None) -> pd.Series:
    """Return the typical margin of error of each part of a report on ``students`` students.

    A margin is half the width of an interval, as a percentage of the scale; 50 means that the
    interval is the whole scale. This is its median over ``runs`` releases of an invented class, in
    the part's least accurate row. Smaller sections and missing grades will widen the real ones.

    Take ``students`` from something public, such as the course's capacity. A plan tuned to the
    gradebook's true size would depend on the data.

    Examples
    --------
    >>> preview(Plan({"Final": (0, 100)}, 1.0, "Final"), students=200, rng=0).round().to_dict()
    {'histogram': 3.0, 'means': 2.0}
    """
    check_count(runs, "runs")
    random = generator(rng)
    records, _ = read(invent_class(plan, students, random), plan, Rules(), random)
    results = estimate(measure(records, plan, random, (runs,)), plan)
    spans = {name: upper - lower for name, (lower, upper) in plan.bounds.items()}
    scales = {"histogram": 100, "means": list(spans.values()), "sections": spans[plan.grade]}
    margins = {
        part: np.median(50 * (rows[..., 2] - rows[..., 1]) / np.array(scales[part]), axis=0).max()
        for part, rows in results.items()
    }
    result = pd.Series(margins, name="margin")
    result.attrs["epsilon"] = plan.guarantee.epsilon
    return result


def advice(margins: pd.Series) -> str:
    """Say whether the plan behind a :func:`preview` is accurate enough, and protects enough."""
    wide, epsilon = margins.index[margins > USEFUL_MARGIN], margins.attrs.get("epsilon")
    warnings = []
    if epsilon is not None and is_weak(Guarantee(epsilon)):
        warnings.append(
            f"Warning: weak protection. For a classmate who wants to know a student's grade, "
            f"ε = {format_loss(epsilon)} counts twice, as {format_loss(2 * epsilon)}. Keep ε to "
            f"{WEAK_EPSILON / 2:g} or less."
        )
    if not wide.empty:
        warnings.append(
            f"Warning: this class is too small for this plan. Expect a margin above "
            f"{USEFUL_MARGIN:g}% of the scale in: {', '.join(wide)}. Report less, pool classes, or "
            "release nothing."
        )
    verdict = "." if epsilon is None else ": worth releasing."
    accurate = f"Every part should be within {USEFUL_MARGIN:g}% of the scale{verdict}"
    return " ".join(warnings) or accurate
