"""The ``chapter-list`` directive: chapters with their questions and times, as they state them."""

from __future__ import annotations

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from tools import chapters


class ChapterList(SphinxDirective):
    """Takes the numbers of the first and the last chapter."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        (listing,) = self.parse_text_to_nodes(chapters.listing(*map(int, self.arguments)))
        listing["classes"].append("chapter-list")
        return [listing]
