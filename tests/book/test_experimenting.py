"""A claim about one seeded draw binds the book's tests, and not a reader's copy."""

import os

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from dputil.notebook import claims
from tools import setup_cell


def test_a_reader_whose_results_differ_can_run_all(tmp_path):
    """That every assert of a chapter stands in such a cell is for test_teaching to show."""
    sources = [setup_cell.source(claims=True), "with claims():\n    assert 1 == 2", "print(42)"]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.startup_timeout = 300
    client.execute(env=os.environ | {"DPUTIL_CLAIMS": ""})
    note, later = (cell.outputs[0].text for cell in notebook.cells[1:])
    assert note and later == "42\n"


def test_a_broken_claim_is_a_note_for_a_reader_and_an_error_for_us(monkeypatch, capsys):
    monkeypatch.delenv("DPUTIL_CLAIMS", raising=False)
    with claims():
        raise AssertionError
    assert "changed a seed" in capsys.readouterr().out
    monkeypatch.setenv("DPUTIL_CLAIMS", "strict")
    with pytest.raises(AssertionError), claims():
        raise AssertionError
