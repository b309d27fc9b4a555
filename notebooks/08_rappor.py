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
# # 8. RAPPOR
#
# Every evening, a study app reports which course material a student opened most. Mateo, an invented
# student, is finding the course hard, and evening after evening his material is the page on how to
# withdraw. The app promises local differential privacy with ε = 3, and each report keeps that
# promise. Yet after a month, anyone who holds his reports can name the page.
#
# Erlingsson and others (2014) met this problem in Google's Chrome browser, and built a method
# called **RAPPOR**. **Can an app ask Mateo the same question every evening without learning his
# answer?**
#
# *About 90 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb) and [7](07_randomized_response.ipynb). Homework:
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
from dputil import datasets, labs, local, plots, toys
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## One report, bit by bit
#
# We begin with a single evening. The course has 211 materials, and with so many answers, randomized
# response nearly always names a false one. It works best on yes-or-no questions, so we ask one for
# each material: "Is it this one?"
#
# The answers make a row of *bits*, digits that are 0 or 1. With four materials, the third is
# written 0 0 1 0. This is **unary encoding**. The device then *flips* each bit, from 0 to 1 or from
# 1 to 0, with probability $q$, and sends the row.
#
# A site with a million pages would need a million bits, so RAPPOR shortens the row. A **hash
# function** is a public rule that turns any value into a position in the row. A simple one for 16
# bits divides the page's number by 16 and keeps the remainder, so page 35 always gets position 3.
# Real ones mix the pages so well that the positions look random.
#
# With so few positions, pages must share them: our simple rule also gives position 3 to page 51.
# The server can't tell the two apart, which is called a **collision**. RAPPOR therefore uses
# several hash functions, because two pages that collide under one seldom collide under all.
#
# > **Definition: Bloom filter.** A row of bits that stands for a value. It starts as all zeros, and
# > each of $h$ hash functions picks a bit to set to 1.
#
# Take 16 bits, numbered from 0, and $h = 2$. Suppose that the withdrawal page hashes to positions 3
# and 11. Anyone could check which page sets those bits, so the filter is not private yet. We flip
# its bits with $q = 1/4$, as the two coins of lesson 7 did.


# %%
def flip_bits(bits, q, rng):
    flipped = rng.random(len(bits)) < q
    return np.where(flipped, 1 - bits, bits)


# %%
rng = np.random.default_rng(8)
bloom = np.zeros(16, dtype=int)
bloom[[3, 11]] = 1
report = flip_bits(bloom, 1 / 4, rng)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The withdrawal page is hashed to bits 3 and 11 of a row of 16 bits. Each bit is then flipped with probability one quarter, which gives the report that Mateo's device sends."}}
# @title Code: draw Mateo's filter and his report
sheet = Drawing(height=70)
page = sheet.box(47, 6, "the withdrawal page", "secret")
for place in (3, 11):
    sheet.arrow(page, (5 + 6 * place, 23), role="secret")
sheet.text(25, 15, "hash 1")
sheet.text(69, 15, "hash 2")
sheet.text(47, 19.5, "Bloom filter", bold=True)
sheet.text(50, 66, "The report", bold=True)
for y, bits, role in [(26, bloom, "secret"), (59, report, "released")]:
    ones = {(0, int(place)): role for place in np.flatnonzero(bits)}
    sheet.cells(50, y, [bits], marked=ones)
for place in range(16):
    sheet.text(5 + 6 * place, 32, str(place), color=plots.GRAY, size=11)
words = "flip each bit with probability 1/4"
sheet.box(50, 41, words, "noise", width=96)
for place in np.flatnonzero(report != bloom):
    sheet.arrow((5 + 6 * place, 45), (5 + 6 * place, 56), role="noise")
plt.show()

