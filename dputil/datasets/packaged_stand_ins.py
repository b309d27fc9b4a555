"""Invented tables with the shape of Project STAR, the ETH course evaluations and the LSAT."""

from __future__ import annotations

import numpy as np
import pandas as pd

from dputil.datasets.columns import Choice, Whole

GRADES = ("k", "1", "2", "3")
_SCHOOLS, _DISTRICTS = 80, 42
_MEAN_SCORES = {"k": (437, 485), "1": (521, 531), "2": (584, 581), "3": (615, 618)}
_ETHNICITY = Choice(
    ["afam", "amindian", "asian", "hispanic", "other", "cauc"], [360, 1, 3, 2, 2, 632]
)
_TEACHER: dict[str, Choice | Whole] = {
    "degree": Choice(["bachelor", "master", "specialist"], [62, 37, 1]),
    "ladder": Choice(["probation", "apprentice", "level1", "level2", "level3"], [7, 8, 77, 4, 4]),
    "experience": Whole(0, 40, 12, 8, optional=True),
    "tethnicity": Choice(["afam", "cauc"], [1, 4]),
}
_STUDENTS, _LECTURERS, _DEPARTMENTS = 2_972, 1_128, 14


def star(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Pupils in schools in districts. Scores depend on the school, lunch and the class's size."""
    school = rng.integers(_SCHOOLS, size=rows)
    wealth = 0.6 * rng.standard_normal(_SCHOOLS)[school] + 0.8 * rng.standard_normal(rows)
    ability = 0.4 * wealth + 0.75 * rng.standard_normal(rows)
    setting = rng.choice(["inner-city", "rural", "suburban", "urban"], _SCHOOLS)
    kind = rng.choice(["regular", "regular+aide", "small"], rows)
    births = [f"{year} Q{quarter}" for year in (1979, 1980) for quarter in (1, 2, 3, 4)]
    pupils = {
        "gender": rng.choice(["female", "male"], rows),
        "ethnicity": _ETHNICITY.invent(0.6 * wealth + 0.8 * rng.standard_normal(rows)),
        "birth": rng.choice(births, rows),
    }
    parts = [pd.DataFrame(pupils)]
    for grade, (reading, mathematics) in _MEAN_SCORES.items():
        level = 40 * ability + 8 * (kind == "small")
        year = {
            "star": kind,
            "read": np.rint(reading + level + rng.normal(0, 18, rows)),
            "math": np.rint(mathematics + level + rng.normal(0, 18, rows)),
            "lunch": np.where(wealth < 0, "free", "non-free"),
            "school": setting[school],
            **{name: column.invent(rng.standard_normal(rows)) for name, column in _TEACHER.items()},
            "system": 1.0 + school * _DISTRICTS // _SCHOOLS,
            "schoolid": 1.0 + school,
        }
        parts.append(pd.DataFrame(year)[rng.random(rows) < 0.55].add_suffix(grade))
    return pd.concat(parts, axis=1)


def course_evaluations(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Students who each rate a lecturer at most once. A few lecturers have most of the ratings."""
    chances = np.outer(rng.gamma(3, size=_STUDENTS), rng.lognormal(0, 1, _LECTURERS)).ravel()
    pairs = rng.choice(len(chances), rows, replace=False, p=chances / chances.sum())
    student, lecturer = np.divmod(np.sort(pairs), _LECTURERS)
    rating = rng.normal(3.2, 0.55, _LECTURERS)[lecturer] + rng.normal(0, 1.3, rows)
    return pd.DataFrame(
        {
            "student": 1 + student,
            "lecturer": 1 + lecturer,
            "semester": rng.choice([2, 4, 6, 8], _STUDENTS)[student],
            "semesters_ago": rng.integers(1, 7, rows),
            "service": rng.integers(2, size=rows),
            "department": 1 + lecturer % _DEPARTMENTS,
            "rating": np.rint(rating).clip(1, 5).astype(np.int64),
        }
    )


def lsat_answers(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Answers to five fairly easy items, by the Rasch model."""
    margins = rng.normal(1.5, 0.8, (rows, 1)) - [-1.2, 0.5, 1.2, 0.1, -0.6]
    right = margins + rng.logistic(size=margins.shape) > 0
    return pd.DataFrame(right.astype(np.int64), columns=[f"q{i}" for i in range(1, 6)])
