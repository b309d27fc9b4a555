import numpy as np
from diffprivlib import mechanisms

from tests.quiz.answers.shared import solve


def chance_of_the_best(epsilon, second, third):
    chooser = mechanisms.Exponential(epsilon=epsilon, sensitivity=1, utility=[0, -second, -third])
    return 100 * chooser._probabilities[0]


def margin_of_a_choice(files, epsilon):
    return solve(lambda behind: files * np.exp(-epsilon * behind / 2), np.exp(-3))
