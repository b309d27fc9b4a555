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
# # 20. Logistic regression
#
# Diego, an invented student, is doing well, yet he gets a letter telling him to attend extra
# classes. So does half of his year. The letters came from a private naive Bayes model, which
# guesses hardly better than a coin. When he complains, the office answers that this is the price of
# protecting the students who trained it.
#
# **Must a private classifier be so poor, or can another model keep the same promise and guess
# well?**
#
# *About 90 minutes, with the exercises. You need [lesson 11](11_naive_bayes.ipynb), and the loss,
# gradient and sigmoid of [lesson 13](13_dp_sgd.ipynb).*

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
from dputil import datasets, plots
from dputil.drawing import Drawing
from scipy.special import expit as sigmoid
from scipy.stats import laplace
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.naive_bayes import GaussianNB

# %% [markdown]
# ## What naive Bayes can't see
#
# We return to the test of lesson 11, which guesses the gender of 1,000 fictional students from
# three scores. Naive Bayes reached only 0.69 there with no noise at all, so privacy can't be the
# whole trouble. A picture of the students shows the rest.

# %%
exams = datasets.load_exam_scores()
X = exams[["math_score", "reading_score", "writing_score"]].to_numpy(float)
y = np.array(exams["gender"], dtype=str)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Writing against math scores for the fictional students. The groups form two long, parallel, diagonal clouds that overlap on either axis alone but lie on opposite sides of the diagonal."}}
# @title Code: draw writing against math
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for label, color, marker in [
    ("female", plots.ORANGE, "o"),
    ("male", plots.BLUE, "^"),
]:
    points = X[y == label][:, [0, 2]].T
    ax.scatter(*points, s=10, alpha=0.6, c=color, marker=marker, label=label)
ax.plot([0, 100], [0, 100], "--", color=plots.BLACK, label="writing = math")
ax.set(xlabel="Math score", ylabel="Writing score")
ax.legend(markerscale=2)
plt.show()

# %% [markdown]
# **Figure 20.1.** The fictional students. On either axis alone the two groups overlap, yet the
# diagonal line separates most of them.
#
# What matters here is the *difference* between a student's scores, and naive Bayes judges each
# score separately. We need a model that can draw a line.
#
# > **Definition: logistic regression.** A classifier that multiplies each feature by a weight and
# > adds the results. The sigmoid of that sum, $\hat y$, is its probability that the label is 1, so
# > it guesses 1 when the sum is positive.
#
# A weight of 1 for writing and −1 for math would draw the diagonal. We could find private weights
# with the many noisy steps of lesson 13. But this model is so simple that one draw of noise is
# enough, and we will need no δ and no accountant.
#
# ## Training, by hand
#
# Take five students with one feature, a quiz score. Using only its public bounds, we move the score
# to between −1 and 1, and call it $x$. The label $y$ is 1 for a pass and 0 for a fail. There is one
# weight, $\theta$, so the model's probability of a pass is the sigmoid of $\theta x$.
#
# A student's loss is minus the logarithm of the probability that the model gives to her true label.
# Let us try $\theta = 2$.

# %%
names = ["Aiko", "Ben", "Chen", "Dara", "Eli"]
x = (np.array([80, 70, 60, 55, 35]) - 50) / 50
passed = np.array([1, 1, 1, 0, 0])


# %%
def losses(theta, x, passed):
    chance = sigmoid(theta * x)
    return -np.log(np.where(passed == 1, chance, 1 - chance))


# %%
table = {"x": x, "y": passed, "ŷ": sigmoid(2 * x)}
table["loss"] = losses(2, x, passed)
pd.DataFrame(table, index=names).round(2)

