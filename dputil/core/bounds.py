"""Bounds that were chosen from the records, and so carry a cost wherever they are used."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dputil.core.guarantee import Guarantee


class Bounds(tuple[float, float]):
    """A tuple ``(lower, upper)`` with the ``guarantee`` of its choice. It may be published.

    A release that is given this object adds that cost to its own guarantee, and to its ledger if
    the ledger has not paid it yet. So pass it on whole: its two numbers alone look like public
    bounds.
    """

    guarantee: Guarantee
    limits: tuple[float, float] = (-math.inf, math.inf)
    """The public limits that it was chosen within."""
    identifier: str = ""
    """What a ledger knows this choice by."""


def chosen_among(bounds: Iterable[tuple[float, float]]) -> list[Bounds]:
    """Return those bounds that are not public."""
    return [ends for ends in bounds if isinstance(ends, Bounds)]
