import numpy as np
from sklearn import metrics

from dputil import local


def smallest_share(n, larger, share):
    oracle = local.LocalHashing(2.0, range(100))
    before, after = (oracle.variance(1000 * size) ** 0.5 / size for size in (n, larger))
    return share * after / before


def precision_of_a_search(common, missed, false):
    sizes = [common - missed, missed, false]
    return 100 * metrics.precision_score(np.repeat([1, 1, 0], sizes), np.repeat([1, 0, 1], sizes))
