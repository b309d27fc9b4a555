import numpy as np
from scipy import special

from dputil import local
from tests.quiz.answers.shared import solve


def epsilon_of_a_survey(answers, p):
    return solve(lambda e: local.RandomizedResponse(e, range(answers)).p, p, high=10)


def estimate_from_reports(n, p, yes):
    survey = local.RandomizedResponse(special.logit(p), ["no", "yes"])
    reports = survey.label(np.repeat([0, 1], [n - yes, yes]))
    return survey.estimate(survey.aggregate(reports))["yes"]


def error_of_a_share(n, epsilon):
    return 100 * local.RandomizedResponse(epsilon, ["no", "yes"]).variance(n) ** 0.5 / n
