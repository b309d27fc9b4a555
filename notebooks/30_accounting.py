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
# # 30. Accounting
#
# A university allows ε = 3 for its statistics. A company offers it a dashboard "with a budget of 2.63,
# the same as the United States census", and since that is less than 3, the university agrees. Yuki, an
# invented student, takes an online support course and tells nobody. A classmate studies the dashboard
# and finds her, with an attack that works far more often than ε = 3 allows.
#
# The company did not lie. Its 2.63 was another measure of privacy, called ρ (rho), which programs use
# because it adds up well. **How does a program add up many releases, and what ε does ρ = 2.63 mean?**
#
# *About 90 minutes, with the exercises. You need lessons [4](04_composition.ipynb),
# [7](07_randomized_response.ipynb) and [14](14_membership_inference.ipynb).*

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
import dp_accounting
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import datasets, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing
from scipy.optimize import brentq
from scipy.stats import binom, norm

# %% [markdown]
# ## The privacy loss is a random number
#
# A program that finds the total ε and δ of many releases is called an **accountant**. To see how it
# works, we start with the smallest mechanism that we know. Yuki answers a yes-or-no question by
# randomized response, and tells the truth with probability 3/4. The privacy unit is one student, and
# neighbors replace her answer. The truth is 3 times as likely as a lie, so one report has
# $\varepsilon = \ln 3$.
#
# Write $P$ for the probability of an output if her true answer is yes, and $Q$ for its probability if
# it is no. The privacy loss of that output is $\ln(P/Q)$.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Yuki's true answer is yes. With probability three quarters she reports yes, which has a loss of plus 1.10. With probability one quarter she reports no, which has a loss of minus 1.10."}}
# @title Code: draw one report and its loss
sheet = Drawing(height=66)
sheet.box(50, 6, "Yuki's true answer: yes", "secret")
for x, chance, word, words in [
    (25, "3/4", "yes", "ratio 3\nloss +1.10"),
    (75, "1/4", "no", "ratio 1/3\nloss −1.10"),
]:
    coin = sheet.box(x, 23, f"probability {chance}", "noise")
    sent = sheet.box(x, 39, f"she reports {word}", "released")
    sheet.arrow((25 + x / 2, 10), (x, 19))
    sheet.arrow(coin, sent, role="noise")
    sheet.arrow(sent, sheet.box(x, 57, words, "attack"), role="attack")
plt.show()

# %% [markdown]
# **Figure 30.1.** The coins choose the report, and the report decides the loss, so the loss is a
# random number.
#
# > **Definition: privacy loss distribution.** The values that the privacy loss can take, with their
# > probabilities, when the output comes from the first of two neighboring data sets.
#
# Now she answers twice, with fresh coins. An attacker doesn't care which report came first, so we
# keep only the number that say yes. That number has a binomial distribution, like the number of heads
# in $k$ tosses of a coin, and SciPy's `binom.pmf` gives its probabilities.


# %%
def reports(k, epsilon):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)  # the chance of the truth
    yes = np.arange(k + 1)
    return binom.pmf(yes, k, p), binom.pmf(yes, k, 1 - p)


P, Q = reports(2, np.log(3))
twice = pd.DataFrame({"16 P": 16 * P, "16 Q": 16 * Q, "ratio": P / Q})
twice.rename_axis("yes").round(2)

# %% [markdown]
# The table is in sixteenths. If her answer is yes, both reports say yes with probability
# $\frac34 \cdot \frac34 = \frac{9}{16}$, and if it is no, with only 1/16. That gives the largest
# ratio, 9, so the pure ε is $\ln 9$, as sequential composition says.
#
# Suppose that we want to claim only $\varepsilon = \ln 3$. What δ would make that true?
#
# The definition asks that, for every set of outputs, the sum of $P - 3Q$ be at most δ. In sixteenths,
# the three outputs give $1 - 27$, $6 - 18$ and $9 - 3$. The worst set takes the positive terms and no
# others, so δ = 6/16. The same reasoning works for any table:
#
# $$\delta = \sum_{\text{outputs}} \max(0,\; P - e^{\varepsilon} Q).$$
#
# The definition must also hold with $P$ and $Q$ exchanged, so we take the larger of the two
# directions. A mechanism with many pairs of neighbors needs the worst pair too, but Yuki's reports have
# only one.


