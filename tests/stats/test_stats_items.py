import itertools
import math
from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.discrete.conditional_models import ConditionalLogit

import dputil
from dputil import audit, stats
from dputil.stats import item_analysis


def answers(n, k, rng):
    margins = rng.normal(0.3, 1.2, (n, 1)) - np.linspace(-1.5, 1.5, k)
    return pd.DataFrame(1 * (margins + rng.logistic(size=(n, k)) > 0)).add_prefix("q")


FRAME = answers(2_000, 5, np.random.default_rng(0))
NAMES = list(FRAME)


@pytest.mark.filterwarnings("ignore:Dropped")
def test_with_no_noise_it_is_conditional_maximum_likelihood_and_cronbachs_alpha():
    frame, coding = FRAME[:100], np.vstack([np.eye(4), -np.ones(4)])
    model = ConditionalLogit(
        frame.to_numpy().ravel(), np.tile(-coding, (100, 1)), groups=np.arange(100).repeat(5)
    )
    theirs = model.fit(method="newton", disp=0)
    fit = stats.items(frame, NAMES, math.inf, confidence=0.9)
    errors = np.sqrt(np.diag(coding @ theirs.cov_params() @ coding.T))
    wanted = (coding @ theirs.params)[:, None] + np.outer(errors, [0, -1.644854, 1.644854])
    np.testing.assert_allclose(fit.difficulties, wanted, atol=1e-4)
    alpha = 5 / 4 * (1 - frame.var().sum() / frame.sum(axis=1).var())
    assert fit.alpha.estimate == pytest.approx(alpha)


def test_alphas_interval_is_that_of_the_full_covariances():
    theirs = stats.covariance(FRAME, dict.fromkeys(NAMES, (0, 1)), math.inf).alpha
    ours = stats.items(FRAME, NAMES, math.inf).alpha
    np.testing.assert_allclose(astuple(ours), astuple(theirs), atol=0.003)


@pytest.mark.parametrize("epsilon", [1.0, math.inf])
def test_an_item_that_everyone_has_right_gets_no_number(epsilon):
    fit = stats.items(FRAME.assign(gift=1), [*NAMES, "gift"], epsilon, rng=0)
    np.testing.assert_array_equal(fit.difficulties.loc["gift"], [np.nan, -np.inf, np.inf])
    others = stats.items(FRAME, NAMES, math.inf).difficulties.estimate
    atol = 0.15 if epsilon == 1 else 1e-4
    np.testing.assert_allclose(fit.difficulties.estimate[NAMES], others, atol=atol)
    assert "nothing about: gift" in str(fit)


def test_a_class_is_too_small():
    fit = stats.items(
        answers(30, 30, np.random.default_rng(0)), [f"q{i}" for i in range(30)], rng=0
    )
    assert fit.estimates.estimate.isna().all() and (fit.alpha.low, fit.alpha.high) == (-np.inf, 1)


def test_answers_may_be_spelled_in_any_way_but_a_blank_or_a_2_stops_the_call():
    wanted = stats.items(FRAME, NAMES, rng=0).estimates
    for kind in bool, float, str:
        np.testing.assert_array_equal(
            stats.items(FRAME.astype(kind), NAMES, rng=0).estimates, wanted
        )
    for odd, message in (np.nan, "a missing value"), (2, "not in the public list"):
        frame = pd.concat([FRAME, FRAME[:1].assign(q3=odd)])
        with pytest.raises(ValueError, match=message):
            stats.items(frame, NAMES)
        dropped = stats.items(frame, NAMES, unlisted="drop", rng=0)
        np.testing.assert_array_equal(dropped.estimates, wanted)


def test_a_students_rows_count_as_one_student():
    twice = pd.concat([FRAME, FRAME]).rename_axis("id").reset_index()
    with pytest.raises(ValueError, match="max_rows"):
        stats.items(twice, NAMES, student="id")
    fit = stats.items(twice, NAMES, math.inf, student="id", max_rows=2)
    assert fit.guarantee.unit == "student"
    wanted = stats.items(FRAME, NAMES, math.inf).estimates
    np.testing.assert_allclose(fit.estimates, wanted, atol=1e-5)


@pytest.mark.parametrize(
    "columns", ["q1", ["q1"], ["q1", "q1"], range(101), {"q1": (0, 5), "q2": (0, 5)}, ["q1", "x"]]
)
def test_a_wrong_list_is_refused(columns):
    with pytest.raises(ValueError, match="column|limit is 100"):
        stats.items(FRAME, columns)


