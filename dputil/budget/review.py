"""One page for a review board: what a ledger records, and what only a person can answer.

The three parts follow the pyramid of NIST SP 800-226: the guarantee, the algorithms, and the
deployment. The page reads no student's record, so it costs no budget. It claims only what the
ledger holds. A ledger does not know who the students are, who saw their records, or what was
published without it, so the page asks its author, and shows each question that is left open.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from dputil.budget.names import in_words
from dputil.core.codec import stored_as
from dputil.core.guarantee import Guarantee, joined
from dputil.core.ledger import Ledger, contents_of, overspent, total_of
from dputil.core.ledger_file import Contents, Entry
from dputil.core.pages import MARK, Html, banner, fill, page
from dputil.core.rounding import format_loss
from dputil.core.saving import Saveable
from dputil.core.wording import public_things

Line = tuple[str, str]

# Each part's questions: the keyword, its label on the page, and what is asked.
_QUESTIONS = {
    "Purpose": [
        ("purpose", "Purpose", "What is published, for whom, and why?"),
        ("legal_basis", "Legal basis", "What allows this use of the records, and who decided?"),
    ],
    "The guarantee": [
        ("unit", "Privacy unit", "Who are the students, and how is each counted only once?"),
        ("why_epsilon", "Choice of ε", "Which harm and which accuracy set the budget?"),
        ("other_releases", "Other releases", "What else is published about these students?"),
    ],
    "The algorithms": [
        ("software", "Software", "Which code adds the noise, and who has checked it?"),
        ("accuracy", "Accuracy", "How large are the errors?"),
        ("bias", "Bias", "Which groups get worse results, or none?"),
    ],
    "The deployment": [
        ("trust", "Trust model", "Who sees the true records, and who adds the noise?"),
        ("security", "Security", "How are the records, logs and error messages kept secret?"),
        ("collection", "Collection", "What is collected, and when is it deleted?"),
    ],
}
KEYWORDS = tuple(keyword for questions in _QUESTIONS.values() for keyword, _, _ in questions)
"""The keywords under which :func:`statement` takes its author's answers."""
_LIMITS = (
    "The ledger holds only what was entered in it. It does not check the code, or that a "
    "student has just one identifier. It does not cover other releases, or leaks of the records. "
    "The author's answers are not checked. The parts follow NIST SP 800-226, but this page is not "
    "a certificate, and does not show that a release is lawful or anonymous under any law."
)
_PRACTICE = "This ledger is for practice or holds a seeded release, so it vouches for nothing."
_SEEDING = {True: "seeded", False: "entered as unseeded", None: "seeding not recorded"}
_STYLE = """main { max-width: 44rem; line-height: 1.4; }
@media print { body { font-size: 9.5pt; } main { padding: 0; } }
"""
# The classes keep a notebook from reading the text between two dollar signs as a formula.
_BODY = (
    '<div class="tex2jax_ignore mathjax_ignore" style="overflow-wrap: break-word">\n$blocks</div>'
)
_HEADING = (
    '<div role="heading" aria-level="$level" '
    'style="font-size: ${size}em; font-weight: bold; margin: 0.7em 0 0.2em">$words</div>\n'
)
_LINE = '<p style="margin: 0.25em 0"><b>$label.</b> $text</p>\n'


@stored_as("budget.Statement")
@dataclass(frozen=True)
class Statement(Saveable):
    """What :func:`statement` returns. Print it, show it in a notebook, or save its web page.

    Attributes
    ----------
    title : str
        The page's heading.
    parts : dict
        For each part's heading, its lines: pairs of a label and a text.
    unanswered : tuple of str
        The keywords of the questions that are still open.
    rehearsal : bool
        Whether the ledger is for practice or holds a seeded release. The title then says so.
    """

    title: str
    parts: dict[str, list[Line]]
    unanswered: tuple[str, ...]
    rehearsal: bool = False

    def to_html(self) -> str:
        """Return a web page that loads nothing. Write it to a file with ``encoding="utf-8"``."""
        return page(self.title, Html(self._repr_html_()), _STYLE)

    def _repr_html_(self) -> str:
        blocks = [banner(reason=_PRACTICE)] * self.rehearsal
        blocks.append(fill(_HEADING, words=self.title, level=1, size=1.4))
        for heading, lines in self.parts.items():
            blocks.append(fill(_HEADING, words=heading, level=2, size=1.15))
            blocks += [fill(_LINE, label=label, text=text) for label, text in lines]
        return fill(_BODY, blocks=blocks)

    def __str__(self) -> str:
        blocks = [self.title]
        for heading, lines in self.parts.items():
            blocks.append("\n".join([heading.upper(), *(f"{a}. {b}" for a, b in lines)]))
        return "\n\n".join(blocks)