# %%
def exact_delta(P, Q, epsilon):
    one = np.maximum(0, P - np.exp(epsilon) * Q).sum()
    other = np.maximum(0, Q - np.exp(epsilon) * P).sum()
    return max(one, other)


print(f"δ = {exact_delta(P, Q, np.log(3)):.3f}")

# %% [markdown]
# Usually we fix δ and search for the ε that gives it, with SciPy's `brentq`, which finds where a
# function is zero. This chapter takes $\delta = 10^{-6}$. Here are 100 reports at ε = 0.1 each, which
# plain addition would put at 10.

# %%
delta = 1e-6
many = reports(100, 0.1)
exact = brentq(lambda epsilon: exact_delta(*many, epsilon) - delta, 0, 10)
print("ε =", format_loss(exact, 2))

# %% tags=["hide-input"] mystnb={"image": {"alt": "The privacy loss of 100 reports has the shape of a bell around 0.5. The exact epsilon, 4.78, lies far out in its right tail, and the pure epsilon of 10 lies much further out."}}
# @title Code: draw the loss of 100 reports
fig, ax = plt.subplots()
ax.bar(np.log(many[0] / many[1]), many[0], width=0.15)
for place, words in [(exact, "ε at\nδ = $10^{-6}$"), (10, "pure ε")]:
    ax.axvline(place, color=plots.RED, linestyle="--")
    ax.text(place - 0.2, 0.083, words, ha="right", va="top")
ax.set(xlabel="Total privacy loss", ylabel="Probability", xlim=(-4, 10.5))
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.allclose(16 * np.array([P, Q]), [[1, 6, 9], [9, 6, 1]])
    assert np.isclose(exact_delta(P, Q, np.log(3)), 6 / 16)
    assert format_loss(exact, 2) == "4.78"

# %% [markdown]
# **Figure 30.2.** The exact distribution of the total loss. A loss of 10 needs 100 reports of yes in a
# row, and leaving out such rare events brings ε down to 4.78.
#
# The noise has not changed, and neither has Yuki's real protection. Only our proof is better. An
# accountant that works like this is called a PLD accountant, after the privacy loss distribution.

# %% [markdown] question="delta-and-the-tail"
# > **Quick question.** A mechanism's privacy loss is above ε = ln 3 with probability 9/16, and yet δ = 6/16 is enough at that ε. Why can δ be smaller than this chance?
# >
# > - (a) Outputs with a negative loss are subtracted.
# > - (b) The attacker may not notice a large loss.
# > - (c) ε already covers part of that probability.
# > - (d) δ is the mean of the two directions.
#
# <details><summary>Answer</summary>
#
# **(c)** is right. An output adds only P − exp(ε) × Q to δ, and not its whole P. The chance is always a safe δ for its direction, but seldom the smallest.
#
# - Not (a). The worst set of outputs leaves those out, so nothing is subtracted for them.
# - Not (b). The definition assumes nothing about what an attacker notices.
# - Not (d). The promise must hold in both directions, so we take the larger.
#
# </details>

# %% [markdown]
# ## A number that adds up
#
# A whole distribution is hard to keep in a budget. We would like one number for each release, which
# we can simply add. The mean loss adds up, but it says too little about the rare, large losses that ε
# must cover. We therefore average the *ratio* $P/Q$, in which a large loss counts for much more.
#
# For one report, the mean ratio is $\frac34 \cdot 3 + \frac14 \cdot \frac13 = \frac73$. For two, the
# table gives $\frac{9}{16} \cdot 9 + \frac{6}{16} \cdot 1 + \frac{1}{16} \cdot \frac19 = \frac{49}{9}$,
# which is 7/3 squared. That is no accident. The ratios of independent releases multiply, and the mean
# of a product of independent numbers is the product of their means. The logarithms of the means
# therefore add.
#
# To give large losses still more weight, we can first raise the ratio to a power. The power is written
# $\alpha - 1$, where α (alpha) is any number above 1, called the *order*. Our example had order 2. The
# result is the **Rényi divergence**:
#
# $$R_\alpha = \frac{\ln\left(\text{mean of } (P/Q)^{\alpha - 1}\right)}{\alpha - 1}.$$
#
# The mean uses the probabilities $P$. Dividing by $\alpha - 1$ undoes the power, so that a loss which
# never varied would have $R_\alpha$ equal to itself.


# %%
def renyi(P, Q, order):
    return np.log((P * (P / Q) ** (order - 1)).sum()) / (order - 1)


