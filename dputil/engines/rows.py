"""The intake on an engine: every row's verdicts, counted there and judged here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import ibis
import pandas as pd

from dputil.core import verdicts as v
from dputil.core.inputs import Alike
from dputil.engines import columns
from dputil.engines.findings import Census, usable
from dputil.engines.queries import fetch
from dputil.engines.request import Request
from dputil.engines.sql import attach


@dataclass(frozen=True, repr=False)
class Rows:
    """A query for the rows with their verdicts, and the labels of each column by their codes."""

    query: Any
    request: Request
    found: dict[str, dict[int, Any]]

    @classmethod
    def read(cls, table: Any, request: Request) -> Rows:
        """Learn the spellings of the wanted columns. No rule is applied yet."""
        student = {"who": request.rules.student} if request.named else {}
        wanted = student | request.labels | request.numbers
        taken = {name: columns.take(table, column, request.name) for name, column in wanted.items()}
        rows, found = table.select(**taken, row=ibis.literal(1)), {}
        if request.named:
            rows = columns.students(rows, f"column {request.rules.student!r}")
        for name, column in request.labels.items():
            listed = request.lists[column]
            rows, found[name] = columns.labels(rows, name, listed, f"column {column!r}")
        if request.combinations is not None:
            names = list(request.labels)
            groups = pd.DataFrame(request.combinations, columns=names).assign(group_is=v.FITS)
            rows = attach(rows, names, groups, {"group_is": "int8"})
            complete = ibis.and_(*(rows[name] >= 0 for name in names))
            rows = rows.mutate(
                group_is=rows.group_is.fill_null(complete.ifelse(v.UNLISTED, v.MISSING))
            )
        for name, column in request.numbers.items():
            rows = columns.numbers(rows, name, request.bounds[column], f"column {column!r}")
        return cls(rows, request, found)

    @property
    def _judged(self) -> list[str]:
        return [*self.request.labels, *(c for c in self.query.columns if c.endswith("_is"))]

    def census(self) -> Census:
        """Count the rows that have each combination of verdicts."""
        rows = self.query
        kinds = rows.select("row", **{c: ibis.least(rows[c], v.FITS) for c in self._judged})
        counted = fetch(kinds.group_by(kinds.columns).aggregate(n=kinds.count()))
        repeats = 0
        if self.request.named and not self.request.log and self.request.rules.max_rows is None:
            known = rows.filter(rows.who_is == v.FITS)
            again = known.aggregate(n=known.count() - known.who.nunique())
            repeats = int(fetch(again).n[0])
        seen = {name: set(labels) for name, labels in self.found.items()}
        return Census(counted, seen, Alike(counted.n.to_numpy()), repeats)

    def usable(self) -> Any:
        """Return a query for the rows that the rules keep.

        Rows with a NEW spelling are marked ``new`` and given to nobody, so that no cap hides them
        all. To drop them would make a row's fate depend on who else had written that spelling.
        """
        rows = self.query
        new = ibis.or_(rows.row == 0, *(rows[name] == columns.NEW for name in self._judged))
        rows = rows.mutate(new=new)
        rows = rows.filter(rows.new | usable(rows, self.request, rows.row == 1))
        who = {"who": rows.new.ifelse(ibis.null(), rows.who)} if self.request.named else {}
        return rows.select("new", *self.request.labels, *self.request.numbers, **who)

    def kept(self, max_groups: int, max_rows: int) -> tuple[float, int, int]:
        """Return the expected rows within the caps, the students, and those who lose no row."""
        rows = self.usable()
        groups = list(self.request.labels) if self.request.log else []
        pairs = rows.group_by(["who", *groups]).aggregate(n=rows.count())
        each = pairs.group_by("who").aggregate(
            groups=pairs.count(), most=pairs.n.max(), within=ibis.least(pairs.n, max_rows).sum()
        )
        share = ibis.least(each.groups, max_groups).cast("float64") / each.groups
        whole = (each.groups <= max_groups) & (each.most <= max_rows)
        totals = each.aggregate(
            kept=(each.within * share).sum(), students=each.count(), whole=whole.ifelse(1, 0).sum()
        )
        kept, students, complete = fetch(totals).astype(float).fillna(0).iloc[0]
        return float(kept), int(students), int(complete)
