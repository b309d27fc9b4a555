import numpy as np
from sklearn import metrics

from dputil.audit import max_true_positive_rate
from tests.quiz.answers.shared import largest_loss


def ceiling_on_an_attack(epsilon, fpr, delta):
    return 100 * np.ravel(max_true_positive_rate([fpr / 100], epsilon, delta))[0]


def right_accusations(members, others, tpr, fpr):
    weights = [members * tpr, members * (100 - tpr), others * fpr, others * (100 - fpr)]
    return 100 * metrics.precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=weights)


def epsilon_from_an_attack(tpr, fpr):
    return largest_loss([tpr, 100 - tpr], [fpr, 100 - fpr])
