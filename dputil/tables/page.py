"""A release's tables as one web page, which loads nothing and states the guarantee."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_count
from dputil.core.inputs import as_numbers, check_frame
from dputil.core.interval import COLUMNS
from dputil.core.pages import MARK, Html, banner, fill, page
from dputil.tables.plan import check_kind
from dputil.tables.results import Release, read_again

_COLUMNS = [*COLUMNS, "drowned"]
_STYLE = """table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.4rem; border-bottom: 1px solid #c9d0d7; text-align: right; }
"""
_BODY = """$rehearsal
<h1>$title</h1>
<p><strong>$guarantee</strong></p>
<p>Random noise was added to these figures to protect each student. $levels
The ranges do not allow for changes from year to year.
“Too few to tell” means that the noise hides the figure, or that the group is empty.</p>
$sections"""
_LEVEL = "A $level% range holds the true value for these students about $level times in 100. "


def to_html(
    result: Release,
    sections: Mapping[str, pd.DataFrame],
    title: str,
    *,
    decimals: int | None = None,
) -> str:
    """Return a page with a table under each heading of ``sections``. Save it as UTF-8.

    Each frame says which rows to show: it must come from ``result``'s methods, or be some rows of
    such a frame. The numbers on the page are read from ``result`` again, and a frame that has
    others is refused. Never choose or sort the rows by looking at the true data: that breaks the
    guarantee, and can't be detected here.

    A release with no noise is refused, and a seeded one is marked as a rehearsal.

    By default, a table whose numbers are all below 10 has two ``decimals``, and any other has none.
    Ranges are rounded outward, so that they still cover. Each table states its own ``confidence``.
    """
    check_kind(result, Release)
    if result.guarantee is None:
        raise ValueError("the page states a guarantee, and this result's is not known")
    if result.guarantee.epsilon == math.inf:
        raise ValueError("epsilon=math.inf adds no noise, so this page would hold exact values")
    if decimals is not None:
        check_count(decimals, "decimals", 0)
    parts, levels, seeded = [], {}, result.guarantee.seeded
    mark = MARK if seeded else ""  # on every heading, so that no table can be cut out without it
    for heading, frame in sections.items():
        rows = _released_rows(result, frame, f"section {heading!r}")
        level = f"{100 * rows.attrs['question']['confidence']:.12g}"
        levels[level] = fill(_LEVEL, level=level)
        table = _table(rows, level, decimals)
        parts.append(fill("<h2>$heading</h2>\n$table\n", heading=[mark, heading], table=table))
    body = fill(
        _BODY,
        rehearsal=banner() if seeded else None,
        title=[mark, title],
        guarantee=result.guarantee,
        levels=list(levels.values()),
        sections=parts,
    )
    return page([mark, title], body, _STYLE)


def _released_rows(result: Release, frame: pd.DataFrame, what: str) -> pd.DataFrame:
    """Return the release's own numbers for a frame's rows, which may have been rounded."""
    question = check_frame(frame, what).attrs.get("question")
    if list(frame.columns) != _COLUMNS:
        raise ValueError(
            f"{what} must have just the columns {_COLUMNS}, with its labels in the index, and has "
            f"{list(frame.columns)}"
        )
    whole = None if question is None else read_again(result, question)
    if whole is not None and set(frame.index.names) <= set(whole.index.names):
        wanted = _keys(frame, frame.index.names)
        for digits in [None, *range(10, -2, -1)]:
            keys = _keys(whole if digits is None else whole.round(digits), frame.index.names)
            place = {key: number for number, key in enumerate(keys)}
            if all(key in place for key in wanted):
                return whole.iloc[[place[key] for key in wanted]].set_axis(frame.index)
    raise ValueError(
        f"{what} was not read from this release, or was changed in its numbers or labels, so the "
        "page's guarantee would not cover it: use rows of its counts, shares, means or gaps"
    )


def _keys(frame: pd.DataFrame, levels: list[Any]) -> list[tuple[Any, ...]]:
    """Return each row's labels and numbers, in a form in which NaN equals NaN."""
    numbers = np.nan_to_num(as_numbers(frame, "a section"), nan=math.inf)
    return list(zip(*map(frame.index.get_level_values, levels), *numbers.T.tolist(), strict=True))


def _table(frame: pd.DataFrame, level: str, decimals: int | None) -> Html:
    numbers = frame[COLUMNS].to_numpy(float)
    if decimals is None:
        decimals = 0 if (np.abs(numbers) >= 10).any() else 2
    middles, lows, highs = (numbers.T * 10.0**decimals).round(6)
    exact = lows == highs
    ends = np.where(exact, lows, np.floor(lows)), np.where(exact, highs, np.ceil(highs))
    estimate, low, high = (
        [f"{value / 10**decimals:z,.{decimals}f}".replace("-", "−") for value in column]
        for column in (middles, *ends)
    )
    rows = [
        ("too few to tell", "") if drowned else (middle, f"{a} to {b}")
        for drowned, middle, a, b in zip(frame["drowned"], estimate, low, high, strict=True)
    ]
    labels = frame.index.to_frame(index=False).rename(columns={0: "group"}).astype(str)
    shown = pd.concat([labels, pd.DataFrame(rows, columns=["estimate", f"{level}% range"])], axis=1)
    with pd.option_context("display.max_colwidth", None):
        return Html(shown.to_html(index=False, border=0, escape=True))
