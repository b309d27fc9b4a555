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
# # 6. The exponential mechanism
#
# Five students vote in secret on which topic to review before the exam. Zara, an invented student,
# votes for fractions, and would hate anyone to know that she still finds them hard. The teacher
# announces no counts, only the winner: fractions. But at lunch the other four compare their votes,
# and find that they were tied. Zara's vote decided it, and now they all know.
#
# Laplace noise can't be added to this answer, because there is no such topic as "fractions plus
# 1.3". **How can we publish a choice privately, when adding noise to it makes no sense?**
#
# *About 90 minutes, with the exercises. You need [lesson 2](02_laplace.ipynb),
# [lesson 3](03_grade_histogram.ipynb) and [lesson 4](04_composition.ipynb). Homework:
# [assignment 3](../book/assignments.md#assignment-3).*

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
from diffprivlib.mechanisms import Exponential
from dputil import datasets, labs, plots
from dputil.drawing import Drawing

# %% [markdown]
# ## A lottery that favors the winner
#
# Zara was exposed because the topic with the most votes *always* wins. So we hold a lottery instead,
# in which every topic has a chance and a popular topic has a better one. When fractions is announced,
# the reason might be her vote, or it might be luck.
#
# The possible answers are called **candidates**. Their list is public: here it is algebra, fractions
# and graphs, the three topics of the course. The privacy unit is one student, and neighbors add or
# remove her.
#
# > **Definition: utility.** A number, written $u$, that says how good a candidate is for the data. A
# > higher utility is better. Its sensitivity, Δ, is the most that one student can change the utility
# > of any one candidate.
#
# In a vote, the natural utility is the number of votes. One student changes it by at most 1, so
# Δ = 1. It remains to turn utilities into chances, which McSherry and Talwar (2007) did as follows.
#
# > **Definition: exponential mechanism.** Give each public candidate the weight
# >
# > $$\exp\left(\frac{\varepsilon\, u}{2\Delta}\right),$$
# >
# > and release one candidate, drawn with a probability in proportion to its weight.
#
# Here $\exp(x)$ means $e^x$. At ε = 1, every vote multiplies a topic's weight by $e^{0.5}$, or 1.65.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Algebra, fractions and graphs have 2, 3 and 0 votes, which give the weights 2.72, 4.48 and 1. The weights divide a strip into parts of 33, 55 and 12 percent. A random point falls in the part for fractions, and only that name is released."}}
# @title Code: draw the lottery
sheet = Drawing(height=82)
sheet.region(50, 32, 97, 61, "kept secret", "secret")
rows = [
    ["", "algebra", "fractions", "graphs"],
    ["votes", 2, 3, 0],
    ["weight", "2.72", "4.48", "1.00"],
]
sheet.cells(50, 18, rows, "secret", width=21, header=True)
sheet.arrow((50, 28), (50, 39), "divide by the total")
parts = np.exp(np.array([2, 3, 0]) / 2)
parts /= parts.sum()
labels = [f"{part:.0%}" for part in parts]
sheet.cells(50, 49, [labels], "secret", width=list(88 * parts), height=8)
centers = 6 + 88 * (parts.cumsum() - parts / 2)
for x, name in zip(centers, rows[0][1:], strict=True):
    sheet.text(x, 42, name)
sheet.ax.plot(70, 49, "o", color=plots.PURPLE, markersize=10)
release = sheet.box(70, 75, "release: fractions", "released")
sheet.arrow((70, 50), release, role="noise")
sheet.text(68, 58, "pick a random point", ha="right")
plt.show()

# %% [markdown]
# **Figure 6.1.** Each topic gets a part of a strip, as wide as its weight. A random point on the
# strip picks the answer, and only the name is released.
#
# ## The vote, by hand
#
# Algebra has 2 votes, so at ε = 1 its weight is $e^{2/2} = 2.72$. Fractions has 3, which gives
# $e^{3/2} = 4.48$. Graphs has none, and still gets the weight $e^0 = 1$. Dividing by the total, 8.20,
# turns the weights into probabilities.

# %%
votes = pd.Series({"algebra": 2, "fractions": 3, "graphs": 0})
weights = np.exp(1.0 * votes / (2 * 1))
print((weights / weights.sum()).round(2).to_string())

