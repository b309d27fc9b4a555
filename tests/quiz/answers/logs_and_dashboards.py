import numpy as np
from scipy import stats

from dputil.events import tree
from tests.quiz.answers.shared import scale_for, spread


def scale_for_a_log(groups, rows, pages, epsilon):
    return scale_for(np.bincount(np.repeat(range(groups), rows), minlength=pages), epsilon)


def error_of_a_running_total(levels, day, rows, epsilon):
    scale = scale_for([rows] * tree.levels(2**levels - 1, 2), epsilon)
    return spread(*[stats.laplace.std(scale=scale)] * tree.blocks_in_total(day, 2))
