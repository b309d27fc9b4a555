"""One library's count on Spark, for ``compare``. It imports only what that library's Python has."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import psutil
from pyspark.sql import SparkSession

EPSILON, MAX_GROUPS, MAX_ROWS = 1.0, 20, 3


def dputil(spark: Any, path: str, groups: list[int]) -> Any:
    from dputil import engines, events

    log = engines.open_parquet(path, "pyspark://")
    yield
    counts = events.counts(log, "student", "group", EPSILON, MAX_GROUPS, groups, max_rows=MAX_ROWS)
    yield counts["estimate"].to_dict()


def pipelinedp(spark: Any, path: str, groups: list[int]) -> Any:
    import pipeline_dp as dp

    rows = spark.read.parquet(path).select("student", "group").rdd
    yield
    budget = dp.NaiveBudgetAccountant(EPSILON, 0)
    params = dp.AggregateParams(
        metrics=[dp.Metrics.COUNT],
        noise_kind=dp.NoiseKind.LAPLACE,
        max_partitions_contributed=MAX_GROUPS,
        max_contributions_per_partition=MAX_ROWS,
    )
    columns = dp.DataExtractors(
        privacy_id_extractor=lambda row: row[0],
        partition_extractor=lambda row: row[1],
        value_extractor=lambda row: 0,
    )
    engine = dp.DPEngine(budget, dp.SparkRDDBackend(spark.sparkContext))
    counts = engine.aggregate(rows, params, columns, groups)
    budget.compute_budgets()
    yield {group: numbers.count for group, numbers in counts.collect()}


def tumult(spark: Any, path: str, groups: list[int]) -> Any:
    import tmlt.analytics as ta

    rows = spark.read.parquet(path)
    yield
    budget = ta.PureDPBudget(EPSILON)
    session = ta.Session.from_dataframe(budget, "log", rows, ta.AddRowsWithID("student"))
    query = ta.QueryBuilder("log").enforce(ta.MaxGroupsPerID("group", MAX_GROUPS))
    query = query.enforce(ta.MaxRowsPerGroupPerID("group", MAX_ROWS))
    query = query.groupby(ta.KeySet.from_dict({"group": groups})).count()
    yield {row["group"]: row["count"] for row in session.evaluate(query, budget).collect()}


def family() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def clock() -> float:
    """CPU seconds of this process and all below it, with those that have ended."""
    return sum(sum(process.cpu_times()[:4]) for process in family())


def peak() -> float:
    """The sum of the living processes' peaks, in GB, as Linux reports them."""
    statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in family()]
    peaks = [int(text.split("VmHWM:")[1].split()[0]) for text in statuses if "VmHWM" in text]
    return sum(peaks) * 1024 / 1e9


if __name__ == "__main__":
    library, path, pages, result = sys.argv[1:]
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    builder = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2)
    spark = builder.config("spark.ui.enabled", "false").getOrCreate()
    spark.read.parquet(path).count()
    groups = list(range(int(pages)))
    stages = globals()[library.lower()](spark, path, groups)
    next(stages)  # Imports and opening the file are not timed.
    start = clock()
    counts = next(stages)
    measured = clock() - start, peak(), [float(counts[group]) for group in groups]
    Path(result).write_text(json.dumps(measured))
    spark.stop()
