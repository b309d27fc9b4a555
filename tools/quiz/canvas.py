"""A QTI 1.2 zip of question banks, laid out as Canvas's ``lib/cc/qti/qti_items.rb`` exports it.

Canvas's importer gives full marks to *every* value that a numeric question lists. So the typical
wrong values go into the feedback for a wrong answer, and never into a condition.
"""

from __future__ import annotations

import io
import zipfile
from decimal import Decimal
from xml.etree.ElementTree import Element

from tools.quiz.markup import add, document, paragraph, prompt, solution, verdict
from tools.quiz.model import Question, Section

_RESPONSE = "response1"
# Canvas reads a number in the student's language (quiz_question/numerical_question.rb).
_DECIMALS = "Type a decimal point, unless your Canvas is in a language that writes decimal commas."


def canvas_zip(sections: list[Section]) -> bytes:
    """Return the file to import, with a question bank for each section."""
    manifest = Element(
        "manifest", identifier="dp-questions", xmlns="http://www.imsglobal.org/xsd/imscp_v1p1"
    )
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    files = {}
    for section in sections:
        name = f"dp-{section.key}"
        resource = add(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
        add(resource, "file", href=f"{name}.xml")
        resource.set("href", f"{name}.xml")
        files[f"{name}.xml"] = _bank(name, section)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, root in ({"imsmanifest.xml": manifest} | files).items():
            # A ZipInfo has a fixed date, so the same questions give the same bytes.
            archive.writestr(zipfile.ZipInfo(name), document(root), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _bank(name: str, section: Section) -> Element:
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    bank = add(root, "objectbank", ident=name)
    _fields(add(bank, "qtimetadata"), bank_title=section.title)
    for title, question in section.numbered():
        item = add(bank, "item", ident=f"{name}-{question.key}", title=title)
        kind = "numerical_question" if question.numeric else "multiple_choice_question"
        _fields(add(item, "itemmetadata/qtimetadata"), question_type=kind, points_possible="1")
        presentation = add(item, "presentation")
        add(presentation, "material/mattext", prompt(question, _DECIMALS), texttype="text/html")
        rules = add(item, "resprocessing")
        score = {"varname": "SCORE", "vartype": "Decimal", "minvalue": "0", "maxvalue": "100"}
        add(rules, "outcomes/decvar", **score)
        _show(item, _rule(rules, "other"), "general_fb", solution(question))
        (_number if question.numeric else _choices)(item, presentation, rules, question)
    return root


def _choices(item: Element, presentation: Element, rules: Element, question: Question) -> None:
    response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
    labels = add(response, "render_choice")
    for number, answer in enumerate(question.answers, 1):
        label = add(labels, "response_label", ident=str(number))
        add(label, "material/mattext", answer.text, texttype="text/plain")
        if not answer.right:
            rule = _rule(rules, "varequal", str(number), respident=_RESPONSE)
            _show(item, rule, f"{number}_fb", verdict(answer))
    right = question.answers.index(question.right) + 1
    _award(_rule(rules, "varequal", str(right), respident=_RESPONSE))


def _number(item: Element, presentation: Element, rules: Element, question: Question) -> None:
    response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype="Decimal"), "response_label", ident="answer1")
    value = Decimal(question.right.text)
    rule = _rule(rules, "or")
    either = rule.find("conditionvar/or")
    add(either, "varequal", str(value), respident=_RESPONSE)
    between = add(either, "and")
    add(between, "vargte", str(value - question.tolerance), respident=_RESPONSE)
    add(between, "varlte", str(value + question.tolerance), respident=_RESPONSE)
    _award(rule)
    mistakes = [paragraph(wrong.reason, f"If you got {wrong.text}:") for wrong in question.wrong]
    _show(item, _rule(rules, "other"), "general_incorrect_fb", "".join(mistakes))


def _fields(metadata: Element, **fields: str) -> None:
    for label, entry in fields.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _rule(rules: Element, test: str, text: str | None = None, **attributes: str) -> Element:
    rule = add(rules, "respcondition", **{"continue": "Yes"})
    add(rule, f"conditionvar/{test}", text, **attributes)
    return rule


def _award(rule: Element) -> None:
    rule.set("continue", "No")
    add(rule, "setvar", "100", action="Set", varname="SCORE")


def _show(item: Element, rule: Element, name: str, markup: str) -> None:
    add(rule, "displayfeedback", feedbacktype="Response", linkrefid=name)
    feedback = add(item, "itemfeedback", ident=name)
    add(feedback, "flow_mat/material/mattext", markup, texttype="text/html")
