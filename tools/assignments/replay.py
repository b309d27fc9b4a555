"""Run a submission a statement at a time, so that a line that fails costs nothing but itself.

Colab's modules do nothing here, and neither do shell commands and most of IPython's magics.
The bundle has a copy of this file.
"""

from __future__ import annotations

import ast
import builtins
import contextlib
import io
import linecache
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

from IPython.core.inputtransformer2 import TransformerManager

from .limits import CELL, Clock, TooLong, let_through
from .verdicts import Names, builtin_name

# A line that begins a statement at the top level, as far as can be told without parsing.
_OPENING = re.compile(r"(?!(else|elif|except|finally)\b)[^\s#)\]}]")
_AUTOMAGIC = re.compile(r"\s*(pip|conda|cd|ls|pwd|mkdir)( +[^\s=(].*)?\s*")


def cells_of(path: Path) -> list[str]:
    """Return the code cells of a notebook, or a script as one cell."""
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix != ".ipynb":
        return [text]
    import nbformat  # A student's kernel, which runs this file for grader.mark(), may lack it.

    return [c.source for c in nbformat.reads(text, as_version=4).cells if c.cell_type == "code"]


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Discard what a student's code prints, give it no input, and undo a change of folder."""
    with (
        open(os.devnull, "w", encoding="utf-8") as nowhere,
        contextlib.redirect_stdout(nowhere),
        contextlib.redirect_stderr(nowhere),
        contextlib.chdir(Path.cwd()),
        mock.patch("sys.stdin", io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        yield


@contextlib.contextmanager
def apart() -> Iterator[None]:
    """Work in an empty folder and fetch nothing, so that every submission meets the same data."""
    settings = {"DPUTIL_OFFLINE": "1", "PIP_NO_INDEX": "1", "MPLBACKEND": "agg"}
    if os.environ.get("DPUTIL_DATA"):
        settings["DPUTIL_DATA"] = str(Path(os.environ["DPUTIL_DATA"]).expanduser().resolve())
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        mock.patch.dict(os.environ, settings),
        mock.patch("dputil.notebook._pip_install"),
        mock.patch("sys.path", [folder, *sys.path]),  # as in a notebook
        contextlib.chdir(folder),
    ):
        yield


def _import(
    name: str, scope: Any = None, local: Any = None, members: Any = (), level: int = 0
) -> Any:
    if f"{name}.".startswith("google.colab.") or (name == "google" and "colab" in (members or ())):
        return mock.MagicMock()
    return builtins.__import__(name, scope, local, members, level)


def _one_by_one(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements, with ``import a, b`` as two."""
    for statement in statements:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                yield type(statement)(**vars(statement) | {"names": [alias]})
        else:
            yield statement


class Replay:
    """A submission after it has run. ``functions`` names each question's function."""

    def __init__(
        self, cells: list[str], functions: dict[str, str], clock: Clock | None = None
    ) -> None:
        self.errors: list[str] = []
        self._clock = clock or Clock()
        self._functions = functions
        self._checked: dict[str, Names] = {}
        self._defined: dict[str, Names] = {}
        self._grader = mock.MagicMock(check=self._check)
        shell = mock.MagicMock(run_line_magic=self._line_magic, run_cell_magic=self._cell_magic)
        stand_ins = {
            "__import__": _import,
            "__too_long__": TooLong,
            "get_ipython": lambda: shell,
            "display": lambda *values, **options: None,
        }
        self.names: Names = {
            "__name__": "__main__",
            "__builtins__": vars(builtins) | stand_ins,
            "grader": self._grader,
            "passes": lambda *questions: False,
        }
        with quietly():
            for self._number, cell in enumerate(cells, 1):  # noqa: B020
                if not _AUTOMAGIC.fullmatch(cell):
                    self._run(cell)
                own = (q for q, name in functions.items() if f"def {name}(" in cell)
                self._clock.note(functions, next(own, None), f"in code cell {self._number}")

    def versions(self, question: str) -> list[Names]:
        """Return the variables as they were when the answer was last checked, and last defined.

        An answer that was never checked is taken at the notebook's end. A later cell may have used
        one of their names for something else.
        """
        name = self._functions[question]
        checked, defined = self._checked.get(question), self._defined.get(name, {})
        if checked is None:
            return [self.names | {name: defined.get(name)}, defined]
        return [checked] if checked.get(name) is defined.get(name) else [checked, defined]

    def _check(self, question: str, *others: Any, **options: Any) -> None:
        self._checked[question] = dict(self.names)

    def _line_magic(self, name: str, line: str) -> None:
        if name == "time":
            self._run(line)

    def _cell_magic(self, name: str, line: str, body: str) -> None:
        if name in ("time", "capture", "prun"):
            self._run(body)
        elif name == "writefile" and not line.startswith("-"):
            Path(line.strip()).write_text(body, encoding="utf-8")

    def _note(self, error: BaseException, line: str) -> None:
        # The exception's text could hold anything that the code has read, the checks included.
        self.errors.append(
            f"{builtin_name(error)} in code cell {self._number}: {line.strip()[:80]}"
        )

    def _parse(self, lines: list[str]) -> list[ast.stmt]:
        """Return a cell's statements, without those that aren't Python."""
        lines = list(lines)
        while any(map(str.strip, lines)):
            try:
                return ast.parse("\n".join(lines)).body
            except (SyntaxError, ValueError) as error:
                used = [number for number, line in enumerate(lines) if line.strip()]
                at = max(
                    (n for n in used if n < (getattr(error, "lineno", 0) or 0)), default=used[0]
                )
                self._note(error, lines[at])
            starts = [number for number in used if _OPENING.match(lines[number])]
            first = max((number for number in starts if number <= at), default=0)
            end = min((number for number in starts if number > at), default=len(lines))
            lines[first:end] = [""] * (end - first)
        return []

    def _run(self, cell: str) -> None:
        with contextlib.suppress(SyntaxError, RuntimeError):  # parsing reports it, below
            cell = TransformerManager().transform_cell(cell)
        file, lines = f"{CELL} {self._number}>", cell.split("\n")
        linecache.cache[file] = (len(cell), None, [f"{line}\n" for line in lines], file)
        # Under %%time, each statement of the body is a step, and the whole is not.
        whole = cell.startswith("get_ipython().run_cell_magic")
        for statement in _one_by_one(self._parse(lines)):
            try:
                module = ast.Module([let_through(statement)], [])
                program = compile(module, file, "exec", dont_inherit=True)
                with contextlib.nullcontext() if whole else self._clock.step():
                    exec(program, self.names)
            except (Exception, SystemExit) as error:
                self._note(error, lines[statement.lineno - 1])
            self.names["grader"] = self._grader
            # Magics call this name. IPython's own, which a notebook may import, finds no shell.
            self.names.pop("get_ipython", None)
            for name in self._functions.values():
                function = self.names.get(name)
                if callable(function) and function is not self._defined.get(name, {}).get(name):
                    self._defined[name] = dict(self.names)
