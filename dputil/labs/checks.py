"""What the checks of the labs and the assignments are made of.

A random answer is judged only by :func:`frequency`, an exact binomial test that rejects a right
answer with probability at most ``ALPHA``. A question's chance of a false alarm is therefore at
most ``ALPHA`` times its number of such tests. This file is copied into every assignment's
notebook, and also runs in the site's pages, so it needs no library but NumPy.

A check that fails raises :class:`Wrong`. Its diagnosis is fixed text, and is handed back to the
student. Its detail holds the numbers, and is shown only by a check in the student's own notebook.
``diagnoses`` chooses one only after a test has failed, so it can't reject a right answer.
"""

from __future__ import annotations

import copy
import functools
import math
import warnings
from collections.abc import Callable
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from .diagnoses import (
    NO_NOISE,
    NOISE_ALONE,
    OFF_CENTER,
    ROUNDED_DOWN,
    SHARED,
    STAYS,
    TOO_LITTLE,  # noqa: F401
    TOO_MUCH,  # noqa: F401
    WRONG_KIND,  # noqa: F401
    Unusable,
    Wrong,
    diagnose,
    phrase,
    slip,
)

if TYPE_CHECKING:
    import pandas as pd

ALPHA = 1e-7
# How far a tail probability may be off, so that rounding a release is not held against it.
SLACK = 0.01
TAILS = (0.4, 0.1, 0.8, 0.02)  # the most telling first

# The generator that answers are given. Inputs never come from it, so they are the same every time.
rng = np.random.default_rng()


def part(title: str, points: float) -> Callable[[Callable], Callable]:
    """Say which part of a question a check belongs to. The builder reads this from the source."""
    return lambda check: check


@functools.cache
def _load(name: str) -> pd.DataFrame:
    from dputil import datasets  # on Gradescope, the submission's set-up cell installs it

    with warnings.catch_warnings(action="ignore", category=datasets.StandInWarning):
        return getattr(datasets, f"load_{name}")()


def data(name: str = "portuguese_grades") -> pd.DataFrame:
    """Return a fresh copy of a data set, whatever the notebook has done to its own."""
    return _load(name).copy()


def returned(value: Any) -> Any:
    """Return an answer, if there is one."""
    if value is ...:
        raise Unusable(phrase("no result: the function returns nothing yet"))
    if value is None:
        raise Unusable(
            phrase("no result: the function returns nothing yet. Use return, and not print")
        )
    return value


