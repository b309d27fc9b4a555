"""Choose what a chapter's lecture shows, and give each slide its notes.

The chapter is cut into ideas, each of whole paragraphs, so that no claim loses its condition.
An idea that is shown brings with it the earlier ones that it rests on.
Every idea has a rank. The first ranks are always shown, and the others while there is room.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import groupby, pairwise

from tools.slides import fitting, wording
from tools.slides.parts import (
    Block,
    Code,
    Formula,
    Group,
    Heading,
    Paragraph,
    Part,
    Picture,
    Run,
    Slide,
    Table,
    plain,
)
from tools.slides.reading import flat
from tools.slides.wording import is_result

BOOK = "Differential Privacy for Educational Data"
#: The slides that a deck is filled to, and the ideas that make a worked example.
LENGTH, EXAMPLE_LENGTH = 56, 6
SEEDED = "Seeds are for examples. A real release passes no seed and no generator."
_SEED = re.compile(r"(default_rng|RandomState)\([^)]|\b(random_state|seed)=(?!None)|\brng\b")
_EXAMPLE = re.compile(r"by hand|\bfive\b", re.IGNORECASE)
_CAPTION = re.compile(r"Figure \d+\.\d+\.")
_EXERCISE = re.compile(r"(\d+)\. (.*?)\.?")
_RELATION = re.compile(r"add/remove|add or remove|replace|[Nn]eighbor")
_CONDITION = re.compile(r"\b(conditions|only if|provided that|not (\S+ )?private)\b")
_FLAW = re.compile(r"\b(flaw|not private|leaks?|no guarantee)\b")
_NOISE = re.compile(r"\bmake (it|this|them) private\b|\bsensitivity\b.*\bnoise\b")
_FOLLOWS = re.compile(r"It says|They agree|That (matches|is)\b|Both give")
#: The kinds of block that a paragraph leads up to.
_LED = ("step", "formula", "table", "list", "quotation")
#: The boxes that get a slide of their own, with their opening words as its title.
_STATEMENTS = ("Definition:", "Theorem:")


class Rank(IntEnum):
    """``OPENING`` is the first list or paragraph of a section that has nothing else to show."""

    ALWAYS = 0
    OPENING = 1
    CORE = 2
    OUTLINE = 3
    NOTES = 4


@dataclass
class Idea:
    """Blocks that are shown together or not at all."""

    kind: str
    blocks: list[Block]
    section: Paragraph
    heading: Paragraph
    rank: Rank = Rank.NOTES
    slides: list[Slide] = field(default_factory=list)

    @property
    def parts(self) -> list[Part]:
        return flat(self.blocks)

    @property
    def runs(self) -> list[Run]:
        return [run for part in self.parts if isinstance(part, Paragraph) for run in part.runs]

    @property
    def text(self) -> str:
        return " ".join(part.text for part in self.parts if isinstance(part, Paragraph))

    @property
    def prose(self) -> list[Part]:
        """What a speaker can say of it."""
        return [part for part in self.parts if isinstance(part, Paragraph | Formula)]


def plan(blocks: list[Block]) -> list[Slide]:
    """Return the slides of a chapter."""
    starts = [n for n, b in enumerate(blocks) if isinstance(b, Heading) and b.level <= 2]
    front, *sections = (blocks[a:b] for a, b in zip(starts, [*starts[1:], None], strict=True))
    sections = [one for one in sections if one[0].words.text != "References"]
    opening, closing, ideas = _opening(front), [], []
    for heading, *body in sections:
        if heading.words.text == "Summary":
            closing += _slides("Content", heading.words, flat(body), flat(body), 24)
        elif heading.words.text == "Exercises":
            closing += _exercises(body)
        else:
            ideas.append(_ideas(heading.words, body))
    _rank(ideas)
    every = [idea for section in ideas for idea in section]
    _choose(every, LENGTH - len(opening) - len(closing))
    for section in ideas:
        _add_notes(section)
        _join_prose(section)
    slides = [*opening, *(slide for idea in every for slide in idea.slides), *closing]
    seen: Counter[str] = Counter()
    for slide in slides:
        slide.footer = " · ".join(filter(None, [front[0].words.text, slide.footer]))
        seen[slide.title.text] += 1
        if (count := seen[slide.title.text]) > 1:
            slide.title = Paragraph((*slide.title.runs, Run(f" ({count})")))
    return slides


def _slides(
    layout: str, title: Paragraph, parts: list[Part], notes: list[Part], smallest: int = 18
) -> list[Slide]:
    pages = fitting.pages(wording.pointed(parts), smallest)
    if layout == "Content":
        pages = [half for page in pages for half in wording.divided(page)]
    return [Slide(layout, title, page, list(notes)) for page in pages]


def _is(block: Block | None, kind: str) -> bool:
    return isinstance(block, Group) and block.kind == kind


def _opens(block: Block | None) -> str:
    return block.opening if isinstance(block, Paragraph) else ""


def _opening(front: list[Block]) -> list[Slide]:
    """Return the title, the story and any caution that comes with them."""
    heading, *body = front
    end = next((n for n, block in enumerate(body) if not isinstance(block, Paragraph)), len(body))
    # The last paragraph gives the time and the homework.
    *story, practical = flat(body[:end])
    credit = [plain(BOOK), plain("Text under CC BY 4.0, code under the MIT license")]
    slides = [Slide("Title", heading.words, credit, [practical])]
    slides += _slides("Content", plain("The story"), story, story, 24)
    for idea in _ideas(heading.words, body[end:]):
        if idea.kind in ("definition", "caution"):
            slides += _show(idea)
            slides[-1].notes, slides[-1].footer = idea.prose, ""
    return slides


def _exercises(body: list[Block]) -> list[Slide]:
    """Return a slide for each exercise, with its solution in the notes."""
    starts = [n for n, block in enumerate(body) if _EXERCISE.fullmatch(_opens(block))]
    slides = []
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        first, *rest = body[start:end]
        fold = next((n for n, block in enumerate(rest) if _is(block, "answer")), len(rest))
        task = [first.after(len(first.opening)), *flat(rest[:fold])]
        title = plain(_EXERCISE.fullmatch(first.opening).expand(r"Exercise \1: \2"))
        slides += _slides(
            "Question", title, task, [plain("Hint and solution:"), *flat(rest[fold:])]
        )
    return slides


def _kind(block: Block | None) -> str:
    if _is(block, "quote"):
        words = _opens(block.parts[0])
        if words.startswith("Quick question"):
            return "question"
        if words.startswith("Caution"):
            return "caution"
        return "definition" if words.startswith(_STATEMENTS) else "quotation"
    if _is(block, "cell"):
        if any(isinstance(part, Picture) for part in block.parts):
            return "figure"
        return "step" if block.parts else "machinery"
    if isinstance(block, Group):
        return block.kind
    if isinstance(block, Paragraph):
        return "caption" if _CAPTION.match(block.opening) else "prose"
    return {Formula: "formula", Table: "table", Code: "step"}.get(type(block), "")


def _ideas(section: Paragraph, body: list[Block]) -> list[Idea]:
    """Cut a section into ideas. Code, a formula or a table takes the paragraphs on each side."""
    ideas: list[Idea] = []
    heading, last = section, None
    for block, following in zip(body, [*body[1:], None], strict=False):
        if isinstance(block, Heading):
            heading, last = block.words, None
            continue
        kind, before = _kind(block), last.kind if last else ""
        leads = _kind(following) in (*_LED, "machinery")
        leads |= before == "formula" and _kind(following) == "figure"
        if (before, kind) in [("figure", "caption"), ("question", "answer")]:
            last.blocks.append(block)
        elif (before, kind) == ("list", "formula") or (before == "prose" and kind in _LED):
            last.kind, last.blocks = kind, [*last.blocks, block]
            if kind == "formula" and len(last.text) < 120 and not _label(last):
                _borrow_context(ideas)
        elif last and (_continues(last, block, leads) or _illustrates(last, block, leads)):
            last.blocks.append(block)
        else:
            ideas.append(last := Idea(kind, [block], section, heading))
    return ideas


def _borrow_context(ideas: list[Idea]) -> None:
    """Join the last idea, whose few words don't explain its formula, to the prose before it."""
    if (
        len(ideas) > 1
        and ideas[-2].kind in ("prose", "list")
        and ideas[-2].heading == ideas[-1].heading
    ):
        context = ideas.pop(-2)
        ideas[-1].blocks[:0] = context.blocks


