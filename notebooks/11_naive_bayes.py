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
# # 11. Naive Bayes
#
# A school has a program that guesses how a student's year will end: pass, fail, or transfer to
# another school. It learned from last year's quiz scores, and the school shares it with other
# teachers. "It's only a model," the email says. "No student data."
#
# Last year just one student transferred: Jun, whom we have invented. A teacher who remembers him
# opens the model, and there is his exact score. **Can a model learn from students without giving
# any of them away?**
#
# *About 75 minutes, with the exercises. You need lessons [3](03_grade_histogram.ipynb),
# [4](04_composition.ipynb) and [5](05_class_statistics.ipynb), and no machine learning. Homework:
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
from diffprivlib.models import GaussianNB as PrivateNB
from dputil import datasets, labs, plots
from dputil.drawing import Drawing
from scipy.stats import norm
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import ShuffleSplit
from sklearn.naive_bayes import GaussianNB

# %% [markdown]
# ## Learning a rule from examples
#
# In **machine learning**, a program finds a rule from examples, and the rule is called a **model**.
# Each example is a student. What we know about her early, such as a quiz score, is a **feature**,
# and what we want to guess is her **label**.
#
# > **Definition: classifier.** A model that takes a student's features and guesses her label.
#
# The students from whom a model learns are its **training set**, and finding the rule is called
# **training** or *fitting*.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A table of six students with quiz scores and results goes through training and becomes a model. Jun's row is marked. A new student's score goes into the model, and a guess comes out."}}
# @title Code: draw how a classifier is trained and used
sheet = Drawing(height=78)
sheet.region(28, 28, 53, 54, "training set", "secret")
rows = [["", "feature", "label"], ["Aiko", 80, "pass"], ["Ben", 70, "pass"]]
rows += [["Chen", 60, "pass"], ["Dara", 55, "fail"], ["Eli", 35, "fail"]]
rows += [["Jun", 23, "transfer"]]
jun = {(6, column): "secret" for column in range(3)}
sheet.cells(
    28, 30, rows, "secret", marked=jun, width=[14, 17, 18], header=True
)
training = sheet.box(80, 24, "training")
rule = sheet.box(80, 46, "model:\na few numbers", "released")
sheet.arrow((55, 24), training)
sheet.arrow(training, rule)
sheet.arrow(sheet.box(26, 69, "a new student:\nquiz score 58"), (65, 52))
sheet.arrow(rule, sheet.box(80, 69, "guess: pass"))
plt.show()

# %% [markdown]
# **Figure 11.1.** Training turns six invented students into a few numbers. The model then guesses
# without their rows.
#
# One of the simplest classifiers sorts the students into a group for each label, which libraries
# call a *class*. It describes each group by its count, its mean score and its standard deviation,
# and that is all the training that it needs. With `ddof=0`, pandas divides by the count, and not by
# one less.

# %%
six = pd.DataFrame(index=["Aiko", "Ben", "Chen", "Dara", "Eli", "Jun"])
six["quiz"] = [80, 70, 60, 55, 35, 23]
six["label"] = ["pass", "pass", "pass", "fail", "fail", "transfer"]
groups = six.groupby("label", sort=False)["quiz"]
groups.agg(["count", "mean"]).assign(sd=groups.std(ddof=0)).round(2)

# %% [markdown]
# These nine numbers are the model that the school sent, and you can already see the leak. The mean
# of a group of one is that student's score: **Jun scored 23**. The group that failed is hardly
# safer. Its two scores must be $45 - 10$ and $45 + 10$.
#
# Before we repair the model, let us use it. A mean and a standard deviation describe a bell curve,
# the normal distribution, whose density is high at the scores that are common in that group. A new
# student scores 58. For each label we take the density at 58, and multiply it by the count, because
# she is more likely to belong to a large group.

# %%
for label, count, mean, sd in [("pass", 3, 70, 8.16), ("fail", 2, 45, 10)]:
    density = norm.pdf(58, mean, sd)
    print(f"{label}: {count} × {density:.4f} = {count * density:.3f}")

