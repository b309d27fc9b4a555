"""Checks of the arguments that a guarantee rests on. Each error names the culprit."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from dputil.core.bounds import Bounds


def shown(value: object) -> str:
    """Quote a wrong argument, unless it is a frame or an array, which may hold records."""
    return f"a {type(value).__name__}" if getattr(value, "ndim", 0) else reprlib.repr(value)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def check_epsilon(epsilon: float, name: str = "epsilon") -> float:
    """Return a privacy parameter above zero. ``math.inf`` is allowed, and means no noise."""
    if not (_is_number(epsilon) and epsilon > 0):
        raise ValueError(
            f"{name} must be a number above 0 (math.inf: no noise), not {shown(epsilon)}"
        )
    return float(epsilon)


def check_probability(value: float, name: str, *, allow_zero: bool = False) -> float:
    """Return a probability below one, such as a confidence level or δ."""
    if not (_is_number(value) and (0 < value < 1 or (allow_zero and value == 0))):
        lowest = "at least 0" if allow_zero else "above 0"
        raise ValueError(f"{name} must be {lowest} and below 1, not {shown(value)}")
    return float(value)


def check_count(value: int, name: str, minimum: int = 1) -> int:
    """Return a whole number of at least ``minimum``."""
    if not (_is_number(value) and isinstance(value, Integral) and value >= minimum):
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {shown(value)}")
    return int(value)


def check_bounds(bounds: tuple[float, float], name: str = "bounds") -> tuple[float, float]:
    """Return bounds as two finite numbers, the lower one first. Chosen ones keep their cost."""
    try:
        lower, upper = bounds
    except (TypeError, ValueError):
        lower = upper = math.nan
    if not (_is_number(lower) and _is_number(upper) and -math.inf < lower < upper < math.inf):
        wanted = "two finite numbers (lower, upper), lower < upper"
        raise ValueError(f"{name} must be {wanted}, not {shown(bounds)}")
    return bounds if isinstance(bounds, Bounds) else (float(lower), float(upper))


def check_positive(value: float, name: str) -> float:
    """Return a finite number above zero."""
    if not (_is_number(value) and 0 < value < math.inf):
        raise ValueError(f"{name} must be a finite number above 0, not {shown(value)}")
    return float(value)


def check_choice(value: Any, name: str, choices: Sequence[str]) -> None:
    """Refuse anything but one of a few words."""
    if not (isinstance(value, str) and value in choices):
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {shown(value)}")


def check_limit(size: int, limit: int, what: str, advice: str) -> None:
    """Refuse work that is too large, before any of it is done. ``what`` follows the size."""
    if size > limit:
        raise ValueError(f"this needs {size:,} {what}, and the limit is {limit:,}: {advice}")


def split_epsilon(epsilon: float, split: Sequence[float], parts: Sequence[str]) -> dict[str, float]:
    """Share ε among some parts in proportion to their weights, which ``split`` lists in order."""
    listed = hasattr(split, "__len__") and not isinstance(split, set | dict)
    weights = list(split) if listed else []
    if len(weights) != len(parts) or not all(_is_number(w) and 0 < w < math.inf for w in weights):
        raise ValueError(
            f"split must be a weight above 0 for each of {list(parts)}, not {shown(split)}"
        )
    return {
        part: float(epsilon * (w / sum(weights))) for part, w in zip(parts, weights, strict=True)
    }
