"""The few labels that by themselves say that a row is no student.

These lists only save the teacher a question. :mod:`dputil.gradebook.doubts` notices the rest.
"""

from __future__ import annotations

import re

TOTALS = "a total or an average"
POINTS = "the points possible"
POSTING = "Canvas's posting policy"
TEST_STUDENT = "Canvas's test student"
PREVIEW = "Blackboard's preview user"
DATES = "Classroom's dates or points"

_POSTING = re.compile(r"(manual|automatic) posting( \(.*\))?|muted")
_SUMMARY = re.compile(
    r"((class|course|grand|overall|(group|section)( \S+)?) )?"
    r"(totals?|averages?|avg\.?|median|maximum|minimum|highest|lowest|standard deviation"
    r"|st(d|\.|d\.)? ?dev\.?|(max|min|mean)(?= (points|score|grade)))"
    r"( (points|scores?|grades?))?( \(.*\))?:?"
    r"|(class|course|overall) mean:?|(mean|sum|max|min):"
    r"|(クラス)?(合計|平均|最高|最低)[点値]?|満点|標準偏差"
)
_ALSO_A_NAME = {"max", "min", "mean", "sum"}


def reason_to_skip(who: list[str], filled: list[str]) -> str | None:
    """Return why a row is no student, from its names and IDs and from all its filled cells.

    The answer depends on this row alone, and not on its grades.
    """
    if all(map(_POSTING.fullmatch, filled)):
        return POSTING
    if who[:1] == ["points possible"]:
        return POINTS
    if who[:1] in (["student, test"], ["test student"]) or who[:2] == ["student", "test"]:
        return TEST_STUDENT
    if any(text.endswith("_previewuser") for text in who):
        return PREVIEW
    if who in (["date"], ["points"]):
        return DATES
    if who and all(map(_SUMMARY.fullmatch, who)):
        return TOTALS
    if who in (["mean"], ["sum"]) and sum(any(map(str.isalpha, text)) for text in filled) == 1:
        return TOTALS
    return None


def names_totals(text: str) -> bool:
    """Return whether a label is one of totals, or of the points possible, and nobody's name."""
    return text == "points possible" or bool(_SUMMARY.fullmatch(text))


def sounds_like_totals(text: str) -> bool:
    """Return whether a name could also be the label of a row of totals."""
    return text in _ALSO_A_NAME or bool(_SUMMARY.fullmatch(text))
