import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

import dputil
from dputil import audit, stats
from dputil.core.interval import geometric_variance
from dputil.stats import _odds, _sums, odds_ratios
from dputil.stats._grid import NUMBER, Grid

LISTS = {"left": [0, 1], "sex": ["F", "M"], "year": ["a", "b", "c"]}
MIXED = LISTS | {"hours": (0, 40)}


def students(n, rng, slope=0.05):
    frame = pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], n),
            "year": rng.choice(["a", "b", "c"], n, p=[0.25, 0.5, 0.25]),
            "hours": rng.normal(18, 8, n).clip(0, 40),
        }
    )
    logit = -1 + 0.4 * (frame.sex == "M") - 0.5 * (frame.year == "c") + slope * (frame.hours - 18)
    return frame.assign(left=(rng.random(n) < expit(logit)).astype(int))


FRAME = students(3_000, np.random.default_rng(0))


def exact(frame, columns, **options):
    return stats.logistic(frame, "left", columns, math.inf, **options).coefficients


@pytest.mark.parametrize("columns", [LISTS, MIXED])
def test_with_no_noise_it_is_statsmodels(columns):
    theirs = smf.logit("left ~ " + "+".join(list(columns)[1:]), FRAME).fit(disp=0)
    fit = stats.logistic(FRAME, "left", columns, math.inf, confidence=0.9)
    wanted = np.column_stack([theirs.params, theirs.conf_int(0.1)])
    assert list(fit.coefficients.index) == list(theirs.params.index)
    np.testing.assert_allclose(fit.coefficients, wanted, atol=1e-7)
    np.testing.assert_allclose(fit.odds_ratios, np.exp(wanted), rtol=1e-6)


@pytest.mark.parametrize("columns", [LISTS, MIXED, MIXED | {"noise": range(12)}])
def test_with_little_noise_it_is_near_the_exact_fit(columns):
    frame = FRAME.assign(noise=np.arange(len(FRAME)) % 12)
    fit = stats.logistic(frame, "left", columns, 1e4, rng=0)
    np.testing.assert_allclose(fit.coefficients, exact(frame, columns), atol=0.01)


def test_the_event_is_the_larger_number_or_the_second_word():
    worded = FRAME.assign(left=FRAME.left.map({0: "stayed", 1: "left"}))
    wanted = exact(FRAME, LISTS)
    np.testing.assert_allclose(exact(FRAME, LISTS | {"left": [1, 0]}), wanted)
    np.testing.assert_allclose(exact(worded, LISTS | {"left": ["stayed", "left"]}), wanted)


@pytest.mark.parametrize("epsilon", [1.0, math.inf])
@pytest.mark.parametrize("columns", [LISTS, MIXED])
def test_a_rare_level_gets_no_number_and_spoils_no_other(columns, epsilon):
    frame = FRAME.copy()
    frame.loc[frame.index[frame.left == 0][:20], "year"] = "d"
    fit = stats.logistic(frame, "left", columns | {"year": list("abcd")}, epsilon, rng=0)
    np.testing.assert_array_equal(fit.odds_ratios.loc["year[T.d]"], [np.nan, 0, np.inf])
    assert np.isfinite(fit.coefficients.drop("year[T.d]")).all(axis=None)
    assert "nothing about: year[T.d]" in str(fit)
    first = stats.logistic(frame, "left", columns | {"year": list("dabc")}, epsilon, rng=0)
    known = first.coefficients.dropna().index
    assert set(known) == {"sex[T.M]", "hours"} & set(fit.coefficients.index)


def test_what_the_data_cannot_tell_gets_no_number():
    twin = exact(FRAME.assign(minutes=60 * FRAME.hours), MIXED | {"minutes": (0, 3000)})
    assert list(twin.index[twin.estimate.isna()])[-2:] == ["hours", "minutes"]
    assert np.isfinite(twin.loc["sex[T.M]"]).all()
    separated = FRAME.assign(left=(FRAME.hours > 20).astype(int))
    assert not exact(separated, MIXED).loc["hours", "low"] > 0
    loose = stats.logistic(FRAME, "left", LISTS | {"hours": (0, 4000)}, rng=0)
    assert loose.coefficients.estimate.isna().all()


