"""A student's 1 is divided exactly, and the margins of noise hold at every level."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil.core.interval import fieller, standard_errors
from dputil.core.means import sum_points


@given(st.floats(), st.integers(1, 10**9), st.sampled_from([1, 2]), st.booleans())
def test_a_student_adds_exactly_the_steps(value, steps, degree, random):
    rng = np.random.default_rng(0) if random else None
    cells = sum_points(np.array([value]), (-3, 7), steps, degree=degree, rng=rng)
    assert cells.sum() == steps and cells.min() >= 0 and (cells % 1 == 0).all()
    assert cells[0, -1] == steps * math.isnan(value)


@pytest.mark.parametrize("degree, parts", [(1, [0.3, 0.7, 0]), (2, [0.09, 0.42, 0.49, 0])])
def test_random_rounding_has_no_bias_on_the_coarsest_grid(degree, parts):
    cells = sum_points(
        np.full(10**5, 30.0), (0, 100), 1, degree=degree, rng=np.random.default_rng(0)
    )
    assert cells[0] / 10**5 == pytest.approx(parts, abs=0.005)


@pytest.mark.parametrize("confidence", [0.01, 0.5, 0.8, 0.9, 0.91, 0.92, 0.95, 0.99, 0.9999])
@pytest.mark.parametrize("weights", [[1], [1, 0.3], [1, 1], [1, 1, 1], [3, *[1] * 20], [1] * 200])
def test_the_margin_covers_any_sum_of_laplace_draws(confidence, weights):
    """The exact chance, by inverting the sum's characteristic function."""
    scales, margin = (
        np.divide(weights, np.linalg.norm(weights) * 2**0.5),
        standard_errors(confidence),
    )
    t = np.arange(0.01, 400, 0.02)
    characteristic = np.exp(-np.log1p(np.outer(t, scales) ** 2).sum(axis=1))
    covered = 2 / math.pi * 0.02 * (np.sin(margin * t) / t * characteristic).sum()
    assert 1 - covered <= 1.01 * (1 - confidence) + 1e-6


@given(st.floats(-100, 1e6), st.floats(-100, 1e6), st.floats(0.01, 100))
def test_a_shares_interval_is_ordered_and_holds_its_estimate(part, rest, scale):
    share, low, high = fieller(
        np.array(part), np.array(part + rest), scale * np.array([1, 1, 2]), 2
    )
    assert 0 <= low <= high <= 1
    assert low <= share <= high or (np.isnan(share) and (low, high) == (0, 1))
