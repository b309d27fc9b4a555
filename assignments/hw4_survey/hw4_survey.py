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
# # Assignment 4. A survey that nobody has to trust
#
# The school nurse wants to know how much students drink at weekends. They won't tell her while
# their answers sit on the school's server. You will build a survey in which each phone randomizes
# its own answer, and then see what happens when she asks again every week.
#
# Read lesson 7, *Randomized response*, and lesson 8, *RAPPOR*, first. Allow about four hours.
#
# The answers come from a survey of 649 Portuguese students (Cortez and Silva 2008, CC BY 4.0), who
# rated their weekend drinking from 1 to 5. A report is ε-private if *any* two answers that one
# student might give produce it with probabilities within a factor $e^\varepsilon$. Who takes part,
# and the list of possible answers, are public. Each function handles a NumPy array of students,
# with fresh randomness for each.

# %% tags=["setup"]
# The builder puts the book's set-up cell here.

# %% tags=["checks"]
# The builder puts the public checks here. These lines only let the source run by itself.
# ruff: noqa: F811
from tools.assignments import checks

FORMAT = 4
ELECTIVES = {17: [11]}  # the questions that need each elective


def passes(*questions):
    return True


# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from dputil import datasets

MY_SEED = 0  # change this to a whole number of your own, and then keep it

students = datasets.load_portuguese_grades()
drinking = students["walc"].to_numpy() - 1  # coded from 0 (very low) to 4 (very high)
print(f"{len(students)} students, from {students.attrs['source']} data")


# %% [markdown]
# ## Asking once
#
# ### Question 1: The nurse's die (2 points)
#
# The nurse has a plan for a yes-or-no question: "Roll a die in secret. On a 1 say no, on a 5 or 6
# say yes, and otherwise tell the truth." Write `design_epsilon` for any such plan, where a student
# is made to say yes with probability `forced_yes`, and no with probability `forced_no`. Both are
# above 0, and their sum is below 1. Remember that either report can give a student away.


# %% [markdown] tags=["hints"]
# - Make a table of four probabilities: each report, for each true answer.
# - Each report gives a ratio of two of them. The guarantee must cover the larger ratio.


# %% tags=["solution"]
def design_epsilon(forced_yes, forced_no):
    """Return the smallest epsilon that the design guarantees."""
    return np.log(max((1 - forced_no) / forced_yes, (1 - forced_yes) / forced_no))


# %% tags=["public"]
def test_two_coins(design_epsilon):
    """Plans that force yes and no equally often, and unequally.

    Compare both reports, each under both true answers.
    """
    checks.close(design_epsilon(0.25, 0.25), np.log(3))
    checks.close(design_epsilon(0.2, 0.1), np.log(8))


# %% tags=["hidden"]
@checks.part("plans in which a yes says most", 1)
def test_a_telling_yes(design_epsilon):
    """Plans that seldom force a yes.

    Check the two probabilities of reporting yes.
    """
    for yes, no, ratio in ((0.1, 0.3, 7), (0.05, 0.2, 16)):
        checks.close(design_epsilon(yes, no), np.log(ratio))


@checks.part("plans in which a no says most", 1)
def test_a_telling_no(design_epsilon):
    """Plans that seldom force a no.

    A report of no can give a student away too.
    """
    for yes, no, ratio in ((2 / 6, 1 / 6, 4), (0.5, 0.01, 50)):
        checks.close(design_epsilon(yes, no), np.log(ratio))


# %% [markdown]
# ### Question 2: Five answers (3 points)
#
# Write `randomize`, which is randomized response for answers coded from 0 to $K-1$. The true answer
# must be exactly $e^\varepsilon$ times as likely to be reported as each of the others.


# %% [markdown] tags=["hints"]
# - Call the probability of each false answer $q$. What is that of the true one, and what must all
#   $K$ add up to?
# - A lie must be one of the *other* $K - 1$ answers, each as likely as the next. Every student
#   needs a draw of their own.


# %% tags=["solution"]
def randomize(answers, K, epsilon, rng):
    """Return an array with one epsilon-private report, from 0 to K - 1, for each answer."""
    p = np.exp(epsilon) / (np.exp(epsilon) + K - 1)
    others = (answers + rng.integers(1, K, len(answers))) % K
    return np.where(rng.random(len(answers)) < p, answers, others)


