"""The figures as a reader meets them: on a phone, by keyboard, in a notebook and on paper."""

import functools
import re
from html import escape

import matplotlib.pyplot as plt
import pytest
from axe_playwright_python.sync_playwright import Axe
from matplotlib.colors import to_hex
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from dputil import drawing, toys
from dputil.survey import coin_toss
from dputil.toys.page import script, words
from tools.slides.stored import Stored

each_toy = pytest.mark.parametrize("name", toys.NAMES)
ALT = 'A "still" <image>'
# The keys that a reader presses, starting before the figure, and what the figure then says.
PLAY = {
    "class_size": ("Tab" + " ArrowRight" * 6, "With 1,000 students .* ±5.4 points.* 1,153"),
    "entropy": ("Tab" + " ArrowRight" * 13, "With 3.6 .* 1.284. That is the greatest"),
    "gradient": ("Tab ArrowLeft ArrowDown Tab End", r"\(1.9, −1.6\) .* σ = 4, .* at most 55%"),
    "guess": ("Tab" + " Enter" * 21, r"of 20. .* average more than 12.5 \(63%\).* by luck"),
    "outlier": ("Tab End Tab Home" + " ArrowUp" * 3, "from 10.0 to 2.8, a bias of 7.2"),
    "rappor": ("Tab Tab Enter", "100 evenings .* ε = 439.5. Bits 3 and 11 stand out"),
    "refresh": ("Tab Tab Tab" + " Enter" * 5, "After 5,001 loads .* right 99.4%"),
    "totals": ("Tab Space Tab Space Tab Space", "One gradebook is left"),
}
CONTROLS = "button, input[type=range], .switch, .handle"
BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
# JupyterLab sets an output's HTML, and then replaces each script by one that will run.
INJECT = """html => {
    const output = document.createElement('div');
    output.innerHTML = html;
    for (const old of output.querySelectorAll('script')) {
        old.replaceWith(Object.assign(document.createElement('script'), { text: old.text }));
    }
    document.querySelector('main').append(output);
}"""


def shown(name):
    return toys.show(name, plt.figure(figsize=(1, 1)), alt=ALT)._repr_html_()


html = functools.cache(shown)


def said(page):
    return " ".join(page.locator("[role=status]").inner_text().split())


def press(page, *names):
    for name in names:
        page.locator("button, .switch").filter(has_text=name).tap()


def swipe(page, x, y, right, down):
    touch = page.context.new_cdp_session(page)
    for step in range(5):
        point = {"x": x + right * step / 4, "y": y + down * step / 4}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    # The finger rests before it lifts: after a flick, Chromium takes the next tap as "stop".
    page.wait_for_timeout(150)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touch.detach()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@each_toy
def test_it_is_played_by_keyboard(name, visit):
    page, (keys, expected) = visit(html(name)), PLAY[name]
    for key in keys.split():
        page.keyboard.press(key)
    assert re.search(expected, said(page)), said(page)
    assert not re.search(r"NaN|undefined|\{\w+\}", page.locator(".toy").inner_html())


@each_toy
def test_a_stored_figure_is_played_in_japanese(name, visit, monkeypatch):
    stored = html(name)
    assert toys.translated(stored) == stored
    monkeypatch.setenv("DPUTIL_LANGUAGE", "ja")
    assert toys.translated(stored) == shown(name)
    page = visit(toys.translated(stored))
    for keys in ([], PLAY[name][0].split()):
        for key in keys:
            page.keyboard.press(key)
        spoken = page.locator(".toy:lang(ja)").aria_snapshot()
        spoken = re.sub(r"(?m)^ *- '?\w+|\[\w+\]", "", spoken)  # roles and states
        assert set(re.findall("[A-Za-z]{3,}", spoken)) <= {"Bloom", "Laplace", "RMSE"}
        assert said(page).endswith("。") and "。 " not in said(page)


