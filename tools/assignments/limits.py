"""Stop one statement or one check that runs too long, so that the rest can still be marked.

Time is counted while the code computes or waits, but not while other programs have the processor.
The bundle has a copy of this file.
"""

from __future__ import annotations

import ast
import contextlib
import signal
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType, FrameType

import psutil

SECONDS = 20
GROWTH_GB = 1  # A loop that appends can fill the memory before its time is up.
CELL = "<code cell"  # how the file name of a submission's code starts
_TICK = 0.05


class TooLong(BaseException):
    """Ends a step. It is no ``Exception``, so that ``except Exception`` lets it through."""


def let_through(statement: ast.stmt) -> ast.stmt:
    """Keep ``except:`` from catching :class:`TooLong`, which the code must know as a builtin."""
    for node in ast.walk(statement):
        if isinstance(node, ast.Try) and any(
            each.type is None or "BaseException" in ast.unparse(each.type) for each in node.handlers
        ):
            name = ast.Name("__too_long__", ast.Load())
            node.handlers.insert(0, ast.ExceptHandler(name, None, [ast.Raise()]))
    return ast.fix_missing_locations(statement)


@dataclass
class Step:
    """A statement or a check. ``stuck`` names the calls that took its time, innermost first."""

    stopped: str = ""  # why, if it was
    stuck: list[str] = field(default_factory=list)
    used: float = 0
    memory: int = 0  # bytes at the first tick
    cpu: float = field(default_factory=time.thread_time)
    calls: dict[FrameType, float] = field(default_factory=dict)  # ``used`` when each was first seen


class Clock:
    """Gives each step ``seconds``, or with None all the time that it likes.

    A function that has been stopped gets a tenth of that for each later call, so that a notebook
    which calls it again and again still ends.
    """

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds or 0 if hasattr(signal, "setitimer") else 0  # Windows has none.
        self.notes: list[str] = []
        self.caught: set[CodeType] = set()
        self._step: Step | None = None
        self._stopped: list[Step] = []

    @contextlib.contextmanager
    def step(self) -> Iterator[Step]:
        """Run a block until it ends or is stopped. A step inside another is part of that one."""
        step = Step()
        if self._step or not self.seconds:
            yield step
            return
        self._step, before = step, signal.signal(signal.SIGALRM, self._tick)
        timer = signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            with contextlib.suppress(TooLong):
                yield step
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, before)
            self._step, step.calls = None, {}
            self._stopped += [step] if step.stopped else []

    def note(self, functions: dict[str, str], own: str | None, where: str) -> None:
        """Put the latest stops into words, each under the question that was stuck, or ``own``."""
        while self._stopped:
            step = self._stopped.pop(0)
            stuck = (name for call in step.stuck for name in functions if functions[name] == call)
            name = next(stuck, own)
            text = f"{f'question {name[1:]}' if name else 'a statement'} {step.stopped} {where}"
            if text not in self.notes:
                self.notes.append(text)

    def _tick(self, _: int, top: FrameType | None) -> None:
        frames = [frame for frame, _ in traceback.walk_stack(top)]
        # Anywhere else, an exception would break the grader's own bookkeeping.
        if not (step := self._step) or not any(
            frame.f_code.co_filename.startswith((CELL, "<checks>")) for frame in frames
        ):
            return
        if not step.stopped:
            self._charge(step, frames)
        if step.stopped:
            raise TooLong

    def _charge(self, step: Step, frames: list[FrameType]) -> None:
        # A process that is kept from the processor misses ticks. One that sleeps gets them all,
        # and computes next to nothing between them.
        now = time.thread_time()
        computed, step.cpu = now - step.cpu, now
        step.used += computed if computed > _TICK / 20 else _TICK
        own = (frame for frame in frames if frame.f_code.co_filename.startswith(CELL))
        step.calls = {frame: step.calls.get(frame, step.used) for frame in own}
        ages = [(frame.f_code, step.used - start) for frame, start in step.calls.items()]
        memory = psutil.Process().memory_info().rss
        step.memory = step.memory or memory
        again = [code for code, age in ages if code in self.caught and age > self.seconds / 10]
        if again or step.used > self.seconds:
            step.stopped = "ran too long"
        elif memory - step.memory > GROWTH_GB * 1e9:
            step.stopped = "took too much memory"
        else:
            return
        stuck = again or [code for code, age in ages if age >= step.used / 2]
        step.stuck = [code.co_name for code in stuck]
        self.caught.update(stuck)
