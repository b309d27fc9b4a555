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
# # 4. Composition
#
# A course has a *dashboard*, a web page of statistics. It shows how many students asked a tutor for
# help this week, with Laplace noise at a cautious ε = 0.1, and it draws fresh noise whenever someone
# loads the page. Omar, an invented student, asked for help and told nobody. A classmate knows that
# exactly 10 others did. He writes a program that reloads the page while he is at lunch, and when he
# comes back, he knows about Omar.
#
# Every one of those answers was differentially private. **What do many private releases cost
# together?**
#
# *About 90 minutes, with the exercises. You need lessons [2](02_laplace.ipynb) and
# [3](03_grade_histogram.ipynb). Homework: [assignment 3](../book/assignments.md#assignment-3).*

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
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib.mechanisms import GaussianAnalytic, Geometric
from dputil import datasets, labs, plots, toys
from dputil.budget import BudgetError, Ledger, format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## Averaging the noise away
#
# The privacy unit is one student, neighbors add or remove one student, and the dashboard's questions
# are public. The true count is 11 with Omar and 10 without him, while the noise has scale
# $1/0.1 = 10$. One answer is therefore almost useless to the attacker.
#
# But each load has new noise around the same secret. The mean of $k$ independent draws has
# $1/\sqrt{k}$ times the standard deviation of one, so in a long average the noise cancels and the
# secret remains.
#
# The attacker guesses "Omar asked" if his mean is above 10.5. How many loads do you think he needs
# to be nearly sure? Reload the page in figure 4.1 to find out.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: simulate 20,000 attacks in each world
rng = np.random.default_rng(4)
loads = np.array([1, 100, 150, 200, 300, 500, 700, 1_000, 2_000, 3_000, 5_000])


def means(count):
    # A sum of Laplace draws is the difference of two gamma draws.
    up, down = rng.gamma(loads[:, None], 10, (2, len(loads), 20_000))
    return count + (up - down) / loads[:, None]


