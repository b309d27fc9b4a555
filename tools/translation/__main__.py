"""Keep the Japanese edition in step with the English, and build it."""

from __future__ import annotations

import argparse
import os
import textwrap

from tools.translation import catalogs, edition, faults


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.translation", description=__doc__)
    parser.add_argument(
        "action",
        choices=["status", "update", "build"],
        help="status lists what needs work, and update also puts it in the catalogs",
    )
    parser.add_argument("names", nargs="*", help="the start of a catalog's name, such as 04")
    options = parser.parse_args(arguments)
    if options.action == "build":
        return edition.build()
    paths = [path for path in catalogs.files() if path.name.startswith(tuple(options.names) or "")]
    if not paths:
        parser.error(f"no catalog's name starts with {' or '.join(options.names)}")
    to_do = 0
    for path in paths:
        if options.action == "update":
            catalogs.update(path)
        known = catalogs.current(path)
        for words in catalogs.english(path):
            wrong = faults.of(words, known[words]) if words in known else ["needs translating"]
            if wrong:
                to_do += 1
                start = textwrap.shorten(words, 70, placeholder=" …")
                print(f"{os.path.relpath(path)}: {'; '.join(wrong)}: {start}")
    print(f"Paragraphs that need work: {to_do}")


if __name__ == "__main__":
    main()
