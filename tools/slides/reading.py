"""Read a stored notebook as a list of blocks, with no Markdown or HTML left in them."""

from __future__ import annotations

import base64
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from PIL import Image

from tools import cells
from tools.slides import mathematics
from tools.slides.parts import (
    Block,
    Code,
    Formula,
    Group,
    Heading,
    Paragraph,
    Part,
    Picture,
    Run,
    Table,
    plain,
)

_MARKDOWN = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin, double_inline=True)


def blocks(notebook: NotebookNode) -> list[Block]:
    """Return what a reader of the site sees, without the imports and the solutions' code."""
    found: list[Block] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            found += markdown(cell.source)
        elif not {cells.SOLUTION, cells.CHECK} & set(cells.tags(cell)):
            parts = list(_outputs(cell))
            only_a_page = not parts and cell.outputs and cells.LAB not in cells.tags(cell)
            if not (cells.is_folded(cell) or only_a_page or _only_imports(cell.source)):
                parts.insert(0, Code(re.sub(r"\n{3,}", "\n\n", cell.source.strip())))
            found.append(Group("cell", tuple(parts)))
    return found


def _only_imports(source: str) -> bool:
    return bool(re.match(r"import |from ", source)) and source.count("import ") > 2


def markdown(source: str) -> list[Block]:
    """Return the blocks of one Markdown cell."""
    found: list[Block] = []
    fold = 0
    for node in SyntaxTreeNode(_MARKDOWN.parse(source)).children:
        if node.type == "heading":
            found.append(Heading(int(node.tag[1]), _paragraph(node)))
        elif node.type == "html_block" and "<details" in node.content:
            fold = len(found)
        elif node.type == "html_block" and "</details" in node.content:
            found[fold:] = [Group("answer", tuple(flat(found[fold:])))]
        elif node.type == "blockquote":
            found.append(Group("quote", tuple(_parts(node))))
        elif node.type.endswith("_list"):
            found.append(Group("list", tuple(_parts(node))))
        else:
            found += _parts(node)
    return found


def flat(some: list[Block]) -> list[Part]:
    """Return the parts of some blocks, out of their groups and without headings."""
    nested = (block.parts if isinstance(block, Group) else [block] for block in some)
    return [part for parts in nested for part in parts if not isinstance(part, Heading)]


def _parts(node: SyntaxTreeNode) -> Iterator[Part]:
    if node.type == "paragraph":
        yield _paragraph(node)
    elif node.type == "math_block":
        # Inside a quotation, the parser leaves each line's mark in the formula.
        yield Formula(re.sub(r"(?m)^> ?", "", node.content).strip())
    elif node.type in ("fence", "code_block"):
        yield Code(node.content.rstrip())
    elif node.type == "table":
        rows = [row for section in node.children for row in section.children]
        yield Table(tuple(tuple(map(_paragraph, row.children)) for row in rows))
    elif node.type.endswith("_list"):
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            marker = str(number) if node.type == "ordered_list" else "•"
            for n, part in enumerate(_parts(item)):
                first = n == 0 and isinstance(part, Paragraph)
                yield replace(part, marker=marker) if first else part
    else:
        for child in node.children:
            yield from _parts(child)


def _paragraph(node: SyntaxTreeNode) -> Paragraph:
    """Read a paragraph as runs that don't depend on where its lines break."""
    styles = groupby((run for run in _runs(node) if run.text), lambda run: replace(run, text=""))
    return Paragraph(tuple(replace(s, text="".join(r.text for r in same)) for s, same in styles))


def _runs(node: SyntaxTreeNode) -> list[Run]:
    if node.type.startswith("math_inline"):
        return mathematics.inline(node.content)
    if node.type in ("softbreak", "hardbreak"):
        return [Run(" ")]
    if node.type == "code_inline":
        return [Run(node.content, code=True)]
    if node.type == "text":
        return [Run(re.sub(r"(?<=[εδ]) = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", node.content))]
    runs = [run for child in node.children for run in _runs(child)]
    if node.type == "link" and runs and (name := re.match(r"[Cc]hapter \d+, ", runs[0].text)):
        # With no link to set it apart, a chapter's name would run into the sentence.
        return [Run(name[0].removesuffix(", "))]
    style = {"strong": {"bold": True}, "em": {"italic": True}}.get(node.type)
    return [replace(run, **style) for run in runs] if style else runs


def _outputs(cell: NotebookNode) -> Iterator[Part]:
    """Yield a cell's outputs. A figure to play with gives its still, and other pages nothing."""
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data:
            yield Picture(base64.b64decode(data["image/png"]), cell.metadata.mystnb.image.alt)
        elif "text/html" in data:
            page = BeautifulSoup(data["text/html"], "html.parser")
            if slider := page.find(class_="dputil-slider"):
                yield _frame(slider)
            elif still := page.select_one(".dputil-toy > img"):
                yield Picture(base64.b64decode(still["src"].partition(",")[2]), still["alt"])
            elif table := page.find("table", class_="dataframe"):
                yield _frame_table(table)
        elif text := (output.get("text") or data.get("text/plain", "")).strip("\n"):
            yield Code(text, printed=True)


def _frame(slider: Tag) -> Picture:
    shown = slider.find("img", style=re.compile("display:block"))
    file = io.BytesIO()
    with Image.open(io.BytesIO(base64.b64decode(shown["src"].partition(",")[2]))) as image:
        image.save(file, "png", compress_level=3)
    return Picture(file.getvalue(), shown["alt"], slider.label.text.strip())


def _frame_table(table: Tag) -> Table:
    """Read a DataFrame. A label that spans columns is repeated, and one that spans rows is not."""
    grid: dict[tuple[int, int], str] = {}
    for y, row in enumerate(table.find_all("tr")):
        x = 0
        for cell in row.find_all(["th", "td"]):
            while (y, x) in grid:
                x += 1
            for down in range(int(cell.get("rowspan", 1))):
                for across in range(int(cell.get("colspan", 1))):
                    grid[y + down, x + across] = "" if down else cell.text.strip()
    height, width = (max(sizes) + 1 for sizes in zip(*grid, strict=True))
    rows = [[grid.get((y, x), "") for x in range(width)] for y in range(height)]
    headers = len(table.thead.find_all("tr"))
    # pandas puts the index's name on a row of its own.
    if headers > 1 and not any(map(all, zip(*rows[headers - 2 : headers], strict=True))):
        headers -= 1
        rows[headers - 1] = list(map(str.__add__, rows[headers - 1], rows.pop(headers)))
    return Table(tuple(tuple(map(plain, row)) for row in rows), headers)
