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
# # Assignment 6. An early-warning model
#
# A school trains a model to spot, after the first term, who is likely to fail. Other schools ask
# for a copy. But a model can remember the students it was trained on, and this one has seen their
# grades, their drinking and their absences. You will train it privately, piece by piece, and then
# attack it.
#
# Read lesson 11, *Naive Bayes*, lesson 13, *Neural networks with DP-SGD*, and lesson 14,
# *Membership inference*, first. Allow about five hours. You need NumPy, but not TensorFlow.
#
# The data is the Portuguese grades of 649 students (Cortez and Silva 2008, CC BY 4.0). The privacy
# unit is one student, and neighbors *add or remove* one. The features' bounds and the two classes
# are public.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from dputil import datasets

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()
BOUNDS = {
    "g1": (5, 15),
    "failures": (0, 3),
    "absences": (0, 20),
    "studytime": (1, 4),
    "walc": (1, 5),
}
lower, upper = np.array(list(BOUNDS.values())).T
raw = students[list(BOUNDS)].to_numpy()
failed = (students["g3"] < 10).to_numpy(dtype=int)
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## Models made of counts
#
# ### Question 1: Find the bug (2 points)
#
# Before any noise is added, this function puts every feature on a scale from −1 to 1. It voids the
# guarantee of whatever comes next, because adding one student can change *every other* student's
# row. Repair it. The result must lie between −1 and 1, whatever the data.


# %% [markdown] tags=["hints"]
# - Which line reads something from all the students at once?
# - Once the bounds are the public ones, a value can lie outside them.


# %% tags=["starter"]
def rescale(X, lower, upper):
    """Return X with each column mapped to -1 to 1; lower and upper are the public bounds."""
    lower, upper = X.min(axis=0), X.max(axis=0)
    return 2 * (X - lower) / (upper - lower) - 1


# %% tags=["solution"]
def rescale(X, lower, upper):
    """Return X with each column mapped to -1 to 1; lower and upper are the public bounds."""
    return 2 * (np.clip(X, lower, upper) - lower) / (upper - lower) - 1


# %% tags=["public"]
def test_rescale_example(rescale):
    """The values 5, 10 and 30, with the public bounds 0 and 20.

    Use the public bounds, and keep every value inside them.
    """
    result = rescale(np.array([[5], [10], [30]]), np.array([0]), np.array([20]))
    checks.close(result, [[-0.5], [0], [1]])


# %% tags=["hidden"]
def inspect_scale(rescale, bounds):
    for X in np.split(checks.data()[["g1", "absences", "age"]].to_numpy(), [300]):
        expected = [np.interp(x, ends, [-1, 1]) for x, ends in zip(X.T, bounds, strict=True)]
        checks.close(rescale(X.copy(), *np.transpose(bounds)), np.transpose(expected))


@checks.part("the scale", 1)
def test_rescale_within_bounds(rescale):
    """Real features, all well inside their bounds.

    Nothing but a student's own row and the public bounds may decide that row.
    """
    inspect_scale(rescale, [(-5, 25), (0, 200), (10, 30)])


@checks.part("any data", 1)
def test_rescale_on_data(rescale):
    """Real features, some outside their bounds.

    Use the public bounds, and keep every value inside them.
    """
    inspect_scale(rescale, [(8, 14), (0, 5), (10, 30)])


# %% [markdown]
# ### Question 2: Naive Bayes from counts (3 points)
#
# With yes-or-no features, naive Bayes needs only counts. `X` holds 0s and 1s, with $d$ columns, and
# `y` holds the class, 0 or 1. Write `noisy_counts`. Its entry `[j, c, v]` is the number of students
# in class `c` whose feature `j` has the value `v`, plus Laplace noise. Use the least noise that
# makes the whole array ε-private: how many entries does one student touch?


# %% [markdown] tags=["hints"]
# - Take one student, and mark the entries that would change if that student left.
# - The sensitivity is the total change over the whole array. Every entry needs a draw of its own.


