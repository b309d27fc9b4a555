"""PrivUnit: its distribution, its mean and variance, and audits that catch its usual bugs."""

import dataclasses
import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import integrate, special, stats

from dputil.audit import epsilon_from_outputs
from dputil.budget import Ledger
from dputil.core.coins import redraw_probability
from dputil.models import _privunit, randomize_gradients, train_local
from dputil.models._privunit import best_cap

privunit = partial(randomize_gradients, clip=1.0, randomizer="privunit")
quick = settings(max_examples=40, deadline=None, derandomize=True)


def copies(gradient, epsilon, n, seed=0, **options):
    return np.asarray(privunit(np.tile(gradient, (n, 1)), epsilon, rng=seed, **options))


def share_below(height, d):
    """The share of all directions whose product with a given one is below ``height``."""
    return stats.beta.cdf((1 + height) / 2, (d - 1) / 2, (d - 1) / 2)


@quick
@given(st.floats(0.001, 800), st.sampled_from([2, 3, 17, 1000, 100_000]))
def test_the_two_densities_differ_by_e_to_the_epsilon_and_no_more(epsilon, d):
    cap = best_cap(epsilon, d)
    inside = cap.redraw + (1 - cap.redraw) / share_below(-cap.edge, d)
    assert min(epsilon, 20) - 1e-3 < math.log(inside / cap.redraw) <= epsilon


@pytest.mark.parametrize("d", [2, 3, 17])
@pytest.mark.parametrize("length", [0, 1e-160, 0.4, 1, 9])
def test_the_directions_have_the_stated_distribution(d, length):
    axis = np.ones(d) / math.sqrt(d) if length else np.eye(d)[0]
    cap, forward = best_cap(3.0, d), (1 + min(length, 1)) / 2
    directions = copies(length * axis, 3.0, 10_000) * cap.signal

    def cdf(height):
        below = share_below(height, d)
        ahead = np.clip(1 - (1 - below) * cap.parts, 0, 1)
        behind = np.clip(below * cap.parts, 0, 1)
        return cap.redraw * below + (1 - cap.redraw) * (forward * ahead + (1 - forward) * behind)

    assert stats.kstest(directions @ axis, cdf).pvalue > 1e-3


@pytest.mark.parametrize("d, epsilon", [(1, 1), (2, 0.5), (2, 30), (3, 5), (17, 3)])
@pytest.mark.parametrize("length", [0, 0.6, 2, 50])
def test_reports_have_the_clipped_mean_and_one_length(d, epsilon, length):
    n = 2000 if epsilon > 10 else 20_000
    axis = np.arange(1.0, d + 1) / np.linalg.norm(np.arange(1, d + 1))
    reports = copies(length * axis, epsilon, n, clip=2.0)
    errors = reports.mean(axis=0) - min(length, 2) * axis
    assert np.all(np.abs(errors) < 4 * reports.std(axis=0) / math.sqrt(n))
    assert np.linalg.norm(reports, axis=1) == pytest.approx(2 / best_cap(epsilon, d).signal)


@pytest.mark.parametrize("epsilon, ratio", [(1, 1.16), (3, 2.6), (8, 14)])
def test_the_gain_is_that_of_the_papers_own_form(epsilon, ratio):
    """The paper draws from the cap with probability p, and otherwise from the rest."""
    heights = np.linspace(-1, 1, 20_001)
    density = (1 - heights**2) ** 7
    density /= integrate.trapezoid(density, heights)
    rest = integrate.cumulative_trapezoid(density, heights)[10_000:19_000]
    moment = integrate.cumulative_trapezoid(density * heights, heights)[10_000:19_000]
    p = special.expit(epsilon + np.log((1 - rest) / rest))
    signal = np.max(p * -moment / (1 - rest) + (1 - p) * moment / rest)
    assert best_cap(epsilon, 17).signal == pytest.approx(signal, rel=1e-3)
    half = np.asarray(randomize_gradients(np.ones((1, 17)), epsilon, clip=1))
    assert ((half**2).sum() - 1) / (signal**-2 - 1) == pytest.approx(ratio, rel=0.03)


@quick
@given(arrays(float, (4, 3), elements=st.floats(-1e100, 1e100)), st.floats(0.01, 4))
def test_any_gradient_gets_an_aim_of_length_one_and_the_same_report_length(gradients, epsilon):
    assert np.linalg.norm(_privunit._directions_of(gradients), axis=1) == pytest.approx(1, 1e-14)
    lengths = np.linalg.norm(np.asarray(privunit(gradients, epsilon, rng=0)), axis=1)
    assert lengths == pytest.approx(1 / best_cap(epsilon, 3).signal)


def test_a_report_is_one_of_the_generators_draws_whatever_the_record():
    rng = np.random.default_rng(5)
    rng.random(1)
    draws = _privunit._draw_directions(200, 2, rng) / best_cap(1.0, 2).signal
    for gradient in [0, 0], [1e-300, 0], [0.3, 0.4], [-7, 1]:
        assert copies(gradient, 1.0, 1, 5).tobytes() in {draw.tobytes() for draw in draws}


def audit(first, second, send=copies):
    return epsilon_from_outputs(send(first, 2.0, 6000, 1), send(second, 2.0, 6000, 2))


@pytest.mark.parametrize("other, at_least", [([-1, 0], 1.7), ([0.2, 0], 0), ([0, 0], 1)])
def test_an_audit_finds_no_more_than_epsilon(other, at_least):
    assert at_least <= audit([1, 0], other) <= 2


def test_an_audit_catches_a_coin_that_ignores_the_size_of_the_cap(monkeypatch):
    wrong = dataclasses.replace(best_cap(2.0, 2), redraw=redraw_probability(2.0, 2))
    monkeypatch.setattr(_privunit, "best_cap", lambda epsilon, d: wrong)
    assert audit([1, 0], [-1, 0]) > 2


def test_an_audit_catches_a_report_scaled_by_the_gradients_length():
    def scaled(gradient, *rest):
        length = np.linalg.norm(gradient)
        return length * copies(np.divide(gradient, length), *rest)

    assert audit([1, 0], [0.2, 0], scaled) > 4


def test_without_noise_it_only_clips():
    assert privunit([[3, 4], [0, 0]], math.inf).tolist() == [[0.6, 0.8], [0, 0]]


def test_training_uses_it_and_learns():
    X = np.random.default_rng(0).uniform(-1, 1, (3000, 17))
    y = X[:, 0] > 0

    def accuracy(randomizer):
        models = [train_local(X, y, 4.0, randomizer=randomizer, rng=seed) for seed in range(4)]
        assert {(m.guarantee.epsilon, m.guarantee.model) for m in models} == {(4, "local")}
        return np.mean([model.score(X, y) for model in models])

    assert accuracy("privunit") > accuracy("half") > 0.7


@pytest.mark.parametrize(
    "epsilon, randomizer, culprit",
    [(1, "cap", "randomizer must be"), (1, None, "randomizer"), (1e-18, "privunit", "too small")],
)
def test_bad_settings_are_refused_before_anything_is_spent(epsilon, randomizer, culprit, tmp_path):
    ledger = Ledger.start(tmp_path / "ledger.json", 5.0, neighbors="replace")
    with pytest.raises(ValueError, match=culprit):
        train_local(np.ones((40, 2)), np.ones(40), epsilon, randomizer=randomizer, ledger=ledger)
    assert ledger.entries.empty
    with pytest.raises(ValueError, match=culprit):
        privunit([[1, 0]], epsilon, randomizer=randomizer)
