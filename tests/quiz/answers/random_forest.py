import numpy as np

from dputil.models.leaves import leaf_votes
from tests.quiz.answers.shared import DRAWS, bit_rows, largest_loss


def wrong_leaf(fails, lead, epsilon):
    leaves = np.tile([fails + lead, fails], (DRAWS, 1))
    return 100 * float(np.mean(leaf_votes(leaves, epsilon, "permute_and_flip", rng=0)[:, 1]))


def loss_of_a_leaf(before, after):
    return largest_loss(bit_rows([before / 100]), bit_rows([after / 100]))
