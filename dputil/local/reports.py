"""Reports as they leave the devices, and the server's checks of them."""

from __future__ import annotations

import dataclasses
import io
import json
import operator
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from dputil.core.categories import all_below
from dputil.core.cautions import warn
from dputil.core.checks import check_limit
from dputil.core.guarantee import Guarantee, any_seeded
from dputil.core.inputs import unmasked
from dputil.core.pickles import FORMAT, check_format
from dputil.core.results import PrivateArray, attach
from dputil.core.settings import FixedSettings
from dputil.core.storage import write_new
from dputil.local import codes, saved
from dputil.local.layouts import CalmLayout, Layout, layout_of

MAX_BATCH_BYTES = 2**32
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
        """Read a file that :meth:`save` wrote."""
        stored = np.load(path)
        if "header" not in getattr(stored, "files", []):
            raise ValueError(f"{path} names no protocol: read it with numpy.load")
        with stored:
            header = json.loads(stored["header"].item())
            check_format(header["version"], str(path))
            guarantee = header["guarantee"] and Guarantee(**header["guarantee"])
            return _labeled(stored["reports"], header["protocol"], guarantee)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        if function not in (*_JOINS, np.delete) or not args:
            return result
        parts = {np.append: args[:2], np.delete: args[:1]}.get(function, args[0])
        return _labeled(result, *_shared_label(parts))

    def __getitem__(self, index: Any) -> Any:
        item = super().__getitem__(index)
        if type(item) is np.int64:
            item = _Number(item)
        elif isinstance(item, np.void):
            item = np.asarray(item).view((_Fields, item.dtype))[()]
        else:
            return item
        vars(item).update(vars(self))
        return item


def _pickle_single(report: Any) -> tuple[Any, ...]:
    return operator.getitem, (_labeled([report], *_shared_label([report])), 0)


class _Number(np.int64):
    """One report of randomized response. NumPy's own scalar can't remember a protocol."""

    __repr__, __reduce__ = np.int64.__str__, _pickle_single


class _Fields(np.void):
    """One report of CALM."""

    __repr__, __reduce__ = np.void.__str__, _pickle_single


def _labeled(entries: Any, protocol: str | None, guarantee: Guarantee | None) -> Reports:
    reports = attach(np.asarray(entries).view(Reports), guarantee)
    reports.protocol = protocol
    return reports


def _shared_label(parts: Sequence[Any]) -> tuple[str | None, Guarantee | None]:
    """Return the protocol of some batches, and their guarantee if every batch has the same."""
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


