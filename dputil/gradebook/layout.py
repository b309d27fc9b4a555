"""Sort a table's rows by their layout: headings, empty rows, labeled rows, and the rest.

Each row is judged by its own cells and the headings above it, so that no student's grade can
decide whether another student is read.
"""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from dputil.core.spelling import tidy
from dputil.gradebook import labels
from dputil.sheets import Table
from dputil.sheets.cells import BLANK, Cell, cell_at, is_number, key
from dputil.sheets.headings import WHO, Header

ABOVE = "above the header"
BESIDE = "beside the table"
EMPTY = "empty"
HEADING = "headings"
NAMED = "named in skip="
TEXT = "text with no grade"

_LABEL_COLUMNS = 12  # Names and IDs under unknown headings are looked for this far.


@dataclass(eq=False)
class Block:
    """One header, and where the columns are in the rows below it."""

    header: Header
    positions: dict[str, int]  # of the declared columns, and of the student's ID
    labels: dict[str, int]  # of the columns that may tell students apart, by heading
    who: list[int]  # of those whose heading says that they do


@dataclass(eq=False, slots=True)
class Record:
    """One row of the file. It is a student unless it has a reason not to be."""

    number: int
    cells: list[Cell]
    block: Block
    reason: str | None = None
    kept: bool = False  # The teacher says that it is a student.

    def cell(self, name: str) -> Cell:
        """Return the cell in a declared column."""
        return cell_at(self.cells, self.block.positions[name])

    @property
    def start(self) -> str:
        """The first two filled cells, by which the teacher can recognize the row."""
        return ", ".join([text for text in map(tidy, self.cells) if text][:2])


