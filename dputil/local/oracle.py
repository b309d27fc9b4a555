"""The three verbs that every frequency oracle shares: randomize, aggregate, estimate.

The privacy unit is **one value**, and the neighbor relation is *replace*: whichever two values of
the domain a device might hold, no report is more than e^ε times as likely under one as under the
other. The domain, ε, the other settings and the fact that a device reported are public. A student
who sends k reports has spent kε; see :func:`dputil.local.cap_events`.
"""

from __future__ import annotations

import hashlib
import json
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.categories import Values, check_domain, positions
from dputil.core.checks import check_count, check_epsilon, check_limit
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.local.reports import Protocol, Reports, check_batch
from dputil.local.tally import Tally, check_tally

MAX_TALLY = 2**27


class FrequencyOracle(Protocol, ABC):
    """A protocol for estimating how many devices hold each value of a public domain.

    Its settings are fixed once it is built.

    Attributes
    ----------
    epsilon : float
        The bound on the privacy loss of one report. ``math.inf`` means no noise.
    domain : pandas.Index
        The possible values: strings or integers, in an order that both sides agree on.
    p, q : float
        The probability that a report supports the true value, and any one other value. In the
        sketch and in RAPPOR they describe one bit: that a 1 is sent for a 1, and for a 0.
    """

    p: float
    q: float

    def __init__(self, epsilon: float, domain: Values) -> None:
        self.epsilon = check_epsilon(epsilon)
        self.domain = check_domain(domain)

    def randomize(self, values: Values, rng: Seed = None) -> Reports:
        """On the devices: turn each value into one report, along the first axis of the result.

        Leave ``rng`` out in a real collection. Whoever knows the seed can undo the noise.
        """
        held = positions(self.domain, values)
        check_batch(len(held), self.report_bits)
        return self._stamp(self._randomize(held, generator(rng)), seeded=rng is not None)

    def aggregate(self, reports: np.ndarray) -> Tally:
        """On the server: check a batch of reports and sum them."""
        check_limit(len(self.domain), MAX_TALLY, "counts", "use HeavyHitters for such a domain")
        guarantee = self._check_origin(reports)
        counts = self._count(reports)
        return attach(Tally(self._protocol, len(reports), counts), guarantee)

    def estimate(self, tally: Tally) -> pd.Series:
        """Return the estimated count of each value. It is unbiased, so it may be negative."""
        check_tally(tally, self._protocol)
        counts = pd.Series(self._estimate(tally), index=self.domain, name="count")
        return attach(counts, tally.guarantee)

    def variance(self, n: int, count: Any = 0) -> Any:
        """Return the variance of the estimate for a value that ``count`` of ``n`` devices hold.

        It needs no data, so a survey can be planned with it. ``count`` may be a list or Series.
        """
        count = self._check_counts(n, count)
        p, q = self.p, self.q
        return (count * p * (1 - p) + (n - count) * q * (1 - q)) / (p - q) ** 2

    @property
    @abstractmethod
    def report_bits(self) -> int:
        """The number of bits in one report, if it were packed for sending."""

    @abstractmethod
    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return one report for each position in the domain."""

    @abstractmethod
    def _count(self, reports: np.ndarray) -> np.ndarray:
        """Check the reports and return their sums."""

    def _estimate(self, tally: Tally) -> np.ndarray:
        # A value held by c devices is supported by c·p + (n − c)·q reports on average. Solve for c.
        return (tally.counts - tally.n * self.q) / (self.p - self.q)

    def _set_probabilities(self, p: float, q: float) -> None:
        if p <= q:
            raise ValueError(f"epsilon={self.epsilon!r} is so small that reports would say nothing")
        vars(self).update(p=p, q=q)

    @staticmethod
    def _check_counts(n: int, count: Any) -> Any:
        check_count(n, "n", minimum=0)
        counts = np.asarray(count)
        if counts.dtype.kind not in "iuf" or not np.all((counts >= 0) & (counts <= n)):
            raise ValueError(f"count must be between 0 and n={n}, not {count!r}")
        return (counts if isinstance(count, list | tuple) else count) * 1.0  # floats can't wrap

    def _settings(self) -> dict[str, Any]:
        """Return the public arguments beyond ε and the domain."""
        return {}

    @cached_property
    def _protocol(self) -> str:
        if isinstance(self.domain, pd.RangeIndex):
            return f"{self!r} over domain 0 to {len(self.domain) - 1}"
        digest = hashlib.sha256(json.dumps(self.domain.tolist()).encode()).hexdigest()[:16]
        return f"{self!r} over domain {digest}"

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self._settings().items())
        size = len(self.domain)
        return f"{type(self).__name__}(epsilon={self.epsilon}, domain=<{size} values>{settings})"
