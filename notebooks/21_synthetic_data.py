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
# # 21. Synthetic data
#
# Ines, an invented student, had to repeat a course, and is now writing a thesis on students who do.
# The university won't show her its records, but it gives her 20,000 invented students, made with
# differential privacy to behave like the real ones. She finds that repeating students pass just as
# often as the others. In the real records, they pass 13 points less often.
#
# Nobody made a mistake in the code, and other findings from the same file are almost exactly right.
# **Which findings survive in private synthetic data, and which are lost?**
#
# *About 75 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb), [6](06_exponential_mechanism.ipynb) and [9](09_max_entropy.ipynb).*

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
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots, synthetic
from dputil.drawing import Drawing

# %% [markdown]
# ## The idea
#
# Researchers like rows, because they can try one idea after another without asking for more ε. It is
# tempting to give them the real rows with a few answers changed, but such a copy has no guarantee. We
# will never copy a row. We count the students in a few small tables and add noise, and those tables
# become a *model*, which gives a probability to every possible record.
#
# > **Definition: synthetic data.** Invented records that are drawn from a model of real ones. They
# > are private only if the model is.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three noisy steps read the real records: measure each column, choose pairs of columns, and measure those pairs. They feed a model. Any number of invented records are drawn from the model alone."}}
# @title Code: draw the four steps
sheet = Drawing(height=86)
sheet.region(50, 24, 98, 46, "Costs ε")
records = sheet.box(50, 11, "real records", "secret", width=34)
model_box = sheet.box(50, 59, "model: the noisy tables", "released", width=52)
steps = [
    "1. measure\neach column",
    "2. choose\npairs",
    "3. measure\nthe pairs",
]
for x, words in zip([18, 50, 82], steps, strict=True):
    step = sheet.box(x, 35, words, "noise", width=28)
    sheet.arrow(records, step, role="secret")
    sheet.arrow(step, model_box, role="released")
drawn = sheet.box(50, 79, "invented records, as many as we like", "released")
sheet.arrow(model_box, drawn, "4. draw (costs no ε)", "released")
plt.show()

# %% [markdown]
# **Figure 21.1.** Three steps read the real records, and each costs some ε. The fourth reads only the
# model. To *measure* a table is to add noise to its counts.
#
# A trusted curator takes these steps, which are a simple form of a method called MST (McKenna and
# others, 2021). The privacy unit is one student, who has one row, and neighbors add or remove a
# student. The columns and their categories are public, but the number of students is not.
#
# ## A course of 100, by hand
#
# Our invented course has three yes-or-no columns: whether a student posted in the forum, passed, and
# is repeating. Here is its secret joint table, in which 1 means yes.

# %%
names = ["forum", "passed", "repeating"]
cells = pd.MultiIndex.from_product([[0, 1]] * 3, names=names)
course = pd.Series([23, 7, 18, 2, 10, 0, 39, 1], cells)
course.unstack()

# %% [markdown]
# It holds two findings. Of the 50 students who posted, 80% passed, against 40% of the others, which
# is a **gap** of 40 points. Of the 10 who are repeating, 30% passed, against 63% of the others, a
# gap of −33 points. Predict which of them will survive.
#
# ### Step 1: measure each column
#
# One student changes one count of a table by 1, so Laplace noise of scale $1/\varepsilon$ protects
# her. We give every use of the data ε = 1, and clamp negative counts to zero.

# %%
rng = np.random.default_rng(21)


def measure(columns):
    counts = course.groupby(columns).sum()  # course has every public cell
    return (counts + rng.laplace(scale=1, size=len(counts))).clip(lower=0)


# %%
noisy = {name: measure(name) for name in names}
total = np.mean([counts.sum() for counts in noisy.values()])
shares = {name: counts / counts.sum() for name, counts in noisy.items()}
pd.DataFrame(shares).round(2)

