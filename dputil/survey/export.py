"""A form's export as one reply for each row: a code, or the reason why there is none.

Forms name their columns after the teacher's question, in her language. So the codes are found by
their look, and the header is needed only for the columns that she names. An export may have
no header, so a row that holds a code is never passed over, and those taken for headings are listed.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from dputil.core.inputs import stop_at_lost_digits
from dputil.core.spelling import lost_digits, spell, tidy
from dputil.local import codes
from dputil.sheets import read_sheets
from dputil.sheets.cells import BLANK, Cell, Row, cell_at, form, is_code, key
from dputil.sheets.headings import HEADER_ROWS, WHO, Header

_TAG = re.compile(r"<[^<>]*>")  # An essay question may store its answer as HTML.
_ANONYMOUS = BLANK | {"anonymous"}  # what Microsoft Forms writes when it records no names


@dataclass(frozen=True)
class Reply:
    """One row: its code or else its problem, and its student if that is known."""

    row: int
    code: str = ""
    problem: str = ""
    student: Hashable = None


def read(
    path: Path,
    codec: codes.Codec,
    column: str | None,
    student: str | None,
    encoding: str,
    sheet: str | None,
) -> tuple[list[Reply], list[int]]:
    """Return the replies, and the numbers of the rows of headings. All other rows are empty."""
    rows = [row for row in _rows(path, encoding, sheet) if any(map(tidy, row[1]))]
    place = _likeliest_column(rows, codec)
    names = [name for name in (column, student) if name is not None]
    header = _header(rows, place, names, codec)
    places = header.positions(names)
    replies, headings, lost = [], [], []
    for number, cells in rows:
        title = number < header.number and not _holds_a_code(cells)
        if title or cells == header.cells:
            headings.append(number)
            continue
        if column is None:
            found = reply(number, cells, place, codec)
        else:
            found = reply(number, [cell_at(cells, places[column])], 0, codec)
        who = "" if student is None else cell_at(cells, places[student])
        lost.append(lost_digits(who))
        replies.append(found if key(who) in _ANONYMOUS else replace(found, student=spell(who)))
    stop_at_lost_digits(np.array(lost), f"column {student!r}", [found.row for found in replies])
    people = {found.student for found in replies if found.code}
    if student is not None and len(people) == 1 and len({found.code for found in replies}) > 3:
        raise ValueError(f"column {student!r} does not tell students apart: leave out student=")
    return replies, headings


def reply(number: int, cells: list[Cell], place: int, codec: codes.Codec) -> Reply:
    """Take the one code in a row. If there is none, say what is wrong with the cell at place."""
    found = {code for cell in cells for code in _codes_in(cell, codec)}
    if len(found) == 1:
        return Reply(number, code=found.pop())
    if found:
        return Reply(number, problem="holds several codes (column= reads just one column)")
    text = tidy(_TAG.sub("", str(cell_at(cells, place))))
    start = "" if text in BLANK else codes.plain(text)
    return Reply(number, problem=codec.problem(start[max(start.find(codes.PREFIX), 0) :]) or "")


def repeats(replies: Iterable[Reply]) -> dict[int, str]:
    """Return the problem of each row that repeats the code or the student of an earlier one."""
    seen, students, problems = set(), set(), {}
    for found in replies:
        if found.code in seen:
            problems[found.row] = "repeats an earlier code"
        elif found.student in students:
            problems[found.row] = "is a second code from one student, who spent ε twice"
        else:
            seen.add(found.code)
            students |= {found.student} - {None}
    return problems


def _codes_in(cell: Cell, codec: codes.Codec) -> set[str]:
    """Return the survey's codes in a cell, whatever words or HTML tags stand around them."""
    tails = codes.plain(str(cell)).split(codes.PREFIX)[1:]
    found = (codes.PREFIX + tail[: codec.length] for tail in tails)
    return {code for code in found if codec.problem(code) is None}


def _likeliest_column(rows: list[Row], codec: codes.Codec) -> int:
    """Return the column with the most different cells that look like codes, of any survey."""
    distinct = {
        (place, text)
        for _, cells in rows
        for place, cell in enumerate(cells)
        if _looks_like_a_code(text := codes.plain(str(cell)))
    }
    if not distinct:
        raise ValueError(
            f"no cell holds a code, which starts with {codes.PREFIX}. Export the replies "
            "themselves, not the grades or a summary. If you did, check encoding="
        )
    votes = Counter(place for place, _ in sorted(distinct))
    for place, text in distinct:
        votes[place] += len(distinct) * (codes.PREFIX + codec.fingerprint in text)
    return votes.most_common(1)[0][0]


def _looks_like_a_code(text: str) -> bool:
    return len(text.partition(codes.PREFIX)[2]) >= 12


def _holds_a_code(cells: list[Cell]) -> bool:
    return any(_looks_like_a_code(codes.plain(str(cell))) for cell in cells)


def _header(rows: list[Row], place: int, names: list[str], codec: codes.Codec) -> Header:
    """Return the row that has the named columns, or else the fullest row above the replies.

    A reply holds a code, or has the addresses, IDs and times that the rows with a code have.
    """
    top = (Header(number, cells) for number, cells in rows[:HEADER_ROWS])
    if names and (named := next((h for h in top if all(map(h.find, names))), None)):
        return named
    coded = list(islice((cells for _, cells in rows if _holds_a_code(cells)), HEADER_ROWS))[1:]
    forms = Counter((p, form(key(cell))) for cells in coded for p, cell in enumerate(cells))
    usual = [
        (p, shape)
        for (p, shape), count in forms.items()
        if p != place and is_code(shape) and 2 * count > len(coded)
    ]
    above: list[Header] = []
    for number, cells in rows:
        header = Header(number, cells)
        alike = [form(key(cell_at(cells, p))) == shape for p, shape in usual]
        if _holds_a_code(cells):
            worded = not codes.plain(str(cell_at(cells, place))).startswith(codes.PREFIX)
            headed = not any(alike) if usual else any(map(WHO.fullmatch, header.words))
            if worded and headed and not any(sum(map(bool, h.texts)) > 1 for h in above):
                if not names and any(_codes_in(cell, codec) for cell in cells):
                    raise ValueError(
                        f"row {number} holds a code, but looks like headings. If it is, name the "
                        "codes' heading in column=. If it is a reply, add a row of headings above"
                    )
                above.append(header)
            break
        if not (usual and all(alike)):
            above.append(header)
    return max(above, key=lambda header: sum(map(bool, header.texts)), default=Header(0, []))


def _rows(path: Path, encoding: str, sheet: str | None) -> list[Row]:
    """Return the rows of the one sheet that holds codes."""
    with_codes = {
        title: page.rows
        for title, page in read_sheets(path, encoding, sheet).items()
        if any(_holds_a_code(cells) for _, cells in page.rows)
    }
    if len(with_codes) > 1:
        raise ValueError(f"the sheets {list(with_codes)} all hold codes. Choose one with sheet=")
    return next(iter(with_codes.values()), [])
