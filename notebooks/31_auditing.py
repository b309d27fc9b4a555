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
# # 16. Auditing
#
# A college buys a dashboard that is "differentially private, with ε = 1". It shows how many
# students passed and how many failed, and the numbers look noisy. Then Imani, an invented student,
# takes a late exam alone. A classmate looks at the dashboard before and after. Each time, he
# subtracts one number from the other. Now he knows for certain that she failed. The noise was real,
# but it was the same noise in both numbers.
#
# A broken mechanism does not crash. Its output looks like that of a correct one. **So how can you
# find out that it is broken?**
#
# **After this chapter you will be able to:**
#
# - test a claim about ε by experiment, first by hand and then with the library;
# - recognize six common bugs, and repair them;
# - explain why a real release must be given no seed and no generator;
# - audit DP-SGD in one training run, with invented students called canaries;
# - say what an experiment cannot prove, and what to ask a vendor.
#
# You need [chapter 2, The Laplace mechanism](02_laplace.ipynb) and
# [chapter 3, Composition](03_composition.ipynb). Some examples come from
# [chapter 6, Randomized response](06_randomized_response.ipynb) and
# [chapter 13, Random forests](13_random_forest.ipynb). [The primer](00_primer.ipynb) explains
# logarithms, standard errors and random generators. Only the section on DP-SGD, and exercise 5, need
# [chapter 14, Neural networks with DP-SGD](14_dp_sgd.ipynb) and
# [chapter 15, Membership inference](15_membership_inference.ipynb).

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = ["tensorflow-privacy"]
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
import copy
import pickle
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib.mechanisms import Geometric, Laplace, Snapping
from dputil import datasets, models, plots
from dputil.audit import (
    epsilon_from_canaries,
    epsilon_from_guesses,
    epsilon_lower_bound,
)
from dputil.budget import format_loss
from dputil.core import generator
from dputil.drawing import Drawing
from dputil.models import RandomTrees, leaf_votes
from scipy.stats import binom
from sklearn.base import clone

# %% [markdown]
# ## A promise that we can test
#
# Recall what an ε-private mechanism $M$ promises. Take any two neighbors $D$ and $D'$, and any set
# of outputs $S$. The chance of an output in $S$ is at most $e^\varepsilon$ times as large on $D$ as
# on $D'$. Divide the first chance by the second, and take the logarithm:
#
# $$
# \varepsilon \ge \ln \frac{\Pr[M(D) \in S]}{\Pr[M(D') \in S]}.
# $$
#
# We call the right side the *log ratio*. The promise is about *all* neighbors and *all* sets. So
# one example with a log ratio above ε is enough to show that the promise is false. Either neighbor
# may be $D$, so we put the larger chance on top.
#
# A mechanism's *true ε* is the largest log ratio that any neighbors and any set give. A claim is
# right if the true ε is no larger than the claimed ε. (If a claim has a δ, subtract δ from the top
# chance first. In this chapter, only the claim about DP-SGD has a δ.)
#
# > **Definition: audit.** Running a mechanism many times on two neighbors, to find a number that
# > its true ε is at least.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two neighboring data sets, with and without Imani, each go through the same mechanism many times. The shares of outputs in a chosen set are compared, and the logarithm of their ratio is set against the claimed epsilon."}}
# @title Code: draw how an audit works
sheet = Drawing(height=84)
verdict = sheet.box(
    50,
    74,
    "Is ln(left ÷ right) clearly above ε?\nThen the claim is false.",
    "attack",
)
for x, words in [
    (25, "with Imani:\ncount 21"),
    (75, "without Imani:\ncount 20"),
]:
    data = sheet.box(x, 8, words, "secret", width=40)
    runs = sheet.box(x, 29, "run the mechanism\nmany times", "noise", width=40)
    share = sheet.box(
        x, 50, "share of outputs\nin the set S", "released", width=40
    )
    sheet.arrow(data, runs)
    sheet.arrow(runs, share)
    sheet.arrow(share, verdict)
plt.show()

# %% [markdown]
# **Figure 16.1.** An audit runs the same mechanism on two neighbors. It then compares how often the
# two sides give an output in one chosen set.
#
# > **Caution.** Audit on invented or already published data, as we do in this chapter. Thousands of
# > runs on private records would spend thousands of times the budget.
#
# ### An audit by hand
#
# Every mechanism in this chapter claims ε = 1. We fix the seeds of our generators so that the book
# can be tested. A later section shows what to do for a real release.

# %%
EPSILON = 1.0
rng = np.random.default_rng(16)  # for the audits
side_rng = np.random.default_rng(160)  # for the small examples

# %% [markdown]
# Our first mechanism is a count with Laplace noise. The privacy unit is one student, and neighbors
# add or remove a student. The true count is 21 with Imani, and 20 without her. We run the mechanism
# 20,000 times on each neighbor, and look at the first five outputs. (In this chapter's code, a `*`
# before a list, an array or a pair stands for its items, one by one.)

# %%
with_imani = 21 + rng.laplace(scale=1 / EPSILON, size=20_000)
without = 20 + rng.laplace(scale=1 / EPSILON, size=20_000)
print("with:   ", *with_imani[:5].round(1))
print("without:", *without[:5].round(1))

# %% [markdown]
# Now we choose a set $S$. Large outputs should be more common with Imani, so we choose "the output
# is above 21". An output in that set is a *hit*. We count the hits: first among the five runs
# above, and then among all.

# %%
for runs in (5, 20_000):
    hits_with = np.sum(with_imani[:runs] > 21)
    hits_without = np.sum(without[:runs] > 21)
    print(f"of {runs}: {hits_with} with, {hits_without} without")

# %% [markdown]
# Five runs are far too few: here they even point the wrong way. With 20,000 runs we can estimate both
# probabilities well, and take the log ratio.

# %%
often, seldom = hits_with / 20_000, hits_without / 20_000
print(f"{often:.3f} with, {seldom:.3f} without")
print(f"log ratio: {np.log(often / seldom):.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Histograms of a noisy count with and without one student. In the shaded set above 21, the one with the student is higher by a constant factor."}}
# @title Code: draw the outputs on both neighbors
fig, ax = plt.subplots()
bins = np.linspace(15, 26, 45)
ax.axvspan(21, 26, color=plots.GRAY, alpha=0.13, linewidth=0)
ax.hist(with_imani, bins, histtype="step", linewidth=2, label="with Imani")
ax.hist(
    without,
    bins,
    histtype="step",
    linewidth=2,
    linestyle="--",
    label="without",
)
ax.text(0.8, 0.8, "the set $S$", transform=ax.transAxes, ha="center")
ax.set(xlabel="released count", ylabel="runs", xlim=(15, 26))
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 16.2.** In the shaded set, the solid line is about $e = 2.7$ times as high as the dashed
# line. That is the most that ε = 1 allows.
#
# Our log ratio is a little above 1. Is the Laplace mechanism broken? No. Both shares are estimates,
# and chance alone can push their ratio a little too high. Before we accuse anyone, we must allow for
# chance.
#
# A share $\hat p$ from $n$ runs has the standard error $\sqrt{\hat p(1 - \hat p)/n}$. A 99%
# confidence interval reaches 2.58 standard errors to each side. We take the *low* end for the larger
# share, and the *high* end for the smaller share. Both choices make the ratio smaller, so both favor
# the mechanism. For the same reason, we round the result down.


# %%
def round_down(bound, decimals=2):
    return format_loss(bound, decimals, limit=True)


# %%
low = often - 2.58 * np.sqrt(often * (1 - often) / 20_000)
high = seldom + 2.58 * np.sqrt(seldom * (1 - seldom) / 20_000)
print(f"with: at least {low:.3f}")
print(f"without: at most {high:.3f}")
print(f"ε is at least {round_down(np.log(low / high))}")


# %% [markdown]
# This number is a *lower bound*: the true ε is at least this large. It is below the claim of 1, so
# we have found nothing wrong.
#
# A 99% interval misses in one audit in 100, half of the time at each end. So each end that we used
# is wrong in about one audit in 200. We used two ends, so a correct mechanism is wrongly accused in
# at most about one audit in 100.
#
# ### When one neighbor has no hits
#
# Take a mechanism that adds no noise at all, and the set "the output is 21". All 20,000 runs with
# Imani are in the set, and no run without her is. Our formula now gives a standard error of 0, and
# the ratio divides by 0. The formula needs a few dozen hits, so here we must reason differently.
#
# How large could a chance $P$ be, and still give no hit in $n$ runs? All the runs miss with
# probability $(1 - P)^n$. For a small $P$, $1 - P$ is close to $e^{-P}$, so that probability is close
# to $e^{-nP}$. We again allow one mistake in 200, so we set
# $e^{-nP} = 1/200$. That gives the high end:
#
# $$P = \frac{\ln 200}{n} = \frac{5.3}{n}.$$
#
# With Imani, no run was *outside* the set. By the same reasoning, the low end of her share is
# $1 - P$.

