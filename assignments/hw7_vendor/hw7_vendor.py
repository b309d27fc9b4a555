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
# # Assignment 7. Review a vendor
#
# An invented company offers your district a dashboard "with differential privacy built in". If the
# claim is wrong, it is the students who pay. The company has let you read its code. You will break
# what is broken, and repair it.
#
# Read lesson 14, *Membership inference*, and lesson 15, *Your gradebook*, first. Allow about five
# hours.
#
# The data is the Portuguese grades of 649 students (Cortez and Silva 2008, CC BY 4.0), from 0
# to 20. The privacy unit is one student. Neighbors *replace* one student's record, so the number of
# students is public, unless a question says otherwise.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {21: [9, 10, 11], 22: [8], 33: [7]}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import numpy as np
import pandas as pd

from dputil import datasets
from dputil.budget import format_loss

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## The audit
#
# ### Question 1: From counts to evidence (3 points)
#
# You run a mechanism `trials` times on each of two neighbors. An *event* that you chose beforehand,
# such as "the output is above 11", happens `hits` times on the first and `other_hits` times on the
# second. Write `audit_bound`, a lower bound on ε that holds with 95% confidence.
#
# `scipy.stats.binomtest(hits, trials).proportion_ci()` gives an exact (Clopper–Pearson) 95%
# interval for a probability. Divide the low end for the first neighbor by the high end for the
# second, and take the logarithm. Each end is wrong at most 2.5% of the time. Return 0 if the
# logarithm is negative, or if `hits` is 0.


# %% [markdown] tags=["hints"]
# - `proportion_ci()` returns an object with a `low` and a `high`.
# - When `hits` is 0 the low end is 0, which has no logarithm. Deal with that first.


# %% tags=["solution"]
def audit_bound(hits, other_hits, trials):
    """Return a lower bound on epsilon, at 95% confidence."""
    from scipy.stats import binomtest

    low = binomtest(hits, trials).proportion_ci().low
    high = binomtest(other_hits, trials).proportion_ci().high
    return np.log(max(low / high, 1))


# %% tags=["public"]
def test_bound_example(audit_bound):
    """750 hits against 250 in 1,000 trials, and the other way round.

    Use the cautious end of each interval, and never return less than zero.
    """
    checks.close(audit_bound(750, 250, 1000), 0.954, atol=2e-3)
    checks.close(audit_bound(250, 750, 1000), 0)


# %% tags=["hidden"]
@checks.part("the bound", 2)
def test_bound_at_the_edges(audit_bound):
    """Clear evidence, with counts at the ends of their range too.

    Use the cautious end of each interval.
    """
    from scipy.special import betaincinv

    for hits, other, trials in ((40, 0, 5000), (200, 30, 200), (900, 100, 20_000)):
        low = betaincinv(hits, trials - hits + 1, 0.025)
        high = betaincinv(other + 1, trials - other, 0.975)
        checks.close(audit_bound(hits, other, trials), np.log(low / high), atol=2e-3)


@checks.part("weak evidence", 1)
def test_bound_without_evidence(audit_bound):
    """No hits, nearly equal counts, and counts the wrong way round, and then clear evidence.

    The bound is zero only where the logarithm is not positive.
    """
    for hits, other in ((0, 0), (52, 48), (10, 90)):
        with np.errstate(all="ignore"):
            checks.close(audit_bound(hits, other, 100), 0)
    assert checks.numbers(audit_bound(90, 10, 100), ()) > 0, "too cautious: that was evidence"


# %% [markdown]
# ### Question 2: The vendor's median (3 points)
#
# "A median is more robust than a mean, so the mean's noise is plenty." An audit is only as good as
# its pair of neighbors. Write `worst_neighbors`, which returns two classes of `n` grades that
# differ in one position, and whose medians are as far apart as possible. `n` is odd.


# %% [markdown] tags=["hints"]
# - The median is the middle grade once they are sorted. Changing one grade can move it to the next
#   grade in line.
# - So make the gap between the middle grade and the next as wide as it can be.


# %%
def vendor_median(grades, epsilon, rng):
    return np.median(grades) + rng.laplace(scale=20 / len(grades) / epsilon)


