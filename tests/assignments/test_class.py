"""From a download and a roster to an import file. The students are invented.

The notebooks that run for real are in test_grade.py and test_stopping.py. Here a notebook states
its own score, so that many classes can be tried.
"""

import csv
import io
import re
import zipfile
from types import SimpleNamespace

import nbformat
import openpyxl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.assignments.course import CANVAS, SCRIPT, WORKSHEET, table
from tools.assignments import grade, handout, report, roster, source, written


def test_canvas_from_the_zip_to_final_marks(course, capsys):
    course.hand_in("silvainês_LATE_101_900_work_2_1_final.ipynb", 4.5)
    course.hand_in("leesam_103_901_work.ipynb", seed=0)
    course.hand_in("kimbo_999_902_work.ipynb")
    course.hand_in("Sam Lee.ipynb")
    course.hand_in("kimbo_104_903_work.ipynb")
    archive = course.folder / "submissions.zip"
    with zipfile.ZipFile(archive, "w") as file:
        for path in course.inbox.iterdir():
            file.write(path, path.name)
    course.grade("--feedback", course.folder / "back", inbox=archive)

    assert table(course.desk / "import.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 2 (8)"],
        ["    Points Possible", "", "", "", "", "10"],
        ["Silva, Inês", "101", "0042", "ines", "A", "4.5"],
        ["Lee, Sam", "103", "0044", "sam2", "B", "6"],
    ]
    assert (course.desk / "import.csv").read_bytes().startswith("\ufeffStudent,".encode())
    assert table(course.output)[0] == [
        "file",
        "status",
        "score",
        "out_of",
        "q1",
        "written_blank",
        "note",
    ]
    assert "NOT FINAL" in capsys.readouterr().out
    assert re.findall(r"\((1\d\d)\)", course.listed("Late")) == ["101"]
    assert re.findall(r"\((1\d\d)\)", course.listed("No file was matched")) == ["102", "104"]
    unmatched = course.listed("Unmatched")
    assert "no ID 999" in unmatched and "its name is another's" in unmatched
    assert "Lee, Sam (102) or Lee, Sam (103)" in unmatched
    assert course.listed("Seeds").endswith("(1)\n  Lee, Sam (103): MY_SEED is unchanged")

    archive.unlink()
    for part, mark in [("_101_", "2,5"), ("_103_", 0), ("999", 1), ("Sam Lee", 1), ("_104_", 1)]:
        course.mark(part, mark, f"For {part}")
    course.merge()
    assert course.imported == {"101": "7", "103": "6"} and course.runs == 5
    assert "NOT FINAL" not in capsys.readouterr().out
    feedback = (course.folder / "back/leesam_103_901_work.ipynb.txt").read_text("utf-8")
    assert "Total: 6 of 10" in feedback and "For _103_" in feedback
    assert not re.search("101|Inês|Sam Lee|secret reason", feedback)


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodles_worksheet(course, joint):
    course.roster.write_text(WORKSHEET, "utf-8-sig")
    for name, score in [("Inês Silva_11", 1), ("Sam Lee_12", 2), ("Sam Lee_13", 3)]:
        course.hand_in(f"{name}_assignsubmission_file{joint}work.ipynb", score)
    course.hand_in(f"Ada Late_14_assignsubmission_file{joint}work.ipynb")
    course.grade()
    assert table(course.desk / "import.csv") == [
        ["Identifier", "Full name", "Last modified (grade)", "Grade"],
        ["Participant 11", "Inês Silva", "-", "1"],
        ["Participant 12", "Sam Lee", "Monday, 2 March 2026, 9:00 AM", "2"],
        ["Participant 13", "Sam Lee", "-", "3"],
    ]
    assert course.listed("Late").endswith("(1)\n  Inês Silva (11): 2 days 3 hours late")
    assert "(13)" in course.listed("Drafts") and "(14)" in course.listed("Marks that")
    assert "Bo Kim" in course.listed("Handed in nothing")


def test_a_groups_number_is_not_a_students(course):
    course.roster.write_text(
        "Identifier,Group,Grade,Maximum Grade,Last modified (grade)\nParticipant 3,Red,,10,-\n"
    )
    course.hand_in("Blue_3_assignsubmission_file/work.ipynb")
    course.grade()
    assert course.imported == {} and "group's" in course.listed("Unmatched")


