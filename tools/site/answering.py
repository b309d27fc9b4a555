"""Hand a chapter's labs and quick questions to the scripts that let a reader answer in the page."""

from __future__ import annotations

import dataclasses
import json
import shutil
from html import escape
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from tools import cells, chapters, labs, runtime
from tools.quiz import inline
from tools.site import edition
from tools.translation import catalogs, pages


def attach(app: Sphinx, doctree: nodes.document) -> None:
    """Give each lab's cell, and each question's box, an element that holds its data."""
    if not app.env.docname.startswith("notebooks/"):
        return
    (script,) = chapters.scripts(Path(app.env.docname).name)
    notebook = nbformat.read(app.env.doc2path(app.env.docname), as_version=4)
    say = catalogs.speaker(app.env.docname) if edition.is_translation(app) else str

    boxes = [box for box in doctree.findall(nodes.block_quote) if "question-box" in box["classes"]]
    names = [cell.metadata.question for cell in notebook.cells if "question" in cell.metadata]
    for box, name in zip(boxes, names, strict=True):
        asked = pages.question(inline.question(script, name), say)
        tolerance = float(asked.tolerance) if asked.numeric else None
        answers = list(map(dataclasses.asdict, asked.answers))
        box += _holder("quick-question", name=name, answers=answers, tolerance=tolerance)

    boxes = [
        box for box in doctree.findall(nodes.container) if f"tag_{cells.LAB}" in box["classes"]
    ]
    for box, lab in zip(boxes, labs.of_notebook(notebook), strict=True):
        files = [f"python/{next(runtime.FOLDER.glob('*.whl')).name}", app.config.wheel_name]
        wheels = [edition.to_root(app) + file for file in files]
        data = _holder("lab", name=lab.name, starter=lab.starter, given=lab.given, wheels=wheels)
        box.replace_self(data)


def _holder(kind: str, **data: object) -> nodes.raw:
    shown = f"<pre>{escape(str(data['starter']))}</pre>" if "starter" in data else ""
    html = f'<div class="{kind}" data-settings="{escape(json.dumps(data))}">{shown}</div>'
    return nodes.raw("", html, format="html")


def copy_runtime(app: Sphinx, error: Exception | None) -> None:
    """Put Pyodide and NumPy in ``python/``."""
    if not error:
        shutil.copytree(runtime.FOLDER, Path(app.outdir, "python"), dirs_exist_ok=True)
