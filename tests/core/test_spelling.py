"""One value has one spelling, however it was typed, stored or guessed."""

import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil.core.categories import places
from dputil.core.spelling import distinct, lost_digits, spell

DAY = pd.Timestamp("2026-04-01")
SAME = [
    [7, 7.0, "7", "007", " 7.00", "+7", "７", np.int8(7), np.float32(7), Decimal("7.0")],
    [0.1, "0.10", ".1", np.float32(0.1), "1e-01", 0.3 - 0.2 + 3e-17],
    [1, True, "TRUE", np.True_],
    ["mei@x.edu", "Mei@X.edu ", "\ufeffMEI@x.edu\u00a0"],
    [
        DAY,
        DAY.date(),
        "2026-04-01",
        "2026/4/1 0:00",
        np.datetime64("2026-04-01"),
        DAY.to_period("D"),
    ],
    [None, np.nan, pd.NA, pd.NaT, "", " "],
    [21070000000000565, "21070000000000565"],
    [21070000000000566],
    ["12e34", "12E34"],
    ["12e35"],
    [10, "1E1"],
    [pd.Timestamp("2026-04-01 13:30"), "2026-04-01 1:30 PM", "2026-04-01 13:30:00 UTC"],
]


def test_the_spellings_of_a_value_agree_and_no_two_values_do():
    keys = [{spell(value) for value in group} for group in SAME]
    assert [len(found) for found in keys] == [1] * len(SAME)
    assert len(set.union(*keys)) == len(SAME)


CELLS = st.from_regex(
    r"[+-]?0{0,2}[0-9]{1,9}(\.[0-9]{1,5})?|[1-9][eE][0-9]|[Tt]rue|FALSE|[b-d]{1,3}|", fullmatch=True
)


@given(st.lists(CELLS, min_size=1, max_size=5))
def test_what_pandas_guesses_from_the_other_rows_changes_no_spelling(cells):
    text = "id,x\n" + "".join(f"0,{cell}\n" for cell in cells)
    assert list(map(spell, pd.read_csv(io.StringIO(text))["x"])) == list(map(spell, cells))


@given(st.lists(st.sampled_from([v for group in SAME for v in group]) | st.text(), max_size=6))
def test_no_row_stands_in_for_another_that_is_spelled_differently(values):
    rows, written = distinct(pd.Series(values, dtype=object))
    alone = [distinct(pd.Series([value], dtype=object)) for value in values]
    assert [spell(written[row]) for row in rows] == [spell(w[r[0]]) for r, w in alone]


@pytest.mark.parametrize("value", ["1.23456E+11", "1,2E+11", "1.2e+15", 1.23456e11, 2.0**53 + 2])
def test_lost_digits_are_seen(value):
    assert lost_digits(value)


@pytest.mark.parametrize(
    "value", ["1e+05", "12E34", "1.2345E+4", 123456000000, 123456789012.0, "a+b"]
)
def test_whole_values_are_not_taken_for_lost(value):
    assert not lost_digits(value)


@pytest.mark.parametrize(
    "listed, values, expected",
    [
        (["A", "B"], ["a", "B ", "C", None], [0, 1, -1, -1]),
        (["A", "a", "Bb", "bb"], ["a", "A ", "BB"], [1, 0, -1]),
        (["3.1", "3.10"], ["3.10", "3.1", "3.100"], [1, 0, -1]),
        (["01", "02"], [2, 1.0], [1, 0]),
        ([100000000000], [1e11, "1E+11"], [0, -1]),
        ([pd.Interval(0, 1)], [pd.Interval(0, 1), 0.5], [0, -1]),
        (
            [DAY.date()],
            ["2026-04-01T23:59:59Z", DAY + pd.Timedelta("24h"), "4/1/2026"],
            [0, -1, -1],
        ),
        ([DAY, DAY + pd.Timedelta("1h")], ["2026-04-01 01:00", "2026-04-01 00:30"], [1, -1]),
        (
            [DAY.tz_localize("Asia/Tokyo")],
            [pd.Timestamp("2026-03-31 16:00Z"), "2026-03-31T16:00Z"],
            [0, 0],
        ),
        (
            [DAY],
            [pd.Timestamp("2026-04-01 01:00+09:00"), pd.Timestamp("2026-03-31 16:00Z")],
            [0, -1],
        ),
    ],
)
def test_a_value_finds_its_place(listed, values, expected):
    assert places(listed, pd.Series(values, dtype=object)).tolist() == expected


def test_a_date_stored_as_a_number_of_days_is_not_guessed():
    assert places([datetime.date(2026, 4, 1)], [46113, 20260401]).tolist() == [-1, -1]
