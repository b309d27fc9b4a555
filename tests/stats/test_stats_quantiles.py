import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom, dlaplace, norm

import dputil
from dputil import audit, stats
from dputil.budget import Ledger
from dputil.core.noise import add_geometric
from dputil.stats import percentiles
from tests.stats.spying import copies, spy

SCORE, Q = {"score": (0, 100)}, [0.1, 0.5, 0.9]
BELL = norm(60, 12).ppf((np.arange(2_000) + 0.5) / 2_000).clip(0, 100)
SHAPES = {
    "smooth": BELL,
    "whole": BELL.round(),
    "tens": BELL.round(-1),
    "ceiling": (BELL + 43).clip(0, 100),
    "one odd value": np.full(10, 33.3),
}


def pupils(n=600, seed=0):
    rng = np.random.default_rng(seed)
    sex = rng.choice(["F", "M"], n)
    return pd.DataFrame({"id": range(n), "sex": sex, "score": rng.choice(BELL, n) - (sex == "M")})


def trials(frame, runs, columns=SCORE, epsilon=1.0, **options):
    columns = columns | {"trial": range(runs)}
    found = stats.quantiles(frame, "score", columns, epsilon, by="trial", **options)
    return found.to_numpy().reshape(runs, -1, 3).transpose(2, 0, 1)


@pytest.mark.parametrize("digits", [-1, 0, 5])
def test_with_no_noise_it_is_numpy_with_order_statistics(digits):
    frame = pupils().round(digits)
    found = stats.quantiles(frame, "score", SCORE | {"sex": ["M", "F"]}, math.inf, q=Q, by="sex")
    assert found.index.tolist() == [(sex, q) for sex in "MF" for q in Q]
    for sex, scores in frame.groupby("sex")["score"]:
        ranks = binom.ppf([[0.025], [0.975]], len(scores), Q).astype(int) - [[1], [0]]
        exact = [np.quantile(scores, Q, method="inverted_cdf"), *np.sort(scores)[ranks]]
        np.testing.assert_array_equal(found.loc[sex].T, exact)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("n", [60, 1_000])
def test_intervals_cover(shape, n):
    rng, truth = np.random.default_rng(1), np.quantile(SHAPES[shape], Q, method="inverted_cdf")
    frame = pd.DataFrame({"score": rng.choice(SHAPES[shape], 200 * n)})
    estimate, low, high = trials(frame.assign(trial=frame.index // n), 200, q=Q, rng=rng)
    assert ((low <= truth) & (truth <= high)).mean(axis=0).min() >= 0.93
    if n == 1_000:
        assert abs(estimate - truth)[:, 1].mean() < 1 and (high - low)[:, 1].mean() < 6


@pytest.mark.parametrize(
    ("values", "domain"),
    [
        ([3, 11, 12, 12, 17], (0, 20)),
        ([25, 55, 60, 60, 90], (0, 100)),
        ([0, 0, 0, 7.3, 20], (0, 20)),
        ([1, 2.5, 2.5], [4, 2.5, 1]),
    ],
)
def test_a_tied_median_is_the_tied_score(values, domain):
    frame = copies(pd.DataFrame({"score": values * 120}), 30)
    estimate, _, _ = trials(frame, 30, {"score": domain}, q=0.5, rng=2)
    assert (estimate == np.median(values)).all()


def test_a_students_like_rows_do_not_narrow_the_interval():
    frame = pd.concat([pupils(200)] * 4)
    one = stats.quantiles(frame[:200], "score", SCORE, math.inf, q=0.5)
    four = stats.quantiles(frame, "score", SCORE, math.inf, q=0.5, student="id", max_rows=4)
    np.testing.assert_array_equal(one, four)


@pytest.mark.parametrize("size", [0, 2])
def test_next_to_nobody_gets_no_estimate(size):
    frame = copies(pd.DataFrame({"score": np.full(size, 70.0)}), 200)
    estimate, low, high = trials(frame, 200, rng=3)
    blank = np.isnan(estimate)
    assert blank.mean() > 0.97 and (low[blank] == 0).all() and (high[blank] == 100).all()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.floats(-1e4, 1e4), max_size=6),
    st.floats(-1e3, 1e3),
    st.floats(1e-6, 1e4),
    st.sampled_from([0.01, 1.0, 1e4, math.inf]),
)
def test_estimates_are_in_order_and_within_their_limits(values, lower, width, epsilon):
    frame, bounds = pd.DataFrame({"x": np.array(values * 50)}), (lower, lower + width)
    found = stats.quantiles(frame, "x", {"x": bounds}, epsilon, q=Q, outside="clip", rng=0)
    assert (bounds[0] <= found["low"]).all() and (found["high"] <= bounds[1]).all()
    known = found.dropna()
    assert known["estimate"].between(known["low"], known["high"]).all()
    assert known["estimate"].is_monotonic_increasing