# %% tags=["public"]
UNTESTED = "whether each call draws afresh"


def test_reports_example(randomize):
    """4,000 students who all give answer 1 of five, at ε = ln 6.

    A lie must be equally likely to be each of the other answers.
    """
    reports = checks.numbers(randomize(np.ones(4000, dtype=int), 5, np.log(6), checks.rng), (4000,))
    checks.truthful(reports == 1, 0.6)
    for other in (0, 2, 3, 4):
        checks.frequency(reports == other, 0.1, f"{other} was reported")


# %% tags=["hidden"]
def inspect_reports(randomize, answers, K, epsilon):
    checks.fresh(randomize, answers, K, epsilon)
    reports = checks.draws(randomize, answers, K, epsilon, shape=answers.shape, runs=20)
    assert np.isin(reports, range(K)).all(), "out of range: a report is not one of the K answers"
    q = 1 / (np.exp(epsilon) + K - 1)
    p = q * np.exp(epsilon)
    checks.truthful(reports == answers, p)
    for shift in range(1, K):
        moved = (reports - answers) % K == shift
        checks.frequency(moved, q, f"the report was the answer + {shift} (mod K)")
    repeated = reports[::2] == reports[1::2]
    chance = p**2 + (K - 1) * q**2
    checks.frequency(repeated, chance, "two calls gave the same report", common=checks.SHARED)


@checks.part("two answers", 1)
def test_two_answers(randomize):
    """A yes-or-no question.

    Every student needs a fresh draw on every call.
    """
    inspect_reports(randomize, (checks.data()["walc"].to_numpy() >= 3).astype(int), 2, 1.2)


@checks.part("more than two answers", 2)
def test_reports_on_data(randomize):
    """Real answers, with several values of K and ε.

    Each of the other answers must be equally likely, and drawn afresh on every call.
    """
    for K, epsilon in ((5, 1.5), (7, 0.6)):
        inspect_reports(randomize, checks.data()["walc"].to_numpy() - 1, K, epsilon)


# %% [markdown]
# ### Question 3: Undo the noise (2 points)
#
# Write `estimate_shares`, the unbiased estimate of the *share* of students with each answer. An
# answer that nobody reported still gets an estimate, and negative estimates stay negative.


# %% [markdown] tags=["hints"]
# - If a share $f$ truly gives an answer, what share do you expect to *report* it? Solve that for
#   $f$.
# - `np.bincount` takes `minlength`, which keeps the answers that nobody reported.


# %% tags=["solution"]
def estimate_shares(reports, K, epsilon):
    """Return an array of K unbiased estimates, which add up to 1."""
    q = 1 / (np.exp(epsilon) + K - 1)
    p = np.exp(epsilon) * q
    return (np.bincount(reports, minlength=K) / len(reports) - q) / (p - q)


# %% tags=["public"]
def test_two_shares(estimate_shares):
    """60 reports of 0 and 40 of 1, at ε = ln 3.

    Take away the share that lies alone would give, then scale up.
    """
    checks.close(estimate_shares(np.repeat([0, 1], [60, 40]), 2, np.log(3)), [0.7, 0.3])


def test_estimate_example(estimate_shares):
    """100 reports of three possible answers, one of which nobody reported.

    The probabilities depend on K, and a negative estimate stays negative.
    """
    checks.close(estimate_shares(np.repeat([0, 1], [60, 40]), 3, np.log(3)), [1, 0.5, -0.5])


# %% tags=["hidden"]
def inspect_shares(estimate_shares, reports, K, epsilon):
    design = np.where(np.eye(K), np.exp(epsilon), 1) / (np.exp(epsilon) + K - 1)
    seen = [np.mean(reports == value) for value in range(K)]
    checks.close(estimate_shares(reports.copy(), K, epsilon), np.linalg.solve(design, seen))


@checks.part("the estimates", 1.5)
def test_estimate_on_data(estimate_shares):
    """Reports in which every answer occurs.

    The probabilities depend on both K and ε.
    """
    for K, epsilon in ((5, 0.7), (3, 2.0)):
        inspect_shares(estimate_shares, checks.data()["g3"].to_numpy() % K, K, epsilon)


