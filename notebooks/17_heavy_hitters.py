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
# # 9. Heavy hitters
#
# Yusuf has failed an exam and wants to take it again. (He is invented, like every search in this
# chapter.) At his university a second attempt is called a "resit". He types that word into the course's
# search box, and gets no results. Thousands of others do the same, and the staff never find out.
#
# The staff do collect search statistics, privately, with a frequency oracle. But an oracle counts only
# the values on its list, and nobody thought of listing "resit". A log of the searches would show the
# word. It would also show who searched for what. **Can we find the common searches without a list, and
# without seeing anyone's search?**
#
# **After this chapter you will be able to:**
#
# - find common words one letter at a time, with a tree of prefixes;
# - make one student's report by hand, say why it is private, and run one round of the server;
# - tell a discovery from noise;
# - work out how common a word must be before you can find it.
#
# This chapter builds on local hashing, from [chapter 7, Frequency oracles](07_frequency_oracles.ipynb).
# [The primer](00_primer.ipynb) explains variance and standard error.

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
import textwrap
from statistics import NormalDist

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, local, plots
from dputil.drawing import Drawing

# %% [markdown]
# ## Why not list everything?
#
# > **Definition: heavy hitters.** The most common values of a domain that is too large to list.
#
# The name is an English expression for the most important members of a group.
#
# The plain way to find them is to put every possible search on the list. A search is a *string*: a
# sequence of letters, which need not be a real word. Let us count the strings of up to eight letters.
# With local hashing, the server must try each string against each report. Suppose that it has 60,000
# reports, and can make a billion tries in a second.

# %%
everything = sum(26**length for length in range(1, 9))
seconds = everything * 60_000 / 1e9
print(f"strings: {everything:,}")
print(f"days of work: {seconds / (24 * 60 * 60):.0f}")

# %% [markdown]
# There are 217 billion strings, and the work would take 151 days. Each extra letter would multiply
# that by 26. The noise on each count is not the problem, because it does not depend on the size of the
# domain. The problem is time. We need a way to skip most strings without looking at them.
#
# ## A tree of prefixes
#
# > **Definition: prefix.** The first letters of a string. The prefixes of "map" are "m", "ma" and "map".
#
# Everyone who typed "map" also typed something that starts with "m". So a prefix is at least as common
# as any string that starts with it. Now use that fact in the other direction: **if a prefix is rare,
# then every string that starts with it is rare.** We can skip all those strings together.
#
# We will work with a very small search box. Its alphabet has only the letters a, m and p, and a search
# has at most three letters. We fill a shorter search with "`_`" up to that length, so "am" becomes
# `am_`. This is called *padding*, and Python's `ljust` does it. We call the letters and `_` the *symbols*.
# Here are the searches of 3,000 students.

# %%
SYMBOLS = "amp_"  # public
typed = pd.Series({"map": 1_500, "app": 900, "am": 250, "pm": 200, "amp": 150})
for search, count in typed.items():
    print(search.ljust(3, "_"), count)

# %% [markdown]
# Forget privacy for a moment, and find the two most common searches in three rounds. In each round we
# count a few prefixes, which we call the *candidates*. We keep the two most common, which we call the
# *survivors*. Adding one symbol to each survivor gives the candidates of the next round.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A tree with three rounds. Round 1 counts a, m, p and the padding symbol, and keeps a and m. Round 2 counts their eight extensions and keeps ap and ma. Round 3 counts eight more and keeps app and map. Dropped prefixes have no branches."}}
# @title Code: draw the tree of prefixes
sheet = Drawing(height=88)
padded = typed.rename(lambda search: search.ljust(3, "_"))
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
# **Figure 9.1.** Each box holds a candidate and its true count. Such a drawing is called a *tree*. Only
# the two survivors of a round get arrows to longer prefixes. Round 1 drops "p", so the later rounds count
# nothing that starts with "p".
#
# The last survivors are "map" and "app". We counted $4 + 8 + 8 = 20$ candidates, and not all
# $4^3 = 64$ strings of three symbols. With longer strings the saving is huge: one more letter adds only
# one more round.
#
# > **Quick question.** Suppose that we keep only one survivor in each round. Are we sure to find the
# > most common search?
#
# <details><summary>Answer</summary>
#
# No. In Figure 9.1 we would find "map", but only narrowly. With 300 more searches for "am", the prefix
# "a" would have 1,600 and would beat "m". We would lose "map" in round 1, although it is still the most
# common search. A dropped prefix never comes back, so keep more survivors than you need.
#
# </details>
#
# ## One student's report
#
# Now we make the counts private. The privacy unit is **one search**, and each student sends one. We use
# *replace* neighbors. The alphabet, the greatest length and the fact that a student reported are public.
# So we hide what she searched for, but not that she searched.
#
# Every round needs counts. The plain way is for every student to report in every round. But three
# reports cost three times ε, by sequential composition. Each report could then use only a third of the
# budget, and would be very noisy. It is better to divide the students than to divide ε. (Exercise 1
# compares the two.)
#
# > **Definition: prefix extending method.** A way to find heavy hitters. Each round has its own
# > group of students. A student joins one group at random, and privately reports the prefix that its round
# > needs. The server extends the prefixes with the highest estimates.
#
# The method is from Wang and others (2017). Bassily and others (2017) give a related one. In our
# example, group 1 reports one symbol, group 2 reports two, and group 3 reports all three.
#
# ### A hash function for strings
#
# Each student reports her prefix by local hashing. In chapter 7, a hash function was first a table with
# a bucket for every value. Here there are too many values for such a table, so we use keys again.
#
# The device draws one random key, from 0 to $g - 1$, for each symbol in each position. To hash a prefix,
# it looks up the key of each of its symbols, and adds them. The bucket is the remainder after dividing by
# $g$. As in chapter 7, we use $g = 3$ buckets and $\varepsilon = \ln 4$.
#
# Say that Yusuf searches for "map", and that his device picks group 2. It needs keys for two positions.
# Suppose that it draws these.

