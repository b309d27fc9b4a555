import copy
import io
import json
import math
import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from dputil.budget import BudgetError, Ledger
from dputil.events import RunningTotal, running, tree


def rows(*students):
    return pd.DataFrame({"id": list(students)})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "term.json"


@pytest.mark.parametrize("branching", [2, 3, 11, 200])
def test_the_busiest_day_lies_in_as_many_blocks_as_the_noise_allows_for(branching):
    inside = np.zeros(130, dtype=int)
    for day in range(1, 131):
        inside[day - tree.block_length(day, branching) : day] += 1
        assert inside.max() == tree.levels(day, branching)


@pytest.mark.parametrize("branching", [2, 3, 50])
def test_without_noise_each_student_counts_for_her_first_rows(branching):
    ids = np.random.default_rng(0).integers(30, size=(20, 5))
    total = RunningTotal(math.inf, 20, 3, branching=branching)
    for day in range(1, 21):
        expected = np.bincount(ids[:day].ravel()).clip(max=3).sum()
        assert total.add(day, rows(*ids[day - 1]), "id").estimate == expected


def test_the_cap_outlasts_the_process_and_the_spelling_of_an_identifier(path):
    for day, name in enumerate([7, 7.0, "7", np.int8(7)], start=1):
        RunningTotal(math.inf, 9, 3, path).add(day, rows(name, name), "id")
    assert RunningTotal(math.inf, 9, 3, path).totals["estimate"].tolist() == [2, 3, 3, 3]


@pytest.mark.parametrize("text", ["007", "7.0", " 7", "+7"])
def test_another_students_text_identifier_gives_nobody_a_second_cap(text, path):
    for day, lines in enumerate([f"id\n{text}", f"id\n{text}\nguest"], start=1):
        RunningTotal(math.inf, 9, 1, path).add(day, pd.read_csv(io.StringIO(lines)), "id")
    assert RunningTotal(math.inf, 9, 1, path).totals["estimate"].tolist() == [1, 2]


@pytest.mark.parametrize("name, dtype", [(2**53 + 1, "float64"), (2**24 + 1, "float32")])
def test_an_identifier_that_lost_its_last_digits_is_refused(name, dtype):
    total = RunningTotal(math.inf, 9, 1)
    total.add(1, rows(name), "id")
    with pytest.raises(ValueError, match="lost digits"):
        total.add(2, rows(name).astype(dtype), "id")


def test_an_interrupted_day_leaves_no_trace(monkeypatch):
    total = RunningTotal(math.inf, 7, 1)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(running, "geometric_noise", lambda *_: 1 / 0)
        total.add(1, rows("a"), "id")
    assert [total.add(day, rows(day), "id").estimate for day in range(1, 8)] == [*range(1, 8)]


def test_every_block_has_its_own_noise_of_the_stated_size():
    total, empty = RunningTotal(1.0, 4000, 2, rng=0), rows()
    totals = np.array([0] + [total.add(day, empty, "id").estimate for day in range(1, 4001)])
    blocks = [totals[day] - totals[day - tree.block_length(day, 2)] for day in range(1, 4001)]
    assert np.std(blocks) == pytest.approx(math.sqrt(2) * 2 * 12, rel=0.06)
    assert abs(np.corrcoef(blocks[1:], blocks[:-1])[0, 1]) < 0.06
    expected = 24 * np.sqrt([2, 2, 6])
    assert total.errors()[[1, 8, 7]].tolist() == pytest.approx(expected, rel=0.001)


def test_opening_the_file_each_day_changes_nothing_and_draws_once_a_day(path, monkeypatch):
    whole = RunningTotal(0.1, 9, 2, rng=3)
    for day in range(1, 10):
        whole.add(day, rows(day), "id")
    draws, draw = [], running.geometric_noise
    monkeypatch.setattr(running, "geometric_noise", lambda *a: draws.append(draw(*a)) or draws[-1])
    for day in range(1, 10):
        first = RunningTotal(0.1, 9, 2, path, rng=3).add(day, rows(day), "id")
        again = RunningTotal(0.1, 9, 2, path, rng=3)
        with pytest.raises(BudgetError, match="already released"):
            again.add(day, rows(1, 2, 3), "id")
        assert again.totals.loc[day, "estimate"] == first.estimate
    assert len(draws) == 9 and len(set(map(int, draws))) > 5
    assert RunningTotal(0.1, 9, 2, path, rng=3).totals.equals(whole.totals)


