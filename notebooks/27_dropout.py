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
# # 27. Dropout
#
# Owen, an invented student, works days and studies at night. In the second week of his online
# course he falls behind, feels that he is the only one, and withdraws. The university has tutors
# who telephone every student to offer help. They call in week 10, and by then Owen is not on their
# list.
#
# The students' union wants the calls moved, and asks for evidence. But leaving a course is something
# that Owen has not even told his family. **Who leaves a course, and when, and how can we publish
# that without exposing anyone who left?**
#
# *About 75 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb) and [5](05_class_statistics.ipynb), and odds from
# [the primer](00_primer.ipynb).*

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
from dputil import datasets, labs, plots, stats
from dputil.drawing import Drawing
from scipy.optimize import isotonic_regression

# %% [markdown]
# ## Five students and three weeks
#
# A **retention curve** shows the share of students who are still there after each week. Statisticians
# call it a survival curve. It would be easy to draw if we followed everyone to the end, but records
# often stop early. We count each student's weeks from her own start. In a class of five, Ben began a
# week after the others, so today we know only about his first two weeks.
#
# > **Definition: censoring.** A student's record ends while she is still there. We know that she
# > stayed that long, but not what she did afterward.
#
# Two facts therefore describe a student: the last week in which we saw her, and whether she left in
# that week. We count the students by those two facts.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students' lines over three weeks. Aiko leaves in week 1 and Chen in week 3. Ben is censored after week 2, and Dara and Eli after week 3. A table counts them by last week: censored 0, 1 and 2, and left 1, 0 and 1."}}
# @title Code: draw five records, and their table
sheet = Drawing(height=78)
for number in (1, 2, 3):
    sheet.text(20 + 20 * number, 4, f"week {number}", bold=True)
lines = {"Aiko": (1, 1), "Ben": (2, 0), "Chen": (3, 1)}
lines |= {"Dara": (3, 0), "Eli": (3, 0)}
for place, (name, (last, gone)) in enumerate(lines.items()):
    y, end = 12 + 7 * place, 20 + 20 * last + 9 * (not gone)
    sheet.text(20, y, name)
    sheet.ax.plot([30, end], [y, y], color=plots.ORANGE, linewidth=3)
    mark = {"marker": "X"} if gone else {"marker": "o", "mfc": "white"}
    sheet.ax.plot(end, y, color=plots.BLACK, markersize=11, **mark)
rows = [["○ censored", 0, 1, 2], ["× left", 1, 0, 1]]
counted = sheet.cells(47, 66, rows, "secret", width=[26, 20, 20, 20], height=8)
sheet.arrow((47, 45), counted, "count by last week")
plt.show()

# %% [markdown]
# **Figure 27.1.** Each student's line ends once, so she is counted in exactly one cell. Dara and Eli
# are censored too, because the records stop after week 3.
#
# What share is still there after week 3? Counting Ben as a stayer gives 60%, and counting him as a
# leaver gives 40%, but both pretend to know what he will do. The way out is to ask about one week at
# a time, and only about the students whom we saw begin that week. They are said to be *at risk*.
#
# > **Definition: hazard.** The share of the students at risk in a week who leave in that week.
#
# | Week | At risk | Left | Hazard | Still there |
# | --- | --- | --- | --- | --- |
# | 1 | 5 | 1 | 1/5 | 4/5 = 80% |
# | 2 | 4 | 0 | 0 | 80% × 1 = 80% |
# | 3 | 3 | 1 | 1/3 | 80% × 2/3 = 53% |
#
# To be there after week 3, a student must get through each of the three weeks, so we multiply the
# shares that stay. This product is the **Kaplan-Meier estimate** (Kaplan and Meier, 1958). Ben counts
# in the two weeks that we saw, and in week 3 the others stand in for him. That is fair as long as
# the reason for his short record has nothing to do with his chance of leaving.
#
# The table of counts is all that we need. The students at risk in a week are those counted in its
# column or in a later one, so we add up the columns from the right.


# %%
def kaplan_meier(table):
    censored, left = table
    at_risk = np.cumsum((censored + left)[::-1])[::-1]
    hazard = left / np.maximum(at_risk, 1)
    return np.cumprod(1 - hazard)


five = np.array([[0, 1, 2], [1, 0, 1]])
print(kaplan_meier(five).round(2))

