"""Every central release reads its records by the same rules, one row at a time."""

import io
import math
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dputil import events, models, report, stats, synthetic, tables
from dputil.budget import BudgetError, Ledger
from dputil.core.intake import Rules, admit

SECTIONS, SCALE = ["09", "10"], (0, 100)
LISTS = {"section": SECTIONS, "tutored": [False, True]}
BOUNDS = {"score": SCALE, "quiz": SCALE}
TEXT = "id,section,tutored,score,quiz\n" + "".join(
    f"{i:03},{SECTIONS[i % 2]},{i % 3 == 0},{i * 7 % 101},{i * 13 % 101}\n" for i in range(1, 121)
)
FRAME = pd.read_csv(io.StringIO(TEXT))
SCHEMA = {"score": SCALE, "section": SECTIONS}


def lists_only(options):
    return {name: value for name, value in options.items() if name != "outside"}


def log(release, *value):
    def call(frame, epsilon, student="id", max_rows=1, **options):
        options = options if value else lists_only(options)
        return release(
            frame, student, "section", *value, epsilon, 1, SECTIONS, max_rows=max_rows, **options
        )

    return call


def classifier(kind, **settings):
    def fit(frame, epsilon, rng=None, **options):
        model = kind(epsilon, classes=[False, True], columns=SCHEMA, random_state=rng, **settings)
        return model.set_params(**options).fit(frame, frame["tutored"])

    return fit


# Each takes a frame, ε and keywords. Then come the columns that it reads, and its released numbers.
RELEASES = {
    "tables": (
        lambda f, e, **o: tables.release(f, tables.Plan(SCHEMA, e, [("section", "score")]), **o),
        SCHEMA,
        lambda r: r.means("score", "section"),
    ),
    "report": (
        lambda f, e, **o: report.release(f, report.Plan(SCHEMA, e, "score", "section"), **o),
        SCHEMA,
        lambda r: pd.concat([r.histogram, r.sections]),
    ),
    "regression": (
        lambda f, e, **o: stats.regression(f, "score", SCHEMA, e, **o),
        SCHEMA,
        lambda r: r.coefficients,
    ),
    "covariance": (
        lambda f, e, **o: stats.covariance(f, BOUNDS, e, **o),
        BOUNDS,
        lambda r: r.matrix,
    ),
    "chi_square": (
        lambda f, e, **o: stats.chi_square(f, LISTS, e, **lists_only(o)),
        LISTS,
        lambda r: r.counts,
    ),
    "logistic": (
        lambda f, e, **o: stats.logistic(f, "tutored", SCHEMA | LISTS, e, **o),
        SCHEMA | LISTS,
        lambda r: r.coefficients.assign(students=r.students),
    ),
    "items": (
        lambda f, e, **o: stats.items(f.assign(gift=1), ["tutored", "gift"], e, **lists_only(o)),
        {"tutored": LISTS["tutored"]},
        lambda r: r.scores,
    ),
    "quantiles": (
        lambda f, e, **o: stats.quantiles(f, "score", SCHEMA, e, by="section", **o),
        SCHEMA,
        lambda r: r,
    ),
    "survival": (
        lambda f, e, **o: stats.survival(f, "section", "tutored", LISTS, e, **lists_only(o)),
        LISTS,
        lambda r: r,
    ),
    "fit_independent": (
        lambda f, e, **o: synthetic.fit_independent(f, LISTS, e, **lists_only(o)),
        LISTS,
        lambda r: r.probability(FRAME[:6]),
    ),
    "fit_tree": (
        lambda f, e, **o: synthetic.fit_tree(f, LISTS, e, **lists_only(o)),
        LISTS,
        lambda r: r.probability(FRAME[:6]),
    ),
    "fit_marginals": (
        lambda f, e, **o: synthetic.fit_marginals(f, SCHEMA, e, [("score", "section")], **o),
        SCHEMA,
        lambda r: r.sample(20, rng=0)["score"],
    ),
    "forest": (
        classifier(models.RandomTrees, n_estimators=1, max_depth=2),
        SCHEMA | {"tutored": LISTS["tutored"]},
        lambda r: r.votes_,
    ),
    "network": (
        classifier(models.DPSGDClassifier, n_students=120, epochs=1, batch_size=120),
        SCHEMA | {"tutored": LISTS["tutored"]},
        lambda r: r.predict_proba(FRAME[:6]),
    ),
    "counts": (log(events.counts), {"section": SECTIONS}, lambda r: r),
    "sums": (log(events.sums, "score", SCALE), SCHEMA, lambda r: r),
    "means": (log(events.means, "score", SCALE), SCHEMA, lambda r: r),
}
LOGS = ["counts", "sums", "means"]
FRAMES = [name for name in RELEASES if name not in LOGS]
ALL_RULES = {"student": "id", "unlisted": "drop", "outside": "clip", "max_rows": 1}