# %%
g = 3
keys = np.array([[1, 2, 0, 1], [2, 0, 1, 1]])
pd.DataFrame(keys, index=["first", "second"], columns=list(SYMBOLS))

# %% [markdown]
# His prefix is "ma". The key of "m" in the first position is 2. The key of "a" in the second position
# is also 2. The sum is 4, and dividing by 3 leaves the remainder 1. So his true bucket is 1.


# %%
def bucket_of(prefix, keys):
    total = 0
    for position, symbol in enumerate(prefix):
        total += keys[position, SYMBOLS.index(symbol)]
    return total % g


print("true bucket:", bucket_of("ma", keys))

# %% [markdown]
# Take two different prefixes of the same length. They have different symbols in some position, so one
# sum holds a key that the other lacks. As in chapter 7, exactly one of that key's $g$ possible values makes
# the two buckets equal. So the prefixes collide one time in $g$, which is all that local hashing needs.
#
# ### The noise
#
# The device applies randomized response to the bucket. It keeps the true bucket with probability
# $p = 4/6$, and sends each other bucket with probability $1/6$. To decide, it draws a number between 0 and 1.
# Suppose that Yusuf's device draws 0.83. That is above $p$, so it picks one of the other two buckets at random. Say that it picks bucket 2.

# %%
p = 4 / 6
yusuf = (2, keys, 2)  # his group, his keys, the noisy bucket

# %% tags=["hide-input"] mystnb={"image": {"alt": "Yusuf's search, map, is cut to the prefix ma, hashed to bucket 1, and randomized to bucket 2. His report holds the random group, the random keys and the noisy bucket."}}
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
group = sheet.box(23, 38, "pick a\ngroup", "noise")
drawn = sheet.box(51, 38, "draw\nkeys", "noise")
sheet.arrow(group, (23, 19), role="noise", dashed=True)
sheet.arrow(drawn, (51, 19), role="noise", dashed=True)
parts = [
    (group, 23, "group 2"),
    (drawn, 51, "8 keys"),
    (noise, 84, "bucket 2"),
]
for source, x, words in parts:
    sheet.arrow(source, sheet.box(x, 58, words, "released"), role="released")
sheet.text(50, 66.5, "his report", bold=True)
plt.show()

# %% [markdown]
# **Figure 9.2.** The report has three parts. Follow the arrows from the search: they reach only one
# part, and only through randomized response. The group and the keys do not depend on the search.
#
# ### Why it is private
#
# The group and the keys are equally likely whatever Yusuf typed, so they cancel in any ratio of
# probabilities. That leaves the bucket. Given his group and keys, how likely is bucket 2 under each
# search?

# %%
for search in typed.index:
    prefix = search.ljust(3, "_")[:2]
    bucket = bucket_of(prefix, keys)
    chance = p if bucket == 2 else (1 - p) / (g - 1)
    print(f"{search:<3} → {prefix} → bucket {bucket}, chance {chance:.3f}")

# %% [markdown]
# Every possible search has some bucket, so its chance is either $4/6$ or $1/6$. The largest ratio is 4,
# which is $e^\varepsilon$. Yusuf sends only this one report, so he spends ε only once. Everything that
# the server does with the reports is post-processing.
#
# Padding matters here. It lets a student with a short search join any group, so her group says nothing
# about the length of her search.
#
# ## One round of the server
#
# Here are the device's steps as one function. In this small example, the group's number is also the
# length of the prefix.


