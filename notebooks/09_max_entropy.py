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
# # 9. Maximum entropy
#
# Farah, an invented student, is 66 and married, and has gone back to college. She asks for a study
# group for older married women, and the office asks how many there are. Nobody knows. The college
# kept one table of gender and age, and another of gender and marriage, but none of all three.
#
# Local privacy puts us in the same position. A table of many questions has few students in each
# cell, where the noise hides them, so we collect small tables instead. **How can small tables answer
# a question about a big one?**
#
# *About 90 minutes, with the exercises. You need post-processing from
# [lesson 3](03_grade_histogram.ipynb), and [lesson 7](07_randomized_response.ipynb). Homework:
# [assignment 5](../book/assignments.md#assignment-5).*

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
from itertools import combinations, product

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import labs, plots, toys
from dputil.drawing import Drawing
from dputil.marginals import max_entropy

# %% [markdown]
# ## A table and its marginals
#
# This lesson follows *the CALM report*, a short, unsigned study of one step in the next lesson's
# method. For Farah's college we borrow its Table 1, which counts 36 invented people by three
# **attributes**, or questions. We add no noise until the method is clear.
#
# > **Definition: joint table.** A table that counts students by all the attributes at once. It has
# > one *cell* for each combination of answers.

# %% tags=["calm-table-1"]
answers = [["Female", "Male"], ["Married", "Unmarried"], ["Adult", "Elder"]]
cells = pd.MultiIndex.from_product(answers, names=["gender", "marital", "age"])
people = pd.Series([2, 4, 6, 8, 1, 3, 5, 7], cells)
people.unstack()

# %% [markdown]
# Farah is one of the 4 in the top right cell, but the office never saw this table. It has only two
# smaller ones.
#
# > **Definition: marginal.** A table that keeps only some of the attributes. It comes from adding up
# > the joint table over the others.

# %% tags=["calm-table-2", "calm-table-3"]
by_age = people.groupby(["gender", "age"]).sum()
by_marital = people.groupby(["gender", "marital"]).sum()
print(by_age.unstack(), by_marital.unstack(), sep="\n\n")

# %% [markdown]
# Both marginals keep gender, so we can work on the 20 women alone. Of them, 6 are married and 12 are
# elders. Before you read on, guess how many are both, as the office would have to.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three two by two tables of the 20 women. In each, the rows add up to 6 and 14 and the columns to 8 and 12. Farah's cell holds 0 in the first, 4 in the second and 6 in the third."}}
# @title Code: draw three tables with the same marginals
sheet = Drawing(height=76)
sheet.text(38, 4, "adult")
sheet.text(52, 4, "elder")
for y, farah, words in [
    (15, 0, "none?"),
    (36, 4, "the truth"),
    (57, 6, "all?"),
]:
    inside = [[6 - farah, farah], [2 + farah, 12 - farah]]
    role = "secret" if farah == 4 else "public"
    sheet.text(29, y - 3.5, "married", ha="right")
    sheet.text(29, y + 3.5, "unmarried", ha="right")
    sheet.cells(45, y, inside, role, marked={(0, 1): role}, width=14, height=7)
    sheet.text(61, y - 3.5, "= 6", ha="left")
    sheet.text(61, y + 3.5, "= 14", ha="left")
    sheet.text(76, y, words, bold=True, ha="left")
sheet.text(29, 70, "each time", ha="right")
sheet.text(38, 70, "= 8")
sheet.text(52, 70, "= 12")
plt.show()

# %% [markdown]
# **Figure 9.1.** Three tables of the women, with the same row and column totals. Farah's cell has
# the thick edge. Once it is chosen, the totals decide the other three.
#
# Any number from 0 to 6 fits. But 0 claims that no married woman is an elder, which the marginals
# never said. We want the table that claims the least.
#
# ## The table that claims the least
#
# A table claims little when its students are spread evenly over the cells. To measure that, divide
# each count by the total, and write $x_i$ for this *share* in cell $i$.
#
# > **Definition: entropy.** A measure of how evenly a table is spread, in which an empty cell adds 0:
# >
# > $$H = -\sum_i x_i \ln x_i .$$
#
# With everyone in one cell, the entropy is $-1 \times \ln 1 = 0$. With four equal cells it is
# $-4 \times 0.25 \ln 0.25 = 1.39$, the most that four cells can have. Equal cells don't have our
# totals, though, so drag the dot in figure 9.2 to find the highest entropy among the tables that do.