def guarantee_of(result):
    return getattr(result, "guarantee_", None) or result.guarantee


def numbers(name, frame, **options):
    release, _, read = RELEASES[name]
    return np.asarray(read(release(frame, 5.0, rng=0, **options)), dtype=float)


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "cohort.json", 20.0, 1e-3)


# An odd cell as it stands in a file, and what it means: a value, or None if it drops its row.
ODD = {
    "id": {"999": 999, "guest": 999, "999.5": 999, "": None},
    "section": {"9": 9, " 10 ": 10, "9.0": 9, "appeal": None, "2.5": None, "1e+300": None},
    "tutored": {"TRUE": True, " false": False, "1": True, "maybe": None, "7": None},
    "score": {"50": 50, "050.5": 50.5, "-99": 0, "inf": 100, "absent": None, "2026-04-01": None},
    "quiz": {"50": 50, "1e+9": 100, "?": None},
}
odd_rows = st.fixed_dictionaries({name: st.sampled_from(list(odd)) for name, odd in ODD.items()})


@cache
def expected(name, meant):
    """Return the release from a clean frame, which has the odd row as it was meant."""
    rows = FRAME if meant is None else pd.concat([FRAME, pd.DataFrame([dict(meant)])])
    return numbers(name, rows, **ALL_RULES)


@pytest.mark.parametrize("name", RELEASES)
@settings(max_examples=8)
@given(row=odd_rows)
@example(
    row={"id": "guest", "section": "appeal", "tutored": "maybe", "score": "absent", "quiz": "?"}
)
@example(row={"id": "999.5", "section": "9.0", "tutored": "1", "score": "-99", "quiz": "1e+9"})
@example(row={"id": "", "section": "9", "tutored": "TRUE", "score": "50", "quiz": "50"})
def test_one_odd_row_cannot_change_how_another_is_read(name, row):
    frame = pd.read_csv(io.StringIO(TEXT + ",".join(map(row.get, ODD)) + "\n"))
    meant = tuple((column, ODD[column][row[column]]) for column in ["id", *RELEASES[name][1]])
    if name == "survival" and row["section"] == "1e+300" and meant[-1][1] is not None:
        meant = (meant[0], ("section", 10), ("tutored", False))  # She outstayed the last period.
    dropped = any(value is None for _, value in meant)
    found = numbers(name, frame, **ALL_RULES)
    np.testing.assert_array_equal(found, expected(name, None if dropped else meant))


VALUES = {
    "mean_interval": lambda x, **o: stats.mean_interval(x, 1.0, SCALE, **o),
    "summarize": lambda x, **o: stats.summarize([x[:50], x[50:]], 1.0, SCALE, **o),
    "t_test": lambda x, **o: stats.t_test(x[:50], x[50:], 1.0, SCALE, **o),
    "effect_size": lambda x, **o: stats.effect_size(x[:50], x[50:], 1.0, SCALE, **o),
    "anova": lambda x, **o: stats.anova([x[:50], x[50:]], 1.0, SCALE, **o),
    "choose_bounds": lambda x, **o: stats.choose_bounds(x, 1.0, SCALE, **o),
}


@pytest.mark.parametrize("release", VALUES.values(), ids=VALUES)
@settings(max_examples=6)
@given(st.sampled_from(["absent", "", "-99", "1e+9", "2026-04-01", "true?"]))
def test_one_odd_value_cannot_change_how_another_is_read(release, cell):
    scores = pd.read_csv(io.StringIO(f"{TEXT}0,9,True,{cell},0\n"))["score"]
    assert release(scores, outside="drop", rng=0) == release(FRAME["score"], rng=0)


