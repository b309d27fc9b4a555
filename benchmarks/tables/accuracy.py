"""The root mean squared error over all published cells, beside OpenDP and the plain ways.

OpenDP gets one query for each table, with public keys. "Clamped" raises its negative counts to
zero, which is its default. "As stated" is what ``Plan.errors`` says beforehand.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.tables.cards import Card, oulad, print_rows, star
from dputil import tables
from dputil.core import generator
from dputil.core.intake import Rules
from dputil.core.noise import geometric_noise
from dputil.tables.mechanism import add_noise, read, tabulate

RUNS, PEER_RUNS = 400, 20


def true_counts(card: Card) -> list[pd.Series]:
    """Count with pandas, so that the truth owes nothing to the code under test."""
    kinds = {name: pd.CategoricalDtype(values) for name, values in card.columns.items()}
    frame = card.frame.astype(kinds)
    return [frame.groupby(list(names), observed=False).size() for names in card.tables]


def with_dputil(card: Card, epsilon: float, measure: list | None = None) -> np.ndarray:
    """Return a row of all published cells for each run."""
    shares = measure and dict.fromkeys(measure, 1)
    plan = tables.Plan(card.columns, epsilon, card.tables, measure=shares)
    noisy = add_noise(
        tabulate(read(card.frame, plan, Rules(), generator()), plan), plan, 0, (RUNS,)
    )
    return np.hstack([plan.estimator.estimate(noisy, plan.layout.cells(t)) for t in card.tables])


def with_opendp(card: Card, epsilon: float) -> np.ndarray:
    """One query for each table, with public keys and an even split of ε."""
    import opendp.prelude as dp
    import polars as pl

    dp.enable_features("contrib")
    data, parts = pl.from_pandas(card.frame[list(card.columns)]).lazy(), []
    context = dp.Context.compositor(
        data=data,
        privacy_unit=dp.unit_of(contributions=1),
        privacy_loss=dp.loss_of(epsilon=epsilon),
        split_evenly_over=len(card.tables),
    )
    for names in card.tables:
        keys = list(product(*(card.columns[name] for name in names)))
        query = context.query().group_by(*names).agg(dp.len(signed=True))
        # Finding the noise scale is slow, so it is done once for all the runs.
        measurement = query.with_keys(pl.DataFrame(keys, schema=names, orient="row")).resolve()
        runs = [measurement(data).collect().iter_rows() for _ in range(PEER_RUNS)]
        found = [{row[:-1]: row[-1] for row in run} for run in runs]
        parts.append([[counts[key] for key in keys] for counts in found])
    return np.hstack(parts)


def rows() -> Iterator[list[str]]:
    """Yield one row for each card and ε."""
    for (name, card), epsilon in product(
        {"STAR": star(), "OULAD": oulad()}.items(), [0.25, 1.0, 4.0]
    ):
        truth, peer = np.concatenate(true_counts(card)), with_opendp(card, epsilon)
        noise = geometric_noise(
            (RUNS, len(truth)), epsilon / len(card.tables), np.random.default_rng(0)
        )
        methods = [
            peer,
            peer.clip(0),
            truth + noise,
            with_dputil(card, epsilon, card.tables),
            with_dputil(card, epsilon, [tuple(card.columns)]),
            with_dputil(card, epsilon),
        ]
        errors = [math.sqrt(((runs - truth) ** 2).mean()) for runs in methods]
        stated = tables.Plan(card.columns, epsilon, card.tables).errors() ** 2
        errors.append(math.sqrt(np.average(stated, weights=list(map(len, true_counts(card))))))
        ratios = f"{errors[5] / errors[0]:.2f} ({errors[5] / errors[1]:.2f})"
        yield [name, f"{epsilon:g}", *(f"{error:.2f}" for error in errors), ratios]


def main() -> None:
    """Print the table."""
    plain = ["equal split", "with least squares", "finest, summed"]
    ours = ["planned", "as stated", "÷ OpenDP (clamped)"]
    print_rows(["card", "ε", "OpenDP", "clamped", *plain, *ours], rows())
