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
# # 32. Sensitivity
#
# Rosa, an invented student, has failed an exam and told nobody. Her teacher wants to publish the
# median of his five students, but noise for the worst possible class would be as wide as the whole
# scale. He therefore asks how far one student could move the median of *this* class, and sizes the
# noise to that.
#
# The other four compare their scores, and work out that the median must be about 60. The page says
# 83. If Rosa had scored near the middle, there would have been almost no noise. So she scored far from
# it, and nobody believes that she came first.
#
# The teacher's wish was reasonable, since real classes are seldom the worst case. **Can the noise fit
# the data that we hold, without giving that data away?**
#
# *About 90 minutes, with the exercises. You need [lesson 2](02_laplace.ipynb),
# [lesson 4](04_composition.ipynb), [lesson 5](05_class_statistics.ipynb) and
# [lesson 6](06_exponential_mechanism.ipynb).*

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
from statistics import median_low

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots, stats
from dputil.drawing import Drawing
from scipy.stats import cauchy, laplace

# %% [markdown]
# ## The size of the noise is a release
#
# The privacy unit is one student. For the median, neighbors *replace* her, so the number of students,
# $n$, is public. So are the bounds, 0 and 100, and we assume that every student has a score within
# them. If $n$ is even, we take the lower of the two middle scores.
#
# One replacement turns the class 0, 0, 100, 100, 100 into one whose median is 0, so the median has
# sensitivity 100. (Lesson 6 found 50 for removing a student, because it averaged the two middle
# scores.) As this is a maximum over all classes, it is also called the **global sensitivity**.
# The teacher used something smaller.
#
# > **Definition: local sensitivity.** The most that one student can change the answer, starting from
# > the one data set that we really have.
#
# Rosa's classmates scored 20, 60, 61 and 90, and the passing score is 50. They compare two possible
# classes: one in which she passed with 59, and one in which she failed with 20.

# %%
passed = [20, 59, 60, 61, 90]
failed = [20, 20, 60, 61, 90]
print("Medians:", median_low(passed), median_low(failed))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two sorted classes of five with the same median, 60. If Rosa has 59, the scores beside the median are 1 point away. If she has 20, the score below the median is 40 points away."}}
# @title Code: draw the two classes
sheet = Drawing(height=66)
for top, scores, title, gaps in [
    (0, passed, "Rosa passed: local sensitivity 1", (1, 1)),
    (34, failed, "Rosa failed: local sensitivity 40", (40, 1)),
]:
    sheet.text(3, top + 4, title, bold=True, ha="left")
    sheet.text(32, top + 10.5, "Rosa")
    sheet.text(50, top + 10.5, "median")
    marks = {(0, 1): "secret"}
    sheet.cells(50, top + 17, [scores], "secret", marked=marks, width=18)
    sheet.arrow((48, top + 23), (32, top + 23))
    sheet.arrow((52, top + 23), (68, top + 23))
    sheet.text(38, top + 27.5, f"down {gaps[0]}")
    sheet.text(61, top + 27.5, f"up {gaps[1]}")
plt.show()

# %% [markdown]
# **Figure 32.1.** Replacing one student can move the median only as far as the next score on either
# side. Rosa doesn't change the median, but she changes the local sensitivity.
#
# At ε = 1, the teacher's Laplace noise has scale 1 if she passed and 40 if she failed. The attack is
# now easy: guess "failed" whenever the release is more than 4 points from 60.

# %%
rng = np.random.default_rng(30)
for world, scale in [("passed", 1), ("failed", 40)]:
    releases = 60 + rng.laplace(scale=scale, size=100_000)
    print(f"Rosa {world}: {np.mean(abs(releases - 60) > 4):.0%} are far")

