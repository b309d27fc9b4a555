"""What the private classifiers share: their inputs, their guarantee, and care when copied."""

from __future__ import annotations

import itertools
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from dputil.core.guarantee import Guarantee
from dputil.core.inputs import check_frame, in_order
from dputil.core.intake import Outside, Reader, Records, Rules, Unlisted
from dputil.core.pickles import FORMAT, current_state
from dputil.core.randomness import generator
from dputil.core.schema import Schema
from dputil.models._encoding import Encoding
from dputil.models._features import (
    Pairs,
    as_frame,
    feature_bounds,
    features_to_predict,
    read_features,
    without,
)
from dputil.models._labels import as_labels, public_classes
from dputil.models._records import read_records
from dputil.models._seeds import OwnSeeds, derive


class PrivateClassifier(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier that has a ``guarantee_`` once it is fitted."""

    random_state: Any
    bounds: Any
    classes: Any
    columns: Schema | None
    student: Hashable | None
    unlisted: Unlisted
    outside: Outside
    max_rows: int | None
    guarantee_: Guarantee
    encoding_: Encoding | None
    bounds_: Pairs | None

    def predict_proba(self, X: ArrayLike) -> NDArray:
        """Return a row for each student, and a column for each of ``classes_``."""
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> NDArray:
        """Return each row's most favored class. This spends no more ε, and leaves no row out."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the share of rows labeled correctly. It is exact, and so is **not** private.

        With ``unlisted="drop"``, a row whose label is not one of the classes doesn't count.
        """
        winners = self.predict_proba(X).argmax(axis=1)
        reader = Reader(len(winners), Rules(unlisted=self.unlisted))
        labels = reader.codes(as_labels(y, len(winners)), self.classes_, "y", missing="stop")
        weights = None if sample_weight is None else np.asarray(sample_weight)[reader.kept]
        if not reader.kept.any():
            raise ValueError("y has no label that is one of the classes")
        return float(
            accuracy_score(labels[reader.kept], winners[reader.kept], sample_weight=weights)
        )

    def _admit(self, X: ArrayLike, y: ArrayLike) -> tuple[Records, np.random.Generator]:
        """Forget any earlier fit, and return the records and the generator of a new one."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        rules = Rules(self.student, self.unlisted, self.outside, self.max_rows)
        self.encoding_, self.bounds_ = None, None
        if self.columns is None:
            frame = as_frame(X)
            names = list(without(frame, self.student).columns)
            if self.bounds is not None:
                self.bounds_ = feature_bounds(self.bounds, names)
            read: Any = partial(read_features, bounds=self.bounds_)
        elif self.bounds is None:
            frame, self.encoding_ = check_frame(X, "X"), Encoding.of(self.columns)
            names, read = list(self.columns), self.encoding_.read
            if self.student in names:
                raise ValueError(f"student={self.student!r} is no feature: take it out of columns")
        else:
            raise ValueError("give either bounds or columns, and not both")
        if _named(names):
            self.feature_names_in_ = np.array(names, dtype=object)
        self.n_features_in_, self.classes_ = len(names), public_classes(self.classes)
        state = self.random_state
        rng = generator(state.take() if isinstance(state, OwnSeeds) else state)
        ends = self.encoding_.bounds.values() if self.encoding_ else self.bounds_ or []
        return read_records(frame, y, read, ends, self.classes_, rules, rng), rng

    def _features(self, X: ArrayLike) -> NDArray:
        """Read the rows of a prediction. All are kept, and numbers are clipped."""
        check_is_fitted(self)
        if self.encoding_ is not None:
            outside: Outside = "clip" if self.outside == "stop" else self.outside
            rules = Rules(unlisted=self.unlisted, outside=outside)
            frame = check_frame(X, "X")
            return self.encoding_.read(frame, Reader(len(frame), rules))
        frame, names = as_frame(X), tuple(getattr(self, "feature_names_in_", ()))
        if frame.shape[1] > self.n_features_in_:
            frame = without(frame, self.student)
        # Nothing could show that the names on one side stand in the order of the other's columns.
        if names and not _named(frame.columns):
            raise ValueError(f"X must be a DataFrame with the columns {list(names)}, as in fit")
        if not names and _named(frame.columns):
            raise ValueError(
                "this model was fitted without feature names: pass an array, as in fit"
            )
        frame = in_order(frame, names or None, "X")
        if frame.shape[1] != self.n_features_in_:
            raise ValueError(f"X has {frame.shape[1]} features, and fit had {self.n_features_in_}")
        return features_to_predict(frame, self.bounds_)

    def _seeds_for_a_copy(self, kind: str) -> OwnSeeds | None:
        state = self.random_state
        if state is None:
            return None
        if isinstance(state, OwnSeeds):
            return OwnSeeds(state.take(), state.take())
        # A generator gives new bytes each time. A number gives the same, so the copies are counted.
        # Each kind has its own count, since a parallel run makes both in no fixed order.
        counts = self.__dict__.setdefault("_copies", {})
        number = next(counts.setdefault(kind, itertools.count()))
        seed = derive(generator(state).bytes(32) + kind.encode(), number)
        return OwnSeeds(derive(seed, 0), derive(seed, 1))

    def __sklearn_is_fitted__(self) -> bool:
        return "guarantee_" in vars(self)

    def __sklearn_clone__(self) -> Any:
        return super().__sklearn_clone__().set_params(random_state=self._seeds_for_a_copy("clone"))

    def __getstate__(self) -> dict[str, Any]:
        """Give a pickle or a copy none of this model's seeds, and once it is fitted no seed."""
        seeds = None if self.__sklearn_is_fitted__() else self._seeds_for_a_copy("pickle")
        state = super().__getstate__() | {"random_state": seeds, "_format": FORMAT}
        state.pop("_copies", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(current_state(self, state))


def _named(columns: pd.Index | list[Hashable]) -> bool:
    return all(isinstance(name, str) for name in columns)
