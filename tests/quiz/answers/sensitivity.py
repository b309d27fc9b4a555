import itertools

import numpy as np


def local_sensitivity_of_a_median(median, below, above):
    scores = [median - below - 9, median - below, median, median + above, median + above + 4]
    assert min(scores) >= 0 and max(scores) <= 100
    neighbors = [[*scores[:i], new, *scores[i + 1 :]] for i in range(5) for new in range(101)]
    return np.abs(np.median(neighbors, axis=1) - np.median(scores)).max()


def smooth_sensitivity(median, gap, epsilon):
    # A replacement does the most when it takes a bound, or ties with the median.
    scores = np.array([10, median - gap, median, median + 1, 80])
    classes = np.array(list(itertools.product(*[(score, 0, median, 100) for score in scores])))
    local = np.diff(np.sort(classes)[:, 1:4]).max(axis=1)
    return (local * np.exp(-epsilon / 2 * (classes != scores).sum(axis=1))).max()
