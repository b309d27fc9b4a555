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
# # 17. Heavy hitters
#
# Yusuf, an invented student, has failed an exam and wants to take it again. At his old school a
# second attempt was called a "resit", so he types that word into the course's search box, and gets
# no results. Thousands of others do the same, and the staff never find out.
#
# The staff do count searches privately, with a frequency oracle. But an oracle counts only the
# values on its list, and nobody thought of listing "resit". A log would show the word, and also who
# searched for what. **Can the staff find the common searches without a list, and without seeing
# anyone's search?**
#
# *About 75 minutes, with the exercises. You need lessons [4](04_composition.ipynb) and
# [7](07_randomized_response.ipynb), and local hashing from
# [elective 16](16_frequency_oracles.ipynb).*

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
import string

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, local, plots
from dputil.drawing import Drawing
from scipy.stats import norm

# %% [markdown]
# ## Why not list everything?
#
# > **Definition: heavy hitters.** The most common values of a domain that is too large to list.
#
# We could try to put every *string* on the list, meaning every sequence of letters, whether it is a
# word or not. With local hashing, a longer list doesn't add to the error of any one count. But the
# server must try each string against each report. Suppose that it has 60,000 reports, and makes a
# billion tries in a second.

# %%
strings = sum(26**length for length in range(1, 9))
days = strings * 60_000 / 1e9 / (24 * 60 * 60)
print(f"Up to 8 letters: {strings:,} strings")
print(f"Work: {days:.0f} days")

# %% [markdown]
# That is five months of work, and each extra letter multiplies it by 26. We need a way to skip most
# strings without looking at them.
#
# ## A tree of prefixes
#
# A **prefix** is the start of a string: those of "map" are "m", "ma" and "map". Everyone who typed
# "map" typed something that starts with "m", so a prefix is at least as common as any string that
# starts with it. Now turn that around: **if a prefix is rare, then every string that starts with it
# is rare**, and we can skip them all at once.
#
# We try this on a tiny search box, which takes up to three of the letters a, m and p. A shorter
# search is *padded* with `_`, so "am" becomes `am_`. Here are the searches of 3,000 students.

# %%
SYMBOLS = "amp_"
typed = {"map": 1_500, "app": 900, "am_": 250, "pm_": 200, "amp": 150}

# %% [markdown]
# Forget privacy for a moment, and look for the two most common searches. In each round we count a
# few prefixes, called *candidates*, and keep the best two. Adding one symbol to each of those gives
# the next round's candidates.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A tree with three rounds. Round 1 counts a, m, p and the padding symbol, and keeps a and m. Round 2 counts their eight extensions and keeps ap and ma. Round 3 counts eight more and keeps app and map. Dropped prefixes have no branches."}}
# @title Code: draw the tree of prefixes
sheet = Drawing(height=88)
padded = pd.Series(typed)
sheet.box(50, 5, "start")
parents = {"": (50, 9)}
for length, y in [(1, 24), (2, 50), (3, 76)]:
    level = [prefix + symbol for prefix in parents for symbol in SYMBOLS]
    counts = {c: padded[padded.index.str.startswith(c)].sum() for c in level}
    best = sorted(level, key=counts.get)[-2:]
    xs = [24, 50, 70, 88] if length == 1 else np.linspace(7, 93, 8)
    kept = {}
    for x, prefix in zip(xs, level, strict=True):
        role = "good" if prefix in best else "public"
        sheet.box(x, y, f"{prefix}\n{counts[prefix]}", role, width=11.2)
        sheet.arrow(parents[prefix[:-1]], (x, y - 5.7), role=role)
        if prefix in best:
            kept[prefix] = x, y + 5.7
    parents = kept
    sheet.text(1, y - 16, f"Round {length}", bold=True, ha="left")
sheet.text(50, 85.5, "green: kept      gray: dropped")
plt.show()

# %% [markdown]
# **Figure 17.1.** Each box holds a candidate and its true count. Round 1 drops "p", so later rounds
# count nothing that starts with it.
#
# We found "map" and "app" by counting 20 candidates, out of 64 strings of three symbols. With
# longer strings the saving is huge, because one more letter adds only one more round.

