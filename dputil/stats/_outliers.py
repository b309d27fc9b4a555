"""A bound on what a regression's clipping has left out, so that its intervals can allow for it.

Noise that hides one student hides a few, wherever the bounds allow them to be. So no private fit
can be sure that it clipped no far outlier, and an honest interval must leave room for some.

A student's *pull* is the most that she moves any coefficient, as a share of the most that anyone
within the bounds could move it. She gives a part of her terms to the sums. Her *mark* is her pull
times the part that she keeps back. So clipping moves no coefficient further than the total of the
marks, times the most that one student could move it. The total is like a count of worst outliers.

Her terms and her mark together are never larger than the limit, so the total is released with the
sums, at no further cost in ε. Its noise is one more error of each coefficient.
"""

from __future__ import annotations

import numpy as np


def with_marks(
    terms: np.ndarray,
    pulls: np.ndarray,
    most: np.ndarray,
    limit: float,
    lost: np.ndarray | float = 0,
) -> np.ndarray:
    """Return the part of each student's terms that she gives, and then her mark times the limit.

    ``most`` is the largest part that she may give, from 0 to 1. ``lost`` is the pull of what a
    weight has already taken from her terms.
    """
    sizes, given = np.abs(terms).sum(axis=1) / limit, np.ones(len(terms))
    # This part solves: given × size + (1 − given) × pull + lost = 1.
    too_large = (sizes + lost > 1) & (sizes > pulls)
    np.divide(1 - lost - pulls, sizes - pulls, out=given, where=too_large)
    given = given.clip(0, most)
    return np.column_stack([terms * given[:, None], ((1 - given) * pulls + lost) * limit])
