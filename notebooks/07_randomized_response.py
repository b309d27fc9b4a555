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
# # 7. Randomized response
#
# A dean sends out a survey with one question: "Have you cheated on an exam this year?" Kai, an
# invented student, has. The form promises that only noisy totals will be published, but his answer
# will sit in the university's database, next to his login. He answers "no". So does nearly everyone
# else, and the dean learns nothing.
#
# Every mechanism so far has needed a curator whom the students trust. **Can the dean learn how many
# cheated without anyone holding Kai's answer?**
#
# *About 75 minutes, with the exercises. You need lessons [2](02_laplace.ipynb),
# [3](03_grade_histogram.ipynb) and [4](04_composition.ipynb). Homework:
# [assignment 4](../book/assignments.md#assignment-4).*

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
from dputil import datasets, labs, plots, toys
from dputil.drawing import Drawing
from dputil.local import RandomizedResponse
from dputil.survey import coin_toss

# %% [markdown]
# ## Who sees the true answers?
#
# Noise in the published total can't help Kai, because what he fears is the database. The noise has
# to come earlier, before his answer leaves his hands.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two diagrams. In the central model three students send true answers to a curator, who adds noise once. In the local model each student adds noise first, and the server receives only noisy reports."}}
# @title Code: draw the central and the local model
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
# **Figure 7.1.** Above, the curator sees every true answer. Below, each true answer stays with its
# student.
#
# > **Definition: local model.** Each student adds noise to her own answer, on her own device, and
# > sends only the result, called her **report**. The *server*, the computer that collects the
# > reports, sees only those, and no report proves what the true answer was.
#
# A thief who steals this database finds only reports, and so does a curious administrator. But how
# do you add noise to the word "yes"?
#
# ## Two coins
#
# Each student tosses two coins where nobody can see them.
#
# 1. If the first coin shows heads, she reports her true answer.
# 2. If it shows tails, the second coin answers for her: "yes" for heads, and "no" for tails.
#
# This is **randomized response**, an idea that goes back to Warner (1965), four decades before
# differential privacy. Here is a class of five, in which only Kai cheated.
#
# | Student | Truth | First coin | Second coin | Report |
# | --- | --- | --- | --- | --- |
# | Kai | yes | heads | tails | **yes** |
# | Aiko | no | tails | heads | **yes** |
# | Ben | no | heads | heads | no |
# | Chen | no | tails | tails | no |
# | Dara | no | heads | tails | no |
#
# The dean sees only the last column, where Kai and Aiko look the same. If she asks Kai about his
# "yes", he can say that the coins chose it, and nobody can prove him wrong.
#
# Try it as Kai, whose true answer is "yes". Guess how often he will report "yes", and then press
# **Toss 100 times**. Do the same as Aiko.

# %%
coin_toss()

# %% [markdown]
# ## Why it is private
#
# Both students often report "yes", but Kai does so more often. To find how much more, we follow
# every way in which the coins can fall.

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
# **Figure 7.2.** Two paths lead to the true answer, and only one leads to the false answer.
#
# We write $p$ for the probability of reporting the true answer, and $q$ for that of a false one.
# Here $p = 3/4$ and $q = 1/4$. Now read the table by columns. A "yes" is 3 times as likely from a
# student who cheated as from one who didn't, and a "no" is 3 times as likely from a student who
# didn't. No report is stronger evidence than that.
#
# A limit on such ratios is just what differential privacy asks for. The privacy unit is one
# student's answer, and we use replace neighbors: her answer could have been any other. The question
# and its list of possible answers are public. So is the fact that she took part, because the server
# sees her report arrive.
#
# > **Definition: local differential privacy.** A mechanism $M$ is ε-locally differentially private
# > if, for any two true answers $v$ and $v'$, and every set of reports $S$,
# >
# > $$\Pr[M(v) \in S] \le e^{\varepsilon}\, \Pr[M(v') \in S].$$
#
# This is the definition of lesson 2, for a data set of one student (Kasiviswanathan and others,
# 2008).
#
# > **Theorem: randomized response.** Suppose that a student reports her true answer with
# > probability $p$, and each other possible answer with a smaller probability $q > 0$. Then that
# > one report is ε-locally differentially private, with $\varepsilon = \ln(p/q)$.
#
# Whatever the truth is, each report has probability $p$ or $q$, so no ratio can be above $p/q$.
# Adding up over the reports in $S$ keeps that limit. The two coins therefore have
# $\varepsilon = \ln 3$, about 1.1.
#
# A "yes" does say something about Kai. If the dean starts by suspecting him with probability 20%,
# her odds are 1 to 4. His "yes" triples them, to 3 to 4, which is a probability of $3/7$, or 43%.
# She still thinks it more likely that he didn't cheat.

