"""Capping and adding up on an engine, for adding or removing one student. The totals are secret.

The caps keep what has the lowest *tickets*. A ticket is a digest of a fresh key, the student, and
the group or the row's number among her own. So her choice is uniform, and for any key it depends on
her rows alone: she moves the totals by no more than her caps allow, even if the key is known. An
engine's ``random()`` would depend on the order of all rows, and be drawn again at each mention. A
digest of the row's contents would keep or drop equal rows together.

A row adds a bounded whole number of steps, at most 2¹⁵, so no sum comes near 2⁶³. Each release is
added up by one query, which sees one state of the table.
"""

from __future__ import annotations

from typing import Any

import ibis
import numpy as np
import pandas as pd

from dputil.core.categories import MAX_CATEGORIES
from dputil.engines.queries import fetch
from dputil.engines.request import Request, Steps
from dputil.engines.rows import Rows
from dputil.engines.sql import attach, double, md5

_DIGITS, _COIN = 12, 6  # A ticket's hexadecimal digits. The last few also round its row's value.
_NO_CAP = 2**62


def by_group(
    table: Any,
    request: Request,
    caps: tuple[int, int],
    steps: Steps | None,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, dict[str, dict[int, Any]]]:
    """Return the ``students``, ``rows`` and ``steps`` of each group, and the codes' labels."""
    read = _admit(table, request)
    max_groups, max_rows = (min(cap, _NO_CAP) for cap in caps)
    rows, labels = read.usable(), list(request.labels)
    pair = ["who", *labels]
    if steps is None:
        pairs = rows.group_by(["new", *pair]).aggregate(n=ibis.least(rows.count(), max_rows))
    else:
        rows = _cap_rows(rows, pair, ["number0"], max_rows, rng)
        amount = _in_steps(rows.number0, steps, _coin(rows.ticket))
        pairs = rows.group_by(["new", *pair]).aggregate(n=rows.count(), amount=amount.sum())
    pairs = _lowest(pairs.mutate(ticket=_ticket(pairs, pair, rng)), ["who"], max_groups)
    sums = {} if steps is None else {"steps": pairs.amount.sum()}
    totals = pairs.group_by(["new", *labels]).aggregate(
        students=pairs.count(), rows=pairs.n.sum(), **sums
    )
    return _fetch(totals), read.found


def by_cell(
    table: Any,
    request: Request,
    offsets: dict[str, np.ndarray],
    means: list[tuple[str, Steps] | None],
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Return the ``rows``, ``valued`` rows and ``steps`` in each ``cell`` of each ``part``.

    A part is one table. A row's cell in it is the sum of ``offsets[label][code, part]`` over the
    row's labels. ``means`` gives each part's column of numbers, if it has one.
    """
    rows, parts = _admit(table, request).usable(), range(len(means))
    if request.named:
        # With no max_rows this drops nothing, unless a row has arrived since the intake.
        cap = min(request.rules.max_rows or 1, _NO_CAP)
        rows = _cap_rows(rows, ["who"], [*request.labels, *request.numbers], cap, rng)
    for label, offset in offsets.items():
        names = [f"{label}_in{part}" for part in parts]
        public = pd.DataFrame(offset, columns=names).rename_axis(label).reset_index()
        rows = attach(rows, [label], public, dict.fromkeys(names, "int64"))
    rows = rows.cross_join(ibis.memtable({"part": list(parts)}, schema={"part": "int64"}))
    zero, nothing = ibis.literal(0, "int64"), ibis.null("int64")
    cells = [sum((rows[f"{label}_in{part}"] for label in offsets), zero) for part in parts]
    amounts = [_in_steps(rows[m[0]], m[1], double(0.5)) if m else nothing for m in means]
    rows = rows.select(
        "new",
        "part",
        cell=rows.part.cases(*enumerate(cells)),
        amount=rows.part.cases(*enumerate(amounts)),
    )
    totals = rows.group_by(["new", "part", "cell"]).aggregate(
        rows=rows.count(), valued=rows.amount.count(), steps=rows.amount.sum().fill_null(0)
    )
    return _fetch(totals)


def _admit(table: Any, request: Request) -> Rows:
    read = Rows.read(table, request)
    read.census().judge(request)
    return read


def _fetch(totals: Any) -> pd.DataFrame:
    refusal = f"the records have over {MAX_CATEGORIES:,} groups. Group them into fewer"
    found = fetch(totals, MAX_CATEGORIES, refusal)
    if found["new"].any():
        raise ValueError(
            "the records changed while they were being read. Nothing was spent. Release from a "
            "copy that stays the same"
        )
    return found


def _ticket(rows: Any, names: list[str], rng: np.random.Generator) -> Any:
    key = ibis.literal(rng.bytes(16).hex())
    parts = [part for name in names for part in (":", rows[name].cast("string"))]
    return md5(key.concat(*parts)).substr(0, _DIGITS)


def _lowest(rows: Any, owner: list[str], cap: int) -> Any:
    rows = rows.mutate(turn=ibis.row_number().over(group_by=owner, order_by="ticket"))
    return rows.filter(rows.turn < cap)


def _cap_rows(
    rows: Any, owner: list[str], contents: list[str], cap: int, rng: np.random.Generator
) -> Any:
    """Keep ``cap`` rows of each owner. Rows that tie in their numbering are equal anyway."""
    rows = rows.mutate(copy=ibis.row_number().over(group_by=owner, order_by=contents or "who"))
    return _lowest(rows.mutate(ticket=_ticket(rows, [*owner, "copy"], rng)), owner, cap)


def _coin(ticket: Any) -> Any:
    """Return a uniform number between 0 and 1. No function reads hexadecimal on every engine."""
    digits = ibis.literal("0123456789abcdef")
    last = [digits.find(ticket.substr(_DIGITS - 1 - i, 1)) * 16**i for i in range(_COIN)]
    return sum(last, double(0.5)) / double(16**_COIN)


def _in_steps(value: Any, steps: Steps, nudge: Any) -> Any:
    amount = double(steps.scale) * ((value - double(steps.origin)) / double(steps.unit))
    # Spark cuts a cast short, and the others round it. They agree on `floor`.
    return (amount + nudge).floor() if steps.whole else amount
