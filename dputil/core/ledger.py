"""A budget that is kept in a file, so that it outlives the program that spends it."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd

from dputil.core import ledger_file
from dputil.core.bounds import Bounds
from dputil.core.cautions import warn
from dputil.core.checks import shown
from dputil.core.guarantee import Guarantee, Neighbors, any_seeded, joined
from dputil.core.ledger_file import BudgetError, Contents, Entry, Mark, add_up, totals
from dputil.core.storage import lock

_COLUMNS = ["when", "what", "epsilon", "delta", "seeded", "public", "unit", "caps"]
# Three releases of ε = 5/3 must fit a budget of 5, though each is rounded up in its 17th digit.
_ROUNDING = 1e-12
Unit = Literal["student", "row"]


class Ledger:
    """The record of what has been spent on one group of students, and the limit on it.

    Make one with :meth:`start`, once. After that, ``Ledger(path)`` opens it, and a missing file is
    an error. Pass it as ``ledger=`` to a central release or model. The cost is written to the file
    after the records are checked and before any result exists. A release that would go over the
    budget raises :class:`BudgetError`. Costs add up, which is always safe, and δ adds up as ε does.

    The ledger sees only what is charged to it, and does not know who the students are. It guards
    against mistakes, not against someone who edits the file. Several processes may share it, and a
    crash leaves either the old file or the new one. An older copy is refused, by the open ledger's
    memory and by a file ending in ``.last`` beside it. If the whole folder is restored while no
    ledger is open, nothing is left to tell.

    Parameters
    ----------
    path
        The JSON file.
    epsilon, delta, neighbors
        Optional. Any that is given must be what the ledger was started with.

    Examples
    --------
    >>> import tempfile
    >>> from dputil import stats
    >>> from dputil.budget import Ledger
    >>> path = tempfile.mkdtemp() + "/cohort.json"  # A real ledger needs a lasting folder.
    >>> Ledger.start(path, epsilon=2.0)
    <Ledger cohort.json>
    >>> ledger = Ledger(path)
    >>> mean = stats.mean_interval([55, 70, 85] * 100, 0.5, (0, 100), ledger=ledger)
    >>> ledger.charge("a histogram from diffprivlib", epsilon=0.25, neighbors="add/remove")
    >>> ledger.spent.epsilon, ledger.remaining.epsilon
    (0.75, 1.25)
    """

    _seen: Mark | None = None

    def __init__(
        self,
        path: str | os.PathLike[str],
        epsilon: float | None = None,
        delta: float | None = None,
        neighbors: Neighbors | None = None,
    ) -> None:
        self._path = Path(path).expanduser().resolve()
        if not self._path.exists():
            raise BudgetError(
                f"there is no ledger at {self._path}. If it was moved, or this is another folder, "
                "give its full path: a new ledger would forget what these students have spent. "
                "Only for students who have never had one, call Ledger.start(path, epsilon)."
            )
        budget = self.budget
        for name, given in {"epsilon": epsilon, "delta": delta, "neighbors": neighbors}.items():
            if given is not None and given != getattr(budget, name):
                raise BudgetError(
                    f"the ledger {self._path} was started with {name} = {getattr(budget, name)!r}, "
                    f"not {given!r}. A budget can't be changed: open it with Ledger(path)."
                )

    @classmethod
    def start(
        cls,
        path: str | os.PathLike[str],
        epsilon: float,
        delta: float = 0.0,
        neighbors: Neighbors = "add/remove",
        *,
        rehearsal: bool = False,
    ) -> Self:
        """Make the ledger of some students who have never had one. An existing file is an error.

        Parameters
        ----------
        path
            The JSON file, in a folder that lasts as long as the records do.
        epsilon, delta
            The budget for all releases together.
        neighbors
            The change that the budget hides. An add/remove release costs a ``"replace"`` ledger
            twice its ε, and 1 + e^ε times its δ. A replace release shows the number of students, so
            an ``"add/remove"`` ledger refuses it.
        rehearsal
            Whether this is for practice. No other ledger takes a seeded release, because two
            releases with one seed have the same noise, which cancels in their difference.
        """
        file = Path(path).expanduser().resolve()
        budget = Guarantee(epsilon, delta, neighbors=neighbors, is_limit=True)
        if not (0 < epsilon < math.inf and delta < 1):
            raise ValueError(
                f"a budget needs a finite epsilon above 0 and a delta below 1, not {epsilon!r} "
                f"and {delta!r}"
            )
        if not isinstance(rehearsal, bool):
            raise ValueError(f"rehearsal must be True or False, not {rehearsal!r}")
        if not file.parent.is_dir():
            raise FileNotFoundError(f"the ledger's folder, {file.parent}, does not exist")
        with lock(file):
            if file.exists():
                raise BudgetError(f"{file} exists already. To go on with it, call Ledger(path).")
            ledger_file.check_never_used(file)
            ledger_file.write(file, Contents(budget, rehearsal))
        return cls(file)

    @property
    def path(self) -> Path:
        """The ledger's file."""
        return self._path

    @property
    def rehearsal(self) -> bool:
        """Whether the ledger is for practice, and takes seeded releases."""
        return contents_of(self).rehearsal

    @property
    def budget(self) -> Guarantee:
        """The most that may be spent."""
        return contents_of(self).budget

    @property
    def spent(self) -> Guarantee:
        """The guarantee of all the entries together, as the file has them at this moment.

        Its unit is ``"row"`` if any entry's is.
        """
        contents = contents_of(self)
        return total_of(contents.entries, contents.budget)

    @property
    def remaining(self) -> Guarantee:
        """What may still be spent, under the ledger's own neighbors."""
        return _left(contents_of(self))

    @property
    def entries(self) -> pd.DataFrame:
        """A row for each release, with its time, its name, its cost here and its guarantee's terms.

        The total does not protect what any one release took to be public.
        """
        table = pd.DataFrame(map(vars, contents_of(self).entries), columns=_COLUMNS)
        return table.assign(when=pd.to_datetime(table["when"], utc=True, format="ISO8601"))

    def charge(
        self,
        what: str,
        epsilon: float,
        delta: float = 0.0,
        *,
        neighbors: Neighbors,
        unit: Unit = "row",
    ) -> None:
        """Pay for a release that you are about to make with another library, or be refused.

        Look up which ``neighbors`` that library assumes. diffprivlib's ``histogram`` assumes
        ``"add/remove"``, and its ``mean`` assumes ``"replace"``. Say ``unit="student"`` only if you
        have checked that no student is counted twice.
        """
        self.spend(what, Guarantee(epsilon, delta, unit, neighbors, seeded=None))

    def record(
        self,
        what: str,
        epsilon: float,
        delta: float = 0.0,
        *,
        neighbors: Neighbors,
        unit: Unit = "row",
    ) -> None:
        """Enter a release that is already published.

        It can't be taken back, so it is entered even if it goes over the budget. That gives a
        warning, and the ledger refuses every later release.
        """
        with editing(self) as contents:
            guarantee = Guarantee(epsilon, delta, unit, neighbors, seeded=None)
            contents.entries.append(_entry(contents, what, guarantee, ""))
        if overspent(contents.entries, contents.budget):
            warn(f"{what} is entered, and the budget of {self.path.name} is overspent.")

    def spend(self, what: str, guarantee: Guarantee) -> None:
        """Pay for a release that will have this guarantee, or be refused."""
        charge(self, what, guarantee)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # A model's clones share one memory of the file.

    def __repr__(self) -> str:
        return f"<Ledger {self.path.name}>"


