"""Time and peak memory on DuckDB as a Parquet log grows, each release in a process of its own.

The log is that of ``benchmarks.events``, in shuffled order. The 2,000 groups are found, not listed.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.events import workload
from dputil import engines, events

SIZES, CHUNK = (10_000_000, 100_000_000), 1_000_000


def write(path: Path, rows: int) -> None:
    """Write it in pieces, each of which has rows of students from the whole range."""
    rng = np.random.default_rng(0)
    activity = rng.lognormal(0, 1, rows // workload.ROWS_PER_STUDENT)
    popularity = 1 / np.arange(1, workload.PAGES + 1)
    schema = pa.schema(dict.fromkeys(["student", "group", "value"], pa.int64()))

    def draw(weights: np.ndarray) -> np.ndarray:
        counts = rng.multinomial(CHUNK, weights / weights.sum())
        return rng.permutation(np.repeat(np.arange(len(weights)), counts))

    with pq.ParquetWriter(path, schema) as file:
        for _ in range(rows // CHUNK):
            columns = [draw(activity), draw(popularity), rng.integers(1, 6, CHUNK)]
            file.write_table(pa.table(columns, schema=schema))


def measure(path: Path, kind: str) -> tuple[float, float]:
    """Return CPU seconds of all threads, and the peak GB of the whole process."""
    log = engines.open_parquet(path)
    start = time.process_time()
    if kind == "counts":
        events.counts(log, "student", "group", 1.0, 20, delta=1e-6, max_rows=3)
    else:
        events.means(log, "student", "group", "value", (1, 5), 1.0, 20, delta=1e-6, max_rows=3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


def report(folder: Path) -> None:
    print("| DuckDB | rows | CPU seconds | peak GB |\n| --- | ---: | ---: | ---: |")
    path = folder / "large.parquet"
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as one:
        for rows in SIZES:
            one.submit(write, path, rows).result()
            for kind in ("counts", "means"):
                seconds, peak = one.submit(measure, path, kind).result()
                print(f"| {kind} | {rows:,} | {seconds:.1f} | {peak:.2f} |", flush=True)
    path.unlink()