@pytest.mark.parametrize("columns", [{"a": (0, 1), "b": (0, 1)}, {"a": [0, 1], "b": [0, 1]}])
@pytest.mark.slow
def test_noise_does_not_turn_separation_into_a_finite_interval(columns):
    rng = np.random.default_rng(0)
    a, b = rng.integers(0, 2, (2, 2_000))
    frame = pd.DataFrame({"a": a, "b": b, "left": rng.random(2_000) < (a + b) / 2})
    fits = [stats.logistic(frame, "left", {"left": [0, 1]} | columns, rng=rng) for _ in range(100)]
    assert np.mean([fit.coefficients["high"].iloc[1] == np.inf for fit in fits]) >= 0.93


def test_a_list_of_outcomes_is_refused():
    with pytest.raises(ValueError, match="name of one column"):
        stats.logistic(FRAME, ["left"], LISTS)


def test_a_students_rows_count_as_one_student():
    twice = pd.concat([FRAME, FRAME]).rename_axis("id").reset_index()
    np.testing.assert_allclose(exact(twice, MIXED, student="id", max_rows=2), exact(FRAME, MIXED))


def test_it_is_saved_with_its_guarantee(tmp_path):
    fit = stats.logistic(FRAME, "left", MIXED | {"year": list("abcd")})
    again = dputil.load(fit.save(tmp_path / "fit.json"))
    assert str(again) == str(fit) and again.odds_ratios.guarantee == fit.guarantee


@pytest.mark.parametrize(
    "columns, message",
    [
        (LISTS | {"left": (0, 1)}, "two values"),
        ({"sex": ["F", "M"]}, "two values"),
        ({"left": [0, 1]}, "at least one predictor"),
        (LISTS | {"sex": ["F"]}, "two categories or more"),
        (LISTS | {"year": range(60)}, "the limit is 50"),
        (LISTS | dict.fromkeys("abcdefghijk", (0, 1)), "cells in one table"),
    ],
)
def test_a_wrong_schema_is_refused(columns, message):
    with pytest.raises(ValueError, match=message):
        stats.logistic(FRAME, "left", columns)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 400), st.sampled_from([0.01, 1, 30, 1e9, math.inf]), st.booleans())
def test_any_small_study_gives_ordered_intervals(n, epsilon, numeric):
    table = stats.logistic(FRAME[:n], "left", MIXED if numeric else LISTS, epsilon, rng=n)
    estimate, low, high = table.coefficients.to_numpy().T
    assert np.where(
        np.isnan(estimate), high - low == np.inf, (low < estimate) & (estimate < high)
    ).all()


@pytest.mark.parametrize("points", [3, 6])
def test_the_grid_gives_a_quadratics_sum_on_average(points):
    grid, values = Grid([NUMBER], points), np.repeat([-1, -0.3, 0.55, 1], 50_000)
    counts = np.bincount(grid.cells([values], np.random.default_rng(0)), minlength=points)
    powers = grid.design()[:, 1:] ** [0, 1, 2]
    found = grid.students(counts.astype(float)) @ powers / len(values)
    np.testing.assert_allclose(found, (values[:, None] ** [0, 1, 2]).mean(axis=0), atol=0.006)
    np.testing.assert_allclose(counts @ grid.effects(powers), found * len(values))


@pytest.mark.parametrize("columns", [LISTS, MIXED, LISTS | {"noise": range(40)}])
@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize("extreme", [("M", "c", 0, 1), ("F", "a", 40, 0), ("M", "b", 40, 1)])
def test_the_losses_of_the_releases_add_up_to_epsilon(columns, rows, extreme, monkeypatch):
    """Replay one list of results on two neighbors, and compare what each release measured."""
    calls, results, add = [], [], odds_ratios.add_geometric

    def replay(exact, epsilon, rng, sensitivity=1):
        if len(results) == len(calls):
            results.append(add(exact, epsilon, np.random.default_rng(0), sensitivity))
        calls.append((np.asarray(exact), epsilon, sensitivity))
        return results[len(calls) - 1]

    for module in odds_ratios, _sums:
        monkeypatch.setattr(module, "add_geometric", replay)
    larger = FRAME.copy()
    larger.loc[len(larger)] = extreme
    larger = larger.assign(id=larger.index, noise=larger.index % 40)
    runs = []
    for frame in larger[:-1], larger:
        calls.clear()
        stats.logistic(frame, "left", columns, 4.0, student="id", max_rows=rows, rng=0)
        runs.append(list(calls))
    assert len(runs[0]) == 1 + (len(columns) > 3) + ("hours" in columns)
    assert sum(epsilon for _, epsilon, _ in runs[0]) == pytest.approx(4 / rows)
    for (before, *asked), (after, *again) in zip(*runs, strict=True):
        assert asked == again and 0 < np.abs(after - before).sum() <= asked[1]


