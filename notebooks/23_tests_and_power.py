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
# # 23. Tests and power
#
# Noor, an invented student, gives up her Saturday job to take a test-preparation course, because
# the school's report says that it works. The analyst had compared 30 students who took the course
# with 30 who didn't. He added noise to both means to protect them, found a gap of 8 points, and ran
# the usual t-test. It said that luck gives such a gap only one time in a hundred.
#
# But nobody had told the t-test about the noise. **Did the course help, and what kind of private
# study could find out?**
#
# *About 75 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb) and [5](05_class_statistics.ipynb).*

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
from dputil import datasets, plots, stats
from dputil.drawing import Drawing

# %% [markdown]
# ## Where a gap can come from
#
# A gap between two noisy means has three possible sources: the course, the luck of who was in each
# group, and the noise. A test may give the credit to the course only when the other two can't
# explain the gap.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two groups of 30 have exact means of 65 and 63, a gap of 2. Noise of plus 4 and minus 2 turns them into 69 and 61, so the released gap is 8."}}
# @title Code: draw how noise makes a gap
sheet = Drawing(height=76)
gap_box = sheet.box(50, 69, "released gap: 8 points", "released")
for x, title, mean, draw, noisy in [
    (22, "30 with the course", 65, "+4", 69),
    (72, "30 without", 63, "−2", 61),
]:
    sheet.text(x, 4, title, bold=True)
    for step in (-14, -7, 0, 7, 14):
        sheet.student(x + step, 13)
    exact = sheet.box(x, 30, f"exact mean: {mean}", "secret", width=34)
    shown = sheet.box(x, 51, f"noisy mean: {noisy}", "released", width=34)
    sheet.arrow((x, 18), exact)
    sheet.arrow(exact, shown, f"noise {draw}", "noise")
    sheet.arrow(shown, gap_box)
plt.show()

# %% [markdown]
# **Figure 23.1.** One way in which the report could have come about. The groups differ by 2 points,
# and the noise adds 6 more.
#
# The privacy unit is one student. The list of who took the course hangs on the classroom door, so
# the groups and their size, $n$ each, are public, as are the bounds of 0 and 100. Neighbors
# *replace* one student's score. As in lesson 5's lab, a mean then needs only one draw.


# %%
def private_mean(scores, epsilon, rng):
    scale = 100 / (len(scores) * epsilon)
    return np.clip(scores, 0, 100).mean() + rng.laplace(scale=scale)


# %% [markdown]
# > **Theorem: comparing two means.** Let two public groups of $n$ students have no student in common,
# > and let every student have one score, clipped to 0 and 100. Adding independent Laplace noise of
# > scale $b = 100/(n\varepsilon)$ to each group's mean is ε-differentially private for replacing one
# > student's score. So is any test that uses only the noisy means and public numbers.
#
# A replaced score moves its group's mean by at most $100/n$, and leaves the other group alone. The
# two means together therefore have Δ = $100/n$, and the test is post-processing.
#
# > **Caution.** These neighbors protect a student's score, and not which group she is in. If the
# > groups themselves are sensitive, use add/remove neighbors and noisy counts, as in lesson 5.
#
# ## The analyst's mistake, by hand
#
# A test begins by supposing that the course does nothing, which is called the **null hypothesis**.
#
# > **Definition: p-value.** The probability of a gap at least as large as ours, in either direction,
# > if the null hypothesis is true. By custom, a p-value below 0.05 counts as evidence of a real gap.
#
# The **t-test** gets its p-value by comparing the gap with the gap's standard error. About two
# standard errors give a p-value of 0.05. Scores on this exam are known to have a standard deviation
# of $s = 12$, so each mean has a sampling variance of $12^2/30 = 4.8$. The variances of the two means
# add up, and the gap's standard error is $\sqrt{9.6} = 3.1$. A gap of 8 is more than two of those,
# which is why the analyst was convinced.
#
# He left out his own noise. He had used ε = 0.5, so $b = 100/15 = 6.67$, and each draw has a variance
# of $2b^2 = 88.9$. That is over 18 times the variance that he counted. The full standard error of
# the gap is
#
# $$\sqrt{2\left(\frac{s^2}{n} + 2b^2\right)}.$$


# %%
def gap_error(s, n, epsilon):
    b = 100 / (n * epsilon)
    return np.sqrt(2 * (s**2 / n + 2 * b**2))


print(f"Ignoring the noise: {gap_error(12, 30, np.inf):.1f}")
print(f"Counting the noise: {gap_error(12, 30, 0.5):.1f}")