# %% [markdown]
# The model gives Aiko's pass a probability of 0.77, so her loss is small. Dara scored above 50 and
# failed, and hers is the largest.
#
# Training looks for the weight with the smallest total loss. To that total we add a **penalty**,
# $\lambda\theta^2/2$, which pulls the weight toward zero. This is called *regularization*, and λ
# (lambda) is its strength. Without it, a model that is right about everyone could always lower its
# loss with a larger weight, and the search would never end. The total with the penalty is the
# **objective**.
#
# We take λ = 1. With one weight, we can simply try many values and keep the best.

# %%
thetas = np.arange(-15, 15, 0.01)
total_loss = np.array([losses(theta, x, passed).sum() for theta in thetas])
objective = total_loss + thetas**2 / 2
print(f"Best weight: {thetas[objective.argmin()]:.2f}")

# %% [markdown]
# This weight, 0.60, is an exact function of the five students, and so it leaks. An attacker who
# knows everything except Aiko's result can train the model both ways, and see which way gives 0.60.
#
# ## Tilt the objective
#
# Chaudhuri and others (2011) add the noise *before* the search. They draw a random number $r$ and
# add $r\theta$ to the objective, which tilts its curve to one side. Then they release the weight at
# the new lowest point.
#
# > **Definition: objective perturbation.** Making training private by adding a random tilt to the
# > objective, and releasing the weights at its lowest point. The tilt stays secret.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The students' secret losses, a public penalty and a random tilt are added up into a secret tilted objective. Only the weights at its lowest point are released."}}
# @title Code: draw objective perturbation
sheet = Drawing(height=58)
tilted_box = sheet.box(50, 31, "tilted objective", "secret", width=40)
for across, words, role in [
    (17, "students'\nlosses", "secret"),
    (50, "penalty", "public"),
    (83, "random\ntilt", "noise"),
]:
    part = sheet.box(across, 9, words, role, width=23, height=12)
    sheet.arrow(part, tilted_box)
sheet.text(33.5, 9, "+", bold=True)
sheet.text(66.5, 9, "+", bold=True)
weights_box = sheet.box(50, 51, "weights at its lowest point", "released")
sheet.arrow(tilted_box, weights_box)
plt.show()

# %% [markdown]
# **Figure 20.2.** The noise enters once, and an ordinary search does the rest.
#
# Suppose that we draw $r = 1.5$.

# %%
tilted = objective + 1.5 * thetas
released = thetas[tilted.argmin()]
print(f"Released weight: {released:.2f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two U-shaped curves against the weight. The true objective is lowest at 0.60. The tilted one is lowest at a negative weight."}}
# @title Code: draw the objective before and after the tilt
fig, ax = plt.subplots(figsize=(5.6, 3.4))
for curve, label, color, line in [
    (objective, "true", plots.ORANGE, "--"),
    (tilted, "tilted by r = 1.5", plots.PURPLE, "-"),
]:
    ax.plot(thetas, curve, line, color=color, label=label)
    ax.plot(
        thetas[curve.argmin()], curve.min(), "o", color=color, markersize=10
    )
ax.set(xlim=(-2.5, 2.5), ylim=(2.5, 8), xlabel="Weight θ", ylabel="Objective")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 20.3.** The tilt raises one side of the curve and lowers the other, so the lowest point
# moves from 0.60 to −0.69. With only five students, the noise has reversed the rule.
#
# ## Why it is private
#
# The privacy unit is one student, and neighbors *replace* her, label included. The number of
# students, the bounds, the two labels and λ are public.
#
# The attacker sees −0.69, and wonders whether Aiko passed. As in lesson 2, he asks which noise each
# of the two worlds would need. He can work that out, because a curve is flat at its lowest point.
# There the slopes of its three parts add up to zero. The losses' slopes are the students'
# gradients, the tilt's is $r$, and calculus gives $\lambda\theta$ for the penalty's:
#
# $$\text{sum of the gradients} + \lambda\theta + r = 0.$$
#
# One student's gradient is the model's error times her feature, $(\hat y - y)\,x$. He adds up the
# five gradients at the released weight in each world, and solves for $r$.

