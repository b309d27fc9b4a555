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
# # 33. Auditing
#
# A college buys a dashboard that is "differentially private, with ε = 1". For a class of 30 it shows
# that 22.73 students passed and 12.73 failed, which looks noisy enough. Arjun, an invented student,
# failed and has told nobody. Then a classmate notices that both numbers end in .73. They have the
# *same* noise, so exactly 10 more students passed than failed, which means 20 and 10. The other 29
# students have shared their results, and only nine of them failed.
#
# The vendor's mathematics was right, and the code was wrong. Nothing crashed, and each number alone
# was a perfectly good noisy count. **If you had tested the vendor's dashboard before the college
# bought it, would you have caught the bug?**
#
# *About 90 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb) and [14](14_membership_inference.ipynb). Homework:
# [assignment 7](../book/assignments.md#assignment-7).*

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
from diffprivlib.mechanisms import Geometric, Laplace
from dputil import plots
from dputil.audit import epsilon_from_guesses, epsilon_lower_bound
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## Three choices
#
# In lesson 14 we ran a mechanism many times on two neighbors, and counted how often its output fell
# in a set $S$. The logarithm of the ratio, with an allowance for luck, was a lower bound on ε. The
# counting is the easy part. An audit succeeds or fails by three choices that a person has to make:
# which neighbors to try, which part of the output to look at, and which set to count.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two neighboring data sets each go through the mechanism many times, and the shares of outputs in a set are compared. Three questions stand beside the stages: which neighbors, which part of the output, and which set."}}
# @title Code: draw the three choices of an audit
sheet = Drawing(height=84)
verdict = sheet.box(34, 77, "Is the ratio too large?", "attack", width=60)
for x, words in [(17, "Arjun\npassed"), (51, "Arjun\nfailed")]:
    stages = [
        sheet.box(x, 8, words, "secret", width=28),
        sheet.box(x, 25, "many runs", "noise", width=28),
        sheet.box(x, 41, "outputs", "released", width=28),
        sheet.box(x, 58, "share in S", "attack", width=28),
        verdict,
    ]
    for above, below in zip(stages, stages[1:], strict=False):
        sheet.arrow(above, below)
choices = {8: "Which\nneighbors?", 41: "Which part of\nthe output?"}
for height, words in (choices | {58: "Which set?"}).items():
    sheet.text(69, height, words, bold=True, ha="left")
plt.show()

# %% [markdown]
# **Figure 33.1.** An audit, with its three choices. A poor answer to any of them lets a broken
# mechanism pass.
#
# We will test four of the vendor's features. Each claims ε = 1 with δ = 0. The privacy unit is one
# student, the size of the class is public, and neighbors **replace** one student's record. All our
# data is invented, as it should be in an audit. We use
# [`epsilon_lower_bound`](../book/api/audit.md) from `dputil`, which searches for a set on half of
# its runs and measures that set on the other half (Ding and others, 2018, developed this kind of
# test).

# %%
rng = np.random.default_rng(31)


def audit(mechanism, data, neighbor):
    bound = epsilon_lower_bound(
        mechanism, data, neighbor, trials=5_000, confidence=0.99
    )
    return float(format_loss(bound, 2, limit=True))  # rounded down


# %% [markdown]
# The result is a number that the true ε is at least. We ask for 99% confidence, so a correct
# mechanism gets a bound above its claim in at most one audit in 100.
#
# ## Bug 1: the same noise twice
#
# Replacing a pass by a fail moves both counts, so Δ = 2 and the scale should be 2. The programmer
# knows that, and even draws a new secret seed for each release. But he gives the same seed to both
# counts.


# %%
def dashboard(counts):
    seed = rng.integers(2**63)
    return [
        count + np.random.default_rng(seed).laplace(scale=2)
        for count in counts
    ]


# %% [markdown]
# Our neighbors are the counts (21, 9), if Arjun passed, and (20, 10), if he failed. A tester who
# checks one number at a time sees correct Laplace noise. Predict what changes when she hands the
# audit both numbers together.

