"""A page saved as PDF, and the book as one file."""

import io
import re
import unicodedata

from playwright.sync_api import expect
from pypdf import PdfReader

from tools import pdf

CHAPTER = "notebooks/08_rappor"


def squeezed(text):
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text))


def test_a_saved_page_keeps_its_long_lines_and_its_answers(visit):
    page = visit(CHAPTER)
    page.locator(".cell_input pre:visible").first.evaluate(
        "code => code.append('# ' + 'a long warning '.repeat(20) + 'ENDS_HERE')"
    )
    answer = page.locator("article details:not(.hide) p:not(:has(.math))").first.text_content()
    text = squeezed("".join(one.extract_text() for one in PdfReader(io.BytesIO(page.pdf())).pages))
    assert "ENDS_HERE" in text
    assert squeezed(answer)[:15] in text
    assert page.locator("article details[open]").count() == 0


def test_a_saved_page_shows_the_solutions_code(browser, root):
    with browser.new_context(reduced_motion="no-preference") as context:
        page = context.new_page()
        page.goto(f"{root}/{CHAPTER}.html")
        solution = page.locator("#exercises .tag_hide-cell .cell_input").first
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert solution.evaluate("box => box.checkVisibility({ opacityProperty: true })")
        assert page.locator("article").evaluate("x => x.getAnimations({ subtree: true })") == []


def test_a_dark_page_prints_in_dark_ink(visit):
    page = visit(CHAPTER)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.evaluate(
        "addEventListener('beforeprint', () => "
        "{ window.ink = getComputedStyle(document.querySelector('article p')).color })"
    )
    page.pdf()
    assert max(map(int, re.findall(r"\d+", page.evaluate("ink")))) < 80
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_the_book_has_true_page_numbers_typeset_formulas_and_its_figures(browser, site):
    pages = ["book/index", "notebooks/03_grade_histogram", "book/notation"]
    book = PdfReader(io.BytesIO(pdf.render(browser, site, pages)))
    texts = [page.extract_text() for page in book.pages]
    for title in ["3. A grade histogram", "Exercises", "Notation"]:
        number = int(re.search(rf"{title}\s*(\d+)", texts[1])[1])
        assert title in texts[number - 1]
        assert str(number) in texts[number - 1].split()
    assert not re.search(r"\\[a-z(]", "".join(texts))
    captions = set(re.findall(r"Figure (?:3\.\d+|[AB])\.", "".join(texts)))
    assert sum(len(page.images) for page in book.pages) == len(captions)
