import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from dputil import datasets
from dputil.models import RandomTrees, random_trees

X = np.random.default_rng(0).uniform(0, 100, size=(1500, 2))
Y = (X.sum(axis=1) > 100).astype(int)


def forest(**changes):
    return RandomTrees(**{"bounds": (0, 100), "classes": [0, 1], "random_state": 0, **changes})


@pytest.fixture
def counted(monkeypatch):
    """Make a fitted forest's ``votes_`` the exact counts that its leaf rule was given."""
    monkeypatch.setattr(random_trees, "leaf_votes", lambda counts, *_: counts)


@pytest.mark.parametrize("rule", ["noisy_counts", "permute_and_flip", "exponential"])
def test_learns_an_easy_task(rule):
    assert forest(leaf_rule=rule).fit(X[:1000], Y[:1000]).score(X[1000:], Y[1000:]) > 0.85


@pytest.mark.parametrize(
    "classes",
    [
        ["pass", "fail"],
        [7, -3],
        [True, False],
        [2.5, 0.5],
        ["女性", "男性"],
        ["NA", 1],
        [1, "1"],
        list(pd.interval_range(0, 100, 2)),
    ],
)
@pytest.mark.parametrize("container", [list, pd.Series, pd.Categorical])
def test_takes_any_labels(classes, container):
    labels = [classes[i] for i in Y]
    model = forest(classes=classes).fit(X, container(labels))
    right = [a == b for a, b in zip(model.predict(X).tolist(), labels, strict=True)]
    assert model.score(X, container(labels)) == np.mean(right) > 0.9
    assert model.score(X, container(labels), sample_weight=right) == 1


def test_cross_validates_on_grade_bands():
    bands = pd.cut(X.mean(axis=1), [0, 50, 100])
    assert cross_val_score(forest(classes=bands.categories), X, bands, cv=2).min() > 0.85


def test_nullable_columns_and_odd_indexes_are_read_by_position():
    frame = pd.DataFrame(X.round(), columns=["a", "b"], index=[7] * len(X)).astype("Int64")
    labels = pd.Series(Y, index=range(len(Y), 0, -1), dtype="Int64")
    np.testing.assert_array_equal(
        forest().fit(frame, labels).votes_, forest().fit(X.round(), Y).votes_
    )


def test_bounds_in_a_series_are_matched_by_name():
    frame = pd.DataFrame(X * [1, 10], columns=["a", "b"])
    named = forest(bounds=(0, pd.Series({"b": 1000, "a": 100}))).fit(frame, Y)
    ordered = forest(bounds=(0, [100, 1000])).fit(frame, Y)
    np.testing.assert_array_equal(named.thresholds_, ordered.thresholds_)


def test_a_pickle_predicts_alike_and_a_clone_starts_afresh():
    model = forest(random_state=None).fit(X, Y)
    copy = pickle.loads(pickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_proba(X), model.predict_proba(X))
    assert vars(clone(model)) == model.get_params()


def test_a_failed_fit_leaves_no_forest():
    model = forest().fit(X, Y)
    with pytest.raises(ValueError, match="not in the public list"):
        model.fit(X[:, :1], Y + 1)
    with pytest.raises(NotFittedError):
        model.predict(X[:, :1])


def test_classes_come_from_the_public_list_even_if_no_student_has_them():
    model = forest(classes=[2, 1, 0]).fit(X, Y)
    assert model.classes_.tolist() == [0, 1, 2]
    assert model.predict_proba(X).shape == (len(X), 3)


@settings(max_examples=20, deadline=None)
@given(st.permutations(range(30)))
def test_the_order_of_rows_does_not_matter(order):
    rows, labels = X[:30].round(-2), Y[:30]  # Equal rows with different labels.
    np.testing.assert_array_equal(
        forest().fit(rows[order], labels[order]).votes_, forest().fit(rows, labels).votes_
    )


def test_works_in_pipelines_cross_validation_and_searches():
    frame, labels = pd.DataFrame(X, columns=["a", "b"]), np.where(Y, "pass", "fail")
    pipeline = make_pipeline(
        FunctionTransformer(lambda scores: scores / 100),
        forest(bounds=(0, 1), classes=["pass", "fail"]),
    )
    assert cross_val_score(pipeline, frame, labels, scoring="roc_auc").min() > 0.95
    search = GridSearchCV(pipeline, {"randomtrees__max_depth": [0, 4]}, cv=2).fit(frame, labels)
    assert search.best_params_ == {"randomtrees__max_depth": 4}
    np.testing.assert_array_equal(
        search.predict_proba(frame[["b", "a"]]), search.predict_proba(frame)
    )


def test_each_student_is_counted_once_in_the_leaf_that_prediction_uses(counted):
    model = forest(n_estimators=1, max_depth=5).fit(X, Y)
    expected = np.zeros((32, 2))
    for row, label in zip(X, Y, strict=True):
        node = 0
        while node < 31:
            left = row[model.features_[0, node]] <= model.thresholds_[0, node]
            node = 2 * node + (1 if left else 2)
        expected[node - 31, label] += 1
    np.testing.assert_array_equal(model.votes_[0], expected)
    np.testing.assert_array_equal(model.predict_proba([row])[0], expected[node - 31])
    assert forest().fit(X, Y).votes_.sum(axis=(0, 1)).tolist() == np.bincount(Y).tolist()


