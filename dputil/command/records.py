"""Open the students' records, wherever they are. They stay secret, and so does their address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from dputil import engines
from dputil.command.plan import Plan
from dputil.command.rows import read_numbers, read_rows, stop_at_totals
from dputil.core.inputs import NO_VALUE
from dputil.sheets.cells import key
from dputil.sheets.files import MAX_BYTES

_TEXT = (".csv", ".tsv", ".txt")
_FROM_ZERO = re.compile(r"(?<=\()(rows?) ([\d, ]*\d)(, \.\.\.)?, counting from 0(?=\))")


@dataclass(frozen=True)
class Source:
    """Where the records are, and how to read them: the arguments of ``check`` and ``release``."""

    records: str
    table: str | None = None
    engine: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None

    def open(self, plan: Plan) -> Any:
        """Return the columns that the plan reads, as a frame or as an Ibis table."""
        if "://" in self.records:
            self._takes("a database", "table")
            if self.table is None:
                raise ValueError("give the name of the database's table with --table")
            return _named(engines.open_table(self.records, self.table), plan.kind.reads)
        path = Path(self.records).expanduser()
        size, suffix = path.stat().st_size, path.suffix.lower()
        if any(path.samefile(listed) for listed in plan.columns.files):
            raise ValueError(
                f"the plan takes a list from {path.name}, which holds the records. A label that "
                "one student alone has would give her away: take lists from a public file"
            )
        if path.is_dir() or suffix in (".parquet", ".pq"):
            self._takes("Parquet", "engine")
            address = None if self.engine == "duckdb" else self.engine
            return _named(engines.open_parquet(path, address), plan.kind.reads)
        if suffix in _TEXT and (self.engine or size > MAX_BYTES):
            self._takes("a CSV file that DuckDB reads", "engine")
            if self.engine not in (None, "duckdb"):
                raise ValueError("a CSV file's --engine can only be duckdb. Spark reads Parquet")
            return _without_na(_named(engines.open_csv(path), plan.kind.reads), plan.kind.student)
        self._takes("a workbook or a small CSV file", "sheet", "encoding", "decimal")
        try:
            return _without_na(self._sheet(path, plan), plan.kind.student)
        except ValueError as error:
            advice = re.sub(r"\b(sheet|encoding)=(?=('?))", _as_option, str(error))
            raise ValueError(f"{path.name}: {advice}") from None

    def _sheet(self, path: Path, plan: Plan) -> pd.DataFrame:
        frame, separator = read_rows(path, plan.kind.reads, self.encoding or "utf-8", self.sheet)
        if plan.kind.student is not None:
            stop_at_totals(frame[plan.kind.student])
        numeric = filter(plan.columns.is_numeric, frame.columns)
        return frame.assign(**{n: read_numbers(frame[n], self.decimal, separator) for n in numeric})

    def _takes(self, what: str, *options: str) -> None:
        for option, value in vars(self).items():
            if value is not None and option not in ("records", *options):
                raise ValueError(f"--{option} does not apply to {what}")


def _without_na(records: Any, student: str | None) -> Any:
    """Read an identifier such as NA as missing. As a student, it would evade others' caps."""
    if student is None:
        return records
    missing = records[student].isin(NO_VALUE)
    if isinstance(records, pd.DataFrame):
        return records.assign(**{student: records[student].mask(missing, "")})
    return records.mutate(missing.ifelse("", records[student]).name(student))


def _as_option(found: re.Match[str]) -> str:
    return f"--{found[1]}{' ' * bool(found[2])}"


def _named(table: Any, names: list[str]) -> Any:
    """Give a table's columns the plan's names. As in a sheet, letter case doesn't count."""
    renamed = {}
    for name in names:
        if name not in table.columns:
            alike = [column for column in table.columns if key(column) == key(name)]
            if len(alike) != 1:  # The names are not shown: with no header, they are a student's.
                raise ValueError(f"the records need one column named {name!r}: {len(alike)} fit")
            renamed[name] = alike[0]
    return table.rename(renamed)


def with_file_rows(message: str, records: Any) -> str:
    """Number the rows in a message of the intake as a spreadsheet shows them."""

    def renumber(found: re.Match[str]) -> str:
        rows = records.index[[int(row) for row in found[2].split(",")]]
        return f"{found[1]} {', '.join(map(str, rows))}{found[3] or ''}"

    return _FROM_ZERO.sub(renumber, message) if isinstance(records, pd.DataFrame) else message


@contextmanager
def file_rows(records: Any) -> Iterator[None]:
    """Apply :func:`with_file_rows` to any error."""
    try:
        yield
    except ValueError as error:
        raise ValueError(with_file_rows(str(error), records)) from None