# %%
worlds = {"Aiko passed": [1, 1, 1, 0, 0], "Aiko failed": [0, 1, 1, 0, 0]}
for world, labels in worlds.items():
    total = np.sum((sigmoid(released * x) - labels) * x)
    print(f"{world}: sum {total:.2f}, r = {-total - released:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = exams.attrs["source"] == "real"
    assert not real or np.mean((X[:, 2] > X[:, 0]) == (y == "female")) > 0.8
    assert names[losses(2, x, passed).argmax()] == "Dara"
    exact = LogisticRegression(C=1, fit_intercept=False).fit(
        x[:, None], passed
    )
    assert (
        round(exact.coef_[0, 0], 2)
        == round(thetas[objective.argmin()], 2)
        == 0.6
    )
    assert round(released, 2) == -0.69 and round(-total - released, 1) == 0.9
    assert round(np.exp(0.6 / 2), 2) == 1.35

# %% [markdown]
# The true world needs the 1.5 that we drew, and the other world gives the *same* weight with
# $r = 0.9$. If $r$ is Laplace noise of scale 2, the ratio of their densities is $e^{0.6/2} = 1.35$,
# which is weak evidence.
#
# The two values of $r$ are always close. Both $x$ and the error lie between −1 and 1, so every
# gradient does too. Replacing a student therefore moves the sum, and the $r$ that is needed, by at
# most 2. That is a sensitivity, and Laplace noise of scale $2/\varepsilon$ would cover it.

# %% [markdown] question="unscaled-scores"
# > **Quick question.** Objective perturbation sizes its tilt for a feature between −1 and 1. An analyst leaves her scores between 0 and 100, and keeps the same noise. What goes wrong?
# >
# > - (a) The objective no longer has a lowest point.
# > - (b) The model's error can be far larger than 1.
# > - (c) One gradient can be far larger than the tilt.
# > - (d) The model is less accurate, but just as private.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. A gradient is the error times the feature, so it can be nearly 100. Two neighbors may then need very different tilts, one of which is far more likely.
#
# - Not (a). The penalty gives it one, whatever the features are.
# - Not (b). The error is a probability minus a label, so it stays between −1 and 1. It is the feature that grew.
# - Not (d). The guarantee rests on the limit of 1. Without it, the noise no longer covers one student.
#
# </details>

# %% [markdown]
# There is a second cost, because we release the weight and not $r$. A student also changes the
# objective's *curvature*, which is how fast its slope grows with the weight. With a curvature of 1,
# the weights from 0 to 0.1 come from a range of tilts that is 0.1 wide. With a curvature of 1.25,
# that range is 0.125 wide, so the same weights are 1.25 times as likely.
#
# The penalty limits this factor. It gives a curvature of λ by itself, and one student adds at most
# 1/4, so she multiplies the curvature by at most $1 + 1/(4\lambda)$. The logarithm of that factor is
# a privacy loss. We pay it twice, for the student who leaves and for the one who replaces her, and
# the noise gets what is left of the budget:
#
# $$\varepsilon_{\mathrm{noise}} = \varepsilon - 2\ln\left(1 + \frac{1}{4\lambda}\right).$$
#
# With λ = 1, the curvature costs $2\ln 1.25 = 0.45$. At ε = 2 that leaves 1.55, so $r$ has the
# scale $2/1.55 = 1.29$.
#
# > **Theorem: objective perturbation.** Train a logistic regression on one row for each student,
# > with a penalty of $\lambda\theta^2/2$ on every weight, and no row of features longer than 1. Let
# > $\varepsilon_{\mathrm{noise}} = \varepsilon - 2\ln(1 + 1/(4\lambda))$ be positive, and draw the
# > tilt with density proportional to $e^{-\varepsilon_{\mathrm{noise}} |r|/2}$. The weights at the
# > exact lowest point are then ε-differentially private for replacing one student.
#
# A length is the square root of a sum of squares, as it was for a gradient. The tilt has one entry
# for each weight, and $|r|$ is its length. With one weight, this is our Laplace noise. With
# several, the tilt points in a random direction, and a separate Laplace draw of that scale for each
# entry would be too little. We prove the case of one weight, and Chaudhuri and others (2011) prove
# the general one.
#
# <details><summary>Proof</summary>
#
# Each weight comes from exactly one $r$. Across a small range of weights, the objective's slope
# changes by the width of the range times the curvature. The tilt must cancel that slope, so the
# range of $r$ that leads there is as wide. The density of a weight is therefore the density of its
# $r$, times the curvature.
#
# In two neighbors the values of $r$ differ by at most 2, so their densities differ by a factor of
# at most $e^{\varepsilon_{\mathrm{noise}}}$.
#
# By calculus, a student adds $x^2\,\hat y\,(1 - \hat y)$ to the curvature, which is between 0 and
# 1/4. The curvature without her is at least λ, so she multiplies it by at most $1 + 1/(4\lambda)$.
# The theorem allows this factor twice, for the student who leaves and for the one who replaces her.
# The product of all three factors is $e^\varepsilon$.
#
# </details>
#
# Here is the whole mechanism for our five students, for any ε above 0.45.


# %%
def private_weight(epsilon, rng):
    for_noise = epsilon - 2 * np.log(1 + 1 / 4)
    r = rng.laplace(scale=2 / for_noise)
    return thetas[(objective + r * thetas).argmin()]


# %% [markdown]
# diffprivlib's `LogisticRegression` (Holohan and others, 2019) is the same mechanism. We run each
# 300 times at ε = 2, and print the mean ± one standard deviation.

# %% tags=["hide-input"]
# @title Code: run our function and diffprivlib 300 times each
rng = np.random.default_rng(20)
state = np.random.RandomState(20)
library = private.LogisticRegression(
    epsilon=2, C=1, data_norm=1, fit_intercept=False, random_state=state
)
ours = [private_weight(2, rng) for _ in range(300)]
theirs = [library.fit(x[:, None], passed).coef_[0, 0] for _ in range(300)]
for name, weights in [("Ours", ours), ("diffprivlib", theirs)]:
    print(f"{name:12} {np.mean(weights):.1f} ± {np.std(weights):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert abs(np.mean(ours) - np.mean(theirs)) < 0.45  # three standard errors
    assert 0.7 < np.std(ours) / np.std(theirs) < 1.4 and np.std(ours) > 0.6

# %% [markdown]
# Each mean has a standard error of about 0.1, so the two agree. For five students the noise is
# larger than the weight. But the tilt does not grow with the class, while the objective gets
# steeper with every student. Move the slider to fill the class with more students like our five.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw 19 tilts for each size of class
tilts = laplace(scale=2 / (2 - 2 * np.log(1.25))).ppf(np.arange(1, 20) / 20)


def valleys(n):
    true = n / 5 * total_loss + thetas**2 / 2
    curves = (true + np.outer(tilts, thetas)) / n
    fig, ax = plt.subplots()
    ax.plot(thetas, curves.T, "-", color=plots.PURPLE, alpha=0.4, linewidth=1)
    lowest = thetas[curves.argmin(axis=1)], curves.min(axis=1)
    ax.plot(
        *lowest, "o", color=plots.BLUE, alpha=0.6, label="a release", zorder=3
    )
    ax.plot(thetas, true / n, "--", color=plots.ORANGE, label="no tilt")
    ax.set(xlabel="Weight θ", ylabel="Objective per student")
    ax.set(xlim=(-5, 11), ylim=(-1, 2), title=f"{n} students, ε = 2")
    ax.legend(loc="lower left")
    return fig


plots.slider(
    valleys,
    [5, 15, 50, 150, 700],
    label="students",
    start=5,
    alt="Nineteen tilted objectives and their lowest points. With five students the points lie on both sides of zero. With more students the curves come together, and every released weight is positive.",
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    few, many = (
        thetas[
            (
                n / 5 * total_loss + thetas**2 / 2 + np.outer(tilts, thetas)
            ).argmin(axis=1)
        ]
        for n in (5, 700)
    )
    assert few.min() < 0 < few.max() < many.min() and many.max() < 11
    assert np.ptp(many) < np.ptp(few) / 2

# %% [markdown]
# **Figure 20.4.** The same 19 tilts, which span the middle 90% of the noise. Each objective is
# divided by the number of students, so the tilts matter less as the class grows, and the released
# weights agree on the rule. They also move to the right, because the penalty matters less.
#
# ## On 700 students
#
# With several features, we must make sure that no row is longer than 1, using only public bounds.
# First we move each feature to between −1 and 1. Then we add a feature that is 1 for everyone,
# whose weight, the *intercept*, lets the line shift away from the center. Last, we divide by the
# greatest length that such a row could have.


# %%
def unit_rows(features, low, high):
    scaled = 2 * (np.clip(features, low, high) - low) / (high - low) - 1
    rows = np.column_stack([scaled, np.ones(len(scaled))])
    return rows / np.sqrt(rows.shape[1])


print(unit_rows([[41, 58, 52]], 0, 100))

# %% [markdown]
# The scores 41, 58 and 52 became −0.18, 0.16 and 0.04. The longest possible row is four 1's, whose
# length is 2, so everything was then halved.
#
# Next we choose λ. A strong penalty makes the curvature cheap, but it also holds the weights back.
# We let the curvature cost a quarter of ε, so each of its two payments is ε/8. Then
# $1 + 1/(4\lambda) = e^{\varepsilon/8}$, which gives $1/\lambda = 4(e^{\varepsilon/8} - 1)$. The
# library calls this number `C`, though it is not a clipping norm. The greatest length of a row is
# `data_norm`. (A real release leaves out `random_state`.)


# %%
def private_logistic(epsilon, random_state=None):
    return private.LogisticRegression(
        epsilon=epsilon,
        C=4 * (np.exp(epsilon / 8) - 1),
        data_norm=1,
        fit_intercept=False,
        random_state=random_state,
    )


# %% [markdown]
# > **Caution.** In diffprivlib 0.6.6, keep `fit_intercept=False`, because the default adds a weight
# > with no penalty, and the theorem needs a penalty on every weight. Always pass `data_norm`, or
# > the library reads it from the data and only warns. It also reads the labels from the data, so it
# > must be public that both occur.
#
# We try two sets of features. One is the three scores. The other is their three differences, such
# as math minus writing, clipped to ±25. Before you look, guess: can a private logistic regression
# beat naive Bayes with *no* privacy?

# %%
math, reading, writing = X.T
gaps = np.column_stack([math - writing, reading - math, writing - reading])
scores, differences = unit_rows(X, 0, 100), unit_rows(gaps, -25, 25)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Held-out accuracy against epsilon for three private models. Logistic regression on differences is best, logistic regression on scores is next, and naive Bayes is far below both."}}
# @title Code: train three private models on 40 splits
splits = list(ShuffleSplit(40, test_size=300, random_state=20).split(X))


def accuracies(model, features):
    found = []
    for train, test in splits:
        model.fit(features[train], y[train])
        found.append(model.score(features[test], y[test]))
    return np.array(found)


def private_bayes(epsilon):
    """Lesson 11: the guarantee is twice the setting."""
    return private.GaussianNB(
        epsilon=epsilon / 2, bounds=(0, 100), random_state=state
    )


epsilons = [0.25, 0.5, 1, 2, 4]
results = {
    "logistic, differences": [
        accuracies(private_logistic(e, state), differences) for e in epsilons
    ],
    "logistic, scores": [
        accuracies(private_logistic(e, state), scores) for e in epsilons
    ],
    "naive Bayes": [accuracies(private_bayes(e), X) for e in epsilons],
}
plain = {
    "logistic": accuracies(LogisticRegression(), X),
    "naive Bayes": accuracies(GaussianNB(), X),
}

fig, ax = plt.subplots(figsize=(5.6, 4.4))
for (name, runs), marker in zip(results.items(), "os^", strict=True):
    plots.band(ax, epsilons, runs, name, marker=marker)
plots.baseline(ax, plain["logistic"].mean(), "logistic, no privacy")
ax.set(
    xscale="log",
    xlabel="ε, for replacing one student",
    ylabel="Held-out accuracy",
)
ax.set_xticks(epsilons, epsilons)
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2, columnspacing=1)
plt.show()

# %% [markdown]
# **Figure 20.5.** Three models with the same guarantee, so naive Bayes gets half of ε as its
# setting. Each line is the mean over 40 splits, with 700 students to train on, and its band holds
# the middle 90% of them.
#
# The table gives the mean ± one standard deviation at ε = 1, and then with no privacy.

# %% tags=["hide-input"]
# @title Code: compare the accuracies at ε = 1
at_one = {name: runs[epsilons.index(1)] for name, runs in results.items()}
shown = at_one | {f"{name}, no privacy": runs for name, runs in plain.items()}
pd.Series(
    {
        name: f"{runs.mean():.2f} ± {runs.std(ddof=1):.2f}"
        for name, runs in shown.items()
    }
).to_frame("accuracy")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        np.linalg.norm(np.vstack([scores, differences]), axis=1).max()
        <= 1 + 1e-12
    )
    assert np.isclose(2 * np.log(1 + private_logistic(1).C / 4), 1 / 4)
    if real:
        assert abs(plain["naive Bayes"].mean() - 0.69) < 0.02
        assert at_one["naive Bayes"].mean() < 0.6
        assert (
            at_one["logistic, scores"].mean()
            > plain["naive Bayes"].mean() + 0.05
        )
        best = at_one["logistic, differences"]
        assert plain["logistic"].mean() - best.mean() < 0.03
        assert best.std() < at_one["logistic, scores"].std() / 2

# %% [markdown]
# It can. **At ε = 1, private logistic regression beats naive Bayes with no privacy at all**,
# although single models vary a lot. With the differences it varies little, and the noise costs
# almost nothing.
#
# The differences help because they fill their bounds. A student's three scores are nearly equal, so
# the part that tells the groups apart is only a small piece of a row of length 1. The differences
# keep that piece and enlarge it, while the tilt stays the same size.

# %% [markdown] question="features-from-one-row"
# > **Quick question.** Before private training, you replace each student's scores by their differences, such as math minus writing. Why does that cost no privacy, when subtracting the class's exact mean would?
# >
# > - (a) Differences are smaller numbers than the scores.
# > - (b) A difference reveals nothing about a student.
# > - (c) Each new row comes from one student alone.
# > - (d) Taking differences is post-processing.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. Replacing a student still changes only one row. Through the class's mean, she would change every row.
#
# - Not (a). So are distances from the mean. What matters is how many rows one student can change.
# - Not (b). It can reveal a lot. The new rows stay secret, and the noise in training protects them.
# - Not (d). Post-processing works on a release. This step reads the true scores, before any noise.
#
# </details>

# %% [markdown]
# One thing in this experiment was not private. We thought of the differences, and of logistic
# regression itself, after looking at figure 20.1, and no ε paid for that look. It included the
# held-out students too, so our test is a little too kind. On private records, choose the model and
# its features from public knowledge, such as earlier research. Or list a few candidates in advance,
# and pay for a private choice among them.
#
# ## What to tell Diego
#
# The office blamed privacy too soon. In our test, the same promise gave one model that was hardly
# better than a coin, and another that was nearly as good as having no privacy. The office should
# try logistic regression, with a few features that its teachers already know to matter. It will
# still need far more students than one class holds.
#
# It should then share only the weights, `coef_`, because other parts of the trained object, such as
# the number of steps in the search, have no guarantee. The theorem also assumes exact arithmetic
# and an exact lowest point, which a computer only approaches. Rounding the weights to two decimal
# places helps, though it is not a proof. [Before you publish](../book/before-you-publish.md) has
# the rest of the checklist.
#
# ## Summary
#
# - Logistic regression guesses from a weighted sum, so it can use differences between features that
#   naive Bayes misses.
# - Objective perturbation adds one random tilt, large enough to hide one student's gradient. It
#   needs rows of length at most 1, and a penalty on every weight.
# - The right model and features can be worth more than a larger ε, but choosing them by looking at
#   the records is part of the release.
#
# ## Exercises
#
# **1. By hand.** Two students have $x = 0.8$ and $x = 0.4$, and both passed. With λ = 1, the
# released weight is 0. Which $r$ was drawn, and which would be needed if the first student had
# failed? If $r$ has the scale 2, what is the ratio of their densities?
#
# <details><summary>Hint</summary>
#
# At a weight of 0, every $\hat y$ is 0.5, and the penalty's slope is 0.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The gradients are $-0.5 \times 0.8 = -0.4$ and $-0.5 \times 0.4 = -0.2$, so $r = 0.6$. If the
# first student had failed, her gradient would be +0.4, and $r$ would be −0.2. The ratio is
# $e^{(0.6 - 0.2)/2} = 1.22$, in favor of the world in which she failed.
#
# </details>
#
# **2. Code.** Complete this function, which gives the scale of the tilt for one weight. At ε = 1,
# the strengths 0.5, 1 and 10 should give about 10.6, 3.6 and 2.1. Why not always use a huge λ?
#
# ```python
# def tilt_scale(epsilon, strength):
#     for_noise = epsilon - ...
#     return ...
# ```
#
# <details><summary>Hint</summary>
#
# Subtract the cost of the curvature. The sum of the gradients has sensitivity 2.
#
# </details>
#
# <details><summary>Solution</summary>
#
# A larger λ leaves more of the budget for the noise, but the scale never falls below
# $2/\varepsilon$. Meanwhile the penalty pulls the weights ever harder toward zero, away from those
# that fit the students best. If λ is so small that nothing is left for the noise, the theorem
# doesn't apply.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def tilt_scale(epsilon, strength):
    for_noise = epsilon - 2 * np.log(1 + 1 / (4 * strength))
    return 2 / for_noise


scales = [
    round(float(tilt_scale(1, strength)), 1) for strength in [0.5, 1, 10]
]
print(scales)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert scales == [10.6, 3.6, 2.1] and round(np.exp(0.2), 2) == 1.22

# %% [markdown]
# **3. Judge.** An analyst trains 20 private models on the same students, each at ε = 1, and
# publishes the one that does best on the held-out students. Her report says "ε = 1, accuracy 0.88".
# What is wrong with each number?
#
# <details><summary>Hint</summary>
#
# On how many runs does the published model depend? Whose records chose it?
#
# </details>
#
# <details><summary>Solution</summary>
#
# The published model depends on all 20 runs, so sequential composition gives the training students
# ε = 20. The held-out students have no guarantee at all, because their exact results chose the
# winner and were then printed. The accuracy is the best of 20 tries, and so it is partly luck. A
# fair figure needs students who played no part in the choice.
#
# </details>
#
# ## References
#
# - Chaudhuri, K., Monteleoni, C. and Sarwate, A. D. (2011). Differentially private empirical risk
#   minimization. *Journal of Machine Learning Research* 12.
# - Holohan, N., Braghin, S., Mac Aonghusa, P. and Levacher, K. (2019). Diffprivlib: the IBM
#   differential privacy library. arXiv:1907.02444.
