"""Build the assignments, grade submissions, or merge the written marks."""

from __future__ import annotations

import argparse
import codecs
import contextlib
import dataclasses
import shlex
import shutil
import sys
from pathlib import Path

from tools.address import ROOT
from tools.assignments import (
    build,
    electives,
    grade,
    marksheet,
    page,
    report,
    source,
    store,
    supervise,
    totals,
)
from tools.assignments.results import Options, Results, read_roster

WARNING = (
    "Grading runs the students' code on this machine, with your rights and no sandbox. "
    "Use an account or a virtual machine that holds nothing private."
)


def _as_set(arguments: argparse.Namespace) -> list[source.Assignment]:
    """Return the assignments to build. Unless asked, only the site's can mark themselves."""
    assignments = []
    for each in map(source.read, arguments.assignment or source.folders()):
        if arguments.lessons_only:
            if not arguments.assignment and all(q.electives for q in each.questions):
                print(f"Skipped {each.name}: every question needs an elective.")
                continue
            each = electives.leave_out(each)
        for_site = not arguments.output and source.published(each)
        each.full_checks = for_site or arguments.full_checks
        each.guides = for_site or arguments.guides
        assignments.append(each)
    return assignments


def _build(arguments: argparse.Namespace) -> None:
    options = arguments.lessons_only, arguments.full_checks, arguments.guides
    if (arguments.assignment or any(options)) and not arguments.output:
        raise ValueError("give --output too: what is in _build/assignments goes on the site")
    assignments = _as_set(arguments)
    output = arguments.output or ROOT / "_build"
    wheel = build.latest_wheel()
    if not arguments.output:
        for stale in ("assignments", "autograders"):
            shutil.rmtree(output / stale, ignore_errors=True)
    build.build(assignments, output, wheel)
    print(f"For students: {output / 'assignments'}\nFor instructors: {output / 'autograders'}")


def _sync(arguments: argparse.Namespace) -> None:
    for name in arguments.assignment or source.folders():
        source.write_pair(source.read(name))


def _options(arguments: argparse.Namespace, before: Options) -> Options:
    """Return the options that were given, and for the others those that held before."""
    given = {name: getattr(arguments, name) for name in vars(before)}
    for name in ("roster", "feedback"):
        given[name] = given[name] and str(given[name].resolve())
    return dataclasses.replace(before, **{name: value for name, value in given.items() if value})


def _tell(row: report.Row) -> None:
    score = "" if row.score is None else f", {row.score} points"
    print(f"{row.file!r}: {row.status}{score}{' (not run again)' * row.kept}", flush=True)


def _finish(joined: totals.Totals, desk: Path, replace: bool) -> None:
    print(f"\n{joined.write(desk, replace)}\nThe totals and these lists are in {desk}.")
    merge = f"  {shlex.quote(sys.executable)} -m tools.assignments merge {shlex.quote(str(desk))}"
    merge += " --roster NEW_DOWNLOAD.csv" if joined.roster else ""
    if not joined.final:
        then = "download the roster again, and run" if joined.roster else "and then run"
        print(f"Read {page.NAME} there, type your marks in {marksheet.NAME}, {then}:\n{merge}")
    elif joined.stopped:
        raise ValueError(
            f"there is nothing to upload yet. Download the roster again, and run:\n{merge}"
        )


def _files(folder: Path, output: Path, options: Options) -> list[Path]:
    """Return the submissions, without what we or the instructor keep among them."""
    desks = [path.parent for path in output.parent.glob(f"*/{store.RUNS}")]
    ours = [output, *(desk for desk in desks if (desk / ".lock").exists())]
    ours += [Path(path) for path in (options.roster, options.feedback) if path]
    ours = [path.resolve() for path in ours]
    return [
        path
        for path in grade.submissions(folder)
        if not any(map(path.resolve().is_relative_to, ours))
    ]


def _grade(arguments: argparse.Namespace) -> None:
    from tools.assignments import checks, probes

    assignment = source.read(arguments.assignment)
    if arguments.lessons_only:
        assignment = electives.leave_out(assignment)
    # A handout may end with the guides, and their text must not be taken for a student's.
    assignment.full_checks = assignment.guides = True
    output, feedback = arguments.output, arguments.feedback
    desk = output.with_name(f"{output.stem}-{assignment.name}")
    if output.suffix.lower() != ".csv":
        raise ValueError(f"--output must end in .csv, not {output.name}")
    if output.is_dir():
        raise ValueError(f"--output must name a file, and {output} is a folder")
    if arguments.roster and arguments.roster.resolve() == output.resolve():
        raise ValueError("--output would replace the roster: give it another name")
    if feedback and arguments.folder.resolve().is_relative_to(feedback.resolve()):
        raise ValueError("--feedback must be a folder that doesn't hold the submissions")
    if arguments.folder.resolve().is_relative_to(desk.resolve()):
        raise ValueError(f"{desk} is where the results go: choose another --output")
    results = Results(
        assignment.name,
        sum(question.points for question in assignment.coded),
        {question.name: question.points for question in assignment.questions if question.written},
        _options(arguments, Options()),
    )
    roster = read_roster(results, desk)
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(grade.unpacked(arguments.folder))
        files = _files(folder, output, results.options)
        electives.refuse_short_copies(assignment, files, grade.SIZE_LIMIT_MB * 1e6)
        for needed in (output.parent, desk / store.RUNS):
            store.make_folder(needed, "--output")
        if feedback:
            store.make_folder(feedback, "--feedback")
        stack.enter_context(store.locked(desk))
        if (desk / store.RESULTS).exists():
            results.keys = Results.load(desk).keys
        print(WARNING)
        data = [f"without {name}" for name in assignment.left_out]
        # Loading here downloads each data set once, so that every submission meets the same data.
        for name in assignment.data_sets:
            frame = checks.data(name)
            print(f"Data: {name} ({frame.attrs['source']})")
            data.append(f"{name} {frame.attrs['source']} {frame.shape}")
        if assignment.script.parent not in source.folders():  # The book's own are tested.
            probes.check_model_answers(assignment)
        if arguments.regrade:  # All at once, so that a run that is resumed regrades the rest.
            for path in (desk / store.RUNS).glob("*.json"):
                path.unlink()
        saving = {"runs": desk / store.RUNS, "grader": grade.fingerprint(assignment, data)}
        rows = grade.grade(assignment, folder, files, arguments.timeout, arguments.jobs, **saving)
        with contextlib.closing(rows):
            for row in rows:
                _tell(row)
                results.rows.append(row)
        results.keys |= {row.key: row.file for row in results.rows if row.key}
        results.save(desk)
        report.write(assignment, results.rows, output)
        print(f"Wrote {output}, with the marks for the code.")
        joined = totals.Totals(results, roster, arguments.encoding)
        if results.written:
            entries = [(joined.student(row), row) for row in results.rows if row.key]
            page.write(assignment, entries, desk / page.NAME)
        _finish(joined, desk, arguments.replace_marks)


