import math
import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.special import softmax
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from dputil.models import _estimator, dp_sgd_epsilon, import_tensorflow_privacy
from dputil.models._network import Network
from dputil.models.dp_sgd import DPSGDClassifier

NETWORK = Network((4, 5, 3))
THETA = NETWORK.initial_parameters(np.random.default_rng(0))
X = np.random.default_rng(1).normal(size=(200, 4))
Y = X[:, :3].argmax(axis=1)


def model(**changes):
    defaults = {"classes": [0, 1, 2], "n_students": 200, "batch_size": 20, "epochs": 1}
    noise = {} if "epsilon" in changes else {"noise_multiplier": 2.0}
    return DPSGDClassifier(**defaults | noise | {"hidden_layers": [5], "random_state": 0} | changes)


def backpropagate(theta, row, label):
    """One student's gradient, worked out with neither TensorFlow nor dputil."""
    w1, b1, w2, b2 = np.split(theta, [20, 25, 40])
    hidden = np.maximum(row @ w1.reshape(4, 5) + b1, 0)
    error = softmax(hidden @ w2.reshape(5, 3) + b2) - np.eye(3)[label]
    back = (w2.reshape(5, 3) @ error) * (hidden > 0)
    return np.r_[np.outer(row, back).ravel(), back, np.outer(hidden, error).ravel(), error]


@pytest.fixture
def batches(monkeypatch):
    """Record the rows of each step, and make every gradient zero."""
    seen = []

    def record(self, theta, rows, labels, clip_norm):
        seen.append(rows[:, 0])
        return np.zeros(len(theta))

    monkeypatch.setattr(Network, "gradient_sum", record)
    return seen


def test_each_student_is_clipped_separately_over_all_layers():
    each = np.array([backpropagate(THETA, row, label) for row, label in zip(X, Y, strict=True)])
    norms = np.linalg.norm(each, axis=1, keepdims=True)
    assert (norms < 1).sum() > 10 < (norms > 1).sum()
    expected = (each / np.maximum(norms, 1)).sum(axis=0)
    assert NETWORK.gradient_sum(THETA, X, Y, 1.0) == pytest.approx(expected, abs=2e-5)


@settings(deadline=None)
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=4, max_size=4))
@example([1e20, -1e20, 1e20, 1])
@example([1e18, 1e18, -1e18, 1])
@example([1.7e308] * 4)
def test_no_added_student_moves_the_sum_by_more_than_the_clipping_norm(row):
    without = NETWORK.gradient_sum(THETA, X[:9], Y[:9], 1.0)
    for label in range(3):
        added = NETWORK.gradient_sum(THETA, np.vstack([X[:9], row]), np.r_[Y[:9], label], 1.0)
        assert np.linalg.norm(added - without) <= 1 + 1e-5


def test_training_clips_to_the_norm_given():
    fitted = model(epsilon=math.inf, n_students=1, batch_size=1, clip_norm=0.01, learning_rate=1)
    start, end = fitted.fit(X[:1], Y[:1]).checkpoints_
    assert np.linalg.norm(end - start) == pytest.approx(0.01, rel=1e-4)


@pytest.mark.parametrize("clip_norm", [math.inf, 1e6])
def test_with_no_noise_or_clipping_it_is_plain_sgd(clip_norm):
    fitted = model(epsilon=math.inf, clip_norm=clip_norm, epochs=2).fit(X, Y)
    rng = np.random.default_rng(0)
    theta = NETWORK.initial_parameters(rng)
    for _ in range(20):
        batch = np.flatnonzero(rng.random(200) < 0.1)
        theta = theta - 0.15 * sum(backpropagate(theta, X[i], Y[i]) for i in batch) / 20
    assert fitted.checkpoints_[-1] == pytest.approx(theta, abs=2e-5)
    assert fitted.epsilon_ == math.inf


@pytest.mark.parametrize("n_rows", [0, 3, 200])
def test_the_noise_is_fresh_at_each_step_and_its_size_ignores_the_data(batches, n_rows):
    fitted = model(hidden_layers=[1000], clip_norm=3.0, epochs=2).fit(X[:n_rows], Y[:n_rows])
    first, second = np.diff(fitted.checkpoints_, axis=0) / (0.15 / 20 * 2.0 * 3.0 * math.sqrt(10))
    assert len(batches) == fitted.steps_ == 20
    assert np.r_[first, second].std() == pytest.approx(1, abs=0.02)
    assert stats.kstest(first, "norm").pvalue > 0.001
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.04


