"""A column, a number or a student is read rightly, or the message names the doubt."""

import pytest

from tests.assignments.course import WORKSHEET, table
from tools.assignments import report, roster


def canvas(tmp_path, title="HW 2", out_of="10", mark="", separator=",", column=None):
    rows = [
        ["Student", "ID", "Section", f"{title} (8)"],
        ["Points Possible", "", "", out_of],
        ["Kim, Bo", "1", "A", mark],
    ]
    (tmp_path / "roster.csv").write_text(report.csv_text(rows, separator))
    return roster.read(tmp_path / "roster.csv", "hw2_tiny", column)


@pytest.mark.parametrize("title", ["Midterm exam", "Homework", "Quiz 2", "HW 3", "HW 20"])
def test_a_rosters_only_assignment_is_not_taken_for_ours(tmp_path, title):
    with pytest.raises(ValueError, match=f"--column. It has '{title}"):
        canvas(tmp_path, title)
    assert canvas(tmp_path, title, column=title).column == f"{title} (8)"
    (tmp_path / "moodle.csv").write_text(
        f"First name,Last name,Email address,Assignment: {title} (Real)\nBo,Kim,bo@example.org,-"
    )
    for assignment in ("hw2_tiny", "release"):
        with pytest.raises(ValueError, match="--column"):
            roster.read(tmp_path / "moodle.csv", assignment)


@pytest.mark.parametrize(
    ("separator", "out_of", "mark", "numbers"),
    [
        (",", "1,000", "", (1000, None)),
        (",", "2,000.00", "1,250", (2000, 1250)),
        (",", "34.000", "7.125", (34, 7.125)),
        (",", "1.000", "7,5", (1000, 7.5)),
        (";", "1.000", "7,5", (1000, 7.5)),
        (";", "10,00", "7,125", (10, 7.125)),
        ("\t", "1,000", "7.5", (1000, 7.5)),
    ],
)
def test_the_file_says_what_a_comma_means(tmp_path, separator, out_of, mark, numbers):
    found = canvas(tmp_path, out_of=out_of, mark=mark, separator=separator)
    assert (found.out_of, found.students["1"].points) == numbers


@pytest.mark.parametrize("out_of", ["1,000", "1.000"])
def test_a_number_with_two_readings_is_refused(tmp_path, out_of):
    with pytest.raises(ValueError, match=f"row 2 has '{out_of}': type 1 or 1000"):
        canvas(tmp_path, out_of=out_of, separator=";")


def test_marks_are_scaled_to_a_maximum_of_a_thousand(course):
    course.roster.write_text(WORKSHEET.replace("10.00", '"1,000"'), "utf-8")
    course.hand_in("Sam Lee_12_assignsubmission_file/work.ipynb")
    course.grade("--rescale")
    assert course.imported == {"Participant 12": "600"}


def test_a_comment_reaches_its_student_or_the_heading_is_refused(course):
    course.hand_in("leesam_102_1_work.ipynb")
    course.grade("--feedback", course.folder / "back")
    (key, name, _, _, file) = table(course.sheet)[1]

    def feedback(**cells):
        rows = [["key", "student", "q2", "file", *cells], [key, name, 4, file, *cells.values()]]
        course.sheet.write_text(report.csv_text(rows), "utf-8")
        course.merge()
        return next((course.folder / "back").iterdir()).read_text("utf-8")

    for heading in ("Comments", " COMMENT: ", "Feedback", "Feedback comments", "comment (if any)"):
        assert f"Comment: [{heading}]" in feedback(**{heading: f"[{heading}]"})
    assert "Comment" not in feedback() + feedback(notes="") + feedback(comment="", notes="Copied?")
    with pytest.raises(SystemExit, match=r"no column 'comment'. If column 5 \('Remarks'\)"):
        feedback(Remarks="Good")
    with pytest.raises(SystemExit, match="two columns of comments"):
        feedback(comment="", Comments="Good")


def test_two_students_of_one_name_are_not_said_to_have_handed_in_nothing(course):
    people = ["Sam,Lee", "Sam,Lee", "Bo,Kim", "Ada,Okoro"]
    lines = [f"{name},s{number}@example.org,-" for number, name in enumerate(people)]
    header = "First name,Last name,Email address,Assignment: Homework 2 (Real)"
    course.roster.write_text("\n".join([header, *lines]), "utf-8")
    for number in (1, 2):
        course.hand_in(f"Sam Lee_{number}_assignsubmission_file/work.ipynb")
    course.hand_in("okoro_ada.ipynb")
    course.grade()
    assert course.listed("Handed in nothing").endswith("(1)\n  Bo Kim (s2@example.org)")
    assert course.listed("No file was matched").count("see Sam Lee_1") == 2
    statuses = [row[3] for row in table(course.desk / "totals.csv") if not row[2]]
    assert statuses == [*["no file matched"] * 2, "handed in nothing", "no file matched"]


def test_nor_is_a_student_who_handed_in_after_the_download_or_anonymously(course):
    course.hand_in("anon_7_1_work.ipynb")
    course.grade()
    assert not course.listed("Handed in nothing")
    course.roster.write_text(WORKSHEET, "utf-8")
    course.merge()
    assert course.listed("No file was matched").count("download the submissions again") == 4
    assert course.listed("Handed in nothing").endswith("(1)\n  Bo Kim (15): No submission")
