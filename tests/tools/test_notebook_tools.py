import datetime
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from tools import address, chapters, notebooks, set_url

URL = "https://github.com/owner/book"
SCRIPT = """\
# %% [markdown]
# # 1. Sums

# %% tags=["setup"]
EXTRA_PACKAGES = []

# %%
print(40 + 2)
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    """A book of one chapter, with a stored output and no address."""
    config = shutil.copyfile(address.CONFIG, tmp_path / "_config.yml")
    config.write_text(config.read_text().replace(f'url: "{address.recorded()}"', 'url: ""'))
    monkeypatch.setattr(address, "CONFIG", config)
    monkeypatch.setattr(chapters, "ROOT", tmp_path)
    path = tmp_path / "notebooks" / "01_sums.py"
    path.parent.mkdir()
    path.write_text(SCRIPT)
    notebook = chapters.from_script(path)
    notebook.cells[-1].outputs = [nbformat.v4.new_output("stream", text="41\n")]
    nbformat.write(notebook, path.with_suffix(".ipynb"))
    return path


def test_strict_nbval_fails_on_a_wrong_number_until_the_chapter_is_run(script):
    def nbval():
        command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env"]
        return subprocess.run(command, cwd=script.parent, capture_output=True, text=True).stdout

    assert "1 failed, 1 passed" in nbval()
    notebooks.store(script)
    assert chapters.stored(script).cells[-1].outputs[0].text == "42\n"


def test_a_broken_claim_stops_both_storing_and_nbval(script, monkeypatch):
    monkeypatch.delenv("DPUTIL_CLAIMS", raising=False)
    script.write_text(SCRIPT + "with claims():\n    assert 40 + 2 == 41\n")
    with pytest.raises(CellExecutionError, match="AssertionError"):
        notebooks.store(script)
    nbformat.write(chapters.from_script(script), script.with_suffix(".ipynb"))
    shutil.copy(address.ROOT / "notebooks" / "conftest.py", script.parent)
    command = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env"]
    assert b"1 failed" in subprocess.run(command, cwd=script.parent, capture_output=True).stdout


def test_outputs_from_a_stand_in_are_not_stored(script, tmp_path, monkeypatch):
    monkeypatch.setenv("DPUTIL_DATA", str(tmp_path))
    script.write_text(SCRIPT + "from dputil import datasets\ndatasets.load_exam_scores()\n")
    before = chapters.stored(script)
    with pytest.raises(CellExecutionError, match="stand-in for StudentsPerformance.csv"):
        notebooks.store(script)
    assert chapters.stored(script) == before


def test_prose_syncs_but_changed_code_needs_a_run(script):
    script.write_text(SCRIPT.replace("Sums", "Totals"))
    chapters.sync(script)
    assert chapters.stored(script).cells[0].source == "# 1. Totals"
    script.write_text(SCRIPT.replace("40", "50"))
    with pytest.raises(ValueError, match="make notebooks ONLY=01"):
        set_url.set_url(URL)
    assert address.recorded() == ""


@pytest.mark.parametrize("url", [URL, f"{URL}/", f"{URL}.git", "git@github.com:owner/book.git"])
def test_the_address_reaches_both_files_and_keeps_the_outputs(url, script):
    with pytest.raises(ValueError, match=f"make set-url URL={URL}"):
        set_url.check(URL)
    set_url.set_url(url)
    set_url.check(URL)
    stored = chapters.stored(script)
    assert f'REPOSITORY = "{URL}"' in stored.cells[1].source
    assert stored.cells[1].source in script.read_text()
    assert stored.cells[-1].outputs[0].text == "41\n"


@pytest.mark.parametrize("url", ["", "https://example.org/a/b", f'{URL}"', f"{URL}/tree/main"])
def test_another_kind_of_address_is_refused(url, script):
    with pytest.raises(ValueError, match="github.com/OWNER/NAME"):
        set_url.set_url(url)
    assert address.recorded() == ""


def test_an_output_with_the_day_of_its_run_is_not_stored_for_comparison():
    printed = nbformat.v4.new_output("stream", text=f"Released on {datetime.date.today()}.")
    cell = nbformat.v4.new_code_cell("release()", outputs=[printed])
    with pytest.raises(ValueError, match="today's date"):
        notebooks.refuse_outputs(cell)
    cell.metadata.tags = ["nbval-ignore-output"]
    notebooks.refuse_outputs(cell)