for k in [1, 2]:
    print(f"k = {k}: R =", format_loss(renyi(*reports(k, np.log(3)), 2), 3))

# %% [markdown]
# > **Definition: Rényi differential privacy.** A limit on the Rényi divergence of a given order, which
# > holds for all neighbors and in both directions.
#
# At any one order, the limits of several releases add up. If the limits are fixed in advance, this
# holds even when each question is chosen after seeing the earlier answers (Mironov, 2017). It remains
# to turn the total back into an ε.
#
# The tool is **Markov's inequality**: a number that is never negative reaches a level with probability
# at most its mean divided by that level. If the mean income is 10, at most 1% of people can have 1,000,
# or they alone would push the mean above 10. In the same way, a small mean ratio leaves little room
# for large losses.
#
# > **Theorem: from Rényi to ε.** A mechanism whose Rényi divergence of order α is at most $R_\alpha$,
# > for all neighbors and in both directions, is (ε, δ)-differentially private for any δ between 0 and
# > 1, with
# >
# > $$\varepsilon = R_\alpha + \frac{\ln(1/\delta)}{\alpha - 1}.$$
#
# <details><summary>Proof</summary>
#
# By the formula for $R_\alpha$, the number $(P/Q)^{\alpha-1}$ has a mean of at most
# $e^{(\alpha-1)R_\alpha}$. When the loss is above ε, that number is above $e^{(\alpha-1)\varepsilon}$.
# By Markov's inequality, this has a probability of at most $e^{(\alpha-1)(R_\alpha - \varepsilon)}$.
#
# The chance that the loss is above ε is a safe δ, so we call this probability δ. Taking logarithms
# gives $\ln(1/\delta) = (\alpha-1)(\varepsilon - R_\alpha)$, which we solve for ε.
#
# </details>
#
# Try it on the 100 reports at ε = 0.1. Each has $R_2 = 0.01$, so together they have 1. Since
# $\ln(1/\delta) = 13.82$, order 2 proves $\varepsilon = 1 + 13.82 = 14.82$, which is worse than plain
# addition! But a higher order divides that 13.82 by more. Every order gives a true guarantee, so a
# Rényi accountant keeps a total for each of many orders, and reports the smallest ε.

# %%
orders = np.arange(2, 21)
totals = np.array([100 * renyi(*reports(1, 0.1), order) for order in orders])
epsilons = totals + np.log(1 / delta) / (orders - 1)
best = orders[epsilons.argmin()]
print(f"Order {best}: ε =", format_loss(epsilons.min(), 2))

# %% tags=["hide-input"] mystnb={"image": {"alt": "Epsilon against the Renyi order, for 100 reports. It falls steeply from order 2, is lowest at order 7, a little above the exact value, and then rises slowly."}}
# @title Code: draw the ε that each order proves
fig, ax = plt.subplots()
ax.plot(orders, epsilons, "o-", label="proved by this order")
plots.baseline(ax, exact, "exact")
ax.set(xlabel="Order α", ylabel="Total ε", ylim=(0, 16), xticks=orders[::2])
ax.legend(loc="upper right")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(renyi(P, Q, 2), np.log(49 / 9))
    assert np.isclose(renyi(*many, 6), totals[4])
    assert format_loss(totals[0], 2) == "1.00" and 14.8 < epsilons[0] <= 14.82
    assert best == 7 and exact < epsilons.min() < 5.7

