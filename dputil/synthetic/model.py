"""A distribution of records in which each column depends on at most one other."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dputil.core.checks import check_count, check_limit
from dputil.core.codec import stored_as
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.synthetic.tables import Codes, Domains, Pair, encode

MAX_SAMPLE = 500_000_000  # records × columns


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

    def sample(self, n: int, rng: Seed = None) -> pd.DataFrame:
        """Draw ``n`` records. Choose ``n`` yourself: the true number of students is private."""
        size = check_count(n, "n", minimum=0) * len(self.domains)
        check_limit(size, MAX_SAMPLE, "values", "draw the records in batches")
        random = generator(rng)
        codes: Codes = {}
        for name, parent, table in self._conditionals():
            # A record's category is the number of cumulative probabilities that its draw passes.
            steps = table.cumsum(axis=1)[:, :-1]
            parents = np.zeros(n, dtype=int) if parent is None else codes[parent]
            draws, codes[name] = random.random(n), np.zeros(n, dtype=int)
            for row, records in pd.Series(parents).groupby(parents).indices.items():
                codes[name][records] = steps[row].searchsorted(draws[records], side="right")
        frame = pd.DataFrame(
            {
                name: pd.Categorical.from_codes(codes[name], domain)
                for name, domain in self.domains.items()
            }
        )
        return attach(frame, self.guarantee)

    def probability(self, frame: pd.DataFrame) -> np.ndarray:
        """Return the probability that one draw is exactly each record of ``frame``."""
        codes = encode(frame, self.domains)
        factors = [
            table[0 if parent is None else codes[parent], codes[name]]
            for name, parent, table in self._conditionals()
        ]
        return np.prod(factors, axis=0)

    def _conditionals(self) -> Iterator[tuple[str, str | None, np.ndarray]]:
        """Yield each column after its parent, with its probabilities given the parent."""
        links = self.pairs | {(b, a): table.T for (a, b), table in self.pairs.items()}
        waiting = list(self.domains)
        while waiting:
            ready = [(a, b) for a, b in links if a not in waiting and b in waiting]
            parent, name = ready[0] if ready else (None, waiting[0])
            waiting.remove(name)
            table = self.columns[name][None] if parent is None else links[parent, name]
            # A row that the noise emptied says nothing, so the column's own shares stand in.
            table = np.where(table.any(axis=1, keepdims=True), table, self.columns[name])
            yield name, parent, table / table.sum(axis=1, keepdims=True)