# %%
tables = [21, 9], [20, 10]
alone = audit(lambda counts: dashboard(counts)[1], *tables)
together = audit(dashboard, *tables)
print(f"Failures alone: ε ≥ {alone:.2f}")
print(f"Both counts:    ε ≥ {together:.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two scatter plots of the released counts of passes and failures. With the same noise in both counts, the releases lie on two separate parallel lines, one if Arjun passed and one if he failed. With fresh noise they form two clouds that overlap."}}
# @title Code: draw 300 releases from each neighbor


def fresh_dashboard(counts):
    return counts + rng.laplace(scale=2, size=2)


fig, axes = plt.subplots(1, 2, sharex=True, sharey=True, figsize=(5.6, 3.6))
versions = {"Same noise": dashboard, "Fresh noise": fresh_dashboard}
worlds = [("Arjun passed", "o", plots.BLUE), ("Arjun failed", "^", plots.RED)]
for ax, (title, version) in zip(axes, versions.items(), strict=True):
    for table, (label, marker, color) in zip(tables, worlds, strict=True):
        releases = np.array([version(table) for _ in range(300)])
        ax.plot(*releases.T, marker, color=color, ms=3, alpha=0.5, label=label)
    ax.set(title=title, xlabel="Released passes", xlim=(12, 29), ylim=(1, 18))
axes[0].set_ylabel("Released failures")
keys = axes[0].get_legend_handles_labels()
fig.legend(*keys, loc="outside upper center", ncols=2, markerscale=2.5)
plt.show()

# %% [markdown]
# **Figure 33.2.** Each mark is one of 300 releases. Along either axis the two worlds overlap, but
# with the same noise they never share a point.
#
# The difference of the counts is always 12 in one world and 10 in the other, so the true ε is
# infinite. The audit says only 6.15, because it measures on 2,500 of its runs. No hit in that many
# still leaves room for a probability of about 1 in 500, and $\ln 500$ is about 6.2. That is more than
# enough to refute a claim of 1.
#
# The repair is fresh noise for every number, and the lesson is to **audit the whole release**.
# Passing `random_state=42` to two library calls makes this same mistake.
#
# ## Bug 2: bounds read from the data
#
# The next feature is the mean score of a group of ten. One replaced student moves the mean by at
# most the range of the scores divided by 10, and the programmer takes that range from the scores
# themselves.


# %%
def mean_score(scores):
    sensitivity = (max(scores) - min(scores)) / len(scores)
    return sum(scores) / len(scores) + rng.laplace(scale=sensitivity)


# %% [markdown]
# The vendor has tested it on an ordinary class, by changing one score from 74 to 76. We also try
# changing it to 0.

# %%
others = [70, 72, 73, 75, 75, 77, 78, 79, 80]
ordinary = audit(mean_score, [*others, 74], [*others, 76])
extreme = audit(mean_score, [*others, 74], [*others, 0])
print(f"74 or 76: ε ≥ {ordinary:.2f}")
print(f"74 or 0:  ε ≥ {extreme:.2f}")

# %% [markdown]
# The vendor's test passes, and ours refutes the claim. With a 74, the mean is about 75 and the scale
# is 1. With a 0, the mean is about 68 and the scale is 8. A release below 60 is then common with the
# 0, but needs a noise of 15 scales with the 74, which almost never happens.
#
# The repair is to clip to public bounds, 0 and 100, and take the sensitivity from those. The promise
# covers every possible class, so **audit on small, extreme neighbors**, however ordinary your real
# data is.

# %% [markdown] question="late-submissions"
# > **Quick question.** A report counts late submissions with Laplace noise of scale 1, and claims ε = 1 for each student. A student can be late three times. An audit on the counts 40 and 41 finds nothing. Why does that show so little?
# >
# > - (a) One student can move the count from 40 to 43.
# > - (b) It needed many more runs on the same two counts.
# > - (c) Counts as large as 40 hide a student by themselves.
# > - (d) An audit has to use the real students' counts.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. Those counts differ by one submission, and the promise is about one student. The counts 40 and 43 would refute it, since the true ε is 3.
#
# - Not (b). For those two counts the loss really is at most 1, however many runs you make.
# - Not (c). The size of the count doesn't matter. The counts 0 and 1 would give the same result.
# - Not (d). The promise covers every possible class, so invented counts can refute it.
#
# </details>

