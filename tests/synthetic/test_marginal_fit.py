import math
import pickle
import sys
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dputil.audit import epsilon_from_outputs
from dputil.budget import Ledger
from dputil.marginals import max_entropy
from dputil.synthetic import fit_marginals, fitting, marginal_fit, numeric, tables
from dputil.synthetic.distribution import Block, Distribution

COLUMNS = {"gpa": (0, 4), "test": (0, 100), "female": [0, 1], "club": ["chess", "art"]}
KEEP = [("gpa", "female")]


def cohort(n=4000):
    rng = np.random.default_rng(0)
    female = rng.integers(2, size=n)
    test = rng.normal(55 - 8 * female, 15)
    gpa = 1.2 + 0.02 * test + 0.4 * female + rng.normal(0, 0.5, n)
    gpa, test = gpa.clip(0, 4), test.clip(0, 100)
    club = rng.choice(COLUMNS["club"], n)
    return pd.DataFrame({"gpa": gpa, "test": test, "female": female, "club": club})


def slopes(frame, *names):
    x = frame[list(names)].astype(float).assign(one=1)
    return np.linalg.lstsq(x, frame["gpa"])[0][:-1]


def test_without_noise_a_regression_is_that_of_the_real_records():
    real = cohort()
    model = fit_marginals(real, COLUMNS, math.inf, [*KEEP, ("test", "gpa")], rng=0)
    found = slopes(model.sample(50_000, rng=0), "test", "female")
    np.testing.assert_allclose(found, slopes(real, "test", "female"), rtol=0.05)
    pd.testing.assert_frame_equal(real, cohort())


def test_a_kept_gap_survives_and_a_real_relation_is_chosen_first():
    real = cohort()
    for seed in range(3):
        model = fit_marginals(real, COLUMNS, 1.0, KEEP, rng=seed)
        assert 0.7 < slopes(model.sample(20_000, seed), "female") / slopes(real, "female") < 1.3
        assert (model.kept, model.missing) == (KEEP, [])
        assert model.chosen[0] in [("gpa", "test"), ("test", "female")]


def test_numbers_are_clipped_binned_and_come_back_as_numbers():
    real = pd.DataFrame({"gpa": [-5, 0.99, 1, 4, math.inf, None]})
    bins = {"gpa": [0, 1, 2, 4]}
    model = fit_marginals(real, {"gpa": (0, 4)}, math.inf, rng=0, bins=bins, outside="clip")
    np.testing.assert_array_equal(model.binned(real)["gpa"], [0.5, 0.5, 1.5, 3, 3, np.nan])
    np.testing.assert_allclose(6 * model.distribution.marginal(["gpa"]), [2, 1, 2, 1], atol=0.01)
    drawn = model.sample(20_000, 0)["gpa"]
    assert drawn.mean() == pytest.approx(real["gpa"].clip(0, 4).mean(), abs=0.04)
    assert drawn.dropna().between(0, 4).all()


def test_a_model_that_was_saved_with_no_placement_draws_from_its_bins():
    model = fit_marginals(cohort(), {"gpa": (0, 4)}, math.inf, rng=0, bins=2)
    del vars(model)["placement"]
    model = pickle.loads(pickle.dumps(model))
    assert set(model.sample(200, 0)["gpa"]) == {1, 3} and model.whole == []
    spread = model.sample(2000, 0, spread=True)["gpa"]
    assert stats.kstest(spread[spread >= 2], stats.uniform(2, 2).cdf).pvalue > 0.001


def test_missing_values_keep_their_relation_and_appear_nowhere_else():
    real = cohort()
    real.loc[(real["female"] == 1) & (real.index < 2000), "gpa"] = np.nan
    real.loc[:999, "club"] = None
    model = fit_marginals(real, COLUMNS, 1.0, KEEP, rng=0, bins=4)
    records = pickle.loads(pickle.dumps(model)).sample(10_000, 0)
    assert model.missing == list(records.columns[records.isna().any()]) == ["gpa", "club"]
    by_sex = records["gpa"].isna().groupby(records["female"], observed=True).mean()
    np.testing.assert_allclose(by_sex, [0, 0.5], atol=0.04)
    assert records.guarantee == model.guarantee
    assert list(map(str, records.dtypes)) == ["float64", "float64", "int64", "category"]


def test_one_students_missing_value_does_not_change_the_shape_of_a_model():
    real = cohort(500)
    real.loc[0, "gpa"] = np.nan
    for frame, declared in product([real, real[1:]], [[], ["gpa"]]):
        model = fit_marginals(frame, {"gpa": (0, 4)}, 1.0, rng=0, missing=declared)
        assert (model.missing, model.measurements[0].counts.shape) == (declared, (9,))
        assert ("may be missing in gpa" in str(model.guarantee)) == bool(declared)


