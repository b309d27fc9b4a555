"""The students' page in Chromium, served from loopback.

The page's coins are the browser's own and have no seed. So each statistical check is set to fail a
correct page about once in a million runs, or less.
"""

import itertools

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from scipy import stats

from dputil.local import RandomizedResponse, UnaryEncoding
from dputil.survey import Survey, coin_toss
from tools import browser as chromium

KINDS = ["coins", "response", "unary", "symmetric", "separate", "calm"]
# Each student taps her answers and the button. Then the page is cleared for the next.
STUDENTS = """students => students.map(answers => {
    document.querySelectorAll('fieldset').forEach((set, i) => set.elements[answers[i]].click());
    document.getElementById('make').click();
    const box = document.getElementById('code'), code = box.textContent;
    box.textContent = '';
    localStorage.clear();
    return code;
})"""
SCRIPTED = """([name, argument, words]) => {
    crypto.getRandomValues = array => array.fill(words.shift());
    return window[name](argument);
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with chromium.served(folder) as address:
        yield folder, address


@pytest.fixture
def visit(browser, host):
    """Open a page on a small phone. The test fails on any error, or request for anything else."""
    folder, address = host
    faults, opened = [], {}
    context = browser.new_context(viewport={"width": 320, "height": 640}, has_touch=True)
    context.on("request", lambda sent: sent.url in opened.values() or faults.append(sent.url))
    context.route(lambda url: not url.startswith(address), lambda route: route.abort())
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda line: faults.append(line.text))

    def visit(shown):
        html = shown if isinstance(shown, str) else shown.to_html()
        (folder / f"{hash(html)}.html").write_text(html, encoding="utf-8")
        opened[html] = f"{address}/{hash(html)}.html"
        page = context.new_page()
        page.goto(opened[html])
        return page

    visit.context, visit.faults = context, faults
    yield visit
    context.close()
    assert not faults


def answer(page, label):
    page.get_by_label(label, exact=True).tap()
    page.get_by_role("button", name="Make my code").tap()
    return page.locator("#code").inner_text()


def faults_of(page):
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found.response["violations"]]


def chances(oracle, cell):
    """Return Python's probability that a report supports each value."""
    return np.where(np.arange(len(oracle.domain)) == cell, oracle.p, oracle.q)


def assert_binomial(counts, n, probabilities):
    tails = np.minimum(
        stats.binom.cdf(counts, n, probabilities), stats.binom.sf(counts - 1, n, probabilities)
    )
    assert tails.min() > 1e-9, (counts / n, probabilities)


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_has_pythons_output_probabilities(kind, surveys, visit):
    survey, n = surveys[kind], 12_000
    truth = {
        name: len(values) - 1 - i % 2 for i, (name, values) in enumerate(survey.answers.items())
    }
    draw = "([answers, n]) => Array.from({length: n}, () => makeCode(answers)).join(' ')"
    lines = visit(survey).evaluate(draw, [list(truth.values()), n]).split()
    responses = survey.count(lines)
    assert set(responses.set_aside) <= {"repeats an earlier code"} and responses.n > n - 3
    assert responses.guarantee.seeded is False and len(set(map(len, lines))) == 1
    if kind != "calm":
        for name, tally in zip(truth, responses.tallies, strict=True):
            oracle = survey.protocol[name] if kind == "separate" else survey.protocol
            assert_binomial(tally.counts, tally.n, chances(oracle, truth[name]))
        return
    calm, (tally,) = survey.protocol, responses.tallies
    assert {type(oracle) for oracle in calm.oracles} == {RandomizedResponse, UnaryEncoding}
    ends = np.cumsum([3] + [len(oracle.domain) for oracle in calm.oracles])
    sizes, *sums = np.split(tally.counts, ends[:-1])
    assert_binomial(sizes, tally.n, 1 / 3)
    for view, oracle, size, counts in zip(calm.views, calm.oracles, sizes, sums, strict=True):
        shape = [len(survey.answers[name]) for name in view]
        cell = np.ravel_multi_index([truth[name] for name in view], shape)
        assert_binomial(counts, size, chances(oracle, cell))


def test_the_bits_of_a_report_are_independent(visit):
    oracle, n = UnaryEncoding(1.0, ["a", "b", "c"]), 20_000
    draw = "n => Array.from({length: n}, () => randomize(plan.parts[0], [1]).join('')).join(' ')"
    counts = pd.Series(
        visit(Survey(oracle, "?", title="t")).evaluate(draw, n).split()
    ).value_counts()
    for bits in itertools.product([0, 1], repeat=3):
        chance = stats.bernoulli.pmf(bits, chances(oracle, 1)).prod()
        assert_binomial(counts["".join(map(str, bits))], n, chance)


