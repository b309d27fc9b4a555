"""An error as the command shows it: with advice for a plan or a shell, and with no password."""

from __future__ import annotations

import re

# The library's advice to a programmer, and what a user of the command can do instead.
_ADVICE = {
    r"call Ledger\.start\(path, epsilon\)": "run: dputil ledger start FILE --epsilon BUDGET",
    r"To go on with it, call Ledger\(path\)": "To go on with it, pass it to --ledger",
    r"lacks with record\(\)": "lacks with Ledger.record, in Python",
    r"Read the column as text, with dtype=str\. ": "",
    r"Convert the column with pd\.to_datetime, and state its format": "Write it as 2027-04-01",
    r"pandas reads a listed word such as .*?keep_default_na=False\. ": "",
    r"\b([Pp])ass (?=unlisted=|outside=|max_rows=)": r"\1ut in the plan ",
    r"\b(unlisted|outside)='(\w+)'": r'\1 = "\2"',
    r"\bmax_rows=k\b": "max_rows = k",
    r"\bstudent=,": "the key student,",
    r"\[Errno \d+\] ": "",
}
# A mistyped address is taken for a file's name, or for a stray argument, and those get quoted.
_ADDRESS = re.compile(r"://|:.*@|password\s*=", re.IGNORECASE)


def is_address(argument: str) -> bool:
    """Say whether an argument could be a database's address, however it is mistyped."""
    return bool(_ADDRESS.search(argument))


def for_the_shell(message: str) -> str:
    """Return a message of the library, with advice that a user of the command can follow."""
    for pattern, words in _ADVICE.items():
        message = re.sub(pattern, words, message)
    return message


def without_addresses(message: str, arguments: list[str]) -> str:
    """Return a message in which no argument that may hold a password is quoted."""
    for argument in filter(is_address, arguments):
        # A path loses its double slash, and an option its name, before either is quoted.
        value = re.sub(r"^--[\w-]+=", "", argument)
        for form in (value, repr(value)[1:-1]):
            message = re.sub(re.sub("/+", "/+", re.escape(form.rstrip("/"))), "ADDRESS", message)
    return message
