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
# # 0. Primer
#
# Lena, an invented student, failed an exam, and her school has published a report on it. A note at
# the bottom says that the report can multiply anyone's odds that she failed by "at most $e^{0.5}$".
# It adds that each count was given a random error "of variance 8".
#
# **What do those two sentences mean for Lena?** This primer answers that, and on the way it gives
# you the few tools that the lessons use. Lesson 1 needs only the first two sections, so you can come
# back for the rest.
#
# *About 45 minutes, with the exercises. You need pandas and one statistics course.*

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
from dputil import plots
from dputil.drawing import Drawing

# %% [markdown]
# ## Notebooks
#
# You can read this book on its site, where every result is already shown. You can also open any
# chapter as a **notebook**, in Google Colab or JupyterLab. A notebook is a column of **cells**, each
# with text or code. To run a cell, click it and press Shift+Enter.
#
# Later cells use what earlier ones made, so begin with **Run all**, in Colab's *Runtime* menu or
# JupyterLab's *Run* menu. The first cell installs `dputil`, this book's library. Cells whose titles
# begin with "Code" are folded: you need to run them, but not to read them.
#
# Change anything that you like. Cells called "Check" compare the results with the text, and may
# print a note that yours differ. The note is not an error. You may also see it if a download fails
# and the chapter uses invented *stand-in data*.
#
# ## Arrays
#
# A NumPy **array** is a list or a table of numbers, without labels. In this one, each row is a
# student and each column is a quiz, so its **shape** is (2, 3). A sum can run down the rows, which is
# axis 0, or across the columns, which is axis 1.

# %%
quizzes = np.array([[7, 4, 9], [5, 8, 8]])
print(quizzes)
print("Each quiz:   ", quizzes.sum(axis=0))
print("Each student:", quizzes.sum(axis=1))

# %% [markdown]
# A comparison gives `True` or `False` for every entry. Because `True` counts as 1, the sum of a
# comparison is a count, and its mean is a share. A comparison inside square brackets keeps the rows
# for which it is true.

# %%
print("Scores of 8 or more:", (quizzes >= 8).sum())
print("Their share:", (quizzes >= 8).mean())
print("Rows with a total over 20:", quizzes[quizzes.sum(axis=1) > 20])

# %% [markdown]
# The operator `@` multiplies each row by a list, entry by entry, and adds up the products. With a
# list of ones and zeros, it adds up just the chosen entries: here $7 + 9$ and $5 + 8$.

# %%
print(quizzes @ [1, 0, 1])

# %% [markdown]
# Ordinary arithmetic works entry by entry, even when the two shapes differ.
#
# > **Definition: broadcasting.** NumPy's way of combining arrays of different shapes. It repeats a
# > single number, row or column until the shapes match.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, a row of three bonuses is repeated for both students and added to their scores. Below, a column of two bonuses is repeated for all three quizzes and added."}}
# @title Code: draw broadcasting
sheet = Drawing(height=54)
examples = [
    (15, "A row is repeated downward", np.array([[1, 0, 2]])),
    (42, "A column is repeated across", np.array([[1], [2]])),
]
for y, title, bonus in examples:
    given = dict.fromkeys(np.ndindex(bonus.shape), "good")
    repeated = np.broadcast_to(bonus, quizzes.shape)
    sheet.text(50, y - 11, title, bold=True)
    sheet.cells(16, y, quizzes.tolist(), width=8, height=7)
    sheet.text(33, y, "+")
    sheet.cells(50, y, repeated.tolist(), marked=given, width=8, height=7)
    sheet.text(67, y, "=")
    sheet.cells(84, y, (quizzes + bonus).tolist(), width=8, height=7)
plt.show()

# %% [markdown]
# **Figure 0.1.** A bonus for each quiz, and a bonus for each student. You give only the green
# entries, and NumPy repeats them.
#
# An array with one axis counts as a row. To use it as a column, write `[:, None]` after its name.

# %%
quiz_bonus, student_bonus = np.array([1, 0, 2]), np.array([1, 2])
print(quizzes + quiz_bonus)
print(quizzes + student_bonus[:, None])

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (quizzes @ [1, 0, 1]).tolist() == [7 + 9, 5 + 8]
    assert (quizzes + student_bonus[:, None])[1].tolist() == [7, 10, 10]

