"""What a running total remembers between days, and its file."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from dputil.core.ledger import BudgetError
from dputil.core.spelling import spell
from dputil.core.storage import replace_json

_KIND, _VERSION = "dputil running total", 2
_NOTICE = (
    "CONFIDENTIAL. The part named 'secret' lists students and exact counts. Guard this file as you "
    "guard the log. Never publish it, and never put an older copy in its place."
)
Payment = Literal["no ledger", "due", "charged", "not recorded"]


@dataclass
class State:
    """``totals`` are released. ``exact`` (by day) and ``used`` (by student) are secret.

    A ledger knows the total by its ``identifier``. Version 1 had none, and recorded no ``payment``.
    """

    settings: dict[str, Any]
    identifier: str
    payment: Payment
    totals: list[int] = field(default_factory=list)
    exact: list[int] = field(default_factory=list, repr=False)
    used: dict[str, int] = field(default_factory=dict, repr=False)

    def write(self, path: Path) -> None:
        """Replace the file whole, with one that only its owner can read."""
        finished = len(self.totals) == self.settings["days"]
        stored: dict[str, Any] = {} if finished else {"notice": _NOTICE}
        stored |= {"format": _KIND, "version": _VERSION, "settings": self.settings}
        stored |= {"identifier": self.identifier, "payment": self.payment}
        stored |= {"totals": self.totals, "secret": {"exact": self.exact, "used": self.used}}
        replace_json(path, stored, secret=True)

    @classmethod
    def read(cls, path: Path, settings: dict[str, Any]) -> State:
        """Open the file, which must have been started with these settings."""
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != _KIND or stored["version"] not in (1, _VERSION):
                raise ValueError(f"this dputil reads a {_KIND} up to version {_VERSION}")
            if stored["version"] == 1:
                stored = _from_version_1(stored)
            public = {key: stored[key] for key in ("settings", "identifier", "payment", "totals")}
            state = cls(**public, exact=stored["secret"]["exact"], used=stored["secret"]["used"])
            before = {name: state.settings[name] for name in settings}
            state._check()
        except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
            raise BudgetError(
                f"{path} is damaged or can't be read ({error}). Only a copy from after the last "
                "released day can replace it. Starting again spends epsilon again."
            ) from error
        changed = [f"{name} = {was!r}" for name, was in before.items() if was != settings[name]]
        if changed:
            raise BudgetError(f"{path} was started with {', '.join(changed)}. Open it with that.")
        return state

    def _check(self) -> None:
        days = len(self.totals)
        if any(type(n) is not int for n in [*self.totals, *self.exact, *self.used.values()]):
            raise ValueError("its counts are not whole numbers")
        if len(self.exact) != (0 if days == self.settings["days"] else days):
            raise ValueError("it has lost some days")
        if sum(self.exact) != sum(self.used.values()):
            raise ValueError("its students' rows do not add up to its days' counts")


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Respell the students, so that none gets a fresh cap in the middle of a term."""
    used: Counter[str] = Counter()
    for name, rows in stored["secret"]["used"].items():
        used[str(spell(name))] += rows
    secret = stored["secret"] | {"used": dict(used)}
    return stored | {"identifier": "", "payment": "not recorded", "secret": secret}