# %% [markdown]
# ## Where the noise goes
#
# An exact curve can expose a student. If a classmate knows that Owen went silent in week 2, and the
# curve of their small group drops by one student in that week, he has learned that Owen withdrew.
#
# The privacy unit is one student, who has one record, and neighbors add or remove her. The list of
# weeks is public. The obvious plan is to add noise to the number who remain after each week. But a
# student who stays for 30 weeks is in all 30 of those numbers, so they have Δ = 30. In the table she
# is in one cell, however long she stays.


# %%
def count_table(week, left, weeks):
    return np.array(
        [np.bincount(week[left == k] - 1, minlength=weeks) for k in (0, 1)]
    )


def add_noise(table, epsilon, rng):
    return table + rng.laplace(scale=1 / epsilon, size=table.shape)


# %% [markdown]
# > **Theorem: a private retention curve.** Let each student have one record, with a last week from a
# > public list, and whether she left in it. Count the students in every combination of the two, and
# > add independent Laplace noise of scale $1/\varepsilon$ to every count, even a zero. The noisy table,
# > and any curve computed from it alone, are ε-differentially private for adding or removing one
# > student.
#
# The table is a histogram, as in lesson 3, so it has Δ = 1, and the curve is post-processing. Each
# group of students can have its own table at the same ε, by parallel composition, if the list of
# groups is public and nobody is in two.
#
# > **Caution.** Ordinary software lists only the weeks in which somebody left. That list gives away
# > the week of a lone leaver, whatever noise the counts get. Take the weeks from the calendar.

# %% [markdown] question="one-cell"
# > **Quick question.** A table counts students by their last week and whether they left in it. A course grows from 30 weeks to 60. Why does each count need no more noise than before?
# >
# > - (a) The noise of different weeks cancels out.
# > - (b) Most of the students stay until the last week.
# > - (c) Each week gets a smaller share of ε.
# > - (d) A student is still counted in only one cell.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Adding or removing her changes the whole table by 1, however many weeks it has.
#
# - Not (a). It doesn't: the variances add along the curve. The scale is set by the sensitivity.
# - Not (b). Sensitivity is about the worst case, and not about what most students do.
# - Not (c). A smaller share would mean more noise. Every cell uses the whole ε.
#
# </details>

# %% [markdown]
# ## A curve that never rises
#
# We try this on OULAD (Kuzilek and others, 2017), which records the day of each withdrawal. We keep
# each student's first registration, and leave out those who withdrew before the course began.

# %%
students = datasets.load_oulad_students()
students = students.merge(datasets.load_oulad_registrations())
students = students.sort_values("code_presentation", kind="stable")
students = students.drop_duplicates("id_student")
students = students[~(students["date_unregistration"] < 0)].copy()

# %% [markdown]
# We follow them for 30 weeks. Anyone with no date of leaving in that time is censored in week 30.

