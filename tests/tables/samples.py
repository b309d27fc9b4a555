"""An invented state, whose three districts have one, two and four schools."""

import numpy as np
import pandas as pd

from dputil.core.intake import Rules
from dputil.tables import mechanism

DIRECTORY = pd.DataFrame(
    {"school": list("GABCDEF"), "district": ["west", "north", "east"] + ["west"] * 3 + ["east"]}
)
COLUMNS = {
    "school": list("GFEDCBA"),
    "district": ["west", "east", "north"],
    "sex": ["F", "M"],
    "lunch": ["paid", "free", "reduced"],
    "proficient": [False, True],
    "score": (200, 800),
}
SUBGROUPS = [("proficient",), ("sex", "proficient"), ("lunch", "proficient")]
CARD = [*SUBGROUPS, *(("school", *names) for names in SUBGROUPS)]
NESTED = [*CARD, ("district", "sex", "proficient"), ("district", "lunch", "score")]


def students(n=6_000):
    rng = np.random.default_rng(0)
    frame = DIRECTORY.iloc[rng.integers(len(DIRECTORY), size=n)].reset_index(drop=True)
    for name in "sex", "lunch":
        frame[name] = rng.choice(COLUMNS[name], n)
    score = rng.normal(480 + 60 * (frame["lunch"] == "paid"), 130).round().clip(200, 800)
    return frame.assign(proficient=score > 470, score=np.where(rng.random(n) < 0.1, np.nan, score))


def tabulate(frame, plan):
    records = mechanism.read(frame, plan, Rules(outside="clip"), np.random.default_rng(0))
    return mechanism.tabulate(records, plan)
