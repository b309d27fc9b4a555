"""What each command does and prints. The arguments are those of :mod:`dputil.command.main`."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import Any

from dputil.budget.review import KEYWORDS
from dputil.command import example
from dputil.command.once import Run
from dputil.command.plan import read_plan
from dputil.command.records import Source, file_rows, with_file_rows
from dputil.core.guarantee import Guarantee, counted
from dputil.core.keeping import check_name
from dputil.core.ledger import Ledger
from dputil.core.pages import MARK, PRACTICE
from dputil.core.progress import waiting
from dputil.core.rounding import format_loss


def new(folder: Path, log: bool) -> None:
    """Write a commented plan, with invented records."""
    plan, *_, records = written = example.write(folder, log)
    print("Wrote", ", ".join(map(str, written)))
    ledger = folder / "practice.json"
    print("The records are invented. Try:")
    for line in [
        ["preview", plan],
        ["check", plan, records],
        ["ledger", "start", ledger, "--epsilon", 2, "--rehearsal"],
        ["release", plan, records, "--ledger", ledger, "--output", folder / "trial"],
    ]:
        print("  dputil", *(f'"{word}"' if " " in str(word) else word for word in line))


def start(ledger: Path, epsilon: float, delta: float, rehearsal: bool) -> None:
    """Start a ledger."""
    started = Ledger.start(ledger, epsilon, delta, rehearsal=rehearsal)
    print(f"Started {ledger}, with {started.budget.amounts()}.")
    print("It is for practice." if rehearsal else "Keep its folder as long as the records.")


def show(ledger: Path) -> None:
    """Print a ledger's entries and what is left."""
    opened = Ledger(ledger)
    print("A rehearsal ledger. " * opened.rehearsal + str(opened.budget))
    for entry in opened.entries.itertuples():
        cost = Guarantee(entry.epsilon, entry.delta).amounts()
        print(f"{entry.when:%Y-%m-%d}  {cost}  for one {entry.unit}: {entry.what}")
    print(f"Spent: {opened.spent.amounts()}. Left: {opened.remaining.amounts()}.")


def preview(plan: Path) -> None:
    """Print the margins that a plan will give."""
    with waiting("Working out the margins"):
        read = read_plan(plan)
        margins, note = read.kind.preview()
    cost = Guarantee(read.kind.epsilon, read.kind.delta).amounts()
    print(f"{read.title}\nCost: {cost}\n")
    print(margins.rename_axis(None).to_string(float_format=lambda x: format_loss(x, 1)))
    if read.kind.student is None:
        note += (
            " The plan has no key student, so it protects a row, and not a student with several."
        )
    print("\n" + textwrap.fill(note, 79))


def check(plan: Path, **source: Any) -> None:
    """Print what the intake finds, and fail if a release would stop."""
    with waiting("Reading the records"):
        read = read_plan(plan)
        records = Source(**source).open(read)
        with file_rows(records):
            findings = read.kind.check(records)
    print("SECRET: these figures are exact. Don't publish them, or tune the plan to them.")
    for heading, found in findings.items():
        print(f"\n{heading}\n{found.columns.rename_axis(None).to_string()}")
        print(
            f"Of {counted(found.rows, 'row')}, {found.usable_rows:,} can be used, "
            f"from {counted(found.students, 'student')}."
        )
        if found.usable_rows:
            kept, whole = _percent(found.rows_kept), _percent(found.students_whole)
            print(f"The caps keep {kept} of those rows, and every row of {whole} of the students.")
    for found in findings.values():
        if found.stop:
            raise ValueError(f"a release would stop: {with_file_rows(found.stop, records)}")
    print("\nThe intake would let a release go on. Nothing was spent.")


def _percent(share: float) -> str:
    return format_loss(100 * share, 1, limit=True) + "%"  # 100% must mean all.


def release(
    plan: Path, ledger: Path, output: Path, name: str | None, spend_again: bool, **source: Any
) -> None:
    """Release once, and write the folder."""
    run = _run(plan, ledger, output, name)
    _report(run, run.release(Source(**source), spend_again))


def rewrite(plan: Path, ledger: Path, output: Path, name: str | None) -> None:
    """Write an earlier release's folder from the ledger."""
    run = _run(plan, ledger, output, name)
    _report(run, run.rewrite())


def _run(plan: Path, ledger: Path, output: Path, name: str | None) -> Run:
    with waiting("Reading the plan"):
        read = read_plan(plan)
    return Run(read, Ledger(ledger), check_name(name or output.resolve().name), output)


def _report(run: Run, earlier: str | None) -> None:
    if earlier:
        print(
            f"{run.name!r} was released on {earlier}. The figures are the same: nothing was spent."
        )
    else:
        cost = Guarantee(run.plan.kind.epsilon, run.plan.kind.delta).amounts()
        print(f"Released {run.name!r}, for {cost}.")
    print(f"Left: {run.ledger.remaining.amounts()}.")
    if run.ledger.rehearsal:
        print(f"{MARK}do not share. {PRACTICE}")
    elif unanswered := len(KEYWORDS) - len(run.plan.answers):
        questions = counted(unanswered, "open question")
        print(f"statement.html has {questions}. Answer in the plan's [statement], and run again.")
    print(f"Open {run.output / 'index.html'}")


def upgrade(old: str, new: str) -> None:
    """Save a trusted pickle in today's format."""
    from dputil import upgrade as pickles

    loads = pickles.upgrade(old, new)
    how = "dputil.load" if loads else "pickle.load: it holds something that has no other format"
    print(f"Wrote {new}. Open it with {how}.")
