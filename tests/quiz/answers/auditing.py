import numpy as np
from scipy import stats

from tests.quiz.answers.shared import laplace_loss, largest_loss, scale_for


def cautious_audit(many, few, margin):
    first, second = (np.linspace(-margin, margin, 5) / 100 + hits / 10_000 for hits in (many, few))
    return min(largest_loss([p, 1 - p], [q, 1 - q]) for p in first for q in second)


def epsilon_of_a_bug(claimed, assumed, clip):
    return laplace_loss(clip, scale_for(assumed, claimed))


def perfect_guesses(epsilon, guesses):
    return 100 * stats.binom.pmf(guesses, guesses, stats.logistic.cdf(epsilon))
