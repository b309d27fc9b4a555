"""The labs and quick questions, in the notebooks and in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from dputil.labs import page as in_python
from dputil.labs import running
from tests.book.conftest import DESKTOP, PHONE
from tests.book.test_browser import OVERFLOW, serious_faults
from tests.labs.tried import ANSWERS
from tools import chapters, labs
from tools.quiz import inline

LABS = {script: labs.of_notebook(chapters.stored(script)) for script in chapters.scripts()}
WITH_LABS = [script for script in LABS if LABS[script]]
each_with_labs = pytest.mark.parametrize("script", WITH_LABS, ids=lambda path: path.stem)
(LAPLACE,) = chapters.scripts("02")
PAGE, COUNT = f"notebooks/{LAPLACE.stem}", LABS[LAPLACE][0]


def start(box, code):
    box.locator("textarea").fill(code)
    box.get_by_role("button", name="Run").click()


def run(box, code):
    start(box, code)
    expect(box.get_by_role("button", name="Run")).to_be_visible(timeout=90_000)
    return box.locator(".reply")


def test_every_lesson_has_a_lab_and_every_check_a_place():
    assert {chapters.number(script) for script in WITH_LABS} >= set(chapters.LESSONS)
    assert sorted(lab.name for found in LABS.values() for lab in found) == sorted(running.labs())


@each_with_labs
def test_a_starter_fails_and_its_model_answer_passes(script):
    for lab in LABS[script]:
        for code in (lab.starter, lab.solution):
            verdict = json.loads(in_python.run(lab.name, lab.given, code))
            assert verdict["passed"] == (code is lab.solution), verdict["message"]


@each_with_labs
def test_a_lab_is_solved_and_failed_in_the_page(script, visit):
    page = visit(f"notebooks/{script.stem}")
    for lab, box in zip(LABS[script], page.locator(".lab").all(), strict=True):
        expect(box.locator("textarea")).to_have_value(lab.starter)
        wrong = ANSWERS[lab.name][0]
        for size in (DESKTOP, PHONE):
            page.set_viewport_size(size)
            expect(run(box, wrong["code"])).to_contain_text(wrong["says"], ignore_case=True)
            expect(box.locator(".reply")).to_have_attribute("data-passed", "false")
            expect(run(box, lab.solution)).to_have_attribute("data-passed", "true")
            assert page.evaluate(OVERFLOW) == 0
    expect(page.locator("label.finish input")).to_be_checked()


def test_python_loads_only_on_run_and_work_survives_a_reload(visit):
    page, asked = visit(PAGE), []
    page.context.on("request", lambda request: asked.append(request.url))
    page.locator(".lab textarea").first.fill("def mine():")
    page.keyboard.press("Enter")
    page.keyboard.type("pass")
    page.reload(wait_until="networkidle")
    expect(page.locator(".lab textarea").first).to_have_value("def mine():\n    pass")
    assert asked and not [url for url in asked if "/python/" in url or "worker" in url]
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Start again").first.click()
    expect(page.locator(".lab textarea").first).to_have_value(COUNT.starter)


def test_an_error_marks_its_line_and_what_is_printed_stays_text(visit):
    page = visit(PAGE, PHONE)
    box = page.locator(".lab").first
    reply = run(box, "print('<img src=x>')\n\nraise ValueError('<img src=y>')")
    expect(reply).to_contain_text("ValueError on line 3: <img src=y>")
    expect(reply.locator("samp")).to_have_text("<img src=x>")
    expect(box.locator(".wrong")).to_have_text("3")
    assert reply.locator("img").count() == 0
    run(box, ANSWERS[COUNT.name][0]["code"])
    assert reply.locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)") > 0
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        assert serious_faults(page) == []


def test_an_endless_loop_ends_at_stop_or_at_the_time_limit(visit):
    page = visit(PAGE)
    page.clock.install()
    box = page.locator(".lab").first
    stop = box.get_by_role("button", name="Stop").click
    for end, says in [(stop, "Stopped."), (lambda: page.clock.fast_forward(20_000), "never ends")]:
        start(box, "while True: pass")
        expect(box.locator(".reply")).to_contain_text("Checking", timeout=90_000)
        end()
        expect(box.locator(".reply")).to_contain_text(says)
    expect(run(box, COUNT.solution)).to_contain_text("No leak found")


def test_a_page_on_disk_says_what_to_do_and_its_questions_work(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((site / f"{PAGE}.html").as_uri())
        expect(run(page.locator(".lab").first, COUNT.solution)).to_contain_text("make serve")
        page.get_by_role("radio").first.check()
        expect(page.locator(".quick-question .reply").first).not_to_be_empty()


def test_a_failed_download_says_what_to_do_and_can_be_tried_again(browser, root):
    with browser.new_context() as context:
        context.route("**/numpy-*.whl", lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{root}/{PAGE}.html")
        box = page.locator(".lab").first
        expect(run(box, COUNT.solution)).to_contain_text("press Run again")
        context.unroute("**/numpy-*.whl")
        expect(run(box, COUNT.solution)).to_contain_text("No leak found")


def test_every_choice_and_known_number_gets_its_reason(visit):
    page = visit(PAGE, PHONE)
    kinds = set()
    for box in page.locator(".quick-question").all():
        asked = inline.question(LAPLACE, json.loads(box.get_attribute("data-settings"))["name"])
        kinds.add(asked.numeric)
        for answer in asked.answers:
            if asked.numeric:
                box.get_by_role("textbox").fill(answer.text)
                page.keyboard.press("Enter")
            else:
                box.get_by_label(answer.text).tap()
                expect(page.locator(".question-box li:visible")).to_have_count(0)
            verdict = "Right." if answer.right else "Not quite."
            expect(box.locator(".reply")).to_have_text(f"{verdict} {answer.reason}")
    assert kinds == {True, False}


def test_a_number_is_read_as_people_type_it(visit):
    box = visit(PAGE).locator(".quick-question:has(form)").first
    name = json.loads(box.get_attribute("data-settings"))["name"]
    right = inline.question(LAPLACE, name).right.text
    wide = right.translate(str.maketrans("0123456789.", "０１２３４５６７８９．"))
    replies = dict.fromkeys([f" {right} ", right.replace(".", ","), wide, f"+{right}%"], "Right.")
    replies |= {"1,250": "comma", "": "one number", "<b>": "one number", "1,000.5": "Not quite"}
    for typed, says in replies.items():
        box.get_by_role("textbox").fill(typed)
        box.get_by_role("button").click()
        expect(box.locator(".reply")).to_contain_text(says)


def test_the_contents_show_a_finished_lesson(visit):
    visit(PAGE).locator("label.finish").click()
    marked = visit("book/index").locator("a:has(.finished)")
    expect(marked).to_have_count(2)
    assert all(LAPLACE.stem in link.get_attribute("href") for link in marked.all())
