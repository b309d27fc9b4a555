"""Print the tables. Run as ``python -m benchmarks.stats [--trials N] [--tables 1 3]``."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterable, Iterator

import numpy as np
from scipy import stats

from benchmarks.stats.populations import SHAPES, Population, bell
from dputil.stats import anova, effect_size, mean_interval, summarize, t_test
from dputil.stats.summary import tail_probability

BOUNDS = (0, 100)
SIZES = (40, 200, 1000)
PAIRS = ((40, 40), (40, 400), (1000, 200))
SETTINGS = [(epsilon, "replace") for epsilon in (0.1, 1, 3, 10, math.inf)]
SETTINGS += [(epsilon, "add/remove") for epsilon in (0.1, 1, 3)]
COLUMNS = [f"ε = {e}".replace("inf", "∞") + " a/r" * (n != "replace") for e, n in SETTINGS]

Rows = Iterator[tuple[str, Iterable[float]]]


def coverage(trials: int, rng: np.random.Generator) -> Rows:
    """An interval covers a mean just when the test of that mean passes, which is quicker to ask."""
    for name, population in SHAPES.items():
        rates = []
        for n in SIZES:
            samples, truth = population.samples(trials, n, rng), population.mean
            row = []
            for epsilon, neighbors in SETTINGS:
                released = summarize(list(samples), epsilon, BOUNDS, rng, neighbors=neighbors)
                row.append(
                    np.mean([tail_probability([s], truth - s.mean) > 0.05 for s in released])
                )
            errors = np.abs(samples.mean(axis=1) - truth)
            rates.append(
                [*row, np.mean(errors <= stats.t.isf(0.025, n - 1) * stats.sem(samples, 1))]
            )
        yield name, 100 * np.min(rates, axis=0)


def width(trials: int, rng: np.random.Generator) -> Rows:
    for name in ("bell, SD 15", "skewed: beta(8, 1)", "80% at 100, rest uniform"):
        for n in SIZES:
            samples = SHAPES[name].samples(trials, n, rng)
            row = []
            for epsilon, neighbors in SETTINGS:
                options = {"bounds": BOUNDS, "rng": rng, "neighbors": neighbors}
                found = [mean_interval(x, epsilon, **options) for x in samples]
                row.append(np.mean([interval.high - interval.low for interval in found]))
            ordinary = 2 * stats.t.isf(0.025, n - 1) * stats.sem(samples, 1).mean()
            yield f"{name}; n = {n}", [*row, ordinary]


def rejections(
    populations: list[Population], sizes: tuple[int, ...], trials: int, rng: np.random.Generator
) -> list[float]:
    """Return the percentage rejected at 5% in each setting, and by SciPy's Welch test."""
    groups = [p.samples(trials, n, rng) for p, n in zip(populations, sizes, strict=True)]
    row = []
    for epsilon, neighbors in SETTINGS:
        options = {"epsilon": epsilon, "bounds": BOUNDS, "rng": rng, "neighbors": neighbors}
        results = (
            t_test(*trial, **options) if len(trial) == 2 else anova(trial, **options)
            for trial in zip(*groups, strict=True)
        )
        row.append(100 * np.mean([result.pvalue <= 0.05 for result in results]))
    with np.errstate(divide="ignore", invalid="ignore"):
        return [
            *row,
            100 * np.mean(stats.f_oneway(*groups, axis=1, equal_var=False).pvalue <= 0.05),
        ]


def t_false_positives(trials: int, rng: np.random.Generator) -> Rows:
    cases = {name: [population] * 2 for name, population in SHAPES.items()}
    cases["SD 20 against SD 5"] = [bell(50, 20), bell(50, 5)]
    for name, pair in cases.items():
        yield name, np.max([rejections(pair, sizes, trials, rng) for sizes in PAIRS], axis=0)


def t_power(trials: int, rng: np.random.Generator) -> Rows:
    for sizes in ((40, 40), (40, 400), (200, 200), (1000, 1000)):
        yield f"n = {sizes}", rejections([bell(57.5, 15), bell(50, 15)], sizes, trials, rng)


def anova_rates(trials: int, rng: np.random.Generator) -> Rows:
    sizes = (40, 80, 200, 1000)
    for name in ("bell, SD 15", "skewed: beta(8, 1)", "80% at 100, rest uniform"):
        yield f"false positives: {name}", rejections([SHAPES[name]] * 4, sizes, trials, rng)
    unequal = [bell(50, std) for std in (20, 10, 5, 0.5)]
    yield "false positives: SD 20, 10, 5, 0.5", rejections(unequal, sizes, trials, rng)
    apart = [bell(mean, 15) for mean in (50, 52.5, 55, 57.5)]
    for n in (40, 200):
        yield (
            f"power ({trials // 4} trials): n = {n} each",
            rejections(apart, (n,) * 4, trials // 4, rng),
        )


def effect_coverage(trials: int, rng: np.random.Generator) -> Rows:
    for name in ("bell, SD 15", "skewed: beta(8, 1)"):
        second = SHAPES[name]
        first = Population(np.maximum(second.scores - 0.5 * second.scores.std(), 0))
        truth = (first.mean - second.mean) / math.sqrt(
            (first.scores.var() + second.scores.var()) / 2
        )
        for n in (40, 1000):
            pairs = list(zip(*(p.samples(trials, n, rng) for p in (first, second)), strict=True))
            row = []
            for epsilon, neighbors in SETTINGS:
                options = {"bounds": BOUNDS, "rng": rng, "neighbors": neighbors}
                found = [effect_size(a, b, epsilon, **options) for a, b in pairs]
                row.append(100 * np.mean([d.low <= truth <= d.high for d in found]))
            yield f"{name}; n = {n} each", row


def print_table(title: str, rows: Rows, reference: str | None) -> None:
    header = ["", *COLUMNS, *([reference] if reference else [])]
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for name, numbers in rows:
        print(f"| {name} | {' | '.join(f'{number:.1f}' for number in numbers)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="for the main tables; 100 or more")
    parser.add_argument("--tables", type=int, nargs="+", choices=range(1, 7), default=range(1, 7))
    arguments = parser.parse_args()
    trials = arguments.trials
    if trials < 100:
        parser.error("--trials must be at least 100")
    print("Scores run from 0 to 100. a/r marks add/remove, the default. The rest are replace.")
    tables = [
        (f"Coverage of 95% intervals, %: lowest of n = {SIZES}", coverage, trials, "Student"),
        ("Mean width of 95% intervals, points", width, trials // 50, "Student"),
        (
            f"t-test false positives at 5%, %: highest of {PAIRS}",
            t_false_positives,
            trials,
            "Welch",
        ),
        ("t-test power at 5% for half a standard deviation, %", t_power, trials // 4, "Welch"),
        ("ANOVA of four groups at 5%, %", anova_rates, trials // 2, "Welch"),
        ("Coverage of 95% intervals for Cohen's d, %", effect_coverage, trials // 4, None),
    ]
    for number in arguments.tables:
        title, measure, count, reference = tables[number - 1]
        rows = measure(count, np.random.default_rng(number - 1))
        print_table(f"{title} ({count:,} trials)", rows, reference)


if __name__ == "__main__":
    main()
