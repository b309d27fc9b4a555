"""Randomized response: tell the truth, or else name a value at random (lesson 7).

Each report is ε-locally private for the one value behind it (replace; the domain is public).
"""

from __future__ import annotations

import numpy as np

from dputil.core.categories import Values
from dputil.core.codec import stored_as
from dputil.core.coins import redraw_probability
from dputil.local._fast import toss
from dputil.local.layouts import Numbers, check_range, check_reports
from dputil.local.oracle import FrequencyOracle


def respond(truth: np.ndarray, choices: int, redraw: float, rng: np.random.Generator) -> np.ndarray:
    """Replace each number, with probability ``redraw``, by a uniform one below ``choices``."""
    dtype = np.min_scalar_type(choices - 1)
    random = rng.integers(choices, size=len(truth), dtype=dtype)
    redrawn = toss(redraw, len(truth), rng)
    return np.where(redrawn, random, truth.astype(dtype))


@stored_as("local.RandomizedResponse")
class RandomizedResponse(FrequencyOracle):
    """Randomized response over K values.

    The idea is from Warner (1965). For K values, see Kairouz, Oh and Viswanath (2014), "Extremal
    mechanisms for local differential privacy".

    A report is a **position in the domain**: the true one with probability
    ``p = e^ε / (e^ε + K - 1)``, and each other with ``q = p / e^ε``. ``oracle.domain[reports]``
    turns positions back into values. It is the best choice while K is below about ``3e^ε + 2``.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one report. ``math.inf`` means no noise.
    domain : list of str or int
        The public list of possible values.

    Examples
    --------
    >>> import math
    >>> oracle = RandomizedResponse(epsilon=math.log(3), domain=["no", "yes"])
    >>> round(oracle.p, 2), round(oracle.variance(n=1000) ** 0.5)
    (0.75, 27)
    >>> reports = oracle.randomize(["no"] * 800 + ["yes"] * 200)
    >>> counts = oracle.estimate(oracle.aggregate(reports))
    >>> round(counts.sum())
    1000
    """

    def __init__(self, epsilon: float, domain: Values) -> None:
        super().__init__(epsilon, domain)
        self._redraw = redraw_probability(self.epsilon, len(self.domain))
        q = self._redraw / len(self.domain)  # another value is sent only if a redraw picks it
        p = 1 - self._redraw + q  # the true value is kept, or a redraw picks it
        self._set_probabilities(p, q)

    def _numbers(self) -> Numbers:
        return [(1, len(self.domain))]  # a position

    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return respond(positions, len(self.domain), self._redraw, rng).astype(np.int64)

    def _count(self, reports: np.ndarray) -> np.ndarray:
        reports = check_reports(reports, ())
        check_range(reports, len(self.domain))
        return np.bincount(reports.astype(np.intp, copy=False), minlength=len(self.domain))