# %%
def entropy(table):
    shares = table[table > 0] / table.sum()
    return -np.sum(shares * np.log(shares))


def candidate(farah):
    return np.array([[6 - farah, farah], [2 + farah, 12 - farah]])


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the entropy of every table that fits
grid = np.linspace(0, 6, 121)
heights = [entropy(candidate(farah)) for farah in grid]
best = grid[np.argmax(heights)]
fig, ax = plt.subplots(figsize=(5.6, 3.2))
ax.plot(grid, heights, color=plots.GRAY)
ax.plot(best, max(heights), "o", ms=10, label=f"highest, at {best:.1f}")
ax.plot(4, entropy(candidate(4)), "s", ms=9, label="true table")
ax.set(xlabel="Women in Farah's cell", ylabel="Entropy")
ax.margins(y=0.1)
ax.legend(loc="lower center")
toys.show(
    "entropy",
    fig,
    alt="The entropy of the candidate tables against the count in Farah's cell is a dome. Its top is at 3.6, and the true table, at 4, is just to the right of the top.",
)

# %% [markdown]
# **Figure 9.2.** Every point on the curve is a table with the right totals. An estimate need not be
# a whole number, and the curve has a single top.
#
# > **Definition: maximum entropy.** The rule that chooses, among all joint tables with the given
# > marginals, the one with the greatest entropy (Jaynes, 1957).
#
# You may have guessed 3.6 without any logarithms. Of all the women, 60% are elders, and 60% of the 6
# married women is 3.6. That guess treats age and marriage as *independent* among women: knowing one
# says nothing about the other. When it does say something, the two have an **association**.
# **Maximum entropy keeps the associations that the marginals show, and adds no others.**
#
# With only row and column totals, each cell is therefore its row's total times its column's total,
# divided by the whole: $6 \times 12/20$ for Farah. The men get their own calculation, so whatever
# the marginals say about gender is kept.
#
# ## Two ways to find it
#
# A large table has many free cells, so we can't draw a curve. One method needs only multiplication.
#
# > **Definition: iterative proportional fitting.** Start with equal cells. Multiply them to match
# > the first marginal, then the second, and so on, and repeat until nothing changes (Deming and
# > Stephan, 1940).
#
# Each multiplier is the total that we want, divided by the total that we have.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three tables from top to bottom. The first has 5 in every cell. Its rows are multiplied by 6/10 and 14/10 to give the second. The columns of the second are multiplied by 8/10 and 12/10 to give 2.4, 3.6, 5.6 and 8.4."}}
# @title Code: draw the steps of proportional fitting
sheet = Drawing(height=78)
stages = [
    ("Start with\nequal cells", [[5, 5], [5, 5]], "public"),
    ("The rows add\nto 6 and 14", [[3, 3], [7, 7]], "public"),
    ("The columns add\nto 8 and 12", [[2.4, 3.6], [5.6, 8.4]], "good"),
]
for stage, (words, inside, role) in enumerate(stages):
    sheet.text(2, 9 + 29 * stage, words, ha="left")
    sheet.cells(54, 9 + 29 * stage, inside, role, width=18, height=7)
sheet.text(74, 5.5, "× 6/10", ha="left", bold=True)
sheet.text(74, 12.5, "× 14/10", ha="left", bold=True)
sheet.arrow((54, 18), (54, 29), "fit the rows")
sheet.text(45, 48.5, "× 8/10", bold=True)
sheet.text(63, 48.5, "× 12/10", bold=True)
sheet.arrow((54, 51), (54, 59), "fit the columns")
plt.show()

# %% [markdown]
# **Figure 9.3.** Proportional fitting for the 20 women. The rows still add up to 6 and 14 at the
# end, so one round is enough.

# %%
fit = np.full((2, 2), 5.0)
fit *= [[6], [14]] / fit.sum(axis=1, keepdims=True)
fit *= [8, 12] / fit.sum(axis=0)
print(fit)

