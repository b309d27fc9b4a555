import math
import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from dputil.local import RandomizedResponse, UnaryEncoding
from dputil.marginals import Calm
from dputil.marginals.calm import choose_oracle

ESTIMATORS = ["traits", "shrinkage", "published"]
every = pytest.mark.parametrize("estimator", ESTIMATORS)
DOMAINS = {"online": [False, True], "year": [2, 1], "grade": list("FDCBA")}


def students(n, domains=DOMAINS, seed=0, link=1.0):
    """Invented students whose attributes all lean on one hidden trait."""
    rng = np.random.default_rng(seed)
    trait, columns = link * rng.normal(size=n), {}
    for name, values in domains.items():
        cuts = np.sort(rng.uniform(-1, 1, len(values) - 1))
        columns[name] = np.array(values)[np.searchsorted(cuts, trait + rng.normal(size=n))]
    return pd.DataFrame(columns)


def binary(d):
    return {f"a{i}": [0, 1] for i in range(d)}


def collect(calm, frame, seed=0):
    return calm.aggregate(calm.randomize(frame, rng=seed))


def error(answer, frame):
    truth = frame.value_counts(list(answer.index.names), normalize=True)
    return ((answer - truth.reindex(answer.index, fill_value=0)) ** 2).sum()


def fit_to_the_promised_distribution(calm, row, cells):
    """Return a p-value for reports of one row against the law whose worst ratio is e (ε = 1)."""
    reports = calm.randomize(pd.DataFrame([row]).iloc[[0] * 300_000], rng=0)
    small, large = reports[reports["view"] == 0], reports[reports["view"] == 1]
    assert len(small) == len(large) and not small["bits"].any() and not large["cell"].any()
    response = np.where(np.arange(4) == cells[0], math.e, 1) / (math.e + 3)
    ones = np.where(np.arange(12) == cells[1], 0.5, 1 / (math.e + 1))
    outcomes = (np.arange(256)[:, None] >> np.arange(8)) & 1
    checks = [(np.bincount(small["cell"]), response)]
    for part in (slice(0, 8), slice(4, 12)):
        law = np.where(outcomes, ones[part], 1 - ones[part]).prod(axis=1)
        checks.append((np.bincount(large["bits"][:, part] @ 2 ** np.arange(8), minlength=256), law))
    return min(chisquare(seen, law * seen.sum()).pvalue for seen, law in checks)


@pytest.mark.parametrize(("row", "cells"), [((0, 0, 0), (0, 0)), ((1, 0, 5), (2, 5))])
def test_reports_follow_the_private_law_and_a_leak_would_be_noticed(row, cells):
    domains, row = {"a": [0, 1], "b": [0, 1], "c": range(6)}, dict(zip("abc", row, strict=True))
    calm = Calm(1.0, domains, 10, views=[("a", "b"), ("b", "c")])
    assert fit_to_the_promised_distribution(calm, row, cells) > 1e-3
    for i, leaky in enumerate([choose_oracle(1.1, 4), UnaryEncoding(1.1, range(12))]):
        calm = Calm(1.0, domains, 10, views=[("a", "b"), ("b", "c")])
        calm.oracles[i] = leaky
        assert fit_to_the_promised_distribution(calm, row, cells) < 1e-6


def test_the_view_ignores_the_data_and_a_lone_device_can_get_any():
    calm = Calm(1.0, DOMAINS, 10_000)
    first, second = (calm.randomize(students(100, seed=seed), rng=5) for seed in (1, 2))
    assert (first["view"] == second["view"]).all()
    row, rng = students(1), np.random.default_rng(0)
    lone = np.concatenate([calm.randomize(row, rng) for _ in range(150)])
    assert chisquare(np.bincount(lone["view"], minlength=3)).pvalue > 1e-3


def test_the_oracle_changes_at_three_e_to_the_epsilon_plus_two():
    assert isinstance(choose_oracle(1.0, 10), RandomizedResponse)
    assert isinstance(choose_oracle(1.0, 11), UnaryEncoding)


def test_seeds_repeat_and_their_absence_does_not():
    calm, frame = Calm(1.0, DOMAINS, 500), students(500)
    assert (calm.randomize(frame, 1) == calm.randomize(frame, 1)).all()
    assert (calm.randomize(frame) != calm.randomize(frame)).any()


def test_tallies_add_across_batches_but_not_across_protocols():
    calm = Calm(0.5, DOMAINS, 5000)
    reports = calm.randomize(students(500), rng=0)
    server = pickle.loads(pickle.dumps(Calm(0.5, DOMAINS, 5000, estimator="published")))
    batches = [reports[:1], reports[1:], reports[:0]]
    assert sum(map(server.aggregate, batches)) == calm.aggregate(reports)
    for other in [Calm(0.6, DOMAINS, 5000), Calm(0.5, DOMAINS | {"year": [1, 2]}, 5000)]:
        with pytest.raises(ValueError, match="this tally is from"):
            other.estimate(calm.aggregate(reports))


