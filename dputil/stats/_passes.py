"""The private passes of a regression with an intercept. Start with :func:`fit`.

Each pass is a function of the rows, of what is already public, and of the ε that it may spend. It
looks at the rows only through ``_sums`` or ``_scales``, and returns what it has made public.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from dputil.stats import _columns, _correction, _rows, _scales, _sums
from dputil.stats._columns import Columns
from dputil.stats._correction import Correction, Sample
from dputil.stats._design import Design
from dputil.stats._errors import UNLIMITED, Estimates, Square, mixed_degrees, true_step

# Choosing a limit needs this ε × students. It gets at least the share of ε for a limit on rows, or
# on terms, and never more than the last.
_LIMIT_NEED, _ROWS_SHARE, _TERMS_SHARE, _MOST_FOR_LIMIT = 60, 0.025, 0.04, 0.1
# X'X gets the larger share of what is left, until ε × students passes this many squared limits.
_SQUARE_NEED, _SQUARE_SHARES = 15, (0.12, 0.55)
_LEAKY = 0.25  # It also gets the larger share if it would leak more than this into a coefficient.
# Each rough step has this share of ε, and a limit of so much for each column of the frame.
_ROUGH_SHARE, _ROUGH_LIMITS = 0.04, (1.5, 0.8)
# It is worth that only with so much ε × students in all, and so much for each entry of X'X.
_ROUGH_NEED, _ROUGH_NEED_EACH = 60, 3
# The spread's share of what is left. It needs the larger one with schools, and can have it where
# the noise is slight: where ε × √students is over so much for each coefficient.
_SPREAD_SHARE, _LARGER_SHARE, _SLIGHT = 0.1, 0.45, 100

# A group is set aside if its size is within so many deviations of the noise, provided that this is
# a small share of the students.
_HIDDEN_WITHIN, _HIDDEN_SHARE = 2.5, 0.05
# What a hidden coefficient is taken not to pass, in the outcome's units: as a gap between two
# groups, and as a slope for one deviation of a numeric predictor.
_LARGEST_GAP, _LARGEST_SLOPE = 3, 1.5
_PLAINLY = 3  # Outliers are reported if their marks pass this many deviations of the noise.


class Line(NamedTuple):
    """What is public once there is a rough line."""

    columns: Columns
    square: Square
    start: np.ndarray


def fit(
    design: Design, focus: np.ndarray, clip: bool, epsilon: float, rng: np.random.Generator
) -> Estimates:
    """Spend ``epsilon`` for each row. ``focus`` marks the slopes that get the least noise."""
    rows = design.rows()
    count, cost = _sums.count(rows, epsilon, rng)
    students, left = max(count, 1 / cost), epsilon - cost  # A smaller count is only noise.

    columns = _columns.from_bounds(design)
    if _columns.scale_cost(design, students, epsilon):
        columns, cost = _columns.measure(design, rows, students, epsilon, rng)
        left -= cost

    limit = most = _rows.largest_size(design, columns.predictors)
    sizes = np.minimum(np.abs(rows @ columns.predictors).sum(axis=1), most)
    if clip and columns.found("range").any():
        cost = limit_cost(students, _ROWS_SHARE, epsilon)
        limit, left = _scales.choose_limit(sizes, most, students, cost, rng), left - cost

    # Shrinking a row to the limit gives it this weight in X'X. The later passes must agree.
    weights = (limit / np.maximum(sizes, limit)) ** 2
    square, aside, cost = measure_square(design, rows, columns, limit, clip, students, left, rng)
    left -= cost
    weights[rows[:, :-1][:, aside].any(axis=1)] = 0
    sample = Sample(design, rows, weights, bool(limit < most or aside.any()), students)

    line = Line(columns.only(~aside), square.only(~aside), np.zeros(np.sum(~aside)))
    cost = _ROUGH_SHARE * epsilon
    if cost * students >= max(_ROUGH_NEED, _ROUGH_NEED_EACH * line.square.sums.size):
        for each in _ROUGH_LIMITS:
            line, left = rough_step(sample, line, each, cost, rng), left - cost

    found = finish(sample, line, ~aside, np.append(False, focus)[~aside], clip, epsilon, left, rng)
    return found._replace(students=max(count, 0))


def limit_cost(students: float, least_share: float, epsilon: float) -> float:
    """Return the ε for choosing one limit."""
    return float(np.clip(_LIMIT_NEED / students, least_share * epsilon, _MOST_FOR_LIMIT * epsilon))


def measure_square(
    design: Design,
    rows: np.ndarray,
    columns: Columns,
    limit: float,
    clip: bool,
    students: float,
    left: float,
    rng: np.random.Generator,
) -> tuple[Square, np.ndarray, float]:
    """Release X'X. Return it, the groups to set aside, and how much of what is ``left`` it took."""
    (least, most), x = _SQUARE_SHARES, rows @ columns.predictors
    need = _SQUARE_NEED * limit**2 / (students * left)
    share = float(np.clip(most * math.sqrt(need), least, most))
    square = Square(*_sums.release_square(x, limit, share * left, rng))
    aside = clip & hidden_groups(design, columns, square, students)
    if 2 * share <= most and square.only(~aside).leak().sum(axis=1).max() > _LEAKY:
        # Some mix of the columns holds few students, as with many categories. Measure again.
        again = Square(*_sums.release_square(x, limit, (most - share) * left, rng))
        square, share = square.pooled(again), most
    return square, aside, share * left


