"""What came back from a survey: shares with intervals, and the rows that were set aside.

The shares are worked out from the codes alone, so any number of them costs no more privacy.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import pandas as pd

from dputil.core.checks import check_probability
from dputil.core.codec import stored_as
from dputil.core.results import Private, attach
from dputil.gradebook.cells import some_rows
from dputil.local import Tally
from dputil.marginals import Calm, Synopsis


@stored_as("survey.Responses")
class Responses(Private):
    """The codes of a survey, counted. Print it to see which rows were set aside, and why.

    Attributes
    ----------
    n : int
        The number of codes that count.
    set_aside : pandas.Series
        The problem of each row that does not count, by row number. It never quotes the row, where
        a student may have typed her true answer.
    headings : tuple of int
        The rows of an export that were taken for its titles and headings. None of them counts.
    tallies : list of Tally
        One for each protocol of the survey. A protocol's ``estimate`` takes its tally.
    guarantee : Guarantee
        What the results promise to a student who handed in one code. If any code was simulated,
        it is ``seeded``, and the account and the shares are marked as a rehearsal.
    """

    def __init__(
        self,
        names: list[str],
        protocols: list[Any],
        tallies: list[Tally],
        set_aside: pd.Series,
        headings: Iterable[int],
        invented: Iterable[int],
    ) -> None:
        self.headings, self._invented = tuple(headings), tuple(invented)
        self._names, self._protocols = names, protocols
        self.n, self.tallies = tallies[0].n, tallies
        self.set_aside = set_aside.rename_axis("row")
        if self.n == 0:
            raise ValueError("\n".join(["no row holds a code of this survey", *self._account()]))

    def shares(
        self, questions: str | Sequence[str] | None = None, *, confidence: float = 0.95
    ) -> pd.DataFrame:
        """Return each answer's share as ``estimate``, with an interval from ``low`` to ``high``.

        Name one question, or none for all of them. With CALM, name several to get the share of
        each combination of their answers.

        An oracle's shares are those among the students who handed in a code. Each is kept between
        0 and 1, so they may not add up to 1: its ``estimate(tally)`` gives unbiased counts. CALM's
        are those of :meth:`dputil.marginals.Synopsis.intervals`.
        """
        confidence = check_probability(confidence, "confidence")
        if questions is None and len(self._names) > 1:
            tables = {name: self.shares(name, confidence=confidence) for name in self._names}
            return self._marked(pd.concat(tables, names=["question", "answer"]))
        names = self._check_names(self._names if questions is None else questions)
        if isinstance(self._protocols[0], Calm):
            return self._marked(self.synopsis.intervals(names, confidence=confidence))
        if len(names) > 1:
            raise ValueError(
                "separate questions are estimated one at a time: use Calm to cross them"
            )
        place = self._names.index(names[0])
        counts = self._protocols[place].intervals(self.tallies[place], confidence)
        return self._marked((counts / self.n).clip(0, 1).rename_axis(names[0]))

    @cached_property
    def synopsis(self) -> Synopsis:
        """CALM's synopsis, which answers any query about the questions together."""
        if not isinstance(self._protocols[0], Calm):
            raise AttributeError("only a survey that uses Calm has a synopsis")
        synopsis = self._protocols[0].estimate(self.tallies[0])
        synopsis._mark = self._mark
        return synopsis

    @property
    def _mark(self) -> str | None:
        return "REHEARSAL" if self.guarantee and self.guarantee.seeded else None

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give a table its guarantee. A rehearsal's says so in its corner, wherever it is shown."""
        return attach(table.rename_axis(columns=self._mark), self.guarantee)

    def _check_names(self, questions: Any) -> list[str]:
        names = list(questions) if pd.api.types.is_list_like(questions) else [questions]
        if not names or any(name not in self._names for name in names):
            raise ValueError(f"questions must be among {self._names}, not {questions!r}")
        return names

    def _account(self) -> list[str]:
        groups = self.set_aside.groupby(self.set_aside, sort=False).groups
        return [f"  {some_rows(list(rows))}: {problem}" for problem, rows in groups.items()]

    def _to_parts(self) -> dict[str, Any]:
        counted = {"names": self._names, "protocols": self._protocols, "tallies": self.tallies}
        rows = {"set_aside": self.set_aside, "headings": self.headings, "invented": self._invented}
        return counted | rows

    def __repr__(self) -> str:
        lines = [f"Counted: {self.n:,}. Set aside: {len(self.set_aside):,}.", *self._account()]
        if self.headings:
            lines.append(f"Read as headings: {some_rows(list(self.headings))}.")
        if self._mark:
            lines.insert(0, "REHEARSAL: not for release.")
        if 0 < len(self._invented) < self.n:
            lines.append(f"Simulated for a rehearsal: {some_rows(list(self._invented))}.")
        return "\n".join(lines)
