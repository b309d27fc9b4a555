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
# # 5. Class statistics
#
# Noor (an invented student) gives up her Saturday job to take a test-preparation course. The
# school's report says that the course raises scores. The analyst had compared a class that took the
# course with a class that didn't. To protect the students, he added Laplace noise to both means.
# Then he ran the usual *t-test*, which asks whether the gap between two means is too large to be
# luck. The test said that it was. But the test knew nothing about the noise, and the gap was only
# the noise that he had just added.
#
# **Did the course help, and can we find out without exposing anyone's score?**
#
# **After this chapter you will be able to:**
#
# - release a mean and a standard deviation together, for one ε;
# - work the exponential mechanism by hand, and use it to release a median;
# - build a confidence interval and a test that allow for the noise;
# - work out how many students a private study needs.
#
# This chapter builds on [chapter 2, The Laplace mechanism](02_laplace.ipynb),
# [chapter 3, Composition](03_composition.ipynb) and
# [chapter 4, A grade histogram](04_grade_histogram.ipynb). [The primer](00_primer.ipynb) reviews
# variance and standard error.

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = []
REPOSITORY = ""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

if importlib.util.find_spec("dputil") is None:
    wheels = list(Path().glob("dputil-*.whl"))
    if not wheels and not REPOSITORY:
        raise ModuleNotFoundError(
            "Download dputil's wheel from the book's site, put it "
            "beside this notebook, and run this cell again."
        )
    package = f"git+{REPOSITORY}"
    with tempfile.TemporaryDirectory() as scratch:
        if wheels:
            # pip refuses a second download's name, "...-any (1).whl".
            wheel = max(wheels, key=lambda path: path.stat().st_mtime)
            proper_name = wheel.stem.split("-any")[0] + "-any.whl"
            package = shutil.copy(wheel, Path(scratch, proper_name))
        pip = [sys.executable, "-m", "pip", "install", "--quiet", package]
        pip_run = subprocess.run(pip, capture_output=True, text=True)
    if pip_run.returncode:
        raise RuntimeError(f"pip could not install dputil:\n{pip_run.stderr}")
    importlib.invalidate_caches()

from dputil.notebook import claims, prepare

prepare(EXTRA_PACKAGES)

# %%
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.stats
from dputil import datasets, plots, stats
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## The idea
#
# The privacy unit is **one student**. Until we say otherwise, neighbors **replace** one student's
# score. The number of students, $n$, is **public**. So are the bounds: scores run from 0 to 100. We
# choose these neighbors because a mean divides by $n$, and that is simplest when $n$ needs no
# noise.
#
# Most of this chapter follows one plan. We add noise to two sums, once. Everything else is computed
# from those two noisy sums.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Secret scores are added into two sums. Noise is added once, which spends epsilon. The mean, the spread, an interval and a test are all computed from the two noisy sums, at no further cost."}}
# @title Code: draw the plan
sheet = Drawing(height=78)
for place, name in enumerate(["Aiko", "Ben", "Chen", "Dara", "Noor"]):
    sheet.student(18 + 16 * place, 6, name)
exact_sums = sheet.box(50, 27, "two exact sums of the scores", "secret")
noisy_sums = sheet.box(50, 46, "two noisy sums", "released")
sheet.arrow((50, 15), exact_sums)
sheet.arrow(exact_sums, noisy_sums, "add noise: costs ε", "noise")
for place, name in enumerate(["mean", "spread", "interval", "test"]):
    made = sheet.box(14 + 24 * place, 64, name, "released", width=20)
    sheet.arrow((41 + 6 * place, 50), (14 + 24 * place, 60))
sheet.text(50, 73, "post-processing: no further cost")
plt.show()

# %% [markdown]
# **Figure 5.1.** Only the step "add noise" spends ε. The four results at the bottom never look at
# the scores, so they are post-processing. The median will need a different method.
#
# ## The mean of five scores
#
# Here is a class of five invented students. We clip each score to the bounds, and divide it by 100.
# That gives each student a number $x$ between 0 and 1, which will keep the sensitivities simple.

# %%
five = pd.Series({"Aiko": 90, "Ben": 70, "Chen": 60, "Dara": 50, "Noor": 30})
x = five.clip(0, 100) / 100
print("x:", x.tolist())
print(f"Sum: {x.sum():.1f}. Mean: {x.mean():.2f}.")

# %% [markdown]
# We write $\sum x$ for this sum. Replacing one student changes it by at most 1, which happens when
# her $x$ goes from 0 to 1. So the sum has sensitivity 1, and Laplace noise of scale $1/\varepsilon$
# protects it.
#
# Suppose that the noise comes out as 0.2. The noisy sum is then 3.2. Dividing by the public $n = 5$
# gives the noisy mean 0.64, or 64 points. The true mean is 60 points.
#
# We divided the noise by $n$, and then multiplied it by 100. So in points, the noise in a mean has
# the scale
#
# $$b = \frac{100}{n\,\varepsilon}.$$
#
# ## The spread of five scores
#
# A mean says little without the *spread* of the scores, which we measure by their standard
# deviation, $s$. Its square is the variance: add up the squared distances from the mean $\bar x$,
# and divide by $n - 1$. Multiplying out those squares gives a formula that needs only the mean and
# the sum of $x^2$:
#
# $$\text{variance} = \frac{\sum x^2 - n\,\bar x^2}{n - 1}.$$

# %%
variance = ((x**2).sum() - 5 * x.mean() ** 2) / (5 - 1)
print("x²:", (x**2).round(2).tolist())
print(f"Sum of x²: {(x**2).sum():.1f}")
print(f"Variance: {variance:.2f}")
print(f"s: {100 * np.sqrt(variance):.1f} points")

# %% [markdown]
# The variance is $(2 - 5 \times 0.6^2)/4 = 0.05$, and $s$ is 22.4 points. So the spread needs a
# second sum, $\sum x^2$, and that sum needs noise too.
#
# ### The plain way: split the budget
#
# One student can change $\sum x^2$ by at most 1, as she can $\sum x$. The two sums are about the same
# students, so their ε's add up. The plain way gives half of ε to each sum. Each then gets noise of
# scale $1/(\varepsilon/2) = 2/\varepsilon$.
#
# We write it in two parts. The first part turns two noisy sums into a mean and a standard deviation,
# in points. Noise can make the variance negative, and then we report zero.


# %%
def from_sums(sum_x, sum_squares, n):
    mean = sum_x / n
    variance = (sum_squares - n * mean**2) / (n - 1)
    return 100 * mean, 100 * np.sqrt(max(variance, 0))


# %% [markdown]
# The second part adds the noise.


# %%
def split_budget(scores, epsilon, rng):
    x = np.clip(scores, 0, 100) / 100
    sum_x = x.sum() + rng.laplace(scale=2 / epsilon)
    sum_squares = (x**2).sum() + rng.laplace(scale=2 / epsilon)
    return from_sums(sum_x, sum_squares, len(x))


# %% [markdown]
# This is private, but it has a flaw. **Asking for the spread has doubled the noise in the mean.**
# Could we release the two sums as one query, as we did the bars of a histogram? The sensitivity of
# such a query adds up the changes in all its numbers. A student who goes from 0 to 1 changes *both*
# sums by 1. So the pair has sensitivity 2, and the scale is $2/\varepsilon$ again.
#
# ### A better second sum
#
# We want a second sum that doesn't change when the first sum changes most. Try $\sum x(1-x)$. Each
# term $x(1-x)$ is zero at $x = 0$, and zero again at $x = 1$. So the student who goes from 0 to 1
# doesn't change this sum at all.
#
# We lose nothing by the switch. Since $x(1-x) = x - x^2$, a subtraction gives back the sum of
# squares:
#
# $$\sum x^2 = \sum x - \sum x(1-x).$$
#
# What about other changes of score? The next cell tries four, and adds up how much each one moves
# the two sums.

