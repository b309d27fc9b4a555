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
# # 4. A grade histogram
#
# After each exam a teacher posts a chart of the grades, so that students can compare themselves
# with the class. This term the bar for F, the lowest grade, has height two. A week later Mio (an
# invented student) leaves the course. The chart is refreshed, and the F bar has height one.
# Everyone who noticed her empty seat now knows her grade.
#
# **Can a class of 50 have a chart that is both private and useful?**
#
# **After this chapter you will be able to:**
#
# - make a private chart of grades by hand, and say why it is private;
# - say beforehand how wrong the chart is likely to be;
# - choose ε for an error that you can accept, without looking at the data;
# - deal with negative counts without spoiling later sums.
#
# This chapter builds on [chapter 2, The Laplace mechanism](02_laplace.ipynb) and
# [chapter 3, Composition](03_composition.ipynb).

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
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## The idea
#
# > **Definition: histogram.** A count of the students in each of several categories, where each
# > student belongs to exactly one. The categories are called *bins*. A chart draws one bar for each.
#
# Our bins are the six grades from A to F. A private histogram takes three steps.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students are counted into six grade bins. Each bin gets its own noise. The two negative results are then raised to zero, which gives the released chart."}}
# @title Code: draw the three steps
sheet = Drawing(height=88)
people = ["Aiko: A", "Ben: B", "Chen: C", "Dara: F", "Mio: F"]
for place, person in enumerate(people):
    sheet.student(12 + 19 * place, 6, person)
sheet.arrow((24, 17), (24, 25), "1. count every bin")
stages = [
    ("true", 33, "secret", [1, 1, 1, 0, 0, 2]),
    ("noise", 51, "noise", [0.4, -1.3, 0.2, 1.1, -0.6, 0.7]),
    ("noisy", 58, "released", [1.4, -0.3, 1.2, 1.1, -0.6, 2.7]),
    ("chart", 79, "released", [1.4, 0, 1.2, 1.1, 0, 2.7]),
]
for place, letter in enumerate("ABCDEF"):
    sheet.text(24.5 + 13 * place, 27.5, letter, bold=True)
for label, y, role, values in stages:
    row = [str(value).replace("-", "−") for value in values]
    sheet.text(9, y, label, bold=True)
    sheet.cells(57, y, [row], role, width=13)
sheet.arrow((24, 37), (24, 47), "2. add noise to every bin", "noise")
sheet.arrow((24, 63), (24, 74), "3. raise negative counts to 0")
plt.show()

# %% [markdown]
# **Figure 4.1.** A private histogram of five invented students. Only the blue rows may be published.
# The empty bins D and E get noise too, so the chart shows about one D although nobody earned a D.
#
# Before we choose the noise, we say what we promise.
#
# - The privacy unit is **one student**.
# - Neighbors **add or remove** one student, as when Mio left.
# - The six grades, and the scores that earn them, are **public**. We don't publish the exact size
#   of the class, because it differs between neighbors.
#
# ## A class of five, by hand
#
# We follow Figure 4.1, one step at a time. The rules of the course give the lowest score that earns
# each grade. We try the grades from A down, and stop at the first that fits. A score of 72 is too
# low for an A, but enough for a B.

# %%
LOWEST = {"A": 80, "B": 70, "C": 60, "D": 50, "E": 40, "F": 0}
GRADES = list(LOWEST)


def grade_of(score):
    for grade in GRADES:
        if score >= LOWEST[grade]:
            return grade


# %% [markdown]
# Here are the five students, with their scores and grades.

# %%
five = pd.Series({"Aiko": 85, "Ben": 72, "Chen": 64, "Dara": 35, "Mio": 31})
five_grades = five.map(grade_of)
pd.DataFrame({"score": five, "grade": five_grades})

# %% [markdown]
# ### Step 1: count every bin
#
# The usual way to count in pandas is `value_counts`. Let us try it with Chen and without Chen.

# %%
print("With Chen:   ", five_grades.value_counts().to_dict())
print("Without Chen:", five_grades.drop("Chen").value_counts().to_dict())

# %% [markdown]
# This way has a flaw that noise can't repair. Chen has the only C, so the bin C exists only when
# Chen is in the class. A reader who sees a C bar of *any* height learns that someone earned a C. The
# order leaks too, because pandas puts the largest true count first.
#
# So we take the bins, and their order, from the public list `GRADES`. An empty bin gets the count 0.


# %%
def count_grades(scores):
    found = scores.map(grade_of).value_counts()
    return found.reindex(GRADES, fill_value=0)


steps = pd.DataFrame({"true": count_grades(five)})
steps.T

# %% [markdown]
# ### Step 2: add noise to every bin
#
# How much noise do we need? A cautious answer treats the six counts as six releases, and gives each
# one sixth of ε. Each count then needs Laplace noise of scale $6/\varepsilon$. That is private, but
# it is six times as much noise as we need. To see why, subtract the counts without Mio from the
# counts with her.

# %%
change = count_grades(five) - count_grades(five.drop("Mio"))
print("Change in each bin:", change.tolist())
print("Total change:", change.abs().sum())

