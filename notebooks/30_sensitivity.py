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
# # 25. Sensitivity
#
# Mei (an invented student) has failed an exam, and has told nobody. Her teacher publishes the
# class's median, with noise. The usual noise would be as wide as the whole scale of scores. So he
# asks a question that sounds reasonable: how far could one student move the median *of this class*?
# He sizes the noise to that. Mei's four classmates suspect that she either scored near the middle, as
# usual, or failed badly. They share their own scores, and work out that the median is 60 either way.
# But the published median is 83. Only a bad failure would have made the noise so large.
#
# **The worst case is rare. When may we add less noise, because our own data is not the worst case?**
#
# **After this chapter you will be able to:**
#
# - name the largest of many counts, for the price of one count;
# - choose bounds from the data, and pay for them;
# - attack noise that was sized to one class, and repair it in three ways;
# - say which private median to use for a class, a cohort and a MOOC;
# - design a mechanism for a new question.
#
# This chapter builds on [chapter 2, The Laplace mechanism](02_laplace.ipynb),
# [chapter 3, Composition](03_composition.ipynb),
# [chapter 5, Class statistics](05_class_statistics.ipynb) and
# [chapter 16, Auditing](16_auditing.ipynb). If you need only to choose bounds, you can stop after
# the section "Choosing bounds privately".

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
import itertools
import statistics
import textwrap
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import scipy.stats
from diffprivlib.mechanisms import Exponential
from dputil import datasets, plots, stats
from dputil.audit import epsilon_lower_bound
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# The privacy unit is **one student** throughout. Each section names its neighbors.
#
# We will test every mechanism with an audit, as in chapter 16. An audit runs a mechanism many times
# on two neighbors, and finds a number that its true ε is at least. Every mechanism that we audit
# claims ε = 1. A result above 1 shows that the claim is false. A result below 1 proves nothing, so
# each mechanism also gets a proof. Our function `audit` prints its result, rounded down, and keeps it
# in `found`.

# %%
rng = np.random.default_rng(25)  # only so that this page can be tested
found = {}


def audit(name, mechanism, data, neighbor, trials=6000, delta=0):
    found[name] = epsilon_lower_bound(
        mechanism, data, neighbor, trials, delta, confidence=0.99
    )
    print(f"{name}: ε ≥", format_loss(found[name], 2, limit=True))


# %% [markdown]
# > **Caution.** The functions that we write here are for learning. They use a seed, and most add
# > floating-point noise, whose last digits can leak. For a real release, use the library calls that
# > we point out, and pass nothing: no seed and no generator.
#
# ## Report noisy max
#
# A teacher asks which topics her students want to review. Each student may tick any number of
# topics, from a public list. Neighbors **add or remove** one student. Here are five invented
# students.

# %%
ticks = pd.DataFrame(
    [[1, 1, 0], [1, 0, 0], [1, 1, 1], [1, 1, 0], [0, 0, 1]],
    index=["Aiko", "Ben", "Chen", "Dara", "Mei"],
    columns=["algebra", "graphs", "ratios"],
)
ticks

# %% [markdown]
# The plain way releases all the counts. But Chen changes all three of them, so the sensitivity is
# 3. With 40 topics it would be 40, and each count would need noise of scale $40/\varepsilon$. The
# teacher doesn't need the counts. She needs only the name of the winner.
#
# > **Definition: report noisy max.** Add separate noise to the score of each public candidate.
# > Release the name of the candidate whose noisy score is largest, and nothing else.
#
# A candidate's *score* is what chapter 5 called its utility. Here it is the topic's count. Laplace
# noise of scale $1/\varepsilon$ is enough, however many topics there are. Take ε = 1, and suppose that
# the three draws are −0.8, 0.5 and 0.3.

# %%
counts = ticks.sum()
noisy = counts + [-0.8, 0.5, 0.3]
print(pd.DataFrame({"count": counts, "noisy": noisy}))
print("Released:", noisy.idxmax())

# %% [markdown]
# Algebra has the most ticks, but this time we release "graphs". A close second often wins. A topic
# that is far behind rarely does.
#
# ### Why it is private
#
# We ask how much one student can change the chance that graphs wins. Hold the noise of all the
# *other* topics fixed. Graphs then wins if its own noise is above some number, which we call the
# *bar*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three topics with counts 4, 3 and 2. The best other noisy count is 3.2, so graphs needs noise above 0.2 to win. Only the winner's name leaves the secret region."}}
# @title Code: draw the bar
sheet = Drawing(height=66)
sheet.region(50, 23, 96, 43, "kept secret", "secret")
rows = [
    ["", "count", "noise", "total"],
    ["algebra", 4, "−0.8", 3.2],
    ["graphs", 3, "?", "?"],
    ["ratios", 2, 0.3, 2.3],
]
marks = {(2, 2): "noise", (1, 3): "secret"}
sheet.cells(50, 20, rows, "secret", marked=marks, width=20, header=True)
sheet.text(50, 38, "graphs wins if its noise is above 3.2 − 3 = 0.2")
name = sheet.box(50, 59, "the winner's name", "released")
sheet.arrow((50, 45), name, "no count")
plt.show()

# %% [markdown]
# **Figure 25.1.** The bar is the best noisy count among the other topics, minus the topic's own
# count. Here it is 0.2.
#
# How likely is that? By chapter 2, Laplace noise of scale $b$ is larger in size than $t$ with
# probability $e^{-t/b}$. Half of those draws are above $t$, and half are below $-t$. So our noise is
# above 0.2 with probability $\frac12 e^{-0.2} = 0.41$.
#
# Now remove Ben, who ticked only algebra, and keep the same noises. Algebra's noisy count falls to
# 2.2, so the best other topic is ratios, with 2.3. The bar falls to 2.3 − 3 = −0.7. Graphs now
# loses only if its noise is below −0.7, so it wins with probability $1 - \frac12 e^{-0.7} = 0.75$.
# That is 1.8 times its chance with Ben, and ε = 1 allows 2.72. Three steps show that the ratio is
# always small enough.
#
# 1. **The bar moves by at most 1.** Add a student. No count falls, and none rises by more than 1.
#    So the best other noisy count rises by between 0 and 1, which pushes the bar *up*. The topic's
#    own count rises by 0 or 1, which pushes the bar *down*. The two pushes are in opposite
#    directions, so together they move it by at most 1. Removing a student is the reverse.
# 2. **The chance of passing the bar changes little.** Pair each noise above the old bar with the
#    noise that is equally far above the new bar. In our example, 0.2 goes with −0.7, and 1.2 goes
#    with 0.3. The two noises of a pair differ by at most 1. By chapter 2, their densities differ by
#    a factor of at most $e^\varepsilon$. Adding up over all the pairs, so do the two chances.
# 3. **The other noises don't matter.** We held them fixed, but they are really random. So the whole
#    chance of winning is the average of these chances, over all their draws. No chance in that
#    average changes by more than the factor $e^\varepsilon$, so the average doesn't either.
#
# The same holds for every topic, so the release is ε-private. Step 1 needed the counts to move
# together.
#
# > **Definition: monotone scores.** Scores that all move in the same direction, or stay still, when
# > we go from any data set to a neighbor.
#
# With **replace** neighbors, the counts are not monotone. Mei can move her tick from ratios to
# algebra. Then the bar for ratios is pushed up twice: its own count falls by 1, and the best other
# one can rise by 1. A move of 2 needs twice the noise. In general, if one student changes each score by
# at most $\Delta$, use this scale:
#
# | scores | scale of the noise |
# | --- | --- |
# | monotone | $\Delta/\varepsilon$ |
# | not monotone | $2\Delta/\varepsilon$ |
#
# ### Two bugs
#
# The first function below is the mechanism. It returns the winner's position. The second has a
# common bug: it also releases the winner's noisy count, which seems harmless.


# %%
def noisy_max(counts, scale=1):
    return np.argmax(counts + rng.laplace(scale=scale, size=len(counts)))


def with_its_count(counts):
    noisy = counts + rng.laplace(scale=1, size=len(counts))
    return noisy.argmax(), noisy.max()


# %% [markdown]
# We audit both, with Chen and without him. Chen raises all the counts equally, so he can't change
# the winner's name. To give the correct mechanism a real test, we also remove Ben.

# %%
everyone = counts.to_numpy()
no_chen = ticks.drop("Chen").sum().to_numpy()
no_ben = ticks.drop("Ben").sum().to_numpy()
audit("with its count", with_its_count, everyone, no_chen)
audit("name only, Chen", noisy_max, everyone, no_chen)
audit("name only, Ben", noisy_max, everyone, no_ben)

# %% [markdown]
# The name alone stays within its ε, but the count breaks the promise. If the winning count is low,
# then *all three* noisy counts were low. For each topic, a low noisy count can be $e$ times as likely
# without Chen. The noises are independent, so the ratios multiply to $e^3$. If you need the count
# too, draw fresh noise for it, and pay a second ε.
#
# The second bug is to forget the factor of 2. We replace Mei by a student who ticks the two other
# topics. In the code, `*pair` passes the two neighbors as two arguments.

