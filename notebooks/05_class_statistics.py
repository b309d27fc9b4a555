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
# At Leo's school, a class loses its spring trip if its students average more than 5 absences. To
# protect the students, the office adds noise to each class's mean before anyone sees it. Leo, an
# invented student, is in a class of 30. The report says 6.2, and the principal cancels their trip.
#
# Leo can hardly remember an empty seat. The report gives no margin of error, so nobody can tell
# whether 6.2 describes his class or the noise. **How do we publish a class's mean, and how far can
# it be trusted?**
#
# *About 75 minutes, with the exercises. You need lessons [2](02_laplace.ipynb),
# [3](03_grade_histogram.ipynb) and [4](04_composition.ipynb), and standard errors from
# [the primer](00_primer.ipynb). Homework: [assignment 3](../book/assignments.md#assignment-3).*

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
from dputil import datasets, labs, plots, stats, toys
from dputil.drawing import Drawing

# %% [markdown]
# ## A mean is two numbers
#
# A mean is a sum divided by a count, and we already know how to release each of those. The plan is
# to add noise to both, and then divide.
#
# The privacy unit is one student, who has one number of absences, and neighbors add or remove her.
# The bounds are public. The office counts at most 15 absences for anyone, so a student who was ill
# for weeks is clipped to 15.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students have 0, 2, 4, 4 and 30 absences. The 30 is clipped to 15. The sum, 25, and the count, 5, each get noise, and become 33 and 6. Dividing them gives the released mean, 5.5."}}
# @title Code: draw how a mean is released
sheet = Drawing(height=90)
for place, name in enumerate(["Aiko", "Ben", "Chen", "Dara", "Eli"]):
    sheet.text(22 + 14 * place, 4, name)
raw = sheet.cells(50, 11, [[0, 2, 4, 4, 30]], "secret", width=14)
cut = sheet.cells(
    50, 28, [[0, 2, 4, 4, 15]], "secret", marked={(0, 4): "secret"}, width=14
)
sheet.arrow(raw, cut, "clip to 0 and 15")
result = sheet.box(50, 83, "mean: 33 ÷ 6 = 5.5", "released")
for x, name, before, after in [(22, "sum", 25, 33), (68, "count", 5, 6)]:
    exact = sheet.box(x, 45, f"{name}: {before}", "secret", width=30)
    noisy = sheet.box(x, 65, f"noisy {name}: {after}", "released", width=32)
    sheet.arrow((x, 32), exact)
    sheet.arrow(exact, noisy, "noise, ε/2", "noise")
    sheet.arrow(noisy, result)
plt.show()

# %% [markdown]
# **Figure 5.1.** The absences of a class of five. The sum and the count each use half of the budget,
# and the division is free.
#
# Follow the figure at ε = 2, which leaves ε = 1 for each half. One student changes the clipped sum
# by at most 15, so its noise has scale 15. She changes the count by 1, so its noise has scale 1.
# Suppose that the two draws are 8 and 1. The sum of 25 becomes 33, the count of 5 becomes 6, and we
# publish $33/6 = 5.5$.
#
# In code, we first find the two exact numbers. The name `hi` stands for the upper bound. A student
# whose value is missing is left out of both.


# %%
def sum_and_count(values, hi):
    clipped = np.clip(values[~np.isnan(values)], 0, hi)
    return clipped.sum(), len(clipped)


five = np.array([0, 2, 4, 4, 30])
print("Sum {}, count {}".format(*sum_and_count(five, hi=15)))

# %% [markdown]
# Then we add the noise and divide. Noise can push a small count to zero or below, so we raise it to
# at least 1. The option `size` will let us make many releases at once.


# %%
def noisy_mean(total, count, hi, epsilon, rng, size=None):
    half = epsilon / 2
    total = total + rng.laplace(scale=hi / half, size=size)
    count = np.maximum(count + rng.laplace(scale=1 / half, size=size), 1)
    return total / count, count


# %% [markdown]
# > **Theorem: a private mean.** Let each student have one value, clipped to the public bounds 0 and
# > hi. Add Laplace noise of scale $2\,\mathrm{hi}/\varepsilon$ to the sum, and independent Laplace
# > noise of scale $2/\varepsilon$ to the count. The two noisy numbers and their ratio are together
# > ε-differentially private for adding or removing one student.
#
# Each noisy number is a Laplace mechanism at ε/2, and sequential composition adds the two halves.
# The division sees only noisy numbers, so it is post-processing. The office can even use the whole
# ε for every class, by parallel composition, as long as no student is in two.

