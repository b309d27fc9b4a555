"""Write what students get and what instructors keep. Nothing is executed, and no data is read."""

from __future__ import annotations

import ast
import contextlib
import json
import re
import shutil
import tomllib
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from tools.address import ROOT
from tools.assignments import handout, limits, otter_tests
from tools.assignments.source import Assignment

# Without show_hidden, Gradescope never shows a question's marks. With it, they come on publishing.
_CONFIG = {"logo": False, "show_hidden": True}

# `otter grade` runs setup.sh before it has the bundle's files, and Gradescope after.
_SET_UP = """
# fetch the data now, so that grading needs no network
cd /autograder/source
if [ -d files ]; then mamba run -n otter-env python -m files.grading.bundled; fi
"""

# The plugin is named here and not in the configuration, since `otter run` could not import it.
_RUN_OTTER = """\
from pathlib import Path

from otter.run.run_autograder import main

folder = Path(__file__).resolve().parent.parent
metadata = folder / "submission_metadata.json"
metadata.write_text(metadata.read_text() or "{}")  # `otter grade` leaves it empty
main(str(folder), plugins=["files.grading.bundled.Plugin"])
"""


def latest_wheel() -> Path:
    """Return the wheel of dputil that make has built."""
    wheels = list((ROOT / "_build" / "wheel").glob("dputil-*.whl"))
    if not wheels:
        raise ValueError("_build/wheel holds no wheel of dputil: run make assignments")
    return max(wheels, key=lambda path: path.stat().st_mtime)


def _requirements() -> list[str]:
    """Return the bundle's packages, at the versions that the checks are tested on: Colab's."""
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    return [*listed["project"]["dependencies"], *listed["dependency-groups"]["colab"], "psutil"]


def _settings(assignment: Assignment, wheel: Path | None) -> dict[str, Any]:
    """Return what ``bundled.py`` must know, beside the questions."""
    code = "\n".join(cell.source for cell in assignment.notebook.cells if cell.cell_type == "code")
    lists = re.findall(r"""\bprepare\(\s*(\[[\s\w"',-]*\])""", code)
    return {
        "wheel": wheel and wheel.name,
        "packages": sorted({name for text in lists for name in ast.literal_eval(text)}),
        "data": assignment.data_sets,
        "seconds": limits.SECONDS,
    }


def _with_our_scripts(generated: Path, path: Path) -> None:
    with zipfile.ZipFile(generated) as old, zipfile.ZipFile(path, "w") as new:
        ours = {"setup.sh": old.read("setup.sh").decode() + _SET_UP, "run_otter.py": _RUN_OTTER}
        for member in old.infolist():
            new.writestr(member, ours.get(member.filename) or old.read(member))


def write_bundle(assignment: Assignment, path: Path, wheel: Path | None = None) -> None:
    """Write otter-grader's zip. It grades with the ``wheel``, or else with the dputil at hand."""
    from otter.generate import main as generate

    path = path.resolve()
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "tests").mkdir()
        for question in assignment.coded:
            text = otter_tests.test_file(question)
            (folder / "tests" / f"{question.name}.py").write_text(text, encoding="utf-8")
        (folder / "grading").mkdir()
        for module in (*otter_tests.FOR_GRADERS, Path(__file__).with_name("bundled.py")):
            shutil.copy(module, folder / "grading")
        questions = {each.name: otter_tests.full(assignment, each) for each in assignment.coded}
        (folder / "grading" / "questions.json").write_text(json.dumps(questions))
        (folder / "grading" / "settings.json").write_text(json.dumps(_settings(assignment, wheel)))
        if wheel:
            shutil.copy(wheel, folder)
        (folder / "requirements.txt").write_text("\n".join(_requirements()))
        (folder / "otter_config.json").write_text(json.dumps(_CONFIG))
        with contextlib.chdir(folder):
            generate(output_path="otter.zip", files=["grading", *([wheel.name] if wheel else [])])
        _with_our_scripts(folder / "otter.zip", path)


def build(assignments: list[Assignment], output: Path, wheel: Path) -> None:
    """Write student notebooks to ``output/assignments``, and the rest to ``output/autograders``."""
    students, instructors = output / "assignments", output / "autograders"
    for folder in (students, instructors):
        folder.mkdir(parents=True, exist_ok=True)
    for assignment in assignments:
        name = assignment.name
        nbformat.write(handout.notebook(assignment), students / f"{name}.ipynb")
        nbformat.write(handout.solved(assignment), instructors / f"{name}_solved.ipynb")
        write_bundle(assignment, instructors / f"{name}.zip", wheel)
