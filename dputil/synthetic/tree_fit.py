"""Fit a model from noisy marginals, by a curator who holds the records.

Both fits are ε-differentially private for adding or removing one row. Only the domains are public:
the number of rows is never used without noise. A row changes one cell of any marginal by 1, and is
in every marginal, so the marginals divide their budget. If a student may have k rows, every step
runs at a k-th of its ε.
"""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np
import pandas as pd

from dputil.core.checks import check_epsilon, check_limit, split_epsilon
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules, Unlisted, admit
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric, check_noise
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.schema import Schema, check_cells
from dputil.core.selection import choose
from dputil.local.projection import project_counts
from dputil.synthetic.fitting import pooled_sum
from dputil.synthetic.model import Model
from dputil.synthetic.tables import (
    MAX_CELLS,
    Codes,
    Domains,
    Pair,
    check_domains,
    count,
    open_pairs,
    pair_score,
)

MAX_NOISY_CELLS = 1_500_000
"""The most cells in all the tables that a fit may measure."""


def fit_independent(
    frame: pd.DataFrame,
    domains: Schema,
    epsilon: float,
    rng: Seed = None,
    *,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> Model:
    """Fit each column by itself, from its noisy histogram. No relation between columns survives.

    Parameters
    ----------
    frame
        One row for each student. A missing value counts as unlisted.
    domains
        The public categories of each column to use.
    epsilon
        The budget of the whole fit.
    rng
        Leave it out for a real release.
    student, unlisted, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the model is of
        rows.
    ledger
        The budget to charge.

    Examples
    --------
    >>> frame = pd.DataFrame({"passed": ["yes", "yes", "yes", "no"]})
    >>> fit_independent(frame, {"passed": ["yes", "no"]}, epsilon=np.inf).columns
    {'passed': array([0.75, 0.25])}
    """
    epsilon, known = check_epsilon(epsilon), check_domains(domains)
    rules, random = Rules(student, unlisted, max_rows=max_rows), generator(rng)
    records = admit(frame, {}, known, rules, random, missing="stop")
    for_row = epsilon / records.max_rows
    _check_tables([len(categories) for categories in known.values()], for_row)
    guarantee = records.charge(ledger, "synthetic.fit_independent", _guarantee(epsilon, rng))

    noisy = _measure_columns(records.columns, known, for_row, random)
    total = _total(noisy)
    columns = {name: _probabilities(table, total) for name, table in noisy.items()}
    return attach(Model(known, columns, {}, {"columns": epsilon}), guarantee)


def fit_tree(
    frame: pd.DataFrame,
    domains: Schema,
    epsilon: float,
    rng: Seed = None,
    *,
    split: tuple[float, float, float] = (0.2, 0.3, 0.5),
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> Model:
    """Fit a tree of pairs of columns, which are chosen privately.

    This follows the steps of MST (McKenna and others, 2021), under pure ε: measure each
    column, select the pairs that independence describes worst, and measure those. ``split`` gives
    the weights of these three steps in the budget. The rest is as for :func:`fit_independent`.

    Examples
    --------
    >>> frame = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "c": [0, 0, 1, 1]})
    >>> model = fit_tree(frame, dict.fromkeys("abc", [0, 1]), epsilon=np.inf, rng=0)
    >>> model.pairs["a", "c"].tolist()
    [[0.5, 0.0], [0.0, 0.5]]
    >>> fit_tree(frame, dict.fromkeys("abc", [0, 1]), epsilon=1.0).spent
    {'columns': 0.2, 'selection': 0.3, 'pairs': 0.5}
    """
    epsilon, known = check_epsilon(epsilon), check_domains(domains)
    spent = split_epsilon(epsilon, split, ["columns", "selection", "pairs"])
    if len(known) == 1:
        return fit_independent(
            frame,
            known,
            epsilon,
            rng,
            student=student,
            unlisted=unlisted,
            max_rows=max_rows,
            ledger=ledger,
        )
    rules, random = Rules(student, unlisted, max_rows=max_rows), generator(rng)
    records = admit(frame, {}, known, rules, random, missing="stop")
    for_row = {step: share / records.max_rows for step, share in spent.items()}
    # Which pairs are measured is not known yet. The largest tree joins all to the largest column.
    *smaller, largest = sizes = sorted(len(categories) for categories in known.values())
    _check_tables(sizes, for_row["columns"])
    _check_tables([size * largest for size in smaller], for_row["pairs"])
    codes, links = records.columns, len(known) - 1
    guarantee = records.charge(ledger, "synthetic.fit_tree", _guarantee(epsilon, rng))

    noisy = _measure_columns(codes, known, for_row["columns"], random)
    total = _total(noisy)
    columns = {name: _probabilities(table, total) for name, table in noisy.items()}

    scores = pair_scores(codes, known, columns, total, noise=links / for_row["pairs"])
    chosen = select_pairs(list(known), scores, for_row["selection"], random)

    pairs = {
        pair: _probabilities(
            add_geometric(count(codes, known, pair), for_row["pairs"] / links, random), total
        )
        for pair in progress(chosen, "Measuring pairs")
    }
    return attach(Model(known, columns, pairs, spent), guarantee)


def pair_scores(
    codes: Codes, domains: Domains, columns: dict[str, np.ndarray], total: float, noise: float
) -> dict[Pair, float]:
    """Score each pair against independence. ``columns`` and ``total`` are already noisy."""
    scores = {}
    for a, b in progress(open_pairs(domains, []), "Scoring pairs"):
        predicted = total * np.outer(columns[a], columns[b])
        scores[a, b] = pair_score(count(codes, domains, (a, b)), predicted, noise)
    return scores


def select_pairs(
    names: list[str], scores: dict[Pair, float], epsilon: float, random: np.random.Generator
) -> list[Pair]:
    """Join all the columns, one draw of the exponential mechanism for each link."""
    chosen: list[Pair] = []
    for _ in progress(names[1:], "Choosing pairs"):
        candidates = open_pairs(names, chosen)
        utilities = [scores[pair] for pair in candidates]
        chosen.append(candidates[choose(utilities, epsilon / (len(names) - 1), random)])
    return chosen


def _guarantee(epsilon: float, rng: Seed) -> Guarantee:
    return Guarantee(epsilon, seeded=rng is not None, public="each column's categories")


def _check_tables(cells: list[int], epsilon: float) -> None:
    """Refuse tables of these sizes, which share ε, if they could not be measured."""
    check_cells([max(cells)], MAX_CELLS)
    check_limit(sum(cells), MAX_NOISY_CELLS, "noisy cells", "merge some categories")
    check_noise(epsilon / len(cells), rule="epsilon must leave each table")


def _measure_columns(
    codes: Codes, domains: Domains, epsilon: float, random: np.random.Generator
) -> dict[str, np.ndarray]:
    each = epsilon / len(domains)
    return {name: add_geometric(count(codes, domains, [name]), each, random) for name in domains}


def _total(noisy: dict[str, np.ndarray]) -> float:
    """Estimate the number of students. A histogram with fewer cells has a less noisy sum."""
    return max(pooled_sum([(table, 1.0) for table in noisy.values()])[0], 1.0)


def _probabilities(noisy: np.ndarray, total: float) -> np.ndarray:
    valid = project_counts(pd.Series(noisy.ravel()), total).to_numpy()
    return valid.reshape(noisy.shape) / valid.sum()
