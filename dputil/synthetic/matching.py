"""Make a model's records have some noisy sums. This is post-processing.

Two things move. Numbers move within their bins, which undoes the bins' blur. And the bins' chances
are tilted, which undoes the tables' noise. Every group keeps its share, as do the missing values.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.special import ndtri
from scipy.stats import qmc

from dputil.core.progress import progress
from dputil.synthetic.distribution import Distribution, Names
from dputil.synthetic.moments import Moments
from dputil.synthetic.placement import Numbers, Part, Placement, leeway
from dputil.synthetic.tables import Codes

_STEPS, _HELD = 25, 1e-3
_FIRM, _FREE = 1.5, 150
"""A tilt's leeway, from trials. Between two numeric columns it is free: noise puts students in the
far corners of their table, where a few of them flatten a slope."""


@dataclass(frozen=True, eq=False)
class Target:
    """The noisy sums of some ``moments`` and their standard ``error``, for each student."""

    moments: Moments
    means: np.ndarray
    error: float


@dataclass(frozen=True, eq=False)
class Tilt:
    """A factor exp(value × weight) on a table's chances. ``cells`` says which weight each uses.

    ``leeway`` is how far from zero a weight is expected to be, for each unit of noise in its group.
    If it is ``held``, its weights serve to keep the shares of its cells as they were.
    """

    names: Names
    values: np.ndarray
    cells: np.ndarray
    leeway: float
    held: bool = False

    def part(self, codes: Codes) -> Part:
        """Return each record's value and cell."""
        at = tuple(codes[name] for name in self.names)
        return self.values[at], self.cells[at]


def even_sample(
    distribution: Distribution, names: Sequence[str], n: float, random: np.random.Generator
) -> tuple[Codes, Numbers]:
    """Return records' codes and normal draws. They are spread evenly, so their means are close."""
    blocks, power = len(distribution.blocks), int(np.clip(math.log2(8 * n), 12, 16))
    points = qmc.Sobol(blocks + len(names), seed=random.integers(2**63)).random_base2(power).T
    draws = ndtri(points[blocks:].clip(1e-9))
    return distribution.locate(points[:blocks]), dict(zip(names, draws, strict=True))


def match(
    distribution: Distribution,
    placement: Placement,
    targets: Sequence[Target],
    sample: tuple[Codes, Numbers],
    doubts: Mapping[str, float],
) -> tuple[Distribution, Placement]:
    """Return the model that comes closest to the targets, as judged on a ``sample`` of its records.

    This is least squares by the method of Levenberg and Marquardt. Each miss counts in its standard
    errors and each weight in its leeway, so a target that is mostly noise moves little. ``doubts``
    holds the noise in each column's best table, as a share of the students.
    """
    problem = _Problem(placement, targets, *sample, doubts)
    best = problem.solve()
    own, tilting = problem.divide(best.weights)
    factors = [(tilt.names, np.exp(tilt.values * tilting[tilt.cells])) for tilt in problem.tilts]
    return distribution.tilted(factors), replace(placement, weights=own)


@dataclass(frozen=True, eq=False)
class _Trial:
    weights: np.ndarray
    chances: np.ndarray
    scores: Numbers
    numbers: Numbers
    misses: np.ndarray
    cost: float


