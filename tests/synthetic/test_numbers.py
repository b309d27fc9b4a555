import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import dputil
from dputil.synthetic import fit_marginals, numeric, tables
from dputil.synthetic.levels import public_levels
from dputil.synthetic.moments import Moments
from dputil.synthetic.placement import Ties

SCORES = {"program": [0, 1], "before": (0, 100), "after": (0, 100)}
PAIRS = list(combinations(SCORES, 2))
ABSENCES = {"absences": (0, 60), "group": [0, 1]}


def pupils(effect=0, missing=0, n=20_000):
    """The program takes the weaker pupils."""
    rng = np.random.default_rng(0)
    program = rng.integers(2, size=n)
    before = rng.normal(65 - 8 * program, 10).clip(0, 100)
    after = (7 + 0.9 * before + effect * program + rng.normal(0, 5, n)).clip(0, 100)
    before[rng.random(n) < missing] = np.nan
    return pd.DataFrame({"program": program, "before": before, "after": after})


def regression(frame):
    rows = frame.dropna().astype(float)
    return np.linalg.lstsq(rows[["program", "before"]].assign(one=1), rows["after"])[0]


def absent(gap=0):
    rng = np.random.default_rng(0)
    group = rng.integers(2, size=5000)
    return pd.DataFrame({"absences": rng.poisson(1.5 + gap * group), "group": group})


@pytest.mark.parametrize(
    "epsilon, keep, cohort",
    [
        (1.0, PAIRS, {}),
        (math.inf, PAIRS, {"missing": 0.2}),
        (1.0, [tuple(SCORES)], {"effect": 3}),
    ],
)
def test_no_effect_is_invented_and_a_real_one_is_kept(epsilon, keep, cohort):
    real = pupils(**cohort)
    made = fit_marginals(real, SCORES, epsilon, keep, rng=0).sample(100_000, 0)
    effect, slope, _ = regression(made) - regression(real)
    assert abs(effect) < 0.25 and abs(slope) < 0.02
    np.testing.assert_allclose(made.mean(), real.mean(), atol=0.3)
    assert made.min().min() >= 0 and made.max().max() <= 100


@pytest.mark.parametrize("seed", range(5))
def test_a_count_stays_whole_and_keeps_its_mean(seed):
    made = fit_marginals(absent(), ABSENCES, 1.0, rng=seed).sample(20_000, 0)["absences"]
    assert made.dtype == np.int64 and made.between(0, 60).all()
    assert made.mean() == pytest.approx(absent()["absences"].mean(), rel=0.1)

    real = absent(gap=1)
    made = fit_marginals(real, ABSENCES, 1.0, [tuple(ABSENCES)], rng=seed).sample(20_000, 0)
    np.testing.assert_allclose(made.groupby("group").mean(), real.groupby("group").mean(), rtol=0.1)


def test_two_counts_in_one_bin_keep_their_slope():
    real, rng = absent(), np.random.default_rng(1)
    real["late"] = rng.binomial(real["absences"], 0.5) + rng.poisson(0.5, len(real))
    columns = dict.fromkeys(["absences", "late"], (0, 100))
    made = fit_marginals(real, columns, 1.0, [tuple(columns)], rng=0).sample(20_000, 0)
    assert np.polyfit(made["absences"], made["late"], 1)[0] == pytest.approx(0.5, abs=0.1)


def test_samples_have_the_models_own_marginals():
    real = pupils(missing=0.1, n=3000).round({"after": 0})
    model = fit_marginals(real, SCORES, 1.0, PAIRS, rng=0, bins=4)
    made, names = model.sample(50_000, 0), ["before", "after"]
    expected = model.distribution.marginal(names)
    seen = np.zeros(expected.shape)
    np.add.at(seen, tuple(model.levels[name].encode(made) for name in names), 1 / len(made))
    np.testing.assert_allclose(seen, expected, atol=0.008)
    assert model.whole == ["after"] and not seen[expected == 0].any()


