"""What tables, reports and logs release comes back whole from a file, at any confidence."""

import datetime
import math
import pickle

import pandas as pd
import pytest

import dputil
from dputil import budget, events, report, stats, tables
from tests.tables.samples import COLUMNS, DIRECTORY, NESTED, students

FRAME = students().assign(id=lambda frame: frame.index // 2)
PLAN = tables.Plan(COLUMNS, 1.0, NESTED, nesting=DIRECTORY)
RESULT = tables.release(FRAME, PLAN, 0, student="id", max_rows=2, outside="clip")
CLASS_PLAN = report.Plan({"score": (200, 800), "sex": ["F", "M"]}, 1.0, "score", "sex")
REPORT = report.release(FRAME, CLASS_PLAN, 0, outside="clip")
QUESTIONS = [
    lambda result, **level: result.counts(["district", "school"], **level),
    lambda result, **level: result.shares("proficient", "sex", **level),
    lambda result, **level: result.means("score", **level),
    lambda result, **level: result.gaps("score", "lunch", ["paid", "free"], "district", **level),
]


@pytest.fixture
def again(tmp_path):
    paths = (tmp_path / f"{number}.json" for number in range(99))

    def round_trip(result):
        loaded = dputil.load(result.save(next(paths)))
        assert type(loaded) is type(result)
        assert getattr(loaded, "guarantee", None) == getattr(result, "guarantee", None)
        return loaded

    return round_trip


@pytest.mark.parametrize("ask", QUESTIONS)
def test_tables_and_their_frames_give_the_same_page(ask, again):
    frame, loaded = ask(RESULT, confidence=0.8), again(RESULT)
    pd.testing.assert_frame_equal(ask(loaded, confidence=0.8), frame, check_exact=True)
    page = tables.to_html(RESULT, {"A": frame}, "Card")
    assert tables.to_html(loaded, {"A": again(frame)}, "Card") == page
    assert "80% range" in page and "95%" not in page
    usual = ask(RESULT)
    assert (usual.high - usual.low > frame.high - frame.low).all()
    with pytest.raises(ValueError, match="confidence"):
        ask(RESULT, confidence=95)


def test_a_plan_is_not_chosen_again(again):
    for plan in RESULT.plan, tables.Plan({"x": (0, 1)}, math.inf, [("x",)]):
        loaded = again(plan)
        assert (loaded.epsilons, loaded.max_rows) == (plan.epsilons, plan.max_rows)
        assert loaded.errors().equals(plan.errors())


def test_rounded_counts_come_back_but_not_with_true_ones_among_them(again):
    rounded = tables.round_counts(RESULT)
    loaded = again(rounded)
    assert list(loaded) == list(rounded) and all(loaded[n].equals(rounded[n]) for n in rounded)
    rounded[("sex",)] = FRAME.groupby("sex").size()
    with pytest.raises(ValueError, match="put in after"):
        again(rounded)


def test_the_noisy_tables_are_read_only(again):
    for result in RESULT, again(RESULT), pickle.loads(pickle.dumps(RESULT)):
        table = next(iter(result.noisy))
        with pytest.raises(ValueError, match="read-only"):
            result.noisy[table][...] = 0
        with pytest.raises(TypeError):
            result.noisy[table] = 0


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_report_gives_the_same_page_at_its_own_level(language, again, tmp_path):
    bounds = stats.choose_bounds(FRAME["score"], 0.5, (0, 2000))
    days = [datetime.date(2026, 4, day) for day in (1, 2)]
    plan = report.Plan({"score": bounds, "day": days}, 1.0, "score", "day")
    ledger = budget.Ledger.start(tmp_path / "ledger", 2.0)
    frame = FRAME.assign(day=days[0])
    result = report.release_once(frame, plan, ledger, "Fall", source="a.csv", outside="clip")
    loaded = again(result)
    assert (loaded.plan, loaded.spent, loaded.source) == (plan, result.spent, "")
    assert again(result.means).equals(result.means) and result.means.guarantee.epsilon == 1.5
    pairs = (
        (result, loaded),
        (result.at(0.8), loaded.at(0.8)),
        (loaded.at(0.8), again(result.at(0.8))),
    )
    for first, second in pairs:
        page = report.to_html(first, language=language)
        assert report.to_html(second, language=language) == page
        assert f"{first.confidence:.0%} " in page
    assert (result.at(confidence=0.8).means.low > result.means.low).all()
    statement = budget.statement(ledger, "Grades")
    assert again(statement).to_html() == statement.to_html()


def test_an_edited_report_is_not_saved(again):
    result = again(REPORT)
    result.means.loc["score", "estimate"] = FRAME["score"].mean()
    with pytest.raises(ValueError, match="were changed"):
        again(result)


def test_results_from_a_log_come_back(again):
    values = (FRAME, "id", ["school", "sex"], "score", (0, 2000), 1.0, 2, None, 1e-6)
    total = events.RunningTotal(1.0, 4, 2)
    first = total.add(1, FRAME, "id")
    assert again(first) == first
    for frame in (
        events.counts(FRAME, "id", "school", 1.0, 2, delta=1e-6),
        events.sums(*values, max_rows=1, outside="clip"),
        events.means(*values, max_rows=1, outside="clip"),
        total.totals,
    ):
        pd.testing.assert_frame_equal(again(frame), frame, check_exact=True)


@pytest.mark.parametrize(
    "mistake, given",
    [
        (lambda: tables.release(FRAME, CLASS_PLAN), "report.Plan"),
        (lambda: tables.reconcile(CLASS_PLAN, {}), "report.Plan"),
        (lambda: tables.round_counts(REPORT), "report.Release"),
        (lambda: tables.to_html(REPORT, {}, "Card"), "report.Release"),
        (lambda: report.release(FRAME, PLAN), "tables.Plan"),
        (lambda: report.preview(PLAN, 100), "tables.Plan"),
        (lambda: report.to_html(RESULT), "tables.Release"),
    ],
)
def test_the_other_packages_plan_or_release_is_named(mistake, given):
    with pytest.raises(ValueError, match=f"this is a dputil.{given}, and"):
        mistake()
