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
# # 7. Frequency oracles
#
# A course team wants to remove the materials that nobody opens. It does not want to keep a log of its
# students' clicks. So each browser reports through randomized response, which worked well for a
# yes-or-no survey. The results arrive, and the team removes everything with an estimate below zero.
#
# The next week, Leila finds that the notes she studies from are gone. (She is invented, like every
# student whom this chapter names.) The notes had been opened hundreds of times, but the noise was
# larger than that count. The mechanism kept its promise of privacy. It is simply the wrong mechanism
# for a question with two hundred answers. This chapter builds three better ones.
#
# **After this chapter you will be able to:**
#
# - make one student's report by hand, with unary encoding, local hashing and the Count Mean Sketch;
# - say why each report is private, and turn a set of reports into counts;
# - explain what a hash function is, and why hashing alone protects nobody;
# - predict each method's error before you collect anything, and choose among them.
#
# This chapter builds on [chapter 6, Randomized response](06_randomized_response.ipynb).
# [The primer](00_primer.ipynb) explains $e^x$, variance and NumPy's random generators.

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
from dputil.drawing import Drawing

# %% [markdown]
# ## One recipe for counting
#
# > **Definition: frequency oracle.** A method in the local model that estimates how many people hold
# > each value of a public domain. It has one rule for the devices, and one for the server.
#
# A *frequency* is a count, and an *oracle* is something that answers questions. A student *holds* a
# value if it is her true answer.
#
# Randomized response is one frequency oracle. We will learn the others on a very small course, with
# four materials and six students. Each student's secret is her favorite material. We write each
# material as its *place* in the domain: 0, 1, 2 or 3.

# %%
MATERIALS = ["quiz", "video", "notes", "forum"]  # the public domain
NAMES = ["Leila", "Ben", "Chika", "Dev", "Emma", "Femi"]
places = [2, 0, 0, 1, 0, 2]  # secret
for name, place in zip(NAMES, places, strict=True):
    print(name, "holds", MATERIALS[place])

# %% [markdown]
# The true counts are 3 for the quiz, 1 for the video, 2 for the notes and 0 for the forum.
#
# The privacy unit is **one student's answer**, and we use *replace* neighbors. The domain is
# public, and so is the fact that a student sent a report. The small examples all use
# $\varepsilon = \ln 4$, about 1.39. So no report may be more than 4 times as likely under one favorite
# as under another.
#
# > **Definition: support.** A report supports a value if the server counts it as evidence for that
# > value. A value's support is the number of reports that support it.
#
# In randomized response, a report supports only the value that it names. In the new methods, one
# report can support several values. Every method is then described by two numbers:
#
# - $p$ is the probability that a report supports the student's true value;
# - $q$ is the probability that it supports any one other value.
#
# Suppose that $c_v$ of the $n$ students hold the value $v$. On average, the support of $v$ is
# $c_v p + (n - c_v) q$. We solve for $c_v$, exactly as in chapter 6, and get an unbiased estimate:
#
# $$\hat c_v = \frac{\text{support} - nq}{p - q}.$$
#
# In a large domain most values are rare, so we judge a method by its error on a value that nobody
# holds. Each of the $n$ reports supports that value with probability $q$. The support therefore has
# variance $nq(1 - q)$. Dividing a number by $p - q$ divides its variance by $(p - q)^2$. So the
# variance of the estimate is
#
# $$\operatorname{Var} \hat c_v = n\,\frac{q(1-q)}{(p-q)^2}.$$
#
# These two functions serve the whole chapter. The second gives the standard deviation, which is the
# square root of the variance.


# %%
def estimate(support, n, p, q):
    return (support - n * q) / (p - q)


def deviation(n, p, q):
    return np.sqrt(n * q * (1 - q)) / (p - q)


# %% [markdown]
# ### Why randomized response fails
#
# With $K$ values, randomized response has $p = e^\varepsilon/(e^\varepsilon + K - 1)$ and
# $q = p/e^\varepsilon$. Leila's real course has 211 materials. Let us see what happens as $K$ grows,
# with 50,000 reports at ε = 1.

# %%
for K in [4, 20, 211]:
    p = np.e / (np.e + K - 1)
    error = deviation(50_000, p, p / np.e)
    print(f"K = {K:>3}: p = {p:.3f}, error {error:>5,.0f}")

# %% [markdown]
# With 211 materials, $p$ is 0.013. About 99 reports in 100 name the wrong material. The standard
# deviation of a count is 1,894, which easily hides a few hundred visits.
#
# The cause is that a report supports only one value. All $K$ values must share a total probability of
# 1, so $p$ and $q$ both become tiny. Then the estimate divides by a tiny $p - q$. The solution is to
# let one report support many values.
#
# ## Unary encoding
#
# A *bit* is a digit that is either 0 or 1. To *flip* a bit is to change it to the other digit.
#
# > **Definition: unary encoding.** A frequency oracle in which the device writes one bit for each
# > value of the domain: 1 for its own value, and 0 for the others. It randomizes each bit separately,
# > and sends them all.
#
# A report supports every value whose bit is sent as 1. So a true 1 is sent as 1 with probability $p$,
# and a true 0 is sent as 1 with probability $q$. We use $p = 1/2$ and $q = 1/5$, and we will soon see
# why. These two numbers are about different bits, so they need not add up to 1.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Leila's value, notes, becomes the bits 0 0 1 0. Each bit is randomized separately, and she sends 1 0 1 0, which supports the quiz and the notes."}}
# @title Code: draw unary encoding
sheet = Drawing(height=54)
sheet.student(13, 10, "Leila: notes")
bits = [MATERIALS, [0, 0, 1, 0]]
sheet.cells(64, 9, bits, "secret", width=17, height=8, header=True)
sheet.arrow((19, 12), (29, 12), role="secret")
for x, chance in zip([38.5, 55.5, 72.5, 89.5], "qqpq", strict=True):
    words = "p = 1/2" if chance == "p" else "q = 1/5"
    coin = sheet.box(x, 29, words, "noise", width=15.5)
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
# **Figure 7.1.** Only the bottom row leaves Leila's device. It supports the quiz and the notes. The
# server can't tell which 1 is real, or whether either is.
#
# ### Leila's bits
#
# For each bit, the device draws a random number between 0 and 1. It sends 1 if the number is below
# that bit's chance. Suppose that Leila's device draws 0.13, 0.71, 0.38 and 0.56. In the code,
# `np.where(test, a, b)` gives `a` in each place where the test is true, and `b` in the other places.

# %%
p, q = 1 / 2, 1 / 5
leila = pd.DataFrame({"true bit": [0, 0, 1, 0]}, index=MATERIALS)
leila["chance"] = np.where(leila["true bit"] == 1, p, q)
leila["draw"] = [0.13, 0.71, 0.38, 0.56]
leila["sent"] = (leila["draw"] < leila["chance"]).astype(int)
leila

# %% [markdown]
# The quiz's bit became 1, because 0.13 is below 0.2. The notes' bit stayed 1, because 0.38 is below
# 0.5. The other two draws were too high, so those bits are sent as 0.
#
# ### Why it is private
#
# The server sees 1, 0, 1, 0. How likely is that report under each possible favorite? The bits are
# independent, so we multiply four probabilities. For each favorite, we first list the chances of sending
# 1: $p$ in the favorite's place, and $q$ in the others. A sent 1 has that chance, and a sent 0 has one
# minus that chance. (`np.arange(4)` is the list of places, 0 to 3.)

