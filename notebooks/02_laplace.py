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
# # 2. The Laplace mechanism
#
# Thirty students took an exam, and 10 of them failed. Hana, an invented student, was ill that day
# and took the exam a week later. Now the course page says that 11 failed, and the whole class knows
# her result.
#
# In [chapter 1, Disclosure](01_disclosure.ipynb), noise stopped attacks like this one. But we could
# only guess how much to add. **How much noise protects Hana from every attack, even one that nobody
# has thought of yet?** The question has an exact answer.
#
# **After this chapter you will be able to:**
#
# - state the promise of differential privacy, and say what its number ε means for a student;
# - work out how much noise a count or a sum needs, and add it;
# - show by hand why that noise keeps the promise;
# - give the margin of error of a release before you make it;
# - test whether a piece of code adds too little noise.
#
# Read chapter 1 first. We also use $e^x$, logarithms, odds and variance, which
# [the primer](00_primer.ipynb) explains.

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
# The next cell loads the tools for this chapter.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib.mechanisms import Geometric, Laplace
from dputil import datasets, plots
from dputil.audit import epsilon_lower_bound
from dputil.budget import format_loss
from dputil.drawing import Drawing

# %% [markdown]
# ## Two gradebooks
#
# We start with a class of five. Imagine two worlds that are the same in every way but one. In one
# world, Hana's record is in the gradebook, the teacher's table of scores. In the other, it is not.
# In both, the teacher counts the scores below 60, adds noise to the count, and publishes the
# result.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two gradebooks side by side, the same except that the right one has a row for Hana, who scored 48. Their counts of failures are 2 and 3. After noise is added, either could give the release 1.7, so the attacker can't tell which gradebook was used."}}
# @title Code: draw two neighboring gradebooks
sheet = Drawing(height=98)
rows = [["Aiko", 72], ["Ben", 55], ["Chen", 90], ["Dara", 41]]
hana = {(4, 0): "secret", (4, 1): "secret"}
sheet.text(24, 4, "without Hana", bold=True)
sheet.text(76, 4, "with Hana", bold=True)
left = sheet.cells(24, 20, rows, "secret", width=[16, 12])
right = sheet.cells(
    76, 23, [*rows, ["Hana", 48]], "secret", marked=hana, width=[16, 12]
)
release = sheet.box(50, 82, "release: 1.7", "released")
for x, gradebook, count in [(24, left, 2), (76, right, 3)]:
    exact = sheet.box(x, 51, f"{count} failed", "secret", width=28)
    noisy = sheet.box(x, 66, "add noise", "noise", width=28)
    sheet.arrow(gradebook, exact, "count")
    sheet.arrow(exact, noisy)
    sheet.arrow(noisy, release, role="noise")
sheet.box(50, 92.5, "Attacker: which gradebook was it?", "attack", width=72)
plt.show()

# %% [markdown]
# **Figure 2.1.** The two gradebooks differ only in Hana's row. Their exact counts differ too. But
# after the noise, the same release could have come from either one.
#
# Suppose that every release is about as likely in one world as in the other. Then an attacker can
# hardly tell whether Hana's record was used at all. So he can't learn much from her record. This is
# the whole idea of differential privacy. To make it precise, we first say who is protected.
#
# > **Definition: privacy unit.** The piece of data that we promise to hide. It should nearly always
# > be one student, with everything that is recorded about her.
#
# > **Definition: neighbors.** Two data sets that differ by one privacy unit. We write them as $D$
# > and $D'$ (read "D prime").
#
# There are two usual ways to differ.
#
# - With **add/remove neighbors**, one data set has a student whom the other lacks, as in figure
#   2.1. We use these unless we say otherwise.
# - With **replace neighbors**, both have the same number of students, and one student's record is
#   changed. Hana might have 48 in one and 85 in the other. This suits a known class list, whose
#   size is no secret.
#
# We must also say what is **public**: known to everyone, and not protected. Here the passing score,
# 60, is public. Public values must come from somewhere other than the students' records, such as
# the rules of the exam.
#
# A **query** is a question about the data that has an exact answer. We write it as $f(D)$. Our
# query is the number of students who failed.


# %%
def failures(scores):
    return np.count_nonzero(scores < 60)


four = np.array([72, 55, 90, 41])
five = np.array([72, 55, 90, 41, 48])
print("Without Hana:", failures(four), " With Hana:", failures(five))

# %% [markdown]
# The plain way is to publish this exact answer. Its flaw is that "3" is certain in one world, and
# impossible in the other. An attacker who knows the other four scores sees at once that Hana
# failed.
#
# > **Definition: mechanism.** A procedure that uses randomness to turn a data set into something to
# > publish. We write its output as $M(D)$.
#
# ## One release, by hand
#
# Our mechanism adds one random number to the count. The number comes from a particular
# distribution.
#
# > **Definition: Laplace distribution.** A distribution with a sharp peak at zero. On both sides,
# > each step away from zero divides its height by the same factor. Its **scale**, $b$, is the
# > average distance of a draw from zero.
#
# We use the scale $b = 2$ for now, and explain that choice soon. Here is one release from the
# gradebook with Hana.

# %%
rng = np.random.default_rng(2)
noise = rng.laplace(scale=2)
print("True count:", failures(five))
print(f"Noise: {noise:.1f}")
print(f"Release: {failures(five) + noise:.1f}")

# %% [markdown]
# The teacher publishes 1.7, and keeps the other two numbers secret. What can the attacker conclude?
# Without Hana, the count is 2, so the noise must have been $1.7 - 2 = -0.3$. With Hana, it must
# have been $1.7 - 3 = -1.3$. He asks how likely each of those is.
#
# The answer is given by the **density**: the height of the distribution's curve. Where the density
# is twice as high, a draw is twice as likely to land nearby.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The Laplace density of scale 2, a sharp peak at zero. Two upright lines mark its height at a noise of minus 0.3, needed without Hana, and at minus 1.3, needed with her. The second is a little lower."}}
# @title Code: draw the Laplace curve
from scipy.stats import laplace

