"""A report of two tables, under add/remove neighbors."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks, diagnoses
from dputil.labs.attack import IGNORES_EPSILON, NO_CLIP
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_CELLS = ("failed", "passed", "earned", "missed")
_CLASS = np.tile([20, 45, 60, 75, 100], 40)
_OTHER_CLASSES = [
    (
        phrase("30 students whose best score is 50"),
        np.tile([30, 50], 15),
        phrase(
            "something comes from the class itself, such as its best score or its size: one "
            "student can change that, so use only the public bounds and the passing score"
        ),
    ),
    (
        phrase("a class in which five scores of 72 were typed as 720"),
        np.r_[_CLASS, [720] * 5],
        NO_CLIP,
    ),
    (
        phrase("a class in which five scores were entered as −999"),
        np.r_[_CLASS, [-999] * 5],
        NO_CLIP,
    ),
]
_FOR_HALF = {
    checks.TOO_LITTLE: phrase(
        "too little noise: every student is in both tables, so their ε's add up. How much of ε "
        "may each table spend?"
    ),
    checks.TOO_MUCH: phrase(
        "too much noise: a student adds 1 in all to a table's two cells, so ε is divided between "
        "the two tables, and not among the four numbers"
    ),
}


def _exact(scores: np.ndarray) -> np.ndarray:
    failed, earned = (scores < 60).sum(), scores.clip(0, 100).sum() / 100
    return np.array([failed, len(scores) - failed, earned, len(scores) - earned])


def _check_noise(reports: np.ndarray, scores: np.ndarray, epsilon: float, cause: str = "") -> None:
    for name, results, exact in zip(_CELLS, reports.T, _exact(scores), strict=True):
        try:
            checks.laplace(results, exact, 2 / epsilon, (0, math.inf), whole=True)
        except checks.Wrong as wrong:
            middle = np.median(results)
            cause = "" if wrong.diagnosis == diagnoses.FOLDED else cause
            raise checks.Wrong(
                cause or _FOR_HALF.get(wrong.diagnosis, wrong.diagnosis),
                phrase(
                    "“{name}” should be {exact:g} with noise of scale {scale:.2g}. It centers on "
                    "{middle:.0f}, with a scale of about {spread:.2g}",
                    name=name,
                    exact=exact,
                    scale=2 / epsilon,
                    middle=middle,
                    spread=abs(results - middle).mean(),
                ),
            ) from None


def check_private_report(function: Callable) -> Verdict:
    """Failed and passed, then earned and missed, with half of ε for each pair."""
    words = phrase("200 students with scores from 20 to 100")
    with trying(phrase("{case}, at ε = 1 and at ε = 0.3.", case=words)):
        reports, noisier = (checks.draws(function, _CLASS, e, shape=(4,)) for e in (1.0, 0.3))
        if not np.ptp(reports, axis=0).any():
            raise checks.Wrong(checks.NO_NOISE)
        for first in (0, 2):
            if np.allclose(reports[:, first : first + 2].sum(axis=1), len(_CLASS)):
                raise checks.Wrong(
                    phrase(
                        "the exact size of the class shows, and one student changes it: count "
                        "each cell from the scores, and give it noise of its own"
                    ),
                    phrase(
                        "{first} + {second} is exactly 200 in every release",
                        first=_CELLS[first],
                        second=_CELLS[first + 1],
                    ),
                )
        if math.isclose(reports.std(axis=0).sum(), noisier.std(axis=0).sum(), rel_tol=0.2):
            raise checks.Wrong(IGNORES_EPSILON)
    for epsilon, drawn in ((1.0, reports), (0.3, noisier)):
        with trying(phrase("{case}, at ε = {epsilon:g}.", case=words, epsilon=epsilon)):
            _check_noise(drawn, _CLASS, epsilon)
    with trying(phrase("{case}, at ε = 0.3.", case=words)):
        for noise, other in itertools.combinations((noisier - _exact(_CLASS)).T, 2):
            checks.independent(noise, other)
    for other_words, scores, cause in _OTHER_CLASSES:
        with trying(phrase("{case}, at ε = 1.", case=other_words)):
            _check_noise(checks.draws(function, scores, 1.0, shape=(4,)), scores, 1.0, cause)
    means = 100 * reports[:, 2] / reports[:, 2:].sum(axis=1)
    margin = np.quantile(abs(means - _CLASS.mean()), 0.95)
    return Verdict(
        True,
        phrase(
            "No leak found. For 200 students at ε = 1, the mean from your report has a 95% margin "
            "of {margin:.1f} points. A check tries few classes, so the guarantee must still come "
            "from the theorem.",
            margin=margin,
        ),
    )
