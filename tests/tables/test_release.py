"""The estimates against pandas and against dense least squares, and their intervals' coverage."""

import math

import numpy as np
import pandas as pd
import pytest

from dputil import tables
from dputil.tables import intervals
from dputil.tables.intervals import Ratio
from dputil.tables.mechanism import add_noise
from tests.tables.samples import CARD, COLUMNS, DIRECTORY, NESTED, students, tabulate

FRAME = students()
EXACT = tables.release(FRAME, tables.Plan(COLUMNS, math.inf, NESTED, nesting=DIRECTORY))
UNEVEN = dict(zip(NESTED, range(1, 9), strict=True))
PLANS = {
    "chosen": tables.Plan(COLUMNS, 1.0, NESTED, nesting=DIRECTORY),
    "uneven": tables.Plan(COLUMNS, 2.0, NESTED, nesting=DIRECTORY, measure=UNEVEN),
}
each_plan = pytest.mark.parametrize("plan", PLANS.values(), ids=PLANS)


def same(frame, expected, tolerance=1e-6):
    assert frame.index.names == expected.index.names and len(frame) == len(expected)
    for column in "estimate", "low", "high":
        np.testing.assert_allclose(frame[column], expected[frame.index], atol=tolerance)
    assert not frame["drowned"].any()


@pytest.mark.parametrize(
    "names", [["sex"], ["proficient", "school"], ["lunch", "district"], ["district", "school"]]
)
def test_without_noise_counts_are_exact_and_in_the_order_asked(names):
    same(EXACT.counts(names), FRAME.groupby(names).size())
    assert EXACT.counts(names).index.get_level_values(0).unique().tolist() == COLUMNS[names[0]]


def test_without_noise_shares_means_and_gaps_are_exact():
    shares = FRAME.groupby(["school", "sex"])["proficient"].value_counts(normalize=True)
    same(EXACT.shares("proficient", ["school", "sex"]), shares)
    same(EXACT.shares("school", "sex"), FRAME.groupby("sex")["school"].value_counts(True))
    gap = shares.xs("M", level="sex") - shares.xs("F", level="sex")
    same(EXACT.gaps("proficient", "sex", ["M", "F"], "school", percent=True), 100 * gap)
    means = FRAME["score"].clip(200, 800).groupby([FRAME["lunch"], FRAME["district"]]).mean()
    same(EXACT.means("score", ["lunch", "district"]), means, 0.03)
    same(EXACT.gaps("score", "lunch", ["paid", "free"], "district"), means.paid - means.free, 0.06)
    overall = FRAME["score"].clip(200, 800).mean()
    assert EXACT.means("score")["estimate"].item() == pytest.approx(overall, abs=0.03)
    assert EXACT.counts()["estimate"].item() == len(FRAME)


@each_plan
def test_estimates_and_covariances_are_those_of_dense_least_squares(plan):
    layout, noisy = plan.layout, tables.release(FRAME, plan, 0).noisy
    joint = layout.cells(("school", "sex", "lunch", "proficient", "score"))

    def matrix(table):
        return np.eye(layout.size(table))[layout.positions(joint, table)].T

    rows, values = [], []
    for table, epsilon in plan.epsilons.items():
        steps = 10_000 if "score" in table.traits else 1
        error = (
            math.sqrt(2) * math.exp(-epsilon / steps / 2) / -math.expm1(-epsilon / steps) / steps
        )
        rows.append(matrix(table) / error)
        values.append(noisy[table].ravel() / error)
    inverse, rng = np.linalg.pinv(np.vstack(rows), 1e-10), np.random.default_rng(0)
    weights = {}
    for names in plan.tables:
        table, cells = layout.table(names), layout.cells(names)
        weights[names] = found = matrix(table)[layout.positions(cells, table)] @ inverse
        estimates = plan.estimator.estimate(noisy, cells)
        np.testing.assert_allclose(estimates, found @ np.concatenate(values), atol=1e-6)
        assert plan.errors()[names] ** 2 == pytest.approx((found**2).sum(axis=1).mean())
    for a in weights:
        for b in weights:
            i, j = (rng.integers(len(weights[names]), size=20) for names in (a, b))
            first = {name: codes[i] for name, codes in layout.cells(a).items()}
            second = {name: codes[j] for name, codes in layout.cells(b).items()}
            expected = (weights[a][i] * weights[b][j]).sum(axis=1)
            np.testing.assert_allclose(
                plan.estimator.covariance(first, second), expected, atol=1e-7
            )