@given(st.sampled_from(["guest", "", "7.5", "A@x.edu"]))
def test_one_odd_identifier_gives_no_other_student_a_second_cap_in_a_running_total(cell):
    total = events.RunningTotal(math.inf, 2, 1)
    total.add(1, FRAME, "id")
    later = pd.read_csv(io.StringIO(f"{TEXT}{cell},9,True,0,0\n"))
    assert total.add(2, later, "id", unlisted="drop").estimate == 120 + bool(cell)


SECRET = 31337
WRONG = {
    "section": (f"x{SECRET}", "not in the public list in 2 rows"),
    "score": (SECRET, r"outside the bounds \(0, 100\) in 2 rows"),
    "id": (None, "no identifier in 2 rows"),
}


@pytest.mark.parametrize(
    "name, column", [(n, c) for n in RELEASES for c in WRONG if c in ["id", *RELEASES[n][1]]]
)
def test_what_does_not_fit_stops_the_call_for_free_and_is_not_quoted(name, column, ledger):
    value, message = WRONG[column]
    frame = FRAME.astype(object).set_axis([f"pupil {SECRET}"] * len(FRAME))
    frame.iloc[[3, 8], frame.columns.get_loc(column)] = value
    with pytest.raises(ValueError, match=rf"'{column}' has .*{message} \(rows 3, 8,") as caught:
        RELEASES[name][0](frame, 1.0, student="id", ledger=ledger)
    assert str(SECRET) not in str(caught.value) and ledger.entries.empty


@pytest.mark.parametrize("name", FRAMES)
def test_the_unit_is_a_student_only_where_identifiers_were_checked(name, ledger):
    release = RELEASES[name][0]
    twice = pd.concat([FRAME, FRAME.assign(id=FRAME["id"].map(" {:04}".format))])
    with pytest.raises(ValueError, match="identifier of an earlier row in 120 rows"):
        release(twice, 1.0, student="id", ledger=ledger)
    unchecked = guarantee_of(release(twice, 1.0, ledger=ledger))
    capped = guarantee_of(release(twice, 1.0, student="id", max_rows=2, ledger=ledger))
    assert (unchecked.unit, capped.unit) == ("row", "student") == tuple(ledger.entries["unit"])
    assert "at most 2 rows of each student" in str(capped)
    assert capped.epsilon == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("name", RELEASES)
@pytest.mark.parametrize("shortened", ["1.23456E+11", 1.23456e11, 2.107e16 + 564])
def test_an_identifier_that_lost_digits_is_refused_under_any_rule(name, shortened):
    with pytest.raises(ValueError, match="lost digits"):
        numbers(name, FRAME.assign(id=shortened), **ALL_RULES)


@pytest.mark.parametrize(
    "listed, written",
    [([21070000000000565], 21070000000000565.0), ([123456789012], "1.23457E+11"), (["1", "01"], 1)],
)
def test_a_label_that_lost_digits_is_refused_under_any_rule(listed, written):
    frame, rng = pd.DataFrame({"g": [written]}), np.random.default_rng(0)
    with pytest.raises(ValueError, match="lost digits"):
        admit(frame, {}, {"g": listed}, Rules(unlisted="drop"), rng)


@pytest.mark.parametrize("beyond, stops", [(2, False), (3, True)])
def test_up_to_one_percent_of_the_values_is_clipped(beyond, stops):
    values = [-99] * beyond + [50] * (200 - beyond) + [None] * 500
    if stops:
        with pytest.raises(ValueError, match="over 1%"):
            stats.mean_interval(values, math.inf, SCALE)
    else:
        assert stats.mean_interval(values, math.inf, SCALE).estimate == pytest.approx(49.5)
    assert stats.mean_interval(values, math.inf, SCALE, outside="drop").estimate == pytest.approx(
        50
    )


def test_a_row_that_a_rule_dropped_does_not_stop_the_call_by_another_column():
    frame = pd.DataFrame({"section": [9, "Total"], "score": [70, 7000]})
    rules, rng = Rules(unlisted="drop"), np.random.default_rng(0)
    assert admit(frame, {"score": SCALE}, {"section": SECTIONS}, rules, rng).rows.tolist() == [0]


