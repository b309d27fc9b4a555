"""Convert a source with pandoc, and finish each slide: its label, figure, table and footer."""

from __future__ import annotations

import copy
import io
import re
import tempfile
import textwrap
from pathlib import Path

import pptx
import pypandoc
from lxml.etree import XMLSyntaxError
from PIL import Image
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.enum.text import MSO_ANCHOR
from pptx.presentation import Presentation
from pptx.shapes.base import BaseShape
from pptx.slide import Slide
from pptx.text.text import _Paragraph
from pptx.util import Pt

from tools.quiz.bank import TITLE as BOOK
from tools.slides import equations, reference
from tools.slides.reference import BODY, INDENT, PARAGRAPH_GAP, SIDE_SIZE, TITLE, Box, place
from tools.slides.source import IMAGE, KINDS, Source

CODE_FONT, CODE_SIZE, TABLE_SIZE, ROW_HEIGHT, GUTTER = "Courier New", 20, 22, 40, 24
# Pandoc starts a new slide after a table, so the table goes last and a mark keeps its place.
_TABLE_THEN_TEXT = re.compile(r"(?m)((?:^\|.*\n)+)((?:(?!:::).*\n)*?)(?=::: notes|# |\Z)")
_MARK = "(the table)"


def write(source: Source, path: Path) -> None:
    """Write a deck."""
    deck = _convert(source)
    cover, *slides = deck.slides
    headings = source.headings()
    for slide in slides:
        equations.unwrap(slide.element)
    for before, slide in zip(deck.slides, slides, strict=False):
        if slide.shapes.title is None or not slide.shapes.title.text:
            raise ValueError(
                f"the slide after {before.shapes.title.text!r} has no title. Start each slide "
                "with '# ', give it one figure or table at most, and put a figure after its text"
            )
    _label(cover, f"{BOOK}  ·  {source.label}", "bg1", Box(80, 56, 800, 30), 20)
    for number, (slide, (_, kind)) in enumerate(zip(slides, headings, strict=True), 2):
        if kind:
            _label(slide, *KINDS[kind], TITLE._replace(top=16, height=22), 16)
        footer = f"{source.label}  ·  {source.title}"
        texts = [shape for shape in slide.placeholders if shape.has_text_frame][1:]
        for shape in texts:
            _text(shape)
        beside = texts[0] if slide.slide_layout.name == "Content with Caption" else None
        for shape in list(slide.shapes):
            if shape.element.tag.endswith("}pic"):
                properties = shape.element.nvPicPr.cNvPr
                figure = source.figures[Path(properties.get("descr")).stem]
                properties.set("descr", figure.alt)
                footer += f"  ·  {figure.name}"
                if beside:
                    _figure(slide, shape, beside)
            elif getattr(shape, "has_table", False):
                _table(shape)
                if beside:
                    _around(slide, shape, beside)
        _footer(slide, footer, number)
        for n, properties in enumerate(slide.element.xpath("//p:cNvPr"), 1):
            properties.set("id", str(n))
        equations.add_fallbacks(slide.element)
    deck.save(path)


def _convert(source: Source) -> Presentation:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "reference.pptx").write_bytes(reference.file())
        for name in IMAGE.findall(source.markdown):
            if name not in source.figures:
                raise ValueError(f"there is no {name}: choose from {', '.join(source.figures)}")
            image, file = source.figures[name].image, folder / f"{name}.png"
            if image.startswith(b"\x89PNG"):
                file.write_bytes(image)
            else:
                Image.open(io.BytesIO(image)).save(file)
        cover = {
            "title": source.title,
            "subtitle": source.question,
            "notes": f"1 min. Today we answer one question. {source.question}",
        }
        header = "".join(f"{key}: |\n  {value}\n" for key, value in cover.items())
        text = _TABLE_THEN_TEXT.sub(rf"\n{_MARK}\n\n\2\n\1\n", source.markdown + "\n")
        text = f"---\n{header}lang: en-US\nmonofont: {CODE_FONT}\n---\n\n{text}"
        options = ["--slide-level=1", "--fail-if-warnings", f"--resource-path={folder}"]
        try:
            pypandoc.convert_text(
                IMAGE.sub(r"![](\1.png)", text),
                "pptx",
                "markdown-implicit_figures-citations-raw_tex-auto_identifiers",
                [*options, f"--reference-doc={folder / 'reference.pptx'}"],
                outputfile=folder / "deck.pptx",
                verify_format=False,
            )
            return pptx.Presentation(folder / "deck.pptx")
        except RuntimeError as error:
            raise ValueError(error) from error
        except XMLSyntaxError as error:
            raise ValueError("pandoc can't write TeX in a table: use text") from error


def words(paragraph: _Paragraph) -> str:
    """Return a paragraph's text, with that of its equations."""
    parts = paragraph._p.xpath(".//*[local-name()='t'] | a:br")
    return "".join("\n" if part.tag.endswith("}br") else part.text or "" for part in parts)


def is_code(paragraph: _Paragraph) -> bool:
    """Say whether a paragraph is a block of code or of printed output."""
    return {run.font.name for run in paragraph.runs} == {CODE_FONT}


