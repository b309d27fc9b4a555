"""A mean, under replace neighbors."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs.attack import NO_CLIP, SCALE_FROM_DATA, Near, Pair, attack
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict


def _changes(words: str, others: np.ndarray, old: int, new: int, *diagnosis: str) -> Pair:
    labels = (phrase("her score is {old}", old=old), phrase("her score is {new}", new=new))
    data = (np.append(others, old), np.append(others, new))
    return Pair(
        phrase("{case}, and one student with {old} or {new}", case=words, old=old, new=new),
        labels,
        data,
        *diagnosis,
    )


def check_private_mean(function: Callable) -> Verdict:
    """The mean of scores with bounds 0 and 100, in a class whose size is public."""
    scores = np.tile([0, 55, 70, 100], 6)
    varied = phrase("24 scores from 0 to 100")
    pairs = [
        _changes(varied, scores, 0, 100),
        _changes(phrase("24 scores of 10"), np.full(24, 10), 10, 100, SCALE_FROM_DATA),
        _changes(varied, scores, 72, 720, NO_CLIP),
        _changes(varied, scores, 100, -999, NO_CLIP),
        _changes(
            phrase("4 scores from 0 to 100"),
            scores[:4],
            0,
            100,
            phrase("too little noise in a small class: one student moves a mean by 100/n"),
        ),
    ]
    return attack(function, pairs, Near(np.append(scores, 100).mean(), 100 / 25))
