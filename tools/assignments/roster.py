"""Read a roster from Canvas or Moodle, and write the file that imports back.

The formats follow these files of instructure/canvas-lms:

- lib/gradebook_exporter.rb: the columns, the rows above the students, and the marks EX and N/A.
- lib/gradebook_importer.rb: it wants Student, ID and Section before the marks, and finds a student
  by ID. An empty cell is a change of mark, while a student with no row is left alone.

And these of moodle/moodle:

- mod/assign/gradingtable.php: the grading worksheet.
- mod/assign/feedback/offline/importgradeslib.php and locallib.php: its import wants Identifier,
  Grade and "Last modified (grade)". A column of comments would replace the comments.
- mod/assign/lang/en/assign.php: the worksheet's words.
- grade/export/txt/grade_export_txt.php and grade/export/lib.php: the gradebook's export.
- grade/import/csv/classes/load_data.php: its import, in which an empty cell means no mark.
  Given the export's "Last downloaded" column, it refuses to replace a mark that is newer.
- lib/csvlib.class.php: both imports skip a byte-order mark.

So an import file holds one column of marks, and only the students who get one.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dputil.core.spelling import tidy
from dputil.sheets import Table
from dputil.sheets.cells import BLANK, key
from tools.assignments import sheets, store
from tools.assignments.report import csv_text, no_formula, rounded
from tools.assignments.sheets import show

CANVAS, WORKSHEET, GRADEBOOK = "Canvas", "Moodle's grading worksheet", "Moodle's gradebook"
_SIGNATURES = {
    CANVAS: ["ID", "Section"],
    WORKSHEET: ["Identifier", "Grade"],
    GRADEBOOK: ["First name", "Email address"],
}
_MODIFIED, _EXPORTED = "Last modified (grade)", "Last downloaded from this course"


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    mark: str  # what the system holds already
    points: float | None  # that mark, if it is a number
    cells: tuple[str, ...]  # the start of this student's row in the import file
    status: str = ""
    locked: bool = False

    @property
    def has_mark(self) -> bool:
        return tidy(self.mark) not in BLANK

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else f"Participant {self.id}"


@dataclass
class Roster:
    system: str
    students: dict[str, Student]
    headings: list[str]  # of the students' cells
    column: str  # the heading of the marks
    out_of: float | None
    groups: bool = False
    saved: float = field(default=0, compare=False)  # when the file was, in seconds


class _Sheet:
    """A table whose cells are found by heading."""

    def __init__(self, table: Table) -> None:
        self.headings = [str(cell).strip() for cell in table.header.cells]
        self.keys = list(map(key, self.headings))
        self.rows = [
            (number, {k: _text(cell) for k, cell in reversed([*zip(self.keys, row, strict=False)])})
            for number, row in sheets.rows(table)
        ]
        graded = [k for k in self.keys if re.search(r"^(maximum )?grade$| \((\d+|real)\)$", k)]
        numbers = (row[k] for _, row in self.rows for k in graded)
        self._decimal = sheets.decimal_mark(numbers, table.sheet.separator)

    def points(self, number: int, cell: str) -> float | None:
        """Return the number in a cell of a row. The file's other numbers say what 1,000 means."""
        found = sheets.points(cell)
        if len(values := set(found.values())) < 2:
            return next(iter(values), None)
        if not self._decimal:
            low, high = sorted(values)
            raise ValueError(
                f"row {number} has {show(cell)}: type {low:g} or {high:g} in its place"
            )
        return found[self._decimal]

    def need(self, *headings: str) -> None:
        for heading in headings:
            if key(heading) not in self.keys:
                raise ValueError(f"it has no column {heading!r}. Export it again")


def _text(cell: str | float) -> str:
    text = " ".join(cell.split()) if isinstance(cell, str) else tidy(cell)
    # Canvas writes ="=name", and Moodle '=name, for what a spreadsheet would take for a formula.
    match = re.fullmatch(r"=\"(.*)\"|'([-=+@\d].*)", text)
    return (match[1] or match[2] or "") if match else text


