import numpy as np
from scipy import special


def belief_after_evidence(percent, power):
    return 100 * special.expit(special.logit(percent / 100) + power)


def error_of_a_mean(sigma, n):
    return np.random.default_rng(0).normal(0, sigma, (20_000, n)).mean(axis=1).std()