# %% [markdown]
# ## Bug 3: an alert with too little noise
#
# The dashboard also sends an alert in the first week in which 30 or more students of a large course
# miss the quiz. Releasing twelve weekly counts would need noise of scale $12/\varepsilon$ on each.
# The teacher needs only the *week*, and that needs much less noise.
#
# > **Definition: sparse vector technique.** A way to report the first of many counts that reaches a
# > threshold. Add noise to the threshold, once, and fresh noise to each count. When a noisy count
# > first reaches the noisy threshold, report only its place in the list, and stop.
#
# Suppose that the threshold's noise is +1, which makes it 31. Three weeks have the counts 24, 30 and
# 29, and their noises are 2, −3 and 4. The noisy counts 26 and 27 stay below 31, and 33 reaches it, so
# the teacher is told "week 3" and nothing else.


# %%
def alert(counts, threshold_scale=2, count_scale=4):
    threshold = 30 + rng.laplace(scale=threshold_scale)
    for week, count in enumerate(counts, start=1):
        if count + rng.laplace(scale=count_scale) >= threshold:
            return week
    return 0  # no alert


# %% [markdown]
# > **Theorem: the sparse vector technique.** Suppose that one student changes each count by at most
# > Δ, and that the threshold is public. With Laplace noise of scale $2\Delta/\varepsilon$ on the
# > threshold and $4\Delta/\varepsilon$ on each count, the reported place is ε-differentially
# > private, however long the list. The noisy threshold and noisy counts must stay secret.
#
# Our function has the scales for Δ = 1 and ε = 1. All the quiet weeks are covered together by the
# threshold's noise, for half of ε. The one week with an alert is covered by its own noise, for the
# other half.
#
# <details><summary>Proof</summary>
#
# Take Δ = 1, and any draw of the noises that gives an alert in week 3. On a neighbor, each count may
# be higher or lower by 1. We can get week 3 there too by moving only two noises.
#
# Raise the threshold's noise by 1. All the earlier weeks now stay below the threshold, even if their
# counts rose by 1. Moving a Laplace noise of scale $2/\varepsilon$ by 1 changes its density by a
# factor of at most $e^{\varepsilon/2}$.
#
# Then raise week 3's noise by 2, which covers the higher threshold and a count that may have fallen
# by 1. Its scale is $4/\varepsilon$, so this factor is also at most $e^{\varepsilon/2}$.
#
# The same two moves turn every draw that gives week 3 into a different draw that gives week 3 on the
# neighbor. Adding up over the draws, week 3 is at most $e^\varepsilon$ times as likely here as
# there. Any other week works the same way, and "no alert" needs only the first move.
#
# </details>
#
# Even researchers get this wrong: Lyu and others (2017) found several published versions that are
# not private. Our vendor copied one, which reasons that the threshold is already noisy, so the
# counts need no noise. To catch it, take a term of two weeks, and replace a student who missed only
# week 2 by one who missed only week 1.

# %%
terms = [29, 30], [30, 29]
no_noise = audit(lambda counts: alert(counts, count_scale=0), *terms)
print(f"No noise on the counts: ε ≥ {no_noise:.2f}")

# %% [markdown]
# An alert in week 2 needs a noisy threshold above the first count but not above the second. For
# (29, 30) that can happen, and for (30, 29) it can't, so the true ε is infinite again. It is a good
# habit to **look for an output that only one neighbor can give**.
#
# ## Bug 4: the last few bits
#
# The last feature is a single count with Laplace noise of scale 1, exactly as in lesson 2. Surely
# that one is safe? Its proof is about numbers with unlimited digits, which a computer can't store.
#
# > **Definition: floating-point number.** A computer's way to store a fraction, with a fixed number
# > of significant digits. Such numbers lie closer together near zero than far from it.
#
# Imagine a calculator that keeps three significant digits. It adds noise to a count that is either 0
# or 1, and shows 0.0123. If the count was 0, the noise was 0.0123, which is possible. If the count
# was 1, the noise was −0.9877, which has four digits, so the calculator could not have drawn it. The
# output proves that the count was 0.
#
# On that calculator, 1 plus noise is always a whole number of steps of 0.001, while 0 plus noise can
# land between the steps. A real computer keeps 53 binary digits, or *bits*, so its steps have the size
# $2^{-53}$, and the same thing happens (Mironov, 2012; Haney and others, 2022). We count the steps,
# and `% 1` gives what is left over.


