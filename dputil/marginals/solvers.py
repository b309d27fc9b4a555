"""Ways to find the distribution x of greatest entropy with ``A @ x == y``.

x has one entry for each cell of the joint table, and y one for each cell of the given tables. A row
of A marks the joint cells that add up to one given cell. All this is post-processing: it sees only
the tables, so it costs no privacy. A solver returns ``None`` when it did not reach the answer.
"""

from __future__ import annotations

import math
import warnings
from collections import deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import LinearOperator, cg

from dputil.core.progress import progress
from dputil.marginals.tables import Table

TOLERANCE = 1e-7
"""How far a fitted share may be from its target."""

LEAST_SLACK = 1e-8
"""Less would hardly move a share, and the logarithms of the factors would lose too many digits."""

TINY = 1e-300

SLOW_CELLS = 40_000
"""Beyond this many cells CVXPY takes several seconds, and is asked to print its progress."""


class ConvergenceError(RuntimeError):
    """A solver stopped before it reached the answer."""


@dataclass(frozen=True, eq=False)
class Equations:
    """Joint cell ``j`` counts toward ``targets[i][cells[i, j]]``, for each given table ``i``."""

    cells: np.ndarray
    targets: list[np.ndarray]

    @classmethod
    def of(cls, tables: Sequence[Table], sizes: Mapping[Hashable, int]) -> Equations:
        """Write down what ``tables`` say about a joint table with these attributes and sizes."""
        cells = np.empty((len(tables), *sizes.values()), dtype=np.intp)
        for row, table in zip(cells, tables, strict=True):
            numbers = np.arange(table.values.size).reshape(table.values.shape)
            row[...] = Table(table.attributes, numbers).aligned(tuple(sizes))
        return cls(cells.reshape(len(tables), -1), [table.values.ravel() for table in tables])

    def within(self, support: np.ndarray) -> Equations:
        """Return the same equations with every cell outside ``support`` held at zero."""
        return Equations(self.cells.compress(support, axis=1), self.targets)

    def system(self) -> tuple[sparse.csc_array, np.ndarray]:
        """Return A and y."""
        y = np.concatenate(self.targets)
        starts = np.cumsum([0] + [len(target) for target in self.targets[:-1]])
        rows = (self.cells.T + starts).ravel()
        columns = np.arange(0, rows.size + 1, len(self.targets))
        shape = (len(y), self.cells.shape[1])
        return sparse.csc_array((np.ones(rows.size), rows, columns), shape=shape), y

    def gap(self, x: np.ndarray) -> float:
        """Return the largest amount by which ``x`` misses an equation."""
        pairs = zip(self.cells, self.targets, strict=True)
        return max(np.abs(np.bincount(cells, x, len(y)) - y).max() for cells, y in pairs)


def convex_program(equations: Equations, iterations: int) -> np.ndarray | None:
    """State the problem as it is written on paper, and hand it to CVXPY."""
    import cvxpy as cp

    a, y = equations.system()
    n_cells = a.shape[1]
    # Interior-point solvers like unknowns near 1, so these are n_cells times the probabilities.
    x = cp.Variable(n_cells)
    constraints = [cp.sum(x) == n_cells, a @ x == n_cells * y]
    problem = cp.Problem(cp.Maximize(cp.sum(cp.entr(x))), constraints)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")  # the status says so too
        try:
            # With the default steps of 0.99, Clarabel can stall on a few thousand cells.
            options = {"max_iter": iterations, "max_step_fraction": 0.9}
            problem.solve(solver=cp.CLARABEL, verbose=n_cells > SLOW_CELLS, **options)
        except cp.SolverError:
            return None
    if problem.status != cp.OPTIMAL or x.value is None:
        return None
    return np.maximum(x.value, 0) / n_cells


def exact_convex_program(equations: Equations, iterations: int) -> np.ndarray | None:
    """Return CVXPY's answer if it meets the equations.

    They repeat each other, so rounding in their last digits can leave none that holds exactly. The
    second try, by :func:`slack_fit`, has just enough slack for that.
    """
    x = convex_program(equations, iterations)
    if x is None or equations.gap(x) > 10 * TOLERANCE:
        x, _ = slack_fit(equations, LEAST_SLACK, min(iterations, 500))
    return x if x is not None and equations.gap(x) <= 10 * TOLERANCE else None


def proportional_fit(equations: Equations, sweeps: int) -> np.ndarray | None:
    """Start from the uniform distribution, and rescale it to match each table in turn.

    With strong associations the sweeps creep, so each starts from a guess at where they are going.
    """
    x = np.full(equations.cells.shape[1], 1 / equations.cells.shape[1])
    history: deque[tuple[np.ndarray, np.ndarray]] = deque(maxlen=8)
    for _ in progress(range(sweeps), "Fitting"):
        before = x.copy()
        for cells, target in zip(equations.cells, equations.targets, strict=True):
            current = np.bincount(cells, x, len(target))
            x *= (target / (current + TINY)).take(cells)  # an empty cell gives 0, not 0/0
        if np.abs(x - before).max() <= TOLERANCE and equations.gap(x) <= TOLERANCE:
            return x
        history.append((np.log(before + TINY), np.log(x + TINY)))
        x *= _look_ahead(history, x)
    return None


