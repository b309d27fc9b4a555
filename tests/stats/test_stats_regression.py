"""Regression, the χ² test and the covariance matrix, beside other libraries and in many runs."""

import contextlib
import math

import numpy as np
import pandas as pd
import pytest
import scipy.stats
import statsmodels.formula.api as smf

from dputil import stats
from dputil.budget import Guarantee, Ledger
from dputil.stats._errors import Estimates
from dputil.stats.regression_table import tabulate

COLUMNS = {"y": (-100, 300), "x": (0, 100), "kind": ["a", "b", "c"]}
TWO = {"y": (0, 100), "x": (0, 100)}
BY_SCHOOL = COLUMNS | {"school": list(range(40))}
ITEMS = {"y": (-100, 300), "x": (0, 100), "z": (0, 150)}


def study(n, rng, school_sd=0):
    school, kind = rng.integers(40, size=n), rng.choice(["a", "b", "c"], n)
    x = rng.normal(50, 10, n).clip(0, 100)
    slope = 0.5 + school_sd / 50 * rng.normal(size=40)[school]
    y = 45 + slope * (x - 50) + 4 * (kind == "b") + rng.normal(0, 8, n)
    y += school_sd * rng.normal(size=40)[school]
    z = x + rng.uniform(0, 50, n)
    return pd.DataFrame({"y": y, "x": x, "z": z, "kind": kind, "school": school})


FRAME = study(500, np.random.default_rng(0), school_sd=5)
TRUTH = pd.Series({"Intercept": 20, "x": 0.5, "kind[T.b]": 4, "kind[T.c]": 0})


@pytest.mark.parametrize("school, effects", [(None, False), ("school", False), ("school", True)])
def test_with_no_noise_it_matches_statsmodels(school, effects):
    options = {"school": school, "school_effects": effects, "confidence": 0.9}
    fit = stats.regression(FRAME, "y", BY_SCHOOL if school else COLUMNS, math.inf, **options)
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": FRAME["school"]}}
    model = smf.ols("y ~ x + kind" + " + C(school)" * effects, FRAME)
    theirs = model.fit(use_t=True, **(errors if school else {"cov_type": "HC1"}))
    table = pd.concat([theirs.params, theirs.conf_int(0.1), theirs.pvalues, theirs.bse], axis=1)
    assert len(fit.coefficients) == 4 - effects
    np.testing.assert_allclose(fit.coefficients.iloc[:, :5], table.loc[fit.coefficients.index])
    assert "Not private" in str(fit)


@pytest.mark.parametrize(
    "columns, options, widest",
    [
        (COLUMNS, {}, 3),
        (BY_SCHOOL, {"school": "school"}, 3),
        (BY_SCHOOL, {"school": "school", "school_effects": True, "focus": "x"}, 25),
    ],
)
def test_intervals_cover_and_are_not_idle(columns, options, widest):
    rng, inside, ratios = np.random.default_rng(1), [], []
    for _ in range(50):
        frame = study(3000, rng, school_sd=8 * bool(options))
        found = stats.regression(frame, "y", columns, 4.0, rng=rng, **options).coefficients
        inside.append(TRUTH[found.index].between(found["low"], found["high"]))
        ratios.append(found["std_error"]["x"])
        assert ((found["pvalue"] < 0.05) == (found["low"] * found["high"] > 0)).all()
    exact = stats.regression(frame, "y", columns, math.inf, **options).coefficients
    assert np.mean(inside) > 0.9
    assert np.median(ratios) < widest * exact["std_error"]["x"]


def with_outliers(kind, share):
    """A population whose first pupils missed the exam, or else the pretest, and were given 0."""
    rng, n = np.random.default_rng(5), 50_000
    x, tutored, absent = rng.normal(50, 6, n), rng.random(n) < 0.3, np.arange(n) < share * n
    y = 45 + x / 2 + rng.normal(0, 3, n)
    frame = pd.DataFrame({"y": y, "x": x, "tutored": tutored | absent})
    frame.loc[absent, kind] = 0
    return frame.assign(school=rng.integers(30, size=n))


