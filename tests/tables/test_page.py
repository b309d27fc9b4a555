"""The page shows only its own release, with true ranges and marks, and keeps text as text."""

import math
import pickle
import re

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

import dputil
from dputil import tables
from tests.tables.samples import CARD, COLUMNS, DIRECTORY, NESTED, students

FRAME = students()
PLAN = tables.Plan(COLUMNS, 1.0, CARD)
RESULT = tables.release(FRAME, PLAN, 0)


def read(page, where=".home"):
    """Return the text of each cell, for each row of figures in one part of a page."""
    rows = BeautifulSoup(page, "html.parser").select(f"{where} tr:has(> [scope=row])")
    return [[cell.text for cell in row] for row in rows]


def numbers(text):
    return [float(x) for x in re.findall(r"-?[\d.]+", text.replace(",", "").replace("−", "-"))]


def cells(frame, result=RESULT, where=".home", **options):
    return read(tables.to_html(result, {2024: frame}, "Title", **options), where)


def labels(rows):
    return [row[0] for row in rows]


def test_numbers_that_the_guarantee_does_not_cover_are_refused():
    exact = tables.release(FRAME, tables.Plan(COLUMNS, math.inf, CARD))
    true = FRAME.groupby("sex").size()
    for frame in (
        exact.counts("sex"),
        tables.release(FRAME, PLAN, 1).counts("sex").query("low > 0"),
        pd.DataFrame({"estimate": true, "low": true, "high": true, "drowned": False}),
    ):
        with pytest.raises(ValueError, match="not read from this release"):
            cells(frame)


def test_rows_of_a_saved_release_are_accepted():
    shares, saved = RESULT.shares("proficient", "sex"), pickle.loads(pickle.dumps(RESULT))
    assert labels(cells(shares.xs(True, level="proficient").round(3), saved)) == ["F", "M"]
    assert labels(cells(shares.query("proficient"), saved)) == ["F", "M"]


def test_labels_moved_out_of_the_index_are_not_dropped_in_silence():
    with pytest.raises(ValueError, match="labels in the index"):
        cells(RESULT.counts("sex").reset_index())


@pytest.mark.parametrize("percent, step", [(False, 0.01), (True, 1)])
def test_a_printed_range_holds_the_whole_interval(percent, step):
    shares = RESULT.shares("sex", percent=percent)
    for row, shown in zip(shares.itertuples(), cells(shares), strict=True):
        estimate, low, high = numbers(" ".join(shown))
        assert row.low - step < low <= row.low and row.high <= high < row.high + step
        assert estimate == pytest.approx(row.estimate, abs=step / 2)


def test_names_and_categories_stay_text():
    name, category = '<u x="">', '"><script>{x}$y</script>'
    plan = tables.Plan({name: [category]}, 1.0, [(name,)])
    result = tables.release(pd.DataFrame({name: [category]}), plan, 0)
    for place in None, name:
        for sections in None, {category: result.counts(name)}:
            page = tables.to_html(result, sections, category, place=place)
            soup = BeautifulSoup(page, "html.parser")
            assert not soup.select("script, u, [x]") and soup.h1.text.endswith(category)
            assert category in soup.select_one(".finder" if place else ".home table").text


def changes():
    counts, true = RESULT.counts("sex"), FRAME.groupby("sex").size()
    edited = counts.copy()
    edited.loc["F", "estimate"] = true["F"]
    yield counts.assign(estimate=true)
    yield edited
    yield counts.set_axis(counts.index[::-1])
    yield counts.rename(index={"F": f"F ({true['F']})"})
    yield counts.assign(low=counts["estimate"], high=counts["estimate"])


@pytest.mark.parametrize("frame", list(changes()))
def test_a_true_count_or_any_other_change_in_a_releases_own_frame_is_refused(frame):
    assert frame.attrs
    with pytest.raises(ValueError, match="was changed"):
        cells(frame)


def test_every_kind_of_table_is_read_again_from_the_release():
    plan = tables.Plan(COLUMNS, 1.0, [("sex", "proficient"), ("sex", "score")])
    result = tables.release(FRAME, plan, 0, outside="clip")
    for frame in (
        result.counts(),
        result.means("score", "sex"),
        result.gaps("proficient", "sex", ["M", "F"], percent=True),
        result.gaps("score", "sex", ["F", "M"]),
    ):
        assert cells(frame.round(1), result, decimals=3) == cells(frame, result, decimals=3) != []


