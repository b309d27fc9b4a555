"""What a lecture can quote from its lesson's stored notebook: figures, numbers, tables and code."""

from __future__ import annotations

import ast
import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bs4 import BeautifulSoup, Tag
from nbformat import NotebookNode

from tools import cells

T = TypeVar("T")
Rows = tuple[tuple[str, ...], ...]
_NUMBER = r"(?<![\d.])([-−+]?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?)(?!\.?\d)"


@dataclass(frozen=True)
class Figure:
    """A picture, with the name, caption and section that the chapter gives it."""

    image: bytes
    alt: str
    name: str
    caption: str
    section: str


class Stored:
    """A notebook's outputs. The public methods are the ones that a lecture calls."""

    def __init__(self, notebook: NotebookNode) -> None:
        #: By names such as ``figure-3.4`` and, for a slider's frames, ``figure-3.4-frame-1``.
        self.figures: dict[str, Figure] = {}
        self.texts: list[str] = []
        self.sources: list[str] = []
        #: Each table's rows, the headings first, and the code that made it.
        self.tables: list[tuple[Rows, str]] = []
        pictures, section = {}, ""
        for cell in notebook.cells:
            if cell.cell_type == "code":
                if not {cells.SOLUTION, cells.CHECK} & set(cells.tags(cell)):
                    pictures = self._read(cell) or pictures
                continue
            if caption := re.match(r"(?s)\*\*Figure ([\d.]+)\.\*\* (.+?)(\n\n|$)", cell.source):
                for suffix, (image, alt, value) in pictures.items():
                    figure = Figure(image, alt, f"Figure {caption[1]}{value}", caption[2], section)
                    self.figures[f"figure-{caption[1]}{suffix}"] = figure
                pictures = {}
            section = [section, *re.findall(r"(?m)^## (.+)", cell.source)][-1]

    def _read(self, cell: NotebookNode) -> dict[str, tuple[bytes, str, str]]:
        """Keep a cell's code, text and tables, and return its pictures and any slider's values."""
        pictures = {}
        if not cells.is_folded(cell):
            self.sources.append(cell.source.strip())
        for output in cell.outputs:
            data = output.get("data", {})
            if "image/png" in data:
                alt = cell.metadata.mystnb.image.alt
                pictures[""] = base64.b64decode(data["image/png"]), alt, ""
            elif "text/html" in data:
                page = BeautifulSoup(data["text/html"], "html.parser")
                self.tables += [(_rows(t), cell.source) for t in page.select("table.dataframe")]
                for n, img in enumerate(page.select(".dputil-slider img, .dputil-toy > img"), 1):
                    picture = base64.b64decode(img["src"].partition(",")[2]), img["alt"], ""
                    if slider := img.find_parent(class_="dputil-slider"):
                        value = f" ({slider.input['aria-label']} = {img['data-value']})"
                        picture = *picture[:2], value
                        pictures[f"-frame-{n}"] = picture
                    if "display:none" not in img.get("style", ""):
                        pictures[""] = picture
            elif text := (output.get("text") or data.get("text/plain", "")).strip("\n"):
                self.texts.append(text)
        return pictures

    def printed(self, text: str) -> str:
        """Return the printed number that stands at ``#``. ``...`` skips part of a line."""
        if text.count("#") != 1:
            raise ValueError(f"printed({text!r}) needs one # where the number stands")
        special = {"#": _NUMBER, "...": ".*?", " ": r"\s+"}
        parts = re.split(r"(#|\.\.\.| )", " ".join(text.split()))
        pattern = "".join(special.get(part, re.escape(part)) for part in parts)
        start = r"(?<![\w.])" * text[0].isalnum()
        end = r"(?!\w|\.\d)" * text[-1].isalnum()
        found = (n for output in self.texts for n in re.findall(start + pattern + end, output))
        return _minus(_one(found, f"printed({text!r})"))

    def output(self, text: str) -> str:
        """Return the whole printed output that holds some text."""
        found = _one((output for output in self.texts if text in output), f"output({text!r})")
        return f"\n```\n{found}\n```\n"

    def code(self, name: str) -> str:
        """Return the visible function of that name, or else the visible cell with that text."""
        functions = [
            ast.get_source_segment(source, node)
            for source in self.sources
            for node in ast.parse(source).body
            if isinstance(node, ast.FunctionDef) and node.name == name
        ]
        found = functions or [source for source in self.sources if name in source]
        return f"\n```python\n{_one(found, f'code({name!r})')}\n```\n"

    def entry(self, row: str, column: str, *words: str) -> str:
        """Return a table's entry. Any ``words`` choose among tables, as in :meth:`table`."""
        found = (
            line[head.index(column)]
            for head, *body in self._tables(words)
            for line in body
            if column in head and line[0] == str(row)
        )
        return _minus(_one(found, f"entry({row!r}, {column!r})"))

    def table(self, *words: str, rows: Sequence[str] = (), columns: Sequence[str] = ()) -> str:
        """Return the table that has all the ``words`` in it or in its code, or a part of it."""
        head, *body = _one(self._tables(words), f"table{words!r}")
        body = [_one((b for b in body if b[0] == str(r)), f"the row {r!r}") for r in rows] or body
        keep = [
            _one((x for x, name in enumerate(head) if name == column), f"the column {column!r}")
            for column in columns
        ]
        keep = [0, *(keep or range(1, len(head)))]
        lines = [[escape(_minus(line[x])) for x in keep] for line in (head, *body)]
        lines.insert(1, [":--"] + ["--:"] * (len(keep) - 1))
        return "\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def _tables(self, words: Sequence[str]) -> Iterator[Rows]:
        for rows, code in self.tables:
            text = "\n".join([code, *map(" ".join, rows)])
            if all(word in text for word in words):
                yield rows


def escape(text: str) -> str:
    """Return plain text as Markdown."""
    return re.sub(r"([\\`*_<\[\]$^~|@])", r"\\\1", text)


def _minus(text: str) -> str:
    return re.sub(r"^-(?=\d)", "−", text)


def _one(found: Iterable[T], asked: str) -> T:
    different = list(dict.fromkeys(found))
    if not different:
        raise ValueError(f"{asked} matches nothing in the lesson")
    if len(different) > 1:
        shown = " and ".join(f"{one!r:.70}" for one in different[:2])
        raise ValueError(f"{asked} is ambiguous: it matches {shown}")
    return different[0]


def _rows(table: Tag) -> Rows:
    """Read a DataFrame as one row of headings and one column of labels, joining their levels."""
    grid: dict[tuple[int, int], str] = {}
    lines = table.find_all("tr")
    for y, line in enumerate(lines):
        x = 0
        for cell in line.find_all(["th", "td"]):
            while (y, x) in grid:
                x += 1
            for down in range(int(cell.get("rowspan", 1))):
                for across in range(int(cell.get("colspan", 1))):
                    grid[y + down, x + across] = cell.text.strip()

    def join(levels: Iterable[str]) -> str:
        return ", ".join(filter(None, levels))

    top, left = len(table.thead.find_all("tr")), len(table.tbody.tr.find_all("th"))
    rows = [[grid[place] for place in sorted(grid) if place[0] == y] for y in range(len(lines))]
    rows[:top] = [list(map(join, zip(*rows[:top], strict=True)))]
    return tuple((join(row[:left]), *row[left:]) for row in rows)
