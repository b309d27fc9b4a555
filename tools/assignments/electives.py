"""An assignment for a class that has read only the lessons."""

from __future__ import annotations

import copy
import dataclasses
import re
from pathlib import Path

from nbformat import NotebookNode

from tools import chapters
from tools.assignments.source import HEADING, Assignment, Question, tag

OPTION = "--lessons-only"
# The grader knows a short copy by this sentence, since Colab may drop a notebook's metadata.
_SHORT = "This copy of `{name}` leaves out the questions that need an elective"
_BREAK = re.compile(r"(?m)^(?=## |### Question \d)")


def _named(numbers: list[int]) -> str:
    return ", and ".join(
        f"elective {number}, *{chapters.title(chapters.scripts(str(number))[0])}*"
        for number in numbers
    )


def notice(assignment: Assignment) -> str:
    """Return what a student is told first, if her copy lacks some questions."""
    short = _SHORT.format(name=assignment.name)
    return f"{short}, so it takes less time.\n\n" if assignment.left_out else ""


def label(assignment: Assignment, question: Question) -> str:
    """Return the line above a question's text. What all of them need is in the reading."""
    own = [
        number
        for number in question.electives
        if not all(number in each.electives for each in assignment.questions)
    ]
    return f"\n\n**This question needs {_named(own)}.**" if own else ""


def leave_out(assignment: Assignment) -> Assignment:
    """Return it without the questions that need an elective. The others keep their numbers.

    A question goes with all that follows it, up to the next question or ``##`` heading.
    """
    gone = {each.name: each for each in assignment.questions if each.electives}
    kept = [each for each in assignment.questions if not each.electives]
    if not kept:
        raise ValueError(f"every question of {assignment.name} needs an elective: drop {OPTION}")
    cells, dropping = [], False
    for cell in map(copy.deepcopy, assignment.notebook.cells):
        prose = cell.cell_type == "markdown" and tag(cell) is None
        pieces = []
        for piece in _BREAK.split(cell.source) if prose else [cell.source]:
            if prose and _BREAK.match(piece):
                heading = HEADING.match(piece)
                dropping = bool(heading) and f"q{heading[1]}" in gone
                if dropping:
                    needs = _named(gone[f"q{heading[1]}"].electives)
                    pieces.append(f"Question {heading[1]} is left out: it needs {needs}.\n\n")
            if not dropping:
                _refuse_mention(cell, piece, gone)
                pieces.append(piece)
        cell.source = "".join(pieces).rstrip()
        cells += [cell] if cell.source else []
    notebook = NotebookNode(assignment.notebook | {"cells": cells})
    return dataclasses.replace(assignment, notebook=notebook, questions=kept, left_out=list(gone))


def _refuse_mention(cell: NotebookNode, text: str, gone: dict[str, Question]) -> None:
    for name, question in gone.items():
        signs = [rf"[Qq]uestions?\s+(\d+(,|\s+and|\s+to)\s+)*{name[1:]}\b", rf"[\"']{name}[\"']"]
        if not question.written:
            function = question.function.name
            signs.append(rf"`{function}`|(?<![\w.]){function}\(")
        if tag(cell) != "checks" and (found := re.search("|".join(signs), text)):
            raise ValueError(
                f"{name} can't be left out, since a cell that stays has {found[0]!r}. Move that "
                f"cell under {name}, or list its own question in ELECTIVES"
            )


def refuse_short_copies(assignment: Assignment, files: list[Path], most_bytes: float) -> None:
    """Stop before a student loses the points of questions that she was never given."""
    if not any(each.electives for each in assignment.questions):
        return
    sentence = _SHORT.format(name=assignment.name).encode()
    for path in files:
        if path.is_file() and path.stat().st_size <= most_bytes and sentence in path.read_bytes():
            raise ValueError(
                f"{path.name!r} was handed out without the questions that need an elective. "
                f"Add {OPTION}, or grade that file by itself with it"
            )
