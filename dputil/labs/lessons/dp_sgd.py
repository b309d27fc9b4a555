"""The noisy sum of a batch's clipped gradients."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_C, _Z = 3.0, 0.5
_SIGMA = _Z * _C
_TINY_Z = 1e-12  # leaves the clipped sum visible
_BATCH = np.array([[4, -8, 8], [1, 0, 0.5], [-6, 2, 3], [0, 1, -1]])
_FROM_BATCH = phrase(
    "the noise depends on the data: take its scale from public values alone, and add it to every "
    "entry even in an empty batch"
)
_IN_THIS_LAB = {
    checks.TOO_LITTLE: phrase("too little noise: its standard deviation must be z * C"),
    checks.TOO_MUCH: phrase("too much noise: its standard deviation must be z * C"),
    checks.WRONG_KIND: phrase("wrong noise: add it last, as Gaussian noise with scale=z * C"),
    checks.SHARED: phrase(
        "the entries share one draw, which cancels in their difference: pass size="
    ),
}


def _clipped(rows: np.ndarray, limit: float = _C, axis: int | None = 1) -> np.ndarray:
    return rows / np.maximum(1, np.linalg.norm(rows, axis=axis, keepdims=True) / limit)


def _mistakes(rows: np.ndarray) -> dict[str, np.ndarray]:
    """Return the sum that each usual mistake gives, under its diagnosis."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    terms = {
        phrase("nothing is clipped, so one student can move the sum by any amount"): rows,
        phrase("the sum is clipped: clip each student's row first, and then add"): _clipped(
            rows.sum(axis=0, keepdims=True)
        ),
        phrase(
            "each entry is clipped alone, which can leave a row longer than C: shrink the whole row"
        ): (rows.clip(-_C, _C)),
        phrase("short gradients are stretched to length C: leave them as they are"): rows
        * _C
        / lengths,
        phrase("one length is used for the whole table: take each row's, with axis=1"): _clipped(
            rows, axis=None
        ),
        phrase("the columns are clipped: a student is a row, so use axis=1"): _clipped(
            rows, axis=0
        ),
        phrase("the rows are clipped to length 1, whatever C is"): _clipped(rows, 1),
        phrase("long rows end at length 1: shrink them only to length C"): np.where(
            lengths > _C, rows / lengths, rows
        ),
        phrase("long gradients are thrown away: shrink them to length C"): rows * (lengths <= _C),
        phrase("this is the noise alone: add it to the sum of the clipped rows"): 0 * rows,
        phrase("this is a mean: return the sum, as the batch's size is secret"): _clipped(rows)
        / len(rows),
    }
    return {diagnosis: term.sum(axis=0) for diagnosis, term in terms.items()}


def _quiet_sum(function: Callable, rows: np.ndarray) -> np.ndarray:
    """Return the function's result with almost no noise."""
    try:
        first, second = checks.draws(function, rows, _C, _TINY_Z, shape=rows.shape[1:], runs=2)
    except ValueError as error:
        if "broadcast" not in str(error):
            raise
        raise checks.Wrong(
            phrase(
                "two shapes don't fit: write [:, None] after the lengths to make them a column, "
                "and draw one noise for each entry of the sum"
            ),
            str(error).strip(),
        ) from None
    if not np.allclose(first, second, rtol=0, atol=1e-8):
        raise checks.Wrong(
            phrase(
                "the noise stays when z is near 0: its standard deviation must be z * C. If you "
                "call rng.normal, write scale=, because its first argument is the center"
            )
        )
    return first


