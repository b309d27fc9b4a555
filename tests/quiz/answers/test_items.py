import math

import pandas as pd
from diffprivlib import mechanisms

from dputil import stats


def gap_in_logits(first, second, both):
    rows = pd.DataFrame([[1, 0]] * first + [[0, 1]] * second + [[1, 1]] * both)
    return stats.items(rows, [0, 1], math.inf).difficulties["estimate"].diff().iloc[1]


def noise_in_a_total(k, epsilon):
    return mechanisms.Laplace(epsilon=epsilon / 2, sensitivity=sum([1] * k)).variance(0) ** 0.5
