"""The two coins of randomized response, for a reader to toss on the page."""

from __future__ import annotations

import json
from dataclasses import dataclass

from dputil.core.pages import fill, resource
from dputil.language import current, say

_BUTTON = (
    "font:inherit;padding:10px 14px;margin:0 8px 8px 0;border:0;border-radius:6px;"
    "background:#005a8f;color:#fff;cursor:pointer"
)


@dataclass(frozen=True, repr=False)
class CoinToss:
    """What :func:`coin_toss` returns. A notebook shows it when it ends a cell."""

    html: str

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return "<Two coins to toss>"


def coin_toss() -> CoinToss:
    """Return buttons that toss the two coins for a pretended answer, and count the reports.

    It needs no kernel and no other host. It shows the coins, so it is a lesson and not a survey.
    """
    # The handler finds the toy from its own button, so two toys need no ids and can't collide.
    handler = str.__str__(resource("dputil.survey", "toy.js"))  # Plain text, to be escaped.
    answers = {"yes": say("yes"), "no": say("no")}
    # The handler fills these gaps.
    story = answers | {
        "heads": say("heads"),
        "tails": say("tails"),
        "coins": say(
            "First coin: {first}. Second coin: {second}.", first="{first}", second="{second}"
        ),
        "honest": say("So you tell the truth."),
        "random": say("So the second coin decides."),
        "sent": say("Toss {toss}: you report “{report}”.", toss="{toss}", report="{report}"),
    }
    labels = answers | {
        "pretend": say("Pretend that your true answer is"),
        "once": say("Toss the coins"),
        "often": say("Toss 100 times"),
        "start": say("The coins have not been tossed yet."),
        "truth": say("truth"),
        "tosses": say("tosses"),
        "reports": say("“yes” reports"),
        "share": say("share"),
    }
    parts = {
        "style": _BUTTON,
        "handler": handler,
        "language": current(),
        "story": json.dumps(story),
    }
    return CoinToss(fill(resource("dputil.survey", "toy.html"), **parts, **labels))
