import numpy as np
from scipy import stats

from tests.quiz.answers.shared import (
    scale_for,
)


def scale_for_a_sum(lo, hi, epsilon):
    return scale_for(np.clip(np.arange(-500, 500), lo, hi).max(), epsilon)


def chance_of_a_large_error(cap, epsilon, margin):
    return 200 * stats.laplace.sf(margin, scale=scale_for(cap, epsilon))


def output_between_neighbors(count, epsilon, part):
    with_her, without = stats.laplace.pdf(count + part, [count + 1, count], scale_for(1, epsilon))
    return with_her / without


def missed_lectures(lectures, most, epsilon):
    return scale_for(np.ones(lectures).sum(), epsilon)
