"""What each system exports, and what teachers build in a spreadsheet. All students are invented."""

import datetime
import time
import zipfile

import openpyxl
import pytest
import xlwt

from dputil import gradebook

FINAL = {"Final": (0, 100)}
SECTIONS = FINAL | {"Section": ["A", "B"]}
BRIGHTSPACE = (
    "Final Points Grade <Numeric MaxPoints:100 Weight:40 Category:Exams CategoryWeight:60>"
)
EXPORTS = {
    "canvas, names apart": (
        "ID",
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Final (7),Final Score\n"
        ",,,,,,Manual Posting,\n    Points Possible,,,,,,100.00,(read only)\n"
        "Abe,Ai,1,,ai,A,80.00,80\nBo,Bi,2,s2,bi,A,60.00,60\nStudent,Test,3,,0f3a,A,5.00,5\n",
    ),
    "moodle, percentages": (
        "Email address",
        "First name,Last name,ID number,Email address,"
        "Quiz: Final (Percentage),Quiz: Final (Letter)\n"
        "Ai,Abe,,a@example.edu,80.00 %,B\nBi,Bo,,b@example.edu,60.00 %,D\n",
    ),
    "moodle, points before percentages": (
        "Email address",
        "Email address,Quiz: Final (Percentage),Quiz: Final (Real)\n"
        "a@example.edu,40.00 %,80.00\nb@example.edu,30.00 %,60.00\n",
    ),
    "blackboard": (
        "Username",
        '"Last Name"\t"Username"\t"Final [Total Pts: 100 Score] |66"\n"Abe"\t"abe"\t"80.00"\n'
        '"Cho_PreviewUser"\t"cho_previewuser"\t"100.00"\n"Bo"\t"bo"\t"60.00"\n',
    ),
    "brightspace": (
        "OrgDefinedId",
        f"OrgDefinedId,Username,{BRIGHTSPACE},Final Scheme Symbol,End-of-Line Indicator\n"
        "#1,#abe,80,B,#\n#2,#bo,60,D,#\n",
    ),
    "classroom": (
        "Email Address",
        "Last Name,First Name,Email Address,Final\nDate,,,12-Oct-25\nPoints,,,100\n"
        "Abe,Ai,a@example.edu,80\nBo,Bi,b@example.edu,60\n",
    ),
}


def finals(book):
    return book.frame["Final"].tolist()


@pytest.mark.parametrize("system", EXPORTS)
@pytest.mark.parametrize("with_id", [False, True])
def test_each_system_gives_its_students(read, system, with_id):
    student_id, text = EXPORTS[system]
    book = read(text, student_id=student_id if with_id else None)
    assert finals(book) == [80, 60]
    assert len(book.rows) == text.count("\n")


def test_blackboard_names_its_text_xls(read):
    assert finals(read(EXPORTS["blackboard"][1], name="gc.xls", encoding="utf-16")) == [80, 60]


def test_the_nearest_of_many_headings_is_offered_whole(read):
    rows = [["ID", *(f"HW {n} ({n})" for n in range(60)), BRIGHTSPACE], [1] * 61 + [80]]
    with pytest.raises(ValueError, match=f"nearest are: '{BRIGHTSPACE}'"):
        read(rows, {"Finale": (0, 100)})
    assert read(rows, {BRIGHTSPACE: (0, 100)}).frame.iloc[0, 0] == 80


def test_a_merged_section_belongs_to_each_of_its_rows(read):
    rows = [
        ["Section", "ID", "Final"],
        ["A", 1, 9],
        ["", 2, 8],
        ["", 3, 7],
        ["B", 4, 6],
        ["", 5, 5],
    ]
    book = read(rows, SECTIONS, "grades.xlsx", merged=["A2:A3", "A5:A6"])
    assert book.frame["Section"].cat.codes.tolist() == [0, 0, -1, 1, 1]
    with pytest.raises(ValueError, match="as a merged cell does"):
        read(rows, SECTIONS)
    assert read(rows, SECTIONS, missing=[""]).frame["Section"].count() == 2


@pytest.mark.parametrize("name", ["grades.csv", "grades.xlsx"])
def test_two_row_headings_repeated(read, name):
    header = [["ID", "Exams"], ["", "Midterm", "Final"]]
    rows = [*header, [1, 5, 80], *header, [2, 5, 60]]
    book = read(rows, name=name, merged=["A1:A2", "B1:C1"], student_id="ID")
    assert finals(book) == [80, 60] and not book.notes


def test_a_heading_over_several_columns_needs_a_choice(read):
    rows = [
        ["ID", "Midterm", "", "Final"],
        ["", "Oral", "Total", "Oral", "Total"],
        [1, 2, 3, 4, 80],
    ]
    for name, offer in [("Final", "'Final Oral' or 'Final Total'"), ("Total", "'Final Total'")]:
        with pytest.raises(ValueError, match=offer):
            read(rows, {name: (0, 100)})
    assert read(rows, {"Final Total": (0, 100)}, student_id="ID").frame.iloc[0, 0] == 80


