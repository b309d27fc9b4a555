"""Give each equation a copy in ordinary text, for programs that can't show PowerPoint's own."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from lxml.etree import QName, _Element
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

_A14 = "http://schemas.microsoft.com/office/drawing/2010/main"
_MC = "http://schemas.openxmlformats.org/markup-compatibility/2006"
_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
EQUATION = f".//{{{_A14}}}m"
# LibreOffice takes a choice that requires "a14" alone, and then drops its equations.
_EITHER = (
    f'<mc:AlternateContent xmlns:mc="{_MC}"><mc:Choice xmlns:a14="{_A14}" Requires="a14 p14" '
    'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"/><mc:Fallback/>'
    "</mc:AlternateContent>"
)
_SPACED = set("=≤≥<>≈≠∈×÷·⋅+−±→∝∼")
#: Some text, how far it is raised (1) or lowered (-1), and whether it is in italics.
Run = tuple[str, int, bool]


def unwrap(slide: _Element) -> None:
    """Take shapes out of the wrapper in which pandoc puts those that hold an equation."""
    for wrapper in slide.findall(f".//{{{_MC}}}AlternateContent"):
        wrapper.getparent().replace(wrapper, wrapper[0][0])


def add_fallbacks(slide: _Element) -> None:
    """Put each shape that holds an equation beside a copy that has it as text."""
    for shape in slide.xpath("p:cSld/p:spTree/*"):
        if shape.find(EQUATION) is None:
            continue
        plain, either = copy.deepcopy(shape), parse_xml(_EITHER)
        for equation in plain.findall(EQUATION):
            if equation.find(f"{_M}oMathPara") is not None:
                equation.getparent().get_or_add_pPr().set("algn", "ctr")
            for run in _runs(equation):
                equation.addprevious(_element(run))
            equation.getparent().remove(equation)
        shape.addprevious(either)
        either[0].append(shape)
        either[1].append(plain)


def _element(run: Run) -> _Element:
    text, level, italic = run
    if text == "\n":
        return parse_xml(f"<a:br {nsdecls('a')}/>")
    style = f'<a:rPr i="{int(italic)}" baseline="{30000 * level}"/>'
    return parse_xml(f"<a:r {nsdecls('a')}>{style}<a:t>{escape(text)}</a:t></a:r>")


def _runs(node: _Element, level: int = 0) -> Iterator[Run]:
    """Write an equation on one line, with a slash for each fraction."""

    def part(name: str) -> list[Run]:
        return list(_runs(node.find(_M + name), level))

    def sign(name: str, default: str) -> Run:
        found = node.find(f"*/{_M}{name}")
        return default if found is None else found.get(_M + "val"), level, False

    def bracketed(runs: list[Run], simple: bool = True) -> list[Run]:
        text = "".join(run[0] for run in runs if run[1] == level)
        whole = simple and re.fullmatch(r".′?|[\d.,]+|[^\W\d]*\([^()]*\)", text)
        return runs if whole else [("(", level, False), *runs, (")", level, False)]

    name, after = QName(node).localname, node.getnext()
    if name == "r":
        # Pandoc marks the place to align with &, and an empty limit with a space of no width.
        text, before = re.sub("[&\u200b]", "", node.findtext(_M + "t")), node.getprevious()
        if not text:
            return
        upright = node.find(f"{_M}rPr") is not None or not text.isalpha()
        text += " " * (text in ("ln", "log"))
        unary = text in "−+±" and (before is None or before.findtext(_M + "t") in _SPACED)
        yield f" {text} " if text in _SPACED and not (level or unary) else text, level, not upright
    elif name == "f":
        if node.find(f"*/{_M}type[@{_M}val='noBar']") is not None:
            yield from bracketed([*part("num"), (" choose ", level, False), *part("den")], False)
            return
        runs = [*bracketed(part("num")), ("/", level, False), *bracketed(part("den"))]
        alone = after is None or after.findtext(_M + "t") in {*_SPACED, ",", "."}
        yield from runs if alone else bracketed(runs, False)
    elif name == "rad":
        yield from [*_runs(node.find(_M + "deg"), 1), ("√", level, False), *bracketed(part("e"))]
    elif name == "sup" and "".join(node.itertext()) == "′":
        yield "′", level, False
    elif name in ("sup", "sub", "lim"):
        inner = [run for child in node for run in _runs(child, level or 1 - 2 * (name != "sup"))]
        mark = "^" if name == "sup" else "_"
        yield from [(mark, level, False), *bracketed(inner)] if level and inner else inner
    elif name == "d":
        yield sign("begChr", "(")
        for n, child in enumerate(node.findall(_M + "e")):
            yield from [sign("sepChr", "|")] * (n > 0) + list(_runs(child, level))
        yield sign("endChr", ")")
    elif name in ("acc", "bar"):
        *rest, (text, _, italic) = part("e")
        yield from [*rest, (text + sign("chr", "\N{COMBINING OVERLINE}")[0], level, italic)]
    elif not name.endswith("Pr"):
        if name == "nary":
            yield sign("chr", "∫")
        for child in node:
            if name == "nary" and child.tag == _M + "e":
                yield " ", level, False
            yield from _runs(child, level)
        if after is not None and (name == "mr" or node.getparent().tag == _M + "eqArr"):
            yield "\n", level, False
        elif name == "limLow" or node.getparent().tag == _M + "mr":
            yield " ", level, False
