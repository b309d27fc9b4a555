"""Every row is a student, is skipped for a listed reason, or is asked about."""

import re
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil import gradebook

GRADES = [81, 64, 40, 93, 55, 77, 68]
CLASS = [
    ["ID", "Name", "Final"],
    *([101 + i, f"Invented {c}", GRADES[i]] for i, c in enumerate("abcdefg")),
]
FOOTERS = {
    "Moyenne": round(statistics.mean(GRADES), 2),
    "Ø": round(statistics.mean(GRADES)),
    "Summe": sum(GRADES),
    "평균": round(statistics.mean(GRADES), 1),
    "Максимум": max(GRADES),
    "最低分": min(GRADES),
    "Mediana": statistics.median(GRADES),
    "σ": round(statistics.stdev(GRADES), 2),
    "n": len(GRADES),
    "1組平均": round(statistics.mean(GRADES), 1),
    "Punkte": 100,
    "": round(statistics.mean(GRADES), 1),
}


def finals(book):
    return book.frame["Final"].tolist()


@pytest.mark.parametrize("label", FOOTERS)
@pytest.mark.parametrize("place", [0, 1])
@pytest.mark.parametrize("at", [1, 8])
def test_totals_in_any_language_are_asked_about(read, label, place, at):
    footer = ["", "", FOOTERS[label]]
    footer[place] = label
    rows = [*CLASS[:at], footer, *CLASS[at:]]
    with pytest.raises(ValueError, match=rf"row {at + 1} may be totals.*skip=\[{at + 1}\]"):
        read(rows)
    assert finals(read(rows, skip=[at + 1])) == GRADES
    assert len(read(rows, keep=[at + 1], outside="clip").frame) == 8


def test_words_in_place_of_an_id_are_asked_about_whatever_the_number(read):
    with pytest.raises(ValueError, match="row 9 .*no ID or name like the others"):
        read([*CLASS, ["Bestanden", "", 86]], student_id="ID")


def test_a_subtotal_is_compared_with_its_own_section(read):
    rows = [["Name", "Section", "Final"]]
    for section, grades in {"A": [20, 30, 46], "B": [90, 80, 52]}.items():
        rows += [[f"Sato, {section * (i + 1)}", section, grade] for i, grade in enumerate(grades)]
        rows.append(["Promedio", section, sum(grades) / 3])
    with pytest.raises(ValueError, match=r"skip=\[5, 9\]"):
        read(rows, {"Final": (0, 100), "Section": ["A", "B"]})
    assert finals(read(rows, skip="promedio", keep=[6, 7, 8])) == [20, 30, 46, 90, 80, 52]


def test_a_student_at_the_mean_is_read_as_usual(read):
    book = read([*CLASS, [108, "Invented h", statistics.mean(GRADES)]])
    assert len(book.frame) == 8 and not book.notes


@pytest.mark.parametrize("number", [61, 183, 80, 43])
def test_a_label_that_looks_like_every_name_is_asked_about(read, number):
    rows = [["氏名", "Final"], ["青木", 80], ["井上", 60], ["上田", 43], ["全体", number]]
    with pytest.raises(ValueError, match="row 5 holds what may be a mean"):
        read(rows)


def test_an_unusual_student_is_asked_about_only_where_totals_stand(read):
    visitor = ["X-7", "Invented h", 33]
    book = read([*CLASS[:4], visitor, *CLASS[4:]])
    assert finals(book) == [*GRADES[:3], 33, *GRADES[3:]] and not book.notes
    with pytest.raises(ValueError, match=r"keep=\[9\]"):
        read([*CLASS, visitor])
    assert finals(read([*CLASS, visitor], keep=[9])) == [*GRADES, 33]


def test_ordinary_variety_in_names_and_ids_raises_no_doubt(read):
    rng = np.random.default_rng(0)
    grades = rng.integers(40, 100, 40).tolist()
    hashed = [[f"f{rng.bytes(6).hex()}", grade] for grade in grades]
    assert not read([["ID", "Final"], *hashed]).notes
    users = [
        ["Van Dam" if i == 7 else "Abe", "Ai", "x" * (i + 1) + "2" * (i % 9 > 0), grade]
        for i, grade in enumerate(grades)
    ]
    assert not read([["Last Name", "First Name", "Username", "Final"], *users]).notes


