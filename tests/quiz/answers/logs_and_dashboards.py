import numpy as np
from scipy import stats

from tests.quiz.answers.shared import scale_for, spread


def scale_for_a_log(groups, rows, pages, epsilon):
    return scale_for(np.bincount(np.repeat(range(groups), rows), minlength=pages), epsilon)


def error_of_a_running_total(day, rows, epsilon):
    return spread(*[stats.laplace.std(scale=scale_for([1] * rows, epsilon))] * day)


def delta_of_a_threshold(factor, limit):
    noise = stats.dlaplace(np.log(factor))
    return noise.pmf(limit) / (noise.cdf(limit) - noise.cdf(-limit - 1))
