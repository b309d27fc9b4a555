"""The page of a research plan. It sees only noisy results, so every mark is post-processing."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from dputil.command.analyses import Analysis, Items, Logistic, Quantiles, Survival
from dputil.core.card import Head, Place, Row, card, check_noisy
from dputil.core.figures import USEFUL_MARGIN, Figure, Scale, digits_for, figures, unreliable
from dputil.core.wording import Names, capital, listing

_LONG = 60  # A table with more rows than this is divided by its first column of groups.
_CONFIDENCE, _WIDE_FACTOR, _WIDE_LOGITS, _HUGE = 0.95, 2, 0.5, 1e6
_BODY = """$rehearsal
<h1>$title</h1>
<p>Random noise was added to protect each student, so every figure comes with a range. \
“Too few to tell” means that the noise left no estimate. It does not mean zero, or no effect.</p>
<div class="home">
<nav class="contents" aria-label="Contents"><ul>
$contents</ul></nav>
$finders$tables</div>
$places<section id="about">
<h2>How to read this page</h2>
<p>A 95% range holds the true value, for students like these, about 95 times in 100. It allows for \
the noise and for chance in who was a student, but not for students of one school being alike. In \
a chart, the dot is the figure and the line is its range. Where two ranges overlap, don’t conclude \
that one figure is higher. The line of an <mark>unreliable</mark> figure is dotted.</p>
$notes<h2>The guarantee</h2>
<p>This says how far the noise limits what the page can show about one student. A smaller ε is a \
stronger promise. $guarantee</p>
</section>
"""
_DIVIDED = "<p>Long tables are divided by group. Choose one to see its figures.</p>\n"
_NOTES = {
    Logistic: "An odds ratio compares students who are alike in the table's other columns. At 1 "
    "their odds are the same, at 2 twice as high, and at 0.5 half as high. It shows an "
    f"association, and not a cause. It is unreliable if it may be off by a factor of {_WIDE_FACTOR}"
    " (a number's, over half its scale).",
    Quantiles: "Percentile 25 is the value that 25% of the students have or fall below. It is "
    f"unreliable if it may be off by {USEFUL_MARGIN:g}% of the scale.",
    Survival: "The share remaining is of those who started, and takes a student whose record ends "
    "early to be as likely to leave as the others. The ranges hold a group's whole curve at once. "
    f"A share is unreliable if it may be off by {USEFUL_MARGIN:g} points.",
    Items: "An item with a higher difficulty is harder, and 0 is the mean of those shown. It is in "
    f"logits, on the Rasch scale, and unreliable if it may be off by {_WIDE_LOGITS}. Cronbach's α "
    "is nearer to 1 the more the items agree, and unreliable if it may be off by "
    f"{USEFUL_MARGIN / 100:g}.",
}
Rows = Iterator[tuple[Head, str, Row]]
"""Each row with its table, and the place that it stands under, or "" for none."""


class _Ratios(Scale):
    """Odds ratios, on a chart where a half is as far from 1 as a double."""

    def words(self, figure: Figure) -> tuple[str, str, str]:
        capped = Figure(*np.minimum(figure[:3], _HUGE))
        finest = max(min(capped.estimate, capped.high - capped.low), 1e-9)
        estimate, low, high = Scale(max(digits_for(finest) - 2, 2)).words(capped)
        vast = "over a million"
        return (
            vast if figure.estimate > _HUGE else estimate,
            low,
            vast if figure.high > _HUGE else high,
        )

    def places(self, figure: Figure) -> list[float]:
        return [50 + 50 * math.log10(min(max(x, 0.1), 10)) for x in figure[:3]]

    def ticks(self) -> list[str]:
        return ["0.1", "1: same odds", "10"]


def to_html(
    answers: list[tuple[str, Analysis, Any]], title: str, labels: Mapping[str, str], rehearsal: bool
) -> str:
    """Return the page, given each section's heading, analysis and result."""
    names, everyone, places = Names(labels), Place(), dict[tuple[str, str], Place]()
    for heading, analysis, result in answers:
        if isinstance(analysis, Logistic):
            rows = _odds(heading, analysis, result, names)
        elif isinstance(analysis, Items):
            rows = _items(heading, analysis, result, names)
        else:
            rows = _grouped(heading, analysis, result, names)
        for head, name, row in rows:
            place = everyone
            if name:
                key = names.column(analysis.by[0]), name
                place = places.setdefault(key, Place(*key, within=everyone))
            place.add(head, row)
    guarantee = reduce(operator.add, (check_noisy(result.guarantee) for *_, result in answers))
    notes = [_NOTES[type(analysis)] for _, analysis, _ in answers]
    body = _BODY.replace("$finders", _DIVIDED * bool(places) + "$finders")
    return card(title, guarantee, everyone, places.values(), notes, rehearsal, body)


