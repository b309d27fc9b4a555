"""The two coins of randomized response, for a reader to toss on the page."""

from __future__ import annotations

from dataclasses import dataclass

from dputil.core.pages import fill, resource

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
    return CoinToss(fill(resource("dputil.survey", "toy.html"), style=_BUTTON, handler=handler))
