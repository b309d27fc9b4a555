"""What one cell of a gradebook means: a number, or nothing. No other cell has a say."""

from __future__ import annotations

import math
import re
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
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}( .*)?|\d\d?-[a-z]{3}|[a-z]{3}-\d\d|\d+月\d+日")
_LETTER = re.compile(r"[a-fs]{1,2} ?[+*–-]?|[秀優良可]|不可|不?合格|pass|fail")


class UnreadableError(ValueError):
    """A cell that is no grade. Its arguments say what it is and what to do, and quote nothing."""


@lru_cache(maxsize=4096, typed=True)
def key(cell: Any) -> str:
    """Return what two spellings of a name have in common."""
    return tidy(cell).casefold()


def show(cell: object) -> str:
    """Quote a cell for a message, cut short if it is long. The reader quotes no student's."""
    text = tidy(cell)
    return repr(text if len(text) <= 60 else text[:60] + "...")


def unmarked(cell: Cell) -> Cell:
    """Return a cell without the apostrophe that tells a spreadsheet to keep it as text."""
    return cell.removeprefix("'") if isinstance(cell, str) else cell


def cell_at(cells: list[Cell], position: int) -> Cell:
    """Return a row's cell, which is empty past the row's end."""
    return cells[position] if position < len(cells) else ""


def some_rows(numbers: list[int]) -> str:
    """Name the first few of these rows, for a message."""
    listed = ", ".join(map(str, numbers[:8]))
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"row{'s' if len(numbers) > 1 else ''} {listed}{more}"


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


def to_number(cell: Cell, bounds: tuple[float, float], decimal: str | None) -> float:
    """Return the number in a cell. ``decimal`` settles a cell such as 1,250."""
    found = readings(cell)
    if not found:
        raise UnreadableError(*_why_not_a_number(cell))
    small, large = min(found.values(), key=abs), max(found.values(), key=abs)
    # On a scale that ends far below a thousand, 78.125 can't mean 78 thousand.
    if small == large or max(map(abs, bounds)) < 500:
        return small
    if decimal is None:
        problem = "a number whose mark could stand for thousands or for decimals"
        raise UnreadableError(problem, "Pass decimal='.' or decimal=','")
    return found[decimal]


def _why_not_a_number(cell: Cell) -> tuple[str, str]:
    """Say what to do. Only a word that may mean no grade at all is offered to ``missing``."""
    text = key(cell)
    mapping = "the points that your syllabus sets for it, in letters="
    skip = "If the row is not a student, add it to skip="
    if _DATE.fullmatch(text):
        return "a date", (
            "The spreadsheet may have made a date of a grade such as 8/10: type the grade again as "
            f"a plain number. {skip}"
        )
    if _LETTER.fullmatch(text):
        return "a letter grade", f"Give {mapping}"
    if text == UNSAVED:
        return "a formula with no saved result", "Open the file, and save it again"
    if text.startswith(("#", "=")) or any(map(str.isnumeric, text)):
        return "something that is not a number", f"Write the grade as a plain number. {skip}"
    return "a word that is not a number", (
        f"If it is a grade, give {mapping}. Only if it means that the student has no grade, list "
        f"it in missing=. {skip}"
    )
