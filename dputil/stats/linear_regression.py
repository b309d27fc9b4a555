"""Linear regression, ε-private for adding or removing one student, or one row if none is named.

The schema is public. The number of students, each school's size and which values are missing are
not. The fit makes these passes over the students:

1. count them;
2. center and scale the columns, and take out their rough correlations (``_columns``);
3. choose a limit on the size of a student's predictors, and release X'X (``_passes``);
4. take two rough steps toward the line;
5. choose a limit on a student's residual from that line, times her predictors (``_correction``);
6. release the sums of those clipped terms, which correct the line, and a bound on what was clipped;
7. release their spread, between students or between schools, for the sampling error.

A small study skips 2 and 4. School effects need only 1, X'X with X'y, and 6 with 7
(``_school_effects``). Each choice is an exponential mechanism, proved in ``_ranges``. Each release
adds whole-number noise to bounded sums, proved in ``_sums``. Whatever a pass needs beyond the
schema, its own share of ε included, comes from the results of earlier passes. So a list of results
fixes every share, and its privacy loss is at most their sum. That sum is ε on every path, so the
whole is ε-private for one row. With ``max_rows=k`` the sum is ε/k, and a pass costs a student k
times its share: by group privacy, or because it spends that much on her rows as one. The intervals
are post-processing (``_errors``).
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from dputil.core.checks import check_epsilon, check_probability
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted
from dputil.core.ledger import Ledger
from dputil.core.randomness import Seed, generator
from dputil.core.schema import Schema
from dputil.stats import _passes, _school_effects
from dputil.stats._design import Design, read_design
from dputil.stats._errors import Estimates
from dputil.stats._sums import SMALLEST_SHARE, check_share
from dputil.stats.regression_table import Regression, tabulate


def regression(
    frame: pd.DataFrame,
    outcome: str,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    school: str | None = None,
    school_effects: bool = False,
    focus: str | Sequence[str] = (),
    clip: bool = True,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> Regression:
    """Fit a linear regression, with intervals that allow for sampling and for the noise.

    It is ε-private for adding or removing one student. The standard errors allow for unequal
    variances. A coefficient that the noise has hidden gets the interval from −∞ to ∞. The
    others' intervals take a hidden gap between groups to be within about 3 standard deviations of
    the outcome, and a hidden slope within 1.5 for one of its predictor. A hidden numeric predictor
    whose spread could not be found might be a copy of any other, so it hides them all.

    The guarantee holds for any data, and the error rates are approximate. The intervals are for the
    least-squares line of everyone, outliers included. Noise can hide a few far outliers, so the
    intervals leave room for them anywhere within the bounds. Loose bounds therefore cost width.

    Pass the values as they are. Subtracting a true mean first, even a school's, or dividing by a
    true standard deviation lets one student change every row. That voids the guarantee, and can't
    be detected here.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A row that lacks a value is left out.
    outcome : str
        The column to explain. Its schema gives bounds, or lists numbers such as ``[0, 1]``. Of two
        categories that are not numbers, the second counts as 1.
    columns : dict
        The public schema: a tuple of bounds or a list of categories for each column. All but the
        outcome and the school are predictors. Each category is compared with the first of its
        list, so put a large group first.
    epsilon : float
        The privacy loss of the whole call. With ``math.inf`` the result is that of statsmodels'
        ``OLS`` with ``use_t=True`` and ``cov_type="HC1"``, or ``"cluster"`` given a school or
        ``max_rows``.
    school : str, optional
        The column by which errors are clustered. In ``columns``, list the schools of the study's
        plan, even any with no students. Never take the list from the records: its length sets the
        degrees of freedom, so the intervals show it. The intervals need 20 or more, and a
        useful width often needs many more.
    school_effects : bool
        Give each school an intercept of its own. These are not released. Nobody is clipped, so the
        noise is set by the bounds, and a numeric predictor is costly.
    focus : str or list of str, optional
        The predictors that the study is about. They get less noise, and the others get more.
    clip : bool
        Whether extreme residuals and predictors may be clipped, where that saves noise. The
        intervals allow for it. ``False`` clips nobody, as with school effects: that is usually
        wider, and can be narrower if there are many outliers. Decide before you look at the
        records: a choice made from them is not private.
    confidence : float
        The level of the intervals.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows=k`` the line is fitted
        to rows, as for growth over k years, and the errors are clustered by student. With
        ``school`` too, the variance between schools is multiplied by k, even with no noise, which
        allows for a student's rows being all alike, and in different schools.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> pupils = pd.DataFrame({"hours": [0, 1, 2, 3, 4], "score": [40, 60, 50, 80, 70]})
    >>> fit = regression(pupils, "score", {"score": (0, 100), "hours": (0, 4)}, math.inf)
    >>> fit.coefficients["estimate"].round(6).to_dict()
    {'Intercept': 44.0, 'hours': 8.0}
    """
    epsilon, confidence = check_epsilon(epsilon), check_probability(confidence, "confidence")
    source, rules = generator(rng), Rules(student, unlisted, outside, max_rows)
    for_one_row = epsilon / (rules.max_rows or 1)
    check_share(for_one_row, SMALLEST_SHARE)
    design, records = read_design(frame, outcome, columns, school, rules, source)
    if not isinstance(school_effects, bool):
        raise ValueError("school_effects must be True or False: name the column in school=")
    if school_effects and (school is None or not design.names):
        raise ValueError("school_effects needs school=, and at least one predictor")
    if not isinstance(clip, bool):
        raise ValueError(f"clip must be True or False, not {clip!r}")
    focused = [focus] if isinstance(focus, str) else list(focus)
    if unknown := [name for name in focused if name not in design.sources]:
        raise ValueError(f"focus must name predictors, and {unknown[0]!r} is not one")
    own = Guarantee(epsilon, seeded=rng is not None, public="the bounds and categories")
    guarantee = records.charge(ledger, "stats.regression", own)

    marked = np.array([name in focused for name in design.sources], dtype=bool)
    if epsilon == math.inf:
        estimates = _least_squares(design, school_effects)
    elif school_effects:
        estimates = _school_effects.fit(design, marked, for_one_row, source)
    else:
        estimates = _passes.fit(design, marked, clip, for_one_row, source)
    names = design.names if school_effects else ["Intercept", *design.names]
    asked = outcome, school, school_effects, confidence
    return tabulate(estimates, names, *asked, guarantee, by_student=design.owners is not None)


def _least_squares(design: Design, within: bool) -> Estimates:
    """Fit with no noise, and no clipping but to the bounds."""
    lower, upper = design.y_bounds
    x, y, n = design.x, design.y * (upper - lower), len(design.y)
    report, offset = np.diag(1 / design.width), np.zeros(x.shape[1])
    clusters = design.owners if design.schools is None else design.schools
    count = 0 if clusters is None else len(np.unique(clusters))
    if within:
        both = pd.DataFrame(np.column_stack([x, y]))
        centered = (both - both.groupby(design.schools).transform("mean")).to_numpy()
        x, y = centered[:, :-1], centered[:, -1]
    else:
        x, offset = np.column_stack([np.ones(n), x]), np.append(lower, offset)
        report = np.diag(np.append(1, 1 / design.width))
        report[0, 1:] = -design.lower / design.width

    solver = np.linalg.pinv(x, rcond=1e-10)
    coefficients, known = solver @ y, solver @ x
    terms = (report @ solver).T * (y - x @ coefficients)[:, None]
    degrees = n - round(np.trace(known)) - within * count
    factor = n / max(degrees, 1)
    if clusters is not None:
        terms = pd.DataFrame(terms).groupby(clusters).sum().to_numpy()
        factor = (n - 1) / max(degrees, 1) * count / max(count - 1, 1)
        degrees = count - 1 if degrees > 0 else 0
    variance = design.rows_apart * factor * (terms**2).sum(axis=0)
    # An empty category, or a column that the others determine, has no coefficient.
    unknown = np.abs(report @ known - report).max(axis=1) > 1e-6 * np.abs(report).max(axis=1)
    variance[unknown | (degrees < 1)] = math.inf
    values = report @ coefficients + offset
    return Estimates(
        values, variance, 0 * values, np.full(len(values), max(degrees, 1)), n, 0 * values
    )
