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
# # 25. Logs and dashboards
#
# Sofia, an invented student, thinks that her exam was graded unfairly. One night she opens the course's
# page on appealing a grade, again and again. The course publishes the number of visits to each page,
# with noise for ε = 1, and the next morning her teacher sees about 40 visits to a page that nobody
# reads. He knows that only one student was unhappy enough to do that.
#
# The noise hid one *visit*, but not one *student*. Most educational data is a **log**, a table with a
# row for each click or other event, and many rows for each student. **How can we publish from a log,
# and protect each student with all of her rows?**
#
# *About 90 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb) and
# [4](04_composition.ipynb).*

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
import math
import tempfile
from contextlib import chdir
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, events, plots
from dputil.command.main import main
from dputil.drawing import Drawing

# %% [markdown]
# ## A row is not a student
#
# Here is the log of five invented students, on a site with a public list of three pages.

# %%
PAGES = ["appeal", "quiz", "video"]
visits = {
    "Sofia": ["appeal"] * 5 + ["quiz"] * 2 + ["video"] * 2,
    "Aiko": ["quiz"] * 3,
    "Ben": ["quiz", "video"],
    "Chen": ["video"],
    "Dara": ["quiz"],
}

# %% [markdown]
# A histogram of these rows, with noise of scale $1/\varepsilon$, protects anyone who changes the counts
# by 1. Sofia changes them by $5 + 2 + 2 = 9$, so the noise that gives a row ε = 1 gives her only ε = 9.
# Some outputs are then $e^9$, or over 8,000, times as likely with her as without her.
#
# Nine times as much noise is no repair, because the next student could have 90 rows, or 10,000. The
# sensitivity must cover every possible student, and since a log sets no limit, we have to make one. As
# in pandas' `groupby`, the rows that go into one count are a *group*. Here each page has a group of rows,
# and one student can be in many groups.
#
# > **Definition: capping.** Keeping only a limited number of each student's rows. A student keeps at
# > most `max_groups` groups, and at most `max_rows` rows in each of them.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Sofia has 5, 2 and 2 rows on three pages. Keeping two pages leaves 5, 2 and 0. Keeping two rows on each leaves 2, 2 and 0. These are added to the other students' capped rows, and noise is added for a change of 4."}}
# @title Code: draw the two caps
sheet = Drawing(height=84)
for x, page in zip([44, 62, 80], PAGES, strict=True):
    sheet.text(x, 4, page, bold=True)
stages = [
    ("Sofia's rows", [5, 2, 2]),
    ("", [5, 2, 0]),
    ("at most 4", [2, 2, 0]),
]
rows = []
for y, (words, numbers) in zip([11, 29, 47], stages, strict=True):
    rows.append(sheet.cells(62, y, [numbers], "secret", width=18))
    sheet.text(32, y, words, ha="right")
sheet.arrow(rows[0], rows[1], "keep 2 pages", "noise")
sheet.arrow(rows[1], rows[2], "keep 2 rows in each")
total = sheet.box(62, 63, "add everyone's capped rows", "secret")
sheet.arrow(rows[2], total)
noisy = sheet.box(62, 79, "noisy counts", "released")
sheet.arrow(total, noisy, "noise, scale 4/ε", "noise")
plt.show()

# %% [markdown]
# **Figure 25.1.** Sofia's two pages are picked at random. Whichever they are, at most
# $2 \times 2 = 4$ of her rows are left.
#
# In code, we cap one student at a time, and look at her rows alone.


# %%
def cap(pages, max_groups, max_rows, rng):
    kept = rng.permutation(sorted(set(pages)))[:max_groups]
    return [min(pages.count(p), max_rows) if p in kept else 0 for p in PAGES]


# %% [markdown]
# Here is the class with both caps at 2, and a column for each student.

# %%
rng = np.random.default_rng(25)
capped = {name: cap(pages, 2, 2, rng) for name, pages in visits.items()}
pd.DataFrame(capped, index=PAGES)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert len(visits["Sofia"]) == 9 and np.exp(9) > 8_000
    assert capped["Sofia"] == [0, 2, 2] and capped["Aiko"] == [0, 2, 0]

