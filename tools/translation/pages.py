"""A page in another language: its English source, with each piece of words replaced."""

from __future__ import annotations

import dataclasses
import re

import nbformat
from nbformat import NotebookNode

from tools import chapters
from tools.quiz import inline
from tools.quiz.model import Question
from tools.translation import Say, code_cells, links, paragraphs, source


def translate(page: str, say: Say) -> str:
    """Return the text of the page's file."""
    if source(page).suffix == ".md":
        return _markdown(source(page).read_text(encoding="utf-8"), page, say)
    script = source(page).with_suffix(".py")
    notebook = chapters.stored(script)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            code_cells.translate(cell, say)
        elif "question" in cell.metadata:
            asked = question(inline.question(script, cell.metadata.question), say)
            cell.source = inline.markdown(asked, say)
        else:
            cell.source = _markdown(cell.source, page, say)
    _unpair(notebook)
    return nbformat.writes(notebook)


def question(asked: Question, say: Say) -> Question:
    """Return a quick question with its words translated."""
    text = say(asked.text)
    answers = tuple(
        dataclasses.replace(
            one, text=one.text if asked.numeric else say(one.text), reason=say(one.reason)
        )
        for one in asked.answers
    )
    return dataclasses.replace(asked, text=text, answers=answers)


def _markdown(text: str, page: str, say: Say) -> str:
    def chapters_listed(directive: re.Match[str]) -> str:
        listing = chapters.listing(*map(int, directive.groups()), say)
        return f"```{{div}} chapter-list\n{listing}\n```"

    text = paragraphs.translate(text, say)
    text = re.sub(r"```\{chapter-list\} (\d+) (\d+)\n```", chapters_listed, text)
    return links.mark_english(text, page, say(" (in English)"))


def _unpair(notebook: NotebookNode) -> None:
    """A translated notebook has no script beside it."""
    del notebook.metadata["jupytext"]
