import numpy as np
from scipy import stats

from tests.quiz.answers.shared import largest_loss, solve


def amplified_epsilon(percent, epsilon):
    outputs = np.arange(-20, 21)
    without, with_her = (stats.dlaplace.pmf(outputs - count, epsilon) for count in (0, 1))
    return largest_loss(np.average([with_her, without], 0, [percent, 100 - percent]), without)


def fair_coins(others, epsilon):
    def loss(toss):
        return largest_loss([1 - toss / 2, toss / 2], [toss / 2, 1 - toss / 2])

    return others * solve(loss, epsilon, high=1)
