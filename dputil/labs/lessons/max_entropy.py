"""One step of proportional fitting, which the check repeats to rebuild the CALM report's table."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying
from dputil.language import say

_ROUNDS = 20
# Each pattern's number of users, and its share in the CALM report's Table 7.
_PRINTED = {
    0b00000: (32, 0.516),
    0b00001: (3, 0.051),
    0b00010: (6, 0.082),
    0b00011: (1, 0.008),
    0b00100: (9, 0.140),
    0b01000: (3, 0.046),
    0b01001: (1, 0.005),
    0b01110: (1, 0.003),
    0b10000: (7, 0.109),
    0b10010: (1, 0.017),
}


def _step(
    function: Callable, fit: np.ndarray, wanted: np.ndarray, others: tuple[int, ...]
) -> np.ndarray:
    """Return the reader's step, if it is right."""
    with np.errstate(all="ignore"):
        got = checks.numbers(function(fit.copy(), wanted.copy(), others))
    have = fit.sum(axis=others, keepdims=True)
    ratio = wanted / np.where(have > 0, have, 1)
    if got.shape == ratio.shape and np.allclose(got, ratio):
        raise checks.Wrong(phrase("these are the multipliers: multiply the cells of fit by them"))
    checks.numbers(got, fit.shape)
    try:
        checks.close(got, fit * ratio)
    except checks.Wrong as wrong:
        raise checks.Wrong(_diagnose(got, fit, wanted, others), wrong.detail) from None
    return got


def _diagnose(got: np.ndarray, fit: np.ndarray, wanted: np.ndarray, others: tuple[int, ...]) -> str:
    have = fit.sum(axis=others, keepdims=True)
    with np.errstate(all="ignore"):
        mistakes = [
            (fit, phrase("the table has not changed: return it after multiplying")),
            (
                fit * have / wanted,
                phrase("the ratio is upside down: divide what we want by what we have"),
            ),
            (
                fit * wanted,
                phrase("the totals are too large: also divide by the totals that we have"),
            ),
            (
                fit * wanted / fit.sum(),
                phrase("have is the whole table's total: add along others only"),
            ),
        ]
        if fit.ndim == 2:
            across = fit.sum(axis=1 - others[0], keepdims=True)
            mistakes += [
                (
                    fit * wanted / have.T,
                    phrase("the totals divide the wrong cells: use keepdims=True"),
                ),
                (
                    fit * wanted / across,
                    phrase("have is the wrong marginal: add along the axes in others"),
                ),
            ]
    for result, diagnosis in mistakes:
        if np.allclose(got, result):
            return diagnosis
    if np.allclose(got.sum(axis=others, keepdims=True), wanted):
        return phrase(
            "the totals are right, but earlier steps are lost: multiply the cells, so that those "
            "in one total keep their proportions"
        )
    return phrase("the new totals are not the wanted ones: is have the sum of fit along others?")


def check_fit_step(function: Callable) -> Verdict:
    """Rescale ``fit`` so that its sums along the axes ``others`` are ``wanted``."""
    small = np.array([[1.0, 3.0], [2.0, 6.5]])
    for totals, axis in [([[6.0], [14.0]], 1), ([[8.0, 12.0]], 0)]:
        with trying(f"fit = {small.tolist()}, wanted = {totals}, others = ({axis},)."):
            _step(function, small, np.array(totals), (axis,))

    truth = np.array([_PRINTED.get(cell, (0, 0))[0] for cell in range(32)]) / 64
    joint = truth.reshape([2] * 5)
    fit = np.full(joint.shape, 1 / 32)
    for others in list(combinations(range(5), 3)) * _ROUNDS:
        with trying(
            phrase(
                "five attributes, in which some totals are 0, with others = {others}.",
                others=others,
            )
        ):
            fit = _step(function, fit, joint.sum(axis=others, keepdims=True), others)

    lines = [say("cell    true  paper  yours")]
    for cell, share in enumerate(fit.ravel()):
        if share > 1e-4:
            paper = _PRINTED.get(cell, (0, 0))[1]
            lines.append(f"{cell:05b}  {truth[cell]:.3f}  {paper:.3f}  {share:.3f}")
    error = abs(fit.ravel() - truth)[truth > 0].mean()
    message = phrase(
        "Right. From the ten pair tables, {rounds} rounds of your step give the shares below, "
        "beside those of the CALM report's Table 7. Your MAE over the occupied cells is "
        "{error:.4f}, and the paper's is 0.0064.",
        rounds=_ROUNDS,
        error=error,
    )
    return Verdict(True, message, table="\n".join(lines))
