"""Join the steps: open the file, sort its rows, question the doubtful ones, convert the cells."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.core.checks import check_count
from dputil.core.intake import Outside, Rules, Unlisted
from dputil.core.schema import Schema, split_schema
from dputil.gradebook import labels
from dputil.gradebook.account import DROPPED, STUDENT, UNIDENTIFIED, Gradebook
from dputil.gradebook.cells import Spelling, some_rows
from dputil.gradebook.columns import Column
from dputil.gradebook.doubts import examine, has_id
from dputil.gradebook.layout import BESIDE, NAMED, TEXT, Layout, Record, check_lengths
from dputil.sheets import read_table
from dputil.sheets.cells import BLANK, key

# Each of these gets a note as well as its line in the account.
_SKIPPED_ALOUD = {
    labels.TOTALS: "totals or averages, not students",
    labels.PREVIEW: labels.PREVIEW,
    labels.DATES: labels.DATES,
    TEXT: TEXT,
    BESIDE: BESIDE,
    NAMED: NAMED,
    **{reason: f"students with {reason}" for reason in DROPPED},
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
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
) -> Gradebook:
    """Read the declared columns of a gradebook, and account for each of its rows.

    It reads what Canvas, Moodle, Blackboard, Brightspace, Google Classroom and spreadsheets save,
    with stacked blocks, merged cells and two-row headings. A row that looks like totals is skipped
    if its label says so. Otherwise an error asks about it. The file is never changed.

    Parameters
    ----------
    path
        An ``.xlsx``, ``.xls`` or ``.ods`` workbook, or text separated by commas, semicolons, tabs
        or colons, with a header in the first 100 rows. At most 50 MB; a workbook may expand to
        100 MB and span 5 million cells.
    columns
        The public schema. A tuple gives a numeric column's bounds, and a list gives a column's
        categories. Letter case and stray spaces don't matter, and ``"Final"`` also finds such
        headings as ``Final (1234)`` and ``Quiz: Final (Real)``.
    student_id
        The column that tells students apart. It is checked, not returned: see
        :attr:`Gradebook.identified`. Without it, a student with two rows may go unnoticed, and a
        release's guarantee is for one row.
    encoding
        The encoding of a text file, such as ``"cp932"``. It is never guessed, but a file that
        starts with a byte-order mark declares its own.
    missing
        More ways to write a missing value, such as ``["absent"]``. An empty cell and a dash always
        count, and so do ``EX``, ``N/A``, ``NA`` and ``NaN`` among numbers. A declared category
        is never missing.
    decimal
        ``"."`` or ``","``. Needed only if the bounds don't tell whether ``1,250`` is above a
        thousand.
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
    unlisted
        ``"drop"`` leaves out a student whose category is not in the public list, or who has no ID.
    outside
        ``"clip"`` moves a grade to its nearest bound, and ``"drop"`` leaves the student out. With
        neither, up to 1% of a column is clipped, and more is an error.

    Raises
    ------
    ValueError
        For a row that may be totals, an absent or duplicated column, text among numbers, an
        undeclared category, grades outside their bounds, a student who appears twice, IDs that have
        lost digits, a wrong encoding or a file past a limit. The message names the cause.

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
    spelling, rules = Spelling(missing, letters), Rules(unlisted=unlisted, outside=outside)
    chosen = _row_names(skip, "skip"), _row_names(keep, "keep")
    layout = Layout(list(bounds), list(categories), student_id, *chosen)
    names = list(dict.fromkeys([*columns, student_id] if student_id else columns))
    file = Path(path).expanduser()
    notes: list[str] = []
    dropped: dict[int, str] = {}

    def column(name: str, rows: list[Record]) -> Column:
        numbers, cells = [row.number for row in rows], [row.cell(name) for row in rows]
        return Column(name, numbers, cells, spelling, rules, notes, dropped)

    try:
        table = read_table(file, names, encoding, sheet)
        if len({table.positions[name] for name in columns}) < len(columns):
            raise ValueError(f"two of the names {list(columns)} mean the same column")
        records = layout.sort(table)
        if student_id and unlisted == "drop":
            _drop_unidentified(records, student_id, list(columns))
        if student_id:  # A student who appears twice is told so, and not asked about as totals.
            coded = [r for r in _students(records) if has_id(r, student_id)]
            column(student_id, coded).check_identifiers()
        _students(records)
        notes += examine(records, bounds, list(categories), spelling, table.sheet.sums)
        students = _students(records)
        if table.sheet.separator:
            check_lengths(students, table.sheet.separator)

        if student_id:
            column(student_id, students).check_identifiers()
        frame: dict[str, Any] = {}
        for name in columns:
            cells = column(name, students)
            if name in bounds:
                frame[name] = cells.numbers(bounds[name], decimal, table.sheet.hides_percent)
            else:
                frame[name] = cells.categories(categories[name])
        for record in students:
            record.reason = dropped.get(record.number)
        kept = pd.DataFrame(frame)[[not row.reason for row in students]].reset_index(drop=True)
        book = Gradebook(kept, _account(records), (*_notes_on_skipped(records), *notes), student_id)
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


def _drop_unidentified(records: list[Record], student_id: str, names: list[str]) -> None:
    """Leave out rows that have values but no ID. Nobody need say whether they are students."""
    for record in _students(records):
        if key(record.cell(student_id)) in BLANK and any(key(record.cell(name)) for name in names):
            record.reason = UNIDENTIFIED


def _notes_on_skipped(records: list[Record]) -> list[str]:
    return [
        f"skipped as {words}: {some_rows(numbers)}"
        for reason, words in _SKIPPED_ALOUD.items()
        if (numbers := [record.number for record in records if record.reason == reason])
    ]


def _account(records: list[Record]) -> pd.DataFrame:
    return pd.DataFrame(
        [(r.reason or STUDENT, "" if r.reason in (None, *DROPPED) else r.start) for r in records],
        index=pd.Index([record.number for record in records], name="row"),
        columns=["read_as", "starts_with"],
    )