# %% [markdown]
# Mio is in only one bin. She changes that bin by 1, and the other bins not at all. The same holds
# for any student in any class. So the *whole* histogram has sensitivity $\Delta = 1$, and each bin
# needs noise of scale
#
# $$b = \frac{\Delta}{\varepsilon} = \frac{1}{\varepsilon}.$$
#
# This is also chapter 3's parallel composition: the bins are disjoint groups, so they share one cost.
#
# We take ε = 1, so $b = 1$. Each bin gets a separate draw. So that you can follow with a pencil,
# suppose that the six draws are those of Figure 4.1.

# %%
steps["noise"] = [0.4, -1.3, 0.2, 1.1, -0.6, 0.7]
steps["noisy"] = steps["true"] + steps["noise"]
steps

# %% [markdown]
# ### Step 3: raise negative counts to zero
#
# The noisy counts for B and E are negative. No class has −0.3 students, so we show 0 there.
#
# > **Definition: clamping.** Raising each negative noisy count to zero.
#
# Clamping looks only at the noisy counts. It is therefore post-processing, and costs no privacy.
# Don't confuse it with the *clipping* of chapter 2. Clipping limits the data before the noise is
# added, and clamping comes after the noise.

# %%
steps["released"] = np.maximum(steps["noisy"], 0)
steps[["true", "noisy", "released"]]

# %% [markdown]
# The last column is the chart that the teacher posts.
#
# ### Why Mio is protected
#
# Suppose that an attacker knows the other four grades, and even sees the counts before clamping. He
# asks which class made them: the class with Mio, or the class without her? For each class, he works
# out the noise that would have been needed.

# %%
if_present = steps["noisy"] - count_grades(five)
if_absent = steps["noisy"] - count_grades(five.drop("Mio"))
pd.DataFrame({"with Mio": if_present, "without Mio": if_absent})

# %% [markdown]
# Five bins need the same noise in both classes, so their densities cancel in the ratio, and they
# tell him nothing. The F bin needs noise of 0.7 with Mio, and 1.7 without her. Chapter 2 measured
# how likely a noise $x$ is by its density, which is proportional to $e^{-|x|/b}$. With $b = 1$, the
# ratio of the two densities is
#
# $$\frac{e^{-0.7}}{e^{-1.7}} = e^{1} = e^{\varepsilon}.$$
#
# No chart can give a larger ratio. Only one bin differs between neighbors, and the noise that it
# needs differs by only 1. So the six bars together are ε-differentially private.
#
# That covers one chart. If the teacher posts a new chart later, it needs fresh noise and costs ε
# again. As in chapter 3, she must fix its date in advance, and not refresh it because a student has
# left.
#
# > **Quick question.** Another class has the counts 0, 3, 1, 0, 0, 1, and its teacher chooses
# > ε = 0.5. What is the scale of the noise? If the draws are 1.5, −2.0, −2.5, 0.5, −1.0 and 3.0, what
# > chart does she post?
#
# <details><summary>Answer</summary>
#
# The scale is 1/0.5 = 2. The noisy counts are 1.5, 1.0, −1.5, 0.5, −1.0 and 4.0. After clamping, she
# posts 1.5, 1, 0, 0.5, 0 and 4.
#
# </details>
#
# ### How wrong is the chart?
#
# Write $c_v$ for the true count of bin $v$, and $\hat c_v$ ("c hat") for its released count. Write
# $\mathrm{Laplace}(b)$ for one draw of Laplace noise of scale $b$. The three steps then fit in one
# formula:
#
# $$\hat c_v = \max\bigl(0,\; c_v + \mathrm{Laplace}(1/\varepsilon)\bigr).$$
#
# We judge one chart by its mean squared error (MSE). Chapter 2 took that mean over many releases of
# one number. Here we take it over the $K = 6$ bars of one chart. The sign $\sum_v$ means "add up
# over all the bins".
#
# $$\mathrm{MSE} = \frac{1}{K}\sum_v (\hat c_v - c_v)^2 .$$

