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
# # Assignment 2. A first private release
#
# The parents' council asks four things: how many students failed, how many lessons were missed,
# what the average grade was, and how the grades were spread. One parent already knows every result
# but one. You will answer the council in a way that tells that parent little.
#
# Read lesson 2, *The Laplace mechanism*, and lesson 3, *A grade histogram*, first. Allow about four
# hours.
#
# The data is the Portuguese grades of 649 students at two secondary schools (Cortez and Silva 2008,
# CC BY 4.0). A grade runs from 0 to 20, and 10 is a pass. The privacy unit is one student
# throughout. Each question names its neighbor relation: *add/remove*, where the number of students
# is secret, or *replace*, where it is public. Use just as much noise as the guarantee needs.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from dputil import datasets
from dputil.budget import format_loss

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()  # g1, g2 and g3 are the three terms' grades
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## Four answers
#
# ### Question 1: The sensitivity of a sum (2 points)
#
# Each student adds a value between `lo` and `hi` to a total. Either bound may be negative: a
# student's grade can fall between terms. Write `sum_sensitivity`, where `relation` is
# `"add/remove"` or `"replace"`.


# %% [markdown] tags=["hints"]
# - Under add/remove, one value appears or disappears. Under replace, one value turns into another.
# - Try the bounds −8 and 3 by hand. Which student moves the total most?


# %% tags=["solution"]
def sum_sensitivity(lo, hi, relation):
    """Return the most that the total can differ between two neighbors."""
    return hi - lo if relation == "replace" else max(abs(lo), abs(hi))


# %% tags=["public"]
def test_sensitivity_example(sum_sensitivity):
    """Both relations, with the bounds 0 and 20, and −6 and 4.

    Think of one value appearing, and of one value turning into another.
    """
    for lo, hi, added, replaced in ((0, 20, 20, 20), (-6, 4, 6, 10)):
        checks.close(sum_sensitivity(lo, hi, "add/remove"), added)
        checks.close(sum_sensitivity(lo, hi, "replace"), replaced)


# %% tags=["hidden"]
@checks.part("add/remove", 1)
def test_sensitivity_under_add_remove(sum_sensitivity):
    """Add/remove, with bounds above zero, below it and around it.

    A negative value can move the total too.
    """
    for lo, hi in ((15, 22), (-20, 20), (-8, 3), (-5, -2)):
        checks.close(sum_sensitivity(lo, hi, "add/remove"), max(-lo, hi))


@checks.part("replace", 1)
def test_sensitivity_under_replace(sum_sensitivity):
    """Replace, with bounds above zero, below it and around it.

    One value leaves as another arrives.
    """
    for lo, hi in ((15, 22), (-20, 20), (-8, 3), (-5, -2)):
        checks.close(sum_sensitivity(lo, hi, "replace"), hi - lo)


# %% [markdown]
# ### Question 2: How many failed (2 points)
#
# Write `private_failures`, which releases the number of grades below 10 by the Laplace mechanism,
# under *add/remove*. Here and below, the data arrives as a NumPy array.
#
# The number of students is secret, so it must not limit what you release, here or in question 3.
# diffprivlib's `mechanisms` are fine. Its `tools.count_nonzero` and `tools.sum` are not: they cut
# the result off at a limit that comes from the array's length.


# %% [markdown] tags=["hints"]
# - How far can one student move this count? The scale is that, divided by ε.
# - `rng.laplace(scale=b)` draws the noise. A grade of 10 is a pass.


# %% tags=["solution"]
def private_failures(grades, epsilon, rng):
    """Return an epsilon-private count of the grades below 10."""
    return np.count_nonzero(grades < 10) + rng.laplace(scale=1 / epsilon)


# %% tags=["public"]
UNTESTED = "other values of ε, grades of exactly 10, and a class in which everyone fails"


def test_failures_example(private_failures):
    """100 grades, of which 40 are below 10, at ε = 0.25."""
    results = checks.draws(private_failures, np.repeat([5, 15], [40, 60]), 0.25)
    checks.laplace(results, 40, 4, limits=(0, np.inf), whole=True)


# %% tags=["hidden"]
@checks.part("the count", 0.5)
def test_the_count(private_failures):
    """Real grades, with an ε so large that the noise is negligible.

    Check which grades count as a fail.
    """
    for grades in checks.data()[["g3", "g1"]].to_numpy().T:
        for part in (grades, grades[:200]):
            checks.noiseless(private_failures, part, 500.0, expected=sum(part < 10), atol=0.4)


