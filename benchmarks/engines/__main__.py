"""Run with ``make benchmark ONLY=engines``. It needs Java, and 15 GB of temporary space."""

import tempfile
from pathlib import Path

from benchmarks.engines import compare, scale

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        scale.report(Path(folder))
        compare.report(Path(folder))
