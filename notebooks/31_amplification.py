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
# # 31. Amplification
#
# A university asks its 20,000 students, "Are you thinking of leaving?", and promises ε = 1. Emeka, an
# invented student, reads the code of the survey's app before he answers yes. It uses randomized
# response at ε = 5, so his phone will send the truth more than 99 times in 100. When he complains, the
# office replies that the promise holds, because his report will be lost in a crowd.
#
# That sounds like the mistake of lesson 1, where large groups protected nobody, and yet the office
# may be right. **When does a crowd make ε smaller, and whom must Emeka trust for that?**
#
# *About 90 minutes, with the exercises. You need lessons [4](04_composition.ipynb),
# [7](07_randomized_response.ipynb) and [13](13_dp_sgd.ipynb).*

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
from dputil import datasets
from dputil.budget import format_loss
from dputil.drawing import Drawing
from scipy.optimize import brentq
from scipy.stats import binom

# %% [markdown]
# ## Two ways to hide in a crowd
#
# A crowd helps only if something *random and secret* happens to it. The office could use a secret
# sample, so that nobody knows whether Emeka's answer was used. Or it could mix the reports, so that
# nobody knows which one is his.
#
# > **Definition: privacy amplification.** Getting a smaller ε from the same noise, because another
# > random step, which stays secret, also hides the student.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two routes from the students' answers to a release. On the left, a curator takes a secret sample and then adds noise to its count. On the right, each student adds noise, and then a shuffler puts the reports in a secret order."}}
# @title Code: draw sampling and shuffling
sheet = Drawing(height=78)
for x, title, first, second, result in [
    (
        25,
        "Sampling",
        "curator takes a\nsecret sample",
        "curator\nadds noise",
        "noisy count",
    ),
    (
        75,
        "Shuffling",
        "each student\nadds noise",
        "shuffler picks\na secret order",
        "mixed reports",
    ),
]:
    sheet.text(x, 4, title, bold=True)
    steps = [
        sheet.box(x, 14, "true answers", "secret", width=40),
        sheet.box(x, 32, first, "noise", width=40),
        sheet.box(x, 53, second, "noise", width=40),
        sheet.box(x, 71, result, "released", width=40),
    ]
    for start, end in zip(steps, steps[1:], strict=False):
        sheet.arrow(start, end)
plt.show()

# %% [markdown]
# **Figure 31.1.** Each route has two random steps. We write $\varepsilon_0$ for what the noise alone
# promises, and ε for the promise of both steps together.
#
# The privacy unit is one student on both routes, but the neighbors differ, as we shall see.
#
# ## A secret sample
#
# Take a mechanism with two outputs. It says "high" with probability 3/4 if Emeka's record is in its
# input, and with probability 1/4 if not, so $\varepsilon_0 = \ln 3$. Now the curator first tosses a
# secret, fair coin, and uses his record only on heads. With Emeka in the data, "high" then has the
# probability $\frac12 \cdot \frac34 + \frac12 \cdot \frac14 = \frac12$.
#
# | output | with Emeka | without | ratio |
# | --- | --- | --- | --- |
# | high | 1/2 | 1/4 | 2 |
# | low | 1/2 | 3/4 | 2/3 |
#
# The largest ratio is 2 in this direction and 3/2 in the other, so ε has fallen from $\ln 3$ to
# $\ln 2$. Half of the time, the world with Emeka behaves exactly like the world without him, and that
# pulls every ratio toward 1. This is the Poisson sampling of lesson 13, in which each student joins by
# her own coin, with a public probability γ.
#
# > **Theorem: amplification by sampling.** Let a mechanism have a pure $\varepsilon_0$ for add/remove
# > neighbors. Running it on a new, secret Poisson sample with rate γ is private for the same
# > neighbors, with
# >
# > $$\varepsilon = \ln\left(1 + \gamma\,(e^{\varepsilon_0} - 1)\right).$$
#
# <details><summary>Proof</summary>
#
# Take any output, with probability $P$ when Emeka is in the data and $Q$ when he is not. With
# probability $1 - \gamma$ his coin leaves him out, and the output has probability $Q$. Otherwise he
# joins. For every sample of the others, that changes the output's probability by a factor between
# $e^{-\varepsilon_0}$ and $e^{\varepsilon_0}$, so it does the same on average over those samples.
#
# Together, $P/Q$ is at most $1 - \gamma + \gamma e^{\varepsilon_0}$, which is the theorem's
# $e^\varepsilon$, and at least $1 - \gamma + \gamma e^{-\varepsilon_0}$. We still need this lower
# limit to be at least $e^{-\varepsilon}$, which means that the two limits multiply to at least 1.
# Their product is
# $(1-\gamma)^2 + \gamma^2 + \gamma(1-\gamma)(e^{\varepsilon_0} + e^{-\varepsilon_0})$. A positive
# number plus its inverse is at least 2, so this is at least $(1 - \gamma + \gamma)^2 = 1$.
#
# </details>
#
# The sample's exact size must stay secret too. If the mechanism also has a δ, that becomes
# $\gamma\delta$ (Balle and others, 2018). Here is the formula for a sample of one student in ten.


