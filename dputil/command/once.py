"""Draw and charge a release one time, however often the command runs.

A run is *the same* as an earlier one if its name, its plan's terms and its records all are. It then
gets the noisy results that the ledger keeps. A run that is only partly the same stops, since either
guess could do harm: last year's figures under this year's title, or a second draw that uses up the
budget. Whether it stops depends on the records, as with the intake, and only their holder sees it.

The noise is drawn in memory, and nothing of it leaves the program until the ledger holds both the
charge and the results (see :mod:`dputil.core.keeping`).
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from shlex import quote
from typing import Any

from dputil.command import folder
from dputil.command.plan import Plan
from dputil.command.recognition import Fingerprint, key_file
from dputil.command.records import Source, file_rows
from dputil.core.guarantee import Guarantee
from dputil.core.keeping import Note, Shelf
from dputil.core.ledger import BudgetError, Ledger, contents_of, editing, pay
from dputil.core.ledger_file import Contents, Entry
from dputil.core.progress import waiting

_SHELF = Shelf("dputil release", 1)
Kept = tuple[Entry, Note]


@dataclass(frozen=True)
class Run:
    """One run of ``release`` or ``rewrite``. The ledger knows the release by its ``name``."""

    plan: Plan
    ledger: Ledger
    name: str
    output: Path

    def release(self, source: Source, spend_again: bool = False) -> str | None:
        """Write the folder, and return the date of the release if it was made before."""
        kind, contents = self.plan.kind, contents_of(self.ledger)
        what = f"{kind.what} (release '{self.name}')"
        if not self._named(contents):  # Refuse what needs no records before any long work.
            folder.check_empty(self.output)
            if not self._alike(contents):
                trial = replace(contents, entries=[*contents.entries])
                pay(trial, what, Guarantee(kind.epsilon, kind.delta))
        with waiting("Reading the records"):
            records = source.open(self.plan)
            with file_rows(records):
                fingerprint = Fingerprint.take(self.plan, records, self.ledger)
        if earlier := self._same(contents, fingerprint, spend_again):
            return self._write_again(earlier)

        with waiting("Adding the noise"):
            result, guarantee = kind.draw(records)
            # What could not be published must cost nothing.
            files = folder.contents(self.plan, result, guarantee, contents.rehearsal)
        with _resumable("the release is not finished"), editing(self.ledger) as contents:
            # Another run may have finished meanwhile. Then this draw is thrown away unseen.
            if not (earlier := self._same(contents, fingerprint, spend_again)):
                entry = pay(contents, what, guarantee)
                details = {"name": self.name, "plan": self.plan.digest, "seal": fingerprint.seal()}
                _SHELF.keep(contents, entry, [result, guarantee], **details)
                self.output.mkdir(parents=True, exist_ok=True)
        if earlier:
            return self._write_again(earlier)
        self._write(files)
        return None

    def rewrite(self) -> str:
        """Write an earlier release's folder, and return its date. This reads no records."""
        contents = contents_of(self.ledger)
        if not (earlier := self._named(contents)):
            names = ", ".join(repr(note["name"]) for _, note in _SHELF.kept(contents))
            raise BudgetError(
                f"{self.ledger.path.name} has no release named {self.name!r}: it has "
                f"{names or 'none'}. Choose one with --name"
            )
        return self._write_again(earlier)

    def _named(self, contents: Contents) -> Kept | None:
        """Return the release of this name, which must have this plan."""
        for entry, note in _SHELF.kept(contents):
            if note["name"].casefold() == self.name.casefold():
                if note["plan"] != self.plan.digest:
                    raise BudgetError(
                        f"{_told((entry, note))} with another plan. Only its wording can change "
                        "now. A new release needs another --output or --name, and spends ε again"
                    )
                return entry, note
        return None

    def _alike(self, contents: Contents) -> list[Kept]:
        return [kept for kept in _SHELF.kept(contents) if kept[1]["plan"] == self.plan.digest]

    def _same(self, contents: Contents, ours: Fingerprint, spend_again: bool) -> Kept | None:
        """Return the release that this run repeats, or ``None`` if it is new. Stop if unsure."""
        named = self._named(contents)
        for kept in [named] if named else [] if spend_again else self._alike(contents):
            differences = ours.differences(kept[1]["seal"])
            if named and not differences:
                return named
            if "key" in differences:
                reason = (
                    f"{key_file(self.ledger).name} was lost or replaced since, so its records "
                    "can't be compared with these"
                )
            elif named:
                reason = "these records differ from the ones that it used"
            elif "figures" not in differences:
                reason = "these records give just the same exact figures"
            else:
                continue
            new = "choose another --output or --name" if named else "add --spend-again"
            raise BudgetError(
                f"{_told(kept)} with this plan, and {reason}. Nothing was spent. For that "
                f"release's figures, run dputil rewrite with --name {quote(kept[1]['name'])}. For "
                f"a new release, which spends ε again, {new}"
            )
        return None

    def _write_again(self, kept: Kept) -> str:
        result: Any
        result, guarantee = _SHELF.open(kept[1])
        with waiting("Writing the folder"):
            files = folder.contents(self.plan, result, guarantee, self.ledger.rehearsal)
        folder.check_ours(self.output, files)
        self._write(files)
        return kept[0].when[:10]

    def _write(self, files: dict[str, bytes]) -> None:
        with _resumable(f"the ledger holds the release, but {self.output} is not finished"):
            folder.write(self.output, files, self.plan, self.ledger)


@contextmanager
def _resumable(state: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Correct that, and run the same command again: it never spends twice"
        raise OSError(f"{state} ({error}). {advice}") from None


def _told(kept: Kept) -> str:
    return f"{kept[1]['name']!r} was released on {kept[0].when[:10]}"
