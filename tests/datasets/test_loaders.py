import dataclasses
import os
from pathlib import Path

import pandas as pd
import pytest

from dputil import datasets
from dputil.datasets import catalog, stand_ins
from dputil.datasets.reading import read
from tests.datasets.hosts import LOGIN_PAGE, zipped

EXAMS = catalog.EXAM_SCORES
REAL_FOLDER = Path(os.environ.get("DPUTIL_DATA") or datasets.data_folder()).resolve()
LOADERS = {
    datasets.load_exam_scores: EXAMS,
    datasets.load_lms_activity: catalog.LMS_ACTIVITY,
    datasets.load_engineering_students: catalog.ENGINEERING_STUDENTS,
    datasets.load_oulad_students: catalog.OULAD_STUDENTS,
    datasets.load_oulad_registrations: catalog.OULAD_REGISTRATIONS,
    datasets.load_vle_materials: catalog.VLE_MATERIALS,
    datasets.load_vle_clicks: catalog.VLE_CLICKS,
    datasets.load_portuguese_grades: catalog.PORTUGUESE_GRADES,
}
TABLE = stand_ins.invent(EXAMS)
PUBLISHED = TABLE.rename(columns=lambda name: name.replace("_", " "))
CSV = PUBLISHED.to_csv(index=False, lineterminator="\n").encode()


@pytest.mark.parametrize("loader", LOADERS)
def test_a_stand_in_warns_and_has_the_real_shape(loader, folder):
    data_set = LOADERS[loader]
    with pytest.warns(datasets.StandInWarning) as warned:
        frame = loader()
    assert all(
        part in str(warned[0].message) for part in (data_set.file, data_set.url, str(folder))
    )
    assert frame.attrs["source"] == "stand-in"
    assert frame.shape == (data_set.rows, len(data_set.columns))
    for name, kind in data_set.columns.items():
        pd.testing.assert_series_equal(kind.parse(frame[name]), frame[name])
    pd.testing.assert_frame_equal(frame, stand_ins.invent(data_set))


def test_invented_accesses_are_to_invented_materials():
    key = ["code_module", "code_presentation", "id_site"]
    accessed = stand_ins.invent(catalog.VLE_CLICKS)[key].drop_duplicates()
    assert len(accessed.merge(stand_ins.invent(catalog.VLE_MATERIALS))) == len(accessed)


def test_invented_withdrawals_are_those_of_the_invented_students():
    key = ["code_module", "code_presentation", "id_student"]
    students = stand_ins.invent(catalog.OULAD_STUDENTS)
    dates = stand_ins.invent(catalog.OULAD_REGISTRATIONS)
    pd.testing.assert_frame_equal(dates[key], students[key])
    assert dates["date_unregistration"].notna().equals(students["final_result"] == "Withdrawn")
    assert not (dates["date_unregistration"] < dates["date_registration"]).any()


@pytest.mark.skipif(
    not (REAL_FOLDER / catalog.OULAD_REGISTRATIONS.file).exists(), reason="needs the real data"
)
def test_the_real_dates_belong_to_the_real_registrations(monkeypatch):
    monkeypatch.setenv("DPUTIL_DATA", str(REAL_FOLDER))
    both = datasets.load_oulad_students().merge(datasets.load_oulad_registrations(), validate="1:1")
    withdrawn = both.loc[both["final_result"] == "Withdrawn", "date_unregistration"]
    assert (len(both), withdrawn.count(), withdrawn.isna().sum()) == (32_593, 10_063, 93)


@pytest.mark.skipif(not (REAL_FOLDER / EXAMS.file).exists(), reason="needs the real data")
def test_the_real_scores_are_those_that_shimizu_describes(monkeypatch):
    monkeypatch.setenv("DPUTIL_DATA", str(REAL_FOLDER))
    frame = datasets.load_exam_scores()
    assert frame.attrs["source"] == "real"
    assert frame["gender"].value_counts().to_dict() == {"female": 518, "male": 482}
    assert frame["math_score"].head(50).agg(["min", "max"]).tolist() == [18, 97]


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        b"\xef\xbb\xbf" + CSV.replace(b"\n", b"\r\n"),
        CSV.replace(b",", b";"),
        CSV.replace(b",", b"\t"),
        CSV.rstrip(),
        CSV + b",,,,,,,\n\n",
        PUBLISHED.rename(columns=str.upper).to_csv(index=False, quoting=1).encode(),
    ],
    ids=["clean", "excel", "semicolons", "tabs", "no last newline", "empty rows", "quoted"],
)
def test_a_resaved_file_loads_the_same(content, folder):
    (folder / EXAMS.file).write_bytes(content)
    frame = datasets.load_exam_scores()
    assert frame.attrs["source"] == "real"
    pd.testing.assert_frame_equal(frame, TABLE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CSV[: len(CSV) // 2], "rows, not 1,000"),
        (CSV[:-5], "nothing under 'writing_score'"),
        (CSV + CSV.splitlines()[1], "1,001 rows"),
        (CSV.replace(b"standard", b"std", 1), "'std' under 'lunch'"),
        (CSV.rstrip() + b".5", "not a whole number"),
        (LOGIN_PAGE, EXAMS.file),
        (b"", EXAMS.file),
        (bytes(range(256)), EXAMS.file),
    ],
    ids=["half", "cut row", "extra row", "category", "fraction", "login", "empty", "binary"],
)
def test_a_wrong_file_is_an_error_and_is_kept(content, cause, folder):
    (folder / EXAMS.file).write_bytes(content)
    with pytest.raises(ValueError, match=cause) as error:
        datasets.load_exam_scores()
    assert str(folder / EXAMS.file) in str(error.value)
    assert (folder / EXAMS.file).read_bytes() == content


def test_a_workbook_is_read_by_column_name_and_refused_when_damaged(folder):
    data_set = dataclasses.replace(EXAMS, file="scores.xlsx", sheet="Scores")
    path = folder / data_set.file
    with_blank = PUBLISHED.copy()
    with_blank.insert(3, "", None)
    with_blank.to_excel(path, sheet_name="Scores", index=False)
    pd.testing.assert_frame_equal(read(data_set, path), TABLE)
    for content in (path.read_bytes()[:5_000], LOGIN_PAGE, zipped({"other.txt": b""})):
        path.write_bytes(content)
        with pytest.raises(ValueError, match="scores.xlsx"):
            read(data_set, path)
