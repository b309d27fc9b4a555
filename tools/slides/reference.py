"""The empty deck that pandoc fills: its own, with the book's size, colors and type."""

from __future__ import annotations

import functools
import io
import re
import subprocess
from typing import NamedTuple

import pptx
import pypandoc
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.shapes.base import BaseShape
from pptx.util import Pt


class Box(NamedTuple):
    """A place on the slide, in points."""

    left: float
    top: float
    width: float
    height: float


TITLE, BODY = Box(48, 40, 864, 74), Box(48, 126, 864, 380)
TITLE_SIZE, TEXT_SIZE, SIDE_SIZE, PARAGRAPH_GAP, INDENT = 30, 26, 24, 20, 28
#: The book's blue, red, green, orange, purple and sky. The first three are dark enough for text.
_ACCENTS = ["0072B2", "B84E00", "007A59", "E69F00", "CC79A7", "56B4E9"]
_COLORS = {"dk1": "222222", "dk2": "595959"} | {f"accent{n}": c for n, c in enumerate(_ACCENTS, 1)}
_LEFT, _RIGHT = BODY._replace(width=416), BODY._replace(left=496, width=416)
#: The places of each layout's text, in the order of its placeholders.
_LAYOUTS = {
    "Title and Content": [BODY],
    "Two Content": [_LEFT, _RIGHT],
    "Content with Caption": [_RIGHT, _LEFT],
}


def place(shape: BaseShape, box: Box) -> None:
    """Move and size a shape."""
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def _style(
    shape: BaseShape, box: Box, size: int, color: str, anchor: str, align: str = "l"
) -> None:
    place(shape, box)
    kind = shape.element.ph.get("type", "body")
    font = (
        f'<a:defRPr sz="{size}00" b="{int(kind in ("title", "ctrTitle"))}"><a:solidFill>'
        f'<a:schemeClr val="{color}"/></a:solidFill></a:defRPr>'
    )
    levels = f'<a:lvl1pPr algn="{align}" marL="0" indent="0"><a:buNone/>{font}</a:lvl1pPr>'
    if kind == "body":
        levels = "".join(
            f'<a:lvl{n}pPr marL="{Pt(INDENT * n)}" indent="{Pt(-INDENT)}"><a:spcBef><a:spcPts '
            f'val="{PARAGRAPH_GAP}00"/></a:spcBef><a:buChar char="•"/>{font}</a:lvl{n}pPr>'
            for n in (1, 2)
        )
    frame = f'<a:bodyPr {nsdecls("a")} lIns="0" tIns="0" rIns="0" bIns="0" anchor="{anchor}"/>'
    styles = f"<a:lstStyle {nsdecls('a')}>{levels}</a:lstStyle>"
    shape.element.txBody[:2] = parse_xml(frame), parse_xml(styles)


@functools.cache
def file() -> bytes:
    """Return the reference deck."""
    command = [pypandoc.get_pandoc_path(), "--print-default-data-file", "reference.pptx"]
    deck = pptx.Presentation(io.BytesIO(subprocess.check_output(command)))
    master, grown = deck.slide_master, Pt(960) / deck.slide_width
    deck.slide_width, deck.slide_height = Pt(960), Pt(540)
    deck.element.sldSz.attrib.pop("type", None)
    theme = master.part.part_related_by(RELATIONSHIP_TYPE.THEME)
    xml = theme.blob.decode().replace('<a:latin typeface="Calibri"', '<a:latin typeface="Arial"')
    for name, color in _COLORS.items():
        new = f'<a:{name}><a:srgbClr val="{color}"/></a:{name}>'
        xml = re.sub(f"(?s)<a:{name}>.*?</a:{name}>", new, xml)
    theme.blob = xml.encode()
    for page in (master, *deck.slide_layouts):
        for measure in page.element.xpath(".//a:xfrm/*"):
            measure.attrib.update({k: str(round(int(v) * grown)) for k, v in measure.items()})
        boxes = iter(_LAYOUTS.get(page.name, [BODY] * (page is master)))
        for shape in list(page.placeholders):
            match shape.element.ph.get("type", "body"):
                case "title":
                    _style(shape, TITLE, TITLE_SIZE, "tx1", "t")
                case "ctrTitle":
                    _style(shape, Box(80, 90, 800, 160), 48, "bg1", "b")
                case "subTitle":
                    _style(shape, Box(80, 280, 800, 190), 28, "bg1", "t")
                case "ftr":
                    _style(shape, Box(48, 514, 780, 18), 12, "tx2", "ctr")
                case "sldNum":
                    _style(shape, Box(852, 514, 60, 18), 12, "tx2", "ctr", "r")
                case "dt":
                    shape.element.getparent().remove(shape.element)
                case "body" if box := next(boxes, None):
                    _style(shape, box, TEXT_SIZE if box is BODY else SIDE_SIZE, "tx1", "t")
    cover = deck.slide_layouts[0].background.fill
    cover.solid()
    cover.fore_color.theme_color = MSO_THEME_COLOR.ACCENT_1
    saved = io.BytesIO()
    deck.save(saved)
    return saved.getvalue()
