"""The private passes of a regression over the students, and the errors that they leave.

:mod:`dputil.stats.linear_regression` lists the passes and adds up their costs. Here every look at
the students goes through :mod:`~dputil.stats._sums` or :mod:`~dputil.stats._scales`, with an ε that
is taken out of one purse. All else that a pass uses is public, or came from an earlier pass. A
"student" here is one row.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from dputil.core.noise import add_geometric
from dputil.stats import _outliers, _sums
from dputil.stats._design import Design
from dputil.stats._scales import Scale, choose_limit, choose_scale

SMALLEST_SHARE = 0.01  # No pass gets less of ε.
_COUNT_SHARE = 0.02
_NOISE_DEGREES = 10  # Student's t with these degrees of freedom has tails like Laplace noise.
_HUGE = 1e30


class Estimates(NamedTuple):
    """Coefficients in the columns' own units. An unknown one has an infinite variance."""

    values: np.ndarray
    sampling: np.ndarray  # Variances.
    noise: np.ndarray
    degrees: np.ndarray
    students: float
    bias: np.ndarray  # About the most that clipping can have moved each value.
    outliers: bool = False  # Whether clipping plainly left out enough to widen an interval much.


class Limit(NamedTuple):
    """The largest size and length of a student's terms, and whether the bounds allow larger."""

    size: float
    length: float
    clips: bool


