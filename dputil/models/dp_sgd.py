"""A neural network trained by DP-SGD (Abadi and others, 2016).

The weights, after every epoch, are together (ε, δ)-differentially private. The privacy unit is one
row, or one student if identifiers are given. Neighbors *add or remove* one. Public: the columns and
how they are encoded, the classes, and every setting, including the planned number of students. The
actual number of rows is never used to set anything.

TensorFlow Privacy's ``GaussianSumQuery`` clips each student's gradient, and does nothing else here.
The query's own noise can only come from TensorFlow's global generator, which is not cryptographic,
so the same Gaussian noise is drawn from ``random_state`` instead, as are the batches and the
starting weights. The noise is ordinary floating-point noise: the guarantee is that of the algorithm
on real numbers.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax

from dputil.core.checks import check_count, check_positive, check_probability
from dputil.core.guarantee import Guarantee
from dputil.core.intake import Outside, Unlisted
from dputil.core.ledger import Ledger
from dputil.core.progress import progress
from dputil.core.randomness import Seed
from dputil.core.schema import Schema
from dputil.models._estimator import PrivateClassifier
from dputil.models._features import rescale
from dputil.models._network import Network
from dputil.models._tensorflow import import_tensorflow_privacy
from dputil.models.accounting import dp_sgd_epsilon, noise_for_epsilon

# Lengths are computed in single precision, where the square of a far smaller gradient rounds to
# zero. It would then escape clipping.
_LEAST_CLIP, _MOST_CLIP = 1e-12, 1e12


class DPSGDClassifier(PrivateClassifier):
    """A dense network with ReLU and softmax, trained by DP-SGD with Poisson sampling.

    It protects one row, or with ``student`` one student, against being added or removed. Give
    ``columns`` or ``bounds``, or scale the features yourself by public numbers: a scaler or an
    encoder fitted to the data leaks outside the guarantee, and so does a score computed on the
    training rows. Each call of ``fit`` spends the budget anew.

    The fitted model keeps no rows, row count, losses or batch sizes, so if it was given no
    ``random_state`` it may be shared whole. An error about a bad row is for the data's keeper, and
    is not private.

    Hold students out by a separate coin for each: with a training set of a fixed size, one added
    student can push another out, and ε covers only one change. Choosing among settings or epochs by
    their results costs the ε of everything that was tried, and the scores need noise of their own.
    A rare class or group can lose all its accuracy while the rest lose little.

    Parameters
    ----------
    epsilon
        The budget for the whole of training. ``math.inf`` means no noise.
    classes
        The public list of labels.
    n_students
        The planned number of students, from a public source such as a course's capacity. The
        guarantee holds however wrong it is, but ``len(X)`` makes the exact count public.
    delta
        δ, which should be well below ``1 / n_students``.
    noise_multiplier
        z. Give this instead of ``epsilon`` to fix the noise, and read ``epsilon_`` afterward.
    hidden_layers
        The width of each hidden layer. The default, none, is logistic regression.
    batch_size
        The expected size of a batch, if students have one row each. A row joins each batch with
        probability ``batch_size / n_students``.
    epochs
        An epoch is ``n_students / batch_size`` steps, rounded up.
    clip_norm
        C, the limit on the L2 norm of one row's gradient, from 1e-12 to 1e12. ``math.inf`` means no
        clipping, and is allowed only with ``epsilon=math.inf``: the two together give plain SGD.
    learning_rate
        η.
    random_state
        A seed or a generator, for experiments: whoever has or guesses it can take the noise away.
        For a release pass nothing, not even an unseeded generator. Each clone gets seeds of its
        own, which stem from this one and from how many came before it. So a program repeats, with
        any ``n_jobs``, and no two clones share noise. A pickle or a copy of a fitted model holds no
        seed. Its guarantee still says that it was seeded, and fitting it again draws fresh noise.
    ledger
        The budget that each ``fit`` is charged to. It needs a δ above zero.
        Clones charge the same one.
    columns
        A public schema, with which ``X`` is a DataFrame of mixed columns: a tuple of bounds for
        each numeric column and a list of categories for each other one, as in
        ``{"score": (0, 100), "club": ["art", "chess"]}``. See :class:`Encoding`.
    average
        The share of the steps, counted from the end, whose parameters are averaged into the model.
        It is below 1, and 0 keeps only the last step. This is post-processing, and costs no ε.
        It helps when steps are large and noisy. At ε ≤ 2, consider ``average=0.5`` together with
        ``batch_size=n_students // 4`` and ``learning_rate=3``, which helps on some data sets.
    bounds
        Public ``(lower, upper)`` of features that are all numbers, as in :class:`RandomTrees`.
        They become -1 and 1. With neither this nor ``columns``, the features must be scaled
        already, to about ±1. Nothing is then clipped, and over 1% of a column beyond ±5 stops the
        fit.
    student
        The column of ``X`` that says whose row it is. It is never a feature, and predictions don't
        need it. With it the guarantee is for one student, and her second row stops the fit.
    unlisted
        A label or a category that is not in its public list stops the fit. ``"drop"`` leaves its
        row out, and a prediction then reads such a category as missing.
    outside
        Over 1% of a column outside its bounds stops the fit, and fewer values are clipped.
        ``"clip"`` or ``"drop"`` goes on. A prediction always clips.
    max_rows
        Keep up to this many rows of each ``student``, chosen at random, with noise for them all:
        see :func:`dp_sgd_epsilon`. ``n_students`` still counts students, so the sampling rate and
        the steps stay the same. A batch's sum is divided by ``batch_size * max_rows``.

    Attributes
    ----------
    epsilon_ : float
        The ε spent, by dp-accounting, for the sampling rate, noise and steps that ran. It includes
        the cost of bounds from ``stats.choose_bounds``.
    guarantee_ : Guarantee
        What the fitted model promises: ``epsilon_``, δ, and for whom.
    encoding_ : Encoding or None
        What ``columns`` made of the frame. Predictions read their frames in the same way.
    bounds_ : list or None
        Each feature's ``(lower, upper)``, if ``bounds`` was given.
    noise_multiplier_, sampling_rate_ : float
        z and γ.
    steps_ : int
        The number of steps.
    checkpoints_ : ndarray
        The parameters θ, with a row for the start and one for the end of each epoch. A row holds
        the first layer's weights (inputs by outputs), then its biases, then the next layer's.
        Once averaging has begun, a row holds the average so far.
        ``epsilon_`` covers them all, but not exact scores that you use to choose among them.

    Examples
    --------
    >>> hours = np.linspace(-1, 1, 1000)[:, None]
    >>> result = np.where(hours[:, 0] > 0, "pass", "fail")
    >>> model = DPSGDClassifier(1.0, classes=["fail", "pass"], n_students=1000, random_state=0)
    >>> model.fit(hours, result).predict([[-0.8], [0.8]]).tolist()
    ['fail', 'pass']
    >>> 0.99 < model.epsilon_ <= 1
    True
    """

    def __init__(
        self,
        epsilon: float | None = None,
        *,
        classes: Sequence,
        n_students: int,
        delta: float = 1e-5,
        noise_multiplier: float | None = None,
        hidden_layers: Sequence[int] = (),
        batch_size: int = 32,
        epochs: int = 20,
        clip_norm: float = 1.0,
        learning_rate: float = 0.15,
        random_state: Seed | np.random.RandomState = None,
        ledger: Ledger | None = None,
        columns: Schema | None = None,
        average: float = 0.0,
        bounds: tuple[ArrayLike, ArrayLike] | None = None,
        student: Hashable | None = None,
        unlisted: Unlisted = "stop",
        outside: Outside = "stop",
        max_rows: int | None = None,
    ) -> None:
        self.epsilon = epsilon
        self.classes = classes
        self.n_students = n_students
        self.delta = delta
        self.noise_multiplier = noise_multiplier
        self.hidden_layers = hidden_layers
        self.batch_size = batch_size
        self.epochs = epochs
        self.clip_norm = clip_norm
        self.learning_rate = learning_rate
        self.random_state = random_state
        self.ledger = ledger
        self.columns = columns
        self.average = average
        self.bounds = bounds
        self.student = student
        self.unlisted = unlisted
        self.outside = outside
        self.max_rows = max_rows

    def fit(self, X: ArrayLike, y: ArrayLike) -> DPSGDClassifier:
        """Train from fresh weights on the rows ``X`` and their labels ``y``."""
        records, rng = self._admit(X, y)
        rows, labels, k = rescale(records["X"], self.bounds_), records["y"], records.max_rows
        if np.ndim(self.hidden_layers) != 1:
            raise ValueError(f"hidden_layers must be a list of widths, not {self.hidden_layers!r}")
        widths = [check_count(width, "each of hidden_layers") for width in self.hidden_layers]
        learning_rate = check_positive(self.learning_rate, "learning_rate")
        batch_size = check_count(self.batch_size, "batch_size")
        n_students = check_count(self.n_students, "n_students")
        if batch_size > n_students:
            raise ValueError(f"batch_size ({batch_size}) exceeds n_students ({n_students})")
        sampling_rate = batch_size / n_students
        steps_per_epoch = math.ceil(n_students / batch_size)
        steps = check_count(self.epochs, "epochs") * steps_per_epoch
        average = check_probability(self.average, "average", allow_zero=True)
        first_averaged = steps + 1 - math.ceil(average * steps)
        import_tensorflow_privacy()  # First, since its advice on installing covers dp-accounting.
        z, spent = self._noise_and_cost(
            sampling_rate=sampling_rate, steps=steps, delta=self.delta, max_rows=k
        )
        clip_norm = self._clip_norm(z)
        guarantee = records.charge(self.ledger, "models.DPSGDClassifier", self._guarantee(spent))

        network = Network((rows.shape[1], *widths, len(self.classes_)))
        theta = network.initial_parameters(rng)
        checkpoints, mean = [theta], theta
        for step in progress(range(1, steps + 1), "Training"):
            # A batch may be empty. The step still happens: skipping it would show that it was.
            batch = rng.random(len(rows)) < sampling_rate
            total = network.gradient_sum(theta, rows[batch], labels[batch], clip_norm)
            if z > 0:
                total += rng.normal(0, z * clip_norm, len(theta))
            # Divide by the expected size of the batch. Its actual size is a secret.
            theta = theta - learning_rate * total / (batch_size * k)
            averaged = step - first_averaged + 1
            mean = mean + (theta - mean) / averaged if averaged > 1 else theta
            if step % steps_per_epoch == 0:
                checkpoints.append(mean)

        self.checkpoints_, self.epsilon_ = np.array(checkpoints), guarantee.epsilon
        self._network, self.guarantee_ = network, guarantee
        self.noise_multiplier_, self.sampling_rate_, self.steps_ = z, sampling_rate, steps
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray:
        """Return each row's probability of each of ``classes_``, which are in sorted order."""
        rows = self._features(X)
        return softmax(self._network.logits(self.checkpoints_[-1], rows), axis=1)

    def staged_predict(self, X: ArrayLike) -> Iterator[NDArray]:
        """Yield the predictions as they stood after each epoch, from the first to the last."""
        rows = self._features(X)
        for theta in self.checkpoints_[1:]:
            yield self.classes_[self._network.logits(theta, rows).argmax(axis=1)]

    def _features(self, X: ArrayLike) -> NDArray:
        return rescale(super()._features(X), self.bounds_)

    def _guarantee(self, epsilon: float) -> Guarantee:
        public = "the columns, the classes and the settings, including n_students"
        seeded = self.random_state is not None
        return Guarantee(epsilon, self.delta, "row", seeded=seeded, public=public)

    def _clip_norm(self, noise_multiplier: float) -> float:
        if noise_multiplier == 0 and self.clip_norm == math.inf:
            return math.inf
        clip_norm = check_positive(self.clip_norm, "clip_norm")
        if not _LEAST_CLIP <= clip_norm <= _MOST_CLIP:
            raise ValueError(
                f"clip_norm must lie from {_LEAST_CLIP:g} to {_MOST_CLIP:g}, not {clip_norm!r}"
            )
        return clip_norm

    def _noise_and_cost(self, **run: Any) -> tuple[float, float]:
        if self.epsilon is not None and self.noise_multiplier is None:
            z = noise_for_epsilon(self.epsilon, **run)
            # Both are true. With several rows each, the search for the first may end a hair higher.
            return z, min(dp_sgd_epsilon(z, **run), self.epsilon)
        if self.noise_multiplier is not None and self.epsilon is None:
            z = check_positive(self.noise_multiplier, "noise_multiplier")
            return z, dp_sgd_epsilon(z, **run)
        raise ValueError("give either epsilon or noise_multiplier, and not both")
