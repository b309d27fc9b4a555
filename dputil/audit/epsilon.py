"""Test a privacy claim by experiment: a lower bound on the ε that a mechanism really has.

An (ε, δ)-private mechanism keeps ``Pr[M(D) in S] <= exp(ε) Pr[M(D') in S] + δ`` for every set of
outputs S. So any one set gives ``ε >= log((Pr[M(D) in S] - δ) / Pr[M(D') in S])``. The audit looks
for a telling set on some trials, then measures both probabilities on the others. Only that one set
is judged, on trials that had no part in choosing it, so the search adds no false alarms.

A bound above the claimed ε refutes the claim. A bound below it proves nothing: another pair of
neighbors, or a set that the search can't find, may show more.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import beta

from dputil.audit._outputs import Parts, as_table, take_apart
from dputil.audit._scores import candidate_scores
from dputil.core.checks import check_count, check_probability
from dputil.core.inputs import check_frame, column_names, in_order
from dputil.core.progress import progress

_MIN_TRIALS = 20
_THRESHOLDS = 400
# The search ranks sets by a bound this many standard errors wide, or luck in a thin tail would win.
_CAUTION = 3.0


def epsilon_lower_bound(
    mechanism: Callable[[Any], Any],
    data: Any,
    neighbor: Any,
    trials: int = 100_000,
    delta: float = 0.0,
    confidence: float = 0.95,
) -> float:
    """Return a number that the mechanism's true ε is at least, with the given confidence.

    Audit the whole release, on small and extreme neighbors that are invented or already published:
    every run on private records spends the budget again. Half of the trials measure the set, so
    even with no noise the bound is only about ``log(trials / 7)`` at 95% confidence. The search
    does not read the last bits of a floating-point output: have ``mechanism`` return that test.

    Parameters
    ----------
    mechanism
        Called ``trials`` times on each data set, with fresh randomness every time. It returns a
        number, a label, or an array, list, dict, Series, DataFrame or dataclass of them.
    data, neighbor
        Two data sets that are neighbors under the relation that the claim is about.
    delta
        The δ of the claim.
    confidence
        A correct mechanism gets a bound above its ε in at most ``1 - confidence`` of audits.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> half_the_noise = lambda count: count + rng.laplace(scale=0.5)
    >>> epsilon_lower_bound(half_the_noise, 10, 11, trials=5_000) > 1
    True
    """
    check_count(trials, "trials", _MIN_TRIALS)
    check_probability(delta, "delta", allow_zero=True)
    check_probability(confidence, "confidence")
    rounds = progress(range(trials), "Auditing")
    runs = [take_apart(mechanism(side)) for _ in rounds for side in (data, neighbor)]
    return _audit(runs[0::2] + runs[1::2], delta, confidence)


def epsilon_from_outputs(
    outputs: Sequence[Any] | np.ndarray,
    neighbor_outputs: Sequence[Any] | np.ndarray,
    delta: float = 0.0,
    confidence: float = 0.95,
) -> float:
    """Return the bound of :func:`epsilon_lower_bound` from outputs that are already drawn.

    The first axis of each argument is the trial, so a DataFrame has a row for each. Trials must be
    independent and in no special order. This is the quick way to audit a mechanism that can draw
    all its trials in one call.
    """
    check_probability(delta, "delta", allow_zero=True)
    check_probability(confidence, "confidence")
    neighbor_outputs = in_order(neighbor_outputs, column_names(outputs), "neighbor_outputs")
    outputs = _by_trial(outputs, "outputs")
    neighbor_outputs = _by_trial(neighbor_outputs, "neighbor_outputs")
    trials = check_count(len(outputs), "the number of outputs", _MIN_TRIALS)
    if len(neighbor_outputs) != trials:
        raise ValueError(f"{trials} outputs but {len(neighbor_outputs)} neighbor_outputs")
    runs = [take_apart(output) for output in progress([*outputs, *neighbor_outputs], "Reading")]
    return _audit(runs, delta, confidence)


def _by_trial(outputs: Any, name: str) -> Any:
    """Return something whose items are the trials. A frame's or a dict's items are its names."""
    if isinstance(outputs, Mapping | str | bytes | set | frozenset):
        raise ValueError(
            f"{name} must list the trials, not be a {type(outputs).__name__}: pass a list, an "
            "array, or a DataFrame with a row for each trial"
        )
    if hasattr(outputs, "columns"):
        return list(check_frame(outputs, name).itertuples(index=False, name=None))
    return outputs


def _audit(runs: list[Parts], delta: float, confidence: float) -> float:
    """Bound ε from the runs on one data set, followed by as many on the other."""
    trials = len(runs) // 2
    both = as_table(runs).reshape(2, trials, -1)
    learn, choose, judge = np.split(both, [3 * trials // 20, trials // 2], axis=1)

    searches = [
        (*_best_set(score(choose[0]), score(choose[1]), delta), score)
        for score in progress(list(candidate_scores(learn[0], learn[1])), "Searching")
    ]
    _, sign, threshold, likelier, score = max(searches, key=lambda search: search[0])
    hits = [int(np.sum(sign * score(side) >= threshold)) for side in judge]
    return _clopper_pearson(hits[likelier], hits[1 - likelier], judge.shape[1], delta, confidence)


def _best_set(first: np.ndarray, second: np.ndarray, delta: float) -> tuple[float, int, float, int]:
    """Search the sets ``sign * score >= threshold``.

    Return the best one's bound, its sign and threshold, and the side (0 or 1) that it favors.
    """
    trials = len(first)
    # Ranks crowd toward the top, where a rare giveaway would sit.
    from_top = np.geomspace(1, 2 * trials, _THRESHOLDS).astype(int)
    found = []
    for sign in (1, -1):
        sides = np.sort([sign * first, sign * second])
        pooled = np.sort(sides, axis=None)
        # The first score beyond the other side's largest starts a set that only one side reaches.
        beyond = np.searchsorted(pooled, sides[:, -1].min(), side="right")
        thresholds = pooled[np.append(2 * trials - from_top, min(beyond, 2 * trials - 1))]
        hits = np.array([trials - np.searchsorted(side, thresholds) for side in sides])
        # Wilson's interval: close to the exact one, and quick enough for every threshold.
        middle = hits + _CAUTION**2 / 2
        spread = _CAUTION * np.sqrt(hits * (1 - hits / trials) + _CAUTION**2 / 4)
        ratios = (middle - spread - delta * trials) / (middle + spread)[::-1]
        side, place = np.unravel_index(ratios.argmax(), ratios.shape)
        found.append((float(ratios[side, place]), sign, float(thresholds[place]), int(side)))
    return max(found)


def _clopper_pearson(many: int, few: int, trials: int, delta: float, confidence: float) -> float:
    """Bound ε from two counts of hits. Each probability gets half of the allowed error."""
    error = (1 - confidence) / 2
    at_least = beta.ppf(error, many, trials - many + 1) if many else 0.0
    at_most = beta.isf(error, few + 1, trials - few) if few < trials else 1.0
    return float(np.log(max((at_least - delta) / at_most, 1.0)))