curve, grid = laplace(scale=2), np.linspace(-7, 7, 281)
fig, ax = plt.subplots(figsize=(5.6, 3))
ax.plot(grid, curve.pdf(grid), color=plots.PURPLE)
for needed, world, line in [
    (-0.3, "without Hana", "--"),
    (-1.3, "with Hana", "-"),
]:
    ax.plot(
        [needed, needed],
        [0, curve.pdf(needed)],
        line,
        marker="o",
        markevery=[1],
        label=world,
    )
ax.set(xlabel="Noise", ylabel="Density", xlim=(-7, 7), ylim=(0, 0.27))
ax.legend()
plt.show()

# %% [markdown]
# **Figure 2.2.** Laplace noise of scale 2. The upright lines mark the noise that gives the release
# 1.7 in each world. Both noises are quite likely.
#
# The height of this curve at a noise $x$ is
#
# $$\frac{1}{2b}\, e^{-|x|/b},$$
#
# where $|x|$ is the size of $x$ without its sign. With $b = 2$, a noise of −0.3 has the density
# $\frac14 e^{-0.3/2}$. A noise of −1.3 has $\frac14 e^{-1.3/2}$. We let the computer finish.


# %%
def density(noise, scale):
    return np.exp(-abs(noise) / scale) / (2 * scale)


print(f"Without Hana: {density(1.7 - 2, scale=2):.3f}")
print(f"With Hana:    {density(1.7 - 3, scale=2):.3f}")

# %% [markdown]
# The two densities are not far apart. Their ratio is $0.131/0.215 = 0.61$. So this release is weak
# evidence. It is even a little more likely without Hana, although her record was used. Were we just
# lucky? We repeat the calculation for other releases that might have come out.

# %%
releases = np.array([-5, 0, 1.7, 2.5, 3, 6, 10])
table = pd.DataFrame(index=pd.Index(releases, name="release"))
table["without"] = density(releases - 2, scale=2)
table["with"] = density(releases - 3, scale=2)
table["ratio"] = table["with"] / table["without"]
table.round({"without": 4, "with": 4, "ratio": 2})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (failures(four), failures(five)) == (2, 3)
    assert round(failures(five) + noise, 1) == 1.7
    assert np.allclose(density(grid, scale=2), curve.pdf(grid))
    assert curve.sf([0, 1]).round(2).tolist() == [0.5, 0.3]
    assert np.isclose(curve.sf(0) / curve.sf(1), np.exp(0.5))
    assert table.loc[1.7].round(3).tolist() == [0.215, 0.131, 0.607]
    assert np.allclose(
        table["ratio"], np.exp([-0.5, -0.5, -0.5, 0, 0.5, 0.5, 0.5])
    )

# %% [markdown]
# Read the last column. A low release is a little less likely with Hana, and a high release is a
# little more likely. But the ratio never goes below 0.606, or above 1.65. Even a release of 10 is
# no stronger evidence than a release of 3.
#
# Those two limits are $e^{-0.5}$ and $e^{0.5}$. So one number, 0.5, describes the strongest
# evidence that this mechanism can ever give. That number is called ε (epsilon).
#
# ## The promise
#
# > **Definition: differential privacy.** A mechanism $M$ is ε-differentially private if, for every
# > pair of neighbors $D$ and $D'$, and for every set of outputs $S$,
# >
# > $$\Pr[M(D) \in S] \le e^{\varepsilon}\, \Pr[M(D') \in S].$$
#
# The definition is due to Dwork and others (2006). Read $\Pr[M(D) \in S]$ as "the probability that
# the release from $D$ lands in the set $S$". For example, let $S$ be all releases above 3. With
# Hana, the noise must be positive, which has probability 0.50. Without her, the noise must be
# above 1. That probability is the area under the curve of figure 2.2 to the right of 1, which is
# 0.30. With unrounded numbers, the first probability is 1.65 times the second. That is exactly the
# limit, $e^{0.5}$.
#
# The set can be anything that Hana might fear, such as "the releases that would make her classmates
# think that she failed". With her record, such a release is at most $e^\varepsilon$ times as likely
# as without it.
#
# The definition must hold for *every* pair of neighbors. So it protects every student, in every
# possible class. It also holds when $D$ and $D'$ swap places, which gives the lower limit
# $e^{-\varepsilon}$. The probability comes from the noise alone. Nothing is assumed about the
# students, or about what the attacker knows.
#
# > **Definition: privacy loss.** The natural logarithm of how many times as likely an output is on
# > one data set as on its neighbor.
#
# In our table, a release of 6 has the privacy loss $\ln 1.65 = 0.5$. A release of 2.5 has
# $\ln 1 = 0$. A release of 0 has $\ln 0.61 = -0.5$, whose size is again 0.5.
#
# > **Definition: epsilon.** The number ε, which is a limit on the size of the privacy loss. A
# > smaller ε is safer.
#
# At ε = 0, the output can't depend on the data at all. At ε = 0.1, $e^\varepsilon$ is under 1.11. So
# with Hana's record, any outcome is at most 11% more likely than without it. The exact count
# fits no ε, however large. It gives "3" with probability 1 in one world and 0 in the other, and no
# multiple of 0 reaches 1.
#
# ## Sensitivity
#
# Hana changes a count by at most 1. Now suppose that the teacher publishes the *sum* of the scores.
# Hana changes the sum by 48, and noise of scale 2 would not hide that. Another student might change
# it by as much as 100. The noise must be large enough to hide the largest possible change.
#
# > **Definition: sensitivity.** The most that one privacy unit can change a query's answer. We
# > write it as Δ, the Greek capital letter delta:
# >
# > $$\Delta = \max_{\text{neighbors } D,\, D'} \lvert f(D) - f(D') \rvert .$$
#
# In words: for each pair of neighbors, take the size of the difference between their answers. Then
# keep the largest. This covers all *possible* data sets, not only the one that you hold. The
# highest score in our gradebook is 90, but the sum's sensitivity is 100. So you find a sensitivity
# by reasoning, without looking at any data. Here are some common ones, for scores from 0 to 100.
#
# | Query | Add/remove | Replace |
# | --- | --- | --- |
# | number who failed | 1 | 1 |
# | number of students | 1 | 0 |
# | sum of scores | 100 | 100 |
# | mean of $n$ scores | see below | $100/n$ |
# | number with each grade | 1 | 2 |
#
# With replace neighbors, the number of students $n$ is public and never changes. One score can move
# from 0 to 100, which moves the sum by 100 and the mean by $100/n$. With add/remove neighbors, $n$
# is secret too. We then release a noisy sum and a noisy count, and divide. Chapter 3 shows what two
# releases cost together.
#
# The last query gives several numbers, one for each grade from A to F. The list of grades must be
# public, and a grade that nobody earned must be counted too, as 0. For such a query, we add up the
# sizes of the changes in all its numbers. This total is called the $L_1$ norm of the change. Adding
# a student raises one count by 1, so Δ = 1. Replacing an A with a B lowers one count and raises
# another, so Δ = 2.
#
# > **Quick question.** A course has 12 lectures. You want to publish the sum, over all students, of
# > the number of lectures that each one missed. No student really missed more than 4. What is the
# > sensitivity?
#
# <details><summary>Answer</summary>
#
# It is 12. A neighbor could have a student who missed every lecture. The number 4 comes from the
# data, so it plays no part.
#
# </details>
#
# ## The mechanism
#
# > **Definition: Laplace mechanism.** Publishing the exact answer plus Laplace noise, whose scale
# > is the sensitivity divided by ε:
# >
# > $$\begin{aligned} M(D) &= f(D) + \text{noise of scale } b, \\ b &= \Delta / \varepsilon. \end{aligned}$$
#
# If one student can change the answer more, we need more noise. If we want a smaller ε, we also
# need more noise. Our count has Δ = 1, and we wanted ε = 0.5. That is why we chose $b = 1/0.5 = 2$.
#
# The code is short. If `answer` is an array, each of its numbers gets its own draw of noise.


