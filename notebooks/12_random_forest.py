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
# # 12. Random forests
#
# An advising office posts the flowchart that its software learned from this year's students. You
# answer a few questions about a student's scores, and arrive at a prediction. One branch reads
# "math above 94", and ends in "likely to quit".
#
# Only one student fits that description. Tomás, whom we have invented, has told his friends that he
# scored 98, but not that he is quitting. Now they know. **Can a flowchart learn from students
# without growing a branch around one of them?**
#
# *About 75 minutes, with the exercises. You need lessons [4](04_composition.ipynb),
# [6](06_exponential_mechanism.ipynb) and [11](11_naive_bayes.ipynb). Homework: question 3 of
# [assignment 6](../book/assignments.md#assignment-6).*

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
from dputil import datasets, labs, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing
from dputil.models import RandomTrees, leaf_votes
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.tree import DecisionTreeClassifier

# %% [markdown]
# ## Trees remember
#
# Here is the office's training set, cut down to five students with two features each.

# %%
five = pd.DataFrame(index=["Aiko", "Ben", "Chen", "Dara", "Tomás"])
five["math"] = [80, 55, 30, 90, 98]
five["english"] = [55, 35, 60, 85, 40]
five["label"] = ["stay", "stay", "quit", "stay", "quit"]
five

# %% [markdown]
# > **Definition: decision tree.** A classifier in the form of a flowchart. Each question asks
# > whether one feature is at most some threshold. Each path ends in a **leaf**, which gives the
# > guess.
#
# An ordinary tree picks the question that best separates the labels. It repeats that
# on each side, until the students in every leaf share one label. The number of questions on its
# longest path is its *depth*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A tree with two questions. Math at most 42.5 leads to the leaf quit, which holds Chen. Otherwise, math at most 94 leads to stay, with Aiko, Ben and Dara, and math above 94 leads to quit, with Tomas alone."}}
# @title Code: draw the ordinary tree of the five students
sheet = Drawing(height=62)
first = sheet.box(36, 6, "math ≤ 42.5?", "released")
second = sheet.box(62, 27, "math ≤ 94?", "released")
sheet.arrow(first, sheet.box(14, 27, "quit", "released"))
sheet.arrow(first, second)
sheet.arrow(second, sheet.box(40, 48, "stay", "released"))
sheet.arrow(second, sheet.box(84, 48, "quit", "released"))
for across, down in [(19, 15), (45, 36)]:
    sheet.text(across, down, "yes")
    sheet.text(across + 35, down, "no")
sheet.text(14, 35, "Chen alone", style="italic")
sheet.text(40, 56, "Aiko, Ben, Dara", style="italic")
sheet.text(84, 56, "Tomás alone", style="italic")
plt.show()

# %% [markdown]
# **Figure 12.1.** Ben, with 55 in math, answers "no" and then "yes", so the tree guesses "stay".
# The names are not published.
#
# This tree leaks in two places. Its *questions* come from the students, since 94 is halfway between
# Dara's score and Tomás's. Its *leaves* do too, since the last one is simply Tomás's label.
#
# More students don't cure this. We try real records of engineering students in Colombia
# (Delahoz-Dominguez and others, 2020), with ten test scores from 0 to 100. As in lesson 11, we
# follow Shimizu and guess gender. Each experiment takes a sample of 5,000 women and 5,000 men, so
# that a coin scores 0.5, and holds out 1,000 of them.

# %% tags=["hide-input"]
# @title Code: load the students, and train an ordinary tree
students = datasets.load_engineering_students()
columns = ["mat_s11", "cr_s11", "cc_s11", "bio_s11", "eng_s11"]
columns += ["qr_pro", "cr_pro", "cc_pro", "eng_pro", "wc_pro"]
X = students[columns].to_numpy(float)
y = (students["gender"] == "M").to_numpy(int)  # 0 for F, 1 for M
experiment = np.random.default_rng(12)


def draw_students():
    """For experiments only: here one student can change who else is drawn."""
    women = experiment.permutation(np.flatnonzero(y == 0))[:5000]
    men = experiment.permutation(np.flatnonzero(y == 1))[:5000]
    drawn = experiment.permutation(np.concatenate([women, men]))
    return drawn[1000:], drawn[:1000]


