"""A private model of records that have numbers, categories and missing values."""

from __future__ import annotations

from dataclasses import dataclass, field

import pandas as pd

from dputil.core.codec import stored_as
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.synthetic.distribution import Distribution, Names
from dputil.synthetic.fitting import Measurement
from dputil.synthetic.levels import Levels
from dputil.synthetic.placement import Placement


@stored_as("synthetic.MarginalModel")
@dataclass(frozen=True, eq=False)
class MarginalModel(Private):
    """What :func:`fit_marginals` returns. It holds only private results, so it may be shared.

    Attributes
    ----------
    kept, chosen
        The relations that you named, and the pairs that the fit chose. Publish both with the
        records: any other relation may be lost.
    missing
        The columns in which a record may have no value.
    spent
        The ε of each step. Their sum is the fit's whole cost.
    levels
        Each column's public ``values``, and a numeric column's ``edges``.
    measurements
        The noisy tables. The last level on each axis counts the missing values.
    distribution, placement
        The chances of the levels, and where in its bin a number lies.
    guarantee
        It covers the model and any number of records drawn from it.
    """

    kept: list[Names]
    chosen: list[Names]
    missing: list[str]
    spent: dict[str, float]
    levels: dict[str, Levels] = field(repr=False)
    measurements: list[Measurement] = field(repr=False)
    distribution: Distribution = field(repr=False)
    placement: Placement | None = field(default=None, repr=False)

    @property
    def whole(self) -> list[str]:
        """The numeric columns that are drawn as whole numbers."""
        rooms = self.placement.rooms if self.placement else {}
        return [name for name, room in rooms.items() if room.whole]

    def sample(self, n: int, rng: Seed = None, *, spread: bool = False) -> pd.DataFrame:
        """Draw ``n`` records. Choose ``n`` yourself: the true number of students is private.

        Numbers lie within their bins, so as to keep their means and the kept linear relations.
        Categories that are all numbers, such as 0 and 1, come back as plain numbers.

        ``spread`` matters only to a model that was saved with no ``placement``. Its numbers are the
        middles of their bins, or with ``spread`` anywhere in them, and both distort a regression.
        """
        random = generator(rng)
        codes = self.distribution.sample(n, random)
        values = {
            name: levels.decode(codes[name], random.random(n) if spread else 0.5)
            for name, levels in self.levels.items()
        }
        if self.placement:
            draws = {name: random.standard_normal(n) for name in self.placement.rooms}
            values |= self.placement.numbers(codes, draws)
        types = {name: "int64" for name in self.whole if name not in self.missing}
        return attach(pd.DataFrame(values).astype(types), self.guarantee)

    def binned(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return records with each number at the middle of its bin. This is **not** private.

        It shows what the bins alone would do to a finding.
        """
        values = {name: one.decode(one.encode(frame)) for name, one in self.levels.items()}
        return pd.DataFrame(values, frame.index)
