"""A chart of the grades A to F, under replace neighbors."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import IGNORES_EPSILON, sharpen
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_GRADES = np.array(list("ABCDEF"))
_COURSE = np.array([22, 31, 40, 34, 25, 28])
_SEMINAR = np.array([1, 2, 1, 0, 0, 1])
_EPSILONS = (1.0, 0.4)


def _grades(counts: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).permutation(np.repeat(_GRADES, counts))


def _charts(function: Callable, counts: np.ndarray, epsilon: float) -> np.ndarray:
    return checks.draws(function, _grades(counts), epsilon, shape=(6,), runs=1_500)


def _course_at(epsilon: float) -> str:
    return phrase(
        "a course of {size} students, at ε = {epsilon:g}.", size=_COURSE.sum(), epsilon=epsilon
    )


def _spread(charts: np.ndarray) -> float:
    return float(abs(charts - np.median(charts, axis=0)).mean())


def _course(charts: np.ndarray, epsilon: float, fixed: bool) -> None:
    scale, spread, noise = 2 / epsilon, _spread(charts), charts - _COURSE
    if not np.ptp(charts, axis=0).any():
        raise checks.Wrong(checks.NO_NOISE)
    if np.ptp(charts[:, 0] - charts[:, 1]) < 1e-6:
        raise checks.Wrong(
            phrase("the bars share one draw, which cancels when you subtract them: pass size="),
            phrase("A minus B was {gap:.0f} in every chart", gap=charts[0, 0] - charts[0, 1]),
        )
    seen = phrase("noise of scale about {spread:.1f}", spread=spread)
    if fixed:
        raise checks.Wrong(IGNORES_EPSILON, seen)
    wrong = None
    if abs(np.median(noise, axis=0)).max() > max(scale, spread):
        wrong = checks.Wrong(
            phrase("the bars are not the counts of A to F, in that order"),
            phrase(
                "they center on {middle}, and the truth is {truth}",
                middle=np.median(charts, axis=0).round() + 0,
                truth=_COURSE,
            ),
        )
    elif math.isclose(spread, scale / 2, rel_tol=0.15):
        wrong = checks.Wrong(
            phrase(
                "too little noise: this scale is for add/remove neighbors. How many bars move "
                "when one grade is replaced?"
            ),
            seen,
        )
    elif math.isclose(spread, 3 * scale, rel_tol=0.15):
        wrong = checks.Wrong(phrase("too much noise: one student can't change all six bars"), seen)
    if wrong:
        raise sharpen(wrong, charts, _COURSE, scale)
    for bar, count in zip(charts.T, _COURSE, strict=True):
        checks.laplace(bar, count, scale, whole=True)
    for one, other in itertools.combinations(noise.T, 2):
        checks.independent(one, other)


def check_private_chart(function: Callable) -> Verdict:
    """Six counts with Laplace noise of scale 2/ε, which may be rounded or clamped."""
    seminar = phrase("Mio's seminar, with the grades A, B, B, C and F, at ε = 1.")
    with trying(seminar):
        chart = checks.returned(function(_grades(_SEMINAR), 1.0, checks.rng))
        if isinstance(chart, dict):
            raise checks.Wrong(phrase("return just the six counts, as a list or an array"))
        if np.size(chart) == np.count_nonzero(_SEMINAR):
            raise checks.Wrong(
                phrase(
                    "a grade that nobody earned has no bar, so the bars show which grades were "
                    "earned: take them from the public list, A to F"
                ),
                phrase("{bars} bars", bars=np.size(chart)),
            )
    drawn = []
    for epsilon in _EPSILONS:
        with trying(_course_at(epsilon)):
            drawn.append(_charts(function, _COURSE, epsilon))
    fixed = math.isclose(*map(_spread, drawn), rel_tol=0.15)
    for epsilon, charts in zip(_EPSILONS, drawn, strict=True):
        with trying(_course_at(epsilon)):
            _course(charts, epsilon, fixed)
    with trying(seminar):
        charts = _charts(function, _SEMINAR, 1.0)
        if not np.ptp(charts, axis=0).all():
            raise checks.Wrong(
                phrase("a count of zero needs noise too, or it shows that it is zero")
            )
        for bar, count in zip(charts.T, _SEMINAR, strict=True):
            checks.laplace(bar, count, 2.0, (0, _SEMINAR.sum()), whole=True)
    return Verdict(
        True,
        phrase(
            "No leak found. In Mio's seminar at ε = 1, nobody earned a D, and yet your D bar was "
            "taller than her F bar in {share:.0%} of the charts. A check tries few classes, so "
            "the guarantee must still come from the theorem.",
            share=np.mean(charts[:, 3] > charts[:, 5]),
        ),
    )
