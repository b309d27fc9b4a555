"""A model's features and labels, as the intake admits them."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dputil.core.bounds import chosen_among
from dputil.core.capping import keep_at_most
from dputil.core.categories import Values
from dputil.core.inputs import column_of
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
    if rules.student is not None:
        what = f"column {rules.student!r}"
        owners, _ = reader.owners(column_of(frame, rules.student, "X"), what)
        if rules.max_rows is None:
            reader.one_row_each(owners, what)
    features = read(without(frame, rules.student), reader)
    labels = reader.codes(as_labels(y, len(frame)), classes, "y", missing="stop")
    rows = np.flatnonzero(reader.kept)
    if rules.max_rows is not None:
        rows = rows[keep_at_most(owners[rows], rules.max_rows, rng)]
    return Records({"X": features[rows], "y": labels[rows]}, rows, rules, chosen_among(bounds))
