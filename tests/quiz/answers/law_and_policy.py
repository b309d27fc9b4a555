from scipy import stats

from dputil import local
from tests.quiz.answers.shared import solve


def percentile_from_bins(low, middle, high, percent):
    histogram = stats.rv_histogram(([low, middle, high], [0, 40, 70, 100]), density=False)
    return histogram.ppf(percent / 100)


def epsilon_from_the_harm(before, after):
    def belief(epsilon):
        survey = local.RandomizedResponse(epsilon, ["passed", "failed"])
        return 100 * before * survey.p / (before * survey.p + (100 - before) * survey.q)

    return solve(belief, after, high=10)
