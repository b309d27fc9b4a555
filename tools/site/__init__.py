"""The Sphinx extension that turns Jupyter Book's pages into this book's site."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from tools import address
from tools.site import (
    answering,
    course,
    edition,
    examples,
    glossary,
    search,
    stored_output,
    teaching,
)
from tools.site.bibliography import ChapterReferences
from tools.site.chapter_list import ChapterList
from tools.site.pictures import Picture

BUILD = address.ROOT / "_build"
PDF = "differential-privacy-for-educational-data.pdf"


def _wheel() -> Path:
    return next((BUILD / "wheel").glob("dputil-*.whl"))


def _configure(app: Sphinx, config: Config) -> None:
    config.wheel_name = name = _wheel().name
    config.myst_substitutions["wheel"] = (
        f'<a href="../{edition.to_root(app)}{name}" download>{name}</a>'
    )
    config.myst_substitutions["install_extra"] = f'`pip install "{name}[accounting]"`'
    offer = f'The whole book is also <a href="../{PDF}">one PDF file</a>, to print or keep.'
    # The PDF is in English, and so are the committed notebooks that Colab's button opens.
    is_english = not edition.is_translation(app)
    config.myst_substitutions["pdf"] = offer if is_english and os.environ.get("OFFER_PDF") else ""
    if is_english and address.recorded():
        options = config.html_theme_options
        options["launch_buttons"]["colab_url"] = "https://colab.research.google.com"
        options["use_repository_button"] = True


def _drop_thebe(app: Sphinx) -> None:
    """Unhook Thebe, which the book doesn't use and whose script raises an error on every page."""
    for listeners in app.events.listeners.values():
        listeners[:] = [one for one in listeners if one.handler.__module__ != "sphinx_thebe"]


def _drop_form_titles(app: Sphinx, doctree: nodes.document) -> None:
    """Remove the line that titles a folded cell in Colab. On the site the fold has its own."""
    for block in doctree.findall(nodes.literal_block):
        if block.rawsource.startswith("# @title"):
            block.rawsource = block.rawsource.partition("\n")[2]
            block[:] = [nodes.Text(block.rawsource)]


def _copy_downloads(app: Sphinx, error: Exception | None) -> None:
    if error:
        return
    shutil.copy(_wheel(), app.outdir)
    folder = Path(app.outdir, "assignments")
    folder.mkdir(exist_ok=True)
    for notebook in (BUILD / "assignments").glob("*.ipynb"):
        shutil.copy(notebook, folder)


def _write_savers(app: Sphinx, error: Exception | None) -> None:
    """Put beside each notebook the script through which book.js saves it, even from a disk."""
    if error:
        return
    for notebook in Path(app.outdir).rglob("*.ipynb"):
        arguments = json.dumps([notebook.name, notebook.read_text(encoding="utf-8")])
        Path(f"{notebook}.js").write_text(f"saveNotebook(...{arguments});\n", encoding="utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("wheel_name", "", "env")
    # These are not modules, which a page on disk can't load.
    for script in ("progress.js", "python.js", "labs.js", "questions.js"):
        app.add_js_file(script, loading_method="defer")
    app.add_directive("stored-output", stored_output.StoredOutput)
    app.add_directive("picture", Picture)
    app.add_directive("chapter-references", ChapterReferences)
    app.add_directive("chapter-list", ChapterList)
    app.add_directive("slide-decks", course.SlideDecks)
    app.connect("config-inited", _configure)
    app.connect("builder-inited", _drop_thebe)
    app.connect("doctree-read", _drop_form_titles)
    app.connect("doctree-read", teaching.mark_parts)
    app.connect("doctree-read", answering.attach)
    app.connect("doctree-read", stored_output.name_results)
    app.connect("html-page-context", search.add_scripts)
    app.connect("html-page-context", edition.link_twin)
    if edition.is_translation(app):
        app.connect("builder-inited", edition.add_words)
        # These go before Sphinx notes the sections for its tables of contents.
        for change in (edition.name_sections, edition.resolve_links, edition.mark_english):
            app.connect("doctree-read", change, priority=400)
        app.connect("doctree-read", edition.keep_together, priority=600)
    else:
        app.connect("doctree-read", glossary.name_entries)
        app.connect("doctree-resolved", glossary.link_terms)
        app.connect("autodoc-process-docstring", examples.rewrite, priority=600)
        for copy in (_copy_downloads, course.copy_files, answering.copy_runtime):
            app.connect("build-finished", copy)
    app.connect("build-finished", search.write_index)
    app.connect("build-finished", _write_savers)
    return {"parallel_read_safe": True}
