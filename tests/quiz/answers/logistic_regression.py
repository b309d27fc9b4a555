import numpy as np
from scipy import optimize

from tests.quiz.answers.shared import laplace_loss, solve


def scale_of_the_tilt(epsilon, strength):
    curvatures = 2 * (np.log(strength + 0.25) - np.log(strength))
    return solve(lambda scale: laplace_loss(2, scale) + curvatures, epsilon, low=0.1)


def tilt_behind_a_weight(x, weight, strength):
    def released(tilt):
        return optimize.minimize_scalar(
            lambda theta: np.logaddexp(0, -theta * x) + strength * theta**2 / 2 + tilt * theta
        ).x

    return solve(released, -weight, 0, 20)
