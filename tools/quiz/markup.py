"""What Moodle's and Canvas's files share: XML elements, and feedback as escaped HTML."""

from __future__ import annotations

import html
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tools.quiz.model import Answer, Question


def add(parent: Element, path: str, text: str | None = None, **attributes: str) -> Element:
    """Append new nested elements, as in ``"name/text"``, and return the innermost."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def document(root: Element) -> bytes:
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)


def paragraph(text: str, lead: str = "") -> str:
    """Return plain text as HTML, after an optional lead in bold."""
    start = f"<strong>{html.escape(lead, quote=False)}</strong> " if lead else ""
    return f"<p>{start}{html.escape(text, quote=False)}</p>"


def prompt(question: Question, decimals: str) -> str:
    """Return the question, and how to type its number. ``decimals`` says so for a fraction."""
    if not question.numeric:
        return paragraph(question.text)
    note = decimals if question.tolerance else "Type no point or comma."
    return paragraph(question.text) + paragraph(note)


def verdict(answer: Answer) -> str:
    """Return the feedback for a student who gave this answer."""
    return paragraph(answer.reason, "Right." if answer.right else "Not right.")


def solution(question: Question) -> str:
    """Return the right answer with its reason, for a student who gave any answer."""
    return paragraph(question.right.reason, f"Answer: {question.right.text.removesuffix('.')}.")
