"""A test's items, ε-private for adding or removing one student, or one row if none is named.

The list of k items is public. The number of students is not. Two tables are released, each with
whole-number noise:

1. *How many students have each score*, from 0 to k. A student is in one cell: sensitivity 1.
2. *Each item's lead*: k times its right answers, minus the right answers to all items. A student
   with the score s adds k − s to each of the s items that she has right, and −s to each of the
   other k − s. That is 2s(k − s) in all, so the sensitivity is 2⌊k²/4⌋. For the same ε, this is
   half the noise that the plain totals would need.

Their shares of ε depend on k alone and add up to ε, so together they are ε-private. With
``max_rows=r`` the shares add up to ε/r, and group privacy gives ε. The tables are sufficient
statistics for the Rasch difficulties and for Cronbach's α, which are post-processing.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Hashable, Iterable
from dataclasses import astuple, dataclass

import numpy as np
import pandas as pd

from dputil.core.checks import check_epsilon, check_limit, check_probability
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee
from dputil.core.inputs import check_frame, column_of
from dputil.core.intake import Reader, Rules, Unlisted
from dputil.core.interval import COLUMNS, Interval, geometric_variance
from dputil.core.ledger import Ledger
from dputil.core.noise import add_geometric, check_noise
from dputil.core.randomness import Seed, generator
from dputil.core.results import Private, attach
from dputil.stats._rasch import Answers

MAX_ITEMS = 100
_EVEN_SPLIT = 8  # With this many items, each table gets half of ε. With more, the leads need more.


@stored_as("stats.Items")
@dataclass(frozen=True, eq=False, repr=False)
class Items(Private):
    """What a test's answers say about its items. Print it for a table, with its ``guarantee``.

    Attributes
    ----------
    difficulties : DataFrame
        Each item's ``estimate``, ``low`` and ``high``, in logits. Higher is harder. An item that
        nearly everyone has right, or wrong, gets NaN, −∞ and ∞, and so does one that is too far
        from most items to be compared with them. The *others* average zero.
    alpha : Interval
        Cronbach's α for the score. Where nothing is known, it is NaN, from −∞ to 1.
    scores : Series
        The noisy number of rows with each score. These are unbiased, so some may be negative.
    confidence : float
        The level of each interval.
    """

    difficulties: pd.DataFrame
    alpha: Interval
    scores: pd.Series
    confidence: float

    @property
    def estimates(self) -> pd.DataFrame:
        """The difficulties, and then α, in one table."""
        last = pd.DataFrame([astuple(self.alpha)], ["Cronbach's α"], COLUMNS)
        return attach(pd.concat([pd.DataFrame(self.difficulties), last]), self.guarantee)

    def __repr__(self) -> str:
        table, notes = self.estimates, [str(self.guarantee)]
        if lost := ", ".join(map(str, table.index[table["estimate"].isna()])):
            exact = self.guarantee is not None and self.guarantee.epsilon == math.inf
            cause = "The data says nothing" if exact else "The noise leaves nothing"
            notes.insert(0, f"{cause} about: {lost}. Zero is the mean of the difficulties shown.")
        heading = f"Difficulties and α, with {100 * self.confidence:g}% intervals"
        shown = table.to_string(float_format="{:z.3f}".format)
        return "\n".join([heading, shown, *(textwrap.fill(note, 72) for note in notes)])


def items(
    frame: pd.DataFrame,
    columns: Iterable[Hashable],
    epsilon: float = 1.0,
    *,
    confidence: float = 0.95,
    student: Hashable | None = None,
    unlisted: Unlisted = "stop",
    max_rows: int | None = None,
    rng: Seed = None,
    ledger: Ledger | None = None,
) -> Items:
    """Release the Rasch difficulty of each item of a test, and Cronbach's α.

    It is ε-private for adding or removing one student. The intervals allow for sampling and for
    the noise, and take students to be independent. The Rasch model takes all items to tell strong
    students from weak ones equally well, and this release can't check that. For item-total
    correlations, or for items with more than two marks, use :func:`covariance`.

    Parameters
    ----------
    frame : DataFrame
        One row for each student, with 1 for a right answer and 0 for a wrong one. A blank counts as
        unlisted. If it means a wrong answer, fill it with 0 first.
    columns : list
        The names of the items' columns, two or more. The list is public.
    epsilon : float
        The privacy loss of the whole call. ``math.inf`` gives conditional maximum likelihood.
    confidence : float
        The level of each interval.
    student, unlisted, max_rows
        The rules of :mod:`the intake <dputil.core.intake>`. With ``max_rows``, the statistics are
        of rows, and the intervals allow for a student's rows being all alike.
    rng : int or numpy.random.Generator, optional
        Leave it out for a real release.
    ledger : Ledger, optional
        The budget to charge.

    Examples
    --------
    >>> answers = pd.DataFrame({"q1": [1, 1, 1, 0, 1, 0] * 9, "q2": [0, 0, 0, 1, 1, 0] * 9})
    >>> items(answers, ["q1", "q2"], math.inf).difficulties["estimate"].round(3).to_dict()
    {'q1': -0.549, 'q2': 0.549}
    """
    epsilon, confidence = check_epsilon(epsilon), check_probability(confidence, "confidence")
    names = _check_names(columns)
    source, rules = generator(rng), Rules(student, unlisted, max_rows=max_rows)
    reader, marks = Reader(len(check_frame(frame, "frame")), rules), {}
    owners = reader.identify(frame, "frame")
    for name in names:  # One byte for each answer, so that a million students fit in memory.
        read = reader.codes(column_of(frame, name), [0, 1], f"column {name!r}", "stop")
        marks[name] = read.astype(np.int8)
    records = reader.records(marks, owners, [], source)
    rows = records.max_rows
    check_noise(epsilon, 2 * rows * len(names) ** 2)
    own = Guarantee(epsilon, seeded=rng is not None, public="the list of items")
    guarantee = records.charge(ledger, "stats.items", own)

    answers = measure(np.array(list(records.columns.values())).T, epsilon, source, rows)
    table = attach(pd.DataFrame(answers.difficulties(confidence), names, COLUMNS), guarantee)
    alpha = attach(Interval(*answers.alpha(confidence)), guarantee)
    scores = attach(pd.Series(answers.scores.astype(np.int64)).rename_axis("score"), guarantee)
    return attach(Items(table, alpha, scores, confidence), guarantee)


def measure(marks: np.ndarray, epsilon: float, rng: np.random.Generator, rows: int = 1) -> Answers:
    """Release the two tables, given a row of 0s and 1s for each student. Nothing else sees them."""
    k = marks.shape[1]
    share = 1 / (1 + math.sqrt(k / _EVEN_SPLIT))
    for_scores, for_leads = share * epsilon / rows, (1 - share) * epsilon / rows
    right, sensitivity = marks.sum(axis=0, dtype=np.int64), 2 * (k * k // 4)
    scores = add_geometric(np.bincount(marks.sum(axis=1), minlength=k + 1), for_scores, rng)
    leads = add_geometric(k * right - right.sum(), for_leads, rng, sensitivity) / k
    noise = geometric_variance(for_scores), geometric_variance(for_leads / sensitivity) / k**2
    return Answers(scores, leads - leads.mean(), *noise, rows)


def _check_names(columns: Iterable[Hashable]) -> list[Hashable]:
    listed = isinstance(columns, Iterable) and not isinstance(columns, str | dict | pd.DataFrame)
    names = list(columns) if listed else []
    if len(names) < 2 or not all(isinstance(name, Hashable) for name in names):
        raise ValueError("columns must list the names of two items or more, as in ['q1', 'q2']")
    if len(set(names)) < len(names):
        raise ValueError("columns must name each item only once")
    check_limit(len(names), MAX_ITEMS, "items", "analyze each part of the test by itself")
    return names
