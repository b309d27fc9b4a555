"""RAPPOR: a Bloom filter, randomized once for good and then again for every report (lesson 8).

The privacy unit is **one value** (replace; the domain, hash functions and cohort are public).
What is promised depends on how a device reports:

* One report costs ``epsilon_one``.
* Any number of reports *of one unchanging value*, through one :class:`RapporClient`, cost
  ``epsilon_unlimited``, which is the ``epsilon`` that you pass.
* A client that reports k different values has k permanent responses. They cost up to kε, and
  *which reports share a value is not protected at all*: a change of value can be seen.
* :meth:`Rappor.randomize` remembers nothing. Each value is a new device, so k reports from one
  student cost k times ``epsilon_one``.
"""

from __future__ import annotations

import math
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.categories import Values, check_domain, positions
from dputil.core.checks import check_count, check_probability
from dputil.core.codec import stored_as
from dputil.core.coins import flip_probability
from dputil.core.guarantee import Guarantee
from dputil.core.pickles import Versioned
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.settings import FixedSettings
from dputil.local import _hashed_bits as hashed
from dputil.local._fast import toss, toss_into
from dputil.local._rappor_decoder import Decoder
from dputil.local.layouts import Numbers
from dputil.local.oracle import FrequencyOracle
from dputil.local.reports import Reports
from dputil.local.tally import Tally, check_tally

NO_SECOND_STEP = (0.0, 1.0)