# %% [markdown]
# The score fits both groups about equally, but more students passed, so the model guesses "pass".
# This is Bayes' rule: the odds start at 3 to 2, and are multiplied by the ratio of the densities.
# "Transfer" has no chance, because its curve has no width.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two bell curves over the quiz score, for fail at 45 and a taller one for pass at 70, and a thin spike at 23 for transfer. At a score of 58 the pass curve is the highest."}}
# @title Code: draw the model
grid = np.linspace(0, 100, 201)
fig, ax = plt.subplots(figsize=(5.6, 3.4))
ax.plot(grid, 3 * norm.pdf(grid, 70, 8.16))
ax.plot(grid, 2 * norm.pdf(grid, 45, 10), "--")
ax.plot([23, 23], [0, 0.16], color=plots.GREEN)
ax.plot([58, 58], [0, 0.16], ":", color=plots.BLACK)
for place, height, words in [
    (23, 0.165, "transfer"),
    (43, 0.086, "fail"),
    (58, 0.165, "new student"),
    (83, 0.12, "pass"),
]:
    ax.text(place, height, words, ha="center")
ax.set(xlabel="Quiz score", ylabel="Count × density", ylim=(0, 0.19))
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert groups.mean().tolist() == [70, 45, 23]
    small = GaussianNB().fit(six[["quiz"]].to_numpy(), six["label"])
    assert np.allclose(
        6 * np.exp(small.predict_joint_log_proba([[58]])),
        [0.034, 0.05, 0],
        atol=5e-4,
    )
    assert small.theta_[2, 0] == 23

# %% [markdown]
# **Figure 11.2.** The whole model. At any score it guesses the label whose curve is highest. The
# spike is Jun.
#
# With several features, each group has a curve for each, and we multiply their densities together.
# Suppose that her essay score has the density 0.01 for "pass" and 0.03 for "fail". The products
# become $0.050 \times 0.01$ and $0.034 \times 0.03$, and now "fail" wins. Multiplying treats a
# student's scores as unrelated within her group, which is rarely true, and so the method is called
# *naive*.
#
# > **Definition: naive Bayes.** A classifier that keeps, for each label, a count and a bell curve
# > for each feature. It guesses the label with the largest product of the count and the densities.
#
# ## A model made of noisy totals
#
# Training needs only three kinds of total from a group: its count, the sum of its scores, and the
# sum of their squared distances from the mean. Divided by the count, these sums give the mean and
# the variance. Such totals, which hold everything that a model takes from the data, are called
# **sufficient statistics**. We know how to protect a total, so we can protect the model (Vaidya and
# others, 2013).
#
# The privacy unit is one student in the training set. The bounds of a score, 0 and 100, are public,
# and so is the list of labels. Let us release Jun's group by hand, with ε = 1 for each total, so
# that each scale of Laplace noise equals the sensitivity.
#
# 1. **The count** is 1. Adding or removing a student changes it by at most 1, so the scale is 1.
#    Suppose that the noise is +1, which makes the count 2.
# 2. **The sum** is 23, and the scale is 100. A noise of +57 makes it 80, and so the noisy mean is
#    $80/2 = 40$.
# 3. **The sum of squares** is measured from that *noisy* mean: $(23 - 40)^2 = 289$. No score can be
#    farther than 60 from 40, so the scale is $60^2 = 3{,}600$. A noise of +1,511 makes it 1,800.
#    The variance is then $1{,}800/2 = 900$, and the standard deviation is 30.
#
# The model now says "two students, with a mean of 40 and a standard deviation of 30", and the spike
# is gone. The function below takes the same steps, with a third of its ε for each. It also keeps
# the mean within the bounds, and the count and the variance at 1 or more.


# %%
def private_group(scores, epsilon, rng):
    scores, third = np.clip(scores, 0, 100), epsilon / 3
    count = max(len(scores) + rng.laplace(scale=1 / third), 1)
    total = scores.sum() + rng.laplace(scale=100 / third)
    mean = np.clip(total / count, 0, 100)
    squares = np.sum((scores - mean) ** 2)
    squares += rng.laplace(scale=max(mean, 100 - mean) ** 2 / third)
    return count, mean, np.sqrt(max(squares / count, 1))


# %% [markdown]
# > **Theorem: private naive Bayes.** Let each student have one row, clipped to public bounds. For
# > every label on a public list, release the group's count, sums and sums of squares by Laplace
# > mechanisms, with a total budget of ε for each group. The model and all its guesses are then
# > ε-differentially private for adding or removing a student, and 2ε-differentially private for
# > replacing one.
#
# One group's totals cost ε by sequential composition. A student is in only one group, so by
# parallel composition all the groups together also cost ε. Dividing and guessing are
# post-processing. Replacing a student takes two steps, a removal and an addition, and really can
# change two groups: one who failed may be replaced by one who passed.