# %%
def prefix_report(search, rng):
    group = rng.integers(1, 4)  # 1, 2 or 3
    keys = rng.integers(g, size=(group, len(SYMBOLS)))
    bucket = bucket_of(search.ljust(3, "_")[:group], keys)
    if rng.random() >= p:
        bucket = (bucket + rng.integers(1, g)) % g  # another bucket
    return group, keys, bucket


# %% [markdown]
# The other 2,999 students now report, in random order. The method `repeat` lists each search as many times
# as it was typed. We fix the seed so that this page can be tested. The server sorts the reports by group.

# %%
rng = np.random.default_rng(9)  # a real collection has no seed
everyone = typed.index.repeat(typed)
others = rng.permutation(everyone[1:])  # the first "map" is Yusuf's
reports = [yusuf] + [prefix_report(search, rng) for search in others]
groups = {1: [], 2: [], 3: []}
for group, keys, bucket in reports:
    groups[group].append((keys, bucket))
print("group sizes:", [len(groups[number]) for number in groups])

# %% [markdown]
# Each group has about a third of the students. We will do round 2 by hand. Suppose that round 1 kept "m" and "a", as in Figure 9.1.
#
# **Step 1: list the candidates.** Add each symbol to each survivor.


# %%
def extend(survivors):
    return [prefix + symbol for prefix in survivors for symbol in SYMBOLS]


candidates = extend(["a", "m"])
print(" ".join(candidates))

# %% [markdown]
# **Step 2: take the reports of group 2.** To begin, we use only the first six. Report 0 is Yusuf's. Each
# list of keys is in the order a, m, p, `_`.

# %%
six = groups[2][:6]
print("   first     second   sent")
for number, (keys, bucket) in enumerate(six):
    print(number, keys[0], keys[1], " ", bucket)

# %% [markdown]
# **Step 3: hash every candidate with every report's keys.** Each row of the table is one report.

# %%
buckets = pd.DataFrame(index=range(6))
for candidate in candidates:
    buckets[candidate] = [bucket_of(candidate, keys) for keys, _ in six]
buckets["sent"] = [bucket for _, bucket in six]
buckets

# %% [markdown]
# Check one cell. With Yusuf's keys, "ap" has the sum $1 + 1 = 2$, so its bucket is 2.
#
# A report supports the candidates whose bucket equals the sent one. Yusuf sent 2, so his report supports
# "ap", `a_` and "mm". It does not support his true prefix, "ma". That happens whenever the noise
# changes the bucket, so to one student in three.
#
# **Step 4: count the support.** In each column, count the rows that equal the "sent" column.


# %%
def support(candidate, reports):
    return sum(bucket_of(candidate, keys) == sent for keys, sent in reports)


for candidate in candidates:
    print(candidate, support(candidate, six))

# %% [markdown]
# For example, "ma" equals the "sent" column in rows 3, 4 and 5, so its support is 3.
#
# **Step 5: estimate.** A report supports its true prefix with probability $p = 2/3$, and any other
# prefix with probability $q = 1/g = 1/3$. As in chapter 7, we subtract the support that chance alone
# would give, and divide by $p - q$. That estimates the count *within the group*. The group is a random
# sample of all $n$ students, so we then scale the count up:
#
# $$\hat c = \frac{\text{support} - \text{size} \times q}{p - q} \times \frac{n}{\text{size}}.$$
#
# Here *size* is the number of reports that we used. With six reports, a support of 3 gives
# $(3 - 2)/(1/3) = 3$ students of the six. That is half, or 1,500 of all 3,000.


# %%
def estimate(candidates, reports, n):
    size, q = len(reports), 1 / g
    supports = pd.Series({c: support(c, reports) for c in candidates})
    return (supports - size * q) / (p - q) * n / size


# %% [markdown]
# Here are the estimates from our six reports, and from all the reports of group 2.

# %%
round_2 = pd.DataFrame({"six": estimate(candidates, six, 3_000)})
round_2["all"] = estimate(candidates, groups[2], 3_000)
round_2.round().astype(int)

# %% [markdown]
# **Step 6: keep the best.** Six reports are far too few: their highest estimate is for "mm", which nobody
# typed. With the whole group, "ma" and "ap" are clearly the highest, so they survive. Their true counts, in Figure 9.1, are 1,500 and 900.
#
# The whole method repeats these steps for each group. It starts from the empty prefix, `""`.

# %%
survivors = [""]
for length in [1, 2, 3]:
    best = estimate(extend(survivors), groups[length], 3_000).nlargest(2)
    survivors = best.index
    print(f"round {length}:", best.round().astype(int).to_dict())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert everything // 10**9 == 217 and round(seconds / 86_400) == 151
    assert bucket_of("ma", yusuf[1]) == 1
    assert [c for c in candidates if buckets.loc[0, c] == 2] == [
        "ap",
        "a_",
        "mm",
    ]
    assert round_2["all"].nlargest(2).index.tolist() == ["ma", "ap"]
    assert survivors.tolist() == ["map", "app"]
    assert round_2["six"].idxmax() == "mm" and support("ma", six) == 3

