"""Release the mean and variance of each group. This is the only module that sees the values.

Values are clipped and rescaled to x in [0, 1]. A few sums per group then get noise of scale 1/ε,
on the fine grid of :mod:`dputil.core.means`. One student changes all of them together by at most 1,
so ε need not be split among them:

- *add/remove*, sizes private: Σx², Σ2x(1 − x) and Σ(1 − x)². These are the three cells among which
  a student's 1 is divided.
- *replace*, sizes public: Σx and Σx(1 − x). If a student's 1 is cut at a and b, her terms are
  (b + a)/2 and (b − a)/2. Together they change by as much as the cut that moves further.

A student is in only one group, so every group may use the whole ε (parallel composition).
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dputil.core.bounds import chosen_among
from dputil.core.checks import check_bounds, check_choice, check_epsilon
from dputil.core.codec import stored_as
from dputil.core.guarantee import NEIGHBORS, Guarantee, Neighbors
from dputil.core.inputs import as_entries
from dputil.core.intake import Outside, Reader, Rules
from dputil.core.interval import geometric_variance
from dputil.core.ledger import Ledger, charge
from dputil.core.means import sum_points
from dputil.core.noise import check_noise, geometric_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.saving import Saveable
from dputil.stats.summary import Summary

# A step is about a millionth of the noise's scale. A coarser grid would bias the sums of a large
# group. A much finer one would have more points than the sampler's 53 random bits can reach evenly.
_STEPS_PER_SCALE = 1e6
_MOST_STEPS = 5e8  # So that floats hold the sums of 9 million students exactly.
_PUBLIC = {
    "replace": "the bounds, the groups, and who is in each",
    "add/remove": "the bounds and the list of groups",
}


@stored_as("stats.Summaries")
class Summaries(Saveable, tuple[Summary, ...]):
    """A tuple with a :class:`Summary` for each group, and one ``guarantee`` for them all."""

    _attached = True
    guarantee: Guarantee

    def _to_parts(self) -> dict[str, list[Summary]]:
        return {"groups": list(self)}

    @classmethod
    def _from_parts(cls, groups: list[Summary]) -> Summaries:
        return cls(groups)


def summarize(
    groups: Iterable[ArrayLike],
    epsilon: float = 1.0,
    bounds: tuple[float, float] | None = None,
    rng: Seed = None,
    *,
    neighbors: Neighbors = "add/remove",
    outside: Outside = "stop",
    ledger: Ledger | None = None,
) -> Summaries:
    """Release a noisy mean and variance for each of some disjoint groups, for ε in all.

    Parameters
    ----------
    groups : sequence of array-like
        The values of each group. No student may appear twice, within a group or across groups.
        Take the list of groups from a public list of categories, and not from the data.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` means no noise.
    bounds : (float, float)
        Required: public bounds, or the result of :func:`choose_bounds`, whose cost is then
        included.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    neighbors : {"add/remove", "replace"}
        With ``"add/remove"`` the values, the group sizes and membership are all protected, a group
        may be empty, and NaN is skipped. With ``"replace"`` only the values are protected.
    outside : {"stop", "clip", "drop"}
        What to do if over 1% of a group lies outside the bounds. Fewer are clipped by default.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> first, second = summarize([[60, 70, 80], [50, 90]], math.inf, bounds=(0, 100))
    >>> round(first.mean, 6), round(first.std, 6), round(first.size, 6)
    (70.0, 10.0, 3.0)
    """
    listed = list_groups(groups)
    return release_groups("summarize", listed, epsilon, bounds, rng, neighbors, outside, ledger)


def release_groups(
    what: str,
    groups: list[ArrayLike],
    epsilon: float,
    bounds: tuple[float, float] | None,
    rng: Seed,
    neighbors: Neighbors,
    outside: Outside,
    ledger: Ledger | None,
) -> Summaries:
    """Do what :func:`summarize` describes, and enter it in the ledger as ``what``."""
    if bounds is None:
        raise ValueError("bounds are required: pass the scale's public ends, as in bounds=(0, 100)")
    epsilon, bounds = check_epsilon(epsilon), check_bounds(bounds)
    if not 1e-100 < bounds[1] - bounds[0] < 1e100:  # Or a variance would not fit in a float.
        raise ValueError(f"bounds must be between 1e-100 and 1e100 apart, not {bounds!r}")
    check_choice(neighbors, "neighbors", NEIGHBORS)
    check_noise(epsilon, 2 * _steps(epsilon))
    if neighbors == "replace" and outside == "drop":
        raise ValueError("outside='drop' would change a size that neighbors='replace' makes public")
    rules = Rules(outside=outside)
    if not groups:
        raise ValueError("groups must hold one group or more")
    read = [
        _read_group(x, f"group {number}" if len(groups) > 1 else "values", bounds, neighbors, rules)
        for number, x in enumerate(groups)
    ]
    own = Guarantee(epsilon, 0, "row", neighbors, seeded=rng is not None, public=_PUBLIC[neighbors])
    random = generator(rng)
    guarantee = charge(ledger, f"stats.{what}", own, chosen_among([bounds]))

    sums, noise = _noisy_sums(read, bounds, epsilon, neighbors, random)
    summaries = [
        _with_public_size(own_sums, len(x), noise, bounds)
        if neighbors == "replace"
        else _with_private_size(own_sums, noise, bounds)
        for own_sums, x in zip(sums, read, strict=True)
    ]
    return attach(Summaries(attach(summary, guarantee) for summary in summaries), guarantee)


def list_groups(groups: Iterable[ArrayLike]) -> list[ArrayLike]:
    """Return the groups as a list, and refuse a table that may have a row for each student."""
    if isinstance(groups, Mapping) or hasattr(groups, "columns"):
        raise ValueError(
            "groups must be a list of arrays, not a table or a dict: use list(groups.values()) for "
            "a dict, and for a table take each group's values from its own rows"
        )
    if isinstance(groups, np.ndarray) and groups.ndim == 2 and len(groups) > groups.shape[1]:
        raise ValueError(
            f"a tall array would be read as many groups of {groups.shape[1]} students. Pass "
            "list(array) if that is right, or list(array.T) if each column is a separate group."
        )
    listed = list(groups)
    if listed and np.isscalar(listed[0]):
        raise ValueError("groups must be a list of arrays. For one group, pass [values]")
    return listed


def _steps(epsilon: float) -> int:
    """Return the number of steps from 0 to 1 on the grid."""
    return math.ceil(min(_STEPS_PER_SCALE * epsilon, _MOST_STEPS))


def _noisy_sums(
    groups: list[NDArray[np.float64]],
    bounds: tuple[float, float],
    epsilon: float,
    neighbors: Neighbors,
    rng: np.random.Generator,
) -> tuple[list[list[float]], float]:
    """Return each group's noisy sums, and the noise's standard deviation."""
    steps = None if epsilon == math.inf else _steps(epsilon)
    places = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    cells = sum_points(np.concatenate(groups), bounds, steps, places, len(groups), degree=2)
    sums, sensitivity = cells[:, :3], steps or 1
    if neighbors == "replace":  # Count half steps, so that these sums are whole too.
        sums, sensitivity = sums @ [[2, 0], [1, 1], [0, 0]], 2 * sensitivity
    noisy = sums + geometric_noise(sums.shape, epsilon / sensitivity, rng)
    deviation = math.sqrt(geometric_variance(epsilon / sensitivity))
    return (noisy / sensitivity).tolist(), deviation / sensitivity


def _read_group(
    values: ArrayLike, what: str, bounds: tuple[float, float], neighbors: Neighbors, rules: Rules
) -> NDArray[np.float64]:
    """Take one group's values through the intake."""
    entries = as_entries(values, what)
    if entries.ndim != 1:
        raise ValueError(f"{what} must be one-dimensional, not {entries.ndim}-dimensional")
    reader = Reader(len(entries), rules)
    x = reader.numbers(entries, bounds, what)
    if neighbors == "add/remove":
        x = x[reader.kept & ~np.isnan(x)]
    elif np.isnan(x).any():
        raise ValueError(
            "values hold NaN or a masked entry: fill it with a public value, or pass "
            "neighbors='add/remove', which skips missing values and keeps their number private"
        )
    elif len(x) < 2:
        raise ValueError(f"a group needs at least 2 values, not {len(x)}")
    return x


# From here on all is post-processing: no function below sees anything but the noisy sums.


def _with_public_size(
    sums: list[float], n: int, noise: float, bounds: tuple[float, float]
) -> Summary:
    """Estimate from Σx and Σx(1 − x), using Σ(x − mean)² = n·mean·(1 − mean) − Σx(1 − x)."""
    mean = min(max(sums[0] / n, 0.0), 1.0)
    squares = n * mean * (1 - mean) - sums[1]
    squares_noise = noise * math.hypot(1, 1 - 2 * mean)
    return _in_points(n, mean, noise, squares, squares_noise, bounds)


def _with_private_size(sums: list[float], noise: float, bounds: tuple[float, float]) -> Summary:
    """Estimate from Σx², Σ2x(1 − x) and Σ(1 − x)², which add up to the size."""
    high, middle, low = sums
    n = low + middle + high
    if n < 1.5:  # Next to nobody: report the middle of the range, and the widest spread there is.
        return _in_points(2.0, 0.5, max(2 * noise, 1), 0.5, noise, bounds)
    mean = min(max((middle / 2 + high) / n, 0.0), 1.0)
    # A mean near a bound gets more noise, so allow for the most extreme one that is plausible.
    extreme = min(0.5 + abs(mean - 0.5) + 2 * noise / n, 1.0)
    sum_noise = noise * math.hypot(extreme, extreme - 0.5, 1 - extreme)
    weights = ((1 - mean) ** 2, -mean * (1 - mean), mean**2)
    squares = float(np.dot(weights, sums))
    return _in_points(n, mean, sum_noise, squares, noise * math.hypot(*weights), bounds)


def _in_points(
    n: float,
    mean: float,
    sum_noise: float,
    squares: float,
    squares_noise: float,
    bounds: tuple[float, float],
) -> Summary:
    """Return the summary in the values' own units. ``squares`` estimates Σ(x − mean)²."""
    lower, upper = bounds
    width = upper - lower
    return Summary(
        size=n,
        mean=float(min(lower + width * mean, upper)),
        variance=float(width**2 * squares / (n - 1)),
        mean_noise=float(width * sum_noise / n),
        variance_noise=float(width**2 * squares_noise / (n - 1)),
        bounds=(lower, upper),
    )
