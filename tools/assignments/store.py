"""The folder beside grades.csv, which holds what a run has done. No file is ever half written."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import filelock

VERSION = 1  # of results.json, uploads.json and the files in runs/
RESULTS, UPLOADS = "results.json", "uploads.json"
TOTALS, IMPORT, REVIEW = "totals.csv", "import.csv", "review.txt"
RUNS = "runs"


def replace(path: Path, content: str | bytes, encoding: str = "utf-8") -> None:
    """Write a file whole, or else leave the old one."""
    if isinstance(content, str):
        content = content.encode(encoding, errors="backslashreplace")
    path = path.resolve()
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, content: dict[str, Any]) -> None:
    replace(path, json.dumps({"version": VERSION, **content}, indent=1))


def load(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
        version = content.pop("version")
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{path} is damaged. Delete it, and run grade again") from None
    if version != VERSION:
        raise ValueError(f"{path} has format {version}, and this grader reads format {VERSION}")
    return content


def make_folder(folder: Path, option: str) -> None:
    """Create a folder to write in, or say why there can't be one."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"can't make the folder {folder} for {option}: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise ValueError(f"you may not write in {folder}: choose another {option}")


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(f"another run is using {folder}: wait for it to end") from None
    with held:
        yield