# %%
def amplified(epsilon_0, gamma):
    return np.log(1 + gamma * (np.exp(epsilon_0) - 1))


for epsilon_0 in [0.1, 1, 5]:
    print(f"ε₀ = {epsilon_0}: ε =", format_loss(amplified(epsilon_0, 0.1), 3))

# %% [markdown]
# A small $\varepsilon_0$ is multiplied by about γ, but a large one falls much less.
#
# This looks like accuracy for free, since a sample lets us reach the same ε with less noise. We try it
# on 20,000 students of OULAD, and count those who withdrew (Kuzilek and others, 2017). For each γ we
# use the largest $\varepsilon_0$ that gives ε = 1, and divide the noisy count by γ. Which rate do you
# expect to win?

# %% tags=["hide-input"]
# @title Code: release the count 2,000 times at each rate
rng = np.random.default_rng(29)
students = datasets.load_oulad_students().drop_duplicates("id_student")
withdrew = (students["final_result"] == "Withdrawn").to_numpy()
withdrew = rng.choice(withdrew, 20_000, replace=False)


def central_errors(true, gamma):
    epsilon_0 = np.log(1 + (np.e - 1) / gamma)
    up, down = rng.geometric(1 - np.exp(-epsilon_0), size=(2, 2_000))
    return (rng.binomial(true, gamma, 2_000) + up - down) / gamma - true


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


rates = pd.Index([1, 0.5, 0.1], name="γ")
allowed = np.log(1 + (np.e - 1) / rates)
sampling = pd.DataFrame(index=rates)
sampling["ε₀"] = [format_loss(value, 2, limit=True) for value in allowed]
sampling["RMSE"] = [rmse(central_errors(withdrew.sum(), g)) for g in rates]
sampling.round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(amplified(np.log(3), 0.5), np.log(2))
    assert np.allclose(amplified(allowed, rates), 1)
    assert sampling["RMSE"][0.5] > 20 * sampling["RMSE"][1]
    assert sampling["RMSE"].is_monotonic_increasing
    assert np.exp(5) / (np.exp(5) + 1) > 0.99

# %% [markdown]
# Using everyone wins easily. By chance, a sample holds too many or too few of the students who
# withdrew, and that error is far larger than the noise that we saved. Amplification by sampling is
# useful when you would sample anyway, as DP-SGD does to make its steps fast.

# %% [markdown] question="seen-invitation"
# > **Quick question.** An office invites each student to its survey with probability 0.1, and adds noise to the result. Why can't it promise Emeka the amplified ε against his roommate, who saw the invitation?
# >
# > - (a) The invitation is a second release, which doubles his ε.
# > - (b) A probability of 0.1 is too small to amplify anything.
# > - (c) The gain came from the chance that he was left out.
# > - (d) Seeing the invitation lets the roommate remove the noise.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. The roommate knows that he wasn't. Against anyone who knows the sample, only the noise protects him.
#
# - Not (a). An invitation doesn't depend on his answer. It removes the gain, and adds no cost beyond ε₀.
# - Not (b). A smaller rate amplifies more, as long as the sample is secret.
# - Not (d). The noise is still secret, so its own ε₀ still holds.
#
# </details>