@checks.part("the noise", 1.5)
def test_failures_on_data(private_failures):
    """Real grades, at a small ε."""
    grades = checks.data().query("g3 != 10")["g3"].to_numpy()
    results = checks.draws(private_failures, grades, 0.08)
    checks.laplace(results, (grades < 10).sum(), 12.5, limits=(0, np.inf), whole=True)


@checks.part("the noise", 1.5)
def test_nobody_failed(private_failures):
    """A class in which nobody failed."""
    results = checks.draws(private_failures, np.full(50, 11), 0.4)
    checks.laplace(results, 0, 2.5, limits=(0, np.inf), whole=True)


@checks.part("the noise", 1.5)
def test_the_class_size_stays_secret(private_failures):
    """A small class in which everyone failed."""
    results = checks.draws(private_failures, np.full(30, 9), 0.4, runs=1000)
    checks.laplace(results, 30, 2.5, limits=(0, np.inf), whole=True)


# %% [markdown]
# ### Question 3: Lessons missed (3 points)
#
# Nothing limits one student's absences, so you must. Write `private_absences`, which counts at most
# `cap` absences for each student and releases the total by the Laplace mechanism, under
# *add/remove*. The cap is public.


# %% [markdown] tags=["hints"]
# - Cap each student first, then add up, then add the noise once.
# - The scale comes from the most that a student *could* add, not from the most that anyone here
#   does.


# %% tags=["solution"]
def private_absences(absences, cap, epsilon, rng):
    """Return an epsilon-private total of the absences, each capped."""
    return np.minimum(absences, cap).sum() + rng.laplace(scale=cap / epsilon)


# %% tags=["public"]
UNTESTED = "a cap that nobody reaches, and a class in which everyone is over it"


def test_absences_example(private_absences):
    """60 students with 0, 4 or 25 absences, a cap of 10, and ε = 1."""
    results = checks.draws(private_absences, np.tile([0, 4, 25], 20), 10, 1.0)
    checks.laplace(results, 280, 10, limits=(0, np.inf), whole=True)


# %% tags=["hidden"]
@checks.part("the guarantee", 2)
def test_absences_on_data(private_absences):
    """Real absences, with a low cap and with one that nobody reaches."""
    absences = checks.data()["absences"].to_numpy()
    for cap, epsilon in ((5, 0.5), (2 * int(absences.max()), 2.0)):
        results = checks.draws(private_absences, absences, cap, epsilon)
        total = absences.clip(0, cap).sum()
        checks.laplace(results, total, cap / epsilon, limits=(0, np.inf), whole=True)


@checks.part("the guarantee", 2)
def test_everyone_is_over_the_cap(private_absences):
    """A small class in which everyone is over the cap."""
    results = checks.draws(private_absences, np.full(30, 12), 4, 0.5, runs=1000)
    checks.laplace(results, 120, 8, limits=(0, np.inf), whole=True)


@checks.part("the capped total", 1)
def test_the_capped_total(private_absences):
    """Real absences, with an ε so large that the noise is negligible.

    Cap each student before you add up.
    """
    absences = checks.data()["absences"].to_numpy()
    for cap in (3, 8):
        checks.noiseless(
            private_absences, absences, cap, 500.0, expected=absences.clip(0, cap).sum(), atol=0.6
        )


# %% [markdown]
# ### Question 4: An average (3 points)
#
# Write `private_mean` for values with the public bounds `lo` and `hi`, by the Laplace mechanism
# under *replace*. The council will use it for ages as well as grades, and a typing error can put a
# value out of bounds.


# %% [markdown] tags=["hints"]
# - Clip first. Then ask how far the *total* can move when one value is replaced.
# - The number of values is public here, so the mean moves by that distance divided by it.


# %% tags=["solution"]
def private_mean(values, lo, hi, epsilon, rng):
    """Return an epsilon-private mean of the values, clipped to the bounds."""
    sensitivity = (hi - lo) / len(values)
    return np.clip(values, lo, hi).mean() + rng.laplace(scale=sensitivity / epsilon)


# %% tags=["public"]
UNTESTED = "values that lie close together"


def test_mean_example(private_mean):
    """20 values, with the bounds 10 and 30, some out of bounds, at ε = 0.5."""
    results = checks.draws(private_mean, np.tile([10, 20, 20, 70], 5), 10, 30, 0.5)
    checks.laplace(results, 20, 2, limits=(10, 30))


