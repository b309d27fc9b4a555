"""Join the steps: open the file, sort its rows, question the doubtful ones, convert the cells."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.core.checks import check_count
from dputil.core.schema import Schema, split_schema
from dputil.gradebook import labels
from dputil.gradebook.account import STUDENT, Gradebook
from dputil.gradebook.cells import BLANK, decimal_mark, key, show, some_rows
from dputil.gradebook.columns import Column, Spelling
from dputil.gradebook.doubts import examine
from dputil.gradebook.files import read_table
from dputil.gradebook.layout import BESIDE, NAMED, TEXT, Layout, Record, check_lengths

# Each of these could be a mistake, so it gets a note as well as its line in the account.
_SKIPPED_ALOUD = {
    labels.TOTALS: "totals or averages, not students",
    labels.PREVIEW: labels.PREVIEW,
    labels.DATES: labels.DATES,
    TEXT: TEXT,
    BESIDE: BESIDE,
    NAMED: NAMED,
}


def read(
    path: str | os.PathLike[str],
    columns: Schema,
    student_id: str | None = None,
    encoding: str = "utf-8-sig",
    *,
    missing: Iterable[str | float] = (),
    decimal: str | None = None,
    sheet: str | None = None,
    letters: Mapping[str, float] | None = None,
    skip: Iterable[int | str] = (),
    keep: Iterable[int | str] = (),
    roster: int | None = None,
) -> Gradebook:
    """Read the declared columns of a gradebook, and account for each of its rows.

    It reads what Canvas, Moodle, Blackboard, Brightspace, Google Classroom and spreadsheets save,
    with stacked blocks, merged cells and two-row headings. A row that looks like totals is skipped
    if its label says so. Otherwise an error asks about it. The file is never changed.

    Parameters
    ----------
    path
        An ``.xlsx``, ``.xls`` or ``.ods`` workbook, or text separated by commas, semicolons or
        tabs, with a header in the first 100 rows. At most 50 MB; a workbook may expand to 100 MB
        and span 5 million cells.
    columns
        The public schema. A tuple gives a numeric column's bounds, and a list gives a column's
        categories. Letter case and stray spaces don't matter, and ``"Final"`` also finds such
        headings as ``Final (1234)`` and ``Quiz: Final (Real)``.
    student_id
        The column that tells students apart. It is checked, not returned: see
        :attr:`Gradebook.identified`. Without it, a student with two rows may go unnoticed, and a
        release's guarantee is for one row.
    encoding
        The encoding of a text file, such as ``"cp932"``. It is never guessed.
    missing
        More ways to write a missing value, such as ``["absent"]``. An empty cell and a dash always
        count, and so do ``EX``, ``N/A``, ``NA`` and ``NaN`` among numbers. A declared category
        is never missing.
    decimal
        ``"."`` or ``","``. Needed only if neither the bounds nor the other cells tell whether
        ``1,250`` is above a thousand.
    sheet
        The workbook's sheet. Needed only if several have the columns.
    letters
        The points for each letter grade, such as ``{"A": 95, "B": 85}``, from a public source such
        as the syllabus. They apply to every numeric column.
    skip
        Rows that are not students: row numbers, or as text the label, name or ID in them.
    keep
        Rows that are students although they look like something else, named in the same way.
    roster
        The number of students on the class list. Any other number of students is an error.

    Raises
    ------
    ValueError
        For a row that may be totals, an absent or duplicated column, text among numbers, an
        undeclared category, a student who appears twice, a wrong encoding or a file past a limit.
        The message names the cause.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "grades.csv")
    ...     _ = path.write_text("ID,Final\\n1,17/20\\n2,\\n3,11\\nMoyenne,14\\n")
    ...     book = read(path, {"Final": (0, 20)}, "ID", skip=["Moyenne"], roster=3)
    >>> book.frame["Final"].tolist(), book.skipped["read_as"].to_dict()
    ([17.0, nan, 11.0], {1: 'headings', 5: 'named in skip='})
    """
    bounds, categories = split_schema(columns)
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}")
    if not isinstance(encoding, str):
        raise ValueError(f"encoding must name an encoding, such as 'cp932', not {encoding!r}")
    if not (student_id is None or isinstance(student_id, str) and student_id.strip()):
        raise ValueError(f"student_id must be the name of a column, not {student_id!r}")
    if roster is not None:
        check_count(roster, "roster")
    spelling = Spelling(missing, letters)
    chosen = _row_names(skip, "skip"), _row_names(keep, "keep")
    layout = Layout(list(bounds), list(categories), student_id, *chosen)
    names = list(dict.fromkeys([*columns, student_id] if student_id else columns))
    file = Path(path).expanduser()

    try:
        table = read_table(file, names, encoding, sheet)
        if len({table.positions[name] for name in columns}) < len(columns):
            raise ValueError(f"two of the names {list(columns)} mean the same column")
        records = layout.sort(table)
        _students(records)
        doubts = examine(records, bounds, list(categories), spelling, table.sheet.sums)
        students = _students(records)
        if table.delimited:
            check_lengths(students, table.separator)
        if student_id:
            _check_one_row_each(student_id, students)

        notes = _notes_on_skipped(records) + doubts
        rows = [record.number for record in students]
        cells = {name: [record.cell(name) for record in students] for name in columns}
        decimal = decimal or decimal_mark({cell for name in bounds for cell in cells[name]})
        frame: dict[str, Any] = {}
        for name in columns:
            column = Column(name, rows, cells[name], spelling, notes)
            if name in bounds:
                frame[name] = column.numbers(bounds[name], decimal, table.sheet.hides_percent)
            else:
                frame[name] = column.categories(categories[name])
        book = Gradebook(pd.DataFrame(frame), _account(records), tuple(notes), student_id)
        if roster is not None:
            book.confirm(roster)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    return book


def _row_names(rows: Any, name: str) -> set[int | str]:
    listed = list(rows) if isinstance(rows, Iterable) and not isinstance(rows, str) else [rows]
    for row in listed:
        if isinstance(row, bool) or not (isinstance(row, Integral | str) and str(row).strip()):
            raise ValueError(f"{name} must list rows, such as [42, 'Average'], not {rows!r}")
    return {key(row) if isinstance(row, str) else int(row) for row in listed}


def _students(records: list[Record]) -> list[Record]:
    students = [record for record in records if not record.reason]
    if not students:
        raise ValueError("there are no students below the header")
    return students


def _check_one_row_each(name: str, students: list[Record]) -> None:
    seen: dict[str, int] = {}
    for record in students:
        number, student = record.number, key(record.cell(name))
        if student in BLANK:
            raise ValueError(
                f"row {number} has no {name!r}. Add the row to skip= if it is not a student, or "
                "choose as student_id a column that every student has"
            )
        if seen.setdefault(student, number) != number:
            raise ValueError(
                f"the student with {name!r} {show(record.cell(name))} appears twice, in rows "
                f"{seen[student]} and {number}. The guarantee needs one row each: remove or merge "
                "the duplicate. If they are two students, choose another column as student_id"
            )


def _notes_on_skipped(records: list[Record]) -> list[str]:
    return [
        f"skipped as {words}: {some_rows(numbers)}"
        for reason, words in _SKIPPED_ALOUD.items()
        if (numbers := [record.number for record in records if record.reason == reason])
    ]


def _account(records: list[Record]) -> pd.DataFrame:
    return pd.DataFrame(
        [(record.reason, record.start) if record.reason else (STUDENT, "") for record in records],
        index=pd.Index([record.number for record in records], name="row"),
        columns=["read_as", "starts_with"],
    )
