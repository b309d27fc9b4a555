"""One student's yes or no, in the local model."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.attack import Pair, attack
from dputil.labs.running import Verdict, trying


def check_randomize_answer(function: Callable) -> Verdict:
    """A report of 0 or 1 for a true answer of 0 or 1."""
    for truth in (0, 1):
        with trying(f"a true answer of {truth}, at ε = 1."):
            if not np.isin(checks.draws(function, truth, 1.0, runs=100), [0, 1]).all():
                raise checks.Wrong("not a report: return 0 or 1")

    def useful(reports: np.ndarray, epsilon: float) -> None:
        chance = np.exp(epsilon) / (1 + np.exp(epsilon))
        checks.truthful(reports == 1, chance)
        checks.truthful(checks.draws(function, 0, epsilon) == 0, chance)

    labels = ("the true answer is no (0)", "the true answer is yes (1)")
    diagnosis = "too little noise: the truth may be at most exp(ε) times as likely as the lie"
    return attack(function, [Pair("one student's two answers", labels, (0, 1), diagnosis)], useful)
