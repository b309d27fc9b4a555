"""A student who works alone marks her own work. A class that works for marks can't."""

import shutil
import sys

import nbformat
import numpy as np
import pytest

from tools.assignments import __main__ as command
from tools.assignments import (
    build,
    handout,
    marking,
    otter_tests,
    practice,
    replay,
    source,
    written,
)

NAME = "hw2_first_release"
# Each passes its question's public checks.
MISTAKES = {
    "q2": ("1 / epsilon", "4"),
    "q3": ("cap / epsilon", "np.minimum(absences, cap).max() / epsilon"),
    "q4": ("(hi - lo)", "np.ptp(np.clip(values, lo, hi))"),
}
pytestmark = pytest.mark.filterwarnings("ignore::dputil.datasets.StandInWarning")


def for_site(name=NAME):
    assignment = source.read(name)
    assignment.full_checks = assignment.guides = True
    return assignment


def code(assignment, answers):
    """Return the code cells, without the set-up cell and the experiments."""
    return [
        cell.source
        for cell in handout.notebook(assignment, answers).cells
        if cell.cell_type == "code" and "setup" not in cell.metadata.get("tags", [])
        if "CHECK_FILES" in cell.source or "passes(" not in cell.source
    ]


def run(cells):
    names = {}
    for cell in cells:
        exec(cell, names)
    return names


def questions(assignment):
    return {each.name: otter_tests.full(assignment, each) for each in assignment.coded}


def gives_away(path):
    """Return whether a handout has the full checks, and whether it has the guides."""
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    return "_grader.sealed" in text, "Marking guide" in text


@pytest.fixture
def built(tmp_path, monkeypatch):
    """Run the build command in a copy of the repository that has one assignment."""
    shutil.copytree(source.FOLDER / NAME, tmp_path / "assignments" / NAME)
    monkeypatch.setattr(source, "FOLDER", tmp_path / "assignments")
    monkeypatch.setattr(command, "ROOT", tmp_path)
    monkeypatch.setattr(build, "latest_wheel", lambda: None)
    monkeypatch.setattr(build, "write_bundle", lambda *arguments: None)
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: command.main(["build", *arguments])


def test_she_gets_the_graders_marks_for_mistakes_that_pass_the_public_checks(
    in_empty_folder, capsys
):
    assignment = for_site()
    answers = {each.name: each.solution for each in assignment.coded}
    answers |= {name: answers[name].replace(*change) for name, change in MISTAKES.items()}
    cells = code(assignment, answers)
    names = run(cells[:-1])
    assert capsys.readouterr().out.count("passes the checks here") == len(assignment.coded)
    # The same draws on both sides, since a diagnosis can depend on which tail fails first.
    sys.modules["public_tests.checks"].rng = np.random.default_rng(0)
    exec(cells[-1], names)
    full = capsys.readouterr().out
    marks, errors = marking.mark_all(questions(assignment), cells)
    for name, each in marks.items():
        if name in MISTAKES:
            assert each.points <= each.out_of / 2
            assert any("noise" in failure.diagnosis for failure in each.parts.values() if failure)
        else:
            assert each.points == each.out_of
    feedback = [each.feedback(name) for name, each in marks.items()]
    total = f"Your code earns {sum(each.points for each in marks.values()):g} of 26 points.\n"
    assert full == "\n\n".join([*feedback, total]) and not errors


def test_a_reused_mistake_costs_her_once_and_her_functions_stay_her_own(in_empty_folder, capsys):
    assignment = for_site()
    mean = assignment.coded[3].solution.replace("(hi - lo)", 'sum_sensitivity(lo, hi, "replace")')
    answers = {"q1": "def sum_sensitivity(lo, hi, relation):\n    return 0", "q4": mean}
    *cells, last = code(assignment, answers)
    names = run(cell for cell in cells if not cell.startswith("grader.check"))
    before = dict(names)
    exec(last, names)
    printed = capsys.readouterr().out
    assert "Question 4: 3 of 3 points\nIt calls an earlier answer" in printed
    assert printed.endswith("earns 3 of 26 points.\n")
    assert names.keys() == before.keys() and all(names[key] is before[key] for key in before)


@pytest.mark.parametrize("name", [folder.name for folder in source.folders()])
def test_the_answers_are_sealed_and_the_guides_folded(name, in_empty_folder):
    assignment = for_site(name)
    assert source.published(assignment)
    cells = handout.notebook(assignment).cells
    *others, guides = (cell.source for cell in cells)
    text = "\n".join(others)
    for question in assignment.questions:
        assert question.solution not in text and repr(question.solution)[1:-1] not in text
        if question.written:
            assert f"</summary>\n\n{question.solution}\n\n</details>" in guides
        else:
            assert repr(question.cells["hidden"].source)[1:-1] not in text
    grader = run(cell for cell in others if "CHECK_FILES" in cell)["grader"]
    assert practice.unseal(grader.sealed)[1] == questions(assignment)
    cells.remove(next(cell for cell in cells if cell.source.startswith("## Hand it in")))
    assert not any(each.text for each in written.Finder(assignment).answers(cells).values())


def test_grading_does_not_run_her_marking(in_empty_folder):
    from otter.execute.preprocessor import GradingPreprocessor

    cells = code(for_site(), {})
    assert cells[-1] == "grader.mark()"
    assert not replay.Replay(cells, {}).errors
    assert "public_tests.practice" in sys.modules and "public_tests.marking" not in sys.modules
    notebook = handout.notebook(for_site())
    GradingPreprocessor().filter_ignored_cells(notebook)
    assert "grader.mark()" not in [cell.source for cell in notebook.cells]


def test_a_copy_without_the_full_checks_says_so(in_empty_folder, capsys):
    checks_cell = code(source.read(NAME), {})[0]
    run([checks_cell, "grader.mark()"])
    assert "only the public checks" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], (False, False)),
        (["--full-checks"], (True, False)),
        (["--guides"], (False, True)),
    ],
)
@pytest.mark.parametrize("names", [[], [NAME]])
def test_an_instructors_build_has_only_what_she_asks_for(built, names, options, expected):
    built(*names, "--output", "mine", *options)
    assert gives_away(f"mine/assignments/{NAME}.ipynb") == expected


@pytest.mark.parametrize("folder", [f"course/{NAME}", "course/release", "assignments/hw2_mine"])
def test_a_variant_gives_nothing_away_whatever_its_name(built, tmp_path, folder):
    folder = tmp_path / folder
    folder.mkdir(parents=True)
    shutil.copy(source.read(NAME).script, folder / f"{folder.name}.py")
    assert not source.published(source.read(folder))
    built(str(folder), "--output", "mine")
    assert gives_away(f"mine/assignments/{folder.name}.ipynb") == (False, False)
    built()
    for path in (tmp_path / "_build" / "assignments").iterdir():
        assert gives_away(path) == (path.stem == NAME,) * 2


@pytest.mark.parametrize("option", ["--full-checks", "--guides", "--lessons-only"])
def test_no_option_changes_the_sites_handouts(built, option):
    with pytest.raises(SystemExit, match="--output"):
        built(option)
