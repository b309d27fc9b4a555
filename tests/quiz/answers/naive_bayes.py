import numpy as np
from sklearn.naive_bayes import GaussianNB

from tests.quiz.answers.shared import scale_for, solve


def score_from_two_models(n, mean, fall, others):
    def failed_mean(score):
        scores = np.array([80.0] * others + [mean] * n + [score])[:, None]
        return GaussianNB().fit(scores, [1] * others + [0] * (n + 1)).theta_[0, 0]

    return solve(failed_mean, mean - fall, 0, 100)


def noise_of_the_squares(mean, epsilon):
    largest = max((score - mean) ** 2 for score in range(101))
    return largest * scale_for(1, epsilon / 3)


def odds_of_a_pass(passed, failed, quiz, essay):
    model = GaussianNB().fit(np.eye(2), [0, 1])
    model.class_prior_ = np.array([failed, passed]) / (failed + passed)
    # Curves that peak at her scores, with the stated heights.
    model.theta_ = np.zeros((2, 2))
    model.var_ = 1 / (2 * np.pi * np.array([[0.04, 0.02], [quiz, essay]]) ** 2)
    fails, passes = model.predict_proba([[0, 0]])[0]
    return passes / fails
