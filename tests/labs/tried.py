"""Answers that a reader might give, from a file in ``answers`` for each lesson.

A wrong one has ``says``: words that its diagnosis must hold. Each lab's first answer is wrong, and
needs only NumPy, so that the page can be given it too.
"""

import re
import tomllib
from pathlib import Path

ANSWERS = {
    name: answers
    for path in sorted(Path(__file__).with_name("answers").glob("*.toml"))
    for name, answers in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def english_in(text):
    """Return the English words that stand side by side, outside code and Python's own errors."""
    quoted = r"Error.*|def \w+|(?<=結果：)(operands|[Pp]robabilities|math range).*"
    return re.findall(r"[A-Za-z]{2,},? [a-z]{2,}", re.sub(quoted, "", text))