# %%
def between_steps(output):
    return (output * 2.0**53) % 1 != 0


for count in [0, 1]:
    share = between_steps(count + rng.laplace(size=10_000)).mean()
    print(f"True count {count}: {share:.0%} between steps")

# %% [markdown]
# About a quarter of the releases for 0 prove that the count was not 1. The usual search doesn't try
# such sets, so we also audit the *last bits*, by showing it only the result of `between_steps`. We try
# NumPy's noise, and two mechanisms from diffprivlib.

# %% tags=["hide-input"]
# @title Code: audit three noisy counts, in two ways each
settings = {"epsilon": 1, "sensitivity": 1}
settings["random_state"] = np.random.RandomState(31)
samplers = {
    "NumPy's Laplace": lambda count: count + rng.laplace(),
    "diffprivlib's Laplace": Laplace(**settings).randomise,
    "diffprivlib's Geometric": Geometric(**settings).randomise,
}
bounds = {
    name: [
        audit(sampler, 0, 1),
        audit(lambda count, draw=sampler: between_steps(draw(count)), 0, 1),
    ]
    for name, sampler in samplers.items()
}
last_bits = pd.DataFrame(bounds, index=["usual", "last bits"]).T
last_bits.rename_axis(columns="ε is at least")

# %% [markdown]
# Both Laplace mechanisms pass the usual audit and fail this one. diffprivlib draws its Laplace noise
# with extra care, but the final addition still reveals the count. `Geometric` returns whole numbers,
# which have no last bits to read, so that audit finds nothing.
#
# > **Caution.** Every short Laplace mechanism in this book has this flaw. Rounding the output
# > defeats this one test, but that is not a proof. For a real release, add whole-number noise to a
# > *whole-number answer*. Never add it to a fraction, because a mean of 67.9 would keep its .9.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Audited lower bounds on epsilon for the four bugs. Every broken mechanism's bar passes far beyond the claimed epsilon of 1, and every repaired one stops short of it."}}
# @title Code: audit the four repairs, and draw all the bounds


def clipped_mean(scores):
    total = sum(min(max(score, 0), 100) for score in scores)
    return (total + rng.laplace(scale=100)) / len(scores)


found = {
    "Same noise": [together, audit(fresh_dashboard, *tables)],
    "Data's bounds": [
        extreme,
        audit(clipped_mean, [*others, 100], [*others, 0]),
    ],
    "Alert": [no_noise, audit(alert, *terms)],
    "Last bits": last_bits["last bits"].iloc[[0, 2]].tolist(),
}
broken, repaired = np.array(list(found.values())).T
rows = np.arange(len(found))
fig, ax = plt.subplots()
striped = {"color": plots.RED, "hatch": "//", "edgecolor": "white"}
ax.barh(rows - 0.2, broken, 0.4, label="broken", **striped)
bars = ax.barh(rows + 0.2, repaired, 0.4, color=plots.BLUE, label="repaired")
for row, bound in zip(rows, repaired, strict=True):
    ax.text(1.1, row + 0.22, f"{bound:.2f}", va="center", color=plots.BLUE)
ax.axvline(1, color=plots.BLACK, ls="--", lw=1.5, label="claimed ε")
ax.set_yticks(rows, list(found))
ax.invert_yaxis()
ax.grid(axis="y", visible=False)
ax.set_xlabel("ε is at least")
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert alone < 1 and ordinary < 1
    assert (broken > 3).all() and (repaired <= 1).all()
    high_end = 1 - 0.005 ** (1 / 2_500)
    assert 450 < 1 / high_end < 550
    assert 0 <= np.log((1 - high_end) / high_end) - together < 0.01
    assert np.ptp([*others, 0]) == 8 * np.ptp([*others, 74]) == 80
    assert share == 0
    assert 0.2 < between_steps(rng.laplace(size=10_000)).mean() < 0.3
    assert (last_bits["usual"] <= 1).all()
    assert (last_bits["last bits"] > 3).tolist() == [True, True, False]

