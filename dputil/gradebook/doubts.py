"""Notice a row that may not be a student by what it is, in any language.

A row of totals lacks the name or ID that the others have, or has one of another form, and its
numbers repeat their mean, sum, maximum or the like. Such a row is *asked about*. It is never
dropped for its numbers, since one student's grade could then remove another student.

Real students have unusual names and IDs too, and often tie for the top grade. So an unusual row is
read unasked if an ID or two names vouch for it, and it neither stands where totals stand nor holds
what they hold. Every other doubt is a question, and never a note.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from dputil.core.spelling import spell, tidy
from dputil.gradebook.cells import Spelling, some_rows
from dputil.gradebook.labels import names_totals, sounds_like_totals
from dputil.gradebook.layout import ABOVE, BESIDE, EMPTY, HEADING, TEXT, Record
from dputil.gradebook.summaries import Numbers
from dputil.sheets.cells import BLANK, Cell, cell_at, form, is_code, is_number, key

_MOST_ASKED = 200  # rows whose numbers are compared with the others'
# An ID of any system: an address, a username, or one word with a digit in it.
_ANY_ID = re.compile(r"\S+@\S+|[a-z][a-z._-]*|(?=.*\d)[A-Za-z0-9._/#-]+")
_ID_HEADING = re.compile(r"id\b|number|no\b|mail|username|番号")


def has_id(record: Record, name: str) -> bool:
    """Return whether a row's cell is an address, or one word with a digit: no label of totals."""
    return form(key(record.cell(name))) in ("9", "a9", "@")


def _pattern(text: str) -> str:
    return "@" if "@" in text else re.sub(r"\w", "x", text)


@dataclass(frozen=True)
class Look:
    """How a row's names and IDs compare with those of the other rows."""

    usual_id: bool  # It has an ID of the usual form.
    differs: bool  # in any column
    odd: bool  # in enough columns to raise a doubt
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
                shape for shape in ranked if is_code(shape) and 4 * shapes[shape] >= len(texts)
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
            has_ids = any(is_code(shape) for _, usual in pairs for shape in usual)
            usual_id = any(is_code(shape) and shape in usual for shape, usual in pairs)
            all_differ = len(unusual) == len(shapes)
            lacks = 2 * unusual.count("") >= len(shapes)
            # An unusual ID is no cause for doubt beside two usual names.
            stranger = has_ids and not usual_id and len(shapes) - len(unusual) < 2
            odd = bool(unusual) and (all_differ or lacks or stranger)
            possible = ids and bool(shapes) and not {"", "a sentence"} & set(shapes)
            vouched = possible and (bool(self._patterns) or len(shapes) > 1)
            self._looks[shapes, ids] = Look(usual_id, bool(unusual), odd, possible, vouched)
        return self._looks[shapes, ids]


def examine(
    records: list[Record],
    bounds: dict[str, tuple[float, float]],
    categorical: list[str],
    spelling: Spelling,
    sums: set[tuple[int, int]],
) -> list[str]:
    """Set aside lines of text, raise an error about each doubtful row, and return notes."""
    rows = [record for record in records if not record.reason]
    graded = {r for r in rows if any(key(r.cell(name)) not in BLANK for name in bounds)}
    identity = Identity([r for r in rows if r in graded] if len(graded) > 1 else rows)
    looks = {record: identity.look(record) for record in rows}
    _set_aside_text(records, looks, list(bounds) or categorical, categorical)
    rows = [record for record in rows if not record.reason]
    _check_above(records, bounds, spelling)
    _check_beside(records, bounds, spelling)

    odd = {
        record
        for record in rows
        if not record.kept
        and (looks[record].odd or any(map(sounds_like_totals, identity.texts(record))))
    }
    numbers = Numbers(records, odd, bounds, categorical)
    questions: dict[Record, str] = {}
    compared = 0
    for record in rows:
        if record.kept:
            continue
        if any((record.number, record.block.positions[name]) in sums for name in bounds):
            questions[record] = "is computed from other rows"
        elif record in odd:
            _check_not_a_header(record, identity, list(bounds))
            look, at_edge = looks[record], numbers.is_at_an_edge(record)
            compared += 1
            if compared <= _MOST_ASKED and (statistic := _evidence(record, look, numbers)):
                questions[record] = f"has no ID or name like the others', and holds {statistic}"
            elif record not in graded and (look.usual_id or look.possible and not at_edge):
                continue  # a student with no grade yet
            elif look.odd and (at_edge or not look.vouched):
                questions[record] = "has no ID or name like the others'"
            elif not (look.vouched or "@" in map(form, identity.texts(record))):
                questions[record] = "is named Max or Min, or the like"

    def unproven(record: Record) -> bool:
        return not record.kept and (looks[record].differs or not identity.has_trusted_id(record))

    footers = list(filter(unproven, numbers.footers()))
    below = filter(unproven, numbers.stragglers(footers))
    questions |= dict.fromkeys(footers, "holds what may be a mean, a sum or a top grade")
    questions |= dict.fromkeys(below, "stands apart, below the class")
    if questions:
        raise ValueError(_ask(questions))
    return _twins(rows, identity)