@dataclass
class Layout:
    """What is looked for in a table."""

    numeric: list[str]
    categorical: list[str]
    student_id: str | None
    skip: set[int | str] = field(default_factory=set)
    keep: set[int | str] = field(default_factory=set)

    def sort(self, table: Table) -> list[Record]:
        """Return a record of every row."""
        rows, header = dict(table.sheet.rows), table.header
        first = block = self._block(header, table.positions)
        records = [Record(n, cells, first, ABOVE) for n, cells in rows.items() if n < header.number]
        records.append(Record(header.number, header.cells, first, HEADING))
        upper = list(filter(None, map(key, header.upper)))
        for number, cells in table.rows:
            # In a workbook, a note to the right of the table is no part of it.
            inside = cells if table.sheet.separator else cells[: len(block.header.texts)]
            filled = list(filter(None, map(key, inside)))
            record = Record(number, cells, block)
            if again := self._again(Header(number, cells, rows.get(number - 1, [])), block):
                block = record.block = again
                record.reason = HEADING
                before = records[-1]
                if not before.reason and upper == list(filter(None, map(key, before.cells))):
                    before.reason = HEADING
            elif not filled and any(map(key, cells)):
                record.reason = BESIDE
            elif not filled:  # But a lone column writes a missing grade as "".
                record.reason = None if len(cells) == len(block.header.cells) == 1 else EMPTY
            else:
                record.reason = labels.reason_to_skip(self._who(record), filled)
                if not record.reason and self._is_lower_heading(record):
                    record.reason = HEADING
            records.append(record)
        self._obey(records)
        self._fill_merged(records, table.sheet.merged, rows)
        return records

    def _block(self, header: Header, positions: dict[str, int]) -> Block:
        declared = {positions[name] for name in self.numeric + self.categorical}
        texts = [text.casefold() for text in header.texts]
        who = [p for p, text in enumerate(texts) if WHO.fullmatch(text)]
        if self.student_id:
            who.append(positions[self.student_id])
        who = sorted(set(who) - declared)
        others = [p for p in range(min(len(texts), _LABEL_COLUMNS)) if p not in declared]
        left = [p for p in others if p < min((positions[n] for n in self.numeric), default=0)]
        places = sorted({*who, *(left if left or who else others)})
        return Block(header, positions, {texts[p] or str(p): p for p in places}, who)

    def _again(self, header: Header, block: Block) -> Block | None:
        """Return a new block if this row is a header too. Its columns may be in another order."""
        declared = self.numeric or self.categorical
        here = [cell_at(header.cells, block.positions[name]) for name in declared]
        if all(map(is_number, here)) and header.cells != block.header.cells:
            return None
        if header.fit(declared)[0] < len(declared):
            return None
        unmoved = all(block.positions[name] in header.find(name) for name in declared)
        shared = header.words & block.header.words
        if not (unmoved and self.numeric) and len(shared) < min(2, len(block.header.words)):
            return None  # a student whose note or category spells a column's name
        if not self.numeric and len(shared) == 1:
            return None
        found = [name for name in block.positions if header.find(name) or not unmoved]
        try:
            positions = block.positions | header.positions(found)
        except ValueError as error:
            absent = [name for name in found if not header.find(name)]
            lacks = f"row {header.number} starts another table, which has no column {absent}"
            raise ValueError(lacks if absent else str(error)) from None
        return self._block(header, positions)

    def _who(self, record: Record) -> list[str]:
        """Return a row's names and IDs, or else its first cell that isn't a declared value."""
        block = record.block
        who = [text for p in block.who if (text := key(cell_at(record.cells, p))) not in BLANK]
        if who:
            return who
        declared = {block.positions[name] for name in self.numeric + self.categorical}
        others = (key(cell) for p, cell in enumerate(record.cells) if p not in declared)
        named = [text for text in others if text and not is_number(text)]
        first = next(key(cell) for cell in record.cells if key(cell))
        return named if named[:1] == [first] else []

    def _is_lower_heading(self, record: Record) -> bool:
        """Return whether a row is the lower half of two-row headings, such as "Score"."""
        block = record.block
        grades = [key(record.cell(name)) for name in self.numeric]
        places = block.who or list(block.labels.values())[:1]
        if (
            record.number != block.header.number + 1
            or not places
            or any(key(cell_at(record.cells, p)) not in BLANK for p in places)
            or any(map(is_number, grades))
            or not any(len(text) > 2 or not text.isascii() for text in grades)
        ):
            return False
        joined = Header(record.number, record.cells, block.header.cells).joined
        for name in self.numeric:
            at = block.positions[name]
            if at in joined and at + 1 in joined and not key(cell_at(block.header.cells, at + 1)):
                raise ValueError(
                    f"the heading {name!r} stands over several columns. Name one of them in "
                    f"columns, such as {joined[at]!r} or {joined[at + 1]!r}"
                )
        return True

    def _obey(self, records: list[Record]) -> None:
        """Apply ``skip`` and ``keep``, which name rows by number or by a name or ID in them."""
        if not (self.skip or self.keep):
            return
        unused = self.skip | self.keep
        for record in records:
            texts = [key(cell_at(record.cells, p)) for p in record.block.labels.values()]
            names = {record.number, *texts, next(filter(None, map(key, record.cells)), "")}
            unused -= names
            if names & self.skip and names & self.keep:
                raise ValueError(f"row {record.number} is in both skip= and keep=")
            if names & self.skip and record.reason not in (HEADING, EMPTY):
                record.reason = NAMED
            elif names & self.keep:
                if record.reason == ABOVE or record.number == record.block.header.number:
                    raise ValueError(
                        f"keep= names row {record.number}, which is not below a header"
                    )
                record.reason, record.kept = None, True
        if unused:
            raise ValueError(
                f"skip= or keep= names {sorted(unused, key=str)}, but no filled row has that "
                "number, name or ID. Were they meant for another file?"
            )

    def _fill_merged(
        self, records: list[Record], merged: list[tuple[int, int, int]], rows: dict[int, list[Cell]]
    ) -> None:
        """Give a merged cell's value to each row that it covers, in the declared columns."""
        numbers = [record.number for record in records]
        for position, top, bottom in merged:
            value = cell_at(rows.get(top, []), position)
            for record in records[bisect_right(numbers, top) : bisect_right(numbers, bottom)]:
                places = (record.block.positions[n] for n in self.numeric + self.categorical)
                if position in places and top > record.block.header.number:
                    record.cells.extend([""] * (position + 1 - len(record.cells)))
                    record.cells[position] = value


def check_lengths(students: list[Record], separator: str) -> None:
    """Refuse a line of text whose cells may have slipped into other columns."""
    shortest: dict[Block, int] = {}
    for record in students:
        shortest[record.block] = min(len(record.cells), shortest.get(record.block, 10**9))
    named = {
        block: max(p for p, cell in enumerate(block.header.cells) if key(cell)) + 1
        for block in shortest
    }
    for record in students:
        cells, block = record.cells, record.block
        width = len(block.header.cells)
        # A decimal comma adds a cell, and an empty last column can hide that.
        longer = separator == "," and len(cells) > max(width, shortest[block])
        if len(cells) < named[block] or any(map(key, cells[width:])) or longer:
            raise ValueError(
                f"row {record.number} has {len(cells)} cells where the header has {width}. Look "
                "for a missing separator, or a comma that needs quotes around its cell. If the row "
                "is not a student, add it to skip="
            )
