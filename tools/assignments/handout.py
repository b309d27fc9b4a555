"""The notebook that a student gets, and the same notebook filled in."""

from __future__ import annotations

import re

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import setup_cell
from tools.assignments import electives, otter_tests, practice
from tools.assignments.source import KERNEL, Assignment, Question, tag

# Version 2 added hints, parts and a checker of its own. Version 1 has no number in its metadata.
# Version 3 may leave out questions, and may end with the full checks and the marking guides.
FORMAT = 3
PLACEHOLDER = "*Write your answer here, in place of this line.*"

_HOW_TO_WORK = """\
**How to work.** Run the two folded cells below. Then complete each function, keeping its name and \
arguments, and run the check under it. Where a function takes `rng`, a NumPy `Generator`, draw \
fresh randomness on every call, from `rng` or through diffprivlib with no seed. A check calls it \
thousands of times and looks at the spread of its answers.

**Marks.** The {coded} code questions carry {coded_points} points. They are marked on other inputs \
too, so solve the problem as stated and not just the example. Where a question lists parts, each \
earns its own points. You may call your earlier functions: a mistake in one costs marks only once. \
Hints cost nothing. The {written} written questions carry {written_points} points, and ask about \
the results that you get with your own `MY_SEED`. That seed keeps your homework repeatable; a real \
release must never fix one."""

_HAND_IN = """\
## Hand it in

Restart the notebook, run all its cells in order, and see that your written answers still match \
the outputs. Then save it and hand in the `.ipynb` file. In Colab that is *File*, *Download*, \
*Download .ipynb*."""

_ALONE = """

**Working alone?** The last section, *Mark it yourself*, lets you mark your own work."""

_FULL_CHECKS = """

**Your code.** Run every cell above, and then the one below. It marks your functions with all the \
checks that a teacher would run, and says what cost you points. Repair a function, run its cell, \
and mark again."""

_GUIDES = """\
**Your written answers.** Write an answer before you open its guide, which gives the answer away. \
It is the guide that a teacher uses, so "their" means "your". Give yourself a point only where you \
can underline the words that earn it."""

# The folder is not called tests: that would overwrite the grader's own files.
_CHECKS_CELL = """\
# @title The checks: run this cell second
import importlib
from pathlib import Path

CHECK_FILES = {{
{files}
}}
QUESTIONS = {{
{questions}
}}
Path("public_tests").mkdir(exist_ok=True)
for _file, _text in CHECK_FILES.items():
    Path("public_tests", _file).write_text(_text, encoding="utf-8")
importlib.invalidate_caches()
_grader = importlib.import_module("public_tests.practice").Grader(QUESTIONS, globals())
grader, passes = _grader, _grader.passes{sealed}"""


def _sealed(assignment: Assignment) -> str:
    """Return the line that gives a student the grader's own code and all that it marks with."""
    files = {path.name: path.read_text(encoding="utf-8") for path in otter_tests.FOR_GRADERS}
    for path in otter_tests.FOR_STUDENTS:
        files.pop(path.name, None)
    questions = {each.name: otter_tests.full(assignment, each) for each in assignment.coded}
    return f"\n_grader.sealed = {practice.seal(files, questions)!r}"


def _checks_cell(assignment: Assignment) -> NotebookNode:
    files = {path.name: path.read_text(encoding="utf-8") for path in otter_tests.FOR_STUDENTS}
    questions = {each.name: otter_tests.public(each) for each in assignment.coded}
    files, questions = (
        "\n".join(f"    {key!r}: {value!r}," for key, value in table.items())
        for table in (files, questions)
    )
    sealed = _sealed(assignment) if assignment.full_checks else ""
    return new_code_cell(
        _CHECKS_CELL.format(files=files, questions=questions, sealed=sealed),
        metadata={"cellView": "form", "jupyter": {"source_hidden": True}},
    )


def _folded(title: str, text: str) -> str:
    return f"\n\n<details><summary>{title}</summary>\n\n{text}\n\n</details>"


def _guidance(question: Question) -> str:
    """Return what follows a question's text: its parts, and its hints, folded."""
    text = ""
    if not question.written and len(question.parts) > 1:
        parts = "; ".join(f"{part.title}, {part.points:g}" for part in question.parts)
        text += f"\n\n*Points: {parts}.*"
    for number, hint in enumerate(question.hints, 1):
        text += _folded(f"Hint {number}", hint)
    return text


def _opening_cells(assignment: Assignment) -> list[NotebookNode]:
    written = [question for question in assignment.questions if question.written]
    text = electives.notice(assignment) + _HOW_TO_WORK.format(
        coded=len(assignment.coded),
        coded_points=sum(question.points for question in assignment.coded),
        written=len(written),
        written_points=sum(question.points for question in written),
    )
    text += _ALONE if assignment.full_checks or assignment.guides else ""
    setup = new_code_cell(setup_cell.source(), metadata=setup_cell.METADATA)
    return [new_markdown_cell(text), setup]


def _answer_cells(question: Question, answer: str | None) -> list[NotebookNode]:
    if question.written:
        return [new_markdown_cell(answer or PLACEHOLDER)]
    check = f'grader.check("{question.name}")'
    return [new_code_cell(answer or question.starter), new_code_cell(check)]


def _marking_cells(assignment: Assignment) -> list[NotebookNode]:
    cells = []
    if assignment.full_checks or assignment.guides:
        text = "## Mark it yourself" + (_FULL_CHECKS if assignment.full_checks else "")
        cells.append(new_markdown_cell(text))
    if assignment.full_checks:
        # Otter skips a cell with this tag. In a Replay, `grader` does nothing.
        cells.append(new_code_cell("grader.mark()", metadata={"tags": ["otter_ignore"]}))
    guides = [
        _folded(f"Guide to question {each.name[1:]}", each.solution)
        for each in assignment.questions
        if each.written and assignment.guides
    ]
    if guides:
        cells.append(new_markdown_cell(_GUIDES + "".join(guides)))
    return cells


def notebook(assignment: Assignment, answers: dict[str, str] | None = None) -> NotebookNode:
    """Return the student's notebook, with ``answers`` filled in for the questions that they name.

    Only the hints and the text of untagged cells are copied from the source, unless the assignment
    is set with its ``full_checks`` or its ``guides``.
    """
    answers = answers or {}
    questions = iter(assignment.questions)
    cells = []
    for cell in assignment.notebook.cells:
        match tag(cell):
            case None:
                new = new_code_cell if cell.cell_type == "code" else new_markdown_cell
                cells.append(new(cell.source))
            case "setup":
                cells += _opening_cells(assignment)
            case "checks":
                cells.append(_checks_cell(assignment))
            case "solution":
                question = next(questions)
                heading = f"### Question {question.name[1:]}:"
                asked = [each for each in cells if heading in each.source]
                above, line, below = re.split(f"({heading}.*)", asked[-1].source, maxsplit=1)
                line += electives.label(assignment, question)
                asked[-1].source = above + line + below + _guidance(question)
                cells += _answer_cells(question, answers.get(question.name))
    cells += [new_markdown_cell(_HAND_IN), *_marking_cells(assignment)]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    metadata = {
        "kernelspec": KERNEL,
        "otter": {"assignment_name": assignment.name},
        "dputil": {"handout_format": FORMAT},
    }
    return new_notebook(cells=cells, metadata=nbformat.from_dict(metadata))


def solved(assignment: Assignment) -> NotebookNode:
    """Return the student's notebook with the model answers and the marking guides filled in."""
    return notebook(assignment, {each.name: each.solution for each in assignment.questions})
