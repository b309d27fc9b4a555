import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import special, stats
from sklearn.linear_model import LogisticRegression

from dputil.models import federated
from dputil.models.federated import (
    randomize_gradients,
    school_noise,
    student_gradients,
    train_federated,
    train_local,
)


@pytest.fixture(scope="module")
def students():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(6000), rng.uniform(-1, 1, (6000, 3))])
    return X, (rng.random(6000) < special.expit(X @ [0.3, 2, -1, 0])).astype(int)


def split(X, y, cuts=(100, 2500)):
    return list(zip(np.split(X, cuts), np.split(y, cuts), strict=True))


def gaussian_delta(epsilon, distance):
    """The exact δ between two unit normal distributions this far apart."""
    near, far = distance / 2 - epsilon / distance, -distance / 2 - epsilon / distance
    return stats.norm.cdf(near) - math.exp(epsilon) * stats.norm.cdf(far)


@given(X=arrays(float, (5, 3), elements=st.floats(-1e6, 1e6)), clip=st.floats(0.01, 10))
def test_clipping_shortens_only_what_is_too_long(X, clip):
    theta, y = np.array([0.5, -1, 0]), np.array([0, 1, 0, 1, 1])
    lengths = np.linalg.norm(student_gradients(theta, X, y), axis=1)
    clipped = np.linalg.norm(student_gradients(theta, X, y, clip), axis=1)
    assert clipped == pytest.approx(np.minimum(lengths, clip))


def test_weights_that_would_turn_some_rows_into_nan_are_refused():
    with pytest.raises(ValueError, match="theta"):
        student_gradients(np.array([math.inf, 0]), np.eye(2), np.zeros(2), clip=1)


def test_without_noise_it_finds_the_pooled_regression(students):
    model = train_federated(split(*students), math.inf, rounds=300, clip=10, learning_rate=4)
    pooled = LogisticRegression(penalty=None, fit_intercept=False, tol=1e-8).fit(*students)
    assert model.theta == pytest.approx(pooled.coef_[0], abs=1e-3)


@pytest.mark.parametrize(("colluders", "honest"), [(0, 13), (1, 12), (12, 1), (50, 1)])
@pytest.mark.parametrize("epsilon", [0.25, 4])
@pytest.mark.parametrize(("options", "move"), [({}, 1), ({"neighbors": "replace"}, 2)])
def test_the_honest_schools_noise_gives_the_guarantee(epsilon, colluders, honest, options, move):
    noise = school_noise(
        epsilon, delta=1e-6, rounds=30, clip=3, schools=13, colluders=colluders, **options
    )
    distance = move * 3 * math.sqrt(30) / (noise * math.sqrt(honest))
    assert 0.8e-6 < gaussian_delta(epsilon, distance) <= 1e-6


@pytest.mark.parametrize("colluders", [1, 3])
def test_training_adds_that_noise_afresh_at_every_school_and_round(colluders):
    schools = [(np.zeros((5, 5000)), np.zeros(5))] * 4  # Every gradient is zero.
    settings = {"delta": 1e-6, "rounds": 2, "clip": 0.5, "colluders": colluders}
    settings["neighbors"] = "replace"
    theta = train_federated(schools, 1.0, learning_rate=20, rng=0, **settings).theta
    # The average of the two steps' weights holds all the first round's noise and half the second's.
    expected = school_noise(1.0, schools=4, **settings) * math.sqrt(4 * 1.25)
    assert stats.kstest(theta, stats.norm(scale=expected).cdf).pvalue > 0.01
    assert theta.std() == pytest.approx(expected, rel=0.04)  # four standard errors


def test_replacing_a_student_moves_a_round_by_at_most_twice_the_clip():
    def step(label):
        schools = [([[5, 0], [1, 1]], [label, 0]), ([[0, 1]], [1])]
        settings = {"rounds": 1, "clip": 0.5, "learning_rate": 3, "neighbors": "replace"}
        return train_federated(schools, rng=0, **settings).theta

    assert np.linalg.norm(step(0) - step(1)) == pytest.approx(2 * 0.5)


class Recorded(np.random.Generator):
    """Notes the size of all the noise that it is asked for, and gives a fixed part of that."""

    def __init__(self, part):
        super().__init__(np.random.PCG64(0))
        self.part, self.draws = part, []

    def normal(self, loc, scale, size=()):
        self.draws.append((scale, size))
        return np.full(size, self.part * scale)


