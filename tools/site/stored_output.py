"""The ``stored-output`` directive: a chapter's stored output, shown on another page."""

from __future__ import annotations

import re
from html import escape

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tools import chapters


class StoredOutput(SphinxDirective):
    """Takes a chapter's number and a tag, and shows the outputs of the cells that have the tag.

    Its content says what they hold.
    """

    required_arguments = 2
    has_content = True

    def run(self) -> list[nodes.Node]:
        number, tag = self.arguments
        (script,) = chapters.scripts(number)
        notebook = self.env.doc2path(f"notebooks/{script.stem}")
        self.env.note_dependency(notebook)
        html = "".join(
            f'<div class="cell"><div class="cell_output">{_html(cell, output)}</div></div>'
            for cell in nbformat.read(notebook, as_version=4).cells
            if tag in cell.metadata.get("tags", [])
            for output in cell.get("outputs", [])
        )
        if not html:
            raise self.error(f"no cell of {script.stem} has the tag {tag!r} and an output")
        caption = nodes.paragraph("", " ".join(self.content), classes=["output-caption"])
        return [caption, nodes.raw("", html, format="html")]


def name_results(app: Sphinx, doctree: nodes.document) -> None:
    """Let any page link to a reproduced result by its tag, as in ``[text](#calm-table-7)``."""
    labels, seen = app.env.get_domain("std"), set()
    for cell in doctree.findall(nodes.container):
        for tag in re.findall(r"\btag_((?:shimizu|calm)-\S+)", " ".join(cell["classes"])):
            if tag not in seen:
                seen.add(tag)
                _introduction(cell)["ids"].append(tag)
                labels.note_hyperlink_target(tag, app.env.docname, tag, tag)


def _introduction(cell: nodes.Element) -> nodes.Element:
    """Return the paragraph that leads to a cell, or the cell if its section has none before it."""
    before = cell.parent.children[: cell.parent.index(cell)]
    return [cell, *(node for node in before if isinstance(node, nodes.paragraph))][-1]


def _html(cell: NotebookNode, output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data:
        alt = escape(cell.metadata["mystnb"]["image"]["alt"])
        return f'<img alt="{alt}" src="data:image/png;base64,{data["image/png"].strip()}">'
    if "text/html" in data:
        return f'<div class="output text_html">{data["text/html"]}</div>'
    text = escape(output.get("text") or data["text/plain"])
    return f'<div class="output stream"><div class="highlight"><pre>{text}</pre></div></div>'
