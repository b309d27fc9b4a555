# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Assignment 3. A year's budget
#
# Each of a school's releases was private, and yet by June a student's grade is no secret. Nobody
# had kept the books. You will keep them, spend a budget where it does the most good, and put honest
# margins on what you publish.
#
# Read lesson 4, *Composition*, lesson 5, *Class statistics*, and lesson 6, *The exponential
# mechanism*, first. Allow about four hours.
#
# The data is the Portuguese grades of 649 students at two secondary schools (Cortez and Silva 2008,
# CC BY 4.0), with grades from 0 to 20. Throughout, the privacy unit is one student and neighbors
# *replace* one student's answers and grades. The number of students, and who attends which class,
# are public.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {30: [5]}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import numpy as np
import pandas as pd

from dputil import datasets

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()  # g1, g2 and g3 are the three terms' grades
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## Keeping the books
#
# ### Question 1: The ledger (2 points)
#
# `covers` is a Boolean array with a row for each release and a column for each student. It is true
# where the release used that student's data, and it is public. `epsilons` holds each release's ε.
# Write `year_epsilon`, the smallest ε that sequential and parallel composition let you claim for
# the whole year.


# %% [markdown] tags=["hints"]
# - Work out what each student has spent, one column at a time.
# - The guarantee must hold for every student, the unluckiest included.


# %% tags=["solution"]
def year_epsilon(covers, epsilons):
    """Return the epsilon that all the releases together guarantee to every student."""
    return (epsilons @ covers).max()


# %% tags=["public"]
def test_ledger_example(year_epsilon):
    """Three releases: one about both students, and one about each.

    Add up for each student, and take the worst.
    """
    covers = np.array([[True, True], [True, False], [False, True]])
    checks.close(year_epsilon(covers, np.array([0.5, 0.25, 0.1])), 0.75)


# %% tags=["hidden"]
@checks.part("releases about different students", 1.5)
def test_ledger_on_data(year_epsilon):
    """Releases about schools and rooms that overlap.

    Add up for each student, and take the worst.
    """
    first = (checks.data()["school"] == "GP").to_numpy()
    room = np.arange(len(first)) % 3
    covers = np.array([first, ~first, room == 0, room == 1, first | ~first])
    for epsilons in ([0.3, 0.5, 0.2, 0.1, 0.4], [2.0, 0.1, 0.1, 0.7, 0.05]):
        expected = max(np.array(epsilons)[student].sum() for student in covers.T)
        checks.close(year_epsilon(covers.copy(), np.array(epsilons)), expected)


@checks.part("releases about the same students", 0.5)
def test_ledger_in_sequence(year_epsilon):
    """Releases that all cover everyone.

    Releases about the same students add up.
    """
    for epsilons in ([0.3, 0.5, 0.2], [2.0, 0.1]):
        covers = np.ones((len(epsilons), 7), dtype=bool)
        checks.close(year_epsilon(covers, np.array(epsilons)), sum(epsilons))


# %% [markdown]
# ### Question 2: Attack the archive (2 points)
#
# Over the year the same count was published several times with fresh Laplace noise, each time at a
# different ε. Write `combine`, the weighted average of the releases that has the least variance. To
# get it, weigh each release by one over its variance.


# %% [markdown] tags=["hints"]
# - Laplace noise of scale $b$ has the variance $2b^2$. What is $b$ for each release?
# - `np.average` takes `weights`, which need not add up to 1.


# %% tags=["solution"]
def combine(releases, epsilons):
    """Return the weighted average of the releases that has the least variance."""
    return np.average(releases, weights=epsilons**2)


# %% tags=["public"]
def test_combine_example(combine):
    """The releases 90 and 100, at ε = 0.5 and ε = 1.

    Weigh each release by one over its variance, not its scale.
    """
    checks.close(combine(np.array([90.0, 100.0]), np.array([0.5, 1.0])), 98)


# %% tags=["hidden"]
def test_combine_unequal(combine):
    """Several releases, each at its own ε.

    Weigh each release by one over its variance, not its scale.
    """
    count = (checks.data()["g3"] < 10).sum()
    releases = count + np.array([30.0, -6.0, 2.0])
    checks.close(combine(releases, np.array([0.1, 0.2, 0.5])), count + 0.56 / 0.3)
    checks.close(combine(releases[:2], np.array([0.1, 0.3])), count - 2.4)


