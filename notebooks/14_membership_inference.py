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
# # 15. Membership inference
#
# A university runs a confidential support program for students who are weak in mathematics. To
# plan its tutoring, it trains a model on those students alone. It shares the model with other
# universities. The model holds no names and no mathematics scores.
#
# Camila, whom we have invented, was in the program and has told nobody. A recruiter has her job
# application, with her background, her other school scores and her final exam result. He gives the
# model her details, and it predicts that result with surprising confidence. He concludes that the
# model has seen her before. If he is right, she was in the program, and so she was weak in
# mathematics.
#
# **How sure can he be, and can private training stop him?**
#
# **After this chapter you will be able to:**
#
# - run two attacks that ask whether a student was in a model's training set;
# - judge an attack by how many students it finds while it rarely accuses wrongly;
# - compute the most that any attack can find, from ε and δ;
# - test a model fairly, and say what differential privacy does not prevent.
#
# You need [chapter 14, Neural networks with DP-SGD](14_dp_sgd.ipynb), and the bell curves of
# [chapter 12, Naive Bayes and logistic regression](12_naive_bayes.ipynb). For odds and logarithms,
# see [the primer](00_primer.ipynb). This chapter trains many networks, so allow it a minute or two.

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
from dputil import audit, datasets, plots
from dputil.budget import format_loss
from dputil.drawing import Drawing
from dputil.models import DPSGDClassifier, dp_sgd_epsilon
from scipy import stats

# %% [markdown]
# ## The first attack, by hand
#
# > **Definition: membership inference.** Working out from a model whether a given student was in
# > its training set.
#
# The model under attack is the **target**. The students whom the attacker asks about are the
# **candidates**. A candidate who was in the target's training set is a **member**. When the
# attacker says "this one is a member", we say that he *accuses* that candidate.
#
# A model usually fits its training students better than other students. This suggests an attack
# (Yeom and others, 2018). Give the model a candidate's features, and read the probability $p$ that
# it gives to the candidate's true label. If $p$ is high, then the loss $-\ln p$ is low, and the
# attacker accuses.
#
# Values of $p$ such as 0.99 and 0.999 look almost the same. To spread them out, we use the
# logarithm of the odds. We call it the **attack score**:
#
# $$
# \text{attack score} = \ln \frac{p}{1 - p} .
# $$
#
# An attack score of 0 means $p = 0.5$, and a higher score means a lower loss. Here are six invented
# candidates. The attacker sees $p$, but not the column `member`.

# %%
six = pd.DataFrame(index=["Ana", "Bruno", "Camila", "Diego", "Eva", "Felipe"])
six["member"] = [True, True, True, False, False, False]
six["p"] = [0.98, 0.95, 0.88, 0.99, 0.30, 0.10]
six["score"] = np.log(six["p"] / (1 - six["p"]))
six.round(2)

# %% [markdown]
# Camila's odds are 0.88 / 0.12 = 7.3, and ln 7.3 is about 2. The attacker picks a threshold, and
# accuses everyone whose attack score is above it. That is the same as accusing everyone whose loss
# is low enough, so it is called the **loss-threshold attack**. Two numbers say how well he does.
#
# > **Definition: true-positive rate.** The share of the members whom an attack accuses. We write
# > TPR.
#
# > **Definition: false-positive rate.** The share of the non-members whom an attack wrongly
# > accuses. We write FPR.

# %%
for threshold in (0, 3, 5):
    accused = six["score"] > threshold
    tpr = accused[six["member"]].mean()
    fpr = accused[~six["member"]].mean()
    print(f"above {threshold}: TPR {tpr:.2f}, FPR {fpr:.2f}")

# %% [markdown]
# At a threshold of 0, he finds all three members, but he also accuses Diego, one of the three
# non-members. At 3, he loses two members and still accuses Diego, because Diego has the highest
# attack score of all. Diego is simply easy to predict. To stop accusing him, the attacker must stop
# accusing everyone.
#
# An attacker who guesses at random accuses members and non-members equally often, so his TPR
# equals his FPR. An attack shows a leak only when its TPR is above its FPR.
#
# ## A model of real students
#
# The support program is invented, but the records are real. They describe engineering students in
# Colombia (Delahoz-Dominguez and others, 2020). We call a student *struggling* if they scored 45
# or less, out of 100, in school mathematics. The struggling students are our candidates.
#
# The label is the student's *quartile* in the national exam at the end of the degree: 1 for the
# bottom quarter, up to 4 for the top quarter.

# %%
students = datasets.load_engineering_students()
quartile = students["quartile"].to_numpy()
struggling = (students["mat_s11"] <= 45).to_numpy()
print(f"{struggling.sum()} candidates among {len(students):,}")

# %% [markdown]
# The features are the school scores in reading, citizenship, biology and English. We add ten things
# that a home may have, gender, the kind of school, and the family's socioeconomic level (`sel`,
# from 1 to 4). Each yes or no becomes +0.5 or −0.5. We rescale with fixed numbers, never with the
# data's own mean or spread.

# %%
SCORES = ["cr_s11", "cc_s11", "bio_s11", "eng_s11"]
HOME = ["internet", "tv", "computer", "washing_mch", "mic_oven"]
HOME += ["car", "dvd", "fresh", "phone", "mobile"]
parts = [(students[SCORES] - 50) / 10, (students[HOME] == "Yes") - 0.5]
parts.append((students["gender"] == "F") - 0.5)
parts.append((students["school_nat"] == "PUBLIC") - 0.5)
parts.append((students["sel"] - 2.5) / 2)