# %% [markdown]
# ## Odds and evidence
#
# Lena's note speaks of odds. In her course of 100 students, 20 failed, so a stranger would say that
# she failed with probability 0.2. He could also compare the 20 who failed with the 80 who passed.
#
# > **Definition: odds.** The probability that something is true, divided by the probability that it
# > is false.
#
# His odds are $0.2/0.8 = 0.25$, or "1 to 4". To go back to a probability, divide the odds by one plus
# the odds: $0.25/1.25 = 0.2$.
#
# Odds are useful because **evidence multiplies them**. Suppose that 60% of those who failed had
# missed the lab class, but only 20% of those who passed. Now the stranger learns that Lena missed it.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Twenty students failed and eighty passed, so the odds are 0.25. Sixty percent of the first group and twenty percent of the second missed the lab, which leaves 12 and 16, and odds of 0.75."}}
# @title Code: draw how evidence changes the odds
sheet = Drawing(height=46)
sheet.text(84, 4, "odds", bold=True)
for x, result, count, share in [
    (16, "failed", 20, 60),
    (50, "passed", 80, 20),
]:
    everyone = sheet.box(x, 12, f"{count} {result}", width=26)
    words = f"{count * share // 100} missed\nthe lab"
    sheet.arrow(everyone, sheet.box(x, 37, words, width=26), f"{share}%")
before = sheet.box(84, 12, "20/80 = 0.25", width=29)
after = sheet.box(84, 37, "12/16 = 0.75", "good", width=29)
sheet.arrow(before, after, "× 3")
plt.show()

# %% [markdown]
# **Figure 0.2.** Lena must be in the bottom row. Missing the lab is 3 times as likely for a student
# who failed, so the odds become 3 times as large.
#
# This is **Bayes' rule**. Ask how likely the evidence is if the claim is true, and how likely it is
# if the claim is false. Then multiply your odds by the ratio of the two.

# %%
odds = 0.2 / 0.8 * (0.6 / 0.2)
print(f"Odds {odds:.2f}, probability {odds / (1 + odds):.2f}")

# %% [markdown]
# His belief rises from 0.2 to 0.43. Had the ratio been near 1, he would have learned almost nothing.
# This book protects students by keeping that ratio near 1 for everything that is published.
#
# ## The function $e^x$, and logarithms
#
# The note gives its limit on the ratio as a power of $e$, a fixed number that is about 2.718. The
# **exponential function** $e^x$ is also written $\exp(x)$.

