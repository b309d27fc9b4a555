"""CALM's step 4, for any number of two by two views that share their first attribute."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_VIEWS = np.array(
    [[[0.70, 0.14], [0.20, -0.04]], [[0.42, 0.50], [0.06, 0.02]], [[0.51, 0.22], [0.17, 0.10]]]
)
_SURVEYS = 500


def _agreed(function: Callable, views: np.ndarray) -> np.ndarray:
    """Return the reader's repaired views, if they are right."""
    got = checks.numbers(function(views.copy()), views.shape)
    rows = views.sum(axis=2, keepdims=True)
    move = rows.mean(axis=0) - rows
    try:
        checks.close(got, views + move / 2)
    except checks.Wrong as wrong:
        raise checks.Wrong(_diagnose(got, views, rows, move), wrong.detail) from None
    return got


def _diagnose(got: np.ndarray, views: np.ndarray, rows: np.ndarray, move: np.ndarray) -> str:
    mistakes = [
        (views, phrase("the views have not changed: return them after moving their cells")),
        (
            views + move,
            phrase(
                "the rows move twice too far: a row's change is shared by its two cells, so "
                "divide it by 2"
            ),
        ),
        (
            views + move / len(views),
            phrase(
                "the number of views is the wrong divisor: a row's change is shared by its two "
                "cells, so divide it by 2"
            ),
        ),
        (
            views - move / 2,
            phrase("the views move apart: add the average minus the row's own total"),
        ),
        (
            views + (0.5 - rows) / 2,
            phrase("the average mixes yes with no: take it along axis 0 only"),
        ),
        (
            views + (rows.sum(axis=0) / 2 - rows) / 2,
            phrase("the average must be over all the views"),
        ),
        (
            views + ((rows[0] + rows[1]) / 2 - rows) / 2,
            phrase("the average must be over all the views"),
        ),
        ((views + move / 2).clip(min=0), phrase("negative cells are raised: leave that to step 5")),
        (
            views.mean(axis=0),
            phrase("whole views are averaged, but they share only their row totals"),
        ),
    ]
    for result, diagnosis in mistakes:
        if np.allclose(got, result):
            return diagnosis
    if np.allclose(got.sum(axis=2, keepdims=True), rows + move):
        return phrase(
            "the rows agree, but the column totals changed: add the same to both cells of a row"
        )
    return phrase("the row totals are not the average of the views' row totals")


def check_agree_all(function: Callable) -> Verdict:
    """Move the row totals of every view to their average, in equal parts for each cell."""
    with trying(phrase("three views, whose yes rows add up to 0.16, 0.08 and 0.27.")):
        _agreed(function, _VIEWS)

    q = 1 / (np.e + 3)
    p = np.e * q
    truth = np.array([0.45, 0.45, 0.05, 0.05])
    sent = np.random.default_rng(10).multinomial(1_000, q + (p - q) * truth, (_SURVEYS, 7))
    surveys = ((sent / 1_000 - q) / (p - q)).reshape(_SURVEYS, 7, 2, 2)
    with trying(phrase("seven views, each estimated from 1,000 reports.")):
        repaired = np.array([_agreed(function, views) for views in surveys])
    before, after = (
        100 * np.sqrt(np.mean((tables[:, :, 1].sum(axis=2) - 0.1) ** 2))
        for tables in (surveys, repaired)
    )
    return Verdict(
        True,
        phrase(
            "Right. We ran {surveys} invented surveys at ε = 1, with seven views of 1,000 "
            "reports. One view's share with a disability was typically wrong by {before:.1f} "
            "points. After your step it was wrong by {after:.1f}, at no cost in ε.",
            surveys=_SURVEYS,
            before=before,
            after=after,
        ),
    )