def test_the_noise_matches_that_of_tensorflow_privacy(batches):
    tf, GaussianSumQuery = import_tensorflow_privacy()
    query = GaussianSumQuery(l2_norm_clip=3.0, stddev=6.0)
    theirs, _, event = query.get_noised_result(tf.zeros(20_000), query.initial_global_state())
    fitted = model(hidden_layers=[2500], clip_norm=3.0, batch_size=200, learning_rate=200).fit(X, Y)
    assert fitted.noise_multiplier_ == float(event.noise_multiplier)
    assert np.diff(fitted.checkpoints_, axis=0).std() == pytest.approx(np.std(theirs), rel=0.05)


def test_an_empty_batch_has_zero_gradient_and_still_takes_a_noisy_step():
    assert (NETWORK.gradient_sum(THETA, X[:0], Y[:0], 1.0) == 0).all()
    start, end = model().fit(X[:0], Y[:0]).checkpoints_
    assert np.isfinite(end).all() and (start != end).all()


def test_batches_are_poisson_samples_at_the_rate_accounted_for(batches):
    # There are twice as many rows as planned, which must not change the rate.
    fitted = model(n_students=100, batch_size=30, epochs=500).fit(np.arange(200)[:, None] / 256, Y)
    sizes = np.array([len(batch) for batch in batches])
    assert sizes.mean() == pytest.approx(200 * 0.3, rel=0.01)
    assert sizes.var() == pytest.approx(200 * 0.3 * 0.7, rel=0.1)
    turns = np.bincount((256 * np.concatenate(batches)).astype(int))
    assert turns.var() == pytest.approx(2000 * 0.3 * 0.7, rel=0.3)  # Shuffling would give 0.
    assert fitted.epsilon_ == dp_sgd_epsilon(2, sampling_rate=0.3, steps=len(batches), delta=1e-5)


