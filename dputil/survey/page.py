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
import tomllib
from html import escape
from importlib.resources import files
from string import Template
from typing import TYPE_CHECKING, Any

from dputil.core.coins import redraw_probability
from dputil.core.rounding import format_loss
from dputil.local import UnaryEncoding, codes
from dputil.local.layouts import layout_of
from dputil.marginals import Calm

if TYPE_CHECKING:
    from dputil.survey.questionnaire import Survey

LANGUAGES = ("en", "ja")
PRIOR = 0.2  # the belief from which the page's example starts
WEAK = 3.0  # Above this ε, the page says that its protection is weak.
_SETTINGS = re.compile(r'<script type="application/json" id="settings">(.*?)</script>', re.DOTALL)


def render(
    survey: Survey, parts: list[Any], codec: codes.Codec, key: str, settings: dict[str, Any]
) -> str:
    """Return the page. ``key`` names the survey in the browser's storage."""
    script, style = resource("page.js"), resource("page.css")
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
        "parts": _plans(survey, parts),
    }
    phrases = tomllib.loads(resource("words.toml"))
    figures = _figures(survey.epsilon)
    words = {name: texts[survey.language].format(**figures) for name, texts in phrases.items()}
    words["weak"] = f"<p><b>{words['weak']}</b></p>" if survey.epsilon > WEAK else ""
    return Template(resource("page.html")).substitute(
        words,
        language=survey.language,
        policy=policy,
        title=escape(survey.title),
        note=f'<p class="own" dir="auto">{escape(survey.note)}</p>' if survey.note else "",
        questions="\n".join(_question(i, survey, name) for i, name in enumerate(survey.questions)),
        style=style,
        script=script,
        plan=_json(plan),
        settings=_json(settings),
    )


def settings_in(html: str) -> str:
    """Return the JSON of the settings that a page holds."""
    if not (match := _SETTINGS.search(html)):
        raise ValueError("this is not a survey's page: use the file that Survey.save wrote")
    return match[1]


def framed(html: str, title: str) -> str:
    """Return a page inside a frame, for a notebook to show."""
    style = "width:100%;max-width:480px;height:600px;border:1px solid #767676;border-radius:6px"
    frame = f'<iframe title="{escape(title)}" style="{style}" srcdoc="{escape(html)}"></iframe>'
    return f"<div>{frame}</div>"


def resource(name: str) -> str:
    """Return the text of a file that lies beside this module."""
    return files("dputil.survey").joinpath(name).read_text(encoding="utf-8")


def _plans(survey: Survey, parts: list[Any]) -> list[dict[str, Any]]:
    """Describe each protocol to the script. A lone question is like CALM with one view."""
    names = list(survey.questions)
    plans = []
    for place, part in enumerate(parts):
        calm = isinstance(part, Calm)
        pairs = zip(part.views, part.oracles, strict=True) if calm else [([names[place]], part)]
        views = [
            {
                "questions": [names.index(name) for name in view],
                "sizes": [len(survey.answers[name]) for name in view],
                "oracle": _coins(oracle),
            }
            for view, oracle in pairs
        ]
        plans.append({"calm": calm, "columns": len(layout_of(part).widths), "views": views})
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


def _question(place: int, survey: Survey, name: str) -> str:
    # Without autocomplete="off", a browser would keep the chosen answer in its history.
    choices = "".join(
        f'<label><input type="radio" name="q{place}" autocomplete="off">'
        f'<span dir="auto">{escape(str(answer))}</span></label>'
        for answer in survey.answers[name]
    )
    legend = f'<legend class="own" dir="auto">{escape(survey.questions[name])}</legend>'
    return f"<fieldset>{legend}{choices}</fieldset>"


def _json(content: Any) -> str:
    return json.dumps(content).replace("<", "\\u003c")  # No text can then close the script.


def _digest(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
