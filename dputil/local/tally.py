"""What the server keeps: sums of reports, which add across batches and processes."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from dputil.core.codec import stored_as
from dputil.core.results import Private, attach
from dputil.local.reports import pooled


@stored_as("local.Tally")
@dataclass(frozen=True, eq=False)
class Tally(Private):
    """The sum of some reports. Add tallies with ``+`` or ``sum``, and keep them with ``save``.

    Attributes
    ----------
    protocol : str
        The protocol and all its public arguments. Tallies add only if these agree.
    n : int
        The number of reports.
    counts : numpy.ndarray
        The sums, laid out as the protocol needs them.
    guarantee : Guarantee
        What each of the reports promises.
    """

    protocol: str
    n: int
    counts: np.ndarray = field(repr=False)

    def __add__(self, other: Tally) -> Tally:
        if not isinstance(other, Tally):
            return NotImplemented
        if other.protocol != self.protocol:
            raise ValueError(
                f"tallies from different protocols do not add: {self.protocol} and {other.protocol}"
            )
        total = Tally(self.protocol, self.n + other.n, self.counts + other.counts)
        return attach(total, pooled([self.guarantee, other.guarantee]))

    def __radd__(self, other: int) -> Tally:
        """Let ``sum(tallies)`` work: it starts from 0."""
        return self if isinstance(other, int) and other == 0 else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tally):
            return NotImplemented
        same_reports = self.n == other.n and np.array_equal(self.counts, other.counts)
        return self.protocol == other.protocol and same_reports


def check_tally(tally: Tally, protocol: str) -> None:
    """Refuse anything but a tally of the given protocol."""
    if not isinstance(tally, Tally):
        raise ValueError(f"tally must come from aggregate(), not be a {type(tally).__name__}")
    if tally.protocol != protocol:
        raise ValueError(f"this tally is from {tally.protocol}, not from {protocol}")
