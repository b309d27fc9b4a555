import numpy as np

from dputil.models import RandomTrees
from dputil.models.leaves import leaf_votes
from tests.quiz.answers.shared import DRAWS, bit_rows, largest_loss


def wrong_leaf(fails, lead, epsilon):
    leaves = np.tile([fails + lead, fails], (DRAWS, 1))
    return 100 * float(np.mean(leaf_votes(leaves, epsilon, "exponential", rng=0)[:, 1]))


def loss_of_a_leaf(before, after):
    return largest_loss(bit_rows([before / 100]), bit_rows([after / 100]))


def students_in_a_leaf(n, trees, depth):
    forest = RandomTrees(
        1, bounds=(0, 1), classes=[0, 1], n_estimators=trees, max_depth=depth, random_state=0
    )
    return n / forest.fit([[0], [1]], [0, 1]).votes_[..., 0].size
