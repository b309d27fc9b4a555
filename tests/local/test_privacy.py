"""The guarantee itself, from the exact probabilities of the code's outputs on small domains."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest

from dputil import local
from dputil.core import coins
from dputil.local import randomized_response, rappor, sketch, unary_encoding

SMALL = {
    "response": partial(local.RandomizedResponse, domain=range(4)),
    "optimized": partial(local.UnaryEncoding, domain=range(3)),
    "symmetric": partial(local.UnaryEncoding, domain=range(3), optimized=False),
    "hashing": partial(local.LocalHashing, domain=range(4), buckets=3),
    "sketch": partial(local.CountMeanSketch, domain=range(3), hashes=2, width=3),
    # Under this seed two of the values have filters with four different bits: the worst case.
    "rappor": partial(local.Rappor, domain=range(3), bits=4, cohorts=1, hash_seed=4),
}


def loss_of(oracle, worst_loss):
    return worst_loss(lambda value, rng: oracle.randomize([value], rng), oracle.domain)


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("epsilon", [0.1, 1, 3, 12])
def test_the_worst_ratio_reaches_e_to_the_epsilon_and_no_more(name, epsilon, worst_loss):
    assert epsilon + math.log(0.99) < loss_of(SMALL[name](epsilon), worst_loss) <= epsilon


@pytest.mark.parametrize("name", SMALL)
def test_a_huge_epsilon_still_adds_noise(name, worst_loss):
    assert 25 < loss_of(SMALL[name](800), worst_loss) <= 800


def test_local_hashing_with_its_default_buckets(worst_loss):
    assert 0.99 < loss_of(local.LocalHashing(1, range(4)), worst_loss) <= 1


def test_rappor_is_private_when_a_values_hashes_coincide(worst_loss):
    oracle = local.Rappor(2, range(4), bits=3, cohorts=2)
    assert oracle.bloom_filters().sum(axis=1).min() == 1
    assert loss_of(oracle, worst_loss) <= 2


@pytest.mark.parametrize("name", ["response", "optimized", "symmetric", "hashing"])
def test_the_exact_mean_and_variance_match_the_closed_form(name, distribution):
    oracle = SMALL[name](1.3)
    outputs = distribution(lambda rng: oracle.randomize([2], rng))
    shape = oracle.randomize([2]).shape
    estimates = [
        oracle.estimate(oracle.aggregate(oracle.label(np.reshape(o, shape)))) for o in outputs
    ]
    chances, truth = list(outputs.values()), (oracle.domain == 2).astype(int)
    assert np.dot(chances, estimates) == pytest.approx(truth, abs=1e-12)
    assert np.dot(chances, (estimates - truth) ** 2) == pytest.approx(oracle.variance(1, truth))


@pytest.mark.parametrize("name", ["optimized", "symmetric", "sketch", "rappor"])
def test_a_dropped_flip_is_caught(name, worst_loss, monkeypatch):
    oracle = SMALL[name](1)

    def never_clears_a_one(value, rng):
        with monkeypatch.context() as patch:
            for module in unary_encoding, sketch, rappor:
                patch.setattr(module, "toss", lambda probability, size, rng: np.ones(size, bool))
            return oracle.randomize([value], rng)

    assert worst_loss(never_clears_a_one, oracle.domain) == math.inf


def test_half_the_noise_is_caught(worst_loss, monkeypatch):
    monkeypatch.setattr(
        randomized_response, "redraw_probability", lambda *a: coins.redraw_probability(*a) / 2
    )
    assert loss_of(SMALL["response"](1), worst_loss) > 1.5


def test_heavy_hitters_hide_the_string_and_its_length(worst_loss):
    protocol = local.HeavyHitters(0.7, alphabet="a", length=2)
    loss = worst_loss(lambda value, rng: protocol.randomize([value], rng), ["", "a", "aa"])
    assert 0.699 < loss <= 0.7


def test_capped_reports_protect_all_of_a_students_values(worst_loss):
    oracle = local.RandomizedResponse(1 / 2, range(2))

    def send(log, rng):
        events = pd.DataFrame({"student": "s", "value": log})
        return oracle.randomize(local.cap_events(events, "student", 2, rng=0)["value"], rng)

    assert 0.99 < worst_loss(send, [[0] * 5, [1] * 9, [0, 1]]) <= 1


class TestRapporOverTime:
    @staticmethod
    def oracle(instantaneous):
        oracle = local.Rappor(1, range(4), bits=2, hashes=1, cohorts=1, instantaneous=instantaneous)
        first_bit = oracle.bloom_filters()[0, 0]
        return oracle, int(first_bit.argmax()), int(first_bit.argmin())

    @staticmethod
    def through_a_client(oracle):
        def run(values, rng):
            client = local.RapporClient(oracle, rng)
            return np.concatenate([client.randomize([value], rng) for value in values])

        return run

    def test_one_report_costs_epsilon_one(self, worst_loss):
        oracle, a, b = self.oracle((0.5, 0.75))
        assert worst_loss(oracle.randomize, [[a], [b]]) == pytest.approx(oracle.epsilon_one)
        assert oracle.epsilon_one < oracle.epsilon_unlimited / 3

    def test_one_report_costs_epsilon_one_with_two_hashes(self, worst_loss):
        oracle = SMALL["rappor"](2, instantaneous=(0.25, 1))
        assert loss_of(oracle, worst_loss) == pytest.approx(oracle.epsilon_one)

    def test_repeats_of_one_value_approach_epsilon_unlimited(self, worst_loss):
        oracle, a, b = self.oracle((0.25, 1))
        run = self.through_a_client(oracle)
        one, two, three = (worst_loss(run, [[a] * k, [b] * k]) for k in (1, 2, 3))
        assert one < two < three <= oracle.epsilon_unlimited
        assert three > 0.98 * oracle.epsilon_unlimited

    def test_without_a_client_repeats_add_up(self, worst_loss):
        oracle, a, b = self.oracle((0, 1))
        assert worst_loss(oracle.randomize, [[a, a], [b, b]]) == pytest.approx(2)

    def test_each_new_value_costs_epsilon_again(self, worst_loss):
        oracle, a, b = self.oracle((0, 1))
        assert worst_loss(self.through_a_client(oracle), [[a, b, a], [b, a, b]]) == pytest.approx(2)

    def test_a_change_of_value_is_not_protected(self, worst_loss):
        oracle, a, b = self.oracle((0, 1))
        assert worst_loss(self.through_a_client(oracle), [[a, a], [a, b]]) == math.inf
