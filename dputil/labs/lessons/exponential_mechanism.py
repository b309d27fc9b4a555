"""A choice among public candidates, judged by how often each one is drawn."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_RUNS = 2_000
_WITH_ZARA, _WITHOUT_ZARA = (2, 3, 0), (2, 2, 0)
_POSITION = phrase(
    "return the position of one candidate, counting from 0, and not its utility or chances"
)
_FORMULA = phrase("wrong chances: each weight is exp(ε × utility / (2Δ)), divided by their total")
_OVERFLOW = phrase("the weights overflow, or all round to 0: subtract the highest utility first")
# What a reader may have multiplied the utility by, where ε = Δ = 1 makes 1/2 right.
_SLIPS = {
    1.0: phrase(
        "the 2 is missing: half of ε covers a candidate's weight, and half covers the total"
    ),
    -0.5: phrase("the sign is wrong: a higher utility must get a larger weight"),
    -1.0: phrase("the sign is wrong, and the 2 is missing: the exponent is ε × utility / (2Δ)"),
    0.0: phrase("every candidate has the same chance: pass the chances to rng.choice as p="),
}
# Utilities, Δ, ε, and what a failure means once the cases before it have passed.
_CASES = [
    ((4, 0, 6, 1), 1, 0.4, phrase("ε is missing or misplaced: the exponent is multiplied by ε")),
    (
        (8, 12, 0),
        4,
        1,
        phrase("Δ is missing or misplaced: divide by (2 * sensitivity), with the brackets"),
    ),
    ((0, 5002, 5003), 1, 1, _OVERFLOW),
    ((-5003, -5000, -5002), 1, 1, _OVERFLOW),
]


def _chances(utility: Sequence[int], factor: float) -> np.ndarray:
    weights = np.exp(factor * (np.array(utility) - max(utility)))
    return weights / weights.sum()


def _fits(wins: np.ndarray, chances: np.ndarray) -> bool:
    pairs = zip(wins, chances, strict=True)
    return not any(checks.rejects(hits, _RUNS, chance, chance) for hits, chance in pairs)


def _percents(shares: np.ndarray) -> str:
    return ", ".join(f"{share:.0%}" for share in shares)


def _diagnose(wins: np.ndarray, utility: Sequence[int]) -> str:
    """Say what is wrong with a lottery at ε = Δ = 1."""
    if wins[np.argmax(utility)] == _RUNS:
        return phrase(
            "the best candidate wins every time, which gives a voter away: make a fresh draw"
        )
    if wins.max() == _RUNS:
        return checks.NO_NOISE
    slips = (words for factor, words in _SLIPS.items() if _fits(wins, _chances(utility, factor)))
    return next(slips, _FORMULA)


@contextlib.contextmanager
def _overflow_named(expected: bool) -> Iterator[None]:
    try:
        with np.errstate(all="ignore"):
            yield
    except (ValueError, ArithmeticError, checks.Unusable) as error:
        if not expected:
            raise
        raise checks.Wrong(_OVERFLOW, str(error).rstrip(".")) from None


def _shares(
    function: Callable, utility: Sequence[int], sensitivity: int, epsilon: float, cause: str = ""
) -> np.ndarray:
    """Check one lottery, and return how often each candidate won it."""
    arguments = np.array(utility, dtype=float), sensitivity, epsilon
    with trying(
        phrase(
            "the utilities {utility}, with Δ = {sensitivity} and ε = {epsilon:g}.",
            utility=list(utility),
            sensitivity=sensitivity,
            epsilon=epsilon,
        )
    ):
        with _overflow_named(cause == _OVERFLOW):
            if np.size(function(arguments[0].copy(), sensitivity, epsilon, checks.rng)) > 1:
                raise checks.Wrong(_POSITION)
            chosen = checks.draws(function, *arguments, runs=_RUNS)
        wins = (chosen[:, None] == np.arange(len(utility))).sum(axis=0)
        if wins.sum() < _RUNS:
            raise checks.Wrong(cause if cause == _OVERFLOW else _POSITION)
        right = _chances(utility, epsilon / (2 * sensitivity))
        if not _fits(wins, right):
            seen = phrase(
                "they won {shares}, where {right} is right",
                shares=_percents(wins / _RUNS),
                right=_percents(right),
            )
            raise checks.Wrong(cause or _diagnose(wins, utility), seen)
    return wins / _RUNS


def check_private_choice(function: Callable) -> Verdict:
    """The position of the candidate that the exponential mechanism draws."""
    with_zara = _shares(function, _WITH_ZARA, 1, 1)[1]
    without = _shares(
        function, _WITHOUT_ZARA, 1, 1, phrase("candidates that tie need equal chances")
    )[1]
    for case in _CASES:
        _shares(function, *case)
    return Verdict(
        True,
        phrase(
            "Your chances match the formula. In {runs:,} lotteries at ε = 1, fractions won "
            "{with_zara:.0%} with Zara's vote and {without:.0%} without it. That is a ratio of "
            "{ratio:.2f}, where ε allows 2.72. The guarantee also needs a public list of "
            "candidates and a true Δ, which no check of this function can see.",
            runs=_RUNS,
            with_zara=with_zara,
            without=without,
            ratio=with_zara / without,
        ),
    )
