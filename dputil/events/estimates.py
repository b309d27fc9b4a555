"""A table of noisy results, and the margin that whole-number noise gives them."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dputil.core.guarantee import Guarantee
from dputil.core.interval import BETA, COLUMNS
from dputil.core.results import attach


def as_table(rows: np.ndarray, index: pd.Index, guarantee: Guarantee) -> pd.DataFrame:
    """Label rows of (estimate, low, high)."""
    return attach(pd.DataFrame(rows, index=index, columns=COLUMNS), guarantee)


def deviation(epsilon: float, draws: ArrayLike = 1) -> np.ndarray:
    """Return the standard deviation of a sum of geometric noises, each for sensitivity 1."""
    return np.sqrt(2 * math.exp(-epsilon) * np.asarray(draws)) / -math.expm1(-epsilon)


def with_margin(noisy: np.ndarray, epsilon: float, draws: ArrayLike = 1) -> np.ndarray:
    """Return rows of (estimate, low, high) for numbers that each hold some draws of noise.

    For one draw, the margin is the least that covers 95% of the time. For several, it is that of
    a Laplace draw with the same standard deviation, rounded up: a sum has lighter tails.
    """
    # One draw is further than t from zero with probability 2 a^(t + 1) / (1 + a), for a = e^-ε.
    one = math.floor(math.log(2 / BETA / (1 + math.exp(-epsilon))) / epsilon)
    several = np.ceil(deviation(epsilon, draws) * math.log(1 / BETA) / math.sqrt(2))
    margin = np.where(np.equal(draws, 1), one, several)
    return np.stack([noisy, noisy - margin, noisy + margin], axis=-1)
