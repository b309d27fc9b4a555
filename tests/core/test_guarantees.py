"""Every release states its guarantee, and every central one can be charged."""

import dataclasses
import math
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from dputil import events, local, marginals, models, report, stats, synthetic, tables
from dputil.budget import BudgetError, Guarantee, Ledger
from tests.released.samples import DOMAINS, GRADEBOOK, PASSED, SCORES, STUDENTS, X, protocols
from tests.released.samples import reports as seeded_reports

A, B = SCORES.T
YEARS = [("year",), ()]
STATS = {"bounds": (0, 100), "neighbors": "add/remove"}
MARKS = pd.DataFrame({"a": A, "b": B})
TWO_MARKS, TWO_FLAGS = dict.fromkeys("ab", (0, 100)), dict.fromkeys("ab", [False, True])
LOG = pd.DataFrame({"id": np.arange(len(A)) // 2, "page": "quiz", "score": A})
SCORED = (LOG, "id", "page", "score", (0, 100))


def forest(epsilon=1.0, rng=None, **options):
    return models.RandomTrees(epsilon, (-1, 1), [False, True], rng, n_estimators=3, **options)


def network(epsilon=1.0, rng=None, **options):
    settings = {"classes": [False, True], "n_students": 300, "epochs": 1, "random_state": rng}
    return models.DPSGDClassifier(epsilon, **settings, **options)


# Each takes ε, then rng= and ledger=. The number is its cost to a replace ledger, for ε = 1.
RELEASES = {
    "summarize": (2, lambda e, **o: stats.summarize([A, B], e, **STATS, **o)),
    "mean_interval": (2, lambda e, **o: stats.mean_interval(A, e, **STATS, **o)),
    "t_test": (1, lambda e, **o: stats.t_test(A, B, e, (0, 100), neighbors="replace", **o)),
    "effect_size": (2, lambda e, **o: stats.effect_size(A, B, e, **STATS, **o)),
    "anova": (2, lambda e, **o: stats.anova([A, B], e, **STATS, **o)),
    "regression": (2, lambda e, **o: stats.regression(MARKS, "a", TWO_MARKS, e, **o)),
    "covariance": (2, lambda e, **o: stats.covariance(MARKS, TWO_MARKS, e, **o)),
    "chi_square": (2, lambda e, **o: stats.chi_square(MARKS > 50, TWO_FLAGS, e, **o)),
    "logistic": (2, lambda e, **o: stats.logistic(MARKS > 50, "a", TWO_FLAGS, e, **o)),
    "items": (2, lambda e, **o: stats.items(MARKS > 50, ["a", "b"], e, **o)),
    "quantiles": (2, lambda e, **o: stats.quantiles(MARKS, "a", TWO_MARKS, e, **o)),
    "survival": (2, lambda e, **o: stats.survival(MARKS > 50, "a", "b", TWO_FLAGS, e, **o)),
    "choose_bounds": (
        2,
        lambda e, **o: stats.choose_bounds(A, e, (0, 100), neighbors="add/remove", **o),
    ),
    "report": (
        2,
        lambda e, **o: report.release(GRADEBOOK, report.Plan({"Final": (0, 100)}, e, "Final"), **o),
    ),
    "tables": (2, lambda e, **o: tables.release(STUDENTS, tables.Plan(DOMAINS, e, YEARS), **o)),
    "fit_independent": (2, lambda e, **o: synthetic.fit_independent(STUDENTS, DOMAINS, e, **o)),
    "fit_tree": (2, lambda e, **o: synthetic.fit_tree(STUDENTS, DOMAINS, e, **o)),
    "fit_marginals": (2, lambda e, **o: synthetic.fit_marginals(STUDENTS, DOMAINS, e, **o)),
    "one column": (2, lambda e, **o: synthetic.fit_tree(STUDENTS, {"year": [1, 2]}, e, **o)),
    "event counts": (2, lambda e, **o: events.counts(LOG, "id", "page", e, 2, delta=1e-6, **o)),
    "event sums": (2, lambda e, **o: events.sums(*SCORED, e, 2, ["quiz"], max_rows=2, **o)),
    "event means": (2, lambda e, **o: events.means(*SCORED, e, 2, delta=1e-6, max_rows=2, **o)),
    "running total": (2, lambda e, **o: events.RunningTotal(e, 7, 2, **o).add(1, LOG, "id")),
    "leaf_votes": (2, lambda e, **o: models.leaf_votes([[3, 4]], e, **o)),
    "forest": (2, lambda e, **o: forest(e, **o).fit(X, PASSED)),
    "network": (2, lambda e, **o: network(e, **o).fit(X, PASSED)),
    "federated": (2, lambda e, **o: models.train_federated([(X, PASSED)], e, **o)),
    "local training": (1, lambda e, **o: models.train_local(X, PASSED, e, **o)),
}
each_release = pytest.mark.parametrize("cost, release", RELEASES.values(), ids=RELEASES)


@pytest.fixture
def ledger(tmp_path):
    return Ledger.start(tmp_path / "cohort.json", 2.5, 1e-3, "replace", rehearsal=True)


def guarantee_of(result):
    return getattr(result, "guarantee_", None) or result.guarantee


@pytest.mark.parametrize("name", RELEASES)
def test_a_release_states_its_guarantee_and_is_charged_once(name, ledger):
    cost, release = RELEASES[name]
    result = release(1.0, ledger=ledger)
    guarantee = guarantee_of(result)
    assert guarantee.epsilon == pytest.approx(1, abs=0.01)
    identified = name.startswith(("event", "running"))
    assert (guarantee.unit, guarantee.seeded) == ("student" if identified else "row", False)
    assert guarantee.neighbors == ("replace" if cost == 1 else "add/remove")
    assert ledger.entries["epsilon"].tolist() == [cost * guarantee.epsilon]
    assert (ledger.spent.unit == "student") == name.startswith(("event", "running"))
    assert guarantee_of(pickle.loads(pickle.dumps(result))) == guarantee


@each_release
@pytest.mark.parametrize("rng", [0, np.random.default_rng()], ids=["seed", "generator"])
def test_randomness_from_the_caller_counts_as_seeded(cost, release, rng):
    assert "Seeded, so not for release" in str(guarantee_of(release(1.0, rng=rng)))


@each_release
def test_a_real_ledger_refuses_every_seeded_release(cost, release, tmp_path):
    ledger = Ledger.start(tmp_path / "real.json", 2.5, 1e-3, "replace")
    with pytest.raises(BudgetError, match="is seeded"):
        release(1.0, rng=7, ledger=ledger)
    assert ledger.entries.empty


@each_release
def test_overspending_draws_no_noise(cost, release, ledger):
    rng = np.random.default_rng(0)
    with pytest.raises(BudgetError):
        release(3.0, rng=rng, ledger=ledger)
    assert rng.random() == np.random.default_rng(0).random()
    assert ledger.entries.empty


@each_release
@pytest.mark.parametrize("epsilon, rng", [(-1, None), (1, False), (1, "seed"), (1, -1)])
def test_a_refused_argument_costs_nothing(cost, release, epsilon, rng, ledger):
    with pytest.raises((ValueError, TypeError)):
        release(epsilon, rng=rng, ledger=ledger)
    assert ledger.entries.empty


@pytest.mark.parametrize(
    "call",
    [
        lambda **o: stats.anova([A], 1.0, **STATS, **o),
        lambda **o: stats.mean_interval(A, 1.0, confidence=95, **STATS, **o),
        lambda **o: stats.t_test(A, ["x"], 1.0, **STATS, **o),
        lambda **o: synthetic.fit_tree(STUDENTS, DOMAINS, 1.0, split=(1, 1, 1e-15), **o),
        lambda **o: synthetic.fit_tree(STUDENTS, DOMAINS | {"year": [1]}, 1.0, **o),
        lambda **o: report.release(STUDENTS, report.Plan({"Final": (0, 1)}, 1, "Final"), **o),
        lambda **o: events.counts(LOG, "id", "page", 1.0, 2, **o),
        lambda **o: events.sums(*SCORED, 1.0, 2, delta=1e-6, split=(1, 1e-15), max_rows=2, **o),
        lambda **o: events.means(
            LOG, "id", "page", "page", (0, 1), 1.0, 2, ["quiz"], max_rows=2, **o
        ),
        lambda **o: events.RunningTotal(1e-20, 7, 2, **o),
        lambda **o: tables.release(STUDENTS, tables.Plan({"year": [1]}, 1.0, YEARS), **o),
        lambda **o: forest(leaf_rule="best", **o).fit(X, PASSED),
        lambda **o: forest(leaf_rule="smooth", **o).fit(X, PASSED),
        lambda **o: forest(1e-20, **o).fit(X, PASSED),
        lambda **o: network(clip_norm=0, **o).fit(X, PASSED),
        lambda **o: models.train_local(X, PASSED, 1e-20, **o),
    ],
)
def test_a_late_check_still_comes_before_the_charge(call, ledger):
    with pytest.raises(ValueError):
        call(ledger=ledger)
    assert ledger.entries.empty


def test_clones_charge_the_same_ledger(ledger):
    cross_val_score(forest(0.25, ledger=ledger), X, PASSED, cv=3)
    assert ledger.spent.epsilon == 1.5


def test_only_a_ledger_is_a_ledger():
    with pytest.raises(ValueError, match="ledger must be"):
        stats.mean_interval(A, 1.0, (0, 100), ledger="cohort.json")


@pytest.mark.parametrize("name, protocol", protocols().items())
def test_a_local_guarantee_follows_the_reports_to_the_estimate(name, protocol):
    expected = dataclasses.replace(protocol.guarantee, seeded=True)
    assert (expected.epsilon, expected.model) == (protocol.epsilon, "local")
    reports = seeded_reports(protocol)
    if isinstance(protocol, local.HeavyHitters):
        results = [protocol.find(reports)]
    else:
        tally = sum(map(protocol.aggregate, [reports[:9], reports[9:], []]))
        results = [tally, protocol.estimate(tally)]
    assert {result.guarantee for result in [reports, *results]} == {expected}


def test_records_from_a_synopsis_carry_its_guarantee():
    calm = marginals.Calm(0.7, DOMAINS, 300)
    synopsis = calm.estimate(calm.aggregate(calm.randomize(STUDENTS)))
    model = synthetic.from_synopsis(synopsis)
    assert model.sample(5, rng=0).guarantee == model.guarantee == calm.guarantee
    assert synopsis.marginal(["year"]).guarantee == calm.guarantee
    assert sum(model.spent.values()) == 0.7


@pytest.mark.parametrize("name", ["all_marginals", "expectation_maximization", "fourier"])
def test_a_baseline_states_its_guarantee(name):
    answers = getattr(marginals.baselines, name)(STUDENTS, 0.7, DOMAINS)
    assert answers.marginal(["year"]).guarantee.epsilon == 0.7


def test_summaries_of_separate_releases_add_up():
    together = stats.compare(*stats.summarize([A, B], 0.5, **STATS))
    assert together.interval().guarantee.epsilon == together.effect_size().guarantee.epsilon == 0.5
    (first,) = stats.summarize([A], 0.5, **STATS)
    (second,) = stats.summarize([B], 0.25, (0, 100), neighbors="replace")
    apart = stats.compare(first, second).guarantee
    assert (apart.epsilon, apart.neighbors) == (1.25, "replace")


def test_the_guarantee_stays_out_of_a_results_fields():
    interval = stats.mean_interval(A, 1.0, (0, 100))
    assert list(vars(interval)) == list(pd.DataFrame([interval])) == ["estimate", "low", "high"]


def test_what_is_not_private_says_so():
    smooth = forest(rng=0, leaf_rule="smooth").fit(X, PASSED)
    assert str(smooth.guarantee_) == str(Guarantee(math.inf, unit="row"))
    assert str(Guarantee(math.inf)).startswith("Not private")


def test_a_later_setting_does_not_relabel_a_fit():
    assert forest(8.0).fit(X, PASSED).set_params(epsilon=0.1).guarantee_.epsilon == 8