# %% [markdown]
# Even the total comes from the noisy counts, because the true one is secret. We could stop here and
# draw each column by itself from these shares. Every column would then look right, but they would be
# independent, and both findings would be gone.
#
# ### Step 2: choose pairs
#
# To keep an association, we must measure the table of that pair of columns. Real data has many pairs,
# and each table takes a part of the budget, so we look for the pairs that independence describes
# worst. A pair's utility $u$ is the distance between its true counts and the counts that step 1
# predicts, added up over the cells.
#
# Independence predicts about $100 \times 0.5 \times 0.6 = 30$ students who posted and passed, and
# there are 40. The other three cells are off by about 10 as well, so $u$ is near 40. It also
# predicts about 6 students who are repeating and passed, and there are 3. Each of that table's four
# cells is off by 3, so $u$ is only near 12. In the code, `np.outer` multiplies every share of one
# column by every share of the other.


# %%
def utility(a, b):
    predicted = total * np.outer(shares[a], shares[b]).ravel()
    return abs(course.groupby([a, b]).sum() - predicted).sum()


utilities = {pair: utility(*pair) for pair in combinations(names, 2)}
for (a, b), u in utilities.items():
    print(f"{a} and {b}: u = {u:.0f}")

# %% [markdown]
# The noise of step 1 has moved these numbers a little. The two gaps were nearly the same size, but
# their utilities are not, because **the utility counts students, and few students are repeating.**
#
# We may not simply take the highest utility, since one student could then decide a close contest.
# The exponential mechanism of lesson 6 makes the choice private. The predictions come from step 1's
# release, so they now count as public. One student changes one true count by 1, so Δ = 1 and each
# pair gets the weight $e^{u/2}$. Two pairs are enough to link three columns, so we choose twice.

# %%
left = list(utilities)
for _ in range(2):
    weights = np.exp([utilities[pair] / 2 for pair in left])
    chances = weights / weights.sum()
    pick = rng.choice(len(left), p=chances)
    print(*left.pop(pick), f"(its chance: {chances[pick]:.2f})")

# %% [markdown]
# Both draws gave the most likely pair. Passed is now linked to forum, and forum to repeating, and the
# pair that Ines needs is left out.
#
# > **Definition: tree of pairs.** Pairs that link all the columns together, with no loop. A tree on
# > $d$ columns has $d - 1$ pairs (Chow and Liu, 1968).
#
# With more columns we keep choosing until all are linked, and skip any pair that would close a
# loop. Without noise this would give the tree of highest total utility, the *maximum spanning tree*
# after which MST is named. A tree needs few tables, and it makes the last step easy.
#
# ### Steps 3 and 4: measure the pairs, and draw
#
# We measure the two chosen tables. For each, we work out the share of "yes" among the students who
# didn't post and among those who did. After this cell we never read the course again.

# %%
chance_of = pd.DataFrame()
for name in ["passed", "repeating"]:
    table = measure(["forum", name]).unstack()
    chance_of[name] = table[1] / table.sum(axis=1)
chance_of.round(2)

# %% [markdown]
# To invent a student, first draw whether she posted, from the shares of step 1. That answer picks a
# row of this table, and `rng.binomial` tosses a coin with each of the row's two chances. Because a
# tree has no loop, exactly one table tells us how to draw each new column.

# %%
invented = pd.DataFrame({"forum": rng.choice(2, 100_000, p=shares["forum"])})
for name in ["passed", "repeating"]:
    invented[name] = rng.binomial(1, chance_of.loc[invented["forum"], name])


# %%
def gap(frame, group):
    passed = frame["passed"] == 1
    inside = frame[group] == 1
    return 100 * (passed[inside].mean() - passed[~inside].mean())


for group in ["forum", "repeating"]:
    print(f"Gap for {group}: {gap(invented, group):.0f} points")

# %% tags=["remove-cell"]
# @title Check
with claims():
    listed = cells.repeat(course).to_frame(index=False)
    assert len(listed) == 100 and np.isclose(gap(listed, "forum"), 40)
    assert round(gap(listed, "repeating")) == -33
    assert left == [("passed", "repeating")] and chances[pick] > 0.5
    assert abs(utilities["forum", "passed"] - 40) < 3
    assert abs(utilities["passed", "repeating"] - 12) < 3
    assert abs(gap(invented, "forum") - 40) < 6
    assert -22 < gap(invented, "repeating") < -11