# %%
for x in [-1, 0, 0.1, 0.5, 1, 3]:
    print(f"x = {x:3}: {np.exp(x):5.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(odds / (1 + odds), 12 / (12 + 16))
    assert np.exp([0.1, 0.5, 3]).round(2).tolist() == [1.11, 1.65, 20.09]

# %% [markdown]
# You need three facts about it.
#
# 1. It is always positive, it grows with $x$, and $e^0 = 1$.
# 2. Multiplying adds the exponents, $e^x e^y = e^{x+y}$, and dividing subtracts them. In particular,
#    $e^{-x} = 1/e^x$.
# 3. For small $x$ it is close to $1 + x$, so a factor of $e^{0.1}$ adds about 10%. After that it
#    grows quickly: $e^3$ is about 20.
#
# The **natural logarithm**, written ln and called `np.log`, is its reverse. Since $e^3$ is about 20,
# $\ln 20$ is about 3. A logarithm turns multiplying into adding: $\ln(xy) = \ln x + \ln y$. Many
# figures use this in a **logarithmic axis**, on which 1, 10 and 100 are evenly spaced.

# %% [markdown] question="multiplying-odds"
# > **Quick question.** One report can multiply an attacker's odds by at most eᵃ. A second report can multiply them by at most eᵇ. By how much can the two together multiply his odds, at most?
# >
# > - (a) By e to the power a + b.
# > - (b) By the larger of eᵃ and eᵇ.
# > - (c) By e to the power a × b.
# > - (d) By the sum eᵃ + eᵇ.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. The two factors multiply, and multiplying powers of e adds their exponents.
#
# - Not (b). The attacker keeps the first report when he reads the second, so both count.
# - Not (c). When powers of e are multiplied, their exponents add. They don't multiply.
# - Not (d). The second factor acts on odds that are already multiplied, so the factors multiply.
#
# </details>

# %% [markdown]
# ## Random generators and seeds
#
# The errors in Lena's report came from a **random generator**, an object that gives a new random
# number each time you ask. Our code calls it `rng`. NumPy's generator is not truly random, because it
# follows a fixed calculation from a starting point.
#
# > **Definition: seed.** The number from which a random generator starts. The same seed always gives
# > the same random numbers, in the same order.

# %%
rng, twin = np.random.default_rng(0), np.random.default_rng(0)
print("Five dice:", rng.integers(1, 7, size=5))  # 7 is left out
print("Five more:", rng.integers(1, 7, size=5))
print("The twin: ", twin.integers(1, 7, size=5))

# %% [markdown]
# The twin repeats the first line exactly. The chapters fix their seeds so that you get the same
# numbers as the text. A real report must never do so, because anyone who guesses the seed can draw
# the same errors and subtract them. You will also meet these draws.
#
# | Code | What it draws |
# | --- | --- |
# | `rng.random() < 0.3` | `True` with probability 0.3 |
# | `rng.choice(items)` | one item of a list |
# | `rng.normal(0, 2)` | a number from a bell curve with mean 0 and standard deviation 2 |
#
# ## Variance and standard error
#
# A random error that is added on purpose is called **noise**. Suppose that it is −3, −1, 0, 1 or 3,
# each equally likely. Its mean is 0, which doesn't tell us how large it usually is.
#
# > **Definition: variance.** The mean of the squared distances from the mean. Its square root is the
# > **standard deviation**, which is a typical distance from the mean.
#
# Our noise has variance $(9 + 1 + 0 + 1 + 9)/5 = 4$, and so a standard deviation of 2. Now add two
# **independent** draws, meaning that neither tells you anything about the other. Will the standard
# deviation be 4? Broadcasting a column against a row lists all 25 sums.

# %%
noise = np.array([-3, -1, 0, 1, 3])
sums = noise[:, None] + noise
print(f"Variance {sums.var():.0f}, standard deviation {sums.std():.2f}")

# %% [markdown]
# It is only 2.83, because a positive draw and a negative draw often cancel in part. What doubled is
# the *variance*. There are two rules to remember.
#
# 1. **Variances add**, for a sum or a difference of independent draws.
# 2. **Multiplying by a number multiplies the variance by its square.** Doubling a draw makes its
#    variance four times as large.
#
# By the first rule, a sum of $n$ draws has $n$ times the variance of one, and so $\sqrt{n}$ times its
# standard deviation. Their mean is that sum divided by $n$, which leaves $1/\sqrt{n}$ times the
# standard deviation of one draw.
#
# > **Definition: standard error.** The standard deviation of an estimate, over many repeats of the
# > whole study. For a mean of $n$ independent values, it is their standard deviation divided by
# > $\sqrt{n}$.
#
# A mean of many draws follows a bell curve closely, so about 95% of the time it lies within two
# standard errors of its true value. We test that on our noise.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The mean of n noise draws against n, on a logarithmic axis. A band that holds 95 percent of the means narrows like a funnel, and follows dashed lines at two standard errors."}}
# @title Code: draw 2,000 means for each n
sizes = np.array([4, 10, 25, 50, 100, 200, 400])
means = np.array([rng.choice(noise, (2_000, n)).mean(axis=1) for n in sizes])
limits = 2 * noise.std() / np.sqrt(sizes)

fig, ax = plt.subplots()
plots.band(ax, sizes, means, label="simulated means", coverage=0.95)
ax.plot(sizes, limits, "--", color=plots.BLACK, label="two standard errors")
ax.plot(sizes, -limits, "--", color=plots.BLACK)
ax.set(xscale="log", xlabel="Number of draws, n", ylabel="Mean of the draws")
ax.set_xticks([4, 25, 100, 400], [4, 25, 100, 400])
ax.minorticks_off()
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (noise.var(), sums.var(), round(sums.std(), 2)) == (4, 8, 2.83)
    within = np.mean(abs(means) <= limits[:, None], axis=1)
    assert np.allclose(within, 0.95, atol=0.03)
    assert 0.29 < 0.25 * np.exp(0.5) / (1 + 0.25 * np.exp(0.5)) < 0.3

# %% [markdown]
# **Figure 0.3.** The band holds the middle 95% of 2,000 simulated means, and follows the formula's
# dashed lines. The axis of $n$ is logarithmic. To halve the error, you need four times as many draws.
#
# One special case appears often. A coin that gives 1 with probability $p$, and 0 otherwise, has
# variance $p(1-p)$. The number of ones in $n$ flips therefore has variance $np(1-p)$.

# %% [markdown] question="noise-in-a-difference"
# > **Quick question.** Lena subtracts one count in a report from another. Each has independent noise of variance 8. What is the standard deviation of the noise in her result?
# >
# > - (a) 5.66, because the standard deviations add.
# > - (b) 0, because the two draws cancel.
# > - (c) 16, because 8 + 8 = 16.
# > - (d) 4, because the variances add.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. The two draws are as likely to have opposite signs as the same sign, so subtracting is like adding. The variance is 16.
#
# - Not (a). This is 2.83 + 2.83. The draws often cancel in part, and it is the variances that add.
# - Not (b). They would cancel if they were the same draw, but they are independent.
# - Not (c). That is the variance. Take its square root.
#
# </details>

# %% [markdown]
# ## What the note means for Lena
#
# A variance of 8 is a standard deviation of 2.83, so each count is typically wrong by about three
# students. In return, the report is weak evidence about her. It can raise a stranger's odds from 0.25
# to $0.25 \times 1.65$, which takes his belief from 20% to at most 30%.
# [Lesson 2](02_laplace.ipynb) shows how a school can make such a promise, but first
# [lesson 1](01_disclosure.ipynb) shows why it needs to.
#
# ## Summary
#
# - Run a notebook from top to bottom. A seed makes its random numbers repeat.
# - Broadcasting repeats a number, a row or a column to fit a table.
# - Evidence multiplies odds, and multiplying powers of $e$ adds their exponents.
# - The variances of independent draws add, so the error of a mean shrinks like $1/\sqrt{n}$.
#
# ## Exercises
#
# **1. By hand.** You think that a student failed with probability 0.1. Two clues each multiply your
# odds by 3. What is your probability now? For which $x$ is the whole factor $e^x$?
#
# <details><summary>Hint</summary>
#
# Turn the probability into odds, multiply, and turn it back.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Your odds were $0.1/0.9 = 1/9$. The clues multiply them by 9, which gives odds of 1 and a
# probability of 0.5. The exponent is $\ln 9 = \ln 3 + \ln 3$, or about 2.2.
#
# </details>
#
# **2. Code.** Complete this function, which divides each row by its own total, without a loop. For
# `quizzes`, the first row should be 0.35, 0.2 and 0.45.
#
# ```python
# def row_shares(table):
#     totals = table.sum(axis=...)
#     return table / ...
# ```
#
# <details><summary>Hint</summary>
#
# There is one total for each student, so the totals must be a column.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Add along axis 1, and turn the totals into a column with `[:, None]`. Broadcasting then repeats each
# total across its row.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def row_shares(table):
    totals = table.sum(axis=1)
    return table / totals[:, None]


print(row_shares(quizzes).round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(row_shares(quizzes)[0], [0.35, 0.2, 0.45])

# %% [markdown]
# **3. Judge.** An official adds up 100 counts, each with independent noise of standard deviation 3.
# "The total is useless," he says, "because it is typically wrong by 300." Is he right?
#
# <details><summary>Hint</summary>
#
# What adds up: the standard deviations, or the variances?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. The variances add to $100 \times 9 = 900$, so the standard deviation is 30. Most of the errors
# cancel each other.
#
# </details>
#
# ## References
#
# - Blitzstein, J. K. and Hwang, J. (2019). *Introduction to Probability*, second edition. CRC
#   Press. — Odds, Bayes' rule and variance, with many examples.
# - Harris, C. R. and others (2020). Array programming with NumPy. *Nature* 585. — Arrays, axes and
#   broadcasting.