# %%
leaves = (students["date_unregistration"] // 7 + 1).fillna(np.inf)
students["week"] = np.minimum(leaves, 30).astype(int)
students["left"] = (leaves <= 30).astype(int)
week, left = students["week"].to_numpy(), students["left"].to_numpy()
print(f"{len(students):,} students, {left.mean():.0%} left")

# %% [markdown]
# Noise is easiest to see in a small group, so we shrink their table to that of a typical course
# of about 150 students.

# %%
rng = np.random.default_rng(27)
everyone = count_table(week, left, 30)
table = np.round(150 * everyone / everyone.sum())
print(f"Weeks with at most one leaver: {np.sum(table[1] <= 1)}")

# %% [markdown]
# At ε = 0.5 the noise has scale 2, which often makes such a count negative. The hazard is then
# negative, and the curve rises as if students had come back.
#
# There are two ways to repair that. We can clamp each count at zero, as in lesson 3. Or we can keep
# the negative counts, and repair the finished curve: wherever it rises, replace those weeks by their
# mean, until no rise is left. The curve 90, 84, 86, 80 becomes 90, 85, 85, 80. This is called
# **isotonic regression**, and SciPy has it.


# %%
def private_curve(table, epsilon, rng):
    curve = kaplan_meier(add_noise(table, epsilon, rng))
    return isotonic_regression(curve, increasing=False).x.clip(0, 1)


# %% [markdown]
# Both repairs are post-processing, so they are equally private. Which do you expect to be right
# on average? The figure also shows the obvious plan, with its Δ of 30.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three panels compare released curves with the exact curve of 150 students. Noise on the numbers who remain gives a very wide spread. Clamped counts give a narrow spread that drifts below the exact curve. The repaired curve stays centered on it."}}
# @title Code: release one group's curve 1,000 times in each way
exact, size, weeks = kaplan_meier(table), table.sum(), np.arange(1, 31)
ways = {
    # This way is even given the true size of the group for nothing.
    "Noise on those who remain": lambda: exact + rng.laplace(0, 60, 30) / size,
    "Clamp the counts": lambda: kaplan_meier(
        add_noise(table, 0.5, rng).clip(0)
    ),
    "Repair the curve": lambda: private_curve(table, 0.5, rng),
}
fig, axes = plt.subplots(3, sharex=True, sharey=True, figsize=(5.6, 6.6))
found = {}
for ax, (name, release) in zip(axes, ways.items(), strict=True):
    runs = 100 * np.array([release() for _ in range(1_000)])
    errors = runs[:, -1] - 100 * exact[-1]
    found[name] = errors.mean(), np.sqrt(np.mean(errors**2))
    plots.band(ax, weeks, runs.T, "released")
    ax.plot(weeks, 100 * exact, "--", color=plots.BLACK, label="exact")
    ax.set(title=name, ylabel="% still there", ylim=(50, 102))
axes[2].set_xlabel("Week")
axes[2].legend(loc="lower left", ncols=2)
plt.show()

# %% [markdown]
# **Figure 27.2.** The mean of 1,000 releases at ε = 0.5, with a band that holds the middle 90%. The
# top band runs off the panel. The table gives the errors in week 30, in percentage points.

# %% tags=["hide-input"]
# @title Code: show the errors in week 30
last_week = pd.DataFrame(found, index=["bias", "RMSE"]).T
last_week.round(1) + 0.0

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs.get("source") == "real"
    assert np.allclose(kaplan_meier(five), [0.8, 0.8, 0.8 * 2 / 3])
    assert np.array_equal(
        count_table(np.array([1, 2, 3, 3, 3]), np.array([1, 0, 1, 0, 0]), 3),
        five,
    )
    repaired = isotonic_regression([90, 84, 86, 80], increasing=False).x
    assert repaired.tolist() == [90, 85, 85, 80]
    obvious, clamped, kept = last_week.to_numpy()
    assert obvious[1] > 4 * kept[1]
    if real:
        assert -6 < clamped[0] < -4.5 and abs(kept[0]) < 1
        assert 0.8 < clamped[1] / kept[1] < 1.25
        large = add_noise(10 * table, 0.5, np.random.default_rng(0)).clip(0)
        assert abs(kaplan_meier(large)[-1] - exact[-1]) < 0.02

# %% [markdown]
# The obvious plan is useless, and the table is far better. The two repairs have about the same RMSE,
# but clamping has a bias of about 5 points. It keeps the noise that adds leavers and cuts off the
# noise that removes them, so every week with few leavers pulls the curve down a little more.
#
# That bias matters when we compare groups. A smaller group has more such weeks, and each false
# leaver is a larger share of it. **Clamping can make a small group seem to leave faster than a large
# one, even when they are alike.** We therefore keep the negative counts, and repair the curve.

# %% [markdown] question="clamped-leavers"
# > **Quick question.** In a small course, nobody left for ten weeks in a row. Each week's count of leavers gets Laplace noise, and is then clamped at zero. What does the retention curve tend to do in those weeks?
# >
# > - (a) It stays level, since the noise has mean zero.
# > - (b) It stays level, since a zero gets no noise.
# > - (c) It rises, since some counts are negative.
# > - (d) It falls, since only upward noise is kept.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. About half of the weeks gain leavers who don't exist, and no negative count takes them back.
#
# - Not (a). The noise had mean zero before the clamping removed its negative half.
# - Not (b). Every count gets noise. A zero without it would show that nobody left.
# - Not (c). After clamping, no count is negative, so the curve can't rise.
#
# </details>

# %% [markdown]
# ## A band for the whole curve
#
# The union cares about students in general, so a curve has sampling error as well as noise. As in
# lesson 5, we can find a margin that counts both by simulating. Here we draw 2,000 studies of 3,000
# students each, release their curves, and compare them with the curve of all the students.

# %%
shares = everyone.ravel() / everyone.sum()
studies = rng.multinomial(3_000, shares, 2_000).reshape(-1, 2, 30)
curves = np.array([private_curve(study, 0.5, rng) for study in studies])
misses = abs(curves - kaplan_meier(everyone))

# %% [markdown]
# We could give each week a margin that 95% of the studies stay within. But a reader looks at all 30
# weeks, and a curve then has 30 chances to stray. For a **confidence band**, which should hold the
# whole curve at once, we divide each miss by its week's margin, and keep each study's largest ratio.
# A study with 1.2 would fit if all the margins were 1.2 times as wide. We stretch them until 95% of
# the studies fit.

# %%
margins = np.quantile(misses, 0.95, axis=0)
worst = (misses / margins).max(axis=1)
stretch = np.quantile(worst, 0.95)
print(f"Curves within all 30 margins: {np.mean(worst <= 1):.0%}")
print(f"Stretch the margins by {stretch:.2f}")
print(f"Band in week 30: ±{100 * stretch * margins[-1]:.1f} points")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.65 < np.mean(worst <= 1) < 0.85 and 1.3 < stretch < 1.5
    silent = abs(
        np.array([kaplan_meier(study)[-1] for study in studies])
        - kaplan_meier(everyone)[-1]
    )
    assert 1 < margins[-1] / np.quantile(silent, 0.95) < 1.35

# %% [markdown]
# Thirty margins of 95% hold only about three curves in four, and the band must be about 40%
# wider.
#
# We could compare with the truth only because these records are public. A real release simulates
# from its own noisy table, which is post-processing again.
#
# ## When do they leave?
#
# [`stats.survival`](../book/api/stats.md) in `dputil` does all of these steps. The university grants
# ε = 1. The union suspects that students with a disability need more help, so half of the budget goes
# to a curve for them and a curve for the others. A real release leaves out `rng`.

# %%
columns = {"week": range(1, 31), "left": [0, 1], "disability": ["N", "Y"]}
options = {"epsilon": 0.5, "student": "id_student", "rng": rng}
retention = stats.survival(
    students, "week", "left", columns, by="disability", **options
)
(100 * retention.query("week in (2, 9, 30)")).round(1)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two retention curves with their bands. Both drop steeply in the first two weeks, and then fall steadily. The curve of students with a disability falls faster, and ends near 70%, against 79% for the others."}}
# @title Code: draw the released curves
noiseless = stats.survival(
    students, "week", "left", columns, np.inf, by="disability"
)
gap = 100 * abs(retention - noiseless)["estimate"].max()
print(f"Largest gap from the exact curves: {gap:.1f} points")

fig, ax = plt.subplots()
for group, name, style in [
    ("N", "no disability", "-"),
    ("Y", "with a disability", "--"),
]:
    estimate, low, high = 100 * np.vstack([[1, 1, 1], retention.loc[group]]).T
    (line,) = ax.plot(estimate, style, label=name)
    ax.fill_between(range(31), low, high, color=line.get_color(), alpha=0.2)
    steps = np.r_[100, 100 * noiseless.loc[group, "estimate"]]
    (plain_line,) = ax.plot(steps, color=plots.BLACK, linewidth=0.7)
plain_line.set_label("exact")
ax.axvline(9, color=plots.BLACK, linestyle=":", linewidth=1.5)
ax.text(9.4, 98, "the calls begin")
ax.set(xlabel="Weeks completed", ylabel="% still there", xlim=(0, 30))
ax.legend(loc="lower left", framealpha=1, frameon=True, edgecolor="white")
plt.show()

# %% [markdown]
# **Figure 27.3.** The release above, with a 95% band for each group. With thousands of students, a
# release lies almost on the exact curves. The vertical axis does not start at zero.
#
# The steepest fall comes at the very start. Dividing the loss so far by the loss after 30 weeks
# tells us what share of the leavers has already gone, and costs no more ε.

# %%
lost = 1 - retention["estimate"].unstack("disability")
(100 * lost.loc[[2, 9]] / lost.loc[30]).round().astype(int)

# %% tags=["remove-cell"]
# @title Check
with claims():
    together = stats.survival(students, "week", "left", columns, np.inf)
    assert np.allclose(together["estimate"], kaplan_meier(everyone))
    assert gap < 2
    if real:
        early = lost / lost.loc[30]
        assert 0.24 < early.loc[2, "N"] < 0.29
        assert early.loc[9].between(0.42, 0.56).all()
        assert lost.diff().fillna(lost)["N"].idxmax() <= 2
        assert (
            retention.loc[("Y", 30), "high"] < retention.loc[("N", 30), "low"]
        )
        assert retention.loc[("Y", 2), "high"] > retention.loc[("N", 2), "low"]

# %% [markdown]
# About half of the leavers in each group have gone before the first call. The two curves can't be
# told apart in week 2, but they separate as the course goes on, and by week 30 their bands are well
# apart. Students with a disability are not lost mainly at the start: they keep leaving faster for
# months.
#
# ## Who leaves?
#
# The two groups may differ in other ways too, such as their earlier education. We could draw a curve
# for every combination, but each new column divides the students among more tables. For the question
# of who leaves, one number for each trait is enough.
#
# > **Definition: odds ratio.** The odds of an outcome in one group, divided by its odds in another.
# > A ratio of 1 means no difference.
#
# If 30% of one group leave, their odds are $30/70 = 0.43$. If 20% of another leave, theirs are
# $20/80 = 0.25$. The odds ratio is $0.43/0.25 = 1.7$, although the chance of leaving is only 1.5 times
# as large.
#
# Logistic regression finds an odds ratio for each trait, among students who are alike in the other
# traits. When the traits are categories, it needs only the number of leavers and stayers in each
# combination. That is one more histogram, with Δ = 1. `stats.logistic` adds the noise, and counts it
# in the intervals. Each category is compared with the first in its list. We can ignore censoring here,
# because everyone was followed for the same 30 weeks.

# %%
levels = ["A Level or Equivalent", "No Formal quals", "Lower Than A Level"]
levels += ["HE Qualification", "Post Graduate Qualification"]
traits = {"disability": ["N", "Y"], "highest_education": levels}
fit = stats.logistic(students, "left", {"left": [0, 1]} | traits, **options)
fit.odds_ratios.loc[["disability[T.Y]"]].round(2)

# %% [markdown]
# The label `[T.Y]` means the category Y, compared with the first category, N. The figure shows all
# the traits.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Odds ratios of leaving, with intervals, released and exact. A disability, no qualifications and less than an A level are clearly above 1. The intervals for a degree and a postgraduate degree include 1. Released and exact results are close."}}
# @title Code: draw the odds ratios, beside those with no noise
plain = stats.logistic(students, "left", {"left": [0, 1]} | traits, np.inf)
names = ["disability", "no qualification", "below A level"]
names += ["higher education", "postgraduate"]
exact_ratios = plain.odds_ratios.iloc[1:].set_axis(names)
fits = [
    stats.logistic(students, "left", {"left": [0, 1]} | traits, **options)
    for _ in range(21)
]
gaps = [(f.coefficients - plain.coefficients)["estimate"] for f in fits]
typical = fits[np.argsort(np.square(gaps).sum(axis=1), kind="stable")[10]]
ratios = typical.odds_ratios.iloc[1:].set_axis(names)

fig, ax = plt.subplots()
for shown, shift, style in [
    (ratios, -0.13, {"fmt": "o", "color": plots.BLUE, "label": "released"}),
    (exact_ratios, 0.13, {"fmt": "s", "color": plots.GRAY, "label": "exact"}),
]:
    estimate, low, high = shown.to_numpy().T
    arms = [estimate - low, high - estimate]
    ax.errorbar(estimate, np.arange(5) + shift, xerr=arms, **style)
ax.axvline(1, color=plots.BLACK, linewidth=1)
ax.set_yticks(range(5), names)
ax.set(xlabel="Odds ratio of leaving", ylim=(4.5, -0.5))
ax.legend(loc="lower right")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (retention.guarantee + fit.guarantee).epsilon == 1
    if real:
        assert np.isfinite(gaps).all()
        assert 1.4 < fit.odds_ratios["estimate"].iloc[1] < 1.65
        assert 1.4 < ratios.loc["disability", "estimate"] < 1.65
        assert (ratios["low"] > 1).tolist() == [True] * 3 + [False] * 2
        widths = (ratios["high"] - ratios["low"]) / (
            exact_ratios["high"] - exact_ratios["low"]
        )
        assert widths[["disability", "below A level"]].max() < 1.1

# %% [markdown]
# **Figure 27.4.** A typical release at ε = 0.5, with 95% intervals: of 21 releases, it has the median
# error. The four levels of education are compared with an A level, the British qualification for entering a
# university.
#
# Among students with the same education, a disability multiplies the odds of leaving by about 1.5.
# Starting without an A level raises them too. The noise hardly shows, except in the two small groups
# with no qualification and with a postgraduate one, whose intervals were already wide. These ratios
# say who leaves, but they don't say why, or whether a call would have changed anything.
#
# ## What the union can say
#
# The union can write: "About half of the students who leave have gone before the tutors call, and
# about a quarter go in the first two weeks. Students with a disability, and those without an A level,
# leave more often. The two releases together have ε = 1 for adding or removing one student."
#
# That is a good reason to try calling in the first week, and then to keep calling. Owen was far from
# the only one who left in week 2. He adds 1 to one cell in each of two noisy tables, and the union's
# report would have read almost the same without him.
#
# ## Summary
#
# - Count each student once, by her last week and whether she left. That table has Δ = 1, however
#   many weeks the curve has.
# - The Kaplan-Meier estimate multiplies the weekly shares that stay, and uses a censored student for
#   as long as she was seen.
# - Keep negative counts, and repair the finished curve, because clamping adds leavers in every week.
# - A band for the whole curve is wider than a margin for one week.
# - Odds ratios for categories come from a noisy table too.
#
# ## Exercises
#
# **1. By hand.** A noisy table for three weeks has the censored counts 2, −1 and 35, and the counts
# of leavers 10, −2 and 6. Find the numbers at risk and the Kaplan-Meier curve. Then repair the curve.
#
# <details><summary>Hint</summary>
#
# Add each week's two counts, and then add those up from the right. Keep the negative numbers.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The weeks hold 12, −3 and 41 students, so 50, 38 and 41 are at risk. The shares that stay are 40/50,
# 40/38 and 35/41, and their running product is 0.800, 0.842 and 0.719. The curve rises in week 2, so
# the first two values become their mean: 0.821, 0.821, 0.719.
#
# </details>
#
# **2. Lab: leavers so far.** `weeks` holds the week, from 1 to 8, in which each leaver left. The
# function should release how many had left by the end of each of the 8 weeks, for add/remove
# neighbors. It has two leaks. Repair both, and keep the noise's scale at $1/\varepsilon$. Don't
# clamp or smooth the result.


# %% tags=["lab", "nbval-ignore-output"]
def leavers_so_far(weeks, epsilon, rng):
    counts = np.bincount(weeks - 1)
    noise = rng.laplace(0, 1 / epsilon, len(counts))
    return np.cumsum(counts) + noise


labs.check(leavers_so_far)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How long is the result if the last leaver went in week 5? And how many of the running totals does a
# student change by leaving in week 1?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The length of the result shows the last week in which anyone left, so fix it with `minlength=8`. A
# student who leaves in week 1 is in all 8 totals, which gives them Δ = 8. Add the noise to the weekly
# counts, which have Δ = 1, and take the running total afterward.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def leavers_so_far(weeks, epsilon, rng):
    counts = np.bincount(weeks - 1, minlength=8)
    noise = rng.laplace(0, 1 / epsilon, len(counts))
    return np.cumsum(counts + noise)


# %% tags=["remove-cell"]
# @title Check
with claims():
    by_hand = kaplan_meier(np.array([[2, -1, 35], [10, -2, 6]]))
    assert by_hand.round(3).tolist() == [0.8, 0.842, 0.719]
    assert round(by_hand[:2].mean(), 3) == 0.821
    assert labs.check(leavers_so_far).passed

# %% [markdown]
# **3. Judge.** An analyst wants a more detailed curve for a course of 300 students, so she counts by
# day and not by week. She says: "Each student is still in one cell, so ε is the same, and the detail
# is free." Is she right?
#
# <details><summary>Hint</summary>
#
# How many noisy counts of leavers go into the last point of each curve?
#
# </details>
#
# <details><summary>Solution</summary>
#
# She is right about ε, but she pays in accuracy. The last point now collects noise from 210 counts of
# leavers, and not 30. Variances add, so its noise grows by a factor of about $\sqrt 7 = 2.6$. Most
# days have no leaver at all, so the new detail is mostly noise.
#
# </details>
#
# ## References
#
# - Kaplan, E. L. and Meier, P. (1958). Nonparametric estimation from incomplete observations. *Journal
#   of the American Statistical Association* 53(282).
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
