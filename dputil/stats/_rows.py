"""How far the public bounds let a student's numbers go. Nothing here looks at a student.

A student's *row* is (1, her predictors, her outcome), each from 0 to 1. Every number that a
regression takes from her, be it a centered predictor or a residual, is ``row @ recipe`` for some
public vector, its *recipe*. Here each column of ``recipes`` is one of those.
"""

from __future__ import annotations

import numpy as np

from dputil.stats._design import Design


def span(design: Design, recipes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the least and the most that each recipe can give."""
    low, high = recipes[0] + recipes[-1].clip(max=0), recipes[0] + recipes[-1].clip(min=0)
    for name in dict.fromkeys(design.sources):  # She is in at most one of a column's categories.
        own = recipes[1:-1][np.array(design.sources) == name]
        low, high = low + own.min(axis=0, initial=0), high + own.max(axis=0, initial=0)
    return low, high


def farthest(design: Design, recipes: np.ndarray) -> np.ndarray:
    """Return how far from zero each recipe's number can be."""
    return np.abs(span(design, recipes)).max(axis=0)


def largest_size(design: Design, recipes: np.ndarray) -> float:
    """Return the most that the absolute values of one student's numbers can add up to."""
    parts = [np.abs(recipes[place]).sum() for place in (0, -1)]
    for name in dict.fromkeys(design.sources):
        parts.append(np.abs(recipes[1:-1][np.array(design.sources) == name]).sum(axis=1).max())
    return float(min(sum(parts), farthest(design, recipes).sum()))


def worst_terms(design: Design, recipes: np.ndarray, residual: np.ndarray) -> np.ndarray:
    """Return how far from zero each recipe's number, times the residual, can be.

    The two are seldom extreme together. Since 4ab = (a + b)² − (a − b)², the larger square is a
    bound on 4|ab|, and it is a close one if a and b are first given the same reach.
    """
    reach, most = farthest(design, recipes), farthest(design, residual[:, None])
    a, b = recipes / reach, residual[:, None] / most
    return reach * most * np.maximum(farthest(design, a + b), farthest(design, a - b)) ** 2 / 4