@checks.part("answers that nobody reported", 0.5)
def test_an_unreported_answer(estimate_shares):
    """Reports in which some answers never occur.

    Such an answer gets the same formula as the rest.
    """
    for K, epsilon in ((6, 2.0), (8, 0.5)):
        inspect_shares(estimate_shares, checks.data()["dalc"].to_numpy() - 1, K, epsilon)


# %% [markdown]
# ### Question 4: Find the bug (3 points)
#
# This version sends $K$ bits: a 1 at the student's answer and 0 elsewhere, with each bit flipped at
# random. "Each bit is ε-private, so the report is." It isn't. Repair it, still flipping every bit
# with one and the same probability, and no more often than you must.


# %% [markdown] tags=["hints"]
# - Write out the rows of bits for two different answers. In how many places do they differ?
# - The ratio for a whole report is the product of the ratios for its bits.


# %% tags=["starter"]
def send_bits(answers, K, epsilon, rng):
    """Return an array of bits, with an epsilon-private row of K for each answer."""
    bits = np.eye(K, dtype=int)[answers]
    flip = 1 / (1 + np.exp(epsilon))
    return bits ^ (rng.random(bits.shape) < flip)


# %% tags=["solution"]
def send_bits(answers, K, epsilon, rng):
    """Return an array of bits, with an epsilon-private row of K for each answer."""
    bits = np.eye(K, dtype=int)[answers]
    flip = 1 / (1 + np.exp(epsilon / 2))  # two answers differ in two bits, whatever K is
    return bits ^ (rng.random(bits.shape) < flip)


# %% tags=["public"]
UNTESTED = "whether each bit has a draw of its own"


def test_bits_are_flipped_alike(send_bits):
    """4,000 students who all give answer 0 of three, at ε = ln 9."""
    bits = checks.numbers(send_bits(np.zeros(4000, dtype=int), 3, np.log(9), checks.rng), (4000, 3))
    assert np.isin(bits, [0, 1]).all(), "not bits: a report holds something other than 0 and 1"
    checks.truthful(bits[:, 0] == 1, 0.75, "a 1 stayed a 1")
    checks.truthful(bits[:, 1:] == 0, 0.75, "a 0 stayed a 0")
    checks.fresh(send_bits, np.zeros(4000, dtype=int), 3, np.log(9))


# %% tags=["hidden"]
def test_bits_on_data(send_bits):
    """Real answers, with several values of K and ε."""
    answers = checks.data()["walc"].to_numpy() - 1
    for K, epsilon in ((5, 2.0), (8, 3.5)):
        checks.fresh(send_bits, answers, K, epsilon)
        true = np.eye(K, dtype=bool)[answers]
        flipped = checks.draws(send_bits, answers, K, epsilon, shape=true.shape, runs=10) != true
        flip = 1 / (1 + np.exp(epsilon / 2))
        checks.truthful(~flipped[:, true], 1 - flip, "a 1 stayed a 1")
        checks.truthful(~flipped[:, ~true], 1 - flip, "a 0 stayed a 0")
        both = flipped[..., 0] & flipped[..., 1]
        checks.frequency(both, flip**2, "two bits flipped together", common=checks.SHARED)


# %% [markdown]
# ### Question 5: A number in one bit (3 points)
#
# The nurse also wants the mean number of absences. One bit from each student is enough. Clip the
# value to $[0, \mathrm{hi}]$, and turn it into a bit that is 1 with probability value / hi. Then
# pass that bit through two-answer randomized response. Write `one_bit`.


# %% [markdown] tags=["hints"]
# - There are two draws for each student: one makes the bit, and one may flip it.
# - `rng.random(n) < chances` tosses `n` coins, each with its own chance.


# %% tags=["solution"]
def one_bit(values, hi, epsilon, rng):
    """Return an array with one epsilon-private bit for each value."""
    q = 1 / (1 + np.exp(epsilon))
    chance = q + (1 - 2 * q) * np.clip(values, 0, hi) / hi
    return (rng.random(len(values)) < chance).astype(int)


