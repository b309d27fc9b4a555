"""Data flows one way, each shared idea has one home, and nothing heavy loads before it's needed."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import dputil

ROOT = Path(dputil.__file__).parent
HEAVY = {"tensorflow", "cvxpy", "matplotlib", "dp_accounting", "jax", "mbi", "ibis", "duckdb"}
# What each part of the library may import, besides itself and the core.
MECHANISMS = {
    "audit": set(),
    "budget": set(),
    "core": set(),
    "engines": set(),
    "events": {"engines"},
    "local": set(),
    "marginals": {"local"},
    "models": set(),
    "report": {"tables"},
    "stats": set(),
    "tables": {"engines"},
    "synthetic": {"local", "marginals"},
}
LAYERS = MECHANISMS | {
    "sheets": set(),
    "gradebook": {"sheets"},
    "datasets": {"gradebook", "language", "sheets"},
    "survey": {"gradebook", "language", "sheets", "local", "marginals"},
    "_colors": set(),
    "_slider": set(),
    "language": set(),
    "labs": {"_colors", "datasets", "language"},
    "toys": {"_colors", "language", "survey"},
    "plots": {"_colors", "_slider", "datasets"},
    "drawing": {"plots"},
    "notebook": {"language", "plots"},
    "loading": {"local", "marginals", "survey"},
    "upgrade": set(MECHANISMS),
    "__init__": {"loading"},
    "command": {*MECHANISMS, "engines", "gradebook", "sheets", "survey", "upgrade"},
    "__main__": {"command"},
}
HOMES = {
    r"floor\(rng\.exponential": "core/noise.py",
    r"rng\.gumbel": "core/selection.py",
    r"2\S*\*\*-?50": "core/coins.py",
    r"def keep_at_most|cumcount\(": "core/capping.py",
    r"csv\.reader\(": "sheets/files.py",
    r"import (load_workbook|python_calamine)|read_excel\(": "sheets/workbooks.py",
    r"AESCounter": "core/randomness.py",
    r"get_indexer": "core/categories.py",
    r"def sum_points": "core/means.py",
    r"os\.replace": "core/storage.py",
    r"import gettext": "language.py",
    r"import tqdm": "core/progress.py",
}


def part_of(path):
    return path.relative_to(ROOT).parts[0].removesuffix(".py")


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            if (path.name, ast.unparse(node)[:16]) == ("checks.py", "from .diagnoses "):
                continue  # The two files are copied into handouts together.
            assert not getattr(node, "level", 0), "imports are absolute"
            start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(start + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "dputil" and name[1:])


def loaded_by(modules):
    program = f"import sys, {modules}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_every_part_has_a_layer():
    assert {part_of(path) for path in ROOT.rglob("*.py")} == set(LAYERS)


@pytest.mark.parametrize("part", LAYERS)
def test_a_part_imports_only_what_lies_below_it(part):
    for path in ROOT.rglob("*.py"):
        # An old pickle asks `upgrade` for its changes as it opens.
        if part_of(path) == part and path != ROOT / "core" / "pickles.py":
            assert set(imported_parts(path)) <= {part, "core", *LAYERS[part]}, path


@pytest.mark.parametrize("idea, home", HOMES.items())
def test_a_shared_idea_has_one_home(idea, home):
    found = [path for path in ROOT.rglob("*.py") if re.search(idea, path.read_text("utf-8"))]
    assert found == [ROOT / home]


def test_import_dputil_lists_every_package():
    packages = {path.parent.name for path in ROOT.glob("*/__init__.py")}
    assert packages <= set(dir(dputil))


def test_importing_dputil_loads_nothing_heavy():
    assert not loaded_by("dputil") & (HEAVY | {"numpy"})


def test_mechanisms_neither_read_nor_draw():
    loaded = loaded_by(", ".join(f"dputil.{part}" for part in MECHANISMS))
    assert not loaded & (HEAVY | {"dputil.datasets", "dputil.plots"})