@stored_as("local.Rappor")
class Rappor(FrequencyOracle):
    """RAPPOR (Erlingsson, Pihur and Korolova 2014).

    A report is a row: the device's cohort, then ``bits`` bits. The value sets h of them, by its
    cohort's hash functions. The *permanent response* redraws each bit by a fair coin with
    probability ``f = 2 / (1 + e^(ε/2h))``, since two values can differ in 2h bits. The
    *instantaneous response*, if there is one, adds fresh noise to that for each report.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one permanent response. ``math.inf`` means that it adds no noise;
        values that share bits still blur each other's counts a little.
    domain : list of str or int
        The public list of possible values.
    bits, hashes, cohorts : int
        The size of the Bloom filter, the number h of hash functions, and the number of sets of
        them. To decode, ``bits × cohorts × candidates`` must be at most 2**25.
    instantaneous : (float, float)
        The probability of sending a 1 where the permanent response holds a 0, and where it holds
        a 1. The default sends it unchanged. RAPPOR's authors call these p and q, and use
        ``(0.5, 0.75)``, which makes the margins about four times as wide at the same ``epsilon``.
    hash_seed : int
        Picks the hash functions. It is public, and both sides need the same one.

    Examples
    --------
    >>> oracle = Rappor(4 * math.log(3), domain=["quiz", "forum"], instantaneous=(0.5, 0.75))
    >>> round(oracle.f, 2), round(oracle.epsilon_one, 2), round(oracle.epsilon_unlimited, 2)
    (0.5, 1.07, 4.39)
    >>> tally = oracle.aggregate(oracle.randomize(["quiz"] * 5000, rng=0))
    >>> oracle.decode(tally, candidates=["quiz", "wiki"])["significant"].to_dict()
    {'quiz': True, 'wiki': False}
    """

    _public = "the settings, who reported, and which of a client's reports repeat a value"

    def __init__(
        self,
        epsilon: float,
        domain: Values,
        bits: int = 128,
        hashes: int = 2,
        cohorts: int = 8,
        *,
        instantaneous: tuple[float, float] = NO_SECOND_STEP,
        hash_seed: int = 0,
    ) -> None:
        super().__init__(epsilon, domain)
        self.bits = check_count(bits, "bits", minimum=2)
        self.hashes = check_count(hashes, "hashes")
        self.cohorts = check_count(cohorts, "cohorts")
        self.hash_seed = check_count(hash_seed, "hash_seed", minimum=0)
        self.instantaneous = _check_instantaneous(instantaneous)
        if self.hashes > self.bits:
            raise ValueError(f"hashes must be at most bits={bits}, not {hashes}")
        hashed.check_size(self.bits, self.cohorts, "bits × cohorts")
        self._fingerprints = hashed.fingerprints(self.domain, self.hash_seed)
        self._flip = flip = flip_probability(self.epsilon / (2 * self.hashes))
        low, high = self.instantaneous
        self._set_probabilities((1 - flip) * high + flip * low, flip * high + (1 - flip) * low)

    @property
    def f(self) -> float:
        """The probability that the permanent response redraws a bit. It flips half as often."""
        return 2 * self._flip

    @property
    def epsilon_one(self) -> float:
        """The privacy loss of one report, seen alone."""
        if self.instantaneous == NO_SECOND_STEP or self.q == 0 or self.p == 1:
            return self.epsilon
        return self.hashes * math.log(self.p * (1 - self.q) / (self.q * (1 - self.p)))

    @property
    def epsilon_unlimited(self) -> float:
        """The privacy loss of any number of reports of one value by one :class:`RapporClient`."""
        return self.epsilon

    def bloom_filters(self, candidates: Values | None = None) -> np.ndarray:
        """Return the noiseless filters, as booleans indexed by cohort, bit and candidate."""
        fingerprints = self._fingerprints
        if candidates is not None:
            candidates = check_domain(candidates, "candidates")
            fingerprints = hashed.fingerprints(candidates, self.hash_seed)
        size = len(fingerprints)
        hashed.check_size(self.bits * self.cohorts, size, "bits × cohorts × candidates")
        filters = np.zeros((self.cohorts, self.bits, size), dtype=bool)
        for cohort in range(self.cohorts):
            ones = self._ones(fingerprints, np.full(size, cohort))
            filters[cohort, ones, np.arange(size)] = True
        return filters

    def estimate(self, tally: Tally) -> pd.Series:
        """Return the counts, none negative, whose filters best explain the tally.

        Keeping counts from going negative lowers the error, but biases rare values upward.
        :meth:`decode` gives unbiased counts.
        """
        return super().estimate(tally)

    def decode(
        self, tally: Tally, candidates: Values | None = None, *, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Fit the candidates' counts by least squares, and say which stand out from the noise.

        Parameters
        ----------
        tally : Tally
            The reports must be independent: one for each permanent response. Repeats of a
            memoized response make the standard errors too small.
        candidates : list of str or int, optional
            The values to look for; by default the domain. A common value that is left out inflates
            the candidates that share its bits.
        alpha : float
            The probability of calling *any* absent candidate significant (Bonferroni's rule, with
            the normal approximation).

        Returns
        -------
        pandas.DataFrame
            ``count``, ``std_error``, ``p_value`` (one-sided) and ``significant``, by candidate.
            The counts are unbiased if the filters can tell all the candidates apart. If they
            cannot, as with more candidates than ``bits × cohorts``, the lasso first picks a few.
            The others get count 0 and no standard error, and all the figures are approximate.
            Just short of that point the errors are large: keep to about half as many candidates.
        """
        check_tally(tally, self._protocol)
        alpha = check_probability(alpha, "alpha")
        index = self.domain if candidates is None else check_domain(candidates, "candidates")
        decoder = Decoder(self.bloom_filters(index), tally.counts, self.p, self.q)
        return attach(decoder.table(alpha).set_axis(index), tally.guarantee)

    def variance(self, n: int, count: Any = 0) -> Any:
        """Return about the variance of a count from :meth:`decode`, averaged over the domain.

        It covers the noise and the overlap of the filters. It leaves out the chance split of each
        value among the cohorts, which matters only at large ε. It is infinite if the filters
        cannot tell the values apart. :meth:`estimate` has no closed form, and usually does better.
        """
        count = self._check_counts(n, count)
        filters = self.bloom_filters().reshape(-1, len(self.domain)).astype(float)
        one_bit = super().variance(n, count + (n - count) * filters.mean())  # others set it too
        strengths = np.linalg.svd(filters, compute_uv=False) ** 2 / self.cohorts
        if len(strengths) < len(self.domain) or strengths[-1] < 1e-9:
            return one_bit + math.inf
        return one_bit * float(np.mean(1 / strengths))

    def _numbers(self) -> Numbers:
        return [(1, self.cohorts), (self.bits, 2)]  # the cohort, then the filter

    def _settings(self) -> dict[str, Any]:
        names = "bits", "hashes", "cohorts", "instantaneous", "hash_seed"
        return {name: getattr(self, name) for name in names}

    def _ones(self, fingerprints: np.ndarray, cohort: np.ndarray) -> np.ndarray:
        """Step 1, the Bloom filter: return the h bits that each value sets, a column for each."""
        functions = cohort * self.hashes + np.arange(self.hashes)[:, None]
        return hashed.public_hash(fingerprints, functions, self.bits)

    def _permanent(
        self, positions: np.ndarray, cohort: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Step 2: redraw each bit with probability f, which flips it with probability f/2."""
        n = len(positions)
        ones = self._ones(self._fingerprints[positions], cohort)
        reports = hashed.empty_reports(n, self.cohorts, self.bits)
        toss_into(reports, self._flip, rng)  # a 0 becomes a 1 if it is flipped,
        stays = toss(1 - self._flip, ones.size, rng)  # and a 1 stays a 1 if it is not
        # If two of a value's hashes name the same bit, that bit still gets just one of these coins.
        reports[np.arange(n), 1 + ones] = stays.reshape(ones.shape)
        reports[:, 0] = cohort
        return reports

    def _instantaneous(self, reports: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Step 3: send each bit as a 1 with the high probability if it is 1, else the low one."""
        if self.instantaneous != NO_SECOND_STEP:
            low, high = self.instantaneous
            bits = reports[:, 1:]
            if_zero = toss(low, bits.size, rng).reshape(bits.shape)
            if_one = toss(high, bits.size, rng).reshape(bits.shape)
            reports[:, 1:] = np.where(bits == 1, if_one, if_zero)
        return reports

    def _randomize(self, positions: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        cohort = rng.integers(self.cohorts, size=len(positions))
        return self._instantaneous(self._permanent(positions, cohort, rng), rng)

    def _count(self, reports: np.ndarray) -> np.ndarray:
        return hashed.add_up(reports, self.cohorts, self.bits)

    def _estimate(self, tally: Tally) -> np.ndarray:
        return Decoder(self.bloom_filters(), tally.counts, self.p, self.q).non_negative_counts()

    def _ends(self, tally: Tally, estimate: np.ndarray, z: float) -> tuple[np.ndarray, np.ndarray]:
        least, most, error = Decoder(self.bloom_filters(), tally.counts, self.p, self.q).limits()
        # As in the sketch, allow for the whole steps of a few flipped bits.
        margin = z * error + (z**2 / 6 + 1 / 2) / (self.p - self.q)
        return least.clip(0, tally.n) - margin, most.clip(0, tally.n) + margin


class RapporClient(FixedSettings, Versioned):
    """One student's device, which keeps its cohort and memoizes its permanent responses.

    However often it reports one unchanging value, the loss is at most ``epsilon_unlimited``. That
    holds only while this object lives: keep it (it can be pickled), and keep it on the device,
    since it holds the true values. A second client for the same student spends ε again.

    **It does not protect a student whose value changes.** Each new value spends ε again, and the
    server can see which reports repeat a value: at once if there is no instantaneous response,
    and by averaging if there is.

    The ``rng`` given here only picks the cohort. :meth:`randomize` takes its own.

    Examples
    --------
    >>> client = RapporClient(Rappor(epsilon=2.0, domain=["quiz", "forum"]))
    >>> monday, tuesday, wednesday = client.randomize(["quiz", "quiz", "forum"]).tolist()
    >>> monday == tuesday, tuesday == wednesday, client.distinct_values
    (True, False, 2)
    """

    _changeable = ("cohort",)
    _seeded: bool | None  # whether any report so far was seeded, if that is known

    def __init__(self, oracle: Rappor, rng: Seed = None) -> None:
        if not isinstance(oracle, Rappor):
            raise ValueError(f"oracle must be a Rappor, not {oracle!r}")
        self.oracle = oracle
        self.cohort = int(generator(rng).integers(oracle.cohorts))
        self._memo: dict[int, np.ndarray] = {}
        self._seeded = False

    @property
    def guarantee(self) -> Guarantee:
        """What all the reports of any one value promise together."""
        return self.oracle._guarantee(self._seeded)

    @property
    def distinct_values(self) -> int:
        """The number of permanent responses drawn so far, each of which cost ε."""
        return len(self._memo)

    def randomize(self, values: Values, rng: Seed = None) -> Reports:
        """Return one report for each value, as :meth:`Rappor.aggregate` takes them."""
        oracle, seeded, rng = self.oracle, rng is not None, generator(rng)
        held = positions(oracle.domain, values).tolist()
        self._seeded = seeded or self._seeded
        new = [position for position in dict.fromkeys(held) if position not in self._memo]
        fresh = oracle._permanent(np.array(new, dtype=int), np.full(len(new), self.cohort), rng)
        self._memo.update(zip(new, fresh, strict=True))
        reports = np.array([self._memo[position] for position in held], dtype=fresh.dtype)
        sent = oracle._instantaneous(reports.reshape(-1, 1 + oracle.bits), rng)
        return oracle._stamp(sent, self._seeded)


def _check_instantaneous(pair: Any) -> tuple[float, float]:
    numbers = isinstance(pair, tuple | list) and all(isinstance(x, Real) for x in pair)
    if not (numbers and len(pair) == 2 and 0 <= pair[0] < pair[1] <= 1):
        raise ValueError(f"instantaneous must be two probabilities, the lower first, not {pair!r}")
    return float(pair[0]), float(pair[1])