def test_missing_values_always_find_room(monkeypatch):
    monkeypatch.setattr(
        fitting, "MAX_CELLS", 64
    )  # With their missing values, six columns need 729.
    rng = np.random.default_rng(0)
    real = pd.DataFrame(rng.choice([0, 1, np.nan], (3000, 6)), columns=list("abcdef"))
    model = fit_marginals(real, dict.fromkeys(real, [0, 1]), 5.0, [("e", "f")], rng=0)
    np.testing.assert_allclose(model.sample(20_000, 0).isna().mean(), real.isna().mean(), atol=0.02)


def test_kept_tables_with_no_room_for_missing_values_cost_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(fitting, "MAX_CELLS", 64)
    monkeypatch.setitem(sys.modules, "mbi", None)
    real, ledger = pd.DataFrame(0, [0], list("abcdef")), Ledger.start(tmp_path / "a.json", 2.0)
    with pytest.raises(ModuleNotFoundError, match="729 cells"):
        fit_marginals(real, dict.fromkeys(real, [0, 1]), 1.0, list(pairwise(real)), ledger=ledger)
    assert ledger.entries.empty


@pytest.mark.parametrize(
    "keep, room, k",
    [([], 99, 1), (KEEP, 99, 3), ([KEEP[0], tuple(COLUMNS)], 99, 1), (KEEP, 3, 1), (KEEP, 4, 2)],
)
def test_the_mechanisms_that_really_run_add_up_to_epsilon(keep, room, k, monkeypatch):
    monkeypatch.setattr(fitting.OwnSolver, "can_fit", lambda self, tables, _: len(tables) <= room)
    used = []

    def record(module, name, place):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a: used.append(a[place]) or original(*a))

    record(marginal_fit, "with_noise", 1)
    record(marginal_fit, "choose", 1)
    for name, place in ("are_whole", 2), ("choose_span", 2), ("noisy_sums", 3):
        record(numeric, name, place)
    real, columns = cohort().reset_index(), COLUMNS | {"test": (0, 1000)}
    model = fit_marginals(real, columns, 0.7 * k, keep, rng=0, bins=3, student="index", max_rows=k)
    assert sum(used) == pytest.approx(0.7)
    assert sum(model.spent.values()) == pytest.approx(0.7 * k) == model.guarantee.epsilon
    assert model.guarantee.unit == "student"
    assert (model.spent.get("chosen", 0) > 0) == bool(model.chosen)
    np.testing.assert_allclose(model.distribution.marginal(["female"]), 0.5, atol=0.03)


def test_an_audit_passes_the_fit_and_catches_a_quarter_of_the_noise(monkeypatch):
    rng = np.random.default_rng(0)

    def audit():
        outputs = [
            [fit_marginals(frame, {"a": [0]}, 1.0, rng=rng).measurements[0].counts for _ in runs]
            for frame in (pd.DataFrame({"a": [0] * 20}), pd.DataFrame({"a": [0] * 20 + [None]}))
        ]
        return epsilon_from_outputs(*outputs)

    runs, noise = range(70), tables.add_geometric
    honest = audit()
    monkeypatch.setattr(tables, "add_geometric", lambda exact, e, r: noise(exact, 4 * e, r))
    assert honest <= 1.0 < audit()


@pytest.mark.parametrize("weight", [1, 2], ids=["as it is", "scores count double"])
def test_an_audit_of_the_choice_of_a_pair(weight):
    """The new student makes the first pair look worse for the model, and the second better."""
    model = Distribution([Block.of((), ("a", "b", "c"), np.ones((2, 2, 2)))])
    codes = pd.DataFrame([(0, 0, 1)] * 3 + [(1, 1, 0)] * 3 + [(0, 0, 0)], columns=list("abc"))
    pairs, state, outputs = [("a", "b"), ("a", "c")], np.random.default_rng(0), []
    for part in (codes, codes[:-1]):
        scores = marginal_fit.pair_scores(part, dict.fromkeys("abc", 2), pairs, model, 8, 0)
        utilities = [weight * scores[pairs[0]], *[weight * scores[pairs[1]]] * 6]
        outputs.append([marginal_fit.choose(utilities, 1.0, state) for _ in range(3000)])
    bound = epsilon_from_outputs(*outputs)
    assert 0.3 < bound <= 1 if weight == 1 else bound > 1


cell = st.tuples(st.integers(0, 2), st.integers(0, 2))


@settings(max_examples=30, deadline=None)
@given(st.lists(cell, min_size=1, max_size=7), st.floats(1, 50))
def test_one_student_moves_a_score_by_at_most_one(rows, n):
    model = Distribution([Block.of((), ("a", "b"), np.arange(6.0).reshape(2, 3))])
    codes, pair = pd.DataFrame(rows, columns=["a", "b"]), ("a", "b")
    first, second = (
        marginal_fit.pair_scores(part, {"a": 3, "b": 3}, [pair], model, n, 2.0)[pair]
        for part in (codes, codes[1:])
    )
    assert abs(first - second) <= 1 + 1e-9


