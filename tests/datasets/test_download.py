import dataclasses
import warnings

import pandas as pd
import pytest

from dputil import datasets
from dputil.datasets import catalog, download, loaders, sources, stand_ins
from tests.datasets.hosts import LOGIN_PAGE, archive, published, zipped

pytestmark = pytest.mark.filterwarnings("error::dputil.datasets.StandInWarning")
BOOK = "https://github.com/owner/book"
GRADES = catalog.PORTUGUESE_GRADES
CSV, ZIP = published(GRADES.file), archive(GRADES)
TRIES = 1 + download.RETRIES
OUTAGES = {
    "refused": {"status": 403},
    "down": {"status": 503},
    "silent": {"delay": 3},
    "stalled": {"body": ZIP[:5_000], "length": len(ZIP), "stall": 3},
    "cut off": {"body": ZIP[:5_000], "length": len(ZIP)},
}
WRONG = {
    "login": LOGIN_PAGE,
    "short": zipped({GRADES.file: CSV[:9_000]}),
    "absent": zipped({"other.csv": CSV}),
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.5)


@pytest.mark.parametrize("body", [ZIP, zipped({"inner.zip": ZIP})], ids=["zip", "zip in a zip"])
def test_a_download_is_cached(body, hosts, folder):
    hosts.serve(GRADES.url, body)
    for _ in range(2):
        frame = datasets.load_portuguese_grades()
        assert frame.attrs["source"] == "real"
        pd.testing.assert_frame_equal(frame, stand_ins.invent(GRADES))
    assert [path.name for path in folder.iterdir()] == [GRADES.file]
    assert hosts.asked == [GRADES.url]


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_source_that_recovers_is_used(outage, hosts, impatient):
    hosts.serve(GRADES.url, OUTAGES[outage], OUTAGES["refused"], ZIP)
    assert datasets.load_portuguese_grades().attrs["source"] == "real"
    assert hosts.asked == [GRADES.url] * 3


@pytest.mark.parametrize("fault", OUTAGES | WRONG)
def test_a_source_that_fails_gives_way_to_the_next(fault, hosts, folder, impatient):
    hosts.serve(GRADES.url, (OUTAGES | WRONG)[fault])
    hosts.serve(GRADES.mirrors[0].url, ZIP)
    assert datasets.load_portuguese_grades().attrs["source"] == "real"
    assert hosts.asked == [GRADES.url] * (1 if fault in WRONG else TRIES) + [GRADES.mirrors[0].url]
    assert (folder / GRADES.file).read_bytes() == CSV


@pytest.mark.parametrize("data_set", catalog.DATA_SETS, ids=lambda item: item.file)
def test_every_set_has_several_hosts_and_the_books_copy_comes_first(data_set, hosts, folder):
    sources.ADDRESS_FILE.write_text(BOOK + "\n")
    with pytest.warns(datasets.StandInWarning, match="download failed") as warned:
        assert loaders.load(data_set).attrs["source"] == "stand-in"
    own = [f"{BOOK}/releases/download/data-1/{data_set.pack.file}"] if data_set.pack else []
    urls = [*own, data_set.url, *(mirror.url for mirror in data_set.mirrors)]
    assert hosts.asked == [url for url in urls for _ in range(TRIES)]
    names = {url.split("/")[2] for url in urls}
    assert len(names) > 1
    assert all(f"{name}: 403" in str(warned[0].message) for name in names)
    assert not list(folder.iterdir())


def test_the_user_agent_names_the_book_and_poses_as_no_browser(hosts):
    sources.ADDRESS_FILE.write_text(BOOK)
    hosts.serve(GRADES.url, ZIP)
    datasets.load_portuguese_grades()
    (agent,) = hosts.agents
    assert agent.startswith("dputil (") and BOOK in agent and "Mozilla" not in agent


def test_a_third_partys_loose_file_is_used_only_with_its_checksum(hosts, tmp_path):
    exams = catalog.EXAM_SCORES
    (tmp_path / "copy").write_bytes(published(exams.file))
    hosts.serve(exams.mirrors[0].url, published(exams.file))
    with pytest.warns(datasets.StandInWarning, match="checksum"):
        loaders.load(exams)
    mirror = catalog.Source(exams.mirrors[0].url, download.pooch.file_hash(tmp_path / "copy"))
    assert loaders.load(dataclasses.replace(exams, mirrors=(mirror,))).attrs["source"] == "real"


def test_one_download_serves_an_archive_and_keeps_only_leading_rows(hosts, folder):
    clicks = catalog.VLE_CLICKS
    members = {item.file: published(item.file) for item in catalog.family(clicks)}
    longer = zipped(members | {clicks.file: members[clicks.file] + b"BBB,2013J,1,1,1,1\n"})
    hosts.serve(clicks.url, longer)  # It lacks the publisher's checksum.
    hosts.serve(clicks.mirrors[0].url, longer)
    datasets.load_vle_materials()
    datasets.load_vle_clicks()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == members
    assert hosts.asked == [clicks.url, clicks.mirrors[0].url]


def test_an_archive_with_one_wrong_file_leaves_none(hosts, folder):
    members = {item.file: published(item.file) for item in catalog.family(catalog.VLE_CLICKS)}
    hosts.serve(catalog.VLE_CLICKS.mirrors[0].url, zipped(members | {"studentVle.csv": LOGIN_PAGE}))
    with pytest.warns(datasets.StandInWarning, match="should name the column"):
        datasets.load_vle_materials()
    assert not list(folder.iterdir())


def test_a_host_that_recovers_between_two_files_does_not_mix_them(hosts):
    def run_all():
        with warnings.catch_warnings(action="ignore"):
            materials = datasets.load_vle_materials()
            hosts.serve(catalog.VLE_CLICKS.mirrors[0].url, archive(catalog.VLE_CLICKS))
            return materials.attrs["source"], datasets.load_vle_clicks().attrs["source"]

    assert run_all() == ("stand-in", "stand-in")
    assert run_all() == ("real", "real")
    assert not stand_ins.in_use


def test_a_data_folder_that_cannot_be_made_gives_a_stand_in(hosts, folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("DPUTIL_DATA", str(folder / "file" / "data"))
    with pytest.warns(datasets.StandInWarning, match="download failed"):
        datasets.load_portuguese_grades()


def test_offline_asks_no_server(hosts, monkeypatch):
    monkeypatch.setenv("DPUTIL_OFFLINE", "1")
    with pytest.warns(datasets.StandInWarning, match="DPUTIL_OFFLINE"):
        datasets.load_portuguese_grades()
    assert not hosts.asked
