import tempfile
from pathlib import Path

import numpy as np

from dputil.budget import Ledger


def mean_from_tokens(earned, missed, blank, top):
    return np.average([top, 0], weights=[earned, missed])


def left_in_the_ledger(budget, reports, each, mean):
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger.start(Path(folder, "ledger.json"), epsilon=budget, neighbors="replace")
        for _ in range(reports):
            ledger.charge("report", epsilon=each, neighbors="add/remove")
        ledger.charge("mean", epsilon=mean, neighbors="replace")
        return ledger.remaining.epsilon