# %% [markdown]
# ### Question 3: Three terms (3 points)
#
# `grades` is an array of floats with a row for each student and a column for each term. Write
# `term_means`, which clips the grades to 0 to 20 and releases each column's mean by the Laplace
# mechanism. Share ε equally, so that the *whole* release is ε-private. Some schools have two terms,
# and some four.


# %% [markdown] tags=["hints"]
# - Every student is in every column, so the terms' ε's add up.
# - Read the number of terms from `grades.shape`, and draw one noise for each.


# %% tags=["solution"]
def term_means(grades, epsilon, rng):
    """Return an array of the columns' means, epsilon-private taken together."""
    n, terms = grades.shape
    scale = 20 / n / (epsilon / terms)
    return np.clip(grades, 0, 20).mean(axis=0) + rng.laplace(scale=scale, size=terms)


# %% tags=["public"]
UNTESTED = "other numbers of terms, and grades out of bounds"


def test_terms_example(term_means):
    """60 students with a 10 in each of three terms, at ε = 0.5."""
    results = checks.draws(term_means, np.full((60, 3), 10.0), 0.5, shape=(3,))
    checks.laplace(results[:, 0], 10, 2, limits=(0, 20))
    checks.independent(results[:, 0] - 10, results[:, 1] - 10)


# %% tags=["hidden"]
@checks.part("the guarantee", 2)
def test_terms_on_data(term_means):
    """Real grades for another number of terms, with a typing error."""
    grades = checks.data()[["g1", "g3"]].to_numpy(dtype=float)[:100].copy()
    grades[0] = 150
    means = grades.clip(0, 20).mean(axis=0)
    results = checks.draws(term_means, grades, 0.5, shape=(2,), runs=3000)
    for term in range(2):
        checks.laplace(results[:, term], means[term], 0.8, limits=(0, 20))
    checks.independent(*(results - means).T)


@checks.part("the clipped means", 1)
def test_the_clipped_means(term_means):
    """Grades out of bounds, with an ε so large that the noise is negligible.

    Clip each grade, then average each column.
    """
    grades = checks.data()[["g1", "g2", "g3"]].to_numpy(dtype=float)
    for values in (2 * grades, grades[:, :2] - 12):
        means = values.clip(0, 20).mean(axis=0)
        checks.noiseless(term_means, values, 500.0, expected=means, atol=0.06)


# %% [markdown]
# ### Question 4: A better split (3 points)
#
# Equal shares are not always best. Several statistics with sensitivities $\Delta_i$ are to be
# released by the Laplace mechanism. Write `split_budget`, which returns shares $\varepsilon_i$ that
# add up to ε and make the total variance, $\sum_i 2(\Delta_i/\varepsilon_i)^2$, as small as
# possible, to within 1%.
#
# At the best split, a little more budget would help every statistic equally: the derivatives are
# equal.


# %% [markdown] tags=["hints"]
# - Differentiate one term by its own $\varepsilon_i$, and set that equal to a constant.
# - That makes $\varepsilon_i$ proportional to a power of $\Delta_i$. Then scale the shares to add
#   up to ε.


# %% tags=["solution"]
def split_budget(sensitivities, epsilon):
    """Return the array of shares of epsilon that gives the least total variance."""
    weights = sensitivities ** (2 / 3)
    return epsilon * weights / weights.sum()


# %% tags=["public"]
def test_split_example(split_budget):
    """The sensitivities 1 and 8, at ε = 1 and at ε = 2.

    Check the power of the sensitivities, and that the shares add up to ε.
    """
    checks.close(split_budget(np.array([1.0, 8.0]), 1.0), [0.2, 0.8], atol=0.03)
    checks.close(split_budget(np.array([1.0, 8.0]), 2.0), [0.4, 1.6], atol=0.06)


# %% tags=["hidden"]
def splits(split_budget):
    sizes = checks.data()["mjob"].value_counts().to_numpy()
    for sensitivities, epsilon in ((20 / sizes, 2.0), (np.array([1.0, 1.0, 30.0]), 0.5)):
        shares = checks.numbers(split_budget(sensitivities.copy(), epsilon), sensitivities.shape)
        assert shares.min() > 0, "an empty share: every statistic needs some of the budget"
        yield sensitivities, epsilon, shares


