"""A plan of ``[[counts]]``, ``[[sums]]`` and ``[[means]]`` of a log: see :mod:`dputil.events`."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from dputil import events
from dputil.command.columns import Columns
from dputil.command.keys import Keys
from dputil.command.kind import MARGIN, SMALLEST, USEFUL, Kind
from dputil.core.checks import check_count, check_positive, check_probability
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules
from dputil.core.spelling import spell
from dputil.core.wording import capital
from dputil.engines import Findings

_NO_CAP = 10**6
_MOST_DELTA = 1e-3


@dataclass(frozen=True)
class Question:
    """One section of the plan: a ``function`` of ``events``, and its public arguments."""

    function: str
    by: list[str]
    domain: Any
    max_groups: int
    max_rows: int
    value: str | None
    bounds: tuple[float, float] | None
    weight: float
    epsilon: float = math.inf
    delta: float = 0.0

    @property
    def what(self) -> str:
        """The question in words."""
        subject = self.value or ("students" if self.max_rows == 1 else "rows")
        return f"{self.function} of {subject} by {' and '.join(self.by)}"

    def arguments(self, rules: Rules) -> dict[str, Any]:
        """Return the arguments that the function shares with ``events.check``."""
        found = {key: vars(self)[key] for key in ("by", "domain", "max_groups", "max_rows")}
        if self.value is not None:
            found |= {"value": self.value, "bounds": self.bounds, "outside": rules.outside}
        return found | {"student": rules.student, "unlisted": rules.unlisted}

    def ask(self, log: Any, rules: Rules) -> Any:
        """Return the answer. It charges no ledger."""
        budget = {"epsilon": self.epsilon, "delta": self.delta}
        return getattr(events, self.function)(log, **self.arguments(rules), **budget)


class Log(Kind):
    """Questions about a log, which divide ε by their weights and δ evenly."""

    MARKS = ("counts", "sums", "means")
    OPTIONS = ("delta", "labels")

    def __init__(self, keys: Keys, columns: Columns, epsilon: float, rules: Rules) -> None:
        super().__init__(keys, columns, epsilon, rules)
        self.reads = [keys.get("student", str)]
        read = [(own, _read(own, f, columns)) for f in self.MARKS for own in keys.sections(f)]
        if not read:
            raise keys.mistake(next(k for k in self.MARKS if k in keys.values), "is empty")
        if any(self.student in question.by for _, question in read):
            raise keys.mistake("student", "must be the column of identifiers, and not one in by")
        total = sum(question.weight for _, question in read)
        unlisted = [own for own, question in read if question.domain is None]
        if unlisted and "delta" not in keys.values:
            advice = "List them there. Or, to find the groups in the log, give delta, such as 1e-6"
            raise unlisted[0].mistake("by", f"names columns that [columns] lacks. {advice}")
        if "delta" in keys.values:
            with keys.blame("delta"):
                delta = check_probability(keys.values["delta"], "delta", allow_zero=not unlisted)
            if delta > _MOST_DELTA:
                reason = "It is the chance of publishing a label that one student alone has"
                raise keys.mistake("delta", f"must be at most {_MOST_DELTA}. {reason}: try 1e-6")
            self.delta = delta if unlisted else 0.0

        self.questions: dict[str, Question] = {}
        for own, question in read:
            share = self.delta / len(unlisted) if question.domain is None else 0.0
            question = replace(question, epsilon=epsilon * (question.weight / total), delta=share)
            title = own.get("title", str, capital(question.what))
            if title in self.questions:
                raise own.mistake("title", f"must differ from the others, and {title!r} is taken")
            self.questions[title] = question
            self.reads += [*question.by, *filter(None, [question.value])]
            with own.blame(""):  # The library checks the rest, on a log with no rows.
                question.ask(self._no_rows(), rules)
        self.reads = list(dict.fromkeys(self.reads))
        keys.section("labels").allow(self.reads)
        self.labels = keys.section("labels").texts()
        self.what = "; ".join(question.what for question in self.questions.values())
        self.terms = [
            [q.what, q.max_groups, q.max_rows, q.epsilon] for q in self.questions.values()
        ]
        self.terms.append(self.delta)

    def _no_rows(self) -> pd.DataFrame:
        return pd.DataFrame(columns=list(dict.fromkeys(self.reads)))

    def preview(self) -> tuple[pd.DataFrame, str]:
        rows = {title: self._margin(question) for title, question in self.questions.items()}
        note = (
            "A margin is at 95%, and leaves out what the caps drop. A sum's is in its own units. A "
            "mean's is in rows: divide it by a group's rows for the rough margin as a part of the "
            "scale. The smallest group worth publishing is in the same units, after capping. Its "
            f"margin is at most {USEFUL:.0%} of it, and with no list it is usually found."
        )
        return pd.DataFrame(rows, [MARGIN, SMALLEST]).T.astype({SMALLEST: int}), note

    def _margin(self, question: Question) -> tuple[float, int]:
        """Ask a log with no rows, since the margin of a count or a sum doesn't depend on them."""
        needed = 0.0
        if question.domain is None:
            at_once = question.function == "counts" and question.max_rows == 1
            epsilon = question.epsilon if at_once else question.epsilon / 2
            needed = events.threshold(epsilon, question.delta, question.max_groups)
            stand_in = range(question.max_groups)
            question = replace(question, by=question.by[:1], domain=stand_in, epsilon=epsilon)
        if question.function == "means":
            question = replace(question, function="counts", value=None)
        elif question.function == "sums" and question.bounds:
            needed *= max(map(abs, question.bounds))
        first = question.ask(self._no_rows(), self.rules).iloc[0]
        margin = first["high"] - first["estimate"]
        return margin, math.ceil(max(margin / USEFUL, needed * question.max_rows))

    def check(self, records: Any) -> dict[str, Findings]:
        return {
            title: events.check(records, **question.arguments(self.rules))
            for title, question in self.questions.items()
        }

    def exact(self, records: Any) -> list[Any]:
        found = {}
        for question in self.questions.values():
            function = "counts" if question.value is None else "sums"
            rows = _NO_CAP if question.value or question.max_rows > 1 else 1
            caps: dict[str, Any] = {"max_groups": _NO_CAP, "max_rows": rows}
            whole = replace(question, function=function, epsilon=math.inf, delta=0.0, **caps)
            if whole.what not in found:
                totals = whole.ask(records, self.rules)["estimate"]
                # A sum's last digits depend on the rows' order. No decimal lies near these cuts.
                span = max(map(abs, question.bounds or [1]))
                rough = np.floor(1000 * totals.to_numpy() / span + 1 / math.pi).tolist()
                labels = totals.index.to_frame().map(lambda x: str(spell(x))).to_numpy().tolist()
                found[whole.what] = sorted(zip(labels, rough, strict=True))
        return list(found.values())

    def draw(self, records: Any) -> tuple[Any, Guarantee]:
        result = {title: q.ask(records, self.rules) for title, q in self.questions.items()}
        first, *others = (answer.guarantee for answer in result.values())
        # Each section has caps of its own, and none of them holds for the whole release.
        caps = [f"in the {q.what}, {result[t].guarantee.caps}" for t, q in self.questions.items()]
        # The parts add up to the plan's amounts, but for the last digit of a float.
        whole = replace(sum(others, first), epsilon=self.epsilon, delta=self.delta)
        return result, replace(whole, caps="; ".join(caps))

    def frames(self, result: Any) -> dict[str, pd.DataFrame]:
        # The titles may have been reworded since the draw. The questions keep their order.
        return dict(zip(self.questions, result.values(), strict=True))

    def page(self, result: Any, title: str, rehearsal: bool) -> str:
        return events.to_html(self.frames(result), title, labels=self.labels, rehearsal=rehearsal)

    def method(self, result: Any) -> str:
        sentences = [
            f"We published {self.what}. A row with no group or no value was left out of the "
            "figures that need it. What went over the caps below was left out at random, so the "
            "figures and their ranges describe the capped log. Each figure was made with random "
            "whole-number (geometric) noise, sized for its caps."
        ]
        if self.delta:
            sentences.append(
                "Where the groups had no public list, only those whose noisy number of students "
                "reached a threshold are shown, so a missing group may still have students."
            )
        return " ".join(sentences)