def _continues(idea: Idea, block: Block, leads: bool) -> bool:
    """Say whether a block finishes a formula's sentence, or reads the result just above it."""
    end = idea.parts[-1] if idea.parts else None
    if idea.kind == "formula" and isinstance(block, Formula):
        return True
    if _kind(block) != "prose" or block.opening or idea.kind not in ("step", "formula", "table"):
        return False
    if isinstance(end, Formula):
        return block.text[0].islower() or not leads
    return is_result(end) and not leads


def _illustrates(idea: Idea, block: Block, leads: bool) -> bool:
    """Say whether a block is a remark on the term that was just defined."""
    if idea.kind != "definition" or not _is(idea.blocks[-1], "quote"):
        return False
    if _kind(block) != "prose" or leads or block.opening:
        return False
    term = idea.blocks[-1].parts[0].opening.partition(":")[2].strip(" .").lower()
    fits = fitting.arrange([*idea.parts, block], 24)
    return term.split()[-1].removesuffix("s") in block.text.lower() and bool(fits)


def _rank(sections: list[list[Idea]]) -> None:
    for ideas in sections:
        for idea in ideas:
            idea.rank = _own_rank(idea)
    # A chapter's last paragraph answers its question.
    answer = [idea for ideas in sections[-1:] for idea in ideas[-1:] if idea.kind == "prose"]
    for idea in _example(sections) + answer:
        idea.rank = Rank.ALWAYS
    for ideas in sections:
        for n, idea in enumerate(ideas):
            limits = idea.kind in ("prose", "list") and _CONDITION.search(idea.text)
            if limits and any(one.kind in ("definition", "quotation") for one in ideas[:n]):
                idea.rank = Rank.ALWAYS
            if idea.kind == "formula" and n and ideas[n - 1].kind == "definition":
                idea.rank = Rank.ALWAYS
        for idea, following in pairwise(ideas):
            # A few words that lead to a figure are said, and get no slide.
            leads = (idea.kind, following.kind) == ("prose", "figure") and len(idea.text) < 100
            if leads and idea.rank != Rank.ALWAYS:
                idea.rank = Rank.NOTES
        first = next((idea for idea in ideas if idea.rank == Rank.ALWAYS), None)
        if first and first.kind in ("question", "caution"):
            # Neither opens a section: the class would not know what it is about.
            for idea in [one for one in ideas[: ideas.index(first)] if one.prose][:1]:
                idea.rank = Rank.ALWAYS
        for n, idea in reversed(list(enumerate(ideas))):
            for needed in _needed(idea, ideas[:n])[-1:] + _set_up(idea, ideas[:n]):
                needed.rank = min(needed.rank, idea.rank)
        if all(idea.rank > Rank.CORE for idea in ideas):
            outline = [idea for idea in ideas if idea.kind == "list"]
            whole = [idea for idea in ideas if idea.kind == "prose" or _has_result(idea)]
            for idea in (outline or whole)[:1]:
                idea.rank = Rank.OPENING