# %% [markdown]
# Sofia has again lost a page, though not the same one as in the figure, and Aiko's three visits count as
# two. The privacy unit is now one student with all of her rows, and neighbors add or remove one student.
#
# > **Theorem: capped counts.** Let the list of groups and both caps be public, and cap each student by
# > looking at her own rows alone. Adding Laplace noise of scale `max_groups` × `max_rows` / ε to each
# > group's count is ε-differentially private for adding or removing a student.
#
# Removing a student removes her column of the table, and leaves the other columns as they were. Her
# column adds up to at most the product of the caps, so that product is the L1 sensitivity. With both
# caps at 2 and ε = 1, noise of scale 4 protects even a student with 10,000 rows.

# %% [markdown] question="first-rows-of-the-log"
# > **Quick question.** To limit the rows, an analyst keeps just the first 10 rows of the whole log, in place of a cap for each student. By how much can removing one student change the counts in all?
# >
# > - (a) By 20, since other rows take the place of hers.
# > - (b) By 10, since only ten rows are counted.
# > - (c) By 1, since each row is in one count.
# > - (d) Without limit, since she can have any number of rows.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. All ten could be hers, and removing her lets ten rows of other students in. A cap must limit each student, and depend on nobody else.
#
# - Not (b). Ten rows can leave, but ten others then enter.
# - Not (c). That is the change from one row of a plain histogram. She can have many.
# - Not (d). At most ten rows are counted with her, and ten without her.
#
# </details>

# %% [markdown]
# ## Choosing a cap
#
# A small cap drops many rows, so the counts come out too low, which is a bias. A large cap needs much
# noise. To see both errors, we use the log of one real course in OULAD (Kuzilek and others, 2017), with
# the public list of materials from its catalog.

# %%
clicks = datasets.load_vle_clicks().query("code_presentation == '2014J'")
catalog = datasets.load_vle_materials().query("code_module == 'AAA'")
MATERIALS = catalog.query("code_presentation == '2014J'")["id_site"]
print(f"{len(clicks):,} rows, {len(MATERIALS)} materials")
print(clicks["id_student"].nunique(), "students")

# %% [markdown]
# We ask how many *different students* opened each material, so a student counts once in a group, and
# `max_rows` is 1. On how many materials should we let her count, at ε = 1?

# %% tags=["hide-input"] mystnb={"image": {"alt": "The error of the counts against the cap on a student's materials. The error from capping falls as the cap grows, and the error from noise rises. Their combination is lowest in the middle."}}
# @title Code: try each cap 20 times, and draw the errors
opened = clicks.drop_duplicates(["id_student", "id_site"])
true = opened.groupby("id_site").size().reindex(MATERIALS, fill_value=0)


def count_error(epsilon, max_groups):
    result = events.counts(
        opened,
        "id_student",
        "id_site",
        epsilon,
        max_groups,
        MATERIALS,
        rng=rng,
    )
    return np.sqrt(np.mean((result["estimate"] - true) ** 2))


caps = np.array([1, 10, 20, 30, 40, 50, 60, 80, 100, 130])
both = np.array([[count_error(1.0, size) for _ in range(20)] for size in caps])
bias = [count_error(math.inf, size) for size in caps]
best, least = caps[both.mean(axis=1).argmin()], both.mean(axis=1).min()
median = opened.groupby("id_student").size().median()
print(f"Best cap: {best}, with RMSE {least:.0f}")
print(f"The median student opens {median:.0f} materials")

fig, ax = plt.subplots()
plots.band(ax, caps, both, "both")
ax.plot(caps, bias, "--", color=plots.ORANGE, label="capping alone")
ax.plot(caps, np.sqrt(2) * caps, ":", color=plots.PURPLE, label="noise alone")
ax.set(xlabel="Cap on a student's materials", ylabel="RMSE (students)")
ax.legend(loc="upper center")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert caps[0] < best < caps[-1]
    if clicks.attrs["source"] == "real":
        assert best < median and round(least / 357, 1) == 0.2