# %%
def laplace_mechanism(answer, sensitivity, epsilon, rng):
    scale = sensitivity / epsilon
    noise = rng.laplace(scale=scale, size=np.shape(answer))
    return answer + noise


# %% [markdown]
# Now we invent Hana's whole class: 10 students who failed, and 20 who passed. Then we add Hana, who
# scored 48.

# %%
rng = np.random.default_rng(2)
low_scores = rng.integers(30, 60, size=10)
high_scores = rng.integers(60, 101, size=20)
without_hana = np.concatenate([low_scores, high_scores])
with_hana = np.append(without_hana, 48)

# %% [markdown]
# We draw five releases in each world at ε = 0.5, to see what they look like. A teacher would
# publish only one.

# %%
for world, scores in [("Without", without_hana), ("With", with_hana)]:
    count = failures(scores)
    draws = [laplace_mechanism(count, 1, 0.5, rng) for _ in range(5)]
    print(f"{world} Hana (true count {count}):")
    print(np.round(draws, 1))

# %% [markdown]
# If you saw only one of these ten numbers, you could not be sure which world it came from.
#
# > **Caution.** The book fixes its seeds so that you can check its results. Whoever knows or
# > guesses a seed can subtract the noise. So our function is for learning only. For a real release,
# > use a library, and **pass nothing: no seed and no generator**. We show how below.
#
# Notice also who sees what. The teacher holds the true scores, and the students must trust her. The
# trusted holder of the data is called the **curator**.
#
# > **Definition: central model.** A trusted curator holds the true data, and adds noise to what is
# > published.
#
# [Chapter 6, Randomized response](06_randomized_response.ipynb) shows another way, in which
# students add the noise themselves.
#
# ### Why it works
#
# Our table tested seven releases. The next figure tests all of them, for Hana's whole class.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, two overlapping Laplace densities centered on 10 and 11. Below, their ratio: flat at e to the minus epsilon on the left, rising between 10 and 11, and flat at e to the epsilon on the right."}}
# @title Code: draw the two densities, and their ratio
outputs = np.linspace(3, 18, 601)
density_without = density(outputs - 10, scale=2)
density_with = density(outputs - 11, scale=2)
ratio = density_with / density_without

fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(5.6, 5))
top.plot(outputs, density_without, "--", label="without Hana")
top.plot(outputs, density_with, label="with Hana")
top.set(ylabel="Density", title="A count released at ε = 0.5")
top.legend()
bottom.axhspan(np.exp(-0.5), np.exp(0.5), color=plots.GREEN, alpha=0.12)
bottom.plot(outputs, ratio, color=plots.GREEN)
bottom.text(3.2, 1.3, "allowed by\nthe definition")
bottom.set_yticks(
    np.exp([-0.5, 0, 0.5]), ["$e^{-ε}$ = 0.606", "1", "$e^{ε}$ = 1.65"]
)
bottom.set(
    xlabel="Released count",
    ylabel="With ÷ without",
    ylim=(0.4, 1.85),
    xlim=(3, 18),
)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (failures(without_hana), failures(with_hana)) == (10, 11)
    assert np.allclose([ratio.min(), ratio.max()], np.exp([-0.5, 0.5]))

