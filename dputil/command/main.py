"""The arguments of ``dputil``. Nothing heavy loads until they are read, so help is quick."""

from __future__ import annotations

import argparse
import contextlib
import io
import sys
from pathlib import Path

import dputil
from dputil.command.messages import for_the_shell, without_addresses


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dputil", description="From a reviewed plan to a differentially private release."
    )
    parser.add_argument("--version", action="version", version=dputil.__version__)
    commands = parser.add_subparsers(dest="action", required=True, metavar="COMMAND")

    def command(
        name: str, words: str, *parents: argparse.ArgumentParser
    ) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=words, description=words, parents=parents)

    plan, records, folder = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    plan.add_argument("plan", type=_path, help="the TOML file")
    add = records.add_argument
    add("records", help="a CSV file, a workbook, Parquet, or a database's address")
    add("--table", help="the database's table")
    add("--engine", help="duckdb for a CSV file, or a pyspark:// address for Parquet")
    add("--sheet", help="the workbook's sheet")
    add("--encoding", help="such as cp1252 or cp932, if the file is not UTF-8")
    add("--decimal", choices=[".", ","], metavar="MARK", help="if 1,250 could mean either")
    add = folder.add_argument
    add("--ledger", type=_path, required=True, help="the ledger of these students")
    add("--output", type=_path, required=True, help="the folder to publish")
    add("--name", help="the release's name in the ledger (default: the folder's)")

    add = command("new", "write a commented plan to start from, with invented records").add_argument
    add("folder", type=_path, help="where to write them")
    add("--log", action="store_true", help="for a log, in place of a report card")

    ledgers = command("ledger", "start or show a budget").add_subparsers(
        dest="action", required=True
    )
    add = ledgers.add_parser("start", help="once, for students who have never had one").add_argument
    add("ledger", type=_path, help="the JSON file, in a folder that lasts")
    add("--epsilon", type=float, required=True, help="the budget of all releases together")
    add("--delta", type=float, default=0.0, help="only for a log's groups that have no list")
    add("--rehearsal", action="store_true", help="for practice: its pages say so")
    ledgers.add_parser("show", help="list what was spent").add_argument("ledger", type=_path)

    command("preview", "show a plan's margins; reads no records", plan)
    command("check", "show what the intake finds; secret, and free", plan, records)
    release = command("release", "charge once, and write the folder", plan, records, folder)
    release.add_argument(
        "--spend-again", action="store_true", help="draw anew from records that were released"
    )
    command("rewrite", "write an earlier release's folder; reads no records", plan, folder)
    command("survey", "write a survey's page, or read its codes")
    add = command("upgrade", "save an old pickle that you trust: it can run any code").add_argument
    add("old", help="the pickle, which is left as it is")
    add("new", help="the file to write, which must not exist")
    return parser


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in one message, and a failing exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console may have no ε.
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments[:1] == ["survey"]:
        from dputil.survey.__main__ import main as survey

        return survey(arguments[1:])
    parser, complaint = _parser(), io.StringIO()
    try:
        with contextlib.redirect_stderr(complaint):  # It quotes the arguments that it rejects.
            options = vars(parser.parse_args(arguments))
    finally:
        sys.stderr.write(without_addresses(complaint.getvalue(), arguments))
    try:
        from dputil.command import actions

        getattr(actions, options.pop("action"))(**options)
    except (ValueError, OSError, ImportError) as error:
        parser.exit(1, f"error: {for_the_shell(without_addresses(str(error), arguments))}\n")
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. The same command can be run again, and never spends twice.\n")
