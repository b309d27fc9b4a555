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
# # 14. Neural networks with DP-SGD
#
# A school trains a model to predict who will do badly, from what its learning platform records. It
# gives the model to the other schools in its district. No records go with it, only the numbers that
# the model has learned. Now think of Mei, an invented student who rarely logs in and still earns
# top scores. To get her result right, the model learns an exception for students just like her.
# Anyone who asks the model about such a student can tell that Mei was in the data.
#
# **Can the school train its model so that no one student leaves such a trace?** You do not need to
# have trained a model of this kind before. We start with five students and two numbers to learn.
#
# **After this chapter you will be able to:**
#
# - work out a loss, a gradient and a training step by hand;
# - make that step private, and say why it is private;
# - find the ε of a whole training run, and name the habits that make that ε untrue;
# - check which groups of students lose accuracy.
#
# You need the Gaussian mechanism and δ from [chapter 3, Composition](03_composition.ipynb), and
# held-out accuracy from [chapter 12, Naive Bayes and logistic regression](12_naive_bayes.ipynb).
# [The primer](00_primer.ipynb) explains $e^x$, logarithms and gradients. The chapter trains many
# networks, so it takes a minute or two to run.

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
import math
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, models, plots
from dputil.budget import format_loss
from dputil.core import generator
from dputil.datasets.catalog import LMS_ACTIVITY
from dputil.drawing import Drawing, tint
from scipy.special import expit, softmax

# %% [markdown]
# ## The idea
#
# Training improves a model in many small steps. In each step, every student's record suggests a
# small change to the model. The suggestions are added up, and the model is changed. Private
# training adds three things to that loop.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A loop. From the model and the students' records, a step samples students, works out one suggested change for each, clips the changes, adds them up with noise, and changes the model. Sampling, clipping and noise are marked as the three additions."}}
# @title Code: draw one step of private training
sheet = Drawing(height=84)
steps = [
    ("the students' records", "secret"),
    ("1. sample some students", "noise"),
    ("each one suggests a change", "secret"),
    ("2. clip each suggestion", "public"),
    ("3. add them up, with noise", "noise"),
    ("change the model", "released"),
]
boxes = [
    sheet.box(38, 7 + 14 * i, *step, width=62) for i, step in enumerate(steps)
]
for above, below in zip(boxes, boxes[1:], strict=False):
    sheet.arrow(above, below)
sheet.ax.plot([69.5, 80, 80], [77, 77, 21], color=plots.GRAY, linewidth=1.8)
sheet.arrow((80.5, 21), (69, 21))
sheet.text(89, 49, "repeat")
plt.show()

# %% [markdown]
# **Figure 14.1.** One step of private training. The three numbered boxes protect the students. The
# records reach the model only through a noisy sum.
#
# We first build the loop with no protection, and see what goes wrong.
#
# ## Training, with no privacy
#
# ### A model with two weights
#
# Here is an invented class of five. Each student has two features: logins in a week, and hours of
# homework in a week. From each we have subtracted the number that the course expects. So Mei's −4
# means four logins fewer than expected. The label `passed` is 1 for a pass and 0 for a fail.
# (Chapter 12 wrote a fail as −1. Using 0 makes this chapter's formulas shorter.)

# %%
five = pd.DataFrame(
    [[3, 4, 1], [1, 0, 1], [-1, 1, 0], [0, -1, 0], [-4, 3, 1]],
    index=["Aiko", "Ben", "Chen", "Dara", "Mei"],
    columns=["logins", "homework", "passed"],
)
five

# %% [markdown]
# We keep each student's features, $x$, and label, $y$, under the student's name.

# %%
names = list(five.index)
x_of = {name: five.loc[name].to_numpy()[:2] for name in names}
y_of = five["passed"].to_dict()
print("Mei: x =", x_of["Mei"], "and y =", y_of["Mei"])

# %% [markdown]
# Our model is a logistic regression. It has one **weight** for each feature, and we call the list
# of weights $\theta$ (theta). It predicts in two steps.
#
# 1. Multiply each feature by its weight, and add the results. This weighted sum is written
#    $\theta \cdot x$, or `theta @ x` in NumPy.
# 2. Turn the sum into a probability of passing, $\hat y$, with the formula below. SciPy calls it
#    `expit`.
#
# $$\hat y = \frac{1}{1 + e^{-\theta \cdot x}}$$
#
# A sum of 0 gives 0.5. A large positive sum gives nearly 1, and a large negative sum gives
# nearly 0. Let us try the weights (0.5, 0) on Mei.

# %%
theta = np.array([0.5, 0.0])
weighted_sum = theta @ x_of["Mei"]
print("Weighted sum:", weighted_sum)
print(f"Probability of a pass: {expit(weighted_sum):.2f}")

# %% [markdown]
# The sum is 0.5 × (−4) + 0 × 3 = −2, so the model gives Mei a probability of 0.12. But she passed.
# To improve the weights, we need a number that says how wrong they are.
#
# ### The loss
#
# > **Definition: loss.** A number that says how wrong a model is about one student. Here it is
# > minus the logarithm of the probability that the model gave to the student's true result.
#
# The loss has nothing to do with the *privacy* loss of chapter 2. If the model gave the true result
# a probability of 1, the loss is 0. The smaller that probability, the larger the loss.


# %%
def loss(theta, name):
    passes = expit(theta @ x_of[name])
    return -np.log(passes if y_of[name] == 1 else 1 - passes)


for name in names:
    print(f"{name:5} loss {loss(theta, name):.2f}")

# %% [markdown]
# Mei's loss is −ln 0.12, about 2.13, the largest of the five. To train a model is to look for
# weights that make the mean loss small.
#
# ### The gradient
#
# Training starts with no knowledge: both weights are 0. Which way should they move? We can find out
# by trying. Raise one weight by a tiny amount, and see how fast Mei's loss changes.

# %%
theta = np.zeros(2)
for tiny in ([0.001, 0], [0, 0.001]):
    change = loss(theta + tiny, "Mei") - loss(theta, "Mei")
    print(f"Add {tiny}: slope {change / 0.001:+.1f}")

# %% [markdown]
# Raising the first weight raises her loss, with a slope of 2. Raising the second weight lowers her
# loss, with a slope of −1.5. The list (2, −1.5) is her gradient.
#
# > **Definition: gradient.** A list of slopes, one for each weight. Each says how fast the loss
# > rises when that weight rises. To lower the loss, move the weights in the opposite direction.
#
# We need not try every weight in this way. For logistic regression, calculus gives a short formula. The
# gradient $g$ is the model's error times the student's features:
#
# $$g = (\hat y - y)\,x$$
#
# With both weights at 0, $\hat y$ is 0.5 for everyone. So Mei's gradient is (0.5 − 1) × (−4, 3) =
# (2, −1.5), as we just found. Here are all five.


# %%
def gradient(theta, name):
    error = expit(theta @ x_of[name]) - y_of[name]
    return error * x_of[name] + 0.0  # + 0.0 turns -0.0 into 0.0


for name in names:
    print(f"{name:5}", gradient(theta, name))

# %% [markdown]
# ### A step, and a loop
#
# The gradients are the "suggestions" of Figure 14.1. We add them up, divide by the number of
# students $n$, and move the weights the opposite way. A number $\eta$ (eta), the **learning rate**,
# sets the size of the move. We take $\eta = 0.5$.