# %% [markdown]
# Follow the share of elders in the two rows. It starts at 50% in both, and multiplying a row
# doesn't change it. Multiplying the columns raises it to 60%, but in both rows alike, so no step
# creates an association. When there are more marginals, fitting one can disturb another, so we need
# several rounds.
#
# > **Theorem: proportional fitting.** If some joint table has all the given marginals, then
# > proportional fitting from equal cells *converges* (comes as close as we like) to the one among
# > them with the greatest entropy.
#
# We don't prove this, but we can check it with the second way. A **solver** is a program that
# searches for the best values of some unknowns. With the library CVXPY we state the unknowns, the
# goal and the rules, and a solver does the rest. The function `cp.entr` gives the terms
# $-x_i \ln x_i$.

# %%
x = cp.Variable((2, 2))
goal = cp.Maximize(cp.sum(cp.entr(x)))
rules = [20 * x.sum(axis=1) == [6, 14], 20 * x.sum(axis=0) == [8, 12]]
cp.Problem(goal, rules).solve(solver=cp.CLARABEL)
print((20 * x.value).round(1))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert people.sum() == 36
    assert by_age.tolist() == [8, 12, 6, 10]
    assert by_marital.tolist() == [6, 14, 4, 12]
    assert np.array_equal(candidate(4), people["Female"].unstack())
    assert round(entropy(np.ones(4)), 2) == 1.39 and np.isclose(best, 3.6)
    assert np.allclose(fit, candidate(3.6)) and np.allclose(fit, stages[2][1])
    assert np.allclose(20 * x.value, fit, atol=0.005)
    whole = 36 * max_entropy([by_marital, by_age], solver="ipf")
    assert np.allclose(whole["Female"], fit.flatten())
    assert np.isclose(whole["Male", "Married", "Elder"], 2.5)

# %% [markdown] question="married-men"
# > **Quick question.** Exact marginals say that of 16 men, 4 are married and 10 are elders. Maximum entropy gives 2.5 married elders, but there are really 3. Why does it miss?
# >
# > - (a) It adds a little noise, to protect the three men.
# > - (b) A table with 3 there would not fit the marginals.
# > - (c) The fitting was stopped before its last round.
# > - (d) Neither marginal holds age and marriage together.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. The method makes married men elders as often as other men are: 4 × 10/16 = 2.5. Really they are elders a little more often.
#
# - Not (a). Nothing in the method is random. It adds no noise, and gives no privacy.
# - Not (b). Any number from 0 to 4 fits. The method picks the one with the greatest entropy.
# - Not (c). One round already matches both marginals, so more rounds change nothing.
#
# </details>

# %% [markdown]
# ## Five attributes from ten pairs
#
# The CALM report tests the method on 64 invented people, whom it calls users. They have five
# attributes, `a1` to `a5`, that are each 0 or 1. The joint table has $2^5 = 32$ cells, which we
# name by patterns such as 10010. Only ten patterns occur, and the report prints the share of each,
# from which we can recover the counts.

# %%
patterns = ["".join(digits) for digits in product("01", repeat=5)]
users = pd.Series(0, patterns)
users[["00000", "00001", "00010", "00011", "00100"]] = [32, 3, 6, 1, 9]
users[["01000", "01001", "01110", "10000", "10010"]] = [3, 1, 1, 7, 1]

# %% tags=["hide-input", "calm-table-4", "calm-table-5"]
# @title Code: the ten patterns that occur, and their shares
truth = users / 64
table_5 = users[users > 0].to_frame("users")
table_5["paper"] = np.array([500, 47, 93, 16, 141, 47, 16, 16, 109, 16]) / 1000
table_5["ours"] = truth.round(3)
table_5

# %% [markdown]
# Five attributes make ten pairs, and each pair has a marginal of four cells.

# %%
names = ["a1", "a2", "a3", "a4", "a5"]
joint = users.set_axis(pd.MultiIndex.from_product([[0, 1]] * 5, names=names))
pairs = [joint.groupby([a, b]).sum() for a, b in combinations(names, 2)]

