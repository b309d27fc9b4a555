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
# # 24. Accounting
#
# A university allows a privacy budget of ε = 3 for its statistics. A company offers it a dashboard
# "with a budget of 2.63, the same as the United States census". The number is below 3, so the
# university agrees. Later, a classmate studies the dashboard. He wants to know whether Hana (our
# invented student) is in the records of a support course. His attack works far more often than
# ε = 3 allows.
#
# The company did not lie. Its 2.63 was not an ε. It was another measure of privacy, called ρ (rho).
# *Accounting* is the work of finding out what guarantee a release really has. **How do we measure
# privacy exactly, and how do we translate one measure into another?**
#
# **After this chapter you will be able to:**
#
# - work out the exact δ of a small mechanism from a table;
# - add up releases with Rényi privacy or with ρ, and turn the total into ε and δ;
# - read a guarantee as a limit on an attacker's two errors;
# - release many counts with the discrete Gaussian, and enter them in a ledger;
# - say how much privacy sampling and shuffling add, and under which conditions.
#
# This chapter builds on [chapter 3, Composition](03_composition.ipynb),
# [chapter 6, Randomized response](06_randomized_response.ipynb),
# [chapter 14, Neural networks with DP-SGD](14_dp_sgd.ipynb) and
# [chapter 15, Membership inference](15_membership_inference.ipynb). It has the hardest mathematics
# in the book, so read one section at a time. Each idea starts with a small table. We mark each
# general result as **proved** here, or as **cited** from a paper.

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
import math
import tempfile
from pathlib import Path

import dp_accounting as dpa
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dp_accounting.pld import privacy_loss_distribution as pld
from dputil import audit, datasets, plots
from dputil.budget import Ledger, format_loss
from dputil.core import generator
from dputil.drawing import Drawing
from scipy.optimize import brentq
from scipy.stats import binom, norm

# %% [markdown]
# ## The privacy loss is a random number
#
# A survey asks "Did you cheat?" Hana answers by the randomized response of chapter 6. She reports
# the truth with probability $p = 3/4$, and the opposite with probability $q = 1/4$. The privacy unit
# is one student, and neighbors replace her answer.
#
# Two neighboring data sets give two possible *worlds*. In the first, her true answer is yes. In the
# second, it is no. We write $P(y)$ for the probability of the output $y$ in the first world, and
# $Q(y)$ for its probability in the second. The privacy loss of an output is
#
# $$L(y) = \ln \frac{P(y)}{Q(y)}.$$

# %% tags=["hide-input"] mystnb={"image": {"alt": "Hana's true answer is yes. With probability three quarters she reports yes, which has a loss of plus 1.10. With probability one quarter she reports no, which has a loss of minus 1.10."}}
# @title Code: draw one report and its loss
sheet = Drawing(height=66)
truth = sheet.box(50, 6, "Hana's true answer: yes", "secret")
branches = [
    (25, "3/4", "yes", "ratio 3\nloss +1.10"),
    (75, "1/4", "no", "ratio 1/3\nloss −1.10"),
]
for across, chance, word, words in branches:
    coin = sheet.box(across, 23, f"probability {chance}", "noise")
    sent = sheet.box(across, 39, f"she reports {word}", "released")
    sheet.arrow((25 + across / 2, 10), (across, 19))
    sheet.arrow(coin, sent, role="noise")
    sheet.arrow(sent, sheet.box(across, 57, words, "attack"), role="attack")
plt.show()

# %% [markdown]
# **Figure 24.1.** The coins choose the report, and the report decides the loss. So the loss is a
# random number. It is $\ln 3 = 1.10$ three times out of four, and $-1.10$ otherwise.
#
# > **Definition: privacy loss distribution.** The values that the privacy loss can take, with their
# > probabilities, when the output comes from the first of two neighboring worlds.
#
# Now the survey asks Hana twice, and she tosses fresh coins. "Yes, no" has the same probability as
# "no, yes", in either world. So the order tells the attacker nothing, and we keep only the number
# of "yes" reports. In the first world, that number is 2 with probability 3/4 × 3/4 = 9/16. It is 0
# with probability 1/4 × 1/4 = 1/16. It is 1 with the remaining 6/16. In the second world, 9/16 and
# 1/16 change places.

# %%
twice = pd.DataFrame({"P": [1, 6, 9], "Q": [9, 6, 1]}) / 16
twice["ratio"] = twice["P"] / twice["Q"]
twice["loss"] = np.log(twice["ratio"])
twice.rename_axis("yes").round(4)

# %% [markdown]
# The columns `loss` and `P` are the privacy loss distribution. The largest loss is $\ln 9 = 2.20$.
# That is the pure ε of two reports, as chapter 3 says. Pure ε uses only this one number. With the
# whole distribution, we can prove a smaller ε, together with a δ.
#
# ### The exact δ
#
# Suppose that we want to claim only $\varepsilon = \ln 3$ for the two reports. What δ do we need?
# For every set $S$ of outputs, the definition in chapter 3 asks for
#
# $$P(S) - e^{\varepsilon} Q(S) \le \delta .$$
#
# Here $P(S)$ is the sum of $P(y)$ over the outputs in $S$. So each output in $S$ adds
# $P(y) - 3\,Q(y)$ to the left side. We call this amount its *excess*.
#
# | "yes" reports | $P$ | $3Q$ | excess |
# | --- | --- | --- | --- |
# | 0 | 1/16 | 27/16 | −26/16 |
# | 1 | 6/16 | 18/16 | −12/16 |
# | 2 | 9/16 | 3/16 | 6/16 |
#
# The worst set takes every output with a positive excess, and no other. So δ = 6/16. The same
# reasoning **proves** the general formula. The smallest δ that works is
#
# $$\delta = \sum_y \max\bigl(0,\; P(y) - e^{\varepsilon} Q(y)\bigr).$$
#
# The excess is positive when $P/Q$ is above $e^\varepsilon$, that is, when the loss is above ε. An
# excess is never larger than $P(y)$. So **the chance that the loss is above ε is always a safe δ**
# for this direction, $P$ against $Q$.
# It is not the smallest δ: here that chance is 9/16, but δ is only 6/16. Here is the formula in
# code.


# %%
def excess(P, Q, epsilon):
    return np.maximum(0, P - np.exp(epsilon) * Q).sum()


print(f"δ = {excess(twice['P'], twice['Q'], np.log(3)):.3f}")

# %% [markdown]
# That is 6/16. People often say that δ *is* the chance that the loss is above ε, but the two can be
# far apart. With $e^\varepsilon = 8.99$, δ is only 0.01/16, and that chance is still 9/16.
#
# ### Both directions
#
# The definition must also hold with the two worlds exchanged. In our table that changes nothing.
# But take another survey. A student who cheated always reports yes, and any other student tosses a
# fair coin. We list the probabilities of "no" and of "yes", and try $\varepsilon = \ln 2$.

# %%
cheated, did_not = np.array([0, 1]), np.array([0.5, 0.5])
print("One direction:", excess(cheated, did_not, np.log(2)))
print("The other:    ", excess(did_not, cheated, np.log(2)))

# %% [markdown]
# The first direction looks perfect. The second needs δ = 0.5, because a "no" reveals the true
# answer. So we always take the larger of the two directions.
#
# Usually we fix δ and want ε. For example, allow δ = 1/16 for the two reports. Then
# $9/16 - e^\varepsilon/16 = 1/16$, so $e^\varepsilon = 8$. For a larger table, SciPy's `brentq`
# searches between 0 and 50 for the ε that gives our δ. It raises an error if no such ε exists. In
# this chapter $\delta = 10^{-6}$, which is far below
# $1/n$ for our groups of up to 20,000 students.

# %%
DELTA = 1e-6


def exact_delta(P, Q, epsilon):
    return max(excess(P, Q, epsilon), excess(Q, P, epsilon))


def exact_epsilon(P, Q, delta=DELTA):
    return brentq(lambda e: exact_delta(P, Q, e) - delta, 0, 50)


# %% [markdown]
# > **Caution.** These functions judge one pair of neighbors. A guarantee must hold for every pair.
# > For Hana's own reports there is only one pair, yes and no. The section on shuffling has many.
#
# ### Many reports
#
# Now Hana sends $k$ reports. We write $\varepsilon_0$ for the ε of each one, and the code calls it
# `each`. The number of "yes" reports has a *binomial* distribution: the number of heads in $k$
# tosses of one coin. `binom.pmf` gives its probabilities. The function returns the lists $P$ and
# $Q$.


# %%
def reports(k, each):
    p = np.exp(each) / (np.exp(each) + 1)
    yes = np.arange(k + 1)
    return binom.pmf(yes, k, p), binom.pmf(yes, k, 1 - p)


# %% [markdown]
# We take 100 reports at $\varepsilon_0 = 0.1$, and compare our ε with Google's dp-accounting
# library. It thinks of randomized response as the two coins of chapter 6. With probability $2q$, a
# student reports the toss of a fair coin, and otherwise the truth. Half of those tosses are false,
# so her report is false with probability $q$. We give the library $2q$ and the number of possible
# answers, 2. Then `self_compose(100)` repeats the release 100 times. `format_loss` rounds each
# guarantee up, so that it stays true.

# %%
hundred = exact_epsilon(*reports(100, 0.1))  # * passes both P and Q
one = pld.from_randomized_response(2 / (np.exp(0.1) + 1), 2)
library = one.self_compose(100).get_epsilon_for_delta(DELTA)
print(f"Ours: {format_loss(hundred, 2)}. Library: {format_loss(library, 2)}.")

