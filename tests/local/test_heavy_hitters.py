import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dputil.local import HeavyHitters


@settings(max_examples=30, deadline=None)
@given(st.sets(st.text("a数😀", max_size=5), min_size=1, max_size=4), st.integers(1, 6))
def test_without_noise_exactly_the_strings_held_are_found(strings, step):
    protocol = HeavyHitters(math.inf, "a数😀", length=5, step=step)
    found = protocol.find(protocol.randomize(sorted(strings) * 100, 0), top=8)
    assert set(found.index[found["significant"]]) == strings
    assert found.index.is_unique


def test_counts_are_unbiased_with_honest_errors_and_few_false_discoveries():
    truth = pd.Series({"quiz": 1500, "qui": 1000, "z": 500})
    protocol, values = HeavyHitters(3, "quiz", 4, step=2), truth.index.repeat(truth)
    tables = [protocol.find(protocol.randomize(values, seed), top=5) for seed in range(150)]
    z = np.array([((t["count"] - truth) / t["std_error"])[truth.index] for t in tables])
    assert np.abs(z.mean(axis=0)).max() < 0.3
    assert z.std() == pytest.approx(1, abs=0.12)
    assert sum(t["significant"].drop(truth.index).any() for t in tables) <= 15


def test_too_few_reports_find_nothing():
    protocol = HeavyHitters(1, "ab", 4)
    assert protocol.find(protocol.randomize([])).empty
    assert protocol.find(protocol.randomize(["ab"], 0)).empty


@pytest.mark.parametrize("value", ["abc", "aaaaa", 12, None])
def test_a_bad_value_is_located(value):
    with pytest.raises(ValueError, match=r"a string of up to 4 .* in 1 row \(row 1,"):
        HeavyHitters(1, "ab", 4).randomize(["a", value])


@pytest.mark.parametrize(
    "arguments, culprit",
    [
        ((0, "ab", 4), "epsilon"),
        ((1, "aba", 4), "alphabet"),
        ((1, "", 4), "alphabet"),
        ((1, "ab", 1000), "length"),
        ((1, "0123456789", 20, 10), "step"),
    ],
)
def test_bad_settings_are_refused(arguments, culprit):
    with pytest.raises(ValueError, match=culprit):
        HeavyHitters(*arguments)


def test_bad_reports_and_too_many_candidates_are_refused():
    protocol = HeavyHitters(1, "ab", 4)
    reports = protocol.randomize(["a"] * 50, 0)
    with pytest.raises(ValueError, match="keep=10000000"):
        protocol.find(reports, keep=10**7)
    reports[3, 0] = 4
    with pytest.raises(ValueError, match="report 3"):
        protocol.find(reports)
