"""Other right answers and typical wrong ones, for testing the checks themselves.

They are listed in ``probes.toml`` beside an assignment's source, under ``[q1.right]``,
``[q1.wrong]`` and so on. A string is a new body for the function. A list ``[old, new, ...]`` makes
replacements in the model answer. Every question also gets its starter, a hard-coded answer, and one
that has only learned the public checks' results by heart. Those three may earn nothing.

A wrong answer may not earn full marks. If its function takes ``rng``, it is taken to break the
guarantee, and may earn half at most. List one that is wrong but private under ``[q1.private]``.
"""

from __future__ import annotations

import functools
import itertools
import textwrap
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType

from tools.assignments import marking, otter_tests
from tools.assignments.source import Assignment, Question

HARD_CODED = "hard-coded"
_PRELUDE = "import hashlib, itertools\nimport numpy as np\nimport pandas as pd\n"

# Returns, for ever, the first result that the model answer gives in the public checks.
_HARD_CODED = """
def _freeze(function, memory=[]):
    def frozen(*arguments):
        if not memory:
            memory.append(function(*arguments))
        return memory[0]
    return frozen
{name} = _freeze({name})
"""


def _learn_and_recite(function: Callable) -> tuple[Callable, Callable]:
    """Return a function that notes the results of ``function``, and one that only repeats them."""
    memory: list = []
    recital = itertools.cycle(memory)

    def learn(*arguments: object) -> object:
        memory.append(function(*arguments))
        return memory[-1]

    return learn, lambda *arguments: next(recital)


@dataclass
class Probe:
    """An answer, and the most points that it may earn. A right one must earn them all."""

    assignment: Assignment
    question: Question
    label: str
    code: str
    most: float
    by_heart: bool = False

    @property
    def right(self) -> bool:
        return self.most == self.question.points

    def __str__(self) -> str:
        return f"{self.question.name} ({self.question.function.name}), {self.label}"

    @functools.cached_property
    def scheme(self) -> marking.Scheme:
        return marking.Scheme(otter_tests.full(self.assignment, self.question))

    def misjudged(self, points: float) -> bool:
        return points < self.most if self.right else points > self.most

    @functools.cached_property
    def _program(self) -> CodeType:
        given = self.scheme.question["given"]
        return compile("\n".join([_PRELUDE, *given, self.code]), str(self), "exec")

    def answers(self) -> dict:
        """Return the variables of a notebook that holds this answer."""
        names: dict = {}
        exec(self._program, names)
        return names

    def mark(self) -> marking.Marks:
        """Mark this answer afresh. The public checks are left out where they can't matter."""
        names, name, public = self.answers(), self.question.function.name, None
        if self.by_heart:
            learn, recite = _learn_and_recite(names[name])
            public = self.scheme.public_failure(names | {name: learn})
            names[name] = recite
        elif self.label == HARD_CODED:
            self.scheme.public_failure(names)
        parts = self.scheme.question["parts"]
        found = {part["title"]: self.scheme.part_failure(part, names) for part in parts}
        if not any(found.values()):
            public = public or self.scheme.public_failure(names)
        return self.scheme.marks(public, found)


def _code(question: Question, change: str | list[str]) -> str:
    if isinstance(change, str):
        head = question.solution.splitlines()[: question.function.body[0].end_lineno]
        return "\n".join([*head, textwrap.indent(change, "    ")])
    code = question.solution
    for old, new in zip(change[::2], change[1::2], strict=True):
        if old not in code:
            raise ValueError(f"the solution of {question.name} does not contain {old!r}")
        code = code.replace(old, new)
    return code


def probes(assignment: Assignment) -> list[Probe]:
    """Return every answer that an assignment's checks are tried on."""
    path = assignment.script.with_name("probes.toml")
    listed = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    found = []
    for question in assignment.coded:
        frozen = question.solution + _HARD_CODED.format(name=question.function.name)
        probe = functools.partial(Probe, assignment, question)
        found += [
            probe("model answer", question.solution, question.points),
            probe("left as given", question.starter, 0),
            probe(HARD_CODED, frozen, 0),
            probe("public checks only", question.solution, 0, by_heart=True),
        ]
        mechanism = "rng" in [argument.arg for argument in question.function.args.args]
        most = {"right": question.points, "private": question.points - 0.5}
        most["wrong"] = question.points / 2 if mechanism else most["private"]
        for kind, answers in listed.get(question.name, {}).items():
            if kind not in most:
                raise ValueError(f"{path}: [{question.name}.{kind}] must be one of {list(most)}")
            found += [probe(label, _code(question, c), most[kind]) for label, c in answers.items()]
    return found


def check_model_answers(assignment: Assignment) -> None:
    """Refuse a source whose checks reject its own answers, as they would a student's right one."""
    for question in assignment.coded:
        marks = Probe(assignment, question, "model", question.solution, question.points).mark()
        if marks.points < question.points:
            raise ValueError(
                f"the model answer to {question.name} fails its own checks, so nothing was graded. "
                f"If {assignment.script.name} was written for an earlier dputil, CHANGELOG.md says "
                f"what to change.\n{marks.feedback(question.name)}"
            )
