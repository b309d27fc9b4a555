"""Draw a release as one HTML page that loads nothing and runs nothing.

The page sees only the release, never the gradebook, so drawing is post-processing. Its words, in
each language, are in ``words.toml``.
"""

from __future__ import annotations

import math
import os
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from dputil.core.figures import SURELY, Figure, Scale, digits_for, figures, half_open, unreliable
from dputil.core.pages import Html, Words, banner, fill, page, resource
from dputil.core.rounding import format_loss
from dputil.core.storage import write_new
from dputil.report.mechanism import Release
from dputil.report.plan import SECTION
from dputil.report.rehearsal import is_weak
from dputil.tables.plan import check_kind

_HOME, _TITLE = "dputil.report", "Class report"
_DETAILS = ["guarantee", "spent", "who", "assumes", "divided", "public", "noise", "intervals"]
_FIGURE = """<h2>$heading</h2>
$warning<figure>
<figcaption>$caption</figcaption>
$rows</figure>
"""
_ROW = (
    '<div class="row"><p><bdi>$name</bdi>$care <span>$words</span></p>'
    '<svg aria-hidden="true"><rect class="track" width="100%" height="22"/>'
    "$marks</svg>$axis</div>\n"
)
_LINE = '<line class="$line" x1="$left" x2="$right" y1="11" y2="11"/>'
_BAR = '<rect class="bar" width="$x" height="22"/>' + _LINE
_DOT = _LINE + '<circle cx="$x" cy="11" r="5"/>'


def to_html(release: Release, title: str = _TITLE, *, language: str = "en") -> str:
    """Return the report as a self-contained page. The title and the plan's names stay text.

    ``language`` is ``"en"`` or ``"ja"``. Showing one release in both costs nothing more. A release
    with no noise is refused, and so is one whose frames were edited. A seeded one is marked as a
    rehearsal. A figure is marked as unreliable if its interval reaches over 10% of the scale away
    from it, and a section if it may be empty. For another level than 95%, pass
    ``release.at(confidence=0.9)``.
    """
    check_kind(release, Release)
    say = Words(_HOME, language)
    if release.guarantee.epsilon == math.inf:
        raise ValueError("epsilon=math.inf adds no noise, so its report would hold exact values")
    release.check_unchanged()
    epsilon = release.guarantee.epsilon
    why = "seeded" if release.guarantee.seeded else "practice" if release.rehearsal else None
    warnings = [_warning(say, "weak", twice=format_loss(2 * epsilon))] * is_weak(release.guarantee)
    if release.guarantee.unit == "row":
        warnings.append(_warning(say, "unchecked"))
    beliefs = {"once": _belief(say, epsilon), "twice": _belief(say, 2 * epsilon)}
    promises = [say("promise", **beliefs), say("promise_counts"), say("promise_limits")]
    details, day, level = _details(say, release), release.date, 100 * release.confidence
    heading = [say("seeded_mark") if why else None, say("title") if title == _TITLE else title]
    body = fill(
        resource(_HOME, "page.html"),
        rehearsal=banner(say("seeded_heading"), say(why)) if why else None,
        title=heading,
        date=fill('<p class="date">$day</p>', day=say("date", date=day)) if day else None,
        warnings=warnings,
        opening=say("opening", level=f"{level:.12g}", misses=100 - level),
        figures=_figures(say, release),
        promise_heading=say("promise_heading"),
        promises=[fill("<p>$promise</p>\n", promise=promise) for promise in promises],
        details_heading=say("details_heading"),
        details=[
            fill("<dt>$a</dt>\n<dd>$b</dd>\n", a=say(f"{n}_heading"), b=details.get(n) or say(n))
            for n in _DETAILS
        ],
    )
    return page(heading, body, resource(_HOME, "page.css"), language)


def write_report(
    release: Release, path: str | os.PathLike[str], title: str = _TITLE, *, language: str = "en"
) -> Path:
    """Write the page of :func:`to_html` to a new file, and return its path.

    Raises
    ------
    FileExistsError
        If the file exists. It may be the gradebook, or a report that has already spent the budget.
    """
    return write_new(path, to_html(release, title, language=language).encode())


def _warning(say: Words, name: str, **values: object) -> Html:
    template = '<p class="warning"><strong>$heading</strong> $words</p>'
    return fill(template, heading=say(f"{name}_heading"), words=say(name, **values))


def _belief(say: Words, epsilon: float) -> str:
    """Return how sure someone who started at even odds can become, rounded up."""
    percent = int(format_loss(100 / (1 + math.exp(-epsilon)), 0))
    return say("belief", percent=percent) if percent < 100 else say("belief_certain")


