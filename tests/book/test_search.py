"""The site's search, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.book.conftest import DESKTOP, PHONE
from tools.site import glossary


def search(page, words):
    page.locator(".search-button__button:visible").first.click()
    page.locator("input[type=search]:visible").last.fill(words)
    page.keyboard.press("Enter")
    expect(page.locator("#search-results h2")).to_have_text("Search results")
    return page.locator("#search-results li a").evaluate_all("links => links.map(a => a.href)")


@pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_search_finds_a_chapter(size, visit):
    assert "08_rappor" in search(visit("book/index", size), "memoization")[1]


def test_epsilon_finds_its_definition_and_then_its_chapter(visit):
    page = visit("book/index")
    found = search(page, "epsilon")
    assert found[0].endswith("glossary.html#term-epsilon")
    assert "02_laplace" in found[1]
    assert "/api/" in found[-1]


def test_every_term_finds_its_definition_first_and_the_library_last(visit):
    page = visit("search")
    for entry in glossary.entries():
        found = page.evaluate("words => rank(words)[0]", entry.name)
        assert found[0]["url"].endswith(f"#{entry.anchor}")
        is_api = [one["kind"] == "api" for one in found]
        assert is_api == sorted(is_api)


@pytest.mark.parametrize(
    ("words", "term", "chapter"),
    [
        ("local differential privacy", "local-differential-privacy", "07_"),
        ("t-test", "t-test", "23_"),
        ("t検定", "t-test", "23_"),
        ("ラプラスメカニズム", "laplace-mechanism", "02_"),
        ("Δ", "sensitivity", "02_"),
        ("δ", "delta", "04_"),
        ("neighbours", "neighbors", "02_"),
        ("randomised response", "randomized-response", "07_"),
    ],
)
def test_a_term_is_found_as_people_write_it(words, term, chapter, visit):
    found = [one["url"] for one in visit("search").evaluate("words => rank(words)[0]", words)]
    assert found[0].endswith(f"#term-{term}") and chapter in found[1]
    assert not [url for url in found if url.endswith("#references")]


@pytest.mark.parametrize("words", ["dputil.local.Rappor", "local.Rappor", "mean_interval"])
def test_a_name_of_the_library_finds_its_entry_first(words, visit):
    assert visit("search").evaluate("words => rank(words)[0][0].url", words).endswith(words)


def test_no_excerpt_can_show_tex(visit):
    with_tex = r"SECTIONS.filter(one => /\\[a-zA-Z(\[]/.test(one.text)).map(one => one.url)"
    assert visit("search").evaluate(with_tex) == []


@pytest.mark.parametrize("words", ["<img src=x>(", "?!"])
def test_a_query_stays_text(words, visit):
    page = visit("book/index")
    assert search(page, words) == []
    assert page.locator("#search-results img").count() == 0
