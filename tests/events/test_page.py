"""A log's page shows only unchanged results, with their marks and their guarantees added up."""

import math

import numpy as np
import pandas as pd
import pytest

import dputil
from dputil import events, tables
from tests.tables.test_page import RESULT, labels, numbers, read

PAGES = ["quiz", "<b>forum", "wiki"]
LOG = pd.DataFrame({"id": range(2_015), "page": ["quiz"] * 2_000 + ["<b>forum"] * 15})
LOG["sum_click"], LOG["week"] = LOG["id"] % 11, LOG["id"] % 30


def ask(kind, epsilon=1.0, domain=PAGES, rng=0, **options):
    value = () if kind == "counts" else ("sum_click", (0, 10))
    function = getattr(events, kind)
    return function(LOG, "id", "page", *value, epsilon, 1, domain, max_rows=1, rng=rng, **options)


@pytest.mark.parametrize(
    "kind, words", [("counts", "Students"), ("sums", "Total clicks"), ("means", "Mean clicks")]
)
def test_each_kind_shows_its_figures_and_marks_after_saving(kind, words, tmp_path):
    result = ask(kind, 0.5, confidence=0.9)
    result.save(tmp_path / "result.json")
    page = events.to_html(dputil.load(tmp_path / "result.json"), labels={"sum_click": "clicks"})
    assert f"{words} by page" in page and "90% range" in page and "95%" not in page
    quiz, forum, wiki = read(page)
    estimate, low, high = numbers(" ".join(quiz))
    own = result.loc["quiz"]
    assert estimate == pytest.approx(own["estimate"], rel=0.002)
    assert low <= own["low"] < own["high"] <= high and "unreliable" not in quiz[2]
    assert forum[0].startswith("<b>forum") and wiki[0] == "wiki may be empty"
    assert "unreliable" in forum[2]


def test_several_results_state_their_total_and_one_seed_marks_the_page():
    results = {"A": ask("counts", rng=None), "B": ask("means", 0.5, None, None, delta=1e-6)}
    page = events.to_html(results, "Site")
    assert "ε = 1.5 and δ = 1e-06" in page and "REHEARSAL" not in page
    assert "Public: the list of groups, the caps and the bounds." in page
    assert "are left out" in page and "are left out" not in events.to_html(results["A"])
    assert "<h1>REHEARSAL: Site" in events.to_html(results | {"C": ask("sums")}, "Site")


def test_anything_that_the_guarantee_does_not_cover_is_refused():
    edited = ask("counts")
    edited.loc["quiz", "estimate"] = 1_999.5
    for frame, message in [
        (edited, "was changed"),
        (ask("counts").assign(estimate=LOG.groupby("page").size()), "unchanged result"),
        (RESULT.counts("sex"), "unchanged result"),
        (ask("counts", math.inf), "no noise"),
        ({}, "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            events.to_html(frame)
    with pytest.raises(ValueError, match="columns"):
        tables.to_html(RESULT, {"A": ask("counts")})


def test_a_long_result_is_divided_by_its_first_column():
    domain = {"page": PAGES, "week": range(30)}
    page = events.to_html(events.counts(LOG, "id", ["page", "week"], 1.0, 1, domain, rng=0))
    assert "Find your page" in page and not read(page)
    assert labels(read(page, '[id="page=quiz"]')) == [f"week {n}" for n in range(30)]


def test_a_result_with_no_groups_gets_a_page():
    nothing = events.counts(LOG[:2], "id", "page", 1.0, 1, delta=1e-9, rng=0)
    assert "No group is large enough" in events.to_html(nothing)


@pytest.mark.parametrize("kind", ["counts", "sums", "means"])
def test_nearly_every_empty_group_is_named(kind):
    domain = [*PAGES, *(f"unused {n}" for n in range(500))]
    rows = read(events.to_html(ask(kind, domain=domain)))[3:]
    assert not any(row[2].startswith("0 to 0 ") for row in rows)
    assert np.mean(["may be empty" in row[0] for row in rows]) >= 0.985
