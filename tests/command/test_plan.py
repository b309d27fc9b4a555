"""A plan's mistakes name their keys, and its preview foretells the release."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import dputil
from dputil import events, tables
from dputil.command.plan import read_plan
from tests.command.conftest import LOG_PLAN, PLAN, RELEASE, ok, refused, save, students, write_plan

TOP = "epsilon = 1.0"
NESTED = PLAN.replace(
    'school = ["Oak", "Elm"]',
    'school = { file = "schools.csv" }\ndistrict = { file = "schools.csv", column = "LEA" }',
).replace("tables = [", 'tables = [["district"], ')
SCHOOLS = [["School", "LEA"], ["Oak", "North"], ["Ash", "North"], ["Elm", "South"]]


@pytest.mark.parametrize(
    "plan, old, new, start",
    [
        (PLAN, "epsilon", "epsilom", "epsilom: is not a key of this plan. Did you mean epsilon?"),
        (PLAN, TOP, "", "epsilon: is missing"),
        *((PLAN, "1.0", x, "epsilon: ") for x in ["inf", "nan", "0", '"1"', "true", "1e-30"]),
        (PLAN, TOP, f"{TOP}\nformat = 2", "format: "),
        (PLAN, TOP, f"{TOP}\nseed = 2", "seed: "),
        (PLAN, TOP, f"{TOP}\ndelta = 1e-6", "delta: "),
        (PLAN, TOP, f'{TOP}\nunlisted = "skip"', "unlisted: "),
        (PLAN, TOP, f"{TOP}\noutside = 1", "outside: "),
        (PLAN, TOP, f"{TOP}\nmax_rows = 1.5", "max_rows: "),
        (PLAN, 'student = "id"', "max_rows = 2", "max_rows: "),
        (PLAN, TOP, f'{TOP}\nshares = ["score"]', "shares: "),
        (PLAN, TOP, f'{TOP}\nweights = [{{table = ["sex"], weight = 2}}]', "weights[1].table: "),
        (PLAN, TOP, f'{TOP}\nweights = {{table = ["sex"]}}', "weights: "),
        (PLAN, '"Reading, grade 3"', '" "', "title: "),
        (PLAN, '"sex", "score"', '"sexx", "score"', "tables: "),
        (PLAN, '[["school", "proficient"], ["sex", "score"]]', '["sex"]', "tables: "),
        (PLAN, '["F", "M"]', '["F", "F"]', "columns.sex: "),
        (PLAN, '["F", "M"]', '[["F"], "M"]', "columns.sex: "),
        (PLAN, '["F", "M"]', '"F, M"', "columns.sex: "),
        (PLAN, '["F", "M"]', "{ from = 3, to = 1 }", "columns.sex: "),
        (PLAN, '["F", "M"]', "{ from = 1, to = 9000000000000 }", "columns.sex: "),
        (PLAN, '["F", "M"]', "{ from = 1 }", "columns.sex.to: "),
        (PLAN, '["F", "M"]', '{ file = "no.csv" }', "columns.sex.file: "),
        (PLAN, "[0, 100]", "[100, 0]", "columns.score.bounds: "),
        (PLAN, "bounds", "bound", "columns.score.bound: "),
        (PLAN, "100] }", '100] }\nunlisted = "drop"', "columns.unlisted: must stand above"),
        (PLAN, "100] }", '100] }\n[statement]\npurpos = "x"', "statement.purpos: "),
        (PLAN, "100] }", "100] }\n[labels]\nsex = 1", "labels.sex: "),
        (LOG_PLAN, TOP, f'{TOP}\ntables = [["school"]]', "tables and counts"),
        (LOG_PLAN, TOP, f"{TOP}\nmax_rows = 2", "max_rows: "),
        (LOG_PLAN, TOP, f"{TOP}\ndelta = 1", "delta: "),
        (LOG_PLAN, 'student = "id"', "", "student: is missing"),
        (LOG_PLAN, "[[counts]]", "[counts]", "counts: "),
        (LOG_PLAN, '["school"]', '["page"]', "counts[1].by: "),
        (LOG_PLAN, '["school"]', '["score"]', "counts[1].by: "),
        (LOG_PLAN, "max_groups = 1", "max_groups = 0", "counts[1].max_groups: "),
        (LOG_PLAN, "max_rows = 2", "", "sums[1].max_rows: is missing"),
        (LOG_PLAN, "max_rows = 2", "max_rows = 2000000000000", "sums[1]: "),
        (LOG_PLAN, 'value = "score"', 'value = "school"', "sums[1].value: "),
        (LOG_PLAN, "weight = 2", "weight = -2", "means[1].weight: "),
    ],
    ids=lambda value: value[:30] if value not in (PLAN, LOG_PLAN) else "plan",
)
def test_a_mistake_names_its_key(plan, old, new, start):
    write_plan(plan, (old, new))
    assert refused("preview plan.toml").startswith(f"error: plan.toml: {start}")


def test_a_file_that_is_no_plan_is_one_message():
    write_plan(PLAN, ('"id"', "id"))
    assert "line 2" in refused("preview plan.toml")
    assert "not valid TOML" in refused("preview students.csv")
    assert "missing.toml" in refused("preview missing.toml")
    Path("plan.toml").write_text(PLAN, encoding="utf-16")
    assert "UTF-8" in refused("preview plan.toml")
    Path("plan.toml").write_text(PLAN, encoding="utf-8-sig", newline="\r\n")
    ok("preview plan.toml")


def test_a_students_district_comes_from_the_list_beside_the_plan(monkeypatch, tmp_path):
    write_plan(NESTED, ("1.0", "1000"))
    save(SCHOOLS, "schools.csv")
    monkeypatch.chdir(tmp_path.parent)
    here = tmp_path.name
    ok(f"ledger start {here}/l.json --epsilon 1000")
    ok(f"release {here}/plan.toml {here}/students.csv --ledger {here}/l.json --output {here}/out")
    counts = pd.read_csv(tmp_path / "out" / "district.csv", index_col="district")["count"]
    assert counts.to_dict() == {"North": 80, "South": 40}


@pytest.mark.parametrize(
    "row, cause",
    [
        (["Oak", "South"], "'Oak' in more than one district"),
        (["Fir", ""], r"an empty cell in 1 row \(row 5\)"),
        (["Fir", "NORTH"], r"another spelling .* \(row 5\)"),
        (["Fir", "North."], r"another spelling .* \(row 5\)"),
        (["Total", "2"], r"a total .* \(row 5\)"),
    ],
)
def test_a_doubtful_list_is_refused(row, cause):
    write_plan(NESTED)
    save([*SCHOOLS, row], "schools.csv")
    assert re.search(f"plan.toml: columns.*{cause}", refused("preview plan.toml"))


def test_a_list_may_not_come_from_the_records():
    write_plan(PLAN, ('["Oak", "Elm"]', '{ file = "students.csv" }'))
    assert "holds the records" in refused(RELEASE)


def test_a_logs_margins_are_those_of_its_release_and_its_sections_divide_epsilon():
    write_plan(LOG_PLAN)
    margins, _ = read_plan(Path("plan.toml")).kind.preview()
    ok(RELEASE)
    counts, sums, means = dputil.load("2027/release.json").values()
    assert [part.guarantee.epsilon for part in (counts, sums, means)] == [0.25, 0.25, 0.5]
    for margin, part in zip(margins["margin"], [counts, sums], strict=False):
        assert np.allclose(part["high"] - part["estimate"], margin)


@pytest.mark.parametrize("rows", [1, 2])
def test_groups_with_no_list_cost_delta_and_the_smallest_useful_one_is_found(rows):
    plan = f'title = "t"\nstudent = "id"\n{TOP}\ndelta = 1e-30\n[[counts]]\nby = "page"\n'
    write_plan(plan + f"max_groups = 1\nmax_rows = {rows}")
    ((margin, smallest),) = read_plan(Path("plan.toml")).kind.preview()[0].to_numpy()
    assert smallest == rows * events.threshold(1 / rows, 1e-30, 1)
    visits = [[i, "quiz"] for i in range(2 * int(smallest))]
    save([["id", "page"], *visits, ["sofia", "appeal"]])
    assert "δ = 0 left" in refused(RELEASE)
    ok("ledger start d.json --epsilon 1 --delta 1e-30")
    ok(RELEASE.replace("cohort", "d"))
    (found,) = dputil.load("2027/release.json").values()
    assert (
        list(found.index) == ["quiz"] and found["high"].item() - found["estimate"].item() == margin
    )
    assert not any(b"appeal" in path.read_bytes().lower() for path in Path("2027").iterdir())


@pytest.mark.parametrize("rule", ["", "max_rows = 3\n"])
def test_the_smallest_useful_group_gets_a_margin_near_ten_points(rule):
    write_plan(rule + PLAN)
    Path("students.csv").unlink()
    assert "smallest group" in ok("preview plan.toml")
    kind = read_plan(Path("plan.toml")).kind
    margins, _ = kind.preview()
    for (_, size), read in zip(
        margins.to_numpy(),
        [
            lambda r: r.shares("proficient", "school", percent=True),
            lambda r: r.means("score", "sex"),
        ],
        strict=True,
    ):
        header, *rows = students(int(size))
        frame = pd.DataFrame(rows, columns=header).assign(school="Oak", sex="F")
        runs = [tables.release(frame, kind.plan, seed, **vars(kind.rules)) for seed in range(15)]
        widths = [read(result).eval("high - low").iloc[0] for result in runs]
        assert 5 < np.median(widths) / 2 < 10.5
    counts = runs[0].counts(["school", "proficient"])
    assert margins["margin"].iloc[0] == pytest.approx((counts["high"] - counts["estimate"]).max())
