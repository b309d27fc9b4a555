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
# # 10. Maximum entropy
#
# Noor (an invented student) studies part time, has a small child and comes to class in the evening. This
# term the college closed its evening childcare. The planners had one table that counted parents, and another
# that counted evening students. Nobody had counted the part-time parents who come in the evening. The planners
# guessed that there were very few.
#
# In the local model, where each student adds her own noise, we are often in the planners' position. A table of many
# questions has many cells, with few students in each. The noise in a cell is then larger than its count. So we collect small tables instead.
# **Can we rebuild the large table from the small ones?**
#
# **After this chapter you will be able to:**
#
# - compute the marginals and the entropy of a table;
# - rebuild a table from its marginals, by hand and with a solver;
# - say what a rebuilt table assumes, and when the assumption misleads;
# - fit noisy tables that contradict each other, and explain why the result is private.
#
# You need post-processing from [chapter 3, Composition](03_composition.ipynb), and
# [chapter 6, Randomized response](06_randomized_response.ipynb). [The primer](00_primer.ipynb) reviews logarithms and NumPy's `@`.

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

# %% [markdown]
# We use NumPy and pandas, and two tools that the chapter will explain: CVXPY and `max_entropy`.

# %%
from itertools import combinations, product
from textwrap import fill

import cvxpy as cp
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import plots
from dputil.drawing import Drawing
from dputil.marginals import max_entropy

# %% [markdown]
# ## A table and its marginals
#
# We start with the college's 20 part-time students, who are all invented. For now there is no noise, and so no
# privacy. We add the noise once the method is clear.
#
# An **attribute** is a question with a few possible answers. Here there are two attributes: is the student a
# parent, and does she come by day or in the evening?
#
# > **Definition: joint table.** A table that counts the students by all the attributes at once. It has one
# > *cell* for each combination of answers, and each student is in exactly one cell.
#
# > **Definition: marginal.** A smaller table that keeps only some of the attributes. We get it by adding up the
# > joint table over the other attributes.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A two by two table of 20 students, with cells 11, 4, 1 and 4. Its rows add up to 15 and 5, and its columns to 12 and 8. Below it the same totals stand around four question marks."}}
# @title Code: draw a joint table and its marginals
sheet = Drawing(height=92)
for top, title, inside, role in [
    (0, "The truth", [[11, 4], [1, 4]], "secret"),
    (48, "What the planners see", [["?", "?"], ["?", "?"]], "public"),
]:
    sheet.text(3, top + 4, title, bold=True, ha="left")
    sheet.text(37, top + 11, "day")
    sheet.text(53, top + 11, "evening")
    sheet.text(27, top + 17.5, "not a parent", ha="right")
    sheet.text(27, top + 24.5, "parent", ha="right")
    table = sheet.cells(45, top + 21, inside, role, width=16, height=7)
    right = sheet.cells(84, top + 21, [[15], [5]], width=14, height=7)
    below = sheet.cells(45, top + 39, [[12, 8]], width=16, height=7)
    sheet.text(84, top + 11, "marginal")
    sheet.text(27, top + 39, "marginal", ha="right")
    if role == "secret":
        sheet.arrow(table, right, "add")
        sheet.arrow(table, below, "add")
    else:
        sheet.arrow(right, table, "rebuild")
        sheet.arrow(below, table, "rebuild")
plt.show()

# %% [markdown]
# **Figure 10.1.** Adding along the rows or down the columns of the joint table gives its two marginals. They are
# written in the margins, which explains the name. This chapter goes the other way, from the marginals to the four cells.
#
# Here is the same table in NumPy. Noor is in the last cell, with three other students.

# %%
true_table = np.array([[11, 4], [1, 4]])
row_totals = true_table.sum(axis=1)
column_totals = true_table.sum(axis=0)
print("not a parent, parent:", row_totals)
print("day, evening:        ", column_totals)

# %% [markdown]
# Now forget the four cells, and keep only the totals. Call the number in Noor's cell $t$. Once we choose $t$, the
# totals decide the other three cells:
#
# - There are 5 parents, so $5 - t$ parents come by day.
# - There are 8 evening students, so $8 - t$ of them are not parents.
# - There are 12 day students, so $12 - (5 - t) = 7 + t$ of them are not parents.
#
# No cell can be negative, so $t$ lies between 0 and 5. Let us list the tables.


# %%
def candidate(t):
    return np.array([[7 + t, 8 - t], [5 - t, t]])


for t in range(6):
    print(f"t = {t}:", candidate(t).tolist())

# %% [markdown]
# All six tables have the right marginals. The true one has $t = 4$, but the planners can't know that.
#
# The plain way is to accept any table that fits. Its flaw is that the table may make a strong claim with no evidence.
# The table with $t = 0$ says that parents never come in the evening. The table with $t = 5$ says that they always
# do. The marginals said neither. We want the table that claims the least.
#
# ## Entropy
#
# A table claims little when its students are spread evenly over the cells. So we need a measure of evenness. First
# divide each count by the total, to get a *share*. Write $x_i$ for the share in cell $i$.
#
# > **Definition: entropy.** A measure of how evenly a table is spread:
# >
# > $$H(x) = -\sum_i x_i \ln x_i.$$
# >
# > An empty cell adds 0 to the sum.
#
# The sign $\sum_i$ means: work out one term for each cell $i$, and add up the terms. A share is at most 1, so its logarithm is negative or zero. The minus sign makes each term positive or zero. Here are the
# four terms for the table with $t = 2$.

# %%
for count in candidate(2).flatten():
    share = count / 20
    term = -share * np.log(share)
    print(f"count {count}, share {share:.2f}, term {term:.3f}")


# %% [markdown]
# The entropy is the sum of the four terms. We put the calculation in a function, and try it on two extreme tables as well.


# %%
def entropy(table):
    shares = table[table > 0] / table.sum()
    return np.sum(shares * np.log(1 / shares))  # ln(1/x) is -ln(x)


print(f"all in one cell: {entropy(np.array([20, 0, 0, 0])):.3f}")
print(f"t = 2:           {entropy(candidate(2)):.3f}")
print(f"equal cells:     {entropy(np.array([5, 5, 5, 5])):.3f}")

# %% [markdown]
# The entropy is 0 when everyone is in one cell, because $\ln 1 = 0$. It grows as the students spread out, and it is greatest when all the cells are equal. But equal cells don't have
# our marginals, so we must choose among the candidates.
#
# > **Definition: maximum entropy.** The rule that chooses, among all joint tables with the given marginals, the one
# > with the greatest entropy (Jaynes, 1957).

