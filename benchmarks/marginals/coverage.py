"""How often CALM's 95% intervals hold the truth.

Each run draws new students from the cohort. To allow for many runs, a tally is drawn straight from
its exact distribution. The intervals are scored before they are stretched to hold an estimate, so
these figures are a floor for every estimator.

"All cells" pools every pair and triple that a view holds. "Worst cell" and "gap" are the least
covered in the most strongly associated pair, or the pair with the rarest cell. "In no view" is the
least covered cell of the unmeasured triple that maximum entropy misses most.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, cycle

import numpy as np
import pandas as pd

from benchmarks.marginals import cohorts
from dputil.local import RandomizedResponse, Tally
from dputil.marginals import Calm, max_entropy
from dputil.marginals.intervals import cell_limits, gap_limits
from dputil.marginals.unbiased import LeastSquares

RUNS = 1000
SOME_RUNS = 200


class Survey:
    """A protocol, and the population that answers it."""

    def __init__(self, calm: Calm, cohort: cohorts.Cohort) -> None:
        self.calm, (self.frame, self.domains) = calm, cohort
        self._truths: dict[tuple, np.ndarray] = {}
        self._rng = np.random.default_rng(0)

    def truth(self, query: tuple) -> np.ndarray:
        if query not in self._truths:
            index = pd.MultiIndex.from_product([self.domains[name] for name in query])
            shares = self.frame.value_counts(list(query), normalize=True)
            values = shares.reindex(index, fill_value=0).to_numpy()
            self._truths[query] = values.reshape(index.levshape)
        return self._truths[query]

    def tally(self) -> Tally:
        views, rng = self.calm.views, self._rng
        n, sums = self.calm.n_users // len(views), []
        for view, oracle in zip(views, self.calm.oracles, strict=True):
            shares, p, q = self.truth(view).ravel(), oracle.p, oracle.q
            if isinstance(oracle, RandomizedResponse):
                chances = q + (p - q) * shares
                sums.append(rng.multinomial(n, chances / chances.sum()))
            else:
                holders = rng.multinomial(n, shares)
                sums.append(rng.binomial(holders, p) + rng.binomial(n - holders, q))
        return Tally(self.calm._protocol, n * len(views), np.concatenate([[n] * len(views), *sums]))

    def is_measured(self, query: tuple) -> bool:
        return any(set(query) <= set(view) for view in self.calm.views)

    def departure(self, query: tuple) -> float:
        """Return how far the true table is from the guess that its smaller tables give."""
        parts = combinations(query, len(query) - 1)
        guess = max_entropy([self.frame.value_counts(list(part)) for part in parts], slack=1e-5)
        truth = self.frame.value_counts(list(query), normalize=True)
        return guess.reorder_levels(list(query)).sub(truth, fill_value=0).abs().max()

    def true_gap(self, pair: tuple) -> np.ndarray:
        first, second = (row / row.sum() for row in self.truth(pair)[:2])
        return first - second

    def cells(self, measurements: list, query: tuple) -> np.ndarray:
        """Return whether each cell's interval holds the truth, and its width."""
        return _score(*cell_limits(self._fit(measurements, query), 0.95), self.truth(query))

    def gaps(self, measurements: list, pair: tuple) -> np.ndarray:
        """Return the same for the gaps between the first two groups of the first attribute."""
        _, low, high = gap_limits(self._fit(measurements, pair), [0, 1], 0.95).T
        return _score(low, high, self.true_gap(pair), least=-1)

    def _fit(self, measurements: list, query: tuple) -> LeastSquares:
        return LeastSquares(measurements, {name: len(self.domains[name]) for name in query})


def _score(low: np.ndarray, high: np.ndarray, truth: np.ndarray, least: float = 0) -> np.ndarray:
    low, high, truth = low.ravel().clip(least, 1), high.ravel().clip(least, 1), truth.ravel()
    return np.array([(low <= truth) & (truth <= high), high - low])


def _worst_and_width(scores: list[np.ndarray]) -> list[str]:
    covered, widths = np.mean(scores, axis=0)
    return [f"{covered.min():.1%}", f"{widths.mean():.2f}"]


def _row(survey: Survey) -> list[str]:
    pairs, triples = (list(combinations(survey.domains, size)) for size in (2, 3))
    measured = [pair for pair in pairs if survey.is_measured(pair)]
    strongest = max(measured, key=survey.departure)
    rarest = min(measured, key=lambda pair: survey.truth(pair).min())
    hidden = max((q for q in triples if not survey.is_measured(q)), key=survey.departure)
    in_turn = cycle([query for query in pairs + triples if survey.is_measured(query)])
    anywhere, hard, gaps, unmeasured = [], [], [], []
    for run in range(RUNS):
        seen = survey.calm._measure(survey.tally())
        anywhere.append(survey.cells(seen, next(in_turn)))
        hard.append(np.hstack([survey.cells(seen, pair) for pair in {strongest: 0, rarest: 0}]))
        gaps.append(survey.gaps(seen, strongest))
        if run < SOME_RUNS:
            unmeasured.append(survey.cells(seen, hidden))
    covered, width = np.hstack(anywhere).mean(axis=1)
    return [
        f"{covered:.1%}",
        f"{width:.2f}",
        _worst_and_width(hard)[0],
        *_worst_and_width(gaps),
        *_worst_and_width(unmeasured),
    ]


def intervals() -> Iterator[list[str]]:
    yield ["cohort", "ε", "all cells", "width", "worst cell", "gap", "width", "in no view", "width"]
    for load in cohorts.ALL:
        frame, domains = cohort = load()
        for epsilon in (0.5, 2.0):
            survey = Survey(Calm(epsilon, domains, len(frame)), cohort)
            yield [load.__name__, f"{epsilon:g}", *_row(survey)]


def gap_between_sexes() -> Iterator[list[str]]:
    """The gap in fighting at school, in points, under three designs at ε = 1."""
    yield ["views", "true", "in `marginal`", "in `gaps`", "covered", "margin", "planned margin"]
    frame, domains = cohort = cohorts.tenth_grade()
    pair, names = ("female", "fight"), list(domains)
    designs = {
        "chosen by `Calm`": Calm(1.0, domains, len(frame)),
        "the two questions alone": Calm(1.0, {name: [0, 1] for name in pair}, len(frame)),
        "none holds both": Calm(
            1.0, domains, len(frame), views=zip(names[:4], names[4:], strict=True)
        ),
    }
    for name, calm in designs.items():
        survey = Survey(calm, cohort)
        tallies = [survey.tally() for _ in range(RUNS)]
        covered, width = np.mean([survey.gaps(calm._measure(t), pair) for t in tallies], axis=0)
        estimates = []
        for synopsis in map(calm.estimate, tallies[: SOME_RUNS // 2]):
            table, gaps = synopsis.marginal(pair), synopsis.gaps("fight", "female", [0, 1])
            shrunk = table[0, 1] / table[0].sum() - table[1, 1] / table[1].sum()
            estimates.append([shrunk, gaps.estimate.iloc[1]])
        planned = calm.gap_margins("fight", "female", [0, 1]).iloc[1]
        points = 100 * np.array([survey.true_gap(pair)[1], *np.median(estimates, axis=0)])
        yield [
            f"{len(calm.views)}: {name}",
            *(f"{value:.1f}" for value in points),
            f"{covered[1]:.1%}",
            f"±{50 * width[1]:.1f}",
            f"±{100 * planned:.1f}",
        ]