# %% [markdown]
# **Figure 25.2.** The error is lowest where neither cause is large. The band holds the middle 90% of 20
# releases.
#
# The best cap drops rows from at least half of the students, because keeping everything would cost more
# in noise than it saves in bias. Even so, the error is about a fifth of the class. We have asked for too
# many numbers about too few students. A larger course would have the same noise beside larger counts,
# so it would do better, and could afford a higher cap.
#
# > **Caution.** Don't choose a cap from the log that you will publish from, as this experiment did.
# > "The most that any student opened" is a fact about one student. Take the cap from the course's
# > design, or spend some ε on a histogram of how active the students are.
#
# For a small course, the better repair is a narrower question. Which materials are among *each
# student's own three most used*? That choice looks only at her own rows, so it is a valid cap, and it
# brings the noise down to a scale of 3.

# %%
used = clicks.groupby(["id_student", "id_site"]).size()
used = used.sort_values(ascending=False, kind="stable")
favorites = used.groupby("id_student").head(3).reset_index(name="rows")
print(f"{len(favorites):,} rows are left, to release below")

# %% [markdown]
# ## When the list is a secret
#
# So far we had a public list of groups, but often there is none, because students upload their own
# files or type their own searches. It is tempting to take the list from the log. But if only Sofia
# searched for "appeal", then that line is in the table with her and never without her. Its *name* gives
# her away, however noisy its count is.
#
# > **Definition: partition selection.** Choosing privately which groups to show, when there is no
# > public list. *Partition* is another word for group.
#
# The idea is to show a group only if its noisy number of students reaches a *threshold*. We use
# whole-number noise that is **truncated**, which means that it never goes beyond a limit. For a small
# example, let each student keep one group, and let the limit be 2. With $\varepsilon = \ln 2$, each
# step away from zero halves the probability.

# %%
weights = pd.Series({noise: 0.5 ** abs(noise) for noise in range(-2, 3)})
chance = weights / weights.sum()
table = pd.DataFrame(index=pd.RangeIndex(-2, 5, name="noisy count"))
for students in range(3):
    table[students] = [chance.get(x - students, 0) for x in table.index]
table.rename_axis(columns="students").round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    for students in range(2):
        left, right = table[students], table[students + 1]
        possible = (left > 0) & (right > 0)
        assert set((left / right)[possible].round(9)) == {0.5, 2}
        ends = [left[~possible].sum(), right[~possible].sum()]
        assert np.allclose(ends, 0.1)
    assert table.loc[3:].sum().round(9).tolist() == [0, 0.1, 0.3]

# %% [markdown]
# Each column holds the probabilities of the noisy counts for one true number of students. Adding Sofia
# to a group moves it one column to the right, so compare columns 0 and 1. From −1 to 2, one probability
# is always twice the other, which is $e^\varepsilon$. The two ends are exceptions: 3 is possible only
# with her, and −2 only without her. Each world thus has one output that no ε covers, with
# probability 0.1, and so δ = 0.1.
#
# Now imagine giving a noisy count to every search that anyone could type, and hiding those below the
# threshold 3. Hiding is post-processing, so it is free. And column 0 shows that **a group with no
# students never reaches the threshold**. We can skip all those groups, work with just the ones in the
# log, and get exactly the same result without ever writing the list.
#
# A group of one student is then shown with probability 0.1, and a group of two with $0.2 + 0.1 = 0.3$. A
# real δ must be far smaller than 0.1, which takes a wider limit and so a higher threshold.
#
# > **Theorem: counts without a list.** Let each student count once in each of at most `max_groups`
# > groups, chosen by looking at her own rows alone.
# > Give each count its own whole-number Laplace noise of scale `max_groups` / ε, truncated at a
# > public limit. Show only the groups whose noisy count is above that limit, sorted by name. This is
# > (ε, δ)-private for adding or removing a student, where δ is the probability that at least one of
# > `max_groups` draws takes its largest value.
#
# The reason is the one in the table, used once for each of her groups: their ε's add up, and only a draw
# at the limit can prove that she is there (Desfontaines and others, 2022). We sort because the log's own
# order could reveal what its first student opened.
#
# This function widens the limit until δ is small enough. If one draw is at the limit with probability
# `last`, then all of hers miss it with probability `(1 - last) ** max_groups`.


