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
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import special

from dputil.core.categories import Values, check_domain, positions
from dputil.core.checks import check_count, check_epsilon, check_limit, check_probability
from dputil.core.interval import COLUMNS
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.local import saved
from dputil.local.layouts import check_batch
from dputil.local.protocol import Protocol
from dputil.local.reports import Reports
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

    def intervals(self, tally: Tally, confidence: float = 0.95) -> pd.DataFrame:
        """Return each count of :meth:`estimate` as ``estimate``, between ``low`` and ``high``.

        Each interval, taken alone, holds the true count among the devices that reported with at
        least about this confidence. Divide by ``tally.n`` for shares. An interval reaches below 0
        or above n only where it must, to hold its estimate.

        For the sketch, the confidence is also over the choice of hash functions. For RAPPOR the
        reports must be independent, as in :meth:`Rappor.decode`. If its filters can't tell all the
        values apart, any one of them might be absent, so every ``low`` is 0.
        """
        z = special.ndtri((1 + check_probability(confidence, "confidence")) / 2)
        estimate = self.estimate(tally).to_numpy()
        ends = self._ends(tally, estimate, z) if tally.n else (estimate, estimate)
        low, high = np.clip(ends, 0, tally.n)
        columns = [estimate, np.minimum(low, estimate), np.maximum(high, estimate)]
        return attach(pd.DataFrame(np.transpose(columns), self.domain, COLUMNS), tally.guarantee)

    def variance(self, n: int, count: Any = 0) -> Any:
        """Return the variance of the estimate for a value that ``count`` of ``n`` devices hold.

        It needs no data, so a survey can be planned with it. ``count`` may be a list or Series.
        """
        count = self._check_counts(n, count)
        p, q = self.p, self.q
        return (count * p * (1 - p) + (n - count) * q * (1 - q)) / (p - q) ** 2

    @property
    def report_bits(self) -> int:
        """The number of bits in one report, if it were packed for sending."""
        return sum(count * (limit - 1).bit_length() for count, limit in self._numbers())

    @abstractmethod
    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return one report for each position in the domain."""

    @abstractmethod
    def _count(self, reports: np.ndarray) -> np.ndarray:
        """Check the reports and return their sums."""

    def _estimate(self, tally: Tally) -> np.ndarray:
        # A value held by c devices is supported by c·p + (n − c)·q reports on average. Solve for c.
        return (tally.counts - tally.n * self.q) / (self.p - self.q)

    def _ends(self, tally: Tally, estimate: np.ndarray, z: float) -> tuple[np.ndarray, np.ndarray]:
        """Return the least and greatest count within z of its own standard errors of the estimate.

        That is a score interval. It gets half a report more, because the support moves in whole
        steps. An impossible estimate is first moved to 0 or n, lest its interval shrink to a point.
        """
        n, half_step = tally.n, 0.5 / (self.p - self.q)
        a = z**2 * self.variance(n, 0)  # For a count c, z² times the variance is a + b·c.
        b = (z**2 * self.variance(n, n) - a) / n

        def end(side: int) -> np.ndarray:
            start = np.clip(estimate.clip(0, n) + side * half_step, 0, n)
            # Solve (c - start)² = a + b·c for c.
            return start + b / 2 + side * np.sqrt(a + b * start + b**2 / 4)

        return end(-1), end(1)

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

    def _arguments(self) -> dict[str, Any]:
        return {"domain": saved.write_domain(self.domain)} | self._settings()

    @classmethod
    def _from_arguments(cls, **arguments: Any) -> Self:
        return cls(**arguments | {"domain": saved.read_domain(arguments["domain"])})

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
