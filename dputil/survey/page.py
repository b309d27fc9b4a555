"""Write a survey as one HTML page, whose policy forbids it to load or send anything.

``page.js`` randomizes with the very probabilities that Python uses. Each is a whole multiple of
2^-53, so the page applies it exactly. The page's words, in each language, are in ``words.toml``.
"""

from __future__ import annotations

import base64
import hashlib
import json
import math
import re
from typing import Any

from dputil.core.coins import redraw_probability
from dputil.core.pages import Html, Words, fill, resource
from dputil.core.rounding import format_loss
from dputil.local import UnaryEncoding, codes
from dputil.marginals import Calm

LANGUAGES = ("en", "ja")
PRIOR = 0.2  # the belief from which the page's example starts
WEAK = 3.0  # Above this ε, the page says that its protection is weak.
_SETTINGS = re.compile(r'<script type="application/json" id="settings">(.*?)</script>', re.DOTALL)
# Without autocomplete="off", a browser would keep the chosen answer in its history.
_CHOICE = (
    '<label><input type="radio" name="q$place" autocomplete="off">'
    '<span dir="auto">$answer</span></label>'
)
_QUESTION = '<fieldset><legend class="own" dir="auto">$text</legend>$choices</fieldset>'
# The frame grows to its page, so that no button is hidden inside it.
_FRAME = (
    '<div><iframe title="$title" style="width:100%;max-width:480px;height:600px;'
    'border:1px solid #767676;border-radius:6px" srcdoc="$page" '
    'onload="const page = this.contentDocument.documentElement; '
    "new ResizeObserver(() => requestAnimationFrame(() => "
    "this.style.height = page.offsetHeight + 4 + 'px')).observe(page)\"></iframe></div>"
)

Answers = dict[str, list[Any]]


def render(
    settings: dict[str, Any], answers: Answers, parts: list[Any], codec: codes.Codec, key: str
) -> str:
    """Return the page of a survey's saved ``settings``, each question's answers, and its protocols.

    ``key`` names the survey in the browser's storage.
    """
    script, style = resource("dputil.survey", "page.js"), resource("dputil.survey", "page.css")
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "img-src data:; form-action 'none'; base-uri 'none'"
    )
    plan = {
        "key": f"dputil-survey-{key}",
        "prefix": codes.PREFIX,
        "head": codec.fingerprint + codes.MARKS[False],
        "alphabet": codes.ALPHABET,
        "prime": codes.PRIME,
        "group": 4 if codec.length <= codes.LONGEST_GROUPED else codec.length,
        "widths": codec.widths,
        "parts": _plans(answers, parts),
    }
    epsilon, note = math.fsum(part.epsilon for part in parts), settings["note"]
    say, figures = Words("dputil.survey", settings["language"]), _figures(epsilon)
    words = {name: say(name, **figures) for name in say.phrases}
    words["weak"] = fill("<p><b>$weak</b></p>" if epsilon > WEAK else "", weak=words["weak"])
    questions = [
        _question(place, text, answers[name])
        for place, (name, text) in enumerate(settings["questions"])
    ]
    filled = fill(
        resource("dputil.survey", "page.html"),
        **words,
        language=settings["language"],
        policy=Html(policy),
        title=settings["title"],
        note=note and fill('<p class="own" dir="auto">$note</p>', note=note),
        questions=Html("\n".join(questions)),
        style=style,
        script=script,
        plan=_json(plan),
        settings=_json(settings),
    )
    return str.__str__(filled)  # Plain text, which a frame will escape.


def settings_in(html: str) -> str:
    """Return the JSON of the settings that a page holds."""
    if not (match := _SETTINGS.search(html)):
        raise ValueError("this is not a survey's page: use the file that Survey.save wrote")
    return match[1]


def framed(html: str, title: str) -> str:
    """Return a page inside a frame, for a notebook to show."""
    return fill(_FRAME, title=title, page=html)


def _plans(answers: Answers, parts: list[Any]) -> list[dict[str, Any]]:
    """Describe each protocol to the script. A lone question is like CALM with one view."""
    names = list(answers)
    plans = []
    for place, part in enumerate(parts):
        calm = isinstance(part, Calm)
        pairs = zip(part.views, part.oracles, strict=True) if calm else [([names[place]], part)]
        views = [
            {
                "questions": [names.index(name) for name in view],
                "sizes": [len(answers[name]) for name in view],
                "oracle": _coins(oracle),
            }
            for view, oracle in pairs
        ]
        plans.append({"calm": calm, "columns": len(part._layout().widths), "views": views})
    return plans


def _coins(oracle: Any) -> dict[str, float]:
    size = len(oracle.domain)
    if isinstance(oracle, UnaryEncoding):
        return {"size": size, "p": oracle.p, "q": oracle.q}
    return {"size": size, "redraw": redraw_probability(oracle.epsilon, size)}


def _figures(epsilon: float) -> dict[str, str]:
    """Return the numbers of the promise. They are rounded up, so that it stays true."""
    belief = PRIOR / (PRIOR + (1 - PRIOR) * math.exp(-epsilon))
    ratio = math.exp(epsilon) if epsilon < 700 else math.inf  # A float holds no more.
    return {
        "epsilon": format_loss(float(format_loss(epsilon, 2))),
        "ratio": format_loss(float(format_loss(ratio, 2))).replace("inf", "∞"),
        "before": f"{PRIOR:.0%}",
        "after": f"{format_loss(100 * belief, 0)}%",
    }


def _question(place: int, text: str, answers: list[Any]) -> Html:
    choices = [fill(_CHOICE, place=place, answer=answer) for answer in answers]
    return fill(_QUESTION, text=text, choices=choices)


def _json(content: Any) -> Html:
    return Html(json.dumps(content).replace("<", "\\u003c"))  # No text can then close the script.


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
