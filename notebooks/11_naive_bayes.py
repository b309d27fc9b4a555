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
# # 12. Naive Bayes and logistic regression
#
# A school uses its students' scores to build a *model*: a rule that makes guesses about new
# students. It shares the model with a partner college. "It's only a model," the email says. "No
# student data." A week later Noor, an invented student, joins the school, and the school sends an
# updated model. Anyone who kept both files can now work out her exact score in every subject.
#
# Can we share a model that has learned from students, without revealing any of them? This chapter
# assumes that you have never met machine learning.
#
# **After this chapter you will be able to:**
#
# - train a small model by hand, and judge it on students whom it has not seen;
# - recover a student's scores from two models that differ by that student;
# - add noise to two kinds of model, and say why each is then private;
# - explain why the kind of model, and the bounds, can matter more than ε.
#
# You need [chapter 2, The Laplace mechanism](02_laplace.ipynb) and
# [chapter 3, Composition](03_composition.ipynb). For logarithms and slopes, see
# [the primer](00_primer.ipynb).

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
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from diffprivlib import models as private
from diffprivlib.mechanisms import Exponential
from dputil import datasets, plots
from dputil.drawing import Drawing
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import ShuffleSplit
from sklearn.naive_bayes import GaussianNB

# %% [markdown]
# ## Learning a rule from examples
#
# A teacher gives a quiz in the first week. She wants to guess who will fail the course, so that
# she can help them early. For last year's students, she knows both the quiz score and the result.
# **Machine learning** means letting a program find a rule from such examples.
#
# > **Definition: feature.** A number that we know about a student and use for guessing, such as a
# > quiz score.
#
# > **Definition: label.** The category that we want to guess, such as "pass" or "fail".
#
# > **Definition: classifier.** A rule that takes a student's features and guesses the label. It is
# > one kind of model.
#
# > **Definition: training set.** The students, with known labels, from whom a model's rule is
# > worked out. Working it out is called *training* or *fitting* the model.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A table of five students with quiz scores and results goes through training and becomes a model. A new student's score goes into the model, and a guess comes out."}}
# @title Code: draw how a classifier is trained and used
sheet = Drawing(height=74)
sheet.region(27, 25, 50, 47, "training set", "secret")
table_rows = [
    ["", "feature", "label"],
    ["Aiko", 80, "pass"],
    ["Ben", 70, "pass"],
]
table_rows += [["Chen", 60, "pass"], ["Dara", 55, "fail"], ["Eli", 35, "fail"]]
sheet.cells(27, 27, table_rows, "secret", width=[14, 18, 14], header=True)
training = sheet.box(76, 25, "training")
rule = sheet.box(76, 44, "model:\na few numbers", "attack")
sheet.arrow((53, 25), training)
sheet.arrow(training, rule)
sheet.arrow(sheet.box(24, 64, "a new student:\nquiz score 58"), (62, 49))
sheet.arrow(rule, sheet.box(76, 66, "guess: pass"))
plt.show()

# %% [markdown]
# **Figure 12.1.** Training turns the students' rows into a few numbers. The model then guesses
# without the rows. But its numbers were computed from the rows, so they can leak.
#
# Here are the five students of the figure. They are invented.

# %%
five = pd.DataFrame(index=["Aiko", "Ben", "Chen", "Dara", "Eli"])
five["quiz"] = [80, 70, 60, 55, 35]
five["result"] = ["pass", "pass", "pass", "fail", "fail"]
five

# %% [markdown]
# ## Naive Bayes, by hand
#
# Our first classifier sorts the students into one group for each label. (Libraries call these
# groups *classes*.) It describes each group with three numbers: the count, the mean score and the
# standard deviation. Computing these numbers is all the training that it needs.

# %%
passed = five.loc[five["result"] == "pass", "quiz"].to_numpy()
failed = five.loc[five["result"] == "fail", "quiz"].to_numpy()
for label, group in [("pass", passed), ("fail", failed)]:
    print(f"{label}: count {len(group)}, mean {group.mean():.0f}", end="")
    print(f", s.d. {group.std():.2f}")

# %% [markdown]
# These six numbers are the model. (The variance here divides by the count, not by the count minus
# one.)
#
# A mean and a standard deviation $s$ describe a bell curve, the normal distribution of your
# statistics course. The curve is high at scores that are common in the group. Its height at a
# score $x$ is
#
# $$
# \text{height} = \frac{1}{s\sqrt{2\pi}}\; e^{-(x - \text{mean})^2 / (2s^2)} .
# $$
#
# A new student scores 58. The "fail" group has the mean 45 and $s = 10$. So its height at 58 is
# $e^{-169/200}$ divided by $10\sqrt{2\pi}$, or 0.430 / 25.1 = 0.0171. SciPy's `norm.pdf` does this
# arithmetic for us. Then we multiply each height by the group's count, because a student is more
# likely to come from a large group. We call the product the *evidence* for that label.

# %%
for label, group in [("pass", passed), ("fail", failed)]:
    height = norm.pdf(58, loc=group.mean(), scale=group.std())
    evidence = len(group) * height
    print(f"{label}: {len(group)} × {height:.4f} = {evidence:.3f}")

# %% [markdown]
# The two heights are nearly equal, but more students passed. "Pass" has more evidence, 0.050
# against 0.034, so the model guesses "pass".

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two bell curves over the quiz score, one for fail centered at 45 and a taller one for pass centered at 70. At a score of 58 the pass curve is the higher."}}
# @title Code: draw the evidence at every score
grid = np.linspace(0, 100, 200)
fig, ax = plt.subplots(figsize=(5.6, 3.2))
for label, group, line in [("pass", passed, "-"), ("fail", failed, "--")]:
    curve = len(group) * norm.pdf(grid, group.mean(), group.std())
    ax.plot(grid, curve, line, label=label)
ax.axvline(58, color=plots.BLACK, linestyle=":", label="new student")
ax.set(xlabel="quiz score", ylabel="evidence")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 12.2.** The whole model. At any score, it guesses the label whose curve is higher.
#
# With several features, each group has one bell curve for each feature, and we multiply all the
# heights. For a student with $d$ features, the evidence for label $v$ is
#
# $$
# c_v \times \text{height}_{v,1} \times \dots \times \text{height}_{v,d},
# $$
#
# where $c_v$ is the group's count. Multiplying treats a student's scores as unrelated to each
# other within a group. That is rarely true, and so the method is called *naive*.
#
# > **Definition: naive Bayes.** A classifier that describes each group by its count and one bell
# > curve for each feature. It guesses the label with the largest count times heights.
#
# ### The model leaks
#
# Noor joins the training set. She scored 41 and failed. The school trains again, and shares the
# new count and mean. A count times a mean is a total, so the college can subtract the old total
# from the new one.

# %%
with_noor = np.append(failed, 41)
for name, group in [("old", failed), ("new", with_noor)]:
    total = len(group) * group.mean()
    print(f"{name}: {len(group)} × {group.mean():.3f} = {total:.0f}")