# %%
no_hits = np.log(200) / 20_000
print(f"without: at most {no_hits:.5f}")
print(f"ε is at least {round_down(np.log((1 - no_hits) / no_hits), 1)}")

# %% [markdown]
# The true ε is infinite, but these runs can show only that it is at least 8.2. That is more than
# enough to reject a claim of 1.
#
# ### The library agrees
#
# We chose the set ourselves. The library's `epsilon_lower_bound` searches for a good set. It tries
# sets such as "above some value" and "below some value". If the output has several numbers, it also
# tries combinations of them, such as their difference. Its intervals are right for any number of
# hits.
#
# It uses half of its runs for the search, and the other half to measure the set that it found. If
# it used the same runs for both, it would pick a set that looked bad only by chance. Ding and
# others (2018) developed this kind of test. Our function `audit` calls the library, with 10,000
# runs on each neighbor and 99% confidence.


# %%
def audit(mechanism, data, neighbor, trials=10_000):
    return epsilon_lower_bound(
        mechanism, data, neighbor, trials=trials, confidence=0.99
    )


# %% [markdown]
# We give it the mechanism as a function, and the two neighbors.


# %%
def noisy_count(count):
    return count + rng.laplace(scale=1 / EPSILON)


sound = audit(noisy_count, 21, 20)
print(f"ε is at least {round_down(sound)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.sum(with_imani[:5] > 21) < np.sum(without[:5] > 21)
    assert 0 < np.log(often / seldom) - 1 < 0.06 and 0.7 < sound <= 1
    assert sound < np.log(low / high) < min(1, sound + 0.1)
    assert round(np.log((1 - no_hits) / no_hits), 1) == 8.2
    assert np.isclose((1 - no_hits) ** 20_000, 1 / 200, rtol=0.01)

# %% [markdown]
# The library's bound is close to ours. It is a little lower, because it measures with fewer runs.
#
# > **Quick question.** A mechanism claims ε = 1. One audit finds that ε is at least 0.4. An audit of
# > another mechanism, with the same claim, finds that ε is at least 1.6. What have we learned?
#
# <details><summary>Answer</summary>
#
# The second mechanism is broken, because its ε cannot be both at most 1 and at least 1.6. About the
# first we know little. Its true ε could be 0.5, or 1, or 100.
#
# </details>
#
# ## Six bugs
#
# Each mechanism below claims ε = 1 for one student. For each broken version, try to think of two
# neighbors and a set $S$ that would expose it. This small function audits a broken and a repaired
# version on the same two neighbors.

# %%
found = {}


def compare(bug, broken, repaired, data, neighbor):
    found[bug] = audit(broken, data, neighbor), audit(repaired, data, neighbor)
    print(f"broken:   ε ≥ {round_down(found[bug][0])}")
    print(f"repaired: ε ≥ {round_down(found[bug][1])}")


# %% [markdown]
# ### 1. The wrong sensitivity
#
# We release how many students passed and how many failed. The class size is public, so neighbors
# **replace** a student. The programmer remembers that a count has sensitivity 1.


# %%
def broken_table(counts):
    return counts + rng.laplace(scale=1 / EPSILON, size=2)


# %% [markdown]
# But replacing a pass by a fail moves *both* counts. The table `[20, 10]` becomes `[19, 11]`. So the
# sensitivity is $\Delta = 2$, and the noise must be twice as large.


# %%
def repaired_table(counts):
    return counts + rng.laplace(scale=2 / EPSILON, size=2)


neighbors = np.array([20, 10]), np.array([19, 11])
compare("wrong sensitivity", broken_table, repaired_table, *neighbors)


# %% [markdown]
# The broken version's bound is above 1, so its claim is false. One set that shows this is "more
# than 20 passed, and fewer than 10 failed". Each of its two parts is $e$ times as likely for
# `[20, 10]` as for `[19, 11]`. The two noises are independent, so the ratios multiply to $e^2$.
#
# The same code would be right for add/remove neighbors. Code can be correct for one promise and
# wrong for another.
#
# ### 2. Bounds read from the data
#
# Next we release the mean score of a class of ten, again with **replace** neighbors. The programmer
# takes the sensitivity to be the range of the scores, divided by the number of students.


# %%
def broken_mean(scores):
    lo, hi = min(scores), max(scores)
    sensitivity = (hi - lo) / len(scores)
    return sum(scores) / len(scores) + rng.laplace(scale=sensitivity / EPSILON)


# %% [markdown]
# Suppose that nine students score from 70 to 80. If the tenth scores 74, the mean is about 75, and
# the noise has the scale $(80 - 70)/10 = 1$. If the tenth scores 0, the mean is about 68, and the
# scale is $(80 - 0)/10 = 8$. So take the set "the output is below 60". From 68, that needs a noise
# of only one scale, which is common. From 75, it needs a noise of 15 scales, which almost never
# happens. Such an output announces that someone has an extreme score. The further out we put
# the set, the larger the ratio becomes, so no finite ε holds.
#
# The simplest repair is to fix the bounds in advance, and to clip the scores to them.
# [Chapter 25, Sensitivity](25_sensitivity.ipynb) shows another: spend a part of ε to choose the
# bounds privately.


# %%
def repaired_mean(scores, lo=0, hi=100):
    total = sum(min(max(score, lo), hi) for score in scores)
    sensitivity = (hi - lo) / len(scores)
    return total / len(scores) + rng.laplace(scale=sensitivity / EPSILON)


others = [70, 72, 73, 75, 75, 77, 78, 79, 80]
neighbors = [*others, 74], [*others, 0]
compare("bounds from data", broken_mean, repaired_mean, *neighbors)


# %% [markdown]
# The broken version's ε is many times its claim.
#
# ### 3. A reused seed
#
# This is Imani's dashboard. Neighbors **add or remove** a student, so noise of scale 1/ε on each
# count is enough. The programmer even draws a new, secret seed for every release.


# %%
def add_noise(count, seed):
    return count + np.random.default_rng(seed).laplace(scale=1 / EPSILON)


def broken_dashboard(counts):
    seed = rng.integers(2**63)
    return [add_noise(count, seed) for count in counts]


# %% [markdown]
# Here is what the classmate sees. Before Imani's exam, 20 students had passed and 10 had failed.
# After it, 11 had failed. The two releases use different seeds.

# %%
for when, counts, seed in [("before", [20, 10], 1), ("after", [20, 11], 2)]:
    passed, failed = [add_noise(count, seed) for count in counts]
    print(f"{when:6} {passed:.2f} - {failed:.2f} = {passed - failed:.2f}")


# %% [markdown]
# Within one release, both counts use the same seed, so they get the same noise. The noise cancels
# in their difference. The difference fell by exactly 1, so Imani failed. A pass would have raised
# it by 1. For an audit, the set "the difference is 9" is certain with her and impossible without
# her.
#
# The repair is to draw new noise for each count.


# %%
def repaired_dashboard(counts):
    return [count + rng.laplace(scale=1 / EPSILON) for count in counts]


neighbors = [20, 10], [20, 11]
compare("reused seed", broken_dashboard, repaired_dashboard, *neighbors)

# %% [markdown]
# In the broken version, each number alone is a correct noisy count. The leak is only in the pair.
# So always audit the *whole* release. Passing `random_state=42` to two library calls makes this
# same mistake. For a real release, **pass nothing: no seed and no generator.** We return to this
# rule after the six bugs.
#
# ### 4. A one-sided bit flip
#
# A survey asks, "Have you ever copied homework?" This is the local model, so the neighbors are one
# student's two possible answers. The designer thinks that only a yes is embarrassing. So the device
# turns some no answers into yes, and it never changes a yes. `FLIP` is chapter 6's probability $q$
# of reporting the other answer, which is 0.27 at ε = 1.

# %%
FLIP = 1 / (1 + np.exp(EPSILON))


def broken_flip(answer):
    if answer == "no" and rng.random() < FLIP:
        return "yes"
    return answer


# %% [markdown]
# A student who reports yes can now deny it. But take the set "the report is no". It has probability
# 0.73 if the true answer is no, and 0 if the true answer is yes. When one neighbor can give an
# output and the other cannot, the ratio divides by zero, and the true ε is infinite. The repair is
# to flip both answers.


# %%
def repaired_flip(answer):
    if rng.random() < FLIP:
        return "yes" if answer == "no" else "no"
    return answer


compare("one-sided flip", broken_flip, repaired_flip, "yes", "no")

# %% [markdown]
# We can check the first bound by hand. The library measures with 5,000 runs, and one neighbor has
# no hits, so its high end is $5.3/5000 = 0.00106$. The log ratio is $\ln(0.73/0.00106) = 6.5$.
#
# This bug happens in practice. Version 1.2.0 of the library pure-ldp has it, in its code for the
# method of [chapter 8, RAPPOR](08_rappor.ipynb). That method sends each yes or no as a **bit**, which
# is a digit that is 1 or 0. To flip a bit is to change it, and that code never flips a 1 to a 0.
#
# ### 5. A broken sparse vector
#
# This bug is in a mechanism that we have not met, so we first build the correct one. A course leader
# wants an alert in the first week in which 30 or more students miss the quiz. Here are the invented
# counts for a term of twelve weeks.

# %%
missed = [3, 5, 4, 8, 7, 11, 14, 19, 36, 41, 44, 50]

# %% [markdown]
# One student, added, removed or replaced, changes each week's count by at most 1. The threshold of
# 30 and the list of weeks are public.
#
# The plain way is to release every week's count. A student can be in all twelve counts, so each
# would need noise of scale 12/ε. A longer term would need even more. But the leader does not need
# the counts. She needs only the week.
#
# > **Definition: sparse vector technique.** A way to report the first of many counts that reaches a
# > threshold. Add noise to the threshold, once. Add new noise to each count. When a noisy count
# > first reaches the noisy threshold, report only its place in the list, and **stop**.
#
# The name comes from the list, or *vector*, of yes-or-no answers. It is *sparse*, which means that
# nearly all its answers are no.
#
# The threshold gets Laplace noise of scale 2/ε, and each count gets scale 4/ε. These scales do not
# depend on the length of the term. Here is one run.

# %%
noisy_threshold = 30 + side_rng.laplace(scale=2 / EPSILON)
print(f"noisy threshold: {noisy_threshold:.1f}")
for week, count in enumerate(missed, start=1):
    noisy = count + side_rng.laplace(scale=4 / EPSILON)
    print(f"week {week:2}: true {count:2}, noisy {noisy:4.1f}")
    if noisy >= noisy_threshold:
        print("alert in week", week)
        break


# %% [markdown]
# Only the last line is released. The noisy threshold and the noisy counts must stay secret. We put
# the same steps in a function, and run it 2,000 times.


# %%
def first_alert(counts, threshold=30):
    noisy_threshold = threshold + rng.laplace(scale=2 / EPSILON)
    for week, count in enumerate(counts, start=1):
        if count + rng.laplace(scale=4 / EPSILON) >= noisy_threshold:
            return week
    return 0  # no alert


# %%
alerts = np.array([first_alert(missed) for _ in range(2_000)])
print(f"alert in week 9: {np.mean(alerts == 9):.0%} of runs")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, invented weekly counts of missed quizzes cross the threshold of 30 in week 9. Below, the private alert falls in week 9 in most runs, and otherwise mostly in week 8 or 10."}}
# @title Code: draw the counts and the alerts
fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(5.6, 4.4))
weeks = np.arange(1, len(missed) + 1)
top.plot(weeks, missed, "o-", color=plots.BLACK, label="true count (invented)")
plots.baseline(top, 30, "threshold")
top.set(ylabel="missed the quiz")
top.legend(loc="upper left", ncols=2, columnspacing=1)
top.set_ylim(0, 70)
bottom.bar(weeks, [100 * np.mean(alerts == week) for week in weeks])
bottom.set(xlabel="week", ylabel="alerts (% of runs)", xticks=weeks)
plt.show()


