"""Drawing an exam: the same questions in every version, with other numbers and another order."""

from __future__ import annotations

import hashlib
import itertools
import random
from collections.abc import Collection
from dataclasses import dataclass

from tools.quiz import bank, sources
from tools.quiz.model import Section
from tools.quiz.numeric import Template

DEFAULT_QUESTIONS = 20
MAX_VERSIONS = 50
PUBLIC_NOTICE = "The concept questions' answers are public. To leave them out, use --numeric-only."


@dataclass(frozen=True)
class Exam:
    """The versions of an exam, and the options that draw them again."""

    title: str
    versions: list[Section]
    seed: str
    chapters: list[int]
    numeric_only: bool

    @property
    def concepts(self) -> int:
        """The number of concept questions in a version."""
        return sum(not question.numeric for question in self.versions[0].questions)


def draw_exam(
    seed: str,
    chapters: Collection[int] | None = None,
    questions: int | None = None,
    numeric_only: bool = False,
    versions: int = 1,
) -> Exam:
    """Draw questions evenly from the chapters. No numeric answer is that of the public bank."""
    known = bank.chapter_titles()
    chapters = sorted(set(known if chapters is None else chapters))
    if unknown := [chapter for chapter in chapters if chapter not in known]:
        raise ValueError(f"the chapters are {min(known)} to {max(known)}: there is no {unknown[0]}")
    if not 1 <= versions <= MAX_VERSIONS:
        raise ValueError(f"the number of versions must be from 1 to {MAX_VERSIONS}")
    if not seed.strip():
        raise ValueError("the seed is empty: leave it out to get a fresh one")
    pool = [
        source
        for source in bank.sources()
        if source.chapter in chapters and (isinstance(source, Template) or not numeric_only)
    ]
    count = min(DEFAULT_QUESTIONS, len(pool)) if questions is None else questions
    if not 1 <= count <= len(pool):
        kind = "numeric questions" if numeric_only else "questions"
        raise ValueError(f"these chapters have {len(pool)} {kind}: ask for 1 to {len(pool)}")

    rng = random.Random(seed)
    chosen = _in_turns(pool, rng)[:count]
    papers = [
        tuple(
            sources.draw(source, f"exam/{seed}/{version}", unlike=sources.published(source))
            for source in rng.sample(chosen, count)
        )
        for version in range(versions)
    ]
    # Canvas overwrites a question whose identifier it has seen, so each exam needs its own.
    code = hashlib.sha256(repr(papers[0]).encode()).hexdigest()[:6]
    sections = [
        Section(f"exam-{code}-{number:02}", f"Exam {code}, version {number}", paper)
        for number, paper in enumerate(papers, 1)
    ]
    return Exam(f"Exam {code}", sections, seed, chapters, numeric_only)


def _in_turns(pool: list[sources.Source], rng: random.Random) -> list[sources.Source]:
    """Shuffle the questions so that every chapter gives one before any chapter gives two."""
    piles: dict[int, list[sources.Source]] = {}
    for source in rng.sample(pool, len(pool)):
        piles.setdefault(source.chapter, []).append(source)
    turns = itertools.zip_longest(*piles.values())
    return [source for turn in turns for source in turn if source is not None]
