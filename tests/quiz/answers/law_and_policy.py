import numpy as np


def share_that_is_shown(low, high, up, down):
    return np.average([0, 100], weights=np.add([low, high], [up, -down]))


def budget_for_a_term(daily, days, weeks):
    return np.log(np.full((weeks, days), np.exp(daily)).prod())
