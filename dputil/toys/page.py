"""Join a still image, the toolkit and one figure's script into a notebook's output."""

from __future__ import annotations

import base64
import io
import json
from dataclasses import dataclass
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

from dputil import _colors

_FOLDER = Path(__file__).parent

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
    return Toy(
        f'<div class="dputil-toy" data-toy="{name}" style="max-width:700px">'
        f'<img alt="{escape(alt)}" src="{source}" style="max-width:100%"></div>'
        f'<script>(() => {{\n"use strict";\n{script(name)}\n{start}\n}})();</script>'
    )


def script(name: str) -> str:
    """Return the toolkit and one figure. They only define things, and start nothing."""
    return _read("toolkit.js") + _read(f"figures/{name}.js")


def _style() -> str:
    colors = (f"--{key.lower()}: {value};" for key, value in vars(_colors).items() if key.isupper())
    return f".toy {{ {' '.join(colors)} }} " + " ".join(_read("toolkit.css").split())


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")
