from itertools import combinations, product

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil.marginals import ConvergenceError, max_entropy
from dputil.marginals.solvers import Equations, slack_fit
from dputil.marginals.tables import Table

both = pytest.mark.parametrize("solver", ["cvxpy", "ipf"])

USERS = {"00000": 32, "00001": 3, "00010": 6, "00011": 1, "00100": 9}
USERS |= {"01000": 3, "01001": 1, "01110": 1, "10000": 7, "10010": 1}
SOLUTION = {"00000": 0.5094, "00001": 0.0509, "00010": 0.0843, "00011": 0.0116, "00100": 0.1272}
SOLUTION |= {"00110": 0.0135, "01000": 0.0374, "01001": 0.0116, "01010": 0.0094, "01011": 0.0040}
SOLUTION |= {"01100": 0.0135, "01110": 0.0022, "10000": 0.1094, "10010": 0.0156}


def report_tables(size=2):
    rows = [list(map(int, bits)) for bits, count in USERS.items() for _ in range(count)]
    frame = pd.DataFrame(rows, columns=["a1", "a2", "a3", "a4", "a5"])
    return [frame.value_counts(list(names)) for names in combinations(frame, size)]


def pair(a, b, values):
    return pd.Series(values, pd.MultiIndex.from_product([[0, 1]] * 2, names=[a, b]))


def cells(values):
    return [values.get("".join(bits), 0) for bits in product("01", repeat=5)]


def misses(joint, tables):
    fits = [(joint.groupby(list(t.index.names)).sum(), t / t.sum()) for t in tables]
    return max(fit.sub(target, fill_value=0).abs().max() for fit, target in fits)


@both
def test_the_reports_experiment(solver):
    joint = max_entropy(report_tables(), solver)
    assert joint.index.names == ["a1", "a2", "a3", "a4", "a5"]
    assert joint.tolist() == pytest.approx(cells(SOLUTION), abs=1e-4)


@both
@pytest.mark.parametrize("size", [3, 4, 5])
def test_larger_tables_recover_the_reports_users(solver, size):
    joint = max_entropy(report_tables(size), solver)
    assert (64 * joint).tolist() == pytest.approx(cells(USERS), abs=1e-3)


@both
def test_a_chain_has_the_closed_form_whatever_the_layout_of_its_tables(solver):
    index = pd.MultiIndex.from_product([["x", "y", "z"], [3, 1], list("pqrs")], names=list("abc"))
    truth = pd.Series(np.random.default_rng(0).integers(1, 50, 24), index)
    ab, cb = truth.groupby(["a", "b"]).sum(), truth.groupby(["c", "b"], sort=False).sum()
    joint = max_entropy([ab.astype("Int64"), (cb / cb.sum())[::-1]], solver)
    for (a, b, c), share in joint.items():
        assert share == pytest.approx(ab[a, b] * cb[c, b] / cb[:, b].sum() / truth.sum(), abs=1e-5)


@both
def test_table_13_as_printed_is_named(solver):
    tables = report_tables()
    tables[6] = pair("a2", "a5", [54, 4, 5, 1])
    with pytest.raises(ValueError, match=r"\(a1, a2\) and tables\[6\] \(a2, a5\) contradict"):
        max_entropy(tables, solver)
    assert 0 < misses(max_entropy(tables, solver, slack=1e-4), tables) < 1 / 64


@both
@pytest.mark.parametrize("agree", [0.5, 0.45, 1 / 3 + 1e-4])
def test_tables_that_fit_no_joint_are_named_and_bystanders_are_not(solver, agree):
    same = [agree, 0.5 - agree, 0.5 - agree, agree]
    opposite = [0.5 - agree, agree, agree, 0.5 - agree]
    tables = [pair("a", "b", same), pair("c", "d", same), pair("b", "c", same)]
    tables.append(pair("a", "c", opposite))
    named = r"^tables\[0\] \(a, b\), tables\[2\] \(b, c\), tables\[3\] \(a, c\) agree pairwise"
    with pytest.raises(ValueError, match=named):
        max_entropy(tables, solver)


@both
def test_cells_that_only_the_tables_together_force_to_zero(solver):
    # Plain proportional fitting nears this answer only like 1/sweeps.
    joint = max_entropy([pair(a, b, [1, 2, 2, 1]) for a, b in combinations("abc", 2)], solver)
    assert joint.tolist() == pytest.approx([0, *[1 / 6] * 6, 0], abs=1e-6)


@both
def test_shares_rounded_to_single_precision_still_fit(solver):
    frame = pd.DataFrame(np.random.default_rng(0).integers(3, size=(37, 4)), columns=list("abcd"))
    tables = [frame.value_counts(list(names), normalize=True) for names in combinations(frame, 2)]
    rounded = max_entropy([table.astype("float32") for table in tables], solver)
    assert rounded.tolist() == pytest.approx(max_entropy(tables, "ipf").tolist(), abs=1e-5)


