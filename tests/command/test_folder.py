"""What is published, and the commands around a release."""

import csv
import re
import subprocess
import sys
import time
import tomllib
from functools import partial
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
from tests.command.conftest import (
    LOG_PLAN,
    PLAN,
    RELEASE,
    files,
    ok,
    refused,
    save,
    students,
    write_plan,
)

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


@pytest.mark.parametrize("plan", [PLAN, LOG_PLAN])
def test_no_part_of_a_rehearsal_can_be_copied_without_its_mark(plan):
    write_plan(plan)
    ok("ledger start practice.json --epsilon 1 --rehearsal")
    for _ in range(2):  # The second run writes from the ledger.
        assert "REHEARSAL" in ok(RELEASE.replace("cohort", "practice"))
        assert all(b"REHEARSAL" in name.encode() + text for name, text in files().items())
    page = BeautifulSoup(files()["index.html"], "html.parser")
    headings = page.select("title, h1, h2[id^=table], .place h2, .place h3")
    assert len(headings) > 4 and all(h.text.count("REHEARSAL") == 1 for h in headings)
    assert "practice" in page.select_one("[role=note]").text
    assert files()["methods.md"].splitlines()[-1].startswith(b"REHEARSAL")
    dputil.load("2027/release.json")
    assert "11 open questions" in ok(RELEASE.replace("2027", "real"))
    assert not any(b"REHEARSAL" in name.encode() + text for name, text in files("real").items())


def test_a_retitled_section_leaves_no_old_file():
    write_plan(LOG_PLAN)
    ok(RELEASE)
    before = files()
    write_plan(LOG_PLAN, ("[[counts]]", '[[counts]]\ntitle = "Visitors"'))
    ok(RELEASE)
    assert set(files()) ^ set(before) == {"visitors.csv", "counts-of-students-by-school.csv"}
    assert files()["visitors.csv"] == before["counts-of-students-by-school.csv"]


def test_a_rerun_stops_at_records_in_the_folder_and_leaves_them():
    ok(RELEASE)
    save(students(), "2027/copy.csv")
    before = files()
    assert "published with it: copy.csv" in refused(RELEASE)
    assert files() == before


@pytest.mark.parametrize(
    "shares, wanted", [("", {"sex"}), ('shares = ["proficient"]', {"proficient"})]
)
def test_the_page_and_the_files_give_the_same_percentages(shares, wanted):
    old = '[["school", "proficient"], ["sex", "score"]]'
    write_plan(PLAN, (old, f'[["proficient", "sex", "school"]]\n{shares}'))
    ok(RELEASE)
    columns = pd.read_csv("2027/proficient-sex-school.csv").filter(like="percent")
    page = BeautifulSoup(files()["index.html"], "html.parser")
    assert {name.split()[2] for name in columns} == wanted
    assert {h.text.lower() for h in page.select("h2[id^=table]")} == {*wanted, "number of students"}


def test_each_cap_is_stated_with_the_section_for_which_it_holds():
    write_plan(LOG_PLAN)
    ok(RELEASE)
    for name in ("index.html", "methods.md", "statement.html"):
        caps = re.findall(
            r"(\w+) of \w+ by school”?, each student counts in at most (\d)",
            files()[name].decode().lower(),
        )
        assert caps == [("counts", "1"), ("sums", "2"), ("means", "1")]


def test_the_methods_name_each_table_and_say_when_rows_are_counted():
    write_plan(PLAN, ("epsilon", "max_rows = 2\nepsilon"))
    ok(RELEASE)
    methods = files()["methods.md"].decode()
    assert "counts by school and proficient; the mean of score by sex." in methods
    assert "count rows, and not students" in methods


@pytest.mark.parametrize(
    "plan, edits, message",
    [
        (PLAN, [('"id"', '"school"')], "student: must be the column of identifiers"),
        (LOG_PLAN, [('by = ["school"]', 'by = ["id"]')], "student: must be the column of"),
        (LOG_PLAN, [("epsilon", "delta = 0.05\nepsilon")], "delta: must be at most 0.001"),
        (PLAN, [("epsilon", 'shares = ["school"]\nepsilon')], "shares: must name some of"),
    ],
    ids=["listed unit", "found unit", "delta", "shares"],
)
def test_a_plan_that_would_mislead_is_refused(plan, edits, message):
    write_plan(plan, *edits)
    assert message in refused("preview plan.toml")


def test_a_ledger_is_started_once_and_shows_what_was_spent():
    assert "exists already" in refused("ledger start cohort.json --epsilon 9")
    refused("ledger start other.json --epsilon inf")
    ok(RELEASE)
    shown = ok("ledger show cohort.json")
    assert "release '2027'" in shown and "Left: ε = 1 " in shown


@pytest.mark.parametrize("option, records", [("", "students.csv"), ("--log", "log.csv")])
def test_the_example_can_be_released_and_replaces_nothing(option, records):
    assert "exists already" in refused(f"new . {option}")
    for line in re.findall(r"(?m)^  dputil (.+)", ok(f"new 'a demo' {option}")):
        ok(line)
    assert Path("a demo", records).exists()
    assert "invented" in Path("a demo/trial/index.html").read_text("utf-8")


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
def test_only_a_long_step_shows_progress(capsys, monkeypatch):
    # The notebooks' tests turn every bar off, for the whole run.
    monkeypatch.setattr(progress, "tqdm", partial(progress.tqdm, disable=False))
    for seconds in (0, 4.5):
        with progress.waiting("Reading"):
            time.sleep(seconds)
        assert ("Reading: 00:0" in capsys.readouterr().err) == (seconds > 3)