def test_the_coins_are_exact(surveys, visit):
    page, calm = visit(surveys["calm"]), surveys["calm"].protocol
    views = page.evaluate("plan.parts[0].views")
    for coins, oracle in zip((view["oracle"] for view in views), calm.oracles, strict=True):
        size, redraw = coins.pop("size"), coins.get("redraw")
        q = redraw / size if redraw else coins["q"]
        assert (1 - redraw + q if redraw else coins["p"], q) == (oracle.p, oracle.q)
        for probability in coins.values():
            assert (probability * 2**53).is_integer()
            # Of the 2^53 draws, just those below this one are true.
            edge = int(probability * 2**53)
            for draw in 0, edge - 1, edge, 2**53 - 1:
                words = [draw >> 32 << 11 | 2047, draw % 2**32]
                assert page.evaluate(SCRIPTED, ["toss", probability, words]) == (draw < edge)
    # 2^32 leaves the remainder 4 when divided by 6, so the top four words are drawn again.
    assert page.evaluate(SCRIPTED, ["below", 6, [2**32 - 1, 2**32 - 4, 8]]) == 2
    assert page.evaluate(SCRIPTED, ["below", 6, [2**32 - 5]]) == 5
    assert "Math.random" not in surveys["calm"].to_html()


@pytest.mark.parametrize("kind", ["coins", "unary", "calm"])
def test_two_thousand_students_come_back_with_the_right_shares(kind, surveys, visit, tmp_path):
    survey, rng = surveys[kind], np.random.default_rng(0)
    sizes = [len(values) for values in survey.answers.values()]
    held = np.column_stack([(rng.random(2000) ** 3 * size).astype(int) for size in sizes])
    lines = visit(survey).evaluate(STUDENTS, held.tolist())
    export = pd.DataFrame({"Timestamp": "2027/05/10 9:01", "Your code": lines})
    export.to_csv(tmp_path / "export.csv", index=False)
    survey.save(tmp_path / "page.html")
    responses = Survey.load(tmp_path / "page.html").read(tmp_path / "export.csv")
    assert responses.n >= 1999
    for name, column in zip(survey.questions, held.T, strict=True):
        shares, truth = responses.shares(name, confidence=1 - 1e-8), np.bincount(column) / 2000
        assert ((shares["low"] <= truth) & (truth <= shares["high"])).all()
        assert shares["estimate"].idxmax() == shares.index[0]


def test_one_browser_makes_one_code_and_stores_nothing_else(surveys, visit):
    survey = surveys["coins"]
    # A sleeping tab misses the news of the other's code.
    visit.context.add_init_script("addEventListener('storage', e => e.stopImmediatePropagation())")
    page, other_tab = visit(survey), visit(survey)
    code = answer(page, "yes")
    assert survey.count([code]).n == 1
    expect(page.locator("#earlier")).to_be_hidden()
    assert answer(other_tab, "no") == code
    page.reload()
    expect(page.locator("#code")).to_have_text(code)
    expect(page.locator("#earlier")).to_be_visible()
    expect(page.locator("#ask")).to_be_hidden()
    state = visit.context.storage_state()
    assert state["cookies"] == [] and page.evaluate("sessionStorage.length") == 0
    assert [item["value"] for item in state["origins"][0]["localStorage"]] == [code]
    assert other_tab.locator("input:checked").count() == 0

    next_year = Survey(survey.protocol, survey.questions, title="Statistics 1, next May")
    assert next_year.count([answer(visit(next_year), "yes")]).n == 1
    assert visit(survey).locator("#code").inner_text() == code


def test_going_back_does_not_show_a_chosen_answer(surveys, visit):
    page = visit(surveys["coins"])
    page.get_by_label("yes").tap()
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_label("yes")).not_to_be_checked()


@pytest.mark.parametrize(
    "breakage",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('denied') }})",
        "Storage.prototype.setItem = () => { throw Error('full') }",
    ],
)
def test_without_storage_it_warns_first_and_still_works(breakage, surveys, visit):
    visit.context.add_init_script(breakage)
    page = visit(surveys["coins"])
    expect(page.get_by_text("can't remember your code")).to_be_visible()
    assert surveys["coins"].count([answer(page, "no")]).n == 1


