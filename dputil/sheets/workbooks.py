"""The sheets of a workbook as rows of cells, within stated limits."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, iterparse

from dputil.sheets.cells import UNSAVED, Cell, Sheet, key

MAX_EXPANDED_BYTES = 100_000_000
MAX_CELLS = 5_000_000

_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, SyntaxError, TypeError, OSError, EOFError)
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_PLACE = re.compile(rb' r="([A-Z]{0,3})(\d+)"')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_RANGE = re.compile(r"(?<![!\w$])\$?([A-Z]+)\$?\d+:\$?\1\$?\d+")


def read_xlsx(data: bytes, sheet: str | None) -> dict[str, Sheet]:
    """Return the named sheet of an .xlsx file, or else each visible one."""
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it skips
            return _xlsx_sheets(data, sheet)
    except _DAMAGE as error:
        raise ValueError(
            f"the file is not an .xlsx workbook, or is damaged or has a password ({error})"
        ) from None


def read_xls_or_ods(data: bytes, sheet: str | None) -> dict[str, Sheet]:
    """Return the named sheet of an .xls or .ods file, or else each visible one."""
    import python_calamine as calamine

    sheets, spanned, ods = {}, 0, data.startswith(b"PK")
    visible = calamine.SheetVisibleEnum.Visible
    # From version 0.12 on, it wants to be told whether to look for merged cells.
    told = {"load_merged_cells": not ods} if hasattr(calamine, "MergedCellsNotLoaded") else {}
    try:
        merged = _ods_merges(_archive(data).open("content.xml")) if ods else {}
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = {m.name: m.visible == visible for m in book.sheets_metadata}
        for title in _chosen(shown, sheet):
            page = book.get_sheet_by_name(title, **told)
            spanned += (page.total_height + 1) * (page.total_width + 1)
            _check_span(spanned)
            if not ods:
                ranges = page.merged_cell_ranges or []
                merged[title] = [(a[1], a[0] + 1, b[0] + 1) for a, b in ranges]
            sheets[title] = Sheet(merged=merged[title], hides_percent=True)
            for number, row in enumerate(page.to_python(skip_empty_area=False), start=1):
                _add(sheets[title], number, list(map(_plain, row)))
    except (calamine.CalamineError, *_DAMAGE) as error:
        raise ValueError(
            f"the workbook is damaged or has a password ({error}). Save it as .xlsx or .csv"
        ) from None
    return sheets


def _archive(data: bytes) -> zipfile.ZipFile:
    """Open a workbook's archive, unless it holds too much."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > MAX_EXPANDED_BYTES:
        limit = MAX_EXPANDED_BYTES // 10**6
        raise ValueError(f"the workbook is too large: it expands past the limit of {limit} MB")
    return archive