# %%
for place, material in enumerate(MATERIALS):
    chances = np.where(np.arange(4) == place, p, q)
    factors = np.where(leila["sent"] == 1, chances, 1 - chances)
    print(f"if {material:<5}: {factors} → {factors.prod():.3f}")

# %% [markdown]
# The largest ratio is $0.064/0.016 = 4$, which is $e^\varepsilon$.
#
# Compare the lines for the notes and the video. They differ in only two factors: the notes' bit and
# the video's bit. The other factors cancel in the ratio, and they would also cancel if there were
# 200 of them. So the size of the domain does not matter.
#
# Now divide the notes' line by the video's line, one bit at a time.
#
# - The notes' bit was sent as 1. That has probability $p$ if her favorite is the notes, and $q$ if it is
#   the video. The ratio is $p/q = 0.5/0.2 = 2.5$.
# - The video's bit was sent as 0. That has probability $1 - q$ if her favorite is the notes, and $1 - p$
#   if it is the video. The ratio is $0.8/0.5 = 1.6$.
#
# Together they give $2.5 \times 1.6 = 4$. Both bits point to the notes. If either had been sent the other
# way, its ratio would be below 1. So no report has a larger ratio than this one, and
#
# $$e^\varepsilon = \frac{p}{q} \cdot \frac{1-q}{1-p}.$$
#
# Many pairs of $p$ and $q$ give the same ε. Two pairs have names.
#
# - The *symmetric* pair treats 0 and 1 alike. Every bit is flipped with probability
#   $q = 1/(e^{\varepsilon/2} + 1)$, and $p = 1 - q$. Each of the two bits then has the ratio
#   $e^{\varepsilon/2}$. At our ε, that is $\sqrt{4} = 2$. So $q = 1/3$ and $p = 2/3$, and the
#   ratios are $2 \times 2 = 4$.
# - The *optimized* pair is $p = 1/2$ and $q = 1/(e^\varepsilon + 1)$. Most true bits are 0, so this pair
#   puts less noise on those. Wang and others (2017) show that this pair gives a rare value the
#   least variance. At our ε, $q = 1/(4 + 1)$, so it is the pair that Leila used.
#
# > **Quick question.** Could Leila's device send 0, 0, 0, 0? What would that tell the server?
#
# <details><summary>Answer</summary>
#
# Yes, with probability $0.5 \times 0.8^3 = 0.256$. That probability is the same for all four
# favorites, so this report tells the server nothing about her.
#
# </details>
#
# ### The server's side
#
# Here is the device's rule as a function. `np.full(K, q)` makes a list of $K$ copies of $q$.
# We fix the seed so that this page can be tested.

# %%
rng = np.random.default_rng(7)  # a real collection has no seed


def unary_report(place, K, p, q, rng):
    chances = np.full(K, q)
    chances[place] = p
    return (rng.random(K) < chances).astype(int)


# %% [markdown]
# The server receives Leila's report, and one from each of the other five students.

# %%
reports = [leila["sent"].to_numpy()]
for place in places[1:]:
    reports.append(unary_report(place, 4, p, q, rng))
pd.DataFrame(reports, index=NAMES, columns=MATERIALS)

# %% [markdown]
# The server adds up each column to get the support. Then it subtracts $nq = 6 \times 0.2 = 1.2$, and
# divides by $p - q = 0.3$. We also give the same six reports to the library. Its `label` method tells
# it that they were made with this oracle's settings. Reports from the library need no such step.

# %%
unary = local.UnaryEncoding(np.log(4), MATERIALS)
server = pd.DataFrame({"support": np.sum(reports, axis=0)}, index=MATERIALS)
server["by hand"] = estimate(server["support"], 6, p, q)
tally = unary.aggregate(unary.label(np.array(reports)))
server["library"] = unary.estimate(tally)
server.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(error) == 1_894
    assert leila["sent"].tolist() == [1, 0, 1, 0]
    assert np.allclose([unary.p, unary.q], [p, q])
    assert np.allclose(server["by hand"], server["library"])
    assert server["support"].tolist() == [3, 1, 2, 0]

# %% [markdown]
# The quiz has a support of 3, so its estimate is $(3 - 1.2)/0.3 = 6$. The library agrees.
#
# The estimates are far from the true counts, because six reports are far too few. (By chance, the
# supports here equal the true counts. The server can't know that, and on average they don't.) Let us
# try 1,000 such classes together.

# %%
many = [unary_report(place, 4, p, q, rng) for place in places * 1_000]
print("true:    ", np.array([3_000, 1_000, 2_000, 0]))
print("estimate:", estimate(np.sum(many, axis=0), 6_000, p, q).round())
print(f"standard deviation: about {deviation(6_000, p, q):.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    misses = estimate(np.sum(many, axis=0), 6_000, p, q) - [
        3_000,
        1_000,
        2_000,
        0,
    ]
    assert abs(misses).max() < 4 * np.sqrt(unary.variance(6_000, 3_000))

# %% [markdown]
# Now the errors are small beside the large counts. The largest is the video's 250, which is unlucky: more
# than two standard deviations. Neither $p$ nor $q$ depends on $K$, so the
# error would be the same with 211 materials.
#
# But the report has one bit for each value. A site with a million pages would need a million bits
# for each click. To make the report short, we need a new tool.
#
# ## Hash functions
#
# > **Definition: hash function.** A rule that puts every value into one of a few numbered groups,
# > called *buckets*. The same function always puts the same value into the same bucket.
#
# You can picture a hash function as a table, with a bucket written next to each value. To make a
# random hash function, pick a bucket at random for each value, once, and write down the results.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two hash functions that put four materials into three buckets. In the first, the video and the notes share bucket 2. In the second, the quiz and the forum share bucket 0."}}
# @title Code: draw two hash functions
sheet = Drawing(height=88)
examples = {"One hash function": [0, 2, 2, 1], "Another": [0, 1, 2, 0]}
for top, (title, buckets) in zip([0, 45], examples.items(), strict=True):
    sheet.text(2, top + 3, title, bold=True, ha="left")
    for bucket in range(3):
        inside = [MATERIALS[i] for i in range(4) if buckets[i] == bucket]
        words = f"bucket {bucket}\n" + ", ".join(inside)
        sheet.box(18 + 32 * bucket, top + 35, words, width=29)
    for i, material in enumerate(MATERIALS):
        sheet.box(14 + 24 * i, top + 11, material, width=18)
        end = 18 + 32 * buckets[i] + 3 * (i - 1.5), top + 29
        sheet.arrow((14 + 24 * i, top + 15), end)
plt.show()