def coverage(population, columns, n, epsilon, studies, **options):
    """Return each coefficient's coverage, with noise and without, and the private fits."""
    rng = np.random.default_rng(6)
    truth = stats.regression(population, "y", columns, math.inf, outside="clip", **options)
    drawn = [population.iloc[rng.integers(len(population), size=n)] for _ in range(studies)]
    rates, truth = [], truth.coefficients["estimate"]
    for each in (math.inf, epsilon):
        fits = [stats.regression(frame, "y", columns, each, rng=rng, **options) for frame in drawn]
        tables = [fit.coefficients for fit in fits]
        rates.append(np.mean([truth.between(t["low"], t["high"]) for t in tables], axis=0))
    return rates[1], rates[0], fits


TUTORED = {"y": (0, 100), "x": (0, 100), "tutored": [False, True]}


@pytest.mark.parametrize(
    "kind, n, epsilon, options",
    [
        ("y", 300, 10, {}),
        ("y", 2000, 2, {}),
        ("y", 600, 10, {"school": "school"}),
        ("x", 1000, 5, {}),
        ("x", 1000, 15, {"clip": False}),
        ("x", 1000, 20, {"school": "school", "school_effects": True}),
    ],
)
def test_a_handful_of_far_outliers_is_covered_as_least_squares_covers_it(kind, n, epsilon, options):
    columns = TUTORED | ({"school": list(range(30))} if "school" in options else {})
    ours, theirs, fits = coverage(with_outliers(kind, 4 / n), columns, n, epsilon, 50, **options)
    assert ours.min() >= theirs.min() - 0.03
    assert np.median([fit.coefficients["std_error"]["x"] for fit in fits]) < 2  # Not idle.


def test_the_table_tells_of_outliers_only_where_it_saw_them():
    for share, least, most in (0, 0, 0.1), (0.006, 0.8, 1):
        *_, fits = coverage(with_outliers("y", share), TUTORED, 5000, 1, 20)
        told = np.mean(["far from the line" in " ".join(str(fit).split()) for fit in fits])
        assert least <= told <= most


@pytest.mark.parametrize("confidence", [0.2, 0.95, 0.999])
def test_an_interval_holds_its_level_under_the_largest_bias(confidence):
    bias, ones = np.array([0, 0.5, 3, 1e6]), np.ones(4)
    estimates = Estimates(3 * ones, ones, 3 * ones, 12 * ones, 100, bias)
    table = tabulate(estimates, list("abcd"), "y", None, False, confidence, Guarantee(1))
    error, margin = scipy.stats.t(12, bias, 2), table.coefficients["high"] - 3
    np.testing.assert_allclose(error.cdf(margin) - error.cdf(-margin), confidence, atol=1e-8)
    np.testing.assert_allclose(table.coefficients["pvalue"], error.sf(3) + error.cdf(-3))


@pytest.mark.parametrize("epsilon", [4000, math.inf])
@pytest.mark.parametrize("school", [None, "school"])
def test_a_students_rows_may_be_all_alike_and_in_different_schools(epsilon, school):
    rng, inside = np.random.default_rng(7), []
    options = {"school": school, "student": "id", "max_rows": 4, "rng": rng}
    for _ in range(40):
        frame = pd.concat([study(500, rng).reset_index(names="id")] * 4)
        frame["school"] = rng.integers(40, size=len(frame))
        fit = stats.regression(frame, "y", BY_SCHOOL if school else COLUMNS, epsilon, **options)
        inside.append(TRUTH.between(fit.coefficients["low"], fit.coefficients["high"]))
    assert np.mean(inside) > 0.9
    once = stats.regression(frame[:500], "y", COLUMNS, math.inf).coefficients["std_error"]
    assert 0.8 < (fit.coefficients["std_error"] / once).median() < 1.3
    assert fit.guarantee.unit == "student" and " rows" in str(fit).splitlines()[1]


def growth(n, rng):
    """Pupils with a level and a pace of their own, seen in up to four years."""
    pupil, year = np.divmod(np.arange(4 * n), 4)
    level, pace = rng.normal(40, 10, n), rng.normal(5, 1, n)
    y = level[pupil] + pace[pupil] * year + rng.normal(0, 3, 4 * n)
    frame = pd.DataFrame({"y": y.clip(0, 100), "year": year, "id": pupil})
    return frame[rng.random(4 * n) < 0.9]


