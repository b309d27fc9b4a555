"""The course in Japanese, made from the English pages and a catalog of paragraphs for each."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tools import chapters
from tools.address import ROOT

LANGUAGE = "ja"
FOLDER = ROOT / "translations" / LANGUAGE
WELCOME = "book/index"
#: The translated pages, in the order of the edition's contents.
PAGES = [
    WELCOME,
    *(f"notebooks/{s.stem}" for s in chapters.scripts() if chapters.number(s) in chapters.LESSONS),
    "book/before-you-publish",
    "book/papers",
]

#: Gives a piece of English in the reader's language, or as it is if it has no current translation.
Say = Callable[[str], str]


def source(page: str) -> Path:
    """Return the English file of a page."""
    return ROOT / (f"{page}.ipynb" if page.startswith("notebooks/") else f"{page}.md")
