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
# # 22. Federated learning
#
# Imani, an invented student, installs her college's study app. It promises that her record never
# leaves her phone, and that it sends only "model updates", which help to predict who needs support.
# In the app she declares a disability. The first update that her phone sends reveals that
# disability, and also that she failed her last course.
#
# **Can we train one model without collecting the records, and without revealing them in some other
# way?**
#
# *About 90 minutes, with the exercises. You need lessons [7](07_randomized_response.ipynb),
# [11](11_naive_bayes.ipynb) and [13](13_dp_sgd.ipynb).*

# %% tags=["setup", "hide-cell"]
# @title Set-up: run this cell first
EXTRA_PACKAGES = ["dp-accounting"]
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
from dputil import datasets, models, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing, tint
from matplotlib.patches import Wedge
from scipy.special import expit as sigmoid
from sklearn.linear_model import LogisticRegression

# %% [markdown]
# ## Send the model to the data
#
# Schools are often not allowed to *pool* their records by copying them to one place. But a step of
# gradient descent needs only the *sum* of the students' gradients, and each school can work out its
# own part of that sum.
#
# > **Definition: federated learning.** Training one model while the records stay in the schools or
# > phones that hold them. In each **round**, a server sends out the model, and each holder sends
# > back an update computed from its own records (McMahan and others, 2017).

# %% tags=["hide-input"] mystnb={"image": {"alt": "A server above three schools, North, East and West. The server sends the weights down. Each school adds up its own students' gradients, and sends the sum up. The server adds the sums and moves the weights."}}
# @title Code: draw a federated round
sheet = Drawing(height=84)
sheet.box(50, 10, "Server\n4. adds the sums,\nand moves the weights", width=94)
for place, school, left, right in [
    (17, "North", "Imani", "Aiko"),
    (50, "East", "Ben", "Chen"),
    (83, "West", "Dara", "Eli"),
]:
    sheet.region(place, 59, 30, 26, school, "secret")
    sheet.student(place - 7, 60, left)
    sheet.student(place + 7, 60, right)
    sheet.arrow((place - 4, 18), (place - 4, 46))
    sheet.arrow((place + 4, 46), (place + 4, 18), role="secret")
sheet.text(33.5, 26, "1. send\nweights")
sheet.text(66.5, 38, "3. send\nsums")
sheet.text(50, 78, "2. each school adds up its students' gradients")
plt.show()

# %% [markdown]
# **Figure 22.1.** One round. Only the weights and each school's sum, its *message*, cross the
# dashed boundaries.
#
# Our three tiny schools have two students each. A student has three features, $x$. The first is 1
# for everyone, the second says whether she is repeating the course, and the third whether she has a
# disability. Her label $y$ is 1 for a pass. Imani is repeating, has a disability, and failed.

# %%
tiny = {
    "North": {"Imani": ([1, 1, 1], 0), "Aiko": ([1, 0, 0], 1)},
    "East": {"Ben": ([1, 0, 1], 1), "Chen": ([1, 0, 0], 0)},
    "West": {"Dara": ([1, 0, 1], 1), "Eli": ([1, 0, 1], 1)},
}

# %% [markdown]
# The model is a logistic regression. It multiplies the features by the weights $\theta$, adds them,
# and takes the sigmoid, which gives the probability of passing, $\hat y$. A student's gradient is
# the model's error times her features:
#
# $$g = (\hat y - y)\,x.$$
#
# The weights start at zero, so $\hat y$ is 0.5 for everyone. Imani's gradient is then (0.5, 0.5,
# 0.5), and Aiko's is (−0.5, 0, 0). North sends their sum.


# %%
def gradient(theta, x, y):
    return (sigmoid(np.dot(theta, x)) - y) * np.array(x)


def message(school, theta):
    return sum(gradient(theta, x, y) for x, y in tiny[school].values())


# %%
for school in tiny:
    print(f"{school:5} sends", message(school, [0, 0, 0]))

