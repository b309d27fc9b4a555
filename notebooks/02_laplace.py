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
# Random noise in the count could have hidden her. In [lesson 1](01_disclosure.ipynb), noise stopped
# the attacks that we tried, but we had to guess how much to add. **How much noise protects Hana from
# every attack, even one that nobody has thought of yet?**
#
# *About 75 minutes, with the exercises. You need lesson 1, and odds and $e^x$ from
# [the primer](00_primer.ipynb). Homework:
# [assignment 2](../book/assignments.md#assignment-2).*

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
import pandas as pd
from diffprivlib.mechanisms import Geometric
from dputil import datasets, labs, plots, toys
from dputil.drawing import Drawing

# %% [markdown]
# ## Two gradebooks
#
# The idea of differential privacy is to compare two worlds that differ only in Hana. In one, her
# record is in the teacher's gradebook, and in the other it is not. If whatever the teacher publishes
# is about as likely in both worlds, then it can't say much about her record.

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
# **Figure 2.1.** A class of five, in which a score below 60 fails. The exact count gives Hana away,
# but the noisy count could have come from either gradebook.
#
# Before any mathematics, we say who is protected. The **privacy unit** is the piece of data that we
# promise to hide: here one student, with everything that is recorded about her.
#
# > **Definition: neighbors.** Two data sets, written $D$ and $D'$, that differ by one privacy unit.
# > With **add/remove neighbors**, which this book uses unless it says otherwise, one data set has a
# > student whom the other lacks, and they are otherwise the same.
#
# We also say what is **public**, meaning known to everyone and not protected. The passing score is
# public, because it comes from the rules of the exam and not from the students' records. The
# teacher still sees every true score. Such a trusted holder of the data is called a **curator**, and
# this arrangement is the **central model**.
#
# ## One release, by hand
#
# A procedure that uses randomness to turn data into something to publish is called a **mechanism**,
# and what it publishes is a **release**. Our mechanism adds one random number to the count. The
# number comes from the **Laplace distribution**, which has a sharp peak at zero. Its **scale**, $b$,
# is the average distance of a draw from zero. We try $b = 2$.

# %%
scores = np.array([72, 55, 90, 41, 48])
failed = np.count_nonzero(scores < 60)
rng = np.random.default_rng(2)
noise = rng.laplace(scale=2)
print(f"{failed} failed, noise {noise:.1f}, release {failed + noise:.1f}")

# %% [markdown]
# The teacher publishes 1.7 and keeps the other two numbers secret. Now think like an attacker who
# knows the four other scores. Without Hana the count is 2, so the noise must have been −0.3. With
# her the count is 3, so the noise must have been −1.3. Which is more likely?
#
# The **density** tells him: where it is twice as high, a draw is twice as likely to land nearby. The
# density of Laplace noise at a value $x$ is
#
# $$\frac{1}{2b}\, e^{-|x|/b}.$$


# %%
def density(noise, scale):
    return np.exp(-abs(noise) / scale) / (2 * scale)


print(f"Without Hana: {density(-0.3, scale=2):.3f}")
print(f"With Hana:    {density(-1.3, scale=2):.3f}")

# %% [markdown]
# The ratio is $0.131/0.215 = 0.61$, so this release is weak evidence. It even points the wrong way,
# since Hana's record was used. To see whether she was only lucky, we work out the same ratio for
# every release that could have come out.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Above, two overlapping Laplace densities centered on 2 and 3. Below, their ratio: flat at 0.61 on the left, rising between 2 and 3, and flat at 1.65 on the right."}}
# @title Code: draw the two densities, and their ratio
outputs = np.linspace(-5, 10, 601)
without_hana = density(outputs - 2, scale=2)
with_hana = density(outputs - 3, scale=2)
ratio = with_hana / without_hana

