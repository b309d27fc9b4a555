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
# # 6. Randomized response
#
# A dean sends out a survey with one question: "Have you cheated on an exam this year?" Kai has. (He
# is invented, like every student whom this chapter names.) The form promises that only noisy totals
# will be published. But his answer will be stored in the university's database, next to his login.
# Anyone with access can read it there. So Kai answers "no". Nearly everyone does the same, and the
# dean learns nothing.
#
# So far, students have had to trust whoever holds the data. **Can we learn how many cheated without
# anyone, even the dean, learning who?** We can, with two coins.
#
# **After this chapter you will be able to:**
#
# - run a survey in which no true answer is ever collected, and work out its ε;
# - turn the noisy answers into an estimate, with a margin of error;
# - work out beforehand whether you have enough students;
# - choose between trusting a curator and trusting no one;
# - give a lecture hall a survey that tosses the coins on each student's phone.
#
# This chapter builds on [chapter 2, The Laplace mechanism](02_laplace.ipynb) and
# [chapter 3, Composition](03_composition.ipynb). [The primer](00_primer.ipynb) explains logarithms,
# variance and standard error.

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
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots
from dputil.audit import epsilon_from_outputs
from dputil.budget import format_loss
from dputil.drawing import Drawing
from dputil.local import RandomizedResponse
from dputil.survey import Survey, coin_toss

# %% [markdown]
# ## Who sees the true answers?
#
# In the central model of the earlier chapters, a curator collects the true answers and adds noise
# to the total. Kai does not trust the curator. So we move the noise to an earlier place: Kai adds
# it himself, before he sends anything.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two diagrams. In the central model three students send true answers to a curator, who adds noise once. In the local model each student adds noise first, and the server receives only noisy reports."}}
# @title Code: draw central and local trust
sheet = Drawing(height=102)
sheet.text(2, 4, "Central model", bold=True, ha="left")
sheet.region(37, 27, 72, 38, "True answers are seen here", "secret")
curator = sheet.box(37, 30, "curator\nadds up", "secret")
for y in (20, 30, 40):
    sheet.arrow(sheet.student(8, y), curator, role="secret")
noise = sheet.box(63, 30, "add\nnoise", "noise")
sheet.arrow(curator, noise, role="secret")
total = sheet.box(89, 30, "noisy\ntotal", "released")
sheet.arrow(noise, total, role="released")

sheet.text(2, 53, "Local model", bold=True, ha="left")
sheet.region(22, 79, 42, 44, "Seen only here", "secret")
server = sheet.box(66, 82, "server\nadds up", "released")
for y in (70, 82, 94):
    noise = sheet.box(30, y, "add noise", "noise")
    sheet.arrow(sheet.student(7, y), noise, role="secret")
    sheet.arrow((41, y), server, role="released")
sheet.text(56, 67, "noisy\nreports")
total = sheet.box(89, 82, "noisy\ntotal", "released")
sheet.arrow(server, total, role="released")
plt.show()

# %% [markdown]
# **Figure 6.1.** Compare the two dashed boundaries. In the central model, the curator is inside the
# boundary and sees every true answer. In the local model, each true answer stays with its student.
#
# > **Definition: local model.** Each student adds noise to her own answer, on her own device, before
# > she sends it. The server, which collects what the students send, never sees a true answer.
#
# > **Definition: report.** The noisy message that one student sends in the local model.
#
# If the database is stolen, or an administrator looks inside, only reports are found there. The number
# of reports, and who sent them, are not hidden.
#
# ## Two coins
#
# Each student follows these instructions where nobody can see.
#
# 1. Toss two coins.
# 2. If the first coin shows heads, report the true answer.
# 3. If it shows tails, let the second coin decide: report "yes" for heads and "no" for tails.
#
# > **Definition: randomized response.** A mechanism that reports the true answer with a known
# > probability, and another answer otherwise.
#
# The idea goes back to Warner (1965), four decades before differential privacy. Here are the
# instructions in code.


# %%
def follow_coins(truth, first, second):
    if first == "heads":
        return truth
    return "yes" if second == "heads" else "no"


# %% [markdown]
# Take a class of five, in which only Kai cheated. Suppose that their coins fall like this.

# %%
five = pd.DataFrame(index=["Kai", "Ana", "Ben", "Mei", "Tom"])
five["truth"] = ["yes", "no", "no", "no", "no"]
five["first"] = ["heads", "tails", "heads", "tails", "heads"]
five["second"] = ["tails", "heads", "heads", "tails", "tails"]
for name, (truth, first, second) in five.iterrows():
    five.loc[name, "report"] = follow_coins(truth, first, second)
five

# %% [markdown]
# Kai's first coin shows heads, so he reports the truth: "yes". Ana's first coin shows tails and her
# second shows heads, so she also reports "yes", although she did not cheat.
#
# The dean sees only the last column, where Kai and Ana look the same. If she asks Kai about his
# "yes", he can say that the coins chose it. Nobody can prove him wrong.
#
# > **Definition: plausible deniability.** Whatever a student reports, she can reasonably say that
# > her true answer was different, because the noise could have produced the same report.
#
# ### Toss the coins yourself
#
# Pretend to be Kai, whose true answer is "yes". Press **Toss the coins** a few times, and read what
# he would report. Then guess how often he reports "yes", and press **Toss 100 times** to check your
# guess. Last, pretend to be Ana, whose true answer is "no", and do the same.

# %%
coin_toss()

