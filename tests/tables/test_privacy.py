"""The sensitivity, and an audit that passes the mechanism and catches planted bugs."""

import numpy as np
import pandas as pd
import pytest

from dputil import tables
from dputil.audit import epsilon_from_outputs
from dputil.core.intake import Reader
from dputil.tables import mechanism
from tests.tables.samples import COLUMNS, DIRECTORY, NESTED, students, tabulate

WANTED = [("sex",), ("score",)]
PLAN = tables.Plan(COLUMNS, 1.0, WANTED, measure=dict.fromkeys(WANTED, 1))
DATA = pd.DataFrame({"sex": ["F", "M", "M"], "score": [500, 300, 1e9]})


@pytest.mark.parametrize("score", [-np.inf, 200, 433.33, 800, 1e300, np.nan])
def test_a_student_adds_exactly_one_to_each_table(score):
    plan, frame = tables.Plan(COLUMNS, 1.0, NESTED, nesting=DIRECTORY), students(30)
    frame.loc[0, "score"] = score
    with_her, without = tabulate(frame, plan), tabulate(frame[1:], plan)
    for table in plan.epsilons:
        steps = 10_000 if "score" in table.traits else 1
        assert np.abs(with_her[table] - without[table]).sum() == steps


def audit():
    rng, sides = np.random.default_rng(0), []
    for frame in DATA, DATA[:-1]:
        noisy = mechanism.add_noise(tabulate(frame, PLAN), PLAN, rng, (20_000,))
        sides.append(np.hstack([table.reshape(20_000, -1) for table in noisy.values()]))
    return epsilon_from_outputs(*sides)


def test_the_audit_comes_near_epsilon_and_not_above():
    assert 0.7 < audit() <= 1


def test_the_audit_catches_each_table_spending_the_whole_budget(monkeypatch):
    monkeypatch.setattr(PLAN, "_epsilons", dict.fromkeys(PLAN.epsilons, PLAN.epsilon))
    assert audit() > 1


def test_the_audit_catches_a_score_that_is_not_clipped(monkeypatch):
    def unclipped(values, bounds, *rest):
        earned = np.round(10_000 * (values - bounds[0]) / (bounds[1] - bounds[0]))
        return np.array([[earned.sum(), (10_000 - earned).sum(), 0]])

    monkeypatch.setattr(Reader, "numbers", lambda reader, values, *_: values.to_numpy())
    monkeypatch.setattr(mechanism, "sum_points", unclipped)
    assert audit() > 1


def test_a_release_holds_whole_number_noise_and_nothing_else():
    result = tables.release(DATA, PLAN, 5, outside="clip")
    expected = mechanism.add_noise(tabulate(DATA, PLAN), PLAN, 5)
    assert len(vars(result)) == 2  # the plan and the tables
    for (table, cells), steps in zip(result.noisy.items(), [1, 10_000], strict=True):
        np.testing.assert_array_equal(cells, expected[table])
        np.testing.assert_allclose(cells * steps, np.round(cells * steps), rtol=0, atol=1e-6)


def test_three_rows_of_each_student_get_three_times_the_noise_and_intervals_to_match():
    plan = tables.Plan({"cell": range(20_000)}, 0.3, [("cell",)])
    frame = pd.DataFrame({"id": [1] * 9, "cell": 0})
    result = tables.release(frame, plan, 0, student="id", max_rows=3)
    empty = result.counts("cell")[1:]
    assert empty["estimate"].std() == pytest.approx(3 * 2**0.5 / 0.3, rel=0.03)
    assert 0.94 < (empty["low"] <= 0).mul(empty["high"] >= 0).mean() < 0.965
    assert result.plan.errors().item() == pytest.approx(3 * plan.errors().item(), rel=0.01)
    assert result.guarantee.epsilon == pytest.approx(result.plan.budget.sum()) == 0.3
