"""One section of a TOML file, whose every mistake is reported with its key."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from dputil.core.checks import shown

_REQUIRED: Any = object()
_WORDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    list: "a list in [brackets]",
    dict: "a section of keys",
}


@dataclass(frozen=True)
class Keys:
    """A section's ``values``, and its ``path`` in the file, such as ``counts[2]``."""

    values: dict[str, Any]
    path: str = ""

    def name(self, key: str) -> str:
        """Return a key's whole name."""
        key = key if re.fullmatch(r"[\w-]*", key) else f'"{key}"'
        return ".".join(filter(None, [self.path, key]))

    def mistake(self, key: str, problem: str) -> ValueError:
        """Return the error to raise about a key."""
        return ValueError(f"{self.name(key)}: {problem}")

    @contextmanager
    def blame(self, key: str) -> Iterator[None]:
        """Name this key in any error that the library's own checks raise."""
        try:
            yield
        except (ValueError, OSError) as error:
            problem = str(error).removeprefix(f"{key} ")
            raise self.mistake(key, problem) from None

    def allow(self, known: Iterable[str]) -> None:
        """Refuse any other key, since a misspelled rule would otherwise be ignored."""
        known = list(known)
        for key in self.values:
            if key not in known:
                near = get_close_matches(key.casefold(), known, n=1)
                advice = f"Did you mean {near[0]}?" if near else f"It takes {', '.join(known)}."
                where = self.path or "this plan"
                raise self.mistake(key, f"is not a key of {where}. {advice}")

    def get(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        """Return a value of one type. With no default, it must be there."""
        if key not in self.values:
            if default is _REQUIRED:
                where = "" if self.path else ". It must stand above the first [section]"
                raise self.mistake(key, f"is missing{where}")
            return default
        value = self.values[key]
        if type(value) is not kind and (kind, type(value)) != (float, int):
            raise self.mistake(key, f"must be {_WORDS[kind]}, not {shown(value)}")
        if kind is str and not value.strip():
            raise self.mistake(key, "is empty")
        return float(value) if kind is float else value

    def section(self, key: str) -> Keys:
        """Return an inner section, which is empty if it is left out."""
        return Keys(self.get(key, dict, {}), self.name(key))

    def sections(self, key: str) -> list[Keys]:
        """Return each section that is headed ``[[key]]``, numbered from 1."""
        found = self.values.get(key, [])
        if not (isinstance(found, list) and all(isinstance(item, dict) for item in found)):
            raise self.mistake(key, f"must be sections that are each headed [[{key}]]")
        return [Keys(item, f"{self.name(key)}[{n}]") for n, item in enumerate(found, start=1)]

    def texts(self) -> dict[str, str]:
        """Return a section whose values are all text."""
        return {key: self.get(key, str) for key in self.values}
