"""Replace the words of some Markdown, a paragraph at a time, and keep everything around them."""

from __future__ import annotations

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tools.translation import Say

PARSER = MarkdownIt().enable("table").use(dollarmath_plugin)
#: The words inside a formula.
WORDS_IN_MATH = re.compile(r"(?<=\\text\{)[^{}]+")
_SUMMARY = re.compile(r"(?<=<summary>)[^<]+")
_DIRECTIVES_WITH_WORDS = ("{picture}", "{stored-output}")


def translate(markdown: str, say: Say) -> str:
    """Return it with each paragraph, heading, table cell and label of a fold passed to ``say``.

    A paragraph is given as one line, so wrapping the English again outdates nothing.
    """
    lines, tokens = markdown.split("\n"), PARSER.parse(markdown)
    edits, heading = [], ""

    def words(text: str) -> str:
        text = " ".join(text.split())
        if heading == "References" and text != heading:
            work, dash, remark = text.partition(" — ")
            return work + dash + (remark and say(remark))
        return say(text) if re.search("[A-Za-z]{2}", re.sub(r"\$.*?\$|`.*?`", "", text)) else text

    for place, token in enumerate(tokens):
        if token.map is None:
            continue
        start, end = token.map
        text = "\n".join(lines[start:end])
        if token.type in ("paragraph_open", "heading_open"):
            content = tokens[place + 1].content
            heading = content if token.type == "heading_open" else heading
            marks = lines[start][: lines[start].rindex(content.split("\n")[0].strip())]
            edits.append((start, end, marks + words(content)))
        elif token.type == "tr_open":
            cells = [words(cell).replace("|", r"\|") for cell in _row(tokens[place:])]
            edits.append((start, end, f"{text.partition('|')[0]}| {' | '.join(cells)} |"))
        elif token.type in ("html_block", "math_block"):
            pattern = _SUMMARY if token.type == "html_block" else WORDS_IN_MATH
            edits.append((start, end, pattern.sub(lambda found: _spaced(found[0], say), text)))
        elif token.type == "fence" and token.info.startswith(_DIRECTIVES_WITH_WORDS):
            edits.append((start + 1, end - 1, words(token.content)))
    for start, end, text in reversed(edits):
        lines[start:end] = [text]
    return "\n".join(lines)


def headings(markdown: str) -> list[str]:
    """Return the text of each heading, in order."""
    tokens = PARSER.parse(markdown)
    return [tokens[i + 1].content for i, one in enumerate(tokens) if one.type == "heading_open"]


def _row(tokens: list[Token]) -> list[str]:
    end = next(place for place, token in enumerate(tokens) if token.type == "tr_close")
    return [token.content for token in tokens[:end] if token.type == "inline"]


def _spaced(text: str, say: Say) -> str:
    return text.replace(text.strip(), say(text.strip()))