# %% [markdown]
# A separate coin toss for each candidate decides who joins the program. So the *only* difference
# between members and non-members is that the model sees the members. This makes our attacker's
# question narrower than the recruiter's. All our candidates struggled, so the only secret is who
# joined. We return to the recruiter's wider question, who struggled, near the end of the chapter.
#
# The seed is fixed so that the chapter can be tested. For a real release, pass nothing: no seed and
# no generator.

# %%
features = np.column_stack(parts)
X, y = features[struggling], quartile[struggling]
rng = np.random.default_rng(15)
is_member = rng.random(len(X)) < 0.5

# %% [markdown]
# The university trains a small network for a long time. Its *recipe*, the list of training
# settings, has no privacy: an infinite ε and an infinite clipping norm mean no noise and no
# clipping. (`|=` adds entries to a dictionary.)

# %%
NETWORK = {"hidden_layers": [128], "batch_size": 125}
NETWORK |= {"classes": [1, 2, 3, 4], "n_students": 250}
PLAIN = {"epsilon": math.inf, "clip_norm": math.inf}
PLAIN |= {"epochs": 250, "learning_rate": 1.0}

# %% [markdown]
# The function `train` follows a recipe, on the candidates who are marked as members. We train the
# target, and measure its accuracy on both groups.


# %% tags=["nbval-ignore-output"]
def train(is_member, recipe, rng):
    model = DPSGDClassifier(**NETWORK, **recipe, random_state=rng)
    return model.fit(X[is_member], y[is_member])


target = train(is_member, PLAIN, rng)
right = target.predict(X) == y
print(f"accuracy on members:     {right[is_member].mean():.2f}")
print(f"accuracy on non-members: {right[~is_member].mean():.2f}")

# %% [markdown]
# The model is right about nearly every member, and about fewer than half of the others. It has
# memorized its training set.
#
# Now the attack. `predict_proba` gives the model's probability for each quartile. The library's
# `loss_scores` picks out the true quartile's probability, $p$, and turns it into an attack score.
# We accuse the candidates above 0.


# %% tags=["nbval-ignore-output"]
def attack_scores(model, X=X, y=y):
    return audit.loss_scores(model.predict_proba(X), y, model.classes_)


observed = attack_scores(target)
print(f"TPR: {np.mean(observed[is_member] > 0):.0%}")
print(f"FPR: {np.mean(observed[~is_member] > 0):.0%}")

# %% tags=["hide-input"] mystnb={"image": {"alt": "Histograms of the attack score for members and non-members. Members lie almost entirely above zero. Non-members spread far below zero, but many of them also score as high as any member."}}
# @title Code: draw the attack scores of both groups
fig, ax = plt.subplots()
bins = np.linspace(-20, 20, 33)
ax.hist(
    observed[is_member].clip(-20, 20),
    bins,
    color=plots.ORANGE,
    label="members",
)
outline = {"histtype": "step", "linewidth": 2, "color": plots.BLUE}
ax.hist(
    observed[~is_member].clip(-20, 20), bins, label="non-members", **outline
)
ax.set(xlabel="attack score (higher means lower loss)", ylabel="candidates")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 15.1.** A low attack score shows that a candidate is not a member. But a high one proves
# little: at the right, both groups appear. Scores beyond ±20 are drawn at the edges.

# %% tags=["remove-cell"]
# @title Check
with claims():
    real = students.attrs["source"] == "real"
    both_labels = np.column_stack([six["p"], 1 - six["p"]])
    assert np.allclose(
        audit.loss_scores(both_labels, [0] * 6, [0, 1]), six["score"]
    )
    if real:
        assert (
            right[is_member].mean() > 0.95 and right[~is_member].mean() < 0.5
        )
        assert np.mean(observed[is_member] > 0) > 0.9
        assert 0.3 < np.mean(observed[~is_member] > 0) < 0.6

# %% [markdown]
# This attack finds nearly every member, but it also accuses almost half of the others. So the
# recruiter cannot be sure about Camila. The most harmful attack is one that is rarely wrong, even
# if it finds only a few members. So we judge an attack by its **TPR at a low FPR**, such as 1%
# (Carlini and others, 2022). As testers, we know who the members are. We raise the threshold until
# only 1% of the non-members are above it, and find the share of members who are still above it.
#
# > **Quick question.** Of 200 members, an attack accuses 6. Of 200 non-members, it accuses 6 too.
# > Has it found a leak?
#
# <details><summary>Answer</summary>
#
# No. Its TPR and its FPR are both 3%. Accusing 3% of the candidates at random would do as well.
#
# </details>
#
# ## The second attack: shadow models
#
# The first attack uses one threshold for everyone, so easy students like Diego mislead it. A
# better question is whether an attack score is high *for this student*. To answer it, the attacker
# trains models of his own (Shokri and others, 2017).
#
# > **Definition: shadow model.** A model that the attacker trains by the target's recipe, on a
# > random half of the candidates. He knows who was in it, so it shows him how a student scores as
# > a member or as a non-member.

