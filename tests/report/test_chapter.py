"""Lesson 15 as a teacher uses it: from an empty folder, with only its settings edited."""

import csv
import re
import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import openpyxl
import pytest
from bs4 import BeautifulSoup

from dputil.budget import BudgetError, Ledger
from tools import cells, chapters

CELLS = chapters.from_script(chapters.scripts("15")[0]).cells
CODE = [cell for cell in CELLS if cell.cell_type == "code"]
(GUARDS,) = [cell for cell in CODE if "mistake in the settings" in cells.title(cell)]
SNIPPETS = re.findall(r"(?s)```python\n(.*?)```", "".join(cell.source for cell in CELLS))
(SHOW_AGAIN,) = [snippet for snippet in SNIPPETS if "report.saved(" in snippet]
GRADES = np.random.default_rng(0).integers(40, 100, (600, 2)).tolist()
pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DPUTIL_CLAIMS", "strict")
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "reports").mkdir()
    with plt.rc_context():
        yield
    plt.close("all")


def run(whole=False, **settings):
    """Run the chapter, or its guards and visible cells but no preview, and return its variables."""
    variables, unused = {}, set(settings)
    for cell in CODE:
        skipped = cells.is_folded(cell) or "report.preview(" in cell.source
        if whole or cell is GUARDS or not skipped:
            exec(cell.source, variables)
        if "settings" in cells.tags(cell):
            edited = set(re.findall(r"(?m)^(\w+) =", cell.source)) & unused
            variables |= {name: settings[name] for name in edited}
            unused -= edited
    assert not unused
    return variables


def first(**settings):
    return run(FIRST_REPORT=str(date.today()), **settings)


def spent(name="Biology 2025"):
    return Ledger(f"reports/{name}.json").spent.epsilon


