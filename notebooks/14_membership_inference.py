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
# # 14. Membership inference
#
# A university runs a confidential support program for students who are weak in mathematics. To plan
# its tutoring, it trains a model on those students alone, and shares the model with other
# universities. The model holds no names and no mathematics scores.
#
# Amara, an invented student, was in the program and has told nobody. A recruiter has her job
# application, with her final exam result. He types her other details into the model, and it predicts
# that very result with surprising confidence. He concludes that it has seen her before, and so that
# she needed the program. Shimizu warns of exactly this danger, but runs no attack. We will run one.
# **How much can an attacker find out, and what does his success tell us about ε?**
#
# *About 90 minutes, with the exercises. You need lessons [2](02_laplace.ipynb),
# [4](04_composition.ipynb) and [13](13_dp_sgd.ipynb). Homework:
# [assignment 6](../book/assignments.md#assignment-6) and
# [assignment 7](../book/assignments.md#assignment-7).*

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
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from dputil import audit, datasets, labs, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing
from dputil.models import DPSGDClassifier
from scipy.stats import binomtest

# %% [markdown]
# ## The attack, by hand
#
# > **Definition: membership inference.** Working out from a release, such as a model, whether a
# > given student was in its data. A student who was in the data is a *member*.
#
# A model usually fits its members better than other students, and that gives a simple attack (Yeom
# and others, 2018). The attacker works out a student's loss, which is small when the model gives a
# high probability to her true label. If the loss is below a threshold, he *accuses* her of being a
# member.

# %% tags=["hide-input"] mystnb={"image": {"alt": "A secret training set, which may or may not hold Amara, is used to train a shared model. The attacker gives the model Amara's record, finds a loss of 0.13, and accuses her because the loss is below his threshold."}}
# @title Code: draw the attack
sheet = Drawing(height=66)
members = sheet.box(25, 9, "the program's students:\nis Amara one?", "secret")
model = sheet.box(25, 33, "shared model", "released", width=36)
record = sheet.box(78, 9, "Amara's features\nand label", "attack")
her_loss = sheet.box(78, 33, "her loss: 0.13", "attack", width=34)
verdict = sheet.box(70, 56, "Below the threshold?\nThen accuse her.", "attack")
sheet.arrow(members, model, "train")
sheet.arrow(model, her_loss)
sheet.arrow(record, her_loss)
sheet.arrow(her_loss, verdict)
plt.show()

# %% [markdown]
# **Figure 14.1.** The attacker already has Amara's record. The secret is whether the model was
# trained on it.
#
# Two numbers say how well he does, and neither means much without the other.
#
# > **Definition: true-positive rate.** The share of the members whom an attack accuses, written TPR.
#
# > **Definition: false-positive rate.** The share of the non-members whom it wrongly accuses,
# > written FPR.
#
# Here are the losses of three members, with Amara last, and of three non-members.

# %%
member_losses = np.array([0.02, 0.05, 0.13])
other_losses = np.array([0.01, 1.20, 2.30])
for threshold in [0.5, 0.03, 0.005]:
    tpr = np.mean(member_losses < threshold)
    fpr = np.mean(other_losses < threshold)
    print(f"below {threshold:<5}: TPR {tpr:.2f}, FPR {fpr:.2f}")

# %% [markdown]
# At 0.5 he finds all three members, but also accuses one non-member, who is simply easy to predict.
# A stricter threshold doesn't help, because that student has the lowest loss of all.
#
# Blind guessing accuses both groups equally often, so an attack shows a leak only when its two rates
# differ. By Bayes' rule, an accusation multiplies the odds that Amara is a member by TPR ÷ FPR, which
# is 3 in the first row.
#
# ## A model of struggling students
#
# The program is invented, but our records are real ones, of engineering students in Colombia
# (Delahoz-Dominguez and others, 2020). We take those who scored 45 or less in school mathematics,
# and toss a coin for each to decide who joins, so the secret is which of them did. The coins
# matter: with non-members from another population, an attack could succeed just by telling the
# populations apart.
#
# A network learns to predict each member's level in the final exam, from 1 to 4, from other school
# scores and family background. It trains for 250 epochs with no privacy. We repeat this eight times
# with new coins, and accuse anyone whose true label gets a probability above one half, which is a
# loss below 0.69.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train eight models, and attack each one
students = datasets.load_engineering_students()
weak = students[students["mat_s11"] <= 45]
subjects = ["cr_s11", "cc_s11", "bio_s11", "eng_s11"]
home = ["internet", "tv", "computer", "washing_mch", "mic_oven"]
home += ["car", "dvd", "fresh", "phone", "mobile"]
# Each feature is rescaled by fixed numbers, never by the data's own.
X = np.column_stack(
    [
        (weak[subjects] - 50) / 10,
        (weak[home] == "Yes") - 0.5,
        (weak["gender"] == "F") - 0.5,
        (weak["school_nat"] == "PUBLIC") - 0.5,
        (weak["sel"] - 2.5) / 2,
    ]
)
y = weak["quartile"].to_numpy()
network = {"hidden_layers": [128], "batch_size": 125}
network |= {"classes": [1, 2, 3, 4], "n_students": 250}


