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
# # 13. Neural networks with DP-SGD
#
# A school trains a model to predict who will fail, and gives it to the other schools in its
# district. No records go with it, only the numbers that it has learned. But Mei, an invented
# student, almost never logs in and still does well. To get her result right, the model has learned
# an exception for students just like her, and anyone who tries such a student on it can find the
# exception.
#
# Our earlier models were made of a few statistics, to which we could add noise. This one looked at
# Mei's record again and again while it learned. **How can a school train a model step by step, so
# that no student leaves a clear trace in it?**
#
# *About 90 minutes, with the exercises. You need lessons [4](04_composition.ipynb) and
# [11](11_naive_bayes.ipynb). Homework: [assignment 6](../book/assignments.md#assignment-6).*

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = ["tensorflow-privacy"]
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
import dp_accounting as dpa
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, labs, models, plots, toys
from dputil.budget import format_loss
from dputil.datasets.catalog import LMS_ACTIVITY
from dputil.drawing import Drawing, tint
from sklearn.base import clone

# %% [markdown]
# ## How a model learns
#
# We start with five students and two features, $x$: logins and hours of homework in a week, each
# minus the number that the course expects. Mei's −4 means four logins fewer than expected. The
# label, $y$, is 1 for a pass and 0 for a fail.

# %%
names = ["Aiko", "Ben", "Chen", "Dara", "Mei"]
X = np.array([[3, 4], [1, 0], [-1, 1], [0, -1], [-4, 3]])
y = np.array([1, 1, 0, 0, 1])
pd.DataFrame(X, names, ["logins", "homework"]).assign(passed=y)

# %% [markdown]
# Our model, a **logistic regression**, has one **weight** for each feature. We call the list of
# weights $\theta$ (theta). The model multiplies each feature by its weight and adds the results,
# which is written $\theta \cdot x$. The **sigmoid** function then turns that sum into a probability of passing, $\hat y$:
#
# $$\hat y = \frac{1}{1 + e^{-\theta \cdot x}} .$$
#
# A large positive sum gives nearly 1, and a large negative sum nearly 0. We begin with both weights
# at 0, so everyone gets 0.5.
#
# To improve the weights, we need a measure of how wrong they are. A student's **loss** is minus the
# logarithm of the probability that the model gives to her true label. It is 0 for a perfect
# prediction, and Mei's is $-\ln 0.5 = 0.693$. (It has nothing to do with the privacy loss.)
#
# Which way should the weights move? Try raising the first one by 0.01. Mei's sum becomes
# $0.01 \times (-4) = -0.04$, which the sigmoid turns into 0.49, and so her loss rises to 0.713. The
# *slope* is the change in the loss divided by the change in the weight, $0.02/0.01 = 2$. The same
# test on the second weight gives a slope of −1.5.
#
# > **Definition: gradient.** The list of a loss's slopes, one for each weight, written $g$. Moving
# > the weights a little in the opposite direction lowers the loss.
#
# For this model, calculus gives the gradient directly. It is the error times the features,
# $g = (\hat y - y)\,x$, which for Mei is $(0.5 - 1) \times (-4, 3) = (2, -1.5)$, as we found.


# %%
def predict(theta, x):
    return 1 / (1 + np.exp(-theta @ x))


def gradient(theta, i):
    return (predict(theta, X[i]) - y[i]) * X[i]


# %%
slopes = [gradient(np.zeros(2), i) for i in range(5)]
pd.DataFrame(slopes, names, ["first slope", "second slope"]) + 0  # no -0

# %% [markdown]
# Each student's gradient pulls the model her own way, so we follow their mean. The five gradients
# add up to (−0.5, −3.5), and their mean is (−0.1, −0.7). We multiply it by the **learning rate**,
# $\eta = 0.5$ (eta), and subtract it from the weights, which become (0.05, 0.35). Repeating this
# step is called **gradient descent**. We take 20 steps, with Mei and without her, and ask each model
# about a student like her.

