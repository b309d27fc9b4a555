"""Print the built site as one book, with contents and page numbers."""

from __future__ import annotations

import io
import sys
from html import escape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from playwright.sync_api import Browser
from pypdf import PdfReader

from tools import browser, contents
from tools.site import BUILD, PDF

_SHELL = """<!DOCTYPE html>
<html lang="en" data-theme="light"><head><meta charset="utf-8"><title>{title}</title>{styles}
<script src="_static/documentation_options.js"></script>
<script src="_static/doctools.js"></script><script src="_static/book.js"></script>
<script>window.MathJax = {{options: {{processHtmlClass: "math|tex2jax_process"}}}}</script>
<script defer src="_static/mathjax/tex-chtml.js"></script>
<style>
@page {{ size: A4; margin: 20mm 22mm; @bottom-center {{ content: counter(page); font-size: 9pt }} }}
@page :first {{ @bottom-center {{ content: none }} }}
html {{ font-size: 14px; }}
body {{ display: block; }}
article {{ break-before: page; }}
.cover {{ font-size: 30pt; font-weight: bold; line-height: 1.2; margin: 70mm 0 10mm; }}
.contents a {{ color: inherit; display: flex; gap: 0.4em; text-decoration: none; }}
.contents a i {{ border-bottom: 1px dotted #999; flex: 1; margin-bottom: 0.35em; }}
.contents a.page {{ break-after: avoid; font-weight: bold; margin-top: 0.7em; }}
.contents a.section {{ font-size: 0.9em; margin-left: 1.5em; }}
</style></head><body><p class="cover">{title}</p>
<p>Text under CC BY 4.0, code under the MIT license. The code that draws figures and runs
experiments is not printed: it is in the notebooks. A figure that you can move on the site is shown
at one setting.</p>
<article class="bd-article contents"><h1>Contents</h1>{contents}</article>
<main class="bd-content">{articles}</main></body></html>"""
_READY = """async () => {
  await MathJax.startup.promise;
  await Promise.all([...document.images].map((image) => image.decode()));
  await document.fonts.ready;
}"""
_NUMBER = """(pages) => document.querySelectorAll(".contents a").forEach(
  (link) => (link.lastChild.textContent = pages[link.hash.slice(1)]))"""


def _anchor(page: str, name: str = "") -> str:
    """Return an address that is unique in the whole book."""
    return f"{page.replace('/', '-')}--{name}"


def _article(soup: BeautifulSoup, page: str, pages: list[str]) -> Tag:
    """Return a page's text, with its links and images made to work from within the book."""
    article = soup.article
    for element in article.select(".headerlink, .toctree-wrapper, .twin"):
        element.decompose()
    for element in article.select("[id]"):
        element["id"] = _anchor(page, element["id"])
    article["id"] = _anchor(page)
    for image in article.select("img"):
        image["src"] = urljoin(page, image["src"])
    for link in article.select("a[href]"):
        target = urlsplit(urljoin(f"{page}.html", link["href"]))
        if (other := target.path.removesuffix(".html")) in pages:
            link["href"] = f"#{_anchor(other, target.fragment)}"
        elif not target.scheme:
            link.unwrap()
    return article


def _contents_line(kind: str, anchor: str, heading: Tag) -> str:
    return f'<a class="{kind}" href="#{anchor}">{escape(heading.text)}<i></i><span>000</span></a>'


def assemble(site: Path, pages: list[str]) -> str:
    """Return the pages as one document."""
    soups = {p: BeautifulSoup((site / f"{p}.html").read_bytes(), "html.parser") for p in pages}
    articles = [_article(soup, page, pages) for page, soup in soups.items()]
    lines = []
    for page, article in zip(pages, articles, strict=True):
        lines.append(_contents_line("page", article["id"], article.h1))
        if page.startswith("notebooks/"):
            lines += [_contents_line("section", h.parent["id"], h) for h in article.select("h2")]
    sheets = soups[pages[0]].select("link[rel=stylesheet]")
    return _SHELL.format(
        title=articles[0].h1.text,
        styles="".join(
            f'<link rel="stylesheet" href="{urljoin(pages[0], sheet["href"])}">' for sheet in sheets
        ),
        contents="".join(lines),
        articles="".join(map(str, articles)),
    )


def render(chromium: Browser, site: Path, pages: list[str]) -> bytes:
    """Print twice: the first time finds the page on which each heading falls."""
    html = assemble(site, pages)
    with browser.served(site) as root, chromium.new_context() as context:
        tab = context.new_page()
        tab.set_default_timeout(600_000)
        tab.route("**/whole.html", lambda route: route.fulfill(body=html, content_type="text/html"))
        tab.goto(f"{root}/whole.html")
        tab.evaluate(_READY)
        options = {"prefer_css_page_size": True, "print_background": True}
        draft = PdfReader(io.BytesIO(tab.pdf(**options)))
        numbers = {
            name.lstrip("/"): draft.get_destination_page_number(place) + 1
            for name, place in draft.named_destinations.items()
        }
        tab.evaluate(_NUMBER, numbers)
        return tab.pdf(**options, outline=True, tagged=True)


def main(site: Path) -> None:
    if not browser.program():
        raise SystemExit(f"make pdf needs a browser: {browser.MISSING}")
    with browser.chromium() as chromium:
        (site / PDF).write_bytes(render(chromium, site, contents.pages()))
    print(f"Wrote {site / PDF}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else BUILD / "html")