def test_the_stored_coins_are_tossed_in_japanese(visit, monkeypatch):
    stored = coin_toss().html
    monkeypatch.setenv("DPUTIL_LANGUAGE", "ja")
    assert toys.translated("<p>yes</p>") == "<p>yes</p>"
    page = visit(toys.translated(stored))
    page.get_by_role("combobox").select_option(label="いいえ")
    page.get_by_role("button", name="100 回投げる").tap()
    assert page.locator("[data-truth=no] td").first.inner_text() == "100"
    assert "100 回目" in said(page)
    assert not re.search("[A-Za-z]", page.locator(".dputil-coins:lang(ja)").inner_text())


@each_toy
@pytest.mark.parametrize("language", ["en", "ja"])
def test_it_fits_a_phone_and_a_finger(name, language, visit, monkeypatch):
    stored = html(name)
    monkeypatch.setenv("DPUTIL_LANGUAGE", language)
    page = visit(toys.translated(stored))
    (frame,) = page.locator(".toy").evaluate_all(BOXES)
    assert frame["right"] <= 350 - 24
    for box in page.locator(f"{CONTROLS}, text").evaluate_all(BOXES):
        assert not box["width"] or frame["left"] <= box["left"] <= box["right"] <= frame["right"]
    for box in page.locator(CONTROLS).evaluate_all(BOXES):
        assert min(box["width"], box["height"]) >= 44
    before, first = said(page), page.locator(CONTROLS).first
    if first.get_attribute("class") == "handle":
        swipe(page, *middle(first), -40, 20)
    else:
        first.tap()
    assert said(page) != before
    assert page.evaluate("scrollY") == 0


def test_a_tap_moves_a_handle_but_a_swipe_beside_it_scrolls(visit):
    page = visit(html("gradient"))
    x, y = middle(page.locator(".plot").first)
    page.touchscreen.tap(x, y - 20)
    assert "(0.0, 0.5) has length 0.50, so it needs no clipping" in said(page)
    swipe(page, x - 90, y + 60, 0, -120)
    page.wait_for_function("scrollY > 0")
    assert "(0.0, 0.5)" in said(page)


def test_noise_leaves_the_lessons_gradebooks_and_admits_when_it_fails(visit):
    page = visit(html("totals"))
    press(page, "Everyone", "Department A", "Dorm", "Add noise")
    assert "21 gradebooks are left, and Ren passed in 11" in said(page)
    again = """button => Array.from({ length: 60 }, () => {
        button.click();
        return button.getRootNode().querySelector('[role=status]').textContent;
    })"""
    sentences = page.get_by_text("Draw new noise").evaluate(again)
    assert {"Ren failed" in one for one in sentences} == {True, False}
    assert all(("Ren failed" in one) == ("too small" in one) for one in sentences)


def test_a_stored_answer_costs_no_more(visit):
    page = visit(html("refresh"))
    press(page, "Store", "+1,000")
    assert re.match("1,001 loads .* still 0.1. .* 52.4%", said(page))


def test_memoization_hides_a_page_but_not_a_change(visit):
    page = visit(html("rappor"))
    press(page, "Memoize", "One evening", "One evening")
    assert "All 2 reports are the same saved row, so together they have ε = 4.4" in said(page)
    press(page, "quiz", "Play")
    assert re.search("changed on evening 3.* no ε covers that", said(page))


def test_without_clipping_no_guarantee_is_claimed(visit):
    page = visit(html("gradient"))
    press(page, "Clip each")
    assert "moves the sum by 2.50. Without clipping there is no limit" in said(page)


def test_an_animation_loses_no_press(visit):
    page = visit(html("refresh"))
    page.emulate_media(reduced_motion="no-preference")
    press(page, "+1,000", "+100")
    expect(page.locator("[aria-busy=false]")).to_contain_text("1,101 loads", timeout=20_000)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_are_accessible(scheme, visit):
    page = visit("".join(map(html, toys.NAMES)))
    page.emulate_media(color_scheme=scheme)
    expect(page.locator(".toy.dark")).to_have_count(len(toys.NAMES) * (scheme == "dark"))
    found = Axe().run(page, context="main", options={"resultTypes": ["violations"]})
    assert [(f["id"], f["nodes"][0]["html"]) for f in found.response["violations"]] == []


