"""A total that is published every day of a term, on one budget.

A student counts for her first r rows of the term, and a day lies in at most L of the tree's blocks.
So she changes all the blocks together by at most r L, and each block gets noise for that, once.
Every total is a sum of noisy blocks, which is post-processing. Her cap depends on her rows alone.
"""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from dputil.core.checks import check_count, check_epsilon, check_probability
from dputil.core.guarantee import Guarantee, counted
from dputil.core.inputs import check_frame
from dputil.core.intake import Reader, Rules, Unlisted
from dputil.core.interval import Interval, geometric_variance
from dputil.core.ledger import BudgetError, Ledger, charge, check_ledger
from dputil.core.ledger_file import new_identifier
from dputil.core.noise import check_noise, geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.storage import lock
from dputil.events import tree
from dputil.events.estimates import as_table, with_margin
from dputil.events.payment import settle
from dputil.events.state import State


class RunningTotal:
    """The number of rows so far, released after each day by the tree mechanism.

    The whole ε is charged once, at the start. Add every day in turn, on a schedule that is fixed in
    advance, even a day with no rows. A student's identifier must stay the same all term.

    Parameters
    ----------
    epsilon, days
        The budget for the whole term, and the term's length.
    max_rows
        The most rows that count for one student **in the whole term**. Her later rows are dropped.
        At 1, the total is the number of distinct students so far.
    path
        A JSON file that keeps the state between days. It is started if it doesn't exist. If it
        does, the other arguments must be the ones that it was started with. **The file is as
        confidential as the log**, and opens by saying so: until the last day it lists the
        students and the exact daily counts. It holds no seed and no noise of a later day. With no
        path, the state lasts as long as this object.
    branching
        How many blocks make one of the next length. At 2 this is the binary tree. Above ``days``
        each day is its own block. For a term or a year, a little over the square root of ``days``
        has far less error than 2: compare them with :meth:`errors`.
    confidence
        How often a day's interval holds its true total. It is not kept in the file, and may change.
    ledger
        The budget to charge. Pass it every day: it keeps each released total, and so refuses an
        older or a second copy of the file, which would draw some days' noise again. With no ledger,
        nothing can tell a restored copy from the real one.

    Examples
    --------
    >>> import math
    >>> total = RunningTotal(math.inf, days=7, max_rows=2)
    >>> total.add(1, pd.DataFrame({"id": ["a", "b"]}), student="id").estimate
    2.0
    >>> total.add(2, pd.DataFrame({"id": ["a", "a", "a"]}), student="id").estimate
    3.0
    """

    def __init__(
        self,
        epsilon: float,
        days: int,
        max_rows: int,
        path: str | os.PathLike[str] | None = None,
        *,
        branching: int = 2,
        confidence: float = 0.95,
        rng: Seed = None,
        ledger: Ledger | None = None,
    ) -> None:
        epsilon, days = check_epsilon(epsilon), check_count(days, "days")
        max_rows = check_count(max_rows, "max_rows")
        branching = check_count(branching, "branching", 2)
        self.confidence = check_probability(confidence, "confidence")
        sensitivity = max_rows * tree.levels(days, branching)
        check_noise(epsilon, sensitivity)
        source = generator(rng)
        self._days, self._max_rows, self._branching = days, max_rows, branching
        self._each = epsilon / sensitivity
        public = "the days of release and the cap"
        caps = f"at most {counted(max_rows, 'row')} of each student in the whole term"
        self._guarantee = Guarantee(epsilon, seeded=rng is not None, public=public, caps=caps)
        settings = {"epsilon": repr(epsilon), "days": days, "max_rows": max_rows}
        settings |= {"branching": branching, "seeded": rng is not None}
        self._state = State(settings, new_identifier(), "no ledger")
        self._ledger = None
        self._path = None if path is None else Path(path).expanduser().resolve()
        self._lock: AbstractContextManager[Any] = Lock()
        if self._path is None:
            charge(ledger, "a running total", self.guarantee)
        else:
            self._ledger = None if ledger is None else check_ledger(ledger)
            self._open(self._path)
        self._seed = None if rng is None else int(source.integers(2**62))

    def _open(self, path: Path) -> None:
        if not path.parent.is_dir():
            raise FileNotFoundError(f"the running total's folder, {path.parent}, does not exist")
        self._lock = lock(path)
        with self._lock:
            if new := not path.exists():
                # The file comes first, so that no crash leaves a charge with nothing to show.
                self._state.payment = "due" if self._ledger else "no ledger"
                self._state.write(path)
            try:
                self._current()
            except BudgetError:
                if new:
                    path.unlink()
                raise

    @property
    def guarantee(self) -> Guarantee:
        """The guarantee of all the term's totals together."""
        return self._guarantee

    @property
    def totals(self) -> pd.DataFrame:
        """``estimate``, ``low`` and ``high`` for each day so far. A noisy total may fall."""
        with self._lock:
            totals = self._current().totals
        index = pd.RangeIndex(1, len(totals) + 1, name="day")
        rows = with_margin(np.array(totals, float), self._each, self.confidence, self._draws(index))
        return as_table(rows, index, self.guarantee)

    def errors(self) -> pd.Series:
        """Return the standard deviation of the noise in each day's total. It needs no data."""
        index = pd.RangeIndex(1, self._days + 1, name="day")
        variances = geometric_variance(self._each) * self._draws(index)
        return pd.Series(np.sqrt(variances), index, name="standard error")

    def add(
        self, day: int, rows: pd.DataFrame, student: Hashable, *, unlisted: Unlisted = "stop"
    ) -> Interval:
        """Count one day's rows, and return the total up to that day. The first day is 1.

        The state is saved before the total is returned. A day can be added only once: read it again
        from :attr:`totals`. Rows that arrive late can go in with the next day's. A row with no
        student stops the call, unless ``unlisted="drop"``.
        """
        day = check_count(day, "day")
        if day > self._days:
            raise BudgetError(f"the budget covers {self._days} days, so there is no day {day}")
        with self._lock:
            state = self._current()
            coming = len(state.totals) + 1
            if state.payment in ("due", "charged") and self._ledger is None:
                raise BudgetError(
                    f"{self._path} belongs to a ledger: pass it as ledger= to add a day"
                )
            if day > coming:
                raise ValueError(f"add day {coming} before day {day}, even if it has no rows")
            if day < coming:
                raise BudgetError(
                    f"day {day} is already released, and these rows were not counted. Its total is "
                    f"in .totals. Late rows can go in with day {coming}, if the term has one."
                )
            state = self._release(state, day, _rows_by_student(rows, Rules(student, unlisted)))
        total, draws = np.array(state.totals[day - 1], float), self._draws([day])[0]
        numbers = with_margin(total, self._each, self.confidence, draws)
        return attach(Interval(*numbers.tolist()), self.guarantee)

    def _release(self, old: State, day: int, rows: Counter[str]) -> State:
        # Work on a copy. Half of an interrupted day would put later rows in too many blocks.
        state = replace(old, totals=list(old.totals), exact=list(old.exact), used=dict(old.used))
        state.exact.append(self._cap(state.used, rows))
        before = day - tree.block_length(day, self._branching)
        # A seed is mixed with the day. Otherwise, opening the file each day would repeat the noise.
        source = generator(None if self._seed is None else self._seed + day)
        block = sum(state.exact[before:]) + int(geometric_noise((), self._each, source))
        state.totals.append(block + (state.totals[before - 1] if before else 0))
        if day == self._days:
            state.exact, state.used = [], {}
        if self._path:
            state.write(self._path)
            self._settle(state, self._path)
        self._state = state
        return state

    def _cap(self, used: dict[str, int], rows: Counter[str]) -> int:
        """Return how many rows count, and take them from what each student has left."""
        total = 0
        for name, wanted in rows.items():
            allowed = min(wanted, max(self._max_rows - used.get(name, 0), 0))
            used[name] = used.get(name, 0) + allowed
            total += allowed
        return total

    def _current(self) -> State:
        """Read the file every time, since another process may have added a day."""
        if self._path:
            state = State.read(self._path, self._state.settings)
            if state.totals[: len(self._state.totals)] != self._state.totals:
                raise BudgetError(f"{self._path} was replaced, and has lost released days")
            self._settle(state, self._path)
            self._state.totals = list(state.totals)
            return state
        return self._state

    def _settle(self, state: State, path: Path) -> None:
        """Have the ledger accept the state, before any of its totals is shown."""
        if self._ledger is not None:
            before = state.payment
            settle(state, f"running total '{path.name}'", self.guarantee, self._ledger)
            if before != state.payment:
                state.write(path)

    def _draws(self, days: Iterable[int]) -> np.ndarray:
        return np.array([tree.blocks_in_total(day, self._branching) for day in days])

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a RunningTotal can't be pickled or copied: it holds exact counts, and a copy would "
            "draw the same days' noise again. Give it a path to save it, and publish its totals."
        )


def _rows_by_student(rows: pd.DataFrame, rules: Rules) -> Counter[str]:
    """Count each student's rows, under the name that she has in the state's file."""
    reader = Reader(len(check_frame(rows, "rows")), rules)
    owners, students = reader.owners(rows, "rows")
    found: Counter[str] = Counter()
    for name, number in zip(students, np.bincount(owners[reader.kept]).tolist(), strict=True):
        found[str(name)] += number
    return found
