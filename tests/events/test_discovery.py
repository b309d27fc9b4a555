import functools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, chisquare

from dputil import events
from dputil.core.noise import truncated_noise


def chances(each, reach):
    weights = np.exp(-each * np.abs(np.arange(-reach, reach + 1)))
    return weights / weights.sum()


def outputs(count, each, reach):
    """The chance that a group is hidden, and then that it shows each count above ``reach``."""
    noisy = np.zeros(4 * reach + 4)
    shifted = (np.arange(-reach, reach + 1) + count - reach).clip(min=0)
    np.add.at(noisy, shifted, chances(each, reach))
    return noisy


def true_delta(epsilon, counts, reach):
    """List every output, with and without a student who joins groups of these sizes."""
    one, other = (
        functools.reduce(np.outer, [outputs(n + her, epsilon / len(counts), reach) for n in counts])
        for her in (0, 1)
    )
    return max(
        (p - math.exp(epsilon) * q).clip(min=0).sum() for p, q in [(one, other), (other, one)]
    )


@pytest.mark.parametrize("epsilon, delta", [(1, 0.05), (3, 1e-6), (0.1, 0.3), (40, 1e-9)])
@pytest.mark.parametrize("groups", [1, 2, 3])
def test_delta_holds_for_every_output_and_a_lower_threshold_breaks_it(epsilon, delta, groups):
    reach = events.threshold(epsilon, delta, groups) - 1
    for sizes in [0, 0, 0], [0, 1, reach], [reach] * 3, [2 * reach + 1] * 3, [2 * reach, 0, 0]:
        assert true_delta(epsilon, sizes[:groups], reach) <= delta
    assert true_delta(epsilon, [0] * groups, reach - 1) > delta


@pytest.mark.parametrize("each, reach", [(0.5, 4), (1e-6, 3), (2, 1)])
def test_the_noise_has_the_chances_that_the_proof_uses(each, reach):
    noise = truncated_noise(100_000, each, reach, np.random.default_rng(0))
    seen = np.bincount((noise + reach).astype(int))
    assert chisquare(seen, 100_000 * chances(each, reach)).pvalue > 0.001


@pytest.mark.parametrize("release, share", [("counts", 1), ("sums", 0.5), ("means", 0.5)])
def test_a_student_alone_in_her_groups_shows_as_often_as_the_formula_says(release, share):
    students = 20_000
    log = pd.DataFrame({"id": np.arange(10 * students) // 10, "x": 1})
    log["page"] = log.index // 2  # She has two rows in each of five pages of her own.
    value = () if release == "counts" else ("x", (0, 1))
    found = getattr(events, release)(
        log, "id", "page", *value, 2.0, 3, delta=0.1, max_rows=1, rng=0
    )
    reach = events.threshold(2.0 * share, 0.1, 3) - 1
    expected = true_delta(2.0 * share, [0, 0, 0], reach)
    assert binomtest((found.index // 5).nunique(), students, expected).pvalue > 0.001
    assert (found.guarantee.epsilon, found.guarantee.delta) == (2.0, 0.1)


def test_a_large_group_is_always_found_and_an_empty_log_shows_none():
    size = 2 * events.threshold(1.0, 0.01, 1) - 1
    log = pd.DataFrame({"id": range(2000 * size), "page": np.arange(2000 * size) // size})
    assert len(events.counts(log, "id", "page", 1.0, 1, delta=0.01)) == 2000
    assert events.counts(log[:0], "id", "page", 1.0, 1, delta=0.01).shape == (0, 3)