def train(settings, is_member, rng):
    """Return each student's score (high for a low loss) and prediction."""
    model = DPSGDClassifier(**network, **settings, random_state=rng)
    model.fit(X[is_member], y[is_member])
    scores = audit.loss_scores(model.predict_proba(X), y, model.classes_)
    return scores, model.predict(X)


def eight_models(settings, rng):
    coins = rng.random((8, len(X))) < 0.5
    runs = [train(settings, row, rng) for row in coins]
    scores, predicted = map(np.array, zip(*runs, strict=True))
    return coins, scores, np.mean((predicted == y)[~coins])


rng = np.random.default_rng(14)
plain = {"epsilon": np.inf, "clip_norm": np.inf}
plain |= {"epochs": 250, "learning_rate": 1.0}
coins, scores, plain_accuracy = eight_models(plain, rng)
losses = np.logaddexp(0, -scores)
print(f"{len(X)} students, about half of them members")
print(f"TPR {np.mean(losses[coins] < np.log(2)):.0%}", end=", ")
print(f"FPR {np.mean(losses[~coins] < np.log(2)):.0%}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Histograms of the loss for members and non-members, on a logarithmic axis. Almost all members lie below the threshold. More than half of the non-members lie above it, but the rest spread over the same low losses as the members."}}
# @title Code: draw the losses of both groups
fig, ax = plt.subplots()
bins = np.geomspace(1e-6, 30, 32)
shown = losses.clip(1.1e-6, 29)
ax.hist(shown[coins], bins, color=plots.ORANGE, label="members")
outline = {"histtype": "step", "linewidth": 2, "color": plots.BLUE}
ax.hist(shown[~coins], bins, label="non-members", **outline)
ax.axvline(np.log(2), color=plots.BLACK, ls="--", lw=1.5, label="threshold")
ax.set(xscale="log", xlabel="Loss", ylabel="Students")
ax.set_xticks([1e-6, 1e-4, 0.01, 1], ["0.000001", "0.0001", "0.01", "1"])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=3)
plt.show()

# %% [markdown]
# **Figure 14.2.** The losses under all eight models, with extreme values drawn at the edges. A high
# loss shows that a student is not a member, but both groups have low losses.
#
# The attack finds nearly every member, but it also accuses almost half of the others, so it only
# doubles the recruiter's odds. The attack that harms Amara is one that is rarely wrong, even if it
# finds few members. We therefore judge an attack by its **TPR at a low FPR**, such as 1% (Carlini
# and others, 2022).
#
# A better attacker asks whether a loss is low *for this student*. He trains **shadow models** of his
# own, some with her record and some without (Shokri and others, 2017). Suppose that Amara's loss is
# near 0.1 in those that saw her, and near 2 in the others. Her 0.13 in the shared model then looks
# like a member's. The easy student has about 0.01 in both kinds, so she no longer misleads him.
#
# We give this attacker the settings and all the records, but not the coins, and he trains 12 shadow
# models. Then we make each attack just strict enough to accuse 1% of the non-members.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: measure both attacks at an FPR of 1%
def both_attacks(settings, coins, scores, rng):
    """Return each attack's TPR at each of the false-positive rates."""
    shadows = audit.train_shadows(
        lambda is_member, rng: train(settings, is_member, rng)[0],
        len(X),
        n_shadows=12,
        rng=rng,
    )
    ratios = [shadows.likelihood_ratio(row) for row in scores]
    attacks = {"one threshold": scores, "shadow models": ratios}
    return pd.DataFrame(
        {
            name: audit.true_positive_rates(values, coins, rates)
            for name, values in attacks.items()
        }
    )


