"""Every private result comes back whole from a file that runs no code."""

import datetime
import json
import math
import pickle
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dputil
from dputil import events, stats
from dputil.budget import Ledger, statement
from dputil.core import saving
from dputil.core.codec import Reader, Writer
from tests.core.test_guarantees import LOG, RELEASES, A, B

FITTED = ["forest", "network"]


def through_json(value):
    return Reader()(json.loads(json.dumps(Writer()(value), allow_nan=False)))


@pytest.fixture
def saved(tmp_path):
    return stats.t_test(A, B, 1.0, (0, 100)).save(tmp_path / "test.json")


@pytest.mark.parametrize("name", [name for name in RELEASES if name not in FITTED])
@pytest.mark.parametrize("epsilon", [1.0, math.inf])
def test_every_release_is_loaded_as_it_was_saved(name, epsilon, tmp_path):
    result = RELEASES[name][1](epsilon)
    loaded = dputil.load(result.save(tmp_path / "first.json"))
    assert (type(loaded), repr(loaded)) == (type(result), repr(result))
    assert loaded.guarantee == result.guarantee
    assert (
        loaded.save(tmp_path / "again.json").read_bytes() == (tmp_path / "first.json").read_bytes()
    )


def test_groups_of_one_release_still_share_its_cost_and_those_of_two_still_add(tmp_path):
    together = stats.summarize([A, B], 0.5, (0, 100))
    apart = [stats.summarize([x], 0.5, (0, 100))[0] for x in (A, B)]
    loaded = dputil.load(saving.save([together, apart], tmp_path / "all.json"))
    assert [stats.compare(*groups).guarantee.epsilon for groups in loaded] == [0.5, 1]


def test_loaded_bounds_are_not_paid_for_twice(tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0)
    bounds = stats.choose_bounds(A, 0.5, (0, 100), ledger=ledger).save(tmp_path / "bounds.json")
    mean = stats.mean_interval(A, 0.25, dputil.load(bounds), ledger=ledger, outside="clip")
    assert mean.guarantee.epsilon == ledger.spent.epsilon == 0.75


LABELS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text()
    | st.dates()
    | st.sampled_from([pd.Interval(0, 2.5), pd.Period("2026-04"), Decimal("1.50"), range(2, 9)])
    | st.sampled_from([pd.Timestamp("2026-04-01 09:00:00.5+09:00"), datetime.timedelta(1.5)])
)


def containers(inner):
    keys = st.text() | st.sampled_from(["kind", "same", "parts"]) | st.tuples(st.integers())
    return st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(keys, inner)


@given(st.recursive(LABELS, containers, max_leaves=8))
def test_plain_values_come_back_equal(value):
    assert through_json(value) == value


@pytest.mark.parametrize(
    "labels",
    [
        pd.Index([7, "7", 2.5]),
        pd.Index([True, False, True]),
        pd.date_range("2026-03-28", periods=3, tz="Europe/Berlin"),
        pd.CategoricalIndex(["b", None, "a"], ["b", "a", "c"], ordered=True),
        pd.interval_range(0, 3),
        pd.Index([1, None, 3], dtype="Int64"),
        pd.Index([(), ("a",), ("a", "b")], tupleize_cols=False),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("成績", 1)], names=["x", None]),
    ],
)
def test_a_table_keeps_its_labels_and_their_types(labels):
    frame = pd.DataFrame({"label": labels.to_flat_index(), 2: [np.nan, -np.inf, 0.1]}, labels)
    pd.testing.assert_frame_equal(through_json(frame), frame, check_exact=True, check_freq=False)
    pd.testing.assert_series_equal(through_json(frame[2]), frame[2], check_freq=False)


def test_an_edited_table_is_not_saved_under_its_guarantee(tmp_path):
    counts = events.counts(LOG, "id", "page", 1.0, 1, ["quiz"])
    assert not hasattr(counts.assign(estimate=150), "save")
    counts.loc["quiz", "estimate"] = 150.5
    with pytest.raises(ValueError, match="changed after its release"):
        counts.save(tmp_path / "counts.json")
    assert not list(tmp_path.iterdir())


def test_nor_are_other_labels_or_notes_or_true_votes(tmp_path):
    counts = events.counts(LOG, "id", "page", 1.0, 1, ["quiz", "forum"])
    counts.attrs["true"] = 150
    assert set(dputil.load(counts.save(tmp_path / "first.json")).attrs) == {"question"}
    counts.index = counts.index[::-1]
    with pytest.raises(ValueError, match="changed after its release"):
        counts.save(tmp_path / "second.json")
    with pytest.raises(ValueError, match="read-only"):
        dputil.models.leaf_votes([[3, 4]], 1.0)[...] = [[3, 4]]


def test_a_timestamp_keeps_its_zone():
    moment = pd.Timestamp("2026-01-01", tz="America/New_York")
    assert str(through_json(moment).tz) == "America/New_York"


def test_a_saved_result_is_never_replaced(saved):
    before = saved.read_bytes()
    with pytest.raises(FileExistsError):
        stats.mean_interval(A, 1.0, (0, 100)).save(saved)
    assert saved.read_bytes() == before


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "another kind of file"),
        (lambda text: text.replace('"epsilon": 1.0', '"epsilon": 0.1'), "checksum"),
        (lambda text: text.replace("ε = 1 ", "ε = 0.1 "), "checksum"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer dputil"),
        (lambda text: text.replace("dputil result", "dputil ledger"), "is a dputil ledger"),
    ],
)
def test_a_damaged_or_newer_file_is_a_clear_error(damage, message, saved):
    saved.write_text(damage(saved.read_text("utf-8")), "utf-8")
    with pytest.raises(ValueError, match=message):
        dputil.load(saved)


def test_a_file_that_an_editor_has_laid_out_again_still_opens(saved):
    expected, stored = dputil.load(saved), json.loads(saved.read_bytes())
    saved.write_text(json.dumps(stored, indent=2, sort_keys=True), "utf-8-sig", newline="\r\n")
    assert dputil.load(saved) == expected


@pytest.mark.parametrize("kind", ["os.mkdir", "pathlib.Path", "budget.Ledger"])
def test_a_file_can_name_only_a_registered_class(kind, tmp_path):
    with pytest.raises(KeyError):
        Reader()({"kind": kind, "number": 0, "parts": {"path": str(tmp_path / "made")}})
    assert not list(tmp_path.iterdir())


def test_a_pickle_is_refused_unopened(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "opened").touch, ()

    (tmp_path / "old.pickle").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(ValueError, match="python -m dputil upgrade"):
        dputil.load(tmp_path / "old.pickle")
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize("name", ["event counts", "mean_interval", "statement"])
def test_import_dputil_alone_loads_a_result_and_reaches_every_package(name, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 1.0)
    result = statement(ledger, "Grades") if name == "statement" else RELEASES[name][1](1.0)
    program = "import sys, dputil; print(type(dputil.load(sys.argv[1])).__name__)"
    if name == "statement":
        program += "; [getattr(dputil, name) for name in dir(dputil)]"
    command = [sys.executable, "-c", program, result.save(tmp_path / "result.json")]
    assert subprocess.check_output(command, text=True).strip() == type(result).__name__
