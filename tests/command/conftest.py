import contextlib
import io
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from dputil.command.main import main

PLAN = """\
title = "Reading, grade 3"
student = "id"
epsilon = 1.0
tables = [["school", "proficient"], ["sex", "score"]]

[columns]
school = ["Oak", "Elm"]
sex = ["F", "M"]
proficient = ["no", "yes"]
score = { bounds = [0, 100] }
"""
LOG_PLAN = """\
title = "Our site"
student = "id"
epsilon = 1.0

[columns]
school = ["Oak", "Elm"]
score = { bounds = [0, 100] }

[[counts]]
by = ["school"]
max_groups = 1

[[sums]]
by = "school"
value = "score"
max_groups = 2
max_rows = 2

[[means]]
by = ["school"]
value = "score"
max_groups = 1
max_rows = 1
weight = 2
"""
RELEASE = "release plan.toml students.csv --ledger cohort.json --output 2027"


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def run(line):
    """Run the command as a shell would."""
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
    return Ran(status, out.getvalue(), err.getvalue())


def ok(line):
    ran = run(line)
    assert ran.status == 0, ran.err
    return ran.out


def refused(line):
    """Return the one message with which the command fails."""
    ran = run(line)
    (message,) = [text for text in ran.err.splitlines() if text.startswith("error: ")]
    assert ran.status == 1 and "Traceback" not in ran.err
    return message


def students(n=120, shift=0):
    scores = [(7 * i + shift) % 100 + 0.5 for i in range(n)]
    return [["id", "school", "sex", "proficient", "score"]] + [
        [f"s{i}", "Oak" if i % 3 else "Elm", "FM"[i % 2], "yes" if x > 60 else "no", x]
        for i, x in enumerate(scores)
    ]


def save(rows, name="students.csv", separator=",", encoding="utf-8"):
    text = "".join(separator.join(map(str, row)) + "\n" for row in rows)
    Path(name).write_text(text, encoding=encoding)


def write_plan(text=PLAN, *edits):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new, 1)
    Path("plan.toml").write_text(text, encoding="utf-8")


def files(folder="2027"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.fixture(autouse=True)
def office(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_plan()
    save(students())
    ok("ledger start cohort.json --epsilon 2")
