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
# # 19. CALM's margins of error
#
# Nadia, an invented student, writes for the student newspaper. The university has published the
# tables from a CALM survey, and in one of them she finds a story. Students who arrived with the usual
# entry qualification pass 12 points more often than the others. Her editor reads the headline and
# asks: "Twelve, plus or minus what?"
#
# The table can't tell her. CALM's repairs make every table look reasonable, even one from a dozen
# students, and nobody holds the true rows to compare with. **How far can one answer from CALM be
# trusted?**
#
# *About 75 minutes, with the exercises. You need [lesson 10](10_calm.ipynb), bias from
# [lesson 3](03_grade_histogram.ipynb), and intervals from [lesson 5](05_class_statistics.ipynb).*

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
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots
from dputil.drawing import Drawing
from dputil.marginals import Calm

# %% [markdown]
# ## Go back to the noisy tables
#
# A margin is easy to find for an estimate that is right on average, because then its whole error is
# random. The server's first estimate of each view is of that kind. Ripple is not, since it raises
# cells that are too low and never looks for cells that are too high. To get a margin, we therefore
# go back to the tables from before the repair.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Reports are corrected into noisy tables, which are right on average. One path repairs them into a synopsis, which is tidy but biased. The other path gives an estimate with a margin."}}
# @title Code: draw two uses of the same reports
sheet = Drawing(height=74)
sent = sheet.box(50, 6, "one report from each student", "released")
noisy = sheet.box(50, 27, "noisy tables:\nright on average", "released")
tidy = sheet.box(23, 54, "synopsis:\ntidy, but biased", "released", width=40)
honest = sheet.box(77, 54, "an estimate\nwith its margin", "good", width=40)
sheet.arrow(sent, noisy, "correct")
sheet.arrow(noisy, tidy)
sheet.arrow(noisy, honest)
sheet.text(31, 39, "repair", ha="right")
sheet.text(69, 39, "find the variance", ha="left")
sheet.text(23, 66, "for whole tables", bold=True)
sheet.text(77, 66, "for one finding", bold=True)
plt.show()

# %% [markdown]
# **Figure 19.1.** Two uses of the same reports. Both are post-processing, so the server can publish
# both.
#
# The guarantee stays that of lesson 10. The privacy unit is one student's whole row, neighbors
# replace that row, and the questions, the views and who reported on which view are public. Margins
# and better estimators read only the reports, so they cost no more ε.
#
# ### The margin of a share
#
# Nadia's table came from a view of two attributes, qualified and passed. It had 1,200 reports, sent
# by randomized response at ε = ln 3, so $p = 1/2$ and $q = 1/6$.

# %%
p, q = 1 / 2, 1 / 6
counts = pd.Series([328, 272, 304, 296], ["00", "01", "10", "11"])
named = counts / 1200  # the share of reports that name each cell
shares = (named - q) / (p - q)

# %% [markdown]
# Each report either names a cell or doesn't, like a coin that lands heads or tails. The share of
# reports that name it therefore has the standard error of any sample proportion. The server's
# correction divides by $p - q = 1/3$, which triples that error, and 1.96 standard errors make a 95%
# margin.

# %%
margins = 1.96 * np.sqrt(named * (1 - named) / 1200) / (p - q)
pd.DataFrame({"share": shares, "margin": margins}).round(2)

# %% [markdown]
# Cell 11, the qualified students who passed, holds 24% of the students, plus or minus 7 points. This
# margin counts two things at once: the noise on the phones, and the luck of who was given this view.
#
# ### The margin of a gap
#
# Nadia's claim is about a **gap**, one group's rate minus another's. Half of the students are
# qualified, and their pass rate is $0.24/0.50 = 48\%$. For the others it is $0.18/0.50 = 36\%$, so
# the gap is 12 points.
#
# A gap uses all four cells, but when the groups are equally large, one share decides it. Call a
# student *matching* if her two answers are the same, which means cell 00 or 11. The qualified half
# of the students match if they pass, which 48% do. The other half match if they fail, which 64% do.
# The matching share is the mean of the two, $(0.48 + 0.64)/2 = 0.56$, and indeed cells 00 and 11
# add up to that. In general,
#
# $$\text{matching share} = \frac{1 + \text{gap}}{2}.$$
#
# A report either matches or doesn't, so it is a coin again, with a standard deviation of at most
# $1/2$. The matching share therefore has a margin of $1.96 \times 3 \times 0.5/\sqrt{1200}$, or 8.5
# points. The gap moves twice as far as that share, so its margin is 17 points. With $n$ students
# and $m$ views, the 1,200 becomes $n/m$.
#
# > **Theorem: the margin of a gap.** Let $n$ students, a random sample of a large population, be
# > divided equally among $m$ views. One view holds two yes-or-no attributes, and is sent by
# > randomized response. If the first attribute divides the population into equal groups, and the
# > reports are many, then the gap in the second has a 95% margin of at most about
# >
# > $$\frac{1.96}{p - q} \sqrt{\frac{m}{n}} .$$