def test_moodles_gradebook_never_picks_between_two_of_a_name(course):
    people = ["Inês,O'Neil", "Sam,Lee", "Sam,Lee", "Bo,Kim"]
    lines = [f"{name},s{number}@example.org,-" for number, name in enumerate(people)]
    header = "First name,Last name,Email address,Assignment: Homework 2 (Real)"
    course.roster.write_text("\n".join([header, *lines]), "utf-8")
    for name in ("Ine\u0302s ONeil_1", "Sam Lee_2", "Bo Kim_4", "Bo Kim_5"):
        course.hand_in(f"{name}_assignsubmission_file/work.ipynb")
    course.grade()
    assert course.imported == {"s0@example.org": "6"}
    assert course.listed("Unmatched").count("two students have this name") == 3


def test_two_students_with_one_seed_are_listed(course):
    for file, seed in [("leesam_102_1_a", 7), ("leesam_103_2_a", 7), ("okoroada_104_3_a", 8)]:
        course.hand_in(f"{file}.ipynb", seed=seed)
    course.grade()
    assert course.listed("Seeds").splitlines()[1:] == [
        "  Lee, Sam (102) and Lee, Sam (103): the same MY_SEED, 7"
    ]


def test_of_two_notebooks_the_marked_one_counts(course):
    course.hand_in("leesam_102_1_old.ipynb", 2)
    course.hand_in("leesam_102_2_new.ipynb", 5)
    course.hand_in("leesam_103_3_work.ipynb", 1)
    (course.inbox / "leesam_103_4_notes.pdf").write_text("%PDF")
    course.grade()
    assert course.imported == {"103": "1"} and "(102)" in course.listed("Handed in twice")
    course.mark("old", 1)
    course.merge()
    assert course.imported == {"102": "3", "103": "1"}
    assert "102" not in course.listed("Totals that lack")
    course.mark("new", 1)
    course.merge()
    assert course.imported == {"103": "1"}


@pytest.mark.parametrize(
    ("old", "score", "mark", "replaced"),
    [("9", 6, 2, "8"), ("9", 6, "", None), ("9", 0, 0, None), ("9", None, 2, None)]
    + [("EX", 6, 2, None), ("N/A", 6, 2, None), ("0", 6, 2, "8")],
)
def test_a_mark_in_the_roster_is_safe(course, old, score, mark, replaced):
    course.roster.write_text(CANVAS.replace("sam1,A,4.00,", f"sam1,A,4.00,{old}"), "utf-8")
    course.hand_in("leesam_102_1_work.ipynb", score)
    course.grade()
    course.mark("102", mark)
    course.merge()
    assert course.imported == {}
    course.merge("--replace-marks")
    assert course.imported.get("102") == replaced
    course.merge()
    assert course.imported == {}


def test_a_crash_keeps_the_log_out_of_the_feedback_and_is_tried_again(course):
    course.hand_in("a.ipynb", None)
    for _ in range(2):
        course.grade("--feedback", course.folder / "back")
    assert course.runs == 2 and "of the log" in table(course.output)[1][-1]
    assert "of the log" not in (course.folder / "back/a.ipynb.txt").read_text()


