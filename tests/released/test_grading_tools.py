"""An assignment and a graded class of commit 3d069ef. ``write_grading.py`` made the files."""

import json
import zipfile
from dataclasses import asdict
from pathlib import Path

import nbformat
import pytest

from tools.assignments import build, grade, probes, source, store
from tools.assignments.__main__ import main
from tools.assignments.results import Results

NAME = "hw4_survey"
DESK = Path(f"grades-{NAME}")
MADE = [DESK / name for name in (store.IMPORT, store.TOTALS)]


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).with_name("grading.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


def contents(paths):
    return [path.read_bytes() for path in paths]


def test_the_source_builds_the_same_questions():
    variant = source.read(Path(NAME).resolve())
    Path("dputil.whl").touch()
    build.build([variant], Path("built"), Path("dputil.whl").resolve())
    old, new = (
        {cell.source for cell in nbformat.read(folder / f"{NAME}.ipynb", as_version=4).cells}
        for folder in (Path(), Path("built/assignments"))
    )
    asked = {text for text in old if "### Question" in text}
    assert variant.format == 2 and len(asked) == len(variant.questions) == 11
    assert asked | {question.starter for question in variant.coded} <= old & new
    assert len(probes.probes(variant)) > 4 * len(variant.coded)


def test_the_results_and_the_runs_open_whole():
    results = Results.load(DESK)
    assert {"version": 1, **asdict(results)} == json.loads((DESK / store.RESULTS).read_text())
    for row in results.rows:
        path = DESK / store.RUNS / f"{row.digest}.json"
        kept = grade._kept(path, store.load(path)["grader"], 300)
        assert (kept["marks"], kept["feedback"]) == (row.marks, row.feedback)


def test_the_run_merges_as_it_did():
    before = contents([*MADE, DESK / "written.csv"])
    for path in MADE:
        path.unlink()
    main(["merge", str(DESK), "--feedback", "back"])
    assert contents([*MADE, DESK / "written.csv"]) == before
    (feedback,) = Path("back").glob("山田*")
    assert all(part in feedback.read_text("utf-8") for part in ("Total: 31.5 of 32", "よい"))


@pytest.mark.parametrize("stored_source", [True, False])
def test_the_handouts_earn_what_they_did_and_keep_their_written_marks(stored_source):
    before = contents(MADE)
    assignment = (Path() if stored_source else source.folders()[0].parent).resolve() / NAME
    main(["grade", str(assignment), "submissions", "--roster", "roster.csv"])
    assert not any(row.kept for row in Results.load(DESK).rows)
    assert contents(MADE) == before


@pytest.mark.parametrize("name", ["hw8_report_card", "hw9_regression"])
def test_the_last_model_answer_of_an_old_source_earns_its_points(name, tmp_path):
    """``sources.zip`` holds the two sources of that commit whose checks use a ledger."""
    with zipfile.ZipFile(Path(__file__).with_name("sources.zip")) as archive:
        archive.extractall(tmp_path)
    variant = source.read(tmp_path / name)
    last = variant.coded[-1]
    assert variant.format == 2 and "ledger" in last.solution
    assert probes.Probe(variant, last, "model", last.solution, 0).mark().points == last.points


def test_the_history_of_uploads_still_tells_our_mark_from_a_colleagues():
    """This is version 1 of uploads.json, in which both students were offered 10."""
    offered = {"seen": None, "origin": "older", "final": [10], "partial": [3]}
    column = {"saved": 1.5, "basis": "", "students": {"101": offered, "102": offered}}
    history = {"version": 1, "columns": {"Canvas: HW 4 (8)": column}}
    (DESK / "uploads.json").write_text(json.dumps(history))
    text = Path("roster.csv").read_text("utf-8").replace("hanako,A,", "hanako,A,10")
    Path("roster.csv").write_text(text.replace("ines,A,", "ines,A,11"), "utf-8")
    main(["merge", str(DESK), "--replace-marks"])
    (row,) = (DESK / store.IMPORT).read_text("utf-8").splitlines()[2:]
    assert "hanako" in row and row.endswith("31.5")