# %% [markdown]
# With thousands of votes, these weights would be too large for the computer. Our function therefore
# subtracts the highest utility from all of them first. That divides every weight by the same number,
# and so changes no probability.


# %%
def chances(utility, epsilon, sensitivity=1):
    behind = utility - utility.max()
    weights = np.exp(epsilon * behind / (2 * sensitivity))
    return weights / weights.sum()


# %% [markdown]
# To hold the lottery, pass the chances to `rng.choice` as `p`. It returns the position of one
# candidate, counting from 0. Here are five announcements that the teacher might make.

# %%
rng = np.random.default_rng(6)
for _ in range(5):
    print(votes.index[rng.choice(3, p=chances(votes, epsilon=1))])

# %% [markdown]
# Now we make the comparison of lesson 2. How much does Zara's vote change the chance of each release?

# %%
with_zara = chances(votes, epsilon=1)
without = chances(votes - [0, 1, 0], epsilon=1)
table = pd.DataFrame({"with Zara": with_zara, "without": without})
table["ratio"] = with_zara / without
table.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(with_zara, parts) and round(weights.sum(), 2) == 8.2
    assert weights.round(2).tolist() == [2.72, 4.48, 1]
    assert table.loc["fractions"].round(2).tolist() == [0.55, 0.42, 1.29]
    assert table["ratio"].between(np.exp(-0.5), np.exp(0.5)).all()

# %% [markdown]
# Fractions wins 55% of the time with her vote and 42% without it, so hearing "fractions" tells her
# classmates very little. The ratio of 1.29 is well inside the limit of $e^1$, or 2.72.

# %% [markdown] question="unpopular-candidate"
# > **Quick question.** In a private vote on three topics, nobody voted for graphs. Why not take it off the list of candidates?
# >
# > - (a) The list would then depend on the votes.
# > - (b) The other chances would not add up to 1.
# > - (c) It has no chance of being drawn anyway.
# > - (d) The utility's sensitivity would rise to 2.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. Graphs would be possible if one student voted for it, and impossible if she didn't. Announcing it would prove how she voted.
#
# - Not (b). Dividing by the new total would make them add up to 1.
# - Not (c). A utility of 0 gives a weight of 1, so it has a chance.
# - Not (d). One student would still change each count by at most 1.
#
# </details>

# %% [markdown]
# ## Why it is private
#
# > **Theorem: the exponential mechanism.** If the candidates are public, and no candidate's utility
# > differs by more than Δ between neighbors, then the exponential mechanism is ε-differentially
# > private.
#
# A probability is a weight divided by the total, and one student can change both. She changes each
# weight by a factor of at most $e^{\varepsilon/2}$, and therefore the total by at most the same
# factor. At worst the weight rises while the total falls, and the two factors multiply to
# $e^\varepsilon$. That is the reason for the 2 in the formula: half of ε covers the weight, and half
# covers the total.
#
# <details><summary>Proof</summary>
#
# Let a candidate have the utility $u$ for $D$ and $u'$ for its neighbor $D'$. Since $u - u'$ is at
# most Δ, the ratio of its two weights is
#
# $$\exp\left(\frac{\varepsilon\,(u - u')}{2\Delta}\right) \le e^{\varepsilon/2}.$$
#
# The same holds with $D$ and $D'$ swapped, and for every candidate. Adding up over the candidates,
# the total for $D'$ is at most $e^{\varepsilon/2}$ times the total for $D$. The ratio of the
# candidate's two probabilities is the product of these two ratios, and so is at most $e^\varepsilon$.
# Adding up over the candidates in a set $S$ gives the definition.
#
# </details>
#
# ## When the 2 can go
#
# The worst case needs one candidate to gain while others lose. But a new voter never lowers a count,
# so a weight and the total can only rise together. Utilities that all move in the same direction are
# called **monotone**, and for them we can double the exponent.
#
# > **Theorem: monotone utilities.** Suppose that the candidates are public, that the utility has
# > sensitivity Δ, and that between any two neighbors, no utility rises while another falls. Then
# > choosing with the weights $\exp(\varepsilon u/\Delta)$, without the 2, is ε-differentially private.
# > For counts with add/remove neighbors, the weight is simply $\exp(\varepsilon \times \text{count})$.
#
# When the utilities rise, the weight and the total are each multiplied by something between 1 and
# $e^\varepsilon$. Dividing one by the other leaves a factor between $e^{-\varepsilon}$ and
# $e^\varepsilon$. We try these weights at ε = 1, first with Zara's vote for fractions, and then with
# her vote moved to graphs.

