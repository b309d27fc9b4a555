"""Odds ratios, ε-private for adding or removing one student, or one row if none is named.

The schema is public. The number of students, and which values are missing, are not. The fit makes
up to three releases, each with whole-number noise:

1. *The number of students*, which has sensitivity 1. It sets how fine a grid the numbers get, so it
   is skipped if all the predictors are categories.
2. *A table* of the predictors by the outcome. A student is in one cell, which depends on her own
   row and her own dice alone (see ``_grid``). For any throw of the dice the table has sensitivity
   1, so it is private on average over them too. It gives a rough fit, and the curvature.
3. *The gradient* at that fit, which corrects it. A student adds her standardized predictors times
   her residual. That row is held to a limit, which is the sensitivity (see ``_sums``). The fit,
   the standardizing, the limit and the levels left out all come from the noisy table alone.

A small table of categories needs no correction, and gets the whole ε. The schema alone decides
that. The shares add up to ε either way, so the whole is ε-private by sequential composition. With
``max_rows=k`` they add up to ε/k, and group privacy gives ε. The rest is post-processing.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import expit

from dputil.core.checks import check_epsilon, check_limit, check_probability
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted, admit
from dputil.core.interval import COLUMNS, around, geometric_variance
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.core.schema import Schema, check_cells, split_schema
from dputil.stats import _sums
from dputil.stats._grid import NUMBER, Grid, design, first_columns
from dputil.stats._odds import Correction, Table, Terms, choose_terms, exact_estimates

MAX_CELLS = 200_000
MAX_COLUMNS = 50
_COUNT_SHARE, _GRADIENT_SHARE = 0.02, 0.6
_FEWEST_POINTS, _WANTED_POINTS, _MOST_POINTS = 3, 6, 24  # On the grid of one number.
_STUDENTS_PER_CELL = 10  # At ε = 1. More cells follow a curve better, and add more noise.
_SMALL_TABLE = 20  # Cells for each squared predictor, below which a table beats a gradient.
_BATCH = 50_000


@stored_as("stats.Logistic")
@dataclass(frozen=True, eq=False, repr=False)
class Logistic(Private):
    """A fitted logistic regression. Print it for a table, with its ``guarantee``.

    Attributes
    ----------
    coefficients : DataFrame
        The log odds ratios, named as statsmodels' formulas name them, with the columns
        ``estimate``, ``low`` and ``high``. Where nothing is known they are NaN, −∞ and ∞.
    students : float
        The noisy number of complete rows.
    outcome : str
        The event whose odds these are.
    confidence : float
        The level of each interval.
    """

    coefficients: pd.DataFrame
    students: float
    outcome: str
    confidence: float

    @property
    def odds_ratios(self) -> pd.DataFrame:
        """The coefficients as odds ratios. A number's is for one more of its units.

        ``Intercept`` is no ratio: it is the odds at each first category, with each number at 0.
        """
        with np.errstate(over="ignore"):
            return attach(pd.DataFrame(self.coefficients).apply(np.exp), self.guarantee)

    def __repr__(self) -> str:
        table = self.odds_ratios.to_string(float_format="{:.4g}".format)
        notes = [str(self.guarantee)]
        if lost := ", ".join(self.coefficients.index[self.coefficients["estimate"].isna()]):
            exact = self.guarantee is not None and self.guarantee.epsilon == math.inf
            cause = "The data says nothing" if exact else "The noise leaves nothing"
            advice = "Plan for fewer predictors, merged categories or tighter bounds."
            notes.insert(0, f"{cause} about: {lost}. {advice}")
        heading = f"Odds ratios for {self.outcome}, with {100 * self.confidence:g}% intervals"
        return "\n".join([heading, table, *(textwrap.fill(note, 72) for note in notes)])


def logistic(
    frame: pd.DataFrame,
    outcome: str,
    columns: Schema,
    epsilon: float = 1.0,
    *,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> Logistic:
    """Fit a logistic regression, with intervals that allow for sampling and for the noise.

    It is ε-private for adding or removing one student. The intervals are approximate, and take
    students to be independent: they don't allow for schools. The noise grows with the number of
    combinations of the predictors, and with the width of the bounds, so choose few and tight ones.

    A level with too few students of either outcome to stand out from the noise gets no estimate,
    and its students are left out of the fit. A number whose spread is lost in the noise can hide
    every estimate, since the others can't be adjusted for it. Predictors that separate the two
    outcomes, or do so within the noise, get no estimate either.

    Parameters
    ----------
    frame : DataFrame
        One row for each student. A row that lacks a value is left out.
    outcome : str
        The column to explain. Its schema lists two values. The event is the larger of two numbers,
        and otherwise the second value.
    columns : dict
        The public schema: a tuple of bounds or a list of categories for each column. All but the
        outcome are predictors. Each category is compared with the first of its list, so put a
        large group first.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` gives the result of statsmodels' ``Logit``.
    confidence : float
        The level of each interval.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the fit is to rows,
        and the intervals allow for a student's rows being all alike.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> pupils = pd.DataFrame({"job": ["no"] * 4 + ["yes"] * 4, "left": [0, 0, 0, 1, 0, 0, 1, 1]})
    >>> fit = logistic(pupils, "left", {"left": [0, 1], "job": ["no", "yes"]}, math.inf)
    >>> fit.odds_ratios["estimate"].round(3).to_dict()
    {'Intercept': 0.333, 'job[T.yes]': 3.0}
    """
    epsilon, confidence = check_epsilon(epsilon), check_probability(confidence, "confidence")
    bounds, categories = split_schema(columns)
    if not isinstance(outcome, str):
        raise ValueError("outcome must be the name of one column")
    if len(categories.get(outcome, [])) != 2:
        raise ValueError(f"columns must list the outcome's two values, as in {outcome!r}: [0, 1]")
    if all(isinstance(value, Real) for value in categories[outcome]):
        categories[outcome] = sorted(categories[outcome])
    predictors = [name for name in columns if name != outcome]
    names, to_units = _coefficients(predictors, bounds, categories)
    levels = [len(categories[name]) if name in categories else NUMBER for name in predictors]
    check_limit(first_columns(levels)[-1], MAX_COLUMNS, "levels and numbers", "merge categories")
    check_cells([2, *Grid(levels, _FEWEST_POINTS).shape], MAX_CELLS)

    source, rules = generator(rng), Rules(student, unlisted, outside, max_rows)
    records = admit(frame, bounds, categories, rules, source, missing="drop")
    k = records.max_rows
    _sums.check_share(epsilon / k, _COUNT_SHARE)
    own = Guarantee(epsilon, seeded=rng is not None, public="the bounds and categories")
    guarantee = records.charge(ledger, "stats.logistic", own)

    y = records[outcome]
    values = [
        np.interp(records[name], bounds[name], (-1, 1)) if name in bounds else records[name]
        for name in predictors
    ]
    if epsilon == math.inf:
        x, students = design(values, levels), float(len(y))
        terms = choose_terms(levels, x.T @ np.eye(2)[y], np.zeros(x.shape[1]))
    else:
        table, terms, correction, students = measure(values, y, levels, epsilon / k, source)
    # Only the intercept's row mixes others in, so a row that is NaN must not spread to the rest.
    contrasts = to_units @ np.nan_to_num(terms.contrasts) + 0 * terms.contrasts
    if not terms.fitted[0]:
        found = np.full(len(names), np.nan), np.full(len(names), np.nan)
    elif epsilon == math.inf:
        x = _fitted(x, terms)
        found = exact_estimates(x, y, contrasts, k, confidence)
    else:
        found = table.estimates(contrasts, correction, k, confidence)
    ends = around(*found)
    ends[np.isnan(ends).any(axis=1)] = np.nan, -np.inf, np.inf
    coefficients = attach(pd.DataFrame(ends, names, COLUMNS), guarantee)
    event = f"{outcome} = {categories[outcome][1]}"
    return attach(Logistic(coefficients, students, event, confidence), guarantee)


def measure(
    values: Sequence[np.ndarray],
    y: np.ndarray,
    levels: Sequence[int],
    epsilon: float,
    rng: np.random.Generator,
) -> tuple[Table, Terms, Correction | None, float]:
    """Make the three releases. With noise, nothing else touches the records."""
    grid, for_table = Grid(levels, _FEWEST_POINTS), epsilon
    if NUMBER in levels:
        count = add_geometric(len(y), _COUNT_SHARE * epsilon, rng)
        grid = _grid_for(levels, float(count) * epsilon)
        for_table -= _COUNT_SHARE * epsilon
    cells = 2 * math.prod(grid.shape)
    corrected = NUMBER in levels or cells > _SMALL_TABLE * (len(levels) + 1) ** 2
    if corrected:
        for_table -= _GRADIENT_SHARE * epsilon

    exact = np.bincount(2 * grid.cells(values, rng) + y, minlength=cells)
    counts = grid.students(add_geometric(exact, for_table, rng).reshape(-1, 2))
    x, variance = grid.design(), geometric_variance(for_table)
    # One cell's noise is added for its long tail, which matters where a level has few cells.
    blur = math.sqrt(variance) * (1 + np.linalg.norm(x, axis=0))
    terms = choose_terms(levels, x.T @ counts, blur)
    table, correction = Table(grid, _fitted(x, terms), terms.numeric, counts, variance), None

    if corrected and terms.fitted[0]:
        theta = table.rough_fit()
        scale = table.standardizer(theta)
        limit = np.max(np.abs(table.x @ scale).sum(axis=1) * expit(np.abs(table.x @ theta)))
        limit, whole = max(limit, 1), np.zeros((1, len(theta)), dtype=np.int64)
        for start in range(0, len(y), _BATCH):
            part = slice(start, start + _BATCH)
            rows = _fitted(design([column[part] for column in values], levels), terms)
            whole += _sums.sums(
                (rows @ scale) * (y[part] - expit(rows @ theta))[:, None], limit
            ).rows
        totals = _sums.Totals(whole, _sums.STEPS, limit / _sums.STEPS)
        noisy, noise = totals.release(_GRADIENT_SHARE * epsilon, rng)
        back = np.linalg.inv(scale)
        correction = Correction(theta, noisy @ back, noise**2 * back.T @ back)
    return table, terms, correction, max(float(counts.sum()), 0.0)


def _fitted(x: np.ndarray, terms: Terms) -> np.ndarray:
    """Return the fitted columns, with zeros in the rows of rare levels."""
    kept = x[:, terms.fitted]
    kept[x[:, terms.rare].any(axis=1)] = 0
    return kept


def _grid_for(levels: Sequence[int], strength: float) -> Grid:
    """Return the finest grid that the students can fill, given their noisy number times ε."""
    cells = np.array([max(strength, 0) / _STUDENTS_PER_CELL, MAX_CELLS])
    filled, allowed = (cells / math.prod([2, *filter(None, levels)])) ** (1 / levels.count(NUMBER))
    points = min(max(filled, _WANTED_POINTS), allowed, _MOST_POINTS)
    return Grid(levels, max(int(points), _FEWEST_POINTS))


def _coefficients(
    predictors: list[str], bounds: dict[str, tuple[float, float]], categories: dict[str, list]
) -> tuple[list[str], np.ndarray]:
    """Return the coefficients' names, and the matrix that takes them from [−1, 1] to true units."""
    if not predictors:
        raise ValueError("columns must name at least one predictor besides the outcome")
    names, ends = ["Intercept"], [(-1.0, 1.0)]
    for name in predictors:
        own = [name] if name in bounds else [f"{name}[T.{level}]" for level in categories[name][1:]]
        lower, upper = bounds.get(name, (-1.0, 1.0))
        if not own:
            raise ValueError(f"columns[{name!r}] must list two categories or more")
        if not 1e-50 < upper - lower < 1e50:  # Or a variance would not fit in a float.
            raise ValueError(f"the bounds of {name!r} must be between 1e-50 and 1e50 apart")
        names, ends = names + own, ends + [(lower, upper)] * len(own)
    if len(set(names)) < len(names):
        raise ValueError(f"two coefficients would share a name: rename a column among {names[1:]}")
    lowers, uppers = np.transpose(ends)
    matrix = np.diag(2 / (uppers - lowers))
    matrix[0] -= (uppers + lowers) / (uppers - lowers)
    return names, matrix