def charge(
    ledger: Ledger | None, what: str, guarantee: Guarantee, chosen: Iterable[Bounds] = ()
) -> Guarantee:
    """Charge a release to the caller's ledger, if there is one, and return its whole guarantee.

    A mechanism calls this after its last check, and before it draws any noise.
    """
    chosen = list(chosen)
    if ledger is not None:
        with editing(ledger) as contents:
            pay(contents, what, guarantee, chosen)
    return with_bounds(guarantee, chosen)


def with_bounds(guarantee: Guarantee, chosen: Iterable[Bounds]) -> Guarantee:
    """Add the cost of choosing some bounds, each choice once."""
    return sum((bounds.guarantee for bounds in _each_once(chosen)), guarantee)


def check_ledger(ledger: Any) -> Ledger:
    """Refuse anything but a ledger."""
    if not isinstance(ledger, Ledger):
        raise ValueError(f"ledger must be a dputil.budget.Ledger, not {shown(ledger)}")
    return ledger


def contents_of(ledger: Ledger) -> Contents:
    """Read the ledger's file as it is now."""
    with lock(check_ledger(ledger).path):
        contents = ledger_file.read(ledger.path, ledger._seen)
        ledger._seen = contents.mark()
    return contents


@contextmanager
def editing(ledger: Ledger) -> Iterator[Contents]:
    """Lock a ledger, and save what is added to its contents: all of it, or on an error none."""
    with lock(check_ledger(ledger).path):
        contents = ledger_file.read(ledger.path, ledger._seen)
        ledger._seen = contents.mark()
        yield contents
        if contents.mark() != ledger._seen:
            ledger._seen = ledger_file.write(ledger.path, contents)


