"""Reconstruction attacks: working out students' secrets from published counts.

Every published count is one linear equation in the unknown secrets. Given enough equations that are
accurate enough, a solver finds the secrets (Dinur and Nissim, 2003). An attack that succeeds shows
that a release is unsafe; one that fails does not show that it is safe.
"""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import Bounds, LinearConstraint, milp

from dputil.core.checks import check_count, check_limit
from dputil.core.inputs import as_numbers, check_frame
from dputil.core.progress import progress

MAX_ENTRIES = 200_000_000
"""The most counts × students in a table of queries."""
_SLOW_ENTRIES = 2_000_000  # Beyond this, the solver is asked to print its progress.


def table_queries(known: pd.DataFrame, max_attributes: int = 2) -> pd.DataFrame:
    """List who is counted in each cell of every table by up to ``max_attributes`` attributes.

    Parameters
    ----------
    known
        What the attacker knows: one row per student and one column per attribute. A missing value
        is a category of its own.
    max_attributes
        1 gives a table for each attribute, 2 adds a table for each pair, and so on.

    Returns
    -------
    pandas.DataFrame
        One row for the whole class and one for each cell that holds anyone, and one column per
        student: 1 if the cell counts that student, else 0. For a secret of zeros and ones,
        ``queries @ secret`` is the list of published counts.

    Examples
    --------
    >>> known = pd.DataFrame({"year": [1, 1, 2]}, index=["Aya", "Ben", "Cho"])
    >>> table_queries(known)
              Aya  Ben  Cho
    everyone    1    1    1
    year=1      1    1    0
    year=2      0    0    1
    """
    max_attributes = check_count(max_attributes, "max_attributes")
    check_frame(known, "known")
    if len(known) == 0:
        raise ValueError("known must hold at least one student")
    if not known.columns.is_unique:
        raise ValueError(f"known must name each attribute once, not {list(known.columns)}")
    labels, rows = ["everyone"], [np.ones(len(known), dtype=bool)]
    values = known.to_numpy(dtype=object)
    codes = np.array([pd.factorize(column)[0] for column in values.T])
    sizes = range(1, min(max_attributes, known.shape[1]) + 1)
    _check_entries(sum(math.comb(known.shape[1], size) for size in sizes), len(known))
    for size in sizes:
        for table in progress(list(combinations(range(known.shape[1]), size)), "Listing cells"):
            _, examples, cell_of = np.unique(
                codes[list(table)], axis=1, return_index=True, return_inverse=True
            )
            _check_entries(len(rows) + len(examples), len(known))
            for cell, student in enumerate(examples):
                labels.append(", ".join(f"{known.columns[j]}={values[student, j]}" for j in table))
                rows.append(cell_of.ravel() == cell)
    return pd.DataFrame(np.array(rows, dtype=int), index=labels, columns=known.index)


def reconstruct(queries: ArrayLike, answers: ArrayLike) -> NDArray[np.int64]:
    """Guess each student's yes-or-no secret from counts, which may be noisy.

    This finds the values between 0 and 1 whose counts are nearest to ``answers`` in squared error,
    and rounds them. Where the counts leave a student's secret open, the guess is arbitrary:
    :func:`feasible_range` tells which secrets are certain.

    Parameters
    ----------
    queries
        One row per count and one column per student, as from :func:`table_queries`.
    answers
        The published counts, in the order of the rows.

    Returns
    -------
    numpy.ndarray
        A 0 or a 1 for each student.

    Examples
    --------
    >>> reconstruct([[1, 1, 0], [0, 1, 1], [1, 0, 1]], [1.2, 0.9, 1.8])
    array([1, 0, 1])
    """
    import cvxpy as cp

    matrix, counts = _equations(queries, answers)
    secret = cp.Variable(matrix.shape[1])
    # Dividing leaves the best fit where it is, and keeps very noisy counts in the solver's range.
    misfit = cp.sum_squares((matrix @ secret - counts) / np.sqrt(max(1, abs(counts).max())))
    problem = cp.Problem(cp.Minimize(misfit), [secret >= 0, secret <= 1])
    problem.solve(solver=cp.CLARABEL, verbose=matrix.size > _SLOW_ENTRIES)
    if secret.value is None or problem.status != cp.OPTIMAL:
        raise RuntimeError(f"the solver found no reconstruction: {problem.status}")
    # Rounding first keeps the solver's last digits from deciding a tie at one half.
    return (np.round(secret.value, 3) > 0.5).astype(np.int64)


def feasible_range(
    queries: ArrayLike, answers: ArrayLike, upper: int = 1, *, max_unknowns: int = 200
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Find the least and the greatest value of each unknown that exact counts allow.

    Where the two are equal, the counts disclose that unknown with certainty. This solves two
    integer programs per unknown, so it suits a class rather than a cohort.

    Parameters
    ----------
    queries
        One row per count and one column per unknown. The unknowns are whole numbers from 0 up.
    answers
        The exact published counts, in the order of the rows.
    upper
        The most that an unknown can be: 1 for a student's yes-or-no secret, or the size of the
        class for the number of students in a hidden cell.
    max_unknowns
        More unknowns than this are refused, since they can take hours. Raise it if you can wait.

    Returns
    -------
    tuple of numpy.ndarray
        The least values, and the greatest.

    Raises
    ------
    ValueError
        If no whole numbers give these counts, as happens when they are noisy.

    Examples
    --------
    Two of three students passed, and one of the first two did. So the third passed.

    >>> feasible_range([[1, 1, 1], [1, 1, 0]], [2, 1])
    (array([0, 0, 1]), array([1, 1, 1]))
    """
    matrix, counts = _equations(queries, answers)
    advice = "use reconstruct(), or raise max_unknowns if you can wait"
    check_limit(matrix.shape[1], check_count(max_unknowns, "max_unknowns"), "unknowns", advice)
    limits = Bounds(0, check_count(upper, "upper"))
    published = LinearConstraint(matrix, counts, counts)

    def minimum(weights: NDArray[np.float64]) -> int:
        result = milp(
            weights, constraints=published, integrality=1, bounds=limits, options={"mip_rel_gap": 0}
        )
        if not result.success:
            raise ValueError(f"no whole numbers from 0 to {upper} give these answers exactly")
        return round(result.fun)

    each = progress(np.eye(matrix.shape[1]), "Solving")
    least, greatest = np.array([(minimum(one), -minimum(-one)) for one in each]).T
    return least, greatest


def _check_entries(counts: int, students: int) -> None:
    advice = "use fewer students, attributes or tables"
    check_limit(counts * students, MAX_ENTRIES, "entries or more (counts × students)", advice)


def _equations(
    queries: ArrayLike, answers: ArrayLike
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    matrix, counts = as_numbers(queries, "queries"), as_numbers(answers, "answers")
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"queries must be a table with rows and columns, not shape {matrix.shape}")
    if counts.shape != (len(matrix),):
        raise ValueError(
            f"answers must hold one number for each of the {len(matrix)} queries, "
            f"not shape {counts.shape}"
        )
    for name, numbers in [("queries", matrix), ("answers", counts)]:
        if not np.isfinite(numbers).all():
            raise ValueError(f"{name} must hold no missing or infinite value")
    return matrix, counts
