"""Pickles carry a version, so that a later release can bring them up to date or refuse them."""

from __future__ import annotations

from typing import Any

FORMAT = 4
"""The version of what this release pickles, and of saved local reports."""


def check_format(version: int, what: str) -> None:
    """Refuse what a later release has stored."""
    if version > FORMAT:
        raise ValueError(f"{what} is in format {version}, which needs a newer dputil")


def current_state(thing: Any, state: dict[str, Any]) -> dict[str, Any]:
    """Return the attributes of an object that is being unpickled, as this release names them."""
    fields = dict(state)
    version = fields.pop("_format", 1)
    check_format(version, f"this {type(thing).__name__}")
    if version == FORMAT:
        return fields
    from dputil.upgrade import modernize

    return modernize(thing, fields, version)


class Versioned:
    """An object whose pickle has a version."""

    __slots__ = ()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_format": FORMAT}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(current_state(self, state))
