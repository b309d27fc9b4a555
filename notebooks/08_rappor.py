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
# Every evening, a study app reports which material Mateo (an invented student) opened most. He is
# finding the course hard. Evening after evening, the material is the page on withdrawing from the
# course. The app promises local differential privacy with ε = 3, and each report keeps that
# promise. Yet by the end of term, anyone who holds Mateo's reports can name the page.
#
# **How can an app ask the same question many times?** Erlingsson and others (2014) met this
# problem in Google's Chrome browser. Their answer is called RAPPOR. It solves a part of the
# problem, and this chapter also shows which part is left.
#
# **After this chapter you will be able to:**
#
# - make a RAPPOR report by hand, bit by bit, and work out its ε;
# - turn many reports into counts with a small regression;
# - explain why a device must save its noise, and what saved noise cannot hide;
# - protect everything that one student reports, and say what that costs.
#
# Read [chapter 3, Composition](03_composition.ipynb) and
# [chapter 7, Frequency oracles](07_frequency_oracles.ipynb) first.
# [The primer](00_primer.ipynb) explains logarithms and standard errors.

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
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, local, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## One report, bit by bit
#
# > **Definition: RAPPOR.** A method for the local model, with three steps. The device writes its
# > value as a short row of bits. It adds noise to the row once, and saves the result. It may then
# > add more noise each time that it sends the row.

# %% tags=["hide-input"] mystnb={"image": {"alt": "On Mateo's device, his secret page becomes a Bloom filter, then a saved permanent response. Fresh noise turns that into one report for each evening, and only the reports reach the server."}}
# @title Code: draw the three steps
sheet = Drawing(height=88)
sheet.region(50, 31, 96, 60, "Mateo's device")
page = sheet.box(34, 14, "the withdrawal page", "secret", width=50)
row = sheet.box(34, 33, "Bloom filter", "secret", width=50)
saved = sheet.box(34, 52, "permanent response (saved)", "released", width=56)
sheet.arrow(page, row, "1. hash the value")
sheet.arrow(row, saved, "2. add noise, only once", "noise")
sheet.student(84, 14, "Mateo")
for x, day in [(18, "Monday's"), (50, "Tuesday's")]:
    sheet.arrow(
        saved,
        sheet.box(x, 79, f"{day}\nreport", "released", width=26),
        role="noise",
    )
sheet.text(48, 66, "3. add new noise each time", ha="left")
sheet.text(82, 79, "sent to\nthe server")
plt.show()

# %% [markdown]
# **Figure 8.1.** The three steps of RAPPOR. We explain each box below. Step 2 happens once for a
# value, and step 3 happens every evening. The orange boxes are secret. If the device skips step 3,
# it sends the saved row itself.
#
# At first, the privacy unit is **one value**, and the neighbor relation is *replace*: Mateo's page
# could have been any other material. The list of materials and the hash functions are public. So
# is the fact that Mateo sent a report, and when.
#
# We fix the seeds of our random generators, so that the book can be tested. For a real collection,
# pass nothing to the library: no seed and no generator.

# %%
rng = np.random.default_rng(8)  # for Mateo's bits, and the experiments
side_rng = np.random.default_rng(80)  # for the other small examples

# %% [markdown]
# ### Step 1: write the value as bits
#
# Unary encoding, in chapter 7, needs one bit for every material. RAPPOR uses a row of fixed length
# instead. Recall that a hash function is a public rule that turns any value into a bucket number.
# Here, each bit of the row is one bucket.
#
# > **Definition: Bloom filter.** A row of bits that stands for a value. It starts as all zeros.
# > Each of $h$ hash functions turns the value into a position, and the bit at that position is set
# > to 1.
#
# Why use more than one hash function? With one, a row of 16 bits can show only 16 different values.
# With two, it can show 120 different pairs of positions.
#
# We take 16 bits, numbered from 0 to 15, and $h = 2$. Suppose that the two hash functions send the
# withdrawal page to positions 3 and 11. (The star in `*bloom` prints the bits without brackets.)

# %%
bloom = np.zeros(16, dtype=int)
bloom[[3, 11]] = 1
print("filter   ", *bloom)

# %% [markdown]
# This row is not private. The hash functions are public, so anyone can check which material sets
# bits 3 and 11.
#
# ### Step 2: add noise, and save the result
#
# The device visits each bit. With probability $f$ it *redraws* the bit: it throws the bit away, and
# writes down the toss of a fair coin. Otherwise it keeps the bit. We use $f = 0.5$. Then this is
# the two-coin method of chapter 6, used on each bit.

# %%
f = 0.5
redrawn = rng.random(16) < f
coins = rng.integers(2, size=16)
permanent = np.where(redrawn, coins, bloom)
print("filter   ", *bloom)
print("redrawn? ", *np.where(redrawn, "y", "-"))
print("coin     ", *np.where(redrawn, coins, "-"))
print("result   ", *permanent)

# %% [markdown]
# Read each column from top to bottom. Under a `y`, the result is the coin. Under a `-`, the result
# is the filter's own bit.
#
# Half of the coins show the value that the bit already had. So a bit really changes, or *flips*,
# with probability $f/2 = 0.25$. We put the step in a function, to use it again.


# %%
def redraw(bits, rng):
    redrawn = rng.random(len(bits)) < f
    coins = rng.integers(2, size=len(bits))
    return np.where(redrawn, coins, bits)


# %% [markdown]
# The plain way to report every evening is to run this step again every evening. The app in our
# story worked in this way. Here is what the server can do with 100 such reports. It counts how
# often each bit was 1. Then `np.flatnonzero` lists the positions that were 1 more than half of the
# time.

# %%
evenings = [redraw(bloom, side_rng) for _ in range(100)]
times_one = np.sum(evenings, axis=0)
print("bits 0 to 7: ", *times_one[:8])
print("bits 8 to 15:", *times_one[8:])
print("usually 1:   ", *np.flatnonzero(times_one > 50))

