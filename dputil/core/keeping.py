"""Keeping a release in its ledger, where it is written in the same step as its charge.

A crash then leaves both or neither. What was paid for is never lost, and is never drawn twice.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from dputil.core.checks import shown
from dputil.core.codec import Reader, Writer
from dputil.core.ledger_file import Contents, Entry

Note = dict[str, Any]


@dataclass(frozen=True)
class Shelf:
    """The notes of one format, each of which holds a whole release."""

    kind: str
    version: int

    def keep(self, contents: Contents, entry: Entry, result: Any, **details: Any) -> Note:
        """Note a result under its entry. Call this in the ``editing`` block that pays for it."""
        note = {"format": self.kind, "version": self.version, **details}
        note["release"] = Writer()(result)
        self.open(note)  # What could not be opened again must cost nothing.
        contents.notes.append((entry.identifier, note))
        return note

    def open(self, note: Note) -> Any:
        """Return the result that a note holds."""
        if (note["format"], note["version"]) != (self.kind, self.version):
            raise ValueError(f"this dputil reads a {self.kind} up to version {self.version}")
        return Reader()(note["release"])

    def kept(self, contents: Contents) -> list[tuple[Entry, Note]]:
        """Return this format's notes with their entries, oldest first."""
        return [
            (entry, note)
            for entry in contents.entries
            for note in contents.notes_of(entry.identifier)
            if isinstance(note, dict) and note.get("format") == self.kind
        ]


def check_name(name: str) -> str:
    """Return a release's name, without stray spaces."""
    if not (isinstance(name, str) and 0 < len(name.strip()) <= 60):
        raise ValueError(f"name must be text of 1 to 60 characters, not {shown(name)}")
    return " ".join(name.split())
