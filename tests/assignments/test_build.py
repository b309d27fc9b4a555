import ast
import json
import re
import zipfile

import nbformat
import pytest

from tools import setup_cell
from tools.address import ROOT
from tools.assignments import build, source
from tools.assignments.__main__ import main

ASSIGNMENTS = [source.read(folder) for folder in source.folders()]
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda each: each.name)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    output = tmp_path_factory.mktemp("build")
    wheel = tmp_path_factory.mktemp("wheel") / "dputil-0-py3-none-any.whl"
    wheel.touch()
    build.build(ASSIGNMENTS, output, wheel)
    return output


def test_the_course_is_complete(built):
    assert len(ASSIGNMENTS) >= 6 and sum(len(each.coded) for each in ASSIGNMENTS) >= 60
    published = sorted(path.name for path in (built / "assignments").iterdir())
    assert published == [f"{each.name}.ipynb" for each in ASSIGNMENTS]


@each_assignment
def test_the_pair_is_in_step(assignment):
    stored = nbformat.read(assignment.script.with_suffix(".ipynb"), as_version=4)
    assert stored == assignment.notebook, "run: python -m tools.assignments sync"


@each_assignment
def test_the_students_page_counts_right(assignment):
    page = (ROOT / "book" / "assignments.md").read_text(encoding="utf-8")
    section = page.split(f'href="../assignments/{assignment.name}.ipynb"')[1].split("\n\n")[0]
    points = sum(question.points for question in assignment.questions)
    assert f"{len(assignment.questions)} questions, {points} points" in " ".join(section.split())


@each_assignment
def test_chapters_are_named_by_their_titles(assignment):
    named = re.findall(
        r"(?:lesson|elective) (\d+), \*(.+?)\*",
        " ".join(assignment.notebook.cells[0].source.split()),
    )
    assert named
    for number, title in named:
        (script,) = (ROOT / "notebooks").glob(f"{number:0>2}_*.py")
        assert f"# # {number}. {title}\n" in script.read_text(encoding="utf-8")


@each_assignment
def test_students_get_no_answer_and_no_hidden_check(assignment, built):
    notebook = nbformat.read(built / "assignments" / f"{assignment.name}.ipynb", as_version=4)
    nbformat.validate(notebook)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert setup_cell.source() in text
    assert notebook.metadata.dputil.handout_format == 3 and assignment.format == 4
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert not re.search("hidden=|marking guide|solution", text, re.IGNORECASE)
    for question in assignment.coded:
        assert f'grader.check("{question.name}")' in text
        assert repr(question.cells["public"].source) in text
        for line in question.cells["hidden"].source.splitlines():
            assert not (line.startswith(("def ", "@")) and line in text)
        defined = [cell for cell in notebook.cells if cell.source == question.starter]
        assert len(defined) == 1 and question.solution not in text
        if "starter" not in question.cells:
            body = ast.parse(question.starter).body[0].body
            assert [ast.unparse(each) for each in body[1:]] == ["..."]


@each_assignment
def test_the_bundle_has_every_check_and_the_wheel(assignment, built):
    with zipfile.ZipFile(built / "autograders" / f"{assignment.name}.zip") as bundle:
        assert {"files/grading/checks.py", "files/dputil-0-py3-none-any.whl"} < {*bundle.namelist()}
        questions = json.loads(bundle.read("files/grading/questions.json"))
        for question in assignment.coded:
            assert questions[question.name]["hidden"] == question.cells["hidden"].source
            cases = bundle.read(f"tests/{question.name}.py").count(b"hidden=True")
            assert cases == len(question.parts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('tags=["hidden"]', 'tags=["hiden"]', "hiden"),
        (' tags=["hidden"]', "", "has no tag"),
        (' tags=["solution"]', "", 'q1 has no "solution" cell'),
        ("Question 2:", "Question 3:", "should be number 2"),
        ("(2 points)", "", "follows no heading"),
        ('"""Return the share of rows', "# ", "docstring"),
        ("FORMAT = 4", "FORMAT = 5", "has format 5"),
        ("ELECTIVES = {}", "ELECTIVES = {4: [5]}", "ELECTIVES must give"),
        ("ELECTIVES = {}", "ELECTIVES = {30: [12]}", "ELECTIVES must give"),
        ("ELECTIVES = {}", "ELECTIVES = {30: 5}", "ELECTIVES must give"),
        ("ELECTIVES = {}", "ELECTIVES = [5]", "ELECTIVES must give"),
        ('"one column", 1', '"one column", 1.5', "must add up to 2 points"),
        ('@checks.part("one column", 1)', "", "must add up to 2 points"),
        ('"one column", 1', '"one column", 0.3', "a multiple of 0.5"),
        ('"one column", 1', '"one column", points=1', "needs the form"),
    ],
)
def test_a_slip_in_a_variant_stops_the_build(tmp_path, old, new, message):
    text = source.read("hw1_attacks").script.read_text(encoding="utf-8")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "mine.py").write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        source.read(tmp_path / "mine")


def test_a_variant_is_never_built_onto_the_site():
    with pytest.raises(SystemExit, match="--output"):
        main(["build", "hw1_attacks"])
