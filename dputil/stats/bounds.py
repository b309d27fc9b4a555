"""Choose clipping bounds privately, from within loose public limits. ε-private for one row.

Each candidate is a public range. It is chosen with probability proportional to

    (1 / its width)³ × exp(−ε × the number of students outside it).

The number of students is used nowhere. ``_ranges`` has the proof, and says why replacing a student
halves the ε in the exponent unless only one bound is chosen.
"""

from __future__ import annotations

import math
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from dputil.core.bounds import Bounds
from dputil.core.categories import as_column
from dputil.core.checks import check_bounds, check_choice, check_epsilon
from dputil.core.guarantee import NEIGHBORS, Guarantee, Neighbors
from dputil.core.inputs import as_entries
from dputil.core.intake import Outside, Rules, Unlisted, admit
from dputil.core.ledger import Ledger, editing, pay
from dputil.core.ledger_file import new_identifier
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.selection import choose_each
from dputil.stats._ranges import count_outside, halvings_up_to, sliding

Side = Literal["both", "upper", "lower"]

_HALVINGS = 12
_POWER = 3  # Above 2, or the rare wide choices would dominate the variance of later noise.
_HEAD_START = 1000  # The extra weight of the narrowest ranges.
_MOST_EPSILON = 1e6  # Beyond this the choice is the same, and the weights could overflow.


def choose_bounds(
    values: ArrayLike,
    epsilon: float,
    limits: tuple[float, float],
    rng: Seed = None,
    *,
    side: Side = "both",
    neighbors: Neighbors = "add/remove",
    student: ArrayLike | None = None,
    unlisted: Unlisted = "stop",
    outside: Outside = "stop",
    max_rows: int | None = None,
    ledger: Ledger | None = None,
) -> Bounds:
    """Spend ε on narrow bounds that hold most of the values, to pass as another call's ``bounds``.

    That call's guarantee includes this ε, and a ledger pays it once. The call clips up to half of
    its values to these bounds with no further rule. Its estimates and intervals describe the
    *clipped* values, and don't allow for the bias of clipping.

    It takes about 40/ε students, or 80/ε for both bounds with ``"replace"``. Students who share one
    very common value, such as 0, don't count toward that. With far fewer it nearly always returns
    ``limits``, and ε is spent all the same. Near that size it may clip a quarter of the students or
    more. It can also return ``limits`` if the values fill less than a thousandth of them.

    Parameters
    ----------
    values : array-like
        One value for each student. Missing values are skipped. There may be none. To compare
        groups, pass the values of all of them together.
    epsilon : float
        The privacy loss of this call. ``math.inf`` gives the narrowest candidate that clips
        nobody within the limits.
    limits : (float, float)
        Public limits, which may be a few hundred times too wide. Don't take them from the data.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    side : {"both", "upper", "lower"}
        Which bounds to choose. ``"upper"`` keeps the lower limit, as suits a count of clicks.
    neighbors : {"add/remove", "replace"}
        The change to one student that is hidden. Use the same in the call that takes the bounds.
    student : array-like, optional
        Each value's identifier. Without them, a release that uses these bounds protects a row.
    unlisted, outside, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. ``outside`` is about the limits.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> from dputil import stats
    >>> minutes = np.arange(1000) % 90
    >>> stats.choose_bounds(minutes, math.inf, (0, 6400), side="upper")
    (0.0, 100.0)
    >>> bounds = stats.choose_bounds(minutes, 0.25, (0, 6400), side="upper")
    >>> stats.mean_interval(minutes, 0.75, bounds).guarantee.epsilon
    1.0
    """
    epsilon, limits = check_epsilon(epsilon), check_bounds(limits, "limits")
    if isinstance(limits, Bounds):
        raise ValueError("limits must be public, and these were chosen from the records")
    check_choice(side, "side", ("both", "upper", "lower"))
    check_choice(neighbors, "neighbors", NEIGHBORS)
    lows, highs, halvings = _candidates(limits, side)
    x = as_entries(values, "values")
    if x.ndim != 1:
        raise ValueError(f"values must be one-dimensional, not {x.ndim}-dimensional")
    frame, source = pd.DataFrame({"values": pd.Series(x, dtype=x.dtype)}), generator(rng)
    if student is not None:
        frame["student"] = as_column(student, "student")  # type: ignore[arg-type]
    rules = Rules(None if student is None else "student", unlisted, outside, max_rows)
    records = admit(frame, {"values": limits}, {}, rules, source, missing="drop")
    own = Guarantee(epsilon, neighbors=neighbors, seeded=rng is not None, public="the limits")
    own, identifier = records.claim(own), new_identifier()
    if ledger is not None:
        with editing(ledger) as contents:
            pay(contents, "stats.choose_bounds", own, [], identifier)

    clipped = count_outside(records["values"], lows, highs)
    narrowest = halvings == _HALVINGS
    public = _POWER * math.log(2) * halvings + math.log(_HEAD_START) * narrowest
    penalty = min(epsilon, _MOST_EPSILON) / (2 if (neighbors, side) == ("replace", "both") else 1)
    log_weights = public - penalty / records.max_rows * clipped
    chosen = np.argmax(log_weights) if epsilon == math.inf else choose_each(log_weights, source)
    bounds = Bounds(limits if narrowest[chosen] else (float(lows[chosen]), float(highs[chosen])))
    bounds.limits, bounds.identifier = limits, identifier
    return attach(bounds, own)


def _candidates(limits: tuple[float, float], side: Side) -> tuple[NDArray, NDArray, NDArray]:
    """Return each range's two ends, and how many times the limits' width was halved to make it."""
    lower, upper = limits
    width = upper - lower
    # The functions that take the bounds need them at least 1e-100 apart.
    if not max(1e-90, 1e-9 * max(abs(lower), abs(upper))) < width < 1e100:
        raise ValueError(
            "limits must be between 1e-90 and 1e100 apart, and differ within their first 9 "
            f"digits, not {limits!r}: shift or rescale the values"
        )
    if side == "both":
        place, halvings = sliding(_HALVINGS)
    else:
        halvings = halvings_up_to(_HALVINGS)
        place = np.full(len(halvings), float(side == "lower"))
    spare = width - width / 2**halvings
    lows, highs = lower + place * spare, upper - (1 - place) * spare
    return lows, highs, halvings
