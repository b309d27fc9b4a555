import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dputil.core.intake import Rules
from dputil.core.interval import ratio_interval, share_interval
from dputil.report import Plan, advice, invent_class, mechanism, preview, release
from dputil.report.mechanism import STEPS, add_noise, estimate

COLUMNS = {"Quiz": (-5, 20), "Final": (0, 100), "Section": ["A", "B", "C"]}
PLAN = Plan(COLUMNS, 1.0, "Final", "Section")
EXACT = Plan(COLUMNS, math.inf, "Final", "Section")
APART = Plan(COLUMNS, 1.0, "Final", "Section", split=(1, 6, 2))  # Final keeps a table of its own.
ALONE = Plan({"Quiz": (-5, 20), "Final": (0, 100)}, 0.5, "Quiz", split=(3, 1, 9))
ONE_EXAM = Plan({"Final": (0, 100), "Section": ["A", "B", "C"]}, 1.0, "Final", "Section")

grade = st.none() | st.floats(-50, 150) | st.sampled_from([math.inf, -math.inf])
student = st.tuples(grade, grade, st.sampled_from(["A", "B", "C", None]))


def gradebook(rows):
    return pd.DataFrame(rows, columns=list(COLUMNS))


def tabulate(frame, plan):
    records, _ = mechanism.read(frame, plan, Rules(outside="clip"), np.random.default_rng(0))
    return mechanism.tabulate(records, plan)


def measured_noise(plan, runs=1500):
    """Measure the noise that is really added to each part, on an empty gradebook."""
    rng, tables = np.random.default_rng(0), tabulate(gradebook([]), plan)
    draws = [add_noise(tables, plan, rng) for _ in range(runs)]
    return {part: np.array([draw[part].ravel() for draw in draws]) for part in tables}


def worst_loss(plan):
    """Return the privacy loss of a student with every grade: Σ |change| / measured scale."""
    change = tabulate(gradebook([(7, 55, "B")]), plan)
    noise = measured_noise(plan)
    used = [part for part in change if change[part].size]
    return sum(change[part].sum() / STEPS / np.abs(noise[part]).mean() for part in used)


@settings(max_examples=60, deadline=None)
@given(st.lists(student, max_size=5), student, st.sampled_from([PLAN, APART]))
def test_one_student_moves_each_table_by_exactly_one(others, newcomer, plan):
    without, with_them = (tabulate(gradebook(rows), plan) for rows in (others, [*others, newcomer]))
    change = {part: np.abs(with_them[part] - without[part]) for part in without}
    assert change["histogram"].sum() == STEPS
    assert (change["means"].sum(axis=1) == STEPS).all()
    assert change["sections"].sum() == STEPS


def test_the_noise_is_laplace_and_independent_between_cells():
    noise = measured_noise(PLAN)
    for part, epsilon in {"histogram": 0.2, "means": 0.15, "sections": 0.65}.items():
        assert stats.kstest(noise[part].ravel(), stats.laplace(0, 1 / epsilon).cdf).pvalue > 0.001
    correlations = np.corrcoef(np.hstack(list(noise.values())).T)
    assert np.abs(np.triu(correlations, 1)).max() < 0.11


@pytest.mark.parametrize("plan", [PLAN, APART, ALONE, ONE_EXAM])
def test_the_whole_report_spends_exactly_epsilon(plan):
    assert plan.budget.sum() == pytest.approx(plan.epsilon)
    assert worst_loss(plan) == pytest.approx(plan.epsilon, rel=0.04)


def test_a_student_with_all_her_rows_loses_epsilon_under_a_cap():
    result = release(gradebook([(7, 55, "B")] * 5).assign(id=1), PLAN, student="id", max_rows=3)
    assert 3 * worst_loss(result.plan) == pytest.approx(result.guarantee.epsilon, rel=0.04)


def test_means_that_do_not_share_their_budget_would_be_caught(monkeypatch):
    monkeypatch.setattr(mechanism, "table_epsilons", lambda plan: plan.budget.to_dict())
    assert worst_loss(APART) > 1.2


