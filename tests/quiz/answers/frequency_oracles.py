import numpy as np

from dputil import local
from tests.quiz.answers.shared import bit_rows, largest_loss, solve


def epsilon_of_unary_encoding(size, p, q):
    return largest_loss(bit_rows([p, q, q, q, q]), bit_rows([q, p, q, q, q]))


def estimate_from_hashing(buckets, p, n, extra):
    def oracle(epsilon):
        return local.LocalHashing(epsilon, range(20), buckets=buckets)

    found = oracle(solve(lambda epsilon: oracle(epsilon).p, p, high=10))
    support = n // buckets + extra
    return solve(lambda count: count * found.p + (n - count) * found.q, support, 0, n)


def error_of_a_rare_value(n, ratio):
    return local.UnaryEncoding(np.log(ratio), range(20)).variance(n) ** 0.5
