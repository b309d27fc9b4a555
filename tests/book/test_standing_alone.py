"""The set-up cell, on a machine that has Colab's packages but not dputil."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import nbformat
import pytest

from dputil.datasets import catalog, data_folder, files, sources
from tests.datasets.hosts import Hosts, published, zipped
from tools import cells, setup_cell
from tools.address import ROOT

RUN_NOTEBOOK = (
    "import nbclient, nbformat, sys; "
    "notebook = nbclient.execute(nbformat.read(sys.argv[1], 4), startup_timeout=300); "
    "print([cell.get('outputs') for cell in notebook.cells])"
)
WHERE = "\nimport dputil; print(dputil.__file__)"


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty folder, with every package of ours but dputil, and no index."""
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": environment}))
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "dputil" not in entry.name:
            (packages / entry.name).symlink_to(entry)
    (tmp_path / "empty").mkdir()
    # pip reads "0" here as --no-build-isolation.
    variables = os.environ | {"PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}

    def python(*arguments, **settings):
        command = [environment / "bin" / "python", "-c", *arguments]
        return subprocess.run(
            command,
            cwd=tmp_path / "empty",
            env=variables | settings,
            capture_output=True,
            text=True,
        )

    python.packages = packages
    return python


def test_a_downloaded_chapter_gets_its_data_after_a_refusal(python, site, wheel, tmp_path):
    """The server holds the real files if this machine has them, and else invented ones."""
    found = [(item, files.find(item, data_folder())) for item in catalog.family(catalog.VLE_CLICKS)]
    real = all(path for _, path in found)
    served = {
        item.file: files.content(item, path) if real else published(item.file)
        for item, path in found
    }
    shutil.copy(wheel, tmp_path / "empty")
    chapter = nbformat.read(site / "_sources/notebooks/16_frequency_oracles.ipynb", 4)
    chapter.cells = [  # nbval runs the rest.
        *(cell for cell in chapter.cells if "setup" in cells.tags(cell)),
        nbformat.v4.new_code_cell("from dputil import datasets; len(datasets.load_vle_clicks())"),
    ]
    nbformat.write(chapter, tmp_path / "empty" / "chapter.ipynb")
    mirror = catalog.VLE_CLICKS.mirrors[0].url
    with Hosts() as hosts:
        hosts.serve(mirror, zipped(served))
        (python.packages / "loopback.py").write_text(
            hosts.redirect + "requests.adapters.HTTPAdapter.send = send"
        )
        (python.packages / "loopback.pth").write_text("import loopback")
        result = python(
            RUN_NOTEBOOK,
            "chapter.ipynb",
            DPUTIL_DATA=str(tmp_path / "data"),
            DPUTIL_OFFLINE="0",
            https_proxy=f"http://127.0.0.1:{hosts.server_port}",  # In case the redirect fails.
        )
    assert result.returncode == 0, result.stderr
    assert "StandInWarning" not in result.stdout
    assert hosts.asked[0] == sources.sources(catalog.VLE_CLICKS)[0].url != mirror
    assert hosts.asked[-1] == mirror
    assert {path.name: path.read_bytes() for path in (tmp_path / "data").iterdir()} == served
    installed = Path(python(WHERE).stdout.strip())
    assert installed.is_relative_to(tmp_path)
    assert (installed.parent / "py.typed").exists()


@pytest.mark.parametrize("ending", [" (1)", "-2"])
def test_a_wheel_downloaded_twice_installs(ending, python, wheel, tmp_path):
    first = tmp_path / "empty" / wheel.name
    first.write_bytes(wheel.read_bytes()[:1_000])
    os.utime(first, (0, 0))
    shutil.copy(wheel, first.with_stem(first.stem + ending))
    result = python(setup_cell.source() + WHERE)
    assert str(tmp_path) in result.stdout, result.stderr


def test_a_failure_shows_pips_own_message(python, tmp_path):
    (tmp_path / "empty" / "dputil-0.1.0-py3-none-any.whl").write_text("cut off")
    error = python(setup_cell.source()).stderr.partition("RuntimeError: pip could not")[2]
    assert "ERROR: Wheel 'dputil'" in error and "is invalid" in error


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_without_a_wheel_it_installs_from_the_recorded_address(python, tmp_path):
    result = python(setup_cell.source(repository=ROOT.as_uri()) + WHERE)
    assert str(tmp_path) in result.stdout, result.stderr


def test_with_neither_it_says_what_to_do(python):
    result = python(setup_cell.source(repository=""))
    assert "Download dputil's wheel from the book's site" in result.stderr.splitlines()[-1]
