"""The PO files: which English each one covers, and which of their translations are current."""

from __future__ import annotations

import functools
import io
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from tools.address import ROOT
from tools.translation import FOLDER, LANGUAGE, PAGES, Say, library, pages

SITE = FOLDER / "site.po"
LIBRARY = ROOT / "dputil" / "locale" / LANGUAGE / "LC_MESSAGES" / "dputil.po"
#: The words that the pages share, and those of the site's frame. They are in ``SITE``.
SHARED = [
    "Differential Privacy for Educational Data",
    "the book's contributors",
    "Text under CC BY 4.0, code under the MIT license.",
    "The course",
    "Reference",
    " (in English)",
    "Summary",
    "Exercises",
    "References",
    "Hint",
    "Solution",
    "Proof",
    "Check",
    "Solution: the code",
    "Set-up",
    "Set-up: run this cell first",
    "Download dputil's wheel from the book's site, put it beside this notebook, and run this cell "
    "again.",
    "Answer",
    "**Quick question.** {text}",
    "**{answer}** is right. {reason}",
    "Not {answer}. {reason}",
]


def of_page(page: str) -> Path:
    """Return a page's catalog."""
    return FOLDER / f"{Path(page).name}.po"


def files() -> list[Path]:
    """Return every catalog."""
    return [*map(of_page, PAGES), SITE, LIBRARY]


def scripts_words() -> list[str]:
    """Return what the site's scripts say."""
    scripts = sorted((ROOT / "book" / "_static").glob("*.js"))
    return [found[1] for script in scripts for found in extract_from_file("javascript", script)]


@functools.cache
def english(path: Path) -> list[str]:
    """Return the English that a catalog should cover today, in the order of reading."""
    if path in (SITE, LIBRARY):
        return list(dict.fromkeys(SHARED + scripts_words() if path == SITE else library.messages()))
    (page,) = [page for page in PAGES if of_page(page) == path]
    asked: dict[str, str] = {}
    pages.translate(page, lambda words: asked.setdefault(words, words))
    return [words for words in asked if words not in SHARED]


def read(path: Path) -> Catalog:
    """Return a catalog, which is empty if its file doesn't exist yet."""
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    return read_po(io.StringIO(text), locale=LANGUAGE, abort_invalid=True)


def write(path: Path, catalog: Catalog) -> None:
    """Save a catalog, with each paragraph on one line."""
    for message in catalog:
        # Babel takes "95% of" for a format.
        message.flags -= {"python-format", "python-brace-format"}
    file = io.BytesIO()
    write_po(file, catalog, width=0, no_location=True, ignore_obsolete=True)
    header = f'msgid ""\nmsgstr ""\n"Language: {LANGUAGE}\\n"\n'
    header += '"Content-Type: text/plain; charset=utf-8\\n"\n\n'
    entries = file.getvalue().decode().partition('\\n"\n\n')[2]
    path.write_text(header + entries.rstrip("\n") + "\n", encoding="utf-8")


def current(path: Path) -> dict[str, str]:
    """Return the translations that may be shown. One that is marked fuzzy may not."""
    return {one.id: one.string for one in read(path) if one.id and one.string and not one.fuzzy}


def speaker(page: str | None = None) -> Say:
    """Return the function that translates a page's words, or just the site's."""
    known = current(SITE) | (current(of_page(page)) if page else {})
    return lambda words: known.get(words, words)


def pending(path: Path) -> list[str]:
    """Return the English that has no current translation."""
    known = current(path)
    return [words for words in english(path) if words not in known]


def update(path: Path) -> None:
    """Bring a catalog in step. A changed paragraph keeps its old translation, marked fuzzy."""
    template, catalog = Catalog(), read(path)
    for words in english(path):
        template.add(words)
    # Only a translation that has lost its English is offered to new words that are similar.
    kept = {one.id for one in catalog if one.id in template}
    outdated = Catalog(locale=LANGUAGE)
    for one in catalog:
        if one.id and one.id not in kept:
            outdated[one.id] = one
    outdated.update(template)
    for words in kept:
        outdated[words].string, outdated[words].flags = catalog[words].string, catalog[words].flags
    write(path, outdated)