def test_the_noise_is_what_the_intervals_count():
    rng, y = np.random.default_rng(0), FRAME.left.to_numpy()
    empty = odds_ratios.measure([y[:0]] * 6, y[:0], [4] * 6, 1.0, rng)[0]
    assert empty.variance == pytest.approx(geometric_variance(0.4))
    assert empty.counts.var() == pytest.approx(empty.variance, rel=0.08)
    x, errors = np.column_stack([np.ones(len(y)), FRAME.hours / 20 - 1]), []
    for _ in range(150):
        at, gradient, noise = odds_ratios.measure([x[:, 1]], y, [NUMBER], 1.0, rng)[2]
        errors.append((gradient - (y - expit(x @ at)) @ x) / np.sqrt(np.diag(noise)))
    assert abs(np.mean(errors)) < 0.2 and np.std(errors) == pytest.approx(1, abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["table", "gradient"])
@pytest.mark.parametrize("planted", [False, True])
def test_an_audit_finds_no_leak_but_finds_a_planted_one(release, planted, monkeypatch):
    module, factor = (odds_ratios, 2) if release == "table" else (_sums, 20)
    add, rng = module.add_geometric, np.random.default_rng(0)
    if planted:
        monkeypatch.setattr(module, "add_geometric", lambda a, e, *rest: add(a, factor * e, *rest))
    y = np.append(np.tile([0, 0, 1, 1], 100), 1)
    x = np.append(np.tile([0, 1], 200), 1)

    def table(n):
        return odds_ratios.measure([x[:n]], y[:n], [2], 1.0, rng)[0].counts

    def gradient(n):
        at, found, _ = odds_ratios.measure([2.0 * x[:n] - 1], y[:n], [NUMBER], 1.0, rng)[2]
        rows = np.column_stack([np.ones(400), 2 * x[:400] - 1])
        return found - (y[:400] - expit(rows @ at)) @ rows  # What the others don't explain.

    mechanism, trials = (table, 2_500) if release == "table" else (gradient, 400)
    assert (audit.epsilon_lower_bound(mechanism, 400, 401, trials) > 1) == planted


@pytest.mark.slow
@pytest.mark.parametrize("columns, slope", [(LISTS, 0.05), (MIXED, 0.05), (MIXED, 0.25)])
def test_the_intervals_cover(columns, slope):
    rng = np.random.default_rng(1)
    everyone = students(100_000, rng, slope)
    truth = exact(everyone, columns).estimate.to_numpy()
    samples = (everyone.sample(3_000, replace=True, random_state=rng) for _ in range(200))
    fits = np.array([stats.logistic(s, "left", columns, rng=rng).coefficients for s in samples])
    assert np.isfinite(fits).mean() > 0.99
    assert 0.93 <= np.mean((fits[..., 1] < truth) & (truth < fits[..., 2])) < 0.98


def test_a_small_level_is_found_beside_large_ones():
    """A first step that is not held short throws such a level onto the flat part of the curve."""
    x = np.delete(Grid([2, 5], 3).design(), [1, 5], axis=1)
    noisy = np.array([10294, 269, 9504, 3675, 239, 1106, 5, 1239, 129, -8])
    events, zero = np.array([5870, 750, 2251, 93, 712, 39]), np.zeros(6)
    theta = _odds.solve(x, noisy, events, zero, zero)
    np.testing.assert_allclose(noisy * expit(x @ theta) @ x, events, atol=1e-3)
