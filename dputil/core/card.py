"""A page of results, on which a reader finds her own school and prints just that.

It is one file, and has no script. Every place is in it, and the style shows only the one that the
address names after its ``#``. So links, the back button and printing work as on any other page.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from urllib.parse import quote

from dputil.core.figures import USEFUL_MARGIN, USEFUL_SHARE, Figure, Scale
from dputil.core.guarantee import Guarantee
from dputil.core.pages import MARK, PRACTICE, Html, as_html, banner, fill, page, resource
from dputil.core.wording import capital, listing, public_things

_ONE_LIST = 100  # More places than this are divided into runs, as a dictionary's pages are.
_PLACE = """<section class="place" id="$id" tabindex="-1">
<p class="back"><a href="#$finder">Find another $kind</a>
<small>Your browser prints just this $kind.</small></p>
<h2>$name</h2>
$within$empty$tables</section>
"""
_TABLE = """<h$level$id>$heading</h$level>
<table><thead>$columns$axis</thead>
$rows</table>
"""
_ALONE = "$name<tr><th>Group</th><th>$measure</th><th>$level</th></tr>"
_COMPARED = (
    "$name<tr><th>$measure <small>with $level</small></th>"
    '<th class="own">$own</th><th class="beside">$beside</th></tr>'
)
_NO_ROWS = '<tbody><tr><td colspan="3">No group is large enough to show.</td></tr></tbody>'
_EMPTY = '<p class="warning">This $kind may have no students in these results.</p>\n'
_FINDER = '<nav class="finder" id="$id" aria-label="$heading">\n<h2>$heading</h2>\n$links</nav>\n'
_LEVEL = "A $level% range holds the true value for these students about $level times in 100. "


@dataclass(frozen=True)
class Head:
    """What the rows of one table share. ``compared`` adds the figures of the enclosing place."""

    heading: str
    measure: str
    scale: Scale
    confidence: float
    compared: bool = False


class Row(NamedTuple):
    """One group's figure. Rows with the same ``part`` stand together, under those words."""

    label: str
    own: Figure
    beside: Figure | None = None
    part: str = ""


@dataclass(eq=False)
class Place:
    """A school, a district or everyone, with its tables."""

    kind: str = ""
    name: str = "Everyone"
    within: Place | None = None
    maybe_empty: bool = False
    tables: dict[Head, list[Row]] = field(default_factory=dict)

    def add(self, head: Head, row: Row) -> None:
        """Put a row in the table with this head."""
        self.tables.setdefault(head, []).append(row)

    @property
    def id(self) -> str:
        """What names this place in an address. It stays the same from year to year."""
        return f"{quote(self.kind, safe='')}={quote(self.name, safe='')}"


def check_noisy(guarantee: Guarantee | None) -> Guarantee:
    """Refuse a result that no page may show."""
    if guarantee is None:
        raise ValueError("the page states a guarantee, and this result's is not known")
    if guarantee.epsilon == math.inf:
        raise ValueError("epsilon=math.inf adds no noise, so this page would hold exact values")
    return guarantee


def card(
    title: str,
    guarantee: Guarantee,
    everyone: Place,
    places: Iterable[Place],
    notes: Sequence[str],
    rehearsal: bool,
    template: str = "",
) -> str:
    """Return the page. ``notes`` are sentences on how to read it. A seed makes a rehearsal too.

    A ``template`` replaces ``card.html``.
    """
    if not (isinstance(title, str) and title.strip()):
        raise ValueError(f"title must be some words, not {title!r}")
    # The mark is on every heading, so that no table can be cut out without it.
    mark = MARK if rehearsal or guarantee.seeded else ""
    notice = banner() if guarantee.seeded else banner(reason=PRACTICE)
    shown = [place for place in places if place.tables]
    kinds = list(dict.fromkeys(place.kind for place in sorted(shown, key=_depth, reverse=True)))
    contents = [(f"find-{n}", f"Find your {kind}") for n, kind in enumerate(kinds)]
    finders = [
        fill(_FINDER, id=id, heading=heading, links=_finder([p for p in shown if p.kind == kind]))
        for kind, (id, heading) in zip(kinds, contents, strict=True)
    ]
    contents += [(f"table-{n}", head.heading) for n, head in enumerate(everyone.tables)]
    contents.append(("about", "How to read this page"))
    confidences = {head.confidence for place in [everyone, *shown] for head in place.tables}
    things, _ = public_things(guarantee.public)
    body = fill(
        template or resource("dputil.core", "card.html"),
        rehearsal=notice if mark else None,
        title=[mark, title],
        contents=[_link(id, words) for id, words in contents],
        finders=finders,
        tables=_tables(everyone, mark),
        places=[_place(place, f"find-{kinds.index(place.kind)}", mark) for place in shown],
        levels=[fill(_LEVEL, level=_percent(level)) for level in sorted(confidences)],
        margin=f"{USEFUL_MARGIN:g}",
        share=f"{USEFUL_SHARE:g}",
        notes=[fill("<p>$note</p>\n", note=note) for note in dict.fromkeys(notes)],
        guarantee=replace(guarantee, public=listing(things) if things else ""),
    )
    return page([mark, title], body, resource("dputil.core", "card.css"))


def _depth(place: Place) -> int:
    return 0 if place.within is None else 1 + _depth(place.within)


