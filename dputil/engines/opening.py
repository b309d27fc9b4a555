"""Opening a file or a database's table. No record is loaded, and no error repeats an address."""

from __future__ import annotations

import atexit
import glob
import importlib
import io
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, unquote

import pandas as pd

from dputil.engines.queries import quietly

_DUCKDB = {
    "memory_limit": "900MB",  # Beyond this it uses the disk.
    "threads": 2,  # Each needs its own share of that memory.
    "preserve_insertion_order": False,
    "autoinstall_known_extensions": False,
}
_SPARK = {
    "spark.log.level": "OFF",  # Its log quotes values.
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.sources.partitionColumnTypeInference.enabled": "false",
    "spark.sql.variable.substitute": "false",
}
_LOCAL_SPARK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
_LONGEST_HEADER = 1_000_000


def open_parquet(path: str | Path, address: str | None = None) -> Any:
    """Return a Parquet file, or a folder of them, as an Ibis table.

    DuckDB reads it in about 1 GB of memory, and keeps what doesn't fit in a private temporary
    folder. With an ``address`` that starts with ``pyspark://``, Spark reads it.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from dputil import events
    >>> path = pathlib.Path(tempfile.mkdtemp()) / "log.csv"
    >>> _ = path.write_text("id,page\\n7,quiz\\n007,Quiz\\n8,quiz\\n")
    >>> open_csv(path).to_parquet(path.with_suffix(".parquet"))
    >>> log = open_parquet(path.with_suffix(".parquet"))
    >>> events.counts(log, "id", "page", float("inf"), 1, ["quiz"])["estimate"].tolist()
    [2.0]
    """
    path, task = _existing(path), "read the Parquet file"
    if address is None:
        engine, pattern = _duckdb(), glob.escape(str(path)) + "/**/*.parquet" * path.is_dir()
        options = {"union_by_name": True, "hive_types_autocast": False}
        return quietly(lambda: engine.read_parquet(pattern, **options), task)
    if not str(address).startswith("pyspark://"):
        raise ValueError("only Spark reads Parquet at an address. It starts with pyspark://")
    engine = _connect(address)
    return quietly(lambda: engine.read_parquet(re.sub(r"[*?[\]{}\\]", r"\\\g<0>", str(path))), task)


def open_csv(path: str | Path) -> Any:
    """Return a large CSV file as an Ibis table on DuckDB, with every column as text.

    The file is UTF-8. Its first line has the headings, and alone decides the separator: a comma,
    semicolon, tab or bar. Nothing is guessed from the rows, since one student could sway a guess.
    """
    path = _existing(path)
    separator, headings = _header(path)
    engine, names = _duckdb(), [f"cell{i}" for i in range(len(headings))]
    options = {"delim": separator, "quote": '"', "escape": '"', "hive_partitioning": False}
    types = dict.fromkeys(names, "VARCHAR")
    rows = quietly(
        lambda: engine.read_csv(glob.escape(str(path)), columns=types, **options),
        "read the CSV file",
    )
    rows = rows.drop_null(how="all")
    return rows.select([rows[n].name(h) for n, h in zip(names, headings, strict=True) if h])


def open_table(address: str, table: str) -> Any:
    """Return a database's table or view as an Ibis table.

    Parameters
    ----------
    address
        ``postgresql://user:password@host:5432/database``, where ``PGPASSWORD`` or ``~/.pgpass``
        can give the password instead. Or ``duckdb://`` and a file's path. Or ``pyspark://`` with
        Spark's settings, as in ``pyspark://?spark.master=local[2]``.
    table
        Its name, or ``schema.name``. It is looked up in the database's own list.
    """
    engine = _connect(address)

    def find() -> Any:
        if table in engine.list_tables():
            return engine.table(table)
        schema, _, name = table.partition(".")
        if schema in engine.list_databases() and name in engine.list_tables(database=schema):
            return engine.table(name, database=schema)
        return None

    if (found := quietly(find, "open the table")) is None:
        raise ValueError("the database has no table of that name that this user may read")
    return found


def _need(extra: str, *modules: str) -> Any:
    """Return Ibis, or say which extra is lacking."""
    try:
        return [importlib.import_module(name) for name in ("ibis", *modules)][0]
    except ImportError:
        raise ImportError(f"this needs the extra dputil[{extra}]: install it with pip") from None


def _existing(path: str | Path) -> Path:
    return Path(path).expanduser().resolve(strict=True)


def _duckdb(file: Path | None = None) -> Any:
    ibis = _need("engines", "duckdb")
    # By default DuckDB would spill records into the working folder, for all to read.
    folder = tempfile.mkdtemp(prefix="dputil-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)

    def connect() -> Any:
        engine = ibis.duckdb.connect(file or ":memory:", read_only=bool(file), **_DUCKDB)
        engine.con.execute("SET enable_progress_bar = false")
        engine.con.execute("SET temp_directory = ?", [folder])
        return engine

    return quietly(connect, "open the database")


def _connect(address: str) -> Any:
    scheme, _, rest = str(address).partition("://")
    if scheme == "duckdb":
        if not Path(unquote(rest)).is_file():
            raise ValueError("there is no file at that duckdb:// address")
        return _duckdb(_existing(unquote(rest)))
    if scheme in ("postgres", "postgresql"):
        ibis = _need("postgres", "psycopg")
        # Part of a password would be taken for a host's name, and be sent out to look it up.
        if rest.count("@") > 1 or re.match(r"[^@]*/[^@?]*@", rest):
            raise ValueError("in an address, write a password's @ as %40, and its / as %2F")
        connect = importlib.import_module("psycopg").connect
        return quietly(
            lambda: ibis.postgres.from_connection(connect(address, autocommit=True)),
            "connect to PostgreSQL",
        )
    if scheme == "pyspark":
        ibis = _need("spark", "pyspark.sql")
        settings = dict(parse_qsl(rest.partition("?")[2]))
        local = settings.get("spark.master", "").startswith("local")
        builder = importlib.import_module("pyspark.sql").SparkSession.builder
        builder = builder.config(map=_SPARK | (_LOCAL_SPARK if local else {}) | settings)
        return quietly(lambda: ibis.pyspark.connect(builder.getOrCreate()), "start Spark")
    raise ValueError("an address must start with postgresql://, duckdb:// or pyspark://")


def _header(path: Path) -> tuple[str, list[str]]:
    """Return the separator that splits the first line into most cells, and those headings."""
    with path.open("rb") as file:
        line = (file.readline(_LONGEST_HEADER).splitlines() or [b""])[0]
    text, headings = "\0", []
    with suppress(UnicodeError):
        text = line.decode("utf-8-sig")
    if "\0" in text:
        raise ValueError("a large CSV file must be UTF-8 text. Save it as CSV UTF-8")
    separator = max(",;\t|", key=re.sub('"[^"]*"', "", text).count)
    with suppress(ValueError):
        cells = pd.read_csv(
            io.StringIO(text), sep=separator, header=None, dtype=str, na_filter=False
        )
        headings = [cell.strip() for cell in cells.iloc[0]]
    named = [heading.lower() for heading in headings if heading]
    if len(named) < 2 or len(set(named)) < len(named):
        raise ValueError(
            "the first line of a large CSV file must have two or more headings, all different. "
            "Remove any title or empty line above them"
        )
    return separator, headings
