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
# Mio, an invented student, reads a report about her class. It says that noise, a random error, was
# added to each count, and that the noise has "variance 8". It also says that the report can
# multiply the odds that she failed by "at most $e^{0.5}$". Mio has taken one statistics course, but
# she can't tell whether she should worry.
#
# This primer explains those words, and the few other tools that the book uses. You don't need to
# read it all now. Each part stands alone, and begins by saying which chapters need it. Before
# [chapter 1, Disclosure](01_disclosure.ipynb), read the parts on notebooks, arrays and random
# generators. Come back for the others when a chapter sends you here.
#
# **After this chapter you will be able to:**
#
# - run a chapter as a notebook, and change it without fear;
# - turn a probability into odds, and calculate with $e^x$ and logarithms;
# - read NumPy code that works on a whole table, or that draws random numbers;
# - say how large the error of a sum or a mean of noisy numbers is;
# - work out a gradient, and use it to improve a prediction.
#
# You need only some pandas and a first course in statistics.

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
# ## Using a notebook
#
# *Every chapter needs this part, if you want to run its code.*
#
# You can read this book on its site, where every result is already shown. You can also open any
# chapter as a **notebook**, in Google Colab or in JupyterLab. A notebook is a column of **cells**.
# A cell holds either text or code. To run a code cell, click it and press Shift+Enter. Its output
# appears below it.
#
# Run the set-up cell above first. It installs `dputil`, this book's library, if your computer lacks
# it. Then run the next cell, which loads the tools for this page.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import plots
from dputil.drawing import Drawing

# %% [markdown]
# The code of the next cell is **folded**: you see only its title and its output. Its output is a
# drawing of the five kinds of code cell in this book.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five boxes in a column, joined by arrows from top to bottom: set-up, a plain cell, a folded Code cell, a Check and a Solution. Beside each is what the reader does with it."}}
# @title Code: draw the kinds of cell
sheet = Drawing(height=68)
kinds = {
    "Set-up": "Run it first.",
    "plain cell": "Read it: one step of the lesson.",
    "Code: ...": "Folded. Look at its output.",
    "Check": "Folded. It tests the text.",
    "Solution": "Folded. Try the exercise first.",
}
boxes = []
for row, (kind, advice) in enumerate(kinds.items()):
    boxes.append(sheet.box(16, 7 + 13.5 * row, kind, width=26))
    sheet.text(33, 7 + 13.5 * row, advice, ha="left")
for upper, lower in zip(boxes, boxes[1:], strict=False):
    sheet.arrow(upper, lower)
plt.show()

# %% [markdown]
# **Figure 0.1.** Cells run from top to bottom. You need to read the code of the plain cells only.
#
# To see folded code, click its title on the site or in JupyterLab, or click "Show code" in Colab.
# You may skip reading a folded cell, but don't skip *running* it. A later cell may need its
# results.
#
# The easiest way to run every cell in order is **Run all**. In Colab, choose *Runtime*, then *Run
# all*. In JupyterLab, choose *Run*, then *Run All Cells*.
#
# A notebook remembers every name that a cell has made. The next cell makes the name `marks`, and
# prints the total of the marks.

# %%
marks = [7, 4, 9]
print("Total:", sum(marks))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert sum(marks) == 20

