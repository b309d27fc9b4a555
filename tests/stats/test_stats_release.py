"""The guarantee: what goes into the geometric mechanism, and how much noise comes out."""

import math
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist

from dputil.stats import group_means
from tests.stats.scale import anova, effect_size, mean_interval, summarize, t_test

RELATIONS = ["replace", "add/remove"]
score = st.one_of(st.floats(0, 100), st.floats(allow_nan=False))
scores = st.lists(score, min_size=2, max_size=8)


def exact_sums(call):
    """Return what a call gives the mechanism, each in units of its noise's scale."""
    seen = []

    class Noise:
        """It notes what it is added to, and replaces that with a fixed number."""

        __array_ufunc__ = None

        def __init__(self, shape, epsilon, rng):
            self.epsilon = epsilon

        def __radd__(self, sums):
            assert (sums % 1 == 0).all()
            seen.extend(sums.ravel() * self.epsilon)
            return np.full(sums.shape, 1 / self.epsilon)

    with mock.patch.object(group_means, "geometric_noise", Noise):
        result = call()
    return np.array(seen), result


CALLS = {
    "mean": lambda a, b, **options: mean_interval(a, **options),
    "t_test": t_test,
    "effect_size": effect_size,
    "anova": lambda a, b, **options: anova([b, a, b], **options),
}


@pytest.mark.parametrize("name", CALLS)
@given(a=scores, b=scores, old=score, new=score)
@example(a=[50, 50], b=[50, 50], old=0, new=50)
def test_replacing_a_value_costs_at_most_epsilon(name, a, b, old, new):
    one, result = exact_sums(lambda: CALLS[name]([*a, old], b, epsilon=0.7, neighbors="replace"))
    other, same = exact_sums(lambda: CALLS[name]([*a, new], b, epsilon=0.7, neighbors="replace"))
    assert np.abs(one - other).sum() <= 0.7 + 1e-9
    assert result == same  # The values reach the result through the noisy sums alone.


@pytest.mark.parametrize("name", CALLS)
@given(a=st.lists(st.floats(), max_size=5), b=st.lists(score, max_size=5), new=score)
def test_adding_a_student_costs_the_whole_epsilon(name, a, b, new):
    options = {"epsilon": 0.7, "neighbors": "add/remove"}
    one, result = exact_sums(lambda: CALLS[name](a, b, **options))
    other, same = exact_sums(lambda: CALLS[name]([*a, new], b, **options))
    assert 0.6999 < np.abs(one - other).sum() <= 0.7 + 1e-9
    assert result == same  # Nor does the size leak.


def test_the_worst_replacement_uses_the_whole_budget():
    one, _ = exact_sums(lambda: summarize([[0, 30]], 0.7, neighbors="replace"))
    other, _ = exact_sums(lambda: summarize([[100, 30]], 0.7, neighbors="replace"))
    assert 0.6999 < np.abs(one - other).sum() <= 0.7 + 1e-9


@pytest.mark.parametrize("epsilon", [1e-9, 2e-6, 3e-6, 7e-6, 2e-5])
def test_rounding_is_paid_for_where_the_grid_is_coarsest(epsilon):
    students = np.linspace(0, 100, 401)[:, None]
    added, _ = exact_sums(lambda: summarize(list(students), epsilon, neighbors="add/remove"))
    assert added.reshape(-1, 3).sum(axis=1).max() <= epsilon * (1 + 1e-12)
    pairs, _ = exact_sums(
        lambda: summarize([[0, x] for x in students[:, 0]], epsilon, neighbors="replace")
    )
    assert pdist(pairs.reshape(-1, 2), "cityblock").max() <= epsilon * (1 + 1e-12)


@pytest.mark.parametrize("value", [0, 100 / 3, 100 * 2.0**-60])
def test_a_release_lies_on_a_grid_that_ignores_the_values(value):
    released = summarize([[value, 0]] * 500, 1.0, rng=0, neighbors="replace")
    steps = np.array([summary.mean for summary in released]) / 100 * 4 * 10**6
    assert len(set(steps)) > 100
    assert steps == pytest.approx(steps.round(), abs=1e-6, rel=0)


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize("epsilon", [1e9, 1e300])
def test_the_grid_does_not_show_when_the_noise_is_small(neighbors, epsilon):
    values = np.linspace(70.001, 70.999, 77)
    (summary,) = summarize([values], epsilon, rng=0, neighbors=neighbors)
    assert (summary.mean, summary.std) == pytest.approx((70.5, values.std(ddof=1)), abs=1e-4)


