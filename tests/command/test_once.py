"""A release is drawn and charged one time, whatever happens to the command."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import dputil
from dputil.budget import Ledger
from dputil.command.card import Card
from dputil.core import saving
from dputil.core.codec import Reader
from tests.command.conftest import (
    LOG_PLAN,
    PLAN,
    RELEASE,
    files,
    ok,
    refused,
    run,
    save,
    students,
    write_plan,
)

REWRITE = "rewrite plan.toml --ledger cohort.json --output"
both_kinds = pytest.mark.parametrize("plan", [PLAN, LOG_PLAN], ids=["tables", "log"])


def spent():
    return Ledger("cohort.json").spent.epsilon


def kept():
    """Return the file of each release that the ledger holds."""
    notes = json.loads(Path("cohort.json").read_bytes())["notes"]
    return [saving.as_bytes(Reader()(note["release"])[0]) for _, note in notes]


@both_kinds
def test_a_rerun_spends_nothing_and_restores_the_same_folder(plan):
    write_plan(plan)
    ok(RELEASE)
    first = files()
    assert len(Ledger("cohort.json").entries) == 1
    for damage in [
        lambda: None,
        lambda: Path("2027/release.json").write_text("{"),
        lambda: Path("2027/index.html").unlink(),
        lambda: shutil.rmtree("2027"),
    ]:
        damage()
        assert "nothing was spent" in ok(RELEASE)
        assert files() == first and spent() == 1


@both_kinds
def test_a_second_year_gets_its_own_figures_or_none(plan):
    write_plan(plan)
    ok(RELEASE)
    first = files()
    save(students(shift=31))
    assert "records differ" in refused(RELEASE)
    shutil.move("2027", "archive")
    assert "records differ" in refused(RELEASE)
    assert not Path("2027").exists() and spent() == 1
    ok(RELEASE.replace("2027", "2028"))
    assert files("2028")["release.json"] != first["release.json"] and spent() == 2
    save(students(shift=50))
    assert "has ε = 0 and δ = 0 left" in refused(RELEASE.replace("2027", "2029"))
    assert not Path("2029").exists()


def test_other_students_with_the_same_figures_are_not_a_rerun():
    ok(RELEASE)
    header, *rows = students()
    save([header, *([f"new {row[0]}", *row[1:]] for row in rows)])
    assert "records differ" in refused(RELEASE)


@both_kinds
def test_a_renamed_folder_never_draws_again_unasked(plan):
    write_plan(plan)
    ok(RELEASE)
    first, renamed = files(), RELEASE.replace("2027", "final")
    write_plan(plan, ('title = "', 'title = "Final: '))
    assert "--name 2027" in refused(renamed) and not Path("final").exists()
    write_plan(plan)
    shutil.move("2027", "final")
    assert "--name" in refused(renamed)
    ok(f"{renamed} --name 2027")
    assert files("final") == first and spent() == 1
    ok(RELEASE.replace("2027", "second") + " --spend-again")
    ok(RELEASE.replace("2027", "second") + " --spend-again")
    assert files("second")["release.json"] != first["release.json"] and spent() == 2


def test_caps_that_choose_at_random_do_not_disguise_the_records():
    header, *rows = students()
    rows = [[f"s{i % 10}", *row[1:-1], row[-1] * 0.1] for i, row in enumerate(rows)]
    for name, plan in ("a", LOG_PLAN), ("b", "max_rows = 2\n" + PLAN):
        write_plan(plan)
        for order in (rows, rows[::-1]):
            save([header, *order])
            ok(RELEASE.replace("2027", name))
    assert spent() == 2


@both_kinds
def test_wording_may_change_after_a_release_but_not_what_is_drawn(plan):
    write_plan(plan)
    ok(RELEASE)
    first = files()
    answered = plan + '[statement]\npurpose = "For the board."\n'
    write_plan(answered, ('title = "', 'title = "Corrected: '))
    ok(RELEASE)
    assert b"Corrected" in files()["index.html"] and b"For the board" in files()["statement.html"]
    for edit in [("1.0", "0.5"), ("[0, 100]", "[0, 200]"), ('"Elm"', '"Elm", "Ash"')]:
        write_plan(plan, edit)
        assert "another plan" in refused(RELEASE)
    assert files()["release.json"] == first["release.json"] and spent() == 1


def test_rewrite_needs_neither_the_records_nor_the_key():
    ok(RELEASE)
    Path("cohort.json.key").unlink()
    for line in (RELEASE, RELEASE.replace("2027", "other")):
        assert "can't be compared" in refused(line)
    Path("students.csv").unlink()
    ok(f"{REWRITE} elsewhere/2027")
    assert files("elsewhere/2027") == files() and spent() == 1
    assert "it has '2027'" in refused(f"{REWRITE} 2028")


def test_no_folder_with_other_files_is_written_to():
    assert "not this release's" in refused(RELEASE.replace("2027", "."))
    ok(RELEASE)
    save(students(shift=9))
    ok(RELEASE.replace("2027", "2028"))
    before = files()
    assert "not this release's" in refused(f"{REWRITE} 2027 --name 2028")
    assert files() == before


def test_nothing_in_the_folder_or_the_ledger_can_be_matched_to_the_records():
    ok(RELEASE)
    ok(RELEASE.replace("2027", "again") + " --spend-again")
    first, second = (
        note["seal"] for _, note in json.loads(Path("cohort.json").read_bytes())["notes"]
    )
    assert not set(first.values()) & set(second.values())
    key = Path("cohort.json.key")
    secret = json.loads(key.read_bytes())["secret"]
    assert key.stat().st_mode & 0o077 == 0 and secret not in Path("cohort.json").read_text()
    published = b"".join(files().values()).decode()
    assert not [word for word in [*first.values(), secret, "students.csv"] if word in published]


@both_kinds
def test_the_folder_is_made_from_the_noisy_results_alone(plan, monkeypatch):
    """Give two different cohorts the same noisy results, and no byte may tell them apart."""
    from dputil.command.plan import read_plan

    write_plan(plan)
    ok(RELEASE)
    (_, note), *_ = json.loads(Path("cohort.json").read_bytes())["notes"]
    kind = type(read_plan(Path("plan.toml")).kind)
    monkeypatch.setattr(kind, "draw", lambda *_: Reader()(note["release"]))
    save(students(77, shift=5), "others.csv")
    ok("ledger start others.json --epsilon 2")
    ok("release plan.toml others.csv --ledger others.json --output other/2027")
    assert files("other/2027") == files()


@pytest.mark.slow
@pytest.mark.parametrize(
    "call, full_from_then_on",
    [("open", False), ("mkdir", True), ("fsync", False), ("fsync", True), ("replace", True)],
)
def test_a_failure_at_any_write_finishes_from_the_same_noise(call, full_from_then_on, tmp_path):
    write_plan(PLAN, ('["school", "proficient"], ["sex", "score"]', '["sex"]'))
    real, charges = getattr(os, call), set()
    for failing in itertools.count():
        os.mkdir(tmp_path / str(failing))
        os.chdir(tmp_path / str(failing))
        for name in ("plan.toml", "students.csv", "cohort.json"):
            shutil.copy(tmp_path / name, name)
        calls = itertools.count()

        def fail(*arguments, calls=calls, failing=failing, **options):
            number = next(calls)
            if number == failing or (full_from_then_on and number > failing):
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **options)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(os, call, fail)
            ran = run(RELEASE)
        if next(calls) <= failing:
            break
        assert ran.status == 0 or "No space left" in ran.err
        before, left = kept(), files() if Path("2027").exists() else {}
        charges.add(spent())
        assert len(before) == spent() and (before or not left)
        assert not list(Path().rglob("*.draft"))
        ok(RELEASE)
        assert spent() == 1 and kept() == [files()["release.json"]] and before in ([], kept())
        assert left.items() <= files().items() and len(files()) == 5
        assert "index.html" not in left or left == files()
    assert ran.status == 0 and charges == {0, 1}


@pytest.mark.slow
def test_a_process_that_is_killed_before_each_rename_leaves_what_a_rerun_can_finish(tmp_path):
    program = f"""
