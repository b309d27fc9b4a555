"""What every local protocol shares: labeled reports, codes for them, and settings to save."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from dputil.core.cautions import warn
from dputil.core.guarantee import Guarantee, any_seeded
from dputil.core.pickles import Versioned
from dputil.core.randomness import Seed
from dputil.core.settings import FixedSettings
from dputil.core.storage import write_new
from dputil.local import codes, saved
from dputil.local.layouts import Layout, Numbers, as_array
from dputil.local.reports import Reports, labeled, shared_label


class Protocol(FixedSettings, Versioned):
    """What every local protocol does to keep its reports apart from those of any other.

    Each states its own ``_protocol``, ``_arguments``, and ``_numbers`` or a whole ``_layout``.
    """

    epsilon: float
    _unit = "value"
    _public = "the settings, and who reported"

    def randomize(self, values: Any, /, rng: Seed = None) -> Reports:
        """On the devices: turn each value into one report."""
        raise NotImplementedError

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
        self._refuse_strangers(shared_label(parts)[0])
        known = {getattr(part, "guarantee", None) for part in parts} or {None}
        seeded = any_seeded(*(guarantee.seeded if guarantee else None for guarantee in known))
        return self._stamp(as_array(reports), seeded)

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
        seeded, layout = self._check_origin(reports).seeded, self._layout()
        if np.ma.isMaskedArray(reports):
            raise ValueError("reports must not be a masked array: leave out the masked ones")
        return self._codec(layout).write(layout.rows(reports), seeded)

    def from_text(self, lines: Iterable[str], *, skip_bad: bool = False) -> Reports:
        """On the server: return the reports that :meth:`to_text` wrote, in their order.

        ``lines`` is a list, a column or an open file. Blank lines, spaces, hyphens and letter case
        don't matter. A line that is mistyped, or was made under other settings, raises an error
        that gives its number, counted from 1. With ``skip_bad=True`` it is left out, with a
        warning, unless no line is good. Equal lines all count, since different devices often make
        the same report.
        """
        layout = self._layout()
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
        return self._decode(self._layout(), lines)[1]

    def to_json(self) -> str:
        """Return the public settings as JSON, which :meth:`from_json` reads.

        They include what the protocol chose for itself, so a later release can't choose otherwise.
        """
        return json.dumps(saved.describe(self), indent=2, ensure_ascii=False) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Build the protocol that :meth:`to_json` described, unless its settings were changed.

        The fingerprint catches accidents, not forgery. A device should look at ``epsilon`` before
        it trusts settings that came from a server.
        """
        return saved.rebuild(cls, saved.parse(text))

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the public settings to a new JSON file."""
        return write_new(path, self.to_json().encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Build the protocol whose settings :meth:`save` wrote."""
        try:
            return cls.from_json(Path(path).expanduser().read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    @property
    def _protocol(self) -> str:
        """The protocol's name and every setting that shapes its reports."""
        raise NotImplementedError

    def _arguments(self) -> dict[str, Any]:
        """Return the constructor's arguments after ε, in types that JSON has."""
        raise NotImplementedError

    @classmethod
    def _from_arguments(cls, **arguments: Any) -> Self:
        return cls(**arguments)

    def _numbers(self) -> Numbers:
        raise ValueError(f"the reports of a {type(self).__name__} have no written form")

    def _layout(self) -> Layout:
        return Layout(self._numbers(), np.asarray(self.randomize([])))

    def _to_parts(self) -> dict[str, Any]:
        return {"settings": saved.describe(self)}

    @classmethod
    def _from_parts(cls, settings: dict[str, Any]) -> Self:
        return saved.rebuild(cls, settings)

    def _codec(self, layout: Layout) -> codes.Codec:
        return codes.Codec(self.fingerprint, layout.widths, layout.possible)

    def _decode(self, layout: Layout, lines: Iterable[str]) -> tuple[codes.Decoded, pd.Series]:
        decoded = self._codec(layout).read(codes.numbered(lines))
        bad = pd.Series(decoded.problems, dtype=object, name="problem").rename_axis("line")
        return decoded, bad[bad != codes.BLANK]

    def _guarantee(self, seeded: bool | None) -> Guarantee:
        return Guarantee(self.epsilon, 0.0, self._unit, "replace", "local", seeded, self._public)

    def _stamp(self, entries: np.ndarray, seeded: bool | None) -> Reports:
        return labeled(entries, self._protocol, self._guarantee(seeded))

    def _check_origin(self, reports: Any) -> Guarantee:
        """Refuse all but this protocol's own reports, and return their guarantee."""
        parts = reports if isinstance(reports, list | tuple) else [reports]
        protocol, guarantee = shared_label(parts)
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
