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
# # 13. Random forests
#
# An advising office posts the flowchart that its software learned. You answer a few questions
# about a student's scores, and you arrive at a prediction. One branch reads "math above 94", and
# ends in "likely to leave". Only one student ever fit that description. Tomás, whom we have
# invented, has told his friends that he scored 98. Now they know that he is leaving.
#
# Can a flowchart learn from students without growing a branch around one of them?
#
# **After this chapter you will be able to:**
#
# - read a decision tree, and show how it can reveal a student;
# - build a private forest by hand, and say why every leaf may spend the whole ε;
# - check a small mechanism's ε by computing its exact probabilities;
# - explain how a published random number can reveal the secret noise.
#
# You need the exponential mechanism of [chapter 5, Class statistics](05_class_statistics.ipynb).
# You also need features, labels and held-out accuracy from
# [chapter 12, Naive Bayes and logistic regression](12_naive_bayes.ipynb).

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = ["logistic-regression"]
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
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib import models as private
from dputil import datasets, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing
from dputil.models import RandomTrees, leaf_votes
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier

# %% [markdown]
# ## Trees remember
#
# Here are five invented students. Their features are two scores. Their label says whether they
# stay at the university or leave.

# %%
five = pd.DataFrame(index=["Aiko", "Ben", "Chen", "Dara", "Tomás"])
five["math"] = [80, 55, 30, 90, 98]
five["english"] = [55, 35, 60, 85, 40]
five["label"] = ["stay", "stay", "leave", "stay", "leave"]
five

# %% [markdown]
# > **Definition: decision tree.** A classifier in the form of a flowchart. Each question asks
# > whether one feature is at most some number, called the *threshold*.
#
# > **Definition: leaf.** The end of a path through a decision tree. It gives the guess for every
# > student who arrives there.
#
# An ordinary tree picks the question that best separates the labels of its training students. It
# repeats that step on each side, until all the students in a leaf have the same label. A tree's
# **depth** is the number of questions on its longest path.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A tree with two questions. Math at most 42.5 leads to the leaf leave, which holds Chen. Otherwise, math at most 94 leads to stay, with Aiko, Ben and Dara, and math above 94 leads to leave, with Tom\u00e1s alone."}}
# @title Code: draw the ordinary tree of the five students
sheet = Drawing(height=62)
first = sheet.box(36, 6, "math ≤ 42.5?")
second = sheet.box(62, 27, "math ≤ 94?")
sheet.arrow(first, sheet.box(14, 27, "leave", "attack"))
sheet.arrow(first, second)
sheet.arrow(second, sheet.box(40, 48, "stay", "secret"))
sheet.arrow(second, sheet.box(84, 48, "leave", "attack"))
for x, down, words in [
    (19, 15, "yes"),
    (55, 15, "no"),
    (45, 36, "yes"),
    (79, 36, "no"),
]:
    sheet.text(x, down, words)
for x, down, words in [
    (14, 35, "Chen alone"),
    (40, 56, "Aiko, Ben, Dara"),
    (84, 56, "Tomás alone"),
]:
    sheet.text(x, down, words, style="italic")
plt.show()

# %% [markdown]
# **Figure 13.1.** The ordinary tree of our five students. The names are not published. But the
# branch "math above 94" exists only because of Tomás, and its leaf is his label.
#
# To use the tree, start at the top. Ben scored 55 in math, so he answers "no" and then "yes". His
# leaf says "stay".
#
# The tree leaks in two places. Its *questions* come from the students: 94 is halfway between
# Dara's 90 and Tomás's 98. And its *leaves* come from the students too.
#
# Does this happen with many students? Our data is real: engineering students in Colombia
# (Delahoz-Dominguez and others, 2020). Each has five scores from a national test at the end of
# school (`s11`), and five from a test at the end of university (`pro`). All run from 0 to 100. As
# in chapter 12, our test task is to guess gender. We treat each row as one student.

# %%
students = datasets.load_engineering_students()
columns = ["mat_s11", "cr_s11", "cc_s11", "bio_s11", "eng_s11"]
columns += ["qr_pro", "cr_pro", "cc_pro", "eng_pro", "wc_pro"]
X = students[columns].to_numpy(float)
y = (students["gender"] == "M").to_numpy(int)  # 0 for F, 1 for M

# %% [markdown]
# The subjects are math (`mat`), critical reading (`cr`), citizenship (`cc`), biology, English,
# quantitative reasoning (`qr`) and writing (`wc`).
#
# For one split, we draw 5,000 women and 5,000 men, so that a coin toss has an accuracy of 0.5. We
# hold out 1,000 of them, and train on the rest. In the code, `flatnonzero` gives the row numbers
# where a test is true, and `permutation` shuffles them.


# %%
def draw_split(rng):
    women = rng.permutation(np.flatnonzero(y == 0))[:5000]
    men = rng.permutation(np.flatnonzero(y == 1))[:5000]
    drawn = rng.permutation(np.concatenate([women, men]))
    return drawn[1000:], drawn[:1000]


# %% [markdown]
# We make ten splits. The seed is fixed so that the chapter can be tested. For a real release, pass
# nothing: no seed and no generator.
#
# > **Caution.** These splits are for experiments only. In a draw of a fixed size, one more student can
# > change who else is drawn, and a model's ε does not cover that. With private records, toss a separate
# > coin for each student to decide whether she is held out.

# %%
rng = np.random.default_rng(13)
splits = [draw_split(rng) for _ in range(10)]
train, test = splits[0]

# %% [markdown]
# Now we train an ordinary tree. Its method `apply` tells us the leaf in which each student
# arrives, and `np.bincount` counts the students in each leaf. Its method `score` gives the
# accuracy.

