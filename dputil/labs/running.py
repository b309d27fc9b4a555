"""Run a lab's check on the reader's function, and put the outcome into words."""

from __future__ import annotations

import base64
import contextlib
import importlib
import inspect
import io
import pkgutil
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape

from dputil import _colors
from dputil.labs import checks, diagnoses, lessons
from dputil.labs.chart import Chart
from dputil.labs.diagnoses import Phrase, phrase
from dputil.language import say

#: How much of what a function prints is shown. A check may call it thousands of times.
MAX_PRINTED = 1_000


@dataclass(frozen=True, repr=False)
class Verdict:
    """What a check found. A notebook shows it when it ends a cell.

    Attributes
    ----------
    passed
        Whether the check found nothing wrong.
    message
        The finding, or the likely cause of a failure with the input that showed it.
    chart
        A picture of the function's outputs, if the check draws one.
    line
        The line of the reader's code that raised an error, if one did.
    printed
        The start of what the function printed.
    table
        Results of the function, in lines of text whose columns must stay in line.
    """

    passed: bool
    message: str
    chart: Chart | None = None
    line: int | None = None
    printed: str = ""
    table: str = ""

    def __repr__(self) -> str:
        return f"{self.message}\n{self.table}".rstrip()

    def _repr_html_(self) -> str:
        color = _colors.GREEN if self.passed else _colors.RED
        html = f"<pre>{escape(self.printed)}</pre>" if self.printed else ""
        html += f'<p style="white-space:pre-wrap">{escape(self.message)}</p>'
        if self.table:
            html += f"<pre>{escape(self.table)}</pre>"
        if self.chart:
            html += f'<img width="420" alt="{escape(self.chart.alt)}" src="{self.image}">'
        return f'<div style="border-left:4px solid {color};padding-left:10px">{html}</div>'

    @property
    def image(self) -> str:
        """The chart as the address of an image, or ``""``."""
        if not self.chart:
            return ""
        return "data:image/svg+xml;base64," + base64.b64encode(self.chart.svg.encode()).decode()


class Shown(checks.Wrong):
    """A failure that comes with a picture."""

    def __init__(self, diagnosis: str, detail: str, chart: Chart) -> None:
        super().__init__(diagnosis, detail)
        self.chart = chart


class Printout(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(MAX_PRINTED - self.tell(), 0)])
        return len(text)


def spoken(text: str) -> str:
    """Return a phrase in the reader's language, with the phrases in its gaps. Other text stays."""
    if not isinstance(text, Phrase):
        return text
    return say(text.pattern, **{name: spoken(value) for name, value in text.gaps.items()})


@contextlib.contextmanager
def trying(case: str) -> Iterator[None]:
    """Name the input on which the checks inside run, in case one fails."""
    try:
        yield
    except Exception as error:
        error.add_note(phrase("Input: {case}", case=case))
        raise


def labs() -> dict[str, Callable[[Callable], Verdict]]:
    """Return every lab's check, under the name of the function that it asks for."""
    found: dict[str, Callable[[Callable], Verdict]] = {}
    for module in pkgutil.iter_modules(lessons.__path__, f"{lessons.__name__}."):
        names = vars(importlib.import_module(module.name))
        found |= {name[6:]: names[name] for name in names if name.startswith("check_")}
    return found


def check(function: Callable) -> Verdict:
    """Check your answer to a lab, which is known by the function's name.

    A check of a mechanism attacks it on a few pairs of neighbors. A pass means that it found no
    leak, which is not a proof of privacy.

    Examples
    --------
    >>> def private_count(scores, epsilon, rng):
    ...     return (scores < 60).sum()
    >>> print(check(private_count).message.splitlines()[0])
    No fresh noise: every call gives the same result. Is there a fixed seed, or no draw?
    """
    name, known = getattr(function, "__name__", ""), labs()
    if name not in known:
        raise ValueError(
            say("no lab asks for a function named {name!r}: keep the name that it had", name=name)
        )
    with contextlib.redirect_stdout(Printout()) as printed:
        try:
            verdict = known[name](function)
        except (Exception, SystemExit) as error:
            verdict = _failure(error, function)
    return replace(verdict, message=spoken(verdict.message), printed=printed.getvalue())


def _failure(error: BaseException, function: Callable) -> Verdict:
    code = inspect.unwrap(function).__code__
    raised = explain(error, code.co_filename)
    if ... in code.co_consts and (raised.line or not isinstance(error, Shown)):
        return Verdict(False, say("Not finished yet: fill in each blank (...), and run it again."))
    tried = [spoken(note) for note in getattr(error, "__notes__", [])]
    if isinstance(error, checks.Wrong):
        seen = [say("Seen: {detail}.", detail=spoken(error.detail))] if error.detail else []
        diagnosis = spoken(error.diagnosis)
        if diagnosis == error.diagnosis:  # A translation is a finished sentence already.
            diagnosis = diagnoses.sentence(diagnosis)
        return Verdict(False, "\n".join([diagnosis, *tried, *seen]), getattr(error, "chart", None))
    message = raised.message
    if raised.line is None:
        message = say(
            "Compare your arguments and result with the starter's. {error}", error=message
        )
    slips = map(spoken, diagnoses.behind(raised.message))
    return replace(raised, message="\n".join([message, *slips, *tried]))


def explain(error: BaseException, filename: str) -> Verdict:
    """Describe an error, with the last line of the reader's file that it passed through."""
    if isinstance(error, SyntaxError):
        line, text = error.lineno, error.msg
    else:
        steps = traceback.walk_tb(error.__traceback__)
        lines = [number for frame, number in steps if frame.f_code.co_filename == filename]
        line, text = lines[-1] if lines else None, str(error)[:MAX_PRINTED]
    kind = type(error).__name__
    if not line:
        return Verdict(False, f"{kind}: {text}")
    return Verdict(
        False, say("{kind} on line {line}: {text}", kind=kind, line=line, text=text), line=line
    )