# %% [markdown]
# **Figure 30.3.** A low order pays much for δ, and a high order has a large $R_\alpha$. The best lies
# between them, a little above the exact ε, and it needed only addition.
#
# ## One number for all orders
#
# For Gaussian noise, the totals of all the orders lie on a straight line, $R_\alpha = \alpha\rho$. One
# number, the slope ρ, then does the work of the whole list (Bun and Steinke, 2016).
#
# > **Definition: zero-concentrated differential privacy.** A mechanism has this property, zCDP for
# > short, with the number ρ if $R_\alpha \le \alpha\rho$ at every order above 1, for all neighbors
# > and in both directions.
#
# > **Theorem: the Gaussian mechanism and ρ.** Independent normal noise with standard deviation σ, added
# > to a query with L2 sensitivity $\Delta_2$, has $\rho = \Delta_2^2/(2\sigma^2)$. The ρ's of
# > releases that are planned in advance, for the same neighbors, add up. For any δ between 0 and 1, a
# > total ρ gives
# >
# > $$\varepsilon = \rho + 2\sqrt{\rho \ln(1/\delta)}.$$
#
# The ρ's add because Rényi divergences do, and the last line is our earlier theorem at its best order.
#
# <details><summary>Proof</summary>
#
# Take a count that is 1 with Yuki and 0 without her. The densities of an output $x$ are proportional
# to $e^{-(x-1)^2/(2\sigma^2)}$ and $e^{-x^2/(2\sigma^2)}$, so its loss is $(2x - 1)/(2\sigma^2)$. With
# Yuki, $x$ is 1 plus the noise. The loss is then normal, with mean $\rho = 1/(2\sigma^2)$ and variance
# $2\rho$, and the other direction is the same.
#
# We borrow one fact about a normal number: the mean of its exponential is $e$ raised to its mean plus
# half its variance. For $\alpha - 1$ times the loss, that exponent is
# $(\alpha-1)\rho + (\alpha-1)^2\rho$. Dividing by $\alpha - 1$ gives $R_\alpha = \alpha\rho$. A change
# of another size multiplies ρ by its square, and the squares for several numbers add up to at most
# $\Delta_2^2$.
#
# The earlier theorem now gives $\varepsilon = \rho + (\alpha-1)\rho + \ln(1/\delta)/(\alpha-1)$. The
# last two terms have a fixed product, so their sum is smallest when they are equal. Each is then
# $\sqrt{\rho\ln(1/\delta)}$.
#
# </details>
#
# For example, let Yuki change four counts by 1 each, with σ = 4. Then $\rho = 4/32 = 0.125$, and
# $\varepsilon = 0.125 + 2\sqrt{0.125 \times 13.82}$, which rounds up to 2.76. A real release of
# counts uses the **discrete Gaussian**, a bell on the whole numbers, which has the same ρ (Canonne
# and others, 2020).
#
# A release with a pure ε has zCDP too, with $\rho = \varepsilon^2/2$ (Bun and Steinke, 2016). Then $k$
# such releases, planned in advance, have the total
#
# $$\frac{k\varepsilon^2}{2} + \varepsilon\sqrt{2k\ln(1/\delta)}.$$
#
# When each ε is small, the second term is the larger one, and it grows only like $\sqrt{k}$. This is
# a form of **advanced composition** (Dwork and others, 2010). Our 100 reports have
# $\rho = 100 \times 0.1^2/2 = 0.5$, so this short calculation gives 5.76, not far above the exact 4.78.

# %% [markdown] question="two-true-limits"
# > **Quick question.** A single release has a pure ε = 0.1. Turning that into a ρ, and back into an ε with a tiny δ, gives 0.54. What should you claim?
# >
# > - (a) 0.64, because the two costs add up.
# > - (b) 0.54, because the larger one is safer.
# > - (c) Neither, because the proofs disagree.
# > - (d) 0.1, because both limits are true.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Both are upper limits, so take the smaller. The route through ρ gains only when there are enough losses to cancel each other.
#
# - Not (a). There is one release. A second proof about it spends nothing.
# - Not (b). It is true, but weaker than what you have already proved.
# - Not (c). They don't disagree: a loss of at most 0.1 is also at most 0.54.
#
# </details>

# %% [markdown]
# ## What 2.63 means
#
# The 2020 census of the United States did use zCDP (Abowd and others, 2022), with ρ = 2.63 for its
# first detailed tables (OpenDP, 2026). Its neighbors replace one person's record, some totals are
# exact, and it states its ε at a smaller δ than ours.
# Before you run the conversion for our δ, guess the ε.


# %%
def to_epsilon(rho, delta):
    return rho + 2 * np.sqrt(rho * np.log(1 / delta))


for rho in [2.63, 0.147]:
    print(f"ρ = {rho}: ε =", format_loss(to_epsilon(rho, delta), 2))

# %% [markdown]
# The company's "2.63" is an ε of nearly 15. To stay within ε = 3 by this formula, it needed ρ = 0.147.
# Could a better accountant save it? Google's dp-accounting library has both kinds, and we tell each
# about Gaussian noise with $\sigma/\Delta_2 = 1/\sqrt{2\rho}$.

