"""Numeric questions for *Composition*."""

from math import log, sqrt

from tools.quiz.numeric import Problem, numeric, steps


@numeric(
    4,
    decimals=2,
    safe="up",
    weeks=range(4, 16),
    morning=steps(0.05, 0.3, 0.01),
    evening=steps(0.05, 0.3, 0.01),
    final=steps(0.2, 1, 0.05),
)
def total_for_a_term(weeks: int, morning: float, evening: float, final: float) -> Problem:
    weekly = max(morning, evening)
    return Problem(
        f"Each student is in one of two sections for a whole term. In each of {weeks} weeks, one "
        f"section releases a count at ε = {morning:g}, and the other at ε = {evening:g}. At the "
        f"end, one count of all the students is released at ε = {final:g}. Use sequential and "
        "parallel composition. What is the total ε, for add/remove neighbors?",
        (
            weeks * weekly + final,
            f"The sections are separate groups, so a week costs {weekly:g}. The "
            f"weeks and the last count add up: {weeks} × {weekly:g} + {final:g}.",
        ),
        [
            (
                weeks * (morning + evening) + final,
                "This adds the sections, but no student is in both.",
            ),
            (weekly + final, "The weeks are about the same students, so each one counts."),
            (
                weeks * min(morning, evening) + final,
                "Separate groups cost the larger of their ε's.",
            ),
        ],
    )


@numeric(
    4, decimals=1, safe="up", counts=range(5, 61), epsilon=steps(0.2, 0.9, 0.05), power=range(5, 9)
)
def gaussian_for_many_counts(counts: int, epsilon: float, power: int) -> Problem:
    unit = sqrt(2 * log(1.25 * 10**power)) / epsilon
    return Problem(
        f"You release {counts} counts together. Adding or removing one student can change every "
        f"one of them by 1. The Gaussian mechanism uses σ = Δ₂ × √(2 ln(1.25/δ))/ε. What is σ at "
        f"ε = {epsilon:g} and δ = 1/{10**power:,}?",
        (
            sqrt(counts) * unit,
            f"Square the {counts} changes, add, and take the root: Δ₂ = √{counts}.",
        ),
        [
            (counts * unit, "This uses the L1 sensitivity. Δ₂ is its square root here."),
            (unit, "Δ₂ = 1 holds when a student changes only one count."),
        ],
    )


@numeric(4, decimals=2, epsilon=steps(0.05, 0.3, 0.01), loads=range(20, 401, 10))
def averaging_the_noise(epsilon: float, loads: int) -> Problem:
    deviation = sqrt(2) / epsilon
    return Problem(
        f"A dashboard adds new Laplace noise to the same count at each page load, at "
        f"ε = {epsilon:g} for add/remove neighbors. Noise of scale b has variance 2b². An attacker "
        f"takes the mean of {loads} loads. What is the standard deviation of his error?",
        (deviation / sqrt(loads), f"One load has √2/{epsilon:g}. The mean divides it by √{loads}."),
        [
            (deviation, "This is for one load. Independent noises average away."),
            (deviation / loads, "The error of a mean falls like 1/√n, and not like 1/n."),
            (
                1 / epsilon / sqrt(loads),
                "The scale b is not the standard deviation, which is √2 b.",
            ),
        ],
    )
