"""Printing a privacy loss. Rounding may only make a claim more modest."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal


def format_loss(value: float, decimals: int | None = None, *, limit: bool = False) -> str:
    """Return a loss, such as ε or δ, as text that is rounded up. A ``limit`` is rounded down.

    A limit is a budget, what is left of one, or an audit's lower bound. With no ``decimals``, up to
    six significant digits are shown. Digits past the 13th are taken as errors of arithmetic, so
    that 0.1 + 0.2 is 0.3.

    Examples
    --------
    >>> format_loss(math.log(3)), format_loss(3.94, 1), format_loss(3.96, 1, limit=True)
    ('1.09862', '4.0', '3.9')
    """
    if not math.isfinite(value):
        return str(float(value))
    exact = Decimal(f"{value:.13g}")
    context = Context(6 if decimals is None else 999, ROUND_FLOOR if limit else ROUND_CEILING)
    if decimals is None:
        return f"{float(context.plus(exact)):zg}"
    return f"{context.quantize(exact, Decimal(10) ** -decimals):zf}"