def _check_span(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(
            f"the workbook is too large: it spans more than the limit of {MAX_CELLS:,} cells, "
            "counting empty ones. Copy the table to a new workbook"
        )


def _add(sheet: Sheet, number: int, cells: list[Cell]) -> None:
    """Keep a row, unless it is empty."""
    while cells and cells[-1] == "":
        cells.pop()
    if cells:
        sheet.rows.append((number, cells))


def _plain(value: Any) -> Cell:
    return float(value) if type(value) in (int, float) else str(value)


def _chosen(visible: dict[str, bool], sheet: str | None) -> list[str]:
    titles = [title for title, shown in visible.items() if shown]
    if sheet is not None:
        titles = [title for title in visible if key(title) == key(sheet)]
    if not titles:
        raise ValueError(f"sheet must be one of {list(visible)}, not {sheet!r}")
    return titles


def _xlsx_span(xml: bytes) -> int:
    """Count a sheet's cells from where each row ends, which is far quicker than parsing it."""
    from openpyxl.utils import column_index_from_string

    cells = height = 0
    for row in xml.split(b"row>"):
        width = row.count(b"<c")
        if last := _PLACE.match(row, max(row.rfind(b' r="'), 0)):
            width = column_index_from_string(last[1].decode() or "A")
            height = max(height, int(last[2]))
        cells += width
    return max(cells, height)


def _ods_merges(xml: IO[bytes]) -> dict[str, list[tuple[int, int, int]]]:
    """Return each sheet's merged cells, which python-calamine does not give for an .ods file.

    One element can stand for many cells, so this also checks the span before any are made.
    """

    def count(element: Element, what: str) -> int:
        return int(element.get(f"{_ODS_TABLE}number-{what}", 1))

    sheets, merged = {}, []
    spanned = rows = height = width = 0
    for _, element in iterparse(xml):
        if element.tag == f"{_ODS_TABLE}table-row":
            top, rows, columns = rows + 1, rows + count(element, "rows-repeated"), 0
            for cell in element:
                if (down := count(cell, "rows-spanned")) > 1:
                    merged.append((columns, top, top + down - 1))
                columns += count(cell, "columns-repeated")
                if any(name.startswith(_ODS_VALUE) for name in cell.attrib):
                    height, width = rows, max(width, columns)
            _check_span(spanned + height * width)
            element.clear()
        elif element.tag == f"{_ODS_TABLE}table":
            sheets[element.attrib[f"{_ODS_TABLE}name"]], merged = merged, []
            spanned += height * width
            rows = height = width = 0
    return sheets


def _xlsx_sheets(data: bytes, sheet: str | None) -> dict[str, Sheet]:
    from openpyxl import load_workbook
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils import range_boundaries

    _archive(data)
    contents = ExcelReader(io.BytesIO(data), read_only=True)
    contents.read_manifest()
    contents.read_workbook()
    parts = {
        page.name: (page.state == "visible", link.target)
        for page, link in contents.parser.find_sheets()
        if link.Type.endswith("worksheet")
    }
    sheets, spanned = {}, 0
    for title in _chosen({title: visible for title, (visible, _) in parts.items()}, sheet):
        xml = contents.archive.read(parts[title][1])
        spanned += _xlsx_span(xml)
        _check_span(spanned)
        # openpyxl lists merged cells only if it loads every cell of every sheet.
        ranges = (range_boundaries(found.decode()) for found in _MERGE.findall(xml))
        sheets[title] = Sheet(merged=[(left - 1, top, end) for left, top, _, end in ranges])

    # One view tells which cells are formulas, and the other holds their saved results.
    book = load_workbook(io.BytesIO(data), read_only=True)
    for title, found in sheets.items():
        saved_rows = _saved_rows(data, title)
        book[title].reset_dimensions()  # The size that a sheet declares is often wrong.
        for number, row in enumerate(book[title].iter_rows(), start=1):
            saved = row
            if formulas := [cell for cell in row if cell.data_type == "f"]:
                saved = next(cells for at, cells in saved_rows if at == number)
            for cell in formulas:
                if cell.column_letter in _RANGE.findall(str(cell.value)):
                    found.sums.add((number, cell.column - 1))
            _add(found, number, list(map(_content, row, saved)))
    return sheets


def _saved_rows(data: bytes, title: str) -> Iterator[tuple[int, Any]]:
    """Yield the rows with their formulas' results. Nothing is opened until one is asked for."""
    from openpyxl import load_workbook

    page = load_workbook(io.BytesIO(data), read_only=True, data_only=True)[title]
    page.reset_dimensions()
    yield from enumerate(page.iter_rows(), start=1)


def _content(cell: Any, saved: Any) -> Cell:
    """Return what a cell of an .xlsx file shows."""
    if saved.value is None:
        return UNSAVED if cell.data_type == "f" and saved.data_type == "n" else ""
    style = saved.number_format if saved.data_type == "n" else ""
    if "%" in style and "%" in re.sub(r'"[^"]*"|\\.', "", style):
        return f"{round(100.0 * saved.value, 10)}%"  # 85% is stored as 0.85
    return _plain(saved.value)