def test_it_is_saved_with_its_guarantee(tmp_path):
    fit = stats.items(FRAME.assign(gift=1), [*NAMES, "gift"])
    again = dputil.load(fit.save(tmp_path / "items.json"))
    assert str(again) == str(fit) and again.alpha.guarantee == fit.guarantee
    assert again.scores.equals(fit.scores) and list(fit.scores.index) == list(range(7))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 200), st.integers(2, 5), st.sampled_from([0.01, 1, 30, 1e9, math.inf]))
def test_any_small_class_gives_ordered_intervals(n, k, epsilon):
    estimate, low, high = stats.items(FRAME[:n], NAMES[:k], epsilon, rng=n).estimates.to_numpy().T
    assert np.where(
        np.isnan(estimate), low == -np.inf, (low <= estimate) & (estimate <= high)
    ).all()


@pytest.mark.parametrize("k", [2, 3, 6, 7])
@pytest.mark.parametrize("rows", [1, 3])
def test_the_worst_student_loses_exactly_epsilon(k, rows, monkeypatch):
    losses = []

    def note(exact, epsilon, rng, sensitivity=1):
        losses[-1] += epsilon * np.abs(exact).sum() / sensitivity  # Both tables are sums of rows.
        return exact.astype(float)

    monkeypatch.setattr(item_analysis, "add_geometric", note)
    for pattern in itertools.product([0, 1], repeat=k):
        losses.append(0)
        item_analysis.measure(np.array([pattern] * rows, dtype=np.int8), 0.7, None, rows)
    assert max(losses) == pytest.approx(0.7)


def test_the_noise_is_what_the_intervals_count():
    rng = np.random.default_rng(0)
    runs = [item_analysis.measure(np.zeros((0, 8), np.int8), 1.0, rng) for _ in range(2_000)]
    scores, leads = np.array([run.scores for run in runs]), np.array([run.leads for run in runs])
    assert np.mean(scores == 0) == pytest.approx(math.tanh(0.25), abs=0.01)
    assert scores.var() == pytest.approx(runs[0].score_noise, rel=0.05)
    assert runs[0].lead_noise == pytest.approx(2 * (4 / 0.5) ** 2, rel=1e-3)
    assert leads.var() == pytest.approx(runs[0].lead_noise * 7 / 8, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("planted", [False, True])
def test_an_audit_finds_no_leak_but_finds_a_forgotten_sensitivity(planted, monkeypatch):
    add, rng = item_analysis.add_geometric, np.random.default_rng(0)
    if planted:
        monkeypatch.setattr(item_analysis, "add_geometric", lambda *given: add(*given[:3]))

    def mechanism(marks):
        found = item_analysis.measure(marks, 1.0, rng)
        return np.append(found.scores, found.leads)

    marks = np.array([[1, 1, 0, 0]], dtype=np.int8)
    assert (audit.epsilon_lower_bound(mechanism, marks[:0], marks, 5_000) > 1) == planted


@pytest.mark.slow
def test_the_intervals_cover():
    rng = np.random.default_rng(1)
    everyone = answers(100_000, 8, rng)
    names = list(everyone)
    truth = stats.items(everyone, names, math.inf).estimates.estimate.to_numpy()
    samples = (everyone.sample(1_000, replace=True, random_state=rng) for _ in range(300))
    fits = np.array([stats.items(sample, names, rng=rng).estimates for sample in samples])
    covered = (fits[..., 1] < truth) & (truth < fits[..., 2])
    assert np.isfinite(fits).all()
    assert 0.93 <= covered[:, :-1].mean() < 0.98 and covered[:, -1].mean() >= 0.93


@pytest.mark.parametrize("epsilon", [1.0, math.inf])
def test_items_that_no_answers_link_are_not_put_on_one_scale(epsilon):
    """Nobody misses one of the first three and has one of the last two, so that gap is infinite."""
    rows = [[1, 0, 0, 0, 0], [0, 1, 1, 0, 0], [1, 1, 1, 1, 0], [1, 1, 1, 0, 1]]
    frame, rng = pd.DataFrame(rows * 500), np.random.default_rng(0)
    fits = [stats.items(frame, range(5), epsilon, rng=rng).difficulties for _ in range(20)]
    estimates = np.array([fit["estimate"] for fit in fits])
    assert np.isnan(estimates[:, 3:]).all() and not (abs(estimates[:, :3]) > 0.3).any()