# %%
def gap_margin(epsilon, m, n):
    q = 1 / (np.exp(epsilon) + 3)
    p = np.exp(epsilon) * q
    return 1.96 / (p - q) * np.sqrt(m / n)


print(f"Nadia's margin: {gap_margin(np.log(3), m=1, n=1200):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(shares, [0.32, 0.18, 0.26, 0.24])
    assert round(margins["11"], 2) == 0.07
    assert np.isclose(shares["00"] + shares["11"], (1 + 0.12) / 2)
    assert round(gap_margin(np.log(3), 1, 1200), 2) == 0.17

# %% [markdown]
# We gave the function only the 1,200 students of her view. Her 12 points are 12 plus or minus 17,
# which includes no gap at all, and even a small gap the other way.

# %% [markdown] question="three-times-as-wide"
# > **Quick question.** An ordinary survey of 1,200 students gives a gap a margin of under 6 points. With randomized response at p = 1/2 and q = 1/6, the same students give 17. Why is it three times as wide?
# >
# > - (a) The noise biases the gap, so the margin must grow.
# > - (b) The correction triples the reports' random error.
# > - (c) Each student has three false answers to pick from.
# > - (d) The server throws away two reports in three.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. A real difference shows in the reports at only p − q = 1/3 of its size. Restoring it multiplies the random error by 3 too.
#
# - Not (a). The corrected shares are right on average. The margin is for their random error.
# - Not (c). The factor is 1/(p − q). With a large ε it is near 1, with the same three false answers.
# - Not (d). It can't tell which reports are false, so it uses them all.
#
# </details>

# %% [markdown]
# ## Does the margin hold?
#
# We test it on lesson 10's eight attributes from OULAD (Kuzilek and others, 2017), where we know the
# truth. The attribute `a_level` is the usual entry qualification.

# %% tags=["hide-input"]
# @title Code: the attributes and the survey of lesson 10
rows = datasets.load_oulad_students().drop_duplicates("id_student")
students = pd.DataFrame({"disability": rows.disability == "Y"})
students["repeating"] = rows.num_of_prev_attempts > 0
students["passed"] = rows.final_result.isin(["Pass", "Distinction"])
below_a_level = ["Lower Than A Level", "No Formal quals"]
students["male"] = rows.gender == "M"
students["over_35"] = rows.age_band != "0-35"
students["a_level"] = ~rows.highest_education.isin(below_a_level)
students["deprived"] = rows.imd_band.isin(["0-10%", "10-20", "20-30%"])
students["heavy_load"] = rows.studied_credits > 60
students = students.astype(int)
n, domains = len(students), {name: [0, 1] for name in students}
calm = Calm(1.0, domains, n_users=n, estimator="published")

# %% [markdown]
# In [`dputil`](../book/api/marginals.md), a synopsis keeps its noisy tables. Its method `intervals`
# gives margins for shares, and `gaps` does so for gaps, with groups of any size. We name the outcome,
# the attribute that makes the groups, and the two groups to subtract. A real survey leaves out `rng`.


# %%
def find_gap(protocol, frame, rng):
    tally = protocol.aggregate(protocol.randomize(frame, rng))
    return protocol.estimate(tally).gaps("passed", "a_level", [1, 0]).iloc[1]


# %% [markdown]
# `gaps` returns one row for failing and one for passing, and `iloc[1]` picks the second. It holds
# the estimate and the two ends of its interval. We run 200 surveys at ε = 1, each on a new random
# sample of the students. Then we do the same with a second design, in which everyone reports on the
# one view that Nadia cares about. What does the theorem predict for its margin?

# %% tags=["hide-input"] mystnb={"image": {"alt": "Twenty intervals for the gap from each of two designs. With 28 views they are about 40 points wide and most include zero. With one view they are about 8 points wide and all lie far above zero. Nearly all hold the true gap of 15 points."}}
# @title Code: repeat both designs, and draw the first 20 intervals
rng = np.random.default_rng(19)
rates = students.groupby("a_level")["passed"].mean()
true_gap = 100 * (rates[1] - rates[0])
two = {"a_level": [0, 1], "passed": [0, 1]}
designs = [calm, Calm(1.0, two, n, estimator="published")]

results = {}
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 5.2))
for ax, design in zip(axes, designs, strict=True):
    m = len(design.views)
    label = f"{m} views" if m > 1 else "1 view"
    samples = (students.iloc[rng.integers(n, size=n)] for _ in range(200))
    runs = 100 * pd.DataFrame([find_gap(design, one, rng) for one in samples])
    results[label] = {
        "true gap": true_gap,
        "mean estimate": runs.estimate.mean(),
        "margin, by formula": 100 * gap_margin(1, m, n),
        "margin, mean": (runs.high - runs.low).mean() / 2,
        "holds the truth (%)": 100
        * runs.eval("low <= @true_gap <= high").mean(),
        "all above zero (%)": 100 * (runs.low > 0).mean(),
    }
    shown, places = runs.iloc[:20], np.arange(1, 21)
    ax.vlines(places, shown.low, shown.high, color=plots.SKY, lw=3)
    ax.plot(places, shown.estimate, "o", color=plots.BLUE)
    ax.axhline(0, color=plots.BLACK, linewidth=1)
    plots.baseline(ax, true_gap, "true gap")
    ax.set(title=label, ylabel="Gap (points)", xticks=[1, 5, 10, 15, 20])