def _example(sections: list[list[Idea]]) -> list[Idea]:
    """Return the worked example, from the first section that says "by hand", or has a result.

    It ends only at a heading, so that a plain way is never shown without its flaw.
    """
    worked = [n for n, ideas in enumerate(sections) if any(map(_has_result, ideas))]
    named = [n for n in worked if _EXAMPLE.search(sections[n][0].section.text)]
    rest = [idea for ideas in sections[min(named or worked, default=0) :] for idea in ideas]
    taken: list[Idea] = []
    for _, ideas in groupby(rest, lambda idea: idea.heading):
        more = [idea for idea in ideas if _works(idea)]
        if len(taken) >= EXAMPLE_LENGTH:
            break
        if len(taken) > 3 and more and (more[0].section != taken[0].section or len(more) > 6):
            break
        taken += more
    return taken


def _has_result(idea: Idea) -> bool:
    return idea.kind == "step" and any(map(is_result, idea.parts))


def _works(idea: Idea) -> bool:
    """Say whether an idea is a step of an example, in code or in arithmetic."""
    sums = sum(run.math and "=" in run.text for run in idea.runs)
    if idea.kind == "prose":
        return sums > 1 or bool(_label(idea) or _FLAW.search(idea.text) or _NOISE.search(idea.text))
    return idea.kind in _LED