# %% [markdown] question="true-count"
# > **Quick question.** Neighbors add or remove one student. Why not give the whole budget to the sum, and divide it by the true count?
# >
# > - (a) Dividing would spend ε a second time.
# > - (b) The count differs between neighbors.
# > - (c) The mean would then be biased.
# > - (d) The sum would then need more noise.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. It is therefore a secret, and dividing by it is not post-processing.
#
# - Not (a). Arithmetic costs nothing when it uses only released and public numbers.
# - Not (c). Noise with mean zero, divided by a fixed number, still has mean zero.
# - Not (d). With the whole budget, the sum would need half as much noise.
#
# </details>

# %% [markdown]
# ## When the size of the class is public
#
# Often everyone knows who is in the class, and only the values are secret. We can then use lesson
# 3's replace neighbors, for which $n$ is public, and spend nothing on the count.
#
# In the class of five, one student's clipped value can change by at most 15, from 0 to 15. That
# moves the mean by $15/5 = 3$. In general the mean has Δ = $\mathrm{hi}/n$, so one Laplace draw of
# scale $\mathrm{hi}/(n\varepsilon)$, added to the clipped mean, is ε-differentially private for
# replacing one student's value. All $n$ students must count, so fill in a missing value with a
# public one, such as 0.
#
# You will write this version in the lab. It doesn't hide who is in the group, which matters for a
# group such as "students who saw the counselor". Leo's office reports on all kinds of groups, so it
# keeps the noisy count.
#
# ## How far can a release fall?
#
# Take a class of 30 whose mean is 3, at the school's ε = 1. The sum's noise has scale 30, and a draw
# of that size moves the mean by $30/30 = 1$. The count's noise has scale 2, and dividing 90 by 32
# instead of 30 moves the mean by only 0.2. Unless the mean is near the bound, the sum's noise matters
# most, and so the noise in the mean has a scale of about
#
# $$\frac{2\,\mathrm{hi}}{n\,\varepsilon}.$$
#
# For Leo's class that is 1 absence. By the rule of lesson 2, the margin is about 3.
#
# We try this on the real absences of 649 students in Portugal, from the UCI Student Performance data
# of Cortez and Silva. Thirty of them, picked at random, will be our class.

# %%
records = datasets.load_portuguese_grades()
absences = records["absences"].to_numpy()
rng = np.random.default_rng(5)
total, count = sum_and_count(rng.choice(absences, 30, replace=False), hi=15)
print(f"Exact clipped mean: {total / count:.1f}")

# %% [markdown]
# This class deserves its trip. Before you look at the figure, guess how often the report would say
# otherwise.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A histogram of released means for one class of 30. It peaks at the exact mean, below the limit of 5, but a long tail reaches beyond the limit."}}
# @title Code: release this class's mean 20,000 times
released, _ = noisy_mean(total, count, 15, 1, rng, size=20_000)
canceled = np.mean(released > 5)
print(f"Releases above 5: {canceled:.0%}")

heights, edges = np.histogram(released, np.arange(-3, 11.1, 0.25))
heights, lefts = 100 * heights / len(released), edges[:-1]
fig, ax = plt.subplots()
for part, style in [
    (lefts < 5, {"color": plots.SKY, "label": "trip kept"}),
    (lefts >= 5, {"color": plots.RED, "label": "trip canceled"}),
]:
    ax.bar(lefts[part], heights[part], 0.25, align="edge", **style)
ax.axvline(total / count, color=plots.BLACK, ls="--", label="exact mean")
ax.set(xlabel="Released mean (absences)", ylabel="% of releases")
ax.legend(loc="upper right")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = records.attrs["source"] == "real"
    assert sum_and_count(np.append(five, np.nan), 15) == (25, 5)
    assert 2.8 < np.quantile(abs(released - total / count), 0.95) < 3.8
    assert released.min() < 0
    means, counts = noisy_mean(500, 100, 15, 1, rng, size=50_000)
    assert np.isclose(np.std(means * counts), np.sqrt(2) * 30, rtol=0.03)
    assert np.isclose(np.std(counts), np.sqrt(2) * 2, rtol=0.03)
    if real:
        assert len(absences) == 649 and total / count < 5
        assert 0.1 < canceled < 0.12

