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
# # 3. Composition
#
# A course has a *dashboard*, a web page of statistics. It shows how many students failed, with
# Laplace noise at a cautious ε = 0.1. It draws fresh noise each time someone loads the page. A
# classmate knows that 10 students had failed before Hana (our invented student) took the exam late.
# He writes a program that reloads the page while he is at lunch. When he comes back, he knows her
# result.
#
# Every one of those answers was differentially private. **What do many private releases reveal
# together?** The rules that answer this question are called the rules of *composition*.
#
# **After this chapter you will be able to:**
#
# - work out the total ε of several releases by hand;
# - tell which further uses of a release cost nothing;
# - design a dashboard that reloading can't break;
# - keep a privacy budget in a ledger, which refuses to overspend;
# - say what δ means, and when Gaussian noise is better than Laplace noise.
#
# This chapter builds on [chapter 2, The Laplace mechanism](02_laplace.ipynb). As there, the privacy
# unit is one student, and neighbors add or remove one student.
# [The primer](00_primer.ipynb) reviews odds, logarithms and standard error.

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = ["dp-accounting"]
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
import tempfile
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots, stats
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## Averaging the noise away
#
# There are two possible worlds. If Hana passed, the true count is still 10, just as if her record
# were absent. If she failed, the true count is 11. The dashboard adds noise of scale $1/0.1 = 10$.

# %% tags=["hide-input"] mystnb={"image": {"alt": "One secret count goes through three separate draws of noise, one for each page load. An attacker collects the three noisy answers and averages them."}}
# @title Code: draw the attack
sheet = Drawing(height=74)
secret = sheet.box(50, 7, "true count: 11", "secret")
thief = sheet.box(50, 64, "the attacker averages\nall the answers", "attack")
for place, answer in enumerate(["14.2", "3.5", "10.7"]):
    across = 18 + 32 * place
    coin = sheet.box(across, 26, "fresh noise", "noise")
    page = sheet.box(across, 43, f"load {place + 1}: {answer}", "released")
    sheet.arrow((38 + 12 * place, 11), (across, 22))
    sheet.arrow(coin, page, role="noise")
    sheet.arrow((across, 47), (38 + 12 * place, 58), role="attack")
plt.show()

# %% [markdown]
# **Figure 3.1.** Every page load has new noise, but the secret behind it stays the same. In an
# average, the noise cancels and the secret remains.
#
# Here is the attack in code. Suppose that Hana failed. We take the mean of 1 page load, then of
# 100, then of 10,000.

# %%
rng = np.random.default_rng(3)  # only so that this page can be tested

for k in [1, 100, 10_000]:
    page_loads = 11 + rng.laplace(scale=1 / 0.1, size=k)
    print(f"Loads: {k:,}. Mean: {page_loads.mean():.1f}")

# %% [markdown]
# One answer is so noisy that it can even be negative. But the mean of $k$ independent draws has
# $1/\sqrt{k}$ times the standard deviation of one draw. So 10,000 loads make the noise 100 times
# smaller.
#
# The attacker says that Hana failed if his mean is above 10.5. How often is he right? We simulate
# the whole attack 500 times in each world.

# %% tags=["hide-input"]
# @title Code: simulate 500 attacks in each world
loads = np.arange(1, 5_001)


def running_mean(count):
    answers = count + rng.laplace(scale=1 / 0.1, size=(500, len(loads)))
    return answers.cumsum(axis=1) / loads


if_passed, if_failed = running_mean(10), running_mean(11)
right = 50 * (
    (if_passed < 10.5).mean(axis=0) + (if_failed > 10.5).mean(axis=0)
)
guesses = pd.DataFrame({"% right": right}, index=pd.Index(loads, name="loads"))
guesses.loc[[1, 100, 1_000, 5_000]].round().astype(int)

# %% [markdown]
# After one page load, he is right little more than half of the time. After 5,000 loads, he is almost
# always right.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The running mean of the dashboard's answers against the number of page loads, with bands for the worlds where Hana passed and failed. The bands overlap at first, narrow toward 10 and 11, and part after about two thousand loads."}}
# @title Code: draw the attacker's mean
steps = np.unique(np.geomspace(100, 5_000, 60).round().astype(int))

fig, ax = plt.subplots()
plots.band(
    ax, steps, if_passed.T[steps - 1], "Hana passed (count 10)", ls="--"
)
plots.band(ax, steps, if_failed.T[steps - 1], "Hana failed (count 11)")
ax.set(xlabel="Page loads", ylabel="Mean of the answers so far", xscale="log")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert right[0] < 57 and right[-1] > 98

# %% [markdown]
# **Figure 3.2.** In each world, 90% of the attacker's means lie in the shaded band. After 100 loads
# the two bands overlap, so a mean could come from either world. After 5,000 loads they are apart.
#
# ## Rule 1: the ε's add up
#
# Let us follow five page loads by hand. Suppose that they show the five answers in the next cell.
# For each answer, we ask how many times as likely it is if Hana failed as if she passed.
#
# Chapter 2 measured how likely an answer $y$ is by its density,
# $\frac{1}{2b} e^{-|y - \text{count}|/b}$. Here $b = 10$. We want a ratio of two densities, in
# which the factor $\frac{1}{2b}$ cancels, so we leave that factor out. The logarithm of the ratio
# is the answer's privacy loss.

# %%
answers = np.array([14.2, 3.5, 10.7, 25.0, 12.1])
if_11 = np.exp(-abs(answers - 11) / 10)
if_10 = np.exp(-abs(answers - 10) / 10)
evidence = pd.DataFrame({"answer": answers, "ratio": if_11 / if_10})
evidence["loss"] = np.log(evidence["ratio"])
evidence.round(3)

