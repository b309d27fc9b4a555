"""The ways in which one grade is written."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dputil import gradebook


@pytest.fixture
def grades(read):
    def grades(cells, upper=100, **options):
        rows = [["ID", "Final"], *enumerate(cells, start=1)]
        return read(rows, {"Final": (0, upper)}, **options).frame["Final"].tolist()

    return grades


@pytest.mark.parametrize(
    "cells, upper, expected",
    [
        (["17/20", "14,5 / 20", 9, "12 out of 20"], 20, [17, 14.5, 9, 12]),
        (["17/20", "30/50", "40%"], 100, [85, 60, 40]),
        (["70点", "７０ 点", "70 pts", "'77", "'1.50"], 100, [70, 70, 70, 77, 1.5]),
    ],
)
def test_spellings_of_a_grade(grades, cells, upper, expected):
    assert grades(cells, upper) == expected


@pytest.mark.parametrize(
    "cells, upper, message",
    [
        (["15 %", 17], 20, "mixes percentages"),
        (["17/20", 17], 100, "mixes percentages or fractions"),
        (["85%"], 20, r"bounds \(0, 100\)"),
        (["8%"], 20, r"bounds \(0, 100\)"),
        (["8¹"], 100, "not a number"),
        (["8½"], 100, "not a number"),
        (["5/0"], 100, "not a number"),
        (["70 (late)"], 100, "not a number"),
        (["10-Aug"], 100, "made a date"),
        (["B+"], 100, "letter grade.*letters="),
        (["優"], 100, "letters="),
    ],
)
def test_a_real_grade_is_never_called_missing(grades, cells, upper, message):
    with pytest.raises(ValueError, match=message) as error:
        grades(cells, upper)
    assert "missing" not in str(error.value)


def test_letters_are_read_through_a_public_mapping(grades):
    letters = {"A-": 91, "B": 85, "優": 90}
    assert grades(["a\N{MINUS SIGN}", "Ｂ", "優", 70], letters=letters) == [91, 85, 90, 70]


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_a_missing_number_is_missing_in_every_spelling(grades, name):
    found = grades(["0.00", 0, "0,0", 10], missing=[0], name=name)
    np.testing.assert_array_equal(found, [np.nan, np.nan, np.nan, 10])


def test_categories_follow_the_one_rule_of_spelling(read):
    text = "ID,Day,Group\n1,2026/4/1 9:30,7\n2,2026-04-02,'007\n3,2026-04-01,A \n4,,a"
    frame = read(text, {"Day": ["2026-04-01", "2026-04-02"], "Group": ["07", "A", "a"]}).frame
    assert frame["Day"].cat.codes.tolist() == [0, 1, 0, -1]
    assert frame["Group"].tolist() == ["07", "07", "A", "a"]
    with pytest.raises(ValueError, match="'Course' has a number that may have lost digits"):
        read("ID,Course\n1,1.23456E+11", {"Course": [123456789012]}, unlisted="drop")


@given(st.text(st.sampled_from("0123456789.,/ %'-e点¹A\"\n;"), max_size=40))
def test_any_text_gives_grades_in_bounds_or_a_clear_error(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("cells") / "grades.csv"
    path.write_text(f"ID,Final\n1,{text}\n", encoding="utf-8")
    try:
        grades = gradebook.read(path, {"Final": (0, 20)}).frame["Final"]
    except ValueError as error:
        assert str(error).startswith("grades.csv: ") and "row" in str(error)
    else:
        assert grades.dropna().between(0, 20).all()