# %% [markdown]
# **Figure 8.1.** One report. Purple arrows mark its four flips, which is the average number. Both
# true ones survived here, but they flip as often as any other bit. The server sees only the bottom
# row, and can't tell which of its ones are real.
#
# ## Why one report is private
#
# The privacy unit is one value, with replace neighbors: Mateo's page could have been any other. The
# list of materials and the hash functions are public, and so is the fact that he sent a report.
#
# Suppose that the server wonders whether his page is the withdrawal page or the quiz, which sets
# bits 5 and 12. The two filters agree on twelve bits, which therefore give no hint. Each of the
# other four is kept with probability $p = 3/4$ and flipped with probability $q = 1/4$, so it favors
# one page by a ratio of 3. The bits flip independently, and their ratios multiply. At worst all
# four favor the same page, which gives $3^4 = 81$ and $\varepsilon = \ln 81$, about 4.4.
#
# > **Theorem: one RAPPOR report.** Write a value as a Bloom filter with $h$ hash functions. Flip
# > each bit independently with probability $q$, between 0 and $1/2$, and keep it with probability
# > $p = 1 - q$. The result is ε-locally differentially private, with
# >
# > $$\varepsilon = 2h \ln(p/q).$$
#
# The reason is that two filters differ in at most $2h$ bits, however long they are. Unary encoding
# is the case $h = 1$. To reach a chosen ε, solve for the flip probability:
# $q = 1/(1 + e^{\varepsilon/(2h)})$.

# %% [markdown] question="more-hashes"
# > **Quick question.** An engineer raises RAPPOR's number of hash functions from 2 to 4, “to make the filters easier to tell apart”, and keeps the flip probability. What happens to ε?
# >
# > - (a) It is halved.
# > - (b) It doubles.
# > - (c) It is squared.
# > - (d) It stays the same.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Two filters can now differ in eight bits, and not four. What helps the server to tell them apart also helps an attacker.
#
# - Not (a). Hash functions are public, and add no noise. More of them give more evidence about the value.
# - Not (c). The ratio of probabilities is squared. Its logarithm, ε, is doubled.
# - Not (d). The flip probability sets the cost of one bit. The number of bits that differ matters too.
#
# </details>

# %% [markdown]
# ## From reports to counts
#
# The server wants to know how many students hold each material. To follow its work, we shrink the
# course to three materials and four bits.
#
# | Material | Filter | Students |
# | --- | --- | --- |
# | quiz | 1 0 0 1 | 600 |
# | forum | 0 1 1 0 | 300 |
# | withdrawal | 1 0 1 0 | 100 |
#
# First the server undoes the noise. Each bit is a yes-or-no survey, so the formula of lesson 7
# applies: count the ones, subtract $nq$, and divide by $p - q$.

# %%
filters = np.array([[1, 0, 0, 1], [0, 1, 1, 0], [1, 0, 1, 0]])
held = np.repeat(filters, [600, 300, 100], axis=0)
ones = sum(flip_bits(bits, 1 / 4, rng) for bits in held)
totals = (ones - 1_000 * 1 / 4) / (3 / 4 - 1 / 4)
print("Ones received:", *ones)
print("Bit totals:   ", *totals.astype(int))

# %% [markdown]
# These totals count bits, and we want materials. The quiz and the withdrawal page collide in bit 0.
# Only the quiz sets bit 3, so bit 0 minus bit 3 estimates the withdrawal page: $670 - 600 = 70$.
# Bit 2 minus bit 1 estimates it too, and gives $358 - 286 = 72$.
#
# Noise makes the two answers differ, usually by much more than here, so no counts fit all four
# totals exactly. The server takes the counts that come closest, with the smallest sum of squared
# differences. This is **least squares**, the rule that fits a regression line.

# %%
counts = np.linalg.lstsq(filters.T, totals)[0]
print("Quiz, forum, withdrawal:", *counts.round().astype(int))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (report != bloom).sum() == 4
    assert np.allclose(counts, [600, 300, 100], atol=90)
    by_hand = [totals[0] - totals[3], totals[2] - totals[1]]
    assert np.isclose(counts[2], np.mean(by_hand))
    assert totals.tolist() == [670, 286, 358, 600]

# %% [markdown]
# All three are near the truth, and the last is the average of our two answers.
#
# Two materials that collided in *all* their bits could never be separated. RAPPOR therefore divides
# the devices at random into **cohorts**, each with its own hash functions. A pair that looks the
# same in one cohort almost surely looks different in the others.
#
# ## Shimizu's 50,000 accesses
#
# How well can Mateo's app count 211 materials? Shimizu tried RAPPOR on 50,000 rows of OULAD's click
# log (Kuzilek and others, 2017). A row, or *access*, says that a student opened a material. We take
# the first 50,000, and get the list of materials from the course's public catalog.

# %%
log = datasets.load_vle_clicks().head(50_000)
catalog = datasets.load_vle_materials()
course = catalog.query("code_module == 'AAA' and code_presentation == '2013J'")
domain = course["id_site"].tolist()
truth = log["id_site"].value_counts().reindex(domain, fill_value=0)