# %% [markdown] question="one-prefix-kept"
# > **Quick question.** A server has exact counts, and keeps only the most common prefix in each round. Is it sure to find the most common search?
# >
# > - (a) Yes, as a prefix is at least as common as its search.
# > - (b) No, as a search can be more common than its prefix.
# > - (c) Yes, as it takes noise to make it drop the wrong prefix.
# > - (d) No, as rarer searches can add up to a larger prefix.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. With 900 searches for “app” and 700 for “am”, the prefix “a” beats the 1,500 of “map”. A dropped prefix never comes back, so keep more than you need.
#
# - Not (a). The best search has a common prefix, but another prefix can be more common still.
# - Not (b). It can't. Everyone who typed the search also typed its prefix.
# - Not (c). Even exact counts can mislead, because many searches share a prefix.
#
# </details>

# %% [markdown]
# ## One student's report
#
# Every round needs private counts. If each student reported in all three rounds, she could spend
# only a third of ε on each. It is more accurate to divide the students than to divide ε.
#
# > **Definition: prefix extending method.** Each student joins one round at random, and reports the
# > prefix that this round needs, by local hashing. The server extends the prefixes with the highest
# > estimates.
#
# A device doesn't need to know the candidates, so all students can report at the same time, and the
# server runs its rounds afterward. The method is from Wang and others (2017), and Bassily and
# others (2017) give a related one.
#
# Elective 16 wrote a hash function as a table with a bucket for every value, but there are too many
# strings for that. With $B$ buckets, the device instead draws a random number, called a *key*, from
# 0 to $B - 1$ for each symbol in each position. It adds up the keys of its prefix, and the
# remainder after dividing by $B$ is the bucket.
#
# Take $B = 3$ and $e^\varepsilon = 4$. Say that Yusuf searches for "map", joins round 2, and draws
# these keys.
#
# | Position | a | m | p | `_` |
# | --- | --- | --- | --- | --- |
# | first | 1 | **2** | 0 | 1 |
# | second | **2** | 0 | 1 | 1 |
#
# His prefix is "ma". Its keys add up to 4, which leaves a remainder of 1, so his true bucket is 1.
# Any other prefix of two symbols uses at least one key that "ma" doesn't, and that random key puts
# it into the same bucket one time in $B$. That is all that local hashing needs.


# %%
def bucket_of(prefix, keys):
    used = [keys[i][SYMBOLS.index(s)] for i, s in enumerate(prefix)]
    return sum(used) % 3


print("Bucket:", bucket_of("ma", [[1, 2, 0, 1], [2, 0, 1, 1]]))

# %% [markdown]
# Randomized response then keeps the true bucket with probability $p = 4/6$, and sends each other
# with probability $1/6$. Suppose that it changes Yusuf's to 2.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Yusuf's search, map, is cut to the prefix ma, hashed to bucket 1, and randomized to bucket 2. His report holds the random round, the random keys and the noisy bucket."}}
# @title Code: draw Yusuf's report
sheet = Drawing(height=70)
sheet.region(50, 25, 98, 48, "Yusuf's device", "secret")
search = sheet.box(10, 18, "search\nmap", "secret", width=15)
prefix = sheet.box(36, 18, "prefix\nma", "secret", width=15)
bucket = sheet.box(66, 18, "bucket\n1", "secret", width=15)
sheet.arrow(search, prefix, "cut", "secret")
sheet.arrow(prefix, bucket, "hash", "secret")
noise = sheet.box(84, 38, "randomized\nresponse", "noise", width=25)
sheet.arrow(bucket, noise, role="secret")
picked = sheet.box(23, 38, "pick a\nround", "noise")
drawn = sheet.box(51, 38, "draw\nkeys", "noise")
sheet.arrow(picked, (23, 19), role="noise", dashed=True)
sheet.arrow(drawn, (51, 19), role="noise", dashed=True)
parts = [
    (picked, 23, "round 2"),
    (drawn, 51, "8 keys"),
    (noise, 84, "bucket 2"),
]
for source, x, words in parts:
    sheet.arrow(source, sheet.box(x, 58, words, "released"), role="released")
sheet.text(50, 66.5, "his report", bold=True)
plt.show()