# %% [markdown]
# After a few hundred tosses, the two shares are near 75% and 25%. So both students often report
# "yes", but Kai does so more often. The next section finds these two numbers without tossing.
#
# Here you may toss many times, because you are only pretending. In a survey, each student tosses
# **once**, and nobody else sees her coins.
#
# ## Why it is private
#
# How much does a "yes" tell the dean? Follow every way in which the coins can fall.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A tree of the two coins. Heads, with probability one half, gives the truth. Tails then heads gives yes, and tails then tails gives no, each with probability one quarter. A table adds these up to three quarters for the true answer and one quarter for the other."}}
# @title Code: draw every way that the coins can fall
sheet = Drawing(height=76)
first = sheet.box(10, 18, "first\ncoin", "noise")
second = sheet.box(42, 31, "second\ncoin", "noise")
sheet.arrow(first, (69, 7), role="noise")
sheet.arrow(first, second, role="noise")
sheet.arrow(second, (69, 23), role="noise")
sheet.arrow(second, (69, 39), role="noise")
sheet.text(40, 8, "heads")
sheet.text(23, 29, "tails")
sheet.text(58, 22, "heads")
sheet.text(58, 40, "tails")
for y, words in [(7, "the truth: 1/2"), (23, "yes: 1/4"), (39, "no: 1/4")]:
    sheet.box(84, y, words, "released", width=29)
chances = [
    ["true answer", "reports yes", "reports no"],
    ["yes", "1/2 + 1/4 = 3/4", "1/4"],
    ["no", "1/4", "1/2 + 1/4 = 3/4"],
]
marked = {(1, 0): "secret", (2, 0): "secret"}
size = {"width": [28, 34, 34], "height": 8}
sheet.cells(50, 61, chances, "released", marked=marked, header=True, **size)
plt.show()

# %% [markdown]
# **Figure 6.2.** The tree gives the probability of each path, and the table adds the paths up. Two
# paths lead to the true answer. Only one leads to the other answer.
#
# We call the probability of reporting the true answer $p$, and that of reporting the other answer
# $q$. Here $p = 3/4$ and $q = 1/4$.
#
# Read the table by columns. A "yes" is $p/q = 3$ times as likely from a student who cheated as from
# one who did not. A "no" is 3 times as likely from a student who did not cheat. No report has a ratio
# above 3.
#
# A limit on such ratios is exactly what differential privacy asks for. First we say what is
# protected. The privacy unit is **one student's answer**. The neighbors are *replace* neighbors: the
# answer is replaced by any other answer. The question, the possible answers and the fact that she
# took part are public.
#
# A mechanism $M$ is **ε-locally differentially private** if, for any two true answers $v$ and $v'$,
# and any report $y$,
#
# $$\Pr[M(v) = y] \le e^{\varepsilon}\, \Pr[M(v') = y].$$
#
# This is the definition of chapter 2, for a data set of one student (Kasiviswanathan and others,
# 2008). That definition speaks of sets of outputs. It is enough to test single reports, because a
# set's probability is the sum of its reports' probabilities.
#
# For the two coins the largest ratio is 3. So $e^\varepsilon = 3$, and $\varepsilon = \ln 3$.

# %%
p, q = 3 / 4, 1 / 4
print(f"largest ratio: {p / q:.0f}")
print(f"ε = {format_loss(np.log(p / q), 2)}")  # a loss is rounded up

# %% [markdown]
# What does ε = 1.10 mean for Kai? Suppose that the dean starts by thinking that he cheated with
# probability 20%. Of 100 such students, 20 cheated, and on average $20 \times 3/4 = 15$ of them report
# "yes". Of the other 80, on average $80 \times 1/4 = 20$ report "yes". So only 15 of the 35 "yes"
# reports come from students who cheated. This calculation is Bayes' rule.


# %%
def belief(prior, chance_if_cheated, chance_if_not):
    cheated = prior * chance_if_cheated
    did_not = (1 - prior) * chance_if_not
    return cheated / (cheated + did_not)


print(f"after a yes: {belief(0.2, p, q):.0%}")
print(f"after a no:  {belief(0.2, q, p):.0%}")

# %% [markdown]
# So a "yes" does say something. It raises the dean's belief from 20% to 43%, and students deserve to
# be told so.
#
# For another ε, use a coin that is not fair. Report the truth with probability $p$, and the opposite
# with probability $q$. We need $p = e^\varepsilon q$. We also need $p + q = 1$, so
# $e^\varepsilon q + q = 1$. Solving for $q$, and then for $p$, gives
#
# $$p = \frac{e^\varepsilon}{e^\varepsilon + 1}, \qquad q = \frac{1}{e^\varepsilon + 1}.$$
#
# > **Quick question.** A student rolls a die. On a 1 she reports the opposite of the truth. On any
# > other number she reports the truth. What is ε?
#
# <details><summary>Answer</summary>
#
# Here $p = 5/6$ and $q = 1/6$. The ratio is 5, so $\varepsilon = \ln 5$, or about 1.61. The die
# protects her less than the two coins do.
#
# </details>
#
# ## Getting the answer back
#
# Five students are too few for a survey. Let us invent a cohort of 1,000, of whom 200 cheated, and
# let the computer toss their coins. We fix the seed so that this page can be tested.

# %%
rng = np.random.default_rng(6)  # a real survey has no seed


def two_coins(truth, rng):
    first = "heads" if rng.random() < 0.5 else "tails"
    second = "heads" if rng.random() < 0.5 else "tails"
    return follow_coins(truth, first, second)


# %% [markdown]
# Each student makes one report. The plain way to use the reports is to count those that say "yes".