rates = np.union1d(np.geomspace(0.002, 1, 60), [0.01])
before = both_attacks(plain, coins, scores, rng)
for name, found in before.loc[0.01].items():
    print(f"{name}: TPR {found:.1%} at FPR 1%")

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs["source"] == "real"
    if real:
        assert np.mean(losses[coins] < np.log(2)) > 0.97
        assert 0.4 < np.mean(losses[~coins] < np.log(2)) < 0.5
        assert before.loc[0.01, "one threshold"] < 0.02
        assert 0.1 < before.loc[0.01, "shadow models"] < 0.3

# %% [markdown]
# The simple attack does no better than guessing, and a tester who stopped there would call the
# model safe. On the very same models, the better attack finds more than one member in ten, so its
# accusation multiplies the odds by more than 10. Stopping one attack says nothing about the next.

# %% [markdown] question="rate-without-its-partner"
# > **Quick question.** Someone reports an attack that “finds 90% of the members”. Why can't you tell yet whether the model leaks?
# >
# > - (a) The other 10% might be its false accusations.
# > - (b) It might accuse 90% of the others too.
# > - (c) It might have used no shadow models.
# > - (d) A leak means finding every one of the members.
#
# <details><summary>Answer</summary>
#
# **(b)** is right. Accusing 90% of all students at random finds 90% of the members, without looking at the model. You need the FPR.
#
# - Not (a). That 10% is the members whom it missed. False accusations are counted among the non-members.
# - Not (c). Any attack can show a leak. Shadow models are just one way to make it stronger.
# - Not (d). An attack that is sure about just a few members already harms them.
#
# </details>

# %% [markdown]
# ## What ε allows
#
# Differential privacy limits every attack at once. Let $S$ be the set of all releases that would
# make the attacker accuse Amara. The probability of $S$ with her record is his TPR for her, and the
# probability without her record is his FPR. These are the two probabilities that the definition
# compares.
#
# > **Theorem: the limit on any attack.** If a release is (ε, δ)-differentially private for adding or
# > removing a student, then every attack on her membership obeys
# >
# > $$\mathrm{TPR} \le e^{\varepsilon}\,\mathrm{FPR} + \delta$$
# >
# > and also
# >
# > $$1 - \mathrm{FPR} \le e^{\varepsilon}\,(1 - \mathrm{TPR}) + \delta .$$
# >
# > The rates are his probabilities of accusing her with her record and without it, when the other
# > records stay the same (Kairouz and others, 2015).
#
# The second line is the definition again, for the releases that would *not* make him accuse her. An
# attack that clears 56% of the non-members but only 1% of the members almost proves who was *not*
# there, and needs $e^\varepsilon$ to be about 56 or more. Both lines hold for each student. Because coins
# choose the members, they also hold for our averages over students. At an FPR of 1%, the first line gives these limits.

# %%
for epsilon in [0.5, 1, 2, 4, 8.8]:
    limit = min(np.exp(epsilon) * 0.01 + 1e-5, 1)
    print(f"ε = {epsilon:<3}: TPR at most {format_loss(100 * limit, 1)}%")

# %% [markdown]
# At ε = 1 no attack with that FPR can find more than 2.8% of the members, while the 8.8 of lesson 13 rules out
# almost nothing by this formula. We now train with DP-SGD at ε = 1 and $\delta = 10^{-5}$, for 15 epochs
# rather than 250, and attack again. The privacy unit is one student, neighbors add or remove her, and the
# features' scales and the settings are public. The ε is for one model, and doesn't cover our
# experiment on this published data.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: train privately, and attack again
private = {"epsilon": 1, "delta": 1e-5, "clip_norm": 1.0}
private |= {"epochs": 15, "learning_rate": 0.5}
new_coins, new_scores, private_accuracy = eight_models(private, rng)
after = both_attacks(private, new_coins, new_scores, rng)

print(f"Share of the most common label: {np.bincount(y).max() / len(y):.0%}")
table = pd.DataFrame(
    {"no privacy": before.loc[0.01], "ε = 1": after.loc[0.01]}
)
table.index = "TPR, " + table.index
table.loc["held-out accuracy"] = [plain_accuracy, private_accuracy]
table.map("{:.1%}".format)

