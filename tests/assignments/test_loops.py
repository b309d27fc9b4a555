"""An answer that never ends costs its own question, and no other."""

import csv
import json
import os
import signal
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.address import ROOT
from tools.assignments import handout, limits, marking, otter_tests, source
from tools.assignments.__main__ import main

pytestmark = pytest.mark.usefixtures("in_empty_folder")

QUESTION = '''
# %% [markdown]
# ### Question {number}: {name} (2 points)

# %% tags=["solution"]
def {name}(x):
    """Return a number."""
    return {body}

# %% tags=["public"]
def test_one({name}):
    assert {name}(1) == {factor}

# %% tags=["hidden"]
def test_large({name}):
    """A large number."""
    assert {name}(731) == 731 * {factor}
'''
SCRIPT = '# %% tags=["setup"]\n\n# %% tags=["checks"]\nFORMAT = 3\n' + "".join(
    QUESTION.format(number=number, name=name, body=body, factor=factor)
    for number, name, body, factor in [
        (1, "double", "2 * x", 2),
        (2, "quadruple", "4 * x", 4),
        (3, "negate", "-x", -1),
    ]
)
DOUBLE = "def double(x):\n    return 2 * x"
REST = ["def quadruple(x):\n    return double(double(x))", "def negate(x):\n    return -x"]
ENDLESS = "def double(x):\n    while True: pass"
IN_CHECKS = "question 1 ran too long in the checks of question 1"
SWALLOWING = "while True:\n  try:\n   while True: pass\n  except{}: pass"


@pytest.fixture
def tiny(tmp_path):
    (tmp_path / "tiny").mkdir()
    (tmp_path / "tiny/tiny.py").write_text(SCRIPT)
    return source.read(tmp_path / "tiny")


def questions(assignment):
    return {each.name: otter_tests.full(assignment, each) for each in assignment.coded}


def mark(assignment, cells, seconds=0.3):
    clock = limits.Clock(seconds)
    marks, _ = marking.mark_all(questions(assignment), cells, clock)
    return [each.points for each in marks.values()], clock.notes, marks


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while x > 100: pass",  # only in the hidden check
        SWALLOWING.format(""),
        SWALLOWING.format(" Exception"),
        SWALLOWING.format(" (ValueError, BaseException)"),
        "try:\n  while True: pass\n finally: return 2 * x",
        "import time; time.sleep(9999)",
        "import time\n while True: time.sleep(0.5)",
        "import threading; threading.Event().wait()",
        "while True:\n  try: return int(input())\n  except: print('again')",
    ],
)
def test_a_function_that_never_ends_costs_its_question(tiny, body):
    points, notes, marks = mark(tiny, [f"def double(x):\n {body}\n return 2 * x", *REST])
    assert (points, notes) == ([0, 2, 2], [IN_CHECKS])
    said = marks["q1"].feedback("q1")
    assert "ran too long" in said and "Input: A large number." in said and "731" not in said


def test_input_gets_no_answer_and_does_not_wait(tiny):
    points, notes, marks = mark(tiny, ["def double(x): return 2 * int(input())", *REST])
    assert (points, notes) == ([0, 2, 2], []) and "EOFError" in marks["q1"].feedback("q1")


def test_the_notebooks_own_checks_and_experiments_meet_the_loop(tiny):
    cells = handout.notebook(tiny, {"q1": ENDLESS, "q2": REST[0], "q3": REST[1]}).cells
    cells = [c.source for c in cells if c.cell_type == "code" and not c.metadata.get("tags")]
    points, notes, _ = mark(tiny, [*cells, "passes('q1')", "quadruple(3)"])
    met = [f"question 1 ran too long in code cell {len(cells) + later}" for later in (1, 2)]
    assert points == [0, 2, 2] and notes == [*met, IN_CHECKS]


@pytest.mark.parametrize("magic", ["", "%%time\n"])
@pytest.mark.parametrize("loop", ["while True: pass", SWALLOWING.format("")])
def test_a_loop_beside_an_answer_costs_only_itself(tiny, magic, loop):
    points, notes, _ = mark(tiny, [f"{magic}{loop}\n{DOUBLE}", *REST, "while True: double(1)"])
    assert points == [2, 2, 2]
    assert notes == [
        "question 1 ran too long in code cell 1",
        "a statement ran too long in code cell 4",
    ]


def test_a_loop_around_an_earlier_answer_is_not_laid_to_that_one(tiny):
    loops = "def quadruple(x):\n    while True: double(x)"
    points, notes, _ = mark(tiny, [DOUBLE, loops, "quadruple(1)", REST[1]])
    assert points == [2, 0, 2] and {note[:10] for note in notes} == {"question 2"}


def test_a_later_question_keeps_its_own_diagnosis(tiny):
    points, _, marks = mark(tiny, [ENDLESS, "def quadruple(x): return double(x)", REST[1]])
    assert points == [0, 0, 2] and "too long" not in marks["q2"].feedback("q2")


def test_a_function_that_was_stopped_in_an_experiment_gets_its_full_time_in_the_checks(tiny):
    slow = (
        "import time\ndef double(x):\n    time.sleep({0: 99, 731: 0.3}.get(x, 0))\n    return 2 * x"
    )
    points, notes, _ = mark(tiny, [slow, "double(0)", *REST], seconds=0.8)
    assert (points, notes) == ([2, 2, 2], ["question 1 ran too long in code cell 2"])


def test_a_loop_that_fills_the_memory(tiny, monkeypatch):
    monkeypatch.setattr(limits, "GROWTH_GB", 0.03)
    grows = (
        "def double(x):\n    kept = []\n    while x > 100: kept.append(str(x) * 9)\n    return 2"
    )
    points, notes, _ = mark(tiny, [grows, *REST], seconds=3)
    assert points == [0, 2, 2]
    assert notes == ["question 1 took too much memory in the checks of question 1"]


@pytest.mark.slow
def test_time_in_which_others_have_the_processor_is_not_counted(tiny):
    """The answer halts its own process, for longer than the limit. We then let it go on."""
    answer = (
        "import os, signal\ndef double(x):\n"
        "    if x == 731: os.kill(os.getpid(), signal.SIGSTOP)\n    return 2 * x"
    )
    script = (
        "from tools.assignments import limits, marking\nclock = limits.Clock(0.3)\n"
        f"marks, _ = marking.mark_all({questions(tiny)!r}, [{answer!r}], clock)\n"
        "import json; print(json.dumps([marks['q1'].points, clock.notes]))"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as run:
        assert os.WIFSTOPPED(os.waitpid(run.pid, os.WUNTRACED)[1])
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(1)
        run.send_signal(signal.SIGCONT)
        assert json.loads(run.communicate()[0]) == [2, []]


@pytest.mark.slow
def test_the_command_lists_a_stop_and_a_longer_limit_mends_it(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.3)
    slow = "import time\ndef double(x):\n    time.sleep(x == 731)\n    return 2 * x"
    (tmp_path / "in").mkdir()
    nbformat.write(new_notebook(cells=list(map(new_code_cell, [slow, *REST]))), "in/a.ipynb")

    def graded(*options):
        main(["grade", str(tiny.script.parent), "in", "--feedback", "back", *options])
        with open("grades.csv", encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        files = (tmp_path / "grades-tiny/review.txt", tmp_path / "back/a.ipynb.txt")
        return row["score"], [IN_CHECKS in file.read_text("utf-8") for file in files]

    assert graded() == ("4", [True, True])
    assert graded("--timeout", "60000") == ("6", [False, False])
