"""An easy mistake gets the right answer, or an error that says what to do."""

import math
import os
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import polars as pl
import pytest

from dputil import audit, local, marginals, models, report, stats, synthetic
from dputil.marginals import solvers
from tests.released.samples import DOMAINS, PAGES, PASSED, SCORES, STUDENTS, X

A, B = SCORES.T
FEATURES = pd.DataFrame(X, columns=["quiz", "exam"])
FITS = {
    "forest": models.RandomTrees(1.0, (-1, 1), [False, True], n_estimators=2).fit,
    "network": models.DPSGDClassifier(1.0, classes=[False, True], n_students=300, epochs=1).fit,
    "federated": lambda X, y: models.train_federated([(X, y)]),
    "local": models.train_local,
}
each_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)


def mask_first(values):
    masked = np.ma.array(values, copy=True)
    masked[(0,) * masked.ndim] = np.ma.masked
    return masked


@pytest.mark.parametrize(
    "call",
    [
        lambda **o: stats.t_test(A, B, 1.0, **o),
        lambda **o: stats.effect_size(A, B, 1.0, **o),
        lambda **o: stats.mean_interval(A, 1.0, **o),
        lambda **o: stats.anova([A, B], 1.0, **o),
        lambda **o: stats.summarize([A], 1.0, **o),
    ],
)
def test_bounds_are_required_and_neighbors_add_or_remove(call):
    with pytest.raises(ValueError, match="bounds are required"):
        call()
    assert call(bounds=(0, 100)).guarantee.neighbors == "add/remove"


@pytest.mark.parametrize("rng", [False, True, np.False_])
def test_a_boolean_is_not_a_seed(rng):
    with pytest.raises(ValueError, match="pass no rng"):
        local.UnaryEncoding(1.0, PAGES).randomize(PAGES, rng=rng)


def test_an_audit_reads_a_frame_by_rows_and_columns_by_name():
    first = pd.DataFrame({"count": [10] * 500, "label": "x"})
    assert audit.epsilon_from_outputs(first, first.assign(count=11)) > 3
    assert audit.epsilon_from_outputs(first, first[["label", "count"]]) == 0
    with pytest.raises(ValueError, match="a row for each trial"):
        audit.epsilon_from_outputs(dict.fromkeys(range(50), 1), dict.fromkeys(range(50), 2))


def test_an_audit_sees_a_mask():
    plain = np.ma.ones((500, 2))
    assert audit.epsilon_from_outputs(plain, np.ma.masked_equal(plain, 1)) > 3


def test_a_tall_array_is_not_quietly_read_as_many_groups():
    tall = np.full((4, 3), 50.0)
    for call in stats.anova, stats.summarize:
        with pytest.raises(ValueError, match=r"groups of 3 .*list\(array.T\)"):
            call(tall, 1.0, (0, 100))
    assert len(stats.anova(tall.T, 1.0, (0, 100)).groups) == 3


@pytest.mark.parametrize(
    "times", [pd.to_timedelta([1, 2], "min"), pd.date_range("2025", periods=2)]
)
def test_a_date_or_a_duration_is_not_a_number(times):
    with pytest.raises(ValueError, match="days or minutes"):
        stats.mean_interval(pd.Series(times), 1.0, (0, 60))


def test_a_masked_score_is_missing():
    scores = np.ma.masked_equal([60, 80, 0], 0)
    mean = stats.mean_interval(scores, math.inf, (0, 100), neighbors="add/remove")
    assert mean.estimate == pytest.approx(70)


@pytest.mark.parametrize(
    "call",
    [
        lambda: stats.mean_interval(mask_first(A), 1.0, (0, 100), neighbors="replace"),
        lambda: models.leaf_votes(mask_first([[3, 4]]), 1.0),
        lambda: models.randomize_gradients(mask_first(X), 1.0, clip=1.0),
        lambda: local.RandomizedResponse(1.0, PAGES).aggregate(mask_first([0, 1])),
        lambda: audit.reconstruct(np.eye(2), mask_first([0, 1])),
        lambda: audit.true_positive_rates(mask_first(A), PASSED),
        lambda: audit.true_positive_rates(A, mask_first(PASSED)),
        lambda: audit.loss_scores([[0.5, 0.5]], mask_first([1]), [0, 1]),
    ],
)
def test_what_lies_under_a_mask_is_never_used(call):
    with pytest.raises(ValueError):
        call()


@each_fit
def test_a_model_refuses_what_is_masked_or_missing(fit):
    for features, labels in (mask_first(X), PASSED), (X, mask_first(PASSED)):
        with pytest.raises(ValueError, match="NaN|missing value"):
            fit(features, labels)
    model = fit(X, PASSED)
    for rows in [[math.nan, 0.5]], mask_first(X):
        with pytest.raises(ValueError, match="NaN"):
            model.predict(rows)


