"""The files are read back as Moodle's and Canvas's importers read them."""

import io
import zipfile
from decimal import Decimal
from xml.etree import ElementTree
from xml.parsers import expat

import pytest
from bs4 import BeautifulSoup

from tools.quiz import bank, pages
from tools.quiz.canvas import canvas_zip
from tools.quiz.model import Answer, Question, Section
from tools.quiz.moodle import moodle_xml

ODD = 'Is a<b & "c" > <b>ε</b> ]]> &amp; 生徒?'
ODD_SECTION = Section(
    "odd",
    "Add/remove & <more>",
    (
        Question(2, "choice", ODD, (Answer(f"1 {ODD}", f"2 {ODD}"), Answer(ODD, ODD, True))),
        Question(2, "number", ODD, (Answer("1.5", ODD, True), Answer("-2.0", ODD)), Decimal("0.1")),
    ),
)
SECTIONS = [*bank.public_bank(), ODD_SECTION]
QUESTIONS = [question for section in SECTIONS for question in section.questions]


def shown(markup):
    return BeautifulSoup(markup, "html.parser").get_text()


def check_prompt(markup, question):
    """The question reads as in the book, and a numeric one goes on to say how to type."""
    text, *notes = (p.get_text() for p in BeautifulSoup(markup, "html.parser").select("p"))
    assert text == question.text and len(notes) == question.numeric
    for note in notes:
        assert "comma" in note and ("decimal point" in note) == ("." in question.right.text)


def test_moodles_reader_can_drop_no_space():
    """It drops any piece of text that is only white space, and an entity ends a piece."""
    pieces, texts = [], []
    parser = expat.ParserCreate()
    parser.CharacterDataHandler = lambda piece: pieces.append(piece if piece.strip() else "")
    parser.StartElementHandler = lambda *_: pieces.clear()
    parser.EndElementHandler = lambda tag: tag == "text" and texts.append("".join(pieces))
    file = moodle_xml(SECTIONS)
    parser.Parse(file, True)
    assert texts == [node.text for node in ElementTree.fromstring(file).iter("text")]
    assert any("</strong> ε" in text for text in texts) and b"&lt;/strong&gt;" not in file


def test_moodle_gets_every_question_with_its_marks_feedback_and_category():
    paths, nodes = [], []
    for node in ElementTree.fromstring(moodle_xml(SECTIONS)):
        if node.get("type") == "category":
            path = node.findtext("category/text").replace("//", "\0").split("/")
        else:
            paths.append([name.replace("\0", "/") for name in path])
            nodes.append(node)
    assert paths == [["top", bank.TITLE, s.title] for s in SECTIONS for _ in s.questions]
    assert len({node.findtext("name/text") for node in nodes}) == len(QUESTIONS)
    for node, question in zip(nodes, QUESTIONS, strict=True):
        assert node.get("type") == ("numerical" if question.numeric else "multichoice")
        check_prompt(node.findtext("questiontext/text"), question)
        assert question.right.reason in shown(node.findtext("generalfeedback/text"))
        for element, answer in zip(node.findall("answer"), question.answers, strict=True):
            assert element.get("fraction") == ("100" if answer.right else "0")
            assert shown(element.findtext("text")) == answer.text
            assert answer.right or answer.reason in shown(element.findtext("feedback/text"))
            if question.numeric:
                assert Decimal(element.findtext("tolerance")) == question.tolerance


@pytest.fixture(scope="module")
def banks():
    archive = zipfile.ZipFile(io.BytesIO(canvas_zip(SECTIONS)))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    names = [file.get("href") for file in manifest.findall(".//{*}file")]
    assert ["imsmanifest.xml", *names] == archive.namelist()
    return [ElementTree.fromstring(archive.read(name)).find("{*}objectbank") for name in names]


def field(node, label):
    fields = node.findall(".//{*}qtimetadatafield")
    return next(f.findtext("{*}fieldentry") for f in fields if f[0].text == label)


def holds(test, response):
    match test.tag.partition("}")[2]:
        case "other":
            return True
        case "or":
            return any(holds(part, response) for part in test)
        case "and" | "conditionvar":
            return all(holds(part, response) for part in test)
        case comparison:
            gap = response - Decimal(test.text)
            return {"varequal": gap == 0, "vargte": gap >= 0, "varlte": gap <= 0}[comparison]


def take(item, response):
    """Run the item's rules on a response, and return the score and the feedback."""
    score, feedback = 0, ""
    for rule in item.findall(".//{*}respcondition"):
        if holds(rule.find("{*}conditionvar"), Decimal(response)):
            score = int(rule.findtext("{*}setvar", score))
            for link in rule.findall("{*}displayfeedback"):
                path = f"{{*}}itemfeedback[@ident='{link.get('linkrefid')}']//{{*}}mattext"
                feedback += shown(item.findtext(path))
            if rule.get("continue") == "No":
                break
    return score, feedback


def test_canvas_gets_every_question_with_its_marks_feedback_and_bank(banks):
    assert [field(node, "bank_title") for node in banks] == [s.title for s in SECTIONS]
    items = [item for node in banks for item in node.findall("{*}item")]
    assert len({item.get("ident") for item in items}) == len(QUESTIONS)
    for item, question in zip(items, QUESTIONS, strict=True):
        kind = "numerical_question" if question.numeric else "multiple_choice_question"
        assert field(item, "question_type") == kind
        check_prompt(item.findtext("{*}presentation/{*}material/{*}mattext"), question)
        labels = item.findall(".//{*}render_choice/{*}response_label")
        choices = {label.findtext(".//{*}mattext"): label.get("ident") for label in labels}
        for answer in question.answers:
            score, feedback = take(item, answer.text if question.numeric else choices[answer.text])
            assert score == 100 * answer.right
            assert answer.reason in feedback and question.right.reason in feedback
        if question.numeric:
            # Canvas takes every value that a condition names as a right answer.
            assert [node.text for node in item.findall(".//{*}varequal")] == [question.right.text]
            right, step = Decimal(question.right.text), question.tolerance
            near = [right - step - 1, right - step, right + step, right + step + Decimal("1e-6")]
            assert [take(item, value)[0] for value in near] == [0, 100, 100, 0]


def test_the_page_folds_every_answer_and_needs_no_other_file():
    page = BeautifulSoup(pages.bank_page("Question bank", SECTIONS), "html.parser")
    assert not page.select("script, b, [src], details[open], link:not([href^='data:'])")
    assert all(page.find(id=link["href"][1:]) for link in page.select("a"))
    for item, question in zip(page.select(".questions > li"), QUESTIONS, strict=True):
        assert item.p.get_text() == question.text
        assert all(answer.reason in item.details.get_text() for answer in question.answers)
        if not question.numeric:
            place = "ABCD".index(item.details.strong.get_text().strip()[0])
            assert item.select("ol > li")[place].get_text() == question.right.text
