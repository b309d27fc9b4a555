"""The whole bank: every chapter's questions."""

from __future__ import annotations

from tools import chapters
from tools.quiz.model import Section
from tools.quiz.sources import Source, of_chapter, published

TITLE = "Differential Privacy for Educational Data"


def chapter_titles() -> dict[int, str]:
    """Return each chapter's title, by its number."""
    return {chapters.number(script): chapters.title(script) for script in chapters.scripts()}


def sources() -> list[Source]:
    """Return every question, by chapter, with a chapter's concept questions first."""
    return [source for script in chapters.scripts() for source in of_chapter(script)]


def public_bank() -> list[Section]:
    """Return a section for each chapter that has questions."""
    questions = [published(source) for source in sources()]
    return [
        Section(f"chapter-{chapter:02}", f"{chapter:02} {title}", own)
        for chapter, title in chapter_titles().items()
        if (own := tuple(question for question in questions if question.chapter == chapter))
    ]
