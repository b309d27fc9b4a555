"""Which row is the header, and which of its headings a declared name means."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import islice

from dputil.core.spelling import tidy
from dputil.sheets.cells import Cell, Row, cell_at, is_number, key

HEADER_ROWS = 100
_LONGEST = 1000  # characters in a heading
# The headings of the columns that say who a row is
WHO = re.compile(
    r"((student|first|last|full|given|family|user|sis user|sis login|org ?defined) ?)?"
    r"(name|id( number)?|number|no\.?)|student|surname|e-?mail( address)?"
    r"|(学籍|学生|出席|生徒)?番号|氏名|名前|姓|名"
)

# What each system adds to a column's name. Of several forms of one grade, the first is read.
_DECORATIONS = [
    re.compile("|".join(forms))
    for forms in (
        [
            r"(.+) \(\d+\)",  # Canvas: Final (1234)
            r"(.+) \((?:real|実データ)\)",  # Moodle: Quiz: Final (Real)
            r"(.+?) \[total pts:.*",  # Blackboard: Final [Total Pts: 100 Score] |1234
            r"(.+?) (?:points|text) grade(?: <.*>)?",  # Brightspace: Final Points Grade <...>
        ],
        [r"(.+) \(percentage\)"],
        [r"(.+) \(letter\)", r"(.+?) (?:scheme|grade) symbol(?: <.*>)?"],
    )
]


def _spellings(text: str) -> Iterator[tuple[str, int]]:
    """Yield each name that finds a heading, with a rank: the lower, the more exact."""
    yield text, 0
    for rank, pattern in enumerate(_DECORATIONS, start=1):
        if len(text) < _LONGEST and (match := pattern.fullmatch(text)):
            short = next(group for group in match.groups() if group)
            for name in {short, short.split(": ", 1)[-1], text.split(": ", 1)[-1]}:
                yield name, rank


@dataclass(frozen=True)
class Header:
    """A row of headings. The row just above it may hold the upper half of two-row headings."""

    number: int
    cells: list[Cell]
    upper: list[Cell] = field(default_factory=list)

    @cached_property
    def texts(self) -> list[str]:
        """Each column's heading. An empty one shows what is above it."""
        width = max(len(self.cells), len(self.upper))
        return [tidy(cell_at(self.cells, p)) or tidy(cell_at(self.upper, p)) for p in range(width)]

    @cached_property
    def words(self) -> set[str]:
        """The headings in this row itself."""
        return set(map(key, self.cells)) - {""}

    @cached_property
    def joined(self) -> dict[int, str]:
        """The two-row names, such as "Exams Final". An upper heading reaches to the next one."""
        names, group = {}, ""
        for position, cell in enumerate(self.cells):
            above, beside = (tidy(cell_at(self.upper, position + step)) for step in (0, 1))
            group = above or group
            if group and tidy(cell) and not (above and beside and is_number(cell)):
                names[position] = f"{group} {tidy(cell)}"
        return names

    @cached_property
    def _index(self) -> dict[str, list[tuple[int, int]]]:
        index: dict[str, list[tuple[int, int]]] = {}
        for position, text in enumerate(self.texts):
            for name, rank in _spellings(text.casefold()) if text else ():
                index.setdefault(name, []).append((rank, position))
        for position, text in self.joined.items():
            index.setdefault(text.casefold(), []).append((len(_DECORATIONS) + 1, position))
        return index

    def find(self, name: str) -> list[int]:
        """Return the positions of the headings that spell a name most exactly."""
        found = self._index.get(key(name), [])
        best = min((rank for rank, _ in found), default=0)
        return sorted({position for rank, position in found if rank == best})

    def fit(self, names: list[str]) -> tuple[int, int]:
        """Rank a row as a header: by the names in it, then by its words, which a title lacks."""
        found = [positions for name in names if (positions := self.find(name))]
        if not any(tidy(cell_at(self.cells, p)) for positions in found for p in positions):
            found = []  # They all belong to the row above.
        return len(found), sum(not is_number(word) for word in self.words)

    def positions(self, names: list[str], hint: str = "") -> dict[str, int]:
        """Return where each name is, or raise an error that offers the nearest headings."""
        if absent := [name for name in names if not self.find(name)]:
            # In a file with no header, this row is a student's, and must not be quoted.
            worded = any(map(WHO.fullmatch, self.words)) and not any(map(is_number, self.words))
            sure = len(absent) < len(names) or worded
            offer = f"has{self._offer(absent)}" if sure else f"is row {self.number or 1}"
            raise ValueError(
                f"no column is named {' or '.join(map(repr, absent))}. Of the first {HEADER_ROWS} "
                f"rows, the one most like a header {offer}{hint}"
            )
        for name in names:
            if len(found := self.find(name)) > 1:
                first, second = (f"{self._full_name(p)!r} (column {p + 1})" for p in found[:2])
                raise ValueError(
                    f"column {name!r} is duplicated in row {self.number}: {first} and {second}. "
                    "Use its full name, or rename one of them. If two lists of students stand "
                    "side by side, move one below the other"
                )
        return {name: self.find(name)[0] for name in names}

    def _full_name(self, position: int) -> str:
        text = self.texts[position]
        return self.joined.get(position, text) if self.texts.count(text) > 1 else text

    def _offer(self, absent: list[str]) -> str:
        """List headings whole, so that one can be copied: all of a few, or the nearest of many."""
        places = [p for p, text in enumerate(self.texts) if text]
        lead = ": "
        if len(places) > 15:
            lead = f" {len(places):,} headings. The nearest are: "
            known = [name for name in self._index if len(name) < _LONGEST]
            near = (get_close_matches(key(name), known, n=6, cutoff=0) for name in absent)
            places = list(dict.fromkeys(self.find(name)[0] for names in near for name in names))
        return lead + (", ".join(repr(self._full_name(p)[:_LONGEST]) for p in places) or "nothing")


def find_header(rows: Iterable[Row], names: list[str]) -> Header:
    """Return the first row that holds all the names, or else the row most like a header."""
    top = list(islice(rows, HEADER_ROWS))
    cells = dict(top)
    headers = [Header(number, row, cells.get(number - 1, [])) for number, row in top]
    complete = [header for header in headers if header.fit(names)[0] == len(names)]
    if not complete:
        return max(headers, key=lambda header: header.fit(names), default=Header(0, []))
    first = complete[0]
    for later in complete[1:]:
        # A title may spell a column too, but it has no numbers below it, and no other heading.
        below = (row for number, row in top if first.number < number < later.number)
        places = [first.find(name)[0] for name in names]
        if (
            len(later.words) <= len(first.words)
            or len(later.words & first.words) > len(names)
            or any(is_number(cell_at(row, p)) for row in below for p in places)
        ):
            break
        first = later
    return first