# %% [markdown] question="scale-from-the-noisy-mean"
# > **Quick question.** In private naive Bayes, the noise for a group's sum of squares takes its scale from the noisy mean. Why is that allowed, when the exact mean would not be?
# >
# > - (a) The noisy mean is close to the exact one.
# > - (b) The two noises cancel each other.
# > - (c) The noisy mean is already paid for.
# > - (d) The noisy mean gives a larger scale.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. It has been released, so a later step may treat it as public. The exact mean would give two neighbors noise of different widths, and the width itself would be evidence.
#
# - Not (a). In a small group it is far away, and the step is still private.
# - Not (b). They are independent draws, and each protects its own total.
# - Not (d). It can give a larger or a smaller one. What matters is that the scale holds no new secret.
#
# </details>

# %% [markdown]
# ## Is the model any good?
#
# To learn what the noise costs, we repeat an experiment of Shimizu's. It uses 1,000 **fictional**
# students, and guesses their gender from their scores in math, reading and writing. No school needs
# that guess, but it makes a good test, because the pattern is neither obvious nor absent.
#
# A model's **accuracy** is the share of students whose label it guesses correctly. Measuring that
# on the training set would be like an exam made of the homework questions, which rewards memory
# alone.
#
# > **Definition: held-out data.** Students who are kept out of training, so that a model can be
# > judged on people whom it has never seen.
#
# We train on 700 students and hold out 300. Because the result depends on who is held out, we
# prepare 100 random *splits*. By custom, `X` is the table of features and `y` holds the labels.

# %%
exams = datasets.load_exam_scores()
X = exams[["math_score", "reading_score", "writing_score"]].to_numpy(float)
y = np.array(exams["gender"], dtype=str)
splits = list(ShuffleSplit(100, test_size=300, random_state=11).split(X))
print(f"{np.sum(y == 'female')} female, {np.sum(y == 'male')} male")

# %% [markdown]
# An accuracy means little without a **baseline**, a simpler result to compare with. Always guessing
# the more common label would score 0.52 here, about the same as a coin. (If 90% of students pass,
# the guess "everyone passes" scores 0.90 and helps nobody.) A private model should beat that
# baseline, and come close to the model with no noise.
#
# The library scikit-learn calls our classifier `GaussianNB`. Like all its models, it trains with
# `fit` and guesses with `predict`. We try it on the first split, with no noise.

# %%
train, test = splits[0]
model = GaussianNB().fit(X[train], y[train])
matrix = confusion_matrix(y[test], model.predict(X[test]))
print(f"Held-out accuracy: {matrix.trace() / 300:.2f}")
pd.DataFrame(matrix, ["is F", "is M"], ["guessed F", "guessed M"])

# %% [markdown]
# This table is a **confusion matrix**, with a row for each true label and a column for each guess.
# The right guesses lie on its diagonal, and the other two cells show who receives the mistakes.
#
# ## The private model, and what its ε means
#
# diffprivlib (Holohan and others, 2019) has a private `GaussianNB`, which we imported as
# `PrivateNB`. It takes our three steps, with small changes. A third of its `epsilon` goes to the
# count. The sums, one for each feature, share another third, and the sums of squares share the
# last. It keeps the means in `theta_`. (A real release leaves out `random_state`.)

# %%
noise = np.random.RandomState(11)
private = PrivateNB(epsilon=1, bounds=(0, 100), random_state=noise)
private.fit(X[train], y[train])
print("Women's means, exact:", model.theta_[0].round(1))
print("Women's means, noisy:", private.theta_[0].round(1))
print("Sum of the noisy counts:", int(private.class_count_.sum()))

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    assert not real or round(np.mean(y == "female"), 2) == 0.52
    assert private.class_count_.sum() == 700
    trial = np.random.default_rng(11)
    math_only, labels = X[train, :1], y[train]
    theirs = PrivateNB(
        epsilon=1, bounds=(0, 100), random_state=np.random.RandomState(11)
    )
    their_means = [
        theirs.fit(math_only, labels).theta_[0, 0] for _ in range(300)
    ]
    our_means = [
        private_group(math_only[labels == "female"], 1, trial)[1]
        for _ in range(300)
    ]
    assert abs(np.mean(our_means) - np.mean(their_means)) < 0.4
    assert 0.7 < np.std(our_means) / np.std(their_means) < 1.4

