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
# # 16. Frequency oracles
#
# An online course with half a million students wants to remove the materials that hardly anyone
# opens, but it doesn't want to keep a log of clicks. Each browser therefore reports one of its
# student's accesses, picked at random, by randomized response. The team removes every material
# whose estimate is below zero.
#
# The next week Leila, an invented student, finds that the notes she studies from are gone. More
# than 2,500 students had those notes as their true answer, but the noise was even larger. **How can
# the team find the unused materials without losing Leila's notes?**
#
# *About 90 minutes, with the exercises. You need lessons [7](07_randomized_response.ipynb) and
# [8](08_rappor.ipynb).*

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
from dputil import datasets, local, plots
from dputil.drawing import Drawing

# %% [markdown]
# ## One recipe for counting
#
# The team needs two things: less noise, and a rule that allows for the noise that remains. We start
# with the first.
#
# > **Definition: frequency oracle.** A method in the local model that estimates how many students
# > hold each value of a public domain.
#
# It is called an oracle because you can ask it about any value. Randomized response is one, and we
# will meet three more. In all of them the privacy unit is one student's answer, with replace
# neighbors. The domain is public, and so is the fact that she reported.
#
# They also share one way of counting. A report **supports** a value if the server counts it as
# evidence for that value. In randomized response, the report "notes" supports the notes and nothing
# else. Let $p$ be the probability that a report supports the student's true value, and $q$ the
# probability that it supports any one other value. The estimate is then that of lesson 7:
#
# $$\hat c_v = \frac{\text{supporting reports} - nq}{p - q}.$$
#
# In a large domain most values are rare, so we judge an oracle by its standard error for a value
# that nobody holds. That is $\sqrt{nq(1 - q)}/(p - q)$. Here it is for the team, which has
# $K = 211$ materials and uses ε = 2.


# %%
def standard_error(n, p, q):
    return np.sqrt(n * q * (1 - q)) / (p - q)


