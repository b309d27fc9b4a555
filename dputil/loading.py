"""Open whatever a ``save`` method of the library wrote. No file can make this run its code."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from dputil.core import saving


def load(path: str | os.PathLike[str]) -> Any:
    """Return a saved result, with its guarantee. It also opens reports, settings and surveys.

    Raises
    ------
    ValueError
        If the file is damaged, is of another kind, or needs a newer ``dputil``.

    Examples
    --------
    >>> import tempfile
    >>> import dputil
    >>> mean = dputil.stats.mean_interval([55, 70, 85] * 100, 0.5, (0, 100))
    >>> path = mean.save(tempfile.mkdtemp() + "/mean.json")
    >>> dputil.load(path) == mean, dputil.load(path).guarantee.epsilon
    (True, 0.5)
    """
    file = Path(path).expanduser()
    content = file.read_bytes()
    if content.startswith(b"PK"):  # Reports are too many for JSON, and are a zip of arrays.
        from dputil.local import Reports

        return Reports.load(file)
    if content.startswith(b"<!DOCTYPE html>"):
        from dputil.survey import Survey

        return Survey.load(file)
    if content.startswith(b"\x80"):
        raise ValueError(
            f"{file} is a pickle, which could run any code. If you trust it, convert it with: "
            f"python -m dputil upgrade {file.name} NEW.json"
        )
    try:
        stored = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file} is damaged, or is not a saved result ({error}).") from None
    kind = stored.get("format") if isinstance(stored, dict) else None
    if kind == "dputil protocol":
        import dputil.marginals  # noqa: F401  It holds CALM.
        from dputil.local.protocol import Protocol

        return Protocol.load(file)
    if kind != saving.KIND:
        what = f"a {kind}" if str(kind).startswith("dputil ") else "another kind of file"
        raise ValueError(f"{file} is {what}, and not a saved result.")
    return saving.restore(stored, file)
