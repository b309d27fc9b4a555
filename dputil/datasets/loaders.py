"""The loaders: look on this machine, else download, else fall back on a stand-in."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

import pandas as pd

from dputil.datasets import catalog, files, stand_ins
from dputil.datasets.download import DownloadError, download, user_cache
from dputil.datasets.reading import read
from dputil.language import say


class StandInWarning(UserWarning):
    """The real data could not be had, so a loader returned invented data."""


def data_folder() -> Path:
    """Return the folder that holds the data files: ``DPUTIL_DATA``, else the user's cache."""
    return Path(os.environ.get("DPUTIL_DATA") or user_cache()).expanduser()


def locate(data_set: catalog.DataSet) -> Path | None:
    """Return the file, or a zip that holds it, in the data folder or else beside the notebook."""
    return files.find(data_set, data_folder()) or files.find(data_set, Path.cwd())


def load(data_set: catalog.DataSet, progress: bool = False) -> pd.DataFrame:
    """Return a data set, with ``attrs["source"]`` set to ``"real"`` or ``"stand-in"``.

    The files of one archive refer to each other's rows, so all are real or all are invented.
    """
    family = catalog.family(data_set)
    obstacle = _earlier_stand_in(data_set) or _complete(family, progress)
    path = locate(data_set)
    if path:
        frame = read(data_set, path)  # A wrong file is an error, even if it would go unused.
        if not obstacle:
            frame.attrs["source"] = "real"
            stand_ins.in_use.difference_update(item.file for item in family)
            return frame
    warnings.warn(
        say(
            "Using an invented stand-in for {file}, because {obstacle}. For the real data, "
            "download {url} in your browser, put it beside this notebook or in "
            "{folder}, and run all cells again. There is no need to unzip it.",
            file=data_set.file,
            obstacle=obstacle,
            url=data_set.url,
            folder=data_folder(),
        ),
        StandInWarning,
        stacklevel=3,
    )
    frame = stand_ins.invent(data_set)
    frame.attrs["source"] = "stand-in"
    stand_ins.in_use.add(data_set.file)
    return frame


def _earlier_stand_in(data_set: catalog.DataSet) -> str | None:
    """Say so if this file would join an invented one. Asking for a file again starts afresh."""
    invented = [item.file for item in catalog.family(data_set) if item.file in stand_ins.in_use]
    if invented and data_set.file not in invented:
        return say(
            "it must match the stand-in for {file}, which is already in use", file=invented[0]
        )
    return None


def _complete(family: list[catalog.DataSet], progress: bool) -> str | None:
    """Download whichever of an archive's files are missing. Return what prevented it."""
    missing = [item for item in family if not locate(item)]
    if not missing:
        return None
    if os.environ.get("DPUTIL_OFFLINE") == "1":
        reason = "DPUTIL_OFFLINE=1"
    else:
        try:
            download(missing, data_folder(), progress)
        except (DownloadError, OSError) as error:
            reason = say("the download failed ({error})", error=error)
        else:
            return None
    names = ", ".join(item.file for item in missing)
    obstacle = say("{files} could not be found and {reason}", files=names, reason=reason)
    if len(missing) < len(family):
        obstacle = say(
            "{obstacle}. Real and invented files of one data set are never mixed", obstacle=obstacle
        )
    for path in files.broken_zips(data_folder()) + files.broken_zips(Path.cwd()):
        obstacle = say(
            "{obstacle}. {file} is not a whole zip: if it is still uploading, wait for it",
            obstacle=obstacle,
            file=path.name,
        )
    return obstacle


def load_exam_scores() -> pd.DataFrame:
    """Return Students Performance in Exams: 1,000 **fictional** students with three scores each.

    Examples
    --------
    >>> from dputil import datasets
    >>> exams = datasets.load_exam_scores()  # with no file and no network, a stand-in
    >>> exams[["math_score", "reading_score", "writing_score"]].shape
    (1000, 3)
    """
    return load(catalog.EXAM_SCORES)


def load_vle_clicks() -> pd.DataFrame:
    """Return OULAD's accesses to the materials of module AAA: 2013J, then 2014J, in file order.

    A row is an access, not a student: most students have hundreds.
    """
    return load(catalog.VLE_CLICKS)


def load_vle_materials() -> pd.DataFrame:
    """Return OULAD's list of course materials: the public domain for :func:`load_vle_clicks`."""
    return load(catalog.VLE_MATERIALS)


def load_oulad_students() -> pd.DataFrame:
    """Return OULAD's 32,593 registrations, with demographics and final results.

    A student can have several rows. ``imd_band`` is missing in some.
    """
    return load(catalog.OULAD_STUDENTS)


def load_oulad_registrations() -> pd.DataFrame:
    """Return the dates of the registrations in :func:`load_oulad_students`.

    A date counts days from the start of the course, so it can be negative. ``date_unregistration``
    is the day of a withdrawal, and is missing for a student who stayed. It is also missing for 93
    registrations whose final result is ``"Withdrawn"``.
    """
    return load(catalog.OULAD_REGISTRATIONS)


def load_engineering_students() -> pd.DataFrame:
    """Return the backgrounds and national test scores of 12,411 engineering students."""
    return load(catalog.ENGINEERING_STUDENTS)


def load_lms_activity() -> pd.DataFrame:
    """Return xAPI-Edu-Data: 480 students' activity, and their result in ``class`` (L, M or H)."""
    return load(catalog.LMS_ACTIVITY)


def load_portuguese_grades() -> pd.DataFrame:
    """Return UCI Student Performance: 649 students' grades in Portuguese, from 0 to 20."""
    return load(catalog.PORTUGUESE_GRADES)
