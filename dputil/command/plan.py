"""A plan: the TOML file that says what is released. All of it is public."""

from __future__ import annotations

import hashlib
import json
import tomllib
from dataclasses import dataclass
from pathlib import Path

from dputil.budget.review import KEYWORDS
from dputil.command.card import Card
from dputil.command.columns import Columns, read_columns
from dputil.command.keys import Keys
from dputil.command.kind import Kind
from dputil.command.log import Log
from dputil.command.research import Research
from dputil.core.checks import check_positive
from dputil.core.intake import Rules

VERSION = 1
KINDS: list[type[Kind]] = [Card, Log, Research]
_COMMON = ("format", "title", "student", "epsilon", "unlisted", "outside", "columns", "statement")


@dataclass(frozen=True)
class Plan:
    """A checked plan. ``answers`` are its author's, for the statement."""

    title: str
    columns: Columns
    kind: Kind
    answers: dict[str, str]

    @property
    def digest(self) -> str:
        """What two plans share if they draw the same figures, whatever their wording."""
        kind = self.kind
        terms = [kind.MARKS[0], kind.epsilon, vars(kind.rules), self.columns.terms(), kind.terms]
        return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()


def read_plan(path: Path) -> Plan:
    """Read and check a plan. An error names the file and the key."""
    try:
        return _parse(Keys(tomllib.loads(path.read_bytes().decode("utf-8-sig"))), path.parent)
    except UnicodeDecodeError:
        raise ValueError(f"{path}: a plan must be a text file that is saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _parse(keys: Keys, folder: Path) -> Plan:
    if keys.get("format", int, VERSION) != VERSION:
        raise keys.mistake(
            "format", f"this dputil reads {VERSION}. A later one needs a newer dputil"
        )
    every = [*_COMMON, *(key for kind in KINDS for key in (*kind.MARKS, *kind.OPTIONS))]
    for name, given in keys.section("columns").values.items():
        if name in every and (name == "tables" or not isinstance(given, list | dict)):
            raise keys.section("columns").mistake(name, "must stand above the first [section]")
    keys.allow(every)
    asked = {key: kind for kind in KINDS for key in kind.MARKS if key in keys.values}
    if len(set(asked.values())) > 1:
        raise ValueError(
            f"{' and '.join(asked)}: these can't share a plan. Write one for each kind"
        )
    if not asked:
        marks = ", ".join(key for kind in KINDS for key in kind.MARKS)
        raise ValueError(f"nothing is released: a plan needs one of the keys {marks}")
    (kind,) = set(asked.values())
    keys.allow([*_COMMON, *kind.MARKS, *kind.OPTIONS])

    title, epsilon = keys.get("title", str), keys.get("epsilon", float)
    with keys.blame("epsilon"):
        check_positive(epsilon, "epsilon")
    rules = {"student": keys.get("student", str, None)}
    for key in ("unlisted", "outside", "max_rows"):
        if key in keys.values:
            rules[key] = keys.values[key]
            with keys.blame(key):
                Rules(**rules)
    keys.section("statement").allow(KEYWORDS)
    columns = read_columns(keys.section("columns"), folder)
    if rules["student"] in columns.schema:
        raise keys.mistake("student", "must be the column of identifiers, and not one of [columns]")
    release = kind(keys, columns, epsilon, Rules(**rules))
    return Plan(title, columns, release, keys.section("statement").texts())