# %% tags=["hide-input", "shimizu-figure-3"] mystnb={"image": {"alt": "Accesses to each material, most used first. A few materials have thousands, followed by a long tail near zero."}}
# @title Code: draw the true counts
K = len(domain)
ranked = truth.sort_values(ascending=False, kind="stable").index
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.bar(range(1, K + 1), truth[ranked], width=1, color=plots.GRAY)
ax.set(xlabel="Material, most used first", ylabel="Accesses")
ax.set_title(f"{(truth > 0).sum()} of {K} materials were opened")
plt.show()

# %% [markdown]
# **Figure 8.2.** The true counts. As in the paper, a few materials take most of the accesses. It
# compares this to *Zipf's law*, in which the second item has half the count of the first, the third
# has a third, and so on.
#
# Like the paper, we use 128 bits and make one report from each access. It doesn't give its numbers
# of hash functions or cohorts, so we start with 2 and 8. `Rappor` in
# [`dputil.local`](../book/api/local.md) takes the steps above, and also forbids negative counts. A
# real device leaves out `rng`.


# %%
def collect(epsilon, hashes=2):
    rappor = local.Rappor(epsilon, domain, bits=128, hashes=hashes, cohorts=8)
    reports = rappor.randomize(log["id_site"], rng)  # on the devices
    return rappor.estimate(rappor.aggregate(reports))  # on the server


# %% tags=["hide-input", "shimizu-figure-4"] mystnb={"image": {"alt": "Mean squared error against epsilon from 0.5 to 5, on a log scale. It starts near the error of guessing equal counts and falls steadily. It is lower with one hash function than with two."}}
# @title Code: collect nine times at each ε
epsilons = np.arange(1, 11) / 2
runs, mse = {}, {}
fig, ax = plt.subplots()
for hashes, label, marker in [(2, "two hashes", "o"), (1, "one hash", "s")]:
    runs[hashes] = np.array(
        [[collect(epsilon, hashes) for _ in range(9)] for epsilon in epsilons]
    )
    mse[hashes] = ((runs[hashes] - truth.to_numpy()) ** 2).mean(axis=2)
    plots.band(ax, epsilons, mse[hashes], label, coverage=1, marker=marker)
plots.baseline(ax, truth.var(ddof=0), "guessing equal counts")
ax.set(xlabel="ε for one access", ylabel="MSE of a count", yscale="log")
ax.yaxis.set_major_formatter("{x:,.0f}")
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 8.3.** The mean squared error of a count. Lines are means, and bands cover all nine runs.
#
# At ε = 0.5 the reports are little better than guessing. The error then falls quickly, and at ε = 5
# it is low, as the paper also finds. One hash function beats two on this small domain, because ε is
# then shared among fewer bits, and each flips less often.

# %% tags=["hide-input", "shimizu-figure-5"] mystnb={"image": {"alt": "True and estimated accesses at epsilon 3. For the 15 most used materials the bars nearly match. For the rest, estimates scatter by a few hundred around small true counts."}}
# @title Code: draw the run of median error at ε = 3
at_three = epsilons.tolist().index(3)
middle = np.argsort(mse[2][at_three], kind="stable")[4]
typical = pd.Series(runs[2][at_three, middle], domain)[ranked].to_numpy()
true = truth[ranked].to_numpy()

fig, (head, tail) = plt.subplots(2, figsize=(5.6, 5.4))
labels = ("true", "RAPPOR, ε = 3 per access")
plots.paired_bars(head, range(1, 16), true[:15], typical[:15], labels)
head.set(title="The 15 most used", ylabel="Accesses")
tail.bar(range(16, K + 1), true[15:], width=1, color="#B0B0B0")
tail.plot(range(16, K + 1), typical[15:], ".")
tail.set(title="The rest", ylabel="Accesses")
tail.set(xlabel="Material, most used first")
plt.show()

# %% [markdown]
# **Figure 8.4.** The run of median error at ε = 3, with two hash functions. RAPPOR counts the
# popular materials well, but its estimates for the rest are mostly noise.
#
# The paper also prints its flip probability $q$ at two values of ε, which we can check with our
# formula.