def statement(ledger: Ledger, title: str, **answers: str) -> Statement:
    """Fill in a statement for a review board. It changes nothing in the ledger.

    It claims no guarantee if the ledger is empty or a rehearsal, or if δ has reached 1.
    It fits one printed page with a few kinds of release and a sentence or two for each answer.

    Parameters
    ----------
    ledger
        The record of the releases about one group of students.
    title
        The page's heading.
    **answers
        Your own words for ``purpose``, ``legal_basis``, ``unit``, ``why_epsilon``,
        ``other_releases``, ``software``, ``accuracy``, ``bias``, ``trust``, ``security`` and
        ``collection``. For each that is missing or blank, the page shows its question. Answers
        are printed as they are, so put no exact figure from the records in one.

    Examples
    --------
    >>> import tempfile
    >>> ledger = Ledger.start(tempfile.mkdtemp() + "/cohort.json", epsilon=2.0)
    >>> ledger.charge("a histogram", epsilon=0.5, neighbors="add/remove")
    >>> page = statement(ledger, "Grades", purpose="A chart for parents.")
    >>> page.unanswered[:2]
    ('legal_basis', 'unit')
    """
    contents = contents_of(ledger)
    if not (isinstance(title, str) and title.strip()):
        raise ValueError(f"title must be some words, not {title!r}")
    for keyword, answer in answers.items():
        if keyword not in KEYWORDS:
            raise ValueError(f"{keyword} is not a question. They are: {', '.join(KEYWORDS)}")
        if not isinstance(answer, str):
            raise ValueError(f"{keyword} must be text, not {answer!r}")
    given = {keyword: answer.strip() for keyword, answer in answers.items() if answer.strip()}

    parts = {"From the ledger": list(_recorded(contents))}
    for heading, questions in _QUESTIONS.items():
        parts[f"From the author: {heading.lower()}"] = [
            (label, given.get(keyword, f"NOT ANSWERED. {question}"))
            for keyword, label, question in questions
        ]
    parts["Limits"] = [("What this page does not show", _LIMITS)]
    rehearsal = contents.rehearsal or any(entry.seeded for entry in contents.entries)
    unanswered = tuple(keyword for keyword in KEYWORDS if keyword not in given)
    return Statement(MARK * rehearsal + title, parts, unanswered, rehearsal)


def _recorded(contents: Contents) -> Iterator[Line]:
    """Yield what the ledger itself can say."""
    entries, budget = contents.entries, contents.budget
    if not entries:
        yield "No guarantee", "No release is entered in this ledger."
        yield "Budget", f"{budget.amounts()}."
        return
    spent = total_of(entries, budget)
    yield _claim(spent, contents.rehearsal)
    yield (
        "OVER BUDGET" if overspent(entries, budget) else "Budget",
        f"Spent: {spent.amounts()}. Allowed: {budget.amounts()}. "
        f"Last entry: {max(entry.when for entry in entries)[:10]} (UTC).",
    )
    alike: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        terms = [f"for one {entry.unit}", entry.caps, _SEEDING[entry.seeded]]
        alike.setdefault((in_words(entry.what), ", ".join(filter(None, terms))), []).append(entry)
    for (what, words), same in alike.items():
        label = "Release" if len(same) == 1 else f"{len(same)} releases"
        yield label, f"{what}: {total_of(same, budget).amounts()}, {words}."
    size = "the number of students" if spent.neighbors == "replace" else ""
    public, assumed = public_things(joined([size, spent.public]))
    if not all(entry.public for entry in entries):
        public.append("anything else that a release took to be public without recording it")
    yield "Not protected", f"What the releases take to be public, including {'; '.join(public)}."
    if assumed:
        yield "Assumed", f"The guarantee assumes {'; '.join(assumed)}."


def _claim(spent: Guarantee, rehearsal: bool) -> Line:
    if spent.seeded:
        return "No guarantee", "A release was seeded. Whoever has the seed can remove its noise."
    if rehearsal:
        return "No guarantee", "A rehearsal ledger does not hold these students' real budget."
    if spent.delta == 1:
        return "No guarantee", "The entries' δ adds up to 1 or more, which promises nothing."
    change = "Replacing" if spent.neighbors == "replace" else "Adding or removing"
    slack = f", and then adds at most {format_loss(spent.delta)}" if spent.delta else ""
    text = (
        f"If each entry is right, the releases below are together differentially private with "
        f"{spent.amounts()}. {change} one student multiplies the probability of any set of results "
        f"by at most {_factor(spent.epsilon)}{slack}."
    )
    if spent.unit == "row":
        text += (
            " That holds only for a student with one row in each release marked “for one row”: "
            "those checked no identifiers."
        )
    if spent.seeded is None:
        return (
            "Unconfirmed guarantee",
            f"{text} This also needs unseeded noise, which is not recorded for every release.",
        )
    return "Guarantee", text


def _factor(epsilon: float) -> str:
    """Return e to the power ε, rounded up. A very large one is left as a power."""
    return format_loss(math.exp(epsilon), 2) if epsilon < 20 else f"e^{format_loss(epsilon)}"
