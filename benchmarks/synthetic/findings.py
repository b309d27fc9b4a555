"""What survives of a regression, and of a gap between two groups."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.synthetic import cohorts
from dputil import synthetic

ROWS, RUNS, STUDENTS = 400_000, 20, 4000


def coefficients(frame: pd.DataFrame, outcome: str, predictors: list[str]) -> np.ndarray:
    rows = frame[[outcome, *predictors]].dropna().astype(float)
    return np.linalg.lstsq(rows[predictors].assign(one=1), rows[outcome])[0][:-1]


def questions() -> Iterator[tuple[str, pd.DataFrame, dict, str, list[str]]]:
    """Yield a data set with its schema, an outcome, and its predictors that split it in two."""
    yield "college", *cohorts.college(), "colgpa", ["female", "athlete"]
    frame, columns = cohorts.star()
    flags = {
        "small": frame["star3"] == "small",
        "free_lunch": frame["lunch3"].map({"free": 1, "non-free": 0}),
        "female": frame["gender"] == "female",
    }
    frame = frame.assign(**flags)[["read3", *flags]].astype(float)
    columns = {"read3": columns["read3"]} | dict.fromkeys(flags, [0, 1])
    yield "star", frame, columns, "read3", list(flags)


def regressions() -> Iterator[list[str]]:
    yield ["data", "predictor", "real", "no noise", "ratio"]
    for name, frame, columns, outcome, _ in questions():
        predictors = [column for column in columns if column != outcome]
        keep = [(outcome, predictor) for predictor in predictors]
        model = synthetic.fit_marginals(frame, columns, math.inf, keep, rng=0)
        real = coefficients(frame, outcome, predictors)
        found = coefficients(model.sample(ROWS, 0), outcome, predictors)
        for predictor, a, b in zip(predictors, real, found, strict=True):
            yield [name, predictor, f"{a:.3g}", f"{b:.3g}", f"{b / a:.2f}"]


def gaps() -> Iterator[list[str]]:
    yield ["data", "groups", "relations kept", "real gap", "median", "range", "runs at 70%"]
    for name, everyone, columns, outcome, groups in questions():
        frame = everyone.sample(STUDENTS, random_state=0)
        every = [(outcome, column) for column in columns if column != outcome]
        for keep, asked in (every, groups), ([(outcome, "female")], ["female"]):
            fits = (synthetic.fit_marginals(frame, columns, 1.0, keep, run) for run in range(RUNS))
            samples = [model.sample(ROWS // 4, 0) for model in fits]
            for group in asked:
                (real,) = coefficients(frame, outcome, [group])
                kept = np.array([coefficients(s, outcome, [group])[0] for s in samples]) / real
                spread = [f"{np.median(kept):.0%}", f"{kept.min():.0%} to {kept.max():.0%}"]
                reached = f"{np.sum(kept >= 0.7)} of {RUNS}"
                yield [name, group, str(len(keep)), f"{real:.3g}", *spread, reached]
