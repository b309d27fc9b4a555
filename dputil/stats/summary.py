"""A group's released summary, and how far its mean may lie from the population's.

All of this is post-processing. The error of a released mean has two independent parts: sampling
error, which is close to normal, and Laplace noise. Laplace noise is the same as normal noise whose
variance is first drawn from an exponential distribution. Given that variance, Welch's t method
applies, so we average its answer over the variance. With no noise, Welch's answer is what remains.

One repair goes beyond Welch. When scores pile up at a bound, a sample whose mean is too near that
bound also has too small a variance, and the ordinary interval misses. As Wilson's interval does for
a proportion, we use the variance that goes with the mean being tested. This changes nothing unless
the standard deviation exceeds the distance from the mean to a bound.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.interval import Interval
from dputil.core.results import Private, attach

# A grid over the exponential distribution with mean 1, and the probability of each point.
_POINTS = np.exp(np.arange(-12, 4.5, 0.5))
_WEIGHTS = _POINTS * np.exp(-_POINTS) / np.sum(_POINTS * np.exp(-_POINTS))

# A noisy variance that comes out too low costs more coverage than one too high gives back. So the
# standard error uses the variance plus this many standard deviations of its noise.
_MARGIN = 1.0


@stored_as("stats.Summary")
@dataclass(frozen=True)
class Summary(Private):
    """What :func:`summarize` releases about one group. All of it may be published.

    Attributes
    ----------
    size : float
        The number of values: exact under *replace*, where it is public, and noisy under
        *add/remove*, where a noisy size below 1.5 is reported as 2 with an uninformative mean.
    mean : float
        The noisy mean, clipped to the bounds.
    variance : float
        The noisy sample variance. Noise can make it negative.
    mean_noise, variance_noise : float
        The standard deviation of the privacy noise in each, worked out from released numbers.
    bounds : (float, float)
        The public bounds.
    guarantee : Guarantee
        That of the whole call, which covers all its groups together.
    """

    size: float
    mean: float
    variance: float
    mean_noise: float
    variance_noise: float
    bounds: tuple[float, float]

    @property
    def std(self) -> float:
        """The noisy standard deviation, kept within what the bounds allow."""
        return math.sqrt(self._possible(self.variance))

    def sampling_variance(self, shift: float = 0.0) -> float:
        """Return a cautious estimate of how much the exact mean varies from sample to sample.

        ``shift`` is how far above the released mean the population's mean is supposed to lie.
        """
        variance = max(self.variance + self._slope() * shift, 0) + _MARGIN * self.variance_noise
        return self._possible(variance) / self.size

    def _slope(self) -> float:
        """Return how fast the variance grows with the mean, as far as the bounds force it to.

        That rate is the third central moment divided by the variance. We don't release the third
        moment, but values whose standard deviation exceeds the mean's distance from a bound must be
        skewed away from it. This is the least such skew, and zero for all other values.
        """
        below, above = self.mean - self.bounds[0], self.bounds[1] - self.mean
        near, far = sorted((below, above))
        variance = self._possible(max(self.variance, 0) + _MARGIN * self.variance_noise)
        ratio = far if variance >= near * far else variance / near
        return math.copysign(max(ratio - near, 0), above - below)

    def _possible(self, variance: float) -> float:
        """Clip a variance to between its own rounding error and the most that the bounds allow."""
        scale = (self.bounds[1] - self.bounds[0]) ** 2
        largest = scale / 4 * self.size / (self.size - 1)
        return min(max(variance, scale * sys.float_info.epsilon), largest)

    def interval(self, confidence: float = 0.95) -> Interval:
        """Return a confidence interval for the population's mean, at no further cost in ε."""
        down, up = margins_of_error([self], confidence)
        lower, upper = self.bounds
        interval = Interval(self.mean, max(self.mean - down, lower), min(self.mean + up, upper))
        return attach(interval, self.guarantee)


def pooling_weights(groups: Sequence[Summary]) -> NDArray[np.float64]:
    """Return the weight of each group's mean in an estimate of a mean that they all share.

    The groups are given one common variance here. Otherwise a small group that happened to sit
    entirely at a bound would look exact, and would pull the shared mean to itself.
    """
    variance = sum(group.sampling_variance() * group.size for group in groups) / len(groups)
    weights = np.array([1 / (variance / group.size + group.mean_noise**2) for group in groups])
    return weights / weights.sum()


def tail_probability(groups: Sequence[Summary], shift: float, *, or_normal: bool = False) -> float:
    """Return the two-sided p-value for the truth lying ``shift`` above the estimate.

    The estimate is one group's mean, or the first of two means minus the second. Several Laplace
    draws are treated as one of the same variance. One draw has the heavier tails, so this errs
    toward caution at the 5% level and below. Nearer the middle, normal noise can be the more
    cautious: ``or_normal`` takes the larger of the two answers.
    """
    shifts = [shift] if len(groups) == 1 else shift * pooling_weights(groups)[::-1] * [1, -1]
    sampling = np.array([g.sampling_variance(s) for g, s in zip(groups, shifts, strict=True)])
    variance = sampling.sum() + np.append(_POINTS, 1) * sum(group.mean_noise**2 for group in groups)
    freedom = 1 / ((sampling / variance[:, None]) ** 2 @ [1 / (g.size - 1) for g in groups])
    tails = 2 * special.stdtr(freedom, -abs(shift) / np.sqrt(variance))
    return min(float(max(_WEIGHTS @ tails[:-1], or_normal * tails[-1])), 1.0)


def margins_of_error(groups: Sequence[Summary], confidence: float) -> tuple[float, float]:
    """Return how far below and how far above the estimate its confidence interval reaches."""
    level = 1 - check_probability(confidence, "confidence")

    def margin(direction: int) -> float:
        def excess(distance: float) -> float:
            return (
                tail_probability(groups, direction * distance, or_normal=confidence < 0.95) - level
            )

        reach = 3 * math.sqrt(sum(g.sampling_variance() + g.mean_noise**2 for g in groups))
        while excess(reach) > 0:
            reach *= 2
        return optimize.brentq(excess, 0, reach, xtol=1e-9 * reach)

    return margin(-1), margin(1)
