"""Which rows of a release a page shows. Every number is read from the release itself.

A caller's frame only chooses rows. It may have been edited, or hold true values, and the page's
guarantee would not cover those.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.inputs import as_numbers, check_frame
from dputil.core.interval import COLUMNS
from dputil.core.wording import answer, is_yes_or_no
from dputil.tables.layout import Layout, Names
from dputil.tables.results import Release, read_again
from dputil.tables.rounding import RoundedCounts, can_round, round_counts

_COLUMNS = [*COLUMNS, "drowned"]


@dataclass(frozen=True)
class Section:
    """Some rows of one of a release's frames. ``whole`` has whole numbers for all of its rows."""

    frame: pd.DataFrame
    rows: np.ndarray
    heading: str | None = None
    whole: np.ndarray | None = None


def chosen(result: Release, sections: Mapping[Any, pd.DataFrame | pd.Series]) -> Iterator[Section]:
    """Yield the release's own rows for each of a caller's tables, or refuse that table."""
    if not isinstance(sections, Mapping):
        raise ValueError("sections must be a dict with a table for each heading, or be left out")
    any_whole = any(isinstance(table, pd.Series) for table in sections.values())
    rounded = round_counts(result) if any_whole else RoundedCounts()
    for key, table in sections.items():
        what, heading = f"section {key!r}", None if isinstance(key, tuple) else str(key)
        if isinstance(table, pd.Series):
            names = tuple(name for name in table.index.names if name is not None)
            whole = rounded.get(names)
            rows = None if whole is None else _find(table.to_frame(), whole.to_frame())
            if whole is not None and rows is not None:
                yield Section(result.counts(names), rows, heading, whole.to_numpy())
                continue
        elif list(check_frame(table, what).columns) != _COLUMNS:
            raise ValueError(
                f"{what} must have just the columns {_COLUMNS}, with its labels in the index, and "
                f"has {list(table.columns)}"
            )
        elif "question" in table.attrs:
            frame = read_again(result, table.attrs["question"])
            if (rows := _find(table, frame)) is not None:
                yield Section(frame, rows, heading)
                continue
        raise ValueError(
            f"{what} was not read from this release, or was changed in its numbers or labels, so "
            "the page's guarantee would not cover it: use rows of its counts, shares, means or "
            "gaps, or of round_counts with all their labels"
        )


def _find(table: pd.DataFrame, own: pd.DataFrame) -> np.ndarray | None:
    """Return the positions of a table's rows, which may have been rounded, in the release's own."""
    levels = table.index.names
    if not set(levels) <= set(own.index.names):
        return None
    # A level that was dropped, as by xs, usually had one category. Equal numbers must not mix them.
    dropped = [name for name in own.index.names if name not in levels]
    slices = list(own.reset_index(drop=True).groupby(_labels(own, dropped)).indices.values())
    wanted = _keys(table, levels)
    for digits in [None, *range(10, -2, -1)]:
        keys = _keys(own if digits is None else own.round(digits), levels)
        for among in [*slices, range(len(own))]:
            place = {keys[number]: number for number in among}
            if all(key in place for key in wanted):
                return np.array([place[key] for key in wanted], dtype=np.intp)
    return None


def _labels(frame: pd.DataFrame, levels: list[Any]) -> list[np.ndarray]:
    codes = [pd.factorize(frame.index.get_level_values(level))[0] for level in levels]
    return codes or [np.zeros(len(frame))]


def _keys(frame: pd.DataFrame, levels: list[Any]) -> list[tuple[Any, ...]]:
    """Return each row's labels and numbers, in a form in which NaN equals NaN."""
    numbers = np.nan_to_num(as_numbers(frame, "a section"), nan=math.inf)
    return list(zip(*map(frame.index.get_level_values, levels), *numbers.T.tolist(), strict=True))


def in_percent(names: Names, places: Names, shares: Sequence[str] | None) -> list[str]:
    """Return the columns of a table of counts that are given as percentages. No place is one."""
    traits = [name for name in names if name not in places]
    return traits[-1:] if shares is None else [name for name in traits if name in shares]


def planned(result: Release, places: Names, shares: Sequence[str] | None) -> Iterator[Section]:
    """Yield every planned table, for its own places and for those that hold them.

    Percentages and means come first, each for all students and then for the groups. The counts
    follow, as whole numbers unless the tables are too large to round.
    """
    layout = result.plan.layout
    measures: dict[str, dict[Names, None]] = {}
    counts: dict[Names, Names] = {}
    for names in result.plan.tables:
        own = tuple(name for name in names if name not in layout.bounds)
        traits = tuple(name for name in own if name not in places)
        depth = max((places.index(name) + 1 for name in own if name in places), default=0)
        holders = [places[:outer][-1:] for outer in range(depth + 1)]
        numeric = [name for name in names if name in layout.bounds]
        for column in numeric or in_percent(names, places, shares):
            groups = tuple(name for name in traits if name != column)
            wanted = [(*where, *by) for by in [(), groups] for where in holders]
            measures.setdefault(column, {}).update(dict.fromkeys(wanted))
        counts |= {(*where, *by): own for by in [(), traits] for where in holders}

    for column, groupings in measures.items():
        for by in groupings:
            if column in layout.bounds:
                frame = result.means(column, by)
                yield Section(frame, np.arange(len(frame)))
                continue
            frame = result.shares(column, by, percent=True)
            listed = layout.categories[column]
            # The share of "no" is only the rest.
            no = [len(listed) == 2 and is_yes_or_no(listed) and not answer(x) for x in listed]
            yield Section(frame, np.flatnonzero(~np.resize(no, len(frame))))

    rounded = round_counts(result) if can_round(result) else None
    for names, source in counts.items():
        frame = result.counts(names)
        whole = None if rounded is None else _sum(layout, rounded[source], source, names)
        yield Section(frame, np.arange(len(frame)), whole=whole)


def _sum(layout: Layout, whole: pd.Series, source: Names, names: Names) -> np.ndarray:
    """Add up a table of whole numbers into the table with fewer columns."""
    table = layout.table(names)
    sums = np.bincount(layout.positions(layout.cells(source), table), whole, layout.size(table))
    return sums[layout.positions(layout.cells(names), table)]