# %%
def threshold(epsilon, delta, max_groups):
    for limit in range(1, 10_000):
        steps = abs(np.arange(-limit, limit + 1))
        weights = np.exp(-steps * epsilon / max_groups)
        last = weights[-1] / weights.sum()
        if 1 - (1 - last) ** max_groups <= delta:
            return limit + 1


# %% [markdown]
# It needs no data, so you can see in advance which groups you could hope to find.

# %%
for max_groups in [1, 3, 50]:
    print(f"Cap {max_groups:>2}: threshold {threshold(1, 1e-6, max_groups)}")

# %% [markdown]
# With a cap of 50 the threshold is larger than our whole class, which is one more reason to ask about
# three favorites. We now pretend that the catalog is lost. In `dputil`,
# [`events.counts`](../book/api/events.md) caps each student and adds the noise, and it takes either a
# public list, as `domain=`, or a δ. A real release leaves out `rng` and passes a `ledger`.

# %%
found = events.counts(
    favorites, "id_student", "id_site", 1.0, max_groups=3, delta=1e-6, rng=rng
)
found

# %% [markdown]
# Each row is a material, named by its number, with a 95% interval that allows for the noise but not for
# the cap. A noisy count can even be larger than the class. To see what was left out, we repeat the
# release 200 times.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The share of releases that show a material, against the number of students who have it as a favorite. Materials well below the threshold of 41 are never shown, and those well above it always are."}}
# @title Code: count how often each material is shown
fans = favorites.groupby("id_site").size()
shown = pd.Series(0.0, index=fans.index)
for _ in range(200):
    again = events.counts(
        favorites, "id_student", "id_site", 1.0, 3, delta=1e-6, rng=rng
    )
    shown[again.index] += 100 / 200
print(f"{len(fans)} materials, {(shown > 50).sum()} usually shown")