def test_proportional_fitting_does_not_creep_toward_a_nearly_empty_cell():
    # Without looking ahead, 10,000 sweeps are too few. Cells 000 and 111 share one student.
    tables = [pair(a, b, [100_001, 200_000, 200_000, 100_000]) for a, b in combinations("abc", 2)]
    joint = max_entropy(tables, "ipf", max_iterations=200)
    assert (600_001 * joint).tolist() == pytest.approx([0.5, *[100_000] * 6, 0.5], abs=0.7)
    assert min(joint.iloc[0], joint.iloc[-1]) * 600_001 > 0.4


@pytest.mark.parametrize("shape", [(2, 2, 2), (12, 13, 11)])  # a direct and an iterative step
@pytest.mark.parametrize("slack", [1e-3, [1e-1, 1e-3, 1e-2]])
def test_the_fit_with_slack_solves_the_problem_as_it_is_written(shape, slack):
    rng, sizes = np.random.default_rng(1), dict(zip("abc", shape, strict=True))
    tables = []
    for a, b in combinations("abc", 2):
        values = rng.uniform(-0.1, 1, (sizes[a], sizes[b]))
        tables.append(Table((a, b), values / values.sum()))
    equations = Equations.of(tables, sizes)
    (a, y), n = equations.system(), np.prod(shape)
    slacks = np.repeat(np.broadcast_to(slack, 3), [table.values.size for table in tables])
    x = cp.Variable(n)  # n times the probabilities
    misses = cp.sum_squares((a @ x - n * y) / np.sqrt(2 * slacks * n))
    cp.Problem(cp.Maximize(cp.sum(cp.entr(x)) - misses), [cp.sum(x) == n]).solve(cp.CLARABEL)
    assert slack_fit(equations, slack, 1000)[0] == pytest.approx(x.value / n, abs=2e-5)


@pytest.mark.parametrize("seed", range(5))
def test_tables_that_contradict_each_other_are_fitted_however_small_the_slack(seed):
    rng, tables = np.random.default_rng(seed), []
    for names in combinations("abcd", 2):
        index = pd.MultiIndex.from_product([range(3)] * 2, names=names)
        tables.append(pd.Series(rng.uniform(-0.1, 1, 9) ** 3, index))
    tiny, small = (max_entropy(tables, slack=slack) for slack in (1e-12, 1e-6))
    assert tiny.tolist() == pytest.approx(small.tolist(), abs=1e-4)


@both
@pytest.mark.parametrize("slack", [0, 1e-4])
def test_stopping_short_is_an_error(solver, slack):
    with pytest.raises(ConvergenceError, match="max_iterations=2"):
        max_entropy(report_tables(), solver, slack=slack, max_iterations=2)


@settings(max_examples=15, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 4), min_size=1, max_size=25))
def test_real_tables_always_fit_with_no_less_entropy_than_the_truth(rows):
    frame = pd.DataFrame(rows, columns=list("abcd"))
    tables = [frame.value_counts(list(names)) for names in combinations(frame, 2)]
    joint, truth = max_entropy(tables, "ipf"), frame.value_counts(normalize=True)
    assert joint.min() >= 0 and misses(joint, tables) < 1e-6
    joint = joint[joint > 0]
    assert -(joint @ np.log(joint)) >= -(truth @ np.log(truth)) - 1e-5


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([], "empty"),
        (None, "must be a list"),
        ({"ab": pair("a", "b", [1] * 4)}, "must be a list"),
        ([[1, 2]], "must be a pandas Series"),
        ([pd.Series([1, 2])], "name on each index level"),
        ([pair("a", "a", [1] * 4)], "name on each index level"),
        ([pair("a", "b", [1, 1, -1, 1])], "negative"),
        ([pair("a", "b", [1, 1, np.nan, 1])], "NaN"),
        ([pair("a", "b", [1, 1, None, 1]).astype("Int64")], "NaN"),
        ([pair("a", "b", [0] * 4)], "total above 0"),
        ([pair("a", "b", list("wxyz"))], "numbers"),
        ([pair("a", "b", [1] * 4).iloc[[0, 0]]], "twice"),
        ([pd.DataFrame({"a": ["x", None]}).value_counts(dropna=False)], "missing label for a"),
        ([pair(f"a{i}", f"b{i}", [1] * 4) for i in range(20)], "limit is 250,000"),
    ],
)
def test_bad_tables(tables, message):
    with pytest.raises(ValueError, match=message):
        max_entropy(tables)


@pytest.mark.parametrize("bad", [{"solver": "scs"}, {"slack": -1}, {"slack": np.nan}])
def test_bad_options(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        max_entropy(report_tables(), **bad)