# %% [markdown]
# A far release is about 50 times as likely if she failed, where ε = 1 allows 2.72. The teacher never
# published the scale, but the release shows roughly how large it was. **If the size of the noise
# depends on the data, it needs protection too.** We can let it change only slowly between neighbors,
# or we can choose it privately and pay. We take these two repairs in turn.
#
# ## Look at nearby classes too
#
# The class in which Rosa passed looks safe, but it is one step from a class that needs a lot of
# noise. To resemble that neighbor, it must get nearly as much. The neighbor must resemble *its*
# neighbors in turn, so we have to look at every distance.
#
# Let $A_k$ be the largest local sensitivity of any class that we can reach by replacing up to $k$
# students. Then $A_0$ is the local sensitivity itself. For $A_1$, replace Rosa's 59 by a 0. The scores
# 20 and 60, which were two places apart, now stand side by side, with a gap of 40.
#
# In the same way, $k$ replacements can remove the $k$ scores that lie between two others. To find
# $A_k$, slide a window of $k + 2$ scores along the sorted list, keeping the median inside it, and take
# the widest gap between its two ends (Nissim and others, 2007). We extend the list with 0s and 100s,
# since a replaced student can take those scores: …, 0, 20, 59, **60**, 61, 90, 100, …
#
# | $k$ | ends of each window, with the widest in bold | $A_k$ |
# | --- | --- | --- |
# | 0 | **(59, 60)**, **(60, 61)** | 1 |
# | 1 | **(20, 60)**, (59, 61), (60, 90) | 40 |
# | 2 | **(0, 60)**, (20, 61), (59, 90), (60, 100) | 60 |
#
# In code, each window starts at some place `i`, and ends $k + 1$ places later.


# %%
def widest(scores):
    n = len(scores)
    padded = np.array([0] * (n + 1) + sorted(scores) + [100] * (n + 1))
    middle = (n + 1) + (n - 1) // 2
    starts = [np.arange(middle - k - 1, middle + 1) for k in range(n + 1)]
    gaps = [padded[i + k + 1] - padded[i] for k, i in enumerate(starts)]
    return np.array([gap.max() for gap in gaps])


# %%
print("passed:", widest(passed))
print("failed:", widest(failed))

# %% [markdown]
# Far enough away, both rows reach the global sensitivity. But a distant class should matter less than
# a near one, so we shrink each $A_k$ by a fixed factor for every step, and then take the largest.
#
# > **Definition: smooth sensitivity.** The largest local sensitivity of any data set, after a discount
# > for its distance from ours. With a discount of $e^{-\varepsilon/2}$ for each replaced student,
# >
# > $$\Delta^* = \max_k\; e^{-k\varepsilon/2} A_k .$$
#
# At ε = 1, each step multiplies by 0.607. If Rosa passed, the first three values are 1, then
# $0.607 \times 40 = 24.3$, then $0.607^2 \times 60 = 22.1$, and the later ones are smaller still.


# %%
def smooth(scores, epsilon):
    gaps = widest(scores)
    return max(np.exp(-np.arange(len(gaps)) * epsilon / 2) * gaps)


print(f"passed: {smooth(passed, 1):.1f}, failed: {smooth(failed, 1):.1f}")

# %% [markdown]
# The local sensitivities differed by a factor of 40, and these differ by only 1.65. Two facts always
# hold. First, $\Delta^*$ is at least the local sensitivity, which is its term for $k = 0$. Second, a
# neighbor's $\Delta^*$ differs from ours by a factor of at most $e^{\varepsilon/2}$. That is because
# any class $k$ steps from ours is at most $k + 1$ steps from the neighbor, where it is discounted just
# once more.

# %% [markdown] question="secret-scale"
# > **Quick question.** A teacher sizes the noise in a median to its smooth sensitivity. May he print that number too, so that readers know the margin of error?
# >
# > - (a) No, since readers could then subtract the noise.
# > - (b) Yes, since the scale of the noise is always public.
# > - (c) No, since it is an exact fact about the class.
# > - (d) Yes, since it changes slowly between neighbors.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. Neighbors can have different values, and no noise hides which one it is. The scale must stay secret.
#
# - Not (a). The scale doesn't tell them which noise was drawn.
# - Not (b). That holds for a scale that comes from public values. This one comes from the scores.
# - Not (d). Two exact numbers can be told apart however close they are.
#
# </details>

# %% [markdown]
# ## The noise needs heavy tails
#
# Between neighbors, the curve of the release can now both *slide* to another center and *stretch* to
# another scale. Lesson 2 showed that sliding a Laplace curve is safe. Stretching is not, because the
# narrower curve falls toward zero much faster, and far from the center the ratio of the two has no
# limit.
#
# We need a curve that falls slowly. **Cauchy noise** of scale $b$ has this density at a distance $x$
# from its center:
#
# $$\frac{b}{\pi\,(b^2 + x^2)}.$$
#
# Far out, this is about $b/(\pi x^2)$, so doubling the scale only doubles the density, however far we
# go. The figure compares the two kinds of noise on Rosa's two classes, each with the scale
# $2\Delta^*/\varepsilon$.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The privacy loss of a release against its distance from the median. With Laplace noise it rises in a straight line, and passes the limit of 1. With Cauchy noise it levels off at 0.5."}}
# @title Code: draw the privacy loss of each release
distance = np.linspace(0, 400, 401)
narrow, wide = 2 * smooth(passed, 1), 2 * smooth(failed, 1)
losses = {}
fig, ax = plt.subplots()
for name, noise, style in [("Laplace", laplace, ":"), ("Cauchy", cauchy, "-")]:
    ratio = noise.pdf(distance, scale=wide) / noise.pdf(distance, scale=narrow)
    losses[name] = np.log(ratio)
    ax.plot(distance, losses[name], style, label=f"{name} noise")
