"""Open a roster or a sheet of marks, as a system exported it or a spreadsheet saved it again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from dputil.core.spelling import tidy
from dputil.sheets import Table, read_table
from dputil.sheets.cells import Cell, key, readings


def read(path: Path, headings: list[str], encoding: str | None) -> Table:
    """Return the table that has these headings. Text is UTF-8, unless ``encoding`` is given."""
    try:
        table = read_table(path, headings, encoding or "utf-8")
    except ValueError as error:
        raise ValueError(str(error).replace("encoding=", "--encoding ")) from None
    # One option can reach both the roster and the marks, and it must not garble the other file.
    if table.sheet.encoding == encoding and not encoding.startswith("utf"):
        data = path.read_bytes()
        if not data.isascii() and data.decode(errors="ignore").encode() == data:
            raise ValueError(
                f"it is in UTF-8, but --encoding is {encoding!r}. Save the roster and written.csv "
                "as CSV UTF-8, or give --encoding utf-8"
            )
    return table


def rows(table: Table) -> Iterator[tuple[int, list[Cell]]]:
    """Yield the rows that hold something, as wide as the header, with their numbers."""
    header = list(map(key, table.header.cells))
    for number, cells in table.rows:
        if not any(map(tidy, cells)) or list(map(key, cells)) == header:
            continue
        if table.sheet.separator and any(map(tidy, cells[len(header) :])):
            raise ValueError(
                f"row {number} has more cells than the header. Put quotes around a cell that "
                f"holds {table.sheet.separator!r}"
            )
        yield number, [*cells, *[""] * (len(header) - len(cells))]


def points(cell: Cell) -> dict[str, float]:
    """Return the points in a cell, under each decimal mark that makes sense of them."""
    return {} if "%" in tidy(cell) else readings(cell)


def decimal_mark(cells: Iterable[Cell], separator: str) -> str:
    """Return the decimal mark of a file's numbers, or nothing if they leave it open.

    A spreadsheet that writes decimal commas doesn't separate its cells by commas.
    """
    marks = {mark for found in map(points, cells) if len(found) == 1 for mark in found}
    if not marks and separator in ("", ","):
        return "."
    return marks.pop() if len(marks) == 1 else ""


def show(cell: object) -> str:
    """Quote a cell for a message, cut short if it is long."""
    text = tidy(cell)
    return repr(text if len(text) <= 60 else text[:60] + "...")
