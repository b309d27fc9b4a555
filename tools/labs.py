"""A chapter's labs: the cell that the reader completes, and the model answer that follows it."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from nbformat import NotebookNode

from tools import cells

_CHECK = re.compile(r"\n+labs\.check\((\w+)\)\Z")


@dataclass(frozen=True)
class Lab:
    """``given`` holds the chapter's earlier functions that need nothing but NumPy."""

    name: str
    starter: str
    given: str
    solution: str


def of_notebook(notebook: NotebookNode) -> list[Lab]:
    """Return the labs, in order."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    found = []
    for place, cell in enumerate(code):
        if cells.LAB in cells.tags(cell):
            if not (last := _CHECK.search(cell.source)):
                raise ValueError(f"a lab must end with labs.check(its function):\n{cell.source}")
            starter, solution = cell.source[: last.start()], code[place + 1].source
            found.append(Lab(last[1], starter, _given(code[:place]), solution.partition("\n")[2]))
    return found


def _given(earlier: list[NotebookNode]) -> str:
    functions: dict[str, str] = {}
    for cell in earlier:
        if cells.is_folded(cell) or cells.LAB in cells.tags(cell):
            continue
        for node in ast.parse(cell.source).body:
            if isinstance(node, ast.FunctionDef):
                source = ast.unparse(node)
                if cells.names(source)[1] <= {"np", *functions}:
                    functions[node.name] = source
    return "\n".join(functions.values())
