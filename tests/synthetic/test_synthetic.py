import math
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from dputil.audit import epsilon_from_outputs
from dputil.budget import Ledger
from dputil.core.schema import encode
from dputil.marginals import Calm
from dputil.synthetic import (
    Model,
    closeness,
    fit_independent,
    fit_marginals,
    fit_tree,
    from_synopsis,
    marginal_errors,
    tree_fit,
)
from dputil.synthetic.tables import open_pairs

DOMAINS = {"a": ["y", "x"], "b": [2, 0, 1], "c": ["可", "不可"]}
CELLS = pd.DataFrame(product(*DOMAINS.values()), columns=list(DOMAINS))
# A chain a - c - b, so that the order of sampling is not the order of the columns.
TRUTH = Model(
    DOMAINS,
    {"a": np.array([0.6, 0.4]), "b": np.array([0.4, 0.25, 0.35]), "c": np.array([0.55, 0.45])},
    {
        ("a", "c"): np.array([[0.5, 0.1], [0.05, 0.35]]),
        ("b", "c"): np.array([[0.35, 0.05], [0.15, 0.1], [0.05, 0.3]]),
    },
    {},
)
record = st.tuples(*map(st.sampled_from, DOMAINS.values()))


def frame_of(rows):
    return pd.DataFrame(rows, columns=list(DOMAINS))


def test_samples_follow_the_tree_exactly():
    joint = np.einsum("ac,bc,c->abc", *TRUTH.pairs.values(), 1 / TRUTH.columns["c"]).ravel()
    np.testing.assert_allclose(TRUTH.probability(CELLS), joint)
    seen = Counter(TRUTH.sample(20_000, rng=0).itertuples(index=False, name=None))
    counts = [seen[cell] for cell in product(*DOMAINS.values())]
    assert stats.chisquare(counts, 20_000 * joint).pvalue > 0.001


def test_a_tree_recovers_what_independence_loses():
    real = TRUTH.sample(20_000, rng=0)
    before = real.copy()
    tree, independent = (fit(real, DOMAINS, 1.0, rng=1) for fit in (fit_tree, fit_independent))
    assert set(tree.pairs) == set(TRUTH.pairs)
    np.testing.assert_allclose(tree.probability(CELLS), TRUTH.probability(CELLS), atol=0.01)
    assert marginal_errors(real, independent.sample(20_000, 2), DOMAINS, 1).max() < 0.015
    assert marginal_errors(real, independent.sample(20_000, 2), DOMAINS, 2).min() > 0.15
    pd.testing.assert_frame_equal(real, before)


def test_a_synopsis_gives_the_same_tree():
    calm = Calm(4.0, DOMAINS, n_users=30_000)
    model = from_synopsis(calm.estimate(calm.aggregate(calm.randomize(TRUTH.sample(30_000, 0), 1))))
    assert set(model.pairs) == set(TRUTH.pairs)
    np.testing.assert_allclose(model.probability(CELLS), TRUTH.probability(CELLS), atol=0.02)


@pytest.mark.parametrize("fit", [fit_independent, fit_tree])
@pytest.mark.parametrize("k", [1, 3])
def test_the_mechanisms_that_really_run_add_up_to_epsilon(fit, k, monkeypatch):
    used = []

    def record(name):
        original = getattr(tree_fit, name)
        monkeypatch.setattr(tree_fit, name, lambda *a: used.append(a[1]) or original(*a))

    record("add_geometric")
    record("choose")
    model = fit(CELLS.reset_index(), DOMAINS, 0.7, rng=0, student="index", max_rows=k)
    assert sum(used) == pytest.approx(0.7 / k)
    assert sum(model.spent.values()) == pytest.approx(0.7)
    assert len(used) == (7 if fit is fit_tree else 3)


@settings(max_examples=30, deadline=None)
@given(st.lists(record, max_size=6), record, st.floats(1, 50))
def test_one_student_moves_a_score_by_at_most_one(others, newcomer, total):
    first, second = (
        tree_fit.pair_scores(encode(frame_of(rows), DOMAINS), DOMAINS, TRUTH.columns, total, 2.0)
        for rows in (others, [*others, newcomer])
    )
    assert max(abs(first[pair] - second[pair]) for pair in first) <= 1 + 1e-9


def test_trees_are_chosen_with_the_exponential_mechanisms_probabilities():
    scores = {("a", "b"): 0.0, ("a", "c"): 3.0, ("b", "c"): 5.0}
    state = np.random.default_rng(0)
    seen = Counter(
        tuple(tree_fit.select_pairs(list("abc"), scores, 1.0, state)) for _ in range(2000)
    )
    # Two rounds at ε = 1/2 each, and the exponent is ε × score / 2.
    share = dict(zip(scores, special.softmax(np.array(list(scores.values())) / 4), strict=True))
    exact = {(p, q): share[p] * share[q] / (1 - share[p]) for p in share for q in share if p != q}
    counts, expected = [seen[order] for order in exact], [2000 * p for p in exact.values()]
    assert stats.chisquare(counts, expected).pvalue > 0.001


