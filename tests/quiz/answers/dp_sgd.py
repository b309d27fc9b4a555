import numpy as np
from scipy import optimize, special

from dputil.models.federated import student_gradients


def clipped_sum(x, y, short, clip):
    # At θ = 0 and label 0, a gradient is half of the features.
    rows = 2 * np.array([[x, y], [short, 0]])
    return student_gradients(np.zeros(2), rows, np.zeros(2), clip).sum(axis=0)[0]


def noise_in_a_step(z, clip, n, rate):
    rng = np.random.default_rng(0)
    return rng.normal(0, z * clip, 20_000).std() / rng.binomial(n, rate, 20_000).mean()


def one_gradient_step(x, total, weight, rate):
    def loss(moved):
        return -special.log_expit(total + (moved[0] - weight) * x)

    return weight - rate * optimize.approx_fprime([weight], loss)[0]