# %% [markdown]
# **Figure 16.3.** The true count first reaches the threshold in week 9. The private alert usually
# comes in that week, and otherwise mostly one week earlier or later.
#
# Why does the whole term cost only one ε? Take a short term with the counts 27, 28 and 31. Suppose
# that the threshold's noise is 0.5, and that the weeks' noises are 1, 2 and 0. The table's first
# column shows the noisy threshold and the noisy counts. The alert comes in week 3.
#
# On a neighbor, each count may be higher or lower by 1. The hardest neighbor has higher counts
# before the alert, and a lower count in the week of the alert: 28, 29 and 30. With the same noise,
# its alert comes too early. But we can get week 3 again by moving only two of the noises. The
# threshold's noise moves from 0.5 to 1.5, and week 3's noise moves from 0 to 2.
#
# | | our class | neighbor, same noise | neighbor, moved noise |
# | --- | --- | --- | --- |
# | threshold | 30.5 | 30.5 | **31.5** |
# | week 1 | 28 | 29 | 29 |
# | week 2 | 30 | 31 | 31 |
# | week 3 | 31 | 30 | **32** |
# | alert | week 3 | week 2 | week 3 |
#
# How much less likely is the moved noise? Recall from chapter 2 that moving a Laplace noise of
# scale $b$ by a distance $a$ changes its density by a factor of at most $e^{a/b}$.
#
# 1. Raise the threshold's noise by 1. Then *all* the earlier weeks stay below the threshold, even if
#    their counts rose by 1. Here $a = 1$ and $b = 2/\varepsilon$, so the factor is at most
#    $e^{\varepsilon/2}$.
# 2. Raise the noise of the alert's week by 2. That covers the higher threshold, and a count that may
#    have fallen by 1. Here $a = 2$ and $b = 4/\varepsilon$, so the factor is again at most
#    $e^{\varepsilon/2}$.
#
# The two factors multiply to $e^\varepsilon$, whatever the number of earlier weeks. Many draws of
# the noise give week 3 in our class. The same two moves turn each of them into a different draw that
# gives week 3 on the neighbor. Add up over all these draws: week 3 is at most $e^\varepsilon$ times
# as likely in our class as on the neighbor. The same holds for any week and any neighbor. The output
# "no alert" needs only the first move.
#
# Now for the bug. Lyu and others (2017) found several published versions of this technique that are
# not private. One of them reasons that the threshold is already noisy, so the counts need no noise.


# %%
def broken_alert(counts, threshold=30):
    noisy_threshold = threshold + rng.laplace(scale=2 / EPSILON)
    for week, count in enumerate(counts, start=1):
        if count >= noisy_threshold:
            return week
    return 0


# %% [markdown]
# To catch it, take a term of two weeks. Replace a student who missed only week 2 by one who missed
# only week 1. The counts `[29, 30]` become `[30, 29]`.

# %%
compare("sparse vector", broken_alert, first_alert, [29, 30], [30, 29])


# %% [markdown]
# In the broken version, an alert in week 2 means that week 1's count was below the noisy threshold,
# and week 2's was not. So week 2's count was the larger. On the neighbor `[30, 29]`, that output is
# impossible, and the true ε is infinite again.
#
# The repaired version's bound is far below 1. That is no fault: these two neighbors are simply not
# its hardest ones.
#
# ### 6. The smooth leaf rule
#
# In chapter 13, each leaf of a decision tree announced which of two labels had more students in it.
# The *smooth* rule used less noise when one label was far ahead. Permute-and-flip was a correct
# replacement. There, we needed an exact calculation to find the leak. An audit finds it without
# reading the code.
#
# Neighbors **add or remove** a student. The leaf holds one student with the first label, or two,
# and nobody with the second label. Our function `leaf` takes a rule's name, and returns a mechanism
# that turns those two counts into the chosen label, 0 or 1. The library runs the smooth rule only
# in a seeded experiment such as this one.


# %%
def leaf(rule):
    return lambda counts: leaf_votes(counts, EPSILON, rule, rng).argmax()


smooth, correct = leaf("smooth"), leaf("permute_and_flip")
compare("smooth leaf rule", smooth, correct, [1, 0], [2, 0])

# %% [markdown]
# The smooth rule's bound is about twice its claim. The set that shows this is "the second label is
# chosen". Chapter 13 found its two probabilities, 0.204 and 0.024, whose log ratio is 2.1. Here are
# all six audits together.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Audited lower bounds on epsilon for six bugs. Every broken mechanism's bar passes the claimed epsilon of 1, and every repaired one stops short of it."}}
# @title Code: draw the six audits
fig, ax = plt.subplots(figsize=(5.6, 4.2))
broken, repaired = np.array(list(found.values())).T
rows = np.arange(len(found))
ax.barh(
    rows - 0.2,
    broken,
    0.4,
    color=plots.RED,
    hatch="//",
    edgecolor="white",
    label="broken",
)
ax.barh(rows + 0.2, repaired, 0.4, color=plots.BLUE, label="repaired")
ax.axvline(
    EPSILON,
    color=plots.BLACK,
    linestyle="--",
    linewidth=1.5,
    label="claimed ε",
)
ax.set_yticks(rows, list(found))
ax.invert_yaxis()
ax.grid(axis="y", visible=False)
ax.set_xlabel("ε is at least (99% confidence)")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        len(found) == 6
        and (broken > EPSILON).all()
        and (repaired <= EPSILON).all()
    )
    assert np.ptp([*others, 0]) == 8 * np.ptp([*others, 74])
    assert round(found["one-sided flip"][0], 1) == 6.5
    assert round(np.log((1 - FLIP) / (5.3 / 5000)), 1) == 6.5
    assert found["sparse vector"][1] < 0.5
    assert 1.5 < found["smooth leaf rule"][0] < 2.5
    assert np.isclose(passed - failed, 9) and np.mean(alerts == 9) > 0.5

