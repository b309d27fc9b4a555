import numpy as np

from tests.quiz.answers.shared import solve
from tools.quiz.questions import disclosure as asked


def differencing_two_means(n, mean, rise):
    return solve(lambda score: np.mean([mean] * n + [score]), mean + rise, 0, 101)


def failures_in_the_overlap(a_only, both, x_only):
    groups = np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1]])
    counts = groups @ [a_only, both, x_only]
    text = asked.failures_in_the_overlap.pose(a_only, both, x_only).text
    assert "{} failed in all, {} in department A, and {} in".format(*counts) in text
    return np.linalg.solve(groups, counts)[1]
