import numpy as np
from diffprivlib import mechanisms
from scipy import stats

from tests.quiz.answers import shared


def error_of_a_gap(n, spread, epsilon):
    noise = mechanisms.Laplace(epsilon=epsilon, sensitivity=np.mean([100] + [0] * (n - 1)))
    return shared.spread(*[spread / n] * (2 * n), *[noise.variance(0) ** 0.5] * 2)


def detectable_gap(sampling, noise):
    # The rule rounds its two quantiles, so the power that it gives is not exactly 80%.
    error = shared.spread(sampling, noise)
    return shared.solve(lambda gap: stats.norm.sf(1.96 * error, gap, error), stats.norm.cdf(0.84))
