"""A model's features and labels, as the intake admits them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dputil.core.categories import Values
from dputil.core.intake import Reader, Records, Rules
from dputil.models._features import without
from dputil.models._labels import as_labels


def read_records(
    frame: pd.DataFrame,
    y: ArrayLike,
    read: Callable[[pd.DataFrame, Reader], NDArray],
    bounds: Iterable[tuple[float, float]],
    classes: Values,
    rules: Rules,
    rng: np.random.Generator,
) -> Records:
    """Return records whose ``"X"`` is what ``read`` makes of the features, within ``bounds``.

    Their ``"y"`` is each label's place among the classes. A missing label counts as unlisted,
    where a missing feature may not: that is why this reads column by column.
    """
    reader = Reader(len(frame), rules)
    owners = reader.identify(frame, "X")
    features = read(without(frame, rules.student), reader)
    labels = reader.codes(as_labels(y, len(frame)), classes, "y", missing="stop")
    return reader.records({"X": features, "y": labels}, owners, bounds, rng)
