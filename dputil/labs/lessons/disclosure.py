"""Two portals that give exact totals, and the rules that fail to protect Ren."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from dputil.labs import checks
from dputil.labs.diagnoses import phrase
from dputil.labs.running import Verdict, trying

_SMALLEST = 5
_SIZES = (20, 12, 15, 30, 25)


class _Portal:
    """Adds up a group's scores. A strict one also compares the group with the earlier ones."""

    def __init__(self, scores: dict[str, int], strict: bool) -> None:
        self._scores, self._strict = scores, strict
        self.answered: dict[frozenset[str], int] = {}

    def __call__(self, names: Iterable[str]) -> int:
        listed = list(names) if isinstance(names, Iterable) else [names]
        if not all(isinstance(name, str) and name in self._scores for name in listed):
            raise checks.Wrong(
                phrase('the portal takes one list of names, such as others[:4] + ["Ren"]'),
                phrase("it was given {names!r:.60}", names=names),
            )
        group = frozenset(listed)
        if len(group) < _SMALLEST:
            raise checks.Wrong(
                phrase(
                    "the portal refused: a group needs at least {smallest} different students",
                    smallest=_SMALLEST,
                ),
                phrase("a group of {size}", size=len(group)),
            )
        for earlier in self.answered:
            if self._strict and len(group ^ earlier) == 1:
                raise checks.Wrong(
                    phrase(
                        "the portal refused: this group is an earlier one with one student added "
                        "or removed. Try groups that overlap"
                    ),
                    phrase("groups of {earlier} and {size}", earlier=len(earlier), size=len(group)),
                )
        self.answered[group] = sum(self._scores[name] for name in group)
        return self.answered[group]


def _diagnose(guess: float, scores: dict[str, int], answered: dict[frozenset[str], int]) -> str:
    if not any("Ren" in group for group in answered):
        return phrase("no total held Ren's score: ask about a group with Ren in it")
    if guess == -scores["Ren"]:
        return phrase("the sign is wrong: subtract the other way around")
    if guess in answered.values():
        return phrase("that is a whole group's total: combine totals so that the others cancel")
    if guess in scores.values():
        return phrase("that is another student's score: Ren must be the one who doesn't cancel")
    return phrase(
        "the other scores don't cancel: subtract each as often as you add it, and don't average"
    )


def _beat(function: Callable, strict: bool) -> Verdict:
    rng = np.random.default_rng()
    for size in _SIZES:
        others = [f"student {number}" for number in range(1, size)]
        secret = rng.choice(np.arange(25, 101), size, replace=False).tolist()
        scores = dict(zip([*others, "Ren"], secret, strict=True))
        portal = _Portal(scores, strict)
        with trying(phrase("a new secret gradebook of {size} students.", size=size)):
            guess = float(checks.numbers(function(portal, others), ()))
            if abs(guess - scores["Ren"]) > 1e-6:
                raise checks.Wrong(
                    _diagnose(guess, scores, portal.answered),
                    phrase(
                        "you said {guess:g}, and Ren scored {score}",
                        guess=guess,
                        score=scores["Ren"],
                    ),
                )
    return Verdict(
        True,
        phrase(
            "You found Ren's score in all {books} secret gradebooks. In the last one it was "
            "{score}, and you needed only {totals} totals, none of them for fewer than {smallest} "
            "students.",
            books=len(_SIZES),
            score=scores["Ren"],
            totals=len(portal.answered),
            smallest=min(map(len, portal.answered), default=_SMALLEST),
        ),
    )


def check_find_score(function: Callable) -> Verdict:
    """Ren's score, from totals of at least five students."""
    return _beat(function, strict=False)


def check_find_score_again(function: Callable) -> Verdict:
    """The same, when no group may be another with one student added or removed."""
    return _beat(function, strict=True)
