"""Where in its bin each invented number lies. It reads no student's record.

A number gets a score: its own normal draw, plus a linear formula in the record's groups, bins and
draws. The normal distribution function turns the score into a place in the bin. With every weight
at zero, all places are equally likely. No number leaves its bin, so the bins keep their chances.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from dputil.core.codec import stored_as
from dputil.synthetic.distribution import Names
from dputil.synthetic.levels import Levels
from dputil.synthetic.tables import Codes

Numbers = dict[str, np.ndarray]
Term = tuple[str | None, Names]
"""A numeric column, or None for the constant 1, in each group of some categorical columns."""
Part = tuple[np.ndarray, np.ndarray]
"""For each record, a value and the position of the one cell that it belongs to."""


@stored_as("synthetic.Ties")
@dataclass(frozen=True, eq=False)
class Ties:
    """The ``terms`` that the numeric column ``name`` keeps its linear relation with.

    Its term with itself stands for its variance. ``sizes`` counts the levels of every column in
    them, with the one for missing values.
    """

    name: str
    terms: list[Term]
    sizes: dict[str, int]

    @classmethod
    def of(cls, name: str, kept: Sequence[Names], levels: Mapping[str, Levels]) -> Ties:
        """Read a column's terms from the relations to keep."""
        relations = [names for names in kept if name in names]
        means: list[Term] = []
        products: list[Term] = []
        for names in relations:
            by = tuple(n for n in levels if n in names and levels[n].edges is None)
            numeric = [n for n in names if n not in by]
            means += [(None, by)] if by else []
            products += [(n, by) for n in numeric] if len(numeric) > 1 else []
        products += [] if any(n == name for n, _ in products) else [(name, ())]
        terms = list(dict.fromkeys((means or [(None, ())]) + products))
        used = [n for n in levels if n == name or any(n in names for names in relations)]
        return cls(name, terms, {n: len(levels[n].values) + 1 for n in used})

    @property
    def formula(self) -> list[Term]:
        """The terms, with those of the column alone."""
        return list(dict.fromkeys([(None, ()), (self.name, ()), *self.terms]))

    @property
    def paired(self) -> bool:
        """Whether another numeric column is among the terms."""
        return any(other not in (None, self.name) for other, _ in self.terms)

    def incomplete(self, codes: Codes) -> np.ndarray:
        """Mark the records that lack one of these columns. A regression would leave them out."""
        return np.any([codes[name] == size - 1 for name, size in self.sizes.items()], axis=0)

    def size(self, by: Names) -> int:
        """Return the number of groups that some columns make."""
        return math.prod(self.sizes[name] for name in by)

    def groups(self, by: Names, codes: Codes) -> np.ndarray:
        """Return the number of each record's group."""
        found = np.zeros(len(codes[self.name]), dtype=np.intp)
        for name in by:
            found = found * self.sizes[name] + codes[name]
        return found


@stored_as("synthetic.Room")
@dataclass(frozen=True, eq=False)
class Room:
    """Where each bin's numbers may lie: from its ``start``, over its ``width``, which may be 0.

    For ``whole`` numbers, the width counts them.
    """

    starts: np.ndarray
    widths: np.ndarray
    whole: bool

    @classmethod
    def of(cls, edges: np.ndarray, span: tuple[float, float], whole: bool) -> Room:
        """Cut the bins down to a span. A bin holds its lower edge, and the last one both."""
        starts, ends = np.maximum(edges[:-1], span[0]), np.minimum(edges[1:], span[1])
        if whole:
            ends = np.minimum(np.append(np.ceil(edges[1:-1]), math.inf), math.floor(span[1]) + 1)
            starts = np.ceil(starts)
        if whole and not (ends > starts).any():
            return cls.of(edges, span, False)
        return cls(starts, np.maximum(ends - starts, 0), whole)

    @property
    def span(self) -> tuple[float, float]:
        """The least and the greatest number."""
        first, last = np.flatnonzero(self.widths)[[0, -1]]
        return self.starts[first], self.starts[last] + self.widths[last] - self.whole

    def middles(self, codes: np.ndarray) -> np.ndarray:
        """Return each bin's middle, from about -3 to 3 across the span, and 0 for no value."""
        lower, upper = self.span
        shares = (self.starts + self.widths / 2 - lower) / (upper + self.whole - lower)
        return np.append(6 * shares - 3, 0)[codes]

    def place(self, codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Return the numbers with these scores in these bins."""
        offsets = np.append(self.widths, np.nan)[codes] * ndtr(scores.clip(-6, 6))
        return np.append(self.starts, 0)[codes] + (np.floor(offsets) if self.whole else offsets)

    def slopes(self, codes: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """Return how fast those numbers rise with their scores, on average."""
        rates = np.append(self.widths - self.whole, 0)[codes]
        return rates * np.exp(-(scores**2) / 2) / math.sqrt(2 * math.pi)


@stored_as("synthetic.Placement")
@dataclass(frozen=True, eq=False)
class Placement:
    """Each numeric column's ties, its room, and the weights of its formula."""

    ties: dict[str, Ties]
    rooms: dict[str, Room]
    weights: dict[str, np.ndarray]

    @classmethod
    def even(cls, ties: dict[str, Ties], rooms: dict[str, Room]) -> Placement:
        """Make all places in a bin equally likely."""
        return cls(ties, rooms, {name: np.zeros(len(leeway(one))) for name, one in ties.items()})

    def parts(self, name: str, codes: Codes, draws: Numbers) -> Iterator[Part]:
        """Yield the parts of a column's formula. Incomplete records have some weights more."""
        ties, start = self.ties[name], 0
        incomplete, half = ties.incomplete(codes), len(self.weights[name]) // 2
        for other, by in ties.formula:
            groups = ties.groups(by, codes)
            factors = [np.ones(len(groups))]
            if other is not None:
                factors = [self.rooms[other].middles(codes[other]), draws[other]]
            for values in factors:
                yield values, start + groups
                if incomplete.any():
                    yield values * incomplete, half + start + groups
                start += ties.size(by)

    def numbers(self, codes: Codes, draws: Numbers) -> Numbers:
        """Return the numbers of some records, given a standard normal draw for each number."""
        found = {}
        for name, weights in self.weights.items():
            formula = sum(values * weights[at] for values, at in self.parts(name, codes, draws))
            found[name] = self.rooms[name].place(codes[name], draws[name] + formula)
        return found


def leeway(ties: Ties) -> np.ndarray:
    """Return how far from zero each weight of a formula is expected to be. It is from trials."""
    each = []
    for other, by in ties.formula:
        if other is None:
            each.append([0.15 if by else 2])
        else:  # for its bin's middle, and for its draw
            each.append([0.25, 0.25] if by else [0.5, 0.5] if other == ties.name else [0.5, 1])
    sizes = [ties.size(by) for _, by in ties.formula]
    shared = np.concatenate([np.repeat(one, size) for one, size in zip(each, sizes, strict=True)])
    return np.append(shared, np.full(len(shared), 0.5))
