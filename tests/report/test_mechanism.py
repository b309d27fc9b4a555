import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil.core.intake import Rules
from dputil.core.interval import standard_errors
from dputil.report import Plan, advice, invent_class, mechanism, preview, release
from dputil.report.mechanism import estimate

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


def measure(frame, plan, runs=(), rng=0):
    records, _ = mechanism.read(frame, plan, Rules(outside="clip"), np.random.default_rng(0))
    return mechanism.measure(records, plan, rng, runs)


def loss_per_student(noise):
    """Return the ε of measured noise. Its mean size is 1/ε, or 1/sinh(ε) in whole numbers."""
    inverse = 1 / np.abs(noise).mean()
    return np.arcsinh(inverse) if (noise % 1 == 0).all() else inverse


def worst_loss(plan):
    """Return the privacy loss of a student, who adds 1 to each table."""
    return sum(map(loss_per_student, measure(gradebook([]), plan, (5000,)).noisy.values()))


@settings(max_examples=40, deadline=None)
@given(st.lists(student, max_size=5), student, st.sampled_from([PLAN, APART]))
def test_one_student_moves_each_table_by_exactly_one(others, newcomer, plan):
    without, with_them = (measure(gradebook(r), plan).noisy for r in (others, [*others, newcomer]))
    for table in without:
        assert np.abs(with_them[table] - without[table]).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "plan, budget", [(PLAN, [0.2, 0.15, 0.65]), (APART, [1 / 9, 1 / 3, 1 / 3, 2 / 9])]
)
def test_each_table_gets_its_share(plan, budget):
    noisy = measure(gradebook([]), plan, (5000,)).noisy
    assert list(map(loss_per_student, noisy.values())) == pytest.approx(budget, rel=0.03)


@pytest.mark.parametrize("plan", [PLAN, APART, ALONE, ONE_EXAM])
def test_the_whole_report_spends_exactly_epsilon(plan):
    assert plan.budget.sum() == pytest.approx(plan.epsilon)
    assert worst_loss(plan) == pytest.approx(plan.epsilon, rel=0.04)


def test_a_student_with_all_her_rows_loses_epsilon_under_a_cap():
    result = release(gradebook([(7, 55, "B")] * 5).assign(id=1), PLAN, student="id", max_rows=3)
    assert 3 * worst_loss(result.plan) == pytest.approx(result.guarantee.epsilon, rel=0.04)


def test_missing_grades_leave_no_trace():
    frame = invent_class(PLAN, 200, rng=0)
    padded = pd.concat([frame, gradebook([(np.nan, np.nan, "A")] * 77)])
    for part in ("histogram", "means", "sections"):
        first, second = (getattr(release(rows, PLAN, rng=1), part) for rows in (frame, padded))
        pd.testing.assert_frame_equal(first, second, rtol=1e-6)


def test_only_the_noisy_tables_reach_the_release(monkeypatch):
    noisy = measure(invent_class(PLAN, 300, rng=0), PLAN).noisy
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


@pytest.mark.parametrize("confidence", [0.5, 0.8, 0.95, 0.99])
@pytest.mark.parametrize("students", [30, 120, 2000])
def test_intervals_cover_the_true_values_and_are_not_slack(students, confidence):
    frame, miss = invent_class(PLAN, students, rng=0), 1 - confidence
    truth = estimate(measure(frame, EXACT), EXACT)
    for part, rows in estimate(measure(frame, PLAN, (20_000,)), PLAN, confidence).items():
        covered = (rows[..., 1] <= truth[part][:, 0]) & (truth[part][:, 0] <= rows[..., 2])
        misses = 1 - (covered.all(axis=1).mean() if part == "sections" else covered.mean(axis=0))
        assert np.max(misses) < miss + 3 * math.sqrt(miss * confidence / 20_000)
        # The noise lies between a normal curve and one Laplace draw.
        multiple = standard_errors(1 - miss / (3 if part == "sections" else 1))
        fewest = min(math.erfc(multiple / math.sqrt(2)), math.exp(-multiple * math.sqrt(2)))
        assert students < 2000 or np.min(misses) > 0.9 * fewest


@pytest.mark.parametrize("plan", [PLAN, APART, ONE_EXAM, ALONE])
def test_a_report_is_least_squares_on_all_that_its_tables_have_in_common(plan):
    """Fit, by dense least squares, a joint table in which "no grade" is one and the same cell."""
    measured = measure(invent_class(PLAN, 2000, rng=0), plan)
    layout, grade = measured.plan.layout, f"mean of {plan.grade}"
    joint = layout.cells(tuple(layout.sizes))
    possible = (joint["bin"] == 5) == (joint[grade] == 2)
    if plan.sections:
        possible &= (joint[grade] != 2) | (joint["section"] == 3)
    joint = {name: codes[possible] for name, codes in joint.items()}
    rows, values = [], []
    for table, epsilon in measured.plan.epsilons.items():
        weight = 2 * math.sinh(epsilon / 2) if "bin" in layout.names(table) else epsilon
        rows.append(weight * np.eye(layout.size(table))[layout.positions(joint, table)].T)
        values.append(weight * measured.noisy[table].ravel())
    fit = np.linalg.lstsq(np.vstack(rows), np.concatenate(values), rcond=1e-10)[0]
    found, bins = estimate(measured, plan), np.bincount(joint["bin"], fit)[:5]
    np.testing.assert_allclose(found["histogram"][:, 0], 100 * bins / bins.sum(), atol=1e-6)
    for (name, (lower, upper)), row in zip(plan.bounds.items(), found["means"], strict=True):
        earned, missed, _ = np.bincount(joint[f"mean of {name}"], fit)
        assert row[0] == pytest.approx(lower + (upper - lower) * earned / (earned + missed))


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
    truth = release(frame, replace(plan, epsilon=math.inf))
    assert truth.means.loc["Final", "estimate"] == pytest.approx(frame["Final"].mean(), abs=0.01)

    found = estimate(measure(frame, plan, (5000,)), plan)
    for part, rows in found.items():
        true = getattr(truth, part)["estimate"].to_numpy()
        covered = (rows[..., 1] <= true) & (true <= rows[..., 2])
        assert np.min(covered.all(axis=1).mean() if part == "sections" else covered.mean(0)) > 0.935

    share = frame["Final"].mean() / 100
    scale = len(plan.bounds) / plan.budget["means"]
    alone = 100 * math.sqrt(2) * scale * math.hypot(share, 1 - share) / 270
    error = np.sqrt(np.mean((found["means"][:, -1, 0] - 100 * share) ** 2))
    assert error < alone