# %%
for old, new in [(0.0, 1.0), (0.0, 0.9), (0.0, 0.5), (0.3, 0.9)]:
    first = abs(new - old)
    second = abs(new * (1 - new) - old * (1 - old))
    print(f"{old} to {new}: {first:.2f} + {second:.2f} = {first + second:.2f}")

# %% [markdown]
# The total is never more than 1. Here is why that holds for every change. Let a student's number
# rise from $x$ to $x + a$. (A fall is the same change in reverse.)
#
# 1. The first sum changes by $a$.
# 2. The second sum changes by $(x+a)(1-x-a) - x(1-x)$. Multiplied out, that is $a\,(1 - a - 2x)$.
# 3. The new number $x + a$ is at most 1, so $x$ lies between 0 and $1-a$. At those two ends, the
#    factor $1 - a - 2x$ is $1-a$ and $-(1-a)$. So the second change has a size of at most $a(1-a)$.
# 4. The total is at most $a + a(1-a) = 2a - a^2$. That equals $1 - (1-a)^2$, which is at most 1,
#    because a square is never negative.
#
# So the *pair* of sums is one query with sensitivity $\Delta = 1$, like a histogram. Each sum gets
# its own noise of scale $1/\varepsilon$, and together they cost ε, not 2ε. The mean is as accurate
# as if we had released nothing else.
#
# Let us take our five students through it. Suppose that the two noise draws are 0.2 and −0.1.

# %%
print("x(1 − x):", (x * (1 - x)).round(2).tolist())
first = x.sum() + 0.2
second = (x * (1 - x)).sum() - 0.1
print(f"Noisy sums: {first:.1f} and {second:.1f}")
print(f"Noisy sum of x²: {first - second:.1f}")
print("Mean and s:", np.round(from_sums(first, first - second, 5), 1))

# %% [markdown]
# The exact sums were 3 and 1, and the noisy sums are 3.2 and 0.9. The mean is 3.2/5 = 0.64. The
# variance is $(2.3 - 5 \times 0.64^2)/4 = 0.063$, and its square root is 0.251. So we release a mean
# of 64 points and a standard deviation of 25.1. The true values are 60 and 22.4.
#
# Here are the same steps as a function, with real random draws.


# %%
def better_pair(scores, epsilon, rng):
    x = np.clip(scores, 0, 100) / 100
    first = x.sum() + rng.laplace(scale=1 / epsilon)
    second = (x * (1 - x)).sum() + rng.laplace(scale=1 / epsilon)
    return from_sums(first, first - second, len(x))


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose([x.sum(), (x**2).sum(), variance], [3, 2, 0.05])
    assert np.round(from_sums(first, first - second, 5), 1).tolist() == [
        64,
        25.1,
    ]
    every = np.linspace(0, 1, 101)
    terms = np.column_stack([every, every * (1 - every)])
    assert np.isclose(abs(terms[:, None] - terms).sum(axis=2).max(), 1)

# %% [markdown]
# > **Quick question.** Four students score 100, 50, 50 and 0. What are the two exact sums? At
# > ε = 0.5, what is the scale of the noise in each?
#
# <details><summary>Answer</summary>
#
# The values of $x$ are 1, 0.5, 0.5 and 0, so the first sum is 2. The values of $x(1-x)$ are 0, 0.25,
# 0.25 and 0, so the second sum is 0.5. Each sum gets noise of scale 1/0.5 = 2. That is as large as
# the sums themselves, so four students are far too few.
#
# </details>
#
# ### The library agrees
#
# For larger groups we use the math scores of *Students Performance in Exams*. Its 1,000 records are
# **fictional**, made by a program that Royce Kimmons wrote, so we may compare each release with the
# truth. The first 30 are our class, and all 1,000 are our cohort.

# %%
exams = datasets.load_exam_scores()
cohort = exams["math_score"].to_numpy()
classroom = cohort[:30]
BOUNDS = (0, 100)
rng = np.random.default_rng(5)  # only so that this page can be tested

# %% [markdown]
# Our two functions are for learning. For a real release, use `stats.summarize` from `dputil`, which
# releases the better pair of sums. It counts the sums in tiny whole steps and adds geometric noise,
# so that the last digits can't leak. It also keeps its results within the bounds.
#
# Give it a list of groups of scores, then ε and the bounds. It sees only the scores, so its guarantee
# is for one *row*. That protects a student if she has only one score, in only one group.
#
# By default, the library uses add/remove neighbors, which keep $n$ secret too. A later section
# explains how. **For a real release, keep that default**, unless the list of students is public.
# To match our own code, we ask for `neighbors="replace"`. Then don't drop a student whose score is
# missing, because the exact $n$ would show that. Give her a value that you fixed in advance.
#
# The function returns one summary for each group, and each summary states its own guarantee. Our
# list has one group, so we take summary `[0]`.

# %%
summary = stats.summarize([cohort], 1.0, BOUNDS, rng, neighbors="replace")[0]
print(f"Mean: {summary.mean:.1f}. s: {summary.std:.1f}.")
print(textwrap.fill(str(summary.guarantee), 44))

# %% [markdown]
# > **Caution.** We pass `rng` so that this page can be tested, and the guarantee says so. For a real
# > release, pass nothing: no seed and no generator. Take the bounds from the rules of the exam,
# > never from the scores.
#
# Now we compare three methods: `split_budget` ("split"), `better_pair` ("pair") and the library.
# Each makes 2,000 releases at ε = 1. The table shows the range that holds 90% of them.


# %% tags=["hide-input"]
# @title Code: make 2,000 releases by each method
def by_library(scores, epsilon, rng):
    (released,) = stats.summarize(
        [scores], epsilon, BOUNDS, rng, neighbors="replace"
    )
    return released.mean, released.std


methods = {"split": split_budget, "pair": better_pair, "library": by_library}
rows, runs = {}, {}
for name, scores in {"class": classroom, "cohort": cohort}.items():
    rows[name, "exact"] = [f"{scores.mean():.1f}", f"{scores.std(ddof=1):.1f}"]
    for method, function in methods.items():
        runs[name, method] = [function(scores, 1.0, rng) for _ in range(2000)]
        ranges = np.quantile(runs[name, method], [0.05, 0.95], axis=0).T
        rows[name, method] = [
            f"{low:.1f} to {high:.1f}" for low, high in ranges
        ]
pd.DataFrame(rows, index=["mean", "s"]).T

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    for function in (split_budget, better_pair):
        assert np.allclose(
            function(cohort, np.inf, rng), (cohort.mean(), cohort.std(ddof=1))
        )
    scatter = {m: np.std(runs["cohort", m], axis=0) for m in methods}
    assert np.allclose(scatter["pair"], scatter["library"], rtol=0.12)
    assert 1.8 < scatter["split"][0] / scatter["pair"][0] < 2.2
    assert 2.5 < scatter["split"][1] / scatter["pair"][1] < 3.7
    assert rows["class", "library"][1].startswith("0.0 to")