# %% [markdown]
# The server has found "map" and "app", with counts near the true 1,500 and 900. It had no list of words, and it never saw a search.
#
# > **Quick question.** A student typed "pm" and is in group 3. The server dropped "p" in round 1. Does
# > her report spoil the estimates? Could her device save effort by sending nothing?
#
# <details><summary>Answer</summary>
#
# Her report does no harm. It supports each candidate with probability $q$, and step 5 subtracts exactly
# that much.
#
# Her device must send its report anyway. If only the students with a surviving prefix reported, then
# silence would prove that her search starts with a dropped prefix. No finite ε would hold. In our method
# the devices never even learn the survivors, so they can all report at the same time.
#
# </details>
#
# ## The library's version
#
# `HeavyHitters` follows the same steps. It needs ε, the alphabet and the greatest length.

# %%
small = local.HeavyHitters(np.log(4), alphabet="amp", length=3)
print(textwrap.fill(str(small.guarantee), width=42))

# %% [markdown]
# The "one value" in this guarantee is one search.
#
# The devices call `randomize`. The server calls `find`, where
# `top` is the number of strings to return, and `keep` is the number of survivors in each round.

# %%
sent = small.randomize(everyone, rng)  # on the devices
agreed = small.find(sent, top=2, keep=2)  # on the server
agreed[["count", "std_error"]].round()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert agreed.index.tolist() == ["map", "app"]
    for counts in (agreed["count"], best):
        assert (
            abs(counts - typed[agreed.index]) < 3 * agreed["std_error"]
        ).all()

# %% [markdown]
# The library finds the same two words. Its counts differ from ours, because it draws its own random
# numbers. It also uses the best number of buckets, $e^\varepsilon + 1$. The second column is the
# standard error of each count.
#
# > **Caution.** In a real collection, each device calls `randomize` on its own search, with no seed and no
# > generator. The library refuses a search that is too long or has a symbol outside the alphabet. So the
# > device must first remove such symbols and shorten the search, by a rule fixed in advance. It must then
# > always report, even if only `""` is left, because a missing report would reveal something for certain.
# > A student who reports several searches spends ε on each.
#
# ### Finding "resit"
#
# Now we use all 26 letters, and searches of up to eight. We have no real search log, so we invent one.
# It has 60,000 students, with one search each. Six words are typed by many students.

# %%
words = ["exam", "deadline", "resit", "results", "forum", "stress"]
popular = pd.Series([12_000, 9_000, 7_000, 5_000, 3_500, 300], index=words)

# %% [markdown]
# The other searches are random strings. They stand for everything that is typed only once.

# %%
n = 60_000
letters = rng.choice(list(string.ascii_lowercase), size=(n - popular.sum(), 8))
typed_once = ["".join(row) for row in letters.tolist()]
searches = pd.Series(list(popular.index.repeat(popular)) + typed_once)

# %% [markdown]
# One letter in each round would need eight groups, and each group would be small. So we add two letters
# in each round. That needs only four groups, for prefixes of 2, 4, 6 and 8 symbols. The price is more
# candidates: each survivor has $27 \times 27 = 729$ extensions, counting the padding symbol.
#
# First we watch the rounds of our own method, with ε = 3 and eight survivors. The folded code takes the
# same six steps, written for whole arrays so that it is fast.


# %% tags=["hide-input"] mystnb={"image": {"alt": "Four bar charts, one per round, of the eight best prefixes. The prefix re splits into resi and resu. Five real terms stand far above a few short bars of noise."}}
# @title Code: run four rounds on 60,000 searches, and draw the survivors
def run_rounds(padded, epsilon, rng):
    symbols = string.ascii_lowercase + "_"
    pairs = [a + b for a in symbols for b in symbols]
    g = round(np.exp(epsilon) + 1)
    p = np.exp(epsilon) / (np.exp(epsilon) + g - 1)
    spelled = np.array([symbols.index(s) for s in "".join(padded)])
    group = rng.choice([2, 4, 6, 8], size=len(padded))
    survivors, rounds = [""], {}
    for length in [2, 4, 6, 8]:
        held = spelled.reshape(-1, 8)[group == length]  # on the devices
        size = len(held)
        keys = rng.integers(g, size=(length, 27, size), dtype=np.uint8)
        total = np.zeros(size, dtype=int)
        for position in range(length):
            total += keys[position, held[:, position], np.arange(size)]
        shift = np.where(rng.random(size) < p, 0, rng.integers(1, g, size))
        sent = (total + shift) % g

        # On the server. A candidate's sum is its survivor's plus its pair's.
        of_pairs = (keys[-2, :, None] + keys[-1]).reshape(729, size)
        of_pairs -= np.uint8(g) * (of_pairs >= g)  # the remainder, quickly
        supports = {}
        for prefix in survivors:
            rest = sent.copy()
            for position, symbol in enumerate(prefix):
                rest -= keys[position, symbols.index(symbol)]
            fits = of_pairs == (rest % g).astype(np.uint8)
            for pair, row in zip(pairs, fits, strict=True):
                supports[prefix + pair] = np.count_nonzero(row)
        counts = (pd.Series(supports) - size / g) / (p - 1 / g)
        rounds[length] = counts.nlargest(8) * len(padded) / size
        survivors = rounds[length].index
        print(f"{length} symbols: {len(supports):,} candidates")
    return rounds


