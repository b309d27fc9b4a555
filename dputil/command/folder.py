"""The folder that is published, which is made from the plan, the noisy results and the ledger."""

from __future__ import annotations

import csv
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dputil.budget import statement
from dputil.command.plan import Plan
from dputil.core import saving
from dputil.core.guarantee import Guarantee
from dputil.core.ledger import Ledger
from dputil.core.pages import MARK, PRACTICE
from dputil.core.spelling import spell
from dputil.core.storage import DRAFT, lock, replace_bytes
from dputil.core.wording import listing, public_things
from dputil.sheets.cells import no_formula

SAVED, PAGE = "release.json", "index.html"
_STATEMENT = "statement.html"
_NOTICE = f"{MARK}do not share. {PRACTICE}"
_DIGITS = 4
_RULES = {
    ("unlisted", "drop"): "Rows with no identifier, or a value that is not listed, were left out.",
    ("outside", "drop"): "Rows with a number outside its bounds were left out.",
}


def contents(plan: Plan, result: Any, guarantee: Guarantee, rehearsal: bool) -> dict[str, bytes]:
    """Return every file but the statement, by name, with the saved release first."""
    files = {SAVED: saving.as_bytes(result, _NOTICE * rehearsal)}
    for name, frame in plan.kind.frames(result).items():
        stem = "-".join(re.findall(r"\w+", name.casefold()))[:50] or "table"
        stem = "REHEARSAL-" * rehearsal + stem
        while f"{stem}.csv" in files:
            stem += "_"
        files[f"{stem}.csv"] = _csv(frame)
    files["methods.md"] = _methods(plan, result, guarantee, rehearsal).encode()
    return files | {PAGE: plan.kind.page(result, plan.title, rehearsal).encode()}


def _csv(frame: pd.DataFrame) -> bytes:
    """Return a table for a spreadsheet, in which no label can be a formula."""
    labels = frame.index.to_frame(index=False).rename(columns={0: "group"}).map(_as_text)
    figures = pd.DataFrame(frame).reset_index(drop=True)
    for name in figures.select_dtypes(float):  # Ranges are rounded outward, so they still cover.
        outward = {"low": np.floor, "high": np.ceil}.get(name.split()[-1], np.round)
        figures[name] = outward((figures[name] * 10**_DIGITS).round(4)) / 10**_DIGITS + 0.0
    table = pd.concat([labels, figures], axis=1).rename(columns=_as_text)
    text = table.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")  # The mark tells Excel the encoding.


def _as_text(label: Any) -> str:
    text = str(label).removesuffix(" 00:00:00") if isinstance(label, pd.Timestamp) else str(label)
    return text if isinstance(spell(label), int | float) else no_formula(text)


def _methods(plan: Plan, result: Any, guarantee: Guarantee, rehearsal: bool) -> str:
    rules = vars(plan.kind.rules)
    guarantee = replace(guarantee, public=listing(public_things(guarantee.public)[0]))
    # The notice is in the paragraph, which gets copied without its heading.
    sentences = [_NOTICE] * rehearsal + [plan.kind.method(result)]
    sentences += [words for (key, rule), words in _RULES.items() if rules[key] == rule]
    for name in filter(plan.columns.is_numeric, plan.kind.reads):
        lower, upper = plan.columns.schema[name]
        how = "had the bounds" if rules["outside"] == "drop" else "were clipped to lie between"
        sentences.append(f"The values of {name} {how} {lower:.15g} and {upper:.15g}.")
    sentences.append(
        f"Each range is a 95% interval that allows for the noise, {plan.kind.RANGES}. "
        f"The software was dputil. Its guarantee: {guarantee} Other "
        "releases about the same students add to this privacy loss."
    )
    # A title or a name stays text, whatever Markdown would make of it.
    heading, paragraph = (
        re.sub(r"[\\`*\[\]<>&#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
        for text in (MARK * rehearsal + plan.title, " ".join(sentences))
    )
    return f"# {heading}: methods\n\n{paragraph}\n"


def check_empty(output: Path) -> None:
    """Refuse a folder that holds anything, since all of it would be published."""
    if output.exists() and any(not _is_litter(path) for path in output.iterdir()):
        raise ValueError(
            f"{output} holds files that are not this release's. Choose a new or empty folder. If "
            "it is a release that you renamed, give its first name with --name"
        )


def check_ours(output: Path, files: dict[str, bytes]) -> None:
    """Refuse a folder that holds anything but this release, such as a copy of the records."""
    if not any(_holds(output / name, files[name]) for name in (SAVED, PAGE)):
        return check_empty(output)
    ours = {*files, _STATEMENT, *(path.name for path in _left_over(output, files))}
    others = [p.name for p in output.iterdir() if p.name not in ours and not _is_litter(p)]
    if others:
        raise ValueError(
            f"{output} holds files that are not this release's, and would be published with it: "
            f"{', '.join(sorted(others))}. Move them out, or write to a new folder with --name"
        )


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _left_over(output: Path, files: dict[str, bytes]) -> list[Path]:
    """Return the drafts that a crash left, and exact copies of tables under earlier titles."""
    drafts = [output / (name + DRAFT) for name in (*files, _STATEMENT)]
    # Some disks store a name in another case or form, so only they can say which file is which.
    current = [output / name for name in files if (output / name).exists()]
    return [path for path in drafts if path.exists()] + [
        path
        for path in output.glob("*.csv")
        if not any(map(path.samefile, current)) and any(_holds(path, c) for c in files.values())
    ]


def _is_litter(path: Path) -> bool:
    return path.name in (SAVED + DRAFT, ".DS_Store", "Thumbs.db")


def write(output: Path, files: dict[str, bytes], plan: Plan, ledger: Ledger) -> None:
    """Write each file whole. The page comes last, so a folder that has it is complete."""
    review = statement(ledger, plan.title, **plan.answers).to_html().encode()
    output.mkdir(parents=True, exist_ok=True)
    with lock(ledger.path):  # Two runs must not share a draft.
        for name, content in {SAVED: b"", _STATEMENT: review, **files}.items():
            replace_bytes(output / name, content)
        for path in _left_over(output, files):
            path.unlink()
