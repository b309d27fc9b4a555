"""Schools train one logistic regression without pooling their records.

The list of schools is public. The coding of the features and all the settings must be fixed without
looking at the records.

- :func:`train_federated` trusts each school with its own students. It is (ε, δ)-private against the
  server, provided that a secure sum shows the server only the total of *all* the schools' messages.
  The unit is one row, or one student if identifiers are given. Neighbors *add or remove* one, so
  the schools' sizes stay secret. If neighbors *replace* one, who attends which school is public.
- :func:`train_local` trusts nobody. Each student sends one report, which is ε-private by itself.
  A row stands for her device. Neighbors *replace* her record, since a report shows that she is
  there.

This is a simulation in one process. It has no network and no cryptography: an ordinary sum stands
for the secure one. Its noise is drawn in floating point, where a real secure sum needs integers.
Real schools must also draw new noise and masks in every round, and refuse an extra round or a
change of settings. A real phone must refuse to report twice.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from dputil.core.categories import places
from dputil.core.checks import check_choice, check_count, check_epsilon, check_positive
from dputil.core.codec import stored_as
from dputil.core.coins import flip_probability
from dputil.core.guarantee import NEIGHBORS, Guarantee, Neighbors
from dputil.core.inputs import as_numbers, column_names, in_order, stop_at
from dputil.core.intake import Outside, Records, Rules, Unlisted
from dputil.core.ledger import Ledger
from dputil.core.progress import progress
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, PrivateArray, attach
from dputil.models import _privunit
from dputil.models._features import (
    LARGEST,
    Pairs,
    as_frame,
    feature_bounds,
    features_to_predict,
    read_features,
    rescale,
    without,
)
from dputil.models._labels import as_labels
from dputil.models._records import read_records
from dputil.models.accounting import noise_for_epsilon

Floats = NDArray[np.float64]


@stored_as("models.FederatedModel")
@dataclass(frozen=True)
class FederatedModel(Private):
    """A logistic regression with weights ``theta``, and the ``epsilon`` and ``delta`` it cost.

    ``guarantee`` says for whom. If it was trained on frames, ``columns`` names the feature of each
    weight, and any frame that it is given is matched to them by name. If it was given
    ``bounds``, the weights are for features that are moved from those to -1 and 1. A prediction
    clips and moves them itself, and ignores the column ``student``.
    """

    theta: Floats
    epsilon: float
    delta: float
    columns: tuple[Hashable, ...] | None = field(default=None, repr=False)
    bounds: Pairs | None = field(default=None, repr=False)
    student: Hashable | None = field(default=None, repr=False)

    def predict(self, X: ArrayLike) -> NDArray[np.int64]:
        """Return the likelier label, 0 or 1, for each row."""
        if np.ndim(X) == 1:
            return self.predict([list(X)])[0]  # type: ignore[arg-type]
        frame = as_frame(X)
        if frame.shape[1] > len(self.theta):
            frame = without(frame, self.student)
        frame = in_order(frame, column_names(X) and self.columns, "X")
        if frame.shape[1] != len(self.theta):
            raise ValueError(f"X must have {len(self.theta)} columns, not shape {frame.shape}")
        features = rescale(features_to_predict(frame, self.bounds), self.bounds)
        return (features @ self.theta > 0).astype(np.int64)

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the exact accuracy on some students, whom this does not protect."""
        guesses = self.predict(X)
        labels = places([0, 1], as_labels(y, len(guesses)))
        stop_at(labels < 0, "y", "a label that is not 0 or 1", "Correct them, or leave them out")
        return float(np.mean(guesses == labels))


def student_gradients(theta: Floats, X: Floats, y: Floats, clip: float = math.inf) -> Floats:
    """Return each student's gradient of the log loss, shortened to a length of at most ``clip``.

    Examples
    --------
    >>> student_gradients(np.zeros(2), np.array([[6.0, 8.0]]), np.array([0.0]), clip=1.0)
    array([[0.6, 0.8]])
    """
    if not clip > 0:
        raise ValueError(f"clip must be above 0, not {clip!r}")
    return _multiples(theta, X, y, _lengths(X) / clip)[:, None] * X


