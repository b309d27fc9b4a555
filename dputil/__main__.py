"""``python -m dputil upgrade OLD NEW``: turn a trusted pickle into a file that runs no code."""

from __future__ import annotations

import argparse

import dputil


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m dputil")
    parser.add_argument("--version", action="version", version=dputil.__version__)
    command = parser.add_subparsers(dest="command", required=True).add_parser(
        "upgrade",
        help="save an old pickle in today's format",
        description="A pickle can run any code. Upgrade only one that you trust.",
    )
    command.add_argument("old", help="the pickle, which is left as it is")
    command.add_argument("new", help="the file to write, which must not exist")
    given = parser.parse_args(arguments)

    from dputil.upgrade import upgrade

    try:
        loads = upgrade(given.old, given.new)
    except (OSError, ValueError) as error:
        parser.exit(1, f"{error}\n")
    how = "dputil.load" if loads else "pickle.load: it holds something that has no other format"
    print(f"Wrote {given.new}. Open it with {how}.")


if __name__ == "__main__":
    main()
