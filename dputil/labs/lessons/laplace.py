"""A count and a total, under add/remove neighbors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs.attack import NO_CLIP, SCALE_FROM_DATA, Near, Pair, attack
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict

_LABELS = (phrase("without Hana"), phrase("with Hana"))


def _joins(words: str, others: np.ndarray, hers: int, *diagnosis: str) -> Pair:
    return Pair(words, _LABELS, (others, np.append(others, hers)), *diagnosis)


def check_private_count(function: Callable) -> Verdict:
    """The number of scores below 60."""
    scores = np.repeat([45, 60, 85], [10, 5, 15])
    pairs = [
        _joins(phrase("a class in which 10 failed, and Hana with 48"), scores, 48),
        _joins(
            phrase("a class in which all scored 80, and Hana with 48"),
            np.full(30, 80),
            48,
            SCALE_FROM_DATA,
        ),
        _joins(
            phrase("a class in which all failed, and Hana with 48"),
            np.full(30, 48),
            48,
            phrase(
                "the size of the class shows: it is secret, so it must not limit or scale the "
                "result"
            ),
        ),
    ]
    return attack(function, pairs, Near(11, 1))


def check_private_total(function: Callable) -> Verdict:
    """The total of forum posts, with bounds 0 and 20."""
    posts = np.tile([0, 3, 8, 20], 5)
    pairs = [
        _joins(phrase("a class with up to 20 posts each, and Hana with 20"), posts, 20),
        _joins(
            phrase("a class with 1 post each, and Hana with 20"),
            np.ones(20, int),
            20,
            SCALE_FROM_DATA,
        ),
        _joins(phrase("a class with up to 20 posts each, and Hana with 500"), posts, 500, NO_CLIP),
    ]
    return attack(function, pairs, Near(posts.sum() + 20, 20))