# %% [markdown]
# **Figure 16.4.** Every broken mechanism's bar crosses the claimed ε. No repaired mechanism's bar
# does.
#
# Do not rank the bugs by their bars. The first bug has a true ε of 2. For the other five, no finite ε
# holds. Their bars show only what these neighbors and this many runs could prove.
#
# ## Pass nothing: a model that keeps its generator
#
# Bug 3 showed that a seed is dangerous. A natural response is to make one generator with no seed,
# `np.random.default_rng()`, and to pass it to everything. **That is not safe either.** In scikit-learn,
# a model keeps what you pass to it, and a generator remembers the seed that it chose for itself.
#
# We show the leak with `RandomTrees`, the private forest of chapter 13. To keep it small, our
# forest has one tree with one question. It predicts a result from hours of study, for 31 invented
# students. Thirty of them studied for 0, 1, 2 and so on up to 29 hours. The last student is Imani,
# with 15 hours, and her result is the secret.

# %%
hours = np.append(np.arange(30), 15)[:, None]  # one column
classmates = ["fail", "pass", "fail"] * 5 + ["pass", "pass", "fail"] * 5
results = [*classmates, "fail"]
public = {"bounds": (0, 30), "classes": ["fail", "pass"]}
forest = RandomTrees(EPSILON, **public, n_estimators=1, max_depth=1)

# %% [markdown]
# The function `clone` makes a new, untrained model with the same settings. An analyst makes such a
# clone, gives it an unseeded generator with `set_params`, and trains it. She shares the model as a
# *pickle*, which is Python's usual way to save an object in a file. An ordinary model's pickle holds
# all its attributes, which `vars` lists. Our forest's own pickle is more careful, as we will see. So
# here she saves all the attributes herself.

# %%
risky = clone(forest).set_params(random_state=np.random.default_rng())
risky.fit(hours, results)
shared = pickle.dumps(vars(risky))


# %% [markdown]
# The attacker knows everyone's hours, and every result but Imani's. Differential privacy is meant to
# protect her even from him.
#
# He opens the pickle, and reads the seed out of the generator. (NumPy calls the seed `entropy`.) With
# that seed, he can draw exactly the same noise. So he fits the forest twice, once for each result
# that Imani could have. He keeps the guess that gives the same leaf votes as the shared model.


# %%
def guess_matches(shared, guess):
    model = pickle.loads(shared)
    seed = model["random_state"].bit_generator.seed_seq.entropy
    replay = clone(forest).set_params(random_state=seed)
    replay.fit(hours, [*classmates, guess])
    return np.array_equal(replay.votes_, model["votes_"])


# %%
for guess in ["pass", "fail"]:
    print(f"{guess}: same votes? {guess_matches(shared, guess)}")

# %% [markdown]
# Only "fail" matches, so he knows her result. Was that luck? We repeat the attack on 50 models. Each
# has a new unseeded generator, and a coin decides Imani's result.
#
# For comparison, we work out what the guarantee allows. Changing her result is one removal and one
# addition, so it costs 2ε. The coin gives the attacker odds of 1, and the model may multiply them
# by at most $e^2$. So no attacker should be right with a probability above $e^2/(e^2 + 1)$.

# %% tags=["hide-input"]
# @title Code: attack 50 shared models
recovered = 0
for secret in side_rng.choice(["pass", "fail"], 50).tolist():
    model = clone(forest).set_params(random_state=np.random.default_rng())
    saved = pickle.dumps(vars(model.fit(hours, [*classmates, secret])))
    recovered += [
        guess for guess in ("pass", "fail") if guess_matches(saved, guess)
    ] == [secret]
allowed = np.exp(2 * EPSILON) / (np.exp(2 * EPSILON) + 1)
print(f"results recovered: {recovered} of 50")
print(f"the guarantee allows: {format_loss(100 * allowed, 0)}%")

# %% [markdown]
# The attack is right every time. The noise had the correct size, but noise that can be repeated
# protects nobody. An audit of the votes alone would find nothing, because the leak is in another part
# of the shared file.
#
# There is a second problem. For an ordinary model, `clone` copies the generator, so all clones draw
# the *same* noise. That is bug 3 again. It is easy to miss, because scikit-learn makes clones for you
# whenever it tries a model on several splits or with several settings. We make two such copies by hand.

# %%
one = RandomTrees(**copy.deepcopy(risky.get_params())).fit(hours, results)
other = RandomTrees(**copy.deepcopy(risky.get_params())).fit(hours, results)
print("same noisy votes:", np.array_equal(one.votes_, other.votes_))

# %% [markdown]
# The two fits have the same votes, to the last digit.
#
# The models of `dputil` prevent both problems. A trained model's pickle holds no seed and no
# generator, and each clone gets a seed of its own.

# %%
twins = [clone(risky).fit(hours, results) for _ in range(2)]
same = np.array_equal(twins[0].thresholds_, twins[1].thresholds_)
print("clones draw the same numbers:", same)
print("kept in the file:", pickle.loads(pickle.dumps(risky)).random_state)

# %% [markdown]
# But no library can stop an attacker from guessing a seed, or from reading it in your notebook.
#
# The repair is to pass nothing. `dputil` then makes a new generator for each fit, and does not
# keep it. That generator is *cryptographic*: nobody can work out its other draws from the draws that
# they have seen. A model's `guarantee_.seeded` says whether a seed or a generator was passed in.
# (Passing nothing does not repair diffprivlib's forest, as chapter 13 showed.)

# %%
safe = clone(forest).fit(hours, results)
print("generator passed: seeded =", risky.guarantee_.seeded)
print("nothing passed:   seeded =", safe.guarantee_.seeded)

# %% [markdown]
# Here is the safe model's whole guarantee. It says "row", and each of our students has one.

# %%
print(textwrap.fill(str(safe.guarantee_), 44))

# %% [markdown]
# > **Caution.** For a real release, pass nothing: no seed, and no generator, not even an unseeded
# > one. Before you share a result or a model from `dputil`, check that its guarantee has `seeded`
# > equal to `False`. Models from diffprivlib have no such check. Share only their noisy numbers, as
# > in chapter 12, and never their pickle.
#
# If you write a mechanism of your own, draw its noise from the library's cryptographic generator.
# Call `generator()` with no argument, inside your function, and do not store it.
#
# Here is a count with the geometric noise of [chapter 4, A grade
# histogram](04_grade_histogram.ipynb). NumPy's `geometric` tosses a coin until it shows heads, and
# returns the number of tosses. We give heads the chance $1 - e^{-\varepsilon}$, so tails has the
# chance $e^{-\varepsilon}$. We play twice, and the noise is the first number minus the second. For
# example, 3 tosses and 1 toss give a noise of 2, so a count of 20 is released as 22.


# %%
def release_count(count):
    up, down = generator().geometric(1 - np.exp(-EPSILON), size=2)
    return count + up - down


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert guess_matches(shared, "fail") and not guess_matches(shared, "pass")
    assert recovered == 50
    assert not same
    assert np.array_equal(one.votes_, other.votes_)
    assert risky.guarantee_.seeded and not safe.guarantee_.seeded
    assert pickle.loads(pickle.dumps(risky)).random_state is None
    assert not np.array_equal(
        safe.thresholds_, clone(safe).fit(hours, results).thresholds_
    )
    assert (
        abs(
            np.mean([release_count(0) == 0 for _ in range(500)]) - np.tanh(0.5)
        )
        < 0.12
    )

# %% [markdown]
# Why is this private? A noise of 0 comes from the pairs (1, 1), (2, 2) and so on. A noise of 1 comes
# from (2, 1), (3, 2) and so on. Each of those pairs needs one more tails, so a noise of 1 is
# $e^{-\varepsilon}$ times as likely as a noise of 0. Every further step away from 0, in either
# direction, needs one more tails again. One student moves the count by one step. So she changes the
# chance of any output by a factor of at most $e^\varepsilon$.
#
# This function is only for a whole number that one student can change by at most 1. For a
# sensitivity Δ, put ε/Δ in place of ε. The next section explains why we use whole numbers.
#
# > **Quick question.** An analyst fits a forest with `random_state=42`. She does not share the
# > model's file. She shares only its votes, and the notebook that made them. Is that safe?
#
# <details><summary>Answer</summary>
#
# No. The seed is in the notebook, so anyone can draw the same noise and run the attack above. Even
# without the notebook, an attacker would try common seeds such as 0 and 42. She must pass nothing.
#
# </details>
#
# ## The last few bits
#
# Even our `noisy_count`, which passed its audit, has a flaw. The proof of the Laplace mechanism is
# about numbers with unlimited digits. A computer does not have those.
#
# > **Definition: floating-point number.** A computer's way to store a fraction, with a fixed number
# > of significant digits (the digits from the first one that is not zero). Such numbers lie closer
# > together near zero than far from zero.
#
# To see the flaw, imagine a calculator that keeps three significant digits. It adds noise to a count
# that is either 0 or 1, and the output is 0.0123. If the count was 0, the noise was 0.0123, which is
# possible. If the count was 1, the noise was −0.9877. That needs four digits, so the calculator
# could not have drawn it. The output proves that the count was 0.
#
# In short, a noise near −1 moves in steps of 0.001 on this calculator. So 1 plus that noise also
# moves in steps of 0.001. A noise near 0 has much smaller steps.
#
# A real computer keeps 53 binary digits, or bits, and the same thing happens (Mironov, 2012; Haney and
# others, 2022). When we add noise to 1, the result is always a whole number of steps of size
# $2^{-53}$. When we add noise to 0, the result can lie between those steps. We call such an output
# *too fine*. To test for it, we count the steps, and `% 1` gives the part of a step that is left
# over.


