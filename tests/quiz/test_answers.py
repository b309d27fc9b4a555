"""Each numeric answer, found another way: by a library, by search or by simulation.

A function here has the name and the parameters of the question that it checks.
"""

import itertools
import random
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from diffprivlib import BudgetAccountant, mechanisms
from scipy import optimize, sparse, special, stats
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

from dputil import local
from dputil.audit import max_true_positive_rate
from dputil.budget import Ledger
from dputil.events import tree
from dputil.marginals import max_entropy
from dputil.marginals.consistency import make_consistent, ripple
from dputil.marginals.tables import Table
from dputil.models.federated import student_gradients
from dputil.models.leaves import leaf_votes
from dputil.synthetic import marginal_errors
from dputil.tables.least_squares import Agreement
from tools.quiz import bank
from tools.quiz.numeric import Template

TEMPLATES = [source for source in bank.sources() if isinstance(source, Template)]
DRAWS = 200_000
# The relative error that is allowed to a simulation: about five of its standard errors.
SIMULATED = {"error_of_a_mean": 0.025, "noise_in_a_step": 0.025, "wrong_leaf": 0.055}


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda template: template.name)
def test_the_answer_is_found_another_way(template):
    name = template.pose.__name__
    for seed in range(3):
        parameters = template.parameters(random.Random(seed))
        expected = globals()[name](**parameters)
        exact = template.pose(**parameters).right[0]
        assert exact == pytest.approx(expected, rel=SIMULATED.get(name, 1e-4)), parameters
        shown = float(template.draw(random.Random(seed)).right.text)
        low, high = {None: (-0.5, 0.5), "up": (0, 1), "down": (-1, 0)}[template.safe]
        assert low - 1e-6 <= (shown - exact) * 10**template.decimals <= high + 1e-6


def solve(function, target, low=1e-3, high=1e4):
    return optimize.brentq(lambda x: function(x) - target, low, high)


def largest_loss(first, second):
    return np.abs(np.log(first) - np.log(second)).max()


def laplace_loss(shift, scale):
    """The privacy loss, far in the tail, when a neighbor moves the answers by ``shift``."""
    shift = np.atleast_1d(shift)
    return (
        stats.laplace.logpdf(np.zeros_like(shift)).sum() - stats.laplace.logpdf(shift / scale).sum()
    )


def scale_for(shift, epsilon):
    return solve(lambda scale: laplace_loss(shift, scale), epsilon, low=np.max(shift) / 100)


def composed(epsilons):
    return BudgetAccountant(spent_budget=[(epsilon, 0) for epsilon in epsilons]).total()[0]


def bit_rows(chances):
    """The probability of every row of independent bits."""
    rows = np.array(list(itertools.product((0, 1), repeat=len(chances))))
    return stats.bernoulli.pmf(rows, chances).prod(axis=1)


def spread(*deviations):
    return np.linalg.norm(deviations)


def belief_after_evidence(percent, power):
    return 100 * special.expit(special.logit(percent / 100) + power)


def error_of_a_mean(sigma, n):
    return np.random.default_rng(0).normal(0, sigma, (20_000, n)).mean(axis=1).std()


def one_gradient_step(x, y, weight, rate):
    return weight - rate * optimize.approx_fprime([weight], lambda w: (w[0] * x - y) ** 2)[0]


def differencing_two_means(n, mean, rise):
    return solve(lambda score: np.mean([mean] * n + [score]), mean + rise, 0, 101)


def what_a_secure_sum_reveals(ana, ben, hidden, first, second):
    shares = np.array([[first - 300, second - 50, 0], [100, 20, 0], [200, 30, 0]])
    shares[:, 2] = np.array([ana, ben, hidden]) - shares[:, :2].sum(axis=1)
    announced = shares.sum(axis=0) % 1000
    text = template_named("what-a-secure-sum-reveals").pose(ana, ben, hidden, first, second).text
    assert "{}, {} and {}".format(*announced) in text
    (score,) = [s for s in range(101) if (ana + ben + s - announced.sum()) % 1000 == 0]
    return score


def template_named(name):
    return next(template for template in TEMPLATES if template.name == name)


def scale_for_a_sum(lo, hi, epsilon):
    return scale_for(np.clip(np.arange(-500, 500), lo, hi).max(), epsilon)


