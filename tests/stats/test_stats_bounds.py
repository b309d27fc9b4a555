"""Private bounds: their exact privacy, their distribution, and their use by the other functions."""

import itertools
import math
import pickle
from collections import Counter
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_softmax

from dputil import stats
from dputil.budget import BudgetError, Ledger

SIDES, NEIGHBORS = ["both", "upper", "lower"], ["add/remove", "replace"]
SCORES = np.random.default_rng(0).normal(500, 30, 1000)


def log_chances(values, **options):
    """The exact log probability of each candidate at ε = 0.7, from what the sampler is given."""
    with mock.patch("dputil.stats.bounds.choose_each", return_value=0) as sampler:
        stats.choose_bounds(values, 0.7, (0, 100), outside="clip", **options)
    return log_softmax(sampler.call_args.args[0])


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("neighbors", NEIGHBORS)
def test_the_exact_privacy_loss_comes_near_epsilon_and_never_passes_it(side, neighbors):
    extras = [-math.inf, 0, 3, 40, 50, 70, 100, math.inf, math.nan]
    options, losses = {"side": side, "neighbors": neighbors}, []
    for others in [], [40.0], np.linspace(35, 45, 150), np.linspace(55, 65, 150):
        joined = [log_chances([*others, extra], **options) for extra in extras]
        if neighbors == "replace":
            pairs = itertools.combinations(joined, 2)
        else:
            pairs = itertools.product(joined, [log_chances(others, **options)])
        losses += [np.abs(first - second).max() for first, second in pairs]
    assert 0.65 < max(losses) <= 0.7 + 1e-9


def test_a_student_with_all_her_capped_rows_loses_at_most_epsilon():
    others, ids = list(np.linspace(35, 45, 150)), list(range(150))
    without = log_chances(others, student=ids, max_rows=3)
    with_her = log_chances(others + [99] * 9, student=ids + [-1] * 9, max_rows=3)
    assert 0.6 < np.abs(with_her - without).max() <= 0.7 + 1e-9


@pytest.mark.parametrize("neighbors", NEIGHBORS)
def test_the_draws_follow_the_stated_weights(neighbors):
    values = np.array([90] * 26 + [130, 190, 700])
    tops = 6400 / 2 ** np.arange(0, 12.5, 0.5)
    weights = np.array([math.exp(-np.sum(values > top)) / top**3 for top in tops])
    weights[0] += 1000 * weights[-1]
    rng, options = np.random.default_rng(1), {"side": "upper", "neighbors": neighbors}
    draws = [stats.choose_bounds(values, 1, (0, 6400), rng, **options) for _ in range(3000)]
    seen = Counter(round(upper, 6) for _, upper in draws)
    shares = [seen[round(top, 6)] / 3000 for top in tops[:-1]]
    assert shares == pytest.approx(weights[:-1] / weights[:-1].sum(), abs=0.03)


@pytest.mark.parametrize("limits", [(0, 1000), (-20_000, 20_000)])
@pytest.mark.parametrize("neighbors, epsilon", [("replace", 0.5), ("add/remove", 0.25)])
def test_enough_students_get_narrow_bounds_that_clip_few(limits, neighbors, epsilon):
    found = [
        stats.choose_bounds(SCORES, epsilon, limits, s, neighbors=neighbors) for s in range(30)
    ]
    found = np.array(found)
    assert np.median(found[:, 1] - found[:, 0]) < 1.5 * np.ptp(SCORES)
    assert max(np.mean(np.clip(SCORES, *bounds) != SCORES) for bounds in found) < 0.08


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("values", [[], [math.nan] * 500, SCORES[:10], [0] * 500])
def test_too_few_or_equal_values_keep_the_limits(values, side):
    found = [stats.choose_bounds(values, 0.5, (0, 1000), seed, side=side) for seed in range(20)]
    assert found.count((0, 1000)) >= 19