# %%
error = steps["released"] - steps["true"]
print("Errors: ", error.round(1).tolist())
print("Squares:", (error**2).round(2).tolist())
print(f"MSE: {(error**2).mean():.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert steps["true"].tolist() == stages[0][3] == [1, 1, 1, 0, 0, 2]
    assert np.allclose(steps.T.iloc[1:], [stage[3] for stage in stages[1:]])
    assert change.tolist() == [0, 0, 0, 0, 0, 1]
    assert np.allclose([if_present["F"], if_absent["F"]], [0.7, 1.7])
    assert np.isclose(if_absent.abs().sum() - if_present.abs().sum(), 1)
    assert round((error**2).mean(), 2) == 0.48

# %% [markdown]
# The MSE is 0.48. Its square root, about 0.7, is the typical error of a bar, in students.
#
# ## A class of 50
#
# Two short functions do what we did by hand, with real random draws. Both also accept a table with
# one chart in each row, which will let us simulate many releases at once. There, `axis=-1` takes the
# mean along each row ([the primer](00_primer.ipynb) explains such arrays).


# %%
def release(counts, epsilon, rng):
    noise = rng.laplace(scale=1 / epsilon, size=np.shape(counts))
    return np.maximum(counts + noise, 0)


def mse(released, counts):
    return np.mean((released - counts) ** 2, axis=-1)


# %% [markdown]
# Our class is the first 50 math scores of *Students Performance in Exams*. The 1,000 records of
# that data set are **fictional**, made by a program that Royce Kimmons wrote, so we may look at
# them freely.

# %%
exams = datasets.load_exam_scores()
scores = exams["math_score"].head(50)
counts = count_grades(scores).to_numpy()
print("True counts, A to F:", counts)

# %% [markdown]
# Now we make one release at ε = 0.25, which is a strong promise. We fix the seed of the random
# generator, so that you see the same numbers as we do. You may change the 4 and run the notebook
# again. You will then get a different chart, and a note wherever the text no longer fits your draw.

# %%
rng = np.random.default_rng(4)
released = release(counts, 0.25, rng)
print(f"MSE: {mse(released, counts):.1f}")
pd.DataFrame({"true": counts, "released": released.round(1)}, index=GRADES)

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    assert counts.sum() == 50
    assert (released - counts)[[0, 2]].round().tolist() == [9, 12]
    if real:
        assert counts.tolist() == [6, 9, 14, 13, 6, 2]
        assert round(mse(released, counts)) == 47

# %% [markdown]
# This chart is poor. It shows about 9 too many As and 12 too many Cs, and its MSE is about 47. Is
# the method that bad, or were we unlucky? One draw can't tell us.
#
# > **Caution.** A seed is for experiments only. Whoever knows or guesses the seed can compute the
# > noise and subtract it. For a real release, pass nothing: no seed and no generator. The section
# > "The library's version" shows how.
#
# ## How much do releases vary?
#
# A teacher gets one release, and can't choose which. So she needs to know the whole range of charts
# that she might get. With `np.tile`, we copy the true counts into 20,000 rows. Then we make a
# release from each row, and find its MSE.
#
# We may do this only because the students are fictional. Publishing many releases of a real class
# would spend ε every time.

# %%
copies = np.tile(counts, (20_000, 1))
many_mses = mse(release(copies, 0.25, rng), counts)
print(f"Mean MSE: {many_mses.mean():.0f}")
print(f"Better than ours: {np.mean(many_mses < mse(released, counts)):.0%}")

# %% [markdown]
# The mean of the 20,000 MSEs is about 25, so a bar is typically wrong by 5 students. Nearly nine
# releases in ten are better than ours. We were unlucky.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The MSE of 20,000 releases at epsilon 0.25. Most lie below 30, with a long tail to the right. Our one release lies in that tail, well above the mean."}}
# @title Code: draw the 20,000 errors
fig, ax = plt.subplots()
ax.hist(many_mses, bins=np.arange(0, 122, 2), color=plots.BLUE, alpha=0.6)
ax.axvline(many_mses.mean(), color=plots.BLACK, linestyle=":", label="mean")
ax.axvline(mse(released, counts), color=plots.RED, label="our release")
ax.set(xlabel="MSE of one release", ylabel="Releases", xlim=(0, 120))
ax.set_title("20,000 releases at ε = 0.25")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.2.** These bars count releases, not students. Good charts are on the left, and bad ones
# on the right. The same class and the same ε can give either.
#
# Suppose that the teacher can accept a typical error of 4 students, which is an MSE of 16. We repeat
# the experiment for 20 values of ε, from 0.05 to 1. The table shows six of them.

# %% tags=["hide-input"]
# @title Code: simulate 20,000 releases at each ε
epsilons = np.linspace(0.05, 1, 20).round(2)
errors = pd.DataFrame(
    {e: mse(release(copies, e, rng), counts) for e in epsilons}
)
spread = pd.DataFrame(
    {
        "mean MSE": errors.mean(),
        "median": errors.median(),
        "% over 16": 100 * (errors > 16).mean(),
    }
).rename_axis("ε")
spread.loc[[0.05, 0.25, 0.3, 0.35, 0.5, 1.0]].round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert (
            round(many_mses.mean())
            == round(spread.loc[0.25, "mean MSE"])
            == 25
        )
        assert mse(released, counts) > errors[0.25].quantile(0.75)
        assert 0.85 < np.mean(many_mses < mse(released, counts)) < 0.9
        assert spread.loc[0.25, "% over 16"] > 50
        assert spread.index[spread["mean MSE"] <= 16][0] == 0.35
        assert 25 < spread.loc[0.35, "% over 16"] < 35
        tried = release(copies, 1, np.random.default_rng(4))
        assert np.mean(tried[:, 2] > tried[:, 1]) > 0.98

# %% [markdown]
# At ε = 0.25, more than half of the releases have an MSE over 16. The mean MSE first falls below 16
# at ε = 0.35. Even there, more than a quarter of the releases are over the limit.
#
# Move the slider to see what these numbers look like. More students got a C than a B. From what ε
# does nearly every chart show that?


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw 40 releases for each ε
def draw(epsilon):
    same_noise = np.random.default_rng(4)  # only ε changes between frames
    charts = release(copies[:40], epsilon, same_noise)
    places = np.arange(6) + np.linspace(-0.3, 0.3, len(charts))[:, None]
    fig, ax = plt.subplots()
    ax.bar(range(6), counts, color=plots.GRAY, alpha=0.4, label="true")
    ax.set_xticks(range(6), GRADES)
    ax.scatter(places, charts, s=10, color=plots.BLUE, label="40 releases")
    ax.set(xlabel="Grade", ylabel="Students", ylim=(-1, 40))
    ax.set_title(f"Each release has ε = {epsilon}")
    ax.legend(loc="upper right", ncols=2)
    return fig


plots.slider(
    draw,
    [0.15, 0.25, 0.5, 1, 2],
    label="ε",
    alt="Forty releases as dots over the true bars. As epsilon grows, the dots move closer to the tops of the bars.",
)

# %% [markdown]
# **Figure 4.3.** Each dot is one bar of one release. At small ε, the dots of different grades reach
# the same heights, so one chart can't show which grade is more common. As ε grows, the dots gather
# at the true heights. From about ε = 1, the C bar is nearly always above the B bar.
#
# ## Choosing ε without the data
#
# We found ε = 0.35 by simulating on the true counts. With real students, that choice would itself be
# a leak, because the chosen ε would depend on their grades.
#
# Fortunately we don't need the data. Laplace noise is the same whatever the counts are. Clamping can
# only move a bar closer to its true count, since a true count is never negative. So the formulas of
# chapter 2 limit the error for every class.
#
# Let $t$ be the error, in students, that you can accept. Let $\beta$ be the chance of a larger error
# that you can accept. There are three promises that you might want to make.
#
# **A typical error of $t$.** The noise has an MSE of $2b^2 = 2/\varepsilon^2$. Set that equal to
# $t^2$, and solve for ε:
#
# $$\varepsilon = \frac{\sqrt{2}}{t}.$$
#
# **One bar within $t$.** Choose one bar in advance, such as F. We say that it *misses* if its error
# is larger than $t$. By chapter 2, that has probability $e^{-t/b} = e^{-t\varepsilon}$. Set that
# equal to $\beta$, and take logarithms:
#
# $$\varepsilon = \frac{\ln(1/\beta)}{t}.$$
#
# **All $K$ bars within $t$.** The chance that at least one bar misses is at most the sum of the
# bars' own chances. For example, if each of six bars misses 1% of the time, then at most 6% of
# charts have a miss. So we let each bar miss with probability $\beta/K$, and put that in place of
# $\beta$:
#
# $$\varepsilon = \frac{\ln(K/\beta)}{t}.$$
#
# Here are all three for $t = 4$ students and $\beta = 0.05$, rounded up.

# %%
t, beta, K = 4, 0.05, len(GRADES)
needed = {
    "typical error": np.sqrt(2) / t,
    "one bar": np.log(1 / beta) / t,
    "all bars": np.log(K / beta) / t,
}
pd.Series(needed).to_frame("ε").map(format_loss, decimals=2)

# %% [markdown]
# To compare the three, we ask how often *all six* bars come within 4 students of the truth.

# %%
all_within = {}
for promise, epsilon in needed.items():
    misses = abs(release(copies, epsilon, rng) - counts)
    all_within[promise] = np.mean(misses.max(axis=1) <= t)
    print(
        f"ε = {format_loss(epsilon, 2)}: {all_within[promise]:.0%} of charts"
    )

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [format_loss(e, 2) for e in needed.values()] == [
        "0.36",
        "0.75",
        "1.20",
    ]
    assert all_within["typical error"] < 0.5 and all_within["all bars"] > 0.945

# %% [markdown]
# "Wrong by about four" and "nearly always within four in every bar" are very different promises.
# The first needs ε = 0.36, and most of its charts still have a bar that misses by more than four.
# The second needs ε = 1.2.
#
# Decide which promise you mean. Then ask whether your students would accept the ε that it needs. If
# they wouldn't, you have three honest options: fewer and wider bins, a larger group, or no chart.
# The first two leave the noise in a bar the same. But they make the bars taller, so you can accept
# a larger $t$.
#
# > **Quick question.** You want all six bars within 2 students, and not 4. What ε do you need? Does
# > the answer change if the class has 500 students?
#
# <details><summary>Answer</summary>
#
# Halving $t$ doubles ε, from 1.2 to 2.4. The size of the class is not in the formula, so the answer
# is the same for 500 students. But a class of 500 has taller bars, and you could probably accept a
# larger $t$.
#
# </details>
#
# ## The library's version
#
# Our `release` is for simulations. Chapter 2 gave two reasons: NumPy's generator can be predicted,
# and the last digits of Laplace noise can leak the true count. The `histogram` function of
# diffprivlib (Holohan and others, 2019) has neither problem. Like ours, it is for add/remove
# neighbors, and it clamps.
#
# Give it one score for each student, the edges of the bins, and the range of the scores. Never let
# it take the edges or the range from the data. It doesn't count a score that is outside the edges.
# It returns the counts from F to A, and then the edges, which we ignore as `_`. Writing `[::-1]`
# reverses the counts, to put A first.
#
# **This is the cell to copy for a real release.** It passes no seed and no generator, so its result
# changes on every run. With real students, run it only once. First open the lasting ledger of
# chapter 3, and pay: `Ledger(path).charge("grades", 0.5, neighbors="add/remove")`.

# %% tags=["nbval-ignore-output"]
from diffprivlib.tools import histogram

EDGES = [0, 40, 50, 60, 70, 80, 100]  # from the course's rules
f_to_a, _ = histogram(scores, epsilon=0.5, bins=EDGES, range=(0, 100))
pd.DataFrame([f_to_a[::-1]], columns=GRADES, index=["released"])

# %% [markdown]
# The released counts are whole numbers, because the noise itself is a whole number.
#
# > **Definition: geometric noise.** Noise that takes only whole values. The probability of the value
# > $j$ is proportional to $e^{-\varepsilon |j|}$, for a query with sensitivity 1.
#
# So each step away from the true count divides the probability by $e^{\varepsilon}$. At ε = 0.5,
# that divisor is 1.65. The noise is 0 with probability 0.245, it is 1 with probability 0.149, and
# it is 2 with probability 0.090. The same holds for −1 and −2. One student moves a count by one
# step, which changes the probability of any output by a factor of at most $e^{\varepsilon}$. That
# is the same promise as before (Ghosh and others, 2009).
#
# Does the library agree with our function? We call it 2,000 times at each of three values of ε. The
# figure shows what it released for the C bar at ε = 0.5.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Bars show how often diffprivlib released each value for the number of C grades at epsilon 0.5. The Laplace density, drawn as a line, runs through the tops of the bars."}}
# @title Code: call the library 6,000 times, and draw its noise
state = np.random.RandomState(4)  # only so that this page can be tested


def library_release(epsilon):
    chart, _ = histogram(
        scores.to_numpy(), epsilon, EDGES, (0, 100), random_state=state
    )
    return chart[::-1]


library = {
    e: np.array([library_release(e) for _ in range(2_000)])
    for e in (0.25, 0.5, 2)
}

values, times = np.unique(library[0.5][:, 2], return_counts=True)
grid = counts[2] + np.linspace(-10, 10, 401)
density = 0.25 * np.exp(-0.5 * abs(grid - counts[2]))
fig, ax = plt.subplots()
ax.bar(values, times / times.sum(), alpha=0.6, label="geometric")
ax.plot(grid, density, color=plots.ORANGE, label="Laplace")
ax.set(xlabel="Released number of Cs, at ε = 0.5", ylabel="Probability")
ax.set_xlim(grid[0], grid[-1])
ax.xaxis.get_major_locator().set_params(integer=True)
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.4.** The library's geometric noise (bars) has the same shape as our Laplace noise
# (line), but it lands only on whole numbers.
#
# The next table compares the mean MSE of our function with that of the library.

# %% tags=["hide-input"]
# @title Code: compare the two mean MSEs
compared = pd.DataFrame(
    {
        "ours": {
            e: mse(release(copies, e, rng), counts).mean() for e in library
        },
        "library": {
            e: mse(charts, counts).mean() for e, charts in library.items()
        },
    }
).rename_axis("ε")
compared.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    ratio = compared["library"] / compared["ours"]
    assert ratio[[0.25, 0.5]].between(0.9, 1.1).all() and ratio[2] < 0.85
    assert all(c.dtype.kind == "i" and c.min() >= 0 for c in library.values())
    weights = np.exp(-0.5 * abs(np.arange(-100, 101)))
    chances = (weights / weights.sum())[100:103]
    assert chances.round(3).tolist() == [0.245, 0.149, 0.09]
    assert np.array_equal(np.histogram(scores, EDGES)[0][::-1], counts)

# %% [markdown]
# At small ε the two agree, apart from the luck of the simulation. At ε = 2 the library is clearly
# better, because geometric noise is then often exactly zero. Use geometric noise for every count
# that you publish. Our three formulas for choosing ε still hold for it, if $t$ is a whole number.
#
# ## Clamping has a price
#
# Laplace noise averages to zero over many releases. Clamped noise does not. Take an empty bin, and
# four draws that average to zero.

# %%
noisy_empty_bin = np.array([-6, -2, 2, 6])
clamped = np.maximum(noisy_empty_bin, 0)
print("Noisy:  ", noisy_empty_bin, "mean", noisy_empty_bin.mean())
print("Clamped:", clamped, "mean", clamped.mean())

# %% [markdown]
# Clamping raises the low draws and keeps the high ones, so the bar is too tall on average. An error
# that doesn't average away is a bias, as in chapter 2.
#
# We can work out its size in three steps.
#
# 1. Clamping acts only when the noise is below $-c_v$. The noise is larger than $c_v$ in size with
#    probability $e^{-c_v/b}$, and half of those draws are negative. So clamping acts with
#    probability $\frac12 e^{-c_v/b}$.
# 2. When it acts, it adds the distance from the noisy count up to zero. That distance is $b$ on
#    average. For an empty bin, this is just the meaning of the scale. It holds for other bins too,
#    because the Laplace curve falls by the same factor with every step, wherever you start.
# 3. The bias is how often clamping acts, times how much it adds.
#
# $$\text{bias} = \frac{b}{2}\, e^{-c_v/b}.$$
#
# At ε = 0.25 we have $b = 4$, so an empty bin gains 2 students on average.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Bias of a clamped count against the true count, at epsilon 0.25 and 1. Simulated points lie on the formula's curves. At epsilon 0.25 an empty bin gains two students on average, and the bias fades as the count grows."}}
# @title Code: simulate the bias for true counts from 0 to 15
true_counts = np.arange(16)
repeated = np.tile(true_counts, (50_000, 1))

fig, ax = plt.subplots()
for epsilon, marker in [(0.25, "o"), (1, "s")]:
    b = 1 / epsilon
    formula = b / 2 * np.exp(-true_counts / b)
    simulated = release(repeated, epsilon, rng).mean(axis=0) - true_counts
    (line,) = ax.plot(true_counts, formula)
    ax.plot(simulated, marker, color=line.get_color(), label=f"ε = {epsilon}")
plots.baseline(ax, 0, label="no clamping")
ax.set(xlabel="True count", ylabel="Bias (students)", xticks=[0, 5, 10, 15])
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.5.** The lines are the formula, and the points are simulated. Tall bars have almost no
# bias. The bias falls on the short bars, such as the F bar, which a school often cares most about.
#
# When you add bars together, their noise partly cancels, but their biases add up. Suppose that 200
# classes like ours each release a chart at ε = 0.25, and the school adds up the F bars. It could
# clamp each bar and then add. Or it could add the unclamped counts, and clamp only the total.

# %% tags=["hide-input"]
# @title Code: simulate 5,000 schools of 200 classes
school = np.full((5_000, 200), counts[-1])
noisy = school + rng.laplace(scale=1 / 0.25, size=school.shape)
totals = pd.DataFrame(
    {
        "true": school.sum(axis=1),
        "clamp, then add": np.maximum(noisy, 0).sum(axis=1),
        "add, then clamp": np.maximum(noisy.sum(axis=1), 0),
    }
)
totals.agg(["mean", "std"]).T.round().astype(int)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(simulated, formula, atol=0.03)
    expected = 200 * (counts[-1] + 2 * np.exp(-counts[-1] / 4))
    assert abs(totals["clamp, then add"].mean() - expected) < 5
    if real:
        assert totals["clamp, then add"].mean() > 1.5 * 400
        assert abs(totals["add, then clamp"].mean() - 400) < 5

# %% [markdown]
# The table gives the mean and the standard deviation of the total, over 5,000 simulated schools.
# Each school has 400 failing students. If it clamps first, it reports more than 600 on average. If
# it adds first, it is right on average.
#
# So clamp last, for display, and keep the unclamped counts for any arithmetic. The library's
# `histogram` always clamps. When the counts will be added up, use chapter 2's
# `Geometric(epsilon=0.25, sensitivity=1)` in its place, with your own ε. Call its `randomise` once
# for each of the six counts. It doesn't clamp, and the six calls together cost that one ε.
#
# ## A class, a cohort and a MOOC
#
# The noise is a few students in each bar, however many students there are. As a *share* of a group
# of $n$ students, it therefore shrinks like $1/n$. Is that small? We can compare it with an error
# that we already accept.
#
# > **Definition: sampling error.** The difference between a result for the students whom we happen
# > to have, and the result for all students like them.
#
# If another $n$ students had enrolled, the share with each grade would be a little different. That
# error shrinks only like $1/\sqrt n$. We simulate groups of several sizes, with the grade shares of
# all 1,000 records. The table gives the typical error of a share (the square root of the MSE), in
# percentage points. For example, showing 23% in place of 20% is an error of 3 points. The first two
# columns are the error from the noise, and the last is the sampling error.

# %% tags=["hide-input"]
# @title Code: simulate 5,000 groups of each size
shares = count_grades(exams["math_score"]).to_numpy() / len(exams)

rows = {}
for n in [10, 30, 100, 300, 1_000, 10_000, 100_000]:
    classes = rng.multinomial(n, shares, size=5_000)
    squared = {
        f"ε = {e}": mse(release(classes, e, rng), classes).mean()
        for e in (0.25, 1)
    }
    squared["sampling"] = mse(classes, n * shares).mean()
    rows[n] = 100 * np.sqrt(pd.Series(squared)) / n
by_size = pd.DataFrame(rows).T.rename_axis("students")
by_size.loc[[30, 1_000, 100_000]].round(3)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error in a grade's share against class size, on logarithmic axes. Privacy noise falls faster than sampling error. At epsilon 1 it is the smaller beyond about 10 students, and at epsilon 0.25 beyond about 250."}}
# @title Code: draw both errors against the size of the group
fig, ax = plt.subplots()
for column, marker in [("ε = 0.25", "o"), ("ε = 1", "s")]:
    ax.plot(by_size[column], marker=marker, label=f"noise, {column}")
ax.plot(by_size["sampling"], "--", color=plots.GRAY, label="sampling error")
ax.set(xlabel="Students", ylabel="Error (percentage points)")
ax.set(xscale="log", yscale="log")
ax.yaxis.set_major_formatter("{x:g}")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    small, cohort, mooc = (by_size.loc[n] for n in (30, 1_000, 100_000))
    assert small["ε = 0.25"] > 2 * small["sampling"]
    assert 14 < small["ε = 0.25"] < 16.5
    assert small["ε = 1"] < small["sampling"]
    assert cohort["ε = 0.25"] < min(1, cohort["sampling"])
    assert mooc["ε = 0.25"] < 0.01

# %% [markdown]
# **Figure 4.6.** Both axes are logarithmic. The noise falls faster than the sampling error. Where a
# solid line is below the dashed line, the noise is the smaller of the two errors.
#
# - In a **class of 30**, a chart at ε = 0.25 is wrong by about 15 points in each share, which is
#   more than twice the sampling error. At ε = 1 it shows the rough shape of the class. When a class
#   is too small, put several sections together and add the noise once.
# - In a **cohort of 1,000**, even ε = 0.25 costs less than one percentage point. That is less than
#   the sampling error.
# - In a **MOOC** of 100,000, nobody could see the noise.
#
# The common mistake, at every size, is to promise more than the ε covers.
#
# > **Caution.** Our ε hides whether a student is in the data. Her classmates already know that she
# > is. They wonder whether she got an A or an F, which is a question about *replace* neighbors.
# > Changing a grade lowers one bar and raises another, so the sensitivity is 2. For that question,
# > the same chart gives a guarantee of 2ε. To promise ε there, double the scale of the noise. With
# > the library, that means passing half of your ε.
#
# ## Beside the paper: Shimizu's histogram
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. Its first experiment is this chapter's mechanism, with the same grades and the same clamping.
#
# The paper uses 50 math scores from our data set, and prints four statistics about them. The first
# 50 rows match all four, so we take those rows to be its class.

# %% tags=["hide-input", "shimizu-figure-2"]
# @title Code: compare the scores with the paper's
described = scores.agg(["mean", "std", "min", "max"]).round(1)
pd.DataFrame({"paper": [62.8, 15.2, 18, 97], "ours": described})

# %% [markdown]
# The paper's Figure 2 shows one release at ε = 0.25. We draw the release that we made earlier.

# %% tags=["hide-input", "shimizu-figure-2"] mystnb={"image": {"alt": "Paired bars for grades A to F: the true counts of 50 students beside one release at epsilon 0.25. The released bars miss the true ones by several students."}}
# @title Code: draw our release
fig, ax = plt.subplots()
plots.paired_bars(ax, GRADES, counts, released)
ax.set(xlabel="Grade", ylabel="Students", title="One release at ε = 0.25")
plt.show()

# %% [markdown]
# **Figure 4.7.** Our version of the paper's Figure 2. In this draw the A and C bars are far too tall.
#
# The paper gives three numbers for its release. The first is the MSE. The second is the error that
# one count stays within 95% of the time, $\ln(1/0.05)/\varepsilon$. The third is the most that one
# student can multiply the probability of a chart, $e^\varepsilon$.

# %% tags=["hide-input", "shimizu-figure-2"]
# @title Code: compare the three numbers
largest_ratio = float(format_loss(np.exp(0.25), 2))
ours = [mse(released, counts), np.log(1 / 0.05) / 0.25, largest_ratio]
pd.DataFrame(
    {"paper": [5.2, 12.0, 1.28], "ours": ours},
    index=["MSE of one release", "95% error bound", "largest ratio"],
).round(2)

# %% [markdown]
# The last two come from formulas, and they agree, except that we round the ratio up. The MSE depends
# on the noise that was drawn, and ours is far larger. How often is a release as good as the paper's?

# %%
print(f"MSE of 5.2 or less: {np.mean(many_mses <= 5.2):.1%}")

# %% [markdown]
# Fewer than one release in ten is that good. The paper's release is entirely possible. It was a
# lucky draw, and ours was an unlucky one.
#
# The paper's Figure 1 follows the MSE through 20 values of ε, and proposes 16 as the most that one
# should tolerate. The paper mentions no repetition, so we too make one release at each ε.

# %% tags=["hide-input", "shimizu-figure-1"] mystnb={"image": {"alt": "MSE of one release at each of 20 values of epsilon, on a logarithmic axis. It falls unevenly from over a thousand to about one, crossing the tolerated level of 16."}}
# @title Code: make one release at each ε
single = [mse(release(counts, e, rng), counts) for e in epsilons]

fig, ax = plt.subplots()
ax.plot(epsilons, single, marker="o", label="one release")
plots.baseline(ax, 16, label="tolerated: 16")
ax.set(xlabel="ε", ylabel="MSE", yscale="log")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.8.** Our version of the paper's Figure 1. The vertical axis is logarithmic. The error
# falls as ε grows, as the paper found. In places the line rises, so that a weaker guarantee gave a
# *worse* chart. That is only the luck of single draws.
#
# Our 20,000 releases at each ε show the pattern behind those draws.

# %% tags=["hide-input", "shimizu-figure-1"] mystnb={"image": {"alt": "Mean MSE against epsilon, with a band holding 90 percent of releases. The band spans more than a factor of ten. The paper's release, 5.2 at epsilon 0.25, lies near its lower edge, and the mean falls below 16 at epsilon 0.35."}}
# @title Code: draw the spread at each ε
fig, ax = plt.subplots()
plots.band(ax, epsilons, errors.T, label="mean, and 90% of releases")
plots.baseline(ax, 16, label="tolerated: 16")
ax.plot(0.25, 5.2, "D", color=plots.ORANGE, label="the paper's release")
ax.set(xlabel="ε", ylabel="MSE", yscale="log")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(ours[1], 1) == 12.0 and 1.28 < np.exp(0.25) < ours[2] == 1.29
    assert np.mean(single[:5]) > 16 > np.mean(single[-5:])
    assert (np.diff(single) > 0).any()
    assert (errors.quantile(0.95) > 10 * errors.quantile(0.05)).all()
    if real:
        assert described.tolist() == [62.8, 15.2, 18, 97]
        assert mse(released, counts) > 4 * 5.2
        assert 0.065 < np.mean(many_mses <= 5.2) < 0.085

# %% [markdown]
# **Figure 4.9.** The line is the mean MSE, and the band holds 90% of the releases. At every ε, the
# top of the band is more than ten times the bottom. The paper's release lies near the lower edge.
# On average, the paper's limit of 16 is met from ε = 0.35.
#
# ## Summary
#
# - Take the bins from a public list, and add noise to every bin, even an empty one.
# - A student is in only one bin. So for add/remove neighbors a histogram has sensitivity 1, however
#   many bins it has, and each bin needs noise of scale $1/\varepsilon$.
# - One release says little about a mechanism. Look at how much many releases vary.
# - Choose ε from the formulas and from what students can accept, before you look at the data.
# - Clamping costs no privacy, but it makes small counts too large on average. Do it last.
# - The noise doesn't grow with the class. Noise that ruins a chart of 30 students is small for 1,000.
# - For a real release, use geometric noise, and pass no seed and no generator.
#
# Next, [chapter 5, Class statistics](05_class_statistics.ipynb) releases means and medians.
#
# ## Exercises
#
# **1. Predict.** A colleague wants a finer chart of our 50 students, with one bin for each score
# from 0 to 100. "The sensitivity is still 1, so it's free." At ε = 0.25, with clamping, about how
# many students will the bars add up to? Use the formula for the bias, then simulate.
#
# <details><summary>Solution</summary>
#
# The privacy cost is indeed the same. But most of the 101 bins are empty or nearly empty, and each
# such bin gains about $b/2 = 2$ students. So the bars add up to more than 200 students, for a class
# of 50. The code adds up the bias of every bin, and compares the result with a simulation.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
fine = np.bincount(scores.astype(int), minlength=101)
predicted = np.sum(fine + 2 * np.exp(-fine / 4))
fine_charts = release(np.tile(fine, (5_000, 1)), 0.25, rng)
observed = fine_charts.sum(axis=1).mean()
print(f"True: {fine.sum()}")
print(f"Predicted: {predicted:.0f}")
print(f"Simulated: {observed:.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert abs(observed - predicted) < 3 and observed > 4 * 50

# %% [markdown]
# **2. Code.** Suppose that the class size is on the public timetable, and that neighbors *replace*
# one student. Write a release with ε = 1 for those neighbors. Then use the public size: shift all
# six noisy counts by the same amount, so that they add up to 50. Without clamping, how much does the
# shift lower the mean MSE?
#
# <details><summary>Solution</summary>
#
# The sensitivity is 2, so $b = 2$ and the mean MSE is $2b^2 = 8$. The shift uses only the noisy
# counts and the public size, so it is post-processing. It subtracts the mean of the six draws from
# each bar. The mean of six draws has the variance 8/6, and that part of each bar's error is
# removed. So 8 − 8/6 remains, which is about 6.7. The simulation agrees, apart from the luck of the
# draws.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
noisy = copies + rng.laplace(scale=2 / 1.0, size=copies.shape)
excess = noisy.sum(axis=1, keepdims=True) - 50
shifted = noisy - excess / 6
before, after = mse(noisy, counts).mean(), mse(shifted, counts).mean()
print(f"Mean MSE before: {before:.1f}. After: {after:.1f}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert abs(before - 8) < 0.3 and abs(after / before - 5 / 6) < 0.01

# %% [markdown]
# **3. Judge.** A teacher dislikes her first noisy chart, so she draws again until every bar is
# within one student of the truth. She posts only that chart and labels it ε = 0.25. Is the label
# right?
#
# <details><summary>Solution</summary>
#
# No. Her rule for stopping looks at the true counts, so it isn't post-processing. An F bar of height
# 2.5 is now possible when two students failed, and impossible when one did. No finite ε allows an
# output that is possible for one class and impossible for its neighbor. She must publish the first
# draw.
#
# </details>
#
# **4. Judge.** An analyst calls `np.histogram(scores, bins=6)`, and adds Laplace noise of scale
# $1/\varepsilon$ to each of the six counts. He labels each bar with its range of scores. What has
# gone wrong?
#
# <details><summary>Solution</summary>
#
# With `bins=6`, NumPy spreads the bins from the lowest score to the highest. The labels therefore
# publish two students' exact scores. Hiding the labels is not enough. If the lowest student leaves,
# the edges move, and many students can change bins, so the sensitivity is no longer 1. He must pass
# edges that were fixed without looking at the scores, such as `EDGES`.
#
# </details>
#
# ## References
#
# - Ghosh, A., Roughgarden, T. and Sundararajan, M. (2009). Universally utility-maximizing privacy
#   mechanisms. *STOC*.
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.1.1.
