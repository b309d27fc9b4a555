import datetime
import time
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil import gradebook
from dputil.datasets import write_example_gradebook
from dputil.sheets import workbooks

COLUMNS = {"Final": (0, 100), "Section": ["A", "NA", "B"]}
CLEAN = "ID,Section,Final\n1,A,78.5\n2,NA,\n3,A,100\n"
ROWS = [["ID", "Section", "Final"], [1, "A", 78.5], [2, "NA", None], [3, "A", 100]]
EXPECTED = pd.DataFrame(
    {
        "Final": [78.5, np.nan, 100],
        "Section": pd.Categorical(["A", "NA", "A"], categories=COLUMNS["Section"]),
    }
)
CANVAS = """\
Student,ID,SIS Login ID,Section,Final (4102),Final Score,Final Grade
,,,,Manual Posting,,
    Points Possible,,,,100.00,(read only),(read only)
"Invented, One",1,one,A,78.50,70.00,C
"Invented, Two",2,two,NA,EX,0.00,F
"Invented, Three",3,three,A,100.00,99.00,A
"Student, Test",9,0f3a,A and NA,0.00,0.00,F
"""
MOODLE = """\
"First name",ID,Section,"Quiz: Final (Real)","Quiz: Final (Letter)","Quiz: Final (Feedback)"
One,1,A,78.50,C,"Good,
but ""late"" again"
Two,2,NA,-,-,
Three,3,A,100.00,A,
"""


def frame_of(*arguments, **options):
    return gradebook.read(*arguments, **options).frame


@pytest.fixture
def read(tmp_path):
    def read(text, columns=COLUMNS, saved_as="utf-8", name="grades.csv", **options):
        path = tmp_path / name
        path.write_bytes(text.encode(saved_as))
        return frame_of(path, columns, **options)

    return read


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


FORMS = {
    "clean": CLEAN,
    "canvas": CANVAS,
    "canvas, anonymous": CANVAS.replace("Posting", "Posting (scores hidden from instructors)"),
    "moodle": MOODLE,
    "moodle, colons": MOODLE.replace(",", ":"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("78.5", '"78,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "byte order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "title": '"Algebra" grades; fall, 2025\n\nSection,A\n,,\n' + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "header case and spaces": CLEAN.replace("ID,Section,Final", " id ,SECTION\xa0, final "),
    "value case and spaces": CLEAN.replace("1,A,", "1, a , "),
    "empty rows": CLEAN.replace("\n2", "\n\n  \n,,\n2") + ",,\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "full width": CLEAN.replace("A,78.5", "Ａ,７８．５"),
    "percent": CLEAN.replace("78.5", "78.50 %"),
    "exponent": CLEAN.replace("78.5", "7.85E+01"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.filterwarnings("error")
def test_every_form_gives_the_clean_frame(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form], student_id="ID"), EXPECTED)


@pytest.mark.parametrize(
    "text, message",
    [
        (CLEAN.replace("Final", "Exam"), "no column is named 'Final'.*'Exam'"),
        ("ID,Section,Final, final\n1,A,2,3\n", "'Final' is duplicated"),
        ("ID,Section,Final (1),Final (2)\n1,A,2,3\n", "'Final' is duplicated"),
        (CLEAN.replace("78.5", "absent"), "'Final' has a word.*row 2.*missing="),
        (CLEAN.replace("78.5", "inf"), "not a number"),
        (CLEAN.replace("78.5", "1e999"), "not a number"),
        (CLEAN.replace("78.5", "7_8"), "not a number"),
        (CLEAN.replace("78.5", "78 5"), "not a number"),
        (CLEAN.replace("78.5", "#DIV/0!"), "not a number"),
        (CLEAN.replace("3,A", "3,Z"), "'Section' has .* public list.*row 4"),
        (CLEAN + " 1 ,B,50\n", "appears twice.*rows 2, 5"),
        (CLEAN + ",B,50\n", "row 5 has no ID"),
        (CLEAN.replace("78.5", "78,5"), "row 2.*4 cells where the header has 3"),
        (CLEAN + "4,50", "row 5.*2 cells where the header has 3"),
        (CLEAN.replace("78.5", '"78.5'), "row 2 has a stray quote"),
        (MOODLE.replace("100.00", "top"), "not a number.*row 5"),
        ("ID,Section,Final\n", "no students"),
        ("", "empty"),
    ],
)
def test_errors_name_the_file_and_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"grades.csv: .*{message}"):
        read(text, student_id="ID")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"columns": {}}, "columns"),
        ({"columns": ["Final"]}, "columns"),
        ({"columns": {"Final": (100, 0)}}, "bounds of 'Final'"),
        ({"columns": {"Final": (0, np.inf)}}, "bounds of 'Final'"),
        ({"columns": {"Final": [0, 100]}}, r"write a tuple: \(0, 100\)"),
        ({"columns": {"Section": "AB"}}, "list of categories"),
        ({"columns": {"Section": ["A", "A"]}}, "twice"),
        ({"columns": {"Final": (0, 100), "final": (0, 100)}}, "same column"),
        ({"student_id": "Email"}, "no column is named 'Email'"),
        ({"student_id": 0}, "student_id"),
        ({"decimal": ";"}, "decimal"),
        ({"missing": None}, "missing must be a list"),
        ({"encoding": "no-such"}, "encoding='no-such'"),
        ({"name": "grades.ods"}, "Save it as .xlsx or .csv"),
        ({"name": "grades.xlsx"}, "not an .xlsx workbook"),
    ],
)
def test_bad_arguments_are_named(read, arguments, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, **arguments)


