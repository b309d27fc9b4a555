"""When an import file may be written, and which marks it may replace.

A roster shows the marks as they were when it was downloaded. Canvas imports over whatever came
since. Moodle skips a worksheet's row in silence if the student's grade record is newer than the
row's date, as it is after our own upload, or once a submission has been opened in the grader
(mod/assign/feedback/offline/locallib.php). A later date would land the mark, but might replace a
colleague's: even the submission's own, which Moodle writes in the teacher's time zone and reads
in the server's. So dates are only copied, an import file needs a fresh roster, and the next roster
shows what arrived.
"""

from __future__ import annotations

import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tools.assignments import store
from tools.assignments.roster import CANVAS, GRADEBOOK, WORKSHEET, Roster, Student, write_import

FRESH_MINUTES = 15

_DOWNLOAD = {
    CANVAS: "Canvas's gradebook (Grades > Export)",
    WORKSHEET: "the grading worksheet (the assignment's Submissions > Actions)",
    GRADEBOOK: "Moodle's gradebook (Grades > Export)",
}


@dataclass
class _Mark:
    """What the last roster held for a student, and what has been offered in its place since."""

    seen: float | None
    origin: str = "older"  # or "ours", or "newer"
    final: list[float] = field(default_factory=list)
    partial: list[float] = field(default_factory=list)

    def after(self, seen: float | None) -> _Mark:
        if seen == self.seen:
            return self
        # A colleague may well give what the code alone earned, so a partial total proves nothing.
        origin = "ours" if seen in self.final else "older" if seen in self.partial else "newer"
        return _Mark(seen, origin)


class Upload:
    """One import file, and the history of those before it. ``basis`` changes when any mark does."""

    def __init__(self, roster: Roster, folder: Path, basis: str) -> None:
        self.roster, self.folder, self.basis = roster, folder, basis
        self.marks: dict[str, float] = {}  # by ID
        self._final: set[str] = set()  # the IDs of those that lack no written mark
        path = folder / store.UPLOADS
        self._columns = store.load(path)["columns"] if path.exists() else {}
        self._name = f"{roster.system}: {roster.column}"
        self._last = self._columns.get(self._name, {"saved": 0, "basis": "", "students": {}})
        self._known = {id_: _Mark(**mark) for id_, mark in self._last["students"].items()}
        for student in roster.students.values():
            known = self._known.get(student.id, _Mark(student.points))
            self._known[student.id] = known.after(student.points)

    def held(self, student: Student, mark: float, final: bool, overwrite: bool) -> str:
        """Return why the roster's mark must stay as it is, if it must."""
        if student.locked:
            return "it can't be changed by an import"
        if not student.has_mark:
            return ""
        if student.points is None:
            return "it is not a number"
        origin = self._known[student.id].origin
        if origin == "newer":
            return "it was given after the grading began, so change it by hand if you must"
        if not final:
            return "the new total lacks written marks"
        if origin == "ours":
            return ""
        if mark == 0:
            return "a zero never replaces another's mark"
        return "" if overwrite else "add --replace-marks to change it"

    def missed(self, student: Student, mark: float) -> bool:
        """Say whether this final mark was in an import file before the roster was downloaded."""
        return self.roster.saved > self._last["saved"] and mark in self._known[student.id].final

    def add(self, student: Student, mark: float, final: bool) -> None:
        self.marks[student.id] = mark
        if final:
            self._final.add(student.id)

    def write(self) -> str:
        """Write the import file and return nothing, or remove it and return what to download."""
        saved, last = self.roster.saved, self._last
        if saved < last["saved"]:
            return self._stop("a later roster has been used already")
        if saved == last["saved"] and self.basis != last["basis"]:
            return self._stop("your marks have changed since this roster was first used")
        if self.marks and time.time() - saved > 60 * FRESH_MINUTES:
            self._remember()  # Even an old roster shows which marks were there before the grading.
            return self._stop(f"the roster was saved over {FRESH_MINUTES} minutes ago")
        for id_, mark in self.marks.items():
            known = self._known[id_]
            if mark not in (offered := known.final if id_ in self._final else known.partial):
                offered.append(mark)
        self._remember()
        write_import(self.roster, self.marks, self.folder / store.IMPORT)
        return ""

    def _remember(self) -> None:
        students = {id_: asdict(mark) for id_, mark in self._known.items()}
        now = {"saved": self.roster.saved, "basis": self.basis, "students": students}
        store.save(self.folder / store.UPLOADS, {"columns": self._columns | {self._name: now}})

    def _stop(self, reason: str) -> str:
        (self.folder / store.IMPORT).unlink(missing_ok=True)
        return (
            f"NO IMPORT FILE: {reason}, so an upload could lose marks or replace a colleague's. "
            f"When your marks are ready, download {_DOWNLOAD[self.roster.system]} again, and "
            "merge with it."
        )

    def advice(self) -> list[str]:
        """Return what to do with an import file of final marks."""
        download = _DOWNLOAD[self.roster.system]
        lines = [f"Upload it now. To see that all arrived, download {download} and merge with it."]
        if self.roster.system == WORKSHEET:
            lines.append(
                f"Moodle should report {len(self.marks)} updated. It skips, without a word, anyone "
                "whose submission is opened or marked before you upload."
            )
            if any(self.roster.students[id_].cells[-1] != "-" for id_ in self.marks):
                lines.append(
                    "Your Moodle profile must have had Server timezone when you downloaded. In "
                    "another zone, Moodle skips marks or fails to guard a colleague's."
                )
        return lines