def test_students_pick_their_trees_independently(counted):
    sizes = forest(n_estimators=1000, max_depth=0).fit(X, Y).votes_.sum(axis=(1, 2))
    observed = np.bincount(np.minimum(sizes, 4).astype(int), minlength=5)
    chances = stats.binom.pmf(range(4), len(X), 1 / 1000)
    assert stats.chisquare(observed, 1000 * np.append(chances, 1 - chances.sum())).pvalue > 1e-4


def test_leaves_spend_exactly_epsilon():
    rng = np.random.default_rng(0)
    model = forest(
        epsilon=0.8, n_estimators=1, max_depth=0, leaf_rule="exponential", random_state=rng
    )
    wins = sum(int(model.fit([[1], [2]], [1, 1]).votes_[0, 0, 1]) for _ in range(1000))
    assert stats.binomtest(wins, 1000, 1 / (1 + math.exp(-2 * 0.8))).pvalue > 1e-4


def test_only_the_votes_depend_on_the_students():
    full, empty = vars(forest().fit(X, Y)), vars(forest().fit(X[:0], Y[:0]))
    assert {key for key in full if not np.array_equal(full[key], empty[key])} == {"votes_"}
    assert empty["votes_"].std() > 0.01  # Empty leaves are noisy too.


def test_an_unseeded_forest_keeps_no_seed_or_generator():
    model = forest(random_state=None).fit(X, Y)
    learned = vars(model).keys() - model.get_params().keys()
    expected = {"n_features_in_", "classes_", "features_", "thresholds_", "votes_", "guarantee_"}
    assert learned == expected | {"encoding_", "bounds_"} and model.encoding_ is None
    assert model.random_state is None


def test_thresholds_stay_within_the_range_left_open():
    model = forest(bounds=([0, 500], [1, 600]), n_estimators=5, max_depth=6)
    model.fit(X / [100, 1] + [0, 500], Y)

    def check(tree, node, ranges):
        if node < 63:
            feature, cut = model.features_[tree, node], model.thresholds_[tree, node]
            low, high = ranges[feature]
            assert low <= cut <= high
            check(tree, 2 * node + 1, {**ranges, feature: (low, cut)})
            check(tree, 2 * node + 2, {**ranges, feature: (cut, high)})

    for tree in range(5):
        check(tree, 0, {0: (0, 1), 1: (500, 600)})


def test_values_beyond_the_bounds_act_as_the_bounds():
    model = forest().fit(X, Y)
    np.testing.assert_array_equal(
        model.predict_proba([[-50, 1e9]]), model.predict_proba([[0, 100]])
    )


@pytest.mark.parametrize("make", [int, np.random.default_rng, np.random.RandomState])
def test_a_seed_fixes_the_forest(make):
    first, again, other = (forest(random_state=make(s)).fit(X, Y).votes_ for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_unseeded_fits_differ_and_leave_global_state_alone():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    model = forest(random_state=None)
    assert not np.array_equal(model.fit(X, Y).votes_, model.fit(X, Y).votes_)
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_the_smooth_rule_is_only_for_seeded_experiments_and_promises_nothing():
    assert str(forest(leaf_rule="smooth").fit(X, Y).guarantee_).startswith("Not private")
    with pytest.raises(ValueError, match="not differentially private"):
        forest(leaf_rule="smooth", random_state=None).fit(X, Y)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("epsilon", [0, -1, 1e-308, math.nan, None, "1"]),
        ("bounds", [None, 5, (1, 1), (0, math.inf), (0, math.nan), ([0, 0, 0], 1), (0, 1, 2)]),
        ("classes", [None, "01", [0], [0, 1, 1], [0, 1, None], [[0], [1]]]),
        ("n_estimators", [0, 2.5, 10**9]),
        ("max_depth", [-1, 2.5, 30, 10**12]),
        ("leaf_rule", ["majority", None]),
    ],
)
def test_bad_settings_are_refused_by_name(name, values):
    for value in values:
        model = forest(**{name: value})
        with pytest.raises(ValueError, match=name):
            model.fit(X, Y)
        with pytest.raises(NotFittedError):
            model.predict(X)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([[1], [2]], [0, "X"], "y has a value that is not in the public list in 1 row"),
        ([[1], [2]], [0, None], "y has a missing value in 1 row"),
        ([[1], [2]], [0], "2 rows, but y has 1"),
        ([[1], [math.nan]], [0, 1], "NaN"),
    ],
)
def test_bad_data_is_refused(rows, labels, message):
    with pytest.raises(ValueError, match=message):
        forest().fit(rows, labels)


@pytest.mark.filterwarnings("ignore:.*stand-in")
def test_defaults_reach_shimizus_accuracy():
    students = datasets.load_engineering_students()
    if students.attrs["source"] != "real":
        pytest.skip("needs the real data")
    columns = [f"{name}_s11" for name in ("mat", "cr", "cc", "bio", "eng")]
    columns += [f"{name}_pro" for name in ("qr", "cr", "cc", "eng", "wc")]
    scores = []
    for seed in range(10):
        sample = students.groupby("gender", observed=True).sample(5000, random_state=seed)
        train, test = train_test_split(sample, test_size=1000, random_state=seed)
        model = forest(classes=["F", "M"], random_state=seed).fit(train[columns], train["gender"])
        scores.append(model.score(test[columns], test["gender"]))
    assert np.mean(scores) >= 0.57


def test_importing_the_models_loads_nothing_heavy():
    code = "import sys, dputil.models; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"tensorflow", "dp_accounting", "cvxpy", "matplotlib"} & set(loaded)