# %% tags=["hide-input"] mystnb={"image": {"alt": "The privacy loss of 100 reports has the shape of a bell around 0.5. The exact epsilon, 4.78, lies far out in its right tail, and the pure epsilon of 10 lies much further out."}}
# @title Code: draw the loss of 100 reports
P, Q = reports(100, 0.1)
fig, ax = plt.subplots()
ax.bar(np.log(P / Q), P, width=0.15)
for place, words in [(hundred, "ε at\nδ = $10^{-6}$"), (10, "pure ε")]:
    ax.axvline(place, color=plots.RED, linestyle="--")
    ax.text(place - 0.2, 0.083, words, ha="right", va="top")
ax.set(xlabel="Total privacy loss", ylabel="Probability", xlim=(-4, 10.5))
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(reports(2, np.log(3)), twice[["P", "Q"]].T)
    assert np.isclose(exact_delta(twice["P"], twice["Q"], np.log(3)), 6 / 16)
    assert excess(cheated, did_not, np.log(2)) == 0
    assert exact_delta(cheated, did_not, np.log(2)) == 0.5
    assert np.isclose(exact_epsilon(twice["P"], twice["Q"], 1 / 16), np.log(8))
    assert format_loss(hundred, 2) == "4.78" and 0 <= library - hundred < 0.011

# %% [markdown]
# **Figure 24.2.** Positive and negative losses mostly cancel, so their total is usually small.
# A loss of 10 needs 100 "yes" reports in a row. With a tiny δ, the exact ε is 4.78 in place
# of 10.
#
# This is the PLD accounting of chapter 3. The library rounds every loss up, so its answer can be a
# little higher than ours.
#
# > **Quick question.** A mechanism has three outputs. Their probabilities are 0.1, 0.3 and 0.6 in
# > one world, and 0.5, 0.3 and 0.2 in the other. What δ does this pair need at $\varepsilon = \ln 2$?
#
# <details><summary>Answer</summary>
#
# In one direction, only the third output has a positive excess: 0.6 − 2 × 0.2 = 0.2. In the other
# direction, only the first has: 0.5 − 2 × 0.1 = 0.3. We take the larger, so δ = 0.3.
#
# </details>
#
# ## Rényi privacy: a number that adds up
#
# A whole distribution is hard to keep in a budget. We would like one number for each release, which
# we can add. The mean loss adds up, but it says too little about rare, large losses. So we average
# the *ratio* $e^L$, in which large losses count for much more.
#
# - **One report.** The ratio is 3 with probability 3/4, and 1/3 with probability 1/4. Its mean is
#   9/4 + 1/12 = 7/3.
# - **Two reports.** The table above gives (9/16) × 9 + (6/16) × 1 + (1/16) × (1/9) = 49/9.
#
# Notice that 49/9 is 7/3 × 7/3. Here is why. Multiply out
# $(\frac34 \cdot 3 + \frac14 \cdot \frac13)$ times itself. You get one term for each pair of
# reports. In each term the two probabilities multiply, and so do the two ratios. So the sum is the
# mean ratio of the pair. This works for any independent releases: their means multiply. So the
# *logarithms* of the means add
# up: $\ln(7/3)$, or 0.848 rounded up, for one report, and twice that for two.
#
# To give large losses even more weight, we first raise the ratio to a power. The power is written
# $\alpha - 1$, where α (alpha) is any number above 1, called the *order*. Our example had order 2.
# The *Rényi divergence* of order α is
#
# $$R_\alpha = \frac{\ln\bigl(\text{mean of } e^{(\alpha - 1) L}\bigr)}{\alpha - 1}.$$
#
# Here $e^{(\alpha-1)L}$ is the ratio raised to that power, and the mean uses the probabilities $P$.
# We divide by $\alpha - 1$ to undo the power: if the loss were always the same number, $R_\alpha$
# would be that number.
#
# For one report at order 3, we square the ratios. Their mean is (3/4) × 9 + (1/4) × (1/9) = 6.78.
# So $R_3 = \ln(6.78)/2 = 0.96$. If an output has $Q = 0$ but is possible in the first world,
# $R_\alpha$ is infinite. Our code is only for tables with no zeros.
#
# > **Definition: Rényi differential privacy.** A limit on the Rényi divergence of a given order,
# > which holds for all neighbors and in both directions.


# %%
def renyi(P, Q, order):
    mean = (P * (P / Q) ** (order - 1)).sum()
    return np.log(mean) / (order - 1)


# %% [markdown]
# Here are three orders, for one report and for two. The last column is the library's value for two.
# We tell its `RdpAccountant` the orders and the kind of neighbors. Then `compose` enters our report
# ($2q = 0.5$, with 2 answers) twice, and `rdp` holds the totals.

# %%
orders = [2, 5, 50]
divergence = pd.DataFrame(index=pd.Index(orders, name="order"))
for name, k in [("one", 1), ("two", 2)]:
    divergence[name] = [renyi(*reports(k, np.log(3)), a) for a in orders]
keeper = dpa.rdp.RdpAccountant(orders, dpa.NeighboringRelation.REPLACE_ONE)
keeper.compose(dpa.RandomizedResponseDpEvent(0.5, 2), 2)
divergence.assign(library=keeper.rdp).map(format_loss, decimals=3)

# %% [markdown]
# At every order, two reports cost twice as much as one. As the order grows, the value approaches the
# pure ε, which is 1.10 for one report.
#
# Our argument about products **proves** that Rényi divergences of independent releases add up. The
# limits still add up if you choose each question after seeing the earlier answers (**cited**:
# Mironov, 2017).
#
# ### From Rényi to ε and δ
#
# A number that is never negative can't often be far above its mean. If the mean income is 10, then
# at most 1% of people have 1,000 or more. Otherwise they alone would make the mean larger than 10.
# In general, the chance of reaching a level is at most the mean divided by that level, here
# 10/1,000. We use this rule in a **proof** of three steps.
#
# 1. By the formula for $R_\alpha$, the number $e^{(\alpha-1)L}$ has the mean $e^{(\alpha-1)R_\alpha}$.
# 2. When the loss is above ε, that number is above $e^{(\alpha-1)\varepsilon}$. The chance of this
#    is at
#    most the mean divided by that level, which is $e^{(\alpha-1)(R_\alpha - \varepsilon)}$.
# 3. The chance that the loss is above ε is a safe δ. So we set
#    $\delta = e^{(\alpha-1)(R_\alpha - \varepsilon)}$. Taking logarithms gives
#    $\ln(1/\delta) = (\alpha-1)(\varepsilon - R_\alpha)$, and we solve that for ε.
#
# $$\varepsilon = R_\alpha + \frac{\ln(1/\delta)}{\alpha - 1}.$$
#
# Every order gives a true guarantee, so we may pick the best. Here are our 100 reports again. Our δ
# has $\ln(1/\delta) = 13.82$.