# %% tags=["hidden"]
@checks.part("the guarantee", 2)
def test_mean_of_ages(private_mean):
    """Ages, with bounds far from zero and two typing errors."""
    ages = checks.data()["age"].to_numpy()[:40].copy()
    ages[:2] = 170, 1
    results = checks.draws(private_mean, ages, 14, 22, 0.4)
    checks.laplace(results, ages.clip(14, 22).mean(), 0.5, limits=(14, 22))


@checks.part("the guarantee", 2)
def test_mean_of_close_grades(private_mean):
    """Grades that lie much closer together than their bounds."""
    grades = checks.data()["g3"].to_numpy()[:25].clip(9, 13)
    results = checks.draws(private_mean, grades, 0, 20, 2.0)
    checks.laplace(results, grades.mean(), 0.4, limits=(0, 20))


@checks.part("the clipped mean", 1)
def test_the_clipped_mean(private_mean):
    """Values out of bounds, with an ε so large that the noise is negligible.

    Clip each value before you average.
    """
    grades = checks.data()["g3"].to_numpy()
    for lo, hi in ((11, 19), (2, 12)):
        checks.noiseless(
            private_mean, grades, lo, hi, 500.0, expected=grades.clip(lo, hi).mean(), atol=0.06
        )


# %% [markdown]
# ### Question 5: The spread of grades (3 points)
#
# The council uses five bands: 0–9, 10–11, 12–13, 14–15 and 16–20. The number of students is on the
# school's website, so neighbors *replace* one student. Write `private_bands`, which releases the
# five counts by the Laplace mechanism. Don't adjust them to add up.


# %% [markdown] tags=["hints"]
# - When one student's grade is replaced, how many of the five counts can change, and by how much?
# - Every band needs a draw of its own, even an empty one. Check where your code puts a 20.


# %% tags=["solution"]
def private_bands(grades, epsilon, rng):
    """Return an epsilon-private array of five counts, from the lowest band to the highest."""
    counts = np.bincount(np.digitize(grades, [10, 12, 14, 16]), minlength=5)
    return counts + rng.laplace(scale=2 / epsilon, size=5)


# %% tags=["public"]
UNTESTED = "empty bands, and grades at the edges of a band"


def test_bands_example(private_bands):
    """30 students in each band, at ε = 0.5."""
    results = checks.draws(private_bands, np.repeat([5, 11, 13, 15, 18], 30), 0.5, shape=(5,))
    checks.laplace(results[:, 0], 30, 4, limits=(0, 150), whole=True)
    checks.independent(results[:, 0] - 30, results[:, 1] - 30)


# %% tags=["hidden"]
@checks.part("the five counts", 1)
def test_the_bands(private_bands):
    """Every grade there is, with an ε so large that the noise is negligible.

    Check the edges of each band, and the top grade.
    """
    for grades in (np.arange(21), np.r_[0, 20, checks.data()["g3"]]):
        counts = np.histogram(grades, [0, 10, 12, 14, 16, 21])[0]
        checks.noiseless(private_bands, grades, 500.0, expected=counts, atol=0.4)


@checks.part("the noise", 2)
def test_bands_with_one_empty(private_bands):
    """A class in which one band is empty."""
    grades = checks.data()["g3"].to_numpy()
    grades = grades[grades < 16]
    counts = np.histogram(grades, [0, 10, 12, 14, 16, 21])[0]
    results = checks.draws(private_bands, grades, 0.25, shape=(5,))
    for band in range(5):
        checks.laplace(results[:, band], counts[band], 8, limits=(0, len(grades)), whole=True)
    checks.independent(results[:, 1] - counts[1], results[:, 2] - counts[2])


# %% [markdown]
# ### Question 6: Find the bug (3 points)
#
# A colleague wrote this to release how far grades rose, on average, from the first term to the
# last. Neighbors *replace* one student, with both of that student's grades. It looks like question
# 4, but it doesn't give the ε that it claims. Repair it by changing only the scale of the noise.


# %% [markdown] tags=["hints"]
# - What are the least and the greatest gain that one student can have?
# - Question 4 has the rule for a mean with those bounds.


# %% tags=["starter"]
def private_gain(first, last, epsilon, rng):
    """Return an epsilon-private mean of last - first, with each grade clipped to 0 to 20."""
    gains = np.clip(last, 0, 20) - np.clip(first, 0, 20)
    return gains.mean() + rng.laplace(scale=20 / len(gains) / epsilon)


