"""How often the intervals hold the true value, on STAR's report card with mean scores added.

Each entry gives the coverage of the intervals that come with an estimate, then that of all
intervals, then the share of cells that are drowned. A drowned ratio always covers.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.tables.cards import print_rows, star
from dputil import tables

RUNS = 400
QUESTIONS = {
    "counts, state": lambda r: r.counts(["ethnicity", "proficient"]),
    "counts, schools": lambda r: r.counts(["school", "lunch", "proficient"]),
    "shares, state": lambda r: r.shares("proficient", "lunch"),
    "shares, schools": lambda r: r.shares("proficient", ["school", "lunch"]),
    "means, schools": lambda r: r.means("score", ["school", "lunch"]),
    "gaps in shares, state": lambda r: r.gaps("proficient", "lunch", ["non-free", "free"]),
    "gaps in shares, schools": lambda r: r.gaps(
        "proficient", "lunch", ["non-free", "free"], "school"
    ),
    "gaps in means, schools": lambda r: r.gaps("score", "lunch", ["non-free", "free"], "school"),
}


def column(epsilon: float) -> Iterator[str]:
    """Yield the coverage of the intervals shown, that of all, and the share that is drowned."""
    frame, columns, wanted = star()
    columns, wanted = columns | {"score": (450, 800)}, [*wanted, ("school", "lunch", "score")]
    exact = tables.release(frame, tables.Plan(columns, math.inf, wanted))
    plan = tables.Plan(columns, epsilon, wanted)
    results = [tables.release(frame, plan, seed) for seed in range(RUNS)]
    for ask in QUESTIONS.values():
        truth = np.tile(ask(exact)["estimate"], RUNS)
        rows = pd.concat([ask(result).reset_index(drop=True) for result in results])
        rows = rows.assign(held=(rows["low"] <= truth) & (truth <= rows["high"]))[~np.isnan(truth)]
        shown = rows.loc[rows["estimate"].notna(), "held"].mean()
        yield f"{100 * shown:.1f} / {100 * rows['held'].mean():.1f} ({rows['drowned'].mean():.0%})"


def main() -> None:
    """Print the table."""
    epsilons = [0.25, 1.0, 4.0]
    rows = zip(QUESTIONS, *map(column, epsilons), strict=True)
    print_rows(["coverage, %", *(f"ε = {e:g}" for e in epsilons)], map(list, rows))
