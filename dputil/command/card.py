"""A plan of ``tables``, such as a report card: see :mod:`dputil.tables`."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from dputil import tables
from dputil.command.columns import Columns
from dputil.command.keys import Keys
from dputil.command.kind import MARGIN, SMALLEST, USEFUL, Kind
from dputil.core.checks import check_positive
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Rules
from dputil.core.interval import COLUMNS, standard_errors
from dputil.core.noise import check_noise
from dputil.core.spelling import spell
from dputil.core.wording import Names as Words
from dputil.core.wording import listing
from dputil.engines import Findings
from dputil.tables.layout import Layout, Names
from dputil.tables.page import place_columns
from dputil.tables.rounding import can_round
from dputil.tables.sections import in_percent


class Card(Kind):
    """Counts and means of students, in tables that agree."""

    MARKS = ("tables",)
    OPTIONS = ("weights", "max_rows", "shares", "labels")

    def __init__(self, keys: Keys, columns: Columns, epsilon: float, rules: Rules) -> None:
        super().__init__(keys, columns, epsilon, rules)
        linked = [rows for rows in columns.files.values() if rows.shape[1] > 1]
        if len(linked) > 1:
            raise keys.mistake("columns", "only one file may give several columns, which nest")
        self.nesting = linked[0] if linked else None
        with keys.blame("columns"):
            layout = Layout(columns.schema, self.nesting)
        wanted = keys.get("tables", list)
        if not (wanted and all(isinstance(names, list) for names in wanted)):
            raise keys.mistake("tables", 'must list lists, as in [["school", "sex"], ["sex"]]')
        with keys.blame("tables"):
            planned = [layout.table(layout.check_names(names)) for names in wanted]
        weights = {}
        for own in keys.sections("weights"):
            own.allow(["table", "weight"])
            names, weight = own.get("table", list), own.get("weight", float)
            with own.blame("table"):
                table = layout.table(layout.check_names(names))
                if table not in planned or table in weights:
                    raise ValueError("must be one of tables, and have one weight")
            with own.blame("weight"):
                weights[table] = check_positive(weight, "weight")
        named = {layout.names(table): weight for table, weight in weights.items()}
        with keys.blame("epsilon"):
            check_noise(epsilon)
        with keys.blame("tables"):
            plan = tables.Plan(columns.schema, epsilon, wanted, weights=named, nesting=self.nesting)
        with keys.blame("max_rows"):
            self.plan = plan.for_rows(rules.max_rows or 1)

        used = list(dict.fromkeys(name for names in wanted for name in names))
        read = [layout.places[-1] if name in layout.places else name for name in used]
        self.reads = list(dict.fromkeys([*filter(None, [self.student]), *read]))
        self.what = f"tables of {', '.join(used) or 'all students'}"
        self.terms = sorted([sorted(layout.names(t)), weights.get(t, 1.0)] for t in planned)
        others = [*layout.bounds, *place_columns(layout)]
        self._read_wording(keys, [name for name in used if name not in others])

    def _read_wording(self, keys: Keys, listed: list[str]) -> None:
        keys.section("labels").allow(self.columns.schema)
        self.labels = keys.section("labels").texts()
        self.shares = keys.get("shares", list, None)
        for name in self.shares or []:
            if name not in listed or self.shares.count(name) > 1:
                raise keys.mistake("shares", f"must name some of {listed}, each once, not {name!r}")

    def preview(self) -> tuple[pd.DataFrame, str]:
        layout, rows = self.plan.layout, []
        # A count's margin doesn't depend on the records, so tables of zeros have it too.
        empty = tables.Release(
            self.plan, {t: np.zeros(layout.shape(t)) for t in self.plan.epsilons}
        )
        for names, error in self.plan.errors().items():
            if layout.numeric(layout.table(names)):
                margin = standard_errors(0.95) * error
            else:
                margin = empty.counts(names)["high"].max()
            rows.append((_title(names), margin, math.ceil(margin / USEFUL)))
        unit = "rows" if self.plan.max_rows > 1 or self.student is None else "students"
        note = (
            f"A margin is in {unit}, at 95%. Divide it by a group's size for the rough margin of a "
            "share, or of a mean as a part of its scale. In the smallest group worth publishing, "
            f"that is about {USEFUL:.0%} or less."
        )
        return pd.DataFrame(rows, columns=["table", MARGIN, SMALLEST]).set_index("table"), note

    def check(self, records: Any) -> dict[str, Findings]:
        return {self.what: tables.check(records, self.plan, **vars(self.rules))}

    def exact(self, records: Any) -> list[Any]:
        schema = {
            name: listed if self.columns.is_numeric(name) else sorted(listed, key=_spelled)
            for name, listed in sorted(self.columns.schema.items())
        }
        names = [tuple(names) for names, _ in self.terms]
        measure = dict.fromkeys(names, 1)
        plan = tables.Plan(schema, math.inf, names, nesting=self.nesting, measure=measure)
        found = tables.release(records, plan, **vars(self.uncapped)).noisy
        return [table.tolist() for table in found.values()]

    def draw(self, records: Any) -> tuple[Any, Guarantee]:
        result = tables.release(records, self.plan, **vars(self.rules))
        assert result.guarantee is not None
        return result, result.guarantee

    def frames(self, result: Any) -> dict[str, pd.DataFrame]:
        found, whole = {}, tables.round_counts(result) if can_round(result) else None
        places = place_columns(result.plan.layout)
        for names in result.plan.tables:
            groups = tuple(name for name in names if not self.columns.is_numeric(name))
            if groups != names:
                (numeric,) = set(names) - set(groups)
                frame = result.means(numeric, groups)[COLUMNS]
            else:
                frame = result.counts(names)[COLUMNS]
            if whole is not None:
                frame.insert(0, "count", whole[groups].to_numpy())
            for name in in_percent(names, places, self.shares) if groups == names else []:
                others = [other for other in names if other != name]
                shares = result.shares(name, others, percent=True)[COLUMNS]
                shares = shares.reorder_levels(names) if others else shares
                for column, end in zip(COLUMNS, ["", " low", " high"], strict=True):
                    frame[f"percent by {name}{end}"] = shares[column]
            found[_title(names)] = frame
        return found

    def page(self, result: Any, title: str, rehearsal: bool) -> str:
        return tables.to_html(
            result, title=title, shares=self.shares, labels=self.labels, rehearsal=rehearsal
        )

    def method(self, result: Any) -> str:
        rounded = (
            " Counts were rounded to whole numbers that still add up. Percentages, means and "
            "ranges come from the figures before rounding."
        )
        rows = " A student may have several rows, so the tables count rows, and not students."
        return (
            f"We published {'; '.join(map(self._in_words, result.plan.tables))}."
            + rows * (self.plan.max_rows > 1)
            + " Every cell of the measured tables, even an empty one, got random whole-number "
            "(geometric) noise, and least squares then made the tables agree."
            + rounded
            * can_round(result)
        )

    def _in_words(self, names: Names) -> str:
        word = Words(self.labels).column
        means = [f"the mean of {word(name)}" for name in names if self.columns.is_numeric(name)]
        groups = [word(name) for name in names if not self.columns.is_numeric(name)]
        return f"{listing(means or ['counts'])} {f'by {listing(groups)}' if groups else 'overall'}"


def _title(names: Names) -> str:
    return ", ".join(names) or "all students"


def _spelled(label: Any) -> str:
    return str(spell(label))
