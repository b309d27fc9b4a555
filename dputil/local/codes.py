"""A row of small whole numbers as one line of text, such as ``DP1-7K3M-QX2J-H9TD``.

After ``DP1`` come a fingerprint of the settings (6 characters), a mark that says whether the noise
was seeded (1), the numbers (5 bits to a character), and a check (4). Every code of one fingerprint
has the same length. A code hides nothing more than its report does: anyone can read the numbers.
"""

from __future__ import annotations

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_limit
from dputil.core.guarantee import any_seeded

VERSION = 1
PREFIX = f"DP{VERSION}"
"""It starts with letters that name no month, so a spreadsheet sees no number, date or formula."""
ALPHABET = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
"""The digits 0 to 31. It leaves out 0, 1, I and O, which look alike."""
PRIME = 1_048_573
"""Read as a number in base 32, a code leaves the remainder 1 when it is divided by this prime.

A wrong character adds d·32^i, and a swap adds d·32^i·(32^j - 1), where 0 < abs(d) < 32. The prime
divides neither, because no power of 32 leaves the remainder 1 until j is far longer than a code.
"""
MARKS: dict[bool | None, str] = {False: "R", True: "S", None: "U"}
"""Really random, seeded, or unknown."""
MAX_BITS = 100_000  # A spreadsheet's cell holds 32,767 characters.
TOO_LONG = "use a protocol with shorter reports, such as LocalHashing, or Reports.save"
LONGEST_GROUPED = 40  # Nobody types a longer code, so it needs no hyphens.
BLANK = "is blank"

_FINGERPRINT, _CHECK = 6, 4
_HEAD = _FINGERPRINT + 1
_SEEDED = {mark: seeded for seeded, mark in MARKS.items()}
_BYTES = np.frombuffer(ALPHABET.encode(), np.uint8)
_BASE_32 = str.maketrans(ALPHABET, "0123456789ABCDEFGHIJKLMNOPQRSTUV")
# Spaces, what an editor or a Japanese keyboard makes of a hyphen, and invisible characters.
_IGNORED = re.compile(r"[\s\-\u2010-\u2015\u2212\u30fc\u00ad\u200b-\u200f\u2060\ufeff]+")
_BODY = re.compile(f"[{ALPHABET}]*")
_IMPOSSIBLE = "holds a report that these settings can't produce"


def fingerprint(description: str) -> str:
    """Return the first 30 bits of a text's SHA-256, as six characters."""
    number = int.from_bytes(hashlib.sha256(description.encode()).digest()[:4]) >> 2
    return _spell(number, _FINGERPRINT)


def plain(line: str) -> str:
    """Return a line in capitals, without spaces, hyphens or full-width forms."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", line)).upper()


def is_seeded(code: str) -> bool:
    """Say whether a good code, which :func:`plain` has tidied, is marked as seeded."""
    return code[len(PREFIX) + _FINGERPRINT] == MARKS[True]


def numbered(lines: Iterable[Any]) -> Iterator[tuple[int, str]]:
    """Count lines from 1. One string is split into lines, and a missing value is a blank line."""
    if isinstance(lines, str):
        lines = lines.splitlines()
    if isinstance(lines, pd.DataFrame | dict) or not pd.api.types.is_list_like(lines):
        kind = type(lines).__name__
        raise ValueError(f"lines must be a list, a column or an open file of text, not a {kind}")
    for number, line in enumerate(lines, start=1):
        if isinstance(line, bytes):
            raise ValueError(f"line {number} is bytes, not text: decode it first")
        yield number, "" if pd.isna(line) is True else str(line)


@dataclass(frozen=True)
class Decoded:
    """The rows of the good lines, those lines' numbers, and what is wrong with each other line."""

    rows: np.ndarray
    numbers: list[int]
    seeded: bool | None
    problems: dict[int, str]


