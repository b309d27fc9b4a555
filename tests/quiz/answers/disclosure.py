import numpy as np

from tests.quiz.answers.shared import solve
from tools.quiz.questions import disclosure as asked


def differencing_two_means(n, mean, rise):
    return solve(lambda score: np.mean([mean] * n + [score]), mean + rise, 0, 101)


def what_a_secure_sum_reveals(ana, ben, hidden, first, second):
    shares = np.array([[first - 300, second - 50, 0], [100, 20, 0], [200, 30, 0]])
    shares[:, 2] = np.array([ana, ben, hidden]) - shares[:, :2].sum(axis=1)
    announced = shares.sum(axis=0) % 1000
    text = asked.what_a_secure_sum_reveals.pose(ana, ben, hidden, first, second).text
    assert "{}, {} and {}".format(*announced) in text
    (score,) = [s for s in range(101) if (ana + ben + s - announced.sum()) % 1000 == 0]
    return score
