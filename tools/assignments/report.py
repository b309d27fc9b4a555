"""The table of grades, and each student's feedback."""

from __future__ import annotations

import csv
import io
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dputil.sheets.cells import no_formula
from tools.assignments import store
from tools.assignments.source import Assignment
from tools.assignments.written import Answer

NO_MARKS = "the run ended without marks."


@dataclass
class Row:
    """What became of one file. It has marks only if it ran to its end."""

    file: str
    status: str
    note: str = ""
    marks: dict[str, float] | None = None
    written_blank: int | None = None
    feedback: str = ""
    digest: str = ""  # of the file's bytes
    key: str = ""  # its row in written.csv, if it is a notebook of this assignment
    seed: str | None = None
    flags: list[str] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    kept: bool = False  # whether an earlier run gave the marks

    @property
    def score(self) -> float | None:
        return None if self.marks is None else rounded(sum(self.marks.values()))


def rounded(points: float) -> float:
    """Round to the two decimals that gradebooks keep. A whole number prints without a point."""
    points = round(float(points), 2)
    return int(points) if points.is_integer() else points


def as_text(name: str) -> str:
    """Put an apostrophe before a name that a spreadsheet might take for a formula or a number."""
    safe = name[:1].isalpha() or (name[:1].isdigit() and name.endswith(".ipynb"))
    return name if safe else f"'{name}"


def printable(text: str) -> str:
    """Spell out control characters, so that a file's name can't forge a line of a report."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def csv_text(
    rows: Iterable[Sequence[object]], separator: str = ",", quoting: int = csv.QUOTE_NONNUMERIC
) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows(rows)
    return text.getvalue()


def write(assignment: Assignment, rows: Iterable[Row], path: Path) -> list[Row]:
    """Write grades.csv, and return its rows. The byte-order mark tells Excel it is UTF-8."""
    rows = list(rows)
    names = [question.name for question in assignment.coded]
    out_of = rounded(sum(question.points for question in assignment.coded))
    table: list[list] = [["file", "status", "score", "out_of", *names, "written_blank", "note"]]
    for row in rows:
        marks = [(row.marks or {}).get(name) for name in names]
        marks = [mark and rounded(mark) for mark in marks]
        note = no_formula(textwrap.shorten(row.note[:1000], 200))
        first = [as_text(row.file), row.status, row.score, out_of]
        table.append([*first, *marks, row.written_blank, note])
    store.replace(path, csv_text(table), "utf-8-sig")
    return rows


def write_feedback(row: Row, folder: Path, marks: Sequence[str] = ()) -> None:
    """Write what one student may see: no marking guide, no grader's log, nothing of another's."""
    path = folder / f"{row.file}.txt"
    if len(path.name.encode(errors="replace")) > 255:  # the longest name that file systems take
        path = path.with_name(f"{path.name[:50]}-{row.key or row.digest[:10]}.txt")
    path.parent.mkdir(parents=True, exist_ok=True)
    note = NO_MARKS if row.note.startswith(NO_MARKS) else row.note
    store.replace(path, "\n".join([row.status, note, "", *marks, "", row.feedback, ""]))
