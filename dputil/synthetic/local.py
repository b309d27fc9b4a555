"""A model from a synopsis that was collected under local privacy. It is all post-processing."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from dputil.core.results import attach
from dputil.marginals import Synopsis
from dputil.synthetic.model import Model
from dputil.synthetic.tables import Pair, open_pairs


def from_synopsis(synopsis: Synopsis) -> Model:
    """Build the tree of the pairs that are farthest from independence in a CALM synopsis.

    No record is read, so choosing the pairs costs nothing more. The model and its records carry the
    synopsis's guarantee: each student is protected by the ε of their one report, against replacing
    their row by any other.
    """
    domains: dict[Any, list[Any]] = synopsis.domains

    def table(*names: str) -> np.ndarray:
        return synopsis.marginal(names).to_numpy().reshape([len(domains[name]) for name in names])

    columns = {name: table(name) for name in domains}
    tables = {pair: table(*pair) for pair in open_pairs(domains, [])}
    scores = {
        (a, b): np.abs(t - np.outer(columns[a], columns[b])).sum() for (a, b), t in tables.items()
    }
    chosen: list[Pair] = []
    while candidates := open_pairs(domains, chosen):
        chosen.append(max(candidates, key=scores.__getitem__))
    spent = {"synopsis": synopsis.guarantee.epsilon if synopsis.guarantee else math.nan}
    model = Model(domains, columns, {pair: tables[pair] for pair in chosen}, spent)
    return attach(model, synopsis.guarantee)
