"""Filling in HTML. Every value is escaped unless it is marked as :class:`Html`.

So a title or a group's name stays text, whatever it holds, and forgetting a mark is harmless.
"""

from __future__ import annotations

import tomllib
from html import escape
from importlib.resources import files
from string import Template

from dputil.core.checks import check_choice

MARK = "REHEARSAL: "
"""What opens the title of a rehearsal, so that no copy or printout passes for the real thing."""
PRACTICE = "It was made for practice, and no real budget of these students has paid for it."
_SEEDED = "The noise came from a seed. Anyone who knows or guesses it can remove the noise."
_BANNER = (
    '<p role="note" style="margin: 0.5em 0; padding: 0.5em 0.75em; border: 4px solid #a61b1b; '
    'background: #fff1f0; color: #7a1010; font-size: 1.2em"><strong>$heading</strong> $reason</p>'
)
_PAGE = """<!DOCTYPE html>
<html lang="$language">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>$title</title>
<style>
$style</style>
</head>
<body>
<main>
$body
</main>
</body>
</html>
"""


class Html(str):
    """Text that is HTML already. Join pieces by putting them in a list: ``+`` drops the mark."""


def as_html(value: object) -> Html:
    """Escape a value unless it is :class:`Html`. A list's items are joined, and None is nothing."""
    if isinstance(value, list):
        return Html("".join(map(as_html, value)))
    if isinstance(value, Html):
        return value
    return Html("" if value is None else escape(str(value)))


def fill(template: str, /, **values: object) -> Html:
    """Put each value where the template has its ``$name``.

    >>> print(fill("<li>$name $marks</li>", name="A & B", marks=[Html("<b>7</b>"), " < 8"]))
    <li>A &amp; B <b>7</b> &lt; 8</li>
    """
    return Html(Template(template).substitute({k: as_html(v) for k, v in values.items()}))


def resource(package: str, name: str) -> Html:
    """Return a template, style or script that ships in a package, such as ``"dputil.report"``."""
    return Html(files(package).joinpath(name).read_text(encoding="utf-8"))


def page(title: object, body: object, style: str = "", language: str = "en") -> str:
    """Return a whole page, whose policy forbids it to load or run anything."""
    styles = [resource("dputil.core", "pages.css"), Html(style)]
    return str.__str__(fill(_PAGE, title=title, body=body, style=styles, language=language))


def banner(heading: str = "A rehearsal: do not share.", reason: str = _SEEDED) -> Html:
    """Return the notice that opens a rehearsal's page."""
    return fill(_BANNER, heading=heading, reason=reason)


class Words:
    """A page's phrases in one language, from its package's ``words.toml``.

    Each phrase is HTML, with ``{braces}`` for values. A call fills one in, as :func:`fill` would.
    """

    def __init__(self, package: str, language: str) -> None:
        phrases = tomllib.loads(resource(package, "words.toml"))
        check_choice(language, "language", tuple(next(iter(phrases.values()))))
        self.phrases: dict[str, str] = {name: texts[language] for name, texts in phrases.items()}

    def __call__(self, phrase: str, /, **values: object) -> Html:
        shown = {k: f"{v:g}" if isinstance(v, float) else as_html(v) for k, v in values.items()}
        return Html(self.phrases[phrase].format(**shown))
