"""Every fit reads its records by the intake's rules."""

import io
import math
import pickle
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats as distributions
from sklearn.base import clone

from dputil import stats
from dputil.budget import Ledger
from dputil.core.intake import Records
from dputil.models import DPSGDClassifier, RandomTrees, train_federated, train_local

_rng = np.random.default_rng(0)
FRAME = pd.DataFrame(_rng.integers(0, 101, (2000, 2)), columns=["quiz", "exam"])
Y = (FRAME["quiz"] > FRAME["exam"]).astype(int)
WITH_IDS = FRAME.assign(id=range(2000))
pytestmark = pytest.mark.filterwarnings("error:.*(feature names|column-vector)")


def forest(X, y, epsilon=4.0, rng=None, **options):
    return RandomTrees(epsilon, classes=[0, 1], random_state=rng, **options).fit(X, y)


def network(X, y, epsilon=4.0, rng=None, **options):
    plan = {"classes": [0, 1], "n_students": 2000, "batch_size": 500, "learning_rate": 3.0}
    return DPSGDClassifier(epsilon, epochs=2, random_state=rng, **plan, **options).fit(X, y)


def by_schema(fit):
    return lambda X, y, bounds, **o: fit(X, y, columns=dict.fromkeys(FRAME, bounds), **o)


def federated(X, y, epsilon=4.0, **options):
    return train_federated([(X[:700], y[:700]), (X[700:], y[700:])], epsilon, **options)


def local(X, y, epsilon=4.0, **options):
    return train_local(X, y, epsilon, **options)


CENTRAL = {"forest": forest, "network": network, "federated": federated}
CENTRAL |= {f"{fit.__name__} with columns": by_schema(fit) for fit in (forest, network)}
each_central_fit = pytest.mark.parametrize("fit", CENTRAL.values(), ids=CENTRAL)
each_fit = pytest.mark.parametrize("fit", [*CENTRAL.values(), local], ids=[*CENTRAL, "local"])


def guarantee(model):
    return getattr(model, "guarantee_", None) or model.guarantee


def learned(model):
    names = {"votes_", "checkpoints_", "theta"} & set(vars(model))
    return getattr(model, names.pop()).tobytes()


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "cohort.json", 20.0, 1e-3)


@each_fit
def test_raw_scores_are_learned_and_a_prediction_clips_and_needs_no_identifier(fit):
    model = fit(WITH_IDS, Y, bounds=(0, 100), student="id", rng=0)
    model = pickle.loads(pickle.dumps(model))
    assert model.score(FRAME, Y) == model.score(pd.concat([WITH_IDS] * 2), [*Y, *Y]) > 0.85
    far = 3 * FRAME - 100
    np.testing.assert_array_equal(model.predict(far), model.predict(far.clip(0, 100)))


@each_central_fit
def test_the_default_ledger_takes_it_and_only_identifiers_make_it_about_students(fit, ledger):
    plain = guarantee(fit(FRAME, Y, bounds=(0, 100), ledger=ledger))
    checked = guarantee(fit(WITH_IDS, Y, bounds=(0, 100), student="id", ledger=ledger))
    assert (plain.unit, checked.unit, plain.neighbors) == ("row", "student", "add/remove")
    assert ledger.spent.epsilon == pytest.approx(8, abs=0.02)


@each_central_fit
@pytest.mark.parametrize(
    ("X", "y", "bounds", "message"),
    [
        (WITH_IDS, Y, (0, 1), "'quiz' has a value outside the bounds"),
        (WITH_IDS.replace({"exam": {5: -987, 6: -987}}), Y, (0, 100), "'exam' has a value outside"),
        (WITH_IDS.replace({"exam": {5: "ill987"}}), Y, (0, 100), "'exam' has something that is no"),
        (WITH_IDS.replace({"id": {5: 987}}), Y, (0, 100), "identifier of an earlier row in 1 row"),
        (WITH_IDS, Y.mask(Y.index == 3, 987), (0, 100), r"y has .* list in 1 row \(row 3,"),
    ],
)
def test_what_does_not_fit_stops_it_for_free(fit, X, y, bounds, message, ledger):
    with pytest.raises(ValueError, match=message) as caught:
        fit(X, y, bounds=bounds, student="id", ledger=ledger)
    assert ledger.entries.empty
    assert "987" not in str(caught.value).replace("row 987", "")


@each_fit
def test_up_to_one_value_in_a_hundred_is_clipped(fit):
    def with_high(rows, value, **rule):
        X = FRAME.assign(quiz=FRAME["quiz"].mask(FRAME.index < rows, value))
        return learned(fit(X, Y, bounds=(0, 100), rng=0, **rule))

    assert with_high(20, 900) == with_high(20, 100)
    assert with_high(21, 900, outside="clip") == with_high(21, 100)
    with pytest.raises(ValueError, match="in 21 rows"):
        with_high(21, 900)


@pytest.mark.parametrize("fit", [network, federated, local])
def test_without_bounds_the_scale_is_checked_and_nothing_is_clipped(fit):
    with pytest.raises(ValueError, match="'quiz' has a value beyond ±5.*Pass bounds="):
        fit(FRAME, Y)
    with pytest.raises(ValueError, match="needs bounds="):
        fit(FRAME / 100, Y, outside="clip")
    rows = [np.vstack([[far, 1], FRAME[1:] / 100]) for far in (6, 9)]
    assert len({learned(fit(X, 0 * Y, epsilon=math.inf, rng=0)) for X in rows}) == 2


