"""What all five oracles share: inputs, tallies, refusals, bias and variance."""

import math
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil import local

DOMAIN = ["数学", "国語", "英語", "art"]
VALUES = ["数学"] * 50 + ["英語"] * 30 + ["art"] * 20


def run(oracle, values, rng=0):
    return oracle.estimate(oracle.aggregate(oracle.randomize(values, rng)))


@pytest.mark.parametrize(
    "container",
    [tuple, iter, np.array, pd.Series, pd.Categorical, lambda v: pd.Series(v, dtype="string")],
)
def test_every_container_gives_the_same_reports(protocol, container):
    oracle = protocol(1, DOMAIN)
    assert np.array_equal(oracle.randomize(container(VALUES), 1), oracle.randomize(VALUES, 1))


@pytest.mark.parametrize("domain", [[0, 1], [1, 0], [False, True], [1, "x", 0], [-5, 0, 2**70, 1]])
@pytest.mark.parametrize("dtype", [None, "uint8", "float", "bool", "Int64", "object", "category"])
def test_whole_numbers_of_any_type_are_found(domain, dtype):
    values = [1, 1, 0] if dtype is None else pd.Series([1, 1, 0]).astype(dtype)
    counts = run(local.RandomizedResponse(math.inf, domain), values).to_dict()
    assert (counts[0], counts[1]) == (1, 2)


def test_without_noise_the_counts_come_back(protocol):
    counts = run(protocol(math.inf, DOMAIN), VALUES)
    assert counts.index.tolist() == DOMAIN
    collisions = 2 if protocol in (local.CountMeanSketch, local.Rappor) else 1e-6
    assert counts.tolist() == pytest.approx([50, 0, 30, 20], abs=collisions)


def test_a_huge_epsilon_does_not_overflow(protocol):
    with np.errstate(all="raise"):
        counts = run(protocol(800, DOMAIN), VALUES * 100)
    assert counts.tolist() == pytest.approx([5000, 0, 3000, 2000], abs=300)


@pytest.mark.parametrize("optimized", [True, False])
def test_bits_still_flip_at_epsilon_12(optimized):
    oracle = local.UnaryEncoding(12, range(500), optimized=optimized)
    others = oracle.randomize([0] * 20_000, 0)[:, 1:]
    expected = others.size / (1 + math.exp(12 if optimized else 6))
    assert abs(int(others.sum()) - expected) < 4 * math.sqrt(expected) < expected


def test_seeds_repeat_and_global_state_is_left_alone(protocol):
    oracle, state = protocol(1, DOMAIN), random.getstate()
    numpy_state = pickle.dumps(np.random.get_state())  # noqa: NPY002
    assert np.array_equal(oracle.randomize(VALUES, 3), oracle.randomize(VALUES, 3))
    assert not np.array_equal(oracle.randomize(VALUES), oracle.randomize(VALUES))
    assert random.getstate() == state
    assert pickle.dumps(np.random.get_state()) == numpy_state  # noqa: NPY002


def test_no_reports_estimate_zero(protocol):
    oracle = protocol(1, DOMAIN)
    assert oracle.aggregate([]) == oracle.aggregate(oracle.randomize([]))
    assert run(oracle, []).tolist() == [0] * 4


@settings(max_examples=30, deadline=None)
@given(
    st.sampled_from(["RandomizedResponse", "UnaryEncoding", "LocalHashing", "Rappor"]),
    st.integers(1, 70),
    st.floats(0.01, 60),
    st.lists(st.integers(0, 600), max_size=3).map(sorted),
)
def test_batches_add_up_to_the_whole(name, size, epsilon, cuts):
    oracle = getattr(local, name)(epsilon, range(size))
    reports = oracle.randomize(np.arange(600) % size, 0)
    assert sum(map(oracle.aggregate, np.split(reports, cuts))) == oracle.aggregate(reports)


def test_reports_survive_being_sent_as_lists(protocol):
    oracle = protocol(1, DOMAIN)
    reports = oracle.randomize(VALUES, 0)
    assert oracle.aggregate(oracle.label(reports.tolist())) == oracle.aggregate(reports)


def test_narrow_sums_do_not_overflow():
    values = np.zeros(70_000, dtype=int)
    for oracle in (
        local.UnaryEncoding(math.inf, range(2)),
        local.CountMeanSketch(math.inf, range(2), hashes=1, width=4),
        local.Rappor(math.inf, range(2), bits=16, cohorts=1),
    ):
        assert run(oracle, values)[0] == pytest.approx(70_000)