# %% [markdown]
# Our better pair and the library give nearly the same ranges. The split budget's range is about
# twice as wide for the mean. For the cohort's $s$, it is about three times as wide.
#
# The cohort's numbers are good enough to print. For the class, even the better pair misses the mean
# by several points. Its $s$ is nearly useless, and often comes out as zero.
#
# ## The median, by the exponential mechanism
#
# The median looks safer than the mean, because it ignores extreme scores. But sensitivity is about
# the worst case. Suppose that five students score 0, 0, 100, 100 and 100. Change one 100 to a 0,
# and the median falls from 100 to 0. A large class is no safer: think of 500 scores of 0 and 501
# scores of 100. (With an even number of students, the median is halfway between two scores, and can
# still jump by 50.) So the plain way, adding Laplace noise, needs a scale of up to
# $100/\varepsilon$. At ε = 1, that noise is as wide as the whole range of scores.
#
# We need another idea. We won't add noise to the answer. We will *choose* an answer at random, and
# make good answers more likely than bad ones.
#
# > **Definition: exponential mechanism.** A private way to choose one answer from a public list of
# > *candidates*. Each candidate gets a *utility* $u$, a number that says how well it fits the data.
# > The chance of choosing a candidate grows exponentially with its utility.
#
# The mechanism is due to McSherry and Talwar (2007). The drawing shows its four steps, and we then
# do each step by hand.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students stand on a line of scores. The candidate 40 has one student below it and four above, so its utility is minus four. Six candidates get utilities, then shares of a strip. A random point on the strip picks the answer, and 60 has the widest share."}}
# @title Code: draw how a median is chosen
sheet = Drawing(height=96)
sheet.text(3, 4, "1. Count on each side of a candidate", bold=True, ha="left")
for score in five:
    sheet.student(5 + 0.9 * score, 13, str(score))
sheet.ax.plot([41, 41], [9, 29], "--", color=plots.GRAY)
sheet.text(41, 32, "candidate 40")
sheet.text(29, 26, "1 below")
sheet.text(66, 26, "4 above")
sheet.text(3, 41, "2. Utility: minus the larger count", bold=True, ha="left")
drawn = {0: -5, 20: -5, 40: -4, 60: -2, 80: -4, 100: -5}
sheet.text(13, 49, "candidate")
sheet.text(13, 55, "utility")
sheet.cells(61, 49, [list(drawn)], width=12)
signed = [f"−{-value}" for value in drawn.values()]
sheet.cells(61, 55, [signed], "secret", width=12, marked={(0, 2): "secret"})
sheet.text(
    3, 65, "3. Higher utility, wider part of a strip", bold=True, ha="left"
)
parts = np.exp(list(drawn.values()))
parts = 92 * parts / parts.sum()
sheet.cells(50, 73, [["", "", 40, 60, 80, ""]], "secret", width=list(parts))
sheet.arrow((59.2, 86), (59.2, 76), role="noise")
sheet.text(3, 90, "4. Pick a random point", bold=True, ha="left")
sheet.box(72, 90, "release 60", "released", width=32)
plt.show()

# %% [markdown]
# **Figure 5.2.** The exponential mechanism chooses a median for our five students. The best
# candidate, 60, gets the widest part of the strip. The three narrow parts belong to 0, 20 and 100,
# so even the worst candidates keep a small chance.
#
# ### A class of five, by hand
#
# **Step 1: count.** To keep the example small, we allow only six candidates: 0, 20, 40, 60, 80 and
# 100. We fix that list without looking at the scores. For each candidate, we count the students who
# are below it and the students who are above it.


# %%
def sides(scores, candidates):
    below = [np.sum(scores < r) for r in candidates]
    above = [np.sum(scores > r) for r in candidates]
    return pd.DataFrame({"below": below, "above": above}, index=candidates)


SIX = [0, 20, 40, 60, 80, 100]
sides(five, SIX).T

# %% [markdown]
# **Step 2: give each candidate a utility.** A good median splits the class evenly. A bad one has
# most of the class on one side. So we take the larger of the two counts, which is smallest for an
# even split. We put a minus sign before it, so that a better candidate has a higher utility. The
# candidate 40 has one student below and four above, so its utility is −4.


# %%
def median_utility(scores, candidates):
    return -sides(scores, candidates).max(axis=1)


choice = pd.DataFrame({"u": median_utility(five, SIX)})
choice.T

# %% [markdown]
# The true median, 60, has the highest utility. Replacing one student changes each count by at most
# 1, so it changes each utility by at most 1. We say that the utility has sensitivity $\Delta = 1$.
#
# **Step 3: turn the utilities into probabilities.** Each candidate gets a *weight*:
#
# $$\text{weight} = \exp\left(\frac{\varepsilon\, u}{2\Delta}\right).$$
#
# Here $\exp(z)$ means $e^z$. We take ε = 2, which makes each weight simply $e^u$. Then we divide
# each weight by the total of the weights, so that the results add up to 1.

# %%
choice["weight"] = np.exp(2.0 * choice["u"] / (2 * 1))
choice["probability"] = choice["weight"] / choice["weight"].sum()
print(f"Total weight: {choice['weight'].sum():.3f}")
choice.round(3)

# %% [markdown]
# The candidate 60 has the weight $e^{-2} = 0.135$, out of a total of 0.192. Its probability is
# therefore about 70%.
#
# **Step 4: draw one candidate.** Lay the six probabilities end to end, on a strip that runs from 0
# to 1. The running total, `cumsum`, says where each candidate's part ends. Then pick a random point
# on the strip. Suppose that the point is 0.6. We release the first candidate whose part ends beyond
# that point.

# %%
ends = choice["probability"].cumsum()
print("Ends:", ends.round(2).tolist())
print("Released:", ends[ends > 0.6].index[0])

# %% [markdown]
# The part that belongs to 60 runs from 0.17 to 0.87, and it holds our point. So we release 60. We
# release *only* that. The counts, the utilities and the probabilities are exact facts about the
# scores, and they stay secret.
#
# ### Why it is private
#
# Here is step 3 as a function. It subtracts the highest utility from every utility first. That
# multiplies all the weights by the same number, so the probabilities don't change. It keeps the
# weights of a large class from all rounding to zero.


# %%
def probabilities(u, epsilon, sensitivity=1):
    weights = np.exp(epsilon * (u - u.max()) / (2 * sensitivity))
    return weights / weights.sum()


# %% [markdown]
# Now make a neighbor, in which Noor scores 100 and not 30. How much do the probabilities change?

# %%
neighbor = five.copy()
neighbor["Noor"] = 100
before = probabilities(median_utility(five, SIX), 2.0)
after = probabilities(median_utility(neighbor, SIX), 2.0)
ratios = after / before
pd.DataFrame({"Noor 30": before, "Noor 100": after, "ratio": ratios}).round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert choice["u"].to_dict() == drawn
    assert np.allclose(before, choice["probability"])
    assert round(choice["weight"].sum(), 3) == 0.192
    assert ends[[40, 60]].round(2).tolist() == [0.17, 0.87]
    assert round(before[60], 2) == 0.7 and round(ratios.max(), 1) == 3.8
    assert ratios.between(np.exp(-2), np.exp(2)).all()

# %% [markdown]
# No answer becomes more than 3.8 times as likely. The promise at ε = 2 allows any ratio between
# $e^{-2} = 0.135$ and $e^2 = 7.4$, and all six ratios are in that range. Three steps show that this
# always happens.
#
# 1. One student changes a utility by at most $\Delta$. So she multiplies or divides each weight by
#    at most $e^{\varepsilon/2}$.
# 2. The total is a sum of such weights. So she also multiplies or divides the total by at most
#    $e^{\varepsilon/2}$.
# 3. A probability is a weight divided by the total. At worst the weight rises while the total falls.
#    The probability then changes by $e^{\varepsilon/2} \times e^{\varepsilon/2} = e^{\varepsilon}$.
#
# That is the reason for the 2 in the weight. Half of ε covers the weight, and half covers the total.
#
# > **Quick question.** Three candidates have the utilities −1, −2 and −3, with $\Delta = 1$. What
# > are their probabilities at ε = 2? And at ε = 0?
#
# <details><summary>Answer</summary>
#
# At ε = 2 the weights are $e^{-1} = 0.368$, $e^{-2} = 0.135$ and $e^{-3} = 0.050$. Their total is
# 0.553, so the probabilities are about 67%, 24% and 9%. At ε = 0 every weight is 1. Each candidate
# then has probability 1/3, and the choice says nothing about the data.
#
# </details>
#
# ### A class of 30
#
# For the class of 30, the candidates are all the whole numbers from 0 to 100. NumPy's `choice` does
# step 4. We draw five times to see the spread, but each draw would cost a real class ε = 1.

