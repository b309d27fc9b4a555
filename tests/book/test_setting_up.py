"""What a reader's machine and the publisher's repository need, before any chapter runs."""

import ast
import importlib.metadata
import importlib.util
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.requirements import Requirement

import dputil
from dputil import notebook
from dputil.datasets import sources
from tools import address, chapters, setup_cell
from tools.address import ROOT

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
# The first major version of each action that runs on Node 24, by its action.yml.
NODE_24 = {"checkout": 5, "setup-python": 6, "upload-pages-artifact": 5, "deploy-pages": 5}


def installs(package, missing, monkeypatch):
    """Return pip's arguments in each call that prepare makes when some modules are missing."""
    calls = []
    find_spec = importlib.util.find_spec
    monkeypatch.setattr(notebook, "_pip_install", calls.append)
    monkeypatch.setattr("dputil.plots.use_style", lambda: None)
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name in missing else find_spec(name)
    )
    notebook.prepare([package])
    return calls


def test_otter_goes_in_without_the_requirements_that_would_replace_colabs(monkeypatch):
    absent_from_colab = {"otter", "fica", "frontmatter", "ipylab"}
    assert installs("otter-grader", absent_from_colab, monkeypatch) == [
        ["fica"],
        ["python-frontmatter"],
        ["ipylab"],
        ["otter-grader==7.0.0", "--no-deps"],
    ]


def test_otter_imports_without_the_requirements_that_its_recipe_leaves_out():
    left_out = ["click", "jinja2", "jupytext", "nbconvert", "playwright", "python_on_whales"]
    program = f"import sys; sys.modules.update(dict.fromkeys({left_out})); import otter"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_only_the_limit_that_diffprivlibs_import_needs_binds_every_user():
    project = PYPROJECT["project"]
    allowed = {item.name: item.specifier for item in map(Requirement, project["dependencies"])}
    assert "1.8.0" in allowed["scikit-learn"] and "1.9.0" not in allowed["scikit-learn"]
    assert "1.18.1" in allowed["scipy"]


@pytest.mark.parametrize("newer", [{"scikit-learn": "1.8.0"}, {"scipy": "1.18.0rc1"}])
def test_logistic_regression_says_what_to_install(newer, monkeypatch):
    versions = {"scikit-learn": "1.7.2", "scipy": "1.17.1"}
    monkeypatch.setattr(importlib.metadata, "version", versions.get)
    assert installs("logistic-regression", set(), monkeypatch) == []
    versions |= newer
    with pytest.raises(RuntimeError, match='%pip install "scikit-learn<1.8" "scipy<1.18"'):
        notebook.prepare(["logistic-regression"])


def test_a_chapter_that_fits_diffprivlibs_logistic_regression_asks_for_it():
    texts = {script.name: script.read_text(encoding="utf-8") for script in chapters.scripts()}
    fit = {name for name, text in texts.items() if "private.LogisticRegression(" in text}
    asking = r'(?m)^EXTRA_PACKAGES = .*"logistic-regression"'
    assert fit and fit == {name for name, text in texts.items() if re.search(asking, text)}


def test_no_convex_program_leaves_its_solver_to_the_default():
    """The default for entropy is SCS, and Colab's version of it warns of an inaccurate solution."""
    named = {}
    for folder in ("dputil", "notebooks", "assignments"):
        for path in (ROOT / folder).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            for node in ast.walk(ast.parse(source if "cvxpy" in source else "")):
                callee = ast.unparse(node.func) if isinstance(node, ast.Call) else ""
                if callee.endswith(".solve") and not callee.endswith("linalg.solve"):
                    named[f"{path.name}:{node.lineno}"] = "solver=cp.CLARABEL" in ast.unparse(node)
    assert named and all(named.values()), named


@pytest.mark.parametrize("columns", ["79", "100"])
def test_the_setup_cell_is_formatted_at_both_widths(columns):
    cell = setup_cell.source(["tensorflow-privacy"], repository="", claims=True) + "\n"
    command = [sys.executable, "-m", "ruff", "format", "--line-length", columns, "-"]
    assert subprocess.check_output(command, input=cell, text=True) == cell
    assert max(map(len, cell.splitlines())) <= 79


def test_the_loaders_learn_the_recorded_address(tmp_path, monkeypatch):
    assert sources.repository() == address.recorded()
    assert sources.ADDRESS_FILE == ROOT / address.LIBRARY_COPY
    monkeypatch.setattr(address, "CONFIG", shutil.copyfile(address.CONFIG, tmp_path / "config"))
    monkeypatch.setattr(sources, "ADDRESS_FILE", tmp_path / address.LIBRARY_COPY)
    address.record("git@github.com:owner/book.git")
    assert sources.repository() == "https://github.com/owner/book"


def test_the_changelog_and_the_wheel_have_the_librarys_version(site):
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"(?m)^## (\S+)", changelog)[1] == dputil.__version__
    assert [path.name.split("-")[1] for path in site.glob("*.whl")] == [dputil.__version__]


def test_colab_keeps_its_tensorflow(monkeypatch):
    calls = installs("tensorflow-privacy", {"dp_accounting", "tensorflow_privacy"}, monkeypatch)
    assert [call[0].partition("==")[0] for call in calls] == ["dp-accounting", "tensorflow-privacy"]
    assert all("--no-deps" in call for call in calls)


def test_a_numpy_that_is_too_new_for_tensorflow_stops_the_set_up(monkeypatch):
    monkeypatch.setattr(importlib.metadata, "version", {"numpy": "2.6.0"}.get)
    with pytest.raises(RuntimeError, match='%pip install "numpy<2.6"'):
        installs("tensorflow-privacy", {"tensorflow"}, monkeypatch)


def test_the_ranges_admit_colabs_versions():
    project = PYPROJECT["project"]
    ranges = project["dependencies"] + project["optional-dependencies"]["dp-sgd"]
    allowed = {item.name: item.specifier for item in map(Requirement, ranges)}
    for pin in [*PYPROJECT["dependency-groups"]["colab"], "tensorflow==2.20.0"]:
        name, version = pin.split("==")
        assert version in allowed[name], pin


@pytest.mark.parametrize("path", sorted(ROOT.glob(".github/workflows/*")), ids=lambda p: p.name)
def test_every_action_runs_on_node_24(path):
    jobs = yaml.safe_load(path.read_text())["jobs"]
    used = [step["uses"] for job in jobs.values() for step in job["steps"] if "uses" in step]
    assert used
    for action, version in (item.removeprefix("actions/").split("@v") for item in used):
        assert int(version) >= NODE_24[action], action
