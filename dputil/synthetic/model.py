"""A distribution of records in which each column depends on at most one other."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dputil.core.codec import stored_as
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.core.schema import encode
from dputil.synthetic.distribution import Block, Distribution
from dputil.synthetic.tables import Domains, Pair


@stored_as("synthetic.Model")
@dataclass(frozen=True, eq=False)
class Model(Private):
    """What a fit returns. It holds only private results, so it may be shared with its samples.

    Attributes
    ----------
    domains
        The public categories of each column.
    columns
        The probabilities of each column's categories.
    pairs
        The joint probabilities of each linked pair of columns. The links form no loop.
    spent
        The ε of each step of the fit. Their sum is the fit's whole cost. A model built from a
        synopsis lists the ε of the synopsis, or NaN if that is not recorded.
    guarantee
        It covers the model and any number of records drawn from it.
    """

    domains: Domains
    columns: dict[str, np.ndarray]
    pairs: dict[Pair, np.ndarray]
    spent: dict[str, float]

    @property
    def distribution(self) -> Distribution:
        """The chain in which each column comes after its parent."""
        links = self.pairs | {(b, a): table.T for (a, b), table in self.pairs.items()}
        waiting, blocks = list(self.domains), []
        while waiting:
            ready = [(a, b) for a, b in links if a not in waiting and b in waiting]
            *parent, name = ready[0] if ready else (waiting[0],)
            waiting.remove(name)
            table = links[parent[0], name] if parent else self.columns[name]
            # A row that the noise emptied says nothing, so the column's own shares stand in.
            table = np.where(table.any(axis=-1, keepdims=True), table, self.columns[name])
            blocks.append(Block(tuple(parent), (name,), table / table.sum(axis=-1, keepdims=True)))
        return Distribution(blocks)

    def sample(self, n: int, rng: Seed = None) -> pd.DataFrame:
        """Draw ``n`` records. Choose ``n`` yourself: the true number of students is private."""
        codes = self.distribution.sample(n, generator(rng))
        values = {k: pd.Categorical.from_codes(codes[k], v) for k, v in self.domains.items()}
        return attach(pd.DataFrame(values), self.guarantee)

    def probability(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the probability that one draw is exactly each record of ``frame``."""
        return self.distribution.probability(encode(frame, self.domains))
