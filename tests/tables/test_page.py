"""The page shows only its own release, with true ranges, and keeps text as text."""

import math
import pickle
import re

import pandas as pd
import pytest

from dputil import tables
from tests.tables.samples import CARD, COLUMNS, students

FRAME = students()
PLAN = tables.Plan(COLUMNS, 1.0, CARD)
RESULT = tables.release(FRAME, PLAN, 0)


def cells(frame, result=RESULT, **options):
    return re.findall("<td>(.*)</td>", tables.to_html(result, {2024: frame}, "Title", **options))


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
    assert cells(shares.xs(True, level="proficient").round(3), saved)[::3] == ["F", "M"]
    assert cells(shares.query("proficient"), saved)[::4] == ["F", "M"]


def test_labels_moved_out_of_the_index_are_not_dropped_in_silence():
    with pytest.raises(ValueError, match="labels in the index"):
        cells(RESULT.counts("sex").reset_index())


@pytest.mark.parametrize("percent, step", [(False, 0.01), (True, 1)])
def test_a_printed_range_holds_the_whole_interval(percent, step):
    shares = RESULT.shares("sex", percent=percent)
    shown = cells(shares)
    for row, estimate, span in zip(shares.itertuples(), shown[1::3], shown[2::3], strict=True):
        low, high = map(float, span.split(" to "))
        assert row.low - step < low <= row.low and row.high <= high < row.high + step
        assert float(estimate) == pytest.approx(row.estimate, abs=step / 2)


def test_names_and_categories_stay_text():
    name, category = "<i>", "<script>{x}</script>"
    plan = tables.Plan({name: [category]}, 1.0, [(name,)])
    result = tables.release(pd.DataFrame({name: [category]}), plan, 0)
    page = tables.to_html(result, {category: result.counts(name)}, category)
    assert name not in page and "<script" not in page
    assert page.count("&lt;script&gt;{x}&lt;/script&gt;") == 4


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
    assert re.findall("<(?:title|h1|h2)>(.{9})", seeded) == ["REHEARSAL"] * 3
    assert "do not share" in seeded and "rehearsal" not in unseeded.lower()
