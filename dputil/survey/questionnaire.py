"""A survey's questions and protocols, and the codes that carry its reports."""

from __future__ import annotations

import hashlib
import json
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dputil.core.checks import check_choice, check_limit
from dputil.core.guarantee import Guarantee
from dputil.core.inputs import column_of
from dputil.core.randomness import Seed, generator
from dputil.core.results import attach
from dputil.core.rounding import format_loss
from dputil.core.settings import FixedSettings
from dputil.local import RandomizedResponse, UnaryEncoding, codes, saved
from dputil.local.protocol import Protocol
from dputil.marginals import Calm
from dputil.survey import export, page
from dputil.survey.responses import Responses

FORMAT, VERSION = "dputil survey", 1
MAX_QUESTIONS = MAX_ANSWERS = 100
SERIAL = [5] * 8
"""A code opens with 40 random bits, which tell one code pasted twice from two equal reports."""

Oracle = RandomizedResponse | UnaryEncoding


class Survey(FixedSettings):
    """Questions, and the protocol that protects their answers.

    The title, the questions and the protocol together are the survey's identity. Change any of
    them, even by one letter, and it is another survey: it refuses the first one's codes, and a
    student who answers both spends ε twice.

    Parameters
    ----------
    protocol : RandomizedResponse, UnaryEncoding, Calm or dict
        Its domains are the answers on offer. ``Calm`` covers all its questions with one ε. A dict
        gives each question's name its own oracle, and **their ε's add**.
    questions : str or dict
        The text of the one question, or of each question by name, in the order to be shown.
    title : str
        The page's heading. Name the course and the date, so that next year's survey is another.
    note : str
        Text under the heading, such as where to paste the code. It is not part of the identity.
    language : {"en", "ja"}
        The language of the page's own words. It is not part of the identity either.

    Attributes
    ----------
    questions, answers : dict
        The text and the possible answers of each question. A lone question is named ``"answer"``.
    epsilon : float
        The privacy loss of one code, for all its answers together.
    fingerprint : str
        The six characters that follow ``DP1`` in each of this survey's codes.

    Examples
    --------
    >>> from dputil.local import RandomizedResponse
    >>> protocol = RandomizedResponse(epsilon=1.0, domain=["no", "yes"])
    >>> survey = Survey(protocol, "Did you cheat?", title="Statistics 1, May")
    >>> text = survey.to_html()  # or survey.save("survey.html")
    >>> handed_in = survey.simulate(["no"] * 1600 + ["yes"] * 400, rng=0)
    >>> survey.count(handed_in).shares().columns.tolist()  # or survey.read("export.csv")
    ['estimate', 'low', 'high']
    """

    def __init__(
        self,
        protocol: Oracle | Calm | Mapping[str, Oracle],
        questions: str | Mapping[str, str],
        *,
        title: str,
        note: str = "",
        language: str = "en",
    ) -> None:
        self.title = _check_text(title, "title")
        self.note = _check_text(note, "note") if note != "" else ""
        check_choice(language, "language", page.LANGUAGES)
        self.language = language
        self.questions = _check_questions(questions)
        self.protocol = dict(protocol) if isinstance(protocol, Mapping) else protocol
        self._parts, self.answers = _check_protocol(protocol, list(self.questions))
        self.epsilon = math.fsum(part.epsilon for part in self._parts)
        if self.epsilon == math.inf:
            raise ValueError("epsilon=math.inf adds no noise, so a code would be the true answer")

        identity = [self.title, list(self.questions.items()), [p._protocol for p in self._parts]]
        self._identity = json.dumps(identity)
        self.fingerprint = codes.fingerprint(self._identity)
        self._layouts = [part._layout() for part in self._parts]
        widths = SERIAL + [width for layout in self._layouts for width in layout.widths]
        self._codec = codes.Codec(self.fingerprint, widths, self._possible, "is of another survey")

    @property
    def guarantee(self) -> Guarantee:
        """What one code from the page promises."""
        return self._guarantee(seeded=False)

    def to_html(self) -> str:
        """Return the students' page. It loads nothing and sends nothing."""
        key = hashlib.sha256(self._identity.encode()).hexdigest()
        return page.render(self._describe(), self.answers, self._parts, self._codec, key)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the page to a file. Keep it: it holds the settings, which :meth:`load` reads.

        Only a page of this same survey is replaced, unless you pass ``overwrite=True``.
        """
        path, content = Path(path), self.to_html().encode()
        if path.exists() and not overwrite and not self._is_saved_in(path):
            raise FileExistsError(
                f"{path} holds something else, perhaps another survey whose codes can't be read "
                "without it. Choose another name, or pass overwrite=True"
            )
        path.write_bytes(content)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Survey:
        """Return the survey of a page that :meth:`save` wrote."""
        try:
            stored = saved.parse(page.settings_in(Path(path).read_text(encoding="utf-8")))
            saved.check_header(stored, FORMAT, VERSION)
            parts: list[Any] = [saved.rebuild(Protocol, part) for part in stored["protocols"]]
            questions = dict(stored["questions"])
            protocol = dict(zip(questions, parts, strict=True)) if parts[1:] else parts[0]
            words = {name: stored[name] for name in ("title", "note", "language")}
            survey = cls(protocol, questions, **words)
            if survey.fingerprint != stored["fingerprint"]:
                raise ValueError("the settings were changed after they were saved")
        except (LookupError, TypeError) as error:
            raise ValueError(f"{path}: the saved settings are damaged: {error!r}") from None
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None
        return survey

    def read(
        self,
        path: str | os.PathLike[str],
        *,
        column: str | None = None,
        student: str | None = None,
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> Responses:
        """Count the codes in a form's export: a CSV file or a workbook, with a row for each reply.

        A blank, a bad code and a repeated code are set aside, and listed by row. So are the rows
        that were taken for headings, since an export may have none.

        Parameters
        ----------
        column : str, optional
            The heading of the codes' column. By default they are found by their look.
        student : str, optional
            The heading of a column that identifies students, such as their email addresses. Only
            each student's first good code then counts. Without it, two different codes from one
            student can't be told from two students. Spelling doesn't count, so 7 and 007 are one
            student, and numbers that have lost digits are refused.
        encoding, sheet : str, optional
            The encoding of a text file, and the sheet of a workbook.
        """
        try:
            found = export.read(Path(path), self._codec, column, student, encoding, sheet)
            return self._collect(*found)
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from None

    def count(self, lines: Iterable[str]) -> Responses:
        """Count a list or a column of codes, as :meth:`read` does. Its rows are numbered from 1."""
        rows = codes.numbered(lines)
        return self._collect(
            [export.reply(number, [line], 0, self._codec) for number, line in rows]
        )

    def simulate(self, answers: pd.DataFrame | Iterable[Any], rng: Seed = None) -> list[str]:
        """Return the code that the page might show to each of some invented students.

        ``answers`` has a column for each question. For a lone question, a list will do. Use it to
        rehearse: in a real survey, nobody may hold the true answers. With or without ``rng``, the
        codes are marked as seeded, so that what is counted from them says that it is a rehearsal.
        """
        rng = generator(rng)
        one_list = len(self.questions) == 1 and not isinstance(answers, pd.DataFrame)
        if one_list or isinstance(self.protocol, Calm):
            held = [answers]
        else:
            held = [column_of(answers, name, "answers") for name in self.questions]
        rows = [
            layout.rows(np.asarray(part.randomize(values, rng)))
            for part, layout, values in zip(self._parts, self._layouts, held, strict=True)
        ]
        serials = rng.integers(32, size=(len(rows[0]), len(SERIAL)), dtype=np.uint8)
        return self._codec.write(np.hstack([serials, *rows]), seeded=True)

    def _collect(self, replies: list[export.Reply], headings: Iterable[int] = ()) -> Responses:
        problems = {reply.row: reply.problem for reply in replies if reply.problem}
        decoded = self._codec.read((reply.row, reply.code) for reply in replies if reply.code)
        problems |= decoded.problems
        problems |= export.repeats(reply for reply in replies if reply.row not in problems)
        set_aside = pd.Series(problems, dtype=object, name="problem").sort_index()
        kept = decoded.rows[[number not in problems for number in decoded.numbers]]
        reports = [
            part._stamp(layout.reports(rows), decoded.seeded)
            for part, layout, rows in zip(
                self._parts, self._layouts, self._split(kept), strict=True
            )
        ]
        tallies = [part.aggregate(batch) for part, batch in zip(self._parts, reports, strict=True)]
        guarantee = self._guarantee(decoded.seeded)
        invented = [reply.row for reply in replies if reply.code and codes.is_seeded(reply.code)]
        found = Responses(list(self.questions), self._parts, tallies, set_aside, headings, invented)
        return attach(found, guarantee)

    def _split(self, rows: np.ndarray) -> list[np.ndarray]:
        """Return the columns of each protocol, without the serial number."""
        ends = np.cumsum([len(SERIAL), *(len(layout.widths) for layout in self._layouts)])
        return np.split(rows, ends[:-1], axis=1)[1:]

    def _possible(self, rows: np.ndarray) -> np.ndarray:
        pairs = zip(self._layouts, self._split(rows), strict=True)
        return np.logical_and.reduce([layout.possible(part) for layout, part in pairs])

    def _guarantee(self, seeded: bool | None) -> Guarantee:
        public = "the questions, who took part, and when"
        return Guarantee(self.epsilon, 0.0, "student", "replace", "local", seeded, public)

    def _describe(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "fingerprint": self.fingerprint,
            "title": self.title,
            "note": self.note,
            "language": self.language,
            "questions": list(self.questions.items()),
            "protocols": [saved.describe(part) for part in self._parts],
        }

    def _is_saved_in(self, path: Path) -> bool:
        try:
            return self.load(path)._identity == self._identity
        except ValueError:
            return False

    def _repr_html_(self) -> str:
        return page.framed(self.to_html(), self.title)

    def __repr__(self) -> str:
        return f"<Survey {self.title!r}, ε = {format_loss(self.epsilon)}>"


def _check_text(text: Any, name: str) -> str:
    if not (isinstance(text, str) and text.strip()):
        raise ValueError(f"{name} must be some text, not {text!r}")
    return text


def _check_questions(questions: Any) -> dict[str, str]:
    if isinstance(questions, str):
        questions = {"answer": questions}
    if not (isinstance(questions, Mapping) and questions):
        raise ValueError(f"questions must be one text, or a dict of texts, not {questions!r}")
    check_limit(len(questions), MAX_QUESTIONS, "questions", "ask fewer")
    return {
        _check_text(name, "a question's name"): _check_text(text, f"the question {name!r}")
        for name, text in questions.items()
    }


def _check_protocol(protocol: Any, names: list[str]) -> tuple[list[Any], dict[str, list[Any]]]:
    """Return the protocols, in the order of the questions, and each question's answers."""
    if isinstance(protocol, Calm):
        domains = protocol._domains
    else:
        if isinstance(protocol, Oracle) and len(names) > 1:
            raise ValueError(
                "one oracle asks one question. Pass a dict with an oracle for each question, "
                "whose ε's add, or a Calm"
            )
        oracles = protocol if isinstance(protocol, Mapping) else {names[0]: protocol}
        for oracle in oracles.values():
            if not isinstance(oracle, Oracle):
                raise ValueError(
                    "protocol must be a RandomizedResponse, a UnaryEncoding, a dict of those, or "
                    f"one Calm, not {oracle!r}"
                )
        domains = {name: oracle.domain for name, oracle in oracles.items()}
    if set(domains) != set(names):
        raise ValueError(f"questions must give a text for each of {list(domains)}, not for {names}")
    for name, domain in domains.items():
        check_limit(len(domain), MAX_ANSWERS, f"answers to {name!r}", "merge some")
        shown = {" ".join(str(answer).split()) for answer in domain} - {""}
        if len(shown) < max(len(domain), 2):
            raise ValueError(f"{name!r} needs two or more answers, none blank and no two alike")
    parts = [protocol] if isinstance(protocol, Calm) else [oracles[name] for name in names]
    return parts, {name: domains[name].tolist() for name in names}