@pytest.mark.parametrize("k", [1, 3])
def test_the_count_and_the_rounds_together_hide_an_added_student(k):
    frame = pd.DataFrame({"x": 0.0, "id": np.arange(600) // k})
    schools = [(frame[i::3], np.zeros(200)) for i in range(3)] + [(frame[:0], [])]
    rng = Recorded(part=1)
    model = train_federated(schools, rounds=2, clip=0.5, student="id", max_rows=k, rng=rng)
    counts, sums = ([scale for scale, size in rng.draws if size == of] for of in [(), (1,)])
    assert (len(counts), len(sums)) == (4, 8)
    # She moves the count by k, and each sum by k clips. Three schools of four are honest.
    squares = sum((k / s) ** 2 for s in counts) + sum((k * 0.5 / s) ** 2 for s in sums)
    assert 0.8e-6 < gaussian_delta(1.0, math.sqrt(squares / 4 / 3)) <= 1e-6
    assert model.theta == pytest.approx(-1.5 * 2 * sum(sums[:4]) / (600 + sum(counts)))
    assert (model.guarantee.neighbors, model.guarantee.unit) == ("add/remove", "student")


def test_a_count_that_is_lost_in_its_noise_still_gives_a_step_downhill():
    theta = train_federated([([[0.0]], [1])], rounds=1, rng=Recorded(part=-1)).theta
    assert theta == pytest.approx(2)


def test_with_replace_a_dropped_row_still_counts_in_the_divisor():
    options = {"rounds": 1, "neighbors": "replace", "unlisted": "drop"}
    theta = train_federated([([[1], [1]], [1, "?"])], math.inf, **options).theta
    assert theta == pytest.approx(2 * 0.5 / 2)


def test_a_student_at_two_schools_is_found():
    schools = [(pd.DataFrame({"id": [name], "x": 1}), [1]) for name in (7, "007")]
    with pytest.raises(ValueError, match="identifier of an earlier row"):
        train_federated(schools, student="id")


@pytest.mark.parametrize("d", [1, 2, 17])
@pytest.mark.parametrize("length", [0, 1, 2, 50])
def test_reports_follow_randomized_response_and_are_unbiased(d, length):
    direction = np.ones(d) / math.sqrt(d)
    reports = randomize_gradients(np.tile(length * direction, (60_000, 1)), 1.5, clip=2, rng=d)
    strength = min(length / 2, 1)
    agree = 0.5 + strength * (special.expit(1.5) - 0.5)
    assert np.mean(reports @ direction > 0) == pytest.approx(agree, abs=0.007)
    errors = reports.mean(axis=0) - 2 * strength * direction
    assert np.all(np.abs(errors) < 4 * stats.sem(reports))
    assert np.ptp(np.linalg.norm(reports, axis=1)) < 1e-9  # A report's length tells nothing.


def test_no_direction_is_more_than_e_to_the_epsilon_times_as_likely():
    def sectors(gradient, seed):
        x, y = randomize_gradients(np.tile(gradient, (200_000, 1)), 1.0, clip=1, rng=seed).T
        return np.histogram(np.arctan2(y, x), bins=12, range=(-math.pi, math.pi))[0]

    gradients = [(9, 0), (-9, 0), (0.3, 0.4), (0, 0)]
    counts = np.array([sectors(gradient, seed) for seed, gradient in enumerate(gradients)])
    assert np.log(counts.max(axis=0) / counts.min(axis=0)) == pytest.approx(1.0, abs=0.05)


def test_each_student_reports_once(monkeypatch):
    heard = []

    def listen(gradients, epsilon, *, clip, randomizer, rng):
        assert (epsilon, clip, randomizer) == (0.7, 3, "half")
        heard.extend(256 * gradients[:, 0])  # At θ = 0 a gradient is half the features.
        return np.zeros_like(gradients)

    monkeypatch.setattr(federated, "randomize_gradients", listen)
    model = train_local(np.arange(100)[:, None] / 128, np.zeros(100), 0.7, rounds=7, clip=3, rng=0)
    assert sorted(heard) == list(range(100)) != heard
    assert not model.theta.any()  # The server learns from the reports alone.
    assert (model.epsilon, model.delta) == (0.7, 0)


def test_a_student_whose_row_is_dropped_still_reports(monkeypatch):
    heard = []
    monkeypatch.setattr(federated, "randomize_gradients", lambda g, *_, **__: heard.append(g) or g)
    train_local([[1], [1], [math.nan]], [0, "?", 0], rounds=1, unlisted="drop")
    assert sorted(heard[0].ravel()) == [0, 0, 0.5]


def test_both_learn_and_follow_their_seeds(students):
    for train in (
        lambda rng: train_federated(split(*students), 1.0, rng=rng),
        lambda rng: train_local(*students, 1.0, rng=rng),
    ):
        assert train(0).score(*students) > 0.7
        assert np.array_equal(train(0).theta, train(0).theta)
        assert not np.array_equal(train(None).theta, train(None).theta)


@pytest.mark.parametrize(
    ("change", "culprit"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": math.nan}, "epsilon"),
        ({"clip": math.inf}, "clip"),
        ({"rounds": 0}, "rounds"),
        ({"learning_rate": -1}, "learning_rate"),
        ({"X": [[1], [math.nan]]}, "NaN"),
        ({"X": [[1], [1e200]]}, "beyond"),
        ({"X": [["a"], ["b"]]}, "not a number"),
        ({"X": [1, 2]}, "columns"),
        ({"y": [0, 2]}, "public list"),
        ({"y": ["Pass", "Fail"]}, "public list"),
        ({"y": [0]}, "2 rows, but y has 1"),
        ({"y": pd.Series([True, None], dtype="boolean")}, "missing"),
    ],
)
def test_bad_input_names_its_cause(change, culprit):
    options = {"X": [[1], [2]], "y": [0, 1], "rounds": 2} | change
    X, y = options.pop("X"), options.pop("y")
    with pytest.raises(ValueError, match=culprit):
        train_local(X, y, **options)
    with pytest.raises(ValueError, match=culprit):
        train_federated([(X, y)], **options)


def test_bad_federations_are_refused():
    school = ([[1], [2]], [0, 1])
    for schools, options, culprit in [
        ([], {}, "at least one school"),
        ([school, ([[1, 2]], [0])], {}, "same features"),
        ([school], {"delta": 0}, "delta"),
        ([school], {"colluders": -1}, "colluders"),
        ([school], {"neighbors": "swap"}, "neighbors"),
    ]:
        with pytest.raises(ValueError, match=culprit):
            train_federated(schools, **options)
    with pytest.raises(ValueError, match="report once"):
        train_local(*school, rounds=3)
    with pytest.raises(ValueError, match="too small"):
        train_local(*school, 1e-20, rounds=1)