# %%
eta, n = 0.5, 5
total = sum(gradient(theta, name) for name in names)
print("Sum of gradients:", total)
print("New weights:     ", theta - eta * total / n)

# %% [markdown]
# The sum is (−0.5, −3.5). So the new weights are (0, 0) − 0.5 × (−0.5, −3.5) / 5 = (0.05, 0.35).
# That was one step. Training repeats it.
#
# > **Definition: gradient descent.** Training by repeating one step: work out the mean gradient,
# > and move the weights a little in the opposite direction.


# %%
def train_plain(students, steps):
    theta = np.zeros(2)
    for _ in range(steps):
        total = sum(gradient(theta, name) for name in students)
        theta = theta - eta * total / n
    return theta


# %% [markdown]
# We run the loop for more and more steps, and watch the mean loss.

# %%
for steps in (0, 1, 2, 5, 20):
    fitted = train_plain(names, steps)
    mean_loss = np.mean([loss(fitted, name) for name in names])
    print(f"Step {steps:2}: loss {mean_loss:.2f}, θ = {fitted.round(2)}")

# %% [markdown]
# The loss falls quickly at first, and then more slowly. You have trained a model. Much larger
# models are trained by the same loop.
#
# ### The flaw
#
# Now train twice, with Mei and without her. (Both runs divide by the planned class size, $n = 5$.)
# Then ask each model about a student with Mei's features.

