"""A running total of leavers over eight weeks, under add/remove neighbors."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks, diagnoses
from dputil.labs.attack import IGNORES_EPSILON, sharpen
from dputil.labs.running import Verdict, trying

_COURSE = np.array([31, 44, 22, 25, 19, 27, 21, 18])
_SEMINAR = np.array([0, 2, 0, 0, 1, 0, 0, 0])
_EPSILONS = (1.0, 0.4)


def _weeks(counts: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).permutation(np.repeat(np.arange(1, 9), counts))


def _errors(function: Callable, counts: np.ndarray, epsilon: float) -> np.ndarray:
    totals = checks.draws(function, _weeks(counts), epsilon, shape=(8,), runs=1_500)
    return totals - counts.cumsum()


def _check_weeks(steps: np.ndarray, counts: np.ndarray, epsilon: float) -> None:
    for week, count in enumerate(counts):
        try:
            checks.laplace(steps[:, week] + count, count, 1 / epsilon, whole=True)
        except checks.Wrong as wrong:
            seen = f"in what week {week + 1} adds to the total, {wrong.detail}"
            raise checks.Wrong(wrong.diagnosis, seen) from None


def _course(errors: np.ndarray, epsilon: float, fixed: bool) -> None:
    if not np.ptp(errors, axis=0).any():
        raise checks.Wrong(checks.NO_NOISE)
    if fixed:
        raise checks.Wrong(IGNORES_EPSILON)
    spread, steps = errors.std(axis=0), np.diff(errors, prepend=0)
    if (abs(np.median(errors, axis=0)) > 1 + spread).any():
        wrong = checks.Wrong(
            "these are not the running totals of weeks 1 to 8",
            f"they center on {np.median(errors + _COURSE.cumsum(), axis=0).round()}, and the "
            f"truth is {_COURSE.cumsum()}",
        )
        raise sharpen(wrong, steps + _COURSE, _COURSE, 1 / epsilon)
    if min(np.ptp(steps[:, 1]), np.ptp(steps[:, 2] - steps[:, 1])) < 1e-6:
        raise checks.Wrong("the weeks share one draw, which cancels in a difference: pass size=")
    if spread[-1] < 1.5 * spread[0]:
        if spread[0] * epsilon > 8:
            raise checks.Wrong(
                "more noise than is needed: the totals have Δ = 8, but the weekly counts only 1"
            )
        raise checks.Wrong(
            "a student who leaves in week 1 moves all 8 totals, and this noise hides a change in "
            "only one: add the noise to the weekly counts, before the running total"
        )
    _check_weeks(steps, _COURSE, epsilon)


def check_leavers_so_far(function: Callable) -> Verdict:
    """Running totals of eight counts with Laplace noise of scale 1/ε, which may be rounded."""
    seminar = "a seminar whose leavers went in weeks 2, 2 and 5, at ε = 1."
    with trying(seminar):
        size = np.size(checks.returned(function(_weeks(_SEMINAR), 1.0, checks.rng)))
        if size in (2, 5, 6):
            raise checks.Wrong(
                "the length of the result depends on when students left: return all 8 weeks",
                f"{size} totals",
            )
    course = f"a course with {_COURSE.sum()} leavers, at ε = {{:g}}.".format
    drawn = []
    for epsilon in _EPSILONS:
        with trying(course(epsilon)):
            drawn.append(_errors(function, _COURSE, epsilon))
    fixed = math.isclose(*(errors.std(axis=0).mean() for errors in drawn), rel_tol=0.15)
    for epsilon, errors in zip(_EPSILONS, drawn, strict=True):
        with trying(course(epsilon)):
            _course(errors, epsilon, fixed)
    with trying(seminar):
        steps = np.diff(_errors(function, _SEMINAR, 1.0), prepend=0)
        empty = steps[:, _SEMINAR == 0]
        if (np.ptp(empty, axis=0) < 1e-6).any():
            raise checks.Wrong(
                "a week with no leavers needs noise too, or it shows that it has none"
            )
        if (empty[:, -1] > 1e-9).all():
            raise checks.Wrong(diagnoses.FOLDED)
        if (empty[:, -1] > -1e-6).all():
            raise checks.Wrong(
                "clamping is private, but it adds leavers to quiet weeks: keep the negative counts"
            )
        _check_weeks(steps, _SEMINAR, 1.0)
    first, last = drawn[0].std(axis=0)[[0, -1]]
    return Verdict(
        True,
        f"No leak found. At ε = 1, your noise had a standard deviation of {first:.1f} in week 1 "
        f"and {last:.1f} in week 8. Noise on the totals themselves would need 11.3 in every week. "
        "A check tries few courses, so the guarantee must still come from the theorem.",
    )
