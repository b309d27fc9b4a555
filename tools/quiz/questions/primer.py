"""Numeric questions for *Primer*."""

from math import exp, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(0, decimals=1, percent=range(5, 61), power=steps(0.2, 2, 0.05))
def belief_after_evidence(percent: int, power: float) -> Problem:
    odds = percent / (100 - percent)
    after = odds * exp(power)
    return Problem(
        f"A classmate thinks that Lena failed with probability {percent}%. A report multiplies his "
        f"odds by exp({power:g}). What is his new probability, in percent?",
        (
            100 * after / (1 + after),
            f"The odds go from {odds:.4f} to {after:.4f}, and the probability is odds/(1 + odds).",
        ),
        [
            (
                percent * exp(power),
                "This multiplies the probability. Evidence multiplies the odds.",
            ),
            (100 * after, "These are the new odds, times 100. Turn them back into a probability."),
            (100 * odds * power / (1 + odds * power), "This multiplies by the exponent itself."),
        ],
    )


@numeric(0, decimals=2, sigma=range(4, 31), n=range(5, 61))
def error_of_a_mean(sigma: int, n: int) -> Problem:
    return Problem(
        f"Each of {n} numbers has independent noise with standard deviation {sigma}. What is the "
        "standard deviation of the noise in their mean?",
        (sigma / sqrt(n), f"Variances add, so the sum has {sigma}√{n}, and the mean {sigma}/√{n}."),
        [
            (sigma / n, "This divides by n. The standard error divides by √n."),
            (sigma * sqrt(n), "This is for the sum. Divide it by n for the mean."),
            (sigma**2 / n, "This is the variance. Take its square root."),
        ],
    )
