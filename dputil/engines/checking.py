"""What the intake would find, in a frame or on an engine, with no stop and no release."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from dputil.core import verdicts as v
from dputil.core.categories import Lookup
from dputil.core.inputs import check_frame, column_of, parse_numbers
from dputil.core.spelling import distinct, lost_digits, spell
from dputil.engines.findings import Census, Findings, usable
from dputil.engines.queries import is_table
from dputil.engines.request import Request


def check(records: Any, request: Request, max_groups: int, max_rows: int) -> Findings:
    """Return the findings under these caps. Outside a log, all a student's rows are one group."""
    if is_table(records):
        from dputil.engines.rows import Rows

        rows = Rows.read(records, request)
        kept = rows.kept(max_groups, max_rows) if request.named else None
        return rows.census().findings(request, kept)

    read = _read(check_frame(records, request.name), request)
    kept, repeats = None, np.zeros(len(read), dtype=bool)
    if request.named:
        if not request.log and request.rules.max_rows is None:
            repeats = (read.who.duplicated() & (read.who_is == v.FITS)).to_numpy()
        groups = list(request.labels) if request.log else []
        pairs = read[usable(read, request, True)].groupby(["who", *groups]).size()
        each = pairs.groupby("who").agg(["size", "max"])
        within = pairs.clip(upper=max_rows).groupby("who").sum()
        expected = (within * each["size"].clip(upper=max_groups) / each["size"]).sum()
        whole = (each["size"] <= max_groups) & (each["max"] <= max_rows)
        kept = float(expected), len(each), int(whole.sum())
    seen = {name: set(read[name].unique()) for name in request.labels}
    return Census(read, seen, None, repeats).findings(request, kept)


def _read(frame: pd.DataFrame, request: Request) -> pd.DataFrame:
    """Return each row's student and verdicts, as :class:`dputil.engines.rows.Rows` does."""
    read = pd.DataFrame(index=range(len(frame)))
    if request.named:
        rows, written = distinct(column_of(frame, request.rules.student, request.name))
        numbers: dict[Any, int] = {None: v.MISSING}
        who = np.array([numbers.setdefault(spell(x), len(numbers)) for x in written], dtype=int)
        damaged = np.array(list(map(lost_digits, written)), dtype=bool)
        read["who"] = who[rows]
        read["who_is"] = np.where(damaged, v.DAMAGED, who.clip(max=v.FITS))[rows]
    for name, column in request.labels.items():
        rows, written = distinct(column_of(frame, column, request.name))
        listed = request.lists[column]
        codes = v.of_found(written)[0] if listed is None else v.of_listed(written, Lookup(listed))
        read[name] = codes[rows]
    if request.combinations is not None:
        places = read[list(request.labels)]
        known = pd.MultiIndex.from_frame(places).isin(list(map(tuple, request.combinations)))
        lacking = np.where((places >= 0).all(axis=1), v.UNLISTED, v.MISSING)
        read["group_is"] = np.where(known, v.FITS, lacking)
    for name, column in request.numbers.items():
        values = column_of(frame, column, request.name)
        found, words, unclear = parse_numbers(values, f"column {column!r}")
        verdicts = v.of_numbers(found, words, request.bounds[column])
        read[f"{name}_is"] = np.where(unclear, v.UNCLEAR, verdicts)
    return read
