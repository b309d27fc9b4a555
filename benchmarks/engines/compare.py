"""One count of rows on a local Spark, in dputil, PipelineDP and Tumult Analytics.

All get the same Parquet file, list of groups, caps and ε, and run in a process and an environment
of their own. The clock covers Python, Java and Spark's workers, from after Spark has started and
counted the file's rows. An error is the root mean square over the groups, against the uncapped log.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.events import workload

ROWS = 1_000_000
PEERS = {
    "PipelineDP": ["pipeline-dp==0.3.1", "python-dp==1.1.5", "pyspark==4.0.5"],
    "Tumult": ["tmlt.analytics==0.21.0", "pyspark==3.5.10"],
}


def environment(library: str) -> Path:
    """Return the Python of a library's environment. The peers' requirements conflict."""
    if library not in PEERS:
        return Path(sys.executable)
    folder, uv = Path(".venv-peers", library.lower()).absolute(), Path(sys.executable).parent / "uv"
    python = folder / "bin" / "python"
    make = [uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder]
    subprocess.run(make, check=True)
    install = [uv, "pip", "install", "--quiet", "--python", python, "psutil", *PEERS[library]]
    subprocess.run(install, check=True)
    return python


def report(folder: Path) -> None:
    log, path, result = workload.invent(ROWS), folder / "log.parquet", folder / "result.json"
    log.to_parquet(path)
    exact = np.bincount(log["group"], minlength=workload.PAGES)
    rare = exact < np.median(exact)  # In the others, what the caps drop hides the noise.
    print(f"\n| Spark, {ROWS:,} rows | CPU seconds | peak GB | error | in the rarer half |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for library in ("dputil", *PEERS):
        program = Path(__file__).with_name("on_spark.py").absolute()
        command = [environment(library), program, library, path, str(workload.PAGES), result]
        subprocess.run(command, cwd=folder, check=True, stdout=sys.stderr)
        seconds, peak, estimates = json.loads(result.read_text())
        squares = (np.array(estimates) - exact) ** 2
        errors = f"{squares.mean() ** 0.5:.0f} | {squares[rare].mean() ** 0.5:.0f}"
        print(f"| {library} | {seconds:.1f} | {peak:.2f} | {errors} |", flush=True)
