"""A gradebook follows the intake's rules, and one row never changes how another is read."""

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dputil import gradebook, report

COLUMNS = {"Final": (0, 100), "Section": ["A", "B"]}


def a_class(size, *changes):
    """Return a header and students, after changes of the form (row number, position, cell)."""
    rows = [["ID", "Name", "Section", "Final"]]
    rows += [[1000 + i, f"Invented {i}x", "A", 40 + i % 50] for i in range(size)]
    for number, position, cell in changes:
        rows[number - 1][position] = cell
    return rows


@pytest.mark.parametrize(
    "first, again", [(1, "001"), ("7", "7.0"), ("'007", 7), ("A@x.edu", "a@x.edu "), ("12", "１２")]
)
def test_one_student_in_two_spellings_is_refused(read, first, again):
    rows = a_class(9, (3, 0, first), (6, 0, again))
    with pytest.raises(ValueError, match=r"appears twice or more in 2 rows \(rows 3, 6\)"):
        read(rows, student_id="ID")


@pytest.mark.parametrize(
    "name, cell", [("a.csv", "1.23456E+11"), ("a.csv", "1,23456E+11"), ("a.xlsx", 2.107e16)]
)
def test_an_identifier_that_lost_digits_is_refused(read, name, cell):
    with pytest.raises(ValueError, match=r"lost digits in 1 row \(row 4\)"):
        read(a_class(9, (4, 0, cell)), name=name, student_id="ID", unlisted="drop")


def test_a_student_twice_is_not_taken_for_totals(read):
    with pytest.raises(ValueError, match=r"appears twice .*\(rows 2, 5\)"):
        read(
            "Name,ID,Final\nAna Silva,1,70\nBen Oke,2,81\nCy Wu,3,55\nAna Silva,001,70",
            student_id="ID",
        )


def test_the_checked_students_get_a_guarantee_for_a_student(read):
    book, plan = read(a_class(30), student_id="ID"), report.Plan({"Final": (0, 100)}, 1.0, "Final")
    assert report.release(book.identified, plan, student="ID").guarantee.unit == "student"
    assert report.release(book.frame, plan).guarantee.unit == "row"


def test_up_to_one_percent_is_clipped_and_more_needs_a_rule(read):
    book = read(a_class(100, (5, 3, 104)))
    assert book.frame["Final"][3] == 100 and "clipped to (0, 100) in row 5" in book.notes[0]
    rows = a_class(100, (5, 3, 104), (7, 3, -99))
    with pytest.raises(ValueError, match=r"outside the bounds \(0, 100\) in 2 rows \(rows 5, 7\)"):
        read(rows)
    assert read(rows, outside="clip").frame["Final"][:6].tolist() == [40, 41, 42, 100, 44, 0]
    book = read(rows, outside="drop", student_id="ID", roster=100)
    assert book.frame["Final"][:5].tolist() == [40, 41, 42, 44, 46] and len(book.identified) == 98
    assert book.skipped.loc[7].tolist() == ["a value outside the bounds", ""]


def test_unlisted_rows_can_be_dropped(read):
    rows = a_class(6, (3, 2, "Z"), (4, 2, ""), (5, 0, ""))
    book = read(rows, COLUMNS, student_id="ID", unlisted="drop", roster=6)
    assert book.frame["Final"].to_dict() == {0: 40, 1: 42, 2: 44, 3: 45}
    with pytest.raises(ValueError, match="roster is 4, but 4 students were read and 2 dropped"):
        book.confirm(4)
    with pytest.raises(ValueError, match="unlisted must be"):
        read(rows, unlisted="clip")


@pytest.mark.parametrize(
    "text",
    [
        "7701,Zelda Quux,A,absent-Quux",
        "7701,Zelda Quux,A,77 (late)",
        "7701,Zelda Quux,A,777",
        "7701,Zelda Quux,A,77/80",
        "7701,Zelda Quux,Quux,77",
        "7701,Zelda Quux,A,77,7",
        "7701,Zelda Quux,A,77\n7701,Zelda Quux,A,50",
        ",Zelda Quux,A,77",
        ",Quux,A,",
        "7701,Quux_PreviewUser,A,77",
    ],
)
def test_errors_quote_no_student(read, text):
    top = "".join(",".join(map(str, row)) + "\n" for row in a_class(5))
    with pytest.raises(ValueError, match=r"rows? 7") as error:
        read(top + text, COLUMNS, student_id="ID", roster=9)
    assert not any(word in str(error.value).lower() for word in ["quux", "77", "add it to col"])


def test_a_file_with_no_header_quotes_no_student(read):
    with pytest.raises(ValueError, match="most like a header is row 1") as error:
        read("7701,Zelda Quux,77\n7702,Yuri Quux,60")
    assert "Quux" not in str(error.value)


GRADES = [
    "",
    "",
    "-",
    "EX",
    "0",
    "70",
    "70.5",
    "70,5",
    "1,250",
    "1.250",
    "85%",
    "17/20",
    "B",
    "-99",
]
NAMES = ["Ann Lee", "Bo Kim", "Lee, Ann", "Sari", "Max", "Average", "Evening group", "Final", ""]
row = st.tuples(
    st.sampled_from(["10{}", "10{}", "s{}", "u{}@x.edu", "Group {}", ""]),
    st.sampled_from(NAMES),
    st.sampled_from(["A", "b ", "", "Z"]),
    st.sampled_from(GRADES),
)


@settings(max_examples=300)
@given(
    st.lists(row, min_size=2, max_size=5),
    st.sampled_from([(0, 1, 2, 3), (0, 3), (1, 3), (1, 2, 3)]),
    st.sampled_from([100, 2000]),
)
@example([("10{}", "", "", grade) for grade in ("1,250", "3,5", "3.5")], (0, 3), 2000)
@example([("", "Ann Lee", "", "70"), ("", "Bo Kim", "", "0"), ("", "Sari", "", "")], (1, 3), 100)
def test_a_row_is_read_as_it_would_be_beside_any_other(tmp_path_factory, save, rows, shown, upper):
    """The other rows may stop the call. They never change a row's values, or whether it counts."""
    path = tmp_path_factory.mktemp("rows") / "grades.csv"
    columns = {"Final": (0, upper)} | ({"Section": ["A", "B"]} if 2 in shown else {})
    rows = [[first.format(i), *rest] for i, (first, *rest) in enumerate(rows)]

    def meanings(kept):
        lines = [["ID", "Name", "Section", "Final"], *(rows[i] for i in kept)]
        save(path, [[line[p] for p in shown] for line in lines])
        try:
            book = gradebook.read(path, columns, letters={"B": 85}, outside="clip", unlisted="drop")
        except ValueError:
            return {}
        values = (tuple(None if pd.isna(x) else x for x in row) for row in book.frame.to_numpy())
        reasons = book.rows["read_as"].loc[2:]
        return {
            i: next(values) if reason == "student" else "left out"
            for i, reason in zip(kept, reasons, strict=True)
        }

    seen = meanings(range(len(rows)))
    for gone in range(len(rows)):
        for i, meaning in meanings([i for i in range(len(rows)) if i != gone]).items():
            assert seen.setdefault(i, meaning) == meaning
    for i, meaning in seen.items():
        assert meanings([i]).get(i, meaning) == meaning