# %%
def too_fine(output):
    return (output * 2.0**53) % 1 != 0


fine = {}
for count in (0, 1):
    fine[count] = np.mean(
        [too_fine(noisy_count(count)) for _ in range(10_000)]
    )
    print(f"true count {count}: {fine[count]:.0%} too fine")

# %% [markdown]
# About a quarter of the outputs for 0 are too fine, and each of them proves that the count was not 1.
# So "the output is too fine" is a good set $S$ for an audit. We try it on our mechanism, and on three
# mechanisms from the library diffprivlib. All are set to ε = 1, and each audit has 4,000 runs on each
# neighbor.

# %% tags=["hide-input"]
# @title Code: audit the last bits of four mechanisms
settings = {
    "epsilon": EPSILON,
    "sensitivity": 1,
    "random_state": np.random.RandomState(16),
}
samplers = {
    "NumPy's Laplace": noisy_count,
    "diffprivlib's Laplace": Laplace(**settings).randomise,
    "diffprivlib's Snapping": Snapping(
        lower=0, upper=100, **settings
    ).randomise,
    "diffprivlib's Geometric": Geometric(**settings).randomise,
}
last_bits = pd.Series(
    {
        name: audit(
            lambda count, sampler=sampler: too_fine(sampler(count)),
            0,
            1,
            trials=4_000,
        )
        for name, sampler in samplers.items()
    }
)
last_bits.map(round_down).to_frame("ε is at least")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.2 < fine[0] < 0.3 and fine[1] == 0
    assert (last_bits.iloc[:2] > 3).all() and (last_bits.iloc[2:] == 0).all()

# %% [markdown]
# Both Laplace mechanisms fail. diffprivlib's `Laplace` draws its noise with extra care, to resist
# Mironov's attack. But the final addition still reveals the count. That library's `tools.mean` and
# its naive Bayes classifier (chapter 12) add their noise in the same way.
#
# The other two mechanisms allow only a fixed list of outputs, which does not depend on the data.
# *Snapping* is Mironov's remedy. It clips the result and rounds it to a large step, and it adds a
# little more noise to pay for rounding errors. Geometric noise is a whole number from the start, so
# it has no last bits to read. The two zeros in the table mean only that this test found nothing.
#
# Libraries that are built for real use, such as OpenDP, Google's and Tumult Analytics, draw their
# noise with this problem in mind. `dputil.stats`, `RandomTrees` and the report of
# [chapter 19, Your gradebook](19_your_gradebook.ipynb) add their noise in whole numbers.
#
# > **Caution.** The short Laplace mechanisms in this book have this flaw, and so do the repairs
# > above. Rounding the output defeats this one test, but that is not a proof. For a real release,
# > add whole-number noise to a *whole-number answer*. Never add it to a fraction: a mean of 67.9
# > would keep its .9 exactly. Instead, follow chapter 2. Count a missing value as 0, clip each
# > student's value to public bounds, and round it to whole steps.
# > Add the noise to the sum, with the sensitivity counted in steps too.
# > For a mean, then divide by a class size that is public, or by a noisy count with its own ε.
#
# ## What an audit cannot prove
#
# A bound above the claim shows that the claim is false. A bound below the claim does not show that
# the claim is true. There are three reasons.
#
# **The audit tries only the neighbors that you chose.** Let us audit the broken mean again. This time
# we change a score from 74 to 76, so the range of the scores stays the same.

# %%
gentle = audit(broken_mean, [*others, 74], [*others, 76])
print(f"broken mean: ε ≥ {round_down(gentle)}")


# %% [markdown]
# The mechanism is as broken as before, but it passes.
#
# **The search tries only some sets.** Our first audit passed `noisy_count`. To find its flaw, someone
# had to know about floating-point numbers, and tell the audit where to look.
#
# **Rare failures stay hidden.** The next mechanism publishes the exact count once in a million
# runs. An output of exactly 21 then shows that Imani is there, because Laplace noise on 20
# practically never gives a whole number. So it is not ε-private for any ε. It would need a $\delta$
# of one in a million.


# %%
def rarely_exact(count):
    return count if rng.random() < 1e-6 else noisy_count(count)


rare = audit(rarely_exact, 21, 20)
print(f"rarely exact: ε ≥ {round_down(rare)}")

# %% [markdown]
# It passes too, because our audit is too short to meet the failure. More runs help, but slowly. The
# figure shows the bound for three mechanisms, as the number of runs grows.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The audited bound against the number of runs. With no noise it climbs steadily with the logarithm of the runs. With half the noise it levels off below 2, and with the right noise below 1."}}
# @title Code: audit three mechanisms with more and more runs
trials = [100, 300, 1_000, 3_000]
subjects = {
    "no noise (ε = ∞)": lambda count: count,
    "half the noise (ε = 2)": lambda count: count + rng.laplace(scale=0.5),
    "correct (ε = 1)": noisy_count,
}
growth = {
    name: np.array(
        [[audit(mechanism, 21, 20, n) for _ in range(4)] for n in trials]
    )
    for name, mechanism in subjects.items()
}

fig, ax = plt.subplots()
styles = zip("os^", [plots.RED, plots.ORANGE, plots.BLUE], strict=True)
for (name, bounds), (marker, color) in zip(
    growth.items(), styles, strict=True
):
    plots.band(
        ax, trials, bounds, name, coverage=1, marker=marker, color=color
    )
plots.baseline(ax, EPSILON, "claimed ε")
ax.set(xscale="log", xlabel="runs on each neighbor", ylabel="ε is at least")
ax.set_xticks(trials, [f"{n:,}" for n in trials])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert gentle < EPSILON and rare < EPSILON
    exact, halved, _ = (bounds.mean(axis=1) for bounds in growth.values())
    assert abs(exact[2] - exact[0] - np.log(10)) < 0.1
    assert halved[0] < EPSILON < halved[-1] < 2

# %% [markdown]
# **Figure 16.5.** A mechanism with no noise is caught within a hundred runs. One with half the noise
# needs several hundred or more. Each line is the mean of four audits, and its band covers all four.
#
# Even with no noise at all, ten times as many runs add only about $\ln 10 \approx 2.3$ to the
# bound. The reason is that the high end for no hits, $5.3/n$, becomes only ten times smaller. So an
# audit cannot replace a proof. A proof says that the algorithm's ε is *at most* some number. An
# audit says that the code's ε is *at least* some number. You want both.
#
# ## Auditing DP-SGD in one run
#
# A school's early-warning model is trained with DP-SGD, and the claim is ε = 1 with
# $\delta = 10^{-5}$. Our audit would train it 20,000 times. If one training takes an hour, that is
# more than two years. Steinke, Nasr and Jagielski (2023) found a way to train only once. In place of
# testing one student in many runs, they test many students in one run.
#
# > **Definition: canary.** An invented record that is made to be easy to detect. An auditor adds it
# > to the data, or leaves it out, and then looks for its trace in the output.
#
# The name comes from the birds that warned miners of dangerous gas.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A fair coin for each canary decides whether it joins the students. The model is trained once. The auditor guesses from the model which canaries were in. Only after that are the guesses compared with the coins."}}
# @title Code: draw an audit with canaries
sheet = Drawing(height=76)
stages = [
    ("toss a coin for each canary", "noise"),
    ("students + the canaries that are in", "secret"),
    ("train once, and show the model", "released"),
    ("guess which canaries were in", "attack"),
    ("count the right guesses", "public"),
]
boxes = [
    sheet.box(38, 7 + 15.5 * i, *stage, width=70)
    for i, stage in enumerate(stages)
]
for above, below in zip(boxes, boxes[1:], strict=False):
    sheet.arrow(above, below)
sheet.ax.plot([73.5, 80, 80], [7, 7, 69], color=plots.GRAY, linewidth=1.8)
sheet.arrow((80.5, 69), (73, 69))
sheet.text(90, 38, "coins\nstay\nhidden\nuntil\nthe end")
plt.show()

