"""An instructor's downloads: the decks, which ``slide-decks`` lists, and the question bank."""

from __future__ import annotations

import shutil
from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools import chapters, slides
from tools.address import ROOT

#: Each folder is copied to the root of the site, under its own name.
FOLDERS = [slides.FOLDER, ROOT / "_build" / "quiz"]


class SlideDecks(SphinxDirective):
    """Lists links to the written ``lectures``, or to the other chapters' decks of ``figures``."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        root, items = "../" * self.env.docname.count("/"), []
        written = {"lectures": True, "figures": False}[self.arguments[0]]
        for script in chapters.scripts():
            if slides.lecture_path(script).exists() != written:
                continue
            deck = slides.deck_path(script)
            if not deck.is_file():
                raise self.error(f"{deck.name} has not been built: make slides")
            self.env.note_dependency(str(deck))
            title = f"{chapters.number(script)}. {chapters.title(script)}"
            link = f"{root}{deck.parent.name}/{deck.name}"
            items.append(f'<li><a href="{link}" download>{escape(title)}</a></li>')
        style = "columns: 18em; line-height: 1.8; list-style: none; padding: 0"
        return [nodes.raw("", f'<ul style="{style}">{"".join(items)}</ul>', format="html")]


def copy_files(app: Sphinx, error: Exception | None) -> None:
    """Put the decks in ``slides/`` and the question bank in ``quiz/``."""
    if not error:
        for folder in FOLDERS:
            shutil.copytree(folder, Path(app.outdir, folder.name), dirs_exist_ok=True)
