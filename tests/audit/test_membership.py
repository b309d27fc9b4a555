import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_curve
from sklearn.tree import DecisionTreeClassifier

from dputil.audit import (
    Shadows,
    loss_scores,
    max_true_positive_rate,
    train_shadows,
    true_positive_rates,
)


def test_loss_scores_are_the_log_odds_of_the_true_label():
    scores = loss_scores([[0.2, 0.3, 0.5], [0.8, 0.1, 0.1]], ["H", "L"], ["L", "M", "H"])
    assert scores == pytest.approx([0, math.log(4)])


def test_very_confident_predictions_stay_finite_and_in_order():
    scores = loss_scores([[0, 1], [1, 1e-20], [1, 1e-30], [1, 0]], [0] * 4, [0, 1])
    assert np.isfinite(scores).all() and (np.diff(scores) > 0).all()


@given(st.lists(st.integers(0, 5), min_size=20, max_size=20), st.integers(1, 10))
def test_rates_agree_with_scikit_learn_even_with_ties(scores, accused):
    is_member = np.arange(20) < 10
    false, true, _ = roc_curve(is_member, scores, drop_intermediate=False)
    found = true_positive_rates(scores, is_member, [accused / 10]).iloc[0]
    assert found == pytest.approx(true[false <= accused / 10 + 1e-12].max())


def test_a_constant_score_finds_nobody():
    assert true_positive_rates(np.ones(400), np.arange(400) % 2).tolist() == [0, 0]


def test_each_candidate_is_in_half_of_the_shadows_independently_of_the_others():
    shadows = train_shadows(lambda is_member, rng: is_member * 2.0, 500, n_shadows=8, rng=0)
    assert (shadows.is_member.sum(axis=0) == 4).all()
    assert np.abs(shadows.is_member.mean(axis=1) - 0.5).max() < 0.1
    assert (shadows.scores == 2 * shadows.is_member).all()
    assert np.isfinite(shadows.likelihood_ratio(np.zeros(500))).all()


def test_a_seed_repeats_the_shadows_and_no_seed_does_not():
    def scores(rng):
        return train_shadows(lambda is_member, rng: rng.random(5), 5, rng=rng).scores

    assert (scores(1) == scores(1)).all() and (scores(None) != scores(None)).all()


def test_shadows_reach_the_best_possible_attack_where_a_threshold_fails():
    rng = np.random.default_rng(0)
    ease = rng.normal(0, 10, 20_000)

    def release(is_member, rng):
        return ease + rng.normal(2 * is_member, 1)

    is_member = rng.random(len(ease)) < 0.5
    observed = release(is_member, rng)
    ratios = train_shadows(release, len(ease), n_shadows=128, rng=rng).likelihood_ratio(observed)
    best = stats.norm.sf(stats.norm.isf([0.01, 0.1]) - 2)
    assert true_positive_rates(ratios, is_member).to_numpy() == pytest.approx(best, abs=0.04)
    assert true_positive_rates(observed, is_member)[0.01] < 0.03
    # The true log-likelihood ratio of these two normal curves has mean 2 among members.
    assert ratios[is_member].mean() == pytest.approx(2, abs=0.1)


def test_a_release_that_ignores_its_data_gives_chance():
    rng = np.random.default_rng(1)
    shadows = train_shadows(lambda is_member, rng: rng.normal(size=20_000), 20_000, rng=rng)
    ratios = shadows.likelihood_ratio(rng.normal(size=20_000))
    assert true_positive_rates(ratios, rng.random(20_000) < 0.5)[0.1] == pytest.approx(
        0.1, abs=0.02
    )


def test_unequal_numbers_of_shadows_favor_neither_side():
    # Leaving the target out of a balanced set leaves each candidate one short on their true side.
    rng = np.random.default_rng(3)
    shadows = train_shadows(lambda is_member, rng: rng.normal(size=50_000), 50_000, 6, rng)
    rest = Shadows(shadows.scores[1:], shadows.is_member[1:])
    found = true_positive_rates(rest.likelihood_ratio(shadows.scores[0]), shadows.is_member[0])
    assert found[0.1] == pytest.approx(0.1, abs=0.008)


def test_a_tree_that_memorizes_gives_its_members_away():
    rng = np.random.default_rng(2)
    X, y, is_member = rng.random((600, 3)), rng.integers(20, size=600), rng.random(600) < 0.5
    tree = DecisionTreeClassifier(random_state=0).fit(X[is_member], y[is_member])
    scores = loss_scores(tree.predict_proba(X), y, tree.classes_)
    assert true_positive_rates(scores, is_member, [0.1])[0.1] == 1


@given(st.floats(0.01, 10), st.floats(0, 0.5))
def test_randomized_response_that_sometimes_tells_all_meets_the_bound(epsilon, delta):
    lie = (1 - delta) / (1 + math.exp(epsilon))
    bound = max_true_positive_rate([0, lie, 1 - delta, 1], epsilon, delta)
    assert bound == pytest.approx([delta, 1 - lie, 1, 1])


@pytest.mark.parametrize("epsilon", [1_000, math.inf])
def test_without_privacy_there_is_no_bound(epsilon):
    assert max_true_positive_rate([0, 0.1], epsilon).tolist() == [1, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: loss_scores([[0.5, 0.5]], ["c"], ["a", "b"]), "exactly one of the classes"),
        (lambda: loss_scores([[0.5, 0.5]], ["a", "b"], ["a", "b"]), "a row for each label"),
        (lambda: loss_scores([[2.0, 3.0]], ["a"], ["a", "b"]), "sum to 1"),
        (lambda: loss_scores([[0.5, 0.5]], [pd.NA], ["a", "b"]), "missing"),
        (lambda: true_positive_rates([1, 2], pd.array([True, None])), "true and false"),
        (lambda: Shadows(np.zeros((4, 0)), np.zeros((4, 0))), "a column for each candidate"),
        (lambda: true_positive_rates([1, 2], [1, 0]), "too few"),
        (lambda: true_positive_rates([1, 2], [1, 1]), "one non-member"),
        (lambda: true_positive_rates([1, 2], [1, 2]), "true and false"),
        (lambda: true_positive_rates([1, math.nan], [1, 0]), "finite"),
        (lambda: true_positive_rates([1, 2, 3], [1, 0]), "shape"),
        (lambda: max_true_positive_rate([5], 1), "false_positive_rates"),
        (lambda: max_true_positive_rate([0.1], 0), "epsilon"),
        (lambda: train_shadows(lambda m, rng: m, 5, n_shadows=3), "n_shadows"),
        (lambda: train_shadows(lambda m, rng: m, 5).likelihood_ratio([0]), "5 finite scores"),
        (lambda: Shadows(np.zeros((4, 2)), np.ones((4, 2))), "out of two"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_labels_are_spelled_as_the_models_spell_them():
    scores = loss_scores([[0.9, 0.1]] * 2, ["Fail ", "01"], ["fail", 1])
    assert scores == pytest.approx([np.log(9), -np.log(9)])