# %% [markdown]
# An infinite ε means no noise, and so copies his calculation. With the noise, the standard error is
# 13.7 points, and his gap of 8 is not even one of them.
#
# ## A test that counts the noise
#
# The rule of two standard errors is made for a normal distribution, and Laplace noise has longer
# tails. For a better p-value we simulate, as in lesson 5. Under the null hypothesis, a gap is nothing
# but the error of one mean minus the error of the other, and we know how to draw both.


# %%
def null_gaps(s, n, epsilon, rng):
    sampling = rng.normal(0, s / np.sqrt(n), size=(2, 100_000))
    noise = rng.laplace(0, 100 / (n * epsilon), size=(2, 100_000))
    first, second = sampling + noise
    return first - second


# %% [markdown]
# The p-value is the share of these imagined gaps that are at least as large as the report's.

# %%
rng = np.random.default_rng(23)
usual = null_gaps(12, 30, np.inf, rng)
aware = null_gaps(12, 30, 0.5, rng)
print(f"Usual p-value:       {np.mean(abs(usual) >= 8):.2f}")
print(f"Noise-aware p-value: {np.mean(abs(aware) >= 8):.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two distributions of the gap when the course does nothing. Without noise, gaps rarely reach 8 points. With noise the distribution is much wider, and about half of it lies beyond 8 points."}}
# @title Code: draw the gaps that chance alone makes
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 4.4))
panels = {"Ignoring the noise": usual, "Counting the noise": aware}
for ax, (title, gaps) in zip(axes, panels.items(), strict=True):
    heights, edges = np.histogram(gaps, np.arange(-40, 42, 2))
    centers = edges[:-1] + 1
    colors = np.where(abs(centers) > 8, plots.RED, plots.SKY)
    ax.bar(centers, 100 * heights / len(gaps), width=2, color=colors)
    for side in (-8, 8):
        ax.axvline(side, color=plots.BLACK, linestyle=":", linewidth=1.5)
    ax.set(title=title, ylabel="% of studies")
axes[1].set_xlabel("Gap when the course does nothing (points)")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(np.mean(abs(usual) >= 8), 2) == 0.01
    assert 0.48 < np.mean(abs(aware) >= 8) < 0.54
    assert np.isclose(aware.std(), gap_error(12, 30, 0.5), rtol=0.02)
    assert round(gap_error(12, 30, 0.5), 1) == 13.7

# %% [markdown]
# **Figure 23.2.** The p-value is the share of studies outside the dotted lines. A gap of 8 points is
# rare in the world that the t-test imagines, but with the noise it happens half of the time.

# %% [markdown] question="cost-of-imagining"
# > **Quick question.** To get a p-value for two means that were released at ε = 0.5, you imagine 100,000 studies, using a public standard deviation. How much more ε does that cost?
# >
# > - (a) 0.5 for each study, since each draws noise.
# > - (b) None, since a p-value names no student.
# > - (c) None, since no record is read again.
# > - (d) 0.5 in all, since there is one p-value.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. It is post-processing. Using the students' exact standard deviation would be different, because no noise protects that.
#
# - Not (a). Drawing noise costs nothing. It is reading the records that spends ε.
# - Not (b). A number with no names can still leak. This one is safe because of what it is computed from.
# - Not (d). A number that is computed from released and public values is free.
#
# </details>

# %% [markdown]
# ## How often is each test fooled?
#
# A test gives a **false positive** when it reports a gap that does not exist. With the limit of
# 0.05, that should happen in 5% of the studies in which there is nothing to find.
#
# We check this on the real mathematics scores of 12,411 engineering students (Delahoz-Dominguez and
# others, 2020). Each study draws both groups from these same students, so every gap is chance.
# Later we will plant a real gap, by taking `effect` points from the second group.

# %%
students = datasets.load_engineering_students()
population = students["mat_s11"].to_numpy()


def study(n, epsilon, effect=0):
    taught, others = rng.choice(population, (2, n))
    first = private_mean(taught, epsilon, rng)
    return first - private_mean(others - effect, epsilon, rng)


# %% tags=["hide-input"] mystnb={"image": {"alt": "False positives against the size of each group. The usual test is wrong in over half of the studies with 30 students, and comes near 5% only with thousands. The noise-aware test stays at 5% throughout."}}
# @title Code: run 2,000 studies of each size at ε = 0.5
def found(gaps, n, epsilon):
    """The percentage of gaps whose p-value is below 0.05."""
    limit = np.quantile(abs(null_gaps(12, n, epsilon, rng)), 0.95)
    return 100 * np.mean(np.abs(gaps) > limit)