# %% [markdown]
# The difference is 131 − 90 = 41, which is Noor's score. The count of the "fail" group rose by
# one, so the college also learns that she failed. This is the differencing attack of
# [chapter 1, Disclosure](01_disclosure.ipynb).

# %% tags=["remove-cell"]
# @title Check
with claims():
    small_model = GaussianNB().fit(five[["quiz"]].to_numpy(), five["result"])
    assert np.allclose(
        5 * np.exp(small_model.predict_joint_log_proba([[58]])),
        [0.034, 0.05],
        atol=5e-4,
    )
    assert with_noor.sum() == 131 and failed.sum() == 90

# %% [markdown]
# ## A thousand students, and a fair test
#
# Our larger data set has 1,000 students, with scores in math, reading and writing. The label is
# gender. No school needs to guess gender, but it makes a good test: the two labels are about
# equally common, and the pattern is neither obvious nor absent. The students are **fictional**, so
# nothing here is a finding about real women and men.
#
# By custom, `X` is the table of features, with one row for each student, and `y` holds the labels.

# %%
exams = datasets.load_exam_scores()
X = exams[["math_score", "reading_score", "writing_score"]].to_numpy(float)
y = np.array(exams["gender"], dtype=str)
labels = ["female", "male"]
print(f"{np.sum(y == 'female')} female, {np.sum(y == 'male')} male")

# %% [markdown]
# A model's **accuracy** is the share of students whose label it guesses correctly. With two
# equally common labels, tossing a coin has an accuracy of 0.5.
#
# We must not measure accuracy on the training set. That would be like an exam made of the homework
# questions: a student who only remembers the answers would do well.
#
# > **Definition: held-out data.** Students who are kept out of training, so that the model can be
# > judged on people whom it has not seen.
#
# The result depends a little on who is held out. So we make 40 random *splits*, each with 700
# students to train on and 300 held out. `train` and `test` hold the row numbers of the first
# split.

# %%
splitter = ShuffleSplit(n_splits=40, test_size=300, random_state=12)
splits = list(splitter.split(X))
train, test = splits[0]
print(f"{len(train)} to train on, {len(test)} held out")

# %% [markdown]
# The next function is our calculation by hand. It takes one group's rows, and returns that group's
# evidence for each of the new students.


# %%
def evidence_for(group, new_students):
    evidence = len(group)
    for j in range(group.shape[1]):  # each feature in turn
        mean, sd = group[:, j].mean(), group[:, j].std()
        evidence = evidence * norm.pdf(new_students[:, j], mean, sd)
    return evidence


# %% [markdown]
# We divide the training rows, `X[train]`, into the two groups. Then we guess the label with more
# evidence, for each of the 300 held-out students.

# %%
women = X[train][y[train] == "female"]
men = X[train][y[train] == "male"]
female_wins = evidence_for(women, X[test]) > evidence_for(men, X[test])
by_hand = np.where(female_wins, "female", "male")
print(f"held-out accuracy: {np.mean(by_hand == y[test]):.3f}")

# %% [markdown]
# About three guesses in four are right. The library scikit-learn has the same classifier, named
# `GaussianNB`. All its models work alike: `fit` trains, and `predict` guesses.

# %%
model = GaussianNB().fit(X[train], y[train])
agree = np.sum(model.predict(X[test]) == by_hand)
print(f"the same guess for {agree} of {len(test)} students")

# %% [markdown]
# The library agrees with us on every student. Accuracy does not say who receives the mistakes, so
# we also count them by group.
#
# > **Definition: confusion matrix.** A table of counts, with a row for each true label and a
# > column for each guess. The right answers lie on its diagonal.

# %%
matrix = confusion_matrix(y[test], by_hand, labels=labels)
pd.DataFrame(matrix, ["is female", "is male"], ["guess F", "guess M"])

# %% [markdown]
# The diagonal holds 121 + 100 = 221 right answers, and 221 / 300 is our accuracy of 0.737. The
# model guessed "male" for 41 women, and "female" for 38 men. Its mistakes are shared about evenly.
#
# Do 700 other students hide Noor? We add a row for her with `np.vstack`, and subtract the totals
# again. Her scores are 41, 58 and 52. scikit-learn keeps the counts in `class_count_` and the
# means in `theta_`. Group 0 is "female".

# %%
noor = [41, 58, 52]
updated = GaussianNB()
updated.fit(np.vstack([X[train], noor]), np.append(y[train], "female"))
old_totals = model.class_count_[0] * model.theta_[0]
new_totals = updated.class_count_[0] * updated.theta_[0]
print("Noor's scores:", (new_totals - old_totals).round())

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    assert (by_hand == model.predict(X[test])).all()
    assert np.allclose(new_totals - old_totals, noor)
    assert not real or (matrix[0, 1], matrix[1, 0]) == (41, 38)

# %% [markdown]
# They do not hide her at all. A model is a statistic, and it needs noise like any other statistic.
#
# ## Private naive Bayes
#
# The model is made from three kinds of totals: counts, sums of scores, and sums of squared
# distances from the mean. We already know how to protect a total: add Laplace noise. Vaidya and
# others (2013) built a private naive Bayes on this idea.
#
# The privacy unit is one student in the training set. Neighbors **replace** one student by
# another, so the number of students is public. The two labels are public, and so are the bounds of
# a score, 0 and 100. A student's label is secret, and the student who replaces her may have the
# other label. So the size of each *group* is secret, and needs noise too.

# %% tags=["hide-input"] mystnb={"image": {"alt": "One group's rows give three totals: a count, a sum and a sum of squared distances. Each gets Laplace noise. They become the noisy count, mean and variance of the model, and each of these is used in making the next."}}
# @title Code: draw the three noisy totals
sheet = Drawing(height=66)
source = sheet.box(50, 6, "one group's scores", "secret")
steps = [
    ("1. count", "count"),
    ("2. sum", "mean"),
    ("3. squared\ndistances", "variance"),
]
bottom_row = []
for x, (exact, result) in zip([17, 50, 83], steps, strict=True):
    exact_box = sheet.box(x, 23, exact, "secret", width=24, height=11)
    noise_box = sheet.box(x, 41, "add Laplace\nnoise", "noise", width=27)
    sheet.arrow(source, exact_box)
    sheet.arrow(exact_box, noise_box)
    bottom_row.append(
        sheet.box(x, 59, f"noisy\n{result}", "released", width=22)
    )
    sheet.arrow(noise_box, bottom_row[-1])
sheet.arrow(bottom_row[0], bottom_row[1], role="released")
sheet.arrow(bottom_row[1], bottom_row[2], role="released")
plt.show()

# %% [markdown]
# **Figure 12.3.** Each group's three totals get noise. Only the bottom row is shared. The blue
# arrows show that each step also uses the noisy results before it.
#
# We work through the "pass" group, whose scores are 80, 70 and 60. We give each total its own
# budget of ε = 1, so the scale of its noise equals its sensitivity. We will add up the costs
# afterward.
#
# **Step 1: the count.** One student changes a count by at most 1. So the scale is 1. Suppose that
# the noise comes out as +1. We keep the noisy count at 1 or more, because we will divide by it.

