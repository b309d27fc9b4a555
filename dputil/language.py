"""The language of the lessons' labs and figures: Japanese if ``DPUTIL_LANGUAGE=ja``, else English.

The translations are in ``locale/ja/LC_MESSAGES/dputil.po``, which every install compiles.
"""

from __future__ import annotations

import gettext
import os
from pathlib import Path

_LOCALE = Path(__file__).with_name("locale")


def current() -> str:
    """Return ``"ja"`` or ``"en"``."""
    return "ja" if os.environ.get("DPUTIL_LANGUAGE") == "ja" else "en"


def translate(message: str) -> str:
    """Return a message in the reader's language, or as it is if it has no current translation."""
    if current() == "en" or not message:  # The empty message would fetch the catalog's header.
        return message
    return gettext.translation("dputil", _LOCALE, [current()]).gettext(message)


def say(message: str, /, **gaps: object) -> str:
    """Translate a message, and fill its ``{gaps}``. Write it out in the call, to be extracted."""
    return translate(message).format(**gaps)