def _own_rank(idea: Idea) -> Rank:
    text, stressed = idea.text, "".join(run.text for run in idea.runs if run.bold)
    states_promise = "privacy unit" in text and _RELATION.search(text)
    if idea.kind in ("definition", "caution", "question", "figure") or states_promise:
        return Rank.ALWAYS
    if "neighbors" in stressed:
        return Rank.ALWAYS
    argues = re.search(r"(?i)why .*(private|works)", f"{idea.heading.text} {text[:30]}")
    if idea.kind in ("formula", "table", "quotation") or (argues and idea.prose):
        return Rank.CORE
    if idea.kind == "answer" or re.search(r"next cell|folded", text):
        return Rank.NOTES
    if idea.kind in ("step", "list") or (idea.kind == "prose" and stressed):
        return Rank.OUTLINE
    return Rank.NOTES


def _needed(idea: Idea, before: list[Idea]) -> list[Idea]:
    """Return the earlier ideas of its section that this one points to. The last is shown."""
    if (idea.kind == "formula" and len(idea.text) < 60) or _FOLLOWS.match(idea.text):
        return [one for one in before[-1:] if one.prose and one.heading == idea.heading]
    if idea.kind == "formula":
        # A step of a derivation rests on the one before it.
        return [one for one in before[-1:] if (one.kind, one.heading) == (idea.kind, idea.heading)]
    if idea.kind not in ("definition", "caution", "question"):
        return []
    text = " ".join(part.text for part in idea.blocks[0].parts if isinstance(part, Paragraph))
    if re.search(r"(?i)\b(the|this) table\b|\bthis model\b", text):
        return [one for one in before[-3:] if any(map(is_result, one.parts))]
    formulas = [one for one in before if one.kind == "formula"]
    if re.search(r"(?i)\b(the|this) formula\b", text):
        return formulas
    return [one for one in formulas if any(run.bold and run.text in text for run in one.runs)]


def _set_up(idea: Idea, before: list[Idea]) -> list[Idea]:
    """Return the ideas that introduce a definition's terms, or the flaw that a caution names."""
    if idea.kind not in ("definition", "caution"):
        return []
    first = idea.parts[0]
    text = first.after(len(first.opening)).text
    near = [one for one in before if one.heading == idea.heading and one.prose]
    if idea.kind == "caution":
        points = re.search(r"(?i)\bthis (flaw|attack|leak|bug)\b", text)
        return [one for one in near if points and _FLAW.search(one.text)][:1]
    found = {}
    for one in near:
        for run in one.runs:
            is_term = run.italic and not run.math and len(run.text) > 4
            if is_term and re.search(rf"\b{re.escape(run.text)}\b", text):
                found.setdefault(run.text, one)
    return list(found.values())


def _choose(ideas: list[Idea], room: int) -> None:
    """Give slides to the ideas that are shown. Formulas go first within a rank."""
    for idea in sorted(ideas, key=lambda idea: (idea.rank, idea.kind != "formula")):
        if idea.rank == Rank.ALWAYS or (room > 0 and idea.rank < Rank.NOTES):
            idea.slides = _show(idea)
            room -= len(idea.slides)


def _label(idea: Idea) -> str:
    """Return the short bold sentence with which an idea opens, which can be its title."""
    first = idea.parts[0] if idea.parts else None
    words = _opens(first)
    fits = re.fullmatch(r".{8,60}[.?]", words) and not first.marker and words != first.text
    return words if fits else ""


def _show(idea: Idea) -> list[Slide]:
    first, *rest = parts = idea.parts
    if idea.kind == "question":
        asked = [first.after(len(first.opening)), *idea.blocks[0].parts[1:]]
        answer = flat(idea.blocks[1:])
        slides = _slides("Question", plain("Quick question"), asked, [plain("Answer:"), *answer])
        again = [replace(part, aside=True) for part in asked if isinstance(part, Paragraph)]
        fits = len(again) == len(asked) and fitting.arrange([*again, *answer], 24)
        shown = [*again, *answer] if fits and wording.count(again + answer) <= 80 else answer
        slides += _slides("Question", plain("Answer"), shown, [*asked, *answer])
    elif idea.kind == "definition":
        slides = _definition(idea)
    elif idea.kind == "caution":
        parts = [first.after(len("Caution.")), *rest]
        slides = _slides("Caution", plain("Caution"), parts, [])
    elif idea.kind == "figure":
        slides = _figures(idea)
    else:
        title = idea.heading
        if label := _label(idea):
            title, parts = first.before(len(label.rstrip("."))), [first.after(len(label)), *rest]
        parts = wording.shortened(_without_table_code(parts))
        slides = _slides("Content", title, _warned(parts), [], 20)
    for slide in slides:
        slide.footer = idea.section.text
    return slides


