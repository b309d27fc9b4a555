"""Draw a release as one HTML page that loads nothing and runs nothing.

The page sees only the release, never the gradebook, so drawing is post-processing. Its words, in
each language, are in ``words.toml``.
"""

from __future__ import annotations

import math
import os
import tomllib
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd

from dputil.core.checks import check_choice
from dputil.core.rehearsal import banner
from dputil.core.rounding import format_loss
from dputil.report.mechanism import Release
from dputil.report.pooling import own_tables
from dputil.report.rehearsal import USEFUL_MARGIN, is_weak

_TITLE = "Class report"
_DETAILS = ["guarantee", "spent", "who", "assumes", "divided", "public", "noise", "intervals"]


class _Words:
    """The page's words in one language. A call fills in a phrase, and returns it as HTML."""

    def __init__(self, language: str) -> None:
        phrases = tomllib.loads(_resource("words.toml"))
        check_choice(language, "language", tuple(phrases["title"]))
        self._phrases = {name: texts[language] for name, texts in phrases.items()}

    def __call__(self, phrase: str, /, **values: object) -> str:
        shown = {k: f"{v:g}" if isinstance(v, float) else escape(str(v)) for k, v in values.items()}
        return self._phrases[phrase].format(**shown)


def to_html(release: Release, title: str = _TITLE, *, language: str = "en") -> str:
    """Return the report as a self-contained page. The title and the plan's names stay text.

    ``language`` is ``"en"`` or ``"ja"``. Showing one release in both costs nothing more. A release
    with no noise is refused, and so is one whose frames were edited. A seeded one is marked as a
    rehearsal.
    """
    say = _Words(language)
    if release.guarantee.epsilon == math.inf:
        raise ValueError("epsilon=math.inf adds no noise, so its report would hold exact values")
    if release.seal not in (None, release.checksum()):
        raise ValueError(
            "this release's frames were changed, so the page's guarantee would not cover them. "
            "Open it again with report.saved."
        )
    epsilon = release.guarantee.epsilon
    why = "seeded" if release.guarantee.seeded else "practice" if release.rehearsal else None
    warnings = [_warning(say, "weak", twice=format_loss(2 * epsilon))] * is_weak(release.guarantee)
    if release.guarantee.unit == "row":
        warnings.append(_warning(say, "unchecked"))
    beliefs = {"once": _belief(say, epsilon), "twice": _belief(say, 2 * epsilon)}
    promises = [say("promise", **beliefs), say("promise_counts"), say("promise_limits")]
    details = _details(say, release)
    day = release.date
    return Template(_resource("page.html")).substitute(
        language=language,
        rehearsal=banner(say("seeded_heading"), say(why)) if why else "",
        title=(say("seeded_mark") if why else "")
        + (say("title") if title == _TITLE else escape(str(title))),
        date=f'<p class="date">{say("date", date=day.isoformat())}</p>' if day else "",
        warnings="".join(warnings),
        opening=say("opening"),
        figures="\n".join(_figures(say, release)),
        promise_heading=say("promise_heading"),
        promises="\n".join(f"<p>{promise}</p>" for promise in promises),
        details_heading=say("details_heading"),
        details="\n".join(
            f"<dt>{say(f'{name}_heading')}</dt>\n<dd>{details.get(name) or say(name)}</dd>"
            for name in _DETAILS
        ),
    )


def write_report(
    release: Release, path: str | os.PathLike[str], title: str = _TITLE, *, language: str = "en"
) -> Path:
    """Write the page of :func:`to_html` to a new file, and return its path.

    Raises
    ------
    FileExistsError
        If the file exists. It may be the gradebook, or a report that has already spent the budget.
    """
    page = to_html(release, title, language=language)
    with open(path, "x", encoding="utf-8") as file:
        file.write(page)
    return Path(path)


def _resource(name: str) -> str:
    return files("dputil.report").joinpath(name).read_text(encoding="utf-8")


def _warning(say: _Words, name: str, **values: object) -> str:
    return f'<p class="warning"><strong>{say(f"{name}_heading")}</strong> {say(name, **values)}</p>'


def _belief(say: _Words, epsilon: float) -> str:
    """Return how sure someone who started at even odds can become, rounded up."""
    percent = int(format_loss(100 / (1 + math.exp(-epsilon)), 0))
    return say("belief", percent=percent) if percent < 100 else say("belief_certain")