class _Problem:
    """The misses as a function of all the weights: those of each formula, and then the tilts'."""

    def __init__(
        self,
        model: Placement,
        targets: Sequence[Target],
        codes: Codes,
        draws: Numbers,
        doubts: Mapping[str, float],
    ) -> None:
        self.rooms, self.targets, self.codes, self.draws = model.rooms, targets, codes, draws
        self.cells = [target.moments.cells(codes) for target in targets]
        self.formulas = {
            name: _matrix(model.parts(name, codes, draws), len(weights))
            for name, weights in model.weights.items()
        }
        self.tilts: list[Tilt] = []
        owners: list[Tilt] = []
        for tilt in _tilts(model):
            self.tilts.append(replace(tilt, cells=tilt.cells + len(owners)))
            owners += [tilt] * (tilt.cells.max() + 1)
        self.tilting = _matrix((tilt.part(codes) for tilt in self.tilts), len(owners))
        held = self.tilting[:, np.flatnonzero([tilt.held for tilt in owners])]
        self.held = (held / (_HELD * np.sqrt(held.mean(axis=0) + _HELD))).T.tocsr()
        self.start = np.concatenate([*model.weights.values(), np.zeros(len(owners))])
        shares = np.bincount(self.tilting.indices, minlength=len(owners)) / self.tilting.shape[0]
        tilts = np.array([doubts[tilt.names[0]] * tilt.leeway for tilt in owners])
        tilts = np.clip(tilts / np.maximum(shares, 1e-3), 1e-4, 1)
        leeways = [*map(leeway, model.ties.values()), tilts]
        self.stiffness = np.concatenate(leeways) ** -2.0

    def divide(self, weights: np.ndarray) -> tuple[dict[str, np.ndarray], np.ndarray]:
        *own, tilting = np.split(weights, np.cumsum([f.shape[1] for f in self.formulas.values()]))
        return dict(zip(self.formulas, own, strict=True)), tilting

    def at(self, weights: np.ndarray) -> _Trial:
        own, tilting = self.divide(weights)
        scores = {n: self.draws[n] + formula @ own[n] for n, formula in self.formulas.items()}
        numbers = {n: room.place(self.codes[n], scores[n]) for n, room in self.rooms.items()}
        even = 1 / self.tilting.shape[0]
        chances, each = even * np.exp(np.minimum(self.tilting @ tilting, 50)), []
        for target, cells in zip(self.targets, self.cells, strict=True):
            values = chances * target.moments.values(numbers)
            sums = np.bincount(cells.ravel(), values.ravel(), len(target.means))
            each.append((sums - target.means) / target.error)
        misses = np.concatenate([*each, self.held @ (chances - even)])
        cost = misses @ misses + self.stiffness @ weights**2
        return _Trial(weights, chances, scores, numbers, misses, cost)

    def solve(self) -> _Trial:
        """Take damped steps, each with a second one that corrects it for the problem's curves."""
        best, damping = self.at(self.start), 100.0
        for _ in progress(range(_STEPS), "Matching"):
            j, before = self.jacobian(best), best.cost
            while best.cost == before and damping < 1e9:
                # This stays sparse, and j.T @ j would not.
                stiff = sparse.diags_array((1 + damping) * self.stiffness)
                system = sparse.block_array([[stiff, j.T], [j, -sparse.eye_array(j.shape[0])]])
                factors, tried = splu(system.tocsc(), "MMD_AT_PLUS_A", 0), best
                for _ in range(2):
                    step = factors.solve(np.append(self.stiffness * tried.weights, tried.misses))
                    tried = self.at(tried.weights - step[: len(self.start)])
                    best = tried if tried.cost < best.cost else best
                damping *= 1 / 5 if best.cost < before else 10
            if best.cost == before or (before - best.cost < 0.1 + before / 1000 and damping < 5):
                break
        return best

    def jacobian(self, trial: _Trial) -> sparse.csr_array:
        slopes = {n: room.slopes(self.codes[n], trial.scores[n]) for n, room in self.rooms.items()}
        rows: list[list[sparse.csr_array | None]] = []
        for target, cells in zip(self.targets, self.cells, strict=True):
            scale, size = trial.chances / target.error, len(target.means)
            row = dict.fromkeys(self.formulas)
            for name, rates in target.moments.derivatives(trial.numbers).items():
                row[name] = (
                    _summing(rates * slopes[name] * scale, cells, size) @ self.formulas[name]
                )
            values = target.moments.values(trial.numbers) * scale
            rows.append([*row.values(), _summing(values, cells, size) @ self.tilting])
        held = (self.held * trial.chances).tocsr() @ self.tilting
        rows.append([None] * len(self.formulas) + [held])
        return sparse.block_array(rows, format="csr")


def _tilts(model: Placement) -> Iterator[Tilt]:
    """Yield each term's tilt, with bins' middles for numbers, and the tilts that hold shares."""
    seen = set()
    for name, ties in model.ties.items():
        missing = np.arange(ties.sizes[name]) == ties.sizes[name] - 1
        yield Tilt((name,), np.ones(len(missing)), missing.astype(int), _FREE, held=True)
        for other, by in ties.formula:
            free = ties.paired and (other is not None or not by)
            names = tuple(dict.fromkeys([name, other or name, *by]))
            shape = [ties.sizes[n] for n in names]
            codes = dict(zip(names, np.indices(shape).reshape(len(names), -1), strict=True))
            middles = [model.rooms[n].middles(codes[n]) for n in (name, other) if n]
            cells = ties.groups(by, codes).reshape(shape)
            if (key := (frozenset([name, other]), by)) not in seen:
                values = np.prod(middles, axis=0).reshape(shape)
                yield Tilt(names, values, cells, _FREE if free else _FIRM)
            if by and by not in seen:
                yield Tilt(names, np.ones(shape), cells, _FREE, held=True)
            seen |= {key, by}


def _summing(values: np.ndarray, cells: np.ndarray, size: int) -> sparse.csr_array:
    return _matrix(zip(values, cells, strict=True), size).T.tocsr()


def _matrix(parts: Iterable[Part], width: int) -> sparse.csr_array:
    """Return a matrix with a row for each record, which holds her values in their cells."""
    values, cells = map(np.column_stack, zip(*parts, strict=True))
    starts = np.arange(0, values.size + 1, values.shape[1])
    return sparse.csr_array((values.ravel(), cells.ravel(), starts), shape=(len(values), width))
