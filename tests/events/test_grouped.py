import datetime
import math
import pickle

import numpy as np
import pandas as pd
import pytest

from dputil import events, local
from dputil.core.noise import geometric_noise
from dputil.events.estimates import with_margin

INF, GROUPS = math.inf, 20_000
LOG = pd.DataFrame(
    {
        "id": list("aaaabbcc"),
        "page": ["quiz", "quiz", "quiz", "forum", "quiz", None, "video", "quiz"],
        "x": [2, 2, 2, 99, -7, 1, 1, np.nan],
    }
)
PAGES = ["video", "empty", "quiz", "forum"]
VALUES = (LOG, "id", "page", "x", (-1, 4))
CLIP, ONE_ROW = {"max_rows": 2, "outside": "clip"}, {"max_rows": 1, "unlisted": "drop"}


def variance(each):
    return 2 * math.exp(-each) / math.expm1(-each) ** 2


def test_without_noise_the_results_are_those_of_the_capped_log():
    assert events.counts(LOG, "id", "page", INF, 2, PAGES).estimate.tolist() == [1, 0, 3, 1]
    rows = events.counts(LOG, "id", "page", INF, 2, PAGES, max_rows=2)
    assert rows.estimate.tolist() == rows.low.tolist() == [1, 0, 4, 1]
    assert events.sums(*VALUES, INF, 2, PAGES, **CLIP).estimate.tolist() == [1, 0, 3, 4]
    means = events.means(*VALUES, INF, 2, PAGES, **CLIP).estimate
    np.testing.assert_allclose(means, [1, np.nan, 1, 4])
    assert means.index.tolist() == PAGES and means.index.name == "page"


def test_a_students_groups_and_rows_are_chosen_evenly():
    ids = np.repeat(np.arange(6000), 12)
    log = pd.DataFrame({"id": ids, "page": ([0] * 10 + [1, 2]) * 6000, "x": [1] + [0] * 71_999})
    counted = events.counts(log, "id", "page", INF, 1, range(3), rng=0).estimate
    assert counted.sum() == 6000 and counted.tolist() == pytest.approx([2000] * 3, abs=150)
    log["x"] = log.index % 12
    mean = events.means(log, "id", "page", "x", (0, 11), INF, 1, [0], rng=0, **ONE_ROW).estimate[0]
    assert mean == pytest.approx(4.5, abs=0.15)


@pytest.mark.parametrize("dtype", [object, "category"])
def test_a_student_whose_identifier_was_read_in_two_ways_has_one_cap(dtype):
    ids = pd.Series([7, "7", "007", 7.0, "guest", "7a"], dtype=dtype)
    log = pd.DataFrame({"id": ids, "page": 0, "x": 1})
    assert events.counts(log, "id", "page", INF, 1, [0]).estimate[0] == 3
    assert events.sums(log, "id", "page", "x", (0, 1), INF, 1, [0], **ONE_ROW).estimate[0] == 3


def test_rows_outside_the_domain_use_none_of_the_cap():
    log = pd.DataFrame({"id": 1, "page": range(1000)})
    assert events.counts(log, "id", "page", INF, 1, [5], unlisted="drop").estimate[5] == 1


@pytest.mark.parametrize("max_rows", [1, 3])
def test_the_noise_of_a_count_is_sized_for_both_caps(max_rows):
    log = pd.DataFrame({"id": [1], "page": [0]})
    result = events.counts(log, "id", "page", 2.0, 4, range(GROUPS), max_rows=max_rows, rng=0)
    assert result.estimate.var() == pytest.approx(variance(2.0 / 4 / max_rows), rel=0.06)
    assert (result.estimate % 1 == 0).all()
    assert 0.945 < ((result.low <= 0) & (result.high >= 0)).mean() < 0.98


