"""Each item's total minus the average total, under add/remove neighbors."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import IGNORES_EPSILON, SCALE_FROM_DATA, sharpen
from dputil.labs.running import Verdict, trying

_TOO_MUCH = "more noise than is needed: no row moves the leads by as much as k in all"


def _answers(k: int) -> np.ndarray:
    """Return 200 rows, with every score from 0 to k. The early items are the easiest."""
    scores = np.resize(np.append(np.arange(k + 1), [k - 1] * k), 200)
    return (np.arange(k) < scores[:, None]).astype(int)


def _noise(function: Callable, answers: np.ndarray, epsilon: float) -> np.ndarray:
    totals = answers.sum(axis=0)
    leads = totals - totals.mean()
    found = checks.draws(function, answers, epsilon, shape=leads.shape, runs=1_000)
    if not np.ptp(found, axis=0).any():
        raise checks.Wrong(checks.NO_NOISE)
    middle = np.median(found, axis=0)
    if abs(middle - leads).max() > 0.01 + 0.3 * found.std(axis=0).max():
        wrong = checks.Wrong(
            "these are not the leads: subtract each row's own mean, and then add up each column",
            f"they center on {middle.round() + 0}, and the leads are {leads.round()}",
        )
        # Subtracting each column's mean also leaves nothing but noise.
        nothing = abs(middle).max() < 1
        raise wrong if nothing else sharpen(wrong, found, leads, len(leads) / 2 / epsilon)
    noise = found - leads
    if np.ptp(noise[:, 0] - noise[:, 1]) < 1e-6:
        raise checks.Wrong("the items share one draw, which cancels in a difference: pass size=")
    return noise


def _judge(noise: np.ndarray, epsilon: float, too_little: str) -> None:
    k = noise.shape[1]
    # Centering the noisy leads again is post-processing, and takes away a part of the variance.
    centered = np.ptp(noise.sum(axis=1)) < 1e-6
    scale, wanted = noise.std() / math.sqrt(2 * (k - centered) / k), k / 2 / epsilon
    seen = f"noise of scale {scale:.2g}, where {wanted:.2g} is right"
    if not 0.88 * wanted <= scale <= 1.14 * wanted:
        wrong = checks.Wrong(too_little if scale < wanted else _TOO_MUCH, seen)
        # Noise that follows the data can match any slip by accident.
        plain = centered or too_little == SCALE_FROM_DATA
        raise wrong if plain else sharpen(wrong, noise, np.zeros(k), wanted)
    if not centered:
        checks.laplace(noise.ravel(), 0, wanted, whole=True)


def check_private_leads(function: Callable) -> Verdict:
    """The leads of k items, each with Laplace noise of scale k/(2ε)."""
    case = "200 students and {} items, at ε = {:g}.".format
    drawn = {}
    for k, epsilon in (10, 1.0), (10, 0.4), (4, 1.0):
        with trying(case(k, epsilon)):
            drawn[k, epsilon] = _noise(function, _answers(k), epsilon)
    for (k, epsilon), noise in drawn.items():
        with trying(case(k, epsilon)):
            if math.isclose(drawn[10, 1.0].std(), drawn[10, 0.4].std(), rel_tol=0.15):
                raise checks.Wrong(IGNORES_EPSILON)
            _judge(noise, epsilon, "too little noise: a student with half right moves all k leads")
    with trying("a class in which everyone has only the first of 10 items right, at ε = 1."):
        _judge(_noise(function, np.eye(10, dtype=int)[[0] * 5], 1.0), 1.0, SCALE_FROM_DATA)
    return Verdict(
        True,
        "No leak found. With 10 items at ε = 1, your noise had a standard deviation of "
        f"{drawn[10, 1.0].std():.1f}, where the plain totals need 14.1. A check tries few tests, "
        "so the guarantee must still come from your sensitivity.",
    )