# %% [markdown]
# A true 0 is sent as 1 about 25 times, and a true 1 about 75 times. Bits 3 and 11 are easy to see,
# so the server knows Mateo's page. **Fresh noise disappears in an average.**
#
# The repair is to draw the noise only once.
#
# > **Definition: memoization.** Saving a randomized answer, and using the saved answer every time
# > that the same value must be reported.
#
# RAPPOR calls the saved row the *permanent response*. If Mateo's device sends that row 100 times,
# the server learns that row and nothing more.
#
# ### Step 3: add new noise to each report
#
# Saving creates a new problem. A long row of random bits is different on almost every device. If
# a device sends the same row every day, the row identifies the device as well as a name would.
#
# So the device may add fresh noise to the saved row for each report. A saved 1 is sent as 1 with
# probability 0.75. A saved 0 is sent as 1 with probability 0.5. These two numbers are the choice of
# RAPPOR's authors, and they don't depend on $f$. RAPPOR calls the result the *instantaneous
# response*. We will simply say "the third step".
#
# For each bit, the device draws a random number between 0 and 1. It sends 1 if the number is below
# that bit's chance.

# %%
chance_of_one = np.where(permanent == 1, 0.75, 0.5)
monday = (rng.random(16) < chance_of_one).astype(int)
tuesday = (rng.random(16) < chance_of_one).astype(int)
print("saved    ", *permanent)
print("Monday   ", *monday)
print("Tuesday  ", *tuesday)

# %% [markdown]
# The two reports differ, so it is harder to tell that they came from one device. It is not
# impossible. The figure puts all three steps together.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Four rows of 16 bits: a Bloom filter with two bits set, its noisy permanent response, and two different reports made from that."}}
# @title Code: draw Mateo's four rows of bits
steps = [
    ("Bloom filter (secret)", bloom, "secret"),
    ("Permanent response (saved)", permanent, "released"),
    ("Monday's report (sent)", monday, "released"),
    ("Tuesday's report (sent)", tuesday, "released"),
]
sheet = Drawing(height=66)
for i, (name, bits, role) in enumerate(steps):
    sheet.text(2, 4 + 15 * i, name, bold=True, ha="left")
    ones = {(0, int(place)): role for place in np.flatnonzero(bits)}
    sheet.cells(50, 10.5 + 15 * i, [bits], marked=ones)
for place in range(16):
    sheet.text(5 + 6 * place, 62, str(place), color=plots.GRAY, size=11)
plt.show()

# %% [markdown]
# **Figure 8.2.** Mateo's 16 bits at each step, with their positions at the bottom. Both reports are
# made from the saved row. Neither is made from the filter.
#
# > **Quick question.** A filter is 1, 0, 1, 0. In step 2 the first two bits are redrawn, and both
# > coins show 1. In step 3 the device draws 0.9, 0.6, 0.2 and 0.6. What does it save, and what does
# > it send?
#
# <details><summary>Answer</summary>
#
# It saves 1, 1, 1, 0. So the chances of sending a 1 are 0.75, 0.75, 0.75 and 0.5. Only the second
# and third draws are below their chances, so it sends 0, 1, 1, 0.
#
# </details>
#
# ## Why it is private
#
# ### Any number of reports
#
# Imagine that the server learns Mateo's saved row exactly. It wonders whether his value is the
# withdrawal page (bits 3 and 11) or the quiz. Suppose that the quiz sets bits 5 and 12.
#
# The two filters agree on twelve bits. Those bits behave the same way for both values, so they give
# the server no hint. Only the other four bits matter. A saved bit equals the filter's bit with
# probability 0.75, and differs with probability 0.25. So we can write down the chance of each saved
# bit, under each value.

# %%
quiz = np.zeros(16, dtype=int)
quiz[[5, 12]] = 1
chances = pd.DataFrame({"saved": permanent}).rename_axis("bit")
chances["withdrawal"] = np.where(permanent == bloom, 0.75, 0.25)
chances["quiz"] = np.where(permanent == quiz, 0.75, 0.25)
chances["ratio"] = chances["withdrawal"] / chances["quiz"]
chances.loc[[3, 5, 11, 12]].round(2)

# %% [markdown]
# Each ratio is 3 or 1/3. The bits are drawn independently, so the ratio for the whole row is the
# product of the ratios for its bits.

# %%
print(f"Mateo's row:   {chances['ratio'].prod():.2f}")
print(f"the worst row: {3**4}")
print(f"ln of that:    {format_loss(np.log(3**4), 2)}")  # rounded up

# %% [markdown]
# Mateo's row has the ratio 0.11, or 1/9. By chance, it is nine times as likely under the quiz as
# under his real page. So the saved row can point the server in the wrong direction.
#
# In the worst case, all four bits favor the same value, and the ratio is $3^4 = 81$. No saved row
# can be more than 81 times as likely under one value as under another. That is differential
# privacy with $\varepsilon = \ln 81$, which we round up to 4.40.
#
# The same argument works for any settings. Each filter has at most $h$ ones, so two filters differ
# in at most $2h$ bits. Each of those bits has a ratio of at most $(1 - f/2)/(f/2)$. The logarithm
# turns the product of these ratios into a sum:
#
# $$\varepsilon_\infty = 2h \ln\frac{1 - f/2}{f/2}.$$
#
# The sign $\infty$ means "for any number of reports". The third step reads only the saved row, and
# never the true value. So all the reports *of this one value* are post-processing of the saved
# row. Together they cost no more than $\varepsilon_\infty$.
#
# We usually choose $\varepsilon_\infty$ first. Solving the formula for the flip probability gives
#
# $$\frac{f}{2} = \frac{1}{1 + e^{\varepsilon_\infty / 2h}}.$$
#
# > **Quick question.** A device uses one hash function and $f = 0.2$. What is $\varepsilon_\infty$?
# > Does it matter whether the filter has 16 bits or 128?
#
# <details><summary>Answer</summary>
#
# A bit flips with probability 0.1, so one bit's ratio is at most $0.9/0.1 = 9$. Two filters differ
# in at most 2 bits, so $\varepsilon_\infty = 2 \ln 9$, or 4.40 again. The length does not matter, because
# the bits on which two filters agree give no hint.
#
# </details>
#
# ### One report
#
# A single report has passed through two noisy steps, so it reveals less than the saved row. Let $p$
# be the probability that a 1 in the filter is sent as 1. There are two ways for that to happen.
#
# - Step 2 keeps the 1, and step 3 sends a 1. The chance is $0.75 \times 0.75$.
# - Step 2 flips it to 0, and step 3 still sends a 1. The chance is $0.25 \times 0.5$.
#
# We add the two ways to get $p$. Let $q$ be the probability that a 0 in the filter is sent as 1. It
# has two ways too: the 0 is flipped and then sent as 1, or it is kept and then sent as 1.