def test_without_noise_nobody_is_clipped_and_a_side_keeps_its_other_limit():
    def exact(values, side):
        return stats.choose_bounds(values, math.inf, (0, 800), side=side, outside="clip")

    assert exact([3, 100], "upper") == (0, 100)
    assert exact([700, 790], "lower") == (700, 800)
    assert exact([3, math.inf], "upper") == (0, 800)
    lower, upper = exact([400, 450], "both")
    assert 370 < lower <= 400 and 450 <= upper < 480


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.floats() | st.none(), max_size=8),
    st.floats(1e-300, math.inf),
    st.floats(-1e6, 1e6),
    st.floats(0.01, 1e12),
    st.sampled_from(SIDES),
    st.sampled_from(NEIGHBORS),
)
def test_any_values_give_usable_bounds(values, epsilon, start, width, side, neighbors):
    limits = start, start + width
    bounds = stats.choose_bounds(
        values, epsilon, limits, 0, side=side, neighbors=neighbors, outside="clip"
    )
    assert limits[0] <= bounds[0] < bounds[1] <= limits[1]
    assert stats.summarize([[1, 2]], 1, bounds, 0, outside="clip")[0].bounds == bounds


def test_every_kind_of_missing_value_is_skipped():
    masked = np.ma.array([*SCORES, 1], mask=[False] * 1000 + [True])
    for values in masked, pd.Series([*SCORES, None], dtype="Float64"), [*SCORES, None]:
        assert np.array_equal(log_chances(values), log_chances(SCORES))


@pytest.mark.parametrize("neighbors", NEIGHBORS)
def test_the_bounds_serve_other_functions_and_both_are_charged(neighbors, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 1.0, neighbors=neighbors)
    options = {"neighbors": neighbors, "ledger": ledger}
    bounds = stats.choose_bounds(SCORES, 0.25, (0, 10_000), **options)
    mean = stats.mean_interval(SCORES, 0.75, bounds, **options)
    assert (bounds.guarantee.neighbors, bounds.guarantee.seeded) == (neighbors, False)
    assert ledger.spent.epsilon == mean.guarantee.epsilon == 1
    assert ledger.entries["what"][0] == "stats.choose_bounds"
    copy = pickle.loads(pickle.dumps(bounds))
    assert (copy, copy.guarantee) == (bounds, bounds.guarantee)


def test_the_bounds_serve_in_a_schema():
    bounds = stats.choose_bounds(SCORES, 1, (0, 10_000), 0)
    assert bounds.guarantee.seeded
    frame = pd.DataFrame({"a": SCORES, "b": SCORES[::-1]})
    ours = stats.regression(frame, "a", dict.fromkeys("ab", bounds), 1, rng=0)
    plain = stats.regression(
        frame, "a", dict.fromkeys("ab", tuple(bounds)), 1, rng=0, outside="clip"
    )
    pd.testing.assert_frame_equal(ours.coefficients, plain.coefficients)


@pytest.mark.parametrize(
    "wrong, culprit",
    [
        ({"epsilon": 0}, "epsilon"),
        ({"limits": (5, 5)}, "limits"),
        ({"limits": (0, math.inf)}, "limits"),
        ({"limits": (-1e308, 1e308)}, "limits"),
        ({"limits": (1e16, 1e16 + 2)}, "limits"),
        ({"side": "top"}, "side"),
        ({"neighbors": "swap"}, "neighbors"),
        ({"values": [[1, 2]]}, "values"),
        ({"values": ["absent"]}, "values"),
        ({"rng": False}, "rng"),
    ],
)
def test_a_refused_argument_is_named_and_costs_nothing(wrong, culprit, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0, neighbors="replace")
    with pytest.raises(ValueError, match=culprit):
        stats.choose_bounds(
            **{"values": [1], "epsilon": 1, "limits": (0, 9)} | wrong, ledger=ledger
        )
    assert ledger.entries.empty


def test_overspending_draws_nothing(tmp_path):
    ledger, rng = Ledger.start(tmp_path / "c.json", 0.5, rehearsal=True), np.random.default_rng(0)
    with pytest.raises(BudgetError):
        stats.choose_bounds(SCORES, 1, (0, 1000), rng, ledger=ledger)
    assert rng.random() == np.random.default_rng(0).random()
