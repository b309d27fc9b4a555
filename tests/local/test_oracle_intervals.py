"""The intervals of the frequency oracles and of heavy hitters hold the true counts."""

import math

import numpy as np
import pytest
from scipy import stats

from dputil.local import (
    CountMeanSketch,
    HeavyHitters,
    LocalHashing,
    RandomizedResponse,
    Rappor,
    Tally,
    UnaryEncoding,
)


def exact_coverage(oracle, n, held, confidence):
    """Sum the probabilities of all the supports whose interval holds the true count."""
    holders, others = stats.binom(held, oracle.p), stats.binom(n - held, oracle.q)
    chances = np.convolve(holders.pmf(range(held + 1)), others.pmf(range(n - held + 1)))
    protocol, size = oracle.aggregate([]).protocol, len(oracle.domain)
    estimates = (np.arange(n + 1) - n * oracle.q) / (oracle.p - oracle.q)
    tally = Tally(protocol, n, np.full(size, n // 2))
    low, high = np.clip(oracle._ends(tally, estimates, stats.norm.isf((1 - confidence) / 2)), 0, n)
    _, shown_low, shown_high = oracle.intervals(tally, confidence).iloc[0].clip(0, n)
    assert (shown_low, shown_high) == pytest.approx((low[n // 2], high[n // 2]))
    assert (high > low).all()
    return chances[(low <= held) & (held <= high)].sum()


@pytest.mark.parametrize(
    "n, confidence", [(10, 0.95), (30, 0.95), (200, 0.95), (2000, 0.95), (2000, 0.8)]
)
def test_intervals_cover_the_true_count_exactly(n, confidence):
    kinds = [
        (RandomizedResponse, 2),
        (RandomizedResponse, 6),
        (UnaryEncoding, 6),
        (LocalHashing, 6),
    ]
    covered = [
        exact_coverage(kind(epsilon, range(size)), n, round(share * n), confidence)
        for kind, size in kinds
        for epsilon in [0.5, math.log(3), 2, 4]
        for share in [0, 0.03, 0.1, 0.2, 0.5, 0.9, 1]
    ]
    assert min(covered) >= confidence - 0.005
    assert n < 2000 or 1 - np.median(covered) > 0.8 * (1 - confidence)


def collections(build, truth, runs, confidence=0.95):
    """Return whether each value's interval holds its count, and its width, in many collections."""
    rng, values = np.random.default_rng(0), np.repeat(range(len(truth)), truth)
    found = []
    for run in range(runs):
        oracle = build(range(len(truth)), run)
        tally = oracle.aggregate(oracle.randomize(values, rng))
        _, low, high = oracle.intervals(tally, confidence).to_numpy().T
        found.append([(low <= truth) & (truth <= high), high - low])
    return np.transpose(found, (1, 0, 2))


SKEWED = [1200, 500, 200, 80, 15, 5, 0, 0]
HASHED = {
    "sketch": lambda domain, seed: CountMeanSketch(2.0, domain, 128, 32, hash_seed=seed),
    "few hashes": lambda domain, seed: CountMeanSketch(8.0, domain, 4, 32, hash_seed=seed),
    "rappor": lambda domain, _: Rappor(3.0, domain, 16, 2, 4),
    "two steps": lambda domain, _: Rappor(4.4, domain, 16, 2, 4, instantaneous=(0.5, 0.75)),
    "only cohorts": lambda domain, _: Rappor(math.inf, domain, 8, 2, 4),
    "crowded filters": lambda domain, _: Rappor(4.0, domain, 3, 1, 2),
}


@pytest.mark.parametrize("name", HASHED)
def test_hashed_oracles_cover_each_count(name):
    covered, _ = collections(HASHED[name], SKEWED, runs=200)
    # These allow for about two standard errors of the whole, and three of the worst value.
    assert covered.mean() >= 0.94 and covered.mean(axis=0).min() >= 0.9


@pytest.mark.parametrize("name", ["sketch", "rappor"])
def test_hashed_intervals_are_no_wider_than_their_confidence_needs(name):
    covered, _ = collections(HASHED[name], SKEWED, runs=100, confidence=0.5)
    assert 0.45 < covered[:, :4].mean() < 0.65


@pytest.mark.parametrize("n", [0, 1, 300])
@pytest.mark.parametrize("epsilon", [0.5, math.inf])
def test_every_oracle_gives_its_own_estimate_within_an_interval(protocol, epsilon, n):
    oracle = protocol(epsilon, ["video", "quiz", "forum"])
    tally = oracle.aggregate(oracle.randomize(["quiz"] * n, rng=0))
    table, wider = oracle.intervals(tally), oracle.intervals(tally, confidence=0.99)
    assert list(table) == ["estimate", "low", "high"] and table.guarantee == tally.guarantee
    assert table["estimate"].to_dict() == oracle.estimate(tally).to_dict()
    assert (
        np.diff([wider.low, table.low, table.estimate, table.high, wider.high], axis=0) >= 0
    ).all()
    with pytest.raises(ValueError, match="confidence"):
        oracle.intervals(tally, 95)


def test_heavy_hitters_intervals_allow_for_the_choice_of_the_winner():
    protocol, rng = HeavyHitters(2.0, "abcdef", 2), np.random.default_rng(0)
    truth = {a + b: 50 for a in "abcdef" for b in "abcdef"}
    values = np.repeat(list(truth), 50)
    honest, naive = [], []
    for _ in range(100):
        reports = protocol.randomize(values, rng)
        found, table = protocol.find(reports, 3), protocol.intervals(reports, 3)
        assert table["estimate"].to_dict() == pytest.approx(found["count"].to_dict())
        true = np.array([truth.get(string, 0) for string in table.index])
        honest.append(((table.low <= true) & (true <= table.high)).all())
        naive.append(abs(found["count"].iloc[0] - true[0]) <= 1.96 * found["std_error"].iloc[0])
    assert np.mean(honest) >= 0.93 and np.mean(naive) < 0.8


def test_a_heavy_hitter_has_a_narrow_interval_and_no_reports_have_none():
    protocol = HeavyHitters(4.0, "ab", 2)
    reports = protocol.randomize(["ab"] * 3000 + ["b"] * 1000, rng=0)
    assert (
        2500
        < protocol.intervals(reports).low["ab"]
        < 3000
        < protocol.intervals(reports).high["ab"]
        < 3500
    )
    assert protocol.intervals(reports[:0]).empty