# %% [markdown]
# **Figure 2.3.** Above, Hana's record moves the whole curve one step to the right. Below, one curve
# is divided by the other. The ratio never leaves the green band.
#
# Here is the proof, for any query with one number as its answer. Take any release $y$.
#
# 1. Let $x$ be the noise that gives $y$ from $D$. Let $x'$ be the noise that gives $y$ from its
#    neighbor $D'$. In our example by hand, $y$ was 1.7. With Hana, $x$ was −1.3. Without her, $x'$
#    was −0.3.
# 2. Both worlds reach the same $y$. So the two noises differ by just as much as the two exact
#    answers, which is at most Δ.
# 3. Moving a number by at most Δ changes its distance from zero by at most Δ. So
#    $|x'| - |x| \le \Delta$.
# 4. Divide one density by the other. The factor $\frac{1}{2b}$ cancels, and dividing exponentials
#    subtracts their exponents.
#
# $$\begin{aligned} \frac{e^{-|x|/b}}{e^{-|x'|/b}} &= e^{(|x'| - |x|)/b} \\ &\le e^{\Delta/b} = e^{\varepsilon}. \end{aligned}$$
#
# The last step uses $b = \Delta/\varepsilon$. So every single release is at most $e^\varepsilon$
# times as likely from $D$ as from $D'$. Adding up over the releases in a set $S$ gives the
# definition.
#
# If the answer has several numbers, each gets its own independent noise. Independent densities
# multiply, so the ratios multiply too. Two counts that each change by 1 give at most
# $e^{1/b} \times e^{1/b} = e^{2/b}$. That is why the sensitivity adds up the changes.
#
# > **Quick question.** You release a sum of scores, with Δ = 100, at ε = 2. What is the scale? The
# > sum is 258 without Hana and 306 with her. How many times as likely is a release of 320 with her
# > as without her?
#
# <details><summary>Answer</summary>
#
# The scale is $100/2 = 50$. The release needs a noise of 14 with Hana, and 62 without her. The
# ratio is $e^{(62 - 14)/50} = e^{0.96}$, or about 2.62. That is within the limit $e^2$, which is
# about 7.4. Only a student who scored 100 can reach the limit.
#
# </details>
#
# ### The library's version
#
# Our function is right as mathematics. On a real computer it has two weaknesses. The first is that
# NumPy's generator can be predicted: its next numbers can be worked out from its earlier ones.
#
# IBM's library diffprivlib (Holohan and others, 2019) has the same mechanism. It calls its seed
# `random_state`, and it uses a secure source of randomness if you leave that out. We give a seed
# only so that this page can be tested. The method `randomise` adds noise to a value. The method
# `variance` gives the noise's variance. It asks for a value too, but any value gives the same
# answer.

# %%
mechanism = Laplace(epsilon=0.5, sensitivity=1, random_state=2)
print(f"Released: {mechanism.randomise(failures(with_hana)):.1f}")
print(f"Its variance:   {mechanism.variance(0):.1f}")
print(f"Ours, 2 × b²:   {2 * (1 / 0.5) ** 2:.1f}")

# %% [markdown]
# Laplace noise of scale $b$ has the variance $2b^2$. The library's variance agrees with that, so it
# uses the same scale as we do.
#
# The second weakness is that computers round their arithmetic. The last digits of a noisy value can
# reveal the number to which the noise was added (Mironov, 2012). **diffprivlib's `Laplace` has this
# weakness too**, as [chapter 16, Auditing](16_auditing.ipynb) shows.
#
# The simplest cure is noise that has no digits after the point. `Geometric` is the Laplace
# mechanism for whole numbers. It makes the same promise, with nearly the same variance.

