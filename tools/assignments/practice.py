"""The ``grader`` of a student's notebook, which has a copy of this file."""

from __future__ import annotations

import base64
import importlib
import inspect
import json
import zlib
from pathlib import Path
from typing import Any

from .verdicts import Checks, Failure, Names, not_begun


def seal(files: dict[str, str], questions: dict[str, dict[str, Any]]) -> str:
    """Pack the grader's modules and questions, so that nobody reads an answer by accident.

    It keeps no secret from someone who tries.
    """
    return base64.b64encode(zlib.compress(json.dumps([files, questions]).encode())).decode()


def unseal(text: str) -> tuple[dict[str, str], dict[str, dict[str, Any]]]:
    files, questions = json.loads(zlib.decompress(base64.b64decode(text)))
    return files, questions


class Grader:
    """Runs the checks on the functions in ``answers``, the notebook's own variables."""

    sealed = ""  # only in a copy that has the full checks

    def __init__(self, questions: dict[str, dict[str, Any]], answers: Names) -> None:
        self._questions, self._answers = questions, answers
        self._checks = {name: Checks(each["public"]) for name, each in questions.items()}

    def _outcomes(self, name: str) -> list[Failure | None]:
        if name not in self._questions:
            raise ValueError(f"{name!r} is none of the code questions: {list(self._questions)}")
        early = not_begun(self._questions[name], self._answers)
        if early and early.unusable:
            return [early]
        checks = self._checks[name]
        outcomes = [checks.run(test, self._answers) for test in checks.tests]
        return outcomes if any(outcomes) else [early]

    def _earlier_in_use(self, name: str) -> list[str]:
        """Return the earlier questions whose functions this one's calls by name."""
        codes, used = [getattr(self._answers.get(self._function(name)), "__code__", None)], set()
        for code in filter(inspect.iscode, codes):
            used.update(code.co_names)
            codes += code.co_consts
        earlier = list(self._questions)[: list(self._questions).index(name)]
        return [each for each in earlier if self._function(each) in used]

    def _function(self, name: str) -> str:
        return self._questions[name]["function"]

    def check(self, name: str) -> None:
        """Print what a question's public checks find."""
        failures = {each.diagnosis: each for each in reversed(self._outcomes(name)) if each}
        if not failures:
            untested = self._checks[name].names.get("UNTESTED")
            print(f"Question {name[1:]} passes the checks here. It is marked on other inputs too.")
            if untested:
                print(f"Not tested here: {untested}.")
            if untested and self.sealed:
                print("The last section of this notebook tests that too.")
            return
        for failure in reversed(failures.values()):
            print(failure.message(detailed=True))
        print(f"Question {name[1:]} does not pass yet.")
        for each in self._earlier_in_use(name):
            if any(self._outcomes(each)):
                print(
                    f"It calls `{self._function(each)}`, and question {each[1:]} does not pass "
                    "either. Start there. That mistake won't cost you marks here as well."
                )

    def mark(self) -> None:
        """Print the marks and the feedback that the grader gives these functions as they stand."""
        if not self.sealed:
            print("This copy has only the public checks. Your teacher runs the others.")
            return
        files, questions = unseal(self.sealed)
        for file, text in files.items():
            Path(__file__).with_name(file).write_text(text, encoding="utf-8")
        importlib.invalidate_caches()
        marking = importlib.import_module(".marking", __package__)
        points = out_of = 0
        for name, question in questions.items():
            marks = marking.mark_one(question, self._answers, [{}])
            points, out_of = points + marks.points, out_of + marks.out_of
            print(marks.feedback(name), end="\n\n", flush=True)
        print(f"Your code earns {points:g} of {out_of} points.")

    def passes(self, *names: str) -> bool:
        """Say whether an experiment can run. Wrong answers get a warning, and don't stop it."""
        outcomes = {name[1:]: self._outcomes(name) for name in names}
        missing = [n for n, found in outcomes.items() if all(f and f.unusable for f in found)]
        for number in missing:
            print(f"Finish question {number}, then run this cell again.")
        for number, found in outcomes.items():
            if any(found) and not missing:
                print(f"Question {number} does not pass yet, so these results may be wrong.")
        return not missing
