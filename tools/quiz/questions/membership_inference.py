"""Numeric questions for *Membership inference*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    14,
    decimals=2,
    safe="up",
    epsilon=steps(0.5, 2.5, 0.1),
    fpr=steps(0.5, 5, 0.5),
    delta=(0.001, 0.002, 0.005),
)
def ceiling_on_an_attack(epsilon: float, fpr: float, delta: float) -> Problem:
    return Problem(
        f"A model has ε = {epsilon:g} and δ = {delta:g}, for add/remove neighbors. A membership "
        f"attack has a false-positive rate of {fpr:g}%. What is the highest true-positive rate "
        "that the guarantee allows, in percent?",
        (
            exp(epsilon) * fpr + 100 * delta,
            f"TPR is at most exp(ε) × FPR + δ. In percent, δ adds {100 * delta:g}.",
        ),
        [
            (exp(epsilon) * fpr, "This leaves out δ, or adds it without turning it into percent."),
            (epsilon * fpr + 100 * delta, "The factor is exp(ε), and not ε."),
            (100 / (1 + exp(-epsilon)), "This limits the share of right guesses at even odds."),
        ],
    )


@numeric(
    14,
    decimals=1,
    members=range(100, 501, 50),
    others=range(1000, 5001, 500),
    tpr=range(10, 61, 2),
    fpr=range(1, 9),
)
def right_accusations(members: int, others: int, tpr: int, fpr: int) -> Problem:
    right, wrong = members * tpr / 100, others * fpr / 100
    return Problem(
        f"The candidates are {members} members of a training set and {others:,} non-members. An "
        f"attack has a true-positive rate of {tpr}% and a false-positive rate of {fpr}%. Of the "
        "students whom it accuses, what percentage are members?",
        (100 * right / (right + wrong), f"It accuses {right:g} members and {wrong:g} non-members."),
        [
            (tpr, "The TPR is a share of the members, and not of the accused."),
            (100 - fpr, "This is the share of the non-members who are not accused."),
            (
                100 * tpr / (tpr + fpr),
                "This assumes that there are as many members as non-members.",
            ),
        ],
    )


@numeric(14, decimals=2, safe="down", tpr=range(15, 61), fpr=steps(0.5, 5, 0.5))
def epsilon_from_an_attack(tpr: int, fpr: float) -> Problem:
    return Problem(
        f"In a very large test, a membership attack has a true-positive rate of {tpr}% at a "
        f"false-positive rate of {fpr:g}%. Take δ = 0, and ignore luck. What lower bound on ε does "
        "this give?",
        (log(tpr / fpr), f"TPR is at most exp(ε) × FPR, so ε is at least ln({tpr}/{fpr:g})."),
        [
            (tpr / fpr, "This is the ratio. ε is its natural logarithm."),
            (log(tpr / fpr, 10), "Use the natural logarithm, and not the one with base 10."),
            (
                log((100 - fpr) / (100 - tpr)),
                "The students who are not accused give this bound, but the accused give more.",
            ),
        ],
    )
