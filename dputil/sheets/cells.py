"""What one cell holds: a number, a name, an ID or nothing. No other cell has a say."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from dputil.core.spelling import tidy

Cell = str | float  # A workbook stores numbers as numbers; a CSV file holds only text.
Row = tuple[int, list[Cell]]  # the row's number in the file, and its cells

BLANK = frozenset({"", "-", "–", "—"})
UNSAVED = "a formula with no saved result: open and save the file"

_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:e[+-]?\d+)?"
    )
    for mark, group in [(".", ","), (",", ".")]
}
_UNIT = re.compile(r" ?(%|点|分|점|pts?\.?|points?|marks?)$")
_OUT_OF = re.compile(r"([^/]+?) ?(?:/|out of) ?([^/]+)")


@dataclass
class Sheet:
    """The rows of a sheet, and what else its format can tell about them."""

    rows: list[Row] = field(default_factory=list)
    merged: list[tuple[int, int, int]] = field(default_factory=list)  # position, first row, last
    sums: set[tuple[int, int]] = field(default_factory=set)  # formulas over their own column
    hides_percent: bool = False  # If so, 85% arrives as 0.85.
    separator: str = ""  # Only text has one. There, a row of the wrong length has slipped.
    encoding: str = ""


@lru_cache(maxsize=4096, typed=True)
def key(cell: Any) -> str:
    """Return what two spellings of a name have in common."""
    return tidy(cell).casefold()


def unmarked(cell: Cell) -> Cell:
    """Return a cell without the apostrophe that tells a spreadsheet to keep it as text."""
    return cell.removeprefix("'") if isinstance(cell, str) else cell


def no_formula(text: str) -> str:
    """Put an apostrophe before what could be a formula, and leave IDs and names as they are."""
    return f"'{text}" if text.lstrip()[:1] in tuple("=+-@＝＋－＠") and text != "-" else text


def cell_at(cells: list[Cell], position: int) -> Cell:
    """Return a row's cell, which is empty past the row's end."""
    return cells[position] if position < len(cells) else ""


def readings(cell: Cell) -> dict[str, float]:
    """Return the number that a cell holds under each decimal mark that makes sense of it.

    >>> readings("78,5"), readings("1,250"), readings("absent")
    ({',': 78.5}, {'.': 1250.0, ',': 1.25}, {})
    """
    if isinstance(cell, float):
        found = dict.fromkeys(_NUMBER, cell)
    else:
        text = _UNIT.sub("", key(unmarked(tidy(cell))))
        found = {
            mark: float(re.sub(rf"[^\de+\-{mark}]", "", text).replace(mark, "."))
            for mark, pattern in _NUMBER.items()
            if pattern.fullmatch(text)
        }
    return {mark: number for mark, number in found.items() if math.isfinite(number)}


def fraction(cell: Cell) -> tuple[str, str] | None:
    """Return the two numbers of a grade such as 17/20."""
    text = key(cell)
    match = _OUT_OF.fullmatch(text) if len(text) < 40 else None
    if match and readings(match[1]) and min(readings(match[2]).values(), default=0) > 0:
        return match[1], match[2]
    return None


@lru_cache(maxsize=4096)
def rough_number(cell: Cell) -> float:
    """Return a cell's likeliest number, or NaN. It serves to tell rows apart, never as a grade."""
    parts = fraction(cell)
    return min(readings(parts[0] if parts else cell).values(), key=abs, default=math.nan)


def is_number(cell: Cell) -> bool:
    """Return whether a cell holds a number, in any spelling."""
    return not math.isnan(rough_number(cell))


@lru_cache(maxsize=4096)
def form(text: str) -> str:
    """Return the shape of a name or an ID. That of an ID holds a 9, or is @.

    >>> [form(text) for text in ["s1024", "2024-17", "h@x.edu", "sato, hana", "hana", "-"]]
    ['a9', '9', '@', 'a, a', 'a', '']
    """
    if text in BLANK:
        return ""
    if "@" in text:
        return "@"
    if re.search(r"\d", text):
        if not any(map(str.isalpha, text)):
            return "9"
        if " " in text:
            return "a " * min(text.count(" "), 3) + "9"
        return "a9" if text.isascii() else "あ9"
    if ":" in text or text.count(" ") > 5:
        return "a sentence"
    return "a, a" if "," in text else "a a" if " " in text else "a"


def is_code(shape: str) -> bool:
    """Return whether a shape is that of an ID or an address."""
    return "9" in shape or shape == "@"