def _look_ahead(history: Sequence[tuple[np.ndarray, np.ndarray]], x: np.ndarray) -> np.ndarray:
    """Return factors that take x to the mix of recent sweeps in which their moves best cancel.

    This is Anderson acceleration. It mixes logarithms, so x stays a product of one factor for each
    given cell, and the only such x that matches the tables is the one of greatest entropy.
    """
    starts, ends = np.array(history).transpose(1, 0, 2)
    moves = (ends - starts) * np.sqrt(x)
    changes = moves[-1] - moves[:-1]
    mix = np.linalg.lstsq(changes @ changes.T, changes @ moves[-1], rcond=1e-14)[0]
    jump = mix @ (ends[:-1] - ends[-1])
    return np.exp(jump / max(1, np.abs(jump).max()))  # no cell moves by more than a factor of e


def slack_fit(
    equations: Equations, slack: ArrayLike, steps: int, tolerance: float = TOLERANCE
) -> tuple[np.ndarray, bool]:
    """Maximize ``entropy(x) - |A @ x - y|² / (2 slack)``, which always has one solution.

    ``slack`` is one number, or one for each table, so that a noisier table may be missed by more.
    As in proportional fitting, x is a product of factors, one for each given cell. Here Newton's
    method finds their logarithms all together, since one table at a time would crawl.
    It returns x, and whether that came within ``tolerance`` in these ``steps``.
    """
    a, y = equations.system()
    sizes = [len(target) for target in equations.targets]
    slacks = np.maximum(slack, np.full(len(sizes), LEAST_SLACK)).repeat(sizes)
    if small := math.prod(a.shape) <= 500_000:  # CALM makes hundreds of these, and needs no bar.
        a = a.toarray()

    def dual(logs: np.ndarray, slack: np.ndarray) -> tuple[float, np.ndarray]:
        scores = a.T @ logs
        top = scores.max()
        x = np.exp(scores - top)
        total = x.sum()
        return top + math.log(total) + logs @ (slack / 2 * logs - y), x / total

    # Each solution is a good start for a tenth of its slack, where a cold start would overshoot.
    logs, floor, least = np.zeros(len(y)), 1e-2, slacks.min()
    now = np.maximum(slacks, floor)
    value, x = dual(logs, now)
    for _ in range(steps) if small else progress(range(steps), "Fitting"):
        fitted = a @ x
        gradient = fitted - y + now * logs
        gap = np.abs(gradient).max()
        if floor <= least and gap <= tolerance:
            return x, True
        if floor > least and gap <= floor:
            floor /= 10
            now = np.maximum(slacks, floor)
            value, x = dual(logs, now)
            continue
        step = _newton_step(a, x, fitted, gradient, now)
        rounding = 1e-14 * (1 + np.abs(logs).sum())
        while (trial := dual(logs - step, now))[0] > value - gradient @ step / 4 + rounding:
            step /= 2
        logs, (value, x) = logs - step, trial
    return x, False


def _newton_step(
    a: np.ndarray | sparse.csc_array,
    x: np.ndarray,
    fitted: np.ndarray,
    gradient: np.ndarray,
    slack: np.ndarray,
) -> np.ndarray:
    """Divide the gradient by the Hessian: directly when small, else by conjugate gradients."""
    size = len(gradient)
    if isinstance(a, np.ndarray):
        hessian = (a * x) @ a.T - np.outer(fitted, fitted) + np.diag(slack)
        return np.linalg.solve(hessian, gradient)
    product = LinearOperator(
        (size, size), lambda v: a @ (x * (a.T @ v)) - fitted * (fitted @ v) + slack * v, dtype=float
    )
    return cg(product, gradient, rtol=1e-2, M=sparse.diags_array(1 / (fitted + slack)))[0]


def possible_cells(equations: Equations) -> np.ndarray:
    """Mark the cells that are above zero in some solution. If none is, there is no solution.

    Solutions can be added and scaled up, so one multiple w of a solution reaches 1 in every such
    cell. A linear program finds it, by maximizing the sum of min(w, 1).
    """
    a, y = equations.system()
    n_cells = a.shape[1]
    result = linprog(  # the unknowns: the part of w up to 1, the rest of w, and the multiple
        np.concatenate([-np.ones(n_cells), np.zeros(n_cells + 1)]),
        A_eq=sparse.hstack([a, a, -y[:, None]]),
        b_eq=np.zeros(len(y)),
        bounds=[(0, 1)] * n_cells + [(0, None)] * (n_cells + 1),
    )
    if not result.success:
        raise ConvergenceError(f"could not tell whether the tables fit together: {result.message}")
    return result.x[:n_cells] > 0.5
