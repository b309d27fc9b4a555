"""A report as a release of :mod:`dputil.tables`, which adds the noise and makes the tables agree.

The release is ε-differentially private for adding or removing one student, who has one row. Only
the plan is public. It measures a table of the grade's bins, a table for each mean, and a table of
the grade's mean by section: see :meth:`Plan.as_tables`. Every table counts every student once.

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

from dputil import tables
from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Records, Rules, Unlisted, admit
from dputil.core.interval import COLUMNS
from dputil.core.ledger import Ledger
from dputil.core.means import NO_VALUE, on_scale
from dputil.core.pickles import Versioned
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.saving import Saveable
from dputil.report.plan import BIN, MEAN, PARTS, SECTION, Plan
from dputil.tables.estimator import Tied
from dputil.tables.intervals import Ratio, ratios
from dputil.tables.mechanism import add_noise, tabulate
from dputil.tables.plan import check_kind


@stored_as("report.Release")
@dataclass(frozen=True, eq=False)
class Release(Versioned, Saveable):
    """The noisy results of one release. It holds nothing else from the gradebook.

    Each frame has the columns ``estimate``, ``low`` and ``high``. The intervals are for the true
    values of this class, after clipping, so they allow for the noise and not for sampling. Where
    the noise drowns a table, the estimate is NaN and the interval is the whole scale.

    Attributes
    ----------
    plan, guarantee
        The plan that was followed, and what the whole release promises.
    histogram
        For each bin, the percentage of the students who have a grade.
    means
        The mean of each numeric column.
    sections
        The mean grade of each section. These intervals hold all at once, so two that don't overlap
        show a difference.
    confidence
        How often an interval holds: 0.95, unless you ask :meth:`at` for another level.
    date
        The day of the release, if it was recorded.
    spent
        What the ledger listed for these students just after the release, if one was charged.
    pooled
        Whether the tables were combined.
    rehearsal
        Whether it was charged to a rehearsal ledger.
    source
        The note that :func:`release_once` was given. Only the ledger keeps it.
    measured
        The noisy tables from which the frames were read, if they were kept.
    """

    plan: Plan
    histogram: pd.DataFrame
    means: pd.DataFrame
    sections: pd.DataFrame
    guarantee: Guarantee = field(repr=False)
    confidence: float = 0.95
    date: datetime.date | None = None
    spent: Guarantee | None = None
    pooled: bool = True
    rehearsal: bool = False
    source: str = ""
    measured: tables.Release | None = field(default=None, repr=False)
    _seal: int = field(default=0, repr=False)

    @property
    def seeded(self) -> bool:
        """Whether the caller supplied the randomness. Whoever knows a seed can remove the noise."""
        return bool(self.guarantee.seeded)

    def at(self, confidence: float) -> Release:
        """Return this report with intervals of another ``confidence``. It costs nothing."""
        check_probability(confidence, "confidence")
        if self.measured is None:
            raise ValueError("this report was stored with its 95% intervals alone")
        rows = estimate(self.measured, self.plan, confidence)
        changed = {"rows": rows, "confidence": float(confidence), "source": self.source}
        return self._from_parts(**self._to_parts() | changed)

    def check_unchanged(self) -> None:
        """Refuse a release whose frames were edited."""
        if self._seal != _checksum(self):
            raise ValueError(
                "this release's frames were changed, so its guarantee would not cover them. "
                "Open it again with report.saved."
            )

    def _to_parts(self) -> dict[str, Any]:
        self.check_unchanged()
        parts = {
            name: value for name, value in vars(self).items() if name not in ("_seal", "source")
        }
        rows = {part: parts.pop(part).to_numpy() for part in PARTS}
        return parts | {"rows": rows}

    @classmethod
    def _from_parts(cls, **parts: Any) -> Release:
        return assemble(**parts)


def assemble(plan: Plan, rows: Mapping[str, Any], guarantee: Guarantee, **details: Any) -> Release:
    """Label the rows of the histogram, the means and the sections, and seal them."""
    bins = [f"{low:g} to {high:g}" for low, high in pairwise(plan.edges)]
    histogram, means, sections = (
        attach(pd.DataFrame(rows.get(part), index, COLUMNS, float, copy=True), guarantee)
        for part, index in zip(PARTS, [bins, list(plan.bounds), plan.section_names], strict=True)
    )
    result = Release(plan, histogram, means, sections, guarantee, **details)
    return replace(result, _seal=_checksum(result))


def _checksum(result: Release) -> int:
    frames = [getattr(result, part) for part in PARTS]
    cells = [(list(map(str, f.index)), f.to_numpy(float).tolist()) for f in frames]
    return zlib.crc32(ascii(cells).encode())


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
    measured = attach(measure(records, plan, random), guarantee)
    paid = {} if ledger is None else {"spent": ledger.spent, "rehearsal": ledger.rehearsal}
    rows, today = estimate(measured, plan), datetime.date.today()
    return assemble(plan, rows, guarantee, date=today, measured=measured, **paid)


def read(
    frame: pd.DataFrame, plan: Plan, rules: Rules, rng: np.random.Generator
) -> tuple[Records, Plan]:
    """Take a gradebook through the intake. Also return the plan, with noise for the rules' cap."""
    check_kind(plan, Plan)
    sections = {plan.sections: plan.section_names} if plan.sections else {}
    records = admit(frame, plan.bounds, sections, rules, rng)
    return records, plan.for_rows(records.max_rows)


def measure(records: Records, plan: Plan, rng: Seed, runs: tuple[int, ...] = ()) -> tables.Release:
    """Return the noisy tables. ``runs`` repeats an experiment on invented students."""
    columns = {MEAN.format(name): records[name] for name in plan.bounds}
    grade, edges, wanted = records[plan.grade], plan.edges, plan.as_tables()
    columns[BIN] = np.where(np.isnan(grade), len(edges) - 1, np.digitize(grade, edges[1:-1]))
    if plan.sections:
        codes = records[plan.sections]
        columns[SECTION] = np.where(np.isnan(grade) | (codes < 0), len(plan.section_names), codes)
    exact = tabulate(replace(records, columns=columns), wanted)
    return tables.Release(wanted, add_noise(exact, wanted, rng, runs))


def estimate(
    measured: tables.Release, plan: Plan, confidence: float = 0.95
) -> dict[str, np.ndarray]:
    """Return each part's rows of (estimate, low, high). This is post-processing."""
    grade, bins, sections = MEAN.format(plan.grade), len(plan.edges) - 1, len(plan.section_names)
    no_value = {grade: np.array([NO_VALUE])}
    no_grade = [{BIN: np.array([bins])}, no_value]  # These cells count the same students.
    if sections:
        no_grade.append(no_value | {SECTION: np.array([sections])})
    estimator = Tied(measured.plan.estimator, no_grade)

    def shares(ratio: Ratio, level: float = confidence) -> np.ndarray:
        return ratios(estimator, measured.noisy, ratio, level)

    graded, bounds = Ratio.mean({}, grade).whole, plan.bounds
    means = [on_scale(shares(Ratio.mean({}, MEAN.format(n))), *bounds[n]) for n in bounds]
    rows = {
        "histogram": 100 * shares(Ratio({BIN: np.arange(bins)}, graded, whole_numbers=True)),
        "means": np.concatenate(means, axis=-2),
    }
    if sections:  # They divide the chance to miss, so that they hold all at once.
        each = shares(
            Ratio.mean({SECTION: np.arange(sections)}, grade), 1 - (1 - confidence) / sections
        )
        rows["sections"] = on_scale(each, *bounds[plan.grade])
    return rows
