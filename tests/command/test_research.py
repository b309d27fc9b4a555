import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dputil
from dputil import stats
from dputil.command import research
from dputil.command.plan import read_plan
from tests.command.conftest import RELEASE, files, ok, refused, run, write_plan

MANUAL = (Path(__file__).parents[2] / "docs" / "command.md").read_text(encoding="utf-8")
PLAN = re.search(r"## A plan for research.*?```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
NOBODY = ('"full time"]', '"full time", "<retired>"]')


def cohort(n=3000):
    rng = np.random.default_rng(1)
    job, ability = rng.integers(3, size=n), rng.normal(size=n)
    left = rng.random(n) < np.array([0.2, 0.3, 0.6])[job]
    columns = {
        "id": [f"s{i}" for i in range(n)],
        "job": np.array(["none", "part time", "full time"])[job],
        "score": (60 + 12 * ability).clip(0, 100).round(1),
        "week": np.where(left, rng.integers(1, 11, n), 10),
        "left": np.where(left, "yes", "no"),
    }
    answers = {f"q{i}": 1 * (ability + rng.logistic(size=n) > i - 2) for i in (1, 2, 3)}
    return pd.DataFrame(columns | answers)


def keep(frame):
    frame.to_csv("students.csv", index=False)


@pytest.fixture(autouse=True)
def study(office):
    write_plan(PLAN)
    keep(cohort(300))


@pytest.mark.slow
def test_all_four_are_released_once():
    write_plan(PLAN, NOBODY)
    keep(cohort())
    assert "Left: ε = 0 " in ok(RELEASE)
    first, saved = files(), dputil.load("2027/release.json")
    assert [x.guarantee.epsilon for x in saved.values()] == pytest.approx([0.8, 0.4, 0.4, 0.4])
    assert all(x.guarantee.unit == "student" and not x.guarantee.seeded for x in saved.values())
    items, odds, scores, curve = (
        pd.read_csv(io.BytesIO(first[name])) for name in sorted(first) if name.endswith(".csv")
    )
    assert 2.5 < odds.set_index("term").estimate["job[T.full time]"] < 15  # The truth is 6.
    assert scores.set_index(["job", "percentile"]).estimate["none", 50] == pytest.approx(60, abs=8)
    assert curve.set_index(["job", "week"]).estimate["none", 10] == pytest.approx(0.8, abs=0.15)
    assert items.estimate[0] < items.estimate[2] and items.item[3] == "Cronbach's α"
    hidden = pd.concat([odds, scores, curve]).query("estimate != estimate")
    assert set(hidden.note) == {"the noise left no estimate"}
    page, methods = first["index.html"].decode(), first["methods.md"].decode()
    assert "<td>too few to tell" in page and "&lt;retired&gt;" in page and "<retired>" not in page
    assert "for students like these" in page and "Odds ratio for left: yes" in page
    assert "(40% of ε)" in methods and "and for the sampling" in methods
    assert "the bounds, the categories, the periods and the list of items." in methods

    keep(cohort().sample(frac=1, random_state=0).replace({"yes": "Yes "}))
    assert "nothing was spent" in ok(RELEASE) and files() == first
    assert "just the same exact figures" in refused(RELEASE.replace("2027", "2028"))
    keep(cohort().assign(q3=lambda frame: np.roll(frame.q3, 1)))
    assert "records differ" in refused(RELEASE)
    write_plan(PLAN, NOBODY, ('"none", "part time"', '"part time", "none"'))
    assert "another plan" in refused(RELEASE)  # The page would name the wrong comparison.


def test_a_long_table_is_divided_by_group():
    write_plan(PLAN, ("to = 10", "to = 21"))
    ok(RELEASE)
    page = files()["index.html"].decode()
    assert "Long tables are divided" in page
    assert page.split('<section class="place"')[1].count("after week") == 21


def test_records_are_recognized_with_no_fit_and_no_cap(monkeypatch):
    write_plan(PLAN, ("epsilon", "max_rows = 1\nepsilon"))
    kind, frame = read_plan(Path("plan.toml")).kind, cohort(50).assign(id="one")
    for name in kind.MARKS:
        monkeypatch.setattr(stats, name, None)
    assert kind.exact(frame) == kind.exact(frame[::-1].astype({"score": "float32"}))
    assert not set(kind.exact(frame)) & set(kind.exact(frame[1:]))


def test_check_follows_each_analysis_on_missing_values():
    frame = cohort(300)
    frame.loc[0, "score"] = frame.loc[1, "job"] = None
    keep(frame)
    ran = run("check plan.toml students.csv")
    assert re.findall(r"(\d+) can be used", ran.out) == ["298", "298", "299", "300"]
    assert ran.status == 1 and "'job'" in ran.err and "row 3" in ran.err
    assert "row 3" in refused(RELEASE) and "Spent: ε = 0 " in ok("ledger show cohort.json")
    write_plan(PLAN.split("[[survival]]")[0])
    assert "would let a release go on" in ok("check plan.toml students.csv")


@pytest.mark.slow
def test_preview_says_that_its_students_are_invented():
    margins, note = read_plan(Path("plan.toml")).kind.preview()
    assert "a plan alone can't give them" in note and "invented students" in note
    assert (margins["1,000"].astype(float) > margins["10,000"].astype(float)).all()


@pytest.mark.slow
def test_parquet_gives_the_same_records_up_to_a_limit(monkeypatch):
    pytest.importorskip("ibis")
    cohort(300).assign(name="unread").to_parquet("students.parquet")
    parquet = RELEASE.replace(".csv", ".parquet")
    monkeypatch.setattr(research, "MAX_ROWS", 299)
    assert "at most 299 rows of its 8 columns" in refused(parquet)
    monkeypatch.setattr(research, "MAX_ROWS", 300)
    assert "Released" in ok(parquet) and "nothing was spent" in ok(RELEASE)


@pytest.mark.parametrize(
    "old, new, message",
    [
        ('outcome = "left"', 'outcome = "job"', "logistic[1].outcome: [columns] must list two"),
        ('["job", "score"]', '["jobs"]', "logistic[1].predictors: [columns] lacks 'jobs'"),
        ('["job", "score"]', '["left"]', "logistic[1].predictors: 'left' is named twice"),
        ('["job", "score"]', "[]", "logistic[1].predictors: must list columns"),
        ("weight = 2", "weight = 0", "logistic[1].weight: "),
        ("weight = 2", "wieght = 2", "logistic[1].wieght: is not a key"),
        ('value = "score"', 'value = "left"', "quantiles[1].value: "),
        ("[25, 50, 75]", "[0.5]", "quantiles[1].percentiles: "),
        ('time = "week"', 'time = "score"', "survival[1].time: 'score' has bounds"),
        ('["no", "yes"]', '["stayed", "went"]', "survival[1].event: "),
        ("{ from = 1, to = 10 }", "[2, 1]", "survival[1]: columns['week'] must list the periods"),
        ('"q2", "q3"', '"q1"', "items[1].answers: must list two columns or more"),
        ('"q3"', '"score"', "items[1].answers: 'score' must hold 0 or 1"),
        ("[[items]]", "[[counts]]", "can't share a plan"),
    ],
)
def test_a_mistake_names_its_key(old, new, message):
    write_plan(PLAN, (old, new))
    assert message in refused("preview plan.toml")


def test_a_rehearsal_is_marked_in_every_file():
    ok("ledger start practice.json --epsilon 9 --rehearsal")
    ok(RELEASE.replace("cohort", "practice"))
    assert all(b"REHEARSAL" in name.encode() + text for name, text in files().items())
