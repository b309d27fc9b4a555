"""Run one check on an answer, and put its failure into words. Every student notebook has a copy."""

from __future__ import annotations

import ast
import builtins
import inspect
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from . import checks, diagnoses

Names = dict[str, Any]


@dataclass(frozen=True)
class Failure:
    """Why a check failed. Only ``detail`` can hold text or numbers from the run."""

    diagnosis: str
    tried: str = ""
    detail: str = ""
    unusable: bool = False

    def message(self, *, detailed: bool = False) -> str:
        lines = [diagnoses.sentence(self.diagnosis)]
        if self.tried:
            lines.append(f"  Input: {self.tried}")
        if detailed and self.detail:
            lines.append(f"  Seen: {self.detail}")
        return "\n".join(lines)


class Checks:
    """The ``test_`` functions of one cell. It may use the helpers of the cell ``after``.

    A check's docstring names the kind of input in its first line. Any further lines are advice,
    which follows a diagnosis that has none of its own. With ``quote``, the message of an ``assert``
    is a diagnosis too, if it is a plain string.
    """

    def __init__(self, source: str, after: Checks | None = None, *, quote: bool = True) -> None:
        tree = ast.parse(source)
        self.names = dict(after.names) if after else {"np": np, "pd": pd, "checks": checks}
        exec(compile(tree, "<checks>", "exec"), self.names)
        self.tests: dict[str, Callable] = {
            node.name: self.names[node.name]
            for node in tree.body
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        }
        self._scopes = [self.names, *(after._scopes if after else [vars(checks), globals()])]
        self._quotable = set(after._quotable if after else ())
        for node in ast.walk(tree):
            if quote and isinstance(node, ast.Assert) and isinstance(node.msg, ast.Constant):
                self._quotable.add(node.msg.value)

    def described(self, name: str) -> tuple[str, str]:
        """Return a check's kind of input, and its advice."""
        words = name.removeprefix("test_").replace("_", " ")
        text = inspect.getdoc(self.tests[name]) or f'the case "{words}".'
        tried, _, advice = text.partition("\n")
        return tried, advice

    def run(self, name: str, answers: Names) -> Failure | None:
        """Run a check. Its arguments name what it needs from ``answers``."""
        test = self.tests[name]
        wanted = inspect.signature(test).parameters
        try:
            test(**{each: answers if each == "env" else answers.get(each) for each in wanted})
        except (Exception, SystemExit) as error:
            tried, advice = self.described(name)
            diagnosis, detail, unusable = self._explain(error, answers)
            if ":" not in diagnosis and advice:
                advice = " ".join(advice.split())
                diagnosis += f": {advice[0].lower()}{advice[1:]}"
            return Failure(diagnosis, tried, detail, unusable)
        return None

    def _explain(self, error: BaseException, answers: Names) -> tuple[str, str, bool]:
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        # An exception that came through any other code may carry the check's inputs in its text,
        # or even in the name of its class.
        if all(any(frame.f_globals is scope for scope in self._scopes) for frame in frames):
            if isinstance(error, checks.Wrong):
                return error.diagnosis, error.detail, isinstance(error, checks.Unusable)
            if type(error) is AssertionError:
                text = str(error)
                return (
                    (text, "", False) if text in self._quotable else ("wrong result", text, False)
                )
        kind, detail = builtin_name(error), "".join(traceback.format_exception_only(error)).strip()
        if any(frame.f_globals is answers for frame in frames):
            said = [f"an error: the function raised {kind}", *diagnoses.behind(detail)[:1]]
            return ". ".join(said), detail, True
        return "wrong type of result: compare it with the function's docstring", detail, True


def builtin_name(error: BaseException) -> str:
    """Return the name of the nearest of Python's own classes that an exception belongs to."""
    return next(
        kind.__name__ for kind in type(error).__mro__ if getattr(builtins, kind.__name__, 0) is kind
    )


def not_begun(question: dict[str, Any], answers: Names) -> Failure | None:
    """Return a failure if the question's function is missing, or is still the code handed out."""
    name = question["function"]
    if not callable(answers.get(name)):
        return Failure(f"no function: `{name}` is not defined. Does its cell run?", unusable=True)
    code = getattr(answers[name], "__code__", None)
    body = ast.parse(question["starter"]).body
    # A starter with more in it than the function may have its bug elsewhere.
    if code and len(body) == 1:
        module = compile(question["starter"], "<starter>", "exec")
        given = next(each for each in module.co_consts if inspect.iscode(each))
        fields = ("co_code", "co_consts", "co_names", "co_varnames")
        if not body[0].args.defaults and all(getattr(code, f) == getattr(given, f) for f in fields):
            return Failure(f"not changed yet: `{name}` is still the code that you were given")
    return None
