"""A commented plan to start from, with its list and some invented records."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from dputil.core.pages import resource
from dputil.core.storage import write_new

_SCHOOLS = dict.fromkeys(["Ash", "Birch", "Cedar"], "North") | dict.fromkeys(
    ["Elm", "Oak"], "South"
)
_PAGES = {"home": 0.35, "video": 0.3, "quiz": 0.25, "forum": 0.0995, "appeal": 0.0005}


def write(folder: Path, log: bool) -> list[Path]:
    """Write the plan first and the records last, and return their paths. Replace no file."""
    rng = np.random.default_rng(0)  # The students are invented, so they may be the same each time.
    texts = {"plan.toml": str(resource("dputil.command", "log.toml" if log else "card.toml"))}
    for name, frame in (_log(rng) if log else _card(rng)).items():
        texts[name] = frame.to_csv(index=False, lineterminator="\n")
    if taken := [name for name in texts if (folder / name).exists()]:
        raise ValueError(f"{folder / taken[0]} exists already. Choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    return [write_new(folder / name, text.encode()) for name, text in texts.items()]


def _card(rng: np.random.Generator, n: int = 1500) -> dict[str, pd.DataFrame]:
    school = rng.choice(len(_SCHOOLS), n, p=[0.3, 0.25, 0.03, 0.17, 0.25])
    score = rng.normal(58 + 3 * school, 15).clip(0, 100).round().astype(int)
    students = {
        "id": np.arange(1001, 1001 + n),
        "school": np.array(list(_SCHOOLS))[school],
        "sex": rng.choice(["F", "M"], n),
        "score": score,
        "proficient": np.where(score >= 60, "yes", "no"),
    }
    schools = pd.DataFrame(_SCHOOLS.items(), columns=["school", "district"])
    return {"schools.csv": schools, "students.csv": pd.DataFrame(students)}


def _log(rng: np.random.Generator, n: int = 2000) -> dict[str, pd.DataFrame]:
    students = np.repeat(np.arange(1001, 1001 + n), rng.geometric(0.2, n))
    rows = len(students)
    visits = {
        "id": students,
        "page": rng.choice(list(_PAGES), rows, p=list(_PAGES.values())),
        "week": rng.integers(1, 5, rows),
        "minutes": rng.geometric(0.15, rows),
    }
    return {"log.csv": pd.DataFrame(visits)}
