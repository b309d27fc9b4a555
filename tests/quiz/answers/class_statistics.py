import numpy as np
from diffprivlib import mechanisms


def chance_of_the_best(epsilon, second, third):
    chooser = mechanisms.Exponential(epsilon=epsilon, sensitivity=1, utility=[0, -second, -third])
    return 100 * chooser._probabilities[0]


def noise_aware_error(n, spread, epsilon):
    noise = mechanisms.Laplace(epsilon=epsilon, sensitivity=np.mean([100] + [0] * (n - 1)))
    return np.linalg.norm([spread / n] * n + [noise.variance(0) ** 0.5])
