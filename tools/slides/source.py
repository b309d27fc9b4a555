"""A deck as pandoc's Markdown: a lecture with its quotations filled in, or a chapter's figures."""

from __future__ import annotations

import re
import traceback
from dataclasses import dataclass
from pathlib import Path

import jinja2

from tools import chapters
from tools.quiz import inline
from tools.quiz.model import Answer, Question
from tools.slides import lecture_path
from tools.slides.stored import Figure, Stored, escape

#: The marks that a heading may carry, as in ``{.example}``, with their labels and colors.
KINDS = {
    "example": ("Worked example", "accent1"),
    "definition": ("Definition", "accent1"),
    "theorem": ("Theorem", "accent1"),
    "caution": ("Caution", "accent2"),
    "question": ("Question for the room", "accent3"),
    "answer": ("Answer", "accent3"),
}
IMAGE = re.compile(r"!\[\]\((.*?)\)")
# Jinja's own mark for a comment, {#, is common in Markdown and TeX.
_JINJA = jinja2.Environment(
    undefined=jinja2.StrictUndefined, comment_start_string="<!--", comment_end_string="-->"
)


@dataclass(frozen=True)
class Source:
    """All that a deck is made from."""

    label: str
    title: str
    question: str
    markdown: str
    figures: dict[str, Figure]

    def headings(self) -> list[tuple[str, str]]:
        """Return the title and the kind of each slide after the cover."""
        text = re.sub(r"(?ms)^```.*?^```", "", self.markdown)
        found = re.findall(r"(?m)^# (.+?)(?: \{\.(\w+)\})? *$", text)
        for title, kind in found:
            if kind and kind not in KINDS:
                raise ValueError(f"{title!r} is marked .{kind}: choose from {', '.join(KINDS)}")
        return found


def read(script: Path) -> Source:
    """Return a chapter's lecture if it has one, and otherwise its figures with their captions."""
    stored, path = Stored(chapters.stored(script)), lecture_path(script)
    number = chapters.number(script)
    if path.exists():
        label, text = f"Lesson {number}", fill(path.read_text("utf-8"), script, stored)
    else:
        label, text = f"Figures of chapter {number}", _figures(stored)
    return Source(label, chapters.title(script), chapters.question(script), text, stored.figures)


def _figures(stored: Stored) -> str:
    slides = (
        f"# {figure.section}\n\n**{escape(figure.name)}.** {figure.caption}\n\n![]({name})\n"
        for name, figure in stored.figures.items()
        if "frame" not in name
    )
    # A link to another page of the book leads nowhere from a deck.
    return re.sub(r"\[([^\]]+)\]\(.*?\)", r"\1", "\n".join(slides))


def fill(text: str, script: Path, stored: Stored) -> str:
    """Return a lecture with everything between ``{{`` and ``}}`` worked out."""
    names = {n: getattr(stored, n) for n in ("printed", "output", "entry", "table", "code")}
    names["question"] = lambda name: _question(inline.question(script, name))
    names["answer"] = lambda name: _answer(inline.question(script, name))
    names["mistakes"] = lambda name: _mistakes(inline.question(script, name))
    try:
        return _JINJA.from_string(text).render(names)
    except (ValueError, TypeError, jinja2.TemplateError) as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = [frame.lineno for frame in frames if frame.filename in ("<template>", "<unknown>")]
        raise ValueError(f"{lecture_path(script).name}, line {line[-1]}: {error}") from error


def _choice(asked: Question, answer: Answer) -> str:
    return escape(answer.text if asked.numeric else f"{asked.label(answer)} {answer.text}")


def _question(asked: Question) -> str:
    if asked.numeric:
        return escape(asked.text.partition(" Give just the number")[0])
    return "\n".join([escape(asked.text), "", *(_choice(asked, one) for one in asked.answers)])


def _answer(asked: Question) -> str:
    return f"**{_choice(asked, asked.right)}**\n\n{escape(asked.right.reason)}"


def _mistakes(asked: Question) -> str:
    return "\n".join(f"- Not {asked.label(one)}. {escape(one.reason)}" for one in asked.wrong)
