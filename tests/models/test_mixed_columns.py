import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from dputil.budget import Ledger
from dputil.models import DPSGDClassifier, Encoding, RandomTrees

COLUMNS = {"club": ["chess", "art", "none"], "score": (0, 100)}
_rng = np.random.default_rng(0)
FRAME = pd.DataFrame({"score": _rng.uniform(0, 100, 600), "club": ["art", "chess"] * 300})
PASSED = FRAME["score"] > np.where(FRAME["club"] == "art", 20, 80)


def forest(**changes):
    return RandomTrees(math.inf, classes=[False, True], **{"columns": COLUMNS} | changes)


def network(**changes):
    settings = {"n_students": 600, "batch_size": 150, "epochs": 3, "learning_rate": 3.0}
    settings |= {"classes": [False, True], "noise_multiplier": 1.0, "columns": COLUMNS}
    return DPSGDClassifier(**settings | changes)


each_classifier = pytest.mark.parametrize("build", [forest, network])


def test_a_row_is_encoded_by_the_schema_alone():
    rows = pd.DataFrame({"score": [25, math.inf, None], "club": ["art", None, "none"], "id": "x"})
    encoding = Encoding.of(COLUMNS)
    expected = [[-0.5, 0, 1, 0], [1, 0, 0, 0], [0, 0, 0, 1]]
    assert encoding.transform(rows).to_numpy().tolist() == expected
    assert [encoding.transform(rows[i : i + 1]).iloc[0].tolist() for i in range(3)] == expected
    assert encoding.transform(rows[:0]).shape == (0, 4)


@each_classifier
def test_a_schema_gives_the_model_of_a_frame_encoded_by_hand(build):
    flags = [FRAME["club"] == club for club in COLUMNS["club"]]
    by_hand = np.column_stack([FRAME["score"] / 50 - 1, *flags])
    bounds = {"bounds": ([-1, 0, 0, 0], 1)} if build is forest else {}
    plain = build(columns=None, random_state=0, **bounds).fit(by_hand, PASSED)
    model = build(random_state=0).fit(FRAME, PASSED)
    np.testing.assert_allclose(model.predict_proba(FRAME), plain.predict_proba(by_hand), atol=1e-5)
    assert model.score(FRAME, PASSED) > 0.85


@each_classifier
def test_a_fitted_model_keeps_its_encoding(build):
    model = clone(build()).fit(FRAME, PASSED)
    expected = model.predict_proba(FRAME)[:1]
    model.columns["club"].reverse()
    model = pickle.loads(pickle.dumps(model.set_params(columns=None)))
    one = FRAME[["club", "score"]].head(1).assign(name="Aiko")
    np.testing.assert_allclose(model.predict_proba(one), expected)
    assert model.feature_names_in_.tolist() == ["club", "score"]


@each_classifier
@pytest.mark.parametrize(
    "changes, X, message",
    [
        (
            {"columns": None, "bounds": (0, 100)},
            FRAME,
            r"'club' has something that is not a number.*columns=\{",
        ),
        ({}, FRAME.assign(club="golf"), "'club' has a value that is not in the public list"),
        ({}, FRAME.assign(score="high"), "'score' has something that is not a number"),
        ({}, FRAME[["club"]], "X must have one column named 'score'"),
        ({}, FRAME.to_numpy(), "X must be a DataFrame"),
        ({"columns": ["club"]}, FRAME, "bounds or categories"),
    ],
)
def test_a_bad_frame_names_the_culprit_and_costs_nothing(build, changes, X, message, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 100.0, 0.1)
    model = build(ledger=ledger, **changes)
    with pytest.raises(ValueError, match=message):
        model.fit(X, PASSED)
    assert ledger.entries.empty
    with pytest.raises(NotFittedError):
        model.predict(FRAME)


def test_a_forest_takes_bounds_from_one_place():
    with pytest.raises(ValueError, match="either bounds or columns"):
        forest(bounds=(0, 1)).fit(FRAME, PASSED)


def test_averaging_is_the_mean_of_the_last_steps_and_costs_nothing():
    last, averaged = (
        network(batch_size=600, epochs=6, average=share, random_state=0).fit(FRAME, PASSED)
        for share in (0, 0.5)
    )
    np.testing.assert_array_equal(averaged.checkpoints_[:5], last.checkpoints_[:5])
    np.testing.assert_allclose(averaged.checkpoints_[-1], last.checkpoints_[4:].mean(axis=0))
    assert averaged.guarantee_ == last.guarantee_
    with pytest.raises(ValueError, match="average"):
        network(average=True).fit(FRAME, PASSED)
