import numpy as np
from scipy import optimize, special


def belief_after_evidence(percent, power):
    return 100 * special.expit(special.logit(percent / 100) + power)


def error_of_a_mean(sigma, n):
    return np.random.default_rng(0).normal(0, sigma, (20_000, n)).mean(axis=1).std()


def one_gradient_step(x, y, weight, rate):
    return weight - rate * optimize.approx_fprime([weight], lambda w: (w[0] * x - y) ** 2)[0]
