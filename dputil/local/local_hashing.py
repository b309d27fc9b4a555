"""Local hashing: hash the value into a few buckets, then randomize the bucket (elective 16).

Each report is ε-locally private for the one value behind it (replace; the domain is public). The
hash function is drawn without looking at the value, so sending it reveals nothing.

A hash function here is one random *key* for each binary digit of the value. The hash is the sum,
modulo the number of buckets g, of the keys at which the value has a 1. Two values differ in some
digit, whose key is uniform, so they share a bucket with probability exactly 1/g.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dputil.core.categories import Values
from dputil.core.checks import check_count
from dputil.core.codec import stored_as
from dputil.core.coins import redraw_probability
from dputil.local._fast import count_support
from dputil.local.layouts import Numbers, check_range, check_reports
from dputil.local.oracle import FrequencyOracle
from dputil.local.randomized_response import respond

MAX_BUCKETS = 2**62


def binary_digits(numbers: np.ndarray, width: int) -> np.ndarray:
    """Return the lowest ``width`` binary digits of the numbers: row i holds digit i of each."""
    digits = np.empty((width, *numbers.shape), dtype=bool)
    for i in range(width):
        digits[i] = numbers & (1 << i)
    return digits


class BucketHash:
    """Hashing and randomized response for values given as binary digits, one value a column."""

    def __init__(self, epsilon: float, buckets: int | None = None) -> None:
        if buckets is None:  # e^ε + 1 gives rare values the least variance
            buckets = min(round(math.exp(min(epsilon, 50))) + 1, MAX_BUCKETS)
        self.buckets = check_count(buckets, "buckets", minimum=2)
        if buckets > MAX_BUCKETS:
            raise ValueError(f"buckets must be at most 2**62, not {buckets}")
        self.dtype = np.min_scalar_type(2 * self.buckets)  # unsigned, with room for one sum
        self.redraw = redraw_probability(epsilon, self.buckets)
        self.q = 1 / self.buckets
        self.p = 1 - self.redraw + self.redraw * self.q

    def randomize(self, digits: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Return one row for each value: its keys, and then its noisy bucket."""
        keys = rng.integers(self.buckets, size=digits.shape, dtype=self.dtype)
        bucket = np.zeros(digits.shape[1], dtype=self.dtype)
        for key, digit in zip(keys, digits, strict=True):
            bucket = (bucket + key * digit) % self.buckets  # a key counts where its digit is 1
        sent = respond(bucket, self.buckets, self.redraw, rng)
        return np.vstack([keys, sent]).T


@stored_as("local.LocalHashing")
class LocalHashing(FrequencyOracle):
    """Optimized local hashing (Wang, Blocki, Li and Jha 2017).

    A report is a row of small numbers: about log₂ K keys, then the noisy bucket. It *supports*
    every value that those keys send to that bucket. The variance is that of optimized unary
    encoding, and the report is far shorter, but the server tests each report against each value.

    The keys show the server some of the device's random numbers. With one of NumPy's generators as
    ``rng``, even an unseeded one, they can help it to work out the noise: leave ``rng`` out.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one report. ``math.inf`` means no noise.
    domain : list of str or int
        The public list of possible values.
    buckets : int, optional
        The number of buckets g. By default it is ``e^ε + 1``, rounded.

    Examples
    --------
    >>> oracle = LocalHashing(epsilon=3.0, domain=range(1000))
    >>> oracle.buckets, oracle.report_bits
    (21, 49)
    >>> oracle.randomize([7, 7, 512]).shape
    (3, 11)
    """

    def __init__(self, epsilon: float, domain: Values, *, buckets: int | None = None) -> None:
        super().__init__(epsilon, domain)
        self._hash = BucketHash(self.epsilon, buckets)
        self._digits = (len(self.domain) - 1).bit_length()
        self.buckets = self._hash.buckets
        self._set_probabilities(self._hash.p, self._hash.q)

    @property
    def report_bits(self) -> int:
        """The number of bits in the keys and the bucket."""
        return math.ceil((self._digits + 1) * math.log2(self.buckets))

    def _numbers(self) -> Numbers:
        return [(self._digits + 1, self.buckets)]  # the keys, then the bucket

    def _settings(self) -> dict[str, Any]:
        return {"buckets": self.buckets}

    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self._hash.randomize(binary_digits(positions, self._digits), rng)

    def _count(self, reports: np.ndarray) -> np.ndarray:
        reports = check_reports(reports, (self._digits + 1,))
        check_range(reports, self.buckets)
        # Every position is one head (its low digits) with one tail (its high digits).
        low = self._digits // 2
        high = self._digits - low
        heads = binary_digits(np.arange(2**low), low)
        tails = binary_digits(np.arange(2**high), high)
        support = count_support(reports, heads, tails, self.buckets)
        return support.T.ravel()[: len(self.domain)]  # position = head + tail × 2**low