# %% tags=["hide-input"] mystnb={"image": {"alt": "True-positive rate against false-positive rate, on logarithmic axes. Without privacy, the shadow attack lies far above the diagonal, inside the shaded region that epsilon 1 forbids. Against the private models it lies close to the diagonal of guessing, under the limit."}}
# @title Code: draw the TPR against the FPR
limits = audit.max_true_positive_rate(rates, 1, 1e-5)
fig, ax = plt.subplots(figsize=(5.6, 4.8))
forbidden = {"color": plots.GRAY, "alpha": 0.2, "linewidth": 0}
ax.loglog(before["shadow models"], color=plots.RED, label="no privacy")
ax.plot(
    after["shadow models"], "-.", color=plots.BLUE, label="trained at ε = 1"
)
ax.fill_between(rates, limits, 1, label="forbidden by ε = 1", **forbidden)
ax.plot(rates, rates, "--", color=plots.GRAY, linewidth=1.5, label="guessing")
ax.set(xlabel="False-positive rate", ylabel="True-positive rate")
ax.set(xlim=(0.002, 1), ylim=(0.001, 1))
ax.minorticks_off()
for axis in (ax.xaxis, ax.yaxis):
    axis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert format_loss(100 * limits[rates == 0.01][0], 1) == "2.8"
    assert audit.max_true_positive_rate(0.01, 8.8, 1e-5) > 0.999
    if real:
        assert (after["shadow models"] <= limits).all()
        assert (after.loc[0.01] < 0.028).all()
        assert (before["shadow models"] > limits)[rates < 0.1].all()
        assert private_accuracy > plain_accuracy - 0.01
        assert private_accuracy < np.bincount(y).max() / len(y) + 0.08

# %% [markdown]
# **Figure 14.3.** The shadow attack on eight models of each kind. Each point of a curve is one
# threshold, with the strictest on the left. No attack on a model with ε = 1 can enter the shaded
# region, except by the luck of a small sample.
#
# Both attacks are now close to guessing. Held-out accuracy did not fall, because memorizing never
# helped with new students, although neither model is much better than always guessing the most
# common label.
#
# ## From an attack to an audit
#
# Look again at the upper curve. It lies where no model with ε = 1 can be, so if anyone claimed that
# ε for the plain model, our attack would expose him. Solving the theorem's first line for ε turns
# any attack into a test:
#
# $$\varepsilon \ge \ln \frac{\mathrm{TPR} - \delta}{\mathrm{FPR}} .$$
#
# With a tiny δ, a TPR of 16% at an FPR of 1% gives $\ln 16$, which we round down to 2.7. The same
# reasoning tests any mechanism, on whichever neighbors its claim is about.
#
# > **Definition: audit.** Attacking a mechanism on purpose, usually by running it many times on two
# > neighbors, to find a *lower bound*: a number that its true ε is at least.
#
# We need such a test because a mechanism with too little noise doesn't crash, and its answers even
# look better. Suppose that the university also publishes the size of the program, and claims ε = 0.5
# with δ = 0. Can you see the bug?


# %%
dice = np.random.default_rng(14)


def noisy_size(count, epsilon=0.5, sensitivity=1):
    return count + dice.laplace(scale=epsilon / sensitivity)


# %% [markdown]
# The audit doesn't need to see it. We invent two neighbors, with a count of 11 with Amara and 10
# without her, since thousands of runs on private records would spend thousands of times the budget.
# We also fix the attack before we look at any output: accuse her when the release is above 11. If
# we tried many thresholds and kept the best, we might only find one that was lucky.

# %%
hits = sum(noisy_size(11) > 11 for _ in range(1_000))
false_hits = sum(noisy_size(10) > 11 for _ in range(1_000))
print(f"Accused in {hits} of 1,000 runs with her")
print(f"Accused in {false_hits} of 1,000 runs without her")

# %% [markdown]
# The claim allows a ratio of only $e^{0.5} = 1.65$, and ours is far larger. But both counts are
# random, so we must allow for luck before we blame anyone. SciPy's `binomtest` gives a 95%
# confidence interval for each rate. We take the *low* end for the TPR and the *high* end for the
# FPR, so that both choices favor the mechanism. The high end is never 0, even with no false
# accusations, so a short audit can show only a limited ε.


# %%
def cautious_rates(hits, false_hits, runs):
    tpr = binomtest(hits, runs).proportion_ci().low
    fpr = binomtest(false_hits, runs).proportion_ci().high
    return tpr, fpr


# %%
tpr, fpr = cautious_rates(hits, false_hits, 1_000)
bound = np.log(tpr / fpr)
print(f"Cautious TPR {tpr:.3f} and FPR {fpr:.3f}")
print("ε is at least", format_loss(bound, 2, limit=True))  # rounded down

