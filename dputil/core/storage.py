"""Saving a file on which a guarantee depends: a crash must leave the old file or the new one."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from filelock import FileLock

DRAFT = ".draft"
_LOCK_SECONDS = 60


def lock(path: Path) -> FileLock:
    """Return the lock that keeps other processes from a file while it is read or replaced."""
    return FileLock(f"{path}.lock", timeout=_LOCK_SECONDS)


def replace_json(path: Path, content: Any, *, secret: bool = False) -> None:
    """Replace a JSON file, as :func:`replace_bytes` does."""
    text = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
    replace_bytes(path, text.encode(), secret=secret)


def replace_bytes(path: Path, content: bytes, *, secret: bool = False) -> None:
    """Replace the file whole. The caller holds its lock. Only its owner can read a secret one."""
    draft = Path(f"{path}{DRAFT}")
    draft.unlink(missing_ok=True)
    try:
        draft.touch(mode=0o600 if secret else 0o666)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:  # A ledger's draft may hold noisy results that were never paid for.
        draft.unlink(missing_ok=True)
    if os.name == "posix":  # Otherwise a power cut could bring the old file back.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_new(path: str | os.PathLike[str], content: bytes) -> Path:
    """Write a file that must not exist yet. If that fails, no part of it is left."""
    target = Path(path).expanduser()
    with target.open("xb") as file:
        try:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        except OSError:
            target.unlink()
            raise
    return target
