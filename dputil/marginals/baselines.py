"""The methods that CALM's authors compare it with, simulated from rows to answers in one call.

Each protects **one row** with ε in all (replace; the domains are public), and returns an object
with the ``marginal`` method of a synopsis. To be fair to them, an answer is projected onto the
nearest distribution, which can only lower its squared error; ``project=False`` leaves it unbiased.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import hadamard

from dputil.core.categories import Values, check_domain
from dputil.core.checks import check_count, check_epsilon
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.core.schema import check_cells, check_domains, encode
from dputil.local import RandomizedResponse, project_counts
from dputil.marginals.calm import choose_oracle
from dputil.marginals.tables import Attributes, Domains, Table, check_query, shape_of, transform

__all__ = ["all_marginals", "expectation_maximization", "fourier", "full_table", "uniform"]

Listed = Mapping[Any, Values]

MAX_FULL_CELLS = 4096
"""The most cells in a table that is sent whole: a report can hold a bit for each."""

MAX_GROUPS = 100_000
"""The most tables, or Fourier coefficients, that the users are split among."""


@dataclass(frozen=True, eq=False, repr=False)
class Answers(Private):
    """What a baseline has learned. It answers queries of up to ``query_size`` attributes."""

    domains: Domains
    query_size: int
    project: bool

    def marginal(self, attributes: Iterable[Hashable]) -> pd.Series:
        """Return the estimated probability of each combination of these attributes' values."""
        query = tuple(check_query(self.domains, attributes))
        if len(query) > self.query_size:
            raise ValueError(f"this method was set up for at most {self.query_size} attributes")
        table = Table(query, self._estimate(query)).labeled(self.domains)
        return attach(project_counts(table, total=1) if self.project else table, self.guarantee)

    def _estimate(self, query: Attributes) -> np.ndarray:
        raise NotImplementedError


@stored_as("marginals.Averages")
@dataclass(frozen=True, eq=False, repr=False)
class Averages(Answers):
    """The average of the noisy ``tables`` that hold a query. Without any, all cells are equal."""

    tables: list[Table]

    def _estimate(self, query: Attributes) -> np.ndarray:
        shape = shape_of(self.domains, query)
        found = [t.project(query).values for t in self.tables if set(query) <= set(t.attributes)]
        return np.mean(found, axis=0) if found else np.full(shape, 1 / math.prod(shape))


@stored_as("marginals.Fourier")
@dataclass(frozen=True, eq=False, repr=False)
class Fourier(Answers):
    """Noisy ``coefficients``. Each key pairs some attributes with a row of their Hadamard signs."""

    coefficients: dict[tuple, float]

    def _estimate(self, query: Attributes) -> np.ndarray:
        signs = [_signs(size)[:size] for size in shape_of(self.domains, query)]
        known = np.zeros([matrix.shape[1] for matrix in signs])
        axes = {name: query.index(name) for name in self.domains if name in query}
        for place in np.ndindex(known.shape):
            key = tuple((name, place[axis]) for name, axis in axes.items() if place[axis])
            known[place] = self.coefficients.get(key, 0)
        return transform(known, signs) / known.size


@stored_as("marginals.Unmixing")
@dataclass(frozen=True, eq=False, repr=False)
class Unmixing(Answers):
    """What was ``sent`` for each attribute, and the ``coins`` (p, q) of its randomized response."""

    sent: dict[Hashable, np.ndarray]
    coins: dict[Hashable, tuple[float, float]]
    steps: int

    def _estimate(self, query: Attributes) -> np.ndarray:
        shape, channel = shape_of(self.domains, query), np.ones((1, 1))
        check_cells(shape, MAX_FULL_CELLS)
        for name, size in zip(query, shape, strict=True):
            p, q = self.coins[name]
            channel = np.kron(channel, q + (p - q) * np.eye(size))  # symmetric
        cells = np.ravel_multi_index([self.sent[name] for name in query], shape)
        seen = np.bincount(cells, minlength=len(channel)) / len(cells)
        x = np.full(len(channel), 1 / len(channel))
        for _ in progress(range(self.steps), "Unmixing"):
            x *= channel @ (seen / (channel @ x + 1e-300))
        return x.reshape(shape)


def uniform(domains: Listed) -> Answers:
    """Ask nobody, and call every cell equally likely. A method that does worse is of no use."""
    known = check_domains(domains, check_domain)
    return attach(Averages(known, len(known), False, []), _guarantee(0, None))


