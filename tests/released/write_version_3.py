"""Writes ``version_3``: one of each thing that commit 3d069ef stores. The students are invented.

Run it as ``PYTHONPATH=<a checkout of that commit>:. python tests/released/write_version_3.py``.
It uses that commit's interface. Never rewrite the files with later code: they stand for what users
have on their disks.
"""

import json
import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from dputil import budget, events, local, models, report, stats, survey, synthetic, tables
from tests.released import samples
from tests.released.readings import DAYS, PUPILS, read

FOLDER = Path(__file__).parent / "version_3"
BOUNDS = {"score": (0, 100), "before": (0, 100)}
LISTS = {"school": [1, 2, 3, 4], "club": ["art", "chess"]}


def ledger_files():
    ledger = budget.Ledger(FOLDER / "cohort.json", 10.0, 1e-5)
    ledger.charge("期末の平均", 0.25, neighbors="add/remove")
    stats.mean_interval(PUPILS["score"], 0.5, (0, 100), neighbors="add/remove", ledger=ledger)
    events.counts(PUPILS, "id", "club", 0.25, 1, delta=1e-6, ledger=ledger)
    # The second list is not reported, and looks like bounds once it is in JSON.
    columns = {"half": [0.5, 1.5], **BOUNDS, "school": LISTS["school"]}
    plans = {
        "Fall": report.Plan(columns, 1.0, "score", "school"),
        "期末 Make-up": report.Plan({"score": (0, 100)}, 1.0, "score", bins=[0, 60, 100]),
    }
    found = {
        n: read(report.release_once(PUPILS, p, ledger, n, source="a.csv")) for n, p in plans.items()
    }
    total = events.RunningTotal(1.0, 4, 2, FOLDER / "logins.json", ledger=ledger)
    exact = events.RunningTotal(np.inf, 4, 2, FOLDER / "exact.json")
    for day in (1, 2):
        total.add(day, DAYS[day], "id"), exact.add(day, DAYS[day], "id")
    practice = budget.Ledger(FOLDER / "seeded.json", 2.0, neighbors="replace")
    stats.mean_interval(PUPILS["score"], 0.5, (0, 100), rng=0, ledger=practice)
    return ledger, found | {"logins": read(total.totals)}


def survey_files():
    asked = survey.Survey(local.UnaryEncoding(2.0, samples.PAGES), "Which page?", title="Pages")
    asked.save(FOLDER / "survey.html")
    (FOLDER / "replies.csv").write_text(
        "\n".join(["code", *asked.simulate(samples.CLICKS[:40], 0)])
    )
    for name, protocol in samples.protocols().items():
        reports = samples.reports(protocol)
        reports.save(FOLDER / f"{name}.reports.npz")
        (FOLDER / f"{name}.settings.json").write_text(protocol.to_json())
        (FOLDER / f"{name}.codes.txt").write_text("\n".join(protocol.to_text(reports[:3])) + "\n")
    return asked, asked.read(FOLDER / "replies.csv")


def objects(ledger, asked, responses):
    made = samples.objects()
    made |= {f"{name} reports": samples.reports(p) for name, p in samples.protocols().items()}
    made["summaries"] = stats.summarize([PUPILS["score"], PUPILS["before"]], 1.0, (0, 100), rng=0)
    made["bounds"] = stats.choose_bounds(PUPILS["score"], 1.0, (0, 1000), rng=0)
    made["regression"] = stats.regression(PUPILS, "score", BOUNDS, 5.0, rng=0)
    made["chi square"] = stats.chi_square(PUPILS, LISTS, rng=0)
    made["covariance"] = stats.covariance(PUPILS, BOUNDS, 5.0, rng=0)
    nesting = pd.DataFrame({"school": [1, 2, 3, 4], "district": ["N", "N", "S", "S"]})
    columns = LISTS | {"score": (0, 100), "district": ["N", "S"]}
    wanted = [("school", "club"), ("district", "score")]
    made["plan"] = tables.Plan(columns, 2.0, wanted, nesting=nesting)
    made["tables"] = tables.release(PUPILS, made["plan"], 0)
    made["counts"] = events.counts(PUPILS, "id", "club", 1.0, 1, delta=1e-6, rng=0)
    made["marginals"] = synthetic.fit_marginals(PUPILS, BOUNDS | LISTS, 2.0, [("score", "club")], 0)
    made["votes"] = models.leaf_votes([[40, 2], [0, 35]], 1.0, rng=0)
    made["statement"] = budget.statement(ledger, "Grades", purpose="A chart.")
    made["guarantee"], made["survey"], made["responses"] = ledger.spent, asked, responses
    forest = models.RandomTrees(1.0, classes=LISTS["club"], n_estimators=2, max_depth=2)
    made["mixed forest"] = forest.set_params(columns=BOUNDS, ledger=ledger).fit(
        PUPILS, PUPILS["club"]
    )
    ledger._path = Path("cohort.json")  # so that the pickle names no folder
    return made


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    ledger, readings = ledger_files()
    made = objects(ledger, *survey_files())
    (FOLDER / "objects.pickle").write_bytes(pickle.dumps(made))
    (FOLDER / "regression.pickle").write_bytes(pickle.dumps(made["regression"]))
    readings |= {name: read(thing) for name, thing in made.items()}
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in readings.items()]
    (FOLDER / "readings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    for lock in FOLDER.glob("*.lock"):
        lock.unlink()