# %%
n, K, epsilon = 500_000, 211, 2
q = 1 / (np.exp(epsilon) + K - 1)
p = np.exp(epsilon) * q
print(f"p = {p:.3f}, standard error {standard_error(n, p, q):,.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(standard_error(n, p, q)) == 1_628 and round(100 * p) == 3

# %% [markdown]
# Only 3 reports in 100 are true, and an error of 1,628 can sometimes hide 2,500 students. The cause
# is that a report supports just one value. All 211 values must share a total probability of 1,
# which makes $p - q$ tiny. Each of the better oracles lets one report support many values.
#
# ## Unary encoding
#
# Lesson 8 wrote a value as one bit for each material, and flipped every bit with the same
# probability. Such a report supports each material whose bit arrives as 1. But nearly all true bits
# are 0, so nearly all the noise in a count comes from zeros. It pays to flip the zeros less often,
# and to keep the same ε by flipping the single 1 more often.
#
# We try this on a course with four materials, at $e^\varepsilon = 4$. A true 1 is sent as 1 with
# probability $p = 1/2$, and a true 0 is sent as 1 with probability $q = 1/5$. These numbers
# describe different bits, so they need not add up to 1.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Leila's value, notes, becomes the bits 0 0 1 0. Each bit is randomized separately, and she sends 1 0 1 0, which supports the quiz and the notes."}}
# @title Code: draw unary encoding
materials = ["quiz", "video", "notes", "forum"]
sheet = Drawing(height=54)
sheet.student(13, 10, "Leila: notes")
bits = [materials, [0, 0, 1, 0]]
sheet.cells(64, 9, bits, "secret", width=17, height=8, header=True)
sheet.arrow((19, 12), (29, 12), role="secret")
for x, bit in zip([38.5, 55.5, 72.5, 89.5], bits[1], strict=True):
    coin = sheet.box(
        x, 29, "p = 1/2" if bit else "q = 1/5", "noise", width=15.5
    )
    sheet.arrow((x, 17), coin, role="secret")
    sheet.arrow(coin, (x, 41), role="released")
sheet.text(14, 29, "chance of\nsending 1")
sheet.text(14, 45, "her report")
marked = {(0, 0): "released", (0, 2): "released"}
sheet.cells(
    64, 45, [[1, 0, 1, 0]], "released", marked=marked, width=17, height=8
)
plt.show()

# %% [markdown]
# **Figure 16.1.** One possible report from Leila. It supports the quiz and the notes.
#
# How much does this report favor the notes over the video? Only those two bits matter. The 1 for
# the notes gives a ratio of $p/q = 0.5/0.2 = 2.5$, and the 0 for the video gives
# $(1 - q)/(1 - p) = 0.8/0.5 = 1.6$. Both point to the notes, so this is the worst case, and their
# product is 4.
#
# > **Theorem: unary encoding.** Send each bit independently, as 1 with probability $p$ for the true
# > value and $q$ for every other value, where $0 < q < p < 1$. The report is ε-locally
# > differentially private, with
# >
# > $$e^\varepsilon = \frac{p}{q} \cdot \frac{1 - q}{1 - p}.$$
#
# Many pairs give the same ε. Wang and others (2017) show that a rare value has the least error with
# $p = 1/2$ and $q = 1/(e^\varepsilon + 1)$, which is called *optimized* unary encoding.

# %%
p, q = 1 / 2, 1 / (np.exp(epsilon) + 1)
print(f"q = {q:.3f}, standard error {standard_error(n, p, q):,.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(standard_error(n, p, q)) == 602
    assert np.isclose(p / q * (1 - q) / (1 - p), np.exp(epsilon))

# %% [markdown]
# The error falls from 1,628 to 602, with the same ε. Neither $p$ nor $q$ depends on $K$, so the
# error would be the same with a million materials. The report, however, would then be a million
# bits long.

# %% [markdown] question="all-zeros"
# > **Quick question.** Leila's device reports one of four materials by unary encoding, with p = 1/2 and q = 1/5. It sends 0 0 0 0. What does that tell the server about her material?
# >
# > - (a) That it is a rare one, as rare bits are mostly 0.
# > - (b) Nothing, as all four give it equally often.
# > - (c) That it is none of the four on the list.
# > - (d) As much as any report, a ratio of 4.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Whichever she holds, its 1 was lost and three zeros were kept. That has probability 0.5 × 0.8³ for each material.
#
# - Not (a). The device uses the same p and q for every material, popular or rare.
# - Not (c). A true 1 is sent as 0 half of the time.
# - Not (d). That is the worst case, which needs a 1 for one material and a 0 for another.
#
# </details>

# %% [markdown]
# ## Local hashing
#
# Randomized response has short reports, and works well when there are few answers. A hash function
# can make the answers few, by sorting all the values into $B$ numbered *buckets*.
#
# > **Definition: local hashing.** Each device draws its own random hash function, and finds its
# > value's bucket. It sends the function, and applies randomized response to the bucket.
#
# The report supports every value that the function puts into the sent bucket. Take $B = 3$ and
# $e^\varepsilon = 4$, so that the true bucket is sent with probability $4/6$, and each other with
# $1/6$.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Leila's own hash function puts the quiz in bucket 0, the forum in bucket 1, and the video and the notes in bucket 2. Randomized response sends her true bucket, 2, with probability four sixths, and each other bucket with probability one sixth."}}
# @title Code: draw local hashing
sheet = Drawing(height=70)
sheet.text(2, 3, "Leila's own hash function", bold=True, ha="left")
buckets = []
for bucket, inside in enumerate(["quiz", "forum", "video, notes"]):
    role = "secret" if bucket == 2 else "public"
    words = f"bucket {bucket}\n{inside}"
    buckets.append(sheet.box(18 + 32 * bucket, 34, words, role, width=29))
for i, bucket in enumerate([0, 2, 2, 1]):
    role = "secret" if materials[i] == "notes" else "public"
    sheet.box(14 + 24 * i, 11, materials[i], role, width=18)
    end = 18 + 32 * bucket + 3 * (i - 1.5), 28
    sheet.arrow((14 + 24 * i, 15), end, role=role)
for bucket, chance in enumerate(["1/6", "1/6", "4/6"]):
    x = 18 + 32 * bucket
    sheet.box(x, 62, f"sends {bucket}\nchance {chance}", "released", width=29)
    sheet.arrow((82, 40), (x, 56), role="noise")
plt.show()

# %% [markdown]
# **Figure 16.2.** If Leila sends bucket 2, her report supports both the video and the notes.
#
# Her report supports the notes whenever the true bucket is sent, so $p = 4/6$. Any other material
# was put into a random bucket, which is the sent one with probability $q = 1/B$, here $1/3$. Take
# care: $q$ is the chance of supporting a wrong *value*, and not the $1/6$ of sending a wrong
# *bucket*.
#
# In code, we write the function as a table with a random bucket for each value. Then we try it on
# 6,000 students.


# %%
def hashing_report(value, K, B, p, rng):
    function = rng.integers(B, size=K)
    bucket = function[value]
    if rng.random() > p:  # send one of the other buckets
        bucket = (bucket + rng.integers(1, B)) % B
    return function, bucket


# %%
rng = np.random.default_rng(16)
values = np.repeat([0, 1, 2, 3], [3_000, 1_000, 2_000, 0])
reports = [hashing_report(value, 4, 3, 4 / 6, rng) for value in values]
support = sum(function == bucket for function, bucket in reports)
estimates = (support - 6_000 / 3) / (4 / 6 - 1 / 3)
print("Estimates:", *estimates.round().astype(int))

# %% tags=["remove-cell"]
# @title Check
with claims():
    misses = estimates - [3_000, 1_000, 2_000, 0]
    assert abs(misses).max() < 3 * standard_error(6_000, 4 / 6, 1 / 3)

# %% [markdown]
# These are near the true 3,000, 1,000, 2,000 and 0. A real device doesn't send the whole table, but
# only a few random numbers from which the server can rebuild it.
#
# Too few buckets cause many collisions, and too many make the true bucket rare. The best number is
# $B = e^\varepsilon + 1$, rounded (Wang and others, 2017). Before the rounding, it gives $p = 1/2$
# and $q = 1/(e^\varepsilon + 1)$, the numbers of optimized unary encoding! We get the same error
# from a much shorter report. The server pays for it, because it must try every student's function
# on every value.
#
# ## Count Mean Sketch
#
# The server has less work if the devices share their hash functions, because it can then add up all
# the reports that used the same one. This is the method of Apple's Differential Privacy Team
# (2017), which Shimizu names beside RAPPOR as one in practical use.
#
# > **Definition: Count Mean Sketch.** Each device picks one hash function at random from a public
# > list. It sends that choice, and its value's bucket as a row of noisy bits, one for each bucket.
# > The server adds the reports into a table, the *sketch*, with a row for each function.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Leila picks function 1, which puts the notes in bucket 1. Her bits 0 1 0 are flipped to 0 1 1 and added to row 1 of a table of three functions by three buckets. One cell in each row is marked as the notes' bucket, and the three are added to give the support."}}
# @title Code: draw a small sketch
sheet = Drawing(height=92)
sheet.region(50, 18, 98, 34, "Leila's device picks function 1", "secret")
who = sheet.student(9, 20, "notes")
true_row = sheet.cells(39, 20, [[0, 1, 0]], "secret")
sent_row = sheet.cells(84, 20, [[0, 1, 1]], "released")
sheet.arrow(who, true_row, "hash", "secret")
sheet.arrow(true_row, sent_row, "flip bits", "noise")
sheet.text(39, 27, "bucket 1")
sheet.text(84, 13, "report")

sheet.region(50, 66, 98, 50, "The server's sketch", "released")
table = [[15, 10, 14], [12, 17, 11], [13, 15, 12]]
marked = {(0, 2): "good", (1, 1): "good", (2, 1): "good"}
sheet.cells(50, 69, table, "released", marked=marked, width=14, height=8)
sheet.text(19, 53, "bucket", bold=True)
for i in range(3):
    sheet.text(36 + 14 * i, 53, str(i), bold=True)
    sheet.text(16, 61 + 8 * i, f"function {i}")
sheet.ax.plot([84, 84], [23.5, 69], color=plots.BLUE, linewidth=1.8)
sheet.arrow((84.6, 69), (71, 69), role="released")
sheet.text(86, 56, "add\nto\nrow 1", ha="left")
sheet.text(50, 86, "support of the notes: 14 + 17 + 15 = 46")
plt.show()

# %% [markdown]
# **Figure 16.3.** An invented sketch of 90 reports. The green cells are the buckets of the notes
# under each function, and their sum is the notes' support.
#
# The bits are lesson 8's unary encoding, so each flips with probability $1/(e^{\varepsilon/2} + 1)$.
# At $e^\varepsilon = 4$ that is $1/3$, and Leila's report supports the notes with probability $p = 2/3$.
#
# Now take a student who holds the quiz. With three buckets, the quiz shares the notes' bucket one time
# in three, and then its 1 must be kept. Otherwise a 0 must be flipped. Her report therefore supports
# the notes with probability
#
# $$q = \frac{1}{3} \cdot \frac{2}{3} + \frac{2}{3} \cdot \frac{1}{3} = \frac{4}{9}.$$
#
# Of 90 reports, $nq = 40$ would support the notes by chance. Since $p - q = 2/9$, their estimate is
# $(46 - 40)/(2/9) = 27$.
#
# A real sketch might have 1,024 functions and 256 buckets, however large the domain is. Sharing has
# a price: a rare material that collides with the home page in too many rows comes out too high, in
# every collection that uses this list.
#
# Both hashing methods are private for one reason.
#
# > **Theorem: hashing before the noise.** Choose a hash function without looking at the student's
# > value. Send the function, and report the value's bucket with an ε-locally private mechanism. The
# > whole report is then ε-locally differentially private.
#
# The function is equally likely for every value, so it cancels in any ratio. What remains is a
# report of one bucket or another, which the mechanism protects. Hashing makes a report short, and
# only the noise makes it private.

# %% [markdown] question="one-shared-function"
# > **Quick question.** Why does a Count Mean Sketch need more than one hash function?
# >
# > - (a) To keep the server from knowing which one was used.
# > - (b) To share ε among the rows of the sketch.
# > - (c) To separate values that land in the same bucket.
# > - (d) To give each device a shorter report.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. With one function, two such values would always have the same support. A pair that collides in one row is separated in most others.
#
# - Not (a). The device sends its choice, so that the server can add the report to the right row.
# - Not (b). Each device adds to one row, with the whole ε. The privacy comes from the flips.
# - Not (d). The report has a bit for each bucket, however many functions there are.
#
# </details>

# %% [markdown]
# ## Which one to choose
#
# We now build Leila's course from real clicks. Each of our 500,000 students gets one access, drawn
# at random from a year of one course in OULAD (Kuzilek and others, 2017).

# %%
catalog = datasets.load_vle_materials()
course = catalog.query("code_module == 'AAA' and code_presentation == '2013J'")
domain = course["id_site"].tolist()
log = datasets.load_vle_clicks().query("code_presentation == '2013J'")
answers = rng.choice(log["id_site"], n)
truth = pd.Series(answers).value_counts().reindex(domain, fill_value=0)

# %% [markdown]
# All four oracles are in [`dputil.local`](../book/api/local.md), and share the same steps. A real
# device leaves out `rng`, because NumPy's random numbers can be predicted.


# %%
def collect(oracle):
    batches = np.array_split(answers, 10)  # to save memory
    tallies = [oracle.aggregate(oracle.randomize(b, rng)) for b in batches]
    total = sum(tallies[1:], start=tallies[0])  # add up the ten batches
    return oracle.estimate(total)


# %% tags=["hide-input"]
# @title Code: collect five times with each oracle
oracles = {
    "randomized response": local.RandomizedResponse(epsilon, domain),
    "unary encoding": local.UnaryEncoding(epsilon, domain),
    "local hashing": local.LocalHashing(epsilon, domain),
    "Count Mean Sketch": local.CountMeanSketch(epsilon, domain),
}
runs, errors = {}, {}
compared = pd.DataFrame(index=list(oracles), columns=["RMSE", "bits"])
for name, oracle in oracles.items():
    runs[name] = [collect(oracle) for _ in range(5)]
    errors[name] = [((run - truth) ** 2).mean() for run in runs[name]]
    rmse = np.sqrt(np.mean(errors[name]))
    compared.loc[name] = round(rmse), oracle.report_bits
compared

# %% tags=["remove-cell"]
# @title Check
with claims():
    response, unary, hashing, sketch = compared["RMSE"]
    assert len(domain) == K and truth.sum() == n
    assert np.allclose([response, unary, hashing], [1_628, 602, 602], rtol=0.1)
    assert max(unary, hashing) < sketch < response / 2
    assert compared["bits"].tolist() == [8, 211, 27, 266]
    assert round(3 * np.exp(2) + 2) == 24
    for size, better in [(24, True), (25, False)]:
        plain = local.RandomizedResponse(2, range(size)).variance(n)
        assert (plain < oracles["unary encoding"].variance(n)) == better

# %% [markdown]
# The measured errors are close to our predictions, and the last column is the size of a report.
# Unary encoding and local hashing are about equal, with the sketch a little behind. Randomized
# response is far worse here, yet it is the best of the four on a small domain. Comparing the
# formulas shows that it beats unary encoding while $K < 3e^\varepsilon + 2$, which is up to 24
# values at ε = 2.
#
# | Situation | Choose |
# | --- | --- |
# | $K$ is below $3e^\varepsilon + 2$ | Randomized response |
# | $K$ is larger, and a device can send $K$ bits | Unary encoding |
# | Reports must be short | Local hashing |
# | $K$ is too large to try on every report | Count Mean Sketch |
#
# A browser can easily send 211 bits, so Leila's course should use unary encoding.
#
# ## A rule that allows for the noise
#
# The team's second mistake was to read a low estimate as proof. It should first decide what it must
# not lose: say, any material with at least 0.5% of the accesses, which is 2,500 answers. Then it
# should **remove a material only if its estimate is three standard errors below that limit**. Noise
# goes that far down in only about 0.1% of collections, so such a material is almost always kept.
#
# The rule is safe with either oracle, but it is useful only with the accurate one. With randomized
# response, an estimate must be below $2{,}500 - 3 \times 1{,}628$, or about −2,400. With unary
# encoding it need only be below $2{,}500 - 3 \times 602$, or about 700.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Estimated against true counts, for randomized response above and unary encoding below. With randomized response the dots scatter widely, and few fall under the line for removal. With unary encoding most rare materials fall under the line, and no needed material does."}}
# @title Code: draw the collection of median error for two oracles
limit = 0.005 * n
fig, axes = plt.subplots(2, figsize=(5.6, 6), sharex=True, sharey=True)
for ax, name in zip(axes, oracles, strict=False):
    counts = runs[name][np.argsort(errors[name], kind="stable")[2]]
    line = limit - 3 * standard_error(n, oracles[name].p, oracles[name].q)
    gone = counts < line
    ax.axvspan(limit, 6_000, color=plots.GREEN, alpha=0.1, linewidth=0)
    ax.text(5_900, -4_500, "must be kept", ha="right")
    ax.plot(
        [0, 6_000],
        [0, 6_000],
        "--",
        color=plots.GRAY,
        lw=1.5,
        label="no noise",
    )
    ax.plot(truth[~gone], counts[~gone], ".", label="kept")
    ax.plot(
        truth[gone], counts[gone], "x", color=plots.RED, ms=4, label="removed"
    )
    ax.axhline(line, color=plots.RED, linewidth=1)
    ax.set(title=name.capitalize(), ylabel="Estimate")
axes[1].set(xlabel="True count", xlim=(-150, 6_000), ylim=(-5_200, 8_500))
handles = axes[1].get_legend_handles_labels()
fig.legend(*handles, loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 16.4.** The collection of median error, without the most popular materials. Each point is
# a material, and those under the red line are removed. A material with a few hundred answers may go
# either way.
#
# To count the mistakes, we repeat the collection 1,000 times. Call a material *needed* if it
# reaches the limit, and *rare* if it is among the 100 least used. The table gives the percentage of
# collections that lose any needed material, and the percentage of rare materials that are removed.


# %% tags=["hide-input"]
# @title Code: repeat the collection 1,000 times
def simulate(name, counts):
    """Draw the supports directly, which is faster than making each report."""
    p, q, size = oracles[name].p, oracles[name].q, counts.sum()
    if name == "randomized response":  # keep the truth, or draw any value
        kept = rng.binomial(counts, p - q, (1_000, K))
        support = kept + rng.multinomial(size - kept.sum(axis=1), [1 / K] * K)
    else:
        support = rng.binomial(counts, p, (1_000, K))
        support += rng.binomial(size - counts, q, (1_000, K))
    return (support - size * q) / (p - q)


def judge(name, counts, safe=True):
    """For each collection: is a needed material lost, and how many rare go?"""
    size, oracle = counts.sum(), oracles[name]
    line = 0.005 * size - 3 * standard_error(size, oracle.p, oracle.q)
    gone = simulate(name, counts) < (line if safe else 0)
    lost = gone[:, counts >= 0.005 * size].any(axis=1)
    return 100 * lost, 100 * gone[:, rare].mean(axis=1)


rare = np.argsort(truth.to_numpy(), kind="stable")[:100]
plans = {
    "the team's plan": judge("randomized response", truth.to_numpy(), False),
    "new rule": judge("randomized response", truth.to_numpy()),
    "new rule, unary": judge("unary encoding", truth.to_numpy()),
}
outcomes = pd.DataFrame(
    [np.mean(plan, axis=1) for plan in plans.values()],
    index=list(plans),
    columns=["any lost", "rare removed"],
)
outcomes.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    from scipy.stats import norm

    assert round(100 * norm.sf(3), 1) == 0.1
    assert outcomes["any lost"].iloc[0] > 25
    assert outcomes["any lost"].iloc[1:].max() < 1.5
    assert outcomes["rare removed"].iloc[1] < 10
    assert outcomes["rare removed"].iloc[2] > 50
    if log.attrs["source"] == "real":
        assert 45 < outcomes["rare removed"].iloc[0] < 52
        assert outcomes["rare removed"].iloc[2] > 78
    for name in list(oracles)[:2]:
        spread = simulate(name, truth.to_numpy()).std(axis=0)
        assert np.allclose(
            spread**2, oracles[name].variance(n, truth), rtol=0.25
        )

# %% [markdown]
# The team's plan was bad in both ways. It often lost a needed material, and it removed only half of
# the rare ones. The new rule alone nearly stops the losses, but removes very little. Together with
# unary encoding, it removes most of the rare materials and almost never loses a needed one.
#
# ## What the team should do
#
# The team should switch to unary encoding, keep ε = 2, and remove only the materials with an
# estimate below about 700. Leila's notes then survive almost every collection, at no extra cost in
# privacy. (Students who have already reported would spend ε again, so the team should wait for next
# year's class.) But this works only because the course is huge.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The percentage of rare materials removed against the number of students, on a logarithmic axis. It is near zero up to 100,000 students. Unary encoding reaches most of them at half a million students, and randomized response needs several million."}}
# @title Code: apply the new rule to courses of other sizes
sizes = [1_000, 10_000, 30_000, 100_000, 200_000, 300_000, 500_000]
sizes += [1_000_000, 2_000_000, 4_000_000, 10_000_000]
courses = [np.round(truth.to_numpy() * size / n).astype(int) for size in sizes]
removed = {}
fig, ax = plt.subplots()
for name, marker in [("randomized response", "o"), ("unary encoding", "s")]:
    removed[name] = np.array([judge(name, counts)[1] for counts in courses])
    plots.band(ax, sizes, removed[name], name, marker=marker)
plots.baseline(ax, 100, "no noise")
ax.set(xlabel="Students", ylabel="Rare materials removed (%)", xscale="log")
ax.set_xticks([1e3, 1e5, 1e7], ["1,000", "100,000", "10 million"])
ax.legend(loc="center left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    by_size = pd.DataFrame(
        {k: v.mean(axis=1) for k, v in removed.items()}, sizes
    )
    assert by_size.loc[30_000].max() < 5
    assert by_size.loc[2_000_000, "randomized response"] < 78
    if log.attrs["source"] == "real":
        assert by_size.loc[4_000_000, "randomized response"] > 78

# %% [markdown]
# **Figure 16.5.** The new rule at ε = 2. Lines are means, and bands hold the middle 90% of 1,000
# collections.
#
# Randomized response would need several million students to do as well. With 30,000 or fewer,
# neither oracle can show that a material is rare, and the rule rightly keeps almost everything.
# Such a course should keep its materials, or trust a curator.
#
# > **Caution.** The rule protects only materials that reach the limit. A large-print version that
# > twenty students depend on looks exactly like an unused page. List such materials beforehand, and
# > keep them whatever the estimates say.
#
# ## Summary
#
# - Every oracle here counts the reports that support a value, subtracts $nq$, and divides by
#   $p - q$. Its error is known before anyone reports.
# - The error of randomized response grows with the domain, and that of unary encoding does not.
# - Local hashing has the error of unary encoding with a short report. The Count Mean Sketch adds a
#   little error, and saves the server's work.
# - A low estimate shows that a value is rare only if it is several standard errors below what you
#   would call common.
#
# ## Exercises
#
# **1. By hand.** Local hashing uses $B = 5$ buckets at $e^\varepsilon = 4$. Of 900 reports, 210
# support the forum. Find $p$, $q$, the estimate and the standard error for a rare value. Can you be
# sure that anyone holds the forum? Can you be sure that fewer than 150 do?
#
# <details><summary>Hint</summary>
#
# Randomized response over the five buckets gives $p$. A wrong value lands in the sent bucket by
# chance.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Here $p = 4/(4 + 4) = 1/2$ and $q = 1/5$. The estimate is $(210 - 180)/0.3 = 100$, with a standard
# error of $\sqrt{900 \times 0.16}/0.3 = 40$. That is 2.5 standard errors above zero, so somebody
# probably holds it. It is only 1.25 standard errors below 150, so you can't rule out 150.
#
# </details>
#
# **2. Code.** Complete this device for optimized unary encoding. With `value = 2`, `K = 4` and
# `epsilon = np.log(4)`, the mean of many reports should be near 0.2, 0.2, 0.5 and 0.2.
#
# ```python
# def unary_report(value, K, epsilon, rng):
#     chances = np.full(K, ...)
#     chances[value] = ...
#     return rng.random(K) < chances
# ```
#
# <details><summary>Hint</summary>
#
# `chances` holds each bit's probability of being sent as 1.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Every bit gets $q = 1/(e^\varepsilon + 1)$, except that of the true value, which gets $1/2$. Each
# bit needs a random number of its own, because the theorem asks for independent bits.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def unary_report(value, K, epsilon, rng):
    chances = np.full(K, 1 / (np.exp(epsilon) + 1))
    chances[value] = 1 / 2
    return rng.random(K) < chances


sent = [unary_report(2, 4, np.log(4), rng) for _ in range(20_000)]
print(np.mean(sent, axis=0).round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(np.mean(sent, axis=0), [0.2, 0.2, 0.5, 0.2], atol=0.015)
    assert np.isclose(standard_error(900, 1 / 2, 1 / 5), 40)

# %% [markdown]
# **3. Judge.** A vendor offers local hashing without the randomized response: "We send only a
# bucket, which dozens of materials share, so it is anonymous." Is it differentially private?
#
# <details><summary>Hint</summary>
#
# Compare two materials that the student's function puts into different buckets.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. The sent bucket has probability 1 under the true material, and 0 under a material in another
# bucket, so no ε holds. A few reports of the same material, with different functions, leave only
# one possibility.
#
# </details>
#
# ## References
#
# - Apple's Differential Privacy Team (2017). Learning with privacy at scale.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 2.2.2.
# - Wang, T., Blocki, J., Li, N. and Jha, S. (2017). Locally differentially private protocols for
#   frequency estimation. *USENIX Security*.
