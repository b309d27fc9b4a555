"""The sums that describe a numeric column's linear relations. :mod:`.numeric` adds their noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dputil.synthetic.placement import Numbers, Placement, Term, Ties
from dputil.synthetic.tables import Codes

PRODUCT, SQUARE = 0.6, 0.7
"""The weights of a product and of a square among a student's terms. They are from trials."""


@dataclass(frozen=True, eq=False)
class Moments:
    """What one record adds to a column's sums: its residual, times each of the ``terms``.

    The residual is the number less its ``center`` and less what ``slopes`` predict from earlier
    columns, in units of ``spread``. It is far smaller than the bounds allow, so it needs far less
    noise. Two sets of records with the same sums have the same means, variances and covariances.
    """

    ties: Ties
    terms: list[Term]
    centers: dict[str, float]
    scales: dict[str, float]
    slopes: dict[str, float]
    spread: float
    reach: float

    @classmethod
    def of(cls, placement: Placement, name: str, codes: Codes, numbers: Numbers) -> Moments:
        """Take the centers, scales and slopes from some invented records."""
        ties, order = placement.ties[name], list(placement.ties)
        terms = [(n, by) for n, by in ties.terms if n in (None, *order[: order.index(name) + 1])]
        names = [n for n in order if any(n == other for other, _ in terms)]  # Its own is the last.
        centers, scales = {}, {}
        for n in names:
            lower, upper = placement.rooms[n].span
            present = np.append(numbers[n][~np.isnan(numbers[n])], lower)
            centers[n] = float(present.mean())
            scales[n] = max(float(present.std()), (upper - lower) / 100) or 1.0
        centered = np.column_stack([np.nan_to_num(numbers[n] - centers[n]) for n in names])
        rows = centered[~ties.incomplete(codes)]
        slopes = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
        left = np.append((rows[:, -1] - rows[:, :-1] @ slopes), 0).std()
        spread = max(float(left), scales[name] / 4) if len(slopes) else scales[name]
        farthest = max(abs(end - centers[name]) for end in placement.rooms[name].span)
        reach = max(farthest / scales[name], 1)
        return cls(
            ties, terms, centers, scales, dict(zip(names, slopes, strict=False)), spread, reach
        )

    @property
    def size(self) -> int:
        """The number of sums. Complete and incomplete records have separate ones."""
        return 2 * sum(self.ties.size(by) for _, by in self.terms)

    def cells(self, codes: Codes) -> np.ndarray:
        """Return the sum that each term goes to: a row for each term, a column for each record."""
        start, found = self.ties.incomplete(codes) * (self.size // 2), []
        for _, by in self.terms:
            found.append(start + self.ties.groups(by, codes))
            start = start + self.ties.size(by)
        return np.array(found)

    def values(self, numbers: Numbers) -> np.ndarray:
        """Return what each term adds to that sum. A record with no number adds nothing."""
        residuals, factors = self._factors(numbers)
        return residuals * factors

    def sums(self, codes: Codes, values: np.ndarray) -> np.ndarray:
        """Add up such values."""
        return np.bincount(self.cells(codes).ravel(), values.ravel(), self.size)

    def derivatives(self, numbers: Numbers) -> Numbers:
        """Return how fast those values change with each numeric column."""
        residuals, factors = self._factors(numbers)
        name, others = self.ties.name, np.array([[other] for other, _ in self.terms])
        own = factors * np.where(others == name, 2, 1) * ~np.isnan(numbers[name]) / self.spread
        return {name: own} | {
            n: (others == n) * residuals * PRODUCT / self.scales[n] - slope * own
            for n, slope in self.slopes.items()
        }

    def _factors(self, numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
        name = self.ties.name
        centered = {n: np.nan_to_num(numbers[n] - self.centers[n]) for n in self.slopes}
        predicted = sum(slope * centered[n] for n, slope in self.slopes.items())
        residuals = np.nan_to_num(numbers[name] - self.centers[name] - predicted) / self.spread
        factors = {None: np.ones(len(residuals)), name: residuals * SQUARE / self.reach}
        factors |= {n: values * PRODUCT / self.scales[n] for n, values in centered.items()}
        return residuals, np.array([factors[other] for other, _ in self.terms])
