"""What one cell of a gradebook means: a grade, or none. No other cell has a say."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

from dputil.sheets.cells import BLANK, UNSAVED, Cell, fraction, key, readings, rough_number

_NO_GRADE = {"ex", "n/a", "na", "nan"}  # Canvas writes EX for excused and N/A for not assigned.
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}( .*)?|\d\d?-[a-z]{3}|[a-z]{3}-\d\d|\d+月\d+日")
_LETTER = re.compile(r"[a-fs]{1,2} ?[+*–-]?|[秀優良可]|不可|不?合格|pass|fail")


class UnreadableError(ValueError):
    """A cell that is no grade. Its arguments say what it is and what to do, and quote nothing."""


class Spelling:
    """The teacher's own ways to write a grade, or the lack of one."""

    def __init__(self, missing: Iterable[Any], letters: Mapping[str, float] | None) -> None:
        if not isinstance(missing, Iterable):
            raise ValueError(f"missing must be a list, such as ['absent'], not {missing!r}")
        words = set(map(key, [missing] if isinstance(missing, str) else missing))
        self.words, self._blank = words, BLANK | words
        self._numbers = {rough_number(word) for word in words if readings(word)}
        letters = {} if letters is None else letters
        if not isinstance(letters, Mapping) or not all(
            isinstance(points, Real) and math.isfinite(points) for points in letters.values()
        ):
            raise ValueError(f"letters must give points, as in {{'A': 95}}, not {letters!r}")
        self.letters = {key(letter): float(points) for letter, points in letters.items()}
        if len(self.letters) < len(letters) or self._blank & set(self.letters):
            raise ValueError(f"letters names a grade twice, or one that is missing: {letters!r}")

    def is_blank(self, cell: Cell) -> bool:
        """Return whether a cell stands for no value. The number 0 is also spelled 0.00."""
        return key(cell).removeprefix("'") in self._blank or rough_number(cell) in self._numbers

    def is_grade(self, cell: Cell, bounds: tuple[float, float]) -> bool:
        """Return whether a cell could be a grade on this scale."""
        return key(cell) in self.letters or bounds[0] <= rough_number(cell) <= bounds[1]

    def grade(
        self, cell: Cell, bounds: tuple[float, float], decimal: str | None
    ) -> tuple[float, str]:
        """Return a cell's grade, and the unit in which it is written."""
        if key(cell) in self.letters:
            return self.letters[key(cell)], ""
        if key(cell) in _NO_GRADE or self.is_blank(cell):
            return math.nan, ""
        if parts := fraction(cell):
            earned, possible = (_to_number(part, bounds, decimal) for part in parts)
            scaled = earned * bounds[1] / possible
            return (earned, "points") if possible == bounds[1] else (scaled, "fraction")
        unit = "percent" if key(cell).endswith("%") else "points"
        return _to_number(cell, bounds, decimal), unit


def _to_number(cell: Cell, bounds: tuple[float, float], decimal: str | None) -> float:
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


def some_rows(numbers: list[int]) -> str:
    """Name the first few of these rows, for a message."""
    listed = ", ".join(map(str, numbers[:8]))
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"row{'s' if len(numbers) > 1 else ''} {listed}{more}"