# %% [markdown]
# **Figure 33.3.** One audit of each bug and of its repair. Don't rank the bugs by their bars: none
# of them has a finite ε, and a bar shows only what these runs could prove.
#
# ## What a passed audit is worth
#
# Three of our four broken features passed an audit before they failed one. The dashboard passed when
# we looked at part of its output, the mean passed on gentle neighbors, and the count passed until we
# named the right set. Our repairs have passed too, which shows only that these choices found
# nothing. In fact, the first three still use floating-point noise.
#
# More runs help only slowly: ten times as many can add about $\ln 10$, or 2.3, to a bound like
# Bug 1's. "Our audit measured ε = 0.8" is therefore never a guarantee. You want a proof for the
# algorithm *and* an audit of the code.
#
# ## When you can run it only once
#
# Training a model with DP-SGD may take an hour, so 10,000 runs would take over a year. Steinke and
# others (2023) found another way: in place of one student in many runs, they test many students in
# one run.
#
# > **Definition: canary.** An invented record that is made to be easy to detect. A separate fair
# > coin decides whether each canary joins the data.
#
# A canary might be a student with top marks and the label "failed", whom a model predicts well only
# if it has seen her. The auditor makes 1,000 canaries and trains once. Without seeing the coins or the
# number of rows, she guesses "in" for the 100 with the lowest losses, and "out" for the 100 with the highest. She must fix
# those numbers beforehand.
#
# Her odds on each canary start at 1. If the training is ε-private for *adding or removing* a record,
# with δ = 0, the model can raise them to at most $e^\varepsilon$. At ε = 1, that is a probability of
# about 0.73.
#
# Steinke and others prove that her total is no better than tossing a coin with that probability once
# for each guess, with a small correction when there is a δ. Twenty right guesses out of 20 would
# then have a probability of about $0.73^{20}$, or 0.002, which refutes the claim. The library finds
# the bound for any result.

# %%
plan = {"guesses": 200, "canaries": 1_000, "delta": 1e-5, "confidence": 0.99}
for right in [120, 150, 180, 200]:
    bound = epsilon_from_guesses(right, **plan)
    print(f"{right} of 200: ε ≥ {format_loss(bound, 2, limit=True)}")

# %% [markdown]
# It takes well over 150 right guesses in 200 to refute ε = 1. This audit catches large mistakes,
# such as forgetting to clip, but it can miss a smaller one, such as half the noise. The
# [reference](../book/api/audit.md) says how to build canaries for DP-SGD.

# %% [markdown] question="best-of-four"
# > **Quick question.** An auditor tries 20, 50, 100 and 200 guesses about the canaries of one model, and reports the largest of the four bounds “with 99% confidence”. Why is that too confident?
# >
# > - (a) Her four tries raised the model's true ε.
# > - (b) She gave luck four chances to fool her.
# > - (c) She left some canaries without a guess.
# > - (d) One training run can give no bound on ε.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Each try may blame a correct mechanism in 1% of audits, so the best of four may do so in up to 4%. She should fix the number first.
#
# - Not (a). Guessing from a model is post-processing, which can't raise its ε.
# - Not (c). That is allowed. She may spend her guesses on the clearest cases.
# - Not (d). It can, because each canary has its own coin.
#
# </details>

