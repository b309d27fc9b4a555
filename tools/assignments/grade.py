"""Grade a folder of submissions. This runs the students' code, with the rights of its user."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import threading
import zipfile
import zlib
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.address import ROOT
from tools.assignments import build, limits, marksheet, store, supervise, written
from tools.assignments.report import NO_MARKS, Row
from tools.assignments.source import KERNEL, Assignment

TIMEOUT = 600  # for a notebook. A longer one gives each of its steps longer too.
SIZE_LIMIT_MB = 50
ZIP_LIMIT_MB, ZIP_LIMIT_FILES = 2000, 20_000
_LIBRARIES = ("otter-grader", "numpy", "pandas", "scipy", "scikit-learn", "diffprivlib")


@contextlib.contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield a folder as it is, or a zip file's contents in a temporary one."""
    if not (path.is_file() and path.suffix.lower() == ".zip"):
        yield path
        return
    with TemporaryDirectory() as name:
        try:
            with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                size = sum(member.file_size for member in members)
                if size > ZIP_LIMIT_MB * 1e6 or len(members) > ZIP_LIMIT_FILES:
                    raise ValueError(f"it holds over {ZIP_LIMIT_MB} MB or {ZIP_LIMIT_FILES} files")
                # extract() keeps every file inside the folder, whatever its name.
                places = {archive.extract(member, name) for member in members}
                if not members:
                    raise ValueError("it holds no files")
                if len(places) < len(members):
                    raise ValueError("two of its files have one name")
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            RuntimeError,
            ValueError,
            OSError,
        ) as error:
            raise ValueError(
                f"{path} can't be unpacked ({error}). Download it again, or unzip it yourself"
            ) from None
        yield Path(name)


def submissions(folder: Path) -> list[Path]:
    """Return the files in a folder and its subfolders, but not what editors and unzipping leave."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder or a .zip file")
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if not path.is_dir()
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise ValueError(f"{folder} holds no files")
    return files


def fingerprint(assignment: Assignment, data: list[str]) -> str:
    """Digest all that a mark depends on, apart from the submission."""
    code = [*Path(__file__).parent.glob("*.py"), *(ROOT / "dputil").rglob("*.py")]
    digest = hashlib.sha256(json.dumps([data, list(map(version, _LIBRARIES))]).encode())
    for path in [assignment.script, *sorted(code)]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _read(path: Path) -> tuple[list[NotebookNode], str | None, str]:
    """Return a submission's cells, its assignment's name, and a digest of the file."""
    if not path.is_file():
        raise ValueError("it is not an ordinary file")
    if path.stat().st_size > SIZE_LIMIT_MB * 1e6:
        raise ValueError(f"it is larger than {SIZE_LIMIT_MB} MB")
    try:
        content = path.read_bytes()
        given = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        for cell in given.cells:
            if not (isinstance(cell.cell_type, str) and isinstance(cell.source, str)):
                raise TypeError
        name = given.metadata.get("otter", {}).get("assignment_name")
    except Exception as error:  # nbformat raises many kinds, depending on where the JSON is off
        raise ValueError(f"it can't be read as a notebook ({type(error).__name__})") from None
    return given.cells, name, hashlib.sha256(content).hexdigest()


def _whereabouts(cells: list[NotebookNode], place: Path) -> str:
    """Name the cell that a run was last seen in, by its number and its first line."""
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    try:
        number = int(place.read_text())
        first = code[number - 1].strip().splitlines()[0]
    except (OSError, ValueError, IndexError):
        return ""
    return f", in code cell {number}, which begins: {first[:80]}"


def _run(cells: list[NotebookNode], bundle: Path, timeout: float, stop: threading.Event) -> dict:
    """Run a notebook in a temporary folder, on this Python, with the data that is already here."""
    new = {"code": new_code_cell, "markdown": new_markdown_cell}
    cells = [new[cell.cell_type](cell.source) for cell in cells if cell.cell_type in new]
    with TemporaryDirectory(ignore_cleanup_errors=True) as name:
        submission, outcome, log = (Path(name, file) for file in ("work.ipynb", "outcome", "log"))
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), submission)
        command = [sys.executable, "-m", "tools.assignments.run_one"]
        seconds = limits.SECONDS * max(1, timeout / TIMEOUT)
        command += map(str, (submission, bundle, outcome, seconds))
        settings = {"PYTHONUTF8": "1", "TMPDIR": name}
        if os.environ.get("DPUTIL_DATA"):
            settings["DPUTIL_DATA"] = str(Path(os.environ["DPUTIL_DATA"]).expanduser().resolve())
        with log.open("wb") as stderr:
            options = {"stdout": subprocess.DEVNULL, "stderr": stderr}
            try:
                supervise.run(
                    command, timeout, stop, cwd=ROOT, env=os.environ | settings, **options
                )
            except TimeoutError as error:
                where = _whereabouts(cells, outcome.with_suffix(".cell"))
                raise TimeoutError(f"{error}{where}") from None
        if outcome.exists():
            return json.loads(outcome.read_text())
        last_lines = log.read_text(errors="replace").strip().splitlines()[-1:]
        return {"crash": " ".join([NO_MARKS, *last_lines])}


def _result(
    cells: list[NotebookNode], bundle: Path, timeout: float, stop: threading.Event
) -> dict[str, Any]:
    """Return the fields of a row that come from running the notebook."""
    try:
        outcome = _run(cells, bundle, timeout, stop)
    except TimeoutError as error:
        return {"status": "timed out", "note": str(error)}
    except (MemoryError, OSError, ValueError) as error:
        return {"status": "crashed", "note": f"the run failed: {error}"}
    if "crash" in outcome:
        return {"status": "crashed", "note": outcome["crash"]}
    errors, stopped = outcome["errors"], outcome.get("stopped", [])
    notes = [f"cells that raised an error: {len(errors)}; the first: {errors[0]}"] if errors else []
    return {
        "status": "graded with errors" if errors or stopped else "graded",
        "note": "; ".join(stopped + notes),
        "flags": stopped,
    } | {key: outcome[key] for key in ("marks", "feedback")}


def _kept(path: Path, grader: str, timeout: float) -> dict[str, Any] | None:
    """Return an earlier result, if it still holds. A crash may have been the machine's fault."""
    try:
        saved = store.load(path)
        status = saved["result"]["status"]
        if saved["grader"] != grader or status == "crashed":
            return None
        cut_short = status == "timed out" or saved["result"].get("flags")
        return None if cut_short and timeout > saved["timeout"] else saved["result"]
    except (OSError, ValueError, KeyError):
        return None


