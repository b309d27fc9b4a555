import numpy as np
from scipy import stats

from tests.quiz.answers.shared import (
    scale_for,
)


def every_bar_close(bins, epsilon, margin):
    return 100 * stats.binom.pmf(0, bins, 2 * stats.laplace.sf(margin, scale=scale_for(1, epsilon)))


def bias_of_clamping(empty, epsilon):
    return empty * stats.laplace(scale=scale_for(1, epsilon)).expect(lb=0)


def scale_for_clubs(clubs, most, epsilon):
    joined = np.arange(clubs) < most
    return scale_for(np.where(joined != joined[::-1], 1.0, 0.0), epsilon)
