"""The words in and around a code cell: its label, comments, alt text and controls.

What the cell computes is never changed, so its stored outputs serve both languages.
"""

from __future__ import annotations

import ast
import io
import json
import re
import tokenize
from collections.abc import Iterator
from html import escape

from nbformat import NotebookNode

from dputil import toys
from tools import cells
from tools.translation import LANGUAGE, Say

#: The arguments that are words for the reader, by the name of what is called.
_WORDS = {"show": {"alt"}, "slider": {"alt", "label"}}
_SET_LANGUAGE = f'import os\n\nos.environ["DPUTIL_LANGUAGE"] = "{LANGUAGE}"\n'


def translate(cell: NotebookNode, say: Say) -> None:
    """Translate a cell in place. A live figure takes its words from ``DPUTIL_LANGUAGE``."""
    _comments(cell, say)
    for node in reversed(list(_strings(cell.source))):
        old, new = node.value, say(node.value)
        lines = cell.source.encode().split(b"\n")
        before, after = lines[node.lineno - 1], lines[node.end_lineno - 1]
        literal = json.dumps(new, ensure_ascii=False).encode()
        line = before[: node.col_offset] + literal + after[node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [line]
        cell.source = b"\n".join(lines).decode()
        for output in cell.outputs:
            if html := output.get("data", {}).get("text/html"):
                output.data["text/html"] = _in_html(html, escape(old), escape(new))
    for output in cell.outputs:
        if html := output.get("data", {}).get("text/html"):
            output.data["text/html"] = toys.translated(html)
    if image := cell.metadata.get("mystnb", {}).get("image"):
        image["alt"] = say(image["alt"])
    if "setup" in cells.tags(cell):
        title, _, rest = cell.source.partition("\n")
        cell.source = f"{title}\n{_SET_LANGUAGE}{rest}"
    if cells.is_folded(cell):
        label = say("Set-up") if "setup" in cells.tags(cell) else cells.title(cell)
        cell.metadata.mystnb.update(code_prompt_show=label, code_prompt_hide=label)
    if cells.LAB in cells.tags(cell):
        cell.outputs = []  # What the check says about the starter, in English.


def _comments(cell: NotebookNode, say: Say) -> None:
    """Translate the label, and the comments of code that a reader is meant to read."""
    is_machinery = bool({cells.MACHINERY, cells.CHECK, "setup"} & set(cells.tags(cell)))
    lines = cell.source.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(cell.source).readline):
        if token.type == tokenize.COMMENT:
            mark = cells.TITLE if token.string.startswith(cells.TITLE) else "# "
            if mark == cells.TITLE or not is_machinery:
                row, column = token.start
                words = say(token.string.removeprefix(mark))
                lines[row - 1] = lines[row - 1][:column] + mark + words
    cell.source = "\n".join(lines)


def _strings(source: str) -> Iterator[ast.Constant]:
    """Yield the strings that only a person reads, in the order in which they stand."""
    found = []
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call):
            name = ast.unparse(call.func).rpartition(".")[2]
            found += [one.value for one in call.keywords if one.arg in _WORDS.get(name, ())]
            found += call.args if name == "ModuleNotFoundError" else []
    for node in sorted(found, key=lambda node: (node.lineno, node.col_offset)):
        if isinstance(node, ast.Constant) and re.search("[A-Za-z]{2}", node.value):
            yield node


def _in_html(html: str, old: str, new: str) -> str:
    """Replace alt text, or a slider's label where it opens an element or stands before "="."""
    words = re.escape(old)
    return re.sub(
        rf'(?<=alt="){words}|\b{words}(?= = )|(?<=label="){words}(?=")', lambda _: new, html
    )