def _merge(arguments: argparse.Namespace) -> None:
    desk = arguments.folder
    if not (desk / store.RESULTS).is_file():
        raise ValueError(
            f"{desk} holds no {store.RESULTS}. Give the folder that a finished run of grade made "
            "beside its --output, such as grades-hw2_first_release"
        )
    with store.locked(desk):
        results = Results.load(desk)
        encoding = arguments.encoding or results.options.encoding
        if not arguments.roster:
            arguments.encoding = None  # It is meant for the marks: the roster has been read before.
        results.options = _options(arguments, results.options)
        joined = totals.Totals(results, read_roster(results, desk), encoding)
        if results.options.feedback:
            store.make_folder(Path(results.options.feedback), "--feedback")
        results.save(desk)
        _finish(joined, desk, arguments.replace_marks)


def _add_shared_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--feedback", type=Path, help="a folder for each student's marks and messages")
    add("--roster", type=Path, help="Canvas's exported gradebook, or Moodle's grading worksheet")
    add("--column", help="the assignment's title or number in the roster")
    add("--encoding", type=_encoding, help="of a CSV that is not UTF-8, such as cp932 or cp1252")
    add("--rescale", action="store_true", help="scale the totals to the roster's maximum")
    add("--replace-marks", action="store_true", help="replace marks older than the grading")


def _encoding(text: str) -> str:
    try:
        return codecs.lookup(text).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"no encoding is called {text}") from None


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number above 0, not {text}")
    return int(text)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.assignments", description=__doc__)
    commands = parser.add_subparsers(required=True)
    which = "a name such as hw2_first_release, or the path of your own assignment's folder"
    lessons = "leave out the questions that need an elective"

    command = commands.add_parser("build", help="write student notebooks and autograder bundles")
    command.add_argument("assignment", nargs="*", help=f"{which}; by default, all the book's")
    command.add_argument("--output", type=Path, help="a folder to use in place of _build")
    command.add_argument(electives.OPTION, action="store_true", help=lessons)
    command.add_argument(
        "--full-checks", action="store_true", help="let students run the hidden checks"
    )
    command.add_argument("--guides", action="store_true", help="give students the marking guides")
    command.set_defaults(run=_build)

    command = commands.add_parser("sync", help="rewrite a source's .ipynb from its .py")
    command.add_argument("assignment", nargs="*", help=f"{which}; by default, all the book's")
    command.set_defaults(run=_sync)

    command = commands.add_parser("grade", help="grade submissions to a CSV", description=WARNING)
    command.add_argument("assignment", help=which)
    command.add_argument(
        "folder", type=Path, help="the submissions: a folder, or the downloaded zip"
    )
    command.add_argument("--output", type=Path, default=Path("grades.csv"), help="%(default)s")
    command.add_argument(
        "--timeout", type=_positive, default=grade.TIMEOUT, help="seconds each: %(default)s"
    )
    command.add_argument("--jobs", type=_positive, default=1, help="files at once: %(default)s")
    command.add_argument("--regrade", action="store_true", help="run unchanged notebooks again")
    command.add_argument(electives.OPTION, action="store_true", help=lessons)
    _add_shared_options(command)
    command.set_defaults(run=_grade)

    command = commands.add_parser("merge", help="add the written marks; runs no notebook")
    command.add_argument("folder", type=Path, help=f"the folder that holds {marksheet.NAME}")
    _add_shared_options(command)
    command.set_defaults(run=_merge)

    arguments = parser.parse_args(argv)
    try:
        with supervise.stopping():
            arguments.run(arguments)
    except supervise.Stopped as stopped:
        with contextlib.suppress(OSError):  # After SIGHUP there may be no terminal.
            print("\nStopped. Nothing is lost: run the same command to go on.", file=sys.stderr)
        raise SystemExit(128 + stopped.args[0]) from None
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from None


if __name__ == "__main__":
    main()
