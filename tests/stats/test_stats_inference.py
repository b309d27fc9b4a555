"""Error rates, and agreement with the ordinary methods. benchmarks/stats measures many more."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dputil.stats import Summary, compare, compare_many
from dputil.stats.summary import tail_probability
from tests.stats.scale import anova, effect_size, mean_interval, summarize, t_test

RELATIONS = ["replace", "add/remove"]
POPULATIONS = {
    "bell": lambda rng, shape: 100 * rng.beta(6, 4, shape),
    "skewed": lambda rng, shape: 100 * rng.beta(9, 1, shape),
    "piled": lambda rng, shape: np.minimum(rng.uniform(0, 500, shape), 100),
}
MEANS = {"bell": 60, "skewed": 90, "piled": 90}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("epsilon", [math.inf, 1e7])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_the_interval_becomes_students(rng, epsilon, confidence):
    values = rng.normal(60, 12, 25)
    result = mean_interval(values, epsilon, confidence=confidence, rng=rng)
    expected = stats.ttest_1samp(values, 0).confidence_interval(confidence)
    assert (result.low, result.high) == pytest.approx(tuple(expected), abs=1e-3)


def test_the_tests_become_welchs(rng):
    a, b, c = rng.normal(60, 15, 20), rng.normal(55, 4, 70), rng.normal(56, 9, 40)
    result, welch = t_test(a, b, math.inf), stats.ttest_ind(a, b, equal_var=False)
    assert result.pvalue == pytest.approx(welch.pvalue)
    interval = result.interval()
    assert (interval.low, interval.high) == pytest.approx(tuple(welch.confidence_interval()))
    assert anova([a, b], math.inf).pvalue == pytest.approx(welch.pvalue, abs=0.02)
    expected = stats.f_oneway(a, b, c, equal_var=False).pvalue
    assert anova([a, b, c], math.inf).pvalue == pytest.approx(expected, abs=0.02)


def test_the_effect_size_becomes_cohens(rng):
    a, b = rng.normal(62, 10, 200), rng.normal(50, 10, 200)
    d = (a.mean() - b.mean()) / math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    margin = 1.96 * math.sqrt(2 / 200 + d**2 / 800)
    result = effect_size(a, b, math.inf)
    assert result.estimate == pytest.approx(d)
    assert (result.low, result.high) == pytest.approx((d - margin, d + margin), abs=0.015)


@pytest.mark.parametrize("distance", [0.5, 3, 10])
def test_noise_alone_has_laplace_tails(distance):
    constant = Summary(100, 50, 0, mean_noise=math.sqrt(2), variance_noise=0, bounds=(0, 100))
    assert tail_probability([constant], distance) == pytest.approx(math.exp(-distance), rel=1e-3)


def test_noise_and_sampling_error_together(rng):
    summary = Summary(10_000, 50, 100, mean_noise=0.1, variance_noise=0, bounds=(0, 100))
    errors = rng.normal(0, 0.1, 400_000) + rng.laplace(0, 0.1 / math.sqrt(2), 400_000)
    assert summary.interval().high - 50 == pytest.approx(np.quantile(abs(errors), 0.95), rel=0.01)


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize("name", POPULATIONS)
@pytest.mark.parametrize(("n", "epsilon"), [(40, 1), (40, 5), (1000, 0.1)])
def test_coverage(rng, neighbors, name, n, epsilon):
    released = summarize(
        list(POPULATIONS[name](rng, (1000, n))), epsilon, rng=rng, neighbors=neighbors
    )
    assert np.mean([tail_probability([s], MEANS[name] - s.mean) > 0.05 for s in released]) >= 0.93


def test_scores_piled_at_a_bound_are_covered_where_students_interval_fails(rng):
    samples = POPULATIONS["piled"](rng, (3000, 40))
    ours = [tail_probability([s], 90 - s.mean) > 0.05 for s in summarize(list(samples), math.inf)]
    assert np.mean(stats.ttest_1samp(samples, 90, axis=1).pvalue > 0.05) < 0.93 < np.mean(ours)


@pytest.mark.parametrize("neighbors", RELATIONS)
@pytest.mark.parametrize("epsilon", [0.3, 2])
def test_false_positives_with_unequal_groups(rng, neighbors, epsilon):
    pairs = zip(rng.normal(50, 20, (1500, 40)), rng.normal(50, 5, (1500, 400)), strict=True)
    pvalues = [t_test(a, b, epsilon, rng=rng, neighbors=neighbors).pvalue for a, b in pairs]
    assert np.mean(np.less(pvalues, 0.05)) <= 0.06


def test_false_positives_when_a_group_may_sit_entirely_at_a_bound(rng):
    a, b = (summarize(list(100 * (rng.random((1500, 40)) < 0.9)), math.inf) for _ in range(2))
    assert np.mean([compare(x, y).pvalue < 0.05 for x, y in zip(a, b, strict=True)]) <= 0.06


def test_anova_false_positives_and_power(rng):
    def rejected(shift, trials):
        groups = [(50, 40), (50, 100), (50 + shift, 300)]
        studies = ([rng.normal(m, 15, n) for m, n in groups] for _ in range(trials))
        return np.mean([anova(study, 1.0, rng=rng).pvalue <= 0.05 for study in studies])

    assert rejected(0, 500) <= 0.06
    assert rejected(10, 50) >= 0.9


def test_power(rng):
    pairs = zip(rng.normal(55, 15, (300, 300)), rng.normal(50, 15, (300, 300)), strict=True)
    assert np.mean([t_test(a, b, 1.0, rng=rng).pvalue < 0.05 for a, b in pairs]) >= 0.9


def test_effect_size_coverage(rng):
    pairs = zip(rng.normal(60, 10, (500, 300)), rng.normal(45, 10, (500, 300)), strict=True)
    results = [effect_size(a, b, 1.0, rng=rng) for a, b in pairs]
    assert np.mean([d.low <= 1.5 <= d.high for d in results]) >= 0.93
    assert np.median([d.low for d in results]) > 1  # And it still shows that the effect is large.


@given(
    a=st.lists(st.sampled_from([0, 100]) | st.floats(-10, 110), min_size=2, max_size=30),
    b=st.lists(st.floats(0, 100), min_size=2, max_size=30),
    epsilon=st.sampled_from([1e-9, 0.1, 1, 50, math.inf]),
    neighbors=st.sampled_from(RELATIONS),
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_results_are_consistent(a, b, epsilon, neighbors):
    first, second = summarize([a, b], epsilon, rng=0, neighbors=neighbors)
    narrow, wide = first.interval(0.8), first.interval(0.99)
    assert 0 <= wide.low <= narrow.low <= first.mean <= narrow.high <= wide.high <= 100
    result = compare(first, second)
    assert result.pvalue == pytest.approx(compare(second, first).pvalue)
    interval, d = result.interval(), result.effect_size()
    assert (result.pvalue >= 0.05) == (interval.low <= 0 <= interval.high)
    assert d.low <= d.estimate <= d.high and math.isfinite(d.estimate)
    assert 0 < compare_many([first, second]).pvalue <= 1


@pytest.mark.parametrize("neighbors", RELATIONS)
def test_units_do_not_matter(rng, neighbors):
    values = rng.uniform(0, 100, 60)
    points = mean_interval(values, 1.0, rng=1, neighbors=neighbors)
    other = mean_interval(values / 25 - 7, 1.0, bounds=(-7, -3), rng=1, neighbors=neighbors)
    assert (other.low, other.high) == pytest.approx((points.low / 25 - 7, points.high / 25 - 7))


def test_constant_and_empty_groups():
    assert t_test([70] * 40, [70] * 33, math.inf).pvalue > 0.99
    assert t_test([70] * 40, [71] * 33, math.inf).pvalue < 1e-9
    nobody = mean_interval([], math.inf, neighbors="add/remove")
    assert (nobody.low, nobody.high) == (0, 100)


@pytest.mark.parametrize("confidence", [0, 1, 95, math.nan])
def test_a_bad_confidence_is_refused(confidence):
    with pytest.raises(ValueError, match="confidence"):
        mean_interval([1, 2], confidence=confidence)
    with pytest.raises(ValueError, match="confidence"):
        effect_size([1, 2], [3, 4], confidence=confidence)


def test_anova_needs_two_groups():
    with pytest.raises(ValueError, match="at least 2 groups"):
        anova([[1, 2, 3]])
