import numpy as np
from scipy import optimize, stats

from tests.quiz.answers.shared import (
    bit_rows,
)


def epsilon_from_rho(counts, sigma, power):
    without, with_her = stats.norm(0, sigma), stats.norm(1, sigma)
    grid = np.linspace(-10 * sigma, 10 * sigma, 2001)
    rho = counts * stats.entropy(without.pdf(grid), with_her.pdf(grid))
    best = optimize.minimize_scalar(
        lambda order: order * rho + np.log(10**power) / (order - 1), bounds=(1.01, 1000)
    )
    return best.fun


def exact_delta(p, epsilon):
    yes, no = bit_rows([p]), bit_rows([1 - p])
    sets = ([], [0], [1], [0, 1])
    return max(yes[chosen].sum() - np.exp(epsilon) * no[chosen].sum() for chosen in sets)
