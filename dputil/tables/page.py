"""A release as one web page, which loads nothing and states the guarantee.

The page sees only the release, so every mark on it is post-processing.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dputil.core import wording
from dputil.core.card import Head, Place, Row, card, check_noisy
from dputil.core.checks import check_choice, check_count
from dputil.core.figures import SURELY, Figure, Scale, digits_for, figures, from_zero, unreliable
from dputil.core.interval import COLUMNS
from dputil.core.wording import capital, listing
from dputil.tables import intervals
from dputil.tables.layout import Cells, Layout, Names
from dputil.tables.plan import check_kind
from dputil.tables.results import Release, read_again
from dputil.tables.sections import Section, chosen, planned

_FEW = 12  # This many categories can be read in one table.
_WHOLE = (
    "The numbers of students were rounded together, so that they add up and none is below zero. "
    "That makes the smallest a little too high. Percentages come from the numbers before rounding."
)
_ROWS = "A student may have several records, so these figures count records, and not students."


def to_html(
    result: Release,
    sections: Mapping[Any, pd.DataFrame | pd.Series] | None = None,
    title: str = "Results",
    *,
    shares: Sequence[str] | None = None,
    place: str | None = None,
    labels: Mapping[str, str] | None = None,
    decimals: int | None = None,
    rehearsal: bool = False,
) -> str:
    """Return one page, on which a parent finds her school and prints it. Save it as UTF-8.

    A school's shares, means and gaps are drawn beside its district's, or else beside everyone's.
    A figure is marked as unreliable if its range reaches over 10% of the scale away from it, or
    over 25% of a count. So is every figure of a group that may be empty: one whose size has a 99%
    range that holds zero. The page has no script.

    A release with no noise is refused, and a seeded one is marked as a rehearsal.

    Parameters
    ----------
    result
        The release. Every number on the page is read from it.
    sections
        By default the page has every planned table: as means or percentages, and as the whole
        numbers of :func:`round_counts` if it can round them. Or give a table for each heading:
        rows of a frame from ``result``'s methods, or of a Series from :func:`round_counts`. One
        with other numbers is refused. Never choose or sort the rows by looking at the true data:
        that breaks the guarantee, and can't be detected here.
    title
        The page's heading.
    shares
        With no ``sections``, the columns to show as percentages. The default is each table's last
        column, apart from its school or district.
    place
        The column in which a reader looks for her own results. The default is the plan's nesting,
        or else a column named ``school``, or else the longest if it has over 12 categories.
    labels
        Words for some of the columns, as in ``{"frl": "free lunch"}``.
    decimals
        By default, counts and percentages have none. Ranges are rounded outward, so that they
        still cover. Each table states its own ``confidence``.
    rehearsal
        Marks the page as a rehearsal even with no seed, as for a ledger that is for practice.

    Examples
    --------
    >>> from dputil.tables import Plan, release
    >>> columns = {"school": ["Oak", "Elm"], "proficient": [False, True]}
    >>> frame = pd.DataFrame({"school": ["Oak", "Elm"] * 99, "proficient": True})
    >>> result = release(frame, Plan(columns, 1.0, [("school", "proficient")]))
    >>> "Find your school" in to_html(result, title="Reading")
    True
    """
    check_kind(result, Release)
    guarantee, layout = check_noisy(result.guarantee), result.plan.layout
    if decimals is not None:
        check_count(decimals, "decimals", 0)
    if shares is not None:
        if sections is not None:
            raise ValueError("sections already say what to show, so leave out shares")
        shares = layout.check_names(shares, "shares")
    pages = _Pages(result, place_columns(layout, place), wording.Names(labels), decimals)
    layout.check_names(list(labels or ()), "labels")
    shown = list(
        planned(result, pages.columns, shares) if sections is None else chosen(result, sections)
    )
    for section in shown:
        pages.add(section)
    notes = [_WHOLE] * any(section.whole is not None for section in shown)
    notes += [_ROWS] * (result.plan.max_rows > 1)
    places = [place for level in pages.levels[1:] for place in level]
    return card(title, guarantee, pages.levels[0][0], places, notes, rehearsal)


def place_columns(layout: Layout, place: str | None = None) -> Names:
    """Return the columns in which a reader looks for her own results, the largest place first."""
    nested = tuple(layout.places) if len(layout.places) > 1 else ()
    if place is not None:
        check_choice(place, "place", tuple(layout.categories))
        return nested if place in nested else (place,)
    named = [n for n in layout.categories if re.fullmatch("school[ _]?(id|name)?", n.lower())]
    return nested or tuple(named[:1] or [n for n in layout.places if layout.sizes[n] > _FEW])


class _Pages:
    """Deals the rows of each section out among everyone, the districts and the schools."""

    def __init__(
        self, result: Release, columns: Names, names: wording.Names, decimals: int | None
    ) -> None:
        self.result, self.layout, self.columns = result, result.plan.layout, columns
        self.names, self.decimals = names, decimals
        self.words = {n: names.categories(n, x) for n, x in self.layout.categories.items()}
        self.levels = [[Place()]]
        for depth, name in enumerate(columns, start=1):
            titles = names.titles(name, self.layout.categories[name])
            outer = self.layout.holders(depth, depth - 1) if depth > 1 else [0] * len(titles)
            kind, holders = names.column(name), self.levels[-1]
            self.levels.append([Place(kind, t, holders[outer[n]]) for n, t in enumerate(titles)])

    def add(self, section: Section) -> None:
        """Give each of a section's rows to its place."""
        question = section.frame.attrs["question"]
        cells, column = self._cells(section.frame), question.get("column")
        held = [name for name in self.columns if name in cells and name != column]
        depth = self.columns.index(held[-1]) + 1 if held else 0
        found, rows = self._figures(section), section.rows
        compared = bool(held and column) and column not in self.columns
        beside = self._beside(question, cells, held) if compared else None
        # A category that every row shares, such as "proficient", is said once.
        subject = None
        if column in cells and len(set(cells[column][rows])) == 1:
            subject = self.words[column][cells[column][rows[0]]]
        split = [name for name in cells if name not in held and not (subject and name == column)]
        head = self._head(section, subject, compared)
        part = self._part([n for n in split if n != column]) if section.heading is None else ""
        places, codes = self.levels[depth], cells[held[-1]] if held else np.zeros(len(found), int)
        if held:
            empty = self._maybe_empty({held[-1]: np.arange(len(places))})
            for place, flag in zip(places, empty.tolist(), strict=True):
                place.maybe_empty = flag
        for row in rows.tolist():
            label = ", ".join(self.words[name][cells[name][row]] for name in split)
            other = beside[row] if beside else None
            places[codes[row]].add(head, Row(label or "All students", found[row], other, part))

    def _part(self, groups: list[str]) -> str:
        """Return the words above the rows that these columns divide."""
        words = [self.names.column(name) for name in groups]
        if groups and wording.is_yes_or_no(self.layout.categories[groups[-1]]):
            last = f"{words.pop()} or not"
            return f"By {listing(words)}, {last}" if words else capital(last)
        return f"By {listing(words)}" if words else ""

    def _cells(self, frame: pd.DataFrame) -> Cells:
        return self.layout.cells(tuple(name for name in frame.index.names if name is not None))

    def _span(self, question: Mapping[str, Any]) -> tuple[float, float]:
        """Return the ends of the scale of a share or a mean."""
        shares = 0, 100 if question.get("percent") else 1
        return self.layout.bounds.get(question["column"], shares)

    def _maybe_empty(self, groups: Cells) -> np.ndarray:
        """Say which groups may have no students."""
        sizes = intervals.counts(self.result.plan.estimator, self.result.noisy, groups, SURELY)
        return sizes[:, 1] < 0.5

    def _figures(self, section: Section) -> list[Figure]:
        frame, question = section.frame, section.frame.attrs["question"]
        rows, cells = frame[COLUMNS].to_numpy(float, copy=True), self._cells(frame)
        if question["method"] == "counts":
            wide, empty = unreliable(rows), self._maybe_empty(cells)
            if section.whole is None:
                rows[frame["drowned"], 0] = np.nan
            else:  # Rounding may have moved a count out of its range.
                whole, (_, low, high) = section.whole, from_zero(rows).T
                rows = np.column_stack([whole, np.minimum(low, whole), np.maximum(high, whole)])
            return figures(rows, wide, empty)
        lower, upper = self._span(question)
        groups = [{name: cells[name] for name in question["by"]}]
        if question["method"] == "gaps":
            between, sides = question["between"], question["groups"]
            groups = [groups[0] | {between: np.full(len(rows), code)} for code in sides]
        empty = np.any([self._maybe_empty(group) for group in groups], axis=0)
        return figures(rows, unreliable(rows, upper - lower), np.broadcast_to(empty, len(rows)))

    def _beside(self, question: Mapping[str, Any], cells: Cells, held: list[str]) -> list[Figure]:
        """Return each row's figure for the same group in the place that holds its own."""
        outer = self.columns[: self.columns.index(held[-1])][-1:]
        by = (*outer, *(name for name in question["by"] if name not in held))
        frame = read_again(self.result, {**question, "by": by})
        found, theirs = self._figures(Section(frame, np.arange(len(frame)))), self._cells(frame)
        table = self.layout.table(theirs)
        order = np.argsort(self.layout.positions(theirs, table))
        return [found[row] for row in order[self.layout.positions(cells, table)]]

    def _head(self, section: Section, subject: str | None, compared: bool) -> Head:
        question = section.frame.attrs["question"]
        if question["method"] == "counts":
            measure = "Records" if self.result.plan.max_rows > 1 else "Students"
            heading, scale = f"Number of {measure.lower()}", Scale()
        else:
            ends, column = self._span(question), self.names.column(question["column"])
            span, mean = ends[1] - ends[0], question["column"] in self.layout.bounds
            percent = bool(question.get("percent")) and not mean
            scale = Scale(digits_for(span) - (not mean), "%" * percent, ends)
            what = "mean" if mean else "percent" if percent else "share"
            measure = capital(f"{what} {column if mean else subject or 'of students'}")
            heading = measure if mean else capital(column)
            if question["method"] == "gaps":
                first, second = (self.words[question["between"]][g] for g in question["groups"])
                measure = f"{measure}: {first} minus {second}"
                scale = replace(scale, unit="\u00a0points" * percent, ends=(-span, span))
        if self.decimals is not None:
            scale = replace(scale, digits=self.decimals)
        return Head(section.heading or heading, measure, scale, question["confidence"], compared)