def test_a_saved_model_draws_the_same_records(tmp_path):
    model = fit_marginals(absent(), ABSENCES, 1.0, [tuple(ABSENCES)], rng=0)
    model.save(tmp_path / "model.json")
    assert dputil.load(tmp_path / "model.json").sample(50, 0).equals(model.sample(50, 0))


def test_wholeness_comes_from_noisy_counts_or_a_declaration_and_never_from_the_bounds():
    def whole(values, epsilon=1.0, seed=0, **options):
        frame = pd.DataFrame({"gpa": values})
        return fit_marginals(frame, {"gpa": (0, 4)}, epsilon, rng=seed, **options).whole

    points = np.arange(3000) % 5
    assert whole(points) == whole([*points, 2.5]) == ["gpa"]
    assert whole(points / 1.1) == whole([*points, 2.5], math.inf) == []
    assert whole([1], whole={"gpa": True}) == ["gpa"] and whole(points, whole={"gpa": False}) == []
    assert {len(whole([1], seed=seed)) for seed in range(8)} == {0, 1}


def test_the_counts_of_whole_numbers_get_noise_for_all_of_epsilon(monkeypatch):
    seen = []
    monkeypatch.setattr(numeric, "with_noise", lambda *a: seen.append(a) or tables.with_noise(*a))
    numeric.are_whole(np.array([0.5, 1, 2, 2.5]), (0.5, 4), 0.3, np.random.default_rng(0))
    assert (seen[0][0].tolist(), seen[0][1]) == ([3, 1], 0.3)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.floats(0, 10), max_size=6), st.floats(0, 10))
def test_one_row_changes_a_spans_chance_by_at_most_epsilon(others, newcomer):
    chances = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(numeric, "choose_each", lambda logs, _: chances.append(logs) or 0)
        for values in others, [*others, newcomer]:
            numeric.choose_span(np.array(values), (0, 10), 0.7, None)
    first, second = (logs - np.logaddexp.reduce(logs) for logs in chances)
    assert 0 < np.abs(first - second).max() <= 0.7 + 1e-9


LEVELS = public_levels(SCORES)
TIES = Ties.of("after", [*PAIRS, tuple(SCORES)], LEVELS)
MOMENTS = Moments(
    TIES, TIES.terms, {"before": 60, "after": 55}, {"before": 9, "after": 8}, {"before": 0.9}, 5, 4
)
score = st.floats(0, 100) | st.just(math.nan)
row = st.tuples(st.sampled_from([-1, 0, 1]), score, score)


def sums(rows, bound, epsilon, rng=None):
    numbers = dict(zip(SCORES, np.array(rows, dtype=float).reshape(-1, 3).T, strict=True))
    read = numbers | {"program": numbers["program"].astype(int)}
    codes = {name: levels.codes(read[name]) for name, levels in LEVELS.items()}
    return numeric.noisy_sums(MOMENTS, numeric.Sheet(codes, numbers), bound, epsilon, rng)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(row, max_size=5), row, st.floats(0.1, 50))
def test_one_row_changes_the_sums_by_at_most_the_bound(others, newcomer, bound):
    first, second = (sums(rows, bound, math.inf)[0] for rows in (others, [*others, newcomer]))
    assert np.abs(first - second).sum() <= bound * (1 + 1e-9)


def test_every_sum_gets_whole_steps_of_noise_for_that_bound():
    rng, rows = np.random.default_rng(0), [(1, 0, 100)]
    exact, (_, error) = sums(rows, 3, math.inf)[0], sums(rows, 3, 0.5, rng)
    noise = np.array([sums(rows, 3, 0.5, rng)[0] - exact for _ in range(200)])
    assert np.abs(exact).sum() == pytest.approx(3, rel=1e-4)
    assert stats.kstest(noise.ravel(), stats.laplace(scale=3 / 0.5).cdf).pvalue > 0.001
    assert error == pytest.approx(math.sqrt(2) * 3 / 0.5) and noise.std(axis=0).min() > error / 2
    steps = noise * numeric.STEPS / 3
    np.testing.assert_allclose(steps, steps.round(), atol=1e-4)
