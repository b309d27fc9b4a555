"""Print the tables. Run as ``python -m benchmarks.regression [--tables 1 3] [--trials N]``."""

from __future__ import annotations

import argparse
import functools
import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from diffprivlib.models import LinearRegression

from benchmarks.regression.populations import (
    PLANTED,
    POPULATIONS,
    STAR,
    planted,
    real_studies,
    star_pupils,
)
from dputil import datasets, stats

Rows = Iterator[list[str]]
SETTINGS = [(300, 1), (300, 10), (1000, 1), (5000, 1)]
SCHOOLS = {"school": [number for number in range(1, 81) if number != 77]}
regression = functools.partial(stats.regression, outside="clip")


def covered(tables: list[pd.DataFrame], truth: pd.Series) -> np.ndarray:
    """Return the percentage of each row's intervals that hold the truth."""
    return 100 * np.mean([truth.between(t["low"], t["high"]) for t in tables], axis=0)


def widths(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.DataFrame([table["high"] - table["low"] for table in tables])


def sample(frame: pd.DataFrame, n: int, rng: np.random.Generator) -> pd.DataFrame:
    return frame.iloc[rng.integers(len(frame), size=n)]


def students(
    trials: int, rng: np.random.Generator, names: Iterable[str] = POPULATIONS, clip: bool = True
) -> Rows:
    """Lowest coverage, % / false positives, % / width against least squares"""
    yield ["population", *(f"n = {n:,}, ε = {epsilon}" for n, epsilon in SETTINGS)]
    streams = dict(zip(POPULATIONS, rng.spawn(len(POPULATIONS)), strict=True))
    for name in names:
        rng = streams[name]
        frame, columns = POPULATIONS[name]()
        outcome, row = next(iter(columns)), [name]
        exact = regression(frame, outcome, columns, math.inf).coefficients
        for n, epsilon in SETTINGS:
            fits = [
                regression(sample(frame, n, rng), outcome, columns, epsilon, clip=clip, rng=rng)
                for _ in range(trials)
            ]
            tables = [fit.coefficients for fit in fits]
            false = 100 * np.mean([table["pvalue"].iloc[-1] < 0.05 for table in tables])
            plain = (exact["high"] - exact["low"]) * math.sqrt(len(frame) / n)
            ratio = np.median((widths(tables) / plain).iloc[:, 1:])
            lowest = covered(tables, exact["estimate"]).min()
            row.append(f"{lowest:.1f} / {false:.1f} / {ratio:.1f}".replace("inf", "∞"))
        yield row


def unclipped(trials: int, rng: np.random.Generator) -> Rows:
    """The same with `clip=False`"""
    return students(trials, rng, ["bell", "zeros in one group", "college"], clip=False)


def schools(trials: int, rng: np.random.Generator) -> Rows:
    """STAR with whole schools resampled, at ε = 1: coverage, %, and median width, points"""
    yield ["fit", "small: coverage", "lowest coverage", "small: width", "with no noise"]
    pupils = star_pupils()
    groups = list(pupils.groupby("school").indices.values())
    alone = {name: STAR[name] for name in ("math", "small")}
    effects = {"school": "school", "school_effects": True}
    fits: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "schools ignored": (STAR, {}),
        "clustered": (STAR | SCHOOLS, {"school": "school"}),
        "clustered, focus": (STAR | SCHOOLS, {"school": "school", "focus": "small"}),
        "school effects": (STAR | SCHOOLS, effects),
        "school effects, focus": (STAR | SCHOOLS, effects | {"focus": "small"}),
        "school effects, no covariates": (alone | SCHOOLS, effects),
    }
    for name, (columns, options) in fits.items():
        exact = regression(pupils, "math", columns, math.inf, **options).coefficients
        tables = []
        for _ in range(trials):
            drawn = [groups[i] for i in rng.integers(len(groups), size=len(groups))]
            labels = np.repeat(SCHOOLS["school"], [len(rows) for rows in drawn])
            study = pupils.iloc[np.concatenate(drawn)].assign(school=labels)
            tables.append(regression(study, "math", columns, rng=rng, **options).coefficients)
        rates = pd.Series(covered(tables, exact["estimate"]), exact.index)
        small = "small[T.1]"
        figures = (
            rates[small],
            rates.min(),
            widths(tables)[small].median(),
            widths([exact])[small][0],
        )
        yield [name, *(f"{figure:.1f}" for figure in figures)]


