"""Whose file is this? Answer from the name that the system gave it, and never by a guess.

Canvas (lib/content_zipper.rb in instructure/canvas-lms) names a file
``silvaana_LATE_1042_77310_work.ipynb``: name, lateness, the student's ID, the file's ID, its name.

Moodle (mod/assign/classes/downloader.php in moodle/moodle, or mod/assign/locallib.php in older
versions) names a folder, or starts a file's name with, ``Ana Silva_1042_assignsubmission_file``.
The number is the worksheet's "Participant 1042", or for group work the group's ID. The gradebook's
export lacks it, so there the name must do.
"""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from tools.assignments.roster import CANVAS, GRADEBOOK, Roster, Student

_CANVAS = re.compile(r"(?=(_LATE|_late)?_(\d+)_(?:\d+_|text\.html$|link\.html$))")
_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_")


@dataclass
class Match:
    student: Student | None = None
    late: str = ""
    why_not: str = ""
    maybe: tuple[Student, ...] = ()  # whose it could be, if it has no student


def _words(text: str) -> list[str]:
    """Split a name as a file's name would: apostrophes vanish, and accents are one character."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.findall(r"[^\W_]+", re.sub(r"['’`]", "", text))


def _squeezed(text: str) -> str:
    return "".join(_words(text))


def _agrees(student: Student, name: str) -> bool:
    """Say whether a name could be the student's. Excel and unzipping garble all but ASCII."""
    parts = re.findall(r"[a-z]{3,}", unicodedata.normalize("NFKC", student.name).casefold())
    return not parts or any(part in _squeezed(name) for part in parts)


def _by_id(roster: Roster, number: str, name: str, late: str = "") -> Match:
    student = roster.students.get(number)
    if student is None:
        return Match(why_not=f"the roster has no ID {number}")
    if not _agrees(student, name):
        why_not = f"its ID is that of {student}, but its name is another's"
        return Match(why_not=why_not, maybe=(student,))
    return Match(student, late)


def _canvas(roster: Roster, file: str) -> Match | None:
    for part in file.split("/"):
        if re.match(r"(LATE_)?anon_", part):
            why_not = "it is anonymous. Turn off anonymous grading, and download again"
            return Match(why_not=why_not, maybe=tuple(roster.students.values()))
        if found := list(_CANVAS.finditer(part)):
            # The first numbers are the ID, unless the student's own name ends in a number.
            for each in found:
                student = roster.students.get(each[2])
                if student and _squeezed(student.name) == _squeezed(part[: each.start()]):
                    break
            else:
                each = found[0]
            return _by_id(roster, each[2], part[: each.start()], "late" if each[1] else "")
    return None


def _moodle_name(file: str) -> re.Match[str] | None:
    return next(filter(None, map(_MOODLE.match, file.split("/"))), None)


def _worksheet(roster: Roster, file: str) -> Match | None:
    if not (found := _moodle_name(file)):
        return None
    name, number = found.groups()
    student = roster.students.get(number)
    if roster.groups and not (
        student and student.name and _squeezed(student.name) in _squeezed(name)
    ):
        return Match(why_not="it is a group's, and its number is not a student's")
    late = re.search(r"(?i)(?:^| - )([^-]* late)(?= -|$)", student.status) if student else None
    return _by_id(roster, number, name, late[1].strip() if late else "")


def _gradebook(roster: Roster, file: str, numbers: dict[str, set[str]]) -> Match | None:
    if not (found := _moodle_name(file)):
        return None
    name = _squeezed(found[1])
    fits = [
        student
        for student in roster.students.values()
        if name in (_squeezed(student.name), _squeezed(student.cells[1] + student.cells[0]))
    ]
    if not fits:
        return Match(why_not="the roster has nobody of this name")
    if len(fits) > 1 or len(numbers[name]) > 1:
        return Match(
            why_not="two students have this name. Download the assignment's grading worksheet, "
            "which tells them apart, and give it as --roster"
        )
    return Match(fits[0])


def _named_in(roster: Roster, file: str) -> tuple[Student, ...]:
    """Return the students whose name is in a file's, in any order or run together."""
    words = set(_words(file))
    named = (student for student in roster.students.values() if _words(student.name))
    return tuple(s for s in named if set(_words(s.name)) <= words or _squeezed(s.name) in words)


def _unnamed(roster: Roster, file: str) -> Match:
    fits = _named_in(roster, file)
    name, number = (fits[0].name, fits[0].id) if len(fits) == 1 else ("NAME", "ID")
    if roster.system == CANVAS:
        form = f"{_squeezed(name) if len(fits) == 1 else name}_{number}_0_work.ipynb"
    else:
        number = "0" if roster.system == GRADEBOOK else number
        form = f"{name}_{number}_assignsubmission_file_work.ipynb"
    whose = f" It may be from {' or '.join(map(str, fits))}." if fits else ""
    system = "Canvas" if roster.system == CANVAS else "Moodle"
    return Match(why_not=f"{system} did not name it.{whose} To count it, name it {form}")


def match(roster: Roster, files: list[str]) -> dict[str, Match]:
    """Return, for each file, its student or the reason that it has none."""
    numbers: dict[str, set[str]] = defaultdict(set)
    for found in filter(None, map(_moodle_name, files)):
        if found[2] != "0":  # the number in a name that the instructor gave
            numbers[_squeezed(found[1])].add(found[2])

    def one(file: str) -> Match | None:
        if roster.system == GRADEBOOK:
            return _gradebook(roster, file, numbers)
        return (_canvas if roster.system == CANVAS else _worksheet)(roster, file)

    matches = {file: one(file) or _unnamed(roster, file) for file in files}
    for file, each in matches.items():
        if not each.student:
            each.maybe += _named_in(roster, file)
    return matches
