"""Bounds that were chosen from the records, and so carry a cost wherever they are used."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Self

from dputil.core.codec import stored_as
from dputil.core.pickles import Versioned
from dputil.core.saving import Saveable

if TYPE_CHECKING:
    from dputil.core.guarantee import Guarantee


@stored_as("stats.Bounds")
class Bounds(Versioned, Saveable, tuple[float, float]):
    """A tuple ``(lower, upper)`` with the ``guarantee`` of its choice. It may be published.

    A release that is given this object adds that cost to its own guarantee, and to its ledger if
    the ledger has not paid it yet. So pass it on whole: its two numbers alone look like public
    bounds.
    """

    _attached = True
    guarantee: Guarantee
    limits: tuple[float, float]
    """The public limits that it was chosen within."""
    identifier: str
    """What a ledger knows this choice by."""

    def _to_parts(self) -> dict[str, Any]:
        return {"ends": tuple(self), "limits": self.limits, "identifier": self.identifier}

    @classmethod
    def _from_parts(
        cls, ends: tuple[float, float], limits: tuple[float, float], identifier: str
    ) -> Self:
        bounds = cls(ends)
        bounds.limits, bounds.identifier = limits, identifier
        return bounds


def chosen_among(bounds: Iterable[tuple[float, float]]) -> list[Bounds]:
    """Return those bounds that are not public."""
    return [ends for ends in bounds if isinstance(ends, Bounds)]