# %%
for counts in ([2, 3, 0], [2, 2, 1]):
    weights = np.exp(counts)
    print(counts, (weights / weights.sum()).round(3))

# %% tags=["remove-cell"]
# @title Check
with claims():
    absent, fractions, graphs = (
        chances(np.array(counts), 2)
        for counts in ([2, 2, 0], [2, 3, 0], [2, 2, 1])
    )
    assert round(fractions[1], 2) == 0.71
    assert abs(np.log([fractions / absent, graphs / absent])).max() <= 1
    assert round(graphs[2] / fractions[2], 1) == 4.4

# %% [markdown]
# In the first line, fractions wins 71% of the time, up from 55% for the same ε. But the second line
# shows the limit of this shortcut. Moving her vote raises the chance of graphs from 0.035 to 0.155,
# which is 4.4 times as much, where ε = 1 allows only 2.72.
#
# > **Caution.** With replace neighbors, counts are not monotone, because a student who changes her
# > vote lowers one count and raises another. Keep the 2 there, and wherever you are unsure.
#
# ## Many candidates
#
# We could have solved Zara's problem with the noisy histogram of lesson 3, by announcing its tallest
# bar. The exponential mechanism shows its strength when each student can support *many* candidates.
#
# One Open University course in OULAD offered 95 files to its students (Kuzilek and others, 2017).
# Which file did the most students open? One student might open them all, so the 95 counts together
# have sensitivity 95, and to publish them we would need Laplace noise of scale $95/\varepsilon$. But
# she changes any *one* count by at most 1, and that is all that the exponential mechanism asks.

# %%
course = "code_module == 'AAA' and code_presentation == '2013J'"
materials = datasets.load_vle_materials().query(course)
files = materials.query("activity_type == 'resource'")["id_site"]
log = datasets.load_vle_clicks().query(course)
readers = log.groupby("id_site")["id_student"].nunique()
readers = readers.reindex(files, fill_value=0).to_numpy()
print(len(readers), "files. Most readers:", np.sort(readers)[::-1][:4])

# %% [markdown]
# The list of files comes from the course's catalog, which is public. The best file leads by 32
# students. Before you look at the figure, guess how large ε must be to find it nine times in ten.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The chance of naming the most opened file, against epsilon on a logarithmic axis. The exponential mechanism reaches 90 percent at an epsilon near 0.2. Taking the largest of 95 noisy counts needs an epsilon near 10."}}
# @title Code: compare two ways to name the most opened file
rng = np.random.default_rng(6)
best = readers == readers.max()
epsilons = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10])
found = pd.DataFrame(index=epsilons, columns=["choice", "counts"], dtype=float)
for epsilon in epsilons:
    noise = rng.laplace(scale=len(files) / epsilon, size=(4000, len(files)))
    winners = (readers + noise).argmax(axis=1)
    exact = chances(readers, epsilon)[best].sum()
    found.loc[epsilon] = 100 * exact, 100 * best[winners].mean()

fig, ax = plt.subplots()
ax.plot(found["choice"], "o-", label="exponential mechanism")
ax.plot(found["counts"], "s-", label="publishing all counts")
plots.baseline(ax, 100)
ax.set(xscale="log", xlabel="ε", ylabel="Names the best file (%)")
ax.set_xticks([0.01, 0.1, 1, 10], ["0.01", "0.1", "1", "10"])
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()
print(f"At ε = 0.2, exponential mechanism: {found.loc[0.2, 'choice']:.0f}%")
print(f"At ε = 0.2, publishing all counts: {found.loc[0.2, 'counts']:.0f}%")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(2 * (np.log(95) + 3)) == 15 and 1800 < np.exp(7.5) < 1900
    assert round(2 * (np.log(95_000) + 3)) == 29
    if log.attrs["source"] == "real":
        assert len(files) == 95 and np.diff(np.sort(readers))[-1] == 32
        assert found.loc[0.2, "choice"] > 90 > found.loc[0.1, "choice"]
        assert found.loc[5, "counts"] < 90 < found.loc[10, "counts"]