@dataclass(frozen=True)
class Codec:
    """Writes and reads the codes of one fingerprint.

    ``widths`` gives the bits of each number in a row, and ``possible`` says which rows can occur.
    ``stranger`` is the problem of a sound code that has another fingerprint.
    """

    fingerprint: str
    widths: list[int]
    possible: Callable[[np.ndarray], np.ndarray]
    stranger: str = "was made under other settings"

    def __post_init__(self) -> None:
        check_limit(sum(self.widths), MAX_BITS, "bits in each code", TOO_LONG)

    @property
    def length(self) -> int:
        """The number of characters after the prefix, without the hyphens."""
        return _HEAD + -(-sum(self.widths) // 5) + _CHECK

    def write(self, rows: np.ndarray, seeded: bool | None) -> list[str]:
        """Return one code for each row."""
        if not (possible := self.possible(rows)).all():
            raise ValueError(f"report {possible.argmin()} is malformed: it can't occur here")
        size = self.length - _HEAD - _CHECK
        bits = np.zeros((len(rows), 5 * size), np.uint8)
        for columns, places, shift in self._bit_places():
            bits[:, places] = (rows[:, columns] >> shift) & 1
        digits = bits.reshape(len(rows), size, 5) @ np.array([16, 8, 4, 2, 1], np.uint8)
        head = self.fingerprint + MARKS[seeded]
        bodies = (head + row.tobytes().decode() for row in _BYTES[digits])
        return [_grouped(body + _check(body)) for body in bodies]

    def read(self, lines: Iterable[tuple[int, str]]) -> Decoded:
        """Sort numbered lines into good and bad."""
        bodies, problems = {}, {}
        for number, line in lines:
            code = plain(line)
            if problem := self.problem(code):
                problems[number] = problem
            else:
                bodies[number] = code.removeprefix(PREFIX)
        rows, padding = self._unpack([body[_HEAD:-_CHECK] for body in bodies.values()])
        possible = self.possible(rows) & ~padding.any(axis=1)
        good = [number for number, ok in zip(bodies, possible, strict=True) if ok]
        problems |= dict.fromkeys(bodies.keys() - set(good), _IMPOSSIBLE)
        seeded = any_seeded(*{_SEEDED[bodies[number][_FINGERPRINT]] for number in good})
        return Decoded(rows[possible], good, seeded, dict(sorted(problems.items())))

    def problem(self, code: str) -> str | None:
        """Say what is wrong with a code that :func:`plain` has tidied, without quoting it."""
        if not code:
            return BLANK
        if not code.startswith(PREFIX):
            if re.match(r"DP[2-9][A-Z\d]{11}", code):
                return "is mistyped, or needs a newer dputil"
            return f"is not a code, which starts with {PREFIX}"
        body = code.removeprefix(PREFIX)
        if not _BODY.fullmatch(body):
            return "has a character that no code has"
        sound = len(body) >= _HEAD + _CHECK and _check(body[:-_CHECK]) == body[-_CHECK:]
        if sound and not body.startswith(self.fingerprint):
            return self.stranger
        if len(body) != self.length:
            return f"is too {'short' if len(body) < self.length else 'long'}"
        if not sound:
            return "has a typing error"
        return None if body[_FINGERPRINT] in _SEEDED else _IMPOSSIBLE

    def _unpack(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the row of numbers in each text, and the bits left over after it."""
        size = self.length - _HEAD - _CHECK
        digits = _BYTES.searchsorted(np.frombuffer("".join(texts).encode(), np.uint8))
        bits = np.unpackbits(digits.astype(np.uint8)[:, None], axis=1)[:, 3:]
        bits = bits.reshape(len(texts), 5 * size)
        dtype = np.min_scalar_type(2 ** max(self.widths) - 1)
        rows = np.zeros((len(texts), len(self.widths)), dtype)
        for columns, places, shift in self._bit_places():
            rows[:, columns] |= bits[:, places].astype(dtype) << shift
        return rows, bits[:, sum(self.widths) :]

    def _bit_places(self) -> Iterator[tuple[slice, slice, int]]:
        """Yield columns of one width, where one bit of each stands in a code, and which bit."""
        column = place = 0
        for width, run in groupby(self.widths):
            count = len(list(run))
            end = place + count * width
            for bit in range(width):
                yield slice(column, column + count), slice(place + bit, end, width), width - 1 - bit
            column, place = column + count, end


def _spell(number: int, characters: int) -> str:
    return "".join(ALPHABET[number >> 5 * place & 31] for place in reversed(range(characters)))


def _check(body: str) -> str:
    number = int(body.translate(_BASE_32), 32)
    return _spell((1 - number * 32**_CHECK) % PRIME, _CHECK)


def _grouped(body: str) -> str:
    step = 4 if len(body) <= LONGEST_GROUPED else len(body)
    return "-".join([PREFIX, *(body[i : i + step] for i in range(0, len(body), step))])