sizes = [30, 100, 300, 1_000, 3_000]
alarms = pd.DataFrame(index=sizes, columns=["usual", "aware"], dtype=float)
for n in sizes:
    gaps = [study(n, 0.5) for _ in range(2_000)]
    alarms.loc[n] = [found(gaps, n, np.inf), found(gaps, n, 0.5)]
print("With 30: usual {:.0f}%, noise-aware {:.0f}%".format(*alarms.loc[30]))

fig, ax = plt.subplots()
ax.plot(sizes, alarms["usual"], "s-", color=plots.RED, label="usual test")
ax.plot(sizes, alarms["aware"], "o-", label="noise-aware test")
plots.baseline(ax, 5, "the promised 5%")
ax.set(xscale="log", ylim=(0, 70))
ax.set(xlabel="Students in each group", ylabel="False positives (%)")
ax.set_xticks(sizes, [f"{n:,}" for n in sizes])
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs["source"] == "real"
    assert alarms.loc[30, "usual"] > 55
    if real:
        assert len(population) == 12_411 and round(population.std()) == 12
        assert alarms["aware"].between(3.5, 6.5).all()
        assert 10 < alarms.loc[1_000, "usual"] < 16

# %% [markdown]
# **Figure 23.3.** The share of 2,000 studies that find a gap when there is none, at ε = 0.5.
#
# With two classes of 30, the usual test praises or blames a useless course in more than half of the
# studies. Even with 1,000 students in each group, it is wrong over twice as often as it promises.
# The noise-aware test stays near 5% at every size.
#
# ## How many students does a study need?
#
# A test that never finds anything would have few false positives too. We also want it to notice a course
# that works.
#
# > **Definition: power.** The chance that a test detects a gap that really exists.
#
# The usual aim is a power of 80%. Suppose that the standard error is 1 point, so that the test needs
# a measured gap above 1.96 points. If the real gap is exactly 1.96, half of the studies measure less,
# and the power is only 50%. The real gap must be higher, and a table of the normal curve says by how
# much: 80% of measurements are above a line 0.84 standard errors below the truth. **A power of 80%
# therefore needs a real gap of 2.8 standard errors**, which is $1.96 + 0.84$.
#
# To plan a study, choose the smallest gap that would matter, and add students until the standard
# error is small enough. Noor would give up her Saturdays for 5 points.


# %%
def students_needed(gap, s, epsilon):
    n = 2
    while gap < 2.8 * gap_error(s, n, epsilon):
        n += 1
    return n


# %%
for epsilon in [np.inf, 1, 0.5, 0.1]:
    print(f"ε = {epsilon}: {students_needed(5, 12, epsilon)} in each group")

# %% [markdown]
# Even with no noise, 30 students were too few. At ε = 1 the study needs about 80% more students than
# without privacy, and at ε = 0.1 it needs more than twelve times as many. Planning reads no records, so
# you can try any number of plans for free.
#
# The rule assumes a normal curve, so we check it on the real scores, by giving the first group a
# true advantage of 5 points.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Power against the number of students in each group, without noise and at three values of epsilon. A smaller epsilon moves the curve to the right. Each curve reaches 80% near the size that the rule gave."}}
# @title Code: simulate the power, with 500 studies for each point
fig, ax = plt.subplots()
power, planned = {}, {}
styles = {np.inf: "--", 1: "o-", 0.5: "s-", 0.1: "^-"}
for epsilon, style in styles.items():
    planned[epsilon] = students_needed(5, 12, epsilon)
    grid = sorted({30, 60, 120, 400, 800, 2_000, planned[epsilon]})
    for n in grid:
        gaps = [study(n, epsilon, effect=5) for _ in range(500)]
        power[epsilon, n] = found(gaps, n, epsilon)
    look = {"label": f"ε = {epsilon}"}
    if epsilon == np.inf:
        look = {"label": "no noise", "color": plots.GRAY}
    ax.plot(grid, [power[epsilon, n] for n in grid], style, ms=4, **look)
ax.plot(list(planned.values()), [80] * 4, "x", color=plots.BLACK, ms=9)
ax.set(xscale="log", xlabel="Students in each group", ylabel="Power (%)")
ax.set_xticks([30, 100, 300, 1_000], ["30", "100", "300", "1,000"])
fig.legend(loc="outside upper center", ncols=4, columnspacing=1)
plt.show()
print(f"Power of the school's study: {power[0.5, 30]:.0f}%")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 1.75 < planned[1] / planned[np.inf] < 1.85
    assert planned[0.1] > 12 * planned[np.inf] and power[0.5, 30] < 10
    if real:
        assert all(75 < power[plan] < 86 for plan in planned.items())