@checks.part("the proportions", 1.5)
def test_split_in_proportion(split_budget):
    """Sensitivities that are close together, and far apart."""
    for sensitivities, _, shares in splits(split_budget):
        least = np.sum(sensitivities ** (2 / 3)) ** 3 / shares.sum() ** 2
        best = np.sum((sensitivities / shares) ** 2) <= 1.01 * least
        assert best, "a better split exists: check the power of the sensitivities"


@checks.part("spending just ε in those proportions", 1.5)
def test_split_on_data(split_budget):
    """A budget above one, and a budget below."""
    for _, epsilon, shares in splits(split_budget):
        assert shares.sum() <= epsilon * (1 + 1e-6), "overspent: the shares add up to more than ε"
        assert shares.sum() >= 0.995 * epsilon, "underspent: the shares add up to less than ε"
    test_split_in_proportion(split_budget)


# %% [markdown]
# ### Question 5: Find the bug (3 points)
#
# Lesson 4 adds up the ε's, which is also called *basic* composition. *Advanced* composition accepts
# a tiny δ, and can then give a smaller total, because the losses of many releases partly cancel.
# The formula below is all of the elective that you will use.
#
# The office's *accountant*, a function that works out the total ε, is meant to return the smaller
# of the two, for a year's releases whose ε's are fixed in advance. For $k$ releases at the same ε,
# the advanced bound is
#
# $$\sqrt{2\ln(1/\delta)\,k\varepsilon^2} + k\varepsilon(e^\varepsilon - 1).$$
#
# When the ε's differ, each release contributes its own term in both places where $k$ appears. The
# accountant passed all its tests on daily counts. Then the office added one large release, and it
# promised more privacy than there was. Repair it.


# %% [markdown] tags=["hints"]
# - Compare the mean of the squares with the square of the mean, for 0.1, 0.1 and 1.
# - Wherever the formula has $k$ times something, add that something up over the releases.


# %% tags=["starter"]
def composed_epsilon(epsilons, delta):
    """Return the smaller of the basic and the advanced bound for an array of epsilons."""
    k, epsilon = len(epsilons), epsilons.mean()
    drift = k * epsilon * (np.exp(epsilon) - 1)
    return min(k * epsilon, np.sqrt(2 * np.log(1 / delta) * k * epsilon**2) + drift)


# %% tags=["solution"]
def composed_epsilon(epsilons, delta):
    """Return the smaller of the basic and the advanced bound for an array of epsilons."""
    drift = np.sum(epsilons * np.expm1(epsilons))
    advanced = np.sqrt(2 * np.log(1 / delta) * np.sum(epsilons**2)) + drift
    return min(epsilons.sum(), advanced)


# %% tags=["public"]
UNTESTED = "a year in which the basic bound is the better one"


def test_accountant_example(composed_epsilon):
    """1,000 releases at ε = 0.01, without and with one at ε = 1.

    Each release adds its own term to both sums.
    """
    checks.close(composed_epsilon(np.full(1000, 0.01), 1e-6), 1.7628, rtol=1e-3)
    checks.close(composed_epsilon(np.append(np.full(1000, 0.01), 1), 1e-6), 7.3319, rtol=1e-3)


# %% tags=["hidden"]
def inspect_year(composed_epsilon, k, small, large, delta):
    root = np.sqrt(-2 * np.log(delta) * (k * small**2 + large**2))
    advanced = root + k * small * np.expm1(small) + large * np.expm1(large)
    epsilons = np.append(np.full(k, small), large)
    checks.close(composed_epsilon(epsilons, delta), min(k * small + large, advanced), rtol=1e-3)


@checks.part("the advanced bound", 2)
def test_accountant_with_unequal_releases(composed_epsilon):
    """Many small releases and a large one.

    Each release adds its own term to both sums.
    """
    inspect_year(composed_epsilon, 900, 0.02, 1.0, 1e-4)
    inspect_year(composed_epsilon, 180, 0.05, 0.4, 1e-7)


@checks.part("the better of the two bounds", 1)
def test_accountant_picks_the_better(composed_epsilon):
    """A few releases, and then many.

    Return the smaller bound, with each release's own terms.
    """
    inspect_year(composed_epsilon, 3, 0.1, 0.5, 1e-5)
    inspect_year(composed_epsilon, 400, 0.03, 0.6, 1e-5)