# %% tags=["solution"]
def worst_neighbors(n):
    """Return two arrays of n grades that differ in one position."""
    low = np.where(np.arange(n) <= n // 2, 0, 20)
    high = np.where(np.arange(n) < n // 2, 0, 20)
    return low, high


# %% tags=["public"]
UNTESTED = "whether the medians are as far apart as possible"


def median_gap(worst_neighbors, n):
    first, second = pair = checks.numbers(worst_neighbors(n), (2, n))
    assert pair.min() >= 0 and pair.max() <= 20, "out of bounds: a grade is off the scale"
    assert np.sum(first != second) == 1, "not neighbors: they must differ in exactly one position"
    gap = abs(np.median(first) - np.median(second))
    assert gap > 20 / n, "too close: the vendor's noise covers the gap between these medians"
    return gap


def test_beats_the_claim(worst_neighbors):
    """Classes of 5."""
    median_gap(worst_neighbors, 5)


# %% tags=["hidden"]
@checks.part("a pair that beats the vendor's claim", 1.5)
def test_any_size_beats_the_claim(worst_neighbors):
    """Classes of several sizes."""
    for n in (7, 31, len(checks.data()) | 1):
        median_gap(worst_neighbors, n)


@checks.part("the worst pair", 1.5)
def test_as_far_as_possible(worst_neighbors):
    """Classes of several sizes."""
    for n in (3, 31, len(checks.data()) | 1):
        assert median_gap(worst_neighbors, n) == 20, "not the worst: the gap can be wider"


# %% [markdown]
# ### Question 3: The vendor's total (2 points)
#
# A class's total grade gets Laplace noise of the right scale. "We round the noise to a multiple of
# 25, which only adds uncertainty." You know `others`, the total of everyone but one student. Write
# `leaked_grade`, which finds that student's grade from a single release, every time.


# %% [markdown] tags=["hints"]
# - Take `others` from the release. What is left is the grade plus a multiple of 25.
# - The noise may be negative. See what Python's `%` does with a negative number.


# %%
def vendor_total(grades, epsilon, rng):
    return sum(grades) + 25 * round(rng.laplace(scale=20 / epsilon) / 25)


# %% tags=["solution"]
def leaked_grade(released, others):
    """Return the remaining student's grade."""
    return (released - others) % 25


# %% tags=["public"]
def test_leak_example(leaked_grade):
    """The releases 346 and 271, where the others' total is 307.

    Take away the others' total, and allow for negative noise.
    """
    checks.close(leaked_grade(346, 307), 14)
    checks.close(leaked_grade(271, 307), 14)


# %% tags=["hidden"]
def test_leak_on_data(leaked_grade):
    """Every grade, with noise of either sign.

    Take away the others' total, and allow for negative noise.
    """
    others = int(checks.data()["g3"][:29].sum())
    for grade in range(21):
        for noise in (-500, -25, 0, 75):
            checks.close(leaked_grade(others + grade + noise, others), grade)


# %% [markdown]
# The vendor claims ε = 1 for both. The next cell audits the median on your worst neighbors and on
# an ordinary pair from the data. Its event is an output above the midpoint of the two true medians.
# For the total, the neighbors differ by one grade point, and the event is that you name the higher.

# %%
if passes("q1"):
    rng = np.random.default_rng(MY_SEED)
    ordinary = rng.choice(students["g3"], 31, replace=False)
    pairs = {"median, ordinary pair": (ordinary, np.r_[20, ordinary[1:]])}
    if passes("q2"):
        pairs["median, worst pair"] = worst_neighbors(31)
    total_ready = passes("q3")
    table = {}
    for trials in (100, 1_000, 10_000):
        table[trials] = {}
        for name, pair in pairs.items():
            high, low = sorted(pair, key=np.median, reverse=True)
            middle = (np.median(high) + np.median(low)) / 2
            runs = [[vendor_median(each, 1.0, rng) for _ in range(trials)] for each in (high, low)]
            hits, other_hits = np.sum(np.array(runs) > middle, axis=1).tolist()
            table[trials][name] = audit_bound(hits, other_hits, trials)
        if not total_ready:
            continue
        runs = [[vendor_total([12, g], 1.0, rng) for _ in range(trials)] for g in (10, 9)]
        hits, other_hits = (sum(int(leaked_grade(each, 12) == 10) for each in run) for run in runs)
        table[trials]["total"] = audit_bound(hits, other_hits, trials)
    bounds = pd.DataFrame(table).rename_axis(columns="trials")
    print(bounds.map(format_loss, decimals=2, limit=True))  # A lower bound is rounded down.


# %% [markdown]
# ### Question 4: Read your audit (4 points)
#
# Which of your results refute ε = 1? Why do two rows keep growing with the number of trials? The
# vendor says that its own audit, on real classes, "found nothing". Reply, in about 120 words.

# %% [markdown] tags=["hints"]
# - An audit gives a lower bound. What does a bound above 1 prove, and what does one below 1 prove?
# - If an event never happens on one neighbor, what sets the high end of its interval?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: names the bounds above 1; explains that the event is all but
# impossible on one neighbor, so only the number of trials limits the bound; tells apart the total,
# which has no finite ε, from the median, whose true ε is the class size, 31; says that the
# guarantee covers the worst pair, so an audit can refute it but never confirm it. (Some seeds
# move the ordinary median by a whole point, and that row then nears or passes 1 too.)

# %% [markdown]
# ## The repairs
#
# ### Question 5: Find the bug (3 points)
#
# The dashboard shows counts for a public list of categories, and displays 0 for small groups "as a
# second layer of protection". That layer removes the first. Repair it. It must still show only 0 or
# a number of at least 10, and a noisy count of 10 or more must appear as it is.


# %% [markdown] tags=["hints"]
# - Follow a true count of 9 and one of 10 through the code. What can each display?
# - Anything that you compute from the noisy counts alone is safe.


# %% tags=["starter"]
def show_counts(counts, epsilon, rng):
    """Return an epsilon-private histogram, with 0 in place of anything below 10."""
    noisy = counts + rng.laplace(scale=2 / epsilon, size=len(counts))
    return np.where(counts < 10, 0, np.maximum(noisy, 10))


# %% tags=["solution"]
def show_counts(counts, epsilon, rng):
    """Return an epsilon-private histogram, with 0 in place of anything below 10."""
    noisy = counts + rng.laplace(scale=2 / epsilon, size=len(counts))
    return np.where(noisy < 10, 0, noisy)  # post-processing: it looks only at the noisy counts


# %% tags=["public"]
UNTESTED = "a true count of 0"


LEAK = "the hiding leaks: what is shown must follow from one noisy count, and nothing else"


def test_dashboard_example(show_counts):
    """The counts 80, 11 and 8, at ε = 0.5."""
    results = checks.draws(show_counts, np.array([80, 11, 8]), 0.5, shape=(3,))
    assert np.all((results == 0) | (results >= 10)), "not hidden: a small number was shown"
    checks.laplace(results[:, 0], 80, 4, limits=(10, np.inf), whole=True)
    checks.frequency(results[:, 2] > 0, 0.32, "the 8 was shown", 0.03, rare=LEAK, common=LEAK)


# %% tags=["hidden"]
def test_small_groups(show_counts):
    """A large count, an empty group, and counts on both sides of the threshold."""
    counts = np.array([len(checks.data()), 0, 9, 10, 16])
    results = checks.draws(show_counts, counts, 0.2, shape=(5,))
    checks.laplace(results[:, 0], counts[0], 10, whole=True)
    for column, gap in enumerate(10 - counts[1:], 1):
        chance = np.exp(-gap / 10) / 2 if gap > 0 else 1 - np.exp(gap / 10) / 2
        shown = results[:, column] > 0
        checks.frequency(shown, chance, "a count was shown", 0.03, rare=LEAK, common=LEAK)
    try:
        checks.laplace(results[:, 3], 10, 10, limits=(10, np.inf), whole=True)
    except checks.Wrong as wrong:
        raise checks.Wrong(LEAK, wrong.detail) from None
    checks.independent(results[:, 0] - counts[0], results[:, 3] - 10)


# %% [markdown]
# ### Question 6: Missing grades (3 points)
#
# Some students have no grade, which appears as `np.nan`. The vendor drops them and divides by the
# number left, as if that were public. It isn't: replacing a student can change it. Write
# `total_and_count`, which releases the total of the grades present (clipped to 0 to 20) and their
# number, each by the Laplace mechanism with half of ε. Dividing one by the other is then
# post-processing.


# %% [markdown] tags=["hints"]
# - Replacing a student can turn a missing grade into a 20. How far does that move the total, and
#   the count?
# - `np.isnan` finds the missing grades. Add both noises even if no grade is left.


# %% tags=["solution"]
def total_and_count(grades, epsilon, rng):
    """Return the noisy total and the noisy count, epsilon-private taken together."""
    present = np.clip(grades[~np.isnan(grades)], 0, 20)
    total = present.sum() + rng.laplace(scale=20 / (epsilon / 2))
    count = len(present) + rng.laplace(scale=1 / (epsilon / 2))
    return total, count


# %% tags=["public"]
UNTESTED = "grades out of bounds, and a class with no grades at all"


def test_missing_example(total_and_count):
    """50 grades of 10 and 50 that are missing, at ε = 0.5."""
    results = checks.draws(total_and_count, np.tile([10, np.nan], 50), 0.5, shape=(2,))
    checks.laplace(results[:, 0], 500, 80, limits=(0, 2000), whole=True)
    checks.laplace(results[:, 1], 50, 4, limits=(1, 100), whole=True)


# %% tags=["hidden"]
@checks.part("the guarantee", 2)
def test_missing_on_data(total_and_count):
    """Real grades, with some missing and a typing error."""
    grades = checks.data()["g3"].to_numpy(dtype=float)[:200]
    grades[::7], grades[1] = np.nan, 190
    true = np.array([np.nansum(grades.clip(0, 20)), np.isfinite(grades).sum()])
    results = checks.draws(total_and_count, grades, 0.8, shape=(2,))
    checks.laplace(results[:, 0], true[0], 50, whole=True)
    checks.laplace(results[:, 1], true[1], 2.5, whole=True)
    checks.independent(*(results - true).T)


@checks.part("the guarantee", 2)
def test_every_grade_is_missing(total_and_count):
    """A class in which every grade is missing."""
    results = checks.draws(total_and_count, np.full(30, np.nan), 0.5, shape=(2,), runs=1000)
    checks.laplace(results[:, 0], 0, 80, limits=(0, 600), whole=True)


@checks.part("the total and the count", 1)
def test_the_total_and_the_count(total_and_count):
    """Missing grades and a typing error, with an ε so large that the noise is negligible.

    Leave out the missing grades, and clip the rest.
    """
    for n in (40, 90):
        grades = checks.data()["g3"].to_numpy(dtype=float)[:n]
        grades[::5], grades[1] = np.nan, 150
        true = [np.nansum(grades.clip(0, 20)), np.isfinite(grades).sum()]
        checks.noiseless(total_and_count, grades, 1000.0, expected=true, atol=0.9)


# %% [markdown]
# ## The extras
#
# The company also sells alerts, statistics pooled across schools, and synthetic records.
#
# ### Question 7: An alert (4 points)
#
# `counts` holds each week's days of absence, summed over the students, and a week has `days` school
# days. The head wants to be told the first week in which the count reaches `threshold`. Write
# `absence_alert` by the sparse vector technique, with Laplace noise of scale $2\Delta/\varepsilon$ on
# the threshold and $4\Delta/\varepsilon$ on the counts. It is for you to say what $\Delta$ is, and which
# noise is drawn afresh each week. The alert must be ε-private however many weeks there are.


# %% [markdown] tags=["hints"]
# - One student can be absent on every school day of a week.
# - One of the two noises is drawn once, before the first week. Stop at the first alert.


# %% tags=["solution"]
def absence_alert(counts, days, threshold, epsilon, rng):
    """Return the position of the first alert, or -1 if there is none."""
    unit = days / epsilon
    bar = threshold + rng.laplace(scale=2 * unit)
    above = counts + rng.laplace(scale=4 * unit, size=len(counts)) >= bar
    return above.argmax() if above.any() else -1


# %% tags=["public"]
UNTESTED = "a whole term of weeks near the threshold"


def test_alert_example(absence_alert):
    """Three weeks, of which only the second is near the threshold.

    Draw both noises, and center them on zero: the first argument of `rng.laplace` is the center.
    """
    weeks = checks.draws(absence_alert, np.array([0, 5000, 0]), 5, 5000, 1.0)
    assert np.isin(weeks, [1, -1]).all(), "wrong week: only week 1 is anywhere near the threshold"
    checks.frequency(weeks == 1, 0.5, "a count equal to the threshold raised the alert")


def test_alert_from_far_below(absence_alert):
    """One week, with a count 20 below the threshold, 5 days and ε = 1."""
    weeks = checks.draws(absence_alert, np.array([80]), 5, 100, 1.0)
    checks.truthful(weeks == -1, 0.7773, "there was no alert")


# %% tags=["hidden"]
@checks.part("the noise", 3)
def test_alert_in_one_week(absence_alert):
    """One week, with a count below the threshold."""
    weeks = checks.draws(absence_alert, np.array([50]), 3, 74, 0.5)
    checks.truthful(weeks == -1, 1 - (4 * np.exp(-1) - np.exp(-2)) / 6, "there was no alert")


@checks.part("the noise", 3)
def test_alert_over_a_term(absence_alert):
    """Many weeks, each a little below the threshold or just at it.

    Check the sensitivity, both scales, and which noise is drawn only once.
    """
    usual = int(np.sum(checks.data()["absences"] > 5))
    middles = (np.arange(20_000) + 0.5) / 10_000 - 1
    bars = -4 * np.sign(middles) * np.log1p(-abs(middles))  # the threshold noise's quantiles
    for gap, length, days in ((16, 40, 4), (0, 6, 2)):
        counts = np.full(length, usual)
        weeks = checks.draws(absence_alert, counts, days, usual + gap, days / 2, runs=4000)
        tail = np.exp(-abs(gap + bars) / 8) / 2
        quiet = np.where(gap + bars > 0, 1 - tail, tail)
        for week in (length, length // 2, 1):
            alerted = (weeks >= 0) & (weeks < week)
            chance = 1 - np.mean(quiet**week)
            checks.frequency(alerted, chance, f"there was an alert by week {week}", slack=0.002)


@checks.part("finding the first alert", 1)
def test_alert_without_noise(absence_alert):
    """Counts far from the threshold, on both sides.

    Return the first week that reaches the threshold, or minus one.
    """
    for counts, week in (([0, 0, 9000, 9000], 2), ([9000, 0], 0), ([0, 0, 0], -1)):
        checks.close(absence_alert(np.array(counts), 5, 4000, 1.0, checks.rng), week)


# %% [markdown]
# ### Question 8: Pooling across schools (3 points)
#
# Each of `schools` schools holds the total of its students' grades. They use a *secure sum*, also
# called secure aggregation: a kind of encryption that shows the district only the sum of their
# messages. An exact sum could still give a student away, so each school adds a part of the noise.
#
# The sum needs Gaussian noise of standard deviation `sigma`. But up to `colluders` schools may tell
# the district what noise they added. Write `message`, one school's total with the least Gaussian
# noise that still leaves `sigma` in the sum once the colluders' noise is taken out. Every school
# adds the same amount.


# %% [markdown] tags=["hints"]
# - Only the noise of the schools that don't collude is left in the sum.
# - Variances of independent noises add. Standard deviations don't.


# %% tags=["solution"]
def message(total, sigma, schools, colluders, rng):
    """Return what one school sends to the secure sum."""
    return total + rng.normal(scale=sigma / np.sqrt(schools - colluders))


# %% tags=["public"]
def inspect_message(message, total, sigma, schools, colluders, each):
    try:
        checks.gaussian(checks.draws(message, total, sigma, schools, colluders), total, each)
    except checks.Wrong as wrong:
        advice = "count the schools whose noise stays secret, and add their variances"
        if wrong.diagnosis in (checks.TOO_LITTLE, checks.TOO_MUCH):
            wrong.diagnosis = f"{wrong.diagnosis.split(':')[0]}: {advice}"
        raise


def test_message_example(message):
    """Six schools, of which two collude, and sigma = 40."""
    inspect_message(message, 500, 40.0, 6, 2, 20)


# %% tags=["hidden"]
@checks.part("schools that don't collude", 1)
def test_message_among_honest_schools(message):
    """Several numbers of schools, of which none colludes."""
    for sigma, schools, each in ((90.0, 9, 30), (50.0, 25, 10)):
        inspect_message(message, int(checks.data()["g3"].sum()), sigma, schools, 0, each)


@checks.part("schools that collude", 2)
def test_message_with_colluders(message):
    """Most of the schools collude."""
    for sigma, schools, colluders, each in ((90.0, 30, 21, 30), (50.0, 3, 2, 50)):
        inspect_message(message, int(checks.data()["g3"].sum()), sigma, schools, colluders, each)


# %% [markdown]
# ### Question 9: Synthetic students (3 points)
#
# *Synthetic* records are invented ones, drawn to look like the real students. Drawing them from a
# private table is post-processing, so it costs no more ε.
#
# `noisy` is a table of counts by two attributes, and it already has its noise. Write `synthesize`,
# which treats negative counts as 0 and draws `n` records in proportion to the rest. If no count is
# positive, make every cell equally likely.


# %% [markdown] tags=["hints"]
# - Flatten the table, and draw whole cells with `rng.choice`.
# - `np.unravel_index` turns a position in the flat table back into a row and a column.


# %% tags=["solution"]
def synthesize(noisy, n, rng):
    """Return an array of shape (n, 2), with each record's row and column in the table."""
    weights = np.maximum(noisy, 0).ravel() if noisy.max() > 0 else np.ones(noisy.size)
    cells = rng.choice(noisy.size, size=n, p=weights / weights.sum())
    return np.column_stack(np.unravel_index(cells, noisy.shape))


# %% tags=["public"]
UNTESTED = "a table with no positive count"


def inspect_records(synthesize, table, weights):
    records = checks.numbers(synthesize(table.copy(), 6000, checks.rng), (6000, 2))
    for cell in np.ndindex(table.shape):
        drawn = (records == cell).all(axis=1)
        if weights[cell]:
            checks.frequency(drawn, weights[cell] / weights.sum(), f"cell {cell} was drawn")
        else:
            assert not drawn.any(), "an impossible record: a negative count is never drawn"


def test_synthetic_example(synthesize):
    """The table [[30, 10], [-20, 40]].

    Draw whole cells, and never one whose count is negative.
    """
    inspect_records(synthesize, np.array([[30.0, 10], [-20, 40]]), np.array([[3, 1], [0, 4]]))


# %% tags=["hidden"]
def real_table():
    frame = checks.data()
    return pd.crosstab(frame["g3"] >= 12, frame["guardian"]).to_numpy(dtype=float, copy=True)


@checks.part("drawing in proportion", 1.5)
def test_synthetic_on_data(synthesize):
    """Real counts, all positive.

    Draw whole cells, not the row and the column apart.
    """
    for table in (real_table() + 200 * np.eye(2, 3), real_table().T):
        inspect_records(synthesize, table, table)


@checks.part("negative counts", 1)
def test_a_negative_count(synthesize):
    """Real counts, one of them negative.

    A negative count is never drawn.
    """
    for cell in ((0, 1), (1, 0)):
        table = real_table()
        table[cell] = -60
        inspect_records(synthesize, table, table.clip(0))


@checks.part("no positive count", 0.5)
def test_no_positive_count(synthesize):
    """Tables with no positive count.

    Every cell is then equally likely.
    """
    for shape in ((2, 3), (3, 2)):
        inspect_records(synthesize, -np.arange(6.0).reshape(shape), np.ones(shape))


# %% [markdown]
# ### Question 10: Does the finding survive? (2 points)
#
# A researcher wants to know whether students who hope to go to university fail less often. In
# `records`, column 0 is the group (0 or 1) and column 1 is 1 for a fail. Write `failure_gap`, the
# failure rate in group 0 minus that in group 1. Synthetic data may have nobody in a group: return
# `np.nan` then.


# %% [markdown] tags=["hints"]
# - Select each group's rows with a Boolean mask on column 0.
# - The gap has a sign. Look at the groups' sizes before you take their means.


# %% tags=["solution"]
def failure_gap(records):
    """Return the failure rate of group 0 minus that of group 1, or NaN."""
    first, second = (records[records[:, 0] == group, 1] for group in (0, 1))
    return first.mean() - second.mean() if len(first) and len(second) else np.nan


# %% tags=["public"]
UNTESTED = "an empty group"


def test_gap_example(failure_gap):
    """Four students, with one fail in group 0, and then with one in group 1.

    Subtract group 1 from group 0, and keep the sign.
    """
    checks.close(failure_gap(np.array([[0, 1], [0, 0], [1, 0], [1, 0]])), 0.5)
    checks.close(failure_gap(np.array([[0, 0], [0, 0], [1, 1], [1, 0]])), -0.5)


# %% tags=["hidden"]
@checks.part("the gap", 1.5)
def test_gap_on_data(failure_gap):
    """Real students, with the groups either way round.

    Subtract the second group from the first, and keep the sign.
    """
    frame = checks.data()
    for group in (frame["higher"] == "yes", frame["higher"] == "no"):
        rates = (frame["g3"] < 10).groupby(group).mean()
        records = np.column_stack([group, frame["g3"] < 10]).astype(int)
        checks.close(failure_gap(records), rates[False] - rates[True])


@checks.part("an empty group", 0.5)
def test_an_empty_group(failure_gap):
    """Records with nobody in one group, and with somebody in both."""
    checks.numbers(failure_gap(np.array([[0, 1], [1, 0]])), ())
    gap = failure_gap(np.array([[1, 0], [1, 1]]))
    assert np.isnan(gap), "a gap from nothing: an empty group has no failure rate"


# %% [markdown]
# Your seed picks a school. Its two-by-two table gets Laplace noise of scale $2/\varepsilon$, and
# the vendor draws 5,000 synthetic students from it. The cell repeats this 200 times. It also counts
# how often an ordinary 95% interval, computed as if the synthetic students were real, contains the
# school's true gap.

# %%
if passes("q9", "q10"):
    rng = np.random.default_rng(MY_SEED)
    school = students.sample(rng.integers(250, 500), random_state=rng)
    real = np.column_stack([school["higher"] == "yes", school["g3"] < 10]).astype(int)
    counts = np.bincount(real @ [2, 1], minlength=4).reshape(2, 2)
    truth = failure_gap(real)
    table = {}
    for epsilon in (0.1, 0.3, 1.0, 3.0):
        gaps, margins = np.full((2, 200), np.nan)
        for run in range(200):
            noisy = counts + rng.laplace(scale=2 / epsilon, size=(2, 2))
            fake = np.asarray(synthesize(noisy, 5_000, rng), dtype=int)
            groups = [fake[fake[:, 0] == group, 1] for group in (0, 1)]
            if all(map(len, groups)):
                gaps[run] = failure_gap(fake)
                margins[run] = 1.96 * np.sqrt(sum(each.var() / len(each) for each in groups))
        low, high = np.nanquantile(gaps, [0.05, 0.95])
        covered = np.mean(abs(gaps - truth) <= margins)
        table[epsilon] = {"gap, 5%": low, "gap, 95%": high, "interval holds the truth": covered}
    print(f"{len(real)} students, {counts[0].sum()} in group 0. The true gap is {truth:.2f}.")
    print(pd.DataFrame(table).T.rename_axis("ε").round(2))

# %% [markdown]
# ### Question 11: Your report to the district (6 points)
#
# In about 250 words, and from your own results: should the district buy the dashboard as it stands?
# Choose and defend an ε for the synthetic data, and say what a researcher must be told about it.
# End with two questions that the vendor must answer in writing.

# %% [markdown] tags=["hints"]
# - Which ε in your table keeps the sign of the gap? Look at the size of group 0.
# - Would 50,000 synthetic students know more about the school than 5,000? What would they do to
#   the interval?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: refuses the product as it stands, citing their audit; picks an
# ε at which the gap keeps its sign and rough size; notes that the small group sets that ε; explains
# that ordinary intervals fail because 5,000 synthetic rows carry no more information than the noisy
# table; and one point for each sound question (the privacy unit and neighbors, the total ε over all
# releases and years, the source of bounds and categories, who holds the raw data, how the noise is
# generated).