@pytest.mark.parametrize("domain", [(0, 100), [0, 50, 100]])
@pytest.mark.parametrize("hers", [[0], [100], [50], [0, 50, 100, 100, 0]])
def test_one_student_costs_exactly_epsilon(monkeypatch, domain, hers):
    k, columns = min(len(hers), 3), {"score": domain, "sex": ["F", "M"]}
    others = pupils(40).assign(score=50)
    her = pd.DataFrame({"id": 99, "sex": np.resize(["F", "M"], len(hers)), "score": hers})
    sides = []
    for frame in others, pd.concat([others, her]):
        # The second table is compared for one and the same release of the first.
        sides.append(spy(monkeypatch, percentiles, lambda noisy: np.full(len(noisy), 300.0)))
        stats.quantiles(frame, "score", columns, 0.7, by="sex", student="id", max_rows=k)
    loss = sum(abs(a - b).sum() * epsilon for (a, _, epsilon), (b, *_) in zip(*sides, strict=True))
    assert loss == pytest.approx(0.7)


def test_both_tables_get_geometric_noise_for_their_shares(monkeypatch):
    seen = spy(monkeypatch, percentiles)
    trials(copies(pupils(50)[["score"]], 500), 500, rng=4)
    for tables, epsilon in (seen[::2], 0.08), (seen[1::2], 0.92):
        noise = np.concatenate([noisy - exact for exact, noisy, _ in tables])
        points = np.unique(np.round(np.linspace(-3, 3, 13) / epsilon))
        found = (noise[:, None] <= points).mean(axis=0)
        assert abs(found - dlaplace(epsilon).cdf(points)).max() < 1.7 / math.sqrt(len(noise))


def only_in_used_bins(counts, epsilon, rng):
    return add_geometric(counts, epsilon, rng) * (np.asarray(counts) > 0)


def a_third_of_the_noise(counts, epsilon, rng):
    return add_geometric(counts, 3 * epsilon, rng)


def bins_from_the_true_size(counts, epsilon, rng):
    return add_geometric(counts, math.inf if epsilon < 0.5 else epsilon, rng)


@pytest.mark.parametrize(
    "noise", [add_geometric, only_in_used_bins, a_third_of_the_noise, bins_from_the_true_size]
)
def test_an_audit_passes_it_and_catches_planted_bugs(monkeypatch, noise):
    """It sees the noisy histogram, which tells more than the percentiles read from it."""
    monkeypatch.setattr(percentiles, "add_geometric", noise)
    rng = np.random.default_rng(5)

    def release(values):
        _, counts, _ = percentiles.measure(values, (0, 100), None, 1.0, rng)
        return counts[0], len(counts)

    others = np.full(34, 61.5)  # One more student makes the bins narrower.
    bound = audit.epsilon_lower_bound(release, others, np.append(others, 0), trials=2_000)
    assert (bound > 1) == (noise is not add_geometric)


def test_a_quantile_that_chosen_bounds_clip_is_not_taken_for_the_bound():
    scores = np.r_[BELL / 10, [90] * 8]
    chosen = stats.choose_bounds(scores, 0.1, (0, 100), rng=0)
    found = stats.quantiles(pd.DataFrame({"x": scores}), "x", {"x": chosen}, 5.0, q=0.999, rng=0)
    assert chosen[1] < 90 and found.guarantee.epsilon == 5.1
    assert np.isnan(found.loc[0.999, "estimate"]) and found.loc[0.999, "high"] == 100


def test_it_is_charged_once_and_saved(tmp_path):
    ledger = Ledger.start(tmp_path / "ledger.json", 1.5)
    columns = SCORE | {"sex": ["F", "M", "X"], "year": [1, 2]}
    frame = pupils().assign(year=1)
    found = stats.quantiles(
        frame, "score", columns, by=["sex", "year"], student="id", ledger=ledger
    )
    again = dputil.load(found.save(tmp_path / "found.json"))
    pd.testing.assert_frame_equal(again, found)
    assert found.loc[[("F", 1, 0.5), ("M", 1, 0.5)], "estimate"].between(50, 70).all()
    assert again.guarantee == found.guarantee and ledger.spent.epsilon == 1
    assert (found.guarantee.unit, found.guarantee.seeded) == ("student", False)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"q": 50}, "0.5 is the median"),
        ({"q": [0.5, 0.5]}, "none twice"),
        ({"q": []}, "one share or more"),
        ({"by": "school"}, "one of columns"),
        ({"by": "score"}, "named twice"),
        ({"by": "id", "columns": SCORE | {"id": (0, 999)}}, "not bounds"),
        ({"by": "id", "columns": SCORE | {"id": range(20_000)}}, "limit"),
        ({"by": "sex", "columns": SCORE | {"sex": ["F"]}}, "unlisted='drop'"),
        ({"columns": {"score": (0, 20)}}, "outside='clip'"),
        ({"columns": {"score": ["A", "B"]}}, "needs bounds"),
        ({"columns": {"score": [0, 100]}}, "not in the public list"),
        ({"student": "sex"}, "max_rows"),
        ({"epsilon": 1e-10}, "at least"),
        ({"confidence": 95}, "confidence"),
    ],
)
def test_a_mistake_costs_nothing(tmp_path, change, words):
    ledger = Ledger.start(tmp_path / "ledger.json", 1.0)
    with pytest.raises(ValueError, match=words):
        stats.quantiles(pupils(), "score", **({"columns": SCORE} | change), ledger=ledger)
    assert ledger.spent.epsilon == 0


def test_one_listed_value_is_refused_in_plain_words():
    with pytest.raises(ValueError, match="two listed numbers or more"):
        stats.quantiles(pupils(), "score", {"score": [100]})