# %% [markdown]
# The forum's gap survives, but the gap for repeating has lost about half of its size. In the model,
# repeating students pass less often *only* because they post less. This is lesson 9's maximum
# entropy again: the model keeps the associations that its tables show, and adds no others.

# %% [markdown] question="more-records"
# > **Quick question.** A private model of 100 students has lost half of a real gap. You draw 100,000 records from it, in place of 100. What changes?
# >
# > - (a) The file's gap comes closer to the real one.
# > - (b) The total ε becomes 1,000 times as large.
# > - (c) Each real student is hidden in a larger crowd.
# > - (d) The file shows the model's gap more exactly.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Drawing reads only the model. It costs no ε, and it can't bring back what the model lacks.
#
# - Not (a). It comes closer to the model's gap. The draws know nothing else about the students.
# - Not (b). Drawing is post-processing. The ε was spent on making the model.
# - Not (c). The protection comes from the model's noise, and not from the size of the file.
#
# </details>

# %% [markdown]
# ## Why it is private
#
# > **Theorem: synthetic data from noisy tables.** Suppose that each student has one row, the
# > categories are public, and the records are read only by differentially private measurements and
# > choices, whose ε's add up to ε. Then the model, with any public number of records drawn from it,
# > is ε-differentially private for adding or removing one student.
#
# The first part is sequential composition, and the second is post-processing. We used the course seven
# times, for three columns, two choices and two pairs, so our total is ε = 7. That is too much for a
# real release, which needs far more students. We printed the utilities and their chances only to
# teach, and a release must leave them out.
#
# An invented record may happen to equal a real student's, and that doesn't break the promise: her
# row made it at most $e^\varepsilon$ times as likely to appear. It is the noise that protects her.
# Records that are merely called synthetic, with no private model behind them, can reveal who was in
# the data (Stadler and others, 2022).
#
# > **Caution.** Nothing but the noisy steps may read the records. Take the categories from a public
# > list, since `groupby` on raw rows leaves out an answer that nobody gave. Choose a round number of
# > records to draw, never the true number of students.
#
# ## What survives for real students
#
# We now take eight columns from OULAD (Kuzilek and others, 2017), with one row for each of about
# 29,000 students. Seven are yes or no. Among them, `a_level` is the usual qualification for entering
# a British university, and `deprived` means living in a poor area. The eighth is the student's
# module, or course.

# %%
rows = datasets.load_oulad_students().drop_duplicates("id_student")
students = pd.DataFrame({"disability": rows.disability == "Y"})
students["repeating"] = rows.num_of_prev_attempts > 0
students["passed"] = rows.final_result.isin(["Pass", "Distinction"])
students["male"] = rows.gender == "M"
students["over_35"] = rows.age_band != "0-35"

# %%
below_a_level = ["Lower Than A Level", "No Formal quals"]
students["a_level"] = ~rows.highest_education.isin(below_a_level)
students["deprived"] = rows.imd_band.isin(["0-10%", "10-20", "20-30%"])
domains = {name: [0, 1] for name in students}
domains["module"] = ["AAA", "BBB", "CCC", "DDD", "EEE", "FFF", "GGG"]
students = students.astype(int)
students = students.assign(module=rows.code_module, id=rows.id_student)

# %% [markdown]
# In [`dputil`](../book/api/synthetic.md), `fit_tree` takes steps 1 to 3, with whole-number noise and
# one total ε, and `sample` takes step 4. A real release fits once, and leaves out `rng`.

# %%
tree = synthetic.fit_tree(students, domains, 1.0, student="id", rng=21)
file_for_ines = tree.sample(20_000, rng=21)
print(tree.spent)

# %% [markdown]
# Half of the budget went to the seven pair tables, so each cell got noise of scale $7/0.5 = 14$
# students, which is very little among so many. To see what is typical, we repeat the fit 20 times.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The eight columns, joined by the pairs that twenty private fits chose. Passed is always linked to a_level and deprived, and sometimes to disability. Repeating is always linked to module, and never to passed."}}
# @title Code: fit 20 trees, and draw the pairs that they chose
from collections import Counter

