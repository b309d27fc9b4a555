"""A plan of ``[[logistic]]``, ``[[quantiles]]``, ``[[survival]]`` and ``[[items]]``.

Each section is ε-private for its share, so the whole is by sequential composition.
"""

from __future__ import annotations

import hashlib
import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dputil.command import research_page
from dputil.command.analyses import INVENTED_SHARE, SECTIONS, Analysis
from dputil.command.columns import Columns
from dputil.command.keys import Keys
from dputil.command.kind import Kind
from dputil.core.checks import check_positive
from dputil.core.guarantee import Guarantee
from dputil.core.inputs import parse_numbers
from dputil.core.intake import Records, Rules, admit
from dputil.core.randomness import generator
from dputil.core.schema import split_schema
from dputil.core.spelling import spell
from dputil.core.wording import capital, public_things
from dputil.engines import Findings, checking
from dputil.engines.queries import fetch, is_table
from dputil.engines.request import Request

MAX_ROWS, MAX_CELLS = 1_000_000, 10_000_000
_SIZES, _TRIALS = (100, 1_000, 10_000), 3
_HIDDEN = "the noise left no estimate"


class Research(Kind):
    """Analyses of one row for each student, which divide ε by their weights."""

    MARKS = tuple(SECTIONS)
    OPTIONS = ("max_rows", "labels")
    RANGES = "and for the sampling of independent students, but not for their sharing a school"

    def __init__(self, keys: Keys, columns: Columns, epsilon: float, rules: Rules) -> None:
        super().__init__(keys, columns, epsilon, rules)
        read = [SECTIONS[key](own, columns) for key in SECTIONS for own in keys.sections(key)]
        if not read:
            raise keys.mistake(next(key for key in SECTIONS if key in keys.values), "is empty")
        weights = [analysis.own.get("weight", float, 1.0) for analysis in read]
        for analysis, weight in zip(read, weights, strict=True):
            with analysis.own.blame("weight"):
                check_positive(weight, "weight")
        names = [self.student, *(name for analysis in read for name in analysis.schema)]
        self.reads = list(dict.fromkeys(filter(None, names)))

        self.analyses: dict[str, Analysis] = {}
        for analysis, weight in zip(read, weights, strict=True):
            own, analysis.epsilon = analysis.own, epsilon * (weight / sum(weights))
            title = own.get("title", str, capital(analysis.what))
            if title in self.analyses:
                raise own.mistake("title", f"must differ from the others, and {title!r} is taken")
            if self.student in analysis.schema:
                raise own.mistake("", f"can't analyze {self.student!r}, which names the students")
            self.analyses[title] = analysis
            # The library checks the rest, on no rows. The seed gives every run the same verdict.
            with own.blame(""):
                analysis.ask(pd.DataFrame(columns=self.reads), rules, rng=0)
        keys.section("labels").allow(self.reads)
        self.labels = keys.section("labels").texts()
        self.what = "; ".join(analysis.what for analysis in read)
        self.terms = [analysis.terms for analysis in read]
        self._fetched: tuple[Any, pd.DataFrame] | None = None

    def preview(self) -> tuple[pd.DataFrame, str]:
        rows = {
            title: [*(self._margin(analysis, n) for n in _SIZES), analysis.MARGIN]
            for title, analysis in self.analyses.items()
        }
        unit = "students" if self.student and not self.rules.max_rows else "rows"
        note = (
            "These margins depend on the records, so a plan alone can't give them, nor a smallest "
            f"group worth publishing. Above is the typical 95% margin on invented {unit}, with "
            "that many in each group: it counts sampling and noise. Their categories are equally "
            f"common, their numbers are bell-shaped, and {INVENTED_SHARE:.0%} have the outcome or "
            "leave. Rare categories, rare outcomes and loose bounds do worse. An odds ratio may be "
            "off by its factor either way (a number's, over half its scale). 'none' means that "
            "the noise left most figures with no estimate."
        )
        return pd.DataFrame(rows, [*(f"{n:,}" for n in _SIZES), "margin as"]).T, note

    def _margin(self, analysis: Analysis, n: int) -> str:
        """Invent one group, since each gets the section's whole ε. These draws protect nobody."""
        rng, margins = np.random.default_rng(0), []
        for _ in range(_TRIALS):
            frame = pd.DataFrame(analysis.invent(n, rng))
            if self.student:
                frame[self.student] = range(n)
            alone = {"by": None} if analysis.by else {}
            margins.append(analysis.margins(analysis.ask(frame, self.rules, rng=rng, **alone)))
        typical = float(np.median(margins))
        return f"{float(f'{typical:.3g}'):,.12g}" if math.isfinite(typical) else "none"

    def _frame(self, records: Any) -> pd.DataFrame:
        """Fetch an engine's rows one time, so that those recognized are those drawn from."""
        if not is_table(records):
            return records
        if self._fetched is None or self._fetched[0] is not records:
            limit = min(MAX_ROWS, MAX_CELLS // len(self.reads))
            refusal = (
                f"this plan works in memory, on at most {limit:,} rows of its {len(self.reads)} "
                "columns, and the records have more. Give one row for each student, of one cohort"
            )
            self._fetched = records, fetch(records.select(self.reads), limit, refusal)
        return self._fetched[1]

    def check(self, records: Any) -> dict[str, Findings]:
        frame = self._frame(records)
        return {title: self._findings(frame, each) for title, each in self.analyses.items()}

    def _findings(self, frame: pd.DataFrame, analysis: Analysis) -> Findings:
        """Unlike tables, an analysis leaves out a row with no number, and may do so for a label."""
        bounds, categories = split_schema(analysis.schema)
        request, cap = (
            Request(self.rules, dict(categories.items()), dict(bounds.items())),
            self.rules.max_rows or 1,
        )
        complete, stop = np.ones(len(frame), dtype=bool), None
        for name in bounds:
            complete &= ~np.isnan(parse_numbers(frame[name], f"column {name!r}")[0])
        try:
            self._admit(frame, analysis)
        except ValueError as error:
            stop = str(error)
        whole = checking.check(frame, request, 1, cap)
        usable = whole if complete.all() else checking.check(frame[complete], request, 1, cap)
        return replace(usable, rows=whole.rows, columns=whole.columns, stop=stop)

    def _admit(self, frame: pd.DataFrame, analysis: Analysis) -> Records:
        """Read the records as the analysis will, but with no cap, and each list in one order."""
        bounds, categories = split_schema(analysis.schema)
        lists = {k: sorted(v, key=lambda x: str(spell(x))) for k, v in categories.items()}
        return admit(frame, bounds, lists, self.uncapped, generator(None), missing=analysis.MISSING)

    def exact(self, records: Any) -> list[Any]:
        """Return a digest of the rows that each analysis admits, sorted. Nothing is fitted."""
        found = []
        for analysis in self.analyses.values():
            admitted, columns = self._admit(self._frame(records), analysis), []
            for name, listed in analysis.schema.items():
                column = admitted[name]
                if self.columns.is_numeric(name):  # A format may change a number's last digits.
                    column = np.floor(10**4 * np.interp(column, listed, (0, 1)) + 1 / math.pi)
                columns.append(column.astype("<i4"))
            rows = np.array(columns, dtype="<i4")[:, np.lexsort(columns)]
            found.append(hashlib.sha256(rows.tobytes()).hexdigest())
        return found

    def draw(self, records: Any) -> tuple[Any, Guarantee]:
        frame = self._frame(records)
        result = {title: each.ask(frame, self.rules) for title, each in self.analyses.items()}
        first, *others = (answer.guarantee for answer in result.values())
        total = sum(others, first)
        public = "; ".join(public_things(total.public)[0])
        # The parts add up to the plan's ε, but for the last digit of a float.
        return result, replace(total, epsilon=self.epsilon, public=public)

    def _answers(self, result: Any) -> list[tuple[str, Analysis, Any]]:
        # The titles may have been reworded since the draw. The sections keep their order.
        return list(zip(self.analyses, self.analyses.values(), result.values(), strict=True))

    def frames(self, result: Any) -> dict[str, pd.DataFrame]:
        found = {}
        for title, analysis, answer in self._answers(result):
            table = analysis.table(answer)
            note = np.where(table["estimate"].isna(), _HIDDEN, "")
            # A spreadsheet would take -inf for a formula.
            found[title] = table.replace([-np.inf, np.inf], np.nan).assign(note=note)
        return found

    def page(self, result: Any, title: str, rehearsal: bool) -> str:
        return research_page.to_html(self._answers(result), title, self.labels, rehearsal)

    def method(self, result: Any) -> str:
        sentences = [
            f"For the {each.what} ({100 * each.epsilon / self.epsilon:.3g}% of ε), {each.METHOD}."
            for each in self.analyses.values()
        ]
        if self.rules.max_rows:
            sentences.append("The figures are of rows. Any over a student's cap went at random.")
        sentences.append(
            "The noise was random and in whole numbers (geometric). Where it left no estimate, "
            "none is given."
        )
        return " ".join(sentences)
