"""A device that memoizes its Bloom filters."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_WITHDRAWAL, _QUIZ = (np.isin(np.arange(16), ones).astype(int) for ones in ([3, 11], [5, 12]))
_EVENINGS = 60


def check_evening_report(function: Callable) -> Verdict:
    """Flip each filter once on each device, and repeat that row."""
    with trying(
        phrase(
            "Mateo's filter, with bits 3 and 11 set, on {evenings} evenings at q = 0.25.",
            evenings=_EVENINGS,
        )
    ):
        terms = _devices(function, [_WITHDRAWAL] * _EVENINGS, 0.25, devices=50)
        recovered = ((terms.mean(axis=1) > 0.5) == _WITHDRAWAL).mean()
        if (terms == _WITHDRAWAL).all():
            raise checks.Wrong(phrase("the true filter is sent: save and return the flipped row"))
        if (terms != terms[:, :1]).any():
            raise checks.Wrong(
                phrase(
                    "the report changes between evenings: draw a row only if saved has none for "
                    "this filter, and always return the saved one"
                ),
                phrase(
                    "taking each bit's more common value, the server got {recovered:.0%} of the "
                    "true bits right",
                    recovered=recovered,
                ),
            )
    for q in (0.25, 0.1):
        with trying(
            phrase("the withdrawal page, the quiz, and the withdrawal page again, at q = {q}.", q=q)
        ):
            _changes(_devices(function, [_WITHDRAWAL, _QUIZ, _WITHDRAWAL], q, devices=600), q)
    return Verdict(
        True,
        phrase(
            "No leak found while the page stays the same. After {evenings} evenings the server "
            "got {recovered:.0%} of the true bits right, just as after one. But when the page "
            "changes, so does your report, and the server sees on which evening.",
            evenings=_EVENINGS,
            recovered=recovered,
        ),
    )


def _devices(function: Callable, pages: Sequence[np.ndarray], q: float, devices: int) -> np.ndarray:
    """Return the reports by device, evening and bit."""
    reports = []
    for _ in range(devices):
        saved: dict = {}
        for bits in pages:
            row = function(bits.copy(), saved, q, checks.rng)
            reports.append(checks.numbers(row, bits.shape).copy())
    if not np.isin(reports, [0, 1]).all():
        raise checks.Wrong(phrase("not a row of bits: each must be 0 or 1"))
    return np.reshape(reports, (devices, len(pages), -1))


def _changes(reports: np.ndarray, q: float) -> None:
    first, quiz, back = reports.swapaxes(0, 1)
    if (first == first[0]).all():
        raise checks.Wrong(
            phrase("every device sends the same row: draw it with rng, and keep it only in saved")
        )
    if (quiz == first).all():
        raise checks.Wrong(
            phrase("a new page gets the old page's row: save one row for each filter")
        )
    if (back != first).any():
        raise checks.Wrong(
            phrase("an old page gets a second row, which spends ε again: keep every row")
        )
    flips = np.hstack([first != _WITHDRAWAL, quiz != _QUIZ])
    for bit in (0, 1):
        checks.frequency(
            flips[:, np.append(_WITHDRAWAL, _QUIZ) == bit],
            q,
            phrase("a true {bit} was flipped", bit=bit),
            rare=phrase("too little noise: flip both zeros and ones with probability q"),
            common=phrase("too much noise: flip each bit once, with probability q"),
        )
    # Two bits of one row, and then one bit of two rows.
    for other in (1, len(_QUIZ)):
        differ = flips[:, 0] != flips[:, other]
        checks.frequency(
            differ, 2 * q * (1 - q), phrase("just one of two bits flipped"), rare=checks.SHARED
        )
