"""The core's samplers draw from the distributions that their proofs assume."""

import numpy as np
import pytest
from diffprivlib.mechanisms import Geometric
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from dputil.core.checks import split_epsilon
from dputil.core.noise import add_geometric, check_noise, geometric_noise
from dputil.core.randomness import generator
from dputil.core.selection import choose, choose_each

N = 20_000


@pytest.mark.parametrize(
    "draw",
    [
        lambda e: np.array(list(map(Geometric(epsilon=e, random_state=0).randomise, [0] * N))),
        lambda e: add_geometric(np.zeros(N, int), 3 * e, generator(0), sensitivity=3),
        lambda e: geometric_noise((N,), e, generator(0)),
    ],
)
def test_the_noise_is_two_sided_geometric_as_diffprivlibs_is(draw):
    def fit(noise):
        expected = np.diff([0, *stats.dlaplace(0.5).cdf(range(-6, 6)), 1])
        seen = np.bincount(noise.clip(-6, 6).astype(int) + 6)
        return stats.chisquare(seen, N * expected).pvalue

    assert fit(draw(0.5)) > 1e-3 > fit(draw(0.55))


def test_one_choice_and_many_follow_the_exponential_mechanism():
    utilities, state = np.array([0.0, 1, 3]), generator(0)
    expected = 3000 * special.softmax(utilities / 2)
    one_by_one = [choose(utilities, 1.0, state) for _ in range(3000)]
    together = choose_each(np.tile(utilities / 2, (3000, 1)), generator(0))
    for choices in one_by_one, together:
        assert stats.chisquare(np.bincount(choices), expected).pvalue > 1e-3


def test_with_no_noise_the_best_is_chosen():
    assert {choose([1, 5, 5, 4.9], np.inf, generator(seed)) for seed in range(30)} == {1, 2}


def test_noise_too_wide_for_the_sampler_to_be_exact_to_a_millionth_is_refused():
    check_noise(1e-6, sensitivity=10_000)
    with pytest.raises(ValueError, match="at least 1e-06"):
        check_noise(1e-7, sensitivity=10_000)


@given(st.floats(1e-3, 50), st.lists(st.floats(1e-3, 1e3), min_size=1, max_size=5))
def test_the_parts_of_a_split_add_up(epsilon, weights):
    shares = split_epsilon(epsilon, weights, "abcde"[: len(weights)])
    assert sum(shares.values()) == pytest.approx(epsilon, rel=1e-14)