# %% [markdown]
# ## What to ask the vendor
#
# You would have caught Arjun's bug in seconds, but only by auditing both counts together. Before the
# college buys, it should ask for a copy that it can run on invented classes. It should also ask what
# no audit can show. These questions follow the guidelines of NIST, the standards institute of the
# United States (Near and others, 2025).
#
# 1. **What are ε and δ in total**, over every chart, filter and year? What happens when the budget
#    runs out?
# 2. **What is the privacy unit**, and what are the neighbors? One student is a far stronger promise
#    than one click or one day.
# 3. **What is treated as public?** Ask where the bounds and categories come from, and whether any
#    exact number stands beside the noisy ones.
# 4. **Whose code draws the noise?** Look for a published proof, a maintained library, an answer
#    about floating-point numbers, and random numbers that nobody can predict or replay.
# 5. **How wrong are the numbers** for your smallest groups?
# 6. **Who sees the raw records?** Noise does nothing against stolen data or a curious employee.
#
# Be careful if an answer is "that is a company secret". The guarantee holds even when everything
# about the mechanism is public except its random draws, so the secrecy protects no student.
#
# ## Summary
#
# - Audit the whole release, on small and extreme neighbors, and look for an output that only one of
#   them can give.
# - Floating-point noise can leak through its last bits. Add whole-number noise to a whole-number
#   answer.
# - Canaries let one run do the work of many. No audit proves a claim, so ask for the proof as well.
#
# ## Exercises
#
# **1. By hand.** A survey asks, "Have you ever copied homework?" The designer thinks that only a yes
# is embarrassing, so the device turns a no into a yes with probability 0.27 and never changes a yes.
# Choose the neighbors and a set of outputs, and find the true ε.
#
# <details><summary>Hint</summary>
#
# The neighbors are one student's two answers. Work out the probability of each report for both.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The report "no" has probability 0.73 if the truth is no, and 0 if it is yes, so ε is infinite. The
# report "yes" has a ratio of only $1/0.27$, and an audit of that set alone would miss the worst. The
# repair is to flip both answers.
#
# </details>
#
# **2. Code.** A colleague keeps both noises of `alert`, but doesn't stop, and reports yes or no for
# every week. Complete his version, and audit it on a term of 40 weeks in which the counts go 29, 30,
# 29, 30 and so on. With the right neighbor, expect a bound above 1.
#
# ```python
# def every_alert(counts):
#     threshold = 30 + rng.laplace(scale=2)
#     return counts + rng.laplace(scale=4, size=len(counts)) >= ...
#
#
# audit(every_alert, np.tile([29, 30], 20), ...)
# ```
#
# <details><summary>Hint</summary>
#
# One move of the threshold can hide counts that all rise. Let some rise and the others fall.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Use the neighbor 30, 29, 30, 29 and so on. In the proof, each week with an alert needs its own
# noise to be moved, at its own cost. Stopping keeps that to one week, but here the costs add up.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def every_alert(counts):
    threshold = 30 + rng.laplace(scale=2)
    return counts + rng.laplace(scale=4, size=len(counts)) >= threshold


never_stops = audit(every_alert, np.tile([29, 30], 20), np.tile([30, 29], 20))
print(f"ε ≥ {never_stops:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert never_stops > 1
    chance = np.e / (1 + np.e)
    assert round(chance, 2) == 0.73 and round(chance**20, 3) == 0.002
    assert epsilon_from_guesses(155, **plan) < 1
    assert epsilon_from_guesses(180, **plan) > 1

# %% [markdown]
# **3. Judge.** A team audits a mechanism on 200 pairs of neighbors, at 95% confidence. The claim is
# ε = 1, and two pairs give bounds just above 1. Is the mechanism broken?
#
# <details><summary>Hint</summary>
#
# How many false alarms could 200 audits of a correct mechanism give?
#
# </details>
#
# <details><summary>Solution</summary>
#
# This evidence is not enough. Each audit may be wrong one time in 20, so a correct mechanism could
# give up to ten alarms on average. Audit the two pairs again, with new randomness and more runs. A
# real leak should give a larger bound, and a false alarm should disappear.
#
# </details>
#
# ## References
#
# - Ding, Z., Wang, Y., Wang, G., Zhang, D. and Kifer, D. (2018). Detecting violations of
#   differential privacy. *CCS*.
# - Haney, S., Desfontaines, D., Hartman, L., Shrestha, R. and Hay, M. (2022). Precision-based
#   attacks and interval refining: how to break, then fix, differential privacy on finite computers.
#   arXiv:2207.13793.
# - Lyu, M., Su, D. and Li, N. (2017). Understanding the sparse vector technique for differential
#   privacy. *Proceedings of the VLDB Endowment* 10.
# - Mironov, I. (2012). On significance of the least significant bits for differential privacy.
#   *CCS*.
# - Near, J. P., Darais, D., Lefkovitz, N. and Howarth, G. S. (2025). Guidelines for evaluating
#   differential privacy guarantees. NIST Special Publication 800-226.
# - Steinke, T., Nasr, M. and Jagielski, M. (2023). Privacy auditing with one (1) training run.
#   *NeurIPS*.