# %% [markdown] question="where-the-coins-are-tossed"
# > **Quick question.** A company says: “Your answer is sent to our server, where the two coins are tossed before it is stored.” Why is this a poor design?
# >
# > - (a) Students must still trust it with the truth.
# > - (b) Coins on a server give a ratio above 3.
# > - (c) A thief could read the truth in the stored reports.
# > - (d) The stored reports can't be used for a count.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. That is the central model. A company that is trusted could add noise once, to the total, and get a far more accurate result.
#
# - Not (b). The ratio is still 3. But it protects nothing from someone who has seen the true answer.
# - Not (c). The stored reports are as noisy as any. The danger comes earlier, when the true answer arrives.
# - Not (d). The coins are the same wherever they are tossed, and so are the reports.
#
# </details>

# %% [markdown]
# ## Undoing the noise
#
# The dean can't correct any single report, yet she can correct their total. We invent 1,000
# students, of whom 200 cheated, and let NumPy toss their coins. Before you read the output, predict
# how many will report "yes".


# %%
def two_coins(cheated, rng):
    first = rng.random(len(cheated)) < 0.5
    second = rng.random(len(cheated)) < 0.5
    return np.where(first, cheated, second)


# %%
rng = np.random.default_rng(7)
cheated = np.arange(1_000) < 200
reports = two_coins(cheated, rng)
print("Yes from the 200 who cheated:", reports[cheated].sum())
print("Yes from the other 800:      ", reports[~cheated].sum())
print("Yes in all:                  ", reports.sum())

# %% [markdown]
# Most of the "yes" reports come from students who didn't cheat! On average, three quarters of the
# 200 and one quarter of the 800 report "yes", which makes $150 + 200 = 350$. The dean doesn't know who is in
# which group, but she can count the reports, and she knows how the coins behave.
#
# If nobody had cheated, the coins would still give about 250 such reports. Each student who did
# cheat raises her chance of a "yes" from 1/4 to 3/4, and so adds half a report on average. A total
# of 350 is 100 above 250, and it takes 200 students to add that many.
#
# The same two steps work for any coins. Among $n$ students, subtract the $nq$ reports that the coins
# give anyway, and divide by the $p - q$ that each true "yes" adds. This estimates the true count, $c$:
#
# $$\hat c = \frac{\text{yes reports} - nq}{p - q}.$$
#
# The hat marks an estimate. In the class of five, two students reported "yes", so
# $\hat c = (2 - 1.25)/0.5 = 1.5$. Here is the same step for the 1,000.


# %%
def estimate(reported, n, p, q):
    return (reported - n * q) / (p - q)


p, q = 3 / 4, 1 / 4
print(f"Estimate: {estimate(reports.sum(), 1_000, p, q):.0f} students")

# %% [markdown]
# The estimate is **unbiased**, which means that it is right on average. It reads only the reports,
# so it is post-processing and costs no more privacy. One survey could be luck, though, so we repeat
# it with new coins.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two histograms over 5,000 surveys. The raw share of yes reports clusters tightly around 35 percent, far from the true 20. The corrected estimate is centered on 20 percent and is twice as wide."}}
# @title Code: repeat the survey 5,000 times
raw = np.array([two_coins(cheated, rng).sum() for _ in range(5_000)])
corrected = estimate(raw, 1_000, p, q)

