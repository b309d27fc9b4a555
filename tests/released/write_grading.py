"""Writes ``grading.zip``: an assignment and a graded class, as commit 3d069ef stores them.

Run it as ``PYTHONPATH=<a checkout of that commit> python tests/released/write_grading.py``. Never
rewrite the zip with later code. The students are invented. Every file is as that commit wrote it,
except that results.json gives the roster's place without its folder.
"""

import contextlib
import shutil
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from tools.assignments import handout, source
from tools.assignments.__main__ import main

NAME = "hw4_survey"
ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 4 (8)
    Points Possible,,,,,32.00
"山田, 花子",101,0042,hanako,A,
"Silva, Inês",102,0043,ines,A,
"Okoro, Ada",103,0044,ada,B,
"""


def hand_in(assignment, file, seed, solved):
    answers = {each.name: each.solution for each in assignment.coded[:solved]}
    notebook = handout.notebook(assignment, answers | {"q7": "ε = 1, since the class is large."})
    for cell in notebook.cells:
        cell.source = cell.source.replace("MY_SEED = 0", f"MY_SEED = {seed}")
    nbformat.write(notebook, Path("submissions", file))


def write():
    assignment = source.read(NAME)
    shutil.copytree(assignment.script.parent, NAME, ignore=shutil.ignore_patterns("*.ipynb", "__*"))
    nbformat.write(handout.notebook(assignment), f"{NAME}.ipynb")
    Path("roster.csv").write_text(ROSTER, "utf-8")
    Path("submissions").mkdir()
    hand_in(assignment, "山田花子_101_900_work.ipynb", 11, solved=9)
    hand_in(assignment, "silvainês_LATE_102_901_work.ipynb", 12, solved=2)
    main(["grade", NAME, "submissions", "--roster", "roster.csv"])

    desk = Path(f"grades-{NAME}")
    typed = (desk / "written.csv").read_bytes().decode()
    typed = typed.replace('(101)","","",""', '(101)",4,3.5,"よい"')
    typed = typed.replace('(102)","","",""', '(102)",2,0,"Très bien"')
    (desk / "written.csv").write_bytes(typed.encode())
    main(["merge", str(desk)])
    results = desk / "results.json"
    results.write_text(results.read_text().replace(f"{Path.cwd()}/", ""))


if __name__ == "__main__":
    target = Path(__file__).resolve().with_name("grading.zip")
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        write()
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(Path().rglob("[!.]*.*")):
                archive.write(path)