# %% [markdown]
# The last line shows a change that matters. The library adjusts its noisy counts until they add up
# to the true number of students, 700. That number is therefore public, and the model can't hide
# that a student was added. Replacing a student doesn't change that number, so our theorem's 2ε for
# replacing still holds.
#
# > **Caution.** For `GaussianNB` in diffprivlib 0.6.6, the guarantee that we can prove is **twice**
# > its `epsilon`, for replacing one student. Even that needs one row for each student, and public
# > `bounds` that include zero. The library also reads the list of labels from the data, so it must
# > be public that each label occurs.
#
# The bounds must include zero because the library takes their width as a sum's sensitivity. On a
# scale of 200 to 800 it would allow for 600, but a student whose label changes can take 800 out of
# a group's sum.
#
# To keep the two numbers apart, we call the library's argument the *setting*, and keep ε for the
# guarantee. Shimizu tried seven values from 0.001 to 10, and we use them as our settings. Before
# you look, guess: with 700 students, is a setting of 1 enough?


# %% tags=["hide-input", "shimizu-figure-6"] mystnb={"image": {"alt": "Held-out accuracy of private naive Bayes against its setting. It stays near a coin toss up to 0.1, is about halfway to the accuracy without privacy at 1, and reaches it at 10."}}
# @title Code: train on every split, at seven settings
def confusions(classifier):
    """Train afresh on each split, and return the matrices in percent."""
    found = []
    for rows, held_out in splits:
        guesses = classifier.fit(X[rows], y[rows]).predict(X[held_out])
        found.append(confusion_matrix(y[held_out], guesses, normalize="all"))
    return 100 * np.array(found)


def accuracy(matrices):
    return matrices.trace(axis1=1, axis2=2) / 100


def private_bayes(setting):
    return PrivateNB(epsilon=setting, bounds=(0, 100), random_state=noise)


settings = [0.001, 0.005, 0.01, 0.05, 0.1, 1, 10]
plain = confusions(GaussianNB())
noisy = {setting: confusions(private_bayes(setting)) for setting in settings}