def full_table(
    frame: pd.DataFrame, epsilon: float, domains: Listed, rng: Seed = None, *, project: bool = True
) -> Answers:
    """Send the whole row through one oracle, as a cell of a joint table of up to 4,096 cells."""
    return all_marginals(frame, epsilon, domains, rng, query_size=len(domains), project=project)


def all_marginals(
    frame: pd.DataFrame,
    epsilon: float,
    domains: Listed,
    rng: Seed = None,
    *,
    query_size: int = 3,
    project: bool = True,
) -> Answers:
    """Split the users among all tables of ``query_size`` attributes, and estimate each alone."""
    known, guarantee = check_domains(domains, check_domain), _guarantee(epsilon, rng)
    k, rng = _check_query_size(known, query_size), generator(rng)
    codes = encode(frame, known)
    groups = _split(len(frame), math.comb(len(codes), k), rng)
    oracle_for = functools.cache(functools.partial(choose_oracle, check_epsilon(epsilon)))
    tables = []
    for view, rows in zip(combinations(codes, k), progress(groups, "Collecting"), strict=True):
        shape = shape_of(known, view)
        oracle = oracle_for(math.prod(shape))
        shares = np.full(shape, 1 / math.prod(shape))
        if len(rows):
            cells = np.ravel_multi_index([codes[name][rows] for name in view], shape)
            counts = oracle.aggregate(oracle.randomize(cells, rng)).counts
            shares = ((counts / len(rows) - oracle.q) / (oracle.p - oracle.q)).reshape(shape)
        tables.append(Table(view, shares))
    return attach(Averages(known, k, project, tables), guarantee)


def fourier(
    frame: pd.DataFrame,
    epsilon: float,
    domains: Listed,
    rng: Seed = None,
    *,
    query_size: int = 3,
    project: bool = True,
) -> Answers:
    """Split the users among the Fourier (Hadamard) coefficients of up to ``query_size`` attributes.

    A user sends one bit by randomized response: the parity of some bits of the row. An attribute
    with more than two categories is written in binary.
    """
    known, guarantee = check_domains(domains, check_domain), _guarantee(epsilon, rng)
    k, rng = _check_query_size(known, query_size), generator(rng)
    codes, oracle = encode(frame, known), RandomizedResponse(epsilon, [0, 1])
    signs = {name: _signs(len(domain)) for name, domain in known.items()}
    # A coefficient takes one row of `signs`, other than the first, for each of its attributes.
    keys: list[tuple] = []
    for part in (part for size in range(1, k + 1) for part in combinations(codes, size)):
        keys += product(*([(name, i) for i in range(1, len(signs[name]))] for name in part))
        _check_groups(len(keys))
    coefficients: dict[tuple, float] = {(): 1.0}
    for key, rows in zip(
        progress(keys, "Collecting"), _split(len(frame), len(keys), rng), strict=True
    ):
        if len(rows):
            parity = np.prod([signs[name][i, codes[name][rows]] for name, i in key], axis=0)
            sent = oracle.randomize((1 - parity) // 2, rng)
            coefficients[key] = (1 - 2 * sent.mean()) / (oracle.p - oracle.q)
    return attach(Fourier(known, k, project, coefficients), guarantee)


def expectation_maximization(
    frame: pd.DataFrame, epsilon: float, domains: Listed, rng: Seed = None, *, steps: int = 1000
) -> Answers:
    """Send all d attributes, each by randomized response with ε/d, and unmix them as LoPub does.

    LoPub itself sends Bloom filters; the decoder is the same. For each query it takes exactly
    ``steps`` steps from the uniform distribution toward the most likely one. At small ε that is
    far short of convergence, and stopping there keeps some of the noise out.
    """
    known, guarantee = check_domains(domains, check_domain), _guarantee(epsilon, rng)
    share, steps = check_epsilon(epsilon) / len(known), check_count(steps, "steps")
    codes, rng = encode(frame, known), generator(rng)
    check_count(len(frame), "the number of rows")
    sent, coins = {}, {}
    for name, domain in known.items():
        oracle = RandomizedResponse(share, range(len(domain)))
        sent[name] = np.asarray(oracle.randomize(codes[name], rng))
        coins[name] = oracle.p, oracle.q
    return attach(Unmixing(known, len(known), False, sent, coins, steps), guarantee)


def _signs(size: int) -> np.ndarray:
    return hadamard(1 << (size - 1).bit_length())


def _check_query_size(domains: Domains, query_size: int) -> int:
    k = min(check_count(query_size, "query_size"), len(domains))
    check_cells(sorted(shape_of(domains, domains))[-k:], MAX_FULL_CELLS)
    return k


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