# %%
count = max(len(passed) + 1, 1)
print(f"count: {len(passed)} + 1 = {count}")

# %% [markdown]
# **Step 2: the mean.** One student changes the sum by at most 100, so the scale is 100. Suppose
# that the noise is +50. We divide the noisy sum by the noisy count, and move the result inside the
# bounds if it is outside.

# %%
total = passed.sum() + 50
mean = np.clip(total / count, 0, 100)
print(f"sum:  {passed.sum()} + 50 = {total}")
print(f"mean: {total} / {count} = {mean:.0f}")

# %% [markdown]
# **Step 3: the variance.** We add up each score's squared distance from the *noisy* mean. We call
# this total the *sum of squares*. Of all the scores from 0 to 100, the farthest from 65 is 0. So
# one student changes the total by at most 65², and that is the scale. Suppose that the noise is
# +1,325. A variance must be positive, so we keep it at 1 or more.

# %%
squares = np.sum((passed - mean) ** 2)
variance = max((squares + 1325) / count, 1)
print(f"scale:    {max(mean, 100 - mean) ** 2:.0f}")
print(f"squares:  {squares:.0f} + 1325 = {squares + 1325:.0f}")
print(f"variance: {squares + 1325:.0f} / {count} = {variance:.0f}")

# %% [markdown]
# We release a count of 4, a mean of 65, and a standard deviation of √400 = 20. The true values
# were 3, 70 and 8.16. Most draws of the noise would be worse than ours, because three students are
# too few. But the noise does not grow with the group. Half of our 700 students would make a group
# of 350, and we would divide the same noise by 350.
#
# **Why is this private?** Each total is a Laplace mechanism with a budget of 1. Step 3 takes its
# scale from the noisy mean. That is allowed, because the noisy mean is already released. Taking it
# from the exact mean would not be. By sequential composition, one group's three totals cost 3.
# Dividing, and all later guessing, use only noisy numbers. That is post-processing, which costs
# nothing.
#
# The "fail" group needs its three totals too. Does it cost more? Replace a student who passed by
# one who failed. Now *both* groups change, so all six totals can change. The guarantee for the
# whole model is ε = 6.
#
# This stops the attack on Noor's scores. The college can still subtract two totals, but the result
# holds the noise of both, which is usually larger than her score.
#
# ### The library, and what its `epsilon` means
#
# diffprivlib's `GaussianNB` takes the same three steps. Its argument `epsilon` is the budget of
# *one* group, which was 3 above. So in diffprivlib 0.6.6, the guarantee that we can prove is
# **twice** the argument. We call the argument the *setting*, and keep ε for the guarantee.
#
# A third of the setting goes to the count. With $d$ features there are $d$ sums, and they share
# another third. The $d$ sums of squares share the last third. The library takes a sum's
# sensitivity to be $\mathrm{hi} - \mathrm{lo}$, the distance between the bounds. So the scale of
# the noise on each sum is
#
# $$
# b = \frac{\mathrm{hi} - \mathrm{lo}}{\text{setting} / (3d)} .
# $$
#
# With three features and a setting of 1, that is $100 / (1/9) = 900$. The count's scale is
# $1 / (1/3) = 3$. Here are our steps 1 and 2 with those scales.

# %%
rng = np.random.default_rng(12)


def noisy_mean(scores):
    count = max(len(scores) + rng.laplace(scale=3), 1)
    total = scores.sum() + rng.laplace(scale=900)
    return np.clip(total / count, 0, 100)


# %% [markdown]
# We compare our function with the library, on the women's mean in math. Both are random, so we run
# each of them 200 times.