# %% [markdown]
# The answer 14.2 is 3.2 away from 11, and 4.2 away from 10. So its ratio is
# $e^{-0.32}/e^{-0.42} = e^{0.1} = 1.105$, and its loss is 0.1. A positive loss is evidence that
# Hana failed. The answer 3.5 has a negative loss, so it is evidence that she passed. No single loss
# is larger in size than ε = 0.1.
#
# The five draws of noise are independent. The chances of independent events multiply: two coins
# both show heads with probability 1/2 × 1/2. In the same way, the density of all five answers
# together is the product of their five densities. The ratios therefore multiply, and their
# logarithms, the losses, add up.

# %%
print(f"Product of the ratios: {evidence['ratio'].prod():.2f}")
print(f"Sum of the losses: {evidence['loss'].sum():.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert evidence["loss"].round(2).tolist() == [0.1, -0.1, 0.04, 0.1, 0.1]
    assert np.isclose(np.log(evidence["ratio"].prod()), 0.24)

# %% [markdown]
# These five answers have a total loss of 0.24. In the worst case, every answer has the largest
# possible loss, and the total is 5 × 0.1 = 0.5. A guarantee must cover the worst case, so five
# loads have ε = 0.5.
#
# > **Definition: sequential composition.** Several releases about the same students, each with its
# > own independent noise, are together differentially private with the sum of their ε's.
#
# $$\varepsilon = \varepsilon_1 + \varepsilon_2 + \dots + \varepsilon_k .$$
#
# For example, a mean made from a noisy sum at ε = 0.3 and a noisy count at ε = 0.2 has ε = 0.5. The
# rule holds even if you choose each question after seeing the earlier answers. Whichever question
# you choose, its loss is still at most its ε.
#
# So the dashboard never broke its guarantee. Its total ε grew by 0.1 with every load. After 5,000
# loads the total was 500, which promises nothing.
#
# Because ε adds up like money, we say that a release *spends* ε, or *costs* ε.
#
# > **Definition: privacy budget.** The total ε that you allow for all releases about the same
# > students.
#
# With a budget of 1, one count can have noise of scale 1. Four counts get ε = 0.25 each, so each
# needs noise of scale 4. Could you ask one question four times, and take the mean? That divides the
# noise by $\sqrt{4} = 2$. It starts four times as large, so it ends twice as large. It is better to
# ask once, with the whole budget.
#
# ## Rule 2: post-processing is free
#
# > **Definition: post-processing.** Computing something from a private release, without looking at
# > the data again. The result is at least as private as the release.
#
# The reason is simple. The attacker already has the release, so he could do the same computation
# himself. You may round a release, draw it, turn its counts into percentages, or fit a line to it.
# None of that spends any ε.
#
# You may also show a release twice. That suggests a repair for the dashboard: draw the noise once,
# store the answer, and show everyone the stored answer. Reloading then teaches the attacker nothing
# new.
#
# ### When may the stored answer be refreshed?
#
# The true count changes during the term, so the stored answer must sometimes be replaced. The plain
# way is to refresh it whenever the true count changes. That seems to spend as little as possible.
# This function takes the true count on each day, and returns what the dashboard shows on each day.


# %%
def refresh_on_change(counts):
    shown = []
    for day, count in enumerate(counts):
        if day == 0 or count != counts[day - 1]:
            stored = count + rng.laplace(scale=1 / 0.1)
        shown.append(stored)
    return shown


# %% [markdown]
# Hana's exam is graded on Wednesday. Here is one week of the dashboard in each world.

# %%
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri"]
worlds = {"passed": [10, 10, 10, 10, 10], "failed": [10, 10, 11, 11, 11]}
week = {name: refresh_on_change(counts) for name, counts in worlds.items()}
pd.DataFrame(week, index=DAYS).round(1)

# %% [markdown]
# These numbers are far from 10 and 11, because the noise has scale 10. But the attacker doesn't
# need to read them. He only checks whether the number *changed* on Wednesday. It changes if Hana
# failed, and never if she passed. The test `count != counts[day - 1]` looks at the true data with
# no noise, and everyone can see its result. No finite ε covers that.
#
# The right way is to fix the days of refreshing in advance. On those days the dashboard draws new
# noise, whether or not the count has changed. Ours refreshes on day 0 and day 3, which are Monday
# and Thursday.


# %%
def refresh_on_schedule(counts):
    shown = []
    for day, count in enumerate(counts):
        if day in (0, 3):
            stored = count + rng.laplace(scale=1 / 0.1)
        shown.append(stored)
    return shown


# %% [markdown]
# Here is the same week with the schedule.

# %%
week = {name: refresh_on_schedule(counts) for name, counts in worlds.items()}
pd.DataFrame(week, index=DAYS).round(1)

# %% [markdown]
# Now the number changes on Thursday in both worlds, so the change says nothing about Hana. We try
# the attack on 1,000 weeks in each world. The attacker says "she failed" if Friday's number differs
# from Tuesday's.

# %% tags=["hide-input"]
# @title Code: attack both dashboards
dashboards = {
    "on change": refresh_on_change,
    "on schedule": refresh_on_schedule,
}
caught = {}
for label, dashboard in dashboards.items():
    correct = []
    for world, true_counts in worlds.items():
        for _ in range(1_000):
            seen = dashboard(true_counts)
            correct.append((seen[4] != seen[1]) == (world == "failed"))
    caught[label] = np.mean(correct)
    print(f"Refresh {label}: right {caught[label]:.0%}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert caught == {"on change": 1, "on schedule": 0.5}

# %% [markdown]
# Against the schedule, this attack is no better than a coin toss. Rule 1 limits every other attack
# too. Two refreshes cost 2 × 0.1 = 0.2, however often the page is loaded.
#
# > **Caution.** Refresh a stored answer on a schedule that is fixed in advance, and never because
# > the data changed. Pay ε for every refresh, even when the true count is the same. The same goes
# > for a "last updated" time or an alert: if the data decides when it appears, it leaks.
#
# > **Quick question.** The dashboard refreshes every Monday for 15 weeks, at ε = 0.1. Students load
# > it 40,000 times. The true count changes in only 3 of the weeks. What is the total ε?
#
# <details><summary>Answer</summary>
#
# It is 15 × 0.1 = 1.5. Each refresh is a release, whether or not the count changed. The page loads
# show stored answers, so they are post-processing.
#
# </details>
#
# ## Rule 3: separate groups share one cost
#
# Here are five invented students in a course that is taught in two groups, called *sections*. We
# want to release the number who failed in each section.

# %%
five = pd.DataFrame(index=["Aiko", "Ben", "Chen", "Dara", "Hana"])
five["section"] = ["morning", "morning", "morning", "evening", "evening"]
five["failed"] = [0, 1, 0, 0, 1]
five

# %% [markdown]
# We count the failures in each section, with Hana and without her. The call `reindex` gives one
# count for each name on our public list, with 0 for an empty section. Without that call, a
# section's row would vanish when its last student left, and no noise could hide that.


# %%
def failures(table):
    found = table.groupby("section")["failed"].sum()
    return found.reindex(["morning", "evening"], fill_value=0)


without_hana = five.drop("Hana")
pd.DataFrame({"with": failures(five), "without": failures(without_hana)})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (failures(five) - failures(without_hana)).tolist() == [0, 1]

# %% [markdown]
# The morning count is the same with Hana and without her. So the morning release has a privacy loss
# of 0 for her, and only the evening release costs her anything. In the same way, every other student
# affects only one release. If each release has ε = 0.5, the two together still have ε = 0.5.
#
# > **Definition: parallel composition.** Groups are *disjoint* if no student is in two of them.
# > Releases about disjoint groups together cost only the largest of their ε's, when neighbors add or
# > remove one student.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, the same five students feed two releases at epsilon 0.5, for a total of 1. Below, three students feed one release and the other two feed another, for a total of 0.5."}}
# @title Code: draw the two kinds of composition
sheet = Drawing(height=101)
sheet.text(50, 4, "Sequential: 0.5 + 0.5 = 1", bold=True)
sheet.region(50, 18, 94, 19, "")
for place, name in enumerate(five.index):
    sheet.student(14 + 18 * place, 15, name)
for across, words in [(26, "failed math"), (74, "failed reading")]:
    made = sheet.box(across, 41, f"{words}\nε = 0.5", "released", width=34)
    sheet.arrow((25 + across / 2, 27.5), (across, 35), role="noise")

sheet.text(50, 56, "Parallel: the larger ε, 0.5", bold=True)
sheet.region(30.5, 70, 55, 19, "")
sheet.region(79, 70, 36, 19, "")
for across, name in zip([13, 30.5, 48, 70, 88], five.index, strict=True):
    sheet.student(across, 67, name)
for across, words in [(30.5, "failed, morning"), (79, "failed, evening")]:
    made = sheet.box(across, 93, f"{words}\nε = 0.5", "released", width=34)
    sheet.arrow((across, 79.5), made, role="noise")
plt.show()

# %% [markdown]
# **Figure 3.3.** Follow Hana's record. In the upper half it reaches both releases, so their ε's add
# up. In the lower half it reaches only one.
#
# Parallel composition has three conditions.
#
# 1. The list of groups is public.
# 2. A student's group depends only on her own record. "The top ten" is not such a group, because
#    adding one student can push another student out of it.
# 3. No student can be in two groups.
#
# The third condition is easy to get wrong. Are the courses of OULAD, the public Open University data
# set, disjoint?

# %%
registrations = datasets.load_oulad_students()
courses_taken = registrations.groupby("id_student").size()
print(f"Students: {len(courses_taken):,}")
print(f"In more than one course: {(courses_taken > 1).sum():,}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if registrations.attrs["source"] == "real":
        assert (courses_taken > 1).sum() > 3_000

# %% [markdown]
# They are not. If every course publishes at ε, the cost for a student in three courses is 3ε. To
# limit the cost, fix a largest number of courses in advance, such as two. Keep only each student's
# first two courses, and drop her other records. If every course then publishes at ε = 0.5, the
# total for any student is at most 2 × 0.5 = 1.
#
# ## Rule 4: a shared secret is less protected
#
# Sometimes several students share one secret. For example, a project team of four gets a single
# grade. Remove the four students one at a time. Each step goes from a data set to a neighbor, so it
# can multiply a probability by $e^\varepsilon$. The four steps together can multiply it by
# $e^{4\varepsilon}$. So a release at ε = 0.5 protects the team's secret only with ε = 2, which is a
# much weaker promise.
#
# > **Definition: group privacy.** A mechanism that protects one student with ε protects any $k$
# > students together with $k\varepsilon$.
#
# The same steps give two useful conversions.
#
# - **From add/remove to replace.** To replace Hana's record, remove it and then add the new one.
#   That is two steps. So ε for add/remove neighbors gives 2ε for replace neighbors.
# - **From rows to students.** If ε protects one *row* of a log, then a student with $k$ rows has
#   the weaker promise $k\varepsilon$.
#
# There is no conversion from replace to add/remove. A release for replace neighbors treats the
# number of students as public, and may show it exactly. It then can't hide that a student was added.
#
# Replace neighbors also need care in rule 3. A changed record can leave one group and join another.
# That is a removal from one release and an addition to a second, so both must be private for
# add/remove neighbors, and both ε's count. If a change can never move a student out of her group,
# rule 3 holds as it is.
#
# ### Testing the four rules
#
# A rule gives an upper limit on the true ε. The audit of chapter 2 gives a lower limit. If the two
# are close, we know the true ε well. The table has a row for one count, and then a row for each
# rule. Every noisy count uses ε = 0.5. The audits are rounded down.

# %% tags=["hide-input"]
# @title Code: audit five releases
from dputil.audit import epsilon_lower_bound


def noisy(count):
    return count + rng.laplace(scale=1 / 0.5)


# A data set is the number of failures in each of two sections.
cases = {  # the release, the other data set, and the ε that the rules give
    "one count": (lambda d: noisy(d[0]), [11, 7], 0.5),
    "1. asked twice": (lambda d: [noisy(d[0]), noisy(d[0])], [11, 7], 1.0),
    "2. rounded": (lambda d: round(noisy(d[0])), [11, 7], 0.5),
    "3. two sections": (lambda d: [noisy(d[0]), noisy(d[1])], [11, 7], 0.5),
    "4. team of four": (lambda d: noisy(d[0]), [14, 7], 2.0),
}
audits = pd.DataFrame(
    index=list(cases), columns=["rule", "audit"], dtype=float
)
for label, (release, other, rule) in cases.items():
    bound = epsilon_lower_bound(
        release, [10, 7], other, trials=20_000, confidence=0.99
    )
    audits.loc[label] = rule, bound
audits.map(format_loss, decimals=2, limit=True)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (audits["audit"] / audits["rule"]).between(0.75, 1).all()

# %% [markdown]
# In each row, the audit comes close to the rule. So the rules don't overstate the costs by much: an
# attacker really can learn about that much.
#
# > **Quick question.** The morning section releases a count at ε = 0.3, and the evening section at
# > ε = 0.2. The school then releases a count for both sections together at ε = 0.4. What is the
# > total? What is it for replace neighbors?
#
# <details><summary>Answer</summary>
#
# The sections are disjoint, so their two releases cost the larger ε, 0.3. The school's count is
# about the same students, so it adds 0.4. The total is 0.7. Doubling gives a guarantee of 1.4 for
# replace neighbors.
#
# </details>
#
# ## A term's budget
#
# Now let us plan a term for a cohort of 1,000. We use a public data set, *Students Performance in
# Exams*. It holds the math, reading and writing scores of 1,000 **fictional** students. The school
# allows ε = 1 in all.
#
# > **Definition: accountant.** Code that keeps the running total of the privacy that releases have
# > spent.
#
# The diffprivlib library has an accountant, which refuses a release that would exceed the budget. A
# budget has a second number, δ (delta), which the end of this chapter explains. Until then δ is
# always 0, and you can ignore it. The name `state` holds a seeded random generator, of the kind
# that diffprivlib accepts.

# %%
import diffprivlib

exams = datasets.load_exam_scores()
accountant = diffprivlib.BudgetAccountant(epsilon=1.0, delta=0)
state = np.random.RandomState(3)  # only so that this page can be tested

# %% [markdown]
# We want to count the students in four public ranges of scores. The library's `histogram` does
# that, and adds whole-number noise to each count. The ranges are disjoint groups, so by rule 3 the
# four counts together cost one ε. It returns the counts and the edges of the ranges, and we keep
# only the counts.


# %%
def publish(scores, epsilon, keeper=None):
    edges = [0, 40, 60, 80, 100]
    counts, edges = diffprivlib.tools.histogram(
        scores, epsilon, edges, (0, 100), random_state=state, accountant=keeper
    )
    return pd.Series(counts, index=["0–39", "40–59", "60–79", "80–100"])


# %% [markdown]
# > **Caution.** This page passes `state` and `rng` so that it can be tested. For a real release,
# > pass nothing: no seed and no generator.
#
# We publish such counts for three subjects, at ε = 0.25 each. The same students took all three
# exams, so by rule 1 the three costs add up. We pass the accountant as `keeper`. Its `total()`
# gives the ε and the δ spent so far, and `[0]` picks the ε.

# %%
report = pd.DataFrame()
for subject in ["math", "reading", "writing"]:
    report[subject] = publish(exams[f"{subject}_score"], 0.25, accountant)
print(f"Spent: {accountant.total()[0]:.2f}")
report

# %% [markdown]
# The report has spent 3 × 0.25 = 0.75. Its counts are noisy, so a column need not add up to 1,000.
#
# Two more requests arrive. The head of the school wants the share of students who scored 60 or more
# in math. We can compute that from the report, so by rule 2 it is free.

# %%
share = report["math"][["60–79", "80–100"]].sum() / report["math"].sum()
print(f"Scored 60 or more in math: {share:.0%}")

# %% [markdown]
# A committee wants the same four counts for each student's average over the three subjects, at
# ε = 0.5. That needs the data again, and only 0.25 of the budget is left.

# %%
averages = exams[["math_score", "reading_score", "writing_score"]].mean(axis=1)
try:
    publish(averages, 0.5, accountant)
except diffprivlib.utils.BudgetError:
    print(f"Refused. Left: {accountant.remaining()[0]:.2f}")

# %% [markdown]
# The accountant refused the release, as it should.
#
# ### What the accountant doesn't see
#
# The committee now asks another analyst, who uses this book's library, `dputil`. Its function
# `stats.mean_interval` releases a noisy mean.
# ([Chapter 5, Class statistics](05_class_statistics.ipynb) explains how. Here we need only its
# cost.) We give it the scores, an ε of 0.5 and the public bounds. The line
# `with accountant:` asks diffprivlib to *charge* every release inside that block to the accountant.
# To charge a release is to add its cost to the total.

# %%
with accountant:
    mean = stats.mean_interval(averages, 0.5, (0, 100), rng=rng)
print(f"Released mean: {mean.estimate:.1f}")
print(f"The accountant's total: {accountant.total()[0]:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert accountant.total()[0] == 0.75 and len(accountant) == 3
    assert abs(share - (exams["math_score"] >= 60).mean()) < 0.03
    assert accountant.total()[0] + mean.guarantee.epsilon == 1.25

# %% [markdown]
# Nothing was refused, and the accountant still says 0.75. The true total is 0.75 + 0.5 = 1.25, so
# the school has broken its promise without any warning.
#
# > **Caution.** The accountant of diffprivlib sees nothing that `dputil` spends. It doesn't even see
# > diffprivlib's own `Laplace` and `Geometric`, which chapter 2 used. It also forgets everything
# > when the notebook restarts. Don't use it as your record of a budget.
#
# ## Keeping a ledger
#
# > **Definition: ledger.** A file that holds a privacy budget, and lists every release that has been
# > charged to it.
#
# A ledger is *started* once, with a file and a budget. For real students, that is this line:
#
# `Ledger.start("<lasting folder>/cohort.json", epsilon=1.0)`
#
# Every later notebook only *opens* it, with `Ledger(path)`, where `path` names the same file.
# Starting it twice is an error, and so is opening a file that isn't there. So a moved file doesn't
# become a new budget.
#
# > **Caution.** **Keep a real ledger in a lasting folder**, and back it up. Everyone who publishes
# > about these students must use that same file. Colab deletes its own files, so keep a real ledger
# > elsewhere. A new file doesn't give the students their privacy back.
#
# Our students are fictional, so we may run their term again from zero, as a *rehearsal*. We keep its
# ledger in a temporary folder. Only a rehearsal ledger accepts a release with a seed.

# %%
from dputil.budget import BudgetError, Ledger

folder = Path(tempfile.mkdtemp())
path = folder / "rehearsal.json"
ledger = Ledger.start(path, epsilon=1.0, rehearsal=True)
print("Left:", format_loss(ledger.remaining.epsilon, limit=True))

# %% [markdown]
# The budget is for add/remove neighbors, which are the default. We print what is left rounded down,
# and what is spent rounded up.
#
# ### A release made with dputil
#
# Pass the ledger as `ledger=`. The function charges the ledger first, and only then draws the noise.
# We release the mean math score at ε = 0.25. The result states its own guarantee, and we print it
# in short lines. Because we passed `rng`, the guarantee warns that this result is not for release.

# %%
math_mean = stats.mean_interval(
    exams["math_score"], 0.25, (0, 100), rng=rng, ledger=ledger
)
print(f"Released mean: {math_mean.estimate:.1f}")
print(textwrap.fill(str(math_mean.guarantee), 44))
print("Spent:", format_loss(ledger.spent.epsilon))

# %% [markdown]
# The ledger has charged 0.25. The guarantee says "row", because the function sees only scores, and
# can't check whose they are. Each of our students has one row, so it protects a student. (It
# mentions a list of groups, because the library can also release a mean for each of several groups.)
#
# **This is the function to copy for a real release.** It opens a ledger that was started earlier,
# and it passes no seed and no generator.


# %%
def release_mean(scores, epsilon, path):
    return stats.mean_interval(scores, epsilon, (0, 100), ledger=Ledger(path))


# %% [markdown]
# ### A release made with another library
#
# The ledger can't see other libraries, so you must tell it. Call `charge` *before* you make the
# release. If the cost doesn't fit in the budget, `charge` raises an error, and the next line never
# runs. You must give the right ε and neighbors yourself, because the ledger can't check them.

# %%
ledger.charge("reading counts", epsilon=0.25, neighbors="add/remove")
reading_counts = publish(exams["reading_score"], 0.25)
print("Spent:", format_loss(ledger.spent.epsilon))

# %% [markdown]
# The ledger always adds, and knows nothing of rule 3. If several add/remove releases are about
# disjoint groups, as the four counts of `histogram` are, charge the largest of their ε's once.
#
# Some releases were published before anyone told the ledger. Suppose that our dashboard was about
# this cohort, and made its two refreshes. It is too late to refuse them, so we enter them with
# `record`. Unlike `charge`, it enters a cost even if the cost is over the budget, and then warns
# you. The ledger now lists three entries.

# %%
ledger.record("dashboard", epsilon=0.2, neighbors="add/remove")
print("Spent:", format_loss(ledger.spent.epsilon))
ledger.entries[["what", "epsilon"]]

# %% [markdown]
# ### A refused release
#
# The committee again asks for its mean at ε = 0.5. Only 0.3 is left.

# %%
try:
    release_mean(averages, 0.5, path)
except BudgetError as error:
    print(textwrap.fill(str(error), 44))
print("Spent:", format_loss(ledger.spent.epsilon))

# %% [markdown]
# This time the release is refused. No noise was drawn, nothing was released, and nothing was
# charged. The refusal depends only on the ε's and not on the scores, so it leaks nothing. The
# committee can have a noisier answer at ε = 0.3, or no answer.
#
# The total is in the file. Next week, another notebook can open the same path and continue from it.

# %%
next_week = Ledger(path)
print("Left:", format_loss(next_week.remaining.epsilon, limit=True))

# %% [markdown]
# ### The two kinds of neighbors
#
# You may add ε's only if they are for the same kind of neighbors. The ledger applies the conversions
# of rule 4. A release for replace neighbors makes no promise about adding or removing a student. So
# our add/remove ledger refuses such a release, even though its ε = 0.1 would fit.

# %%
try:
    stats.mean_interval(
        averages, 0.1, (0, 100), neighbors="replace", ledger=ledger
    )
except BudgetError as error:
    print(textwrap.fill(str(error), 44))

# %% [markdown]
# Don't get around this by starting a replace ledger beside the first. Two ledgers for the same
# students would let you spend two budgets. But a school whose list of students is public can keep a
# replace ledger from the start. Such a ledger accepts both kinds of release, but it charges an
# add/remove release twice its ε.

# %%
other = Ledger.start(
    folder / "another_school.json", 1.0, neighbors="replace", rehearsal=True
)
for kind in ["replace", "add/remove"]:
    stats.mean_interval(averages, 0.1, (0, 100), neighbors=kind, ledger=other)
    print(f"After 0.1 for {kind}: {format_loss(other.spent.epsilon)} spent")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert len(ledger.entries) == len(next_week.entries) == 3
    assert np.isclose(ledger.spent.epsilon, 0.7)
    assert np.isclose(next_week.remaining.epsilon, 0.3)
    assert np.isclose(other.spent.epsilon, 0.3)
    kept = Ledger.start(folder / "check.json", epsilon=1.0)
    assert not release_mean(averages, 0.5, kept.path).guarantee.seeded
    assert kept.spent.epsilon == 0.5

# %% [markdown]
# The first release cost 0.1, and the second cost 0.2. Choose one kind of neighbors for a group of
# students, and keep one ledger for them.
#
# A new term doesn't start a student's total again from zero. Her guarantee is the sum over every
# release that has ever used her records.
#
# ## A small allowance: δ
#
# The next two sections make a budget last for many releases. Chapters 4 and 5 don't use them, but
# [chapter 14, Neural networks with DP-SGD](14_dp_sgd.ipynb) does.
#
# Adding ε's prepares for the worst case, in which every answer has the largest possible loss. Among
# our five page loads, one already had a negative loss. Over hundreds of releases, the worst case is
# extremely unlikely. We can promise a smaller ε if we may ignore such rare events.
#
# > **Definition: delta.** A tiny amount, written δ, by which a probability may exceed the limit that
# > ε sets.
#
# A mechanism is **(ε, δ)-differentially private** if, for all neighbors $D$ and $D'$ and every set
# of outputs $S$,
#
# $$\begin{aligned}
# &\Pr[M(D) \in S] \\
# &\quad \le e^{\varepsilon}\, \Pr[M(D') \in S] + \delta .
# \end{aligned}$$
#
# With δ = 0, this is the definition of chapter 2, which is called *pure* differential privacy. The
# difference matters most for an output that is impossible without Hana. Pure privacy says that it
# must be impossible with her too. With a δ, it may happen with her, but with a probability of at
# most δ.
#
# Roughly, δ is an allowance for the promise to fail, so it must be tiny. Think of a mechanism that
# publishes each student's whole record with probability δ. It meets the definition, because the
# outputs that show Hana's record have probability δ. Yet among $n$ students it exposes $n\delta$ on
# average. With 1,000 students and δ = 0.001, that is one student. So choose δ far below $1/n$. For
# our cohort we take $\delta = 10^{-5}$, which is 0.00001.
#
# Rules 2 and 3 work as before. In rule 1, the δ's add up too, and a ledger takes a budget for them
# as `delta=`. Rule 4 needs care: for a group of $k$ students, δ grows faster than $k\delta$, and
# soon promises nothing.
#
# ### The Gaussian mechanism
#
# Noise from a bell curve is called *normal* or *Gaussian* noise. If its standard deviation is σ
# (sigma), its density at $x$ is proportional to $e^{-x^2/(2\sigma^2)}$. Let us give the dashboard
# such noise, with σ = 10, and find the privacy loss of four answers as we did before.

# %%
far = np.array([11, 30, 60, 200])
if_11 = np.exp(-((far - 11) ** 2) / (2 * 10**2))
if_10 = np.exp(-((far - 10) ** 2) / (2 * 10**2))
normal_loss = np.log(if_11 / if_10)
pd.DataFrame({"answer": far, "loss": normal_loss}).round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    from scipy.stats import norm

    assert np.allclose(normal_loss, [0.005, 0.195, 0.495, 1.895])
    assert norm.sf(60, loc=11, scale=10) < 1e-6

# %% [markdown]
# Laplace noise kept every loss within one limit. Here the loss keeps growing with the answer, so no
# ε covers every output. Gaussian noise can't give pure privacy. But the loss passes 0.5 only for
# answers above about 60. Those need a noise of about five standard deviations, which happens less
# than once in a million draws. A δ of $10^{-5}$ covers them.
#
# Why accept a δ? Because Gaussian noise is better when one student changes many numbers.
#
# Suppose that we count the correct answers to each of four quiz questions. Hana got all four right,
# so her record adds 1 to every count. Chapter 2's sensitivity $\Delta$ adds up those changes. The
# **$L_2$ sensitivity**, $\Delta_2$, is the square root of the sum of their squares. No student can
# change the counts more than Hana does.

# %%
change = np.array([1, 1, 1, 1])
print("Δ: ", abs(change).sum())
print("Δ₂:", np.sqrt((change**2).sum()))

# %% [markdown]
# With $k$ questions, $\Delta = k$, but $\Delta_2$ is only $\sqrt{k}$. Why is the smaller number
# enough? Each noisy count has its own loss, which is random, and is positive about half of the
# time. The variances of independent draws add. So the total of $k$ losses has only $\sqrt{k}$ times
# the standard deviation of one. The rare totals that are much larger are left to δ.
#
# > **Definition: Gaussian mechanism.** Adding independent normal noise to each number, with a
# > standard deviation σ that is proportional to the $L_2$ sensitivity. It needs a δ above zero.
#
# The classical formula for σ (Dwork and Roth, 2014) is
#
# $$\sigma = \frac{\Delta_2 \sqrt{2 \ln(1.25/\delta)}}{\varepsilon}.$$
#
# Let the whole quiz have ε = 0.5, and $\delta = 10^{-5}$. The square root in the formula is then
# about 4.84. For four questions, σ is 2 × 4.84 / 0.5, or about 19.4. The next cell compares σ with
# the standard deviation of Laplace noise, which is $\sqrt{2}\,\Delta/\varepsilon$.

# %%
EPSILON, DELTA = 0.5, 1e-5
factor = np.sqrt(2 * np.log(1.25 / DELTA))
for k in [4, 100]:
    laplace = np.sqrt(2) * k / EPSILON
    gaussian = np.sqrt(k) * factor / EPSILON
    print(f"{k} counts: Laplace {laplace:.1f}, Gaussian {gaussian:.1f}")

# %% [markdown]
# For 4 counts, the Laplace noise is smaller. For 100 counts, the Gaussian noise is much smaller.
#
# > **Caution.** The classical formula is proved only for ε < 1. For a larger ε it can give too
# > little noise.
#
# In diffprivlib, `GaussianAnalytic` computes the smallest σ that works, for any ε (Balle and Wang,
# 2018). We call this method *analytic*. Here is the standard deviation of the noise in each count,
# by all three methods.

# %% tags=["hide-input"]
# @title Code: compute the noise for 1 to 100 counts
from diffprivlib.mechanisms import GaussianAnalytic


def noise_per_count(k):
    analytic = GaussianAnalytic(
        epsilon=EPSILON, delta=DELTA, sensitivity=np.sqrt(k)
    )
    return {
        "Laplace": np.sqrt(2) * k / EPSILON,
        "classical": np.sqrt(k) * factor / EPSILON,
        "analytic": np.sqrt(analytic.variance(0)),
    }


noise = pd.DataFrame({k: noise_per_count(k) for k in range(1, 101)}).T
noise.rename_axis("counts").loc[[1, 6, 7, 100]].round(1)

# %% [markdown]
# Up to six counts, Laplace noise is the smallest, and it needs no δ. From seven counts on, the
# analytic Gaussian is the smallest. At 100 counts it is a quarter of the Laplace noise.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Standard deviation of the noise in each count against the number of counts. Laplace noise grows in a straight line and Gaussian noise like a square root. The analytic Gaussian is the smallest from seven counts on."}}
# @title Code: draw the three
fig, ax = plt.subplots()
ax.plot(noise.loc[:40, "Laplace"], label="Laplace")
ax.plot(noise.loc[:40, "classical"], ":", label="Gaussian, classical")
ax.plot(noise.loc[:40, "analytic"], "--", label="Gaussian, analytic")
ax.set_xlabel("Counts that one student can change, $k$")
ax.set(ylabel="Standard deviation of noise", ylim=0)
ax.set_title("Total ε = 0.5, and δ = $10^{-5}$ for the Gaussians")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert noise.index[noise["analytic"] < noise["Laplace"]][0] == 7
    assert (noise["analytic"] < noise["classical"]).all()
    assert 0.24 < noise.loc[100, "analytic"] / noise.loc[100, "Laplace"] < 0.26

# %% [markdown]
# **Figure 3.4.** Laplace noise grows like $k$, and Gaussian noise like $\sqrt{k}$. So the straight
# line starts lowest, and ends highest.
#
# ## Smaller totals for many releases
#
# Allowing a δ also lowers the total ε of Laplace releases. Take $k$ releases at
# $\varepsilon_0 = 0.1$ each, like the dashboard's. Four methods give a valid total.
#
# **Basic composition** is rule 1. The total is $k\varepsilon_0$, with δ = 0.
#
# **Advanced composition** (Dwork and others, 2010) uses the fact that losses of opposite sign
# partly cancel. Its total has two terms. The first allows for bad luck: except with probability δ,
# the sum of the losses is at most this far above its average. The second is a limit on that
# average.
#
# $$\begin{aligned}
# \varepsilon = {} & \varepsilon_0 \sqrt{2k \ln(1/\delta)} \\
# & + k \varepsilon_0 (e^{\varepsilon_0} - 1).
# \end{aligned}$$


# %%
def advanced(k, each):
    luck = each * np.sqrt(2 * k * np.log(1 / DELTA))
    average = k * each * (np.exp(each) - 1)
    return luck + average


print("100 releases: basic 10, advanced", format_loss(advanced(100, 0.1), 2))

# %% [markdown]
# For 100 releases, the first term is about 4.8 and the second about 1.05. Their total, rounded
# up, is 5.86. That is well below 10.
#
# The other two methods use the actual shape of the noise. The privacy loss of a release is a random
# number, because the answer is random.
#
# **Rényi accounting** (Mironov, 2017) summarizes that random loss by a few numbers. Like a
# variance, each number says how large the loss tends to be, and adds up over independent releases.
# A formula turns the totals into one ε at the end.
#
# **PLD accounting** (Koskela and others, 2020) computes the whole distribution of the summed losses.
# PLD stands for *privacy loss distribution*. This method is nearly exact.
#
# Nobody does these two by hand. Google's dp-accounting library has both, under the names `rdp` and
# `pld`. It calls one release an *event*. We describe the event by the scale of its noise divided by
# the sensitivity, which is $1/\varepsilon_0$. Then `compose` repeats the event $k$ times, and
# `get_epsilon` gives the total ε for our δ.

# %%
from dp_accounting import LaplaceDpEvent, pld, rdp


# %%
def total_epsilon(k, each):
    event = LaplaceDpEvent(noise_multiplier=1 / each)
    total = {"basic": k * each, "advanced": advanced(k, each)}
    total["Rényi"] = rdp.RdpAccountant().compose(event, k).get_epsilon(DELTA)
    total["PLD"] = pld.PLDAccountant().compose(event, k).get_epsilon(DELTA)
    return total


# %% [markdown]
# Here are the four totals for 1, 10 and 100 releases, each rounded up.

# %%
few = pd.DataFrame({k: total_epsilon(k, 0.1) for k in [1, 10, 100]})
few.rename_axis(columns="releases").map(format_loss, decimals=2)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Total epsilon against the number of releases for four accounting methods. Basic composition is a straight line. Advanced composition starts above it and crosses below near 30 releases. R\u00e9nyi and PLD accounting are lowest, PLD slightly below R\u00e9nyi."}}
# @title Code: draw the four totals
more = {k: total_epsilon(k, 0.1) for k in [5, 25, 50, 150]}
totals = few.join(pd.DataFrame(more)).T.sort_index()

fig, ax = plt.subplots()
for column, style in zip(totals, ["-", "-.", ":", "--"], strict=True):
    ax.plot(totals[column], style, label=column)
ax.set(xlabel="Releases at ε = 0.1 each", ylabel="Total ε")
ax.set(xlim=(0, 150), ylim=(0, 12))
ax.set_title("δ = $10^{-5}$, or 0 for basic composition")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    hundred = [format_loss(total, 2) for total in totals.loc[100]]
    assert hundred == ["10.00", "5.86", "4.54", "4.23"]
    ten = totals.loc[10]
    assert ten["advanced"] > ten["basic"] > 0.98 * ten["PLD"]
    whole = pld.privacy_loss_distribution.from_discrete_laplace_mechanism(
        0.1
    ).self_compose(100)
    assert (
        1.01
        < whole.get_epsilon_for_delta(DELTA) / totals.loc[100, "PLD"]
        < 1.05
    )
    assert ten["PLD"] > 0.98 and (totals.idxmin(axis=1) == "PLD").all()

# %% [markdown]
# **Figure 3.5.** The same 100 releases cost 10 by basic composition, and 4.23 by PLD accounting. For
# ten releases there is almost nothing to gain, and advanced composition is worse than adding up.
#
# The noise is the same on all four lines, and so is the students' real protection. Only our proof
# has improved. You may quote the smallest valid total, together with its δ.
#
# The smaller totals have two conditions. First, the number of releases and their noise must be fixed
# in advance. Second, a Rényi or PLD total holds only for the noise that you described. Whole-number
# noise, which `histogram` adds, costs a little more than the Laplace noise here. A ledger uses plain
# addition against a fixed budget, which needs neither condition.
#
# ## A class, a cohort and a MOOC
#
# How many counts can a budget of ε = 1 buy, if each must be right to within 5% of the group's size?
# With $k$ counts, each gets $\varepsilon = 1/k$ and so noise of scale $k$. By chapter 2, its 95%
# margin is $k \ln 20$, or about $3k$ students. For $n$ students, we want that margin to be at most
# $0.05\,n$. So $k$ can be at most $0.05\,n/\ln 20$.

# %%
affordable = {}
for n in [30, 1_000, 100_000]:
    affordable[n] = int(0.05 * n / np.log(20))
    print(f"{n:,} students: {affordable[n]:,} counts")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert list(affordable.values()) == [0, 16, 1_669]

# %% [markdown]
# - A **class of 30** can't afford even one count that good. Choose a single question, and accept a
#   rough answer.
# - A **cohort of 1,000** can afford 16. That is enough for a planned report, because counts of
#   disjoint groups share one cost.
# - A **MOOC** can afford a dashboard. It gains the most from Gaussian noise and careful accounting,
#   but its δ must be far below 1/100,000.
#
# The common mistake is to report the ε of one query as if it were the ε of the whole project.
#
# ## Summary
#
# - Releases about the same students add their ε's. Fix a budget first.
# - Post-processing is free. Store an answer, and refresh it only on a schedule fixed in advance.
# - Releases about disjoint groups cost only the largest of their ε's.
# - A secret that $k$ students share is protected only with $k\varepsilon$. An ε for add/remove
#   neighbors gives 2ε for replace neighbors, and there is no conversion back.
# - Start one ledger, once, in a lasting folder. Pass it to every `dputil` release, and charge it
#   yourself for any other release.
# - With a tiny δ, the noise needed for $k$ releases grows like $\sqrt{k}$, and not like $k$.
#
# Next, [chapter 4, A grade histogram](04_grade_histogram.ipynb) uses these rules on one chart.
#
# ## Exercises
#
# **1. Predict.** Each student is in one of 12 sections. Every week for 10 weeks, each section
# publishes its number of absent students at ε = 0.1. At the end, the school adds these up into a
# total for each week, and draws a trend line. What is the total ε for a student?
#
# <details><summary>Solution</summary>
#
# It is 1. The sections are disjoint, so one week costs 0.1. The weeks are about the same students,
# so they add up to 10 × 0.1. The totals and the trend line are post-processing.
#
# </details>
#
# **2. Code.** Advanced composition is sometimes quoted in the short form
# $2\varepsilon_0\sqrt{2k\ln(1/\delta)}$. Evaluate it for 500 releases at $\varepsilon_0 = 1$, and
# compare it with the four methods above. Can it be right?
#
# <details><summary>Solution</summary>
#
# No. The short form comes out below PLD accounting, which is nearly exact. So it promises privacy
# that isn't there.
#
# The short form doubles the first term of the full formula, and drops the second. That is safe only
# when the second term is the smaller one, which needs a small $\varepsilon_0$. Here the second term
# is much larger, and the full formula is even worse than adding up.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
methods = pd.Series(total_epsilon(500, 1.0))
methods["short form"] = 2 * np.sqrt(2 * 500 * np.log(1 / DELTA))
methods.to_frame("total ε").map(format_loss, decimals=1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert methods["short form"] < 0.9 * methods["PLD"]
    assert methods["advanced"] > methods["basic"]

# %% [markdown]
# **3. Judge.** In diffprivlib, `histogram` is for add/remove neighbors, and `mean` is for replace
# neighbors. A teacher calls each with ε = 0.5 on the same scores. The library's accountant says 1.
# What can she honestly claim?
#
# <details><summary>Solution</summary>
#
# She must first convert both to the same kind of neighbors. The mean treats the class size as
# public, so it makes no add/remove promise. The only kind that fits both releases is replace. There
# the histogram costs 2 × 0.5 = 1, and the mean costs 0.5. She can claim ε = 1.5 for replacing one
# student's score, with the class size public. A replace ledger would reach the same total.
#
# </details>
#
# **4. Judge.** A developer wants to stop the averaging attack without storing anything. He passes
# `random_state=42` to every call, and keeps that number secret. Reloading now gives the same answer.
# Is the dashboard safe?
#
# <details><summary>Solution</summary>
#
# It is worse than before. Every count now gets the *same* noise. So the answers before and after
# Hana's exam differ by exactly 1 if she failed, and by 0 if she passed. One subtraction removes the
# noise, and the attacker doesn't need the seed. Rule 1 needs independent noise for each release.
#
# </details>
#
# ## References
#
# - Balle, B. and Wang, Y.-X. (2018). Improving the Gaussian mechanism for differential privacy:
#   analytical calibration and optimal denoising. *ICML*.
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations and
#   Trends in Theoretical Computer Science* 9(3–4).
# - Dwork, C., Rothblum, G. N. and Vadhan, S. (2010). Boosting and differential privacy. *FOCS*.
# - Koskela, A., Jälkö, J. and Honkela, A. (2020). Computing tight differential privacy guarantees using
#   FFT. *AISTATS*.
# - Mironov, I. (2017). Rényi differential privacy. *Computer Security Foundations Symposium*.