# %%
CANDIDATES = np.arange(101)
class_u = median_utility(classroom, CANDIDATES).to_numpy()
chances = probabilities(class_u, 1.0)
print("Exact median:", np.median(classroom))
print("Five releases:", rng.choice(CANDIDATES, 5, p=chances))

# %% [markdown]
# Most releases land within a few points of the exact median. But every candidate has some chance,
# so a release is sometimes far away.
#
# > **Caution.** The candidates must be public: every possible score, and not only the scores that
# > someone earned. Otherwise, releasing 73 would prove that someone scored 73.
#
# Move the slider to see how ε shapes the choice.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the probabilities for each ε
def draw(epsilon):
    fig, ax = plt.subplots()
    ax.bar(CANDIDATES, probabilities(class_u, epsilon), width=1)
    ax.axvline(
        np.median(classroom), color=plots.GRAY, ls="--", label="exact median"
    )
    ax.set(xlabel="Released median", ylabel="Probability")
    ax.set(xlim=(0, 100), ylim=(0, 0.3))
    ax.set_title(f"A class of 30 at ε = {epsilon:g}")
    ax.legend(loc="upper left")
    return fig


plots.slider(
    draw,
    [0.05, 0.25, 0.5, 1, 1.5],
    start=1,
    label="ε",
    alt="The probability of releasing each score as the median. It is flat for small epsilon, and peaks at the exact median for large epsilon.",
)

# %% [markdown]
# **Figure 5.3.** There is one thin bar for each candidate. When ε is near zero, every candidate is
# about as likely as any other. As ε grows, the probability gathers around the exact median.
#
# For a real release, use diffprivlib's `Exponential` with no seed. It takes the utilities, and does
# steps 3 and 4. It returns a position in our list of candidates. Its answer changes on every run.

# %% tags=["nbval-ignore-output"]
from diffprivlib.mechanisms import Exponential

chooser = Exponential(epsilon=1.0, sensitivity=1, utility=list(class_u))
print("Released median:", CANDIDATES[chooser.randomise()])

# %% [markdown]
# We make two tests. The first compares the library's average error, over 2,000 draws, with the
# average error that our probabilities predict. The second tries every neighbor of the class: each
# student, with each other score. It finds the largest privacy loss, which is the logarithm of the
# largest ratio of probabilities.

# %% tags=["hide-input"]
# @title Code: draw from the library, and try every neighbor
seeded = Exponential(
    epsilon=1.0, sensitivity=1, utility=list(class_u), random_state=5
)
draws = np.array([seeded.randomise() for _ in range(2000)])
misses = np.abs(CANDIDATES - np.median(classroom))


def quick_utility(scores):
    """The same as median_utility, for all candidates at once."""
    below = (scores[:, None] < CANDIDATES).sum(axis=0)
    above = (scores[:, None] > CANDIDATES).sum(axis=0)
    return -np.maximum(below, above)


loss = 0
for student in range(30):
    for new_score in CANDIDATES:
        changed = classroom.copy()
        changed[student] = new_score
        ratio = probabilities(quick_utility(changed), 1.0) / chances
        loss = max(loss, np.abs(np.log(ratio)).max())