# %%
by_order = {}
for order in [2, 6, 20]:
    total = 100 * renyi(*reports(1, 0.1), order)
    by_order[order] = total + np.log(1 / DELTA) / (order - 1)
    R, epsilon = format_loss(total, 2), format_loss(by_order[order], 2)
    print(f"Order {order}: R = {R}, ε = {epsilon}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(divergence.loc[2, "one"], np.log(7 / 3))
    assert round(renyi(*reports(1, np.log(3)), 3), 2) == 0.96
    assert np.allclose(2 * divergence["one"], divergence["two"])
    assert np.allclose(divergence["two"], keeper.rdp)
    assert min(by_order, key=by_order.get) == 6
    assert hundred < by_order[6] < 5.7

# %% [markdown]
# Order 6 is the best of the three. Its ε is higher than the exact 4.78, but far below 10, and we
# needed only addition.
#
# ## One number for all orders: ρ
#
# For Gaussian noise, the Rényi divergence has a very simple form. Take a count that is 1 with Hana
# and 0 without her. Add normal noise with standard deviation σ. The densities of an output $y$ are
# proportional to $e^{-(y-1)^2/(2\sigma^2)}$ and to $e^{-y^2/(2\sigma^2)}$. Dividing the first by
# the second subtracts their exponents. So the loss is
#
# $$L = \frac{y^2 - (y-1)^2}{2\sigma^2} = \frac{2y - 1}{2\sigma^2}.$$
#
# With σ = 1, the outputs 0, 1 and 2 have the losses −0.5, 0.5 and 1.5. In Hana's world, $y$ is 1 plus
# the noise. So
#
# $$L = \frac{1}{2\sigma^2} + \frac{\text{noise}}{\sigma^2}.$$
#
# We name the first term ρ, so $\rho = 1/(2\sigma^2)$. The second term is normal, with mean 0. The
# noise has variance $\sigma^2$, and dividing a number by $\sigma^2$ divides its variance by
# $\sigma^4$. That leaves $1/\sigma^2$, which is 2ρ. So **the loss is normal, with mean ρ and
# variance 2ρ**.
#
# In the world without Hana, $y$ is the noise alone, so $L$ has the mean −ρ and the same variance.
# The other direction uses that world, and the loss $\ln(Q/P) = -L$. The mean of $-L$ is ρ, so both
# directions have the same distribution.
#
# We borrow one fact from probability. If $L$ is normal with mean $m$ and variance $V$, then the mean
# of $e^{tL}$ is $e^{tm + t^2 V/2}$. Put in $t = \alpha - 1$, $m = \rho$ and $V = 2\rho$. The
# exponent becomes $(\alpha-1)\rho + (\alpha-1)^2\rho$. To get $R_\alpha$, divide this exponent by
# $\alpha - 1$. This **proves** that
#
# $$R_\alpha = \rho + (\alpha - 1)\rho = \alpha\rho .$$
#
# > **Definition: zero-concentrated differential privacy.** We write zCDP. A mechanism has zCDP with
# > the
# > number ρ if $R_\alpha \le \alpha\rho$ at every order above 1, for all neighbors and in both
# > directions.
#
# This definition is from Bun and Steinke (2016). The name says that the loss is concentrated near
# zero: it is rarely large. Rényi divergences add up, so **the ρ's of several
# releases add up**. If Hana changes a number by 3 and not by 1, the same steps give
# $\rho = 3^2/(2\sigma^2)$. If she changes several numbers, each with its own noise, we add the squares
# of the changes. That sum is at most $\Delta_2^2$, the square of the $L_2$ sensitivity. So the
# Gaussian mechanism has
#
# $$\rho = \frac{\Delta_2^2}{2\sigma^2}.$$
#
# For example, let Hana change four counts by 1 each, with σ = 2. Then $\Delta_2^2 = 4$, and ρ = 4/8
# = 0.5. We compare $\alpha\rho$ at our three orders with the library, which we give σ and the
# number of counts.

# %%
keeper = dpa.rdp.RdpAccountant(orders).compose(dpa.GaussianDpEvent(2), 4)
print("Ours:   ", np.array(orders) * 0.5)
print("Library:", keeper.rdp)

# %% [markdown]
# They agree. To get an ε, put $R_\alpha = \rho + (\alpha - 1)\rho$ into our conversion:
#
# $$\varepsilon = \rho + (\alpha - 1)\rho + \frac{\ln(1/\delta)}{\alpha - 1}.$$
#
# We may pick any order. The last two terms always have the same product, $\rho\ln(1/\delta)$. Two
# numbers with a fixed product have the smallest sum when they are equal: 4 + 4 is less than 2 + 8.
# So we pick the order that makes each of them $\sqrt{\rho \ln(1/\delta)}$. This **proves** that
#
# $$\varepsilon = \rho + 2\sqrt{\rho \ln(1/\delta)}.$$


# %%
def to_epsilon(rho, delta=DELTA):
    return rho + 2 * np.sqrt(rho * np.log(1 / delta))


print("ρ = 0.5 gives ε =", format_loss(to_epsilon(0.5), 2))

# %% [markdown]
# By hand, this is $0.5 + 2\sqrt{0.5 \times 13.82} = 5.76$.
#
# A release with a pure ε also has zCDP, with $\rho = \varepsilon^2/2$ (**cited**: Bun and Steinke,
# 2016). So it can join a total of ρ's for the same kind of neighbors. Our 100 reports have
# ρ = 100 × 0.01/2 = 0.5. Their exact 4.78 is indeed below 5.76. But an (ε, δ) guarantee alone
# gives no ρ, because a δ above zero allows an output with an infinite loss.
#
# ### What the census's ρ means
#
# The 2020 census of the United States used zCDP (Abowd and others, 2022). Its first detailed tables
# are used to divide the country into areas for elections. A public list of such projects, the
# registry of OpenDP (2026), gives ρ = 2.63 for those tables. Of that, 2.56 was
# for tables about people, and 0.07 for tables about homes. Neighbors replace one person's record.
# Some totals, such as each state's population, were published exactly, and are not protected. The
# census states its ε at $\delta = 10^{-10}$.
#
# We convert in two ways. The library has a conversion that gives a smaller ε than ours (**cited**:
# Canonne and
# others, 2020). We let it try many orders.

# %%
census = pd.DataFrame(index=pd.Index([2.56, 2.63], name="ρ"))
for rho in census.index:
    fine = dpa.rdp.RdpAccountant(np.arange(1.1, 20, 0.01))
    fine.compose(dpa.ZCDpEvent(rho))
    census.loc[rho, "our ε"] = to_epsilon(rho, 1e-10)
    census.loc[rho, "library's ε"] = fine.get_epsilon(1e-10)
census.map(format_loss, decimals=2)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(keeper.rdp, np.array(orders) * 0.5)
    assert round(to_epsilon(0.5), 2) == 5.76
    assert census.round(1).to_numpy().tolist() == [[17.9, 17.2], [18.2, 17.4]]
    assert abs(census.loc[2.56, "library's ε"] - 17.14) < 0.03
    for a in [1.5, 2, 5, 50]:
        assert renyi(*reports(1, 0.1), a) <= a * 0.1**2 / 2

# %% [markdown]
# So ρ = 2.63 means ε = 18.20 by our formula, or 17.44 by the library's. The registry gives 17.14
# for the tables about people, close to the library's value. Both of our columns are true guarantees, so we may quote the
# smaller. When you read "a budget of 2.63", always ask which measure it is.
#
# ## Privacy as an attacker's two errors
#
# What does such a guarantee mean for Hana? As in chapter 15, an attacker sees the output, and
# guesses the world. When he says "the first world", he *accuses* her: of cheating, or of being in
# the records. He can be wrong in two ways.
#
# - He accuses her in the second world, where he should not. The chance of this *false alarm* is the
#   false-positive rate, FPR.
# - He fails to accuse her in the first world. The chance of this *miss* is 1 − TPR, where TPR is the
#   true-positive rate.
#
# Go back to the table of two reports. The attacker has four sensible rules. A false alarm adds up
# $Q$ over the outputs on which he accuses. A miss adds up $P$ over the other outputs.
#
# | He accuses on | false alarm | miss |
# | --- | --- | --- |
# | nothing | 0 | 1 |
# | 2 "yes" | 1/16 | 7/16 |
# | 1 or 2 "yes" | 7/16 | 1/16 |
# | everything | 1 | 0 |
#
# He can make one error smaller only by making the other larger. By choosing between two rules at
# random, he also reaches the points on the straight line between them.
#
# > **Definition: trade-off curve.** For each chance of a false alarm, the smallest chance of a miss
# > that any attacker can reach. A higher curve means more privacy.
#
# Could a cleverer rule do better than these four? No, and the **proof** uses the excess.
#
# 1. A rule accuses on some set $S$ of outputs. Its TPR is $P(S)$, and its FPR is $Q(S)$. So for any
#    number ε, even a negative one, $\mathrm{TPR} - e^\varepsilon\,\mathrm{FPR}$ is the sum of the excesses in $S$.
# 2. That sum is largest when $S$ holds just the outputs with a positive excess. Each of our four
#    rules is such a set, for some ε. The second rule is the set for $\varepsilon = \ln 3$.
# 3. A rule with the same FPR as ours and a higher TPR would have a larger sum. By step 2, there is
#    no such rule.
#
# This also shows what δ is. In this direction, it is the largest value of $\mathrm{TPR} - e^\varepsilon\,\mathrm{FPR}$.
# At $\varepsilon = \ln 3$, the second row gives 9/16 − 3 × 1/16 = 6/16, as before. The curve holds
# the same information
# as all the pairs (ε, δ) together (**cited**: Dong and others, 2022).
#
# ### The curve of Gaussian noise
#
# With Gaussian noise, the loss is normal with mean ρ in the first world. Its mean is −ρ in the
# second world. Its standard deviation is $\sqrt{2\rho}$ in both. So the two bells
# are $2\rho/\sqrt{2\rho} = \sqrt{2\rho}$ standard deviations apart.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two overlapping bells of the privacy loss, without Hana and with her. The attacker accuses to the right of a line. One percent of the left bell is right of the line, and 90.7 percent of the right bell is left of it."}}
# @title Code: draw the loss in both worlds
loss, level = np.linspace(-4, 4.5, 851), norm.isf(0.01, -0.5)
fig, ax = plt.subplots()
for center, world, error, side, color, style in [
    (0.5, "with Hana", "misses", loss <= level, plots.BLUE, "-"),
    (-0.5, "without her", "false alarms", loss > level, plots.RED, "--"),
]:
    height = norm.pdf(loss, center)
    ax.plot(loss, height, style, color=color, label=world)
    shade = {"color": color, "alpha": 0.2 if center > 0 else 0.9}
    ax.fill_between(loss, height, where=side, label=error, **shade)
ax.axvline(level, color=plots.GRAY)
ax.text(level + 0.15, 0.36, "he accuses →")
ax.set(xlabel="Privacy loss", ylabel="Density", ylim=(0, 0.42))
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 24.3.** The loss in both worlds, for ρ = 0.5. The bells are one standard deviation apart.
# To keep false alarms rare, the attacker must accept many misses.
#
# Suppose that the attacker accepts 1% false alarms. He accuses when the loss is 2.33 standard
# deviations above the lower bell's center, because 1% of a bell lies beyond that point. If ρ = 0.5,
# the upper bell's center is 1 standard deviation higher. His line is then 2.33 − 1 = 1.33 standard
# deviations above *that* center. He misses on the 90.7% of that bell which lies below the line. In
# SciPy, `norm.isf` finds the point, and
# `norm.cdf` gives the part of a bell that lies below a point.


# %%
def gaussian_miss(false_alarm, rho):
    return norm.cdf(norm.isf(false_alarm) - np.sqrt(2 * rho))


missed = format_loss(100 * gaussian_miss(0.01, 0.5), 1, limit=True)
print(f"ρ = 0.5: he misses {missed}%")

# %% [markdown]
# Now we can judge the company's dashboard, which uses Gaussian noise with ρ = 2.63. How often does
# the classmate find Hana, at 1% false alarms? We check our answer with the library. It needs the σ
# for a change of 1, which is $1/\sqrt{2\rho}$, and a step to which it rounds the losses. It gives a
# δ for each ε. Each such pair limits the TPR to $e^\varepsilon\,\mathrm{FPR} + \delta$, and we take
# the lowest limit.

# %%
company = pld.from_gaussian_mechanism(
    1 / np.sqrt(2 * 2.63), value_discretization_interval=0.001
)
grid = np.arange(0, 6, 0.1)
limits = np.exp(grid) * 0.01 + company.get_delta_for_epsilon(grid)

# %% [markdown]
# Here are the two answers, rounded up, beside the limit that a pure ε = 3 sets.

# %%
finds = pd.Series({"ρ = 2.63, ours": 1 - gaussian_miss(0.01, 2.63)})
finds["ρ = 2.63, library"] = limits.min()
finds["pure ε = 3"] = np.exp(3) * 0.01
(100 * finds).to_frame("TPR, %").map(format_loss, decimals=1)

# %% tags=["hide-input"] mystnb={"image": {"alt": "The chance of a miss against the chance of a false alarm, on a logarithmic axis. At small chances of a false alarm, the curve for rho 2.63 lies far below the curve for pure epsilon 3. The two cross near 3% false alarms. The curve for rho 0.5 is mostly higher than both."}}
# @title Code: draw three trade-off curves
alarms = np.geomspace(0.001, 1, 300)
pure_miss = 1 - audit.max_true_positive_rate(alarms, 3)
fig, ax = plt.subplots(figsize=(5.6, 4.4))
ax.plot(alarms, 1 - alarms, ":", color=plots.GRAY, label="only guessing")
ax.plot(alarms, gaussian_miss(alarms, 0.5), "-.", label="Gaussian, ρ = 0.5")
ax.plot(alarms, pure_miss, "--", label="pure ε = 3")
ax.plot(alarms, gaussian_miss(alarms, 2.63), label="Gaussian, ρ = 2.63")
ax.set(xscale="log", xlabel="Chance of a false alarm")
ax.set_ylabel("Smallest chance of a miss")
ax.set_xticks([0.001, 0.01, 0.1, 1], ["0.1%", "1%", "10%", "100%"])
ax.yaxis.set_major_formatter("{x:.0%}")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert missed == "90.7"
    assert 0 <= limits.min() - (1 - gaussian_miss(0.01, 2.63)) < 0.001
    assert round(limits.min(), 2) == 0.49

# %% [markdown]
# **Figure 24.4.** No attacker can get below a mechanism's curve. The horizontal axis is
# logarithmic. The curve for pure ε = 3 is 1 minus chapter 15's ceiling on the TPR. That ceiling is
# the smaller of two limits, and the corner is where they meet.
#
# Look straight up from 1% false alarms. Under pure ε = 3, he misses Hana at least 79.9% of the time,
# so he finds her at most 20.1% of the time. With the dashboard, he misses her only 51% of the time,
# and finds her 49% of the time. This attacker is the strongest one: he knows all the other records,
# and Hana's record changes the counts as much as any record can. These two curves cross twice further
# right, so neither is safer everywhere. But the left side matters most, because people believe an
# attacker who rarely accuses wrongly.
#
# > **Caution.** This curve is for normal noise. Another mechanism with the same ρ can have a lower
# > curve in places, as exercise 3 shows. If you know only ρ, convert it to ε and δ, and use the
# > ceiling of chapter 15: the TPR is at most $e^\varepsilon\,\mathrm{FPR} + \delta$.
#
# ## The discrete Gaussian
#
# Normal noise is made of floating-point numbers, whose last digits can leak. A real release of
# counts needs whole numbers. So we keep the bell's formula, but use it only at whole numbers.
#
# > **Definition: discrete Gaussian.** Whole-number noise that takes the value $j$ with a probability
# > proportional to $e^{-j^2/(2\sigma^2)}$.
#
# With σ = 1, the value 0 has the weight 1. The values ±1 have $e^{-0.5} = 0.607$ each, and ±2 have
# $e^{-2} = 0.135$. All the weights add up to 2.507, and we divide by that sum.


# %%
def bell(values, sigma):
    weights = np.exp(-(values**2) / (2 * sigma**2))
    return weights / weights.sum()


values = np.arange(-20, 21)
pd.Series(bell(values, 1), values).loc[-2:2].round(3)

# %% [markdown]
# If the true answers are whole numbers, this noise has the same $\rho = \Delta_2^2/(2\sigma^2)$ as
# normal noise, and its variance is at most $\sigma^2$ (**cited**: Canonne and others, 2020). The census
# used it. We test the claim for a count of 1 against a count of 0. With σ = 1, $R_\alpha$ must be at
# most $\alpha/2$.

# %%
for order in [1.5, 2, 5]:
    exact = renyi(bell(values - 1, 1), bell(values, 1), order)
    print(f"Order {order}: {format_loss(exact, 4)}, limit {order / 2}")

# %% [markdown]
# The values reach the limit, and don't pass it.
#
# To draw this noise, we start from the geometric noise of chapter 4, and throw some draws away.
#
# 1. Draw geometric noise $j$ of scale σ. It gives $j$ the weight $e^{-|j|/\sigma}$.
# 2. Keep $j$ with probability $e^{-(|j| - \sigma)^2/(2\sigma^2)}$. Otherwise go back to step 1.
#
# The weight of a kept draw is the product of these two numbers. Here it is for σ = 1.
#
# | $j$ | drawn | kept | product |
# | --- | --- | --- | --- |
# | 0 | 1 | 0.607 | 0.607 |
# | ±1 | 0.368 | 1 | 0.368 |
# | ±2 | 0.135 | 0.607 | 0.082 |
#
# Divide the last column by 0.607, and you get the bell's weights: 1, 0.607 and 0.135. To **prove**
# this for any σ, multiply out the square. The exponent in step 2 is
#
# $$-\frac{j^2}{2\sigma^2} + \frac{|j|}{\sigma} - \frac12 .$$
#
# Step 1's exponent cancels the middle term. The last term is the same for every $j$, so only the
# bell's formula is left.
#
# In the code, `rng.geometric(stop)` counts the tosses of a coin until the first heads, which has
# the chance `stop`. The difference of two such counts is geometric noise, as in chapter 16.


# %%
def discrete_gaussian(sigma, rng):
    stop = 1 - math.exp(-1 / sigma)
    while True:
        j = rng.geometric(stop) - rng.geometric(stop)
        if rng.random() < math.exp(-((abs(j) - sigma) ** 2) / (2 * sigma**2)):
            return j


# %% [markdown]
# We draw 20,000 values, and find the share of each.

# %%
rng = np.random.default_rng(24)  # only so that this page can be tested
draws = pd.Series([discrete_gaussian(1, rng) for _ in range(20_000)])
shares = draws.value_counts(normalize=True).sort_index()
shares.loc[-2:2].round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(shares.loc[-2:2], bell(values, 1)[18:23], atol=0.012)
    for a in [1.5, 2, 5]:
        found = renyi(bell(values - 1, 1), bell(values, 1), a)
        assert a / 2 - 1e-4 < found < a / 2 + 1e-12
    j = np.arange(3)
    kept = np.exp(-j) * np.exp(-((j - 1) ** 2) / 2)
    assert kept.round(3).tolist() == [0.607, 0.368, 0.082]
    wide = [discrete_gaussian(6.5, generator(seed)) for seed in range(5_000)]
    assert abs(np.std(wide) / 6.5 - 1) < 0.04

# %% [markdown]
# The shares are close to the probabilities above.
#
# ### A dashboard for 36 weeks
#
# A course of the Open University (OULAD; Kuzilek and others, 2017) wants to show how many students
# were active online in each of 36 weeks. The privacy unit is one student, neighbors add or remove
# one student, and the list of weeks is public. We count *different* students, so each student changes
# each count by at most 1. That gives $\Delta_2 = \sqrt{36} = 6$. (`date` counts days, so `// 7`
# gives the week.)

# %%
clicks = datasets.load_vle_clicks().query("code_presentation == '2014J'")
active = clicks.groupby(clicks["date"] // 7)["id_student"].nunique()
active = active.reindex(range(36), fill_value=0)
print(f"{clicks['id_student'].nunique()} students, {len(active)} weeks")

# %% [markdown]
# The dashboard may spend ε = 1 at our δ. Which ρ may we spend? Our conversion is
# $\varepsilon = \rho + 2\sqrt{\rho \times 13.82}$. Add 13.82 to both sides, and the right side becomes
# the square of $\sqrt{\rho} + \sqrt{13.82}$. So
# $\sqrt{\rho} = \sqrt{1 + 13.82} - \sqrt{13.82} = 0.132$. The next function does this for any ε and δ.
# Then $\rho = \Delta_2^2/(2\sigma^2)$
# gives $\sigma = \Delta_2/\sqrt{2\rho}$.


# %%
def to_rho(epsilon, delta=DELTA):
    log = np.log(1 / delta)
    return (np.sqrt(epsilon + log) - np.sqrt(log)) ** 2


RHO = to_rho(1)
print("We may spend ρ =", format_loss(RHO, 4, limit=True))
print("We need σ =", format_loss(6 / np.sqrt(2 * RHO), 1))

# %% [markdown]
# So each count needs σ = 32.1. The mechanism adds a separate draw to each count. It is meant for
# whole-number counts, each of which one student can change by at most 1. The list of counts must be
# fixed in advance, and must keep any count that is 0. **Each call spends the whole `rho` that you
# give it.**


# %%
def noisy_counts(counts, rho, rng):
    sigma = math.sqrt(len(counts) / (2 * rho))
    return [count + discrete_gaussian(sigma, rng) for count in counts]


# %% [markdown]
# ### Entering ρ in the ledger
#
# The ledger of chapter 3 adds ε's and δ's, and knows nothing of ρ. So fix the total ρ of the whole
# project in advance, and divide it among the releases. Convert the total **once**, and charge the
# result before the first release. Never spend more than that ρ. To publish our weeks one at a time,
# call `noisy_counts` once for each week, with a list of one count and `RHO / 36`. That gives the
# same σ. Below we publish them all together.
#
# For real students, start their ledger once, in a lasting folder, with a budget for δ too:
#
# `Ledger.start("<lasting folder>/course.json", epsilon=3.0, delta=1e-5)`
#
# **The next function is the one to copy.** It opens that ledger. It passes no seed: `generator()`
# with nothing in it gives cryptographic randomness. We may say `unit="student"` because we counted
# different students. Publish only the noisy counts. (We printed the true number of students because
# OULAD is public.)


# %%
def release_weeks(counts, rho, path):
    what = f"{len(counts)} weekly counts, rho = {format_loss(rho)} in all"
    Ledger(path).charge(
        what, to_epsilon(rho), DELTA, neighbors="add/remove", unit="student"
    )
    return noisy_counts(counts, rho, generator())


# %% [markdown]
# Our own run is a rehearsal, so its ledger is in a temporary folder.

# %%
path = Path(tempfile.mkdtemp()) / "rehearsal.json"
ledger = Ledger.start(path, epsilon=3.0, delta=1e-5, rehearsal=True)
dashboard = release_weeks(active, RHO, path)
print("Spent:", ledger.spent.amounts())

# %% [markdown]
# The ledger has charged ε = 1. What if we had converted each week's ρ separately, and added the ε's?

# %%
print("36 conversions: ε =", format_loss(36 * to_epsilon(RHO / 36), 2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(ledger.spent.epsilon, 1) and ledger.spent.delta == DELTA
    assert format_loss(36 * to_epsilon(RHO / 36), 2) == "5.92"
    assert round(6 / np.sqrt(2 * RHO), 1) == 32.1
    assert len(dashboard) == 36 and np.array(dashboard).dtype.kind == "i"

# %% [markdown]
# That would be valid too. But the same noise would cost ε = 5.92, and 36 times the δ. The next
# figure simulates one dashboard, with a seed, beside the true counts.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The true number of active students in 36 weeks starts near 300 and dips to 150 in week 11. The noisy counts are scattered around it, and show the same dip."}}
# @title Code: draw a simulated dashboard
shown = np.array(noisy_counts(active, RHO, np.random.default_rng(24)))
fig, ax = plt.subplots()
ax.plot(active, color=plots.GRAY, label="true")
ax.plot(shown, "o", label="with noise")
ax.set(xlabel="Week", ylabel="Active students", ylim=(0, None))
ax.legend(loc="lower left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 20 < np.std(shown - active) < 45
    if clicks.attrs["source"] == "real":
        assert shown[:9].mean() > shown[-9:].mean() + 32
        assert shown.argmin() == active[:30].argmin() == 11

# %% [markdown]
# **Figure 24.5.** The early weeks are the busiest, and there is a deep dip near week 11. Both are
# still visible. But σ is 32 students, so a small change from one week to the next may be only
# noise.
#
# > **Caution.** Our sampler computes its probabilities with floating-point numbers, so they are very
# > slightly rounded. Canonne and others (2020) give a sampler with no rounding. An institution should
# > use a reviewed library, such as OpenDP, to draw the noise.
#
# ### When it beats geometric noise
#
# Suppose that one student can change each of $k$ counts by 1. Geometric noise, the whole-number form
# of Laplace noise, gives each count $\varepsilon_0 = \varepsilon/k$. Which noise is smaller at ε =
# 1?
#
# We compare them twice. First we use the simple rules: adding ε's for geometric noise, and our
# formula with ρ for the Gaussian. Then we give both of them $\delta = 10^{-6}$ and exact accounting.
#
# - **Geometric noise.** Every output is one step nearer to one world's count than to the other's.
#   So its loss is $+\varepsilon_0$ or $-\varepsilon_0$, just like a randomized response. The loss is
#   positive when the noise is 0 or more. Adding up those weights gives the chance
#   $e^{\varepsilon_0}/(e^{\varepsilon_0} + 1)$, which is $p$. So `reports` describes it.
# - **Gaussian noise.** Each count has the loss $(2y - 1)/(2\sigma^2)$, with $y$ measured from the
#   count without Hana. Losses add up, so the total loss depends only on the sum of the $y$'s, and we make a table
#   of $P$ and $Q$ for that sum.
#
# The table shows the standard deviation of the noise in one count. For the Gaussian, that is σ.
# We round it up, because less noise would break the promise.

# %% tags=["hide-input"]
# @title Code: find the least noise for 1 to 100 counts
from scipy.signal import fftconvolve


def geometric_sd(each):
    return np.sqrt(2 * np.exp(-each)) / (1 - np.exp(-each))


def gaussian_delta(sigma, k):
    """The exact δ at ε = 1, when each of k counts changes by 1."""
    reach = int(10 * sigma) + 2
    power, total, left = bell(np.arange(-reach, reach + 1), sigma), [1.0], k
    while left:  # The sum of k draws, by repeated doubling.
        if left % 2:
            total = np.maximum(fftconvolve(total, power), 0)
        left //= 2
        if left:
            power = fftconvolve(power, power)
    return exact_delta(np.pad(total, (k, 0)), np.pad(total, (0, k)), 1)


def least_noise(k):
    each = brentq(lambda e: exact_delta(*reports(k, e), 1) - DELTA, 1 / k, 2)
    simple = np.sqrt(k / (2 * RHO))
    sigma = brentq(
        lambda s: gaussian_delta(s, k) - DELTA, simple / 2, simple, xtol=1e-4
    )
    return [geometric_sd(1 / k), simple, geometric_sd(each), sigma]


ks = [1, 2, 4, 6, 8, 9, 10, 11, 12, 14, 15, 20, 36, 60, 100]
kinds = pd.MultiIndex.from_product([["simple", "exact"], ["geom.", "Gauss"]])
noise = pd.DataFrame(map(least_noise, ks), pd.Index(ks, name="k"), kinds)
noise.loc[[1, 8, 9, 14, 15, 36, 100]].map(format_loss, decimals=2)

# %% [markdown]
# With the simple rules, the discrete Gaussian is smaller from 15 counts on. With exact accounting,
# it is smaller from 9 counts on, although at 9 the difference is tiny. Does the library agree that
# our dashboard
# could use the exact σ in the row for 36? (`use_connect_dots` asks it for a more precise way of
# rounding.)

# %%
one_week = pld.from_discrete_gaussian_mechanism(25.35, use_connect_dots=True)
confirmed = one_week.self_compose(36).get_epsilon_for_delta(DELTA)
print("σ = 25.35 gives ε =", format_loss(confirmed, 3))

# %% [markdown]
# The library finds ε = 1 too. But this smaller σ spends a larger ρ than our 0.0174, so don't use it
# inside a budget of ρ's. Charge its own ε and δ, and fix its σ and its number of counts in advance.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Noise in each count against the number of counts that one student can change, on logarithmic axes. Geometric noise is smallest for few counts. The discrete Gaussian is smaller from 9 counts with exact accounting, and from 15 with the simple rules."}}
# @title Code: draw the four columns
fig, ax = plt.subplots(figsize=(5.6, 4.4))
for kind, name, color in [
    ("geom.", "geometric", plots.ORANGE),
    ("Gauss", "Gaussian", plots.BLUE),
]:
    for rule, style in [("simple", "--"), ("exact", "-")]:
        ax.plot(noise[rule, kind], style, color=color, label=f"{name}, {rule}")
ax.set(xscale="log", yscale="log", ylabel="Standard deviation of noise")
ax.set_xlabel("Counts that one student can change, $k$")
ax.xaxis.set_major_formatter("{x:g}")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend(loc="lower right")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    for rule, first in [("simple", 15), ("exact", 9)]:
        wins = noise[rule, "Gauss"] < noise[rule, "geom."]
        assert wins.tolist() == [k >= first for k in ks]
    assert 25.34 < noise.loc[36, ("exact", "Gauss")] <= 25.35
    assert 0.998 < confirmed <= 1
    assert 3 < noise.loc[1, ("exact", "Gauss")] / geometric_sd(1) < 3.2
    counted = pld.from_discrete_laplace_mechanism(0.1).self_compose(100)
    assert abs(counted.get_epsilon_for_delta(DELTA) - hundred) < 0.011

# %% [markdown]
# **Figure 24.6.** The noise in each count at ε = 1. The dashed geometric line has δ = 0, and the other
# three have $\delta = 10^{-6}$. With a smaller δ, the Gaussian needs more counts before it wins.
#
# Notice that $k$ is the number of counts that *one student* can change. In a
# single histogram she is in only one bin, so $k = 1$, however many bins there are. **For a single
# histogram, keep geometric noise.** Here it is a third of the size, and it needs no δ.
#
# > **Quick question.** A school releases 8 histograms of 50 bins each, about the same students. Every
# > bin gets discrete Gaussian noise with σ = 10. What is ρ for adding or removing a student?
#
# <details><summary>Answer</summary>
#
# A student changes one bin in each histogram, so $\Delta_2^2 = 8$. Then ρ = 8/200 = 0.04. At our δ,
# that is $\varepsilon = 0.04 + 2\sqrt{0.04 \times 13.82} = 1.53$.
#
# </details>
#
# ## Amplification by sampling
#
# Chapter 14 said that sampling lowers ε. Now we can see why.
#
# > **Definition: privacy amplification.** Getting a smaller ε from the same noise, because another
# > random step, which stays secret, also hides the student.
#
# Take a mechanism with two outputs. It says "high" with probability 3/4 if Hana's record is in its
# input, and 1/4 if it is not. So $\varepsilon_0 = \ln 3$. Now we first toss a secret, fair coin for
# Hana, and use her record only on heads. With her in the data, "high" has the probability
# 1/2 × 3/4 + 1/2 × 1/4 = 1/2.
#
# | output | $P$: with Hana | $Q$: without | ratio |
# | --- | --- | --- | --- |
# | high | 1/2 | 1/4 | 2 |
# | low | 1/2 | 3/4 | 2/3 |
#
# The largest ratio is 2 in this direction, and 3/2 in the other. So ε has fallen from $\ln 3$ to
# $\ln 2$.
#
# In general, we use Poisson sampling: each student joins by her own coin, with probability γ.
# Neighbors **add or remove** one student, and the mechanism has a pure $\varepsilon_0$ for such
# neighbors. Then the sampled release has
#
# $$\varepsilon = \ln\bigl(1 + \gamma\,(e^{\varepsilon_0} - 1)\bigr).$$
#
# Here is the **proof**. Take any output. Let $Q$ be its probability without Hana in the data, and
# $P$ its probability with her.
#
# 1. With probability $1 - \gamma$, her coin leaves her out. The output then has the probability $Q$.
# 2. With probability γ, she joins. For every sample of the others, that changes the output's
#    probability by a factor between $e^{-\varepsilon_0}$ and $e^{\varepsilon_0}$. So the same is true
#    on average over those samples.
# 3. Put the two cases together: $P$ is at most $(1 - \gamma)\,Q + \gamma\,e^{\varepsilon_0} Q$. So
#    $P/Q$ is at most $1 - \gamma + \gamma e^{\varepsilon_0}$. Call this number $A$. Our formula is
#    $\ln A$.
# 4. In the same way, $P/Q$ is at least $B = 1 - \gamma + \gamma e^{-\varepsilon_0}$. So the other
#    direction has $Q/P \le 1/B$. In our table, $A = 2$ and $1/B = 3/2$.
# 5. Is $1/B$ always at most $A$? Multiplying out gives
#    $AB = 1 + \gamma(1-\gamma)(e^{\varepsilon_0} - 1)^2/e^{\varepsilon_0}$. A square is never
#    negative, so $AB \ge 1$, and the answer is yes.
#
# If the mechanism also has a δ, that becomes $\gamma\delta$ (**cited**: Balle and others, 2018). We
# check our formula against the library, for a count with geometric noise. (It calls that noise
# "discrete Laplace". We give it a δ of almost zero.)


# %%
def amplified(each, gamma):
    return np.log(1 + gamma * (np.exp(each) - 1))


halved = pld.from_discrete_laplace_mechanism(np.log(3), sampling_prob=0.5)
print("Ours:   ", format_loss(amplified(np.log(3), 0.5), 3))
print("Library:", format_loss(halved.get_epsilon_for_delta(1e-12), 3))

# %% [markdown]
# Both give $\ln 2$. Here is the mechanism. It counts the students in the sample whose answer is 1,
# and adds geometric noise. For a real release, `rng` must be `generator()`, because a seed would
# reveal the sample as well as the noise.


# %%
def sampled_count(answers, each, gamma, rng):
    joined = rng.random(len(answers)) < gamma
    up, down = rng.geometric(1 - np.exp(-each), size=2)
    return np.sum(answers[joined] == 1) + up - down


# %% [markdown]
# Does sampling give us accuracy for free? We count the students who withdrew, among 1,000 students
# of OULAD. Each student has one answer.

# %%
registrations = datasets.load_oulad_students()
results = registrations.drop_duplicates("id_student")["final_result"]
withdrew = (results == "Withdrawn").to_numpy(dtype=int)
cohort = rng.choice(withdrew, 1_000, replace=False)

# %% [markdown]
# To get ε = 1, we solve our formula for $\varepsilon_0$, which gives $\ln(1 + (e - 1)/\gamma)$. We
# divide the noisy count
# by γ to estimate the whole cohort's count. The error is the root mean squared error (RMSE) of 2,000
# releases, in students.

# %% tags=["hide-input"]
# @title Code: release the count at three sampling rates
sampling = pd.DataFrame(index=pd.Index([1.0, 0.5, 0.1], name="γ"))
for gamma in sampling.index:
    each = np.log(1 + (np.e - 1) / gamma)
    runs = [sampled_count(cohort, each, gamma, rng) for _ in range(2_000)]
    misses = np.array(runs) / gamma - cohort.sum()
    sampling.loc[gamma, "ε₀"] = float(format_loss(each, 2, limit=True))
    sampling.loc[gamma, "ε"] = amplified(each, gamma)
    sampling.loc[gamma, "error"] = np.sqrt(np.mean(misses**2))
sampling.round({"ε": 2, "error": 1})

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(amplified(np.log(3), 0.5), np.log(2))
    assert abs(halved.get_epsilon_for_delta(1e-12) - np.log(2)) < 0.001
    assert np.allclose(sampling["ε"], 1)
    assert (sampling["error"].iloc[1:] > 5 * sampling["error"].iloc[0]).all()

# %% [markdown]
# Sampling does not help the accuracy. It allows a larger $\varepsilon_0$, and so less noise. But by
# chance, a sample holds too many or too few of the students who withdrew. That error is much larger
# than
# the noise that we saved. Amplification is useful when you would sample anyway, as DP-SGD does.
#
# > **Caution.** The sample must be random, new for each release, and **secret**. Don't publish its
# > exact size. Volunteers, or one chosen class, are not such a sample. If you invite the sampled
# > students to a survey, Hana has only $\varepsilon_0$ against anyone who knows that she was invited.
# > A sample of a fixed size needs another theorem, for replace neighbors. Never put a ρ
# > into this formula: its proof needs a limit on every output's ratio, and ρ gives none.
#
# ## Amplification by shuffling
#
# In the local model, the server knows who sent each report. Suppose that a separate service removes
# the names, and passes the reports on in a random order.
#
# > **Definition: shuffle model.** Each student randomizes her own report. A trusted *shuffler* mixes
# > the reports, so that the server can't tell who sent which.
#
# Neighbors **replace** one student's answer. The number of students $n$ is public, and each sends one
# report.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Three students each randomize an answer and send a report to a shuffler. The shuffler passes the reports on without names and in a random order. The server learns only that two of three say yes."}}
# @title Code: draw the shuffle model
sheet = Drawing(height=88)
mixer = sheet.box(
    50, 49, "shuffler: no names, random order", "noise", width=86
)
for across, name, word in [
    (20, "Aiko", "no"),
    (50, "Ben", "yes"),
    (80, "Hana", "yes"),
]:
    sheet.student(across, 6, name)
    sent = sheet.box(across, 31, f"{name}: {word}", "released")
    sheet.arrow((across, 16), sent, "coins", "noise")
    sheet.arrow(sent, (across, 45))
mixed = sheet.cells(50, 65, [["yes", "no", "yes"]], "released", width=14)
sheet.arrow(mixer, mixed, role="noise")
sheet.arrow(mixed, sheet.box(50, 81, "the server learns: 2 of 3 say yes"))
plt.show()

# %% [markdown]
# **Figure 24.7.** After the shuffle, the order says nothing. The server learns only the number of
# "yes" reports, so the other students' coins also help to hide Hana.
#
# The function simulates the devices and the shuffler together. In a real survey, nobody holds the
# list `answers`. The test `!= flip` turns an answer into its opposite wherever `flip` is `True`.


# %%
def shuffled_reports(answers, each, rng):
    flip = rng.random(len(answers)) < 1 / (np.exp(each) + 1)
    sent = (answers == 1) != flip  # on each student's device
    return rng.permutation(sent)  # at the shuffler


# %% [markdown]
# ### A class of two
#
# Hana and Ben both use $p = 3/4$, and Ben's true answer is no. If Hana's is yes, two "yes" reports
# have the probability 3/4 × 1/4 = 3/16. One "yes" comes from Hana alone or from Ben alone: 3/4 ×
# 3/4 + 1/4 × 1/4 = 10/16. The other entries are found in the same way.
#
# | "yes" reports | $P$: Hana yes | $Q$: Hana no |
# | --- | --- | --- |
# | 0 | 3/16 | 9/16 |
# | 1 | 10/16 | 6/16 |
# | 2 | 3/16 | 1/16 |
#
# The largest ratio is still 3. If all the reports say yes, then Hana's does too. So shuffling doesn't
# lower the *pure* ε. But it makes the large losses rarer. At $\varepsilon = \ln 2$, one direction has
# the excess 3/16 − 2/16 = 1/16, and the other has 9/16 − 6/16 = 3/16. So δ = 3/16. With her name on
# her report, δ would be 3/4 − 2/4 = 4/16.
#
# For a larger group we need the distribution of a sum of independent counts. `np.convolve` computes
# it: for each total, it adds up the probabilities of all the ways to reach that total. This function
# adds Hana's report to the number of "yes" reports from the others.


# %%
def add_hana(others, q):
    return np.convolve(others, [q, 1 - q]), np.convolve(others, [1 - q, q])


print(16 * np.array(add_hana([3 / 4, 1 / 4], 1 / 4)))

# %% [markdown]
# The two rows are the columns of our table, in sixteenths.
#
# ### One pair is not enough
#
# We assumed that Ben's answer is no. With other true answers, ε may be larger. So an exact
# calculation for one pair gives only a **lower** bound on ε, which is not a guarantee. With $n$
# students, any number from 0 to $n - 1$ of the others may have the true answer yes. For 150 students,
# we can try all these pairs. The function finds the distribution of the others' "yes" reports, and
# then adds Hana's.


# %%
def pair_epsilon(n, true_yes, q):
    true_no = n - 1 - true_yes
    from_yes = binom.pmf(range(true_yes + 1), true_yes, 1 - q)
    from_no = binom.pmf(range(true_no + 1), true_no, q)
    return exact_epsilon(*add_hana(np.convolve(from_yes, from_no), q))


# %% [markdown]
# We print the ε of two pairs, and the largest over all of them.

# %%
pairs = [pair_epsilon(150, true_yes, 1 / 4) for true_yes in range(150)]
print("75 others are yes: ε =", format_loss(pairs[75], 3))
print("All others are no: ε =", format_loss(pairs[0], 3))
print("The worst pair:    ε =", format_loss(max(pairs), 3))

# %% [markdown]
# The pair with all others at no looks like the extreme case, but even it is not the worst. Only the
# last line is a guarantee, and it is well below $\varepsilon_0 = 1.10$. The library
# can judge one
# pair too, if we give it the logarithms of $P$ and $Q$. With `symmetric=False` it tests both
# directions. We try the pair with all others at no.

# %%
P, Q = add_hana(binom.pmf(range(150), 149, 1 / 4), 1 / 4)
logs = dict(enumerate(np.log(P))), dict(enumerate(np.log(Q)))
theirs = pld.from_two_probability_mass_functions(*logs, symmetric=False)
print("Library: ε =", format_loss(theirs.get_epsilon_for_delta(DELTA), 3))

# %% [markdown]
# It agrees with our second line.
#
# ### A bound for all pairs
#
# Trying every pair is slow for a large group. Here is a **proof** of an upper bound that covers them
# all. Its idea is from Balle and others (2019).
#
# 1. Recall the two steps of randomized response. With probability $2q$, a student reports a fair
#    coin. Otherwise she reports the truth.
# 2. Give the attacker extra help, which can only make ε larger. Tell him every other student's true
#    answer, and which of those students used the fair coin. He subtracts the truthful reports.
#    What remains is Hana's report plus some fair coins. That is the same for every pair.
# 3. The number of fair coins is binomial, with $n - 1$ students and probability $2q$. It does not
#    depend on Hana's answer. Choose the largest $c$ for which "fewer than $c$ coins" has a chance
#    of at most $\delta/2$. An excess is never larger than its probability, so this rare case adds
#    at most $\delta/2$ to the excess.
# 4. In every other case there are at least $c$ coins. More than $c$ can't help the attacker.
#    Given the total with $c$ coins, he could toss the extra coins himself and add them. That is
#    post-processing, which never raises ε or δ. So we find the ε at which Hana's report plus $c$
#    coins has the excess $\delta/2$. The two cases together then have an excess of at most δ.
#
# Try it by hand, for five students with $q = 1/4$. To keep the numbers small, we allow a huge δ of
# 0.2. Each of the four others uses a fair coin with probability 1/2. "Fewer than 1 coin" has the
# chance 1/16, which is below 0.1. "Fewer than 2" has 5/16, which is too much. So $c = 1$.
#
# Hana's report plus one fair coin gives 0, 1 or 2 "yes". For these, $P$ is 1/8, 4/8 and 3/8, and
# $Q$ is the reverse. We need $3/8 - e^\varepsilon/8 = 0.1$, so $e^\varepsilon = 2.2$ and ε = 0.79.
#
# In the code, `binom.ppf` finds $c$. The local $\varepsilon_0$ always holds too, so we take the
# smaller of the two ε's.


# %%
def shuffle_bound(n, each, delta=DELTA):
    q = 1 / (np.exp(each) + 1)
    c = int(binom.ppf(delta / 2, n - 1, 2 * q))
    heads = binom.pmf(range(c + 1), c, 1 / 2)
    return min(each, exact_epsilon(*add_hana(heads, q), delta / 2))


print("Five students:", format_loss(shuffle_bound(5, np.log(3), 0.2), 2))


# %% [markdown]
# That matches our hand calculation. Now we return to $\delta = 10^{-6}$, with
# $\varepsilon_0 = \ln 3 = 1.10$ for every student.

# %%
for n in [30, 150, 1_000, 20_000]:
    print(f"{n:,} students: ε ≤", format_loss(shuffle_bound(n, np.log(3)), 2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    two = add_hana([3 / 4, 1 / 4], 1 / 4)
    assert np.allclose(16 * np.array(two), [[3, 10, 3], [9, 6, 1]])
    assert np.isclose(exact_delta(*two, np.log(2)), 3 / 16)
    assert pairs[75] < pairs[0] < max(pairs) < shuffle_bound(150, np.log(3))
    assert np.isclose(shuffle_bound(5, np.log(3), 0.2), np.log(2.2))
    assert shuffle_bound(30, np.log(3)) > 1.09
    for size, each in [(60, 0.3), (120, 2.0), (300, 1.5)]:
        chance = 1 / (np.exp(each) + 1)
        worst = max(pair_epsilon(size, m, chance) for m in range(size))
        assert worst <= shuffle_bound(size, each)
    assert abs(theirs.get_epsilon_for_delta(DELTA) - pairs[0]) < 0.001

# %% [markdown]
# For 150 students, the bound is above the exact worst pair, as it must be. A class of 30 gains
# almost nothing, and a large group gains a lot. This bound is for yes-or-no answers. Feldman and others (2021)
# give one for any mechanism with a pure local ε.
#
# ### Local, shuffled and central on one plot
#
# We can spend the gain on accuracy. We fix ε = 1, and let the students use the largest
# $\varepsilon_0$ that our bound allows. We compare three ways to count the students who withdrew.
# All three are for **replace** neighbors, with a public $n$. Replacing one answer changes the count by
# at most 1, so the central curator adds geometric noise of scale 1. The shuffle model has
# $\delta = 10^{-6}$, and the other two have δ = 0. The table shows the RMSE in students. For the
# shuffled reports, it adds $\varepsilon_0$ and the mean number of fair coins, $2qn$. With 30
# students, local and shuffled reports use the same
# coins, so their errors differ only by chance.


# %% tags=["hide-input"]
# @title Code: run the three models 300 times at each size
def largest_each(n):
    steps = np.arange(160, 19, -1) / 20  # 8, 7.95, ..., 1
    return next(each for each in steps if shuffle_bound(n, each) <= 1)


def estimate(group, each):
    q = 1 / (np.exp(each) + 1)
    yes = shuffled_reports(group, each, rng).sum()
    return (yes - len(group) * q) / (1 - 2 * q)


rows = {}
for n in [30, 100, 300, 1_000, 3_000, 20_000]:
    group, each = rng.choice(withdrew, n, replace=False), largest_each(n)
    estimates = pd.DataFrame(
        {
            "local": estimate(group, 1),
            "shuffle": estimate(group, each),
            "central": sampled_count(group, 1, 1, rng),
        }
        for _ in range(300)
    )
    errors = np.sqrt(((estimates - group.sum()) ** 2).mean())
    rows[n] = {**errors, "ε₀": each}
models = pd.DataFrame(rows).T.rename_axis("n")
models["coins"] = np.rint(2 * models.index / (np.exp(models["ε₀"]) + 1))
models["coins"] = models["coins"].astype(int)
models.round({"local": 1, "shuffle": 1, "central": 1})

# %% tags=["hide-input"] mystnb={"image": {"alt": "The error of a count against the number of students. The local error keeps growing. The shuffled error follows it for small groups and then stays near 8 students. The central error stays near 1.4."}}
# @title Code: draw the three errors
fig, ax = plt.subplots()
for model, style in [("local", "o-"), ("shuffle", "^--"), ("central", "s:")]:
    ax.plot(models[model], style, label=model)
ax.set(xscale="log", yscale="log", title="ε = 1, replace neighbors")
ax.set(xlabel="Students", ylabel="RMSE of the count")
ax.xaxis.set_major_formatter("{x:,.0f}")
ax.yaxis.set_major_formatter("{x:g}")
ax.legend()
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(models["local"], 0.96 * models.index**0.5, rtol=0.15)
    assert np.allclose(models["central"], geometric_sd(1), rtol=0.25)
    assert models.loc[1_000:, "shuffle"].between(7, 10).all()
    assert models.loc[1_000, "shuffle"] < models.loc[1_000, "local"] / 3
    assert models.loc[1_000:, "coins"].between(100, 150).all()
    assert models.loc[30, "ε₀"] == 1 and models.loc[20_000, "ε₀"] > 5.5

# %% [markdown]
# **Figure 24.8.** The local error grows like $\sqrt{n}$. The shuffled error stops growing, at about 8
# students. Hana needs a certain *number* of fair coins to hide among. From 1,000 students on, that
# number stays between 100 and 150, so in a larger group each student can be truthful more often.
# The curator is still the most accurate, and needs the most trust.
#
# > **Caution.** The smaller ε has two conditions. First, the shuffler must not help the server, and
# > nothing else, such as a time or a second answer, may link a report to its sender. Second, the
# > other students must really toss their coins, and keep their reports secret. Count in $n$ only
# > those whom you trust to do that. If these conditions fail, Hana has only $\varepsilon_0$, which is
# > above 5 in our largest group. She also has only $\varepsilon_0$ against the shuffler, if it can
# > read her report. State both numbers. Only a ledger for replace neighbors can take
# > this release.
#
# > **Quick question.** A survey shuffles 1,000 reports. The attacker controls 970 of the devices. Each
# > device uses $\varepsilon_0 = \ln 3$. What protects Hana?
#
# <details><summary>Answer</summary>
#
# He subtracts his own 970 reports, and 30 remain. For 30 students, our bound is 1.10. So she has
# only the protection of her own coins.
#
# </details>
#
# ## Auditing the three mechanisms
#
# A proof is about a formula, and the code may still be wrong. So we audit each mechanism, as in
# chapter 2. Then we plant a common bug in each, to see whether the audit notices.
#
# - **Discrete Gaussian.** The bug computes σ for one count, although Hana changes 36. The audit looks
#   at the sum of the counts.
# - **Sampling.** We use γ = 0.1 and $\varepsilon_0 = 2$, in a class of five. The bug also publishes
#   the size of the sample.
# - **Shuffling.** We use 500 students and $\varepsilon_0 = \ln 3$. The bug passes the reports on in
#   their order of arrival, and Hana's is first. The audit looks at the first report and at the total.


# %% tags=["hide-input"]
# @title Code: audit each mechanism, with and without its bug
def sigma_for_one(counts):
    return sum(noisy_counts([count], RHO, rng)[0] for count in counts)


def shows_size(answers):
    sample = answers[rng.random(len(answers)) < 0.1]
    return sampled_count(sample, 2, 1, rng), len(sample)


def in_order(answers):
    return (answers == 1) != (rng.random(len(answers)) < 1 / 4)


def first_and_total(sent):
    return np.array([sent[0], sent.sum()])


cases = {  # the claim, two neighbors, the right code, and the bug
    "Gaussian": (
        (1.0, DELTA),
        ([11] * 36, [10] * 36),
        lambda counts: sum(noisy_counts(counts, RHO, rng)),
        sigma_for_one,
    ),
    "sampling": (
        (amplified(2, 0.1), 0),
        (np.array([1, 0, 0, 0, 0]), np.array([0, 0, 0, 0])),
        lambda answers: sampled_count(answers, 2, 0.1, rng),
        shows_size,
    ),
    "shuffling": (
        (shuffle_bound(500, np.log(3)), DELTA),
        (np.array([1] + [0] * 499), np.array([0] * 500)),
        lambda a: first_and_total(shuffled_reports(a, np.log(3), rng)),
        lambda a: first_and_total(in_order(a)),
    ),
}
audits = pd.DataFrame(columns=["claim", "no bug", "bug"], dtype=float)
for name, ((claim, delta), neighbors, *versions) in cases.items():
    trials = 4_000 if name == "Gaussian" else 10_000
    audits.loc[name] = [claim] + [
        audit.epsilon_lower_bound(code, *neighbors, trials, delta, 0.99)
        for code in versions
    ]
rounded = audits.map(format_loss, decimals=2, limit=True)
rounded.assign(claim=[format_loss(claim, 2) for claim in audits["claim"]])

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (audits["no bug"] <= audits["claim"]).all()
    assert (audits["bug"] > audits["claim"]).all()

# %% [markdown]
# Each audit gives a lower bound on ε, with 99% confidence. The correct code stays below its claim,
# and
# each bug goes above it. For the Gaussian and for shuffling, the audit of the correct code finds
# nothing. Their typical loss is small, and their large losses are too rare to appear in a few
# thousand trials. So these audits find large mistakes, and would miss a small one.
#
# ## A class, a cohort and a MOOC
#
# - A **class of 30** gains little from this chapter's mechanisms. Release one or two numbers, with
#   geometric noise and a pure ε.
# - A **cohort of 1,000** gains when each student affects about 15 counts or more. Then use the
#   discrete Gaussian, and add up ρ. Shuffling cuts the error of a local survey to less than a
#   third, if the students can trust the shuffler.
# - A **MOOC** gains the most from shuffling, because the error of a count stops growing. Its δ must be
#   far below $1/n$, so 100,000 students need a smaller δ than ours.
#
# The common mistake is to compare two numbers that are in different measures. First bring both to
# the same measure, the same δ, the same privacy unit and the same kind of neighbors.
#
# ## Summary
#
# - The privacy loss is a random number. The exact δ is the sum of the positive excesses
#   $P - e^\varepsilon Q$, in the worse direction and for the worst pair of neighbors.
# - Rényi divergences add up, and so do ρ's. Gaussian noise has $\rho = \Delta_2^2/(2\sigma^2)$, and ρ
#   gives $\varepsilon = \rho + 2\sqrt{\rho\ln(1/\delta)}$. Convert the total once, and charge it first.
# - A trade-off curve shows the same guarantee as a limit on false alarms and misses.
# - The discrete Gaussian beats geometric noise when one student changes many counts. It loses for a
#   single histogram.
# - A secret Poisson sample lowers ε for add/remove neighbors. A trusted shuffler lowers ε for replace
#   neighbors, with a δ, if enough other students are honest.
#
# Next, [chapter 25, Sensitivity](25_sensitivity.ipynb) sharpens the other half of a mechanism: how
# much one student can change the answer.
#
# ## Exercises
#
# **1. Predict.** A report has $p = 2/3$ and $q = 1/3$. Hana sends two. Write the table of $P$ and $Q$.
# Find the pure ε, the δ at $\varepsilon = \ln 2$, and the Rényi divergence of order 2.
#
# <details><summary>Solution</summary>
#
# For 0, 1 and 2 "yes" reports, $P$ is 1/9, 4/9 and 4/9. $Q$ is the reverse. The ratios are 1/4, 1 and
# 4, so the pure ε is $\ln 4$. Only the last output has a positive excess, 4/9 − 2/9 = 2/9. The other
# direction gives the same, so δ = 2/9. The mean ratio is 1/36 + 4/9 + 16/9 = 9/4, so
# $R_2 = \ln(9/4)$, or 0.82 rounded up.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
P, Q = reports(2, np.log(2))
print("δ =", format_loss(exact_delta(P, Q, np.log(2)), 3))
print("R =", format_loss(renyi(P, Q, 2), 2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(exact_delta(P, Q, np.log(2)), 2 / 9)
    assert np.isclose(renyi(P, Q, 2), np.log(9 / 4))

# %% [markdown]
# **2. Code.** A school plans 20 counts with discrete Gaussian noise of σ = 20, and one histogram with
# geometric noise at ε = 0.3. All are for add/remove neighbors, and a student can change each count by 1.
# What should it charge to its ledger, at $\delta = 10^{-6}$? Try two ways.
#
# <details><summary>Solution</summary>
#
# The counts have ρ = 20/800 = 0.025. The first way turns the histogram into ρ = 0.3²/2 = 0.045, and
# converts the total of 0.07. That gives ε = 2.04. The second way converts only the counts, which
# gives 1.21, and adds the 0.3. That gives 1.51. Both are valid, so the school charges the smaller
# one, and its δ.
# Turning a pure ε into ρ helps mainly when there are many small releases.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
together, apart = to_epsilon(0.025 + 0.3**2 / 2), to_epsilon(0.025) + 0.3
print(f"Together: {format_loss(together, 2)}. Apart: {format_loss(apart, 2)}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert [format_loss(e, 2) for e in (together, apart)] == ["2.04", "1.51"]

# %% [markdown]
# **3. Code.** Randomized response at ε = 1 has zCDP with ρ = 0.5. An attacker accuses Hana whenever
# she reports yes. Compare his two errors with the Gaussian curve for ρ = 0.5.
#
# <details><summary>Solution</summary>
#
# Both of his errors have the chance $q = 1/(e + 1)$, or 27%. At 27% false alarms, the Gaussian curve
# says that he misses 35% of the time. He really misses only 27% of the time, which is below the
# curve. So ρ alone does not promise the
# Gaussian curve.
#
# </details>

# %% tags=["hide-cell"]
# @title Solution: the code
q = 1 / (np.e + 1)
print(f"He misses {q:.0%}. Gaussian: {gaussian_miss(q, 0.5):.0%}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (round(q, 2), round(gaussian_miss(q, 0.5), 2)) == (0.27, 0.35)

# %% [markdown]
# **4. Judge.** A researcher picks each student with probability 0.1, and calls the chosen students out
# of class for an interview. She releases one count at $\varepsilon_0 = 2$, and claims ε = 0.5 by
# amplification. Is she right?
#
# <details><summary>Solution</summary>
#
# The formula gives 0.495, but the sample is not secret. Every classmate saw Hana leave the room.
# They know that her coin did not leave her out, so step 1 of the proof fails. The researcher can
# claim only ε = 2 for the count.
#
# </details>
#
# **5. Judge.** A company simulates shuffled reports on last year's real answers. It computes the exact
# ε for changing one student's answer, and prints that as its guarantee. What is wrong?
#
# <details><summary>Solution</summary>
#
# It has examined one pair of neighbors, which gives only a lower bound. A guarantee needs the worst
# pair, or a proven upper bound. The printed number also depends on the real answers with no noise,
# so it is itself a release that nothing protects.
#
# </details>
#
# ## References
#
# - Abowd, J. M. and others (2022). The 2020 Census Disclosure Avoidance System TopDown Algorithm.
#   *Harvard Data Science Review*, Special Issue 2.
# - Balle, B., Barthe, G. and Gaboardi, M. (2018). Privacy amplification by subsampling: tight analyses
#   via couplings and divergences. *NeurIPS*.
# - Balle, B., Bell, J., Gascón, A. and Nissim, K. (2019). The privacy blanket of the shuffle model.
#   *CRYPTO*.
# - Bun, M. and Steinke, T. (2016). Concentrated differential privacy: simplifications, extensions, and
#   lower bounds. *TCC*.
# - Canonne, C. L., Kamath, G. and Steinke, T. (2020). The discrete Gaussian for differential privacy.
#   *NeurIPS*.
# - Dong, J., Roth, A. and Su, W. J. (2022). Gaussian differential privacy. *Journal of the Royal
#   Statistical Society, Series B* 84(1).
# - Feldman, V., McMillan, A. and Talwar, K. (2021). Hiding among the clones: a simple and nearly optimal
#   analysis of privacy amplification by shuffling. *FOCS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Mironov, I. (2017). Rényi differential privacy. *Computer Security Foundations Symposium*.
# - OpenDP (2026). *Differential privacy deployments registry*. github.com/opendp/deployments-registry-data.
