"""Numeric questions for *Test items*."""

from math import log, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(28, decimals=2, first=range(60, 121, 3), second=range(11, 41), both=range(30, 91, 10))
def gap_in_logits(first: int, second: int, both: int) -> Problem:
    return Problem(
        f"On a test of two items, {both} students have both right, {first} have only the first "
        f"right, and {second} have only the second right. By the Rasch model, how many logits "
        "harder is the second item?",
        (log(first / second), f"Only students with one right count: ln({first}/{second})."),
        [
            (
                log((first + both) / (second + both)),
                "Students with both right say nothing about which item is harder.",
            ),
            (first / second, "This is the ratio of the odds. A gap in logits is its logarithm."),
            (log(first / second) / 2, "This is its distance from the average of the two items."),
        ],
    )


@numeric(28, decimals=1, k=range(8, 61), epsilon=steps(0.4, 2, 0.2))
def noise_in_a_total(k: int, epsilon: float) -> Problem:
    scale = 2 * k / epsilon
    return Problem(
        f"A test has {k} items, each marked 0 or 1. Half of a budget of ε = {epsilon:g} goes to "
        "the items' totals of right answers, with Laplace noise, for adding or removing one "
        "student. What is the standard deviation of the noise in one total?",
        (
            sqrt(2) * scale,
            f"The sensitivity is {k}, so the scale is {k}/{epsilon / 2:g}. Multiply that by √2.",
        ),
        [
            (sqrt(2) * scale / k, "One student can change every total, and not just one."),
            (sqrt(2) * scale / 2, "The totals get only half of the budget."),
            (scale, "This is the scale. The standard deviation is √2 times as large."),
        ],
    )
