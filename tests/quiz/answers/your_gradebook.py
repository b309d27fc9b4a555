import tempfile
from pathlib import Path

import numpy as np

from dputil import local
from dputil.budget import Ledger
from tests.quiz.answers.shared import solve


def mean_from_a_table(earned, missed, blank, top):
    return np.average([top, 0], weights=[earned, missed])


def left_in_the_ledger(budget, reports, each, mean):
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger.start(Path(folder, "ledger.json"), epsilon=budget, neighbors="replace")
        for _ in range(reports):
            ledger.charge("report", epsilon=each, neighbors="add/remove")
        ledger.charge("mean", epsilon=mean, neighbors="replace")
        return ledger.remaining.epsilon


def epsilon_from_the_harm(before, after):
    def belief(epsilon):
        survey = local.RandomizedResponse(2 * epsilon, ["passed", "failed"])
        return 100 * before * survey.p / (before * survey.p + (100 - before) * survey.q)

    return solve(belief, after, high=10)
