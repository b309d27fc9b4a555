"""The same queries, caps and budget in dputil and in PipelineDP's local back end.

For a count of students, PipelineDP thresholds the count itself, as dputil does, so that it need not
split ε. Its list of tuples is built before the clock starts. An error is against the log with no
caps, and a group with no estimate reads 0, or the middle of the scale for a mean.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pipeline_dp as dp

from benchmarks.events import workload
from dputil import datasets, events

EPSILON, DELTA, BOUNDS = 1.0, 1e-6, (1, 5)
RUNS = 10
METRICS = {
    "students": (dp.Metrics.PRIVACY_ID_COUNT, "privacy_id_count"),
    "rows": (dp.Metrics.COUNT, "count"),
    "sums": (dp.Metrics.SUM, "sum"),
    "means": (dp.Metrics.MEAN, "mean"),
}


class Query(NamedTuple):
    kind: str
    max_groups: int
    max_rows: int
    domain: list[int] | None


def ours(log: pd.DataFrame, query: Query) -> pd.Series:
    settings = (EPSILON, query.max_groups, query.domain, DELTA)
    if query.kind in ("students", "rows"):
        return events.counts(log, "student", "group", *settings, max_rows=query.max_rows).estimate
    release = getattr(events, query.kind)
    columns = ("student", "group", "value")
    return release(log, *columns, BOUNDS, *settings, max_rows=query.max_rows).estimate


def peer(rows: list[tuple], query: Query) -> pd.Series:
    """Laplace noise. A count of students finds its groups from that count, as dputil's does."""
    metric, field = METRICS[query.kind]
    bounded = {"min_value": BOUNDS[0], "max_value": BOUNDS[1]} if field in ("sum", "mean") else {}
    params = dp.AggregateParams(
        metrics=[metric],
        noise_kind=dp.NoiseKind.LAPLACE,
        max_partitions_contributed=query.max_groups,
        max_contributions_per_partition=query.max_rows,
        post_aggregation_thresholding=query.kind == "students" and query.domain is None,
        **bounded,
    )
    columns = dp.DataExtractors(
        privacy_id_extractor=lambda row: row[0],
        partition_extractor=lambda row: row[1],
        value_extractor=lambda row: row[2],
    )
    budget = dp.NaiveBudgetAccountant(EPSILON, 0 if query.domain else DELTA)
    result = dp.DPEngine(budget, dp.LocalBackend()).aggregate(rows, params, columns, query.domain)
    budget.compute_budgets()
    return pd.Series({group: getattr(numbers, field) for group, numbers in result}, dtype=float)


def truth(log: pd.DataFrame, kind: str) -> pd.Series:
    """The answer from the whole log, with no caps."""
    groups = log.groupby("group")
    if kind == "students":
        return groups["student"].nunique()
    return groups["value"].agg({"rows": "size", "sums": "sum", "means": "mean"}[kind])


def error(released: pd.Series, exact: pd.Series, kind: str) -> float:
    """Root mean squared error. A group with no estimate reads 0, or the middle of the bounds."""
    released = released.reindex(exact.index)
    filled = released.clip(*BOUNDS).fillna(sum(BOUNDS) / 2) if kind == "means" else released
    return float(np.sqrt(((filled.fillna(0) - exact) ** 2).mean()))


def timed(run: Callable[[], pd.Series]) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def spread(values: list[float], digits: int) -> str:
    return (
        f"{np.mean(values):.{digits}f} ± {np.std(values, ddof=1) / len(values) ** 0.5:.{digits}f}"
    )


def report_time() -> None:
    log = workload.invent(1_000_000)
    rows = list(log.itertuples(index=False, name=None))
    print("\n| CPU seconds | groups | dputil | PipelineDP | ratio |")
    print("| --- | --- | ---: | ---: | ---: |")
    for kind in METRICS:
        for domain in (list(range(workload.PAGES)), None):
            query = Query(kind, 20, 1 if kind == "students" else 3, domain)
            runs = (partial(ours, log, query), partial(peer, rows, query))
            mine, theirs = np.median([[timed(run) for run in runs] for _ in range(3)], axis=0)
            groups = "listed" if domain else "found"
            print(f"| {kind} | {groups} | {mine:.2f} | {theirs:.2f} | {theirs / mine:.0f}× |")


def report_error() -> None:
    ratings = datasets.load_course_evaluations()
    log = ratings[["student", "department", "rating"]].set_axis(
        ["student", "group", "value"], axis=1
    )
    lecturers = log.assign(group=ratings["lecturer"])
    tasks = [
        ("departments", log, Query(kind, 8, 1 if kind == "students" else 10, domain))
        for kind in METRICS
        for domain in (list(range(1, 16)), None)
    ]
    tasks += [
        ("lecturers", lecturers, Query(kind, cap, 1, domain))
        for kind in ("students", "sums", "means")
        for cap, domain in [(25, list(range(1, 2161))), (1, None)]
    ]
    print(f"\n| {ratings.attrs['source']} ratings | groups | dputil | PipelineDP | groups shown |")
    print("| --- | --- | ---: | ---: | ---: |")
    for name, frame, query in tasks:
        rows, exact = list(frame.itertuples(index=False, name=None)), truth(frame, query.kind)
        errors, shown = [], []
        for run in (partial(ours, frame, query), partial(peer, rows, query)):
            results = [run() for _ in range(RUNS)]
            digits = 3 if query.kind == "means" else 1
            errors.append(spread([error(one, exact, query.kind) for one in results], digits))
            shown.append(f"{np.mean([len(one) for one in results]):.1f}")
        groups, found = ("listed", "") if query.domain else ("found", " against ".join(shown))
        print(
            f"| {query.kind}, by {name} | {groups} | {' | '.join(errors)} | {found} |", flush=True
        )


def report() -> None:
    report_time()
    report_error()
