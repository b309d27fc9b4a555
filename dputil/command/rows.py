"""Some columns of a CSV file or a workbook, as a frame whose index holds the file's row numbers.

What becomes of a row depends on that row and the headings alone, as the intake requires.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from dputil.core.inputs import stop_at
from dputil.gradebook.labels import names_totals
from dputil.sheets import read_table
from dputil.sheets.cells import BLANK, UNSAVED, Cell, cell_at, key, readings, unmarked


def read_rows(
    path: Path, names: list[str], encoding: str = "utf-8", sheet: str | None = None
) -> tuple[pd.DataFrame, str]:
    """Return the named columns, without empty rows and repeated headings, and the separator."""
    table = read_table(path, list(dict.fromkeys(names)), encoding, sheet)
    filled = [row for row in table.rows if any(str(cell).strip() for cell in row[1])]
    numbers = np.array([number for number, _ in filled], dtype=int)
    if not filled:
        raise ValueError(f"no row stands below the headings in row {table.header.number}")
    if table.sheet.separator:
        width = len(table.header.cells)
        slipped = np.array([any(map(key, cells[width:])) for _, cells in filled])
        advice = f"Put quotes around any value that holds {table.sheet.separator!r}"
        stop_at(slipped, "the table", "more cells than headings", advice, numbers)
    frame, headings = pd.DataFrame(index=numbers), np.ones(len(filled), dtype=bool)
    for name, position in table.positions.items():
        cells = np.array([unmarked(cell_at(row, position)) for _, row in filled], dtype=object)
        for column, first, last in table.sheet.merged:
            inside = (first <= numbers) & (numbers <= last)
            if column == position and first > table.header.number and inside.any():
                cells[inside] = cells[inside][0]
        problem = "a formula with no saved result"
        stop_at(cells == UNSAVED, f"column {name!r}", problem, "Open and save the file", numbers)
        heading = key(table.header.texts[position])
        headings[headings] = [key(cell) == heading for cell in cells[headings]]
        frame[name] = pd.Series(cells, numbers, dtype=object)
    # With one column, a label could be spelled like its heading.
    return frame[~headings] if frame.shape[1] > 1 else frame, table.sheet.separator


def stop_at_totals(cells: pd.Series) -> None:
    """Refuse a row that is labeled as a total or an average. It depends on every student."""
    labels = [cell for cell in cells.unique() if names_totals(key(cell))]
    what, problem = f"column {cells.name!r}", "the label of a total or an average"
    stop_at(cells.isin(labels).to_numpy(), what, problem, "Delete such rows", cells.index)


def read_numbers(cells: pd.Series, decimal: str | None, separator: str) -> pd.Series:
    """Read numbers as people write them, such as 78,5 or 85%, and leave words to the intake.

    With no ``decimal`` mark, 1,250 is refused, and so is 1.250 in a file of semicolons.
    """

    @cache
    def numbers(cell: Cell) -> list[Cell]:
        found = readings(cell)
        mark = decimal or ("." if separator != ";" and "," not in str(cell) else None)
        possible = {found[mark]} if mark in found else set(found.values())
        return [*possible] or ["" if key(cell) in BLANK else cell]

    found = list(map(numbers, cells))
    unclear = np.array([len(each) > 1 for each in found], dtype=bool)
    problem = "a number such as 1,250 or 1.250"
    advice = 'Say which mark starts the decimals, with --decimal "." or --decimal ","'
    stop_at(unclear, f"column {cells.name!r}", problem, advice, cells.index)
    return pd.Series([each[0] for each in found], cells.index, dtype=object)