# %% [markdown]
# The three messages add up to the sum of all six gradients, so the server takes exactly the step
# that it would take with pooled records. No record has moved. Is that private?
#
# ## Gradients leak
#
# In Imani's app, each phone acts as a school of one. Her message is her own gradient, which is just
# her row of features multiplied by one number, the error. Because the first feature is 1, the first
# entry *is* that error. Dividing by it gives her row back, and its sign gives her result, whatever
# the weights are.

# %%
update = gradient([0.5, -0.25, 0.5], *tiny["North"]["Imani"])
print("The server sees:", update.round(2))
print("Her features:   ", update / update[0])
print("Her result:     ", "failed" if update[0] > 0 else "passed")

# %% [markdown]
# The server has read her whole record. A neural network's gradients take more work to read, but
# they leak too (Zhu and others, 2019).
#
# ## Hide each message
#
# The server needs only the total, and there is a way to give it nothing else.
#
# > **Definition: secure sum.** A way to add up secret numbers so that only their total is seen. It
# > is also called *secure aggregation* (Bonawitz and others, 2017).
#
# Each *pair* of schools agrees on a secret random number, called a **mask**. One of the two adds it
# to its message, and the other subtracts it, so every mask cancels in the total. The arithmetic
# wraps around like a clock, here at 1,000: the number 1,192 becomes 192, and −10 becomes 990. The
# clock must be large enough for any total, and the server reads its upper half as negative.
#
# We follow the last entry of the three messages. It must be a whole number, so we count in tenths:
# 5, −5 and −10.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A table with a row for each of three schools. Each row has the true value, three columns of masks, and the number sent. Each mask appears once with a plus and once with a minus. The true values add up to minus 10, and the numbers sent add up to 990, which stands for minus 10."}}
# @title Code: draw the masks
tenths = {
    school: round(10 * message(school, [0, 0, 0])[-1]) for school in tiny
}
masks = {("North", "East"): 372, ("North", "West"): 815, ("East", "West"): 540}
sent = dict(tenths)
for (adds, subtracts), mask in masks.items():
    sent[adds] = (sent[adds] + mask) % 1000
    sent[subtracts] = (sent[subtracts] - mask) % 1000

grid = [["", "true", "N–E", "N–W", "E–W", "sent"]]
for school in tiny:
    signed = [
        {adds: f"+{mask}", subtracts: f"−{mask}"}.get(school, "")
        for (adds, subtracts), mask in masks.items()
    ]
    grid.append([school, tenths[school], *signed, sent[school]])
grid.append(
    ["total", sum(tenths.values()), 0, 0, 0, sum(sent.values()) % 1000]
)
grid = [[str(value).replace("-", "−") for value in row] for row in grid]
roles = {1: "secret", 2: "noise", 3: "noise", 4: "noise", 5: "released"}
marked = {(i, j): roles[j] for i in (1, 2, 3) for j in roles if grid[i][j]}
sheet = Drawing(height=60)
sheet.text(58, 4, "masks, one for each pair")
sheet.cells(50, 27, grid, marked=marked, width=16, height=8, header=True)
sheet.text(58, 52, "each mask cancels")
sheet.text(90, 54, "the server\nsees these")
plt.show()

# %% [markdown]
# **Figure 22.2.** North has $5 + 372 + 815$, and so sends 192. The three numbers sent add up to
# 990, which stands for the true total, −10.
#
# A mask is equally likely to be anything from 0 to 999, so North is equally likely to send any
# number, whatever its true value. The three numbers together reveal the total and nothing more,
# provided that every round has new masks.
#
# But **the total still leaks**, because the server chooses the weights. Suppose that it knows that
# only Imani is repeating. It sends (−50, 0, 0), which makes every $\hat y$ almost exactly 0. In the
# next round it sends (−50, 100, 0). Her weighted sum becomes +50, so her $\hat y$ rises by 1, while
# nobody else's changes. Her gradient therefore grows by 1 times her row.

