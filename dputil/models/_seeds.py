"""Seeds for the copies of a seeded model, so that an experiment repeats and no two share noise.

scikit-learn copies a model by ``clone``, and sends it to other processes as a pickle. A copy with
its parent's seed would draw its parent's noise, which cancels in their difference. So each seed
here is handed out once. It is a hash, and says nothing of its parent's seed or of the other copies'
to someone who can't guess them.
"""

from __future__ import annotations

import hashlib
import itertools
from functools import partial
from typing import Any


def derive(seed: int | bytes, number: int) -> int:
    """Return one of the many seeds that stem from this one."""
    return int.from_bytes(hashlib.sha256(repr((seed, number)).encode()).digest())


class OwnSeeds:
    """The ``random_state`` of a copy. Each of its fits, and each copy of it, takes new seeds.

    A copy starts with the seed that the original would have used next. So a fit gives the same
    model in another process as it would have given in this one.
    """

    def __init__(self, first: int, rest: int) -> None:
        self._seeds = itertools.chain([first], map(partial(derive, rest), itertools.count()))

    def take(self) -> int:
        """Return a seed that is never returned again."""
        return next(self._seeds)

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnSeeds, (self.take(), self.take())

    def __repr__(self) -> str:
        return "<seeds of its own>"
