"""A ledger's file. Its entries and notes only grow, so an older copy can be recognized."""

from __future__ import annotations

import hashlib
import json
import math
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from dputil.core.guarantee import Guarantee
from dputil.core.rounding import format_loss
from dputil.core.storage import replace_json

_KIND, _VERSION = "dputil ledger", 2


class BudgetError(ValueError):
    """A ledger refused a release, or its file can't be trusted. Nothing was released."""


def new_identifier() -> str:
    """Return a name for one release, which no other will have. It says nothing of the records."""
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Entry:
    """One release, with its cost under the ledger's own neighbors."""

    when: str
    what: str
    epsilon: float
    delta: float
    seeded: bool | None
    public: str
    unit: str
    caps: str
    identifier: str

    def __post_init__(self) -> None:
        datetime.fromisoformat(self.when)
        if not (isinstance(self.what, str) and self.what.strip()):
            raise ValueError(f"what must say in words what is released, not {self.what!r}")
        if Guarantee(self.epsilon, self.delta).epsilon == math.inf:
            raise ValueError("an entry's epsilon must be finite")


class Mark(NamedTuple):
    """How far a ledger had got when it was last seen."""

    entries: int
    notes: int
    digest: str
    epsilon: float


@dataclass
class Contents:
    """All that a ledger holds. A note is released data, under the identifier of its entry."""

    budget: Guarantee
    rehearsal: bool
    entries: list[Entry] = field(default_factory=list)
    notes: list[tuple[str, Any]] = field(default_factory=list)

    def notes_of(self, identifier: str) -> list[Any]:
        """Return one entry's notes, oldest first."""
        return [note for owner, note in self.notes if owner == identifier]

    def mark(self, entries: int | None = None, notes: int | None = None) -> Mark:
        """Return the mark of the ledger as it is, or as it was with this many entries and notes."""
        listed, kept = self.entries[:entries], self.notes[:notes]
        digest = hashlib.sha256(json.dumps([list(map(vars, listed)), kept]).encode()).hexdigest()
        return Mark(len(listed), len(kept), digest, totals(listed)["epsilon"])


def totals(entries: list[Entry]) -> dict[str, Any]:
    """Return the ε and the δ of some entries together."""
    return {
        "epsilon": add_up(entry.epsilon for entry in entries),
        "delta": min(add_up(entry.delta for entry in entries), 1.0),
    }


def add_up(amounts: Iterable[float]) -> float:
    """Add numbers as they are written, so that 0.1 + 0.2 is 0.3."""
    return float(sum(Decimal(repr(amount)) for amount in amounts))


def read(path: Path, seen: Mark | None) -> Contents:
    """Open a ledger, which must hold all that it held when last seen. The caller has its lock."""
    last = _mark_of(path)
    try:
        contents = _parse(json.loads(path.read_bytes()))
        marked = Mark(**json.loads(last.read_bytes())) if last.exists() else None
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise BudgetError(
            f"the ledger {path} is damaged or can't be read ({error!r}). Restore it from a copy, "
            f"with {last.name}. A new ledger would forget what these students have already spent."
        ) from error
    for mark in filter(None, [seen, marked]):
        if contents.mark(mark.entries, mark.notes) != mark:
            raise BudgetError(
                f"{path} is an older copy, or another ledger: it has lost some releases. The "
                f"newest had spent ε = {format_loss(mark.epsilon)}. Put that one back. If it is "
                f"gone for good, delete {last.name}, open the ledger again, and enter what it "
                "lacks with record()."
            )
    return contents


def _parse(stored: dict[str, Any]) -> Contents:
    if stored["format"] != _KIND:
        raise ValueError("it is another kind of file")
    if stored["version"] == 1:  # It did not record whether identifiers were checked.
        added = {"unit": "row", "caps": ""}
        listed = [e | added | {"identifier": f"entry {i}"} for i, e in enumerate(stored["entries"])]
        stored = stored | {"rehearsal": False, "entries": listed, "notes": []}
    elif stored["version"] != _VERSION:
        raise ValueError(f"this dputil reads up to version {_VERSION}, not {stored['version']}")
    entries = [Entry(**entry) for entry in stored["entries"]]
    if stored["spent"] != totals(entries):
        raise ValueError("its entries do not add up to its total")
    budget = Guarantee(**stored["budget"], is_limit=True)
    notes = [(owner, note) for owner, note in stored["notes"]]
    return Contents(budget, stored["rehearsal"] is True, entries, notes)


def write(path: Path, contents: Contents) -> Mark:
    """Replace the file whole, and return its new mark. The caller has its lock."""
    budget, mark = contents.budget, contents.mark()
    stored = {
        "format": _KIND,
        "version": _VERSION,
        "rehearsal": contents.rehearsal,
        "budget": {"epsilon": budget.epsilon, "delta": budget.delta, "neighbors": budget.neighbors},
        "spent": totals(contents.entries),
        "entries": [vars(entry) for entry in contents.entries],
        "notes": contents.notes,
    }
    replace_json(path, stored)
    with suppress(OSError):  # The release is paid for, and an earlier mark still holds.
        replace_json(_mark_of(path), mark._asdict())
    return mark


def check_never_used(path: Path) -> None:
    """Refuse a new ledger where one that had been charged was moved or deleted."""
    last = _mark_of(path)
    if last.exists() and json.loads(last.read_bytes())["entries"]:
        raise BudgetError(
            f"{last} shows that a ledger of this name was used here, and a new one would forget "
            f"what it spent. Find that one. If it was for other students, choose another name."
        )


def _mark_of(path: Path) -> Path:
    return Path(f"{path}.last")