class Passes:
    """One private fit. ``within`` asks for school effects, which replace the intercept."""

    def __init__(
        self,
        design: Design,
        within: bool,
        epsilon: float,
        rng: np.random.Generator,
        clip: bool = True,
    ) -> None:
        # With school effects an outlier moves her schoolmates' terms too, so nobody is clipped.
        self.clip = clip and not within
        self.design, self.epsilon, self.left = design, epsilon, epsilon
        self.rng = rng
        self.within = design.schools if within else None
        self.schools = design.schools
        self.first = 0 if within else 1  # The place of the first slope.

    def take(self, amount: float) -> float:
        """Take some ε out of the purse."""
        amount = min(amount, self.left)
        self.left -= amount
        return amount

    def fit(self, focus: np.ndarray) -> Estimates:
        """Make the passes. ``focus`` marks the slopes that should get most of the accuracy."""
        cost = self.take(_COUNT_SHARE * self.epsilon)
        count = float(add_geometric(len(self.design.y), cost, self.rng))
        self.students = max(count, 1 / cost)
        self.find_scales()
        self.untangle()
        self.limit_rows()
        inverse, square_noise = self.invert_square()

        start = np.zeros(len(inverse)) if self.small else inverse @ self.first_products()
        weights = np.ones(len(start))
        weights[: self.first] = 0.4
        if focus.any():
            others = np.append(np.ones(self.first, dtype=bool), ~focus)
            weights[others] *= min(0.6 / max(others.sum(), 1), 0.3)

        # Each direction isolates one coefficient. The intercept's is taken at the mean student.
        centering = self.turn.copy() if focus.any() else np.eye(len(start))
        centering[: self.first] = self.means
        directions, lengths = _directions(centering @ inverse, weights)
        report, offset = self.own_units()
        limit = self.limit_terms(directions, start, weights)
        noisy, noise, marks, doubt = self.correction(directions, start, limit, report @ inverse)
        to_step = np.linalg.inv(centering) * lengths
        step = to_step @ noisy

        directions, lengths = _directions(report @ inverse, weights)
        limit = limit if limit.clips else self.no_limit(directions, start + step)
        sampling = self.sampling_variance(directions, start + step, limit) * lengths**2

        def worst(rows: np.ndarray) -> np.ndarray:
            """Return the most that one student within the bounds could move each coefficient."""
            return self.farthest((rows @ inverse).T) * self.farthest_residual(start)

        # Clipping also took from the sampling variance: at most twice the marks, in squares of the
        # worst move. In schools it may be more, since the outliers may all come together.
        together = 2 if self.schools is None else max(marks, 2)
        sampling = (sampling + worst(report) ** 2 * marks * together) * self.design.max_rows

        # The step has three errors: its own noise, what clipping left out, and the noise in the
        # square of products times the true step.
        def direct(rows: np.ndarray) -> np.ndarray:
            return ((rows @ to_step) ** 2).sum(axis=1) * noise**2 + (worst(rows) * doubt) ** 2

        # What a lost coefficient does to the others is limited if it compares two groups: these are
        # taken to lie within the outcome's range, and within 3 of its standard deviations.
        largest = np.where(self.grouping, (np.abs(start) + 1.5) ** 2, _HUGE)
        leak = inverse**2 @ square_noise
        each = np.eye(len(step))
        true_step = _plausible_step(step, direct(each) + (worst(each) * marks) ** 2, leak, largest)
        variance = direct(report) + (report @ inverse) ** 2 @ square_noise @ true_step
        lost = (true_step >= largest) | (4 * np.diag(leak) >= 1)
        variance[lost | (true_step >= _HUGE).any()] = math.inf

        degrees = max(self.students / self.design.max_rows - len(step), 2)
        if self.schools is not None:
            degrees = self.design.listed_schools - 1
        from_sampling = sampling / (sampling + variance)
        mixed = 1 / (from_sampling**2 / degrees + (1 - from_sampling) ** 2 / _NOISE_DEGREES)
        values = report @ (start + step) + offset
        bias = worst(report) * marks
        outliers = marks > 3 * doubt and bool((bias**2 > (sampling + variance) / 4).any())
        students = self.count(count, square_noise)
        return Estimates(
            values, sampling, variance, np.minimum(mixed, degrees), students, bias, outliers
        )

    def count(self, first_count: float, square_noise: np.ndarray) -> float:
        """Combine the first count of the students with the one in the square of products."""
        if self.within is not None or self.weighted:
            return max(first_count, 0)
        weights = [(_COUNT_SHARE * self.epsilon) ** 2 / 2, 1 / square_noise[0, 0]]
        return max(float(np.average([first_count, self.square[0, 0]], weights=weights)), 0)

    def find_scales(self) -> None:
        """Center and scale the numeric columns, if there are students enough to do it well."""
        design = self.design
        numeric = np.flatnonzero(design.numeric)
        most = 0.25 * self.epsilon / (len(numeric) + 1)
        cost = min(most, max(100 / self.students, most / 5))

        self.small = cost * self.students < 55

        def find(values: np.ndarray) -> Scale:
            if self.small:
                return Scale()
            return choose_scale(values, self.students, self.take(cost), self.rng)

        self.y_scale = find(design.y)
        # A yes-or-no column becomes -1 or 1. Each of several categories becomes 0 or 2.
        scales = [
            Scale(0.5 if design.sources.count(name) == 1 else 0, 0.5, "ends")
            for name in design.sources
        ]
        for j in numeric:
            scales[j] = find(design.x[:, j])
        self.centers = np.array([scale.center for scale in scales])
        self.units = np.array([scale.unit for scale in scales])
        found = np.array(["ends"] * self.first + [scale.found for scale in scales])
        self.free, self.grouping = found == "range", found == "ends"
        ones = np.ones((len(design.y), self.first))
        self.x = np.hstack([ones, (design.x - self.centers) / self.units])
        self.y = (design.y - self.y_scale.center) / self.y_scale.unit

    def untangle(self) -> None:
        """Turn correlated numeric predictors into nearly uncorrelated ones, ``x @ turn``."""
        self.turn, count = np.eye(self.x.shape[1]), self.free.sum()
        if count < 2:
            return
        cost = self.take(0.08 * self.epsilon)
        square, noise = _sums.release_square(self.x[:, self.free], count, cost, self.rng)
        values, vectors = np.linalg.eigh(square)
        values = values.clip(0) + math.sqrt(noise.min())
        turn = (vectors * np.sqrt(0.6 * self.students / values)) @ vectors.T
        self.turn[np.ix_(self.free, self.free)] = turn
        self.x = self.x @ self.turn

    def limit_rows(self) -> None:
        """Give less weight to the few students whose numeric predictors are most extreme."""
        reach = self.farthest(np.eye(self.x.shape[1]))
        sources = np.array([""] * self.first + self.design.sources)
        # Each block is a set of columns, and the largest size of a student's row within them.
        blocks = [sources == name for name in dict.fromkeys(sources[~self.free])]
        self.blocks = [(block, reach[block].max()) for block in blocks]
        self.root_weight, self.weighted = np.ones(len(self.x)), False
        if not self.free.any():
            return
        limit = most = float(reach[self.free].sum())
        if self.clip:
            sizes, cost = np.abs(self.x[:, self.free]).sum(axis=1), self.take(self.limit_cost())
            limit = choose_limit(sizes, most, self.students, cost, self.rng)
            self.root_weight, self.weighted = limit / np.maximum(sizes, limit), limit < most
        self.blocks.append((self.free, limit))

    def limit_cost(self) -> float:
        """Return the ε for choosing one limit."""
        return float(np.clip(60 / self.students, 0.04 * self.epsilon, 0.1 * self.epsilon))

    def largest(self, matrix: np.ndarray) -> float:
        """Return the largest size that a weighted row of ``x @ matrix`` can have."""
        sizes = np.abs(matrix).sum(axis=1)
        by_blocks = sum(reach * sizes[block].max() for block, reach in self.blocks)
        return float(min(by_blocks, self.farthest(matrix).sum()))

    def span(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the least and the most that the bounds allow in each column of ``x @ matrix``."""
        slopes = (self.turn @ matrix)[self.first :] / self.units[:, None]
        low = high = matrix[: self.first].sum(axis=0) - self.centers @ slopes
        for name in dict.fromkeys(self.design.sources):
            own = slopes[np.array(self.design.sources) == name]
            low, high = low + own.min(axis=0, initial=0), high + own.max(axis=0, initial=0)
        return low, high

    def farthest(self, matrix: np.ndarray) -> np.ndarray:
        """Return how far from zero the bounds allow each column of ``x @ matrix`` to be."""
        return np.abs(self.span(matrix)).max(axis=0)

    def farthest_residual(self, coefficients: np.ndarray) -> float:
        """Return how far from a line the bounds allow a student to be."""
        (low,), (high,) = self.span(coefficients[:, None])
        center, unit, _ = self.y_scale
        return float(max((1 - center) / unit - low, high + center / unit))

    def invert_square(self) -> tuple[np.ndarray, np.ndarray]:
        """Release X'X. Return its inverse, and the variance of the noise in each of its entries."""
        x, limit = self.x * self.root_weight[:, None], self.largest(np.eye(self.x.shape[1]))
        wanted = 30 * limit**2 * (1 if self.within is None else 4) / self.students
        cost = self.take(0.5 * self.left if wanted > 0.25 * self.left else 0.13 * self.left)
        self.square, noise = _sums.release_square(x, limit, cost, self.rng, self.within)
        leak = _inverse(self.square, noise) ** 2 @ noise
        if cost < self.left / 3 and leak.sum(axis=1).max() > 0.15:
            # Some direction holds few students, as with a rare group. Measure again, and average.
            cost = self.take(0.45 * self.left)
            again, less = _sums.release_square(x, limit, cost, self.rng, self.within)
            self.square = (self.square * less + again * noise) / (noise + less)
            noise = noise * less / (noise + less)
        self.means = np.clip(self.square[0] / max(self.square[0, 0], 1), -2, 2)
        self.means[0] = 1
        return _inverse(self.square, noise), noise

    def first_products(self) -> np.ndarray:
        """Release a rough X'y. The next pass corrects whatever its clipping does."""
        limits = self.largest(np.eye(self.x.shape[1])), 2 if self.y_scale.found == "range" else 1
        root = self.root_weight[:, None]
        totals = _sums.products(self.x * root, self.y[:, None] * root, limits, self.within)
        return totals.release(self.take(0.15 * self.left), self.rng)[0]

    def no_limit(self, directions: np.ndarray, coefficients: np.ndarray) -> Limit:
        """Return the limit that the bounds and the weights set by themselves."""
        residual = self.farthest_residual(coefficients)
        if self.within is not None:  # Here the size is that of a residual alone.
            return Limit(residual, math.inf, clips=False)
        size = self.largest(directions)
        length = min(size, float(np.linalg.norm(self.farthest(directions))))
        return Limit(residual * size, residual * length, clips=self.weighted)

    def limit_terms(self, directions: np.ndarray, start: np.ndarray, weights: np.ndarray) -> Limit:
        """Choose how large a student's terms may be."""
        whole = self.no_limit(directions, start)
        # With no range found, as for a rare event, the outliers may be the point.
        if not self.clip or self.y_scale.found != "range":
            return whole
        sizes = np.abs(self.terms(directions, start)).sum(axis=1) * self.root_weight**2
        # Loose bounds and numeric predictors allow long tails, which call for less clipping.
        reach = max(self.y_scale.center, 1 - self.y_scale.center) / self.y_scale.unit
        least, push = (0.06, 4) if reach > 6 or self.free.any() else (0.04, 6)
        cost = self.take(max(self.limit_cost(), least * self.epsilon))
        limit = choose_limit(sizes, whole.size, self.students, cost, self.rng, push=push)
        # Where the noise is far below the sampling error, a wider limit costs little. The noise in
        # the sampling variance grows with the limit's square, so the widening has an end.
        room = self.left * math.sqrt(self.students) / (16 * weights.sum())
        limit *= float(np.clip(room, 1.2, 4))
        # Clipping must also pay for the outliers that it could hide, unless the weights do already.
        each = self.farthest(directions) * self.farthest_residual(start)
        hidden = 0 if self.weighted else 2 * np.average(each, weights=weights**2)
        if math.hypot(limit, hidden) >= whole.size:
            return whole
        # A row that is spread over many columns has a length far below its size.
        length = limit * min(math.sqrt(1.5 * (weights**2).sum()) / weights.sum(), 1)
        return Limit(limit, min(length, whole.length), clips=True)

    def terms(self, directions: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        """Return each student's residual times her predictors, along each direction."""
        return self.x @ directions * (self.y - self.x @ coefficients)[:, None]

    def correction(
        self, directions: np.ndarray, start: np.ndarray, limit: Limit, reported: np.ndarray
    ) -> tuple[np.ndarray, float, float, float]:
        """Release the sums that correct the line, and the total of the marks, each with its noise.

        ``reported`` has a row for each coefficient whose bias the marks must bound.
        """
        # The rest goes to the sampling variance. That needs more with schools, and it can have more
        # where the noise of these sums is slight.
        slight = self.left * math.sqrt(self.students) > 100 * len(start)
        cost = self.take((0.85 if self.schools is None and not slight else 0.55) * self.left)
        if not limit.clips:
            return *self.residual_totals(directions, start, limit).release(cost, self.rng), 0, 0
        worst = self.farthest(reported.T) * self.farthest_residual(start)
        pulls = np.abs(self.terms(reported.T / worst, start)).max(axis=1).clip(max=1)
        terms = self.terms(directions, start)
        short = limit.length / np.maximum(np.linalg.norm(terms, axis=1), limit.length)
        most = np.minimum(self.root_weight**2, short)  # No other pass may clip what is not marked.
        rows = _outliers.with_marks(terms, pulls, most, limit.size)
        noisy, noise = _sums.sums(rows, limit.size).release(cost, self.rng)
        return noisy[:-1], noise, max(float(noisy[-1]), 0) / limit.size, noise / limit.size

    def residual_totals(
        self, directions: np.ndarray, coefficients: np.ndarray, limit: Limit
    ) -> _sums.Totals:
        """Add up each school's weighted terms."""
        if self.within is None:
            terms = self.terms(directions, coefficients) * self.root_weight[:, None] ** 2
            return _sums.sums(terms, limit.size, self.schools)
        along, residuals = self.x @ directions, (self.y - self.x @ coefficients)[:, None]
        return _sums.products(along, residuals, (self.largest(directions), limit.size), self.within)

    def sampling_variance(
        self, directions: np.ndarray, coefficients: np.ndarray, limit: Limit
    ) -> np.ndarray:
        """Release the sandwich variance along each direction, and raise it for its own noise."""
        cost = self.take(self.left)
        if self.schools is not None:
            totals = self.residual_totals(directions, coefficients, limit).spread()
            spread, noise = totals.release(cost, self.rng)
            schools = self.design.listed_schools
            return (spread.clip(0) ** 2 + noise**2) * schools / (schools - 1)
        terms = self.terms(directions, coefficients) * self.root_weight[:, None] ** 2
        squares, noise = _sums.sums(terms**2, limit.length**2).release(cost, self.rng)
        # A variance that is as often too low as too high loses coverage only in the second order.
        squares = squares.clip(0) + noise**2 / (squares.clip(0) + 2 * noise)
        return squares * (1 + len(squares) / max(self.students - len(squares), 1))

    def own_units(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the matrix and the offset that put coefficients into the columns' own units."""
        design = self.design
        lower, upper = design.y_bounds
        units, centers = self.units * design.width, design.lower + self.centers * design.width
        report = np.diag(np.append(np.ones(self.first), 1 / units))
        report[: self.first, self.first :] = -centers / units
        offset = np.zeros(len(report))
        offset[: self.first] = lower + self.y_scale.center * (upper - lower)
        return report @ self.turn * self.y_scale.unit * (upper - lower), offset


def _inverse(square: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Invert a noisy X'X, first raising each direction that the noise has pushed near zero."""
    values, vectors = np.linalg.eigh(square)
    return (vectors / np.maximum(values, math.sqrt(noise.min()))) @ vectors.T


def _directions(rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows as columns whose lengths are ``weights``, and what each was divided by."""
    lengths = np.linalg.norm(rows, axis=1) / weights
    return rows.T / lengths, lengths


def _plausible_step(
    step: np.ndarray, direct: np.ndarray, leak: np.ndarray, largest: np.ndarray
) -> np.ndarray:
    """Return how large the square of the true step might be.

    The error in the step grows with the true step, which is known only up to that error. As in
    Fieller's method, the two are solved together, and may have no finite solution.
    """
    squares = step**2
    for _ in range(200):
        before, squares = squares, np.minimum(step**2 + 2 * (direct + leak @ squares), largest)
        if (squares <= 1.001 * before).all():
            break
    return np.where(squares > 1e12, largest, squares)
