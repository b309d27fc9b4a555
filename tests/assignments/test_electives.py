"""What an assignment needs, and how it is set for a class that has read only the lessons."""

import csv
import functools
import json
import re
import zipfile

import nbformat
import pytest

from tools import chapters
from tools.address import ROOT
from tools.assignments import build, electives, handout, source, written
from tools.assignments.__main__ import main

ASSIGNMENTS = [source.read(folder) for folder in source.folders()]
MIXED = [
    a for a in ASSIGNMENTS if 0 < sum(bool(q.electives) for q in a.questions) < len(a.questions)
]
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda each: each.name)
each_mixed = pytest.mark.parametrize("assignment", MIXED, ids=lambda each: each.name)
pytestmark = pytest.mark.filterwarnings("ignore::dputil.datasets.StandInWarning")


def named(text):
    return {int(number) for number in re.findall(r"(?i)(?:lesson|elective)\s+(\d+)", text)}


def linked(text):
    return {int(number) for number in re.findall(r"[(/](\d\d)_\w+\.ipynb", text)}


def reading(assignment):
    return named(re.search(r"(?s)Read .*?first\.", assignment.notebook.cells[0].source)[0])


@functools.cache
def with_prerequisites(number):
    """Add the chapters that it says "You need", and theirs in turn, but not the primer."""
    prose = chapters.prose(chapters.scripts(f"{number:02}")[0])
    before = linked(re.search(r"(?s)You need.*?\.[\s*]", prose)[0]) - {0}
    return {number}.union(*map(with_prerequisites, before))


def points(assignment):
    return sum(question.points for question in assignment.questions)


def test_an_assignment_needs_at_most_three_new_chapters():
    """A question that needs a further elective can be left out, so that one is not counted."""
    known = set()
    for assignment in ASSIGNMENTS:
        needed = set().union(*map(with_prerequisites, reading(assignment)))
        assert 1 <= len(needed - known) <= 3, assignment.name
        known |= needed
        for question in assignment.questions:
            assert len(set(question.electives) - known) <= 1, question.name


@each_assignment
def test_the_text_leans_on_no_chapter_that_is_not_set(assignment):
    earlier = ASSIGNMENTS[: ASSIGNMENTS.index(assignment) + 1]
    known = set().union(*map(reading, earlier))
    for question in assignment.questions:
        assert reading(assignment) - set(chapters.LESSONS) <= set(question.electives)
    text = "\n".join(cell.source for cell in assignment.notebook.cells)
    assert named(re.sub(r"lesson \d+ has\s+more", "", text)) <= known


@each_assignment
def test_the_handout_and_the_page_say_what_is_needed(assignment):
    page = (ROOT / "book" / "assignments.md").read_text(encoding="utf-8")
    (section,) = (each for each in page.split("\n##") if f'/{assignment.name}.ipynb"' in each)
    section = " ".join(section.split())
    assert linked(re.search(r"Read .*?first\.", section)[0]) == reading(assignment)
    listed = {}
    for numbers, elective in re.findall(
        r"[Qq]uestions? ([\d, and]+) needs? \[elective (\d+)", section
    ):
        listed |= {f"q{number}": {int(elective)} for number in re.findall(r"\d+", numbers)}
    text = "\n".join(cell.source for cell in handout.notebook(assignment).cells)
    labels = re.findall(r"### Question (\d+):.*\n\n\*\*This question needs (.*)", text)
    own = {q.name: set(q.electives) - reading(assignment) for q in assignment.questions}
    assert listed == {name: numbers for name, numbers in own.items() if numbers}
    assert listed == {f"q{number}": named(label) for number, label in labels}
    if assignment in MIXED:
        short = electives.leave_out(assignment)
        assert f"{len(short.questions)} questions and {points(short)} points" in section
    elif assignment.questions[0].electives:
        assert "Every question needs it" in section


@pytest.mark.slow
@each_mixed
def test_a_short_copy_runs_whole_and_counts_right(assignment, in_empty_folder, tmp_path, capsys):
    short = electives.leave_out(assignment)
    cells, names = handout.solved(short).cells, {}
    for cell in cells:
        if cell.cell_type == "code" and not re.match(r"# @title Set-up|grader\.check", cell.source):
            exec(cell.source, names)
    printed = capsys.readouterr().out
    assert len(printed.splitlines()) >= 5 and "Finish question" not in printed
    text = "\n".join(cell.source for cell in cells)
    assert re.findall(r"### Question (\d+)", text) == [each.name[1:] for each in short.questions]
    assert sum(map(int, re.findall(r"questions carry (\d+) points", text))) == points(short)
    assert all(f"Question {name[1:]} is left out" in text for name in short.left_out)
    build.write_bundle(short, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        assert list(json.loads(bundle.read("files/grading/questions.json"))) == list(
            names["QUESTIONS"]
        )
    for copy in (short, assignment):
        found = written.Finder(short).answers(handout.notebook(copy).cells)
        assert {answer.text for answer in found.values()} == {""}


@pytest.mark.parametrize(
    ("name", "marks", "message"),
    [
        ("hw7_vendor", "{21: [9, 10, 11], 22: [2]}", "q2 can't be left out.*q2"),
        ("hw2_first_release", "{30: [4]}", r"q4 can't be left out.*question\\n4"),
        ("hw8_report_card", "{24: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}", "every question"),
    ],
)
def test_a_question_that_others_depend_on_is_not_left_out(tmp_path, name, marks, message):
    text = source.read(name).script.read_text(encoding="utf-8")
    (tmp_path / "mine").mkdir()
    text = re.sub("ELECTIVES = .*", f"ELECTIVES = {marks}", text)
    (tmp_path / "mine" / "mine.py").write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        electives.leave_out(source.read(tmp_path / "mine"))


@pytest.mark.slow
def test_both_copies_are_graded_out_of_the_short_ones_points(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole = source.read("hw7_vendor")
    whole.full_checks = whole.guides = True
    (tmp_path / "in").mkdir()
    for file, copy in (("whole", whole), ("short", electives.leave_out(whole))):
        notebook = handout.solved(copy)
        notebook.cells = [cell for cell in notebook.cells if "if passes(" not in cell.source]
        notebook.metadata = {}  # as Colab may leave it
        nbformat.write(notebook, f"in/{file}.ipynb")
    with pytest.raises(SystemExit, match=r"short\.ipynb.*Add --lessons-only"):
        main(["grade", "hw7_vendor", "in"])
    main(["grade", "hw7_vendor", "in", "--lessons-only"])

    def rows(path):
        return list(csv.DictReader((tmp_path / path).read_text("utf-8-sig").splitlines()))

    assert [(r["score"], r["out_of"], "q7" in r) for r in rows("grades.csv")] == [
        ("14", "14", False)
    ] * 2
    assert [row["out_of"] for row in rows("grades-hw7_vendor/totals.csv")] == ["18"] * 2
    assert [key for key in rows("grades-hw7_vendor/written.csv")[0] if "out of" in key] == [
        "q4 (out of 4)"
    ]