# %% tags=["hide-input", "calm-table-6", "calm-table-8", "calm-table-9", "calm-table-10", "calm-table-11", "calm-table-12", "calm-table-13", "calm-table-14", "calm-table-15", "calm-table-16"]
# @title Code: each pair's counts of 00, 01, 10 and 11
printed = {
    6: [51, 5, 8, 0],
    8: [46, 10, 8, 0],
    9: [48, 8, 7, 1],
    10: [51, 5, 8, 0],
    11: [50, 9, 4, 1],
    12: [51, 8, 4, 1],
    13: [54, 4, 5, 1],
    14: [46, 8, 9, 1],
    15: [49, 5, 10, 0],
    16: [51, 4, 8, 1],
}
pair_tables = pd.DataFrame(
    {
        "pair": [" ".join(pair.index.names) for pair in pairs],
        "paper": [" ".join(map(str, row)) for row in printed.values()],
        "ours": [" ".join(map(str, pair)) for pair in pairs],
    },
    pd.Index(printed, name="table"),
)
pair_tables

# %% [markdown]
# Each row gives the counts of 00, 01, 10 and 11. Ours match the report's except for one user in its
# Table 13, which looks like a mistake in copying. Now we forget the users, and rebuild all 32 cells
# from our ten pairs. Each of their 40 counts is one rule, and
# [`max_entropy`](../book/api/marginals.md) in `dputil` writes them all for CVXPY. In the lab below,
# you will get the same table with your own code.

# %%
rebuilt = max_entropy(pairs, solver="cvxpy").set_axis(patterns)

# %% tags=["hide-input", "calm-table-7"]
# @title Code: the rebuilt shares, beside the CALM report's Table 7
paper = np.array([516, 51, 82, 8, 140, 46, 5, 3, 109, 17]) / 1000
table_7 = pd.DataFrame(
    {"true": truth, "paper": pd.Series(paper, table_5.index), "ours": rebuilt}
).fillna(0)
shown = table_7[rebuilt > 1e-4]
pd.concat([shown, table_7.sum().to_frame("total").T]).round(3)

# %% [markdown]
# The rebuilt table is close, though it puts small shares on four patterns that nobody has. The
# score is the **mean absolute error** (MAE), the average distance between a rebuilt share and the
# true one.

