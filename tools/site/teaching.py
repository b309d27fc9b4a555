"""Give a chapter's captions, definitions, theorems and questions their look on the site.

They are plain Markdown, so that they read well in Colab. Each is known by its opening bold words.
"""

from __future__ import annotations

import re

from docutils import nodes
from sphinx.application import Sphinx

CAPTION = re.compile(r"(?:Figure|図) (\d+\.\d+|[A-Z])\.?")
BOXES = {
    ("Definition", "定義"): "definition-box",
    ("Theorem", "定理"): "theorem-box",
    ("Quick question", "確認問題"): "question-box",
    ("Caution", "注意"): "caution-box",
}


def opening(paragraph: nodes.Node) -> str:
    """Return the bold words with which a paragraph opens, or ``""``."""
    parts = [part for part in paragraph.children if part.astext()]
    return parts[0].astext() if parts and isinstance(parts[0], nodes.strong) else ""


def mark_parts(app: Sphinx, doctree: nodes.document) -> None:
    """Give each its class, and each caption an address such as ``#figure-4-2``."""
    for paragraph in doctree.findall(nodes.paragraph):
        words = opening(paragraph)
        if caption := CAPTION.fullmatch(words):
            paragraph["classes"].append("figure-caption")
            paragraph["ids"].append(nodes.make_id(f"figure {caption[1]}"))
        elif isinstance(paragraph.parent, nodes.block_quote):
            paragraph.parent["classes"] += [BOXES[kind] for kind in BOXES if words.startswith(kind)]
