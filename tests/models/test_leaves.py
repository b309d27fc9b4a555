import itertools
import math

import numpy as np
import pytest
from diffprivlib.mechanisms import PermuteAndFlip
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special, stats

from dputil.models import leaf_votes

DRAWS = 100_000
SOUND = ["noisy_counts", "permute_and_flip", "exponential"]


def draw(counts, epsilon, rule, seed=0):
    return leaf_votes(np.tile(counts, (DRAWS, 1)), epsilon, rule, rng=seed)


def assert_frequencies(observed, probabilities):
    assert stats.chisquare(observed, observed.sum() * np.asarray(probabilities)).pvalue > 1e-4


def permute_and_flip_probabilities(counts, epsilon):
    accept = np.exp(epsilon * (np.array(counts) - max(counts)))
    result = np.zeros(len(counts))
    for order in itertools.permutations(range(len(counts))):
        reached = 1.0
        for label in order:
            result[label] += reached * accept[label]
            reached *= 1 - accept[label]
    return result / math.factorial(len(counts))


@pytest.mark.parametrize("counts", [(0, 0), (1, 0), (7, 4), (2, 3, 0), (5, 5, 4)])
@pytest.mark.parametrize("epsilon", [0.3, 1.0])
def test_label_rules_follow_their_exact_distributions(counts, epsilon):
    assert_frequencies(
        draw(counts, epsilon, "exponential").sum(axis=0),
        special.softmax(epsilon * np.array(counts)),
    )
    assert_frequencies(
        draw(counts, epsilon, "permute_and_flip").sum(axis=0),
        permute_and_flip_probabilities(counts, epsilon),
    )


def test_permute_and_flip_is_diffprivlibs():
    theirs = PermuteAndFlip(
        epsilon=0.7, sensitivity=1, utility=[2, 3, 0], monotonic=True, random_state=0
    )
    tally = np.bincount([theirs.randomise() for _ in range(5_000)])
    ours = draw([2, 3, 0], 0.7, "permute_and_flip").sum(axis=0)
    assert stats.chi2_contingency([tally, ours]).pvalue > 1e-4


@pytest.mark.parametrize("epsilon", [0.5, 1.0])
def test_noisy_counts_follow_their_exact_distribution(epsilon):
    noise = np.arange(-60, 61)
    chances = np.outer(*[stats.dlaplace.pmf(noise, epsilon)] * 2)
    first, second = (np.maximum(count + noise, 0) + 1 + 4 / epsilon for count in (6, 1))
    shares = first[:, None] / (first[:, None] + second)
    edges = np.array([0, 0.5, 0.55, 0.6, 0.65, 0.7, 1]) + 1e-9
    observed, _ = np.histogram(draw([6, 1], epsilon, "noisy_counts")[:, 0], edges)
    assert_frequencies(observed, np.histogram(shares, edges, weights=chances)[0])


@pytest.mark.parametrize("rule", SOUND)
@pytest.mark.parametrize("counts", [(0, 0), (1, 0), (2, 0), (3, 4)])
def test_one_more_student_changes_no_common_vote_by_more_than_epsilon(rule, counts):
    before = draw(counts, 1.0, rule, seed=1)[:, 0]
    after = draw(np.add(counts, (1, 0)), 1.0, rule, seed=2)[:, 0]
    _, which = np.unique([before, after], return_inverse=True)
    a, b = (np.bincount(row, minlength=which.max() + 1) for row in which.reshape(2, -1))
    common = a + b > 2_000
    a, b = a[common], b[common]
    assert common.sum() >= 2
    assert (np.abs(np.log(a / b)) <= 1 + 4 * np.sqrt(1 / a + 1 / b)).all()


def test_the_last_bits_of_a_vote_do_not_tell_neighbors_apart():
    noisy = np.indices((60, 60)).reshape(2, -1).T + 1 + 4 / 0.7
    possible = noisy[:, 0] / noisy.sum(axis=1)
    for counts in [(0, 0), (1, 0)]:
        assert np.isin(draw(counts, 0.7, "noisy_counts")[:, 0], possible).all()


def test_smooth_rule_exceeds_epsilon_and_so_needs_a_seed():
    with pytest.raises(ValueError, match="not differentially private"):
        leaf_votes([1, 0], 1.0, "smooth")
    assert leaf_votes([1, 0], 1.0, "smooth", rng=0).guarantee.epsilon == math.inf
    one, two = (draw((gap, 0), 1.0, "smooth").sum(axis=0) for gap in (1, 2))
    assert_frequencies(one, special.softmax([math.e / 2, 0]))
    assert_frequencies(two, special.softmax([math.e**2 / 2, 0]))
    assert math.log(one[1] / two[1]) > 2


def test_smooth_rule_takes_the_gap_between_the_two_largest_counts():
    tally = draw((0, 9, 8), 1.0, "smooth").sum(axis=0)
    lopsided = leaf_votes([0, 10**6], 10.0, "smooth", rng=0)
    assert_frequencies(tally, special.softmax([0, math.e / 2, 0]))
    assert lopsided.tolist() == [0, 1]


@pytest.mark.parametrize("rule", ["permute_and_flip", "exponential"])
def test_without_noise_a_leading_class_wins_and_ties_are_fair(rule):
    tally = draw((4, 3, 4), math.inf, rule).sum(axis=0)
    assert tally[1] == 0
    assert_frequencies(tally[[0, 2]], [0.5, 0.5])


def test_without_noise_split_votes_are_fixed():
    assert (draw((7, 1), math.inf, "noisy_counts") == [0.8, 0.2]).all()


@given(
    arrays(int, (3, 4), elements=st.integers(0, 10**6)),
    st.floats(1e-10, 1e6),
    st.sampled_from(SOUND),
)
def test_each_leaf_has_one_vote(counts, epsilon, rule):
    votes = leaf_votes(counts, epsilon, rule, rng=0)
    assert votes.shape == counts.shape and votes.guarantee.unit == "row"
    assert (votes >= 0).all()
    np.testing.assert_allclose(votes.sum(axis=-1), 1)


@pytest.mark.parametrize("counts", [3, [3], [1, -1], [1, 0.5], [1, math.nan], [1, math.inf]])
def test_bad_counts_are_refused(counts):
    with pytest.raises(ValueError, match="counts"):
        leaf_votes(counts, 1.0)