# %%
whole = Geometric(epsilon=0.5, sensitivity=1, random_state=3)
whole_release = whole.randomise(failures(with_hana))
print("Released:", whole_release)
print(f"Its variance: {whole.variance(0):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(mechanism.variance(0), 2 * (1 / 0.5) ** 2)
    assert whole_release - failures(with_hana) == 5
    assert 0.95 < whole.variance(0) / mechanism.variance(0) < 1

# %% [markdown]
# The true count is 11, so this noise was 5. That is larger than usual: the standard deviation is
# about 2.8.
#
# So use Laplace noise to learn, to plan and to simulate. Use whole-number noise to release. For a
# real count, write `Geometric(epsilon=0.5, sensitivity=1)`, with no `random_state`, and call
# `randomise` once. Save the result, and always show that same number. Every new draw that you
# publish reveals more.
#
# ## What ε does to an attacker's belief
#
# Take the strongest possible attacker: one who knows every score but Hana's. If she passed, the
# count is 10, just as if she were absent. If she failed, it is 11. Before the release, he has some
# probability that she failed, called his **prior**. After the release he has a new probability,
# called his **posterior**.
#
# [The primer](00_primer.ipynb) shows how to get from one to the other, with Bayes' rule. Turn the
# prior $P$ into the odds $P/(1-P)$. Multiply the odds by the ratio in figure 2.3. Then turn the
# odds back into a probability. The ratio is at most $e^\varepsilon$. So **a release multiplies the
# odds between two neighbors by at most $e^\varepsilon$**.
#
# For example, a prior of 50% has odds of 1. At ε = 0.5, the odds can rise to 1.65. That is a
# probability of $1.65/2.65$, or 62.3%. The function follows the same steps.


# %%
def highest_posterior(prior, epsilon):
    odds = prior / (1 - prior)
    new_odds = odds * np.exp(epsilon)
    return new_odds / (1 + new_odds)


# %% [markdown]
# Here is his highest possible posterior, in percent. Each row is an ε, and each column is a prior.
# We round a limit on an attacker *up*, so that the promise stays true. `format_loss` does that.

# %%
epsilons = np.array([0.1, 0.5, 1, 3, 10])
beliefs = pd.DataFrame(index=pd.Index(epsilons, name="ε"))
for prior in [0.01, 0.1, 0.5]:
    beliefs[f"from {prior:.0%}"] = 100 * highest_posterior(prior, epsilons)
beliefs.map(format_loss, decimals=1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    even = beliefs.loc[[0.1, 0.5, 1], "from 50%"].map(
        lambda x: format_loss(x, 1)
    )
    assert even.tolist() == ["52.5", "62.3", "73.2"]
    assert beliefs.loc[10, "from 1%"] > 99

# %% [markdown]
# At ε = 0.1, an attacker who starts at 50% can become 52.5% sure. At ε = 1, he can reach 73.2%. At
# ε = 10, even a prior of 1% can turn into near certainty. The figure shows every prior, and also
# how far his belief can fall.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The range of an attacker's belief after a release, against his belief before. At epsilon 0.1 it is a thin strip along the diagonal, at 1 a wider lens, and at 3 it covers most of the square."}}
# @title Code: draw the range of beliefs after a release
priors = np.linspace(0.0001, 0.9999, 301)

fig, ax = plt.subplots(figsize=(5.6, 4.2))
for epsilon, color in [(3, "#D3E8F5"), (1, plots.SKY), (0.1, plots.BLUE)]:
    low = highest_posterior(priors, -epsilon)
    high = highest_posterior(priors, epsilon)
    ax.fill_between(
        100 * priors,
        100 * low,
        100 * high,
        color=color,
        label=f"ε = {epsilon}",
    )
ax.set(xlabel="Belief before (%)", ylabel="Possible belief after (%)")
ax.set(xlim=(0, 100), ylim=(0, 100))
fig.legend(loc="outside upper center", ncols=3, reverse=True)
plt.show()

# %% [markdown]
# **Figure 2.4.** Pick a prior on the horizontal axis, and look straight up. The posterior must lie
# within the shaded area for that ε. At ε = 0.1 it can hardly move.
#
# So an ε up to about 1 makes a strong promise, and a much larger one promises little. Mathematics
# doesn't choose the value. People must choose it, and they should publish it with the results.
#
# > **Caution.** In our count, a pass looks just like an absence. For other queries, such as the
# > number with each grade, it doesn't. Then "Hana passed" and "Hana failed" are *two* add/remove
# > steps apart: remove one record, and add the other. Each step can multiply the odds by
# > $e^\varepsilon$. So against a classmate who knows that she took the exam, read the table at
# > $2\varepsilon$. For a release at ε = 0.5, use the row for 1.0.
#
# The promise also has a limit. Suppose that a private study finds that students who miss labs
# usually fail. If Hana is known to miss labs, people will guess that she failed. But they would
# have guessed nearly the same if she had never been in the study. Differential privacy hides what
# *her record* adds. It doesn't hide what is true of students in general.
#
# ## What it costs
#
# The **error** of a release is the released answer minus the true answer.
#
# > **Definition: mean squared error.** The square of the error, averaged over many releases. It is
# > written MSE. Its square root, the **RMSE**, is in the same units as the answer.
#
# Here the error is just the noise, whose mean is zero. So the MSE is the noise's variance, $2b^2$.
# For our count, the MSE is 8, and the RMSE is about 2.8 students.
#
# Readers of a report often prefer a **margin of error**: a size that the error seldom exceeds.
# Laplace noise is larger in size than a margin $t$ with probability $e^{-t/b}$. Call that
# probability $\beta$ (beta). Taking logarithms gives $-t/b = \ln\beta$, and so
#
# $$t = b \ln\frac{1}{\beta} = \frac{\Delta}{\varepsilon} \ln\frac{1}{\beta}.$$
#
# For $\beta = 0.05$, we need $\ln 20$, which is very nearly 3. So **95% of releases fall within
# $3\Delta/\varepsilon$ of the truth**. For our count, that is 6 students. We test both formulas on
# 100,000 simulated releases at each of three values of ε.

# %% tags=["hide-input"]
# @title Code: simulate 100,000 releases at each ε
measured = {}
for epsilon in [0.1, 0.5, 1]:
    error = laplace_mechanism(np.full(100_000, 11), 1, epsilon, rng) - 11
    margin = np.log(20) / epsilon
    measured[epsilon] = {
        "MSE, formula": 2 / epsilon**2,
        "MSE, measured": np.mean(error**2),
        "95% margin": margin,
        "% within it": 100 * np.mean(abs(error) <= margin),
    }
cost = pd.DataFrame(measured)
cost.rename_axis(columns="ε").round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(
        cost.loc["MSE, measured"], cost.loc["MSE, formula"], rtol=0.03
    )
    assert np.allclose(cost.loc["% within it"], 95, atol=0.3)
    assert np.isclose(mechanism.variance(0), cost.loc["MSE, formula", 0.5])

# %% [markdown]
# The measured MSE matches the formula, and 95% of the releases fall within the margin. The margin
# doesn't depend on the data. So you can work it out in advance, and print it beside the result. The
# method is not a secret. Only the noise that was drawn is.
#
# The next figure shows privacy and accuracy together. An attacker who starts at 50% does best to
# say "she failed" whenever the release is above 10.5. Move the slider. Try to find an ε that gives
# a margin of one student, and also keeps the attacker near 50%.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the two worlds for each ε
def draw(epsilon):
    grid = np.linspace(4, 17, 521)
    passed = density(grid - 10, scale=1 / epsilon)
    failed = density(grid - 11, scale=1 / epsilon)
    # He is wrong when the noise goes over 0.5 toward the other world.
    right = 1 - np.exp(-0.5 * epsilon) / 2
    fig, ax = plt.subplots()
    ax.plot(grid, passed, "--", label="Hana passed")
    ax.plot(grid, failed, label="Hana failed")
    ax.fill_between(
        grid,
        np.minimum(passed, failed),
        color=plots.GRAY,
        alpha=0.3,
        linewidth=0,
    )
    ax.set(
        xlabel="Released count", ylabel="Density", xlim=(4, 17), ylim=(0, 1.55)
    )
    percent = format_loss(100 * right, 0)
    ax.set_title(
        f"Margin ±{np.log(20) / epsilon:.1f}. Right guesses: {percent}%"
    )
    ax.legend(loc="upper left")
    return fig


plots.slider(
    draw,
    [0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3],
    label="ε",
    alt="The densities of the released count if Hana passed and if she failed. As epsilon grows they narrow and overlap less, so the margin of error shrinks and the attacker is right more often.",
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(np.log(20) / 3, 1) == 1
    assert round(100 * laplace(11, 1 / 3).sf(10.5)) == 89

# %% [markdown]
# **Figure 2.5.** The gray area is where the two worlds overlap. As ε grows, the margin gets
# smaller. But the overlap shrinks too, and the attacker is right more often.
#
# There is no such ε. A margin of one student needs ε = 3, and then the attacker is right 89% of the
# time. A count that is accurate to within one student must say something about each student.
#
# ## Clipping
#
# Scores stop at 100, but many quantities have no upper limit. Suppose that we want the total number
# of clicks on a course's web pages. One student could click any number of times. So the sum has no
# finite sensitivity, and no scale of noise is large enough. The cure is to set a limit ourselves.
#
# > **Definition: bounds.** The lowest and the highest value that we allow, written
# > $[\mathrm{lo}, \mathrm{hi}]$. They are public, and chosen without looking at the data.
#
# > **Definition: clipping.** Moving each value that lies outside the bounds to the nearer bound.
#
# We guess that few students click more than 5,000 times, and choose the bounds 0 and 5,000. Here
# are five invented students.

# %%
few_clicks = np.array([300, 1200, 80, 9000, 2500])
clipped = np.clip(few_clicks, 0, 5000)
print("Clipped:", clipped)
print("True sum:   ", few_clicks.sum())
print("Clipped sum:", clipped.sum())

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert few_clicks.sum() - clipped.sum() == 4000

# %% [markdown]
# The fourth student now counts as 5,000. No student can add more than that, so the clipped sum has
# Δ = 5,000. At ε = 0.5, it needs noise of scale 10,000.
#
# In general, a new student adds her whole value to the sum. So for add/remove neighbors, Δ is the
# larger of $|\mathrm{lo}|$ and $|\mathrm{hi}|$. A replaced value can move from one bound to the
# other. So for replace neighbors, Δ is $\mathrm{hi} - \mathrm{lo}$. Clip even exam scores, because
# one typing mistake, such as 720 for 72, would break their limit.
#
# The function clips, adds up, and adds the noise. It first counts any missing value as 0. Otherwise
# one student's missing value would make the whole release missing, and no noise could hide that.


# %%
def private_total(values, hi, epsilon, rng):
    clipped_sum = np.clip(np.nan_to_num(values), 0, hi).sum()
    return laplace_mechanism(clipped_sum, hi, epsilon, rng)


# %% [markdown]
# With only five students, that noise is as large as the sum. So we try a real course from OULAD,
# the Open University data set of chapter 1 (Kuzilek and others, 2017). Its log has a row for the
# clicks of one student, on one page, on one day.
# The column `sum_click` holds the number of clicks. We keep one term of the
# course, called 2013J.
#
# The privacy unit is a student, not a row. Noise that hides one row would leave the student's
# hundreds of other rows exposed. So we first add up each student's rows. (We may print the true
# numbers only because OULAD is already public.)

# %%
click_log = datasets.load_vle_clicks()
course = click_log[click_log["code_presentation"] == "2013J"]
clicks = course.groupby("id_student")["sum_click"].sum()
print(f"{len(course):,} rows, {len(clicks)} students")

# %% [markdown]
# Now `clicks` holds one number for each student. We release its total at ε = 0.5.

# %%
print(f"True:     {clicks.sum():,}")
print(f"Clipped:  {clicks.clip(0, 5000).sum():,}")
print(f"Released: {private_total(clicks, 5000, 0.5, rng):,.0f}")

# %% [markdown]
# The release differs from the truth for two reasons. Clipping removed some real clicks, and then
# noise was added. The noise may be positive or negative. But the clipping makes every release too
# small by the same amount.
#
# > **Definition: bias.** The part of an error that doesn't average away over many releases.
#
# Here the bias is the clipped sum minus the true sum, about −44,000 clicks. A low upper bound gives
# a large bias. A high upper bound needs a large scale $b$. The two errors combine as
#
# $$\mathrm{MSE} = \mathrm{bias}^2 + 2b^2.$$
#
# The figure shows both parts, for many choices of the upper bound.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Error of the released total against the clipping bound. Bias falls as the bound rises, noise grows, and their combination is a U with its lowest point at several thousand clicks."}}
# @title Code: work out the error for many bounds
ceilings = np.geomspace(500, 100_000, 80)
kept = np.array([clicks.clip(0, hi).sum() for hi in ceilings])
bias = 100 * (1 - kept / clicks.sum())
spread = 100 * np.sqrt(2) * ceilings / 0.5 / clicks.sum()
rmse = np.hypot(bias, spread)

fig, ax = plt.subplots()
ax.plot(ceilings, rmse, linewidth=5, alpha=0.5, label="RMSE")
ax.plot(ceilings, bias, "--", color=plots.RED, label="size of the bias")
ax.plot(ceilings, spread, ":", color=plots.BLACK, label="noise alone")
ax.set(
    xlabel="Upper bound, hi (clicks)",
    ylabel="Error (% of the total)",
    xscale="log",
)
ax.set(ylim=(-1, 50), title="Total clicks at ε = 0.5")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.legend(loc="upper center")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isfinite(
        private_total([1, np.nan], 5, 1, np.random.default_rng(0))
    )
    assert len(course) > 200 * len(clicks)
    assert 0 < rmse.argmin() < len(ceilings) - 1
    if click_log.attrs["source"] == "real":
        assert round(clicks.clip(0, 5000).sum() - clicks.sum(), -3) == -44_000
        assert 0 < (clicks > ceilings[rmse.argmin()]).sum() < 10
    values = clicks.to_numpy()
    totals = np.array(
        [private_total(values, ceilings[40], 0.5, rng) for _ in range(5_000)]
    )
    simulated = 100 * np.mean((totals / clicks.sum() - 1) ** 2) ** 0.5
    assert np.isclose(simulated, rmse[40], rtol=0.06)

# %% [markdown]
# **Figure 2.6.** On the left, bias causes most of the error. On the right, noise does. The best
# bound is at the lowest point of the thick curve, and it clips a few students rather than none.
#
# > **Caution.** We drew this curve from the true data, which is allowed only because OULAD is
# > public. **With private data, the bounds must not be read from the data.** If you set
# > `hi = clicks.max()`, one student's secret sets the size of the noise, and the promise no longer
# > holds. Take bounds from the rules of the exam, from published studies or from common sense.
# > Or spend a part of ε on choosing them, as [chapter 25, Sensitivity](25_sensitivity.ipynb) shows.
#
# > **Quick question.** Three students wrote 2, 7 and 30 forum posts. You clip to the bounds 0 and
# > 10, and release the total at ε = 2. The noise that you draw is 3. What is the scale, and what do
# > you publish?
#
# <details><summary>Answer</summary>
#
# The sensitivity is 10, so the scale is $10/2 = 5$. The clipped sum is $2 + 7 + 10 = 19$. You
# publish $19 + 3 = 22$.
#
# </details>
#
# ### A sum that you can really publish
#
# A real release needs whole-number noise, but some values are not whole numbers. Then count them in
# small steps. Here three students studied for 1.25, 0.5 and 7.75 hours, and our public bounds are 0
# and 4. We clip each value, and round it to a whole number of hundredths of an hour. Each student
# then adds a whole number of steps, from 0 to 400.

# %%
hours = np.array([1.25, 0.5, 7.75])
steps = np.round(100 * np.clip(np.nan_to_num(hours), 0, 4)).astype(int)
print("Steps:", steps, " Sum:", steps.sum())

# %% [markdown]
# The sensitivity must be in steps too, so it is 400. We add the noise to the sum of the steps, and
# then divide by 100 to return to hours. For a real release, leave out `random_state`.

# %%
in_steps = Geometric(epsilon=2, sensitivity=400, random_state=4)
noisy_steps = in_steps.randomise(steps.sum())
print(f"Released: {noisy_steps} steps, {noisy_steps / 100} hours")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert steps.tolist() == [125, 50, 400]
    assert np.isclose(in_steps.variance(0), 2 * 200**2, rtol=0.001)

# %% [markdown]
# The clipped sum is 5.75 hours. At ε = 2, the noise has the scale $400/2 = 200$ steps, or 2 hours.
# Dividing by 100 reveals nothing more, because it uses only the noisy number.
#
# ## Testing the promise
#
# A mechanism with too little noise looks just like a correct one. Its answers even look better. So
# we need a way to test it.
#
# > **Definition: audit.** Running a mechanism many times on two neighbors, to look for a set of
# > outputs whose two probabilities differ by more than ε allows.
#
# Here is a mistake that is easy to make. This code claims ε = 0.5, but its scale is upside down:
# $\varepsilon/\Delta$ in place of $\Delta/\varepsilon$.


# %%
def upside_down(scores, rng):
    return failures(scores) + rng.laplace(scale=0.5 / 1)


# %% [markdown]
# We choose the set $S$ of releases above 11. We run the code 2,000 times in each world, and count
# how often the release lands in $S$. Each `True` adds 1 to a count.

# %%
audit_rng = np.random.default_rng(2)
hits_with = hits_without = 0
for _ in range(2_000):
    hits_with += upside_down(with_hana, audit_rng) > 11
    hits_without += upside_down(without_hana, audit_rng) > 11
print(f"With Hana: {hits_with}. Without: {hits_without}.")

# %% [markdown]
# The ratio of these two counts estimates the ratio of the two probabilities.

# %%
print(f"Ratio: {hits_with / hits_without:.1f}")
print(f"Its logarithm: {np.log(hits_with / hits_without):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 1.7 < np.log(hits_with / hits_without) < 2.3

# %% [markdown]
# The claim allows a ratio of at most $e^{0.5} = 1.65$. The measured ratio is far larger. Its
# logarithm suggests that the true ε is about 2. That is right: a scale of 0.5 gives
# $\varepsilon = \Delta/b = 1/0.5 = 2$.
#
# The library's `epsilon_lower_bound` does the same job more carefully. It searches for a good set
# $S$, and it allows for luck in the counts. With 95% confidence, the true ε is at least the value
# that it reports. We give it three mechanisms that all claim ε = 0.5. Each is a function from the
# scores to a release. Writing `lambda scores:` makes such a function in one line.

# %%
candidates = {
    "ours": lambda scores: laplace_mechanism(failures(scores), 1, 0.5, rng),
    "diffprivlib": lambda scores: mechanism.randomise(failures(scores)),
    "upside down": lambda scores: upside_down(scores, rng),
}

# %% [markdown]
# Each one runs 20,000 times on each of the two gradebooks. To keep "at least" true, we pass
# `limit=True`, which makes `format_loss` round *down*.

# %%
found = {}
for name, candidate in candidates.items():
    found[name] = epsilon_lower_bound(
        candidate, with_hana, without_hana, trials=20_000
    )
    print(f"{name}: ε is at least", format_loss(found[name], 2, limit=True))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.4 < found["ours"] <= 0.5 and 0.4 < found["diffprivlib"] <= 0.5
    assert found["upside down"] > 1.5
    from dputil.audit import epsilon_from_outputs

    repeats = []
    for _ in range(20):
        sides = [
            laplace_mechanism(np.full(2_000, count), 1, 0.5, audit_rng)
            for count in (11, 10)
        ]
        repeats.append(epsilon_from_outputs(*sides))
    # If 1 audit in 20 is a false alarm, 5 or more of 20 has probability under 0.005.
    assert np.sum(np.array(repeats) > 0.5) <= 4

# %% [markdown]
# The first two results are just under the claim, as they should be. The third is far above it, so
# the audit has caught the mistake. Because the confidence is 95%, a correct mechanism can land a
# little above its claim, in at most 1 audit of 20. If that happens, repeat the audit with more
# trials.
#
# An audit can show that a claim is false, but never that it is true. It tries only some neighbors,
# and only some sets of outputs. For example, this audit never looked at the last digits.
# [Chapter 16, Auditing](16_auditing.ipynb) goes further.
#
# ## A class, a cohort and a MOOC
#
# The noise in a count is the same however many students there are. So it matters less in a larger
# group. Here is the 95% margin at ε = 0.5, as a share of the group.

# %%
margin = np.log(20) / 0.5
print(f"Margin: {margin:.0f} students, which is")
for size in [30, 1_000, 100_000]:
    print(f"{100 * margin / size:.2g}% of {size:,}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(margin) == 6

# %% [markdown]
# In a **class of 30**, the margin is a fifth of the class. That is enough to tell a very bad result
# from a very good one, and not much more. In a **cohort of 1,000**, the margin is well under one
# percent. In a **MOOC**, nobody would notice it. Every student gets the same protection in all
# three.
#
# The common mistake is to give an ε on its own. "ε = 0.5" means nothing until you add the privacy
# unit, the neighbors and what is public. A full statement is: "This count has ε = 0.5, for adding
# or removing one student. The passing score is public."
#
# ## Summary
#
# - Differential privacy promises that one student's record makes no outcome more than
#   $e^\varepsilon$ times as likely.
# - Sensitivity, Δ, is the most that one student could change the answer. If there is no limit, clip
#   to public bounds.
# - Laplace noise of scale $\Delta/\varepsilon$ keeps the promise. Its 95% margin of error is
#   $3\Delta/\varepsilon$.
# - For a real release, use a library's whole-number noise. Pass no seed and no generator.
# - All of this covers one release. [Chapter 3, Composition](03_composition.ipynb) covers many.
#
# ## Exercises
#
# **1. Predict.** You release the mean of $n$ scores between 0 and 100, at ε = 1. You use replace
# neighbors, so $n$ is public. What is the 95% margin for 30 students? How many students do you need
# for a margin of one point?
#
# <details><summary>Solution</summary>
#
# The sensitivity is $100/n$, so the margin is about $3 \times 100/n$. That is 10 points for 30
# students, and one point for 300. With half the ε, both the margin and the number of students
# needed would double.
#
# </details>
#
# **2. Code.** A colleague prefers noise that is equally likely to be any number from −10 to 10, "so
# that the error is never worse than 10". This noise has a larger variance than our Laplace noise at
# ε = 0.5. Audit it on Hana's class. Which releases show for certain which gradebook was used?
#
# <details><summary>Solution</summary>
#
# Without Hana the count is 10, so the release lies between 0 and 20. With Hana the count is 11, so
# the release lies between 1 and 21.
#
# Both ends reveal the gradebook. A release **above 20** is possible only with her record, so it
# proves that she failed. A release **below 1** is possible only without it, so it proves that she
# added no failure: she was absent, or she passed. In each world, one release in 20 is such a proof.
#
# No multiple of 0 reaches 1/20, so no ε holds. The audit still reports a finite number, because it
# ran only 20,000 times. With more trials, its number would keep growing.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def uniform_mechanism(scores):
    return failures(scores) + rng.uniform(-10, 10)


bound = epsilon_lower_bound(
    uniform_mechanism, with_hana, without_hana, trials=20_000
)
print("ε is at least", format_loss(bound, 1, limit=True))

ends = {}
for world, scores in [("without", without_hana), ("with", with_hana)]:
    draws = np.array([uniform_mechanism(scores) for _ in range(2_000)])
    ends[world] = {
        "below 1": np.mean(draws < 1),
        "above 20": np.mean(draws > 20),
    }
(100 * pd.DataFrame(ends)).round(1).rename_axis(columns="% of releases")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert bound > 3
    assert ends["with"]["below 1"] == ends["without"]["above 20"] == 0
    assert np.isclose(ends["without"]["below 1"], 0.05, atol=0.02)
    assert np.isclose(ends["with"]["above 20"], 0.05, atol=0.02)

# %% [markdown]
# **3. Code.** Release the mean score of `with_hana` at ε = 1, first with `laplace_mechanism` and
# then with `diffprivlib.tools.mean`. That function assumes replace neighbors and a public $n$, and
# it needs `bounds=(0, 100)`. Compare the RMSE of each, over 2,000 releases, with the formula.
#
# <details><summary>Solution</summary>
#
# The class has 31 students. Replacing one score moves their mean by at most $100/31$. At ε = 1,
# that is also the scale $b$. The MSE is $2b^2$, so the RMSE is $\sqrt{2}\, b$, or about 4.6 points.
# Both versions agree with that, apart from the luck of the draws.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
from diffprivlib.tools import mean

truth = with_hana.clip(0, 100).mean()
sensitivity = 100 / len(with_hana)
ours = laplace_mechanism(np.full(2_000, truth), sensitivity, 1, rng)

state = np.random.RandomState(2)  # seeded only for this simulation
theirs = np.array(
    [
        mean(with_hana, 1, bounds=(0, 100), random_state=state)
        for _ in range(2_000)
    ]
)

errors = pd.Series({"formula": 2 * sensitivity**2})
errors["ours"] = np.mean((ours - truth) ** 2)
errors["diffprivlib"] = np.mean((theirs - truth) ** 2)
np.sqrt(errors).round(1).to_frame("RMSE")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(errors, errors["formula"], rtol=0.15)

# %% [markdown]
# **4. Judge.** An analyst releases the total number of forum posts. She says, "I checked, and
# nobody wrote more than 40, so I used a sensitivity of 40. There was no need to clip." What would
# you tell her?
#
# <details><summary>Solution</summary>
#
# Sensitivity is about every possible neighbor. One neighbor has a new student who wrote 1,000
# posts. On that data set, her method would use far wider noise, and a very large error would reveal
# the student. If she publishes the margin of error, anyone can calculate from it exactly how many
# posts the most active student wrote.
#
# She should choose a bound before she looks at the data. Then she should clip to it, even if the
# clipping changes nothing.
#
# </details>
#
# ## References
#
# - Dwork, C., McSherry, F., Nissim, K. and Smith, A. (2006). Calibrating noise to sensitivity in
#   private data analysis. *Theory of Cryptography Conference*.
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations
#   and Trends in Theoretical Computer Science* 9(3–4). — The standard text, with the proofs.
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Mironov, I. (2012). On significance of the least significant bits for differential privacy.
#   *CCS*.
