"""What a student is told once a check has failed: the likely cause, in fixed words.

Nothing here decides whether an answer is right. This file travels with ``checks``, so it too needs
no library but NumPy.
"""

from __future__ import annotations

import math
import re
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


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
NOISE_ALONE = phrase(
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
ROUNDED_DOWN = phrase(
    "rounded down: int and // drop the fraction, which biases the result. Use round"
)
FOLDED = phrase("never negative: abs turns the low results into high ones, which biases them")
STAYS = phrase(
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

# Words of an error, and the slip that usually lies behind them.
_SLIPS = {
    r"for \^|bitwise_xor": phrase("In Python, a power is written **, and not ^."),
    r"scale < 0": phrase("The scale is negative. It is the sensitivity divided by ε."),
    r"truth value of an array": phrase(
        "An if, and, or, min or max needs one value, and got an array."
    ),
    r"[Pp]robabilities do not sum": phrase("Divide the weights by their total."),
}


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


def behind(error: str) -> list[str]:
    """Return the slips that an error's words point to."""
    return [advice for words, advice in _SLIPS.items() if re.search(words, error)]


def slip(got: np.ndarray, right: np.ndarray) -> str:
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
        NOISE_ALONE: abs(np.median(results, axis=0)).max() <= luck < abs(truth) / 2,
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
                ROUNDED_DOWN,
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
