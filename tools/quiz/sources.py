"""Reading one chapter's questions, and drawing a question from its source."""

from __future__ import annotations

import dataclasses
import importlib
import random
import tomllib
from pathlib import Path

from tools.quiz.model import Answer, Question
from tools.quiz.numeric import Template

FOLDER = Path(__file__).with_name("questions")

Source = Question | Template


def of_chapter(script: Path) -> list[Source]:
    """Return a chapter's concept questions, and then its numeric ones. Both files bear its name."""
    number, _, name = script.stem.partition("_")
    module = importlib.import_module(f"tools.quiz.questions.{name}")
    templates = [value for value in vars(module).values() if isinstance(value, Template)]
    found: list[Source] = [*read_concepts(FOLDER / f"{name}.toml"), *templates]
    names = [source.name for source in found]
    for source in found:
        if source.chapter != int(number):
            raise ValueError(f"{source.name} is numbered {source.chapter}, but is in {script.stem}")
        if names.count(source.name) > 1:
            raise ValueError(f"chapter {source.chapter} has two questions named {source.name}")
    return found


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