# %%
eta, n = 0.5, 5
classes = {"with Mei": range(5), "without Mei": range(4)}
for label, members in classes.items():
    theta = np.zeros(2)
    for _ in range(20):
        theta -= eta * sum(gradient(theta, i) for i in members) / n
    print(f"{label}: passes with probability {predict(theta, X[4]):.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    start = np.zeros(2)
    assert round(-np.log(predict(np.array([0.01, 0]), X[4])), 3) == 0.713
    moved = -np.log(predict(np.array([0, 0.01]), X[4])) - np.log(2)
    assert round(moved / 0.01, 1) == -1.5
    assert gradient(start, 4).tolist() == [2, -1.5]
    assert sum(gradient(start, i) for i in range(5)).tolist() == [-0.5, -3.5]
    assert round(predict(theta, X[4]), 2) == 0.01

# %% [markdown]
# One record turned 0.01 into 0.79. Nothing here is random, so an attacker who knows the other four
# records can tell for certain whether Mei was in the data.
#
# ## One private step
#
# The privacy unit is one student, with one row, and neighbors add or remove a student. The list of
# features and all the settings are public. That includes the divisor $n$, which is why we divided by 5 even
# without Mei. It must be a planned size, such as the number of places on the course, and not a count
# of the rows.
#
# The records reach the model only through the sum of the gradients, so that sum is what we protect.
# **DP-SGD**, differentially private stochastic gradient descent (Abadi and others, 2016), makes
# three changes to each step. *Stochastic* means random.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A loop. From the students' records, a step samples a batch, finds each student's gradient, clips the gradients, adds them up with noise, and moves the weights. Sampling, clipping and noise are numbered as the three changes."}}
# @title Code: draw one step of private training
sheet = Drawing(height=84)
stages = [
    ("the students' records", "secret"),
    ("1. sample a batch", "noise"),
    ("each student's gradient", "secret"),
    ("2. clip each gradient", "secret"),
    ("3. add them up, with noise", "noise"),
    ("move the weights", "released"),
]
boxes = [
    sheet.box(38, 7 + 14 * i, *stage, width=62)
    for i, stage in enumerate(stages)
]
for above, below in zip(boxes, boxes[1:], strict=False):
    sheet.arrow(above, below)
sheet.ax.plot([69.5, 80, 80], [77, 77, 21], color=plots.GRAY, linewidth=1.8)
sheet.arrow((80.5, 21), (69, 21))
sheet.text(89, 49, "repeat")
plt.show()

# %% [markdown]
# **Figure 13.1.** One step of DP-SGD. Only the weights ever leave the loop.
#
# **First, sample.** Each step uses a random group of students, called a **batch**, and keeps it
# secret. In **Poisson sampling** we toss a separate coin for each student, who joins with
# probability $\gamma$ (gamma), the **sampling rate**. Let $\gamma = 0.8$, and suppose that the coins
# pick Ben, Chen and Mei.
#
# **Second, clip.** One huge gradient could move the sum by any amount, so we limit its length, or
# *norm*, measured as in lesson 4: square the entries, add them, and take the root.
#
# > **Definition: clipping norm.** The greatest length, $C$, that one student's gradient may have. A
# > longer gradient is shrunk to length $C$ and keeps its direction.
#
# Mei's gradient has length $\sqrt{2^2 + 1.5^2} = 2.5$. With $C = 1$ we divide it by 2.5, and get
# (0.8, −0.6). Ben's (−0.5, 0) and Chen's (−0.5, 0.5) are short enough already, so the batch's sum
# is (−0.2, −0.1).


# %%
def clip(g, C):
    return g / max(1, np.linalg.norm(g) / C)


# %% [markdown]
# **Third, add noise.** One student now moves the sum by at most $\Delta_2 = C$, so we can use
# lesson 4's Gaussian mechanism.
#
# > **Definition: noise multiplier.** The number $z$ that says how large the noise is beside one
# > student's effect. Each entry of the sum gets Gaussian noise of standard deviation $\sigma = zC$.
#
# In figure 13.2, drag Mei's gradient, and then raise $z$ to hide her.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: draw the five gradients and the circle
sheet = Drawing(height=84)
center, unit = np.array([46, 28]), np.array([22, -22])
sheet.ax.add_patch(
    plt.Circle(center, 22, facecolor=tint("public", 0.1), edgecolor=plots.GRAY)
)
for line in ([16, 76], [28, 28]), ([46, 46], [3, 56]):
    sheet.ax.plot(*line, color="#BBBBBB", linewidth=0.8, zorder=1)
sheet.text(77, 28, "first slope", ha="left", color=plots.GRAY)
sheet.text(48, 58, "second slope", color=plots.GRAY)
sheet.text(67, 9, "circle of\nradius C = 1", ha="left")
beside = [(0, 3), (-4.5, -2.7), (3, -2.5), (0, 2.5), (0, 3)]
for i, name in enumerate(names):
    g = gradient(np.zeros(2), i)
    tip, clipped_tip = center + unit * g, center + unit * clip(g, 1)
    if np.linalg.norm(g) > 1:
        sheet.arrow(clipped_tip, tip, dashed=True)
    sheet.arrow(center, clipped_tip, role="secret")
    sheet.text(*(tip + beside[i]), name)
sheet.arrow((52, 72), (63, 72), role="secret")
sheet.text(65, 72, "kept", ha="left")
sheet.arrow((52, 78), (63, 78), dashed=True)
sheet.text(65, 78, "clipped away", ha="left")
toys.show(
    "gradient",
    sheet.figure,
    alt="Five arrows start at the center of a circle of radius 1. The arrows of Ben, Chen and Dara end inside the circle and are unchanged. Those of Aiko and Mei reach far outside, and are cut back to the circle's edge in the same direction.",
)

# %% [markdown]
# **Figure 13.2.** Gradients as arrows. Whatever a record holds, its clipped arrow stays in the
# circle.
#
# Let $z = 4$, and suppose that the noise comes out as (4.2, −1.9), which makes the sum (4, −2). We
# divide by the *expected* size of the batch, $\gamma n = 4$, because its actual size, 3, is an exact
# count that no noise protects. The weights move from (0, 0) to $-0.5 \times (4, -2)/4$, which is
# (−0.5, 0.25). Here is the whole step in code.


# %%
def private_step(theta, members, rng, gamma=0.8, C=1, z=4):
    batch = [i for i in members if rng.random() < gamma]
    total = sum(clip(gradient(theta, i), C) for i in batch)
    noisy = total + rng.normal(scale=z * C, size=2)
    return theta - eta * noisy / (gamma * n)


# %% tags=["hide-input"] mystnb={"image": {"alt": "The two final weights of 300 private runs. The runs with Mei and the runs without her form two wide clouds that overlap. The two results of plain training are single points, clearly apart."}}
# @title Code: train 300 times, and draw the final weights
rng = np.random.default_rng(13)
fig, ax = plt.subplots(figsize=(5.6, 4.6))
clouds = []
styles = [{"color": plots.BLUE, "marker": "o"}]
styles += [{"color": plots.RED, "marker": "^"}]
for (label, members), style in zip(classes.items(), styles, strict=True):
    plain, cloud = np.zeros(2), np.zeros((150, 2))
    for _ in range(20):
        plain -= eta * sum(gradient(plain, i) for i in members) / n
        cloud = np.array([private_step(run, members, rng) for run in cloud])
    clouds.append(cloud)
    ax.plot(*cloud.T, ls="", alpha=0.35, label=f"private, {label}", **style)
    large = {"ms": 13, "mec": "black", "mew": 2, "zorder": 3}
    ax.plot(*plain, ls="", label=f"plain, {label}", **style, **large)
ax.set(xlabel="Weight of logins", ylabel="Weight of homework")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    total = sum(clip(gradient(start, i), 1) for i in (1, 2, 4))
    assert np.allclose(total, [-0.2, -0.1])
    assert np.allclose(-0.5 * (total + [4.2, -1.9]) / 4, [-0.5, 0.25])
    shift = clouds[0].mean(axis=0) - clouds[1].mean(axis=0)
    assert (abs(shift) < clouds[0].std(axis=0)).all()

# %% [markdown]
# **Figure 13.3.** The weights after 20 steps. Plain training ends at the large marks. Small marks
# are private runs, whose two clouds overlap.
#
# Mei is now hard to find, but a model of five students is mostly noise. More students will help,
# because their gradients add up while the noise stays the same size.

# %% [markdown] question="clipping-the-sum"
# > **Quick question.** To save time, a friend adds up a batch's gradients first, and clips only the sum to length C. Why is the same noise no longer enough?
# >
# > - (a) One student can now move the result by 2C.
# > - (b) Each student now needs noise of her own.
# > - (c) One student can now move the result without limit.
# > - (d) The result can now be longer than C.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. Take C = 1, and let the others add up to (1, 0). A student with (−5, 0) makes the sum (−4, 0), which is clipped to (−1, 0).
#
# - Not (b). One draw for each entry can hide everyone, if its size matches the sensitivity.
# - Not (c). The result always stays in a circle of radius C. She can at most move it to the opposite side.
# - Not (d). It can't, because it was clipped. What matters is how far it moves between neighbors.
#
# </details>

# %% [markdown]
# ## The ε of a whole run
#
# > **Theorem: DP-SGD.** Let each student have one row, and a gradient that uses no other
# > student's row. Take $T$ steps, each with Poisson sampling at
# > rate $\gamma$, clipping to length $C$, and fresh Gaussian noise with $\sigma = zC$. If the settings
# > and the starting weights don't depend on the data, and the batches and noise stay secret, then the
# > weights from all the steps are together (ε, δ)-differentially private for adding or removing one
# > student. For a chosen δ, the value of ε depends only on $z$, $\gamma$ and $T$.
#
# Each noisy sum is a Gaussian mechanism, moving the weights is post-processing, and the steps
# combine by composition. We don't prove the formula for ε (Abadi and others, 2016), but we can
# compute it.
#
# Our real run will have $n = 384$ students and batches of 32 on average, so $\gamma = 1/12$. An
# **epoch** is the number of steps that uses each student once on average, here 12, and 20 epochs
# make $T = 240$. Our $z$ is near 1, and noise as small as one student's effect hides her poorly.
# Adding up 240 such steps gives a useless ε, but two facts rescue us.
#
# First, adding assumes that every step gives the strongest possible evidence about Mei. In truth the
# noise makes some steps point toward her and others away, and they partly cancel. Second, she is
# absent from about 11 batches in 12, and the attacker doesn't know which ones.
#
# An **accountant** is a program that works out the total. The one in Google's library dp-accounting
# uses both facts. We describe one step to it, say how many there are, and ask for ε at
# $\delta = 10^{-5}$.


# %%
def run_epsilon(z, gamma, steps, delta=1e-5):
    step = dpa.PoissonSampledDpEvent(gamma, dpa.GaussianDpEvent(z))
    accountant = dpa.pld.PLDAccountant()
    accountant.compose(step, steps)
    return accountant.get_epsilon(delta)


epsilon = run_epsilon(z=1.012, gamma=1 / 12, steps=240)
print("ε =", format_loss(epsilon, 1))  # rounded up

# %% tags=["hide-input"]
# @title Code: find the ε of the same 240 steps in three ways
totals = {
    # Adding up the steps adds their δ's too, so each gets a 240th.
    "Adding up, no sampling": 240 * run_epsilon(1.012, 1, 1, delta=1e-5 / 240),
    "Accountant, no sampling": models.dp_sgd_epsilon(
        1.012, sampling_rate=1, steps=240, delta=1e-5
    ),
    "Accountant, with sampling": epsilon,
}
for way, cost in totals.items():
    print(f"{way}: ε = {format_loss(cost, 1 if cost < 100 else 0)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    added, unsampled, _ = totals.values()
    assert format_loss(epsilon, 1) == "8.8"
    assert 6.5 < added / unsampled < 7.5
    assert 19.5 < unsampled / epsilon < 21.5

# %% [markdown]
# With the very same noise, the first fact divides ε by about 7, and the second by about 20 more.
# The accountant never saw a record, so you can plan a run before you open the data. We chose
# $z = 1.012$ to reach 8.8, the ε of the study that we repeat next.
#
# > **Caution.** This ε holds only for Poisson sampling. Most training code *shuffles* the students
# > and cuts the list into fixed batches, so everyone is used in every epoch. Its true ε can be far
# > above the Poisson figure (Chua and others, 2024). The usual way to use the library
# > TensorFlow Privacy has this trap, and others that [the reference](../book/api/models.md) lists.

# %% [markdown] question="doubling-the-norm"
# > **Quick question.** In DP-SGD you double the clipping norm C. You keep the noise multiplier z, the sampling rate, the number of steps and δ. What happens?
# >
# > - (a) The noise doubles, and ε stays the same.
# > - (b) The noise doubles, and ε is halved.
# > - (c) The noise and ε both stay the same.
# > - (d) The noise stays the same, and ε doubles.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. The noise is σ = zC, so it grows with the sensitivity. ε depends on z and not on C.
#
# - Not (b). One student's influence doubles too, so she is hidden just as well as before.
# - Not (c). z is the noise divided by C. A larger C at the same z means more noise.
# - Not (d). The noise is zC, so it can't stay the same while z is fixed.
#
# </details>

# %% [markdown]
# ## Shimizu's network
#
# A **neural network** stacks weighted sums in *layers*. Each *unit* of a layer takes a weighted sum
# of the layer before it, and applies **ReLU**, a function that replaces a negative number with 0.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A network with two features, one layer of two units, and one output. Mei's features are minus 4 and 3. The first unit has the weights minus 1 and 0, and gives 4. The second has the weights 1 and 1, and ReLU turns its sum of minus 1 into 0. The last sum is 2, which the sigmoid turns into 0.88."}}
# @title Code: draw a small network
sheet = Drawing(height=66)
inputs = [
    sheet.box(25, 6, "logins: −4", "secret", width=34),
    sheet.box(75, 6, "homework: 3", "secret", width=34),
]
units = [
    sheet.box(25, 31, "weights (−1, 0)\nsum 4\nReLU gives 4", width=38),
    sheet.box(75, 31, "weights (1, 1)\nsum −1\nReLU gives 0", width=38),
]
last = sheet.box(50, 57, "weights (0.5, 1), sum 2\nsigmoid gives 0.88")
for one in units:
    for feature in inputs:
        sheet.arrow(feature, one)
    sheet.arrow(one, last)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    layer = np.maximum(np.array([[-1, 0], [1, 1]]) @ X[4], 0)
    assert layer.tolist() == [4, 0]
    assert round(predict(np.array([0.5, 1]), layer), 2) == 0.88

# %% [markdown]
# **Figure 13.4.** Mei goes through a network with one layer of two units. The left unit gives 0 for
# anyone who logs in often, so the network can use it to make an exception for her.
#
# With more than two labels there is a last sum for each, and **softmax** takes the sigmoid's place:
# it turns those sums into probabilities. Private training needs nothing new. A student's gradient
# is just a longer list, with six slopes here, and we clip the whole list to length $C$.
#
# Shimizu trained a network to predict a low, middle or high grade from 16 attributes, such as
# absences and raised hands (Amrieh and others, 2016). We use the paper's learning rate and its layers
# of 32, 64 and 128 units, and take each of the file's 480 rows as one student. The paper gives no
# batch size, $C$, $z$ or δ, so those are ours. [`DPSGDClassifier`](../book/api/models.md) in `dputil`
# runs the loop of figure 13.1, with TensorFlow Privacy doing the clipping.

# %%
public = {"classes": ["L", "M", "H"], "n_students": 384, "batch_size": 32}
shimizu = {"hidden_layers": (32, 64, 128), "learning_rate": 0.15}
network = models.DPSGDClassifier(
    noise_multiplier=1.012, clip_norm=1, epochs=50, **public, **shimizu
)

# %% [markdown]
# We train on 384 students and hold out the rest, on ten random splits, both with DP-SGD and with
# plain SGD, which has no clipping and no noise. We continue past epoch 20 to see what more training
# brings. Each ε is the cost of *one* model on its training students. It doesn't cover our repeats or
# the exact accuracies, which we show because this data is already published.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train both ways on ten splits, and score every epoch
students = datasets.load_lms_activity()
grades = students["class"].to_numpy()
# Ranges and lists of categories are public: none is read from the rows.
counts = ["raised_hands", "visited_resources"]
counts += ["announcements_view", "discussion"]
parts = [students[counts].clip(0, 100) / 100]
for column in students.columns.drop([*counts, "class"]):
    levels = LMS_ACTIVITY.columns[column].levels
    parts.append(pd.get_dummies(pd.Categorical(students[column], levels)))
features = np.hstack(parts).astype(float)

no_privacy = {"epsilon": np.inf, "noise_multiplier": None, "clip_norm": np.inf}
methods = {"SGD": no_privacy, "DP-SGD": {}}
groups = ["training", "held out"]
accuracy = {(method, group): [] for method in methods for group in groups}
for _ in range(10):
    split = np.split(rng.permutation(len(grades)), [384])
    for method, settings in methods.items():
        model = clone(network).set_params(**settings, random_state=rng)
        model.fit(features[split[0]], grades[split[0]])
        right = np.array(list(model.staged_predict(features))) == grades
        for group, rows in zip(groups, split, strict=True):
            accuracy[method, group].append(right[:, rows].mean(axis=1))
accuracy = {key: np.transpose(runs) for key, runs in accuracy.items()}
majority = students["class"].value_counts(normalize=True).max()
print(f"Weights in the network: {model.checkpoints_.shape[1]:,}")
print(f"Share of the most common grade: {majority:.2f}")
print(f"ε after all 50 epochs: {format_loss(model.epsilon_, 1)}")

# %% tags=["hide-input", "shimizu-figure-9"] mystnb={"image": {"alt": "Three stacked panels over 50 epochs, with the paper's values as diamonds at epoch 20. Without privacy, training accuracy climbs far above held-out accuracy, and the paper's value is near the training curve. With DP-SGD the two curves stay closer, and the paper's value is below both. The bottom panel shows epsilon rising with every epoch and passing 8.8 at epoch 20."}}
# @title Code: draw our runs with the paper's values
fig, axes = plt.subplots(
    3, 1, sharex=True, figsize=(5.6, 7.6), height_ratios=[3, 3, 2]
)
epochs = np.arange(1, 51)
paper = {"SGD": 0.91, "DP-SGD": 0.57}
diamond = {"marker": "D", "ls": "", "color": plots.BLACK, "markersize": 7}
looks = [{"color": plots.ORANGE, "ls": ":"}, {"color": plots.BLUE}]
for ax, method in zip(axes, methods, strict=False):
    for group, look in zip(groups, looks, strict=True):
        plots.band(ax, epochs, accuracy[method, group], group, **look)
    plots.baseline(ax, majority, "most common grade")
    ax.plot(20, paper[method], label="Shimizu", **diamond)
    ax.set(title=method, ylabel="Accuracy", ylim=(0.35, 1.01))
fig.legend(
    *axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2
)
ticks = [0, 1, 2, 5, 10, 20, 30, 40, 50]
schedule = {"sampling_rate": 1 / 12, "delta": 1e-5}
spent = [models.dp_sgd_epsilon(1.012, steps=12 * k, **schedule) for k in ticks]
axes[2].plot(ticks, spent, color=plots.GREEN)
axes[2].plot(20, 8.8, **diamond)
axes[2].set(title="Spent by DP-SGD", xlabel="Epoch", ylabel="ε")
plt.show()

# %% [markdown]
# **Figure 13.5.** Shimizu's Figure 9, repeated. Lines are means, and bands hold the middle 90% of
# the splits. The gap between training and held-out accuracy is much smaller with DP-SGD.

# %% tags=["hide-input", "nbval-ignore-output", "shimizu-figure-9"]
# @title Code: set our accuracy beside the paper's
rows = {
    f"{method}, {group}": [
        paper[method],
        runs[19].mean(),
        runs[19].std(ddof=1),
    ]
    for (method, group), runs in accuracy.items()
}
at_20 = pd.DataFrame(rows, index=["paper", "ours", "s.d."]).T
at_20.rename_axis(columns="at epoch 20").round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert format_loss(spent[5], 1) == "8.8" and model.epsilon_ == spent[-1]
    assert format_loss(model.epsilon_, 1) == "14.6"
    assert 6_000 < np.exp(8.8) < 7_000
    if students.attrs["source"] == "real":
        ours = at_20["ours"]
        assert 0.67 < ours["DP-SGD, held out"] < 0.77
        assert 0.69 < ours["SGD, held out"] < 0.79
        assert ours["SGD, held out"] - ours["DP-SGD, held out"] < 0.06
        assert 0.82 < ours["SGD, training"] < 0.91
        assert accuracy["SGD", "held out"].max() < 0.91
        gap = {
            method: accuracy[method, "training"] - accuracy[method, "held out"]
            for method in methods
        }
        assert gap["SGD"][-10:].mean() > 2 * gap["DP-SGD"][-10:].mean()
        private = accuracy["DP-SGD", "held out"].mean(axis=1)
        assert private[29:].mean() - private[19] < 0.05

# %% [markdown]
# Privacy costs surprisingly little here. At epoch 20, where ε = 8.8, the private network scores
# about 0.70 on held-out students, within a few points of the plain one. Much of what the plain
# network gains on its training students is memorizing, which never helped with new ones. The noise
# does limited harm because it points a new way at every step and partly cancels, while the
# gradients point in much the same direction and add up.
#
# Shimizu reports a much larger fall, from 0.91 to 0.57, without saying which students were scored.
# None of our splits reaches 0.91 on held-out students, so that may be a training accuracy. Our
# private network is still learning at epoch 20, so slower settings or one unlucky run could explain
# the 0.57.
#
# ## What the school should do
#
# Mei's school should fix its settings, compute ε, and train once with DP-SGD and no seed. Her
# gradient then counts for no more than $C$ in any step, and the noise covers it. But our ε of 8.8 is
# a weak promise, since $e^{8.8}$ is over 6,000. A stronger one needs more noise, and so a smaller
# model or more students.
#
# The school should also check accuracy for each group, and not publish it. A method that stops one
# student from shaping the model makes it hard for a rare group to shape it too (Bagdasaryan and
# others, 2019), and students like Mei may be predicted badly.
#
# > **Caution.** Trying several settings and publishing the best model costs more than one run,
# > because the records chose the winner (Papernot and Steinke, 2022). Choose settings on public or
# > invented data. Otherwise count the steps of every run, and add noise to the scores that you
# > compare.
#
# ## Summary
#
# - Gradient descent moves a model's weights, step by step, against the students' mean gradient.
# - DP-SGD samples a batch by coin tosses, clips each gradient to length $C$, and adds Gaussian noise
#   with $\sigma = zC$ to the sum.
# - An accountant finds ε from $z$, $\gamma$, $T$ and δ. Its answer is far below the sum of the
#   steps, and holds only for the sampling that really ran.
#
# ## Exercises
#
# **1. By hand.** The weights are (0, 0), and the batch holds two students. Eli has $x = (6, 8)$ and
# failed. Fumi has $x = (1, 0)$ and passed. Take $C = 1$, $\eta = 0.5$, $\gamma = 0.5$ and $n = 10$.
# The noise comes out as (0.9, −1.8). What are the new weights?
#
# <details><summary>Hint</summary>
#
# Both predictions are 0.5. Find each gradient and clip it before you add, and don't divide by 2.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Eli's gradient is $(0.5 - 0) \times (6, 8) = (3, 4)$. Its length is 5, so it is clipped to
# (0.6, 0.8). Fumi's is (−0.5, 0), which is short enough. The sum is (0.1, 0.8), and with the noise
# it is (1, −1). The expected size of the batch is $\gamma n = 5$, so the new weights are
# $-0.5 \times (1, -1)/5 = (-0.1, 0.1)$.
#
# </details>
#
# **2. Lab: clip and add noise.** Write the part of DP-SGD that protects the students. `gradients` has
# one row for each student in the batch, which may be empty. Return the noisy sum of the clipped rows.


# %% tags=["lab", "nbval-ignore-output"]
def clip_and_noise(gradients, C, z, rng):
    total = np.zeros(gradients.shape[1])
    for g in gradients:
        length = np.linalg.norm(g)
        total += ...
    return ...


labs.check(clip_and_noise)

# %% [markdown]
# <details><summary>Hint</summary>
#
# Shrink a row only if it is longer than $C$. For the noise, `rng.normal(scale=..., size=...)` gives a
# separate draw for each entry.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Dividing by `max(1, length / C)` shrinks a long row, leaves a short one alone, and never divides
# by 0. The sum then gets its noise once, with $\sigma = zC$. Each entry needs its own draw, or an
# attacker could subtract one entry from another and remove it. Even an empty batch gets noise,
# because an exact 0 would show that nobody was in it.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def clip_and_noise(gradients, C, z, rng):
    total = np.zeros(gradients.shape[1])
    for g in gradients:
        length = np.linalg.norm(g)
        total += g / max(1, length / C)
    return total + rng.normal(scale=z * C, size=len(total))


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(clip_and_noise).passed
    eli, fumi = clip(0.5 * np.array([6, 8]), 1), clip(np.array([-0.5, 0]), 1)
    assert np.allclose(-0.5 * (eli + fumi + [0.9, -1.8]) / 5, [-0.1, 0.1])

# %% [markdown]
# **3. Judge.** A vendor says: "Our model is trained with DP-SGD at ε = 2. Each row is one week of
# one student. We shuffled the rows into batches, and kept the best of 40 runs." Give three reasons
# why a student's real ε may be much larger.
#
# <details><summary>Hint</summary>
#
# Compare each part of the statement with the conditions of the theorem.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The clipping limits one row, so a student with 30 weeks has 30 gradients and a far weaker
# guarantee. The 2 may have been computed for Poisson sampling, which did not run. Finally, it may
# cover one run, although all 40 runs and their scores decided which model was published.
#
# </details>
#
# ## References
#
# - Abadi, M., Chu, A., Goodfellow, I., McMahan, H. B., Mironov, I., Talwar, K. and Zhang, L. (2016).
#   Deep learning with differential privacy. *CCS*.
# - Amrieh, E. A., Hamtini, T. and Aljarah, I. (2016). Mining educational data to predict student's
#   academic performance using ensemble methods. *International Journal of Database Theory and
#   Application* 9(8).
# - Bagdasaryan, E., Poursaeed, O. and Shmatikov, V. (2019). Differential privacy has disparate
#   impact on model accuracy. *NeurIPS*.
# - Chua, L., Ghazi, B., Kamath, P., Kumar, R., Manurangsi, P., Sinha, A. and Zhang, C. (2024). How
#   private are DP-SGD implementations? *ICML*.
# - Papernot, N. and Steinke, T. (2022). Hyperparameter tuning with Renyi differential privacy.
#   *ICLR*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.4.
