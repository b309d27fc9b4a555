"""Heavy hitters: the most common strings, found with no list of candidates (elective 17).

Each report is ε-locally private for the one string behind it (replace; the alphabet, the greatest
length and the step are public). A device picks one prefix length at random, without looking at its
string, and reports only that prefix, so ε is not divided among the lengths. Strings are padded to
one length, which hides theirs.
"""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from dputil.core.categories import Values, as_column
from dputil.core.checks import check_count, check_epsilon, check_probability
from dputil.core.codec import stored_as
from dputil.core.inputs import stop_at
from dputil.core.interval import COLUMNS
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.local._fast import count_support
from dputil.local.layouts import Numbers, check_batch, check_range, check_reports
from dputil.local.local_hashing import BucketHash, binary_digits
from dputil.local.protocol import Protocol
from dputil.local.reports import Reports

END = 0  # the symbol that pads a string; the alphabet is numbered from 1
MAX_LENGTH = 256
MAX_CANDIDATES = 2**22


@stored_as("local.HeavyHitters")
class HeavyHitters(Protocol):
    """The prefix extending method (Wang, Li and Jha 2017), over local hashing.

    The server finds the common first characters from one group of reports, tries every extension
    of those against the next group, and so on. It cannot know the candidates in advance, so there
    is no tally: keep the reports, and join batches with ``numpy.concatenate``.

    Parameters
    ----------
    epsilon : float
        The privacy loss of one report. ``math.inf`` means no noise, but each group is a sample.
    alphabet : str
        The characters that may occur. Write integers as strings of digits.
    length : int
        The most characters that a string may have, up to 256.
    step : int
        The characters added in each round. A larger step means fewer and larger groups, but more
        candidates to test: ``keep × (len(alphabet) + 1) ** step`` may be at most 2**22.

    Examples
    --------
    >>> protocol = HeavyHitters(epsilon=4.0, alphabet="いうかくすびぶんせき", length=4)
    >>> reports = protocol.randomize(["びぶん"] * 3000 + ["かんすう"] * 2000 + ["せき"] * 10)
    >>> protocol.find(reports, top=2).index.tolist()
    ['びぶん', 'かんすう']
    """

    def __init__(self, epsilon: float, alphabet: str, length: int, step: int = 1) -> None:
        self.epsilon = check_epsilon(epsilon)
        if not (isinstance(alphabet, str) and 0 < len(alphabet) == len(set(alphabet))):
            raise ValueError(f"alphabet must be a string of distinct characters, not {alphabet!r}")
        self.alphabet = alphabet
        self.length = check_count(length, "length")
        self.step = min(check_count(step, "step"), self.length)
        if self.length > MAX_LENGTH:
            raise ValueError(f"length must be at most {MAX_LENGTH}, not {length}")
        self._check_candidates(keep=1)
        self.prefix_lengths = [*range(self.step, self.length, self.step), self.length]
        self._symbols = {character: i for i, character in enumerate(alphabet, start=1)}
        self._width = len(alphabet).bit_length()
        self._hash = BucketHash(self.epsilon)
        if self._hash.p <= self._hash.q:
            raise ValueError(f"epsilon={epsilon!r} is so small that reports would say nothing")

    def randomize(self, values: Values, rng: Seed = None) -> Reports:
        """On the devices: return a row for each string, with its group, hash keys and bucket.

        A string that is too long, or has a character outside the alphabet, is refused. Clean it by
        a rule fixed in advance and report what is left, even ``""``: a missing report would reveal
        something for certain. Leave ``rng`` out in a real collection.
        """
        seeded, rng = rng is not None, generator(rng)
        symbols = self._spell(values)
        group = rng.integers(len(self.prefix_lengths), size=len(symbols), dtype=np.uint8)
        for number, length in enumerate(self.prefix_lengths):
            symbols[group == number, length:] = END  # keep only the prefix that the group reports
        hashed = self._hash.randomize(self._digits(symbols), rng)
        return self._stamp(np.column_stack([group, hashed]), seeded)

    def find(
        self, reports: np.ndarray, top: int = 10, *, keep: int | None = None, alpha: float = 0.05
    ) -> pd.DataFrame:
        """On the server: return the ``top`` strings, the most common first.

        Parameters
        ----------
        keep : int, optional
            How many prefixes survive each round; by default ``4 * top``.
        alpha : float
            The most probability of calling *any* string that nobody holds significant. It holds for
            one call: gathering the results of several values of ``keep`` can exceed it.

        Returns
        -------
        pandas.DataFrame
            ``count``, ``std_error`` and ``significant``, by string. A row that is not significant
            may be pure noise. Winners were picked for their high estimates, so the counts of those
            near the noise are too high. The frame is empty if some group has no reports.
            :meth:`intervals` allows for that choice, and ``std_error`` does not.
        """
        alpha = check_probability(alpha, "alpha")
        guarantee = self._check_origin(reports)
        strings, support, size, tried = self._search(reports, top, keep)
        # Scale the support in the last group, of `size` reports, up to all n devices.
        p, q, n = self._hash.p, self._hash.q, len(reports)
        share = (support / size - q) / (p - q)
        held = share.clip(0, 1)
        noise = (held * p * (1 - p) + (1 - held) * q * (1 - q)) / (p - q) ** 2
        sampling = held * (1 - held) * (1 - size / max(n, 1))
        # Earlier groups chose the candidates, so an absent one's support is exactly binomial.
        p_value = special.bdtrc(support - 1, size, q)
        columns = {
            "count": n * share,
            "std_error": n * np.sqrt((noise + sampling) / size),
            "significant": p_value < alpha / tried,
        }
        return attach(pd.DataFrame(columns, strings), guarantee)

    def intervals(
        self,
        reports: np.ndarray,
        top: int = 10,
        *,
        keep: int | None = None,
        confidence: float = 0.95,
    ) -> pd.DataFrame:
        """Return each count of :meth:`find` as ``estimate``, between ``low`` and ``high``.

        The winners were picked for their high estimates, so ordinary intervals would lie too high.
        These hold for every candidate of the last round at once (Bonferroni's rule), and so for
        whichever won. They say nothing about a string that was not found.
        """
        miss = 1 - check_probability(confidence, "confidence")
        guarantee = self._check_origin(reports)
        strings, support, size, tried = self._search(reports, top, keep)
        # Clopper and Pearson's interval for the probability that a report supports the string.
        tail, rest = miss / (2 * tried), size - support
        low = np.where(support > 0, special.betaincinv(support, rest + 1, tail), 0)
        high = np.where(rest > 0, special.betainccinv(support + 1, rest, tail), 1)
        p, q, n = self._hash.p, self._hash.q, len(reports)
        estimate, low, high = n * ((np.array([support / size, low, high]) - q) / (p - q))
        ends = np.minimum(low.clip(0, n), estimate), np.maximum(high.clip(0, n), estimate)
        return attach(pd.DataFrame(np.transpose([estimate, *ends]), strings, COLUMNS), guarantee)

    def _search(
        self, reports: np.ndarray, top: int, keep: int | None
    ) -> tuple[pd.Index, np.ndarray, int, int]:
        """Return the best strings, their support, and the last round's reports and candidates."""
        top = check_count(top, "top")
        keep = 4 * top if keep is None else check_count(keep, "keep", minimum=top)
        self._check_candidates(keep)
        reports = check_reports(reports, (self.length * self._width + 2,))
        check_range(reports[:, 0], len(self.prefix_lengths))
        check_range(reports[:, 1:], self._hash.buckets)

        prefixes = np.zeros((1, 0), dtype=np.int32)  # the empty prefix
        for number, length in enumerate(self.prefix_lengths):
            group = reports[reports[:, 0] == number, 1:]
            if len(group) == 0:
                return pd.Index([], dtype=object), np.zeros(0), 1, 1
            prefixes, support, tried = self._extend(prefixes, length, group, keep)
        strings = ["".join(self.alphabet[s - 1] for s in row if s != END) for row in prefixes[:top]]
        return pd.Index(strings, dtype=object), support[:top], len(group), tried

    def _extend(
        self, prefixes: np.ndarray, length: int, group: np.ndarray, keep: int
    ) -> tuple[np.ndarray, np.ndarray, int]:
        """Return the best extensions to ``length``, their support, and how many were tried."""
        tails = self._tails(length - prefixes.shape[1])
        counts = count_support(
            group, self._digits(prefixes), self._digits(tails), self._hash.buckets
        )
        # The candidates are each prefix with each tail, but only padding may follow padding.
        still_open = (prefixes != END).all(axis=1)
        only_padding = tails[:, 0] == END
        head, tail = np.nonzero(still_open[:, None] | only_padding)
        support = counts[head, tail]
        best = np.argsort(-support, kind="stable")[:keep]
        return np.hstack([prefixes[head[best]], tails[tail[best]]]), support[best], len(support)

    def _tails(self, length: int) -> np.ndarray:
        """Return every row of ``length`` symbols in which no character follows the padding."""
        tails = np.indices([len(self.alphabet) + 1] * length).reshape(length, -1).T
        character_after_padding = (tails[:, :-1] == END) & (tails[:, 1:] != END)
        return tails[~character_after_padding.any(axis=1)]

    def _spell(self, values: Values) -> np.ndarray:
        """Return each string as a padded row of symbols."""
        column = as_column(values, "values")
        check_batch(len(column), self.length * self._width)
        try:
            codes, distinct = pd.factorize(column, use_na_sentinel=False)
        except TypeError as error:
            raise ValueError(f"values must be strings: {error}") from None
        rows = np.full((len(distinct), self.length), END, dtype=np.int32)
        unfit, allowed = np.zeros(len(distinct), dtype=bool), set(self.alphabet)
        for i, value in enumerate(distinct.tolist()):
            if isinstance(value, str) and len(value) <= self.length and {*value} <= allowed:
                rows[i, : len(value)] = [self._symbols[character] for character in value]
            else:
                unfit[i] = True
        problem = f"something other than a string of up to {self.length} of the alphabet's symbols"
        stop_at(unfit[codes], "values", problem, "Clean each by a rule that is fixed in advance")
        return rows[codes]

    def _digits(self, symbols: np.ndarray) -> np.ndarray:
        """Return rows of symbols as columns of binary digits, one character after another."""
        digits = binary_digits(symbols.T, self._width).swapaxes(0, 1)
        return digits.reshape(symbols.shape[1] * self._width, len(symbols))

    def _check_candidates(self, keep: int) -> None:
        heads = keep if self.step < self.length else 1
        if heads * (len(self.alphabet) + 1) ** self.step > MAX_CANDIDATES:
            raise ValueError(
                f"step={self.step} with keep={keep} would test over {MAX_CANDIDATES:,} candidates "
                "in a round; lower one of them"
            )

    def _numbers(self) -> Numbers:
        keys = self.length * self._width  # They come after the group, and before the bucket.
        return [(1, len(self.prefix_lengths)), (keys + 1, self._hash.buckets)]

    def _arguments(self) -> dict[str, Any]:
        return {"alphabet": self.alphabet, "length": self.length, "step": self.step}

    @property
    def _protocol(self) -> str:
        digest = hashlib.sha256(ascii(self.alphabet).encode()).hexdigest()[:16]
        return f"{self!r} over alphabet {digest}"

    def __repr__(self) -> str:
        return (
            f"HeavyHitters(epsilon={self.epsilon}, alphabet=<{len(self.alphabet)} characters>, "
            f"length={self.length}, step={self.step})"
        )
