"""The two rates of a threshold attack, and the ε that they suggest."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

# Invented losses, of which none equals a threshold.
_LOSSES = np.repeat([0.05, 0.4, 2.0, 0.05, 0.4, 2.0], [60, 136, 4, 15, 117, 168])
_IS_MEMBER = np.arange(500) < 200


def _expect(got: float, right: float, what: str, mistakes: dict[str, float], advice: str) -> None:
    if not math.isclose(got, right, abs_tol=0.01):
        causes = (why for why, value in mistakes.items() if math.isclose(got, value, abs_tol=0.01))
        raise checks.Wrong(
            phrase("wrong {what}: {cause}", what=what, cause=next(causes, advice)),
            phrase("{got:.3g}, where {right:.3g} is right", got=got, right=right),
        )


def _check_rate(got: float, accused: np.ndarray, group: np.ndarray, what: str, who: str) -> float:
    hits, right = np.sum(accused & group), float(accused[group].mean())
    advice = phrase("take the share of the {who} whose loss is below the threshold", who=who)
    mistakes = {
        phrase("this is a count, so divide it by the number of {who}", who=who): hits,
        phrase("divide by the number of {who}, and not by that of all the students", who=who): hits
        / len(group),
        phrase("divide by the number of {who}, and not by that of the accused", who=who): hits
        / accused.sum(),
        phrase(
            "this is the share of the {who} who are not accused, but a low loss accuses", who=who
        ): 1 - right,
        phrase("this is the other group's rate, and you need that of the {who}", who=who): accused[
            ~group
        ].mean(),
        phrase("return a share from 0 to 1, and not a percentage"): 100 * right,
    }
    _expect(got, right, what, mistakes, advice)
    return right


def _check_at(function: Callable, threshold: float) -> np.ndarray:
    with trying(
        phrase(
            "200 members and 300 non-members, with a threshold of {threshold:g}.",
            threshold=threshold,
        )
    ):
        got = checks.numbers(function(_LOSSES.copy(), _IS_MEMBER.copy(), threshold), (3,))
        accused = threshold > _LOSSES
        tpr = _check_rate(got[0], accused, _IS_MEMBER, "TPR", phrase("members"))
        fpr = _check_rate(got[1], accused, ~_IS_MEMBER, "FPR", phrase("non-members"))
        first, second = tpr / fpr, (1 - fpr) / (1 - tpr)
        ratio = max(first, second)
        mistakes = {
            phrase("this is the ratio, and ε is its logarithm"): ratio,
            phrase("use the natural logarithm, np.log"): math.log10(ratio),
            phrase("the second line, (1 − FPR)/(1 − TPR), gives more here"): math.log(first),
            phrase("both lines must hold, so take the larger of their two ratios"): math.log(
                second
            ),
        }
        advice = phrase("take the logarithm of the larger of TPR/FPR and (1 − FPR)/(1 − TPR)")
        _expect(got[2], math.log(ratio), "ε", mistakes, advice)
    return got


def check_score_attack(function: Callable) -> Verdict:
    """The TPR, the FPR, and the least ε that allows them at δ = 0."""
    strict, loose = (_check_at(function, threshold) for threshold in (0.1, 0.7))
    found = [
        phrase(
            "a TPR of {tpr:.0%} at an FPR of {fpr:.0%}, which suggests ε ≥ {epsilon}",
            tpr=tpr,
            fpr=fpr,
            epsilon=math.floor(10 * epsilon) / 10,
        )
        for tpr, fpr, epsilon in (strict, loose)
    ]
    return Verdict(
        True,
        phrase(
            "All three are right. With a strict threshold you found {strict}. With a loose one "
            "you found {loose}: those accusations mean little, but a student who is not accused "
            "is almost surely not a member. An audit would also allow for luck.",
            strict=found[0],
            loose=found[1],
        ),
    )
