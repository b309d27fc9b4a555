"""Notice a row that may not be a student by what it is, in any language.

A row of totals lacks the name or ID that the others have, or has one of another form, and its
numbers repeat their mean, sum, maximum or the like. Such a row is *asked about*. It is never
dropped for its numbers, since one student's grade could then remove another student.

Real students have unusual names and IDs too, and often tie for the top grade. So a row that could
be a student is asked about only if it also stands where totals stand. Otherwise it gets a note.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from dputil.gradebook.cells import BLANK, Cell, cell_at, is_number, key, show, some_rows, tidy
from dputil.gradebook.columns import Spelling
from dputil.gradebook.labels import sounds_like_totals
from dputil.gradebook.layout import ABOVE, EMPTY, HEADING, TEXT, Record
from dputil.gradebook.summaries import Numbers

_MOST_ASKED = 200  # rows whose numbers are compared with the others'
# An ID of any system: an address, a username, or one word with a digit in it.
_ANY_ID = re.compile(r"\S+@\S+|[a-z][a-z._-]*|(?=.*\d)[A-Za-z0-9._/#-]+")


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
        return (
            "a " * min(text.count(" "), 3) + "9"
            if " " in text
            else "a9"
            if text.isascii()
            else "あ9"
        )
    if ":" in text or text.count(" ") > 5:
        return "a sentence"
    return "a, a" if "," in text else "a a" if " " in text else "a"


def _is_code(shape: str) -> bool:
    return "9" in shape or shape == "@"


def _pattern(text: str) -> str:
    return "@" if "@" in text else re.sub(r"\w", "x", text)


@dataclass(frozen=True)
class Look:
    """How a row's names and IDs compare with those of the other rows."""

    usual_id: bool  # It has an ID of the usual form.
    differs: bool  # in any column
    odd: bool  # in enough columns to raise a doubt
    alien: bool  # The others have IDs, and it has nothing of a usual form.
    possible: bool  # It has every name and ID that the others have, in a form that a student could.
    vouched: bool  # It is possible, and by more than one name: by an ID, or by two names.


class Identity:
    """The columns that tell students apart, and the forms that their cells usually have."""

    def __init__(self, records: list[Record]) -> None:
        self.main = Counter(record.block for record in records).most_common(1)[0][0]
        self.usual: dict[str, set[str]] = {}
        self._looks: dict[tuple[object, ...], Look] = {}
        self._patterns: dict[str, Counter[str]] = {}  # of each column of IDs
        for heading, position in self.main.labels.items():
            texts = [self._text(record, heading) for record in records]
            filled = [text for text in texts if text not in BLANK]
            if not filled or 3 * len(filled) < len(texts):
                continue
            if position not in self.main.who:
                grades = position > min(self.main.labels.values()) and is_number(filled[0])
                if grades or 2 * len(set(filled)) <= len(filled):
                    continue
            shapes = Counter(map(form, texts))
            ranked = [shape for shape, _ in shapes.most_common() if shape]
            codes = [
                shape for shape in ranked if _is_code(shape) and 4 * shapes[shape] >= len(texts)
            ]
            common = {shape for shape, count in shapes.items() if count >= max(10, len(texts) / 8)}
            self.usual[heading] = common | {(codes or ranked)[0]}
            if codes and " " not in codes[0]:
                self._patterns[heading] = Counter(map(_pattern, texts))

    def _cell(self, record: Record, heading: str) -> Cell:
        return cell_at(record.cells, record.block.labels.get(heading, self.main.labels[heading]))

    def _text(self, record: Record, heading: str) -> str:
        return key(self._cell(record, heading))

    def has_trusted_id(self, record: Record) -> bool:
        """Return whether a row has an ID that another row's matches in length and punctuation.

        One character more is allowed, since 10 follows 9.
        """
        for heading, counts in self._patterns.items():
            pattern = _pattern(self._text(record, heading))
            if counts[pattern] > 1 or counts[pattern[1:]] > 1 or pattern == "@":
                return bool(pattern)
        return False

    def texts(self, record: Record) -> tuple[str, ...]:
        """Return a row's names and IDs."""
        return tuple(self._text(record, heading) for heading in self.usual)

    def look(self, record: Record) -> Look:
        """Compare a row's names and IDs with the usual ones."""
        shapes = tuple(map(form, self.texts(record)))
        ids = all(_ANY_ID.fullmatch(tidy(self._cell(record, h))) for h in self._patterns)
        if (shapes, ids) not in self._looks:
            pairs = list(zip(shapes, self.usual.values(), strict=True))
            unusual = [shape for shape, usual in pairs if shape not in usual]
            has_ids = any(_is_code(shape) for _, usual in pairs for shape in usual)
            usual_id = any(_is_code(shape) and shape in usual for shape, usual in pairs)
            all_differ = len(unusual) == len(shapes)
            lacks = 2 * unusual.count("") >= len(shapes)
            # An unusual ID is no cause for doubt beside two usual names.
            stranger = has_ids and not usual_id and len(shapes) - len(unusual) < 2
            odd = bool(unusual) and (all_differ or lacks or stranger)
            words = any(" " in shape or (shape and not _is_code(shape)) for shape in shapes)
            alien = has_ids and all_differ and (words or len(shapes) > 1)
            possible = ids and bool(shapes) and not {"", "a sentence"} & set(shapes)
            vouched = possible and (bool(self._patterns) or len(shapes) > 1)
            self._looks[shapes, ids] = Look(
                usual_id, bool(unusual), odd, alien and not possible, possible, vouched
            )
        return self._looks[shapes, ids]