def test_another_process_makes_the_same_tallies():
    names = ["RandomizedResponse", "UnaryEncoding", "LocalHashing", "CountMeanSketch", "Rappor"]
    script = f"""
import pickle, sys
from dputil import local
oracles = [getattr(local, name)(2, {DOMAIN!a}) for name in {names}]
pickle.dump([o.aggregate(o.randomize({VALUES!a}, 0)) for o in oracles], sys.stdout.buffer)
"""
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment)
    for name, theirs in zip(names, pickle.loads(output), strict=True):
        oracle = getattr(local, name)(2.0, np.array(DOMAIN))
        ours = oracle.aggregate(oracle.randomize(VALUES, 0))
        assert ours == theirs
        assert (ours + theirs).n == 200


def test_tallies_of_different_protocols_do_not_mix():
    oracles = [
        local.RandomizedResponse(1, DOMAIN),
        local.RandomizedResponse(1.1, DOMAIN),
        local.RandomizedResponse(1, DOMAIN[::-1]),
        local.RandomizedResponse(1, range(4)),
        local.RandomizedResponse(1, range(1, 5)),
        local.UnaryEncoding(1, DOMAIN),
        local.UnaryEncoding(1, DOMAIN, optimized=False),
        local.LocalHashing(1, DOMAIN),
        local.LocalHashing(1, DOMAIN, buckets=2),
        local.CountMeanSketch(1, DOMAIN, 8, 128),
        local.CountMeanSketch(1, DOMAIN, 8, 128, hash_seed=1),
        local.Rappor(1, DOMAIN),
        local.Rappor(1, DOMAIN, hashes=1),
        local.Rappor(1, DOMAIN, instantaneous=(0.5, 0.75)),
    ]
    tallies = [oracle.aggregate([]) for oracle in oracles]
    for i, oracle in enumerate(oracles):
        for tally in tallies[:i]:
            with pytest.raises(ValueError, match="different protocols"):
                tallies[i] + tally
            with pytest.raises(ValueError, match="this tally is from"):
                oracle.estimate(tally)


@pytest.mark.parametrize("epsilon", [0, -1, math.nan, None, "1", True, 1e-30])
def test_a_bad_epsilon_is_refused(protocol, epsilon):
    with pytest.raises(ValueError, match="epsilon"):
        protocol(epsilon, DOMAIN)


@pytest.mark.parametrize(
    "domain, culprit",
    [
        ([], "empty"),
        (["a", "b", "a"], "'a' more than once"),
        ([1, 2.5], "2.5"),
        (["a", None], "None"),
        ([1, None], "None"),
        ("abc", "str"),
        ({"a", "b"}, "set"),
        (5, "int"),
    ],
)
def test_a_bad_domain_is_refused(domain, culprit):
    with pytest.raises(ValueError, match=f"domain.*{culprit}"):
        local.UnaryEncoding(1, domain)


@pytest.mark.parametrize(
    "values, culprit",
    [
        ([0, 3], r"not in the domain in 1 row \(row 1,"),
        (np.array([-1]), "row 0"),
        ([0, -1], "row 1"),
        ([2**32], "row 0"),
        (pd.Series([0, 3], index=[7, 5]), "row 1"),
        ([1, 1.5], "row 1"),
        ([1, "one"], "row 1"),
        ([2**70], "row 0"),
        ([1, None], "missing.*row 1"),
        ([math.nan], "missing"),
        (pd.Series([1, None], dtype="Int64"), "missing"),
        (pd.Categorical([1, None]), "missing"),
        (np.ma.array([1, 2], mask=[False, True]), "missing"),
        (np.zeros((2, 2), dtype=int), "one dimension"),
        ([[0], [1]], "2 rows"),
        (1, "list, array or Series"),
    ],
)
def test_a_bad_value_is_located(values, culprit):
    with pytest.raises(ValueError, match=culprit):
        local.RandomizedResponse(1, range(3)).randomize(values)


@pytest.mark.parametrize("entry", [0, -1])
@pytest.mark.parametrize("bad, dtype", [(-1, np.int64), (5000, np.uint16), (2**32, np.uint64)])
def test_a_malformed_report_is_named(protocol, entry, bad, dtype):
    oracle = protocol(1, DOMAIN)
    reports = oracle.randomize(VALUES, 0).astype(dtype)
    reports[(7, entry)[: reports.ndim]] = bad
    with pytest.raises(ValueError, match=f"report 7 is malformed: it holds {bad}"):
        oracle.aggregate(reports)