padded = searches.str.ljust(8, "_")
rounds = run_rounds(padded.tolist(), 3, rng)

fig, axes = plt.subplots(2, 2, figsize=(5.6, 5.6), sharex=True)
for ax, (length, top) in zip(axes.flat, rounds.items(), strict=True):
    true = padded.str[:length].value_counts().reindex(top.index, fill_value=0)
    ax.barh(top.index, top / 1000, label="estimate")
    style = {"color": plots.BLACK, "markersize": 4, "clip_on": False}
    ax.plot(true / 1000, top.index, "D", label="true", **style)
    ax.set_title(f"{length} symbols")
    ax.invert_yaxis()
    ax.grid(axis="y", visible=False)
fig.supxlabel("thousands of searches", size="medium")
axes[1, 1].legend(loc="lower right", handlelength=1)
plt.show()

# %% [markdown]
# **Figure 9.3.** The eight survivors of each round. See how "re" splits into "resi" and "resu". In the last
# round, five real words stand far above the rest. The three short bars there are nonsense that nobody typed.
#
# Each round tried a few thousand candidates, and not 217 billion. Here is the library on the same
# searches. Its argument `step` is the number of symbols added in each round.

# %%
protocol = local.HeavyHitters(3, string.ascii_lowercase, length=8, step=2)
found = protocol.find(protocol.randomize(searches, rng), top=8)
found["true"] = searches.value_counts().reindex(found.index, fill_value=0)
found[["count", "true", "significant"]].round()

# %% [markdown]
# Yusuf's "resit" is found, and the staff can add a page for it. But we asked for eight strings, and the
# last three are nonsense with counts of several hundred. The server can't see the "true" column. Yet the
# "significant" column marks just the five real words. How does the library know which rows to believe?
#
# ## Discovery or noise?
#
# Consider a string that nobody typed. Its estimate is pure noise, with a mean of zero and a roughly
# normal distribution. What is its standard deviation?
#
# If all $n$ students reported in one round, the formula of chapter 7 would give its estimate the variance
#
# $$V = n\,\frac{q(1-q)}{(p-q)^2}.$$
#
# With $k$ groups, a round has only $n/k$ reports, so the count within the group has variance $V/k$. Step 5
# multiplies that count by $k$, which multiplies its variance by $k^2$. So the variance is $kV$, and the
# standard deviation is $\sqrt{kV}$.
#
# At ε = 3, the best number of buckets is $g = 21$. That gives $p \approx 0.5$ and $q = 1/21$. With 60,000
# students, $V$ is about 13,200. We have $k = 4$ groups.


# %%
def deviation(n, epsilon, k=4):
    g = round(np.exp(epsilon) + 1)
    p, q = np.exp(epsilon) / (np.exp(epsilon) + g - 1), 1 / g
    V = n * q * (1 - q) / (p - q) ** 2
    return np.sqrt(k * V)


print(f"standard deviation: {deviation(n, 3):.0f}")

# %% [markdown]
# So noise alone often gives a count of a few hundred. The plain test calls a count *significant* if noise
# alone would reach it only 5% of the time. That happens at 1.64 standard deviations above zero. If a string
# that nobody typed passes the test, we have made a *false discovery*.
#
# The plain test is fine for one candidate, but we have many. Unless you set `keep`, the library keeps four
# survivors for each string that you ask for. We asked for 8, so it kept 32, each with up to 729 extensions.
# Its last round therefore tried about 20,000 candidates, and nearly all of them were typed by nobody. The
# plain test would pass 5% of those, which is about 1,000 false discoveries.
#
# > **Definition: Bonferroni's rule.** When you make many tests, divide the allowed chance of error
# > equally among them. The chance that *any* test gives a false discovery then stays within what you allowed.
#
# The rule works because the chance of at least one error is at most the sum of the separate chances. Here
# each candidate gets a chance of $0.05/20{,}000$. Noise must stay below the limit with the remaining
# chance, which is one minus that. The function `inv_cdf` turns this chance into the limit $z$, measured in
# standard deviations.

