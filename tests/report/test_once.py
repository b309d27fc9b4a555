import datetime
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from dputil import stats
from dputil.budget import BudgetError, Ledger
from dputil.report import Plan, invent_class, release_once, saved, to_html, write_report

PLAN = Plan({"Final": (0, 100), "Section": ["A", "B"]}, 1.0, "Final", "Section")
CLASS = invent_class(PLAN, 200, rng=0).reset_index()


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "biology.json", epsilon=2.0)


@pytest.mark.parametrize("students", [2, 200])
@pytest.mark.parametrize("options", [{}, {"student": "index", "max_rows": 2}])
def test_a_saved_report_is_the_one_that_was_released(ledger, students, options):
    first = release_once(CLASS.head(students), PLAN, ledger, "Fall", **options)
    ledger.charge("a later chart", 0.5, neighbors="add/remove")
    again = saved(Ledger(ledger.path), " fall")
    assert to_html(again) == to_html(first) and not first.seeded
    assert (again.plan, again.guarantee, again.spent) == (first.plan, first.guarantee, first.spent)
    assert to_html(again.at(confidence=0.8)) == to_html(first.at(confidence=0.8))
    assert ledger.spent.epsilon == 1.5


@pytest.mark.parametrize("frame", [CLASS, CLASS.assign(Final=20)], ids=["the same", "another"])
@pytest.mark.parametrize("plan", [PLAN, replace(PLAN, bins=4)])
def test_a_used_name_is_refused_whatever_the_grades_and_the_plan(ledger, frame, plan):
    release_once(CLASS, PLAN, ledger, "Fall")
    with pytest.raises(BudgetError, match=r"report.saved\(ledger, 'FALL'\).*ledger of their own"):
        release_once(frame, plan, ledger, "FALL ")
    assert ledger.spent.epsilon == 1


def test_another_name_is_another_release_until_the_budget_ends(ledger):
    first, second = (release_once(CLASS, PLAN, ledger, name) for name in ("Fall", "Make-up"))
    assert (first.spent.epsilon, second.spent.epsilon) == (1, 2)
    assert not first.means.equals(second.means)
    with pytest.raises(BudgetError, match="Nothing was released"):
        release_once(CLASS, PLAN, ledger, "Third")
    with pytest.raises(BudgetError, match="no report 'Third': it has 'Fall', 'Make-up'"):
        saved(ledger, "Third")


@pytest.mark.parametrize("name", ["2025/26: <final>?", "期" * 60, "CON"])
def test_no_name_and_no_bad_file_loses_a_report(ledger, name, tmp_path):
    result = release_once(CLASS, PLAN, ledger, name)
    with pytest.raises(OSError):
        write_report(result, tmp_path / "no such folder" / "page.html")
    assert saved(ledger, name).means.equals(result.means)


@pytest.mark.parametrize("writes, charged", [(0, 0), (1, 1)])
def test_a_crash_leaves_both_the_charge_and_the_report_or_neither(ledger, writes, charged):
    replace_file, allowed = os.replace, iter(range(writes))
    with pytest.MonkeyPatch.context() as patch, pytest.raises((StopIteration, RuntimeError)):
        patch.setattr(os, "replace", lambda *paths: (next(allowed), replace_file(*paths)))
        release_once(CLASS, PLAN, ledger, "Fall")
    ledger = Ledger(ledger.path)
    assert ledger.spent.epsilon == charged
    result = saved(ledger, "Fall") if charged else release_once(CLASS, PLAN, ledger, "Fall")
    assert result.spent.epsilon == ledger.spent.epsilon == 1


def test_a_plan_comes_back_whole_with_numpys_numbers_and_chosen_bounds(ledger):
    bounds = stats.choose_bounds(CLASS["Final"], 0.5, (0, 100))
    plan = Plan({"Final": bounds}, np.int64(1), "Final", split=np.array([2, 3, 5]))
    release_once(CLASS, plan, ledger, "Fall")
    again = saved(ledger, "Fall").plan
    assert again == plan and again.guarantee.epsilon == again.as_tables().guarantee.epsilon == 1.5
    release_once(CLASS, replace(again, epsilon=0.5), ledger, "Make-up")
    assert ledger.spent.epsilon == 2


def test_a_report_on_a_rehearsal_ledger_is_marked_even_with_no_seed(tmp_path):
    ledger = Ledger.start(tmp_path / "practice.json", 2.0, rehearsal=True)
    for result in release_once(CLASS, PLAN, ledger, "Fall"), saved(ledger, "Fall"):
        assert "<h1>REHEARSAL" in to_html(result) and "for practice" in to_html(result)


def test_sections_come_back_as_they_were_and_the_source_stays_in_the_ledger(ledger, tmp_path):
    days = [datetime.date(2026, 4, 1), datetime.date(2026, 4, 2)]
    plan = Plan({"Final": (0, 100), "Day": days}, 1.0, "Final", "Day")
    release_once(CLASS.assign(Day=days * 100), plan, ledger, "Fall", source="Mei's retake.csv")
    again = saved(ledger, "Fall")
    assert again.sections.index.tolist() == days and again.at(0.9).source == "Mei's retake.csv"
    assert b"Mei" not in again.save(tmp_path / "report.json").read_bytes()


def test_a_refused_call_costs_nothing(ledger):
    with pytest.raises(ValueError, match="not in the public list"):
        release_once(CLASS.assign(Section="Z"), PLAN, ledger, "Fall")
    with pytest.raises(ValueError, match="name must"):
        release_once(CLASS, PLAN, ledger, " ")
    assert ledger.entries.empty


def test_of_two_callers_at_once_only_one_releases(ledger):
    with ThreadPoolExecutor(2) as pool:
        runs = [pool.submit(release_once, CLASS, PLAN, ledger, "Fall") for _ in range(2)]
    assert {type(run.exception()) for run in runs} == {BudgetError, type(None)}
    assert ledger.spent.epsilon == 1