trees = [
    synthetic.fit_tree(students, domains, 1.0, rng, student="id")
    for _ in range(20)
]
times = Counter(frozenset(pair) for one in trees for pair in one.pairs)
places = {
    "repeating": (14, 8),
    "module": (50, 8),
    "over_35": (86, 8),
    "a_level": (36, 29),
    "male": (80, 26),
    "passed": (14, 48),
    "disability": (80, 46),
    "deprived": (46, 63),
}
sheet = Drawing(height=70)
for pair, count in times.items():
    ends = np.transpose([places[name] for name in sorted(pair)])
    style = "-" if count == 20 else ":"
    sheet.ax.plot(*ends, style, color=plots.BLUE, lw=1 + count / 8, zorder=0)
for name, (x, y) in places.items():
    sheet.box(
        x, y, name, "good" if name in ("repeating", "passed") else "public"
    )
plt.show()

# %% [markdown]
# **Figure 21.2.** The pairs chosen at ε = 1. A solid line was in all 20 trees, and a dotted line in
# only some. The path between Ines's two columns, in green, has three links.
#
# A common test of synthetic data compares all of its pair tables with the real ones. The **total
# variation distance** between two tables is the share of students who would have to move to another
# cell to make them match. We run that test, and also look at the gap in passing for five groups. Both
# tests read the true records, so we can show their results only because OULAD is public.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Gaps in passing for five groups, from twenty synthetic files, against the real gaps. For A level and deprived, the dots sit on the real gap. For over 35 and repeating they sit at zero. For disability, some sit at the real gap and some near zero."}}
# @title Code: test the 20 synthetic files
files = [one.sample(20_000, rng) for one in trees]
distance = np.mean(
    [synthetic.marginal_errors(students, one, domains).mean() for one in files]
)
print(f"Mean distance over all pairs: {distance:.1%}")

groups = {
    "a_level": "A level",
    "deprived": "deprived",
    "over_35": "over 35",
    "repeating": "repeating",
    "disability": "disability",
}
real_gaps = pd.Series({group: gap(students, group) for group in groups})


def draw_gaps(files):
    found = pd.DataFrame({g: [gap(one, g) for one in files] for g in groups})
    fig, ax = plt.subplots(figsize=(5.6, 4.2))
    rank = np.arange(len(groups))
    heights = rank + np.linspace(-0.25, 0.25, len(files))[:, None]
    dots = found.to_numpy().ravel(), heights.ravel()
    ax.plot(*dots, "o", alpha=0.5, label="one synthetic file")
    ax.vlines(real_gaps, rank - 0.4, rank + 0.4, plots.BLACK, label="real")
    labels = [
        f"{words}\n({students[g].mean():.0%})" for g, words in groups.items()
    ]
    ax.set_yticks(rank, labels)
    ax.set(xlabel="Pass rate minus the others' (points)", xlim=(-19, 19))
    ax.set(ylabel="Group (share of students)")
    ax.invert_yaxis()
    fig.legend(loc="outside upper center", ncols=2)
    return found


from_trees = draw_gaps(files)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert tree.guarantee.epsilon == 1 and tree.guarantee.unit == "student"
    assert tree.spent["pairs"] == 0.5 and len(tree.pairs) == 7
    if rows.attrs["source"] == "real":
        assert round(len(students), -3) == 29_000 and distance < 0.02
        path = ["repeating", "module", "a_level", "passed", "deprived"]
        for link in zip(path, path[1:], strict=False):
            assert times[frozenset(link)] == 20
        assert 4 < times[frozenset(["disability", "passed"])] < 16
        assert real_gaps[["deprived", "repeating"]].round().eq(-13).all()
        misses = (from_trees.mean() - real_gaps).abs()
        assert misses[["a_level", "deprived"]].max() < 1
        assert from_trees[["over_35", "repeating"]].mean().abs().max() < 1.5
        exact = synthetic.fit_tree(students, domains, np.inf, 0, student="id")
        assert abs(gap(exact.sample(200_000, rng=0), "repeating")) < 2

