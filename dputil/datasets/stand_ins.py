"""Seeded, invented tables with the shape of the real ones, for when those can't be had."""

from __future__ import annotations

import zlib

import numpy as np
import pandas as pd

from dputil.datasets import catalog

#: The files that a stand-in has replaced in this process. While there are any, figures say so.
in_use: set[str] = set()

# Module AAA's presentations, with the materials and the accesses that each has.
_MATERIALS = {"2013J": 211, "2014J": 202}
_ACCESSES = {"2013J": 180_982, "2014J": 169_316}
_FIRST_SITE = 500_000
_STUDENTS_PER_PRESENTATION = 370
_DISTINCT_STUDENTS = 28_785


def invent(data_set: catalog.DataSet) -> pd.DataFrame:
    """Return the stand-in for a data set: the same one every time."""
    rng = np.random.default_rng(zlib.crc32(data_set.file.encode()))
    trait = rng.standard_normal(data_set.rows)
    columns = {}
    for name, kind in data_set.columns.items():
        rest = np.sqrt(1 - kind.loading**2) * rng.standard_normal(data_set.rows)
        columns[name] = kind.invent(kind.loading * trait + rest)
    frame = pd.DataFrame(columns)
    if data_set.file == catalog.OULAD_STUDENTS.file:
        return _with_repeat_registrations(frame, rng)
    if data_set.file == catalog.OULAD_REGISTRATIONS.file:
        return _for_the_invented_students(frame)
    if data_set.file == catalog.VLE_MATERIALS.file:
        return _with_module_aaa_first(frame)
    if data_set.file == catalog.VLE_CLICKS.file:
        return _with_popular_materials(frame, rng)
    return frame


def _with_repeat_registrations(frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    student = np.arange(len(frame)) % _DISTINCT_STUDENTS
    frame.loc[rng.random(len(frame)) < 0.03, "imd_band"] = np.nan
    personal = ["gender", "region", "highest_education", "imd_band", "age_band", "disability"]
    frame[personal] = frame[personal].iloc[student].set_axis(frame.index)
    return frame.assign(id_student=1 + student)


def _for_the_invented_students(frame: pd.DataFrame) -> pd.DataFrame:
    students = invent(catalog.OULAD_STUDENTS)
    keys = ["code_module", "code_presentation", "id_student"]
    frame[keys] = students[keys]
    day = np.maximum(frame["date_unregistration"], frame["date_registration"])
    return frame.assign(
        date_unregistration=np.where(students["final_result"] == "Withdrawn", day, np.nan)
    )


def _with_module_aaa_first(frame: pd.DataFrame) -> pd.DataFrame:
    presentations = np.repeat(list(_MATERIALS), list(_MATERIALS.values()))
    frame["code_module"] = frame["code_module"].replace("AAA", "BBB")
    frame.loc[: len(presentations) - 1, "code_module"] = "AAA"
    frame.loc[: len(presentations) - 1, "code_presentation"] = presentations
    return frame.assign(id_site=_FIRST_SITE + np.arange(len(frame)))


def _with_popular_materials(frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    parts = []
    first_site, first_student = _FIRST_SITE, 1
    for presentation, accesses in _ACCESSES.items():
        zipf = rng.permutation(np.arange(1, _MATERIALS[presentation] + 1) ** -1.2)
        activity = rng.gamma(2, size=_STUDENTS_PER_PRESENTATION)
        sites = rng.choice(len(zipf), accesses, p=zipf / zipf.sum())
        students = rng.choice(len(activity), accesses, p=activity / activity.sum())
        parts.append(
            frame.head(accesses).assign(
                code_presentation=presentation,
                id_student=first_student + students,
                id_site=first_site + sites,
                date=np.sort(frame["date"].head(accesses)),
            )
        )
        first_site, first_student = first_site + len(zipf), first_student + len(activity)
    return pd.concat(parts, ignore_index=True)
