import numpy as np
from scipy import special

from dputil import local


def margin_of_a_survey(invited, rate, ratio):
    n = invited * rate // 100
    return 196 * local.RandomizedResponse(np.log(ratio), ["no", "yes"]).variance(n) ** 0.5 / n


def share_from_codes(n, p, yes):
    coins = local.RandomizedResponse(special.logit(p), ["no", "yes"])
    reports = coins.label(np.repeat([0, 1], [n - yes, yes]))
    return 100 * coins.estimate(coins.aggregate(reports))["yes"] / n