# %% [markdown]
# **Figure 5.2.** The same class, released 20,000 times at ε = 1. The releases to the right of 5
# cancel its trip.
#
# Noise alone takes the trip from this class about one time in nine. A few releases are even negative.
# The office can't enlarge the class, and it doesn't want to raise ε, which leaves one number in the
# formula to change: the bound.
#
# ## Choosing the bound
#
# Halving the bound halves the noise in the sum. But clipping throws real absences away. In figure
# 5.3, drag the bound to find the smallest error.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the class of five under three bounds
fig, axes = plt.subplots(3, sharex=True)
for ax, bound in zip(axes, [30, 15, 4], strict=True):
    kept = five.clip(0, bound)
    piled = [np.sum(kept[:i] == kept[i]) for i in range(5)]
    ax.axvspan(bound, 32, color=plots.GRAY, alpha=0.2, linewidth=0)
    ax.plot(kept, piled, "o", color=plots.ORANGE, ms=9)
    ax.set(xlim=(-1, 32), ylim=(-0.7, 2.7), yticks=[])
    ax.set_title(f"Bound {bound}: mean {kept.mean():.1f}")
ax.set_xlabel("Absences, after clipping")
toys.show(
    "outlier",
    fig,
    alt="Five students with 0, 2, 4, 4 and 30 absences. Bounds of 30, 15 and 4 pull the outlier in, and give means of 8, 5 and 2.8.",
)

# %% [markdown]
# **Figure 5.3.** A lower bound pulls in the outlier, and lowers the mean.
#
# The five have a mean of 8, and a bound of 15 gives 5, too low by 3. Noise goes up as often as
# down, but this error is the same in every release, so it is a bias. The two kinds of error add up
# in lesson 3's mean squared error:
#
# $$\mathrm{MSE} = \text{bias}^2 + \text{variance}.$$
#
# A bias of 3 and noise with a standard deviation of 4 give an MSE of $9 + 16 = 25$, and therefore
# an RMSE of 5. We measure both parts on the real absences, for classes of 30 and for all 649
# students. Which needs the higher bound?

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error against the upper bound, for classes of 30 and for 649 students. Bias falls as the bound rises, noise grows, and the total error is U-shaped. Its lowest point is at a much higher bound for the large group."}}
# @title Code: measure the bias and the noise for each bound
ceilings = np.arange(2, 41)
groups = {
    30: rng.choice(absences, (2_000, 30)),
    len(absences): np.tile(absences, (2_000, 1)),
}
best = {}
fig, axes = plt.subplots(2, sharex=True, figsize=(5.6, 5.4))
for ax, (n, values) in zip(axes, groups.items(), strict=True):
    parts = []
    for hi in ceilings:
        sums = values.clip(0, hi).sum(axis=1)
        # The same draws for every bound keep the curves smooth.
        means, _ = noisy_mean(sums, n, hi, 1, np.random.default_rng(5), 2_000)
        truth = values.mean(axis=1)
        errors = [means - truth, sums / n - truth, means - sums / n]
        parts.append(np.sqrt(np.mean(np.square(errors), axis=1)))
    rmse, bias, noise = np.transpose(parts)
    best[n] = ceilings[rmse.argmin()]
    share = np.mean(absences > best[n])
    print(f"{n} students: best bound {best[n]}, clips {share:.0%}")
    ax.plot(ceilings, rmse, linewidth=5, alpha=0.5, label="both")
    ax.plot(ceilings, bias, "--", color=plots.RED, label="bias")
    ax.plot(ceilings, noise, ":", color=plots.BLACK, label="noise")
    ax.plot(best[n], rmse.min(), "o", color=plots.BLACK)
    ax.set(title=f"{n} students", ylabel="RMSE (absences)")
    ax.set_ylim(0, 3.5 * rmse.min())
axes[1].set_xlabel("Upper bound (absences)")
fig.legend(
    *ax.get_legend_handles_labels(), loc="outside upper center", ncols=3
)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert five.mean() == 8 and best[30] < best[len(absences)]
    if real:
        assert best == {30: 8, 649: 21}