NAMES = "Name,Final|Ann Lee,80|Bo Kim,60|Cy Diaz,44"
# Lists of students alone, and the rows among them that can't be told from totals
CLEAN = {
    "two students": ("Name,Final|Ann Lee,80|Bo,80", [3]),
    "mixed IDs": ("ID,Final|1001,80|1002,60|X1003,80|1004,43|EXT-7,43", [6]),
    "a visitor on full marks": ("ID,Name,Final|11,Ann Lee,80|X13,Cy Diaz,100|12,Bo Kim,60", []),
    "usernames": ("Username,Final|alee2,80|bkim,60|cdiaz7,43|dfox,71|ewu3,55", []),
    "a username among addresses": ("Email,Final|a@example.edu,80|cdiaz,47|b@example.edu,60", []),
    "one name, at the top grade": ("Name,Final|Ann Lee,80|Bo Kim,60|Sari,80|Cy Diaz,43", [4]),
    "one name, at the mean": ("Name,Final|Ann Lee,80|Bo Kim,60|Sari,61|Cy Diaz,43", [4]),
    "one name, with no grade": ("Name,Final|Ann Lee,80|Bo Kim,60|Sari,|Cy Diaz,43", []),
    "a visitor with no grade": ("ID,Name,Final|11,Ann Lee,80|12,Bo Kim,60|X13,Cy Diaz,", [4]),
    "no grade, after a gap": ("Name,Final|Ann Lee,80|Bo Kim,60|,|Di Fox,|Cy Diaz,43", [5, 6]),
    "Max on full marks": ("Name,Final|Ann,80|Max,100|Cy,43", [3]),
    "Max with an address, but no number": (
        "First name,Last name,ID number,Email address,Final|Max,Roth,,m@x.edu,33|"
        "Ann,Lee,17,a@x.edu,80|Bo,Kim,27,b@x.edu,15|Cy,Ito,37,c@x.edu,91",
        [],
    ),
    "Max and Min with IDs": ("ID,Name,Final|1,Ann,80|2,Di,43|3,Max,80|4,Min,43", []),
    "Min with a last name": ("First name,Last name,Final|Ann,Lee,80|Cy,Diaz,43|Min,Park,43", []),
}


@pytest.mark.parametrize("kind", CLEAN)
def test_a_file_of_students_alone_is_read_whole(read, kind):
    text, asked = CLEAN[kind]
    rows = [line.split(",") for line in text.split("|")]
    if asked:
        with pytest.raises(ValueError, match=re.escape(f"keep={asked}")):
            read(rows)
    expected = [float(row[-1] or "nan") for row in rows[1:] if row[0]]
    np.testing.assert_array_equal(finals(read(rows, keep=asked)), expected)


@pytest.mark.parametrize(
    "text, row",
    [
        (NAMES + "|Höchstwert,80", 5),
        (NAMES + "|Snitt,61.3|Di Fox,50", 5),
        (NAMES + "|Snitt,61|,|Di Fox,50", 5),
        ("Name,Final|Punkte,100|Ann Lee,80|Bo Kim,60", 2),
        ("ID,Final|1,80|2,60|moyenne,70", 4),
    ],
)
def test_a_possible_student_is_asked_about_where_totals_stand(read, text, row):
    with pytest.raises(ValueError, match=rf"skip=\[{row}\b"):
        read(text.replace("|", "\n"))


@pytest.mark.parametrize(
    "text, rows",
    [
        (NAMES + "|Nota media,61", "row 5"),
        (NAMES + "|Valor mediano,60", "row 5"),
        (NAMES + "|,|Taux réussite,67%", "row 6"),
        (NAMES + "|Average,61.3|Pass rate,67", "row 6"),
        (NAMES + "|Nota media,61.3|Desviación típica,18", "rows 5, 6"),
        ("Name,Final|Nota media,61|Ann Lee,80|Bo Kim,60|Cy Diaz,43", "row 2"),
        ("Name,Final|Out of,100|Ann Lee,80|Bo Kim,60", "row 2"),
        ("Name,Final|Ann,80|Bo,60|Snitt,70", "row 4"),
        ("ID,Name,Final|2501,Ann Lee,80|2502,Bo Kim,60|99,Nota media,70", "row 4"),
        ("ID,Final|101,80|102,60|103,43|,|0-59,1|60-100,2", "rows 6, 7"),
    ],
)
def test_totals_that_look_like_a_student_are_asked_about(read, text, rows):
    with pytest.raises(ValueError, match=f": {rows} may be totals"):
        read(text.replace("|", "\n"))


