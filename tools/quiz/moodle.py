"""Moodle XML, as ``question/format/xml/format.php`` in Moodle's source reads it."""

from __future__ import annotations

from xml.dom import minidom
from xml.etree.ElementTree import Element

from tools.quiz.bank import TITLE
from tools.quiz.markup import add, document, paragraph, prompt, solution, verdict
from tools.quiz.model import Question, Section

# Moodle in English reads 0,84 as 84. A point is a decimal mark in every language.
_DECIMALS = "Type a decimal point, not a comma."


def moodle_xml(sections: list[Section]) -> bytes:
    """Return the file to import, with a category for each section."""
    quiz = Element("quiz")
    for section in sections:
        # A slash separates categories, and a doubled one stands for itself.
        path = f"top/{TITLE}/{section.title.replace('/', '//')}"
        add(add(quiz, "question", type="category"), "category/text", path)
        for title, question in section.numbered():
            _question(quiz, title, question)
    # Outside CDATA, Moodle's lib/xmlize.php can drop a space that follows an escaped character.
    tree = minidom.parseString(document(quiz))
    for text in tree.getElementsByTagName("text"):
        for plain in list(text.childNodes):
            text.replaceChild(tree.createCDATASection(plain.nodeValue or ""), plain)
    return tree.toxml("UTF-8")


def _question(quiz: Element, title: str, question: Question) -> None:
    node = add(quiz, "question", type="numerical" if question.numeric else "multichoice")
    add(node, "name/text", title)
    _html(node, "questiontext", prompt(question, _DECIMALS))
    _html(node, "generalfeedback", solution(question))
    add(node, "defaultgrade", "1")
    if not question.numeric:
        add(node, "single", "true")
        add(node, "shuffleanswers", "true")
        add(node, "answernumbering", "ABCD")
    for answer in question.answers:
        choice = add(node, "answer", fraction="100" if answer.right else "0")
        if question.numeric:
            add(choice, "text", answer.text)
            add(choice, "tolerance", str(question.tolerance))
        else:
            choice.set("format", "html")
            add(choice, "text", paragraph(answer.text))
        # The general feedback already gives the reason for the right answer.
        _html(choice, "feedback", paragraph("Right.") if answer.right else verdict(answer))


def _html(parent: Element, tag: str, markup: str) -> None:
    add(add(parent, tag, format="html"), "text", markup)