def _details(say: _Words, release: Release) -> dict[str, str]:
    """Return the details that depend on the release."""
    plan, spent, guarantee = release.plan, release.spent, release.guarantee
    total = say("spent_unknown")
    if spent:
        change = say("replace" if spent.neighbors == "replace" else "add_remove")
        epsilon, delta = format_loss(spent.epsilon), format_loss(spent.delta)
        total = say("spent", epsilon=epsilon, delta=delta, change=change)
        total += say("spent_rows") if spent.unit == "row" else ""
        total += say("spent_seeded") if spent.seeded else ""
    parts = [f"{say(f'part_{part}')} {format_loss(e)}" for part, e in plan.budget.items()]
    if guarantee.epsilon > plan.epsilon:
        parts.append(f"{say('part_bounds')} {format_loss(guarantee.epsilon - plan.epsilon)}")
    rows = say("rows_capped", rows=plan.max_rows) if guarantee.caps else say("rows_checked")
    divided = say("divided", parts=say("comma").join(parts))
    if release.pooled and plan.grade not in own_tables(plan):
        divided += say("divided_jointly", grade=plan.grade)
    scales = [say("scale", name=name, low=a, high=b) for name, (a, b) in plan.bounds.items()]
    return {
        "guarantee": say("guarantee", epsilon=format_loss(guarantee.epsilon)),
        "spent": total,
        "who": say(
            "who_row" if guarantee.unit == "row" else "who",
            twice=format_loss(2 * guarantee.epsilon),
        ),
        "assumes": (say("rows_assumed") if guarantee.unit == "row" else rows) + say("assumes"),
        "divided": divided,
        "public": say("public") + say("comma").join(scales) + say("public_clipping"),
        "noise": say("noise") + (say("noise_pooled") if release.pooled else ""),
    }


def _figures(say: _Words, release: Release) -> list[str]:
    plan, bounds = release.plan, release.plan.bounds
    top = min(100, 10 * math.floor(release.histogram["high"].max() / 10) + 10)
    bins = [say("range", low=float(low), high=float(high)) for low, high in pairwise(plan.edges)]
    figures = [
        _figure(
            say,
            say("histogram_heading", grade=plan.grade),
            say("histogram"),
            release.histogram.set_axis(bins),
            [(0, top)] * len(bins),
            percent=True,
        ),
        _figure(say, say("means_heading"), say("means"), release.means, list(bounds.values())),
    ]
    if plan.sections:
        figures.append(
            _figure(
                say,
                say("sections_heading", grade=plan.grade, sections=plan.sections),
                _comparison(say, release.sections),
                release.sections,
                [bounds[plan.grade]] * len(release.sections),
            )
        )
    return figures


def _comparison(say: _Words, sections: pd.DataFrame) -> str:
    findings = []
    for name, low in sections["low"].items():
        if below := list(map(str, sections.index[sections["high"] < low])):
            findings.append(say("higher", name=name, others=say("and").join(below)))
    return "".join(findings) + say("gaps" if findings else "overlap")


def _figure(
    say: _Words,
    heading: str,
    caption: str,
    results: pd.DataFrame,
    axes: list[tuple[float, float]],
    percent: bool = False,
) -> str:
    rows = [
        _row(say, str(name), values, axis, percent, ticks=axes[i + 1 : i + 2] != [axis])
        for i, (name, values, axis) in enumerate(
            zip(results.index, results.to_numpy(), axes, strict=True)
        )
    ]
    spans = 100 if percent else np.ptp(axes, axis=1)
    margins = 50 * (results["high"] - results["low"]) / spans
    wide = margins.median() > USEFUL_MARGIN or results["estimate"].isna().any()
    return (
        f"<h2>{heading}</h2>\n{_warning(say, 'wide') if wide else ''}<figure>\n"
        f"<figcaption>{caption}</figcaption>\n{''.join(rows)}</figure>"
    )


def _row(
    say: _Words,
    name: str,
    values: np.ndarray,
    axis: tuple[float, float],
    percent: bool,
    ticks: bool,
) -> str:
    """Draw one estimate: its words, then a bar or a dot with its interval, then perhaps an axis."""
    lower, upper = axis
    unit = "%" if percent else ""
    digits = 0 if percent else max(0, 3 - math.floor(math.log10(upper - lower) + 0.5))
    step = 10.0**-digits
    estimate, low, high = values
    # Rounded outward, so that rounding costs the interval no coverage.
    low, high = step * math.floor(low / step + 1e-9), step * math.ceil(high / step - 1e-9)
    x, left, right = (100 * (np.array([estimate, low, high]) - lower) / (upper - lower)).clip(
        0, 100
    )
    marks = f'<line class="interval" x1="{left:.1f}%" x2="{right:.1f}%" y1="11" y2="11"/>'
    if math.isnan(estimate):
        words, marks = say("too_noisy"), ""
    else:
        shown = [f"{number:z.{digits}f}{unit}" for number in (estimate, low, high)]
        ends = say("range", low=shown[1], high=shown[2])
        words = f"<strong>{shown[0]}</strong> ({ends})"
        if percent:
            marks = f'<rect class="bar" width="{x:.1f}%" height="22"/>{marks}'
        else:
            marks += f'<circle cx="{x:.1f}%" cy="11" r="5"/>'
    labels = "".join(f"<span>{tick:g}{unit}</span>" for tick in np.linspace(lower, upper, 3))
    return (
        f'<div class="row"><p><bdi>{escape(name)}</bdi> <span>{words}</span></p>'
        f'<svg aria-hidden="true"><rect class="track" width="100%" height="22"/>{marks}</svg>'
        + (f'<p class="axis" aria-hidden="true">{labels}</p>' if ticks else "")
        + "</div>\n"
    )
