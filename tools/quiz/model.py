"""A question as a student meets it. Every string is plain text, which each format escapes."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from string import ascii_lowercase


@dataclass(frozen=True)
class Answer:
    """A choice or a number, and why it is right or wrong."""

    text: str
    reason: str
    right: bool = False


@dataclass(frozen=True)
class Question:
    """A concept question with its choices, or a numeric one with its typical wrong values."""

    chapter: int
    name: str
    text: str
    answers: tuple[Answer, ...]
    tolerance: Decimal | None = None

    @property
    def numeric(self) -> bool:
        return self.tolerance is not None

    @property
    def key(self) -> str:
        """The name that stays the same when the question's words or numbers change."""
        return f"{self.chapter:02}-{self.name}"

    @property
    def right(self) -> Answer:
        return next(answer for answer in self.answers if answer.right)

    @property
    def wrong(self) -> list[Answer]:
        return [answer for answer in self.answers if not answer.right]

    def label(self, answer: Answer) -> str:
        """Return what an answer is called: a choice's letter in brackets, or the number itself."""
        return answer.text if self.numeric else f"({ascii_lowercase[self.answers.index(answer)]})"


@dataclass(frozen=True)
class Section:
    """A chapter of the bank, or a version of an exam: one category in Moodle or Canvas."""

    key: str
    title: str
    questions: tuple[Question, ...]

    def numbered(self) -> list[tuple[str, Question]]:
        """Return each question with a title that sorts in order and gives no hint."""
        return [
            (f"{self.title}, question {number:02}", question)
            for number, question in enumerate(self.questions, 1)
        ]
