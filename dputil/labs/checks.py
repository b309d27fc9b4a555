"""What the checks of the labs and the assignments are made of.

A random answer is judged only by :func:`frequency`, an exact binomial test that rejects a right
answer with probability at most ``ALPHA``. A question's chance of a false alarm is therefore at
most ``ALPHA`` times its number of such tests. This file is copied into every assignment's
notebook, and also runs in the site's pages, so it needs no library but NumPy.

A check that fails raises :class:`Wrong`. Its diagnosis is fixed text, and is handed back to the
student. Its detail holds the numbers, and is shown only by a check in the student's own notebook.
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

if TYPE_CHECKING:
    import pandas as pd

ALPHA = 1e-7
# How far a tail probability may be off, so that rounding a release is not held against it.
SLACK = 0.01
TAILS = (0.4, 0.1, 0.8, 0.02)  # the most telling first

# The generator that answers are given. Inputs never come from it, so they are the same every time.
rng = np.random.default_rng()

TOO_LITTLE = "too little noise: check the sensitivity, and how ε enters"
TOO_MUCH = "too much noise: check the sensitivity, and how ε enters"
NO_NOISE = "no fresh noise: every call gives the same result. Is there a fixed seed, or no draw?"
SHARED = "shared noise: draws that must be separate are not"


class Wrong(AssertionError):
    """An answer fails a check."""

    def __init__(self, diagnosis: str, detail: str = "") -> None:
        super().__init__(f"{diagnosis} ({detail})" if detail else diagnosis)
        self.diagnosis, self.detail = diagnosis, detail


class Unusable(Wrong):
    """An answer gives nothing that could be right or wrong."""


def sentence(diagnosis: str) -> str:
    """Return a diagnosis as it is shown."""
    return diagnosis[0].upper() + diagnosis[1:] + ("" if diagnosis.endswith((".", "?")) else ".")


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
    if value is None or value is ...:
        raise Unusable("no result: the function returns nothing yet")
    return value


def numbers(value: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Return an answer as an array of finite floats, or say what is wrong with it."""
    array = np.asarray(returned(value), dtype=float)
    if shape == () and array.size == 1:
        array = array.reshape(())
    if shape not in (None, array.shape):
        raise Unusable(
            "wrong shape: the result has too many or too few values, or its axes are mixed up",
            f"the result has shape {array.shape}, not {shape}",
        )
    if not np.isfinite(array).all():
        raise Unusable("NaN or infinity in the result: look for a division by 0 or an overflow")
    return array


def close(got: Any, expected: ArrayLike, rtol: float = 1e-6, atol: float = 1e-8) -> None:
    """Check an answer that involves no chance."""
    expected = np.asarray(expected, dtype=float)
    got = numbers(got, expected.shape)
    wrong = ~np.isclose(got, expected, rtol=rtol, atol=atol)
    if wrong.any():
        raise Wrong(
            "wrong value", f"got {got[wrong][0]:.6g} where {expected[wrong][0]:.6g} is right"
        )


def draws(function: Callable, *arguments: Any, shape: tuple = (), runs: int = 2000) -> np.ndarray:
    """Return the results of many calls of ``function(*arguments, rng)``, one in each row."""

    def once() -> Any:
        return copy.copy(function(*map(copy.copy, arguments), rng))

    results = [once()]
    numbers(results[0], shape)
    results += [once() for _ in range(runs - 1)]
    return numbers(results).reshape(runs, *shape)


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
            "wrong probabilities",
            f"{what} in {hits / trials:.1%} of {trials:,} tries; "
            f"about {(low + high) / 2:.1%} would be right",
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


def truthful(events: ArrayLike, chance: float, what: str = "the truth was reported") -> None:
    """Check the frequency of an event that noise makes rarer, such as a true report."""
    frequency(
        events,
        chance,
        what,
        rare="too much noise: the result follows the true data less often than ε allows",
        common="too little noise: the result follows the true data more often than ε allows",
    )


def _diagnose(noise: np.ndarray, decile: float, step: float, room: float) -> str:
    """Say how rejected noise is off. A tenth of the right noise lies above ``decile``.

    It may be rounded to a multiple of ``step``, and cut off at ``room``.
    """
    if (noise == noise[0]).all():
        return NO_NOISE
    middle = np.median(noise, axis=0)
    low, high = np.quantile(noise - middle, [0.1, 0.9])
    spread = max(-low, high)  # one side may be clamped
    if spread < 0.85 * decile - step / 2:
        return TOO_LITTLE
    if spread > 1.2 * decile + step / 2:
        return TOO_MUCH
    if np.max(abs(middle)) > 0.1 * decile + step / 2:
        return "off center: the value is wrong before the noise is added"
    if noise.max() < room and np.mean(noise == noise.max()) > 0.05:
        return "cut off: the result never passes a limit, which must not come from the data"
    return "wrong kind of noise: check its distribution, its center and its scale"


def _tails(
    noise: np.ndarray, size: float, chance: float, room: tuple[float, float], slack: float
) -> None:
    above, below = size < room[1], size < room[0]
    if above and below:
        frequency(abs(noise) > size, chance, f"the error exceeded {size:.3g}", slack)
    if above:
        frequency(noise > size, chance / 2, f"the result was {size:.3g} or more too high", slack)
    if below:
        frequency(noise < -size, chance / 2, f"the result was {size:.3g} or more too low", slack)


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
        step = float(whole and (results == np.round(results)).all())
        raise Wrong(_diagnose(noise, scale * math.log(5), step, room[1]), wrong.detail) from None


def gaussian(results: np.ndarray, center: ArrayLike, sigma: float) -> None:
    """Check for Gaussian noise around ``center``."""
    noise = results - center
    try:
        for tail in TAILS:
            _tails(
                noise, -sigma * NormalDist().inv_cdf(tail / 2), tail, (math.inf, math.inf), SLACK
            )
    except Wrong as wrong:
        diagnosis = _diagnose(noise, sigma * NormalDist().inv_cdf(0.9), 0, math.inf)
        raise Wrong(diagnosis, wrong.detail) from None


def independent(noise: np.ndarray, other: np.ndarray) -> None:
    """Check that two symmetric noises are separate draws. A shared draw cancels in a difference."""
    agree = (noise > 0) == (other > 0)
    frequency(agree, 0.5, "two cells' errors had the same sign", 0.05, rare=SHARED, common=SHARED)
