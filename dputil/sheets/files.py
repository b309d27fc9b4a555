"""Open a workbook or a text file: as sheets, as the table with some headings, or as a frame."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.sheets.cells import Row, Sheet
from dputil.sheets.headings import HEADER_ROWS, Header, find_header
from dputil.sheets.workbooks import read_xls_or_ods, read_xlsx

MAX_BYTES = 50_000_000
_MARKED = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


@dataclass(frozen=True)
class Table:
    """A sheet, its header, and where each wanted column is in it."""

    sheet: Sheet
    header: Header
    positions: dict[str, int]

    @property
    def rows(self) -> list[Row]:
        """The rows below the header."""
        return [row for row in self.sheet.rows if row[0] > self.header.number]


def read_sheets(path: Path, encoding: str = "utf-8", sheet: str | None = None) -> dict[str, Sheet]:
    """Return the sheets by title, whether or not they have headings.

    Text is one sheet, split by the separator on which most of its first rows agree. Its rows are
    numbered as a spreadsheet shows them.
    """
    data = _load(path)
    if sheets := _workbook(data, path.suffix, sheet):
        return sheets
    text, encoding = _decode(data, encoding)
    separator = _agreed_separator(text)
    rows = enumerate((cells for _, cells in _split(text, separator)), start=1)
    return {"": Sheet(list(rows), separator=separator, encoding=encoding)}


def read_table(
    path: Path, names: list[str], encoding: str = "utf-8", sheet: str | None = None
) -> Table:
    """Return the table of the file that has a column for each of ``names``.

    Text is split by the separator that finds those headings. Its rows are numbered by their lines.
    """
    data = _load(path)
    if not (sheets := _workbook(data, path.suffix, sheet)):
        return _text_table(*_decode(data, encoding), names)
    headers = {title: find_header(page.rows, names) for title, page in sheets.items()}
    fits = {title: header.fit(names) for title, header in headers.items()}
    complete = [title for title, (found, _) in fits.items() if found == len(names)]
    if len(complete) > 1:
        raise ValueError(
            f"the sheets {complete} all have these columns. Choose one with sheet=. If they hold "
            "the sections of one class, copy them into one sheet, one below the other"
        )
    title = max(fits, key=fits.__getitem__)
    return Table(sheets[title], headers[title], headers[title].positions(names))


def read_frame(data: bytes, suffix: str, sheet: str | None, missing: list[str]) -> pd.DataFrame:
    """Return a published table, whose first row is its header, as a frame of text.

    >>> read_frame(b"Name;Final\\nNA;078\\nBo;?", ".csv", None, ["?"]).to_numpy().tolist()
    [['NA', '078'], ['Bo', nan]]
    """
    missing = ["", *missing]
    if sheets := _workbook(data, suffix, sheet):
        rows = next(iter(sheets.values())).rows or [(1, [])]
        texts = [[c if isinstance(c, str) else f"{c:.15g}" for c in cells] for _, cells in rows]
        frame = pd.DataFrame(texts[1:]).rename(columns=dict(enumerate(texts[0])))
        return frame.mask(frame.isin([None, *missing]))
    text, _ = _decode(data, "utf-8")
    # No row needs its number, so pandas can split them, several times faster.
    options = {"dtype": str, "na_values": missing, "keep_default_na": False}
    return pd.read_csv(io.StringIO(text), sep=_agreed_separator(text[:100_000]), **options)


def _load(path: Path) -> bytes:
    suffix = path.suffix.lower()
    if suffix in (".xlsb", ".numbers", ".pdf", ".zip"):
        advice = "Unpack it" if suffix == ".zip" else "Save it as .xlsx or .csv"
        raise ValueError(f"{suffix} files can't be read. {advice}")
    with path.open("rb") as file:
        return file.read(MAX_BYTES + 1)


def _workbook(data: bytes, suffix: str, sheet: str | None) -> dict[str, Sheet]:
    """Return a workbook's sheets, and none for text. Refuse either if it is too large."""
    if len(data) > MAX_BYTES:
        raise ValueError(f"the file is too large: the limit is {MAX_BYTES // 10**6} MB")
    if not data:
        raise ValueError("the file is empty")
    suffix = suffix.lower()
    if suffix in (".xlsx", ".xlsm") or (suffix == ".xls" and data.startswith(b"PK")):
        return read_xlsx(data, sheet)
    # Blackboard gives the name .xls to text. Excel's own .xls starts with these bytes.
    if suffix == ".ods" or (suffix == ".xls" and data.startswith(b"\xd0\xcf\x11\xe0")):
        return read_xls_or_ods(data, sheet)
    return {}


def _decode(data: bytes, encoding: str) -> tuple[str, str]:
    """Return the text and its encoding: the one that a byte-order mark declares, else ours."""
    encoding = next((name for name in _MARKED if data.startswith("\ufeff".encode(name))), encoding)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"the file can't be read with encoding={encoding!r} ({error}). Give the encoding that "
            "it was saved in, such as 'cp932' for Japanese or 'cp1252' for Western European. Or "
            "save it as CSV UTF-8"
        ) from None


def _text_table(text: str, encoding: str, names: list[str]) -> Table:
    # The first wins a tie, so that in a lone column 78,5 is one cell. Moodle can write colons.
    tops = {separator: _top(text, separator) for separator in ";\t,:"}
    headers = {separator: find_header(rows, names) for separator, rows in tops.items()}
    if any(str(cell).startswith(" ") for cell in headers[":"].cells):
        del headers[":"]  # "Quiz: Final" is one heading.
    separator = max(headers, key=lambda separator: headers[separator].fit(names))
    header = headers[separator]
    hint = f". If that looks garbled, encoding={encoding!r} is not the file's encoding"
    positions = header.positions(names, hint)
    # A title may hold stray quotes. From the header on, they could swallow students.
    rows = [row for row in tops[separator] if row[0] <= header.number]
    rows += islice(_split(text, separator, header.number), 1, None)
    return Table(Sheet(rows, separator=separator, encoding=encoding), header, positions)


def _top(text: str, separator: str) -> list[Row]:
    """Return the first rows, as far as they go: a wrong separator makes nonsense of quotes."""
    rows: list[Row] = []
    with suppress(ValueError):
        rows.extend(islice(_split(text, separator, strict=False), HEADER_ROWS))
    return rows


def _agreed_separator(text: str) -> str:
    def agreement(separator: str) -> tuple[int, int]:
        """Return how many rows have the commonest number of cells above one, and that number."""
        sizes = Counter(len(cells) for _, cells in _top(text, separator) if len(cells) > 1)
        return max(((count, size) for size, count in sizes.items()), default=(0, 0))

    return max(",;\t", key=agreement)


def _split(text: str, separator: str, first: int = 1, strict: bool = True) -> Iterator[Row]:
    lines = islice(io.StringIO(text, newline=""), first - 1, None)
    reader: Any = csv.reader(
        lines, delimiter=separator, skipinitialspace=separator != ":", strict=strict
    )
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise ValueError(f"row {number} has a stray quote or a huge cell ({error})") from None
