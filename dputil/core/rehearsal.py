"""How a page shows that it is a rehearsal: at its top, in its title, and also in print."""

from __future__ import annotations

from html import escape

MARK = "REHEARSAL: "
_STYLE = (
    "margin: 0.5em 0; padding: 0.5em 0.75em; border: 4px solid #a61b1b; background: #fff1f0; "
    "color: #7a1010; font-size: 1.2em"
)
_SEEDED = "The noise came from a seed. Anyone who knows or guesses it can remove the noise."


def banner(heading: str = "A rehearsal: do not share.", reason: str = _SEEDED) -> str:
    """Return the notice that opens such a page, as HTML."""
    words = f"<strong>{escape(heading)}</strong> {escape(reason)}"
    return f'<p role="note" style="{_STYLE}">{words}</p>'
