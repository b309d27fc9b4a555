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
# # 18. Federated learning
#
# Imani (an invented student) installs her college's study app. It promises that her record never
# leaves her phone. The app sends only "model updates", which help to predict who needs support. In
# the app, she declares a disability. The first update that her phone sends reveals that disability.
# It also reveals the course that she took last term, and that she failed it.
#
# **Can schools train one model without collecting their records in one place, and without revealing
# them in some other way?** We follow three tiny schools by hand, and then try each idea on 13 large
# ones.
#
# **After this chapter you will be able to:**
#
# - work through a round of federated learning, and read a record out of an update;
# - hide each school's message with masks, and say what the total still reveals;
# - work out how much noise each school must add;
# - randomize one student's gradient on her own phone in two ways, and say why each report is private;
# - judge how many students each kind of trust needs.
#
# You need the secure sum of [chapter 1, Disclosure](01_disclosure.ipynb), the coin of [chapter 6,
# Randomized response](06_randomized_response.ipynb), and the gradients, clipping and Gaussian noise
# of [chapter 14, Neural networks with DP-SGD](14_dp_sgd.ipynb).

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
import textwrap

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import audit, datasets, models, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing, tint
from matplotlib.patches import Wedge
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

# %% [markdown]
# ## Send the model to the data
#
# The simplest way to train one model for several schools is to *pool* the records: copy them all to
# one place. Schools are often not allowed to do that. But chapter 14 showed that a training step
# needs only the *sum* of the students' gradients. Each school can work out its own part of that
# sum.
#
# > **Definition: federated learning.** Training one model while the records stay in the schools or
# > phones that hold them. A server sends out the model, and each school or phone sends back an
# > update computed from its own records (McMahan and others, 2017).
#
# One such exchange is called a **round**. In this chapter, the update is a sum of gradients.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A server above three schools, North, East and West. Step 1: the server sends the weights down to each school. Step 2: each school adds up its own students' gradients. Step 3: each sends its sum up as a message. Step 4: the server adds the messages and moves the weights."}}
# @title Code: draw a federated round
sheet = Drawing(height=84)
sheet.box(
    50, 10, "Server\n4. adds the messages,\nand moves the weights", width=94
)
PUPILS = {
    "North": ("Imani", "Jon"),
    "East": ("Kai", "Lena"),
    "West": ("Mio", "Noah"),
}
for place, (school, pupils) in zip((17, 50, 83), PUPILS.items(), strict=True):
    sheet.region(place, 59, 30, 26, school, "secret")
    sheet.student(place - 7, 60, pupils[0])
    sheet.student(place + 7, 60, pupils[1])
    sheet.arrow((place - 4, 18), (place - 4, 46))
    sheet.arrow((place + 4, 46), (place + 4, 18), role="secret")
sheet.text(33.5, 26, "1. send\nweights")
sheet.text(66.5, 38, "3. send\nsums")
sheet.text(50, 78, "2. each school adds up its students' gradients")
plt.show()

# %% [markdown]
# **Figure 18.1.** One round. The records never leave the dashed boundaries. Only the weights (gray
# arrows) and each school's sum of gradients (orange arrows) travel.
#
# ### Three tiny schools
#
# Our three invented schools have two students each. A student has three features, $x$:
#
# 1. The **intercept**, which is 1 for everyone. Its weight raises or lowers every prediction
#    together.
# 2. Is the student repeating the course? 1 means yes.
# 3. Has the student declared a disability? 1 means yes.
#
# The label $y$ is 1 for a pass and 0 for a fail. Each student below is a pair $(x, y)$. Imani is
# repeating, has a disability, and failed.

# %%
tiny = {
    "North": {"Imani": ([1, 1, 1], 0), "Jon": ([1, 0, 0], 1)},
    "East": {"Kai": ([1, 0, 1], 1), "Lena": ([1, 0, 0], 0)},
    "West": {"Mio": ([1, 0, 1], 1), "Noah": ([1, 0, 1], 1)},
}

# %% [markdown]
# The model is the logistic regression of chapter 14, with weights $\theta$. It takes the weighted
# sum $\theta \cdot x$, and `expit` turns that sum into a probability of passing, $\hat y$. A
# student's gradient is the model's error times her features:
#
# $$g = (\hat y - y)\,x$$


# %%
def gradient(theta, x, y):
    error = expit(theta @ x) - y
    return error * np.array(x) + 0.0  # + 0.0 turns -0.0 into 0.0


# %% [markdown]
# **Step 1.** The server sends the weights, which start at (0, 0, 0). So $\hat y$ is 0.5 for
# everyone.
#
# **Step 2.** Each school works out its students' gradients. Imani's is (0.5 − 0) × (1, 1, 1).

# %%
theta = np.zeros(3)
for school in tiny:
    for name, (x, y) in tiny[school].items():
        print(f"{school:6}{name:6}", gradient(theta, x, y))

# %% [markdown]
# **Step 3.** Each school adds up its two gradients, and sends that sum. We call this update the
# school's *message*.


# %%
def message(school, theta):
    return sum(gradient(theta, x, y) for x, y in tiny[school].values())


for school in tiny:
    print(f"{school:6}sends", message(school, theta))

# %% [markdown]
# **Step 4.** The server adds the three messages. It divides by the six students, multiplies by a
# learning rate of 3, and moves the weights the opposite way.

# %%
total = sum(message(school, theta) for school in tiny)
new_theta = theta - 3 * total / 6
print("Total:      ", total)
print("New weights:", new_theta)

# %% [markdown]
# The next round starts from these new weights. The total is exactly the sum of all six gradients.
# So the server takes the same step as it would with all the records in one place.
#
# The library's `train_federated` takes a table of features and a list of labels for each school.
# With one round and no noise (ε = ∞), it agrees with us.

# %%
tables = []
for school in tiny:
    rows = np.array([x for x, y in tiny[school].values()])
    labels = np.array([y for x, y in tiny[school].values()])
    tables.append((rows, labels))
one_round = models.train_federated(tables, np.inf, rounds=1, learning_rate=3)
print("The library:", one_round.theta)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert total.tolist() == [-1, 0.5, -1]
    assert np.allclose(one_round.theta, new_theta)

# %% [markdown]
# ### Thirteen large schools
#
# For a real test we use the Open University's OULAD records (Kuzilek and others, 2017). We pretend
# that each of its 13 regions is a school, and keep one row for each student. The task is to predict
# who will pass, from what is known at registration: the course, age group, earlier education and so
# on. We turn these facts into numbers by fixed rules, which don't depend on any record.
#
# Choosing settings by trying them on the records would spend privacy. So we set aside 4,000
# students, and chose the library's default clipping norm and learning rates on them. Those students
# get *no* protection. We may do that only because OULAD is already public. The rest are split into
# training students and *held-out* students, whom we keep out of training and use to test the model.
#
# This is an experiment on published data. We use a seed and print exact accuracies, and no ε covers
# those.

# %% tags=["hide-input"]
# @title Code: load the records, and divide them among 13 schools
students = datasets.load_oulad_students().drop_duplicates("id_student")
real = students.attrs["source"] == "real"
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
        "area wealth": ((band - 45) / 45).fillna(0),  # -1 to 1, unknown is 0
    }
).astype(float)
X = features.to_numpy()
passed = students["final_result"].isin(["Pass", "Distinction"]).to_numpy(float)
# Who attends which school is public, so this may come from the rows.
region = students["region"].astype("category").cat.codes.to_numpy()

rng = np.random.default_rng(18)  # for experiments only
rest = rng.permutation(len(X))[4000:]