fig, (top, bottom) = plt.subplots(2, sharex=True, figsize=(5.6, 5))
top.plot(outputs, without_hana, "--", label="without Hana")
top.plot(outputs, with_hana, label="with Hana")
top.set(ylabel="Density")
top.legend()
bottom.axhspan(ratio.min(), ratio.max(), color=plots.GREEN, alpha=0.12)
bottom.plot(outputs, ratio, color=plots.GREEN)
bottom.plot(1.7, ratio.min(), "o", color=plots.BLACK)
bottom.text(1.4, 0.68, "our release", ha="right")
ticks = [ratio.min(), 1, ratio.max()]
bottom.set_yticks(ticks, [f"{tick:.2f}" for tick in ticks])
bottom.set(xlabel="Released count", ylabel="With ÷ without")
bottom.set(xlim=(-5, 10), ylim=(0.4, 1.85))
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    from scipy.stats import laplace

    assert (failed, round(noise, 1)) == (3, -1.3)
    assert np.allclose(with_hana, laplace(3, 2).pdf(outputs))
    assert round(density(-1.3, 2) / density(-0.3, 2), 2) == 0.61
    assert np.allclose([ratio.min(), ratio.max()], np.exp([-0.5, 0.5]))

# %% [markdown]
# **Figure 2.2.** Hana's record moves the curve one step to the right. The ratio of the two curves
# never leaves the green band, however extreme the release.
#
# It was not luck. Even a release of 10 is only 1.65 times as likely with Hana as without her. The
# edges of the band are $e^{-0.5}$ and $e^{0.5}$, so one number, 0.5, describes the strongest
# evidence that this mechanism can ever give. The logarithm of the ratio is called the **privacy
# loss** of a release, and the limit on its size is called **epsilon**, written ε.
#
# ## The promise
#
# > **Definition: differential privacy.** A mechanism $M$ is ε-differentially private if, for every
# > pair of neighbors $D$ and $D'$, and every set of outputs $S$,
# >
# > $$\Pr[M(D) \in S] \le e^{\varepsilon}\, \Pr[M(D') \in S].$$
#
# Read $\Pr[M(D) \in S]$ as "the probability that the release from $D$ lands in $S$". The set can be
# anything that Hana fears, such as the releases that would make her classmates think that she
# failed. Her record makes that outcome at most $e^\varepsilon$ times as likely, and so **a smaller ε
# is safer**. The two data sets can swap places, which gives the lower edge of the band.
#
# The strength of this definition (Dwork and others, 2006) is in the word *every*. It covers every
# student in every possible class, and it assumes nothing about what the attacker knows or how he
# calculates. The exact count fails it for any ε, because "3" has probability 1 in one world and 0 in
# the other.
#
# To feel what ε means, follow the attacker's belief. By Bayes' rule, his odds that Hana failed are
# multiplied by the ratio in figure 2.2, so by at most $e^\varepsilon$. If he starts at 50%, his odds
# are 1. At ε = 0.5 they can rise to 1.65, which is a probability of $1.65/2.65$, just over 62%. The
# cell does the same for other values of ε, and rounds up so that each limit stays true.

# %%
for epsilon in [0.1, 0.5, 1, 3]:
    odds = 1 * np.exp(epsilon)
    belief = np.ceil(100 * odds / (1 + odds))
    print(f"ε = {epsilon}: from 50% to at most {belief:.0f}%")

# %% [markdown]
# An ε up to about 1 leaves him in real doubt, while ε = 3 can make him nearly sure.
#
# > **Caution.** A count of failures is the same whether Hana passed or has no record at all. Most
# > releases are not, and "Hana passed" is then *two* steps from "Hana failed": remove one record, and
# > add the other. Against someone who knows that she took the exam, the odds can then change by
# > $e^{2\varepsilon}$.
#
# The promise covers what *her record* adds, and not what is true of students in general. If a
# private study finds that students who miss labs usually fail, people may guess that Hana failed
# because she missed labs. They would have guessed the same if she had never been in the study.

# %% [markdown] question="epsilon-of-zero"
# > **Quick question.** A smaller ε is safer. Why does nobody publish counts with ε = 0?
# >
# > - (a) The release would be the exact count.
# > - (b) The release would be private only half the time.
# > - (c) The release would protect just one student.
# > - (d) The release would not depend on the data.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. No student could change any probability. You can get from any gradebook to any other one student at a time, so all gradebooks would give the same releases.
#
# - Not (a). The exact count is the other extreme: it fits no ε, however large.
# - Not (b). ε is not a probability. It limits the ratio of two probabilities, and at 0 that ratio is exactly 1.
# - Not (c). The definition covers every student, at any ε.
#
# </details>