@each_fit
def test_text_given_to_a_model_gets_advice(fit):
    with pytest.raises(ValueError, match="'club' has something that is not a number.*public list"):
        fit(FEATURES.assign(club="chess"), PASSED)


def test_schools_and_predictions_are_matched_by_column_name():
    def train(second):
        return models.train_federated([(FEATURES, PASSED), (second, PASSED)], rng=0)

    skewed = FEATURES * [1, -0.2]
    model = train(skewed[["exam", "quiz"]])
    assert model.theta.tolist() == train(skewed).theta.tolist()
    assert model.predict(FEATURES[["exam", "quiz"]]).tolist() == model.predict(X).tolist()
    for call in train, model.predict:
        with pytest.raises(ValueError, match="must have the columns"):
            call(FEATURES.rename(columns={"exam": "final"}))


def test_bounds_with_other_names_are_not_matched_by_position():
    upper = pd.Series({"final": 1, "quiz": 1})
    with pytest.raises(ValueError, match="bounds name"):
        models.RandomTrees(1.0, (-1, upper), [False, True]).fit(FEATURES, PASSED)


def test_raw_values_given_to_a_comparison_get_advice():
    with pytest.raises(ValueError, match=r"call t_test\("):
        stats.compare(A, B)
    with pytest.raises(ValueError, match=r"call anova\("):
        stats.compare_many([A, B])


@pytest.mark.parametrize(
    "call",
    [
        lambda frame: synthetic.fit_tree(frame, DOMAINS, 1.0),
        lambda frame: marginals.Calm(1.0, DOMAINS, 300).randomize(frame),
        lambda frame: report.release(frame, report.Plan({"year": (0, 2)}, 1.0, "year")),
        lambda frame: local.cap_events(frame, "year", 1),
        lambda frame: audit.table_queries(frame),
        lambda frame: audit.epsilon_from_outputs(frame, frame),
    ],
)
def test_a_polars_frame_gets_advice(call):
    with pytest.raises(ValueError, match=r"not a polars DataFrame: convert it with \w+.to_pandas"):
        call(pl.DataFrame(STUDENTS.to_dict("list")))


def test_the_columns_of_a_polars_frame_are_not_groups():
    with pytest.raises(ValueError, match="not a table"):
        stats.anova(pl.DataFrame({"a": A, "b": B}), 1.0, (0, 100))


ZEROS = pd.DataFrame(0, range(5), list("abc"))


@pytest.mark.parametrize(
    "call",
    [
        lambda: synthetic.fit_independent(ZEROS, {"a": range(10**8)}, 1.0),
        lambda: synthetic.fit_tree(ZEROS, dict.fromkeys("abc", range(1000)), 1.0),
        lambda: synthetic.fit_tree(ZEROS, dict.fromkeys("abc", [0]), 1.0).sample(10**10),
        lambda: marginals.Calm(1.0, dict.fromkeys("abc", range(400)), 10_000),
        lambda: marginals.Calm(1.0, {"a": range(50_000)}, 10_000),
        lambda: audit.feasible_range(np.ones((1, 300)), [150]),
        lambda: audit.table_queries(pd.DataFrame(np.zeros((300, 60))), 6),
        lambda: local.UnaryEncoding(1.0, range(10**8)).randomize([0] * 1000),
        lambda: local.RandomizedResponse(1.0, range(10**10)).aggregate([]),
        lambda: local.CountMeanSketch(1.0, range(10**8)),
        lambda: local.UnaryEncoding(1.0, range(1, 10**8)),
    ],
)
def test_too_large_is_refused_at_once_with_the_limit(call):
    start = time.process_time()
    with pytest.raises(ValueError, match=r"the limit is [\d,]+: \w+"):
        call()
    assert time.process_time() - start < 2


def test_a_large_table_is_fitted_without_the_convex_solver(monkeypatch):
    monkeypatch.delattr(solvers, "convex_program")
    tables = [pd.Series([1, 2, 5]).rename_axis(name) for name in "abcdefghijk"]
    joint = marginals.max_entropy(tables)
    assert (len(joint), joint.max()) == (177_147, pytest.approx((5 / 8) ** 11))


def test_only_slow_work_shows_progress():
    """The clock is a counter, and tqdm reads its settings as it is imported."""
    program = (
        "import itertools, sys, tqdm.std; from dputil.core.progress import progress; "
        "tqdm.std.time = itertools.count(1, float(sys.argv[1])).__next__; "
        "print(sum(progress(range(10), 'Adding')))"
    )

    def shown(tick, **settings):
        command = [sys.executable, "-c", program, tick]
        kept = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
        result = subprocess.run(command, capture_output=True, text=True, env=kept | settings)
        assert result.stdout == "45\n"
        return result.stderr

    assert shown("0.1") == shown("1", TQDM_DISABLE="1") == ""
    assert "Adding" in shown("1")