def files(folder="reports"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def save(name, rows):
    with open(name, "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def canvas(grades=GRADES):
    rows = [
        ["Student", "ID", "SIS Login ID", "Section", "Midterm (1)", "Final (2)", "Final Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "100.00", "100.00", "(read only)"],
        *([f"Invented, {i}", i, f"s{i}", "ABC"[i % 3], *two, 0] for i, two in enumerate(grades)),
        ["Student, Test", 999, "0f3a", "A, B, and C", 0, 0, 0],
    ]
    return {"GRADEBOOK": save("bio.csv", rows), "ROSTER": len(grades)}


def moodle():
    rows = [
        ["First name", "Last name", "Email address", "Quiz: Midterm (Real)", "Quiz: Final (Real)"]
    ]
    rows += [["Invented", "Student", f"s{i}@example.edu", *two] for i, two in enumerate(GRADES)]
    rows.append(["Invented", "Absent", "absent@example.edu", "-", "-"])
    columns = {"Midterm": (0, 100), "Final": (0, 100)}
    settings = {"COLUMNS": columns, "SECTIONS": None, "STUDENT_ID": "Email address"}
    return settings | {"GRADEBOOK": save("moodle.csv", rows), "ROSTER": 601}


def japanese():
    book = openpyxl.Workbook()
    for title in ("前期", "後期"):
        sheet = book.create_sheet(title)
        for row in [
            ["成績一覧"],
            ["組", "学籍番号", "氏名", "試験"],
            [None, None, None, "中間", "期末"],
        ]:
            sheet.append(row)
        for i, (midterm, final) in enumerate(GRADES):
            sheet.append(["松竹"[i // 300], 2025000 + i, f"架空 {i}", midterm, f"{final}点"])
        sheet.append([None, "学年全体", None, *np.mean(GRADES, axis=0).round(1)])
        for merged in ("A2:A3", "B2:B3", "C2:C3", "D2:E2", "A4:A303", "A304:A603"):
            sheet.merge_cells(merged)
    book.save("成績.xlsx")
    return {
        "COLUMNS": {"中間": (0, 100), "期末": (0, 100), "組": ["松", "竹"]},
        "GRADE": "期末",
        "SECTIONS": "組",
        "GRADEBOOK": "成績.xlsx",
        "STUDENT_ID": "学籍番号",
        "SHEET": "後期",
        "SKIP": [604],
        "ROSTER": 600,
        "CLASS": "生物 2025",
        "LANGUAGE": "ja",
    }


@pytest.mark.parametrize("export", [canvas, moodle, japanese])
def test_the_chapter_runs_on_an_export(export, tmp_path):
    settings = export()
    found = first(whole=export is japanese, **settings)  # nbval runs the folded cells too.
    students, grade = found["students"], found["GRADE"]
    assert students[grade].dropna().tolist() == [final for _, final in GRADES]
    assert students.notna().sum().min() == 600
    assert abs(found["result"].means.loc[grade, "estimate"] - students[grade].mean()) < 15
    (page,) = (tmp_path / "reports").glob("*.html")
    soup = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
    assert soup.html["lang"] == found["LANGUAGE"] and grade in soup.text
    assert settings["GRADEBOOK"] not in soup.text and "600" not in soup.main.text
    assert found["result"].guarantee.unit == "student" and not found["ledger"].rehearsal


def test_each_stop_names_a_setting_and_spends_nothing():
    settings = japanese() | {"FIRST_REPORT": str(date.today())}
    for change, message in [
        ({"SHEET": None}, "sheet="),
        ({"SKIP": []}, r"skip=\[604\]"),
        ({"ROSTER": None}, "roster is not set"),
        ({"ROSTER": 601}, "600 students were read"),
        ({"EPSILON": 2.0}, "above BUDGET"),
        ({"CLASS": "Biology 2025/26"}, "CLASS and REPORT must"),
        ({"REPORT": "Final: resit"}, "CLASS and REPORT must"),
        ({"CLASS": "生" * 30, "REPORT": "期" * 60}, "CLASS and REPORT must"),
        ({"LANGUAGE": "jp"}, "LANGUAGE must"),
        ({"FOLDER": "reports"}, "FOLDER must"),
        ({"FIRST_REPORT": None}, "there is no ledger at"),
        ({"FIRST_REPORT": True}, "FIRST_REPORT is neither"),
    ]:
        with pytest.raises(ValueError, match=message):
            run(**settings | change)
    assert files() == {}


def test_bonus_points_and_another_section_stop_until_a_setting_gives_the_rule():
    rows = [["ID", "Section", "Midterm", "Final"]]
    rows += [
        [i, "A" if i else "Resit", midterm, 6 + final] for i, (midterm, final) in enumerate(GRADES)
    ]
    settings = {"GRADEBOOK": save("bonus.csv", rows), "ROSTER": 600}
    with pytest.raises(ValueError, match="outside the bounds"):
        first(**settings)
    with pytest.raises(ValueError, match="not in the public list"):
        first(**settings, OUTSIDE="clip")
    students = first(**settings, OUTSIDE="clip", UNLISTED="drop")["students"]
    assert (len(students), students["Final"].max(), spent()) == (599, 100, 1)


def test_the_invented_class_is_a_rehearsal_that_runs_twice_and_keeps_nothing(tmp_path):
    assert run()["ledger"].rehearsal and first()["ledger"].rehearsal
    assert list(tmp_path.rglob("*")) == [tmp_path / "reports"]


@pytest.mark.parametrize(
    "grades", [GRADES, [[9, 9]] * 500], ids=["the same class", "another class"]
)
def test_running_again_under_the_old_names_stops_and_changes_nothing(grades):
    first(**canvas())
    before = files()
    with pytest.raises(BudgetError, match="exists already"):
        first(**canvas(grades))
    with pytest.raises(BudgetError, match="was released on"):
        run(**canvas(grades))
    assert files() == before and spent() == 1


def test_another_class_gets_its_own_ledger_and_its_own_numbers():
    earlier = first(**canvas())
    other = first(**canvas([[9, 9]] * 500), CLASS="Evening class")
    assert other["result"].means.loc["Final", "estimate"] < 30
    assert earlier["page"].read_text(encoding="utf-8") == earlier["text"]
    assert spent() == spent("Evening class") == 1


def test_a_second_report_spends_what_is_left_and_no_more():
    first(**canvas(), BUDGET=1.5)
    second = canvas() | {"REPORT": "After the resit", "BUDGET": 1.5}
    with pytest.raises(BudgetError, match="ε = 0.5 and δ = 0 left"):
        run(**second)
    with pytest.raises(BudgetError, match="can't be changed"):
        run(**second | {"BUDGET": 3.0})
    assert run(**second, EPSILON=0.5)["result"].spent.epsilon == spent() == 1.5
    assert len(list(Path("reports").glob("*.html"))) == 2


def test_a_moved_folder_gives_no_fresh_budget(tmp_path):
    first(**canvas(), BUDGET=1.5)
    shutil.move("reports", "moved")
    second = canvas() | {"REPORT": "After the resit", "EPSILON": 0.5, "BUDGET": 1.5}
    for attempt in (run, first):
        with pytest.raises(ValueError, match="FOLDER must"):
            attempt(**second)
    Path("reports").mkdir()
    with pytest.raises(BudgetError, match="there is no ledger at"):
        run(**second)
    with pytest.raises(ValueError, match="FIRST_REPORT is neither"):
        run(**second, FIRST_REPORT=str(date.today() - timedelta(1)))
    assert files() == {}
    assert run(**second, FOLDER=str(tmp_path / "moved"))["result"].spent.epsilon == 1.5


def test_colab_keeps_a_ledger_only_in_drive(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", None)
    with pytest.raises(ValueError, match="Colab will delete"):
        first(**canvas())
    drive = tmp_path / "drive" / "MyDrive" / "reports"
    drive.mkdir(parents=True)
    assert first(**canvas(), FOLDER=str(drive))["page"].parent == drive and files() == {}


def test_a_page_that_could_not_be_written_comes_from_the_ledger_for_free():
    Path("reports/Biology 2025 - After the final (en).html").mkdir()
    with pytest.raises(OSError):
        first(**canvas())
    Path("bio.csv").unlink()
    found = {}
    exec(SHOW_AGAIN, found)
    mean = found["earlier"].means.loc["Final", "estimate"]
    assert abs(mean - np.mean(GRADES, axis=0)[1]) < 15 and spent() == 1
    page = BeautifulSoup(Path("reports/again.html").read_text(encoding="utf-8"), "html.parser")
    assert page.html["lang"] == "ja" and f"{mean:.1f}" in page.text