# %% tags=["solution"]
def private_gain(first, last, epsilon, rng):
    """Return an epsilon-private mean of last - first, with each grade clipped to 0 to 20."""
    gains = np.clip(last, 0, 20) - np.clip(first, 0, 20)
    # A gain lies between -20 and 20, so replacing a student can move the total by 40.
    return gains.mean() + rng.laplace(scale=40 / len(gains) / epsilon)


# %% tags=["public"]
UNTESTED = "grades out of bounds"


def test_gain_is_centered(private_gain):
    """25 students who each gained 2 points, at ε = 0.8."""
    results = checks.draws(private_gain, np.full(25, 10), np.full(25, 12), 0.8)
    checks.laplace(results, 2, 2, limits=(-20, 20))


# %% tags=["hidden"]
def test_gain_on_data(private_gain):
    """Real grades, with two sizes of class and two values of ε."""
    for n, epsilon in ((50, 0.5), (20, 3.0)):
        first, last = checks.data()[["g1", "g3"]].to_numpy()[:n].T
        results = checks.draws(private_gain, first, last, epsilon)
        checks.laplace(results, (last - first).mean(), 40 / n / epsilon, limits=(-20, 20))


def test_grades_are_still_clipped(private_gain):
    """Grades that are out of bounds."""
    results = checks.draws(private_gain, np.tile([-9, 10], 20), np.tile([8, 90], 20), 1.0, runs=500)
    checks.laplace(results, 9, 1, limits=(-20, 20))


# %% [markdown]
# ## Choosing the cap
#
# ### Question 7: Bias against noise (3 points)
#
# A low cap loses absences, and a high cap needs more noise. The mean squared error of question 3's
# answer is the square of the absences lost, plus the variance of the noise, which is $2b^2$ for
# scale $b$.
#
# Choosing the cap by looking at the secret data would leak. So `public` holds the absences at a
# similar school of the same size, which we take to be public. Write `best_cap`, which returns the
# whole number from 1 to 50 that has the least error there.


# %% [markdown] tags=["hints"]
# - Write the error for one cap first. Add up what all the students lose, and then square it.
# - There are only 50 caps, so try them all. The scale $b$ is the one from question 3.


# %% tags=["solution"]
def best_cap(public, epsilon):
    """Return the cap from 1 to 50 with the least mean squared error on the public data."""

    def error(cap):
        return np.maximum(public - cap, 0).sum() ** 2 + 2 * (cap / epsilon) ** 2

    return min(range(1, 51), key=error)


# %% tags=["public"]
def test_cap_example(best_cap):
    """Students with 0, 2 and 30 absences, at ε = 1 and at ε = 0.5.

    Square the total that is lost, and the whole scale.
    """
    checks.close(best_cap(np.array([0, 2, 30]), 1.0), 10)
    checks.close(best_cap(np.array([0, 2, 30]), 0.5), 3)


# %% tags=["hidden"]
def test_cap_on_data(best_cap):
    """Real absences, from a very small ε to a large one."""
    public, caps = checks.data()["absences"].to_numpy()[::2], np.arange(1, 51)
    lost = public.sum() - np.minimum.outer(caps, public).sum(axis=1)
    for epsilon in (0.02, 0.1, 0.3, 0.7, 5.0):
        errors = lost**2 + 2 * (caps / epsilon) ** 2
        cap = int(checks.numbers(best_cap(public.copy(), epsilon), ()))
        best = 1 <= cap <= 50 and np.isclose(errors[cap - 1], errors.min())
        assert best, "a better cap exists: square the total that is lost, and the whole scale"


# %% [markdown]
# Your seed splits the students into a "public" school and a secret one. The figure shows the error
# at the secret school for every cap, and marks the cap that you would have chosen from the public
# one. We can draw it only because this is an exercise: the curves themselves are not private.

# %%
if passes("q3", "q7"):
    rng = np.random.default_rng(MY_SEED)
    public, secret = rng.permutation(students["absences"])[:648].reshape(2, -1)
    caps = np.arange(1, 51)
    for epsilon, style in ((0.1, "-"), (1.0, "--")):
        runs = [[private_absences(secret, c, epsilon, rng) for _ in range(100)] for c in caps]
        error = np.sqrt(np.mean((np.array(runs) - secret.sum()) ** 2, axis=1))
        cap = int(best_cap(public, epsilon))
        plt.semilogy(caps, error, style, marker="o", markevery=[cap - 1], label=f"ε = {epsilon}")
        print(f"ε = {epsilon}: cap {cap}, error {error[cap - 1]:.0f}; at 50, {error[-1]:.0f}")
    plt.xlabel("cap")
    plt.ylabel("root mean squared error (lessons)")
    plt.legend()
    plt.show()