def hidden_groups(design: Design, columns: Columns, square: Square, students: float) -> np.ndarray:
    """Mark the categories that are too rare for X'X to show. Their noise would leak everywhere.

    Their members get no weight from here on, so the marks allow for them as for outliers.
    """
    hidden = np.zeros(len(columns.scales), dtype=bool)
    for j in 1 + np.flatnonzero(~design.numeric):
        member = np.zeros(len(hidden))  # The mix of columns that is 1 in the group, and else 0.
        member[[0, j]] = columns.scales[j].center, columns.scales[j].unit
        draws = np.outer(member, member) ** 2 * (2 - np.eye(len(hidden)))
        faint = _HIDDEN_WITHIN * math.sqrt(np.sum(draws * square.noise))
        hidden[j] = member @ square.sums @ member < faint < _HIDDEN_SHARE * students
    return hidden


def rough_step(
    sample: Sample, line: Line, each: float, epsilon: float, rng: np.random.Generator
) -> Line:
    """Move toward the least-squares line. The last step corrects whatever this clipping does."""
    terms = sample.terms(line.columns.predictors, residual_of(line.columns, line.start))
    totals = _sums.sums(terms * sample.weights[:, None], each * sample.design.blocks)
    return line._replace(start=line.start + line.square.inverse() @ totals.release(epsilon, rng)[0])


def residual_of(columns: Columns, coefficients: np.ndarray) -> np.ndarray:
    """Return the recipe for a student's residual."""
    return columns.outcome - columns.predictors @ coefficients