# %% [markdown]
# ## How much noise?
#
# Noise of scale 2 hid Hana because she changes the count by only 1. It would not hide her in the
# *sum* of the scores, which she changes by 48. The noise has to match the largest change that anyone
# could make. We write $f(D)$ for the exact answer to our question, or **query**.
#
# > **Definition: sensitivity.** The most that one privacy unit can change a query's answer. It is
# > written Δ (capital delta):
# >
# > $$\Delta = \max_{\text{neighbors } D,\, D'} \lvert f(D) - f(D') \rvert .$$
#
# You find Δ by reasoning, never by looking at the data, because the maximum is over all *possible*
# classes. The best score in figure 2.1 is 90, but a new student could score 100, so the sum has
# Δ = 100.
#
# Some values, such as a student's clicks on a web page, have no natural limit. Then we choose public
# **bounds**, say 0 and 500, and move any value outside them to the nearer bound. After this
# **clipping**, a student with 9,000 clicks counts as 500, and the sum has Δ = 500. Clip exam scores
# too, or one typing mistake, 720 for 72, breaks the limit.
#
# > **Theorem: the Laplace mechanism.** Publishing $f(D)$ plus Laplace noise of scale
# > $b = \Delta/\varepsilon$ is ε-differentially private.
#
# The reason is the shape of the curve. Moving a distance Δ along it changes its height by a factor
# of at most $e^{\Delta/b}$, and the scale is chosen to make that factor $e^\varepsilon$. Our count
# had Δ = 1 and $b = 2$, which is where ε = 0.5 came from.
#
# <details><summary>Proof</summary>
#
# Take any release. Let $x$ be the noise that produces it from $D$, and $x'$ the noise that produces
# it from $D'$. In our example they were −1.3 and −0.3.
#
# Both worlds reach the same release, so the two noises differ by as much as the two exact answers,
# which is at most Δ. Their distances from zero then also differ by at most Δ. Now divide one density
# by the other. The factor $\frac{1}{2b}$ cancels, and the exponents subtract:
#
# $$\begin{aligned} \frac{e^{-|x|/b}}{e^{-|x'|/b}} &= e^{(|x'| - |x|)/b} \\ &\le e^{\Delta/b} = e^{\varepsilon}. \end{aligned}$$
#
# This holds for each single release. Adding up over the releases in a set $S$ gives the definition.
#
# </details>
#
# In code, the whole mechanism is one draw and one addition.


# %%
def laplace_mechanism(answer, sensitivity, epsilon, rng):
    return answer + rng.laplace(scale=sensitivity / epsilon)


# %% [markdown] question="missed-lectures"
# > **Quick question.** A course has 17 lectures, and no student missed more than 5. You publish the total number of missed lectures with Laplace noise at ε = 1.2. What is the scale? Give just the number, rounded up to 1 decimal place in the last step. An error of up to 0.1 is accepted.
#
# <details><summary>Answer</summary>
#
# **14.2** is right. A new student could miss every lecture, so Δ = 17, and the scale is Δ/ε. Round up, so that the claim about privacy stays true.
#
# - Not 4.2. The number 5 comes from the data, so it must play no part.
# - Not 20.4. Divide by ε. A smaller ε needs more noise.
# - Not 0.9. A sensitivity of 1 is for a count of students, and this is a sum.
#
# </details>

# %% [markdown]
# ## What the noise costs
#
# The noise is the whole error of the release, so we know its size before we see any data. Its
# variance is $2b^2$. More useful to a reader is the **margin of error**, a size that the error
# seldom exceeds. Laplace noise is farther than $t$ from zero with probability $e^{-t/b}$, and
# $e^{-3}$ is about 0.05. Therefore **95% of releases fall within $3\Delta/\varepsilon$ of the
# truth**: 6 students, for a count at ε = 0.5.
#
# Whether 6 is large depends on the size of the group. We try it on real results from OULAD, the Open
# University data of lesson 1 (Kuzilek and others, 2017), with one row for each student. For groups
# of three sizes, we release the number of failures 20,000 times. A teacher would release it once.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Released failure counts as a percentage of the group. For 30 students the releases spread over tens of points around the true value. For 1,000 and 20,000 students they form a narrow cluster on it."}}
# @title Code: release the count 20,000 times for each group
students = datasets.load_oulad_students().drop_duplicates("id_student")
fails = (students["final_result"] == "Fail").sample(frac=1, random_state=2)

