"""The ``chapter-references`` directive: every chapter's references, merged into one list."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from tools import chapters


def works() -> dict[str, list[Path]]:
    """Return each cited work, less a chapter's remark after " — ", with the chapters citing it."""
    cited = defaultdict(list)
    for script in chapters.scripts():
        listing = chapters.stored(script).cells[-1].source.partition("## References")[2]
        for entry in listing.split("\n- ")[1:]:
            cited[" ".join(entry.split()).partition(" — ")[0]].append(script)
    return dict(sorted(cited.items(), key=lambda item: item[0].casefold()))


class ChapterReferences(SphinxDirective):
    """Lists the works, each with links to its chapters."""

    def run(self) -> list[nodes.Node]:
        lines = []
        for work, scripts in works().items():
            links = [f"[{chapters.number(one)}](../notebooks/{one.stem}.ipynb)" for one in scripts]
            where = "chapters" if len(links) > 1 else "chapter"
            lines.append(f"- {work} (Cited in {where} {', '.join(links)}.)")
        return self.parse_text_to_nodes("\n".join(lines))