# %%
for tried in [1, 20_000]:
    z = NormalDist().inv_cdf(1 - 0.05 / tried)
    print(f"{tried:>6,} tried: z = {z:.2f}, count {z * deviation(n, 3):,.0f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert {word.rstrip("_") for word in rounds[8].index[:5]} == set(words[:5])
    assert not padded.isin(rounds[8].index[5:]).any()
    assert set(found.index[found["significant"]]) == set(words[:5])
    nonsense = found.tail(3)
    assert (nonsense["true"] == 0).all()
    assert nonsense["count"].between(1.65 * 230, z * 230).all()
    oracle = local.LocalHashing(3, range(2))
    assert oracle.buckets == 21 and round(oracle.variance(n), -2) == 13_200
    assert np.isclose(deviation(n, 3), np.sqrt(4 * oracle.variance(n)))
    assert round(deviation(n, 3)) == 230 and 4 < z < 5
    assert popular["stress"] < z * deviation(n, 3) / 3 < popular["forum"] / 3

# %% [markdown]
# The plain test needs a count of 378, and Bonferroni's rule needs 1,050. The three nonsense strings lie
# between the two, so only Bonferroni's rule rejects them. The library's `significant` column applies this
# rule. (It counts the candidates exactly, and uses exact probabilities in place of the normal curve.) The chance that it marks *any* string that nobody typed is at most 5%.
#
# The test also sets a limit on what we can find. A word with a true count of 1,050 passes only about half
# of the time, because its noise is as often negative as positive. The 300 searches for "stress" are far below that, so the staff won't learn of them.
#
# That limit is not what protects those 300 students. They are protected by the noise in their own reports.
# A student who typed "exam" has the same guarantee, ε = 3, although her word was found.
#
# > **Quick question.** The course grows to 240,000 students, four times as many. What count does a word
# > need now? Would "stress" be found, if its count also grew four times?
#
# <details><summary>Answer</summary>
#
# The variance is proportional to $n$, so the standard deviation doubles. A word now needs a count of about
# 2,100. "Stress" would have 1,200, which is closer but still too few.
#
# </details>
#
# ## How well does it work on real clicks?
#
# Our real data is the click log of one course over two years, from the Open University Learning Analytics
# Dataset (Kuzilek and others, 2017). Each row is an access to a material, and each material has a number.
# We pretend that the catalog is lost. We know only that a number has at most seven digits, so the alphabet
# is 0 to 9.
#
# > **Caution.** Here the privacy unit is **one access**, as in chapter 7. A student makes hundreds of
# > accesses, so this experiment measures accuracy and does not protect students. To protect them, limit
# > each student's number of reports, as in [chapter 8, RAPPOR](08_rappor.ipynb).
#
# Call a material *heavy* if it has at least 2% of all accesses. We read the true list from the log, but
# only to judge the results. The second line of code turns the materials' numbers into strings. It stores them as
# categories, which makes the experiment faster.

# %%
clicks = datasets.load_vle_clicks()
materials = clicks["id_site"].astype("category").cat.rename_categories(str)
shares = materials.value_counts(normalize=True)
heavy = set(shares.index[shares >= 0.02])
print(f"{len(materials):,} accesses to {len(shares)} materials")
print(f"heavy materials: {len(heavy)}")

# %% [markdown]
# In one trial, we draw $n$ accesses at random and run the method. We *announce* every material whose
# estimate is significant and at least 2% of $n$. Two numbers judge the announcement.
#
# > **Definition: recall.** Of the values that we should have found, the fraction that we announced.
#
# > **Definition: precision.** Of the values that we announced, the fraction that were right.
#
# For example, suppose that 10 materials are heavy. We announce 5, and 4 of those are heavy. Then the recall
# is $4/10$, and the precision is $4/5$.
#
# We run ten trials for each $n$ and ε. The first lines of the output count the announcements, and the table
# shows the mean recall.


# %% tags=["hide-input"]
# @title Code: run ten trials for each number of reports and each ε
def trial(size, epsilon):
    protocol = local.HeavyHitters(epsilon, string.digits, length=7, step=2)
    sample = materials.iloc[rng.choice(len(materials), size, replace=False)]
    found = protocol.find(protocol.randomize(sample, rng), top=25, keep=25)
    large = found[found["count"] >= 0.02 * size]
    announced = set(large.index[large["significant"]])
    return {
        "n": size,
        "ε": epsilon,
        "announced": len(announced),
        "correct": len(announced & heavy),
        "nonexistent": len(announced - set(shares.index)),
        "announced, no test": len(large),
        "correct, no test": len(set(large.index) & heavy),
    }


sizes, epsilons = [1_000, 3_000, 10_000, 30_000, 100_000], [1, 2, 4]
RUNS = 10
trials = pd.DataFrame(
    [trial(size, e) for size in sizes for e in epsilons for _ in range(RUNS)]
)
totals = trials.groupby(["n", "ε"]).sum()
recall = (totals["correct"] / (RUNS * len(heavy))).unstack()
precision = (totals["correct"] / totals["announced"]).unstack()
untested = totals["correct, no test"] / totals["announced, no test"]
untested = untested.unstack()
for column in ["announced", "correct", "nonexistent"]:
    print(f"{column}, in all trials: {totals[column].sum()}")
weakest = totals.loc[[(1_000, 1), (3_000, 1)], "announced"].sum()
print(f"announced at ε = 1, n ≤ 3,000: {weakest}")
recall.round(2)

# %% [markdown]
# Recall rises with $n$ and with ε. At ε = 4, 30,000 reports find most of the heavy materials. At ε = 1,
# the same number of reports finds very few.
#
# Of the 600 announcements in all the trials, 571 were correct. Only 8 named a material that does not exist.
# The other 21 errors were real materials with less than 2% of the accesses.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Recall and precision against the number of reports, for epsilon of 1, 2 and 4. Recall rises with both. Precision is high with the significance test, and low without it when reports are few."}}
# @title Code: draw recall and precision
fig, axes = plt.subplots(2, figsize=(5.6, 6.2), sharex=True, sharey=True)
upper, lower = axes
for epsilon, color, marker in zip(epsilons, plots.COLORS, "os^", strict=False):
    correct = trials.loc[trials["ε"] == epsilon, "correct"].to_numpy()
    runs = correct.reshape(len(sizes), -1) / len(heavy)
    style = {"color": color, "marker": marker}
    plots.band(upper, sizes, runs, f"ε = {epsilon}", coverage=1, **style)
    lower.plot(sizes, precision[epsilon], **style)
    lower.plot(sizes, untested[epsilon], ":", color=color)
for ax in axes:
    plots.baseline(ax, 1, "no privacy")
upper.set(title="Recall", ylabel="heavy materials found", xscale="log")
lower.set_title("Precision (dotted: no significance test)")
lower.set(xlabel="number of reports n", ylabel="announcements correct")
lower.xaxis.set_major_formatter("{x:,.0f}")
lower.minorticks_off()
fig.legend(
    *upper.get_legend_handles_labels(),
    loc="outside upper center",
    ncols=4,
    columnspacing=1,
    handlelength=1.4,
)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert recall[4][30_000] > 0.6
    assert recall[1][30_000] < recall[4][30_000] / 2
    assert recall[4][100_000] > 0.75
    assert totals["correct"].sum() / totals["announced"].sum() > 0.9
    assert untested[1][1_000] < 0.2
    if clicks.attrs["source"] == "real":
        wrong = (totals["announced"] - totals["correct"]).sum()
        assert totals["nonexistent"].sum() < wrong / 2
        counted = totals[["announced", "correct", "nonexistent"]].sum()
        assert counted.tolist() == [600, 571, 8]
        assert recall[1][30_000] < 0.3 and weakest == 4

# %% [markdown]
# **Figure 9.4.** In the upper panel, recall rises with more reports. Each band covers all ten trials. In the
# lower panel, the solid lines use the significance test, and the dotted lines of the same color do not. With
# few reports, the dotted lines are far lower: without the test, the list fills with wrong materials.
#
# With the test, too few reports give almost no announcements. That explains the low points at the left of
# the solid lines. At ε = 1, the twenty trials with up to 3,000 reports announced only four materials in all.
# So a few false discoveries, which the test allows in up to 5% of trials, are enough to make the precision
# low. Where nothing was announced, there is no precision, and the point is missing.
#
# ## A class, a cohort and a MOOC
#
# Suppose again that each student sends one search. What percentage of the students must type the same word
# before it can be found? We divide the count that Bonferroni's rule requires by the number of students.

# %%
z = NormalDist().inv_cdf(1 - 0.05 / 20_000)
limits = pd.DataFrame(index=pd.Index([30, 1_000, 100_000], name="students"))
for epsilon in [1, 2, 4]:
    needed = [z * deviation(size, epsilon) for size in limits.index]
    limits[f"ε = {epsilon}"] = 100 * np.array(needed) / limits.index
limits.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert limits.loc[30, "ε = 2"] > 100
    assert limits.loc[1_000, "ε = 2"].round() == 25
    assert limits.loc[100_000].max() < 6

# %% [markdown]
# A value above 100 means that the word would usually be missed even if every student typed it. So for a **class of
# 30**, a paper suggestion box works better. (For so few reports, the formula is only rough.) At ε = 2, a
# **cohort of 1,000** can find a word only if about a quarter of its students type it. A **MOOC** can find
# words that a few percent of its students type.
#
# The common mistake is to publish the top ten because ten were asked for. The method returns its best
# candidates even from pure noise, and noise can spell a name or an insult. Publish only what is significant.
# And if a word is missing from the list, don't conclude that nobody needs it.
#
# ## Summary
#
# - When the values can't be listed, find the common prefixes and extend them. A rare prefix rules out every
#   string that starts with it.
# - Each student joins one group at random, and reports one prefix by local hashing. So she spends ε once,
#   however many rounds the server runs.
# - Among thousands of candidates, noise makes some look common. Bonferroni's rule makes false discoveries
#   rare. Higher recall needs more reports or a larger ε.
# - The smallest count that can be found grows like $\sqrt n$. So the smallest *share* shrinks like
#   $1/\sqrt n$.
#
# ## Exercises
#
# **1. Predict.** For the 60,000 searches we used four groups, at ε = 3. Instead, let every student report in
# all four rounds, each time at ε = 3/4. Each round then has four times as many reports. Is the noise larger
# or smaller?
#
# <details><summary>Solution</summary>
#
# Larger. Chapter 6 showed that half of a small ε needs four times as many students, because it multiplies the
# variance by 4. So a quarter of the ε multiplies the variance by about 16, and at large ε by even more. Four
# times as many reports divide it only by 4. Here the standard
# deviation rises from 230 to 638.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
divide_students = deviation(n, 3, k=4)
divide_epsilon = deviation(n, 3 / 4, k=1)
print(f"dividing the students: {divide_students:.0f}")
print(f"dividing ε: {divide_epsilon:.0f}")

# %% [markdown]
# **2. Code.** The alphabet can be any characters. Invent 20,000 searches in Japanese hiragana, in which
# しけん (exam) and しめきり (deadline) are common. Find them at ε = 3.
#
# <details><summary>Solution</summary>
#
# Give `HeavyHitters` the hiragana as its alphabet, with a greatest length of four. This alphabet is large, so
# keep the default of one character in each round. With two, each survivor would have thousands of
# extensions. The two words come out on top.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
hiragana = "".join(map(chr, range(ord("ぁ"), ord("ん") + 1)))
rare = ["".join(row) for row in rng.choice(list(hiragana), size=(11_000, 4))]
japanese = local.HeavyHitters(epsilon=3, alphabet=hiragana, length=4)
sent = japanese.randomize(
    ["しけん"] * 5_000 + ["しめきり"] * 4_000 + rare, rng
)
result = japanese.find(sent, top=4)
result[["count", "significant"]].round()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        divide_epsilon > 2 * divide_students and round(divide_epsilon) == 638
    )
    assert set(result.index[:2]) == {"しけん", "しめきり"}