class Protocol(FixedSettings):
    """What every local protocol does to keep its reports apart from those of any other."""

    epsilon: float
    _unit = "value"
    _public = "the settings, and who reported"

    @property
    def guarantee(self) -> Guarantee:
        """What one report promises, if no ``rng`` is passed."""
        return self._guarantee(seeded=False)

    def label(self, reports: Any) -> Reports:
        """Vouch that bare numbers are reports of this protocol, made with exactly these settings.

        Use it for reports that came from another program, or that ``numpy.save`` stored. **It adds
        no noise**: true answers go to ``randomize``. Reports that are known to be seeded stay so.
        """
        parts = reports if isinstance(reports, list | tuple) else [reports]
        self._refuse_strangers(_shared_label(parts)[0])
        known = {getattr(part, "guarantee", None) for part in parts} or {None}
        seeded = any_seeded(*(guarantee.seeded if guarantee else None for guarantee in known))
        return self._stamp(_as_array(reports), seeded)

    @property
    def fingerprint(self) -> str:
        """Six characters that stand for every setting that shapes the reports."""
        return codes.fingerprint(self._protocol)

    def to_text(self, reports: np.ndarray) -> list[str]:
        """On the devices: return one short line of text for each report, to send or to store.

        A line holds the report, the protocol's fingerprint, whether the noise was seeded, and a
        check that catches any one wrong character and any swap of two. All the lines of a protocol
        have the same length, and no spreadsheet takes one for a number, a date or a formula.
        """
        seeded, layout = self._check_origin(reports).seeded, layout_of(self)
        return self._codec(layout).write(self._rows(layout, reports), seeded)

    def from_text(self, lines: Iterable[str], *, skip_bad: bool = False) -> Reports:
        """On the server: return the reports that :meth:`to_text` wrote, in their order.

        ``lines`` is a list, a column or an open file. Blank lines, spaces, hyphens and letter case
        don't matter. A line that is mistyped, or was made under other settings, raises an error
        that gives its number, counted from 1. With ``skip_bad=True`` it is left out, with a
        warning, unless no line is good. Equal lines all count, since different devices often make
        the same report.
        """
        layout = layout_of(self)
        decoded, bad = self._decode(layout, lines)
        if len(bad):
            named = "; ".join(f"line {line} {problem}" for line, problem in bad.head().items())
            named += f"; and {len(bad) - 5:,} more" * (len(bad) > 5)
            if not decoded.numbers:
                raise ValueError(f"{self!r} can't read any line: {named}")
            if not skip_bad:
                raise ValueError(
                    f"{self!r} can't read every line: {named}. bad_lines(lines) lists them, and "
                    "from_text(lines, skip_bad=True) keeps the rest"
                )
            warn(f"left out {len(bad):,} of {len(bad) + len(decoded.numbers):,} lines: {named}")
        return self._stamp(layout.reports(decoded.rows), decoded.seeded)

    def bad_lines(self, lines: Iterable[str]) -> pd.Series:
        """Return what is wrong with each line that :meth:`from_text` refuses, by line number."""
        return self._decode(layout_of(self), lines)[1]

    def to_json(self) -> str:
        """Return the public settings as JSON, which :meth:`from_json` reads.

        For CALM they include the views, so a later release can't choose others.
        """
        return json.dumps(saved.describe(self), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Build the protocol that :meth:`to_json` described, unless its settings were changed.

        The fingerprint catches accidents, not forgery. A device should look at ``epsilon`` before
        it trusts settings that came from a server.
        """
        return saved.rebuild(cls, saved.parse(text))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the public settings to a new JSON file."""
        content = self.to_json().encode()
        with open(path, "xb") as file:
            file.write(content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Build the protocol whose settings :meth:`save` wrote."""
        try:
            return cls.from_json(Path(path).read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def _codec(self, layout: Layout) -> codes.Codec:
        return codes.Codec(self.fingerprint, layout.widths, layout.possible)

    @staticmethod
    def _rows(layout: Layout, reports: Any) -> np.ndarray:
        if np.ma.isMaskedArray(reports):
            raise ValueError("reports must not be a masked array: leave out the masked ones")
        is_calm = isinstance(layout, CalmLayout)
        return layout.rows(reports if is_calm else check_reports(reports, layout.shape))

    def _decode(self, layout: Layout, lines: Iterable[str]) -> tuple[codes.Decoded, pd.Series]:
        decoded = self._codec(layout).read(codes.numbered(lines))
        bad = pd.Series(decoded.problems, dtype=object, name="problem").rename_axis("line")
        return decoded, bad[bad != codes.BLANK]

    def _guarantee(self, seeded: bool | None) -> Guarantee:
        return Guarantee(self.epsilon, 0.0, self._unit, "replace", "local", seeded, self._public)

    def _stamp(self, entries: np.ndarray, seeded: bool | None) -> Reports:
        return _labeled(entries, self._protocol, self._guarantee(seeded))

    @property
    def _protocol(self) -> str:
        """The protocol's name and every setting that shapes its reports."""
        raise NotImplementedError

    def _check_origin(self, reports: Any) -> Guarantee:
        """Refuse all but this protocol's own reports, and return their guarantee."""
        parts = reports if isinstance(reports, list | tuple) else [reports]
        protocol, guarantee = _shared_label(parts)
        self._refuse_strangers(protocol)
        if guarantee is None and any(map(np.size, parts)):
            raise ValueError(
                "these numbers do not say which protocol made them, so they may be true answers, "
                "or reports made under other settings. Pass what randomize() returned, joined by "
                "numpy.concatenate or stored by reports.save(path). If you are sure that they are "
                f"reports of {self!r}, vouch for them with protocol.label(reports)"
            )
        return guarantee or self.guarantee

    def _refuse_strangers(self, protocol: str | None) -> None:
        if protocol not in (None, self._protocol):
            raise ValueError(
                f"these reports are from {protocol}, not from {self._protocol}: build the "
                "devices' protocol and the server's from the same arguments"
            )


def check_batch(reports: int, bytes_each: int) -> None:
    """Refuse a batch of reports that would not fit in memory."""
    advice = "randomize and aggregate in batches, and add their tallies"
    check_limit(reports * bytes_each, MAX_BATCH_BYTES, "bytes of reports", advice)


def _as_array(reports: Any) -> np.ndarray:
    try:
        return np.asarray(unmasked(reports))
    except ValueError:
        raise ValueError("reports must all have the same length") from None


def check_reports(reports: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return reports as an array of whole numbers in which each report has the given shape."""
    entries = _as_array(reports)
    if entries.shape == (0,):
        return np.zeros((0, *shape), dtype=np.uint8)
    if entries.ndim == 0 or entries.shape[1:] != shape:
        wanted = f"(n, {shape[0]})" if shape else "(n,)"
        raise ValueError(f"reports must have shape {wanted}, not {entries.shape}")
    if entries.dtype.kind not in "biu":
        raise ValueError(f"reports must hold whole numbers, not {entries.dtype}")
    return entries


def check_range(entries: np.ndarray, limit: int) -> None:
    """Refuse reports unless these entries of theirs all run from 0 to ``limit - 1``."""
    if not all_below(entries, limit):
        where = tuple(np.argwhere((entries < 0) | (entries >= limit))[0])
        raise ValueError(
            f"report {where[0]} is malformed: it holds {entries[where]} where only "
            f"0 to {limit - 1} can occur"
        )