YEARS, BY_PUPIL = {"y": (0, 100), "year": (0, 3)}, {"student": "id", "max_rows": 4}


def test_with_no_noise_growth_is_clustered_by_pupil_as_in_statsmodels():
    frame = growth(200, np.random.default_rng(8)).sample(frac=1, random_state=0)
    frame["y"] = frame["y"].mask(frame.index % 11 == 0)
    fit, frame = stats.regression(frame, "y", YEARS, math.inf, **BY_PUPIL), frame.dropna()
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": frame["id"]}}
    theirs = smf.ols("y ~ year", frame).fit(use_t=True, **errors)
    table = pd.concat([theirs.params, theirs.conf_int(), theirs.pvalues, theirs.bse], axis=1)
    np.testing.assert_allclose(fit.coefficients.iloc[:, :5], table)
    assert "clustered by student" in str(fit)


@pytest.mark.parametrize("epsilon, widest", [(2, 8), (100, 1.2)])
def test_growth_is_covered_and_gains_from_following_the_same_pupils(epsilon, widest):
    rng, truth = np.random.default_rng(9), pd.Series({"Intercept": 40, "year": 5})
    frames = [growth(2000, rng) for _ in range(40)]
    fits = [stats.regression(f, "y", YEARS, epsilon, rng=rng, **BY_PUPIL) for f in frames]
    tables = [fit.coefficients for fit in fits]
    assert np.mean([truth.between(t["low"], t["high"]) for t in tables]) > 0.9
    exact = stats.regression(frames[0], "y", YEARS, math.inf, **BY_PUPIL).coefficients
    ratio = np.median([t["std_error"]["year"] for t in tables]) / exact["std_error"]["year"]
    assert 0.9 < ratio < widest


@pytest.mark.slow
def test_a_group_too_rare_to_measure_is_named_and_spares_the_others():
    rng, n, errors, hidden = np.random.default_rng(10), 5000, [], []
    columns = {"y": (0, 100), "x": (0, 100), "rare": [False, True]}
    for _ in range(30):
        x, rare = rng.normal(50, 12, n).clip(0, 100), np.arange(n) < 8
        y = (25 + x / 2 - 20 * rare + rng.normal(0, 10, n)).clip(0, 100)
        frame = pd.DataFrame({"y": y, "x": x, "rare": rare})
        fits = [stats.regression(frame, "y", c, rng=rng) for c in (columns, TWO)]
        errors.append([fit.coefficients["std_error"]["x"] for fit in fits])
        hidden.append("nothing about: rare[T.True]." in " ".join(str(fits[0]).split()))
    assert np.mean(hidden) > 0.8
    beside, alone = np.median(errors, axis=0)
    assert beside < 1.6 * alone


def test_school_effects_with_covariates_cover_at_a_useful_width():
    rng, n, inside, ratios = np.random.default_rng(11), 6000, [], []
    columns = {"y": (0, 100), "school": list(range(60))} | dict.fromkeys("abc", [0, 1])
    options = {"school": "school", "school_effects": True}
    for _ in range(40):
        flags, school = rng.integers(2, size=(n, 3)), rng.integers(60, size=n)
        y = flags @ [4, 0, -2] + rng.normal(50, 6, 60)[school] + rng.normal(0, 14, n)
        frame = pd.DataFrame(flags, columns=list("abc")).assign(y=y.clip(0, 100), school=school)
        found = stats.regression(frame, "y", columns, rng=rng, **options).coefficients
        inside.append((found["low"] < [4, 0, -2]) & (found["high"] > [4, 0, -2]))
        ratios.append(found["std_error"] / (28 / math.sqrt(n)))
    assert np.mean(inside) > 0.9
    assert np.median(ratios) < 3