# %% tags=["solution"]
def noisy_counts(X, y, epsilon, rng):
    """Return an epsilon-private array of counts, of shape (d, 2, 2)."""
    d = X.shape[1]
    counts = np.array([np.bincount(2 * y + column, minlength=4) for column in X.T])
    return counts.reshape(d, 2, 2) + rng.laplace(scale=d / epsilon, size=(d, 2, 2))


# %% tags=["public"]
def test_counts_example(noisy_counts):
    """50 students in class 0, with two features that are both 1, at ε = 0.5."""
    X, y = np.ones((50, 2), dtype=int), np.zeros(50, dtype=int)
    results = checks.draws(noisy_counts, X, y, 0.5, shape=(2, 2, 2))
    checks.laplace(results[:, 0, 0, 1], 50, 4, limits=(0, np.inf), whole=True)
    checks.independent(results[:, 0, 0, 1] - 50, results[:, 1, 0, 1] - 50)


# %% tags=["hidden"]
def features():
    frame = checks.data()
    X = np.column_stack([frame["g1"] < 12, frame["absences"] > 3, frame["age"] > 99]).astype(int)
    return X, (frame["g3"] < 12).to_numpy(dtype=int)


@checks.part("the counts", 1)
def test_the_counts(noisy_counts):
    """Real features, with an ε so large that the noise is negligible.

    The axes are the feature, the class and the value, in that order.
    """
    X, y = features()
    for part in (X, X[:, :2]):
        true = [[[np.sum(x[y == c] == v) for v in (0, 1)] for c in (0, 1)] for x in part.T]
        checks.noiseless(noisy_counts, part, y, 500.0, expected=true, atol=0.4)


@checks.part("the noise", 2)
def test_counts_on_data(noisy_counts):
    """Real features, one of which nobody has."""
    X, y = features()
    results = checks.draws(noisy_counts, X, y, 0.5, shape=(3, 2, 2))
    noise = {}
    for j, c, v in ((0, 1, 1), (1, 0, 0), (1, 1, 1), (2, 0, 0), (2, 1, 1)):
        true = np.sum((y == c) & (X[:, j] == v))
        checks.laplace(results[:, j, c, v], true, 6, limits=(0, np.inf), whole=True)
        noise[j, c, v] = results[:, j, c, v] - true
    checks.independent(noise[1, 0, 0], noise[1, 1, 1])
    checks.independent(noise[1, 0, 0], noise[2, 0, 0])
    checks.independent(noise[1, 1, 1], results[:, 1, 0, 1] - np.median(results[:, 1, 0, 1]))
    checks.independent(noise[1, 1, 1], results[:, 1, 1, 0] - np.median(results[:, 1, 1, 0]))


# %% [markdown]
# ### Question 3: The leaves of a tree (3 points)
#
# A *tree* is a flowchart of yes-or-no questions, such as "more than five absences?". It sends each
# student to just one of its ends, a *leaf*, and predicts that leaf's label. If the questions are
# drawn at random, without looking at the data, only the labels need protecting (lesson 12 has
# more).
#
# `counts` has a row for each leaf, with its numbers of students in class 0 and in class 1. Write
# `label_leaves`: add Laplace noise to every count, and label each leaf with the class whose noisy
# count is larger. Use the least noise at which the noisy counts of the *whole tree* would be
# ε-private. Don't round or clamp them.


# %% [markdown] tags=["hints"]
# - How many leaves does one student reach, and how many counts change there?
# - Draw noise in the shape of `counts`, so that empty leaves get it too.


# %% tags=["solution"]
def label_leaves(counts, epsilon, rng):
    """Return an array with a label, 0 or 1, for each leaf."""
    return np.argmax(counts + rng.laplace(scale=1 / epsilon, size=counts.shape), axis=1)


# %% tags=["public"]
UNTESTED = "empty leaves"


def test_leaves_example(label_leaves):
    """Four leaves, each with the counts 3 and 7, at ε = 0.25."""
    labels = checks.draws(label_leaves, np.tile([3, 7], (4, 1)), 0.25, shape=(4,), runs=1000)
    checks.truthful(labels == 1, 0.7241, "the larger class won")