def test_a_small_group_on_another_scale_does_not_hide_among_a_large_one():
    with pytest.raises(ValueError, match="group 1 has a value outside the bounds"):
        stats.t_test([60] * 4000, [600] * 35, 1.0, SCALE)


def read(values, listed, **rules):
    rng = np.random.default_rng(0)
    return admit(pd.DataFrame({"g": values}), {}, {"g": listed}, Rules(**rules), rng)["g"].tolist()


def test_text_that_could_be_read_in_two_ways_is_refused_under_any_rule():
    assert stats.mean_interval(["85,5", "60"], math.inf, SCALE).estimate == pytest.approx(72.75)
    with pytest.raises(ValueError, match="decimals or thousands"):
        stats.mean_interval(["1,250", "60"], 1.0, (0, 2000), outside="drop")
    for day in "04/01/2026", "1 Apr 2026", "April 1, 2026 13:00", "1.4.26":
        with pytest.raises(ValueError, match="does not start with its year"):
            read([day, "unknown"], ["2026-04-01"], unlisted="drop")


def test_a_category_that_pandas_took_for_missing_is_not_counted_as_nobody():
    text, listed = "g\nNone\nIEP\n", ["None", "IEP"]
    with pytest.raises(ValueError, match="keep_default_na=False"):
        read(pd.read_csv(io.StringIO(text))["g"], listed)
    assert read(["None", None], listed) == [0, -1]


@pytest.mark.parametrize("dtype", ["float16", "float32", "Float32", "Sparse[float]"])
def test_a_short_float_is_the_number_that_was_typed(dtype):
    values = pd.Series([4.3, 0.7]).astype(dtype)
    assert stats.mean_interval(values, math.inf, (0.7, 4.3)).estimate == pytest.approx(
        2.5, abs=1e-9
    )
    assert read(values, [0.7, 4.3]) == [1, 0]


@pytest.mark.parametrize(
    "call",
    [
        lambda frame: tables.release(frame, frame),
        lambda frame: report.release(frame, frame),
        lambda frame: tables.Plan(frame, 1.0, [()]),
        lambda frame: stats.mean_interval(1.0, frame["name"], SCALE),
        lambda frame: events.RunningTotal(1.0, 2, 1).add(frame, 1, "id"),
        lambda frame: events.counts(frame, "name", "name", 1.0, 1, frame["name"]),
        lambda frame: events.counts(frame, "name", frame["name"], 1.0, 1, ["a"]),
    ],
)
def test_records_passed_in_the_wrong_place_are_not_printed(call):
    with pytest.raises(ValueError) as caught:
        call(pd.DataFrame({"name": ["Mei", "Mei"]}))
    assert "Mei" not in str(caught.value)


def test_a_word_among_numbers_is_never_clipped():
    with pytest.raises(ValueError, match="not a number in 1 row"):
        stats.mean_interval(["60", "78%"], 1.0, SCALE, outside="clip")