def finish(
    sample: Sample,
    line: Line,
    kept: np.ndarray,
    focus: np.ndarray,
    clip: bool,
    epsilon: float,
    left: float,
    rng: np.random.Generator,
) -> Estimates:
    """Spend what is ``left`` on the step to the final line, and the spread around that line."""
    design, (columns, square, start) = sample.design, line
    report, offset = _columns.own_units(design, columns)
    report, offset = report[kept], offset[kept]
    # The recipes for a student's effect on each coefficient, for each unit of her residual.
    effects, residual = columns.predictors @ square.inverse(), residual_of(columns, start)

    # Each sum serves one coefficient. The intercept's is taken at the mean student.
    aims = report.copy() if focus.any() else np.eye(len(start))
    aims[0] = np.append(1, np.clip(square.sums[0, 1:] / max(square.sums[0, 0], 1), -2, 2))
    emphasis = _correction.emphasis(focus)

    def along(mixes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each mix's effect with the length ``emphasis``, and what it was divided by."""
        lengths = np.linalg.norm(mixes @ square.inverse(), axis=1) / emphasis
        return effects @ mixes.T / lengths, lengths

    directions, lengths = along(aims)
    limit = _correction.no_limit(sample, directions, residual)
    # With no range found, as for a rare event, the outliers may be the point.
    if clip and columns.outcome_scale.found == "range":
        cost = limit_cost(sample.students, _TERMS_SHARE, epsilon)
        left -= cost
        limit = _correction.clipping_limit(sample, directions, residual, emphasis, cost, left, rng)

    slight = left * math.sqrt(sample.students) > _SLIGHT * len(start)
    for_spread = left * (_LARGER_SHARE if slight or design.schools is not None else _SPREAD_SHARE)
    sums = _correction.release(
        sample, directions, residual, limit, effects @ report.T, left - for_spread, rng
    )
    to_step = np.linalg.inv(aims) * lengths
    final = start + to_step @ sums.totals

    directions, lengths = along(report)
    around = residual_of(columns, final)
    limit = limit if limit.clips else _correction.no_limit(sample, directions, around)
    sampling = _correction.spread(sample, directions, around, limit, for_spread, rng) * lengths**2

    found = _with_errors(sample, line, sums, to_step, report, sampling)
    return _among_all(found._replace(values=report @ final + offset), kept)


def _with_errors(
    sample: Sample,
    line: Line,
    sums: Correction,
    to_step: np.ndarray,
    report: np.ndarray,
    sampling: np.ndarray,
) -> Estimates:
    """Return the last step, with its errors from sampling, the noise and the clipping."""
    design, (columns, square, start), inverse = sample.design, line, line.square.inverse()

    def worst(mixes: np.ndarray) -> np.ndarray:
        """Return the most that one student within the bounds could move each mix."""
        effects = columns.predictors @ inverse @ mixes.T
        return design.rows_together * _rows.worst_terms(
            design, effects, residual_of(columns, start)
        )

    def direct(mixes: np.ndarray) -> np.ndarray:
        from_sums = ((mixes @ to_step) ** 2).sum(axis=1) * sums.noise**2
        return from_sums + (worst(mixes) * sums.doubt) ** 2

    numeric, units = columns.found("range"), np.array([scale.unit for scale in columns.scales])
    plausible = np.abs(start) + np.where(numeric, _LARGEST_SLOPE, _LARGEST_GAP * units)
    largest = np.where(columns.found("nothing"), UNLIMITED, plausible**2)
    step, each = to_step @ sums.totals, np.eye(len(start))
    unsure = direct(each) + (worst(each) * sums.marks) ** 2
    squares, hidden = true_step(square, step, unsure, largest)
    noise = direct(report) + (report @ inverse) ** 2 @ square.noise @ squares
    noise[hidden] = math.inf
    if hidden[numeric].any():  # Untangling has mixed these with each other and the intercept.
        noise[numeric] = noise[0] = math.inf

    # Clipping also took from the sampling variance: at most twice the marks, in squares of the
    # worst move. In schools it may be more, since the outliers may all come together.
    together = 2 if design.schools is None else max(sums.marks, 2)
    sampling = (sampling + worst(report) ** 2 * sums.marks * together) * design.rows_apart
    degrees = max(sample.students / design.max_rows - len(step), 2)
    if design.schools is not None:
        degrees = design.listed_schools - 1
    bias = worst(report) * sums.marks
    outliers = sums.marks > _PLAINLY * sums.doubt and (2 * bias > np.sqrt(sampling + noise)).any()
    mixed = mixed_degrees(sampling, noise, degrees)
    return Estimates(report @ step, sampling, noise, mixed, sample.students, bias, bool(outliers))


def _among_all(found: Estimates, kept: np.ndarray) -> Estimates:
    """Put back the groups that were set aside, each as a 0 with an infinite variance."""

    def filled(values: np.ndarray, filler: float) -> np.ndarray:
        every = np.full(len(kept), filler, dtype=float)
        every[kept] = values
        return every

    return found._replace(
        values=filled(found.values, 0),
        sampling=filled(found.sampling, 0),
        noise=filled(found.noise, math.inf),
        degrees=filled(found.degrees, 1),
        bias=filled(found.bias, 0),
    )