# %% tags=["hidden"]
def test_leaves_with_small_leads(label_leaves):
    """A tree with many leaves, some empty and some with small leads."""
    size = int(np.sum(checks.data()["g3"] < 10))
    kinds = np.array([[0, 4], [size + 2, size], [0, 0]])
    labels = checks.draws(label_leaves, np.tile(kinds, (100, 1)), 0.4, shape=(300,), runs=60)
    for kind, (zeros, ones) in enumerate(kinds[:2]):
        lead = 0.4 * abs(ones - zeros)
        upset = np.exp(-lead) * (2 + lead) / 4
        checks.truthful(labels[:, kind::3] == (ones > zeros), 1 - upset, "the larger class won")
    bare = "an empty leaf gives itself away: it needs noise like any other"
    checks.frequency(labels[:, 2::3] == 1, 0.5, "an empty leaf got 1", rare=bare, common=bare)


# %% [markdown]
# ## DP-SGD by hand
#
# ### Question 4: Each student's gradient (2 points)
#
# Logistic regression predicts $1/(1 + e^{-\theta\cdot x})$. The gradient of one student's loss is
# that prediction minus the label, times $x$. Write `clipped_gradients`, which returns one row for
# each student, and scales down any row whose $L_2$ norm (its length) is above $C$ so that its norm
# is $C$. Shorter rows, even rows of zeros, stay as they are. `X` may have no rows.


# %% [markdown] tags=["hints"]
# - Compute all the gradients first, and then each row's norm, with `axis=1`.
# - Dividing a row by the larger of 1 and its norm over $C$ never divides by 0.


# %% tags=["solution"]
def clipped_gradients(theta, X, y, C):
    """Return an array shaped like X, with each student's clipped gradient."""
    gradients = (1 / (1 + np.exp(-X @ theta)) - y)[:, None] * X
    norms = np.linalg.norm(gradients, axis=1, keepdims=True)
    return gradients / np.maximum(1, norms / C)


# %% tags=["public"]
UNTESTED = "rows of zeros, and a batch with no rows"


def test_gradient_example(clipped_gradients):
    """Two students, one with a long gradient and one with a short one, and C = 1.

    Clip each row by its own norm, and leave short rows alone.
    """
    result = clipped_gradients(np.zeros(2), np.array([[6.0, 8], [1, 0]]), np.array([0, 1]), 1.0)
    checks.close(result, [[0.6, 0.8], [-0.5, 0]], atol=1e-5)


# %% tags=["hidden"]
def students_and_gradients(theta, shift):
    frame = checks.data()
    X, y = frame[["failures", "absences"]].to_numpy() / 4, (frame["g3"] < 10).to_numpy(dtype=int)
    X[0] = 0
    X += shift
    return X, y, X * (np.exp(X @ theta) / (1 + np.exp(X @ theta)) - y)[:, None]


@checks.part("the gradients", 0.5)
def test_the_gradients(clipped_gradients):
    """Real features, with a C so large that nothing is clipped.

    A short row is the prediction minus the label, times the features.
    """
    for theta in np.array([[1.5, -0.3], [-0.5, 0.2]]):
        X, y, expected = students_and_gradients(theta, 0.5)
        checks.close(clipped_gradients(theta, X, y, 1000.0), expected, atol=1e-5)


@checks.part("the clipping", 1.5)
def test_gradients_on_data(clipped_gradients):
    """Long rows, short rows, a row of zeros, and a batch with no rows.

    Clip each row by its own norm, and leave short rows alone.
    """
    theta = np.array([1.5, -0.3])
    X, y, expected = students_and_gradients(theta, 0)
    long = np.hypot(*expected.T) > 0.4
    expected[long] *= 0.4 / np.hypot(*expected[long].T)[:, None]
    with np.errstate(all="ignore"):
        checks.close(clipped_gradients(theta, X, y, 0.4), expected, atol=1e-5)
    empty = np.size(clipped_gradients(theta, X[:0], y[:0], 0.4)) == 0
    assert empty, "rows from nowhere: a batch with no students has no gradients"