# %% tags=["public"]
UNTESTED = "values outside the bounds"


def test_one_bit_example(one_bit):
    """4,000 values at the bound of 20, and 4,000 of 5, at ε = ln 3.

    Before it may be flipped, the bit is 1 with probability value / hi.
    """
    bits = checks.numbers(one_bit(np.repeat([20, 5], 4000), 20, np.log(3), checks.rng), (8000,))
    checks.truthful(bits[:4000] == 1, 0.75, "20 was sent as 1")
    checks.frequency(bits[4000:] == 1, 0.375, "5 was sent as 1")
    checks.fresh(one_bit, np.repeat([20, 5], 4000), 20, np.log(3))


# %% tags=["hidden"]
@checks.part("values between the bounds", 1)
def test_values_inside(one_bit):
    """Values between 0 and hi.

    Before it may be flipped, the bit is 1 with probability value / hi.
    """
    values = np.repeat([1, 3, 7, 9], 400)
    checks.fresh(one_bit, values, 10, 2.0)
    bits = checks.draws(one_bit, values, 10, 2.0, shape=values.shape, runs=10)
    for value in np.unique(values):
        chance = np.interp(value, [0, 10], [1 / (1 + np.e**2), 1 / (1 + np.e**-2)])
        checks.frequency(bits[:, values == value] == 1, chance, f"{value} was sent as 1")


@checks.part("the guarantee at and beyond the bounds", 2)
def test_one_bit_on_data(one_bit):
    """Values at the bounds, and far outside them."""
    values = np.repeat([10, 0, -30, 5 * checks.data()["absences"].max()], 400)
    checks.fresh(one_bit, values, 10, 2.0)
    bits = checks.draws(one_bit, values, 10, 2.0, shape=values.shape, runs=10)
    for value in pd.unique(values):
        checks.truthful(bits[:, values == value] == (value > 0), 1 / (1 + np.e**-2))


# %% [markdown]
# ### Question 6: What ε would it take? (2 points)
#
# With two answers, the noise in the estimated share has the standard deviation
# $\sqrt{pq/n}\,/\,(p - q)$, where $p = e^\varepsilon/(e^\varepsilon + 1)$ and $q = 1 - p$. Write
# `survey_epsilon`, the ε at which 1.96 of these equal `margin`, to within 1%. Use algebra, or a
# root finder.


# %% [markdown] tags=["hints"]
# - The margin falls as ε grows, so just one ε fits.
# - `scipy.optimize.brentq(f, 0.001, 50)` finds where `f` is 0.


# %% tags=["solution"]
def survey_epsilon(n, margin):
    """Return the epsilon at which the noise's 95% margin of error is the given one."""
    return 2 * np.arcsinh(1.96 / (2 * margin * np.sqrt(n)))


# %% tags=["public"]
def test_plan_example(survey_epsilon):
    """A large survey and a small one, with a margin of 0.05.

    Solve the whole formula, since a shortcut for small ε fails when ε is large.
    """
    checks.close(survey_epsilon(1000, 0.05), 1.172, rtol=0.01)
    checks.close(survey_epsilon(100, 0.05), 2.851, rtol=0.01)


# %% tags=["hidden"]
def test_plan_on_data(survey_epsilon):
    """Small and large surveys, with wide and narrow margins.

    Solve the whole formula, since a shortcut for small ε fails when ε is large.
    """
    for n in (30, len(checks.data()), 20_000):
        for epsilon in (0.4, 3.0):
            p = 1 / (1 + np.exp(-epsilon))
            margin = 1.96 * np.sqrt(p * (1 - p) / n) / (2 * p - 1)
            checks.close(survey_epsilon(n, margin), epsilon, rtol=0.01)


# %% [markdown]
# Your seed decides how many students take part. The nurse cares about the share in the top two
# levels. She can ask for all five levels and add two estimates, or ask just that yes-or-no
# question. The table gives the error, in percentage points, that 19 surveys in 20 stay within.

