"""A frame and an engine give the same exact tables, the same stops and the same findings."""

import datetime as dt
import math
import re
from decimal import Decimal

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil import engines, events, tables
from dputil.budget import Ledger
from dputil.core.bounds import Bounds
from dputil.core.intake import Rules
from dputil.tables.mechanism import read, tabulate
from dputil.tables.records import tabulate_on_engine

INF, DROP = math.inf, {"unlisted": "drop", "outside": "clip"}
IDS = ["7", "007", " 7.0", "+7", "７", "7\n", "70e-1", "Mei", "mei ", "MEI\u200b", "a b", "a  b"]
IDS += ["true", "1", "12e34", "12E34", "2.50", "2.5", "2026-4-1", "2026/04/01", "Straße", "STRASSE"]
IDS += ["-0", "0", "000", "", " ", None, "12-345", "fav", "a", "9" * 30, "9" * 29 + "8", "İ", "-"]
NUMBERS = [
    "85",
    "085.50",
    " 3 ",
    "7,5",
    "1e1",
    "NaN",
    "inf",
    "-inf",
    "",
    None,
    "absent",
    "５",
    "5\n",
]
NUMBERS += ["true", "0.1234567890123456789", "-4", "1e999", "250", "99.99995", "1_0", "0x10", "1d"]


def frame_of(columns):
    return pa.table(columns).to_pandas(integer_object_nulls=True)


def same(engine, columns, release):
    ours, theirs = release(engine.load(columns)), release(frame_of(columns))
    pd.testing.assert_frame_equal(ours, theirs, rtol=1e-12)
    assert ours.guarantee == theirs.guarantee
    return ours


def same_findings(ours, theirs):
    pd.testing.assert_frame_equal(ours.columns, theirs.columns)
    for name in ("rows", "usable_rows", "students", "rows_kept", "students_whole"):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), nan_ok=True)
    assert ours.stop == (theirs.stop and without_rows(theirs.stop))


def without_rows(message):
    return re.sub(r" \(rows? [^)]*\)", "", str(message))


def test_both_paths_give_the_same_exact_tables(engine):
    rng, size = np.random.default_rng(0), 600
    columns = {
        "id": [f"S{i // 2}" if i % 2 else f"s{i // 2} " for i in range(size)],
        "school": rng.choice(["1", "02", "3.0", "4", "99", None], size),
        "sex": rng.choice(["F", "m", " M", "Ｆ"], size),
        "passed": rng.random(size) < 0.5,
        "score": rng.choice(np.array(NUMBERS), size),
        "age": np.where(rng.random(size) < 0.1, np.nan, rng.uniform(0, 25, size)),
    }
    schema = {"school": [1, 2, 3, 4], "district": ["N", "S"], "sex": ["F", "M", "X"]}
    schema |= {"passed": [False, True], "score": (0, 100), "age": (4.1, 19.3)}
    wanted = [("school", "sex", "score"), ("district", "passed", "sex", "age"), ("passed",), ()]
    nesting = pd.DataFrame({"school": [1, 2, 3, 4], "district": list("SNSN")})
    plan = tables.Plan(schema, 1.0, wanted, nesting=nesting, measure=dict.fromkeys(wanted, 1))
    rules = Rules("id", max_rows=2, **DROP)
    ours = tabulate_on_engine(engine.load(columns), plan, rules, rng)
    theirs = tabulate(read(frame_of(columns), plan, rules, rng), plan)
    assert list(ours) == list(theirs)
    for table, cells in theirs.items():
        assert cells.sum() > 200
        np.testing.assert_array_equal(ours[table], cells)


def test_a_release_has_the_same_guarantee_and_is_charged_once(engine, tmp_path):
    columns = {"id": [1, 2, 3], "sex": ["F", "F", "M"]}
    plan, ledger = (
        tables.Plan({"sex": ["F", "M"]}, 1.0, [("sex",)]),
        Ledger.start(tmp_path / "l", 3),
    )
    ours = tables.release(engine.load(columns), plan, student="id", ledger=ledger)
    assert ours.guarantee == tables.release(frame_of(columns), plan, student="id").guarantee
    assert len(ledger.entries) == 1