def _check_clipping(function: Callable) -> None:
    with trying(
        phrase("the gradients {rows}, with C = {c:g} and z near 0.", rows=_BATCH.tolist(), c=_C)
    ):
        got, right = _quiet_sum(function, _BATCH), _clipped(_BATCH).sum(axis=0)
        if not np.allclose(got, right):
            causes = (why for why, total in _mistakes(_BATCH).items() if np.allclose(got, total))
            raise checks.Wrong(
                next(
                    causes,
                    phrase("wrong sum: shrink each row that is longer than C, and add the rows"),
                ),
                phrase(
                    "{got}, where {right} is right",
                    got=got.round(2).tolist(),
                    right=right.round(2).tolist(),
                ),
            )
    with trying(phrase("the same batch, and a student whose gradient is all zeros.")):
        try:
            got = _quiet_sum(function, np.vstack([_BATCH, np.zeros(3)]))
        except (checks.Unusable, ZeroDivisionError):
            raise checks.Wrong(
                phrase("a gradient of length 0 breaks the sum: don't divide by the length alone")
            ) from None
        checks.close(got, right)


def _check_noise(function: Callable, rows: np.ndarray, causes: dict[float, str]) -> float:
    """Check the noise, and return its size. ``causes`` explains some wrong sizes."""
    results = checks.draws(function, rows, _C, _Z, shape=rows.shape[1:])
    noise = results - _clipped(rows).sum(axis=0)
    if (noise == noise[0]).all():
        raise checks.Wrong(checks.NO_NOISE)
    size = float(noise.std(axis=0).mean())
    for wrong_size, cause in causes.items():
        if math.isclose(size, wrong_size, rel_tol=0.1):
            raise checks.Wrong(
                cause,
                phrase(
                    "a standard deviation of {size:.2f}, not {sigma:g}", size=size, sigma=_SIGMA
                ),
            )
    try:
        checks.gaussian(results, _clipped(rows).sum(axis=0), _SIGMA)
        checks.independent(noise[:, 0], noise[:, 1])
    except checks.Wrong as wrong:
        raise checks.Wrong(
            _IN_THIS_LAB.get(wrong.diagnosis, wrong.diagnosis), wrong.detail
        ) from None
    return size


def check_clip_and_noise(function: Callable) -> Verdict:
    """Clip each row to length C, add the rows, and add Gaussian noise with σ = zC."""
    causes = {
        _Z: phrase("the noise forgets C: its standard deviation must be z * C"),
        _SIGMA * len(_BATCH) ** 0.5: phrase("each student gets noise: add it once, to the sum"),
        _SIGMA / len(_BATCH): phrase(
            "the noise is divided by the batch's size: the sum needs all of it"
        ),
    }
    with np.errstate(divide="ignore", invalid="ignore"):
        _check_clipping(function)
        with trying(
            phrase(
                "a batch of {size} students, with C = {c:g} and z = {z:g}.",
                size=len(_BATCH),
                c=_C,
                z=_Z,
            )
        ):
            size = _check_noise(function, _BATCH, causes)
        for words, rows in [
            (phrase("one short gradient"), _BATCH[1:2]),
            (phrase("an empty batch"), _BATCH[:0]),
        ]:
            with trying(
                phrase(
                    "{case}, which Poisson sampling can give, with C = {c:g} and z = {z:g}.",
                    case=words,
                    c=_C,
                    z=_Z,
                )
            ):
                try:
                    _check_noise(function, rows, {})
                except checks.Wrong as wrong:
                    raise checks.Wrong(_FROM_BATCH, wrong.detail) from None
        with_mei = _quiet_sum(function, np.vstack([_BATCH, [300, 0, -400]]))
        moved = np.linalg.norm(with_mei - _quiet_sum(function, _BATCH))
    with trying(phrase("the first batch, and a gradient of length 500, with C = {c:g}.", c=_C)):
        checks.close(moved, _C)
    return Verdict(
        True,
        phrase(
            "Your clipping and your noise are right. With C = {c:g}, Mei joined the batch with a "
            "gradient of length 500, and moved your sum by only {moved:.1f}. At z = {z:g}, your "
            "noise had a standard deviation of {size:.1f} in each entry.",
            c=_C,
            moved=moved,
            z=_Z,
            size=size,
        ),
    )
