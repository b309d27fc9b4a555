"""The built site in Chromium, served from loopback under a subfolder, as Pages serves it."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.book.conftest import PHONE
from tools import chapters, contents

WITH_SLIDERS = [
    f"notebooks/{script.stem}"
    for script in chapters.scripts()
    if "slider(" in script.read_text(encoding="utf-8")
]
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
WIDER = "[...document.querySelectorAll('{}')].filter(box => box.scrollWidth > box.clientWidth + 2)"
SIDEWAYS_CODE = WIDER.format(".cell_input pre") + ".map(box => box.innerText)"
WITHOUT_A_CUE = WIDER.format("article :is(pre, div.math, .text_html)") + (
    ".filter(box => !box.previousElementSibling?.matches('.scroll-cue:not([hidden])'))"
    ".map(box => box.innerText)"
)
CUT_FORMULAS = """[...document.querySelectorAll('article span.math:not(.too-wide) > mjx-container')]
    .filter(x => x.getBoundingClientRect().right > x.closest('p, li, td, th, dd')
        ?.getBoundingClientRect().right + 2).map(x => x.textContent)"""
# The theme gives tab stops to whatever scrolls, 300 ms after the window changes size.
AFTER_RESIZE = "new Promise(done => requestAnimationFrame(() => setTimeout(done, 600)))"


def unfold(page):
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")


def serious_faults(page):
    # Left to preload style sheets, axe asks for imported ones at the wrong path.
    options = {"resultTypes": ["violations"], "preload": False}
    found = Axe().run(page, context="article", options=options).response["violations"]
    return [
        (fault["id"], node["html"][:120], node["failureSummary"])
        for fault in found
        if fault["impact"] in ("serious", "critical")
        for node in fault["nodes"][:2]
    ]


@pytest.mark.parametrize("name", contents.pages())
def test_a_page_fits_and_is_accessible(name, visit):
    page = visit(name)
    unfold(page)
    assert page.evaluate(OVERFLOW) == 0
    assert page.evaluate(SIDEWAYS_CODE) == []
    assert page.locator("mjx-merror").count() == 0
    assert page.locator("article .math:not(:has(mjx-container))").count() == 0
    page.set_viewport_size(PHONE)
    page.evaluate(AFTER_RESIZE)
    assert page.evaluate(OVERFLOW) == 0
    assert page.evaluate(WITHOUT_A_CUE) == []
    assert page.evaluate(CUT_FORMULAS) == []
    assert serious_faults(page) == []


def test_dark_mode_is_dark_and_legible(visit):
    page = visit("notebooks/03_grade_histogram")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    unfold(page)
    assert serious_faults(page) == []


def test_the_root_leads_to_the_welcome_page(visit, root):
    page = visit("book/glossary")
    page.goto(f"{root}/")
    expect(page.locator("article h1")).to_contain_text("Differential Privacy for Educational Data")


def test_the_menu_opens_on_a_phone(visit):
    page = visit("book/index", PHONE)
    page.locator(".primary-toggle:visible").click()
    link = page.locator('.bd-sidebar-primary a[href*="02_laplace"]')
    expect(link).to_be_in_viewport()
    link.click()
    expect(page.locator("article h1")).to_contain_text("2. ")


def test_the_contents_drawer_closes_after_a_tap(visit):
    page = visit("notebooks/03_grade_histogram", PHONE)
    page.locator(".secondary-toggle:visible").click()
    page.locator('dialog[open] a[href="#exercises"]').tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#exercises h2")).to_be_in_viewport()


def test_a_wide_table_says_that_it_scrolls(visit):
    page = visit("notebooks/03_grade_histogram", PHONE)
    box = page.locator(".text_html:has(table)").first
    box.evaluate("box => { box.querySelector('table').style.minWidth = '900px' }")
    page.set_viewport_size(PHONE | {"width": 370})
    cue = box.locator("xpath=preceding-sibling::*[1]")
    expect(cue).to_have_text("Scroll sideways for more →")
    box.evaluate("box => { box.scrollLeft = 900 }")
    expect(cue).to_have_text("← Scroll back")


def test_a_long_formula_in_a_line_can_be_scrolled_to_its_end(visit):
    page = visit("notebooks/02_laplace")
    formula = page.locator("article p > span.math").first
    formula.evaluate("box => { box.firstElementChild.style.minWidth = '500px' }")
    page.set_viewport_size(PHONE)
    expect(formula).to_have_attribute("tabindex", "0")
    assert formula.evaluate("box => { box.scrollLeft = 500; return box.scrollLeft }") > 100
    assert page.evaluate(OVERFLOW) == 0


@pytest.mark.parametrize("from_disk", [True, False])
def test_a_notebook_downloads_as_a_file(from_disk, browser, site, root):
    start = site.as_uri() if from_disk else root
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{start}/notebooks/03_grade_histogram.html")
        page.get_by_label("Download this page").click()
        with page.expect_download() as started:
            page.locator(".btn-download-source-button").click()
        assert started.value.suggested_filename == "03_grade_histogram.ipynb"
        source = site / "_sources/notebooks/03_grade_histogram.ipynb"
        assert started.value.path().read_bytes() == source.read_bytes()
        assert len(context.pages) == 1


def test_solutions_are_folded_until_asked_for(visit):
    page = visit("notebooks/03_grade_histogram", PHONE)
    solutions = page.locator("#exercises details").all()
    assert len(solutions) >= 3
    for solution in solutions:
        body = solution.locator("> :not(summary)").first
        expect(body).to_be_hidden()
        solution.locator("summary").tap()
        expect(body).to_be_visible()


@pytest.mark.parametrize("name", WITH_SLIDERS)
def test_sliders_answer_to_keys_and_touch(name, visit):
    for slider in visit(name, PHONE).locator(".dputil-slider").all():
        assert len(slider.evaluate("box => box.outerHTML").encode()) <= 300_000
        control, shown = slider.locator("input"), slider.locator("img:visible")
        frames = slider.locator("img").evaluate_all("frames => frames.map(img => img.src)")
        control.press("Home")
        control.press("ArrowRight")
        assert shown.get_attribute("src") == frames[1] != frames[0]
        assert shown.evaluate("img => img.naturalWidth") > 0
        control.tap(position={"x": control.bounding_box()["width"] - 2, "y": 16})
        assert shown.get_attribute("src") == frames[-1]
        assert slider.locator("b").inner_text() == shown.get_attribute("data-value")
