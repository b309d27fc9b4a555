"""What the checks of the labs and the assignments are made of.

A random answer is judged only by :func:`frequency`, an exact binomial test that rejects a right
answer with probability at most ``ALPHA``. A question's chance of a false alarm is therefore at
most ``ALPHA`` times its number of such tests. This file is copied into every assignment's
notebook, and also runs in the site's pages, so it needs no library but NumPy.

A check that fails raises :class:`Wrong`. Its diagnosis is fixed text, and is handed back to the
student. Its detail holds the numbers, and is shown only by a check in the student's own notebook.
A diagnosis is chosen only after a test has failed, so it can't reject a right answer.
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


class Phrase(str):
    """English text that remembers how it was made, so that a lab can show it in Japanese."""

    pattern: str
    gaps: dict[str, Any]


def phrase(pattern: str, /, **gaps: Any) -> str:
    """Fill the ``{gaps}`` of words for the reader. Write them out in the call, to be extracted."""
    text = Phrase(pattern.format(**gaps))
    text.pattern, text.gaps = pattern, gaps
    return text


TOO_LITTLE = phrase("too little noise: check the sensitivity, and how ε enters")
TOO_MUCH = phrase("too much noise: check the sensitivity, and how ε enters")
NO_NOISE = phrase(
    "no fresh noise: every call gives the same result. Is there a fixed seed, or no draw?"
)
SHARED = phrase(
    "shared noise: values that each need a draw of their own share one. Is size= missing?"
)
OFF_CENTER = phrase("off center: check the exact answer, and that the noise is centered on zero")
WRONG_KIND = phrase("wrong kind of noise: check its distribution, its center and its scale")
# These name no particular slip, so a check that knows its question may say more.
GENERAL = (TOO_LITTLE, TOO_MUCH, OFF_CENTER, WRONG_KIND)
_AS_CENTER = phrase(
    "off center: the results are too high, as if the scale had become the center. Write scale=, "
    "because the first argument of rng.laplace and rng.normal is the center"
)
_EXACT = phrase(
    "no fresh noise: every call gives the exact answer. Is a draw left out, or is its scale zero, "
    "as // can make it?"
)
_NOISE_ALONE = phrase(
    "off center: the results center on zero. Is the noise added to the exact answer, and is that "
    "answer right?"
)
_PERCENT = phrase("a hundred times too large: is it a percentage, where a share is asked for?")
_ONE_SIDED = phrase(
    "one-sided noise: the result is never too low. Noise needs both signs, so take no abs"
)
_CUT_OFF = phrase(
    "cut off: the results pile up at a limit. Take no limit from the data, and return the noisy "
    "value as it is"
)
_ROUNDED = phrase("rounded: the result is always a whole number. Look for round, int or //")
_ROUNDED_DOWN = phrase(
    "rounded down: int and // drop the fraction, which biases the result. Use round"
)
FOLDED = phrase("never negative: abs turns the low results into high ones, which biases them")
_STAYS = phrase(
    "noise that stays: it must all but vanish at a huge ε, so divide by ε. Write scale=, because "
    "the first argument of rng.laplace and rng.normal is the center"
)
# For noise that is too narrow, and for noise that is too wide.
_UPSIDE_DOWN = (
    phrase("too little noise: is the scale upside down? It is the sensitivity divided by ε"),
    phrase("too much noise: is the scale upside down? It is the sensitivity divided by ε"),
)
_MANY_DRAWS = (
    phrase(
        "too little noise: it is bell-shaped, like a mean of many draws. Add one Laplace draw, last"
    ),
    phrase(
        "too much noise: it is bell-shaped, like a sum of many draws. Add one Laplace draw, last"
    ),
)
_VARIANCE = (
    phrase("too little noise: is the scale a variance? rng.normal takes the standard deviation"),
    phrase("too much noise: is the scale a variance? rng.normal takes the standard deviation"),
)


class Wrong(AssertionError):
    """An answer fails a check."""

    def __init__(self, diagnosis: str, detail: str = "") -> None:
        super().__init__(f"{diagnosis} ({detail})" if detail else diagnosis)
        self.diagnosis, self.detail = diagnosis, detail


class Unusable(Wrong):
    """An answer gives nothing that could be right or wrong."""


def sentence(diagnosis: str) -> str:
    """Return a diagnosis as it is shown."""
    first = diagnosis[0].upper() if diagnosis[0].isascii() else diagnosis[0]  # ε has no capital.
    return first + diagnosis[1:] + ("" if diagnosis.endswith((".", "?")) else ".")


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


def _slip(got: np.ndarray, right: np.ndarray) -> str:
    """Name the slip that turns the right value into this one. Round values match by accident."""
    if right.any() and abs(got - 100 * right).max() < 0.1 * abs(right).max():
        return _PERCENT
    if np.allclose(right, right.round(1)):
        return phrase("wrong value")
    slips = {
        phrase("wrong logarithm: use the natural one, np.log"): [
            right / math.log(b) for b in (10, 2)
        ],
        phrase("wrong sign: look for an abs, or a difference or ratio the wrong way round"): [
            -right
        ],
        phrase("the opposite chance: a probability and one minus it look swapped"): [1 - right],
        phrase("the square of the answer: is a square root missing?"): [right**2],
        _ROUNDED: [whole for whole in (np.trunc(right), right.round()) if abs(whole).max() > 1],
    }
    for diagnosis, values in slips.items():
        if any(np.allclose(got, value, rtol=1e-3 * (diagnosis != _ROUNDED)) for value in values):
            return diagnosis
    return phrase("wrong value")


def close(got: Any, expected: ArrayLike, rtol: float = 1e-6, atol: float = 1e-8) -> None:
    """Check an answer that involves no chance."""
    expected = np.asarray(expected, dtype=float)
    got = numbers(got, expected.shape)
    wrong = ~np.isclose(got, expected, rtol=rtol, atol=atol)
    if wrong.any():
        seen = phrase(
            "got {got:.6g} where {right:.6g} is right", got=got[wrong][0], right=expected[wrong][0]
        )
        raise Wrong(_slip(got, expected), seen)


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
            raise Wrong(_ROUNDED_DOWN, phrase("some results were too low by exactly 1")) from None
        if spread > atol / 3:
            raise Wrong(
                _STAYS,
                phrase("the results had a standard deviation of {spread:.3g}", spread=spread),
            ) from None
        if spread and abs(results).mean() < atol / 3:
            raise Wrong(_NOISE_ALONE, phrase("every result was close to 0")) from None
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


def _spread(results: np.ndarray) -> float:
    """Return how far the outer tenths lie from the middle. One side may be clamped."""
    return float(abs(np.quantile(results - np.median(results, axis=0), [0.1, 0.9])).max())


def misplaced(results: np.ndarray, center: ArrayLike, scale: float) -> Wrong | None:
    """Say how results that have failed a check are off center, if they are."""
    noise = (results - center).reshape(len(results), -1)
    worst = abs(np.median(noise, axis=0)).argmax()
    noise, truth = noise[:, worst], np.broadcast_to(center, results.shape[1:]).flat[worst]
    shift, spread = np.median(noise), _spread(noise)
    step = (results == np.round(results)).all()
    luck = 4.5 * spread / math.sqrt(len(noise)) + step / 2
    values = noise + truth
    if values.min() > 0 and truth < 3 * scale and np.mean(values < scale / 5) > 0.01:
        return Wrong(
            FOLDED,
            phrase("no result was below 0, though the true value is {truth:.4g}", truth=truth),
        )
    if abs(shift) <= max(luck, 0.1 * scale):
        return None
    causes = {
        _NOISE_ALONE: abs(np.median(results, axis=0)).max() <= luck < abs(truth) / 2,
        _PERCENT: truth != 0 and math.isclose(truth + shift, 100 * truth, rel_tol=0.05),
        _AS_CENTER: abs(shift - scale) <= luck and (spread < scale or 1.1 < spread < 1.9),
        _ONE_SIDED: -1e-9 <= noise.min() < 0.1 * shift and np.mean(noise <= 0) < 0.3,
    }
    seen = phrase(
        "the results center on {middle:.5g}, and the true value is {truth:.5g}",
        middle=truth + shift,
        truth=truth,
    )
    return Wrong(next((cause for cause, fits in causes.items() if fits), OFF_CENTER), seen)


def diagnose(
    results: np.ndarray,
    center: ArrayLike,
    scale: float,
    seen: str,
    limits: tuple[float, float] = (-math.inf, math.inf),
    *,
    normal: bool = False,
    whole: bool = True,
) -> Wrong:
    """Say how noise that has failed a check is off: first its center, then its size and shape.

    Each finding comes with the figures that show it. ``seen`` serves those that have none.
    """
    if (results == results[0]).all():
        exact = np.allclose(results[0], center)
        return Wrong(
            _EXACT if exact else NO_NOISE,
            phrase("every result was {result:.6g}", result=results.flat[0]),
        )
    noise, step = results - center, float((results == np.round(results)).all())
    if noise.ndim == 2 and noise.shape[1] > 1 and np.ptp(noise[:, 0] - noise[:, 1]) < 1e-9:
        return Wrong(SHARED, phrase("two cells had the same error in every call"))
    unit = NormalDist().inv_cdf(0.9) if normal else math.log(5)
    spread, right = _spread(results), unit * scale
    narrow, wide = spread < 0.85 * right - step / 2, spread > 1.2 * right + step / 2
    if step and not wide:
        if not whole and abs(np.median(noise)) <= 1:
            return Wrong(_ROUNDED, seen)
        if not narrow and abs(noise.mean() + 0.5) < 0.25:
            return Wrong(
                _ROUNDED_DOWN,
                phrase("the results were {gap:.1f} too low on average", gap=-noise.mean()),
            )
    piles = {end: np.mean(results == end) for end in (results.min(), results.max())}
    for end, share in piles.items():
        if share > 0.05 and limits[0] < end < limits[1] and not wide and np.unique(noise).size > 5:
            return Wrong(
                _CUT_OFF,
                phrase("{share:.0%} of the results were exactly {end:.6g}", share=share, end=end),
            )
    if wrong := misplaced(results, center, scale):
        return wrong
    # A small scale, given as the center, is hard to see in noise of the default scale, which is 1.
    shift, error = noise.mean(), noise.std() / math.sqrt(noise.size)
    if wide and abs(spread / unit - 1) < 0.1 and max(2 * error, scale - 3.5 * error) < shift:
        return Wrong(
            _AS_CENTER,
            phrase("the results were {shift:.2g} too high, with a scale of about 1", shift=shift),
        )

    # The largest twentieth of the errors starts at 4.3 times their median for Laplace noise, and
    # at 2.9 times for Gaussian noise. Rounding and clamping spoil the ratio.
    usual, large = np.quantile(abs(results - np.median(results, axis=0)), [0.5, 0.95])
    smooth = not step and max(piles.values()) < 0.01
    bell, peak = smooth and large < 3.3 * usual, smooth and large > 3.7 * usual
    if normal and peak:
        return Wrong(
            phrase("wrong kind of noise: its tails are too heavy for a Gaussian. Use rng.normal"),
            seen,
        )
    if not normal and bell and (0.6 < spread / right < 1.3 or large < 2.3 * usual):
        return Wrong(phrase("wrong kind of noise: its tails are too light. Use rng.laplace"), seen)
    if not (narrow or wide):
        return Wrong(WRONG_KIND, seen)
    causes = (TOO_LITTLE, TOO_MUCH)
    if bell and not normal:
        causes = _MANY_DRAWS
    elif math.isclose(spread / unit, scale**2 if normal else 1 / scale, rel_tol=0.15):
        causes = _VARIANCE if normal else _UPSIDE_DOWN
    seen = phrase(
        "the noise has a scale of about {spread:.3g}, where {scale:.3g} is right",
        spread=spread / unit,
        scale=scale,
    )
    return Wrong(causes[int(wide)], seen)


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