# %% [markdown]
# **Figure 23.4.** The chance of detecting a real gap of 5 points. The crosses are the four plans,
# and each curve reaches 80% close to its cross.
#
# Look at the left end of the curve for ε = 0.5. A correct test in the school's study would detect a
# good course hardly more often than the 5% for a useless one. The study could not have answered its
# question, and a minute of planning would have shown that before any ε was spent.

# %% [markdown] question="no-evidence"
# > **Quick question.** A noise-aware test with a power of 7% finds no evidence that a course helps. What does that tell you about the course?
# >
# > - (a) Its effect is real, but too small to matter.
# > - (b) Very little, as a good course would look the same.
# > - (c) It has just a 7% chance of being a good course.
# > - (d) It is useless, as the test allowed for the noise.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. With so little power, the test nearly always finds nothing, whether the course works or not.
#
# - Not (a). The study can't tell a large effect from none.
# - Not (c). Power is the chance of detecting a real gap, and not the chance that there is one.
# - Not (d). Counting the noise prevents false positives. It doesn't help the test to see a real gap.
#
# </details>

# %% [markdown]
# ## A study that is large enough
#
# Shimizu's study, which we met in lesson 3, names the t-test among the everyday tools of educational
# research, and [`dputil.stats`](../book/api/stats.md) has a noise-aware version. It releases each
# group's $s$ within the same ε, so it needs no guess, although that costs a little power. By default
# it uses add/remove neighbors, which also hide who took the course.
#
# We try it on *Students Performance in Exams*, 1,000 **fictional** students made by Royce Kimmons,
# of whom about a third took a preparation course. We pass ε = 1 and the bounds, and a real release
# leaves out `rng`.

# %%
exams = datasets.load_exam_scores()
scores = exams["math_score"]
took = exams["test_preparation_course"] == "completed"
test = stats.t_test(scores[took], scores[~took], 1.0, (0, 100), rng)
gap = test.interval()
print(f"p-value: {test.pvalue:.0e}")
print(f"Gap: {gap.estimate:.1f} ({gap.low:.1f} to {gap.high:.1f})")

# %% [markdown]
# The p-value is tiny (`e-07` means "times $10^{-7}$"), so this gap is more than luck and noise.
# Whether it is large enough to matter depends on how much students differ from each other anyway.
#
# > **Definition: effect size.** The gap between two groups, divided by the standard deviation within
# > the groups. It is also called Cohen's *d*. An effect size of 0.2 is usually called small, and 0.5
# > medium.
#
# It comes from the same release, so it costs nothing more. Because these students are fictional, we
# can set the exact value beside it.

# %%
size = test.effect_size()
exact = stats.t_test(scores[took], scores[~took], np.inf, (0, 100))
print(f"Released: {size.estimate:.2f} ({size.low:.2f} to {size.high:.2f})")
print(f"Exact:    {exact.effect_size().estimate:.2f}")

# %% [markdown]
# Those who took the course are ahead by a small to medium amount. That doesn't prove that the course
# caused the gap, since the more eager students may have chosen it. Only assigning students to the
# course at random can settle that.
#
# ### More than two groups
#
# An **analysis of variance** (ANOVA) asks whether several means lie farther apart than chance would
# put them. It squares each mean's distance from their center, divides by that mean's variance, and
# adds up the results. The means 60, 64 and 68, each with a variance of 4, give $(16 + 0 + 16)/4 = 8$.
# For three means, chance alone gives more than 6 only one time in 20, so these differ.
#
# The noise-aware version counts the noise in each variance, and compares the total with those of
# imagined studies, just as we did with the gap. Here we compare six levels of the parents'
# education, taken from a public list. Each student is in one group, so all six together cost ε = 1.

# %%
LEVELS = ["some high school", "high school", "some college"]
LEVELS += ["associate's degree", "bachelor's degree", "master's degree"]
education = exams["parental_level_of_education"]
groups = [scores[education == level] for level in LEVELS]
anova = stats.anova(groups, 1.0, (0, 100), rng)
print(f"p-value: {anova.pvalue:.4f}")

# %% tags=["hide-input"]
# @title Code: see whether other releases agree
pair = scores[took], scores[~took]
repeats = {
    "t-test": [stats.t_test(*pair, 1.0, (0, 100), rng) for _ in range(100)],
    "ANOVA": [stats.anova(groups, 1.0, (0, 100), rng) for _ in range(100)],
}
agree = {}
for name, results in repeats.items():
    agree[name] = sum(result.pvalue < 0.05 for result in results)
    print(f"{name}: below 0.05 in {agree[name]} of 100")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if exams.attrs["source"] == "real":
        assert test.pvalue < 0.05 and anova.pvalue < 0.05
        assert min(agree.values()) > 90 and 0.3 < took.mean() < 0.37
        assert 0.2 < size.estimate < 0.5
        assert size.low < exact.effect_size().estimate < size.high