@each_plan
def test_every_table_agrees_with_every_other(plan):
    result = tables.release(FRAME, plan, 1)
    by_sex = result.counts(["district", "school", "sex"])["estimate"].groupby("district").sum()
    by_lunch = result.counts(["lunch", "district"])["estimate"].groupby("district").sum()
    np.testing.assert_allclose(by_sex, by_lunch)
    assert by_sex.sum() == pytest.approx(result.counts()["estimate"].item())


def coverage(plan, ask, confidence):
    exact = tabulate(FRAME, plan)
    silent = {
        table: cells / (10_000 if "score" in table.traits else 1) for table, cells in exact.items()
    }
    truth = ask(plan.estimator, silent, confidence)[..., 0]
    rows = ask(plan.estimator, add_noise(exact, plan, 0, (4_000,)), confidence)
    return ((rows[..., 1] <= truth) & (truth <= rows[..., 2])).mean(axis=0)


@each_plan
@pytest.mark.parametrize(
    "confidence, least, most",
    [(0.5, 0.47, 0.8), (0.8, 0.78, 0.91), (0.95, 0.93, 0.98), (0.99, 0.983, 1)],
)
def test_intervals_cover_in_every_cell(plan, confidence, least, most):
    cells = plan.layout.cells

    def gap(kind, names, column, between):
        length = len(cells(names)[names[0]])
        sides = [kind(cells(names) | {between: np.full(length, k)}, column) for k in (0, 1)]
        return lambda e, noisy, c: intervals.gaps(e, noisy, *sides, c)

    questions = [
        *(lambda e, x, c, n=names: intervals.counts(e, x, cells(n), c) for names in NESTED[:-1]),
        lambda e, x, c: intervals.ratios(e, x, Ratio.share(cells(CARD[-1]), "proficient"), c),
        lambda e, x, c: intervals.ratios(
            e, x, Ratio.mean(cells(("district", "lunch")), "score"), c
        ),
        gap(Ratio.share, ("school", "proficient"), "proficient", "sex"),
        gap(Ratio.share, ("sex", "proficient"), "proficient", "school"),
        gap(Ratio.mean, ("district",), "score", "lunch"),
    ]
    for ask in questions:
        covered = coverage(plan, ask, confidence)
        assert covered.min() >= least and covered.max() <= most


@pytest.mark.parametrize("confidence", [0.5, 0.8, 0.95, 0.99])
def test_one_whole_number_draw_is_covered_at_every_epsilon(confidence):
    for epsilon in np.linspace(0.05, 5, 50):
        plan = tables.Plan(COLUMNS, epsilon, [()])
        row = tables.release(FRAME[:0], plan, 0).counts(confidence=confidence).iloc[0]
        beyond = math.floor(row["high"] - row["estimate"]) + 1
        assert 2 * math.exp(-epsilon * beyond) / (1 + math.exp(-epsilon)) <= 1 - confidence


def test_a_drowned_cell_says_so():
    frame = FRAME[(FRAME["school"] != "A") | (FRAME["lunch"] != "free")]
    result = tables.release(frame, tables.Plan(COLUMNS, 1.0, CARD), 0)
    shares = result.shares("proficient", ["school", "lunch"])
    assert shares.index[shares["drowned"]].tolist() == [("A", "free", False), ("A", "free", True)]
    np.testing.assert_equal(shares.loc[("A", "free", True)].tolist(), [np.nan, 0, 1, True])
    gaps = result.gaps("proficient", "lunch", ["paid", "free"], "school")
    np.testing.assert_equal(gaps.loc[("A", True)].tolist(), [np.nan, -1, 1, True])
    assert result.counts(["school", "lunch"]).query("drowned").index.tolist() == [("A", "free")]
    page = tables.to_html(result, {"<b>": shares, "All": result.counts()}, "R&D", decimals=2)
    assert page.count("<td>too few to tell</td>") == 2
    assert "&lt;b&gt;" in page and "R&amp;D" in page and "Seeded, so not for release" in page


