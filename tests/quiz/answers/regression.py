import numpy as np
from scipy import stats


def slope_from_noisy_sums(n, x, y, xx, xy):
    return np.linalg.solve([[n, x], [x, xx]], [y, xy])[1]


def clustered_error(low, middle, high):
    return stats.sem([low, middle, middle + 1, high])