def chance_of_a_large_error(cap, epsilon, margin):
    return 200 * stats.laplace.sf(margin, scale=scale_for(cap, epsilon))


def output_between_neighbors(count, epsilon, part):
    with_her, without = stats.laplace.pdf(count + part, [count + 1, count], scale_for(1, epsilon))
    return with_her / without


def total_for_a_term(weeks, morning, evening, final):
    return max(composed([section] * weeks + [final]) for section in (morning, evening))


def gaussian_for_many_counts(counts, epsilon, power):
    length = np.linalg.norm(np.ones(counts))
    return (
        mechanisms.Gaussian(epsilon=epsilon, delta=10**-power, sensitivity=length).variance(0)
        ** 0.5
    )


def averaging_the_noise(epsilon, loads):
    return spread(*[stats.laplace.std(scale=scale_for(1, epsilon)) / loads] * loads)


def every_bar_close(bins, epsilon, margin):
    return 100 * stats.binom.pmf(0, bins, 2 * stats.laplace.sf(margin, scale=scale_for(1, epsilon)))


def bias_of_clamping(empty, epsilon):
    return empty * stats.laplace(scale=scale_for(1, epsilon)).expect(lb=0)


def chance_of_the_best(epsilon, second, third):
    chooser = mechanisms.Exponential(epsilon=epsilon, sensitivity=1, utility=[0, -second, -third])
    return 100 * chooser._probabilities[0]


def noise_aware_error(n, spread, epsilon):
    noise = mechanisms.Laplace(epsilon=epsilon, sensitivity=np.mean([100] + [0] * (n - 1)))
    return np.linalg.norm([spread / n] * n + [noise.variance(0) ** 0.5])


def epsilon_of_a_survey(answers, p):
    return solve(lambda e: local.RandomizedResponse(e, range(answers)).p, p, high=10)


def estimate_from_reports(n, p, yes):
    survey = local.RandomizedResponse(special.logit(p), ["no", "yes"])
    reports = survey.label(np.repeat([0, 1], [n - yes, yes]))
    return survey.estimate(survey.aggregate(reports))["yes"]


def error_of_a_share(n, epsilon):
    return 100 * local.RandomizedResponse(epsilon, ["no", "yes"]).variance(n) ** 0.5 / n


def epsilon_of_unary_encoding(size, p, q):
    return largest_loss(bit_rows([p, q, q, q, q]), bit_rows([q, p, q, q, q]))


def estimate_from_hashing(buckets, p, n, extra):
    def oracle(epsilon):
        return local.LocalHashing(epsilon, range(20), buckets=buckets)

    found = oracle(solve(lambda epsilon: oracle(epsilon).p, p, high=10))
    support = n // buckets + extra
    return solve(lambda count: count * found.p + (n - count) * found.q, support, 0, n)


def projected_count(first, second, third, low):
    counts = np.array([first, second, third, -low], dtype=float)
    return local.project_counts(counts, counts.sum())[0]


def epsilon_for_good(hashes, f, bits):
    return solve(lambda e: local.Rappor(e, ["a", "b"], bits, hashes).f, f, high=40)


def filters_with_a_bit(n, f, extra):
    rappor = local.Rappor(epsilon_for_good(1, f, 16), ["a", "b"], 16, 1)
    ones = round(n * f / 2) + extra
    return solve(lambda count: count * rappor.p + (n - count) * rappor.q, ones, 0, 2 * n)


def epsilon_for_each_report(weeks, cap, budget):
    return optimize.newton(lambda each: composed([each] * weeks * cap) - budget, 1)


def smallest_share(n, larger, share):
    oracle = local.LocalHashing(2.0, range(100))
    before, after = (oracle.variance(1000 * size) ** 0.5 / size for size in (n, larger))
    return share * after / before


def precision_of_a_search(common, missed, false):
    sizes = [common - missed, missed, false]
    return 100 * metrics.precision_score(np.repeat([1, 1, 0], sizes), np.repeat([1, 0, 1], sizes))


def entropy_of_a_table(first, second, third):
    return stats.entropy([first, second, third, 0])