# %% tags=["hide-input"] mystnb={"image": {"alt": "The entropy of the candidate tables against t is a dome. Its top is at t equal to 2. The true table, at t equal to 4, is lower on the right side."}}
# @title Code: draw the entropy of every candidate
grid = np.linspace(0, 5, 101)
heights = [entropy(candidate(t)) for t in grid]
fig, ax = plt.subplots(figsize=(5.6, 3.2))
ax.plot(grid, heights, color=plots.GRAY)
ax.plot(2, entropy(candidate(2)), "o", ms=11, label="maximum entropy")
ax.plot(4, entropy(true_table), "s", ms=10, label="true table")
ax.set(xlabel="t, the parents who come in the evening", ylabel="entropy")
ax.margins(y=0.1)
ax.legend(loc="lower center")
plt.show()

# %% [markdown]
# **Figure 10.2.** Every point on the curve is a table with the right marginals. A rebuilt table is an estimate, so its
# cells need not be whole numbers. The curve has a single top, at
# $t = 2$, so the rule gives a single answer. That answer is not the true table.
#
# What is special about $t = 2$? In that table, 2 of the 5 parents come in the evening, which is 40%. And 6 of the 15 other
# students come in the evening, which is also 40%. So knowing that a student is a parent tells us nothing about when she
# comes. The two attributes are *independent*. When one attribute does tell us about another, we say that they have an *association*.
#
# This is what the rule does in general. **It keeps the associations that the marginals show, and adds no others.**
# Our two marginals showed none. In truth, 4 of the 5 parents come in the evening, so the rule finds only half of them.
#
# > **Quick question.** In another class of 30, there are 10 parents and 12 evening students. How many evening
# > parents does maximum entropy give?
#
# <details><summary>Answer</summary>
#
# Four. The rule makes the attributes independent. In the whole class, 12 of 30 come in the evening, which is 40%. And
# 40% of 10 parents is 4.
#
# </details>
#
# ## Proportional fitting, by hand
#
# A larger table has far too many candidates to list. A simple method finds the one with the greatest entropy, without a list.
#
# > **Definition: iterative proportional fitting.** Start with equal cells. Multiply the cells so that they match the
# > first marginal, then so that they match the second, and so on. Repeat until nothing changes. It is called IPF for short (Deming and Stephan, 1940).
#
# Each multiplier is the total that we want, divided by the total that we have. (If the cells are all zero already, we leave them at zero.)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three tables from top to bottom. The first has 5 in every cell. Its rows are multiplied by 1.5 and 0.5 to give the second. The columns of the second are multiplied by 1.2 and 0.8 to give 9, 6, 3 and 2."}}
# @title Code: draw the steps of proportional fitting
sheet = Drawing(height=78)
stages = [
    ("Start with\nequal cells", [[5, 5], [5, 5]], "public"),
    ("The rows add\nto 15 and 5", [[7.5, 7.5], [2.5, 2.5]], "public"),
    ("The columns add\nto 12 and 8", [[9, 6], [3, 2]], "good"),
]
for stage, (words, inside, role) in enumerate(stages):
    sheet.text(2, 9 + 29 * stage, words, ha="left")
    sheet.cells(54, 9 + 29 * stage, inside, role, width=18, height=7)
sheet.text(74, 5.5, "× 15/10", ha="left", bold=True)
sheet.text(74, 12.5, "× 5/10", ha="left", bold=True)
sheet.arrow((54, 18), (54, 29), "fit the rows")
sheet.text(45, 48.5, "× 12/10", bold=True)
sheet.text(63, 48.5, "× 8/10", bold=True)
sheet.arrow((54, 51), (54, 59), "fit the columns")
plt.show()

# %% [markdown]
# **Figure 10.3.** Proportional fitting for the 20 students. Each row is multiplied to reach its total. Then each
# column is multiplied to reach its total.
#
# The code does the same. We start with 5 students in each cell, and fit the rows.

# %%
fit = np.full((2, 2), 5.0)
for row in range(2):
    factor = row_totals[row] / fit[row, :].sum()
    fit[row, :] *= factor
    print(f"row {row} times {factor}: {fit[row, :]}")

# %% [markdown]
# The rows are right. But each column adds up to 10, and we want 12 and 8. So we fit the columns.

# %%
for column in range(2):
    factor = column_totals[column] / fit[:, column].sum()
    fit[:, column] *= factor
    print(f"column {column} times {factor}: {fit[:, column]}")
print(fit)

# %% [markdown]
# The rows still add up to 15 and 5, so we are done. This is the table with $t = 2$.
#
# Why does multiplying give the maximum-entropy table? Follow the share of evening students in the two rows. It starts at 50% in both.
# Multiplying a row changes its size, but not that share. Multiplying the columns changes the share to 40%, but in both rows alike.
# So the rows never come to differ. No step adds an association that a marginal did not ask for.
#
# ## The same answer from a solver
#
# A **solver** is a program that searches for the best values of some unknowns. To use one, we write the marginals as equations.
# Number the cells row by row, so that their shares are $x_1$ to $x_4$. Each total gives one equation:
#
# $$\begin{aligned}
# x_1 + x_2 &= 15/20 && \text{not a parent} \\
# x_3 + x_4 &= 5/20 && \text{parent} \\
# x_1 + x_3 &= 12/20 && \text{day} \\
# x_2 + x_4 &= 8/20 && \text{evening}
# \end{aligned}$$
#
# The short way to write all four is $Ax = y$. The list $y$ holds the right-hand sides. The matrix $A$ is a grid with one row for
# each equation. A row has a 1 for each cell that the equation adds, and a 0 for the other cells.

# %%
A = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [0, 1, 0, 1]])
y = np.array([15, 5, 12, 8]) / 20
print("equations:", len(A))
print("rank:     ", np.linalg.matrix_rank(A))

# %% [markdown]
# Why don't four equations decide four unknowns? Because one of them is not new. The first two say that there are 20
# students. The third says that 12 come by day, so we already know that 8 come in the evening. The number of separate facts in
# the equations is called the **rank** of $A$. Three facts about four cells leave one number free, and that number was $t$.
#
# CVXPY is a library that passes such a problem to a solver. We choose the solver named Clarabel. The code has three parts.
#
# 1. `cp.Variable(4)` makes the four unknown shares.
# 2. The goal is the greatest entropy. `cp.entr(x)` gives the terms $-x_i \ln x_i$.
# 3. The problem is that goal, with a list of rules to obey. `A @ x` gives the left-hand sides of our equations.
#
# After `solve`, the answer is in `x.value`.