# %% tags=["hide-input"] mystnb={"image": {"alt": "The attacker trains three shadow models with Camila, where her scores are 2, 3 and 4, and three without her, where they are minus 4, minus 3 and minus 2. The target model, whose members are secret, gives her a score of 2. That is near the scores with her, so he accuses her."}}
# @title Code: draw the shadow models and the target
sheet = Drawing(height=92)
sheet.region(50, 26, 98, 50, "the attacker's six shadow models", "attack")
for x, title, values in [
    (26, "with", ["2", "3", "4"]),
    (74, "without", ["−4", "−3", "−2"]),
]:
    sheet.text(x, 13, f"trained {title} Camila")
    for k, value in enumerate(values):
        shadow = sheet.box(x + 15 * (k - 1), 22, "model", width=13.5)
        sheet.arrow(
            shadow, sheet.box(x + 15 * (k - 1), 37, value, "attack", width=10)
        )
sheet.text(50, 46, "Camila's attack score in each")
compare = sheet.box(74, 66, "which side is\nher score near?", "attack")
sheet.arrow((74, 51), compare)
sheet.arrow(
    sheet.box(19, 66, "target model:\nis she in it?", "secret"),
    compare,
    "score 2",
)
sheet.arrow(compare, sheet.box(74, 85, "“with”: accuse her", "attack"))
plt.show()

# %% [markdown]
# **Figure 15.2.** The shadow models show how Camila scores when she is in the training set, and
# when she is out. The attacker compares her score in the target with both.
#
# This attacker is a strong one. He knows the recipe and every candidate's record. He lacks only
# the coin tosses. When you test a model before sharing it, you should assume such an attacker.
#
# Camila's "in" scores are 2, 3 and 4, and her "out" scores are −4, −3 and −2. We describe each set
# by a bell curve, as naive Bayes did in chapter 12. The two curves share one standard deviation,
# $s$. Then we ask which curve is higher at the target's score.
#
# > **Definition: log-likelihood ratio.** The logarithm of how many times more likely an
# > observation is under one explanation than under another. Here the explanations are "member" and
# > "non-member".
#
# At a distance $a$ from its mean, a bell curve's height is a constant times $e^{-a^2/(2s^2)}$. We
# divide the "in" height by the "out" height, and take the logarithm. The constant cancels, which
# leaves
#
# $$
# \text{log-likelihood ratio} = \frac{a_{\text{out}}^2 - a_{\text{in}}^2}{2s^2} .
# $$
#
# Here $a_{\text{in}}$ is the distance from the target's score to the mean of the "in" scores.
# Likewise, $a_{\text{out}}$ is the distance to the mean of the "out" scores. The result is positive
# when the target's score is nearer to the "in" scores. For $s^2$, we take the average of the two
# sets' variances. Each set is only a small sample, so we divide by *one less* than the number of
# scores. (Chapter 12 divided by the number itself.)
#
# Here are the steps for Camila.
#
# 1. Her "in" scores have mean 3, and her "out" scores have mean −3.
# 2. In each set, the squared distances from the mean are 1, 0 and 1. So each variance is
#    (1 + 0 + 1) / (3 − 1) = 1, and $s^2 = 1$.
# 3. Her score in the target is 2. So $a_{\text{in}} = 1$ and $a_{\text{out}} = 5$.
# 4. The log-likelihood ratio is (25 − 1) / (2 × 1) = 12.
#
# In the code, `ddof=1` tells NumPy to divide by one less.


# %%
def log_ratio(score, scores_in, scores_out):
    a_in = score - np.mean(scores_in)
    a_out = score - np.mean(scores_out)
    variance = (np.var(scores_in, ddof=1) + np.var(scores_out, ddof=1)) / 2
    return (a_out**2 - a_in**2) / (2 * variance)


# %% [markdown]
# Diego is easy to predict. Suppose that he scores 4, 5 and 6 when he is in, and 3, 4 and 5 when he
# is out. His score in the target is 4.6, so his distances are 0.4 and 0.6. The formula gives (0.36
# − 0.16) / 2 = 0.1.

# %%
print(f"Camila: {log_ratio(2, [2, 3, 4], [-4, -3, -2]):.1f}")
print(f"Diego:  {log_ratio(4.6, [4, 5, 6], [3, 4, 5]):.1f}")

# %% [markdown]
# Diego had the higher attack score, but Camila has by far the higher ratio. Diego's high score is
# normal for him, in or out, so it tells the attacker almost nothing. By the two curves, Camila's
# score is $e^{12}$ times as likely if she is a member, which is over 100,000 times. The **shadow
# attack** accuses the candidates with the largest log-likelihood ratios (Carlini and others, 2022).
#
# ### The same steps on the real model
#
# The library's `train_shadows` needs a function that trains one model and returns every
# candidate's attack score. It calls that function 12 times, and puts each candidate in exactly 6
# of the models.


# %%
def plain_scores(is_member, rng):
    return attack_scores(train(is_member, PLAIN, rng))


shadows = audit.train_shadows(plain_scores, len(X), 12, rng)
print("models, candidates:", shadows.scores.shape)

# %% [markdown]
# `shadows.scores` has a row for each shadow model and a column for each candidate.
# `shadows.is_member` has the same shape, and says who was in each model. We apply our formula to
# each column.

# %%
by_hand = []
for i in range(len(X)):
    column, inside = shadows.scores[:, i], shadows.is_member[:, i]
    by_hand.append(log_ratio(observed[i], column[inside], column[~inside]))