# %% [markdown]
# **Figure 17.2.** The search reaches only one of the report's three parts, and only through
# randomized response.
#
# ## Why it is private
#
# The privacy unit is one search, with replace neighbors, and each student sends one. The alphabet,
# the greatest length and the fact that she reported are public.
#
# > **Theorem: the prefix extending method.** Suppose that a device chooses its round and its keys
# > without looking at the search, and sends one bucket by randomized response at ε. Then its report
# > is ε-locally differentially private, however many rounds the server runs.
#
# The round and the keys are equally likely whatever Yusuf typed, so they cancel in any ratio. Given
# those, every possible search has some bucket, and so sends bucket 2 with probability $4/6$ or
# $1/6$. The largest ratio is 4. All that the server does afterward is post-processing.
#
# > **Caution.** Every device must report, whatever was typed, because silence would reveal
# > something for certain. Shorten long searches and remove unknown symbols by a rule fixed in
# > advance, and report what is left even if it is empty.
#
# ## The server's rounds
#
# Here are the device's steps as one function. In this example, a round's number is also the length
# of its prefixes.


# %%
def prefix_report(search, rng):
    length = rng.integers(1, 4)  # round 1, 2 or 3
    keys = rng.integers(3, size=(length, len(SYMBOLS)))
    bucket = bucket_of(search[:length], keys)
    if rng.random() > 4 / 6:  # send one of the other buckets
        bucket = (bucket + rng.integers(1, 3)) % 3
    return length, keys, bucket


# %%
rng = np.random.default_rng(17)
everyone = np.repeat(list(typed), list(typed.values()))
reports = [prefix_report(search, rng) for search in everyone]

# %% [markdown]
# A report supports a candidate if its keys put that candidate into the sent bucket. Yusuf's keys
# put "ap" into bucket $1 + 1 = 2$, so his report supports "ap", and not his true prefix.
#
# On average, though, a report supports its true prefix with probability $p = 2/3$, and any other
# with probability $q = 1/3$. Suppose that 500 of the 1,000 reports in round 2 support "ma". The
# usual formula gives it a share of $(1/2 - 1/3)/(2/3 - 1/3) = 1/2$ in that round. Those students
# are a random sample, so we estimate that half of all 3,000 hold "ma".


# %%
def estimate(prefix, reports):
    in_round = [report for report in reports if report[0] == len(prefix)]
    supports = [bucket_of(prefix, keys) == sent for _, keys, sent in in_round]
    share = (np.mean(supports) - 1 / 3) / (2 / 3 - 1 / 3)
    return round(share * len(reports))


# %% [markdown]
# The server now walks down the tree of figure 17.1, with estimates in place of true counts. It
# starts from the empty prefix.

# %%
kept = [""]
for length in [1, 2, 3]:
    candidates = [prefix + symbol for prefix in kept for symbol in SYMBOLS]
    counts = pd.Series({c: estimate(c, reports) for c in candidates})
    kept = counts.nlargest(2).index
    print(f"Round {length}:", counts[kept].to_dict())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(days) == 151
    assert bucket_of("ma", [[1, 2, 0, 1], [2, 0, 1, 1]]) == 1
    assert bucket_of("ap", [[1, 2, 0, 1], [2, 0, 1, 1]]) == 2
    assert kept.tolist() == ["map", "app"]
    assert np.allclose(counts[kept], [1_500, 900], atol=350)

# %% [markdown]
# It has found "map" and "app", with counts near the true 1,500 and 900. It had no list of words,
# and it never saw a search.

# %% [markdown] question="dropped-prefix"
# > **Quick question.** In the prefix extending method, a student typed “pm” and joined round 3, but the server dropped “p” in round 1. What does her report do to the estimates of round 3?
# >
# > - (a) It makes them all too high.
# > - (b) It raises the most similar candidate.
# > - (c) Nothing, as the server removes it.
# > - (d) It adds noise, and no bias.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. It supports each candidate with probability q, and the estimate subtracts exactly that.
#
# - Not (a). It supports some candidates by chance, but the estimate subtracts that chance support.
# - Not (b). Her keys put every other string into a random bucket, however similar it looks.
# - Not (c). The server can't tell which reports came from a dropped prefix.
#
# </details>

# %% [markdown]
# ## Finding "resit"
#
# Now we use all 26 letters, and searches of up to eight. We have no real search log, so we invent
# one for 60,000 students. Six words are typed by many of them, and the other searches are random
# strings.

