import numpy as np
from scipy import special
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

from tests.quiz.answers.shared import solve


def score_from_two_models(n, mean, fall, others):
    def failed_mean(score):
        scores = np.array([80.0] * others + [mean] * n + [score])[:, None]
        return GaussianNB().fit(scores, [1] * others + [0] * (n + 1)).theta_[0, 0]

    return solve(failed_mean, mean - fall, 0, 100)


def loss_of_one_student(up, down, first, second):
    passes = special.expit(np.dot([up, -down], [first, second]))
    return metrics.log_loss([0], [passes], labels=[0, 1])