def test_spellings_of_identifiers_make_the_same_students(engine):
    # Each pair of spellings is a group, which has one student if they are the same.
    pairs = [(a, b) for a in IDS for b in IDS]
    columns = {"id": [x for pair in pairs for x in pair], "g": np.arange(2 * len(pairs)) // 2}
    found = same(engine, columns, lambda t: events.counts(t, "id", "g", INF, 9999, unlisted="drop"))
    assert found.estimate[pairs.index(("007", "７"))] == 1
    assert found.estimate[pairs.index(("fav", "a"))] == 2


def test_spellings_of_numbers_and_found_labels_are_read_alike(engine):
    labels = [label for label in IDS for _ in NUMBERS]
    columns = {"id": range(len(labels)), "g": labels, "h": NUMBERS * len(IDS)}
    same(
        engine,
        columns,
        lambda t: events.sums(t, "id", ["g", "h"], "h", (-1, 100), INF, 1, max_rows=1, **DROP),
    )


def test_nan_and_null_are_missing_and_not_clipped_to_a_bound(engine):
    values = pa.array([2.0, math.nan, None, math.inf, -math.inf, 4.0], from_pandas=False)
    columns = {"id": [1.0, 2.0, 3.0, 4.5, 123456789012.0, math.nan], "g": [0.5] * 6, "x": values}
    mean = same(
        engine,
        columns,
        lambda t: events.means(t, "id", "g", "x", (1, 9), INF, 1, [0.5], max_rows=1, **DROP),
    )
    assert mean.estimate.tolist() == [4.0]


def test_a_sum_past_two_to_the_63_does_not_wrap(engine):
    columns = {"id": range(4), "g": [1] * 4, "x": [2**62] * 4}
    total = events.sums(engine.load(columns), "id", "g", "x", (0, 2.0**62), 1e7, 1, [1], max_rows=1)
    assert total.estimate[1] == 2.0**64


@pytest.mark.parametrize(
    "values",
    [
        pa.array([4.3, 0.1, None, 2], pa.float32()),
        pa.array([Decimal("4.30"), Decimal("0.00000001"), None, Decimal(2)], pa.decimal128(30, 18)),
        pa.array([True, False, None, True]),
    ],
    ids=["float32", "decimal", "boolean"],
)
def test_other_types_are_read_alike(engine, values):
    columns = {"id": range(4), "x": values}
    same(engine, columns, lambda t: events.sums(t, "id", "x", "x", (0, 4.3), INF, 1, max_rows=1))


@pytest.mark.parametrize(
    "moments",
    [
        [
            dt.datetime(2026, 4, 1, 23, 59, 59),
            dt.datetime(2026, 4, 2),
            None,
            dt.datetime(2027, 1, 1),
        ],
        [dt.date(2026, 4, 1), dt.date(2026, 4, 2), None, dt.date(1, 1, 1)],
        ["2026-04-01T23:30:00-08:00", "2026/4/2 0:10", "2026-04-01 25:00", "2026-04-31 10:00"],
    ],
    ids=["timestamps", "dates", "text"],
)
def test_a_moment_falls_in_its_own_day_whatever_the_connections_zone(engine, moments):
    table, days = engine.load({"id": range(4), "at": moments}), ["2026-04-01", "2026-04-02"]
    zone = "SET TIME ZONE '{}'"
    table.get_backend().raw_sql(zone.format("Pacific/Kiritimati"))
    try:
        found = events.counts(table, "id", "at", INF, 1, days, unlisted="drop")
    finally:
        table.get_backend().raw_sql(zone.format("UTC"))
    assert found.estimate.tolist() == [1, 1]


def test_findings_agree_and_nothing_stops(engine):
    columns = {
        "id": ["1", "1", "1", "01", "2", None, "1.2E+11", "3", "3", "4", "4"],
        "a": ["x", "x", "x", "y", "x", "x", "x", "z", None, "y", "x"],
        "b": [1, 1, 1, 2, 1, 1, 1, 1, 1, 1, 1],
        "v": ["1", "2", "9", "3", "4", "5", "1,250", "n", "", "1", "n"],
    }
    asked = ("id", ["a", "b"], 1, [("x", 1), ("y", 2)])
    ours, theirs = (
        events.check(records, *asked, value="v", bounds=(0, 5), max_rows=2)
        for records in (engine.load(columns), frame_of(columns))
    )
    same_findings(ours, theirs)
    assert ours.columns.T.to_dict("list") == {
        "id": [1, 0, 0, 1],
        "a": [1, 1, 0, 0],
        "b": [0, 0, 0, 0],
        "a and b": [2, 1, 0, 0],
        "v": [1, 0, 1, 3],
    }
    assert (ours.usable_rows, ours.students, ours.rows_kept, ours.students_whole) == (
        5,
        2,
        0.5,
        0.5,
    )
    assert "lost digits" in ours.stop


CHOSEN = Bounds._from_parts((0.0, 0.5), (0.0, 100.0), "chosen")
STOPS = {
    "not in the public list": {"g": ["a", "a", "Secret"]},
    "no identifier": {"id": ["1", "2", " "]},
    "lost digits": {"id": ["1", "2", "1.23456E+11"]},
    "earlier row": {"id": ["1", "2", "02"]},
    "a missing value": {"g": ["a", "a", None]},
    "keep_default_na": {"g": ["a", "a", ""], "listed": ["a", "None"]},
    "start with its year": {"g": ["a", "a", "4/1/2026"], "listed": ["a", "2026-04-01"]},
    "not a number": {"x": ["1", "2", "Secret"]},
    "such as 1,250": {"x": ["1", "2", "7,777"]},
    "outside the bounds": {"x": [1, 2, 7777]},
    "outside the chosen": {"bounds": CHOSEN},
}


@pytest.mark.parametrize("words", STOPS)
def test_the_same_stops_quote_no_value_and_spend_nothing(quick_engine, words, tmp_path):
    columns = {"id": ["1", "2", "3"], "g": ["a"] * 3, "x": [1, 2, 3]} | STOPS[words]
    listed, bounds = columns.pop("listed", ["a", "b"]), columns.pop("bounds", (0, 9))
    plan = tables.Plan({"g": listed, "x": bounds}, 1.0, [("g", "x")])
    ledger, messages, found = Ledger.start(tmp_path / "ledger", 5), [], []
    for records in (quick_engine.load(columns), frame_of(columns)):
        with pytest.raises(ValueError, match=words) as error:
            tables.release(records, plan, student="id", ledger=ledger)
        messages.append(str(error.value))
        found.append(tables.check(records, plan, student="id"))
    assert messages[0] == without_rows(messages[1])
    assert messages == [one.stop for one in found]
    same_findings(*found)
    assert not re.search("Secret|777", messages[0]) and ledger.entries.empty


@pytest.mark.parametrize(
    "outside, rule, total", [(1, "stop", 108), (2, "stop", None), (2, "drop", 98)]
)
def test_one_in_a_hundred_is_clipped_with_no_rule(quick_engine, outside, rule, total):
    table = quick_engine.load({"id": range(100), "x": [50] * outside + [1] * (100 - outside)})
    asked = (table.mutate(g=1), "id", "g", "x", (0, 9), INF, 1, [1])
    if total is None:
        with pytest.raises(ValueError, match="in 2 rows. That is over 1%"):
            events.sums(*asked, max_rows=1)
    else:
        assert events.sums(*asked, max_rows=1, outside=rule).estimate[1] == total


def test_no_rows_and_no_columns(quick_engine):
    columns = {name: pa.array([], pa.string()) for name in ("id", "g", "x")}
    for domain in (["a"], None):
        same(
            quick_engine,
            columns,
            lambda t, d=domain: events.means(t, "id", "g", "x", (0, 1), INF, 1, d, max_rows=1),
        )
    same_findings(
        *(events.check(t, "id", "g", 1) for t in (quick_engine.load(columns), frame_of(columns)))
    )
    plan = tables.Plan({"g": ["a"]}, INF, [()], measure={(): 1})
    rng = np.random.default_rng(0)
    (exact,) = tabulate_on_engine(quick_engine.load({"g": ["z"] * 3}), plan, Rules(), rng).values()
    assert exact.tolist() == [3]


@pytest.mark.slow
@settings(max_examples=8)
@given(st.lists(st.text("0019.,+-eE aT:/\n７", max_size=6), min_size=40, max_size=80))
def test_any_text_is_read_alike(texts):
    columns = {"id": texts, "g": texts[::-1], "x": texts[1:] + texts[:1]}
    asked = {"value": "x", "bounds": (0, 99), "max_rows": 1, **DROP}
    both = (ibis.memtable(columns), frame_of(columns))
    same_findings(*(events.check(records, "id", "g", 2, **asked) for records in both))


def test_one_students_word_does_not_change_how_a_csv_file_is_read(tmp_path):
    def labels(last):
        path = tmp_path / f"{len(last)}.csv"
        path.write_text("id,g\n1,01\n2,1\n" + last)
        found = events.counts(engines.open_csv(path), "id", "g", INF, 1, ["01", "1", "x"])
        return found.estimate.tolist()

    assert (labels(""), labels("3,x\n")) == ([1, 1, 0], [1, 1, 1])
