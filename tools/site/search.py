"""The index behind the search page: every section's plain text, and every glossary entry.

Sphinx's own index knows whole pages, splits no Japanese, and quotes TeX. ``_static/search.js``
reads this one, which is a script so that it also loads from disk.
"""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from pylatexenc.latex2text import LatexNodes2Text
from sphinx.application import Sphinx

from tools import contents, translation
from tools.site import edition

INDEX = "search-sections.js"
_LEFT_OUT = (
    ".headerlink, script, style, .cell, .lab, .example, .viewcode-link, .toctree-wrapper, "
    "section#references"
)


def add_scripts(app: Sphinx, page: str, *_: object) -> None:
    """Load the index on the search page alone."""
    if page == "search":
        app.add_js_file(INDEX)
        app.add_js_file("search.js", loading_method="defer")


def write_index(app: Sphinx, error: Exception | None) -> None:
    """Index the pages that were just built."""
    if not error:
        site = Path(app.outdir)
        pages = translation.PAGES if edition.is_translation(app) else contents.pages()
        spellings = (translation.FOLDER / "spellings.toml").read_text(encoding="utf-8")
        constants = {
            "SECTIONS": [entry for page in pages for entry in _entries(site, page)],
            "SPELLINGS": tomllib.loads(spellings),
        }
        script = "".join(
            f"const {name} = {json.dumps(value, ensure_ascii=False)};\n"
            for name, value in constants.items()
        )
        (site / "_static" / INDEX).write_text(script, encoding="utf-8")


def _entries(site: Path, page: str) -> Iterator[dict[str, object]]:
    article = BeautifulSoup((site / f"{page}.html").read_bytes(), "html.parser").article
    for element in article.select(_LEFT_OUT):
        element.extract()
    for formula in article.select(".math"):
        formula.string = LatexNodes2Text().latex_to_text(formula.text)
    name, kind = _words(article.h1), "api" if page.startswith("book/api") else "text"

    def entry(anchor: str, title: str, body: Tag, **more: object) -> dict[str, object]:
        return {"url": f"{page}.html#{anchor}", "page": name, "title": title, "kind": kind} | {
            "text": _words(body),
            **more,
        }

    for term in article.select('dt[id^="term-"]'):
        meaning = term.find_next_sibling("dd").extract()
        chapter = meaning.select("a")[-1]["href"].removeprefix("../").partition("#")[0]
        yield entry(term["id"], _words(term.extract()), meaning, kind="term", chapter=chapter)
    # Inner parts go first and are taken out, so that no text is listed twice.
    for part in reversed(article.select("section[id], dl.py:has(> dt[id])")):
        if part.name == "dl":
            yield entry(part.dt["id"], part.dt["id"], part.extract().dd)
        else:
            defines = [link["id"] for link in part.select("a.glossary-term[id]")]
            title = _words(part.select_one("h1, h2, h3, h4").extract())
            # Japanese pages have no glossary to link to. There a term is defined where it is bold.
            bold = [_words(one) for one in part.select("strong:lang(ja)")]
            yield entry(part["id"], title, part.extract(), defines=defines, bold=bold)


def _words(element: Tag) -> str:
    return " ".join(element.get_text().split())