# %% [markdown]
# ### Question 5: The batch (2 points)
#
# The accountant assumes Poisson sampling: each student joins the batch with probability `rate`,
# independently of the others. Write `poisson_batch`.


# %% [markdown] tags=["hints"]
# - Toss one coin for each student.
# - The size of the batch is then random too, and may be 0. Leave it so.


# %% tags=["solution"]
def poisson_batch(n, rate, rng):
    """Return a Boolean array of length n that is true for the students in the batch."""
    return rng.random(n) < rate


# %% tags=["public"]
def inspect_batches(poisson_batch, n, rate, empty):
    batches = checks.draws(poisson_batch, n, rate, shape=(n,))
    if (batches == batches[0]).all():
        raise checks.Wrong(checks.NO_NOISE)
    tied = "not independent: each student needs a coin of their own, even if none comes up"
    checks.frequency(batches == 1, rate, "a student was in the batch")
    checks.frequency(batches[:, 0] == 1, rate, "the first was in the batch", rare=tied, common=tied)
    checks.frequency(batches.sum(axis=1) == 0, empty, "the batch was empty", rare=tied, common=tied)


def test_batch_example(poisson_batch):
    """5 students, at a rate of 0.2.

    Each student joins with probability `rate`.
    """
    inspect_batches(poisson_batch, 5, 0.2, 0.32768)


# %% tags=["hidden"]
def test_the_size_varies(poisson_batch):
    """A larger class, at a lower rate.

    Each student joins with probability `rate`.
    """
    inspect_batches(poisson_batch, 20, 0.1, 0.9**20)


# %% [markdown]
# ### Question 6: Find two bugs (4 points)
#
# This step receives a batch's clipped gradients. `z` is the noise multiplier, and `expected_size`
# is the public number of students that a batch is planned to have. It has two mistakes: one matters
# whenever $C$ is not 1, and the other lets the size of the noise depend on who is in the batch.
# Repair both.


# %% [markdown] tags=["hints"]
# - How far can one student move the sum of the clipped gradients? The noise multiplier multiplies
#   that.
# - Under add/remove, which number in the last line is a secret?


# %% tags=["starter"]
def noisy_mean(gradients, C, z, expected_size, rng):
    """Return the private estimate of the mean gradient."""
    noise = rng.normal(scale=z, size=gradients.shape[1])
    return (gradients.sum(axis=0) + noise) / len(gradients)


# %% tags=["solution"]
def noisy_mean(gradients, C, z, expected_size, rng):
    """Return the private estimate of the mean gradient."""
    noise = rng.normal(scale=z * C, size=gradients.shape[1])
    return (gradients.sum(axis=0) + noise) / expected_size


# %% tags=["public"]
UNTESTED = "an empty batch"


def test_step_example(noisy_mean):
    """A batch of 10 gradients, as planned, with C = 4 and z = 0.5."""
    results = checks.draws(noisy_mean, np.full((10, 4), 0.5), 4.0, 0.5, 10, shape=(4,), runs=500)
    checks.gaussian(results, 0.5, 0.2)
    checks.independent(*(results - 0.5).T[:2])


def test_a_short_batch(noisy_mean):
    """A batch of 5 gradients where 10 were planned, with C = 1 and z = 2."""
    results = checks.draws(noisy_mean, np.full((5, 4), 0.5), 1.0, 2.0, 10, shape=(4,), runs=500)
    checks.gaussian(results, 0.25, 0.2)


# %% tags=["hidden"]
def inspect_step(noisy_mean, size, C, z):
    gradients = checks.data()[["g1", "g2", "g3"]].to_numpy()[:size] / 40 * min(C, 1)
    with np.errstate(all="ignore"):
        results = checks.draws(noisy_mean, gradients, C, z, 25, shape=(3,), runs=1000)
    center = gradients.sum(axis=0) / 25
    checks.gaussian(results, center, z * C / 25)
    checks.independent(*(results - center).T[:2])


