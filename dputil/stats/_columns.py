"""The first passes of a regression: recipes for columns that are centered, alike in size, and
nearly uncorrelated. Noise does the least harm to such columns.

A poor recipe costs width and no privacy, since each later pass enforces its own limit.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from dputil.stats import _scales, _sums
from dputil.stats._design import Design
from dputil.stats._scales import Scale

# Shares of the whole ε.
_SCALES_SHARE = 0.25  # At most, for all the numeric columns together.
_GROUPS_SHARE = 0.02
_UNTANGLE_SHARE = 0.025  # For each numeric predictor, up to two.

# What choosing one scale needs, as its ε times the number of students.
_AMPLE, _TOO_LITTLE = 100, 55
_FOR_GROUPS = 20  # The same, for each yes-or-no column whose share is measured.

# These become −1 or 1, and 0 or 2. Centering would give a student a number in every category.
_YES_OR_NO, _ONE_OF_SEVERAL = Scale(0.5, 0.5, "ends"), Scale(0, 0.5, "ends")
_RAREST = 0.02  # No group is scaled as if it held a smaller share of the students.
_CLIPPED_VARIANCE = 0.7  # What is left of a variance of 1 when the rough pass has clipped the rows.


class Columns(NamedTuple):
    """Public recipes, in the sense of ``_rows``. The first predictor is the constant 1."""

    predictors: np.ndarray
    outcome: np.ndarray
    scales: list[Scale]  # Of the predictors.
    outcome_scale: Scale

    def found(self, what: str) -> np.ndarray:
        """Mark the predictors for which a ``"range"`` was found, or just the two ``"ends"``."""
        return np.array([scale.found == what for scale in self.scales])

    def only(self, kept: np.ndarray) -> Columns:
        """Return the recipes of the ``kept`` predictors."""
        scales = [self.scales[j] for j in np.flatnonzero(kept)]
        return self._replace(predictors=self.predictors[:, kept], scales=scales)


def from_bounds(design: Design) -> Columns:
    """Return recipes that use only the schema."""
    scales = [Scale(0, 1, "ends")]
    for name, numeric in zip(design.sources, design.numeric, strict=True):
        listed = _YES_OR_NO if design.sources.count(name) == 1 else _ONE_OF_SEVERAL
        scales.append(Scale() if numeric else listed)
    return _from_scales([*scales, Scale()])


def scale_cost(design: Design, students: float, epsilon: float) -> float:
    """Return the ε for one column's scale, or 0 if there are too few students to choose it well."""
    most = _SCALES_SHARE * epsilon / (design.numeric.sum() + 1)
    cost = min(max(_AMPLE / students, _sums.SMALLEST_SHARE * epsilon), most)
    return float(cost) if cost * students >= _TOO_LITTLE else 0


def measure(
    design: Design, rows: np.ndarray, students: float, epsilon: float, rng: np.random.Generator
) -> tuple[Columns, float]:
    """Return recipes that suit the students, and the part of the whole ``epsilon`` that it took."""
    scales, cost = [*from_bounds(design).scales, Scale()], scale_cost(design, students, epsilon)
    numeric = np.flatnonzero([False, *design.numeric, True])
    for j in numeric:
        scales[j] = _scales.choose_scale(rows[:, j], students, cost, rng)
    spent = cost * len(numeric)

    groups = [j for j, scale in enumerate(scales[:-1]) if scale == _YES_OR_NO]
    cost = _GROUPS_SHARE * epsilon
    if groups and cost * students >= _FOR_GROUPS * len(groups):
        sizes, noise = _sums.sums(rows[:, groups], len(groups)).release(cost, rng)
        shares = (sizes.clip(0, students) + noise / 2) / (students + noise)  # In doubt, a half.
        for j, share in zip(groups, shares, strict=True):
            scales[j] = _group_scale(share)
        spent += cost

    columns = _from_scales(scales)
    if count := columns.found("range").sum():
        cost = _UNTANGLE_SHARE * min(count, 2) * epsilon
        columns, spent = _untangle(columns, rows, students, cost, rng), spent + cost
    return columns, spent


def _group_scale(share: float) -> Scale:
    """Stretch a rare group's column, but only halfway to a variance of 1, on a log scale.

    Stretching makes the noise matter less to this column, and calls for more noise in all of them.
    """
    share = min(max(share, _RAREST), 1 - _RAREST)
    deviation = math.sqrt(share * (1 - share))
    return Scale(share, math.sqrt(0.5 * deviation), "ends")


def _from_scales(scales: list[Scale]) -> Columns:
    """Return the recipes for (value − center) / unit. The last scale is the outcome's."""
    recipes = np.diag([1 / scale.unit for scale in scales])
    recipes[0] -= [scale.center / scale.unit for scale in scales]
    return Columns(recipes[:, :-1], recipes[:, -1], scales[:-1], scales[-1])


def _untangle(
    columns: Columns, rows: np.ndarray, students: float, epsilon: float, rng: np.random.Generator
) -> Columns:
    """Release the numeric predictors' rough means and covariances, and take them out."""
    numeric, recipes = columns.found("range"), columns.predictors.copy()
    values = rows @ np.column_stack([recipes[:, 0], recipes[:, numeric]])
    square, noise = _sums.release_square(values, values.shape[1], epsilon, rng)
    total = max(square[0, 0], students / 2)
    means = square[0, 1:] / total
    variances, vectors = np.linalg.eigh(square[1:, 1:] / total - np.outer(means, means))
    variances = variances.clip(0) + math.sqrt(noise.min()) / total
    recipes[0, numeric] -= means
    turn = (vectors * np.sqrt(_CLIPPED_VARIANCE / variances)) @ vectors.T
    recipes[:, numeric] = recipes[:, numeric] @ turn
    return columns._replace(predictors=recipes)


def own_units(design: Design, columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Return the matrix and the offset that put coefficients into the frame's own units."""
    (lower, upper), (center, unit, _) = design.y_bounds, columns.outcome_scale
    report = columns.predictors[:-1] / np.append(1, design.width)[:, None]
    report[0] -= design.lower @ report[1:]
    offset = np.zeros(len(report))
    offset[0] = lower + center * (upper - lower)
    return report * unit * (upper - lower), offset