# %% [markdown]
# **Figure 21.3.** Each dot is one of the 20 files. A gap survives when its pair is in the tree, and
# otherwise it falls to about zero.
#
# By the common test the files are excellent, with under 2% of the students in the wrong cell. Yet
# look at the deprived students and the repeating ones, whose real gaps are both 13 points. The first
# gap survives every time and the second never does, because the first group is over three times as
# large. **Findings about small groups are lost first**, and an average over all tables hardly
# notices, for the same reason that step 2 didn't: few students are affected.
#
# The gap for students over 35 is lost too, since it is weaker and the tree has room for only seven
# pairs. The gap for disability survives in some files and not in others, depending on a close contest
# in step 2. A larger budget would not help Ines, because even a tree with no noise leaves out her
# pair.

# %% [markdown] question="ordinary-interval"
# > **Quick question.** From 20,000 private synthetic records, a researcher computes an ordinary 95% confidence interval for a gap. It is narrow, and far from the real gap. Why?
# >
# > - (a) She drew too few records for the formula to hold.
# > - (b) It counts only the luck of drawing from the model.
# > - (c) The model's noise was added again to every record.
# > - (d) She was unlucky, as one study in twenty must be.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. It knows nothing of the model's noise, or of the pairs that were left out. With more rows it would close in on the wrong number.
#
# - Not (a). More records would make it narrower, around the same wrong value.
# - Not (c). The noise was added once, to the tables. Drawing adds only ordinary sampling error.
# - Not (d). If the model lacks the gap, nearly every file from it misses in the same way.
#
# </details>

# %% [markdown]
# ## Name the finding first
#
# Ines knew her question before anyone opened the records, so the curator could have measured her pair
# for certain. A choice that reads no records costs no ε.
#
# Adding her pair would close a loop in figure 21.2, so drawing column by column no longer works. The
# function `fit_marginals` instead fits one joint table to all the noisy tables, as in lesson 9, and
# draws whole records from it. It measures the pairs in `keep` first, and spends the rest of the
# budget on pairs that it chooses privately.


# %%
def fit_for_ines(rng):
    keep = [("repeating", "passed")]
    return synthetic.fit_marginals(
        students, domains, 1.0, keep, student="id", rng=rng
    )


# %% tags=["hide-input"] mystnb={"image": {"alt": "Gaps in passing for the same five groups, from twenty synthetic files whose model measured the named pair and others. For every group the dots now gather around the real gap, with the widest scatter for the two small groups."}}
# @title Code: make 20 files with her pair named, and draw their gaps
models = [fit_for_ines(rng) for _ in range(20)]
from_named = draw_gaps([one.sample(20_000, rng) for one in models])
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert all(one.guarantee.epsilon == 1 for one in models)
    if rows.attrs["source"] == "real":
        assert (from_named.mean() - real_gaps).abs().max() < 1.5
        assert min(len(one.chosen) for one in models) == 27
        unnamed = synthetic.fit_marginals(
            students, domains, 1.0, student="id", rng=21
        )
        assert len(unnamed.chosen) == 28
        assert set(from_named.std().nlargest(2).index) == {
            "repeating",
            "disability",
        }