def test_a_cap_keeps_each_of_a_students_usable_rows_equally_often():
    frame = pd.DataFrame({"id": np.repeat(np.arange(3000), 4), "x": [0, 1, 2, -99] * 3000})
    rules = Rules("id", outside="drop", max_rows=2)
    records = admit(frame, {"x": (0, 2)}, {}, rules, np.random.default_rng(0))
    assert set(np.bincount(records.rows // 4)) == {2}
    assert np.bincount(records["x"].astype(int)) == pytest.approx([2000] * 3, abs=80)


@pytest.mark.parametrize("wrong", [{"unlisted": "keep"}, {"outside": True}, {"max_rows": 2}])
def test_a_bad_rule_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        Rules(**wrong)


@pytest.mark.parametrize("epsilon", [0.5, math.inf])
def test_a_test_and_an_interval_allow_for_a_students_rows_being_alike(epsilon):
    rng, pvalues, covered = np.random.default_rng(0), [], []
    for _ in range(100):
        pupils = pd.DataFrame(rng.integers(2, size=(500, 2)), columns=["a", "b"]).reset_index()
        frame, options = pd.concat([pupils] * 4), {"student": "index", "max_rows": 4, "rng": rng}
        test = stats.chi_square(frame, dict.fromkeys("ab", [0, 1]), epsilon, **options)
        fit = stats.covariance(frame, dict.fromkeys("ab", (0, 1)), 20 * epsilon, **options)
        pvalues.append(test.pvalue)
        covered.append(fit.correlations["low"].item() <= 0 <= fit.correlations["high"].item())
    assert np.mean(np.less(pvalues, 0.05)) <= 0.1 and np.mean(covered) >= 0.9


def test_the_noise_of_a_table_and_of_a_covariance_grows_with_the_cap():
    lists, options = dict.fromkeys("ab", range(50)), {"student": "id", "max_rows": 3, "rng": 0}
    nobody = pd.DataFrame({"id": [], "a": [], "b": []})
    counts = stats.chi_square(nobody, lists, 0.3, **options).counts
    assert counts.to_numpy().std() == pytest.approx(3 * 2**0.5 / 0.3, rel=0.08)
    capped = stats.covariance(FRAME, BOUNDS, 3.0, **options)
    assert capped.matrix.equals(stats.covariance(FRAME, BOUNDS, 1.0, rng=0).matrix)


def with_chosen_bounds(bounds):
    columns, both = {"score": bounds}, {"score": bounds, "quiz": bounds}
    forest = models.RandomTrees(0.5, classes=[False, True], n_estimators=1)
    return {
        "mean": lambda **o: stats.mean_interval(FRAME["score"], 0.5, bounds, **o),
        "regression": lambda **o: stats.regression(FRAME, "score", both, 0.5, **o),
        "covariance": lambda **o: stats.covariance(FRAME, both, 0.5, **o),
        "tables": lambda **o: tables.release(FRAME, tables.Plan(columns, 0.5, [("score",)]), **o),
        "report": lambda **o: report.release(FRAME, report.Plan(columns, 0.5, "score"), **o),
        "sums": lambda **o: log(events.sums, "score", bounds)(FRAME, 0.5, **o),
        "means": lambda **o: log(events.means, "score", bounds)(FRAME, 0.5, **o),
        "synthetic": lambda **o: synthetic.fit_marginals(FRAME, columns, 0.5, **o),
        "columns": lambda **o: forest.set_params(columns=both, **o).fit(FRAME, FRAME["tutored"]),
        "bounds": lambda **o: forest.set_params(bounds=bounds, **o).fit(
            FRAME[["score"]], FRAME["tutored"]
        ),
    }


@pytest.mark.parametrize("name", with_chosen_bounds(SCALE))
@pytest.mark.parametrize("paid_first", [False, True])
def test_chosen_bounds_bring_their_cost_and_a_ledger_pays_it_once(name, paid_first, ledger):
    bounds = stats.choose_bounds(
        FRAME["score"], 5.0, (0, 1000), ledger=ledger if paid_first else None
    )
    release = with_chosen_bounds(bounds)[name]
    assert guarantee_of(release(ledger=ledger)).epsilon == ledger.spent.epsilon == 5.5
    assert guarantee_of(release(ledger=ledger)).epsilon == 5.5 and ledger.spent.epsilon == 6


def test_chosen_bounds_clip_with_no_rule_and_their_limits_still_catch_a_code():
    bounds = stats.choose_bounds([50, 60], math.inf, (0, 1000))
    mean = stats.mean_interval([55, 900], math.inf, bounds).estimate
    assert mean == pytest.approx((55 + bounds[1]) / 2)
    with pytest.raises(ValueError, match="chosen for another column"):
        stats.mean_interval([55, 900, 900], 1.0, bounds)
    with pytest.raises(ValueError, match=r"outside the bounds \(0, 1000\)"):
        stats.mean_interval([-99] * 5, 1.0, bounds)


def test_chosen_bounds_pass_on_their_unit_and_their_seed(ledger):
    def release(**options):
        bounds = stats.choose_bounds(FRAME["score"], 1.0, (0, 1000), **options)
        return stats.covariance(FRAME, BOUNDS | {"score": bounds}, student="id", ledger=ledger)

    assert release(student=FRAME["id"]).guarantee.unit == "student"
    assert release().guarantee.unit == "row"
    with pytest.raises(BudgetError, match="is seeded"):
        release(rng=0)
    assert ledger.spent.epsilon == 4
