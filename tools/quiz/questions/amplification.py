"""Numeric questions for *Amplification*."""

from math import exp, log

from tools.quiz.numeric import Problem, numeric, steps


@numeric(31, decimals=3, safe="up", percent=range(2, 31), epsilon=steps(1, 3, 0.1))
def amplified_epsilon(percent: int, epsilon: float) -> Problem:
    rate = percent / 100
    return Problem(
        f"Each student enters a secret Poisson sample with probability {rate:g}. A mechanism with "
        f"ε₀ = {epsilon:g} and δ = 0 for add/remove neighbors runs once on the sample. What ε does "
        "amplification by sampling give, for the same neighbors?",
        (log(1 + rate * (exp(epsilon) - 1)), f"ε = ln(1 + γ(exp(ε₀) − 1)), with γ = {rate:g}."),
        [
            (rate * epsilon, "γε₀ is close only for a small ε₀. Here it promises too much."),
            (rate * (exp(epsilon) - 1), "Add 1, and take the natural logarithm."),
            (epsilon, "This ignores that the secret sample also hides the student."),
        ],
    )


@numeric(31, decimals=0, others=range(5_000, 30_001, 1_000), epsilon=steps(2, 5, 0.25))
def fair_coins(others: int, epsilon: float) -> Problem:
    q = 1 / (exp(epsilon) + 1)
    return Problem(
        f"Besides Emeka, {others:,} students send a yes or a no by randomized response at "
        f"ε₀ = {epsilon:g}. Describe each report as either the truth or the toss of a fair coin. "
        "On average, how many of these students toss a fair coin?",
        (
            2 * q * others,
            f"A report is false with probability q = 1/(exp(ε₀) + 1) = {q:.6f}. Half of the tosses "
            "give the truth, so a student tosses with probability 2q.",
        ),
        [
            (q * others, "This counts the false reports. As many tosses happen to give the truth."),
            ((1 - 2 * q) * others, "This counts the students who toss no coin."),
            (2 * others / (epsilon + 1), "The probability q has exp(ε₀) in it, and not ε₀."),
        ],
    )