# %%
if passes("q2", "q3"):
    rng = np.random.default_rng(MY_SEED)
    answers = rng.choice(drinking, rng.integers(250, 600), replace=False)
    heavy = (answers >= 3).astype(int)

    def survey(values, K, epsilon):
        reports = np.asarray(randomize(values.copy(), K, epsilon, rng), dtype=int)
        return np.asarray(estimate_shares(reports, K, epsilon))

    table = {}
    for epsilon in (0.5, 1.0, 2.0, 3.0):
        runs = {
            "five answers": [survey(answers, 5, epsilon)[3:].sum() for _ in range(200)],
            "yes or no": [survey(heavy, 2, epsilon)[1] for _ in range(200)],
        }
        table[epsilon] = 100 * (pd.DataFrame(runs) - heavy.mean()).abs().quantile(0.95)
    print(f"{len(answers)} students, of whom {heavy.mean():.0%} are in the top two levels")
    print(pd.DataFrame(table).T.rename_axis("ε").round(1))
    if passes("q6"):
        print(f"A margin of 5 points needs ε = {survey_epsilon(len(answers), 0.05):.2f}.")


# %% [markdown]
# ### Question 7: Choose and defend an ε (4 points)
#
# Choose a question and an ε for your survey, and justify them from your table. Then write the two
# sentences that a student would read before answering: what the phone does, and how far a "yes"
# could raise a suspicion of 20%.

# %% [markdown] tags=["hints"]
# - Compare each error in your table with the share that the nurse wants to measure.
# - Turn the suspicion into odds first. Lesson 7 shows how far one report can move them.

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: prefers the yes-or-no question, from their errors; weighs the
# margin at their ε against a share of about a fifth; gives the probability of a true report,
# $e^\varepsilon/(e^\varepsilon+1)$; multiplies the odds of 1 to 4 by $e^\varepsilon$ (41% at ε = 1,
# 65% at ε = 2) and doesn't promise anonymity.

# %% [markdown]
# ## Asking every week
#
# ### Question 8: Attack the weekly survey (3 points)
#
# The nurse repeats question 2's survey every week, and nobody's true answer changes. `reports` has
# a row for each student and a column for each week. You also know `prior`, the share of students
# with each answer. Write `best_guess`, each student's most probable answer by Bayes' rule. Each
# report of a value multiplies that value's weight by $e^\varepsilon$.


# %% [markdown] tags=["hints"]
# - A value's weight starts at its prior. Count how often each student reported it.
# - Logarithms turn the product into a sum, which can't overflow.


# %% tags=["solution"]
def best_guess(reports, prior, epsilon):
    """Return an array with each student's most probable answer."""
    votes = (reports[:, :, None] == np.arange(len(prior))).sum(axis=1)
    return np.argmax(np.log(prior) + epsilon * votes, axis=1)


# %% tags=["public"]
def test_guess_example(best_guess):
    """Three reports each, and a prior of 0.8 and 0.2, at two values of ε.

    Weigh the reports against the prior.
    """
    for epsilon, guesses in ((1.0, [0, 1, 0]), (2.0, [1, 1, 0])):
        reports = np.array([[0, 1, 1], [1, 1, 1], [0, 0, 1]])
        checks.close(best_guess(reports, np.array([0.8, 0.2]), epsilon), guesses)


# %% tags=["hidden"]
def inspect_guesses(best_guess, prior, epsilon, seed):
    reports = np.random.default_rng(seed).integers(0, 5, (300, 6))
    weights = prior * np.where(np.eye(5), np.exp(epsilon), 1)[reports].prod(axis=1)
    guess = checks.numbers(best_guess(reports.copy(), prior.copy(), epsilon), (300,))
    best = np.isclose(weights[np.arange(300), guess.astype(int)], weights.max(axis=1))
    assert best.all(), "not the best guess: another answer is more probable for some students"


@checks.part("counting the reports", 1)
def test_guess_counts_reports(best_guess):
    """An even prior."""
    for seed in (1, 2):
        inspect_guesses(best_guess, np.full(5, 0.2), 1.0, seed)


@checks.part("weighing them against the prior", 2)
def test_guess_uses_the_prior(best_guess):
    """An uneven prior, with a small ε and a large one."""
    prior = np.bincount(checks.data()["walc"] - 1) / len(checks.data())
    for epsilon in (0.2, 2.0):
        inspect_guesses(best_guess, prior, epsilon, 0)


