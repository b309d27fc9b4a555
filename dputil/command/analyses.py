"""What each section of a research plan asks of :mod:`dputil.stats`. Nothing here reads records."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import expit

from dputil import stats
from dputil.command.columns import Columns
from dputil.command.keys import Keys
from dputil.core.intake import Missing, Rules
from dputil.core.spelling import spell
from dputil.core.wording import listing

INVENTED_SHARE = 0.3
"""The share of a preview's invented students who have the outcome, or leave."""


class Analysis(ABC):
    """One section: the ``schema`` of the columns that it reads, and its function's arguments."""

    KEYS: ClassVar[tuple[str, ...]]
    MISSING: ClassVar[Missing]
    """What its function does with a row that lacks a value."""
    METHOD: ClassVar[str]
    MARGIN: ClassVar[str]
    """The unit of :meth:`margins`."""

    what: str
    arguments: dict[str, Any]
    epsilon: float

    def __init__(self, own: Keys, columns: Columns) -> None:
        own.allow(["title", "weight", *self.KEYS])
        self.own, self.columns = own, columns
        self.schema: dict[str, Any] = {}
        self.by: list[str] = []
        self.ordered: list[str] = []  # The lists whose order changes what is drawn.
        self.read()

    @abstractmethod
    def read(self) -> None:
        """Check the section's keys, and set ``what`` and ``arguments``."""

    @abstractmethod
    def invent(self, n: int, rng: np.random.Generator) -> dict[str, Any]:
        """Return the columns of n invented students, who are all in one group."""

    def table(self, result: Any) -> pd.DataFrame:
        """Return a result's ``estimate``, ``low`` and ``high``."""
        return pd.DataFrame(result)

    def margins(self, result: Any) -> np.ndarray:
        """Return how far each range reaches from its estimate, or ∞ where there is none."""
        return reach(self.table(result))

    def ask(self, frame: pd.DataFrame, rules: Rules, **changes: Any) -> Any:
        """Return the result. It charges no ledger."""
        arguments = vars(rules) | self.arguments | {"epsilon": self.epsilon} | changes
        if not any(map(self.columns.is_numeric, self.schema)):
            del arguments["outside"]
        return getattr(stats, type(self).__name__.lower())(frame, **arguments)

    @property
    def terms(self) -> list[Any]:
        """All that decides what is drawn, apart from the plan's columns and rules."""
        orders = [[str(spell(item)) for item in self.schema[name]] for name in self.ordered]
        roles = [type(self).__name__, list(self.schema), self.arguments.get("q")]
        return [*roles, orders, self.epsilon]

    def _names(self, key: str, *default: list[str]) -> list[str]:
        given = self.own.values.get(key)
        names = [given] if isinstance(given, str) else self.own.get(key, list, *default)
        if not (all(isinstance(name, str) for name in names) and (names or default)):
            raise self.own.mistake(key, 'must list columns, as in ["a", "b"]')
        return names

    def _use(self, key: str, name: str, listed: bool = False) -> str:
        if name not in self.columns.schema:
            raise self.own.mistake(key, f"[columns] lacks {name!r}")
        if name in self.schema:
            raise self.own.mistake(key, f"{name!r} is named twice in this section")
        if listed and self.columns.is_numeric(name):
            raise self.own.mistake(key, f"{name!r} has bounds. Give it a list, or from and to")
        self.schema[name] = self.columns.schema[name]
        return name

    def _groups(self) -> str:
        self.by = [self._use("by", name, listed=True) for name in self._names("by", [])]
        return f" by {listing(self.by)}" if self.by else ""

    def _spread(self, name: str, n: int, rng: np.random.Generator) -> Any:
        if not self.columns.is_numeric(name):
            return [self.schema[name][i] for i in rng.integers(len(self.schema[name]), size=n)]
        lower, upper = self.schema[name]
        return lower + (upper - lower) * rng.beta(4, 4, n)


def reach(table: pd.DataFrame) -> np.ndarray:
    """Return the longer side of each row's range, or ∞ if it has no estimate."""
    estimate, low, high = table.to_numpy(float).T
    return np.where(np.isnan(estimate), np.inf, np.maximum(estimate - low, high - estimate))


class Logistic(Analysis):
    """``[[logistic]]``: odds ratios."""

    KEYS, MISSING, MARGIN = ("outcome", "predictors"), "drop", "a factor"
    METHOD = (
        "a logistic regression was fitted to a noisy table of students, and corrected with a "
        "noisy gradient if that table was large or held numbers. Each category is compared with "
        "the first of its list. Rows that lacked a value were left out, and so was any category "
        "too rare to stand out from the noise"
    )

    def read(self) -> None:
        self.outcome = self._use("outcome", self.own.get("outcome", str), listed=True)
        if len(self.schema[self.outcome]) != 2:
            raise self.own.mistake("outcome", f"[columns] must list two values of {self.outcome!r}")
        self.predictors = [self._use("predictors", name) for name in self._names("predictors")]
        self.ordered = [name for name in self.schema if not self.columns.is_numeric(name)]
        self.what = f"odds ratios for {self.outcome} by {listing(self.predictors)}"
        self.arguments = {"outcome": self.outcome, "columns": self.schema}

    def invent(self, n: int, rng: np.random.Generator) -> dict[str, Any]:
        no, yes = self.schema[self.outcome]
        outcomes = [yes if x < INVENTED_SHARE else no for x in rng.random(n)]
        return {name: self._spread(name, n, rng) for name in self.predictors} | {
            self.outcome: outcomes
        }

    def table(self, result: Any) -> pd.DataFrame:
        return pd.DataFrame(result.odds_ratios).rename_axis("term")

    def margins(self, result: Any) -> np.ndarray:
        """A number's unit is arbitrary, so its ratio is judged over half its scale."""
        steps: list[float] = []
        for name in self.predictors:
            own = self.schema[name]
            steps += [1] * (len(own) - 1) if name in self.ordered else [(own[1] - own[0]) / 2]
        with np.errstate(over="ignore"):
            return np.exp(reach(result.coefficients)[1:] * steps)