# %% [markdown]
# The total is 20. In the notebook, a **Check** cell stands just above this paragraph. It tests that
# the total really is 20, and prints nothing if so. The site leaves Check cells out.
#
# Try it: change the 7 to an 8, and choose Run all. The Check now prints a note that begins "Your
# results differ here from the ones that the text describes." The note is not an error, and the
# notebook runs on. It only reminds you that the text describes our numbers, not yours. You will
# often see it when you change a *seed*, the number that fixes a chapter's random draws.
#
# Some chapters download real data. If the download fails, they use invented **stand-in data**, and
# say so. You may then see the same note.
#
# > **Quick question.** You open a chapter and run a cell in the middle. Python answers
# > `NameError: name 'np' is not defined`. What went wrong?
#
# <details><summary>Answer</summary>
#
# The name `np` is made by an earlier cell, which you have not run. Choose Run all.
#
# </details>
#
# ## Odds, $e^x$ and logarithms
#
# *Chapter 2 needs all of this part. Every later chapter uses $e^x$, and chapters 3, 6, 15 and 16
# use logarithms or odds most.*
#
# ### Odds
#
# In an invented course of 100 students, 20 failed. Pick one student at random. The probability that
# she failed is 20 out of 100, or 0.2. We can also compare the 20 who failed with the 80 who passed.
#
# > **Definition: odds.** The probability that something is true, divided by the probability that it
# > is false. A probability $P$ has the odds $P/(1-P)$.
#
# The odds that she failed are $0.2/0.8 = 0.25$, or "1 to 4". A probability of 0.5 has odds of 1. To
# go back from odds to a probability, divide the odds by one plus the odds: $0.25/1.25 = 0.2$.
#
# Odds are useful because **evidence multiplies them**. Suppose that 60% of the students who failed
# had missed the lab class, but only 20% of those who passed. Now you learn that your student missed
# the lab.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Twenty students failed and eighty passed, so the odds are 0.25. Sixty percent of the first group and twenty percent of the second missed the lab, which leaves 12 and 16, and odds of 0.75."}}
# @title Code: draw how evidence changes the odds
sheet = Drawing(height=46)
sheet.text(84, 4, "odds", bold=True)
for x, result, count, share in [
    (16, "failed", 20, 60),
    (50, "passed", 80, 20),
]:
    everyone = sheet.box(x, 12, f"{count} {result}", width=26)
    missed = sheet.box(
        x, 37, f"{count * share // 100} missed\nthe lab", width=26
    )
    sheet.arrow(everyone, missed, f"{share}%")
before = sheet.box(84, 12, "20/80 = 0.25", width=29)
after = sheet.box(84, 37, "12/16 = 0.75", "good", width=29)
sheet.arrow(before, after, "× 3")
plt.show()

# %% [markdown]
# **Figure 0.2.** Your student must be in the bottom row. Missing the lab is 3 times as likely for a
# student who failed, so the odds that she failed become 3 times as large.
#
# This is **Bayes' rule**. You have a claim ("she failed") and some evidence ("she missed the lab").
# Ask how likely the evidence is if the claim is true: 60%. Ask how likely it is if the claim is
# false: 20%. Multiply your odds by the ratio of the two, $60/20 = 3$. Here is the same calculation
# in code.

