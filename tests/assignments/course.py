"""An invented class, whose notebooks state their own scores, so that many can be tried."""

import csv
import io
import json
import os
import time

from nbformat.v4 import new_code_cell

from tools.assignments import handout, report, source
from tools.assignments.__main__ import main

SCRIPT = '''\
# %% tags=["setup"]

# %% tags=["checks"]

# %%
MY_SEED = 0

# %% [markdown]
# ### Question 1: Double (6 points)

# %% tags=["solution"]
def double(x):
    """Return twice x."""
    return 2 * x

# %% tags=["public"]
def test_one(double):
    assert double(1) == 2

# %% tags=["hidden"]
def test_two(double):
    assert double(2) == 4

# %%
print(MY_SEED)

# %% [markdown]
# ### Question 2: Explain (4 points)
#
# Say what you saw in the experiment above, and why it happened.

# %% [markdown] tags=["solution"]
# **Marking guide.** Two points for the secret reason.
'''

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (7),HW 2 (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Silva, Inês",101,0042,ines,A,5.00,,100
"Lee, Sam",102,0043,sam1,A,4.00,,80
"Lee, Sam",103,0044,sam2,B,3.00,,60
"Okoro, Ada",104,0045,ada,B,3.00,,60
"""

WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),\
Feedback comments
Participant 11,Inês Silva,Submitted for grading - 2 days 3 hours late -  - ,,10.00,Yes,-,Keep this
Participant 12,Sam Lee,Submitted for grading,,10.00,Yes,"Monday, 2 March 2026, 9:00 AM",
Participant 13,Sam Lee,Draft (not submitted),,10.00,Yes,-,
Participant 14,Ada Late,Submitted for grading,,10.00,No,-,
Participant 15,Bo Kim,No submission,,10.00,Yes,-,
"""


def table(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"), newline="")))


class Course:
    def __init__(self, folder):
        self.folder, self.runs = folder, 0
        self.script = folder / "hw2_tiny" / "hw2_tiny.py"
        self.script.parent.mkdir()
        self.script.write_text(SCRIPT)
        self.assignment = source.read(self.script.parent)
        self.inbox, self.roster = folder / "in", folder / "roster.csv"
        self.output = folder / "new" / "out" / "grades.csv"
        self.desk = self.output.with_name("grades-hw2_tiny")
        self.sheet = self.desk / "written.csv"
        self.roster.write_text(CANVAS, "utf-8")

    def run(self, cells, *_):
        self.runs += 1
        score = json.loads(cells[-1].source)
        if score is None:
            return {"crash": f"{report.NO_MARKS} a line of the log"}
        return {"marks": {"q1": score}, "errors": [], "feedback": "q1: checked"}

    def hand_in(self, file, score=6, answer="Noise.", seed=None):
        notebook = handout.notebook(self.assignment, {"q2": answer})
        for cell in notebook.cells:
            seed = sum(file.encode()) if seed is None else seed
            cell.source = cell.source.replace("MY_SEED = 0", f"MY_SEED = {seed}")
        notebook.cells.append(new_code_cell(json.dumps(score), id="score"))
        (self.inbox / file).parent.mkdir(parents=True, exist_ok=True)
        (self.inbox / file).write_text(json.dumps(notebook))

    def download(self):
        """Give the roster the time of a new download."""
        os.utime(self.roster, ns=(time.time_ns(),) * 2)

    def grade(self, *options, inbox=None):
        self.download()
        places = ["--output", self.output, "--roster", self.roster]
        main(list(map(str, ["grade", self.script.parent, inbox or self.inbox, *places, *options])))

    def merge(self, *options, fresh=True):
        if fresh:
            self.download()
        main(["merge", str(self.desk), *map(str, options)])

    def mark(self, part, mark, comment=""):
        rows = table(self.sheet)
        row = [row for row in rows if part in row[-1]][-1]
        row[2:4] = mark, comment
        self.sheet.write_text(report.csv_text(rows), "utf-8-sig", newline="")

    @property
    def imported(self):
        header, *rows = table(self.desk / "import.csv")
        column = next(header.index(h) for h in ("ID", "Identifier", "Email address") if h in header)
        return {row[column]: row[-1] for row in rows if row[column]}

    def listed(self, title):
        blocks = (self.desk / "review.txt").read_text("utf-8").split("\n\n")
        return next((block for block in blocks if block.startswith(title)), "")