def test_wrong_marks_are_errors_and_change_nothing(course):
    course.hand_in("leesam_102_1_work.ipynb")
    course.grade()
    before = (course.desk / "import.csv").read_bytes()
    for mark in ("4.5", "-1", "nan", "good", "3/4", "2%", "04-Mar"):
        course.mark("102", mark)
        with pytest.raises(SystemExit, match=f"row 2 gives '{mark}' for q2.*0 to 4"):
            course.merge()
    course.mark("102", 3)
    good = course.sheet.read_text("utf-8")
    for extra, message in [
        (",Bo Kim,2,,", "Bo Kim.*unknown student"),
        ("v2-0123456789,Bo Kim,2,,", "unknown student"),
        (good.splitlines()[1], "rows 2 and 3 have the same key"),
        ("a,b,2,5,c,d", "more cells than the header"),
    ]:
        course.sheet.write_text(good + extra, "utf-8")
        with pytest.raises(SystemExit, match=message):
            course.merge()
    assert (course.desk / "import.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_a_rerun_keeps_what_was_typed(course, separator, encoding):
    course.hand_in("silvainês_101_1_work.ipynb", 1)
    course.hand_in("leesam_102_2_work.ipynb", 2)
    course.grade()
    course.mark("101", 3, "Très bien")
    course.mark("102", 4)
    typed = report.csv_text(table(course.sheet), separator).rstrip().encode(encoding)
    course.sheet.write_bytes(typed)
    course.hand_in("silvainês_101_1_work.ipynb", 5)  # new code, the same answer
    course.hand_in("leesam_102_2_work.ipynb", 2, "A new answer.")
    course.hand_in("okoroada_104_3_work.ipynb", 3)
    if encoding == "cp1252":  # The other two have a byte-order mark.
        course.roster.write_text(CANVAS, encoding)
    course.grade(*["--encoding", encoding] * (encoding == "cp1252"))
    assert course.sheet.read_bytes().startswith(typed)
    assert len(course.sheet.read_text(encoding).splitlines()) == 5
    assert course.imported == {"101": "8", "102": "2", "104": "3"}
    assert "leesam_102" in course.listed("Rows of written.csv")


def test_marks_saved_by_a_japanese_excel(course):
    course.hand_in("leesam_102_1_work.ipynb", 1)
    course.grade()
    course.mark("102", "３", "よい、です。")
    course.sheet.write_bytes(course.sheet.read_text("utf-8-sig").encode("cp932"))
    with pytest.raises(SystemExit, match="(?s)written.csv.*can't be read with --encoding 'utf-8'"):
        course.merge()
    course.merge("--encoding", "cp932", "--feedback", course.folder / "back")
    assert "Silva, Inês" in course.listed("Handed in nothing")  # The roster is still UTF-8.
    assert course.imported == {"102": "4"}
    assert "よい、です。" in next((course.folder / "back").iterdir()).read_text("utf-8")


def test_a_name_in_the_roster_is_right_or_refused(course):
    text = CANVAS.replace("Silva, Inês", "山田, 花子")
    course.hand_in("山田花子_101_1_work.ipynb")
    for saved_as, options, message in [
        ("cp932", [], "can't be read with --encoding 'utf-8'"),
        ("utf-8", ["--encoding", "latin-1"], "it is in UTF-8"),
    ]:
        course.roster.write_text(text, saved_as)
        with pytest.raises(SystemExit, match=f"roster.csv: .*{message}"):
            course.grade(*options)
    assert course.runs == 0
    for saved_as in ("cp932", "utf-8-sig", "utf-16"):
        course.roster.write_text(text, saved_as)
        course.grade("--encoding", "cp932")
        course.merge()
        assert table(course.desk / "import.csv")[2][:2] == ["山田, 花子", "101"]


def test_only_what_changed_runs_again(course, monkeypatch):
    course.hand_in("a.ipynb")
    course.hand_in("b.ipynb")
    code = course.folder / "dputil" / "noise.py"
    code.parent.mkdir()
    monkeypatch.setattr(grade, "ROOT", course.folder)
    for change, options, runs in [
        (lambda: None, [], 2),
        (lambda: None, [], 0),
        (lambda: course.hand_in("a.ipynb", 1), [], 1),
        (lambda: course.script.write_text(SCRIPT.replace("== 4", "== 2 + 2")), [], 2),
        (lambda: code.write_text("SCALE = 2"), [], 2),
        (lambda: [path.write_text("{") for path in course.desk.glob("runs/*")], [], 2),
        (lambda: None, ["--regrade"], 2),
    ]:
        change()
        course.runs = 0
        course.grade(*options)
        assert course.runs == runs
    assert [row[2] for row in table(course.output)[1:]] == ["1", "6"]


def test_checks_that_reject_the_model_answer_grade_nobody(course):
    course.hand_in("a.ipynb")
    course.script.write_text(SCRIPT.replace("== 4", "== 5"))
    with pytest.raises(SystemExit, match="model answer to q1 fails its own checks"):
        course.grade()
    assert course.runs == 0 and not course.output.exists()


def test_a_longer_time_limit_gives_another_try(course, monkeypatch):
    def slow(*_):
        course.runs += 1
        raise TimeoutError("it was still running")

    monkeypatch.setattr(grade, "_run", slow)
    course.hand_in("a.ipynb")
    for timeout, runs in [(5, 1), (5, 1), (9, 2)]:
        course.grade("--timeout", timeout)
        assert course.runs == runs


def test_results_among_the_submissions_are_not_graded(course):
    course.hand_in("a.ipynb")
    course.output = course.inbox / "grades.csv"
    course.roster = course.roster.rename(course.inbox / "roster.csv")
    for _ in range(2):
        course.grade()
    assert [row[0] for row in table(course.output)[1:]] == ["a.ipynb"]


def test_mistakes_are_named_before_anything_runs(course):
    course.hand_in("leesam_102_1_work.ipynb", 5)
    (course.folder / "bad.zip").write_text("not a zip")
    for text, options, message in [
        (CANVAS, ["--output", course.roster / "grades.csv"], "can't make the folder"),
        (CANVAS, ["--output", course.roster], "would replace the roster"),
        (CANVAS, ["--column", "HW 1"], "out of 5, but hw2_tiny is out of 10"),
        (CANVAS.replace("HW 2", "Essay"), [], "--column.*'HW 1 .7.', 'Essay .8.'"),
        (CANVAS.replace("HW 1", "HW 2"), [], "--column"),
        (CANVAS.replace("103", "1.03E+13"), [], "row 6 has '1.03E.13' for an ID"),
        (CANVAS.replace("103", "102"), [], "two different rows have the ID 102"),
        (WORKSHEET.replace("Maximum Grade", "Scale"), [], "on a scale"),
        ("ID,Nom,Note\n1,a,2", [], "switch it to English"),
    ]:
        course.roster.write_text(text, "utf-8")
        with pytest.raises(SystemExit, match=message):
            course.grade(*options)
    course.roster.write_text(CANVAS, "utf-8")
    with pytest.raises(SystemExit, match="can't be unpacked"):
        course.grade(inbox=course.folder / "bad.zip")
    with pytest.raises(SystemExit, match="holds no results.json"):
        course.merge()
    assert course.runs == 0
    course.roster.write_text(CANVAS.replace("10.00", "100"), "utf-8")
    course.grade("--column", "8", "--rescale")
    assert course.imported == {"102": "50"}
    results = course.desk / "results.json"
    results.write_text(results.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(SystemExit, match="has format 2"):
        course.merge()


def test_a_zip_stays_in_its_folder_and_within_its_limit(tmp_path, monkeypatch):
    archive = tmp_path / "a.zip"
    with zipfile.ZipFile(archive, "w") as file:
        file.writestr("../up.ipynb", "x" * 2000)
    with grade.unpacked(archive) as folder:
        assert grade.submissions(folder) == [folder / "up.ipynb"]
    monkeypatch.setattr(grade, "ZIP_LIMIT_MB", 0.001)
    with pytest.raises(ValueError, match="holds over"), grade.unpacked(archive):
        pass


@pytest.mark.parametrize("text", [CANVAS, WORKSHEET], ids=["canvas", "moodle"])
def test_rosters_as_excel_saves_them(tmp_path, text):
    def read(content, name="roster.csv", encoding=None):
        (tmp_path / name).write_bytes(content)
        return roster.read(tmp_path / name, "hw2_tiny", encoding=encoding)

    clean = read(text.encode())
    rows = list(csv.reader(io.StringIO(text)))
    commas = [[re.sub(r"^(\d+)\.", r"\1,", cell) for cell in row] for row in rows]
    european = report.csv_text([["Spring"], [], *commas, [""] * 8], ";")
    assert read(european.encode("cp1252"), encoding="cp1252") == clean
    assert read(report.csv_text(rows, ":").encode()) == clean
    assert read(report.csv_text([[*row, "a note"] for row in rows]).encode()) == clean
    assert read(report.csv_text(rows, "\t").encode("utf-16"), "roster.txt") == clean
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append([float(c) if re.fullmatch(r"[1-9][\d.]*", c) else c for c in row])
    book.save(saved)
    assert read(saved.getvalue(), "roster.xlsx") == clean
    japanese = read(text.replace("Inês", "花子").encode("cp932"), encoding="cp932")
    assert "花子" in next(iter(japanese.students.values())).name


def test_no_cell_is_a_formula_and_no_answer_is_markup(course):
    course.roster.write_text(CANVAS.replace('"Okoro, Ada"', '"=""=1+1"""'), "utf-8")
    answer = "</p><script>alert(1)</script> <img src=x> **a** < b & {{ 7 * 7 }}"
    course.hand_in("11_104_1_work.ipynb", answer=answer, seed="<b>1</b>")
    course.hand_in("@<i>.ipynb")
    course.grade()
    assert table(course.desk / "import.csv")[2][:3] == ["'=1+1", "104", "0045"]
    for path in [course.output, *course.desk.glob("*.csv")]:
        assert not [cell for row in table(path) for cell in row if cell.startswith(tuple("=+-@"))]
    page = BeautifulSoup((course.desk / "written.html").read_text("utf-8"), "html.parser")
    assert page.select_one("#q2 .answer").text == answer
    assert "secret reason" in page.select_one("#q2 .guide").text
    assert not page.select("script, img, b, i, link, [src]")


@given(st.sampled_from(["=", "+", "-", "@", "\t=", " =", "＝"]), st.text(min_size=1))
def test_no_name_of_a_student_becomes_a_formula(start, rest):
    assert report.no_formula(start + rest) == f"'{start}{rest}"


@pytest.mark.parametrize("folder", source.folders(), ids=lambda folder: folder.name)
def test_every_assignments_answers_are_found_without_metadata(folder):
    assignment = source.read(folder)
    finder = written.Finder(assignment)
    blank = finder.answers(handout.notebook(assignment).cells)
    assert blank and all(answer.text == "" for answer in blank.values())
    typed = {name: f"## My answer\n\nIt is {name}." for name in blank}
    cells = handout.notebook(assignment, typed).cells
    bare = [nbformat.from_dict({"cell_type": c.cell_type, "source": c.source}) for c in cells]
    assert {name: answer.text for name, answer in finder.answers(bare).items()} == typed
    assert finder.seed == "0"


def test_answers_are_found_wherever_students_put_them(course):
    finder = written.Finder(course.assignment)

    def found(change):
        cells = handout.notebook(course.assignment).cells
        at = next(n for n, cell in enumerate(cells) if cell.source == handout.PLACEHOLDER)
        near = SimpleNamespace(above=cells[at - 2], asks=cells[at - 1], own=cells[at])
        near.below, near.add = cells[at + 1], lambda cell: cells.insert(at + 1, cell)
        change(near)
        return finder.answers(cells)["q2"]

    def edit(which, old, new):
        def change(near):
            cell = getattr(near, which)
            assert old in cell.source
            cell.source = cell.source.replace(old, new)

        return found(change).text

    assert found(lambda near: near.add(new_markdown_cell("Mine."))).text == "Mine."
    assert found(lambda near: near.add(new_code_cell("# Mine."))).text == "# Mine."
    assert edit("own", "line.*", "line.* Mine.") == "Mine."
    assert edit("asks", "happened.", "happened. Mine.") == "Mine."
    assert edit("below", "## Hand", "Mine.\n\n## Hand") == "Mine."
    assert edit("asks", "why it happened.", "give its cause.") == ""  # an earlier wording
    assert edit("asks", "### Question 2: Explain (4 points)", "") is None
    outputs = [
        new_output("stream", text="error 3.5"),
        new_output("display_data", {"image/png": "AAAA\n"}),
    ]
    answer = found(lambda near: near.above.outputs.extend(outputs))
    assert (answer.output, answer.images) == ("error 3.5", ["AAAA"])


@pytest.mark.parametrize(
    ("code", "seed"),
    [("MY_SEED=00 # mine", "0"), ("MY_SEED = 0\nMY_SEED: int = 7", "7"), ("# MY_SEED = 7", None)],
)
def test_the_seed_is_the_last_one_set(code, seed):
    assert written.seed([new_code_cell(code)]) == seed


def test_only_the_files_that_count_hold_back_the_import(course, capsys):
    course.hand_in("silvaines_101_900_work.ipynb")
    course.hand_in("by email.ipynb")
    course.grade()
    assert "from 1 of the totals, in the import file too" in capsys.readouterr().out
    course.mark("_101_", 4)
    course.merge()
    assert "NOT FINAL" not in capsys.readouterr().out and course.listed("Unmatched")

    twins = ["leesam_102_901_a.ipynb", "leesam_102_902_b.ipynb"]
    for file in twins:
        course.hand_in(file)
    course.grade()
    assert "from 2 of the totals. " in capsys.readouterr().out
    assert all(file in course.listed("Totals that lack") for file in twins)