def _percent(confidence: float) -> str:
    return f"{100 * confidence:.12g}"


def _link(id: str, words: str, note: Html | None = None) -> Html:
    return fill('<li><a href="#$id">$words$note</a></li>\n', id=id, words=words, note=note)


def _alphabetical(place: Place) -> list[str | int]:
    """Sort "School 9" before "School 10"."""
    parts = re.split(r"(\d+)", place.name.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)]


def _finder(places: list[Place]) -> Html:
    def links(run: list[Place]) -> Html:
        items = [_link(place.id, place.name, _small(_holder(place))) for place in run]
        width = max(len(place.name) for place in run) + 2
        return fill('<ul style="--width:${width}ch">\n$items</ul>\n', width=width, items=items)

    places = sorted(places, key=_alphabetical)
    if len(places) <= _ONE_LIST:
        return links(places)
    size = max(math.isqrt(len(places)), 25)
    runs = [places[start : start + size] for start in range(0, len(places), size)]
    template = "<details><summary>$first <small>to</small> $last</summary>\n$links</details>\n"
    return as_html([fill(template, first=r[0].name, last=r[-1].name, links=links(r)) for r in runs])


def _holder(place: Place) -> str:
    """Return the name of the enclosing place, unless that is everyone."""
    return place.within.name if place.within and place.within.kind else ""


def _small(words: str) -> Html | None:
    return fill(" <small>$words</small>", words=words) if words else None


def _place(place: Place, finder: str, mark: str) -> Html:
    within, holder = None, place.within
    if holder and holder.kind:
        name = fill('<a href="#$id">$name</a>', id=holder.id, name=holder.name)
        within = fill(
            "<p>$kind: $name</p>\n",
            kind=capital(holder.kind),
            name=name if holder.tables else holder.name,
        )
    return fill(
        _PLACE,
        id=place.id,
        finder=finder,
        kind=place.kind,
        name=[mark, place.name],
        within=within,
        empty=fill(_EMPTY, kind=place.kind) if place.maybe_empty else None,
        tables=_tables(place, mark),
    )


def _tables(place: Place, mark: str) -> list[Html]:
    return [
        fill(
            _TABLE,
            level=3 if place.kind else 2,
            id=None if place.kind else fill(' id="table-$n"', n=n),
            heading=[mark, head.heading],
            columns=_columns(head, place),
            axis=_axis(head.scale),
            rows=Html("".join(_rows(head, rows)) if rows else _NO_ROWS),
        )
        for n, (head, rows) in enumerate(place.tables.items())
    ]


def _columns(head: Head, place: Place) -> Html:
    """Return a table's headings, which stay in view. A long name gets a row to itself."""
    level = f"{_percent(head.confidence)}% range"
    name = fill('<tr><td colspan="3">$name</td></tr>', name=place.name) if place.kind else None
    if head.compared and place.within:
        own, beside = (capital(p.kind or p.name) for p in (place, place.within))
        return fill(_COMPARED, name=name, measure=head.measure, level=level, own=own, beside=beside)
    return fill(_ALONE, name=name, measure=head.measure, level=level)


def _axis(scale: Scale) -> Html | None:
    if scale.ends is None:
        return None
    ticks = [fill("<span>$tick</span>", tick=tick) for tick in scale.ticks()]
    return fill('<tr aria-hidden="true"><td colspan="3"><p>$ticks</p></td></tr>', ticks=ticks)


def _rows(head: Head, rows: list[Row]) -> Iterable[str]:
    """Yield a table's body. A large card has 100,000 rows, so this writes its HTML directly."""
    part = None
    for row in rows:
        if row.part != part:
            yield "<tbody>" if part is None else "</tbody><tbody>"
            if part := row.part:
                yield f'<tr><th colspan="3" scope="rowgroup">{as_html(part)}</th></tr>\n'
        empty = " <mark>may be empty</mark>" * row.own.maybe_empty
        yield f'<tr><th scope="row">{as_html(row.label)}{empty}</th>'
        if row.beside:
            yield _cell(row.own, head.scale) + _cell(row.beside, head.scale)
        else:
            yield _cell(row.own, head.scale, between="</td><td>", blank="<td></td>")
        lines = [_line(x, head.scale) for x in (row.own, row.beside) if x and head.scale.ends]
        chart = f'<tr aria-hidden="true"><td colspan="3">{"".join(lines)}</td></tr>'
        yield f"</tr>{chart}\n" if lines and not math.isnan(row.own.estimate) else "</tr>\n"
    yield "</tbody>"


def _cell(figure: Figure, scale: Scale, between: str = " ", blank: str = "") -> str:
    if math.isnan(figure.estimate):
        return f"<td>too few to tell</td>{blank}"
    estimate, low, high = scale.words(figure)
    care = " <mark>unreliable</mark>" * figure.unreliable
    return f"<td><b>{estimate}</b>{between}<span>{low} to {high}</span>{care}</td>"


def _line(figure: Figure, scale: Scale) -> str:
    if math.isnan(figure.estimate):
        return ""
    x, low, high = (f"{place:.3g}%" for place in scale.places(figure))
    rough = ' class="rough"' * figure.unreliable
    return f'<i{rough} style="--x:{x};--a:{low};--b:{high}"></i>'