def test_the_encoding_is_used_and_never_guessed(read):
    text, columns = "組,期末\n松,80\n", {"期末": (0, 100), "組": ["松", "竹"]}
    frame = read(text, columns, saved_as="cp932", encoding="cp932")
    assert frame.to_numpy().tolist() == [[80, "松"]]
    for saved_as, encoding in [("cp932", "utf-8"), ("utf-16-be", "utf-8"), ("utf-8", "latin-1")]:
        with pytest.raises(ValueError, match=f"encoding='{encoding}'"):
            read(text, columns, saved_as=saved_as, encoding=encoding)


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_byte_order_mark_declares_the_encoding(read, saved_as):
    frame = read("\ufeff組\n松\n", {"組": ["松", "竹"]}, saved_as=saved_as, encoding="cp932")
    assert frame["組"].tolist() == ["松"]


def test_a_colon_inside_a_heading_separates_nothing(read):
    assert read("Quiz: Final (Real)\n78\n", {"Final": (0, 100)})["Final"].tolist() == [78]
    with pytest.raises(ValueError, match="no column is named 'Final'"):
        read("Name,Time: Final\nAi,9:30\nBi,9:45\n", {"Final": (0, 100)})


def test_text_with_a_zero_between_its_letters_is_not_taken_for_utf_8(read):
    with pytest.raises(ValueError, match="encoding='utf-8-sig'"):
        read(CLEAN, saved_as="utf-16-le")


@pytest.mark.parametrize("kind", [tuple, np.array, pd.Index, pd.Series])
def test_categories_may_come_in_any_ordered_container(read, kind):
    columns = COLUMNS | {"Section": kind(COLUMNS["Section"])}
    pd.testing.assert_frame_equal(read(CLEAN, columns), EXPECTED)


def test_thousands_are_settled_by_the_caller_and_never_by_another_student(read):
    columns = {"XP": (0, 5000)}
    for other in "", "2;3,5\n", "2;3.5\n":
        with pytest.raises(ValueError, match=r"thousands or for decimals.*\(row 2\).*decimal="):
            read("ID;XP\n1;1,250\n" + other, columns)
    assert read("ID;XP\n1;1,250\n", columns, decimal=".")["XP"].tolist() == [1250]
    text = "ID;XP\n1;1.250\n2;1\xa0003,5\n3;1,250\n"
    assert read(text, columns, decimal=",")["XP"].tolist() == [1250, 1003.5, 1.25]
    assert read("ID;XP\n1;78.125\n", {"XP": (0, 100)})["XP"].tolist() == [78.125]


def test_a_lone_column_keeps_decimal_commas_and_missing_grades(read):
    frame = read('Final\n78,5\n""\n60\n', {"Final": (0, 100)})
    np.testing.assert_array_equal(frame["Final"], [78.5, np.nan, 60])


def test_a_title_that_spells_a_column_is_not_the_header(read):
    assert read("Final\nName,Final\nOne,60\n", {"Final": (0, 100)})["Final"].tolist() == [60]


def test_categories_may_be_numbers_or_look_like_something_else(read):
    assert read("S\n1\n02\n1.0\n", {"S": [1, 2]})["S"].tolist() == [1, 2, 1]
    odd = ["-", "a", "A", "Average"]
    assert read("S\n-\na\nA\nAverage\n", {"S": odd})["S"].tolist() == odd


def test_more_marks_for_missing(read):
    frame = read(CLEAN.replace("NA,", "-,Absent"), missing=["absent"])
    assert frame.isna().to_numpy().tolist() == [[False, False], [True, True], [False, False]]


def test_totals_are_not_students(read):
    pd.testing.assert_frame_equal(read(CLEAN + "Class average,,89.25\nSum,,178.5\n"), EXPECTED)


@pytest.mark.parametrize(
    "label",
    ["Course average", "Section A average", "Average (all)", "Mean:", "Mean score", "Std Dev"],
)
def test_a_summary_row_is_skipped_even_if_its_label_could_pass_for_an_id(read, label):
    frame = read(CLEAN + f"{label},,89.25\n", student_id="ID")
    pd.testing.assert_frame_equal(frame, EXPECTED)


def test_students_named_like_totals_are_never_skipped(read):
    assert len(read("Name,Section,Final\nMin Lee,A,5\nSok Mean,A,6\nDev Rao,A,9\n")) == 3
    text = "Name,Section,Final\nMean,A,50\nMax,A,60\n"
    with pytest.raises(ValueError, match=r"named Max or Min.*keep=\[2, 3\]"):
        read(text)
    assert len(read(text, keep=[2, 3])) == 2