# %% [markdown]
# ### Question 6: A long questionnaire (3 points)
#
# `answers` holds a 0 or a 1 for each of $n$ students (rows) and $d$ questions (columns). Write
# `gaussian_shares`, which releases each column's mean by the classical Gaussian mechanism, that of
# lesson 4:
#
# $$\sigma = \Delta_2\sqrt{2\ln(1.25/\delta)}\,/\,\varepsilon,$$
#
# where $\Delta_2$ is the $L_2$ sensitivity of the whole vector of means. That formula's proof does
# not cover an ε above 1, so raise `ValueError` there.


# %% [markdown] tags=["hints"]
# - Replacing one student can move each of the $d$ means by $1/n$. How long is that vector?
# - `rng.normal` takes the standard deviation, and a `size` for separate draws.


# %% tags=["solution"]
def gaussian_shares(answers, epsilon, delta, rng):
    """Return an array of the columns' means, (epsilon, delta)-private taken together."""
    if epsilon > 1:
        raise ValueError("the classical Gaussian mechanism needs epsilon of at most 1")
    n, d = answers.shape
    sensitivity = np.sqrt(d) / n
    sigma = sensitivity * np.sqrt(2 * np.log(1.25 / delta)) / epsilon
    return answers.mean(axis=0) + rng.normal(scale=sigma, size=d)


# %% tags=["public"]
UNTESTED = "the refusal of a large ε"


def test_questionnaire_example(gaussian_shares):
    """200 students and four questions, at ε = 0.5 and δ = 0.00001."""
    answers = np.tile([[0], [1]], (100, 4))
    results = checks.draws(gaussian_shares, answers, 0.5, 1e-5, shape=(4,), runs=500)
    checks.gaussian(results, 0.5, 0.0969)
    checks.independent(*(results - 0.5).T[:2])


# %% tags=["hidden"]
@checks.part("the noise", 1.5)
def test_questionnaire_on_data(gaussian_shares):
    """Real answers to several questions."""
    frame = checks.data()[["studytime", "freetime", "goout", "health", "medu", "fedu"]]
    answers = (frame > frame.mean()).to_numpy(dtype=int)
    results = checks.draws(gaussian_shares, answers, 0.8, 1e-6, shape=(6,), runs=800)
    means = answers.mean(axis=0)
    checks.gaussian(results, means, np.sqrt(6 * 2 * np.log(1.25e6)) / len(answers) / 0.8)
    checks.independent(*(results - means).T[:2])


@checks.part("the right noise only where the proof holds", 1.5)
def test_large_epsilon_is_refused(gaussian_shares):
    """An ε that the formula covers, and one that it doesn't."""
    answers = np.tile([[0], [1]], (150, 9))
    results = checks.draws(gaussian_shares, answers, 0.9, 1e-5, shape=(9,), runs=400)
    checks.gaussian(results, 0.5, np.sqrt(9 * 2 * np.log(1.25e5)) / 300 / 0.9)
    checks.independent(*(results - 0.5).T[:2])
    try:
        gaussian_shares(np.ones((50, 2), dtype=int), 1.5, 1e-5, checks.rng)
    except ValueError:
        return
    raise checks.Wrong("not refused: raise ValueError for an ε that the proof does not cover")


# %% [markdown]
# The next cell invents a questionnaire of growing length for a school whose size your seed picks.
# It compares your two mechanisms at ε = 0.9 in all, with δ = 10⁻⁶ for the Gaussian one.

# %%
laplace_ready, gaussian_ready = passes("q3"), passes("q6")
if laplace_ready or gaussian_ready:
    rng = np.random.default_rng(MY_SEED)
    n = rng.integers(1_000, 3_000)
    table = {}
    for d in (1, 3, 10, 20, 40, 80):
        answers = rng.integers(0, 2, (n, d))
        runs = {}
        if laplace_ready:
            means = [term_means(20.0 * answers, 0.9, rng) for _ in range(100)]
            runs["Laplace"] = np.divide(means, 20)
        if gaussian_ready:
            runs["Gaussian"] = [gaussian_shares(answers, 0.9, 1e-6, rng) for _ in range(100)]
        errors = {name: np.array(run) - answers.mean(axis=0) for name, run in runs.items()}
        table[d] = {name: 100 * np.sqrt(np.mean(error**2)) for name, error in errors.items()}
    print(f"Root mean squared error in percentage points, for {n} students")
    print(pd.DataFrame(table).T.rename_axis("questions").round(2))


