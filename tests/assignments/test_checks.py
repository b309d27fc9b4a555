import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.grading import rates
from tools.assignments import checks, diagnoses, probes, source


@given(st.integers(1, 3000), st.floats(0, 1), st.floats(0, 0.05))
def test_false_alarms_stay_within_alpha(trials, chance, slack):
    hits = np.arange(trials + 1)
    rejected = checks.rejects(hits, trials, max(chance - slack, 0), min(chance + slack, 1))
    assert stats.binom.pmf(hits[rejected], trials, round(chance, 12)).sum() <= checks.ALPHA


def test_an_impossible_event_is_rejected_at_once():
    checks.frequency([False] * 10, 0, "it happened")
    with pytest.raises(AssertionError, match="it happened in 10.0% of 10 tries"):
        checks.frequency([True] + [False] * 9, 0, "it happened")


@pytest.mark.parametrize("scale", [2.5, 12.5])
def test_whole_numbers_are_accepted_however_long_we_look(scale):
    draws = 400_000
    geometric = stats.dlaplace.rvs(1 / scale, size=draws, random_state=checks.rng)
    for noise in (geometric, checks.rng.laplace(0, scale, draws).round()):
        checks.laplace(np.maximum(3 + noise, 0), 3, scale, limits=(0, np.inf), whole=True)


@pytest.mark.parametrize(
    ("center", "factor", "diagnosis"),
    [
        (7, 0, "no fresh noise"),
        (7, 0.5, "too little noise: check the sensitivity"),
        (7, 2, "too much noise: check the sensitivity"),
        (20, 1, "off center"),
    ],
)
def test_wrong_noise_is_rejected_with_a_diagnosis(center, factor, diagnosis):
    with pytest.raises(AssertionError, match=f"^{diagnosis}"):
        checks.laplace(checks.rng.laplace(center, 3 * factor, 2000), 7, 3)
    with pytest.raises(AssertionError, match=f"^{diagnosis}"):
        checks.gaussian(checks.rng.normal(center, 3 * factor, 2000), 7, 3)


def test_an_answer_may_change_its_input_and_return_it():
    def in_place(values, rng):
        values += 1
        return values

    assert (checks.draws(in_place, np.zeros(2), shape=(2,), runs=3) == 1).all()


@pytest.mark.parametrize(
    ("value", "message"), [(None, "nothing yet"), (np.nan, "NaN"), ([1, 2], r"shape \(2,\)")]
)
def test_a_malformed_answer_is_explained(value, message):
    with pytest.raises(AssertionError, match=message):
        checks.close(value, 1)


def test_the_benchmark_predicts_a_borderline_rate():
    hits = checks.rng.binomial(2000, 0.46, 20_000)
    observed = checks.rejects(hits, 2000, 0.4, 0.4).mean()
    chances = rates.rejection_chances([(each, 2000, 0.4, 0.4) for each in hits[:50]])
    assert 0.3 < chances.min() < observed < chances.max() < 0.8


def test_the_benchmark_predicts_nothing_from_dependent_events():
    assert rates.rejection_chances([(hits, 100, 0.5, 0.5) for hits in (0, 100) * 10]) is None


def test_the_benchmark_counts_too_much_partial_credit_as_a_mistake():
    listed = probes.probes(source.read("hw4_survey"))
    probe = next(each for each in listed if each.label == "as for two answers")  # it earns 1 of 3
    assert rates.measure("hw4_survey", probe, 3).bound < 0.01
    probe.most, probe.scheme.question["parts"][0]["points"] = 1.5, 2
    assert rates._grade(probe)[0]


def test_a_diagnosis_opens_with_a_capital_unless_it_opens_with_a_symbol():
    assert diagnoses.sentence("too little noise") == "Too little noise."
    assert diagnoses.sentence("ε is missing") == "ε is missing."