def _details(say: Words, release: Release) -> dict[str, object]:
    """Return the details that depend on the release."""
    plan, spent, guarantee = release.plan, release.spent, release.guarantee
    total = [say("spent_unknown")]
    if spent:
        change = say("replace" if spent.neighbors == "replace" else "add_remove")
        epsilon, delta = format_loss(spent.epsilon), format_loss(spent.delta)
        total = [say("spent", epsilon=epsilon, delta=delta, change=change)]
        total += [say("spent_rows")] * (spent.unit == "row")
        total += [say("spent_seeded")] * bool(spent.seeded)
    parts = [f"{say(f'part_{part}')} {format_loss(e)}" for part, e in plan.budget.items()]
    if guarantee.epsilon > plan.epsilon:
        parts.append(f"{say('part_bounds')} {format_loss(guarantee.epsilon - plan.epsilon)}")
    rows = say("rows_capped", rows=plan.max_rows) if guarantee.caps else say("rows_checked")
    divided = [say("divided", parts=say("comma").join(parts))]
    divided += [say("divided_jointly", grade=plan.grade)] * (release.pooled and plan.joint)
    scales = [say("scale", name=name, low=a, high=b) for name, (a, b) in plan.bounds.items()]
    return {
        "guarantee": say("guarantee", epsilon=format_loss(guarantee.epsilon)),
        "spent": total,
        "who": say(
            "who_row" if guarantee.unit == "row" else "who",
            twice=format_loss(2 * guarantee.epsilon),
        ),
        "assumes": [say("rows_assumed") if guarantee.unit == "row" else rows, say("assumes")],
        "divided": divided,
        "public": [say("public"), Html(say("comma").join(scales)), say("public_clipping")],
        "noise": [say("noise"), say("noise_pooled") if release.pooled else None],
    }


def _figures(say: Words, release: Release) -> list[Html]:
    plan = release.plan
    scales = {n: Scale(digits_for(b - a), ends=(a, b)) for n, (a, b) in plan.bounds.items()}
    top = min(100, 10 * math.floor(release.histogram["high"].max() / 10) + 10)
    bins = [say("range", low=float(low), high=float(high)) for low, high in pairwise(plan.edges)]
    drawn = [
        _figure(
            say,
            say("histogram_heading", grade=plan.grade),
            say("histogram"),
            release.histogram.set_axis(bins),
            [Scale(unit="%", ends=(0, top))] * len(bins),
        ),
        _figure(say, say("means_heading"), say("means"), release.means, list(scales.values())),
    ]
    if plan.sections:
        drawn.append(
            _figure(
                say,
                say("sections_heading", grade=plan.grade, sections=plan.sections),
                _comparison(say, release.sections),
                release.sections,
                [scales[plan.grade]] * len(release.sections),
                _maybe_empty(release),
            )
        )
    return drawn


def _comparison(say: Words, sections: pd.DataFrame) -> list[Html]:
    findings = []
    for name, low in sections["low"].items():
        if below := list(map(str, sections.index[sections["high"] < low])):
            findings.append(say("higher", name=name, others=say("and").join(below)))
    return [*findings, say("gaps" if findings else "overlap")]


def _maybe_empty(release: Release) -> np.ndarray:
    """Say which sections may have no student with a grade."""
    lower, upper = release.plan.bounds[release.plan.grade]
    hidden = half_open(release.sections.to_numpy(), upper - lower)
    if release.measured is None:
        return hidden
    sizes = release.measured.counts(SECTION, confidence=SURELY)
    return hidden | (sizes["low"].to_numpy()[: len(hidden)] < 0.5)


def _figure(
    say: Words,
    heading: Html,
    caption: object,
    results: pd.DataFrame,
    scales: list[Scale],
    maybe_empty: np.ndarray | None = None,
) -> Html:
    numbers = results.to_numpy(float)
    spans = np.array([100 if s.unit else np.ptp(s.ends or ()) for s in scales])
    empty = np.zeros(len(numbers), dtype=bool) if maybe_empty is None else maybe_empty
    found = figures(numbers, unreliable(numbers, spans), empty)
    rows = [
        _row(say, str(name), figure, scale, ticks=scales[i + 1 : i + 2] != [scale])
        for i, (name, figure, scale) in enumerate(zip(results.index, found, scales, strict=True))
    ]
    warning = _warning(say, "wide") if any(figure.unreliable for figure in found) else None
    return fill(_FIGURE, heading=heading, warning=warning, caption=caption, rows=rows)


def _row(say: Words, name: str, figure: Figure, scale: Scale, ticks: bool) -> Html:
    """Draw one estimate: its words, then a bar or a dot with its interval, then perhaps an axis."""
    words, marks, flags = say("too_noisy"), None, ["maybe_empty"] * figure.maybe_empty
    if not math.isnan(figure.estimate):
        estimate, low, high = scale.words(figure)
        ends = say("range", low=low, high=high)
        words = fill("<strong>$estimate</strong> ($ends)", estimate=estimate, ends=ends)
        x, left, right = (f"{place:.1f}%" for place in scale.places(figure))
        line = "interval rough" if figure.unreliable else "interval"
        marks = fill(_BAR if scale.unit else _DOT, x=x, left=left, right=right, line=line)
        flags += ["unreliable"] * figure.unreliable
    care = [fill(" <mark>$flag</mark>", flag=say(flag)) for flag in flags]
    labels = [fill("<span>$x</span>", x=tick) for tick in scale.ticks()]
    below = fill('<p class="axis" aria-hidden="true">$labels</p>', labels=labels) if ticks else None
    return fill(_ROW, name=name, care=care, words=words, marks=marks, axis=below)