# %% [markdown]
# **Figure 16.6.** The auditor guesses from the model, without seeing the coins. A private model
# cannot help her to guess very well. So too many right guesses show that the claim is false.
#
# The privacy unit is one student, with one row, and neighbors **add or remove** a student. The audit
# has four rules.
#
# 1. Before the run, fix the $m$ canaries, the way to guess, and the number of guesses, $r$.
# 2. Toss a separate fair coin for each canary. Heads puts it in the training data. Do not simply
#    pick half of the canaries, because then one canary's place would tell us about the others.
# 3. Train once. The auditor may know the canaries, the other students and every setting. She may
#    see all that the claim covers, which for DP-SGD is the weights after every step. She must not
#    see the coins, the number of rows, the batches, the noise or a seed.
# 4. She guesses "in" or "out" for $r$ canaries, and skips the rest. Only then do we look at the
#    coins, and count the right guesses, $v$.
#
# ### Six canaries by hand
#
# Suppose that the model has one weight for each canary, which no other student changes. Training moves
# that weight by 1 if the canary is in, and by 0 if it is out. Noise is added in both cases. So the
# distance that the weight moved is a good attack score. Here are invented coins and noise for
# $m = 6$ canaries.

# %%
six = pd.DataFrame(index=list("ABCDEF"))
six["in"] = [True, False, True, True, False, False]
six["noise"] = [1.1, -1.6, -0.4, -1.9, 0.2, -0.3]
six["score"] = six["in"] + six["noise"]
six

# %% [markdown]
# The auditor sees only the last column. She has planned $r = 4$ guesses: "in" for the two highest
# scores, and "out" for the two lowest. She skips the middle, where she is least sure.

# %%
ranked = six["score"].sort_values().index
said_out, said_in = ranked[:2], ranked[-2:]
print("guess in: ", *said_in)
print("guess out:", *said_out)

# %% [markdown]
# Her guesses are now fixed, so we may look at the coins. (`~` turns True into False, and False into
# True.)

# %%
right = six["in"][said_in].sum() + (~six["in"][said_out]).sum()
print(f"{right} of 4 guesses are right")

# %% [markdown]
# She is right about A, B and C. She is wrong about D, which was in, but drew a very low noise. Is
# 3 of 4 too good for ε = 1?
#
# ### How many right guesses are too many?
#
# We first take δ = 0. If the claim is true, one guess is right with a chance of at most
#
# $$p = \frac{e^\varepsilon}{1 + e^\varepsilon}.$$
#
# This is chapter 6's chance of a true answer, and it is 0.73 at ε = 1. Over all her guesses, the auditor can
# do no better than $r$ tosses of an unfair coin that shows heads with the chance $p$. Let $B$ be the
# number of heads in those tosses. It has the *binomial* distribution. Then
#
# $$\Pr[v \text{ or more right}] \le \Pr[B \ge v].$$
#
# Here is why, in three steps.
#
# 1. **One guess.** Take canary A, and suppose that we are told all the other coins. Two data sets
#    are still possible, with A and without A, and they are neighbors. A's coin is fair and separate,
#    so the odds for "in" start at 1. Any model is at most $e^\varepsilon$ times as likely on one
#    neighbor as on the other. So after we see the model, the odds for either answer are at most
#    $e^\varepsilon$. Odds of $e^\varepsilon$ are a chance of $p$.
# 2. **Each guess in turn.** The model fixes all the guesses. Now uncover the coins one at a time.
#    When we reach a canary, we know only some of the other coins. List every way in which the rest
#    could have fallen. In each case, step 1 says that this guess is right with a chance of at most
#    $p$. We don't know the case, so our chance is an average of those chances. An average of 0.6 and
#    0.7, for example, cannot be above 0.7. So the chance is at most $p$, however the earlier guesses turned out.
# 3. **All the guesses.** Imagine a friend who sometimes corrects a wrong guess, just often enough to
#    raise each of these chances to exactly $p$. (To raise 0.6 to 0.7, he corrects a quarter of the
#    wrong guesses.) Now every guess is right with the chance $p$,
#    whatever came before. So the number of right guesses is binomial, like $B$. The friend only
#    added right guesses. So without him, the chance of $v$ or more can only be the same or smaller.
#
# We never assumed that the model treats the canaries separately. The argument needs only separate
# coins, and guesses that were made without seeing them.
#
# For our four guesses, all four tosses are heads with the chance $p^4$. Exactly three are heads with
# the chance $4p^3(1 - p)$, because the one tails can be in four places. SciPy's `binom.sf(2, 4, p)`
# gives the same total: the chance of *more than* 2 heads in 4 tosses.

# %%
p = np.exp(EPSILON) / (1 + np.exp(EPSILON))
print(f"4 heads: {p**4:.2f}")
print(f"3 heads: {4 * p**3 * (1 - p):.2f}")
print(f"3 or more, by SciPy: {binom.sf(2, 4, p):.2f}")

# %% [markdown]
# A correct mechanism could allow 3 or more right guesses in 71% of audits. For 99% confidence, we
# reject a claim only if this chance is below 1%. Even 4 of 4 would not be enough, so we need more
# canaries.
#
# Suppose that we make 20 guesses, and all are right. That has a chance of at most $p^{20}$. To get a
# lower bound, we find the $p$ that makes this chance exactly 1%. Every smaller $p$ is rejected. Then
# we turn $p$ back into ε, which is the logarithm of the odds $p/(1 - p)$.

# %%
least_p = 0.01 ** (1 / 20)
by_hand = np.log(least_p / (1 - least_p))
print(f"p is at least {least_p:.3f}")
print(f"ε is at least {round_down(by_hand)}")

# %% [markdown]
# So 20 of 20 would show that a claim of ε = 1 is false. When some guesses are wrong, the library's
# `epsilon_from_guesses` searches for the ε that makes $\Pr[B \ge v]$ exactly 1%. It agrees with us.

# %%
plan = {"guesses": 20, "canaries": 20, "confidence": 0.99}
for v in (20, 19, 15):
    print(f"{v} of 20: ε ≥ {round_down(epsilon_from_guesses(v, **plan))}")

# %% [markdown]
# One wrong guess already takes the bound below 1. A bound of 0 means that the result could be pure
# luck.
#
# ### Allowing for δ
#
# With a δ, step 1 can fail for a rare model. It can fail for any of the $m$ canaries,
# even those that we skip. Steinke and others prove that it is enough to add one term:
#
# $$
# \begin{aligned}
# &\Pr[v \text{ or more right}] \\
# &\quad \le \Pr[B \ge v] + 2m\delta\alpha.
# \end{aligned}
# $$
#
# We do not repeat their proof. The number α (alpha) measures how often the unfair coin comes close to
# $v$ heads. Take the chance of exactly $v - 1$ heads. Then take the mean of the chances of $v - 1$
# and $v - 2$ heads, then the mean of three such chances, and so on. The largest of these means is α.
#
# For example, take $p = 1/2$ and $v = r = 4$. Of the 16 ways for four tosses to fall, 4 give three
# heads, 6 give two, 4 give one, and 1 gives none. The means are 4, 5, 4.67 and 3.75 ways out of 16.
# So α is 5/16. It is never above 1, so the new term is at most $2m\delta$. The library adds it when we give it `delta`.

