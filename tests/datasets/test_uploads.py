"""Files that a reader puts in place by hand."""

import pandas as pd
import pytest

from dputil import datasets
from dputil.datasets import catalog, loaders, stand_ins
from tests.datasets.hosts import LOGIN_PAGE, archive, published, zipped
from tools import test_mode

pytestmark = pytest.mark.filterwarnings("error::dputil.datasets.StandInWarning")
GRADES = catalog.PORTUGUESE_GRADES
CSV, ZIP = published(GRADES.file), archive(GRADES)
UPLOADS = {
    GRADES.file: CSV,
    "archive (1).zip": zipped({f"data/{GRADES.file}": CSV}),
    "student+performance.zip": zipped({"__MACOSX/._student.zip": b"", "student.zip": ZIP}),
}


@pytest.mark.parametrize("place", ["beside", "folder"])
@pytest.mark.parametrize("name", UPLOADS)
def test_a_file_or_a_zip_is_taken_as_it_is(name, place, request, hosts, tmp_path):
    place = request.getfixturevalue(place)
    (place / name).write_bytes(UPLOADS[name])
    (place / "a homework.zip").write_bytes(zipped({"essay.txt": b""}))
    (place / "a broken.zip").write_bytes(ZIP[:100])
    before = set(tmp_path.rglob("*"))
    frame = datasets.load_portuguese_grades()
    assert frame.attrs["source"] == "real"
    pd.testing.assert_frame_equal(frame, stand_ins.invent(GRADES))
    assert not hosts.asked
    assert set(tmp_path.rglob("*")) == before


def test_the_data_folder_comes_first(folder, beside):
    (folder / GRADES.file).write_bytes(CSV)
    (beside / GRADES.file).write_text("my own table")
    assert datasets.load_portuguese_grades().attrs["source"] == "real"


def test_a_wrong_file_in_a_zip_is_an_error(beside):
    (beside / "archive.zip").write_bytes(zipped({GRADES.file: CSV[:9_000]}))
    with pytest.raises(ValueError, match="archive.zip is not the expected student-por.csv"):
        datasets.load_portuguese_grades()


def test_an_unfinished_upload_is_named_and_then_used(beside):
    (beside / "archive.zip").write_bytes(ZIP[:5_000])
    with pytest.warns(datasets.StandInWarning, match="archive.zip is not a whole zip"):
        datasets.load_portuguese_grades()
    (beside / "archive.zip").write_bytes(ZIP)
    assert datasets.load_portuguese_grades().attrs["source"] == "real"


@pytest.mark.parametrize("present", [item.file for item in catalog.family(catalog.VLE_CLICKS)])
def test_real_and_invented_files_never_mix(present, folder):
    (folder / present).write_bytes(published(present))
    for data_set in catalog.family(catalog.VLE_CLICKS):
        stand_ins.in_use.clear()
        with pytest.warns(datasets.StandInWarning, match="never mixed"):
            assert loaders.load(data_set).attrs["source"] == "stand-in"


def test_chapter_7s_accesses_are_in_its_domain_with_only_the_materials_present(folder):
    materials = stand_ins.invent(catalog.VLE_MATERIALS)
    materials.assign(id_site=materials["id_site"] + 46_000).to_csv(folder / "vle.csv", index=False)
    with pytest.warns(datasets.StandInWarning, match="studentVle.csv"):
        domain = datasets.load_vle_materials()["id_site"]
        assert datasets.load_vle_clicks()["id_site"].isin(domain).all()


def test_a_lone_file_is_completed_by_a_download(hosts, folder, beside):
    (beside / "vle.csv").write_bytes(published("vle.csv"))
    hosts.serve(catalog.VLE_CLICKS.mirrors[0].url, archive(catalog.VLE_CLICKS))
    assert datasets.load_vle_materials().attrs["source"] == "real"
    others = {"studentInfo.csv", "studentRegistration.csv", "studentVle.csv"}
    assert {path.name for path in folder.iterdir()} == others


def test_a_lone_wrong_file_is_still_an_error(folder):
    (folder / "vle.csv").write_bytes(LOGIN_PAGE)
    with pytest.raises(ValueError, match="not the expected vle.csv"):
        datasets.load_vle_materials()


def test_a_test_run_says_what_the_chapters_will_get(folder, beside, capsys):
    (folder / "archive.zip").write_bytes(ZIP)
    (folder / "vle.csv").touch()
    (beside / catalog.EXAM_SCORES.file).touch()  # Chapters run in other folders.
    test_mode.main(strict=False)
    said = capsys.readouterr().out
    assert GRADES.file not in said and "vle.csv" in said and catalog.EXAM_SCORES.file in said