def test_from_a_file_it_works_and_without_scripts_it_asks_nothing(surveys, browser, tmp_path):
    surveys["coins"].save(tmp_path / "page.html")
    with browser.new_context(has_touch=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        code = answer(page, "no")
        page.reload()
        expect(page.locator("#code")).to_have_text(code)
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        assert page.locator("#no-script").is_visible() and page.locator("#ask").is_hidden()


def test_the_policy_forbids_sending(surveys, visit):
    page = visit(surveys["coins"])
    assert page.evaluate("fetch(location.href).then(() => 'sent', () => 'refused')") == "refused"
    assert any("Content Security Policy" in fault for fault in visit.faults)
    visit.faults.clear()


def test_it_works_by_keyboard_and_is_accessible(surveys, visit):
    visit.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page = visit(surveys["separate"])
    for key in ["Tab", "Space", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Choose an answer to every question")).to_be_visible()
    assert faults_of(page) == [] and page.evaluate("localStorage.length") == 0
    for key in ["ArrowDown", "Tab", "Enter", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_text("Copied.")).to_be_visible()
    assert surveys["separate"].count([page.evaluate("navigator.clipboard.readText()")]).n == 1
    page.emulate_media(color_scheme="dark")
    assert faults_of(page) == [] and page.evaluate(OVERFLOW) == 0


def test_without_a_clipboard_the_code_is_selected(surveys, visit):
    visit.context.add_init_script("delete Navigator.prototype.clipboard")
    page = visit(surveys["coins"])
    code = answer(page, "no")
    page.get_by_role("button", name="Copy").tap()
    expect(page.get_by_text("The code is selected")).to_be_visible()
    assert page.evaluate("getSelection().toString()").strip() == code


def test_markup_in_a_question_stays_text(visit, tmp_path):
    text = (
        "</script><!--<script>document.title=1</script><img src=x> \"'&amp; $plan {x} " + "w" * 80
    )
    survey = Survey(RandomizedResponse(1.0, [text, "no"]), {text: text}, title=text, note=text)
    page = visit(survey)
    assert page.title() == text and page.locator("img").count() == 0
    assert page.locator("h1, .own, label span").all_inner_texts() == [text] * 4 + ["no"]
    assert page.evaluate(OVERFLOW) == 0
    survey.save(tmp_path / "page.html")
    assert Survey.load(tmp_path / "page.html").count([answer(page, "no")]).n == 1


def test_a_skipped_question_is_marked_beside_its_message(surveys, visit):
    page = visit(surveys["calm"])
    first, *answered, last = page.locator("fieldset").all()
    for question in answered:
        question.locator("label").first.tap()
    for skipped in (first, last):
        page.locator("#make").tap()
        expect(skipped.get_by_role("alert")).to_be_in_viewport(ratio=1)
        expect(page.locator(".skipped")).to_have_count(2 if skipped is first else 1)
        skipped.locator("label").first.tap()
    expect(page.locator(".skipped, #unanswered:visible")).to_have_count(0)


def test_a_notebooks_frame_hides_nothing_of_a_long_questionnaire(surveys, visit):
    start = '<meta charset="utf-8"><link rel="icon" href="data:,">'
    frame = visit(start + surveys["calm"]._repr_html_()).frames[1]
    frame.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight")
    assert frame.evaluate("innerHeight") > 600


def test_a_notebook_shows_the_page_and_the_coins(surveys, visit):
    outputs = surveys["coins"]._repr_html_() + coin_toss()._repr_html_()
    page = visit(f'<meta charset="utf-8"><link rel="icon" href="data:,">{outputs}')
    assert surveys["coins"].count([answer(page.frame_locator("iframe"), "yes")]).n == 1
    page.get_by_role("button", name="Toss the coins").tap()
    expect(page.get_by_role("status")).to_contain_text("Toss 1: you report")
    for truth, chance in ("yes", 3 / 4), ("no", 1 / 4):
        page.get_by_label("Pretend").select_option(truth)
        many = page.get_by_role("button", name="Toss 100 times")
        many.evaluate("button => { for (let i = 0; i < 100; i++) button.click() }")
        tosses, yes, _ = page.locator(f"[data-truth={truth}] td").all_inner_texts()
        assert int(tosses) >= 10_000
        assert_binomial(np.array(int(yes)), int(tosses), chance)


def test_a_tab_left_open_drops_its_choice_when_another_makes_the_code(surveys, visit):
    left, used = visit(surveys["coins"]), visit(surveys["coins"])
    for page in (left, used):
        page.get_by_label("yes").check()
    used.click("#make")
    expect(left.locator("input:checked")).to_have_count(0)
    expect(left.locator("#code")).to_have_text(used.inner_text("#code"))
    expect(left.get_by_text("Decide whether to take part before")).to_be_visible()