# %%
pair = np.array([4, 3, 2]), np.array([5, 4, 1])
audit("replace, scale 1", noisy_max, *pair, trials=20_000)
audit("replace, scale 2", lambda c: noisy_max(c, 2), *pair)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert noisy.idxmax() == "graphs" and counts.tolist() == [4, 3, 2]
    assert min(found["with its count"], found["replace, scale 1"]) > 1
    assert 0 < found["name only, Ben"] <= 1 and found["name only, Chen"] == 0
    assert found["replace, scale 2"] <= 1
    over_bar = scipy.stats.laplace.sf([0.2, -0.7])
    assert over_bar.round(2).tolist() == [0.41, 0.75]
    assert round(over_bar[1] / over_bar[0], 1) == 1.8

    def log_chances(counts, scale):
        """The exact chance that each topic wins, by integration."""
        y = np.linspace(-60, 60, 6001)[:, None] - counts
        density = np.exp(-abs(y) / scale) / (2 * scale)
        below = np.where(y < 0, scale * density, 1 - scale * density)
        wins = density / below * below.prod(axis=1, keepdims=True)
        return np.log(0.02 * wins.sum(axis=0))

    def worst(changes, scale):
        start = np.array([9, 8, 1])
        return max(
            abs(
                log_chances(start + c, scale) - log_chances(start, scale)
            ).max()
            for c in itertools.product(changes, repeat=3)
        )

    assert (
        0.8 < worst([0, 1], 1) < 1.001 and 0.7 < worst([-1, 0, 1], 2) < 1.001
    )
    assert worst([-1, 0, 1], 1) > 1.7

# %% [markdown]
# Scale 1 is caught, and scale 2 is not.
#
# Chapter 5's exponential mechanism does the same job, and has the same factor of 2. For a real
# release, use diffprivlib's version, with the counts as utilities. Pass `monotonic=True` only if
# the scores are monotone for your neighbors. The answer changes from run to run.

# %% tags=["nbval-ignore-output"]
chooser = Exponential(
    epsilon=1, sensitivity=1, utility=counts.tolist(), monotonic=True
)
print("Released:", counts.index[chooser.randomise()])

# %% [markdown]
# > **Quick question.** Each student votes for up to 10 of 500 books. What scale of noise names the
# > most popular book at ε = 0.5, for adding or removing a student? And for replacing one?
#
# <details><summary>Answer</summary>
#
# A student changes each count by at most 1, so $\Delta = 1$. The numbers 10 and 500 don't matter.
# For add/remove, the counts are monotone, and the scale is 1/0.5 = 2. For replace, it is 4.
#
# </details>
#
# ## Choosing bounds privately
#
# An exam has a top score, but a count of clicks has none. Suppose that we know only a loose public
# *limit*, far above most students. Noise that is sized to that limit is far too large. The plain
# way takes the largest value as the bound, and chapter 16 showed that this leaks. But we may look
# at the data if we pay. We spend a part of ε on *choosing* the bound, and the rest on the mean.
#
# Neighbors still **add or remove** a student. Five invented students clicked 30, 60, 70, 90 and 700
# times. The public limit is 800, and our public candidates for the upper bound are 50, 100, 200,
# 400 and 800. A good bound is small, and clips few students. So the candidate $r$ gets a weight
# with two factors:
#
# $$\text{weight} = \left(\frac{\text{limit}}{r}\right)^{3} e^{-\varepsilon\, a}.$$
#
# Here $a$ is the number of students above $r$. The first factor is public: halving the bound
# multiplies the weight by 8. The power 3 is our choice, and privacy doesn't depend on it. The second
# factor divides the weight by $e^\varepsilon$ for each student who would be clipped.


# %%
def bound_weights(values, candidates, epsilon):
    above = np.array([np.sum(np.array(values) > r) for r in candidates])
    public = (candidates.max() / candidates) ** 3
    return above, public, public * np.exp(-epsilon * above)


# %% [markdown]
# We take ε = 2, and divide each weight by the total to get its chance.

# %%
clicks, FIVE_BOUNDS = [30, 60, 70, 90, 700], np.array([50, 100, 200, 400, 800])
above, public, weight = bound_weights(clicks, FIVE_BOUNDS, 2)
table = {"a": above, "public": public.astype(int), "weight": weight.round(1)}
table["chance"] = (weight / weight.sum()).round(2)
pd.DataFrame(table, index=FIVE_BOUNDS)

# %% [markdown]
# The candidate 100 clips one student, so its weight is $512 \times e^{-2} = 69.3$. We draw one
# candidate with these chances, and 85% of the time it is 100. The student with 700 clicks does not
# set the bound.
#
# ### Why it is private
#
# This is the exponential mechanism with the utility $-a$, and two changes. The public factor is new,
# but no student can change it. And the factor of 2 is gone, because the counts $a$ are monotone.
#
# 1. Adding a student raises each $a$ by 0 or 1. So it divides each weight by a number between 1 and
#    $e^\varepsilon$.
# 2. It therefore also divides the total by a number between 1 and $e^\varepsilon$.
# 3. A chance is a weight divided by the total. If only the weight falls, the chance is divided by at
#    most $e^\varepsilon$. If only the total falls, it is multiplied by at most $e^\varepsilon$. If
#    both fall, it lies between those limits.
#
# The same steps cover **replacing** a student. If her value rises, each $a$ rises by 0 or 1, as in
# step 1. If her value falls, that is the same change in reverse.
#
# The chosen bound is a released number. We may publish it, and use it in the next release. The two
# ε's add up.
#
# The classic bug is to use the students' own values as the candidates. We audit both versions, with
# and without the student who clicked 60 times. In the code, `[2]` picks the weights, which are the
# third result of `bound_weights`.


# %%
def choose_bound(values, candidates):
    weight = bound_weights(values, candidates, epsilon=1)[2]
    return rng.choice(candidates, p=weight / weight.sum())


pair = clicks, [30, 70, 90, 700]
audit("own values", lambda v: choose_bound(v, np.array(v)), *pair, 2000)
audit("public list", lambda v: choose_bound(v, FIVE_BOUNDS), *pair, 2000)

# %% [markdown]
# With the bug, the output 60 proves that this student is in the data. The public list stays within
# its ε.
#
# ### The library agrees
#
# `stats.choose_bounds` uses our weights. Its candidates start at the limit, and each is the one
# before it divided by $\sqrt 2$, down to 1/4096 of the limit.
#
# It adds one safety step, for small groups. With few students, every $a$ is small, so the public
# factor decides. A tiny bound then wins, and would clip nearly everyone. So the library uses its
# smallest candidate as an alarm: if that one wins, it returns the limit instead. This is
# post-processing. The alarm's public factor is also multiplied by 1,000, so that it usually beats the
# other tiny bounds.
#
# We try it on the total clicks of the 702 students of one Open University course, from the public
# OULAD data (Kuzilek and others, 2017). Our limit is 100,000. We spend ε = 0.25 on the bound and
# 0.75 on the mean. For a real release, leave out `rng`.

# %%
log = datasets.load_vle_clicks()
totals = log.groupby("id_student")["sum_click"].sum().to_numpy()
LIMITS = (0, 100_000)

# %% [markdown]
# The result can be passed directly as the bounds of the next call. That call clips to the chosen
# bounds, and its guarantee includes their cost.

# %%
bounds = stats.choose_bounds(totals, 0.25, LIMITS, rng, side="upper")
mean = stats.mean_interval(totals, 0.75, bounds, rng=rng)
print(f"Bounds: {bounds[0]:.0f} to {bounds[1]:.0f}")
print(f"Mean: {mean.estimate:.0f} (exact: {totals.mean():.0f})")
print(textwrap.fill(str(mean.guarantee), 44))

# %% [markdown]
# The chosen bound is far below the limit, and the two calls cost ε = 1 together. Pass a ledger to both
# calls. It pays for the choice once, however many releases use the bounds. The guarantee says "row",
# and each row of `totals` is one student.
#
# Without `side="upper"`, the function chooses both bounds. Each candidate is then a range, and $a$
# counts the students outside it. A replaced student can leave one range and enter another, so these
# counts are not monotone. For replace neighbors, the function then uses $\varepsilon/2$ in the
# weights.
#
# Does the library really use our weights? For the likeliest bounds, the next table gives our chance,
# and the share of 2,000 library calls that chose that bound. We also audit the library on 40 invented
# students, with and without one more.

# %% tags=["hide-input"]
# @title Code: compare 2,000 choices with our weights, and audit the library
tops = LIMITS[1] / np.sqrt(2) ** np.arange(25)
ours = bound_weights(totals, tops, 0.25)[2]
ours /= ours.sum()


def library_bound(values, epsilon=1):
    return stats.choose_bounds(values, epsilon, LIMITS, rng, side="upper")


picks = np.array([library_bound(totals, 0.25)[1] for _ in range(2000)])
theirs = np.isclose(picks[:, None], tops).mean(axis=0)
both = pd.DataFrame(
    {"ours": ours, "library": theirs}, tops.round().astype(int)
)
print(both[both["ours"] > 0.02].rename_axis(columns="bound").round(2))
audit("choose_bounds", library_bound, [900] * 40, [900] * 40 + [1500], 2000)

# %% [markdown]
# The chances agree, and the audit finds nothing wrong. Is the bound worth its price? We draw groups
# of several sizes, and release each group's mean in three ways. Each way spends ε = 1 in all.
#
# - **limit** uses the loose limit as the bound.
# - **chosen** pays 0.25 to choose a bound.
# - **known** uses a bound of 10,000, as if last year's public report had suggested it. This bound is
#   meant to clip, so we pass `outside="clip"`.

