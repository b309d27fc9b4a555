"""Mark a submission, for the grade command and in the bundle, which has a copy of this file.

All that it says is safe to hand back. Its words are fixed text of the checks, and the names of
Python's own exceptions. Nothing that an answer returns, raises or prints gets into them.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from .limits import Clock
from .replay import Replay, quietly
from .verdicts import Checks, Failure, Names, not_begun

Question = dict[str, Any]  # what otter_tests.full returns


@dataclass
class Marks:
    """The first failure among the public checks, and in each part, by its title."""

    question: Question
    public: Failure | None
    parts: dict[str, Failure | None]
    with_models: bool = False

    @property
    def points(self) -> float:
        total = sum(p["points"] for p in self.question["parts"] if not self.parts[p["title"]])
        return total if total % 1 else int(total)

    @property
    def out_of(self) -> int:
        return int(sum(part["points"] for part in self.question["parts"]))

    def feedback(self, name: str) -> str:
        lines = [f"Question {name[1:]}: {self.points} of {self.out_of} points"]
        said = None
        for part in self.question["parts"]:
            if not (failure := self.parts[part["title"]]):
                continue
            message = failure.message()
            lines += [message] if message != said else []
            said = message
            if len(self.parts) > 1:
                lines.append(f'  Lost: {part["points"]:g} for the part "{part["title"]}".')
        if self.with_models:
            lines.append("It calls an earlier answer. A right version of that was used to mark it.")
        return "\n".join(lines)


class Scheme:
    """A question's checks, ready to run."""

    def __init__(self, question: Question, clock: Clock | None = None) -> None:
        self.question, self._clock = question, clock or Clock()
        self.public = Checks(question["public"])
        # Whoever wrote a source of format 1 did not expect students to read its messages.
        self.hidden = Checks(question["hidden"], self.public, quote=question["format"] > 1)

    def _first_failure(self, checks: Checks, tests: list[str], answers: Names) -> Failure | None:
        for test in tests:
            with self._clock.step() as step:
                failure = checks.run(test, answers)
            if step.stopped:
                diagnosis = f"stopped: it {step.stopped}. Is there a loop that never ends?"
                return Failure(diagnosis, checks.described(test)[0])
            if failure:
                return failure
        return None

    def public_failure(self, answers: Names) -> Failure | None:
        return self._first_failure(self.public, list(self.public.tests), answers)

    def part_failure(self, part: dict[str, Any], answers: Names) -> Failure | None:
        return self._first_failure(self.hidden, part["tests"], answers)

    def marks(self, public: Failure | None, parts: dict[str, Failure | None]) -> Marks:
        """Return the marks. Failing a public check and no other costs the smallest part."""
        if public and not any(parts.values()):
            smallest = min(self.question["parts"], key=lambda part: part["points"])
            parts = parts | {smallest["title"]: public}
        return Marks(self.question, public, parts)

    def mark(self, answers: Names) -> Marks:
        early, parts = not_begun(self.question, answers), self.question["parts"]
        with quietly():
            public = early or self.public_failure(answers)
            found = {part["title"]: early or self.part_failure(part, answers) for part in parts}
        return self.marks(public, found)


@contextlib.contextmanager
def _swapped(names: Names, changes: Names) -> Iterator[None]:
    """Change variables in place, since the student's functions look them up there."""
    before = dict(names)
    names.update(changes)
    try:
        yield
    finally:
        names.clear()
        names.update(before)


def _models(question: Question, names: Names, calls: set[str]) -> Names:
    """Return the model's earlier answers, under every name that the student's go by."""
    scope, changes = dict(names), {}
    for statement in (*question["given"], *question["earlier"].values()):
        with contextlib.suppress(Exception):  # such as an import that only Colab has
            exec(statement, scope)

    def noted(name: str) -> Callable:
        @functools.wraps(scope[name])
        def model(*arguments: Any, **options: Any) -> Any:
            calls.add(name)
            return scope[name](*arguments, **options)

        return model

    for name in question["earlier"]:
        own = names.get(name)
        aliases = [alias for alias, value in names.items() if callable(own) and value is own]
        changes |= dict.fromkeys({name, *aliases} - {question["function"]}, noted(name))
    return changes


def _attempts(scheme: Scheme, names: Names, versions: list[Names]) -> Iterator[Marks]:
    question = scheme.question
    for version in versions:
        calls: set[str] = set()
        with _swapped(names, version), _swapped(names, _models(question, names, calls)):
            marks = scheme.mark(names)
        marks.with_models = bool(calls)
        yield marks
        if calls:  # a right answer may rely on something that only the student's version does
            with _swapped(names, version):
                marks = scheme.mark(names)
            yield marks


def mark_one(
    question: Question, names: Names, versions: list[Names], clock: Clock | None = None
) -> Marks:
    """Return the best marks of a notebook's variables, with each version's changes in turn.

    ``practice.Grader.mark`` calls this in a student's own notebook.
    """
    tried = []
    for marks in _attempts(Scheme(question, clock), names, versions):
        tried.append(marks)
        if marks.points == marks.out_of:
            break
    return max(tried, key=lambda each: each.points)


def mark_all(
    questions: dict[str, Question], cells: list[str], clock: Clock | None = None
) -> tuple[dict[str, Marks], list[str]]:
    """Run a submission's cells. Return each question's marks, and the lines that failed.

    Whatever the ``clock`` has stopped is then in its ``notes``.
    """
    clock = clock or Clock()
    functions = {name: question["function"] for name, question in questions.items()}
    replay = Replay(cells, functions, clock)
    clock.caught.clear()  # A right function may have been given too large an experiment.
    best = {}
    for name, question in questions.items():
        best[name] = mark_one(question, replay.names, replay.versions(name), clock)
        clock.note(functions, name, f"in the checks of question {name[1:]}")
    return best, replay.errors