def _multiples(theta: Floats, X: Floats, y: Floats, lengths: Floats) -> Floats:
    """Return the number by which each row is multiplied to give its clipped gradient.

    ``lengths`` are those of the rows, in units of the clipping norm.
    """
    # Otherwise a server could choose θ so that some rows give NaN, which no noise would hide.
    if not np.all(np.abs(theta) <= 1e100):
        raise ValueError("theta must hold no NaN, and no number beyond ±1e100")
    errors = special.expit(X @ theta) - y
    return errors / np.maximum(np.abs(errors) * lengths, 1)


def school_noise(
    epsilon: float,
    *,
    delta: float,
    rounds: int,
    clip: float,
    schools: int,
    colluders: int = 1,
    neighbors: Neighbors = "add/remove",
) -> float:
    """Return the standard deviation of the noise that each school adds to each of its messages.

    Adding or removing a student moves the total by up to C, where C is ``clip``, so the total needs
    noise of standard deviation Cz. Replacing her moves it by up to 2C, and needs 2Cz. Every student
    is in every round, and sampling earns no discount.

    A school can subtract its own noise from the total. So we count only the noise of the schools
    that remain when ``colluders`` of them tell the server what they added. With ``schools - 1``
    colluders or more, each school adds all the noise, and no secure sum is needed.
    """
    check_choice(neighbors, "neighbors", NEIGHBORS)
    honest = max(check_count(schools, "schools") - check_count(colluders, "colluders", 0), 1)
    steps = check_count(rounds, "rounds")
    z = noise_for_epsilon(epsilon, sampling_rate=1.0, steps=steps, delta=delta)
    sensitivity = check_positive(clip, "clip") * (2 if neighbors == "replace" else 1)
    return sensitivity * z / math.sqrt(honest)