@pytest.mark.parametrize(
    "ask, message",
    [
        (lambda: EXACT.counts(["sex", "lunch"]), "neither a planned"),
        (lambda: EXACT.means("score", "school"), "neither a planned"),
        (lambda: EXACT.counts("score"), "ask for its means"),
        (lambda: EXACT.means("sex"), "ask for its shares"),
        (lambda: EXACT.shares("sex", "sex"), "twice"),
        (lambda: EXACT.gaps("proficient", "sex", ["F", "X"]), "two categories"),
        (lambda: EXACT.gaps("proficient", "school", ["A", "B"], "district"), "nested"),
        (lambda: tables.release(FRAME.assign(sex="X"), EXACT.plan), "not in the public list"),
        (lambda: tables.release(FRAME.assign(sex=None), EXACT.plan), "missing"),
        (lambda: tables.release(FRAME.drop(columns="school"), EXACT.plan), "'school'"),
    ],
)
def test_it_names_what_is_wrong(ask, message):
    with pytest.raises(ValueError, match=message):
        ask()


@pytest.mark.parametrize("frame", [FRAME[:0], FRAME[:40], FRAME], ids=len)
def test_rounded_counts_are_whole_not_negative_and_agree(frame):
    wanted = [*NESTED, ("school", "sex", "lunch")]  # These close a cycle of three tables.
    result = tables.release(frame, tables.Plan(COLUMNS, 1.0, wanted, nesting=DIRECTORY), 2)
    rounded = tables.round_counts(result)
    flat = {names: counts.reset_index() for names, counts in rounded.items()}
    flat = {n: rows.merge(DIRECTORY) if "school" in n else rows for n, rows in flat.items()}
    for names, first in flat.items():
        assert first["count"].dtype == np.int64 and first["count"].min() >= 0
        assert rounded[names].guarantee == result.guarantee
        if len(frame) == len(FRAME):
            assert (rounded[names] - result.counts(names)["estimate"]).abs().max() < 2
        for second in flat.values():
            shared = ["all", *first.columns.intersection(second.columns).drop("count")]
            sums = [rows.assign(all=1).groupby(shared)["count"].sum() for rows in (first, second)]
            pd.testing.assert_series_equal(*sums)


def test_rounding_does_not_inflate_a_rare_group():
    columns = {"school": range(300), "rare": [False, True]}
    frame = pd.DataFrame({"school": np.arange(9_000) % 300, "rare": np.arange(9_000) < 28})
    result = tables.release(frame, tables.Plan(columns, 1.0, [("school", "rare")]), 0)
    estimates = result.counts(["rare", "school"])["estimate"][True]
    total = tables.round_counts(result)[("school", "rare")].groupby("rare").sum()[True]
    assert abs(total - max(estimates.sum(), 0)) <= 1 and estimates.clip(0).sum() > total + 60


def test_counts_from_another_library_are_reconciled_by_label():
    plan = tables.Plan(COLUMNS, 1.0, CARD)
    measured = {names: FRAME.groupby(list(names[::-1])).size() for names in plan.budget.index}
    result = tables.reconcile(plan, measured)
    np.testing.assert_allclose(*(r.counts(CARD[-1])["estimate"] for r in (result, EXACT)))
    assert result.guarantee is None
    with pytest.raises(ValueError, match="not known"):
        tables.to_html(result, {}, "Title")
    with pytest.raises(ValueError, match="one number for each"):
        tables.reconcile(plan, {names: counts[1:] for names, counts in measured.items()})
