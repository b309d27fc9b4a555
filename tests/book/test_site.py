"""The built site, read as files."""

import functools
import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tools import address, chapters, contents
from tools.translation import PAGES

each_page = pytest.mark.parametrize("page", contents.pages() + [f"ja/{page}" for page in PAGES])


@functools.cache
def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


@each_page
def test_internal_links_lead_somewhere(page, site):
    path = site / f"{page}.html"
    for link in parse(path).select("a[href]"):
        url = urlsplit(link["href"])
        if url.scheme:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        assert target.is_file(), link["href"]
        if url.fragment:
            assert parse(target).find(id=unquote(url.fragment)), link["href"]


@each_page
def test_everything_that_a_page_loads_is_on_the_site(page, site):
    path = site / f"{page}.html"
    for element in parse(path).select("[src], link[href]"):
        source = urlsplit(element.get("src") or element["href"])
        if source.scheme != "data":
            assert not source.netloc
            assert (path.parent / source.path).exists()


@each_page
def test_images_are_described(page, site):
    for image in parse(site / f"{page}.html").select("article img"):
        assert re.search("[ 。]", image["alt"])


@pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)
def test_a_chapter_offers_its_notebook_and_hides_its_checks(script, site):
    page = parse(site / "notebooks" / f"{script.stem}.html")
    notebook = f"notebooks/{script.stem}.ipynb"
    assert page.select(f'a[href="../_sources/{notebook}"]')
    assert "@title Check" not in page.article.text
    colab = [link["href"] for link in page.select('a[href*="colab.research.google.com/github"]')]
    expected = f"{urlsplit(address.recorded()).path}/blob/main/{notebook}"
    assert [url.endswith(expected) for url in colab] == [True] * bool(address.recorded())


def test_the_papers_page_shows_every_reproduction():
    page = (address.ROOT / "book" / "papers.md").read_text(encoding="utf-8")
    shown = re.findall(r"\{stored-output\} (\d+) (\S+)", page)
    covered = set()
    for script in chapters.scripts():
        for cell in chapters.stored(script).cells:
            tags = {tag for tag in cell.metadata.get("tags", []) if re.match("shimizu-|calm-", tag)}
            assert not tags or any((script.stem[:2], tag) in shown for tag in tags), tags
            covered |= tags
    printed = {"shimizu-figure": 9, "shimizu-table": 3, "calm-table": 16}
    assert covered >= {f"{kind}-{n + 1}" for kind, count in printed.items() for n in range(count)}


def test_the_papers_page_says_what_each_table_holds():
    page = (address.ROOT / "book" / "papers.md").read_text(encoding="utf-8")
    assert re.findall(r"\{stored-output\} .*\n```", page) == []


@pytest.mark.parametrize("page", ["book/papers", "ja/book/index"])
def test_a_link_to_a_result_lands_on_it(page, site):
    where = "article" if page == "book/papers" else "article table"
    links = parse(site / f"{page}.html").select(f'{where} a[href*="notebooks/"]')
    assert len(links) >= 17
    assert [link["href"] for link in links if not urlsplit(link["href"]).fragment] == []


def test_a_chapter_links_its_terms_and_marks_its_parts(site):
    page = parse(site / "notebooks" / "02_laplace.html")
    assert page.select('.definition-box a[href$="glossary.html#term-sensitivity"]')
    assert page.select(".question-box") and page.select("p.figure-caption#figure-2-1")
    assert page.select(".theorem-box")
    later = parse(site / "notebooks" / "03_grade_histogram.html")
    assert len(later.select('a[href$="#term-post-processing"]')) == 1


def test_a_glossary_entry_leads_to_the_terms_definition(site):
    """That each such place exists is for the test of the links to show."""
    for term in parse(site / "book" / "glossary.html").select('dt[id^="term-"]'):
        assert term.find_next_sibling("dd")("a")[-1]["href"].endswith(f".html#{term['id']}")


def test_a_result_is_reached_at_the_words_that_introduce_it(site):
    page = parse(site / "notebooks" / "03_grade_histogram.html")
    assert page.find(id="shimizu-figure-1").name == "p"


def test_no_description_is_mistaken_for_a_propertys_type(site):
    for page in contents.pages():
        assert not parse(site / f"{page}.html").select("dl.property .field-list"), page


@pytest.mark.parametrize("page", [page for page in contents.pages() if "/api" in page])
def test_the_reference_links_its_source_and_has_examples(page, site):
    soup = parse(site / f"{page}.html")
    assert soup.select('article a[href*="_modules/dputil"]')
    assert soup.select("article pre")