ax.set(xlabel="Survey")
ax.legend(loc="upper right")
plt.show()

# %% [markdown]
# **Figure 19.2.** The first 20 surveys of each design, with their 95% intervals. Both designs have
# the same students and the same ε. The table sums up all 200, in percentage points.

# %% tags=["hide-input"]
# @title Code: the results of all 200 surveys
results = pd.DataFrame(results)
results.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if rows.attrs["source"] == "real":
        assert round(true_gap) == 15
        assert (results.loc["mean estimate"] - true_gap).abs().max() < 2
        assert results.loc["holds the truth (%)"].between(92, 98.5).all()
        widths = results.loc[["margin, by formula", "margin, mean"]]
        assert np.allclose(widths.iloc[0], widths.iloc[1], rtol=0.08)
        assert 20 < results.iloc[-1, 0] < 30 and results.iloc[-1, 1] == 100

# %% [markdown]
# The margins hold. They are close to our formula, and their coverage, the share of
# intervals that hold the truth, is near 95%. But with 28 views, a real gap of 15 points stands clear
# of zero in only about a quarter of the surveys. With one view it does so every time.
#
# **If you know your question beforehand, choose the views for it.** Fewer views cost no privacy,
# and the formula needs no answers, so you can work out the margin before you ask anyone. Aim for a
# margin of half the gap that you want to see. With a true gap of 16 and a margin of 8, even an
# unlucky estimate is about 8, and its interval only just reaches zero.
#
# > **Caution.** A margin covers noise and sampling, but not students who stay away or answer falsely.
# > It is also for one question, chosen in advance. If you search 28 tables for a gap, expect one or
# > two intervals to exclude zero even when no gap exists.
#
# ## Can the server do better?
#
# With margins this wide, much of every gap is noise. Lesson 10's *published steps*, those of Zhang
# and others (2018), believe all of it. A more doubtful server can get a smaller error from the same
# reports.
#
# > **Definition: shrinkage.** Moving noisy estimates toward a simple guess, such as "no gap". The
# > noisier they are, the further we move them.
#
# Suppose that five views show gaps of 20, −10, 5, 15 and 0 points, each with a standard error of 10.
# If every true gap were zero, noise alone would give their squares a mean of about $10^2 = 100$. The
# mean is really 150, so we credit the remaining 50 to real gaps, and call it the *signal*. Only a
# third of what we see is signal, and so we keep a third of each gap.

# %%
measured = np.array([20, -10, 5, 15, 0])
noise = 10**2
signal = max(np.mean(measured**2) - noise, 0)
weight = signal / (signal + noise)
print((weight * measured).round(1))

# %% [markdown]
# Why a third? Multiplying by a weight leaves two errors: the part of the true gap that we threw away,
# and the part of the noise that we kept. They are independent, so their squares add up to a mean
# squared error of
#
# $$(1 - \text{weight})^2 \times \text{signal} + \text{weight}^2 \times \text{noise}.$$

