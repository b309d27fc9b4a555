"""Print the tables. Run as ``python -m benchmarks.survival``.

Each study draws OULAD's students with replacement, and releases 34 weeks at ε = 1. In a "staggered"
study each record also ends in a random week. The gap is a release's largest from its study's exact
curve, in points. A band covers if it holds all of OULAD's curve. Its half-width is for week 20.
"""

from __future__ import annotations

import math
import time
import tracemalloc
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.tables.cards import print_rows
from dputil import datasets, stats

WEEKS, RUNS = 34, 600
COLUMNS = {"week": range(1, WEEKS + 1), "left": [0, 1]}


def leaving_weeks() -> np.ndarray:
    """Return the week in which each student who began left, or infinity."""
    days = datasets.load_oulad_registrations().drop_duplicates("id_student")["date_unregistration"]
    return (days[~(days < 0)] // 7 + 1).fillna(math.inf).to_numpy()


def study(leaves: np.ndarray, n: int, staggered: bool, rng: np.random.Generator) -> pd.DataFrame:
    """Draw n students, and follow each to the end of her record."""
    drawn, ends = rng.choice(leaves, n), rng.integers(1, WEEKS + 1, n) if staggered else WEEKS
    return pd.DataFrame({"week": np.minimum(drawn, ends).astype(int), "left": drawn <= ends})


def rows() -> Iterator[list[str]]:
    """Yield one row for each design and size."""
    leaves, rng = leaving_weeks(), np.random.default_rng(0)
    truth = np.array([np.mean(leaves > week) for week in COLUMNS["week"]])
    for staggered, n in product([False, True], [100, 300, 3_000]):
        frames = [study(leaves, n, staggered, rng) for _ in range(RUNS)]
        (estimate, low, high), (exact, exact_low, exact_high) = (
            np.array([stats.survival(f, "week", "left", COLUMNS, e) for f in frames]).transpose(
                2, 0, 1
            )
            for e in (1.0, math.inf)
        )
        gaps = 100 * np.fmax.reduce(abs(estimate - exact), axis=1)
        halves = [50 * np.median(width[:, 19]) for width in (high - low, exact_high - exact_low)]
        yield [
            "staggered" if staggered else "followed to the end",
            f"{n:,}",
            f"{np.nanmean(gaps):.2f}",
            f"{np.mean(gaps <= 0.5):.0%}",
            f"{((low <= truth) & (truth <= high)).all(axis=1).mean():.1%}",
            "{:.1f} ({:.1f})".format(*halves),
            f"{np.isnan(estimate).mean():.0%}",
        ]


def scale() -> str:
    """Release a curve for each of 100 schools."""
    rng, n = np.random.default_rng(0), 1_000_000
    frame = study(leaving_weeks(), n, True, rng).assign(
        id=range(n), school=rng.integers(100, size=n)
    )
    tracemalloc.start()
    start = time.process_time()
    stats.survival(
        frame, "week", "left", COLUMNS | {"school": range(100)}, by="school", student="id"
    )
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    return f"A million rows: {seconds:.1f} s, and {peak / 1e6:.0f} MB beyond the frame."


if __name__ == "__main__":
    heading = ["records", "students", "mean gap", "gap at most 0.5", "coverage"]
    print_rows([*heading, "half-width (no noise)", "weeks withheld"], rows())
    print("\n" + scale())