def test_the_checked_students_are_numbered_for_a_release(read):
    book = read(CLASS, student_id="ID")
    assert book.identified.to_dict("list") == {"Final": GRADES, "ID": list(range(7))}
    assert list(book.frame) == ["Final"]
    with pytest.raises(ValueError, match="no identifiers were checked"):
        _ = read(CLASS).identified


def test_subtotals_that_look_like_names_are_found_where_each_section_ends(read):
    rows = [["氏名", "Section", "Final"], ["青木", "A", 80], ["井上", "A", 60], ["小計", "", 140]]
    rows += [["上田", "B", 43], ["江藤", "B", 51], ["小計", "", 94]]
    with pytest.raises(ValueError, match=r"skip=\[4, 7\]"):
        read(rows, {"Final": (0, 200), "Section": ["A", "B"]})


def test_a_second_list_under_no_heading_is_not_lost(read):
    rows = [["Name", "Final"], ["Ann Lee", 80, "", "Cy Diaz", 43], ["Bo Kim", 60]]
    with pytest.raises(ValueError, match="under no heading in row 2"):
        read(rows, name="grades.xlsx")
    rows[1][3] = "Average"
    assert finals(read(rows, name="grades.xlsx")) == [80, 60]


def test_a_block_of_another_exam_is_not_called_totals(read):
    with pytest.raises(ValueError, match="row 9 starts another table"):
        read([*CLASS, ["ID", "Name", "Resit"], [108, "Invented h", 43]])


def test_a_label_among_the_sections_can_be_skipped(read):
    with pytest.raises(ValueError, match="public list.*not a student, add it to skip="):
        read("Section,Final\nA,80\nA,60\nAll,75", {"Final": (0, 100), "Section": ["A"]})


def test_a_remark_never_removes_a_student(read):
    rows = [
        ["ID", "Level", "Final", "Note"],
        [1, "Average", 60, "Points possible"],
        [2, "", "", "Final"],
    ]
    np.testing.assert_array_equal(finals(read(rows)), [60, np.nan])


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_stacked_blocks_may_differ_in_width_and_order(read, name):
    rows = [["Group one"], ["ID", "Final"], [1, 80], [2, 60], [], ["Group two"]]
    rows += [["Final", "Notes", "id"], [40, "late", 3], ["ID", "Midterm", "FINAL"], [4, 5, 20]]
    book = read(rows, name=name, student_id="ID")
    assert finals(book) == [80, 60, 40, 20]
    assert book.skipped.loc[6].tolist() == ["text with no grade", "Group two"]


def test_a_block_of_statistics_is_not_the_table(read):
    rows = [
        *CLASS,
        [],
        ["Statistic", "", "Final", "Note"],
        ["Average", "", 68],
        ["Highest", "", 93],
    ]
    assert finals(read(rows, student_id="ID")) == GRADES


def test_students_above_the_header_are_not_lost(read):
    rows = [["ID", "Name", "Exam"], [99, "Invented z", 50], *CLASS]
    with pytest.raises(ValueError, match="students above the header, in row 2"):
        read(rows)
    assert finals(read(rows, skip=[2])) == GRADES
    with pytest.raises(ValueError, match="students above the header, in row 2"):
        read([row[1:] for row in rows])
    assert finals(read([["Term:", 2], ["Points possible", 100], *CLASS])) == GRADES


def test_the_same_students_in_two_blocks_get_a_note(read):
    assert "comes again in rows 10, 11" in read([*CLASS, *CLASS[:3]]).notes[0]


def test_the_account_says_what_was_read_and_skipped(read):
    book = read([["Biology"], *CLASS, [108, "Invented h", "EX"], ["Average", "", 68]])
    assert book.rows.index.tolist() == list(range(1, 12))
    assert book.skipped["read_as"].tolist() == [
        "above the header",
        "headings",
        "a total or an average",
    ]
    for line in ["Students read: 8", "with no Final: 1", "Rows skipped: 3", "row 11: Average, 68"]:
        assert line in str(book)