# %% [markdown]
# **Figure 7.2.** Two hash functions, each with three buckets. The video and the notes share a bucket
# under the first function, but not under the second.
#
# > **Definition: collision.** Two different values that a hash function puts into the same bucket.
#
# We write $g$ for the number of buckets. Take any two values, and draw a random hash function.
# Wherever the first value lands, the second lands in the same bucket with probability $1/g$. So **two
# values collide one time in $g$**. This is the only fact about hash functions that we need.
#
# A bucket's number is short, however large the domain is. But a bucket is not private. If Leila says
# "bucket 2 of the first function", we know for certain that her favorite is not the quiz. We still
# need noise.
#
# ## Local hashing
#
# > **Definition: local hashing.** A frequency oracle in which each device draws its own hash
# > function, finds its value's bucket, and applies randomized response to that bucket. It sends the
# > function and the noisy bucket.
#
# Randomized response now has only $g$ answers to choose from, and not $K$. It keeps the true bucket
# with probability
#
# $$p = \frac{e^\varepsilon}{e^\varepsilon + g - 1}.$$
#
# With $e^\varepsilon = 4$ and $g = 3$, that is $4/6$. Each of the other two buckets has probability $1/6$.
#
# ### Leila's bucket
#
# Suppose that Leila's device draws the first function of Figure 7.2. Then it draws a random number,
# 0.41, to decide whether to keep the true bucket.

# %%
g, p = 3, 4 / 6
function = np.array([0, 2, 2, 1])  # the buckets of quiz, video, notes, forum
bucket = function[MATERIALS.index("notes")]
draw = 0.41
print("true bucket:", bucket)
print("keep it?", draw < p)
print("report: function", function, "bucket", bucket)

# %% [markdown]
# The notes are in bucket 2. The draw is below $p$, so the device sends bucket 2. After a draw above
# $p$, it would have sent bucket 0 or bucket 1, with equal chances.
#
# The report supports every value that the function puts into the sent bucket. Here those are the
# video and the notes.
#
# ### Why it is private
#
# The report has two parts. The function was drawn without looking at Leila's value, so it says nothing
# about her. For the sent bucket, we ask again how likely it is under each favorite.

# %%
for place, material in enumerate(MATERIALS):
    chance = p if function[place] == 2 else (1 - p) / (g - 1)
    print(f"if {material:<5}: sends 2 with chance {chance:.3f}")

# %% [markdown]
# The chances are $4/6$ and $1/6$, so the largest ratio is again 4. With any other function, each chance
# would still be one of these two numbers. So the guarantee holds for every hash function, even a badly
# chosen one.
#
# ### The server's side
#
# Here is the device's rule in code. In Python, `%` gives the remainder after division. Adding
# a random number from 1 to $g - 1$, and taking the remainder, picks one of the *other* buckets. For
# example, bucket 2 becomes `(2 + 1) % 3`, which is 0, or `(2 + 2) % 3`, which is 1.


# %%
def hashing_report(place, K, g, p, rng):
    function = rng.integers(g, size=K)
    bucket = function[place]
    if rng.random() >= p:
        bucket = (bucket + rng.integers(1, g)) % g
    return function, bucket


# %% [markdown]
# The server receives six reports. Each function lists the buckets of the quiz, the video, the notes
# and the forum, in that order.

# %%
reports = [(function, bucket)]
for place in places[1:]:
    reports.append(hashing_report(place, 4, g, p, rng))
for name, (function, bucket) in zip(NAMES, reports, strict=True):
    print(f"{name:<5} function {function} sent {bucket}")

# %% [markdown]
# For each report, the server marks the materials whose bucket is the sent one.

# %%
marks = [function == bucket for function, bucket in reports]
pd.DataFrame(marks, index=NAMES, columns=MATERIALS).astype(int)

# %% [markdown]
# Look at Ben's row. His favorite, the quiz, is in bucket 2, but his device sent bucket 0. So his report
# supports only the forum.
#
# The table looks like that of unary encoding, and the server uses it in the same way. It needs $p$ and
# $q$. A report supports the true value when the bucket is kept, so $p = 2/3$. Any other value was put
# into a random bucket, which is the sent one with probability $q = 1/g = 1/3$.
#
# Take care: $q$ is not the $1/6$ with which a wrong bucket is sent. It is the chance that a wrong
# *value* is supported. The server subtracts $nq = 2$, and divides by $p - q = 1/3$.

# %%
server = pd.DataFrame({"support": np.sum(marks, axis=0)}, index=MATERIALS)
server["estimate"] = estimate(server["support"], 6, p, 1 / g)
server.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert server["support"].tolist() == [4, 2, 3, 2]
    assert reports[1][0].tolist() == [2, 2, 2, 0] and reports[1][1] == 0

# %% [markdown]
# Four reports support the quiz, so its estimate is $(4 - 2)/(1/3) = 6$. Two support the video. That is
# just what chance would give, so its estimate is 0.
#
# We chose three buckets to keep the example small. With too few buckets, many values collide. With too
# many, the true bucket is rarely kept. The best number is $g = e^\varepsilon + 1$, rounded (Wang and
# others, 2017). Put that $g$, without the rounding, into our formulas. They give
# $p = e^\varepsilon/(2e^\varepsilon) = 1/2$ and $q = 1/g = 1/(e^\varepsilon + 1)$. Those are
# the numbers of optimized unary encoding, so the two methods have the same error.
#
# ### Making the report short
#
# Our report holds the whole table of the function, so it is no shorter than before. The library
# describes a function by a few random numbers. To do that, it writes each place in *binary*.
#
# Every whole number is a sum of some of the numbers 1, 2, 4, 8 and so on, each used at most once. Its
# binary digits say which ones are used, with the digit for 1 on the right. For example, $5 = 4 + 1$ is
# written 101, and $6 = 4 + 2$ is written 110. Our places 0, 1, 2 and 3 need two digits: 00, 01, 10 and 11.
#
# 1. The device draws one random number from 0 to $g - 1$ for each digit. These numbers are its *keys*.
# 2. To hash a value, write its place in binary. Add up the keys of the digits that are 1.
# 3. The bucket is the remainder after dividing that sum by $g$.
#
# Let the left digit have the key 2, and the right digit the key 1. The code lists the sums for 00, 01, 10
# and 11.


# %%
def table_from_keys(left_key, right_key):
    sums = np.array([0, right_key, left_key, left_key + right_key])
    return sums % g


print(table_from_keys(left_key=2, right_key=1))

# %% [markdown]
# This is the second function of Figure 7.2. For example, the forum is 11 in binary. Its sum is
# $2 + 1 = 3$, and the remainder is 0.
#
# Do two values still collide one time in $g$? Their places differ in at least one digit, so that digit's
# key is in one sum and not in the other. Try the keys 0, 1 and 2 for that digit. One value's bucket stays
# where it is, while the other's visits each of the three buckets once. So exactly one key in three makes
# them collide.
#
# That is enough to keep $q = 1/3$, even for the quiz, whose bucket is always 0. One time in three, a wrong
# value collides with the true one, and its bucket is sent with probability $4/6$. Otherwise its bucket is
# sent with probability $1/6$. Together, $q = 4/18 + 2/18 = 1/3$.
#
# Each extra digit doubles the number of places. So 211 values need only 8 keys, and a million need only 20.
#
# We let the library make a report for each of our six students. Each report is a row of three numbers.

# %%
hashing = local.LocalHashing(np.log(4), MATERIALS, buckets=3)
sent = hashing.randomize([MATERIALS[place] for place in places], rng)
pd.DataFrame(np.array(sent), NAMES, ["right key", "left key", "bucket"])

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.array(sent)[0].tolist() == [0, 0, 1]

