import numpy as np
from diffprivlib import mechanisms


def noise_aware_error(n, spread, epsilon):
    noise = mechanisms.Laplace(epsilon=epsilon, sensitivity=np.mean([100] + [0] * (n - 1)))
    return np.linalg.norm([spread / n] * n + [noise.variance(0) ** 0.5])


def mean_from_two_draws(low, hi, over, draw):
    # The two draws act like one more student, who is not clipped.
    return np.mean([*np.clip([low, 6, 8, hi + over], 0, hi), draw])