def pay(
    contents: Contents,
    what: str,
    guarantee: Guarantee,
    chosen: Iterable[Bounds] = (),
    identifier: str = "",
) -> Entry:
    """Enter a release, and any choice of its bounds that is not entered yet, or refuse them all."""
    paid = {entry.identifier for entry in contents.entries}
    new = [
        _entry(contents, "stats.choose_bounds", bounds.guarantee, bounds.identifier)
        for bounds in _each_once(chosen)
        if bounds.identifier not in paid
    ]
    new.append(_entry(contents, what, guarantee, identifier))
    if overspent([*contents.entries, *new], contents.budget):
        raise BudgetError(
            f"{what}{', with the choice of its bounds,' * (len(new) > 1)} costs "
            f"{total_of(new, contents.budget).amounts()}, and the ledger has "
            f"{_left(contents).amounts()} left. Nothing was released, and nothing was charged."
        )
    contents.entries += new
    return new[-1]


def total_of(entries: list[Entry], budget: Guarantee) -> Guarantee:
    """Return the guarantee of some entries together."""
    return Guarantee(
        **totals(entries),
        unit="row" if any(entry.unit == "row" for entry in entries) else "student",
        neighbors=budget.neighbors,
        seeded=any_seeded(*(entry.seeded for entry in entries)),
        public=joined(entry.public for entry in entries),
        caps=joined(entry.caps for entry in entries),
    )


def _entry(contents: Contents, what: str, cost: Guarantee, identifier: str) -> Entry:
    """Return a release's entry, with what it costs under the ledger's neighbors."""
    if cost.unit not in ("student", "row"):
        raise BudgetError(f"{what} protects one {cost.unit}, and a ledger counts students or rows")
    if contents.budget.neighbors == "replace":
        cost = cost.for_replacing()
    elif cost.neighbors == "replace":
        raise BudgetError(
            f"{what} assumes replace neighbors, so it gives no guarantee for adding or removing a "
            "student, which this ledger counts. Ask the release for neighbors='add/remove' if it "
            "offers that."
        )
    if cost.epsilon == math.inf:
        raise BudgetError(f"{what} is not private, so no budget can pay for it")
    if cost.seeded and not contents.rehearsal:
        raise BudgetError(
            f"{what} is seeded, and whoever has or guesses the seed can remove its noise. For a "
            "release, pass no rng or random_state. For practice, use a ledger from "
            "Ledger.start(path, epsilon, rehearsal=True)."
        )
    when = datetime.now(UTC).isoformat(timespec="seconds")
    unit = "row" if cost.model == "local" else cost.unit  # A device checks no identifier.
    terms = cost.seeded, cost.public, unit, cost.caps
    identifier = identifier or ledger_file.new_identifier()
    return Entry(when, what, cost.epsilon, cost.delta, *terms, identifier)


def _each_once(chosen: Iterable[Bounds]) -> Iterable[Bounds]:
    return {bounds.identifier: bounds for bounds in chosen}.values()


def overspent(entries: list[Entry], budget: Guarantee) -> bool:
    """Say whether these entries cost more than the budget."""
    return any(
        add_up(getattr(entry, name) for entry in entries) > getattr(budget, name) * (1 + _ROUNDING)
        for name in ("epsilon", "delta")
    )


def _left(contents: Contents) -> Guarantee:
    left: dict[str, Any] = {
        name: max(add_up([getattr(contents.budget, name), -spent]), 0)
        for name, spent in totals(contents.entries).items()
    }
    return replace(contents.budget, **left)