# %% tags=["hide-input"]
# @title Code: run our steps and the library 200 times each
state = np.random.RandomState(12)
library = private.GaussianNB(epsilon=1, bounds=(0, 100), random_state=state)
our_means = [noisy_mean(women[:, 0]) for _ in range(200)]
their_means = [
    library.fit(X[train], y[train]).theta_[0, 0] for _ in range(200)
]
print(f"no noise:    {women[:, 0].mean():.1f}")
print(f"our steps:   {np.mean(our_means):.1f} ± {np.std(our_means):.1f}")
print(f"diffprivlib: {np.mean(their_means):.1f} ± {np.std(their_means):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (count, mean, variance) == (4, 65, 400)
    assert (
        abs(np.mean(our_means) - np.mean(their_means)) < 1.2
    )  # three standard errors
    assert 0.7 < np.std(our_means) / np.std(their_means) < 1.4
    assert library.class_count_.sum() == len(train)

# %% [markdown]
# In this chapter, the number after ± is a standard deviation. The two agree in their center and,
# within sampling error, in their spread. The library differs in two details. Its noisy counts are
# whole numbers that add up to the true number of students. And it uses a form of Laplace noise
# that cannot make a variance negative.
#
# > **Quick question.** You pass `epsilon=0.6`, with two features from 0 to 100. What is the scale
# > of the noise on each sum? What is the guarantee?
#
# <details><summary>Answer</summary>
#
# Each sum gets 0.6 / (3 × 2) = 0.1, so the scale is 100 / 0.1 = 1,000. The guarantee is twice the
# setting: ε = 1.2, for replacing one student.
#
# </details>
#
# ### How accurate is it?
#
# We fix a seed so that the chapter can be tested. The next function builds a private model, ready
# to be trained. (diffprivlib takes NumPy's older kind of generator, `RandomState`.)

# %%
noise = np.random.RandomState(12)


def private_bayes(setting, bounds=(0, 100)):
    return private.GaussianNB(
        epsilon=setting, bounds=bounds, random_state=noise
    )


# %% [markdown]
# > **Caution.** For a real release, pass nothing as `random_state`: no seed and no generator.
# > Anyone who has either can repeat the noise and subtract it. Also, we print exact accuracies
# > only because this data is public. On your own students, an accuracy is one more statistic to
# > protect.
#
# We train a new model on each of the 40 splits, and measure its held-out accuracy.


# %% tags=["hide-input"]
# @title Code: train on every split, at seven settings
def accuracies(classifier, features, size=700):
    """Train afresh on each split, and return the held-out accuracies."""
    found = []
    for rows, held_out in splits:
        classifier.fit(features[rows[:size]], y[rows[:size]])
        found.append(
            np.mean(classifier.predict(features[held_out]) == y[held_out])
        )
    return np.array(found)


def spread(values):
    return f"{values.mean():.3f} ± {values.std(ddof=1):.3f}"


settings = [0.001, 0.005, 0.01, 0.05, 0.1, 1, 10]
plain = accuracies(GaussianNB(), X)
noisy = {
    setting: accuracies(private_bayes(setting), X) for setting in settings
}
shown = {f"setting {s} (ε = {2 * s})": noisy[s] for s in (0.1, 1, 10)} | {
    "no privacy": plain
}
pd.Series(shown).map(spread).to_frame("accuracy")

# %% [markdown]
# Over all the splits, the model with no privacy averages 0.69, so our first split was an easy one.
# At a setting of 0.1, the private model is hardly better than a coin. At 1, it is about halfway
# between a coin and the model with no privacy. At 10, the noise hardly matters.
#
# An average hides how much one private model differs from the next. About half of the students are
# women. For how many does each model guess "female"?

# %% tags=["hide-input"]
# @title Code: count each model's guesses
matrices = {"no privacy": [], "setting 1": []}
for name, classifier in zip(
    matrices, [GaussianNB(), private_bayes(1)], strict=True
):
    for rows, held_out in splits:
        guesses = classifier.fit(X[rows], y[rows]).predict(X[held_out])
        percent = 100 * confusion_matrix(
            y[held_out], guesses, labels=labels, normalize="all"
        )
        matrices[name].append(percent)

guessed_female = {
    name: np.sum(runs, axis=1)[:, 0] for name, runs in matrices.items()
}
for name, shares in guessed_female.items():
    print(f"{name}: {shares.min():.0f}% to {shares.max():.0f}% guessed female")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert (
            abs(plain.mean() - 0.69) < 0.02
            and abs(noisy[10].mean() - plain.mean()) < 0.02
        )
        assert all(
            abs(noisy[setting].mean() - 0.5) < 0.04 for setting in settings[:5]
        )
        assert abs(noisy[1].mean() - 0.59) < noisy[1].std()
        assert (
            guessed_female["setting 1"].min() < 27
            and guessed_female["setting 1"].max() > 73
        )

# %% [markdown]
# One private model guesses "female" for 21% of the students, and another for 87%. You release only
# one model, and it may put most of its mistakes on one group. The next figure shows why.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw eight private models at each setting
def bell_curves(setting):
    fig, ax = plt.subplots()
    fits = [private_bayes(setting).fit(X[train], y[train]) for _ in range(8)]
    for v, (label, color) in enumerate(
        zip(labels, [plots.ORANGE, plots.BLUE], strict=True)
    ):
        for fit in fits:
            curve = norm.pdf(grid, fit.theta_[v, 0], fit.var_[v, 0] ** 0.5)
            ax.plot(grid, curve, color=color, alpha=0.5, linewidth=1)
        curve = norm.pdf(grid, model.theta_[v, 0], model.var_[v, 0] ** 0.5)
        ax.plot(
            grid,
            curve,
            "--",
            color=color,
            linewidth=3,
            label=f"{label}, no privacy",
        )
    ax.set(xlabel="math score", ylabel="height of the curve", ylim=(0, 0.05))
    ax.set_title(f"Setting {setting:g} (ε = {2 * setting:g} for each model)")
    ax.legend(loc="upper left")
    return fig


plots.slider(
    bell_curves,
    [0.1, 0.3, 1, 3, 10, 30],
    label="setting",
    start=1,
    alt="Bell curves of math scores for each group. The private ones stay close to the true ones at large settings and scatter at small ones.",
)

# %% [markdown]
# **Figure 12.4.** The two bell curves for math. Thin lines are eight private models, trained on
# the same students. At a setting of 1, the curves shift and change width from one model to the
# next. Move the slider up, and they gather around the curves with no privacy.
#
# We can put a number on the shift. At a setting of 1, the noise on a sum has scale 900, and the
# sum is then divided by the group's count.

# %%
typical_error = 900 / model.class_count_.mean()
math_gap = men[:, 0].mean() - women[:, 0].mean()
print(f"typical noise in each mean: {typical_error:.1f} points")
print(f"gap between the two means:  {math_gap:.1f} points")

# %% [markdown]
# Each mean moves by about 2.6 points, and the two means are only 6.5 points apart. The variances
# suffer more, because their sensitivity is a *squared* distance.
#
# ### The bounds matter too
#
# The noise grows with $\mathrm{hi} - \mathrm{lo}$. We keep the setting at 1 and try other bounds.
# In the last two rows, we first subtract a fixed number from every score.

# %% tags=["hide-input"]
# @title Code: try four choices of bounds
by_bounds = {
    "0 to 100": noisy[1],
    "0 to 1,000": accuracies(private_bayes(1, (0, 1000)), X),
    "score − 50, within ±50": accuracies(private_bayes(1, (-50, 50)), X - 50),
    "score − 65, within ±30": accuracies(private_bayes(1, (-30, 30)), X - 65),
}
pd.Series(by_bounds).map(spread).to_frame("accuracy")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        usual, loose, centered, tight = (
            runs.mean() for runs in by_bounds.values()
        )
        assert 0.3 < typical_error / math_gap < 1
        assert loose < 0.54 and tight > usual + 0.03 and tight > centered

# %% [markdown]
# Bounds that are ten times too wide make the model useless. Tight bounds around a typical score do
# best, although the library clips the highest and lowest scores to them. Subtracting a typical
# score helps because it brings the sum near zero. Dividing that sum by a wrong count then does
# less harm.
#
# The bounds, and the number that you subtract, must come from public knowledge, such as last
# year's published results. Our last row pretends that we had some.
# [Chapter 25, Sensitivity](25_sensitivity.ipynb) shows how to pay for bounds when you have none.
#
# > **Caution.** Four mistakes break the guarantee of diffprivlib's naive Bayes.
# >
# > - Several rows for one student. The library protects one row.
# > - Leaving out `bounds`. The library then reads them from the data, and only warns.
# > - Bounds that do not include zero. A student who changes group takes a whole score out of one
# > sum. On a scale of 200 to 800 that can be 800, but the noise covers only 600. Subtract 500 from
# > every score first, and pass the bounds −300 and 300.
# > - A label that might be missing. The library reads the list of labels from the data. It must be
# > public knowledge that each label occurs.
#
# ## Logistic regression, by hand
#
# Naive Bayes reached only 0.69 with no noise at all. A picture of the students shows what it
# misses.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Writing against math scores for the fictional students. The groups form two long, parallel, diagonal clouds that overlap on either axis alone but lie on opposite sides of the diagonal."}}
# @title Code: draw writing against math
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for label, color, marker in zip(
    labels, [plots.ORANGE, plots.BLUE], "o^", strict=True
):
    ax.scatter(
        *X[y == label][:, [0, 2]].T,
        s=10,
        alpha=0.6,
        c=color,
        marker=marker,
        label=label,
    )
ax.plot([0, 100], [0, 100], "--", color=plots.BLACK, label="writing = math")
ax.set(
    xlabel="math score", ylabel="writing score", title="The fictional students"
)
ax.legend(markerscale=2)
plt.show()

# %% [markdown]
# **Figure 12.5.** On either axis alone, the two groups overlap. Yet the dashed diagonal line
# separates most of them.
#
# What matters is the *difference* between a student's scores, and naive Bayes looks at one score
# at a time. Our second classifier can draw the diagonal line.
#
# > **Definition: logistic regression.** A classifier that multiplies each feature by a number
# > called its *weight*, and adds the results. It guesses one label if the sum is positive, and the
# > other if the sum is negative.
#
# For example, give writing a weight of 1 and math a weight of −1. The sum is then positive for
# every student above the diagonal. We write $\theta$ (theta) for the weights, $x$ for a student's
# features, and $\theta \cdot x$ for the weighted sum.
#
# How does training find good weights? We return to our five students, who have one feature and so
# need one weight. We rescale the quiz score to lie between −1 and 1, using only the public bounds.
# We call the result $x$. We write the label as $y$, which is +1 for "pass" and −1 for "fail".

# %%
five["x"] = (five["quiz"] - 50) / 50
five["y"] = np.where(five["result"] == "pass", 1, -1)

# %% [markdown]
# The model guesses "pass" when $\theta x$ is positive. So the product $y \times \theta x$ is positive
# when the guess is right, and negative when it is wrong. The model turns this product into the
# probability $p$ that it gives to the true label:
#
# $$
# p = \frac{1}{1 + e^{-y\,\theta x}} .
# $$
#
# A product of zero gives $p = 0.5$. A large positive product gives a $p$ near 1.
#
# > **Definition: loss.** A number that says how wrong a model is about a student. Here it is
# > $-\ln p$, where $p$ is the probability that the model gives to the true label. It is not
# > related to the privacy loss.
#
# The loss is 0 when $p = 1$, and it grows as $p$ falls. Let us try the weight $\theta = 2$.

# %%
five["product"] = five["y"] * 2 * five["x"]
five["p"] = 1 / (1 + np.exp(-five["product"]))
five["loss"] = -np.log(five["p"])
five[["x", "y", "product", "p", "loss"]].round(2)

# %% [markdown]
# Aiko's product is 1 × 2 × 0.6 = 1.2. The model gives her true label a probability of 0.77, and
# her loss is small. Dara scored above 50 but failed. The model is wrong about her, and her loss is
# the largest.
#
# Training looks for the weight with the smallest total loss. We also add a **penalty**,
# $\lambda\theta^2/2$. Without it, a model that is right about every student could always lower its
# loss with a larger weight, and the search would never end. The number $\lambda$ (lambda) is the
# penalty's strength, and we take $\lambda = 1$. At $\theta = 2$, the five losses in the table add up
# to 2.38, and the penalty is $2^2/2 = 2$. So the total is 4.38.


# %%
def total_loss(theta):
    total = theta**2 / 2  # the penalty
    for feature, sign in zip(five["x"], five["y"], strict=True):
        p = 1 / (1 + np.exp(-sign * theta * feature))
        total = total - np.log(p)
    return total


# %% [markdown]
# With one weight, we can simply try many values and keep the best. `argmin` gives the position of
# the smallest total. We compare our result with scikit-learn's. Its argument `C` is $1/\lambda$,
# and `fit_intercept=False` stops it from adding a constant to the weighted sum.

# %%
thetas = np.arange(-15, 15, 0.01)
totals = total_loss(thetas)
fit = LogisticRegression(C=1, fit_intercept=False).fit(five[["x"]], five["y"])
print(f"our best weight: {thetas[totals.argmin()]:.2f}")
print(f"scikit-learn's:  {fit.coef_[0, 0]:.2f}")

# %% [markdown]
# Both find 0.60. This weight is an exact function of the five students. So an attacker who knows
# four of them can try each possible fifth student, and see which ones give the same weight.
#
# ### Making it private: tilt the loss
#
# Chaudhuri and others (2011) add the noise *before* the search. Draw a random number $r$, and add
# $r\theta$ to the total loss. We call this term the *tilt*, because it makes the curve of the loss
# lean to one side. Then release the weight at the new lowest point. The number $r$ stays secret.
# Suppose that we draw $r = 1.5$.

# %%
tilted = totals + 1.5 * thetas
print(f"released weight: {thetas[tilted.argmin()]:.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two U-shaped curves of total loss against the weight. The true curve is lowest at 0.60. The tilted curve is lowest at a negative weight."}}
# @title Code: draw the loss before and after the tilt
fig, ax = plt.subplots(figsize=(5.6, 3.4))
for curve, label, color, line in [
    (totals, "true loss", plots.ORANGE, "--"),
    (tilted, "tilted by r = 1.5", plots.PURPLE, "-"),
]:
    ax.plot(thetas, curve, line, color=color, label=label)
    ax.plot(
        thetas[curve.argmin()], curve.min(), "o", color=color, markersize=10
    )
