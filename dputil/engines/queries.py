"""Talking to an engine. Its own errors may quote a record or a password, so none is passed on."""

from __future__ import annotations

import logging
import sys
import warnings
from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd

Result = TypeVar("Result")

# Words in an engine's error, and what we say in their place.
_CAUSES = {
    "csv error": (
        "The CSV file has a row with too many or too few cells, a stray quote, mixed line endings, "
        "or text that is not UTF-8. Save it again as CSV UTF-8, with its headings in the first line"
    ),
    "authentication failed": "The user or the password was refused",
    "no password supplied": "The server wants a password",
    "connection refused": "No server answers at that host and port",
    "does not exist": "The database, or something in it, does not exist",
    "permission denied": "Permission is lacking, to read the table or to make temporary ones",
    "read-only": "The database is read-only, and must allow temporary tables",
    "out of memory": "It ran out of memory, or of temporary space on disk",
    "no space left": "The disk is full",
    "java_gateway": "Spark could not start. It needs Java 17 or later",
    "no files found": "The folder has no file whose name ends in .parquet",
    "magic bytes": "The file is not Parquet, or is cut short",
}
_SPARK_LOGS = ("SQLQueryContextLogger", "DataFrameQueryContextLogger")


def is_table(records: Any) -> bool:
    """Say whether these records are an Ibis table, without loading Ibis."""
    return isinstance(records, getattr(sys.modules.get("ibis"), "Table", ()))


def quietly(work: Callable[[], Result], task: str) -> Result:
    """Do the work. If it fails, raise an error that holds nothing of the engine's but its type."""
    logs = {name: logging.Filter("nothing") for name in _SPARK_LOGS}
    if "pyspark.logger" not in sys.modules:
        logs = {}  # From version 4, PySpark prints each failed query's error to these.
    for name, silence in logs.items():
        sys.modules["pyspark.logger"].PySparkLogger.getLogger(name).addFilter(silence)
    try:
        with warnings.catch_warnings(action="ignore"):  # PySpark repeats its error as a warning.
            return work()
    except Exception as error:
        kind, text = type(error).__name__, str(error).lower()
    finally:
        for name, silence in logs.items():
            logging.getLogger(name).removeFilter(silence)
    # Out here the first error is gone. `from None` would only hide it.
    hidden = "The engine's message is left out, since it may quote a record or a password"
    cause = next((ours for words, ours in _CAUSES.items() if words in text), hidden)
    raise ValueError(f"could not {task} ({kind}). {cause}.")


def fetch(query: Any, limit: int | None = None, refusal: str = "") -> pd.DataFrame:
    """Return the whole of a small table, or refuse it if it has over ``limit`` rows."""
    query = query if limit is None else query.limit(limit + 1)
    # Ibis has an option that would cut a result short in silence, unless it is given no limit.
    found = quietly(lambda: query.execute(limit=None), "read the records")
    if limit is not None and len(found) > limit:
        raise ValueError(refusal)
    return found
