"""Release a report once under a name, and open the same noisy results whenever they are needed.

The results are kept in the ledger itself (see :mod:`dputil.core.keeping`), so a report that was
paid for is never lost.

Whether a report exists depends only on its name, and never on the grades. One that was redone
whenever the grades changed would show that they had changed.
"""

from __future__ import annotations

import datetime
import json
import os
from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Rules, Unlisted
from dputil.core.keeping import Shelf, check_name
from dputil.core.ledger import BudgetError, Ledger, contents_of, editing, pay, total_of, with_bounds
from dputil.core.ledger_file import Contents, Entry
from dputil.core.randomness import generator
from dputil.core.results import attach
from dputil.report.mechanism import Release, assemble, estimate, measure, read
from dputil.report.plan import Plan

_SHELF = Shelf("dputil report", 2)


def release_once(
    frame: pd.DataFrame,
    plan: Plan,
    ledger: Ledger,
    name: str,
    *,
    source: str = "",
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
) -> Release:
    """Release a report with no seed, and keep it in the ledger under a name that is new there.

    Parameters
    ----------
    frame, plan, student, unlisted, outside, max_rows
        As for :func:`release`.
    ledger
        The ledger of these students. Other students need another.
    name
        What tells this report from others on the same students, such as ``"After the final"``.
        :func:`saved` opens it by that name.
    source
        A note of where the grades came from, such as the file's name, by which to tell reports
        apart later. It comes back as the report's ``source``, and is in no page or saved file.

    Raises
    ------
    BudgetError
        If the name is used, or the budget is too small. Nothing is spent.

    Examples
    --------
    >>> import tempfile
    >>> ledger = Ledger.start(tempfile.mkdtemp() + "/biology.json", epsilon=1.5)
    >>> plan = Plan({"Final": (0, 100)}, 1.0, "Final")
    >>> first = release_once(pd.DataFrame({"Final": [70] * 99}), plan, ledger, "Fall")
    >>> saved(ledger, "Fall").means.equals(first.means), ledger.spent.epsilon
    (True, 1.0)
    """
    name, random = check_name(name), generator()
    records, plan = read(frame, plan, Rules(student, unlisted, outside, max_rows), random)
    own = records.claim(Guarantee(plan.epsilon, public="the plan"))
    with editing(ledger) as contents:
        if earlier := _entry(contents, name):
            raise BudgetError(
                f"{earlier.what} was released on {earlier.when[:10]}, and nothing more was spent. "
                f"To see it, call report.saved(ledger, {name!r}). Other students need a ledger of "
                "their own. A second report on these needs another name, and spends ε again."
            )
        if os.path.exists(_beside(ledger, name)):  # This, unlike Path.exists, takes any name.
            raise BudgetError(
                f"report {name!r} is saved beside {ledger.path.name}, which does not list it. "
                "Restore the ledger from a copy. A new one would forget what these students spent."
            )
        entry = pay(contents, f"report '{name}'", own, records.chosen)
        guarantee, today = with_bounds(own, records.chosen), datetime.date.today()
        measured = attach(measure(records, plan, random), guarantee)
        rows, spent = estimate(measured, plan), total_of(contents.entries, contents.budget)
        paid: dict[str, Any] = {"date": today, "spent": spent, "rehearsal": contents.rehearsal}
        result = assemble(plan, rows, guarantee, measured=measured, **paid)
        return _open(_SHELF.keep(contents, entry, result, source=str(source).strip()))


def saved(ledger: Ledger, name: str) -> Release:
    """Return the report that :func:`release_once` released under this name. It costs nothing.

    Raises
    ------
    BudgetError
        If the ledger has no report of that name.
    """
    name, contents = check_name(name), contents_of(ledger)
    entry = _entry(contents, name)
    if entry is None:
        names = [
            e.what.removeprefix("report ") for e in contents.entries if e.what[:8] == "report '"
        ]
        raise BudgetError(
            f"{ledger.path.name} has no report {name!r}: it has {', '.join(names) or 'none'}"
        )
    notes, where = contents.notes_of(entry.identifier), ledger.path
    try:
        if not notes:
            where = _beside(ledger, name)
            return _from_version_1(json.loads(where.read_bytes()))
        return _open(notes[0])
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise BudgetError(
            f"the results of {entry.what}, in {where}, are damaged or gone ({error!r}). Restore "
            "that file from a copy, or use the page that you saved."
        ) from error


def _open(note: dict[str, Any]) -> Release:
    return replace(_SHELF.open(note), source=note["source"])


def _entry(contents: Contents, name: str) -> Entry | None:
    what = f"report '{name}'".casefold()
    return next((entry for entry in contents.entries if entry.what.casefold() == what), None)


def _beside(ledger: Ledger, name: str) -> Path:
    """Return the file in which version 1 kept a report."""
    return ledger.path.parent / f"{ledger.path.name}.{name.casefold()}.saved"


def _from_version_1(stored: dict[str, Any]) -> Release:
    """Open a report of version 1. It checked no identifiers."""
    if stored["version"] != 1:
        raise ValueError(f"a report beside a ledger has version 1, not {stored['version']}")
    plan, means = stored["plan"], stored["results"]["means"]
    columns = dict(plan["columns"])
    names = columns.pop(plan["sections"], [])
    # It wrote bounds and categories alike, as lists. A column with bounds has a mean within them.
    pairs = [name for name, listed in columns.items() if list(map(type, listed)) == [float, float]]
    for chosen in combinations(pairs, len(means)):
        rows = zip((columns[name] for name in chosen), means, strict=True)
        if plan["grade"] in chosen and all(a <= low <= b for (a, b), (_, low, _) in rows):
            break
    else:
        raise ValueError("its means do not match its plan")
    schema: dict[str, Any] = {name: tuple(columns[name]) for name in chosen}
    return assemble(
        Plan(**plan | {"columns": schema | ({plan["sections"]: names} if names else {})}),
        stored["results"],
        Guarantee(plan["epsilon"], unit="row", public="the plan"),
        date=datetime.date.fromisoformat(stored["date"]),
        spent=Guarantee(**stored["spent"] | {"unit": "row"}),
        source=stored["source"],
    )