# %% [markdown]
# ### Question 9: Remember the lie (3 points)
#
# RAPPOR's remedy is memoization. `history` holds each student's true yes (1) or no (0), in a column
# for each week. The first time that a phone has to report a value, it applies two-answer randomized
# response and stores the result. Whenever that value comes up again, it sends what it stored. Write
# `weekly_reports`.


# %% [markdown] tags=["hints"]
# - A phone stores at most two bits: what it sends for a true no, and what it sends for a true yes.
# - You may draw both at the start, separately. Each week then only looks one up.


# %% tags=["solution"]
def weekly_reports(history, epsilon, rng):
    """Return the reports, in an array of the same shape as history."""
    flipped = rng.random((len(history), 2)) < 1 / (1 + np.exp(epsilon))
    stored = np.array([0, 1]) ^ flipped
    return np.take_along_axis(stored, history, axis=1)


# %% tags=["public"]
def test_memo_example(weekly_reports):
    """4,000 students who answer yes, yes, no, yes, at ε = ln 3."""
    reports = weekly_reports(np.tile([1, 1, 0, 1], (4000, 1)), np.log(3), checks.rng)
    yes, again, no, back = checks.numbers(reports, (4000, 4)).T
    assert np.all((yes == again) & (yes == back)), "no memory: one value gave different reports"
    checks.truthful(yes == 1, 0.75)
    checks.truthful(no == 0, 0.75)
    checks.frequency((yes == 1) & (no == 0), 0.5625, "both were true", common=checks.SHARED)
    checks.fresh(weekly_reports, np.tile([1, 1, 0, 1], (4000, 1)), np.log(3))


# %% tags=["hidden"]
@checks.part("answers that never change", 1)
def test_memo_when_answers_stay(weekly_reports):
    """The same answer every week."""
    history = np.tile(checks.data()[["walc"]].to_numpy() >= 3, 5).astype(int)
    checks.fresh(weekly_reports, history, 0.8)
    reports = checks.draws(weekly_reports, history, 0.8, shape=history.shape, runs=10)
    assert (reports == reports[..., :1]).all(), "no memory: one value gave different reports"
    checks.truthful(reports[..., 0] == history[:, 0], 1 / (1 + np.exp(-0.8)))


@checks.part("answers that change", 2)
def test_memo_when_answers_change(weekly_reports):
    """Answers that change, and change back."""
    heavy = (checks.data()["walc"].to_numpy() >= 4).astype(int)
    history = np.column_stack([heavy, 1 - heavy, heavy, 1 - heavy])
    checks.fresh(weekly_reports, history, 1.6)
    reports = checks.draws(weekly_reports, history, 1.6, shape=history.shape, runs=10)
    assert (reports[..., :2] == reports[..., 2:]).all(), "no memory: a value was randomized twice"
    p, true = 1 / (1 + np.exp(-1.6)), reports == history
    checks.truthful(true[..., :2], p)
    both = true[..., 0] & true[..., 1]
    checks.frequency(both, p**2, "both stored bits were true", common=checks.SHARED)


# %% [markdown]
# In the next cell half of your students answer yes, so blind guessing is right half the time. One
# survey draws fresh noise each week, and the other memoizes. Then a tenth of the students change
# their answer in week 20.

# %%
rng = np.random.default_rng(MY_SEED)
epsilon = round(rng.uniform(0.5, 1.2), 1)
truth = rng.permutation(np.arange(600) % 2)
history = np.tile(truth[:, None], 36)
surveys = {}
if passes("q2"):
    weeks = [randomize(week.copy(), 2, epsilon, rng) for week in history.T]
    surveys["fresh noise"] = np.column_stack(weeks)
if passes("q9"):
    surveys["memoized"] = weekly_reports(history.copy(), epsilon, rng)

if surveys and passes("q8"):
    right = pd.DataFrame(index=pd.Index([1, 3, 5, 9, 17, 35], name="weeks"))
    for name, reports in surveys.items():
        reports, even = np.asarray(reports, dtype=int), np.array([0.5, 0.5])
        right[name] = [
            np.mean(best_guess(reports[:, :w], even, epsilon) == truth) for w in right.index
        ]
    right.plot(style=["o-", "s--"], ylabel="share guessed right", title=f"ε = {epsilon} a report")
    plt.show()
    print(right.round(2))