import itertools, os, shutil, signal
from dputil.command import actions, main
for last in range(9):
    os.mkdir(str(last))
    for name in ("plan.toml", "students.csv", "cohort.json"):
        shutil.copy(name, str(last))
    if not os.fork():
        os.chdir(str(last))
        real, calls = os.replace, itertools.count()
        die = lambda: os.kill(os.getpid(), signal.SIGKILL)
        os.replace = lambda *paths: die() if next(calls) == last else real(*paths)
        main.main({RELEASE.split()})
        os._exit(0)
    print(os.wait()[1], flush=True)
"""
    ends = subprocess.check_output([sys.executable, "-c", program], text=True, timeout=300).split()
    assert ends == [str(signal.SIGKILL.value)] * 9
    for last in range(9):
        os.chdir(tmp_path / str(last))
        before = kept()
        assert len(before) == spent() == (last > 1) and Path("2027/index.html").exists() is False
        ok(RELEASE)
        assert spent() == 1 and before in ([], [files()["release.json"]]) and len(files()) == 6


@pytest.mark.slow
def test_a_write_that_the_system_cuts_short_leaves_no_part_of_a_file():
    resource = pytest.importorskip("resource")
    usual, charges = resource.getrlimit(resource.RLIMIT_FSIZE), set()
    for size in (0, 200, 2000, 7000, 10**6):
        before = kept()
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
        try:
            ran = run(RELEASE)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        charges.add((spent(), ran.status))
        assert before in ([], kept()) and not list(Path().rglob("*.draft"))
    assert charges == {(0, 1), (1, 1), (1, 0)} and kept() == [files()["release.json"]]


def test_of_two_runs_at_once_only_one_draw_is_charged_or_seen(monkeypatch):
    draw = Card.draw

    def overtaken(self, records):
        monkeypatch.setattr(Card, "draw", draw)
        ok(RELEASE.replace("2027", "colleague/2027"))
        return draw(self, records)

    monkeypatch.setattr(Card, "draw", overtaken)
    assert "nothing was spent" in ok(RELEASE)
    assert files() == files("colleague/2027") and spent() == 1


def test_what_stops_a_release_costs_nothing():
    Path("a file").touch()
    refused(RELEASE.replace("2027", "'a file/2027'"))
    assert "dputil ledger start" in refused(RELEASE.replace("cohort", "lost"))
    save([*students(), students()[1]])
    assert "max_rows = k" in refused(RELEASE)
    assert spent() == 0 and not Path("2027").exists() and not Path("lost.json").exists()


def test_the_saved_release_is_unseeded_and_states_what_the_ledger_holds():
    ok(RELEASE)
    guarantee = dputil.load("2027/release.json").guarantee
    assert guarantee == Ledger("cohort.json").spent
    assert (guarantee.epsilon, guarantee.unit, guarantee.seeded) == (1, "student", False)
