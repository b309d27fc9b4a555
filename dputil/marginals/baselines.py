"""The methods that CALM's authors compare it with, simulated from rows to answers in one call.

Each protects **one row** with ε in all (replace; the domains are public), and returns an object
with the ``marginal`` method of a synopsis. To be fair to them, an answer is projected onto the
nearest distribution, which can only lower its squared error; ``project=False`` leaves it unbiased.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.linalg import hadamard

from dputil.core.checks import check_count, check_epsilon
from dputil.core.guarantee import Guarantee
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.local import RandomizedResponse, project_counts
from dputil.marginals.calm import choose_oracle
from dputil.marginals.schema import Domains, Schema
from dputil.marginals.tables import Attributes, Table, check_cells, transform

__all__ = ["all_marginals", "expectation_maximization", "fourier", "full_table", "uniform"]

MAX_FULL_CELLS = 4096
"""The most cells in a table that is sent whole: a report can hold a bit for each."""

MAX_GROUPS = 100_000
"""The most tables, or Fourier coefficients, that the users are split among."""


@dataclass(frozen=True)
class Answers(Private):
    """What a baseline has learned. It answers queries of up to ``query_size`` attributes."""

    schema: Schema
    estimate: Callable[[Attributes], np.ndarray]
    query_size: float = math.inf
    project: bool = False

    def marginal(self, attributes: Iterable[Hashable]) -> pd.Series:
        """Return the estimated probability of each combination of these attributes' values."""
        query = self.schema.check(attributes)
        if len(query) > self.query_size:
            raise ValueError(f"this method was set up for at most {self.query_size} attributes")
        table = self.schema.label(Table(query, self.estimate(query)))
        return attach(project_counts(table, total=1) if self.project else table, self.guarantee)


def uniform(domains: Domains) -> Answers:
    """Ask nobody, and call every cell equally likely. A method that does worse is of no use."""
    schema = Schema(domains)
    answers = Answers(schema, lambda q: np.full(schema.shape(q), 1 / math.prod(schema.shape(q))))
    return attach(answers, _guarantee(0, None))


def full_table(
    frame: pd.DataFrame, epsilon: float, domains: Domains, rng: Seed = None, *, project: bool = True
) -> Answers:
    """Send the whole row through one oracle, as a cell of a joint table of up to 4,096 cells."""
    return all_marginals(frame, epsilon, domains, rng, query_size=len(domains), project=project)


def all_marginals(
    frame: pd.DataFrame,
    epsilon: float,
    domains: Domains,
    rng: Seed = None,
    *,
    query_size: int = 3,
    project: bool = True,
) -> Answers:
    """Split the users among all tables of ``query_size`` attributes, and estimate each alone."""
    schema, guarantee, rng = Schema(domains), _guarantee(epsilon, rng), generator(rng)
    k = min(check_count(query_size, "query_size"), len(schema.sizes))
    check_cells(sorted(schema.sizes.values())[-k:], MAX_FULL_CELLS)
    codes = schema.encode(frame)
    groups = _split(len(frame), math.comb(len(codes), k), rng)
    oracle_for = functools.cache(functools.partial(choose_oracle, check_epsilon(epsilon)))
    tables = []
    for view, rows in zip(combinations(codes, k), progress(groups, "Collecting"), strict=True):
        shape = schema.shape(view)
        oracle = oracle_for(math.prod(shape))
        shares = np.full(shape, 1 / math.prod(shape))
        if len(rows):
            cells = np.ravel_multi_index([codes[name][rows] for name in view], shape)
            counts = oracle.aggregate(oracle.randomize(cells, rng)).counts
            shares = ((counts / len(rows) - oracle.q) / (oracle.p - oracle.q)).reshape(shape)
        tables.append(Table(view, shares))

    def estimate(query: Attributes) -> np.ndarray:
        covering = [table for table in tables if set(query) <= set(table.attributes)]
        return np.mean([table.project(query).values for table in covering], axis=0)

    return attach(Answers(schema, estimate, k, project), guarantee)