def test_no_noise_gets_no_page_and_a_seed_marks_every_heading():
    exact = tables.release(FRAME, tables.Plan(COLUMNS, math.inf, CARD))
    with pytest.raises(ValueError, match="no noise"):
        cells(exact.counts(), exact)
    real = tables.release(FRAME, PLAN)
    seeded, unseeded = (tables.to_html(r, {"All": r.counts()}, "Card") for r in (RESULT, real))
    assert re.findall("<(?:title|h1|h2 id.*?)>(.{9})", seeded) == ["REHEARSAL"] * 3
    assert "do not share" in seeded and "rehearsal" not in unseeded.lower()


def test_a_dropped_level_keeps_its_own_category_even_where_the_numbers_are_equal():
    result = tables.release(FRAME[FRAME["sex"] == "F"], PLAN, 0)
    shares = result.shares("proficient", "sex", percent=True).xs(False, level="proficient")
    assert shares["drowned"].tolist() == [False, True]
    page = tables.to_html(result, {"Below": shares}, "Card")
    assert "Percent not proficient" in page and labels(read(page)) == ["F", "M may be empty"]


@pytest.mark.parametrize("nesting, holder", [(None, ()), (DIRECTORY, ("district",))])
def test_each_school_stands_beside_its_own_district_or_everyone(nesting, holder):
    result = tables.release(FRAME, tables.Plan(COLUMNS, 1.0, CARD, nesting=nesting), 0)
    shares = result.shares("proficient", ["lunch", "school"], percent=True).query("proficient")
    outer = result.shares("proficient", [*holder, "lunch"], percent=True)["estimate"]
    page = tables.to_html(result, {"Lunch": shares}, "Card")
    assert not re.search("True|False", page)
    for school, district in DIRECTORY.to_numpy():
        rows = read(page, f'[id="school={school}"]')
        assert labels(rows) == COLUMNS["lunch"]
        for lunch, own, beside in rows:
            assert numbers(own)[0] == round(shares["estimate"][lunch, school, True])
            assert numbers(beside)[0] == round(outer[*[district] * len(holder), lunch, True])
            assert own.count("%") == beside.count("%") == 3


@pytest.mark.parametrize("place", [None, "district", "sex"])
def test_any_question_of_a_nested_plan_gets_a_page(place):
    result = tables.release(FRAME, tables.Plan(COLUMNS, 1.0, NESTED, nesting=DIRECTORY), 0)
    for frame in (
        result.counts(["district", "school", "sex"]),
        result.shares("school", "district"),
        result.shares("district", "school"),
        result.shares("sex", ["school", "district"]),
        result.means("score", ["lunch", "district"]),
        result.gaps("score", "district", ["west", "east"], "lunch"),
        result.gaps("proficient", "school", ["A", "B"], "sex"),
    ):
        assert len(cells(frame, result, "main", place=place)) == len(frame)


def test_a_chart_draws_the_figure_on_its_scale():
    result = tables.release(FRAME, tables.Plan(COLUMNS, 0.1, [("sex", "score")]), 0)
    means = result.means("score", "sex")
    soup = BeautifulSoup(tables.to_html(result, {"Score": means}, "Card"), "html.parser")
    drawn = [numbers(line["style"]) for line in soup.select("i")]
    np.testing.assert_allclose(drawn, (means.iloc[:, :3] - 200) / 6, atol=0.06)
    assert [tick.text for tick in soup.select("thead span")] == ["200", "500", "800"]


def test_one_small_group_among_large_ones_is_marked_and_an_empty_one_is_named():
    sizes = {"A": 900, "B": 900, "C": 900, "small": 14, "empty": 0}
    plan = tables.Plan({"group": list(sizes), "met": [False, True]}, 1.0, [("group", "met")])
    frame = pd.DataFrame({"group": np.repeat(list(sizes), list(sizes.values()))})
    frame["met"] = frame.index % 3 > 0
    called_empty = 0
    for seed in range(40):
        result = tables.release(frame, plan, seed)
        shares = result.shares("met", "group", percent=True).query("met")
        *large, small, empty = (" ".join(row) for row in cells(shares, result))
        assert not re.search("unreliable|empty|too few", " ".join(large))
        assert re.search("unreliable|too few", small) and "may be empty" in empty
        called_empty += "may be empty" in small
    assert called_empty < 8


