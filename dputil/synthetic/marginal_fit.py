"""Fit one distribution to the relations that the user names, and to others chosen privately.

The fit is ε-differentially private for adding or removing one row. If a student may have k rows,
every step runs at a k-th of its ε. Public: the schema, the bins, the relations to keep, and
``missing`` and ``whole``. Whether any other column has missing values is not: every table is
measured with a level for them. Nor is whether any other column's numbers are whole.

The records are read in four ways, whose budgets add up to ε:

- The kept tables are measured. A row adds 1 to one cell of each, and every cell gets geometric
  noise.
- The exponential mechanism chooses other pairs, by scores that a row moves by at most 1.
- Those pairs are measured, like the kept tables.
- :mod:`dputil.synthetic.numeric` measures the numbers themselves, and holds that part of the proof.

All else, including the number of pairs to choose, is worked out from noisy results.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from dputil.core.checks import check_epsilon, check_limit, split_epsilon
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted, admit
from dputil.core.ledger import Ledger
from dputil.core.noise import check_noise
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.schema import Schema, check_cells, split_schema
from dputil.core.selection import choose
from dputil.synthetic import numeric
from dputil.synthetic.distribution import MAX_COLUMNS, Distribution, Names
from dputil.synthetic.fitting import (
    MbiSolver,
    Measurement,
    OwnSolver,
    Sizes,
    fit_levels,
    shown,
    students,
)
from dputil.synthetic.levels import BINS, Bins, public_levels
from dputil.synthetic.mixed_model import MarginalModel
from dputil.synthetic.placement import Placement, Ties
from dputil.synthetic.tables import MAX_CELLS, Codes, count, pair_score, with_noise

STEPS = ["kept", "selection", "chosen"]
SPLIT_WITH_KEEP, SPLIT_WITHOUT = (0.6, 0.1, 0.3), (0.2, 0.2, 0.6)
LONE_COLUMN = 0.25
"""The weight in the budget of a column that no kept relation holds. A relation has the weight 1."""
NUMBERS = (0.2, 0.35, 0.5)
"""The numbers' share of ε, if the most numeric columns in a kept relation are 0, 1, or more."""
ROUNDS = 2
"""The pairs are chosen in this many batches. Each batch sees a model of all that came before it."""


