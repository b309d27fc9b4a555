import numpy as np

from tests.quiz.answers.shared import scale_for


def local_sensitivity_of_a_median(median, below, above):
    scores = [median - below - 9, median - below, median, median + above, median + above + 4]
    assert min(scores) >= 0 and max(scores) <= 100
    neighbors = [[*scores[:i], new, *scores[i + 1 :]] for i in range(5) for new in range(101)]
    return np.abs(np.median(neighbors, axis=1) - np.median(scores)).max()


def scale_for_blocks(blocks, size, hi, epsilon):
    return scale_for(np.clip([10**6] + [0] * (blocks - 1), 0, hi).mean(), epsilon)
