"""Audit each release with and without a student who has 10,000 rows, and then with planted bugs.

The tests run some of these with fewer trials.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd

from dputil import audit, events
from dputil.core.noise import geometric_noise
from dputil.events import discovery, grouped, running, tree
from dputil.events.log import Log

EPSILON, DELTA, ROWS, TRIALS = 1.0, 0.05, 10_000, 2_000
PAGES = list(range(32))
CAPS = {"epsilon": EPSILON, "max_groups": 2, "domain": PAGES}

# The others give the lowest value, and she gives one far above the bounds.
OTHERS = pd.DataFrame({"id": np.arange(3200), "page": np.arange(3200) % 32, "value": 0.0})
HERS = pd.DataFrame({"id": -1, "page": np.arange(ROWS) % 32, "value": 1e6})
DAILY_OTHERS = [OTHERS[day:80:8] for day in range(8)]


class Case(NamedTuple):
    release: Callable[[Any, np.random.Generator], Any]
    without: Any
    with_her: Any
    bugs: list[str]
    delta: float = 0.0


# The audit is given the sum of the estimates that her rows can raise. That is post-processing, and
# finds more in few trials than a search among all the estimates.
def _count(log: pd.DataFrame, rng: np.random.Generator, pages: int, max_rows: int = 1) -> float:
    result = events.counts(log, "id", "page", **CAPS, max_rows=max_rows, rng=rng)
    return result.to_numpy()[:pages, 0].sum()


def _measure(release: Callable, log: pd.DataFrame, rng: np.random.Generator, pages: int) -> float:
    result = release(
        log, "id", "page", "value", (0, 1), **CAPS, max_rows=2, outside="clip", rng=rng
    )
    return result.to_numpy()[:pages, 0].sum()


def _her_pages_shown(log: pd.DataFrame, rng: np.random.Generator) -> int:
    found = events.counts(log, "id", "page", EPSILON, 8, delta=DELTA, rng=rng)
    return int((found.index >= len(PAGES)).sum())


def _totals(days: list[pd.DataFrame], rng: np.random.Generator) -> tuple[float, float]:
    total = events.RunningTotal(EPSILON, len(days), max_rows=3, rng=rng)
    shown = {day: total.add(day, rows, "id").estimate for day, rows in enumerate(days, start=1)}
    return shown[1] + shown[2] + shown[4] + shown[8], shown[8]  # Four blocks hold her first day.


def _half_noise(shape: tuple[int, ...], epsilon: float, rng: np.random.Generator) -> np.ndarray:
    return geometric_noise(shape, 2 * epsilon, rng)


_ROWS, _CAP_ROWS, _CAP = Log.rows, Log.cap_rows, running.RunningTotal._cap
BUGS: dict[str, Callable[[], AbstractContextManager]] = {
    "none": nullcontext,
    "no cap on groups": lambda: patch.object(
        Log, "cap_groups", lambda log, cap, rng: np.ones(len(log.group_of_pair), dtype=bool)
    ),
    "no cap on rows": lambda: patch.multiple(
        Log,
        rows=lambda log, pairs, cap: _ROWS(log, pairs, ROWS),
        cap_rows=lambda log, pairs, cap, rng: _CAP_ROWS(log, pairs, ROWS, rng),
    ),
    "half the noise": lambda: patch.object(grouped, "geometric_noise", _half_noise),
    "rows taken for students": lambda: patch.object(
        Log, "students", lambda log, pairs: _ROWS(log, pairs, ROWS)
    ),
    "all of δ for each group": lambda: patch.object(
        discovery, "threshold", lambda epsilon, delta, k: events.threshold(epsilon / k, delta, 1)
    ),
    "no cap for the term": lambda: patch.object(
        running.RunningTotal, "_cap", lambda total, used, rows: rows.total()
    ),
    "the cap starts again each day": lambda: patch.object(
        running.RunningTotal, "_cap", lambda total, used, rows: _CAP(total, {}, rows)
    ),
    "noise for one level": lambda: patch.object(tree, "levels", lambda days, branching: 1),
}

_GROUPED = {
    "students": _count,
    "rows": partial(_count, max_rows=2),
    "sums": partial(_measure, events.sums),
    "means": partial(_measure, events.means),
}
# Her rows in many pages test the cap on groups. In just two, they all count, and test the noise.
_WIDE, _NARROW = (pd.concat([OTHERS, HERS.assign(page=HERS["page"] % n)]) for n in (32, 2))
CASES = {
    **{
        f"{name}, {pages} pages": Case(partial(release, pages=pages), OTHERS, log, bugs)
        for name, release in _GROUPED.items()
        for pages, log, bugs in [
            (32, _WIDE, ["no cap on groups"]),
            (2, _NARROW, ["no cap on rows", "half the noise"]),
        ]
    },
    "finding groups": Case(
        _her_pages_shown,
        OTHERS,
        pd.concat([OTHERS, HERS.assign(page=len(PAGES) + np.arange(ROWS) % 50)]),
        ["no cap on groups", "rows taken for students", "all of δ for each group"],
        DELTA,
    ),
    "running total": Case(
        _totals,
        DAILY_OTHERS,
        [pd.concat([rows, HERS[day::8]]) for day, rows in enumerate(DAILY_OTHERS)],
        ["no cap for the term", "the cap starts again each day", "noise for one level"],
    ),
}


def lower_bound(name: str, bug: str, trials: int) -> float:
    """Return a number that the ε of this release, with this bug, is at least."""
    case, rng = CASES[name], np.random.default_rng(0)
    with BUGS[bug]():
        mechanism = partial(case.release, rng=rng)
        return audit.epsilon_lower_bound(mechanism, case.without, case.with_her, trials, case.delta)


def report() -> None:
    print(f"\n| release | planted bug | ε is at least ({TRIALS:,} trials) |\n| --- | --- | ---: |")
    for name, case in CASES.items():
        for bug in ["none", *case.bugs]:
            print(f"| {name} | {bug} | {lower_bound(name, bug, TRIALS):.2f} |", flush=True)