def fourier(
    frame: pd.DataFrame,
    epsilon: float,
    domains: Domains,
    rng: Seed = None,
    *,
    query_size: int = 3,
    project: bool = True,
) -> Answers:
    """Split the users among the Fourier (Hadamard) coefficients of up to ``query_size`` attributes.

    A user sends one bit by randomized response: the parity of some bits of the row. An attribute
    with more than two categories is written in binary.
    """
    schema, guarantee, rng = Schema(domains), _guarantee(epsilon, rng), generator(rng)
    k = min(check_count(query_size, "query_size"), len(schema.sizes))
    check_cells(sorted(schema.sizes.values())[-k:], MAX_FULL_CELLS)
    codes, oracle = schema.encode(frame), RandomizedResponse(epsilon, [0, 1])
    signs = {name: hadamard(1 << (size - 1).bit_length()) for name, size in schema.sizes.items()}
    # A coefficient takes one row of `signs`, other than the first, for each of its attributes.
    keys: list[tuple] = []
    for part in (part for size in range(1, k + 1) for part in combinations(codes, size)):
        keys += product(*([(name, i) for i in range(1, len(signs[name]))] for name in part))
        _check_groups(len(keys))
    coefficients: dict[frozenset, float] = {frozenset(): 1.0}
    for key, rows in zip(
        progress(keys, "Collecting"), _split(len(frame), len(keys), rng), strict=True
    ):
        if len(rows):
            parity = np.prod([signs[name][i, codes[name][rows]] for name, i in key], axis=0)
            sent = oracle.randomize((1 - parity) // 2, rng)
            coefficients[frozenset(key)] = (1 - 2 * sent.mean()) / (oracle.p - oracle.q)

    def estimate(query: Attributes) -> np.ndarray:
        known = np.zeros([len(signs[name]) for name in query])
        for place in np.ndindex(known.shape):
            key = frozenset((name, i) for name, i in zip(query, place, strict=True) if i)
            known[place] = coefficients.get(key, 0)
        return transform(known, [signs[name][: schema.sizes[name]] for name in query]) / known.size

    return attach(Answers(schema, estimate, k, project), guarantee)


def expectation_maximization(
    frame: pd.DataFrame, epsilon: float, domains: Domains, rng: Seed = None, *, steps: int = 1000
) -> Answers:
    """Send all d attributes, each by randomized response with ε/d, and unmix them as LoPub does.

    LoPub itself sends Bloom filters; the decoder is the same. For each query it takes exactly
    ``steps`` steps from the uniform distribution toward the most likely one. At small ε that is
    far short of convergence, and stopping there keeps some of the noise out.
    """
    schema, guarantee, rng = Schema(domains), _guarantee(epsilon, rng), generator(rng)
    share, steps = check_epsilon(epsilon) / len(schema.sizes), check_count(steps, "steps")
    codes = schema.encode(frame)
    check_count(len(frame), "the number of rows")
    sent, channels = {}, {}
    for name, size in schema.sizes.items():
        oracle = RandomizedResponse(share, range(size))
        sent[name] = oracle.randomize(codes[name], rng)
        channels[name] = oracle.q + (oracle.p - oracle.q) * np.eye(size)

    def estimate(query: Attributes) -> np.ndarray:
        shape = schema.shape(query)
        check_cells(shape, MAX_FULL_CELLS)
        channel = functools.reduce(np.kron, [channels[name] for name in query])  # symmetric
        cells = np.ravel_multi_index([sent[name] for name in query], shape)
        seen = np.bincount(cells, minlength=len(channel)) / len(cells)
        x = np.full(len(channel), 1 / len(channel))
        for _ in progress(range(steps), "Unmixing"):
            x *= channel @ (seen / (channel @ x + 1e-300))
        return x.reshape(shape)

    return attach(Answers(schema, estimate), guarantee)


def _guarantee(epsilon: float, rng: Seed) -> Guarantee:
    return Guarantee(epsilon, 0.0, "student", "replace", "local", rng is not None, "the domains")


def _check_groups(count: int) -> None:
    if count > MAX_GROUPS:
        raise ValueError(f"this splits the users into more than {MAX_GROUPS:,} groups, the limit")


def _split(n: int, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Deal ``n`` rows at random into ``count`` groups, so that each row is in exactly one."""
    _check_groups(count)
    shuffled = rng.permutation(check_count(n, "the number of rows"))
    return [shuffled[turn::count] for turn in rng.permutation(count)]