# %%
answers = ["yes"] * 200 + ["no"] * 800
reports = [two_coins(truth, rng) for truth in answers]
print("yes from the 200 who cheated:", reports[:200].count("yes"))
print("yes from the other 800:", reports[200:].count("yes"))
print("yes in all:", reports.count("yes"))

# %% [markdown]
# The dean sees only the last number, and it is far above the true 200. Most of the "yes" reports come
# from students who did not cheat.
#
# But we know how the coins behave, so we can correct for them. Let $c$ be the number who cheated,
# out of $n$ students. Each of those $c$ reports "yes" with probability $p$. Each of the other $n - c$
# does so with probability $q$. So, on average over many tosses of the coins, the number of "yes"
# reports is
#
# $$cp + (n - c)q = nq + c(p - q).$$
#
# Read the right side in two parts. Even if nobody cheated, the coins would give $nq$ "yes" reports.
# Each student who cheated adds $p - q$ more. To get $c$ back, subtract the first part and divide by
# $p - q$:
#
# $$\hat c = \frac{\text{yes reports} - nq}{p - q}.$$
#
# The hat marks an estimate. In the class of five there were two "yes" reports, so
# $\hat c = (2 - 1.25)/0.5 = 1.5$. Here is the same step in code, for the class and for the cohort.


# %%
def estimate_count(yes_reports, n, p, q):
    return (yes_reports - n * q) / (p - q)


print("class: ", estimate_count(2, 5, p, q))
print("cohort:", estimate_count(reports.count("yes"), 1_000, p, q))

# %% [markdown]
# The true counts are 1 and 200. The estimate is **unbiased**: it is right on average. It uses only the
# reports, so it is post-processing and costs no more privacy.
#
# > **Quick question.** In a two-coin survey of 400 students, 160 report "yes". How many do you
# > estimate to have cheated?
#
# <details><summary>Answer</summary>
#
# The coins alone would give $400 \times 1/4 = 100$. That leaves 60. Dividing by $p - q = 1/2$ gives
# 120 students, or 30%.
#
# </details>
#
# ### The margin of error
#
# How far from the truth can the estimate be? We find its standard error in three steps.
#
# 1. Count a "yes" as 1 and a "no" as 0. A coin that gives 1 with probability $p$ has variance
#    $p(1 - p)$, as [the primer](00_primer.ipynb) says. That is the variance of a report from a student
#    who cheated. For any other student it is $q(1 - q)$. Since $1 - p = q$, both equal $pq$.
# 2. The $n$ reports are independent, so their variances add. The number of "yes" reports has standard
#    deviation $\sqrt{npq}$.
# 3. The estimate divides that number by $p - q$. To get a share of the students, we also divide by $n$.
#
# So the estimated *share* $\hat c / n$ has the standard error
#
# $$\mathrm{SE} = \frac{\sqrt{pq}}{(p - q)\sqrt{n}}.$$
#
# The usual 95% interval reaches 1.96 standard errors to each side. We call that distance the margin.


# %%
def margin(n, p, q):
    return 1.96 * np.sqrt(p * q / n) / (p - q)


share = estimate_count(reports.count("yes"), 1_000, p, q) / 1_000
print(f"estimate: {share:.1%} ± {margin(1_000, p, q):.1%}")

# %% [markdown]
# The interval runs from 16.2% to 27.0%, so it holds the true 20%. A difference between two percentages
# is measured in *percentage points*, so we say that the margin is 5.4 points. But one survey could be
# luck. Let us run 5,000 surveys on the same students, with new coins each time.


# %% tags=["hide-input"] mystnb={"image": {"alt": "Two histograms over 5,000 surveys. The raw share of yes reports clusters tightly around 35 percent, far from the true 20. The corrected estimate is centered on 20 percent and is twice as wide."}}
# @title Code: repeat the survey 5,000 times, and draw the results
def many_surveys(cheated, surveys, rng):
    """The two coins for whole arrays: a row of reports for each survey."""
    first, second = rng.random((2, surveys, len(cheated))) < 0.5
    return np.where(first, cheated, second)


cheated = np.array(answers) == "yes"
yes_reports = many_surveys(cheated, 5_000, rng).sum(axis=1)
estimates = estimate_count(yes_reports, 1_000, p, q) / 1_000
covered = abs(estimates - 0.2) <= margin(1_000, p, q)
print(f"mean estimate: {estimates.mean():.1%}")
print(f"intervals that hold the truth: {covered.mean():.1%}")

fig, ax = plt.subplots()
bins = np.arange(8.05, 43, 0.6)
ax.hist(100 * estimates, bins, histtype="stepfilled", label="estimate")
ax.hist(yes_reports / 10, bins, histtype="stepfilled", label="raw reports")
ax.axvline(20, color=plots.BLACK, linestyle="--", lw=1.5, label="truth")
ax.set(xlabel="Share who cheated (%)", ylabel="Surveys")
ax.legend(loc="upper left", framealpha=1, frameon=True, edgecolor="white")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert five["report"].tolist() == ["yes", "yes", "no", "no", "no"]
    assert reports[200:].count("yes") > reports[:200].count("yes")
    for truth, chance in [("yes", p), ("no", q)]:
        tosses = [two_coins(truth, rng) for _ in range(100_000)]
        assert abs(tosses.count("yes") / 100_000 - chance) < 0.005
    assert round(100 * belief(0.2, p, q)) == 43
    assert abs(share - 0.2) < margin(1_000, p, q)
    assert round(share, 3) == 0.216 and round(margin(1_000, p, q), 3) == 0.054
    wider = np.sqrt((margin(1_000, p, q) / 1.96) ** 2 + 0.2 * 0.8 / 1_000)
    assert round(196 * wider, 1) == 5.9
    assert abs(estimates.mean() - 0.2) < 0.002
    assert 0.935 < covered.mean() < 0.965
    assert np.isclose(1.96 * estimates.std(), margin(1_000, p, q), rtol=0.04)

