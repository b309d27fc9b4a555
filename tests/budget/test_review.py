"""The statement for a review board claims what the ledger records, and nothing more."""

import math
import re
import shutil
import tempfile
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dputil
from dputil import events, stats, tables
from dputil.budget import BudgetError, Guarantee, Ledger, statement
from dputil.budget.names import in_words
from dputil.core import AssumptionWarning


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "cohort.json", epsilon=2.0)


def release(ledger, epsilon=0.5, rng=None):
    scores = [55, 70, 85] * 100
    stats.mean_interval(scores, epsilon, (0, 100), neighbors="add/remove", ledger=ledger, rng=rng)


def recorded(ledger):
    return dict(statement(ledger, "Grades").parts["From the ledger"])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, attrs))

    def handle_data(self, data):
        self.text += data


def test_it_gives_the_total_that_was_spent_and_not_the_budget(ledger):
    release(ledger)
    release(ledger, 0.25)
    lines = recorded(ledger)
    assert "ε = 0.75 and δ = 0. Adding or removing one student" in lines["Guarantee"]
    assert "at most 2.12." in lines["Guarantee"]
    assert "Allowed: ε = 2 " in lines["Budget"]
    assert lines["2 releases"].endswith("ε = 0.75 and δ = 0, for one row, entered as unseeded.")
    assert lines["2 releases"].startswith("a mean, with its confidence interval: ")
    assert lines["Not protected"].endswith("including the bounds; the list of groups.")


def test_an_empty_ledger_promises_nothing(ledger):
    assert list(recorded(ledger)) == ["No guarantee", "Budget"]


def test_it_says_which_releases_checked_identifiers_and_names_their_caps(ledger):
    ledger.spend("clicks", Guarantee(0.5, caps="at most 7 rows"))
    assert "for one student, at most 7 rows," in recorded(ledger)["Release"]
    assert "one row" not in recorded(ledger)["Guarantee"]
    release(ledger)
    assert "only for a student with one row" in recorded(ledger)["Guarantee"]


def test_a_rehearsal_is_marked_and_promises_nothing_even_unseeded(tmp_path, ledger):
    practice = Ledger.start(tmp_path / "practice.json", 2.0, rehearsal=True)
    release(practice), release(ledger)
    page = statement(practice, "Grades")
    assert str(page).startswith("REHEARSAL: Grades") and "do not share" in page.to_html()
    assert "No guarantee" in recorded(practice)
    assert "rehearsal" not in statement(ledger, "Grades").to_html().lower()


def test_no_loss_is_rounded_down_and_no_limit_up(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 5 / 3, 1e-5)
    ledger.spend("a chart", Guarantee(math.log(3), 1e-6 / 3))
    budget = recorded(ledger)["Budget"]
    assert "Spent: ε = 1.09862 and δ = 3.33334e-07. Allowed: ε = 1.66666 " in budget


def test_one_seeded_release_voids_the_claim(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0, rehearsal=True)
    release(ledger)
    ledger.charge("a chart", 0.5, neighbors="add/remove")
    release(ledger, rng=1)
    page = statement(ledger, "Grades")
    assert "differentially private" not in str(page)
    assert page.parts["From the ledger"][0][0] == "No guarantee"
    notes = [text.split(", ")[-1] for name, text in page.parts["From the ledger"][2:5]]
    assert notes == ["entered as unseeded.", "seeding not recorded.", "seeded."]


def test_an_entry_made_by_hand_leaves_the_claim_unconfirmed(ledger):
    release(ledger)
    ledger.charge("a chart", 0.5, neighbors="add/remove")
    lines = recorded(ledger)
    assert "Guarantee" not in lines
    assert "needs unseeded noise" in lines["Unconfirmed guarantee"]
    assert "without recording it" in lines["Not protected"]


def test_a_replace_ledger_shows_its_own_cost_and_the_public_size(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0, neighbors="replace")
    release(ledger)
    lines = recorded(ledger)
    assert "ε = 1 and δ = 0. Replacing one student" in lines["Guarantee"]
    assert "the number of students" in lines["Not protected"]


@pytest.mark.parametrize("epsilon, delta", [(1000, 0), (1, 1e-6)])
def test_it_says_when_the_budget_is_overspent(ledger, epsilon, delta):
    with pytest.warns(AssumptionWarning):
        ledger.record("an old chart", epsilon, delta, neighbors="add/remove")
    lines = recorded(ledger)
    assert "OVER BUDGET" in lines
    assert ("adds at most 1e-06" in lines["Unconfirmed guarantee"]) == (delta > 0)


def test_rounding_is_not_overspending(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 5.0)
    for _ in range(3):
        ledger.spend("a chart", Guarantee(math.nextafter(5 / 3, 2)))
    assert ledger.spent.epsilon > 5
    assert "Budget" in recorded(ledger)