def star(trials: int, rng: np.random.Generator) -> Rows:
    """Small classes in STAR, at ε = 1"""
    yield ["fit", "width ÷ least squares", "RMS error from noise", "÷ diffprivlib"]
    pupils, predictors = star_pupils(), list(STAR)[1:]
    exact = regression(pupils, "math", STAR, math.inf).coefficients.iloc[1]

    def error(estimates: list[float]) -> float:
        return math.sqrt(np.mean((np.array(estimates) - exact["estimate"]) ** 2))

    def peer(lower: int) -> float:
        x, y = pupils[predictors] * (1 - lower) + lower, pupils["math"]
        bounds = {"bounds_X": (lower, 1), "bounds_y": STAR["math"]}
        model = LinearRegression(epsilon=1, random_state=int(rng.integers(2**31)), **bounds)
        return model.fit(x.to_numpy(), y.to_numpy()).coef_[0] * (1 - lower)

    peers = {lower: error([peer(lower) for _ in range(trials)]) for lower in (0, -1)}
    best = min(peers.values())
    for lower, found in peers.items():
        yield [f"diffprivlib, coded {lower} and 1", "no interval", f"{found:.2f}", ""]
    as_numbers = STAR | dict.fromkeys(predictors, (0, 1))
    fits: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
        "categories": (STAR, {}),
        "bounds (0, 1)": (as_numbers, {}),
        "focus": (STAR, {"focus": "small"}),
        "`clip=False`": (STAR, {"clip": False}),
    }
    for name, (columns, options) in fits.items():
        rows = [
            regression(pupils, "math", columns, rng=rng, **options).coefficients.iloc[1]
            for _ in range(trials)
        ]
        ratio = np.median([row.high - row.low for row in rows]) / (exact.high - exact.low)
        found = error([row.estimate for row in rows])
        yield [f"dputil, {name}", f"{ratio:.2f}", f"{found:.2f}", f"{found / best:.2f}"]


def independence(trials: int, rng: np.random.Generator) -> Rows:
    """The χ² test: rejections at 5%, %"""
    settings = [(300, 0.1), (300, 1), (5000, 0.1), (5000, 1)]
    yield ["table", *(f"n = {n:,}, ε = {epsilon}" for n, epsilon in settings)]
    tables = {
        "2 × 2, independent": np.full((2, 2), 0.25),
        "3 × 4 with rare groups, independent": np.outer([0.8, 0.17, 0.03], [0.5, 0.3, 0.18, 0.02]),
        "2 × 2, 40% against 60%": np.array([[0.2, 0.3], [0.3, 0.2]]),
    }
    for name, shares in tables.items():
        columns = {"a": list(range(shares.shape[0])), "b": list(range(shares.shape[1]))}
        row = [name]
        for n, epsilon in settings:
            rejected = 0
            for _ in range(trials):
                a, b = np.divmod(rng.choice(shares.size, n, p=shares.ravel()), shares.shape[1])
                frame = pd.DataFrame({"a": a, "b": b})
                rejected += stats.chi_square(frame, columns, epsilon, rng=rng).pvalue < 0.05
            row.append(f"{100 * rejected / trials:.1f}")
        yield row


def reliability(trials: int, rng: np.random.Generator) -> Rows:
    """Coverage, %, of covariances / correlations / item-total correlations / α"""
    yield ["items", *(f"n = {n:,}, ε = {epsilon}" for n, epsilon in SETTINGS)]
    ability = rng.normal(size=(50_000, 1)) + rng.normal(size=(50_000, 4))
    right = pd.DataFrame(ability > [0, 0.5, 1, 2], columns=list("abcd")).astype(int)
    grades = datasets.load_portuguese_grades()
    scores = dict.fromkeys(["math_score", "reading_score", "writing_score"], (0, 100))
    tests = {
        "four right-or-wrong items": (right, dict.fromkeys(right, (0, 1))),
        "exams, three scores": (datasets.load_exam_scores(), scores),
        "Portuguese, two skewed items": (grades, dict.fromkeys(["dalc", "walc"], (1, 5))),
    }

    def parts(result: stats.Covariance) -> list[pd.DataFrame]:
        alpha = pd.DataFrame([result.alpha])
        return [result.covariances, result.correlations, result.item_total, alpha]

    for name, (frame, columns) in tests.items():
        frame = frame[list(columns)]
        exact, row = parts(stats.covariance(frame, columns, math.inf)), [name]
        for n, epsilon in SETTINGS:
            runs = [
                parts(stats.covariance(sample(frame, n, rng), columns, epsilon, rng=rng))
                for _ in range(trials)
            ]
            rates = [
                covered([run[i] for run in runs], truth["estimate"]).mean()
                for i, truth in enumerate(exact)
            ]
            row.append(" / ".join(f"{rate:.1f}" for rate in rates))
        yield row