# %% [markdown]
# **3. Judge.** To save effort, a developer removes the padding. Each device joins only a group whose prefix is
# no longer than its own search. A student who typed "exam" joins only the group for 2 or for 4 letters. The
# noise is unchanged. Is the guarantee unchanged too?
#
# <details><summary>Solution</summary>
#
# No. The group is sent without noise, and it now depends on the search. A report in the last group has
# probability zero for a short search, so it proves that the search was long. No finite ε holds. Everything
# that leaves the device must be either randomized or independent of the secret.
#
# </details>
#
# **4. Judge.** An analyst runs `find` on the same reports with twenty different values of `keep`. Has that
# cost any privacy? Has it cost anything else?
#
# <details><summary>Solution</summary>
#
# It costs no privacy, because whatever the server does with the reports is post-processing. But each run tries
# somewhat different candidates. If the analyst gathers every significant string from all twenty runs, the
# chance of a false discovery can be above 5%.
#
# </details>
#
# **5. By hand.** Go back to the small search box. A student types "am", and her device picks group 3. Its keys
# for a, m, p and `_` are 2, 0, 1, 1 in the first position, 0, 1, 2, 2 in the second, and 1, 1, 0, 2 in the
# third. It keeps the true bucket. What bucket does it send? Does her report support "map"? Does it support
# "app"?
#
# <details><summary>Solution</summary>
#
# Her padded search is `am_`. Its keys add up to $2 + 1 + 2 = 5$, and dividing by 3 leaves 2. She sends bucket 2.
#
# For "map" the sum is $0 + 0 + 0 = 0$, which is bucket 0. For "app" it is $2 + 2 + 0 = 4$, which is bucket 1. So
# her report supports neither.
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