# %% [markdown]
# Leila's device drew 0 for both keys, so this function puts every material into bucket 0. The noise then
# changed her bucket to 1, so her report supports nothing. That is allowed: $p$ and $q$ already include
# such cases.
#
# The server rebuilds each student's function from her keys, and marks the materials in her sent bucket,
# as before. We count the reports in that way, and also with the library.

# %%
marks = []
for right_key, left_key, bucket in sent:
    marks.append(table_from_keys(left_key, right_key) == bucket)
server = pd.DataFrame(index=MATERIALS)
server["by hand"] = estimate(np.sum(marks, axis=0), 6, p, 1 / g)
server["library"] = hashing.estimate(hashing.aggregate(sent))
server.round(2) + 0  # adding 0 turns -0.0 into 0.0

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert table_from_keys(2, 1).tolist() == [0, 1, 2, 0]
    assert np.allclose([hashing.p, hashing.q], [p, 1 / g])
    assert np.allclose(server["by hand"], server["library"])

# %% [markdown]
# The two columns agree. The reports are now short, but the server has much more work. Every report has
# its own function, so the server must try every report on every value.
#
# > **Caution.** The keys show the server some of the device's random numbers. With NumPy's usual
# > generator, those can help it to work out the other random numbers, including the noise. So in a real
# > collection, let each device call the library's `randomize` on its own value, with **no seed and no
# > generator**.
#
# > **Quick question.** With $g = 3$ and $p = 2/3$, the server has 900 reports. The forum is supported
# > by 310 of them. What is its estimated count?
#
# <details><summary>Answer</summary>
#
# Even if nobody held the forum, about $nq = 900/3 = 300$ reports would support it. The estimate is
# $(310 - 300)/(1/3) = 30$. The standard deviation is about 42, so the true count may well be zero.
#
# </details>
#
# ## Count Mean Sketch
#
# The server has less work if the devices share their hash functions. Then it can add up all the
# reports that used the same function, and look at each value only at the end.
#
# > **Definition: Count Mean Sketch.** A frequency oracle with a public list of hash functions. Each
# > device picks one at random, and sends its value's bucket by symmetric unary encoding. The server
# > adds the reports into a table, the *sketch*, with one row for each function.
#
# In computing, a sketch is a small summary of a large amount of data. The method and its name come from
# Apple's Differential Privacy Team (2017). Our small list has three functions,
# each with $g = 3$ buckets. We wrote it so that any two materials collide under exactly one of the
# three functions.

# %%
FUNCTIONS = np.array([[0, 0, 2, 2], [1, 0, 1, 0], [2, 1, 1, 2]])
pd.DataFrame(FUNCTIONS, columns=MATERIALS).rename_axis("function")

# %% [markdown]
# ### Leila's row
#
# Her device takes four steps.
#
# 1. Pick one function at random. Suppose that it picks function 1.
# 2. Find the bucket of her value.
# 3. Write one bit for each *bucket*: 1 for her own, and 0 for the others.
# 4. Flip each bit with probability $1/(e^{\varepsilon/2} + 1) = 1/3$. We call this probability *flip*.
#
# Suppose that the random numbers for step 4 are 0.85, 0.52 and 0.09.

# %%
flip, row = 1 / 3, 1
bucket = FUNCTIONS[row, MATERIALS.index("notes")]
leila = pd.DataFrame({"true bit": (np.arange(g) == bucket).astype(int)})
leila["draw"] = [0.85, 0.52, 0.09]
leila["flip?"] = leila["draw"] < flip
flipped = 1 - leila["true bit"]
leila["sent"] = np.where(leila["flip?"], flipped, leila["true bit"])
leila.rename_axis("bucket")

# %% [markdown]
# Function 1 puts the notes into bucket 1, so the true bits are 0, 1, 0. Only the last draw is below
# $1/3$, so only the last bit is flipped. Her report is "function 1, bits 0, 1, 1".
#
# ### Why it is private
#
# The function was picked without looking at her value. The bits are unary encoding of her bucket, so
# the earlier argument applies. Here is the probability of her bits under each favorite. A bit has
# probability $2/3$ if it equals the true bit, and $1/3$ if it must have been flipped.

# %%
for place, material in enumerate(MATERIALS):
    true_bits = np.arange(g) == FUNCTIONS[row, place]
    factors = np.where(leila["sent"] == true_bits, 1 - flip, flip)
    print(f"if {material:<5}: {factors.round(2)} → {factors.prod():.3f}")

# %% [markdown]
# The two probabilities are $4/27$ and $1/27$. Two favorites change at most two true bits. Each of those
# bits changes the probability by a factor of 2, so the largest ratio is $2 \times 2 = 4$.
#
# ### The server's side
#
# Here are the device's four steps as a Python function.


# %%
def sketch_report(place, functions, g, flip, rng):
    row = rng.integers(len(functions))
    chances = np.full(g, flip)  # a true 0 is sent as 1 if it is flipped
    chances[functions[row, place]] = 1 - flip  # a true 1, if it is not
    return row, (rng.random(g) < chances).astype(int)


# %% [markdown]
# Again the server receives six reports.

# %%
reports = [(row, leila["sent"].to_numpy())]
for place in places[1:]:
    reports.append(sketch_report(place, FUNCTIONS, g, flip, rng))
for name, (row, bits) in zip(NAMES, reports, strict=True):
    print(f"{name:<5} function {row} bits {bits}")

# %% [markdown]
# The sketch starts as a table of zeros. The server adds each report's bits to the row of that report's
# function.


# %%
def add_up(reports, functions, g):
    table = np.zeros((len(functions), g), dtype=int)
    for row, bits in reports:
        table[row] += bits
    return table


table = add_up(reports, FUNCTIONS, g)
print(table)

# %% [markdown]
# Only Leila picked function 1, so row 1 holds just her bits. The other rows are sums of several reports.
#
# To find a material's support, the server looks up its bucket in each row, and adds those cells. The
# drawing follows Leila's report into the sketch, and then reads the support of the notes.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Leila picks function 1, which puts the notes in bucket 1. Her bits 0 1 0 are flipped to 0 1 1 and added to row 1 of a table of three functions by three buckets. One cell in each row is marked as the notes' bucket, and the three are added to give the support."}}
# @title Code: draw the sketch
sheet = Drawing(height=92)
sheet.region(50, 18, 98, 34, "Leila's device picks function 1", "secret")
who = sheet.student(9, 20, "notes")
true_row = sheet.cells(39, 20, [leila["true bit"].tolist()], "secret")
sent_row = sheet.cells(84, 20, [leila["sent"].tolist()], "released")
sheet.arrow(who, true_row, "hash", "secret")
sheet.arrow(true_row, sent_row, "flip bits", "noise")
sheet.text(39, 27, "bucket 1")
sheet.text(84, 13, "report")

sheet.region(50, 66, 98, 50, "The server's sketch", "released")
marked = {(row, FUNCTIONS[row, 2]): "good" for row in range(3)}
sheet.cells(50, 69, table, "released", marked=marked, width=14, height=8)
sheet.text(19, 53, "bucket", bold=True)
for i in range(3):
    sheet.text(36 + 14 * i, 53, str(i), bold=True)
    sheet.text(16, 61 + 8 * i, f"function {i}")