# %% [markdown]
# **Figure 6.2.** How often each method names the best file. The exponential mechanism keeps the 2,
# and its chances are exact. The other line takes the largest noisy count, in 4,000 releases at each ε.
#
# The exponential mechanism needs only ε = 0.2, while the noisy counts need an ε near 10, which gives
# almost no protection. The counts pay for 95 numbers that we never wanted. We pay for one name, and
# get only that: to publish the winner's count too would be a second release, with its own ε. If the
# noisy counts stay secret and only the largest one's name comes out, a scale of $2/\varepsilon$ is
# enough for them. That method is called **report noisy max** (Dwork and Roth, 2014).
#
# A long list costs surprisingly little accuracy. At ε = 1, a file that is 15 readers behind the best
# has $e^{-7.5}$ times its weight, and so a chance below 1 in 1,800. Even 95 such files together have
# only about 5%. The same steps for $K$ candidates show that in at least 95% of releases, the chosen
# utility is within
#
# $$t = \frac{2\Delta}{\varepsilon}\,(\ln K + 3)$$
#
# of the best. That gives about 15 readers for our 95 files, and only 29 for 95,000 files.
#
# ## The median is a choice too
#
# Choosing can beat adding noise even when the answer is a number. The median score seems safe,
# because it ignores extreme values, but sensitivity is about the worst case. If five students score
# 0, 0, 100, 100 and 100, removing one 100 moves the median from 100 to 50. The same happens with 500
# zeros and 501 full scores. Laplace noise would need a scale of $50/\varepsilon$ in a class of any
# size, which ruins a score out of 100.
#
# Instead, we make every possible score a candidate. A good median splits the class evenly, and a bad
# one has most of the class on one side. So we count the students below a candidate and those above
# it, and take *minus the larger count* as its utility.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students stand on a line of scores at 30, 50, 60, 70 and 90. The candidate 40 has one student below it and four above, so its utility is minus 4. The candidate 60 has two on each side, so its utility is minus 2."}}
# @title Code: draw the utilities of two candidates
sheet = Drawing(height=70)
for top, candidate, below, above in [(0, 40, 1, 4), (36, 60, 2, 2)]:
    title = f"Candidate {candidate}: utility −{max(below, above)}"
    sheet.text(3, top + 4, title, bold=True, ha="left")
    for score in [30, 50, 60, 70, 90]:
        sheet.student(1.2 * score - 22, top + 14, str(score))
    x = 1.2 * candidate - 22
    for ends in ([7.5, 10], [23.5, 31]) if candidate == 60 else ([7.5, 31],):
        sheet.ax.plot([x, x], top + np.array(ends), color=plots.GRAY)
    sheet.text(x - 3, top + 28, f"{below} below", ha="right")
    sheet.text(x + 3, top + 28, f"{above} above", ha="left")
plt.show()

# %% [markdown]
# **Figure 6.3.** The true median, 60, has the highest utility. A student whose score equals the
# candidate counts on neither side.
#
# Adding, removing or replacing one student changes each count by at most 1, so Δ = 1 however far the
# median itself could jump. Here are the five students of the figure, with six candidates and ε = 2.


# %%
def median_utility(scores, candidates):
    below = (scores[:, None] < candidates).sum(axis=0)
    above = (scores[:, None] > candidates).sum(axis=0)
    return -np.maximum(below, above)


# %%
five, six = np.array([30, 50, 60, 70, 90]), np.arange(0, 101, 20)
u = median_utility(five, six)
pd.DataFrame({"utility": u, "chance": chances(u, 2).round(2)}, index=six)

# %% [markdown]
# At ε = 2, each weight is simply $e^u$. The candidate 60 has $e^{-2} = 0.135$, out of a total of 0.192,
# so the true median is released 70% of the time. Even 0 and 100 keep a small chance, as they must,
# because they are the right answer for some other class.
#
# For a real class, the candidates are all the whole numbers from 0 to 100. We try them on classes
# drawn from the math scores of 12,411 engineering students (Delahoz-Dominguez and others, 2020).

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the chances for a typical class of 30
engineers = datasets.load_engineering_students()
population = engineers["mat_s11"].to_numpy()
candidates = np.arange(101)


def average_error(scores, epsilon):
    probability = chances(median_utility(scores, candidates), epsilon)
    return probability @ abs(candidates - np.median(scores))


classes = rng.choice(population, (201, 30))