# %% [markdown]
# **Figure 5.4.** The error of the released mean at ε = 1, over 2,000 releases. A dot marks the best
# bound. The two panels have different vertical scales.
#
# For a class, the best bound is only 8, against 24 for 30 students like those of figure 5.3,
# because real outliers are far rarer. Clipping 12% of the students adds bias, but removes more
# noise. With 649 students the noise is divided by a much larger count, while the bias stays as it
# was, so the best bound rises to 21. **The smaller the group, the harder you should clip.**
#
# > **Caution.** We could search for the best bound only because these records are public. With
# > private records, a bound read from the data, such as the largest value, lets one student's secret
# > set the size of the noise. The guarantee then fails. Take bounds from the rules, or from public
# > data about similar students.
#
# Even the best bound leaves a class with an RMSE of about one absence. Since we can't remove the
# error, we must tell the reader its size. We keep the school's bound of 15.
#
# ## A margin that counts the noise
#
# Nobody knows which noise was drawn for Leo's class, but everybody knows how it was drawn. We can
# therefore imagine a class that is just like the report. Suppose that the office's noisy count was
# 29. The imagined class then has 29 students, and a sum of $6.2 \times 29$. We release it many
# times, and see how far the releases fall from 6.2.
# `np.quantile(..., 0.95)` finds the distance that 95% of them stay within.

# %%
imagined, _ = noisy_mean(6.2 * 29, 29, 15, 1, rng, size=100_000)
leo_margin = np.quantile(abs(imagined - 6.2), 0.95)
print(f"Margin: {leo_margin:.1f}")

# %% [markdown]
# The report should have said 6.2 ± 3.4. This simulation reads no student's record, only released and
# public numbers, so it is post-processing and costs no ε.
#
# That margin is about these particular students. A researcher usually asks more: she treats them as
# a sample, and wants the mean of the **population** of all students like them. Her result then has
# a second error, the **sampling error**, whose usual size is the standard error $s/\sqrt n$. Here
# $s$ is the standard deviation of the students' clipped values.
#
# A statistics course would give her the 95% **confidence interval** of 1.96 standard errors on each
# side of the mean. But that formula knows nothing about our noise.
#
# > **Definition: noise-aware.** An interval or a test is noise-aware if it counts the privacy noise
# > as a source of error, beside the sampling error.
#
# To count both errors, we give the simulation one more step. Each imagined class first gets a mean
# of its own, drawn from a normal distribution with that standard error, and then gets its noise.
# Multiplying that mean by the count gives the sum that `noisy_mean` needs.


# %%
def margin(mean, count, s, hi, epsilon, rng):
    samples = rng.normal(mean, s / np.sqrt(count), size=4_000)
    imagined, _ = noisy_mean(samples * count, count, hi, epsilon, rng, 4_000)
    return np.quantile(abs(imagined - mean), 0.95)


# %%
print(f"Margin: {margin(3.0, 30, s=4, hi=15, epsilon=1, rng=rng):.1f}")

# %% [markdown]
# That is for a released mean of 3 and a noisy count of 30. We took $s = 4$ as a public guess, such as
# a published study might give.
#
# You can get close with a pencil, because the variances of independent errors add up. Sampling
# gives $4^2/30 = 0.53$, and Laplace noise of scale 1 gives $2 \times 1^2 = 2$. The margin is about
# two standard deviations, or $2\sqrt{2.53} = 3.2$. The simulation gives a little more, because the
# count is noisy too.

# %% [markdown] question="exact-spread"
# > **Quick question.** An office publishes a private mean, and knows the exact standard deviation of the class. Why not use that in the margin, in place of a guess?
# >
# > - (a) The release would cost twice as much ε as it did before.
# > - (b) The margin would reveal a statistic that has no noise.
# > - (c) The margin would be too short, and miss the truth too often.
# > - (d) There is no harm, since a margin is post-processing.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. A reader could work back from the margin toward it. Everything in a margin must be public or already released.
#
# - Not (a). The standard deviation got no noise of its own, so the theorem gives no ε for it at all.
# - Not (c). An exact value would make a good margin. The trouble is what that margin gives away.
# - Not (d). Post-processing may not look at the records again, and this margin does.
#
# </details>

