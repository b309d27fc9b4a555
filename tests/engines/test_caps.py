"""The caps choose uniformly, and no student moves the exact tables by more than they allow."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from dputil import events, tables
from dputil.core.intake import Rules
from dputil.engines.request import Steps
from dputil.events.groups import Grouping
from dputil.events.records import total_on_engine
from dputil.tables.records import tabulate_on_engine
from dputil.tables.strategy import sensitivity

INF, STUDENTS = math.inf, 1200


def totals(table, caps, steps, seed=0):
    asked = Rules("id", outside="clip"), Grouping.check("g", None), steps and ("x", (-3, 8))
    found = total_on_engine(table, *asked, caps, steps, np.random.default_rng(seed))
    columns = {"students": found.n_students, "rows": found.n_rows, "steps": found.steps}
    return pd.DataFrame(columns, [label for (label,) in found.labels])


def test_each_set_of_groups_is_as_likely_however_many_rows_it_has(engine):
    # Each student has groups of her own, so the totals show what she kept.
    who, own = np.divmod(np.arange(STUDENTS * 4), 4)
    repeats = 1 + 3 * (own == 0)
    table = engine.load({"id": who.repeat(repeats), "g": (4 * who + own).repeat(repeats)})
    kept = totals(table, (2, 1), None).index.to_numpy()
    assert np.bincount(kept // 4).tolist() == [2] * STUDENTS
    choices = pd.Series(list(map(tuple, (kept % 4).reshape(-1, 2)))).value_counts()
    assert set(choices.index) == set(itertools.combinations(range(4), 2))
    assert stats.chisquare(choices).pvalue > 1e-3


def test_equal_rows_are_kept_or_dropped_one_by_one(engine):
    who = np.arange(STUDENTS).repeat(5)
    table = engine.load({"id": who, "g": who, "x": [0, 0, 0, 1, 1] * STUDENTS})
    first, second = (totals(table, (1, 2), Steps(0, 1, 1, True), seed) for seed in (0, 1))
    assert set(first.rows) == {2}
    expected = STUDENTS * stats.hypergeom(5, 2, 2).pmf(range(3))
    assert stats.chisquare(np.bincount(first.steps.astype(int)), expected).pvalue > 1e-3
    assert stats.chi2_contingency(pd.crosstab(first.steps, second.steps)).pvalue > 1e-3


def test_rounding_adds_no_bias_on_either_side_of_zero(engine):
    values = [-1.3, 0.25, 2.9]
    columns = {"id": range(3 * STUDENTS), "g": values * STUDENTS, "x": values * STUDENTS}
    found = totals(engine.load(columns), (1, 1), Steps(0, 1, 1, True)).steps
    for value in values:
        ups = int(found[value] - math.floor(value) * STUDENTS)
        assert stats.binomtest(ups, STUDENTS, value % 1).pvalue > 1e-3


def crowd_and_her():
    """Everyone is over the caps. Her rows come first, and so do her identifier and her labels."""
    rng = np.random.default_rng(0)
    others = pd.DataFrame({"id": rng.integers(10, 70, 3000).astype(str)})
    others = others.assign(g=rng.choice(list("mnopq"), 3000), x=rng.uniform(-3, 8, 3000))
    hers = pd.DataFrame({"id": ["1", "01", "１", "1.0 "] * 100, "x": [1e300, 8.0] * 200})
    return others, pd.concat([hers.assign(g=list("abmno") * 80), others[::-1]])[["id", "g", "x"]]


def test_with_the_same_key_a_student_moves_only_her_own_share_of_a_log(engine):
    without, with_her = (
        totals(engine.load(log.to_dict("list")), (3, 2), Steps(0, 1, 1, True))
        for log in crowd_and_her()
    )
    change = with_her.sub(without, fill_value=0)
    assert change[change.any(axis=1)].to_numpy().tolist() == [[1, 2, 16]] * 3


def test_with_the_same_key_a_student_moves_each_table_by_its_sensitivity(engine):
    wanted = [("g",), ("g", "x")]
    schema = {"g": list("abmnopq"), "x": (-3, 8)}
    plan = tables.Plan(schema, 1.0, wanted, measure=dict.fromkeys(wanted, 1))
    rules = Rules("id", outside="clip", max_rows=3)
    without, with_her = (
        tabulate_on_engine(engine.load(log.to_dict("list")), plan, rules, np.random.default_rng(0))
        for log in crowd_and_her()
    )
    for table in plan.epsilons:
        assert np.abs(with_her[table] - without[table]).sum() == 3 * sensitivity(plan.layout, table)
    # Both tables are of the same choice of rows.
    counts, points = with_her.values()
    assert (points.sum(axis=0) == counts * points.sum() // counts.sum()).all()


@pytest.mark.parametrize("kind", ["counts", "sums", "means"])
def test_the_noise_is_that_of_a_frame(quick_engine, kind):
    groups = 2000
    frame = pd.DataFrame({"id": range(groups * 20), "x": 4.0}).assign(g=lambda f: f.id % groups)
    measured = () if kind == "counts" else ("x", (0, 10))
    ours, theirs = (
        getattr(events, kind)(log, "id", "g", *measured, 20.0, 2, range(groups), max_rows=5, rng=1)
        for log in (quick_engine.load(frame.to_dict("list")), frame)
    )
    assert ours.guarantee == theirs.guarantee
    assert ours.estimate.std() == pytest.approx(theirs.estimate.std(), rel=0.15)
    assert stats.ttest_ind(ours.estimate, theirs.estimate).pvalue > 1e-3


def test_a_group_of_one_student_is_not_shown(quick_engine):
    table = quick_engine.load({"id": range(201), "g": ["Quiz"] * 200 + ["appeal"]})
    assert events.counts(table, "id", "g", 1.0, 1, delta=1e-6, rng=0).index.tolist() == ["quiz"]