# %% [markdown]
# ### Question 8: Read your curves (4 points)
#
# Which caps did you get, and why do they differ? Explain the two sides of a curve. A colleague
# says, "Just take the lowest point of the secret school's curve." Reply. Write about 120 words.

# %% [markdown] tags=["hints"]
# - Which of the two terms in question 7 is large at a low cap, and which at a high one?
# - Could one student's absences move the lowest point of the secret curve?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: quotes their two caps and errors; explains that lost absences
# drive the left side and noise the right; explains that a larger ε makes noise cheaper, so the best
# cap rises; says that a cap chosen on the secret data depends on the few most absent students and
# leaks outside ε.
# The public cap's extra error is the price of avoiding that.

# %% [markdown]
# ## Choosing ε
#
# ### Question 9: The parent who knows too much (3 points)
#
# Now play the attacker. You know that `others` students failed, not counting Inês, an invented
# student. You think that she failed with probability `prior`. The school publishes `released`, from
# question 2. Write `belief`, the probability that she failed given what you have seen. Use Bayes'
# rule, and the fact that the Laplace density is proportional to $e^{-|x|/b}$.


# %% [markdown] tags=["hints"]
# - The true count is `others + 1` if she failed, and `others` if not. How likely is `released` in
#   each case?
# - Multiply each of those by its prior, and divide the first product by the sum of both.


# %% tags=["solution"]
def belief(released, others, epsilon, prior):
    """Return the probability that Inês failed, after seeing the released count."""
    evidence = epsilon * (abs(released - others) - abs(released - others - 1))
    odds = prior / (1 - prior) * np.exp(evidence)
    return odds / (1 + odds)


# %% tags=["public"]
def test_belief_example(belief):
    """Three releases, with two priors and two values of ε.

    Weigh each density by its prior, and check the scale.
    """
    checks.close(belief(7.5, 7, 1.0, 0.5), 0.5)
    checks.close(belief(9.0, 7, 1.0, 0.5), 0.7311, atol=1e-3)
    checks.close(belief(9.0, 7, 0.5, 0.2), 0.2919, atol=1e-3)


# %% tags=["hidden"]
def inspect_beliefs(belief, priors):
    others = int((checks.data()["g3"] < 10).sum())
    cases = ((-3, 0.5), (0.8, 2.0), (12, 0.2), (0.1, 3))
    for (gap, epsilon), prior in zip(cases, priors, strict=True):
        yes = prior * np.exp(-epsilon * abs(gap - 1))
        no = (1 - prior) * np.exp(-epsilon * abs(gap))
        checks.close(belief(others + gap, others, epsilon, prior), yes / (yes + no), atol=1e-3)


@checks.part("the evidence", 2)
def test_belief_from_even_odds(belief):
    """An even prior, with releases below, between and above the two counts.

    Check the scale, and the center of each density.
    """
    inspect_beliefs(belief, [0.5] * 4)


@checks.part("the prior", 1)
def test_belief_on_data(belief):
    """Priors that are far from even.

    Weigh each density by its prior.
    """
    inspect_beliefs(belief, [0.15, 0.3, 0.9, 0.05])


# %% [markdown]
# ### Question 10: The students' limit (2 points)
#
# The student union asks that no release, however unlucky, should raise that parent's belief from
# `prior` to more than `ceiling`. Write `largest_epsilon`.


# %% [markdown] tags=["hints"]
# - Work in odds: a probability $p$ has the odds $p/(1-p)$.
# - By what factor can one ε-private release multiply the odds, at most?


# %% tags=["solution"]
def largest_epsilon(prior, ceiling):
    """Return the largest epsilon at which a belief can't rise from prior to above ceiling."""
    return np.log(ceiling / (1 - ceiling) / (prior / (1 - prior)))


# %% tags=["public"]
def test_limit_example(largest_epsilon):
    """From 0.5 to 0.75, and from 0.2 to 0.5.

    Turn both beliefs into odds.
    """
    checks.close(largest_epsilon(0.5, 0.75), 1.0986, rtol=0.01)
    checks.close(largest_epsilon(0.2, 0.5), 1.3863, rtol=0.01)