plots.baseline(ax, 1, "limit at ε = 1")
ax.set(xlabel="Distance of the release from 60", ylabel="Privacy loss")
ax.legend(loc="upper left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    from itertools import combinations_with_replacement

    assert widest(passed).tolist() == [1, 40, 60, 70, 90, 100]
    assert (round(smooth(passed, 1), 1), smooth(failed, 1)) == (24.3, 40)
    assert round(np.exp(-4 / 40) / np.exp(-4), -1) == 50
    assert losses["Laplace"].max() > 2 and abs(losses["Cauchy"]).max() < 0.501
    assert round(2 * cauchy.sf(10), 2) == 0.06
    # The rule for A_k, and the theorem, on every tiny class.
    levels, outputs = (0, 10, 45, 60, 100), np.linspace(-2000, 2000, 4001)
    near = {
        scores: {
            tuple(sorted([*scores[:i], new, *scores[i + 1 :]]))
            for i in range(n)
            for new in levels
        }
        for n in (1, 2, 3, 4, 5)
        for scores in combinations_with_replacement(levels, n)
    }
    tried = {
        s: [max(abs(median_low(o) - median_low(s)) for o in near[s])]
        for s in near
    }
    for k in range(5):
        for s in near:
            tried[s].append(max(tried[o][k] for o in near[s]))
    assert all(widest(s).tolist() == tried[s][: len(s) + 1] for s in near)
    for epsilon in (0.1, 1, 4):
        curves = {
            s: cauchy.logpdf(
                outputs, median_low(s), 2 * smooth(s, epsilon) / epsilon
            )
            for s in near
        }
        worst = max(max(curves[s] - curves[o]) for s in near for o in near[s])
        assert worst <= epsilon + 1e-9

# %% [markdown]
# **Figure 32.2.** The privacy loss is the logarithm of the ratio between "failed" and "passed". With
# Laplace noise it grows without limit, and with Cauchy noise it levels off.
#
# > **Theorem: smooth sensitivity.** Let $f(D)$ be one number, and let $\Delta^*$ be its smooth
# > sensitivity, with a discount of $e^{-\varepsilon/2}$ for each step. Publishing only $f(D)$ plus
# > Cauchy noise of scale $2\Delta^*/\varepsilon$ is ε-differentially private.
#
# Our two facts each use half of ε. The center slides by at most $\Delta^*$, which is $\varepsilon/2$
# times the scale, and that changes a Cauchy density by a factor of at most $e^{\varepsilon/2}$. The scale
# stretches by at most $e^{\varepsilon/2}$, which changes the density by at most that factor again. The
# method is from Nissim and others (2007), who use more noise because their proof covers a whole family
# of curves.
#
# <details><summary>Proof</summary>
#
# Turn our curve into the neighbor's in two moves, and follow the density at one release.
#
# *The slide.* Let $x$ now be the distance from the center counted in scales, so that the density is
# $1/(\pi b\,(1 + x^2))$. The slope of $\ln(1 + x^2)$ is $2x/(1 + x^2)$. Its size is at most 1, because
# $1 + x^2 - 2|x| = (1 - |x|)^2$ is never negative. The center moves by at most the local sensitivity,
# so $x$ moves by at most $\Delta^*/b = \varepsilon/2$. The logarithm of the density therefore changes
# by at most $\varepsilon/2$.
#
# *The stretch.* Keep the new center, and multiply $b$ by a factor $r \ge 1$. In the formula for the
# density, the top is multiplied by $r$, and the bottom by something between 1 and $r^2$. The density
# is thus multiplied by something between $1/r$ and $r$. Shrinking is the same move in reverse, and the
# second fact says that $r \le e^{\varepsilon/2}$.
#
# Together the moves change the density by a factor of at most $e^\varepsilon$, at every release.
# Adding up over a set of releases gives the definition.
#
# </details>
#
# If Rosa passed, the scale at ε = 1 is now $2 \times 24.3$, so a release of 83 is no surprise in either
# world. Five students still get a lot of noise, and heavy tails have their own cost: 6% of Cauchy
# draws are more than ten scales from the center.
#
# ## Does it pay?
#
# In a large class, many scores lie close to the median, and it takes many replacements to open a gap.
# The discount should then make $\Delta^*$ small. We test this on classes drawn from the math scores of
# 12,411 engineering students (Delahoz-Dominguez and others, 2020). The rivals are Laplace noise for the
# global sensitivity and lesson 6's exponential mechanism, all at ε = 1. Which do you expect to win?

# %% tags=["hide-input"] mystnb={"image": {"alt": "The share of released medians within 2 points of the truth, against class size. Worst-case Laplace noise stays near 2 percent. Smooth sensitivity rises to about 90 percent at a thousand students. The exponential mechanism is highest at every size."}}
# @title Code: release the medians of 60 classes of each size
engineers = datasets.load_engineering_students()
population = engineers["mat_s11"].to_numpy().round().astype(int)
candidates = np.arange(101)


def three_medians(scores, draws=100):
    below = (scores[:, None] < candidates).sum(axis=0)
    above = (scores[:, None] > candidates).sum(axis=0)
    utility = -np.maximum(below, above)
    weights = np.exp((utility - utility.max()) / 2)
    true, scale = median_low(scores), 2 * smooth(scores.tolist(), 1)
    releases = [
        rng.choice(candidates, draws, p=weights / weights.sum()),
        true + scale * rng.standard_cauchy(draws),
        true + rng.laplace(scale=100, size=draws),
    ]
    return 100 * np.mean(abs(np.round(releases) - true) <= 2, axis=1)


sizes = [11, 31, 101, 301, 1001]
runs = np.array(
    [
        [three_medians(s) for s in rng.choice(population, (60, n))]
        for n in sizes
    ]
)
names = ["exponential", "smooth", "worst case"]
close = pd.DataFrame(runs.mean(axis=1), sizes, names)
fig, ax = plt.subplots(figsize=(5.6, 4.2))
labels = ["exponential mechanism", "smooth sensitivity", "worst-case noise"]
for i, (label, marker) in enumerate(zip(labels, "os^", strict=True)):
    plots.band(ax, sizes, runs[:, :, i], label, marker=marker)
plots.baseline(ax, 100)
ax.set(xscale="log", xlabel="Students", ylabel="Within 2 points (%)")
ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()
close.loc[[31, 301, 1001]].round().astype(int).rename_axis(columns="students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (close["worst case"] < 4).all()
    if engineers.attrs["source"] == "real":
        assert (close["exponential"] > close["smooth"]).all()
        assert close.loc[301, "smooth"] > 50

# %% [markdown]
# **Figure 32.3.** How often a release, rounded to a whole score, is within 2 points of the true median.
# Each band holds the middle 90% of 60 classes.
#
# Smooth sensitivity works: with a few hundred students, most releases are close, while worst-case noise
# is useless at every size. Yet the exponential mechanism wins throughout. It adapts to the data too,
# since its weights fall quickly where scores are crowded, and it needs no heavy tails. Smooth
# sensitivity is for questions that have no good utility, but whose $A_k$ you can compute.
#
# > **Caution.** Don't publish with our Cauchy code. In a large class with many ties, $\Delta^*$ can be
# > so tiny that the computer rounds the noise away. For a median, use lesson 6's library call.
#
# ## Pay to choose the bounds
#
# The second repair is the one that you are most likely to need. The noise in a mean is sized to its
# bounds, and for a count of clicks we may know only a loose public limit. Taking the largest value as
# the bound would repeat the teacher's mistake. But we may spend a part of ε on *choosing* the bound,
# and the rest on the mean. Here neighbors add or remove a student.
#
# Five students clicked 30, 60, 70, 90 and 700 times, and the limit is 800. A good bound is small, and
# clips few students. We give each public candidate a weight with one factor for each wish:
#
# $$\left(\frac{\text{limit}}{\text{bound}}\right)^{3} \times e^{-\varepsilon \,\times\, \text{students clipped}}.$$
#
# Without the first factor, the limit itself would always be the favorite, since it clips nobody. With
# it, halving the bound earns a factor of 8, and each clipped student loses a factor of $e^\varepsilon$.
# The power 3 is our choice, and privacy doesn't depend on it. We try ε = 2.

# %%
clicks = np.array([30, 60, 70, 90, 700])
tops = np.array([50, 100, 200, 400, 800])
clipped = (clicks[:, None] > tops).sum(axis=0)
weights = (800 / tops) ** 3 * np.exp(-2 * clipped)
table = {"clipped": clipped, "chance": weights / weights.sum()}
pd.DataFrame(table, index=tops).round(2)

# %% [markdown]
# The bound 100 clips one student, so its weight is $8^3 \times e^{-2} = 69.3$, and it is drawn 85% of
# the time. The student with 700 clicks doesn't set the bound.
#
# > **Theorem: choosing a bound.** Give each public candidate a public weight, multiply it by
# > $e^{-\varepsilon}$ for each student above the candidate, and draw one in proportion. This choice is
# > ε-differentially private for adding or removing a student.
#
# This is lesson 6's mechanism for monotone utilities, since a new student never lowers the number who
# are clipped. The public factor is the same for both neighbors, so the argument doesn't change. Once it
# is drawn, the bound is a released number that the next mechanism may use, and the two values of ε add.
#
# `dputil`'s [`choose_bounds`](../book/api/stats.md) uses such weights on a finer list. We give it the
# total clicks of each student in one OULAD module (Kuzilek and others, 2017), with a limit of 100,000.
# A real release leaves out `rng`.

# %%
log = datasets.load_vle_clicks()
totals = log.groupby("id_student")["sum_click"].sum().to_numpy()
bounds = stats.choose_bounds(totals, 0.25, (0, 100_000), rng, side="upper")
mean = stats.mean_interval(totals, 0.75, bounds, rng=rng)
print(f"{len(totals)} students, upper bound {bounds[1]:.0f}")
print(f"Mean {mean.estimate:.0f}, exact {totals.mean():.0f}")

# %% [markdown]
# The chosen bound is far below the limit, and the two calls cost ε = 1 together. To see when the choice
# is worth its quarter of ε, we compare it with using the loose limit, and with a good public bound of
# 10,000, such as last year's report might suggest.


# %% tags=["hide-input"] mystnb={"image": {"alt": "The error of a mean number of clicks against the size of the group, on logarithmic axes. A privately chosen bound is no better than the loose limit for 30 students, and much better from 150 on. A good public bound is best at every size."}}
# @title Code: release the mean in three ways, 150 times for each size
def three_errors(group):
    limits = (0, 100_000)
    chosen = stats.choose_bounds(group, 0.25, limits, rng, side="upper")
    ways = [(1, limits), (0.75, chosen), (1, (0, 10_000))]
    means = [
        stats.summarize([group], *way, rng, outside="clip")[0].mean
        for way in ways
    ]
    return abs(np.array(means) - group.mean())


sizes = [30, 75, 150, 300, 700]
runs = np.array(
    [[three_errors(g) for g in rng.choice(totals, (150, n))] for n in sizes]
)
labels = ["loose limit", "chosen bound", "good public bound"]
errors = pd.DataFrame(np.median(runs, axis=1), sizes, labels)
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for i, (label, marker) in enumerate(zip(labels, "os^", strict=True)):
    style = {"center": "median", "coverage": 0.5, "marker": marker}
    plots.band(ax, sizes, runs[:, :, i], label, **style)
ax.set(xscale="log", yscale="log", xlabel="Students")
ax.set(ylabel="Error of the mean (clicks)")
ax.set_xticks(sizes, sizes)
ax.set_yticks([10, 100, 1000], ["10", "100", "1,000"])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        round(weights[1], 1) == 69.3 and round(table["chance"][1], 2) == 0.85
    )
    assert mean.guarantee.epsilon == 1
    if log.attrs["source"] == "real":
        loose, chosen, good = errors.T.to_numpy()
        assert bounds[1] < 20_000 and (chosen < loose / 3)[2:].all()
        assert chosen[0] > 0.9 * loose[0] and (good < chosen).all()

# %% [markdown]
# **Figure 32.4.** The median error of 150 releases at a total of ε = 1, including the bias of clipping.
# Each band holds the middle half.
#
# From about 150 students, the chosen bound removes most of the error that the loose limit causes. With
# 30 it gains nothing, because so few students can't outweigh the public factor. The function then
# nearly always falls back on the limit, and its ε is lost. As a rule it needs about $40/\varepsilon$
# students, which is 160 for the 0.25 that we gave it. A good public bound is best of all, because it costs nothing.

# %% [markdown] question="paid-for-bound"
# > **Quick question.** A bound is chosen from the data by the exponential mechanism, and then sets the size of the noise in a mean. Why is that safe, when noise sized to the local sensitivity is not?
# >
# > - (a) The bound is above every student's value.
# > - (b) The bound is itself a private release.
# > - (c) One student can't affect which bound is drawn.
# > - (d) The bound is never shown to the readers.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. The noise may reveal the bound, but we have paid for it, and could publish it anyway.
#
# - Not (a). It often clips some students, and privacy doesn't depend on that.
# - Not (c). She can change its chances, by a factor that ε limits.
# - Not (d). The size of the noise can reveal a bound that is not shown.
#
# </details>

# %% [markdown]
# ## What the teacher should do
#
# The noise can fit the data, provided that its size is protected as carefully as the answer. Rosa's
# teacher should choose his median with the exponential mechanism, and expect little from it. Fitting
# the noise helps when the data is far from the worst case, and five students never are: two
# replacements can always open a gap of 50 points beside their median.
#
# ## Summary
#
# - Noise that is sized to the local sensitivity is not private, because its size leaks.
# - Smooth sensitivity makes the scale change slowly between neighbors. For a pure ε it needs
#   heavy-tailed noise, and the scale stays secret.
# - Bounds may come from the data if a private choice pays for them, which takes enough students.
# - For a median, the exponential mechanism did best at every size.
#
# ## Exercises
#
# **1. By hand.** A class scored 40, 50, 55, 70 and 80. Find $A_0$, $A_1$ and $A_2$. Then find the smooth
# sensitivity and the scale of the Cauchy noise at ε = 2.
#
# <details><summary>Hint</summary>
#
# Extend the list with 0s and 100s. Each step multiplies by $e^{-1} = 0.368$, and no $A_k$ is above 100.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The widest pairs are (55, 70), (55, 80) and (0, 55), so the values are 15, 25 and 55. After the
# discount they are 15, 9.2 and 7.4, and every later one is at most $100\,e^{-3}$, or about 5. The smooth
# sensitivity is 15, and the scale is $2 \times 15/2 = 15$.
#
# </details>
#
# **2. Code.** A third repair, **propose-test-release**, proposes a bound on the local sensitivity. It
# answers only if a noisy test finds the class many replacements away from breaking that bound, and it
# needs a δ because the test can be wrong (Dwork and Lei, 2009). Complete this function, which finds the
# fewest replacements that take the local sensitivity above the bound. For a bound of 40, it should give
# 2 for `passed` and 1 for `failed`. What is the sensitivity of this number?
#
# ```python
# def steps_to_unsafe(scores, bound):
#     return np.count_nonzero(...)
# ```
#
# <details><summary>Hint</summary>
#
# You want the first $k$ whose $A_k$ is above the bound. The values never fall, and $k$ starts at 0.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Count the values of `widest(scores)` that are at most the bound. The sensitivity is 1, because a
# neighbor can become our class in one step, and then follow our path. So this distance can be tested
# with as little noise as a count, although the local sensitivity itself jumps from 1 to 40.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def steps_to_unsafe(scores, bound):
    return np.count_nonzero(widest(scores) <= bound)


print(steps_to_unsafe(passed, 40), steps_to_unsafe(failed, 40))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (steps_to_unsafe(passed, 40), steps_to_unsafe(failed, 40)) == (2, 1)
    assert widest([40, 50, 55, 70, 80])[:3].tolist() == [15, 25, 55]
    assert smooth([40, 50, 55, 70, 80], 2) == 15

# %% [markdown]
# **3. Judge.** A colleague clips clicks at the exact 95th percentile of her data, and sizes the noise to
# that. "I never publish the bound," she says, "and one extreme student can't set it." Is her mean
# private?
#
# <details><summary>Hint</summary>
#
# Suppose that about 95% of the students have 10 clicks, and the others have 10,000.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. In such a class, one student can move the percentile from 10 to 10,000. That changes how all the
# heavy users are clipped, and makes the noise a thousand times as large, which anyone can see in the
# release. She should choose the bound privately, and count its ε.
#
# </details>
#
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Dwork, C. and Lei, J. (2009). Differential privacy and robust statistics. *STOC*.
#   — Propose-test-release.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Nissim, K., Raskhodnikova, S. and Smith, A. (2007). Smooth sensitivity and sampling in private data
#   analysis. *STOC*. — Local and smooth sensitivity.
