"""The ``chapter-list`` directive: chapters with their questions and times, as they state them."""

from __future__ import annotations

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from tools import chapters


class ChapterList(SphinxDirective):
    """Takes the numbers of the first and the last chapter."""

    required_arguments = 2

    def run(self) -> list[nodes.Node]:
        first, last = map(int, self.arguments)
        items = []
        for script in chapters.scripts(*(f"{number:02}" for number in range(first, last + 1))):
            self.env.note_dependency(str(script))
            items.append(
                f"{chapters.number(script)}. "
                f"**[{chapters.title(script)}](/notebooks/{script.stem}.ipynb).** "
                f"{chapters.question(script)} ({chapters.minutes(script)}&nbsp;minutes)"
            )
        (listing,) = self.parse_text_to_nodes("\n\n".join(items))
        listing["classes"].append("chapter-list")
        return [listing]
