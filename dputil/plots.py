"""The book's figure style, and the few figures that recur in it.

The colors stay apart under the common kinds of color blindness. Figures are narrow and their type
large, so that they can be read on a phone.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from dputil._colors import BLACK, BLUE, GRAY, GREEN, ORANGE, PURPLE, RED, SKY
from dputil._slider import Slider, slider
from dputil.datasets import stand_ins

__all__ = ["COLORS", "Slider", "band", "baseline", "paired_bars", "slider", "use_style"]

#: The order in which lines and bars take their colors. Gray is kept for what has no noise.
COLORS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, BLACK)

_STYLE = {
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.prop_cycle": cycler(color=COLORS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.dpi": 125,
    "figure.facecolor": "white",
    "figure.figsize": (5.6, 3.6),
    "figure.hooks": ["dputil.plots:mark_stand_ins"],
    "font.size": 12,
    "grid.color": "#E6E6E6",
    "image.cmap": "cividis",
    "legend.fontsize": 11,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 5,
}


def use_style() -> None:
    """Draw every later figure in the book's style."""
    mpl.rcParams.update(_STYLE)


def mark_stand_ins(figure: Figure) -> None:
    """Write across a new figure that the data is invented, if a loader has returned a stand-in."""
    if stand_ins.in_use:
        style: dict[str, Any] = {"size": 26, "color": GRAY, "alpha": 0.45, "rotation": 20}
        figure.text(0.5, 0.5, "Invented stand-in data", ha="center", va="center", **style)


def baseline(ax: Axes, value: float, label: str = "no privacy", **style: Any) -> None:
    """Draw a level to compare with, such as the result without noise, as a dashed gray line."""
    defaults: dict[str, Any] = {"color": GRAY, "linestyle": "--", "linewidth": 1.5}
    ax.axhline(
        value, label=label, **(defaults | mpl.cbook.normalize_kwargs(style, mpl.lines.Line2D))
    )


def band(
    ax: Axes,
    x: ArrayLike,
    runs: ArrayLike,
    label: str | None = None,
    *,
    coverage: float = 0.9,
    center: str = "mean",
    **style: Any,
) -> None:
    """Draw repeated runs as a line, with a band that holds the middle ``coverage`` of them.

    ``runs`` has one row for each value of ``x`` and one column for each run. The line is their
    ``"mean"`` or ``"median"``; ``style`` goes to ``ax.plot``.
    """
    x, runs = np.asarray(x), np.asarray(runs, dtype=float)
    if runs.ndim != 2 or len(runs) != len(x):
        raise ValueError(f"runs needs one row for each of the {len(x)} x values, not {runs.shape}")
    if center not in ("mean", "median"):
        raise ValueError(f"center must be 'mean' or 'median', not {center!r}")
    (line,) = ax.plot(x, getattr(np, center)(runs, axis=1), label=label, **style)
    low, high = np.quantile(runs, [(1 - coverage) / 2, (1 + coverage) / 2], axis=1)
    ax.fill_between(x, low, high, color=line.get_color(), alpha=0.18, linewidth=0)


def paired_bars(
    ax: Axes,
    categories: Iterable[object],
    true: ArrayLike,
    released: ArrayLike,
    labels: tuple[str, str] = ("true", "released"),
) -> None:
    """Draw true counts in gray beside released ones in blue, with a legend."""
    names = [str(category) for category in categories]
    places = np.arange(len(names))
    ax.bar(places - 0.2, true, 0.4, color="#B0B0B0", label=labels[0])
    ax.bar(places + 0.2, released, 0.4, color=BLUE, label=labels[1])
    ax.set_xticks(places, names)
    ax.grid(axis="x", visible=False)
    ax.legend()
