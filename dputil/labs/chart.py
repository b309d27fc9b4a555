"""A mechanism's outputs on two neighbors, drawn as SVG because a page has no matplotlib."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

import numpy as np

from dputil import _colors
from dputil.language import current, say

_WIDTH, _HEIGHT = 360, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 350, 70, 208
_BINS = 30


@dataclass(frozen=True)
class Chart:
    """A picture, and its description."""

    svg: str
    alt: str


def two_worlds(
    outputs: np.ndarray, labels: tuple[str, str], exposed: list[tuple[float, float]]
) -> Chart:
    """Draw a histogram for each of two rows of outputs, and shade the ranges in ``exposed``."""
    edges = _edges(outputs)
    shares = [np.histogram(row, edges)[0] / len(row) for row in outputs]
    tallest = float(np.max(shares))

    def x(value: float) -> float:
        return round(float(np.interp(value, edges[[0, -1]], [_LEFT, _RIGHT])), 1)

    parts = [f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>']
    shade = f'fill="{_colors.RED}" fill-opacity="0.18"'
    for low, high in exposed:
        box = f'x="{x(low)}" y="{_TOP}" width="{x(high) - x(low)}" height="{_BOTTOM - _TOP}"'
        parts.append(f"<rect {box} {shade}/>")
    if exposed:
        parts.append(f'<rect x="{_LEFT}" y="46" width="22" height="12" {shade}/>')
        parts.append(_text(_LEFT + 28, 57, say("outputs that give her away")))
    pens = [f'stroke="{_colors.BLUE}" stroke-dasharray="5 3"', f'stroke="{_colors.ORANGE}"']
    for place, (row, label, pen) in enumerate(zip(shares, labels, pens, strict=True)):
        tops = _BOTTOM - (_BOTTOM - _TOP) * row / tallest
        steps = "".join(f"V{top:.1f}H{x(edge)}" for top, edge in zip(tops, edges[1:], strict=True))
        path = f"M{_LEFT},{12 + 20 * place}h22M{_LEFT},{_BOTTOM}{steps}V{_BOTTOM}"
        parts.append(f'<path d="{path}" fill="none" stroke-width="2.5" {pen}/>')
        parts.append(_text(_LEFT + 28, 17 + 20 * place, label))
    axes = f"M{_LEFT},{_TOP}V{_BOTTOM}H{_RIGHT}"
    parts.append(f'<path d="{axes}" fill="none" stroke="{_colors.BLACK}"/>')
    parts += [_text(x(tick), _BOTTOM + 17, f"{tick + 0:.6g}", "middle") for tick in _ticks(edges)]
    parts.append(_text(_LEFT - 4, _TOP + 5, f"{tallest:.0%}", "end"))
    parts.append(_text(_LEFT - 4, _BOTTOM, "0%", "end"))
    parts.append(_text((_LEFT + _RIGHT) / 2, _HEIGHT - 6, say("Your function's output"), "middle"))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'lang="{current()}" font-family="sans-serif" font-size="14" '
        f'fill="{_colors.BLACK}">{"".join(parts)}</svg>'
    )
    alt = say(
        "How often each output came out: {first}, and {second}.", first=labels[0], second=labels[1]
    )
    if exposed:
        alt = say("{chart} The outputs that give her away are shaded.", chart=alt)
    return Chart(svg, alt)


def _edges(outputs: np.ndarray) -> np.ndarray:
    """Return bins for all but the rarest outputs. Each holds equally many whole numbers."""
    low, high = np.quantile(outputs, [0.002, 0.998])
    if (outputs == np.round(outputs)).all():
        low, high = np.floor(low), np.ceil(high)
        width = np.ceil((high - low + 1) / _BINS)
        return low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    margin = (high - low) / _BINS or 1.0
    return np.linspace(low - margin, high + margin, _BINS + 1)


def _ticks(edges: np.ndarray) -> np.ndarray:
    rough = (edges[-1] - edges[0]) / 4
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough))
    step = 1.0 if edges[1] - edges[0] == 1 and rough < 1 else steps[steps >= rough][0]
    return step * np.arange(np.ceil(edges[0] / step), np.floor(edges[-1] / step) + 1)


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