sheet.ax.plot([84, 84], [23.5, 69], color=plots.BLUE, linewidth=1.8)
sheet.arrow((84.6, 69), (71, 69), role="released")
sheet.text(86, 56, "add\nto\nrow 1", ha="left")
looked_up = [table[cell] for cell in marked]
added = " + ".join(map(str, looked_up))
sheet.text(50, 86, f"support of the notes: {added} = {sum(looked_up)}")
plt.show()

# %% [markdown]
# **Figure 7.3.** Each report is added to one row. The cells with thick green edges are the notes'
# buckets: 2 under function 0, and 1 under the other two functions. Their sum is the notes' support.
#
# So a report supports a value if that value's bucket has a 1. What are $p$ and $q$?
#
# - The true value's bit starts as 1. It stays 1 unless it is flipped, so $p = 1 - \text{flip} = 2/3$.
# - Another value has two ways to get a 1. One time in $g$, it collides with the true value, and its bit
#   is 1 with probability $p$. Otherwise its bit starts as 0, and must be flipped.
#
# Adding those two ways gives
#
# $$q = \frac{1}{g}\,p + \left(1 - \frac{1}{g}\right)\text{flip}.$$
#
# Here $q = 2/9 + 2/9 = 4/9$. The code below looks up the cells, and applies our usual estimate. If
# `function` is 0, 0, 2, 2, then `table[row, function]` gives the cells 0, 0, 2 and 2 of that row.


# %%
def read_sketch(table, functions, n, flip):
    g = table.shape[1]
    support = 0
    for row, function in enumerate(functions):
        support = support + table[row, function]  # one cell for each value
    q = (1 - flip) / g + (1 - 1 / g) * flip
    return support, estimate(support, n, 1 - flip, q)


# %% [markdown]
# For our six reports, it subtracts $nq = 8/3$ and divides by $p - q = 2/9$.

# %%
support, counts = read_sketch(table, FUNCTIONS, 6, flip)
server = pd.DataFrame({"support": support, "estimate": counts}, MATERIALS)
server.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert leila["sent"].tolist() == [0, 1, 1]
    for place in range(4):
        collisions = (FUNCTIONS[:, [place]] == FUNCTIONS).sum(axis=0)
        assert np.delete(collisions, place).tolist() == [1, 1, 1]
    assert support.tolist() == [4, 3, 4, 3] and table[1].tolist() == [0, 1, 1]

# %% [markdown]
# The notes have a support of 4, as in Figure 7.3. Their estimate is $(4 - 8/3)/(2/9) = 6$. Again six
# reports are too few. In the next section we test this code against the library, on 50,000 reports.
#
# A real sketch is larger. The library's has 1,024 random functions, each with 256 buckets. A report is
# one function's number and 256 bits, however large the domain is.
#
# Sharing the functions has a price. In a random list, two values collide *about* one time in $g$, but
# not exactly. A rare material may collide with the home page more often than that. It then comes out
# too high in every collection that uses this list. So the sketch is unbiased only on average over the
# choice of the list. Collisions also leave some error when there is no noise at all.
#
# > **Quick question.** Why not use a list with only one hash function?
#
# <details><summary>Answer</summary>
#
# Two materials in the same bucket would always have the same support, so the server could never tell
# them apart. With many functions, a pair that collides in one row is separated in most other rows.
# Privacy would be the same, because it comes from the flips.
#
# </details>
#
# ## Leila's real course
#
# Now we use real data: the first 50,000 rows of the click log in the Open University Learning Analytics
# Dataset (OULAD; Kuzilek and others, 2017). We call a row an *access*. It records that a student used
# a material on some day. The domain comes from the course's public catalog. A list taken from the log
# would itself reveal what somebody had opened.

# %%
catalog = datasets.load_vle_materials()
course = catalog.query("code_module == 'AAA' and code_presentation == '2013J'")
domain = course["id_site"].tolist()
values = datasets.load_vle_clicks()["id_site"].head(50_000)
truth = values.value_counts().reindex(domain, fill_value=0)
n, K = len(values), len(domain)
print(f"{n:,} accesses to {K} materials")

# %% [markdown]
# > **Caution.** Here each access makes one report, so the privacy unit is **one access**. A student
# > who makes $k$ accesses spends $k\varepsilon$, and the number of her reports is not hidden. This is
# > much weaker than protecting a student. [Chapter 8, RAPPOR](08_rappor.ipynb) deals with that gap.
#
# Every oracle in the library has the three steps of chapter 6: randomize, aggregate and estimate. This
# simulation randomizes all the values in one call. In a real collection, each device randomizes its own,
# with no seed and no generator.


# %%
def collect(oracle):
    reports = oracle.randomize(values, rng)  # on the devices
    return oracle.estimate(oracle.aggregate(reports))  # on the server


# %% [markdown]
# First we repeat what the course team did, at ε = 1.

# %%
response = local.RandomizedResponse(epsilon=1.0, domain=domain)
print(textwrap.fill(str(response.guarantee), width=42))

# %% [markdown]
# The "one value" in this guarantee is one access. The team then removes every material with a negative
# estimate.

# %%
removed = truth[collect(response) < 0]
print("materials removed:", len(removed))
print("of those, opened over 200 times:", (removed > 200).sum())

# %% [markdown]
# The team would remove about half of the materials. Several of those were opened hundreds of times. Leila's notes could be
# one of them.
#
# To compare the methods, we measure the *typical error* of a count. We square each material's error,
# take the mean over the materials, and take the square root. This is the RMSE of chapter 2.


# %%
def rmse(counts):
    return np.sqrt(np.mean((counts - truth) ** 2))


# %% [markdown]
# We run the code that we wrote for the three methods on all the accesses, at ε = 1. Beside each result is the
# library's, which uses its own random numbers.

# %% tags=["hide-input"]
# @title Code: run our code and the library's on the real accesses
real_places = pd.Index(domain).get_indexer(values).tolist()
by_hand = {}

p, q = 1 / 2, 1 / (np.e + 1)
support = sum(unary_report(place, K, p, q, rng) for place in real_places)
by_hand["unary encoding"] = estimate(support, n, p, q)

g = round(np.e + 1)
p, support = np.e / (np.e + g - 1), np.zeros(K, dtype=int)
for place in real_places:
    function, bucket = hashing_report(place, K, g, p, rng)
    support += function == bucket
by_hand["local hashing"] = estimate(support, n, p, 1 / g)

flip, functions = 1 / (np.exp(1 / 2) + 1), rng.integers(256, size=(1024, K))
reports = (sketch_report(v, functions, 256, flip, rng) for v in real_places)
table = add_up(reports, functions, 256)
by_hand["sketch"] = read_sketch(table, functions, n, flip)[1]

ORACLES = {
    "randomized response": local.RandomizedResponse,
    "unary encoding": local.UnaryEncoding,
    "local hashing": local.LocalHashing,
    "sketch": local.CountMeanSketch,
}
compared = pd.DataFrame(index=list(by_hand))
for name, counts in by_hand.items():
    oracle = ORACLES[name](1.0, domain)
    row = rmse(counts), rmse(collect(oracle)), oracle.report_bits
    compared.loc[name, ["ours", "library", "bits"]] = row
