"""Reading the questions, and drawing the public bank."""

from __future__ import annotations

import dataclasses
import importlib
import random
import tomllib
from pathlib import Path

from tools import chapters
from tools.quiz.model import Answer, Question, Section
from tools.quiz.numeric import Template

TITLE = "Differential Privacy for Educational Data"
FOLDER = Path(__file__).with_name("questions")

Source = Question | Template


def chapter_titles() -> dict[int, str]:
    """Return each chapter's title, by its number."""
    return {chapters.number(script): chapters.title(script) for script in chapters.scripts()}


def read_concepts(path: Path) -> list[Question]:
    """Read tables named ``[chapter.name]``, each with ``ask``, ``right`` and ``wrong``."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path.name}: {error}") from error
    questions = []
    for chapter, entries in tables.items():
        if not (chapter.isdecimal() and isinstance(entries, dict)):
            raise ValueError(f"{path.name}: name a question as in [2.my-question], not [{chapter}]")
        for name, entry in entries.items():
            match entry:
                case {"ask": str(text), "right": right, "wrong": [*wrong]} if (
                    len(entry) == 3 and wrong and all(map(_is_pair, [right, *wrong]))
                ):
                    answers = (Answer(*right, right=True), *(Answer(*pair) for pair in wrong))
                    questions.append(Question(int(chapter), name, " ".join(text.split()), answers))
                case _:
                    raise ValueError(
                        f"{path.name}: [{chapter}.{name}] needs just ask = text, "
                        "right = [choice, reason] and wrong = [[choice, reason], ...]"
                    )
    return questions


def _is_pair(pair: object) -> bool:
    match pair:
        case [str(choice), str(reason)]:
            return bool(choice.strip() and reason.strip())
    return False


def sources() -> list[Source]:
    """Return every question, by chapter, with a chapter's concept questions first."""
    found: list[Source] = []
    for path in sorted(FOLDER.glob("*.toml")):
        found += read_concepts(path)
    for path in sorted(FOLDER.glob("[a-z]*.py")):
        module = importlib.import_module(f"tools.quiz.questions.{path.stem}")
        found += [value for value in vars(module).values() if isinstance(value, Template)]
    titles, seen = chapter_titles(), set()
    for source in found:
        if source.chapter not in titles:
            raise ValueError(f"{source.name}: the book has no chapter {source.chapter}")
        if (source.chapter, source.name) in seen:
            raise ValueError(f"chapter {source.chapter} has two questions named {source.name}")
        seen.add((source.chapter, source.name))
    return sorted(found, key=lambda source: source.chapter)


def draw(source: Source, seed: str, unlike: Question | None = None) -> Question:
    """Draw a question's numbers or its order of choices. Other questions don't affect them."""
    rng = random.Random(f"{seed}/{source.chapter}/{source.name}")
    if isinstance(source, Template):
        return source.draw(rng, unlike)
    order = rng.sample(source.answers, len(source.answers))
    return dataclasses.replace(source, answers=tuple(order))


def published(source: Source) -> Question:
    """Return the question as the public bank has it."""
    return draw(source, "public")


def public_bank() -> list[Section]:
    """Return a section for each chapter that has questions."""
    questions = [published(source) for source in sources()]
    return [
        Section(f"chapter-{chapter:02}", f"{chapter:02} {title}", own)
        for chapter, title in chapter_titles().items()
        if (own := tuple(question for question in questions if question.chapter == chapter))
    ]
