import numpy as np
from sklearn import metrics

from dputil import local
from tests.quiz.answers.shared import solve


def smallest_share(n, larger, share):
    oracle = local.LocalHashing(2.0, range(100))
    before, after = (oracle.variance(1000 * size) ** 0.5 / size for size in (n, larger))
    return share * after / before


def recall_of_a_search(common, missed, false):
    sizes = [common - missed, missed, false]
    return 100 * metrics.recall_score(np.repeat([1, 1, 0], sizes), np.repeat([1, 0, 1], sizes))


def count_from_a_round(rounds, size, extra):
    oracle, n = local.LocalHashing(np.log(4), range(20), buckets=3), rounds * size
    support = size // 3 + extra
    return solve(lambda count: (count * oracle.p + (n - count) * oracle.q) / rounds, support, 0, n)