# %%
ordinary = DecisionTreeClassifier(random_state=13).fit(X[train], y[train])
leaf_sizes = np.bincount(ordinary.apply(X[train]))
print(f"alone in a leaf: {np.sum(leaf_sizes == 1)} of {len(train)}")
print(f"training accuracy: {ordinary.score(X[train], y[train]):.2f}")
print(f"held-out accuracy: {ordinary.score(X[test], y[test]):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs["source"] == "real"
    drawn = (
        DecisionTreeClassifier(random_state=13)
        .fit(five[["math", "english"]], five["label"])
        .tree_
    )
    assert (
        sorted(drawn.threshold[drawn.feature == 0]) == [42.5, 94]
        and drawn.n_leaves == 3
    )
    assert X.min() >= 0 and X.max() <= 100
    if real:
        assert (
            np.sum(leaf_sizes == 1) > 100
            and ordinary.score(X[train], y[train]) > 0.99
        )
        assert ordinary.score(X[test], y[test]) < 0.6
        assert np.sum(leaf_sizes == 1) == 760

# %% [markdown]
# Like Tomás, 760 students have a leaf of their own. The tree is right about the students whom it
# has seen, and little better than a coin on others. It has *memorized* its training set.
#
# > **Definition: random forest.** Many different decision trees that vote. The forest guesses the
# > label with the most votes.
#
# A forest is usually more accurate than one tree, because the trees make different mistakes. But
# an ordinary forest is not private, since every tree in it still remembers.
#
# ## A private forest, by hand
#
# Fletcher and Islam (2016) designed a forest that closes both leaks, in three steps.
#
# 1. **Draw the questions at random**, using only the public bounds. No student affects them, so
#    they cost no privacy.
# 2. **Send each student to just one tree.** For each student, we roll a die that has one side for
#    each tree. A student who was counted in every tree would cost ε in every tree.
# 3. **Choose each leaf's label privately**, from the counts of the students in that leaf.
#
# The privacy unit is one student in the training set, and neighbors **add or remove** a student.
# The bounds, the two labels, the number of trees and their depth are public.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five students are sent at random to two trees, each with one random question. Each of the four leaves holds secret counts of stay and leave. A random choice turns each pair of counts into a published label."}}
# @title Code: draw a private forest of two trees
sheet = Drawing(height=88)
die = sheet.box(50, 24, "each student rolls a die", "noise")
for x, name in zip([14, 32, 50, 68, 86], five.index, strict=True):
    sheet.student(x, 6, name)
sheet.arrow((50, 15), die)
questions = [
    sheet.box(25, 41, "tree 1: math ≤ 63?"),
    sheet.box(75, 41, "tree 2: english ≤ 52?"),
]
for question in questions:
    sheet.arrow(die, question)
contents = [
    "0 stay\n1 leave",
    "2 stay\n0 leave",
    "1 stay\n1 leave",
    "0 stay\n0 leave",
]
for k, (x, words) in enumerate(zip([13, 37, 63, 87], contents, strict=True)):
    leaf_box = sheet.box(x, 59, words, "secret")
    sheet.arrow(questions[k // 2], leaf_box)
    sheet.text(x + (3 if k % 2 else -2), 49, "no" if k % 2 else "yes")
    sheet.arrow(
        leaf_box, sheet.box(x, 82, "a label", "released"), role="noise"
    )
sheet.box(
    50,
    70.5,
    "exponential mechanism in every leaf",
    "noise",
    width=92,
    height=6,
)
plt.show()

# %% [markdown]
# **Figure 13.2.** Each student is counted in one leaf of one tree. The questions and the blue
# labels are published. The dice and the orange counts stay secret.
#
# **Step 1: the questions.** For each tree, we pick a feature at random, and a threshold at random
# from 0 to 100. Suppose that we draw "math ≤ 63?" and "english ≤ 52?".
#
# **Step 2: the dice.** Suppose that the dice send Aiko, Chen and Dara to tree 1, and Ben and Tomás
# to tree 2. Each student answers the question of that tree only.

# %%
five["tree"] = [1, 2, 1, 1, 2]
answers_1 = np.where(five["math"] <= 63, "yes", "no")
answers_2 = np.where(five["english"] <= 52, "yes", "no")
five["leaf"] = np.where(five["tree"] == 1, "1 " + answers_1, "2 " + answers_2)
five[["tree", "leaf", "label"]]

# %% [markdown]
# Next we count the labels in each leaf. We begin with a table of zeros for *all* four leaves, so
# that the table's shape does not depend on the students.

# %%
leaves = ["1 yes", "1 no", "2 yes", "2 no"]
counts = pd.DataFrame(0, index=leaves, columns=["stay", "leave"])
for leaf, label in zip(five["leaf"], five["label"], strict=True):
    counts.loc[leaf, label] += 1
counts

# %% [markdown]
# **Step 3: the labels.** The plain way is to give each leaf its most common label. But Chen is
# alone in leaf "1 yes", so that leaf would publish Chen's label.
#
# We use the exponential mechanism instead. The utility of label $v$ is its count $c_v$ in the
# leaf. Chapter 5 would give it the weight $e^{\varepsilon c_v/2}$. Here we may leave out the 2,
# for a reason that the proof below shows. So each label gets the weight $e^{\varepsilon c_v}$, and
# we divide by the sum of the weights:
#
# $$
# \Pr[\text{stay}] = \frac{e^{\varepsilon c_{\text{stay}}}}{e^{\varepsilon c_{\text{stay}}} +
# e^{\varepsilon c_{\text{leave}}}} .
# $$
#
# At ε = 1, Chen's leaf has the weights $e^0 = 1$ for "stay" and $e^1 = 2.72$ for "leave". So it
# says "leave" with probability 2.72 / 3.72 = 0.73.
#
# In code, we first subtract the largest count. This divides every weight by the same number, so
# the probabilities stay the same. It keeps the weights from becoming too large for the computer.


# %%
def chances(leaf_counts, epsilon=1.0):
    weights = np.exp(epsilon * (leaf_counts - np.max(leaf_counts)))
    return weights / weights.sum()


# %% [markdown]
# We compute the chances of each leaf, and draw its label.

# %%
dice = np.random.default_rng(13)
says = {}
for leaf in leaves:
    p = chances(counts.loc[leaf].to_numpy())
    says[leaf] = dice.choice(["stay", "leave"], p=p)
    print(f"{leaf:5}  stay {p[0]:.2f}  leave {p[1]:.2f}  → {says[leaf]}")

# %% [markdown]
# The forest is finished: two questions and four labels. Chen's leaf says "leave", but it could
# have said so without Chen. The empty leaf "2 no" gets a random label too. If only leaves with
# students had labels, a label would show that someone was there.
#
# To guess for a new student, we ask *every* tree. A student with 40 in math and 45 in English
# arrives in leaves "1 yes" and "2 yes". Both of them say "leave", so the forest guesses "leave" by
# two votes to none. Two trees can tie, so we will use an odd number of trees from here on.
#
# ### Why it is private
#
# Remove Tomás. The questions and the other students' dice don't depend on him, so we can compare
# two worlds in which those are the same. Then three of the four leaves do not change. Only his own
# leaf, "2 yes", has different counts.

# %%
with_tomas, without_tomas = chances([1, 1]), chances([1, 0])
print("         stay leave")
print("with   ", with_tomas.round(2))
print("without", without_tomas.round(2))
print("ratio  ", (with_tomas / without_tomas).round(2))

# %% [markdown]
# With Tomás, "leave" is 1.86 times as likely, and "stay" is 0.68 times as likely. Both ratios lie
# between $1/e = 0.37$ and $e = 2.72$, as ε = 1 requires.
#
# The same holds for any counts. A label's probability is a fraction: its weight over the sum of
# the weights.
#
# 1. A new student multiplies one weight by $e^\varepsilon$, and leaves the other as it was.
# 2. So the top of the fraction grows by a factor between 1 and $e^\varepsilon$. So does the bottom.
# 3. If only the top grew, the fraction would be multiplied by at most $e^\varepsilon$. If only the
#    bottom grew, it would be divided by at most $e^\varepsilon$. When both grow, the result lies
#    between those limits.
#
# In chapter 5, the top could rise while the bottom fell. That is why its formula needed the 2.
# Here that can't happen, because adding a student lowers no count.
#
# A student's leaf depends only on her own record and her own die, and she affects no other leaf.
# So by parallel composition, the whole forest costs ε, however many leaves it has.
#
# > **Quick question.** Instead of rolling dice, we could send the first half of the list to tree 1
# > and the second half to tree 2. What goes wrong in the argument?
#
# <details><summary>Answer</summary>
#
# Adding one student can move the middle of the list. That pushes another student from one tree to
# the other, so several leaves change. With a separate die for each student, nobody else moves.
#
# </details>
#
# ## The same steps on 9,000 students
#
# This function grows one tree, with one question, from the students who were sent to it. It takes
# steps 1 and 3. It uses ε = 1, which is the default of `chances`. The sign `~` turns every yes
# into a no, and every no into a yes.


# %%
def grow_tree(rows, labels, rng):
    feature, threshold = rng.integers(10), rng.uniform(0, 100)
    answer_is_yes = rows[:, feature] <= threshold
    leaf_labels = []
    for in_leaf in (answer_is_yes, ~answer_is_yes):
        leaf_counts = np.bincount(labels[in_leaf], minlength=2)
        leaf_labels.append(rng.choice(2, p=chances(leaf_counts)))
    return feature, threshold, leaf_labels


# %% [markdown]
# The next function rolls the dice, which is step 2, and grows 31 trees.


# %%
def grow_forest(rows, labels, rng):
    die = rng.integers(31, size=len(rows))
    trees = []
    for k in range(31):
        trees.append(grow_tree(rows[die == k], labels[die == k], rng))
    return trees


# %% [markdown]
# To guess, we add up the trees' labels. The label "M" is 1, so the sum is the number of votes for
# "M".


# %%
def guess(trees, rows):
    votes = np.zeros(len(rows))
    for feature, threshold, (if_yes, if_no) in trees:
        votes += np.where(rows[:, feature] <= threshold, if_yes, if_no)
    return votes > len(trees) / 2


# %% [markdown]
# We try one forest on the first split, and then a new forest on each of the ten splits. The number
# after ± is a standard deviation.


# %% tags=["hide-input"]
# @title Code: measure the held-out accuracy of eleven forests
def tiny_forest(rows, held_out, rng):
    trees = grow_forest(X[rows], y[rows], rng)
    return np.mean(guess(trees, X[held_out]) == y[held_out])


first_try = tiny_forest(train, test, rng)
repeats = [
    tiny_forest(*split, np.random.default_rng(i))
    for i, split in enumerate(splits)
]
print(f"one forest: {first_try:.2f}")
print(f"ten more:   {np.mean(repeats):.2f} ± {np.std(repeats, ddof=1):.2f}")

# %% [markdown]
# The first forest drew lucky questions. The other ten show that one question for each tree is too
# few. (We print exact accuracies, and draw equal numbers of women and men, only because this data
# is published. The guarantee begins at the training set, and covers neither of those two things.)
#
# This book's library, dputil, has `RandomTrees`, which grows the same kind of forest to any depth.
# It labels its leaves with `leaf_votes`. That function takes one row of counts for each leaf, and
# puts a 1 in the column of the chosen label. We give it Chen's leaf 10,000 times, to see whether
# it agrees with our 0.73.

# %%
chens_leaf = np.tile([0, 1], (10_000, 1))
votes = leaf_votes(chens_leaf, 1.0, leaf_rule="exponential", rng=dice)
print(f"share labeled leave: {votes[:, 1].mean():.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(votes.mean(axis=0), chances([0, 1]), atol=0.015)
    assert says["1 yes"] == says["2 yes"] == "leave"
    assert counts.to_numpy().tolist() == [[0, 1], [2, 0], [1, 1], [0, 0]]
    assert (np.abs(np.log(with_tomas / without_tomas)) <= 1).all()
    assert not real or np.mean(repeats) < first_try - 0.02

# %% [markdown]
# It agrees. We will need many forests, so we write a function that builds one with a new seed. The
# argument `classes` is the public list of labels, and `**settings` passes on any other arguments.


# %%
def forest(epsilon=1.0, bounds=(0, 100), **settings):
    seed = int(rng.integers(2**32))
    return RandomTrees(
        epsilon, bounds=bounds, classes=[0, 1], random_state=seed, **settings
    )


# %% [markdown]
# Here is a forest of one tree (`n_estimators`) of depth 3. After training, it states its own
# guarantee.

# %%
small = forest(n_estimators=1, max_depth=3, leaf_rule="exponential")
small.fit(X[train], y[train])
print(textwrap.fill(str(small.guarantee_), 44))

# %% [markdown]
# The sentence says "row", because we gave the forest no identifiers. Each of our students has one
# row. Given `student="id"`, the forest would check that in the column `id`, and say "student". The
# sentence also warns that this forest was seeded. We will soon see why that matters.
#
# ## A rule that only looks private
#
# The published code of Fletcher and Islam's forest labels its leaves by another rule, which we
# call the **smooth rule**. Its idea sounds reasonable. When one label is far ahead, no single
# student can change the winner, so less noise should be enough.
#
# The rule uses chapter 5's weight, $\exp(\varepsilon u / 2\Delta)$. The label that is ahead has
# the utility $u = 1$. The label that is behind has $u = 0$, and so the weight 1. But the rule
# doesn't use the true sensitivity, $\Delta = 1$. It uses the smaller number $e^{-j\varepsilon}$,
# where $j$ is the gap between the leaf's two counts. So the label that is ahead gets the weight
#
# $$
# \exp\Bigl(\frac{\varepsilon}{2}\, e^{j\varepsilon}\Bigr) .
# $$
#
# At ε = 1, a gap of 1 gives the weight $\exp(2.72/2) = 3.89$. The label that is behind then wins
# with probability 1 / 4.89 = 0.204. In a tie, both labels are equally likely.
#
# `RandomTrees` offers this rule for experiments only, and refuses it without a seed. We try it with
# the default size, which is 31 trees of depth 8. For comparison, we also train a small ordinary
# forest.


# %% tags=["hide-input"]
# @title Code: train forests with the smooth rule on every split
def confusions(make, size=9000):
    """Train a new model on each split, and return its held-out confusion matrices."""
    matrices = []
    for rows, held_out in splits:
        model = make().fit(X[rows[:size]], y[rows[:size]])
        matrices.append(
            confusion_matrix(
                y[held_out], model.predict(X[held_out]), labels=[0, 1]
            )
        )
    return np.array(matrices)


def accuracy(matrices):
    return matrices.trace(axis1=1, axis2=2) / matrices.sum(axis=(1, 2))


def spread(matrices):
    return f"{accuracy(matrices).mean():.3f} ± {accuracy(matrices).std(ddof=1):.3f}"


plain = confusions(
    lambda: RandomForestClassifier(
        40, min_samples_leaf=5, max_samples=0.25, random_state=13
    )
)
epsilons = [0.001, 0.005, 0.01, 0.05, 0.1, 1, 10]
smooth = {
    e: confusions(lambda e=e: forest(e, leaf_rule="smooth")) for e in epsilons
}
shown = {f"claimed ε = {e}": smooth[e] for e in (0.01, 0.1, 1)} | {
    "no privacy": plain
}
pd.Series({name: spread(runs) for name, runs in shown.items()}).to_frame(
    "accuracy"
)

# %% [markdown]
# Even with no privacy, the accuracy is only 0.63: scores say little about gender. The smooth rule
# is useful at ε = 1, and close to a coin toss at small ε. That is just what we expect of a private
# mechanism. But that proves nothing about privacy.
#
# A leaf has only two possible outputs, so we can check the definition exactly. Take a leaf with
# some women and no men. The gap $j$ is then the number of women. This function gives the
# probabilities of "F" and of "M" at ε = 1.


# %%
def smooth_rule(women):
    weight = np.exp(np.exp(women) / 2) if women > 0 else 1
    return np.array([weight, 1]) / (weight + 1)


for women in (1, 2, 3):
    print(f"{women} F, 0 M: Pr[M] = {smooth_rule(women)[1]:.6f}")

# %% [markdown]
# A second woman lowers the chance of "M" from 0.204 to 0.024. That is a factor of 8.4, where ε = 1
# allows 2.72. The privacy loss is the logarithm of that factor: 2.14, rounded up.
#
# Let us compute the privacy loss for any rule. We add one woman, and take the logarithm of the
# ratio for each of the two outputs. The larger of the two, ignoring signs, must never exceed ε.


# %%
def privacy_loss(rule, women):
    ratios = rule(women + 1) / rule(women)
    return np.abs(np.log(ratios)).max()


# %% [markdown]
# We check our exponential rule too, and a third rule that diffprivlib uses (McKenna and Sheldon,
# 2020).
#
# > **Definition: permute-and-flip.** A private way to choose. Visit the labels in random order,
# > and flip a coin at each to decide whether to stop there. For a label that is $j$ students
# > behind the leader, the chance of stopping is $e^{-\varepsilon j}$. At the leader, you always
# > stop.
#
# (To *permute* is to put in a new order.) In our leaf, "F" is the leader. So "M" wins only if it
# is visited first, with chance 1/2, and its coin then says stop. With two women and ε = 1, that
# has the probability $\frac12 e^{-2} = 0.068$. Here are both rules as functions. The table after
# them gives the privacy loss of each rule, as one more woman joins the leaf.


# %%
def permute_and_flip(women):
    chance_of_m = np.exp(-women) / 2
    return np.array([1 - chance_of_m, chance_of_m])


def exponential_rule(women):
    return chances([women, 0])


# %% tags=["hide-input"]
# @title Code: compute the privacy loss of the three rules
rules = {
    "smooth": smooth_rule,
    "exponential": exponential_rule,
    "flip": permute_and_flip,
}
losses = pd.DataFrame(
    {
        name: [privacy_loss(rule, j) for j in range(5)]
        for name, rule in rules.items()
    },
    index=pd.Index([f"{j} → {j + 1}" for j in range(5)], name="women"),
)
losses.map(format_loss, decimals=2)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Exact privacy loss of one leaf as women are added, on a log scale. The two sound rules stay at or below the promised epsilon of 1. The smooth rule passes it at the second student and keeps climbing."}}
# @title Code: draw the privacy losses
fig, ax = plt.subplots()
for rule, marker, color in zip(
    losses, "os^", [plots.RED, plots.BLUE, plots.GREEN], strict=True
):
    ax.plot(
        losses[rule],
        marker=marker,
        color=color,
        label=rule.replace("flip", "permute-and-flip"),
    )
ax.axhspan(
    1,
    70,
    color=plots.RED,
    alpha=0.07,
    linewidth=0,
)
ax.text(4, 1.6, "more than the promised 1", ha="right")
ax.set(
    yscale="log",
    ylim=(0.5, 70),
    xlabel="women in the leaf",
    ylabel="privacy loss",
)
ax.set_yticks([0.5, 1, 3, 10, 30], ["0.5", "1", "3", "10", "30"])
ax.minorticks_off()
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 13.3.** The same table, on a logarithmic axis. Two rules stay within the promised ε = 1.
# The smooth rule's privacy loss passes 1 with the second student, and then grows without limit.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(losses["smooth"].iloc[1:3], [2.13, 6.32], atol=0.01)
    assert format_loss(losses["smooth"].iloc[1], 2) == "2.14"
    assert (losses[["exponential", "flip"]] <= 1 + 1e-9).all(axis=None)
    many = np.tile([[j, 0] for j in range(6)], (20_000, 1, 1))
    for name, rule in rules.items():
        seen = leaf_votes(
            many, 1, name.replace("flip", "permute_and_flip"), rng=13
        ).mean(axis=0)
        assert np.allclose(seen, [rule(j) for j in range(6)], atol=0.015)
    if real:
        assert np.mean(repeats) < accuracy(smooth[1]).mean() - 0.02
        assert abs(accuracy(plain).mean() - 0.63) < 0.02
        assert abs(accuracy(smooth[1]).mean() - 0.57) < 0.03
        assert all(accuracy(smooth[e]).mean() < 0.55 for e in epsilons[:5])

# %% [markdown]
# **The smooth rule is not ε-differentially private.** Suppose that you know two women in a leaf,
# and you wonder whether a third joined them. The label "M" has the probability 0.024 without her,
# and 0.000043 with her. So if the leaf says "M", you can be almost sure that she did not.
#
# The flaw is that the *amount* of noise changes sharply with the exact counts. A student may be
# unable to change which label is ahead. She still changes how rarely the other label is chosen, and
# the definition covers rare outputs too. The rest of the forest's design is sound, and we keep it.
#
# The amount of noise *may* depend on the data, under strict conditions that this rule does not meet.
# [Chapter 25, Sensitivity](25_sensitivity.ipynb) explains that method, which is called smooth
# sensitivity, and shows where this rule departs from it.
#
# ## A better leaf: noisy counts
#
# Either of the other two rules repairs the forest. But a single label wastes information. A leaf
# with one student gets the same vote as a leaf with a hundred.
#
# All the leaves' counts together form a histogram, in which each student is counted once. So for
# the same ε, we can add geometric noise to every count, as in
# [chapter 4, A grade histogram](04_grade_histogram.ipynb). A leaf then divides its vote between
# the labels. Take a leaf with one woman and no men, and suppose that the noise is +1 and −1.

# %%
noisy = np.array([1, 0]) + np.array([1, -1])
padded = np.maximum(noisy, 0) + 5
print("noisy counts:", noisy)
print("padded:      ", padded)
print("vote:        ", (padded / padded.sum()).round(2))

# %% [markdown]
# We raised the negative count to zero, and added five imaginary students to each label. (The
# library adds $1 + 4/\varepsilon$.) These steps are post-processing. They make a nearly empty leaf
# vote nearly half and half, so its noise does little harm. This leaf gives 0.58 of its vote to
# "F", and 0.42 to "M". To guess, the forest adds up these shares over its trees, and takes the
# label with the larger total.
#
# This rule is the default of `RandomTrees`. Here is its average vote in four leaves.

# %% tags=["hide-input"]
# @title Code: let four leaves vote 1,000 times
examples = [[0, 0], [1, 0], [12, 8], [90, 10]]
for_women = leaf_votes(np.tile(examples, (1000, 1, 1)), epsilon=1.0, rng=rng)[
    ..., 0
]
pd.DataFrame(
    {"vote for F": for_women.mean(axis=0), "±": for_women.std(axis=0)},
    index=[f"{women} F, {men} M" for women, men in examples],
).round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (for_women.mean(axis=0)[:3] < 0.6).all()
    assert for_women.mean(axis=0)[3] > 0.8

# %% [markdown]
# Only a leaf with many students, who mostly agree, gives a strong vote.
#
# ## Which model is the most accurate?
#
# We compare `RandomTrees` ("ours") with diffprivlib's forest, and with the private logistic
# regression of chapter 12. diffprivlib's default size is 10 trees of depth 5, and ours is 31 trees
# of depth 8. The defaults of `RandomTrees` were chosen on simulated data, so these students played
# no part in choosing them.
#
# Chapter 12 found that differences between scores can matter more than the scores. So we also try
# *relative scores*: each score minus the student's own average on the same test. If her five
# school scores average 60, her 70 in math becomes +10. We reuse chapter 12's bounds of ±25. Many
# relative scores lie beyond those, so the forest stops unless we ask it to clip them. This
# step uses only the student's own row, so it costs no privacy. Subtracting the average of *all*
# students, as scikit-learn's `StandardScaler` does, would break the guarantee.


# %% tags=["hide-input"]
# @title Code: train six private models on every split
def relative(scores):
    tests = scores.reshape(-1, 2, 5)
    return (tests - tests.mean(axis=2, keepdims=True)).reshape(-1, 10)


def their_forest(**settings):
    seed = int(rng.integers(2**32))
    settings = {"shuffle": True, "random_state": seed, **settings}
    return private.RandomForestClassifier(
        epsilon=1, bounds=(0, 100), classes=[0, 1], **settings
    )


def logistic():  # chapter 12's model, with no row longer than 1
    shrink = FunctionTransformer(
        lambda x: np.column_stack([x / 50 - 1, np.ones(len(x))]) / 11**0.5
    )
    settings = {
        "epsilon": 1,
        "C": 4 * np.expm1(1 / 8),
        "data_norm": 1,
        "fit_intercept": False,
    }
    seed = int(rng.integers(2**32))
    return make_pipeline(
        shrink, private.LogisticRegression(**settings, random_state=seed)
    )


models = {
    "diffprivlib, default size": their_forest,
    "diffprivlib, our size": lambda: their_forest(
        n_estimators=31, max_depth=8
    ),
    "ours, permute-and-flip": lambda: forest(leaf_rule="permute_and_flip"),
    "ours, default": forest,
    "ours, relative scores": lambda: make_pipeline(
        FunctionTransformer(relative), forest(bounds=(-25, 25), outside="clip")
    ),
    "logistic regression": logistic,
}
results = {name: confusions(make) for name, make in models.items()}
pd.Series({name: spread(runs) for name, runs in results.items()}).to_frame(
    "accuracy"
)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Held-out accuracy of six models, one dot per split with a bar at the mean. The forests lie between a coin toss and the non-private forest, and logistic regression is about level with the non-private forest."}}
# @title Code: draw the accuracy on each split
fig, ax = plt.subplots(figsize=(5.6, 4))
for row, runs in enumerate(results.values()):
    ax.plot(
        accuracy(runs), [row] * len(runs), "o", color=plots.BLUE, alpha=0.4
    )
    ax.plot(
        accuracy(runs).mean(),
        row,
        "|",
        color=plots.BLACK,
        markersize=20,
        markeredgewidth=2.5,
    )
ax.axvline(
    accuracy(plain).mean(),
    color=plots.GRAY,
    linestyle="--",
    label="forest, no privacy",
)
ax.set_yticks(
    range(len(results)), [name.replace(", ", ",\n") for name in results]
)
ax.set(
    xlabel="held-out accuracy with epsilon=1",
    xlim=(0.5, None),
    ylim=(len(results) - 0.5, -0.5),
)
ax.set_xticks([0.5, 0.55, 0.6, 0.65])
fig.legend(loc="outside upper right")
plt.show()

# %% [markdown]
# **Figure 13.4.** Each dot is one split, and each bar is a mean. Logistic regression is as
# accurate as any of the forests.

# %% tags=["remove-cell"]
# @title Check
with claims():
    means = {name: accuracy(runs).mean() for name, runs in results.items()}
    if real:
        alike = [means[name] for name in list(models)[1:4]]
        assert min(alike) >= 0.57 and max(alike) < 0.6
        assert np.ptp([*alike, accuracy(smooth[1]).mean()]) < 0.015
        assert (
            0.6 < means["ours, relative scores"] < means["logistic regression"]
        )
        assert accuracy(plain).mean() - means["logistic regression"] < 0.02

# %% [markdown]
# At our size, the three forests on plain scores are too close to rank, all just under 0.60. The
# smooth rule scored the same, so its leak gained no accuracy here. Relative scores take our forest
# above 0.60. On private data, choosing a winner from this table would itself cost privacy.
#
# All six models were given `epsilon=1`, but their guarantees differ.
#
# | Model | ε to add or remove | ε to replace |
# | --- | --- | --- |
# | `RandomTrees` | 1 | 2 |
# | logistic regression | not proved | 1 |
# | diffprivlib's forest, once its questions are shown | no guarantee | no guarantee |
#
# Replacing a student lowers one count and raises another, so `RandomTrees` pays twice. For replace
# neighbors, logistic regression therefore reached its accuracy with half the ε. The next section
# explains the last row.
#
# ## One threshold reveals the noise
#
# A computer's random numbers come from a *generator*, which starts from a number called the seed.
# The same seed always gives the same numbers, as [the primer](00_primer.ipynb) shows.
#
# In diffprivlib 0.6.6, each tree gets its own seed, even if you pass no `random_state`. The seed
# is a whole number below $2^{31}$, which is about two billion. The tree draws its questions from
# that seed. Then it draws the noise for its leaves from the *same* seed.

# %% tags=["hide-input"] mystnb={"image": {"alt": "One seed produces both the published questions and the secret leaf noise. An attacker goes from a published threshold back to the seed by trying every seed, and from the seed forward to the noise."}}
# @title Code: draw how a question leads back to the noise
sheet = Drawing(height=54)
seed_box = sheet.box(50, 7, "the tree's seed", "secret")
shown_box = sheet.box(27, 44, "published\nquestions", "released")
noise_box = sheet.box(73, 44, "noise in\nthe leaves", "noise")
sheet.arrow((46, 11), (33, 38))
sheet.arrow((54, 11), (67, 38))
sheet.arrow((20, 38), (34, 8), role="attack", bend=-0.3, dashed=True)
sheet.arrow((66, 8), (80, 38), role="attack", bend=-0.3, dashed=True)
sheet.text(11, 15, "1. try\nevery seed")
sheet.text(89, 15, "2. repeat\nthe noise")
plt.show()

# %% [markdown]
# **Figure 13.5.** The questions and the noise come from one seed. An attacker follows the dashed
# arrows: back from a question to the seed, and then forward to the noise.
#
# Why does known noise matter? Take a leaf that uses permute-and-flip at ε = 1. The attacker knows
# that it holds two women and one more student, whose label he wants. A computer flips a coin by
# drawing a number from 0 to 1, and it stops if the number is below the chance of stopping. Suppose
# that he knows the noise: "M" is visited first, and the number is 0.2.
#
# - If the student is a man, "M" is 1 behind. The chance of stopping is $e^{-1} = 0.37$. The number
#   0.2 is below that, so the leaf says "M".
# - If the student is a woman, "M" is 3 behind. The chance is $e^{-3} = 0.05$, so the leaf says "F".
#
# Nothing random is left, and the leaf publishes the student's label.
#
# Now we attack a model of our own. We train diffprivlib's forest on 1,000 students, and take its
# first tree from the list `estimators_`. We publish that tree's first question. (We pass a seed so
# that the page can be tested. The attack doesn't use that number.)

# %%
public = {"epsilon": 1, "bounds": (0, 100), "classes": [0, 1]}
shared = private.RandomForestClassifier(**public, random_state=13)
tree = shared.fit(X[train[:1000]], y[train[:1000]]).estimators_[0]
published = (tree.tree_.feature[0], tree.tree_.threshold[0])
print(f"{columns[published[0]]} ≤ {published[1]:.6f}?")

# %% [markdown]
# The library's code is open, so an attacker knows how a seed becomes a first question. It draws
# one of the ten features, and then a threshold.

# %%
generator = np.random.RandomState()


def first_question(seed):
    generator.seed(seed)
    return generator.randint(10), generator.uniform(0, 100)


# %% [markdown]
# The attacker tries each seed, and keeps any that gives the published question. Trying all two
# billion takes hours with this loop, and much less with faster code. To save time, we search only
# 20,000 seeds that we know to include the true one.

# %%
start = tree.random_state // 20_000 * 20_000  # our shortcut
found = []
for seed in range(start, start + 20_000):
    if first_question(seed) == published:
        found.append(seed)
print("seeds that fit:", found)
print("the true seed:  ", tree.random_state)

# %% [markdown]
# Exactly one seed fits. With it, the attacker can train the same tree, with the same noise, on any
# data that he likes.


# %%
def replay(rows, labels):
    copy = private.DecisionTreeClassifier(**public, random_state=found[0])
    return copy.fit(rows, labels).tree_.value  # the leaves' labels


# %% [markdown]
# This forest has ten trees, and by default it gives the first 100 students to the first tree. With
# their true labels, the replay should match the published leaves exactly.

# %%
rows, labels = X[train[:100]], y[train[:100]]
published_leaves = tree.tree_.value
print("true labels match:", (replay(rows, labels) == published_leaves).all())

# %% [markdown]
# It does. Now suppose that the attacker knows all these rows, except for one student's label.
# Differential privacy must protect a student even then. He replays the tree once with each label.
# The true label always matches. So if the wrong label gives different leaves, he knows the label
# for certain. We try the wrong label for each of the 100 students in turn.

# %%
exposed = 0
for i in range(100):
    other_labels = labels.copy()
    other_labels[i] = 1 - labels[i]
    exposed += (replay(rows, other_labels) != published_leaves).any()
print(f"labels known for certain: {exposed} of 100")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert found == [tree.random_state] and 0 < exposed < 100
    assert not real or exposed == 6
    assert (replay(rows, labels) == tree.tree_.value).all()
    # With no random_state, too, a tree's seed is small and gives both its questions and its noise.
    unseeded = (
        private.RandomForestClassifier(1, **public)
        .fit(rows, labels)
        .estimators_[0]
    )
    assert 0 <= unseeded.random_state < 2**31
    assert first_question(unseeded.random_state) == (
        unseeded.tree_.feature[0],
        unseeded.tree_.threshold[0],
    )
    again = private.DecisionTreeClassifier(
        **public, random_state=unseeded.random_state
    )
    assert (again.fit(rows, labels).tree_.value == unseeded.tree_.value).all()

# %% [markdown]
# He learns six labels for certain. For the other students, both labels happen to give the same
# leaves. But for each of the six, the published tree is *impossible* with the other label. No
# finite ε allows that. The rule in the leaves, permute-and-flip, is sound. But its proof needs
# coins that the attacker cannot know.
#
# > **Caution.** diffprivlib's forest has **no guarantee once its questions are shown**. The
# > trained object stores each tree's seed, but deleting the seeds does not help, because a
# > threshold reveals the seed again. Rounding the thresholds does not help either: many rounded
# > questions together still identify it. Letting people ask for guesses is unsafe too, because the
# > guess changes at a threshold. Use this forest only for experiments.
#
# Even in an experiment, it has two traps, and it warns about neither. Its guesses are wrong unless
# the labels are numbered from 0. And it cuts the list of students into equal blocks, so a list
# that is sorted by label gives most trees only one label. Passing `shuffle=True` mixes the list
# first. That also makes our attack harder, but it does not restore a guarantee.
#
# Our own `grow_tree` also draws its questions and its noise from one generator, so it is for
# learning only. When you pass nothing, `RandomTrees` uses a *cryptographic* generator, which is
# one that is designed to keep secrets. Its seed has $2^{128}$ possible values, too many to try.
# The numbers that it has drawn do not help to predict its other numbers. And the trained forest
# does not keep the generator.
#
# > **Quick question.** A colleague trains `RandomTrees` with `random_state=2024`, and publishes
# > only a drawing of the trees. She tells nobody the seed. Is the forest private?
#
# <details><summary>Answer</summary>
#
# No. An attacker can try small seeds until one gives the thresholds in the drawing, and then he
# has the noise too. For a release, pass nothing: no seed and no generator.
#
# </details>
#
# ## A class, a cohort, a MOOC
#
# Here is our default forest again at ε = 1, trained on fewer students.

# %% tags=["hide-input"]
# @title Code: train on 30 and on 1,000 students
by_size = {size: confusions(forest, size) for size in (30, 1000)}
by_size[9000] = results["ours, default"]
pd.DataFrame(
    {
        "per tree": [round(size / 31) for size in by_size],
        "accuracy": [spread(runs) for runs in by_size.values()],
    },
    index=pd.Index(by_size, name="students"),
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert abs(accuracy(by_size[30]).mean() - 0.5) < 0.02
        assert (
            0.51
            < accuracy(by_size[1000]).mean()
            < accuracy(by_size[9000]).mean() - 0.02
        )

# %% [markdown]
# A forest divides its students among many leaves. A class of 30 gives each tree about one student,
# and the forest learns nothing. A cohort of 1,000 learns only a little of a pattern as weak as
# this one. Use a forest for a MOOC or a national test, when a straight line cannot separate the
# labels. Try logistic regression first.
#
# The common mistake is to trust a mechanism because its accuracy falls as ε falls. Accuracy is
# about the common outputs, and privacy is about all of them. When there are too many outputs to
# list, you can still test a mechanism, as [chapter 16, Auditing](16_auditing.ipynb) does.
#
# ## Beside the paper: Shimizu's forest (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. Our task, and the sizes of our splits, come from that study. It uses the published code of
# Fletcher and Islam's forest, which is named Smooth Random Trees. It does not list its features or
# its number of trees, so we took all ten scores and 31 trees. Our depth of 8 is Fletcher and
# Islam's for ten features.
#
# The paper's Figure 7 shows an example of a tree. Here is the small private tree that we trained
# earlier.

# %% tags=["hide-input", "shimizu-figure-7"] mystnb={"image": {"alt": "A decision tree of depth three. Each of its seven splits compares one score with a random threshold, and each of its eight leaves shows only a label, F or M."}}
# @title Code: draw one private tree
fig, ax = plt.subplots(figsize=(5.6, 4))
levels = np.log2(np.arange(15) + 1).astype(int)
places = (np.arange(15) + 1.5) / 2**levels - 1
for node, (x, level) in enumerate(zip(places, levels, strict=True)):
    if node < 7:
        text = f"{columns[small.features_[0, node]]}\n≤ {small.thresholds_[0, node]:.1f}?"
        color = "white"
        for child, answer in [(2 * node + 1, "yes"), (2 * node + 2, "no")]:
            ax.plot(
                [x, places[child]],
                [-level, -level - 1],
                color=plots.GRAY,
                linewidth=1,
            )
            if node == 0:
                ax.text(
                    (x + places[child]) / 2,
                    -0.5,
                    answer,
                    ha="center",
                    backgroundcolor="w",
                )
    else:
        label = small.votes_[0, node - 7].argmax()
        text, color = "FM"[label], [plots.ORANGE, plots.SKY][label]
    ax.text(
        x,
        -level,
        text,
        ha="center",
        va="center",
        bbox={"boxstyle": "round", "fc": color},
    )
ax.set(xlim=(0, 1), ylim=(-3.3, 0.4), title="One private tree, ε = 1")
ax.axis("off")
plt.show()

# %% [markdown]
# **Figure 13.6.** The questions are random, and some leaves may hold nobody. Only the labels along
# the bottom came from students, so do not read this tree as a finding about them.
#
# The paper's Figure 8 plots accuracy against ε. We write "claimed ε", because the smooth rule
# exceeds it. That finding is about the rule as the published code applies it. Shimizu could
# reasonably trust that code.

# %% tags=["hide-input", "shimizu-figure-8"] mystnb={"image": {"alt": "Held-out accuracy of Smooth Random Trees against the claimed epsilon. It is near a coin toss up to 0.1, then rises most of the way to the non-private forest."}}
# @title Code: draw the smooth rule's accuracy
fig, ax = plt.subplots()
plots.band(
    ax,
    epsilons,
    [accuracy(smooth[e]) for e in epsilons],
    "smooth rule",
    marker="o",
)
plots.baseline(ax, accuracy(plain).mean())
plots.baseline(ax, 0.5, "coin toss", linestyle=":")
ax.set(
    xscale="log",
    xlabel="claimed ε (not a guarantee)",
    ylabel="held-out accuracy",
)
ax.set_xticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 13.7.** As Shimizu found, the forest is little better than a coin up to 0.1, and useful
# at 1. The band holds the middle 90% of the splits.
#
# Going from ε = 1 to ε = 10 gains nothing, and the small fall is within the spread. So noise is
# not what keeps this forest below the ordinary one. The causes are its random questions, and the
# small number of students in each tree. Here are the paper's accuracies beside ours.

# %% tags=["hide-input", "shimizu-figure-8"]
# @title Code: compare the accuracies
pd.DataFrame(
    {"paper": ["0.63", "0.57"], "ours": [spread(plain), spread(smooth[1])]},
    index=["no privacy", "smooth, claimed ε = 1"],
)

# %% [markdown]
# The paper's Table 3 gives one confusion matrix for each model. Its second matrix adds up to 1,311
# students rather than 1,000, so we compare percentages. Ours combine the ten splits.

# %% tags=["hide-input", "shimizu-table-3"]
# @title Code: compare the confusion matrices
printed = np.array([[303, 189, 180, 328], [329, 305, 273, 404]])
ours = np.array([plain.sum(axis=0).ravel(), smooth[1].sum(axis=0).ravel()])
outcomes = [
    f"{label}, guessed {guessed}" for label in "FM" for guessed in "FM"
]
pd.DataFrame(
    {
        name: (100 * table / table.sum(axis=1, keepdims=True)).ravel().round(1)
        for name, table in [("paper", printed), ("ours", ours)]
    },
    index=pd.MultiIndex.from_product(
        [["no privacy", "smooth rule"], outcomes]
    ),
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert printed[1].sum() == 1311
    if real:
        assert (
            abs(accuracy(smooth[10]).mean() - accuracy(smooth[1]).mean())
            < accuracy(smooth[1]).std()
        )

# %% [markdown]
# The forests with no privacy agree closely. The others divide their mistakes differently, because
# that depends on which trees were drawn.
#
# ## Summary
#
# - An ordinary tree memorizes students, in its questions and in its leaves.
# - A private forest draws its questions at random. Each student is counted in one leaf of one
#   tree, so every leaf may spend the whole ε.
# - When a mechanism has few outputs, compute their probabilities and check the definition. The
#   smooth rule fails this check, and sound rules are about as accurate.
# - Noise protects only while it is secret. In diffprivlib's forest, one published threshold
#   reveals a tree's noise, and no guarantee is left.
#
# ## Exercises
#
# **1. By hand.** A leaf holds three students who stay and one who leaves. With the exponential
# rule at ε = 0.5, what is the probability of each label? Remove the student who leaves, and
# compute them again. Check the two ratios.
#
# <details><summary>Solution</summary>
#
# The weights are $e^{1.5} = 4.48$ and $e^{0.5} = 1.65$. So "stay" has probability 4.48 / 6.13 =
# 0.731, and "leave" has 0.269. Without that student, the weights are 4.48 and 1, and the
# probabilities are 0.818 and 0.182.
#
# The ratios are 0.731 / 0.818 = 0.89 and 0.269 / 0.182 = 1.48. Both lie between $e^{-0.5} = 0.61$
# and $e^{0.5} = 1.65$.
#
# </details>
#
# **2. Predict.** More trees rarely harm an ordinary forest. With 1,000 students, what happens to
# our private forest when it grows from 31 trees to 301?
#
# <details><summary>Solution</summary>
#
# It gets worse. Each student is still counted only once, but ten times as many leaves add their
# noise to the vote.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
crowded = confusions(lambda: forest(n_estimators=301), size=1000)
print("31 trees: ", spread(by_size[1000]))
print("301 trees:", spread(crowded))

# %% [markdown]
# **3. Code.** Perhaps the smooth rule is $(1, \delta)$-private for a tiny $\delta$, as defined in
# [chapter 3, Composition](03_composition.ipynb). Use `smooth_rule` to find how large $\delta$ must
# be for one leaf.
#
# <details><summary>Solution</summary>
#
# The definition says that a label's probability is at most $e$ times its probability for the
# neighbor, plus $\delta$. So $\delta$ must cover the largest excess. We try both labels, several
# gaps, and both adding and removing. The answer is about 0.14. That is far from tiny: a useful
# $\delta$ is much smaller than $1/n$.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
delta = 0
for women in range(5):
    fewer, more = smooth_rule(women), smooth_rule(women + 1)
    removing = (fewer - np.e * more).max()
    adding = (more - np.e * fewer).max()
    delta = max(delta, removing, adding)
print(f"δ must be at least {delta:.3f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 0.135 < delta < 0.145
    assert (
        not real or accuracy(crowded).mean() < accuracy(by_size[1000]).mean()
    )

# %% [markdown]
# **4. Judge.** A colleague suggests three changes. Which of them keep the guarantee?
#
# - (a) Delete the leaves that hold no training student.
# - (b) Delete the leaves whose noisy counts add up to less than 3.
# - (c) Train every tree on all the students.
#
# <details><summary>Solution</summary>
#
# Only (b), which is post-processing of counts that are already private.
#
# With (a), a leaf exists only if somebody is in it. One unusual student then makes an impossible
# output certain, as Tomás did.
#
# With (c), a student is counted in all 31 trees. The guarantee becomes 31ε, unless each tree gets
# only ε/31.
#
# </details>
#
# ## References
#
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Fletcher, S. and Islam, M. Z. (2016). Differentially private random decision forests using smooth
#   sensitivity. arXiv:1606.03572.
# - McKenna, R. and Sheldon, D. (2020). Permute-and-flip: a new mechanism for differentially private
#   selection. *NeurIPS*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.3.