@pytest.mark.parametrize("noise", [{"epsilon": 2.0}, {"noise_multiplier": 3.0}])
def test_several_rows_of_a_student_get_the_noise_of_group_privacy(batches, noise):
    frame = pd.DataFrame(X).assign(id=np.arange(200) // 4)
    settings = {"student": "id", "max_rows": 3, "n_students": 50, "batch_size": 25}
    fitted = model(**noise, **settings, epochs=20, hidden_layers=[200]).fit(frame, Y)
    z, (epsilon, delta) = fitted.noise_multiplier_, (fitted.epsilon_, fitted.guarantee_.delta)
    assert (fitted.sampling_rate_, fitted.steps_, delta) == (0.5, 40, 1e-5)
    assert len(np.unique(np.concatenate(batches))) == 150
    assert np.mean([len(batch) for batch in batches]) == pytest.approx(75, abs=3)
    steps = np.diff(fitted.checkpoints_, axis=0)
    assert steps.std() == pytest.approx(0.15 * z * math.sqrt(2) / 75, rel=0.02)
    # Three additions in a row: each multiplies the δ of those before it.
    small = delta / sum(math.exp(i * epsilon / 3) for i in range(3))
    one_row = dp_sgd_epsilon(z, sampling_rate=0.5, steps=40, delta=small)
    assert 0.99 * epsilon < 3 * one_row <= epsilon <= noise.get("epsilon", math.inf)


def test_a_target_epsilon_is_met(batches):
    fitted = model(epsilon=2.0, delta=1e-6).fit(X, Y)
    run = {"sampling_rate": 0.1, "steps": len(batches), "delta": 1e-6}
    assert 1.99 < dp_sgd_epsilon(fitted.noise_multiplier_, **run) == fitted.epsilon_ <= 2


def test_a_seed_repeats_and_no_seed_asks_for_the_cipher(monkeypatch):
    assert (model().fit(X, Y).checkpoints_ == model().fit(X, Y).checkpoints_).all()
    one, two = (model(random_state=np.random.RandomState(0)).fit(X, Y) for _ in range(2))
    assert (one.checkpoints_ == two.checkpoints_).all()
    made, real = [], _estimator.generator
    monkeypatch.setattr(_estimator, "generator", lambda seed: made.append(real(seed)) or made[-1])
    one, two = (model(random_state=None).fit(X, Y) for _ in range(2))
    assert (one.checkpoints_[-1] != two.checkpoints_[-1]).all()
    assert type(made[0].bit_generator).__name__ == "AESCounter"
    assert b"AESCounter" not in pickle.dumps(one)


def test_only_the_noisy_weights_of_a_fitted_model_depend_on_the_data():
    one = model(random_state=None).fit(X, Y)
    other = model(random_state=None).fit(X[:3] + 1, [0, 0, 0])
    assert one.checkpoints_.shape == other.checkpoints_.shape
    del one.checkpoints_, other.checkpoints_
    assert pickle.dumps(one) == pickle.dumps(other)


def test_the_least_clipping_norm_still_clips_a_tiny_gradient():
    for logit in (20.0, 25.0, 40.0, 50.0):
        total = Network((1, 2)).gradient_sum(
            np.array([0, 0, logit, 0]), X[:1, :1], Y[:1] * 0, 1e-12
        )
        assert 0 < np.linalg.norm(total) <= 1.00001e-12


def test_it_learns_in_a_pipeline_with_any_labels():
    names = np.array(["low", "middle", "high"])
    learner = model(classes=list(names), epochs=6, learning_rate=1.0, noise_multiplier=1.0)
    pipeline = make_pipeline(FunctionTransformer(np.tanh), learner)
    frame = pd.DataFrame(X, columns=list("abcd"))
    assert cross_val_score(pipeline, frame, pd.Series(names[Y]), cv=2).mean() > 0.75


def test_a_fitted_model_pickles_and_keeps_every_epoch_and_every_class():
    fitted = pickle.loads(pickle.dumps(model(epochs=3).fit(X[Y < 2], Y[Y < 2])))
    stages = list(fitted.staged_predict(X))
    assert len(stages) == 3 and (stages[-1] == fitted.predict(X)).all()
    assert (stages[0] == model().fit(X[Y < 2], Y[Y < 2]).predict(X)).all()
    assert fitted.predict_proba(X).shape == (200, 3)
    with pytest.raises(NotFittedError):
        model().predict(X)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": None}, "either epsilon or noise_multiplier"),
        ({"epsilon": 1, "noise_multiplier": 1}, "not both"),
        ({"noise_multiplier": 0}, "noise_multiplier"),
        ({"clip_norm": math.inf}, "clip_norm"),
        ({"epsilon": math.inf, "clip_norm": -1}, "clip_norm"),
        ({"clip_norm": 1e-30}, "clip_norm must lie from"),
        ({"clip_norm": 1e39}, "clip_norm must lie from"),
        ({"delta": 0}, "delta"),
        ({"batch_size": 201}, "exceeds n_students"),
        ({"epochs": 0}, "epochs"),
        ({"epochs": 10**9}, "steps must be at most"),
        ({"hidden_layers": [0]}, "hidden_layers"),
        ({"hidden_layers": 32}, "hidden_layers"),
        ({"learning_rate": math.nan}, "learning_rate"),
        ({"classes": [0, 1]}, "not in the public list"),
        ({"classes": [0, 1, 2, 2]}, "distinct"),
        ({"classes": None}, "classes"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        model(**changes).fit(X, Y)


def test_bad_data_is_refused():
    with pytest.raises(ValueError, match="NaN"):
        model().fit(X * math.nan, Y)
    with pytest.raises(ValueError, match="200 rows, but y has 199 labels"):
        model().fit(X, Y[1:])


def test_without_tensorflow_it_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    with pytest.raises(ModuleNotFoundError, match="--no-deps --ignore-requires-python"):
        import_tensorflow_privacy.__wrapped__()


def test_a_fresh_process_loads_late_stays_silent_and_keeps_its_global_random_state():
    code = """
import random, sys, numpy as np, dputil.models as models
assert not {"tensorflow", "dp_accounting"} & set(sys.modules)
models.dp_sgd_epsilon(1.1, sampling_rate=0.1, steps=200, delta=1e-5)
assert "tensorflow" not in sys.modules
sys.modules["tf_keras"] = None  # The old Keras is not needed.
random.seed(0), np.random.seed(0)
models.DPSGDClassifier(noise_multiplier=1, classes=[0, 1], n_students=32).fit([[1.0]], [1])
assert random.random() == random.Random(0).random()
assert np.random.rand() == np.random.RandomState(0).rand()
print("stderr is back", file=sys.stderr)
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=env)
    assert (result.stderr, result.returncode) == ("stderr is back\n", 0)


def test_classes_of_mixed_types_stay_as_they_are():
    learner = model(classes=[0, "absent"], noise_multiplier=1.0).fit([[0.0], [1.0]], [0, "absent"])
    assert learner.classes_.tolist() == [0, "absent"]