# %%
for tried in [0, 1 / 3, 2 / 3, 1]:
    error = (1 - tried) ** 2 * signal + tried**2 * noise
    print(f"weight {tried:.2f}: error {error:.0f}")

# %% [markdown]
# Believing everything gives 100, and believing nothing gives 50, but our weight gives 33. Learning
# the weight from the estimates themselves is called **empirical Bayes**.
#
# When you leave out `estimator`, `Calm` uses a refined form of this idea. We give the same 60
# surveys, with 28 views, to both estimators. For each we score whole tables of three attributes,
# and we also read Nadia's gap directly from its table.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two panels of dots, one dot for each survey. Above, the squared error of whole tables is clearly lower with shrinkage. Below, the gaps from the published steps scatter widely around the true 15 points, while the shrunk gaps gather near 5."}}
# @title Code: give the same reports to both estimators
triples = list(combinations(domains, 3))
truths = {
    one: np.bincount(students[list(one)].to_numpy() @ [4, 2, 1], minlength=8)
    / n
    for one in triples
}


def sse(source):
    queries = [triples[i] for i in rng.permutation(len(triples))[:8]]
    misses = [source.marginal(one).to_numpy() - truths[one] for one in queries]
    return np.mean([np.sum(miss**2) for miss in misses])


def gap_in_table(source):
    table = source.marginal(["a_level", "passed"]).unstack()
    rates = table[1] / table.sum(axis=1)
    return 100 * (rates[1] - rates[0])


estimators = {"published\nsteps": "published", "with\nshrinkage": "traits"}
errors, gaps = (
    pd.DataFrame(columns=list(estimators), dtype=float) for _ in "ab"
)
for run in range(60):
    tally = calm.aggregate(calm.randomize(students, rng))
    both = [calm.estimate(tally, name) for name in estimators.values()]
    errors.loc[run] = [sse(source) for source in both]
    gaps.loc[run] = [gap_in_table(source) for source in both]

print(f"{'':14}published  shrunk")
print("{:14}{:9.4f}{:8.4f}".format("mean SSE", *errors.mean()))
print("{:14}{:9.0f}{:8.0f}".format("mean gap", *gaps.mean()))

fig, (top, bottom) = plt.subplots(2, figsize=(5.6, 5))
for ax, values in [(top, errors), (bottom, gaps)]:
    for row, name in enumerate(estimators):
        heights = row + np.linspace(-0.25, 0.25, 60)
        ax.plot(values[name], heights, "o", alpha=0.5)
    ax.set_yticks([0, 1], list(estimators))
    ax.set(ylim=(1.5, -0.5))
top.set(xlabel="Error of whole tables (SSE)", xlim=(0, None))
top.locator_params(axis="x", nbins=4)
bottom.axvline(true_gap, color=plots.GRAY, linestyle="--", label="true gap")
bottom.set(xlabel="Gap read from the table (points)")
bottom.legend(loc="lower right", bbox_to_anchor=(1, 0.95))
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(weight, 1 / 3) and signal == 50
    assert Calm(1.0, domains, n).estimator == "traits"
    asked = [one.gaps("passed", "a_level", [1, 0]) for one in both]
    assert np.allclose(*asked)
    if rows.attrs["source"] == "real":
        assert errors.mean().iloc[1] < errors.mean().iloc[0] / 2
        assert abs(gaps.mean().iloc[0] - true_gap) < 3
        assert 0.2 < gaps.mean().iloc[1] / true_gap < 0.5

# %% [markdown]
# **Figure 19.3.** Each dot is one survey at ε = 1. Shrinkage makes whole tables more accurate, and
# makes this real gap look much smaller than it is.
#
# Shrinkage removes more than half of the squared error, for no extra ε. Its price is **bias**. Most
# associations among these students are weak, so doubting all of them pays on average. But the server
# can't tell the few strong ones from lucky noise, and it shrinks them too: the gap of 15 points loses
# over half of its size. A shrunk table is never evidence that two things are unrelated.
#
# That is why figure 19.1 has two paths. Use the shrunk synopsis when you need many tables that are
# close on average. Report a finding from `gaps`, which uses the noisy tables whichever estimator you
# chose.