# %%
event = dp_accounting.GaussianDpEvent(1 / np.sqrt(2 * 2.63))
by_renyi = dp_accounting.rdp.RdpAccountant().compose(event).get_epsilon(delta)
by_pld = dp_accounting.pld.PLDAccountant().compose(event).get_epsilon(delta)
print(f"Rényi: {format_loss(by_renyi, 2)}. PLD: {format_loss(by_pld, 2)}.")

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(by_pld) == 13
    assert by_pld < by_renyi < to_epsilon(2.63, delta) < 15
    assert 2.99 < to_epsilon(0.147, delta) <= 3
    assert format_loss(to_epsilon(0.5, delta), 2) == "5.76"
    assert format_loss(to_epsilon(0.125, delta), 2) == "2.76"
    assert format_loss(to_epsilon(0.1**2 / 2, delta), 2) == "0.54"
    assert (totals <= orders * 100 * 0.1**2 / 2).all()

# %% [markdown]
# The library's Rényi accountant has a sharper conversion than ours, and its PLD accountant is nearly
# exact. Even that one gives about 13.
#
# ## The attack on the dashboard
#
# Does the difference matter to a student? We build the company's dashboard on a real course of OULAD
# (Kuzilek and others, 2017). It shows the number of active students in each of 36 public weeks, with
# Gaussian noise. Neighbors now add or remove one student, so $\Delta_2 = 6$, and ρ = 2.63 needs a σ of
# only 2.6.
#
# As in lesson 14, the attacker knows all the other records, and knows in which weeks his target would
# be active. He subtracts the other students, adds up what is left in those weeks, and says "she is in
# the course" if the sum is large. He sets the level so that he wrongly says this of an absent student
# 1% of the time, his false-positive rate. Under ε = 3, his true-positive rate, the chance of finding a
# student who is there, could be at most $e^3 \times 1\% + \delta$, which is 20.1%. We count the students
# whom he finds more often than that limit allows.