RELEASES = {
    "regression": lambda frame, **o: stats.regression(frame, "y", COLUMNS, **o),
    "covariance": lambda frame, **o: stats.covariance(frame, ITEMS, **o),
    "chi_square": lambda frame, **o: stats.chi_square(
        frame, {"kind": list("abc"), "school": list(range(40))}, **o
    ),
}


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_the_unit_is_a_student_only_where_identifiers_were_checked(release, tmp_path):
    ledger, once = Ledger.start(tmp_path / "cohort.json", 5.0), FRAME.reset_index(names="id")
    six = pd.concat([once] * 6)
    with pytest.raises(ValueError, match="identifier of an earlier row"):
        release(six, student="id", ledger=ledger)
    assert ledger.entries.empty
    assert release(six).guarantee.unit == "row"
    assert release(once, student="id").guarantee.unit == "student"
    capped = release(six, student="id", max_rows=2, ledger=ledger).guarantee
    assert (capped.epsilon, capped.unit, ledger.spent.epsilon) == (1, "student", 1)
    assert "at most 2 rows" in str(capped)


@pytest.mark.parametrize("release", RELEASES.values(), ids=RELEASES)
def test_a_small_epsilon_is_served_or_refused_before_it_is_paid(release, tmp_path):
    ledger, served = Ledger.start(tmp_path / "cohort.json", 5.0), []
    for epsilon in 0.01, 1e-3, 2.01e-4, 2e-5, 1e-7, 1e-11:
        with contextlib.suppress(ValueError):
            release(FRAME, epsilon=epsilon, ledger=ledger)
            served.append(epsilon)
    assert ledger.entries["epsilon"].tolist() == served
    assert len(served) >= 3


def test_correlated_predictors_come_back_in_their_own_units():
    frame = study(20_000, np.random.default_rng(2))
    exact = stats.regression(frame, "y", ITEMS, math.inf).coefficients
    found = stats.regression(frame, "y", ITEMS, 20.0, rng=0).coefficients
    assert ((found["estimate"] - exact["estimate"]).abs() < 1.5 * exact["std_error"]).all()
    assert (found["std_error"] / exact["std_error"]).between(0.9, 1.5).all()


def test_where_nothing_is_left_the_table_says_so():
    fit = stats.regression(FRAME[:30], "y", COLUMNS, 0.1, rng=0)
    assert fit.coefficients.loc["x", ["low", "high", "pvalue"]].tolist() == [-math.inf, math.inf, 1]
    for words in "The noise leaves nothing", "std err", "P>|t|", "[0.025", "ε = 0.1", "(noisy)":
        assert words in str(fit)


def test_an_empty_category_has_no_coefficient_and_spares_the_rest():
    fit = stats.regression(FRAME, "y", COLUMNS | {"kind": ["a", "b", "c", "d"]}, math.inf)
    assert np.isinf(fit.coefficients["high"]).tolist() == [False] * 4 + [True]


def test_incomplete_records_are_left_out_and_numbers_are_clipped():
    extra = pd.DataFrame({"y": [np.nan, 1, 1], "x": [1, np.nan, 1], "kind": ["a", "a", None]})
    wild, tame = (FRAME.assign(x=FRAME["x"].mask(FRAME.index == 0, v)) for v in (math.inf, 100))
    fits = [stats.regression(f, "y", COLUMNS, 9, rng=0) for f in (pd.concat([wild, extra]), tame)]
    pd.testing.assert_frame_equal(fits[0].coefficients, fits[1].coefficients)


def test_rows_that_do_not_fit_follow_the_rules():
    extra = pd.DataFrame({"y": [50, 999] * 20, "x": 50, "kind": ["other", "a"] * 20})
    both, rules = pd.concat([FRAME, extra]), {"unlisted": "drop", "outside": "drop"}
    found = stats.regression(both, "y", COLUMNS, 9, rng=0, **rules).coefficients
    assert found.equals(stats.regression(FRAME, "y", COLUMNS, 9, rng=0).coefficients)


@pytest.mark.parametrize(
    "call, words",
    [
        (lambda **o: stats.regression(FRAME, "kind", COLUMNS, **o), "outcome 'kind' needs bounds"),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS, school="school", **o), "two schools"),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS, school_effects=True, **o), "school="),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS, focus="y", **o), "focus"),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS, 1e-9, **o), "at least"),
        (
            lambda **o: stats.regression(FRAME, "y", COLUMNS | {"kind": ["a", "b"]}, **o),
            "public list",
        ),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS | {"y": (0, 1)}, **o), "outside the"),
        (lambda **o: stats.regression(FRAME, "y", COLUMNS, max_rows=2, **o), "student="),
        (lambda **o: stats.chi_square(FRAME, COLUMNS, **o), "two columns"),
        (lambda **o: stats.covariance(FRAME, COLUMNS, **o), "tuple of bounds"),
        (lambda **o: stats.covariance(FRAME, ITEMS, confidence=95, **o), "confidence"),
    ],
)
def test_a_bad_argument_is_named_and_costs_nothing(call, words, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 5.0)
    with pytest.raises(ValueError, match=words):
        call(ledger=ledger)
    assert ledger.entries.empty


