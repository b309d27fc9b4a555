import numpy as np
from scipy import special

from dputil.models.federated import student_gradients
from tests.quiz.answers.shared import solve, spread
from tools.quiz.questions import federated_learning as asked


def share_of_the_noise(schools, colluders, z, clip):
    return solve(lambda share: spread(*([share] * schools)[colluders:]), 2 * clip * z)


def record_in_a_gradient(error, hours, absences):
    theta = np.array([special.logit(1 - error), 0, 0])
    (sent,) = student_gradients(theta, np.array([[1, hours, absences]]), np.ones(1))
    shown = ", ".join(f"−{-entry:g}" for entry in sent)
    assert shown in asked.record_in_a_gradient.pose(error, hours, absences).text
    return sent[1] / sent[0]


def behind_the_masks(value, added, taken):
    return np.roll(np.arange(1000) == 0, [value, added, -taken], axis=0).argmax()
