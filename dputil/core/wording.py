"""Plain words for what code has named: columns, categories, and what a guarantee leaves public."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

_BOUNDS, _CATEGORIES, _COLUMNS = "the bounds", "the categories", "the columns"
_GROUPS, _CAPS, _SETTINGS, _WHO = "the list of groups", "the caps", "the settings", "who reported"
# The things that each phrase of a guarantee lists. Stored ledgers hold these phrases.
_THINGS = {
    "the bounds and categories": [_BOUNDS, _CATEGORIES],
    "the bounds and the categories": [_BOUNDS, _CATEGORIES],
    "the periods and the categories": ["the periods", _CATEGORIES],
    "the bounds and the list of groups": [_BOUNDS, _GROUPS],
    "the bounds, the groups, and who is in each": [_BOUNDS, _GROUPS, "who is in each group"],
    "the columns and their bounds": [_COLUMNS, _BOUNDS],
    "each column's categories": [_CATEGORIES],
    "the limits": ["the limits within which bounds were chosen"],
    "the plan": ["the report's plan"],
    "the list of tables, and their categories and bounds": [
        "the list of tables",
        _CATEGORIES,
        _BOUNDS,
    ],
    "the caps and any bounds": [_CAPS, _BOUNDS],
    "the list of groups, the caps and any bounds": [_GROUPS, _CAPS, _BOUNDS],
    "the days of release and the cap": ["the days of release", _CAPS],
    "the columns' bounds, bins and categories, and the relations to keep": [
        _BOUNDS,
        "the bins",
        _CATEGORIES,
        "the relations to keep",
    ],
    "the classes and the trees' questions": ["the classes", "the trees' questions"],
    "the columns, the classes and the settings, including n_students": [
        _COLUMNS,
        "the classes",
        _SETTINGS,
        "the number of students given as a setting",
    ],
    "the settings and the list of schools": [_SETTINGS, "the list of schools"],
    "the settings and who attends which school": [_SETTINGS, "who attends which school"],
    "the clipping norm, and who reported": ["the clipping norm", _WHO],
    "the settings, and who reported": [_SETTINGS, _WHO],
    "the settings, and who reported in which round": [_SETTINGS, _WHO, "the round of each report"],
    "the settings, who reported, and on which view": [_SETTINGS, _WHO, "the view of each report"],
    "the settings, who reported, and which of a client's reports repeat a value": [
        _SETTINGS,
        _WHO,
        "which of a client's reports repeat a value",
    ],
    "the questions, who took part, and when": ["the questions", "who took part, and when"],
}
_ANSWERS = {"yes": True, "y": True, "true": True, "no": False, "n": False, "false": False}


def public_things(public: str) -> tuple[list[str], list[str]]:
    """Return each thing that some guarantees leave public, once, and then what they assume.

    >>> public_things("the categories; the bounds and categories; our list")
    (['the categories', 'the bounds', 'our list'], [])
    """
    things, assumed = [], []
    for phrase in filter(None, public.split("; ")):
        listed, _, assumption = phrase.partition(". It assumes ")
        first, *more = listed.split(", and that ")
        things += [*_THINGS.get(first, [first]), *(f"that {fact}" for fact in more)]
        assumed += [assumption] if assumption else []
    return list(dict.fromkeys(things)), list(dict.fromkeys(assumed))


def listing(words: Iterable[str]) -> str:
    """Return such words as "a, b and c"."""
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def capital(words: str) -> str:
    """Raise the first letter, and leave the others."""
    return words[:1].upper() + words[1:]


def answer(category: Any) -> bool | None:
    """Return what a category such as ``True`` or ``"no"`` answers, or ``None`` for any other."""
    return _ANSWERS.get(str(category).lower())


def is_yes_or_no(categories: Iterable[Any]) -> bool:
    """Say whether a column has a yes and a no. Alone, "N" might be the north."""
    return {True, False} <= set(map(answer, categories))


class Names:
    """What a page calls the columns and their categories. ``labels`` renames some columns."""

    def __init__(self, labels: Mapping[Any, str] | None) -> None:
        if not (labels is None or isinstance(labels, Mapping)):
            raise ValueError(f"labels must be a dict from columns to words, not {labels!r}")
        self._labels = labels or {}

    def column(self, name: Hashable) -> str:
        """Return a column's label, or else its name with spaces for underscores."""
        return str(self._labels.get(name, str(name).replace("_", " ")))

    def categories(self, name: Hashable, categories: Iterable[Any]) -> list[str]:
        """Return words that need no column above them.

        >>> names = Names({"met": "proficient"})
        >>> names.categories("met", [False, True]), names.categories("grade", [3, "K"])
        (['not proficient', 'proficient'], ['grade 3', 'K'])
        """
        column, listed = self.column(name), list(categories)
        answers = is_yes_or_no(listed)

        def words(category: Any) -> str:
            if isinstance(category, bool | np.bool_) or (answers and answer(category) is not None):
                return column if answer(category) else f"not {column}"
            if isinstance(category, pd.Timestamp) and category == category.normalize():
                return str(category.date())
            is_number = isinstance(category, Real) or str(category).isdecimal()
            return f"{column} {category}" if is_number else str(category)

        return list(map(words, listed))

    def titles(self, name: Hashable, categories: Iterable[Any]) -> list[str]:
        """Return the same words as headings, such as "School 7". A name keeps its own spelling."""
        listed = list(categories)
        pairs = zip(listed, self.categories(name, listed), strict=True)
        return [words if words == str(category) else capital(words) for category, words in pairs]