def test_a_delta_of_one_promises_nothing(ledger):
    for _ in range(2):
        with pytest.warns(AssumptionWarning):
            ledger.record("an old chart", 0.1, 0.6, neighbors="add/remove")
    assert "No guarantee" in recorded(ledger)


@pytest.mark.parametrize("model", ["central", "local"])
def test_the_trust_model_is_asked_and_never_assumed(tmp_path, model):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0, neighbors="replace")
    ledger.spend("a model", Guarantee(1.0, neighbors="replace", model=model))
    text = str(statement(ledger, "Grades"))
    assert "central" not in text
    assert "Trust model. NOT ANSWERED." in text
    assert "Other releases. NOT ANSWERED." in text


def test_open_questions_show_until_each_is_answered(ledger):
    blank = statement(ledger, "Grades", purpose=" \n")
    assert str(blank).count("NOT ANSWERED") == len(blank.unanswered) == 11
    assert all(f"``{keyword}``" in statement.__doc__ for keyword in blank.unanswered)
    full = statement(ledger, "Grades", **{name: f"Our {name}." for name in blank.unanswered})
    assert full.unanswered == ()
    assert all(f"Our {name}." in full.to_html() for name in blank.unanswered)
    assert "does not show that a release is lawful or anonymous" in full.to_html()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text("<>/b&;\"'{}$成績", min_size=1), st.floats(0.01, 19))
def test_text_stays_text_and_the_factor_is_never_rounded_down(words, epsilon):
    def page(text):
        with tempfile.TemporaryDirectory() as folder:
            ledger = Ledger.start(f"{folder}/cohort.json", 20)
            ledger.spend(text, Guarantee(epsilon, public=text))
            return Page(statement(ledger, text, purpose=text).to_html())

    words = f"<i>{words}</i>"
    marked = page(words)
    assert marked.tags == page("plain").tags
    assert marked.text.count(words) == 5
    factor = re.search(r"by at most ([\d,]+\.\d\d)", marked.text)[1]
    assert -1e-6 <= float(factor.replace(",", "")) - math.exp(epsilon) <= 0.0101


@pytest.mark.parametrize(
    "arguments, culprit",
    [
        ({"ledger": "cohort.json"}, "ledger must be"),
        ({"title": " "}, "title"),
        ({"purpos": "A chart."}, "purpos is not a question"),
        ({"trust": None}, "trust must be text"),
    ],
)
def test_a_bad_argument_is_named(ledger, arguments, culprit):
    with pytest.raises(ValueError, match=culprit):
        statement(**{"ledger": ledger, "title": "Grades"} | arguments)


def test_it_leaves_the_ledger_alone_and_refuses_a_damaged_one(ledger):
    release(ledger)
    before = ledger.path.read_bytes()
    statement(ledger, "Grades")
    assert ledger.path.read_bytes() == before
    ledger.path.write_bytes(before[:-20])
    with pytest.raises(BudgetError, match="damaged"):
        statement(ledger, "Grades")


def test_every_name_that_the_library_enters_has_plain_words():
    source = "".join(path.read_text("utf-8") for path in Path(dputil.__file__).parent.rglob("*.py"))
    names = re.findall(r'(?:charge|pay|_entry)\(\s*[\w.]+,\s*"(\w+\.\w+)"', source)
    names += [f"stats.{name}" for name in re.findall(r'release_groups\(\s*"(\w+)"', source)]
    assert {"stats.regression", "stats.t_test", "models.RandomTrees"} <= set(names)
    assert [name for name in names if re.search(r"\w[._]\w", in_words(name))] == []


def test_each_public_thing_is_listed_once(ledger):
    frame = pd.DataFrame({"id": range(300), "club": ["art", "law"] * 150, "score": 70})
    columns = {"club": ["art", "law"], "score": (0, 100)}
    release(ledger, 0.1)
    stats.regression(frame, "score", columns, 0.5, ledger=ledger)
    tables.release(frame, tables.Plan(columns, 0.1, [("club", "score")]), ledger=ledger)
    events.counts(frame, "id", "club", 0.1, 1, ["art", "law"], ledger=ledger)
    ledger.spend("a model", Guarantee(0.1, public="the caps. It assumes a secure sum"))
    lines = recorded(ledger)
    for word in "bounds", "categories", "groups", "caps", "tables":
        assert lines["Not protected"].count(word) == 1
    assert lines["Assumed"] == "The guarantee assumes a secure sum."


def test_a_stored_ledger_gets_plain_words_too(tmp_path):
    stored = Path(__file__).parents[1] / "released" / "version_3" / "cohort.json"
    text = str(statement(Ledger(shutil.copy(stored, tmp_path)), "Grades"))
    assert "stats.mean_interval" in stored.read_text("utf-8")
    assert "a mean, with its confidence interval" in text and "stats." not in text
