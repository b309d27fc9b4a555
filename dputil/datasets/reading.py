"""Read a data set's file, and check by its content that it is the right one."""

from __future__ import annotations

import re
from pathlib import Path

import pandas as pd

from dputil.datasets.catalog import DataSet
from dputil.datasets.files import DAMAGED, content
from dputil.sheets import read_frame


def read(data_set: DataSet, path: Path) -> pd.DataFrame:
    """Return the table in a file or a zip, or raise a ``ValueError`` that names the fault."""
    try:
        return parse(data_set, content(data_set, path))
    except DAMAGED as error:
        raise ValueError(
            f"{path} is not the expected {data_set.file}: {str(error).strip()}. "
            f"Move it away, or replace it with the file from {data_set.url}"
        ) from error


def parse(data_set: DataSet, data: bytes) -> pd.DataFrame:
    """Return the table in a file's bytes, or raise one of ``DAMAGED``."""
    cells = read_frame(data, Path(data_set.file).suffix, data_set.sheet, missing=["?"])
    return _validate(data_set, cells)


def _plain(name: object) -> str:
    return re.sub("[^a-z0-9]", "", str(name).lower())


def _validate(data_set: DataSet, cells: pd.DataFrame) -> pd.DataFrame:
    names = {_plain(name): name for name in data_set.columns}
    cells = cells.rename(columns=lambda found: names.get(_plain(found), found))
    for name in data_set.columns:
        if list(cells.columns).count(name) != 1:
            raise ValueError(f"its first row should name the column {name!r} once")
    cells = cells.dropna(how="all").reset_index(drop=True)
    if len(cells) != data_set.rows:
        raise ValueError(f"it has {len(cells):,} rows, not {data_set.rows:,}")
    return pd.DataFrame({name: kind.parse(cells[name]) for name, kind in data_set.columns.items()})