# %%
first = sum(message(school, [-50, 0, 0]) for school in tiny)
second = sum(message(school, [-50, 100, 0]) for school in tiny)
print("Difference of the totals:", (second - first).round(2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (update / update[0]).tolist() == [1, 1, 1] and update[0] > 0
    assert list(tenths.values()) == [5, -5, -10]
    assert list(sent.values()) == [192, 163, 635]
    assert np.allclose(second - first, [1, 1, 1])

# %% [markdown]
# The other gradients cancel, and the difference is Imani's row, disability included. They would
# cancel just as well if there were a million of them. A secure sum hides the messages, but only
# noise can limit what the total says.
#
# ## Share the noise
#
# The privacy unit is one student, and neighbors *replace* her features and her result. Who attends
# which school is public. We choose these neighbors because a phone that reports can't hide that it
# took part, and we want the same promise for every method here.
#
# As in lesson 13, each school clips every student's gradient to length $C$. Replacing a student
# takes one gradient out of the total and puts in another, which may point the opposite way, so
# $\Delta_2 = 2C$. Each entry of the total therefore needs Gaussian noise with $\sigma = 2Cz$, where
# $z$ is the noise multiplier. We take $C = 1$, and search with the accountant for the $z$ that
# gives ε = 1 and $\delta = 10^{-6}$ in one round. Everyone is in every round, so the sampling rate
# is 1.

# %%
z = models.noise_for_epsilon(1, sampling_rate=1, steps=1, delta=1e-6)
sigma = 2 * z
print(f"z = {z:.2f}, σ = {sigma:.2f}, variance {sigma**2:.1f}")

# %% [markdown]
# The server can't add this noise, because it would see the exact total first. The schools must add
# it, before their masks. Variances of independent noises add up, so each school could add a third
# of the variance. But a school knows its own noise, and if West tells the server what it added, too
# little is left.
#
# A school that shares what it knows with the server is a **colluder**. To be safe against one, each
# school adds *half* of the variance, so that any two are enough. In general, we count only the
# honest schools, and each school's share of the noise has the standard deviation
#
# $$\frac{\sigma}{\sqrt{\text{number of honest schools}}}.$$
#
# The function `school_noise`, in [`dputil.models`](../book/api/models.md), allows for one colluder
# unless you tell it otherwise.

# %%
promise = {"delta": 1e-6, "neighbors": "replace"}
share = models.school_noise(1, rounds=1, clip=1, schools=3, **promise)
print(f"By hand {sigma / np.sqrt(2):.2f}, dputil {share:.2f}")

# %% [markdown]
# > **Theorem: shared noise.** Let each student have one record, at one school. In each of $T$
# > rounds, every school clips its students' gradients to length $C$ and adds new Gaussian noise,
# > and the server sees only the secure sum of all the messages. Let the honest schools' variances
# > add up to at least $(2Cz)^2$, where $z$ gives $(\varepsilon, \delta)$ for $T$ steps without
# > sampling. Everything that the server and the colluders see is then
# > $(\varepsilon, \delta)$-differentially private for replacing one student at an honest school.
#
# After the colluders subtract all that they know, each round is still a Gaussian mechanism with
# enough noise, and the accountant composes the rounds. Nothing in this argument depends on which
# weights the server sends, so its attack now fails. But nothing protects a student from her own
# school, which holds her record.
#
# > **Caution.** The schools must fix $C$, their shares and the number of rounds in advance, and
# > refuse any change that the server asks for. The server must also never learn a total that lacks
# > a school's message, because a school that drops out takes its share of the noise away.

# %% [markdown] question="same-noise-every-round"
# > **Quick question.** To save work, each school in a secure sum draws its noise once, and adds that same noise in every round. Every total is as noisy as before. Why can the server expose a student again?
# >
# > - (a) It can ask a colluder for the others' noise.
# > - (b) It can average the totals until the noise is gone.
# > - (c) It can now remove the masks from a message.
# > - (d) It can subtract one total from another.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Noise that is the same in both cancels. With weights that it chose, so do the other students' gradients, and her row is left.
#
# - Not (a). A colluder knows only its own noise, and the shares allow for that.
# - Not (b). Averaging shrinks fresh noise. The same noise stays the same in an average.
# - Not (c). The masks are still new in every round, so it sees only totals.
#
# </details>

# %% [markdown]
# ## Trust nobody
#
# Imani's app promised that not even her school would see her record. In the local model, her phone
# must make the gradient private by itself. It could add all of the Gaussian noise, but that puts a
# σ of 8.45 on each entry of a gradient whose whole length is at most 1. Duchi and others (2018) do
# better, by applying randomized response to a direction.
#
# Start with a gradient of one entry, clipped to between −1 and 1, at $\varepsilon = \ln 3$. The
# phone sends either +2 or −2. For a gradient of 1 it sends +2 with probability 0.75, so its average
# report is $0.75 \times 2 - 0.25 \times 2 = 1$, which is right. For a gradient of 0.5 it uses a
# fairer coin, 0.625, and the average is 0.5. With more entries, it first needs a line to send
# along.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A circle with a student's gradient pointing up and to the right. A random line through the center gives two possible reports, in opposite directions. The one on the gradient's side is sent with probability 0.75, and the other with probability 0.25."}}
# @title Code: draw one phone's report
sheet = Drawing(height=76)
center, unit = np.array([50, 38]), np.array([27, -27])
edge = {"edgecolor": plots.GRAY}
sheet.ax.add_patch(
    plt.Circle(center, 27, facecolor=tint("public", 0.08), **edge)
)
sheet.ax.add_patch(
    Wedge(center, 27, -143.13, 36.87, facecolor=tint("secret"), **edge)
)
sheet.arrow(center, center + unit * [0.6, 0.8], role="secret")
sheet.text(49, 22, "gradient")
for direction in ([1, 0], [-1, 0]):
    sheet.arrow(center, center + unit * direction, role="released")
sheet.text(89, 38, "sent with\nprobability\n0.75")
sheet.text(11, 38, "sent with\nprobability\n0.25")
sheet.text(50, 6, "the gradient's side")
sheet.text(50, 70, "the other side")
plt.show()

# %% [markdown]
# **Figure 22.3.** A gradient with two entries and the full length $C$, at $\varepsilon = \ln 3$.
# The two blue arrows lie on the random line. The shaded half holds the directions within 90° of the
# gradient.
#
# 1. The phone clips its gradient. It then draws a line through the center, without looking at the
#    record. That gives two opposite directions.
# 2. It chooses the one on the gradient's side with probability
#    $p = e^\varepsilon/(1 + e^\varepsilon)$, here 0.75, and the other with probability $q = 1 - p$.
#    A shorter gradient gets a fairer coin, down to 0.5 at length zero.
# 3. It sends that direction, stretched to a public length that is the same for everyone. The length
#    is chosen to make the average report equal the clipped gradient, as Duchi and others show.
#
# > **Theorem: a private direction.** If a phone draws a line without looking at its record, and
# > sends each of the line's two directions with a probability between $q$ and $p$, where
# > $p/q = e^\varepsilon$, then one report of fixed length is ε-differentially private in the local
# > model.
#
# Even if the server knows the line, the record affects only the coin, and so no report is more than
# $p/q$ times as likely from one student as from another. Here are the reports of 10,000 students
# who all have the gradient (0.6, 0.8). (A real phone leaves out `rng`.)

# %%
same = np.tile([0.6, 0.8], (10_000, 1))
reports = np.asarray(
    models.randomize_gradients(same, np.log(3), clip=1, rng=22)
)
print("One report: ", reports[0].round(1))
print("Its length: ", np.linalg.norm(reports[0]).round(2))
print("Mean of all:", reports.mean(axis=0).round(1))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(share, sigma / np.sqrt(2)) and round(sigma, 2) == 8.45
    assert np.allclose(reports.mean(axis=0), [0.6, 0.8], atol=0.09)
    assert np.allclose(np.linalg.norm(reports, axis=1), np.pi)
    assert abs(np.mean(reports @ [0.6, 0.8] > 0) - 0.75) < 0.02
    single = models.randomize_gradients([[0.5]], np.log(3), clip=1, rng=0)
    assert np.isclose(abs(np.asarray(single)), 2).all()

# %% [markdown]
# A random line seldom points straight along the gradient, so the length has grown from 2 to 3.14.
# The error is still far smaller than with the Gaussian noise. One report says little, but
# their mean is right. For the same reason, many reports from *one* student would reveal her
# gradient. Each phone therefore reports only once, and the server hears from a new group of
# students in each round.
#
# For a larger ε, **PrivUnit** (Bhowmick and others, 2018) makes the same promise with less error,
# and `randomize_gradients` offers it too.
#
# ## What each kind of trust costs
#
# We now pretend that the 13 regions of OULAD (Kuzilek and others, 2017) are schools. The model has
# 17 weights, and predicts who will pass from what is known at registration, such as age and earlier
# education. We compare three kinds of trust, with 30 rounds and the same ε.
#
# | Method | A student trusts | Who adds the noise |
# | --- | --- | --- |
# | Secure sum | her school, and all but one of the others | each school, a share |
# | No secure sum | her school | each school, all of it |
# | Local | her phone | each phone |
#
# The first two have $\delta = 10^{-6}$. The clipping norm and learning rates were chosen on 4,000
# other students, who get no protection, which we may do only because OULAD is public. Shimizu names
# federated learning under local privacy as future work, and reports no experiment on it.

# %% tags=["hide-input"]
# @title Code: load the records, and divide them among 13 schools
students = datasets.load_oulad_students().drop_duplicates("id_student")
education = students["highest_education"]
# From 0, the most deprived areas, to 90.
band = students["imd_band"].str.split("-").str[0].astype(float)
features = pd.DataFrame(
    {
        "intercept": 1,
        **{f"course {c}": students["code_module"] == 3 * c for c in "ABCDEFG"},
        "October start": students["code_presentation"].str.endswith("J"),
        "male": students["gender"] == "M",
        "over 35": students["age_band"] != "0-35",
        "below A level": education.isin(
            ["No Formal quals", "Lower Than A Level"]
        ),
        "higher education": education.isin(
            ["HE Qualification", "Post Graduate Qualification"]
        ),
        "repeating": students["num_of_prev_attempts"] > 0,
        "heavy load": students["studied_credits"] > 60,
        "disability": students["disability"] == "Y",
        "area wealth": ((band - 45) / 45).fillna(0),
    }
)
X = features.to_numpy(float)
passed = students["final_result"].isin(["Pass", "Distinction"]).to_numpy(float)
# Who attends which school is public, so this may come from the rows.
region = students["region"].astype("category").cat.codes.to_numpy()

rng = np.random.default_rng(18)
rest = rng.permutation(len(X))[4000:]  # the first 4,000 chose the settings
splits = [
    np.split(rng.permutation(rest), [len(rest) * 4 // 5]) for _ in range(10)
]
print(f"{len(splits[0][0]):,} training students in {len(set(region))} schools")


# %% tags=["hide-input", "nbval-ignore-output"] mystnb={"image": {"alt": "Accuracy against epsilon for three kinds of trust. The secure sum stays closest to the pooled model. No secure sum comes next. The local method is lowest, and rises clearly above the more common label only from epsilon 1."}}
# @title Code: train with each kind of trust on ten splits
def train_all(train, test, epsilon):
    parts = pd.Series(train).groupby(region[train])
    schools = [(X[part], passed[part]) for _, part in parts]
    trained = {
        name: models.train_federated(
            schools, epsilon, colluders=colluders, rng=rng, **promise
        )
        for name, colluders in [("secure sum", 1), ("no secure sum", 12)]
    }
    trained["local"] = models.train_local(
        X[train], passed[train], epsilon, rng=rng
    )
    return {
        name: model.score(X[test], passed[test])
        for name, model in trained.items()
    }


def baselines(train, test):
    pooled = LogisticRegression().fit(X[train], passed[train])
    return {
        "pooled, no privacy": pooled.score(X[test], passed[test]),
        "more common label": np.mean(
            passed[test] == passed[train].mean().round()
        ),
    }


epsilons = [0.1, 0.3, 1, 3]
runs = {
    e: pd.DataFrame([train_all(*rows, e) for rows in splits]) for e in epsilons
}
plain = pd.DataFrame([baselines(*rows) for rows in splits])

fig, ax = plt.subplots(figsize=(5.6, 4.6))
for method, marker in zip(runs[1], "os^", strict=True):
    scores = [runs[e][method] for e in epsilons]
    plots.band(ax, epsilons, scores, method, marker=marker)
for name, line in zip(plain, ["--", ":"], strict=True):
    plots.baseline(ax, plain[name].mean(), name, linestyle=line)
ax.set(
    xscale="log",
    xlabel="ε, for replacing one student",
    ylabel="Held-out accuracy",
)
ax.set_xticks(epsilons, [f"{e:g}" for e in epsilons])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 22.4.** Each line is the mean over ten splits, and its band holds the middle 90% of them.
# The dotted baseline always guesses the more common label.
#
# The table gives the accuracies at ε = 1, with their standard deviations over the splits.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: compare the accuracies at ε = 1
runs[1].join(plain).agg(["mean", "std"]).T.rename(
    columns={"std": "s.d."}
).round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert students["id_student"].is_unique and X.shape[1] == 17
    means = pd.DataFrame({e: runs[e].mean() for e in epsilons})
    best, floor = plain.mean()
    if students.attrs["source"] == "real":
        assert best - means.loc["secure sum", 1] < 0.01
        assert best - means.loc["no secure sum", 1] < 0.015
        assert (
            means.loc["secure sum", 0.1]
            > means.loc["no secure sum", 0.1] + 0.01
        )
        assert 0.3 < (means.loc["local", 1] - floor) / (best - floor) < 0.7
        assert means.loc["local", [0.1, 0.3]].max() < floor + 0.03
        assert (means.loc["local"] < means.drop("local").min()).all()

# %% [markdown]
# Even the pooled model is modest, because a registration form says little about how a student will
# do. With a secure sum, ε = 1 loses less than 0.01 of that accuracy. These schools are so large
# that they do nearly as well without it, until ε gets small. But **trusting nobody loses about half
# of what the model had gained** over the baseline, and at ε = 0.3 it does not reliably gain
# anything.
#
# The reason is the number of noises in the total. With a secure sum there is about one full noise,
# however many students there are, so the error of the mean gradient falls like $1/n$. In the local
# model every student brings her own, and the error falls only like $1/\sqrt{n}$. A class of 30 can
# usefully join a secure sum, while local training needs many thousands of students.

# %% [markdown] question="many-small-schools"
# > **Quick question.** The same students are divided among 400 small schools instead of 13 large ones, at the same ε. Which way of training gets much more noise?
# >
# > - (a) Phones that send local reports
# > - (b) All three, by the same factor
# > - (c) Schools that share the noise of a secure sum
# > - (d) Schools without a secure sum
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Each adds a full noise, so the total holds 400 of them instead of 13.
#
# - Not (a). Each student adds her own noise, whatever her school.
# - Not (b). Count the full noises in the total. Their number grows with the schools in just one method.
# - Not (c). Their shares shrink, and the noise in the total stays about the same.
#
# </details>

# %% [markdown]
# ## What Imani should ask
#
# "Your record never leaves your phone" is not a privacy guarantee. Imani should ask what *does*
# leave, who adds the noise, and what happens if some of them don't. If she can trust her college
# with her record, and enough other schools to keep their noise secret, then clipping, shared noise
# and a secure sum protect her from the server at almost no cost to the model.
# If she can't, her phone can send one private report, and the app will need far
# more students.
#
# Our experiment used `train_federated` and `train_local` from `dputil.models`. They are
# simulations, with an ordinary sum in place of the secure one. A real secure sum needs noise that
# is designed for whole numbers (Kairouz and others, 2021). Many real systems also let a school take
# several steps in one round, which our theorem doesn't cover.
#
# ## Summary
#
# - Federated learning moves gradients instead of records, and one student's gradient can reveal her
#   whole record.
# - A secure sum hides each message, but the total still needs clipping and noise. Choose the shares
#   so that the honest schools alone add enough.
# - A phone can make its own gradient private by randomized response on a direction. That trusts
#   nobody, and needs far more students.
#
# ## Exercises
#
# **1. By hand.** North, East and West hold the values 3, −8 and 2. The masks are 900 for North and
# East, 250 for North and West, and 40 for East and West, and the first school of each pair adds.
# What does each school send, and what total does the server find? Is that total differentially
# private?
#
# <details><summary>Hint</summary>
#
# Make a table like figure 22.2. Then add or subtract 1,000 until the number is
# from 0 to 999.
#
# </details>
#
# <details><summary>Solution</summary>
#
# North has $3 + 900 + 250$ and sends 153. East has $-8 - 900 + 40$ and sends 132. West has
# $2 - 250 - 40$ and sends 712. Their sum is 997, which stands for −3. That total is exact, so it is
# not differentially private.
#
# </details>
#
# **2. Code.** The 13 schools chose their shares for ε = 1 over 30 rounds, allowing for one
# colluder. Complete this function, which gives the true ε when more of them collude. You should get
# about 1.4 for six colluders and 4.0 for twelve, rounded up.
#
# ```python
# def true_epsilon(colluders):
#     share = models.school_noise(1, rounds=30, clip=1, schools=13, **promise)
#     z = ...
#     return models.dp_sgd_epsilon(z, sampling_rate=1, steps=30, delta=1e-6)
# ```
#
# <details><summary>Hint</summary>
#
# Add up the variances of the honest schools to find σ, and remember that $\sigma = 2Cz$.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The noise that is left has the standard deviation of one share times the square root of the number
# of honest schools. The guarantee gets weaker as they become fewer, but it never vanishes, because
# a student's own school still adds its share.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def true_epsilon(colluders):
    share = models.school_noise(1, rounds=30, clip=1, schools=13, **promise)
    z = share * np.sqrt(13 - colluders) / 2
    return models.dp_sgd_epsilon(z, sampling_rate=1, steps=30, delta=1e-6)


spent = {number: format_loss(true_epsilon(number), 1) for number in [6, 12]}
for number, epsilon in spent.items():
    print(f"{number:2} colluders: ε = {epsilon}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert list(spent.values()) == ["1.4", "4.0"]
    values = np.array([3 + 900 + 250, -8 - 900 + 40, 2 - 250 - 40]) % 1000
    assert values.tolist() == [153, 132, 712]

# %% [markdown]
# **3. Judge.** A vendor says: "Every night, each phone sends a locally private update at ε = 1.
# Your students' records are therefore protected at ε = 1." What would you ask?
#
# <details><summary>Hint</summary>
#
# What happened to the mean of 10,000 reports of one gradient?
#
# </details>
#
# <details><summary>Solution</summary>
#
# Ask how many nights. Each new report about the same record spends ε again, so adding up gives ε =
# 100 after 100 nights, and the mean of her reports comes ever closer to her gradient. Ask also who
# enforces the limit. It should be the phone, because the server is the one that we chose not to
# trust.
#
# </details>
#
# ## References
#
# - Bhowmick, A., Duchi, J., Freudiger, J., Kapoor, G. and Rogers, R. (2018). Protection against
#   reconstruction and its applications in private federated learning. arXiv:1812.00984.
# - Bonawitz, K., Ivanov, V., Kreuter, B., Marcedone, A., McMahan, H. B., Patel, S., Ramage, D.,
#   Segal, A. and Seth, K. (2017). Practical secure aggregation for privacy-preserving machine
#   learning. *CCS*.
# - Duchi, J. C., Jordan, M. I. and Wainwright, M. J. (2018). Minimax optimal procedures for locally
#   private estimation. *Journal of the American Statistical Association*.
# - Kairouz, P., Liu, Z. and Steinke, T. (2021). The distributed discrete Gaussian mechanism for
#   federated learning with secure aggregation. *ICML*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - McMahan, H. B., Moore, E., Ramage, D., Hampson, S. and Agüera y Arcas, B. (2017).
#   Communication-efficient learning of deep networks from decentralized data. *AISTATS*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness of applying differential
#   privacy to educational data analysis]. — Section 4.
# - Zhu, L., Liu, Z. and Han, S. (2019). Deep leakage from gradients. *NeurIPS*.
