"""Find the messages of ``dputil`` that have a place in its catalog of translations."""

from __future__ import annotations

from pathlib import Path

from babel.messages.extract import extract_from_file

import dputil
from dputil.toys import page

_MARKS = {"say": None, "phrase": None}
# The parts of the library that speak to a lesson's reader.
_SOURCES = ("survey/toy.py", "labs/*.py", "labs/lessons/*.py", "notebook.py", "datasets/*.py")


def messages() -> list[str]:
    """Return every English message once, in order: the figures' first, and then the code's."""
    found = [
        message
        for name in page.NAMES
        for entry in page.words(name).values()
        for message in ([entry] if isinstance(entry, str) else entry)
    ]
    for pattern in _SOURCES:
        for path in sorted(Path(dputil.__file__).parent.glob(pattern)):
            found += [message for _, message, *_ in extract_from_file("python", path, _MARKS)]
    return list(dict.fromkeys(found))
