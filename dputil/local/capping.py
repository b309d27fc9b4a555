"""Capping each student's events, so that ε can protect a student and not just one click."""

from __future__ import annotations

import numpy as np
import pandas as pd

from dputil.core.capping import keep_at_most, owners_of
from dputil.core.checks import check_count
from dputil.core.randomness import Seed, generator


def cap_events(events: pd.DataFrame, student: str, cap: int, rng: Seed = None) -> pd.DataFrame:
    """Keep at most ``cap`` rows of each student, chosen uniformly at random.

    This adds no noise. Report each kept value with ``epsilon / cap``, and a student's reports
    together are ε-locally private: all their values may be replaced by any others. **How many
    reports they send, up to the cap, is not hidden**, nor is any other column that is sent along.
    To hide the number, add a value such as "nothing" to the domain, and report it for each event
    that a student lacks. The ε covers one period, fixed in advance; each new one costs it again.

    Choose the cap without looking at the data. In a deployment each device does this to its own
    events and sends its reports together, at a fixed time.

    Capping changes what is counted: a student with many events now weighs no more than one with
    ``cap`` of them.

    Parameters
    ----------
    events : pandas.DataFrame
        One row for each event.
    student : str
        The column that says whose event it is. It may not have missing values, or numbers that
        have lost digits. Spelling doesn't count: 7 and "007" are one student, as are "A" and "a ".
    cap : int
        The most rows to keep for one student.

    Examples
    --------
    >>> events = pd.DataFrame({"student": ["a", "a", "a", "b"], "page": [1, 2, 3, 1]})
    >>> cap_events(events, "student", cap=2)["student"].tolist()
    ['a', 'a', 'b']
    """
    cap = check_count(cap, "cap")
    owners, _ = owners_of(events, student, "events")
    return events.iloc[np.flatnonzero(keep_at_most(owners, cap, generator(rng)))]