@each_central_fit
def test_chosen_bounds_bring_their_cost_once(fit, ledger):
    chosen = stats.choose_bounds(FRAME["quiz"], 2.0, (0, 1000))
    model = fit(FRAME, Y, bounds=chosen, ledger=ledger)
    assert guarantee(model).epsilon == ledger.spent.epsilon == pytest.approx(6, abs=0.01)
    if hasattr(model, "fit"):
        assert clone(model).fit(FRAME, Y).guarantee_ == model.guarantee_
        assert ledger.spent.epsilon == pytest.approx(10, abs=0.02)


ODD = st.sampled_from(["absent", "", None, math.nan, math.inf, -99, 2.5, True, "007", 1e300])


@each_central_fit
@settings(max_examples=15, deadline=None, derandomize=True)
@given(quiz=ODD, exam=ODD, label=ODD, name=st.sampled_from(["x", "", None, 70.5, "0900"]))
def test_one_odd_row_does_not_change_how_another_is_read(fit, quiz, exam, label, name):
    def admitted(frame):
        # A file makes pandas choose each column's type from all of its rows.
        frame = pd.read_csv(io.StringIO(frame.to_csv(index=False)))
        rules = {"student": "id", "unlisted": "drop", "outside": "clip", "max_rows": 2}
        spy = mock.patch.object(Records, "charge", autospec=True, side_effect=InterruptedError)
        with spy as charge, pytest.raises(InterruptedError):
            fit(frame.drop(columns="y"), frame["y"], bounds=(0, 100), **rules)
        records = charge.call_args.args[0]
        return np.column_stack([records.rows, records["X"], records["y"]])[records.rows < 12]

    rest = FRAME[:12].assign(id=np.arange(12) // 2, y=Y[:12])
    both = pd.DataFrame([*rest.values, [quiz, exam, name, label]], None, rest.columns, object)
    before = admitted(rest)
    assert len(before) == 12
    np.testing.assert_array_equal(admitted(both), before)


@each_central_fit
def test_labels_have_one_spelling_and_a_dropped_row_leaves_no_trace(fit):
    respelled = [[" 00", "TRUE"][label] for label in Y]
    X = pd.concat([FRAME, FRAME[:3].assign(quiz=[5, 5, 500])])
    rules = {"unlisted": "drop", "outside": "drop"}
    model = fit(X, [*respelled, "?", None, 1], bounds=(0, 100), rng=0, **rules)
    assert learned(model) == learned(fit(FRAME, Y, bounds=(0, 100), rng=0))
    assert len(model.predict(X)) == len(X)


def test_a_prediction_reads_an_unlisted_category_as_missing_only_under_the_rule():
    model = forest(FRAME.assign(club="art"), Y, columns={"quiz": (0, 100), "club": ["art", "go"]})
    rows = pd.DataFrame({"quiz": 50, "club": ["golf", None]})
    with pytest.raises(ValueError, match="not in the public list"):
        model.predict(rows)
    first, second = model.set_params(unlisted="drop").predict_proba(rows)
    np.testing.assert_array_equal(first, second)
    assert model.score(rows, [first.argmax(), "?"]) == 1


def test_a_forest_shares_epsilon_among_a_students_rows():
    X = pd.DataFrame({"id": 7, "x": np.zeros(5)})
    options = {"n_estimators": 1, "max_depth": 0, "leaf_rule": "exponential", "bounds": (0, 1)}
    options |= {"student": "id", "max_rows": 3, "rng": np.random.default_rng(0)}
    fits = [forest(X, [1] * 5, 0.9, **options) for _ in range(600)]
    wins = sum(int(model.votes_[0, 0, 1]) for model in fits)
    assert distributions.binomtest(wins, 600, 1 / (1 + math.exp(-0.9))).pvalue > 1e-4
    assert (fits[0].guarantee_.epsilon, fits[0].guarantee_.unit) == (0.9, "student")
    assert "3 rows" in fits[0].guarantee_.caps


def test_an_identifier_is_never_a_feature():
    with pytest.raises(ValueError, match="no feature"):
        forest(WITH_IDS, Y, columns={"id": (0, 2000)}, student="id")
    model = forest(WITH_IDS.to_numpy()[:, ::-1], Y, bounds=(0, 100), student=0)
    assert model.n_features_in_ == 2 and model.score(FRAME.to_numpy()[:, ::-1], Y) > 0.85


@pytest.mark.parametrize("fit", [forest, network])
def test_what_scikit_learn_only_warned_of_is_right_or_refused(fit):
    named, bare = (fit(X, Y.to_frame(), bounds=(0, 100), rng=0) for X in (FRAME, FRAME.values))
    assert learned(named) == learned(bare) == learned(fit(FRAME, Y, bounds=(0, 100), rng=0))
    with pytest.raises(ValueError, match="must be a DataFrame with the columns"):
        named.predict(FRAME.values)
    with pytest.raises(ValueError, match="without feature names"):
        bare.predict(FRAME)
    with pytest.raises(ValueError, match="shape") as caught:
        bare.predict([987, 3])
    assert "987" not in str(caught.value)
