"""One budget for the weekly counts of two sections, under add/remove neighbors."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import IGNORES_EPSILON, sharpen
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

# Weeks and budget. The first two cases differ only in the budget.
_CASES = ((9, 0.9), (9, 0.3), (4, 0.9))
_SHARED = {
    2: phrase(
        "the weeks share a draw, which cancels when you subtract their counts: pass "
        "size=counts.shape"
    ),
    1: phrase(
        "the sections share a draw, which cancels when you subtract their counts: pass "
        "size=counts.shape"
    ),
}
_TOO_LITTLE = phrase(
    "too little noise: share the budget among the weeks in counts. The scale is 1 divided by one "
    "week's ε"
)
_TOO_MUCH = phrase(
    "too much noise: share the budget among the weeks in counts. The scale is 1 divided by one "
    "week's ε"
)


def _counts(weeks: int) -> np.ndarray:
    return 400 + 10 * np.arange(2 * weeks).reshape(2, weeks)


def _words(weeks: int, budget: float) -> str:
    return phrase(
        "2 sections and {weeks} weeks, with a budget of {budget:g}.", weeks=weeks, budget=budget
    )


def _spread(noise: np.ndarray) -> float:
    return float(abs(noise - np.median(noise, axis=0)).mean())


def _judge(noise: np.ndarray, weeks: int, budget: float, fixed: bool) -> None:
    if not np.ptp(noise, axis=0).any():
        raise checks.Wrong(checks.NO_NOISE)
    for axis, diagnosis in _SHARED.items():
        if np.ptp(noise, axis=axis).max() < 1e-6:
            raise checks.Wrong(diagnosis)
    counts, spread, scale = _counts(weeks), _spread(noise), weeks / budget
    results = noise + counts
    seen = phrase(
        "noise of scale about {spread:.3g}, which costs one student about {cost:.2g}",
        spread=spread,
        cost=weeks / spread,
    )
    if fixed:
        raise checks.Wrong(IGNORES_EPSILON, seen)
    mistakes = {
        1: phrase(
            "each count spends the whole budget, but a student is in every week, and the ε's add up"
        ),
        2: phrase("the budget is divided between the sections, but it is the weeks that add up"),
        math.sqrt(weeks): phrase(
            "a square root needs a δ. With a pure ε, the weeks' costs simply add up"
        ),
        2 * weeks: phrase(
            "too much noise: a student is in only one section, so the two share one cost"
        ),
    }
    for shares, diagnosis in mistakes.items():
        if math.isclose(spread, shares / budget, rel_tol=0.1):
            raise sharpen(checks.Wrong(diagnosis, seen), results, counts, scale)
    if not math.isclose(spread, scale, rel_tol=0.15):
        wrong = checks.Wrong(_TOO_LITTLE if spread < scale else _TOO_MUCH, seen)
        raise sharpen(wrong, results, counts, scale)
    for section, week in np.ndindex(2, weeks):
        checks.laplace(results[:, section, week], counts[section, week], scale, whole=True)
    checks.independent(noise[:, 0, 0], noise[:, 0, 1])
    checks.independent(noise[:, 0, 0], noise[:, 1, 0])


def check_private_dashboard(function: Callable) -> Verdict:
    """A row of counts for each section and a column for each week, with equal Laplace noise."""
    drawn = []
    for weeks, budget in _CASES:
        counts = _counts(weeks)
        with trying(_words(weeks, budget)):
            drawn.append(checks.draws(function, counts, budget, shape=counts.shape) - counts)
    fixed = math.isclose(_spread(drawn[0]), _spread(drawn[1]), rel_tol=0.1)
    for (weeks, budget), noise in zip(_CASES, drawn, strict=True):
        with trying(_words(weeks, budget)):
            _judge(noise, weeks, budget, fixed)
    longer, _, shorter = (np.quantile(abs(noise), 0.95) for noise in drawn)
    return Verdict(
        True,
        phrase(
            "No leak found. With a budget of 0.9, your counts had a 95% margin of {shorter:.0f} "
            "students for 4 weeks, and {longer:.0f} for 9 weeks. A check tries few inputs, so the "
            "guarantee must still come from the two theorems.",
            shorter=shorter,
            longer=longer,
        ),
    )
