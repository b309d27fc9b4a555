"""A protocol's public settings as JSON, so that the devices and the server can't disagree."""

from __future__ import annotations

import json
import math
from typing import Any

import pandas as pd

FORMAT, VERSION = "dputil protocol", 1


def describe(protocol: Any) -> dict[str, Any]:
    """Return all that is needed to build the protocol again, in types that JSON has."""
    epsilon = "inf" if protocol.epsilon == math.inf else protocol.epsilon
    arguments = {"epsilon": epsilon} | protocol._arguments()
    header = {"format": FORMAT, "version": VERSION, "protocol": type(protocol).__name__}
    return header | {"fingerprint": protocol.fingerprint, "arguments": arguments}


def rebuild(base: type, saved: Any) -> Any:
    """Return the protocol that :func:`describe` described. It must be a ``base``."""
    check_header(saved, FORMAT, VERSION)
    try:
        name, expected, arguments = saved["protocol"], saved["fingerprint"], {**saved["arguments"]}
        if not (kind := _subclass(base, name)):
            raise ValueError(f"these are the settings of a {name}, not of a {base.__name__}")
        if arguments["epsilon"] == "inf":
            arguments["epsilon"] = math.inf
        protocol = kind._from_arguments(**arguments)
    except (KeyError, TypeError) as error:
        raise ValueError(f"the saved settings are damaged: {error!r}") from None
    if protocol.fingerprint != expected:
        raise ValueError(
            f"the settings were changed after they were saved: their fingerprint is "
            f"{protocol.fingerprint}, not {expected!r}. Use the original file, or build a new "
            "protocol and save that"
        )
    return protocol


def parse(text: str) -> Any:
    """Read JSON, with an error that says what was expected."""
    try:
        return json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"saved settings are JSON, and this is not ({error})") from None


def check_header(saved: Any, name: str, version: int) -> None:
    """Refuse another kind of file, or a later version of this kind."""
    if not (isinstance(saved, dict) and saved.get("format") == name):
        raise ValueError(f"these are not the settings of a {name}")
    if saved.get("version") != version:
        found = saved.get("version")
        raise ValueError(f"these settings are in format {found!r}, which needs a newer dputil")


def _subclass(base: type, name: str) -> Any:
    if base.__name__ == name:
        return base
    children: list[type] = base.__subclasses__()
    return next(filter(None, (_subclass(child, name) for child in children)), None)


def write_domain(domain: pd.Index) -> Any:
    """Return a domain in types that JSON has."""
    return {"range": len(domain)} if isinstance(domain, pd.RangeIndex) else domain.tolist()


def read_domain(written: Any) -> Any:
    """Return the domain that :func:`write_domain` wrote."""
    return range(written["range"]) if isinstance(written, dict) else written