def fit_marginals(
    frame: pd.DataFrame,
    columns: Schema,
    epsilon: float,
    keep: Sequence[Sequence[str]] = (),
    rng: Seed = None,
    *,
    bins: Bins = BINS,
    missing: Sequence[str] = (),
    whole: Mapping[str, bool] | None = None,
    split: tuple[float, float, float] | None = None,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> MarginalModel:
    """Fit a model of numeric and categorical columns that keeps the relations you name.

    Every numeric column keeps its mean and its variance, up to the noise, and whole numbers stay
    whole. In a kept relation it also keeps its mean in each group, and its covariance with each
    other numeric column. So a linear regression survives if each two of its columns are kept
    together.

    If the table of all the columns has over 250,000 cells, the fit needs the package ``mbi``.

    Parameters
    ----------
    frame
        One row for each student. Any value may be missing.
    columns
        The public schema: a tuple of bounds, or a list of categories, for each column to use. List
        the values of a column that has only a few, as in ``[0, 1]``.
    epsilon
        The budget of the whole fit.
    keep
        Tuples of columns whose tables are sure to be measured. Name them from your question, before
        you look at the data. For a regression, name the outcome with each predictor, and any two
        predictors that go together. Each one that you add makes the others noisier.
    rng
        Leave it out for a real release.
    bins
        The number of equal bins between a numeric column's bounds. A dict gives some columns their
        own number, or their own public edges.
    missing
        Columns that are publicly known to have missing values. Any other column has them in the
        synthetic records only if its noisy counts clearly show some. The model shows this list, so
        never make it from ``frame.isna()``.
    whole
        What is publicly known about numeric columns, as in ``{"absences": True, "gpa": False}``.
        For any other, a little of the budget finds out whether its numbers are whole. Among a few
        hundred students or fewer, that answer is often wrong.
    split
        The weights in the tables' budget of three steps: measure the kept tables and the columns
        outside them, choose other pairs, and measure those. By default they are (0.6, 0.1, 0.3), or
        (0.2, 0.2, 0.6) with nothing to keep. If the pairs run out, or the model has no room for
        more, the first step gets what is left. Before this split, numeric columns take 20% of ε for
        their numbers: 35% if one of them is kept, and 50% if two are kept together.
    student, unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the model is of
        rows.
    ledger
        The budget to charge.

    Examples
    --------
    >>> frame = pd.DataFrame({"gpa": [1.2, 2.8, 3.1, 3.7], "female": [0, 0, 1, 1]})
    >>> columns = {"gpa": (0, 4), "female": [0, 1]}
    >>> model = fit_marginals(frame, columns, math.inf, keep=[("gpa", "female")], bins=4)
    >>> model.sample(20_000, rng=0).groupby("female", observed=True)["gpa"].mean().round(1).tolist()
    [2.0, 3.4]
    """
    epsilon, levels = check_epsilon(epsilon), public_levels(columns, bins)
    check_limit(len(levels), MAX_COLUMNS, "columns", "use fewer")
    kept, declared = _check_keep(keep, list(levels)), _check_names(missing, list(levels), "missing")
    bounds, categories = split_schema(columns)
    whole, rules = _check_whole(whole, bounds), Rules(student, unlisted, outside, max_rows)
    full = {name: len(one.values) + 1 for name, one in levels.items()}
    sizes = {name: size - (name not in declared) for name, size in full.items()}
    first = dict.fromkeys(kept, 1.0)
    first |= {(name,): LONE_COLUMN for name in levels if not any(name in names for names in kept)}
    for names in first:
        check_cells([full[name] for name in names], MAX_CELLS)
    # Any column may turn out to have missing values, so every check of room counts their level.
    small = OwnSolver.suits(sizes) and OwnSolver().can_fit(list(first), full)
    solver = OwnSolver() if small else MbiSolver(full)
    if not solver.can_fit(list(first), full):
        raise ValueError("the tables in keep are too large to fit together: keep fewer or smaller")
    candidates = [
        (a, b)
        for a, b in combinations(levels, 2)
        if not any({a, b} <= set(names) for names in kept) and full[a] * full[b] <= MAX_CELLS
    ]
    ties = {name: Ties.of(name, kept, levels) for name in levels if name in bounds}
    spent, k = _split(epsilon, split, kept, ties, bool(candidates)), rules.max_rows or 1
    shares = numeric.budgets(ties, spent.get("numbers", 0) / k)
    # The least that a table can get: the first ones may share what a single pair leaves.
    least = min(spent["kept"], spent["chosen"] / len(candidates) if candidates else math.inf)
    least *= min(first.values()) / sum(first.values())
    check_noise(least / k, rule="epsilon must leave each table")

    random = generator(rng)
    records = admit(frame, bounds, categories, rules, random)
    codes = {name: one.codes(records[name]) for name, one in levels.items()}
    own = Guarantee(epsilon, seeded=rng is not None, public=_public(declared, whole))
    guarantee = records.charge(ledger, "synthetic.fit_marginals", own)

    def measure(weights: Mapping[Names, float], budget: float) -> list[Measurement]:
        each = {names: budget / k * (w / sum(weights.values())) for names, w in weights.items()}
        return [
            Measurement(names, *with_noise(_count(codes, full, names), share, random))
            for names, share in each.items()
        ]

    measurements = measure(first, spent["kept"])
    chosen: list[Names] = []
    if candidates:
        number = _affordable(candidates, sizes, students(measurements, sizes), spent["chosen"] / k)
        choice, each = spent["selection"] / number, spent["chosen"] / number
        for picks in np.array_split(range(number), min(ROUNDS, number)):
            known = _with_missing(sizes, full, measurements)
            n, model = students(measurements, known), solver.fit(measurements, known)
            scores = pair_scores(codes, full, candidates, model, n, noise=k / each)
            for _ in progress(picks, "Choosing pairs"):
                measured = [m.names for m in measurements]
                candidates = [p for p in candidates if solver.can_fit([*measured, p], full)]
                if candidates:
                    best = choose([scores[p] for p in candidates], choice / k, random)
                    chosen.append(candidates.pop(best))
                    measurements += measure({chosen[-1]: 1}, each)
        if len(chosen) < number and epsilon < math.inf:  # The solver had no room for the others.
            left = (number - len(chosen)) * (choice + each)
            measurements += measure(first, left)
            totals = spent["kept"] + left, len(chosen) * choice, len(chosen) * each
            spent |= zip(STEPS, totals, strict=True)

    known, rooms = _with_missing(sizes, full, measurements), {}
    n, used = students(measurements, known), {name: np.ones(known[name], bool) for name in levels}
    for name, share in shares.items():
        present = students(
            [m for m in measurements if name in m.names], known | {name: full[name] - 1}
        )
        rooms[name], left = numeric.measure_room(
            records[name], levels[name], whole.get(name), measurements, present, share, random
        )
        shares[name], used[name][: full[name] - 1] = share * left, rooms[name].widths > 0
    distribution, placement = fit_levels(solver, measurements, used), None
    if ties:
        sheet, even = numeric.Sheet(codes, records.columns), Placement.even(ties, rooms)
        distribution, placement = numeric.fit_numbers(
            sheet, distribution, even, measurements, n, shares, random
        )
    with_missing = [name for name in levels if known[name] == full[name]]
    result = MarginalModel(
        kept, chosen, with_missing, spent, levels, measurements, distribution, placement
    )
    return attach(result, guarantee)


def pair_scores(
    codes: Codes,
    full: Sizes,
    pairs: Sequence[Names],
    model: Distribution,
    n: float,
    noise: float,
) -> dict[Names, float]:
    """Score each pair against a model. It and ``n`` come from noisy counts."""
    scores = {}
    for pair in progress(pairs, "Scoring pairs"):
        predicted = n * model.marginal(pair)
        true = _count(codes, full, pair)[tuple(map(slice, predicted.shape))]
        scores[pair] = pair_score(true, predicted, noise)
    return scores


def _count(codes: Codes, full: Sizes, names: Names) -> np.ndarray:
    return count(codes, {name: list(range(full[name])) for name in names}, names)


def _split(
    epsilon: float,
    split: Sequence[float] | None,
    kept: Sequence[Names],
    numeric: Collection[str],
    choosing: bool,
) -> dict[str, float]:
    """Return the ε of each step."""
    most = max((sum(name in numeric for name in names) for names in kept), default=0)
    share = NUMBERS[min(most, 2)]
    numbers = {"numbers": epsilon * share} if numeric else {}
    tables = epsilon * (1 - share) if numeric else epsilon
    weights = (SPLIT_WITH_KEEP if kept else SPLIT_WITHOUT) if split is None else split
    steps = split_epsilon(tables, weights, STEPS)
    return (steps if choosing else {"kept": tables}) | numbers


def _public(missing: Names, whole: Mapping[str, bool]) -> str:
    public = "the columns' bounds, bins and categories, and the relations to keep"
    if missing:
        public += f", and that values may be missing in {', '.join(missing)}"
    if whole:
        public += f", and whether the numbers are whole in {', '.join(whole)}"
    return public


def _affordable(pairs: Sequence[Names], sizes: Sizes, n: float, epsilon: float) -> int:
    """Return how many pairs to measure with this ε, among about ``n`` students.

    Each pair more makes all of them noisier. The rule is from trials, and has no part in privacy.
    """
    cells = np.median([math.prod(sizes[name] for name in pair) for pair in pairs])
    return int(np.clip(2 / 3 * math.sqrt(n * epsilon / cells), 1, len(pairs)))


def _with_missing(sizes: Sizes, full: Sizes, measurements: Sequence[Measurement]) -> dict[str, int]:
    """Return the columns' sizes, with the level for missing values where the tables show some."""
    return {name: (full if shown(name, measurements)[-1] else sizes)[name] for name in full}


def _check_whole(whole: Mapping[str, bool] | None, numeric: Collection[str]) -> dict[str, bool]:
    whole = {} if whole is None else whole
    if not (isinstance(whole, Mapping) and all(isinstance(v, bool) for v in whole.values())):
        raise ValueError(f"whole must map numeric columns to True or False, not {whole!r}")
    if strangers := [name for name in whole if name not in numeric]:
        raise ValueError(f"whole names {strangers[0]!r}, which has no bounds in columns")
    return dict(whole)


def _check_names(names: Sequence[str], known: list[str], what: str) -> Names:
    if not isinstance(names, list | tuple):
        raise ValueError(f"{what} must be a list or tuple of columns, not {names!r}")
    for name in names:
        if name not in known:
            raise ValueError(f"{what} names {name!r}, which is not one of the columns {known}")
        if names.count(name) > 1:
            raise ValueError(f"{what} names {name!r} twice")
    return tuple(names)


def _check_keep(keep: Sequence[Sequence[str]], known: list[str]) -> list[Names]:
    """Return the relations, without any that another one holds."""
    if not isinstance(keep, list | tuple) or any(isinstance(t, str) or not t for t in keep):
        raise ValueError(f"keep must list tuples of columns, as in [('gpa', 'sex')], not {keep!r}")
    asked = [_check_names(names, known, "a relation in keep") for names in keep]
    distinct = {frozenset(names): names for names in asked}
    return [names for key, names in distinct.items() if not any(key < other for other in distinct)]