@every
def test_no_noise_and_one_view_is_exact_in_the_order_asked(estimator):
    frame = students(3000)
    calm = Calm(math.inf, DOMAINS, len(frame), estimator=estimator)
    answer = calm.estimate(collect(calm, frame)).marginal(["grade", "online", "year"])
    assert answer.index.names == ["grade", "online", "year"]
    assert answer.index.unique("grade").tolist() == list("FDCBA")
    assert error(answer, frame) < 1e-12


@every
@pytest.mark.parametrize("size", [2, 3, 4])
def test_answers_near_the_truth_with_many_students_in_sorted_rows(estimator, size):
    domains = DOMAINS | binary(2)
    frame = students(200_000, domains).sort_values("grade")
    calm = Calm(3.0, domains, len(frame), views=combinations(domains, size), estimator=estimator)
    answer = calm.estimate(collect(calm, frame)).marginal(["grade", "a1", "year"])
    assert error(answer, frame) < 2e-4  # assuming independence gives over 0.01


@settings(max_examples=30, deadline=None)
@given(
    st.sampled_from([0.01, 0.5, 2, 8, math.inf]),
    st.lists(st.integers(1, 5), min_size=1, max_size=5),
    st.sampled_from([1, 12, 300]),
    st.sampled_from([12, 50_000]),
    st.sampled_from(ESTIMATORS),
)
def test_every_answer_is_a_distribution(epsilon, sizes, n, expected, estimator):
    domains = {f"a{i}": list(range(size)) for i, size in enumerate(sizes)}
    calm = Calm(epsilon, domains, expected, estimator=estimator)
    synopsis = calm.estimate(collect(calm, students(n, domains)))
    for query in [["a0"], list(domains)[::-2], list(domains)]:
        answer = synopsis.marginal(query)
        assert answer.index.names == query and answer.min() >= 0
        assert answer.sum() == pytest.approx(1)


@pytest.mark.parametrize(("link", "ratio"), [(0.2, 0.5), (1.0, 0.9)])
def test_both_kinds_of_shrinkage_beat_the_published_estimator_on_the_same_reports(link, ratio):
    frame = students(30_000, binary(8), link=link)
    calm, errors = Calm(0.5, binary(8), len(frame)), dict.fromkeys(ESTIMATORS, 0)
    for seed in range(5):
        tally = collect(calm, frame, seed)
        for estimator in errors:
            synopsis = calm.estimate(tally, estimator)
            queries = list(combinations(frame, 3))[seed::9]
            errors[estimator] += sum(error(synopsis.marginal(query), frame) for query in queries)
    assert max(errors["traits"], errors["shrinkage"]) < ratio * errors["published"]


@every
def test_one_strong_association_is_kept_among_many_absent_ones(estimator):
    frame = students(100_000, binary(8), link=0).assign(a1=lambda frame: frame.a0)
    calm = Calm(1.0, binary(8), len(frame), estimator=estimator)
    answer = calm.estimate(collect(calm, frame)).marginal(["a0", "a1"])
    assert answer[0, 0] + answer[1, 1] > 0.9


def test_five_attributes_of_forty_are_answered_and_all_forty_refused():
    calm = Calm(1.0, binary(40), 30_000)
    synopsis = calm.estimate(collect(calm, students(30_000, binary(40))))
    assert len(synopsis.marginal(["a39", "a0", "a1", "a2", "a20"])) == 32
    with pytest.raises(ValueError, match="limit is 250,000"):
        synopsis.marginal(binary(40))


def test_errors_name_the_culprit():
    calm, frame = Calm(1.0, DOMAINS, 50), students(50)
    reports = calm.randomize(frame, rng=0)
    synopsis = calm.estimate(calm.aggregate(reports))
    bad_view, bad_cell = reports.copy(), reports.copy()
    bad_view["view"][3], bad_cell["cell"] = 7, 99
    for call, message in [
        (lambda: synopsis.marginal(["grade", "height"]), "unknown attribute 'height'"),
        (lambda: synopsis.marginal(["grade", "grade"]), "'grade' is named more than once"),
        (lambda: synopsis.marginal([]), "at least one"),
        (
            lambda: calm.randomize(frame.assign(grade="E")),
            "'grade', .*not in the domain in 50 rows",
        ),
        (lambda: calm.randomize(frame.assign(year=np.nan)), "'year'.*missing"),
        (lambda: calm.randomize(frame.drop(columns="year")), "no column 'year'"),
        (lambda: calm.aggregate(calm.label(np.arange(5))), "must come from randomize"),
        (lambda: calm.aggregate(bad_view), "report 3 is malformed"),
        (lambda: calm.aggregate(bad_cell), "holds 99"),
        (lambda: calm.estimate(calm.aggregate(reports[:0])), "no reports"),
        (lambda: Calm(0, DOMAINS, 50), "epsilon"),
        (lambda: Calm(math.nan, DOMAINS, 50), "epsilon"),
        (lambda: Calm(1, DOMAINS, 0), "n_users"),
        (lambda: Calm(1, {}, 50), "domains"),
        (lambda: Calm(1, {"a": [1, 1]}, 50), "domain of 'a'"),
        (lambda: Calm(1, DOMAINS, 50, estimator="best"), "estimator"),
        (lambda: Calm(1, DOMAINS, 50, views=[("online", "year")]), "no view holds .*'grade'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