# %% [markdown]
# The claim of 0.5 is false. Each end is wrong in at most 2.5% of audits, so a correct mechanism is
# blamed in at most 5%. The bug is that the scale is upside down, $\varepsilon/\Delta$ in place of
# $\Delta/\varepsilon$, which makes the true ε equal to 2.
#
# In [`dputil.audit`](../book/api/audit.md), `epsilon_lower_bound` also searches for a good attack,
# using separate runs to choose it and to measure it. It agrees with us.

# %%
searched = audit.epsilon_lower_bound(noisy_size, 11, 10, trials=2_000)
print("ε is at least", format_loss(searched, 2, limit=True))

# %% [markdown]
# Now predict what our audit will say about a correct count, and about a quieter bug: a count that is
# correct, except that once in 1,000,000 runs it is published with no noise at all.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The audit's lower bound against the number of runs. For the upside-down scale it passes the claim of 0.5 at about a hundred runs and approaches 2. For the correct count and for the count that is rarely exact, the two curves lie together and approach 0.5 from below."}}
# @title Code: audit three mechanisms with more and more runs
suspects = {
    "upside down": (0.5, 0, {"color": plots.RED, "marker": "^"}),
    "correct": (2, 0, {"color": plots.BLUE, "marker": "o"}),
    "rarely exact": (2, 1e-6, {"color": plots.ORANGE, "ls": ":"}),
}
lengths = [30, 100, 300, 1_000, 3_000, 10_000]
bounds = {}
fig, ax = plt.subplots()
for name, (scale, rarely, look) in suspects.items():
    bounds[name] = []
    for runs in lengths:
        noise = dice.laplace(scale=scale, size=(40, 2, runs))
        noise[dice.random(noise.shape) < rarely] = 0
        accused = (noise + [[11], [10]] > 11).sum(axis=2)
        ends = np.array([cautious_rates(*pair, runs) for pair in accused])
        bounds[name].append(np.log(np.maximum(ends[:, 0] / ends[:, 1], 1)))
    plots.band(ax, lengths, bounds[name], name, **look)
plots.baseline(ax, 0.5, "claimed ε")
ax.set(xscale="log", xlabel="Runs on each neighbor", ylabel="ε is at least")
ax.set_xticks(lengths, [f"{runs:,}" for runs in lengths])
ax.minorticks_off()
fig.legend(loc="outside upper center", ncols=2)
plt.show()

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert 1.4 < bound < 2 and 1.4 < searched < 2
    assert np.mean(bounds["upside down"][1]) > 0.5
    assert 1.8 < np.mean(bounds["upside down"][-1]) < 2
    for name in ("correct", "rarely exact"):
        assert (np.quantile(bounds[name], 0.95, axis=1) < 0.5).all()
        assert np.mean(bounds[name][-1]) > 0.4

# %% [markdown]
# **Figure 14.4.** Lines are means of 40 audits, and bands hold the middle 90%. About a hundred runs
# expose the upside-down scale, but the rarely exact count looks just like the correct one.
#
# That last mechanism has no finite ε at δ = 0, because a release of exactly 11 proves that Amara is
# there. It passes all the same, since we tried one pair of neighbors and one attack, for a limited
# number of runs. **An audit can refute a claim, but it can never prove one.** A proof shows that an
# algorithm's ε is at most some number, and an audit looks for mistakes in the proof and the code.
# [Elective 33, Auditing](33_auditing.ipynb) tries it on harder bugs.

# %% [markdown] question="comparing-two-audits"
# > **Quick question.** Two mechanisms claim ε = 1. Audits give lower bounds of 0.4 for the first and 1.6 for the second. Why can't you say that the first is the more private?
# >
# > - (a) A smaller bound means a weaker promise.
# > - (b) Both have ε = 1, whatever the audits found.
# > - (c) Its claim is false too, because 0.4 is not equal to 1.
# > - (d) A better attack might show a far larger ε for it.
#
# <details><summary>Answer</summary>
#
# **(d)** is right. Its true ε could be 0.5 or 100. We have learned that the second claim is false, and only that this attack did not refute the first.
#
# - Not (a). A smaller ε is a stronger promise, but a lower bound is no promise at all.
# - Not (b). A claim can be false, and a lower bound of 1.6 refutes the second one.
# - Not (c). A lower bound refutes a claim only when it is above the claim.
#
# </details>