# %% [markdown]
# ## Does the interval keep its promise?
#
# > **Definition: coverage.** The share of studies in which a confidence interval really contains the
# > true value. A 95% interval should have a coverage of 95%.
#
# We can measure coverage by treating the 649 students as the population. Each study draws a sample
# from them, with replacement, releases its mean at ε = 1, and puts both kinds of interval around that release. The
# true value is the population's clipped mean.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Intervals from forty studies of 30 students. Many of the short usual intervals miss the population's mean. Nearly all of the longer noise-aware intervals contain it."}}
# @title Code: run 1,000 studies of each size, and draw 40 of them
truth = absences.clip(0, 15).mean()
studies = {}
for n in [30, 300, 3_000]:
    sums = rng.choice(absences, (1_000, n)).clip(0, 15).sum(axis=1)
    means, counts = noisy_mean(sums, n, 15, 1, rng, size=1_000)
    pairs = zip(means, counts, strict=True)
    aware = np.array([margin(*pair, 4, 15, 1, rng) for pair in pairs])
    studies[n, "usual"] = means, 1.96 * 4 / np.sqrt(counts)
    studies[n, "noise-aware"] = means, aware

means, margins = studies[30, "usual"]
misses = (abs(means - truth) > margins).reshape(25, 40).sum(axis=1)
typical = np.argsort(misses, kind="stable")[12]

fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 5))
for ax, kind in zip(axes, ["usual", "noise-aware"], strict=True):
    means, margins = (
        column.reshape(25, 40)[typical] for column in studies[30, kind]
    )
    missed = abs(means - truth) > margins
    ax.vlines(
        np.arange(1, 41),
        means - margins,
        means + margins,
        colors=np.where(missed, plots.RED, plots.BLUE),
        linewidths=np.where(missed, 4, 1.5),
    )
    plots.baseline(ax, truth, "population's mean")
    ax.set_title(f"{kind.capitalize()}: {missed.sum()} of 40 miss")
    ax.set_ylabel("Absences")
axes[0].legend(loc="upper left")
axes[1].set_xlabel("Study of 30 students")
plt.show()

# %% [markdown]
# **Figure 5.5.** Of 25 sets of 40 studies, the set with the median number of misses. Each vertical
# line is one interval, and it is thick if it misses the truth. The table counts all 1,000, and adds
# two larger sizes.

# %% tags=["hide-input"]
# @title Code: measure the coverage and the average margin
rows = {
    key: [100 * np.mean(abs(means - truth) <= margins), margins.mean()]
    for key, (means, margins) in studies.items()
}
coverage = pd.DataFrame(rows, index=["% covered", "margin"]).T
coverage.rename_axis(["students", "interval"]).round(
    {"% covered": 0, "margin": 2}
).astype({"% covered": int})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 3.2 < margin(3.5, 30, 4, 15, 1, rng) < 3.8
    assert round(leo_margin, 1) == 3.4
    covered, width = coverage["% covered"], coverage["margin"]
    assert width[30, "noise-aware"] > 2 * width[30, "usual"]
    assert width[3_000, "noise-aware"] < 1.05 * width[3_000, "usual"]
    if real:
        assert 62 < covered[30, "usual"] < 72
        assert covered.xs("noise-aware", level=1).between(92.5, 97).all()
        assert abs(absences.clip(0, 15).std() - 4) < 0.2

# %% [markdown]
# For a class, the usual "95%" interval is wrong about one time in three. The noise-aware interval
# covers close to 95% at every size, and for a class it needs more than twice the width to do so.
#
# With 3,000 students the two can hardly be told apart. Noise falls like $1/n$ and sampling error
# only like $1/\sqrt n$, so in a large study privacy adds little to the error that was there anyway.
#
# > **Caution.** The interval is for the mean of the *clipped* values. It counts the noise and the
# > sampling error, but not the bias from clipping. Always publish the bounds with it.
#
# ## The spread, and the library
#
# Our guess of $s = 4$ was a good one, and too small a guess would have made the intervals too short.
# Without a good guess, you can release the spread too. A variance is the mean of the squares minus
# the square of the mean, so it needs just one more noisy sum, that of the squared values. One student
# changes that sum by up to $\mathrm{hi}^2$, and the budget is now shared among three numbers.
#
# For a real release, use [`stats.summarize`](../book/api/stats.md) from `dputil`, and leave out
# `rng`. For each group in a list, it releases a count, a mean and a spread, with less noise than ours
# (Takakura and others, 2025). We give it all 649 students as one group, at ε = 1.