# %%
flip = f / 2
p = (1 - flip) * 0.75 + flip * 0.5
q = flip * 0.75 + (1 - flip) * 0.5
print(f"p = {p}, q = {q}")

# %% [markdown]
# Which report favors the withdrawal page most? It has a 1 in that page's $h$ bits, and each of
# those gives the ratio $p/q$. It has a 0 in the quiz's $h$ bits, and each of those gives the ratio
# $(1-q)/(1-p)$. So the ε of one report is
#
# $$\varepsilon_1 = h \ln\frac{p(1-q)}{q(1-p)}.$$
#
# Here are both formulas for our settings.

# %%
h = 2
unlimited = 2 * h * np.log((1 - flip) / flip)
one = h * np.log(p * (1 - q) / (q * (1 - p)))
print(f"one report {format_loss(one, 2)}")
print(f"unlimited  {format_loss(unlimited, 2)}")

# %% [markdown]
# The library takes $\varepsilon_\infty$, the larger of the two, and works out $f$ from it. The
# argument `instantaneous` turns on the third step. It gives the chance of sending a 1 for a saved
# 0, and then for a saved 1. Without it, a report is the saved row itself, and the two ε's are
# equal.

# %%
materials = ["quiz", "forum", "withdrawal"]
small = local.Rappor(unlimited, materials, bits=16, instantaneous=(0.5, 0.75))
print(f"f = {small.f:.2f}")
print(f"one report {format_loss(small.epsilon_one, 2)}")
print(f"unlimited  {format_loss(small.epsilon, 2)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        np.flatnonzero(times_one > 50).tolist() == [3, 11]
        and (monday != tuesday).any()
    )
    assert np.allclose(
        abs(np.log(chances["ratio"][[3, 5, 11, 12]])), np.log(3)
    )
    assert np.isclose(chances["ratio"].prod(), 1 / 9)
    assert (chances["ratio"].drop([3, 5, 11, 12]) == 1).all()
    assert (
        np.isclose(small.f, f)
        and np.isclose(small.epsilon_one, one)
        and one < unlimited
    )

# %% [markdown]
# The library agrees with our numbers.
#
# ## From reports to counts
#
# The server does not want Mateo's page. It wants to know how many students hold each material. To
# follow its work by hand, we shrink the example to three materials and four bits. We keep
# $f = 0.5$, and leave out the third step. Here are the three filters.

# %%
filters = {
    "quiz": [1, 0, 0, 1],
    "forum": [0, 1, 1, 0],
    "withdrawal": [1, 0, 1, 0],
}

# %% [markdown]
# We invent 1,000 students: 600 hold the quiz, 300 the forum and 100 the withdrawal page. Each
# student sends one report. The server adds up the reports, bit by bit.

# %%
held = ["quiz"] * 600 + ["forum"] * 300 + ["withdrawal"] * 100
reports = np.array([redraw(filters[value], side_rng) for value in held])
ones = reports.sum(axis=0)
print("first report:", *reports[0])
print("ones in all: ", *ones)

# %% [markdown]
# ### First, undo the noise
#
# Suppose that $y$ of the $n$ filters really have a 1 at some bit. Without the third step, such a
# bit is sent as 1 with probability $p = 0.75$. The other $n - y$ filters send a 1 there with
# probability $q = 0.25$. So we expect $yp + (n - y)q$ ones. As in chapter 7, we solve for $y$:
#
# $$\hat y = \frac{\text{ones} - nq}{p - q}.$$

# %%
bit_totals = (ones - 1000 * 0.25) / (0.75 - 0.25)
for bit in range(4):
    print(f"bit {bit}: ({ones[bit]} - 250) / 0.5 = {bit_totals[bit]:.0f}")

# %% [markdown]
# These four *bit totals* estimate how many filters had each bit set. They count bits, and we want
# to count materials. The plain way is to take the average of each material's two bit totals.

# %%
for name, bits in filters.items():
    own_totals = bit_totals[np.flatnonzero(bits)]
    print(f"{name:10} {own_totals.mean():.0f}")

# %% [markdown]
# The withdrawal page comes out at several times its true count of 100. The noise is not the cause.
# The page shares bit 0 with the quiz and bit 2 with the forum, so we have counted their students
# too. Two values that share a bit are said to *collide*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Arrows lead from three materials to four bits. The quiz sets bits 0 and 3, the forum bits 1 and 2, and the withdrawal page bits 0 and 2. Under each bit is the sum of counts that it should equal, and its estimated total."}}
# @title Code: draw which materials set which bits
sheet = Drawing(height=58)
places = {3: 14, 0: 38, 2: 62, 1: 86}
sums = {0: "Q + W", 1: "F", 2: "F + W", 3: "Q"}
boxes = {
    bit: sheet.box(x, 34, f"bit {bit}\n{sums[bit]}", width=19)
    for bit, x in places.items()
}
for name, x in [("quiz", 20), ("withdrawal", 50), ("forum", 80)]:
    source = sheet.box(
        x, 8, f"{name}\n{name[0].upper()} students", "secret", width=26
    )
    for bit in np.flatnonzero(filters[name]):
        sheet.arrow(source, boxes[bit])
for bit, x in places.items():
    sheet.box(x, 46, f"{bit_totals[bit]:.0f}", "released", width=19)
sheet.text(50, 54.5, "the bit totals that the server estimated")
plt.show()

# %% [markdown]
# **Figure 8.3.** A bit total is the sum of the counts of all materials that set the bit, plus noise.
# The server knows the arrows and the blue numbers. It must find $Q$, $W$ and $F$.
#
# ### Second, separate the materials
#
# The figure gives four equations for three unknown counts. We can get $W$ in two ways: bit 0 minus
# bit 3, or bit 2 minus bit 1.

# %%
y0, y1, y2, y3 = bit_totals
print(f"bit 0 - bit 3 = {y0 - y3:.0f}")
print(f"bit 2 - bit 1 = {y2 - y1:.0f}")

