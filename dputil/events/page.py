"""The results of a log as one web page, which loads nothing and states their guarantee.

The page sees only the results, so every mark on it is post-processing.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.card import Head, Place, Row, card, check_noisy
from dputil.core.figures import (
    SURELY,
    Figure,
    Scale,
    digits_for,
    figures,
    from_zero,
    half_open,
    unreliable,
)
from dputil.core.interval import standard_errors
from dputil.core.results import PrivateFrame
from dputil.core.wording import Names

_LONG = 60  # A table with more rows than this is divided by its first column.
_CAPPED = (
    "Only so much of each student's activity is used, within the caps below. The figures describe "
    "that part, so the full totals may be higher, and the ranges do not allow for that."
)
_FOUND = (
    "Groups with few students are left out, so a group that is missing here may still exist. "
    "The smallest that are shown tend to look larger than they are."
)


def to_html(
    results: pd.DataFrame | Mapping[Any, pd.DataFrame],
    title: str = "Results",
    *,
    labels: Mapping[Any, str] | None = None,
    rehearsal: bool = False,
) -> str:
    """Return one page, with a chart of each result and its margins. Save it as UTF-8.

    It is built like that of :func:`dputil.tables.to_html`, and marks unreliable figures, and groups
    that may be empty. A result with several columns of groups and over 60 rows is divided by its
    first column, so that a reader finds her own course and prints it. The guarantee on the page is
    that of all the results together.

    Parameters
    ----------
    results
        What :func:`counts`, :func:`sums` or :func:`means` returned, or a dict with such a result
        for each heading. One that was changed, or has no noise, is refused. A seeded one marks the
        page as a rehearsal.
    title
        The page's heading.
    labels
        Words for some of the columns, as in ``{"sum_click": "clicks"}``.
    rehearsal
        Marks the page as a rehearsal even with no seed, as for a ledger that is for practice.

    Examples
    --------
    >>> from dputil.events import counts
    >>> log = pd.DataFrame({"id": range(200), "page": "quiz"})
    >>> visits = counts(log, "id", "page", 1.0, 1, ["quiz", "forum"])
    >>> "<h2 id=" in to_html({"Students on each page": visits}, "Our site")
    True
    """
    named = dict(results) if isinstance(results, Mapping) else {None: results}
    if not named:
        raise ValueError("results is empty: give at least one")
    names, everyone, notes, guarantees = Names(labels), Place(), [_CAPPED], []
    places: dict[tuple[str, str], Place] = {}
    for heading, frame in named.items():
        question = _question(frame, "results" if heading is None else f"the result {heading!r}")
        own = check_noisy(frame.guarantee)
        # Each result has caps of its own, and none of them holds for the whole page.
        guarantees.append(replace(own, caps=f"in “{heading}”, " * (len(named) > 1) + own.caps))
        notes += [_FOUND] * question["found"]
        found, scale = _figures(frame.to_numpy(float), question)
        measure, columns = _measure(question, names), list(frame.index.names)
        divided = len(columns) > 1 and len(frame) > _LONG
        first = names.titles if divided else names.categories
        words = [_words(frame.index, columns[0], first)]
        words += [_words(frame.index, name, names.categories) for name in columns[1:]]
        by = " and ".join(map(names.column, columns))
        shown = f"{measure} by {by}" if heading is None else str(heading)
        head = Head(shown, measure, scale, question["confidence"])
        if not divided:
            everyone.tables[head] = []
        for figure, *label in zip(found, *words, strict=True):
            place = everyone
            if divided:
                key = names.column(columns[0]), label.pop(0)
                place = places.setdefault(key, Place(*key, within=everyone))
            place.add(head, Row(", ".join(label), figure))
    guarantee = reduce(operator.add, guarantees)
    return card(title, guarantee, everyone, places.values(), notes, rehearsal)


def _question(frame: pd.DataFrame, what: str) -> dict[str, Any]:
    """Return what a result answers, if it still is as it was released."""
    released = frame._to_parts()["attrs"] if isinstance(frame, PrivateFrame) else {}
    if "kind" not in released.get("question", {}):
        raise ValueError(
            f"{what} must be a whole, unchanged result of events.counts, sums or means from this "
            "version of dputil, or the page's guarantee would not cover it"
        )
    return dict(released["question"])


def _words(index: pd.Index, name: Hashable, write: Callable[..., list[str]]) -> list[str]:
    codes, categories = pd.factorize(index.get_level_values(name))
    words = write(name, categories)
    return [words[code] for code in codes]


def _measure(question: Mapping[str, Any], names: Names) -> str:
    if question["kind"] == "counts":
        return "Students" if question["max_rows"] == 1 else "Events"
    return f"{'Total' if question['kind'] == 'sums' else 'Mean'} {names.column(question['value'])}"


def _figures(rows: np.ndarray, question: Mapping[str, Any]) -> tuple[list[Figure], Scale]:
    """Mark a result's figures, and choose their scale. A group that was found is not empty."""
    estimate, _, high = rows.T
    listed = not question["found"]
    if question["kind"] == "means":
        lower, upper = question["bounds"]
        empty = listed & half_open(rows, upper - lower)  # No size is released.
        scale = Scale(digits_for(upper - lower), ends=(lower, upper))
        return figures(rows, unreliable(rows, upper - lower), empty), scale
    further = max(standard_errors(SURELY) / standard_errors(question["confidence"]), 1)
    empty, wide = listed & (abs(estimate) <= np.ceil(further * (high - estimate))), unreliable(rows)
    if question["kind"] == "counts" or question["bounds"][0] >= 0:
        empty |= listed & (estimate <= 0)
        rows = from_zero(rows)
    ends = -_round_up(-rows.min(initial=0)), _round_up(rows.max(initial=0)) or 1
    digits = 0 if question["kind"] == "counts" else max(digits_for(ends[1] - ends[0]) - 1, 0)
    return figures(rows, wide, empty), Scale(digits, ends=ends)


def _round_up(number: float) -> float:
    """Return an end for an axis: the next number with one significant digit."""
    step = 10.0 ** math.floor(math.log10(number)) if number > 0 else 1
    return step * math.ceil(number / step)