# %% [markdown]
# **Figure 21.4.** Twenty files at the same ε = 1, with Ines's pair named. Her gap is back, though the
# small groups still scatter the most.
#
# The other gaps are back too, because with so many students and only eight columns, the fit could
# afford all 28 pairs. Here it would have reached hers without being told. With more columns or
# fewer students it must skip pairs again, and only the named ones are certain to be measured. A
# finding that needs three columns at once, such as whether repeating is harder for students with a
# disability, is still a guess unless all three are named together. For a class of 30, the noise is
# as large as the counts, and nothing survives.
#
# > **Caution.** Name the pairs from the question, before looking at the data. If you fit, compare
# > with the real records, and then change the pairs, that choice has read the data and no ε covers
# > it. Try your method on public or invented data, and see
# > [Before you publish](../book/before-you-publish.md).
#
# ## What Ines should ask for
#
# She should ask which tables were measured. That list is part of the private output, so the university
# can publish it with the records. If her pair is not on it, her finding describes the model and not
# the students. She can still use the file to explore and to write her code, and then ask for her one
# table as a separate private release, which adds its own ε to the total.
#
# ## Summary
#
# - Private synthetic records are drawn from noisy tables. The budget pays for measuring and for
#   choosing what to measure, and drawing is free.
# - Associations that were measured survive, and others can vanish without any warning.
# - Small groups are lost first, because both the choice of pairs and the usual tests count students.
# - Name the findings that you need in advance, and publish the list of measured tables.
#
# ## Exercises
#
# **1. By hand.** In a model, half of the students post. Those who post pass with probability 0.9 and
# have a job with probability 0.1. Those who don't post pass with probability 0.5 and have a job with
# probability 0.3. What is the pass rate of the synthetic students with a job? In the real course it
# is 20%. Could a different link between posting and jobs make the model show that?
#
# <details><summary>Hint</summary>
#
# Of 100 synthetic students, how many with a job post, and how many don't?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Of 100 students, 5 have a job and post, and 15 have a job and don't. Of these 20,
# $5 \times 0.9 + 15 \times 0.5 = 12$ pass, which is 60%. A rate of 20% is impossible, because in the
# model passing depends only on posting, so every group's rate lies between 50% and 90%.
#
# </details>
#
# **2. Code.** The university saved ε = 0.1 for Ines's own table. Complete this function, which
# estimates her gap from the four counts in `table`, with repeating in its rows. On OULAD, 90% of the
# estimates should lie within about a point of the real gap.
#
# ```python
# table = pd.crosstab(students["repeating"], students["passed"])
# table = table.reindex(index=[0, 1], columns=[0, 1], fill_value=0)
#
# def private_gap(table, epsilon, rng):
#     counts = table + rng.laplace(scale=..., size=(2, 2))
#     rates = ...
#     return 100 * (rates[1] - rates[0])
# ```
#
# <details><summary>Hint</summary>
#
# A student is in exactly one cell. Take both parts of each rate from the noisy counts.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The sensitivity is 1, so the scale is `1 / epsilon`, and each rate is a row's noisy passes divided
# by its noisy total. A tenth of the tree's budget, spent on one question, finds what the tree lost.
# A real release would use the whole-number noise of lesson 2.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
table = pd.crosstab(students["repeating"], students["passed"])
table = table.reindex(index=[0, 1], columns=[0, 1], fill_value=0)


def private_gap(table, epsilon, rng):
    counts = table + rng.laplace(scale=1 / epsilon, size=(2, 2))
    rates = counts[1] / counts.sum(axis=1)
    return 100 * (rates[1] - rates[0])


estimates = [private_gap(table, 0.1, rng) for _ in range(1000)]
low, high = np.quantile(estimates, [0.05, 0.95])
print(f"Real gap: {gap(students, 'repeating'):.1f}")
print(f"90% of the estimates: {low:.1f} to {high:.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert low < real_gaps["repeating"] < high
    if rows.attrs["source"] == "real":
        assert high - low < 2

# %% [markdown]
# **3. Judge.** A vendor picks the best tree from the exact data, and measures its tables at ε = 1.
# Then, "to be safe", it deletes every synthetic row that equals a real row. Is the result private at
# ε = 1?
#
# <details><summary>Hint</summary>
#
# List every step that reads the real records.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No, for two reasons. The choice of the tree has no noise, so one student can decide it. And the
# deletion reads the real rows again, so it is not post-processing. In a large file every likely
# record should appear, and one that never does must belong to a real student.
#
# </details>
#
# ## References
#
# - Chow, C. K. and Liu, C. N. (1968). Approximating discrete probability distributions with dependence
#   trees. *IEEE Transactions on Information Theory*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - McKenna, R., Miklau, G. and Sheldon, D. (2021). Winning the NIST contest: a scalable and general
#   approach to differentially private synthetic data. *Journal of Privacy and Confidentiality*. — Their
#   MST uses Gaussian noise, and reconciles the noisy tables where our tree uses each as it is.
# - Stadler, T., Oprisanu, B. and Troncoso, C. (2022). Synthetic data – anonymisation groundhog day.
#   *USENIX Security*.