def train_federated(
    schools: Iterable[tuple[ArrayLike, ArrayLike]],
    epsilon: float = 1.0,
    *,
    delta: float = 1e-6,
    rounds: int = 30,
    clip: float = 1.0,
    learning_rate: float = 2.0,
    colluders: int = 1,
    rng: Seed = None,
    ledger: Ledger | None = None,
    neighbors: Neighbors = "add/remove",
    bounds: tuple[ArrayLike, ArrayLike] | None = None,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
) -> FederatedModel:
    """Train by gradient descent, with each school adding a share of the noise in every round.

    Parameters
    ----------
    schools : sequence of (X, y)
        Each school's features and labels (0 or 1). Include a column of ones for an intercept.
        Frames are matched by their columns' names, and arrays by position. The intake reads all the
        schools as one table, and an error counts its rows from the first school's first.
    epsilon, delta : float
        The privacy loss of all the rounds together. ``epsilon=math.inf`` means no noise; gradients
        are still clipped.
    rounds : int
        The number of steps. The result averages the weights over the later half of them.
    clip : float
        The greatest length of one student's gradient.
    learning_rate : float
        The size of a step, as a multiple of the mean gradient.
    colluders : int
        How many schools may side with the server, or fail to add noise, with the guarantee still
        holding for the students of the others. At 0 it does not hold even against one school
        that studies the model.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge. It needs a δ above zero.
    neighbors : {"add/remove", "replace"}
        A step divides the total by the number of rows. With ``"add/remove"`` that is a secret, so
        the schools first count their rows with noise. This costs as much as one round, and
        ``epsilon`` covers it. With ``"replace"`` the number of rows at each school is public.
    bounds : tuple, optional
        Public ``(lower, upper)`` of the features, as in :class:`RandomTrees`. They become -1 and 1,
        so give the column of ones the upper bound 1. Without bounds, the features must be scaled
        already, to about ±1. Nothing is then clipped, and over 1% of a column beyond ±5 is refused.
    student, unlisted, outside
        The intake's rules, as in :class:`RandomTrees`. Identifiers are compared across schools.
    max_rows : int, optional
        Keep up to this many rows of each ``student``, in all the schools together, and multiply the
        noise by it. Real schools would have to agree on which rows those are.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 3000)[:, None]
    >>> y = X[:, 0] > 0
    >>> train_federated([(X[i::3], y[i::3]) for i in range(3)], epsilon=1.0, rng=0).score(X, y)
    1.0
    """
    rules = Rules(student, unlisted, outside, max_rows)
    seeded, rng = rng is not None, generator(rng)
    frame, labels, sizes, named = _one_table(list(schools), student)
    records, ends = _read(frame, labels, bounds, rules, rng)
    learning_rate = check_positive(learning_rate, "learning_rate")
    counting = neighbors == "add/remove"
    sums = check_count(rounds, "rounds") + counting
    settings: dict[str, Any] = {"schools": len(sizes), "colluders": colluders, "delta": delta}
    # A student's k rows move a sum k times as far, so k times the noise keeps both ε and δ.
    noise = records.max_rows * school_noise(
        epsilon, rounds=sums, clip=clip, neighbors=neighbors, **settings
    )
    public = (
        f"the settings and {'the list of schools' if counting else 'who attends which school'}. It "
        f"assumes a secure sum, and that at most {colluders} of the schools side with the server"
    )
    promise = Guarantee(epsilon, delta, neighbors=neighbors, seeded=seeded, public=public)
    guarantee = records.charge(ledger, "models.train_federated", promise)

    features, cuts = rescale(records["X"], ends), np.searchsorted(records.rows, np.cumsum(sizes))
    columns = features, records["y"], _lengths(features) / clip
    parts = list(zip(*(np.split(column, cuts[:-1]) for column in columns), strict=True))
    n = float(max(sum(sizes), 1))  # With replace this is public, and the number kept is not.
    if counting:  # A row moves a count by 1, where it moves a sum of gradients by up to the clip.
        counts = [len(y) + rng.normal(0, noise / clip) for _, y, _ in parts]
        # A count that is lost in its noise could be near zero, and make the steps enormous.
        n = max(sum(counts), math.sqrt(len(parts)) * noise / clip, 1)

    path = [np.zeros(features.shape[1])]
    for _ in progress(range(rounds), "Training"):
        theta = path[-1]
        messages = [  # Each is the sum of a school's clipped gradients, and its share of the noise.
            _multiples(theta, X, y, lengths) @ X + rng.normal(0, noise, theta.shape)
            for X, y, lengths in parts
        ]
        total = np.sum(messages, axis=0)  # All that the server may see.
        path.append(theta - learning_rate * total / n)
    return _model(path, guarantee, frame if named else None, ends, student)