# %%
classes = {"with Mei": names, "without Mei": names[:4]}
for label, members in classes.items():
    passes = expit(train_plain(members, 20) @ x_of["Mei"])
    print(f"Trained {label}: {passes:.2f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert gradient(theta, "Mei").tolist() == [2, -1.5]
    assert np.isclose(change / 0.001, -1.5, atol=0.01)
    assert np.allclose(train_plain(names, 1), [0.05, 0.35])
    assert mean_loss < 0.5
    assert passes < 0.2 and expit(fitted @ x_of["Mei"]) > 0.7

# %% [markdown]
# One model expects such a student to pass, and the other expects her to fail. Nothing in the loop
# is random. So an attacker who knows the other four records can train both models, and see which
# one the school published. The attacker learns for certain whether Mei was in the data.
#
# ## One private step, by hand
#
# First we say what we protect. The **privacy unit** is one student, with one row. Neighbors
# **add or remove** a student. The list of features and all the settings are **public**. The planned
# number of students, $n$, is one of those settings.
#
# The records reach the model only through the sum of gradients. So we can protect the students by
# adding noise to that sum. But how much noise? Mei's gradient is long because her features are far
# from 0. Another student's could be longer still. With no limit on one gradient, the sum has no
# finite sensitivity, and no amount of noise is enough.
#
# ### Clip each gradient
#
# In chapter 2 we clipped a score to public bounds. Here we clip a gradient to a public length. The
# length of a list, written $\lVert g \rVert$, is the square root of the sum of its squares. Mei's
# gradient has length $\sqrt{2^2 + 1.5^2} = 2.5$.
#
# > **Definition: clipping norm.** The greatest length, $C$, that one student's gradient may have. A
# > longer gradient is shrunk to length $C$, and keeps its direction. A shorter one is left alone.
#
# With $C = 1$, Mei's gradient is 2.5 times too long. So we divide both of its entries by 2.5, and
# get (0.8, −0.6).


# %%
def clip(g, C):
    length = np.linalg.norm(g)
    return g / max(1, length / C)


# %% [markdown]
# Here is each student's length before clipping, and the gradient after clipping.

# %%
C = 1.0
for name in names:
    g = gradient(theta, name)
    print(f"{name:5} length {np.linalg.norm(g):.2f} →", clip(g, C))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Five arrows start at the center of a circle of radius 1. The arrows of Ben, Chen and Dara end inside the circle and are unchanged. Those of Aiko and Mei reach far outside, and are cut back to the circle's edge in the same direction."}}
# @title Code: draw the five gradients and the circle
sheet = Drawing(height=84)
center, unit = np.array([46, 28]), np.array([22, -22])
circle = plt.Circle(
    center, 22 * C, facecolor=tint("public", 0.1), edgecolor=plots.GRAY
)
sheet.ax.add_patch(circle)
sheet.ax.plot(
    [16, 76],
    [28, 28],
    [46, 46],
    [3, 56],
    color="#BBBBBB",
    linewidth=0.8,
    zorder=1,
)
sheet.text(77, 28, "first entry", ha="left", color=plots.GRAY)
sheet.text(48, 58, "second entry", color=plots.GRAY)
sheet.text(67, 9, "circle of\nradius C = 1", ha="left")
beside = {
    "Aiko": (0, 3),
    "Ben": (-4.5, -2.7),
    "Chen": (3, -2.5),
    "Dara": (0, 2.5),
    "Mei": (0, 3),
}
for name in names:
    g = gradient(theta, name)
    tip, clipped_tip = center + unit * g, center + unit * clip(g, C)
    if np.linalg.norm(g) > C:
        sheet.arrow(clipped_tip, tip, dashed=True)
    sheet.arrow(center, clipped_tip, role="secret")
    sheet.text(*(tip + beside[name]), name)
sheet.arrow((52, 72), (63, 72), role="secret")
sheet.text(65, 72, "kept", ha="left")
sheet.arrow((52, 78), (63, 78), dashed=True)
sheet.text(65, 78, "clipped away", ha="left")
plt.show()

# %% [markdown]
# **Figure 14.2.** Each gradient is an arrow. Clipping cuts Aiko's and Mei's arrows back to the
# circle, and leaves the other three alone. Whatever a student's record holds, her clipped arrow
# cannot leave the circle.
#
# Now add up the clipped gradients, with Mei and without her.

# %%
for label, members in classes.items():
    total = sum(clip(gradient(theta, name), C) for name in members)
    print(f"Sum {label}:", total)

# %% [markdown]
# The two sums differ by Mei's clipped gradient, (0.8, −0.6), which has length 1. Take any student
# in any class. Adding or removing her adds or removes one arrow of length at most $C$. So the $L_2$
# sensitivity of the sum is $\Delta_2 = C$.
#
# > **Quick question.** With $C = 1$, what do the gradients (3, −4) and (0.3, −0.4) become?
#
# <details><summary>Answer</summary>
#
# The first has length $\sqrt{9 + 16} = 5$, so we divide by 5 and get (0.6, −0.8). The second has
# length 0.5. It is inside the circle, and stays as it is.
#
# </details>
#
# ### Sample, and add noise
#
# Clipping alone is not private, because the two sums still differ. But now that we know the
# sensitivity, we can use the Gaussian mechanism. We add normal noise to each entry of the sum.
#
# > **Definition: noise multiplier.** The number $z$ that sets the noise from the clipping norm. The
# > noise on each entry has standard deviation $\sigma = zC$.
#
# One more change helps. With many students, using all of them in every step is slow. So each step
# uses a random few, called a **batch**. Training on random batches is called *stochastic* gradient
# descent, or SGD. ("Stochastic" means random.)
#
# Batches also help privacy. A student who is not in the batch has no effect on that step. The
# batches are secret, so the attacker doesn't even know in which steps to look for her.
#
# > **Definition: Poisson sampling.** Forming a batch by tossing a separate coin for each student.
# > Each joins with the same probability $\gamma$ (gamma), the *sampling rate*.
#
# Let us take one whole step, with $\gamma = 0.8$ and $z = 4$. Each student gets a random number
# between 0 and 1, and joins if it is below 0.8. We fix the seed only so that you see the same
# numbers as we do.

# %%
gamma, z = 0.8, 4.0
toy_rng = np.random.default_rng(14)
coins = {name: toy_rng.random() for name in names}
batch = [name for name in names if coins[name] < gamma]
for name in names:
    print(f"{name:5} {coins[name]:.2f}", "in" if name in batch else "out")

# %% [markdown]
# Ben, Chen and Mei are in the batch. We add up their clipped gradients: (−0.5, 0) + (−0.5, 0.5) +
# (0.8, −0.6). Then we draw one noise value for each of the two entries.

# %%
total = np.zeros(2)
for name in batch:
    total += clip(gradient(theta, name), C)
noise = toy_rng.normal(0, z * C, size=2)
print("Clipped sum:", total)
print("Noise:      ", noise.round(2))
print("Noisy sum:  ", (total + noise).round(2))

# %% [markdown]
# Last, we move the weights. We divide by the *expected* size of the batch,
# $\gamma n = 0.8 \times 5 = 4$. We must not divide by its actual size, 3. That is an exact count of
# students, with no noise. The size of the step would reveal something about it, and no ε would
# cover that.

# %%
new_theta = theta - eta * (total + noise) / (gamma * n)
print("New weights:", new_theta.round(3))

# %% [markdown]
# The new weights are (0, 0) − 0.5 × (4.79, 0.03) / 4. In so small a class, this step is nearly all
# noise. Only the new weights are kept. The batch, the clipped sum and the noise stay secret.
#
# > **Definition: DP-SGD.** Differentially private stochastic gradient descent (Abadi and others,
# > 2016). Each step samples a batch, clips each student's gradient, and adds Gaussian noise to
# > their sum.
#
# Here is the step as a formula. Student $i$ has the gradient $g_i$, and $\bar g_i$ is that gradient
# after clipping. The arrow means "is replaced by".
#
# $$
# \begin{aligned}
# \bar g_i &= g_i \,/\, \max(1,\ \lVert g_i \rVert / C) \\
# \theta &\leftarrow \theta - \frac{\eta}{\gamma n} \Big( \sum_{i \in \text{batch}} \bar g_i +
# \text{noise} \Big)
# \end{aligned}
# $$
#
# ### Why it is private
#
# 1. Clipping makes sure that one student moves the sum by at most $C$.
# 2. Noise with $\sigma = zC$ hides a move of that size. This is the Gaussian mechanism. Its ε
#    depends on how large the noise is compared with the sensitivity, and that ratio is $z$.
# 3. A student is in the batch only with probability $\gamma$. This lowers the step's ε further.
# 4. The new weights come from the noisy sum, the old weights and public settings. That is
#    post-processing, which costs no privacy.
# 5. Each step looks at the records again. So the costs of all the steps combine into one total ε
#    and δ, by composition. We find that total below.
#
# > **Caution.** Take $n$ from something public, such as the number of places on the course. Do not
# > count the rows: their number changes when one student is added. A wrong $n$ can cost accuracy,
# > but it never costs privacy.
#
# ## The private loop
#
# The same step, as a function, first builds the noisy sum. If the batch happens to be empty, the
# sum is noise alone, and the step still takes place.


# %%
def noisy_sum(theta, students, rng):
    total = np.zeros(2)
    for name in students:
        if rng.random() < gamma:  # 1. sample
            total += clip(gradient(theta, name), C)  # 2. clip
    return total + rng.normal(0, z * C, size=2)  # 3. add noise


# %% [markdown]
# The loop around it is almost the same as `train_plain`.


# %%
def train_private(students, steps, rng):
    theta = np.zeros(2)
    for _ in range(steps):
        total = noisy_sum(theta, students, rng)
        theta = theta - eta * total / (gamma * n)
    return theta


# %% [markdown]
# Can the attacker still tell whether Mei took part? We train for 20 steps, 100 times with her and
# 100 times without her.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The two final weights of 200 private runs. The runs with Mei and the runs without her form two wide clouds that overlap. The two results of plain training are single points, clearly apart."}}
# @title Code: train 200 times, and draw the final weights
fig, ax = plt.subplots(figsize=(5.6, 4.6))
clouds = {}
styles = [(plots.BLUE, "o"), (plots.RED, "^")]
for (label, members), (color, marker) in zip(
    classes.items(), styles, strict=True
):
    clouds[label] = np.array(
        [train_private(members, 20, toy_rng) for _ in range(100)]
    )
    ax.plot(
        *clouds[label].T,
        marker,
        color=color,
        alpha=0.45,
        label=f"private, {label}",
    )
    big = {
        "color": color,
        "markersize": 13,
        "mec": "black",
        "mew": 2,
        "zorder": 3,
    }
    ax.plot(*train_plain(members, 20), marker, label=f"plain, {label}", **big)
ax.set(xlabel="Weight of logins", ylabel="Weight of homework")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    shift = clouds["with Mei"].mean(axis=0) - clouds["without Mei"].mean(
        axis=0
    )
    assert (np.abs(shift) < 1.5 * clouds["with Mei"].std(axis=0)).all()
    assert np.allclose(clip(gradient(theta, "Mei"), C), [0.8, -0.6])
    assert batch == ["Ben", "Chen", "Mei"]

# %% [markdown]
# **Figure 14.3.** Plain training always ends at one of the two large marks, which reveals whether
# Mei took part. Private training can end almost anywhere in a cloud, and the two clouds overlap.
# One published model gives the attacker a hint, but no certainty.
#
# The clouds are also very wide. With five students, the model is mostly noise. We will need more
# students.
#
# ### The library agrees
#
# TensorFlow Privacy is a library for private training. Its `GaussianSumQuery` does our clipping and
# adding. Each call of `accumulate_record` clips one gradient to length `C`, and adds it to the sum
# so far. We give it our five gradients, in TensorFlow's own kind of array.

# %% tags=["nbval-ignore-output"]
tf, GaussianSumQuery = models.import_tensorflow_privacy()
query = GaussianSumQuery(l2_norm_clip=C, stddev=z * C)
their_sum = tf.zeros(2)
for name in names:
    g = tf.constant(gradient(theta, name), tf.float32)
    their_sum = query.accumulate_record(C, their_sum, g)
print("Its clipped sum:", their_sum.numpy().round(2))

# %% [markdown]
# That is the sum with Mei that we found by hand. Next, `get_noised_result` adds noise to a sum,
# using the settings in `state`. We give it a list of 10,000 zeros, so that the result is noise
# alone.

# %% tags=["nbval-ignore-output"]
state = query.initial_global_state()
their_noise, _, _ = query.get_noised_result(tf.zeros(10_000), state)
print(f"Standard deviation: {np.std(their_noise):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    ours = sum(clip(gradient(theta, name), C) for name in names)
    assert np.allclose(their_sum, ours, atol=1e-4)
    assert np.allclose(ours, [-0.8, -1.4])
    assert 0.9 < np.std(their_noise) / (z * C) < 1.1

# %% [markdown]
# The standard deviation is about $zC = 4$, the same as for our own noise.
#
# ### What a whole run spends
#
# An accountant adds up the cost of the steps. Plain addition of ε's would give far too large a
# total. `dp_sgd_epsilon` calls Google's dp-accounting library, which uses the PLD accounting of
# chapter 3 to prove a much smaller total. It needs only $z$, $\gamma$, δ and the number of steps,
# $T$. So we can ask it before we touch any data. We take $\delta = 10^{-5}$. `format_loss` rounds
# ε up, so that we never print a stronger promise than we have.

# %%
DELTA = 1e-5
for T in (1, 5, 20):
    epsilon = models.dp_sgd_epsilon(
        z, sampling_rate=gamma, steps=T, delta=DELTA
    )
    print(f"T = {T:2}: ε = {format_loss(epsilon, 1)}")

# %% [markdown]
# More steps cost more, although 20 steps cost much less than 20 times one step. Each cloud in
# Figure 14.3 came from 20 steps, so publishing one of its models would cost ε = 4.0. A larger $z$
# would lower that. So would a smaller $\gamma$: here are the same 20 steps at three sampling rates.

# %%
cost = {}
for chance in (1, 0.8, 0.1):
    cost[chance] = models.dp_sgd_epsilon(
        z, sampling_rate=chance, steps=20, delta=DELTA
    )
    print(f"γ = {chance:3}: ε = {format_loss(cost[chance], 1)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert format_loss(cost[0.8], 1) == "4.0" and cost[0.1] < cost[1] / 10

# %% [markdown]
# With the same noise, using a tenth of the students in each step costs less than a tenth of the ε.
#
# > **Quick question.** To save time, a friend adds up the gradients first, and then clips the *sum*
# > to length $C$. Can one student still move the result by only $C$?
#
# <details><summary>Answer</summary>
#
# No. Take $C = 1$, and suppose that the other gradients add up to (1, 0). One student with the
# gradient (−5, 0) makes the sum (−4, 0), which is clipped to (−1, 0). So she moves the result by 2,
# which is $2C$. The noise was chosen for a move of $C$, so the accountant's ε would be untrue. Clip
# each student separately.
#
# </details>
#
# ## From two weights to a network
#
# A logistic regression makes one weighted sum. A neural network makes many, in layers.
#
# > **Definition: neural network.** A model made of layers of *units*. Each unit takes a weighted
# > sum of the layer before it. The layers between the features and the output are called *hidden
# > layers*, and their units replace a negative sum with 0.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A small network for Mei. Her features, minus 4 and 3, feed two hidden units. The first has weights 1 and 1, so its sum is minus 1, which becomes 0. The second has weights minus 1 and 0, so its sum is 4. The output has weights 2 and 0.5, so its sum is 2 and the probability is 0.88."}}
# @title Code: draw a small network
sheet = Drawing(height=60)
for place, title in ((12, "features"), (51, "hidden layer"), (88, "output")):
    sheet.text(place, 4, title, bold=True)
logins = sheet.box(12, 17, "logins\n−4", "secret", width=21)
homework = sheet.box(12, 50, "homework\n3", "secret", width=21)
upper = sheet.box(53, 17, "sum −1\ngives 0")
lower = sheet.box(53, 50, "sum 4\ngives 4")
output = sheet.box(88, 33.5, "sum 2\ngives 0.88", width=22)
for start, end in [(a, b) for a in (logins, homework) for b in (upper, lower)]:
    sheet.arrow(start, end)
sheet.arrow(upper, output)
sheet.arrow(lower, output)
weights = [
    (33, 14, "× 1"),
    (33, 53, "× 0"),
    (19, 29, "× −1"),
    (20, 38, "× 1"),
    (72, 21, "× 2"),
    (73, 47, "× 0.5"),
]
for weight in weights:
    sheet.text(*weight)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    hidden = np.maximum(np.array([[1, 1], [-1, 0]]) @ x_of["Mei"], 0)
    assert (
        hidden.tolist() == [0, 4]
        and round(expit(hidden @ [2, 0.5]), 2) == 0.88
    )

# %% [markdown]
# **Figure 14.4.** A network with six weights, one on each arrow, predicts for Mei. The upper unit's
# sum is 1 × (−4) + 1 × 3 = −1, which becomes 0. The lower unit's sum is (−1) × (−4) + 0 × 3 = 4.
# The output's sum is 2 × 0 + 0.5 × 4 = 2, and `expit` turns it into 0.88.
#
# Look at the lower unit. For a student who logs in more than expected, its sum is negative, so it
# gives 0. It responds only to students who rarely log in. Units like this let a network treat
# different kinds of student differently. They also let it learn an exception for one student. (A
# real network adds one more learned number to each unit's sum. We count those numbers among the
# weights.)
#
# The training loop stays the same. The list $\theta$ is longer, and it starts from small random
# numbers so that the units differ. A student's gradient still has one slope for each weight, and a
# library such as TensorFlow works those slopes out. We clip that whole long list to length $C$.
#
# With three grades to predict, the output has three sums. The function `softmax` takes the place of
# `expit`. It raises $e$ to each sum, and divides by the total so that the three probabilities add
# up to 1.

# %%
print(softmax([2, 1, 0]).round(2))

# %% [markdown]
# The first probability is $e^2 / (e^2 + e^1 + e^0) = 0.67$. It is the largest, so the model guesses
# the first grade. If the student really has the second grade, her loss is −ln 0.24.
#
# ## A network for real students
#
# Our data come from a school's learning platform (Amrieh and others, 2016). Each student has 16
# attributes, such as nationality, absences and how often they raised a hand. The label is a final
# grade: low, middle or high. We take each row to be a different student.
#
# A network needs numbers. Four attributes are counts with a public range of 0 to 100, so we divide
# them by 100.

# %%
students = datasets.load_lms_activity()
GRADES = ["L", "M", "H"]
COUNTS = ["raised_hands", "visited_resources"]
COUNTS += ["announcements_view", "discussion"]
features = [students[COUNTS].clip(0, 100) / 100]

# %% [markdown]
# For the other attributes, each category gets its own column of zeros and ones. For example, gender
# becomes two columns: (1, 0) for a boy and (0, 1) for a girl. The function `pd.get_dummies` makes
# these columns.
#
# The categories must come from a public list, such as an enrollment form. If they came from the
# rows, a column for a rare nationality would reveal its only student. We treat the library's
# description of the file, `LMS_ACTIVITY`, as that form. `pd.Categorical` attaches its list to the
# answers.

# %%
for column in students.columns.drop([*COUNTS, "class"]):
    public_list = LMS_ACTIVITY.columns[column].levels
    answers = pd.Categorical(students[column], public_list)
    features.append(pd.get_dummies(answers))
X, y = np.hstack(features).astype(float), students["class"].to_numpy()
print(f"{len(X)} students, {X.shape[1]} columns")

# %% [markdown]
# The 16 attributes have become 72 columns. Before we train, let us look at the size of the noise in
# one step on these students. We use a model with no hidden layer, which has 72 weights for each of
# the three grades. The batch has about 32 students, with $C = 1$ and $z = 1$.

# %% tags=["hide-input"]
# @title Code: take one step, and measure the sum and the noise
rng = np.random.default_rng(14)  # for experiments only
real = students.attrs["source"] == "real"
weights = rng.normal(0, 0.2, (X.shape[1], 3))
sampled = rng.random(len(X)) < 1 / 15
gradients = [
    np.outer(row, softmax(row @ weights) - (np.array(GRADES) == grade)).ravel()
    for row, grade in zip(X[sampled], y[sampled], strict=True)
]
clipped = np.array([clip(g, C) for g in gradients])
step_noise = rng.normal(0, 1.0 * C, weights.size)
print(f"Weights: {weights.size}")
print(f"Length of the clipped sum: {np.linalg.norm(clipped.sum(axis=0)):.1f}")
print(f"Length of the noise:       {np.linalg.norm(step_noise):.1f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.linalg.norm(gradients, axis=1).max() > C
    assert np.linalg.norm(clipped, axis=1).max() <= C + 1e-9
    if real:
        assert np.linalg.norm(step_noise) > np.linalg.norm(clipped.sum(axis=0))

# %% [markdown]
# The noise is longer than the sum, because every weight gets noise of its own. Yet a model can
# still learn. The noise points in a new direction at every step, so much of it cancels. The
# gradients keep pointing in nearly the same direction, so they add up.
#
# ### Plan the run
#
# The size of this data set, 480, is already published. (A school would use its number of places.)
# We will train on about 80% of the students, so we plan for $n = 384$. We want batches of 32 on
# average. So $\gamma = 32/384 = 1/12$.
#
# > **Definition: epoch.** The number of steps in which each student is used once, on average. It is
# > $1/\gamma$ steps.
#
# Here an epoch is 12 steps. We allow ε = 8.8 for 20 epochs. That is a weak promise, and we choose
# it to match a study that we return to at the end of the chapter. `noise_for_epsilon` asks the
# accountant for the least $z$ that stays within it.

# %%
N_TRAIN, BATCH, STEPS_PER_EPOCH = 384, 32, 12
rate = BATCH / N_TRAIN
multiplier = models.noise_for_epsilon(
    8.8, sampling_rate=rate, steps=20 * STEPS_PER_EPOCH, delta=DELTA
)
print(f"z = {multiplier:.2f}")

# %% [markdown]
# With that noise, ε grows as training goes on.


# %%
def spent(epochs):
    steps = epochs * STEPS_PER_EPOCH
    return models.dp_sgd_epsilon(
        multiplier, sampling_rate=rate, steps=steps, delta=DELTA
    )


for epochs in (1, 5, 20, 50):
    print(f"After epoch {epochs:2}: ε = {format_loss(spent(epochs), 1):>4}")

# %% [markdown]
# Our 20 epochs spend exactly the 8.8 that we allowed. Going on to 50 would spend 14.6.
#
# ### Train it
#
# The book's `DPSGDClassifier` runs our private loop on a network. TensorFlow works out the
# gradients, and TensorFlow Privacy's query clips them. `dputil` samples the batch, adds the noise
# and moves the weights. We ask for three hidden layers, of 32, 64 and 128 units. (`**` passes the
# entries of a dictionary as named arguments.)

# %%
NETWORK = {"hidden_layers": (32, 64, 128), "learning_rate": 0.15}
PUBLIC = {"classes": GRADES, "n_students": N_TRAIN, "batch_size": BATCH}
network = models.DPSGDClassifier(
    8.8, delta=DELTA, epochs=20, clip_norm=1.0, **NETWORK, **PUBLIC
)

# %% [markdown]
# We train it as a school would for a real release. A separate coin decides whether each student is
# used for training or held out. If we took exactly 384 students, adding one could push another out
# of the training set. That would change two rows, and our ε covers only one. The coins come from
# `generator()`, the library's secure source of random numbers.

# %% tags=["nbval-ignore-output"]
for_training = generator().random(len(X)) < 0.8
network.fit(X[for_training], y[for_training])
print(f"z = {network.noise_multiplier_:.2f}, {network.steps_} steps")
print(textwrap.fill(str(network.guarantee_), 44))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert network.noise_multiplier_ == multiplier
    assert network.guarantee_.epsilon == spent(20)
    assert not network.guarantee_.seeded

# %% [markdown]
# The library found the same $z$ as we did, and it states what it promises. It says "row", because we
# gave it no column of identifiers (`student=`) with which to check that each student has one row.
#
# > **Caution.** For a real release, pass nothing as `random_state`: no seed and no generator.
# > Anyone who has or guesses what you pass can work out the noise and subtract it. Even
# > then, the computer rounds its arithmetic, and the last digits of the weights can leak: see
# > [chapter 16, Auditing](16_auditing.ipynb).
#
# ### How much accuracy does privacy cost?
#
# One run can be lucky. So we split the students ten times at random. On each split we train for 50
# epochs, once by plain SGD (no clipping and no noise) and once by DP-SGD. We measure the accuracy
# after every epoch.
#
# This is an experiment on a published data set, so we use a seed and print exact accuracies. No ε
# covers those accuracies or the repeats. Each ε that we quote is what *one* model would cost, if it
# were the only thing released. These splits have a fixed size, so for private records use the coins
# above instead.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train both ways on ten splits, and score every epoch
splits = [np.split(rng.permutation(len(X)), [N_TRAIN]) for _ in range(10)]
training, held_out = zip(*splits, strict=True)
majority = max(np.mean(y == grade) for grade in GRADES)


def fit(rows, **settings):
    """Fit one seeded model to some rows."""
    settings = NETWORK | PUBLIC | {"delta": DELTA} | settings
    model = models.DPSGDClassifier(**settings, random_state=rng)
    return model.fit(X[rows], y[rows])


def correct(fitted, parts):
    """Whether each prediction is right, by split, epoch and student."""
    pairs = zip(fitted, parts, strict=True)
    return np.array(
        [np.array(list(m.staged_predict(X[i]))) == y[i] for m, i in pairs]
    )


PLAIN = {"epsilon": math.inf, "clip_norm": math.inf}
PRIVATE = {"noise_multiplier": multiplier, "clip_norm": C}
runs = {
    "SGD": [fit(rows, **PLAIN, epochs=50) for rows in training],
    "DP-SGD": [fit(rows, **PRIVATE, epochs=50) for rows in training],
}
right = {method: correct(runs[method], held_out) for method in runs}
accuracy = {}  # a row for each epoch and a column for each split
for method in runs:
    accuracy[method, "training"] = (
        correct(runs[method], training).mean(axis=2).T
    )
    accuracy[method, "held out"] = right[method].mean(axis=2).T
at_20 = pd.DataFrame({key: values[19] for key, values in accuracy.items()})

model = runs["DP-SGD"][0]
print(f"The network has {model.checkpoints_.shape[1]:,} weights.")
print(f"Share of the most common grade: {majority:.2f}")
print("Held-out accuracy at epoch 20:")
for method in runs:
    scores = at_20[method, "held out"]
    print(f"  {method:6} {scores.mean():.2f} (s.d. {scores.std():.2f})")


# %% tags=["hide-input"] mystnb={"image": {"alt": "Accuracy over 50 epochs, in two panels. With plain SGD, accuracy on the training students climbs far above accuracy on held-out students. With DP-SGD the two stay closer, and held-out accuracy ends only a little lower."}}
# @title Code: draw the accuracy after each epoch
def draw_accuracy(ax, method):
    epochs = np.arange(1, 51)
    plots.band(
        ax,
        epochs,
        accuracy[method, "training"],
        "training",
        color=plots.ORANGE,
        ls=":",
    )
    plots.band(
        ax, epochs, accuracy[method, "held out"], "held out", color=plots.BLUE
    )
    plots.baseline(ax, majority, "most common grade")
    ax.set(title=method, ylabel="Accuracy", ylim=(0.35, 1.01))


fig, axes = plt.subplots(1, 2, sharey=True, figsize=(5.6, 4.2))
for ax, method in zip(axes, runs, strict=True):
    draw_accuracy(ax, method)
    ax.set(xlabel="Epoch")
    ax.label_outer()
fig.legend(
    *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2
)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 8.79 < spent(20) <= 8.8 and model.epsilon_ == spent(50)
    if real:
        ours = at_20.mean()
        assert 0.67 < ours["DP-SGD", "held out"] < 0.77
        assert 0.69 < ours["SGD", "held out"] < 0.79
        gap = {
            m: (accuracy[m, "training"] - accuracy[m, "held out"])[-10:].mean()
            for m in runs
        }
        assert gap["SGD"] > 2 * gap["DP-SGD"]
        lost = ours["SGD", "held out"] - ours["DP-SGD", "held out"]
        # The factor leaves room for other processors.
        assert lost < 1.5 * at_20["SGD", "held out"].std()
        private = accuracy["DP-SGD", "held out"].mean(axis=1)
        assert private[29:].mean() - private[19] < 0.05

# %% [markdown]
# **Figure 14.5.** Lines are means, and bands hold the middle 90% of the splits. The dashed line is
# the accuracy of always guessing the most common grade. Look at the gap between the two curves in
# each panel.
#
# With plain SGD, the network does far better on its training students than on held-out students. It
# has many more weights than students, and it is memorizing them. With DP-SGD the gap is much
# smaller.
#
# At epoch 20, where ε = 8.8, the private network scores 0.70 on held-out students. The plain
# network scores 0.73. That difference is smaller than the standard deviation (s.d.) between splits.
# Later epochs go on spending ε, and add little accuracy.
#
# ## Who loses accuracy?
#
# An average can hide a group that loses much more than the others. There are two reasons to expect
# such a group (Bagdasaryan and others, 2019). Clipping takes the most from long gradients, and the
# students whom the model gets most wrong tend to have those. And the few gradients of a small group
# are easily lost in the noise.
#
# Here is held-out accuracy at epoch 20, by group. In the first row, it is the share of the students
# with a low grade for whom the model guesses "low". The size of each group is in parentheses.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: score each group
largest = students["nationality"].isin(["KW", "Jordan"])
groups = {
    "low grade": y == "L",
    "middle grade": y == "M",
    "high grade": y == "H",
    "girls": students["gender"] == "F",
    "boys": students["gender"] == "M",
    "Kuwait, Jordan": largest,
    "other nations": ~largest,
}


def by_group(method):
    """Each group's held-out accuracy, with a row for each split."""
    scores = {}
    for group, members in groups.items():
        chosen = np.asarray(members)[np.array(held_out)]
        scores[f"{group} ({members.sum()})"] = right[method][:, 19].mean(
            axis=1, where=chosen
        )
    return pd.DataFrame(scores)


pd.DataFrame({method: by_group(method).mean() for method in runs}).round(2)

# %% [markdown]
# Some groups lose, and one gains. Are those changes real, or are they chance? The next figure shows
# the change in each of the ten splits.

# %% tags=["hide-input"] mystnb={"image": {"alt": "For seven groups of students, the change in accuracy from SGD to DP-SGD, with a dot for each of ten splits and a diamond for the mean. In every group the dots spread more widely than the mean's distance from zero."}}
# @title Code: draw each group's change in each split
change = (by_group("DP-SGD") - by_group("SGD")).set_axis(list(groups), axis=1)
fig, ax = plt.subplots(figsize=(5.6, 4))
places = np.arange(len(groups))
ax.axvline(0, color=plots.GRAY, linestyle="--", linewidth=1.5)
ax.plot(change.to_numpy().T, places, "o", color=plots.BLUE, alpha=0.45)
ax.plot(change.mean(), places, "D", color=plots.BLACK, markersize=8)
ax.set_yticks(places, list(groups))
ax.invert_yaxis()
ax.set(xlabel="Accuracy of DP-SGD minus SGD")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        # The factor leaves room for other processors.
        assert (change.mean().abs() < 1.5 * change.std()).all()
        assert change["middle grade"].mean() < change["low grade"].mean()

# %% [markdown]
# **Figure 14.6.** Each dot is a split, and each diamond is a mean. Left of the dashed line, DP-SGD
# did worse. Every group's mean change is small beside the spread of its dots.
#
# So we see no clear loser. But none of these groups is very small, so let us make a small one.
# Imagine a school where low grades are rare. We drop about seven in eight of the training students
# who have a low grade, which leaves about 288 students. The held-out students stay the same. Watch
# the first row: students with low grades are the ones whom the model was built to find.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train with few low grades
rare = {"SGD": [], "DP-SGD": []}  # accuracy on low grades, and on the rest
for rows, test in splits:
    rows = rows[(y[rows] != "L") | (rng.random(len(rows)) < 1 / 8)]
    low = y[test] == "L"
    for method, settings in (("SGD", PLAIN), ("DP-SGD", {"epsilon": 8.8})):
        fitted = fit(rows, **settings, n_students=288, epochs=20)
        hits = fitted.predict(X[test]) == y[test]
        rare[method].append([hits[low].mean(), hits[~low].mean()])

means = {method: np.mean(rare[method], axis=0) for method in rare}
found = pd.DataFrame(means, index=["low grade", "the rest"])
found.round(2)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Held-out accuracy of SGD and DP-SGD when low grades are rare in training, with a dot for each split. For the other students the two methods are close. For students with low grades, DP-SGD falls to nearly zero."}}
# @title Code: draw the accuracy when low grades are rare
fig, ax = plt.subplots()
plots.paired_bars(
    ax, found.index, found["SGD"], found["DP-SGD"], ("SGD", "DP-SGD, ε = 8.8")
)
for method, shift in (("SGD", -0.2), ("DP-SGD", 0.2)):
    places = (
        np.arange(2) + shift + np.linspace(-0.12, 0.12, len(splits))[:, None]
    )
    ax.plot(
        places,
        rare[method],
        "o",
        color=plots.BLACK,
        markersize=3,
        clip_on=False,
    )
ax.set(
    title="When low grades are rare", ylabel="Held-out accuracy", ylim=(0, 1)
)
ax.legend(loc="upper left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert found.loc["low grade", "DP-SGD"] < 0.03
        assert found.loc["low grade", "SGD"] > 0.12
        assert (
            found.loc["the rest", "SGD"] - found.loc["the rest", "DP-SGD"]
            < 0.12
        )

# %% [markdown]
# **Figure 14.7.** Each dot is a split. Plain SGD finds some of the students with low grades. DP-SGD
# finds none of them, although it loses only a little on everyone else.
#
# A method that stops one student from shaping the model also makes it hard for a few students to
# shape it. So always measure accuracy by group. On your own students, those accuracies are exact
# statistics, which the model's ε doesn't cover. Publish them only with noise and an ε of their own.
# If you change the model because of them, read "Trying several settings" below.
#
# ## Two ways to report the wrong ε
#
# ### Shuffling is not sampling
#
# Most training code does not toss a coin for each student. It shuffles the students, and cuts the
# list into equal batches. Then every student is in exactly one batch of each epoch. Nobody is left
# out by luck. The accountant's ε assumed coins, so it does not apply.
#
# There is a simple, safe ε for shuffling. Suppose that the attacker knows which batch Mei is in.
# Then each epoch's 12 batches are disjoint groups, as in parallel composition. Only one of the 12
# steps costs her anything. But she is certain to be in that step, so its sampling rate is 1. For 20
# epochs, we count 20 such steps.

# %%
shuffled = models.dp_sgd_epsilon(
    multiplier, sampling_rate=1, steps=20, delta=DELTA
)
print(f"20 epochs, Poisson sampling: ε = {format_loss(spent(20), 1)}")
print(f"20 epochs, shuffling:        ε = {format_loss(shuffled, 1)}")

# %% [markdown]
# The noise is the same, but the ε that we can prove is about three times as large. The true ε of
# shuffling may be somewhat lower than 28.0, because its batches are secret too. But Chua and others
# (2024) show that it can be far above the Poisson figure. Quote the ε of the batches that really
# ran.
#
# The neighbors change too. If we removed Mei's row, everyone after her in the list would move up
# one place, and some would change batch. So the 28.0 is for a different neighbor: Mei keeps her
# place, but her gradient counts as zero. This hides her record, but not the number of rows. If her
# record is *replaced* by another, the sum can move by $2C$. The same ε then needs twice the noise.
#
# ### Trying several settings
#
# It is tempting to try several learning rates, and publish the best model with the ε of one run.
# But the students' records decided which model was best, so the choice reveals something too. The
# plain remedy is to count the steps of every run. The table shows two ways to pay: keep our noise
# and accept a larger ε, or keep ε = 8.8 and add more noise.


# %% tags=["hide-input"]
# @title Code: count the steps of 1, 3 and 10 runs
def cost_of_tuning(k):
    steps = k * 20 * STEPS_PER_EPOCH
    run = {"sampling_rate": rate, "steps": steps, "delta": DELTA}
    return {
        "ε at our z": models.dp_sgd_epsilon(multiplier, **run),
        "z for ε = 8.8": models.noise_for_epsilon(8.8, **run),
    }


tuning = pd.DataFrame({k: cost_of_tuning(k) for k in (1, 3, 10)}).T
rounded_up = tuning["ε at our z"].map(lambda cost: format_loss(cost, 1))
tuning.round(2).assign(**{"ε at our z": rounded_up}).rename_axis(
    columns="runs"
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 2.7 < shuffled / spent(20) < 3.5
    assert 3.5 < tuning.loc[10, "ε at our z"] / 8.8 < 4.5
    assert 2 < tuning.loc[10, "z for ε = 8.8"] / multiplier < 3

# %% [markdown]
# Ten runs cost about four times the ε, or need more than twice the noise. Even that covers only the
# training. The accuracies that pick the winner come from students too, and need noise of their own.
#
# So that you forget no run, give every model the same `ledger=` (see chapter 3), with a budget for
# δ as well as for ε. Each `fit` is then charged to it. A ledger simply adds the runs' ε's and δ's,
# so its total is safe, but larger than the table's.
#
# There are cheaper ways. Choosing settings on public or invented data costs nothing. Papernot and
# Steinke (2022) give another way, which makes a random, secret number of runs and releases only the
# best. It can cost much less than counting every run, but it still costs more than one run. Its ε
# holds only if you follow their method exactly.
#
# > **Quick question.** You train for 50 epochs, see that epoch 20 had the best accuracy, and
# > publish the model from epoch 20. Can you claim ε = 8.8?
#
# <details><summary>Answer</summary>
#
# No. Your choice depended on all 50 epochs, which cost ε = 14.6. It also depended on the
# accuracies, which need noise and an ε of their own. You can claim 8.8 only if you fixed epoch 20
# in advance.
#
# </details>
#
# ## Traps in the Keras optimizers (optional)
#
# Read this section if you will use TensorFlow Privacy directly. Most tutorials give one of its
# *optimizers*, such as `DPKerasSGDOptimizer`, to the Keras library and call `fit`. An optimizer is
# the object that takes the training step. In version 0.9.0 this needs the older Keras, from the
# package `tf-keras`. Keras's `fit` shuffles, and four more things can go wrong with no error
# message.
#
# - **Clipping a group.** The optimizer cuts a batch into `num_microbatches` parts, and clips each
#   part's *average*. It needs a loss for each student (`reduction="none"`), and fails on Keras's
#   usual averaged loss. Setting `num_microbatches=1` removes that failure, but clips the whole
#   batch as one. With several students in a part, one of them can move it by $2C$. The noise was
#   chosen for $C$.
# - **Dividing by the actual size.** `num_microbatches=None` clips each student, but divides by the
#   actual size of the batch. If you give it Poisson samples, that size was meant to be secret.
# - **Going around the optimizer.** After one call of `fit`, you can pass gradients of your own to
#   `apply_gradients`. They get neither clipping nor noise.
# - **Sharing the log.** `fit` prints losses and accuracies, and keeps them in its history. They are
#   exact statistics of the students.
#
# TensorFlow Privacy's report prints one ε for shuffling and one for Poisson sampling. It uses Rényi
# accounting, so its Poisson figure is somewhat higher than ours. Also, its noise comes from a
# generator that is not secure, which is why `DPSGDClassifier` draws its own.
#
# ## A class, a cohort and a MOOC
#
# The noise in the sum does not depend on the number of students. We divide the sum by $\gamma n$,
# so the noise in each entry of the mean gradient has standard deviation $zC / (\gamma n)$. Let us
# keep $\gamma$ and the 20 epochs, and ask for a stronger promise, ε = 1.

# %%
z_at_1 = models.noise_for_epsilon(
    1, sampling_rate=rate, steps=20 * STEPS_PER_EPOCH, delta=DELTA
)
for size in (30, 1_000, 30_000):
    print(f"{size:>6,} students: noise {z_at_1 / (rate * size):.3f} × C")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert z_at_1 / (rate * 30) > 1

# %% [markdown]
# In a **class** of 30, the noise on each single entry is larger than a student's whole clipped
# gradient. The model learns almost nothing. A **cohort** of 1,000 can support a small model.
# Exercise 3 tries one with even fewer students. In a **MOOC** the noise is slight, and a network
# becomes reasonable. There, choose a smaller δ, so that it stays well below $1/n$.
#
# The common mistake is to hear "trained with DP-SGD" and not ask for ε. Our 8.8 is a weak promise:
# it lets one record make an outcome $e^{8.8}$ times as likely, which is over 6,000. [Chapter 15,
# Membership inference](15_membership_inference.ipynb) shows how much it leaves open.
#
# ## Beside the paper: Shimizu's network (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. We took from it the data set, the three hidden layers, the learning rate and the 50 epochs.
# Its Figure 9 reports, at epoch 20, an accuracy of 0.91 without privacy and 0.57 at ε = 8.8.
#
# The study gives no batch size, clipping norm, noise or δ. So we took common values, and set the
# noise to match its ε. Our copy of the data has 480 students, where the study says 460.

# %% tags=["hide-input", "shimizu-figure-9"] mystnb={"image": {"alt": "Three stacked panels over 50 epochs, with the paper's values as diamonds at epoch 20. Without privacy, the paper's accuracy is near our training accuracy. With DP-SGD it is below both of our curves. The bottom panel shows epsilon rising with every epoch and passing 8.8 at epoch 20."}}
# @title Code: draw our runs with the paper's values
fig, axes = plt.subplots(
    3, 1, sharex=True, figsize=(5.6, 7.6), height_ratios=[3, 3, 2]
)
for ax, method, printed in zip(axes, runs, (0.91, 0.57), strict=False):
    draw_accuracy(ax, method)
    ax.plot(20, printed, "D", color=plots.BLACK, markersize=7, label="Shimizu")
fig.legend(
    *axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2
)
ticks = [0, 1, 2, 5, 10, 20, 30, 40, 50]
axes[2].plot(ticks, [spent(tick) for tick in ticks], color=plots.GREEN)
axes[2].plot(20, 8.8, "D", color=plots.BLACK, markersize=7)
axes[2].set(
    title="Spent by DP-SGD, at δ = 0.00001", xlabel="Epoch", ylabel="ε"
)
plt.show()

# %% [markdown]
# **Figure 14.8.** Our runs, with the study's values as diamonds. The last diamond lies on our curve
# only because we chose $z$ to put it there.
#
# The study does not say whether it scored training students or held-out students. So the table sets
# its values beside both.

# %% tags=["hide-input", "nbval-ignore-output", "shimizu-figure-9"]
# @title Code: set our accuracy beside the paper's
beside_paper = pd.DataFrame(
    {
        "paper": [0.91, 0.91, 0.57, 0.57],
        "ours": at_20.mean(),
        "s.d.": at_20.std(),
    }
)
beside_paper.index = [", ".join(key) for key in beside_paper.index]
beside_paper.rename_axis(columns="at epoch 20").round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert 0.82 < at_20["SGD", "training"].mean() < 0.91
        assert accuracy["SGD", "training"][-5:].mean() > 0.91
        assert accuracy["SGD", "held out"].max() < 0.91
        private = accuracy["DP-SGD", "held out"].mean(axis=1)
        assert private[6] < 0.57 < private[13]

# %% [markdown]
# None of our splits ever reaches 0.91 on held-out students. Our training accuracy does pass 0.91 in
# later epochs. So the study's first value may be a training accuracy.
#
# Why does the study have 0.57 with privacy? Without its settings we cannot tell. Our private
# network passes 0.57 at about epoch 10. A smaller clipping norm or a larger batch would slow the
# learning, and could explain the difference.
#
# ## Summary
#
# - Training repeats one step: add up the students' gradients, and move the weights the opposite
#   way.
# - DP-SGD samples students by coin toss, clips each gradient to length $C$, and adds Gaussian noise
#   with $\sigma = zC$ to the sum. Clipping limits one student's effect, and the noise hides it.
# - Its ε follows from $z$, $\gamma$, $T$ and δ. It grows with every step and every run that you
#   try. It holds only for the sampling that really ran.
# - Compare models on held-out students, and by group. A rare group can lose everything while the
#   rest lose little.
#
# ## Exercises
#
# **1. By hand.** The weights are (0, 0). The batch holds two students. Eli has $x = (6, 8)$ and
# failed. Fumi has $x = (1, 0)$ and passed. Take $C = 1$, $\eta = 0.5$, $\gamma = 0.5$ and $n = 10$.
# The noise comes out as (0.9, −1.8). What are the new weights?
#
# <details><summary>Solution</summary>
#
# Both predictions are 0.5. Eli's gradient is (0.5 − 0) × (6, 8) = (3, 4). Its length is 5, so it is
# clipped to (0.6, 0.8). Fumi's is (0.5 − 1) × (1, 0) = (−0.5, 0), which is short enough already.
#
# The sum is (0.1, 0.8), and the noisy sum is (1, −1). We divide by the expected size,
# $\gamma n = 5$, and not by 2. The new weights are (0, 0) − 0.5 × (1, −1) / 5 = (−0.1, 0.1).
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
eli = clip((0.5 - 0) * np.array([6, 8]), 1)
fumi = clip((0.5 - 1) * np.array([1, 0]), 1)
answer = -0.5 * (eli + fumi + [0.9, -1.8]) / (0.5 * 10)
answer.round(2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(answer, [-0.1, 0.1])

# %% [markdown]
# **2. Predict.** You double the clipping norm $C$ and keep $z$. What happens to ε, and to the
# model?
#
# <details><summary>Solution</summary>
#
# ε stays the same. The sensitivity doubles, but so does the noise, $zC$. The accountant sees only
# their ratio, $z$.
#
# The model does change. A gradient that was longer than $2C$ counts twice as much, and the noise
# doubles too. For such gradients, the effect is that of doubling the learning rate. A gradient that
# was shorter than $C$ stays the same, but the noise added to it is twice as large.
#
# </details>
#
# **3. Code.** Every weight gets its own noise, so a smaller model may do better on a small budget.
# Compare the network with logistic regression (`hidden_layers=()`) at ε = 1, over 20 epochs. The
# folded code has two helpers: `splits` lists the training and held-out rows of each split, and
# `fit(rows, **settings)` trains one model.
#
# <details><summary>Solution</summary>
#
# Train both models on the same splits (we use the first six), and compare their mean held-out
# accuracy. Logistic regression wins. In both models, a student's clipped gradient has length at
# most $C$. But the network adds noise to far more weights, so its noise is much longer.
#
# </details>

# %% tags=["hide-cell", "nbval-ignore-output"]
# @title Solution: the code
at_1 = {}
for kind, layers in {"network": (32, 64, 128), "logistic": ()}.items():
    scores = []
    for rows, test in splits[:6]:
        fitted = fit(rows, epsilon=1.0, hidden_layers=layers, epochs=20)
        scores.append(fitted.score(X[test], y[test]))
    at_1[kind] = np.mean(scores)
    print(f"{kind}: {at_1[kind]:.2f} (s.d. {np.std(scores, ddof=1):.2f})")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert at_1["logistic"] > at_1["network"]

# %% [markdown]
# **4. Judge.** A vendor says: "Our model predicts who will leave a course. It is trained with
# DP-SGD at ε = 2. Each row is one student's week. We standardized the columns, shuffled the rows
# into batches, and kept the best of 40 runs." What would you ask?
#
# <details><summary>Solution</summary>
#
# - The privacy unit is a week, so a student with 30 rows has a far weaker guarantee. Can they make
#   one row for each student?
# - Standardizing subtracts each column's mean, and divides by its standard deviation. Were those
#   public, or computed with noise?
# - Was ε computed for shuffling, or for Poisson sampling?
# - Does ε cover all 40 runs, and the scores that chose among them?
# - What is δ?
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
# - Bagdasaryan, E., Poursaeed, O. and Shmatikov, V. (2019). Differential privacy has disparate impact
#   on model accuracy. *NeurIPS*.
# - Chua, L., Ghazi, B., Kamath, P., Kumar, R., Manurangsi, P., Sinha, A. and Zhang, C. (2024). How
#   private are DP-SGD implementations? *ICML*.
# - Papernot, N. and Steinke, T. (2022). Hyperparameter tuning with Renyi differential privacy. *ICLR*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 3.4.