# %% tags=["hide-input", "shimizu-flip-probabilities"]
# @title Code: compare the flip probabilities
flips = pd.DataFrame(index=pd.Index([3, 5], name="ε"))
flips["paper's q"] = [0.32, 0.075]
flips["our q, h = 2"] = 1 / (1 + np.exp(flips.index / 4))
flips["our q, h = 1"] = 1 / (1 + np.exp(flips.index / 2))
losses = 4 * np.log(1 / flips["paper's q"] - 1)
flips["ε of paper's q, h = 2"] = [
    float(format_loss(loss, 3)) for loss in losses
]
flips.T.round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert K == 211 and truth[ranked[:20]].sum() > len(log) / 2
    assert mse[2][0].mean() > 20 * mse[2][-1].mean()
    assert (mse[1].mean(axis=1) < mse[2].mean(axis=1)).all()
    assert np.allclose(typical[:5], true[:5], rtol=0.35)
    assert np.isclose(local.Rappor(3, domain).f / 2, flips["our q, h = 2"][3])
    assert abs(flips["our q, h = 2"][3] - 0.32) < 0.005
    assert abs(flips["our q, h = 1"][5] - 0.075) < 0.001
    assert 10 < flips.iloc[1, -1] < 10.1
    if log.attrs["source"] == "real":
        assert 0.5 < mse[2][0].mean() / truth.var(ddof=0) < 1

# %% [markdown]
# The paper's 0.32 fits two hash functions, but its 0.075 fits one, and with two would mean an ε
# above 10. The likely cause is pure-ldp, the library that the paper used. Version 1.2.0 computes
# $q$ as if $h$ were always 1, and also leaves out some of the flips. We don't know which version
# the paper ran, so we compare only its trends with ours.
#
# ## A report is not a student
#
# In that experiment, ε = 3 protected one *access*. How many accesses does one student make?

# %%
accesses = log.groupby("id_student").size()
print(f"{len(accesses)} students, median {accesses.median():.0f} accesses")

# %% [markdown]
# By sequential composition, the median student has $\varepsilon = 114 \times 3 = 342$, which
# promises nothing. Mateo shows that the danger is real. With new flips every evening, bits 3 and 11
# arrive as 1 three times in four, and the other bits only one time in four.
#
# RAPPOR's remedy is to flip the bits only once.
#
# > **Definition: memoization.** A device randomizes each value once, saves the result, and uses
# > that saved row whenever it must report the same value again.
#
# In figure 8.5, send 100 evenings of reports, and then memoize and send them again.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw 60 evenings of Mateo's reports
quiz = np.zeros(16, dtype=int)
quiz[[5, 12]] = 1
evenings = {
    "New noise every evening": [
        flip_bits(bloom, 1 / 4, rng) for _ in range(60)
    ],
    "Memoized": [report] * 60,
    "Memoized, but the page changes": [report] * 30
    + [flip_bits(quiz, 1 / 4, rng)] * 30,
}
fig, axes = plt.subplots(3, figsize=(5.6, 6), sharex=True)
for ax, (title, rows) in zip(axes, evenings.items(), strict=True):
    style = {"cmap": "Blues", "vmax": 1.2, "aspect": "auto"}
    ax.imshow(np.transpose(rows), extent=(0, 60, 15.5, -0.5), **style)
    ax.set(title=title, ylabel="Bit", yticks=[3, 11])
    ax.grid(False)
axes[-1].set_xlabel("Evening")
toys.show(
    "rappor",
    fig,
    alt="Three grids of 16 bits by 60 evenings. With new noise, the rows of bits 3 and 11 are clearly darker than the others. With a saved row, the same stripes repeat every evening. When the page changes after evening 30, the stripes change at once.",
)

# %% [markdown]
# **Figure 8.5.** Mateo's reports in the 16-bit example, with a blue mark for each 1. New noise
# reveals bits 3 and 11. A memoized row only repeats, until his page changes.
#
# > **Theorem: memoization.** Suppose that a device makes one ε-locally private row from a value
# > that never changes, and makes every report from that saved row alone. If the times of the
# > reports don't depend on the value, then all the reports together are ε-locally private.
#
# Sending the row again is post-processing, so the sixtieth evening tells the server nothing that
# the first did not.
#
# We test this at full size, with 128 bits and ε = 3. Each of 1,000 invented students has one secret
# material, drawn with equal chances from the 211. The attacker guesses the material whose bits were
# 1 most often in that student's reports. The table gives the percentage that she gets right.