ax.set(xlim=(-2.5, 2.5), ylim=(2.5, 8), xlabel="weight θ", ylabel="total loss")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 12.6.** Adding $r\theta$ raises one side of the curve and lowers the other. The lowest
# point moves, here from 0.60 to −0.69. With only five students, the noise has reversed the rule.
#
# > **Definition: objective perturbation.** Making training private by adding a random tilt to the
# > total loss, and then finding its lowest point.
#
# ### Why it is private
#
# An attacker sees the released weight, −0.69. He knows every student but Aiko, and he wonders
# whether she passed. As in chapter 2, he asks which noise each of the two worlds would need.
#
# He can work that out from slopes. A curve is flat at its lowest point, so there the slopes of its
# three parts add up to zero. The penalty's slope is $\lambda\theta$, and the tilt's slope is $r$:
#
# $$
# \text{students' slopes} + \lambda\theta + r = 0 .
# $$
#
# One student's loss has the slope $-y\,x\,(1 - p)$. This formula comes from calculus, and you can
# test it as the primer does, by raising $\theta$ a tiny amount. Here are the five slopes at
# $\theta = -0.69$, in both worlds.

# %%
theta = -0.69
worlds = {"Aiko passed": [1, 1, 1, -1, -1], "Aiko failed": [-1, 1, 1, -1, -1]}
slopes = pd.DataFrame()
for world, signs in worlds.items():
    p = 1 / (1 + np.exp(-theta * five["x"] * signs))
    slopes[world] = -five["x"] * signs * (1 - p)
slopes.loc["sum"] = slopes.sum()
slopes.round(2)

# %% [markdown]
# If Aiko passed, her $p$ is 0.40, and her slope is −1 × 0.6 × (1 − 0.40) = −0.36. Only her slope
# differs between the two worlds. With $\lambda = 1$, the equation says that
# $r = -\text{sum} - \theta$.

# %%
needed = -slopes.loc["sum"] - theta
needed.round(2).to_frame("r needed")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert needed.round(2).tolist() == [1.5, 0.9]
    rise = total_loss(theta + 1e-6) - total_loss(theta)
    assert abs(rise / 1e-6 + needed["Aiko passed"]) < 1e-4
    assert not real or np.mean((X[:, 2] > X[:, 0]) == (y == "female")) > 0.8

