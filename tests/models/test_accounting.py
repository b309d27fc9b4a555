import math
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, stats

from dputil.models import accounting, dp_sgd_epsilon, noise_for_epsilon

RUN = {"sampling_rate": 0.1, "steps": 200, "delta": 1e-5}


def exact_gaussian_epsilon(noise, delta):
    def excess(epsilon):
        above = stats.norm.cdf(0.5 / noise - epsilon * noise)
        return above - np.exp(epsilon + stats.norm.logcdf(-0.5 / noise - epsilon * noise)) - delta

    return optimize.brentq(excess, 0, 1_000, xtol=1e-12)


@pytest.mark.parametrize(("noise", "steps"), [(1.1, 20), (4, 1), (300, 50), (0.5, 100)])
def test_without_sampling_it_is_just_above_the_exact_gaussian_value(noise, steps):
    exact = exact_gaussian_epsilon(noise / math.sqrt(steps), 1e-5)
    assert exact <= dp_sgd_epsilon(noise, sampling_rate=1, steps=steps, delta=1e-5) <= exact * 1.005


def test_one_sampled_step_meets_the_definition_with_little_to_spare():
    epsilon = dp_sgd_epsilon(0.8, sampling_rate=0.2, steps=1, delta=1e-4)
    x = np.linspace(-10, 10, 200_001)
    without = stats.norm.pdf(x, 0, 0.8)
    with_student = 0.8 * without + 0.2 * stats.norm.pdf(x, 1, 0.8)
    delta = integrate.trapezoid(np.maximum(with_student - math.exp(epsilon) * without, 0), x)
    assert 0.95e-4 < delta <= 1.0001e-4


def test_many_sampled_steps_agree_with_a_simulation_of_the_privacy_loss():
    noise, rate, steps, delta = 1.0, 0.1, 30, 0.02
    epsilon = dp_sgd_epsilon(noise, sampling_rate=rate, steps=steps, delta=delta)
    rng = np.random.default_rng(0)
    sums = (rng.random((100_000, steps)) < rate) + rng.normal(0, noise, (100_000, steps))
    loss = np.log(1 - rate + rate * np.exp((sums - 0.5) / noise**2)).sum(axis=1)
    assert np.maximum(1 - np.exp(epsilon - loss), 0).mean() == pytest.approx(delta, rel=0.06)


@settings(max_examples=4, deadline=None)
@given(st.floats(0.05, 50), st.sampled_from([0.01, 0.2, 1.0]), st.integers(1, 100))
def test_the_noise_found_meets_the_target_and_less_would_not(epsilon, rate, steps):
    run = {"sampling_rate": rate, "steps": steps, "delta": 1e-5}
    noise = noise_for_epsilon(epsilon, **run)
    assert dp_sgd_epsilon(noise, **run) <= epsilon < dp_sgd_epsilon(noise * 0.998, **run)


@pytest.mark.parametrize("change", [{"sampling_rate": 0.2}, {"steps": 201}, {"delta": 1e-20}])
def test_more_exposure_costs_more(change):
    assert dp_sgd_epsilon(1.1, **RUN) < dp_sgd_epsilon(1.1, **RUN | change) < math.inf


def test_the_extremes():
    assert noise_for_epsilon(math.inf, **RUN) == 0
    assert dp_sgd_epsilon(0, **RUN) == dp_sgd_epsilon(1e-300, **RUN) == math.inf
    assert dp_sgd_epsilon(1, **RUN | {"steps": 0}) == 0
    assert dp_sgd_epsilon(0.01, **RUN) > 10_000
    assert dp_sgd_epsilon(1e300, **RUN) < 1e-4
    with pytest.raises(ValueError, match="out of reach"):
        noise_for_epsilon(1e30, **RUN)


@pytest.mark.parametrize("function", [dp_sgd_epsilon, noise_for_epsilon])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("sampling_rate", 0),
        ("sampling_rate", 32),
        ("sampling_rate", math.nan),
        ("steps", 2.5),
        ("steps", 10**9),
        ("delta", 0),
        ("delta", 1),
    ],
)
def test_a_bad_schedule_is_named(function, name, value):
    with pytest.raises(ValueError, match=name):
        function(1.0, **RUN | {name: value})


@pytest.mark.parametrize("value", [-1, math.nan, "1", None])
def test_a_bad_first_argument_is_named(value):
    with pytest.raises(ValueError, match="noise_multiplier"):
        dp_sgd_epsilon(value, **RUN)
    with pytest.raises(ValueError, match="epsilon"):
        noise_for_epsilon(value, **RUN)


def test_without_dp_accounting_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "dp_accounting", None)
    accounting._epsilon.cache_clear()
    with pytest.raises(ModuleNotFoundError, match="pip install dp-accounting"):
        dp_sgd_epsilon(1, **RUN)


@pytest.mark.parametrize("k", [2, 6])
@pytest.mark.parametrize("epsilon", [0.5, 8.0])
def test_the_noise_for_k_rows_hides_a_move_of_k(epsilon, k):
    run = {"sampling_rate": 1.0, "steps": 1, "delta": 1e-6, "max_rows": k}
    z = noise_for_epsilon(epsilon, **run)
    near, far = (side * k / (2 * z) - epsilon * z / k for side in (1, -1))
    assert 1e-8 < stats.norm.cdf(near) - math.exp(epsilon) * stats.norm.cdf(far) <= 1e-6
    assert dp_sgd_epsilon(z, **run) == pytest.approx(epsilon, rel=0.005)


def test_little_noise_promises_nothing_for_many_rows():
    assert dp_sgd_epsilon(0.1, sampling_rate=1.0, steps=9, delta=1e-6, max_rows=50) == math.inf
