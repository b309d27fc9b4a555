"""The shape in which every chapter teaches, as docs/writing-a-chapter.md describes it."""

import ast
import re
import statistics

import pytest

from tools import cells, chapters
from tools.site import glossary

each_chapter = pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)


def code(script):
    """Each code cell after the set-up."""
    found = chapters.from_script(script).cells
    return [cell for cell in found if cell.cell_type == "code" and "setup" not in cells.tags(cell)]


def borrowed(script, borrower, lender):
    """The names that a cell of one kind uses, and that a cell of another kind defined last."""
    source, found = {}, set()
    for cell in code(script):
        defined, needed = cells.names(cell.source)
        if borrower(cell):
            found |= {name for name in needed if name in source and lender(source[name])}
        source |= dict.fromkeys(defined, cell)
    return found


def is_check(cell):
    return cells.CHECK in cells.tags(cell)


def opposite(kind):
    return lambda cell: not kind(cell)


@each_chapter
def test_a_visible_cell_is_one_short_step(script):
    lengths = []
    for cell in code(script):
        statements = ast.parse(cell.source).body
        only_imports = all(isinstance(s, ast.Import | ast.ImportFrom) for s in statements)
        if not (
            cells.is_folded(cell) or only_imports or {"settings", cells.LAB} & {*cells.tags(cell)}
        ):
            lines = [line for line in cell.source.splitlines() if line.strip()]
            assert len(lines) <= 8, cell.source
            assert max(map(len, lines)) <= 79, cell.source
            lengths.append(len(lines))
    assert statistics.median(lengths) <= 5


@each_chapter
def test_no_visible_cell_needs_a_folded_one(script):
    assert borrowed(script, opposite(cells.is_folded), cells.is_folded) == set()


@each_chapter
def test_only_checks_need_a_check(script):
    assert borrowed(script, opposite(is_check), is_check) == set()


@each_chapter
def test_a_folded_cell_says_what_it_holds(script):
    assert [c.source for c in code(script) if cells.is_folded(c) and not cells.title(c)] == []


@each_chapter
def test_asserts_stand_only_in_checks_which_never_stop_a_reader(script):
    for cell in code(script):
        tree = ast.parse(cell.source)
        if is_check(cell):
            assert ast.unparse(tree).startswith("with claims():\n"), cell.source
            assert len(tree.body) == 1, cell.source
        else:
            assert not any(isinstance(node, ast.Assert) for node in ast.walk(tree)), cell.source


@each_chapter
def test_every_figure_has_a_numbered_caption(script):
    def is_figure(output):
        data = output.get("data", {})
        return "image/png" in data or re.search("dputil-(slider|toy)", data.get("text/html", ""))

    shown = [cell for cell in chapters.stored(script).cells if not is_check(cell)]
    places = [i for i, cell in enumerate(shown) if any(map(is_figure, cell.get("outputs", [])))]
    captions = [f"**Figure {int(script.stem[:2])}.{k + 1}.** " for k in range(len(places))]
    for place, caption in zip(places, captions, strict=True):
        assert shown[place + 1].source.startswith(caption)
    assert re.findall(r"(?m)^\*\*Figure \d+\.\d+\.\*\* ", chapters.prose(script)) == captions


@each_chapter
def test_it_draws_how_something_works(script):
    assert any("Drawing(" in cell.source for cell in code(script))


@each_chapter
def test_it_asks_quick_questions_from_the_bank(script):
    asked = sum("question" in cell.metadata for cell in chapters.from_script(script).cells)
    assert chapters.prose(script).count("> **Quick question.** ") == asked
    assert chapters.prose(script).count("<details><summary>Answer</summary>") == asked >= 2


@each_chapter
def test_a_solution_explains_before_it_shows_code(script):
    notebook = chapters.from_script(script)
    for before, cell in zip(notebook.cells, notebook.cells[1:], strict=False):
        if cells.SOLUTION in cells.tags(cell) and "setup" not in cells.tags(cell):
            assert before.source.endswith("</details>"), cell.source
            assert cell.metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    exercises = chapters.prose(script).partition("\n## Exercises")[2]
    numbered = re.findall(r"(?m)^\*\*\d+\. ", exercises)
    hints, solutions = (exercises.count(f"<summary>{fold}<") for fold in ("Hint", "Solution"))
    assert hints >= solutions == len(numbered) >= 3


@each_chapter
def test_what_it_defines_is_in_the_glossary(script):
    terms = re.findall(r"> \*\*Definition: (.*?)\.\*\*", chapters.prose(script))
    known = [entry.pattern for entry in glossary.entries()]
    assert terms
    assert [term for term in terms if not any(entry.fullmatch(term) for entry in known)] == []
