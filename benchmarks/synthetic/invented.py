"""Invented cohorts whose answers are known: a program's effect, and a count's mean."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from dputil import synthetic

ROWS, RUNS = 200_000, 40
PAIRS = list(combinations(["after", "program", "before"], 2))
PROGRAMS: dict[str, dict] = {
    "no effect": {},
    "no effect, no noise": {"epsilon": math.inf},
    "an effect of 3": {"effect": 3},
    "three groups": {"groups": 3},
    "bounds (-100, 300)": {"bounds": (-100, 300)},
    "outcome listed first": {"order": -1},
    "whole scores": {"whole": True},
    "a skewed covariate": {"skewed": True},
    "a fifth missing": {"missing": 0.2},
    "one table of three columns": {"keep": [("after", "program", "before")]},
    "20 bins": {"bins": 20},
    "5,000 students": {"n": 5000},
}
COUNTS: dict[str, dict] = {
    "Poisson(1.5)": {},
    "kept by group": {"keep": [("absences", "group")], "gap": 1.0},
    "bounds (0, 365)": {"upper": 365},
    "Poisson(0.3)": {"mean": 0.3},
    "a long tail": {"mean": 4, "shape": 0.5},
    "1,000 students": {"n": 1000},
}


def effects(frame: pd.DataFrame) -> np.ndarray:
    rows = frame.dropna()
    x = pd.get_dummies(rows["program"], drop_first=True).assign(before=rows["before"], one=1)
    return np.linalg.lstsq(x.astype(float), rows["after"].astype(float))[0][:-2]


def program_miss(
    rng: np.random.Generator,
    n: int = 20_000,
    epsilon: float = 1.0,
    effect: float = 0,
    groups: int = 2,
    bounds: tuple[float, float] = (0, 100),
    order: int = 1,
    whole: bool = False,
    skewed: bool = False,
    missing: float = 0,
    keep: list = PAIRS,
    bins: int = 8,
) -> float:
    """The program takes the weaker pupils. Return the worst miss of the real records' estimate."""
    program = rng.integers(groups, size=n)
    before = rng.gamma(2, 8 - 3 * program) if skewed else rng.normal(65 - 8 * program, 10)
    before = before.clip(0, 100)
    after = (7 + 0.9 * before + effect * program + rng.normal(0, 5, n)).clip(0, 100)
    frame = pd.DataFrame({"program": program, "before": before, "after": after})
    frame = frame.round() if whole else frame
    for name in "before", "after":
        frame[name] = frame[name].mask(rng.random(n) < missing * (0.5 + program))
    columns = {"program": list(range(groups)), "before": bounds, "after": bounds}
    model = synthetic.fit_marginals(
        frame, dict([*columns.items()][::order]), epsilon, keep, bins=bins
    )
    return max(effects(model.sample(ROWS)) - effects(frame), key=abs)


def count_miss(
    rng: np.random.Generator,
    n: int = 5000,
    mean: float = 1.5,
    shape: float = 1e9,
    gap: float = 0,
    upper: int = 60,
    keep: tuple = (),
) -> float:
    """Return the mean's miss in percent, for the worse group if kept, or inf if not whole."""
    group = rng.integers(2, size=n)
    absences = rng.poisson((mean + gap * group) * rng.gamma(shape, 1 / shape, n)).clip(0, upper)
    frame = pd.DataFrame({"absences": absences, "group": group})
    made = synthetic.fit_marginals(frame, {"absences": (0, upper), "group": [0, 1]}, 1.0, keep)
    records = made.sample(ROWS // 4)
    ours, real = (f["absences"].groupby(f["group"] * bool(keep)).mean() for f in (records, frame))
    return math.inf if (records["absences"] % 1).any() else max(100 * (ours / real - 1), key=abs)


def _rows(cases: dict[str, dict], miss: Callable, target: float, runs: int) -> Iterator[list[str]]:
    yield ["case", "mean miss", "standard deviation", "largest", f"runs within {target}"]
    for name, settings in cases.items():
        found = np.array([miss(np.random.default_rng(run), **settings) for run in range(runs)])
        figures = [f"{value:z.2f}" for value in (found.mean(), found.std(), np.abs(found).max())]
        yield [name, *figures, f"{np.sum(np.abs(found) < target)} of {runs}"]


def programs(runs: int = RUNS) -> Iterator[list[str]]:
    return _rows(PROGRAMS, program_miss, 0.25, runs)


def counts(runs: int = RUNS) -> Iterator[list[str]]:
    return _rows(COUNTS, count_miss, 10, runs)
