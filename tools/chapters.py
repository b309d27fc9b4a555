"""A chapter's two files: the script that is edited, and the notebook that holds its outputs."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode

from tools import cells, setup_cell
from tools.address import ROOT
from tools.quiz import inline

_METADATA = {
    "jupytext": {
        "formats": "ipynb,py:percent",
        "notebook_metadata_filter": "-jupytext.text_representation",
    },
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
}
_LANGUAGE = {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"}

#: The chapters that make the course. The primer comes before them, and the electives after.
LESSONS = range(1, 16)


def scripts(*prefixes: str) -> list[Path]:
    """Return the chapters' scripts: all, or those whose names start with one of ``prefixes``."""
    found = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.py"))
    for prefix in prefixes:
        if not any(path.name.startswith(prefix) for path in found):
            raise ValueError(f"no chapter's name starts with {prefix!r}")
    return [path for path in found if path.name.startswith(prefixes or "")]


def number(script: Path) -> int:
    """Return a chapter's number."""
    return int(script.stem[:2])


def prose(script: Path) -> str:
    """Return a chapter's Markdown."""
    return "\n\n".join(cell.source for cell in _read(script).cells if cell.cell_type == "markdown")


def title(script: Path) -> str:
    """Return a chapter's title, without its number."""
    return re.search(r"(?m)^# # \d+\. (.+)", script.read_text(encoding="utf-8"))[1]


def question(script: Path) -> str:
    """Return the question that a chapter answers, which its opening sets in bold."""
    return " ".join(re.search(r"\*\*([^*]+\?)\*\*", prose(script))[1].split())


def minutes(script: Path) -> int:
    """Return the time that a chapter asks for."""
    return int(re.search(r"\*About (\d+) minutes", prose(script))[1])


def listing(first: int, last: int, say: Callable[[str], str] = str) -> str:
    """Return some chapters as a list in Markdown, with their questions and times.

    ``say`` translates its words.
    """
    items = []
    for script in scripts(*(f"{n:02}" for n in range(first, last + 1))):
        item = say("**{title}.** {question} ({minutes}&nbsp;minutes)").format(
            title=f"[{say(title(script))}](../notebooks/{script.stem}.ipynb)",
            question=say(question(script)),
            minutes=minutes(script),
        )
        items.append(f"{number(script)}. {item}")
    return "\n\n".join(items)


def from_script(script: Path) -> NotebookNode:
    """Return the notebook that a script stands for, with no outputs.

    It has the current set-up cell, and the bank's current words for its quick questions.
    """
    notebook = _read(script)
    for place, cell in enumerate(notebook.cells):
        cell.id = f"cell-{place}"
        cell.metadata.pop("lines_to_next_cell", None)
        cells.fold(cell)
    return notebook


def _read(script: Path) -> NotebookNode:
    notebook = jupytext.read(script, fmt="py:percent")
    notebook.metadata = nbformat.from_dict(_METADATA | {"language_info": _LANGUAGE})
    for cell in notebook.cells:
        cells.unfold(cell)
        if "question" in cell.metadata:
            cell.source = inline.markdown(inline.question(script, cell.metadata.question))
        if "setup" in cells.tags(cell):
            packages = re.findall(r"(?m)^EXTRA_PACKAGES = (.*)", cell.source)
            cell.source = setup_cell.source(ast.literal_eval(packages[0]), claims=True)
            cell.metadata = nbformat.from_dict({"tags": setup_cell.METADATA["tags"]})
    return notebook


def stored(script: Path) -> NotebookNode:
    """Return the committed notebook that is paired with a script."""
    return nbformat.read(script.with_suffix(".ipynb"), as_version=4)


def refresh_script(script: Path) -> None:
    """Give a script the pairing header and the current set-up cell, and keep its layout."""
    jupytext.write(_read(script), script, fmt="py:percent")


def synced(script: Path) -> NotebookNode:
    """Return the script's notebook with the stored outputs, provided that its code is the same."""
    notebook = from_script(script)
    new, old = (
        [cell for cell in version.cells if cell.cell_type == "code"]
        for version in (notebook, stored(script))
    )
    if list(map(_program, new)) != list(map(_program, old)):
        raise ValueError(
            f"the code of {script.name} changed: make notebooks ONLY={script.stem[:2]}"
        )
    for cell, before in zip(new, old, strict=True):
        cell.outputs, cell.execution_count = before.outputs, before.execution_count
    return notebook


def _program(cell: NotebookNode) -> str:
    """Return what a cell does, without comments or layout. The set-up cell shapes no output."""
    return "" if "setup" in cells.tags(cell) else ast.dump(ast.parse(cell.source))


def sync(script: Path) -> None:
    """Carry prose, cell headers and the set-up cell into the notebook without running it."""
    notebook = synced(script)
    refresh_script(script)
    nbformat.write(notebook, script.with_suffix(".ipynb"))
