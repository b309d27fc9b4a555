"""Every mark lands or the command stops, and a colleague's newer mark stays.

``Moodle`` keeps the rules of mod/assign/feedback/offline/locallib.php, as Moodle 5.0 showed them.
"""

import os
import time

import pytest

from tests.assignments.course import CANVAS, WORKSHEET, table
from tools.assignments import report

NAMES = {1: "Inês Silva", 2: "Sam Lee", 3: "Bo Kim"}
DATE = "Last modified (grade)"


class Moodle:
    """Three submissions. Each mark takes a minute, and no record counts as minute 0."""

    def __init__(self, course):
        self.course, self.now, self.marks, self.dates = course, 1, {}, {}
        for number, name in NAMES.items():
            course.hand_in(f"{name}_{number}_assignsubmission_file/work.ipynb", number)

    def download(self):
        rows = [["Identifier", "Full name", "Grade", "Maximum grade", DATE]]
        for n, name in NAMES.items():
            rows.append([f"Participant {n}", name, self.marks.get(n), 10, self.date(n)])
        self.course.roster.write_text(report.csv_text(rows), "utf-8")
        self.course.download()

    def date(self, number):
        return f"2 March 2026, 9:{self.dates[number]:02} AM" if number in self.dates else "-"

    def open(self, number):
        self.dates.setdefault(number, 1)

    def give(self, number, mark):
        self.now += 1
        self.marks[number], self.dates[number] = mark, self.now

    def upload(self):
        for who, _, date, mark in table(self.course.desk / "import.csv")[1:]:
            if self.dates.get(int(who[-1]), 0) <= (0 if date == "-" else int(date[-5:-3])):
                self.give(int(who[-1]), float(mark))

    def round_trip(self, *options):
        self.download()
        self.course.merge(*options)
        self.upload()


@pytest.fixture
def moodle(course):
    made = Moodle(course)
    made.download()
    course.grade()
    for number in NAMES:
        course.mark(f"_{number}_", 4)
    return made


def stops(course, reason, *options):
    with pytest.raises(SystemExit, match="Download the roster again"):
        course.merge(*options, fresh=False)
    assert not (course.desk / "import.csv").exists()
    assert reason in (course.desk / "review.txt").read_text("utf-8")
    assert "yes" not in [row[-1] for row in table(course.desk / "totals.csv")]


def test_a_submission_that_was_opened_and_a_correction(course, moodle, capsys):
    moodle.open(2)
    for _ in range(2):
        stops(course, "download the grading worksheet")
    moodle.round_trip()
    assert moodle.marks == {1: 5, 2: 6, 3: 7}
    said = capsys.readouterr().out
    assert "Moodle should report 3 updated" in said and "Server timezone" in said

    course.mark("_1_", 2.5)
    stops(course, "your marks have changed")
    moodle.round_trip()
    assert course.imported == {"Participant 1": "3.5"} and moodle.marks == {1: 3.5, 2: 6, 3: 7}
    moodle.round_trip()
    assert "Already there: 3" in capsys.readouterr().out and course.imported == {}


def test_the_next_download_shows_a_mark_that_did_not_arrive(course, moodle):
    moodle.download()
    course.merge()
    moodle.open(2)
    moodle.upload()
    assert moodle.marks == {1: 5, 3: 7}
    moodle.round_trip()
    assert course.listed("Marks of an earlier").endswith("(1)\n  Sam Lee (2): 6")
    assert moodle.marks == {1: 5, 2: 6, 3: 7}


@pytest.mark.parametrize("options", [[], ["--replace-marks"]])
def test_a_colleagues_newer_mark_stays(course, moodle, options):
    moodle.give(1, 9)  # while we mark
    moodle.download()
    course.merge(*options)
    moodle.give(2, 9)  # between the download and the upload
    moodle.upload()
    assert moodle.marks == {1: 9, 2: 9, 3: 7}
    moodle.give(3, 9)  # over ours
    course.mark("_3_", 1)
    moodle.round_trip(*options)
    assert moodle.marks == {1: 9, 2: 9, 3: 9}
    assert course.listed("Marks that the import file leaves").count("after the grading began") == 3


def test_a_mark_that_we_once_gave_is_not_ours_when_a_colleague_restores_it(course, moodle):
    moodle.round_trip()
    course.mark("_1_", 1)
    moodle.round_trip()
    moodle.round_trip()
    moodle.give(1, 5)
    moodle.round_trip("--replace-marks")
    assert moodle.marks[1] == 5


def test_a_mark_that_equals_the_codes_alone_is_replaced_only_on_request(moodle):
    moodle.give(3, 3)
    moodle.round_trip()
    assert moodle.marks[3] == 3
    moodle.round_trip("--replace-marks")
    assert moodle.marks[3] == 7


def test_canvas_gets_no_file_from_an_old_export(course):
    course.hand_in("leesam_102_1_work.ipynb")
    course.grade()
    course.mark("102", 4)
    course.download()
    course.merge(fresh=False)
    course.merge("--feedback", course.folder / "back", fresh=False)  # No mark has changed.
    assert course.imported == {"102": "10"}
    earlier = course.folder / "earlier.csv"
    earlier.write_text(CANVAS, "utf-8")
    os.utime(earlier, (time.time() - 60,) * 2)
    stops(course, "a later roster has been used", "--roster", earlier)


def test_a_long_run_writes_no_import_file_but_notes_the_marks_before_it(course, monkeypatch):
    course.hand_in("leesam_102_1_work.ipynb")
    monkeypatch.setattr(course, "download", lambda: None)
    os.utime(course.roster, (time.time() - 3600,) * 2)
    course.grade()
    assert not (course.desk / "import.csv").exists()
    course.mark("102", 4)
    os.utime(course.roster, (time.time() - 16 * 60,) * 2)
    stops(course, "over 15 minutes ago")
    course.roster.write_text(CANVAS.replace("sam1,A,4.00,", "sam1,A,4.00,9"), "utf-8")
    course.merge("--replace-marks")
    assert course.imported == {} and "has 9, and would get 10" in course.listed("Marks that")


def test_moodles_gradebook_gets_back_the_date_that_guards_newer_marks(course):
    course.roster.write_text(
        "First name,Last name,Email address,Assignment: Homework 2 (Real),"
        "Last downloaded from this course\nBo,Kim,bo@example.org,-,1798738985\n"
    )
    course.hand_in("Bo Kim_4_assignsubmission_file/work.ipynb")
    course.grade()
    row = dict(zip(*table(course.desk / "import.csv"), strict=True))
    assert row["Last downloaded from this course"] == "1798738985"
    course.roster.write_text(course.roster.read_text().replace("1798738985", "1.8E+09"))
    with pytest.raises(SystemExit, match="row 2 has '1.8E.09' for a date"):
        course.merge()


@pytest.mark.parametrize("date", ["02/03/2026 09:00", "46083.375", "2-Mar"])
def test_a_date_that_a_spreadsheet_respelled_is_refused(course, date):
    course.roster.write_text(WORKSHEET.replace("Monday, 2 March 2026, 9:00 AM", date), "utf-8")
    with pytest.raises(SystemExit, match=f"row 3 has '{date}' for a date.*Download the file again"):
        course.grade()