def draw(epsilon):
    errors = [average_error(scores, epsilon) for scores in classes]
    scores = classes[np.argsort(errors, kind="stable")[100]]
    probability = chances(median_utility(scores, candidates), epsilon)
    fig, ax = plt.subplots()
    ax.bar(candidates, probability, width=1)
    middle = np.median(scores)
    ax.axvline(middle, color=plots.GRAY, ls="--", label="true median")
    ax.set(xlabel="Released median", ylabel="Probability")
    ax.set(xlim=(0, 100), ylim=(0, 0.5))
    ax.set_title(f"Average error: {np.median(errors):.1f} points")
    ax.legend(loc="upper left")
    return fig


plots.slider(
    draw,
    [0.05, 0.25, 0.5, 1, 1.5],
    start=1,
    label="ε",
    alt="The probability of releasing each score as the median of a class of 30. It is nearly flat for a small epsilon, and gathers around the true median as epsilon grows.",
)

# %% [markdown]
# **Figure 6.4.** The chance of each release for 30 students. Each frame shows a typical class, whose
# error is the middle one of 201. As ε grows, the probability gathers around the true median.

# %% tags=["hide-input"]
# @title Code: measure the average error at ε = 1, over 200 classes
sizes = pd.Index([10, 30, 100, 1000], name="students")
cost = pd.DataFrame({"Laplace": 50.0, "exponential": np.nan}, index=sizes)
for size in sizes:
    groups = rng.choice(population, (200, size))
    errors = [average_error(scores, 1) for scores in groups]
    cost.loc[size, "exponential"] = np.mean(errors)
cost.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    top = [average_error(scores, 1.5) for scores in classes]
    typical = classes[np.argsort(top, kind="stable")[100]]
    assert chances(median_utility(typical, candidates), 1.5).max() < 0.5
    assert u.tolist() == [-5, -5, -4, -2, -4, -5]
    assert round(chances(u, 2)[3], 2) == 0.7
    assert round(np.exp(u).sum(), 3) == 0.192
    for score in range(0, 101, 10):
        added = median_utility(np.append(five, score), six)
        assert set(u - added) <= {0, 1}
    if engineers.attrs["source"] == "real":
        assert abs(cost.loc[30, "exponential"] - 2.5) < 0.05
        assert cost.loc[10, "exponential"] > 10
        assert cost.loc[100, "exponential"] < 1

# %% [markdown]
# The table gives the average error in points, at ε = 1. A class of 30 gets its median to about 2.5
# points, where Laplace noise would be about 50. Real scores crowd around the middle, so a candidate
# that is a few points off already has several students too many on one side. Ten students are too few
# for that to work, because even the worst candidate is then only about five behind the best. With 100
# students, the error is less than one point. To release a median or other percentiles with intervals,
# use [`stats.quantiles`](../book/api/stats.md) from `dputil`, which reads them from a noisy histogram.

# %% [markdown] question="monotone-median"
# > **Quick question.** A candidate median's utility is minus the larger of two counts: the students below it, and those above it. With add/remove neighbors, may the weights drop the 2?
# >
# > - (a) Yes, since the utility's sensitivity is just 1.
# > - (b) No, since a new student can move the median.
# > - (c) Yes, since a new student raises no utility.
# > - (d) No, since these utilities are negative.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. She never lowers a count, so the utilities are monotone. Keeping the 2 makes the same ε cover replacing her too.
#
# - Not (a). A small Δ is not enough. The utilities must also move in one direction.
# - Not (b). The best candidate can change even when no utility rises, because some fall and others stay.
# - Not (d). Their sign doesn't matter. What matters is the direction in which they change.
#
# </details>

# %% [markdown]
# ## What the teacher should announce
#
# Zara's classmates know that she voted, and want to know *how*. That is a question about replace
# neighbors, so her teacher keeps the 2, and ε = 1 covers it. For a real release she uses
# diffprivlib's `Exponential` (Holohan and others, 2019), leaves out `random_state`, and draws once.
# Here are three names that it might give her.

# %%
lottery = Exponential(
    epsilon=1, sensitivity=1, utility=votes.tolist(), random_state=6
)
print([votes.index[lottery.randomise()] for _ in range(3)])

# %% tags=["remove-cell"]
# @title Check
with claims():
    drawn = votes.index[[lottery.randomise() for _ in range(10_000)]]
    assert np.allclose(
        [np.mean(drawn == t) for t in votes.index], parts, atol=0.02
    )
    assert chances(20 * votes, 1)["fractions"] > 0.9999