def cell_from_two_tables(day, evening, day_jobs, evening_jobs, day_passes, evening_passes):
    def table(name, by_day, by_evening):
        index = pd.MultiIndex.from_product([["day", "evening"], [1, 0]], names=["time", name])
        return pd.Series([by_day, day - by_day, by_evening, evening - by_evening], index)

    tables = [table("job", day_jobs, evening_jobs), table("passed", day_passes, evening_passes)]
    joint = max_entropy(tables, solver="ipf")
    return (day + evening) * joint.groupby(["job", "passed"]).sum()[1, 1]


def agreeing_views(small, large, attributes):
    def view(names, percent):
        rest = np.full((2,) * (len(names) - 1), 1 / 2 ** (len(names) - 1))
        return Table(names, np.multiply.outer([1 - percent / 100, percent / 100], rest))

    views = [view(("job", "a"), small), view(("job", "b", "c", "d")[:attributes], large)]
    return 100 * make_consistent(views)[0].project(["job"]).values[1]


def cell_after_ripple(low, adjacent, other):
    cells = np.array([[-low, adjacent], [other, 100 + low - adjacent - other]]) / 100
    return 100 * ripple(Table(("a", "b"), cells)).values[0, 1]


def shrunken_share(noisy, guess, ratio):
    def surprise(share):
        return -stats.norm.logpdf(share, guess) - stats.norm.logpdf(noisy, share, ratio**0.5)

    return optimize.minimize_scalar(surprise).x


def score_from_two_models(n, mean, fall, others):
    def failed_mean(score):
        scores = np.array([80.0] * others + [mean] * n + [score])[:, None]
        return GaussianNB().fit(scores, [1] * others + [0] * (n + 1)).theta_[0, 0]

    return solve(failed_mean, mean - fall, 0, 100)


def loss_of_one_student(up, down, first, second):
    passes = special.expit(np.dot([up, -down], [first, second]))
    return metrics.log_loss([0], [passes], labels=[0, 1])


def wrong_leaf(fails, lead, epsilon):
    leaves = np.tile([fails + lead, fails], (DRAWS, 1))
    return 100 * float(np.mean(leaf_votes(leaves, epsilon, "permute_and_flip", rng=0)[:, 1]))


def loss_of_a_leaf(before, after):
    return largest_loss(bit_rows([before / 100]), bit_rows([after / 100]))


def clipped_sum(x, y, short, clip):
    # At θ = 0 and label 0, a gradient is half of the features.
    rows = 2 * np.array([[x, y], [short, 0]])
    return student_gradients(np.zeros(2), rows, np.zeros(2), clip).sum(axis=0)[0]


def noise_in_a_step(z, clip, n, rate):
    rng = np.random.default_rng(0)
    return rng.normal(0, z * clip, 20_000).std() / rng.binomial(n, rate, 20_000).mean()


def ceiling_on_an_attack(epsilon, fpr, delta):
    return 100 * np.ravel(max_true_positive_rate([fpr / 100], epsilon, delta))[0]


def right_accusations(members, others, tpr, fpr):
    weights = [members * tpr, members * (100 - tpr), others * fpr, others * (100 - fpr)]
    return 100 * metrics.precision_score([1, 1, 0, 0], [1, 0, 1, 0], sample_weight=weights)


def cautious_audit(many, few, margin):
    first, second = (np.linspace(-margin, margin, 5) / 100 + hits / 10_000 for hits in (many, few))
    return min(largest_loss([p, 1 - p], [q, 1 - q]) for p in first for q in second)


def epsilon_of_a_bug(claimed, assumed, clip):
    return laplace_loss(clip, scale_for(assumed, claimed))


def distance_between_tables(first, second, up, more, down):
    real = np.array([10, 90 - first - second, first, second])
    tables = [real, real + [up, more, down - up - more, -down]]
    frames = [pd.DataFrame({"grade": np.repeat(range(4), table)}) for table in tables]
    return 100 * marginal_errors(*frames, {"grade": [0, 1, 2, 3]}, size=1).iloc[0]


def scale_for_each_pair(columns, budget, percent):
    pairs = sparse.csgraph.minimum_spanning_tree(np.ones((columns, columns))).nnz
    return scale_for(np.ones(pairs), budget * percent / 100)


def share_of_the_noise(schools, colluders, z, clip):
    return solve(lambda share: spread(*([share] * schools)[colluders:]), 2 * clip * z)


