"""Intervals, tests and effect sizes: one call to ``summarize``, and then post-processing."""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee, Neighbors
from dputil.core.intake import Outside
from dputil.core.interval import Interval
from dputil.core.ledger import Ledger
from dputil.core.randomness import Seed
from dputil.core.results import Private, attach
from dputil.stats.group_means import list_groups, release_groups
from dputil.stats.summary import (
    Summary,
    margins_of_error,
    pooling_weights,
    tail_probability,
)

# Where there is no formula, we simulate. Those draws protect nobody, so their seed is fixed, and
# the same release always gives the same answer.
_SIMULATIONS = 3_999
_SIMULATION_SEED = 0


@stored_as("stats.Comparison")
@dataclass(frozen=True)
class Comparison(Private):
    """Two groups compared. Nothing read from it costs any more ε.

    Attributes
    ----------
    estimate : float
        The first mean minus the second.
    pvalue : float
        Two-sided, for the hypothesis that the two populations have the same mean.
    groups : (Summary, Summary)
        What was released about each group.
    guarantee : Guarantee
        That of the release. For groups from separate releases, it is the sum of theirs.
    """

    estimate: float
    pvalue: float
    groups: tuple[Summary, Summary]

    def interval(self, confidence: float = 0.95) -> Interval:
        """Return a confidence interval for the difference between the populations' means."""
        down, up = margins_of_error(self.groups, confidence)
        interval = Interval(self.estimate, self.estimate - down, self.estimate + up)
        return attach(interval, self.guarantee)

    def effect_size(self, confidence: float = 0.95) -> Interval:
        """Return Cohen's d: the difference in units of the pooled standard deviation.

        The interval spans the values of d got by redrawing the errors of the difference and of the
        variance. Like the ordinary one, it takes the scores to be roughly normal. When the noise
        can't rule out a variance of zero, an end of the interval is infinite and the estimate,
        which then divides by the size of that noise, understates the effect.
        """
        tail = (1 - check_probability(confidence, "confidence")) / 2
        rng = np.random.default_rng(_SIMULATION_SEED)
        freedom = np.array([group.size - 1 for group in self.groups])
        shares = freedom / freedom.sum()
        pooled = shares @ [group.variance for group in self.groups]
        pooled_noise = math.hypot(*(shares * [group.variance_noise for group in self.groups]))

        sampling = [group.sampling_variance() for group in self.groups]
        errors = _mean_errors(sampling, [group.mean_noise**2 for group in self.groups], rng)
        differences = self.estimate + errors[:, 0] - errors[:, 1]
        variances = pooled + rng.laplace(0, pooled_noise / math.sqrt(2), _SIMULATIONS)
        variances *= freedom.sum() / rng.chisquare(freedom.sum(), _SIMULATIONS)
        with np.errstate(divide="ignore", invalid="ignore"):
            plausible = differences / np.sqrt(np.maximum(variances, 0))
        low, high = np.quantile(plausible, [tail, 1 - tail], method="inverted_cdf")

        resolution = pooled_noise or min(group.std for group in self.groups) ** 2
        estimate = self.estimate / math.sqrt(max(pooled, resolution))
        interval = Interval(estimate, min(float(low), estimate), max(float(high), estimate))
        return attach(interval, self.guarantee)


@stored_as("stats.Anova")
@dataclass(frozen=True)
class Anova(Private):
    """Several groups compared.

    Attributes
    ----------
    statistic : float
        The squared distances of the means from their weighted average, each divided by that mean's
        variance (sampling and noise together), and summed.
    pvalue : float
        For the hypothesis that all the populations have the same mean. It comes from 3,999
        simulations, so it is never below 0.00025.
    groups : tuple of Summary
        What was released about each group.
    guarantee : Guarantee
        That of the release. For groups from separate releases, it is the sum of theirs.
    """

    statistic: float
    pvalue: float
    groups: tuple[Summary, ...]


def compare(a: Summary, b: Summary) -> Comparison:
    """Compare two groups that :func:`summarize` has released, at no further cost in ε."""
    guarantee = _joint_guarantee([a, b], "t_test(a, b, epsilon, bounds)")
    difference = a.mean - b.mean
    return attach(Comparison(difference, tail_probability((a, b), -difference), (a, b)), guarantee)


def compare_many(groups: Sequence[Summary]) -> Anova:
    """Run a one-way ANOVA on groups that :func:`summarize` has released, at no further cost in ε.

    The null distribution is simulated: equal means, with each group's own sampling error, noise and
    error in its estimated variance.
    """
    guarantee = _joint_guarantee(groups, "anova(groups, epsilon, bounds)")
    _check_several(groups)
    rng = np.random.default_rng(_SIMULATION_SEED)
    means = np.array([group.mean for group in groups])
    noise = np.array([group.mean_noise**2 for group in groups])
    common = pooling_weights(groups) @ means
    sampling = np.array([group.sampling_variance(common - group.mean) for group in groups])
    freedom = np.array([group.size - 1 for group in groups])

    observed = _between_groups(means, sampling + noise)
    estimated = sampling * rng.chisquare(freedom, (_SIMULATIONS, len(groups))) / freedom
    simulated = _between_groups(_mean_errors(sampling, noise, rng), estimated + noise)
    pvalue = (1 + np.sum(simulated >= observed)) / (1 + _SIMULATIONS)
    return attach(Anova(float(observed), float(pvalue), tuple(groups)), guarantee)


def _check_several(groups: Sequence[object]) -> None:
    if len(groups) < 2:
        raise ValueError(f"groups must hold at least 2 groups to compare, not {len(groups)}")