compared.round().astype(int)

# %% [markdown]
# Our code and the library have nearly the same typical error. For all three methods it is about a
# quarter of the 1,894 of randomized response. That is a large gain, but an error of over 400 can still hide
# a few hundred visits.
#
# The last column is the size of one of the library's reports, in bits. Unary encoding sends one bit for
# each of the 211 materials. Local hashing has $g = 4$ here, so each key and each bucket needs two binary
# digits, which are two bits. It sends 8 keys and one bucket, or 18 bits. The sketch sends 256 bits, and 10
# more to name one of its $2^{10} = 1{,}024$ functions.
#
# Move the slider to compare randomized response with unary encoding at other values of ε.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the estimates at each ε
ranked = truth.sort_values(ascending=False, kind="stable").index


def draw(epsilon):
    fig, axes = plt.subplots(
        2, figsize=(5.6, 4.8), sharex=True, sharey=True, layout="none"
    )
    fig.subplots_adjust(0.19, 0.12, 0.98, 0.93, hspace=0.3)
    for ax, name, color in zip(axes, ORACLES, plots.COLORS, strict=False):
        counts = collect(ORACLES[name](epsilon, domain))
        ranks = range(1, K + 1)
        ax.plot(ranks, counts[ranked], ".", color=color, label="estimate")
        ax.plot(ranks, truth[ranked], color=plots.GRAY, label="true count")
        title = f"{name.capitalize()}: error {rmse(counts):,.0f}"
        ax.set(title=title, ylabel="accesses")
    axes[1].set(xlabel="material, most used first", ylim=(-6_500, 11_000))
    axes[1].legend(ncols=2, loc="upper right")
    return fig


plots.slider(
    draw,
    [1, 1.5, 2, 3, 4, 5, 6],
    start=1,
    label="ε for one access",
    alt="True and estimated counts of 211 materials. At small ε the estimates of randomized response scatter far more widely than those of unary encoding.",
)

# %% [markdown]
# **Figure 7.4.** Look at the right side, where the true counts are near zero and the dots show only
# noise. Randomized response is as good as unary encoding only when ε is so large that it protects little.
#
# ## Predicting the error
#
# Every oracle has a `variance` method, which needs no reports. So you can find the error before you
# ask anyone anything. For a rare value, its square root agrees with our `deviation`. Only the sketch's is
# larger, because it also allows for the worst collisions, in which every student holds one other value.

# %%
unary = local.UnaryEncoding(1.0, domain)
print(f"our formula: {deviation(n, 1 / 2, 1 / (np.e + 1)):.0f}")
print(f"the library: {np.sqrt(unary.variance(n)):.0f}")

# %% [markdown]
# Should we believe such predictions? We test all four oracles at eight values of ε, and repeat each
# collection 20 times. The sketch gets a new list of functions each time. The table gives the predicted
# typical error. It uses the true counts, both for the sketch's collisions and for the popular materials.
# So it is larger than `deviation`, mainly at large ε.

# %% tags=["hide-input"]
# @title Code: predict each error, and measure it over 20 collections
epsilons, RUNS = [0.5, 1, 2, 3, 4, 5, 6, 8], 20


def variances(name, epsilon):
    # The sketch's collisions depend on the other values' counts.
    others = (truth**2).sum() - truth**2
    extra = {"others_squared": others} if name == "sketch" else {}
    return ORACLES[name](epsilon, domain).variance(n, truth, **extra)


def squared_error(name, epsilon, run):
    extra = {"hash_seed": run} if name == "sketch" else {}
    return rmse(collect(ORACLES[name](epsilon, domain, **extra))) ** 2


predicted = pd.DataFrame(index=pd.Index(epsilons, name="ε"))
measured = predicted.copy()
for name in ORACLES:
    for epsilon in epsilons:
        errors = [squared_error(name, epsilon, run) for run in range(RUNS)]
        predicted.loc[epsilon, name] = variances(name, epsilon).mean() ** 0.5
        measured.loc[epsilon, name] = np.mean(errors) ** 0.5

gaps = (measured / predicted - 1).abs().to_numpy()
print("measured against predicted error:")
print(f"mean gap {gaps.mean():.1%}, largest gap {gaps.max():.1%}")
short_names = ["response", "unary", "hashing", "sketch"]
predicted.round().astype(int).set_axis(short_names, axis=1)

# %% [markdown]
# The measurements are close to the predictions. The figure shows both.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Typical error against epsilon for four oracles, on a log scale. Measured dots lie on the predicted lines. Randomized response is worst at small epsilon and best at large epsilon; unary encoding and local hashing coincide."}}
# @title Code: draw the predicted and the measured errors
fig, ax = plt.subplots(figsize=(5.6, 4.2))
lines = ["-", "-", ":", "--"]
for name, line, marker in zip(ORACLES, lines, "os^D", strict=True):
    (drawn,) = ax.plot(epsilons, predicted[name], line)
    ax.plot(epsilons, measured[name], marker, color=drawn.get_color())
    ax.plot([], [], line + marker, color=drawn.get_color(), label=name)
ax.set(xlabel="ε for one access", ylabel="typical error of a count")
ax.set_yscale("log")
ax.yaxis.set_major_formatter("{x:,.0f}")
ax.minorticks_off()
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (K, round(response.p, 4)) == (211, 0.0128)
    assert (removed > 200).sum() > 2
    assert np.isclose(
        response.variance(n), n * (np.e + K - 2) / (np.e - 1) ** 2
    )
    assert np.isclose(unary.variance(n), 4 * n * np.e / (np.e - 1) ** 2)
    assert response.variance(n) > 4**2 * unary.variance(n)
    assert compared["bits"].tolist() == [211, 18, 266]
    assert 400 < np.sqrt(unary.variance(n)) < 450
    for name in by_hand:
        both = compared.loc[name, ["ours", "library"]]
        assert (abs(both / predicted.loc[1, name] - 1) < 0.2).all()
    for name in ORACLES:
        # The square of a normal error of variance v has variance 2v². Allow four
        # standard errors, for each dot and for the dots of one oracle together.
        spread = [
            np.sqrt(2 * (variances(name, e) ** 2).sum() / RUNS) / K
            for e in epsilons
        ]
        z = (measured[name] ** 2 - predicted[name] ** 2) / spread
        assert z.abs().max() < 4 and abs(z.sum()) < 4 * np.sqrt(len(z))
    reference = predicted["unary encoding"]
    assert np.allclose(predicted["local hashing"], reference, rtol=0.02)
    ahead = predicted["randomized response"] < reference
    assert (3 * np.exp([4, 5]) + 2).round().tolist() == [166, 447]
    assert ahead.tolist() == [epsilon > 4 for epsilon in epsilons]
    assert (predicted["sketch"] > reference).all()