def test_missing_grades_leave_no_trace():
    frame = invent_class(PLAN, 200, rng=0)
    padded = pd.concat([frame, gradebook([(np.nan, np.nan, "A")] * 77)])
    for part in ("histogram", "means", "sections"):
        first, second = (getattr(release(rows, PLAN, rng=1), part) for rows in (frame, padded))
        pd.testing.assert_frame_equal(first, second, rtol=1e-9)


def test_only_the_noisy_tables_reach_the_release(monkeypatch):
    noisy = add_noise(tabulate(invent_class(PLAN, 300, rng=0), PLAN), PLAN, rng=0)
    monkeypatch.setattr(mechanism, "add_noise", lambda *arguments: noisy)
    small, large = (release(invent_class(PLAN, n, rng=n), PLAN) for n in (1, 500))
    for part in ("histogram", "means", "sections"):
        pd.testing.assert_frame_equal(getattr(small, part), getattr(large, part), check_exact=True)


def test_without_noise_the_values_are_those_of_pandas():
    frame = gradebook(
        [(0, 20, "A"), (25, 100, "A"), (None, 110, "B"), (5, None, "B"), (5, 0, None)]
    )
    before = frame.copy()
    result = release(frame, EXACT, outside="clip")
    assert result.histogram["estimate"].tolist() == [25, 25, 0, 0, 50]
    assert result.means["estimate"].tolist() == pytest.approx([7.5, 55])
    np.testing.assert_allclose(result.sections["estimate"], [60, 100, np.nan])
    pd.testing.assert_frame_equal(frame, before)


def test_a_grade_on_a_fractional_edge_goes_in_the_bin_above():
    plan = Plan({"Share": (0, 1)}, math.inf, "Share")
    result = release(pd.DataFrame({"Share": [0.6]}), plan)
    assert result.histogram.loc["0.6 to 0.8", "estimate"] == 100


@pytest.mark.parametrize("students", [0, 1, 12])
def test_a_tiny_class_gets_an_answer_and_not_a_telltale_error(students):
    result = release(invent_class(PLAN, 12, rng=0).head(students), PLAN, rng=0)
    assert result.sections.index.tolist() == ["A", "B", "C"]
    assert result.means.loc["Quiz", ["low", "high"]].tolist() == [-5, 20]
    assert result.means.loc["Final", "high"] - result.means.loc["Final", "low"] > 50


@pytest.mark.parametrize("students", [30, 120, 2000])
def test_intervals_cover_the_true_values_and_are_not_slack(students):
    rng = np.random.default_rng(students)
    tables = tabulate(invent_class(PLAN, students, rng), PLAN)
    truth = estimate({part: table / STEPS for part, table in tables.items()}, EXACT)
    draws = [add_noise(tables, PLAN, rng) for _ in range(2000)]
    found = estimate({part: np.array([draw[part] for draw in draws]) for part in tables}, PLAN)
    for part, rows in found.items():
        covered = (rows[..., 1] <= truth[part][:, 0]) & (truth[part][:, 0] <= rows[..., 2])
        rates = covered.all(axis=1).mean() if part == "sections" else covered.mean(axis=0)
        assert np.min(rates) > 0.935
        assert students < 2000 or np.max(rates) < 0.98


@settings(max_examples=100, deadline=None)
@given(st.lists(st.floats(-100, 1e6), min_size=2, max_size=8), st.floats(0.01, 100))
def test_an_interval_is_ordered_and_holds_its_estimate(cells, scale):
    for share, low, high in share_interval(np.array(cells), scale):
        assert 0 <= low <= high <= 1
        assert low <= share <= high or (np.isnan(share) and (low, high) == (0, 1))


def test_unseeded_releases_differ_and_ignore_global_state():
    frame, results = invent_class(PLAN, 1000, rng=0), []
    for _ in range(2):
        np.random.seed(0)  # noqa: NPY002
        results.append(release(frame, PLAN))
    assert not results[0].means.equals(results[1].means)
    assert not results[0].seeded
    assert release(frame, PLAN, rng=0).seeded


