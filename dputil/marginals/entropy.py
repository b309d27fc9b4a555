"""Rebuild a joint distribution from smaller tables, assuming nothing that they don't say.

This adds no noise and gives no privacy. It is post-processing: its answer is exactly as private as
the tables that go in.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd

from dputil.core.checks import check_choice, check_count
from dputil.core.schema import check_cells
from dputil.marginals import solvers
from dputil.marginals.consistency import overlaps
from dputil.marginals.solvers import ConvergenceError, Equations
from dputil.marginals.tables import MAX_CELLS, Table

MAX_CELLS_FOR_CVXPY = 4096
"""Beyond this many cells, the default solver is proportional fitting."""

_ADVICE = "For a compromise between them, pass a slack such as slack=1e-4."


def max_entropy(
    tables: Iterable[pd.Series],
    solver: str = "auto",
    *,
    slack: float = 0.0,
    max_iterations: int = 10_000,
) -> pd.Series:
    """Return the distribution of greatest entropy that has the given tables as its marginals.

    Parameters
    ----------
    tables
        Counts or probabilities, with index levels named after attributes, as from
        ``frame.value_counts(["a", "b"])``. Each is divided by its own total. A cell that a table
        leaves out is zero.
    solver
        ``"cvxpy"`` for a convex program, or ``"ipf"`` for iterative proportional fitting, which
        finds the same answer sooner. ``"auto"`` takes CVXPY up to 4,096 cells. Above that it takes
        proportional fitting, and turns to CVXPY only if that does not converge.
    slack
        At 0 the tables must hold exactly. Above 0 they may contradict each other and have negative
        cells: the answer maximizes entropy minus the sum of squared misses over ``2 * slack``. The
        smaller the slack, the closer the fit. Newton's method finds it, whatever the ``solver``.
    max_iterations
        When the solver gives up.

    Returns
    -------
    pandas.Series
        The probability of every combination of categories. Attributes come in the order in which
        the tables first name them.

    Raises
    ------
    ValueError
        If, without slack, no distribution has these tables; or if it has over 250,000 cells.
    ConvergenceError
        If the solver stops short of the answer.

    Examples
    --------
    >>> tutored = pd.Series({"no": 30, "yes": 10}).rename_axis("tutored")
    >>> passed = pd.Series({"no": 0.2, "yes": 0.8}).rename_axis("passed")
    >>> max_entropy([tutored, passed], solver="ipf").round(2).tolist()
    [0.15, 0.6, 0.05, 0.2]
    """
    check_choice(solver, "solver", ("auto", "cvxpy", "ipf"))
    if isinstance(slack, bool) or not (isinstance(slack, Real) and 0 <= slack < math.inf):
        raise ValueError(f"slack must be a finite number of at least 0, such as 1e-4: {slack!r}")
    check_count(max_iterations, "max_iterations")
    if isinstance(tables, Mapping) or not pd.api.types.is_list_like(tables):
        raise ValueError(f"tables must be a list of pandas Series, not {type(tables).__name__}")
    given = [tables] if isinstance(tables, pd.Series | pd.DataFrame) else list(tables)
    domains = _domains(given)
    sizes = {name: len(categories) for name, categories in domains.items()}
    check_cells(sizes.values(), MAX_CELLS)
    arrays = [_to_table(series, i, domains, signed=slack > 0) for i, series in enumerate(given)]

    if slack:
        found, converged = solvers.slack_fit(Equations.of(arrays, sizes), slack, max_iterations)
        x = found if converged else None
    else:
        _check_agreement(arrays)
        large = math.prod(sizes.values()) > MAX_CELLS_FOR_CVXPY
        to_try = [solver] if solver != "auto" else ["ipf", "cvxpy"] if large else ["cvxpy"]
        for solver in to_try:
            if (x := _exact_fit(arrays, sizes, solver, max_iterations)) is not None:
                break
    if x is None:
        raise ConvergenceError(
            f"the fit did not converge (max_iterations={max_iterations}): "
            f"try {'' if slack else 'the other solver, '}more iterations or more slack"
        )
    labels = {name: pd.Index(list(found), tupleize_cols=False) for name, found in domains.items()}
    return Table(tuple(sizes), (x / x.sum()).reshape(list(sizes.values()))).labeled(labels)


def _exact_fit(
    tables: Sequence[Table], sizes: Mapping[Hashable, int], solver: str, iterations: int
) -> np.ndarray | None:
    equations = Equations.of(tables, sizes)

    def solve(support: np.ndarray, iterations: int) -> np.ndarray | None:
        if solver == "cvxpy":
            found = solvers.exact_convex_program(equations.within(support), iterations)
        else:
            found = solvers.proportional_fit(equations.within(support), iterations)
        if found is None:
            return None
        x = np.zeros(len(support))
        x[support] = found
        return x

    pairs = zip(equations.cells, equations.targets, strict=True)
    support = np.logical_and.reduce([(target > 0)[cells] for cells, target in pairs])
    if support.any() and (x := solve(support, min(iterations, 500))) is not None:
        return x
    # A solver stalls if there is no solution, or if the tables together force a cell to zero.
    support = solvers.possible_cells(equations)
    if not support.any():
        names = ", ".join(_name(i, tables[i].attributes) for i in _culprits(equations))
        raise ValueError(f"{names} agree pairwise, but no joint distribution fits them. {_ADVICE}")
    return solve(support, iterations)


def _culprits(equations: Equations) -> list[int]:
    """Drop each table that the contradiction survives without, where that is quick to find out."""
    kept = list(range(len(equations.targets)))
    if equations.cells.size <= 50_000:
        for candidate in kept.copy():
            rest = [i for i in kept if i != candidate]
            fewer = Equations(equations.cells[rest], [equations.targets[i] for i in rest])
            if not solvers.possible_cells(fewer).any():
                kept = rest
    return kept


def _check_agreement(tables: Sequence[Table]) -> None:
    for shared, (first, *others) in overlaps([table.attributes for table in tables]):
        expected = tables[first].project(shared).values
        for other in others:
            gap = np.abs(tables[other].project(shared).values - expected).max()
            if gap > solvers.TOLERANCE / 2:
                raise ValueError(
                    f"{_name(first, tables[first].attributes)} and "
                    f"{_name(other, tables[other].attributes)} contradict each other: their shares "
                    f"for {', '.join(map(str, shared))} differ by up to {gap:.3g}. {_ADVICE}"
                )


def _name(position: int, attributes: Iterable[Hashable]) -> str:
    return f"tables[{position}] ({', '.join(map(str, attributes))})"


def _levels(series: pd.Series) -> pd.MultiIndex:
    index = series.index
    return index if isinstance(index, pd.MultiIndex) else pd.MultiIndex.from_arrays([index])


def _domains(tables: Sequence[pd.Series]) -> dict[Hashable, dict[Hashable, int]]:
    """Number each attribute's categories, from all the tables that name it."""
    if not tables:
        raise ValueError("tables is empty: give at least one table")
    domains: dict[Hashable, dict[Hashable, int]] = {}
    for i, series in enumerate(tables):
        if not isinstance(series, pd.Series):
            raise ValueError(f"tables[{i}] must be a pandas Series, not {type(series).__name__}")
        index = _levels(series)
        names = list(index.names)
        if None in names or len(set(names)) < len(names):
            raise ValueError(f"tables[{i}] needs an attribute's name on each index level: {names}")
        for name, level, codes in zip(names, index.levels, index.codes, strict=True):
            if codes.min(initial=0) < 0 or level.hasnans:
                raise ValueError(f"{_name(i, names)} has a missing label for {name}: name it")
            numbers = domains.setdefault(name, {})
            for category in level.tolist():
                numbers.setdefault(category, len(numbers))
    return domains


def _to_table(
    series: pd.Series, position: int, domains: Mapping[Hashable, dict[Hashable, int]], signed: bool
) -> Table:
    index = _levels(series)
    attributes = tuple(index.names)
    name = _name(position, attributes)
    if len(series) and series.dtype.kind not in "iuf":
        raise ValueError(f"{name} must hold numbers, not {series.dtype}")
    numbers = np.asarray(series.array, dtype=float)
    total = numbers.sum()
    if not math.isfinite(total):
        raise ValueError(f"{name} has a cell that is NaN or infinite")
    if not signed and numbers.min(initial=0) < 0:
        raise ValueError(f"{name} has a negative cell, which only a fit with slack accepts")
    if total <= 0:
        raise ValueError(f"{name} must have a total above 0")
    values = np.zeros([len(domains[attribute]) for attribute in attributes])
    positions = [
        np.array([domains[attribute][category] for category in level.tolist()])[codes]
        for attribute, level, codes in zip(attributes, index.levels, index.codes, strict=True)
    ]
    cells = np.ravel_multi_index(positions, values.shape)
    if np.bincount(cells).max() > 1:
        raise ValueError(f"{name} lists a cell twice")
    values.flat[cells] = numbers / total
    return Table(attributes, values)