# %%
n = 60_000
words = ["exam", "deadline", "resit", "results", "forum", "stress"]
popular = pd.Series([12_000, 9_000, 7_000, 5_000, 3_500, 300], index=words)
letters = rng.choice(list(string.ascii_lowercase), (n - popular.sum(), 8))
searches = [*popular.index.repeat(popular), *map("".join, letters)]

# %% [markdown]
# Eight rounds would leave few students for each, so we add two letters at a time, in four rounds.
# `HeavyHitters` in [`dputil.local`](../book/api/local.md) does this with the best number of
# buckets. We use ε = 3, keep 32 prefixes in each round, and ask for the top eight at the end. A
# real device leaves out `rng`.

# %%
protocol = local.HeavyHitters(3, string.ascii_lowercase, length=8, step=2)
sent = protocol.randomize(searches, rng)  # on the devices
found = protocol.find(sent, top=8, keep=32)  # on the server
found[["count", "significant"]].round()

# %% [markdown]
# There is "resit". But the last three rows are nonsense that nobody typed, with counts of several
# hundred. We can see that they aren't words, but a program can't, and noise could just as well
# spell a name or an insult. How does the last column know which rows to believe?
#
# ## Discovery or noise?
#
# The estimate for a string that nobody typed is pure noise, with a mean of zero. At ε = 3 there are
# 21 buckets, so $q = 1/21$ and $p$ is about 1/2. A round has 15,000 reports, and elective 16's
# formula gives them a standard error of about 58 students. We multiply a round's count by 4 to
# cover everyone, and so its error too.


# %%
def standard_error(n, epsilon, rounds):
    B = round(np.exp(epsilon) + 1)
    p, q = np.exp(epsilon) / (np.exp(epsilon) + B - 1), 1 / B
    return n * np.sqrt(q * (1 - q) / (n / rounds)) / (p - q)


print(f"Standard error: {standard_error(n, 3, rounds=4):.0f}")

# %% [markdown]
# The usual test calls a count *significant* if noise alone would reach it only 5% of the time. That
# is fine for one candidate. But our last round extended 32 prefixes by about 700 pairs of symbols
# each, so it tried some 20,000 candidates, and the usual test would pass about 1,000 that nobody
# typed.
#
# > **Definition: Bonferroni's rule.** When you make many tests, divide the allowed chance of error
# > equally among them. The chance that *any* test gives a false discovery then stays within what
# > you allowed.
#
# It works because the chance of at least one error is at most the sum of the separate chances. Each
# of our candidates gets $0.05/20{,}000$, and SciPy's `norm.isf` says how many standard errors the
# noise exceeds with that chance.

# %%
for tried in [1, 20_000]:
    needed = norm.isf(0.05 / tried) * standard_error(n, 3, rounds=4)
    print(f"{tried:>6,} tried: a count of {needed:,.0f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Estimates from 15 collections, on a logarithmic axis. Five words lie far above Bonferroni's limit, close to their true counts. The best nonsense strings lie above the limit of the usual test, and almost all below Bonferroni's. The word stress, typed 300 times, is not found."}}
# @title Code: repeat the collection 15 times
repeats = pd.concat(
    protocol.find(protocol.randomize(searches, rng), top=8, keep=32)
    for _ in range(15)
)
rows = repeats.index.map(lambda s: words.index(s) if s in words else 6)
heights = rows + rng.uniform(-0.25, 0.25, len(rows))
usual = norm.isf(0.05) * standard_error(n, 3, rounds=4)

fig, ax = plt.subplots(figsize=(5.6, 4.2))
ax.plot(repeats["count"], heights, ".", alpha=0.5, label="estimate")
ax.plot(
    popular, range(6), "|", color=plots.BLACK, ms=18, mew=1.5, label="true"
)
ax.axvline(usual, color=plots.GRAY, linestyle=":", label="usual test")
ax.axvline(needed, color=plots.RED, linewidth=1.5, label="Bonferroni's rule")
ax.set(xscale="log", xlabel="Searches", xlim=(220, 16_000))
ax.set_xticks([300, 1_000, 3_000, 10_000])
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.minorticks_off()
ax.set_yticks(range(7), [*words, "nonsense"])
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(standard_error(15_000, 3, 1)) == 58
    assert round(standard_error(n, 3, 4)) == 230 and round(needed) == 1_050
    assert set(found.index[found["significant"]]) == set(words[:5])
    assert not found.index[5:].isin(searches).any()
    assert found["count"].iloc[5:].between(usual, needed).all()
    nonsense = repeats[rows == 6]
    assert (nonsense["count"] > usual).all() and nonsense[
        "significant"
    ].sum() <= 3
    assert repeats.loc[words[:5], "significant"].sum() == 5 * 15
    assert "stress" not in repeats.index