# %% [markdown]
# Because of the noise, the two answers differ. No counts fit all four equations exactly. So we look
# for the counts that come closest. A bit's *miss* is its total, minus the total that our counts
# predict for it.
#
# > **Definition: least squares.** Choosing the unknown numbers so that the sum of the squared
# > misses is as small as possible. It is the rule that fits a line in a regression.
#
# There is a simple test for the best counts: **for each material, the misses on its own bits add up
# to zero.** If they added up to more than zero, a slightly larger count would fit better. If they
# added up to less, a slightly smaller count would.
#
# The quiz has bits 0 and 3. Their predicted totals are $Q + W$ and $Q$, so the test says that
# $2Q + W$ must equal $\hat y_0 + \hat y_3$. The forum and the withdrawal page each give an equation
# in the same way:
#
# $$
# \begin{aligned}
# 2Q + W &= \hat y_0 + \hat y_3 \\
# 2F + W &= \hat y_1 + \hat y_2 \\
# Q + F + 2W &= \hat y_0 + \hat y_2.
# \end{aligned}
# $$
#
# Now there are three equations for three unknowns. Double the third, and subtract the other two. On
# the left, $Q$ and $F$ cancel, and $4W - W - W$ remains:
#
# $$2W = (\hat y_0 - \hat y_3) + (\hat y_2 - \hat y_1).$$
#
# So $W$ is the average of our two answers above. The first two equations then give $Q$ and $F$.

# %%
W = ((y0 - y3) + (y2 - y1)) / 2
Q = (y0 + y3 - W) / 2
F = (y1 + y2 - W) / 2
print(f"quiz {Q}, forum {F}, withdrawal {W}")

# %% [markdown]
# All three are now near the true 600, 300 and 100.
#
# With many materials, we let NumPy solve the equations. Its function `lstsq` (least squares) needs
# a table with a row for each bit and a column for each material. A 1 means that the material sets
# the bit. So each row is one equation. Row 0 below says that 1 × quiz + 0 × forum + 1 × withdrawal
# should be 682. Fitting such a table by least squares is called a *regression*.

# %%
table = pd.DataFrame(filters).rename_axis("bit")
fitted = np.linalg.lstsq(table, bit_totals)[0]
print("counts:", *fitted.round(1))
table.assign(total=bit_totals)

# %% [markdown]
# NumPy finds the same counts.
#
# ### Cohorts, and the library
#
# One danger remains. Two materials might collide in *all* their bits, and then no regression could
# separate them. RAPPOR's remedy is to use several sets of hash functions.
#
# > **Definition: cohort.** In RAPPOR, a group of devices that use the same hash functions. Each
# > device joins a cohort at random, and sends the cohort's number with every report.
#
# Materials that collide in one cohort are unlikely to collide in the others. The cohort's number
# costs no privacy, because it does not depend on the value. (Elsewhere in this book, a cohort is a
# year's intake of students.)
#
# The server finds the bit totals of each cohort separately. A cohort with half of the reports has
# about half of each material's students. So where we predicted $Q + W$ for a bit, that cohort's
# equation predicts $Q/2 + W/2$. One regression then fits the equations of all the cohorts together.
#
# Let us give our 1,000 reports to the library. Its `hash_seed` is a public number that picks the
# hash functions. It has nothing to do with the noise. With four bits, one cohort and `hash_seed=1`,
# the library has the same three filters as we do.

# %%
tiny = local.Rappor(unlimited, materials, bits=4, cohorts=1, hash_seed=1)
pd.DataFrame(tiny.bloom_filters()[0], columns=materials).astype(int)

# %% [markdown]
# The library's reports begin with the cohort's number, so we put a 0 in front of each of ours. Then
# `label` marks them as reports for `tiny`, `aggregate` adds them up, and `decode` runs the
# regression.

# %%
with_cohort = np.array([[0, *report] for report in reports])
answer = tiny.decode(tiny.aggregate(tiny.label(with_cohort)))
answer[["count", "std_error"]].round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (tiny.bloom_filters()[0] == table.to_numpy()).all()
    assert np.allclose(fitted, [Q, F, W]) and np.allclose(
        answer["count"], fitted
    )
    assert (y0 + y2) / 2 > 400 and y0 - y3 != y2 - y1
    assert (
        abs(answer["count"] - [600, 300, 100]) < 3 * answer["std_error"]
    ).all()

# %% [markdown]
# The library's counts are the ones that we found by hand. It also gives each count a standard
# error, which is the typical size of its noise. All of this work reads only the reports. It is
# post-processing, and costs no privacy.
#
# ## A real click log
#
# As in chapter 7, we take the first 50,000 accesses in the Open University's click log (Kuzilek and
# others, 2017). The domain comes from the course's public catalog. We also keep the true counts,
# but only to judge the estimates.

# %%
log = datasets.load_vle_clicks().head(50_000)
catalog = datasets.load_vle_materials()
course = catalog.query("code_module == 'AAA' and code_presentation == '2013J'")
domain, values = course["id_site"].tolist(), log["id_site"]
truth = values.value_counts().reindex(domain, fill_value=0)
n, K = len(values), len(domain)
print(f"{n:,} accesses, {K} materials")

# %% [markdown]
# The library's defaults are 128 bits, 2 hash functions, 8 cohorts and no third step. Its
# `randomize` saves nothing: it treats every access as a new device that reports once.

# %%
oracle = local.Rappor(3.0, domain)
tally = oracle.aggregate(oracle.randomize(values, rng))
print(textwrap.fill(str(tally.guarantee), 44))

# %% [markdown]
# The guarantee is for one value, which here is one access. A *client* is the program on one device.
# The server may see when a client repeats a value, and a later section shows how. The guarantee
# also notes our fixed seed.
#
# Now we run the regression. The table shows five materials, from the most used to a rarely used
# one.

# %%
decoded = oracle.decode(tally).assign(true=truth)
ranked = truth.sort_values(ascending=False, kind="stable").index
five = ranked[[0, 1, 10, 30, 100]]
decoded.loc[five, ["true", "count", "std_error"]].round().astype(int)

# %% [markdown]
# Every count has a standard error of more than 200. That is small beside a popular material, but it
# hides a rare one completely. A count can even be negative. (If you call `oracle.estimate` in place
# of `oracle.decode`, it runs the same regression with negative counts forbidden. Its error is
# usually smaller, but it has some bias.)
#
# Which counts are more than noise? With so many materials, a few will be two standard errors above
# zero by chance. So `decode` asks for more than two before it calls a count *significant*. With its
# limit, the chance that *any* unopened material is called significant is at most about 5%.