# %% [markdown]
# ### Question 7: Which noise? (4 points)
#
# At about what length does the Gaussian mechanism start to win in your table? Explain how each
# column grows. What has the school given up for that gain, and would δ = 0.01 be acceptable for
# your number of students? Write about 120 words.

# %% [markdown] tags=["hints"]
# - When the number of questions doubles, by what factor does each column grow?
# - Lesson 4 compares δ with one over the number of students. Why?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: places the crossing between 10 and 20 questions, from their
# table; explains growth as $d$ for Laplace and $\sqrt d$ for Gaussian, from the $L_1$ and $L_2$
# sensitivities; says that the guarantee now has the slack δ; rejects 0.01, since it is far above
# $1/n$ and would be met by publishing one student in a hundred outright.

# %% [markdown]
# ## Answers that you can stand behind
#
# ### Question 8: The most common reason (3 points)
#
# Each student gave one reason for choosing the school, from a public list. The brochure needs only
# the winner. Write `most_common`, which takes the array of counts and picks a position by the
# exponential mechanism, with the count as the utility. It must work for a whole district, where
# counts run to tens of thousands.


# %% [markdown] tags=["hints"]
# - The weights are $e^{\varepsilon u/(2\Delta)}$. `rng.choice` wants probabilities that add up to
#   1.
# - Taking the same number from every count leaves the probabilities as they are.


# %% tags=["solution"]
def most_common(counts, epsilon, rng):
    """Return the position of an epsilon-private winner."""
    weights = np.exp(epsilon * (counts - counts.max()) / 2)
    return rng.choice(len(counts), p=weights / weights.sum())


# %% tags=["public"]
UNTESTED = "counts in the tens of thousands"


def test_winner_example(most_common):
    """The counts 10 and 12, at ε = 1."""
    picks = checks.draws(most_common, np.array([10, 12]), 1.0)
    checks.truthful(picks == 1, 0.7311, "the larger count won")


# %% tags=["hidden"]
def inspect_winners(most_common, spread, extra):
    counts = checks.data()["reason"].value_counts().sort_index().to_numpy()
    epsilon = spread / np.ptp(counts)
    chances = np.exp(epsilon * counts / 2) / np.exp(epsilon * counts / 2).sum()
    with np.errstate(all="ignore"):
        picks = checks.draws(most_common, counts + int(extra / epsilon), epsilon)
    checks.truthful(picks == counts.argmax(), chances.max(), "the largest count won")
    for position, chance in enumerate(chances):
        checks.frequency(picks == position, chance, f"position {position} won")


@checks.part("the probabilities", 1.5)
def test_winner_in_a_school(most_common):
    """Real counts for one school."""
    inspect_winners(most_common, 4, 0)


@checks.part("large counts", 1.5)
def test_winner_in_a_district(most_common):
    """Counts so large that their exponentials overflow."""
    inspect_winners(most_common, 5, 2000)


# %% [markdown]
# ### Question 9: An honest margin (3 points)
#
# A private mean misses the population's mean for two reasons. Its sampling error is normal, with
# standard deviation `standard_error`. Its noise is Laplace, with scale `scale`. Write `margin`, the
# distance that their sum exceeds, in either direction, with probability `beta`.
#
# The sum is not normal. Simulate it, with at least 200,000 draws, or integrate. The checks allow
# the true probability to be within a fifth of `beta`, which is at least 0.01.


# %% [markdown] tags=["hints"]
# - Draw many sampling errors and as many noises, and add them in pairs.
# - You want a quantile of the *size* of that sum.


# %% tags=["solution"]
def margin(standard_error, scale, beta, rng):
    """Return m such that the total error is outside -m to m with probability beta."""
    errors = rng.normal(0, standard_error, 200_000) + rng.laplace(0, scale, 200_000)
    return np.quantile(abs(errors), 1 - beta)


# %% tags=["public"]
def test_margin_example(margin):
    """Almost no noise at beta = 0.05, and almost no sampling error at beta = 0.01.

    Count both directions, and remember that Laplace tails are heavier than normal ones.
    """
    checks.close(margin(1.0, 0.01, 0.05, np.random.default_rng(0)), 1.96, rtol=0.05)
    checks.close(margin(0.2, 1.0, 0.01, np.random.default_rng(0)), 4.625, rtol=0.05)