# %%
x = cp.Variable(4)
goal = cp.Maximize(cp.sum(cp.entr(x)))
cp.Problem(goal, [A @ x == y]).solve(solver=cp.CLARABEL)
print((20 * x.value).round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.array_equal(candidate(4), true_table)
    for t in range(6):
        assert np.allclose(A @ candidate(t).flatten() / 20, y)
    assert np.isclose(grid[np.argmax(heights)], 2)
    assert np.allclose(fit, candidate(2))
    assert np.allclose(fit, stages[-1][1])
    assert np.allclose(20 * x.value, fit.flatten(), atol=0.005)
    assert np.linalg.matrix_rank(A) == 3

# %% [markdown]
# The solver finds the same four cells as we did.
#
# ## Three attributes
#
# The college also has 40 full-time students. So there is a third attribute, `study`, which is full time or part time. The joint table now has eight cells.
# We keep it in a pandas Series. `from_product` lists every combination of answers, to label the cells. `unstack` shows the last attribute as columns.

# %%
cells = pd.MultiIndex.from_product(
    [["full", "part"], ["no", "yes"], ["day", "evening"]],
    names=["study", "parent", "time"],
)
college = pd.Series([28, 8, 2, 2, 11, 4, 1, 4], cells)
college.unstack()

# %% [markdown]
# The last two rows are our 20 part-time students. A marginal can keep more than one attribute. A *pair table* keeps two.
# The planners' two tables were really pair tables, because each one counted full-time and part-time students separately.

# %%
study_parent = college.groupby(["study", "parent"]).sum()
study_time = college.groupby(["study", "time"]).sum()
print(study_parent.unstack(), study_time.unstack(), sep="\n\n")


# %% [markdown]
# One step of IPF is the same as before. For each count in a marginal, find the joint cells that should add up to it. Then
# multiply those cells by the total that we want, divided by the total that we have.
#
# Let us follow Noor's cell. We start with 60/8 = 7.5 students in every cell.
#
# 1. The first table says that there are 5 part-time parents. Their two cells, day and evening, hold 15. So we multiply both by 5/15, and Noor's cell becomes 2.5. In the same way, the two cells of the other part-time students stay at 7.5.
# 2. The second table says that 8 part-time students come in the evening. Their two cells hold 7.5 + 2.5 = 10. So we multiply both by 8/10, and Noor's cell becomes 2.
#
# The function does this for every count in one marginal. Given a label such as `("part", "yes")`, the method `xs` selects the cells that have those answers.


# %%
def rescale(fit, marginal):
    fit = fit.copy()
    for label, wanted in marginal.items():
        have = fit.xs(label, level=marginal.index.names, drop_level=False)
        if have.sum() > 0:
            fit[have.index] = have * wanted / have.sum()
    return fit


# %% [markdown]
# We fit each table once. Noor's cell is in the last row.

# %%
start = pd.Series(60 / 8, cells)
first = rescale(start, study_parent)
second = rescale(first, study_time)
pd.DataFrame({"first": first, "second": second, "true": college})

# %% [markdown]
# The column `second` matches both tables. It keeps what they show: part-time students are more often parents, and they more often come in the
# evening. But no table held `parent` and `time` together. So those two attributes came out independent among the part-time students,
# and also among the full-time students. Noor's cell is 2 again.
#
# Suppose that the planners had the third pair table too. Now fitting one table disturbs the others, so we must repeat. We print Noor's cell after each round.

# %%
parent_time = college.groupby(["parent", "time"]).sum()
three_pairs = [study_parent, study_time, parent_time]
by_hand = start
for round_number in range(1, 7):
    for marginal in three_pairs:
        by_hand = rescale(by_hand, marginal)
    print(f"round {round_number}: {by_hand['part', 'yes', 'evening']:.3f}")

# %% [markdown]
# The first round happens to give 4, but its last step has disturbed the first two tables. After a few more rounds the number settles at 3.56. That is much closer to the true 4 than our earlier 2.
#
# Why is it not exactly 4? Count the separate facts in the three tables.
#
# - They give the total, 60. That is one fact.
# - They give one share for each attribute, such as the share of parents. That is three more.
# - Those facts fix the row and column totals of every pair table. As with $t$ above, one more number then decides its four cells. So the three pair tables add three more.
#
# That makes $1 + 3 + 3 = 7$ facts about eight cells. One number is still free, and maximum entropy must guess it.
#
# The library's `max_entropy` takes a list of marginals, as counts or as shares. It returns the joint table as shares. Its argument `solver`
# names one of our two methods. If you leave that out, the library chooses.

# %%
by_ipf = 60 * max_entropy(three_pairs, solver="ipf")
by_cvxpy = 60 * max_entropy(three_pairs, solver="cvxpy")
pd.DataFrame({"hand": by_hand, "ipf": by_ipf, "cvxpy": by_cvxpy}).round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    noor = ("part", "yes", "evening")
    assert np.allclose(second.groupby(["study", "parent"]).sum(), study_parent)
    assert np.allclose(second, 60 * max_entropy(three_pairs[:2], "ipf"))
    assert np.isclose(second[noor], 2) and round(by_hand[noor], 2) == 3.56
    assert np.allclose(by_hand, by_ipf, atol=0.005)
    assert np.allclose(by_hand, by_cvxpy, atol=0.005)

# %% [markdown]
# Both agree with our own loop.
#
# > **Caution.** Maximum entropy adds no noise, and protects nobody. Exact marginals can give away whole records, as the
# > attacks of [chapter 1, Disclosure](01_disclosure.ipynb) did. The rebuilt table is private only if the tables that go in are private.
# > That includes their labels. Take the cells from the public list of possible answers. On raw records, `value_counts` and `groupby` leave out an answer that nobody gave, and so reveal that fact.
#
# ## Noisy tables
#
# So let us collect the planners' two tables privately. The privacy unit is **one student's record** of three answers, and neighbors **replace** that record
# with any other. The attributes, their possible answers and who took part are **public**.
#
# If every student reported on both tables, she would have to divide her ε between them. Instead, each student is given just one table,
# chosen at random. She reports her cell in that table by randomized response. With four cells, she sends the true cell with probability
# $p = e^\varepsilon / (e^\varepsilon + 3)$, and each other cell with probability $q = 1 / (e^\varepsilon + 3)$.
#
# Suppose that Noor is given the table of `study` and `time`, with ε = 1. These are her chances of sending each report.

# %%
p, q = np.e / (np.e + 3), 1 / (np.e + 3)
chances = pd.Series(q, study_time.index)
chances["part", "evening"] = p
print(chances.round(3).to_string())
print(f"p / q = {p / q:.3f}")

# %% [markdown]
# With any other record, the chance of each report would still be $p$ or $q$. So no report is more than $p/q = e^1$ times as likely under one
# record as under another. The choice of table doesn't depend on her record, so it reveals nothing. Her report therefore has ε = 1 for the whole record.
#
# Let us simulate a college of 6,000 students with the same shares as ours, so that each table gets 3,000 reports. As in chapter 6, a report names a cell with
# probability $q + (p - q) \times$ that cell's true share. Given those chances, `rng.multinomial` draws the number of reports for each cell.

# %%
rng = np.random.default_rng(10)  # for a simulation, never a real collection


def count_reports(table, students):
    chances = q + (p - q) * table / table.sum()
    return pd.Series(rng.multinomial(students, chances), table.index)


# %% [markdown]
# The server corrects for the noise, again as in chapter 6. It takes each cell's share of the reports, subtracts $q$, and divides by $p - q$. Here is the first table.

# %%
sent = count_reports(study_parent, 3_000)
noisy_parent = (sent / 3_000 - q) / (p - q)
found = pd.DataFrame({"reports": sent, "estimate": noisy_parent})
found["true"] = study_parent / 60
found.round(3)

# %% [markdown]
# For the first cell, that is $(991/3000 - q)/(p - q)$, or about 0.52. The true share is 0.60, so this estimate is unusually far off. With 3,000 reports, a typical error is about 0.03.
#
# Now the second table arrives. Both tables include `study`, so each gives an estimate of the share of part-time students.

# %%
noisy_time = (count_reports(study_time, 3_000) / 3_000 - q) / (p - q)
print("share of part-time students")
print(f"  true:         {20 / 60:.3f}")
print(f"  first table:  {noisy_parent['part'].sum():.3f}")
print(f"  second table: {noisy_time['part'].sum():.3f}")

# %% [markdown]
# The two tables disagree. No joint table can have two different shares of part-time students, so the equations $Ax = y$ have no solution. This
# happens almost every time. It would happen even without noise, because different students answered for each table.
#
# ### Letting the equations miss
#
# Here is the smallest example of such a contradiction. One table says that 30% study part time, and another says 40%. The library refuses them.

# %%
low = pd.Series({"full": 0.7, "part": 0.3}).rename_axis("study")
high = pd.Series({"full": 0.6, "part": 0.4}).rename_axis("study")
try:
    max_entropy([low, high])
except ValueError as error:
    print(fill(str(error), width=40))

# %% [markdown]
# The message suggests a remedy, which it calls slack. (In Python, `1e-4` means 0.0001.) The idea is to let each equation miss a little. A *miss* is our answer's share minus the table's share. We square each miss and add up the squares. Let us
# try three answers for the part-time share.

# %%
for part in (0.30, 0.35, 0.40):
    answer = np.array([1 - part, part])
    misses = np.concatenate([answer - low, answer - high])
    print(f"{part:.2f}: squared misses {np.sum(misses**2):.3f}")

# %% [markdown]
# The compromise, 0.35, misses each of the four equations by 0.05. Its sum of squares is $4 \times 0.05^2 = 0.01$, the smallest of the three. We want small
# misses and also high entropy. So we look for the shares $x$ that maximize
#
# $$H(x) - \frac{\text{sum of squared misses}}{2 \cdot \text{slack}}.$$
#
# > **Definition: slack.** A small positive number that says how freely a fitted table may miss the given marginals. The
# > smaller the slack, the more a miss costs.
#
# The 2 is only a convention. With a slack of 0.0001, the compromise loses $0.01/0.0002 = 50$ for its misses, and the other two answers lose 100.
# The entropy of two cells is never more than $\ln 2$, or 0.69. So the misses decide first, and entropy chooses only among tables that miss about equally.
#
# This problem always has an answer. That is true even if the correction for noise has made a share negative, as it did in chapter 6. Given a slack, the library's `"ipf"` solver uses a changed form of IPF, which finds that answer.
# We ask it for the part-time share, with three slacks.

# %%
for slack in (1, 0.01, 0.0001):
    compromise = max_entropy([low, high], solver="ipf", slack=slack)
    print(f"slack {slack:<6}: {compromise.iloc[1]:.3f}")

# %% [markdown]
# With a small slack, the library finds our compromise of 0.35. With a large slack, entropy matters more, and the answer moves toward equal cells. We will use
# 0.0001. You must ask for slack yourself. If exact tables contradict each other, there is a mistake in them, and you would want to hear about it.
#
# Now we can finish the private survey. Plain IPF would never settle here, because each table would undo the other's share of part-time students. So we first work out
# Noor's cell by hand, in the order that a small slack asks for: small misses first, then entropy.
#
# 1. Average the two part-time shares, 0.389 and 0.347. That gives 0.368.
# 2. Move each table to that share. The squared misses are smallest when its two part-time cells move equally. So they each lose about 0.01 in the first table, and gain as much in the second.
#    The full-time cells move the opposite way, so that each table still adds up to 1.
# 3. The tables now agree. As before, maximum entropy makes `parent` and `time` independent among the part-time students.

# %%
by_parent, by_time = noisy_parent["part"], noisy_time["part"]
part_time = (by_parent.sum() + by_time.sum()) / 2
parents = by_parent["yes"] + (part_time - by_parent.sum()) / 2
evening = by_time["evening"] + (part_time - by_time.sum()) / 2
print(f"part-time parents: {by_parent['yes']:.3f} -> {parents:.3f}")
print(f"part-time evening: {by_time['evening']:.3f} -> {evening:.3f}")
print(f"Noor's cell: {parents * evening / part_time:.3f}")

# %% [markdown]
# Of the part-time students, 0.153/0.368 come in the evening, or about 42%. And 42% of the parents' 0.123 is about 0.051. This short way works for two tables with the same number of cells, if it leaves no cell negative.
# The library handles every case, so we let it rebuild the whole table.

# %%
private = max_entropy([noisy_parent, noisy_time], solver="ipf", slack=1e-4)
print(f"part time: {private['part'].sum():.3f}")
pd.DataFrame({"rebuilt": private, "true": college / 60}).round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert abs(private.iloc[-1] - parents * evening / part_time) < 0.0005
    named = q + (p - q) * 0.6
    assert round(np.sqrt(named * (1 - named) / 3_000) / (p - q), 2) == 0.03

# %% [markdown]
# The part-time share is halfway between those of the two tables. The large cells are roughly right. Noor's cell, in the last row, is 0.051, as we found by hand. Exact tables gave 2/60, or 0.033.
# This time the noise happened to push it toward the truth.
#
# The correction and the fit used only the reports. They are post-processing, so **the rebuilt table has the same ε = 1 as the reports.**
#
# > **Quick question.** You fit the same noisy tables ten times, each time with a different slack. How much more ε do the
# > students spend?
#
# <details><summary>Answer</summary>
#
# None. Every fit reads the same reports, and never the true answers. That is post-processing. Asking the students to
# report again would spend more.
#
# </details>
#
# Could we do without slack, by first averaging the shares on which the tables disagree? Not always. Tables can be impossible in a less visible way. Imagine three pair tables about passing algebra, biology and chemistry. The first says that each student gets the
# same result in algebra and biology. The second says the same of biology and chemistry. The third says that each student gets opposite results in algebra and chemistry.

# %%
impossible = []
for pair in [("alg", "bio"), ("bio", "chem"), ("alg", "chem")]:
    index = pd.MultiIndex.from_product([["fail", "pass"]] * 2, names=pair)
    counts = [0, 15, 15, 0] if pair == ("alg", "chem") else [15, 0, 0, 15]
    impossible.append(pd.Series(counts, index))

# %% [markdown]
# Every table has 15 of the 30 students passing each subject, so no two tables disagree. But the first two tables imply equal results in algebra and chemistry, and the third denies that.

# %%
try:
    max_entropy(impossible)
except ValueError as error:
    print(fill(str(error), width=40))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(chances.sum(), 1) and np.isclose(p / q, np.e)
    assert sent.iloc[0] == 991 and round(noisy_parent.iloc[0], 2) == 0.52
    part_time = [noisy_parent["part"].sum(), noisy_time["part"].sum()]
    assert np.ptp(part_time) > 0.001
    assert abs(private["part"].sum() - np.mean(part_time)) < 0.002
    assert np.abs(private - college / 60).max() < 0.08
    assert round(private[noor], 3) == 0.051
    assert abs(compromise.iloc[1] - 0.35) < 0.0005
    assert max_entropy([low, high], slack=1).iloc[1] > 0.4
    for tables, words in [([low, high], "contradict"), (impossible, "pairw")]:
        with np.testing.assert_raises_regex(ValueError, words):
            max_entropy(tables)

# %% [markdown]
# The library says that the tables "agree pairwise": any two of them agree. Yet no joint table (it says "distribution") fits all three. Noise can produce such tables too, so always fit noisy tables with slack.
#
# ## Do more students help?
#
# A rebuilt table has two kinds of error. One comes from the noise. The other comes from the associations that we did not measure. To tell them apart, we simulate
# larger and larger colleges with the same shares, at ε = 1. We estimate the share in Noor's cell, 30 times for each size. One survey collects the planners' two tables. The other collects all three pairs.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The estimated share in Noor's cell against the number of students. Both bands narrow as the college grows. With three pair tables the estimate settles near the true 6.7 percent. With two tables it settles at half of that."}}
# @title Code: repeat both surveys at four sizes, and draw the estimates
noor = ("part", "yes", "evening")
sizes = [1_000, 10_000, 100_000, 1_000_000]
surveys = {"three pairs": three_pairs, "two tables": three_pairs[:2]}


def collect(tables, n, epsilon, lowest=-np.inf):
    """Estimate each table from its own group of randomized responses."""
    group, noisy = n // len(tables), []
    for table in tables:
        p = 1 / (1 + (len(table) - 1) * np.exp(-epsilon))
        q = p * np.exp(-epsilon)
        counts = table.to_numpy()
        reports = rng.multinomial(group, q + (p - q) * counts / counts.sum())
        shares = (reports / group - q) / (p - q)
        noisy.append(pd.Series(np.maximum(shares, lowest), table.index))
    return noisy


def noors_percent(tables, n):
    fitted = max_entropy(collect(tables, n, 1), solver="ipf", slack=1e-4)
    return 100 * fitted.iloc[cells.get_loc(noor)]


percents = {
    name: np.array([[noors_percent(t, n) for _ in range(30)] for n in sizes])
    for name, t in surveys.items()
}
true_percent = 100 * college[noor] / 60
print(f"true share: {true_percent:.1f}%")
for name, runs in percents.items():
    print(f"{name}, a million students: {runs[-1].mean():.1f}%")

fig, ax = plt.subplots()
for (name, runs), marker in zip(percents.items(), "os", strict=True):
    plots.band(ax, sizes, runs, name, marker=marker)
plots.baseline(ax, true_percent, "true")
ax.set(xscale="log", xlabel="students (ε = 1)", ylabel="in Noor's cell (%)")
ax.set_xticks(sizes, ["1,000", "10,000", "100,000", "million"])
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 10.4.** Lines are means, and bands hold 90% of the runs. More students make both bands narrow. With three pairs, the estimate settles a little below the truth. With two tables, it settles at half of the truth.

# %% tags=["remove-cell"]
# @title Check
with claims():
    for runs in percents.values():
        assert runs[-1].std() < runs[0].std() / 10
    assert abs(percents["two tables"][-1].mean() - true_percent / 2) < 0.2
    assert abs(percents["three pairs"][-1].mean() - true_percent) < 0.8
    for name, exact in [("two tables", second), ("three pairs", by_hand)]:
        assert abs(percents[name][-1].mean() - 100 * exact[noor] / 60) < 0.1
    assert np.ptp(percents["three pairs"][0]) > true_percent

# %% [markdown]
# Those are the answers that exact tables gave: 3.56 of 60 students is 5.9%, and 2 of 60 is 3.3%. So more students remove the error from noise. They don't remove the error from the assumption. Only measuring the missing association does that.
#
# Why not always collect larger tables, then? A larger table shows more associations, but it has more cells, and each cell is noisier. The best size depends on ε and on the number of
# students. Choosing it is the first step of [chapter 11, CALM](11_calm.ipynb).
#
# ## A class, a cohort, a MOOC
#
# In a **class of 30**, many cells are empty, and a few exact tables can give away whole records. In a **cohort of 1,000**, noisy tables contradict each other, and
# the error in a small cell can be as large as the cell itself. In a **MOOC** the noise is small, and the error of the assumption remains.
#
# The mistake to avoid is to read a rebuilt table as if someone had counted it. The planners' two tables do give a number for students like Noor. But that number assumes that
# part-time parents choose the evening as often as other part-time students do. That was the very question to be answered. If a decision depends on an association, put those attributes in one table.
#
# ## Beside the paper: the CALM report (optional)
#
# CALM is the method of the next chapter (Zhang and others, 2018). *The CALM report* is a short, unsigned study in Japanese that programs CALM's maximum-entropy step again, without noise.
# In this section, "the report" means that study, and not a student's message.
# It ends with some open questions. Here we reproduce its tables, and then answer three of the questions.
#
# ### Its worked example
#
# The report begins with an invented joint table of three attributes, its Table 1.

# %% tags=["hide-input", "calm-table-1"]
# @title Code: the report's Table 1
index = pd.MultiIndex.from_product(
    [["Female", "Male"], ["Married", "Unmarried"], ["Adult", "Elder"]],
    names=["gender", "marital", "age"],
)
people = pd.Series([2, 4, 6, 8, 1, 3, 5, 7], index)
print(people.sum(), "people")
people.unstack("age")

# %% [markdown]
# The report's text says 32 people, but its tables hold 36. Its Tables 2 and 3 are two marginals, and ours are the same.

# %% tags=["hide-input", "calm-table-2", "calm-table-3"]
# @title Code: the report's Tables 2 and 3
by_age = people.groupby(["gender", "age"]).sum()
by_marital = people.groupby(["gender", "marital"]).sum()
paper = [8, 12, 6, 10, 6, 14, 4, 12]
ours = pd.concat([by_age, by_marital])
pd.DataFrame({"paper": paper, "ours": ours}).rename_axis(["gender", ""])

# %% [markdown]
# We rebuild Table 1 from these two marginals.

# %% tags=["hide-input"]
# @title Code: rebuild Table 1
rescaled = rescale(rescale(pd.Series(1.0, index), by_age), by_marital)
pd.DataFrame({"true": people, "rebuilt": rescaled.round(2)})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert ours.tolist() == paper
    for solver in ("cvxpy", "ipf"):
        library = max_entropy([by_age, by_marital], solver=solver)
        library = library.reorder_levels(index.names).reindex(index)
        assert np.allclose(36 * library, rescaled, atol=0.005)
    assert np.abs(rescaled - people).max() <= 0.5 + 1e-9
    assert np.isclose(rescaled["Male", "Married", "Adult"], 1.5)

# %% [markdown]
# Every cell is within half a person of the truth. You can check one by hand. A quarter of the 16 men are married, and a quarter of the 6 adult men is 1.5.
#
# ### Its experiment
#
# The report invents 64 users with five attributes, `a1` to `a5`. Each attribute is 1 with probability 0.1, and otherwise 0. We write a user's row as a *pattern* of five digits.
# Table 4 shows a few rows. Table 5 gives the share of each pattern, and from those shares we can recover all 64 users.

# %% tags=["hide-input", "calm-table-4", "calm-table-5"]
# @title Code: recover the users from the report's Table 5
printed = pd.DataFrame.from_dict(
    {
        "00000": (32, 0.500, 0.516),
        "00001": (3, 0.047, 0.051),
        "00010": (6, 0.093, 0.082),
        "00011": (1, 0.016, 0.008),
        "00100": (9, 0.141, 0.140),
        "01000": (3, 0.047, 0.046),
        "01001": (1, 0.016, 0.005),
        "01110": (1, 0.016, 0.003),
        "10000": (7, 0.109, 0.109),
        "10010": (1, 0.016, 0.017),
    },
    "index",
    columns=["users", "table 5", "table 7"],
)
names = ["a1", "a2", "a3", "a4", "a5"]
patterns = ["".join(digits) for digits in product("01", repeat=5)]
joint_index = pd.MultiIndex.from_product([[0, 1]] * 5, names=names)
users = printed.users.reindex(patterns, fill_value=0).set_axis(joint_index)
truth = users.set_axis(patterns) / 64

table_5 = printed[["users", "table 5"]].rename(columns={"table 5": "paper"})
table_5.assign(ours=truth.round(3))

# %% [markdown]
# Five attributes make ten pairs. Here are the report's ten pair tables beside ours. Each is written as its counts of 00, 01, 10 and 11.

# %% tags=["hide-input", "calm-table-6", "calm-table-8", "calm-table-9", "calm-table-10", "calm-table-11", "calm-table-12", "calm-table-13", "calm-table-14", "calm-table-15", "calm-table-16"]
# @title Code: the report's ten pair tables
marginals = {
    size: [users.groupby(list(c)).sum() for c in combinations(names, size)]
    for size in range(1, 6)
}
pairs = marginals[2]
printed_pairs = {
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
        "paper": [" ".join(map(str, row)) for row in printed_pairs.values()],
        "ours": [" ".join(map(str, pair)) for pair in pairs],
    },
    pd.Index(printed_pairs, name="table"),
)
pair_tables