# %% [markdown]
# The first world needs $r = 1.5$, which is what we drew. The second world gives the *same* weight
# with $r = 0.9$. Suppose that $r$ is Laplace noise of scale 2. The ratio of the two densities is
# then $e^{(1.5 - 0.9)/2} = 1.35$, in favor of the world that needs the smaller $r$. That is weak
# evidence. Three steps show that the ratio always has a limit.
#
# 1. Every $x$ is between −1 and 1, and every $p$ is between 0 and 1. So every student's slope is
#    between −1 and 1.
# 2. Replacing one student therefore changes the sum of the slopes by at most 2. So the two worlds
#    need values of $r$ that are at most 2 apart.
# 3. We draw $r$ as Laplace noise of scale $2/\varepsilon'$, where $\varepsilon'$ is the noise's
#    part of the budget. As in chapter 2, the ratio of the two densities is then at most
#    $e^{\varepsilon'}$.
#
# > **Quick question.** Two students have $x = 0.8$ and $x = 0.4$, and both passed. The released
# > weight is 0, so every $p$ is 0.5. Which $r$ was drawn? Which $r$ would be needed if the first
# > student had failed?
#
# <details><summary>Answer</summary>
#
# The slopes are −0.8 × 0.5 = −0.4 and −0.4 × 0.5 = −0.2. The penalty's slope is 0, so $r = 0.6$.
# If the first student had failed, her slope would be +0.4, and $r$ would be −0.2. The two values
# are 0.8 apart, which is within the limit of 2.
#
# </details>
#
# There is a second cost, because we release the weight and not $r$. Ask how likely the weight is
# to land in a small range, such as −0.70 to −0.68. That depends on how wide a range of $r$ leads
# there. The width depends on the curve's *bend*: how much its slope grows when $\theta$ grows by 1.
#
# Our range of weights is 0.02 wide. With a bend of 1, the slope changes by 0.02 across it. The tilt
# must cancel the slope, so the range of $r$ that leads there is 0.02 wide too. With a bend of 1.25,
# the range of $r$ is 0.025 wide, and those weights are 1.25 times as likely.
#
# How much can one student change the bend? The penalty's slope is $\lambda\theta$, so the penalty
# alone gives a bend of $\lambda$. By calculus, each student adds $x^2 p(1-p)$. That is between 0 and
# 1/4, because $p(1-p)$ is largest at $p = 0.5$. At worst, then, one student raises the bend from
# $\lambda$ to $\lambda + 1/4$. That multiplies the bend, and the probability, by $1 + 1/(4\lambda)$.
#
# Chaudhuri and others allow for this factor twice: for the student who leaves, and for the one who
# replaces her. Its logarithm is the cost, and the noise gets the rest of the budget:
#
# $$
# \varepsilon' = \varepsilon - 2\ln\Bigl(1 + \frac{1}{4\lambda}\Bigr) .
# $$
#
# The result is a guarantee of ε for **replacing** one student, label included. With $\lambda = 1$,
# the bend costs $2\ln 1.25 = 0.45$. At ε = 2, that leaves $\varepsilon' = 1.55$, so $r$ has the
# scale 2 / 1.55 = 1.29. Here is the whole mechanism, for any ε above 0.45.


# %%
def private_weight(epsilon):
    for_noise = epsilon - 2 * np.log(1 + 1 / 4)
    r = rng.laplace(scale=2 / for_noise)
    return thetas[(totals + r * thetas).argmin()]


# %% [markdown]
# We compare it with diffprivlib's `LogisticRegression` at ε = 2, over 200 runs each.