def text_height(shape: BaseShape, size: int) -> float:
    """Estimate the height of a shape's text in points, at half the type's size for a letter."""
    height = 0.0
    for paragraph in shape.text_frame.paragraphs:
        lines = words(paragraph).split("\n")
        width = shape.width.pt - INDENT * (not paragraph._p.xpath("a:pPr[@marL='0']"))
        if is_code(paragraph):
            height += 1.2 * CODE_SIZE * len(lines)
        elif paragraph._p.xpath(".//*[local-name()='oMathPara']"):
            rows = paragraph._p.xpath(".//*[local-name()='mr'] | .//*[local-name()='eqArr']/*")
            tall = paragraph._p.xpath(".//*[local-name()='f' or local-name()='nary']")
            height += size * (2.4 if tall else 1.4) * max(len(rows), 1)
        else:
            wrapped = [textwrap.wrap(line, int(2.1 * width / size)) for line in lines]
            height += 1.2 * size * sum(map(len, wrapped))
        height += PARAGRAPH_GAP
    return height - PARAGRAPH_GAP


def _text(shape: BaseShape) -> None:
    for paragraph in shape.text_frame.paragraphs:
        properties = paragraph._p.get_or_add_pPr()
        if is_code(paragraph):
            properties.set("marL", "0")
            if len(paragraph.runs) == 1:
                # Pandoc gives line breaks only to code that it highlights.
                paragraph.text = words(paragraph)
                for run in paragraph.runs:
                    run.font.name = CODE_FONT
            longest = max(map(len, words(paragraph).split("\n")))
            size = CODE_SIZE if 0.6 * CODE_SIZE * longest < BODY.width else CODE_SIZE - 2
            for part in paragraph._p.xpath("a:r | a:br"):
                part.get_or_add_rPr().set("sz", f"{size}00")
            continue
        if paragraph._p.xpath("a:pPr/a:buAutoNum"):
            properties.attrib.update({"marL": str(Pt(48)), "indent": str(Pt(-48))})
        for run in paragraph.runs:
            run.text = re.sub(r"(?<=\b[εδΔσ]) = ", "\u00a0=\u00a0", run.text)
            if run.font.bold:
                run.font.color.theme_color = MSO_THEME_COLOR.ACCENT_1


def _figure(slide: Slide, picture: BaseShape, text: BaseShape) -> None:
    """Make a figure as large as it can be, and give the text the width that is left."""
    across, down = picture.image.size
    tall = down > 1.1 * across
    room = Box(0, 20, 420, 490) if tall else Box(0, BODY.top - 14, 540, BODY.height + 18)
    scale = min(room.width / across, room.height / down)
    left = BODY.left + BODY.width + 16 - across * scale
    place(picture, Box(left, room.top, across * scale, down * scale))
    width = left - GUTTER - BODY.left
    # Beside a figure of the slide's whole height, the title gets a third line.
    extra = 36 * tall
    place(text, Box(BODY.left, BODY.top + extra, width, BODY.height - extra))
    if tall:
        place(slide.shapes.title, TITLE._replace(width=width, height=TITLE.height + extra))


def _table(frame: BaseShape) -> None:
    """Set a table's type, and size its columns by their contents."""
    table = frame.table
    room = frame.width.pt if frame.part.slide_layout.name == "Two Content" else BODY.width
    for row in table.rows:
        row.height = Pt(ROW_HEIGHT)
        for cell in row.cells:
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            for paragraph in cell.text_frame.paragraphs:
                for font in [run.font for run in paragraph.runs]:
                    font.size = Pt(TABLE_SIZE)
                paragraph._p.get_or_add_endParaRPr().set("sz", f"{TABLE_SIZE}00")
    needed = [
        2 + max(len(words(row.cells[x].text_frame.paragraphs[0])) for row in table.rows)
        for x in range(len(table.columns))
    ]
    letter = min(0.8 * TABLE_SIZE, room / sum(needed))
    for column, letters in zip(table.columns, needed, strict=True):
        column.width = Pt(letter * letters)
    # Pandoc gives a table the number of the text's placeholder, which is taken.
    for placeholder in frame.element.xpath(".//p:ph"):
        placeholder.getparent().remove(placeholder)


def _around(slide: Slide, table: BaseShape, before: BaseShape) -> None:
    """Put a table where its mark is, with the rest of the text in a shape of its own below it."""
    table.element.addnext(copy.deepcopy(before.element))
    after = slide.shapes[slide.shapes.index(table) + 1]
    mark = [words(paragraph) for paragraph in before.text_frame.paragraphs].index(_MARK)
    top = BODY.top
    for shape, unwanted in (before, slice(mark, None)), (table, None), (after, slice(mark + 1)):
        if shape is table:
            table.left, table.top = Pt(BODY.left), Pt(top)
            top += table.height.pt + GUTTER
            continue
        for paragraph in shape.text_frame.paragraphs[unwanted]:
            shape.element.txBody.remove(paragraph._p)
        if not shape.text_frame.paragraphs:
            shape.element.getparent().remove(shape.element)
            continue
        place(shape, BODY)
        place(shape, BODY._replace(top=top, height=text_height(shape, SIDE_SIZE)))
        top += shape.height.pt + GUTTER


def _label(slide: Slide, text: str, color: str, box: Box, size: int) -> None:
    shape = slide.shapes.add_textbox(*map(Pt, box))
    shape.name, frame = "Label", shape.text_frame
    frame.text, frame.word_wrap, frame.margin_left, frame.margin_top = text, True, 0, 0
    font = frame.paragraphs[0].runs[0].font
    font.size, font.bold, font.color.theme_color = Pt(size), True, MSO_THEME_COLOR.from_xml(color)


def _footer(slide: Slide, text: str, number: int) -> None:
    for shape in slide.slide_layout.placeholders:
        kind = shape.element.ph.get("type")
        if kind in ("ftr", "sldNum"):
            slide.shapes.element.insert_element_before(copy.deepcopy(shape.element), "p:extLst")
            if kind == "ftr":
                slide.shapes[-1].text = text
            else:
                slide.shapes[-1].element.xpath(".//a:t")[0].text = str(number)