fig, ax = plt.subplots()
runs = [accuracy(noisy[setting]) for setting in settings]
plots.band(ax, settings, runs, "private", marker="o")
plots.baseline(ax, accuracy(plain).mean())
plots.baseline(ax, 0.5, "coin toss", linestyle=":")
ax.set(
    xscale="log",
    xlabel="Setting (the guarantee ε is twice this)",
    ylabel="Held-out accuracy",
)
ax.set_xticks([0.001, 0.01, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
fig.legend(loc="outside upper center", ncols=3, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 11.3.** Shimizu's Figure 6, repeated. The line is the mean over the 100 splits, and the
# band holds the middle 90% of them.
#
# Up to a setting of 0.1 the model is hardly better than a coin, and at 10 the noise hardly matters.
# A setting of 1 gets only about halfway. The table sets the paper's accuracies beside our mean ±
# one standard deviation over the splits.

# %% tags=["hide-input", "shimizu-figure-6"]
# @title Code: compare the accuracies
compared = {"no privacy": plain, "setting 1": noisy[1]}
ours = [accuracy(matrices) for matrices in compared.values()]
pd.DataFrame(
    {
        "paper": ["0.69", "0.59"],
        "ours": [f"{a.mean():.2f} ± {a.std(ddof=1):.2f}" for a in ours],
    },
    index=list(compared),
)

# %% [markdown]
# We agree with the paper, whose 0.59 we took from its Table 2. That table gives one confusion
# matrix of 100 students for each model, and beside it we put our average, scaled to 100 students.

# %% tags=["hide-input", "shimizu-table-2"]
# @title Code: compare the confusion matrices
outcomes = [f"{label}, guessed {guess}" for label in "FM" for guess in "FM"]
average = np.mean(list(compared.values()), axis=1).ravel().round().astype(int)
pd.DataFrame(
    {"paper": [37, 13, 19, 31, 41, 9, 32, 18], "ours": average},
    index=pd.MultiIndex.from_product([list(compared), outcomes]),
)

# %% [markdown]
# The paper's private model is one-sided: it guesses "female" for $41 + 32 = 73$ of its 100
# students. Ours looks more even, but only because it is an average. Here is the range of our single
# models.

# %% tags=["hide-input"]
# @title Code: find how often each model guesses "female"
female = {name: found[:, :, 0].sum(axis=1) for name, found in compared.items()}
for name, shares in female.items():
    print(f"{name}: {shares.min():.0f}% to {shares.max():.0f}% guessed female")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert abs(accuracy(plain).mean() - 0.69) < 0.02
        assert abs(accuracy(noisy[10]).mean() - accuracy(plain).mean()) < 0.02
        assert all(
            abs(accuracy(noisy[s]).mean() - 0.5) < 0.04 for s in settings[:5]
        )
        assert abs(accuracy(noisy[1]).mean() - 0.59) < 0.03
        assert (
            female["setting 1"].min() < 27 and female["setting 1"].max() > 73
        )

# %% [markdown]
# They lean as far as the paper's, in either direction. A school releases only one model, and **that
# one may put most of its mistakes on one group**. Move the slider to see why.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw eight private models at each setting
def bell_curves(setting):
    fig, ax = plt.subplots()
    fits = [private_bayes(setting).fit(X[train], y[train]) for _ in range(8)]
    for group, color in enumerate([plots.ORANGE, plots.BLUE]):
        *thin, exact = (
            norm.pdf(grid, fit.theta_[group, 0], fit.var_[group, 0] ** 0.5)
            for fit in [*fits, model]
        )
        ax.plot(
            grid, np.transpose(thin), "-", color=color, alpha=0.5, linewidth=1
        )
        label = f"{model.classes_[group]}, no privacy"
        ax.plot(grid, exact, "--", color=color, linewidth=3, label=label)
    ax.set(xlabel="Math score", ylabel="Density", ylim=(0, 0.05))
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
# **Figure 11.4.** The two curves for math. The thin lines are eight private models, all trained on
# the same students.
#
# The true curves are so close that a little noise changes which one is higher. At a setting of 1,
# each of the three sums has a budget of 1/9, so its noise has scale 900. Divided among 350
# students, that moves a mean by about 2.6 points. The widths suffer more, because their sensitivity
# is a *squared* distance. More students would help, as Shimizu concludes, since the same noise
# would be divided by a larger count.

# %% [markdown] question="useless-features"
# > **Quick question.** A colleague adds nine features that have nothing to do with the label. Naive Bayes with no noise hardly changes. Why does the private model get worse, at the same ε?
# >
# > - (a) Each group's count gets more noise.
# > - (b) Each feature must be clipped to narrower bounds.
# > - (c) Each student now belongs to several groups.
# > - (d) Each sum gets a smaller part of the budget.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. More features share the same ε, so the useful ones get more noise. Noise also moves the curves of a useless feature apart, and the model takes that for a real difference.
#
# - Not (a). The count keeps its third of the budget, however many features there are.
# - Not (b). The bounds are public, and stay as they were.
# - Not (c). Her label alone decides her group.
#
# </details>

# %% [markdown]
# ## Back to Jun
#
# Noise that harms a group of 350 is more than enough to hide a group of one. To see it, we release
# Jun's group 10,000 times at ε = 1, and then do the same in a world where he scored 90.

# %%
rng = np.random.default_rng(11)
for score in [23, 90]:
    means = [private_group([score], 1, rng)[1] for _ in range(10_000)]
    low = np.mean(np.array(means) < 50)
    print(f"Jun scored {score}: mean below 50 in {low:.0%}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    shares_low = [
        np.mean(
            [private_group([score], 1, trial)[1] < 50 for _ in range(10_000)]
        )
        for score in (23, 90)
    ]
    assert 1 < shares_low[0] / shares_low[1] < 1.25
    assert (23 + 57) / 2 == 40 and ((23 - 40) ** 2 + 1511) / 2 == 30**2

# %% [markdown]
# A low mean is nearly as common in both worlds, so it tells the teacher very little about Jun's
# score, and the theorem limits every other clue that she might try. The model learns just as little
# about who transfers, and it must: anything that it knew about that group would be a fact about
# Jun.
#
# diffprivlib would still give one thing away. Its model has a group called "transfer" only if
# somebody transferred. The school should therefore decide, before looking at the records, on labels
# that are sure to be common, such as "pass" and "did not pass". With `epsilon=0.5`, it can share
# the rounded counts, means and variances, and write: "This model has ε = 1 for replacing one
# student. The bounds, the list of labels and the number of students are public." An accuracy measured on
# its own students would be another release, as [Before you publish](../book/before-you-publish.md)
# explains.
#
# Even with 700 students, such a model would be weak. [Elective 20, Logistic
# regression](20_logistic_regression.ipynb) does much better with the same ε.
#
# ## Summary
#
# - A classifier guesses a label from features. Judge it on held-out students, against a baseline,
#   and read its confusion matrix to see who gets the mistakes.
# - A model is a set of statistics, and leaks as they do. Naive Bayes becomes private when its
#   counts, sums and sums of squares get noise.
# - For diffprivlib's version, the guarantee is twice the setting, for replacing one student. At a
#   setting of 1, 700 students give a weak model that varies widely.
#
# ## Exercises
#
# **1. By hand.** A group has the scores 20, 40, 40 and 60, with bounds 0 and 100. Each of its three
# totals gets a budget of 2. The noise is +1 on the count and −10 on the sum. Find the noisy mean,
# the sum of squares, and the scale of each of the three noises. What is the guarantee of a model
# with two such groups?
#
# <details><summary>Hint</summary>
#
# Measure the squares from the noisy mean. Which possible score is farthest from it?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The noisy mean is $150/5 = 30$, and the sum of squares is $100 + 100 + 100 + 900 = 1{,}200$. The
# scales are $1/2$ for the count, $100/2 = 50$ for the sum, and $70^2/2 = 2{,}450$ for the squares.
# The model has ε = 6 for adding or removing a student, however many groups it has, and ε = 12 for
# replacing one.
#
# </details>
#
# **2. Lab: make a guess.** A published model has `counts`, and the tables `means` and `sds`, with a
# row for each label and a column for each feature. The first two lines find the densities at a new
# student's `scores`. Return the number of the row that wins, counting from 0. Why does this function
# need no ε?


# %% tags=["lab", "nbval-ignore-output"]
def bayes_guess(scores, counts, means, sds):
    away = (scores - means) / sds
    density = np.exp(-(away**2) / 2) / (2.507 * sds)
    products = ...
    return ...


labs.check(bayes_guess)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `density` has the same shape as `means`. Its `prod` multiplies as `sum` adds, along the axis that
# you name. `np.argmax` gives the place of the largest entry.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Multiply across each row, and then by that row's count. The function needs no ε because it reads
# only the published numbers, and no training student's record. It is post-processing, so the school
# may make as many guesses as it likes. That protects the training set, and not the new student,
# whose guess comes from her exact scores.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def bayes_guess(scores, counts, means, sds):
    away = (scores - means) / sds
    density = np.exp(-(away**2) / 2) / (2.507 * sds)
    products = counts * density.prod(axis=1)
    return np.argmax(products)


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(bayes_guess).passed
    numbers = model.class_count_, model.theta_, np.sqrt(model.var_)
    guesses = [bayes_guess(row, *numbers) for row in X[test]]
    assert (model.classes_[guesses] == model.predict(X[test])).all()
    assert np.sum((np.array([20, 40, 40, 60]) - 30) ** 2) == 1200

# %% [markdown]
# **3. Judge.** An analyst rescales each feature so that her lowest student has 0 and her highest
# has 1. She trains diffprivlib's model with `epsilon=1` and `bounds=(0, 1)`, and reports: "ε = 1,
# and the accuracy is an excellent 0.88." In her school, 88% of students pass. Find three problems.
#
# <details><summary>Hint</summary>
#
# Can one student change the other students' rows? What does `epsilon` mean here? What is the
# baseline?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The rescaling voids the guarantee, because one extreme student changes every other row, and so can
# move a sum by far more than 1. She must rescale by public bounds. Even then, the guarantee that we
# can prove is ε = 2, for replacing a student. And guessing "pass" for everyone also scores 0.88, so
# she needs the confusion matrix to see whether the model finds anyone who fails.
#
# </details>
#
# ## References
#
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 3.2.
# - Vaidya, J., Shafiq, B., Basu, A. and Hong, Y. (2013). Differentially private naive Bayes
#   classification. *Web Intelligence*.
