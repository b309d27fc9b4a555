"""A retention curve from one noisy table, ε-private for adding or removing one student.

The periods and the groups are public. The table counts students by their group, the last period
in which they were seen, and whether they left in it. A student with one row adds 1 to one cell,
however long she stayed, so the table has sensitivity 1. Geometric noise for the whole ε in every
cell, even an empty one, makes it ε-private. With k rows for each student, the sensitivity is k.

The rest is post-processing: the Kaplan-Meier estimate from the noisy counts, the nearest curve that
never rises, and a band from simulating both the students and the noise.
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression

from dputil.core.checks import check_epsilon, check_limit, check_probability, shown
from dputil.core.guarantee import Guarantee
from dputil.core.inputs import check_frame, column_of, stop_at
from dputil.core.intake import Reader, Records, Rules, Unlisted
from dputil.core.interval import around, geometric_variance, standard_errors
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric, check_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.schema import Schema, check_cells, check_domains, split_schema
from dputil.core.spelling import distinct, spell
from dputil.stats._groups import CLEAR_OF_ZERO, By, Groups, used_columns

MAX_PERIODS, MAX_CELLS, MAX_CONFIDENCE = 1_000, 20_000, 0.99
SIMULATIONS = 1_000
UNSEEN_LEAVERS = 2
"""A standard error of this many students is added to the band's: a week in which nobody left does
not show that nobody would."""


def survival(
    frame: pd.DataFrame,
    time: str,
    event: str,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    by: By = None,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> pd.DataFrame:
    """Release the share of students who remain after each period, for each group, for ε in all.

    It is ε-private for adding or removing one student. Like any Kaplan-Meier curve, it assumes
    that a student whose record ends early was as likely to leave later as those still followed.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A missing value counts as unlisted, and so stops the call: a
        student with no date of leaving has probably stayed, and must not be left out.
    time : str
        The column with the period in which she left, or else the last one that she was seen to
        complete. A student who was still there after the last listed period gets that period, and
        an ``event`` of 0.
    event : str
        The column that is 1 if she left, and 0 if her record just ends (she is *censored*).
    columns : dict
        The public list of periods in their order, such as ``range(40)``; ``[0, 1]`` or
        ``["no", "yes"]`` for the event; and the categories of each column in ``by``. Every period
        adds noise, so prefer weeks to days.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` gives the Kaplan-Meier estimate.
    by : str or list of str, optional
        The columns that make the groups.
    confidence : float
        The chance that a group's band holds its whole curve, at most 0.99.
    student, unlisted, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the curve is of
        rows, and the band allows for a student's rows being all alike. ``unlisted="drop"`` keeps
        a student whose number or date is after the last period, as one who stayed to the end.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Returns
    -------
    DataFrame
        ``estimate``, ``low`` and ``high`` for each group and period, with a ``guarantee`` and
        ``save``. None of them ever rises. The band is for the population's curve, and counts the
        noise and the sampling of independent students. Once so few are still followed that they
        may be only noise, the estimate is NaN and ``low`` is 0.

    Examples
    --------
    >>> course = pd.DataFrame({"week": [1, 2, 3, 3, 3], "left": [1, 0, 1, 0, 0]})
    >>> curve = survival(course, "week", "left", {"week": [1, 2, 3], "left": [0, 1]}, math.inf)
    >>> curve["estimate"].round(2).tolist()
    [0.8, 0.8, 0.53]
    """
    epsilon = check_epsilon(epsilon)
    if check_probability(confidence, "confidence") > MAX_CONFIDENCE:
        raise ValueError(f"confidence must be at most {MAX_CONFIDENCE} for a simulated band")
    used = check_domains(used_columns(columns, [time, event], by), lambda listed, _: listed)
    _, categories = split_schema(used)
    periods, leaving = _check_periods(time, categories[time]), _leaving(event, categories[event])
    groups = Groups.of(by, categories)
    shape = (groups.count, len(periods), 2)
    check_cells(shape, MAX_CELLS)
    source, rules = generator(rng), Rules(student, unlisted, max_rows=max_rows)
    records = _read(frame, time, event, categories, rules, source)
    k = records.max_rows
    check_noise(epsilon, k)
    own = Guarantee(epsilon, seeded=rng is not None, public="the periods and the categories")
    guarantee = records.charge(ledger, f"stats.survival of {event} by {time}", own)

    left = (records[event] == leaving).astype(np.intp)
    cells = np.ravel_multi_index((groups.places(records), records[time], left), shape)
    exact = np.bincount(cells, minlength=math.prod(shape)).reshape(shape)
    noisy = add_geometric(exact, epsilon, source, k)
    curves = [read_curve(table, epsilon / k, k, confidence) for table in noisy]
    return attach(groups.table(curves, periods), guarantee)


def _check_periods(name: str, listed: list[Any]) -> pd.Index:
    check_limit(len(listed), MAX_PERIODS, "periods", "use longer ones, such as weeks")
    spelled = pd.Index([spell(period) for period in listed])
    words = spelled.inferred_type in ("string", "mixed", "mixed-integer")  # They have no order.
    if not (words or spelled.is_monotonic_increasing):
        raise ValueError(f"columns[{name!r}] must list the periods from first to last")
    return pd.Index(listed, name=name)


def _read(
    frame: pd.DataFrame,
    time: str,
    event: str,
    categories: dict[str, list[Any]],
    rules: Rules,
    rng: np.random.Generator,
) -> Records:
    """Admit the rows, each by itself, but don't drop a student for staying past the last period."""
    reader, listed = Reader(len(check_frame(frame)), rules), categories[time]
    owners, column, what = (
        reader.identify(frame, "frame"),
        column_of(frame, time),
        f"column {time!r}",
    )
    periods = Reader(len(frame), Rules(unlisted="drop")).codes(column, listed, what)
    if rules.unlisted == "stop":
        advice = (
            "Give a student who was still there after the last listed period that period, and mark "
            "her as not having left. unlisted='drop' does so for a later number or date, but it "
            "leaves out any other such row, and a curve without its stayers falls too fast"
        )
        stop_at(periods < 0, what, "a value that is missing or not in the public list", advice)
    read = {
        name: reader.codes(column_of(frame, name), values, f"column {name!r}", "stop")
        for name, values in categories.items()
        if name != time
    }
    rows, written = distinct(column)
    later = np.array([_is_later(value, listed[-1]) for value in written], dtype=bool)[rows]
    later &= periods < 0
    periods[later], read[event][later] = len(listed) - 1, 1 - _leaving(event, categories[event])
    reader.unlisted(periods < 0, what)
    return reader.records(read | {time: periods}, owners, [], rng)


def _is_later(value: Any, last: Any) -> bool:
    value, last = spell(value), spell(last)
    try:
        return not isinstance(last, str) and bool(value > last)
    except TypeError:  # A word or a missing value has no place among numbers or dates.
        return False


def _leaving(name: str, listed: list[Any]) -> int:
    """Return the place of the value that means "left". Their order does not say which it is."""
    spelled = [spell(value) for value in listed]
    for no, yes in (0, 1), ("no", "yes"):
        if spelled in ([no, yes], [yes, no]):
            return spelled.index(yes)
    raise ValueError(
        f"columns[{name!r}] must be [0, 1] or ['no', 'yes'], not {shown(listed)}: make a column "
        "that is 1 for a student who left, and 0 for any other"
    )


# From here on all is post-processing: no function below sees anything but the noisy table.


def _at_risk(table: np.ndarray) -> np.ndarray:
    """Count the students who began each period: those last seen in it, or in a later one."""
    return np.flip(np.flip(table.sum(axis=-1), -1).cumsum(axis=-1), -1)


def read_curve(table: np.ndarray, epsilon: float, rows: int, confidence: float) -> np.ndarray:
    """Return (estimate, low, high) for each period, from its noisy counts of (censored, left).

    ``epsilon`` is that of the noise in one cell, and ``rows`` the most that a student has.
    """
    at_risk, cells = _at_risk(table), 2 * np.arange(len(table), 0, -1)
    clear = at_risk > CLEAR_OF_ZERO * np.sqrt(cells * geometric_variance(epsilon))
    known = int(np.logical_and.accumulate(clear).sum())
    found = np.tile([np.nan, 0.0, 1.0], (len(table), 1))
    if known:
        # Negative counts stay in. Raising each to zero would add leavers in every period.
        raw = np.cumprod(1 - table[:known, 1] / at_risk[:known])
        curve = isotonic_regression(raw, increasing=False).x.clip(0, 1)
        margin = _margin(curve, at_risk[:known], len(table), epsilon, rows, confidence)
        found[:known] = around(curve, margin).clip(0, 1)
        if epsilon == math.inf and curve[-1] == 0:  # Everyone has left.
            found[known:, 0] = 0
    # The true curve never rises, so a limit in one period is also a limit in others.
    found[:, 2] = np.minimum.accumulate(found[:, 2])
    found[::-1, 1] = np.maximum.accumulate(found[::-1, 1])
    return found


def _margin(
    curve: np.ndarray,
    at_risk: np.ndarray,
    periods: int,
    epsilon: float,
    rows: int,
    confidence: float,
) -> np.ndarray:
    """Imagine many studies like this one, and return margins that hold most of their curves whole.

    The seed is fixed, so that one table always gives one band. These draws protect nobody.
    """
    rng, known = np.random.default_rng(0), len(curve)
    before = np.r_[1, curve[:-1]]
    hazard = 1 - np.divide(curve, before, out=np.zeros(known), where=before > 0)
    students = np.ceil(at_risk / rows).astype(np.int64)
    left = at_risk * rng.binomial(students, hazard, (SIMULATIONS, known)) / students
    noise = add_geometric(np.zeros((SIMULATIONS, periods, 2), dtype=np.int64), epsilon, rng)
    shares = (left + noise[:, :known, 1]) / np.maximum(at_risk + _at_risk(noise)[:, :known], 1)
    errors = np.cumprod(1 - shares, axis=1) - curve
    unseen = UNSEEN_LEAVERS * np.maximum.accumulate(before / students)
    spread = np.maximum(np.sqrt(np.mean(errors**2, axis=0)), 1e-12)
    multiple = np.quantile(np.max(abs(errors) / spread, axis=1), confidence)
    return max(multiple, standard_errors(confidence)) * np.hypot(spread, unseen)