def _figures(rows: np.ndarray, wide: np.ndarray) -> list[Figure]:
    return figures(rows, wide, np.zeros(len(rows), dtype=bool))


def _odds(heading: str, analysis: Logistic, result: Any, names: Names) -> Rows:
    event = result.outcome.removeprefix(f"{analysis.outcome} = ")
    measure = f"Odds ratio for {names.column(analysis.outcome)}: {event}"
    head, terms = Head(heading, measure, _Ratios(ends=(0.1, 10)), _CONFIDENCE), []
    for name in analysis.predictors:
        part = capital(names.column(name))
        if analysis.columns.is_numeric(name):
            terms.append((part, "for each 1 more"))
        else:
            first, *others = names.categories(name, analysis.schema[name])
            terms += [(f"{part}, compared with “{first}”", other) for other in others]
    rows = analysis.table(result).to_numpy(float)[1:]  # The intercept is no ratio.
    found = _figures(rows, analysis.margins(result) > _WIDE_FACTOR)
    for (part, label), figure in zip(terms, found, strict=True):
        yield head, "", Row(label, figure, part=part)


def _items(heading: str, analysis: Items, result: Any, names: Names) -> Rows:
    rows = analysis.table(result).to_numpy(float, copy=True)
    rows[~np.isfinite(rows).all(axis=1), 0] = np.nan
    rows, alpha = rows[:-1], rows[-1:]
    end = math.ceil(abs(rows[~np.isnan(rows[:, 0])]).max(initial=1))
    head = Head(heading, "Difficulty", Scale(2, ends=(-end, end)), _CONFIDENCE)
    found = _figures(rows, analysis.margins(result) > _WIDE_LOGITS)
    for name, figure in zip(analysis.schema, found, strict=True):
        yield head, "", Row(names.column(name), figure)
    head = Head(f"{heading}: reliability", "Cronbach's α", Scale(2, ends=(0, 1)), _CONFIDENCE)
    yield head, "", Row("The whole test", _figures(alpha, unreliable(alpha, 1))[0])


def _grouped(heading: str, analysis: Any, result: Any, names: Names) -> Rows:
    table = analysis.table(result)
    rows, steps = table.to_numpy(float), table.index.get_level_values(-1)
    if isinstance(analysis, Survival):
        rows, measure, ends = 100 * rows, "Remaining", (0, 100)
        scale = Scale(1, "%", ends)
        labels = [f"after {words}" for words in names.categories(analysis.time, steps)]
    else:
        values, measure = analysis.schema[analysis.value], capital(names.column(analysis.value))
        ends = min(values), max(values)
        scale = Scale(digits_for(ends[1] - ends[0]), ends=ends)
        labels = [f"percentile {step}" + " (median)" * (step == "50") for step in steps]
    head, found = Head(heading, measure, scale, _CONFIDENCE), unreliable(rows, ends[1] - ends[0])
    groups = [_titles(table.index, level, names) for level in range(len(analysis.by))]
    for figure, label, *group in zip(_figures(rows, found), labels, *groups, strict=True):
        place = group.pop(0) if group and len(table) > _LONG else ""
        yield head, place, Row(label, figure, part=listing(group) if group else "")


def _titles(index: pd.Index, level: int, names: Names) -> list[str]:
    codes, categories = pd.factorize(index.get_level_values(level))
    words = names.titles(index.names[level], categories)
    return [words[code] for code in codes]
