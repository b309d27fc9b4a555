"""A question's checks as they travel: in a student's notebook, and in otter-grader's bundle."""

from __future__ import annotations

import ast
import dataclasses
from pathlib import Path
from typing import Any

from tools.assignments import checks, diagnoses
from tools.assignments.source import Assignment, Question, tag

# These modules are copied, so they import each other relatively and nothing else of the book's.
_SHARED = [Path(checks.__file__), Path(diagnoses.__file__)]
FOR_STUDENTS, FOR_GRADERS = (
    [*_SHARED, *(Path(__file__).with_name(f"{name}.py") for name in names)]
    for names in (["verdicts", "practice"], ["verdicts", "marking", "replay", "limits"])
)

# Otter quotes the line of a test file that failed, so the checks themselves are kept elsewhere.
_HEADER = """\
from otter.test_files import test_case

from grading.bundled import report

OK_FORMAT = False
name = "{name}"


@test_case(name="the checks in your notebook", points=0)
def test_public():
    report("{name}")
"""
_PART = """

@test_case(name={title!r}, points={points}, hidden=True)
def test_part_{number}():
    report("{name}", {title!r})
"""


def public(question: Question) -> dict[str, Any]:
    """Return what a student's notebook is told of a question."""
    return {
        "function": question.function.name,
        "starter": question.cells["starter"].source if "starter" in question.cells else "",
        "public": question.cells["public"].source,
    }


def _given(assignment: Assignment) -> list[str]:
    """Return the imports and functions that the model answers may rely on."""
    statements = []
    for cell in assignment.notebook.cells:
        if cell.cell_type == "code" and tag(cell) is None:
            try:
                body = ast.parse(cell.source).body
            except SyntaxError:  # a cell with IPython's own syntax
                continue
            kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
            statements += [ast.unparse(node) for node in body if isinstance(node, kinds)]
    return statements


def full(assignment: Assignment, question: Question) -> dict[str, Any]:
    """Return all that is needed to mark a question."""
    earlier = assignment.coded[: assignment.coded.index(question)]
    own = question.function.name
    return public(question) | {
        "format": assignment.format,
        "hidden": question.cells["hidden"].source,
        "parts": [dataclasses.asdict(part) for part in question.parts],
        "given": _given(assignment),
        "earlier": {q.function.name: q.solution for q in earlier if q.function.name != own},
    }


def test_file(question: Question) -> str:
    """Return the bundle's file for a question, with a test case for each part."""
    return _HEADER.format(name=question.name) + "".join(
        _PART.format(name=question.name, number=number, title=part.title, points=part.points)
        for number, part in enumerate(question.parts, 1)
    )