fig, ax = plt.subplots()
ax.plot(fans, shown, "o", alpha=0.6, label="one material")
ax.axvline(threshold(1, 1e-6, 3), color=plots.RED, ls="--", label="threshold")
ax.set(xscale="log", ylabel="Releases that show it (%)")
ax.set_xlabel("Students who have it as a favorite")
ax.xaxis.set_major_formatter("{x:g}")
ax.legend(loc="upper left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    for size in [1, 3, 50]:
        assert threshold(1, 1e-6, size) == events.threshold(1, 1e-6, size)
    assert threshold(1, 1e-6, 3) == 41 and threshold(1, 1e-6, 50) > 357
    assert (shown[fans < 10] == 0).all() and (shown[fans > 80] == 100).all()
    if clicks.attrs["source"] == "real":
        assert (shown > 50).mean() < 0.25

# %% [markdown]
# **Figure 25.3.** Popular materials are always found, but one with twenty students stays hidden, as
# does one with a single student.
#
# That is the price of having no list. A missing group may still have dozens of students, so never
# report it as zero.

# %% [markdown] question="top-ten-as-the-list"
# > **Quick question.** An analyst finds the ten most visited pages in the true log. She uses them as her public list, so that she needs no δ, and adds noise to their capped counts. Is that private?
# >
# > - (a) Yes: such popular pages have many students.
# > - (b) No: one student can put a page on the list.
# > - (c) No: even a truly public list needs a δ.
# > - (d) Yes: every count on the list gets noise.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Sofia could do it by opening “appeal” often enough. A public list must be known without the log.
#
# - Not (a). Many visits can come from one student, and one visit can decide tenth place.
# - Not (c). With a list that is known in advance, Laplace noise gives δ = 0.
# - Not (d). The names get none, and a name can give a student away.
#
# </details>

# %% [markdown]
# ## A total for every day
#
# A dashboard often shows a **running total**, the count of all events so far. Ours counts *study days*:
# a student who opens anything on a day adds one row. We cap her at her first 60 in a term of 105 days,
# which is four a week.
#
# The obvious way is to add fresh noise to each day's total. She can change a total by 60, and the 105
# totals must share ε, so each gets noise of scale $60 \times 105/\varepsilon$. It is much better to add
# noise to each day's *own* count, even on a day with no rows. A row is in only one of those counts, so
# she changes them by at most 60 in all, and noise of scale $60/\varepsilon$ is enough. Adding up the
# stored noisy counts is then post-processing.

# %%
study = clicks.drop_duplicates(["id_student", "date"]).query("0 <= date < 105")
kept = study.sort_values("date", kind="stable").groupby("id_student").head(60)
daily = np.bincount(kept["date"], minlength=105)
totals = np.cumsum(
    daily + rng.laplace(scale=60 / 1.0, size=(500, 105)), axis=1
)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The running total of study days over 105 days. With noise on each total, the band of releases is wider than the total itself. With noise on each day, a narrow band follows the true line, and falls a little below it late in the term."}}
# @title Code: draw 500 terms of each dashboard
days = np.arange(1, 106)
whole = np.bincount(study["date"], minlength=105).cumsum()
fresh = daily.cumsum() + rng.laplace(scale=60 * 105, size=(500, 105))
print(f"Last day: {whole[-1]:,}, or {daily.sum():,} after capping")

fig, ax = plt.subplots()
plots.band(
    ax, days, fresh.T, "noise on each total", color=plots.ORANGE, ls=":"
)
plots.band(ax, days, totals.T, "noise on each day", color=plots.BLUE)
ax.plot(days, whole, "--", color=plots.BLACK, linewidth=1, label="true")
ax.set(xlabel="Day", ylabel="Study days so far")
ax.yaxis.set_major_formatter("{x:,.0f}")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert kept.groupby("id_student").size().max() <= 60
    assert 8.5 < fresh[:, -1].std() / totals[:, -1].std() < 12
    if clicks.attrs["source"] == "real":
        assert round(whole[-1] - daily.sum(), -3) == 1_000

# %% [markdown]
# **Figure 25.4.** Both dashboards spend ε = 1 for the whole term. The bands hold the middle 90% of 500
# terms.
#
# The last total adds 105 draws, and variances add, so its noise is $\sqrt{105}$, or about 10, times that
# of one day. The obvious way has 105 times, which is ten times as much again. Late in the term the total
# falls behind the truth, because the most active students have used up their 60 days.
#
# The **tree mechanism** does better still over many steps, by also adding noise to blocks of days, so
# that each total needs only a few draws (Dwork and others, 2010; Chan and others, 2011). For a real
# dashboard, `events.RunningTotal` provides it. Publish only its `totals`, because the file that it
# keeps between days also lists the students and the exact counts.
#
# ## What Sofia's course should publish
#
# It should count different students, not visits, and cap each student at a few pages. With a cap of 3
# and ε = 1, Sofia's whole night adds at most 1 to the page on appeals, under noise of scale 3. If the
# list of pages is not public, a threshold hides even the name of a page that only she opened, except
# with a probability of at most δ.
#
# The course can write those decisions in a public file, `plan.toml`, and release them in a terminal
# with the `dputil` command. This plan counts the students' three favorite materials in OULAD, and
# takes its list from the catalog.

# %% tags=["settings"]
PLAN = """
title = "Favorite materials"
student = "id_student"
epsilon = 1.0

[columns]
id_site = { file = "catalog.csv" }

[[counts]]
by = ["id_site"]
max_groups = 3
"""
COMMANDS = """
dputil ledger start course.json --epsilon 1 --rehearsal
dputil release plan.toml favorites.csv --ledger course.json --output term
"""

# %% tags=["hide-input"]
# @title Code: run the commands in a temporary folder
office = Path(tempfile.mkdtemp())
with chdir(office):
    MATERIALS.to_csv("catalog.csv", index=False)
    favorites.to_csv("favorites.csv", index=False)
    Path("plan.toml").write_text(PLAN, encoding="utf-8")
    for line in COMMANDS.strip().splitlines():
        main(line.split()[1:])

# %% tags=["remove-cell"]
# @title Check
with claims():
    from contextlib import redirect_stdout

    with chdir(office), redirect_stdout(None):
        main(["check", "plan.toml", "favorites.csv"])
    (written,) = map(pd.read_csv, office.glob("term/*.csv"))
    assert written["id_site"].tolist() == MATERIALS.tolist()
    assert (written["high"] - written["estimate"] == 9).all()

# %% [markdown]
# The folder `term` holds a page and a CSV file, in which every count has a margin of 9. A rerun spends
# nothing, and a real ledger leaves out `--rehearsal`. Beforehand, `dputil check plan.toml favorites.csv`
# shows what share of the rows the caps keep. That share is exact, so keep it secret, and don't choose the
# caps by it.
#
# A log that is too large for memory can stay in a Parquet file, in PostgreSQL or on Spark. The capping
# then happens there, and the totals come back to get their noise.
#
# ## Summary
#
# - Noise that is sized for a row doesn't protect a student. Cap each student's groups and rows, and size
#   the noise for the product of the caps.
# - A small cap gives bias and a large one gives noise. A narrower question can reduce both.
# - Without a public list, show only the groups whose noisy count reaches a threshold, which costs a δ.
# - For a running total, cap each student for the whole term, and add up noisy daily counts.
#
# ## Exercises
#
# **1. By hand.** Each student keeps one group, $\varepsilon = \ln 3$, and the noise is truncated at −2
# and 2. Find its five probabilities, the threshold and δ. How often is a group of two students shown?
#
# <details><summary>Hint</summary>
#
# Each step away from zero divides the probability by 3. Give the two ends a weight of 1.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The weights are 1, 3, 9, 3 and 1, and each is divided by their sum, 17. The threshold is 3, one above
# the limit, and δ is the last probability, 1/17. A group of two needs a noise of 1 or 2, so it is shown
# with probability 4/17.
#
# </details>
#
# **2. Code.** Complete this function, which releases the visits to each of `PAGES`. For our five
# students, with `max_groups = 3`, `max_rows = 2` and ε = 2, many calls should have means near 2, 6 and 4,
# and a standard deviation near 4.2.
#
# ```python
# def private_visits(visits, max_groups, max_rows, epsilon, rng):
#     columns = [... for pages in visits.values()]
#     noise = rng.laplace(scale=..., size=len(PAGES))
#     return np.sum(columns, axis=0) + noise
# ```
#
# <details><summary>Hint</summary>
#
# Use `cap` for each student. What is the most that one column can add up to?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The scale is $3 \times 2/2 = 3$, which gives a standard deviation of $3\sqrt{2}$. The true counts are
# 5, 7 and 4, so the cap lowers "appeal" the most, which is the page that one student filled.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_visits(visits, max_groups, max_rows, epsilon, rng):
    columns = [
        cap(pages, max_groups, max_rows, rng) for pages in visits.values()
    ]
    noise = rng.laplace(scale=max_groups * max_rows / epsilon, size=len(PAGES))
    return np.sum(columns, axis=0) + noise


runs = np.array([private_visits(visits, 3, 2, 2, rng) for _ in range(5_000)])
print("Means:", runs.mean(axis=0).round(1))
print(f"Standard deviation: {runs.std(axis=0).mean():.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(runs.mean(axis=0), [2, 6, 4], atol=0.25)
    assert np.allclose(runs.std(axis=0), 3 * np.sqrt(2), atol=0.3)

# %% [markdown]
# **3. Judge.** To keep the running total from falling behind, a developer gives every student a new cap
# of 60 study days each term, and keeps the same noise. After three terms, the page still says "ε = 1 for
# each student". Is that true?
#
# <details><summary>Hint</summary>
#
# By how much can one student now change all the daily counts together?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. She can have 180 rows, and the noise was sized for 60, so her ε is 3. The page may say "ε = 1 for
# each student *and term*", which is a weaker promise.
#
# </details>
#
# ## References
#
# - Chan, T.-H. H., Shi, E. and Song, D. (2011). Private and continual release of statistics. *ACM
#   Transactions on Information and System Security* 14(3). — The tree mechanism.
# - Desfontaines, D., Voss, J., Gipson, B. and Mandayam, C. (2022). Differentially private partition selection.
#   *Proceedings on Privacy Enhancing Technologies*. — Truncated noise with a threshold.
# - Dwork, C., Naor, M., Pitassi, T. and Rothblum, G. N. (2010). Differential privacy under continual
#   observation. *STOC*. — The tree mechanism, found independently.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Wilson, R. J., Zhang, C. Y., Lam, W., Desfontaines, D., Simmons-Marengo, D. and Gipson, B. (2020).
#   Differentially private SQL with bounded user contribution. *Proceedings on Privacy Enhancing Technologies*.
#   — The two caps.
