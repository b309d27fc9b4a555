"""The steps that the chapters' second answers share."""

import itertools

import numpy as np
from diffprivlib import BudgetAccountant
from scipy import optimize, stats

DRAWS = 200_000


def solve(function, target, low=1e-3, high=1e4):
    return optimize.brentq(lambda x: function(x) - target, low, high)


def largest_loss(first, second):
    return np.abs(np.log(first) - np.log(second)).max()


def laplace_loss(shift, scale):
    """The privacy loss, far in the tail, when a neighbor moves the answers by ``shift``."""
    shift = np.atleast_1d(shift)
    return (
        stats.laplace.logpdf(np.zeros_like(shift)).sum() - stats.laplace.logpdf(shift / scale).sum()
    )


def scale_for(shift, epsilon):
    return solve(lambda scale: laplace_loss(shift, scale), epsilon, low=np.max(shift) / 100)


def composed(epsilons):
    return BudgetAccountant(spent_budget=[(epsilon, 0) for epsilon in epsilons]).total()[0]


def bit_rows(chances):
    """The probability of every row of independent bits."""
    rows = np.array(list(itertools.product((0, 1), repeat=len(chances))))
    return stats.bernoulli.pmf(rows, chances).prod(axis=1)


def spread(*deviations):
    return np.linalg.norm(deviations)