# %% tags=["hide-input"]
# @title Code: run our mechanism and the library 200 times each
library = private.LogisticRegression(
    epsilon=2, C=1, data_norm=1, fit_intercept=False, random_state=state
)
five_x, five_y = five[["x"]].to_numpy(), five["y"].to_numpy()
our_weights = [private_weight(2) for _ in range(200)]
their_weights = [library.fit(five_x, five_y).coef_[0, 0] for _ in range(200)]
print(f"our steps:   {np.mean(our_weights):.1f} ± {np.std(our_weights):.1f}")
print(
    f"diffprivlib: {np.mean(their_weights):.1f} ± {np.std(their_weights):.1f}"
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert five["loss"].idxmax() == "Dara"
    assert (
        abs(thetas[totals.argmin()] - 0.6) < 0.005
        and abs(fit.coef_[0, 0] - 0.6) < 0.005
    )
    assert abs(thetas[tilted.argmin()] + 0.69) < 0.005
    assert (
        abs(np.mean(our_weights) - np.mean(their_weights)) < 0.5
    )  # three standard errors
    assert 0.7 < np.std(our_weights) / np.std(their_weights) < 1.4

# %% [markdown]
# They agree within sampling error. For five students, the noise is larger than the weight itself.
#
# > **Quick question.** With 700 students, $r$ is drawn with the same scale as with five. Why does
# > it move the weight much less?
#
# <details><summary>Answer</summary>
#
# The total loss adds up 700 students' losses, so its sides are much steeper. The same tilt moves
# the lowest point of a steep valley only a little.
#
# </details>
#
# ## Private logistic regression on 700 students
#
# With several features, $r$ has one number for each weight, and the tilt is $r \cdot \theta$. The
# rule "$x$ is between −1 and 1" becomes "no row is longer than 1". A row's **length** is the
# square root of the sum of its squares. The library gives $r$ a random direction and a random
# length. (Don't give each weight its own Laplace draw of scale $2/\varepsilon'$. With several
# weights, that is too little noise.)
#
# We prepare the rows in three steps, using only the public bounds. First we rescale each feature
# to lie between −1 and 1. Then we add a feature that is 1 for everyone. Its weight is added to
# every student's sum, so the dividing line need not pass through the middle score, 50. Last, we
# divide by the greatest length that such a row could have. We try this on Noor's scores: 41, 58
# and 52.


# %%
def unit_rows(features, low, high):
    scaled = 2 * (np.clip(features, low, high) - low) / (high - low) - 1
    rows = np.column_stack([scaled, np.ones(len(scaled))])
    return rows / np.sqrt(rows.shape[1])


print(unit_rows(np.array([noor]), 0, 100))

# %% [markdown]
# Rescaling turns her scores into −0.18, 0.16 and 0.04, and then we add the 1. The longest possible
# row is four 1's, with the length $\sqrt{4} = 2$. Dividing by 2 gives the row above.
#
# Next we choose the penalty. With $\lambda = 1$ the bend costs 0.45, which is nearly all of an ε
# of 0.5. So we choose $\lambda$ to make the bend always cost a quarter of ε:
#
# $$
# \begin{aligned}
# 2\ln\bigl(1 + 1/(4\lambda)\bigr) &= \varepsilon/4, \\
# 1 + 1/(4\lambda) &= e^{\varepsilon/8}, \\
# 1/\lambda &= 4\,(e^{\varepsilon/8} - 1).
# \end{aligned}
# $$
#
# We pass that as `C`. The argument `data_norm` is the greatest length of a row.


# %%
def private_logistic(epsilon):
    return private.LogisticRegression(
        epsilon=epsilon,
        C=4 * np.expm1(epsilon / 8),  # expm1(a) is e^a - 1
        data_norm=1,
        fit_intercept=False,
        random_state=noise,
    )


# %% [markdown]
# We try two sets of features. One is the three scores. The other is a student's three *gaps*, such
# as her math score minus her writing score. We clip the gaps to ±25. (`X.T` gives the columns of
# `X`, and `np.column_stack` joins columns into a table.)

# %%
math, reading, writing = X.T
differences = [math - writing, reading - math, writing - reading]
scores = unit_rows(X, 0, 100)
gaps = unit_rows(np.column_stack(differences), -25, 25)

# %% [markdown]
# To compare fairly, we give every model the same guarantee. So the setting of naive Bayes is half
# of each ε. The last row, with no privacy, uses the three scores.

# %% tags=["hide-input"]
# @title Code: train three private models on every split
epsilons = [0.25, 0.5, 1, 2, 4]
results = {
    "logistic, gaps": [
        accuracies(private_logistic(e), gaps) for e in epsilons
    ],
    "logistic, scores": [
        accuracies(private_logistic(e), scores) for e in epsilons
    ],
    "naive Bayes": [accuracies(private_bayes(e / 2), X) for e in epsilons],
}
plain_logistic = accuracies(LogisticRegression(), X)

at_one = {name: runs[epsilons.index(1)] for name, runs in results.items()}
shown = {f"{name}, ε = 1": runs for name, runs in at_one.items()}
pd.Series(shown | {"logistic, no privacy": plain_logistic}).map(
    spread
).to_frame("accuracy")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Held-out accuracy against epsilon for three private models. Logistic regression on gaps is best, logistic regression on scores is next, and naive Bayes is far below both."}}
# @title Code: draw accuracy against ε
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for (name, runs), marker in zip(results.items(), "os^", strict=True):
    plots.band(ax, epsilons, runs, name, marker=marker)
plots.baseline(ax, plain_logistic.mean(), "logistic, no privacy")
ax.set(
    xscale="log", xlabel="ε (replace one student)", ylabel="held-out accuracy"
)
ax.set_xticks(epsilons, epsilons)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 12.7.** With the same guarantee, logistic regression is far more accurate than naive
# Bayes. Each line is the mean over the splits, and its band holds the middle 90% of them.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.linalg.norm(np.vstack([scores, gaps]), axis=1).max() <= 1 + 1e-12
    if real:
        assert at_one["logistic, gaps"].mean() > 0.8
        assert plain.mean() < 0.77 < at_one["logistic, scores"].mean() < 0.8
        assert plain_logistic.mean() - at_one["logistic, gaps"].mean() < 0.03
        assert (
            at_one["logistic, gaps"].std()
            < at_one["logistic, scores"].std() / 2
        )

# %% [markdown]
# At ε = 1, private logistic regression on the scores averages 0.79. That is better than naive
# Bayes with *no* privacy, although single models vary a lot. With the gaps it varies little, and
# it is almost as accurate as logistic regression with no privacy.
#
# But we thought of the gaps, and of clipping them at 25, after looking at all the students. That
# choice depends on their data, and no ε paid for it. Figure 12.5 included the held-out students,
# so they are not a wholly fair test either. The result for the scores is the fairer one. But even
# there, we chose logistic regression after seeing that figure.
#
# On private data, choose the model and its features from public knowledge, such as earlier
# research. Or list a few candidates in advance, and choose among them with a private mechanism,
# which spends part of your budget.
#
# > **Caution.** When you share a private logistic regression:
# >
# > - Leave out `random_state`. Our `private_logistic` passes it only so that it can be tested.
# > - Prepare the rows with `unit_rows`, and pass `data_norm=1`. If you leave that argument out,
# >   the library reads it from the data, and only warns.
# > - Keep `fit_intercept=False`. The default adds a weight that has no penalty, and the proof
# >   needs a penalty on every weight.
# > - As with naive Bayes, each student must have only one row, and it must be public that both
# >   labels occur.
# > - Share only the weights, `coef_`. Other parts of the trained object, such as the number of
# >   steps that the search took, depend on the students and have no guarantee.
# > - Round the weights, for example to two decimal places. Round the numbers of a naive Bayes model
# >   too. The proofs assume exact arithmetic and an exact lowest point. A computer's last digits
# >   can reveal more, as
# >   [chapter 16, Auditing](16_auditing.ipynb) shows. Rounding helps, but it is not a proof.
#
# ## Choosing the features privately (optional)
#
# This section uses the exponential mechanism of
# [chapter 5, Class statistics](05_class_statistics.ipynb). Chaudhuri and others (2011) give a
# recipe. We have three candidates for the features: the average score, the three scores, and the
# gaps.
#
# 1. Divide the training students at random into four parts.
# 2. Train one candidate on each of the first three parts, at ε = 1.
# 3. Count each model's right answers on the fourth part.
# 4. Choose a model by the exponential mechanism at ε = 1, with that count as its utility.
#    Replacing a student changes each count by at most 1.
#
# A replaced student stays in the same part, and each part is used once. She therefore affects only
# one of the four private steps, and the whole recipe costs ε = 1.

# %% tags=["hide-input"]
# @title Code: follow the recipe on every split
candidates = {
    "average": unit_rows(X.mean(axis=1), 0, 100),
    "scores": scores,
    "gaps": gaps,
}
winners, chosen = [], []
for rows, held_out in splits:
    *parts, judges = np.array_split(rows, len(candidates) + 1)
    fits = [
        (name, features, private_logistic(1).fit(features[part], y[part]))
        for (name, features), part in zip(
            candidates.items(), parts, strict=True
        )
    ]
    right = [
        int((fit.predict(features[judges]) == y[judges]).sum())
        for _, features, fit in fits
    ]
    pick = Exponential(
        epsilon=1, sensitivity=1, utility=right, random_state=noise
    ).randomise()
    name, features, fit = fits[pick]
    winners.append(name)
    chosen.append(np.mean(fit.predict(features[held_out]) == y[held_out]))

print(f"gaps won {winners.count('gaps')} of {len(splits)} times")
print("choice paid for:", spread(np.array(chosen)))
print("choice free:    ", spread(at_one["logistic, gaps"]))

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert winners.count("gaps") > len(splits) / 2
        assert 0.7 < np.mean(chosen) < at_one["logistic, gaps"].mean() - 0.02

# %% [markdown]
# The recipe usually chooses the gaps. Its accuracy is lower, because the winner learned from only
# a quarter of the students. Each extra candidate makes the parts smaller, so keep the list short.
# Write the list before you look at the data. We wrote ours afterward, so it shows the cost of the
# recipe but does not make our own choice private.
#
# ## A class, a cohort, a MOOC
#
# Here is our best model again at ε = 1, trained on fewer students.

# %% tags=["hide-input"]
# @title Code: train on 30 and on 100 students
by_size = {
    size: accuracies(private_logistic(1), gaps, size) for size in (30, 100)
}
by_size[700] = at_one["logistic, gaps"]
pd.Series(by_size).map(spread).rename_axis("students").to_frame(
    "accuracy at ε = 1"
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert not real or (by_size[30].mean() < 0.68 and by_size[30].std() > 0.1)

# %% [markdown]
# For a class of 30, the result is mostly luck, even with our best features. A cohort of 1,000
# supports a simple model with a few well-chosen features. In a MOOC, the totals grow while the
# noise stays the same size, so a model this small loses almost nothing.
#
# The common mistake is to protect only the last step. Rescaling features by their means, dropping
# weak features, and trying ten models to keep the best all look at the data. Training again costs
# more too. The school's two releases would cost 2ε for each student who was in both.
#
# Both of our models hide Noor's scores and her label. But they treat the number of students as
# public. To hide that she joined at all, we need add/remove neighbors. The model of
# [chapter 13, Random forests](13_random_forest.ipynb) has them.
#
# ## Beside the paper: Shimizu's naive Bayes (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. Our task comes from that study: guess gender from three scores, with private naive Bayes.
# Its Figure 6 plots accuracy against ε. We use its values of ε as our settings.

# %% tags=["hide-input", "shimizu-figure-6"] mystnb={"image": {"alt": "Held-out accuracy of private naive Bayes against its epsilon setting. It stays at a coin toss up to 0.1, is about halfway to the non-private accuracy at 1, and reaches it at 10."}}
# @title Code: draw accuracy at the paper's settings
fig, ax = plt.subplots()
plots.band(ax, settings, list(noisy.values()), "private", marker="o")
plots.baseline(ax, plain.mean())
plots.baseline(ax, 0.5, "coin toss", linestyle=":")
ax.set(
    xscale="log",
    xlabel="setting (the guarantee ε is twice this)",
    ylabel="held-out accuracy",
)
ax.set_xticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 12.8.** Private naive Bayes is hardly better than a coin up to a setting of 0.1, and
# weak at 1. The band holds the middle 90% of the splits.
#
# The next table puts the paper's accuracies beside ours. Its value at a setting of 1 is the
# accuracy of the confusion matrix that it prints.

# %% tags=["hide-input", "shimizu-figure-6"]
# @title Code: compare the accuracies
pd.DataFrame(
    {"paper": ["0.69", "0.59"], "ours": [spread(plain), spread(noisy[1])]},
    index=["no privacy", "setting 1"],
)

# %% [markdown]
# We agree with the paper. Its Table 2 shows one confusion matrix of 100 students for each model.
# Beside it we put our average over the splits, scaled to 100 students.

# %% tags=["hide-input", "shimizu-table-2"]
# @title Code: compare the confusion matrices
outcomes = [f"{label}, guessed {guess}" for label in "FM" for guess in "FM"]
pd.DataFrame(
    {
        "paper": [37, 13, 19, 31, 41, 9, 32, 18],
        "ours": np.mean(list(matrices.values()), axis=1)
        .ravel()
        .round()
        .astype(int),
    },
    index=pd.MultiIndex.from_product([list(matrices), outcomes]),
)

# %% [markdown]
# The paper's private model guesses "female" for 41 + 32 = 73 of its 100 students. Some of our
# models are even more one-sided, but in either direction, so our average is more even. Shimizu
# concludes that useful accuracy needs more students. More students would help, and we have seen
# that a different model helps too.
#
# ## Summary
#
# - A classifier guesses a label from features. Judge it on held-out students, over many splits.
# - A model is a statistic. Two exact models that differ by one student can reveal that student.
# - Private naive Bayes adds noise to counts, sums and sums of squares. For diffprivlib's version,
#   the guarantee is twice the setting when a student is replaced.
# - Private logistic regression adds a random tilt to the loss, large enough to hide one student's
#   slope.
# - The right model, and tight public bounds, can be worth more than a larger budget.
# - Choosing features by looking at the data is part of the release, and must be paid for.
#
# ## Exercises
#
# **1. By hand.** A group has the scores 20, 40, 40 and 60, with bounds of 0 and 100. Each of its
# three totals gets a budget of 2. The noise on the count is +1, and the noise on the sum is −10.
# Find the scales of these two noises, and the noisy mean. Then find the sum of squares, and the
# scale of its noise. What is the guarantee for a model with two such groups?
#
# <details><summary>Solution</summary>
#
# The scales are 1 / 2 = 0.5 for the count, and 100 / 2 = 50 for the sum. The noisy count is 5, and
# the noisy sum is 160 − 10 = 150. So the noisy mean is 30.
#
# The squared distances from 30 are 100, 100, 100 and 900, which add up to 1,200. The farthest
# possible score is 70 away, so the scale is 70² / 2 = 2,450.
#
# One group costs 3 × 2 = 6. Replacing a student can change both groups, so ε = 12.
#
# </details>
#
# **2. Predict.** A colleague adds nine features that are only random numbers from 0 to 100. What
# happens to naive Bayes with no privacy, and at a setting of 3? Decide, then run it. The folded code
# has two helpers. `accuracies(model, features)` gives a model's accuracy on each split, and `spread`
# writes those as a mean ± a standard deviation.
#
# <details><summary>Solution</summary>
#
# With no privacy, both groups get nearly the same curve for a useless feature, so little changes.
# With privacy, twelve features share the budget that three had. Each useful feature gets four
# times the noise. The noise also moves the useless curves apart, and the model treats that as a
# real difference. Its accuracy falls.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
padded = np.hstack([X, np.random.default_rng(12).uniform(0, 100, (len(X), 9))])
three, twelve = (
    accuracies(private_bayes(3), X),
    accuracies(private_bayes(3), padded),
)
print("no privacy, 3 features: ", spread(plain))
print("no privacy, 12 features:", spread(accuracies(GaussianNB(), padded)))
print("setting 3, 3 features:  ", spread(three))
print("setting 3, 12 features: ", spread(twelve))

# %% [markdown]
# **3. Code.** Give naive Bayes one feature: math minus writing, clipped to ±25. How accurate is it
# at a guarantee of ε = 1? Treat the choice of this feature as public.
#
# <details><summary>Solution</summary>
#
# The setting is half of ε, and the library clips to the bounds for us. The accuracy rises above
# 0.8, for three reasons. The feature holds the difference that naive Bayes could not see. Its
# bounds are narrow. And it shares the budget with no other feature.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
one_gap = accuracies(
    private_bayes(0.5, bounds=(-25, 25)), X[:, [0]] - X[:, [2]]
)
print(spread(one_gap))

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert twelve.mean() < three.mean() - 0.05
        assert one_gap.mean() > 0.8

# %% [markdown]
# **4. Judge.** An analyst trains 20 private models on the same students, each at ε = 1. She
# publishes the one that does best on the held-out students. Her report says "ε = 1, accuracy
# 0.88". What is wrong with each number?
#
# <details><summary>Solution</summary>
#
# The published model depends on all 20 runs, so sequential composition gives the training students
# ε = 20. A smaller bound is known for a random number of runs (Papernot and Steinke, 2022), but
# that bound is not 1 either. The held-out students have no guarantee at all. Their exact results
# chose the winner, and were then printed.
#
# The accuracy is the best of 20 noisy measurements, so it is partly luck. A fair figure needs
# students who played no part in the choice.
#
# </details>
#
# ## References
#
# - Chaudhuri, K., Monteleoni, C. and Sarwate, A. D. (2011). Differentially private empirical risk
#   minimization. *Journal of Machine Learning Research* 12.
# - Papernot, N. and Steinke, T. (2022). Hyperparameter tuning with Renyi differential privacy. *ICLR*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.2.
# - Vaidya, J., Shafiq, B., Basu, A. and Hong, Y. (2013). Differentially private naive Bayes
#   classification. *Web Intelligence*.
