"""Private choices of a center, a scale or a clipping limit. Each is ε-private, for add/remove.

Each candidate is a public range, and ``_ranges`` has the proof.
"""

from __future__ import annotations

import functools
from typing import NamedTuple

import numpy as np

from dputil.core.selection import choose_each
from dputil.stats._ranges import count_outside, sliding

_HALVINGS = 9
_PUSH = 6  # The most that halving a range adds to its log weight.
_HEAD_START = 4.0  # The log of the extra weight of the outcomes that keep the bounds.
_DEVIATIONS = 2.5  # A chosen range reaches about this many standard deviations each way.


class Scale(NamedTuple):
    """A column's ``center`` and ``unit``, as shares of its range, and what was ``found``."""

    center: float = 0.5
    unit: float = 0.5
    found: str = "nothing"  # or "range", or "ends" if the values lie at the two bounds


@functools.cache
def _centers() -> tuple[np.ndarray, np.ndarray]:
    """Return the center of each candidate range, and how many times its width was halved."""
    place, halvings = sliding(_HALVINGS)
    half = 0.5 / 2**halvings
    return half + place * (1 - 2 * half), halvings


def scale_weights(values: np.ndarray, students: float, epsilon: float) -> np.ndarray:
    """Return the log of each range's weight. One more candidate holds just the two bounds.

    ``students`` is a noisy count. The more there are, the harder the weights can push.
    """
    centers, halvings = _centers()
    half = 0.5 / 2**halvings + 1e-12
    between = np.count_nonzero((values > 0) & (values < 1))
    outside = np.append(count_outside(values, centers - half, centers + half), between)
    push = np.clip(students * epsilon / 30, _PUSH / 2, _PUSH)
    public = push * halvings + _HEAD_START * (halvings == _HALVINGS)
    return np.append(public, public[-1] + 2 * _HEAD_START) - epsilon * outside


def choose_scale(
    values: np.ndarray, students: float, epsilon: float, rng: np.random.Generator
) -> Scale:
    """Choose a center and a unit for values from 0 to 1."""
    centers, halvings = _centers()
    chosen = int(choose_each(scale_weights(values, students, epsilon), rng))
    if chosen == len(centers):
        return Scale(found="ends")
    if halvings[chosen] == _HALVINGS:
        return Scale()
    return Scale(centers[chosen], 0.5 / 2 ** halvings[chosen] / _DEVIATIONS, "range")


def limit_weights(
    sizes: np.ndarray, most: float, students: float, epsilon: float, push: float = _PUSH
) -> tuple[np.ndarray, np.ndarray]:
    """Return the candidate limits up to ``most``, and the logs of their weights."""
    halvings = np.arange(0, 14.01, 0.125)
    limits = most / 2**halvings
    # A size passes ``most`` only by rounding, which in a matrix product depends on the row's place.
    ordered = np.sort(np.minimum(sizes, most))
    above = len(sizes) - np.searchsorted(ordered, limits, side="right")
    weights = np.clip(students * epsilon / 25, 1, push) * halvings - epsilon * above
    limits[halvings > 12] = most
    return limits, weights


def choose_limit(
    sizes: np.ndarray,
    most: float,
    students: float,
    epsilon: float,
    rng: np.random.Generator,
    push: float = _PUSH,
) -> float:
    """Choose a limit that few of the ``sizes`` pass."""
    limits, weights = limit_weights(sizes, most, students, epsilon, push)
    return float(limits[choose_each(weights, rng)])
