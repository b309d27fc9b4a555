import json
import math
import os
import pickle
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil.budget import BudgetError, Guarantee, Ledger
from dputil.core import AssumptionWarning

SPENDER = """
import os, sys
from dputil.budget import BudgetError, Ledger
ledger = Ledger(sys.argv[1], 1.0)
print("ready", flush=True)
input()
if sys.argv[2] == "crash":
    os.fsync = lambda descriptor: (os.truncate(descriptor, 20), os._exit(1))
for _ in range(40):
    try:
        ledger.charge("a count", 0.01, neighbors="add/remove")
        print("paid")
    except BudgetError:
        pass
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cohort.json"


def pay(ledger, epsilon, delta=0.0, neighbors="add/remove"):
    ledger.charge("期末の平均", epsilon, delta, neighbors=neighbors)


def spend_together(path, modes):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    runs = [subprocess.Popen([sys.executable, "-c", SPENDER, path, m], **options) for m in modes]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        print(file=run.stdin, flush=True)
    return sum(run.communicate()[0].count("paid") for run in runs)


def test_the_file_is_readable_and_outlives_the_object(path):
    pay(Ledger.start(path, 2.0), 0.1)
    pay(Ledger(str(path), 2), 0.2)
    ledger = Ledger(path)
    assert (ledger.spent.epsilon, ledger.remaining.epsilon) == (0.3, 1.7)
    assert ledger.entries[["what", "epsilon"]].to_numpy().tolist()[1] == ["期末の平均", 0.2]
    assert ledger.entries["when"].dt.year.min() >= 2025
    assert "期末の平均" in path.read_text(encoding="utf-8")
    assert json.loads(path.read_bytes())["version"] == 2


@pytest.mark.parametrize("cost", [(0.6, 0), (0.1, 2e-6), (math.inf, 0)])
def test_overspending_changes_nothing(cost, path):
    ledger = Ledger.start(path, 1.0, 1e-6)
    pay(ledger, 0.5)
    before = path.read_bytes()
    with pytest.raises(BudgetError, match="left|not private"):
        pay(ledger, *cost)
    assert path.read_bytes() == before


@given(st.floats(0.01, 20), st.integers(1, 9))
def test_equal_shares_fill_a_budget_exactly(tmp_path_factory, budget, shares):
    ledger = Ledger.start(tmp_path_factory.mktemp("ledger") / "cohort.json", budget)
    for _ in range(shares):
        pay(ledger, budget / shares)
    assert 0 <= ledger.remaining.epsilon < 1e-13
    with pytest.raises(BudgetError):
        pay(ledger, 1e-9)


def test_the_two_neighbor_relations(tmp_path):
    replace = Ledger.start(tmp_path / "replace.json", 3.0, 1e-5, "replace")
    pay(replace, 1.0, 1e-6)
    pay(replace, 0.5, neighbors="replace")
    assert replace.spent.epsilon == 2.5
    assert replace.spent.delta == pytest.approx((1 + math.e) * 1e-6)
    with pytest.raises(BudgetError, match="assumes replace neighbors"):
        pay(Ledger.start(tmp_path / "other.json", 3.0), 0.1, neighbors="replace")
    with pytest.raises(BudgetError, match="protects one value"):
        replace.spend("a click", Guarantee(0.1, unit="value"))


def test_the_total_says_what_any_release_left_unprotected(path):
    ledger = Ledger.start(path, 1.0, neighbors="replace", rehearsal=True)
    ledger.spend("a test", Guarantee(0.1, neighbors="replace", seeded=True, public="the rosters"))
    pay(ledger, 0.1)
    assert "Public: the rosters. Seeded" in str(ledger.spent)


def test_what_is_already_published_is_entered_even_over_the_budget(path):
    ledger = Ledger.start(path, 1.0)
    with pytest.warns(AssumptionWarning, match="overspent"):
        ledger.record("last year's table", 1.5, neighbors="add/remove")
    assert (ledger.spent.epsilon, ledger.remaining.epsilon) == (1.5, 0)
    with pytest.raises(BudgetError):
        pay(ledger, 0.01)


@pytest.mark.parametrize("epsilon", [-0.5, math.nan, "0.5", None, True])
def test_a_cost_must_be_a_number_that_refunds_nothing(epsilon, path):
    ledger = Ledger.start(path, 1.0)
    with pytest.raises(ValueError, match="epsilon"):
        pay(ledger, epsilon)
    assert ledger.entries.empty


@pytest.mark.parametrize("budget", [(0,), (math.inf,), (1, 1), (1, -1), (1, 0, "swap")])
def test_a_bad_budget_starts_no_file(budget, path):
    with pytest.raises(ValueError, match="epsilon|delta|neighbors"):
        Ledger.start(path, *budget)
    assert not path.exists()


@pytest.mark.parametrize("other", [(2.0,), (0.5,), (1.0, 1e-6), (1.0, 0.0, "replace")])
def test_another_budget_is_an_error(other, path):
    Ledger.start(path, 1.0)
    with pytest.raises(BudgetError, match="was started with"):
        Ledger(path, *other)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: "",
        lambda text: text[:-30],
        lambda text: "[]",
        lambda text: "{}",
        lambda text: text.replace('"version": 2', '"version": 3'),
        lambda text: text.replace("0.75", "-0.75"),
        lambda text: text.replace("0.75", "NaN"),
        lambda text: json.dumps(json.loads(text) | {"entries": []}),
    ],
)
def test_a_damaged_file_is_an_error_and_is_left_alone(damage, path):
    ledger = Ledger.start(path, 1.0)
    pay(ledger, 0.75)
    path.write_text(damaged := damage(path.read_text("utf-8")), "utf-8")
    for call in lambda: Ledger(path, 1.0), lambda: pay(ledger, 0.1), lambda: ledger.spent:
        with pytest.raises(BudgetError, match="damaged"):
            call()
    assert path.read_text("utf-8") == damaged


def test_a_file_that_vanishes_is_not_a_fresh_budget(path):
    ledger = Ledger.start(path, 1.0)
    path.unlink()
    with pytest.raises(BudgetError, match="can't be read"):
        pay(pickle.loads(pickle.dumps(ledger)), 0.1)


def test_a_link_and_a_change_of_folder_reach_the_same_file(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    ledger = Ledger.start(path.name, 1.0)
    os.symlink(path, "link.json")
    pay(Ledger("link.json", 1.0), 0.25)
    monkeypatch.chdir(path.parent.parent)
    assert ledger.spent.epsilon == 0.25


def test_a_crash_in_mid_write_loses_nothing(path):
    ledger = Ledger.start(path, 1.0)
    pay(ledger, 0.25)
    assert spend_together(path, ["crash"]) == 0
    pay(ledger, 0.5)
    assert ledger.entries["epsilon"].tolist() == [0.25, 0.5]


def test_several_processes_share_one_budget(path):
    Ledger.start(path, 1.0)
    assert spend_together(path, ["spend"] * 4) == 100
    assert len(Ledger(path, 1.0).entries) == 100


def test_starting_and_opening_are_separate_acts(path):
    for budget in (), (1.0,):
        with pytest.raises(BudgetError, match="there is no ledger"):
            Ledger(path, *budget)
    assert not list(path.parent.iterdir())
    pay(Ledger.start(path, 1.0, 1e-6, "replace"), 0.25)
    with pytest.raises(BudgetError, match="exists already"):
        Ledger.start(path, 1.0)
    moved = Ledger(path.rename(path.with_name("moved.json")))
    assert (moved.budget, moved.spent.epsilon) == (Guarantee(1, 1e-6, neighbors="replace"), 0.5)
    with pytest.raises(BudgetError, match="there is no ledger"):
        Ledger(path, 1.0)
    with pytest.raises(BudgetError, match="was used here"):
        Ledger.start(path, 1.0)


@pytest.mark.parametrize("later", [0, 2], ids=["as it was", "grown since"])
def test_an_open_ledger_refuses_an_older_copy_of_its_whole_folder(later, tmp_path):
    (tmp_path / "now").mkdir()
    ledger = Ledger.start(tmp_path / "now" / "cohort.json", 1.0)
    shutil.copytree(tmp_path / "now", tmp_path / "backup")
    pay(ledger, 0.75)
    for _ in range(later):
        pay(Ledger(tmp_path / "backup" / "cohort.json"), 0.01)
    shutil.copytree(tmp_path / "backup", tmp_path / "now", dirs_exist_ok=True)
    for call in lambda: pay(ledger, 0.5), lambda: ledger.remaining:
        with pytest.raises(BudgetError, match="older copy.*ε = 0.75"):
            call()


def test_an_older_file_is_refused_on_opening_and_the_message_gives_a_way_on(path):
    ledger = Ledger.start(path, 1.0)
    older = path.read_bytes()
    pay(ledger, 0.75)
    path.write_bytes(older)
    with pytest.raises(BudgetError, match="delete cohort.json.last"):
        Ledger(path)
    path.with_name("cohort.json.last").unlink()
    Ledger(path).record("what was lost", 0.75, neighbors="add/remove")
    assert Ledger(path).remaining.epsilon == 0.25


def test_only_a_rehearsal_takes_a_seeded_release(tmp_path):
    real, practice = (Ledger.start(tmp_path / f"{r}.json", 1.0, rehearsal=r) for r in (False, True))
    with pytest.raises(BudgetError, match="is seeded"):
        real.spend("a table", Guarantee(0.1, seeded=True))
    Ledger(practice.path).spend("a table", Guarantee(0.1, seeded=True))
    assert (real.spent.epsilon, practice.spent.epsilon) == (0, 0.1)
    assert (real.rehearsal, practice.rehearsal) == (False, True)


def test_the_total_is_for_a_student_only_while_every_entry_is(path):
    ledger = Ledger.start(path, 1.0)
    ledger.charge("checked", 0.1, neighbors="add/remove", unit="student")
    assert ledger.spent.unit == "student"
    pay(ledger, 0.1)
    assert (ledger.spent.unit, ledger.entries["unit"].tolist()) == ("row", ["student", "row"])


def test_what_is_spent_is_printed_up_and_what_is_left_down(path):
    ledger = Ledger.start(path, 1.0)
    pay(ledger, 1 / 3)
    assert "ε = 0.333334 " in str(ledger.spent) and "ε = 0.666666 " in str(ledger.remaining)
    with pytest.raises(BudgetError, match="costs ε = 1.09862 .* has ε = 0.666666 "):
        pay(ledger, math.log(3))