def examine(
    records: list[Record],
    bounds: dict[str, tuple[float, float]],
    categorical: list[str],
    spelling: Spelling,
    sums: set[tuple[int, int]],
) -> list[str]:
    """Set aside lines of text, raise an error about likely totals, and return smaller doubts."""
    rows = [record for record in records if not record.reason]
    graded = [r for r in rows if any(key(r.cell(name)) not in BLANK for name in bounds)]
    identity = Identity(graded if len(graded) > 1 else rows)
    looks = {record: identity.look(record) for record in rows}
    _set_aside_text(records, looks, list(bounds) or categorical, categorical)
    rows = [record for record in rows if not record.reason]
    notes = _check_above(records, identity, bounds, spelling)

    odd = {
        record
        for record in rows
        if not record.kept
        and (looks[record].odd or any(map(sounds_like_totals, identity.texts(record))))
    }
    numbers = Numbers(records, odd, bounds, categorical)
    questions: dict[Record, str] = {}
    unsure: list[Record] = []
    for record in rows:
        if record.kept:
            continue
        if any((record.number, record.block.positions[name]) in sums for name in bounds):
            questions[record] = "is computed from other rows"
        elif record in odd:
            _check_not_a_header(record, identity, list(bounds))
            compare = len(questions) + len(unsure) < _MOST_ASKED
            if compare and (statistic := _evidence(record, looks[record], numbers)):
                questions[record] = f"has no ID or name like the others', and holds {statistic}"
            elif looks[record].alien:
                questions[record] = "has no ID or name like the others'"
            else:
                unsure.append(record)
    if questions:
        raise ValueError(_ask(questions))

    def unproven(record: Record) -> bool:
        return not record.kept and (looks[record].differs or not identity.has_trusted_id(record))

    footers = [record for record in numbers.footers() if unproven(record)]
    below = [record for record in numbers.stragglers(footers) if unproven(record)]
    for words, found in {
        " named Max or Min, or the like": [r for r in unsure if not looks[r].odd],
        ", with no name or ID like the others'": [r for r in unsure if looks[r].odd],
        ", but holds what may be a mean, a sum or a top grade": footers,
        ", but stands apart, below the class": below,
    }.items():
        if found:
            where = some_rows([record.number for record in found])
            notes.append(f"read as a student{words}: {where}. If it is no student, add it to skip=")
    return notes + _twins(rows, identity) + _beside(rows, bounds, spelling)


def _evidence(record: Record, look: Look, numbers: Numbers) -> str | None:
    """Name the statistic that is reason enough to ask about an odd row."""
    if not look.possible:
        return numbers.repeated_by(record)
    if numbers.is_unlike_a_grade(record):
        return numbers.repeated_throughout(record)
    if numbers.is_at_an_edge(record):
        return numbers.repeated_throughout(record, ("mean", "sum") if look.vouched else None)
    return None