def _flags(
    finder: written.Finder, seed: str | None, answers: dict[str, written.Answer]
) -> list[str]:
    flags = [f"{name} was not found" for name, answer in answers.items() if answer.text is None]
    if finder.seed is not None and seed in (None, finder.seed):
        flags.append("MY_SEED is missing" if seed is None else "MY_SEED is unchanged")
    return flags


def grade(
    assignment: Assignment,
    folder: Path,
    files: list[Path],
    timeout: float,
    jobs: int,
    *,
    runs: Path | None = None,
    grader: str = "",
) -> Generator[Row]:
    """Yield a row for each file, in order, whatever becomes of the others. Closing ends all runs.

    Each result is saved in ``runs`` as it arrives, and used again while the file and the
    ``grader`` fingerprint are the same.
    """
    finder = written.Finder(assignment)
    stop = threading.Event()

    def grade_one(path: Path) -> Row:
        file = path.relative_to(folder).as_posix()
        try:
            cells, name, digest = _read(path)
        except ValueError as error:
            return Row(file, "not a notebook", str(error))
        if name not in (None, assignment.name):
            return Row(file, "wrong assignment", f"it is a copy of {name}")
        saved = (runs or bundle.parent) / f"{digest}.json"
        result = kept = _kept(saved, grader, timeout)
        if result is None:
            result = _result(cells, bundle, timeout, stop)
            store.save(saved, {"grader": grader, "timeout": timeout, "result": result})
        row = Row(file, **result, digest=digest, kept=kept is not None)
        row.answers, row.seed = finder.answers(cells), written.seed(cells)
        texts = [answer.text for answer in row.answers.values()]
        row.key = marksheet.key_for(file, texts)
        row.flags = row.flags + _flags(finder, row.seed, row.answers)
        if row.marks is not None:
            row.written_blank = sum(not text for text in texts)
        return row

    with TemporaryDirectory() as name:
        bundle = Path(name, "autograder.zip")
        build.write_bundle(assignment, bundle)
        pool = ThreadPoolExecutor(jobs)
        try:
            yield from pool.map(grade_one, files)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