# %% [markdown]
# **Figure 17.3.** The top eight strings of 15 collections. The best nonsense always passes the
# usual test, and seldom passes Bonferroni's rule. "Stress" is never found.
#
# The `significant` column applies this rule, with exact probabilities. It also sets a limit on what
# we can find: a word needs about 1,050 searches to pass even half of the time. The 300 students who
# typed "stress" go unheard. The limit grows with the standard error, like $\sqrt n$, so four times
# as many students would let us find a share half as large.
#
# That limit is not what protects them. Their protection is the noise in their own reports, and a
# student who typed "exam" has the same ε = 3, although her word was found.
#
# ## How many reports does it take?
#
# Invented words are easy, because they stand far above the rest. For a harder test we use the real
# click log of one OULAD course (Kuzilek and others, 2017), and pretend that its catalog is lost. We
# know only that each material has a number of up to seven digits, so we treat that number as a
# search, with digits for letters.
#
# Call a material *heavy* if it has at least 2% of the accesses. In each trial we draw some accesses
# at random, treat each as one student's only report, and announce every number whose estimate is
# significant and at least 2%. The share of the heavy materials that we announce is called the
# **recall**.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Recall against the number of reports, for epsilon of 1, 2 and 4. It is low with 1,000 reports. At epsilon 4 it passes three quarters by 30,000 reports, while at epsilon 1 it stays low."}}
# @title Code: run ten trials for each number of reports and each ε
clicks = datasets.load_vle_clicks()
materials = clicks["id_site"].astype("category").cat.rename_categories(str)
shares = materials.value_counts(normalize=True)
heavy = set(shares.index[shares >= 0.02])


def announce(size, epsilon):
    digits = local.HeavyHitters(epsilon, string.digits, length=7, step=2)
    sample = materials.iloc[rng.choice(len(materials), size, replace=False)]
    best = digits.find(digits.randomize(sample, rng), top=25, keep=25)
    return set(
        best.index[best["significant"] & (best["count"] >= 0.02 * size)]
    )


sizes = [1_000, 3_000, 10_000, 30_000, 100_000]
recall, announced = {}, []
fig, ax = plt.subplots()
for epsilon, marker in [(4, "o"), (2, "s"), (1, "^")]:
    trials = [[announce(size, epsilon) for _ in range(10)] for size in sizes]
    announced += [
        number for row in trials for trial in row for number in trial
    ]
    hits = np.array([[len(trial & heavy) for trial in row] for row in trials])
    recall[epsilon] = 100 * hits / len(heavy)
    label = f"ε = {epsilon}"
    plots.band(ax, sizes, recall[epsilon], label, coverage=1, marker=marker)
plots.baseline(ax, 100, "exact counts")
ax.set(xlabel="Reports", ylabel="Heavy materials found (%)", xscale="log")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.minorticks_off()
fig.legend(
    loc="outside upper center", ncols=4, columnspacing=1, handlelength=1.4
)
plt.show()

# %% [markdown]
# **Figure 17.4.** Recall on real clicks. Lines are means, and bands cover all ten trials.

# %% tags=["hide-input"]
# @title Code: count the announcements of all the trials
right = sum(number in heavy for number in announced)
unknown = sum(number not in shares.index for number in announced)
print(f"Heavy materials: {len(heavy)}")
print(f"Announcements: {len(announced)}, of which right: {right}")
print(f"Numbers that nobody opened: {unknown}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        recall[4][3].mean() > 60
        and recall[1][3].mean() < recall[4][3].mean() / 2
    )
    assert right / len(announced) > 0.9
    if clicks.attrs["source"] == "real":
        assert recall[4][3].mean() > 75 and recall[1][3].mean() < 30
        assert recall[4][0].mean() < 30
        assert unknown < (len(announced) - right) / 2

