import numpy as np
from scipy import optimize, stats


def margin_of_a_gap(students, views, ratio):
    channel = (np.ones((4, 4)) + (ratio - 1) * np.eye(4)) / (ratio + 3)
    reports = students / views
    covariance = stats.multinomial(1, [0.25] * 4).cov() / reports
    weights = np.linalg.solve(channel, [1, -1, -1, 1])
    return 196 * np.sqrt(weights @ covariance @ weights)


def shrunk_gap(gap, error, squares):
    def surprise(true):
        prior = stats.norm.logpdf(true, 0, np.sqrt(squares - error**2))
        return -prior - stats.norm.logpdf(gap, true, error)

    return optimize.minimize_scalar(surprise).x