# %% tags=["hide-input"]
# @title Code: the typical error of a mean, in clicks
errors = {}
for n in (30, 150, 700):
    runs = []
    for _ in range(200):
        group = rng.choice(totals, n)
        ways = [
            (1, LIMITS),
            (0.75, library_bound(group, 0.25)),
            (1, (0, 10_000)),
        ]
        means = [
            stats.summarize([group], *way, rng, outside="clip")[0].mean
            for way in ways
        ]
        runs.append(np.abs(np.array(means) - group.mean()))
    errors[n] = np.median(runs, axis=0).round().astype(int)
errors = pd.DataFrame(errors, index=["limit", "chosen", "known"]).T
errors.rename_axis(columns="students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert above.tolist() == [4, 1, 1, 1, 0] and table["chance"][1] == 0.85
    assert found["own values"] > 1 >= found["public list"] > 0
    assert 0 < found["choose_bounds"] <= 1
    assert abs(ours - theirs).max() < 0.04
    assert mean.guarantee.epsilon == 1
    for one, other in itertools.product([0, 40, 90, 300, 900], repeat=2):
        chances = [
            w / w.sum()
            for extra in ([], [one], [other])
            for w in [bound_weights([*clicks, *extra], FIVE_BOUNDS, 2)[2]]
        ]
        assert np.ptp(np.log(chances), axis=0).max() <= 2 + 1e-9
    if log.attrs["source"] == "real":
        assert len(totals) == 702
        assert (errors["chosen"] < errors["limit"] / 4)[[150, 700]].all()
        assert errors["chosen"][30] > 0.9 * errors["limit"][30]
        assert (errors["known"] < errors["chosen"]).all()

# %% [markdown]
# The table shows the median size of the error, over 200 releases. With 150 or 700 students, the
# chosen bound removes most of the error that the loose limit causes. With 30 it gains nothing: the
# function nearly always keeps the limit, and its ε is lost. The known bound does best at every size,
# because it is good and costs nothing.
#
# To be reliable, `choose_bounds` needs about $40/\varepsilon$ students, for the ε that you give it.
# At 0.25, that is about 160. To choose both bounds with replace neighbors, it needs twice as many.
#
# > **Caution.** The limits must be public. The interval that you get describes the mean of the
# > *clipped* values, and doesn't allow for the bias of clipping. With only just enough students, the
# > bounds may clip a quarter of them or more.
#
# ## Local sensitivity, and an attack
#
# We return to Mei's class, and to the median. From here on, neighbors **replace** one student. The
# number of students, $n$, is public. Scores run from 0 to 100, and our functions assume that they
# have been clipped, and that none is missing. If $n$ is even, we take the lower of the two middle
# scores as the median.
#
# Chapter 5 showed that the median has sensitivity 100. That is the worst case over all classes, and
# it is also called the *global* sensitivity. Most classes are far from that case.
#
# > **Definition: local sensitivity.** The most that one student can change the answer, starting from
# > the one data set that we really have.
#
# This exam's passing score is 50. Mei's classmates scored 20, 60, 61 and 90. They compare two
# possible classes: one in which she passed with 59, and one in which she failed with 20.

# %%
passed = (20, 59, 60, 61, 90)
failed = (20, 20, 60, 61, 90)
median = statistics.median_low
print("Medians:", median(passed), median(failed))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two sorted classes of five with the same median, 60. If Mei has 59, the scores beside the median are 1 point away. If she has 20, the score below the median is 40 points away."}}
# @title Code: draw the two classes
sheet = Drawing(height=66)
for top, scores, title, gaps in [
    (0, passed, "Mei passed: local sensitivity 1", (1, 1)),
    (34, failed, "Mei failed: local sensitivity 40", (40, 1)),
]:
    sheet.text(3, top + 4, title, bold=True, ha="left")
    sheet.text(32, top + 10.5, "Mei")
    sheet.text(50, top + 10.5, "median")
    marks = {(0, 1): "secret"}
    sheet.cells(50, top + 17, [scores], "secret", marked=marks, width=18)
    sheet.arrow((48, top + 23), (32, top + 23))
    sheet.arrow((52, top + 23), (68, top + 23))
    sheet.text(38, top + 27.5, f"down {gaps[0]}")
    sheet.text(61, top + 27.5, f"up {gaps[1]}")
plt.show()

# %% [markdown]
# **Figure 25.2.** Replacing one student can move the median only as far as the next score, on either
# side. The local sensitivity is the larger of those two gaps. Mei doesn't change the median, but
# she changes the local sensitivity.
#
# We will also need to look further. Let $A_k$ be the largest local sensitivity of any class that we
# can reach by replacing up to $k$ students. So $A_0$ is the local sensitivity itself.
#
# How can $k$ replacements widen a gap beside the median? Take the class in which Mei passed, and
# $k = 1$. Replace her 59 by a 0. The class becomes 0, 20, 60, 61, 90, and the gap below the median
# now runs from 20 to 60. Those two scores were two places apart, and we took away the student between
# them. In the same way, $k$ replacements can bring together two scores that were $k + 1$ places
# apart. That gives the rule for $A_k$ (Nissim, Raskhodnikova and Smith, 2007).
#
# 1. Sort the scores. Write extra 0s before them, and extra 100s after them, since a replaced student
#    can take those scores.
# 2. Look at every pair of entries that are $k + 1$ places apart, and have the median between them
#    or at one end.
# 3. $A_k$ is the largest difference within such a pair.
#
# For our class, the list is …, 0, 20, 59, **60**, 61, 90, 100, … Here are its pairs, with the widest
# in bold.
#
# | $k$ | pairs | $A_k$ |
# | --- | --- | --- |
# | 0 | **(59, 60)**, **(60, 61)** | 1 |
# | 1 | **(20, 60)**, (59, 61), (60, 90) | 40 |
# | 2 | **(0, 60)**, (20, 61), (59, 90), (60, 100) | 60 |
#
# The first function does steps 2 and 3. It takes the list with its extra entries, and the median's
# position in that list. The lower ends of the pairs stop at the median, and the upper ends start
# there.


# %%
def widest_pair(padded, middle, k):
    lows = padded[middle - k - 1 : middle + 1]
    highs = padded[middle : middle + k + 2]
    return (highs - lows).max()


# %% [markdown]
# The second does step 1, and returns $A_0$ to $A_n$. The line `@cache` makes Python remember the
# result for each class, which keeps our audits quick. It needs the scores as a tuple, not a list.


# %%
@cache
def widest(scores):
    n = len(scores)
    padded = np.array([0] * (n + 1) + sorted(scores) + [100] * (n + 1))
    middle = (n + 1) + (n - 1) // 2  # the extra 0s, then half of the class
    return np.array([widest_pair(padded, middle, k) for k in range(n + 1)])


# %% [markdown]
# Here is $A_k$ for both classes, with one column for each $k$.

# %%
pd.DataFrame([widest(passed), widest(failed)], index=["passed", "failed"])

# %% [markdown]
# Both rows end at the global sensitivity, 100. We have not proved that nothing can beat the rule's
# widest pair, but we can test it. The next cell lists every class of three, four or five students
# whose scores come from a short list. It finds each $A_k$ by trying all replacements.

# %% tags=["hide-input"]
# @title Code: test the rule on every tiny class
LEVELS = (0, 10, 45, 60, 100)
neighbors_of = {
    scores: {
        tuple(sorted([*scores[:i], new, *scores[i + 1 :]]))
        for i in range(n)
        for new in LEVELS
    }
    for n in (3, 4, 5)
    for scores in itertools.combinations_with_replacement(LEVELS, n)
}
tried = {
    scores: [max(abs(median(other) - median(scores)) for other in near)]
    for scores, near in neighbors_of.items()
}
for k in range(5):
    for scores, near in neighbors_of.items():
        tried[scores].append(max(tried[other][k] for other in near))
agree = sum(widest(s).tolist() == tried[s][: len(s) + 1] for s in tried)
print(f"The rule is right for {agree} of {len(tried)} classes.")

# %% [markdown]
# ### The attack
#
# The teacher adds Laplace noise of scale $A_0/\varepsilon$. At ε = 1, the scale is 1 if Mei passed,
# and 40 if she failed. Her classmates know that the median is 60 in both cases. So they guess
# "failed" whenever the release is more than 4 points from 60.


# %%
def teachers_median(scores):
    return median(scores) + rng.laplace(scale=widest(scores)[0])


for name, scores in [("passed", passed), ("failed", failed)]:
    far = [abs(teachers_median(scores) - 60) > 4 for _ in range(2000)]
    print(f"Mei {name}: {np.mean(far):.0%} are far from 60")
audit("local sensitivity", teachers_median, passed, failed)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert widest(passed).tolist() == [1, 40, 60, 70, 90, 100]
    assert widest(failed)[0] == 40 and agree == len(tried)
    assert round(np.exp(-4 / 40) / np.exp(-4), -1) == 50
    assert found["local sensitivity"] > 3

# %% [markdown]
# Laplace noise of scale $b$ is larger in size than 4 with probability $e^{-4/b}$. So the exact
# chances are $e^{-4}$ and $e^{-4/40}$. The second is about 50 times the first, where ε = 1 allows
# 2.72. **The size of the noise is itself a release.** If it depends on the data, it needs protection
# too. The next three sections show three safe ways to add less noise than the worst case needs.
#
# ## Propose-test-release
#
# The first repair keeps the size of the noise public. We *propose* a bound $B$ on the local
# sensitivity, before we see the data. Then we ask privately whether it is safe.
#
# > **Definition: propose-test-release.** Propose a bound on the local sensitivity. Test privately
# > that the data is far from any data set that breaks the bound. Release a noisy answer if the test
# > passes, and refuse otherwise.
#
# Call a class *unsafe* if its local sensitivity is above $B$. We can't test that directly with a
# little noise, because Mei alone moves the local sensitivity from 1 to 40. We test the *distance*
# $d$: the fewest students whom we must replace to reach an unsafe class. That is the first $k$ with
# $A_k > B$. The values $A_k$ never fall, and $k$ starts at 0. So $d$ is also the number of
# values $A_k$ that are at most $B$.


# %%
def distance(scores, proposal):
    return np.sum(widest(scores) <= proposal)


print("Distances for B = 40:", distance(passed, 40), distance(failed, 40))

# %% [markdown]
# Two replacements make the first class unsafe, and one is enough for the second.
#
# **The distance has sensitivity 1.** Suppose that $d$ replacements make our class unsafe. A neighbor
# can become our class with one replacement, so it needs at most $d + 1$. The same holds the other
# way around. So $d$ needs no more noise than a count. The method comes from Dwork and Lei (2009). Our
# version gives half of ε to each of two steps. It also needs a tiny δ, as in chapter 3.
#
# 1. **Test.** Add Laplace noise of scale $2/\varepsilon$ to $d$. Refuse unless the result is above
#    the threshold $T = \frac{2}{\varepsilon} \ln \frac{1}{2\delta}$. This is so high that an unsafe
#    class, with $d = 0$, almost never passes.
# 2. **Release.** Add Laplace noise of scale $2B/\varepsilon$ to the median.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A public proposal and the secret class give a secret distance. The distance gets noise and is compared with a threshold. If it is above, a noisy median is released. Otherwise the release is a refusal."}}
# @title Code: draw the three steps
sheet = Drawing(height=72)
first = sheet.box(24, 6, "propose B = 40", "public")
scores_box = sheet.box(74, 6, "20, 59, 60, 61, 90", "secret")
second = sheet.box(50, 24, "distance to an unsafe class: 2", "secret")
third = sheet.box(50, 42, "test: is 2 + noise above T?", "noise")
sheet.arrow(first, (36, 20))
sheet.arrow(scores_box, (64, 20))
sheet.arrow(second, third)
refusal = sheet.box(20, 64, "refuse", "released", width=28, height=11.5)
answer = sheet.box(72, 64, "release 60 + noise\nsized to B", "released")
sheet.arrow((36, 46), (22, 58))
sheet.arrow((60, 46), (70, 58))
sheet.text(23, 51, "no")
sheet.text(72, 51, "yes")
plt.show()

# %% [markdown]
# **Figure 25.3.** The data decides only *whether* we answer, and that decision is noisy. The size of
# the noise in the answer is public.
#
# Let us work it for the class in which Mei passed. We take $B = 40$, ε = 2 and δ = 0.05, which is
# far too large for real use. The values $A_k$ start 1, 40, 60, so $d = 2$. The threshold is
# $\frac22 \ln\frac{1}{0.1} = 2.30$. Suppose that the test's noise is 0.8. Then 2.8 is above the threshold, and the
# test passes. The second noise has scale 40. If it comes out as −12, we release 48. In
# code, a refusal is `None`.


# %%
def propose_test_release(scores, proposal, epsilon=1, delta=1e-6):
    threshold = 2 / epsilon * np.log(1 / (2 * delta))
    noisy = distance(scores, proposal) + rng.laplace(scale=2 / epsilon)
    if noisy <= threshold:
        return None
    return median(scores) + rng.laplace(scale=2 * proposal / epsilon)


# %% [markdown]
# ### Why it is private
#
# An output is either a number or a refusal. Take a class $D$, any neighbor $D'$, and any set $S$ of
# outputs. There are two cases.
#
# 1. **$D$ is safe**, so $d \ge 1$. The medians of $D$ and $D'$ then differ by at most $B$, and their
#    distances by at most 1. Each step is an ordinary Laplace mechanism that costs $\varepsilon/2$.
#    Together they make $S$ at most $e^\varepsilon$ times as likely for $D$ as for $D'$.
# 2. **$D$ is unsafe**, so $d = 0$. The test passes only if its noise is above $T$. Laplace noise of
#    scale $b$ is above $T$ with probability $\frac12 e^{-T/b}$. Here $T/b = \ln\frac{1}{2\delta}$, so
#    that probability is $\frac12 \times 2\delta = \delta$. So $D$ gives a number in $S$ with
#    probability at most δ. If $S$ also holds the refusal, that output depends only on the test. So it
#    is at most $e^{\varepsilon/2}$ times as likely for $D$ as for $D'$. The chance of $S$ is the
#    sum of these two parts, the numbers and the refusal.
#
# In both cases, $\Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S] + \delta$. So the mechanism is
# $(\varepsilon, \delta)$-private. Here δ has a plain meaning: it is the chance that an unsafe class
# passes the test, and gets too little noise.
#
# The classic bug tests the exact distance, because "we never publish it". At ε = 1 and
# $\delta = 10^{-6}$, the threshold is about 26.2. We audit on 55 students who all scored 60. To open a gap
# beside their median, we must move all 27 students on one side of it, so $d = 27$. In the neighbor,
# one of them has already scored 0, so $d = 26$.


# %%
def exact_test(scores):
    if distance(scores, 5) <= 26.2:
        return None
    return median(scores) + rng.laplace(scale=2 * 5)


# %% [markdown]
# Both versions propose $B = 5$. We tell the audit to allow for δ.

# %%
pair = (60,) * 55, (0,) + (60,) * 54
print("Distances:", distance(pair[0], 5), distance(pair[1], 5))
audit("exact test", exact_test, *pair, delta=1e-6)
audit("noisy test", lambda s: propose_test_release(s, 5), *pair, delta=1e-6)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (distance(passed, 40), distance(failed, 40)) == (2, 1)
    assert (distance(pair[0], 5), distance(pair[1], 5)) == (27, 26)
    assert found["exact test"] > 3 and 0 < found["noisy test"] <= 1
    threshold = 2 * np.log(1 / 2e-6)
    assert round(threshold, 1) == 26.2
    assert np.isclose(scipy.stats.laplace.sf(threshold, scale=2) / 1e-6, 1)
    for proposal in (0, 10, 15, 50, 99, 100):
        far_from = {s: distance(s, proposal) for s in neighbors_of}
        for scores, near in neighbors_of.items():
            assert all(abs(far_from[scores] - far_from[o]) <= 1 for o in near)
    # The exact δ of every pair of tiny classes, at ε = 1 and a stated δ of 0.05.
    grid, excess = np.arange(-200, 300, 0.05), []
    for proposal in (1, 15):
        outputs = {}
        for scores in [s for s in neighbors_of if len(s) == 5]:
            short = 2 * np.log(10) - distance(scores, proposal)
            passes = scipy.stats.laplace.sf(short, scale=2)
            shape = np.exp(-abs(grid - median(scores)) / (2 * proposal))
            outputs[scores] = np.append(
                passes * shape / shape.sum(), 1 - passes
            )
        excess += [
            np.maximum(outputs[s] - np.e * outputs[other], 0).sum()
            for s in outputs
            for other in neighbors_of[s]
        ]
    assert 0.0499 < max(excess) <= 0.05 + 1e-9
    assert (
        np.mean(
            [
                propose_test_release(passed, 40, 2, 0.05) is None
                for _ in range(4000)
            ]
        )
        > 0.6
    )

# %% [markdown]
# With the bug, one class always gets an answer, and its neighbor never does. A refusal is an output
# like any other.
#
# > **Caution.** Count the full ε and δ even after a refusal. Trying again with a larger $B$ is a
# > second release, and the costs add. Never choose $B$ by looking at the data.
#
# > **Quick question.** Can a class of 30 pass the test, at ε = 1 and $\delta = 10^{-6}$, with any
# > $B$ below 50?
#
# <details><summary>Answer</summary>
#
# Almost never. Suppose that the median is 50 or less. Give 100 to the 15 students who come after it
# in the sorted list. That opens a gap of at least 50 above the median. If the median is above 50,
# give 0 to the 14 students before it. Either way the class becomes unsafe, so $d$ is at most 15. The
# threshold is 26.2, so noise of scale 2 must supply at least 11.2. The chance of that is
# $\frac12 e^{-11.2/2}$, or about 0.2%.
#
# </details>
#
# ## Smooth sensitivity
#
# The second repair lets the size of the noise depend on the data, but it may change only a little
# between neighbors. So a class must get more noise if it is *near* a class with a large local
# sensitivity. We look at every $A_k$, and *discount* it: we make it smaller by a fixed factor for
# each of its $k$ replacements.
#
# > **Definition: smooth sensitivity.** The largest of the numbers $e^{-\beta k} A_k$, over all
# > distances $k$. We write it $S^*$. The public number β says how fast it may change between
# > neighbors.
#
# This β is not chapter 2's probability, and $S^*$ is a number, not a set of outputs. We will use
# $\beta = \varepsilon/2$. At ε = 1, each replacement multiplies by $e^{-0.5} = 0.607$. Here are the
# discounted values for Mei's two classes. We can stop at $k = n$, because $A_k$ has reached 100 there,
# and later entries only get smaller.


# %%
def discounted(scores, beta):
    k = np.arange(len(scores) + 1)
    return np.exp(-beta * k) * widest(scores)


both = {"passed": discounted(passed, 0.5), "failed": discounted(failed, 0.5)}
pd.DataFrame(both).rename_axis(columns="k").round(1)

# %% [markdown]
# If Mei passed, the largest entry is $0.607 \times 40$, and $S^* = 24.3$. If she failed, $S^* = 40$.
# The local sensitivities differed by a factor of 40, and these differ by only 1.65, which is
# $e^\beta$. Two facts always hold.
#
# - **$S^*$ is at least the local sensitivity,** because the entry for $k = 0$ is $A_0$.
# - **A neighbor's $S^*$ differs by a factor of at most $e^\beta$.** Every class that is $k$
#   replacements from ours is at most $k + 1$ from the neighbor. So the neighbor's $A_{k+1}$ is at
#   least our $A_k$, and it is discounted only once more. Our largest entry is therefore at most
#   $e^\beta$ times one of the neighbor's entries. The same holds the other way around. In the table,
#   the 40 at $k = 0$ for "failed" appears again one row lower for "passed", as 24.3.
#
# ### The noise must have heavy tails
#
# Between two neighbors, the curve of the release now both *slides* to another center and *stretches*
# to another scale. Chapter 2 showed that sliding a Laplace curve is safe. Stretching it is not. The
# chance that Laplace noise is larger in size than $t$ is $e^{-t/b}$. Compare the scales 1 and 2. At
# $t = 2$, the chances are $e^{-2}$ and $e^{-1}$, a ratio of 2.72. At $t = 20$, the ratio is $e^{10}$,
# or about 22,000. It has no limit. We need noise with *heavy tails*, which means that its far values
# become rare only slowly.
#
# > **Definition: Cauchy noise.** Noise with a bell-like peak and very heavy tails. Half of its draws
# > are further from the center than its scale, and 6% are more than ten times as far.
#
# With center $c$ and scale $b$, its density at the output $y$ is the height of this curve:
#
# $$\text{height} = \frac{b}{\pi\,\bigl(b^2 + (y - c)^2\bigr)}.$$
#
# Far from the center, this is about $b$ divided by $\pi (y - c)^2$. So doubling the scale only doubles
# the height there, however far out we go.
#
# The mechanism adds Cauchy noise of scale $b = 2S^*/\varepsilon$ to the median. To draw that noise,
# draw Cauchy noise of scale 1, and multiply it by $b$. If Mei passed, the scale at ε = 1 is 48.5.
# Suppose that the draw is −0.2. We release $60 - 0.2 \times 48.5 = 50.3$. Five students still get a
# lot of noise. The gain comes with larger classes.


# %%
def smooth_scale(scores, epsilon=1):
    return 2 * discounted(scores, beta=epsilon / 2).max() / epsilon


def smooth_median(scores, epsilon=1):
    noise = rng.standard_cauchy()
    return median(scores) + smooth_scale(scores, epsilon) * noise


# %% [markdown]
# ### Why it is private
#
# We turn our class's curve into the neighbor's curve in two moves: a slide, and then a stretch. Each
# move will use half of ε. For example, take ε = 1 and a larger class, whose median is 60 and whose
# $S^*$ is 5. Its scale is 10. A neighbor might have the median 65 and $S^* = 8$, and so the scale 16.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three Cauchy curves. Ours has center 60 and scale 10. The second has slid to center 65. The neighbor's is also stretched to scale 16, so it is lower and wider. Dots mark their heights at the output 70."}}
# @title Code: slide a Cauchy curve, and stretch it
y = np.linspace(20, 110, 361)
fig, ax = plt.subplots()
at_70 = []
for label, center, scale, style in [
    ("ours", 60, 10, "-"),
    ("after the slide", 65, 10, ":"),
    ("neighbor's", 65, 16, "--"),
]:
    curve = scipy.stats.cauchy(center, scale)
    at_70.append(curve.pdf(70))
    (line,) = ax.plot(y, curve.pdf(y), style, label=label)
    ax.plot(70, at_70[-1], "o", color=line.get_color())
    print(f"Height at 70, {label}: {at_70[-1]:.4f}")
ax.set(xlabel="Released median", ylabel="Height", ylim=(0, None))
ax.legend(loc="upper right", handlelength=1.5)
plt.show()

# %% [markdown]
# **Figure 25.4.** The dots mark the output 70. There the slide multiplies the height by 1.60, and the
# stretch multiplies it by 0.71. Both factors lie between $e^{-0.5} = 0.61$ and $e^{0.5} = 1.65$.
#
# We now show that each move's factor lies between $e^{-\varepsilon/2}$ and $e^{\varepsilon/2}$, for
# every output and for all neighbors.
#
# **The slide.** Write $z = (y - c)/b$, which is the output's distance from the center, counted in
# scales. Then $b^2 + (y - c)^2 = b^2(1 + z^2)$, and so
#
# $$\text{height} = \frac{1}{\pi b\,(1 + z^2)}.$$
#
# A slide keeps $b$, so only $1 + z^2$ changes. In the figure, $z$ goes from 1 to 0.5 at the output 70.
# So $1 + z^2$ falls from 2 to 1.25, and the height is multiplied by $2/1.25 = 1.60$.
#
# How far can $z$ move? The median moves by at most the local sensitivity, which is at most our $S^*$.
# So $z$ moves by at most $S^*/b = \varepsilon/2$. A small move is easier to study than a large one,
# so we start with one small step of size $h$.
#
# 1. In one step, $|z|$ grows to at most $|z| + h$. Squaring that shows that $1 + z^2$ grows by at most
#    $2|z|h + h^2$.
# 2. A square is never negative, and $(1 - |z|)^2 = 1 + z^2 - 2|z|$. So $2|z|$ is at most $1 + z^2$.
# 3. So the first part of the growth, $2|z|h$, is at most $h(1 + z^2)$. The second part, $h^2$, is at
#    most $h^2(1 + z^2)$, because $1 + z^2$ is at least 1.
# 4. So one step multiplies $1 + z^2$ by at most $1 + h + h^2$, wherever it starts. For example, a
#    step from $z = 1$ to 1.01 takes 2 to 2.0201. That factor is 1.01005, and the limit is 1.0101.
#
# Now cut the whole move into $N$ equal steps, so that $Nh$ is at most $\varepsilon/2$. The primer
# says that $e^x$ is close to $1 + x$ for small $x$. In fact, it is never below $1 + x$. So each step's
# factor is at most $e^{h + h^2}$. The $N$ factors multiply, so their exponents add up to $Nh + Nh^2$.
#
# The extra term $Nh^2$ is there only because of how we cut. For a move of 0.5, it is 0.025 with 10
# steps, and 0.00025 with 1,000. The limit holds for every $N$, so we can make this term as small as
# we like. So $1 + z^2$ grows by a factor of at most $e^{\varepsilon/2}$. It can't shrink by a larger
# factor either, because the same argument covers the slide back. The height is divided by $1 + z^2$,
# so its factor has the same two limits.
#
# **The stretch.** Keep the new center, and multiply $b$ by a factor $g$ that is at least 1. Look at
# the first formula for the height, the fraction with $b$ above the line.
#
# 1. Above the line, $b$ is multiplied by $g$.
# 2. Below the line, $b^2$ is multiplied by $g^2$, and $(y - c)^2$ stays the same. So their sum is
#    multiplied by something between 1 and $g^2$.
# 3. The height is therefore multiplied by something between $g/g^2 = 1/g$ and $g$. Shrinking the
#    scale is the same change in reverse.
# 4. Each scale is $2/\varepsilon$ times its class's $S^*$. The two values of $S^*$ differ by a factor
#    of at most $e^\beta$. So $g$ is at most $e^\beta = e^{\varepsilon/2}$.
#
# In the figure, $g = 1.6$. The sum below the line goes from $10^2 + 5^2 = 125$ to $16^2 + 5^2 = 281$.
# So the height is multiplied by $1.6 \times 125/281 = 0.71$.
#
# Together, the two moves change the height at any output by a factor of at most $e^\varepsilon$. Adding
# up over any set of outputs shows that the mechanism is ε-private, with δ = 0.
#
# The method is from Nissim, Raskhodnikova and Smith (2007). They use more noise, because their proof
# covers a whole family of curves. **Our constants are proved only for Cauchy noise, added to one
# number.** They also show that Laplace noise can be used with a smaller β and a δ above zero. We
# don't prove that here.
#
# ### Two more bugs
#
# What if we keep our scales, but use Laplace noise? We know the curves exactly, so we can compute the
# privacy loss at every output.


# %% tags=["hide-input"] mystnb={"image": {"alt": "The exact privacy loss between Mei's two classes at each output. With Cauchy noise it stays at or below one half. With Laplace noise of the same scales it rises in a straight line and passes the promised 1."}}
# @title Code: compute the exact privacy loss
def exact_loss(noise, first, second, y):
    heights = [
        noise.logpdf(y, median(s), smooth_scale(s)) for s in (first, second)
    ]
    return abs(heights[0] - heights[1])


y = np.linspace(-340, 460, 801)
fig, ax = plt.subplots()
for label, noise, color, style in [
    ("Laplace", scipy.stats.laplace, plots.RED, "-."),
    ("Cauchy", scipy.stats.cauchy, plots.BLUE, "-"),
]:
    ax.plot(
        y,
        exact_loss(noise, passed, failed, y),
        style,
        color=color,
        label=label,
    )
plots.baseline(ax, 1, "promised ε")
ax.set(xlabel="Released median", ylabel="Size of the privacy loss")
ax.set_xticks([-200, 0, 200, 400])
ax.legend(loc="upper center")
plt.show()

# %% [markdown]
# **Figure 25.5.** Mei's two classes have the same median, so only the scale differs: 48.5 or 80. The
# loss is 0 where their curves cross. With Cauchy noise, it never passes 0.5, which is the stretch's
# half of ε. With Laplace noise, it has no limit.
#
# So Laplace noise, with a claim of δ = 0, is one classic bug. For Mei's classes, it breaks the
# promise only at outputs below 0 or above 100. But clipping the release is no repair, because other
# classes break it inside the bounds. Take 21 students who all scored 60, and a neighbor in which one
# scored 0. Their scales are only 0.8 and 1.3, and the output 70 has a loss above 3.
#
# The other bug is to publish a margin of error beside the answer. The scale is such a margin, since
# half of the errors are smaller than it.


# %%
def with_laplace(scores):
    return median(scores) + rng.laplace(scale=smooth_scale(scores))


def with_margin(scores):
    return smooth_median(scores), smooth_scale(scores)


# %% [markdown]
# The first bug shows only in rare outputs, so its audit needs more runs.

# %%
audit("Laplace noise", with_laplace, passed, failed, trials=30_000)
audit("with a margin", with_margin, passed, failed)
audit("Cauchy noise", smooth_median, passed, failed)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [round(smooth_scale(s), 1) for s in (passed, failed)] == [48.5, 80]
    assert min(found["Laplace noise"], found["with a margin"]) > 1
    assert 0 < found["Cauchy noise"] <= 1
    tight = (60,) * 21, (0,) + (60,) * 20
    assert exact_loss(scipy.stats.laplace, *tight, 70) > 3
    assert [round(smooth_scale(s), 1) for s in tight] == [0.8, 1.3]
    z = np.linspace(-50, 50, 10_001)
    for h in (0.01, 0.5, 3):
        one_step = ((1 + (z + h) ** 2) / (1 + z**2)).max()
        assert one_step <= min(1 + h + h**2, np.exp(h))
    assert round(2 * scipy.stats.cauchy.sf(10), 2) == 0.06

    def largest_loss(c1, b1, c2, b2):
        """The largest log ratio of two Cauchy curves, in closed form."""
        return np.arccosh(
            1 + ((c1 - c2) ** 2 + (b1 - b2) ** 2) / (2 * b1 * b2)
        )

    wide = np.sinh(np.linspace(-14, 14, 40_001))
    other = (20, 20, 59, 60, 61)
    assert np.isclose(
        exact_loss(scipy.stats.cauchy, failed, other, wide).max(),
        largest_loss(60, 80, 59, smooth_scale(other)),
        rtol=0.001,
    )
    for epsilon in (0.1, 1, 4):
        curve = {
            s: (median(s), smooth_scale(s, epsilon)) for s in neighbors_of
        }
        pairs = [
            (*curve[s], *curve[o]) for s in curve for o in neighbors_of[s]
        ]
        c1, b1, c2, b2 = np.array(pairs).T
        assert epsilon / 3 < largest_loss(c1, b1, c2, b2).max() <= epsilon
        assert np.log(b1 / b2).max() <= epsilon / 2 + 1e-9
    # The largest slide and stretch that the proof allows, for any data.
    half = np.geomspace(0.005, 10, 50)
    assert (largest_loss(0, 1, half, 1) <= half).all()
    assert np.allclose(largest_loss(0, 1, 0, np.exp(half)), half)
    for stretch in (np.exp(half), np.exp(-half)):
        assert (largest_loss(0, 1, half, stretch) <= 2 * half).all()
    factors = np.array(at_70[1:]) / at_70[:-1]
    assert factors.round(2).tolist() == [1.6, 0.71]
    assert np.allclose(factors, [2 / 1.25, 1.6 * 125 / 281])
    assert exact_loss(scipy.stats.cauchy, passed, failed, wide).max() < 0.5001
    inside = np.arange(101)
    assert exact_loss(scipy.stats.laplace, passed, failed, inside).max() < 1

# %% [markdown]
# Both bugs are caught. A margin of 80 says that Mei failed, and a margin of 48.5 says that she
# passed.
#
# > **Caution.** $S^*$ is an exact fact about the data. Never publish it, the scale of the noise, or
# > any margin or error bar that is made from it. So this method can't tell its readers how accurate
# > its answer is, unless you spend more ε on that.
#
# ### What chapter 13's rule gets wrong (optional)
#
# [Chapter 13, Random forests](13_random_forest.ipynb) met a "smooth rule" that was not private. It
# chooses one of two labels, and neighbors there **add or remove** a student. The label that is ahead
# has the utility 1, and the other has 0. Call the gap between the two counts the *lead*, $j$. The
# rule puts $e^{-j\varepsilon}$ in place of $\Delta$ in the exponential mechanism. That looks like a
# smooth sensitivity, but it differs in three ways.
#
# 1. **It is too small.** With a lead of 1, removing one student makes a tie, and changes a utility.
#    So the local sensitivity is 1 there, and 0 at larger leads. A lead of $j$ is $j - 1$ students away
#    from a lead of 1. So the smooth sensitivity is $e^{-\beta(j-1)}$.
# 2. **It changes too fast.** It has $\beta = \varepsilon$. Our proof allows half of ε for the
#    stretch, and needs the rest for the slide.
# 3. **Its tails are too light.** The exponential mechanism's chances fall exponentially, as Laplace
#    noise does. So they are not safe to stretch.
#
# The third is the real trouble. The table shows the privacy loss when the lead grows by one, at
# ε = 1, for three rules.
#
# - **chapter 13** is the rule as it stands.
# - **half repaired** puts the true $S^*$, with $\beta = \varepsilon/2$, in place of $\Delta$. That
#   repairs only the first two faults.
# - **Cauchy** follows our method. It takes 1 if the first label is ahead, and 0 otherwise. It adds
#   Cauchy noise of scale $2S^*/\varepsilon$, and names the first label if the result is above one half.


# %% tags=["hide-input"]
# @title Code: compute the exact privacy loss of three rules
def log_chances_by_weights(sensitivity):
    return -np.logaddexp(0, np.array([-1, 1]) / (2 * sensitivity))


def log_chances_by_cauchy(lead):
    steps = lead - 1 if lead > 0 else -lead
    first = scipy.stats.cauchy.sf(0.5, lead > 0, 2 * np.exp(-steps / 2))
    return np.log([first, 1 - first])


rules = {
    "chapter 13": lambda j: log_chances_by_weights(np.exp(-j)),
    "half repaired": lambda j: log_chances_by_weights(np.exp(-(j - 1) / 2)),
    "Cauchy": log_chances_by_cauchy,
}
losses = {
    f"{j} → {j + 1}": [
        abs(rule(j + 1) - rule(j)).max() for rule in rules.values()
    ]
    for j in (1, 2, 4, 6)
}
losses = pd.DataFrame(losses, index=list(rules)).T.rename_axis(columns="lead")
losses.map(format_loss, decimals=2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(losses["chapter 13"].iloc[:2], [2.13, 6.32], atol=0.01)
    assert losses["half repaired"].iloc[-1] > 3
    chances = np.array([log_chances_by_cauchy(j) for j in range(-20, 21)])
    assert abs(np.diff(chances, axis=0)).max() <= 1

# %% [markdown]
# Only the last column stays below 1. Even so, prefer chapter 13's correct rules for this choice.
# They work on the counts, whose global sensitivity is only 1.
#
# ## Sample-and-aggregate
#
# Both repairs needed a formula for $A_k$. For most statistics, nobody knows one. The third method
# needs none. It also comes from Nissim, Raskhodnikova and Smith (2007), and we use a simple form.
#
# > **Definition: sample-and-aggregate.** Divide the students among separate blocks, and compute the
# > statistic in each block. Then combine the blocks' answers privately, for example by a noisy mean.
#
# We fix the number of blocks, $m$, in advance. Each student's block is drawn at random, separately
# from the others, and the draws stay secret. We clip each block's answer to public bounds, here 0 and
# 100. A block that is empty, or whose answer is missing, gives a public default, 50.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students fall into three blocks, whose medians are 20, 59 and 61. Their mean is 46.7, and noise is added to it. Mei is in the middle block only."}}
# @title Code: draw five students in three blocks
sheet = Drawing(height=78)
together = sheet.box(50, 53, "mean of the three: 46.7", "secret")
for place, block in enumerate([[20, 90], [59, 60], [61]]):
    x = 18 + 32 * place
    sheet.region(x, 13, 29, 24, f"block {place + 1}")
    for i, score in enumerate(block):
        label = "Mei 59" if score == 59 else str(score)
        sheet.student(x - 6 * (len(block) - 1) + 13 * i, 13, label)
    answer = sheet.box(x, 36, f"median {median(block)}", "secret")
    sheet.arrow((x, 25), answer)
    sheet.arrow(answer, (38 + 12 * place, 49))
released = sheet.box(50, 72, "release 56.7", "released")
sheet.arrow(together, released, "add noise: 10", "noise")
plt.show()

# %% [markdown]
# **Figure 25.6.** The three blocks have the medians 20, 59 and 61, since we take the lower of two
# middle scores. Their mean is 46.7. At ε = 1 the noise has scale 100/3. If it comes out as 10, we
# release 56.7.
#
# ### Why it is private
#
# 1. Hold everyone's block fixed. Replacing, adding or removing Mei changes only her own block.
# 2. Clipping and the default keep that block's answer between 0 and 100, whatever the statistic is.
#    So the mean of the $m$ answers changes by at most $100/m$.
# 3. Laplace noise of scale $100/(m\varepsilon)$ therefore gives ε-privacy.
# 4. This holds for every draw of the blocks, and the draw doesn't depend on the data. So it also
#    holds on average over the draws.
#
# The proof covers **both** kinds of neighbors. With add/remove, $n$ is secret, so $m$ must not be
# computed from it. One function makes the blocks, and another combines them.


# %%
def random_blocks(scores, m):
    blocks = [[] for _ in range(m)]
    draws = rng.integers(m, size=len(scores))
    for score, draw in zip(scores, draws, strict=True):
        blocks[draw].append(score)
    return blocks


# %% [markdown]
# Another statistic could take the place of `median` here. It must look at its own block only, and
# must never stop with an error, since an error is an output too. It may return NaN, a missing value.
# Clipping leaves NaN as it is, so `np.nan_to_num` first replaces it by the default.


# %%
def aggregate(blocks, epsilon=1):
    answers = [median(block) if block else 50 for block in blocks]
    clipped = np.clip(np.nan_to_num(answers, nan=50), 0, 100)
    m = len(blocks)
    return clipped.mean() + rng.laplace(scale=100 / (m * epsilon))


# %% [markdown]
# The classic bug cuts the class list into pieces: the first three students, the next three, and so
# on. Now **remove** the first student. Everyone moves up one place, and every block changes.
#
# Our class list, `roster`, repeats six scores five times. Its blocks are (100, 100, 0), (0, 100, 100)
# and so on, and all ten medians are 100. Without the first student, they are (100, 0, 0),
# (100, 100, 100) and so on. Five medians fall to 0, so the mean falls by 50. The noise is sized for
# a change of only 100/10 = 10.


# %%
def cut_blocks(scores, m):
    return [scores[3 * i : 3 * i + 3] for i in range(m)]


roster = (100, 100, 0, 0, 100, 100) * 5
pair = roster, roster[1:]
audit("cut list", lambda s: aggregate(cut_blocks(s, 10)), *pair)
audit("own draws", lambda s: aggregate(random_blocks(s, 10)), *pair)

# %% tags=["remove-cell"]
# @title Check
with claims():
    cut = [[median(block) for block in cut_blocks(s, 10)] for s in pair]
    assert cut == [[100] * 10, [0, 100] * 5]
    assert found["cut list"] > 2 and found["own draws"] <= 1
    assert round(aggregate([[20, 90], [59, 60], [61]], np.inf), 1) == 46.7
    # The hardest pair: a single student, who scores 0 or 100.
    hardest = epsilon_lower_bound(
        lambda s: aggregate(random_blocks(s, 3)), (0,), (100,), 3000, 0, 0.99
    )
    assert 0.6 < hardest <= 1
    moves = []
    for scores in itertools.product([0, 30, 100], repeat=3):
        for places in itertools.product(range(2), repeat=3):
            results = []
            for changed in (scores[:2], scores, (*scores[:2], 0)):
                blocks = [[], []]
                for score, place in zip(changed, places, strict=False):
                    blocks[place].append(score)
                results.append(aggregate(blocks, np.inf))
            moves.append(np.ptp(results))
    assert max(moves) == 100 / 2

# %% [markdown]
# The cut list is caught, and the separate draws stay within their ε.
#
# The method has a price in accuracy. More blocks mean less noise, but
# each block is then smaller. The mean of many small medians is not the median of the class, so the
# answer has a bias.
#
# > **Quick question.** To get larger blocks, someone puts each student into three of the $m$ blocks.
# > What must happen to the noise?
#
# <details><summary>Answer</summary>
#
# One student now changes three answers, so the sensitivity is $300/m$. The noise must be three times
# as large.
#
# </details>
#
# ## Which median, at which size?
#
# We compare our three methods with chapter 5's exponential mechanism. All four use **replace**
# neighbors and ε = 1 in all. Propose-test-release also needs $\delta = 10^{-6}$, and the others have
# δ = 0. The classes are drawn from the public math scores of 12,411 engineering students, which are
# whole numbers from 0 to 100 (Delahoz-Dominguez and others, 2020).
#
# Two methods have a setting, which must not come from the class's scores. Sample-and-aggregate gets
# one block for every five students. Propose-test-release needs $B$. To open a gap of $B$ points, we
# must move every student within it. So the distance $d$ is about the number of students in a range of
# $B$ points near the median. Suppose that earlier exams had about 3% of students on each score there.
# Then $d$ is about $0.03\,nB$. We take $B = 1500/n$, rounded up, so that $d$ is about 45 or more. That
# is well above the threshold of 26.2.
#
# We clip every answer to the bounds and round it, which is post-processing. For each size, we draw
# 40 classes and make 10 releases of each.

# %% tags=["hide-input"]
# @title Code: the error that 90% of the releases stay within
engineers = datasets.load_engineering_students()
population = engineers["mat_s11"].to_numpy().round().astype(int)
SCALE = np.arange(101)


def exponential_median(scores, epsilon=1):
    tally = np.bincount(scores, minlength=101)
    below, above = tally.cumsum() - tally, len(scores) - tally.cumsum()
    u = -np.maximum(below, above)
    weights = np.exp(epsilon * (u - u.max()) / 2)
    return rng.choice(SCALE, p=weights / weights.sum())


methods = {
    "exponential": exponential_median,
    "smooth": smooth_median,
    "propose": lambda s: propose_test_release(s, np.ceil(1500 / len(s))),
    "blocks": lambda s: aggregate(random_blocks(s, len(s) // 5)),
}
SIZES = [31, 101, 301, 1001, 3001]
misses = {(name, n): [] for name in methods for n in SIZES}
for n in SIZES:
    for _ in range(40):
        scores = tuple(sorted(rng.choice(population, n).tolist()))
        for (name, method), _ in itertools.product(methods.items(), range(10)):
            answer = method(scores)
            miss = np.inf
            if answer is not None:
                miss = abs(round(min(max(answer, 0), 100)) - median(scores))
            misses[name, n].append(miss)

margins = pd.Series(
    {
        key: np.quantile(runs, 0.9, method="higher")
        for key, runs in misses.items()
    }
).unstack()
shown = margins.map(lambda x: "none" if x == np.inf else f"{x:.0f}")
shown.loc[list(methods)].rename_axis(columns="students")

# %% [markdown]
# The rows are the exponential mechanism, smooth sensitivity, propose-test-release and
# sample-and-aggregate. Each entry is the error, in points, that 90% of the releases stay within.
# "None" means that more than 10% were refused. The figure shows the same releases in another way.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The share of released medians within 2 points of the truth, against class size. The exponential mechanism is highest at every size. Smooth sensitivity and sample-and-aggregate come near it at about a thousand students. Propose-test-release is lowest."}}
# @title Code: draw the share of good releases
close = pd.Series(
    {key: np.mean(np.array(runs) <= 2) for key, runs in misses.items()}
).unstack()
labels = [
    "exponential",
    "smooth sensitivity",
    "propose-test-release",
    "sample-and-aggregate",
]
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for name, label, marker in zip(methods, labels, "os^D", strict=True):
    ax.plot(SIZES, 100 * close.loc[name], marker=marker, label=label)
ax.set(xscale="log", xlabel="Students", ylabel="Releases within 2 points (%)")
ax.set_xticks(SIZES, [f"{n:,}" for n in SIZES])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 25.7.** How often each method comes within 2 points of the class's exact median. A refusal
# counts as a miss.
#
# **For a median, use the exponential mechanism at every size.** No other method beat it here, and
# it needs no δ. It also has a library version that is meant for release, which chapter 5 shows.
#
# - **A class of about 30.** Only the exponential mechanism is of any use, and about one release
#   in ten misses by more than 5 points. Propose-test-release nearly always refuses.
# - **A cohort of 1,000.** The exponential mechanism gives the exact median at least nine times in
#   ten. Smooth sensitivity and sample-and-aggregate usually come within 2 or 3 points.
# - **A MOOC, with 3,000 or more.** All four come within 5 points at least nine times in ten. Cauchy
#   noise still gives a rare large miss.
#
# These numbers are for whole-number scores with many ties, and for our simple settings. Other
# settings would move the three lower curves.
#
# The other methods are for questions that have no good list of candidates, or no utility with a
# small sensitivity. They need hundreds or thousands of students.
#
# | your question | try |
# | --- | --- |
# | a median, or the best of a public list | the exponential mechanism, or report noisy max |
# | a mean, with only loose limits | `stats.choose_bounds`, then the mean |
# | an answer that only many students together could change, if a refusal is acceptable | propose-test-release |
# | a number whose $A_k$ you can compute, with no refusals and δ = 0 | smooth sensitivity |
# | a statistic that you can only run | sample-and-aggregate |
#
# `dputil` has no version of propose-test-release or smooth sensitivity for release. Don't publish
# with our floating-point code. In a large class with many ties, $S^*$ can be so tiny that the
# computer rounds the noise away. Exercise 3 shows how to release with sample-and-aggregate.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert close.loc["propose", 31] < 0.02
    assert np.isinf(misses["propose", 31]).mean() > 0.98
    if engineers.attrs["source"] == "real":
        assert (close.loc["exponential"] == close.max()).all()
        assert (margins.loc["exponential"] == margins.min()).all()
        assert margins.loc["exponential", 31] in (5, 6)
        assert 0.05 < np.mean(np.array(misses["exponential", 31]) > 5) < 0.15
        assert margins.loc["exponential", 1001] == 0
        assert margins.loc[["smooth", "blocks"], 31].min() > 15
        assert margins.loc[["smooth", "blocks"], 1001].max() <= 3
        assert margins[3001].max() <= 5 < max(misses["smooth", 3001])

# %% [markdown]
# ## Summary
#
# - Report noisy max names the best of many candidates for the price of one. Scores that are not
#   monotone need twice the noise, and the winning score is not free.
# - Bounds may come from the data if a private choice pays for them. `stats.choose_bounds` does that.
# - Noise that is sized to the local sensitivity is not private, because its size leaks.
# - Propose-test-release tests a distance, which has sensitivity 1. It needs a δ, and may refuse.
# - Smooth sensitivity needs a slowly changing scale and heavy-tailed noise. The scale stays secret.
# - Sample-and-aggregate works for any statistic, if each student can change only one block.
# - For a median, use the exponential mechanism.
#
# ## Exercises
#
# In each problem, design a mechanism. Say what one student can change, give the noise, and argue
# that the whole release stays within its budget.
#
# **1. The hardest question.** A quiz has 20 questions, each marked from 0 to 5. It was taken by 200
# students, and that number is public. A blank answer gets 0.
# Publish which question had the lowest mean, and that mean. The
# budget is ε = 1, for replacing a student.
#
# <details><summary>Solution</summary>
#
# Releasing all 20 means would be wasteful. Clip each mark to between 0 and 5, and use report noisy
# max with half of the budget. A question's score is minus its mean, so that the hardest question has
# the highest score. One student changes each mean by at most $\Delta = 5/200 = 0.025$. Some means can
# rise while others fall, so the scores are not monotone. The scale is $2 \times 0.025/0.5 = 0.1$.
#
# Then release the chosen question's mean with *fresh* noise, of scale $0.025/0.5 = 0.05$. The two
# costs add up to 1. The code tries this on an invented quiz. Its questions are numbered from 0, and
# question 7 is the hardest.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def hardest_question(means):
    question = noisy_max(-means, scale=0.1)
    return question, means[question] + rng.laplace(scale=0.05)


success = np.where(np.arange(20) == 7, 0.45, 0.65)
means = rng.binomial(5, success, size=(200, 20)).mean(axis=0)
right = np.mean([hardest_question(means)[0] == 7 for _ in range(1000)])
print(f"Question 7 is named in {right:.0%} of releases.")
level = np.array([2.0, 2.0, 2.0])
audit(
    "hardest", hardest_question, level, level + [0.025, -0.025, -0.025], 3000
)

# %% [markdown]
# **2. An answer with no list.** Each student types the name of one club that the school should
# start. There is no public list of answers. Publish the most common answer exactly, or refuse. Use
# ε = 1 and $\delta = 10^{-6}$, for adding or removing a student. How many votes ahead must the
# winner be? (Hint: how many students must come or go before one more could change the winner?)
#
# <details><summary>Solution</summary>
#
# Report noisy max needs public candidates, and we have none. Use propose-test-release with the
# proposal "no neighbor has another winner". Then the answer itself needs no noise, and the test can
# have all of ε.
#
# Let the *lead* be the largest count minus the second largest, where a missing count is 0. One
# student changes one count by 1, so she changes the lead by at most 1. With a lead of 2 or more,
# every neighbor has the same winner. So let $d$ be the lead minus 1, or 0 if that is negative.
# Release the winner if $d$ plus Laplace noise of scale 1 is above $\ln\frac{1}{2\delta}$, which is 13.13
# when rounded up.
#
# If $d \ge 1$, both neighbors would name the same winner, so only the test differs, and it costs ε.
# If $d = 0$, the test passes with probability δ. A lead of 14 passes nearly half of the time, and a
# lead of 18 passes 99% of the time. Never publish the lead.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
from collections import Counter


def stable_winner(answers):
    ranked = [*Counter(answers).most_common(2), (None, 0), (None, 0)]
    d = max(ranked[0][1] - ranked[1][1] - 1, 0)
    passes = d + rng.laplace(scale=1) > np.log(1 / 2e-6)
    return ranked[0][0] if passes else None


named = {}
for lead in (5, 14, 18):
    answers = ["chess"] * (3 + lead) + ["drama"] * 3
    named[lead] = np.mean(
        [stable_winner(answers) == "chess" for _ in range(2000)]
    )
    print(f"Lead {lead}: named in {named[lead]:.0%}")
audit("winner", stable_winner, ["chess"] * 14, ["chess"] * 13, 3000, 1e-6)

# %% [markdown]
# **3. Someone else's statistic.** A colleague's program computes a kind of correlation between math
# and reading scores. That is a number from −1 to 1. You can run the program, but you can't analyze it.
# It returns NaN for some small groups. Publish its value for a group of about 12,000 students, at
# ε = 0.5, for adding or removing a student.
#
# <details><summary>Solution</summary>
#
# Use sample-and-aggregate. Fix $m = 200$ blocks in advance, from the rough public size. Each student
# draws her own block, so a block has about 60 students. Clip each answer to between −1 and 1. Where
# a block is too small or its answer is NaN, use the public default 0. Otherwise, one student could
# turn the whole release into NaN. The program must see only one block, and must keep nothing from
# one block to the next. Its errors and warnings must stay secret.
#
# One student changes one answer by at most 2, so she changes the mean by at most $2/200$. The scale
# is $2/(200 \times 0.5) = 0.02$. For a real release, pass the 200 answers to `stats.summarize` with
# the bounds −1 and 1, which adds whole-number noise. One student *replaces* one of the 200 answers.
# So that call needs `neighbors="replace"`, although the students are protected for add/remove too.
#
# An add/remove ledger would refuse that call. So don't pass it the ledger. Charge 0.5 yourself first,
# as in chapter 3. For a real release, draw the blocks with `generator()` from `dputil.core`, which
# needs no seed. A known seed would tie each block to places in the class list, like the cut list.
# Never publish the blocks' sizes or answers. The code uses the engineering students.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
two_scores = engineers[["mat_s11", "cr_s11"]].to_numpy()


def program(rows):
    return scipy.stats.spearmanr(rows).statistic


own_block = rng.integers(200, size=len(two_scores))
blocks = [two_scores[own_block == block] for block in range(200)]
answers = [program(rows) if len(rows) > 2 else 0 for rows in blocks]
answers = np.clip(np.nan_to_num(answers), -1, 1)
result = stats.summarize([answers], 0.5, (-1, 1), rng, neighbors="replace")[0]
print(f"Released: {result.mean:.2f}. Exact: {program(two_scores):.2f}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert right > 0.9 and max(found["hardest"], found["winner"]) <= 1
    assert named[5] < 0.01 and 0.4 < named[14] < 0.5 and named[18] > 0.98
    assert np.isclose(result.mean_noise, 0.02 * np.sqrt(2), rtol=0.001)
    assert abs(result.mean - program(two_scores)) < 0.12
    assert aggregate([[np.nan], [np.inf], [-5], []], np.inf) == 50

# %% [markdown]
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Ding, Z., Wang, Y., Wang, G., Zhang, D. and Kifer, D. (2018). Detecting violations of differential
#   privacy. *CCS*. — Audits of right and wrong versions of report noisy max.
# - Dwork, C. and Lei, J. (2009). Differential privacy and robust statistics. *STOC*.
#   — Propose-test-release.
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations
#   and Trends in Theoretical Computer Science* 9(3–4). — Its chapter 7 covers propose-test-release.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Nissim, K., Raskhodnikova, S. and Smith, A. (2007). Smooth sensitivity and sampling in private data
#   analysis. *STOC*. — Local and smooth sensitivity, and sample-and-aggregate.
# - Smith, A. (2011). Privacy-preserving statistical estimation with optimal convergence rates. *STOC*.
#   — Sample-and-aggregate with a private mean of the blocks.
