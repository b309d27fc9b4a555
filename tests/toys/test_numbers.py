"""Each figure's mathematics, run in Chromium, against Python's."""

import itertools

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import integrate, stats

from dputil.local import RandomizedResponse, Rappor
from dputil.marginals import max_entropy
from dputil.toys.page import script

RARE = 1e-4


@pytest.fixture
def run(visit):
    """Evaluate an expression among a figure's functions."""
    page = visit()
    return lambda name, code: page.evaluate(f"() => {{ {script(name)}; return {code} }}")


def test_the_toolkit_draws_from_the_right_distributions(run):
    for draw, law in [("laplace(2)", stats.laplace(scale=2)), ("normal()", stats.norm)]:
        assert stats.kstest(run("guess", f"range(5000).map(() => {draw})"), law.cdf).pvalue > RARE
    grid = np.linspace(-9, 9, 37)
    assert run("guess", "evenly(-9, 9, 37).map(normalBelow)") == approx(stats.norm.cdf(grid))


def test_numbers_are_written_as_in_the_book(run):
    written = "[number(-0.01, 1), number(-1234.56, 1), roundUp(62.2), roundUp(0.1 * 3, 1)]"
    assert run("guess", written) == ["0.0", "−1,234.6", 63, 0.3]


def test_totals_leave_the_gradebooks_that_fit(run):
    groups = np.array([[1, 1, 1, 1, 1], [1, 1, 0, 0, 1], [0, 1, 1, 0, 1]])
    books = np.array(list(itertools.product([0, 1], repeat=5)))
    noises = [list(noise) for noise in itertools.product([-1, 0, 1], repeat=3)]
    exact = "[[1, 0, 0], [1, 1, 0], [1, 1, 1]].map(u => possible(publish([0, 0, 0]), u, 0).length)"
    assert run("totals", exact) == [10, 3, 1]
    found = run("totals", f"{noises}.map(noise => possible(publish(noise), [1, 1, 1], 1))")
    for noise, left in zip(noises, found, strict=True):
        assert left == books[abs(books @ groups.T - [3, 1, 1] - noise).max(axis=1) <= 1].tolist()
    drawn = pd.Series(run("totals", "range(2700).map(() => String(drawNoise()))")).value_counts()
    assert len(drawn) == 27 and stats.chisquare(drawn).pvalue > RARE


@pytest.mark.parametrize("epsilon", [0.1, 0.5, 1, 3])
def test_the_game_is_fair_and_its_limit_is_true(epsilon, run):
    worlds, releases = np.transpose(
        run("guess", f"range(2000).map(() => Object.values(deal({epsilon})))")
    )
    noise = stats.laplace(scale=1 / epsilon)
    assert stats.binomtest(int(worlds.sum()), 2000).pvalue > RARE
    assert stats.kstest(releases - 10 - worlds, noise.cdf).pvalue > RARE
    most, best, luck = run("guess", f"[mostAllowed, bestShare, luck].map(f => f({epsilon}))")
    assert most == approx(RandomizedResponse(epsilon, [0, 1]).p)
    assert best == approx(noise.cdf(0.5)) and best < most
    assert luck == approx(stats.binom.sf(20 * most, 20, best))


def test_reloads_average_the_noise_away(run):
    answers = run("refresh", "range(3000).map(answer)")
    assert stats.kstest(answers, stats.laplace(11, 10).cdf).pvalue > RARE
    assert run("refresh", "runningMeans([14, 4, 12])") == [14, 9, 10]
    shares = (np.arange(4_000) + 0.5) / 4_000
    for k in [1, 2, 100, 5_000, 10_000]:
        gamma = stats.gamma(k, scale=10)
        right = gamma.cdf(gamma.ppf(shares) + k / 2).mean()
        found = run("refresh", f"[rightShare({k}), spread({k})]")
        assert found == approx([right, stats.laplace(scale=10).std() / np.sqrt(k)], abs=1e-4)