# %% [markdown]
# The library's `likelihood_ratio` does the same, with one improvement. Twelve scores give only a
# rough variance, so it moves each candidate's variance a little toward the average of all
# candidates. The attacker accuses the candidates at the top of his list, so only their order
# matters. We compare our order with the library's. A *rank correlation* of 1 means that two lists
# have the same order.

# %% tags=["nbval-ignore-output"]
ratios = shadows.likelihood_ratio(observed)
agreement = stats.spearmanr(by_hand, ratios).statistic
print(f"rank correlation: {agreement:.2f}")

# %% [markdown]
# The two agree almost exactly. Do real candidates look like Diego and Camila?

# %% tags=["hide-input"] mystnb={"image": {"alt": "Scores in the shadow models for two candidates. For the easy one, scores with and without the student overlap. For the unusual one, scores are positive when the student is in and far below zero when out."}}
# @title Code: draw the shadow scores of two candidates
mean_in = shadows.scores.mean(axis=0, where=shadows.is_member)
mean_out = shadows.scores.mean(axis=0, where=~shadows.is_member)
spread = (shadows.scores - np.where(shadows.is_member, mean_in, mean_out)).std(
    axis=0
)
order = np.argsort((mean_in - mean_out) / spread, kind="stable")
examples = {
    "An easy student": order[len(X) // 10],
    "An unusual student": order[-len(X) // 20],
}
fig, axes = plt.subplots(2, 1, sharex=True)
for ax, (title, i) in zip(axes, examples.items(), strict=True):
    inside = shadows.is_member[:, i]
    ax.plot(
        shadows.scores[inside, i],
        np.ones(inside.sum()),
        "o",
        color=plots.ORANGE,
        alpha=0.7,
    )
    ax.plot(
        shadows.scores[~inside, i],
        np.zeros((~inside).sum()),
        "s",
        color=plots.BLUE,
        alpha=0.7,
    )
    ax.set(
        title=title, ylim=(-0.6, 1.6), yticks=[0, 1], yticklabels=["out", "in"]
    )
axes[1].set_xlabel("attack score in each shadow model")
plt.show()

# %% [markdown]
# **Figure 15.3.** The easy student's two sets of scores overlap, so the attack learns little. The
# unusual student is predicted well only by a model that memorized them. The attack works on
# students like this one.
#
# ## Measuring an attack fairly
#
# One target has about 260 non-members, and 1% of them is only two or three people. To measure a
# TPR at that FPR, we need several targets.
#
# It is tempting to reuse the shadow models: let each one be the target, with the other 11 as its
# shadows. That test is unfair. Each candidate is in exactly 6 of the 12 models. If she is in only
# 5 of the other 11, she *must* be in the target. So the attacker can find the members by counting,
# without looking at any model. We try it with the first model as the target.

# %%
times_in_others = shadows.is_member[1:].sum(axis=0)
counted = times_in_others == 5
print(f"right by counting: {np.mean(counted == shadows.is_member[0]):.0%}")

# %% [markdown]
# Counting is right about every candidate, even for a perfectly private model. A real attacker has
# no such clue. So we train **fresh targets**, and each one tosses its own coin for every candidate.
# The shadow models then say nothing about those coins. The next function returns the coins and the
# attack scores, with a row for each target. Its argument `get_scores` is a function like
# `plain_scores`.


# %%
def fresh_targets(get_scores, rng, n_targets=8):
    coins = rng.random((n_targets, len(X))) < 0.5
    return coins, np.array([get_scores(row, rng) for row in coins])


# %% [markdown]
# We attack eight fresh targets in both ways, and put their candidates together. The library's
# `true_positive_rates` finds the threshold for an FPR of 1% and of 10%, and gives the TPR at each.
# The table shows the rates as shares, so 0.01 is 1%.


# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: attack eight fresh targets in both ways
def attack(recipe, shadows=None):
    """Train shadow models unless they are given, then attack fresh targets."""
    models = []

    def release(is_member, rng):
        models.append(train(is_member, recipe, rng))
        return attack_scores(models[-1])

    if shadows is None:
        shadows = audit.train_shadows(release, len(X), 12, rng)
    coins, seen = fresh_targets(release, rng)
    ratios = np.array([shadows.likelihood_ratio(row) for row in seen])
    return {
        "targets": models[-len(coins) :],
        "coins": coins,
        "loss": seen,
        "shadow": ratios,
    }


def report(run):
    rates = {
        name: audit.true_positive_rates(run[name], run["coins"])
        for name in ("loss", "shadow")
    }
    return pd.DataFrame(rates).rename_axis(index="FPR", columns="TPR of")


runs = {"no privacy": attack(PLAIN, shadows)}
before = report(runs["no privacy"])
before.round(3)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        np.isclose(log_ratio(2, [2, 3, 4], [-4, -3, -2]), 12)
        and agreement > 0.9
    )
    assert (counted == shadows.is_member[0]).all()
    if real:
        assert (
            before.loc[0.01, "loss"] < 0.02
            and 0.1 < before.loc[0.01, "shadow"] < 0.3
        )
        assert before.loc[0.1, "shadow"] > 0.5

# %% [markdown]
# Read the first row, where the FPR is 1%. The loss threshold finds about 1% of the members, as
# guessing would. A test that stopped there would call this model safe. The shadow attack, on the
# same targets, finds about one member in six. If it may accuse 10% of the non-members, it finds
# more than half of the members.
#
# A fair test must also find nothing when there is nothing to find. So we try a "model" that ignores
# the training set, and gives random attack scores. It takes no time to train, so we can use 200
# targets.


# %%
def ignores_the_data(is_member, rng):
    return rng.normal(size=len(is_member))


dice = np.random.default_rng(15)
empty_shadows = audit.train_shadows(ignores_the_data, len(X), 12, dice)
coins, seen = fresh_targets(ignores_the_data, dice, n_targets=200)

# %% [markdown]
# We run the shadow attack on these targets.

# %%
empty_ratios = [empty_shadows.likelihood_ratio(row) for row in seen]
by_chance = audit.true_positive_rates(empty_ratios, coins)
for fpr, tpr in by_chance.items():
    print(f"FPR {fpr:.0%}: TPR {tpr:.1%}")

# %% tags=["remove-cell"]
# @title Check
with claims():
    # Within four standard errors of chance. Both the threshold and the TPR are estimated.
    for fpr, tpr in by_chance.items():
        assert abs(tpr - fpr) < 4 * np.sqrt(2 * fpr * (1 - fpr) / coins.sum())
    # Nor does any shadow model's membership predict any target's.
    same_coin = coins[:, None] == empty_shadows.is_member
    assert np.abs(same_coin.mean(axis=2) - 0.5).max() < 0.12
    assert np.abs(same_coin.mean(axis=(0, 2)) - 0.5).max() < 0.01

# %% [markdown]
# The TPR is about equal to the FPR, as it should be. Run this check on any attack of your own
# before you trust its results.
#
# ## What privacy allows
#
# Differential privacy limits every attack at once, including attacks that nobody has invented yet.
# Let $D$ be a training set with Camila, and $D'$ the same set without her. Let $S$ be the set of
# all models that would make the attacker accuse her.
#
# - With her, the chance of an accusation is $\Pr[M(D) \in S]$. This is the TPR for her.
# - Without her, the chance is $\Pr[M(D') \in S]$. This is the FPR for her.
#
# The definition of (ε, δ)-privacy compares exactly these two probabilities. So it says
#
# $$
# \mathrm{TPR} \le e^{\varepsilon}\,\mathrm{FPR} + \delta .
# $$
#
# Now take the set of all the other models, which would *not* make him accuse her. Without her, the
# chance of such a model is 1 − FPR. With her, it is 1 − TPR. The definition holds for this set too,
# and in either direction. So
#
# $$
# 1 - \mathrm{FPR} \le e^{\varepsilon}(1 - \mathrm{TPR}) + \delta .
# $$
#
# To solve this for the TPR, subtract δ from both sides, and divide by $e^\varepsilon$. Then rearrange:
#
# $$
# \mathrm{TPR} \le 1 - \frac{1 - \mathrm{FPR} - \delta}{e^{\varepsilon}} .
# $$
#
# So the TPR has two upper limits (Kairouz and others, 2015). We call the smaller one the
# **ceiling**. Here are both, for ε = 1 and an FPR of 1%.

# %%
DELTA = 1e-5
first_limit = np.exp(1) * 0.01 + DELTA
second_limit = 1 - (1 - 0.01 - DELTA) / np.exp(1)
for limit in (first_limit, second_limit):
    print(f"limit: {format_loss(100 * limit, 2)}%")  # rounded up

# %% [markdown]
# The first is smaller. (The second matters when the FPR or ε is large.) So an attacker who wrongly
# accuses 1% of the non-members can find at most 2.72% of the members. The library gives the same
# ceiling. We also ask it about other values of ε.

# %%
ceiling = {}
for epsilon in (0.5, 1, 2, 4, 8.8):
    ceiling[epsilon] = audit.max_true_positive_rate(0.01, epsilon, DELTA)
    percent = format_loss(100 * ceiling[epsilon], 2)
    print(f"ε = {epsilon:<3}  TPR at most {percent:>5}%")

# %% [markdown]
# At ε = 1 the promise is strong. At chapter 14's ε = 8.8, this ceiling allows almost anything.
#
# Both limits hold for each candidate, whoever else is in the program. So they also hold for the
# average over all candidates, which is what our TPR and FPR measure.
#
# The proof needs $D$ and $D'$ to differ only by **adding or removing** Camila. Our separate coins
# make that true, because her coin changes nobody else's. Suppose instead that the program had a
# fixed number of places, and that someone else took hers. We would then need a guarantee for
# *replacing* a student.
#
# > **Quick question.** A model has ε = 2 and a tiny δ. Someone claims an attack on it with a TPR
# > of 60% at an FPR of 5%. Is that possible?
#
# <details><summary>Answer</summary>
#
# No. The TPR is at most $e^2 \times 5\% = 7.39 \times 5\%$, which is 37%. Either the model's
# guarantee is false, or the attack was measured wrongly.
#
# </details>
#
# ## Train privately, and attack again
#
# We now train with DP-SGD. The privacy unit is one student, and neighbors add or remove a student.
# That is exactly the question that the attacker asks. The features and their scaling, the four
# quartiles, the recipe and the planned size of 250 students are public. We stop after 15 epochs,
# because each epoch spends budget.

# %%
SHORT = {"epochs": 15, "learning_rate": 0.5, "delta": DELTA}
PRIVATE = {"epsilon": 1, "clip_norm": 1.0, **SHORT}
example = train(is_member, PRIVATE, dice)
print(textwrap.fill(str(example.guarantee_), 44))

# %% [markdown]
# It says "row", and each of our students has one. This is the cost of releasing *one* model with
# a recipe that was fixed in advance. It does not
# cover our attacks, or our trying of several recipes on this published data. Trying several
# recipes may also make our accuracies look a little too good.
#
# We repeat the whole experiment at ε = 8.8 and at ε = 1. The attacker's shadow models use the new
# recipe too. The table gives each attack's TPR at an FPR of 1%, and the targets' accuracy on their
# non-members.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: attack the private models
for epsilon in (8.8, 1):
    runs[f"ε = {epsilon}"] = attack(PRIVATE | {"epsilon": epsilon})


def summarize(run):
    pairs = zip(run["targets"], run["coins"], strict=True)
    accuracy = [
        np.mean(model.predict(X[~inside]) == y[~inside])
        for model, inside in pairs
    ]
    found = report(run).loc[0.01].add_suffix(" TPR")
    return {
        **found,
        "accuracy": np.mean(accuracy),
        "accuracy s.d.": np.std(accuracy, ddof=1),
    }


print(
    f"share of the most common quartile: {np.bincount(y).max() / len(y):.2f}"
)
after = pd.DataFrame({name: summarize(run) for name, run in runs.items()})
after.round(3)

# %% [markdown]
# The shadow attack found about 16% of the members with no privacy. At ε = 1, both attacks are close
# to the 1% of guessing, and under the ceiling of 2.72%. With eight targets, a TPR near 1% has a
# standard error of about 0.003, so don't trust the last digit of these rates.
#
# The next figure shows every FPR at once. Each point on a curve is one threshold. As the attacker
# lowers his threshold, he moves up and to the right.

# %% tags=["hide-input"] mystnb={"image": {"alt": "Two log-log panels of true-positive rate against false-positive rate. Without privacy, the shadow attack lies far above the diagonal and breaks through the ceiling for epsilon 1, while the loss threshold stays near the diagonal at low rates. At epsilon 1 both attacks lie along the diagonal, under the ceiling."}}
# @title Code: draw the TPR against the FPR
rates = np.geomspace(0.002, 1, 60)
limit = audit.max_true_positive_rate(rates, 1, DELTA)
fig, axes = plt.subplots(2, 1, sharex=True, figsize=(5.6, 7.2))
curves = {}
for ax, name in zip(axes, ("no privacy", "ε = 1"), strict=True):
    run = runs[name]
    curves[name] = audit.true_positive_rates(
        run["shadow"], run["coins"], rates
    )
    ax.fill_between(rates, limit, 1, color=plots.GRAY, alpha=0.12, linewidth=0)
    ax.loglog(
        rates,
        limit,
        color=plots.BLACK,
        linewidth=1.2,
        label="ceiling for ε = 1",
    )
    ax.plot(
        rates, rates, "--", color=plots.GRAY, linewidth=1.5, label="guessing"
    )
    ax.plot(curves[name], color=plots.RED, label="shadow models")
    by_loss = audit.true_positive_rates(run["loss"], run["coins"], rates)
    ax.plot(by_loss, "-.", color=plots.BLUE, label="loss threshold")
    ax.set(
        title=f"Trained with {name}",
        ylabel="true-positive rate",
        ylim=(0.001, 1),
    )
    ax.minorticks_off()
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
axes[1].set(xlabel="false-positive rate", xlim=(0.002, 1))
fig.legend(
    *axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=2
)
plt.show()

# %% [markdown]
# **Figure 15.4.** No attack on a model with ε = 1 can enter the shaded region, except by the luck
# of a small sample. With no privacy, the shadow attack is deep inside it. Both axes are
# logarithmic, to give room to the low rates.

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert np.isclose(ceiling[1], min(first_limit, second_limit))
    assert all(model.epsilon_ <= 1 for model in runs["ε = 1"]["targets"])
    assert (curves["ε = 1"] <= limit).all()
    if real:
        assert (curves["no privacy"] > limit)[rates < 0.1].all()
        assert after.loc["shadow TPR", "ε = 1"] < 0.02
        assert after.loc["loss TPR", "ε = 1"] < ceiling[1]
        assert after.loc["shadow TPR", "ε = 8.8"] < 0.05
        assert after.loc["accuracy"].idxmin() == "no privacy"
        assert (
            after.loc["accuracy"].max() < np.bincount(y).max() / len(y) + 0.08
        )

# %% [markdown]
# Go back to the table's `accuracy` row. The private models are no less accurate than the one with no
# privacy, because memorizing never helped with new students. Privacy may still cost a little: in
# exercise 3, a model with no privacy stops early, and beats all three. But none of the models is much
# better than always guessing the most common quartile, which has an accuracy of 0.44. (That is more
# than a quarter, because the quartiles are national and our candidates are weaker than most.)
#
# In the table, ε = 8.8 also weakens the attack a great deal, although its ceiling allowed almost
# anything. That is a fact about these attacks on these students. A better attack might find more.
#
# ## A lower ceiling for ε = 8.8 (optional)
#
# One pair (ε, δ) does not say everything about Gaussian noise. The same training also meets a
# smaller ε with a larger δ. A large δ alone would be a poor promise. But all the pairs hold at
# once, so we may use the lowest of their ceilings. We ask chapter 14's accountant for the ε of our
# ε = 8.8 recipe at five values of δ. Each pair gives a ceiling at an FPR of 1%.

# %% tags=["hide-input"]
# @title Code: find ε and the ceiling for five values of δ
weak = runs["ε = 8.8"]["targets"][0]
schedule = {"sampling_rate": weak.sampling_rate_, "steps": weak.steps_}
pairs = pd.DataFrame({"δ": [DELTA, 0.001, 0.01, 0.1, 0.2]})
pairs["ε"] = [
    dp_sgd_epsilon(weak.noise_multiplier_, **schedule, delta=d)
    for d in pairs["δ"]
]
pairs["ceiling"] = [
    float(audit.max_true_positive_rate(0.01, e, d))
    for d, e in pairs.to_numpy()
]
print(
    pairs.to_string(
        index=False,
        formatters={"δ": "{:.5f}".format},
        float_format=lambda value: format_loss(value, 2),
    )
)

# %% tags=["remove-cell"]
# @title Check
with claims():
    assert (
        pairs["ε"].is_monotonic_decreasing
        and 0.25 < pairs["ceiling"].min() < 0.3
    )
    assert after.loc["shadow TPR", "ε = 8.8"] < pairs["ceiling"].min() / 3

# %% [markdown]
# The lowest ceiling is 0.27. For example, the row for δ = 0.1 gives
# $e^{2.83} \times 0.01 + 0.1 = 0.27$. So at an FPR of 1%, every attack on this recipe finds fewer
# than three members in ten, on average. That is a guarantee, although a weak one.
#
# ## What privacy does not prevent
#
# The recruiter really wants to know whether Camila struggled in school mathematics. Can a private
# target tell him? We take two groups whom the target *never saw*. The first group is its non-members,
# who all struggled. The second is the students who were never candidates, because they did not
# struggle.
#
# We ask the model how likely each student is to finish in the bottom quartile. Then we *flag*
# everyone whose probability is above a threshold. We set the threshold so that it flags 10% of
# those who did not struggle. If the model said nothing about struggling, it would flag 10% of the
# other group too.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: flag students whom the private models never saw
private = runs["ε = 1"]
flagged = []
for model, inside in zip(private["targets"], private["coins"], strict=True):
    risk = model.predict_proba(np.vstack([X[~inside], features[~struggling]]))[
        :, 0
    ]
    struggled = np.arange(len(risk)) < (~inside).sum()
    flagged.append(audit.true_positive_rates(risk, struggled, [0.1]).iloc[0])

print("did not struggle: 10%, by our choice")
print(
    f"struggled:        {np.mean(flagged):.0%} (s.d. {np.std(flagged, ddof=1):.0%})"
)

# %% tags=["hide-input"] mystnb={"image": {"alt": "Histograms of one private model's predicted chance of the bottom quartile, for students it never saw. Students who struggled in mathematics get much higher values than the others."}}
# @title Code: draw one private model's predictions
fig, ax = plt.subplots()
bins = np.linspace(0, 1, 21)
for group, label, look in (
    (struggled, "struggled in mathematics", {"color": plots.ORANGE}),
    (~struggled, "did not", outline),
):
    ax.hist(
        risk[group],
        bins,
        weights=np.full(group.sum(), 1 / group.sum()),
        label=label,
        **look,
    )
ax.set(
    title="Students the model never saw, ε = 1", ylabel="share of the group"
)
ax.set_xlabel("predicted chance of the bottom quartile")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 15.5.** The private model gives higher values to students who struggled, although it
# never saw any of these students.
#
# More than half of the students who struggled are flagged. The model has learned what kind of
# student finishes with a weak result. Students who struggled in mathematics are often of that
# kind. So the recruiter can still make a reasonable guess that Camila struggled.
#
# The guarantee has not failed. He could make nearly the same guess if she had never joined the
# program. Differential privacy promises that *your taking part* changes little. It does not
# promise that what a model learns about people like you is harmless. People must still decide who
# may use a model, and for what.
#
# The same effect can spoil a test. Suppose that we take our non-members from the students who did
# not struggle. We then attack the private targets with the loss threshold.

# %% tags=["hide-input", "nbval-ignore-output"]
# @title Code: attack with non-members from another population
members = private["loss"][private["coins"]]
outsiders = np.ravel(
    [
        attack_scores(model, features[~struggling], quartile[~struggling])
        for model in private["targets"]
    ]
)
pooled = np.concatenate([members, outsiders])
careless = audit.true_positive_rates(
    pooled, np.arange(len(pooled)) < len(members)
)[0.01]
print(f"TPR at an FPR of 1%: {careless:.1%}")
print(f"ceiling for ε = 1:   {format_loss(100 * ceiling[1], 2)}%")

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert np.mean(flagged) > 0.5 and careless > ceiling[1]

# %% [markdown]
# The attack seems to go above the ceiling. But it has only separated two different kinds of students.
# The ceiling compares the *same* student, in and out of the training set.
#
# > **Caution.** Draw members and non-members from one group of candidates, with a fresh coin for each
# > student and each target. Otherwise your test can show a leak that is not there, or hide one
# > that is.
#
# ## A class, a cohort, a MOOC
#
# A network trained on a class of 30 can memorize everyone, and there is too little data to train it
# privately. Do not share such a model. A cohort of 1,000 sends at most a few hundred students to a
# support program. At that size, we have seen both the leak and its repair. A MOOC is not safe just
# because it is large. Without privacy, its model may reveal little about a typical student, and
# still memorize an unusual one. The common mistake is to report an attack's average success, which
# hides such students.
#
# ## Beside the paper: Shimizu's warning (optional)
#
# Shogo Shimizu wrote a short study, in Japanese, that tried differential privacy on educational
# data. Its section 2.2.3 describes the danger of membership inference, but does not run an attack.
# So this chapter has no result of the paper to compare with. Our experiment supports its warning.
#
# ## Summary
#
# - When a training set is chosen by something sensitive, membership itself is the secret.
# - Judge an attack by its true-positive rate at a low false-positive rate.
# - Shadow models find leaks that a loss threshold misses. A failed attack proves nothing.
# - Test on fresh targets, with one group of candidates and separate coins. Check that the attack finds
#   nothing in a model that ignores the data.
# - (ε, δ)-privacy puts a ceiling on every attack. It does not prevent a model from learning what a
#   group is like.
#
# ## Exercises
#
# **1. By hand.** In three shadow models with Eva, her attack scores are 1, 3 and 5. In three
# without her, they are −3, −1 and 1. The target gives her true label a probability of 0.5. Find
# her attack score and her log-likelihood ratio. Which explanation fits better?
#
# <details><summary>Solution</summary>
#
# Her attack score is ln(0.5 / 0.5) = 0. The "in" mean is 3 and the "out" mean is −1, so the
# distances are 3 and 1. Each set has a variance of (4 + 0 + 4) / (3 − 1) = 4.
#
# The log-likelihood ratio is (1 − 9) / (2 × 4) = −1. So her score is $e = 2.7$ times as likely if
# she is *not* a member. That is weak evidence.
#
# </details>
#
# **2. Predict.** One in 50 of the recruiter's applicants was in the program. His attack has a TPR
# of 20% at an FPR of 1%. What share of those whom he accuses are members? What is the most that
# this share could be, at that FPR, with ε = 1? Assume that the applicants are otherwise alike.
#
# <details><summary>Solution</summary>
#
# Of 5,000 applicants, 100 are members. He accuses 20 of them, and 49 of the other 4,900. So 20 /
# 69 = 29% of his accusations are right, where guessing would give 2%.
#
# With ε = 1, the TPR is at most 2.72%. The share is then at most 2.72 / (2.72 + 49), which is about
# 5%.
#
# </details>
#
# **3. Code.** Perhaps the shorter training stopped the attack, and the noise was not needed. Train
# for the same 15 epochs with no clipping and no noise, and attack again.
# `summarize(attack(recipe))` runs the whole experiment.
#
# <details><summary>Solution</summary>
#
# The recipe is `PLAIN | SHORT`, in which the settings of `SHORT` replace those of `PLAIN`.
# Stopping early removes much of the leak, and the model is at least as accurate as the private
# ones. But the shadow attack still does better than guessing, and no ceiling limits a better
# attack.
#
# </details>

# %% tags=["hide-cell", "nbval-ignore-output"]
# @title Solution: the code
early = pd.Series(summarize(attack(PLAIN | SHORT)))
print(early.round(3).to_string())

# %% tags=["remove-cell"]
# @title Check
with claims():
    if real:
        assert (
            0.02
            < early["shadow TPR"]
            < after.loc["shadow TPR", "no privacy"] / 2
        )
        assert early["accuracy"] > after.loc["accuracy"].max()

# %% [markdown]
# **4. Judge.** A vendor writes: "We ran a membership attack on our model, with this year's
# students as members and last year's as non-members. It was right only 52% of the time, so the
# model is private." Give three objections.
#
# <details><summary>Solution</summary>
#
# First, an average hides the worst cases. Take 100 members and 100 non-members. An attack might
# find 4 members with certainty, and accuse nobody else. It is then right about those 4 and all the
# non-members, and 104 of 200 is 52%. Ask for the TPR at a low FPR.
#
# Second, the two years are different populations. The number mixes membership with everything else
# that changed between them.
#
# Third, one attack's failure says nothing about the next attack. Only a guarantee covers them all.
# [Chapter 16, Auditing](16_auditing.ipynb) says more about what a test can prove.
#
# </details>
#
# ## References
#
# - Carlini, N., Chien, S., Nasr, M., Song, S., Terzis, A. and Tramèr, F. (2022). Membership inference
#   attacks from first principles. *IEEE Symposium on Security and Privacy*.
# - Delahoz-Dominguez, E., Zuluaga, R. and Fontalvo-Herrera, T. (2020). Dataset of academic performance
#   evolution for engineering students. *Data in Brief* 30.
# - Kairouz, P., Oh, S. and Viswanath, P. (2015). The composition theorem for differential privacy.
#   *ICML*.
# - Shimizu, S. 教育データ分析への差分プライバシー適用に関する有用性の検討 [A study of the usefulness
#   of applying differential privacy to educational data analysis]. — Section 2.2.3.
# - Shokri, R., Stronati, M., Song, C. and Shmatikov, V. (2017). Membership inference attacks against
#   machine learning models. *IEEE Symposium on Security and Privacy*.
# - Yeom, S., Giacomelli, I., Fredrikson, M. and Jha, S. (2018). Privacy risk in machine learning:
#   analyzing the connection to overfitting. *Computer Security Foundations Symposium*.