def record_in_a_gradient(error, hours, absences):
    theta = np.array([special.logit(1 - error), 0, 0])
    (sent,) = student_gradients(theta, np.array([[1, hours, absences]]), np.ones(1))
    shown = ", ".join(f"−{-entry:g}" for entry in sent)
    assert shown in template_named("record-in-a-gradient").pose(error, hours, absences).text
    return sent[1] / sent[0]


def mean_from_tokens(earned, missed, blank, top):
    return np.average([top, 0], weights=[earned, missed])


def left_in_the_ledger(budget, reports, each, mean):
    with tempfile.TemporaryDirectory() as folder:
        ledger = Ledger.start(Path(folder, "ledger.json"), epsilon=budget, neighbors="replace")
        for _ in range(reports):
            ledger.charge("report", epsilon=each, neighbors="add/remove")
        ledger.charge("mean", epsilon=mean, neighbors="replace")
        return ledger.remaining.epsilon


def tables_that_agree(first, second, cells, gap):
    rule = sparse.csr_array([[1.0, 1.0] + [-1.0] * cells])
    noisy = np.array([first, second] + [(first + second - gap) / cells] * cells)
    return Agreement(np.ones(2 + cells), rule).adjust(noisy)[:2].sum()


def margin_of_a_gap(first, second):
    gap = np.array([1, -1])
    return stats.norm.ppf(0.975, scale=(gap @ np.diag([first, second]) ** 2 @ gap) ** 0.5)


def scale_for_a_log(groups, rows, pages, epsilon):
    return scale_for(np.bincount(np.repeat(range(groups), rows), minlength=pages), epsilon)


def error_of_a_running_total(levels, day, rows, epsilon):
    scale = scale_for([rows] * tree.levels(2**levels - 1, 2), epsilon)
    return spread(*[stats.laplace.std(scale=scale)] * tree.blocks_in_total(day, 2))


def slope_from_noisy_sums(n, x, y, xx, xy):
    return np.linalg.solve([[n, x], [x, xx]], [y, xy])[1]


def alpha_from_covariances(items, variance, covariance):
    # For items that are all alike, alpha is the common part of the total's variance.
    table = np.full((items, items), covariance)
    return table.sum() / (table + np.eye(items) * (variance - covariance)).sum()


def percentile_from_bins(low, middle, high, percent):
    histogram = stats.rv_histogram(([low, middle, high], [0, 40, 70, 100]), density=False)
    return histogram.ppf(percent / 100)


def epsilon_from_the_harm(before, after):
    def belief(epsilon):
        survey = local.RandomizedResponse(epsilon, ["passed", "failed"])
        return 100 * before * survey.p / (before * survey.p + (100 - before) * survey.q)

    return solve(belief, after, high=10)


def epsilon_from_rho(counts, sigma, power):
    without, with_her = stats.norm(0, sigma), stats.norm(1, sigma)
    grid = np.linspace(-10 * sigma, 10 * sigma, 2001)
    rho = counts * stats.entropy(without.pdf(grid), with_her.pdf(grid))
    best = optimize.minimize_scalar(
        lambda order: order * rho + np.log(10**power) / (order - 1), bounds=(1.01, 1000)
    )
    return best.fun


def amplified_epsilon(percent, epsilon):
    outputs = np.arange(-20, 21)
    without, with_her = (stats.dlaplace.pmf(outputs - count, epsilon) for count in (0, 1))
    return largest_loss(np.average([with_her, without], 0, [percent, 100 - percent]), without)


def exact_delta(p, epsilon):
    yes, no = bit_rows([p]), bit_rows([1 - p])
    sets = ([], [0], [1], [0, 1])
    return max(yes[chosen].sum() - np.exp(epsilon) * no[chosen].sum() for chosen in sets)


def local_sensitivity_of_a_median(median, below, above):
    scores = [median - below - 9, median - below, median, median + above, median + above + 4]
    assert min(scores) >= 0 and max(scores) <= 100
    neighbors = [[*scores[:i], new, *scores[i + 1 :]] for i in range(5) for new in range(101)]
    return np.abs(np.median(neighbors, axis=1) - np.median(scores)).max()


def scale_for_blocks(blocks, size, hi, epsilon):
    return scale_for(np.clip([10**6] + [0] * (blocks - 1), 0, hi).mean(), epsilon)