# %% tags=["hide-input"]
# @title Code: attack 1,000 students, with and without memoization
rappor = local.Rappor(3, domain)
public = rappor.bloom_filters().astype(float)  # cohort × bit × material


def guesses(reports):
    """The guess after each report. A report is a cohort, then its bits."""
    reports = np.asarray(reports)
    cohorts, bits = reports[:, 0], reports[:, 1:]
    evidence = bits - bits.mean(axis=1, keepdims=True)
    fit = np.zeros((len(reports), K))
    for cohort in set(cohorts):
        fit[cohorts == cohort] = evidence[cohorts == cohort] @ public[cohort]
    return np.take(domain, fit.cumsum(axis=0).argmax(axis=1))


right = {"new noise": [], "memoized": []}
for secret in rng.choice(domain, 1_000):
    devices = [rappor, local.RapporClient(rappor, rng)]
    for name, device in zip(right, devices, strict=True):
        sent = device.randomize([secret] * 60, rng)
        right[name].append(guesses(sent) == secret)
guessed = pd.DataFrame(
    {name: 100 * np.mean(hits, axis=0) for name, hits in right.items()},
    index=pd.RangeIndex(1, 61, name="evenings"),
)
guessed.loc[[1, 10, 30, 60]].round().astype(int)

# %% tags=["remove-cell"]
# @title Check
with claims():
    fresh, _, changing = map(np.array, evenings.values())
    assert np.flatnonzero(fresh.mean(axis=0) > 0.5).tolist() == [3, 11]
    assert (changing[29] != changing[30]).any()
    assert guessed.loc[30, "new noise"] > 90
    assert guessed["memoized"].max() < 100 * np.exp(3) / (np.exp(3) + K - 1)
    assert np.exp(3) / (np.exp(3) + K - 1) < 0.09
    assert np.ceil(100 * np.exp(3) / (1 + np.exp(3))) == 96
    if log.attrs["source"] == "real":
        assert (len(accesses), accesses.median()) == (377, 114)

# %% [markdown]
# With new noise, a month reveals nearly every secret. With memoization she stays at a few percent,
# however long she waits. A cleverer attack could not do much better. Her odds for any one material
# start at 1 to 210, and the reports can multiply them by at most $e^3$, about 20. Odds of 20 to 210
# are a probability of less than 9%.
#
# > **Caution.** Memoization works only while the device keeps its saved row. A second phone, or a
# > browser that clears its storage, draws a new row and spends ε again.
#
# ## What memoization does not protect
#
# The theorem needs a value that never changes. When Mateo moves to the quiz in figure 8.5, his
# device must draw a second row. That spends ε again, but worse, **the server sees the evening on
# which he changed**. A student whose page stayed the same could never send those reports, so no ε
# covers this fact. And "something changed for Mateo on the day that the grades came out" may be
# exactly what he wanted to hide.
#
# A saved row also identifies a device, much as a name would. The full RAPPOR therefore adds a
# second layer of noise to the saved row, new for each report. This makes a single report harder to
# trace. But new noise averages away, as we have just seen, so a patient server still finds the
# saved row, and the change.

# %% tags=["remove-cell"]
# @title Check
with claims():
    layered = local.Rappor(3, domain, instantaneous=(0.5, 0.75))
    check_rng, before, misses = np.random.default_rng(8), np.arange(1, 114), []
    for day in check_rng.integers(20, 95, size=100):
        device = local.RapporClient(layered, check_rng)
        history = [domain[0]] * day + [domain[1]] * (114 - day)
        bits = np.asarray(device.randomize(history, check_rng))[:, 1:]
        drift = (bits - bits.mean(axis=0)).cumsum(axis=0)[:-1]
        fit = (drift**2).sum(axis=1) / (before * before[::-1])
        misses.append(abs(before[fit.argmax()] - day))
    assert np.mean(np.array(misses) <= 1) > 0.8

# %% [markdown] question="language-and-mood"
# > **Quick question.** An app asks every day for a student's first language, and for her mood. Why does memoization suit only the first?
# >
# > - (a) A mood is more secret, so it needs a smaller ε.
# > - (b) There are too many moods to fit in a filter.
# > - (c) A change of mood shows as a change of row.
# > - (d) A saved mood is averaged away over many days.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. The server sees when her mood changes and when an old one returns, and each new mood spends ε again. Her first language stays the same.
#
# - Not (a). Even with a tiny ε, the server would see the day on which the saved row changes.
# - Not (b). A Bloom filter can stand for a value from a list of any length.
# - Not (d). Repeats of a saved row are all equal, so their average is that same noisy row.
#
# </details>