def test_an_audit_passes_the_fit_and_catches_one_that_overspends():
    domains, rng = {"a": [0, 1]}, np.random.default_rng(0)

    def audit(epsilon):
        frames = [pd.DataFrame({"a": [0] * 20 + [1] * ones}) for ones in (0, 1)]
        outputs = [
            [fit_independent(frame, domains, epsilon, rng).columns["a"][1] for _ in range(150)]
            for frame in frames
        ]
        return epsilon_from_outputs(*outputs)

    assert audit(1.0) <= 1.0 < audit(4.0)


@settings(max_examples=25, deadline=None)
@given(st.lists(record, max_size=8), st.sampled_from([0.001, 1, 800, math.inf]), st.integers(0, 99))
def test_any_class_gives_a_distribution_and_a_spanning_tree(rows, epsilon, seed):
    model = fit_tree(frame_of(rows), DOMAINS, epsilon, seed)
    assert model.probability(CELLS).sum() == pytest.approx(1)
    assert len(model.pairs) == 2 and not open_pairs(DOMAINS, model.pairs)
    assert (model.probability(model.sample(20, seed)) > 0).all()


def test_only_a_seed_repeats_a_fit():
    real = TRUTH.sample(5000, rng=0)
    first, again, *unseeded = (
        fit_tree(real, DOMAINS, 0.1, rng).probability(CELLS).tolist() for rng in (1, 1, None, None)
    )
    assert first == again and unseeded[0] != unseeded[1]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": 1e-300}, "epsilon must leave each table"),
        ({"split": (1, 0, 1)}, "split"),
        ({"domains": {}}, "domains"),
        ({"domains": {"a": ["x", "x"]}}, "twice"),
        ({"domains": {"z": [0]}}, "column named 'z'"),
        ({"domains": {"a": ["x"]}}, "'a' has a value that is not in the public list"),
        ({"frame": frame_of([("x", None, "可")])}, "'b' has a missing value"),
        ({"student": "a"}, "identifier of an earlier row"),
        ({"domains": {"a": ["x", "y", *range(1000)], "b": range(1000)}}, "limit"),
    ],
)
def test_bad_input_names_the_culprit(change, message):
    with pytest.raises(ValueError, match=message):
        fit_tree(**({"frame": CELLS, "domains": DOMAINS, "epsilon": 1.0} | change))


@pytest.mark.parametrize("fit", [fit_independent, fit_tree, fit_marginals])
def test_every_fit_follows_the_rules_of_the_intake(fit, tmp_path):
    real = pd.DataFrame({"id": ["7", "007", 7, 8, 9], "a": ["x", " X", "x", "Y", "z"]})
    ledger, domains = Ledger.start(tmp_path / "cohort.json", 1.0), {"a": ["x", "y"]}
    rules = {"student": "id", "unlisted": "drop", "max_rows": 2}
    drawn = fit(real, domains, math.inf, **rules).sample(20_000, 0)
    assert (drawn["a"] == "x").mean() == pytest.approx(2 / 3, abs=0.02)
    assert fit(real, domains, 0.5, **rules, ledger=ledger).guarantee.unit == "student"
    assert fit(real, domains, 0.5, unlisted="drop", ledger=ledger).guarantee.unit == "row"
    assert (len(ledger.entries), ledger.spent.epsilon) == (2, 1)


def test_a_judge_reads_as_a_fit_does_and_quotes_no_value():
    real, domains = pd.DataFrame({"a": [" X", "y"]}), {"a": ["x", "y"]}
    assert marginal_errors(real, pd.DataFrame({"a": ["x", "y"]}), domains, 1).tolist() == [0]
    with pytest.raises(ValueError, match="not in the domain") as error:
        closeness(pd.DataFrame({"a": ["Noor"]}), real, domains)
    assert "Noor" not in str(error.value) and "unlisted=" not in str(error.value)


def test_the_intervals_of_a_binned_score_can_be_categories():
    bands = pd.cut([10, 70, 80, 90], [0, 60, 100])
    model = fit_independent(pd.DataFrame({"band": bands}), {"band": bands.categories}, math.inf)
    assert model.columns["band"].tolist() == [0.25, 0.75]
    assert set(model.sample(50, rng=0)["band"]) == set(bands)


def test_closeness_matches_its_definition_across_batches():
    people, records = TRUTH.sample(230, rng=0), TRUTH.sample(40, rng=1)
    differing = (people.to_numpy()[:, None] != records.to_numpy()).sum(axis=2)
    np.testing.assert_allclose(closeness(people, records, DOMAINS), np.log((0.1**differing).sum(1)))