if "memoized" in surveys:
    history[:60, 19:] ^= 1
    moved = np.ptp(np.asarray(weekly_reports(history, epsilon, rng), dtype=int), axis=1) > 0
    print(
        f"Reports changed for {moved[:60].sum()} of the 60 who changed, and {moved[60:].sum()} others."
    )


# %% [markdown]
# ### Question 10: What is still promised? (4 points)
#
# From your results, what does each survey guarantee after 35 weeks to a student whose answer never
# changed? What does the last line show? Say what the nurse may honestly promise, in about 120
# words.

# %% [markdown] tags=["hints"]
# - How many separate draws of noise has the server seen from one student, in each survey?
# - Could a student whose answer never changed have sent a report that changes?

# %% [markdown] tags=["solution"]
# **Marking guide.** One point each: fresh noise guarantees only 35ε, and their attack nears 100%;
# memoization keeps the choice between "always yes" and "always no" at ε, and the attack stays near
# $e^\varepsilon/(e^\varepsilon+1)$; a report that changes proves that the answer changed, and when,
# so no finite ε covers the whole history; the promise is limited accordingly (a second, fresh layer
# of noise blurs a change, but many reports wear that away too).

# %% [markdown]
# ## Asking an open question
#
# ### Question 11: Popular searches (3 points)
#
# The nurse's advice page has a search box, and she wants the most common words, of `length` letters
# each. There are far too many possible words to ask about them all. But a common word has common
# *prefixes*, or beginnings, such as "s" and "sl" for "sleep". So you can find it one letter at a
# time.
#
# You may call `estimate(candidates)` once for each prefix length, from 1 to `length`. It asks a new
# group of students, and returns an array of noisy counts, one for each candidate.
#
# Write `popular_words`. At each length, extend the prefixes you kept by every letter of `alphabet`,
# and keep the `keep` with the highest estimates.


# %% [markdown] tags=["hints"]
# - Start from a list that holds one empty prefix.
# - Put all the candidates of one length into one list, and call `estimate` once on it.


# %% tags=["solution"]
def popular_words(estimate, alphabet, length, keep):
    """Return a list of the `keep` full words that survive, in any order."""
    kept = [""]
    for _ in range(length):
        candidates = [prefix + letter for prefix in kept for letter in alphabet]
        order = np.argsort(-estimate(candidates), kind="stable")
        kept = [candidates[position] for position in order[:keep]]
    return kept


# %% tags=["public"]
def search_for(popular_words, counts, keep):
    alphabet, asked, fixed = "abcdefghijklmnopqrstuvwxyz", [], np.random.default_rng(0)

    def estimate(candidates):
        asked.append(len(candidates))
        true = [sum(n for word, n in counts.items() if word.startswith(c)) for c in candidates]
        return true + fixed.uniform(-20, 20, len(candidates))

    length = len(next(iter(counts)))
    found = checks.returned(popular_words(estimate, alphabet, length, keep))
    assert len(asked) <= length, "too many calls: ask once for each length"
    assert max(asked, default=0) <= 26 * keep, "too many candidates: extend only those you kept"
    assert sorted(found) == sorted(list(counts)[:keep]), "wrong words: they aren't the most common"


def test_words_example(popular_words):
    """Three searches of three letters, of which two are to be kept."""
    search_for(popular_words, {"nap": 500, "flu": 300, "gym": 100}, keep=2)


# %% tags=["hidden"]
@checks.part("keeping several", 2)
def test_words_that_share_prefixes(popular_words):
    """Longer searches, some with the same first letters."""
    search_for(popular_words, {"sleep": 900, "slump": 700, "dizzy": 500, "panic": 60}, keep=3)
    search_for(popular_words, {"acne": 400, "ache": 300, "diet": 90}, keep=2)


@checks.part("keeping one prefix", 1)
def test_one_word(popular_words):
    """Searches with one clear winner, and keep = 1."""
    search_for(popular_words, {"cough": 600, "fever": 200}, keep=1)
    search_for(popular_words, {"rash": 400, "cold": 100}, keep=1)