fig, ax = plt.subplots()
bins = np.arange(8.05, 43, 0.6)
ax.hist(corrected / 10, bins, histtype="stepfilled", label="estimate")
ax.hist(raw / 10, bins, color=plots.PURPLE, label="yes reports")
ax.axvline(20, color=plots.BLACK, linestyle="--", lw=1.5, label="truth")
ax.set(xlabel="Share of the students (%)", ylabel="Surveys")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 7.3.** All 5,000 surveys. The raw share of "yes" reports is always wrong. The correction
# moves it onto the truth, and doubles its spread.
#
# ## The margin of error
#
# We can work out that spread before asking anyone. Count a "yes" as 1 and a "no" as 0. Then Kai's
# report has variance $p(1 - p)$, like any coin, and Aiko's has $q(1 - q)$. With two answers
# $p + q = 1$, so both are equal to $pq$.
#
# Students toss their coins independently, so their variances add up to $npq$. The estimate then
# divides by $p - q$, which divides the variance by the square of that:
#
# $$\operatorname{Var}(\hat c) = \frac{npq}{(p - q)^2}.$$
#
# For our 1,000 students, that is $187.5/0.5^2 = 750$. Its square root, about 27 students, is the
# standard error. A sum of many coins is close to a normal distribution, so 95% of estimates fall
# within 1.96 standard errors of the truth. That margin is 54 students in 1,000, or 5.4 *percentage
# points*.


# %%
def margin(n, p, q):
    return 1.96 * np.sqrt(n * p * q) / (p - q) / n


for n in [30, 1_000, 100_000]:
    print(f"{n:>7,} students: ±{100 * margin(n, p, q):.1f} points")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert reports[~cheated].sum() > reports[cheated].sum()
    assert estimate(2, 5, p, q) == 1.5
    assert abs(raw.mean() - 350) < 1 and abs(corrected.mean() - 200) < 2
    assert raw.min() > 250
    assert abs(corrected.var() / 750 - 1) < 0.1
    covered = abs(corrected - 200) / 1_000 <= margin(1_000, p, q)
    assert 0.935 < covered.mean() < 0.965
    assert round(100 * margin(30, p, q)) == 31
    assert round(100 * margin(1_000, p, q), 1) == 5.4

# %% [markdown]
# A margin of 5.4 points is enough to tell a rare habit from a common one. In a class of 30 it is 31
# points, and the survey is useless. (These margins are for the share among the students who
# answered.) Because the margin falls like $1/\sqrt n$, halving it takes four times as many
# students.

# %% [markdown] question="negative-estimate"
# > **Quick question.** In a two-coin survey of 40 students, 8 report “yes”, so the estimate is (8 − 10)/0.5 = −4 students. What is the best explanation?
# >
# > - (a) The formula is biased when the group is this small.
# > - (b) Some students must have ignored their coins.
# > - (c) Nobody cheated, and the survey has proved it.
# > - (d) The true count is small compared with the noise.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. The coins alone give 10 such reports on average, and this time they gave fewer. Clamp the estimate for display, but keep the −4 if you will add up several classes.
#
# - Not (a). It is right on average for any group. For that, it must sometimes fall below a true count of 0.
# - Not (b). Fair coins often give fewer “yes” reports than their average.
# - Not (c). The margin is about 11 students, so a true count of 3 could easily give this estimate.
#
# </details>

# %% [markdown]
# ## More than two answers
#
# The theorem also covers a question with $K$ possible answers, such as a grade. The public list of
# answers is called the **domain**. With four answers, a student can use a die: three faces mean the
# truth, and each other face names one false answer. Then $p = 3/6$ and $q = 1/6$, so ε is again ln
# 3.
#
# To reach any chosen ε, we need $p = e^\varepsilon q$. The probabilities of the true answer and the
# $K - 1$ false ones must also add up to 1, so $e^\varepsilon q + (K - 1)q = 1$. Solving for $q$
# gives
#
# $$q = \frac{1}{e^\varepsilon + K - 1}, \qquad p = e^\varepsilon q.$$
#
# The server estimates the count $c_v$ of each answer $v$ with the same formula as before. If 20 of
# 60 reports from the die say "B", then chance explains $nq = 10$ of them, and the estimate is
# $(20 - 10)/(2/6) = 30$. The variance also comes from adding up coins, but now the two kinds
# differ:
#
# $$\operatorname{Var}(\hat c_v) = \frac{c_v\, p(1 - p) + (n - c_v)\, q(1 - q)}{(p - q)^2}.$$
#
# More answers mean more noise, since $p - q$ shrinks as $K$ grows. The cell shows this for an
# answer that nobody holds ($c_v = 0$), among 1,000 students at $\varepsilon = \ln 3$.

