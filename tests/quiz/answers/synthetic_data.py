import numpy as np
import pandas as pd
from scipy import sparse

from dputil.synthetic import marginal_errors
from tests.quiz.answers.shared import scale_for


def distance_between_tables(first, second, up, more, down):
    real = np.array([10, 90 - first - second, first, second])
    tables = [real, real + [up, more, down - up - more, -down]]
    frames = [pd.DataFrame({"grade": np.repeat(range(4), table)}) for table in tables]
    return 100 * marginal_errors(*frames, {"grade": [0, 1, 2, 3]}, size=1).iloc[0]


def scale_for_each_pair(columns, budget, percent):
    pairs = sparse.csgraph.minimum_spanning_tree(np.ones((columns, columns))).nnz
    return scale_for(np.ones(pairs), budget * percent / 100)


def rate_through_a_tree(high, low, few, many):
    passing = np.array([[100 - low, low], [100 - high, high]])
    working = np.array([[100 - many, many], [100 - few, few]])
    with_a_job = (passing.T @ working)[:, 1]
    return 100 * with_a_job[1] / with_a_job.sum()