def test_a_workbook_gives_the_clean_frame_and_is_unchanged(tmp_path):
    path = tmp_path / "GRADES.XLSX"
    workbook(
        path,
        Notes=[["Final"]],
        Grades=[["Algebra"], [], *[[None, *row] for row in ROWS], {"H": "a note"}],
    )
    before = path.read_bytes()
    pd.testing.assert_frame_equal(frame_of(path, COLUMNS, "ID"), EXPECTED)
    assert path.read_bytes() == before


def test_two_sheets_of_grades_need_a_choice(tmp_path):
    path = tmp_path / "grades.xlsx"
    workbook(path, Fall=ROWS[:2], Spring=ROWS)
    with pytest.raises(ValueError, match="Fall.*Spring.*sheet="):
        frame_of(path, COLUMNS)
    with pytest.raises(ValueError, match="sheet must be one of"):
        frame_of(path, COLUMNS, sheet="Summer")
    pd.testing.assert_frame_equal(frame_of(path, COLUMNS, sheet="Spring"), EXPECTED)


def test_a_percentage_is_read_as_it_is_shown(tmp_path):
    path = tmp_path / "grades.xlsx"
    book = workbook(path, Grades=[ROWS[0], [1, "A", 0.785], *ROWS[2:]])
    book["Grades"]["C2"].number_format = "0.0%"
    book.save(path)
    pd.testing.assert_frame_equal(frame_of(path, COLUMNS), EXPECTED)


@pytest.mark.parametrize(
    "cell, message",
    [("=1+1", "no saved result"), (datetime.date(2025, 8, 10), "a date"), (True, "a word")],
)
def test_a_workbook_cell_that_is_no_grade_is_an_error(tmp_path, cell, message):
    workbook(tmp_path / "grades.xlsx", Grades=[*ROWS, [4, "A", cell]])
    with pytest.raises(ValueError, match=f"column 'Final'.*{message}.*row 5"):
        frame_of(tmp_path / "grades.xlsx", COLUMNS)


def test_a_formula_gives_its_saved_result(tmp_path):
    workbook(tmp_path / "raw.xlsx", Grades=[*ROWS[:3], [3, "A", "=2*50"]])
    with (
        zipfile.ZipFile(tmp_path / "raw.xlsx") as raw,
        zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as saved,
    ):
        for name in raw.namelist():
            part = raw.read(name).replace(b"<v />", b"<v></v>")
            saved.writestr(name, part.replace(b"<v></v>", b"<v>100</v>"))
    pd.testing.assert_frame_equal(frame_of(tmp_path / "saved.xlsx", COLUMNS), EXPECTED)


def test_files_past_a_limit_are_refused_quickly(tmp_path):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(10**9)
    with (
        zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/sharedStrings.xml", "w") as part,
    ):
        for _ in range(101):
            part.write(bytes(10**6))
    start = time.process_time()
    with pytest.raises(ValueError, match="limit is 50 MB"):
        frame_of(tmp_path / "big.csv", COLUMNS)
    with pytest.raises(ValueError, match="expands past the limit of 100 MB"):
        frame_of(tmp_path / "big.xlsx", COLUMNS)
    assert time.process_time() - start < 2


def test_a_small_workbook_that_spans_too_many_cells_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 20_000)
    workbook(tmp_path / "wide.xlsx", Grades=[*ROWS, {"XFD": 1}, {"XFD": 1}])
    with pytest.raises(ValueError, match="limit of 20,000 cells"):
        frame_of(tmp_path / "wide.xlsx", COLUMNS)


@settings(max_examples=40, deadline=None)
@given(
    grades=st.lists(st.none() | st.floats(0, 100), min_size=1, max_size=6),
    name=st.text(st.sampled_from('xé山 ,;\t"\n'), max_size=8),
    form=st.sampled_from([(",", "."), (",", ","), (";", ","), ("\t", "."), ("\t", ",")]),
)
def test_what_pandas_writes_comes_back(tmp_path_factory, grades, name, form):
    path = tmp_path_factory.mktemp("gradebook") / "grades.csv"
    frame = pd.DataFrame({"Name": name, "Final": np.array(grades, dtype=float), "Section": "NA"})
    frame.insert(0, "ID", range(101, 101 + len(frame)))
    frame.to_csv(path, sep=form[0], decimal=form[1], index=False)
    np.testing.assert_array_equal(frame_of(path, COLUMNS)["Final"], frame["Final"])


def test_the_example_gradebook_reads_and_replaces_nothing(tmp_path):
    path = write_example_gradebook(tmp_path / "example.csv", students=200, rng=0)
    frame = frame_of(path, {"Final": (0, 100), "Section": ["A", "B", "C"]}, "ID")
    assert len(frame) == 200
    assert 0 < frame["Final"].isna().sum() < 30
    with pytest.raises(FileExistsError):
        write_example_gradebook(path)
