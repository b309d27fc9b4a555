"""What only the otter bundle runs: its set-up, its test cases, and its plugin for Gradescope."""

from __future__ import annotations

import contextlib
import functools
import json
import os
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from otter.plugins import AbstractOtterPlugin
from otter.run.run_autograder.utils import OtterRuntimeError

from . import checks, diagnoses
from .limits import Clock
from .marking import Marks, mark_all
from .replay import apart, cells_of

HERE = Path(__file__).resolve().parent
_FETCHED = HERE / "fetched.json"  # what the set-up got, and where it is
_NOTES = "notes.txt"


def _read(name: str) -> Any:
    return json.loads((HERE / name).read_text(encoding="utf-8"))


@contextlib.contextmanager
def _library() -> Iterator[None]:
    """Make the bundle's own dputil importable, which takes no installer and no network."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if name := _read("settings.json")["wheel"]:
            with zipfile.ZipFile(HERE.parent / name) as wheel:
                wheel.extractall(folder)
            sys.path.insert(0, folder)
        yield


def _sources() -> dict[str, str]:
    return {name: checks.data(name).attrs["source"] for name in _read("settings.json")["data"]}


def _describe(sources: dict[str, str]) -> str:
    return ", ".join(f"{name} ({source})" for name, source in sources.items()) or "none"


def set_up() -> None:
    """Fetch the packages and the data, while the grader's image is built."""
    with _library():
        from dputil.datasets.loaders import data_folder
        from dputil.notebook import prepare

        prepare(_read("settings.json")["packages"])
        fetched = {"folder": str(data_folder().resolve()), "sources": _sources()}
        _FETCHED.write_text(json.dumps(fetched), encoding="utf-8")
        print(f"Data for every submission: {_describe(_sources())}")


@functools.cache
def _marks() -> dict[str, Marks]:
    """Mark the submission that otter has put beside this package."""
    scripts = [path for path in HERE.parent.glob("*.py") if path.name != "__init__.py"]
    handed_in = min([*HERE.parent.glob("*.ipynb")] or scripts, key=lambda f: f.stat().st_mtime)
    clock = Clock(_read("settings.json")["seconds"])
    with _library(), apart():
        _sources()  # The checks get their data before the submission can change anything.
        marks, _ = mark_all(_read("questions.json"), cells_of(handed_in), clock)
    (HERE / _NOTES).write_text("\n".join(map(diagnoses.sentence, clock.notes)), encoding="utf-8")
    return marks


def report(name: str, part: str | None = None) -> None:
    """Fail one of otter's test cases: a part of a question, or else its public checks."""
    marks = _marks()[name]
    failure = marks.public if part is None else marks.parts[part]
    if failure:
        raise AssertionError(failure.message())


class Plugin(AbstractOtterPlugin):
    """Keeps otter from running the notebook itself, which it does with no limit of time."""

    def before_grading(self, config: Any) -> None:
        fetched = _read(_FETCHED.name) if _FETCHED.exists() else None
        if fetched:
            os.environ["DPUTIL_DATA"] = fetched["folder"]
        with _library(), apart():
            self._data = _describe(_sources())
        if fetched and self._data != (before := _describe(fetched["sources"])):
            raise OtterRuntimeError(
                f"Nothing was marked, through no fault of the submission. The grader was set up "
                f"with the data {before}, and now finds {self._data}. Ask your instructor to "
                "upload the autograder again."
            )

    def before_execution(self, submission: NotebookNode) -> NotebookNode:
        return new_notebook()

    def after_grading(self, results: Any) -> None:
        notes = Path(self.submission_path).with_name(HERE.name) / _NOTES
        stops = notes.read_text(encoding="utf-8") if notes.exists() else ""
        results.set_output(f"Data: {self._data}.\n{stops}".strip())


if __name__ == "__main__":
    set_up()
