"""Join the English site and the Japanese one, which is built from translated copies."""

from __future__ import annotations

import json
import re
from typing import Any

from docutils import nodes
from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx

from tools import chapters
from tools.translation import LANGUAGE, PAGES, catalogs, links, paragraphs, source

_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_CLOSING = tuple("、。）」")
_AROUND_A_NUMBER = re.compile(r"(?<=[第図表]) (?=\d)|(?<=\d) (?=[章人点回件個倍分])")


def is_translation(app: Sphinx) -> bool:
    """Say whether this is the build of the Japanese pages."""
    return app.config.language == LANGUAGE


def to_root(app: Sphinx) -> str:
    """Return the way from this edition's root to the site's."""
    return "../" if is_translation(app) else ""


def link_twin(app: Sphinx, page: str, template: str, context: dict[str, Any], *_: object) -> None:
    """Put a link to the same page in the other language above a page's title."""
    if page in PAGES:
        language, name = ("en", "English") if is_translation(app) else (LANGUAGE, "日本語")
        address = "../" * page.count("/") + (to_root(app) or f"{LANGUAGE}/") + f"{page}.html"
        link = f'href="{address}" hreflang="{language}"'
        context["metatags"] += f'<link rel="alternate" {link}>'
        twin = f'<p class="twin"><a {link} lang="{language}">{name}</a></p>'
        context["body"] = twin + context["body"]


def add_words(app: Sphinx) -> None:
    """Give the site's scripts their words, through Sphinx's own ``_``."""
    say = catalogs.speaker()
    words = json.dumps({words: say(words) for words in catalogs.scripts_words()})
    app.add_js_file(None, body=f"Object.assign(Documentation.TRANSLATIONS, {words});")


def name_sections(app: Sphinx, doctree: nodes.document) -> None:
    """Give each section the address that it has in English, so that one link serves both."""
    file = source(app.env.docname)
    english = (
        chapters.prose(file.with_suffix(".py"))
        if file.suffix == ".ipynb"
        else file.read_text(encoding="utf-8")
    )
    say = catalogs.speaker(app.env.docname)
    headings = {_plain(say(one)): one for one in paragraphs.headings(english)}
    for section in doctree.findall(nodes.section):
        if heading := headings.get(_plain(section[0].astext())):
            # A page has the first, and a link in Markdown the second. An apostrophe parts them.
            section["ids"] = list(dict.fromkeys([nodes.make_id(heading), default_slugify(heading)]))


def resolve_links(app: Sphinx, doctree: nodes.document) -> None:
    """Lead each link to the Japanese page, or else to the English one."""
    for link in doctree.findall(nodes.reference):
        if "refuri" in link:
            link["refuri"] = links.on_site(app.env.docname, link["refuri"])


def mark_english(app: Sphinx, doctree: nodes.document) -> None:
    """Tell browsers and screen readers which passages are in English."""
    for passage in doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.title)):
        if not _JAPANESE.search(passage.astext().replace("（英語）", "")):
            passage["classes"].append("language-en")


def keep_together(app: Sphinx, doctree: nodes.document) -> None:
    """Let no line break inside "第 8 章", or between a formula and the punctuation after it."""
    prose = nodes.paragraph | nodes.strong | nodes.emphasis | nodes.reference
    for passage in list(doctree.findall(lambda node: isinstance(node, prose))):
        parts: list[nodes.Node] = []
        for part in passage.children:
            if isinstance(part, nodes.Text):
                words = _AROUND_A_NUMBER.sub("\N{NO-BREAK SPACE}", part)
                if parts and isinstance(parts[-1], nodes.math) and words.startswith(_CLOSING):
                    mark, words = nodes.Text(words[0]), words[1:]
                    parts.append(nodes.inline("", "", parts.pop(), mark, classes=["unbroken"]))
                part = nodes.Text(words)
            parts.append(part)
        passage[:] = parts


def _plain(heading: str) -> str:
    return re.sub(r"\W", "", heading)
