"""Mark one submission and write the outcome as JSON, in a process of its own.

Usage: python -m tools.assignments.run_one SUBMISSION BUNDLE OUTCOME [SECONDS]

Each statement and each check gets SECONDS. If the student's code ends the process, no outcome is
written. While it runs, OUTCOME.cell holds the number of the code cell that it is in, so that a loop
which can't be stopped can be found.
"""

from __future__ import annotations

import json
import re
import sys
import threading
import time
import traceback
import zipfile
from pathlib import Path
from typing import Any

from tools.assignments import limits, marking, replay

_CELL = re.compile(r"<code cell (\d+)>")  # the file name that Replay compiles a cell under


def outcome(submission: str, bundle: str, seconds: float) -> dict[str, Any]:
    """Return the marks, the feedback and the lines that failed. All are safe to hand back."""
    with zipfile.ZipFile(bundle) as archive:
        questions = json.loads(archive.read("files/grading/questions.json"))
    cells = replay.cells_of(Path(submission))
    clock = limits.Clock(seconds)
    with replay.apart():
        marks, errors = marking.mark_all(questions, cells, clock)
    return {
        "marks": {name: each.points for name, each in marks.items()},
        "feedback": "\n\n".join(each.feedback(name) for name, each in marks.items()),
        "errors": errors,
        "stopped": clock.notes,
    }


def _watch(path: Path) -> None:
    """Keep writing down the cell of the student's innermost line."""
    while True:
        time.sleep(0.5)
        top = sys._current_frames().get(threading.main_thread().ident or 0)
        files = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(top))
        if found := next(filter(None, map(_CELL.fullmatch, files)), None):
            draft = path.with_suffix(".draft")
            draft.write_text(found[1])
            draft.replace(path)


if __name__ == "__main__":
    submission, bundle, destination, *given = sys.argv[1:]
    seconds = float(given[0]) if given else limits.SECONDS
    place = Path(f"{destination}.cell").resolve()
    threading.Thread(target=_watch, args=(place,), daemon=True).start()
    Path(destination).write_text(json.dumps(outcome(submission, bundle, seconds)))
