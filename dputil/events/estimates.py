"""A table of noisy results, and the margin that whole-number noise gives them."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dputil.core.guarantee import Guarantee
from dputil.core.interval import COLUMNS, around, geometric_variance, standard_errors, whole_margin
from dputil.core.results import attach


def as_table(
    rows: np.ndarray, index: pd.Index, guarantee: Guarantee, **question: Any
) -> pd.DataFrame:
    """Label rows of (estimate, low, high). ``question`` has the public settings, for a page."""
    frame = pd.DataFrame(rows, index=index, columns=COLUMNS)
    frame.attrs = {"question": question} if question else {}
    return attach(frame, guarantee)


def with_margin(
    noisy: np.ndarray, epsilon: float, confidence: float, draws: ArrayLike = 1
) -> np.ndarray:
    """Return rows of (estimate, low, high) for numbers that each hold some draws of noise."""
    variance = np.multiply(draws, geometric_variance(epsilon))
    several = np.ceil(standard_errors(confidence) * np.sqrt(variance))
    return around(noisy, np.where(np.equal(draws, 1), whole_margin(variance, confidence), several))