@pytest.mark.parametrize("domain, share", [(range(4000), 1), (None, 0.75)])
def test_the_noise_of_rows_sums_and_means_is_sized_for_what_is_left_of_epsilon(domain, share):
    log = pd.DataFrame({"id": range(200_000), "page": np.arange(200_000) // 50, "x": -1.3})
    settings = (8.0, 2, domain, 0.01)
    options = {"max_rows": 3, "split": (1, 3), "rng": 0}
    scale = 6 / (8.0 * share)
    rows = events.counts(log, "id", "page", *settings, **options)
    sums = events.sums(log, "id", "page", "x", (-5, 2), *settings, **options)
    means = events.means(log, "id", "page", "x", (-5, 2), *settings, **options)
    p = 3.7 / 7
    for result, exact, expected in [
        (rows, 50, variance(1 / scale)),
        (sums, -65, 2 * (5 * scale) ** 2),
        (means, -1.3, 2 * (7 * scale / 50) ** 2 * (p**2 + (1 - p) ** 2)),
    ]:
        assert len(result) == 4000
        assert ((result.estimate - exact) ** 2).mean() == pytest.approx(expected, rel=0.12)
        assert 0.935 < ((result.low <= exact) & (result.high >= exact)).mean() < 0.99


def test_rounding_to_the_grid_adds_no_bias():
    log = pd.DataFrame({"id": range(300_000), "page": 0, "x": 1e-5})
    total = events.sums(log, "id", "page", "x", (0, 1), 100.0, 1, [0], rng=0, **ONE_ROW).estimate[0]
    assert total == pytest.approx(3, abs=0.1)


@pytest.mark.parametrize("each", [0.01, 0.3, 1, 2, 3, 5])
@pytest.mark.parametrize("draws", [1, 2, 7])
def test_the_margin_covers(each, draws):
    noise = geometric_noise((draws, GROUPS), each, np.random.default_rng(0)).sum(axis=0)
    for confidence in 0.5, 0.8, 0.95, 0.99:
        _, low, high = with_margin(noise, each, confidence, draws).T
        error = math.sqrt(confidence * (1 - confidence) / GROUPS)
        assert ((low <= 0) & (high >= 0)).mean() > confidence - 3 * error


@pytest.mark.parametrize("confidence", [0.5, 0.8, 0.99])
def test_every_release_covers_at_the_level_asked(confidence):
    log = pd.DataFrame({"id": range(200_000), "page": np.arange(200_000) // 50, "x": 0.4})
    settings, options = (0.5, 1, range(4000)), {"max_rows": 1, "confidence": confidence, "rng": 0}
    miss = 1 - confidence
    for result, exact in [
        (events.counts(log, "id", "page", *settings, **options), 50),
        (events.sums(log, "id", "page", "x", (0, 1), *settings, **options), 20),
        (events.means(log, "id", "page", "x", (0, 1), *settings, **options), 0.4),
    ]:
        missed = ((exact < result.low) | (result.high < exact)).mean()
        assert 0.3 * miss < missed < miss + 3 * math.sqrt(miss * confidence / 4000)


def test_a_running_total_follows_its_confidence():
    total = events.RunningTotal(0.1, 4, 1, confidence=0.5, rng=0)
    first = total.add(1, LOG, "id")
    assert total.totals.loc[1].tolist() == [first.estimate, first.low, first.high]
    total.confidence = 0.99
    assert (first.high - first.estimate, total.totals.high[1] - first.estimate) == (21, 138)


CROWD = pd.DataFrame({"id": range(900), "page": [7, 10, 3] * 300})


@pytest.mark.parametrize("hers", [10, 10.0, 2.5, None, "secret", True, 10**30], ids=repr)
@pytest.mark.parametrize("dtype", [None, object, "category"])
def test_the_labels_their_order_and_their_type_show_nothing_of_one_student(hers, dtype):
    pages = pd.Series([hers, *CROWD["page"]], dtype=object if dtype else None).astype(
        dtype or pd.Series([hers, 1]).dtype
    )
    log = pd.DataFrame({"id": range(901), "page": pages})
    found = events.counts(log, "id", "page", 1.0, 1, delta=1e-9)
    pd.testing.assert_index_equal(found.index, pd.Index([3, 7, 10], name="page"), exact=True)
    assert b"secret" not in pickle.dumps(found)


def test_text_after_a_null_character_is_not_published():
    log = pd.DataFrame({"id": range(200), "page": ["quiz\0secret"] + ["quiz"] * 199})
    assert events.counts(log, "id", "page", 1.0, 1, delta=1e-9).index.tolist() == ["quiz"]
    assert events.counts(log, "id", "page", INF, 1, ["quiz"]).estimate.tolist() == [200]


@pytest.mark.parametrize("domain", [[True, False], list(pd.date_range("2020-01-01", periods=2))])
def test_a_domain_may_hold_any_single_values(domain):
    log = pd.DataFrame({"id": range(3), "page": domain + domain[:1]})
    result = events.counts(log, "id", "page", INF, 1, domain)
    assert result.estimate.to_dict() == {domain[0]: 2, domain[1]: 1}


def test_a_domain_spends_no_delta_and_limits_the_cap():
    wide, narrow = (events.counts(LOG, "id", "page", 1.0, k, PAGES, 1e-6, rng=0) for k in (99, 4))
    assert wide.equals(narrow) and wide.guarantee.delta == 0
    assert not hasattr(wide + 1, "guarantee")


def test_a_group_outside_the_domain_stops_the_call():
    with pytest.raises(ValueError, match="'page' has a value .* in 600 rows"):
        events.counts(CROWD, "id", "page", 1.0, 1, ["7"])


@pytest.mark.parametrize("release", [events.sums, events.means])
def test_a_sum_or_a_mean_needs_its_cap_and_its_guarantee_names_it(release):
    with pytest.raises(ValueError, match="max_rows is required"):
        release(*VALUES, 1.0, 3, PAGES, outside="clip")
    result = release(*VALUES, 1.0, 3, PAGES, max_rows=17, outside="clip")
    assert "at most 3 groups, with at most 17 rows in each" in str(result.guarantee)


def test_wide_caps_get_a_coarser_grid_and_noise_of_the_same_size():
    result = events.sums(
        *VALUES,
        0.1,
        100,
        range(GROUPS),
        max_rows=5000,
        rng=0,
        **{"outside": "clip", "unlisted": "drop"},
    )
    assert result.estimate.std() == pytest.approx(math.sqrt(2) * 4 * 500_000 / 0.1, rel=0.04)


WEEKS = pd.DataFrame(
    {"id": range(7), "course": [*"AaBBBB", None], "week": ["01", 1.0, 1, 2, 2, "2", 2], "x": 1}
)


@pytest.mark.parametrize(
    "domain, expected",
    [
        (None, {("a", 1): 2, ("b", 1): 1, ("b", 2): 3}),
        ([("B", 2), ("A", 1), ("B", 1)], {("B", 2): 3, ("A", 1): 2, ("B", 1): 1}),
        ({"week": [1, 2], "course": [*"AB"]}, {("A", 1): 2, ("A", 2): 0, ("B", 1): 1, ("B", 2): 3}),
    ],
)
def test_a_group_may_be_several_columns(domain, expected):
    by = ["course", "week"]
    counted = events.counts(WEEKS, "id", by, INF, 1, domain)
    summed = events.sums(WEEKS, "id", by, "x", (0, 1), INF, 1, domain, max_rows=1)
    for result in counted, summed:
        assert list(result.estimate.items()) == list(expected.items())
        assert result.index.names == by


def test_an_unlisted_combination_of_listed_values_is_unlisted():
    call = (WEEKS, "id", ["course", "week"], INF, 1, [("A", 1), ("B", 2)])
    with pytest.raises(ValueError, match=r"combination .* \(row 2,"):
        events.counts(*call)
    assert events.counts(*call, unlisted="drop").estimate.tolist() == [2, 3]


def test_a_hidden_group_leaves_no_level_in_an_index_of_several_columns():
    log = pd.concat(
        [CROWD.assign(kind="quiz"), pd.DataFrame([{"id": -1, "page": 2.5, "kind": "secret"}])]
    )
    found = events.counts(log, "id", ["kind", "page"], 1.0, 1, delta=1e-9)
    assert [level.tolist() for level in found.index.levels] == [["quiz"], [3, 7, 10]]
    assert found.index.levels[1].dtype == np.int64 and b"secret" not in pickle.dumps(found)


@pytest.mark.parametrize("first", ["2026/4/1", pd.Timestamp("2026-04-01").as_unit("ns"), "late"])
def test_dates_are_found_in_one_spelling(first):
    days = pd.Series([first, *[datetime.date(2026, 4, 1)] * 200], dtype=object)
    found = events.counts(
        pd.DataFrame({"id": range(201), "day": days}), "id", "day", 1, 1, None, 1e-9
    )
    expected = pd.Index([pd.Timestamp("2026-04-01T00:00:00")], name="day")
    pd.testing.assert_index_equal(found.index, expected, exact=True)


def test_a_found_label_does_not_show_how_anyone_spelled_it():
    for pages in ["QUIZ "] + ["quiz"] * 199, ["quiz"] + ["Quiz"] * 199:
        log = pd.DataFrame({"id": range(200), "page": pages})
        assert events.counts(log, "id", "page", 1.0, 1, delta=1e-9).index.tolist() == ["quiz"]


@pytest.mark.parametrize(
    "change, culprit",
    [
        ({"domain": None}, "delta above 0"),
        ({"delta": 1}, "delta"),
        ({"confidence": 95}, "confidence"),
        ({"max_groups": 0}, "max_groups"),
        ({"max_rows": 1.5}, "max_rows"),
        ({"domain": ["quiz", "quiz"]}, "more than once"),
        ({"student": "name"}, "no column 'name'"),
        ({"student": "page"}, r"no identifier in 1 row \(row 5"),
        ({"by": ["page", "x"]}, "domain must be a dict"),
        ({"by": ["page", "page"]}, "different columns"),
        ({"log": {"id": [1]}}, "DataFrame"),
        ({"log": LOG.assign(page=pd.Interval(0, 1)), "domain": None, "delta": 0.1}, "not text"),
    ],
)
def test_a_bad_argument_is_named(change, culprit):
    good = dict(log=LOG, student="id", by="page", epsilon=1.0, max_groups=2, domain=PAGES)
    with pytest.raises(ValueError, match=culprit):
        events.counts(**good | change)


@pytest.mark.parametrize("cap", [1, 3, 50, 5000])
def test_cap_events_keeps_the_first_rows_of_a_seeded_shuffle(cap):
    log = pd.DataFrame({"id": np.random.default_rng(1).zipf(1.5, 2000)})
    shuffled = log.iloc[np.random.default_rng(5).permutation(len(log))]
    expected = shuffled.groupby("id").head(cap).sort_index()
    pd.testing.assert_frame_equal(local.cap_events(log, "id", cap, rng=5), expected)