# %% [markdown]
# ## What the recruiter can learn
#
# Against the plain model, a recruiter as well informed as our second attacker can multiply his odds
# by more than 10. If the university trains at ε = 1, an attack with his FPR of 1% multiplies them by
# at most 2.8, however clever it is. That limit comes from the theorem, and not from the failure of
# our two attacks. A larger program would need it too, because a model that reveals little about a
# typical student can still memorize an unusual one.
#
# The private model still learns what struggling students are like, so he may guess from Amara's
# other scores that she was weak in mathematics. He could do that even if she had never joined.
# Differential privacy hides her membership, and people must still decide who may use the model.
#
# ## Summary
#
# - When a data set is chosen by something sensitive, membership itself is the secret. Judge an
#   attack on it by the TPR at a low FPR.
# - Differential privacy limits every attack: the TPR is at most $e^\varepsilon$ times the FPR,
#   plus δ.
# - The same inequality turns an attack into an audit. A lower bound above the claim refutes it, and
#   one below the claim proves nothing.
#
# ## Exercises
#
# **1. By hand.** A model is said to have ε = 2 and a tiny δ. In a very large test, an attack has a
# TPR of 60% at an FPR of 5%. What is the largest TPR that the claim allows, and what lower bound on
# ε does the attack give?
#
# <details><summary>Hint</summary>
#
# Use the theorem's first line, with $e^2$ about 7.39. The test is large enough to ignore luck.
#
# </details>
#
# <details><summary>Solution</summary>
#
# The claim allows $7.39 \times 5\%$, which is 37%. The attack shows that ε is at least
# $\ln(60/5) = \ln 12$, a little over 2.4, so the claim is false.
#
# </details>
#
# **2. Lab: score an attack.** The attack accuses every student whose loss is below the threshold, and
# `is_member` holds `True` or `False` for each. Return its TPR, its FPR, and the smallest ε that
# *both* lines of the theorem allow. Take δ = 0, and ignore luck.


# %% tags=["lab", "nbval-ignore-output"]
def score_attack(losses, is_member, threshold):
    accused = losses < threshold
    tpr = ...
    fpr = ...
    epsilon = ...
    return tpr, fpr, epsilon


labs.check(score_attack)

# %% [markdown]
# <details><summary>Hint</summary>
#
# `accused[is_member]` keeps the members, and `~is_member` marks the others. Each line of the theorem
# says that $e^\varepsilon$ is at least some ratio.
#
# </details>
#
# <details><summary>Solution</summary>
#
# Each rate is a share of its own group. The first line needs $e^\varepsilon$ to be at least TPR/FPR,
# and the second needs at least (1 − FPR)/(1 − TPR). Both must hold, so the larger ratio decides. A
# strict threshold gives evidence about who is in, and a loose one about who is out.
#
# </details>


# %% tags=["hide-cell"]
# @title Solution: the code
def score_attack(losses, is_member, threshold):
    accused = losses < threshold
    tpr = accused[is_member].mean()
    fpr = accused[~is_member].mean()
    epsilon = np.log(max(tpr / fpr, (1 - fpr) / (1 - tpr)))
    return tpr, fpr, epsilon


# %% tags=["remove-cell"]
# @title Check
with claims():
    assert labs.check(score_attack).passed
    assert np.ceil(5 * np.exp(2)) == 37 and 2.4 < np.log(12) < 2.5

# %% [markdown]
# **3. Judge.** A vendor writes: "We attacked our model, with this year's students as members and
# last year's as non-members. The attack was right only 52% of the time, so the model is private."
# Give three objections.
#
# <details><summary>Hint</summary>
#
# Think about the measure, the two groups, and the word "so".
#
# </details>
#
# <details><summary>Solution</summary>
#
# An average hides the worst cases. Among 100 members and 100 non-members, an attack that names 4
# members with certainty and accuses nobody else is right 52% of the time. The two years are also
# different populations, so the number mixes membership with everything else that changed. And one
# failed attack proves nothing about the next.
#
# </details>
#
# ## References
#
# - Carlini, N., Chien, S., Nasr, M., Song, S., Terzis, A. and Tramèr, F. (2022). Membership
#   inference attacks from first principles. *IEEE Symposium on Security and Privacy*.
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic
#   performance evolution for engineering students. *Data in Brief* 30.
# - Kairouz, P., Oh, S. and Viswanath, P. (2015). The composition theorem for differential privacy.
#   *ICML*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 2.2.3.
# - Shokri, R., Stronati, M., Song, C. and Shmatikov, V. (2017). Membership inference attacks against
#   machine learning models. *IEEE Symposium on Security and Privacy*.
# - Yeom, S., Giacomelli, I., Fredrikson, M. and Jha, S. (2018). Privacy risk in machine learning:
#   analyzing the connection to overfitting. *Computer Security Foundations Symposium*.
