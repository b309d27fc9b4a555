"""written.csv, in which the instructor types the written marks. We only ever add rows to it.

A row's key stands for one file with one set of answers, and starts with the format's version. So
rows may be sorted and names garbled, and marks never pass to answers that nobody has read.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from dputil.core.spelling import tidy
from dputil.sheets import Table, cells
from tools.assignments import sheets, store
from tools.assignments.report import Row, as_text, csv_text, no_formula, printable

NAME = "written.csv"
VERSION = 1
_COMMENT = re.compile(r"(comments?|feedback|feedback comments?):?")


@dataclass
class Marked:
    """What was typed in one row."""

    number: int
    marks: dict[str, float]
    comment: str


def key_for(file: str, answers: list[str | None]) -> str:
    return f"v{VERSION}-{hashlib.sha256(json.dumps([file, answers]).encode()).hexdigest()[:10]}"


def _columns(table: Table, questions: Collection[str]) -> list[str]:
    """Return the columns' names, without their "(out of 4)"."""
    names = [cells.key(cell).partition("(")[0].strip() for cell in table.header.cells]
    names = ["comment" if _COMMENT.fullmatch(name) else name for name in names]
    for name in questions:
        if names.count(name) != 1:
            raise ValueError(f"it must have one column for {name}, and has {names.count(name)}")
    if names.count("comment") > 1:
        raise ValueError("it has two columns of comments. Keep one, or rename the other")
    # Another heading may be the comments' new name, or that of notes which no student should see.
    ours = {"key", "student", "file", *questions}
    for place, name in enumerate(names) if "comment" not in names else ():
        if name not in ours and any(tidy(row[place]) for _, row in sheets.rows(table)):
            raise ValueError(
                f"it has no column 'comment'. If column {place + 1} "
                f"({sheets.show(table.header.cells[place])}) holds the comments for students, give "
                "it that heading. If not, add an empty column that has it"
            )
    return names


def read(
    path: Path, questions: Mapping[str, float], known: Collection[str], encoding: str | None = None
) -> dict[str, Marked]:
    """Return the rows by key. Name every mark that is out of range or for an unknown student."""
    found: dict[str, Marked] = {}
    mistakes = []
    try:
        table = sheets.read(path, ["key"], encoding)
        names = _columns(table, questions)
        for number, values in sheets.rows(table):
            row = dict(zip(names, values, strict=False))
            key = cells.key(values[table.positions["key"]]).removeprefix("'")
            typed = {name: row[name] for name in questions if tidy(row[name])}
            comment = str(row.get("comment", "")).strip()
            if key not in known:
                if typed or comment:
                    who = sheets.show(row.get("student") or row.get("file") or "")
                    mistakes.append(
                        f"row {number} ({who}) is for an unknown student: no graded file has the "
                        f"key {sheets.show(key)}. Type marks only in the rows that were given"
                    )
                continue
            marks = {}
            for name, cell in typed.items():
                fits = {n for n in sheets.points(cell).values() if 0 <= n <= questions[name]}
                if len(fits) != 1:
                    mistakes.append(
                        f"row {number} gives {sheets.show(cell)} for {name}: type a number from 0 "
                        f"to {questions[name]:g}, or leave it empty"
                    )
                else:
                    marks[name] = fits.pop()
            if key in found:
                mistakes.append(f"rows {found[key].number} and {number} have the same key")
            found[key] = Marked(number, marks, comment)
    except ValueError as error:
        mistakes.append(str(error))
    if mistakes:
        lines = [f"{path} needs correcting, and no totals were written:", *mistakes]
        raise ValueError("\n  ".join(map(printable, lines)))
    return found


def extend(
    path: Path,
    questions: Mapping[str, float],
    rows: list[tuple[Row, str]],
    encoding: str | None = None,
) -> None:
    """Add an empty row for each file and its student's name, after the bytes that are there."""
    if not path.exists():
        headings = [f"{name} (out of {points:g})" for name, points in questions.items()]
        store.replace(
            path, csv_text([["key", "student", *headings, "comment", "file"]]), "utf-8-sig"
        )
    if not rows:
        return
    table = sheets.read(path, ["key"], encoding)
    separator, encoding = table.sheet.separator, table.sheet.encoding
    names = _columns(table, questions)
    new = [
        {"key": row.key, "student": no_formula(student), "file": as_text(printable(row.file))}
        for row, student in rows
    ]
    old = path.read_bytes().decode(encoding)
    text = csv_text([[each.get(name, "") for name in names] for each in new], separator)
    whole = old + ("" if old.endswith(("\n", "\r")) else "\r\n") + text
    store.replace(path, whole.encode(encoding, errors="replace"))