print(f"Average error, ours: {chances @ misses:.1f}")
print(f"Average error, library: {misses[draws].mean():.1f}")
print(f"Largest privacy loss at ε = 1: {format_loss(loss, 2)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.array_equal(quick_utility(classroom), class_u)
    assert 0.5 < loss <= 1
    assert abs(chances @ misses - misses[draws].mean()) < 0.4
    assert chances @ misses < 6 and chances[misses < 5].sum() > 0.5
    assert probabilities(class_u, 1.5).max() < 0.3 or not real

# %% [markdown]
# The library agrees with us, and the loss stays below ε. The average error is a few points. In
# any class of 30, the median has sensitivity 50, because 30 is even. So Laplace noise at ε = 1
# would have an average size of 50 points.
#
# The candidates don't have to be numbers. The same mechanism picks a label in
# [chapter 13, Random forests](13_random_forest.ipynb), and a pair of columns in
# [chapter 17, Synthetic data](17_synthetic_data.ipynb).
#
# ## An interval that allows for the noise
#
# A study is rarely about only the students in it. They are a *sample*, and we want the mean of the
# *population* of all students like them. A 95% *confidence interval* is the estimate, plus or minus
# a margin. It should contain the population's mean in 95% of studies.
#
# > **Definition: coverage.** The share of studies in which a confidence interval really contains the
# > true value.
#
# ### The plain way, and its flaw
#
# The ordinary margin is 1.96 standard errors, or about two, where the standard error is
# $s/\sqrt{n}$. That allows for sampling error alone. But a released mean has two errors, the
# sampling error and the noise. Let us compare their sizes for 200 students, with $s = 15$ and
# ε = 0.5.

# %%
standard_error = 15 / np.sqrt(200)
b = 100 / (200 * 0.5)
print(f"Standard error: {standard_error:.2f}")
print(f"Ordinary margin: {1.96 * standard_error:.1f}")
print(f"Noise: scale {b:.0f}, standard deviation {np.sqrt(2) * b:.2f}")

# %% [markdown]
# The noise is the larger of the two errors, and the ordinary margin ignores it. That margin is too
# small.
#
# ### Build it: simulate both errors
#
# We don't know which noise was drawn. But we know its distribution, because $n$, ε and the bounds
# are public. So we can imagine many studies like ours, and see how far their means would miss.
#
# > **Definition: noise-aware.** An interval or a test is noise-aware if it counts the privacy noise
# > as a source of error, beside the sampling error.
#
# In one imagined study, the sampling error is a draw from a bell curve (a *normal* draw), and the
# noise is a Laplace draw. Here are five imagined studies.

# %%
imagined = pd.DataFrame({"sampling": rng.normal(0, standard_error, 5)})
imagined["noise"] = rng.laplace(0, b, 5)
imagined["total error"] = imagined["sampling"] + imagined["noise"]
imagined.round(2)

# %% [markdown]
# Sometimes the two errors add up, and sometimes they partly cancel. We now imagine 50,000 studies.
# The margin that we want is the size that 95% of their total errors stay within.
# `np.quantile(sizes, 0.95)` finds the value that 95% of the sizes are below.


# %%
def imagined_errors(s, n, epsilon):
    sampling = rng.normal(0, s / np.sqrt(n), 50_000)
    noise = rng.laplace(0, 100 / (n * epsilon), 50_000)
    return sampling + noise


margin = np.quantile(abs(imagined_errors(15, 200, 0.5)), 0.95)
print(f"Noise-aware margin: {margin:.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(1.96 * standard_error, 1) == 2.1 and abs(margin - 3.56) < 0.07

# %% [markdown]
# The margin is about 3.6 points, where the ordinary one was 2.1. No student's score went into the
# simulation, so it costs no privacy.
#
# > **Caution.** Our $s = 15$ was a guess. Never use the exact $s$ of the scores in its place. The
# > width of the interval would then reveal that $s$, with no noise. Use a public guess or a
# > released value.
#
# You can get close to that margin with a pencil. The variances of independent errors add up, and
# Laplace noise has the variance $2b^2$. So the released mean has the variance
#
# $$\underbrace{\frac{s^2}{n}}_{\text{sampling}} \;+\;
#   \underbrace{2\left(\frac{100}{n\,\varepsilon}\right)^2}_{\text{noise}} .$$
#
# Here that is 1.125 + 2 = 3.125. Its square root is 1.77, and twice that is 3.5.
#
# ### The library agrees
#
# One step remains. We assumed that $s = 15$, but a real study has only a noisy $s$. If the noise
# makes $s$ too small, the interval is too short. So the library uses a *cautious* $s$, which is
# larger on purpose. A summary holds the released variance, $s^2$, as `variance`, in squared points.
# It also holds the standard deviation of the noise in that number, as `variance_noise`. We add the
# two, and take the square root. (A negative variance counts as 0.) Neither number needs a new look
# at the scores.


# %%
def cautious_s(summary):
    return np.sqrt(max(summary.variance, 0) + summary.variance_noise)


sample = cohort[:200]
study = stats.summarize([sample], 0.5, BOUNDS, rng, neighbors="replace")[0]
print(f"Released mean: {study.mean:.1f}")
print(f"Released variance: {study.variance:.0f}")
print(f"Its typical noise: {study.variance_noise:.0f}")
print(f"Released s: {study.std:.1f}. Cautious s: {cautious_s(study):.1f}.")

# %% [markdown]
# Where does the typical noise of 148 come from? The noise in the second sum has the standard
# deviation $\sqrt{2}/\varepsilon$, or 2.83. The variance divides that by $n - 1 = 199$, and changing to
# squared points multiplies it by $100^2$. That gives 142. The noise in the first sum adds the rest.
#
# This noise is large, so the cautious $s$, $\sqrt{147 + 148} = 17.2$, is well above the released one.
# Now we find our margin with the cautious $s$, and ask the library for its own interval.

# %%
errors = imagined_errors(cautious_s(study), 200, 0.5)
margin = np.quantile(abs(errors), 0.95)
theirs = study.interval()
print(f"Ours:    {study.mean - margin:.1f} to {study.mean + margin:.1f}")
print(f"Library: {theirs.low:.1f} to {theirs.high:.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert cautious_s(study) > study.std + 2
    assert np.allclose(
        [study.mean - margin, study.mean + margin],
        [theirs.low, theirs.high],
        atol=0.1,
    )

# %% [markdown]
# They agree. The library computes its margin without simulating, and it takes extra care with small
# groups and with scores near a bound. The function `stats.mean_interval` makes the release and the
# interval in one call.
#
# ### Does it cover?
#
# To measure coverage, we treat the cohort as the population. We draw 400 samples of each size from
# it, and release each mean at ε = 0.5. Both kinds of interval go around the same noisy mean. We even
# let the ordinary interval use the exact $s$, which a real release could not do.


# %% tags=["hide-input"] mystnb={"image": {"alt": "Forty intervals for the mean of a class of 30, by each method. Many of the short ordinary intervals miss the population mean. Nearly all of the long noise-aware intervals contain it."}}
# @title Code: run 400 studies of each size, and draw the first 40
def intervals(n, epsilon, studies):
    """Return the (low, high) of each study by both methods."""
    ordinary, aware = [], []
    t = scipy.stats.t.ppf(0.975, n - 1)
    for sample in rng.choice(cohort, (studies, n)):
        result = stats.mean_interval(
            sample, epsilon, BOUNDS, rng=rng, neighbors="replace"
        )
        half = t * sample.std(ddof=1) / np.sqrt(n)
        ordinary.append((result.estimate - half, result.estimate + half))
        aware.append((result.low, result.high))
    return {"ordinary": np.array(ordinary), "noise-aware": np.array(aware)}


studies = {n: intervals(n, 0.5, studies=400) for n in (30, 200, 1000)}

fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 5))
for ax, (method, limits) in zip(axes, studies[30].items(), strict=True):
    low, high = limits[:40].T
    missed = (low > cohort.mean()) | (high < cohort.mean())
    colors = np.where(missed, plots.RED, plots.BLUE)
    widths = np.where(missed, 4, 1.5)
    ax.vlines(np.arange(1, 41), low, high, colors=colors, linewidths=widths)
    plots.baseline(ax, cohort.mean(), "population mean")
    ax.set_title(f"{method.capitalize()}: {missed.sum()} of 40 miss (thick)")
    ax.set_ylabel("Mean score")
axes[0].legend(loc="lower left")
axes[1].set_xlabel("Study (30 students, ε = 0.5)")
plt.show()

# %% [markdown]
# **Figure 5.4.** Each vertical line is the interval from one study of 30 students. The ordinary
# intervals are short, and many miss the dashed line. The noise-aware intervals are long, and nearly
# all of them cross it.
#
# The table gives the coverage and the average width, in points, over all 400 studies.

# %% tags=["hide-input"]
# @title Code: measure the coverage and the width
rows = {}
for n, both in studies.items():
    for method, limits in both.items():
        low, high = limits.T
        covered = (low <= cohort.mean()) & (cohort.mean() <= high)
        rows[n, method] = [100 * covered.mean(), np.mean(high - low)]
coverage = pd.DataFrame(rows, index=["% covered", "width"]).T
coverage.rename_axis(["students", "interval"]).round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 40 < coverage["% covered"][30, "ordinary"] < 62
    assert (coverage["% covered"].xs("noise-aware", level=1) > 92.5).all()
    width = coverage["width"]
    assert width[30, "noise-aware"] > 3 * width[30, "ordinary"]
    assert width[1000, "noise-aware"] < 1.25 * width[1000, "ordinary"]

# %% [markdown]
# For 30 students, the ordinary "95%" interval misses in about half of the studies. The noise-aware
# interval covers about 95% of the time or more, at every size. (A count over 400 studies is itself
# uncertain by a point or two.) For 30 students that interval is very wide, because the release
# really does say that little.
#
# With 1,000 students the two widths are close. The variance of the noise falls like $1/n^2$, and the
# sampling variance falls only like $1/n$.
#
# ## A test that allows for the noise
#
# Now we compare two groups. Each student is in only one group, and replacing her score leaves her
# in that group. So she affects only one group's sums. By parallel composition, each group can use
# the whole ε.
#
# > **Caution.** These neighbors change only a student's *score*. The sizes of the groups are
# > public, and **who is in which group is not protected**. That is reasonable for a course whose
# > list of students is posted on the door. A later section protects membership too.
#
# ### Build it: simulate a course that does nothing
#
# A *p-value* answers one question. If the course did nothing, how often would we see a gap at least
# as large as ours? By custom, $p < 0.05$ counts as evidence of a real gap.
#
# Suppose that Noor's report compared two classes of 30 at ε = 0.5, with $s = 15$. It found a gap of
# 10 points between the noisy means.
#
# If the course does nothing, both classes come from the same population. The gap is then only the
# error of one mean minus the error of the other. We already know how to imagine those errors.


# %%
def p_value(gap, s_a, s_b, n, epsilon):
    errors_a = imagined_errors(s_a, n, epsilon)
    errors_b = imagined_errors(s_b, n, epsilon)
    return np.mean(abs(errors_a - errors_b) >= abs(gap))


# %% [markdown]
# The analyst's ordinary test imagines a world without noise. We can copy his mistake by passing
# `np.inf` as ε, which makes the scale of the noise zero.

# %%
ignoring_noise = p_value(10, 15, 15, 30, np.inf)
counting_noise = p_value(10, 15, 15, 30, 0.5)
print(f"Ignoring the noise: p = {ignoring_noise:.2f}")
print(f"Counting the noise: p = {counting_noise:.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two distributions of the gap between two classes when the course does nothing. Without noise, the gaps rarely reach 10 points. With noise, the distribution is much wider, and gaps beyond 10 points are common."}}
# @title Code: draw the gaps that chance alone makes
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 4.4))
titles = {np.inf: "Ignoring the noise", 0.5: "Counting the noise"}
for ax, (epsilon, title) in zip(axes, titles.items(), strict=True):
    gaps = imagined_errors(15, 30, epsilon) - imagined_errors(15, 30, epsilon)
    heights, edges = np.histogram(gaps, np.arange(-40, 42, 2))
    centers = edges[:-1] + 1
    colors = np.where(abs(centers) > 10, plots.RED, plots.SKY)
    ax.bar(centers, 100 * heights / len(gaps), width=2, color=colors)
    for side in (-10, 10):
        ax.axvline(side, color=plots.BLACK, linestyle=":", linewidth=1.5)
    ax.set(title=title, ylabel="% of studies")