def numbers(value: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Return an answer as an array of finite floats, or say what is wrong with it."""
    array = np.asarray(returned(value), dtype=float)
    if shape == () and array.size == 1:
        array = array.reshape(())
    if shape not in (None, array.shape):
        raise Unusable(
            phrase(
                "wrong shape: the result has too many or too few values, or its axes are mixed up"
            ),
            phrase("the result has shape {got}, not {shape}", got=array.shape, shape=shape),
        )
    if not np.isfinite(array).all():
        raise Unusable(
            phrase("NaN or infinity in the result: look for a division by 0 or an overflow")
        )
    return array


def close(got: Any, expected: ArrayLike, rtol: float = 1e-6, atol: float = 1e-8) -> None:
    """Check an answer that involves no chance."""
    expected = np.asarray(expected, dtype=float)
    got = numbers(got, expected.shape)
    wrong = ~np.isclose(got, expected, rtol=rtol, atol=atol)
    if wrong.any():
        seen = phrase(
            "got {got:.6g} where {right:.6g} is right", got=got[wrong][0], right=expected[wrong][0]
        )
        raise Wrong(slip(got, expected), seen)


def draws(function: Callable, *arguments: Any, shape: tuple = (), runs: int = 2000) -> np.ndarray:
    """Return the results of many calls of ``function(*arguments, rng)``, one in each row."""

    def once() -> Any:
        return copy.copy(function(*map(copy.copy, arguments), rng))

    results = [once()]
    numbers(results[0], shape)
    results += [once() for _ in range(runs - 1)]
    return numbers(results).reshape(runs, *shape)


def noiseless(function: Callable, *arguments: Any, expected: ArrayLike, atol: float) -> None:
    """Check a mechanism's exact answer. The arguments hold an ε so large that noise vanishes."""
    shape = np.shape(expected)
    try:
        close(draws(function, *arguments, shape=shape, runs=1)[0], expected, atol=atol)
    except Unusable:
        raise
    except Wrong:
        results = draws(function, *arguments, shape=shape, runs=50)
        errors, spread = results - expected, results.std(axis=0).max()
        if spread and np.isin(errors, [-1, 0]).all():
            raise Wrong(ROUNDED_DOWN, phrase("some results were too low by exactly 1")) from None
        if spread > atol / 3:
            raise Wrong(
                STAYS,
                phrase("the results had a standard deviation of {spread:.3g}", spread=spread),
            ) from None
        if spread and abs(results).mean() < atol / 3:
            raise Wrong(NOISE_ALONE, phrase("every result was close to 0")) from None
        raise


def fresh(function: Callable, *arguments: Any) -> None:
    """Check that two calls differ. They must make too many draws to agree by chance."""
    first, second = (numbers(function(*map(copy.copy, arguments), rng)).copy() for _ in range(2))
    if np.array_equal(first, second):
        raise Wrong(NO_NOISE)


def _at_most(trials: int, chance: float) -> np.ndarray:
    """Return the binomial probability of at most 0, 1, ... hits."""
    hits = np.arange(trials + 1)
    if chance in (0, 1):
        return (hits >= chance * trials).astype(float)
    ways = np.cumsum(np.log(np.append(1, hits[:0:-1] / hits[1:])))
    return np.cumsum(np.exp(ways + hits * math.log(chance) + hits[::-1] * math.log1p(-chance)))


def rejects(hits: ArrayLike, trials: int, low: float, high: float) -> np.ndarray:
    """Say whether so many hits are too few for a chance of ``low``, or too many for ``high``."""
    too_few = _at_most(trials, low)[np.asarray(hits)] < ALPHA / 2
    too_many = _at_most(trials, 1 - high)[trials - np.asarray(hits)] < ALPHA / 2
    return too_few | too_many


def judge(hits: int, trials: int, low: float, high: float, what: str) -> None:
    """Fail if the count of an event is out of line with its probability."""
    if rejects(hits, trials, low, high):
        raise Wrong(
            phrase("wrong probabilities"),
            phrase(
                "{what} in {share:.1%} of {trials:,} tries; about {right:.1%} would be right",
                what=what,
                share=hits / trials,
                trials=trials,
                right=(low + high) / 2,
            ),
        )


def frequency(
    events: ArrayLike,
    chance: float,
    what: str,
    slack: float = 0.0,
    *,
    rare: str = "",
    common: str = "",
) -> None:
    """Check that independent events happen with probability ``chance``, give or take ``slack``.

    ``rare`` and ``common`` are the diagnoses for too few events and for too many.
    """
    events = np.asarray(events, dtype=bool)
    try:
        judge(int(events.sum()), events.size, max(chance - slack, 0), min(chance + slack, 1), what)
    except Wrong as wrong:
        diagnosis = rare if events.mean() < chance else common
        raise Wrong(diagnosis or wrong.diagnosis, wrong.detail) from None


def truthful(
    events: ArrayLike, chance: float, what: str = phrase("the truth was reported")
) -> None:
    """Check the frequency of an event that noise makes rarer, such as a true report."""
    events = np.asarray(events, dtype=bool)
    share = events.mean()
    rare = phrase("too much noise: the result follows the true data less often than ε allows")
    common = phrase("too little noise: the result follows the true data more often than ε allows")

    def fits(other: float) -> bool:
        error = math.sqrt(other * (1 - other) / events.size)
        return abs(chance - 0.5) > 0.05 and abs(share - other) < 3.5 * error

    if share in (0, 1):
        rare = phrase(
            "no chance in it: is there a fixed seed, one draw for all, or a probability of zero?"
        )
        common = phrase(
            "too little noise: the result always follows the true data. Is there no draw, a fixed "
            "seed, one draw for all, or a probability above one?"
        )
    elif fits(1 - chance):
        rare = common = phrase(
            "swapped chances: the chance is about one minus the right one. Is a comparison or a "
            "sign the wrong way round?"
        )
    elif fits(chance**2 / (chance**2 + (1 - chance) ** 2)):
        common = phrase(
            "too little noise: the odds are about those of twice the ε. Must ε be halved?"
        )
    frequency(events, chance, what, rare=rare, common=common)


def _tails(
    noise: np.ndarray, size: float, chance: float, room: tuple[float, float], slack: float
) -> None:
    above, below = size < room[1], size < room[0]
    if above and below:
        frequency(
            abs(noise) > size, chance, phrase("the error exceeded {size:.3g}", size=size), slack
        )
    if above:
        frequency(
            noise > size,
            chance / 2,
            phrase("the result was {size:.3g} or more too high", size=size),
            slack,
        )
    if below:
        frequency(
            noise < -size,
            chance / 2,
            phrase("the result was {size:.3g} or more too low", size=size),
            slack,
        )


def laplace(
    results: np.ndarray,
    center: float,
    scale: float,
    limits: tuple[float, float] = (-math.inf, math.inf),
    whole: bool = False,
) -> None:
    """Check for Laplace noise around ``center``. Clamping to ``limits`` is allowed.

    With ``whole``, so are rounding to whole numbers and diffprivlib's geometric noise: halfway
    between two whole numbers, its tail is the Laplace tail divided by cosh(1 / (2 scale)).
    """
    noise, room = results - center, (center - limits[0], limits[1] - center)
    try:
        for tail in TAILS:
            size = -scale * math.log(tail)
            size = math.floor(size) + 0.5 if whole else size
            chance = math.exp(-size / scale)
            slack = SLACK + (chance * (1 - 1 / math.cosh(0.5 / scale)) if whole else 0)
            _tails(noise, size, chance, room, slack)
    except Wrong as wrong:
        raise diagnose(results, center, scale, wrong.detail, limits, whole=whole) from None


def gaussian(results: np.ndarray, center: ArrayLike, sigma: float) -> None:
    """Check for Gaussian noise around ``center``."""
    noise = results - center
    try:
        for tail in TAILS:
            _tails(
                noise, -sigma * NormalDist().inv_cdf(tail / 2), tail, (math.inf, math.inf), SLACK
            )
    except Wrong as wrong:
        raise diagnose(results, center, sigma, wrong.detail, normal=True, whole=False) from None


def independent(noise: np.ndarray, other: np.ndarray) -> None:
    """Check that two symmetric noises are separate draws. A shared draw cancels in a difference."""
    agree, cause = (noise > 0) == (other > 0), SHARED
    # Errors also agree in sign if they never change, or if both are off center.
    if not (np.ptp(noise) and np.ptp(other)):
        cause = NO_NOISE
    elif abs(np.mean((noise > np.median(noise)) == (other > np.median(other))) - 0.5) < 0.05:
        cause = OFF_CENTER
    frequency(
        agree, 0.5, phrase("two cells' errors had the same sign"), 0.05, rare=cause, common=cause
    )