@pytest.mark.parametrize("outlier, hi, n", [(30, 15, 30), (30, 4, 30), (9, 40, 100), (40, 30, 600)])
def test_the_errors_of_a_mean_are_those_of_its_releases(outlier, hi, n, run):
    values, rng = np.tile([0, 2, 4, 4, outlier], n // 5), np.random.default_rng(5)
    clipped = values.clip(0, hi)
    total = clipped.sum() + rng.laplace(scale=2 * hi, size=200_000)
    releases = total / np.maximum(n + rng.laplace(scale=2, size=200_000), 1)
    row = run("outlier", f"errors({outlier}, {n})[{hi - 1}]")
    assert row["bias"] == approx(values.mean() - clipped.mean())
    for key, center in [("noise", clipped.mean()), ("error", values.mean())]:
        assert row[key] == approx(np.sqrt(np.mean((releases - center) ** 2)), rel=0.02)
    release = f"noisyMean({clipped.sum()}, {n}, {hi}, [laplace(1), laplace(1)])"
    drawn = run("outlier", f"range(2000).map(() => {release})")
    assert stats.ks_2samp(drawn, releases).pvalue > RARE


def test_rappor_flips_as_the_library_does(run):
    oracle = Rappor(run("rappor", "totalEpsilon(1)"), ["withdrawal", "quiz"], bits=16, hashes=2)
    assert oracle.epsilon == approx(np.log(81))
    ones = run("rappor", "ones(range(4000).fill(0).map(device(false)))")
    for bit, count in enumerate(ones):
        assert stats.binomtest(count, 4000, oracle.p if bit in (3, 11) else oracle.q).pvalue > RARE
    first, other, again = run("rappor", "[0, 1, 0].map(device(true))")
    assert first == again != other
    tie = "[[bloom(0)], [bloom(0), bloom(1)]].map(reports => standsOut(reports, 0))"
    assert run("rappor", tie) == [True, False]


def test_the_greatest_entropy_is_the_librarys(run):
    tables = np.array(run("entropy", "evenly(0, 6, 31).map(candidate)"))
    heights = run("entropy", "evenly(0, 6, 31).map(candidate).map(entropy)")
    assert heights == approx(stats.entropy(tables.reshape(31, 4), axis=1))
    assert np.allclose(tables.sum(axis=2), [6, 14]) and np.allclose(tables.sum(axis=1), [8, 12])
    totals = {"marital": [6, 14], "age": [8, 12]}
    fit = max_entropy([pd.Series(counts).rename_axis(name) for name, counts in totals.items()])
    assert tables[np.argmax(heights)].ravel() == approx(20 * fit.to_numpy(), abs=1e-3)


def test_a_step_of_dp_sgd_is_the_lessons(run):
    assert run("gradient", "clip([2, -1.5], 1)") == approx([0.8, -0.6])
    assert run("gradient", "clip([2, -1.5], Infinity)") == [2, -1.5]
    assert run("gradient", "clippedSum([...OTHERS, [2, -1.5]], 1)") == approx([-0.2, -0.1])
    assert run("gradient", "noisySum([1, 2], 4, 0.5, [1, -1])") == [3, 0]
    grid = np.linspace(-40, 40, 80_001)
    likelier = np.maximum(stats.norm.pdf(grid, 0, 4), stats.norm.pdf(grid, 1, 4))
    right = run("gradient", "[rightShare(1, 4), rightShare(1, 0), rightShare(0, 0)]")
    assert right == approx([integrate.trapezoid(likelier, grid) / 2, 1, 0.5])


@pytest.mark.parametrize("n, epsilon", [(30, np.log(3)), (1_000, np.log(3)), (200, 0.25)])
def test_a_surveys_margin_is_that_of_its_estimates(n, epsilon, run):
    local = np.sqrt(RandomizedResponse(epsilon, ["no", "yes"]).variance(n)) / n
    central = stats.laplace(scale=1 / epsilon / n)
    for model, error, margin in [(0, local, 1.96 * local), (1, central.std(), central.isf(0.025))]:
        given = f"{epsilon}, {model}"
        assert run("class_size", f"margin({n}, {given})") == approx(margin, rel=0.002)
        estimates = run("class_size", f"range(3000).map(() => survey({n}, {given}))")
        assert stats.ttest_1samp(estimates, 0.2).pvalue > RARE
        assert np.std(estimates) == approx(error, rel=0.08)
        ends = f"[0, 1].map(fewer => margin(needed({given}) - fewer, {given}))"
        enough, too_few = run("class_size", ends)
        assert enough <= 0.05 + 1e-12 < too_few