def _date(number: int, cell: str, form: str) -> str:
    """Return a date by which Moodle guards newer marks. Respelled, it could be read as another."""
    if not re.fullmatch(form, cell):
        raise ValueError(
            f"row {number} has {show(cell)} for a date, which is not as Moodle writes it. Download "
            "the file again, and don't save it from a spreadsheet"
        )
    return cell


def _choose(columns: list[str], wanted: str | None, assignment: str) -> str:
    """Return the column that was asked for, or else the one that is named as the assignment is."""

    def title(column: str) -> str:
        return re.sub(r"^assignment: | \((\d+|real)\)$", "", key(column))

    def squeezed(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    if wanted:
        fits = [c for c in columns if key(wanted) in (key(c), title(c))]
        fits = fits or [c for c in columns if c.endswith(f"({wanted})")]
    else:
        fits = [c for c in columns if squeezed(title(c)) == squeezed(assignment)]
        if not fits and (ours := re.match(r"hw(\d+)", assignment)):
            numbered = re.compile(r"(?:hw|homework|assignment)[ #_-]*0*(\d+)(?![^\W_]|\.\d)")
            numbers = {c: match[1] for c in columns if (match := numbered.match(title(c)))}
            fits = [c for c, number in numbers.items() if number == ours[1]]
    if len(fits) != 1:
        listed = ", ".join(map(repr, fits or columns)) or "none: publish the assignment first"
        raise ValueError(f"say which column is {assignment}'s with --column. It has {listed}")
    return fits[0]


def _canvas(sheet: _Sheet, wanted: str | None, assignment: str) -> tuple[Roster, list[Student]]:
    apart = "lastname" in sheet.keys and "student" not in sheet.keys
    sheet.need("FirstName" if apart else "Student")
    columns = [tidy(heading) for heading in sheet.headings if re.search(r" \(\d+\)$", key(heading))]
    # A total's heading may end in a grading period called 2025.
    totals = re.compile(r"(current|final|override) (score|points|grade|status)( \(.*\))?$")
    column = _choose([c for c in columns if not totals.search(key(c))], wanted, assignment)
    headings = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    out_of, students = None, []
    for number, row in sheet.rows:
        name = row.get("student") or ", ".join(
            filter(None, (row.get("lastname"), row.get("firstname")))
        )
        if not row["id"] and key(name) == "points possible":
            out_of = sheet.points(number, row[key(column)])
        elif name or row["id"]:  # The row that says "Manual Posting" has neither.
            if not (match := re.fullmatch(r"0*(\d+)(?:[.,]0+)?", tidy(row["id"]))):
                raise ValueError(
                    f"row {number} has {show(row['id'])} for an ID, which should be a whole "
                    "number. Delete the row if it is not a student's, or export the file again"
                )
            cells = (name, match[1], *(row.get(key(heading), "") for heading in headings[2:]))
            mark = row[key(column)]
            points, locked = sheet.points(number, mark), key(mark) == "n/a"
            students.append(Student(match[1], name, mark, points, cells, locked=locked))
    if out_of is None:
        raise ValueError(f"it gives no Points Possible for {column!r}. Set them, and export again")
    return Roster(CANVAS, {}, headings, column, out_of), students


def _worksheet(sheet: _Sheet) -> tuple[Roster, list[Student]]:
    if "scale" in sheet.keys:
        raise ValueError("the assignment is graded on a scale. Set its grade's type to Point")
    sheet.need("Maximum Grade", _MODIFIED)
    students, maxima = [], set()
    for number, row in sheet.rows:
        if not (match := re.fullmatch(r"participant ?(\d+)", key(row["identifier"]))):
            raise ValueError(
                f"row {number} has {show(row['identifier'])} for an Identifier, which should be "
                "like 'Participant 12'. Delete the row if it is not a student's"
            )
        name = row.get("full name", "")
        date = _date(number, row[key(_MODIFIED)] or "-", r"-|(?i:.*[a-z]{3}.* \d{4}\b.*:\d\d.*)")
        cells = (f"Participant {match[1]}", name, date)
        locked = key(row.get("grade can be changed", "")) == "no"
        mark, status = row["grade"], row.get("status", "")
        points = sheet.points(number, mark)
        students.append(Student(match[1], name, mark, points, cells, status, locked))
        maxima.add(sheet.points(number, row["maximum grade"]))
    if students and (len(maxima) > 1 or None in maxima):
        raise ValueError("its Maximum Grade must be the same number in every row")
    headings = ["Identifier", "Full name", _MODIFIED]
    out_of = max(maxima, default=None)
    return Roster(WORKSHEET, {}, headings, "Grade", out_of, "group" in sheet.keys), students


def _gradebook(sheet: _Sheet, wanted: str | None, assignment: str) -> tuple[Roster, list[Student]]:
    last = "Surname" if "surname" in sheet.keys else "Last name"
    sheet.need(last)
    columns = [c for c in sheet.headings if re.fullmatch(r"assignment: .* \(real\)", key(c))]
    column = _choose(columns, wanted, assignment)
    headings = ["First name", last, "Email address"]
    headings += [_EXPORTED] * (key(_EXPORTED) in sheet.keys)
    students = []
    for number, row in sheet.rows:
        cells = tuple(row[key(heading)] for heading in headings)
        first, family, email = cells[:3]
        if "@" not in email:
            raise ValueError(f"row {number} has no email address, which the import needs")
        for exported in cells[3:]:
            _date(number, exported, "[0-9]+")
        locked = no_formula(email) != email  # An apostrophe would make it another address.
        name, mark = f"{first} {family}", row[key(column)]
        students.append(Student(email, name, mark, sheet.points(number, mark), cells, "", locked))
    return Roster(GRADEBOOK, {}, headings, column, None), students


def _open(path: Path, encoding: str | None) -> tuple[str, Table]:
    errors = []
    for system, headings in _SIGNATURES.items():
        try:
            return system, sheets.read(path, headings, encoding)
        except ValueError as error:
            errors.append(str(error))
    others = [error for error in errors if not error.startswith("no column is named")]
    raise ValueError(
        others[0]
        if others
        else "it is not Canvas's gradebook (with the columns ID and Section), Moodle's grading "
        "worksheet (Identifier and Grade) or Moodle's gradebook (First name and Email address). "
        "If Moodle is in another language, switch it to English to download and to upload"
    )


def read(
    path: Path, assignment: str, column: str | None = None, encoding: str | None = None
) -> Roster:
    """Return the students of an exported file, with the marks that they have for an assignment."""
    if not path.is_file():
        raise ValueError(f"the roster {path} is not a file. Give its place with --roster")
    try:
        system, table = _open(path, encoding)
        sheet = _Sheet(table)
        if system == WORKSHEET:
            roster, students = _worksheet(sheet)
        else:
            reader = _canvas if system == CANVAS else _gradebook
            roster, students = reader(sheet, column, assignment)
        for student in students:
            if roster.students.setdefault(student.id, student) != student:
                raise ValueError(f"two different rows have the ID {student.id}")
        if not students:
            raise ValueError("it lists no students")
    except ValueError as error:
        both = ". To merge, give --roster again beside --encoding" * ("--encoding" in str(error))
        raise ValueError(f"the roster {path}: {error}{both}") from None
    roster.saved = path.stat().st_mtime
    return roster


def write_import(roster: Roster, marks: Mapping[str, float], path: Path) -> None:
    """Write marks, given by ID. Canvas stumbles on a quote right after the byte-order mark."""
    table: list[list] = [[*roster.headings, no_formula(roster.column)]]
    if roster.system == CANVAS:
        blanks = [""] * (len(roster.headings) - 1)
        table.append(["    Points Possible", *blanks, rounded(roster.out_of or 0)])
    for student in roster.students.values():
        if student.id in marks:
            table.append([*map(no_formula, student.cells), marks[student.id]])
    # A spreadsheet that splits at semicolons must not find a formula inside a name, so quote them.
    text = csv_text(table[:1], quoting=csv.QUOTE_MINIMAL) + csv_text(table[1:])
    store.replace(path, text, "utf-8-sig")