axes[1].set_xlabel("Gap when the course does nothing (points)")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(ignoring_noise, 2) == 0.01 and 0.4 < counting_noise < 0.45

# %% [markdown]
# **Figure 5.5.** The p-value is the share of studies outside the dotted lines. Without noise, a gap
# of 10 points is rare: about 1 study in 100. With the noise that the analyst really added, it
# happens in about 4 studies in 10. His gap was no evidence that the course works.
#
# You can see this with a pencil too. Each noisy mean has the variance 7.5 + 88.9 = 96.4, from
# sampling and from noise. The gap has twice that variance, so its standard error is
# $\sqrt{192.8} = 13.9$. A gap needs to be about two standard errors to give $p < 0.05$. His gap of
# 10 is less than one.
#
# ### The library agrees
#
# `stats.t_test` releases a summary of each group, and computes a noise-aware p-value from the two
# summaries. Five times, we draw two groups of 200 students at random from the cohort, and run the
# test. Beside its p-value we print ours, computed from the same summaries.

# %%
pairs = []
for _ in range(5):
    a, b = rng.choice(cohort, (2, 200))
    test = stats.t_test(a, b, 0.5, BOUNDS, rng, neighbors="replace")
    s_a, s_b = cautious_s(test.groups[0]), cautious_s(test.groups[1])
    ours = p_value(test.estimate, s_a, s_b, 200, 0.5)
    pairs.append({"gap": test.estimate, "our p": ours, "library": test.pvalue})
pd.DataFrame(pairs).round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert all(abs(row["our p"] - row["library"]) < 0.04 for row in pairs)

# %% [markdown]
# The two agree to within a few hundredths. They are not equal, because we simulate, and the library
# uses an approximate formula. Both groups come from the same cohort, so any small p-value here is
# chance. Five studies are too few to show how often that happens.
#
# A test gives a *false positive* when it finds $p < 0.05$ although there is no real gap. That should
# happen in at most 5% of studies. We draw both groups from the same population 1,000 times, release
# their means at ε = 0.5, and give the percentage of false positives.


# %% tags=["hide-input"]
# @title Code: count false positives in 1,000 studies of each size
def false_positives(n, epsilon, studies=1000):
    a, b = rng.choice(cohort, (2, studies, n))
    results = [
        stats.t_test(x, y, epsilon, BOUNDS, rng, neighbors="replace")
        for x, y in zip(a, b, strict=True)
    ]
    gaps = np.array([result.estimate for result in results])
    t = gaps / np.sqrt((a.var(axis=1, ddof=1) + b.var(axis=1, ddof=1)) / n)
    pvalues = {
        "ordinary": 2 * scipy.stats.t.sf(np.abs(t), 2 * n - 2),
        "noise-aware": np.array([result.pvalue for result in results]),
    }
    return {name: 100 * np.mean(p < 0.05) for name, p in pvalues.items()}


alarms = pd.DataFrame({n: false_positives(n, 0.5) for n in (30, 200, 1000)})
alarms.rename_axis(columns="group size").round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 40 < alarms.loc["ordinary", 30] < 60
    assert alarms.loc["noise-aware"].max() < 6.5

# %% [markdown]
# With two classes of 30, the ordinary test finds a gap that isn't there in about half of the
# studies. The noise-aware test stays near 5% or below.
#
# > **Quick question.** An analyst has called `stats.t_test` once, on two separate classes, at
# > ε = 0.5. She now simulates a million imagined studies to get a p-value. How much ε has she spent
# > in all?
#
# <details><summary>Answer</summary>
#
# Still 0.5. The simulation uses only the released numbers and public facts, so it is
# post-processing. Calling `stats.t_test` on the scores again would be different. That call makes a
# new release, and spends another 0.5.
#
# </details>
#
# ## Did the course help?
#
# Noor's report was too small and too noisy to answer the question. Our cohort is larger, and some
# of its students took a preparation course. We compare them with the others, in one release at
# ε = 1. A p-value doesn't say how large a gap is, so we also ask for an interval. In the code, `~`
# swaps `True` and `False`, so `~took` picks the students who didn't take the course. Writing
# `*groups` passes the two groups as two arguments. We take the course's list of students to be public.

# %%
took = (exams["test_preparation_course"] == "completed").to_numpy()
groups = cohort[took], cohort[~took]
private = stats.t_test(*groups, 1.0, BOUNDS, rng, neighbors="replace")
gap = private.interval()
print(f"p = {private.pvalue:.0e}")
print(f"Gap: {gap.estimate:.1f} points ({gap.low:.1f} to {gap.high:.1f})")

# %% [markdown]
# The p-value is tiny: `e-05`, for example, means "times $10^{-5}$". But is a gap of several points
# large? That depends on how much the students differ from each other.
#
# > **Definition: effect size.** The gap between two groups, divided by the standard deviation within
# > the groups. This measure is also called Cohen's *d*. An effect size of 0.2 is usually called
# > small, and 0.5 medium.
#
# The effect size comes from the same release, so it costs nothing more.

# %%
d = private.effect_size()
print(f"Effect size: {d.estimate:.2f} ({d.low:.2f} to {d.high:.2f})")

# %% [markdown]
# That is the gap of 5.2, divided by a released standard deviation of about 15. Since the students
# are fictional, we can also look at the answer without noise, and at 100 other releases.

# %% tags=["hide-input"]
# @title Code: the answer without noise, and 100 other releases
exact = stats.t_test(*groups, np.inf, BOUNDS, neighbors="replace")
print(f"Without noise: p = {exact.pvalue:.0e}")
for name, found, digits in [
    ("Gap", exact.interval(), 1),
    ("Effect size", exact.effect_size(), 2),
]:
    low, high = f"{found.low:.{digits}f}", f"{found.high:.{digits}f}"
    print(f"{name}: {found.estimate:.{digits}f} ({low} to {high})")
repeats = [
    stats.t_test(*groups, 1.0, BOUNDS, rng, neighbors="replace").pvalue
    for _ in range(100)
]
print(f"Other releases with p < 0.05: {np.sum(np.less(repeats, 0.05))} of 100")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert (
            private.pvalue < 0.001 and np.mean(np.less(repeats, 0.05)) > 0.95
        )
        assert 0.2 < d.estimate < 0.5

# %% [markdown]
# The noise didn't change the finding. Those who took the course scored higher, by a small to medium
# amount. Whether the course *caused* the gap is another question. If students chose the course
# themselves, the more motivated ones may have chosen it. No test can repair that.
#
# ## Several groups, when membership is secret
#
# Do scores differ with the parents' education? A student's family background is as private as her
# score. So we switch to the library's default, **add/remove** neighbors, which protect her whole
# record. Only the bounds and the list of six levels of education are public. The levels run from an
# unfinished high school to a master's degree.
#
# Now the size of each group is secret too. So each group needs three numbers: $n$, $\sum x$ and
# $\sum x^2$. The plain way adds noise to those three. But a new student with $x = 1$ raises each of
# them by 1, so the sensitivity is 3.
#
# Again there is a better choice (Takakura and others, 2025). Since $(1-x) + x = 1$, squaring both
# sides gives
#
# $$(1-x)^2 + 2x(1-x) + x^2 = 1.$$
#
# The library releases one sum for each of these three terms. Here are the terms for our five
# students.

