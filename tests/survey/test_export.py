"""Exports in the shapes of common forms. All the students are invented."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

# For each form: its header, a student's row, and the heading that tells students apart.
FORMS = {
    "google": (
        ["Timestamp", "Email Address", "Paste your code, which starts with DP1"],
        ["2027/05/10 9:01:12 AM GMT+9", "s{i}@example.edu", "{code}"],
        "email address",
    ),
    "microsoft": (
        ["ID", "Start time", "Completion time", "Email", "Name", "Your code;\nnothing else"],
        ["{i}", "5/10/27 9:01:12", "5/10/27 9:02:40", "s{i}@example.edu", "", "{code}"],
        "Email",
    ),
    "moodle": (
        ["Last name", "Email address", "State", "Grade/1.00", "Question 1", "Response 1"],
        ["Müller", "s{i}@example.edu", "Finished", "0,00", "Paste it: DP1-...", "{code}"],
        "Email address",
    ),
    "canvas": (
        ["name", "id", "section", "attempt", "4711: Your code", "0.0", "n correct", "score"],
        ["Doe, Student {i}", "{i}", "A", "1", "<p>{code}</p>", "0.0", "0", "0.0"],
        "id",
    ),
}


@pytest.fixture
def survey(surveys):
    return surveys["coins"]


@pytest.fixture
def lines(survey):
    return survey.simulate(["yes"] * 4 + ["no"] * 8, rng=0)


def table(form, cells, students=None):
    header, row, _ = FORMS[form]
    pairs = zip(students or range(len(cells)), cells, strict=True)
    return [header, *([text.format(i=i, code=cell) for text in row] for i, cell in pairs)]


def saved(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("form", FORMS)
def test_every_row_is_counted_or_listed(form, separator, survey, surveys, lines, tmp_path):
    typo = lines[9][:-1] + ("2" if lines[9][-1] != "2" else "3")
    other = surveys["unary"].simulate(["0"])[0]
    cells = ["yes", f" {lines[0].lower()} ", f"Here: {lines[1]}. Thanks", *lines[2:8]]
    cells += [lines[2], typo, other, lines[8], f"{lines[10]} {lines[11]}"]
    rows = table(form, cells, students=[*range(12), 3, 13])
    rows.append(
        [text.format(i=14, code="") if "code" not in text else "-" for text in FORMS[form][1]]
    )
    path = saved(tmp_path / "export.csv", rows, "utf-8-sig", delimiter=separator)
    responses = survey.read(path, student=FORMS[form][2])
    assert responses.tallies == survey.count(lines[:8]).tallies
    expected = {2: "not a code", 11: "repeats", 12: "typing error", 13: "another survey"}
    expected |= {14: "spent ε twice", 15: "several codes", 16: "blank"}
    assert responses.set_aside.index.tolist() == list(expected)
    for row, words in expected.items():
        assert words in responses.set_aside[row]
    assert "yes" not in str(responses)
    assert survey.read(path).n == 9


def test_titles_empty_rows_and_repeated_headers_change_nothing(survey, lines, tmp_path):
    header, *rows = table("google", lines)
    messy = [["Replies"], ["May, week 2"], [], header, *rows[:5], ["", "", ""], header, *rows[5:]]
    for number, content in enumerate([messy, rows, [[line] for line in lines]]):
        responses = survey.read(saved(tmp_path / f"{number}.csv", content, quoting=csv.QUOTE_ALL))
        assert responses.n == 12 and responses.set_aside.empty


WRITTEN = ["{}", "my code: {}", "<p>{}</p>", "{} thanks", "see {:.20}", "yes", ""]


@given(
    st.lists(st.sampled_from(WRITTEN), max_size=4),
    st.sampled_from([*FORMS, None]),
    st.booleans(),
)
def test_no_reply_is_lost_with_or_without_a_header(surveys, tmp_path_factory, first, form, headed):
    survey, ways = surveys["coins"], [*first, "{}", "{}", "{}"]
    cells = list(map(str.format, ways, survey.simulate(["yes"] * len(ways), rng=0)))
    rows = table(form, cells) if form else [["Code"], *([cell] for cell in cells)]
    rows = rows if headed else rows[1:]
    responses = survey.read(saved(tmp_path_factory.mktemp("export") / "export.csv", rows))
    assert responses.n == sum("{}" in way for way in ways)
    filled = [row for row in rows if any(row)]
    assert responses.n + len(responses.set_aside) + len(responses.headings) == len(filled)
    if form or headed:  # A lone word above a column of codes could be its heading.
        assert responses.headings == (1,) * headed
    assert ("Read as headings" in str(responses)) == bool(responses.headings)


@pytest.mark.parametrize("beside, cell", [("Time", "9:01"), ("Name", "Ann Lee")])
def test_a_heading_that_quotes_a_code_is_asked_about(survey, lines, tmp_path, beside, cell):
    heading = f"Your code, such as {lines[0]}"
    path = saved(tmp_path / "a.csv", [[beside, heading], *([cell, line] for line in lines[1:])])
    with pytest.raises(ValueError, match="row 1 holds a code, but looks like headings"):
        survey.read(path)
    assert survey.read(path, column=heading).n == 11


def test_students_follow_the_one_rule_of_spelling(survey, lines, tmp_path):
    students = ["7", "007", "A@x", "a@x ", "0", "0.0", "8"]
    rows = [["Who", "Code"], *zip(students, lines, strict=False)]
    responses = survey.read(saved(tmp_path / "export.csv", rows), student="Who")
    assert responses.set_aside.index.tolist() == [3, 5, 7]
    rows.append(["1.23456E+11", lines[-1]])
    with pytest.raises(ValueError, match=r"'Who' has .* lost digits in 1 row \(row 9\)"):
        survey.read(saved(tmp_path / "export.csv", rows), student="Who")


def test_a_workbook_is_read(survey, lines, tmp_path):
    header, *rows = table("microsoft", [*lines, ""])
    frame, path = pd.DataFrame(rows, columns=header), tmp_path / "export.xlsx"
    with pd.ExcelWriter(path) as book:
        frame[["ID"]].to_excel(book, sheet_name="Notes")
        frame.to_excel(book, sheet_name="Replies", index=False)
    assert survey.read(path, student="ID").set_aside.to_dict() == {14: "is blank"}
    with pd.ExcelWriter(path, mode="a", engine="openpyxl") as book:
        frame[:4].to_excel(book, sheet_name="Late")
    with pytest.raises(ValueError, match="sheet="):
        survey.read(path)
    assert survey.read(path, sheet="late").n == 4


def test_a_column_can_be_named(survey, lines, tmp_path):
    heading = f"Your code, such as {lines[0]}"
    rows = [[heading, "Right answer 1"], *([line, lines[0]] for line in lines[1:])]
    path = saved(tmp_path / "export.csv", rows)
    with pytest.raises(ValueError, match="column="):
        survey.read(path)
    assert survey.read(path, column=heading).n == 11
    with pytest.raises(ValueError, match="no column is named 'Code'"):
        survey.read(path, column="Code")


def test_students_without_names_are_not_taken_for_one(survey, lines, tmp_path):
    rows = [["Email", "Code"], *(["anonymous", line] for line in lines)]
    with pytest.raises(ValueError, match="does not tell students apart"):
        survey.read(saved(tmp_path / "export.csv", rows), student="Email")
    rows[1][0] = "s1@example.edu"
    assert survey.read(saved(tmp_path / "export.csv", rows), student="Email").n == 12


def test_an_unreadable_file_names_its_cause(survey, lines, tmp_path):
    rows = table("moodle", lines)
    for encoding in ("cp1252", "utf-16-le"):
        path = saved(tmp_path / "export.csv", rows, encoding)
        with pytest.raises(ValueError, match="export.csv: .*encoding="):
            survey.read(path)
        assert survey.read(path, encoding=encoding).n == 12
    assert survey.read(saved(path, rows, "utf-16")).n == 12  # It has a byte-order mark.
    for name, content, message in [
        ("empty.csv", "", "is empty"),
        ("grades.csv", "Name,Grade\nA,1\n", "no cell holds a code"),
        ("quote.csv", f'Code\n"{lines[0]}\n{lines[1]}\n', "row 2 has a stray quote"),
        ("export.csv.zip", "PK", "Unpack it"),
        ("broken.xlsx", "text", "not an .xlsx"),
    ]:
        (tmp_path / name).write_text(content)
        with pytest.raises(ValueError, match=message):
            survey.read(tmp_path / name)
