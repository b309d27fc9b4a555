"""Print the tables. Run as ``python -m benchmarks.logistic``.

Each study draws students with replacement, and fits at ε = 1. Coverage is of the population's own
fit, for the worst coefficient, and counts a withheld one as covered. "Shown" leaves those out, and
pools the rest. A width is a slope's median, divided by that with no noise. The error is the root
mean square gap from the study's exact slopes, with each number on a scale from 0 to 1, over the
slopes that were shown. diffprivlib gets centered columns, their largest possible norm, and
whichever C turns out best. The constants were tuned on STAR, so only OULAD is held out.
"""

from __future__ import annotations

import math
import time
import tracemalloc
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from diffprivlib.models import LogisticRegression

from benchmarks.tables.cards import print_rows
from dputil import datasets, stats

RUNS, PEER_RUNS, STRENGTHS = 300, 40, [0.01, 0.03, 0.1, 0.3, 1, 10]
Columns = dict[str, Any]
BASE: Columns = {"gender": ["F", "M"], "disability": ["N", "Y"]}
LEVELS = ["A Level or Equivalent", "Lower Than A Level", "HE Qualification"]
RARE = ["No Formal quals", "Post Graduate Qualification"]
CREDITS = BASE | {"studied_credits": (30, 240)}
OULAD = {
    "3 categories": BASE | {"education": LEVELS},
    "with rare levels": BASE | {"highest_education": LEVELS + RARE},
    "2 categories, credits": CREDITS,
    "3 categories, credits": CREDITS | {"education": LEVELS},
    "2 categories, 2 numbers": CREDITS | {"num_of_prev_attempts": (0, 3)},
}
PUPILS: Columns = {"gender": ["female", "male"], "lunch3": ["non-free", "free"]}
STAR = {
    "last year's score": PUPILS | {"read2": (460, 740)},
    "two scores": PUPILS | {"read2": (460, 740), "math2": (440, 730)},
}


def oulad() -> pd.DataFrame:
    frame = datasets.load_oulad_students().drop_duplicates("id_student")
    merged = frame["highest_education"].replace(dict(zip(RARE, LEVELS[1:], strict=True)))
    return frame.assign(event=frame["final_result"] == "Withdrawn", education=merged)


def star() -> pd.DataFrame:
    frame = datasets.load_star().dropna(subset=["read3", *STAR["two scores"]])
    return frame.assign(event=frame["read3"] > 600)


def fit(frame: pd.DataFrame, columns: Columns, epsilon: float, rng: Any = None) -> np.ndarray:
    schema = columns | {"event": [False, True]}
    result = stats.logistic(frame, "event", schema, epsilon, outside="clip", rng=rng)
    return result.coefficients.to_numpy()


def unit_columns(frame: pd.DataFrame, columns: Columns) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the predictors on a scale from 0 to 1, each one's range, and a limit on the norm."""
    parts: list[np.ndarray] = []
    ranges, squares = [], 0.0
    for name, domain in columns.items():
        if isinstance(domain, tuple):
            own = [np.interp(frame[name], domain, (0, 1))]
            ranges.append(domain[1] - domain[0])
        else:
            own = [1.0 * (frame[name] == level).to_numpy() for level in domain[1:]]
            ranges += [1] * len(own)
        parts += [own[0] - 0.5] if len(own) == 1 else own
        squares += 0.25 if len(own) == 1 else 1
    return np.column_stack(parts), np.array(ranges), math.sqrt(squares)


def row(frame: pd.DataFrame, columns: Columns, n: int, runs: int) -> list[str]:
    rng, frame = np.random.default_rng(n), frame[["event", *columns]]
    truth, ours, plain, theirs = fit(frame, columns, math.inf)[:, 0], [], [], []
    for run in range(runs):
        study = frame.iloc[rng.integers(len(frame), size=n)]
        ours.append(fit(study, columns, 1.0, rng))
        plain.append(fit(study, columns, math.inf))
        if run < PEER_RUNS:
            x, ranges, norm = unit_columns(study, columns)
            with warnings.catch_warnings(action="ignore"):
                models = [
                    LogisticRegression(epsilon=1, data_norm=norm, C=c, random_state=run)
                    for c in STRENGTHS
                ]
                slopes = np.array([model.fit(x, study["event"]).coef_[0] for model in models])
            theirs.append(slopes - plain[-1][1:, 0] * ranges)
    private, exact = np.array(ours), np.array(plain)
    covered = (private[..., 1] <= truth) & (truth <= private[..., 2])
    shown = ~np.isnan(private[..., 0])
    with np.errstate(invalid="ignore"):
        ratios = np.nanmedian(np.diff(private)[:, 1:, 1] / np.diff(exact)[:, 1:, 1], axis=0)
    gaps = (private[:, 1:, 0] - exact[:, 1:, 0]) * ranges
    usual = shown[:, 1:].mean(axis=0) > 0.5  # The peer is judged on the same slopes.
    errors = "–"
    if usual.any():
        peer = np.sqrt(np.nanmean(np.square(theirs)[..., usual], axis=(0, 2))).min()
        error = math.sqrt(np.nanmean(gaps[:, usual] ** 2))
        errors = f"{error:.3f} / {peer:.3f} = {error / peer:.2f}"
    return [
        f"{n:,}",
        f"{covered.mean(axis=0).min():.1%} ({covered[shown].mean():.1%})",
        f"{1 - shown.mean():.0%}",
        f"{ratios.min():.2f} to {ratios.max():.2f}".replace("inf", "∞"),
        errors,
    ]


def rows() -> Iterator[list[str]]:
    for source, frame, models in ("OULAD", oulad(), OULAD), ("STAR", star(), STAR):
        for name, columns in models.items():
            yield [f"{source}: {name}", *row(frame, columns, 3_000, RUNS)]
    for name in list(OULAD)[-2:]:
        yield [f"OULAD: {name}", *row(oulad(), OULAD[name], 28_785, RUNS // 2)]


def scale() -> str:
    columns = OULAD["3 categories, credits"] | {"num_of_prev_attempts": (0, 3)}
    frame = oulad()[["event", *columns]].sample(1_000_000, replace=True, random_state=0)
    tracemalloc.start()
    start = time.process_time()
    fit(frame, columns, 1.0)
    seconds, peak = time.process_time() - start, tracemalloc.get_traced_memory()[1]
    return f"A million rows: {seconds:.1f} s, and {peak / 1e6:.0f} MB beyond the frame."


if __name__ == "__main__":
    heading = ["predictors", "students", "coverage (shown)", "withheld", "width"]
    print_rows([*heading, "error / diffprivlib's"], rows())
    print("\n" + scale())