def randomize_gradients(
    gradients: ArrayLike, epsilon: float, *, clip: float, randomizer: str = "half", rng: Seed = None
) -> Floats:
    """Return an ε-locally private, unbiased report of each row, after clipping it.

    No report is more than e^ε times as likely from one gradient as from another, whatever their
    lengths, zero included. All reports have the same length, which is set to make their mean right.
    ``epsilon=math.inf`` returns the clipped gradients themselves.

    Parameters
    ----------
    gradients : array
        One row for each student.
    epsilon : float
        The privacy loss of one report.
    clip : float
        The greatest length of one gradient. It is public.
    randomizer : {"half", "privunit"}
        With ``"half"``, the student draws a random direction and reports either it or its opposite,
        favoring the one on her gradient's side by randomized response (Duchi and others, 2018).
        ``"privunit"`` favors a smaller cap of directions around her gradient (Bhowmick and others,
        2018). For 17 entries at full length, that divides the variance by 1.16 at ε = 1, by 2.6 at
        ε = 3 and by 14 at ε = 8. It takes more draws: about 8 for a report at ε = 3, and never
        more than about 1,000 on average.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real report.

    Examples
    --------
    >>> reports = randomize_gradients(np.tile([0.3, -0.4], (100_000, 1)), 1.0, clip=1.0, rng=0)
    >>> reports.mean(axis=0).round(1)
    array([ 0.3, -0.4])
    >>> for name in "half", "privunit":  # A shorter report has less variance.
    ...     report = randomize_gradients(np.ones((1, 17)), 3.0, clip=1.0, randomizer=name)
    ...     print(name, np.linalg.norm(np.asarray(report)).round(1))
    half 5.6
    privunit 3.6
    """
    epsilon, clip = check_epsilon(epsilon), check_positive(clip, "clip")
    vectors = _check_matrix(gradients, "gradients")
    _check_randomizer(randomizer, epsilon, vectors.shape[1])
    lengths = _lengths(vectors) / clip
    public = "the clipping norm, and who reported"
    guarantee = Guarantee(epsilon, 0.0, "value", "replace", "local", rng is not None, public)
    if epsilon == math.inf:
        return attach((vectors / np.maximum(lengths, 1)[:, None]).view(PrivateArray), guarantee)
    strength, rng = np.minimum(lengths, 1), generator(rng)  # This is the clipping.
    if randomizer == "privunit":
        cap = _privunit.best_cap(epsilon, vectors.shape[1])
        reports = clip * _privunit.randomize(vectors, strength, cap, rng)
    else:
        reports = _keep_or_turn(vectors, strength, _lean(epsilon), clip, rng)
    return attach(reports.view(PrivateArray), guarantee)


def _keep_or_turn(
    vectors: Floats, strength: Floats, lean: float, clip: float, rng: np.random.Generator
) -> Floats:
    """Return a random direction or its opposite for each row, stretched."""
    directions = rng.standard_normal((len(vectors), vectors.shape[1]))
    side = np.sign(np.einsum("ij,ij->i", directions, vectors))
    keep = rng.random(len(vectors)) < (1 + lean * strength * side) / 2
    # The mean distance of a random direction from a plane through the origin, in d dimensions.
    reach = special.beta(vectors.shape[1] / 2, 0.5) / math.pi
    stretch = clip / (lean * reach) / _lengths(directions)
    return np.where(keep, stretch, -stretch)[:, None] * directions


def _check_randomizer(randomizer: str, epsilon: float, d: int) -> None:
    """Refuse an unknown randomizer, or an ε too small for it."""
    if randomizer == "half":
        _lean(epsilon)
    elif randomizer == "privunit":
        _privunit.best_cap(epsilon, d)
    else:
        raise ValueError(f'randomizer must be "half" or "privunit", not {randomizer!r}')


def _lean(epsilon: float) -> float:
    """Return p − q of randomized response."""
    lean = 1 - 2 * flip_probability(epsilon)
    if lean <= 0:
        raise ValueError(f"epsilon={epsilon!r} is too small for a report to carry any signal")
    return lean


