"""Where the links of a translated page lead."""

from __future__ import annotations

import functools
import posixpath
import re
from urllib.parse import urlsplit

from tools import cells, chapters
from tools.translation import PAGES

LINK = re.compile(r"\[(?P<text>[^\[\]]*)\]\((?P<address>[^()\s]+)\)")


def target(page: str, address: str) -> str | None:
    """Return the page that a link on ``page`` leads to, or ``None`` if it leaves the book."""
    url = urlsplit(address)
    if url.scheme:
        return None
    if not url.path:
        return _results().get(url.fragment, page)
    return posixpath.splitext(posixpath.normpath(f"{posixpath.dirname(page)}/{url.path}"))[0]


def on_site(page: str, address: str) -> str:
    """Return the address of the translated page, or of the English one if there is none."""
    if (other := target(page, address)) is None:
        return address
    root = "../" * (page.count("/") + (other not in PAGES))
    return f"{root}{other}.html#{urlsplit(address).fragment}".removesuffix("#")


def mark_english(markdown: str, page: str, mark: str) -> str:
    """Add ``mark`` to the text of each link that leads to a page with no translation."""

    def marked(link: re.Match[str]) -> str:
        stays = target(page, link["address"]) in [None, *PAGES]
        return link[0] if stays else f"[{link['text']}{mark}]({link['address']})"

    return LINK.sub(marked, markdown)


@functools.cache
def _results() -> dict[str, str]:
    """Map the tag of each of the papers' results, which any page can link to, to its lesson."""
    return {
        tag: f"notebooks/{script.stem}"
        for script in reversed(chapters.scripts())
        for cell in chapters.stored(script).cells
        for tag in cells.tags(cell)
    }