@pytest.mark.parametrize(
    "node, attribute, dark, light",
    [
        ("html", "data-theme", "dark", "light"),
        ("html", "theme", "dark", "light"),
        ("body", "data-jp-theme-light", "false", "true"),
    ],
    ids=["site", "Colab", "JupyterLab"],
)
def test_the_pages_theme_wins_over_the_devices(node, attribute, dark, light, visit):
    page = visit(html("entropy"))
    for value, device, ground in [(dark, "light", "24, 28, 33"), (light, "dark", "255, 255, 255")]:
        page.emulate_media(color_scheme=device)
        page.locator(node).evaluate(f"node => node.setAttribute('{attribute}', '{value}')")
        expect(page.locator(".toy")).to_have_css("background-color", f"rgb({ground})")


def test_the_colors_have_the_roles_of_the_drawings(visit):
    toy = visit(html("entropy")).locator(".toy")
    for role, color in drawing.ROLES.items():
        found = toy.evaluate(f"node => getComputedStyle(node).getPropertyValue('--{role}')")
        assert to_hex(found) == to_hex(color)


def test_paper_gets_the_still_and_a_screen_the_figure(visit):
    page = visit("".join(map(html, toys.NAMES)))
    for media, seen, hidden in [("screen", ".toy", "img"), ("print", "img", ".toy")]:
        page.emulate_media(media=media)
        assert page.locator(f"{seen}:visible").count() == len(toys.NAMES)
        assert page.locator(f"{hidden}:visible").count() == 0


def test_a_frame_shows_the_figure_or_without_scripts_the_still(visit):
    frame = '<iframe sandbox="{}" srcdoc="{}"></iframe>'
    page = visit(frame.format("allow-scripts", escape(html("totals"))))
    expect(page.frame_locator("iframe").locator("[role=status]")).to_contain_text("All 32")
    page.locator("main").evaluate("(main, html) => main.innerHTML = html", html("totals"))
    expect(page.get_by_alt_text(ALT)).to_be_visible()


def test_injected_copies_are_independent(visit):
    page = visit()
    before = page.evaluate("Object.keys(window)")
    for _ in range(2):
        page.evaluate(INJECT, html("totals"))
    page.get_by_text("Everyone").last.tap()
    first, second = page.locator("[role=status]").all_inner_texts()
    assert "All 32" in first and second.startswith("10 gradebooks")
    assert page.locator("[id]").count() == 0
    assert page.evaluate("Object.keys(window)") == before


@each_toy
def test_its_words_stand_in_one_table(name):
    assert set(words(name)) == set(re.findall(r"WORDS\.(\w+)", script(name)))
    assert not re.search(r'"(?!Arrow)[A-Z][a-z]+[ "]', script(name))
    assert not re.search("</script|<!--", script(name))


def test_a_slide_gets_the_still():
    output = new_output("display_data", {"text/html": html("guess")})
    cell = new_code_cell("toys.show(...)", outputs=[output])
    caption = new_markdown_cell("**Figure 2.4.** Two worlds.")
    picture = Stored(new_notebook(cells=[cell, caption])).figures["figure-2.4"]
    assert picture.image.startswith(b"\x89PNG") and picture.alt == ALT


def test_show_closes_the_still_and_refuses_mistakes():
    figure, ax = plt.subplots()
    with pytest.raises(ValueError, match="choose from class_size, entropy"):
        toys.show("total", figure, alt=ALT)
    with pytest.raises(TypeError, match=r"pass its \.figure"):
        toys.show("totals", ax, alt=ALT)
    with pytest.raises(ValueError, match="alt must say"):
        toys.show("totals", figure, alt=" ")
    toys.show("totals", figure, alt=ALT)
    assert not plt.fignum_exists(figure.number)
