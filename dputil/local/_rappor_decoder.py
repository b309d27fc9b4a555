"""RAPPOR's decoder: which counts of the candidates best explain the bits that arrived?

It is a regression with one row for each bit of each cohort and one column for each candidate. It
sees only the tally, so it costs no privacy.
"""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import linalg, optimize, special


class Decoder:
    """The regression for given filters (cohort, bit, candidate) and a tally's counts."""

    def __init__(self, filters: np.ndarray, counts: np.ndarray, p: float, q: float) -> None:
        heard = counts[:, 0] > 0
        sizes, ones = counts[heard, :1], counts[heard, 1:]
        self.filters = filters[heard]
        self.candidates = filters.shape[2]
        self.share = sizes / sizes.sum()

        # Undo the noise, as for any oracle: how many filters really had each bit set?
        true_ones = (ones - sizes * q) / (p - q)
        likely = true_ones.clip(0, sizes)
        variance = (likely * p * (1 - p) + (sizes - likely) * q * (1 - q)) / (p - q) ** 2

        # A cohort holds its share of every count. Dividing by √share evens out the rows' noise.
        self.x = (self.filters * np.sqrt(self.share)[:, :, None]).reshape(-1, self.candidates)
        self.y = (true_ones / np.sqrt(self.share)).ravel()
        self.y_variance = (variance / self.share).ravel()

    def non_negative_counts(self) -> np.ndarray:
        """Return the least-squares counts among those that are not negative."""
        x, y = self.x, self.y
        if len(y) == 0:
            return np.zeros(self.candidates)
        if len(y) > self.candidates:
            # The same problem with fewer rows. The tiny ridge lets identical filters share a count.
            root = linalg.cholesky(x.T @ x + 1e-10 * np.eye(self.candidates))
            x, y = root, linalg.solve_triangular(root, x.T @ y, trans="T")
        return optimize.nnls(x, y, maxiter=30 * self.candidates)[0]

    def table(self, alpha: float) -> pd.DataFrame:
        """Return each candidate's count, standard error, p-value and verdict."""
        count, error = np.zeros(self.candidates), np.full(self.candidates, np.nan)
        p_value = np.ones(self.candidates)
        chosen = self._choose(alpha)
        if len(chosen):
            count[chosen], error[chosen] = self._least_squares(chosen)
            # The floor keeps rounding error from looking significant when there is no noise.
            p_value[chosen] = special.ndtr(-count[chosen] / np.maximum(error[chosen], 1e-6))
        columns = {"count": count, "std_error": error, "p_value": p_value}
        return pd.DataFrame(columns).assign(significant=p_value < alpha / self.candidates)

    def limits(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return a count that is on average not too high, one not too low, and a standard error.

        Both are the unbiased count, if there is one. The lasso's choice would not be honest here.
        """
        if self._distinct():
            count, error = self._least_squares(np.arange(self.candidates))
            return count, count, error
        # Credit each candidate with all that its bits show: the other values can only add to that.
        weights = (self.x / (self.x**2).sum(axis=0)).T
        most = weights @ self.y
        return 0 * most, most, np.sqrt(weights**2 @ self.y_variance + most.clip(min=0))

    def _distinct(self) -> bool:
        """Say whether the filters can tell all the candidates apart."""
        everyone = np.arange(self.candidates)
        return len(self.y) >= len(everyone) and len(self._independent(everyone)) == len(everyone)

    def _choose(self, alpha: float) -> np.ndarray:
        """Return all the candidates if they can be told apart, or else the promising ones."""
        everyone = np.arange(self.candidates)
        if len(self.y) == 0:
            return everyone[:0]
        if self._distinct():
            return everyone
        from sklearn.linear_model import Lasso  # slow to import, and seldom needed

        # This penalty admits a candidate about when it would be significant on its own.
        noise = np.sqrt(self.y_variance.mean() * (self.x**2).sum(axis=0).mean())
        penalty = max(-special.ndtri(alpha / self.candidates) * noise, 0.5) / len(self.y)
        lasso = Lasso(penalty, positive=True, fit_intercept=False, max_iter=10_000)
        return self._independent(np.flatnonzero(lasso.fit(self.x, self.y).coef_))

    def _independent(self, chosen: np.ndarray) -> np.ndarray:
        """Drop any candidate whose filters are a combination of the others'."""
        if len(chosen) == 0:
            return chosen
        r, order = linalg.qr(self.x[:, chosen], mode="r", pivoting=True)
        return chosen[order[: np.count_nonzero(np.abs(np.diag(r)) > 1e-8)]]

    def _least_squares(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the counts of the chosen candidates and their standard errors."""
        x = self.x[:, chosen]
        weights = linalg.solve(x.T @ x, x.T, assume_a="pos")  # each count is a weighted sum of y
        count = weights @ self.y
        variance = weights**2 @ self.y_variance

        # Chance also decides how each value's devices split among the cohorts. A device moves the
        # counts by an `effect` that depends on its cohort, so add the variance of that. The terms
        # divided by n take out the part due to the cohorts' sizes, which are known.
        devices = count.clip(min=0)
        n = max(devices.sum(), 1)
        variance -= devices - devices**2 / n
        by_cohort = np.split(weights, len(self.filters), axis=1)
        for part, filters in zip(by_cohort, self.filters, strict=True):
            effect = part @ filters[:, chosen]
            variance += effect**2 @ devices - (effect @ devices) ** 2 / n
        return count, np.sqrt(variance.clip(min=0))