# %%
for K in [2, 4, 20, 200]:
    q = 1 / (3 + K - 1)
    p = 3 * q
    error = np.sqrt(1_000 * q * (1 - q)) / (p - q)
    print(f"K = {K:>3}: p = {p:.3f}, standard error {error:>3.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(estimate(20, 60, 3 / 6, 1 / 6), 30)
    many = RandomizedResponse(np.log(3), range(200))
    assert np.allclose([many.p, many.variance(1_000)], [p, error**2])
    assert round(error) == 224 and p < 0.02

# %% [markdown]
# With 200 answers almost every report is false, and the standard error is 224 students. Keep the
# list short, or use the method of [lesson 8](08_rappor.ipynb).
#
# ## The price of trusting no one
#
# Look again at figure 7.1. A curator adds noise once, so her error in a count is the same for any
# number of students. In the local model the noise is added $n$ times, and the error in the count
# grows like $\sqrt n$.
#
# Give both methods $\varepsilon = \ln 3$, with replace neighbors and a public $n$. Changing one
# answer moves this single count by at most 1, so the curator adds Laplace noise of scale $1/\ln 3$.
# How many students do the coins need to match a curator with 300? Predict, and then try it in
# figure 7.4.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: survey 300 students 50 times with each method
toss, group = np.random.default_rng(7), np.arange(300) < 60
yes = np.array([two_coins(group, toss).sum() for _ in range(50)])
surveys = {
    "two coins": estimate(yes, 300, 3 / 4, 1 / 4),
    "curator": 60 + toss.laplace(scale=1 / np.log(3), size=50),
}
fig, ax = plt.subplots(figsize=(5.6, 2.8))
for row, counts in enumerate(surveys.values()):
    heights = row + np.linspace(-0.3, 0.3, 50)
    ax.plot(100 * counts / 300, heights, "o", ms=4, alpha=0.7)
ax.axvline(20, color=plots.BLACK, linestyle="--", lw=1)
ax.set_yticks([0, 1], list(surveys))
ax.set(xlabel="Estimated share (%)", title="300 students, ε = ln 3")
ax.invert_yaxis()
toys.show(
    "class_size",
    fig,
    alt="Fifty estimates from each method, for 300 students. Those of the coins scatter by up to about ten points around the true 20 percent. The curator's stay within about one point.",
)

# %% [markdown]
# **Figure 7.4.** Fifty estimates of a true 20%. A curator's fall much closer.
#
# Now we ask real students from OULAD (Kuzilek and others, 2017) one question: "Did you withdraw
# from your course?"

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error of the estimated share against the number of students, on logarithmic axes. Measured points lie on the formulas' lines. The curator's error falls twice as steeply as that of the coins, so the gap widens."}}
# @title Code: run both methods 2,000 times at each size
students = datasets.load_oulad_students().drop_duplicates("id_student")
withdrew = (students["final_result"] == "Withdrawn").to_numpy()
sizes = np.array([30, 100, 300, 1_000, 3_000, 10_000, 20_000])
scale = 1 / np.log(3)

rmse = pd.DataFrame(index=pd.Index(sizes, name="students"))
for n in sizes:
    group = rng.choice(withdrew, n, replace=False)
    yes = np.array([two_coins(group, rng).sum() for _ in range(2_000)])
    results = {
        "two coins": estimate(yes, n, 3 / 4, 1 / 4),
        "curator": group.sum() + rng.laplace(scale=scale, size=2_000),
    }
    for name, counts in results.items():
        squared = np.mean((counts - group.sum()) ** 2)
        rmse.loc[n, name] = 100 * np.sqrt(squared) / n

formulas = {
    "two coins": 100 * margin(sizes, 3 / 4, 1 / 4) / 1.96,
    "curator": 100 * np.sqrt(2) * scale / sizes,
}
fig, ax = plt.subplots()
for (name, formula), marker in zip(formulas.items(), "os", strict=True):
    (line,) = ax.plot(sizes, formula)
    ax.plot(rmse[name], marker, color=line.get_color(), ms=7, label=name)
ax.set(xlabel="Students", ylabel="RMSE (percentage points)")
ax.set(xscale="log", yscale="log")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.yaxis.set_major_formatter("{x:g}")
ax.minorticks_off()
ax.legend()
plt.show()

# %% [markdown]
# **Figure 7.5.** The error in the share who withdrew, on logarithmic axes. Each point is measured
# over 2,000 runs, and the lines are the formulas.

# %% tags=["hide-input"]
# @title Code: show three of the sizes
shown = rmse.loc[[300, 1_000, 20_000]]
shown.rename_axis(columns="RMSE, points").round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(rmse, pd.DataFrame(formulas), rtol=0.1)
    assert rmse.loc[300, "curator"] < rmse.loc[20_000, "two coins"]
    assert round(rmse.loc[300, "curator"], 1) == 0.4
    assert round(rmse.loc[20_000, "two coins"], 1) == 0.6

# %% [markdown]
# Even 20,000 students are not enough. Their coins leave an error of 0.6 points, where a curator
# with 300 has 0.4. The gap keeps widening, because her error in a share falls like $1/n$, and that
# of the coins only like $1/\sqrt n$.
#
# A cleverer pair of coins would not close it. At a fixed ε, every method in the local model has an
# error in the count that grows at least like $\sqrt n$ (Chan and others, 2012; we don't prove
# this). If students already trust you with the data, as they do with their scores, use the central
# model. The local model is for questions that they would otherwise not answer honestly.
#
# ## What the dean should do
#
# Cheating is such a question, so the dean should use the coins, and ask at least 1,000 students.
# Their phones can do the tossing. The class `RandomizedResponse` in
# [`dputil.local`](../book/api/local.md) keeps the two sides apart: a phone calls `randomize`, and
# the server adds up the reports and estimates. In a real survey each phone passes only its own
# answer, and leaves out `rng`.

# %%
survey = RandomizedResponse(epsilon=np.log(3), domain=["no", "yes"])
answers = np.where(cheated, "yes", "no")
sent = survey.randomize(answers, rng=rng)  # on the phones
tally = survey.aggregate(sent)  # on the server
survey.intervals(tally).round().astype(int)

# %% tags=["remove-cell"]
# @title Check
with claims():
    found, low, high = survey.intervals(tally).loc["yes"]
    assert np.allclose([survey.p, survey.q], [3 / 4, 1 / 4])
    assert np.isclose(found, estimate(tally.counts[1], 1_000, 3 / 4, 1 / 4))
    assert low < 200 < high and abs((high - low) / 2 - 54) < 2

# %% [markdown]
# The interval for "yes" holds the true 200, and its margin agrees with our 5.4 points. The dean has
# learned that about a fifth of these students cheated, and Kai's true answer never left his phone.
#
# She can honestly tell him: "About one report in four is false, and we can't tell which. We will
# see that you replied. If we had suspected you with probability 20%, your report could raise that
# to 43% at most." He needs to understand this, because no formula corrects for students who
# distrust the coins and enter "no" anyway.
#
# > **Caution.** Each student tosses once. A second report with new coins spends ε again, by
# > sequential composition, and many reports reveal the true answer.
#
# [Elective 18, Running a survey](18_running_a_survey.ipynb) builds such a survey for a lecture
# hall.
#
# ## Summary
#
# - In the local model each student randomizes her own answer. This hides what she answered, but not
#   that she answered.
# - Randomized response reports the truth with probability $p$ and each other answer with
#   probability $q$, which gives $\varepsilon = \ln(p/q)$.
# - For an unbiased count, subtract $nq$ from the reports of an answer, and divide by $p - q$.
# - The error in a count grows like $\sqrt n$, while a curator's stays fixed. Local privacy needs
#   large groups and short lists of answers.
#
# ## Exercises
#
# **1. By hand.** Each of 600 students rolls a die. On a 1 she reports the opposite of the truth,
# and otherwise she reports the truth. There are 180 "yes" reports. Find ε, the estimated count and
# its 95% margin.
#
# <details><summary>Hint</summary>
#
# Find $p$ and $q$ first. How many "yes" reports would the die give if every true answer were "no"?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Here $p = 5/6$ and $q = 1/6$, so $\varepsilon = \ln 5$, about 1.61. The die alone gives $nq = 100$
# such reports, and the estimate is $(180 - 100)/(4/6) = 120$. Its variance is
# $600 \times (5/36)/(4/6)^2 = 187.5$, so the margin is $1.96 \times 13.7$, or 27 students.
#
# </details>
#
# **2. Lab: be Kai's phone.** The true answer is 0 for "no" or 1 for "yes". Return a report, also 0 or
# 1, that is as accurate as the given ε allows. The check plays a curious dean, who runs your function
# thousands of times on each answer.


# %% tags=["lab", "nbval-ignore-output"]
def randomize_answer(truth, epsilon, rng):
    p = ...
    if rng.random() < p:
        return truth
    return ...


labs.check(randomize_answer)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Use the formulas for $K$ answers, with $K = 2$. At ε = ln 3, your $p$ should be 3/4.
#
# </details>
#
# <details><summary>Solution</summary>
#
# With two answers, $p = e^\varepsilon/(e^\varepsilon + 1)$. Otherwise the phone sends the opposite,
# `1 - truth`. It must not toss a second coin there, because $p$ already counts every path to the true
# answer.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def randomize_answer(truth, epsilon, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    if rng.random() < p:
        return truth
    return 1 - truth


# %% [markdown]
# **3. Lab: be the server.** `reports` is an array of the zeros and ones that such phones sent. Return
# the unbiased estimate of how many students have the true answer 1.


# %% tags=["lab", "nbval-ignore-output"]
def count_from_reports(reports, epsilon):
    n, yes = len(reports), reports.sum()
    q = ...
    p = ...
    return ...


labs.check(count_from_reports)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How many ones would arrive if every true answer were 0? How much does each true 1 add to that?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Subtract $nq$, and divide by $p - q$. The server must use the same ε as the phones. Leave a negative
# result as it is, because clamping would bias the estimate upward.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def count_from_reports(reports, epsilon):
    n, yes = len(reports), reports.sum()
    q = 1 / (np.exp(epsilon) + 1)
    p = 1 - q
    return (yes - n * q) / (p - q)


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(randomize_answer).passed
    assert labs.check(count_from_reports).passed
    assert np.isclose(estimate(180, 600, 5 / 6, 1 / 6), 120)
    assert round(600 * margin(600, 5 / 6, 1 / 6)) == 27

# %% [markdown]
# **4. Judge.** A colleague simplifies the instructions to one coin: "On heads, tell the truth. On
# tails, say yes." Anyone who says "yes" can blame the coin. What is ε?
#
# <details><summary>Hint</summary>
#
# Make the table of figure 7.2, and read both of its columns.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No ε holds. A "yes" has a ratio of only 2, but a "no" has probability $1/2$ from Aiko and 0 from
# Kai, so it reveals the truth for certain. That may seem harmless, since nobody is ashamed of "no".
# But ask every week, and each student who didn't cheat will report a "no" sooner or later. Only
# those who cheated are left.
#
# </details>
#
# ## References
#
# - Chan, T.-H. H., Shi, E. and Song, D. (2012). Optimal lower bound for differentially private
#   multi-party aggregation. *European Symposium on Algorithms*.
# - Kasiviswanathan, S. P., Lee, H. K., Nissim, K., Raskhodnikova, S. and Smith, A. (2008). What can
#   we learn privately? *FOCS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Warner, S. L. (1965). Randomized response: a survey technique for eliminating evasive answer
#   bias. *Journal of the American Statistical Association* 60(309).
