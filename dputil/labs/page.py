"""What a page of the site calls when its reader presses Run."""

from __future__ import annotations

import contextlib
import json
from typing import Any

import numpy as np

from dputil.labs.running import Printout, Verdict, check, explain
from dputil.language import say

_FILE = "<your code>"


def run(name: str, given: str, source: str) -> str:
    """Run the lesson's functions and then the reader's code, and return the verdict as JSON."""
    names: dict[str, Any] = {"np": np}
    exec(given, names)
    with contextlib.redirect_stdout(Printout()) as printed:
        verdict = _define(name, source, names) or check(names[name])
    message = verdict.message
    if "ModuleNotFoundError" in message:
        message += "\n" + say(
            "This page has only NumPy. For other libraries, use the lesson's notebook."
        )
    return json.dumps(
        {
            "passed": verdict.passed,
            "message": message,
            "line": verdict.line,
            "printed": printed.getvalue() + verdict.printed,
            "table": verdict.table,
            "image": verdict.image,
            "alt": verdict.chart.alt if verdict.chart else "",
        }
    )


def _define(name: str, source: str, names: dict[str, Any]) -> Verdict | None:
    """Run the reader's code, and say what is wrong if it doesn't define the lab's function."""
    try:
        exec(compile(source, _FILE, "exec"), names)
    except (Exception, SystemExit) as error:
        return explain(error, _FILE)
    if getattr(names.get(name), "__name__", None) != name:
        return Verdict(
            False, say("The check needs a function that starts with: def {name}(", name=name)
        )
    return None