# %% [markdown]
# She announces one name, and keeps the votes and the chances secret. The price is that the true
# winner loses almost half of the time. Every private method must often get such a close vote wrong,
# because its winner depends on one student. With 100 voters in the same proportions, fractions
# would lead by 20 votes and almost never lose.
#
# ## Summary
#
# - To publish a choice, give each public candidate a utility $u$, and draw one with the weight
#   $\exp(\varepsilon u / (2\Delta))$. Release only its name.
# - The 2 may be dropped for monotone utilities, such as counts with add/remove neighbors.
# - The cost in accuracy grows only with the logarithm of the number of candidates.
# - A number with a large sensitivity, such as the median, can often be chosen with a utility whose
#   sensitivity is small.
#
# ## Exercises
#
# **1. By hand.** Three exam dates get 4, 3 and 1 votes. Find the chance of each at ε = 2, with the 2
# in the formula. What changes if each date gets 100 more votes?
#
# <details><summary>Hint</summary>
#
# Subtract the highest utility first. You need $e^{-1} = 0.368$ and $e^{-3} = 0.050$.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The weights are 1, 0.368 and 0.050, with a total of 1.418, so the chances are about 70.5%, 26% and
# 3.5%. The extra votes change nothing, because only the differences between utilities matter. A close
# vote stays uncertain however many students take part.
#
# </details>
#
# **2. Lab: hold the lottery.** Write the exponential mechanism, with the 2, without calling
# `chances`. It gets an array of utilities, and returns the position of the chosen candidate. The
# check holds thousands of lotteries, some of them with thousands of votes.


# %% tags=["lab", "nbval-ignore-output"]
def private_choice(utility, sensitivity, epsilon, rng):
    weights = ...
    return rng.choice(len(utility), p=...)


labs.check(private_choice)

# %% [markdown]
# <details><summary>Hint</summary>
#
# The chances in `p` must add up to 1. And `np.exp(2500)` is too large for the computer, so what can
# you subtract from every utility first?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Subtract the highest utility, so that the best weight is 1 and no other is larger. Multiply by ε,
# divide by $2\Delta$, and take `np.exp`. The chances are the weights divided by their total.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_choice(utility, sensitivity, epsilon, rng):
    behind = utility - utility.max()
    weights = np.exp(epsilon * behind / (2 * sensitivity))
    return rng.choice(len(utility), p=weights / weights.sum())


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_choice).passed
    dates = chances(np.array([4, 3, 1]), 2)
    assert np.allclose(dates, [0.705, 0.26, 0.035], atol=0.001)

# %% [markdown]
# **3. Design.** A teacher wants a score that splits off the lowest quarter of the class. Such a score
# has three times as many students above it as below it. Make a utility from the counts `below` and
# `above`. What is its Δ for add/remove neighbors, and may she drop the 2?
#
# <details><summary>Hint</summary>
#
# Write an expression that is zero for a perfect split. How much can one new student change it, if
# she is below the candidate?
#
# </details>
#
# <details><summary>Solution</summary>
#
# One good utility is `-abs(3 * below - above)`. A new student changes it by at most 3 if she is below the
# candidate, and by 1 if she is above, so Δ = 3. She can make one candidate better and another worse,
# so the 2 must stay.
#
# </details>
#
# **4. Judge.** A colleague releases a median by the exponential mechanism. To avoid silly answers, he
# uses the scores that his students really earned as the candidates. "The utility still has
# sensitivity 1," he says. Is his release private?
#
# <details><summary>Hint</summary>
#
# Suppose that only Zara scored 73. Can 73 be released without her?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. The release 73 is possible with Zara and impossible without her, so no ε holds. It would also be
# her exact score. The theorem needs a small sensitivity *and* a list that is the same for every class,
# such as all the scores from 0 to 100.
#
# </details>
#
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Dwork, C. and Roth, A. (2014). The algorithmic foundations of differential privacy. *Foundations
#   and Trends in Theoretical Computer Science* 9(3–4).
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - McSherry, F. and Talwar, K. (2007). Mechanism design via differential privacy. *FOCS*.
# - Smith, A. (2011). Privacy-preserving statistical estimation with optimal convergence rates. *STOC*.
#   — Quantiles by the exponential mechanism.