# %% [markdown]
# ## A secret order
#
# Sampling can't be the office's answer, because it asked everyone. Its app sends each report to a
# separate service, which removes the names and passes the reports on in a random order.
#
# > **Definition: shuffle model.** Each student randomizes her own report, and a trusted *shuffler*
# > mixes the reports, so that the server can't tell who sent which.
#
# As in the local model, neighbors now *replace* one student's answer, and the number of students, $n$,
# is public. Mixed reports of yes and no tell the server just one thing: how many say yes. Emeka's
# report is only a part of that total, so **the other students' coins become noise that hides him**.
#
# Start with a crowd of two, who each tell the truth with probability 3/4. Ben's true answer is no, so
# he adds 0 to the total with probability 3/4, and 1 with probability 1/4. If Emeka's is yes, the
# total is 2 with probability $\frac34 \cdot \frac14 = \frac{3}{16}$. It is 1 if both tell the truth or
# both don't, which has probability $\frac{9}{16} + \frac{1}{16}$.
#
# NumPy's `convolve` does this for us: it takes two lists of the chances of 0, 1, 2 and so on, and
# gives the list for their sum. We write $P$ for the world where Emeka's answer is yes and $Q$ for no,
# and print both in sixteenths.


# %%
def add_emeka(others, q):
    return np.convolve(others, [q, 1 - q]), np.convolve(others, [1 - q, q])


P, Q = add_emeka([3 / 4, 1 / 4], q=1 / 4)
pd.DataFrame({"16 P": 16 * P, "16 Q": 16 * Q}).rename_axis("yes")

# %% [markdown]
# The largest ratio is still 3, because if every report says yes, then Emeka's does too. Shuffling
# therefore doesn't lower the *pure* ε. But the middle output has a ratio of only 10/6, and in a large
# crowd nearly every output is of that kind.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The probabilities of each number of yes reports, if Emeka's answer is yes and if it is no. With 2 students the two sets of bars differ a lot. With 150 students they form two bells that almost coincide."}}
# @title Code: draw the total for 2 and for 150 students
fig, axes = plt.subplots(2, figsize=(5.6, 5.4))
for ax, n in zip(axes, [2, 150], strict=True):
    if_yes, if_no = add_emeka(binom.pmf(range(n), n - 1, 1 / 4), 1 / 4)
    totals = np.arange(n + 1)
    ax.bar(totals - 0.2, if_no, 0.4, label="Emeka: no")
    ax.bar(totals + 0.2, if_yes, 0.4, label="Emeka: yes")
    ax.set(title=f"{n} students", ylabel="Probability")
axes[0].set_xticks([0, 1, 2])
axes[0].legend()
axes[1].set(xlabel="Reports that say yes", xlim=(21.5, 54.5))
plt.show()

# %% [markdown]
# **Figure 31.2.** The exact probabilities when all the other true answers are no. Among 150 students,
# Emeka's answer hardly moves the total, and the outputs that would expose him are too rare to see.
#
# Rare outputs are what δ is for, and a table gives it exactly. Suppose that we claim
# $e^\varepsilon = 2$ for the crowd of two. The total 0 has $Q = 9/16$, which is 3/16 more than the
# $2P$ that the claim allows, and no other total has $Q$ above $2P$. In the other direction, only the
# total 2 has $P$ above $2Q$, by 1/16. The worse direction decides, so δ = 3/16.
#
# In general, δ is the sum of the positive values of $P - e^\varepsilon Q$, or of
# $Q - e^\varepsilon P$ if that sum is larger. Our function goes the other way: SciPy's `brentq`
# searches for the ε that gives a chosen δ.


# %%
def exact_epsilon(P, Q, delta):
    def gap(epsilon):
        one = np.maximum(0, P - np.exp(epsilon) * Q).sum()
        other = np.maximum(0, Q - np.exp(epsilon) * P).sum()
        return max(one, other) - delta

    return brentq(gap, 0, 50)


