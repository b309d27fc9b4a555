"""What the reports on one view say before any repair, and how noisy that is."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from dputil.core.codec import stored_as
from dputil.local import FrequencyOracle, RandomizedResponse
from dputil.marginals.tables import Table


@stored_as("marginals.Measurement")
@dataclass(frozen=True)
class Measurement:
    """An unbiased estimate of a view from ``n`` reports.

    ``noise`` is the variance that privacy adds to a typical cell, and ``step`` is how far one
    report moves a cell. ``squares`` gives the whole variance, sampling included, of a sum of the
    cells with weights a that add up to zero: it is ``(a² · squares - (a · table)²) / n``.
    """

    table: Table
    n: int
    noise: float
    step: float
    squares: Table

    @classmethod
    def of(cls, table: Table, n: int, oracle: FrequencyOracle) -> Measurement:
        """Describe these shares, as estimated from ``n`` reports through this oracle."""
        p, q, cells = oracle.p, oracle.q, table.values.size
        noise = oracle.variance(n, n / cells) / n**2
        if isinstance(oracle, RandomizedResponse):
            squares = (q + (p - q) * table.values) / (p - q) ** 2
            # The total is exact, so all the noise is in the differences between cells.
            noise *= cells / max(cells - 1, 1)
        else:
            squares = q * (1 - q) / (p - q) ** 2 + (1 - 2 * q) / (p - q) * table.values
        step = 1 / (n * (p - q))
        return cls(table, n, noise, step, Table(table.attributes, np.maximum(squares, 0)))

    @property
    def weight(self) -> float:
        """One over the variance, from noise and sampling, of a difference between two halves.

        Least squares averages the views that hold a table with these weights.
        """
        return 1 / (self.noise * self.table.values.size + 1 / self.n)