# %% [markdown]
# **Figure 7.5.** The vertical axis is logarithmic. The lines are predictions, and the dots are measurements. Unary encoding and local
# hashing lie on top of each other. The sketch is close to them at small ε, and worse at large ε, because
# it uses the symmetric pair and has collisions. Randomized response is the worst at small ε, but becomes the best between ε = 4 and ε = 5.
#
# We can find where the lines of randomized response and unary encoding cross. The variance is $n\,q(1-q)/(p-q)^2$.
#
# - For randomized response, write $T = e^\varepsilon + K - 1$. Then $q(1-q) = (T-1)/T^2$, and
#   $p - q = (e^\varepsilon - 1)/T$.
# - For unary encoding, write $T = e^\varepsilon + 1$. Then $q(1-q) = e^\varepsilon/T^2$, and
#   $p - q = (e^\varepsilon - 1)/(2T)$.
#
# In both variances $T^2$ cancels, which leaves
#
# $$\begin{aligned}
# \text{response:}\quad & n\,\frac{e^\varepsilon + K - 2}{(e^\varepsilon - 1)^2}, \\
# \text{unary:}\quad & n\,\frac{4e^\varepsilon}{(e^\varepsilon - 1)^2}.
# \end{aligned}$$
#
# Only the tops of the fractions differ. Randomized response is better when
# $e^\varepsilon + K - 2 < 4e^\varepsilon$, which means
#
# $$K < 3e^\varepsilon + 2.$$
#
# At ε = 4 the right side is 166, and at ε = 5 it is 447. Our 211 materials lie between the two, as the
# figure shows.
#
# ## Which one to choose
#
# Error is one of three costs. The others are the size of a report, and the server's work. We count
# that work in *steps*: how many counts the server must update or test for each report.
#
# | Oracle | A report holds | Steps |
# | --- | --- | --- |
# | Randomized response | one value | 1 |
# | Unary encoding | $K$ bits | $K$ |
# | Local hashing | a few keys, one bucket | $K$ |
# | Sketch | a function's number, 256 bits | 256 |
#
# The next figure has two maps, which color each pair of ε and $K$ by the oracle to use. They follow
# three rules.
#
# 1. Remove any oracle whose report is too large, or that needs more than 10,000 steps. (Sizes are in
#    bytes, and a byte is 8 bits.)
# 2. Of the others, keep those whose variance is within 10% of the least.
# 3. Take the one with the fewest steps. If unary encoding and local hashing are both left with the fewest,
#    take unary encoding, which is simpler.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two maps of the best oracle by epsilon and domain size. Randomized response takes small domains and large epsilon. With 64 bytes, unary encoding, local hashing and the sketch take ever larger domains. With 8 bytes, local hashing takes most of the middle."}}
# @title Code: apply the rule to each ε and K, and draw the maps
import math

from matplotlib.colors import ListedColormap


def choose(epsilon, K, most_bytes):
    e, half = math.exp(epsilon), math.exp(epsilon / 2)
    g, digits = round(e + 1), math.ceil(math.log2(K))
    variance = [  # of a rare value, for one report
        (e + K - 2) / (e - 1) ** 2,
        4 * e / (e - 1) ** 2,
        (e + g - 1) ** 2 / (e - 1) ** 2 / (g - 1),
        half / (half - 1) ** 2 * (256 / 255) ** 2 + 1 / 255,
    ]
    bits = [digits, K, (digits + 1) * math.log2(g), 266]
    steps = [1, K, K, 256]
    small = [i for i in range(4) if bits[i] <= 8 * most_bytes]
    allowed = [i for i in small if steps[i] <= 10_000]
    least = min(variance[i] for i in allowed)
    accurate = [i for i in allowed if variance[i] <= 1.1 * least]
    return names[min(accurate, key=lambda i: steps[i])]


names = list(ORACLES)
grid, sizes = np.linspace(0.25, 8, 90), np.geomspace(2, 1e6, 90)
colors = ListedColormap(plots.COLORS[:4])
fig, axes = plt.subplots(2, figsize=(5.6, 6.4), sharex=True)
for ax, most in zip(axes, [64, 8], strict=True):
    best = [[names.index(choose(e, s, most)) for e in grid] for s in sizes]
    ax.pcolormesh(grid, sizes, best, cmap=colors, vmin=0, vmax=3)
    ax.plot(1, K, "*", color="white", markeredgecolor="black", markersize=16)
    ax.set(yscale="log", ylabel="domain size K")
    ax.set_title(f"At most {most} bytes in a report")
    ax.yaxis.set_major_formatter("{x:,.0f}")
    ax.minorticks_off()
axes[1].set_xlabel("ε for one report")
for ax, x, y, name, color in [
    (axes[0], 2.8, 1e5, "sketch", "white"),
    (axes[0], 3.4, 2200, "local hashing", "black"),
    (axes[0], 1.7, 65, "unary", "black"),
    (axes[0], 5.4, 8, "randomized response", "white"),
    (axes[1], 1.9, 1800, "local hashing", "black"),
    (axes[1], 0.9, 28, "unary", "black"),
    (axes[1], 5.4, 8, "randomized response", "white"),
]:
    ax.text(x, y, name, color=color, ha="center", va="center")
plt.show()

# %% [markdown]
# **Figure 7.6.** The best oracle for each ε and domain size. The star is Leila's course at ε = 1. It
# should use unary encoding if a report may take 64 bytes, and local hashing if it may take only 8.
#
# Read the upper map from the bottom up. Randomized response suits small domains, and unary encoding
# suits medium ones. Local hashing suits large domains, until the server has too much work. The sketch
# suits the largest. At small ε the sketch is nearly as accurate as the others, so it is chosen sooner.
#
# In the lower map, local hashing stops sooner. A larger ε means more buckets, so its keys grow too long
# for 8 bytes. Be careful with the top of that map. Randomized response is chosen there only because nothing
# else is allowed, and its estimates would be useless. The maps also assume that no value is so common
# that the sketch's collisions matter.
#
# ## Valid counts
#
# Unbiased estimates can be negative, and nobody wants to present a negative count. Suppose that ten
# reports give the estimates 9, 5, −1 and −3. The plain repair is clamping, which raises each negative
# count to zero (see [chapter 4, A grade histogram](04_grade_histogram.ipynb)). That gives 9, 5, 0 and
# 0. But these add up to 14, and there were only ten reports.
#
# > **Definition: projection.** Subtracting the same amount from every estimated count, and stopping
# > each at zero. The amount is chosen so that the counts add up to the known total.
#
# Here the two positive counts are 4 too high together, so we subtract 2 from each. (If that took a
# count below zero, we would stop it at zero. Then we would share what is still too much among the other
# positive counts, in the same way.)

# %%
rough = pd.Series([9, 5, -1, -3], index=MATERIALS)
local.project_counts(rough, total=10)

# %% [markdown]
# The library also gets 7, 3, 0 and 0.
#
# The positive estimates can also add up to too little. Then the amount is negative, so
# every estimate rises, including the negative ones. Take 4, 1, −1 and −5, again from ten reports. Adding 1 and
# stopping at zero gives 5, 2, 0 and 0, which is still too little. Adding 2 gives 6, 3, 1 and 0, which
# add up to 10.

# %% tags=["remove-cell"]
# @title Check
with claims():
    too_low = local.project_counts(pd.Series([4, 1, -1, -5]), total=10)
    assert np.allclose(too_low, [6, 3, 1, 0])