# %%
group = stats.summarize([absences], 1.0, (0, 15), rng, outside="clip")[0]
interval, clipped = group.interval(), absences.clip(0, 15)
print(f"Exact:    mean {clipped.mean():.2f}, s {clipped.std():.2f}")
print(f"Released: mean {group.mean:.2f}, s {group.std:.2f}")
print(f"Interval: {interval.low:.2f} to {interval.high:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert abs(group.mean - clipped.mean()) < 0.15
    assert abs(group.std - clipped.std()) < 0.3
    ours, _ = noisy_mean(clipped.sum(), len(clipped), 15, 1, rng, 10_000)
    assert group.mean_noise < ours.std()

# %% [markdown]
# ## What the report should say
#
# For Leo's class, the office should write: "The mean is 6.2 absences, with a 95% margin of 3.4 for
# the noise. We count at most 15 absences for each student. This release has ε = 1 for adding or
# removing one student."
#
# The principal would then see that the class's mean could well be 3, or 9, and that this report
# can't decide about a trip. A private mean describes a whole school well, and one class only
# roughly. If the rule must stay, someone who may already see the records should apply it to the
# exact mean, and the school must accept that the decision has no privacy guarantee.
#
# [Lesson 6](06_exponential_mechanism.ipynb) releases a median, and
# [elective 23, Tests and power](23_tests_and_power.ipynb) compares the means of two groups.
#
# ## Summary
#
# - A private mean is a noisy clipped sum divided by a noisy count. Its noise has a scale of about
#   $2\,\mathrm{hi}/(n\varepsilon)$. With a public $n$ and replace neighbors, half of that is enough.
# - Clipping harder gives less noise and more bias. Choose the bounds without looking at the private
#   records.
# - Publish a margin with every mean. Simulating the mechanism on released and public numbers gives
#   one that counts the noise, and costs no ε.
#
# ## Exercises
#
# **1. By hand.** Four students have 1, 3, 6 and 20 absences. You release their mean with bounds 0
# and 10, at ε = 1. Find the two scales. If the sum's draw is −5 and the count's is 1, what do you
# publish? How much of its error comes from clipping, and how much from noise?
#
# <details><summary>Hint</summary>
#
# Work out three means: the true one, the clipped one and the released one.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Each half has ε = 0.5, so the scales are 20 for the sum and 2 for the count. The clipped sum is 20,
# and you publish $15/5 = 3$. The true mean is 7.5 and the clipped mean is 5. Clipping therefore
# took away 2.5, and noise another 2.
#
# </details>
#
# **2. Lab: a mean of scores.** Release the mean score of a class whose size is public, with the
# bounds 0 and 100. The check replaces one student's score, and looks for outputs that give her away.
# It tries classes of different sizes, and some gradebooks have typing mistakes.


# %% tags=["lab", "nbval-ignore-output"]
def private_mean(scores, epsilon, rng):
    mean = ...
    scale = ...
    return mean + rng.laplace(scale=scale)


labs.check(private_mean)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How far does the mean of `len(scores)` students move when one score changes from 0 to 100? What must
# you do first, so that a 720 or a −999 can't move it farther?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Clip every score at both ends, and then take the mean. One student moves it by at most $100/n$, so
# the scale is $100/(n\varepsilon)$. The scale may use `len(scores)` only because the size is public.
# Clipping the mean instead of the scores is not enough, since one 720 could still move it far.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_mean(scores, epsilon, rng):
    mean = np.clip(scores, 0, 100).mean()
    scale = 100 / (len(scores) * epsilon)
    return mean + rng.laplace(scale=scale)


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert sum_and_count(np.array([1, 3, 6, 20]), 10) == (20, 4)
    assert labs.check(private_mean).passed

# %% [markdown]
# **3. Judge.** An analyst lowers the bound to 2, and gets a very short noise-aware interval from
# 3,000 students. He writes: "We are 95% sure that students average between 1.20 and 1.26 absences."
# His code is correct, and the release is private. Is his sentence right?
#
# <details><summary>Hint</summary>
#
# Find a bound of 2 in figure 5.4. Do more students reduce that error?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. His interval is for the mean after every student has been clipped to 2 absences. The real mean
# is far higher, and more students only make the interval shorter around the wrong value. With so many
# students he could have afforded a high bound.
#
# </details>
#
# ## References
#
# - Karwa, V. and Vadhan, S. (2018). Finite sample differentially private confidence intervals. *ITCS*.
#   — Intervals with proven coverage, for normal data.
# - Takakura, S., Liew, S. P. and Hasegawa, S. (2025). Optimal variance and covariance estimation under
#   differential privacy in the add-remove model and beyond. arXiv:2509.04919.
