"""A plan's ``[columns]``: lists, ranges, bounds, and lists that are kept in a file beside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.command.keys import Keys
from dputil.command.rows import read_rows, stop_at_totals
from dputil.core.categories import check_categories
from dputil.core.checks import check_bounds
from dputil.core.inputs import stop_at, stop_at_lost_digits
from dputil.core.spelling import lost_digits, spell, tidy

_FORMS = '["a", "b"], { bounds = [0, 100] }, { from = 1, to = 9 } or { file = "schools.csv" }'


@dataclass(frozen=True)
class Columns:
    """The public ``schema``, and the rows of each file that some of its lists came from."""

    schema: dict[str, Any] = field(default_factory=dict)
    files: dict[Path, pd.DataFrame] = field(default_factory=dict)

    def is_numeric(self, name: str) -> bool:
        """Say whether a column has bounds."""
        return isinstance(self.schema.get(name), tuple)

    def terms(self) -> list[Any]:
        """Return the schema in the one spelling, which stays when a list is saved another way."""
        lists = {
            name: [self.is_numeric(name), sorted(str(spell(item)) for item in listed)]
            for name, listed in self.schema.items()
        }
        linked = [rows.sort_index(axis=1) for rows in self.files.values() if rows.shape[1] > 1]
        return [lists, sorted(sorted(r.map(spell).map(str).to_numpy().tolist()) for r in linked)]


def read_columns(keys: Keys, folder: Path) -> Columns:
    """Read the section. A file's name is relative to the plan's ``folder``."""
    columns, wanted = Columns(), dict[Path, dict[str, Keys]]()
    for name, given in keys.values.items():
        if isinstance(given, dict) and "file" in given:
            own = keys.section(name)
            own.allow(["file", "column", "sheet", "encoding"])
            wanted.setdefault((folder / own.get("file", str)).resolve(), {})[name] = own
            columns.schema[name] = []  # This keeps the plan's order.
        else:
            columns.schema[name] = _written(keys, name)
    for path, sections in wanted.items():
        columns.files[path] = rows = _listed(path, sections)
        columns.schema.update({name: rows[name].unique().tolist() for name in rows})
    return columns


def _written(keys: Keys, name: str) -> Any:
    given = keys.values[name]
    if not (isinstance(given, list | dict) and given):
        raise keys.mistake(name, f"must have one of the forms {_FORMS}")
    if isinstance(given, dict):
        own = keys.section(name)
        own.allow(["bounds"] if "bounds" in given else ["bounds", "from", "to", "file"])
        if "bounds" in given:
            with own.blame("bounds"):
                return check_bounds(given["bounds"])
        given = range(own.get("from", int), own.get("to", int) + 1)
    with keys.blame(name):
        return check_categories(given, "the list")


def _listed(path: Path, sections: dict[str, Keys]) -> pd.DataFrame:
    """Return the different rows of a file of lists, as text, under the plan's names."""
    headings = {name: own.get("column", str, name) for name, own in sections.items()}
    options: dict[str, str] = {}
    for own in sections.values():
        for key in {"sheet", "encoding"} & set(own.values):
            if options.setdefault(key, own.get(key, str)) != own.get(key, str):
                raise own.mistake(key, "differs from that of another column of the same file")
    with next(iter(sections.values())).blame("file"):
        try:
            cells, _ = read_rows(path, list(headings.values()), **options)
            lists = {name: _labels(cells[heading]) for name, heading in headings.items()}
        except ValueError as error:
            raise ValueError(f"in {path.name}, {error}") from None
    return pd.DataFrame(lists).drop_duplicates().reset_index(drop=True)


def _labels(cells: pd.Series) -> pd.Series:
    what, rows, labels = f"column {cells.name!r}", cells.index, cells.map(tidy)
    stop_at_totals(labels)
    stop_at_lost_digits(cells.map(lost_digits).to_numpy(bool), what, rows)
    stop_at(labels.eq("").to_numpy(), what, "an empty cell", "Fill it in, or delete its row", rows)
    plain = labels.map(lambda label: str(spell(label.rstrip(".,;"))))
    again = plain.duplicated() & ~labels.duplicated()
    problem = "another spelling of an earlier label"
    stop_at(again.to_numpy(), what, problem, "Spell each label in one way", rows)
    return labels
