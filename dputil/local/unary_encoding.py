"""Unary encoding: one bit for each possible value, and noise on every bit (elective 16).

Each report is ε-locally private for the one value behind it (replace; the domain is public).
Two values differ in two bits, so the worst ratio is ``p(1 - q) / (q(1 - p))``, which is e^ε.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dputil.core.categories import Values
from dputil.core.codec import stored_as
from dputil.core.coins import flip_probability
from dputil.local._fast import toss, toss_into
from dputil.local.layouts import Numbers, check_range, check_reports
from dputil.local.oracle import FrequencyOracle


@stored_as("local.UnaryEncoding")
class UnaryEncoding(FrequencyOracle):
    """Optimized or symmetric unary encoding (Wang, Blocki, Li and Jha 2017).

    A report is a row of K bits. The true value's bit is 1 with probability p, and each other with
    probability q. The variance does not grow with K, but the report does.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one report. ``math.inf`` means no noise.
    domain : list of str or int
        The public list of possible values.
    optimized : bool
        If true, ``p = 1/2`` and ``q = 1 / (e^ε + 1)``, which gives rare values the least variance.
        If false, every bit flips with the same probability, ``1 / (e^(ε/2) + 1)``.

    Examples
    --------
    >>> oracle = UnaryEncoding(epsilon=math.inf, domain=["A", "B", "C"])
    >>> reports = oracle.randomize(["B", "C", "B"])
    >>> reports.tolist()
    [[0, 1, 0], [0, 0, 1], [0, 1, 0]]
    >>> oracle.estimate(oracle.aggregate(reports)).to_dict()
    {'A': 0.0, 'B': 2.0, 'C': 1.0}
    """

    def __init__(self, epsilon: float, domain: Values, *, optimized: bool = True) -> None:
        super().__init__(epsilon, domain)
        self.optimized = bool(optimized)
        if optimized and self.epsilon < math.inf:
            self._set_probabilities(0.5, flip_probability(self.epsilon))
        else:
            flip = flip_probability(self.epsilon / 2)
            self._set_probabilities(1 - flip, flip)

    def _numbers(self) -> Numbers:
        return [(len(self.domain), 2)]  # a bit for each value

    def _settings(self) -> dict[str, Any]:
        return {"optimized": self.optimized}

    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        n = len(positions)
        reports = np.empty((n, len(self.domain)), dtype=np.uint8)
        toss_into(reports, self.q, rng)  # every bit is 1 with probability q,
        reports[np.arange(n), positions] = toss(self.p, n, rng)  # but the true value's with p
        return reports

    def _count(self, reports: np.ndarray) -> np.ndarray:
        reports = check_reports(reports, (len(self.domain),))
        check_range(reports, 2)
        return reports.sum(axis=0, dtype=np.int64)