# %% [markdown] question="spread-of-shrunk-gaps"
# > **Quick question.** Over many CALM surveys, shrunk estimates of a gap vary much less than unshrunk ones. Why can't their spread serve as a narrower margin?
# >
# > - (a) They vary less only because they use fewer reports.
# > - (b) A narrower margin would spend more of the budget.
# > - (c) They have a larger squared error in whole tables.
# > - (d) They gather around a value that is too near zero.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. A margin from their spread leaves out the bias, so its intervals would often miss. The bias depends on the unknown true gap.
#
# - Not (a). Both estimators use the same reports. Multiplying by a weight below 1 is what narrows the spread.
# - Not (b). Shrinkage and margins read only the reports, so they cost no ε.
# - Not (c). Their squared error is smaller on average. That doesn't make one gap right on average.
#
# </details>

# %% [markdown]
# ## When no view holds the answer
#
# One doubt doesn't shrink with more students. If no view holds all the attributes of a query, then
# maximum entropy guesses how they go together, and even exact pair tables leave room for other
# answers. An honest interval must cover every joint table that fits the views, and so `intervals`
# stays wide for such a query. Only a view that holds all its attributes is sure to remove that
# doubt.
#
# ## What Nadia can print
#
# She can write: "The survey estimates a gap of 12 points, but anything from −5 to 29 fits the
# reports, so it can't tell whether there is a gap." That is not the same as saying that there is
# none. She can also ask that next year's survey have fewer views, with this pair among them.
#
# ## Summary
#
# - Margins come from the noisy tables, which are right on average. Publish each finding with one.
# - The margin of a gap grows as $\sqrt{m/n}$, and is known before the survey. Fewer views make it
#   smaller at no cost in privacy.
# - Shrinkage lowers the average error of tables, but makes real associations look weaker.
# - A query that no view holds rests on a guess, however many students report.
#
# ## Exercises
#
# **1. By hand.** A survey has 4 views of two yes-or-no attributes, 3,600 students and ε = ln 3. What
# is the margin of a gap between equal groups? You expect a gap of 20 points. Give two ways to reach
# the margin that you need, without changing ε.
#
# <details><summary>Hint</summary>
#
# Here $p - q = 1/3$. Aim for half of the gap.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The margin is $1.96 \times 3 \times \sqrt{4/3600} = 0.196$, about 20 points, and you need 10.
# Halving it takes a quarter of $m/n$: either one view, or 14,400 students.
#
# </details>
#
# **2. Code.** Complete this function, which turns the theorem around to give the number of students
# needed to see a gap. For a gap of 0.15 at ε = 1, it should give about 7,600 with one view and
# 212,000 with 28.
#
# ```python
# def students_needed(gap, epsilon, m):
#     margin_with_one = gap_margin(epsilon, m, n=1)
#     return (... / ...) ** 2
# ```
#
# <details><summary>Hint</summary>
#
# With $n$ students the margin is `margin_with_one` divided by $\sqrt n$. Set that equal to half of
# the gap.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Divide `margin_with_one` by `gap / 2`, and square the result. The number of students grows in
# proportion to the number of views. This is for equal groups, and a small group needs many more,
# because the same noise is divided by its small share. `Calm.gap_margins` plans for that case.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def students_needed(gap, epsilon, m):
    margin_with_one = gap_margin(epsilon, m, n=1)
    return (margin_with_one / (gap / 2)) ** 2


for m in [1, 28]:
    print(f"m = {m}: {students_needed(0.15, 1, m):,.0f} students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(students_needed(0.15, 1, 1), -2) == 7_600
    assert round(students_needed(0.15, 1, 28), -3) == 212_000
    assert np.isclose(gap_margin(np.log(3), 4, 3600), 0.196)

# %% [markdown]
# **3. Judge.** A dean runs CALM with shrinkage, 28 views and 28,000 students at ε = 1. In the
# synopsis, students from poor areas pass only 2 points less often than the others. "This estimator
# has the lowest error," he says, "so we can close the support program." What would you ask for?
#
# <details><summary>Hint</summary>
#
# What might a true gap of 15 points look like in that table?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Ask for the unshrunk gap and its margin, which will be 20 points or more. The lowest error is an
# average over all tables, and figure 19.3 shows that a true gap of 15 often shrinks to 2 or less.
# This survey can't rule out a large gap.
#
# </details>

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert gap_margin(1, 28, 28_000) > 0.2
    if rows.attrs["source"] == "real":
        assert (gaps.iloc[:, 1] <= 2).mean() > 0.15

# %% [markdown]
# ## References
#
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Zhang, Z., Wang, T., Li, N., He, S. and Chen, J. (2018). CALM: consistent adaptive local marginal for
#   marginal release under local differential privacy. *CCS*. — Shrinkage and the intervals are this
#   book's additions to their method.
