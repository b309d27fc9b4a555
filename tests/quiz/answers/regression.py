import numpy as np


def slope_from_noisy_sums(n, x, y, xx, xy):
    return np.linalg.solve([[n, x], [x, xx]], [y, xy])[1]


def alpha_from_covariances(items, variance, covariance):
    # For items that are all alike, alpha is the common part of the total's variance.
    table = np.full((items, items), covariance)
    return table.sum() / (table + np.eye(items) * (variance - covariance)).sum()