def test_a_school_with_no_students_says_so_and_is_still_listed():
    result = tables.release(FRAME[FRAME["school"] != "C"], PLAN, 0)
    soup = BeautifulSoup(tables.to_html(result), "html.parser")
    assert [link.text for link in soup.select(".finder a")] == list("ABCDEFG")
    assert [place["id"] for place in soup.select(".place:has(.warning)")] == ["school=C"]


def test_a_gap_is_marked_if_either_side_may_be_empty():
    result = tables.release(FRAME[(FRAME["school"] != "C") | (FRAME["sex"] == "F")], PLAN, 0)
    gaps = result.gaps("proficient", "sex", ["F", "M"], "school", percent=True).query("proficient")
    page = tables.to_html(result, {"Gap": gaps}, "Card")
    assert "Percent proficient: F minus M" in page
    assert read(page, '[id="school=C"]')[0][:2] == ["All students may be empty", "too few to tell"]
    assert "points" in read(page, '[id="school=A"]')[0][1]


def test_whole_numbers_are_shown_only_if_they_are_the_releases_own(tmp_path):
    names = ("sex", "proficient")
    tables.round_counts(RESULT).save(tmp_path / "whole.json")
    rounded = dputil.load(tmp_path / "whole.json")
    whole = rounded[names]
    assert [numbers(row[1])[0] for row in cells(whole)] == whole.tolist()
    assert labels(cells(whole.iloc[[3]])) == ["M, proficient"]
    assert len(read(tables.to_html(RESULT, rounded, "Card"))) == 2 + 4 + 6
    other = tables.round_counts(tables.release(FRAME, PLAN, 1))[names]
    true = FRAME.groupby(list(names)).size()
    for series in true, other, whole + 1, whole.rename({"F": "F (3001)"}), pd.Series([1]):
        with pytest.raises(ValueError, match="not read from this release"):
            cells(series)


@settings(max_examples=4, derandomize=True, deadline=None)
@given(st.integers(0, 400), st.integers(0, 99))
def test_the_counts_on_a_whole_page_add_up_and_lie_in_their_ranges(size, seed):
    plan = tables.Plan(COLUMNS, 1.0, NESTED[4:], nesting=DIRECTORY)
    page = tables.to_html(tables.release(FRAME[:size], plan, seed))
    soup, totals = BeautifulSoup(page, "html.parser"), {}
    for place in soup.select(".home, .place"):
        parts = [
            np.array([numbers(row.get_text(" ")) for row in body.select("tr:has(td)")])
            for body in place.select("table")[-1].select("tbody")
        ]
        count, low, high = np.vstack(parts).T
        assert len(parts) > 2 and ((low >= 0) & (low <= count) & (count <= high)).all()
        (totals[place.get("id")],) = {part[:, 0].sum() for part in parts}
    assert totals[None] == sum(totals[f"school={name}"] for name in COLUMNS["school"])
    assert totals["district=east"] == totals["school=B"] + totals["school=F"]


def test_tables_too_large_to_round_still_get_a_page(monkeypatch):
    monkeypatch.setattr(tables.rounding, "MAX_CELLS_OF_A_PLACE", 3)
    page = tables.to_html(RESULT)
    assert "Number of students" in page and "rounded together" not in page


def test_the_options_choose_the_place_the_shares_and_the_words():
    assert "Find your" not in tables.to_html(
        tables.release(FRAME, tables.Plan({"sex": ["F", "M"]}, 1.0, [("sex",)]), 0)
    )
    page = tables.to_html(RESULT, shares=["sex"], place="lunch", labels={"lunch": "meal plan"})
    assert "Find your meal plan" in page and "Percent proficient" not in page
    assert labels(read(page))[:2] == ["F", "M"]
    by_answer = tables.release(FRAME, tables.Plan(COLUMNS, 1.0, [("proficient", "sex")]), 0)
    assert labels(read(tables.to_html(by_answer)))[:3] == ["F", "M", "not proficient, F"]
    for option in {"place": "score"}, {"shares": ["x"]}, {"labels": {"x": "y"}}, {"title": " "}:
        with pytest.raises(ValueError, match=next(iter(option))):
            tables.to_html(RESULT, **option)


def test_rows_are_not_called_students():
    result = tables.release(FRAME.reset_index(), PLAN, 0, student="index", max_rows=2)
    page = tables.to_html(result, {"All": result.counts()}, "Card")
    assert "<th>Records</th>" in page and "count records" in page