@pytest.mark.parametrize(
    "change, message",
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": math.nan}, "epsilon"),
        ({"epsilon": 1e-300}, "each part at least"),
        ({"split": (1e-9, 1, 1)}, "each part at least"),
        ({"grade": "Section"}, "grade must be"),
        ({"sections": "Quiz"}, "sections must be"),
        ({"split": (1, 0, 1)}, "split"),
        ({"split": (1, 1)}, "split"),
        ({"bins": 1}, "bins"),
        ({"bins": 10**9}, "bins"),
        ({"bins": [50, 60, 100]}, "lower bound"),
        ({"bins": [0, 60, 50, 100]}, "rise"),
    ],
)
def test_a_bad_plan_names_the_culprit(change, message):
    with pytest.raises(ValueError, match=message):
        Plan(
            **(
                {"columns": COLUMNS, "epsilon": 1.0, "grade": "Final", "sections": "Section"}
                | change
            )
        )


def test_a_plan_keeps_its_own_copy_of_the_schema():
    columns = {"Final": (0, 100), "Section": ["A"]}
    plan = Plan(columns, 1.0, "Final", "Section")
    columns["Section"].append("B")
    assert plan.section_names == ["A"]


@pytest.mark.parametrize(
    "frame, message",
    [
        (gradebook([(1, 2, "Z")]), "'Section' has a value that is not in the public list"),
        (gradebook([(1, "absent", "A")]), "'Final' has something that is not a number"),
        (gradebook([(1, 2, "A")]).drop(columns="Quiz"), "one column named 'Quiz'"),
    ],
)
def test_a_bad_frame_names_the_culprit(frame, message):
    with pytest.raises(ValueError, match=message):
        release(frame, PLAN)


def test_the_preview_foretells_a_release_and_warns_a_small_class():
    margins = preview(PLAN, 1000, rng=0)
    sections = release(invent_class(PLAN, 1000, rng=1), PLAN, rng=2).sections
    half_width = (sections["high"] - sections["low"]).median() / 2
    assert margins["sections"] == pytest.approx(half_width, rel=0.1)
    assert "too small" not in advice(margins)
    assert "too small" in advice(preview(PLAN, 30, rng=0))


def test_the_usual_plan_is_useful_for_150_students():
    margins = pd.DataFrame(preview(PLAN, 150, rng=seed) for seed in range(10))
    assert (margins.mean() <= 10).all()


def test_a_column_of_categories_that_is_not_compared_gets_a_warning():
    with pytest.warns(UserWarning, match=r"nothing about \['Year'\]"):
        Plan(COLUMNS | {"Year": [1, 2]}, 1.0, "Final", "Section")


@pytest.mark.parametrize("plan", [PLAN, APART, ONE_EXAM])
def test_pooling_helps_and_covers_with_unequal_sections_and_students_in_none(plan):
    rng = np.random.default_rng(0)
    frame = invent_class(PLAN, 300, rng)
    frame["Section"] = rng.choice(["A", "B", "C", None], 300, p=[0.5, 0.2, 0.1, 0.2])
    frame.loc[frame["Section"].isna(), "Final"] /= 3  # Leaving them out would move the mean by 9.
    frame.loc[:29, "Final"] = np.nan
    truth, tables = release(frame, replace(plan, epsilon=math.inf)), tabulate(frame, plan)
    assert truth.means.loc["Final", "estimate"] == pytest.approx(frame["Final"].mean(), abs=0.01)

    draws = [add_noise(tables, plan, rng) for _ in range(1500)]
    found = estimate({part: np.array([draw[part] for draw in draws]) for part in tables}, plan)
    for part, rows in found.items():
        true = getattr(truth, part)["estimate"].to_numpy()
        covered = (rows[..., 1] <= true) & (true <= rows[..., 2])
        assert np.min(covered.all(axis=1).mean() if part == "sections" else covered.mean(0)) > 0.935

    share = frame["Final"].mean() / 100
    scale = len(plan.bounds) / plan.budget["means"]
    alone = 100 * math.sqrt(2) * scale * math.hypot(share, 1 - share) / 270
    error = np.sqrt(np.mean((found["means"][:, -1, 0] - 100 * share) ** 2))
    assert error < alone


@given(st.lists(st.floats(-100, 1e4), min_size=2, max_size=8), st.floats(0.01, 100))
def test_the_general_interval_is_the_plain_one_for_a_table_alone(cells, scale):
    noisy, covariance = np.array(cells), 2 * scale**2 * np.array([1, 1, len(cells)])
    general = ratio_interval(noisy, noisy.sum(), covariance)
    np.testing.assert_allclose(general, share_interval(noisy, scale), atol=1e-6)
