"""The Japanese edition, as files and in Chromium."""

import json
import re
import tomllib

import nbformat
import pytest
from playwright.sync_api import expect

from tests.book.conftest import PHONE
from tests.book.test_browser import OVERFLOW, serious_faults
from tests.book.test_labs import COUNT, PAGE
from tests.book.test_site import parse
from tests.labs.tried import ANSWERS
from tools import notebooks
from tools.translation import FOLDER, PAGES, catalogs

each_page = pytest.mark.parametrize("page", PAGES)
JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
# The formulas whose closing punctuation has gone to the start of the next line.
STRANDED = """[...document.querySelectorAll("article span.math:not(.too-wide)")].filter((math) => {
  const text = math.nextSibling, found = text?.data?.match(/^[、。]/);
  if (!found || !math.checkVisibility()) return false;
  const mark = new Range();
  mark.setStart(text, 0);
  mark.setEnd(text, 1);
  return mark.getBoundingClientRect().right < math.getBoundingClientRect().right;
}).map((math) => math.nextSibling.data)"""


@each_page
def test_twins_link_to_each_other_and_have_the_same_parts(page, site):
    files = {"en": site / f"{page}.html", "ja": site / "ja" / f"{page}.html"}
    for language, other in [("en", "ja"), ("ja", "en")]:
        soup = parse(files[language])
        assert soup.html["lang"] == language
        twin = soup.select_one(f".twin a[hreflang={other}]")["href"]
        assert (files[language].parent / twin).resolve() == files[other]
    english, japanese = (parse(file).article for file in files.values())
    for part in ("section[id]", ".figure-caption", "p[id]"):
        assert {one["id"] for one in english.select(part)} <= {
            one["id"] for one in japanese.select(part)
        }
    for part in (
        ".definition-box",
        ".theorem-box",
        ".caution-box",
        ".quick-question",
        ".lab",
        "img",
        "details",
        "div.math",
    ):
        assert len(japanese.select(part)) == len(english.select(part)), part


@each_page
def test_english_is_marked_as_english(page, site):
    path = site / "ja" / f"{page}.html"
    article = parse(path).article
    for link in article.select("a.reference"):
        if "://" not in link["href"]:
            stays = (path.parent / link["href"]).resolve().is_relative_to(site / "ja")
            assert link.text.endswith("（英語）") != stays, link
    for paragraph in article.select("section > p:not(:has(> img)), blockquote p, li > p"):
        assert JAPANESE.search(paragraph.text) or paragraph.get("lang") == "en", paragraph
    if not catalogs.pending(catalogs.of_page(page)) and page.startswith("notebooks/"):
        assert all(JAPANESE.search(image["alt"]) for image in article("img"))


def test_a_reader_goes_from_the_welcome_page_through_the_course_on_a_phone(visit):
    page = visit("ja/book/index", PHONE)
    expect(page.locator("article")).to_contain_text("校閲は受けていません")
    start = page.get_by_role("link", name="第 1 章から始める")
    expect(start).to_be_in_viewport()
    start.tap()
    for name in PAGES[1:]:
        page.wait_for_url(f"**/ja/{name}.html")
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        assert page.locator("mjx-merror").count() == 0
        page.wait_for_function(f"({OVERFLOW}) === 0")
        for figure in page.locator(".dputil-toy .toy, .dputil-coins").all():
            expect(figure).to_contain_text(JAPANESE)
        assert page.evaluate(STRANDED) == []
        if name != PAGES[-1]:
            page.locator("a.right-next").tap()


def test_a_lab_and_a_question_answer_in_japanese(visit):
    page = visit(f"ja/{PAGE}", PHONE)
    box = page.locator(".lab").first
    for code, passed in [(ANSWERS[COUNT.name][0]["code"], "false"), (COUNT.solution, "true")]:
        box.locator("textarea").fill(code)
        box.get_by_role("button", name="実行").tap()
        expect(box.locator(".reply")).to_have_attribute("data-passed", passed, timeout=90_000)
        expect(box.locator(".reply p").first).to_contain_text(JAPANESE)
    question = page.locator(".quick-question").first
    answers = json.loads(question.get_attribute("data-settings"))["answers"]
    right = next(answer for answer in answers if answer["right"])
    question.get_by_label(right["text"]).tap()
    expect(question.locator(".reply")).to_have_text(f"正解です。 {right['reason']}")
    assert JAPANESE.search(right["reason"])
    assert serious_faults(page) == []


def test_a_term_finds_its_definition_under_every_spelling(visit):
    page = visit("ja/search")

    def found(words):
        return page.evaluate("words => rank(words)[0].map(one => one.url)", words)

    for words, lesson in [
        ("差分プライバシーとは", "02_"),
        ("感度", "02_"),
        ("sensitivity", "02_"),
        ("ラプラスメカニズム", "02_"),
        ("ｸｴﾘ", "02_"),
        ("直列合成", "04_"),
        ("プライバシー合成", "04_"),
        ("ローカル差分プライバシー", "07_"),
        ("ランダマイズド・レスポンス", "07_"),
        ("再構成攻撃", "01_"),
    ]:
        assert found(words)[0].startswith(f"notebooks/{lesson}"), words
    spellings = tomllib.loads((FOLDER / "spellings.toml").read_text(encoding="utf-8"))
    for ours, others in spellings.items():
        assert all(found(other) == found(ours) != [] for other in others), ours
    assert found("たこ焼き") == []


def test_the_search_page_answers_in_japanese(visit):
    page = visit("ja/book/index", PHONE)
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").last.fill("プライバシー予算")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results h2")).to_have_text("検索結果")
    page.locator("#search-results li a").first.click()
    page.wait_for_url("**/ja/notebooks/04_*")


@pytest.mark.slow
def test_a_downloaded_notebook_runs_and_its_labs_speak_japanese(visit):
    page = visit(f"ja/{PAGE}")
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").evaluate("link => link.click()")
    notebook = nbformat.read(download.value.path(), as_version=4)
    assert JAPANESE.search(notebook.cells[0].source)
    notebook.cells = [
        cell for cell in notebook.cells if "remove-cell" not in cell.metadata.get("tags", [])
    ]
    notebooks.execute(notebook, allow_stand_ins=True)
    said = [
        cell.outputs[-1].data["text/plain"]
        for cell in notebook.cells
        if "lab" in cell.metadata.get("tags", [])
    ]
    assert said and all(map(JAPANESE.search, said))
