"""The library of *Differential Privacy for Educational Data*.

``import dputil`` reaches every package, as in ``dputil.stats.mean_interval``, and loads each only
when it is first used. :func:`dputil.load` opens a result that ``save`` wrote.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dputil.loading import load

__version__ = "0.2.0"
__all__ = ["load"]

_PARTS = [
    "audit",
    "budget",
    "command",
    "core",
    "datasets",
    "drawing",
    "engines",
    "events",
    "gradebook",
    "labs",
    "local",
    "marginals",
    "models",
    "notebook",
    "plots",
    "report",
    "sheets",
    "stats",
    "survey",
    "synthetic",
    "tables",
    "toys",
]


def __getattr__(name: str) -> Any:
    if name == "load":
        return importlib.import_module("dputil.loading").load
    if name in _PARTS:
        return importlib.import_module(f"dputil.{name}")
    raise AttributeError(f"module 'dputil' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_PARTS, "load", "__version__"]
