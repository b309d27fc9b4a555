"""``dputil survey``: write a one-question survey, or count the codes of any survey."""

from __future__ import annotations

import argparse
import re

from dputil.core.checks import check_epsilon
from dputil.marginals.calm import choose_oracle
from dputil.survey import Survey
from dputil.survey.page import LANGUAGES


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="dputil survey")
    commands = parser.add_subparsers(dest="command", required=True)
    new = commands.add_parser("new", help="write the page of a survey with one question")
    new.add_argument("page", help="the HTML file to write")
    new.add_argument("--title", required=True, help="name the course and the date")
    new.add_argument("--question", required=True)
    new.add_argument("--answers", required=True, nargs="+")
    new.add_argument("--epsilon", required=True, type=float)
    new.add_argument("--note", default="", help="such as where to paste the code")
    new.add_argument("--language", default="en", choices=LANGUAGES)
    new.add_argument("--overwrite", action="store_true", help="replace another survey's page")
    read = commands.add_parser("read", help="estimate the shares from a form's export")
    read.add_argument("page", help="the survey's HTML file")
    read.add_argument("export", help="a CSV file or a workbook")
    read.add_argument("--column", help="the heading of the codes' column")
    read.add_argument("--student", help="the heading of a column that identifies students")
    read.add_argument("--encoding", default="utf-8")
    read.add_argument("--sheet")
    return parser


def _new(
    page: str, question: str, answers: list[str], epsilon: float, overwrite: bool, **words: str
) -> None:
    kind = type(choose_oracle(check_epsilon(epsilon), len(answers)))
    survey = Survey(kind(epsilon, answers), question, **words)  # type: ignore[arg-type]
    survey.save(page, overwrite=overwrite)
    print(f"Wrote {page}. Keep it: it is needed to read the codes.\n{survey.guarantee}")


def _read(page: str, export: str, **options: str) -> None:
    responses = Survey.load(page).read(export, **options)
    shares = responses.shares().to_string(float_format="{:.1%}".format)
    print(_as_options(responses))
    print(f"\n{shares}\n\nThe intervals are 95% intervals. {responses.guarantee}")


def _as_options(advice: object) -> str:
    """Respell the library's keywords as this command's options."""
    keyword = r"\b(column|student|encoding|sheet|overwrite)=(?:True)?(?=(['\"]?))"
    return re.sub(keyword, lambda found: f"--{found[1]}{' ' * bool(found[2])}", str(advice))


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in one message."""
    options = vars(_parser().parse_args(arguments))
    command = _new if options.pop("command") == "new" else _read
    try:
        command(**options)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {_as_options(error)}") from None


if __name__ == "__main__":
    main()
