"""A classifier's public list of classes, and the labels that are read against it."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from dputil.core.categories import check_categories
from dputil.core.checks import check_count
from dputil.core.inputs import unmasked


def public_classes(classes: Any) -> NDArray:
    """Return the declared classes, checked and sorted."""
    try:
        listed = list(classes) if pd.api.types.is_list_like(classes) else classes
        labels = pd.Series(check_categories(listed, "classes"))
        check_count(len(labels), "the number of classes", minimum=2)
    except ValueError as error:
        raise ValueError(
            f"{error}. The classes are a public list of distinct labels, never read from the data."
        ) from None
    # scikit-learn's scorers expect sorted classes. Labels of mixed types have no order.
    with suppress(TypeError):
        labels = labels.sort_values()
    return labels.to_numpy()


def as_labels(y: Any, n_rows: int) -> pd.Series:
    """Return one label for each row, as it was written. A table of one column will do."""
    if isinstance(y, pd.Series) and len(y) == n_rows:
        return y
    labels = np.asarray(unmasked(y), dtype=None if isinstance(y, np.ndarray) else object)
    if labels.shape[1:] not in [(), (1,)] or labels.ndim == 0:
        raise ValueError(f"y must hold one label for each row, not have the shape {labels.shape}")
    if len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(labels)} labels")
    return pd.Series(labels.ravel(), dtype=object if labels.dtype.kind in "OUS" else None)