# %%
three = pd.DataFrame({"(1−x)²": (1 - x) ** 2})
three["2x(1−x)"] = 2 * x * (1 - x)
three["x²"] = x**2
three["total"] = three.sum(axis=1)
three.loc["sum"] = three.sum()
three.round(2)

# %% [markdown]
# Each student's three terms are never negative, and they add up to exactly 1. So adding or removing
# a student changes the three sums by 1 in all. Again $\Delta = 1$, and each sum gets noise of scale
# $1/\varepsilon$.
#
# The three sums, 1, 2 and 2, hold everything that we need.
#
# - Each student adds 1 in all, so together they give the size: 1 + 2 + 2 = 5.
# - Half of the second term, plus the third, is $x(1-x) + x^2 = x$. So $\sum x$ is 2/2 + 2 = 3.
# - The third sum is $\sum x^2$, which is 2.
#
# A release does the same arithmetic on the noisy sums. Suppose that the draws are 0.4, −0.2 and 0.1.

# %%
first, second, third = 1 + 0.4, 2 - 0.2, 2 + 0.1
noisy_n = first + second + third
noisy_sum = second / 2 + third
print(f"Size: {noisy_n:.1f}. Sum of x: {noisy_sum:.1f}.")
print("Mean and s:", np.round(from_sums(noisy_sum, third, noisy_n), 1))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose([noisy_n, noisy_sum], [5.3, 3])
    assert round(from_sums(noisy_sum, third, noisy_n)[0], 1) == 56.6

# %% [markdown]
# The noisy sums are 1.4, 1.8 and 2.1. The mean is the noisy $\sum x$ divided by the *noisy* size:
# 3.0/5.3, or 56.6 points. The true size is never used.
#
# Each student is in one group, so each of the six groups can again use the whole ε. We take the
# groups from the public list of levels, and not from the levels that occur in the data.

# %%
LEVELS = ["some high school", "high school", "some college"]
LEVELS += ["associate's degree", "bachelor's degree", "master's degree"]
education = exams["parental_level_of_education"]
by_level = [cohort[education == level] for level in LEVELS]

# %% [markdown]
# An *analysis of variance* (ANOVA) asks whether several means lie further apart than chance would put
# them. To measure how far apart they lie, square each mean's distance from their center. Divide each
# square by that mean's variance, from sampling and noise, and add up the results. For example, take
# the means 60, 64 and 68, each with variance 4. Their center is 64, and the total is
# (16 + 0 + 16)/4 = 8. (If the variances differ, the center lies nearer to the more accurate means.)
#
# `stats.anova` then works like our test. It imagines studies in which all the groups have the same
# mean, with sampling error and noise. Its p-value is the share of those studies whose total is at
# least as large as ours.

# %%
anova = stats.anova(by_level, 1.0, BOUNDS, rng)
print(f"p = {anova.pvalue:.5f}")

# %% [markdown]
# The p-value is below 0.05, so sampling error and noise are unlikely to explain the differences. The
# next cell checks that other releases agree, and draws the six means of this one.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The released mean score and its 95% interval for six levels of parental education, beside the exact means. Scores tend to rise with education, and the smallest group has the widest interval."}}
# @title Code: draw the six means, and make 100 other releases
repeats = [stats.anova(by_level, 1.0, BOUNDS, rng).pvalue for _ in range(100)]
print(f"Other releases with p < 0.05: {np.sum(np.less(repeats, 0.05))} of 100")

