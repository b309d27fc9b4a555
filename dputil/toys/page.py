"""Join a still image, the toolkit and one figure's script into a notebook's output."""

from __future__ import annotations

import base64
import io
import json
import re
import tomllib
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from dputil import _colors, language

_FOLDER = Path(__file__).parent
_ENGLISH = re.compile(r'lang="en" data-words="([^"]*)"')
_Words = dict[str, str | list[str]]

#: The figures that :func:`show` knows.
NAMES = tuple(sorted(path.stem for path in (_FOLDER / "figures").glob("*.js")))


@dataclass(frozen=True, repr=False)
class Toy:
    """What :func:`show` returns. A notebook shows it when it ends a cell."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<A figure to play with>"


def show(name: str, still: Figure, *, alt: str) -> Toy:
    """Return one of the lessons' figures to play with. It needs no kernel and no other host.

    The live figure has its lesson's invented numbers built in, and takes none from ``still``.

    Parameters
    ----------
    name
        ``"totals"``, ``"guess"``, ``"refresh"``, ``"outlier"``, ``"class_size"``, ``"rappor"``,
        ``"entropy"`` or ``"gradient"``.
    still
        What stands in its place in print, on slides and wherever scripts don't run. It is closed,
        so that a notebook doesn't show it a second time.
    alt
        What the still shows, for a reader who can't see it.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> fig, ax = plt.subplots()
    >>> bars = ax.bar(["no counts", "one", "two", "three"], [32, 10, 3, 1])
    >>> show("totals", fig, alt="Three counts leave one of 32 gradebooks.")
    <A figure to play with>
    """
    if name not in NAMES:
        raise ValueError(f"no figure is named {name!r}: choose from {', '.join(NAMES)}")
    if not isinstance(still, Figure):
        raise TypeError(
            f"still must be a Matplotlib figure, not {type(still).__name__}: "
            "for axes or a Drawing, pass its .figure"
        )
    if not alt.strip():
        raise ValueError("alt must say what the still shows")
    image = io.BytesIO()
    still.savefig(image, format="png", dpi=125, metadata={"Software": None})
    plt.close(still)
    source = "data:image/png;base64," + base64.b64encode(image.getvalue()).decode()
    start = f"mount({json.dumps(name)}, {json.dumps(_style())}, build);"
    spoken = _attributes(words(name))
    return Toy(
        f'<div class="dputil-toy" data-toy="{name}" {spoken} style="max-width:700px">'
        f'<img alt="{escape(alt)}" src="{source}" style="max-width:100%"></div>'
        f'<script>(() => {{\n"use strict";\n{script(name)}\n{start}\n}})();</script>'
    )


def translated(html: str) -> str:
    """Return an output that was made in English, with its live figure in the reader's language.

    The still and its ``alt`` stay as they are, and so does an output that has no live figure.
    """
    if html.startswith('<div class="dputil-coins"'):
        from dputil.survey import coin_toss

        return coin_toss().html
    return _ENGLISH.sub(lambda found: _attributes(json.loads(unescape(found[1]))), html)


def words(name: str) -> _Words:
    """Return what a figure says, in English."""
    return tomllib.loads(_read("words.toml"))[name]


def script(name: str) -> str:
    """Return the toolkit and one figure. They only define things, and start nothing."""
    return _read("toolkit.js") + _read(f"figures/{name}.js")


def _attributes(english: _Words) -> str:
    table = {
        key: language.translate(entry)
        if isinstance(entry, str)
        else list(map(language.translate, entry))
        for key, entry in english.items()
    }
    return f'lang="{language.current()}" data-words="{escape(json.dumps(table))}"'


def _style() -> str:
    colors = (f"--{key.lower()}: {value};" for key, value in vars(_colors).items() if key.isupper())
    return f".toy {{ {' '.join(colors)} }} " + " ".join(_read("toolkit.css").split())


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
