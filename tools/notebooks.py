"""Run chapters, each from an empty folder, and store their outputs."""

from __future__ import annotations

import argparse
import os
import time
from datetime import UTC, date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from tools import cells, chapters

_REFUSE_STAND_INS = (
    "import warnings, dputil.datasets; "
    "warnings.simplefilter('error', dputil.datasets.StandInWarning)"
)


def execute(notebook: NotebookNode, allow_stand_ins: bool) -> None:
    """Run a notebook in place. A stand-in stops it at once, unless it is allowed."""
    guard = [] if allow_stand_ins else [f"--IPKernelApp.exec_lines={_REFUSE_STAND_INS}"]
    metadata = notebook.metadata.copy()
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            extra_arguments=["--Application.log_level=ERROR", *guard],
            resources={"metadata": {"path": folder}},
            coalesce_streams=True,
            record_timing=False,
            startup_timeout=300,
        ).execute(env=os.environ | {"DPUTIL_CLAIMS": "strict", "TQDM_DISABLE": "1"})
    notebook.metadata = metadata


def store(script: Path) -> None:
    """Run a chapter on the real data, and write both files of its pair."""
    notebook = chapters.from_script(script)
    chapters.refresh_script(script)
    execute(notebook, allow_stand_ins=False)
    for cell in notebook.cells:
        refuse_outputs(cell)
    nbformat.write(notebook, script.with_suffix(".ipynb"))


def refuse_outputs(cell: NotebookNode) -> None:
    """Stop at an output that a reader shouldn't see, or that a later run couldn't match."""
    days = {str(date.today()), str(datetime.now(UTC).date())}
    for output in cell.get("outputs", []):
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        if output.get("name") == "stderr":
            raise ValueError(f"this cell wrote to stderr:\n{cell.source}\n\n{text}")
        if "nbval-ignore-output" not in cells.tags(cell) and any(day in text for day in days):
            raise ValueError(f"this cell prints today's date:\n{cell.source}\n\n{text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", nargs="*", help="numbers such as 04; by default, all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="run, on any data, and store nothing")
    mode.add_argument("--sync", action="store_true", help="carry over changed prose; run nothing")
    arguments = parser.parse_args()
    # Relative to where the command was given, not to the empty folder.
    if os.environ.get("DPUTIL_DATA"):
        os.environ["DPUTIL_DATA"] = str(Path(os.environ["DPUTIL_DATA"]).expanduser().resolve())
    try:
        for script in chapters.scripts(*arguments.chapter):
            print(script.stem, end=" ", flush=True)
            wall, cpu = time.monotonic(), sum(os.times()[2:4])
            if arguments.sync:
                chapters.sync(script)
            elif arguments.check:
                execute(chapters.from_script(script), allow_stand_ins=True)
            else:
                store(script)
            print(f"{time.monotonic() - wall:.0f} s, {sum(os.times()[2:4]) - cpu:.0f} s of CPU")
    except (ValueError, CellExecutionError) as error:
        raise SystemExit(f"was not stored: {error}") from None


if __name__ == "__main__":
    main()