def train_local(
    X: ArrayLike,
    y: ArrayLike,
    epsilon: float = 1.0,
    *,
    rounds: int = 30,
    clip: float = 1.0,
    learning_rate: float = 1.0,
    randomizer: str = "half",
    rng: Seed = None,
    ledger: Ledger | None = None,
    bounds: tuple[ArrayLike, ArrayLike] | None = None,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
) -> FederatedModel:
    """Train by gradient descent on reports that the students randomize on their own devices.

    The students are dealt at random into ``rounds`` groups, and each step hears from one group. A
    student reports only once, so the whole training costs her ε, with δ = 0. The server may know
    who reported in which round. ``randomizer`` is that of :func:`randomize_gradients`, where
    ``"privunit"`` has less variance. The other arguments are those of :func:`train_federated`.
    A student whose row is dropped still reports, with a gradient of zero: silence would show.

    Examples
    --------
    >>> X = np.linspace(-1, 1, 3000)[:, None]
    >>> train_local(X, X[:, 0] > 0, epsilon=1.0, rng=0).score(X, X[:, 0] > 0)
    1.0
    """
    frame, seeded, rng = as_frame(X), rng is not None, generator(rng)
    records, ends = _read(frame, y, bounds, Rules(student, unlisted, outside), rng)
    features, labels = np.zeros((len(frame), records["X"].shape[1])), np.zeros(len(frame))
    features[records.rows], labels[records.rows] = rescale(records["X"], ends), records["y"]
    epsilon, clip = check_epsilon(epsilon), check_positive(clip, "clip")
    learning_rate = check_positive(learning_rate, "learning_rate")
    if check_count(rounds, "rounds") > len(labels):
        raise ValueError(f"rounds must be at most the {len(labels)} students, who each report once")
    _check_randomizer(randomizer, epsilon, features.shape[1])
    public = "the settings, and who reported in which round"
    promise = Guarantee(epsilon, 0.0, "student", "replace", "local", seeded, public)
    guarantee = records.charge(ledger, "models.train_local", promise)

    path = [np.zeros(features.shape[1])]
    for group in progress(np.array_split(rng.permutation(len(labels)), rounds), "Training"):
        gradients = student_gradients(path[-1], features[group], labels[group])
        reports = randomize_gradients(gradients, epsilon, clip=clip, randomizer=randomizer, rng=rng)
        path.append(path[-1] - learning_rate * reports.mean(axis=0))
    return _model(path, guarantee, frame if column_names(X) else None, ends, student)


def _one_table(
    schools: list[tuple[Any, Any]], student: Hashable | None
) -> tuple[pd.DataFrame, NDArray, list[int], bool]:
    """Return all the schools' rows and labels, each one's size, and whether columns had names."""
    names = next(filter(None, (column_names(X) for X, _ in schools)), None)
    frames = [as_frame(in_order(X, names, "each school's X")) for X, _ in schools]
    if len({frame.shape[1] for frame in frames}) != 1:
        raise ValueError("schools must hold at least one school, all with the same features")
    columns = pd.Index(names or frames[0].columns)
    # One school's floats must not round another's identifiers.
    kinds = [object if name == student else None for name in columns]
    joined = {
        place: np.concatenate([frame.iloc[:, place].to_numpy(kind) for frame in frames])
        for place, kind in enumerate(kinds)
    }
    sizes = [len(frame) for frame in frames]
    labels = [as_labels(y, size) for (_, y), size in zip(schools, sizes, strict=True)]
    return (
        pd.DataFrame(joined).set_axis(columns, axis=1),
        np.concatenate(labels),
        sizes,
        bool(names),
    )


def _read(
    frame: pd.DataFrame, y: ArrayLike, bounds: Any, rules: Rules, rng: np.random.Generator
) -> tuple[Records, Pairs | None]:
    """Return the records, and each feature's bounds."""
    names = list(without(frame, rules.student).columns)
    ends = None if bounds is None else feature_bounds(bounds, names)
    read = partial(read_features, bounds=ends)
    return read_records(frame, y, read, ends or [], [0, 1], rules, rng), ends


def _model(
    path: list[Floats],
    guarantee: Guarantee,
    frame: pd.DataFrame | None,
    bounds: Pairs | None,
    student: Hashable | None,
) -> FederatedModel:
    """Average the later half of the weights, so that some of the noise cancels."""
    theta = np.mean(path[len(path) // 2 :], axis=0)
    columns = None if frame is None else column_names(without(frame, student))
    model = FederatedModel(theta, guarantee.epsilon, guarantee.delta, columns, bounds, student)
    return attach(model, guarantee)


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def _check_matrix(values: ArrayLike, name: str) -> Floats:
    matrix = as_numbers(values, name)
    if matrix.ndim != 2 or matrix.size == 0:
        raise ValueError(f"{name} needs rows (students) and columns, not the shape {matrix.shape}")
    if not -LARGEST <= matrix.min() <= matrix.max() <= LARGEST:
        raise ValueError(f"{name} must hold no NaN, and no number beyond ±1e100")
    return matrix