# %% [markdown]
# The six means differ too, and nearly every other draw of the noise gives the same two findings.
# To compare pass rates instead of means, `stats.chi_square` has a noise-aware **χ² test** (Gaboardi
# and others, 2016).
#
# > **Caution.** Never run a private test again in the hope of a smaller p-value. Every run spends ε
# > again, and with fresh noise some run will fall below 0.05 by chance. Our t-test and ANOVA together
# > already cost ε = 2, and we could repeat them only because the students are fictional.
#
# ## What Noor should be told
#
# Nobody knows yet whether her course helps. A useless course would show a gap as large as the
# report's half of the time, so the report is no reason to give up a job.
#
# To find out at the same ε = 0.5, the school needs 274 students in each group, assigned at
# random, and one noise-aware test that it plans in advance. It will probably have to join with other
# schools. Students who share a school tend to be alike, which these tests don't allow for, and
# [elective 26, Regression](26_regression.ipynb) shows what to do then.
#
# ## Summary
#
# - The usual test takes noisy means to be exact, and so it mistakes noise for a finding.
# - A noise-aware test compares the gap with imagined gaps that hold both sampling error and noise.
#   It costs no further ε, and keeps false positives near 5%.
# - Privacy is paid for in power. Plan enough students to make the gap that matters 2.8 standard
#   errors, counting the noise.
#
# ## Exercises
#
# **1. By hand.** Two public groups of 100 students have $s = 10$, and their means are released at
# ε = 1. The gap is 4 points. Find its standard error without the noise and with it. What does each
# test conclude? What is the smallest real gap that this study has 80% power to detect?
#
# <details><summary>Hint</summary>
#
# Find $b$ first, and then the two variances of one mean.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Each mean has a sampling variance of 1. The scale is $b = 1$, so its noise has a variance of 2.
# The gap's standard error is $\sqrt 2 = 1.41$ without the noise and $\sqrt 6 = 2.45$ with it. A gap
# of 4 is 2.8 of the first, which convinces the usual test, but only 1.6 of the second. The study
# can detect a gap of about $2.8 \times 2.45 = 6.9$ points.
#
# </details>
#
# **2. Code.** A school can't always find more students. Complete this function, which returns the
# smallest ε on a list that gives 80% power, or `None` if there is none. For a gap of 5 and $s = 12$,
# it should return 1 with 200 students in each group, and `None` with 60.
#
# ```python
# def epsilon_needed(gap, s, n):
#     for epsilon in [0.1, 0.25, 0.5, 1, 2, 4, 8]:
#         if ...:
#             return ...
#     return None
# ```
#
# <details><summary>Hint</summary>
#
# Use the condition of `students_needed`, turned around.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Return the first ε at which the gap is at least 2.8 times `gap_error`. With 60 students no ε is
# enough, because the sampling error alone is too large. Giving up privacy would not save that study.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def epsilon_needed(gap, s, n):
    for epsilon in [0.1, 0.25, 0.5, 1, 2, 4, 8]:
        if gap >= 2.8 * gap_error(s, n, epsilon):
            return epsilon
    return None


print(epsilon_needed(5, 12, 200), epsilon_needed(5, 12, 60))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert epsilon_needed(5, 12, 200) == 1
    assert 2.8 * gap_error(12, 60, np.inf) > 5
    assert np.isclose(gap_error(10, 100, 1), np.sqrt(6))
    assert planned[0.5] == 274

# %% [markdown]
# **3. Judge.** A counselor compares the scores of students who did and did not use the counseling
# service. She calls our `private_mean` on each group, and publishes the two means and the two group
# sizes as "private at ε = 1". Is she right?
#
# <details><summary>Hint</summary>
#
# What did our theorem take to be public? Which fact would these students most want to hide?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The scores are protected, but the more sensitive fact is not. Someone who knows about all the other
# students can read from the exact sizes whether the last one had counseling. Leaving out the sizes
# is no cure, because the scale of the noise depends on them. She should use add/remove neighbors,
# and publish noisy sizes.
#
# </details>
#
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Gaboardi, M., Lim, H., Rogers, R. and Vadhan, S. (2016). Differentially private chi-squared
#   hypothesis testing: goodness of fit and independence testing. *ICML*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 2.1, which
#   lists these methods as the everyday tools of educational analysis.