# %% [markdown]
# **Figure 6.3.** The raw share of "yes" reports varies little, but it is always wrong. The correction
# moves it onto the truth, and doubles its spread.
#
# About 95% of the intervals hold the truth, as they should. Each interval is for the share among *the
# students who answered*. If they are a random sample of a much larger population, the choice of
# students adds some error too. Then add $\text{share} \times (1 - \text{share})/n$ to $\mathrm{SE}^2$
# before you take the square root. Here the margin would grow from 5.4 points to 5.9.
#
# No formula corrects for students who ignore the coins and answer "no" anyway. The method works only
# if the students understand it and believe it.
#
# ## The library's version
#
# `dputil.local` keeps the students' side and the server's side apart. Before the survey, both sides
# agree on ε and on the possible answers.
#
# > **Definition: domain.** The public list of values that an answer can take. It is fixed before any
# > answer is collected.

# %%
survey = RandomizedResponse(epsilon=np.log(3), domain=["no", "yes"])
print(f"p = {survey.p:.2f}, q = {survey.q:.2f}")
print(textwrap.fill(str(survey.guarantee), width=42))

# %% [markdown]
# These are the probabilities of the two coins. The guarantee says in words what one report protects.
# Its "δ = 0" (delta) means that the limit on the ratio holds with no exceptions.
#
# A survey then has three steps. The devices **randomize** their answers. The server **aggregates** the
# reports, which means that it adds them up. Last, the server **estimates** the counts from those sums.
#
# > **Definition: tally.** The sums of the reports, together with their number. The server needs
# > nothing else to make its estimates.

# %%
sent = survey.randomize(answers, rng=rng)  # on the devices
tally = survey.aggregate(sent)  # on the server
print("reports of no and yes:", tally.counts)
survey.estimate(tally).round(1)

# %% [markdown]
# The tally holds 651 reports of "no" and 349 of "yes". From those, the server estimates that 198
# students cheated. (The coins were tossed again, so the estimate is new.) Let us give the same 349 to
# our own formula. We also compare the margins: `survey.variance(n)` is the variance of a count that
# is estimated from $n$ reports.

# %%
ours = estimate_count(tally.counts[1], 1_000, p, q)
print(f"our estimate: {ours:.1f}")
print(f"our margin, in students: {1_000 * margin(1_000, p, q):.1f}")
print(f"the library's margin: {1.96 * np.sqrt(survey.variance(1_000)):.1f}")

# %% [markdown]
# The estimates agree, and so do the margins.
#
# > **Caution.** We gave `randomize` all the answers at once only because this is a simulation. In a
# > real survey, nobody may hold that list. Each device randomizes its own answer: Kai's calls
# > `survey.randomize(["yes"])`. It passes nothing else, **no seed and no generator**. Whoever knows a
# > seed can toss the same coins again, and see which reports are true.
#
# If you write the device's code yourself, don't use NumPy's usual generator, which can be predicted.
# Write `from dputil.core import generator`, and then call `two_coins(truth, generator())`.
#
# We can also audit the library, as in chapter 2. We draw many reports for each true answer. Then
# `epsilon_from_outputs` looks for a report that is much likelier under one answer than the other.