def test_a_second_row_of_units_is_a_heading(read):
    assert finals(read([["ID", "Final"], ["", "(out of 100)"], [1, 80]], student_id="ID")) == [80]


def test_a_table_of_notes_beside_the_students_changes_nothing(read):
    rows = [
        ["ID", "Final", "", "Stats"],
        [1, 80, "", "Average", 70],
        [2, 60, "", "Points possible", 100],
    ]
    assert finals(read(rows, name="grades.xlsx")) == [80, 60]


def test_a_formula_over_its_own_column_is_asked_about(read):
    rows = [["Name", "Final"], ["Ai", 80], ["Bi", 60], ["Snitt", "=AVERAGE(B2:B3)"]]
    with pytest.raises(ValueError, match="row 4 .*computed from other rows"):
        read(rows, name="grades.xlsx")


def test_an_empty_last_column_does_not_hide_a_decimal_comma(read):
    with pytest.raises(ValueError, match="row 2.*5 cells where the header has 4"):
        read("Name,Midterm,Final,Note\nAi,41,5,66,\nBi,52,83,\n")


def ods(path, rows):
    """Write rows, each given as its attributes and its cells' XML."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    body = "".join(f"<table:table-row{more}>{cells}</table:table-row>" for more, cells in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Grades">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_cell(value, kind="float"):
    if isinstance(value, str):
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
    return f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'


def test_ods_is_read_and_its_percentages_are_not_taken_for_points(tmp_path):
    header = ("", ods_cell("ID") + ods_cell("Final"))
    padding = (
        ' table:number-rows-repeated="1048000"',
        '<table:table-cell table:number-columns-repeated="1024"/>',
    )
    path = ods(tmp_path / "a.ods", [header, ("", ods_cell(1) + ods_cell(80.5)), padding])
    assert finals(gradebook.read(path, FINAL, "ID")) == [80.5]
    path = ods(tmp_path / "b.ods", [header, ("", ods_cell(1) + ods_cell(0.85, "percentage"))])
    with pytest.raises(ValueError, match="85% as 0.85"):
        gradebook.read(path, FINAL)
    rows = [("", ods_cell(i) + ods_cell(grade)) for i, grade in enumerate([80, 0.85, 60])]
    with pytest.raises(ValueError, match=r"\(row 3\).*85% as 0.85"):
        gradebook.read(ods(tmp_path / "c.ods", [header, *rows]), FINAL)


def test_ods_is_read_with_its_merged_cells(tmp_path):
    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    covered = "<table:covered-table-cell/>"

    def merged(text):
        return ods_cell(text).replace(" office", ' table:number-rows-spanned="2" office', 1)

    lines = [
        "".join(map(ods_cell, ["ID", "Final", "Team", "Section"])),
        ods_cell(1) + ods_cell(80) + merged("Red") + ods_cell("A"),
        ods_cell(2) + ods_cell(70) + covered + merged("B"),
        ods_cell(3) + ods_cell(65) + ods_cell("Blue") + covered,
        ods_cell(4) + ods_cell(50) + ods_cell("Blue"),
    ]
    rows = [(' table:number-rows-repeated="3"', gap), *(("", gap + line) for line in lines)]
    columns = SECTIONS | {"Team": ["Red", "Blue"]}
    frame = gradebook.read(ods(tmp_path / "a.ods", rows), columns, "ID").frame
    assert frame["Section"].cat.codes.tolist() == [0, 1, 1, -1]
    assert frame["Team"].tolist() == ["Red", "Red", "Blue", "Blue"]


def test_xls_is_read_with_its_merged_cells(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Grades")
    for row, cells in enumerate([["ID", "Final", "Section"], [1, 80], [2, 60.5]], start=2):
        for column, cell in enumerate(cells, start=1):
            sheet.write(row, column, cell)
    sheet.write_merge(3, 4, 3, 3, "B")
    book.save(tmp_path / "grades.xls")
    found = gradebook.read(tmp_path / "grades.xls", SECTIONS, "ID")
    assert found.frame.to_numpy().tolist() == [[80, "B"], [60.5, "B"]]
    assert found.rows.index.tolist() == [3, 4, 5]


def test_workbooks_past_the_cell_limit_are_refused_quickly(tmp_path):
    far = '<table:table-cell table:number-columns-repeated="1000"/>' + ods_cell(1)
    path = ods(tmp_path / "far.ods", [(' table:number-rows-repeated="90000"', ""), ("", far)])
    start = time.process_time()
    with pytest.raises(ValueError, match="limit of 5,000,000 cells"):
        gradebook.read(path, FINAL)
    book = openpyxl.Workbook()
    for _ in range(400):
        book.active.append({"XFD": 1})
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(ValueError, match="limit of 5,000,000 cells"):
        gradebook.read(tmp_path / "far.xlsx", FINAL)
    assert time.process_time() - start < 2


def test_a_grade_that_became_a_date_is_named_as_one(read):
    with pytest.raises(ValueError, match="made a date") as error:
        read([["ID", "Final"], [1, datetime.datetime(2025, 8, 10)]], name="grades.xlsx")
    assert "missing" not in str(error.value)
