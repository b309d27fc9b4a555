from scipy import optimize

from dputil import local
from tests.quiz.answers.shared import composed, solve


def epsilon_for_good(hashes, q, bits):
    return solve(lambda e: local.Rappor(e, ["a", "b"], bits, hashes).q, q, high=40)


def filters_with_a_bit(n, q, extra):
    rappor = local.Rappor(epsilon_for_good(1, q, 16), ["a", "b"], 16, 1)
    ones = round(n * q) + extra
    return solve(lambda count: count * rappor.p + (n - count) * rappor.q, ones, 0, 2 * n)


def epsilon_for_each_report(weeks, cap, budget):
    return optimize.newton(lambda each: composed([each] * weeks * cap) - budget, 1)
