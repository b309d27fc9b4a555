"""A gradebook as it was read: its students, and what became of every other row."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass

import pandas as pd

from dputil.gradebook.cells import some_rows

STUDENT = "student"
# Why a rule left a student out
OUTSIDE = "a value outside the bounds"
UNLISTED = "a value that is not in the public list"
UNIDENTIFIED = "no identifier"
DROPPED = (OUTSIDE, UNLISTED, UNIDENTIFIED)


@dataclass(frozen=True, eq=False, repr=False)
class Gradebook:
    """The students of a file, with an account of every row. Print it to check it.

    All of it is as secret as the file, the counts too.

    Attributes
    ----------
    frame
        One row for each student, with just the declared columns.
    rows
        One line for each row of the file, by its number. ``read_as`` is ``"student"`` or the reason
        for skipping it, and ``starts_with`` quotes a skipped row that is no student's. A workbook's
        empty rows aren't listed.
    notes
        What was done to the file, such as clipping a grade. A doubt is an error, never a note.
    student_id
        The column that was checked to give each student one row, or ``None``.
    """

    frame: pd.DataFrame
    rows: pd.DataFrame
    notes: tuple[str, ...]
    student_id: str | None = None

    @property
    def identified(self) -> pd.DataFrame:
        """``frame`` with a column named ``student_id``, for a release's ``student=``.

        The column only numbers the rows. That is enough, since the real IDs were checked, and it
        keeps them out of the notebook. Don't join the frames of two files by it.
        """
        if self.student_id is None:
            raise ValueError(
                "no identifiers were checked, so a student may have two rows. Read the file again "
                "with student_id=, or release .frame with a guarantee for one row"
            )
        if self.student_id in self.frame:
            raise ValueError(f"{self.student_id!r} identifies students: take it out of columns")
        return self.frame.assign(**{self.student_id: range(len(self.frame))})

    @property
    def skipped(self) -> pd.DataFrame:
        """The lines of ``rows`` that are not students."""
        return self.rows[self.rows["read_as"] != STUDENT]

    def __repr__(self) -> str:
        lines = [f"Students read: {len(self.frame):,}"]
        lines += [f"  with no {name}: {count:,}" for name, count in self.frame.isna().sum().items()]
        lines.append(f"Rows skipped: {len(self.skipped):,}")
        for reason, rows in self.skipped.groupby("read_as", sort=False):
            lines.append(f"  {reason}: {len(rows):,}")
            shown = rows["starts_with"][rows["starts_with"] != ""]
            lines += [f"    row {n}: {text[:30]}" for n, text in shown.head(20).items()]
            if len(shown) > 20:
                lines.append("    and more: see .skipped")
        lines += [
            textwrap.fill(f"Note: {note}.", 44, subsequent_indent="  ") for note in self.notes
        ]
        return "\n".join(lines)

    def confirm(self, roster: int | None) -> pd.DataFrame:
        """Return ``frame``, if ``roster`` is the number of students in the file.

        That counts the students whom a rule dropped, since the class list has them.

        Raises
        ------
        ValueError
            If it is another number, or ``None``.
        """
        if roster is None:
            raise ValueError(
                "roster is not set. Check the students and the skipped rows, then set it to the "
                "number of students on your class list"
            )
        dropped = self.rows["read_as"].isin(DROPPED)
        if isinstance(roster, bool) or roster != len(self.frame) + dropped.sum():
            skipped = self.skipped.groupby("read_as", sort=False).groups
            account = "".join(f"\n  {why}: {some_rows(list(n))}" for why, n in skipped.items())
            also = f" and {dropped.sum():,} dropped" * bool(dropped.any())
            raise ValueError(
                f"roster is {roster!r}, but {len(self.frame):,} students were read{also}. Name "
                "rows that are not students in skip=, and students who were skipped in keep=. "
                f"These were skipped:{account}"
            )
        return self.frame