def test_of_jobs_that_race_for_a_day_only_one_releases_it(path):
    jobs = [RunningTotal(1e-4, 5, 1, path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(job.add, 1, rows("a"), "id") for job in jobs]
    assert sorted(type(run.exception()).__name__ for run in runs) == ["BudgetError"] * 3 + [
        "NoneType"
    ]


def test_a_day_that_could_not_be_saved_is_not_released(path, monkeypatch):
    total = RunningTotal(math.inf, 5, 1, path)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(os, "replace", lambda *_: 1 / 0)
        total.add(1, rows("a"), "id")
    assert total.totals.empty and total.add(1, rows("a"), "id").estimate == 1


@pytest.mark.skipif(os.name != "posix", reason="only POSIX can flush a folder")
def test_the_new_file_and_then_its_folder_are_flushed_before_a_release(path, monkeypatch):
    total, flushed = RunningTotal(1.0, 5, 1, path), []
    monkeypatch.setattr(os, "fsync", lambda handle: flushed.append(os.fstat(handle).st_ino))
    total.add(1, rows("a"), "id")
    assert flushed == [path.stat().st_ino, path.parent.stat().st_ino]


def test_the_file_says_that_it_is_confidential_until_it_holds_no_secret(path):
    total = RunningTotal(1.0, 2, 1, path)
    total.add(1, rows("Hana"), "id")
    stored = json.loads(path.read_text())
    assert next(iter(stored.values())).startswith("CONFIDENTIAL") and stored["version"] == 2
    assert stored["secret"] == {"exact": [1], "used": {"hana": 1}}
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0
    total.add(2, rows("Hana"), "id")
    stored = json.loads(path.read_text())
    assert "notice" not in stored and stored["secret"] == {"exact": [], "used": {}}


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.copy, copy.deepcopy])
def test_it_cannot_be_copied(duplicate):
    with pytest.raises(TypeError, match="exact counts"):
        duplicate(RunningTotal(1.0, 5, 1))


def test_days_come_in_turn_and_end():
    total = RunningTotal(1.0, 2, 1)
    with pytest.raises(ValueError, match="add day 1 before day 2"):
        total.add(2, rows(), "id")
    with pytest.raises(BudgetError, match="no day 3"):
        total.add(3, rows(), "id")


@pytest.mark.parametrize(
    "change", [{"epsilon": 2.0}, {"days": 6}, {"max_rows": 2}, {"branching": 3}, {"rng": 0}]
)
def test_other_settings_do_not_open_the_file(change, path):
    settings = {"epsilon": 1.0, "days": 5, "max_rows": 1, "path": path}
    RunningTotal(**settings)
    with pytest.raises(BudgetError, match="was started with"):
        RunningTotal(**settings | change)


@pytest.mark.parametrize(
    "change", [{"version": 3}, {"totals": []}, {"secret": {"exact": [1], "used": {}}}, None]
)
def test_a_damaged_file_is_refused_and_kept(change, path):
    RunningTotal(1.0, 5, 1, path).add(1, rows("a"), "id")
    damaged = json.dumps(json.loads(path.read_text()) | change) if change else "{"
    path.write_text(damaged)
    with pytest.raises(BudgetError, match="damaged"):
        RunningTotal(1.0, 5, 1, path)
    assert path.read_text() == damaged


def test_an_open_total_notices_an_older_copy(path):
    total = RunningTotal(1.0, 5, 1, path)
    older = path.read_bytes()
    total.add(1, rows("a"), "id")
    path.write_bytes(older)
    with pytest.raises(BudgetError, match="lost released days"):
        total.add(1, rows("a"), "id")


