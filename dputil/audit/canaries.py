"""A lower bound on ε from one run of a mechanism (Steinke, Nasr and Jagielski, 2023).

Each of m *canaries*, which are invented records, joins the data if its own fair coin says so. The
mechanism runs once. From the output, and without seeing the coins, the auditor guesses "in" or
"out" for at most r canaries. The claim under test is (ε, δ)-privacy for *adding or removing* one
canary. The canaries, the other records and every setting may be public.

If the claim is true, right guesses are hardly more common than heads in r tosses of a coin with the
chance ``p = exp(ε) / (1 + exp(ε))``. With B the number of heads, the paper's Corollary 5.4 is::

    Pr[v or more are right] <= Pr[B >= v] + 2 m δ max(Pr[v - i <= B < v] / i for i = 1, ..., m)

The bound is the ε at which the right side reaches ``1 - confidence``. A bound above the claimed ε
refutes the claim. A bound below it proves nothing.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import expit
from scipy.stats import binom

from dputil.core.checks import check_count, check_limit, check_probability
from dputil.core.randomness import Seed, generator

_MOST_GUESSES = 1_000_000
_BEYOND_ANY_BOUND = 50.0  # Here p rounds to 1, so no number of right guesses is surprising.


def epsilon_from_guesses(
    right: int, *, guesses: int, canaries: int, delta: float = 0.0, confidence: float = 0.95
) -> float:
    """Return a number that the true ε is at least, from the guesses about one run's canaries.

    Each canary must be put in or left out by a fair coin of its own. Taking exactly half of them
    does not do, and the bound is for neighbors that add or remove one canary.

    Parameters
    ----------
    right
        How many guesses were right. They must be made without seeing the coins.
    guesses
        The most guesses that the auditor could make, up to a million. Fix it before the run:
        trying several numbers and keeping the best bound accuses correct mechanisms too often.
    canaries
        The number of coins, including those of canaries that were left out or got no guess.
    delta
        The δ of the claim.
    confidence
        A correct mechanism gets a bound above its ε in at most ``1 - confidence`` of audits.

    Examples
    --------
    >>> from dputil.budget import format_loss
    >>> bound = epsilon_from_guesses(75, guesses=100, canaries=1000, delta=1e-4)
    >>> format_loss(bound, 2, limit=True)  # A lower bound is rounded down.
    '0.67'
    """
    right, guesses = check_count(right, "right", 0), check_count(guesses, "guesses")
    canaries = check_count(canaries, "canaries")
    delta = check_probability(delta, "delta", allow_zero=True)
    error = 1 - check_probability(confidence, "confidence")
    if guesses > canaries:
        raise ValueError(f"guesses ({guesses}) exceeds the number of canaries ({canaries})")
    if right > guesses:
        raise ValueError(f"right ({right}) exceeds guesses ({guesses})")
    check_limit(guesses, _MOST_GUESSES, "guesses", "guess only about the clearest canaries")
    # Beyond i = v the probability stops growing, so the maximum is not there.
    shortfalls = np.arange(1, right + 1)

    def excess(epsilon: float) -> float:
        p = expit(epsilon)
        near_misses = np.cumsum(binom.pmf(right - shortfalls, guesses, p))
        slack = 2 * canaries * delta * np.max(near_misses / shortfalls, initial=0.0)
        return float(binom.sf(right - 1, guesses, p) + slack - error)

    return 0.0 if excess(0.0) >= 0 else float(brentq(excess, 0.0, _BEYOND_ANY_BOUND))


def epsilon_from_canaries(
    scores: ArrayLike,
    included: ArrayLike,
    *,
    guesses: int,
    delta: float = 0.0,
    confidence: float = 0.95,
    rng: Seed = None,
) -> float:
    """Guess from the canaries' attack scores, and return :func:`epsilon_from_guesses`'s bound.

    Half of the guesses are "in", for the highest scores, and half are "out", for the lowest. An odd
    guess is "in". ``delta`` and ``confidence`` are as in :func:`epsilon_from_guesses`.

    To audit DP-SGD, train a logistic regression in which each canary has a column of its own, large
    for that canary and 0 for everyone else, so that its gradient uses the whole clipping norm. Its
    score is how far that column's weights moved toward its label, from the first of the model's
    ``checkpoints_`` to the last. Keep every column and setting, including ``n_students``, the same
    whatever the coins say. At a claim of ε = 1, 200 guesses about 1,000 such canaries catch missing
    clipping or a hundredth of the noise, but miss half the noise. Use invented or published
    records, and don't release the audit's model.

    Parameters
    ----------
    scores
        A number for every canary, higher if it seems to be in. It may depend on the mechanism's
        output and on the canaries, but not otherwise on the coins.
    included
        For every canary, in the same order, whether its own fair coin put it in the data.
    guesses
        How many canaries to guess about. Fix it before the run.
    rng
        Breaks ties between scores, since the order of the list could give the coins away.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> included = rng.random(1000) < 0.5
    >>> too_little_noise = included + rng.laplace(scale=0.25, size=1000)
    >>> epsilon_from_canaries(too_little_noise, included, guesses=200) > 1
    True
    """
    values, coins = np.asarray(scores), np.asarray(included)
    if values.ndim != 1 or values.dtype.kind not in "biuf" or np.isnan(values).any():
        raise ValueError("scores must be a list of numbers, one for each canary, with none missing")
    if coins.ndim != 1 or coins.dtype.kind not in "biuf" or not np.isin(coins, (0, 1)).all():
        raise ValueError("included must be a list of True or False, one for each canary")
    if len(values) != len(coins):
        raise ValueError(f"there are {len(values)} scores, but included has {len(coins)} canaries")
    guesses = check_count(guesses, "guesses")
    outs = guesses // 2
    ranked = coins[np.lexsort((generator(rng).random(len(values)), values))]
    right = int(np.sum(ranked[:outs] == 0) + np.sum(ranked[outs - guesses :] == 1))
    return epsilon_from_guesses(
        right, guesses=guesses, canaries=len(coins), delta=delta, confidence=confidence
    )
