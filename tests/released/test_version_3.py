"""What commit 3d069ef stored opens whole. ``write_version_3.py`` says how the files were made."""

import json
import math
import pickle
import shutil
from pathlib import Path

import pytest

from dputil import events, report, survey
from dputil.budget import BudgetError, Guarantee, Ledger, statement
from dputil.local import Reports
from dputil.upgrade import unpickle
from tests.released import samples
from tests.released.readings import DAYS, PUPILS, read

FOLDER = Path(__file__).parent / "version_3"
READINGS = json.loads((FOLDER / "readings.json").read_text())
REPORTS = ["Fall", "期末 Make-up"]
PICKLED = [name for name in READINGS if name not in [*REPORTS, "logins"]]


def same(thing, name):
    return read(thing) == pytest.approx(READINGS[name], rel=1e-5, abs=1e-7, nan_ok=True)


@pytest.fixture(scope="module")
def stored():
    return unpickle(FOLDER / "objects.pickle")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "kept")


@pytest.fixture
def ledger(folder):
    return Ledger(folder / "cohort.json", 10.0, 1e-5)


@pytest.mark.parametrize("name", PICKLED)
def test_a_pickle_gives_the_same_results_and_can_be_stored_again(name, stored):
    assert same(pickle.loads(pickle.dumps(stored[name])), name) and same(stored[name], name)


def test_a_ledger_keeps_every_entry_and_goes_on(ledger):
    before = json.loads((FOLDER / "cohort.json").read_bytes())["entries"]
    assert ledger.path.read_bytes() == (FOLDER / "cohort.json").read_bytes()
    ledger.charge("a chart", 5.0, neighbors="add/remove")
    after = json.loads(ledger.path.read_bytes())["entries"]
    assert all(old.items() <= new.items() for old, new in zip(before, after[:-1], strict=True))
    assert Ledger(ledger.path).remaining == Guarantee(0, 9e-6)
    assert ledger.spent.unit == "row" and not ledger.rehearsal


def test_a_ledger_with_a_seeded_entry_opens_and_takes_no_other(folder):
    ledger = Ledger(folder / "seeded.json")
    assert (ledger.spent.epsilon, ledger.spent.neighbors) == (0.5, "replace")
    assert statement(ledger, "Grades").rehearsal
    with pytest.raises(BudgetError, match="is seeded"):
        ledger.spend("a chart", Guarantee(0.1, seeded=True))


@pytest.mark.parametrize("name", REPORTS)
@pytest.mark.parametrize("spent_since", [False, True])
def test_a_report_beside_a_ledger_opens_and_keeps_its_name(name, spent_since, ledger):
    if spent_since:
        ledger.charge("a chart", 1.0, neighbors="add/remove")
    result = report.saved(ledger, name)
    assert same(result, name) and str(result.date) == "2026-12-31"
    assert result.means.index.tolist() == (["score", "before"] if name == "Fall" else ["score"])
    assert result.spent.epsilon == 2 + REPORTS.index(name) and "ε = 1 " in report.to_html(result)
    assert result.source == "a.csv"
    with pytest.raises(ValueError, match="95% intervals alone"):
        result.at(confidence=0.8)
    with pytest.raises(BudgetError, match="was released on"):
        report.release_once(PUPILS, result.plan, ledger, name)


@pytest.mark.parametrize("lost", ["cohort.json", "cohort.json.fall.saved"])
def test_a_lost_file_never_means_new_noise(lost, ledger, folder):
    plan = report.saved(ledger, "Fall").plan
    (folder / lost).unlink()
    with pytest.raises(BudgetError, match="Restore"):
        if lost == "cohort.json":
            report.release_once(PUPILS, plan, Ledger.start(ledger.path, 10.0), "Fall")
        report.saved(ledger, "Fall")


def test_a_running_total_goes_on_uncharged_and_its_backup_then_does_not(ledger, folder):
    total = events.RunningTotal(1.0, 4, 2, folder / "logins.json", ledger=ledger)
    assert same(total.totals, "logins")
    total.add(3, DAYS[3], "id")
    assert ledger.spent.epsilon == 5
    shutil.copy(FOLDER / "logins.json", folder)
    with pytest.raises(BudgetError, match="older or a second copy"):
        events.RunningTotal(1.0, 4, 2, folder / "logins.json", ledger=ledger)


def test_another_old_total_does_not_pass_under_that_name(ledger, folder):
    shutil.copy(folder / "exact.json", folder / "logins.json")
    with pytest.raises(BudgetError, match="started without"):
        events.RunningTotal(math.inf, 4, 2, folder / "logins.json", ledger=ledger)


def test_no_student_of_a_running_total_gets_a_fresh_cap(folder):
    total = events.RunningTotal(math.inf, 4, 2, folder / "exact.json")
    # Mei and student 7 are at their caps. Ana has one row left.
    assert [*total.totals["estimate"], total.add(3, DAYS[3], "id").estimate] == [4, 6, 7]


def test_a_surveys_page_reads_its_codes():
    assert same(
        survey.Survey.load(FOLDER / "survey.html").read(FOLDER / "replies.csv"), "responses"
    )


@pytest.mark.parametrize("name, made", samples.protocols().items())
def test_settings_reports_and_codes_open(name, made):
    protocol = type(made).from_json((FOLDER / f"{name}.settings.json").read_text())
    reports = Reports.load(FOLDER / f"{name}.reports.npz")
    codes = (FOLDER / f"{name}.codes.txt").read_text().split()
    assert same(reports, f"{name} reports") and list(protocol.to_text(reports[:3])) == codes
    assert protocol.from_text(codes).tobytes() == reports[:3].tobytes()
