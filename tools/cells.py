"""The kinds of code cell in a chapter, and how each is folded wherever the chapter is read."""

from __future__ import annotations

import builtins
import symtable

import nbformat
from nbformat import NotebookNode

TITLE = "# @title "
#: The code is folded; the code and its output are folded; the site leaves the cell out.
MACHINERY, SOLUTION, CHECK = "hide-input", "hide-cell", "remove-cell"
#: A function that the reader completes, and the call that checks it.
LAB = "lab"


def tags(cell: NotebookNode) -> list[str]:
    """Return a cell's tags."""
    return cell.metadata.get("tags", [])


def is_folded(cell: NotebookNode) -> bool:
    """Say whether a reader has to ask to see this cell's code."""
    return bool({MACHINERY, SOLUTION, CHECK} & set(tags(cell)))


def title(cell: NotebookNode) -> str:
    """Return the label of a folded cell, which is its first line, or ``""`` if it has none."""
    first_line = cell.source.partition("\n")[0]
    return first_line.removeprefix(TITLE) if first_line.startswith(TITLE) else ""


def names(source: str) -> tuple[set[str], set[str]]:
    """Return the global names that some code defines, and those that it needs from other cells."""
    top = symtable.symtable(source, "cell", "exec")
    defined = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    used, tables = set(), [top]
    while tables:
        table = tables.pop()
        used |= {s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced()}
        tables += table.get_children()
    return defined, used - defined - set(dir(builtins)) - {"display"}


def fold(cell: NotebookNode) -> None:
    """Say in the words of Colab, JupyterLab and the site what the cell's tag says."""
    if not is_folded(cell):
        return
    hidden = {"source_hidden": True}
    if SOLUTION in tags(cell) and "setup" not in tags(cell):
        hidden["outputs_hidden"] = True
    label = "Set-up" if "setup" in tags(cell) else title(cell) or "Code"
    site = cell.metadata.get("mystnb", {}) | {"code_prompt_show": label, "code_prompt_hide": label}
    folds = {"cellView": "form", "jupyter": hidden, "mystnb": site}
    cell.metadata.update(nbformat.from_dict(folds))


def unfold(cell: NotebookNode) -> None:
    """Remove what :func:`fold` adds, so that a script's cell headers stay short."""
    for key in ("cellView", "jupyter"):
        cell.metadata.pop(key, None)
    site = cell.metadata.pop("mystnb", {})
    if kept := {key: site[key] for key in site if not key.startswith("code_prompt")}:
        cell.metadata["mystnb"] = nbformat.from_dict(kept)
