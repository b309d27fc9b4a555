"""The pages of results in Chromium, as a parent meets them."""

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dputil import budget, events, report, tables
from tools import browser as chromium

SCHOOLS = [f"Northumberland {n} / 北" for n in range(1, 121)]
DIRECTORY = pd.DataFrame({"school": SCHOOLS, "district": ["Massachusetts", "Lakeside"] * 60})
LUNCH = ["paid", "economically disadvantaged"]
FRAME = pd.concat([DIRECTORY[:9]] * 90, ignore_index=True).assign(
    lunch=(LUNCH[:1] * 4 + LUNCH[1:]) * 162, proficient=[True, False] * 405, score=70
)
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
AXE_FAULTS = """axe.run({resultTypes: ["violations"], preload: false}).then(
    found => found.violations.map(fault => [fault.id, fault.nodes[0].html]))"""
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (texts.nextNode()) {
        const node = texts.currentNode, range = new Range();
        if (!node.parentElement.checkVisibility()) continue;
        for (const word of node.data.matchAll(/[A-Za-z]+|[0-9,.%]+/g)) {
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            if (range.getClientRects().length > 1) found.push(word[0]);
        }
    }
    return found;
}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    columns = {name: list(DIRECTORY[name].unique()) for name in DIRECTORY}
    columns |= {"lunch": LUNCH, "proficient": [False, True]}
    plan = tables.Plan(columns, 1.0, [("school", "lunch", "proficient")], nesting=DIRECTORY)
    ledger = budget.Ledger.start(folder / "ledger.json", 1.0, rehearsal=True)
    grades = report.Plan({"score": (0, 100), "lunch": [*LUNCH, "other"]}, 1.0, "score", "lunch")
    log = FRAME.reset_index()
    clicks = events.sums(log, "index", "lunch", "score", (0, 9e4), 1.0, 1, LUNCH, max_rows=1, rng=0)
    pages = {
        "card": tables.to_html(tables.release(FRAME, plan, 0, ledger=ledger), title="Reading"),
        "log": events.to_html(clicks),
        "gradebook": report.to_html(report.release(FRAME, grades, 0)),
        "statement": budget.statement(ledger, "Reading").to_html(),
    }
    for name, html in pages.items():
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    with chromium.served(folder) as served:
        yield served


@pytest.fixture
def visit(browser, address):
    """Open a page on a small phone. The test fails on any error, or request for anything else."""
    faults, pages = [], []

    def visit(name, **options):
        url = f"{address}/{name}.html"
        page = browser.new_page(viewport={"width": 320, "height": 480}, **options)
        page.route(lambda other: other != url, lambda route: route.abort())
        page.on("request", lambda sent: sent.url == url or faults.append(sent.url))
        page.on("console", lambda line: faults.append(line.text))
        page.goto(url)
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.close()
    assert not faults


def open_school(page):
    page.locator("summary").first.click()
    page.get_by_role("link", name=SCHOOLS[1]).click()


def test_a_parent_finds_her_school_by_keyboard_with_no_script_and_prints_only_that(visit):
    page = visit("card", java_script_enabled=False)
    for tabs in 1, 1, 2:  # To the contents, to the first run of schools, and to its second.
        for key in ["Tab"] * tabs + ["Enter"]:
            page.keyboard.press(key)
    school = page.locator(".place:visible")
    expect(school.locator("h2")).to_have_text(f"REHEARSAL: {SCHOOLS[1]}")
    expect(school).to_be_focused()
    expect(school.locator("h2")).to_be_in_viewport()
    expect(school.get_by_role("columnheader", name="District")).to_be_visible()

    page.emulate_media(media="print")
    printed = page.locator("main").inner_text()
    assert [name for name in SCHOOLS if name in printed] == [SCHOOLS[1]]
    assert "Lakeside" in printed and "ε = 1 " in printed and "Find" not in printed
    page.emulate_media(media="screen")

    school.get_by_role("link", name="Find another school").click()
    expect(page.get_by_role("heading", name="Find your school")).to_be_in_viewport()
    expect(school).to_have_count(0)


def test_the_headings_stay_in_view(visit):
    page = visit("card")
    open_school(page)
    table = page.locator(".place:target table").first
    table.evaluate("table => scrollBy(0, table.getBoundingClientRect().top + 100)")
    assert table.bounding_box()["y"] < -90
    assert table.locator("thead").bounding_box()["y"] == pytest.approx(0, abs=1)
    expect(table.locator("thead")).to_contain_text(SCHOOLS[1])


def check(page):
    for scheme, paper in ("light", "255, 255, 255"), ("dark", "20, 24, 29"):
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("body")).to_have_css("background-color", f"rgb({paper})")
        assert page.evaluate(AXE_FAULTS) == []
    assert page.evaluate(OVERFLOW) == 0 and page.evaluate(BROKEN_WORDS) == []


@pytest.mark.parametrize("name", ["card", "log", "gradebook", "statement"])
def test_a_page_fits_a_phone_with_whole_words_and_passes_axe_in_light_and_dark(visit, name):
    page = visit(name)
    page.context.new_cdp_session(page).send("Runtime.evaluate", {"expression": Axe().axe_script})
    if name == "card":  # Axe would read through every hidden school.
        page.locator(".place:not([id*='%202%20'])").evaluate_all("x => x.forEach(y => y.remove())")
        check(page)
        open_school(page)
    check(page)