# %% tags=["hidden"]
def test_limit_on_data(largest_epsilon):
    """A low prior, with a near ceiling and a far one.

    Turn both beliefs into odds.
    """
    prior = (checks.data()["g3"] < 10).mean()
    for ceiling in (prior + 0.1, 0.9):
        expected = np.log(ceiling * (1 - prior) / (prior * (1 - ceiling)))
        checks.close(largest_epsilon(prior, ceiling), expected, rtol=0.01)


# %% [markdown]
# ### Question 11: The council's limit (2 points)
#
# The council wants the count of failures to be within `error` of the truth, except with probability
# `beta`. Write `smallest_epsilon`, for Laplace noise.


# %% [markdown] tags=["hints"]
# - Lesson 2 gives the chance that Laplace noise of scale $b$ is larger than $t$, in either
#   direction.
# - Set that chance to `beta`, with the scale of a count, and solve for ε.


# %% tags=["solution"]
def smallest_epsilon(error, beta):
    """Return the smallest epsilon at which a count is off by more than error with chance beta."""
    return np.log(1 / beta) / error


# %% tags=["public"]
def test_accuracy_example(smallest_epsilon):
    """Errors of 1 and of 5, with beta = 0.05.

    Count both tails, and remember that a larger error needs less ε.
    """
    checks.close(smallest_epsilon(1, 0.05), 2.9957, rtol=0.01)
    checks.close(smallest_epsilon(5, 0.05), 0.59915, rtol=0.01)


# %% tags=["hidden"]
def test_accuracy_on_data(smallest_epsilon):
    """Several errors, and several values of beta.

    Count both tails, and remember that a larger error needs less ε.
    """
    failures = (checks.data()["g3"] < 10).sum()
    for error, beta in ((0.1 * failures, 0.05), (2.5, 0.2), (4, 0.001)):
        checks.close(smallest_epsilon(error, beta), -np.log(beta) / error, rtol=0.01)


# %% [markdown]
# Your seed deals you the council's tolerance, as a share of all the students counted, and the
# union's `ceiling` from question 10. Both sides start from a published failure rate of 15%. The
# second table follows the parent through many releases in which Inês did fail.

# %%
rng = np.random.default_rng(MY_SEED)
tolerance, ceiling = rng.choice([0.02, 0.03, 0.04]), rng.choice([0.25, 0.3, 0.35, 0.4])
print(f"The council: within {tolerance:.0%} of the group's size, 19 times in 20.")
if passes("q10"):
    most = format_loss(largest_epsilon(0.15, ceiling), 2, limit=True)  # a limit is rounded down
    print(f"The union: 15% may rise to {ceiling:.0%}, so ε ≤ {most}.")
if passes("q11"):
    needed = {f"{n} students": smallest_epsilon(tolerance * n, 0.05) for n in (30, 150, 649)}
    print(pd.DataFrame({"ε needed": needed}).map(format_loss, decimals=2), end="\n\n")

if passes("q2", "q9"):
    grades = np.repeat([8, 12], [23, 127])  # invented: Inês and 22 others failed
    table = {}
    for epsilon in (0.1, 0.25, 0.5, 1.0, 2.0, 4.0):
        seen = np.array([private_failures(grades, epsilon, rng) for _ in range(1_000)])
        after = [belief(each, 22, epsilon, 0.15) for each in seen]
        highest = float(format_loss(max(after), 2))  # rounded up
        table[epsilon] = {"mean error": np.mean(abs(seen - 23)), "highest belief": highest}
    print(pd.DataFrame(table).T.rename_axis("ε").round(2))

# %% [markdown]
# ### Question 12: Choose and defend an ε (4 points)
#
# From your results, recommend an ε for the count over all 649 students, and say what it means for
# Inês and for the council. Then a teacher asks for the same count for one class of 30. What do you
# tell her? Write about 150 words that a parent could follow.

# %% [markdown] tags=["hints"]
# - The council gives you a least ε, and the union a greatest. Is there room between them?
# - Ask the same for 30 students. If there is no room, what else could the teacher change?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: picks an ε between their council's least and their union's
# most; states it as a limit on belief, and as an error; sees that no ε meets both demands for 30
# students; offers an honest way out (pool classes or years, accept more error, or don't publish),
# or notes that a second release about the same students adds to the ε already spent.
