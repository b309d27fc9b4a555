"""Numeric questions for *Membership inference*."""

from math import exp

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