class Quantiles(Analysis):
    """``[[quantiles]]``: percentiles."""

    KEYS, MISSING, MARGIN = ("value", "by", "percentiles"), "drop", "its own units"
    METHOD = (
        "each percentile was read from a noisy histogram. Rows that lacked a value were left out"
    )

    def read(self) -> None:
        self.value = self._use("value", self.own.get("value", str))
        if not _are_numbers(self.schema[self.value]):
            problem = f"[columns] must give {self.value!r} bounds, or a list of numbers"
            raise self.own.mistake("value", problem)
        asked = self.own.get("percentiles", list, [25, 50, 75])
        fit = asked and _are_numbers(asked) and all(1 <= x <= 99 for x in asked)
        if not (fit and len(set(asked)) == len(asked)):
            problem = "must list different numbers from 1 to 99, as in [25, 50, 75]"
            raise self.own.mistake("percentiles", problem)
        self.what = f"percentiles of {self.value}{self._groups()}"
        q = sorted(x / 100 for x in asked)
        self.arguments = {"column": self.value, "columns": self.schema, "by": self.by, "q": q}

    def invent(self, n: int, rng: np.random.Generator) -> dict[str, Any]:
        return {self.value: self._spread(self.value, n, rng)}

    def table(self, result: Any) -> pd.DataFrame:
        index = result.index
        labels = [index.get_level_values(level) for level in range(index.nlevels)]
        labels[-1] = pd.Index([f"{100 * q:.10g}" for q in labels[-1]], name="percentile")
        return pd.DataFrame(result).set_index(labels)


def _are_numbers(values: Any) -> bool:
    return all(isinstance(x, int | float) and not isinstance(x, bool) for x in values)


class Survival(Analysis):
    """``[[survival]]``: a retention curve."""

    KEYS, MISSING, MARGIN = ("time", "event", "by"), "stop", "percentage points"
    METHOD = (
        "a Kaplan-Meier curve was made from noisy counts of those who left, or were last seen, in "
        "each period, and kept from rising. Its ranges are a band for a group's whole curve"
    )

    def read(self) -> None:
        self.time = self._use("time", self.own.get("time", str), listed=True)
        self.event = self._use("event", self.own.get("event", str), listed=True)
        if set(map(spell, self.schema[self.event])) not in ({0, 1}, {"no", "yes"}):
            problem = f'[columns] must list {self.event!r} as [0, 1] or ["no", "yes"]'
            raise self.own.mistake("event", problem)
        self.ordered = [self.time]
        self.what = f"share remaining after each {self.time}{self._groups()}"
        roles = {"time": self.time, "event": self.event, "by": self.by}
        self.arguments = roles | {"columns": self.schema}

    def invent(self, n: int, rng: np.random.Generator) -> dict[str, Any]:
        no, yes = sorted(self.schema[self.event], key=lambda value: str(spell(value)))
        left, last = rng.random(n) < INVENTED_SHARE, self.schema[self.time][-1]
        periods = zip(self._spread(self.time, n, rng), left, strict=True)
        return {
            self.time: [period if gone else last for period, gone in periods],
            self.event: [yes if gone else no for gone in left],
        }

    def margins(self, result: Any) -> np.ndarray:
        return 100 * reach(result)


class Items(Analysis):
    """``[[items]]``: a test's difficulties, and its α."""

    KEYS, MISSING, MARGIN = ("answers",), "stop", "logits"
    METHOD = (
        "Rasch difficulties and Cronbach's α were worked out from the noisy number of students "
        "with each score, and a noisy total for each item"
    )

    def read(self) -> None:
        names = self._names("answers")
        if len(set(names)) < max(len(names), 2):
            raise self.own.mistake("answers", "must list two columns or more, each once")
        for name in names:
            listed = self.columns.schema.get(name, [0, 1])
            if self.columns.is_numeric(name) or set(map(spell, listed)) != {0, 1}:
                problem = f"{name!r} must hold 0 or 1. Leave it out of [columns]"
                raise self.own.mistake("answers", problem)
        self.schema = {name: [0, 1] for name in names}
        self.what = f"difficulties of {len(names)} items, {names[0]} to {names[-1]}"
        self.arguments = {"columns": names}

    def invent(self, n: int, rng: np.random.Generator) -> dict[str, Any]:
        chances = expit(rng.normal(size=n) - np.linspace(-1.5, 1.5, len(self.schema))[:, None])
        return dict(zip(self.schema, 1 * (rng.random(chances.shape) < chances), strict=True))

    def table(self, result: Any) -> pd.DataFrame:
        return pd.DataFrame(result.estimates).rename_axis("item")

    def margins(self, result: Any) -> np.ndarray:
        return reach(result.difficulties)


SECTIONS: dict[str, type[Analysis]] = {
    "logistic": Logistic,
    "quantiles": Quantiles,
    "survival": Survival,
    "items": Items,
}