# %%
odds_before = 0.2 / (1 - 0.2)
ratio = 0.6 / 0.2
odds_after = odds_before * ratio
print(f"Odds: {odds_before:.2f}, then {odds_after:.2f}")
print(f"Probability: {odds_after / (1 + odds_after):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(odds_after / (1 + odds_after), 12 / (12 + 16))

# %% [markdown]
# The probability that she failed rose from 0.2 to 0.43. If the ratio were near 1, the evidence
# would change almost nothing. *Differential privacy*, the subject of this book, protects a student
# by keeping this ratio near 1 for everything that is published.
#
# ### The function $e^x$
#
# > **Definition: exponential function.** The function $e^x$, where $e$ is a fixed number, about
# > 2.718. Each time $x$ grows by 1, $e^x$ is multiplied by $e$.
#
# It is also written $\exp(x)$, and NumPy calls it `np.exp`. Here are some of its values.

# %%
powers = pd.DataFrame({"x": [-1, -0.5, 0, 0.1, 0.5, 1, 3]})
powers["e^x"] = np.exp(powers["x"])
powers.set_index("x").round(2)

# %% [markdown]
# The book uses four facts about $e^x$.
#
# 1. It is always positive, it grows with $x$, and $e^0 = 1$.
# 2. Multiplying adds the exponents: $e^a \times e^b = e^{a+b}$. For example,
#    $e^{0.5} \times e^{0.5} = e^1$, or $1.65 \times 1.65 = 2.72$.
# 3. Dividing subtracts them: $e^a / e^b = e^{a-b}$. So $e^{-a} = 1/e^a$. For example,
#    $0.61 = 1/1.65$.
# 4. For small $x$, $e^x$ is close to $1 + x$. So multiplying by $e^{0.1}$ adds about 10%. For large
#    $x$ this is far from true: $e^3$ is about 20.
#
# ### Logarithms
#
# > **Definition: natural logarithm.** The reverse of the exponential function. The number $\ln y$
# > is the $x$ for which $e^x = y$.
#
# Since $e^3$ is about 20, $\ln 20$ is about 3. NumPy calls it `np.log`. The facts above have their
# reverses: $\ln 1 = 0$, $\ln(ab) = \ln a + \ln b$, and $\ln(1/a) = -\ln a$. In words, **a logarithm
# turns multiplying into adding**. Let us test that on $4 \times 5 = 20$.

# %%
print(f"ln 4 = {np.log(4):.2f}")
print(f"ln 5 = {np.log(5):.2f}")
print(f"ln 20 = {np.log(20):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert powers["e^x"].round(2).tolist() == [
        0.37,
        0.61,
        1,
        1.11,
        1.65,
        2.72,
        20.09,
    ]
    assert np.log([4, 5, 20]).round(2).tolist() == [1.39, 1.61, 3]

# %% [markdown]
# Indeed, $1.39 + 1.61 = 3.00$. Many figures use this fact. On a **logarithmic axis**, equal steps
# stand for equal factors, so 1, 10 and 100 are evenly spaced.
#
# > **Quick question.** A classmate thinks that Mio failed with probability 0.5. The report
# > multiplies his odds by at most $e^{0.5}$. How sure can he become?
#
# <details><summary>Answer</summary>
#
# His odds were 1. They become at most $1 \times 1.65$. As a probability, that is $1.65/2.65$, or
# just under 0.63. He is still far from sure, so this one report need not worry Mio much.
#
# </details>
#
# ## Arrays and broadcasting
#
# *Chapter 1 needs `axis` and `@`. Every chapter uses arrays. Broadcasting matters most in chapters
# 10, 11 and 14, and in folded code.*
#
# A NumPy **array** is a list or a table of numbers, without labels. Its **shape** gives its size in
# each direction. In this table, each row is an invented student and each column is a quiz.

# %%
quizzes = np.array([[7, 4, 9], [5, 8, 8]])
print(quizzes)
print("Shape:", quizzes.shape)

# %% [markdown]
# The shape (2, 3) means 2 rows and 3 columns. The two directions are called **axes**. Axis 0 runs
# down the rows, and axis 1 runs across the columns. A sum can run along either one.

# %%
print("Each quiz:   ", quizzes.sum(axis=0))
print("Each student:", quizzes.sum(axis=1))

# %% [markdown]
# Adding down gives three totals, one for each quiz. Adding across gives two, one for each student.
#
# A comparison tests every entry, and gives `True` or `False` for each. In a sum, `True` counts as 1
# and `False` as 0. So the sum of a comparison is a count, and its mean is the fraction that is
# `True`.

# %%
high = quizzes >= 8
print(high)
print("Count:", high.sum(), " Fraction:", high.mean())

# %% [markdown]
# Three of the six marks are 8 or more.
#
# The operator `@` takes a table and a list. It multiplies each row by the list, entry by entry, and
# adds up the products. With a list of ones and zeros, it adds up just the chosen entries.

# %%
chosen = np.array([1, 0, 1])
print(quizzes @ chosen)

# %% [markdown]
# The first student gets $7 \times 1 + 4 \times 0 + 9 \times 1 = 16$. The second gets $5 + 8 = 13$.
#
# Arithmetic such as `+` and `*` works entry by entry. But what if the two arrays have different
# shapes?
#
# > **Definition: broadcasting.** NumPy's way of combining arrays of different shapes. It repeats a
# > single number, row or column until the shapes match.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, a row of three bonuses is repeated for both students and added to their marks. Below, a column of two bonuses is repeated for all three quizzes and added."}}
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
# **Figure 0.3.** You give only the green entries, which have thick edges. NumPy fills in the rest
# of the middle table by repeating them.
#
# In the upper half, each *quiz* has a bonus. A plain list counts as a row, so we can add it
# directly.

# %%
quiz_bonus = np.array([1, 0, 2])
print(quizzes + quiz_bonus)

# %% [markdown]
# In the lower half, each *student* has a bonus. We must first turn the list into a column. Writing
# `[:, None]` after an array does that.

# %%
student_bonus = np.array([1, 2])
column = student_bonus[:, None]
print("Shape:", column.shape)
print(quizzes + column)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert quizzes.sum(axis=0).tolist() == [12, 12, 17]
    assert high.sum() == 3 and (quizzes @ chosen).tolist() == [16, 13]
    assert (quizzes + quiz_bonus).tolist() == [[8, 4, 11], [6, 8, 10]]
    assert (quizzes + column).tolist() == [[8, 5, 10], [7, 10, 10]]

# %% [markdown]
# Both results match the drawing. Why did we need the column? NumPy writes the shape of a plain list
# of two numbers as (2,), and treats that list as a row. A row of two doesn't fit a table with three
# columns, so `quizzes + student_bonus` is an error.
#
# ## Random generators and seeds
#
# *Every chapter needs this part.*
#
# > **Definition: random generator.** An object that gives a new random number each time you ask.
# > The book's code calls it `rng`.
#
# NumPy's generator is not truly random. It calculates each number from its inner state, and then
# moves to a new state. You can choose the state at which it starts.
#
# > **Definition: seed.** The number from which a random generator starts. The same seed always
# > gives the same random numbers, in the same order.
#
# We make a generator with the seed 0, and ask it twice for five rolls of a die. The call
# `integers(1, 7)` draws a whole number from 1 up to 6. The upper end, 7, is left out.

# %%
rng = np.random.default_rng(0)
first_rolls = rng.integers(1, 7, size=5)
print("First: ", first_rolls)
print("Second:", rng.integers(1, 7, size=5))

# %% [markdown]
# The two lines differ, because the generator moved on. For the same reason, a cell that draws from
# an existing generator gives new numbers each time you run it. Now we make another generator with
# the same seed.

# %%
twin = np.random.default_rng(0)
twin_rolls = twin.integers(1, 7, size=5)
print("Twin:  ", twin_rolls)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert twin_rolls.tolist() == first_rolls.tolist()

# %% [markdown]
# The twin repeats the first line exactly. That is why the chapters fix their seeds: you get the
# same numbers as the text. It is also why a seed is dangerous.
#
# > **Caution.** This book protects students by adding random errors, called **noise**, to what is
# > published. Anyone who knows or guesses the seed can draw the same noise and subtract it. So when
# > you call a library function for a result that you will really publish, leave out the argument
# > for the seed. In short, **pass nothing: no seed and no generator**. Don't even pass
# > `np.random.default_rng()` with no seed. An object that you save and share may keep that
# > generator inside it, and the past noise can be calculated from the generator. When you pass
# > nothing, the library uses a *secure* source of randomness, whose numbers nobody can predict or
# > repeat.
#
# You will often meet these other draws.
#
# | Code | What it draws |
# | --- | --- |
# | `rng.random()` | any number from 0 to 1, all equally likely |
# | `rng.random() < 0.3` | `True` with probability 0.3: a coin flip |
# | `rng.choice(items)` | one item of a list |
# | `rng.normal(0, 2)` | a number from a bell curve with mean 0 and standard deviation 2 |
#
# ## Variance and standard error
#
# *Chapter 2 needs variance. Chapters 4 to 9 and 11 also need the rule that variances add, and the
# standard error.*
#
# Suppose that a noise is −3, −1, 0, 1 or 3, each with the same probability. Its mean is 0. But the
# mean doesn't tell us how far from 0 the noise usually is.
#
# > **Definition: variance.** The mean of the squared distances from the mean. Its square root is
# > the **standard deviation**, which is a typical distance from the mean.
#
# We follow the definition step by step, and then ask NumPy.

# %%
noise = np.array([-3, -1, 0, 1, 3])
squares = (noise - noise.mean()) ** 2
print("Squares:", squares)
print("Their mean:", squares.mean())
print("NumPy's variance:", noise.var())

# %% [markdown]
# The variance is 4, so the standard deviation is 2. (In pandas, `.var()` divides by one less than
# the number of values, so it would give 5. That version estimates a variance from a sample.)
#
# ### Variances add
#
# Two draws are **independent** if knowing one tells you nothing about the other. Take two
# independent draws of our noise, and add them. You might expect a standard deviation of
# $2 + 2 = 4$. To find out, we list all 25 pairs, which are equally likely.

# %%
sums = []
for first in noise:
    for second in noise:
        sums.append(first + second)
print("Variance:", np.var(sums))
print(f"Standard deviation: {np.std(sums):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert noise.var() == 4 == squares.mean() and pd.Series(noise).var() == 5
    assert np.var(sums) == 8 and round(np.std(sums), 2) == 2.83

# %% [markdown]
# The standard deviation is only 2.83, because a positive draw and a negative draw often cancel in
# part. It is the *variance* that doubled, from 4 to 8. There are two rules to remember.
#
# 1. **Variances add.** The variance of a sum of independent draws is the sum of their variances.
#    The same is true of a difference: the variances still add.
# 2. **Multiplying by $c$ multiplies the variance by $c^2$.** Every distance becomes $c$ times as
#    large, and then it is squared.
#
# ### The standard error
#
# Now take $n$ independent draws, each with standard deviation $\sigma$ (sigma), and so with
# variance $\sigma^2$. By rule 1, their sum has variance $n\sigma^2$. Their mean is the sum times
# $1/n$. By rule 2, the mean has variance $n\sigma^2/n^2 = \sigma^2/n$. Take square roots to get the
# standard deviations:
#
# $$\text{sum: } \sigma\sqrt{n}, \qquad \text{mean: } \frac{\sigma}{\sqrt{n}}.$$
#
# > **Definition: standard error.** The standard deviation of an estimate, over many repeats of the
# > whole study. For a mean of $n$ independent values, it is $\sigma/\sqrt{n}$.
#
# A mean of many draws follows a bell curve closely. So about 95% of the time, it lies within two
# standard errors of its true value. The next cell tests this on our noise. For each $n$, it takes
# the mean of $n$ draws, and repeats that 2,000 times.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The mean of n noise draws against n, on a logarithmic axis. A band that holds 95 percent of the means narrows like a funnel, and follows dashed lines at two standard errors."}}
# @title Code: draw 2,000 means for each n
simulator = np.random.default_rng(0)
sizes = np.array([4, 10, 25, 50, 100, 200, 400])
means = np.array(
    [
        simulator.choice([-3, -1, 0, 1, 3], (2_000, n)).mean(axis=1)
        for n in sizes
    ]
)
standard_errors = 2 / np.sqrt(sizes)

fig, ax = plt.subplots()
plots.band(ax, sizes, means, label="simulated means", coverage=0.95)
ax.plot(
    sizes,
    2 * standard_errors,
    "--",
    color=plots.BLACK,
    label="two standard errors",
)
ax.plot(sizes, -2 * standard_errors, "--", color=plots.BLACK)
ax.set(xscale="log", xlabel="Number of draws, n", ylabel="Mean of the draws")
ax.set_xticks([4, 25, 100, 400], [4, 25, 100, 400])
ax.minorticks_off()
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(means.std(axis=1), standard_errors, rtol=0.06)
    within = np.mean(abs(means) <= 2 * standard_errors[:, None], axis=1)
    assert np.allclose(within, 0.95, atol=0.03)

# %% [markdown]
# **Figure 0.4.** The simulated means center on 0, the solid line. The blue band holds the middle
# 95% of them, and the dashed lines come from the formula. The band reaches 0.8 at 25 draws, and 0.4
# at 100. So to halve the error, you need four times as many draws.
#
# One special case appears often. A coin that gives 1 with probability $p$, and 0 otherwise, has
# variance $p(1-p)$. By rule 1, the number of ones in $n$ flips has variance $np(1-p)$. For 100
# flips of a fair coin, that is 25, so the standard deviation is 5.
#
# > **Quick question.** Each count in Mio's report has independent noise of variance 8. She adds two
# > of the counts. What is the standard deviation of the noise in her total?
#
# <details><summary>Answer</summary>
#
# The variances add to $8 + 8 = 16$. The standard deviation is $\sqrt{16} = 4$.
#
# </details>
#
# ## A gradient
#
# *Only chapters 14 and 18 need this part.*
#
# We want to predict a quiz mark from the hours that a student studied. We use a straight line: the
# prediction is $a + b \times \text{hours}$. The numbers $a$ and $b$ are the **parameters**, and we
# must choose them. We have two invented students, and we start with the guess $a = 1$ and $b = 1$.
#
# | | Aiko | Ben |
# | --- | --- | --- |
# | hours | 0 | 2 |
# | true mark | 3 | 7 |
# | prediction | 1 | 3 |
# | error: prediction − mark | −2 | −4 |
#
# A **loss** is one number that says how bad the parameters are. Ours is the sum of the squared
# errors, $(-2)^2 + (-4)^2 = 20$. Here it is as a function.


# %%
def loss(a, b):
    aiko_error = a + b * 0 - 3
    ben_error = a + b * 2 - 7
    return aiko_error**2 + ben_error**2


print("Loss:", loss(1, 1))

# %% [markdown]
# How should we change $a$ and $b$ to lower the loss? Raise one of them by a tiny amount, and see
# how much the loss changes. That change, divided by the tiny amount, is the **slope** for that
# parameter.


# %%
def gradient(a, b, tiny=0.000001):
    slope_a = (loss(a + tiny, b) - loss(a, b)) / tiny
    slope_b = (loss(a, b + tiny) - loss(a, b)) / tiny
    return np.array([slope_a, slope_b])


print("Slopes:", gradient(1, 1).round(1))

# %% [markdown]
# Both slopes are negative, so raising either parameter lowers the loss. Raising $b$ lowers it
# faster.
#
# > **Definition: gradient.** The list of a loss's slopes, one for each parameter. It gives the
# > direction in which the loss rises fastest.
#
# Our gradient is $(-12, -16)$. Think of it as an arrow on a map, which goes 12 to the left and 16
# down. To find the arrow's **length**, square the entries, add them, and take the square root. That
# gives $\sqrt{144 + 256} = 20$. The length is also called the $L_2$ norm.
#
# You can find this gradient by hand too. When an error rises by a tiny amount, its square changes
# by $2 \times \text{error}$ times that amount. For example, raise an error of 3 by 0.01. Its square
# goes from 9 to about 9.06, a change of $2 \times 3 \times 0.01$.
#
# Raising $a$ raises the error by the same amount. Raising $b$ raises it by that amount times the
# hours. So one student's slopes are $2 \times \text{error}$ and
# $2 \times \text{error} \times \text{hours}$. Aiko's error is −2 and her hours are 0, so her slopes
# are $(-4, 0)$. Ben's error is −4 and his hours are 2, so his are $(-8, -16)$. Together they make
# $(-12, -16)$. **The gradient is the sum of the students' own gradients.** Chapter 14 builds on
# that fact.
#
# To lower the loss, we take a small step *against* the gradient. We subtract 0.05 times the
# gradient. The number 0.05 is called the **learning rate**. So $a$ becomes
# $1 - 0.05 \times (-12) = 1.6$, and $b$ becomes $1 - 0.05 \times (-16) = 1.8$.

# %%
start = np.array([1.0, 1.0])
a, b = start - 0.05 * gradient(1, 1)
print(f"a = {a:.1f}, b = {b:.1f}, loss = {loss(a, b):.1f}")

# %% [markdown]
# One step lowered the loss from 20 to 5.2. Repeating the step is called **gradient descent**. We
# take 100 steps, and keep the path.

# %%
path = [start]
for _ in range(100):
    a, b = path[-1]
    path.append(path[-1] - 0.05 * gradient(a, b))
print("Final a and b:", path[-1].round(2))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Oval rings of equal loss around the point a equals 3, b equals 2. A path starts at 1, 1, crosses the rings at right angles with shorter and shorter steps, and ends at the center."}}
# @title Code: draw the path of gradient descent
grid_a, grid_b = np.meshgrid(
    np.linspace(0, 4.5, 200), np.linspace(0.3, 3.2, 200)
)
fig, ax = plt.subplots(figsize=(5.6, 3.9))
rings = ax.contour(
    grid_a,
    grid_b,
    loss(grid_a, grid_b),
    [0.3, 2, 5.2, 10, 20],
    colors=plots.GRAY,
    linewidths=1,
)
ax.clabel(
    rings,
    fmt="%g",
    manual=[(3.3, 2.05), (3, 1.3), (2.7, 1.1), (2.4, 0.85), (1.9, 0.45)],
)
ax.plot(*np.transpose(path), "o-", markersize=4)
ax.plot(*path[-1], "*", color=plots.GREEN, markersize=16)
ax.annotate("start", start, (-36, -12), textcoords="offset points")
ax.annotate("end", path[-1], (6, -16), textcoords="offset points")
ax.set(xlabel="Parameter a", ylabel="Parameter b", aspect="equal")
ax.grid(False)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert loss(1, 1) == 20 and np.allclose(gradient(1, 1), [-12, -16])
    assert round(loss(*path[1]), 1) == 5.2
    assert path[-1].round(2).tolist() == [3, 2]

# %% [markdown]
# **Figure 0.5.** Each gray ring joins parameters with the same loss, which is written on it. It is
# like a line of equal height on a map. The steps go downhill, and get shorter as the ground gets
# flatter.
#
# The path ends at $a = 3$ and $b = 2$. That line predicts 3 for Aiko and 7 for Ben, so both errors
# are 0. A rule that predicts, such as our line, is called a *model*. Choosing its parameters from
# data is called *training*. Large models are trained in the same way, with many more parameters.
#
# ## Summary
#
# - Run a notebook from top to bottom. A note from a Check cell is not an error.
# - Evidence multiplies odds. Multiplying by $e^a$ and then by $e^b$ multiplies by $e^{a+b}$. The
#   logarithm $\ln$ reverses $e^x$.
# - Broadcasting repeats a number, a row or a column to fit a table.
# - A seed makes random numbers repeat. For a result that you will publish, pass no seed and no
#   generator.
# - The variances of independent draws add. So a mean of $n$ draws has the standard error
#   $\sigma/\sqrt{n}$.
# - A gradient lists the slopes of a loss. A small step against it lowers the loss.
#
# ## Exercises
#
# **1. Predict.** You think that a student failed with probability 0.1. Two reports come out, one
# after the other. Each multiplies your odds by 3. What is your probability now? For which $x$ is
# the whole factor equal to $e^x$?
#
# <details><summary>Solution</summary>
#
# Your odds were $0.1/0.9 = 1/9$. The two reports multiply them by $3 \times 3 = 9$, which gives
# odds of 1. That is a probability of 0.5. The exponent is $x = \ln 9 = \ln 3 + \ln 3$, or about
# 2.2. The factors multiply, and their logarithms add.
#
# </details>
#
# **2. Code.** Divide each row of `quizzes` by that student's total, without a loop. Each row of the
# result should add up to 1.
#
# <details><summary>Solution</summary>
#
# Adding along axis 1 gives one total for each student. The totals have the shape (2,), which
# doesn't fit (2, 3). Turn them into a column with `[:, None]`. Broadcasting then repeats each total
# across its row.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
totals = quizzes.sum(axis=1)
fractions = quizzes / totals[:, None]
print(fractions.round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(fractions.sum(axis=1), 1) and fractions[0, 0] == 7 / 20

# %% [markdown]
# **3. Code.** Run 100 steps of gradient descent with a learning rate of 0.001, then 0.05, then 0.2.
# Is a larger rate always better?
#
# <details><summary>Solution</summary>
#
# No. At 0.001 the steps are so short that the loss is still far from 0 after 100 steps. At 0.2 each
# step jumps over the lowest point and lands higher than before, so the loss grows. A gradient
# describes the ground only near the place where you stand.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
final_loss = {}
for rate in [0.001, 0.05, 0.2]:
    a, b = start
    for _ in range(100):
        a, b = np.array([a, b]) - rate * gradient(a, b)
    final_loss[rate] = loss(a, b)
    if final_loss[rate] < 1_000_000:
        print(f"Rate {rate}: loss {final_loss[rate]:.2f}")
    else:
        print(f"Rate {rate}: loss over a million")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        final_loss[0.05] < 0.001
        and 1 < final_loss[0.001] < 20 < final_loss[0.2]
    )

# %% [markdown]
# **4. Judge.** A course page adds fresh noise of standard deviation 5 to a count, every time
# someone loads the page. Its designer says, "Nobody can learn the exact count." What could a
# patient student do?
#
# <details><summary>Solution</summary>
#
# She could load the page 400 times, and take the mean. Its standard error is $5/\sqrt{400} = 0.25$.
# About 95% of the time, the mean is within 0.5 of the count, and then rounding it gives the count
# exactly. [Chapter 3, Composition](03_composition.ipynb) shows how to prevent this.
#
# </details>
#
# ## References
#
# - Blitzstein, J. K. and Hwang, J. (2019). *Introduction to Probability*, second edition. CRC
#   Press. — Odds, Bayes' rule and variance, with many examples.
# - Deisenroth, M. P., Faisal, A. A. and Ong, C. S. (2020). *Mathematics for Machine Learning*.
#   Cambridge University Press. — Gradients and gradient descent.
# - Harris, C. R. and others (2020). Array programming with NumPy. *Nature* 585. — Arrays, axes and
#   broadcasting.