# %% tags=["hidden"]
def test_margin_covers(margin):
    """Noise that is larger than the sampling error, and noise that is smaller."""
    from scipy.special import ndtr

    error = checks.data()["g3"].std() / np.sqrt(30)
    for scale, beta in ((4 * error, 0.01), (0.7 * error, 0.05)):
        m = checks.numbers(margin(error, scale, beta, np.random.default_rng(0)), ()) / error
        r = error / scale
        tails = np.exp(-r * m) * ndtr(m - r) - np.exp(r * m) * ndtr(-m - r)
        missed = 2 * ndtr(-m) + np.exp(r**2 / 2) * tails
        assert missed <= 1.2 * beta, "too narrow: count both errors, in both directions"
        assert missed >= 0.8 * beta, "too wide: take the quantile of the sum, not a sum of margins"


# %% [markdown]
# ### Question 10: How many students? (2 points)
#
# Grades have a standard deviation of `sd`, known from earlier years. Write `students_needed`, the
# smallest $n$ at which an ε-private mean grade has a standard deviation of at most `target`,
# counting both the sampling error and the Laplace noise.


# %% [markdown] tags=["hints"]
# - The two variances add. Write each in terms of $n$, for grades from 0 to 20. Here $n$ is public,
#   so the noise is that of question 3 with one column.
# - Both fall as $n$ grows, so you can count up from 1.


# %% tags=["solution"]
def students_needed(sd, epsilon, target):
    """Return the smallest number of students that meets the target."""
    n = 1
    while sd**2 / n + 2 * (20 / (n * epsilon)) ** 2 > target**2:
        n += 1
    return n


# %% tags=["public"]
def test_size_example(students_needed):
    """A standard deviation of 3 and a target of 0.5, at ε = 1 and at ε = 0.5.

    Add the two variances, and round the number of students up.
    """
    checks.close(students_needed(3.0, 1.0, 0.5), 78)
    checks.close(students_needed(3.0, 0.5, 0.5), 133)


# %% tags=["hidden"]
def test_size_on_data(students_needed):
    """Several targets, from a small ε to a large one.

    Add the two variances, and round the number of students up.
    """
    sd = checks.data()["g3"].std()
    for epsilon, target in ((0.1, 0.5), (0.5, 0.2), (4.0, 1.0)):
        root = (sd**2 + np.sqrt(sd**4 + 3200 * (target / epsilon) ** 2)) / (2 * target**2)
        checks.close(students_needed(sd, epsilon, target), np.ceil(root))


# %% [markdown]
# Your seed picks a year group. The head wants its mean grade after each of the three terms, and
# hopes to spot a change of one grade point. The table gives the margin of each mean for several
# yearly budgets, taking the standard deviation of grades to be 3.

# %%
rng = np.random.default_rng(MY_SEED)
n = rng.integers(60, 200)
totals, table = [0.3, 1.0, 2.0, 3.0, 6.0, 12.0], {}
if passes("q9"):
    table["95% margin"] = [margin(3 / np.sqrt(n), 20 / n / (t / 3), 0.05, rng) for t in totals]
if passes("q10"):
    table["students for an error of 0.25"] = [students_needed(3.0, t / 3, 0.25) for t in totals]
if table:
    print(f"{n} students. With no noise the margin would be {1.96 * 3 / np.sqrt(n):.2f}.")
    print(pd.DataFrame(table, index=totals).rename_axis("ε for the year").round(2))

# %% [markdown]
# ### Question 11: Choose and defend a budget (4 points)
#
# Recommend a yearly ε for your year group, in about 150 words. What would the head be able to see?
# What does a student who stays three years give up in all? Suggest one change to the plan that
# would help more than raising ε.

# %% [markdown] tags=["hints"]
# - The head compares two noisy means. Is the error of their difference smaller or larger than that
#   of one?
# - Look at what else is in the scale of the noise, besides ε.

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: picks an ε and quotes its margin beside the margin with no
# noise; judges whether one grade point can be seen, noting that the noise in a difference of two
# releases is larger than in either; triples the ε for three years; proposes fewer releases, a
# larger group or narrower public bounds. Any ε can earn full marks if its cost is stated honestly.
