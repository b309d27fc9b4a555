"""Membership inference: was this student among those from whom a release was made?

An attack gives each *candidate* a score, higher for "more likely a member". It is judged by the
share of members it finds (the true-positive rate) while it wrongly accuses only a small share of
non-members (the false-positive rate). Draw members and non-members from one population, by a coin
for each: otherwise the attack is rewarded for telling populations apart, which privacy permits.

Nothing here is private. These functions read true records, so they are for the data's keeper.
An attack that succeeds shows a leak; one that fails proves nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dputil.core.categories import check_categories, places
from dputil.core.checks import check_count, check_epsilon, check_probability
from dputil.core.inputs import as_numbers, unmasked
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator

_TINY = np.finfo(float).tiny


def loss_scores(probabilities: ArrayLike, labels: ArrayLike, classes: ArrayLike) -> NDArray:
    """Score each candidate by how well a classifier fits them: the loss-threshold attack.

    The score is the log-odds of the true label, log(p / (1 − p)). It ranks candidates exactly as
    the loss −log p does, lowest loss highest, and is closer to normal, as :class:`Shadows` needs.

    Parameters
    ----------
    probabilities
        What ``model.predict_proba`` returns: a row for each candidate, a column for each class.
    labels
        Each candidate's true label, read by the rule of spelling that the models follow.
    classes
        The label of each column: ``model.classes_``.

    Examples
    --------
    >>> loss_scores([[0.9, 0.1], [0.5, 0.5]], ["fail", "pass"], ["fail", "pass"]).round(2)
    array([2.2, 0. ])
    """
    table, labels = as_numbers(probabilities, "probabilities"), unmasked(labels)
    if np.any(pd.isna(np.asarray(labels, dtype=object))):
        raise ValueError("labels must not be missing")
    listed = check_categories(np.asarray(classes, dtype=object), "classes")
    is_label = places(listed, np.asarray(labels, dtype=object))[:, None] == np.arange(len(listed))
    if table.ndim != 2 or table.shape != is_label.shape:
        raise ValueError(
            f"probabilities must have a row for each label and a column for each class, "
            f"{is_label.shape}, not {table.shape}"
        )
    if not (is_label.sum(axis=1) == 1).all():
        raise ValueError("each of the labels must match exactly one of the classes")
    if not ((table >= 0).all() and np.allclose(table.sum(axis=1), 1, atol=1e-4)):
        raise ValueError("each row of probabilities must be non-negative and sum to 1")
    # Summing the other classes keeps the digits that 1 − p loses when p is nearly 1.
    right, wrong = table[is_label], np.where(is_label, 0, table).sum(axis=1)
    return np.log(np.maximum(right, _TINY)) - np.log(np.maximum(wrong, _TINY))


@dataclass(frozen=True, eq=False)
class Shadows:
    """The attacker's own copies of a release, for which membership is known.

    Attributes
    ----------
    scores
        A row for each shadow model and a column for each candidate.
    is_member
        Booleans of the same shape: whether that model was trained on that candidate.
    """

    scores: NDArray
    is_member: NDArray

    def __post_init__(self) -> None:
        scores, is_member = _checked(self.scores, self.is_member)
        if scores.ndim != 2 or not scores.size:
            raise ValueError(
                "scores must have a row for each model and a column for each candidate"
            )
        if min(is_member.sum(axis=0).min(), (~is_member).sum(axis=0).min()) < 2:
            raise ValueError("every candidate must be in two or more shadow models and out of two")
        object.__setattr__(self, "scores", scores)
        object.__setattr__(self, "is_member", is_member)

    def likelihood_ratio(self, observed: ArrayLike) -> NDArray:
        """Return each candidate's log-likelihood ratio of "member" to "not a member".

        ``observed`` holds the candidates' scores under the release being attacked. Each is set
        against two normal curves, fitted to that candidate's scores in the shadow models with and
        without them (Carlini and others, 2022). A few models say little about one candidate's
        spread, so the two curves share a variance, which is drawn toward that of all candidates.
        """
        seen = as_numbers(observed, "observed")
        if seen.shape != self.scores.shape[1:] or not np.isfinite(seen).all():
            raise ValueError(f"observed must be {self.scores.shape[1]} finite scores")
        mean_in = self.scores.mean(axis=0, where=self.is_member)
        mean_out = self.scores.mean(axis=0, where=~self.is_member)
        squares = ((self.scores - np.where(self.is_member, mean_in, mean_out)) ** 2).sum(axis=0)
        freedom = len(self.scores) - 2
        # The common variance weighs as much as four more models. The floor is for a release
        # without randomness, whose scores do not vary at all.
        variance = (squares + 4 * squares.mean() / freedom) / (freedom + 4)
        variance = np.maximum(variance, 1e-12 * self.scores.var() + _TINY)
        # A mean of few models is uncertain, which widens its curve. Leaving that out would favor
        # whichever side has more models.
        from_in = (seen - mean_in) ** 2 / (1 + 1 / self.is_member.sum(axis=0))
        from_out = (seen - mean_out) ** 2 / (1 + 1 / (~self.is_member).sum(axis=0))
        return (from_out - from_in) / (2 * variance)


def train_shadows(
    release: Callable[[NDArray, np.random.Generator], ArrayLike],
    n_candidates: int,
    n_shadows: int = 16,
    rng: Seed = None,
) -> Shadows:
    """Repeat a release on random halves of the candidates, each candidate in half of the repeats.

    Attack only a release that is not one of these. Each candidate is in exactly half of them, so
    the others' lists of members alone give away who is in the one that was left out.

    Parameters
    ----------
    release
        ``release(is_member, rng)`` makes the release (a model, synthetic data) from the candidates
        marked true, just as the real one was made, and returns a score for *every* candidate.
    n_candidates
        The number of candidates.
    n_shadows
        The number of repeats, at least 4.
    rng
        A seed or a NumPy generator.

    Examples
    --------
    A release that adds a little noise to the list of members gives them all away:

    >>> def release(is_member, rng):
    ...     return is_member + rng.normal(0, 0.01, len(is_member))
    >>> shadows = train_shadows(release, n_candidates=3, rng=0)
    >>> shadows.likelihood_ratio([1.01, 0.02, 0.99]) > 0
    array([ True, False,  True])
    """
    check_count(n_candidates, "n_candidates")
    check_count(n_shadows, "n_shadows", minimum=4)
    rng = generator(rng)
    half = np.arange(n_shadows) < n_shadows // 2
    is_member = rng.permuted(np.repeat(half[:, None], n_candidates, axis=1), axis=0)
    rows = progress(is_member, "Training shadows")
    return Shadows(np.array([unmasked(release(row.copy(), rng)) for row in rows]), is_member)


def true_positive_rates(
    scores: ArrayLike,
    is_member: ArrayLike,
    false_positive_rates: Sequence[float] | NDArray = (0.01, 0.1),
) -> pd.Series:
    """Return the share of members found, at each limit on the share of non-members accused.

    Everyone who scores above a threshold is accused, so tied candidates stand or fall together.
    Arrays with a row for each of several releases are pooled. A rate below one over the number of
    non-members cannot be measured, and is refused.

    Examples
    --------
    >>> true_positive_rates([9, 7, 3, 8, 2, 1, 0], [1, 1, 1, 0, 0, 0, 0], [0.25]).tolist()
    [1.0]
    """
    values, members = _checked(scores, is_member)
    inside, outside = np.sort(values[members]), np.sort(values[~members])[::-1]
    if not (len(inside) and len(outside)):
        raise ValueError("is_member must mark at least one member and one non-member")
    rates = np.atleast_1d(_rates(false_positive_rates))
    accused = np.floor(rates * len(outside) + 1e-9).astype(int)  # 0.29 * 100 is 28.999…
    if (accused < 1).any():
        raise ValueError(
            f"{len(outside)} non-members are too few for a false-positive rate of {rates.min():g}"
        )
    thresholds = np.append(outside, -np.inf)[accused]
    found = len(inside) - np.searchsorted(inside, thresholds, side="right")
    index = pd.Index(rates, name="false-positive rate")
    return pd.Series(found / len(inside), index=index, name="true-positive rate")


def max_true_positive_rate(
    false_positive_rates: ArrayLike, epsilon: float, delta: float = 0.0
) -> NDArray:
    """Return the most that any attack can find, against an (ε, δ)-private release.

    Neighbors add or remove one candidate. The bound is on probabilities, so a rate measured on
    few candidates can pass it by chance (Kairouz, Oh and Viswanath, 2015).

    Examples
    --------
    >>> max_true_positive_rate([0.01, 0.5], epsilon=1.0).round(3)
    array([0.027, 0.816])
    """
    rates = _rates(false_positive_rates)
    epsilon = check_epsilon(epsilon)
    delta = check_probability(delta, "delta", allow_zero=True)
    if epsilon > math.log(np.finfo(float).max):
        return np.ones_like(rates)
    odds = math.exp(epsilon)
    # The definition, applied to the outputs that accuse a candidate and to those that do not.
    return np.minimum(np.minimum(odds * rates + delta, 1 - (1 - rates - delta) / odds), 1)


def _rates(false_positive_rates: ArrayLike) -> NDArray:
    rates = as_numbers(false_positive_rates, "false_positive_rates")
    if not ((rates >= 0) & (rates <= 1)).all():
        raise ValueError(f"false_positive_rates must lie from 0 to 1, not {false_positive_rates!r}")
    return rates


def _checked(scores: ArrayLike, is_member: ArrayLike) -> tuple[NDArray, NDArray]:
    values, members = as_numbers(scores, "scores"), np.asarray(unmasked(is_member))
    if values.shape != members.shape:
        raise ValueError(f"scores has shape {values.shape}, but is_member has {members.shape}")
    if not np.isfinite(values).all():
        raise ValueError("scores must be finite")
    if pd.isna(members).any() or not np.isin(members, (0, 1)).all():
        raise ValueError("is_member must hold only true and false")
    return values, members.astype(bool)