def _evidence(record: Record, look: Look, numbers: Numbers) -> str | None:
    """Name the statistic that is reason enough to ask about an odd row."""
    if not look.possible:
        return numbers.repeated_by(record)
    if numbers.is_unlike_a_grade(record):
        return numbers.repeated_throughout(record)
    if look.odd or numbers.is_at_an_edge(record):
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


def _check_beside(
    records: list[Record], bounds: dict[str, tuple[float, float]], spelling: Spelling
) -> None:
    """Look for a second list of students, to the right of the last heading."""
    found = [
        record.number
        for record in records
        if record.reason in (None, BESIDE) and not record.kept
        if _may_be_graded(record.cells[len(record.block.header.texts) :], bounds, spelling)
    ]
    if found:
        raise ValueError(
            f"what may be a grade stands under no heading in {some_rows(found)}. If that is a "
            "second list of students, move it below the first. If not, give it a heading"
        )


def _may_be_graded(
    cells: list[Cell], bounds: dict[str, tuple[float, float]], spelling: Spelling
) -> bool:
    """Return whether some cells could be a student and her grade, and not a label and a number."""
    filled = list(filter(key, cells))
    if len(filled) < 2 or key(filled[0]).endswith(":") or names_totals(key(filled[0])):
        return False
    return any(spelling.is_grade(cell, scale) for cell in filled for scale in bounds.values())


def _set_aside_text(
    records: list[Record], looks: dict[Record, Look], values: list[str], categorical: list[str]
) -> None:
    """Mark titles and remarks between the students. None of them has a grade.

    A row's own cells decide. The other rows can only cast doubt on that, which is an error.
    """
    filled = [record for record in records if record.reason != EMPTY]
    unclear = []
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
        ungraded = look.possible and not (cells == 1 and (heads or short))  # a student, as yet
        seems_text = not (ungraded or look.usual_id) and (
            (look.odd and (cells == 1 or not placed)) or (cells == 1 and (apart or heads or short))
        )
        if seems_text != (cells == 1 and not placed and _is_text(record)):
            unclear.append(record.number)
        elif seems_text:
            record.reason = TEXT
    if unclear:
        raise ValueError(
            f"{some_rows(unclear)} may be text and not students, and no grade tells which. "
            + _choose(unclear)
        )


def _is_text(record: Record) -> bool:
    """Return whether a row's one filled cell is too little, or too much, to be a student."""
    position, text = next((p, tidy(cell)) for p, cell in enumerate(record.cells) if key(cell))
    labels = record.block.labels
    if _ANY_ID.fullmatch(text) or text in BLANK:
        return False
    only_names = list(labels.values()) == [position] and not _ID_HEADING.search(next(iter(labels)))
    return not only_names or form(text) == "a sentence"


def _check_above(
    records: list[Record], bounds: dict[str, tuple[float, float]], spelling: Spelling
) -> None:
    """Look for students above the header, as under a first header that is spelled otherwise."""
    found = [
        record.number
        for record in records
        if record.reason == ABOVE and _may_be_graded(record.cells, bounds, spelling)
    ]
    if found:
        raise ValueError(
            f"there may be students above the header, in {some_rows(found)}. Give them the same "
            f"headings as the others. If they are not students, pass skip={found}"
        )


def _twins(rows: list[Record], identity: Identity) -> list[str]:
    """Point out namesakes. With no ``student_id`` the guarantee is for a row, and stays true."""
    seen: dict[tuple[object, ...], int] = {}
    twins = [
        record.number
        for record in rows
        if any(texts := identity.texts(record))
        and seen.setdefault(tuple(map(spell, texts)), record.number) != record.number
    ]
    if not twins:
        return []
    return [
        f"the name or ID of an earlier row comes again in {some_rows(twins)}. Without student_id=, "
        "a guarantee is for one row, and not for one student"
    ]


def _ask(questions: dict[Record, str]) -> str:
    numbers = sorted(record.number for record in questions)
    found = "; ".join(
        f"row {record.number} {why}"
        for record, why in islice(sorted(questions.items(), key=lambda pair: pair[0].number), 8)
    )
    return (
        f"{some_rows(numbers)} may be totals and not students: {found}. A row of totals carries "
        f"everybody's grades, and would break the guarantee. {_choose(numbers)}"
    )


def _choose(numbers: list[int]) -> str:
    listed = numbers[:_MOST_ASKED]
    return (
        f"Look at each, and pass skip={listed} for those that are not students, or keep={listed} "
        "for those that are"
    )
