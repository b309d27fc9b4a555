"""Find a data set's file in a folder and take its bytes, whether it is loose or in a zip."""

from __future__ import annotations

import contextlib
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, is_zipfile

from dputil.datasets.catalog import DataSet
from dputil.sheets.files import MAX_BYTES

#: What a cut, damaged, encrypted or foreign file makes pandas and zipfile raise.
DAMAGED = (ValueError, KeyError, BadZipFile, zlib.error, EOFError, RuntimeError)


def find(data_set: DataSet, folder: Path) -> Path | None:
    """Return the file in ``folder``, else a zip there that holds it, whatever that is called."""
    if (folder / data_set.file).exists():
        return folder / data_set.file
    for path in _zips(folder):
        with contextlib.suppress(OSError, *DAMAGED), _open(data_set.file, path):
            return path
    return None


def broken_zips(folder: Path) -> list[Path]:
    """Return the zips in ``folder`` whose contents can't be listed, as when they are cut off."""
    return [path for path in _zips(folder) if not is_zipfile(path)]


def content(data_set: DataSet, path: Path) -> bytes:
    """Return as much of the file as the book uses. ``path`` is the file, or a zip that holds it."""
    with _open(data_set.file, path) as file:
        if data_set.leading_rows:
            return b"".join(islice(file, 1 + data_set.rows))
        return file.read(MAX_BYTES + 1)  # which is enough to be refused


def _zips(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.zip") if path.is_file())


@contextlib.contextmanager
def _open(file: str, path: Path) -> Iterator[IO[bytes]]:
    with contextlib.ExitStack() as stack:
        if path.suffix != ".zip":
            yield stack.enter_context(path.open("rb"))
            return
        for archive in _with_inner_zips(stack.enter_context(ZipFile(path)), stack):
            for name in archive.namelist():
                if PurePosixPath(name).name == file:
                    yield stack.enter_context(archive.open(name))
                    return
    raise ValueError(f"the archive holds no {file}")


def _with_inner_zips(archive: ZipFile, stack: contextlib.ExitStack) -> Iterator[ZipFile]:
    yield archive
    for name in archive.namelist():
        # macOS adds a hidden twin of each file, which is no zip despite its name.
        if name.endswith(".zip") and not PurePosixPath(name).name.startswith("."):
            yield stack.enter_context(ZipFile(stack.enter_context(archive.open(name))))
