"""The last passes of a regression: a limit, the sums that correct a rough line, and their spread.

A row's *terms* are its residual times its predictors, taken along some public *directions*. Where
a student's k rows are one cluster, she gives the total of their terms, divided by k. That is one
row within the same limits, so these passes may spend k times a row's ε on it.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from dputil.stats import _outliers, _rows, _scales, _sums
from dputil.stats._design import Design
from dputil.stats._errors import between_schools

_INTERCEPT = 0.4  # Its emphasis, where a slope's is 1.
_UNFOCUSED, _UNFOCUSED_EACH = 0.6, 0.3  # What is left of the others' beside a focus, in all.

_PUSH = 4  # How hard the choice favors a low limit. Terms have long tails, so it is gentle.
# The chosen limit is widened by a factor within these two. The factor grows with ε × √students, in
# units of _ROOM for each term. The spread's noise grows with its square, so it has an end.
_WIDENING, _ROOM = (1.2, 4), 16
_LENGTH = 1.5  # A row's squared length, as a multiple of that of an even row of its size.
_HIDDEN = 2  # Clipping costs about as much as a limit of this many worst terms.


class Sample(NamedTuple):
    """The secret rows and their weights. ``weighted`` and the noisy ``students`` are public."""

    design: Design
    rows: np.ndarray
    weights: np.ndarray
    weighted: bool  # Whether a weight can be below 1.
    students: float

    def terms(self, directions: np.ndarray, residual: np.ndarray) -> np.ndarray:
        """Return each row's terms, without its weight."""
        return self.rows @ directions * (self.rows @ residual)[:, None]

    def by_student(self, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Weight the rows' terms, and put together those of one student."""
        totals, owners = terms * weights[:, None], self.design.owners
        if owners is not None:
            totals = np.column_stack([np.bincount(owners, column) for column in totals.T])
        return totals / self.design.rows_together


class Limit(NamedTuple):
    """The largest size and length of a student's terms, and whether she can have larger."""

    size: float
    length: float
    clips: bool


class Correction(NamedTuple):
    """The noisy sums and the total of the marks, each with the deviation of its noise."""

    totals: np.ndarray
    noise: float
    marks: float = 0
    doubt: float = 0


def emphasis(focus: np.ndarray) -> np.ndarray:
    """Return how much of the limit each coefficient takes. More means less noise."""
    shares = np.append(_INTERCEPT, np.ones(len(focus) - 1))
    if focus.any():
        shares[~focus] *= min(_UNFOCUSED / np.sum(~focus), _UNFOCUSED_EACH)
    return shares


def no_limit(sample: Sample, directions: np.ndarray, residual: np.ndarray) -> Limit:
    """Return the limit that the bounds set by themselves."""
    each = _rows.worst_terms(sample.design, directions, residual)
    (farthest,) = _rows.farthest(sample.design, residual[:, None])
    size = min(each.sum(), _rows.largest_size(sample.design, directions) * farthest)
    return Limit(size, min(size, float(np.linalg.norm(each))), clips=sample.weighted)


def clipping_limit(
    sample: Sample,
    directions: np.ndarray,
    residual: np.ndarray,
    shares: np.ndarray,
    epsilon: float,
    left: float,
    rng: np.random.Generator,
) -> Limit:
    """Spend ``epsilon`` on a limit that few students pass. Later passes have what is ``left``."""
    whole, k = no_limit(sample, directions, residual), sample.design.rows_together
    sizes = np.abs(sample.by_student(sample.terms(directions, residual), sample.weights)).sum(
        axis=1
    )
    size = _scales.choose_limit(
        sizes, whole.size, sample.students / k, k * epsilon, rng, push=_PUSH
    )
    # Where the noise is far below the sampling error, a wider limit costs little.
    size *= float(np.clip(left * math.sqrt(sample.students) / (_ROOM * shares.sum()), *_WIDENING))
    # Clipping must pay for the outliers that it could hide, unless the weights do already.
    worst = np.average(_rows.worst_terms(sample.design, directions, residual), weights=shares**2)
    if math.hypot(size, 0 if sample.weighted else _HIDDEN * worst) >= whole.size:
        return whole
    length = size * min(math.sqrt(_LENGTH * (shares**2).sum()) / shares.sum(), 1)
    return Limit(size, min(length, whole.length), clips=True)


def release(
    sample: Sample,
    directions: np.ndarray,
    residual: np.ndarray,
    limit: Limit,
    reported: np.ndarray,
    epsilon: float,
    rng: np.random.Generator,
) -> Correction:
    """Release the sums of the terms. The marks bound the bias along the ``reported`` directions."""
    k = sample.design.rows_together
    terms = sample.by_student(sample.terms(directions, residual), sample.weights)
    if not limit.clips:
        totals, noise = _sums.sums(terms, limit.size).release(k * epsilon, rng)
        return Correction(k * totals, k * noise)
    moves = sample.terms(reported / _rows.worst_terms(sample.design, reported, residual), residual)
    pulls, lost = (
        np.abs(sample.by_student(moves, part)).max(axis=1)
        for part in (sample.weights, 1 - sample.weights)
    )
    # The spread may clip nothing that is not marked here.
    most = limit.length / np.maximum(np.linalg.norm(terms, axis=1), limit.length)
    rows = _outliers.with_marks(terms, pulls, most, limit.size, lost)
    totals, noise = _sums.sums(rows, limit.size).release(k * epsilon, rng)
    marks = max(float(totals[-1]), 0) / limit.size
    return Correction(k * totals[:-1], k * noise, marks, noise / limit.size)


def spread(
    sample: Sample,
    directions: np.ndarray,
    residual: np.ndarray,
    limit: Limit,
    epsilon: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """Release the sandwich variance along each direction, and raise it for its own noise."""
    design, k = sample.design, sample.design.rows_together
    terms = sample.by_student(sample.terms(directions, residual), sample.weights)
    if design.schools is not None:
        roots, noise = _sums.sums(terms, limit.size, design.schools).spread().release(epsilon, rng)
        return between_schools(roots, noise, design.listed_schools)
    squares, noise = _sums.sums(terms**2, limit.length**2).release(k * epsilon, rng)
    # A variance that is as often too low as too high loses coverage only in the second order.
    squares = squares.clip(0) + noise**2 / (squares.clip(0) + 2 * noise)
    return k**2 * squares * (1 + len(squares) / max(sample.students / k - len(squares), 1))