# %% [markdown]
# ## What the app can promise Mateo
#
# The app can keep Mateo's secret over many evenings, but only while his answer stays the same. It
# should memoize, and then it can say: "While your page doesn't change, all your reports together
# have ε = 3. We can see when it changes." Even that is a modest promise, because at ε = 3 an
# attacker who gave the withdrawal page an even chance can end up a little over 95% sure.
#
# Study habits do change, so to protect Mateo's whole term the app must ask less. It could wait
# until the term ends, pick three evenings at random, and report each with new noise at ε = 1.
# Together they cost 3, however his pages changed. Such a limit on a student's reports is called
# **capping**. Every device must send exactly three, with "nothing" as a possible value, or their
# number would show who studies little.
#
# The simplest cap is one report from each student, for which
# [elective 16, Frequency oracles](16_frequency_oracles.ipynb) has more accurate methods.
#
# ## Summary
#
# - RAPPOR writes a value as a Bloom filter and flips its bits. Two filters differ in at most $2h$
#   bits, so $\varepsilon = 2h \ln(p/q)$.
# - The server undoes the noise on each bit, and separates the values by least squares. It can count
#   only the popular ones well.
# - The ε of a report is not the ε of a student, because new noise averages away.
# - Memoization protects an unchanging value for any number of reports. It doesn't hide a change.
#
# ## Exercises
#
# **1. By hand.** A filter has three bits. The video is 1 1 0 and the notes are 0 1 1, and there are
# no other materials. With $q = 1/4$, 200 devices report once, and the three bits arrive as 1 in
# 120, 150 and 80 reports. Estimate both counts. At most how many times as likely is a report under
# one material as under the other?
#
# <details><summary>Hint</summary>
#
# Undo the noise on each bit, and look for bits that only one material sets. Then count the bits in
# which the filters differ.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Subtracting $nq = 50$ and dividing by $1/2$ gives the totals 140, 200 and 60. The video has 140
# and the notes have 60, which also fits the shared middle bit. The filters differ in two bits, so
# the ratio is at most $3^2 = 9$. The theorem's 81 is for two filters that share no ones.
#
# </details>
#
# **2. Lab: repair Mateo's app.** The app calls this function every evening with that evening's filter.
# The dictionary `saved` starts empty, and stays on the device between calls. The programmer meant to
# memoize. Run the check to see what the server learns, and then repair the function.


# %% tags=["lab", "nbval-ignore-output"]
def evening_report(bits, saved, q, rng):
    key = tuple(bits)  # an array can't be a key
    saved[key] = flip_bits(bits, q, rng)
    return saved[key]


labs.check(evening_report)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The row is saved, but what happens to it on the next evening? `key in saved` says whether the device
# has reported this filter before.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Flip the bits only when `key not in saved`. Keep the old rows when the page changes, or a return to
# an old page would spend ε again. The dictionary must never leave the device, because its keys are the
# true filters.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def evening_report(bits, saved, q, rng):
    key = tuple(bits)
    if key not in saved:
        saved[key] = flip_bits(bits, q, rng)
    return saved[key]


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(evening_report).passed
    assert ((np.array([120, 150, 80]) - 50) / 0.5).tolist() == [140, 200, 60]

# %% [markdown]
# **3. Judge.** A device turns each 0 into a 1 with probability $q$, but never turns a 1 into a 0.
# Its reports look just as noisy as ours. What is its ε?
#
# <details><summary>Hint</summary>
#
# What does the server know when bit 3 arrives as 0?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No ε holds. A 0 in bit 3 proves that the page was not the withdrawal page, so that report is
# impossible under one value and possible under another. Each report rules out most of the materials
# for certain. You can't see such a fault by looking at reports, and must work out the ratio.
#
# </details>
#
# ## References
#
# - Erlingsson, Ú., Pihur, V. and Korolova, A. (2014). RAPPOR: randomized aggregatable
#   privacy-preserving ordinal response. *CCS*. — It calls the saved row the permanent response, and
#   the second layer the instantaneous response. Its $f$ is our $2q$.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 3.1.2.
