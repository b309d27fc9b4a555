"""What is published, and the commands around a release."""

import csv
import re
import subprocess
import sys
import time
import tomllib
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import dputil
import dputil.__main__
from dputil.core import progress
from dputil.survey import Survey
from tests.command.conftest import RELEASE, files, ok, refused, save, write_plan

ROOT = Path(__file__).parents[2]


def test_the_csv_files_hold_the_saved_release():
    ok(RELEASE)
    tables = {"school-proficient.csv", "sex-score.csv"}
    assert set(files()) == {"index.html", "methods.md", "statement.html", "release.json", *tables}
    result = dputil.load("2027/release.json")
    counts = pd.read_csv("2027/school-proficient.csv", index_col=[0, 1])
    means = pd.read_csv("2027/sex-score.csv", index_col=0)
    shares = counts.filter(like="percent").set_axis(["estimate", "low", "high"], axis=1)
    for written, own in [
        (counts, result.counts(["school", "proficient"])),
        (shares, result.shares("proficient", "school", percent=True)),
        (means, result.means("score", "sex")),
    ]:
        assert list(written.index) == list(own.index)
        assert (written["estimate"] - own["estimate"]).abs().max() < 1e-4
        assert (own["low"] - written["low"]).between(-1e-7, 1.1e-4).all()
        assert (written["high"] - own["high"]).between(-1e-7, 1.1e-4).all()
    assert counts["count"].sum() == means["count"].sum()
    assert "ε = 1 " in Path("2027/methods.md").read_text("utf-8")


def test_a_plans_words_stay_text_and_choose_no_path():
    labels = ["=1+1", "@A1", "-x", "007", "-10", '<b>松, \\"x\\"']
    listed = ", ".join(f'"{label}"' for label in labels)
    write_plan(
        'title = "<script>*x*</script> [a](b)"\nepsilon = 1\n'
        'tables = [["=../../low"], ["low"], ["low", "count"], []]\n'
        f'[columns]\n"=../../low" = [{listed}]\nlow = [1, 2]\ncount = [true, false]'
    )
    save([["=../../low", "low", "count"], ["007", 1, "TRUE"]])
    ok(RELEASE)
    assert {"low.csv", "low_.csv", "low-count.csv", "all-students.csv"} < set(files())
    with open("2027/low.csv", encoding="utf-8-sig", newline="") as file:
        first = [row[0] for row in csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)]
    assert first == ["'=../../low", "'=1+1", "'@A1", "'-x", "007", "-10", '<b>松, "x"']
    methods = MarkdownIt().render(Path("2027/methods.md").read_text("utf-8"))
    for page in (methods, files()["index.html"], files()["statement.html"]):
        soup = BeautifulSoup(page, "html.parser")
        assert not soup("script") and "<script>*x*</script> [a](b)" in soup.text
    assert "one row" in methods  # The plan names no identifiers.


def test_a_rehearsal_ledger_marks_every_page():
    ok("ledger start practice.json --epsilon 1 --rehearsal")
    ok(RELEASE.replace("cohort", "practice"))
    assert all(b"REHEARSAL" in files()[n] for n in ("index.html", "methods.md", "statement.html"))


def test_a_ledger_is_started_once_and_shows_what_was_spent():
    assert "exists already" in refused("ledger start cohort.json --epsilon 9")
    refused("ledger start other.json --epsilon inf")
    ok(RELEASE)
    shown = ok("ledger show cohort.json")
    assert "release '2027'" in shown and "Left: ε = 1 " in shown


@pytest.mark.parametrize("option, records", [("", "students.csv"), ("--log", "log.csv")])
def test_the_example_can_be_released_and_replaces_nothing(option, records):
    assert "exists already" in refused(f"new . {option}")
    ok(f"new demo {option}")
    ok("preview demo/plan.toml")
    ok(f"check demo/plan.toml demo/{records}")
    ok(f"release demo/plan.toml demo/{records} --ledger cohort.json --output site")
    assert "invented" in Path("site/index.html").read_text("utf-8")


def test_the_readmes_lines_run(monkeypatch):
    Path("empty").mkdir()
    monkeypatch.chdir("empty")
    lines = re.findall(r"(?m)^dputil ([^#\n]+)", (ROOT / "README.md").read_text("utf-8"))
    for line in lines:
        ok(line)
    assert len(lines) == 4 and Path("2027/index.html").exists()


def test_the_manuals_plans_can_be_previewed():
    plans = re.findall(r"(?s)```toml\n(.*?)```", (ROOT / "docs/command.md").read_text("utf-8"))
    save([["school", "district"], ["Oak", "North"], ["Elm", "North"]], "schools.csv")
    assert len(plans) == 3
    for plan in plans:
        write_plan(plan)
        ok("preview plan.toml")


def test_the_surveys_commands_are_here_too():
    ok("survey new s.html --title May --question Cheated? --answers no yes --epsilon 20")
    save([["Code"], *([code] for code in Survey.load("s.html").simulate(["yes"] * 3 + ["no"], 0))])
    assert re.search("yes +75.0%", ok("survey read s.html students.csv"))


def test_the_script_and_the_module_are_one_program_whose_help_loads_nothing_heavy():
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    module, name = scripts["dputil"].split(":")
    assert getattr(import_module(module), name) is dputil.__main__.main
    command = [sys.executable, "-X", "importtime", "-m", "dputil", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "release" in ran.stdout and "numpy" not in ran.stderr


@pytest.mark.slow
def test_only_a_long_step_shows_progress(capsys):
    for seconds in (0, 4.5):
        with progress.waiting("Reading"):
            time.sleep(seconds)
        assert ("Reading: 00:0" in capsys.readouterr().err) == (seconds > 3)