# %% [markdown]
# With 30,000 reports, ε = 4 finds most of the heavy materials, and ε = 1 finds few. When reports
# are too few, the test keeps the method almost silent. Over all the trials, more than nine
# announcements in ten are right, and most of the others are real materials with less than 2%. A
# class of 30 would learn nothing this way, and is better served by a box for paper notes.
#
# ## What the staff should do
#
# The staff should have each browser report one search for the term, by the prefix extending method,
# and read only the significant rows. With 60,000 students at ε = 3, they found "resit" in every one
# of our collections. They can now add the page that Yusuf was looking for, without ever having seen
# his search.
#
# They should not conclude that nobody needs a word that is missing. A word is seldom found unless
# about one student in 60 types it, and the few who typed "stress" may have needed help the most.
#
# ## Summary
#
# - A rare prefix rules out every string that starts with it, so a few rounds can search a domain
#   that is too large to list.
# - Each student joins one round at random and reports one prefix, so she spends ε only once.
# - Among thousands of candidates, noise makes some look common. Bonferroni's rule makes false
#   discoveries rare.
# - The smallest count that can be found grows like $\sqrt n$, so the smallest share falls like
#   $1/\sqrt n$.
#
# ## Exercises
#
# **1. By hand.** In the tiny search box, a student types "am" and joins round 3. Her device draws
# the keys below, and keeps the true bucket. What does it send? Does her report support "map", or
# "app"?
#
# | Position | a | m | p | `_` |
# | --- | --- | --- | --- | --- |
# | first | 2 | 0 | 1 | 1 |
# | second | 0 | 1 | 2 | 2 |
# | third | 1 | 1 | 2 | 2 |
#
# <details><summary>Hint</summary>
#
# Pad the search first. Then hash all three strings with her keys.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The keys of `am_` add up to $2 + 1 + 2 = 5$, so she sends round 3, her keys and bucket 2. For
# "map" the sum is $0 + 0 + 2 = 2$, so her report supports it, by chance. For "app" it is
# $2 + 2 + 2 = 6$, which is bucket 0, so her report does not.
#
# </details>
#
# **2. Code.** Was it right to divide the students? Complete this function, which compares our plan
# with one in which every student reports in every round. `compare(60_000, 3, 4)` should give about
# 230 and 638.
#
# ```python
# def compare(n, epsilon, rounds):
#     divide_students = standard_error(n, epsilon, rounds)
#     divide_epsilon = standard_error(n, ..., ...)
#     return divide_students, divide_epsilon
# ```
#
# <details><summary>Hint</summary>
#
# In the second plan each round hears from all $n$ students, as if there were only one round. What ε
# is left for each report?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Each report gets `epsilon / rounds`, by sequential composition. Four times as many reports halve
# the standard error, but a quarter of the ε multiplies it by more than four.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def compare(n, epsilon, rounds):
    divide_students = standard_error(n, epsilon, rounds)
    divide_epsilon = standard_error(n, epsilon / rounds, 1)
    return divide_students, divide_epsilon


print(*np.round(compare(60_000, 3, 4)).astype(int))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.round(compare(60_000, 3, 4)).tolist() == [230, 638]
    hers = [[2, 0, 1, 1], [0, 1, 2, 2], [1, 1, 2, 2]]
    assert [bucket_of(s, hers) for s in ["am_", "map", "app"]] == [2, 2, 0]

# %% [markdown]
# **3. Judge.** A developer removes the padding. Each device now joins only a round whose prefix is
# no longer than its own search, so "exam" joins the round for 2 or for 4 letters. The noise is
# unchanged. Is the guarantee unchanged too?
#
# <details><summary>Hint</summary>
#
# Check each condition of the theorem. What does a report in the last round prove?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. The round is sent without noise, and it now depends on the search. A report in the last round
# is impossible for a short search, so it proves that the search was long, and no ε holds.
# Everything that leaves the device must be either randomized or independent of the secret.
#
# </details>
#
# ## References
#
# - Bassily, R., Nissim, K., Stemmer, U. and Thakurta, A. (2017). Practical locally private heavy
#   hitters. *NIPS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Wang, T., Li, N. and Jha, S. (2017). Locally differentially private heavy hitter identification.
#   arXiv:1708.06674.
