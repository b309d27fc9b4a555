"""Attack a reader's mechanism: run it on neighbors, and look for outputs that favor one of them.

The attacker tries the outputs above and below some thresholds, which separate runs choose. Each
set's two probabilities get exact limits from the assignments' test, ``checks.rejects``, and their
ratio bounds ε from below. A limit is wrong with probability at most ``checks.ALPHA``, so an attack
on five pairs accuses a right mechanism less than once in ten thousand checks.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from dputil.labs import checks, diagnoses
from dputil.labs.chart import Chart, two_worlds
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Shown, Verdict, spoken, trying

_RUNS, _SCOUTS = 3_000, 200
_THRESHOLDS = np.linspace(0, 1, 11)
IGNORES_EPSILON = phrase(
    "the noise ignores ε: it is the same at a small ε as at a large one. If you call rng.laplace, "
    "write scale=, because its first argument is the center"
)
NO_CLIP = phrase("a value outside the bounds gives her away: clip each value before you use it")
_WIDE_LEAK = phrase(
    "the noise is not too small, and yet it leaks: add one Laplace draw to the exact answer, with "
    "a scale that doesn't depend on the data"
)
SCALE_FROM_DATA = phrase("the noise depends on the data: take its scale from public values alone")


@dataclass(frozen=True)
class Pair:
    """Two neighbors, on which the mechanism is called as ``function(data, epsilon, rng)``.

    ``diagnosis`` says what a leak here means, given that the pairs before it showed none.
    """

    words: str
    labels: tuple[str, str]
    data: tuple[Any, Any]
    diagnosis: str = checks.TOO_LITTLE


@dataclass(frozen=True)
class Near:
    """A check that outputs are about as close to ``truth`` as Laplace noise would be."""

    truth: float
    sensitivity: float

    def __call__(self, outputs: np.ndarray, epsilon: float) -> None:
        scale, middle = self.sensitivity / epsilon, np.median(outputs)
        if abs(outputs - middle).mean() > 1.6 * scale or abs(middle - self.truth) > 0.5 * scale:
            raise self.diagnose(outputs, epsilon)

    def diagnose(self, outputs: np.ndarray, epsilon: float) -> checks.Wrong:
        """Say how outputs that have failed a check differ from the Laplace mechanism's."""
        seen = phrase("the average error is {error:.3g}", error=abs(outputs - self.truth).mean())
        return diagnoses.diagnose(
            outputs, self.truth, self.sensitivity / epsilon, seen, (0, math.inf)
        )


@dataclass(frozen=True)
class Finding:
    """The outputs on both neighbors, what they prove of ε, and the ranges that prove too much."""

    outputs: np.ndarray
    bound: float
    exposed: list[tuple[float, float]]


