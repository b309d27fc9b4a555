"""The file in which a result is archived: JSON, with a version and a checksum, and no code."""

from __future__ import annotations

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from dputil.core.codec import Reader, Writer
from dputil.core.storage import write_new

KIND, VERSION = "dputil result", 1


class Saveable:
    """A result that can be archived."""

    __slots__ = ()

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write this result and its guarantee to a new JSON file, which ``dputil.load`` opens.

        The file holds only what was released, so it may be published with it. An existing file is
        an error, since it may hold a result that has been paid for.
        """
        return save(self, path)


def save(result: Any, path: str | os.PathLike[str]) -> Path:
    """Write a result, or a list or dict of them, to a new file."""
    return write_new(path, as_bytes(result))


def as_bytes(result: Any, notice: str = "") -> bytes:
    """Return what a result's file holds, with any ``notice`` for a person who opens it."""
    stored: dict[str, Any] = {"format": KIND, "version": VERSION}
    if notice:
        stored["notice"] = notice
    if guarantee := getattr(result, "guarantee", None):
        stored["in words"] = str(guarantee)  # for a person who opens the file
    stored["result"] = Writer()(result)
    stored["sha256"] = _checksum(stored)
    lines = [f"{json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in stored.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def restore(stored: dict[str, Any], path: Path) -> Any:
    """Return the result that a file holds, given its JSON."""
    if stored.get("version") != VERSION:
        raise ValueError(
            f"{path} is in version {stored.get('version')!r} of the saved format, which needs a "
            f"newer dputil. This one reads version {VERSION}."
        )
    if stored.get("sha256") != _checksum(stored):
        raise ValueError(f"{path} is damaged, or was edited: its checksum does not match.")
    try:
        return Reader()(stored["result"])
    except Exception as error:  # A part that is wrong can fail in any way.
        raise ValueError(f"{path} is damaged, or needs a newer dputil ({error!r}).") from error


def _checksum(stored: dict[str, Any]) -> str:
    """Return a digest of the content, whatever its layout. It catches accidents, not forgery."""
    content = {key: value for key, value in stored.items() if key != "sha256"}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
