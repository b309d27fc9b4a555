"""Reports as they leave the devices: numbers that remember which protocol made them."""

from __future__ import annotations

import dataclasses
import io
import json
import operator
import os
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dputil.core.guarantee import Guarantee, any_seeded
from dputil.core.pickles import FORMAT, check_format
from dputil.core.results import PrivateArray, attach
from dputil.core.storage import write_new

_JOINS = (np.concatenate, np.vstack, np.hstack, np.stack, np.append)


class Reports(PrivateArray):
    """A NumPy array of reports that knows which protocol made it, so that no other can misread it.

    Slicing, ``numpy.concatenate``, a list of single reports, pickling and :meth:`save` keep that
    knowledge. ``numpy.array``, ``numpy.save`` and ``tolist`` lose it. Bare numbers could be true
    answers, so a protocol refuses them until its ``label`` vouches for them.

    Attributes
    ----------
    protocol : str
        The protocol and all its public arguments.
    guarantee : Guarantee
        What each report promises.
    """

    protocol: str | None = None

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the reports and their protocol to a new file, in NumPy's ``.npz`` format."""
        guarantee = self.guarantee and dataclasses.asdict(self.guarantee)
        header = {"version": FORMAT, "protocol": self.protocol, "guarantee": guarantee}
        content = io.BytesIO()
        np.savez_compressed(content, reports=np.asarray(self), header=json.dumps(header))
        return write_new(path, content.getvalue())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Reports:
        """Read a file that :meth:`save` wrote. A damaged or newer one is a ``ValueError``."""
        with Path(path).expanduser().open("rb") as file:
            try:
                with zipfile.ZipFile(file) as archive:  # Reading a part whole tests its checksum.
                    header = json.loads(np.load(io.BytesIO(archive.read("header.npy"))).item())
                    if header["version"] <= FORMAT:
                        entries = np.load(io.BytesIO(archive.read("reports.npy")))
                        guarantee = header["guarantee"] and Guarantee(**header["guarantee"])
                        reports = labeled(entries, header["protocol"], guarantee)
            except Exception as error:  # A damaged file can fail in any way.
                raise ValueError(
                    f"{path} is damaged, or Reports.save did not write it ({error!r}). "
                    "What numpy.save wrote names no protocol: read that with numpy.load"
                ) from error
        check_format(header["version"], str(path))
        return reports

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        if function not in (*_JOINS, np.delete) or not args:
            return result
        parts = {np.append: args[:2], np.delete: args[:1]}.get(function, args[0])
        return labeled(result, *shared_label(parts))

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        if isinstance(item, np.void):
            return self._single(np.asarray(item).view((_Fields, item.dtype))[()])
        return self._single(_Number(item)) if type(item) is np.int64 else item

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1 and self.dtype.names:
            return map(self._single, np.asarray(self).view((_Fields, self.dtype)))
        if self.ndim == 1 and self.dtype == np.int64:  # Equal numbers can be one object.
            numbers = self.tolist()
            return map({n: self._single(_Number(n)) for n in set(numbers)}.get, numbers)
        return map(super().__getitem__, range(len(self)))

    def _single(self, report: Any) -> Any:
        report.__dict__ = vars(self)
        return report


def _pickle_single(report: Any) -> tuple[Any, ...]:
    return operator.getitem, (labeled([report], *shared_label([report])), 0)


class _Number(np.int64):
    """A report that is one number. NumPy's own scalar can't remember a protocol."""

    __repr__, __reduce__ = np.int64.__str__, _pickle_single


class _Fields(np.void):
    """A report that has named fields."""

    __repr__, __reduce__ = np.void.__str__, _pickle_single


def labeled(entries: Any, protocol: str | None, guarantee: Guarantee | None) -> Reports:
    """Return these numbers as the reports of a protocol."""
    reports = attach(np.asarray(entries).view(Reports), guarantee)
    reports.protocol = protocol
    return reports


def shared_label(parts: Sequence[Any]) -> tuple[str | None, Guarantee | None]:
    """Return the protocol of some batches, and their guarantee if every batch has the same."""
    parts = list({id(part): part for part in parts}.values())
    protocols = sorted({part.protocol for part in parts if getattr(part, "protocol", None)})
    if len(protocols) > 1:
        return "a mixture of " + " and ".join(protocols), None
    guarantees = {getattr(part, "guarantee", None) for part in parts if np.size(part)}
    return next(iter(protocols), None), pooled(list(guarantees))


def pooled(guarantees: Sequence[Guarantee | None]) -> Guarantee | None:
    """Return the guarantee of batches of one protocol together. Each report is in only one."""
    known = [guarantee for guarantee in guarantees if guarantee]
    if not known or len(known) < len(guarantees):
        return None
    return dataclasses.replace(known[0], seeded=any_seeded(*(one.seeded for one in known)))
