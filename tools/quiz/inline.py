"""A question of the bank as a chapter's quick question, in Markdown that needs no script."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from tools.quiz.model import Answer, Question
from tools.quiz.sources import of_chapter, published


def question(script: Path, name: str) -> Question:
    """Return the question of that name among a chapter's, as the public bank has it."""
    for source in of_chapter(script):
        if source.name == name:
            return published(source)
    raise ValueError(f"the bank has no question named {name!r} for {script.stem}")


def markdown(asked: Question, say: Callable[[str], str] = str) -> str:
    """Return the question in a box, and its answer in a fold with the reason for each wrong one.

    ``say`` translates the words around them.
    """

    def judged(frame: str, answer: Answer) -> str:
        return say(frame).format(answer=asked.label(answer), reason=_text(answer.reason))

    box = "> " + say("**Quick question.** {text}").format(text=_text(asked.text))
    if not asked.numeric:
        box += "\n>" + "".join(
            f"\n> - {asked.label(one)} {_text(one.text)}" for one in asked.answers
        )
    right = judged("**{answer}** is right. {reason}", asked.right)
    wrong = "\n".join(f"- {judged('Not {answer}. {reason}', one)}" for one in asked.wrong)
    fold = f"<details><summary>{say('Answer')}</summary>\n\n{right}\n\n{wrong}\n\n</details>"
    return f"{box}\n\n{fold}"


def _text(plain: str) -> str:
    return re.sub(r"([*_`<\[\]])", r"\\\1", plain)