def _check_not_a_header(record: Record, identity: Identity, names: list[str]) -> None:
    """Refuse a block whose grades have another heading. They may be another exam's."""
    if names and identity.usual and identity.texts(record) == tuple(identity.usual):
        raise ValueError(
            f"row {record.number} starts another table, which lacks a column of {names}. If the "
            "grades below it are the same exam's, give them the same headings. If not, add the "
            "rows of that table to skip="
        )


def _beside(
    rows: list[Record], bounds: dict[str, tuple[float, float]], spelling: Spelling
) -> list[str]:
    """Look for a second list of students, to the right of the last heading."""
    found = []
    for record in rows:
        outside = [cell for cell in record.cells[len(record.block.header.texts) :] if key(cell)]
        if outside[1:] and any(spelling.is_grade(c, b) for c in outside for b in bounds.values()):
            found.append(record.number)
    if not found:
        return []
    return [
        f"what may be a grade stands under no heading in {some_rows(found)}, and was not read. If "
        "that is a second list of students, move it below the first"
    ]


def _set_aside_text(
    records: list[Record], looks: dict[Record, Look], values: list[str], categorical: list[str]
) -> None:
    """Mark titles and remarks between the students. None of them has a grade."""
    filled = [record for record in records if record.reason != EMPTY]
    for i, record in enumerate(filled):
        if record.reason or record.kept:
            continue
        if any(key(record.cell(name)) not in BLANK for name in values):
            continue
        look, cells = looks[record], sum(bool(key(cell)) for cell in record.cells)
        apart = filled[i - 1].number < record.number - 1 or filled[i - 1].reason == TEXT
        heads = any(after.reason == HEADING for after in filled[i + 1 : i + 2])
        short = len(record.cells) == 1 < len(record.block.header.cells) and look.differs
        placed = any(key(record.cell(name)) for name in categorical)
        if look.possible and not (cells == 1 and (heads or short)):
            continue  # A student may have no grade yet.
        if not look.usual_id and (
            (look.odd and (cells == 1 or not placed)) or (cells == 1 and (apart or heads or short))
        ):
            record.reason = TEXT


def _check_above(
    records: list[Record],
    identity: Identity,
    bounds: dict[str, tuple[float, float]],
    spelling: Spelling,
) -> list[str]:
    """Look for students above the header, as under a first header that is spelled otherwise."""
    doubtful, students = [], []
    for record in records:
        if record.reason != ABOVE or sum(bool(key(cell)) for cell in record.cells) < 2:
            continue
        if any(spelling.is_grade(c, b) for c in record.cells for b in bounds.values()):
            doubtful.append(record.number)
            look = identity.look(record)
            if look.usual_id and not look.differs:
                students.append(record.number)
    if students:
        raise ValueError(
            f"there seem to be students above the header, in {some_rows(students)}. Give them "
            "the same headings as the others. If they are not students, add them to skip="
        )
    if doubtful:
        return [f"skipped above the header, with what may be a grade: {some_rows(doubtful)}"]
    return []


def _twins(rows: list[Record], identity: Identity) -> list[str]:
    seen: dict[tuple[str, ...], int] = {}
    twins = [
        record.number
        for record in rows
        if any(texts := identity.texts(record))
        and seen.setdefault(texts, record.number) != record.number
    ]
    if not twins:
        return []
    return [
        f"the name or ID of an earlier row comes again in {some_rows(twins)}. The guarantee needs "
        "one row for each student: check that with student_id="
    ]


def _ask(questions: dict[Record, str]) -> str:
    numbers = [record.number for record in questions]
    found = "; ".join(
        f"row {record.number} ({show(record.start)}) {why}"
        for record, why in islice(questions.items(), 8)
    )
    listed = numbers if len(numbers) <= 40 else "[...]"
    return (
        f"{some_rows(numbers)} may be totals and not students: {found}. A row of totals carries "
        f"everybody's grades, and would break the guarantee. Look at each, and pass skip={listed} "
        f"for those that are not students, or keep={listed} for those that are"
    )
