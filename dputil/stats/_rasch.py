"""Rasch difficulties and Cronbach's α, from noisy sufficient statistics. This is post-processing.

Under the Rasch model, a student's score says all that her answers say about her ability. So the
chance that she has an item right, given her score, depends on the difficulties alone. We choose
those at which each item's expected total is the measured one: conditional maximum likelihood.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import scipy.optimize
from scipy.special import expit, logit, stdtrit

from dputil.core.interval import fieller

_CLEAR = 3.5  # A count must be this many standard deviations of its noise above zero.
_NOISE_DEGREES = 12  # Student's t with these degrees has about the tails of Laplace noise.
_WIDEST = 20  # A margin of more logits than this says nothing.
_NOTHING = np.nan, -np.inf, np.inf


def chances(difficulties: np.ndarray) -> np.ndarray:
    """Return the chance of each item being right (rows), given each score from 0 up (columns).

    >>> chances(np.log([1, 3])).round(2).tolist()
    [[0.0, 0.75, 1.0], [0.0, 0.25, 1.0]]
    """
    right, k = expit(difficulties.mean() - difficulties), len(difficulties)
    # Any ability would do. Row j becomes the distribution of the score on all items but j.
    others = np.eye(1, k + 1).repeat(k, axis=0)
    for each in right[:, None] * (1 - np.eye(k)):
        others += each[:, None] * (np.roll(others, 1, axis=1) - others)
    with_it, without = right[:, None] * np.roll(others, 1, axis=1), (1 - right[:, None]) * others
    return with_it / np.maximum(with_it + without, 1e-300)


@dataclass(frozen=True)
class Answers:
    """The students with each score, each item's ``lead``, and the variance of each one's noise.

    An item's lead is its number of right answers minus that of the average item. A student may have
    ``rows`` rows, all alike.
    """

    scores: np.ndarray
    leads: np.ndarray
    score_noise: float
    lead_noise: float
    rows: int

    def difficulties(self, confidence: float) -> np.ndarray:
        """Return (estimate, low, high) for each item. Those that are known average zero."""
        k = len(self.leads)
        shares, found = np.arange(k + 1) / k, np.tile(_NOTHING, (k, 1))
        # A student with all right or all wrong says nothing about which item is harder.
        mixed, shares = self.scores[1:-1], shares[1:-1]
        right = self.leads + mixed @ shares
        easy = right > mixed.sum() / 2
        fewer = np.where(easy, mixed.sum() - right, right)
        blur = math.sqrt(self.lead_noise + self.score_noise * shares @ shares)
        known = (fewer > _CLEAR * blur + 1e-6) & self._linked()
        if known.sum() < 2:
            return found
        # An item that is lost still shapes the scores, so it stays, at a total that is possible.
        lifted = np.maximum(fewer, blur / 2 + 1e-4) - fewer
        moved = np.where(easy, -lifted, lifted)
        right = right + moved - known * moved.sum() / known.sum()
        if right.min() <= 0 or right.max() >= mixed.sum():
            return found

        def gap(difficulties: np.ndarray) -> np.ndarray:
            return right - chances(difficulties)[:, 1:-1] @ mixed + difficulties.mean()

        start = np.log(mixed.sum() / right - 1)
        fit = scipy.optimize.root(gap, start - start.mean()).x
        information = scipy.optimize.approx_fprime(fit, gap, 1e-6)
        information = (information + information.T) / 2
        if not (np.abs(gap(fit)).max() < 1e-3 and np.linalg.eigvalsh(information)[0] > 0):
            return found

        contrasts = (np.eye(k) - known / known.sum())[known]
        slopes = np.linalg.solve(information, contrasts.T)
        sampling = self.rows * np.sum(contrasts.T * slopes, axis=0)
        by_score = (chances(fit)[:, 1:-1] - shares).T @ slopes
        noise = self.lead_noise * (slopes**2).sum(0) + self.score_noise * (by_score**2).sum(0)
        multiple = _multiple(sampling, noise, confidence)
        estimate, margin = contrasts @ fit, multiple * np.sqrt(sampling + noise)
        # A difficulty follows the log of the rarer answer's count, which falls fast near zero.
        part = (multiple * blur / fewer[known]).clip(1e-12, 1 - 1e-12)
        outward = margin * -np.log1p(-part) / part
        down, up = np.where(easy[known], [outward, margin], [margin, outward])
        ends = np.column_stack([estimate, estimate - down, estimate + up])
        found[known] = np.where(margin[:, None] < _WIDEST, ends, _NOTHING)
        return found

    def _linked(self) -> np.ndarray:
        """Mark the largest set of items that the answers put on one scale.

        The gap between the j easiest items and the rest is finite only if some students miss one of
        the first and have one of the rest right. That must be clear of the noise, for every j.
        """
        k, order = len(self.leads), np.argsort(-self.leads)
        j, points = np.arange(1, k), np.arange(k + 1)
        most = np.minimum(j[:, None], points) - j[:, None] * points / k  # One student's lead.
        slack = most @ self.scores - self.leads[order].cumsum()[:-1]
        noise = self.lead_noise * j * (k - j) / k + self.score_noise * (most**2).sum(axis=1)
        sets = np.r_[0, np.cumsum(slack <= _CLEAR * np.sqrt(noise) + 1e-6)]
        return (sets == np.bincount(sets).argmax())[np.argsort(order)]

    def alpha(self, confidence: float) -> tuple[float, float, float]:
        """Return (estimate, low, high) for Cronbach's α, which is k/(k − 1) × (1 − parts/whole).

        ``parts`` adds up the items' variances, and ``whole`` is the scores', both times n.
        """
        k, n = len(self.leads), self.scores.sum()
        if n <= 1 + _CLEAR * math.sqrt((k + 1) * self.score_noise):
            return np.nan, -np.inf, 1.0
        points = np.arange(k + 1)
        mean = self.scores @ points / n
        p = self.leads / n + mean / k
        # Squaring a noisy share adds the noise's variance to it, so we take that away.
        parts = n * p @ (1 - p) + (k - 1) * self.lead_noise / n
        whole = self.scores @ (points - mean) ** 2

        # What one more student with each score adds to the two sums, through the noise or her row.
        # Her score nearly settles her row, and rough difficulties are enough for the rest.
        slopes, given = 1 - 2 * p, chances(-logit(p.clip(0.001, 0.999)))
        of_noise = np.array([p @ p + points * slopes.mean(), (points - mean) ** 2])
        of_rows = np.array([p @ p + slopes @ given, (points - mean) ** 2])
        noise = self.score_noise * of_noise @ of_noise.T
        noise[0, 0] += self.lead_noise * k * slopes.var()
        rows = self.rows * self.scores.clip(0)
        sampling = (of_rows * rows) @ of_rows.T
        sampling[0, 0] += (slopes - slopes.mean()) ** 2 @ (given * (1 - given)) @ rows

        gradient = np.array([whole, -parts])
        multiple = _multiple(
            gradient @ sampling @ gradient, gradient @ noise @ gradient, confidence
        )
        (a, b), (_, c) = sampling + noise
        # Fieller's method is for a share, so we ask it for parts / (parts + whole).
        share = fieller(parts, parts + whole, np.array([a, a + b, a + 2 * b + c]), multiple)
        with np.errstate(divide="ignore"):
            estimate, high, low = np.minimum(k / (k - 1) * (1 - share / (1 - share)), 1).tolist()
        if not (low > -np.inf and parts > 0):
            return np.nan, -np.inf, 1.0
        return estimate, low, high


def _multiple(sampling: np.ndarray, noise: np.ndarray, confidence: float) -> np.ndarray:
    """Return how many standard errors make a margin. It takes more where the noise is most."""
    degrees = _NOISE_DEGREES * (1 + sampling / np.maximum(noise, 1e-99)) ** 2
    return np.asarray(stdtrit(degrees, (1 + confidence) / 2))