# %%
found = decoded[decoded["significant"]]
print(f"significant materials: {len(found)}")
print(f"of those, never opened: {(found['true'] == 0).sum()}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 5 <= len(found) <= 25 and (found["true"] == 0).sum() <= 1
    assert (decoded.loc[five, "std_error"] > 200).all()

# %% [markdown]
# RAPPOR finds the popular materials, and can say little about the rest.
#
# ## What ε promises a student
#
# Those 50,000 accesses did not come from 50,000 people. Let us count the accesses of each student.
# This is a look at the true data to understand it, and not a private release.

# %%
accesses = log.groupby("id_student")["id_site"]
typical = int(accesses.size().median())
print(f"students: {accesses.ngroups}")
print(f"median accesses: {typical}")
print(f"median different materials: {accesses.nunique().median():.0f}")
print(f"{typical} reports at ε = 3 cost ε = {3 * typical}")

# %% [markdown]
# By sequential composition, the median student has ε = 342, which promises nothing. We saw with 16
# bits that the danger is real. Now we measure it at full size.
#
# We invent 500 students. Each has one secret material, picked from the catalog with equal chances,
# and reports it 114 times. The attacker knows which reports belong to which student. For each
# material, she counts how often its bits were 1 in that student's reports. She guesses the material
# whose bits were 1 most often.
#
# What would count as safe? Suppose that all of a student's reports together cost ε = 3. The
# attacker starts with equal chances for all $K = 211$ materials. The reports can make one material
# at most $e^3$ times as likely as each of the others, and $e^3$ is about 20. So at best her guess
# has the weight 20, and each of the other 210 materials has the weight 1. She is then right about
# 20 times in 230.

# %%
ceiling = np.exp(3) / (np.exp(3) + K - 1)
print(f"best possible success at ε = 3: {format_loss(100 * ceiling, 1)}%")

# %% [markdown]
# To memoize, we use a `RapporClient`. It stands for one device, and it keeps its permanent
# responses. Here one client reports the same material twice.

# %%
client = local.RapporClient(oracle, side_rng)
first, second = client.randomize([domain[0], domain[0]], side_rng)
print("the same report twice:", np.array_equal(first, second))

# %% [markdown]
# We attack three designs: fresh noise every evening, memoization, and memoization with the third
# step. All three use the same $f$. The table gives the percentage of secrets that the attacker
# guesses, after 1, 10, 30 and 114 reports.

# %% tags=["hide-input"]
# @title Code: attack 500 students under each design
two_step = local.Rappor(3.0, domain, instantaneous=(0.5, 0.75))
DESIGNS = {
    "fresh noise": lambda held: oracle.randomize(held, rng),
    "memoized": lambda held: local.RapporClient(oracle, rng).randomize(
        held, rng
    ),
    "with step 3": lambda held: local.RapporClient(two_step, rng).randomize(
        held, rng
    ),
}
public_filters = oracle.bloom_filters().astype(
    float
)  # cohort × bit × material


def guesses(reports):
    """The attacker's guess after each report. A report is a cohort, then 128 bits."""
    reports = np.asarray(reports)
    cohort, bits = reports[:, 0], reports[:, 1:]
    evidence, fit = (
        bits - bits.mean(axis=1, keepdims=True),
        np.zeros((len(reports), K)),
    )
    for j in set(cohort):
        fit[cohort == j] = evidence[cohort == j] @ public_filters[j]
    return np.take(domain, fit.cumsum(axis=0).argmax(axis=1))


secrets = rng.choice(domain, 500)
right = {
    name: np.mean(
        [guesses(send([secret] * 114)) == secret for secret in secrets], axis=0
    )
    for name, send in DESIGNS.items()
}
guessed = pd.DataFrame(right, pd.RangeIndex(1, 115, name="reports"))
(100 * guessed.loc[[1, 10, 30, 114]]).round().astype(int)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The attacker's success against the number of reports. With fresh noise it climbs to 100%. With memoization it stays at a few percent."}}
# @title Code: draw the attacker's success
fig, ax = plt.subplots()
for (name, rate), line in zip(right.items(), ["-", "-", ":"], strict=True):
    spread = 196 * np.sqrt(rate * (1 - rate) / len(secrets))
    ax.plot(range(1, 115), 100 * rate, line, label=name)
    ax.fill_between(
        range(1, 115), 100 * rate - spread, 100 * rate + spread, alpha=0.18
    )
plots.baseline(ax, 100 * ceiling, "the most that ε = 3 allows")
ax.set(xlabel="reports of the same value", ylabel="secrets guessed (%)")
ax.legend(loc="center right")
plt.show()

# %% [markdown]
# **Figure 8.4.** With fresh noise, 30 reports reveal nearly every secret. With memoization, with or
# without the third step, the attacker stays below the dashed limit. The bands are 95% intervals.
#
# Against memoization, the attacker can average for as long as she likes. The most that she can
# recover is the permanent response, and that row is itself private.
#
# > **Caution.** $\varepsilon_\infty$ holds only while the device keeps its saved row. A device that
# > loses the row draws a new one, and spends $\varepsilon_\infty$ again. So make one client for
# > each student, and save it between evenings. Keep it on the device, because it holds the true
# > values.
#
# ## What memoization does not protect
#
# So far, Mateo's value never changed. Suppose now that he reports one material for 57 evenings, and
# then a different one. The device must draw a second permanent response. Here is what the server
# receives.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Mateo's reports as an image, with one column per evening and one row per bit. The pattern of horizontal stripes changes at evening 57, sharply without the third step and faintly with it."}}
# @title Code: draw a term of Mateo's reports
term = [domain[0]] * 57 + [domain[1]] * 57
titles = {
    "memoized": "Without the third step",
    "with step 3": "With the third step",
}

fig, axes = plt.subplots(2, figsize=(5.6, 5), sharex=True)
for ax, (name, title) in zip(axes, titles.items(), strict=True):
    sent = np.asarray(DESIGNS[name](term))
    ax.imshow(sent[:, 1:33].T, cmap="Blues", aspect="auto", vmax=1.2)
    ax.set(title=title, ylabel="first 32 bits")
    ax.grid(False)
axes[1].set_xlabel("evening")
plt.show()

# %% [markdown]
# **Figure 8.5.** Each column is one evening's report, and a dark cell is a 1. Without the third
# step, the same row is sent again and again, which draws stripes. The stripes change after
# evening 57. In the lower panel, the same change is hard to see.
#
# A program can still find the change in the lower panel. It tries each evening as the dividing
# point. It averages the reports before that evening, and the reports after it. It then picks the
# evening at which the two averages differ most clearly. We test it on 200 invented students who
# all use the third step.


# %% tags=["hide-input"]
# @title Code: find the evening on which each student's value changed
def day_of_change(reports):
    bits = np.asarray(reports)[:, 1:]
    drift = (bits - bits.mean(axis=0)).cumsum(axis=0)[:-1]
    before = np.arange(1, len(bits))
    return before[np.argmax((drift**2).sum(axis=1) / (before * before[::-1]))]


days = rng.integers(20, 95, size=200)
terms = [[domain[0]] * day + [domain[1]] * (114 - day) for day in days]
detected = np.array(
    [day_of_change(DESIGNS["with step 3"](term)) for term in terms]
)
print(
    f"change found to within a day: {np.mean(abs(detected - days) <= 1):.0%}"
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.array_equal(first, second)
    assert right["fresh noise"][29] > 0.9 and right["fresh noise"][-1] > 0.99
    assert max(right["memoized"].max(), right["with step 3"].max()) < ceiling
    assert np.mean(abs(detected - days) <= 1) > 0.8
    if log.attrs["source"] == "real":
        assert (accesses.ngroups, typical, accesses.nunique().median()) == (
            377,
            114,
            29,
        )

# %% [markdown]
# The attack dates the change for almost every student. It does not tell which materials they were.
# But "something changed for Mateo in week nine" may be the secret. And if everyone starts on the
# same page, the server now knows that Mateo has left that page.
#
# So memoization promises only the following. A student who reports $k$ different values has $k$
# permanent responses. *Which* values they are is protected with $k\varepsilon_\infty$. For example,
# the history "quiz, quiz, forum" is hard to tell from "forum, forum, withdrawal", because both have
# the same pattern of repeats. Here $k = 2$. But it is easy to tell from "quiz, quiz, quiz", in
# which nothing changes.
#
# The pattern itself is not covered by that bound. Without the third step, the server sees exactly
# when a value changes and when an old value returns, so no finite ε holds. This matters for a click
# log, in which the value changes all the time. Our median student opened 29 different materials.
#
# > **Quick question.** An app asks every day for a student's first language. It also asks every day
# > for the student's mood. For which question does memoization work well?
#
# <details><summary>Answer</summary>
#
# For the first language. It does not change, so all the reports together cost $\varepsilon_\infty$.
# The mood changes often. Each new mood spends $\varepsilon_\infty$ again, and the server can see
# the days on which the mood changed.
#
# </details>
#
# ## Capping
#
# To protect a student whose values change, we must limit how much the student sends.
#
# > **Definition: capping.** Keeping at most $k$ of each student's events. The cap $k$ is fixed
# > before anyone looks at the data.
#
# We fix a period in advance, such as a week or a term. The device waits until the end of the
# period, so that the time of a report says nothing. It picks $k$ of its accesses at random, and
# reports each with fresh noise at $\varepsilon/k$. Here is a week in which Mateo made five
# accesses, with a cap of 2 and a total ε of 3.

# %%
week = ["quiz", "withdrawal", "forum", "withdrawal", "withdrawal"]
cap = 2
each = 3 / cap
print("kept:", *side_rng.choice(week, size=cap, replace=False))
print(f"ε for each report: {each}")
print(f"flip probability: {1 / (1 + np.exp(each / (2 * h))):.2f}")

# %% [markdown]
# The two reports cost 1.5 each, so by sequential composition they cost 3 together. The privacy unit
# is now **the student**: all of Mateo's values in that week may be replaced by any others.
#
# > **Caution.** This ε covers one period. Fifteen such weeks cost 15 × 3 = 45, so to protect a
# > term, cap the whole term. The *number* of reports is not hidden either: the server sees who made
# > fewer than $k$ accesses. To hide that, add the value "nothing" to the domain. Every device then
# > sends exactly $k$ reports, and randomizes "nothing" for each access that it lacks.
#
# The price is noise. A bit now flips with probability 0.41, and at 0.5 it would say nothing at all.
#
# Let us measure that price on the click log, taken as one period. The library's `local.cap_events`
# does the picking. We score each design in three steps.
#
# 1. Estimate every material's share of the accesses. Use the projection of chapter 7, so that no
#    share is negative and the shares add up to 1.
# 2. Square the error of each share, and add up the squares.
# 3. Divide by the same sum for a *blind guess*, which gives all materials equal shares.
#
# So **an error of 1 or more means that the reports were useless.** The table gives the mean, the
# lowest and the highest error of ten runs.


# %% tags=["hide-input"]
# @title Code: measure the error of seven designs
def collect(oracle, values):
    return oracle.estimate(oracle.aggregate(oracle.randomize(values, rng)))


def memoized():
    reports = [
        local.RapporClient(oracle, rng).randomize(held, rng)
        for held in histories
    ]
    return oracle.estimate(oracle.aggregate(np.concatenate(reports))) / n


def capped(cap, epsilon, protocol=local.Rappor):
    kept = local.cap_events(log, "id_student", cap, rng)["id_site"]
    return collect(protocol(epsilon / cap, domain), kept) / len(kept)


def relative_error(shares):
    shares = local.project_counts(shares, total=1)
    return ((shares - truth / n) ** 2).sum() / ((1 / K - truth / n) ** 2).sum()


histories = [history.to_numpy() for _, history in accesses]
plans = {  # the design, and the ε that it gives the median student
    ("fresh noise", f"{3 * typical}"): lambda: collect(oracle, values) / n,
    ("memoized", "none"): memoized,
    ("cap 10", "3"): lambda: capped(10, 3),
    ("cap 3", "3"): lambda: capped(3, 3),
    ("cap 1", "3"): lambda: capped(1, 3),
    ("cap 1, unary", "3"): lambda: capped(1, 3, local.UnaryEncoding),
    ("cap 1, no noise", "none"): lambda: capped(
        1, np.inf, local.UnaryEncoding
    ),
}
errors = {
    name: [relative_error(plan()) for _ in range(10)]
    for name, plan in plans.items()
}
costs = (
    pd.DataFrame(errors)
    .agg(["mean", "min", "max"])
    .T.rename_axis(["design", "ε"])
)
costs.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    fresh, memo, ten, three, single, single_unary, no_noise = costs["mean"]
    assert (
        memo > 5 * fresh
        and ten > three > single > single_unary > no_noise
        and fresh < 0.1
    )
    if log.attrs["source"] == "real":
        assert single > 0.8 > single_unary

# %% [markdown]
# The ε in the table is for the median student, and "none" means that no finite ε holds. Read the
# rows from the top.
#
# The first two designs send every access. Fresh noise is accurate, but it does not protect a
# student. Memoization has a much larger error. A student who opens the home page fifty times sends
# the same noise fifty times, so the noise does not average away for the analyst either. (For the
# same reason, the standard errors of `decode` are right only if each saved row is sent once.)
#
# The four rows with ε = 3 are the only real guarantees. A smaller cap is better here: one report
# with the whole ε says more than ten reports with a tenth each. With a cap of 10, the estimates are
# mostly noise, which is worse than equal shares. Even with a cap of 1, RAPPOR on 377 students is
# only about as good as the blind guess. Only a single report by unary encoding is clearly better.
#
# The last row shows that dropping accesses does little harm by itself. The trouble is too much
# noise for too few people.
#
# ## A class, a cohort and a MOOC
#
# How many people are enough? Give each student one report at ε = 3. The table shows the 95% margin
# of error for a rare material's share, in percentage points.

# %% tags=["hide-input"]
# @title Code: the margin of error for three sizes of group
choices = {
    "RAPPOR": oracle,
    "with step 3": two_step,
    "unary": local.UnaryEncoding(3, domain),
}
margins = pd.DataFrame(
    {
        name: {
            f"{size:,}": 196 * choice.variance(size) ** 0.5 / size
            for size in (30, 1000, 10**5)
        }
        for name, choice in choices.items()
    }
).rename_axis("students")
margins.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (margins["RAPPOR"] > 2 * margins["unary"]).all()
    assert np.allclose(margins["with step 3"] / margins["RAPPOR"], 4, atol=0.3)

# %% [markdown]
# In a **class of 30**, a margin of 37 points makes the answer useless. (A margin above 100 is wider
# than the whole range of a share.) A **cohort of 1,000** can find its few most popular materials. A
# **MOOC of 100,000** does well. The third step makes the margin about four times as wide. If the
# list of values is known and each student reports once, the oracles of chapter 7 are better tools
# than RAPPOR.
#
# The mistake that people make here is to quote the ε of one report as if it were the ε of a person.
# Always ask two questions. What does this ε protect? And for how long?
#
# ## Beside the paper: Shimizu's 50,000 accesses (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. One of its experiments applies RAPPOR, with 128 bits, to 50,000 accesses from the same click
# log. We repeat it here.
#
# The paper's Figure 3 shows that a few materials take most of the accesses. It compares this to
# *Zipf's law*: the second most popular item has about half the count of the first, the third has a
# third, and so on.

# %% tags=["hide-input", "shimizu-figure-3"] mystnb={"image": {"alt": "Accesses to each material, most used first. A few materials have thousands, followed by a long tail near zero."}}
# @title Code: draw the true counts
fig, ax = plt.subplots()
ax.bar(range(1, K + 1), truth[ranked], width=1, color=plots.GRAY)
ax.set(xlabel="material, most used first", ylabel="accesses")
ax.set_title(f"{(truth > 0).sum()} of {K} materials were opened")
plt.show()

# %% [markdown]
# **Figure 8.6.** Our true counts fall steeply too. The 20 most used materials have more than half of
# all the accesses.
#
# The paper's Figure 4 plots the mean squared error (MSE) of the counts against ε. Like the paper, we
# treat every access as a device that reports once, with no third step. The paper gives neither the
# number of hash functions nor the number of cohorts. We use 8 cohorts, and try one hash function
# and two. We repeat each collection ten times.

# %% tags=["hide-input", "shimizu-figure-4"] mystnb={"image": {"alt": "Mean squared error against \u03b5 from 0.5 to 5, on a log scale. It falls steadily, and is lower with one hash than with two."}}
# @title Code: measure and draw the error at ten values of ε
epsilons = np.arange(1, 11) / 2
mse = {}
for hashes in (2, 1):
    oracles = [
        local.Rappor(epsilon, domain, hashes=hashes) for epsilon in epsilons
    ]
    mse[hashes] = np.array(
        [
            [((collect(each, values) - truth) ** 2).mean() for _ in range(10)]
            for each in oracles
        ]
    )

fig, ax = plt.subplots()
plots.band(ax, epsilons, mse[2], "two hashes", coverage=1, marker="o")
plots.band(ax, epsilons, mse[1], "one hash", coverage=1, marker="s")
plots.baseline(ax, truth.var(ddof=0), "guessing equal counts")
ax.set(xlabel="ε for one access", ylabel="MSE of a count", yscale="log")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 8.7.** The error falls quickly as ε grows. At ε = 0.5 it is not far below the error of a
# blind guess. The lines are means, and the bands cover all ten runs.
#
# One hash function does better than two on this small domain. With one, ε is shared between two
# bits instead of four, so each bit flips less often.
#
# The paper's Figure 5 compares the true and the estimated counts at ε = 3.

# %% tags=["hide-input", "shimizu-figure-5"] mystnb={"image": {"alt": "True and estimated accesses at \u03b5 = 3. For the 15 most used materials the bars nearly match. For the rest, estimates scatter by a few hundred around small true counts."}}
# @title Code: draw the true and the estimated counts
estimate = oracle.estimate(tally)

fig, (head, tail) = plt.subplots(2, figsize=(5.6, 5.4))
labels = ("true", "RAPPOR, ε = 3 per access")
plots.paired_bars(
    head, range(1, 16), truth[ranked[:15]], estimate[ranked[:15]], labels
)
head.set(title="The 15 most used", ylabel="accesses")
tail.bar(range(16, K + 1), truth[ranked[15:]], width=1, color="#B0B0B0")
tail.plot(range(16, K + 1), estimate[ranked[15:]], ".")
tail.set(
    title="The rest", xlabel="material, most used first", ylabel="accesses"
)
plt.show()

# %% [markdown]
# **Figure 8.8.** The popular materials are estimated well. For the rest, the blue estimates are
# mostly noise.
#
# The paper prints two numbers for this experiment. It says that a bit flips with probability 0.32
# at ε = 3, and 0.075 at ε = 5. We can check both with our formula for $f/2$. The last row goes the
# other way, from the paper's probability to the ε that it gives with two hash functions.

# %% tags=["hide-input", "shimizu-flip-probabilities"]
# @title Code: compare the flip probabilities
flips = pd.DataFrame(
    {"flip, paper": [0.32, 0.075]}, index=pd.Index([3, 5], name="ε")
)
flips["flip, two hashes"] = [
    local.Rappor(e, domain).f / 2 for e in flips.index
]
flips["flip, one hash"] = [
    local.Rappor(e, domain, hashes=1).f / 2 for e in flips.index
]
losses = 4 * np.log(1 / flips["flip, paper"] - 1)
flips["ε of paper's flip, two hashes"] = [
    float(format_loss(loss, 3)) for loss in losses
]
flips.T.round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert truth[ranked[:20]].sum() > n / 2
    assert mse[2][0].mean() > 20 * mse[2][-1].mean()
    assert (mse[1].mean(axis=1) < mse[2].mean(axis=1)).all()
    assert abs(flips["flip, two hashes"][3] - 0.32) < 0.005
    assert abs(flips["flip, one hash"][5] - 0.075) < 0.001
    assert (
        round(flips.iloc[1, -1]) == 10
        and round(2 / (1 + np.exp(5 / 2)), 2) / 2 == 0.075
    )
    if log.attrs["source"] == "real":
        assert 0.5 < mse[2][0].mean() / truth.var(ddof=0) < 1

# %% [markdown]
# The paper's first number fits two hash functions, and its second fits one. No single setting gives
# both. The second probably comes from pure-ldp, the library that the paper used. In version 1.2.0,
# that library always assumes one hash function when it converts ε, and it rounds to exactly 0.075.
# With two hash functions, that flip probability really means ε = 10.05. The paper warns that so little
# flipping protects almost nothing, and the warning is right.
#
# That version of pure-ldp also never turns a 1 into a 0, which voids its guarantee (see exercise 5).
# We do not know which version the paper ran. So we compare the shapes of the figures, and not their
# heights.
#
# ## Summary
#
# - RAPPOR hashes a value into a Bloom filter, adds noise once, and saves the result. It may add
#   more noise for each report.
# - Two filters differ in at most $2h$ bits. So ε depends on the number of hash functions as well as
#   on $f$.
# - The server undoes the noise on each bit. A regression then separates the values that share bits.
# - $\varepsilon_1$ covers one report. $\varepsilon_\infty$ covers any number of reports of one
#   unchanging value, from a device that keeps its saved row.
# - Without memoization, averaging removes the noise. With it, the server can see a value change.
# - Capping protects all of a student's values in one period, however they change. It needs many
#   students.
#
# ## Exercises
#
# **1. By hand.** A filter has three bits. The video sets bits 0 and 1, and the notes set bits 1
# and 2. With $f = 0.5$ and no third step, 200 devices report once. The three bits arrive as 1 in
# 120, 153 and 80 reports. Estimate both counts. At most how many times as likely can a report be
# under one material as under the other?
#
# <details><summary>Solution</summary>
#
# First undo the noise. Subtract $200 \times 0.25 = 50$ from each number, and divide by 0.5. The bit
# totals are 140, 206 and 60.
#
# Call the counts $V$ and $N$. They predict the totals $V$, $V + N$ and $N$. The misses on the
# video's bits must add up to zero, so $2V + N = 140 + 206$. For the notes, $V + 2N = 206 + 60$. The
# solution is $V = 142$ and $N = 62$.
#
# The two filters differ only in bits 0 and 2, so the ratio is at most $3^2 = 9$. The formula's 81 is
# the worst case, for two filters that share no bit.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
totals = (np.array([120, 153, 80]) - 200 * 0.25) / 0.5
video, notes = np.linalg.lstsq([[1, 0], [1, 1], [0, 1]], totals)[0]
print(f"video {video:.0f}, notes {notes:.0f}")

# %% [markdown]
# **2. Predict.** An engineer keeps $f = 0.5$ and raises the number of hash functions from 2 to 4,
# "to make the filters easier to tell apart". What happens to $\varepsilon_\infty$?
#
# <details><summary>Solution</summary>
#
# It doubles, from 4.40 to about 8.8, because two filters can now differ in eight bits instead of
# four. To keep the old guarantee, $f$ must rise. The library takes ε and works out $f$ itself, to
# prevent this mistake.
#
# </details>
#
# **3. Code.** Mateo's browser clears its storage every seventh evening, and the saved row is lost.
# Repeat the attack over 112 evenings. What is the guarantee now?
#
# <details><summary>Solution</summary>
#
# The device draws 16 permanent responses, one in each week. Each has its own noise, so by sequential
# composition they cost $16 \times 3 = 48$. The attacker averages over the weeks, and guesses most
# of the secrets. In the code, each week gets a new `RapporClient`. The function `guesses` is the
# attacker from the folded cell above Figure 8.4.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
hits = []
for secret in secrets[:100]:
    weeks = [
        local.RapporClient(oracle, rng).randomize([secret] * 7, rng)
        for _ in range(16)
    ]
    hits.append(guesses(np.concatenate(weeks))[-1] == secret)
print(f"secrets guessed: {np.mean(hits):.0%}")

# %% [markdown]
# **4. Code.** `decode` takes a list of `candidates`, which are the values that it looks for. Decode
# the click log's tally again, but leave the most popular material out of that list. What happens to
# the other counts?
#
# <details><summary>Solution</summary>
#
# The missing material's accesses are still in the bit totals, and the regression must explain them.
# So it gives them to materials that share those bits. The standard errors do not warn you of this.
# The candidates must include every common value.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
without_top = oracle.decode(tally, candidates=ranked[1:])
shift = without_top["count"] - decoded["count"]
print(f"largest gain: {shift.max():.0f} accesses")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose([video, notes], [142, 62])
    assert np.mean(hits) > 0.5 and shift.max() > 300

# %% [markdown]
# **5. Judge.** A RAPPOR client turns each 0 into a 1 with probability $f/2$, but it never turns a 1
# into a 0. Its reports look just as noisy as ours. What is its ε?
#
# <details><summary>Solution</summary>
#
# It is infinite. A 0 in a report now proves that the filter had a 0 there. Take any value that sets
# that bit. The report has probability zero under that value, and a probability above zero under the
# true value. No ε can bound such a ratio.
#
# You cannot see this fault by looking at one report. You can find it by working out the ratio, or
# with the tests of [chapter 16, Auditing](16_auditing.ipynb).
#
# </details>
#
# ## References
#
# - Erlingsson, Ú., Pihur, V. and Korolova, A. (2014). RAPPOR: randomized aggregatable
#   privacy-preserving ordinal response. *CCS*. — Its $p$ and $q$ are our 0.5 and 0.75; our $p$ and $q$
#   are its $q^*$ and $p^*$.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.1.2.