def split(rng):
    """Return the rows of the training and of the held-out students."""
    return np.split(rng.permutation(rest), [len(rest) * 4 // 5])


def by_school(rows):
    parts = pd.Series(rows).groupby(region[rows])
    return [(X[part], passed[part]) for _, part in parts]


train, test = split(rng)
schools = by_school(train)
sizes = [len(labels) for _, labels in schools]
print(f"{len(train):,} training students, {X.shape[1]} features")
print(f"{len(schools)} schools of {min(sizes):,} to {max(sizes):,} students")

# %% [markdown]
# We run 300 rounds, and compare the result with a model trained on the pooled records.


# %% tags=["hide-input"]
# @title Code: train by 300 rounds, and by pooling
def exact_total(weights, schools=schools):
    """Add up the schools' messages."""
    return sum((expit(X @ weights) - y) @ X for X, y in schools)


weights = np.zeros(X.shape[1])
for _ in range(300):
    weights -= 2 * exact_total(weights) / len(train)

pooled = LogisticRegression().fit(X[train], passed[train])
pooled_accuracy = pooled.score(X[test], passed[test])
federated_accuracy = np.mean((X[test] @ weights > 0) == passed[test])
print(f"Held-out accuracy, federated: {federated_accuracy:.3f}")
print(f"Held-out accuracy, pooled:    {pooled_accuracy:.3f}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert students["id_student"].is_unique and len(schools) == 13
    assert abs(federated_accuracy - pooled_accuracy) < 0.005

# %% [markdown]
# No record moved, and the model is as good as the pooled one. Neither is very good, because a
# registration form says little about how a student will do. But is federated learning private?
#
# ## Gradients leak
#
# In Imani's app, each phone acts as a school with one student. So her message is her own gradient,
# which is her row of features multiplied by one number, the error.
#
# The first feature is always 1. So the first entry of the gradient *is* the error. Dividing by that
# entry gives her row back. The error's sign gives her result: $\hat y - y$ is positive for a fail,
# and negative for a pass. This works whatever the weights are. We try it with the new weights from
# step 4.

# %%
x, y = tiny["North"]["Imani"]
update = gradient(new_theta, x, y)
print("The server sees:", update.round(2))
print("Her features:   ", update / update[0])
print("Her result:     ", "failed" if update[0] > 0 else "passed")

# %% [markdown]
# The server has read her whole record: repeating, a disability, and a fail. The same division works
# with the 17 features of the large model, which include her course (one of A to G).

# %% tags=["hide-input"]
# @title Code: read Imani's record from a 17-entry update
imani = pd.Series(0.0, index=features.columns)
imani[["intercept", "course D", "repeating", "disability"]] = 1
long_update = gradient(weights, imani.to_numpy(), 0)
recovered = pd.Series(long_update / long_update[0], index=features.columns)
print("Features:", ", ".join(recovered.index[recovered == 1][1:]))
print("Result:  ", "failed" if long_update[0] > 0 else "passed")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (update / update[0]).tolist() == [1, 1, 1] and update[0] > 0
    assert recovered.equals(imani) and long_update[0] > 0

# %% [markdown]
# A neural network's gradients take more work to read, but they leak too (Zhu and others, 2019).
#
# > **Quick question.** A phone in the tiny example sends (−0.3, 0, −0.3). What does the server
# > learn?
#
# <details><summary>Answer</summary>
#
# Dividing by −0.3 gives (1, 0, 1). The student is not repeating, and has a disability. The first
# entry is negative, so the student passed.
#
# </details>
#
# ## Hide each message: the secure sum
#
# The server needs only the total. A secure sum lets it learn the total without seeing any one
# message. In federated learning this is also called *secure aggregation* (Bonawitz and others,
# 2017).
#
# The method differs a little from chapter 1's. Each *pair* of schools agrees on a random number,
# called a **mask**, and keeps it secret from everyone else. One school of the pair adds the mask to
# its message, and the other subtracts it. In the total, every mask cancels.
#
# We follow only the last entry of the three messages: 0.5, −0.5 and −1. The other entries are
# treated in the same way, with masks of their own. A secure sum needs whole numbers, so we count in
# tenths. Suppose that the pairs drew these masks, from 0 to 999.

# %%
tenths = {"North": 5, "East": -5, "West": -10}
masks = {("North", "East"): 372, ("North", "West"): 815, ("East", "West"): 540}

# %% [markdown]
# The first school of each pair adds, and the second subtracts. As in chapter 1, the arithmetic
# wraps around like a clock, here at 1,000. Add or subtract 1,000 until the number is from 0 to 999.
# So 1,192 becomes 192, and −377 becomes 623. Python writes this as `% 1000`.


# %%
def hide(values, masks):
    sent = dict(values)
    for (first, second), mask in masks.items():
        sent[first] = (sent[first] + mask) % 1000
        sent[second] = (sent[second] - mask) % 1000
    return sent


hide(tenths, masks)

# %% tags=["hide-input"] mystnb={"image": {"alt": "A table with a row for each of three schools. Each row has the true value, three columns of masks, and the number sent. Each mask appears once with a plus and once with a minus, so its column adds up to zero. The true values add up to minus 10, and the numbers sent add up to 990, which stands for minus 10."}}
# @title Code: draw the masks
sent = hide(tenths, masks)
grid = [["", "true", "N–E", "N–W", "E–W", "sent"]]
for school in tiny:
    signed = [
        {first: f"+{mask}", second: f"−{mask}"}.get(school, "")
        for (first, second), mask in masks.items()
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
# **Figure 18.2.** Read across for what a school sends. North has 5 + 372 + 815 = 1,192, which wraps
# around to 192. Read down to see each mask cancel. N–E is the mask of North and East.
#
# The server adds the three numbers, and wraps around too. A result from 500 to 999 stands for a
# negative number, so the server subtracts 1,000 from it. (This works for totals from −500 to 499. A
# real system wraps around at a far larger number.)


# %%
def add_up(sent):
    wrapped = sum(sent.values()) % 1000
    return wrapped - 1000 if wrapped >= 500 else wrapped


print("Total, in tenths:", add_up(hide(tenths, masks)))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert all(10 * message(s, theta)[-1] == tenths[s] for s in tiny)
    assert sent == {"North": 192, "East": 163, "West": 635}
    assert add_up(sent) == 10 * total[-1] == -10

# %% [markdown]
# The server gets 192 + 163 + 635 = 990, which stands for −10 tenths. That is the true total, −1.
#
# Why does 192 say nothing about North's 5? A mask is equally likely to be any number from 0 to 999.
# So, after wrapping around, North is equally likely to send any number from 0 to 999, whatever its
# true value is. For any two schools, every pair of numbers is equally likely too. The third number
# is then fixed by the total, so the three reveal the total and nothing more.
#
# The schools must draw new masks for every round, from a secure source of randomness. If the masks
# stayed the same, the server could subtract one of North's messages from the next, and the masks
# would cancel.
#
# ### The total still leaks
#
# The server sees only totals. But the server also chooses the weights, and it can choose them to
# attack. Suppose that it knows that Imani is the only student who is repeating. It wants to know
# whether she has a disability. It uses two rounds.
#
# - In the first round it sends (−50, 0, 0). Every student's weighted sum is −50, so every $\hat y$
#   is almost exactly 0.
# - In the second round it sends (−50, 100, 0). Imani's weighted sum becomes +50, so her $\hat y$ is
#   almost exactly 1. For everyone else, nothing changes.

# %%
nobody, only_her = np.array([-50, 0, 0]), np.array([-50, 100, 0])
first = sum(message(school, nobody) for school in tiny)
second = sum(message(school, only_her) for school in tiny)
print("First total: ", first.round(2))
print("Second total:", second.round(2))
print("Difference:  ", (second - first).round(2))

# %% [markdown]
# The other five gradients are the same in both totals, so they cancel. Imani's $\hat y$ rose from 0
# to 1, so her error rose by 1, whatever her result was. So the difference is 1 times her row. Its
# last entry says that she has a disability. This is chapter 1's differencing attack again.
#
# A large crowd does not help. In the 13 large schools, suppose that the server knows every feature
# except two: disability, and the wealth of the student's home area. It attacks each student whose
# known features match nobody else's. The first round is as before.
#
# Leave the intercept aside for a moment. Each other known feature is 0 or 1. In the second round, the
# server gives the weight +100 to those that are 1 for her, and −100 to those that are 0. The two secret
# features get the weight 0. It then sets the intercept's weight so that her weighted sum is +50. For
# example, if two of her known features are 1, that weight is 50 − 200 = −150. Each known feature in
# which someone differs from her takes 100 off the sum, so everyone else stays at −50 or below.

# %% tags=["hide-input"]
# @title Code: attack the total of the 13 schools
KNOWN, SECRET = slice(1, -2), slice(-2, None)
unique = ~pd.DataFrame(X[train, KNOWN]).duplicated(keep=False).to_numpy()
targets = X[train][unique][:100]


def attack(profile, get_total):
    """Return the row with this profile, from the totals of two rounds."""
    nobody, only_her = np.zeros((2, X.shape[1]))
    nobody[0] = -50
    only_her[KNOWN] = 100 * (2 * profile - 1)  # each mismatch costs 100
    only_her[0] = 50 - 100 * profile.sum()
    difference = get_total(only_her) - get_total(nobody)
    return difference / difference[0]


def success(name, get_total):
    """Print for how many targets the attack finds both secrets."""
    guesses = np.array([attack(row[KNOWN], get_total) for row in targets])
    right = np.all(
        np.abs(guesses[:, SECRET] - targets[:, SECRET]) < 0.05, axis=1
    )
    print(f"{name}: {right.sum()} of {len(targets)} exposed")
    return right.mean()


exposed = success("Secure sum", exact_total)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(second - first, [1, 1, 1])
    assert exposed == 1
    assert np.isin(X[:, KNOWN], [0, 1]).all()
    if real:
        assert unique.sum() == 38

# %% [markdown]
# There are 38 such students. We call one *exposed* if the server finds both of her secret features
# to within 0.05. (Wealth runs from −1 to 1.) All 38 are. A secure sum hides the messages, but it does not limit what the total
# reveals. For that we need noise.
#
# ## Noise, shared among the schools
#
# First we say what we protect. The **privacy unit** is one student. Neighbors **replace** her
# features and result with any others. Who attends which school is **public**, and so are the sizes
# of the schools. Chapter 14 used add/remove neighbors. But a phone that sends a report cannot hide
# that it took part, and we want the same promise for every method here. The library's default is
# add/remove, so we will ask it for `neighbors="replace"`.
#
# ### How much noise does the total need?
#
# As in chapter 14, each school clips every student's gradient to length $C$. We take $C = 1$. At
# the starting weights, the longest of our six gradients is Imani's (0.5, 0.5, 0.5). Its length is
# 0.87, so clipping changes nothing in this round.
#
# Replacing a student takes one clipped gradient out of the total, and puts another in. In the worst
# case the two point in opposite directions, such as (1, 0, 0) and (−1, 0, 0). So the sensitivity is
# $\Delta_2 = 2C$. Each entry of the total needs Gaussian noise with standard deviation
#
# $$\sigma = 2Cz.$$
#
# The accountant gives the noise multiplier $z$. Every student is in every round, so the sampling
# rate is 1. We ask for ε = 1 for a single round. We take $\delta = 10^{-6}$, which is far below
# $1/n$ even for the large schools.

# %%
C, DELTA = 1.0, 1e-6
PROMISE = {"delta": DELTA, "neighbors": "replace"}
z = models.noise_for_epsilon(1.0, sampling_rate=1, steps=1, delta=DELTA)
sigma = 2 * C * z
print(f"z = {z:.2f}, σ = {sigma:.2f}, variance {sigma**2:.1f}")

# %% [markdown]
# ### Who adds it?
#
# The server cannot add the noise, because it would see the exact total first. So the schools must
# add it, before they apply the masks. When independent noises are added, their *variances* add up
# (see [the primer](00_primer.ipynb)). That gives three choices.
#
# 1. **Each school adds all the noise.** Every message is then private by itself, even with no
#    masks. But the total has three times the variance that it needs.
# 2. **Each school adds a third of the variance.** The total has just enough. But a school knows its
#    own noise. If West tells the server what it added, the server subtracts that, and too little
#    noise is left.
# 3. **Each school adds half of the variance.** Then any two schools' noise is enough, whatever the
#    third school tells the server.
#
# > **Definition: colluder.** A school that shares what it knows with the server, such as its own
# > noise.
#
# We take the third choice, which is safe against one colluder. In general, count the *honest*
# schools: all the schools, minus the colluders that you allow for. Their variances must add up to
# $\sigma^2$, so each needs the variance $\sigma^2$ divided by their number. We call the square root
# of this a school's *share* of the noise. It is the standard deviation of the noise that every
# school adds:
#
# $$\text{share} = \frac{\sigma}{\sqrt{\text{honest schools}}}$$

# %%
share = sigma / np.sqrt(3 - 1)
print(f"Each school's share: {share:.2f}")
print(f"Variance from two schools: {2 * share**2:.1f}")

# %% [markdown]
# Two shares give exactly the variance that the total needs. The library's `school_noise` finds the
# same share. (`**` passes the entries of our dictionary `PROMISE` as named arguments.)

# %%
library_share = models.school_noise(
    1.0, rounds=1, clip=C, schools=3, colluders=1, **PROMISE
)
print(f"The library's share: {library_share:.2f}")

# %% [markdown]
# Now each school draws its noise, and adds it to the last entry of its message. We still count in
# tenths. We fix a seed only so that you see the same numbers as we do.

# %%
toy_rng = np.random.default_rng(18)
noise, noisy = {}, {}
for school in tiny:
    noise[school] = round(10 * toy_rng.normal(0, share))
    noisy[school] = tenths[school] + noise[school]
pd.DataFrame({"true": tenths, "noise": noise, "noisy": noisy})

# %% [markdown]
# The pairs draw new masks. The schools hide their noisy values, and the server adds them up.

# %%
masks = {pair: int(toy_rng.integers(1000)) for pair in masks}
sent = hide(noisy, masks)
print("Masks:", list(masks.values()))
print("Sent: ", list(sent.values()))
print("The server's total:", add_up(sent) / 10)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(share, library_share)
    assert add_up(sent) == sum(noisy.values())
    assert round(np.linalg.norm(gradient(theta, [1, 1, 1], 0)), 2) == 0.87

# %% [markdown]
# The server's total is the sum of the `noisy` column, divided by 10. The true total was −1. With
# six students, noise of this size hides everything. With thousands of students the total is far
# larger, and the noise stays the same.
#
# ### Why it is private
#
# 1. Clipping makes sure that replacing one student moves the total by at most $2C$.
# 2. The masks make sure that the server sees only the total. Even if West colludes, the N–E mask
#    still hides North's and East's separate messages.
# 3. The noise that the server cannot subtract has standard deviation at least $\sigma = 2Cz$. That
#    is what the Gaussian mechanism needs to hide a move of $2C$.
# 4. The new weights are post-processing. For many rounds, give the accountant their number as `steps`.
#    It finds a larger $z$ that covers them all. Each school must draw *new* noise in every round.
#    Noise that stayed the same would cancel when the server subtracts two totals.
#
# None of these steps depends on which weights the server sends. But nothing here protects a student
# from her own school, which holds her record. If West colludes, the guarantee is for the students
# of North and East.
#
# > **Quick question.** Ten schools need $\sigma = 12$ in their total, and allow for one colluder.
# > What is each school's share?
#
# <details><summary>Answer</summary>
#
# Nine schools are honest, so the share is $12/\sqrt{9} = 4$. Each adds a variance of 16, and nine
# of those make $144 = 12^2$.
#
# </details>
#
# ### The attack, again
#
# We let the server attack the 13 large schools again. The attack on one student takes two rounds.
# We help the server by allowing ε = 1 for just those two rounds, so their noise is as small as it
# can be. A real server would then have no budget left. We let ours start again for each of the 38
# students. We also try clipping with no noise.


# %% tags=["hide-input"]
# @title Code: attack the clipped and the noisy total
def noisy_total(weights, share):
    return sum(
        models.student_gradients(weights, *school, clip=C).sum(axis=0)
        + rng.normal(0, share, len(weights))
        for school in schools
    )


two_rounds = models.school_noise(1.0, rounds=2, clip=C, schools=13, **PROMISE)
protected = success("Clipping and noise", lambda w: noisy_total(w, two_rounds))
clipped = success("Clipping alone", lambda w: noisy_total(w, 0))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert protected < 0.1 and clipped == 1

# %% [markdown]
# With noise, the attack fails. Clipping alone does not stop it: a clipped gradient is still the
# student's row times one number.
#
# `train_federated` runs the whole private loop, with 30 rounds unless you choose another number.
# The noise makes the weights jump from round to round. So the function returns their mean over the
# later half of the rounds, which is post-processing. We pass nothing as `rng`, no seed and no
# generator, as you should whenever the noise must stay secret.

# %%
model = models.train_federated(tables, 1.0, colluders=1, **PROMISE)
print(textwrap.fill(str(model.guarantee), 44))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert model.guarantee.epsilon == 1 and not model.guarantee.seeded

# %% [markdown]
# It says "central model" because each school sees its own students' true records, as a curator does.
# It says "row" because our tables have no identifiers. Given `student="id"`, the function would check
# that no student has two rows, even at two schools.
#
# With the default neighbors, add/remove, a student moves the total by only $C$, so about half the
# noise is enough. But the number of students is then a secret, and step 4 of a round divides by it. So
# the schools first count their students with noise, which costs as much as one more round.
#
# > **Caution.** The guarantee has two more conditions. First, the schools must fix $C$, their share
# > and the number of rounds in advance. They must refuse if the server asks for a change, or for an
# > extra round. Second, the server must never learn a total that lacks a
# > school's message. A school that loses its connection, or that the server leaves out, takes its
# > share of the noise away.
#
# `train_federated` is a simulation, in which an ordinary sum stands for the secure one. A real
# secure sum needs noise that is designed for whole numbers (Kairouz and others, 2021). Rounding
# Gaussian noise, as we did by hand, only shows the idea. [Chapter 16, Auditing](16_auditing.ipynb)
# shows how such details can leak. Many real systems also let a school take several training steps
# in one round. Our proof doesn't cover that.
#
# ## Trusting nobody
#
# So far, each school has seen its own students' records. Imani's app promised more. In the local
# model, her phone must make her gradient private before anyone sees it.
#
# The plain way is to let each phone add all of the Gaussian noise. That works, but it puts noise
# with $\sigma = 8.45$ on every entry of a gradient whose whole length is at most 1. A method of
# Duchi and others (2018) needs less noise, and no δ. It is randomized response, applied to a
# direction.
#
# > **Definition: local randomizer.** The procedure, run on a student's own device, that turns her
# > true value into a private report.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A circle with a student's short gradient pointing up and to the right. A random line through the center gives two possible reports, in opposite directions. The one on the gradient's side is sent with probability 0.625, and the other with probability 0.375."}}
# @title Code: draw the local randomizer
sheet = Drawing(height=76)
center, unit = np.array([50, 38]), np.array([27, -27])
sheet.ax.add_patch(
    plt.Circle(
        center, 27, facecolor=tint("public", 0.08), edgecolor=plots.GRAY
    )
)
sheet.ax.add_patch(
    Wedge(
        center,
        27,
        -143.13,
        36.87,
        facecolor=tint("secret"),
        edgecolor=plots.GRAY,
    )
)
sheet.arrow(center, center + unit * [0.3, 0.4], role="secret")
sheet.text(61, 23, "gradient")
for direction in ([1, 0], [-1, 0]):
    sheet.arrow(center, center + unit * direction, role="released")
sheet.text(89, 38, "opposite:\nsent with\nprobability\n0.625")
sheet.text(11, 38, "drawn:\nsent with\nprobability\n0.375")
sheet.text(50, 6, "the gradient's side")
sheet.text(50, 70, "the other side")
plt.show()

# %% [markdown]
# **Figure 18.3.** The phone draws a random direction, which here points left. It sends either that
# direction or its opposite. A coin makes the one on the gradient's side (shaded) somewhat more
# likely.
#
# ### One student, by hand
#
# To be able to draw it, we use a gradient with two entries: $g = (0.3, 0.4)$. We take $C = 1$ and
# $\varepsilon = \ln 3$, about 1.1. Randomized response then tells the truth with probability
# $p = e^\varepsilon / (1 + e^\varepsilon) = 0.75$, and lies with probability $q = 0.25$.
#
# **Step 1. Measure the gradient.** Its *strength* is its length divided by $C$, and at most 1. That
# limit of 1 does the clipping.

# %%
g, p, q = np.array([0.3, 0.4]), 0.75, 0.25
strength = min(np.linalg.norm(g) / C, 1)
print("Strength:", strength)

# %% [markdown]
# **Step 2. Draw a direction**, which is an arrow of length 1. All directions are equally likely,
# whatever the record is. Suppose that the phone draws (−1, 0).
#
# A direction is *on the gradient's side* if the angle between it and the gradient is less than 90°.
# To test that, multiply the two lists entry by entry, and add. A positive result means yes, and we
# write `side` = +1. A negative result means no, and we write −1. A result of exactly 0 gives 0.

# %%
direction = np.array([-1.0, 0.0])
side = np.sign(direction @ g)
print("Product:", direction @ g, " Side:", side)

# %% [markdown]
# **Step 3. Toss a coin**, to keep the direction or to turn it around. The probability of keeping it
# is
#
# $$\frac{1}{2} + \text{side} \times \text{strength} \times \frac{p - q}{2}.$$
#
# Since $p + q = 1$, one half lies midway between $p$ and $q$. So at full strength, the probability is
# $p$ on the gradient's side and $q$ on the other side, as in randomized response. At strength 0 it is a fair coin.
#
# Here the side is −1, the strength is 0.5, and $(p - q)/2 = 0.25$. So the probability is 1/2 + (−1)
# × 0.5 × 0.25 = 0.375. The phone draws a number between 0 and 1, and keeps the direction if the
# number is below 0.375.

# %%
keep = 0.5 + side * strength * (p - q) / 2
coin = toy_rng.random()
chosen = direction if coin < keep else 0 - direction  # never prints -0.0
print(f"Keep if below {keep}. Drew {coin:.2f}.")
print("Chosen direction:", chosen)

# %% [markdown]
# The number is too high, so the phone turns the direction around, and chooses (1, 0).
#
# **Step 4. Stretch it.** The server will average many reports, and we want that average to equal
# the gradient. So what is the average of the chosen directions? We find it in two parts.
#
# First, average over the coin. Our phone chooses (1, 0) with probability 0.625, and (−1, 0) with
# probability 0.375. The average is (0.625 − 0.375) × (1, 0) = 0.25 × (1, 0). Here (1, 0) is the
# choice on the gradient's side, and 0.25 is strength × $(p - q)$. That holds for every draw, because
# one probability is strength × $(p - q)/2$ above one half, and the other is as far below.
#
# Second, average over the directions on the gradient's side. They fill the shaded half of Figure
# 18.3. The code takes 360 directions around the circle, keeps that half, and finds their mean. (The
# direction at an angle $a$ is $(\cos a, \sin a)$.)

# %%
angles = np.radians(np.arange(360))
circle = np.column_stack([np.cos(angles), np.sin(angles)])
mean_direction = circle[circle @ g > 0].mean(axis=0)
reach = np.linalg.norm(mean_direction)
print("Mean direction:", mean_direction.round(2))
print(f"Its length: {reach:.3f}")

# %% [markdown]
# The mean points the same way as the gradient (0.3, 0.4), because the parts to the left and right
# of the gradient cancel. We call its length the *reach*. With two entries, the reach is 0.637 for
# every gradient.
#
# Together, the two parts give an average of length strength × $(p - q)$ × reach. We want the length
# of the clipped gradient, which is strength × $C$. So the phone multiplies its chosen direction by
#
# $$\text{stretch} = \frac{C}{(p - q) \times \text{reach}}.$$

# %%
stretch = C / ((p - q) * reach)
print(f"Stretch: {stretch:.2f}")
print("Report:", (stretch * chosen).round(2))

# %% [markdown]
# The stretch is 1 / (0.5 × 0.637) = 3.14. It is the same for every student, so the length of a
# report reveals nothing. The report is all that leaves the phone. No entry of it can be larger than
# 3.14. At nearly the same ε, the plain way added noise of typical size 8.45.
#
# ### Why it is private
#
# The direction is drawn without looking at the record. Suppose that the server even knows which
# direction was drawn. Then only two reports are possible: that direction or its opposite,
# stretched. The record affects only the coin that chooses between them. Whatever the gradient is,
# each of the two has a probability between $q = 0.25$ and $p = 0.75$. So no report is more than
# $p/q = 3 = e^\varepsilon$ times as likely from one student as from another. That is ε-differential
# privacy in the local model, with δ = 0.
#
# > **Quick question.** Another student has the gradient (−3, 4). Her phone also draws the direction
# > (−1, 0). With what probability does it keep that direction?
#
# <details><summary>Answer</summary>
#
# Her gradient has length 5, so its strength is limited to 1. The product is (−1) × (−3) + 0 × 4 =
# 3, so the side is +1. The probability is 0.5 + 0.25 = 0.75. That is twice our first student's
# 0.375, and within the limit of three times.
#
# </details>
#
# ### The library agrees
#
# Here are the four steps in one function, for two entries. With more entries, only two things
# change. To get a direction, draw a normal number for each entry, and divide the list by its length.
# And the reach is smaller: it is 0.5 with three entries, and about 0.2 with 17.


# %%
def randomize(g, rng):
    strength = min(np.linalg.norm(g) / C, 1)
    angle = rng.uniform(0, 2 * np.pi)
    direction = np.array([np.cos(angle), np.sin(angle)])
    keep = 0.5 + np.sign(direction @ g) * strength * (p - q) / 2
    return stretch * (direction if rng.random() < keep else -direction)


# %% [markdown]
# Imagine 10,000 students who all have our gradient. We make their reports with our function, and
# with the library's `randomize_gradients`.

# %%
same = np.tile(g, (10_000, 1))
ours = np.array([randomize(row, toy_rng) for row in same])
theirs = models.randomize_gradients(same, np.log(3), clip=C, rng=toy_rng)
for name, reports in (("Ours", ours), ("Library", theirs)):
    length, mean = np.linalg.norm(reports[0]), reports.mean(axis=0)
    print(f"{name:8}length {length:.2f}, mean {mean.round(2)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert keep == 0.375 and round(stretch, 2) == 3.14
    assert chosen.tolist() == [1, 0]
    assert np.allclose(mean_direction / reach, g / strength, atol=0.01)
    assert np.allclose(np.linalg.norm(theirs, axis=1), stretch, atol=0.001)
    for reports in (ours, theirs):  # within four standard errors
        assert np.allclose(reports.mean(axis=0), g, atol=0.09)
    for entries, its_reach in ((3, 0.5), (17, 0.2)):
        row = np.ones((1, entries))
        report = models.randomize_gradients(row, np.log(3), clip=C, rng=0)
        assert round(C / (p - q) / np.linalg.norm(report), 2) == its_reach

# %% [markdown]
# The reports have the same length, and both means are close to (0.3, 0.4). The next figure shows
# 300 reports of the gradient (0.8, 0.6), which has full strength.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three hundred local reports of one two-dimensional gradient. They lie on a wide circle, more densely on the side that the gradient points to, and their average is close to the gradient's tip."}}
# @title Code: draw 300 reports of one gradient
full = np.array([0.8, 0.6])
reports = models.randomize_gradients(
    np.tile(full, (300, 1)), epsilon=np.log(3), clip=C, rng=rng
)

fig, ax = plt.subplots(figsize=(5.6, 5))
near = reports @ full > 0
for group, where, color, marker in (
    (reports[near], "on its side", plots.BLUE, "o"),
    (reports[~near], "on the other side", plots.GRAY, "s"),
):
    label = f"{len(group)} {where}"
    ax.plot(*group.T, marker, color=color, alpha=0.35, mew=0, label=label)
ax.plot(*np.transpose([(0, 0), full]), color=plots.BLACK, label="the gradient")
ax.plot(
    *reports.mean(axis=0),
    "X",
    color=plots.RED,
    markersize=10,
    label="mean report",
)
ax.set(
    aspect="equal",
    xlabel="First entry",
    ylabel="Second entry",
    title="ε = ln 3 for each report",
)
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.linalg.norm(reports.mean(axis=0) - full) < 0.5
    assert abs(near.mean() - p) < 0.08

# %% [markdown]
# **Figure 18.4.** A report can land anywhere on the circle, so one report says little. About three
# in four land on the gradient's side, so their mean is near the gradient.
#
# > **Caution.** The report shows the direction, and the secret coin comes from the same generator.
# > As in chapter 13, a published draw can reveal a seed. So a real phone calls `randomize_gradients`
# > with its own row only, and passes no seed and no generator.
#
# If all 300 reports came from one student, their mean would reveal her gradient. So a phone must
# refuse to report again and again, even if the server asks. `models.train_local` divides the
# students into 30 groups, and hears from one group in each round. The server takes a step with the
# mean of that group's reports. Each student reports once, and spends ε in all.
#
# ## A better local randomizer: PrivUnit
#
# Our first randomizer has a flaw. At best, a report tells the server which *half* of the circle
# holds the gradient. A larger ε makes the coin more truthful, but the half stays as wide. Even if
# the coin never lies, the stretch is 1 / 0.637 = 1.57. With 17 entries it is about 1 / 0.2 = 5.
#
# PrivUnit (Bhowmick and others, 2018) favors a smaller part of the circle, which we call the *cap*.
# The promise is the same as before. One report protects one gradient against replacement by any
# other. The settings are public, and so is the fact that the phone reported.
#
# > **Definition: PrivUnit.** A local randomizer for a list of numbers, such as a gradient. It sends
# > a random direction, and favors a small cap of directions around the true one.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A circle cut into four equal quarters. An arrow, the aim, points up and to the right, through the middle of one shaded quarter, the cap. A report lands in the cap with probability 9 in 12, and in each other quarter with probability 1 in 12."}}
# @title Code: draw PrivUnit's cap
sheet = Drawing(height=76)
center, radius = np.array([50, 40]), 29


def at(degrees, distance):
    """Return the point at an angle, counted as on a graph with y upward."""
    turn = np.radians(degrees)
    return center + distance * np.array([np.cos(turn), -np.sin(turn)])


for middle in (53, 143, 233, 323):
    color = tint("secret") if middle == 53 else tint("public", 0.08)
    edges = -middle - 45, -middle + 45
    sheet.ax.add_patch(
        Wedge(center, radius, *edges, facecolor=color, edgecolor=plots.GRAY)
    )
    if middle != 53:
        sheet.text(*at(middle, 18), "1/12", bold=True)
sheet.arrow(center, at(53, radius), role="secret")
sheet.text(*at(53, radius + 4), "aim")
sheet.text(*at(28, 19), "9/12", bold=True)
sheet.arrow(center, at(90, radius), role="released")
sheet.text(48, 6, "one direction that may be sent")
sheet.text(*at(28, radius + 8), "the cap")
sheet.text(50, 73, "the probability of sending from each quarter")
plt.show()

# %% [markdown]
# **Figure 18.5.** The cap (shaded) is the quarter of the circle that is nearest to the phone's
# *aim*, an arrow that here points along the gradient. Every direction can be sent. Those in the cap are nine times as likely as the others.
#
# ### One student, by hand
#
# We keep $g = (0.3, 0.4)$ and $C = 1$. We take a larger budget, $\varepsilon = \ln 9$, which is about
# 2.2. The cap holds the share $1/K$ of all directions. We take $K = 4$, so it is a quarter.
#
# **Step 1. Choose an aim.** The aim is a direction, so its length is 1. It points *forward*, along
# the gradient, with probability (1 + strength)/2. Otherwise it points the opposite way. A gradient
# of zero has no direction, so it takes (1, 0) as forward. Any fixed direction would do.
#
# Why ever aim backward? All reports must have the same length, or they would reveal the gradient's
# length. So a short gradient gets its short mean from aims that partly cancel.


# %%
def choose_aim(g, coin):
    length = np.linalg.norm(g)
    forward = g / length if length > 0 else np.array([1.0, 0.0])
    strength = min(length / C, 1)
    return forward if coin < (1 + strength) / 2 else -forward


aim = choose_aim(g, coin=0.4)
print("Aim:", aim)

# %% [markdown]
# Our gradient has strength 0.5, so it aims forward with probability 0.75. We supposed that the phone
# drew the number 0.4. That is below 0.75, so the aim is (0.3, 0.4) / 0.5 = (0.6, 0.8).
#
# **Step 2. Toss a coin.** With probability $r$, the phone ignores its aim. It then chooses any
# direction of the whole circle, all equally likely. The proof below shows why we take
#
# $$r = \frac{K}{e^\varepsilon + K - 1}.$$

# %%
K = 4
r = K / (9 + K - 1)
print(f"Ignore the aim with probability {r:.3f}")

# %% [markdown]
# Here $r$ is 4/12, or one third. Suppose that the phone draws 0.7. That is not below $r$, so it uses
# its aim.
#
# **Step 3. Draw from the cap.** The phone draws directions until one lies in the cap. The cap covers
# 360°/$K$, so it extends 180°/$K$ to each side of the aim. Here that is 45°. To test a direction,
# multiply it by the aim entry by entry, and add. Both have length 1, so this product is the cosine of
# the angle between them. It is 1 along the aim, and falls as the angle grows. So the direction is in
# the cap if the product is above cos 45° = 0.707, which we call the cap's *edge*. Suppose that the phone draws these three.

# %%
edge = np.cos(np.radians(180 / K))
for drawn in ([1, 0], [-0.6, 0.8], [0, 1]):
    product = aim @ drawn
    print(f"{drawn!s:12} product {product:.2f}, in cap: {product > edge}")

# %% [markdown]
# The third product is 0.6 × 0 + 0.8 × 1 = 0.8, so the phone chooses (0, 1). It is the blue arrow in
# Figure 18.5.
#
# **Step 4. Stretch it.** As before, the *reach* is the length of the mean of the favored directions.
# We find it from our 360 directions. The phone uses its aim with probability $1 - r$, which takes
# the place of $p - q$:
#
# $$\text{stretch} = \frac{C}{(1 - r) \times \text{reach}}$$

# %%
cap_mean = circle[circle @ aim > edge].mean(axis=0)
cap_reach = np.linalg.norm(cap_mean)
cap_stretch = C / ((1 - r) * cap_reach)
print("Mean of the cap:", cap_mean.round(2))
print(f"Reach {cap_reach:.2f}, stretch {cap_stretch:.2f}")
print("Report:", (cap_stretch * np.array([0, 1])).round(2))

# %% [markdown]
# The cap's directions are close together, so the reach rises from 0.637 to 0.90. The stretch is 1 /
# (2/3 × 0.90) = 1.67. At this ε the first randomizer has $p - q = 0.9 - 0.1$, so it needs 1 / (0.8 ×
# 0.637) = 1.96. The two kinds of report have the same mean. But shorter reports lie closer to
# that mean, so they have less noise.
#
# ### Why it is private
#
# Every report has the same length, so only its direction can reveal anything. Take any set of
# directions, and let $s$ be its share of the whole circle. How likely is the report to land in it?
#
# 1. With probability $r$, the phone ignores its aim. It then lands in the set with probability $s$.
# 2. Otherwise it draws from the cap. The cap is $1/K$ of the circle, so each of its directions
#    is $K$ times as likely as in a draw from the whole circle. The phone then lands in the set with a
#    probability between 0 (if the whole set is outside the cap) and $Ks$ (if all of it is inside).
# 3. So for every aim, the probability is at least $rs$, and at most $rs + (1 - r)Ks$.
# 4. The gradient affects only the aim. The phone chooses between two aims, and an average of two
#    probabilities within these limits is also within them. So the limits hold for every gradient:
#    long, short or zero.
#
# Divide the upper limit by the lower one. The $s$ cancels, and leaves
#
# $$1 + \frac{(1 - r)K}{r}.$$
#
# By the formula for $r$, we have $1 - r = (e^\varepsilon - 1)/(e^\varepsilon + K - 1)$. Dividing that
# by $r$ gives $(e^\varepsilon - 1)/K$. So the ratio is $1 + (e^\varepsilon - 1) = e^\varepsilon$. That is
# ε-differential privacy in the local model, with δ = 0.
#
# In Figure 18.5, each quarter has $s = 1/4$. The lower limit is 1/3 × 1/4 = 1/12. The upper limit is
# 1/12 + 2/3 = 9/12. Their ratio is 9.
#
# ### Why the mean is right
#
# We follow the average through the steps.
#
# 1. The aim is forward with probability (1 + strength)/2, and backward with probability (1 −
#    strength)/2. The difference of these is the strength. So the average aim is strength × forward.
# 2. Directions from the whole circle average to zero, because opposite directions cancel.
# 3. Directions from the cap average to reach × aim, because the parts to the left and right of the
#    aim cancel. With point 2, the chosen direction averages to $(1 - r)$ × reach × aim.
# 4. The stretch turns that into $C$ × aim. By point 1, this averages to $C$ × strength × forward,
#    which is the clipped gradient.
#
# For our student, the average is 1 × 0.5 × (0.6, 0.8) = (0.3, 0.4). Neither proof needs a circle.
# Both hold for any number of entries, and only the cap's edge and its reach change.
#
# > **Quick question.** A student's gradient is (0, 0). With the same settings, how likely is her
# > report to land in the quarter around (1, 0)? What is the mean of her reports?
#
# <details><summary>Answer</summary>
#
# Her strength is 0, so she aims at (1, 0) or at (−1, 0), each with probability 1/2. The quarter is her
# cap in the first case, and outside it in the second. So the probability is (9/12 + 1/12)/2 = 5/12,
# which is between the limits. The two aims cancel, so the mean is (0, 0). Her report still has length
# 1.67, like everyone's.
#
# </details>
#
# ### The code, and an audit
#
# Here are the four steps in one function. Turning by at most 45° from the aim is a quick way to draw
# from the cap of a circle. (`np.arctan2` gives the angle of the aim.)


# %%
def privunit(g, r, rng):
    across, up = choose_aim(g, rng.random())
    if rng.random() < r:
        angle = rng.uniform(0, 2 * np.pi)
    else:
        angle = np.arctan2(up, across) + rng.uniform(-np.pi / K, np.pi / K)
    direction = np.array([np.cos(angle), np.sin(angle)])
    return C / ((1 - r) * cap_reach) * direction


# %% [markdown]
# In the library, pass `randomizer="privunit"`. We again make reports for 10,000 students who all
# have our gradient.

# %%
cap_rng = np.random.default_rng(18)  # for experiments only
ours = np.array([privunit(row, r, cap_rng) for row in same])
theirs = models.randomize_gradients(
    same, np.log(9), clip=C, randomizer="privunit", rng=cap_rng
)
for name, reports in (("Ours", ours), ("Library", theirs)):
    length, mean = np.linalg.norm(reports[0]), reports.mean(axis=0)
    print(f"{name:8}length {length:.2f}, mean {mean.round(2)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(aim, [0.6, 0.8]) and r == 1 / 3
    assert np.allclose(cap_mean, cap_reach * aim, atol=0.01)
    assert round(cap_reach, 2) == 0.9 and round(cap_stretch, 2) == 1.67
    assert round(1 / (0.8 * reach), 2) == 1.96 and round(1 / reach, 2) == 1.57
    assert 0.98 * cap_stretch < np.linalg.norm(theirs[0]) < cap_stretch
    for reports in (ours, theirs):  # within four standard errors
        assert np.allclose(reports.mean(axis=0), g, atol=0.047)
    for gradient_sent, twelfths in (([1, 0], 9), ([-1, 0], 1), ([0, 0], 5)):
        rows = np.tile(gradient_sent, (3000, 1))
        first_entries = [privunit(row, r, cap_rng)[0] for row in rows]
        landed = np.mean(np.array(first_entries) > edge * cap_stretch)
        assert abs(landed - twelfths / 12) < 0.036

# %% [markdown]
# Both means are close to (0.3, 0.4). The library's reports are a little shorter, because it looks
# for the $K$ that gives the smallest stretch. That $K$ need not be a whole number. It depends only on
# ε and the number of entries, so choosing it costs no privacy.
#
# > **Caution.** Our function computes the report from the aim, so the report's last digits could reveal
# > something. The library only picks among directions that it drew without the record, so it never
# > computes their digits from the aim. Time can leak too: step 3 is slow, so a late report would
# > show that it came from the cap. The library does step 3 even when it ignores the aim. A real phone
# > should call the library, and pass no seed and no generator.
#
# Two bugs are easy to write here, and both leave the mean right.
#
# - **The wrong coin.** The programmer forgets that a smaller cap reveals more, and keeps the coin
#   for two halves. That is $K = 2$ in the formula, or $r = 0.2$. The true ratio is then 1 + 0.8 × 4
#   / 0.2 = 17, and not 9.
# - **The length shows.** The programmer skips step 1, always aims forward, and multiplies the report
#   by the strength. The report's length then reveals the gradient's length exactly.
#
# An audit runs a mechanism many times on two inputs, and finds a number that its true ε is at least
# (see [chapter 16, Auditing](16_auditing.ipynb)). We audit each version with 4,000 reports of each
# input. The gradient (1, 0) is compared with its opposite, and with the short gradient (0.1, 0).


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: audit the library, and two versions with a bug
def library(rows):
    return np.asarray(
        models.randomize_gradients(
            rows, np.log(9), clip=C, randomizer="privunit", rng=cap_rng
        )
    )


def wrong_coin(rows):
    return np.array([privunit(row, 0.2, cap_rng) for row in rows])


def length_shows(rows):
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return lengths * library(rows / lengths)


inputs = {"opposite": [-1.0, 0.0], "short": [0.1, 0.0]}
versions = {
    "library": library,
    "wrong coin": wrong_coin,
    "length shows": length_shows,
}
audits = pd.DataFrame(index=list(versions), columns=list(inputs), dtype=float)
for version, send in versions.items():
    outputs = send(np.tile([1.0, 0.0], (4000, 1)))
    for name, other in inputs.items():
        others = send(np.tile(other, (4000, 1)))
        audits.loc[version, name] = audit.epsilon_from_outputs(outputs, others)
print(f"Claimed ε: {format_loss(np.log(9), 2)}. The audits find at least:")
audits.map(format_loss, decimals=2, limit=True)

# %% tags=["remove-cell"]
# @title Check
with claims():
    caught = (audits > np.log(9)).to_numpy().tolist()
    assert caught == [[False, False], [True, False], [False, True]]

# %% [markdown]
# The library stays below its claim of 2.20. The wrong coin goes above it only against the opposite
# gradient, whose aim is always different. The other bug goes above it only against the short
# gradient, whose length is different. So an audit must try several pairs, and passing it is not a proof.
#
# ### How much better is it?
#
# We measure the noise of a report by its variance, added up over the entries. For one entry, the
# variance is the mean of the square minus the square of the mean. A report's squared entries always
# add up to stretch², and its mean is the clipped gradient $g$. So for both randomizers,
#
# $$\text{variance} = \text{stretch}^2 - (\text{length of } g)^2.$$
#
# The table is for 17 entries and a gradient of length $C = 1$. It gives the best $K$, and the variance
# of the first randomizer ("half") and of PrivUnit by this formula. Then come the ratio of the two,
# and the same ratio measured on 3,000 of the library's reports.


# %% tags=["hide-input"]
# @title Code: calculate and measure the variances
def stretch_for(parts, epsilon, d=17):
    """The stretch for a cap that holds one in `parts` of all directions."""
    # Half of 1 + (a direction's product with the aim) has this distribution.
    height = stats.beta((d - 1) / 2, (d - 1) / 2)
    weighted = stats.beta((d + 1) / 2, (d - 1) / 2)  # gives the cap's mean
    its_reach = parts * weighted.sf(height.isf(1 / parts)) - 1
    ignored = parts / (np.exp(epsilon) + parts - 1)
    return 1 / ((1 - ignored) * its_reach)


def measured_variance(epsilon, randomizer):
    rows = np.tile(np.eye(17)[0], (3000, 1))
    reports = models.randomize_gradients(
        rows, epsilon, clip=1, randomizer=randomizer, rng=cap_rng
    )
    return np.asarray(reports).var(axis=0, ddof=1).sum()


choices = np.arange(2, 1000, 0.1)
gains = pd.DataFrame(index=pd.Index([1, 3, 8], name="ε"))
for e in gains.index:
    variances = stretch_for(choices, e) ** 2 - 1
    gains.loc[e, "K"] = choices[variances.argmin()]
    gains.loc[e, ["half", "PrivUnit"]] = variances[0], variances.min()
    gains.loc[e, "ratio"] = variances[0] / variances.min()
    half, cap = (measured_variance(e, name) for name in ("half", "privunit"))
    gains.loc[e, "measured"] = half / cap
gains.round({"K": 1, "half": 1, "PrivUnit": 1, "ratio": 2, "measured": 2})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(gains["ratio"], [1.16, 2.6, 14.4], rtol=0.005)
    assert np.allclose(gains["measured"], gains["ratio"], rtol=0.03)
    assert np.isclose(stretch_for(4, np.log(9), d=2), cap_stretch, atol=0.001)

# %% [markdown]
# The measurements agree with the formula. At ε = 1, the best cap is not much smaller than a half, and
# PrivUnit gains little. At ε = 3, its variance is 2.6 times lower. The variance of a mean falls like
# $1/n$, so 1,000 students then give as good a mean as 2,600 did before. At ε = 8 the ratio is 14, but
# such a large ε promises little.
#
# With $K = 2$ the cap is a half, and $1 - r$ is $(e^\varepsilon - 1)/(e^\varepsilon + 1)$. That equals
# $p - q$. It gives the stretch of our first
# randomizer, so PrivUnit with its best $K$ is never worse. Asi and others (2022) proved more. For
# gradients of full length, it has the least variance in a large family of local randomizers.
#
# ## What each kind of trust costs
#
# We compare five private methods on the 13 large schools, at the same ε.
#
# - **Secure sum.** Each school adds its share of the noise, allowing for one colluder.
# - **No secure sum.** The server sees every message, so each school adds all of the noise.
# - **Each alone.** Each school trains a private model of its own, and uses it on its own students.
# - **Local.** Each student's phone sends one private report, made by our first randomizer
#   ("half").
# - **PrivUnit.** The same, but the phone uses PrivUnit.
#
# The first three trust a school with its own students, and have $\delta = 10^{-6}$. For comparison,
# we also train with no privacy. The simplest rule of all is the **majority class**: ignore the
# features, and always predict the more common result. (Here *class* means a label, as in chapter
# 12.) A useful model must do better than that. The table gives the mean held-out accuracy over six
# splits, and its standard deviation (s.d.).


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train every method on six splits
def each_alone(fit, train, test):
    pairs = zip(by_school(train), by_school(test), strict=True)
    return sum(
        fit(own).score(*held) * len(held[1]) for own, held in pairs
    ) / len(test)


def fit_plain(school):
    return LogisticRegression().fit(*school)


def majority_accuracy(train, test):
    return np.mean(passed[test] == passed[train].mean().round())


def without_privacy(train, test):
    everyone = fit_plain((X[train], passed[train]))
    return {
        "pooled": everyone.score(X[test], passed[test]),
        "each alone": each_alone(fit_plain, train, test),
        "majority class": majority_accuracy(train, test),
    }


def with_privacy(train, test, epsilon):
    def fit(schools, colluders=1):
        return models.train_federated(
            schools, epsilon, colluders=colluders, rng=rng, **PROMISE
        )

    schools, held = by_school(train), (X[test], passed[test])
    return {
        "secure sum": fit(schools).score(*held),
        "no secure sum": fit(schools, colluders=12).score(*held),
        "each alone": each_alone(lambda own: fit([own]), train, test),
        "local": models.train_local(
            X[train], passed[train], epsilon, rng=rng
        ).score(*held),
        "PrivUnit": models.train_local(
            X[train],
            passed[train],
            epsilon,
            randomizer="privunit",
            rng=cap_rng,
        ).score(*held),
    }


EPSILONS = [0.1, 0.3, 1, 3]
splits = [split(rng) for _ in range(6)]
runs = {
    e: pd.DataFrame([with_privacy(*rows, e) for rows in splits])
    for e in EPSILONS
}
plain = pd.DataFrame([without_privacy(*rows) for rows in splits])

for title, scores in {"No privacy": plain, "ε = 1": runs[1]}.items():
    print(f"{title:17}mean   s.d.")
    for method, column in scores.items():
        print(f"  {method:15}{column.mean():.3f}  {column.std():.3f}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Accuracy against epsilon for five private methods. The secure sum stays closest to the pooled model. No secure sum and each school alone come next. The two local methods are lowest, and rise clearly above the majority class only from epsilon 1."}}
# @title Code: draw accuracy against ε
fig, ax = plt.subplots(figsize=(5.6, 4.6))
for method, marker in zip(runs[1], "osD^v", strict=True):
    plots.band(
        ax,
        EPSILONS,
        [runs[e][method] for e in EPSILONS],
        method,
        marker=marker,
    )
plots.baseline(ax, plain["pooled"].mean(), "pooled, no privacy")
plots.baseline(
    ax, plain["majority class"].mean(), "majority class", linestyle=":"
)
ax.set(xscale="log", xlabel="ε for one student", ylabel="Held-out accuracy")
ax.set_xticks(EPSILONS, [f"{e:g}" for e in EPSILONS])
ax.set_title("Mean and middle 90% of the splits")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    means = pd.DataFrame({e: runs[e].mean() for e in EPSILONS})
    base = plain.mean()
    if real:
        assert base["pooled"] - means.loc["secure sum", 1] < 0.01
        phones = ["local", "PrivUnit"]
        assert (means.loc[phones].max() < means.drop(phones).min()).all()
        assert np.ptp(means[3].drop(phones)) < 0.01
        for e in EPSILONS:  # their bands overlap
            low, high = runs[e][phones].quantile([0.05, 0.95]).to_numpy()
            assert low.max() < high.min()
        assert abs(base["pooled"] - base["each alone"]) < 0.012
        assert (
            means.loc["secure sum", 0.1]
            > means.loc["no secure sum", 0.1] + 0.01
        )
        assert means.loc["no secure sum", 0.1] > means.loc["each alone", 0.1]
        assert (
            base["majority class"] + 0.02
            < means.loc["local", 1]
            < base["pooled"] - 0.02
        )
        assert (
            means.loc["local", [0.1, 0.3]].max()
            < base["majority class"] + 0.03
        )

# %% [markdown]
# **Figure 18.6.** At ε = 3, the three methods that trust a school are about equal. As ε gets
# smaller, only the secure sum stays near the pooled model. The two local methods are the lowest at every ε.
#
# With a secure sum, ε = 1 costs less than 0.01 in accuracy. These schools are so large that they do
# almost as well without it, until ε is much smaller. Local privacy at ε = 1 beats the majority
# class, but it loses about half of the pooled model's lead over it. At ε = 0.3 and below, it does
# not reliably beat the majority class. The bands of the two local methods overlap, so six splits are
# too few to rank them. We compare them more closely below.
#
# Notice also how well each school does alone, with no privacy. These schools are large and the
# model is small. So a school that never shares its model gains nothing by joining the others.
# Joining helps when the model must be private, because the same noise is then divided among many
# more students.
#
# ### How many students does local privacy need?
#
# With a secure sum, the noise in the total does not grow with the number of students, $n$. The
# server divides the total by $n$. So ten times the students give a tenth of the error in the mean
# gradient. For example, our three shares of 5.98 add noise of standard deviation
# $5.98 \times \sqrt{3}$, or about 10. For an error of 0.01 in each entry, that one round needs
# $10/0.01 = 1{,}000$ students.
#
# In the local model, every student adds noise of her own. The error of the mean then falls only
# like $1/\sqrt{n}$, as any standard error does. Our reports had length 3.14, so each of their two
# entries has a typical size of $3.14/\sqrt{2}$, or 2.2. The same error of 0.01 then needs
# $(2.2/0.01)^2$ students, or about 50,000.
#
# For a small ε, $p - q$ is about $\varepsilon/2$, so
# the stretch grows like $1/\varepsilon$. So a third of the ε gives three times the error, and we need about nine times the
# students to make up for it.
#
# To try sizes beyond our data, we draw training students at random, allowing repeats. We treat each
# draw as a different person. This simulates a larger population. It is not a private way to reuse a
# small one. At each size we train 20 times, and count the runs that beat the majority class on one
# set of held-out students.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train locally on populations of many sizes
def local_accuracy(n, epsilon):
    rows = rng.choice(train, n)
    model = models.train_local(X[rows], passed[rows], epsilon, rng=rng)
    return model.score(X[test], passed[test])


SIZES = {
    1: [300, 1000, 3000, 10_000, 30_000],
    0.3: [3000, 10_000, 30_000, 100_000],
}
scaling = {
    e: np.array([[local_accuracy(n, e) for _ in range(20)] for n in SIZES[e]])
    for e in SIZES
}
floor = majority_accuracy(train, test)

wins = {
    e: pd.Series((scaling[e] > floor).sum(axis=1), index=SIZES[e])
    for e in SIZES
}
print("Runs of 20 that beat the majority class")
for e, won in wins.items():
    print(f"ε = {e}")
    for size, count in won.items():
        print(f"{size:>9,} students: {count:2}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Accuracy of local training against the number of students, on a log scale. The curve for epsilon 0.3 resembles the one for epsilon 1, moved to about ten times as many students. Both start below the majority class and climb toward the pooled model."}}
# @title Code: draw accuracy against the number of students
fig, ax = plt.subplots(figsize=(5.6, 4.2))
for e, marker in zip(SIZES, "os", strict=True):
    plots.band(ax, SIZES[e], scaling[e], f"local, ε = {e}", marker=marker)
plots.baseline(ax, pooled_accuracy, "pooled, no privacy")
plots.baseline(ax, floor, "majority class", linestyle=":")
ax.set(xscale="log", xlabel="Students", ylabel="Held-out accuracy")
ax.set_xticks([1000, 10_000, 100_000], ["1,000", "10,000", "100,000"])
ax.set_title("Mean and middle 90% of 20 runs")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert wins[1][10_000] >= 18 > wins[1].loc[:3000].max()
        assert wins[0.3][100_000] >= 18 > wins[0.3].loc[:30_000].max()

# %% [markdown]
# **Figure 18.7.** The curve for ε = 0.3 looks like the curve for ε = 1, moved to about ten times as
# many students.
#
# Suppose that we want to beat the majority class in nine runs out of ten. Of the sizes that we
# tried, that takes 10,000 students at ε = 1, and 100,000 at ε = 0.3. And this model has only 17
# weights. With more weights, there are more ways for a random direction to point away from the
# gradient. The reach is smaller, the stretch is larger, and still more students are needed.
#
# ### Does PrivUnit need fewer students?
#
# So far in this section, the phones have used the first randomizer. We now repeat the experiment with
# both randomizers and the same settings. We take ε = 3, where PrivUnit's variance is 2.6 times lower.


# %% tags=["hide-input", "nbval-ignore-output"] mystnb={"image": {"alt": "Accuracy of local training at epsilon 3 against the number of students, on a log scale. PrivUnit's curve lies above that of the first randomizer. With 1,000 students it is about as accurate as the first randomizer with 2,600."}}
# @title Code: train with both randomizers at ε = 3
def accuracy_with(randomizer, n):
    rows = cap_rng.choice(train, n)
    model = models.train_local(
        X[rows], passed[rows], 3, randomizer=randomizer, rng=cap_rng
    )
    return model.score(X[test], passed[test])


STEPS = [385, 1000, 2600, 6760]  # each is 2.6 times the one before
both = {
    label: np.array(
        [[accuracy_with(name, n) for _ in range(20)] for n in STEPS]
    )
    for label, name in (("half", "half"), ("PrivUnit", "privunit"))
}
by_size = pd.DataFrame(
    {label: scores.mean(axis=1) for label, scores in both.items()},
    index=pd.Index(STEPS, name="students"),
)
print("Mean accuracy of 20 runs")
print(by_size.round(3))

fig, ax = plt.subplots(figsize=(5.6, 4.2))
for label, marker in zip(both, "os", strict=True):
    plots.band(ax, STEPS, both[label], label, marker=marker)
plots.baseline(ax, pooled_accuracy, "pooled, no privacy")
plots.baseline(ax, floor, "majority class", linestyle=":")
ax.set(xscale="log", xlabel="Students", ylabel="Held-out accuracy")
ax.set_xticks(STEPS, [f"{n:,}" for n in STEPS])
ax.minorticks_off()
ax.set_title("ε = 3: mean and middle 90% of 20 runs")
fig.legend(loc="outside lower center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert (by_size["PrivUnit"] > by_size["half"]).all()
        moved = by_size["PrivUnit"] - by_size["half"].shift(-1)
        assert moved.abs().max() < 0.015

# %% [markdown]
# **Figure 18.8.** Each size is 2.6 times the one before. PrivUnit at one size is about as accurate as
# the first randomizer ("half") at the next size, as the variances predict. Single runs vary a lot, so
# the gain shows only in the mean.
#
# ## A class, a cohort and a MOOC
#
# A **class** of 30 cannot train a useful private model, but it can contribute to one. With a secure
# sum, many small schools add about as much noise in all as a few large ones. A
# **cohort** of 1,000 is too small for local privacy at these values of ε. Its students get a better
# model by trusting their own school. Only a **MOOC** has enough students to trust nobody.
#
# The common mistake is to take "the data never leaves the device" as a privacy guarantee. Ask what
# *does* leave, who adds the noise, and what happens if some of them do not add it. Then ask whom ε
# protects. Ours protects one student. It does not hide what is typical of her school.
#
# ## Beside the paper (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. It names federated learning with local privacy as future work. It reports no experiment on
# this subject, so there is no value to compare with ours.
#
# ## Summary
#
# - Federated learning moves gradients instead of records. One student's gradient can reveal her
#   whole record.
# - In a secure sum, masks hide each message and cancel in the total. A server that chooses the
#   weights can still subtract one total from another.
# - Clipping and shared noise make the total private, at a small cost in accuracy. Choose the shares
#   so that the honest schools alone add enough noise.
# - A local randomizer sends a random direction or its opposite, chosen by randomized response. It
#   trusts only the student's own device, and needs far more students.
# - PrivUnit favors a small cap of directions, in place of a half. It gains little at ε = 1, and more
#   as ε grows.
#
# ## Exercises
#
# **1. By hand.** North, East and West hold the values 3, −8 and 2. The masks are 900 for North and
# East, 250 for North and West, and 40 for East and West. What does each school send, and what total
# does the server find? Is that total differentially private?
#
# <details><summary>Solution</summary>
#
# North has 3 + 900 + 250 = 1,153, and sends 153. East has −8 − 900 + 40 = −868, and sends 132. West
# has 2 − 250 − 40 = −288, and sends 712. The server adds them and gets 997, which stands for −3.
#
# The total is exact, so it is not differentially private. Masks cancel, and noise does not. Each
# school must also clip its gradients and add its share of the noise.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
values = {"North": 3, "East": -8, "West": 2}
answer = hide(values, dict(zip(masks, [900, 250, 40], strict=True)))
print("Sent:", list(answer.values()), " Total:", add_up(answer))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert list(answer.values()) == [153, 132, 712] and add_up(answer) == -3

# %% [markdown]
# **2. Predict.** The 13 schools chose their shares for ε = 1 over 30 rounds, allowing for one
# colluder. In fact six of them collude. What is ε for a student at one of the other seven? And if
# twelve collude?
#
# <details><summary>Solution</summary>
#
# Only the honest schools' noise still hides anything. Seven shares remain, where we planned for
# twelve. The standard deviation falls to $\sqrt{7/12}$ of the planned one, so ε is multiplied by
# about $\sqrt{12/7}$, and becomes 1.4, rounded up. With twelve colluders, one share remains. The same rough
# rule gives $\sqrt{12} = 3.5$, and the accountant gives the true guarantee, ε = 4.0. The guarantee
# gets weaker, but it does not vanish.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
planned = models.school_noise(1.0, rounds=30, clip=C, schools=13, **PROMISE)
spent = {}
for colluders in (1, 6, 12):
    sigma_left = planned * np.sqrt(13 - colluders)
    spent[colluders] = models.dp_sgd_epsilon(
        sigma_left / (2 * C), sampling_rate=1, steps=30, delta=DELTA
    )
    print(f"{colluders:2} colluding: ε = {format_loss(spent[colluders], 1)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    z_30 = models.noise_for_epsilon(
        1.0, sampling_rate=1, steps=30, delta=DELTA
    )
    assert np.isclose(planned, 2 * z_30 / np.sqrt(12))
    assert [format_loss(spent[c], 1) for c in (6, 12)] == ["1.4", "4.0"]
    for colluders, epsilon in spent.items():
        assert 0.99 * np.sqrt(12 / (13 - colluders)) < epsilon < 5

# %% [markdown]
# **3. Code.** Our 13 schools were large. Keep only 30 students at each. Compare each school alone,
# with no noise, against a secure sum at ε = 3. Is it worth joining? In the folded code, `train` and
# `test` hold row numbers, `region` gives each row's school, and `by_school(rows)` makes the
# schools' tables.
#
# <details><summary>Solution</summary>
#
# Yes. Draw 30 students from each school, train both ways, and repeat ten times. Thirty students are
# too few to learn 17 weights. The shared model learns from 390 students, and does better in spite
# of its noise.
#
# </details>

# %% tags=["hide-cell", "nbval-ignore-output"]
# @title Solution: the code
small = []
for _ in range(10):
    by_region = pd.Series(train).groupby(region[train])
    few = by_region.sample(30, random_state=rng).to_numpy()
    alone = each_alone(fit_plain, few, test)
    shared = models.train_federated(by_school(few), 3, rng=rng, **PROMISE)
    small.append([alone, shared.score(X[test], passed[test])])
small = pd.DataFrame(small, columns=["each alone", "secure sum"])
small.agg(["mean", "std"]).round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert small["secure sum"].mean() > small["each alone"].mean()

# %% [markdown]
# **4. Judge.** A vendor says: "Each phone sends a locally private update at ε = 1, every night. So
# your students' records are protected at ε = 1." What would you ask?
#
# <details><summary>Solution</summary>
#
# Ask how many nights. Each new report about the same record spends ε again. Adding up gives ε = 100
# after 100 nights. Figure 18.4 shows the danger: the mean of one student's reports comes closer and
# closer to her gradient.
#
# Ask also who enforces the limit. It should be the phone, because the server is the one that we
# chose not to trust.
#
# </details>
#
# **5. By hand.** A phone uses PrivUnit with $C = 1$, $K = 6$ and $\varepsilon = \ln 19$. The cap's edge is
# cos 30° = 0.866, and its reach is 0.955. The gradient is (0, −0.2). The phone draws 0.9 for its aim, and
# 0.5 for its coin. It then draws the directions (0.6, 0.8) and (0.28, 0.96). What does it send? Show
# that the largest ratio of probabilities is 19.
#
# <details><summary>Solution</summary>
#
# The strength is 0.2, so the phone aims forward with probability 0.6. The number 0.9 is above that, so
# it aims backward, at (0, 1). Next, $r = 6/(19 + 5) = 0.25$. The number 0.5 is above that, so the phone
# uses its aim. The first direction has the product 0.8, which is below the edge. The second has 0.96,
# and is in the cap. The stretch is 1 / (0.75 × 0.955) = 1.40, so the report is (0.39, 1.34).
#
# The largest ratio is $1 + (1 - r)K/r$, which is 1 + 0.75 × 6 / 0.25 = 19. This report points away from
# the gradient. That must happen often, or a short gradient could not have a short mean.
#
# </details>

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert choose_aim(np.array([0, -0.2]), 0.9).tolist() == [0, 1]
    sixth = stretch_for(6, np.log(19), d=2)
    assert round(1 / (0.75 * sixth), 3) == 0.955 and round(sixth, 2) == 1.4
    assert (sixth * np.array([0.28, 0.96])).round(2).tolist() == [0.39, 1.34]

# %% [markdown]
# ## References
#
# - Asi, H., Feldman, V. and Talwar, K. (2022). Optimal algorithms for mean estimation under local
#   differential privacy. *ICML*.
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
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 4.
# - Zhu, L., Liu, Z. and Han, S. (2019). Deep leakage from gradients. *NeurIPS*.
