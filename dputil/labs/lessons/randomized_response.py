"""One student's yes or no in the local model, and the count behind many such reports."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import IGNORES_EPSILON, Pair, attack
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Shown, Verdict, trying

_TOO_LITTLE = phrase("too little noise: the truth may be at most exp(ε) times as likely as the lie")
_CERTAIN = phrase(
    "no fresh noise: every call gives the same report. Is there a fixed seed, no draw, or a "
    "chance that is not between 0 and 1?"
)
_FIXED_COINS = phrase("the noise ignores ε: the chance of the truth must grow with it")


def check_randomize_answer(function: Callable) -> Verdict:
    """A report of 0 or 1 for a true answer of 0 or 1."""
    for truth in (0, 1):
        with trying(phrase("a true answer of {truth}, at ε = 1.", truth=truth)):
            if not np.isin(checks.draws(function, truth, 1.0, runs=100), [0, 1]).all():
                raise checks.Wrong(phrase("not a report: return 0 or 1"))

    def useful(reports: np.ndarray, epsilon: float) -> None:
        chance = np.exp(epsilon) / (1 + np.exp(epsilon))
        checks.truthful(reports == 1, chance)
        checks.truthful(checks.draws(function, 0, epsilon) == 0, chance)

    labels = (phrase("the true answer is no (0)"), phrase("the true answer is yes (1)"))
    pair = Pair(phrase("one student's two answers"), labels, (0, 1), _TOO_LITTLE)
    try:
        return attack(function, [pair], useful)
    except Shown as shown:
        # The attack compares spreads, which for a coin hardly differ between two small ε's.
        if shown.diagnosis == IGNORES_EPSILON:
            fixed = abs(_truthfulness(function, 3.0) - _truthfulness(function, 0.1)) < 0.06
            shown.diagnosis = _FIXED_COINS if fixed else _TOO_LITTLE
        elif shown.diagnosis == checks.NO_NOISE:
            shown.diagnosis = _CERTAIN
        raise


def _truthfulness(function: Callable, epsilon: float) -> float:
    return float(np.mean([checks.draws(function, truth, epsilon) == truth for truth in (0, 1)]))


def check_count_from_reports(function: Callable) -> Verdict:
    """The unbiased number of true ones behind such reports."""
    for n, yes, epsilon in [(1_000, 420, 2.0), (600, 330, 0.5), (400, 80, 1.0)]:
        with trying(
            phrase(
                "{n:,} reports, of which {yes} are 1, at ε = {epsilon:g}.",
                n=n,
                yes=yes,
                epsilon=epsilon,
            )
        ):
            reports = np.repeat([0, 1], [n - yes, yes])
            _compare(float(checks.numbers(function(reports, epsilon), ())), n, yes, epsilon)
    q = 1 / (np.exp(1.0) + 1)
    surveys = (np.arange(1_000) < 200) ^ (checks.rng.random((400, 1_000)) < q)
    estimates = checks.numbers([function(reports, 1.0) for reports in surveys.astype(int)])
    low, high = np.quantile(estimates, [0.025, 0.975])
    return Verdict(
        True,
        phrase(
            "Right. We gave your function 400 surveys at ε = 1, of 1,000 students of whom 200 "
            "cheated. On average {yes:.0f} reported yes, and your estimate was {estimate:.0f}. "
            "The middle 95% of your estimates ran from {low:.0f} to {high:.0f}.",
            yes=surveys.sum(axis=1).mean(),
            estimate=estimates.mean(),
            low=low,
            high=high,
        ),
    )


def _compare(got: float, n: int, yes: int, epsilon: float) -> None:
    q = 1 / (np.exp(epsilon) + 1)
    p = 1 - q
    right = (yes - n * q) / (p - q)
    if abs(got - right) < 1:  # rounding to whole students is fine
        return
    mistakes = {
        phrase("this is the number of yes reports, and many of them are false"): yes,
        phrase("a negative estimate was clamped, which biases it: return it as it is"): max(
            right, 0
        ),
        phrase("this is a share: return a number of students"): right / n,
        phrase("after subtracting n * q, divide by p - q"): yes - n * q,
        phrase("first subtract the n * q ones that the coins give anyway"): yes / (p - q),
        phrase("check the brackets: subtract first, and then divide"): yes - n * q / (p - q),
        phrase("each true 1 adds p - q, so divide by that, and not by p"): (yes - n * q) / p,
        phrase("p and q are swapped: p is the larger one"): n - right,
        phrase("the estimate ignores ε: p is 3/4 only at ε = ln 3"): 2 * yes - n / 2,
    }
    causes = [cause for cause, value in mistakes.items() if abs(got - value) < 1]
    raise checks.Wrong(
        causes[0]
        if causes
        else phrase("wrong value: check that p + q = 1, and that p / q = exp(ε)"),
        phrase("got {got:.4g} where {right:.4g} is right", got=got, right=right),
    )