# %% [markdown]
# Nine tables agree. Table 13 has one user in a different cell, which looks like a mistake in copying. We use our own count, and return to the printed one below.
# Now we rebuild all 32 cells from the pairs, as the report does in its Table 7. Patterns with no share are left out.

# %% tags=["hide-input", "calm-table-7"]
# @title Code: rebuild the 32 cells with CVXPY
estimate = max_entropy(pairs, solver="cvxpy").set_axis(patterns)
table_7 = pd.DataFrame(
    {"true": truth, "paper": printed["table 7"], "ours": estimate}
).fillna(0)
shown = table_7[estimate > 1e-4]
pd.concat([shown, table_7.sum().to_frame("total").T]).round(3)

# %% [markdown]
# The report scores its answer by the **mean absolute error** (MAE). Subtract the true share from each rebuilt share, drop the sign, and take the mean over the cells.

# %% tags=["hide-input", "calm-error"]
# @title Code: the errors of the rebuilt table
miss = (estimate - truth).abs()
scores = [miss[truth > 0].mean(), miss.mean(), miss.max()]
pd.DataFrame(
    {"paper": [0.0064, "not given", 0.016], "ours": np.round(scores, 4)},
    ["MAE, 10 occupied cells", "MAE, all 32 cells", "largest error"],
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(truth[printed.index], printed["table 5"], atol=0.001)
    assert pair_tables.query("paper != ours").index.tolist() == [13]
    assert pairs[6].tolist() == [55, 4, 4, 1]
    assert (shown["true"] == 0).sum() == 4
    assert abs(miss[truth > 0].mean() - 0.0064) < 0.0005
    assert round(table_7.paper.sum(), 3) == 0.977

# %% [markdown]
# Over the ten cells that hold users, our error is close to the report's. The cells themselves differ a little. The printed Table 7 adds up to 0.977, so it can't satisfy the equations exactly. It also
# leaves four patterns empty, where maximum entropy puts a small share. And the report's equation 12 adds cell 27 twice, where one of the two should be cell 25. We can't tell whether
# these mistakes were in its program or only on the page.
#
# ### Is the error the solver's?
#
# There was no noise, so why is there any error? The report suspects that its equations repeat each other. It also wonders about the solver. To test the solver, we ask three that work in different ways.
# The first two are this chapter's.
# The third is Newton's method, which finds all the multipliers of proportional fitting together. The library uses it when `solver="ipf"` has slack. We give it almost no slack.

# %% tags=["hide-input"]
# @title Code: compare three solvers
answers = {
    "CVXPY with Clarabel": estimate.to_numpy(),
    "proportional fitting": max_entropy(pairs, solver="ipf").to_numpy(),
    "Newton's method": max_entropy(pairs, solver="ipf", slack=1e-8).to_numpy(),
}
for name, shares in answers.items():
    print(f"{name:<21} MAE {np.abs(shares - truth).mean():.4f}")

# %% [markdown]
# They agree, so the solver is not the cause. Ten tables of four cells give 40 equations for 32 unknowns. But count the facts as we did for the college: 1 total, 5 single shares and 10 pair shares.
# That is only 16 facts.
#
# How much freedom does that leave? For each cell, we ask a solver for the fewest and the most users that the cell could hold, while all ten tables stay the same.

# %% tags=["hide-input"] mystnb={"image": {"alt": "For each of the 12 cells that can move, a bar one user long shows the counts that fit the pair tables. The truth sits at one end of each bar, and the maximum-entropy answer inside it."}}
# @title Code: find and draw the range of each cell
from scipy.optimize import linprog


def equations(tables):
    """Return A and y for marginals of the report's 32 cells."""
    digits, rows = joint_index.to_frame(index=False), []
    for table in tables:
        kept = digits[table.index.names].to_numpy()
        rows += [(kept == label).all(axis=1) for label in table.index]
    return np.array(rows, dtype=float), np.concatenate(tables) / 64


A, y = equations(pairs)
fewest = np.array([64 * linprog(c, A_eq=A, b_eq=y).fun for c in np.eye(32)])
most = np.array([-64 * linprog(-c, A_eq=A, b_eq=y).fun for c in np.eye(32)])
room = most - fewest
free = room > 1e-6
print(f"{len(A)} equations of rank {np.linalg.matrix_rank(A)}")
print(f"{free.sum()} cells can move, by at most {room.max():.0f} user")

fig, ax = plt.subplots(figsize=(5.6, 4.4))
labels, true_counts = np.array(patterns)[free], users.to_numpy()[free]
lowest = fewest[free] - true_counts
ax.barh(labels, room[free], 0.5, lowest, color="0.8", label="fits the pairs")
errors = 64 * estimate[free].to_numpy() - true_counts
ax.plot(errors, labels, "o", markersize=7, label="maximum entropy")
ax.axvline(0, color=plots.GRAY, linestyle="--")
ax.set(xlabel="users in the cell, minus the true count", ylabel="pattern")
ax.set(xlim=(-1.1, 1.1), xticks=[-1, 0, 1])
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 10.5.** Twelve cells can move, each by one user. The truth, at the dashed line, is at one end of each range. Maximum entropy chooses a point inside the range.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.ptp(list(answers.values()), axis=0).max() < 3e-4
    assert np.linalg.matrix_rank(A) == 16
    assert free.sum() == 12 and np.allclose(room[free], 1)
    assert np.allclose(np.minimum(most - users, users - fewest), 0, atol=1e-6)
    assert np.isclose(fewest[patterns.index("10010")], 1)

# %% [markdown]
# The tables don't say which point is right, so no solver could know. The other 20 cells can't move at all. This table is mostly empty, and no count may be negative, so there is little room.
#
# A cell that can't move may disclose a whole row. Table 9 shows one user with both `a1` = 1 and `a4` = 1. Tables 6, 8 and 10 show that nobody with `a1` = 1 has a 1 in `a2`, `a3` or `a5`. So that user's row is certainly 10010. Anyone who knows her `a1` and `a4` learns the other three answers.
#
# ### What do larger tables add?
#
# The report next asks about tables of three or four attributes. Each set of three attributes adds one fact, the share who have a 1 in all three. Each set of four adds one fact too.

# %% tags=["hide-input"]
# @title Code: rebuild from all the exact tables of each size
rows = {}
for size, tables in marginals.items():
    matrix, _ = equations(tables)
    rebuilt = max_entropy(tables, solver="ipf").to_numpy()
    error = round(np.abs(rebuilt - truth).mean(), 4)
    rows[size] = len(matrix), np.linalg.matrix_rank(matrix), error
columns = ["equations", "rank", "MAE"]
by_size = pd.DataFrame.from_dict(rows, "index", columns=columns)
by_size.rename_axis("attributes")

# %% [markdown]
# Tables of three attributes recover these users exactly, although their rank is only 26. Again the empty cells decide the rest. So from exact tables of three attributes, we have rebuilt the full rows of all 64 users.
# Only their names are missing.
#
# ### When is there no solution?
#
# Table 13, as printed, is one case. It has 6 users with `a2` = 1, and the other tables have 5. With slack, the fit finds a compromise.

# %% tags=["hide-input"]
# @title Code: fit the tables as printed, without slack and with it
as_printed = [
    pd.Series(given, pair.index)
    for pair, given in zip(pairs, printed_pairs.values(), strict=True)
]


def attempt(tables):
    try:
        max_entropy(tables, solver="ipf")
    except ValueError as error:
        return str(error)
    return "solved"


print(fill(attempt(as_printed), width=40))
bent = max_entropy(as_printed, solver="ipf", slack=1e-4).set_axis(patterns)
moved = 64 * (bent - estimate).abs().max()
print(f"\nWith slack, cells move by up to {moved:.1f} user.")

# %% [markdown]
# The report expects to find no solution once the noise is large. We test this with the collection that we used for the college. We draw users from the shares of Table 5, and give each user one of the
# ten tables. We set negative cells to zero, to give the solver its best chance. An infinite ε means no noise.

# %% tags=["hide-input"]
# @title Code: count the collections that have an exact solution
rng = np.random.default_rng(10)


def solved(n, epsilon):
    return attempt(collect(pairs, n, epsilon, lowest=0)) == "solved"


successes = pd.DataFrame(
    {
        f"ε = {epsilon:g}": {
            n: sum(solved(n, epsilon) for _ in range(50))
            for n in (64, 6_400, 640_000)
        }
        for epsilon in (1, 4, np.inf)
    }
)
successes.rename_axis(index="users", columns="solved, of 50")

# %% [markdown]
# None of the 50 runs has a solution in any setting, even with no noise. Different groups of users give slightly different shares. The report's experiment worked because every table came from the same 64 users.
#
# With slack, we can ask about the size of the tables again, this time with noise. We use 6,400 users, and 20 runs for each point.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Mean absolute error against epsilon for tables of one to four attributes. Single attributes are best at small epsilon but level off; tables of three and four attributes keep improving and are best at large epsilon."}}
# @title Code: collect tables of each size, and draw the errors
epsilons = [0.5, 2, 8]


def noisy_error(tables, epsilon):
    tables = collect(tables, 6_400, epsilon)
    fitted = max_entropy(tables, solver="ipf", slack=1e-4)
    return np.abs(fitted.to_numpy() - truth.to_numpy()).mean()


fig, ax = plt.subplots(figsize=(5.6, 4))
mean_error = pd.DataFrame(index=epsilons)
for size, marker in zip((1, 2, 3, 4), "os^D", strict=True):
    tables = marginals[size]
    runs = [[noisy_error(tables, e) for _ in range(20)] for e in epsilons]
    mean_error[size] = np.mean(runs, axis=1)
    plots.band(ax, epsilons, runs, f"tables of {size}", marker=marker)
plots.baseline(ax, miss.mean(), "exact pairs")
ax.set(xscale="log", yscale="log", xlabel="ε", ylabel="MAE over 32 cells")
ax.set_xticks(epsilons, epsilons)
ax.tick_params(axis="x", which="minor", bottom=False, labelbottom=False)
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 10.6.** Each line is for tables of one to four attributes. The smallest tables are best at small ε, and the largest at large ε.
# Bands hold 90% of the runs. The dashed line is the error that exact pair tables gave.
#
# Small tables have the fewest noisy cells. But as ε grows, their error stops falling, because they miss associations. Pairs stay above the dashed line even at ε = 8, because each
# table comes from only a tenth of the users. The report drew its attributes independently, so its users have only weak associations, which arose by chance. With stronger
# associations, tables of one attribute would do worse than they do here.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert by_size["rank"].tolist() == [6, 16, 26, 31, 32]
    assert (by_size.MAE.loc[3:] == 0).all()
    assert "tables[6] (a2, a5) contradict" in attempt(as_printed)
    assert moved < 1
    assert (successes == 0).all(axis=None)
    assert mean_error.loc[0.5].idxmin() == 1
    assert mean_error.loc[8].idxmin() == 4
    assert mean_error.loc[8, 2] > miss.mean()
    assert mean_error.loc[8, 1] > 0.8 * by_size.MAE[1]

# %% [markdown]
# ## Summary
#
# - Many joint tables have the same marginals. Maximum entropy chooses the one that adds no other associations.
# - Proportional fitting finds that table. Start with equal cells, and multiply them to match each marginal in turn.
# - Tables from different students almost always contradict each other, so a real survey needs slack.
# - More students reduce the noise. They don't reveal an association that no table measured.
# - Rebuilding is post-processing. It costs no privacy, and it gives none.
#
# ## Exercises
#
# **1. By hand.** Of 40 students, 30 live on campus and 10 don't. Of the same students, 8 failed and 32 passed. Rebuild the joint table by proportional fitting.
#
# <details><summary>Solution</summary>
#
# Start with 10 in each cell, so that each row adds up to 20. Multiply the campus row by 30/20, and the other row by 10/20. The rows are now (15, 15) and (5, 5), and each
# column adds up to 20. Multiply the column of failures by 8/20, and the column of passes by 32/20. The rows become (6, 24) and (2, 8). They still add up to 30 and 10, so we stop.
# In both rows, 20% failed.
#
# </details>
#
# **2. Predict.** Eight yes-or-no attributes have a joint table of 256 cells. How many equations do all the pair tables give? How many separate facts do they hold?
#
# <details><summary>Solution</summary>
#
# There are 8 × 7 / 2 = 28 pairs. Each pair table has four cells, so there are 112 equations. The facts are the total, one share for each attribute, and one more number for each pair. So the rank is
# 1 + 8 + 28 = 37. That is far fewer than 256, so most of the rebuilt table is assumption.
#
# </details>
#
# **3. Code.** In an invented class of 40, half the students like lectures, and the others prefer projects. In each half, 10 students get lectures and 10 get projects.
# A student passes if she gets the teaching that she prefers, and fails otherwise.
# Rebuild the joint table from its three pair tables. What does it say about passing?
#
# <details><summary>Solution</summary>
#
# Take any two of the attributes, and each of their four cells holds 10 students. So no pair table shows an association, and the rebuilt table has 5 students in every cell. It says that passing
# has nothing to do with the teaching. The true rule involves three attributes at once, and pair tables can't show it.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
columns = ["likes", "gets", "passes"]
index = pd.MultiIndex.from_product([[0, 1]] * 3, names=columns)
lectures = pd.Series(0, index)
for likes, gets in product([0, 1], repeat=2):
    lectures[likes, gets, int(likes == gets)] = 10
tables = [lectures.groupby(list(c)).sum() for c in combinations(columns, 2)]
flat = 40 * max_entropy(tables, solver="ipf")
pd.DataFrame({"true": lectures, "rebuilt": flat.round(1)})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert lectures.sum() == 40 and np.allclose(flat, 5)

# %% [markdown]
# **4. Judge.** A registrar says: "We publish only exact pair tables, so nobody's full record is disclosed." One of the tables shows that exactly one full-time student is a parent. Another shows that no parent
# passed. Reply to the registrar.
#
# <details><summary>Solution</summary>
#
# The two tables together give one full record: full time, parent, did not pass. Anyone who knows that a classmate is a full-time parent learns her result. Fitting a joint table would not hide this, since
# the fit keeps both tables exactly. Small tables need noise too.
#
# </details>
#
# ## References
#
# - The CALM report: an unsigned, undated study in Japanese that reimplements CALM's maximum-entropy step.
# - Deming, W. E. and Stephan, F. F. (1940). On a least squares adjustment of a sampled frequency table when
#   the expected marginal totals are known. *Annals of Mathematical Statistics*.
# - Jaynes, E. T. (1957). Information theory and statistical mechanics. *Physical Review*.
# - Zhang, Z., Wang, T., Li, N., He, S. and Chen, J. (2018). CALM: consistent adaptive local marginal for
#   marginal release under local differential privacy. *CCS*.
