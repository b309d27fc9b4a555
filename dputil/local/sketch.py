"""Count Mean Sketch: hash the value into a fixed width, then flip every bit (elective 16).

Each report is ε-locally private for the one value behind it (replace; the domain and the hash
functions are public). Two values differ in at most two bits, and each bit is hidden with ε/2.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from dputil.core.categories import Values
from dputil.core.checks import check_count
from dputil.core.codec import stored_as
from dputil.core.coins import flip_probability
from dputil.core.progress import progress
from dputil.local import _hashed_bits as hashed
from dputil.local._fast import toss, toss_into
from dputil.local.layouts import Numbers
from dputil.local.oracle import FrequencyOracle
from dputil.local.tally import Tally


@stored_as("local.CountMeanSketch")
class CountMeanSketch(FrequencyOracle):
    """Count Mean Sketch (Apple's Differential Privacy Team 2017).

    A report is a row: the number of a hash function that the device picked, then ``width`` bits.
    Neither it nor the tally grows with the domain. Estimates are unbiased over the choice of hash
    functions. For one fixed choice, a value that often collides with a common one comes out too
    high in every collection, which is why there are many functions.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one report. ``math.inf`` means no noise, but collisions remain.
    domain : list of str or int
        The public list of possible values.
    hashes, width : int
        The number of hash functions, and of buckets in each. Their product is at most 2**25.
    hash_seed : int
        Picks the hash functions. It is public, and both sides need the same one.

    Examples
    --------
    >>> oracle = CountMeanSketch(epsilon=4.0, domain=["微分", "積分", "行列"])
    >>> reports = oracle.randomize(["積分"] * 1000)
    >>> reports.shape
    (1000, 257)
    >>> oracle.estimate(oracle.aggregate(reports)).idxmax()
    '積分'
    """

    def __init__(
        self,
        epsilon: float,
        domain: Values,
        hashes: int = 1024,
        width: int = 256,
        *,
        hash_seed: int = 0,
    ) -> None:
        super().__init__(epsilon, domain)
        self.hashes = check_count(hashes, "hashes")
        self.width = check_count(width, "width", minimum=2)
        self.hash_seed = check_count(hash_seed, "hash_seed", minimum=0)
        hashed.check_size(self.hashes, self.width, "hashes × width")
        self._fingerprints = hashed.fingerprints(self.domain, self.hash_seed)
        flip = flip_probability(self.epsilon / 2)
        self._set_probabilities(1 - flip, flip)

    def variance(self, n: int, count: Any = 0, others_squared: Any = None) -> Any:
        """Return the variance of an estimate, over the noise and the choice of hash functions.

        Collisions depend on ``others_squared``, the sum of the squared counts of all other values.
        Left out, it is taken at its largest, ``(n - count)²``, and the result is an upper bound.
        """
        others = n - self._check_counts(n, count)
        if others_squared is None:
            others_squared = others**2
        noise = n * self.q * (1 - self.q) / (self.p - self.q) ** 2
        collisions = (others + (others_squared - others) / self.hashes) / (self.width - 1)
        return noise * (self.width / (self.width - 1)) ** 2 + collisions

    def _numbers(self) -> Numbers:
        return [(1, self.hashes), (self.width, 2)]  # the hash function, then the row

    def _settings(self) -> dict[str, Any]:
        return {"hashes": self.hashes, "width": self.width, "hash_seed": self.hash_seed}

    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        n = len(positions)
        function = rng.integers(self.hashes, size=n)  # each device picks a hash function
        bucket = hashed.public_hash(self._fingerprints[positions], function, self.width)
        reports = hashed.empty_reports(n, self.hashes, self.width)
        toss_into(reports, self.q, rng)  # a true 0 is sent as 1 if it is flipped,
        reports[np.arange(n), 1 + bucket] = toss(self.p, n, rng)  # and the true 1 if it is not
        reports[:, 0] = function
        return reports

    def _count(self, reports: np.ndarray) -> np.ndarray:
        return hashed.add_up(reports, self.hashes, self.width)

    def _estimate(self, tally: Tally) -> np.ndarray:
        # A value's support is the sum of one cell from each row: the one that it hashes to.
        table = tally.counts[:, 1:]
        support = np.zeros(len(self.domain), dtype=np.int64)
        step = max(1, 2**15 // len(self.domain))  # a few rows at a time, to save memory
        for start in progress(range(0, self.hashes, step), "Reading the sketch"):
            functions = np.arange(start, min(start + step, self.hashes))[:, None]
            buckets = hashed.public_hash(self._fingerprints, functions, self.width)
            support += table[functions, buckets].sum(axis=0)
        # Another value shares the bucket one time in `width`, so it supports a little more than q.
        q = self.q + (self.p - self.q) / self.width
        return (support - tally.n * q) / (self.p - q)

    def _ends(self, tally: Tally, estimate: np.ndarray, z: float) -> tuple[np.ndarray, np.ndarray]:
        # The collisions depend on the other counts. Noise tends to make their squares too large.
        counts = estimate.clip(0, tally.n)
        others_squared = np.minimum(counts @ counts - counts**2, counts.max() * tally.n)
        # Errors come in steps: a flipped bit, or the commonest other value in one row's bucket.
        # Where there are few of those, the error is skewed, and z²/6 steps allow for that.
        bit = 1 / (self.p - self.q)
        step = bit + np.minimum(counts.max(), np.sqrt(others_squared)) / self.hashes
        margin = z * np.sqrt(self.variance(tally.n, 0, others_squared)) + z**2 / 6 * step + bit / 2
        return counts - margin, counts + margin