@pytest.mark.parametrize("name", ["UnaryEncoding", "CountMeanSketch", "Rappor"])
def test_a_two_is_not_a_bit(name):
    oracle = getattr(local, name)(1, DOMAIN)
    reports = oracle.randomize(VALUES, 0)
    reports[7, 1] = 2
    with pytest.raises(ValueError, match="report 7 is malformed: it holds 2"):
        oracle.aggregate(reports)


def test_reports_of_the_wrong_form_are_refused(protocol):
    oracle = protocol(1, DOMAIN)
    reports = oracle.randomize(VALUES, 0)
    for wrong in reports + 0.5, reports * math.nan, reports[..., None], [[0], [0, 1]], None:
        with pytest.raises(ValueError, match="reports must"):
            oracle.aggregate(oracle.label(wrong))
    with pytest.raises(ValueError, match="tally must come from aggregate"):
        oracle.estimate(reports)


@pytest.mark.parametrize(
    "build",
    [
        lambda seed: local.RandomizedResponse(2, range(11)),
        lambda seed: local.UnaryEncoding(2, range(11)),
        lambda seed: local.LocalHashing(2, range(11)),
        lambda seed: local.LocalHashing(5.5, range(11)),
        lambda seed: local.CountMeanSketch(2, range(11), hashes=16, width=8, hash_seed=seed),
    ],
)
def test_samples_have_the_bias_and_variance_of_the_theory(build):
    truth, runs = np.array([500, 300, 100, 50, 30, 10, 5, 5, 0, 0, 0]), 400
    values, oracle = np.repeat(range(11), truth), build(0)
    errors = np.array([run(build(seed), values, seed) for seed in range(runs)]) - truth
    variance = oracle.variance(1000, truth)
    if isinstance(oracle, local.CountMeanSketch):
        bound, variance = variance, oracle.variance(1000, truth, (truth**2).sum() - truth**2)
        assert (variance <= bound).all()
    assert np.abs(errors.mean(axis=0) / np.sqrt(variance / runs)).max() < 4
    assert (errors**2 / variance).mean() == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("count", [11, -1, math.nan, [1, 11], "1", None])
def test_variance_refuses_an_impossible_count(protocol, count):
    with pytest.raises(ValueError, match="count must be between"):
        protocol(1, DOMAIN).variance(10, count)


@pytest.mark.parametrize("counts", [[0, 200], pd.Series([0, 200], dtype="uint8")])
def test_variance_takes_several_counts(protocol, counts):
    oracle = protocol(1, DOMAIN)
    one_by_one = [oracle.variance(1000, count) for count in (0, 200)]
    assert list(oracle.variance(1000, counts)) == pytest.approx(one_by_one)


def test_local_hashing_counts_what_its_definition_says():
    oracle = local.LocalHashing(4.8, range(37))
    reports = oracle.randomize(np.arange(500) % 37, 0).astype(int)
    digits = np.arange(37) >> np.arange(6)[:, None] & 1
    support = (reports[:, :-1] @ digits % oracle.buckets == reports[:, -1:]).sum(axis=0)
    assert oracle.aggregate(reports).counts.tolist() == support.tolist()


@pytest.mark.parametrize(
    "build, culprit",
    [
        (lambda: local.LocalHashing(1, DOMAIN, buckets=1), "buckets"),
        (lambda: local.LocalHashing(1, DOMAIN, buckets=2**63), "buckets"),
        (lambda: local.CountMeanSketch(1, DOMAIN, width=1), "width"),
        (lambda: local.CountMeanSketch(1, DOMAIN, hashes=10**9), "hashes × width"),
        (lambda: local.Rappor(1, DOMAIN, cohorts=0), "cohorts"),
        (lambda: local.RapporClient(local.UnaryEncoding(1, DOMAIN)), "must be a Rappor"),
        (lambda: local.Rappor(1, DOMAIN, bits=2, hashes=3), "hashes"),
        (lambda: local.Rappor(1, DOMAIN, instantaneous=(0.75, 0.5)), "instantaneous"),
        (lambda: local.Rappor(1, DOMAIN, instantaneous=0.5), "instantaneous"),
        (lambda: local.Rappor(1, range(40_000)).bloom_filters(), "candidates"),
    ],
)
def test_bad_settings_are_refused(build, culprit):
    with pytest.raises(ValueError, match=culprit):
        build()
