"""Results in version 1 of the saved format open with their numbers. The students are invented.

``saved_1.json.gz`` was written by ``python -m tests.released.test_saved_1``, under version 0.2.0.
Never rewrite it with later code. It fails a change to the name of any stored class or field.
"""

import gzip
import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dputil
from dputil import marginals, report, stats, synthetic, tables
from dputil.core import codec, saving
from dputil.upgrade import unpickle
from tests.released import readings, samples

FILE = Path(__file__).with_name("saved_1.json.gz")


def read(result):
    if isinstance(result, marginals.baselines.Answers):
        return readings.read(result.marginal(["year"]))
    if isinstance(result, stats.Logistic | stats.Items):
        return readings.read(
            result.odds_ratios if isinstance(result, stats.Logistic) else result.estimates
        )
    if isinstance(result, dict):
        return [number for table in result.values() for number in readings.read(table)]
    if isinstance(result, report.Release) and result.measured:
        return readings.read(result) + readings.read(result.at(confidence=0.8))
    return readings.read(result)


def test_every_kind_of_result_opens_with_its_numbers(tmp_path):
    content = gzip.decompress(FILE.read_bytes())
    (tmp_path / "saved.json").write_bytes(content)
    for name, (result, expected) in dputil.load(tmp_path / "saved.json").items():
        assert read(result) == pytest.approx(expected, rel=1e-5, abs=1e-7, nan_ok=True), name
    kinds = set(re.findall(r'"kind": "(.*?)"', content.decode()))
    assert kinds >= set(codec._NAMES.values()), "a new kind needs a stored sample"


def results():
    old = unpickle(FILE.with_name("version_3") / "objects.pickle")
    others = ("client", "survey", "forest", "network", "reports")
    made = {name: thing for name, thing in old.items() if not name.endswith(others)}
    for name in "all_marginals", "fourier", "expectation_maximization":
        made[name] = getattr(marginals.baselines, name)(samples.STUDENTS, 1.0, samples.DOMAINS)
    columns = {"score": (0, 100), "school": [1, 2, 3, 4]}
    made["new marginals"] = synthetic.fit_marginals(readings.PUPILS, columns, 2.0, [tuple(columns)])
    made["new report"] = report.release(
        readings.PUPILS, report.Plan(columns, 1.0, "score", "school")
    )
    marks = pd.DataFrame({f"q{k}": readings.PUPILS["score"] > 40 + 10 * k for k in range(3)})
    marks = (marks ^ (np.random.default_rng(0).random(marks.shape) < 0.2)).astype(int)
    made["items"] = stats.items(marks, list(marks), 5.0)
    made["logistic"] = stats.logistic(marks, "q0", {"q0": [0, 1], "q1": [0, 1]}, 5.0)
    made["rounded"] = tables.round_counts(old["tables"])
    made["series"] = old["unary"].estimate(old["unary tally"])
    return {name: (result, read(result)) for name, result in made.items()}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        FILE.write_bytes(gzip.compress(saving.save(results(), f"{folder}/saved").read_bytes()))
