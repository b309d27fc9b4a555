"""A forest whose questions are drawn at random, so that only its leaves look at students.

The fitted forest is ε-differentially private for one row added or removed, or for one student if it
is given identifiers. The bounds, the classes and the settings are public; the number of rows is
not.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dputil.core.checks import check_count
from dputil.core.intake import Outside, Unlisted
from dputil.core.ledger import Ledger
from dputil.core.noise import check_noise
from dputil.core.progress import progress
from dputil.core.randomness import Seed
from dputil.core.schema import Schema
from dputil.models._estimator import PrivateClassifier
from dputil.models.leaves import leaf_guarantee, leaf_votes

MAX_COUNTS = 2**24


class RandomTrees(PrivateClassifier):
    """A differentially private forest of random decision trees, as a scikit-learn classifier.

    The splits are drawn from the public bounds without looking at the data. Each student is sent
    to one tree, independently at random, and so is counted in one leaf of the whole forest. Every
    leaf may therefore spend the whole ε.

    The privacy unit is one row, or with ``student`` one student. Neighbors **add or remove** one;
    for replacing one, the guarantee is 2ε. Each call of ``fit`` spends ε again, so
    cross-validation and grid searches on private data cost more. Their scores are not private,
    and nor is an earlier step of a pipeline that learns from the data, such as a scaler.

    A forest that was given no ``random_state`` may be shared whole, as a pickle for example. It
    keeps no row, exact count or number of students, and its noise is in whole numbers, with no
    last bits to read.

    Parameters
    ----------
    epsilon
        The privacy loss of one fit. ``math.inf`` means no noise.
    bounds
        Public ``(lower, upper)``: each is a number, or one number per feature. Give either this or
        ``columns``. A Series indexed by the columns of ``X`` is matched to them by name. Bounds
        from ``stats.choose_bounds``, here or in ``columns``, add their cost to the guarantee.
    classes
        The public list of labels. Required. A few of scikit-learn's tools, such as
        ``VotingClassifier``, renumber the labels from 0 before fitting: for those, number them
        yourself.
    n_estimators
        The number of trees. More trees leave fewer students for each.
    max_depth
        The number of questions on the way to every leaf. By default, three more than the number
        of features, and at most 8. Trees × leaves × classes may not exceed 2**24.
    leaf_rule
        How a leaf votes: see :func:`leaf_votes`. ``"smooth"`` is **not** private, and needs a seed.
    random_state
        A seed or a generator, for experiments: whoever has or guesses it can take the noise away.
        For a release pass nothing, not even an unseeded generator. Each clone gets seeds of its
        own, which stem from this one and from how many came before it. So a program repeats, with
        any ``n_jobs``, and no two clones share noise. A pickle or a copy of a fitted model holds no
        seed. Its guarantee still says that it was seeded, and fitting it again draws fresh noise.
    ledger
        The budget that each ``fit`` is charged to. Clones charge the same one.
    columns
        A public schema, with which ``X`` is a DataFrame of mixed columns: a tuple of bounds for
        each numeric column and a list of categories for each other one, as in
        ``{"score": (0, 100), "club": ["art", "chess"]}``. See :class:`Encoding`.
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
        Keep up to this many rows of each ``student``, chosen at random. The leaves then spend
        ``epsilon / max_rows`` on a row.

    Attributes
    ----------
    classes_ : numpy.ndarray
        The labels, sorted if they can be, in the order of the columns of ``predict_proba``.
    guarantee_ : Guarantee
        What the fitted forest promises.
    encoding_ : Encoding or None
        What ``columns`` made of the frame. Predictions read their frames in the same way.
    bounds_ : list or None
        Each feature's ``(lower, upper)``, if ``bounds`` was given.
    features_, thresholds_ : numpy.ndarray
        The questions, indexed by tree and node. Node ``i`` sends a row to node ``2 * i + 1`` if
        its feature is at most the threshold, and otherwise to node ``2 * i + 2``.
    votes_ : numpy.ndarray
        Each leaf's vote, indexed by tree, leaf (from the left) and class. Nothing else in the
        model depends on the students.

    Examples
    --------
    >>> scores = np.random.default_rng(0).uniform(0, 100, size=(2000, 2))
    >>> result = np.where(scores.mean(axis=1) >= 50, "pass", "fail")
    >>> forest = RandomTrees(epsilon=1.0, bounds=(0, 100), classes=["pass", "fail"], random_state=0)
    >>> forest.fit(scores, result).predict([[85, 90], [20, 15]]).tolist()
    ['pass', 'fail']
    """

    def __init__(
        self,
        epsilon: float = 1.0,
        bounds: tuple[ArrayLike, ArrayLike] | None = None,
        classes: Iterable[Hashable] | None = None,
        random_state: Seed | np.random.RandomState = None,
        *,
        n_estimators: int = 31,
        max_depth: int | None = None,
        leaf_rule: str = "noisy_counts",
        ledger: Ledger | None = None,
        columns: Schema | None = None,
        student: Hashable | None = None,
        unlisted: Unlisted = "stop",
        outside: Outside = "stop",
        max_rows: int | None = None,
    ) -> None:
        self.epsilon = epsilon
        self.bounds = bounds
        self.classes = classes
        self.random_state = random_state
        self.n_estimators = n_estimators
        self.max_depth = max_depth
        self.leaf_rule = leaf_rule
        self.ledger = ledger
        self.columns = columns
        self.student = student
        self.unlisted = unlisted
        self.outside = outside
        self.max_rows = max_rows

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the trees and let their leaves vote, spending ε."""
        if self.bounds is None and self.columns is None:
            raise ValueError(
                "give the features' public bounds, as in bounds=(0, 100), or a schema as columns=. "
                "They are never read from the data."
            )
        records, rng = self._admit(X, y)
        rows, labels, classes = records["X"], records["y"], self.classes_
        if self.encoding_ is not None:
            lower, upper = self.encoding_.lowest, np.ones(rows.shape[1])
        else:
            lower, upper = np.transpose(self.bounds_ or [])
        n_trees = check_count(self.n_estimators, "n_estimators")
        depth = min(rows.shape[1] + 3, 8) if self.max_depth is None else self.max_depth
        depth = check_count(depth, "max_depth", minimum=0)
        if n_trees * len(classes) > MAX_COUNTS >> depth:
            raise ValueError(
                f"n_estimators={n_trees} and max_depth={depth} with {len(classes)} classes need "
                f"more than {MAX_COUNTS:,} counts: use fewer or shallower trees"
            )
        guarantee = leaf_guarantee(self.epsilon, self.leaf_rule, self.random_state)
        each_row = self.epsilon / records.max_rows
        check_noise(each_row, rule="epsilon / max_rows must be")
        guarantee = records.charge(self.ledger, "models.RandomTrees", guarantee)

        features, thresholds = _random_splits(n_trees, depth, lower, upper, rng)
        # Equal shares would not do: one new student could push others into different trees.
        trees = rng.integers(n_trees, size=len(rows))
        # Sorting changes no probability. It makes a seed give one forest in any order of the rows.
        order = np.lexsort((labels, *rows.T))
        counts = np.zeros((n_trees, 2**depth, len(classes)))
        leaves = _find_leaves(rows[order], trees, features, thresholds)
        np.add.at(counts, (trees, leaves, labels[order]), 1)

        self.votes_ = np.asarray(leaf_votes(counts, each_row, self.leaf_rule, rng))
        self.features_, self.thresholds_, self.guarantee_ = features, thresholds, guarantee
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Return each class's share of the trees' votes. These are not calibrated probabilities."""
        rows = self._features(X)
        total = np.zeros((len(rows), len(self.classes_)))
        for tree, votes in enumerate(progress(self.votes_, "Asking the trees")):
            total += votes[_find_leaves(rows, tree, self.features_, self.thresholds_)]
        return total / len(self.votes_)


def _random_splits(
    n_trees: int, depth: int, lower: NDArray, upper: NDArray, rng: np.random.Generator
) -> tuple[NDArray, NDArray]:
    """Give each node a feature, and a threshold within the range that its ancestors leave open."""
    features = rng.integers(len(lower), size=(n_trees, 2**depth - 1))
    thresholds = np.empty(features.shape)
    for level in range(depth):
        nodes = np.arange(2**level - 1, 2 ** (level + 1) - 1)
        low, high = lower[features[:, nodes]], upper[features[:, nodes]]
        child = nodes
        for _ in range(level):
            parent, went_left = (child - 1) // 2, child % 2 == 1
            same, cut = features[:, parent] == features[:, nodes], thresholds[:, parent]
            high = np.where(same & went_left, np.minimum(high, cut), high)
            low = np.where(same & ~went_left, np.maximum(low, cut), low)
            child = parent
        thresholds[:, nodes] = rng.uniform(low, high)
    return features, thresholds


def _find_leaves(
    rows: NDArray, trees: NDArray | int, features: NDArray, thresholds: NDArray
) -> NDArray:
    """Walk each row down its tree, and return the position of the leaf where it ends."""
    n_splits = features.shape[1]
    each, node = np.arange(len(rows)), np.zeros(len(rows), dtype=np.intp)
    for _ in range(n_splits.bit_length()):
        node = 2 * node + 1 + (rows[each, features[trees, node]] > thresholds[trees, node])
    return node - n_splits