@pytest.mark.parametrize("n, epsilon", list(product([0, 1, 30], [1e-3, 1, 800, math.inf])))
def test_any_class_gives_a_distribution(n, epsilon):
    columns = {"gpa": (0, 4), "female": [0, 1], "club": COLUMNS["club"]}
    model = fit_marginals(cohort(n), columns, epsilon, KEEP, rng=0, bins=2)
    assert model.distribution.marginal(["gpa", "club"]).sum() == pytest.approx(1)
    assert model.sample(5, 0).notna().all().all() and model.sample(0).shape == (0, 3)


def test_exact_tables_in_a_loop_give_the_distribution_of_greatest_entropy():
    real = cohort().assign(gpa=lambda f: f["gpa"] > 2.4)[["gpa", "female", "club"]]
    columns = {"gpa": [False, True], "female": [0, 1], "club": ["art", "chess"]}
    pairs = [["gpa", "female"], ["female", "club"], ["gpa", "club"]]
    model = fit_marginals(real, columns, math.inf, pairs)
    expected = max_entropy([real.value_counts(pair) for pair in pairs], "ipf").sort_index()
    np.testing.assert_allclose(model.distribution.marginal(list(real)).ravel(), expected, atol=2e-4)


def test_a_table_with_less_noise_counts_for_more():
    noisy = [
        fitting.Measurement(("a",), np.array([6000.0, 4000.0]), 1.0),
        fitting.Measurement(("a",), np.array([5000.0, 5000.0]), 3.0),
    ]
    fitted = fitting.OwnSolver().fit(noisy, {"a": 2}).marginal(["a"])
    np.testing.assert_allclose(fitted, [0.59, 0.41], atol=1e-3)


def test_a_chain_of_blocks_is_sampled_and_summed_exactly():
    rng = np.random.default_rng(0)
    first = Block.of((), ("a", "b"), rng.random((2, 3)))
    second = Block.of(("b", "a"), ("c",), rng.random((3, 2, 4)))
    model = Distribution([first, second])
    joint = np.einsum("ab,bac->abc", first.chances, second.chances)
    np.testing.assert_allclose(model.marginal(["c", "a"]), joint.sum(axis=1).T)
    codes = model.sample(20_000, rng)
    seen = np.bincount(np.ravel_multi_index([codes[name] for name in "abc"], joint.shape))
    assert stats.chisquare(seen, 20_000 * joint.ravel()).pvalue > 0.001


def test_a_chain_of_blocks_is_tilted_exactly():
    rng = np.random.default_rng(0)
    first = Block.of((), ("a", "b"), rng.random((2, 3)))
    model = Distribution([first, Block.of(("b",), ("c",), rng.random((3, 4)))])
    factors = [(("c", "b"), rng.random((4, 3))), (("a",), rng.random(2))]
    joint = np.einsum("abc,cb,a->abc", model.marginal("abc"), *(table for _, table in factors))
    np.testing.assert_allclose(model.tilted(factors).marginal("abc"), joint / joint.sum())


def test_a_large_table_without_mbi_says_what_to_install_and_costs_nothing(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "mbi", None)
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0)
    with pytest.raises(ModuleNotFoundError, match='pip install "mbi'):
        fit_marginals(cohort(5), COLUMNS, 1.0, bins=300, ledger=ledger)
    assert ledger.entries.empty


@pytest.mark.parametrize(
    "change, message",
    [
        ({"keep": ("gpa", "female")}, "tuples of columns"),
        ({"keep": [("gpa", "sex")]}, "'sex', which is not one of"),
        ({"keep": [("gpa", "gpa")]}, "twice"),
        ({"missing": "gpa"}, "missing must be a list"),
        ({"bins": 0}, "bins"),
        ({"bins": [0, 2, 4]}, "edges with their column's name"),
        ({"bins": {"female": 2}}, "'female', which has no bounds"),
        ({"bins": {"gpa": [0, 3, 2, 4]}}, "edges that rise"),
        ({"split": (1, 0, 1)}, "split"),
        ({"split": (1, 1, 1e-15)}, "epsilon must leave each table"),
        ({"columns": COLUMNS | {"club": ["art"]}}, "'club' has a value that is not in the public"),
        ({"columns": COLUMNS | {"test": (0, 1)}}, "'test' has a value outside the bounds"),
        ({"student": "female"}, "identifier of an earlier row"),
        ({"whole": ["gpa"]}, "whole must map"),
        ({"whole": {"female": True}}, "'female', which has no bounds"),
        ({"epsilon": 1e-5}, "epsilon must leave each numeric column"),
        ({"columns": COLUMNS | {"club": (0, 1)}}, "'club' has something that is not a number"),
        ({"columns": {"age": (0, 99)}}, "column named 'age'"),
    ],
)
def test_bad_input_names_the_culprit_and_costs_nothing(change, message, tmp_path):
    ledger = Ledger.start(tmp_path / "cohort.json", 2.0)
    arguments = {"frame": cohort(20), "columns": COLUMNS, "epsilon": 1.0, "ledger": ledger}
    with pytest.raises(ValueError, match=message):
        fit_marginals(**arguments | change)
    assert ledger.entries.empty
