"""Choosing one of some public candidates, in favor of those that suit the data."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def choose(utilities: Sequence[float], epsilon: float, rng: np.random.Generator) -> int:
    """Return a position, by the exponential mechanism.

    This is ε-private if one student moves each utility by at most 1, up or down.
    """
    behind = np.max(utilities) - np.asarray(utilities, dtype=float)
    with np.errstate(invalid="ignore"):  # With no noise, the best is chosen.
        return int(choose_each(np.where(behind > 0, -epsilon * behind / 2, 0), rng))


def choose_each(
    log_weights: NDArray, rng: np.random.Generator, *, permute_and_flip: bool = False
) -> NDArray:
    """Make many choices in one step, along the last axis. The weights already include ε.

    The top score after Gumbel noise is the exponential mechanism's choice. After exponential noise
    it is that of permute-and-flip (Ding and others, 2021, arXiv:2105.07260).
    """
    draw = rng.exponential if permute_and_flip else rng.gumbel
    return np.argmax(draw(size=log_weights.shape) + log_weights, axis=-1)
