"""Records as people save them. A rerun is accepted only if its exact tables are the first's."""

import re
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from dputil.budget import Ledger
from dputil.command import records
from tests.command.conftest import (
    LOG_PLAN,
    PLAN,
    RELEASE,
    files,
    ok,
    refused,
    run,
    save,
    students,
    write_plan,
)

HEADER, *ROWS = students()
CHECK = "check plan.toml students.csv"


def semicolons():
    save([HEADER, *([*row[:-1], str(row[-1]).replace(".", ",")] for row in ROWS)], "o.csv", ";")
    return "o.csv"


def untidy():
    rows = [[f" {row[0].upper()}", row[1].lower(), *row[2:-1], f"{row[-1]}%"] for row in ROWS[::-1]]
    header = [name.title() for name in HEADER]
    save(
        [["Grade 3"], [], header, *rows[:9], [""] * 5, header, *rows[9:], []],
        "o.txt",
        "\t",
        "utf-16",
    )
    return "o.txt"


def western():
    save([[*row, "José"] for row in [HEADER, *ROWS]], "o.csv", encoding="cp1252")
    assert "--encoding 'utf-8'" in refused("check plan.toml o.csv")
    return "o.csv --encoding cp1252"


def workbook():
    book = openpyxl.Workbook()
    for title in ("Fall", "Spring"):
        sheet = book.create_sheet(title)
        for row in [["Results"], HEADER, *sorted(ROWS, key=lambda row: row[1])]:
            sheet.append(row)
        sheet.merge_cells("B3:B42")
    book.save("o.xlsx")
    assert "--sheet" in refused("check plan.toml o.xlsx")
    return "o.xlsx --sheet spring"


def parquet():
    pytest.importorskip("ibis")
    pd.DataFrame(ROWS, columns=[name.upper() for name in HEADER]).to_parquet("o.parquet")
    return "o.parquet"


def on_duckdb():
    pytest.importorskip("ibis")
    return "students.csv --engine duckdb"


def database():
    duckdb = pytest.importorskip("duckdb")
    with duckdb.connect("o.duckdb") as connection:
        connection.from_df(pd.DataFrame(ROWS, columns=HEADER)).create("pupils")
    return f"duckdb://{Path('o.duckdb').resolve()} --table pupils"


@pytest.mark.parametrize("plan", [PLAN, LOG_PLAN], ids=["tables", "log"])
@pytest.mark.parametrize(
    "saved",
    [semicolons, untidy, western, workbook]
    + [pytest.param(way, marks=pytest.mark.slow) for way in (parquet, on_duckdb, database)],
)
def test_records_that_are_saved_another_way_are_the_same_records(plan, saved):
    write_plan(plan)
    source = saved()
    ok(RELEASE.replace("students.csv", source))
    first = files()
    ok(RELEASE)
    assert files() == first and len(Ledger("cohort.json").entries) == 1
    assert ok(f"check plan.toml {source}") == ok(CHECK)


@pytest.mark.slow
def test_a_large_csv_file_goes_to_duckdb(monkeypatch):
    pytest.importorskip("ibis")
    expected = ok(CHECK)
    monkeypatch.setattr(records, "MAX_BYTES", 100)
    monkeypatch.delattr(records, "read_rows")
    assert ok(CHECK) == expected


@pytest.mark.parametrize(
    "row, cause",
    [
        (["x", "Secret", "F", "no", 1], 'put in the plan unlisted = "drop"'),
        (["x", "Oak", "F", "no", "Secret"], 'outside = "drop"'),
        (["x", "Oak", "F", "no", '"1,250"'], "--decimal"),
        (["x", "Oak", "F", "no", 78, 5], "more cells than headings"),
        (["Average", "Oak", "F", "no", 50], "a total or an average"),
        (["1.23457E+11", "Oak", "F", "no", 50], "lost digits"),
        (["S7", "Oak", "F", "no", 50], "max_rows = k"),
    ],
)
@pytest.mark.parametrize("line", [CHECK, RELEASE])
def test_a_row_that_stops_is_named_by_its_place_in_the_file(line, row, cause):
    save([["A title"], HEADER, [], *ROWS, row])
    message = refused(line)
    assert cause in message and "(row 124)" in message
    assert not re.search("Secret|dtype|pd[.]|pass ", message)
    assert Ledger("cohort.json").entries.empty


def test_a_point_in_a_file_of_semicolons_may_mark_thousands():
    write_plan(PLAN, ("[0, 100]", "[0, 2]"))
    save([HEADER, [*ROWS[0][:-1], "1.250"]], separator=";")
    assert "--decimal" in refused(CHECK)
    ok(f"{CHECK} --decimal .")
    assert "outside the bounds" in refused(f"{CHECK} --decimal ,")


def test_check_counts_what_is_dropped_and_what_the_caps_keep_and_writes_nothing(tmp_path):
    write_plan('unlisted = "drop"\nmax_rows = 2\n' + PLAN)
    save([HEADER, *ROWS[:3], *[ROWS[3]] * 5, ["x", "Fir", "F", "no", 1]])
    before = files(tmp_path)
    out = ok(CHECK)
    assert out.startswith("SECRET") and "Of 9 rows, 8 can be used, from 4 students" in out
    assert "keep 62.5% of those rows, and every row of 75.0%" in out
    assert re.search(r"school +0 +1 ", out) and files(tmp_path) == before


def test_an_option_that_would_be_ignored_is_refused():
    assert "--table does not apply" in refused(f"{CHECK} --table pupils")
    assert "--table" in refused("check plan.toml duckdb:///nowhere.duckdb")


@pytest.mark.parametrize(
    "line",
    [
        "check plan.toml nothing://me:hunter2@127.0.0.1/db --table t",
        "check plan.toml postgresql:/me:hunter2@127.0.0.1/db",
        "check plan.toml 'dbname=db password=hunter2'",
        "check nothing://me:hunter2@127.0.0.1/db plan.toml",
        "check plan.toml students.csv nothing://me:hunter2@127.0.0.1/db",
        "check plan.toml students.csv --database=nothing://me:hunter2@127.0.0.1/db",
        "nothing://me:hunter2@127.0.0.1/db",
    ],
)
def test_a_misplaced_address_does_not_show_its_password(line):
    ran = run(line)
    assert ran.status and ran.err and "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize("option", ["", pytest.param("--engine duckdb", marks=pytest.mark.slow)])
def test_na_is_a_blank_among_numbers_and_identifiers(option):
    write_plan(PLAN, ("epsilon", 'unlisted = "drop"\nepsilon'))

    def check(*words):
        scores = [[*row[:-1], word] for row, word in zip(ROWS, words, strict=False)]
        save([HEADER, *scores, [words[0], *ROWS[4][1:]], *ROWS[5:]])
        return ok(f"{CHECK} {option}")

    found = check("NA", "N/A", "#N/A", "NULL")
    assert "Of 120 rows, 119 can be used" in found and found == check("", "", "", "")


def test_a_folder_with_no_parquet_file_is_named_as_the_cause():
    assert "has no file whose name ends in .parquet" in refused("check plan.toml .")