def _read(own: Keys, function: str, columns: Columns) -> Question:
    measured = function != "counts"
    own.allow(["title", "by", "max_groups", "max_rows", "weight", *["value"] * measured])
    by = [own.get("by", str)] if isinstance(own.values.get("by"), str) else own.get("by", list)
    if not (by and all(isinstance(name, str) for name in by) and len(set(by)) == len(by)):
        raise own.mistake("by", 'must list different columns, as in ["course", "week"]')
    listed = [name for name in by if name in columns.schema]
    if any(map(columns.is_numeric, by)):
        raise own.mistake("by", "names a column with bounds. Give it a list, or from and to")
    if listed and listed != by:
        absent = [name for name in by if name not in listed]
        raise own.mistake("by", f"[columns] must list all of these or none, and lacks {absent}")
    domain: Any = {name: columns.schema[name] for name in listed} or None
    for rows in columns.files.values():
        if len(by) > 1 and set(by) <= set(rows):
            domain = list(rows[by].drop_duplicates().itertuples(index=False, name=None))
    value = own.get("value", str) if measured else None
    if value is not None and not columns.is_numeric(value):
        raise own.mistake("value", f"[columns] must give {value!r} bounds")
    numbers = {
        "max_groups": own.get("max_groups", int),
        "max_rows": own.get("max_rows", int) if measured else own.get("max_rows", int, 1),
        "weight": own.get("weight", float, 1.0),
    }
    for key, number in numbers.items():
        with own.blame(key):
            (check_positive if key == "weight" else check_count)(number, key)
    bounds = None if value is None else columns.schema[value]
    return Question(function, by, domain, value=value, bounds=bounds, **numbers)