errors = {}
fig, ax = plt.subplots()
for row, size in enumerate([30, 1_000, 20_000]):
    true = fails.head(size).sum()
    released = np.array(
        [laplace_mechanism(true, 1, 0.5, rng) for _ in range(20_000)]
    )
    errors[size] = released - true
    heights = row + rng.uniform(-0.25, 0.25, 500)
    shares = 100 * released[:500] / size
    ax.plot(shares, heights, ".", color=plots.BLUE, alpha=0.2)
    (line,) = ax.plot(
        [100 * true / size] * 2,
        [row - 0.4, row + 0.4],
        color=plots.BLACK,
        linewidth=1,
    )
ax.set_yticks([0, 1, 2], [f"{size:,}" for size in errors])
ax.set(xlabel="Failed (% of the group)", ylabel="Students in the group")
ax.invert_yaxis()
key = plt.Line2D([], [], marker="o", linestyle="", color=plots.BLUE)
fig.legend(
    [key, line], ["one release", "true"], loc="outside upper center", ncols=2
)
plt.show()

# %% [markdown]
# **Figure 2.3.** The first 500 releases for each group, at ε = 0.5. The same noise blurs the result
# of a class, and can hardly be seen in that of a large course.

# %% tags=["hide-input"]
# @title Code: measure the margin in each group
sizes = pd.Index(list(errors), name="students")
margins = np.array([np.quantile(abs(errors[size]), 0.95) for size in sizes])
cost = pd.DataFrame({"95% margin": margins.round(1)}, index=sizes)
cost["as % of group"] = (100 * margins / sizes).round(2)
cost

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(margins, 6, atol=0.25)
    assert 17 < cost.loc[30, "as % of group"] < 23
    assert cost.loc[1_000, "as % of group"] < 1
    assert np.isclose(laplace(scale=2).var(), 2 * 2**2)
    assert np.isclose(2 * laplace(scale=2).sf(6), np.exp(-3))