def test_the_roster_must_match(read):
    book = read(CLASS, roster=7)
    assert book.confirm(7) is book.frame
    with pytest.raises(ValueError, match="roster is 8, but 7 students were read"):
        read(CLASS, roster=8)
    with pytest.raises(ValueError, match="roster is not set"):
        book.confirm(None)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"skip": [40]}, r"names \[40\].*another file"),
        ({"keep": ["Nobody"]}, "nobody"),
        ({"skip": [2], "keep": ["101"]}, "row 2 is in both"),
        ({"keep": [1]}, "not below a header"),
        ({"skip": [2.5]}, "skip must list rows"),
        ({"skip": None}, "skip must list rows"),
        ({"roster": "7"}, "roster must be a whole number"),
        ({"letters": {"A": "top"}}, "letters must give points"),
        ({"letters": {"A": 9}, "missing": ["a"]}, "one that is missing"),
    ],
)
def test_bad_settings_are_named(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(CLASS, **options)


IDS = [lambda n: 1000 + n, lambda n: f"S{n:04}", lambda n: f"u{n}@example.edu"]
LABELS = ["Average", "Total", "Moyenne", "Durchschnitt", "平均値", "총점", "Max", "Gruppe 2", ""]
STATISTICS = [np.mean, np.sum, np.max, np.min, np.median, np.std, len]
grade = st.none() | st.integers(0, 100)
extra = st.one_of(
    st.sampled_from(["empty", "header", "wider", "reordered", "title"]),
    st.tuples(
        st.sampled_from(LABELS), st.sampled_from(["ID", "Name"]), st.sampled_from(STATISTICS)
    ),
)
layouts = st.lists(
    st.tuples(st.lists(grade, min_size=2, max_size=5), st.lists(extra, max_size=3)),
    min_size=1,
    max_size=4,
)


def lay_out(parts, make_id):
    """Return a sheet's rows, and the grade of each student by row number."""
    order = ["ID", "Name", "Final"]
    rows, students = [order], {}
    for grades, extras in parts:
        for grade in grades:
            cells = {
                "ID": make_id(len(rows)),
                "Name": "Invented " + "x" * len(rows),
                "Final": grade,
            }
            rows.append([cells.get(name) for name in order])
            students[len(rows)] = np.nan if grade is None else grade
        for extra in extras:
            if extra in ("empty", "title"):
                rows.append([] if extra == "empty" else ["Evening group"] * (order[0] != "Final"))
            elif isinstance(extra, str):
                order = {
                    "header": order,
                    "wider": [*order, f"Note {len(rows)}"],
                    "reordered": order[::-1],
                }[extra]
                rows.append(order)
            elif present := [grade for grade in grades if grade is not None]:
                label, column, statistic = extra
                cells = {column: label, "Final": round(float(statistic(present)), 1)}
                rows.append([cells.get(name) for name in order])
    return rows, students


@settings(max_examples=100)
@given(
    layouts,
    st.sampled_from(IDS),
    st.sampled_from(["csv", "csv", "xlsx"]),
    st.sampled_from([None, "ID"]),
)
def test_no_layout_loses_or_adds_a_student_in_silence(
    tmp_path_factory, save, parts, make_id, kind, student_id
):
    rows, students = lay_out(parts, make_id)
    path = save(tmp_path_factory.mktemp("layout") / f"grades.{kind}", rows)
    skip, keep, book = [], [], None
    while book is None:  # Answer each question truthfully. None may come twice.
        try:
            book = gradebook.read(path, {"Final": (0, 100)}, student_id, skip=skip, keep=keep)
        except ValueError as error:
            for row in map(int, re.search(r"skip=\[(.*?)\]", str(error))[1].split(",")):
                assert row not in skip + keep
                (keep if row in students else skip).append(row)
    assert book.rows.index[book.rows["read_as"] == "student"].tolist() == list(students)
    np.testing.assert_array_equal(finals(book), list(students.values()))
    assert {n for n, row in enumerate(rows, 1) if any(row)} <= set(book.rows.index)


@given(st.lists(st.integers(0, 100), min_size=4, max_size=4))
def test_no_grade_decides_whether_another_row_is_read(tmp_path_factory, save, grades):
    who = [[1, "Invented a"], [2, "Invented b"], [3, "Invented c"], ["", "Invented d"]]
    rows = [CLASS[0], *([*cells, grade] for cells, grade in zip(who, grades, strict=True))]
    path = save(tmp_path_factory.mktemp("grades") / "grades.csv", rows)
    try:
        assert finals(gradebook.read(path, {"Final": (0, 100)})) == grades
    except ValueError as error:
        assert "row 5 may be totals" in str(error)
