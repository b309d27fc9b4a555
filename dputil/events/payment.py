"""What ties a running total to the ledger that paid for it.

The ledger knows the total by an identifier and its ε, and keeps each day's released total as a
note. So another file can't pass for this one, and no copy of it can release a day a second time.
"""

from __future__ import annotations

import math

from dputil.core.guarantee import Guarantee
from dputil.core.ledger import BudgetError, Ledger, editing, pay
from dputil.events.state import State


def settle(state: State, what: str, guarantee: Guarantee, ledger: Ledger) -> None:
    """Charge a total that is due, enter its new days, and refuse one that the ledger lacks."""
    with editing(ledger) as contents:
        named = [entry for entry in contents.entries if entry.what == what]
        if state.payment == "not recorded":  # Its entry is of version 1 too, and has only a name.
            known = [entry for entry in named if entry.identifier.startswith("entry")]
        else:
            known = [entry for entry in contents.entries if entry.identifier == state.identifier]
        if state.payment == "due" and not known:
            if named:
                raise BudgetError(
                    f"{ledger.path.name} was charged for another {what}, whose file is elsewhere "
                    "or gone. Open that one. A new total spends ε again, and needs another name."
                )
            known = [pay(contents, what, guarantee, identifier=state.identifier)]
        cost = guarantee.for_replacing() if contents.budget.neighbors == "replace" else guarantee
        if not (known and math.isclose(known[0].epsilon, cost.epsilon)):
            raise BudgetError(
                f"this {what} was started without {ledger.path.name}. Open it with its own ledger."
            )
        identifier = known[0].identifier
        released = contents.notes_of(identifier)
        if state.totals[: len(released)] != released:
            raise BudgetError(
                f"this {what} is an older or a second copy: {ledger.path.name} shows other totals, "
                f"up to day {len(released)}. Going on would draw some days' noise again. Put the "
                "newest file back."
            )
        contents.notes += [(identifier, total) for total in state.totals[len(released) :]]
    state.identifier, state.payment = identifier, "charged"