found = [group.interval() for group in anova.groups]
labels = [
    f"{level}\n(n ≈ {group.size:.0f})"
    for level, group in zip(LEVELS, anova.groups, strict=True)
]
exact_means = [group.mean() for group in by_level]
fig, ax = plt.subplots(figsize=(5.6, 4.4))
ax.hlines(range(6), [i.low for i in found], [i.high for i in found])
ax.plot([i.estimate for i in found], range(6), "o", ms=7, label="released")
ax.plot(exact_means, np.arange(6) - 0.2, "^", color=plots.GRAY, label="exact")
ax.set_yticks(range(6), labels)
ax.set(xlabel="Mean score and 95% interval", title="Six groups, ε = 1 in all")
fig.legend(loc="outside lower right", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(three["total"].iloc[:5], 1)
    assert np.allclose(three.loc["sum"], [1, 2, 2, 5])
    if real:
        assert anova.pvalue < 0.05 and np.mean(np.less(repeats, 0.05)) > 0.9
        widest = np.argmax([i.high - i.low for i in found])
        assert widest == np.argmin([len(group) for group in by_level])

# %% [markdown]
# **Figure 5.6.** The means differ, and the smallest group has the widest interval. The sizes beside
# the labels are noisy too. The exact means are drawn only for comparison, and are not part of the
# release.
#
# This ε is for adding or removing a student. Changing a score is a removal followed by an addition,
# so the same release protects a *change* at 2ε. Convert all releases to one kind of neighbors
# before you add up their ε's.
#
# For example, suppose that a school publishes only this ANOVA and the test of the course. The test
# has no add/remove promise, so the total must be for replace neighbors. The ANOVA's ε = 1 doubles
# to 2, and the test adds its own ε = 1. So the total is 3, for a change of score. A replace ledger
# from chapter 3 reaches that total, if you pass it to both calls as `ledger=`. But a total protects
# only what *every* release protects. The test doesn't hide who took the course, so the two releases
# together don't hide it either.
#
# ## How many students does a study need?
#
# > **Definition: power.** The chance that a test detects a gap that really exists.
#
# Noise lowers the power, and more students raise it again. A common target is 80% power. The usual
# rule for that target is that the real gap must be 2.8 times the standard error of the measured
# gap. Here is why. The test gives $p < 0.05$ when the measured gap is above 1.96 standard errors.
# On a bell curve, 20% of draws fall more than 0.84 standard errors below the center. So a real gap
# of 1.96 + 0.84 = 2.8 standard errors is measured above 1.96 in the other 80% of studies.
#
# We go back to replace neighbors, with $n$ students in each of two groups. We already know the
# variance of one released mean. The gap between two means has twice that variance.


# %%
def gap_error(s, n, epsilon):
    one_mean = s**2 / n + 2 * (100 / (n * epsilon)) ** 2
    return np.sqrt(2 * one_mean)


# %% [markdown]
# Now we add students until the gap is at least 2.8 times this standard error.


# %%
def students_needed(gap, s, epsilon):
    n = 2
    while gap < 2.8 * gap_error(s, n, epsilon):
        n += 1
    return n


# %% [markdown]
# Planning needs a guess at $s$ but no data, so it costs no privacy. Let us plan for a gap of 5 points
# with $s = 15$. The row with ε = `inf` has no noise.

# %%
plan = pd.DataFrame(index=pd.Index([np.inf, 1, 0.5, 0.1], name="ε"))
plan["per group"] = [students_needed(5, 15, e) for e in plan.index]
plan

# %% [markdown]
# You can check the row for ε = 1 with a pencil. With 203 students, one mean has the variance
# 1.108 + 0.485 = 1.593, from sampling and from noise. The gap's standard error is
# $\sqrt{2 \times 1.593} = 1.785$, and 2.8 times that is just under 5.
#
# At ε = 1 the study needs about 40% more students than it does without noise. At ε = 0.1 it needs
# more than eight times as many. We check each plan on 1,000 studies with invented scores.


# %% tags=["hide-input"]
# @title Code: simulate the power of each plan
def power(n, epsilon, studies):
    higher = rng.normal(55, 15, (studies, n)).clip(*BOUNDS)
    lower = rng.normal(50, 15, (studies, n)).clip(*BOUNDS)
    tests = [
        stats.t_test(a, b, epsilon, BOUNDS, rng, neighbors="replace")
        for a, b in zip(higher, lower, strict=True)
    ]
    return 100 * np.mean([test.pvalue < 0.05 for test in tests])


powers = [power(n, e, 1000) for e, n in plan["per group"].items()]
plan.assign(**{"power, %": np.round(powers).astype(int)})

# %% [markdown]
# With noise, the power is somewhat below 80%. The main reason is that the test uses a cautious $s$.
# So treat the rule as a first guess, and simulate before you recruit students.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Power against the number of students per group, on a log scale. The curve for epsilon 1 lies a little to the right of the curve without privacy, and the curve for epsilon 0.1 lies far to the right."}}
# @title Code: simulate the power at seven sizes
sizes = [30, 60, 120, 250, 500, 1000, 2000]
fig, ax = plt.subplots()
no_noise = [power(n, np.inf, 150) for n in sizes]
ax.plot(sizes, no_noise, "--", color=plots.GRAY, label="no privacy")
for epsilon, marker in [(1, "o"), (0.1, "^")]:
    curve = [power(n, epsilon, 150) for n in sizes]
    ax.plot(sizes, curve, marker=marker, label=f"ε = {epsilon}")
ax.set(xscale="log", xlabel="Students per group", ylabel="Power, %")
ax.set_title("Finding a 5-point gap")
ax.set_xticks([30, 100, 300, 1000], ["30", "100", "300", "1,000"])
fig.legend(loc="outside lower center", ncols=3)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    needed = plan["per group"]
    assert all(68 <= percent <= 84 for percent in powers)
    assert max(powers[1:]) < 80
    assert 1.3 < needed[1] / needed[np.inf] < 1.5
    assert needed[0.1] > 8 * needed[np.inf]

# %% [markdown]
# **Figure 5.7.** A smaller ε moves the curve to the right, so the same power needs more students.
# The horizontal axis is logarithmic. Each point comes from 150 simulated studies.
#
# ## A class, a cohort and a MOOC
#
# - In a **class of 30**, a private mean or median is only a rough guide. A comparison will usually
#   find nothing, even when there is a real gap.
# - In a **cohort of 1,000**, the noise in a mean at ε = 1 is much smaller than the sampling error.
#   That stops being true if you cut the cohort into small groups.
# - In a **MOOC**, the noise is too small to see, and you can afford a much smaller ε.
#
# The common mistake is the one in Noor's report: giving noisy numbers to a method that takes them to
# be exact. A second mistake is to run the private test again until $p < 0.05$. Every run spends ε
# again, and some run will succeed by chance. We repeated releases here only because the students are
# fictional.
#
# Noise-aware methods also keep the usual limits of the t-test. They assume that students are
# independent of each other. A small sample from a population with rare, extreme scores can still
# mislead them.
#
# ## Summary
#
# - Splitting ε between $\sum x$ and $\sum x^2$ doubles the noise. The pair $\sum x$ and
#   $\sum x(1-x)$ has sensitivity 1, and gives a mean and a spread for one ε.
# - The exponential mechanism chooses among public candidates, with weights
#   $\exp(\varepsilon u / (2\Delta))$. It works where adding noise would not.
# - Ordinary intervals and tests mislead on noisy values. Noise-aware ones count both errors. They
#   cost no more ε, but the intervals are wider and the tests have less power.
# - Say whether membership of a group is protected. With replace neighbors and public group sizes, it
#   is not.
# - Plan the number of students before you spend any ε.
#
# ## Exercises
#
# **1. Predict.** At ε = 0.5, how many students does it take for the noise in a mean to have the same
# variance as its sampling error? Take $s = 15$. What happens to that number if you halve ε?
#
# <details><summary>Solution</summary>
#
# Set the two variances equal, so that $s^2/n = 2\,(100/(n\varepsilon))^2$. Multiply both sides by
# $n^2/s^2$, which gives $n = 2\,(100/(s\varepsilon))^2$. That is about 356 students. In a smaller group
# the noise is the larger error, and in a larger group the sampling error is. If you halve ε, that
# number becomes four times as large.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
equal_at = {e: 2 * (100 / (15 * e)) ** 2 for e in (0.5, 0.25)}
for epsilon, n in equal_at.items():
    print(f"ε = {epsilon}: {n:.0f} students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(equal_at[0.5]) == 356
    for epsilon, n in equal_at.items():
        assert np.isclose(15**2 / n, 2 * (100 / (n * epsilon)) ** 2)

# %% [markdown]
# **2. Code.** A class votes on the day of a review session: 12 for Monday, 9 for Tuesday, 8 for
# Wednesday, 1 for Thursday and nobody for Friday. Use the exponential mechanism to announce a day at
# ε = 1. How often does Monday win? Why must Friday stay on the list?
#
# <details><summary>Solution</summary>
#
# Let a day's utility be its number of votes. One student changes that number by at most 1, so
# $\Delta = 1$. The weights are $e^{6}$, $e^{4.5}$, $e^{4}$, $e^{0.5}$ and $e^{0}$. Monday wins about
# three times in four.
#
# Suppose that only days with a vote could win. Announcing Friday would then prove that someone had
# voted for it. No finite ε allows that.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
votes = pd.Series({"Mon": 12, "Tue": 9, "Wed": 8, "Thu": 1, "Fri": 0})
probabilities(votes, 1.0).round(3).to_frame("probability")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.7 < probabilities(votes, 1.0)["Mon"] < 0.8

# %% [markdown]
# **3. Code.** The same students took a reading exam and a writing exam. Why is `stats.t_test` the
# wrong way to compare the two? Release an interval for the mean difference at ε = 1.
#
# <details><summary>Solution</summary>
#
# Each student would be in both groups. The call would cost her 2ε, and the groups would not be
# independent. So give each student one value: her reading score minus her writing score.
#
# Choose the bounds of that difference before you look. Bounds of −100 and 100 never clip anything.
# Bounds of −25 and 25 are a guess that needs only a quarter of the noise, and any difference beyond
# them is clipped. We clip on purpose, so we pass `outside="clip"`. Otherwise the library stops if over
# 1% of the values are outside the bounds, because that often means a wrong scale.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
differences = exams["reading_score"] - exams["writing_score"]
paired = stats.mean_interval(
    differences, 1.0, (-25, 25), rng=rng, outside="clip"
)
print(f"Reading minus writing: {paired.estimate:.1f}")
print(f"95% interval: {paired.low:.1f} to {paired.high:.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert paired.guarantee.epsilon == 1
    assert abs(paired.estimate - differences.clip(-25, 25).mean()) < 0.5

# %% [markdown]
# **4. Judge.** A counselor compares the scores of students who did and did not use the counseling
# service. She calls `stats.t_test` with `neighbors="replace"`, copied from this chapter. She
# publishes the result, with both group sizes, as "private at ε = 1". Is it?
#
# <details><summary>Solution</summary>
#
# The scores are protected, but the more sensitive fact is not. Replace neighbors treat membership
# as public. If she publishes again after one student leaves, the exact sizes show whether that student
# had counseling. Leaving out the sizes doesn't help, because the noise and the intervals depend on
# them. She should keep the default, add/remove neighbors, and publish the noisy sizes.
#
# </details>
#
# ## References
#
# - Karwa, V. and Vadhan, S. (2018). Finite sample differentially private confidence intervals. *ITCS*.
#   — Intervals with proven coverage, for normal data.
# - McSherry, F. and Talwar, K. (2007). Mechanism design via differential privacy. *FOCS*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 2.1, which
#   lists these methods as the everyday tools of educational analysis.
# - Smith, A. (2011). Privacy-preserving statistical estimation with optimal convergence rates. *STOC*.
#   — Quantiles by the exponential mechanism.
# - Takakura, S., Liew, S. P. and Hasegawa, S. (2025). Optimal variance and covariance estimation under
#   differential privacy in the add-remove model and beyond. arXiv:2509.04919.