# %% tags=["hide-input", "calm-error"]
# @title Code: the errors of the rebuilt table
miss = (rebuilt - truth).abs()
scores = [miss[truth > 0].mean(), miss.mean(), miss.max()]
pd.DataFrame(
    {"paper": [0.0064, "not given", 0.016], "ours": np.round(scores, 4)},
    ["MAE, 10 occupied cells", "MAE, all 32 cells", "largest error"],
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(table_5["paper"], truth[truth > 0], atol=0.001)
    assert pair_tables.query("paper != ours").index.tolist() == [13]
    assert pairs[6].tolist() == [55, 4, 4, 1]
    assert (shown["true"] == 0).sum() == 4
    assert abs(scores[0] - 0.0064) < 0.0005 and 64 * miss.max() < 1
    assert round(table_7["paper"].sum(), 3) == 0.977

# %% [markdown]
# Our error is near the report's, and no cell is off by a whole user. The printed shares differ a
# little from ours because they don't quite obey the rules: they add up to only 0.977. The CALM
# report ends with open questions, and we can answer three of them here.
#
# ### Is the error the solver's?
#
# No. Proportional fitting makes the same error as CVXPY, because the pairs don't hold enough facts.
# Their 40 counts repeat each other: once you know the total, the number of 1s in each of the 5
# attributes, and the number of 11s in each of the 10 pairs, you can work out the rest. That is only
# $1 + 5 + 10 = 16$ facts about 32 cells, so many joint tables fit.

# %% tags=["hide-input"] mystnb={"image": {"alt": "For each of the 12 cells that can move, a bar one user long shows the counts that fit the pair tables. The truth sits at one end of each bar, and the maximum-entropy answer inside it."}}
# @title Code: compare the solvers, and find the range of each cell
from scipy.optimize import linprog

by_fitting = max_entropy(pairs, solver="ipf").set_axis(patterns)
print(f"MAE with CVXPY:            {miss.mean():.4f}")
print(f"with proportional fitting: {(by_fitting - truth).abs().mean():.4f}")

digits = joint.index.to_frame(index=False)
sums = [
    (digits[pair.index.names].to_numpy() == label).all(axis=1)
    for pair in pairs
    for label in pair.index
]
equations = {"A_eq": np.array(sums, float), "b_eq": np.concatenate(pairs)}
fewest = np.array([linprog(cell, **equations).fun for cell in np.eye(32)])
most = np.array([-linprog(-cell, **equations).fun for cell in np.eye(32)])
room = most - fewest
free = room > 1e-6

fig, ax = plt.subplots(figsize=(5.6, 4.2))
labels = users.index[free]
lowest = (fewest - users)[free]
ax.barh(labels, room[free], 0.5, lowest, color="0.8", label="fits the pairs")
ax.plot((64 * rebuilt - users)[free], labels, "o", ms=7, label="rebuilt")
ax.axvline(0, color=plots.GRAY, linestyle="--", label="true")
ax.set(xlabel="Users in the cell, minus the true count", ylabel="Pattern")
ax.set(xlim=(-1.1, 1.1), xticks=[-1, 0, 1])
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (by_fitting - rebuilt).abs().max() < 3e-4
    assert np.linalg.matrix_rank(equations["A_eq"]) == 16
    assert free.sum() == 12 and np.allclose(room[free], 1)
    assert np.isclose(fewest[patterns.index("10010")], 1)

# %% [markdown]
# **Figure 9.4.** Each bar covers the counts that one cell can have while all ten pair tables stay
# the same. Twelve cells can move, and no solver could know which point of a bar is right.
#
# The other 20 cells can't move at all, mostly because a zero in a pair table forces every cell that
# it covers to be zero. That is good for accuracy and bad for privacy. The pairs show one user with
# a 1 in both `a1` and `a4`. They also show that nobody with a 1 in `a1` has one in `a2`, `a3` or
# `a5`, so her whole row must be 10010.
#
# ### When is there no solution?
#
# Almost always, once we collect the tables privately. Each student is given one of the ten pairs at
# random, and sends her cell by randomized response with four answers, as in lesson 7. The server
# then estimates each table from its own group. The privacy unit is one student's whole row,
# neighbors replace that row, and the possible answers and who took part are public. Her pair doesn't
# depend on her row, so her one message costs ε.
#
# The CALM report expects trouble when the noise is large. To test that, we draw new users with the
# same shares, collect their tables 50 times, and count how often a joint table fits all ten
# estimates. Will more users help, or less noise?

# %% tags=["hide-input"]
# @title Code: count the collections that have an exact solution
rng = np.random.default_rng(9)


def collect(tables, n, epsilon):
    """Estimate each table from its own group of randomized responses."""
    group, noisy = n // len(tables), []
    for table in tables:
        p = 1 / (1 + (len(table) - 1) * np.exp(-epsilon))
        q = p * np.exp(-epsilon)
        sent = rng.multinomial(group, q + (p - q) * table.to_numpy() / 64)
        noisy.append(pd.Series((sent / group - q) / (p - q), table.index))
    return noisy


def has_solution(tables):
    try:  # Raising negative cells to zero gives the solver its best chance.
        max_entropy([table.clip(lower=0) for table in tables], solver="ipf")
    except ValueError:
        return False
    return True


solved = pd.DataFrame(
    {
        label: {
            n: sum(has_solution(collect(pairs, n, epsilon)) for _ in range(50))
            for n in (64, 640_000)
        }
        for label, epsilon in [
            ("ε = 1", 1),
            ("ε = 4", 4),
            ("no noise", np.inf),
        ]
    }
)
solved.rename_axis(index="users", columns="solved, of 50")

# %% [markdown]
# Not one collection has a solution, even without noise! Four tables hold `a1`, and because they come
# from different students, they give four slightly different shares for it. No joint table can match
# them all.
#
# The remedy is to let the fit *miss* each estimated share a little, and to subtract a penalty for
# the misses from its entropy. We maximize
#
# $$H - \frac{\text{sum of squared misses}}{2 \times \text{slack}} .$$
#
# The **slack** is a small number that we choose, and the 2 is only a custom. The smaller it is, the
# more a miss costs, so with a tiny slack the misses decide first, and entropy chooses among the
# tables that miss about equally. Suppose that one table gives `a1` the shares 0.7 and 0.3, and
# another gives 0.6 and 0.4.

# %%
x = cp.Variable(2)
misses = cp.sum_squares(x - [0.7, 0.3]) + cp.sum_squares(x - [0.6, 0.4])
goal = cp.Maximize(cp.sum(cp.entr(x)) - misses / (2 * 0.0001))
cp.Problem(goal, [x.sum() == 1]).solve(solver=cp.CLARABEL)
print(x.value.round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (solved == 0).all(axis=None) and has_solution(pairs)
    assert np.allclose(x.value, [0.65, 0.35], atol=0.001)

# %% [markdown]
# The fit lands halfway between the two. With slack there is always an answer, even when noise has
# made a share negative, and finding it costs no privacy.
#
# > **Theorem: fitting is post-processing.** If the small tables together are ε-differentially
# > private, so is any joint table that is computed from them and from public information alone, for
# > the same privacy unit and neighbors.
#
# The reason is that the fit never reads a student's row. Whatever it finds, an attacker could have
# computed from the same tables.
#
# > **Caution.** Maximum entropy adds no noise, so a table rebuilt from exact marginals has no
# > guarantee. The labels must be safe too: take the cells from a public list, because `groupby` on
# > raw records leaves out an answer that nobody gave.
#
# ### What do larger tables add?
#
# They add facts, and they add noise. Exact tables of three attributes rebuild these 64 users
# perfectly, and so do tables of four. But a larger table has more cells, and randomized response is
# noisier with more answers. To see which effect wins, we divide 6,400 users among all the tables of
# one size, and fit with slack.


# %% tags=["hide-input"] mystnb={"image": {"alt": "Mean absolute error against epsilon for tables of one to four attributes. Single attributes are best at small epsilon but level off. Tables of three and four attributes keep improving, and are best at large epsilon."}}
# @title Code: collect tables of each size, and draw the errors
def error(tables, slack=0):
    fitted = max_entropy(tables, solver="ipf", slack=slack)
    return np.abs(fitted.to_numpy() - truth.to_numpy()).mean()


epsilons, exact, means = [0.5, 2, 8], {}, {}
fig, ax = plt.subplots(figsize=(5.6, 4))
for size, marker in zip((1, 2, 3, 4), "os^D", strict=True):
    tables = [joint.groupby(list(c)).sum() for c in combinations(names, size)]
    exact[size] = error(tables)
    runs = [
        [error(collect(tables, 6_400, epsilon), 1e-4) for _ in range(20)]
        for epsilon in epsilons
    ]
    means[size] = pd.Series(np.mean(runs, axis=1), epsilons)
    plots.band(ax, epsilons, runs, f"tables of {size}", marker=marker)
plots.baseline(ax, exact[2], "exact pairs")
ax.set(xscale="log", yscale="log", xlabel="ε", ylabel="MAE over 32 cells")
ax.set_xticks(epsilons, epsilons)
ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert max(exact[3], exact[4]) < 1e-6
    winners = pd.DataFrame(means).idxmin(axis=1)
    assert winners[0.5] == 1 and winners[8] == 4
    assert means[1][8] > 0.8 * exact[1] and means[2][8] > exact[2]

# %% [markdown]
# **Figure 9.5.** Lines are means of 20 collections, and bands hold the middle 90%. The smallest
# tables win at small ε, and the largest at large ε. The dashed line is the error that we found with
# exact pair tables.
#
# Small tables stop improving because of the associations that they never measured. These users have
# only weak ones, since the CALM report drew each attribute independently, and stronger ones would
# favor larger tables sooner. [Lesson 10](10_calm.ipynb) has a rule for choosing the size.

# %% [markdown] question="unmeasured-pair"
# > **Quick question.** A survey measures the table of job by age, and the table of age by passing. From them, maximum entropy rebuilds the table of job by passing. Which error remains with millions of students?
# >
# > - (a) It misses a link between job and passing within each age.
# > - (b) It misses the link between job and age.
# > - (c) None, as the noise becomes very small.
# > - (d) It misses every link between job and passing, even one due to age.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. No table measured that link, so the fit assumes that there is none. More students can't reveal it.
#
# - Not (b). That table was measured, and its noise shrinks as the students grow in number.
# - Not (c). Noise is only one source of error. The assumption about unmeasured links is another.
# - Not (d). A link that runs through age is kept, since both of its parts were measured.
#
# </details>

# %% [markdown]
# ## What the office can tell Farah
#
# It can say: "Our tables allow 0 to 6, and our best guess is 3.6. That assumes that married women
# are elders as often as other women are." The guess is near the true 4 because the assumption is
# nearly true in this college, but nothing in the two tables could have told the office so. If a
# decision depends on an association, put those attributes in one table.
#
# ## Summary
#
# - Many joint tables have the same marginals. Maximum entropy chooses the one that adds no other
#   associations, and proportional fitting or a solver finds it.
# - Tables from different students almost always contradict each other, so the fit needs slack.
# - Fitting is post-processing, which costs no privacy and gives none.
# - More students reduce the noise, but don't reveal an association that no table measured.
#
# ## Exercises
#
# **1. By hand.** Of 40 students, 30 live on campus and 10 don't. Of the same students, 8 failed and
# 32 passed. Rebuild the joint table by proportional fitting. What are the fewest and the most campus
# students who could have passed?
#
# <details><summary>Hint</summary>
#
# Start with 10 in each cell. For the limits, put all the failures on campus, and then none of them.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Multiplying the rows by 30/20 and 10/20 gives (15, 15) and (5, 5). Multiplying the columns by 8/20
# and 32/20 gives (6, 24) and (2, 8), which still have the right row totals. The estimate is 24, but
# anything from 22 to 30 fits.
#
# </details>
#
# **2. Lab: rebuild the report's table.** Write one step of proportional fitting. The array `fit` has
# one axis for each attribute, and adding it up along the axes in `others` gives one of its
# marginals. Return `fit`, multiplied so that this marginal becomes `wanted`. The check repeats your
# step on the ten pair tables, and shows your result beside the CALM report's Table 7.


# %% tags=["lab", "nbval-ignore-output"]
def fit_step(fit, wanted, others):
    have = ...
    have = np.where(have > 0, have, 1)  # no 0 / 0
    return ...


labs.check(fit_step)

# %% [markdown]
# <details><summary>Hint</summary>
#
# For the rows of figure 9.3, `others` is `(1,)` and `wanted` is `[[6], [14]]`. A sum with
# `keepdims=True` has the same shape as `wanted`, so both broadcast against `fit`.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Take the same marginal of `fit`, and multiply by `wanted / have`. Where a total is 0, all its cells
# are 0 already, so dividing by 1 there changes nothing. These three lines find the same table as
# the solver, without ever computing an entropy.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def fit_step(fit, wanted, others):
    have = fit.sum(axis=others, keepdims=True)
    have = np.where(have > 0, have, 1)  # no 0 / 0
    return fit * wanted / have


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(fit_step).passed
    for pattern, row in shown.iterrows():
        line = "  ".join([pattern, *(f"{share:.3f}" for share in row)])
        assert line in labs.check(fit_step).table
    matched = np.array([[[0, 10], [10, 0]], [[10, 0], [0, 10]]])
    assert all((matched.sum(axis) == 10).all() for axis in range(3))

# %% [markdown]
# **3. Judge.** In a class of 40, half prefer lectures and half prefer projects. In each half, 10
# students get lectures and 10 get projects, and a student passes exactly when she gets what she
# prefers. A colleague rebuilds the joint table from its three exact pair tables, and concludes that
# the teaching has nothing to do with passing. What went wrong?
#
# <details><summary>Hint</summary>
#
# Write down one of the pair tables.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Every cell of every pair table holds 10 students, so the rebuilt table has 5 in each of its cells.
# The true rule involves three attributes at once, which no pair can show. He has reported the
# method's assumption as if it were a finding.
#
# </details>
#
# ## References
#
# - The CALM report: an unsigned, undated study in Japanese that reimplements CALM's maximum-entropy step.
# - Deming, W. E. and Stephan, F. F. (1940). On a least squares adjustment of a sampled frequency table when
#   the expected marginal totals are known. *Annals of Mathematical Statistics*.
# - Jaynes, E. T. (1957). Information theory and statistical mechanics. *Physical Review*.
