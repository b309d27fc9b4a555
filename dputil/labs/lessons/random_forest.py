"""The label of one leaf, under add/remove neighbors."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import Pair, attack
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Shown, Verdict, trying

_RUNS = 600
_EMPTY = phrase("an empty leaf shows that it is empty: it must draw a label like any other")
_PAIRS = [
    Pair(
        phrase("a leaf with one student who stays, and a second who may join her"),
        (phrase("one stays"), phrase("two stay")),
        (np.array([1, 0]), np.array([2, 0])),
    ),
    Pair(
        phrase("an empty leaf, and a student who quits and may join it"),
        (phrase("the leaf is empty"), phrase("one quits")),
        (np.array([0, 0]), np.array([0, 1])),
    ),
]


def _quits(function: Callable, counts: list[int], epsilon: float, runs: int = _RUNS) -> np.ndarray:
    with trying(phrase("the counts {counts}, at ε = {epsilon:g}.", counts=counts, epsilon=epsilon)):
        return checks.draws(function, np.array(counts), epsilon, runs=runs) == 1


def _cause(function: Callable) -> str:
    """Say why a leaf that is known to leak does so."""
    one, three = (_quits(function, [lead, 0], 1.0, 2_000).mean() for lead in (1, 3))
    if one in (0, 1):
        return phrase(
            "the label is certain, so one student can decide it: draw it with rng, and give the "
            "less common label a chance too"
        )
    if np.ptp(_quits(function, [0, 0], 1.0).astype(int)) == 0:
        return _EMPTY
    if one > 0.16 and three < 0.003:
        return phrase(
            "the noise shrinks too fast as the lead grows: each student may divide the other "
            "label's chance by at most exp(ε)"
        )
    if abs(_quits(function, [3, 0], 0.1, 2_000).mean() - three) < 0.05:
        return phrase("the chances ignore ε: a smaller ε must bring them closer to a fair coin")
    return phrase("too little noise: one student may multiply a label's weight by at most exp(ε)")


def check_private_leaf(function: Callable) -> Verdict:
    """A label, 0 or 1, for a leaf's two counts. Any sound rule that follows a large lead passes."""
    for counts in ([2, 1], [0, 0]):
        with trying(phrase("the counts {counts}, at ε = 1.", counts=counts)):
            label = function(np.array(counts), 1.0, checks.rng)
            if any(counts):
                checks.returned(label)
            if np.size(label) != 1 or np.ravel(label)[0] not in (0, 1):
                diagnosis = phrase("not a label: draw one, and return 0 for stay or 1 for quit")
                raise checks.Wrong(
                    diagnosis if any(counts) else _EMPTY,
                    phrase("the result is {result}", result=label),
                )
    try:
        verdict = attack(function, _PAIRS, lambda outputs, epsilon: None)
    except Shown as leak:
        leak.diagnosis = _cause(function)
        raise

    def losers(lead: int, epsilon: float, runs: int) -> np.ndarray:
        quits = [_quits(function, counts, epsilon, runs) for counts in ([lead, 0], [0, lead])]
        return np.append(quits[0], ~quits[1])

    # An empty leaf's two chances add up to 1, and each student divides one by at most exp(ε).
    for lead, epsilon in [(2, 1.0), (6, 0.3)]:
        lost, least = losers(lead, epsilon, _RUNS), math.exp(-epsilon * lead) / 2
        if checks.rejects(lost.sum(), lost.size, least, 1.0):
            with trying(
                phrase(
                    "leaves of {lead} students who agree, at ε = {epsilon:g}.",
                    lead=lead,
                    epsilon=epsilon,
                )
            ):
                seen = phrase(
                    "the other label won {share:.1%} of draws, and ε needs {least:.1%}",
                    share=lost.mean(),
                    least=least,
                )
                raise checks.Wrong(_cause(function), seen)
    if (wrong := losers(30, 1.0, 100).mean()) > 0.05:
        with trying(phrase("leaves of 30 students who agree, at ε = 1.")):
            raise checks.Wrong(
                phrase(
                    "the label doesn't follow the counts: a large lead should almost always win"
                ),
                phrase("the other label won {wrong:.0%} of draws", wrong=wrong),
            )
    message = phrase(
        "{finding} With a lead of 2, your leaf gave the other label {share:.0%} of the time.",
        finding=verdict.message,
        share=losers(2, 1.0, 250).mean(),
    )
    return replace(verdict, message=message)