def outliers(trials: int, rng: np.random.Generator) -> Rows:
    """A handful of outliers: coverage, % / that of least squares, % / width against it"""
    settings = [(2, 300, 10), (2, 300, 100), (6, 1000, 3), (15, 5000, 1)]
    yield ["outliers", *(f"{count} in {n:,}, ε = {epsilon}" for count, n, epsilon in settings)]
    for name, kind in PLANTED:
        row = [f"{name}, {kind}"]
        for count, n, epsilon in settings:
            frame, columns = planted(name, kind, count / n)
            outcome = next(iter(columns))
            truth = regression(frame, outcome, columns, math.inf).coefficients["estimate"]
            studies = [sample(frame, n, rng) for _ in range(trials)]
            private, plain = (
                [regression(s, outcome, columns, each, rng=rng).coefficients for s in studies]
                for each in (epsilon, math.inf)
            )
            ours, theirs = covered(private, truth), covered(plain, truth)
            worst = (ours - theirs).argmin()
            ratio = np.median((widths(private) / widths(plain)).iloc[:, 1:])
            row.append(f"{ours[worst]:.1f} / {theirs[worst]:.1f} / {ratio:.1f}".replace("inf", "∞"))
        yield row


def studies(trials: int, rng: np.random.Generator) -> Rows:
    """Real studies at ε = 1, with their students, schools or pupils resampled"""
    yield ["study", "lowest coverage, %", "infinite, %", "each slope's width ÷ least squares"]
    for name, (frame, columns, options) in real_studies().items():
        outcome, cluster = next(iter(columns)), options.get("school", options.get("student"))
        exact = regression(frame, outcome, columns, math.inf, **options).coefficients
        units = frame[cluster] if cluster else np.arange(len(frame))
        groups, tables = list(frame.groupby(units).indices.values()), []
        for _ in range(trials):
            drawn = [groups[i] for i in rng.integers(len(groups), size=len(groups))]
            study = frame.iloc[np.concatenate(drawn)]
            if cluster:
                labels = columns.get(cluster, range(len(groups)))
                study = study.assign(**{cluster: np.repeat(labels, list(map(len, drawn)))})
            tables.append(regression(study, outcome, columns, rng=rng, **options).coefficients)
        ratios = (widths(tables) / widths([exact]).iloc[0]).drop(
            columns="Intercept", errors="ignore"
        )
        each = ", ".join(f"{slope} {ratio:.1f}" for slope, ratio in ratios.median().items())
        lowest, infinite = (
            covered(tables, exact["estimate"]).min(),
            np.isinf(ratios).mean(axis=None),
        )
        yield [name, f"{lowest:.1f}", f"{100 * infinite:.0f}", each.replace(" inf", " ∞")]


TABLES = [
    (students, 500),
    (unclipped, 500),
    (schools, 300),
    (star, 300),
    (independence, 6000),
    (reliability, 300),
    (outliers, 300),
    (studies, 300),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, nargs="+", default=range(1, len(TABLES) + 1))
    parser.add_argument("--trials", type=int)
    arguments = parser.parse_args()
    for number in arguments.tables:
        table, trials = TABLES[number - 1]
        rows = table(arguments.trials or trials, np.random.default_rng(number))
        print(f"\n### {table.__doc__}\n")
        for place, cells in enumerate(rows):
            print("|", " | ".join(cells), "|", flush=True)
            if place == 0:
                print("| --- " * len(cells) + "|")