# %%
with_delta = {}
for delta in (0.00001, 0.001, 0.01):
    with_delta[delta] = epsilon_from_guesses(20, **plan, delta=delta)
    print(f"δ = {delta:.5f}: ε ≥ {round_down(with_delta[delta])}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert list(said_in) == ["C", "A"] and list(said_out) == ["B", "D"]
    assert right == 3 and round(p, 2) == 0.73 and p**4 > 0.01
    assert np.isclose(p**4 + 4 * p**3 * (1 - p), binom.sf(2, 4, p))
    assert round(binom.sf(2, 4, p), 2) == 0.71
    assert np.isclose(by_hand, epsilon_from_guesses(20, **plan))
    assert epsilon_from_guesses(19, **plan) < EPSILON < by_hand
    assert epsilon_from_guesses(15, **plan) == 0
    assert 0 < by_hand - with_delta[0.00001] < 0.01
    assert with_delta[0.01] < EPSILON

# %% [markdown]
# A tiny δ changes almost nothing. A large δ can explain the same 20 right guesses with a smaller ε.
# So always give the audit the δ of the claim, or it may accuse a correct mechanism too often.
#
# > **Quick question.** An auditor tries 20, 50, 100 and 200 guesses on one model. She checks each
# > try against the coins, and reports the largest bound, "with 99% confidence". What is wrong?
#
# <details><summary>Answer</summary>
#
# She used the coins to choose her guesses. Each try may accuse wrongly in 1% of audits, so the best
# of four may do so in up to 4%. She should fix $r$ before the run, or choose it in a practice run
# with other coins. She could also ask for 99.75% confidence in each of the four tries.
#
# </details>
#
# ### A real training run
#
# We now audit chapter 14's `DPSGDClassifier` itself, with its real sampling, clipping and noise. The
# students are those of chapter 14's learning platform (Amrieh and others, 2016), whose records are
# already published. The model is a logistic regression. It reads four counts of activity, which we
# rescale from the public range 0 to 100 to the range −1 to 1. We call a low grade a fail.

# %%
students = datasets.load_lms_activity()
COUNTS = ["raised_hands", "visited_resources"]
COUNTS += ["announcements_view", "discussion"]
activity = students[COUNTS].clip(0, 100).to_numpy() / 50 - 1
outcomes = np.where(students["class"] == "L", "fail", "pass")
print(len(students), "students")

# %% [markdown]
# We make $m$ = 1,000 canaries, and give each a column of its own. That column is 10 for its canary,
# and 0 for everyone else. So no other student changes that column's weights. The large value makes
# the canary's gradient long, so that it uses the whole clipping norm. Every canary has the label
# "fail". Such students are not realistic, but the claim is about *every* possible student.
#
# All 1,000 columns are there whatever the coins say. (`np.eye` makes a square table with ones on its
# diagonal, and `np.hstack` joins tables side by side.)

# %%
m = 1_000
real_rows = np.hstack([activity, np.zeros((len(activity), m))])
canary_rows = np.hstack([np.zeros((m, 4)), 10 * np.eye(m)])
print("first canary: ", *canary_rows[0, :7].astype(int), "...")
print("second canary:", *canary_rows[1, :7].astype(int), "...")

# %% [markdown]
# The settings must not depend on the coins either. So we plan for 1,000 rows, and never count them.
# Batches of 100 give $\gamma = 0.1$, and ten epochs are 100 steps. The accountant finds the noise
# multiplier for our claim.

# %%
DELTA = 1e-5
RECIPE = {"classes": ["fail", "pass"], "n_students": 1_000}
RECIPE |= {"batch_size": 100, "epochs": 10, "delta": DELTA}
z = models.noise_for_epsilon(
    EPSILON, sampling_rate=0.1, steps=100, delta=DELTA
)
print(f"z = {z:.2f}")

# %% [markdown]
# The next function tosses the coins, adds the canaries that are in, and trains once. `**noise`
# collects the named arguments that we give it, and passes them on to the model. The seed makes this
# page repeatable. Our guesses never use it, so rule 3 holds.

# %%
canary_rng = np.random.default_rng(1600)  # for experiments only


def train_once(**noise):
    is_in = canary_rng.random(m) < 0.5
    X = np.vstack([real_rows, canary_rows[is_in]])
    y = np.append(outcomes, ["fail"] * is_in.sum())
    model = models.DPSGDClassifier(**RECIPE, **noise, random_state=canary_rng)
    return model.fit(X, y), is_in


# %% [markdown]
# Our auditor looks only at the starting weights and the final weights, which the model keeps in
# `checkpoints_`. This model makes one weighted sum for each label, like chapter 14's model with three
# grades. So each column has two weights, one for "fail" and one for "pass". A canary that is in
# raises its first weight, and lowers its second. So its attack score is the change in the first,
# minus the change in the second. The weights come in one long list, and `reshape(-1, 2)` cuts it into
# rows of two. This function is not given the coins.


# %%
def canary_scores(checkpoints):
    moved = checkpoints[-1] - checkpoints[0]
    pairs = moved.reshape(-1, 2)  # two weights for each column
    own = pairs[4 : 4 + m]  # skip the four real columns
    return own[:, 0] - own[:, 1]


# %% [markdown]
# We fix $r = 200$: "in" for the 100 highest scores, and "out" for the 100 lowest. The library's
# `epsilon_from_canaries` makes those guesses, counts the right ones, and works out the bound.


# %%
def audit_once(**noise):
    model, is_in = train_once(**noise)
    scores = canary_scores(model.checkpoints_)
    bound = epsilon_from_canaries(
        scores, is_in, guesses=200, delta=DELTA, confidence=0.99
    )
    return {"scores": scores, "is_in": is_in, "bound": bound}


# %% [markdown]
# First we audit the correct training, with the clipping norm $C = 1$.

# %% tags=["nbval-ignore-output"]
good_run = audit_once(noise_multiplier=z, clip_norm=1)
print(f"correct: ε ≥ {round_down(good_run['bound'])}")

# %% [markdown]
# The bound is below 1, so we have found nothing wrong.
#
# ### Plant a bug
#
# DP-SGD adds noise with $\sigma = zC$ to the *sum* of the gradients, and then divides by the planned
# batch size. So the noise in the *mean* is $zC/100$. A programmer who confuses the two adds $zC/100$
# to the sum. His noise is divided by the batch size twice, but his report still says ε = 1. We get
# exactly his training if we give the library $z/100$. (The library itself would report the huge ε
# of that noise. We test the programmer's claim.)

# %% tags=["nbval-ignore-output"]
bad_run = audit_once(noise_multiplier=z / 100, clip_norm=1)
print(f"noise ÷ batch size: ε ≥ {round_down(bad_run['bound'])}")

# %% tags=["hide-input", "nbval-ignore-output"] mystnb={"image": {"alt": "Two panels of histograms of the canaries' attack scores. With correct training, the canaries that were in and those that were out overlap almost completely. With the noise divided by the batch size, they form two almost separate groups."}}
# @title Code: draw the canaries' scores in both runs
fig, axes = plt.subplots(2, figsize=(5.6, 5))
shown = {"Correct": good_run, "Noise ÷ batch size": bad_run}
right_of_200 = {}
for ax, (name, run) in zip(axes, shown.items(), strict=True):
    scores, is_in = run["scores"], run["is_in"]
    in_order = is_in[np.argsort(scores, kind="stable")]
    right_of_200[name] = np.sum(~in_order[:100]) + np.sum(in_order[-100:])
    bins = np.linspace(scores.min(), scores.max(), 26)
    outline = {"histtype": "step", "linewidth": 2}
    ax.hist(scores[is_in], bins, label="in", **outline)
    ax.hist(scores[~is_in], bins, label="out", linestyle="--", **outline)
    title = f"{name}: {right_of_200[name]} of 200 right"
    ax.set(title=title, ylabel="canaries")
axes[0].legend()
axes[1].set_xlabel("attack score")
plt.show()

# %% [markdown]
# **Figure 16.7.** With correct noise, the two kinds of canary are hard to tell apart. With the bug,
# they form two almost separate groups, and every guess is right. Notice the two scales: without the
# large noise, the lower panel's scores cover a much smaller range.
#
# Each title counts the right guesses. Blind guessing would get about 100, and ε = 1 allows up to
# 0.73 × 200 = 146 on average. The correct training stays below that.
#
# With the bug, the bound is far above 1, so one run has shown that the claim is false. It is also the largest bound
# that 200 guesses can give here. The true ε is far larger.
#
# One run could be luck, so we make five new runs of each, with new coins. We also try two more bugs. One halves
# the noise. The other forgets to clip. To plant it, we set $C$ = 1,000, which no gradient here
# reaches, and divide $z$ by 1,000, so that the noise $zC$ stays the same.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: audit four versions, five times each
versions = {
    "correct": (z, 1),
    "noise ÷ batch size": (z / 100, 1),
    "no clipping": (z / 1_000, 1_000),
    "half the noise": (z / 2, 1),
}
repeats = pd.DataFrame(
    {
        name: [
            audit_once(noise_multiplier=multiplier, clip_norm=C)["bound"]
            for _ in range(5)
        ]
        for name, (multiplier, C) in versions.items()
    }
)
table = pd.DataFrame({"lowest": repeats.min(), "highest": repeats.max()})
table = table.map(round_down)
table["caught"] = [f"{count} of 5" for count in (repeats > EPSILON).sum()]
table.rename_axis(columns="bound on ε")

# %% [markdown]
# None of the five audits accuses the correct training. Two of the bugs are caught every time. But
# half the noise is missed every time. What can the accountant really promise for that version?

# %%
promised = models.dp_sgd_epsilon(
    z / 2, sampling_rate=0.1, steps=100, delta=DELTA
)
print(f"half the noise: ε = {format_loss(promised, 1)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert good_run["bound"] < EPSILON and bad_run["bound"] > 3
    assert right_of_200["Noise ÷ batch size"] == 200
    for name, run in shown.items():
        assert run["bound"] == epsilon_from_guesses(
            right_of_200[name],
            guesses=200,
            canaries=m,
            delta=DELTA,
            confidence=0.99,
        )
    assert (repeats > EPSILON).sum().tolist() == [0, 5, 5, 0]
    assert 2 < promised < 3
    assert np.sqrt(2) * np.linalg.norm([*canary_rows[0], 1]) < 1_000
    assert np.sqrt(2) * np.linalg.norm([*abs(activity).max(axis=0), 1]) < 1_000

# %% [markdown]
# That is more than twice the claim, and yet the version passed five audits. **Passing proves
# nothing.** With Gaussian noise, only an extreme score is strong evidence about a canary, and such
# scores are rare. Most of our 200 guesses use weaker evidence. So this audit finds large mistakes, but its bound stays well below the true ε. It also tests
# only these canaries and this attack score. For example, it never looks at the last bits of the
# weights.
#
# > **Caution.** An audit's model is a test, so do not release it. If you train it on private records,
# > its weights and its bound both come from those records. A planted bug then leaves them with
# > almost no protection. Audit on invented or published data, and then train the real model with the
# > same code, no seed and no generator.
#
# ## A class, a cohort, a MOOC
#
# These bugs do not become smaller as the class grows. A reused seed reveals Imani's result among 30
# students, among 1,000, and among 300,000. But in a MOOC nobody would notice a bug, because there the
# correct noise is tiny beside the counts. So audit on tiny, extreme data sets, where one student
# matters most. Do this whatever the size of your real data.
#
# The common mistake is to report "our audit measured ε = 0.8" as if that were the guarantee. The
# true ε may be much larger. Only a proof gives a guarantee.
#
# ## Questions to ask a vendor
#
# Often you cannot run the code at all. NIST, the standards institute of the United States, has
# published guidelines for judging a claim of differential privacy (Near and others, 2025). They
# picture the claim as a pyramid. At the top is ε, and below it is everything that ε depends on. Our
# questions for a school follow the pyramid from the top down.
#
# 1. **What are ε and $\delta$, in total?** Ask for the sum over every chart, filter and refresh. Ask
#    what happens when the budget runs out, and whether it ever starts again from zero.
# 2. **What is the privacy unit?** One student for all their years is a far stronger promise than one
#    click or one day. Are neighbors add/remove or replace?
# 3. **What is treated as public?** Ask where the bounds, the lists of categories and the model's
#    settings came from. Ask whether any exact number is shown beside the noisy ones.
# 4. **Which algorithms, and whose code?** Look for a published proof, a maintained library and an
#    outside audit. Ask how they handle floating-point numbers. Ask whether the generator is
#    cryptographic, and whether any seed or generator is stored.
# 5. **How wrong are the numbers, and for whom?** Ask for error bars, and for the error in your
#    smallest groups.
# 6. **Who sees the raw data?** In the central model, the vendor does. Differential privacy does not
#    protect against stolen data or a curious employee, so ask about access and security.
# 7. **What else can a user observe?** Error messages and response times can depend on the data.
# 8. **Must this data be collected at all?** A record that was never kept cannot leak.
#
# A good vendor will welcome these questions. Be careful if the answer is "our ε is a company secret".
# The guarantee holds even when everything about the mechanism is public, except its random draws. So
# a secret ε protects no student.
#
# ## Summary
#
# - An audit runs a mechanism on two neighbors, and gives a lower bound on its ε.
# - Broken mechanisms look fine. Check the sensitivity, the bounds, the seeds, and any output that
#   only one neighbor can give.
# - For a real release, pass no seed and no generator. Anyone who finds or guesses what you passed
#   can repeat the noise. An ordinary model even keeps it in its file.
# - The sparse vector technique pays one ε for many comparisons. It needs both of its noises, and it
#   must stop at the first alert.
# - Floating-point noise can leak through its last bits. Add whole-number noise to a whole-number
#   answer.
# - One training run is enough for an audit with canaries. Toss a coin for each, and guess without
#   seeing the coins. Too many right guesses give a lower bound on ε. Allow for the claim's δ.
# - A failed audit shows that a claim is false. A passed audit does not show that it is true.
#
# ## Exercises
#
# **1. By hand.** A mechanism claims ε = 1. You choose a set in advance, and run the mechanism 1,000
# times on each of two neighbors. The output is in the set 600 times on one neighbor, and 100 times
# on the other. Find a lower bound on ε, with 99% confidence. Is the claim false?
#
# <details><summary>Solution</summary>
#
# The shares are 0.6 and 0.1. Their standard errors are 0.0155 and 0.0095. The low end of the first
# is $0.6 - 2.58 \times 0.0155 = 0.560$. The high end of the second is
# $0.1 + 2.58 \times 0.0095 = 0.124$. The logarithm of their ratio is 1.5. That is above 1, so the
# claim is false.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
at_least = 0.6 - 2.58 * np.sqrt(0.6 * 0.4 / 1000)
at_most = 0.1 + 2.58 * np.sqrt(0.1 * 0.9 / 1000)
print(f"ε ≥ {round_down(np.log(at_least / at_most))}")

# %% [markdown]
# **2. Predict.** A report counts late submissions, with Laplace noise of scale 1/ε. One student can
# be late three times. What will an audit find if the neighbors differ by one submission? What if
# they differ by one student?
#
# <details><summary>Solution</summary>
#
# For one submission, it finds a bound a little below 1. For one student, it finds a bound a little
# below 3. The noise was sized for a change of 1, and a student can change the count by 3. An audit
# tests only the privacy unit that you give it.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
event, student = audit(noisy_count, 40, 41), audit(noisy_count, 40, 43)
print(f"one submission: ε ≥ {round_down(event)}")
print(f"one student:    ε ≥ {round_down(student)}")


# %% [markdown]
# **3. Code.** A colleague keeps both noises of `first_alert`, but forgets to stop. His version reports
# a yes or a no for every week. Catch the bug. (Hint: use a long term, and counts that move in both
# directions.)
#
# <details><summary>Solution</summary>
#
# In our argument, one move of the threshold covered all the weeks without an alert. But the week with
# an alert needed its own move, at its own cost. With many alerts, those costs add up.
#
# So take forty weeks, with every count near the threshold. Let the neighbor's count be higher in
# half of the weeks, and lower in the others. No single move of the threshold can hide both kinds of
# change. A good set is "many more alerts in the even weeks than in the odd weeks", and the audit
# finds a bound well above 1.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def every_alert(counts, threshold=30):
    noisy_threshold = threshold + rng.laplace(scale=2 / EPSILON)
    noise = rng.laplace(scale=4 / EPSILON, size=len(counts))
    return counts + noise >= noisy_threshold


never_stops = audit(every_alert, np.tile([29, 30], 20), np.tile([30, 29], 20))
print(f"ε ≥ {round_down(never_stops)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(np.log(at_least / at_most), 1) == 1.5
    assert event <= 1 and 2 < student <= 3
    assert never_stops > EPSILON

# %% [markdown]
# **4. Judge.** A team audits a mechanism on 200 pairs of neighbors, at 95% confidence. The claim is
# ε = 1, and two pairs give bounds just above 1. Is the mechanism broken?
#
# <details><summary>Solution</summary>
#
# This evidence is not enough. Each audit may accuse wrongly up to one time in twenty. So 200 audits
# of a correct mechanism could give as many as ten false alarms on average.
#
# Audit the two suspicious pairs again, with new randomness, more runs and higher confidence. A real
# leak should give a larger bound. A false alarm should disappear.
#
# </details>
#
# **5. By hand.** A vendor claims that its training has ε = 2 and δ = 0, for adding or removing a
# student. You plan 30 guesses about 100 canaries, and all 30 are right. Can you reject the claim with
# 99% confidence? What is the smallest number of guesses that could reject it?
#
# <details><summary>Solution</summary>
#
# At ε = 2, $p = e^2/(1 + e^2) = 0.881$. All 30 guesses are right with a chance of at most
# $p^{30} = 0.022$. That is above 1%, so you cannot reject the claim. With δ = 0, the number of
# canaries does not matter.
#
# You need $p^r < 0.01$. Take logarithms: $r$ must be above $\ln 0.01 / \ln p = 36.3$. So you need at
# least 37 guesses, all right. Plan them for a new run with new coins. Your first audit could never
# have rejected the claim, even for a model with no noise.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
all_right = {}
for r in (30, 36, 37):
    all_right[r] = epsilon_from_guesses(
        r, guesses=r, canaries=100, confidence=0.99
    )
    print(f"{r} of {r}: ε ≥ {round_down(all_right[r])}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert all_right[30] < all_right[36] < 2 < all_right[37]
    assert round((1 + np.exp(-2)) ** -30, 3) == 0.022
    assert round(np.log(100) / np.log(1 + np.exp(-2)), 1) == 36.3

# %% [markdown]
# ## References
#
# - Amrieh, E. A., Hamtini, T. and Aljarah, I. (2016). Mining educational data to predict student's
#   academic performance using ensemble methods. *International Journal of Database Theory and
#   Application* 9(8).
# - Ding, Z., Wang, Y., Wang, G., Zhang, D. and Kifer, D. (2018). Detecting violations of differential
#   privacy. *CCS*.
# - Haney, S., Desfontaines, D., Hartman, L., Shrestha, R. and Hay, M. (2022). Precision-based attacks
#   and interval refining: how to break, then fix, differential privacy on finite computers.
#   arXiv:2207.13793.
# - Lyu, M., Su, D. and Li, N. (2017). Understanding the sparse vector technique for differential
#   privacy. *Proceedings of the VLDB Endowment* 10.
# - Mironov, I. (2012). On significance of the least significant bits for differential privacy. *CCS*.
# - Near, J. P., Darais, D., Lefkovitz, N. and Howarth, G. S. (2025). Guidelines for evaluating
#   differential privacy guarantees. NIST Special Publication 800-226.
# - Steinke, T., Nasr, M. and Jagielski, M. (2023). Privacy auditing with one (1) training run.
#   *NeurIPS*.
