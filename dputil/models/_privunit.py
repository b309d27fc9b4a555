"""PrivUnit (Bhowmick and others, 2018): randomized response on a cap of directions (elective 22).

Each report is ε-locally private for the one vector behind it (replace; the clipping norm and the
number of entries are public). A *cap* holds the 1/K of all directions that lie nearest to the
student's aim. With probability r she sends any direction, and otherwise one from her cap. Against
a uniform draw, each direction is then r times as likely outside her cap, and r + (1 - r)K times
inside. The r of randomized response among K values makes the ratio of these two e^ε.

The aim is the vector's direction with probability (1 + s)/2 and its opposite otherwise, where the
strength s is its length over the clipping norm, at most 1. All reports must have one length, or
they would reveal the vector's, so a short vector gets its short mean from aims that partly cancel.
The record affects only the aim, and a mixture of two aims keeps the limits above.

The report is unbiased. Uniform directions average to zero, and those of a cap to its *reach* times
the aim, so dividing by (1 - r) × reach makes the mean s times the vector's direction. The variance,
summed over the entries, is the report's squared length less the mean's, so the best K gives the
shortest report. K = 2 gives the length of the "half" randomizer, so the best K is never worse. For
17 entries it is about 3 at ε = 1, 8 at ε = 3 and 250 at ε = 8. For vectors of full length, Asi,
Feldman and Talwar (2022) prove PrivUnit the best of a large family of local randomizers.

Two mistakes leave the mean right and break the guarantee: keeping the r of K = 2 with a smaller
cap, and multiplying the report by s in place of aiming backward. An audit sees the first on
opposite vectors, and the second on vectors of different lengths.

A report is always one of the generator's uniform directions, and the record only picks which. No
arithmetic on the record enters it, so its last bits hold no trace of the record.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import special

from dputil.core.coins import redraw_probability

# The values of K to choose from. A report takes about K draws, so the list has to end. Above about
# ε = 9, a still smaller cap would give a little less variance.
PARTS = np.geomspace(2, 1024, 181)


@dataclass(frozen=True)
class Cap:
    """The directions whose product with the aim is above ``edge``: one in ``parts`` of all."""

    parts: float
    edge: float
    reach: float  # the length of the mean of its directions
    redraw: float

    @property
    def signal(self) -> float:
        """The length of the mean of the directions that are sent for one aim."""
        return (1 - self.redraw) * self.reach


def cap_of(parts: float, epsilon: float, d: int) -> Cap:
    """Return the cap that holds one in ``parts`` of the directions with d entries."""
    # The square of a uniform direction's product with the aim is Beta(1/2, (d - 1)/2).
    square = special.betaincinv(0.5, (d - 1) / 2, 1 - 2 / parts) if parts > 2 else 0.0
    reach = parts / 2 * (1 - square) ** ((d - 1) / 2) * special.beta(d / 2, 0.5) / math.pi
    # Rounding could leave the cap a little smaller than planned, so we redraw a little more.
    redraw = redraw_probability(epsilon, parts * (1 + 1e-9))
    return Cap(parts, math.sqrt(square), reach, redraw)


@lru_cache
def best_cap(epsilon: float, d: int) -> Cap:
    """Return the cap that gives the least variance. It depends only on public numbers."""
    choices = PARTS.tolist() if d > 1 else [2.0]  # one entry allows just two directions
    best = max((cap_of(parts, epsilon, d) for parts in choices), key=lambda cap: cap.signal)
    if best.signal <= 0:
        raise ValueError(f"epsilon={epsilon!r} is too small for a report to carry any signal")
    return best


def randomize(
    vectors: np.ndarray, strength: np.ndarray, cap: Cap, rng: np.random.Generator
) -> np.ndarray:
    """Return a report of each row, whose mean is the row's direction times its strength."""
    n, d = vectors.shape
    forward = rng.random(n) < (1 + strength) / 2
    aims = np.where(forward, 1, -1)[:, None] * _directions_of(vectors)
    # Both are drawn for everyone, so that the time taken does not give the coin away.
    near, anywhere = _draw_in_caps(aims, cap.edge, rng), _draw_directions(n, d, rng)
    redrawn = rng.random(n) < cap.redraw
    return np.where(redrawn[:, None], anywhere, near) / cap.signal


def _directions_of(vectors: np.ndarray) -> np.ndarray:
    """Return each row at length 1. A row of zeros may take any direction, and takes the first."""
    largest = np.abs(vectors).max(axis=1)
    zero = largest == 0
    scaled = vectors / np.where(zero, 1, largest)[:, None]  # or a tiny row's squares would vanish
    scaled[zero, 0] = 1
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True)


def _draw_directions(n: int, d: int, rng: np.random.Generator) -> np.ndarray:
    normal = rng.standard_normal((n, d))
    return normal / np.sqrt(np.einsum("ij,ij->i", normal, normal))[:, None]


def _draw_in_caps(aims: np.ndarray, edge: float, rng: np.random.Generator) -> np.ndarray:
    """Draw directions for each aim until one lies in its cap."""
    found = np.empty(aims.shape)
    waiting = np.arange(len(aims))
    while len(waiting):
        drawn = _draw_directions(len(waiting), aims.shape[1], rng)
        inside = np.einsum("ij,ij->i", drawn, aims[waiting]) > edge
        found[waiting[inside]] = drawn[inside]
        waiting = waiting[~inside]
    return found