# %% [markdown]
# The margin is about 6 students in every group, as the formula said. That is a fifth of a class of
# 30, but less than 1% of 1,000 students. Everyone gets the same protection, and large groups get it
# almost for free.
#
# A small class can get a smaller margin only by raising ε. Return to Hana's class, with its 10 or
# 11 failures. An attacker who knows every other result
# does best to guess "she failed" whenever the release is above 10.5. Take his place in figure 2.4,
# and look for an ε that gives a margin of one student and also keeps your guesses near 50% right.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the two worlds
grid = np.linspace(4, 17, 521)
without, with_hana = density(grid - 10, scale=2), density(grid - 11, scale=2)
fig, ax = plt.subplots()
ax.plot(grid, without, "--", label="without Hana")
ax.plot(grid, with_hana, label="with Hana")
overlap = np.minimum(without, with_hana)
ax.fill_between(grid, overlap, color=plots.GRAY, alpha=0.3, linewidth=0)
ax.set(xlabel="Released count", ylabel="Density", title="ε = 0.5, margin ±6")
ax.legend(loc="upper left")
toys.show(
    "guess",
    fig,
    alt="The densities of the released count without Hana and with her, at epsilon 0.5. They peak at 10 and 11, and mostly overlap.",
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(100 * laplace(11, 1 / 3).sf(10.5)) == 89

# %% [markdown]
# **Figure 2.4.** The overlap of the two worlds hides Hana. As ε grows the margin shrinks, and so
# does the overlap.
#
# No such ε exists. A margin of one student needs ε = 3, and then his rule is right 89% of the time.
# A count that is accurate to one student must say something about each student, so choosing ε is
# always a choice between the two. Mathematics gives the price, and people must make the choice.
#
# ## What the teacher should publish
#
# Hana's teacher should add noise of scale $1/\varepsilon$ to her count of 11. For a real release she
# should not use our function, because NumPy's random numbers can be predicted, and the last decimal
# digits of a noisy value can reveal the value underneath (Mironov, 2012). The library diffprivlib
# (Holohan and others, 2019) solves both problems with `Geometric`. Its **geometric noise** is the
# whole-number form of Laplace noise, and makes the same promise with nearly the same margin. Here are
# eight releases that it might give her.

# %%
mechanism = Geometric(epsilon=0.5, sensitivity=1, random_state=2)
print([mechanism.randomise(11) for _ in range(8)])

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.95 < mechanism.variance(0) / (2 * 2**2) < 1
    assert np.ceil(100 * np.exp(0.5) / (1 + np.exp(0.5))) == 63

# %% [markdown]
# > **Caution.** This book fixes its seeds so that you can check its results, but whoever knows a
# > seed can subtract the noise. For a real release, leave out `random_state`, draw once, and always
# > show that same number. [Before you publish](../book/before-you-publish.md) has the full checklist.
#
# If she draws a 12, she can write: "About 12 students failed, with a margin of 6. This count has
# ε = 0.5 for adding or removing one student, and the passing score is public." A classmate who knew
# every other result, and gave Hana an even chance, ends up at most 63% sure that she failed. No
# cleverer attack on that number can do better.
#
# ## Summary
#
# - Differential privacy promises that one student's record makes no outcome more than
#   $e^\varepsilon$ times as likely. State the privacy unit, the neighbors and what is public with ε.
# - Sensitivity, Δ, is the most that one student could change the answer. Clipping to public bounds
#   sets a limit where there is none.
# - Laplace noise of scale $\Delta/\varepsilon$ keeps the promise, with a 95% margin of
#   $3\Delta/\varepsilon$ whatever the size of the group.
#
# ## Exercises
#
# **1. By hand.** You release the sum of the scores in figure 2.1, with bounds 0 and 100, at ε = 2.
# The sum is 258 without Hana and 306 with her. Find the scale and the 95% margin. How many times as
# likely is a release of 320 with her as without her?
#
# <details><summary>Hint</summary>
#
# Work out which noise each world needs to reach 320, and divide the two densities.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The scale is $100/2 = 50$, and the margin is $3 \times 50 = 150$. The release needs a noise of 14
# with Hana and 62 without her, so the ratio is $e^{(62 - 14)/50} = e^{0.96}$, about 2.6. That is
# within the limit of $e^2$, about 7.4, which only a student who scored 100 can reach.
#
# </details>
#
# **2. Lab: be attacked.** Write a mechanism that releases the number of scores below 60. The check
# runs it thousands of times with and without Hana, and looks for outputs that give her away. Try it
# first with no noise, and then with half the right noise, to see what the attacker sees.


# %% tags=["lab", "nbval-ignore-output"]
def private_count(scores, epsilon, rng):
    failed = np.count_nonzero(scores < 60)
    return ...


labs.check(private_count)

# %% [markdown]
# <details><summary>Hint</summary>
#
# How far can one student move this count? `rng.laplace(scale=b)` draws noise of scale $b$.
#
# </details>
#
# <details><summary>Solution</summary>
#
# A count has Δ = 1, so the scale is $1/\varepsilon$. With no noise, the two worlds don't overlap at
# all. With half the noise they do, but the outputs far out on each side favor one world by
# $e^{2\varepsilon}$, and the attack finds them.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_count(scores, epsilon, rng):
    failed = np.count_nonzero(scores < 60)
    return failed + rng.laplace(scale=1 / epsilon)


# %% [markdown]
# **3. Lab: repair a mechanism.** An analyst releases the total number of forum posts, with the public
# bounds 0 and 20. Her code adds plenty of noise, and still leaks. Run it to see how, and repair it.


# %% tags=["lab", "nbval-ignore-output"]
def private_total(posts, epsilon, rng):
    scale = posts.max() / epsilon
    return posts.sum() + rng.laplace(scale=scale)


labs.check(private_total)

# %% [markdown]
# <details><summary>Hint</summary>
#
# There are two mistakes. Is `posts.max()` public? And what stops one student from adding 500?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The scale came from the data, so the size of the noise itself revealed a busy student. It must come
# from the public bound, 20. That bound is the sensitivity only once every value is clipped to it.
# Clipping loses some real posts, a cost that [lesson 5](05_class_statistics.ipynb) measures.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_total(posts, epsilon, rng):
    total = np.clip(posts, 0, 20).sum()
    return total + rng.laplace(scale=20 / epsilon)


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_count).passed
    assert labs.check(private_total).passed
    assert round(density(14, 50) / density(62, 50), 1) == 2.6

# %% [markdown]
# **4. Judge.** A colleague prefers noise that is equally likely to be any number from −10 to 10, "so
# that the error is never worse than 10". It is wider than our Laplace noise on average. Does it
# protect Hana, whose record turns a count of 10 into 11?
#
# <details><summary>Hint</summary>
#
# Look for a release that is possible in only one of the two worlds.
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. Without Hana the release lies between 0 and 20, so a release above 20 proves that she failed.
# That happens to her one time in 20. No multiple of a probability of 0 reaches 1/20, and so no ε
# holds. The shape of the noise matters as much as its size.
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
