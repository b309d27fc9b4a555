import numpy as np
from diffprivlib import mechanisms
from scipy import stats

from tests.quiz.answers.shared import (
    composed,
    scale_for,
    spread,
)


def total_for_a_term(weeks, morning, evening, final):
    return max(composed([section] * weeks + [final]) for section in (morning, evening))


def gaussian_for_many_counts(counts, epsilon, power):
    length = np.linalg.norm(np.ones(counts))
    return (
        mechanisms.Gaussian(epsilon=epsilon, delta=10**-power, sensitivity=length).variance(0)
        ** 0.5
    )


def averaging_the_noise(epsilon, loads):
    return spread(*[stats.laplace.std(scale=scale_for(1, epsilon)) / loads] * loads)