# %% tags=["hide-input"] mystnb={"image": {"alt": "How often the attack finds a student, against her number of active weeks. At rho 2.63 the rate climbs to almost half, and passes the limit for epsilon 3 at about 15 weeks. At rho 0.147 it stays below 5 percent."}}
# @title Code: attack each student on 2,000 dashboards
clicks = datasets.load_vle_clicks().query("code_presentation == '2014J'")
active = pd.crosstab(clicks["id_student"], clicks["date"] // 7)
active = active.reindex(columns=range(36), fill_value=0).to_numpy() > 0
active = active[active.any(axis=1)]
weeks = active.sum(axis=1)
limit = 100 * (np.exp(3) * 0.01 + delta)

rng = np.random.default_rng(28)
found = {}
fig, ax = plt.subplots()
for rho, marker in [(2.63, "o"), (0.147, "s")]:
    sigma = 6 / np.sqrt(2 * rho)
    left = weeks + rng.normal(scale=sigma, size=(2_000, 36)) @ active.T
    level = norm.isf(0.01) * sigma * np.sqrt(weeks)
    rates = pd.Series(100 * (left > level).mean(axis=0))
    found[rho] = rates.groupby(weeks).mean()
    ax.plot(found[rho], marker, markersize=4, label=f"ρ = {rho}")
    over = (rates > limit).mean()
    print(f"ρ = {rho}: {over:.0%} of students over the limit")
plots.baseline(ax, limit, "limit for ε = 3")
ax.set(xlabel="Weeks in which the student is active", ylim=(0, 55))
ax.set_ylabel("Attacks that find her (%)")
ax.legend(loc="upper left")
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert round(6 / np.sqrt(2 * 2.63), 1) == 2.6
    assert round(6 / np.sqrt(2 * 0.147)) == 11
    assert format_loss(limit, 1) == "20.1" and found[0.147].max() < 6
    theory = 100 * norm.sf(
        norm.isf(0.01) - np.sqrt(2 * 2.63 * found[2.63].index / 36)
    )
    assert np.allclose(found[2.63], theory, atol=4)
    if clicks.attrs["source"] == "real":
        assert 45 < found[2.63][36] < 52
        assert (found[2.63][weeks] > limit).mean() > 0.7

# %% [markdown]
# **Figure 30.4.** Each dot is the true-positive rate over 2,000 dashboards, for students with that
# number of active weeks. The more counts a student changes, the easier she is to find.
#
# A student like Yuki, who studies every week, is found about half of the time, and most of the class
# is over the limit that the university had in mind. It should have asked which measure "2.63" was in,
# and required ρ = 0.147. That raises σ to about 11 students, and the same attack then seldom finds
# anyone.
#
# > **Caution.** Before you compare two guarantees, bring them to the same measure, δ, privacy unit and
# > neighbors. A ledger holds only ε and δ, so fix a project's total ρ in advance, convert it once, and
# > charge the result before the first release.
#
# ## Summary
#
# - The privacy loss is a random number. A PLD accountant computes its distribution, and reads ε and δ
#   from the tail.
# - Rényi divergences add up over releases, and Markov's inequality turns their total into an ε.
# - For Gaussian noise, one number, $\rho = \Delta_2^2/(2\sigma^2)$, covers every order. A ρ is not an
#   ε: at $\delta = 10^{-6}$, our formula turns 2.63 into nearly 15.
#
# ## Exercises
#
# **1. By hand.** Yuki sends two reports, each true with probability 2/3. Write the table of $P$ and
# $Q$. Find the pure ε, the δ at $\varepsilon = \ln 2$, and the Rényi divergence of order 2.
#
# <details><summary>Hint</summary>
#
# Work in ninths. If her answer is yes, both reports say yes with probability 4/9.
#
# </details>
#
# <details><summary>Solution</summary>
#
# For 0, 1 and 2 reports of yes, $P$ is 1/9, 4/9 and 4/9, and $Q$ is the reverse. The ratios are 1/4, 1
# and 4, so the pure ε is $\ln 4$. Only the last output has a positive $P - 2Q$, which gives δ = 2/9 in
# either direction. The mean ratio is 1/36 + 4/9 + 16/9 = 9/4, so $R_2 = \ln(9/4)$.
#
# </details>
#
# **2. Code.** Complete this accountant for counts with Gaussian noise, where one student can change
# each count by 1. For 20 counts with σ = 20 and 4 counts with σ = 10, at $\delta = 10^{-6}$, it should
# give 1.63, rounded up.
#
# ```python
# def total_epsilon(sigmas, delta):
#     rho = ...
#     return ...
# ```
#
# <details><summary>Hint</summary>
#
# Find each count's ρ. Add first, and convert last.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The total is $\rho = 20/800 + 4/200 = 0.045$. Converting each count first and adding the ε's would
# also be valid, but it gives a much larger ε, and 24 times the δ.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def total_epsilon(sigmas, delta):
    rho = sum(1 / (2 * sigma**2) for sigma in sigmas)
    return to_epsilon(rho, delta)


total = total_epsilon([20] * 20 + [10] * 4, 1e-6)
print("ε =", format_loss(total, 2))

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert format_loss(total, 2) == "1.63"
    assert np.isclose(exact_delta(*reports(2, np.log(2)), np.log(2)), 2 / 9)
    assert np.isclose(renyi(*reports(2, np.log(2)), 2), np.log(9 / 4))

# %% [markdown]
# **3. Judge.** The company answers: "A pure ε has $\rho = \varepsilon^2/2$. Our ρ = 2.63 therefore
# means $\varepsilon = \sqrt{5.26}$, about 2.3, which is within your limit." Is it right?
#
# <details><summary>Hint</summary>
#
# In which direction does that rule go? Can Gaussian noise have a pure ε?
#
# </details>
#
# <details><summary>Solution</summary>
#
# No. A pure ε gives a ρ, but a ρ gives no pure ε, and Gaussian noise has none. The attack shows it too:
# ε = 2.3 would limit the true-positive rate to about 10%, and we measured about 50%.
#
# </details>
#
# ## References
#
# - Abowd, J. M. and others (2022). The 2020 Census Disclosure Avoidance System TopDown Algorithm.
#   *Harvard Data Science Review*, Special Issue 2.
# - Bun, M. and Steinke, T. (2016). Concentrated differential privacy: simplifications, extensions, and
#   lower bounds. *TCC*.
# - Canonne, C. L., Kamath, G. and Steinke, T. (2020). The discrete Gaussian for differential privacy.
#   *NeurIPS*.
# - Dwork, C., Rothblum, G. N. and Vadhan, S. (2010). Boosting and differential privacy. *FOCS*.
# - Kuzilek, J., Hlosta, M. and Zdrahal, Z. (2017). Open University Learning Analytics dataset.
#   *Scientific Data* 4, 170171.
# - Mironov, I. (2017). Rényi differential privacy. *Computer Security Foundations Symposium*.
# - OpenDP (2026). *Differential privacy deployments registry*. github.com/opendp/deployments-registry-data.