def attack(
    function: Callable,
    pairs: Sequence[Pair],
    useful: Callable[[np.ndarray, float], None],
    epsilons: tuple[float, float] = (1.0, 0.3),
) -> Verdict:
    """Attack the first pair at both values of ε, and the others at the first.

    ``useful(outputs, epsilon)`` then checks the accuracy on the first pair's second data set.
    """
    cases = [(pairs[0], epsilons[0]), (pairs[0], epsilons[1])]
    cases += [(pair, epsilons[0]) for pair in pairs[1:]]
    findings = []
    for pair, epsilon in cases:
        with trying(phrase("{case}, at ε = {epsilon:g}.", case=pair.words, epsilon=epsilon)):
            findings.append(_examine(function, pair, epsilon))
    # Noise that ignores ε fails in several ways, so it is named before any of them.
    fixed = math.isclose(*(one.outputs.std(axis=1).mean() for one in findings[:2]), rel_tol=0.1)
    for (pair, epsilon), found in zip(cases, findings, strict=True):
        if found.exposed:
            diagnosis = pair.diagnosis
            if pair is pairs[0] and fixed:
                diagnosis = IGNORES_EPSILON
            elif pair is pairs[0] and isinstance(useful, Near):
                diagnosis = _leak(useful, found.outputs[1], epsilon)
            if not np.ptp(findings[0].outputs, axis=1).any():
                diagnosis = checks.NO_NOISE
            seen = phrase(
                "a leak. These outputs prove that the true ε is at least {bound:.2f}",
                bound=found.bound,
            )
            with trying(phrase("{case}, at ε = {epsilon:g}.", case=pair.words, epsilon=epsilon)):
                raise Shown(diagnosis, seen, _chart(pair, found))
    for (pair, epsilon), found in zip(cases[:2], findings, strict=False):
        with trying(phrase("{case}, at ε = {epsilon:g}.", case=pair.words, epsilon=epsilon)):
            try:
                useful(found.outputs[1], epsilon)
            except checks.Wrong as wrong:
                ignored = fixed and isinstance(useful, Near)
                diagnosis = IGNORES_EPSILON if ignored else wrong.diagnosis
                raise Shown(diagnosis, wrong.detail, _chart(pair, found)) from None
    message = phrase(
        "No leak found. The chart shows {case}. You were asked for ε = {epsilon:g}, and the "
        "attack could prove only that ε is at least {bound:.2f}. An attack tries few neighbors, "
        "so the guarantee must still come from the theorem.",
        case=pairs[0].words,
        epsilon=epsilons[0],
        bound=findings[0].bound,
    )
    return Verdict(True, message, _chart(pairs[0], findings[0]))


def sharpen(
    wrong: checks.Wrong, results: np.ndarray, center: ArrayLike, scale: float
) -> checks.Wrong:
    """Return a lesson's own diagnosis, unless the Laplace noise shows a more particular slip."""
    rows = results.reshape(len(results), -1)
    found = diagnoses.diagnose(rows, np.ravel(center), scale, wrong.detail, (0, math.inf))
    return wrong if found.diagnosis in diagnoses.GENERAL else found


def _leak(near: Near, outputs: np.ndarray, epsilon: float) -> str:
    """Say why outputs leak. Noise that is wide enough may still have the wrong shape."""
    diagnosis = near.diagnose(outputs, epsilon).diagnosis
    return _WIDE_LEAK if diagnosis in (checks.TOO_MUCH, checks.WRONG_KIND) else diagnosis


def _chart(pair: Pair, found: Finding) -> Chart:
    first, second = map(spoken, pair.labels)
    return two_worlds(found.outputs, (first, second), found.exposed)


def _examine(function: Callable, pair: Pair, epsilon: float) -> Finding:
    drawn = [checks.draws(function, data, epsilon, runs=_SCOUTS + _RUNS) for data in pair.data]
    scouts, outputs = np.split(np.array(drawn), [_SCOUTS], axis=1)
    values = np.unique(np.quantile(scouts, _THRESHOLDS, axis=1, method="lower"))
    thresholds = np.unique([*values, *(values[1:] + values[:-1]) / 2])
    bound, exposed = 0.0, []
    for sign in (-1, 1):
        hits = (sign * outputs[:, :, None] > sign * thresholds).sum(axis=1)
        # A rough ratio picks the set, and only that one needs its exact limits.
        rough = (hits - 5 * np.sqrt(hits)) / (hits + 5 * np.sqrt(hits) + 17)[::-1]
        side, place = np.unravel_index(rough.argmax(), rough.shape)
        ratio = _limit(hits[side, place], 0.0) / _limit(hits[1 - side, place], 1.0)
        loss = math.floor(100 * math.log(max(ratio, 1.0))) / 100
        bound = max(bound, loss)
        if loss > epsilon:
            edge = thresholds[place]
            exposed.append((edge, math.inf) if sign > 0 else (-math.inf, edge))
    return Finding(outputs, bound, exposed)


def _limit(hits: int, outer: float) -> float:
    """Return the lowest or highest chance that could give so many hits: ``outer`` is 0 or 1."""
    inner = hits / _RUNS
    for _ in range(20):
        middle = (inner + outer) / 2
        if checks.rejects(hits, _RUNS, middle, middle):
            outer = middle
        else:
            inner = middle
    return outer