absent, present = means(10), means(11)
fig, ax = plt.subplots()
plots.band(ax, loads[1:], absent[1:], "without Omar", ls="--")
plots.band(ax, loads[1:], present[1:], "with Omar")
ax.set(xlabel="Page loads", ylabel="Mean of the answers so far", xscale="log")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.legend()
toys.show(
    "refresh",
    fig,
    alt="The mean of the dashboard's answers against the number of page loads, with one band for the world with Omar and one for the world without him. The bands overlap at first, narrow toward 11 and 10, and part after about two thousand loads.",
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    right = ((absent < 10.5).mean(axis=1) + (present > 10.5).mean(axis=1)) / 2
    assert right[0] < 0.535 and right[-1] > 0.99

# %% [markdown]
# **Figure 4.1.** Each band holds the middle 90% of the attacks. After 100 loads a mean could come
# from either world, but after 5,000 the attacker is almost always right.
#
# ## The ε's add up
#
# To see where the privacy went, we follow four loads by hand. Recall that an answer's privacy loss is
# the logarithm of a ratio: its density with Omar, divided by its density without him. The answer 14.2
# is 3.2 away from 11 and 4.2 away from 10. At a scale of 10 its ratio is
# $e^{-3.2/10}/e^{-4.2/10} = e^{0.1}$, so its loss is 0.1.


# %%
def loss(answer, scale):
    return (abs(answer - 10) - abs(answer - 11)) / scale


losses = loss(np.array([14.2, 3.5, 10.7, 25.0]), scale=10)
print(losses.round(2), f"Sum: {losses.sum():.2f}")

# %% [markdown]
# A positive loss is evidence that Omar asked, and a negative one is evidence that he didn't. Because
# the draws are independent, their densities multiply, just as two coins both show heads with
# probability 1/2 × 1/2. The ratios then multiply too, and their logarithms add. These four answers
# have a total loss of 0.14, and the worst four would have $4 \times 0.1 = 0.4$.
#
# The study of several releases together is called **composition**, and this is its first rule.
#
# > **Theorem: sequential composition.** Suppose that $k$ releases each draw their own noise, and are
# > private with $\varepsilon_1, \dots, \varepsilon_k$ for the same privacy unit and neighbors. Together
# > they are private with
# >
# > $$\varepsilon = \varepsilon_1 + \dots + \varepsilon_k .$$
#
# <details><summary>Proof</summary>
#
# The probability of a list of answers is the probability of the first, times that of the second given
# the first, and so on. Changing to a neighbor multiplies the first factor by at most
# $e^{\varepsilon_1}$. Once the first answer is given, the second question is the same in both worlds,
# however it was chosen, so its factor grows by at most $e^{\varepsilon_2}$. The whole product grows by
# at most $e^{\varepsilon_1 + \dots + \varepsilon_k}$.
#
# </details>
#
# The rule holds even if you choose each question after seeing the earlier answers. Omar's dashboard
# never broke its promise, then. Its total grew by 0.1 with every load, and after 5,000 loads it was
# 500, which promises nothing. Because ε adds up like money, we say that a release *spends* it.
#
# > **Definition: privacy budget.** The total ε that you allow for all releases about the same
# > students.
#
# The repair is to draw the noise once and store the answer, as you can in figure 4.1. Showing a
# stored answer again is post-processing, so reloading costs nothing, and only a *refresh* with new
# noise spends ε.

# %% [markdown] question="refresh-on-change"
# > **Quick question.** A dashboard stores one noisy count. It draws a new one only when the true count changes. What is wrong with this design?
# >
# > - (a) The time of a refresh shows that the data changed.
# > - (b) Showing the stored count costs ε on each page load.
# > - (c) It should keep the old noise and add it to the new count.
# > - (d) Nothing, as long as each new count is charged its ε.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. That fact has no noise on it. Refresh on a schedule that is fixed in advance, and pay each time.
#
# - Not (b). Showing a stored release again is post-processing, and is free.
# - Not (c). Then the difference between the two releases would be the exact change.
# - Not (d). The ε covers the noisy number. It doesn't cover a timing that the data decides.
#
# </details>

# %% [markdown]
# Costs also add up across students who share a secret. If a team of four gets one grade, removing the
# team takes four steps from neighbor to neighbor, and each step can multiply a probability by
# $e^\varepsilon$. The team therefore gets only $4\varepsilon$. This rule, to multiply ε by the size
# of the group, is called **group privacy**.
#
# ## Separate groups share one cost
#
# Suppose that the course is taught in a morning section and an evening section, and the dashboard
# shows a count for each. That is two releases, but does Omar pay twice?

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, the same five students feed two releases at epsilon 0.1, for a total of 0.2. Below, three students feed the morning release, and two, including Omar, feed the evening release, for a total of 0.1."}}
# @title Code: draw the two kinds of composition
names = ["Aiko", "Ben", "Chen", "Dara", "Omar"]
sheet = Drawing(height=101)
sheet.text(50, 4, "Same students: 0.1 + 0.1 = 0.2", bold=True)
sheet.region(50, 18, 94, 19, "")
for place, name in enumerate(names):
    sheet.student(14 + 18 * place, 15, name)
for x, words in [(26, "week 1"), (74, "week 2")]:
    sheet.box(x, 41, f"{words}\nε = 0.1", "released", width=34)
    sheet.arrow((25 + x / 2, 27.5), (x, 35), role="noise")

sheet.text(50, 56, "Separate groups: 0.1 in all", bold=True)
sheet.region(30.5, 70, 55, 19, "")
sheet.region(79, 70, 36, 19, "")
for x, name in zip([13, 30.5, 48, 70, 88], names, strict=True):
    sheet.student(x, 67, name)
for x, words in [(30.5, "morning"), (79, "evening")]:
    made = sheet.box(x, 93, f"{words}\nε = 0.1", "released", width=34)
    sheet.arrow((x, 79.5), made, role="noise")
plt.show()

# %% [markdown]
# **Figure 4.2.** Follow Omar's record. Above, it reaches both releases, and below it reaches only one.
#
# He pays once. The morning count is the same with him and without him, so its privacy loss is 0, and
# every other student also affects just one count. The bars of lesson 3's histogram shared one ε for
# the same reason.
#
# > **Theorem: parallel composition.** Divide the students among a public list of groups, so that each
# > is in at most one group, decided by her own record alone. With add/remove neighbors, one release
# > from each group, each with its own noise, costs only the largest of their ε's in all.
#
# Check the conditions before you use it. Courses are not separate groups, because a student can take
# three of them and pay three times. "The top ten" and "the rest" fail too, since adding one student
# can push another from one group into the other.
#
# ## Keeping a ledger
#
# Our school sets a budget of 0.9 for a year of 36 weeks, which allows $0.9/36 = 0.025$ for each weekly
# refresh. Someone has to keep the total, and it must survive when a notebook restarts. In `dputil`,
# this book's library, a **ledger** is a file that holds the budget and lists what has been spent.
#
# You start it once, with `Ledger.start("<lasting folder>/course.json", 0.9)`, in a folder that won't
# be deleted. (Colab deletes its own.) After that, every release opens the file and pays *before* it
# draws any noise.


# %%
def refresh(count, path):
    ledger = Ledger(path)
    ledger.charge("weekly count", epsilon=0.025, neighbors="add/remove")
    return Geometric(epsilon=0.025, sensitivity=1).randomise(count)


# %% [markdown]
# We practice on a temporary file, marked as a *rehearsal* so that nobody takes it for the real
# budget, and try one week too many.

# %%
path = Path(tempfile.mkdtemp()) / "rehearsal.json"
Ledger.start(path, epsilon=0.9, rehearsal=True)
try:
    stored = [refresh(11, path) for week in range(37)]
except BudgetError:
    print(f"Refused after {len(Ledger(path).entries)} releases")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert losses.round(2).tolist() == [0.1, -0.1, 0.04, 0.1]
    assert len(Ledger(path).entries) == 36

# %% [markdown]
# The ledger refused week 37 before any noise was drawn. It sees only what you charge to it, and it
# always adds, so for separate groups you charge their largest ε once. The releases of `dputil` itself
# pay when you pass them `ledger=`, as [its reference](../book/api/budget.md) shows.
#
# ## Most losses cancel
#
# The dashboard is now safe, but each count has noise of scale $1/0.025 = 40$, and twice as many
# refreshes would need twice as much. That is the price of preparing for the worst year, in which all
# 36 losses are as large as possible. Yet one of our four losses was negative. How often does the worst
# year happen? We simulate 100,000 years in which Omar asks for help every week. (The function
# `format_loss`, from `dputil`, rounds up, so that a loss never looks smaller than it is.)

# %%
rng = np.random.default_rng(4)
years = 11 + rng.laplace(scale=40, size=(100_000, 36))
totals = loss(years, scale=40).sum(axis=1)
print(f"Standard deviation: {totals.std():.2f}")
print("Largest total loss:", format_loss(totals.max(), 2))

# %% tags=["hide-input"] mystnb={"image": {"alt": "The total privacy loss of 36 releases forms a bell near zero, nearly all of it between minus 0.5 and 0.5. The worst case, 0.9, lies far to the right of every simulated year."}}
# @title Code: draw the total losses
fig, ax = plt.subplots()
ax.hist(totals, np.arange(-0.925, 0.93, 0.05), rwidth=0.85)
ax.axvline(0.9, color=plots.RED, linestyle="--")
ax.text(0.87, 11_000, "the worst\nyear: 0.9", ha="right")
ax.set(xlabel="Total privacy loss in a year", ylabel="Simulated years")
ax.set(xlim=(-1, 1), xticks=[-1, -0.5, 0, 0.5, 1])
ax.yaxis.set_major_formatter("{x:,.0f}")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(totals.std(), 2) == 0.15 and totals.max() < 0.8

# %% [markdown]
# **Figure 4.3.** Positive and negative losses mostly cancel, and none of the 100,000 years reaches
# the total that we paid for.
#
# Each loss is about +0.025 or −0.025, almost like a coin toss. The variances of independent draws add,
# so the total has a standard deviation of only $\sqrt{36} \times 0.025 = 0.15$. **The worst case grows like the number of
# releases, $k$, but the spread grows only like $\sqrt{k}$.** To gain from that, we need a promise that can
# leave out extremely rare events.
#
# > **Definition: delta.** A tiny amount, δ (small delta, not the sensitivity Δ), by which a
# > probability may exceed the limit that ε sets. A mechanism is (ε, δ)-differentially private if, for
# > all neighbors and every set of outputs $S$,
# >
# > $$\begin{aligned} &\Pr[M(D) \in S] \\ &\quad \le e^{\varepsilon}\, \Pr[M(D') \in S] + \delta . \end{aligned}$$
#
# With δ = 0 this is lesson 2's promise, which is called *pure*. Roughly, δ is an allowance for that
# promise to fail. Think of an output that is impossible without Omar, and so would prove that he
# asked. A pure ε forbids it, while $\delta = 10^{-5}$ allows it a chance of at most 1 in 100,000.
#
# In sequential composition the δ's add up, as the ε's do, but the simple rule of
# group privacy is only for pure ε.
#
# > **Caution.** Choose δ far below $1/n$, where $n$ is the number of students. A mechanism that
# > publishes each student's whole record with probability δ meets the definition, and exposes
# > $n\delta$ students on average.
#
# ## Gaussian noise
#
# The noise that makes good use of δ is **Gaussian**, or normal, noise: the bell curve, with standard
# deviation σ (sigma). It can't give a pure ε. A bell falls faster and faster away from its center, so
# the ratio of two neighboring bells has no limit. The large ratios come only with very rare outputs,
# however, and δ covers those.
#
# In return, the noise depends on a smaller kind of sensitivity. Suppose that Omar adds 1 to each of
# four counts. Lesson 3's L1 sensitivity adds up the changes, which gives Δ = 4. Now we square them,
# add, and take the root, just as we would to combine standard deviations:
# $\sqrt{1 + 1 + 1 + 1} = 2$.
#
# > **Definition: L2 sensitivity.** For a query whose answer is several numbers, square the change that
# > one privacy unit makes to each, add the squares, and take the square root. The largest possible
# > result is $\Delta_2$. It is the straight-line distance by which the answer can move.
#
# > **Theorem: the Gaussian mechanism.** Let ε and δ lie strictly between 0 and 1. Adding independent
# > normal noise to each number of $f(D)$ is (ε, δ)-differentially private if
# >
# > $$\sigma = \frac{\Delta_2 \sqrt{2 \ln(1.25/\delta)}}{\varepsilon}.$$
#
# We don't prove it here (see Dwork and Roth, 2014). As in figure 4.3, the total loss forms a bell near
# zero, and this σ makes that bell so narrow that the loss almost never passes ε. At
# $\delta = 10^{-5}$ the square root is just under 4.85, so the rule is simply
# $\sigma = 4.85\,\Delta_2/\varepsilon$.
#
# If a student adds 1 to each of $k$ counts, $\Delta = k$ but $\Delta_2 = \sqrt{k}$.
# With ε = 0.9 for all four of Omar's counts
# together, each needs $\sigma = 2 \times 4.85/0.9 = 10.8$. Laplace noise would have scale $4/0.9$, and
# a standard deviation $\sqrt{2}$ times that, which is only 6.3. The table shows both standard
# deviations as $k$ grows.

# %%
epsilon, delta = 0.9, 1e-5
k = np.array([1, 4, 12, 36, 365])
noise = pd.DataFrame(index=pd.Index(k, name="counts"))
noise["Laplace"] = np.sqrt(2) * k / epsilon
noise["Gaussian"] = np.sqrt(k) * np.sqrt(2 * np.log(1.25 / delta)) / epsilon
noise.round(1)

# %% [markdown]
# For a few counts Laplace noise is smaller, and it needs no δ. The two are about equal at 12 counts,
# and for a daily count all year, Gaussian noise is less than a fifth as large.

# %% [markdown] question="gaussian-histogram"
# > **Quick question.** A histogram has 100 bars, and neighbors add or remove a student. Why is Laplace noise a better choice for it than Gaussian noise?
# >
# > - (a) Gaussian noise would grow with the 100 bars.
# > - (b) Laplace noise is smaller for every query.
# > - (c) Gaussian noise can make a count negative.
# > - (d) One student changes just one of the counts.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Δ and Δ₂ are both 1, as for a single count. Gaussian noise gains only when one student changes many counts.
#
# - Not (a). Neither noise grows with the number of bars, because a student is in just one.
# - Not (b). When one student changes hundreds of counts, Gaussian noise is far smaller.
# - Not (c). So can Laplace noise, and clamping repairs both.
#
# </details>

# %% [markdown]
# ## A year of a real dashboard
#
# OULAD has no tutors, but it has a count of the same kind: how many students used one course's website
# in each of 36 weeks (Kuzilek and others, 2017). A student adds at most 1 to each week, so Δ = 36 and
# $\Delta_2 = 6$.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The true number of active students in 36 weeks, with released counts around it. In the upper panel, Laplace noise scatters them widely. In the lower panel, Gaussian noise keeps them closer to the true line."}}
# @title Code: release the year 1,001 times with each noise
clicks = datasets.load_vle_clicks().query("code_presentation == '2014J'")
active = clicks.groupby(clicks["date"] // 7)["id_student"].nunique()
active = active.reindex(range(36), fill_value=0).to_numpy()
draws = {
    "Laplace": rng.laplace(scale=36 / epsilon, size=(1_001, 36)),
    "Gaussian": rng.normal(scale=noise["Gaussian"][36], size=(1_001, 36)),
}
print(clicks["id_student"].nunique(), "students")

rmse, weeks = {}, np.arange(1, 37)
fig, axes = plt.subplots(2, sharex=True, sharey=True, figsize=(5.6, 5.4))
for ax, (name, errors) in zip(axes, draws.items(), strict=True):
    each = np.sqrt((errors**2).mean(axis=1))
    typical = errors[np.argsort(each, kind="stable")[500]]
    low, rmse[name], high = np.quantile(each, [0.05, 0.5, 0.95])
    print(f"{name}: RMSE {rmse[name]:.0f} (90%: {low:.0f} to {high:.0f})")
    ax.plot(weeks, active, color=plots.GRAY, label="true")
    ax.plot(weeks, active + typical, "o", markersize=4, label="released")
    ax.set(title=f"{name} noise", ylabel="Active students")
axes[1].set(xlabel="Week", ylim=(0, None))
axes[1].legend(loc="lower left", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.5 < rmse["Gaussian"] / rmse["Laplace"] < 0.62
    ratios = noise["Gaussian"] / noise["Laplace"]
    assert ratios[4] > 1 and abs(ratios[12] - 1) < 0.02 and ratios[365] < 0.2
    assert 4.84 < np.sqrt(2 * np.log(1.25 / delta)) < 4.85

# %% [markdown]
# **Figure 4.4.** The year of median error among 1,001, at ε = 0.9, with $\delta = 10^{-5}$ for the
# Gaussian. Its dots lie closer to the true line.
#
# Accepting a δ has removed about two fifths of the error. Our formula is also a little too careful.
# In diffprivlib, `GaussianAnalytic` finds the smallest σ that works, and it allows any ε (Balle and
# Wang, 2018).

# %%
mechanism = GaussianAnalytic(epsilon=0.9, delta=1e-5, sensitivity=6)
variance = mechanism.variance(0)  # the same for any count, so we pass 0
print("σ =", format_loss(np.sqrt(variance), 1))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 24 < np.sqrt(mechanism.variance(0)) < 25 < noise["Gaussian"][36]

# %% [markdown]
# As in lesson 2, a real release should use a whole-number form of this noise.
# [Elective 30, Accounting](30_accounting.ipynb) names it, and shows how a δ can lower the total ε of
# other mechanisms too.
#
# ## What Omar's dashboard should do
#
# It should store its answer, refresh it on a fixed schedule, and charge one ledger. Omar's cost for
# the year is then ε = 0.9, however often his classmate reloads. For 36 refreshes, planned in advance,
# Gaussian noise is the more accurate choice, with its ε and δ charged once for the whole year. But even
# a σ near 25, which suits a course of hundreds, would make a count of 11 useless. A small
# course should publish once a term.
#
# ## Summary
#
# - Releases about the same students add their ε's, so fix a budget and keep a ledger.
# - Releases about separate groups cost only the largest ε. For a secret that a group
#   shares, multiply ε by the size of the group.
# - A tiny δ lets the promise leave out very rare outputs. Gaussian noise then grows with $\Delta_2$,
#   which is $\sqrt{k}$ instead of $k$ when a student adds 1 to each of $k$ counts.
#
# ## Exercises
#
# **1. By hand.** Each student is in one of 12 sections. Every week for 10 weeks, each section
# publishes its number of absent students at ε = 0.1. The school adds these numbers up and draws a
# trend line. What is the total ε for one student, and for a pair of twins? Which σ would give one
# student ε = 0.5 and $\delta = 10^{-5}$ for all the counts together, with Gaussian noise?
#
# <details><summary>Hint</summary>
#
# Follow one student's record. How many of the 120 releases does it reach?
#
# </details>
#
# <details><summary>Solution</summary>
#
# It is 1 for a student. The sections are separate groups, so one week costs 0.1, and the ten weeks add
# up. The trend line is post-processing. Group privacy gives 2 for the twins together. A student
# changes at most 10 counts by 1, so $\Delta_2 = \sqrt{10}$, and σ is $4.85 \times \sqrt{10}/0.5$, or
# about 31.
#
# </details>
#
# **2. Lab: divide a budget.** The table `counts` has a row for each section and a column for each
# week. A student stays in one section, and adds at most 1 to each of its weeks. Release the table with
# the same scale of Laplace noise for every count, so that adding or removing a student costs exactly
# `budget`.


# %% tags=["lab", "nbval-ignore-output"]
def private_dashboard(counts, budget, rng):
    sections, weeks = counts.shape
    epsilon = ...  # for one count
    noise = ...
    return counts + noise


labs.check(private_dashboard)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Follow one student's record, as in figure 4.2. How many of the counts does it reach?
#
# </details>
#
# <details><summary>Hint</summary>
#
# Every count needs its own draw: pass `size=counts.shape`.
#
# </details>
#
# <details><summary>Solution</summary>
#
# A student reaches one count in each week, so the weeks add up and each gets `budget / weeks`. The
# sections are separate groups, which share that cost. Dividing by the sections too would be safe, but
# it would add noise for no reason.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_dashboard(counts, budget, rng):
    sections, weeks = counts.shape
    epsilon = budget / weeks
    scale = 1 / epsilon
    noise = rng.laplace(scale=scale, size=counts.shape)
    return counts + noise


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_dashboard).passed
    assert np.ceil(np.sqrt(10 * 2 * np.log(1.25e5)) / 0.5) == 31

# %% [markdown]
# **3. Judge.** A developer stops the averaging attack without storing anything. He gives every call
# the same secret seed, so that reloading shows the same answer. Is Omar safe?
#
# <details><summary>Hint</summary>
#
# Compare the answers for two different true counts.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No, he is worse off. Every count now gets the *same* noise, so subtracting two answers gives the exact
# difference between two true counts. An attacker who knows one true count, such as the 0 of a holiday
# week, learns all the others. Sequential composition needs new noise for each release.
#
# </details>
#
# ## References
#
# - Balle, B. and Wang, Y.-X. (2018). Improving the Gaussian mechanism for differential privacy:
#   analytical calibration and optimal denoising. *ICML*.
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations
#   and Trends in Theoretical Computer Science* 9(3–4).
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
