"""Code that voids a guarantee stays out of the book. The chapters' checks show why it does."""

import ast
import re

import pytest

from tools import cells, chapters

NOISE = r"(?i)laplace\(|geometric\(|randomise\("


@pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)
def test_no_cell_adds_noise_to_a_table_whose_shape_came_from_the_data(script):
    for cell in chapters.from_script(script).cells:
        if cell.cell_type == "code" and cells.CHECK not in cells.tags(cell):
            code = ast.unparse(ast.parse(cell.source))
            if re.search(r"crosstab\(|value_counts\(", code) and re.search(NOISE, code):
                assert re.search(r"reindex\(|dropna=False", code), cell.source


@pytest.mark.parametrize("script", chapters.scripts(), ids=lambda path: path.stem)
def test_a_ledger_that_a_chapter_starts_is_a_rehearsal(script):
    """Only lesson 15 starts a real one, when the teacher's setting says so."""
    code = "\n".join(
        cell.source
        for cell in chapters.from_script(script).cells
        if cell.cell_type == "code" and cells.CHECK not in cells.tags(cell)
    )
    calls = [ast.unparse(node) for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    real = [c for c in calls if c.startswith("Ledger.start(") and "rehearsal=True" not in c]
    assert len(real) == (script.stem == "15_your_gradebook"), real