def _joint_guarantee(groups: Sequence[Summary], instead: str) -> Guarantee | None:
    """Add up the releases behind some summaries. Those of one release share one guarantee."""
    for group in groups:
        if not isinstance(group, Summary):
            raise ValueError(
                f"this compares what summarize() has released, not a {type(group).__name__}. "
                f"For the students' own values, call {instead}, which spends ε."
            )
    releases = list({id(group.guarantee): group.guarantee for group in groups}.values())
    return functools.reduce(operator.add, releases) if releases and all(releases) else None


def _mean_errors(sampling: ArrayLike, noise: ArrayLike, rng: np.random.Generator) -> NDArray:
    """Simulate the errors of released means, one to a column, from their two variances."""
    shape = (_SIMULATIONS, np.size(sampling))
    laplace = rng.laplace(scale=math.sqrt(0.5), size=shape)  # With variance 1.
    return rng.standard_normal(shape) * np.sqrt(sampling) + laplace * np.sqrt(noise)


def _between_groups(means: NDArray[np.float64], variances: NDArray[np.float64]) -> NDArray:
    """Return the weighted sum of squares between the groups, which lie along the last axis."""
    center = np.average(means, axis=-1, weights=1 / variances, keepdims=True)
    return np.sum((means - center) ** 2 / variances, axis=-1)


def mean_interval(
    values: ArrayLike,
    epsilon: float = 1.0,
    bounds: tuple[float, float] | None = None,
    confidence: float = 0.95,
    rng: Seed = None,
    *,
    neighbors: Neighbors = "add/remove",
    outside: Outside = "stop",
    ledger: Ledger | None = None,
) -> Interval:
    """Release a mean, with a confidence interval for the mean of the population behind it.

    The population's values are taken as clipped to the bounds. With no noise this is Student's t
    interval, cut off at the bounds, and moved away from a bound at which the values pile up.

    Parameters
    ----------
    values : array-like
        One value for each student.
    epsilon : float
        The privacy loss of the estimate and its interval together. ``math.inf`` means no noise.
    bounds : (float, float)
        Required: public bounds, or the result of :func:`choose_bounds`, whose cost is then
        included.
    confidence : float
        How often the interval should cover, over both the sample and the noise.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    neighbors : {"add/remove", "replace"}
        With ``"add/remove"`` the number of values is protected, and NaN is skipped. With
        ``"replace"`` that number is public.
    outside : {"stop", "clip", "drop"}
        What to do if over 1% of the values lie outside the bounds. Fewer are clipped by default.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> result = mean_interval(np.linspace(40, 90, 500), epsilon=1.0, bounds=(0, 100), rng=0)
    >>> result.low < 65 < result.high, round(result.high - result.low)
    (True, 3)
    """
    check_probability(confidence, "confidence")
    (summary,) = release_groups(
        "mean_interval", [values], epsilon, bounds, rng, neighbors, outside, ledger
    )
    return summary.interval(confidence)


def t_test(
    a: ArrayLike,
    b: ArrayLike,
    epsilon: float = 1.0,
    bounds: tuple[float, float] | None = None,
    rng: Seed = None,
    *,
    neighbors: Neighbors = "add/remove",
    outside: Outside = "stop",
    ledger: Ledger | None = None,
) -> Comparison:
    """Test whether two separate groups of students come from populations with the same mean.

    The groups may differ in size and variance: with no noise this is Welch's test, with a repair
    for values that pile up at a bound. No student may be in both groups.

    For two exams taken by the same students, give each student's difference to
    :func:`mean_interval`. The arguments are those of :func:`summarize`.

    Examples
    --------
    >>> scores = np.linspace(40, 90, 300)
    >>> result = t_test(scores + 8, scores, epsilon=1.0, bounds=(0, 100), rng=0)
    >>> result.pvalue < 0.001, result.interval().low > 0
    (True, True)
    """
    return compare(
        *release_groups("t_test", [a, b], epsilon, bounds, rng, neighbors, outside, ledger)
    )


def effect_size(
    a: ArrayLike,
    b: ArrayLike,
    epsilon: float = 1.0,
    bounds: tuple[float, float] | None = None,
    confidence: float = 0.95,
    rng: Seed = None,
    *,
    neighbors: Neighbors = "add/remove",
    outside: Outside = "stop",
    ledger: Ledger | None = None,
) -> Interval:
    """Release Cohen's d for two separate groups, with a confidence interval.

    The guarantee is that of :func:`t_test`. If you want the test too, call that instead:
    :meth:`Comparison.effect_size` on its result is free.

    Examples
    --------
    >>> scores = np.linspace(40, 90, 1000)
    >>> round(effect_size(scores + 7, scores, epsilon=1.0, bounds=(0, 100), rng=0).estimate, 1)
    0.5
    """
    check_probability(confidence, "confidence")
    groups = release_groups("effect_size", [a, b], epsilon, bounds, rng, neighbors, outside, ledger)
    return compare(*groups).effect_size(confidence)


def anova(
    groups: Iterable[ArrayLike],
    epsilon: float = 1.0,
    bounds: tuple[float, float] | None = None,
    rng: Seed = None,
    *,
    neighbors: Neighbors = "add/remove",
    outside: Outside = "stop",
    ledger: Ledger | None = None,
) -> Anova:
    """Test whether two or more separate groups come from populations with the same mean.

    The groups may differ in size and variance, and ε is the cost for all of them together. The
    arguments are those of :func:`summarize`.

    Examples
    --------
    >>> scores = np.linspace(40, 90, 300)
    >>> anova([scores, scores, scores + 8], epsilon=1.0, bounds=(0, 100), rng=0).pvalue < 0.01
    True
    """
    listed = list_groups(groups)
    _check_several(listed)
    return compare_many(
        release_groups("anova", listed, epsilon, bounds, rng, neighbors, outside, ledger)
    )