draws = [draw_students() for _ in range(10)]
train, test = draws[0]
ordinary = DecisionTreeClassifier(random_state=12).fit(X[train], y[train])
alone = np.sum(np.bincount(ordinary.apply(X[train])) == 1)
print(f"Alone in a leaf: {alone} of {len(train):,}")
print(f"Training accuracy: {ordinary.score(X[train], y[train]):.2f}")
print(f"Held-out accuracy: {ordinary.score(X[test], y[test]):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs["source"] == "real"
    tiny = DecisionTreeClassifier(random_state=13)
    tiny.fit(five[["math", "english"]], five["label"])
    assert sorted(tiny.tree_.threshold[tiny.tree_.feature == 0]) == [42.5, 94]
    assert X.min() >= 0 and X.max() <= 100
    if real:
        assert 500 < alone < 1000 and ordinary.score(X[train], y[train]) > 0.99
        assert ordinary.score(X[test], y[test]) < 0.6

# %% [markdown]
# Like Tomás, hundreds of students have a leaf of their own. The tree is perfect on the students
# whom it has seen, and little better than a coin on others. Learning the individuals in place of
# the pattern is called **overfitting**, and it harms both accuracy and privacy.
#
# > **Definition: random forest.** Many different decision trees that vote. The forest guesses the
# > label with the most votes.
#
# A forest is usually more accurate, because its trees make different mistakes. But it is not
# private, since each tree still remembers.
#
# ## A private forest, by hand
#
# We close both leaks in three steps, following the plan of Fletcher and Islam (2016). The first is
# the surprising one: we don't choose good questions at all.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students are sent at random to two trees, each with one random question. Each of the four leaves holds secret counts of stay and quit. A random choice turns each pair of counts into a published label."}}
# @title Code: draw a private forest of two trees
sheet = Drawing(height=88)
die = sheet.box(50, 24, "each student rolls a die", "noise")
for across, name in zip([14, 32, 50, 68, 86], five.index, strict=True):
    sheet.student(across, 6, name)
sheet.arrow((50, 15), die)
questions = [
    sheet.box(25, 41, "tree 1: math ≤ 63?", "released"),
    sheet.box(75, 41, "tree 2: english ≤ 52?", "released"),
]
for question in questions:
    sheet.arrow(die, question)
for place, (stay, gone) in enumerate([(0, 1), (2, 0), (1, 1), (0, 0)]):
    across = [13, 37, 63, 87][place]
    leaf_box = sheet.box(across, 59, f"{stay} stay\n{gone} quit", "secret")
    sheet.arrow(questions[place // 2], leaf_box)
    shift, answer = (3, "no") if place % 2 else (-2, "yes")
    sheet.text(across + shift, 49, answer)
    label_box = sheet.box(across, 82, "a label", "released")
    sheet.arrow(leaf_box, label_box, role="noise")
words = "exponential mechanism in every leaf"
sheet.box(50, 70.5, words, "noise", width=92, height=6)
plt.show()

# %% [markdown]
# **Figure 12.2.** Each student is counted in one leaf of one tree. The questions and the labels are
# published, while the dice and the counts stay secret.
#
# **Step 1. Draw the questions at random.** For each one, pick any feature, and any threshold within
# the public bounds. No student affects them, so they cost no privacy. Suppose that we draw "math ≤
# 63?" for tree 1, and "english ≤ 52?" for tree 2.
#
# **Step 2. Send each student to just one tree**, by rolling a die for her. If she were counted in
# every tree, she would pay ε in every tree. Suppose that Aiko, Chen and Dara go to tree 1, and Ben
# and Tomás to tree 2. Those two both have less than 52 in English, so they share a leaf, whose
# counts are one "stay" and one "quit".
#
# **Step 3. Choose each leaf's label privately.** Chen is alone in a leaf, so publishing its more
# common label would give Chen away. We use the exponential mechanism, with the count $c_v$ as the
# utility of label $v$, and give that label the weight $e^{\varepsilon c_v}$. We may drop the usual
# 2 because a new student lowers no count: in the words of lesson 6, the utilities are monotone.
#
# At ε = 1, Chen's leaf has the weights $e^0 = 1$ for "stay" and $e^1 = 2.72$ for "quit", so it says
# "quit" with probability $2.72/3.72 = 0.73$. The code first subtracts the largest count, which
# changes no probability and keeps the weights small.


# %%
def chances(counts, epsilon=1):
    weights = np.exp(epsilon * (counts - np.max(counts)))
    return weights / weights.sum()


# %%
rng = np.random.default_rng(12)
leaves = {"1 yes": [0, 1], "1 no": [2, 0], "2 yes": [1, 1], "2 no": [0, 0]}
for leaf, counts in leaves.items():
    says = rng.choice(["stay", "quit"], size=10_000, p=chances(counts))
    print(f"Tree {leaf}: quit in {np.mean(says == 'quit'):.0%} of draws")

# %% [markdown]
# We drew each label 10,000 times to show its chances. The office draws it once, and then the forest
# is finished: two questions and four labels. Even the empty leaf gets a label, because otherwise
# having one would show that somebody was there.
#
# To guess for a new student, we ask *every* tree and count the votes. With 40 in math and 45 in
# English, she reaches the "yes" leaf of both trees. If both drew "quit", that is the forest's
# guess. An odd number of trees would avoid ties.
#
# ## Why it is private
#
# Remove Tomás, and keep the same questions and the same dice for everyone else. Only his own leaf
# changes, from the counts (1, 1) to (1, 0). Its chance of saying "quit" falls from 0.50 to 0.27, a
# factor of 1.86, which is within the $e^1 = 2.72$ that ε = 1 allows.
#
# > **Theorem: the private forest.** Let the bounds, the list of labels and the number and depth of the
# > trees be public. Draw the questions without the data, send each student's one row to an
# > independently chosen tree, and label every leaf with weights $e^{\varepsilon c_v}$. The whole
# > forest is then ε-differentially private for adding or removing one student.
#
# Each leaf is ε-differentially private, and each student is in only one. By parallel composition,
# **every leaf may spend the whole ε**, even if there are thousands. Replacing a student costs 2ε,
# as usual.
#
# <details><summary>Proof</summary>
#
# The questions and the other students' dice have the same distribution in both worlds, so fix them,
# and fix the new student's die too. Only her leaf differs.
#
# A label's probability is its weight divided by the sum of the weights. She multiplies one weight
# by $e^\varepsilon$ and leaves the others alone, so the top and the bottom of this fraction each
# grow by a factor between 1 and $e^\varepsilon$. The fraction therefore changes by a factor between
# $e^{-\varepsilon}$ and $e^\varepsilon$. This holds for all questions and dice, and so also for the
# average over them.
#
# </details>

# %% [markdown] question="why-roll-dice"
# > **Quick question.** A private forest rolls a die for each student to choose her tree. Why not send the first half of the list to tree 1, and the second half to tree 2?
# >
# > - (a) The dice are the noise that hides each student's label.
# > - (b) Each student would then be counted in both trees.
# > - (c) The two trees would then ask the same questions.
# > - (d) A new student could push another into the other tree.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Adding her can move the middle of the list, and then several leaves change. With a die for each student, nobody else moves.
#
# - Not (a). The exponential mechanism in the leaves does that. The dice only keep each student's effect to one leaf.
# - Not (b). She would still be in one. The trouble is what she does to other students.
# - Not (c). The questions are drawn without the data, however the students are divided.
#
# </details>

# %% [markdown]
# `RandomTrees`, in [`dputil.models`](../book/api/models.md), grows such forests to any depth. Here
# is one at ε = 1, small enough to draw: `n_estimators`, the number of trees, is 1. (A real release
# leaves out `random_state`.)

# %%
public = {"bounds": (0, 100), "classes": [0, 1]}
size = {"n_estimators": 1, "max_depth": 3}
small = RandomTrees(
    epsilon=1, **public, **size, leaf_rule="exponential", random_state=12
)

# %% tags=["hide-input", "shimizu-figure-7"] mystnb={"image": {"alt": "A decision tree of depth three. Each of its seven questions compares one score with a random threshold, and each of its eight leaves shows only a label, F or M."}}
# @title Code: train it on the 9,000 students, and draw it
small.fit(X[train], y[train])
subjects = ["math", "reading", "civics", "biology", "English"]
subjects += ["numbers", "reading 2", "civics 2", "English 2", "writing"]
fig, ax = plt.subplots(figsize=(5.6, 4))
levels = np.log2(np.arange(15) + 1).astype(int)
places = (np.arange(15) + 1.5) / 2**levels - 1
for node, (across, level) in enumerate(zip(places, levels, strict=True)):
    if node < 7:
        subject = subjects[small.features_[0, node]]
        text = f"{subject}\n≤ {small.thresholds_[0, node]:.1f}?"
        color = "white"
        for child in [2 * node + 1, 2 * node + 2]:
            ends = [across, places[child]], [-level, -level - 1]
            ax.plot(*ends, "-", color=plots.GRAY, linewidth=1)
    else:
        vote = small.votes_[0, node - 7].argmax()
        text, color = "FM"[vote], [plots.ORANGE, plots.SKY][vote]
    box = {"boxstyle": "round", "fc": color}
    ax.text(across, -level, text, ha="center", va="center", bbox=box)
ax.text(0.3, -0.45, "yes", ha="center")
ax.text(0.7, -0.45, "no", ha="center")
ax.set(xlim=(0, 1), ylim=(-3.3, 0.4))
ax.axis("off")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    sent = np.where(five["math"] <= 63, "1 yes", "1 no")
    sent[[1, 4]] = np.where(
        five["english"].iloc[[1, 4]] <= 52, "2 yes", "2 no"
    )
    for leaf, counts in leaves.items():
        here = five.loc[sent == leaf, "label"].tolist()
        assert [here.count("stay"), here.count("quit")] == counts
    assert round(chances([1, 1])[1] / chances([1, 0])[1], 2) == 1.86
    assert small.guarantee_.epsilon == 1

# %% [markdown]
# **Figure 12.3.** One private tree at ε = 1, our version of the example in Shimizu's Figure 7. (A
# "2" marks a subject's second test.) Only the labels along the bottom came from students, and some
# leaves may hold nobody.
#
# Don't read such a tree as a finding. It is useful only in a crowd, where the trees that happened
# to draw good questions agree, and the votes of the others tend to cancel.
#
# ## Two rules for a leaf
#
# Shimizu's experiment uses the published code of Fletcher and Islam's forest, *Smooth Random
# Trees*. That code takes our first two ideas, but labels its leaves by another rule, which we call
# the *smooth rule*. Ours, from step 3, is the *exponential rule*.
#
# The smooth rule's idea sounds reasonable: when one label is far ahead, no single student can change the winner,
# so less noise should be enough. The leading label gets the utility $u = 1$ and the other gets 0,
# in the usual weight $e^{\varepsilon u/(2\Delta)}$. But in place of Δ = 1, the rule puts the
# smaller number $e^{-\varepsilon \times \text{lead}}$, where the lead is the difference between the
# two counts.
#
# At ε = 1, a lead of one student makes Δ equal to $e^{-1}$, and dividing by that multiplies by
# 2.72. The leader's weight is therefore $e^{2.72/2} = 3.89$, against 1 for the other label, which
# wins with probability $1/4.89 = 0.204$.
#
# We run both rules at the paper's seven values of ε. The paper gives neither its features nor its
# number of trees, so we take all ten scores and 31 trees of depth 8. One of these two rules does
# not keep its promise. Can you tell which from the figure?


# %% tags=["hide-input", "shimizu-figure-8"] mystnb={"image": {"alt": "Held-out accuracy of forests with the smooth rule and with the exponential rule, against the claimed epsilon. Both are near a coin toss at small epsilon, and level off at about 0.59 from epsilon 1. The exponential rule starts to rise a little earlier."}}
# @title Code: train forests with both rules on ten samples
def confusions(make):
    """Train a new model on each draw, and return the matrices in percent."""
    found = []
    for rows, held_out in draws:
        guesses = make().fit(X[rows], y[rows]).predict(X[held_out])
        found.append(confusion_matrix(y[held_out], guesses, normalize="all"))
    return 100 * np.array(found)


def accuracy(matrices):
    return matrices.trace(axis1=1, axis2=2) / 100


def forests(epsilon, rule):
    def make():
        seed = int(experiment.integers(2**32))
        return RandomTrees(
            epsilon, **public, leaf_rule=rule, random_state=seed
        )

    return confusions(make)


def ordinary_forest():
    return RandomForestClassifier(
        40, min_samples_leaf=5, max_samples=0.25, random_state=12
    )


plain = confusions(ordinary_forest)
epsilons = [0.001, 0.005, 0.01, 0.05, 0.1, 1, 10]
smooth = {e: forests(e, "smooth") for e in epsilons}
sound = {e: forests(e, "exponential") for e in epsilons}

fig, ax = plt.subplots(figsize=(5.6, 4.2))
for name, found, marker in [
    ("smooth", smooth, "o"),
    ("exponential", sound, "s"),
]:
    runs = [accuracy(found[e]) for e in epsilons]
    plots.band(ax, epsilons, runs, f"{name} rule", marker=marker)
plots.baseline(ax, accuracy(plain).mean(), "forest, no privacy")
plots.baseline(ax, 0.5, "coin toss", linestyle=":")
ax.set(xscale="log", xlabel="Claimed ε", ylabel="Held-out accuracy")
ax.set_xticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 12.4.** Shimizu's Figure 8, repeated, with our rule added. Each line is the mean over ten
# samples of the students, and its band holds the middle 90% of them.
#
# As Shimizu found, the smooth rule is little better than a coin up to 0.1, and useful at 1. Raising
# ε to 10 gains almost nothing, so the remaining gap is the price of random questions and of
# dividing the students among the trees. Here are the paper's accuracies beside our mean ± one
# standard deviation, with a claimed ε of 1 for both rules.

# %% tags=["hide-input", "shimizu-figure-8"]
# @title Code: compare the accuracies
compared = {
    "no privacy": plain,
    "smooth rule": smooth[1],
    "exponential rule": sound[1],
}
ours = [accuracy(matrices) for matrices in compared.values()]
pd.DataFrame(
    {
        "paper": ["0.63", "0.57", ""],
        "ours": [f"{a.mean():.2f} ± {a.std(ddof=1):.2f}" for a in ours],
    },
    index=list(compared),
)

# %% [markdown]
# We agree, to about the spread between samples. Even without privacy the accuracy is low, because
# scores say little about gender. We compare the confusion matrices of the paper's Table 3 in
# percent, because its second one adds up to 1,311 students rather than 1,000.

# %% tags=["hide-input", "shimizu-table-3"]
# @title Code: compare the confusion matrices
printed = np.array([[303, 189, 180, 328], [329, 305, 273, 404]])
percent = 100 * printed / printed.sum(axis=1, keepdims=True)
average = np.mean([plain, smooth[1]], axis=1)
outcomes = [f"{true}, guessed {guess}" for true in "FM" for guess in "FM"]
pd.DataFrame(
    {"paper": percent.ravel(), "ours": average.ravel()},
    index=pd.MultiIndex.from_product([list(compared)[:2], outcomes]),
).round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert printed[1].sum() == 1311
    if real:
        assert abs(accuracy(plain).mean() - 0.63) < 0.02
        assert abs(accuracy(smooth[1]).mean() - 0.57) < 0.03
        assert all(accuracy(smooth[e]).mean() < 0.55 for e in epsilons[:5])
        assert accuracy(smooth[10]).mean() < accuracy(smooth[1]).mean() + 0.015
        assert (
            abs(accuracy(smooth[1]).mean() - accuracy(sound[1]).mean()) < 0.015
        )
        assert np.abs(percent[0] - average[0].ravel()).max() < 2

# %% [markdown]
# The ordinary forests agree closely. The others divide their mistakes differently, because that
# depends on which trees were drawn.
#
# ## Checking a claim exactly
#
# Figure 12.4 gives no warning about either rule. Both lose accuracy as ε falls, just as a private
# mechanism should, and neither is suspiciously good. But accuracy depends on the common outputs,
# while **privacy is a promise about every output**, however rare.
#
# A leaf has only two outputs, so we can check the definition by arithmetic. Take a leaf in which
# some students stay and nobody quits, so that the lead is the number who stay. This function gives
# the smooth rule's chances of "stay" and "quit" at ε = 1.


# %%
def smooth_rule(lead):
    weight = np.exp(np.exp(lead) / 2) if lead > 0 else 1
    return np.array([weight, 1]) / (weight + 1)


for lead in [1, 2, 3]:
    print(f"Lead of {lead}: Pr[quit] = {smooth_rule(lead)[1]:.6f}")

# %% [markdown]
# A second student lowers the chance of "quit" from 0.204 to 0.024. That is a factor of 8.4, where
# ε = 1 allows only 2.72. One such pair of neighbors is enough to disprove the claim.
#
# To see the whole picture, we add one student at a time. For each of the two outputs we take the
# logarithm of the ratio, which is its privacy loss. The larger of the two, ignoring signs, must
# never exceed ε.


# %%
def exponential_rule(lead):
    return chances([lead, 0])


def privacy_loss(rule, lead):
    return np.abs(np.log(rule(lead + 1) / rule(lead))).max()


# %% tags=["hide-input"] mystnb={"image": {"alt": "Exact privacy loss of one leaf as students are added, on a log scale. The exponential rule stays below the promised epsilon of 1. The smooth rule exceeds it at the second student and keeps climbing."}}
# @title Code: draw the exact privacy loss of both rules
rules = {"smooth": smooth_rule, "exponential": exponential_rule}
steps = [f"{lead} → {lead + 1}" for lead in range(5)]
losses = {
    name: [privacy_loss(rule, lead) for lead in range(5)]
    for name, rule in rules.items()
}
fig, ax = plt.subplots()
for name, marker in zip(rules, "os", strict=True):
    ax.plot(steps, losses[name], marker=marker, label=f"{name} rule")
for lead in range(1, 5):
    loss = losses["smooth"][lead]
    ax.text(lead - 0.08, 1.15 * loss, format_loss(loss, 2), ha="right")
ax.axhline(1, color=plots.BLACK, linestyle=":", label="promised ε")
ax.set(
    yscale="log",
    ylim=(0.5, 80),
    xlabel="Students in the leaf",
    ylabel="Privacy loss",
)
ax.set_yticks([0.5, 1, 3, 10, 30], ["0.5", "1", "3", "10", "30"])
ax.minorticks_off()
ax.legend(loc="upper left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(losses["smooth"][1:3], [2.13, 6.32], atol=0.01)
    assert round(smooth_rule(1)[1] / smooth_rule(2)[1], 1) == 8.4
    assert 500 < smooth_rule(2)[1] / smooth_rule(3)[1] < 600
    assert max(losses["exponential"]) <= 1
    many = np.tile([[lead, 0] for lead in range(6)], (20_000, 1, 1))
    for name, rule in rules.items():
        seen = leaf_votes(many, 1, name, rng=12).mean(axis=0)
        assert np.allclose(seen, [rule(lead) for lead in range(6)], atol=0.015)

# %% [markdown]
# **Figure 12.5.** The vertical axis is logarithmic. Our rule's loss stays below the promised ε = 1.
# The smooth rule's goes above it with the second student, and then grows without limit.
#
# **The smooth rule is not ε-differentially private.** Suppose that an attacker knows of two students who stay in a leaf, and wonders whether a third one who stays was there. If the leaf says "quit",
# that is over 500 times as likely without her as with her.
#
# The flaw is that the *amount* of noise depends sharply on the exact counts. A student who can't
# change the winner still changes how rarely the loser is chosen. This finding is about the rule as
# the published code applies it, and Shimizu could reasonably trust that code. The idea behind the
# forest is sound, and the repair costs no accuracy that we can measure. [Elective 32,
# Sensitivity](32_sensitivity.ipynb) shows when noise may safely depend on the data.

# %% [markdown] question="rare-output"
# > **Quick question.** A colleague runs a rule for a leaf 1,000 times with a lead of 3, and 1,000 times with a lead of 4. It says “stay” every time. Why doesn't that show that it is private?
# >
# > - (a) Leaves with leads of 3 and 4 can't be neighbors.
# > - (b) Two tiny chances of “quit” can have a huge ratio.
# > - (c) A private rule must say “quit” in some of 1,000 runs.
# > - (d) The two chances of “stay” may still be far apart.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. The definition limits the ratio for every output, including one that is too rare for her to see.
#
# - Not (a). They can: one more student who stays raises the lead by 1.
# - Not (c). With a large enough ε or lead, a private rule also says “quit” very rarely.
# - Not (d). Both are close to 1, so their ratio is too. The danger is in the other output.
#
# </details>

# %% [markdown]
# ## What the office should publish
#
# The office should publish a forest with random questions and private leaves. A branch may still
# happen to read "math above 94", but it would have been there without Tomás, and its label is at
# most $e^\varepsilon$ times as likely with him as without him. Friends who know that he was in the
# training set can multiply their odds that he is quitting by at most $e^{2\varepsilon}$.
#
# By default, `RandomTrees` uses one more sound rule. All the leaves' counts form a histogram in
# which each student appears once, so for the same ε it can add noise to every count, as in
# lesson 3. A leaf then shares its vote between the labels according to its noisy counts. Either
# way, a forest needs thousands of students, because it spreads them so thinly: our 31 trees have
# $2^8 = 256$ leaves each.
#
# > **Caution.** diffprivlib 0.6.6 has a private forest too, but use it only for experiments. Each
# > tree draws its questions and its noise from one short seed, even if you pass none. An attacker
# > who learns the questions, from the trees or from their guesses, can try every seed until they
# > match, and then he knows the noise. `RandomTrees`, given no `random_state`, uses a generator that
# > is designed to prevent this.

# %% tags=["remove-cell"]
# @title Check
with claims():
    from diffprivlib import models as theirs

    few = X[train[:100]], y[train[:100]]
    tree = (
        theirs.RandomForestClassifier(1, epsilon=1, **public)
        .fit(*few)
        .estimators_[0]
    )
    replay = np.random.RandomState(tree.random_state)
    assert tree.random_state < 2**31
    assert replay.randint(10) == tree.tree_.feature[0]
    assert replay.uniform(0, 100) == tree.tree_.threshold[0]
    again = theirs.DecisionTreeClassifier(
        epsilon=1, **public, random_state=tree.random_state
    )
    assert (again.fit(*few).tree_.value == tree.tree_.value).all()

# %% [markdown]
# ## Summary
#
# - An ordinary tree overfits: it remembers students, in its questions and in its leaves.
# - A private forest draws its questions at random, and counts each student in one leaf of one tree,
#   so every leaf may spend the whole ε.
# - A curve of accuracy can't show that a mechanism is private. When there are few outputs, compute
#   their probabilities and check the definition.
#
# ## Exercises
#
# **1. By hand.** A leaf holds three students who stay and one who quits. With the exponential rule
# at ε = 0.5, what is the probability of each label? Remove the student who quits, compute them
# again, and check both ratios.
#
# <details><summary>Hint</summary>
#
# The weights are $e^{0.5 \times 3}$ and $e^{0.5 \times 1}$. A count of zero has the weight 1.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The weights are 4.48 and 1.65, so "stay" has probability 0.731 and "quit" has 0.269. Without her
# the weights are 4.48 and 1, which give 0.818 and 0.182. The ratios, 0.89 and 1.47, both lie
# between $e^{-0.5} = 0.61$ and $e^{0.5} = 1.65$.
#
# </details>
#
# **2. Lab: repair a leaf.** `counts` holds the numbers who stay and who quit, and the leaf returns 0
# for "stay" or 1 for "quit". This one gives the more common label. Run it, and see what the attack
# finds. Next try `rng.choice(2, p=smooth_rule(counts[0] - counts[1]))`. Then write a leaf that keeps
# its promise.


# %% tags=["lab", "nbval-ignore-output"]
def private_leaf(counts, epsilon, rng):
    return np.argmax(counts)


labs.check(private_leaf)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Give each label a weight, as in step 3. `rng.choice(2, p=...)` draws 0 or 1 with the two
# probabilities that you pass. They must depend on `epsilon`.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The more common label is certain, so a student who is alone in a leaf decides it. The smooth rule
# is caught between leads of 1 and 2, where "quit" is still common enough to count. Its far larger
# losses, at larger leads, are too rare for the attack to see. The exponential rule keeps the promise,
# and so does taking the larger count after adding Laplace noise of scale $1/\varepsilon$ to each.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def private_leaf(counts, epsilon, rng):
    return rng.choice(2, p=chances(counts, epsilon))


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(private_leaf).passed
    ratios = chances([3, 1], 0.5) / chances([3, 0], 0.5)
    assert ratios.round(2).tolist() == [0.89, 1.47]

# %% [markdown]
# **3. Judge.** A colleague suggests three changes to a private forest of 31 trees. Which of them
# keep the guarantee?
#
# - (a) Delete the leaves that hold no training student.
# - (b) Delete any question whose two leaves were given the same label.
# - (c) Train every tree on all the students.
#
# <details><summary>Hint</summary>
#
# Which change could be made by someone who sees only the published forest?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Only (b), which is post-processing. With (a), a leaf exists only if somebody is in it, so one
# unusual student makes an impossible output certain, as Tomás did. With (c), each student is
# counted in 31 leaves, and the guarantee becomes 31ε.
#
# </details>
#
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic
#   performance evolution for engineering students. *Data in Brief* 30.
# - Fletcher, S. and Islam, M. Z. (2016). Differentially private random decision forests using
#   smooth sensitivity. arXiv:1606.03572.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 3.3.
