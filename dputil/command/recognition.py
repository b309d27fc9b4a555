"""Telling whether some records are those of an earlier release, without making the ledger secret.

A plain digest would give a student away to anyone who knows the other rows and tries her possible
values. So a digest is keyed (HMAC) with a secret that lies beside the ledger, and salted, so that
two releases don't show whether their records were equal. Without the key it is a random number.
"""

from __future__ import annotations

import hashlib
import hmac
import json
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from dputil.command.plan import Plan
from dputil.core.ledger import BudgetError, Ledger
from dputil.core.spelling import spell
from dputil.core.storage import lock, replace_json

_KIND, _VERSION = "dputil ledger key", 1
Seal = dict[str, str]


def key_file(ledger: Ledger) -> Path:
    """Return the file of a ledger's secret key."""
    return Path(f"{ledger.path}.key")


def _key(ledger: Ledger) -> bytes:
    path = key_file(ledger)
    with lock(ledger.path):
        if not path.exists():
            stored = {"format": _KIND, "version": _VERSION, "secret": secrets.token_hex(32)}
            replace_json(path, stored, secret=True)
    try:
        return bytes.fromhex(json.loads(path.read_bytes())["secret"])
    except PermissionError:
        advice = "Its owner may share it with anyone who holds the records"
        raise BudgetError(f"you may not read {path}. {advice}") from None
    except (ValueError, TypeError, KeyError):
        raise BudgetError(f"{path} is damaged. Restore it from a copy, or delete it") from None


@dataclass(frozen=True, repr=False)
class Fingerprint:
    """Secret digests of the records: of their exact ``figures``, and of their ``students``.

    The students of an Ibis table are not fetched, so it has only the first.
    """

    key: bytes
    parts: dict[str, str]

    @classmethod
    def take(cls, plan: Plan, records: Any, ledger: Ledger) -> Fingerprint:
        """Read the records through the intake, which may stop."""
        parts, student = {"figures": plan.kind.exact(records)}, plan.kind.student
        if student is not None and isinstance(records, pd.DataFrame):
            parts["students"] = sorted({str(spell(cell)) for cell in records[student].unique()})
        digests = {k: hashlib.sha256(json.dumps(v).encode()).hexdigest() for k, v in parts.items()}
        return cls(_key(ledger), digests)

    def seal(self, salt: str | None = None) -> Seal:
        """Return what the ledger may hold."""
        salt = salt or secrets.token_hex(16)
        return {"salt": salt} | {
            name: hmac.digest(self.key, f"{salt} {name} {digest}".encode(), "sha256").hex()
            for name, digest in {"key": "", **self.parts}.items()
        }

    def differences(self, seal: Seal) -> set[str]:
        """Name the parts that differ from a seal's. With ``"key"``, the rest mean nothing."""
        ours = self.seal(seal["salt"])
        return {name for name in ours.keys() & seal.keys() if ours[name] != seal[name]}