# %%
from_yes = survey.randomize(["yes"] * 50_000, rng=rng)
from_no = survey.randomize(["no"] * 50_000, rng=rng)
bound = epsilon_from_outputs(from_yes, from_no)
print(f"claimed ε: {format_loss(survey.epsilon, 2)}")
print(f"the audit finds at least: {format_loss(bound, 2, limit=True)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose([survey.p, survey.q], [p, q])
    assert tally.counts.tolist() == [651, 349]
    assert np.isclose(ours, survey.estimate(tally)["yes"])
    assert np.isclose(
        1.96 * np.sqrt(survey.variance(1_000)), 1_000 * margin(1_000, p, q)
    )
    assert 1 < bound <= np.log(3)

# %% [markdown]
# The audit's value is just under the claimed ε, as we expect from a correct mechanism.
#
# ## How many students does it need?
#
# Move the slider down to a class of 30. Then move it up until you would be willing to quote the result.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw twenty surveys of each size
def draw(n):
    truth = np.arange(n) < n // 5
    yes = many_surveys(truth, 20, np.random.default_rng(n)).sum(axis=1)
    found = 100 * estimate_count(yes, n, p, q) / n
    points = 100 * margin(n, p, q)
    fig, ax = plt.subplots(layout="none")
    fig.subplots_adjust(left=0.15, right=0.98, bottom=0.1, top=0.9)
    ax.axhspan(-50, 0, color=plots.GRAY, alpha=0.12, linewidth=0)
    ax.text(0.3, -46, "impossible shares", color=plots.BLACK)
    ax.errorbar(np.arange(1, 21), found, points, fmt="o", markersize=4)
    plots.baseline(ax, 20, label="truth")
    ax.set(xlabel="Twenty separate surveys", ylabel="Estimated share (%)")
    ax.set(xlim=(0, 21), ylim=(-50, 100), xticks=[])
    ax.set_title(f"{n:,} students: ±{points:.1f} points")
    ax.legend(loc="upper right")
    return fig


plots.slider(
    draw,
    [30, 100, 300, 1_000, 3_000, 10_000],
    label="students",
    start=100,
    alt="Twenty estimates with their intervals around a true share of 20 percent. With 30 students the intervals are huge and some estimates are negative. They shrink as the number of students grows.",
)

# %% [markdown]
# **Figure 6.4.** Each dot is one two-coin survey, with its 95% interval. The truth is always 20%.
# With few students the intervals are very wide, and reach into the gray area below zero. With 30
# students, some estimates are themselves negative.
#
# A negative estimate is not a bug. It appears when the coins happen to give fewer than $nq$ "yes"
# reports. You may show it as zero. But keep the negative value if you will average several surveys,
# or the average will be too high. [Chapter 4, A grade histogram](04_grade_histogram.ipynb) measures
# that bias.
#
# To plan a survey, choose the margin $t$ that you want. Then solve $t = 1.96\,\mathrm{SE}$ for $n$:
#
# $$n = \left(\frac{1.96}{t}\right)^2 \frac{pq}{(p - q)^2}.$$
#
# In code, we first find $p$ and $q$ from ε.


# %%
def students_needed(t, epsilon):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    q = 1 - p
    return int(np.ceil((1.96 / t) ** 2 * p * q / (p - q) ** 2))


# %% [markdown]
# The table gives the number of students for margins of 10, 5 and 2 percentage points.

# %%
epsilons = [0.25, 0.5, np.log(3), 2]
needed = pd.DataFrame(index=["ε = 0.25", "ε = 0.5", "two coins", "ε = 2"])
for points in [10, 5, 2]:
    needed[f"±{points}"] = [students_needed(points / 100, e) for e in epsilons]
needed

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert needed.loc["two coins", "±5"] == 1_153
    assert margin(1_153, p, q) <= 0.05 < margin(1_152, p, q)
    assert (
        3.9 < needed.loc["ε = 0.25", "±5"] / needed.loc["ε = 0.5", "±5"] < 4.1
    )

# %% [markdown]
# The two coins need 1,153 students for a margin of five points. Half the margin needs four times as
# many students. When ε is small, half the ε also needs about four times as many.
#
# ## The price of trusting no one
#
# Look again at Figure 6.1. A curator adds noise once, so the error in the count is the same for any
# number of students. In the local model, noise is added $n$ times. The error in the count then grows
# like $\sqrt{n}$.
#
# Let us measure the difference on real records, from the Open University Learning Analytics Dataset
# (OULAD; Kuzilek and others, 2017). The question is "Did you withdraw?" Some students registered for
# several courses. We keep one registration for each, so that each student gives one answer.

# %%
registrations = datasets.load_oulad_students()
results = registrations.drop_duplicates("id_student")["final_result"]
withdrew = (results == "Withdrawn").to_numpy(dtype=int)

# %% [markdown]
# Both methods get ε = 1, with replace neighbors and a public $n$. One student can change the count by
# at most 1, so the curator adds Laplace noise of scale 1. We run each method 300 times on groups of
# each size. The table shows the root mean squared error (RMSE) of the share, in percentage points.

# %% tags=["hide-input"]
# @title Code: run both methods 300 times at each size
survey = RandomizedResponse(epsilon=1, domain=[0, 1])
rows = {}
for n in [30, 100, 300, 1_000, 3_000, 10_000, 20_000]:
    group = rng.choice(withdrew, n, replace=False)
    sent = survey.randomize(np.tile(group, 300), rng)  # 300 surveys at once
    yes = np.asarray(sent).reshape(300, n).sum(axis=1)
    local = estimate_count(yes, n, survey.p, survey.q)
    central = group.sum() + rng.laplace(scale=1, size=300)
    errors = pd.DataFrame({"local": local, "central": central}) - group.sum()
    rows[n] = 100 * np.sqrt((errors**2).mean()) / n

rmse = pd.DataFrame(rows).T.rename_axis(index="students")
rmse.loc[[30, 300, 1_000, 20_000]].round(3)

# %% [markdown]
# With 300 students, the curator's error is about 0.5 points. Randomized response has a larger error,
# about 0.7 points, even with 20,000 students. The figure shows all the sizes.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error of the estimated share against the number of students, on logarithmic axes. Measured points lie on the formulas' lines. The central error falls twice as steeply as the local error, so the gap between them widens."}}
# @title Code: draw the errors beside their formulas
sizes = rmse.index.to_numpy()
theory = pd.DataFrame(index=sizes)
theory["local"] = 100 * margin(sizes, survey.p, survey.q) / 1.96
theory["central"] = 100 * np.sqrt(2) / sizes

fig, ax = plt.subplots()
for model, marker in [("local", "o"), ("central", "s")]:
    (line,) = ax.plot(theory[model])
    ax.plot(rmse[model], marker, color=line.get_color(), ms=7, label=model)
ax.set(xlabel="Students", ylabel="RMSE (percentage points)")
ax.set(xscale="log", yscale="log", title="The same question, both at ε = 1")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.yaxis.set_major_formatter("{x:g}")
ax.minorticks_off()
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(rmse, theory, rtol=0.2)
    assert rmse.loc[300, "central"] < rmse.loc[20_000, "local"]

# %% [markdown]
# **Figure 6.5.** Both axes are logarithmic. The points are measured, and the lines are formulas. The
# local line is our SE, which falls like $1/\sqrt n$. The central line is the standard deviation of the
# Laplace noise, $\sqrt 2$, divided by $n$. It falls much faster.
#
# No other method in the local model can remove this gap. At a fixed ε, the error in a count always
# grows at least like $\sqrt n$ (Chan and others, 2012).
#
# ## More than two answers
#
# Now let the domain have $K$ answers. A student reports the true one with probability $p$, and *each*
# of the other $K - 1$ with probability $q$. Any report then has probability $p$ under one true
# answer, and $q$ under all the others. So the largest ratio is still $p/q$, and we need
# $p = e^\varepsilon q$. The probabilities must also add up to 1, so $e^\varepsilon q + (K - 1)q = 1$.
# Solving for $q$, and then for $p$, gives
#
# $$\begin{aligned}
# p &= \frac{e^\varepsilon}{e^\varepsilon + K - 1}, \\
# q &= \frac{1}{e^\varepsilon + K - 1}.
# \end{aligned}$$
#
# For example, take four answers and $e^\varepsilon = 3$. Then $p = 3/6$ and $q = 1/6$. A student can
# use a die: three faces mean the truth, and each other face means one of the other answers.
#
# The server estimates each answer's count with the same formula as before. Suppose that 20 of 60
# reports name an answer. The die alone would give $nq = 60/6 = 10$ of them, and $p - q = 2/6$. So the
# estimate is $(20 - 10)/(2/6) = 30$.
#
# Our `margin` function is only for two answers, because it relies on $p + q = 1$. With more answers,
# use `survey.variance(n, count)`, where `count` is about how many students you expect to give that answer.
#
# Let every OULAD student report one of the four final results, at ε = 1. The domain comes from the
# university's rules, and not from the data.

# %%
RESULTS = ["Distinction", "Pass", "Fail", "Withdrawn"]
survey = RandomizedResponse(epsilon=1, domain=RESULTS)
print(f"p = {survey.p:.2f}, q = {survey.q:.2f}")

# %% [markdown]
# Fewer than half of the reports will be true. We simulate this survey 200 times.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Paired bars of the true and the estimated number of OULAD students with each of four final results, at epsilon 1. The mean estimates match the true counts, and whiskers show that single surveys miss by a few hundred students."}}
# @title Code: repeat the four-answer survey 200 times
held = results.astype(pd.CategoricalDtype(RESULTS))
tallies = [survey.aggregate(survey.randomize(held, rng)) for _ in range(200)]
runs = pd.DataFrame([survey.estimate(tally) for tally in tallies])
true = results.value_counts().reindex(RESULTS, fill_value=0)

fig, ax = plt.subplots()
plots.paired_bars(ax, RESULTS, true, runs.mean(), ("true", "mean estimate"))
low, high = runs.quantile(0.025), runs.quantile(0.975)
ax.vlines(np.arange(4) + 0.2, low, high, color=plots.BLACK)
ax.set(xlabel="Final result", ylabel="Students")
ax.set_title(f"ε = 1: {survey.p:.0%} of reports are true")
ax.margins(y=0.25)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert survey.p < 0.5
    standard_error = np.sqrt(survey.variance(len(results), true))
    assert (abs(runs.mean() - true) < 4 * standard_error / np.sqrt(200)).all()
    assert np.allclose(runs.std(), standard_error, rtol=0.2)

# %% [markdown]
# **Figure 6.6.** Each black line covers the estimates of 95% of the surveys. More than half of the reports are false,
# and the estimates are still close to the true counts.
#
# But $p$ shrinks as $K$ grows. With hundreds of possible answers, almost every report is false. Then
# we need the better methods of [chapter 7, Frequency oracles](07_frequency_oracles.ipynb).
#
# ## A class, a cohort and a MOOC
#
# Here is the 95% margin of the two coins at each size.

# %%
for n in [30, 1_000, 100_000]:
    print(f"{n:>7,} students: ±{100 * margin(n, p, q):.1f} points")

# %% [markdown]
# In a **class of 30**, the margin is too wide for the result to be of any use. A **cohort of
# 1,000** can answer one yes-or-no question, well enough to tell a rare habit from a common one. A
# **MOOC** gets a precise answer, and can ask questions with more answers. If students already trust
# you with the data, as they do with their scores, use the central model.
#
# The common mistake is to ask again. Each new report spends another ε. The server can average one
# student's reports, just as the attacker averaged the dashboard in chapter 3. Exercise 2 shows how
# quickly that works, and [chapter 8, RAPPOR](08_rappor.ipynb) shows what to do about it.
#
# ## A survey to run in a lecture
#
# Real coins work, but some students will misread the instructions. A phone can toss the coins for
# them. `dputil.survey` writes a web page that does so, and the survey has four steps.
#
# 1. You write the page, and give the students a link to it.
# 2. Each student chooses her true answer. The page tosses the coins on her phone. It shows her report
#    as a line of letters and digits, which we call her *code*. The page itself sends nothing.
# 3. She pastes her code into an ordinary online form or quiz, which has one box for text.
# 4. You download the form's replies as a CSV file, and the library estimates the shares.
#
# ### Write the page
#
# To run your own survey, change the next cell. Put the course and the date in the title, so that next
# year's survey is a different one. Ask a question that students can answer with "no" or "yes".

# %% tags=["settings"]
TITLE = "Statistics 1, lecture of 10 May 2027"
QUESTION = "Have you cheated on an exam this year?"
FOLDER = None  # "." saves the page beside this notebook
EXPORT = None  # after the lecture: "replies.csv"

# %% [markdown]
# We use ε = ln 3 again, so the phone reports the truth with probability 3/4, as the two coins do. A
# `Survey` holds the mechanism and the question, and `save` writes the page. In Python, `a or b` gives
# `b` when `a` is `None`. So while `FOLDER` is `None`, the page goes to a temporary folder. The `/`
# joins a folder and a file's name.

# %%
coins = RandomizedResponse(epsilon=np.log(3), domain=["no", "yes"])
lecture = Survey(coins, QUESTION, title=TITLE)
folder = Path(FOLDER or tempfile.mkdtemp())
lecture.save(folder / "survey.html")
lecture

# %% [markdown]
# This is the page that your students see, and it works here too. Choose an answer, and make your
# code. Scroll down inside the box to read the promise. It gives the numbers that we found for Kai: a
# ratio of 3, and a belief that rises from 20% to at most 43%.
#
# If you are on the book's site, reload this chapter. The page shows the same code, and does not ask
# again. It saved the code in your browser, and it did not save your answer. If your browser can't save
# anything, the page says so.
#
# > **Quick question.** A colleague wants a button that makes a new code, for students who chose the
# > wrong answer by mistake. A student uses it, keeps the same answer, and hands in both codes under
# > her name. What is her ε?
#
# <details><summary>Answer</summary>
#
# Each code is one report with ε = ln 3, and the two values add. So her ε is $2 \ln 3 = \ln 9$, or
# about 2.2. Two "yes" reports are 9 times as likely from a student who cheated as from one who did not.
#
# </details>
#
# ### Rehearse
#
# Try the whole survey before the lecture. We invent a hall of 300 students, of whom 60 cheated.
# `simulate` makes the code that the page might show to each. Here are three codes from students who
# cheated, and three from students who did not.

# %%
hall = ["yes"] * 60 + ["no"] * 240
codes = lecture.simulate(hall, rng=6)  # only a rehearsal has a seed
for place in [0, 1, 2, 297, 298, 299]:
    print(f"{hall[place]:>3}  {codes[place]}")

# %% [markdown]
# All the codes have the same length, and the same start, which names this survey. Next come random
# characters, which tell one student's code from another's. The last four characters let the library
# notice a typing error.
#
# The report is the one character before the last hyphen: `J` for "yes" and `2` for "no". So a code is
# not a secret message, and only the coins protect the student. Here, one of the three students who did
# not cheat has a `J`, just like those who did.
#
# Real replies are not all correct. So we add three bad ones: a code that was sent twice, a code that
# lost its last character, and a student who typed her answer. Then we save the replies as a form would.

# %%
mistakes = [codes[0], codes[1][:-1], "no"]
form = pd.DataFrame({"Time": "10:15", "Your code": codes + mistakes})
form.to_csv(folder / "rehearsal.csv", index=False)

# %% [markdown]
# ### Read the replies
#
# The saved page holds the survey's settings, so we load the survey from it. `read` finds the column
# of codes by itself. While `EXPORT` is `None`, it reads the file from our rehearsal.

# %%
saved = Survey.load(folder / "survey.html")
responses = saved.read(EXPORT or folder / "rehearsal.csv")
print(responses)

# %% [markdown]
# The 300 good codes count. The three bad replies are listed by their rows in the file, where the
# header is row 1. The first line says that this is a rehearsal: the codes came from `simulate`.
# Now we ask for the shares, with their 95% intervals.

# %%
responses.shares().round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert "3 times" in lecture.to_html() and "43%" in lecture.to_html()
    assert len(set(map(len, codes))) == 1
    assert [code[-6] for code in codes[:3] + codes[-3:]] == list("JJJ2J2")
    marks = [code[-6] for code in codes]
    assert responses.tallies[0].counts.tolist() == [*map(marks.count, "2J")]
    assert responses.n == 300
    assert responses.set_aside.index.tolist() == [302, 303, 304]
    found, low, high = responses.shares().loc["yes"]
    assert [round(100 * x) for x in (found, low, high)] == [16, 6, 26]
    assert round(100 * margin(300, p, q)) == 10
    assert np.isclose(high - found, margin(300, p, q) + 1 / 300, atol=1e-4)

# %% [markdown]
# We estimate that 16% cheated, with an interval from 6% to 26%. The truth is 20%. The interval
# reaches about 10 points to each side, as our `margin` function says for 300 students. So a full
# lecture hall can tell 20% from 50%, but not 20% from 25%. (The library widens the interval very
# slightly, because counts are whole numbers. It also keeps every share between 0 and 1.)
#
# ### On the day
#
# Set `FOLDER = "."` and run the notebook again. In Colab, download `survey.html` from the Files panel.
# **Keep that file**, since you need it to read the codes. Put it on a web site that your students can
# reach, and open the link on your own phone first. Some course systems show a file in a preview that
# can't run the page. You then see a warning in place of the question.
#
# Explain the two coins, and say that taking part is voluntary. After the lecture, put the form's CSV
# file and `survey.html` beside this notebook. Set `EXPORT` to the CSV file's name, leave the title and
# the question as they were, and run the notebook once more.
#
# > **Caution.** The page can't protect a student from everything.
# >
# > - The form may record who replied, and when. Make it anonymous if you can. Ask for nothing but the
# >   code, and ask everyone: inviting only those who cheated would make a reply a confession.
# > - A second phone, or a browser's private window, makes a second code. So does a new title or
# >   question, even if you only corrected its spelling. Tell students to hand in their first code and
# >   no other.
# > - Students must decide whether to take part *before* they see their codes. Suppose that only those
# >   who cheated hold back a code that has a `J`. Then a missing reply points to them, and ε does not
# >   limit that. Making codes until one looks right breaks the promise too. Both spoil the estimate.
# > - On a shared computer, the next student sees the saved code. Use a private window there.
# > - Someone in the next seat can see the screen. Let students answer later if they prefer.
# > - Students must trust that the page does what it says. Anyone can read its source to check.
#
# To ask several questions, you could give each its own coins, but then their values of ε add.
# [Chapter 11, CALM](11_calm.ipynb) asks several for one ε.
#
# ## Beside the paper (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational data.
# It notes that yes-or-no randomized response tells the truth half the time at ε = 0, and 99% of the
# time at ε = 5. Our formula for $p$ gives the same two values.

# %%
for epsilon in [0, 5]:
    truthful = np.exp(epsilon) / (np.exp(epsilon) + 1)
    print(f"ε = {epsilon}: {truthful:.0%} of reports are true")

# %% [markdown]
# ## Summary
#
# - In the local model, each student randomizes her own answer. She does not need to trust the server.
# - In randomized response, the true answer is $e^\varepsilon$ times as likely to be reported as any
#   other. This hides what a student answered. It does not hide that she answered.
# - To estimate a count, subtract $nq$ from the number of reports of that answer, and divide by
#   $p - q$. The estimate is unbiased, and its margin is known in advance.
# - The error in a share falls like $1/\sqrt n$ rather than $1/n$. So local privacy needs large groups.
# - In a real survey, the coins are tossed once, on the student's own device. Only her report leaves it.
#
# ## Exercises
#
# **1. Predict.** What can the dean learn at ε = 0? At ε = 5, she starts from a belief of 20%. How sure
# is she about a student who reports "yes"?
#
# <details><summary>Solution</summary>
#
# At ε = 0, $p = q = 1/2$. The reports do not depend on the answers, so she learns nothing. The
# estimate would divide by zero.
#
# At ε = 5, 99% of the reports are true. A "yes" raises her belief from 20% to 97.4%, so the
# report hardly protects him.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
weak = RandomizedResponse(5, ["no", "yes"])
print(f"true reports: {weak.p:.0%}")
after = 100 * belief(0.2, weak.p, weak.q)
print(f"belief after a yes: {format_loss(after, 1)}%")

# %% [markdown]
# **2. Code.** The dean repeats the two-coin question every week for 15 weeks, with new coins and with
# the students' logins attached. Nobody's true answer changes. For each student, she guesses the answer
# that was reported most often. How often is she right, and what is the total ε? What changes if each
# device makes one report, stores it, and sends it every week?
#
# <details><summary>Solution</summary>
#
# With new coins, the 15 values of ε add up to $15 \ln 3 = 16.5$. About three quarters of each
# student's reports are true, so the dean's guess is right for nearly every student.
#
# Sending a stored report again is post-processing. The total stays at $\ln 3$, as long as the true
# answer stays the same. Her guess is then right for about three students in four. The later weeks tell
# her nothing new, so they don't improve her estimate either.
#
# If true answers can change, storing is not enough. Suppose that a device makes a new report only when
# its answer changes. Then a changed report proves that the answer changed, just as the dashboard's
# refresh did in chapter 3.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
fresh, stored = [], []
for truth in answers:
    weekly = [two_coins(truth, rng) for _ in range(15)]
    fresh.append(weekly.count(truth) >= 8)
    stored.append(weekly[0] == truth)
total, once = (format_loss(k * np.log(3), 1) for k in (15, 1))
print(f"new coins: {np.mean(fresh):.0%} right, ε = {total}")
print(f"stored: {np.mean(stored):.0%} right, ε = {once}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(weak.p, 2) == 0.99
    assert format_loss(after, 1) == "97.4"
    assert np.mean(fresh) > 0.96 and abs(np.mean(stored) - 0.75) < 0.05

# %% [markdown]
# **3. Judge.** A colleague simplifies the instructions to one coin: "If it shows heads, answer
# truthfully. If it shows tails, say yes." Anyone who says "yes" can blame the coin. What is ε?
#
# <details><summary>Solution</summary>
#
# There is no finite ε. A "no" has probability one half from a student who did not cheat, and zero from
# a student who did. So a "no" reveals the true answer with certainty.
#
# That may seem harmless, since nobody is ashamed of "no". But the definition protects every answer,
# for a good reason. Ask each week, and sooner or later every student who did not cheat reports a "no".
# Only the students who cheated are left.
#
# </details>
#
# **4. Judge.** A survey company says that it offers local differential privacy: "Your answer is
# sent to our server, where it is randomized at once, before being stored." Does it?
#
# <details><summary>Solution</summary>
#
# No. The true answer reaches the server, so students must trust the company, its staff and its
# logs. This design needs the trust of the central model, and has the large error of the local model.
# The coins must be tossed on the student's side, by software that someone independent can inspect.
#
# </details>
#
# ## References
#
# - Chan, T.-H. H., Shi, E. and Song, D. (2012). Optimal lower bound for differentially private multi-party
#   aggregation. *European Symposium on Algorithms*.
# - Kasiviswanathan, S. P., Lee, H. K., Nissim, K., Raskhodnikova, S. and Smith, A. (2008). What can we learn
#   privately? *FOCS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 2.2.2.
# - Warner, S. L. (1965). Randomized response: a survey technique for eliminating evasive answer bias.
#   *Journal of the American Statistical Association* 60(309).