def _without_table_code(parts: list[Part]) -> list[Part]:
    """Leave out code that only fills a table, if it would part the table from its words."""
    prose = [part for part in parts if isinstance(part, Paragraph)]
    speaks = any(re.search(r"\b(code|function|line|library)\b", part.text) for part in prose)
    named = [run.text for part in prose for run in part.runs if run.code]
    for n, (code, table) in enumerate(pairwise(parts)):
        if not (isinstance(code, Code) and isinstance(table, Table)) or code.printed or speaks:
            continue
        columns = [cell.text for cell in table.rows[0]]
        teaches = "def " in code.text or _SEED.search(code.text) or set(named) - set(columns)
        if prose and not teaches and not fitting.arrange(parts, 22):
            return parts[:n] + parts[n + 1 :]
    return parts


def _warned(parts: list[Part]) -> list[Part]:
    """Add the warning about seeds to code that has one, on the slide that shows the code."""
    if any(isinstance(part, Paragraph) and "no seed" in part.text for part in parts):
        return parts
    for n, part in enumerate(parts, 1):
        if isinstance(part, Code) and _SEED.search(part.text):
            warning = Paragraph((Run(SEEDED),), aside=True)
            at = len(parts) if fitting.arrange([*parts, warning], 20) else n
            return [*parts[:at], warning, *parts[at:]]
    return parts


def _definition(idea: Idea) -> list[Slide]:
    """Return a definition's slide. A remark that would crowd it gets the next one."""
    box, *remarks = idea.blocks
    first, *rest = box.parts
    title = first.before(len(first.opening.removesuffix(".")))
    parts = [first.after(len(first.opening)), *rest]
    if remarks and wording.count(parts + remarks) > wording.LONG:
        return _slides("Definition", title, parts, []) + _slides("Content", title, remarks, [])
    return _slides("Definition", title, parts + [replace(r, aside=True) for r in remarks], [])


def _figures(idea: Idea) -> list[Slide]:
    caption = [block for block in idea.blocks if isinstance(block, Paragraph)]
    slides = []
    for picture in (part for part in idea.parts if isinstance(part, Picture)):
        words = list(caption)
        if picture.setting:
            words.append(plain(f"Shown at {picture.setting}. The slider is in the chapter."))
        first, *others = fitting.pages([picture, *words])
        slides.append(Slide("Figure", idea.heading, first))
        slides += [Slide("Content", idea.heading, page) for page in others]
    return slides


def _join_prose(ideas: list[Idea]) -> None:
    """Put short paragraphs that follow each other under one heading on one slide."""
    last = None
    for idea in ideas:
        slide = idea.slides[0] if idea.kind in ("prose", "list") and len(idea.slides) == 1 else None
        same = last and slide and slide.title == last.title
        short = same and wording.count(last.parts + slide.parts) <= wording.SHORT
        if short and fitting.arrange(last.parts + slide.parts, 24):
            last.parts, last.notes = last.parts + slide.parts, last.notes + slide.notes
            idea.slides = []
        else:
            last = slide


def _add_notes(ideas: list[Idea]) -> None:
    """Give each idea that is shown its own prose, and the prose around it that no slide has."""
    claimed = 0
    for n, idea in enumerate(ideas):
        if not idea.slides:
            continue
        end = n + 1
        while end < len(ideas) and not ideas[end].slides and ideas[end].kind in ("prose", "list"):
            if ideas[end].heading != idea.heading or idea.kind == "question":
                break
            end += 1
        around = ideas[max(claimed, n - 3) : end]
        claimed = end
        if idea.kind == "question":
            idea.slides[0].notes[:0] = [part for one in around[:-1] for part in one.prose]
            continue
        notes = [part for one in around for part in one.prose]
        nearest = sorted(ideas, key=lambda one: (not one.prose, abs(ideas.index(one) - n)))[0]
        for slide in idea.slides:
            slide.notes = notes or nearest.prose
