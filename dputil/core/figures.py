"""A figure as a reader meets it: rounded, and marked if its own margin makes it unreliable.

Everything here is decided from noisy numbers alone, so a mark is post-processing.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

USEFUL_MARGIN = 10.0  # percent of the scale: about one letter grade either way
USEFUL_SHARE = 25.0  # percent of a count or a sum, which has no scale
SURELY = 0.99
"""A group may be empty unless its size is above zero at this level. A card has hundreds of empty
groups, so 95% would let several pass."""


class Figure(NamedTuple):
    """An estimate, which is NaN if the noise hides it, with its interval and its marks."""

    estimate: float
    low: float
    high: float
    unreliable: bool = False
    maybe_empty: bool = False


def unreliable(rows: np.ndarray, span: float | np.ndarray | None = None) -> np.ndarray:
    """Say which rows of (estimate, low, high) reach too far on either side.

    ``span`` is the length of the scale of a share or a mean. A count or a sum has none.

    >>> unreliable(np.array([[71, 11, 100], [71, 66, 76]]), span=100).tolist()
    [True, False]
    """
    estimate, low, high = np.moveaxis(rows, -1, 0)
    allowed = USEFUL_SHARE * abs(estimate) if span is None else USEFUL_MARGIN * span
    return ~(100 * np.maximum(estimate - low, high - estimate) <= allowed)


def half_open(rows: np.ndarray, span: float) -> np.ndarray:
    """Say which shares or means leave half their scale open, as those of empty groups do."""
    return 2 * (rows[:, 2] - rows[:, 1]) >= span


def from_zero(rows: np.ndarray) -> np.ndarray:
    """Raise each negative count to 0, with its margin: "0 to 0" would pass for an exact figure.

    >>> from_zero(np.array([[-4, -7, -1], [2, -1, 5]])).tolist()
    [[0, 0, 3], [2, 0, 5]]
    """
    return (rows - np.minimum(rows[:, :1], 0)).clip(0)


def figures(rows: np.ndarray, wide: np.ndarray, maybe_empty: np.ndarray) -> list[Figure]:
    """Join rows of (estimate, low, high) with their marks. An empty group has no sound figure."""
    return list(map(Figure, *rows.T.tolist(), (wide | maybe_empty).tolist(), maybe_empty.tolist()))


def digits_for(span: float) -> int:
    """Return the decimals that show a scale in about a thousand steps."""
    return max(0, 3 - math.floor(math.log10(span) + 0.5))


@dataclass(frozen=True)
class Scale:
    """How numbers are written, and the ``ends`` of their chart if they get one.

    >>> Scale(unit="%").words(Figure(71.4, 60.9, 80.1))
    ('71%', '60%', '81%')
    """

    digits: int = 0
    unit: str = ""
    ends: tuple[float, float] | None = None

    def words(self, figure: Figure) -> tuple[str, str, str]:
        """Write a figure. Its interval is rounded outward, so that it still covers."""
        steps = 10**self.digits
        low, high = math.floor(figure.low * steps + 1e-6), math.ceil(figure.high * steps - 1e-6)
        return self.write(figure.estimate), self.write(low / steps), self.write(high / steps)

    def write(self, number: float) -> str:
        """Write one number."""
        return f"{number:z,.{self.digits}f}{self.unit}".replace("-", "−")

    def places(self, figure: Figure) -> list[float]:
        """Return where the estimate and its interval's ends lie on the chart, from 0 to 100."""
        lower, upper = self.ends or (0, 1)
        return [min(max(100 * (x - lower) / (upper - lower), 0), 100) for x in figure[:3]]

    def ticks(self) -> list[str]:
        """Label the chart's two ends and its middle."""
        lower, upper = self.ends or (0, 1)
        ticks = lower, (lower + upper) / 2, upper
        return [f"{tick:z,.10g}{self.unit}".replace("-", "−") for tick in ticks]