def test_the_noise_in_the_mean_is_laplace():
    released = summarize([np.linspace(30, 70, 200)] * 5000, 0.5, rng=0, neighbors="replace")
    errors = np.array([summary.mean - 50 for summary in released])
    assert stats.kstest(errors, stats.laplace(scale=1).cdf).pvalue > 0.01
    assert stats.kstest(errors, stats.laplace(scale=0.8).cdf).pvalue < 0.01


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize("center", [50, 85])
def test_a_summary_reports_the_noise_that_it_holds(neighbors, center):
    values = np.linspace(center - 10, center + 10, 500)
    found = pd.DataFrame(summarize([values] * 3000, 1.0, rng=1, neighbors=neighbors))
    assert found["mean"].std() == pytest.approx(found["mean_noise"].mean(), rel=0.07)
    assert found["variance"].std() == pytest.approx(found["variance_noise"].mean(), rel=0.07)
    assert found["variance"].mean() == pytest.approx(values.var(ddof=1), abs=2.5)
    assert found["size"].std() == pytest.approx(0 if neighbors == "replace" else 6**0.5, rel=0.07)


@pytest.mark.parametrize("neighbors", RELATIONS)
@given(values=scores)
def test_without_noise_it_summarizes_the_clipped_values(neighbors, values):
    (summary,) = summarize([values], math.inf, bounds=(-20, 80), neighbors=neighbors)
    clipped = np.clip(values, -20, 80)
    assert summary.size == pytest.approx(len(values))
    assert summary.mean == pytest.approx(clipped.mean(), abs=1e-9)
    assert summary.variance == pytest.approx(clipped.var(ddof=1), abs=1e-8)


@pytest.mark.parametrize("dtype", ["Float64", "Int64", "category", object])
def test_missing_values_look_like_absent_students(dtype):
    with_gaps = pd.Series([60, None, 70, pd.NA, 80], index=list("aabba"), dtype=dtype)
    options = {"rng": 3, "neighbors": "add/remove"}
    assert summarize([with_gaps], **options) == summarize([[60, 70, 80]], **options)


@pytest.mark.parametrize("confidence", [0.5, 0.8, 0.99])
def test_an_interval_covers_at_any_level_where_noise_is_most_of_the_error(confidence):
    groups = np.random.default_rng(0).normal(50, 1, (1000, 300))
    intervals = [group.interval(confidence) for group in summarize(list(groups), 1.0, rng=0)]
    covered = np.mean([interval.low <= 50 <= interval.high for interval in intervals])
    assert covered > confidence - 3 * math.sqrt(confidence * (1 - confidence) / 1000)


def test_seeds():
    values = np.linspace(0, 100, 300)
    first, second = summarize([values, values], rng=5)
    assert first != second  # Or the noise would cancel in their difference.
    assert summarize([values, values], rng=np.random.default_rng(5)) == (first, second)
    assert summarize([values]) != summarize([values])


def test_the_input_is_left_alone():
    values = np.array([-5.0, 50, 120])
    summarize([values])
    assert values.tolist() == [-5, 50, 120]


@pytest.mark.parametrize(
    ("change", "culprit"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": math.nan}, "epsilon"),
        ({"epsilon": 1e-300}, "epsilon must be at least"),
        ({"bounds": (-1e308, 1e308)}, "bounds"),
        ({"groups": pd.DataFrame({"A": [1, 2]})}, "not a table"),
        ({"bounds": None}, "bounds"),
        ({"bounds": (100, 0)}, "bounds"),
        ({"neighbors": "swap"}, "neighbors"),
        ({"groups": [[1, math.nan]], "neighbors": "replace"}, "NaN"),
        ({"groups": [[1]], "neighbors": "replace"}, "at least 2"),
        ({"outside": "drop", "neighbors": "replace"}, "makes public"),
        ({"groups": []}, "one group or more"),
        ({"groups": [["A", "B"]]}, "not a number"),
        ({"groups": [np.ones((3, 3))]}, "one-dimensional"),
        ({"groups": [1, 2, 3]}, "For one group, pass"),
        ({"groups": {"A": [1, 2]}}, "values()"),
    ],
)
def test_bad_input_names_its_cause(change, culprit):
    with pytest.raises(ValueError, match=culprit):
        summarize(**{"groups": [[1, 2, 3]]} | change)