def test_with_no_noise_chi_square_is_pearsons():
    result = stats.chi_square(FRAME, {"kind": list("abcd"), "school": list(range(40))}, math.inf)
    theirs = scipy.stats.chi2_contingency(pd.crosstab(FRAME["kind"], FRAME["school"]))
    assert (result.statistic, result.pvalue) == pytest.approx(theirs[:2])
    assert result.counts.shape == (4, 40)


@pytest.mark.parametrize("gap, least, most", [(0, 0.005, 0.1), (0.5, 0.8, 1)])
def test_chi_square_allows_for_the_noise(gap, least, most):
    rng, rejected = np.random.default_rng(3), []
    for _ in range(200):
        a = rng.integers(2, size=300)
        frame = pd.DataFrame({"a": a, "b": rng.random(300) < 0.3 + gap * a})
        test = stats.chi_square(frame, {"a": [0, 1], "b": [False, True]}, 0.15, rng=rng)
        rejected.append(test.pvalue < 0.05)
    assert least <= np.mean(rejected) <= most


def test_with_no_noise_the_covariances_are_pandas():
    result, items = stats.covariance(FRAME, ITEMS, math.inf), FRAME[list(ITEMS)]
    total = items.sum(axis=1)
    pd.testing.assert_frame_equal(result.matrix, items.cov())
    assert result.covariances.loc[("x", "z"), "estimate"] == pytest.approx(items.x.cov(items.z))
    assert result.correlations.loc[("y", "z"), "estimate"] == pytest.approx(items.y.corr(items.z))
    np.testing.assert_allclose(
        result.item_total["estimate"], [items[c].corr(total - items[c]) for c in items]
    )
    assert result.alpha.estimate == pytest.approx(1.5 * (1 - items.var().sum() / total.var()))


@pytest.mark.parametrize("epsilon", [1.0, 100.0])
def test_the_margin_of_alpha_matches_its_spread(epsilon):
    rng, runs = np.random.default_rng(4), []
    for _ in range(80):
        right = pd.DataFrame(rng.normal(size=(2000, 1)) + rng.normal(size=(2000, 3)) > 1)
        frame = right.set_axis(list("abc"), axis=1)
        runs.append(stats.covariance(frame, dict.fromkeys("abc", (0, 1)), epsilon, rng=rng).alpha)
    runs = pd.DataFrame(runs)
    assert 1.6 < (runs["high"] - runs["estimate"]).median() / runs["estimate"].std() < 2.8


def test_a_correlation_that_the_noise_hides_may_be_anything():
    found = stats.covariance(FRAME[:20], ITEMS, 0.1, rng=0).correlations
    assert found[["low", "high"]].to_numpy().tolist() == [[-1, 1]] * 3


@pytest.mark.parametrize("listed", [[0, 1], [1, 0], [False, True], ["no", "yes"]])
@pytest.mark.parametrize("epsilon", [1.0, math.inf])
def test_an_outcome_may_be_listed_as_a_predictor_may(listed, epsilon):
    frame = pd.DataFrame({"x": np.arange(900) % 3, "y": np.arange(900) % 5 > np.arange(900) % 3})
    expected = stats.regression(frame, "y", {"y": (0, 1), "x": (0, 2)}, epsilon, rng=0)
    if "no" in listed:
        frame["y"] = np.where(frame["y"], "yes", "no")
    found = stats.regression(frame, "y", {"y": listed, "x": (0, 2)}, epsilon, rng=0)
    pd.testing.assert_frame_equal(found.coefficients, expected.coefficients)


def test_an_outcome_of_three_words_is_refused():
    with pytest.raises(ValueError, match="listed numbers or two categories"):
        stats.regression(pd.DataFrame({"y": ["a"]}), "y", {"y": ["a", "b", "c"]})