# %% [markdown]
# ## A promise for every crowd
#
# Figure 31.2 is not yet a guarantee, because it assumes the other students' true answers, and other
# answers can give a larger ε. We need one calculation that covers them all (Balle and others, 2019).
#
# The idea is to describe randomized response in another way. A student's report is false with
# probability $q$. That is the same as reporting the toss of a fair coin with probability $2q$, and the
# truth otherwise, since half of the tosses are false.
#
# Now we help the attacker, which can only make ε larger. We tell him every other student's true answer,
# and which of them used a fair coin. He subtracts the truthful reports, and is left with **Emeka's
# report plus some fair coins**, whatever the crowd's answers were. The number of coins is random, so we
# take a number that the crowd almost surely reaches.
#
# Try it for five students with $q = 1/4$, and a huge δ of 0.2 to keep the numbers small. Half of δ
# pays for the risk of too few coins. Each of the four others uses a fair coin with probability 1/2,
# so the chance that nobody does is 1/16. That is below 0.1, and we can count on one coin.
#
# The other half pays for rare totals. `add_emeka([1/2, 1/2], q=1/4)` gives $P$ = (1/8, 4/8, 3/8) for
# his report plus that coin, and $Q$ is the reverse. Only the last total has $P$ above $Q$, so we need
# $3/8 - e^\varepsilon/8 = 0.1$. That gives $e^\varepsilon = 2.2$, down from 3.
#
# > **Theorem: amplification by shuffling.** Let $n$ students each send one yes-or-no answer by
# > randomized response, through a trusted shuffler. Suppose that the other $n - 1$ students toss at
# > least a certain number of fair coins, except with probability δ/2. If one report plus that many fair
# > coins is (ε, δ/2)-private, then the shuffled reports are (ε, δ)-private for replace neighbors.
#
# <details><summary>Proof</summary>
#
# Who uses a fair coin doesn't depend on Emeka's answer, so we can treat each number of coins
# separately. The cases with too few coins have a probability of at most δ/2 in all, so they add at most
# that much to δ.
#
# In every other case, extra coins can't help the attacker. Given the total with the chosen number, he
# could toss the extra coins himself and add them, which is post-processing. These cases are thus
# (ε, δ/2)-private, and the two halves add up to δ.
#
# </details>
#
# In the code, `binom.ppf` finds the number of coins that we can count on, and `binom.pmf` lists the
# chances of each number of heads. The local $\varepsilon_0$ always holds too, so we keep the smaller
# of the two.


# %%
def shuffled_epsilon(n, epsilon_0, delta):
    q = 1 / (np.exp(epsilon_0) + 1)
    coins = int(binom.ppf(delta / 2, n - 1, 2 * q))
    heads = binom.pmf(range(coins + 1), coins, 1 / 2)
    return min(epsilon_0, exact_epsilon(*add_emeka(heads, q), delta / 2))


# %% [markdown]
# Now we can test the office's claim, with $\varepsilon_0 = 5$ and $\delta = 10^{-6}$.