@checks.part("the first mistake", 2)
def test_step_with_other_norms(noisy_mean):
    """A batch of the planned size, with other values of C."""
    inspect_step(noisy_mean, 25, 3.0, 1.5)
    inspect_step(noisy_mean, 25, 0.5, 0.8)


@checks.part("the second mistake", 2)
def test_step_with_other_sizes(noisy_mean):
    """A short batch and an empty one, with a C of one."""
    inspect_step(noisy_mean, 12, 1.0, 1.5)
    inspect_step(noisy_mean, 0, 1.0, 0.8)


# %% [markdown]
# ### Question 7: Whom does it miss? (2 points)
#
# Most students pass, so a model that warns nobody looks accurate. Write `recalls`: among the
# students who passed, the share predicted to pass, and among those who failed, the share predicted
# to fail.


# %% [markdown] tags=["hints"]
# - Select the students by what truly happened, not by what was predicted.
# - The mean of a Boolean array is a share.


# %% tags=["solution"]
def recalls(y, predicted):
    """Return two shares: predicted right among class 0, and among class 1."""
    return [np.mean(predicted[y == label] == label) for label in (0, 1)]


# %% tags=["public"]
def test_recall_example(recalls):
    """Four students who passed and two who failed, with one mistake in each class.

    Divide by the number who are truly in the class.
    """
    checks.close(recalls(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 0, 1, 0, 1])), [0.75, 0.5])
    checks.close(recalls(np.array([0, 0, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 0, 1])), [0.5, 0.5])


# %% tags=["hidden"]
def test_recall_on_data(recalls):
    """Real results, predicted from the first term.

    Divide by the number who are truly in the class.
    """
    frame = checks.data()
    y, predicted = (frame[["g3", "g1"]].to_numpy() < [10, 11]).astype(int).T
    table = np.bincount(2 * y + predicted, minlength=4).reshape(2, 2)
    checks.close(recalls(y, predicted), table.diagonal() / table.sum(axis=1))


# %% [markdown]
# Now train with your pieces: 100 steps at a sampling rate of 0.1, on 450 students, tested on the
# rest. Each noise multiplier below gives the ε beside it at δ = 10⁻⁵, by lesson 13's accountant.
# That ε is for *one* trained model. We train 50 at each setting, on different splits, to see the
# spread; a school that published them all would pay for them all. The test students are not
# protected here. The last row clips, and adds no noise.

# %%
NOISE_FOR_EPSILON = {0.25: 13.45, 1.0: 3.95, 4.0: 1.39}
STEPS, RATE = 100, 0.1

if passes("q1", "q4", "q5", "q6", "q7"):
    rng = np.random.default_rng(MY_SEED)
    X = np.column_stack([rescale(raw, lower, upper), np.ones(len(raw))])

    def train_and_test(z):
        train, test = np.split(rng.permutation(len(X)), [450])
        theta = np.zeros(X.shape[1])
        for _ in range(STEPS):
            batch = train[np.asarray(poisson_batch(450, RATE, rng), dtype=bool)]
            gradients = np.reshape(clipped_gradients(theta, X[batch], failed[batch], 1.0), (-1, 6))
            theta -= 2 * np.asarray(noisy_mean(gradients, 1.0, z, 45, rng))
        predicted = (X[test] @ theta > 0).astype(int)
        return [np.mean(predicted == failed[test]), *recalls(failed[test], predicted)]

    table = {}
    for epsilon, z in (NOISE_FOR_EPSILON | {np.inf: 0.0}).items():
        runs = np.array([train_and_test(z) for _ in range(50)])
        table[epsilon] = [*runs.mean(axis=0), runs[:, 2].min()]
    columns = ["accuracy", "passes found", "fails found", "fails found, worst run"]
    print(pd.DataFrame(table, index=columns).T.rename_axis("ε").round(2))
    print(f"Warning nobody has an accuracy of {1 - failed.mean():.2f}.")