def test_a_ledger_pays_once_and_notices_a_lost_or_foreign_file(path, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 5.0)
    for day in (1, 2):
        RunningTotal(1.0, 5, 1, path, ledger=ledger).add(day, rows("a"), "id")
    with pytest.raises(BudgetError, match="started without"):
        RunningTotal(1.0, 5, 1, path, ledger=Ledger.start(tmp_path / "other.json", 5.0))
    path.unlink()
    with pytest.raises(BudgetError, match="elsewhere or gone"):
        RunningTotal(1.0, 5, 1, path, ledger=ledger)
    assert ledger.spent.epsilon == 1 and not path.exists()


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "cohort.json", 5.0)


@pytest.mark.parametrize("epsilon", [1.0, 50.0])
def test_another_file_of_the_same_name_does_not_pass_for_the_one_paid_for(epsilon, path, ledger):
    RunningTotal(1.0, 5, 1, path, ledger=ledger)
    elsewhere = path.parent / "elsewhere" / path.name
    elsewhere.parent.mkdir()
    RunningTotal(epsilon, 5, 1, elsewhere)
    with pytest.raises(BudgetError, match="started without"):
        RunningTotal(epsilon, 5, 1, elsewhere, ledger=ledger)


def test_a_total_whose_epsilon_was_edited_is_not_the_one_paid_for(path, ledger):
    RunningTotal(1.0, 5, 1, path, ledger=ledger)
    path.write_text(path.read_text().replace('"1.0"', '"50.0"'))
    with pytest.raises(BudgetError, match="started without"):
        RunningTotal(50.0, 5, 1, path, ledger=ledger)


def test_a_moved_total_goes_on_uncharged_and_a_copy_left_behind_does_not(path, ledger):
    RunningTotal(1.0, 5, 1, path, ledger=ledger).add(1, rows("a"), "id")
    moved = path.with_name("renamed.json")
    moved.write_bytes(path.read_bytes())
    behind = RunningTotal(1.0, 5, 1, path, ledger=ledger)
    RunningTotal(1.0, 5, 1, moved, ledger=ledger).add(2, rows("b"), "id")
    with pytest.raises(BudgetError, match="older or a second copy"):
        behind.add(2, rows("b"), "id")
    assert ledger.spent.epsilon == 1


def test_a_restored_backup_draws_no_day_again_with_or_without_its_ledger(path, ledger):
    total = RunningTotal(1.0, 5, 1, path, ledger=ledger)
    backup = path.read_bytes()
    total.add(1, rows("a"), "id")
    path.write_bytes(backup)
    with pytest.raises(BudgetError, match="up to day 1"):
        RunningTotal(1.0, 5, 1, path, ledger=Ledger(ledger.path))
    with pytest.raises(BudgetError, match="belongs to a ledger"):
        RunningTotal(1.0, 5, 1, path).add(1, rows("a"), "id")


@pytest.mark.parametrize("writes", range(7))
def test_a_crash_at_any_write_costs_once_and_loses_no_day(writes, path, ledger, monkeypatch):
    replace, allowed = os.replace, iter(range(writes))
    with monkeypatch.context() as patch, pytest.raises((StopIteration, RuntimeError)):
        patch.setattr(os, "replace", lambda *paths: (next(allowed), replace(*paths)))
        RunningTotal(1.0, 5, 1, path, ledger=ledger).add(1, rows("a"), "id")
    total = RunningTotal(1.0, 5, 1, path, ledger=Ledger(ledger.path))
    for day in range(len(total.totals) + 1, 3):
        total.add(day, rows("a"), "id")
    assert (len(total.totals), ledger.spent.epsilon) == (2, 1)


@pytest.mark.parametrize("refused", [{"epsilon": 9.0}, {"epsilon": 1.0, "rng": 0}])
def test_a_total_that_the_ledger_refuses_leaves_no_file(refused, path, ledger):
    with pytest.raises(BudgetError):
        RunningTotal(days=5, max_rows=1, path=path, ledger=ledger, **refused)
    assert ledger.entries.empty and not path.exists()
