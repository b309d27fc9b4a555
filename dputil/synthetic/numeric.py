"""Measure what bins can't show of a numeric column: its means, its spread and its linear relations.

This is ε-differentially private for adding or removing one row. It reads each numeric column in
four steps, and the budgets of all columns' steps add up to ε. Every setting of a step, and its
budget too, comes from public values and from the noisy results before it.

1. *Are the numbers whole?* A row adds 1 to one of two counts, or to neither, and both get geometric
   noise. A public declaration takes this step's place.
2. *Which span of the bounds holds nearly all of them?* The exponential mechanism chooses among
   public spans, with the weight exp(-ε × the rows outside) times a public preference for narrow
   ones. One more row lowers any weight by a factor of at most exp(ε) and raises none. The same
   holds for their sum, so no chance changes by more than that factor.
3. *The sums* of :class:`~dputil.synthetic.moments.Moments`. A row's terms depend on that row alone.
   They are scaled down if their absolute values add up to more than a bound, and are counted in
   whole steps. So a row changes all the sums together by at most a known number of steps, and each
   sum gets geometric noise for that sensitivity, even that of an empty group.
4. *The same sums again*, with most of the budget, around the better centers and slopes of step 3.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dputil.core.noise import check_noise
from dputil.core.selection import choose_each
from dputil.synthetic.distribution import Distribution
from dputil.synthetic.fitting import EVIDENCE, Measurement, shown
from dputil.synthetic.levels import Levels
from dputil.synthetic.matching import Target, even_sample, match
from dputil.synthetic.moments import SQUARE, Moments
from dputil.synthetic.placement import Numbers, Placement, Room, Ties
from dputil.synthetic.tables import Codes, with_noise

ROUNDS = (0.2, 0.8)
"""How the two measurements of the sums share what the first two steps leave."""
PARTS, NARROWNESS, MARGIN = 128, 6, 0.35
"""A span is some of this many equal parts of the bounds. Its weight falls with this power of its
width. The one that is chosen is widened at each end, by this share of its width."""
STEPS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """The true rows, which are secret: all columns' ``codes``, and numeric ones' ``numbers``."""

    codes: Codes
    numbers: Numbers


def budgets(ties: Mapping[str, Ties], epsilon: float) -> dict[str, float]:
    """Share ε among the numeric columns, by the terms that each measures. Refuse too little."""
    weights, order = {}, list(ties)
    for i, (name, one) in enumerate(ties.items()):
        own = sum(other not in order[i + 1 :] for other, _ in one.terms)
        weights[name] = own if len(one.sizes) > 1 else own / 2
    shares = {name: epsilon * (w / sum(weights.values())) for name, w in weights.items()}
    for share in shares.values():
        check_noise(share, STEPS // 10, "epsilon must leave each numeric column")
    return shares


def measure_room(
    values: np.ndarray,
    levels: Levels,
    whole: bool | None,
    tables: Sequence[Measurement],
    n: float,
    epsilon: float,
    random: np.random.Generator,
) -> tuple[Room, float]:
    """Take steps 1 and 2 for one column of about ``n`` numbers. Return also the share of ε left.

    The shares are from trials. No span is chosen if the tables show that the numbers fill most of
    their bounds, or if the students are so few that it would be a guess.
    """
    assert levels.edges is not None
    edges, values, left = levels.edges, values[~np.isnan(values)], 1.0
    lower, upper = edges[0], edges[-1]
    if whole is None:
        share = float(np.clip(30 / (n * epsilon), 0.03, 0.25))
        whole, left = are_whole(values, (lower, upper), share * epsilon, random), left - share
    share = float(np.clip(200 / (n * epsilon), 0.08, 0.25))
    filled = np.flatnonzero(shown(levels.name, tables)[:-1])
    if n * epsilon * share > 40 and np.diff(edges)[filled].sum() < (upper - lower) * 0.6:
        start, end = choose_span(values, (lower, upper), share * epsilon, random)
        left -= share
        margin = max(MARGIN * (end - start), whole)
        start, end = start - margin, end + margin
        for i in filled:  # A few students may be far out, and yet clearly there.
            start = edges[i] if edges[i + 1] <= start + margin else start
            end = edges[i + 1] if edges[i] >= end - margin else end
        lower, upper = max(lower, start), min(upper, end)
    return Room.of(edges, (lower, upper), whole), left


def are_whole(
    values: np.ndarray, bounds: tuple[float, float], epsilon: float, random: np.random.Generator
) -> bool:
    """Say whether the numbers are whole: yes, unless noisy counts show many with a fraction."""
    fractions = (values != np.floor(values)) & ~np.isin(values, bounds)  # A bound may be clipping.
    (without, with_one), error = with_noise(np.bincount(fractions, minlength=2), epsilon, random)
    return bool(with_one < min(without, 1.5 * EVIDENCE * error + 0.5 + (error > 0)))


def choose_span(
    values: np.ndarray, bounds: tuple[float, float], epsilon: float, random: np.random.Generator
) -> tuple[float, float]:
    """Choose a narrow span that holds nearly all the values."""
    points, ordered = np.linspace(*bounds, PARTS + 1), np.sort(values)
    first, last = np.triu_indices(PARTS + 1, 1)
    below, above = ordered.searchsorted(points), len(values) - ordered.searchsorted(points, "right")
    logs = -min(epsilon, 1e3) * (below[first] + above[last]) - NARROWNESS * np.log(last - first + 2)
    chosen = choose_each(logs, random)
    return points[first[chosen]], points[last[chosen]]


def fit_numbers(
    sheet: Sheet,
    distribution: Distribution,
    placement: Placement,
    tables: Sequence[Measurement],
    n: float,
    epsilons: Mapping[str, float],
    random: np.random.Generator,
) -> tuple[Distribution, Placement]:
    """Take steps 3 and 4 for all the columns, and return a model with those sums."""
    clipped = {name: sheet.numbers[name].clip(*room.span) for name, room in placement.rooms.items()}
    sheet = Sheet(sheet.codes, clipped)
    doubts = {
        name: min(m.error * m.counts.size**0.5 for m in tables if name in m.names) / n
        for name in epsilons
    }
    for share in ROUNDS:
        codes, draws = even_sample(distribution, list(epsilons), n, random)
        invented, targets = placement.numbers(codes, draws), []
        for name, epsilon in epsilons.items():
            moments = Moments.of(placement, name, codes, invented)
            bound = _bound(moments, invented, n * epsilon * share)
            sums, error = noisy_sums(moments, sheet, bound, epsilon * share, random)
            means = sums / n
            if not moments.ties.paired:  # The bound cuts a long tail. The tables say how much.
                values = moments.values(invented)
                cut = values - bound * _within(values, bound)
                means += moments.sums(codes, cut) / cut.shape[1]
            targets.append(Target(moments, means, max(error / n, 2e-4)))
        distribution, placement = match(distribution, placement, targets, (codes, draws), doubts)
    return distribution, placement


def noisy_sums(
    moments: Moments, sheet: Sheet, bound: float, epsilon: float, random: np.random.Generator
) -> tuple[np.ndarray, float]:
    """Return the sums with noise, and its standard error. No row adds over ``bound`` in all."""
    steps = int(min(STEPS, 1e9 * epsilon))
    # Rounding is toward zero, so that a row's steps add up to no more.
    counted = np.trunc(steps * _within(moments.values(sheet.numbers), bound))
    exact = moments.sums(sheet.codes, counted)
    sums, error = with_noise(exact, epsilon / steps, random)
    return sums * bound / steps, error * bound / steps


def _within(values: np.ndarray, bound: float) -> np.ndarray:
    """Return each row's terms as shares of the bound, scaled down if they add up to over 1."""
    return values / np.maximum(np.abs(values).sum(axis=0), bound)


def _bound(moments: Moments, invented: Numbers, strength: float) -> float:
    """Return the most that a row may add. It reads only invented records.

    A lower bound means less noise, and more rows that are scaled down. The two errors balance when
    those are a few times 1/ε, so their share falls with ε × n, the ``strength``.
    """
    others = [other for other, _ in moments.terms]
    widest = moments.reach * (others.count(None) + SQUARE * others.count(moments.ties.name))
    beyond = min(2 * len(others) / strength, 0.02)
    usual = np.quantile(np.abs(moments.values(invented)).sum(axis=0), 1 - beyond)
    bound = max(usual, widest / 3) * min(1 + strength / 50_000, 8)
    return bound if moments.slopes else min(bound, widest)