# %%
for n in [30, 1_000, 5_000, 20_000]:
    epsilon = shuffled_epsilon(n, 5, delta=1e-6)
    print(f"{n:>6,} students: ε = {format_loss(epsilon, 2)}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(16 * np.array([P, Q]), [[3, 10, 3], [9, 6, 1]])
    assert np.isclose(exact_epsilon(P, Q, 3 / 16), np.log(2))
    assert np.allclose(add_emeka([0.5, 0.5], 0.25)[0], [1 / 8, 4 / 8, 3 / 8])
    assert round((np.exp(5) + 1) / 2) == 75
    assert np.isclose(shuffled_epsilon(5, np.log(3), 0.2), np.log(2.2))
    assert shuffled_epsilon(20_000, 5, 1e-6) < 1
    assert shuffled_epsilon(1_000, 5, 1e-6) > 4.99
    assert round(2 * 20_000 / (np.exp(5) + 1), -1) == 270
    for size, each in [(60, 0.3), (120, 2.0), (150, np.log(3))]:
        q = 1 / (np.exp(each) + 1)
        pairs = []
        for yes in range(size):
            from_yes = binom.pmf(range(yes + 1), yes, 1 - q)
            from_no = binom.pmf(range(size - yes), size - 1 - yes, q)
            crowd = np.convolve(from_yes, from_no)
            pairs.append(exact_epsilon(*add_emeka(crowd, q), 1e-6))
        assert max(pairs) <= shuffled_epsilon(size, each, 1e-6)
    assert pairs[0] < max(pairs)

# %% [markdown]
# At $\varepsilon_0 = 5$ only one student in 75 uses a fair coin, so even among 1,000 students our bound
# gains nothing. But 20,000 students toss about 270 coins, and that is enough to bring ε below 1.
# Feldman and others (2021) prove a bound of this kind for any protocol with a pure local ε.

# %% [markdown] question="captured-phones"
# > **Quick question.** Reports from 20,000 phones go through an honest shuffler. An attacker controls 19,000 of the phones, and sees the mixed reports. How large a crowd hides Emeka, whose phone is safe?
# >
# > - (a) 1,000, as the attacker can subtract his own reports.
# > - (b) 20,000, as the shuffler still mixes all the reports.
# > - (c) Just 1, as a single dishonest phone undoes the shuffling.
# > - (d) 19,000, as the attacker's own reports act as noise.
#
# <details><summary>Answer</summary>
#
# **(a)** is right. Coins hide Emeka only if the attacker doesn't know how they fell. Count just the students whom you trust to toss them in secret.
#
# - Not (b). The attacker needn't find his reports in the mix. He knows their total, and subtracts it.
# - Not (c). The honest reports are still mixed with each other.
# - Not (d). A report that he knows is no noise to him.
#
# </details>

# %% [markdown]
# ## What the shuffler gains
#
# Unlike sampling, shuffling throws no answer away, so it does improve accuracy. We count the students
# who withdrew in three ways, each at ε = 1 for replace neighbors: by plain randomized response, by
# shuffled reports with the largest $\varepsilon_0$ that our bound allows, and by a curator who adds
# noise once. Only the shuffled reports need a δ, which is $10^{-6}$.


# %% tags=["hide-input"] mystnb={"image": {"alt": "The error of a count against the number of students. The local error keeps growing. The shuffled error follows it for small groups and then stays near 8 students. The curator's error stays near 1.4."}}
# @title Code: run each model 2,000 times at each size
def local_errors(n, true, epsilon_0):
    q = 1 / (np.exp(epsilon_0) + 1)
    yes = rng.binomial(true, 1 - q, 2_000) + rng.binomial(n - true, q, 2_000)
    return (yes - n * q) / (1 - 2 * q) - true


rows = {}
for n in [30, 100, 300, 1_000, 3_000, 20_000]:
    true = withdrew[:n].sum()
    tries = np.arange(160, 19, -1) / 20  # 8, 7.95, ..., 1
    largest = next(e for e in tries if shuffled_epsilon(n, e, 1e-6) <= 1)
    rows[n] = {
        "local": rmse(local_errors(n, true, 1)),
        "shuffled": rmse(local_errors(n, true, largest)),
        "curator": rmse(central_errors(true, 1)),
    }
models = pd.DataFrame(rows).T.rename_axis("students")

fig, ax = plt.subplots()
for model, style in zip(models, ["o-", "^--", "s:"], strict=True):
    ax.plot(models[model], style, label=model)
ax.set(xscale="log", yscale="log")
ax.set(xlabel="Students", ylabel="RMSE of the count")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend()
plt.show()
models.loc[[30, 1_000, 20_000]].round(1)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(models["local"], 0.96 * models.index**0.5, rtol=0.1)
    assert models.loc[1_000:, "shuffled"].between(7, 9.5).all()
    assert models["curator"].between(1.2, 1.5).all()

# %% [markdown]
# **Figure 31.3.** The error over 2,000 surveys of each size. The local error grows like $\sqrt{n}$,
# while the shuffled error stops at about 8 students.
#
# It stops because Emeka needs a certain *number* of fair coins to hide among. A small crowd can supply
# them if its $\varepsilon_0$ is small, and a larger crowd lets each student be truthful more often. The
# curator is still the most accurate, and needs the most trust.
#
# ## Shuffling in DP-SGD is another thing
#
# Lesson 13 warned that shuffling can make ε *larger*, and here it makes ε smaller. One word is used for
# two different things.
#
# Here, a shuffler mixes the **reports of a local protocol**. Each report is already noisy, and hiding
# who sent it lets everyone's noise protect everyone. That lowers ε.
#
# In DP-SGD, training code often shuffles the **true training records**, and cuts them into batches of
# a fixed size. The records carry no noise of their own to share. Every student is also certain to be in
# one batch of each epoch, so nobody is left out by luck. This loses the benefit of Poisson sampling, and
# the true ε can be far above the one that an accountant computes for Poisson batches (Chua and others,
# 2024).
#
# ## What Emeka should be told
#
# The office's ε = 1 is true, but it is not the whole promise. An honest notice says: "If about 20,000
# students use the app unchanged and keep their reports to themselves, and the shuffler keeps the order
# secret, your answer is protected with ε = 1 and $\delta = 10^{-6}$. If not, you have only ε = 5."
#
# > **Caution.** With shuffling, always state both ε and $\varepsilon_0$. Only $\varepsilon_0$ holds
# > against a shuffler that can read the reports or helps the server. The same is true if anything else,
# > such as a time or a second answer, links a report to its sender.
#
# ## Summary
#
# - A secret Poisson sample lowers ε for add/remove neighbors. It adds sampling error, so it helps when
#   you would sample anyway.
# - A trusted shuffler lowers ε for replace neighbors, with a δ, because the other students' coins hide
#   each report. It needs a large crowd that really tosses its coins.
# - Shuffling training records into fixed batches gives neither of these two guarantees.
#
# ## Exercises
#
# **1. By hand.** A mechanism has $\varepsilon_0 = \ln 5$ for add/remove neighbors. What is ε on a
# secret Poisson sample with γ = 1/4? Which γ would give $\varepsilon = \ln 1.2$?
#
# <details><summary>Hint</summary>
#
# Work with $e^\varepsilon - 1$, which sampling multiplies by γ.
#
# </details>
#
# <details><summary>Solution</summary>
#
# We have $e^{\varepsilon_0} - 1 = 4$. A quarter of that is 1, so $\varepsilon = \ln 2$. To reach 0.2,
# we need γ = 1/20.
#
# </details>
#
# **2. Code.** Not everyone will answer the survey. Complete this function, which finds the smallest
# crowd, in thousands, that keeps a promise. For $\varepsilon_0 = 5$, ε = 1 and $\delta = 10^{-6}$, it
# should return 11,000.
#
# ```python
# def crowd_needed(epsilon_0, epsilon, delta):
#     n = 1_000
#     while ...:
#         n += 1_000
#     return n
# ```
#
# <details><summary>Hint</summary>
#
# Keep going while `shuffled_epsilon` is too large.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The office needs more than half of its students to answer. The shuffler should therefore pass nothing on
# until it holds that many reports.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def crowd_needed(epsilon_0, epsilon, delta):
    n = 1_000
    while shuffled_epsilon(n, epsilon_0, delta) > epsilon:
        n += 1_000
    return n


print(f"{crowd_needed(5, 1, 1e-6):,} students")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert crowd_needed(5, 1, 1e-6) == 11_000
    assert np.isclose(amplified(np.log(5), 1 / 20), np.log(1.2))

# %% [markdown]
# **3. Judge.** The office wants a result for each department, so it asks the shuffler to leave the
# department's name on each report. Emeka's department has 300 students. Does the promise of ε = 1 still
# hold?
#
# <details><summary>Hint</summary>
#
# Which reports could still be his?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. The server can sort the reports by department, so his crowd is 300 students and not 20,000. For
# that crowd our bound is no better than $\varepsilon_0 = 5$. To keep its promise, the office needs a
# much smaller $\varepsilon_0$.
#
# </details>
#
# ## References
#
# - Balle, B., Barthe, G. and Gaboardi, M. (2018). Privacy amplification by subsampling: tight analyses
#   via couplings and divergences. *NeurIPS*.
# - Balle, B., Bell, J., Gascón, A. and Nissim, K. (2019). The privacy blanket of the shuffle model.
#   *CRYPTO*.
# - Chua, L., Ghazi, B., Kamath, P., Kumar, R., Manurangsi, P., Sinha, A. and Zhang, C. (2024). How
#   private are DP-SGD implementations? *ICML*.
# - Feldman, V., McMillan, A. and Talwar, K. (2021). Hiding among the clones: a simple and nearly optimal
#   analysis of privacy amplification by shuffling. *FOCS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
