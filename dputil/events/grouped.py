"""Counts, sums and means for each group of a log, for adding or removing one student.

A student keeps at most k groups, and at most r rows in each, chosen at random and independently of
every other student. If one row changes the released numbers by at most w in all, then she changes
them by at most k r w, and the noise is sized for that.

- A count has w = 1.
- A sum has w = max(|lower|, |upper|).
- A mean has w = 1: a row's 1 is divided between two cells, as in :mod:`dputil.core.means`.

Values are rounded to whole steps of a fine public grid, up or down at random so that no bias builds
up, and w is rounded up to match. Without a domain, :mod:`dputil.events.discovery` finds the groups.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.bounds import chosen_among
from dputil.core.checks import (
    check_bounds,
    check_count,
    check_epsilon,
    check_positive,
    check_probability,
    split_epsilon,
)
from dputil.core.guarantee import Guarantee, counted
from dputil.core.intake import Outside, Rules, Unlisted
from dputil.core.interval import fieller, geometric_variance, standard_errors
from dputil.core.ledger import Ledger, charge
from dputil.core.means import EARNED, MISSED, on_scale, sum_points
from dputil.core.noise import WIDEST, check_noise, geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.engines.queries import is_table
from dputil.engines.request import Steps
from dputil.events.discovery import discover, threshold
from dputil.events.estimates import as_table, with_margin
from dputil.events.groups import By, Domain, Grouping
from dputil.events.log import Log, read
from dputil.events.records import Measured, Totals, total_on_engine

_GRID_BITS = 15
Split = tuple[float, float]


def counts(
    log: pd.DataFrame | Any,
    student: Hashable,
    by: By,
    epsilon: float,
    max_groups: int,
    domain: Domain | None = None,
    delta: float = 0.0,
    *,
    max_rows: int = 1,
    unlisted: Unlisted = "stop",
    split: Split = (1, 1),
    confidence: float = 0.95,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> pd.DataFrame:
    """Release the number of distinct students in each group, or of their rows.

    Parameters
    ----------
    log
        One row for each event. It may be an Ibis table: see :mod:`dputil.engines`.
    student, by
        The column that says whose row it is, and the one that gives its group, or a list of
        several. A row with no group is dropped.
    max_groups
        The most groups in which one student counts. Hers are chosen at random.
    domain
        The public list of groups. For several columns, it lists tuples, or is a dict with each
        column's list. A timestamp falls in its listed day. With ``None``, only groups with enough
        students are shown (see :func:`threshold`).
    delta
        What finding the groups may spend. With a ``domain`` none is spent, and none is charged.
    max_rows
        The most rows that count for one student in one group. At 1, this counts students.
    unlisted
        ``"drop"`` leaves out, before capping, the rows of other groups and those with no student.
        By default they stop the call: see :mod:`the intake <dputil.core.intake>`.
    split
        With no ``domain``, the weights of ε for finding the groups and for measuring them. A count
        of students does both at once, with the whole ε.
    confidence
        How often an interval holds its group's true value.

    Returns
    -------
    pandas.DataFrame
        ``estimate``, ``low`` and ``high`` for each group, with a ``guarantee``. Rows are in the
        order of the ``domain``, or else sorted by label. Counts may be negative. A found group
        near the threshold was probably lucky, so its count of students tends to be too high, and
        its interval covers less often. A found label has one spelling: text is in lower case, "09"
        is 9, and yes-or-no groups are 0 and 1.

    Examples
    --------
    >>> log = pd.DataFrame({"id": [*range(200), 7, 7], "page": ["quiz"] * 200 + ["appeal"] * 2})
    >>> found = counts(log, "id", "page", epsilon=1.0, max_groups=2, delta=1e-6)
    >>> found.index.tolist()  # One student's page shows less than once in a million times.
    ['quiz']
    """
    check_probability(confidence, "confidence")
    grouping = Grouping.check(by, domain)
    query = _Query.check(epsilon, max_groups, max_rows, grouping, delta, split, rng)
    records = query.read(log, Rules(student, unlisted))
    charge(ledger, f"counts by {grouping}", query.guarantee)
    pairs = records.cap_groups(query.max_groups, query.rng)
    shown, noisy = query.find(records, pairs)
    if domain is not None or max_rows > 1:
        noisy = query.add_noise(records.rows(pairs, query.max_rows))
    rows = with_margin(noisy, query.each, confidence)
    return query.table(rows, records, shown, query.guarantee, "counts", confidence)


def sums(
    log: pd.DataFrame | Any,
    student: Hashable,
    by: By,
    value: Hashable,
    bounds: tuple[float, float],
    epsilon: float,
    max_groups: int,
    domain: Domain | None = None,
    delta: float = 0.0,
    *,
    max_rows: int | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    split: Split = (1, 1),
    confidence: float = 0.95,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> pd.DataFrame:
    """Release the sum of the column ``value`` in each group.

    Of a student's rows in one group, **only** ``max_rows`` **are added**, chosen at random, so it
    has no default. To cap her total, which often loses less, first add up her rows in each group,
    bound that total, and pass ``max_rows=1``.

    A row with no value is dropped. If over 1% of the values lie outside the public ``bounds``, the
    call stops, unless ``outside`` is ``"clip"`` or ``"drop"``. The other arguments and the result
    are those of :func:`counts`.

    Examples
    --------
    >>> log = pd.DataFrame({"id": [1, 1, 2], "page": "quiz", "clicks": [3, 4, 10]})
    >>> exact = sums(log, "id", "page", "clicks", (0, 10), math.inf, 1, ["quiz"], max_rows=2)
    >>> exact["estimate"].tolist()
    [17.0]
    """
    lower, upper = bounds = check_bounds(bounds)
    check_probability(confidence, "confidence")
    grouping, span = Grouping.check(by, domain), max(abs(lower), abs(upper))
    query = _Query.check(epsilon, max_groups, max_rows, grouping, delta, split, rng, span)
    steps = Steps(0.0, query.step, 1, query.each < math.inf)
    records = query.read(log, Rules(student, unlisted, outside), (value, bounds), steps)
    what = f"sums of {value} by {grouping}"
    guarantee = charge(ledger, what, query.guarantee, chosen_among([bounds]))
    pairs = records.cap_groups(query.max_groups, query.rng)
    shown, _ = query.find(records, pairs)
    noisy = query.add_noise(query.sums(records, pairs))
    rows = query.step * with_margin(noisy, query.each, confidence)
    return query.table(rows, records, shown, guarantee, "sums", confidence, value, bounds)


def means(
    log: pd.DataFrame | Any,
    student: Hashable,
    by: By,
    value: Hashable,
    bounds: tuple[float, float],
    epsilon: float,
    max_groups: int,
    domain: Domain | None = None,
    delta: float = 0.0,
    *,
    max_rows: int | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    split: Split = (1, 1),
    confidence: float = 0.95,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> pd.DataFrame:
    """Release the mean of the column ``value`` in each group, over the rows that the caps keep.

    The arguments are those of :func:`sums`. The result lies within the ``bounds``. Where the noise
    is so large that the group might be empty, ``estimate`` is NaN and the interval is the bounds.

    Examples
    --------
    >>> log = pd.DataFrame({"id": range(1000), "course": "art", "rating": [3, 5] * 500})
    >>> courses = ["art", "law"]
    >>> result = means(log, "id", "course", "rating", (1, 5), 1.0, 1, courses, max_rows=1, rng=0)
    >>> result.round(1).to_numpy().tolist()
    [[4.0, 4.0, 4.0], [nan, 1.0, 5.0]]
    """
    bounds = check_bounds(bounds)
    check_probability(confidence, "confidence")
    grouping = Grouping.check(by, domain)
    query = _Query.check(epsilon, max_groups, max_rows, grouping, delta, split, rng, span=1)
    whole = query.each < math.inf
    steps = Steps(bounds[0], bounds[1] - bounds[0], query.width if whole else 1, whole)
    records = query.read(log, Rules(student, unlisted, outside), (value, bounds), steps)
    what = f"means of {value} by {grouping}"
    guarantee = charge(ledger, what, query.guarantee, chosen_among([bounds]))
    pairs = records.cap_groups(query.max_groups, query.rng)
    shown, _ = query.find(records, pairs)
    earned, missed = query.add_noise(query.points(records, pairs, bounds, steps)).T
    covariance = geometric_variance(query.each) * np.array([1, 1, 2])
    shares = fieller(earned, earned + missed, covariance, standard_errors(confidence))
    rows = on_scale(shares, *bounds)
    return query.table(rows, records, shown, guarantee, "means", confidence, value, bounds)


def _grid(span: float, scale: float) -> tuple[float, int]:
    """Return a step that is a power of two, and the whole number of steps that covers the span.

    The noise's scale is ``scale`` spans. The grid is as fine as the sampler can then serve.
    """
    bits = min(_GRID_BITS, max(math.floor(math.log2(WIDEST / min(max(scale, 1), WIDEST))), 0))
    step = math.ldexp(1, math.frexp(check_positive(span, "the size of the bounds"))[1] - bits)
    return step, math.ceil(span / check_positive(step, "a step of the bounds"))


@dataclass(frozen=True)
class _Query:
    """The checked, public settings of a release.

    w is ``width`` steps of the size ``step``, and ``each`` is the ε of one step of change.
    """

    guarantee: Guarantee
    grouping: Grouping
    max_groups: int
    max_rows: int
    finding: float
    each: float
    step: float
    width: int
    rng: np.random.Generator

    @classmethod
    def check(
        cls,
        epsilon: float,
        max_groups: int,
        max_rows: int | None,
        grouping: Grouping,
        delta: float,
        split: Split,
        rng: Seed,
        span: float | None = None,
    ) -> _Query:
        """``span`` is w, or ``None`` for a count."""
        finding = measuring = epsilon = check_epsilon(epsilon)
        if max_rows is None:
            raise ValueError(
                "max_rows is required: only that many of a student's rows in a group are used. "
                "Choose it from public knowledge. Or first add up her rows, and pass max_rows=1."
            )
        max_groups = check_count(max_groups, "max_groups")
        max_rows = check_count(max_rows, "max_rows")
        delta = check_probability(delta, "delta", allow_zero=True)
        parts = split_epsilon(epsilon, split, ["finding", "measuring"])
        public = "the caps and any bounds"
        if grouping.listed is not None:
            max_groups, delta = min(max_groups, len(grouping.listed)), 0.0
            public = "the list of groups, the caps and any bounds"
        elif delta == 0 and epsilon < math.inf:
            raise ValueError(
                "with no domain, finding the groups needs a delta above 0, such as 1e-6. Or pass "
                "a public list as domain: a list taken from the log would give students away"
            )
        else:
            at_once = span is None and max_rows == 1  # Finding the groups also measures them.
            finding, measuring = (epsilon, epsilon) if at_once else parts.values()
            threshold(finding, delta, max_groups)
        rows = max_groups * max_rows
        step, width = (1.0, 1) if span is None else _grid(span, rows / measuring)
        check_noise(measuring, rows * width, "with these caps, the epsilon that measures must be")
        caps = f"each student counts in at most {counted(max_groups, 'group')}, "
        caps += f"with at most {counted(max_rows, 'row')} in each"
        guarantee = Guarantee(epsilon, delta, seeded=rng is not None, public=public, caps=caps)
        noise = finding, measuring / (rows * width), step, width
        return cls(guarantee, grouping, max_groups, max_rows, *noise, generator(rng))

    def read(
        self, log: Any, rules: Rules, measured: Measured | None = None, steps: Steps | None = None
    ) -> Log | Totals:
        """Take a log through the intake. An engine also caps it, and adds it up."""
        if not is_table(log):
            return read(log, rules, self.grouping, measured)
        caps = self.max_groups, self.max_rows
        return total_on_engine(log, rules, self.grouping, measured, caps, steps, self.rng)

    def find(self, records: Log | Totals, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a mask of the groups to show, and the noisy counts that found them, if any."""
        if self.grouping.listed is not None:
            return np.ones(len(records.labels), dtype=bool), np.empty(0)
        students, delta = records.students(pairs), self.guarantee.delta
        return discover(students, self.finding, delta, self.max_groups, self.rng)

    def sums(self, records: Log | Totals, pairs: np.ndarray) -> np.ndarray:
        """Return each group's sum in steps, over the rows that the caps keep."""
        if isinstance(records, Totals):
            return records.steps
        groups, values = records.cap_rows(pairs, self.max_rows, self.rng)
        return np.bincount(groups, self.round(values), len(records.labels))

    def points(
        self, records: Log | Totals, pairs: np.ndarray, bounds: tuple[float, float], steps: Steps
    ) -> np.ndarray:
        """Return the steps that each group earned and missed, over the rows that the caps keep."""
        if isinstance(records, Totals):
            return np.stack([records.steps, steps.scale * records.n_rows - records.steps], axis=1)
        groups, values = records.cap_rows(pairs, self.max_rows, self.rng)
        scale = steps.scale if steps.whole else None
        cells = sum_points(values, bounds, scale, groups, len(records.labels), rng=self.rng)
        return cells[:, [EARNED, MISSED]]

    def round(self, values: np.ndarray) -> np.ndarray:
        steps = values / self.step
        if self.each == math.inf:
            return steps
        below = np.floor(steps)
        return below + (self.rng.random(len(steps)) < steps - below)

    def add_noise(self, totals: np.ndarray) -> np.ndarray:
        return totals + geometric_noise(totals.shape, self.each, self.rng)

    def table(
        self,
        rows: np.ndarray,
        records: Log | Totals,
        shown: np.ndarray,
        guarantee: Guarantee,
        kind: str,
        confidence: float,
        value: Hashable = None,
        bounds: tuple[float, ...] = (),
    ) -> pd.DataFrame:
        index = self.grouping.index([records.labels[place] for place in np.flatnonzero(shown)])
        asked = {"kind": kind, "value": str(value), "bounds": list(map(float, bounds))}
        settings = {"max_rows": self.max_rows, "found": self.grouping.listed is None}
        return as_table(
            rows[shown], index, guarantee, **asked, **settings, confidence=float(confidence)
        )