# %% [markdown]
# Both repairs are post-processing, so they cost no privacy. The
# total $n$ is public. Call counts *valid* if none is negative and they add up to $n$. The true counts are
# valid, and projection moves the estimates to the nearest valid counts. So it never increases the typical
# error.
#
# The next table averages 20 collections of the real accesses, by unary encoding at ε = 1. Its columns
# are the typical error, the total of the counts, and the bias. Here the bias is the mean of estimate minus truth, for the ten most used materials.

# %% tags=["hide-input"]
# @title Code: clamp and project 20 collections
runs = [collect(unary) for _ in range(RUNS)]
versions = {
    "unbiased": runs,
    "clamped": [run.clip(lower=0) for run in runs],
    "projected": [local.project_counts(run, total=n) for run in runs],
}
repairs = pd.DataFrame(index=list(versions))
for name, version in versions.items():
    rows = [
        (rmse(run), run.sum(), (run - truth)[ranked[:10]].mean())
        for run in version
    ]
    repairs.loc[name, ["error", "total", "bias"]] = np.mean(rows, axis=0)
repairs.round().astype(int)

# %% [markdown]
# Clamping makes the total far larger than 50,000. Projection keeps the total, and roughly halves the
# error. But the popular materials now come out too low, and this bias would not average away over many
# weeks. So the library projects only when you ask. Add up all the tallies first, and project once, at
# the end.
#
# ## A class, a cohort and a MOOC
#
# Suppose again that each student sends one report, about her favorite material. Then ε covers all that
# she sends. Here is the 95% margin on a rare material's share, in percentage points, with unary encoding.

# %%
margins = pd.DataFrame(index=pd.Index([30, 1_000, 100_000], name="students"))
for epsilon in [1, 3]:
    q = 1 / (np.exp(epsilon) + 1)
    error = deviation(margins.index, 1 / 2, q)
    margins[f"ε = {epsilon}"] = 100 * 1.96 * error / margins.index
margins.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert choose(1, K, 64) == "unary encoding"
    assert choose(1, K, 8) == "local hashing"
    assert [choose(2, size, 64) for size in (5, 200, 5_000, 10**6)] == names
    assert choose(1, 10**6, 8) == "randomized response"
    assert local.project_counts(rough, total=10).tolist() == [7, 3, 0, 0]
    gain = repairs.loc["projected", "error"] / repairs.loc["unbiased", "error"]
    assert 0.35 < gain < 0.65
    assert repairs.loc["clamped", "total"] > 1.3 * n
    assert repairs.loc["projected", "bias"] < -100
    assert margins["ε = 1"].round().tolist() == [69, 12, 1]

# %% [markdown]
# A **class of 30** learns nothing. At ε = 1, a **cohort of 1,000** can detect a material only if well
# over 12% of its students choose it. A **MOOC** can detect shares of a few percent.
#
# The common mistake is the course team's: reading a low estimate as "nobody uses it". An oracle can
# show that something is popular. It can't tell a rare material from an unused one. This mistake harms
# the students who depend on rare materials, such as a transcript or a large-print version.
#
# ## Summary
#
# - Each oracle here counts a value's support, subtracts $nq$, and divides by $p - q$.
# - The error of randomized response grows with the domain. Use it while $K < 3e^\varepsilon + 2$.
# - Unary encoding sends one noisy bit for each value. Two values differ in only two bits, so neither ε
#   nor the error depends on $K$.
# - Local hashing sends a hash function and a noisy bucket. It has the same error with a much shorter
#   report, but the server must try each function on each value.
# - The Count Mean Sketch shares its hash functions. The report and the tally have a fixed size, and
#   collisions add some error.
# - Hashing makes reports short. Only the noise makes them private.
# - The error is known in advance. Compute it before you ask anyone for a report.
#
# ## Exercises
#
# **1. Predict.** A survey has five answers and ε = 1. Which is more accurate, randomized response
# or unary encoding? What if it has twenty answers?
#
# <details><summary>Solution</summary>
#
# At ε = 1, $3e^\varepsilon + 2$ is about 10.2. Five is below that, so randomized response is better
# with five answers. Twenty is above it, so unary encoding is better with twenty. The code shows the
# standard deviations for 1,000 students. Only that of randomized response grows with $K$.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
for size in [5, 20]:
    for method in [local.RandomizedResponse, local.UnaryEncoding]:
        error = np.sqrt(method(1, range(size)).variance(1_000))
        print(f"K = {size}, {method.__name__}: {error:.0f}")

# %% [markdown]
# **2. Code.** Two campuses each collect half of the accesses. Let each aggregate its own reports. Add
# the two tallies with `+`, and check that the result is what one server would have found. What happens
# if one campus used a different ε?
#
# <details><summary>Solution</summary>
#
# A tally is only a sum of reports, so it does not matter who adds up which reports. But reports with
# different values of ε need different values of $q$, so the library refuses to add their tallies. In that
# case, estimate the counts of each campus separately, and add the estimates.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
reports = unary.randomize(values, rng)
north = unary.aggregate(reports[: n // 2])
south = unary.aggregate(reports[n // 2 :])
print("same as one server:", north + south == unary.aggregate(reports))

careless = local.UnaryEncoding(2.0, domain)
try:
    north + careless.aggregate(careless.randomize(values[n // 2 :], rng))
except ValueError:
    print("with a different ε: refused")

# %% [markdown]
# **3. Code.** You want a 95% margin of half a percentage point on a rare material's share. How many
# reports does unary encoding need at ε = 1?
#
# <details><summary>Solution</summary>
#
# Let $V$ be the variance from one report, `unary.variance(1)`. A count from $n$ reports has variance
# $nV$, so a share has variance $V/n$. We need $1.96\sqrt{V/n} = 0.005$, which gives
# $n = V\,(1.96/0.005)^2$. That is about 566,000 reports.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
needed = unary.variance(1) * (1.96 / 0.005) ** 2
print(f"about {round(needed, -3):,.0f} reports")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert north + south == unary.aggregate(reports)
    assert round(needed, -3) == 566_000
    assert round(deviation(900, 2 / 3, 1 / 3)) == 42

# %% [markdown]
# **4. Judge.** A vendor offers local hashing without the randomized response: "We send only a
# bucket, which dozens of materials share, so it is anonymous." Is it differentially private?
#
# <details><summary>Solution</summary>
#
# No, not for any finite ε. The sent bucket has probability 1 under the true material, and probability
# 0 under a material in another bucket. So the ratio is infinite. A few reports about the same material,
# with different functions, leave only one possible material.
#
# </details>
#
# **5. By hand.** Use the sketch's three small functions, with a flip probability of $1/3$. A new
# student's favorite is the quiz. His device picks function 2, and draws 0.20, 0.90 and 0.60. What does it send?
# Which materials does his report support?
#
# <details><summary>Solution</summary>
#
# Function 2 puts the quiz into bucket 2, so the true bits are 0, 0, 1. Only the first draw is below
# $1/3$, so only the first bit is flipped. He sends "function 2, bits 1, 0, 1".
#
# The report supports the materials in buckets 0 and 2 of function 2. Bucket 0 is empty. Bucket 2 holds
# the quiz and the forum.
#
# </details>
#
# ## References
#
# - Apple's Differential Privacy Team (2017). Learning with privacy at scale.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Wang, T., Blocki, J., Li, N. and Jha, S. (2017). Locally differentially private protocols for
#   frequency estimation. *USENIX Security*.
