"""What a translation must keep of its English: numbers, formulas, links, code and markup."""

from __future__ import annotations

import re
from collections import Counter

from tools.translation import links, paragraphs

_KEPT = {
    "formulas": re.compile(r"\$\$.+?\$\$|\$.+?\$"),
    "code": re.compile(r"`[^`]+`"),
    "gaps": re.compile(r"\{\{.*?\}\}|\{\w*(?:[:!][^{}]*)?\}"),
}
_NUMBER = re.compile(r"(?:−|(?<![\w.)%-])-)?\d+(?:,\d{3})*(?:\.\d+)?%?", re.ASCII)
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_CARDINALS = {word: n for n, word in enumerate(_SMALL.split())}
_CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 3)}
#: English words that Japanese may write with these digits.
_IMPLIED = {
    2: "twice|second|half|halv|doubl|both|pair|squar|either",
    3: "third|tripl",
    4: "fourth|quarter|quadr",
    5: "fifth",
    6: "sixth",
    7: "seventh",
    8: "eighth",
    9: "ninth",
    10: "tenth",
    12: "dozen",
    20: "twentieth",
    100: "hundred|million",
    1000: "thousand",
}
_KANJI = "〇一二三四五六七八九十"
#: The bold words that open a caption or a box.
OPENINGS = {"Figure": "図", "Definition": "定義", "Theorem": "定理", "Caution": "注意"}


def of(english: str, japanese: str) -> list[str]:
    """Return what is wrong with a translation, in words."""
    found, rests = [], [english, japanese]
    for kind, pattern in _KEPT.items():
        old, new = (
            Counter(paragraphs.WORDS_IN_MATH.sub("", one) for one in pattern.findall(text))
            for text in rests
        )
        found += _differences(kind, old, new)
        rests = [pattern.sub(" ", text) for text in rests]
    old, new = (Counter(link["address"] for link in links.LINK.finditer(text)) for text in rests)
    found += _differences("links", old, new)
    rests = [links.LINK.sub(r"\g<text>", text) for text in rests]
    found += _numbers(*rests)
    found += _differences("symbols", *(Counter(set(re.findall("[εδΔ]", one))) for one in rests), "")
    return found + _markup(english, japanese)


def _differences(kind: str, old: Counter, new: Counter, added: str = "adds") -> list[str]:
    changes = [("lacks", old - new), (added, new - old)]
    return [f"{verb} the {kind} {list(which)}" for verb, which in changes if verb and which]


def _numbers(english: str, japanese: str) -> list[str]:
    """Digits must all carry over. Numbers that English spells out may become digits."""
    old, new = (Counter(_NUMBER.findall(text)) for text in (english, japanese))
    spelled = [
        sum(_CARDINALS[word] for word in words.split("-"))
        for words in re.findall(rf"\b(?:(?:{'|'.join(_CARDINALS)})\b-?)+(?<!-)", english.lower())
    ]
    implied = [n for n, words in _IMPLIED.items() if re.search(words, english.lower())]
    scaled = [n * unit for n in spelled for unit in implied if unit >= 100]
    allowed = {0, 1, *spelled, *implied, *scaled}
    written = {f"{n:{comma}}{sign}" for n in allowed for comma in ("", ",") for sign in ("", "%")}
    added = Counter({n: count for n, count in new.items() if n not in old and n not in written})
    found = _differences("numbers", old - new, added)
    lost = [
        n
        for n in spelled
        if n > 2 and not scaled and not {f"{n}", f"{n}%"} & set(new)
        if n > 10 or _KANJI[n] not in japanese
    ]
    return found + [f"lacks the numbers {lost}"] * bool(lost)


def _markup(english: str, japanese: str) -> list[str]:
    old, new = (paragraphs.PARSER.parseInline(text)[0].children for text in (english, japanese))
    found = []
    if sum("*" in one.content for one in new if one.type == "text") > sum(
        "*" in one.content for one in old if one.type == "text"
    ):
        found.append("shows its asterisks: after punctuation, a closing ** needs a space after it")
    if len({sum(one.type == "strong_open" for one in tokens) for tokens in (old, new)}) > 1:
        found.append("has another number of bold parts")
    for word, opening in OPENINGS.items():
        if english.startswith(f"**{word}") and not japanese.startswith(f"**{opening}"):
            found.append(f"should open with **{opening}")
    if "\n" in japanese and "\n" not in english:
        found.append("has a line break, which a browser would show as a space")
    return found
