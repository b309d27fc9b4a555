"""Print the table. Run as ``python -m benchmarks.report [--trials N]``."""

from __future__ import annotations

import argparse
import math
from dataclasses import replace

import numpy as np
import pandas as pd

from dputil.core.intake import Rules
from dputil.core.interval import fieller, standard_errors
from dputil.report import Plan, invent_class, release
from dputil.report.mechanism import estimate, measure, read

# The number of students, the share of them in each section, and the share with no final grade.
# Students beyond those shares have no section.
CLASSES = {
    "60": (60, [1 / 3] * 3, 0),
    "120": (120, [1 / 3] * 3, 0),
    "150": (150, [1 / 3] * 3, 0),
    "210": (210, [1 / 3] * 3, 0),
    "900": (900, [1 / 3] * 3, 0),
    "150: sections of 90, 45 and 15": (150, [0.6, 0.3, 0.1], 0),
    "150: one section empty": (150, [0.5, 0.5, 0], 0),
    "150: 30 in no section": (150, [0.8 / 3] * 3, 0),
    "150: 15 with no grade": (150, [1 / 3] * 3, 0.1),
    "300: ten sections": (300, [0.1] * 10, 0),
}
Results = dict[str, np.ndarray]


def make_class(
    students: int, shares: list[float], ungraded: float, rng: np.random.Generator
) -> tuple[pd.DataFrame, Plan]:
    """Students with no section score half as much, so that forgetting them would show."""
    names = list("ABCDEFGHIJ"[: len(shares)])
    plan = Plan({"Midterm": (0, 100), "Final": (0, 100), "Section": names}, 1.0, "Final", "Section")
    frame = invent_class(plan, students, rng)
    sizes = [round(students * share) for share in shares]
    frame["Section"] = np.repeat([*names, None], [*sizes, students - sum(sizes)])
    frame.loc[frame["Section"].isna(), "Final"] /= 2
    frame.loc[rng.permutation(students)[: round(ungraded * students)], "Final"] = np.nan
    return frame, plan


def pooled(frame: pd.DataFrame, plan: Plan, trials: int, rng: np.random.Generator) -> Results:
    return estimate(measure(*read(frame, plan, Rules(), rng), rng, (trials,)), plan)


def apart(frame: pd.DataFrame, plan: Plan, trials: int, rng: np.random.Generator) -> Results:
    """Read each result from a table of its own, with the same budget."""

    def points(grades: pd.Series) -> list[float]:
        return [grades.sum() / 100, (100 - grades).sum() / 100]

    def read(table: list, epsilon: float, beta: float = 0.05) -> np.ndarray:
        noisy = np.array(table) + rng.laplace(0, 1 / epsilon, (trials, *np.shape(table)))
        covariance = 2 / epsilon**2 * np.array([1, 1, noisy.shape[-1]])
        whole = noisy.sum(axis=-1, keepdims=True)
        return 100 * fieller(noisy, whole, covariance, standard_errors(1 - beta))

    final, budget, names = frame["Final"], plan.budget, plan.section_names
    sections = [points(final[frame["Section"] == name]) for name in names]
    return {
        "histogram": read(np.histogram(final.dropna(), plan.edges)[0], budget["histogram"]),
        "means": read([points(frame[name]) for name in plan.bounds], budget["means"] / 2)[:, :, 0],
        "sections": read(sections, budget["sections"], 0.05 / len(names))[:, :, 0],
    }


def judge(results: Results, truth: Results) -> list[float]:
    """Return the class mean's error, four margins, and the lowest coverage."""
    margins, coverage = {}, []
    for part, rows in results.items():
        exists = ~np.isnan(truth[part])  # An empty section has no mean.
        rows, true = rows[:, exists], truth[part][exists]
        margins[part] = np.median(rows[..., 2] - rows[..., 1], axis=0) / 2
        covered = (rows[..., 1] <= true) & (true <= rows[..., 2])
        coverage.append(covered.all(1).mean() if part == "sections" else covered.mean(0).min())
    error = np.sqrt(np.nanmean((results["means"][:, 1, 0] - truth["means"][1]) ** 2))
    widest = [margins[part].max() for part in ("histogram", "sections")]
    return [error, *margins["means"][::-1], *widest, 100 * min(coverage)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    print(
        "| Students | Final's mean: error | Final's mean: margin | Midterm's mean: margin "
        "| Histogram: margin | Sections: margin | Lowest coverage, % |"
    )
    print("| --- |" + " ---: |" * 6)
    for name, shape in CLASSES.items():
        frame, plan = make_class(*shape, rng)
        exact = release(frame, replace(plan, epsilon=math.inf))
        truth = {part: getattr(exact, part)["estimate"].to_numpy() for part in plan.budget.index}
        both = (judge(method(frame, plan, trials, rng), truth) for method in (apart, pooled))
        print(f"| {name} |", *(f"{a:.1f} → {b:.1f} |" for a, b in zip(*both, strict=True)))


if __name__ == "__main__":
    main()