# %% [markdown]
# ### Question 8: Choose and defend an ε (4 points)
#
# Which ε would you use for the model that is shared, if any? Use your table, and say why accuracy
# is the wrong column to read. Your choice was made by looking at results on these same students:
# what does that do to the guarantee? Write about 150 words.

# %% [markdown] tags=["hints"]
# - Compare each accuracy with that of warning nobody. Then look at the last column.
# - The stated ε covers one training run. How many did you look at before choosing?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: sets accuracy beside that of warning nobody; judges by the
# failing students found, and by the worst run, since the school trains only once; defends a choice
# with their numbers, or declines to share; says that choosing from runs on the private data is not
# covered by one run's ε, so the choice should be made on public data or paid for.

# %% [markdown]
# ## The attack
#
# ### Question 9: Who was in the training set? (3 points)
#
# A model's loss tends to be lower on students that it has seen. The attacker accuses everyone whose
# loss is *strictly below* a threshold, and may wrongly accuse at most a share `fpr` (below 1) of
# the *outsiders*, lesson 14's non-members. Write `members_caught`, the largest share of members
# that such a threshold can catch. Losses can tie.


# %% [markdown] tags=["hints"]
# - Raise the threshold until one more step would accuse too many outsiders.
# - The best threshold is one of the outsiders' own losses. A member with exactly that loss is not
#   accused.


# %% tags=["solution"]
def members_caught(member_losses, outsider_losses, fpr):
    """Return the best true-positive rate at a false-positive rate of at most fpr."""
    n = len(outsider_losses)
    threshold = np.sort(outsider_losses)[np.arange(n) / n <= fpr][-1]
    return np.mean(member_losses < threshold)


# %% tags=["public"]
def test_attack_example(members_caught):
    """Four members and four outsiders, without and with a tie at the threshold.

    Accuse only the losses strictly below the highest threshold allowed.
    """
    for third, caught in ((0.35, 0.75), (0.6, 0.5)):
        members, outsiders = np.array([0.1, 0.2, third, 0.9]), np.array([0.3, 0.6, 0.7, 0.8])
        checks.close(members_caught(members, outsiders, 0.3), caught)


# %% tags=["hidden"]
def inspect_attack(members_caught, members, outsiders):
    for fpr in (0.0, 0.05, 0.3):
        allowed = [t for t in outsiders if np.mean(outsiders < t) <= fpr]
        best = np.mean(members < max(allowed))
        checks.close(members_caught(members.copy(), outsiders.copy(), fpr), best)


@checks.part("the threshold", 2)
def test_attack_without_ties(members_caught):
    """Losses that all differ, at several rates.

    Take the highest threshold that accuses few enough outsiders.
    """
    losses = np.random.default_rng(0).exponential(size=(2, 97)) * [[0.2], [1]]
    inspect_attack(members_caught, *losses)


@checks.part("ties", 1)
def test_attack_with_ties(members_caught):
    """Losses with many ties, at several rates.

    A loss equal to the threshold is not accused.
    """
    grades = checks.data()["g3"].to_numpy()
    inspect_attack(members_caught, grades[:300] - 2.0, grades[300:] + 0.0)


# %% [markdown]
# ### Question 10: The ceiling (2 points)
#
# The definition of $(\varepsilon, \delta)$-privacy limits every attack. Apply it to the event "the
# attacker accuses this student", and again to "the attacker doesn't". Each gives a limit on the
# true-positive rate. We call the smaller of the two limits the *ceiling*. Write `ceiling`, which
# returns it, and never more than 1.


# %% [markdown] tags=["hints"]
# - The chance of "accused" is the true-positive rate for a member, and `fpr` for an outsider.
# - For "not accused", take 1 minus each, and put the outsider on the left of the inequality.


# %% tags=["solution"]
def ceiling(fpr, epsilon, delta):
    """Return the highest true-positive rate that the guarantee allows."""
    return min(np.exp(epsilon) * fpr + delta, 1 - np.exp(-epsilon) * (1 - fpr - delta), 1)


# %% tags=["public"]
def test_ceiling_example(ceiling):
    """False-positive rates of 0.01 and 0.6, at ε = ln 3 and δ = 0.01.

    Work out both limits, each with its δ, and take the smaller.
    """
    checks.close(ceiling(0.01, np.log(3), 0.01), 0.04)
    checks.close(ceiling(0.6, np.log(3), 0.01), 0.87)


# %% tags=["hidden"]
@checks.part("the first limit", 1)
def test_the_first_limit(ceiling):
    """Low false-positive rates.

    Apply the definition, with its δ, to being accused.
    """
    for fpr, ratio, delta, expected in ((0.1, 2, 0.01, 0.21), (0.02, 5, 0.0, 0.1)):
        checks.close(ceiling(fpr, np.log(ratio), delta), expected)


@checks.part("the second limit", 1)
def test_both_limits(ceiling):
    """High false-positive rates.

    Apply the definition, with its δ, to not being accused.
    """
    cases = ((0.5, 4, 0.0, 0.875), (0.4, 5, 0.1, 0.9), (0.95, 2, 0.1, 1))
    for fpr, ratio, delta, expected in cases:
        checks.close(ceiling(fpr, np.log(ratio), delta), expected)


# %% [markdown]
# To help the attack, we train on only about 60 students and add 300 invented features that are
# different for each, as free text or a click history would be. A separate coin toss makes each of
# 120 students a member or an outsider, so the add/remove guarantee applies. The figure pools 20
# such models, with the same steps and sampling rate as before.

# %%
if passes("q1", "q4", "q5", "q6", "q9"):
    rng = np.random.default_rng(MY_SEED)
    wide = np.column_stack([rescale(raw, lower, upper), rng.normal(size=(len(raw), 300))])
    rates = [0.01, 0.02, 0.05, 0.1, 0.2, 0.27, 0.5]

    def losses(z):
        candidates, heads = rng.permutation(len(wide))[:120], rng.random(120) < 0.5
        members, outsiders = candidates[heads], candidates[~heads]
        theta = np.zeros(wide.shape[1])
        for _ in range(STEPS):
            batch = members[np.asarray(poisson_batch(len(members), RATE, rng), dtype=bool)]
            gradients = clipped_gradients(theta, wide[batch], failed[batch], 1.0)
            theta -= 0.3 * np.asarray(noisy_mean(np.reshape(gradients, (-1, 305)), 1.0, z, 6, rng))
        loss = np.logaddexp(0, (1 - 2 * failed) * (wide @ theta))
        return loss[members], loss[outsiders]

    caught = pd.DataFrame(index=pd.Index(rates, name="share of outsiders accused"))
    for name, z in (("no noise", 0.0), ("ε = 1", NOISE_FOR_EPSILON[1.0])):
        inside, outside = map(np.concatenate, zip(*[losses(z) for _ in range(20)], strict=True))
        caught[name] = [members_caught(inside, outside, fpr) for fpr in rates]
    if passes("q10"):
        caught["ceiling at ε = 1"] = [ceiling(fpr, 1.0, 1e-5) for fpr in rates]
    caught.plot(style=["o-", "s-", "--"], ylabel="share of members caught")
    plt.show()
    print(caught.round(3))

# %% [markdown]
# ### Question 11: What did the attack show? (4 points)
#
# Compare your three columns where a tenth of the outsiders are accused. A colleague concludes that,
# since the attack stays below the ceiling, the true ε must be smaller than 1. Reply. Name one thing
# about a failing student that the private model still reveals. Write about 120 words.

# %% [markdown] tags=["hints"]
# - What share of the members would blind guessing catch, if it accused a tenth of everyone?
# - The ceiling is about every attack on every student. How many attacks did you try?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: quotes the three rates, and compares them with the 10% that
# guessing catches; notes that clipping without noise still leaks; says that one attack, averaged
# over students, bounds ε only from below, and a better attack or a more unusual student may come
# closer; says that the model still learns what failing students are like in general, which applies
# to those outside the training set too. (At the lowest rates, chance alone can put a measured point
# above the ceiling.)
